package prmeta

import (
	"iter"
	"math"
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
	return mergeExtents(t.found)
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

// A marker is a comment that opens or closes a region of generated text.
type marker struct {
	extent
	name   string // in lower case
	closes bool
	// open reports that the region may lack a closer, and then runs to the end.
	open bool
}

// botMarkers are the words that bots' own markers start with.
var botMarkers = []struct {
	words  string
	marker marker
}{
	{"this is an auto-generated", marker{name: "auto-generated", open: true}},
	{"end of auto-generated", marker{name: "auto-generated", closes: true}},
	{"start copilot", marker{name: "copilot", open: true}},
	{"cursor_summary", marker{name: "cursor"}},
	{"/cursor_summary", marker{name: "cursor", closes: true}},
}

// parseMarker parses a comment like "<!-- NAME:start -->" or a bot's own.
func parseMarker(comment string) (m marker, ok bool) {
	const longest = 200
	text, ok := strings.CutPrefix(comment, commentOpen)
	if !ok { // "[//]: # (NAME-start)"
		_, text, _ = strings.Cut(comment, "(")
	}
	if text = strings.Trim(text, " \t\n->)"); len(text) > longest {
		return m, false
	}
	for _, bot := range botMarkers {
		if hasWordsPrefix(text, bot.words) {
			return bot.marker, true
		}
	}
	edge := letter.skipBack(text, len(text))
	name := strings.TrimRight(text[:edge], ":_- ")
	if !oneOf(text[edge:], "start", "end") || name == "" || space.find(name, 0) < len(name) {
		return m, false
	}
	return marker{name: strings.ToLower(name), closes: oneOf(text[edge:], "end")}, true
}

// markers yields the markers of d.
func (d *document) markers() iter.Seq[marker] {
	return func(yield func(marker) bool) {
		for _, h := range d.hidden {
			if h.kind != hiddenComment {
				continue
			}
			if m, ok := parseMarker(h.of(d.text)); ok {
				if m.extent = h.extent; !yield(m) {
					return
				}
			}
		}
	}
}

// findGenerated returns the text that bots and tools have added, in order and joined
// where it overlaps.
func findGenerated(d *document) []extent {
	return mergeExtents(markedRegions(d))
}

// endless is the end of a region that would take in anything added to the text.
const endless = math.MaxInt

func markedRegions(d *document) (regions []extent) {
	opened := map[string]marker{}
	for m := range d.markers() {
		switch opener, isOpen := opened[m.name]; {
		case !m.closes && (!isOpen || !opener.open):
			opened[m.name] = m
		case m.closes && isOpen:
			regions = append(regions, extent{opener.start, m.end})
			delete(opened, m.name)
		}
	}
	for _, opener := range opened {
		if opener.open {
			regions = append(regions, extent{opener.start, endless})
		}
	}
	return regions
}
