package prmeta

import (
	"iter"
	"math"
	"strings"
)

// An aside is text that is on the page but is not the author's claim: a quote,
// struck-out text, or another project's changelog.

// findAsides returns the asides, in order and joined where they overlap, and those of
// them that are an update bot's <details>.
func findAsides(d *document, cfg *config) (asides, botDetails []extent) {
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
		if !l.continues && tilde.next(d.live, "~", l.inner) < len(d.live) {
			t.findStrikes(i, &tilde)
		}
	}
	t.finish()
	if cfg.forge.fencedQuotes {
		t.findFencedQuotes()
	}
	if e := d.revertedTitle(); !e.empty() {
		t.found = append(t.found, e)
	}
	return mergeExtents(t.found), t.botDetails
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

// findFencedQuotes records the text between two lines of ">>>" outside code.
func (t *asideFinder) findFencedQuotes() {
	const fence = ">>>"
	var marks finder
	open := -1
	for at := marks.next(t.live, fence, 0); at < len(t.live); at = marks.next(t.live, fence, at+1) {
		if at > 0 && t.live[at-1] != '\n' || !endsLine(t.live, at+len(fence)) {
			continue
		}
		switch i := t.lineAt(at); {
		case i < len(t.lines) && t.lines[i].start <= at:
		case open < 0:
			open = at
		default:
			t.found, open = append(t.found, extent{open, at}), -1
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
	author            string
	found, botDetails []extent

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

const renovateOpening = "This PR contains the following updates"

// updateBotMarks are phrases that only Renovate and Dependabot write.
var updateBotMarks = []string{
	renovateOpening,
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
			containsAny(text, updateBotMarks)
	}
	return t.isBot
}

// announcesBump looks for Dependabot's opening, "Bumps [name](url) from 1 to 2."
func announcesBump(text string) bool {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		verb, rest := cutField(strings.TrimSpace(paragraph))
		_, afterName := cutField(rest)
		if verb == "Bumps" && (strings.HasPrefix(rest, "[") ||
			strings.HasPrefix(afterName, "from ") || strings.Contains(rest, " group ")) {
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
	if len(text) > longest {
		return m, false
	}
	text = strings.TrimRight(text[(space|hyphen).skip(text, 0):], " \t\n->)")
	for _, bot := range botMarkers {
		if lower(byteAt(text, 0)) == bot.words[0] && hasWordsPrefix(text, bot.words) {
			return bot.marker, true
		}
	}
	edge := letter.skipBack(text, len(text))
	name := strings.TrimRight(text[:edge], ":_- ")
	if !oneOf(text[edge:], "start", "begin", "end") || name == "" ||
		space.find(name, 0) < len(name) {
		return m, false
	}
	return marker{name: strings.ToLower(name), closes: oneOf(text[edge:], "end")}, true
}

// markers yields the markers of d.
func (d *document) markers() iter.Seq[marker] {
	return func(yield func(marker) bool) {
		for _, c := range d.comments {
			if m, ok := parseMarker(c.of(d.text)); ok {
				if m.extent = c; !yield(m) {
					return
				}
			}
		}
	}
}

// findGenerated returns the text that bots and tools have added, in order and joined
// where it overlaps, and the summaries in it.
func findGenerated(d *document, marked, summaries []extent) (generated, _ []extent) {
	marked = mergeExtents(marked)
	byMergify := strings.Contains(d.text, "Mergify")
	for i := 0; i < len(d.lines); i++ {
		l := &d.lines[i]
		if i == 0 && d.titled || !l.isLive() || len(marked) > 0 && covers(marked, l.inner) {
			continue
		}
		if byMergify {
			generated = d.appendBackportSentence(generated, l)
		}
		if end, isSummary := d.signatureEnd(i); end > i {
			e := extent{l.start, d.lines[end-1].end}
			if generated, i = append(generated, e), end-1; isSummary {
				summaries = append(summaries, e)
			}
		}
	}
	return mergeExtents(append(generated, marked...)), mergeExtents(summaries)
}

// endless is the end of a region that would take in anything added to the text.
const endless = math.MaxInt

// markedRegions returns the regions between markers, those that have no closer, and the
// summaries among both.
func markedRegions(d *document) (regions, unclosed, summaries []extent) {
	opened := map[string]marker{}
	add := func(list *[]extent, opener marker, end int) {
		*list = append(*list, extent{opener.start, end})
		if containsAny(opener.name, summaryNames) {
			summaries = append(summaries, extent{opener.start, end})
		}
	}
	var open []marker
	for m := range d.markers() {
		switch opener, isOpen := opened[m.name]; {
		case m.open && !m.closes:
			open = append(open, m)
			if !isOpen {
				opened[m.name] = m
			}
		case !m.closes:
			opened[m.name] = m
		case isOpen:
			add(&regions, opener, m.end)
			delete(opened, m.name)
		}
	}
	regions = mergeExtents(regions)
	for _, opener := range open {
		if !covers(regions, opener.start) { // nothing in a region reaches out of it
			add(&unclosed, opener, endless)
		}
	}
	return regions, unclosed, summaries
}

// summaryNames are parts of the names of regions that hold a summary.
var summaryNames = []string{"auto-generated", "cursor", "summary", "description"}

// A signatureSpan says how far the text goes that a signature opens.
type signatureSpan uint8

const (
	toLineEnd signatureSpan = iota + 1
	toParagraphEnd
	toListEnd
	toSectionEnd
)

// signatures are the first words of what tools add without markers.
var signatures = []struct {
	words string
	span  signatureSpan
}{
	{"Summary by ", toSectionEnd},
	{"Stack from [", toListEnd},
	{"Stack created with [", toListEnd},
	{"Stacked PRs:", toListEnd},
	{"updated-dependencies:", toListEnd},
	{"Dependabot will resolve any conflicts", toParagraphEnd},
	{"Dependabot compatibility score", toParagraphEnd},
	{"This change is [<img", toParagraphEnd},
	{"By submitting this", toParagraphEnd},
	{"By contributing ", toParagraphEnd},
	{"I hereby ", toParagraphEnd},
	{"Generated with [", toParagraphEnd},
	{"Generated with Claude", toParagraphEnd},
	{"Made with [", toParagraphEnd},
	{"Created with [", toParagraphEnd},
	{"ghstack-poisoned]", toLineEnd},
	{"Copybara import of the project:", toLineEnd},
	{"BEGIN_PUBLIC", toLineEnd},
	{"END_PUBLIC", toLineEnd},
}

var signatureOpenings = func() (set openings) {
	for _, s := range signatures {
		set.add(s.words)
	}
	return set
}()

// signatureEnd returns the line after the text, if any, that a tool has added from line
// i on, and reports whether it is a summary.
func (d *document) signatureEnd(i int) (end int, isSummary bool) {
	l := &d.lines[i]
	if i > 0 && d.lines[i-1].kind == kindRule && l.kind == kindProse {
		if end := d.spanEnd(i, toParagraphEnd); d.isSmallPrintAt(i, end) {
			return end, false
		}
	}
	if end := d.conflictsEnd(i); end > i {
		return end, false
	}
	if last := d.text[l.end-1]; (last == ':' || last == '-') && isCopybaraLine(l.content().of(d.text)) {
		return i + 1, false
	}
	from := d.signatureStart(l)
	if from < 0 {
		return i, false
	}
	for _, s := range signatures {
		if lower(d.text[from]) == lower(s.words[0]) &&
			(s.span == toSectionEnd) == (l.kind == kindHeading) &&
			hasWordsPrefix(d.text[from:], s.words) {
			return d.spanEnd(i, s.span), s.span == toSectionEnd
		}
	}
	return i, false
}

// signatureStart returns where a signature would start on l, after any emoji, emphasis or
// heading's marks, or -1 if none can.
func (d *document) signatureStart(l *line) int {
	if classOf[l.initial]&letter != 0 {
		if !signatureOpenings[l.opening] || l.item || l.continues && l.initial == lower(l.initial) {
			return -1
		}
		return l.inner
	}
	if l.item || l.initial == '`' || l.initial == '/' || l.initial == '<' {
		return -1
	}
	const longest = 40
	marks := shortcodeEnd(d.text, l.inner)
	from := letter.find(d.text[:min(l.end, marks+longest)], marks)
	if from >= l.end || !signatureOpenings.has(d.text[from:]) ||
		strings.TrimFunc(d.text[marks:from], isPunctuation) != "" {
		return -1
	}
	return from
}

// spanEnd returns the line after the span that starts at line i.
func (d *document) spanEnd(i int, span signatureSpan) int {
	end := i + 1
	for ; end < len(d.lines) && !isToolTrailer(d.lines[end].whole().of(d.live)) && !d.lines[end].inRegion; end++ {
		switch l := &d.lines[end]; {
		case span == toSectionEnd && (l.kind != kindHeading ||
			runEnd(d.text, l.inner)-l.inner > runEnd(d.text, d.lines[i].inner)-d.lines[i].inner):
		case span == toListEnd && (l.item || l.continues):
		case span == toParagraphEnd && l.continues:
		default:
			return end
		}
	}
	return end
}

// conflictsEnd returns the line after git's commented list of conflicts at line i, or i.
func (d *document) conflictsEnd(i int) int {
	if strings.TrimSpace(d.lines[i].whole().of(d.text)) != "# Conflicts:" {
		return i
	}
	end := i + 1
	for end < len(d.lines) && strings.HasPrefix(d.lines[end].whole().of(d.text), "#\t") {
		end++
	}
	if end == i+1 {
		return i
	}
	return end
}

// isNotice reports whether a paragraph in lower case grants a licence or names the tool that
// wrote the text, as opposed to the author's remark about generated files.
func isNotice(text string) bool {
	if containsAny(text, []string{"licens", "licenc"}) {
		return containsAny(text, []string{"contribution", "i license", "i agree", "i confirm"})
	}
	return containsAny(text, []string{"generated", "created by", "automatically"}) &&
		containsAny(text, []string{"](", "<a ", "this pr", "this pull request", "this description"})
}

// isSmallPrintAt reports whether the lines from first up to end are the last words of
// the text, and about a licence or a tool.
func (d *document) isSmallPrintAt(first, end int) bool {
	const longest = 500
	below := end
	if below < len(d.lines) && d.lines[below].kind == kindRule {
		below++
	}
	text := d.text[d.lines[first].inner:d.lines[end-1].end]
	if len(text) > longest || below < len(d.lines) &&
		!isToolTrailer(d.lines[below].whole().of(d.live)) {
		return false
	}
	return isNotice(strings.ToLower(unfold(text)))
}

var copybaraCommit = newPatterns("{_hash} by {_name...} <{_address}>:")

// isCopybaraLine reports whether Copybara wrote line above a commit that it imported.
func isCopybaraLine(line string) bool {
	if !strings.HasSuffix(line, ">:") || leadingHash(line) == "" {
		return line == "--"
	}
	_, ok := copybaraCommit.match(line, extent{0, len(line)})
	return ok
}

// appendBackportSentence appends Mergify's sentence on l, which it glues to the old body.
func (d *document) appendBackportSentence(list []extent, l *line) []extent {
	const words, rule, longest = "This is an automatic backport of pull request", "<hr>", 200
	start, from := l.inner, l.inner
	if i := strings.Index(l.content().of(d.live), rule); i >= 0 {
		start += i
		from = space.skip(d.live, start+len(rule))
	}
	if hasWordsPrefix(d.live[from:], words) {
		if end := strings.Index(d.text[from:min(from+longest, len(d.text))], ")."); end >= 0 {
			list = append(list, extent{start, from + end + len(").")})
		}
	}
	return list
}
