package prmeta

import (
	"slices"
	"strings"
)

// An aside is text that is on the page but is not the author's claim: a quote,
// struck-out text, or another project's changelog.

// markAsides finds the asides, and marks the lines that start in one. It returns those that
// are an update bot's <details>.
func markAsides(d *document, cfg *settings) (botDetails []extent) {
	t := asideFinder{document: d, author: cfg.author}
	var angle, tilde finder
	for i := range d.lines {
		l := &d.lines[i]
		if l.quoted {
			t.found = append(t.found, l.whole())
		}
		if !l.isLive() {
			continue
		}
		if e := revertedSubject(d.live, l.content()); !e.empty() {
			t.found = append(t.found, e)
		}
		for at := angle.next(d.live, "<", l.inner); at < l.end; at = angle.next(d.live, "<", at+1) {
			t.visit(at)
		}
		if !l.continues && tilde.next(d.live, "~", l.inner) < len(d.live) {
			t.findStrikes(extent{l.inner, d.lines[d.blockEnd(i)-1].end}, &tilde)
		}
	}
	t.finish()
	if cfg.forge.fencedQuotes {
		t.findFencedQuotes()
	}
	if d.titled { // the title that a revert quotes is another change's claim
		if e := revertedTitle(d.live, d.lines[0].content()); !e.empty() {
			t.found = append(t.found, e)
		}
	}
	d.asides = mergeExtents(t.found)
	for i := 0; i < len(d.lines) && len(d.asides) > 0; i++ {
		l := &d.lines[i]
		l.quoted = l.quoted || covers(d.asides, l.inner)
	}
	return t.botDetails
}

// An element counts the open HTML tags of one kind.
type element struct{ depth, start int }

// An asideFinder collects asides, and pairs up the HTML tags that make one.
type asideFinder struct {
	*document
	author            string
	found, botDetails []extent

	quote, strike, details element
	askedBot, isBot        bool
}

// findStrikes records the ~struck~ and ~~struck~~ text of the paragraph p.
func (t *asideFinder) findStrikes(p extent, tilde *finder) {
	var open [3]int // by the length of the run: where the struck text starts, or 0
	for at := tilde.next(t.live, "~", p.start); at < p.end; at = tilde.next(t.live, "~", p.start) {
		p.start = runEnd(t.live, at)
		n := p.start - at
		if n >= len(open) || isEscaped(t.live, at) {
			continue
		}
		// A single tilde inside a word is no mark.
		mayClose := !space.at(t.live, at-1) && (n == 2 || endsWord(t.live, p.start))
		mayOpen := !space.at(t.live, p.start) && (n == 2 || startsWord(t.live, at))
		if open[n] > 0 && mayClose {
			t.found, open[n] = append(t.found, extent{open[n], at}), 0
		} else if mayOpen {
			open[n] = p.start
		}
	}
}

// findFencedQuotes records the text between two lines of ">>>" outside code.
func (t *asideFinder) findFencedQuotes() {
	const fence = ">>>"
	var marks finder
	open := -1
	for at := marks.next(t.live, fence, 0); at < len(t.live); at = marks.next(t.live, fence, at+1) {
		switch {
		case !inColumn0(t.live, at), !endsLine(t.live, at+len(fence)), t.lineHolding(at) != nil:
		case open < 0:
			open = at
		default:
			t.found, open = append(t.found, extent{open, at}), -1
		}
	}
}

// visit reads the tag, if any, whose "<" is at pos.
func (t *asideFinder) visit(pos int) {
	switch name, closing := scanTag(t.live, pos); {
	case equalFold(name, "blockquote"):
		t.step(&t.quote, pos, closing)
	case strikeTags.has(name):
		t.step(&t.strike, pos, closing)
	case equalFold(name, "details") && t.byUpdateBot(pos):
		if t.step(&t.details, pos, closing) {
			t.botDetails = append(t.botDetails, extent{t.details.start, lineEnd(t.live, pos)})
		}
		if t.details.depth == 0 && t.quote.start > t.details.start {
			t.quote = element{} // a truncated changelog leaves its quote open
		}
	}
}

// step counts a tag of e, and reports whether it closes the outermost.
func (t *asideFinder) step(e *element, pos int, closing bool) bool {
	switch {
	case !closing:
		if e.depth++; e.depth == 1 {
			e.start = pos
		}
	case e.depth > 0:
		if e.depth--; e.depth == 0 {
			t.found = append(t.found, extent{e.start, pos + 1})
			return true
		}
	}
	return false
}

// finish runs an open quote to the end, as a browser does. An open <s> is more
// often a type parameter.
func (t *asideFinder) finish() {
	for _, e := range [...]element{t.quote, t.details} {
		if e.depth > 0 {
			t.found = append(t.found, extent{e.start, len(t.live)})
		}
	}
}

// byUpdateBot reports whether Renovate or Dependabot wrote the text, whose
// first <details> is at pos.
func (t *asideFinder) byUpdateBot(pos int) bool {
	if !t.askedBot {
		isInText := func(mark string) bool { return strings.Contains(t.text, mark) }
		t.askedBot = true
		t.isBot = updateBots.has(t.author) || announcesBump(t.text[:pos]) ||
			slices.ContainsFunc(updateBotMarks, isInText)
	}
	return t.isBot
}

// announcesBump looks for Dependabot's opening, "Bumps [name](url) from 1 to 2."
func announcesBump(text string) bool {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		verb, rest := cutField(strings.TrimSpace(paragraph))
		if verb != "Bumps" {
			continue
		}
		_, afterName := cutField(rest)
		if strings.HasPrefix(rest, "[") || strings.HasPrefix(afterName, "from ") ||
			strings.Contains(rest, " group ") {
			return true
		}
	}
	return false
}
