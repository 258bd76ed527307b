package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// An aside is text that is on the page but is not the author's claim: a quote,
// struck-out text, or another project's changelog.

// findAsides returns the asides, in order and joined where they overlap.
func findAsides(d *document, cfg *config) []extent {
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
		for at := angle.next(d.live, "<", l.inner); at < l.end; at = angle.next(d.live, "<", at+1) {
			t.visit(at)
		}
		if !l.continues {
			t.findStrikes(i, &tilde)
		}
	}
	t.finish()
	if e := d.revertedTitle(); !e.empty() {
		t.found = append(t.found, e)
	}
	if len(t.found) == 0 {
		return nil
	}
	return mergeExtents(t.found)
}

func (d *document) inAside(pos int) bool {
	rest := endingAfter(d.asides, pos)
	return len(rest) > 0 && rest[0].start <= pos
}

// mergeExtents sorts extents and joins those that overlap, in place.
func mergeExtents(extents []extent) []extent {
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	merged := extents[:1]
	for _, e := range extents[1:] {
		if last := &merged[len(merged)-1]; e.start <= last.end {
			last.end = max(last.end, e.end)
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}

// findStrikes records the ~struck~ and ~~struck~~ text of the paragraph that
// starts at line i.
func (t *asideFinder) findStrikes(i int, tilde *finder) {
	from := t.lines[i].inner
	for i+1 < len(t.lines) && t.lines[i+1].continues {
		i++
	}
	var open [3]int // by the length of the run: where the struck text starts, or 0
	for at := tilde.next(t.live, "~", from); at < t.lines[i].end; at = tilde.next(t.live, "~", from) {
		from = runEnd(t.live, at)
		switch n := from - at; {
		case n >= len(open) || isEscaped(t.live, at):
		case open[n] > 0 && !space.at(t.live, at-1) && (n == 2 || endsWord(t.live, from)):
			t.found = append(t.found, extent{open[n], at})
			open[n] = 0
		case !space.at(t.live, from) && (n == 2 || startsWord(t.live, at)):
			open[n] = from
		}
	}
}

// scanTag reads the name of the HTML tag whose "<" is at pos. It is "" if there
// is no tag.
func scanTag(s string, pos int) (name string, closing bool) {
	start := pos + 1
	if closing = byteAt(s, start) == '/'; closing {
		start++
	}
	end := letter.skip(s, start)
	if byteAt(s, end) != '>' && !space.at(s, end) || isEscaped(s, pos) {
		return "", false
	}
	return s[start:end], closing
}

// An element counts the open HTML tags of one kind.
type element struct{ depth, start int }

// An asideFinder collects asides, and pairs up the HTML tags that make one.
type asideFinder struct {
	*document
	author string
	found  []extent

	quote, strike, details element
	askedBot, isBot        bool
}

// visit reads the tag, if any, whose "<" is at pos.
func (t *asideFinder) visit(pos int) {
	switch name, closing := scanTag(t.live, pos); {
	case oneOf(name, "blockquote"):
		t.step(&t.quote, pos, closing)
	case oneOf(name, "del", "s", "strike"):
		t.step(&t.strike, pos, closing)
	case oneOf(name, "details") && t.byUpdateBot(pos):
		t.step(&t.details, pos, closing)
		if t.details.depth == 0 && t.quote.start > t.details.start {
			t.quote = element{} // a truncated changelog leaves its quote open
		}
	}
}

func (t *asideFinder) step(e *element, pos int, closing bool) {
	switch {
	case !closing:
		if e.depth++; e.depth == 1 {
			e.start = pos
		}
	case e.depth > 0:
		if e.depth--; e.depth == 0 {
			t.found = append(t.found, extent{e.start, pos + 1})
		}
	}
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

// updateBotMarks are phrases that only Renovate and Dependabot write.
var updateBotMarks = []string{
	"This PR contains the following updates",
	"This MR contains the following updates",
	"<!--renovate-",
	"[Mend Renovate]",
	"[Renovate Bot]",
	"Dependabot commands and options",
	"Dependabot will resolve any conflicts",
	"(dependabot-automerge-start)",
	"Signed-off-by: dependabot",
	"<em>Sourced from",
	"*Sourced from [",
}

// byUpdateBot reports whether Renovate or Dependabot wrote the text, whose
// first <details> is at pos.
func (t *asideFinder) byUpdateBot(pos int) bool {
	if !t.askedBot {
		text := t.text
		t.askedBot = true
		t.isBot = oneOf(strings.TrimSuffix(t.author, "[bot]"), "dependabot", "renovate") ||
			announcesBump(text[:pos]) ||
			slices.ContainsFunc(updateBotMarks, func(mark string) bool { return strings.Contains(text, mark) })
	}
	return t.isBot
}

// announcesBump looks for Dependabot's opening, "Bumps [name](url) from 1 to 2."
func announcesBump(text string) bool {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		verb, rest := cutField(strings.TrimSpace(paragraph))
		_, afterName := cutField(rest)
		if verb == "Bumps" && (strings.HasPrefix(rest, "[") || strings.HasPrefix(afterName, "from ") || strings.Contains(rest, " group ")) {
			return true
		}
	}
	return false
}
