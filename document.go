package prmeta

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// Mask returns body with spaces in the place of its code, its comments and other hidden
// text, and its quoted or struck-out text. The length and the line ends are the same, so
// a bot can search the result for a syntax of its own and use the offsets in body.
//
// It fails only for a body over [MaxSize].
func Mask(body string) (string, error) {
	if err := checkSize(len(body)); err != nil {
		return "", err
	}
	d := readBody(body)
	mask := []byte(body)
	for i := d.bom; i < len(mask); i++ {
		if mask[i] != '\n' && mask[i] != '\r' {
			mask[i] = ' '
		}
	}
	inert := mergeExtents(append(convert(d.hidden, (*hidden).bounds), d.quotes...))
	for i := range d.lines {
		if l := &d.lines[i]; l.kind != lineFence && l.kind != lineCode {
			for e := range l.whole().without(inert) {
				start, end := d.offset(e.start), d.offset(e.end)
				copy(mask[start:end], body[start:end])
			}
		}
	}
	return string(mask), nil
}

// A document is a message cut into lines. Every stage works on it, and none
// changes it.
type document struct {
	source
	// live is text, byte for byte, with comments turned into spaces and other hidden
	// text into backticks.
	live   string
	lines  []line
	fences []fence
	labels []label

	// Each of these lists is in order.
	hidden      []hidden
	comments    []extent     // the hidden text that is left out of prose
	definitions []definition // those that a link uses
	quotes      []extent     // quoted or struck-out text
	markers     []marker
	regions     []extent // the text between a pair of markers, and the markers
	generated   []extent // those, and whatever else a bot or tool added
	summaries   []extent // the parts of that which sum the change up
	templated   []extent // what Parser.Template supplied

	trailerBlock extent   // the last paragraph, if git's rule takes it for trailers
	gitTrailers  []extent // the trailers in it

	lacks string // the closer of a comment or code element that swallows the rest of the text

	titled       bool // the first line is the title
	squashNumber int  // the N of the " (#N)" that the title's line leaves out
	// followsGit reports a commit's text, whose trailers are those of the raw text. A body's
	// are those that a reader sees.
	followsGit bool
}

// A line is a line of prose, or a whole code block. Blank lines and lines
// that hold only comments are left out. A comment that spans several physical
// lines joins them into one.
type line struct {
	start int // column 0
	inner int // after the indentation and the quote and list markers
	end   int // before the LF

	syntax       // of a line of prose, from inner on
	fence  int32 // its index in fences, if it is one
	label  int32 // one more than its index in labels, or 0; every heading has one

	kind        lineKind
	continues   bool // it continues the paragraph of the line before
	item        bool // it opens a list item
	quoted      bool // it starts in an aside
	html        bool // it is in what a forge takes for an HTML block
	generated   bool // it starts in generated text
	inRegion    bool // that text is between a pair of markers
	squashed    bool // it is of a message that "git merge --squash" has indented
	byMergeTool bool // a forge or bot wrote it, and only the author's part is left between inner and end
}

// A lineKind is what Markdown makes of a line.
type lineKind uint8

const (
	lineProse lineKind = iota
	lineHeading
	lineRule
	lineFence
	lineCode // indented, or nested too deep to read
)

func (l *line) whole() extent { return extent{l.start, l.end} }

func (l *line) content() extent { return extent{l.inner, l.end} }

// isLive reports whether l can hold references and mentions.
func (l *line) isLive() bool { return l.kind == lineProse || l.kind == lineHeading }

// isOwnProse reports whether l is the author's own words and opens no list item.
func (l *line) isOwnProse() bool { return l.kind == lineProse && !l.quoted && !l.item }

// isForeign reports whether l is not the author's own: it is quoted, or a tool added it.
func (l *line) isForeign() bool { return l.quoted || l.generated }

// isTask reports whether l is a list item with a box.
func (l *line) isTask() bool { return l.item && l.is(syntaxBox) }

// isFlush reports whether l has one of the forms, starting in column 0.
func (l *line) isFlush(f syntax) bool { return l.is(f) && l.inner == l.start }

// lineAt returns the index of the first line that ends after pos.
func (d *document) lineAt(pos int) int {
	return sort.Search(len(d.lines), func(i int) bool { return d.lines[i].end > pos })
}

// lineHolding returns the line that holds pos, or nil.
func (d *document) lineHolding(pos int) *line {
	if i := d.lineAt(pos); i < len(d.lines) && d.lines[i].start <= pos {
		return &d.lines[i]
	}
	return nil
}

// isTitle reports whether line i is the title.
func (d *document) isTitle(i int) bool { return i == 0 && d.titled }

// adjacent reports whether line i follows the line before with none between.
func (d *document) adjacent(i int) bool { return d.lines[i].start == d.lines[i-1].end+1 }

// blockEnd returns the line after the paragraph that line i is in, as Markdown has it.
func (d *document) blockEnd(i int) int {
	for i++; i < len(d.lines) && d.lines[i].continues; {
		i++
	}
	return i
}

// liveText returns the live text of l, after its markers.
func (d *document) liveText(l *line) string { return d.live[l.inner:l.end] }

// firstByte returns the first byte that l has after its markers.
func (d *document) firstByte(l *line) byte { return byteAt(d.text, l.inner) }

// lastByte returns the last byte of l's live text that is not blank.
func (d *document) lastByte(l *line) byte { return byteAt(d.live, blank.skipBack(d.live, l.end)-1) }

// fenceOf returns the fence that l is, or nil.
func (d *document) fenceOf(l *line) *fence {
	if l.kind != lineFence {
		return nil
	}
	return &d.fences[l.fence]
}

// labelOf returns the heading or label that l opens with, or nil.
func (d *document) labelOf(l *line) *label {
	if l.label == 0 {
		return nil
	}
	return &d.labels[l.label-1]
}

// standsAsHeading reports whether l is a heading or a lone label with emphasis, whether or not
// it starts a section.
func (d *document) standsAsHeading(l *line) bool {
	own := d.labelOf(l)
	if own == nil || l.quoted || own.level == levelPlain {
		return false
	}
	return l.kind == lineHeading || !l.continues && blank.all(d.live[own.body:l.end])
}

// isSeparator reports whether l is a rule or a line break in HTML.
func (d *document) isSeparator(l *line) bool {
	return l.kind == lineRule ||
		d.firstByte(l) == '<' && separatorTags.has(strings.Trim(l.content().of(d.text), "</> \t"))
}

// isGenerated reports whether a tool added all of l.
func (d *document) isGenerated(l *line) bool {
	return l.generated && covering(d.generated, l.inner).end >= blank.skipBack(d.live, l.end)
}

// withoutComments returns the text at e less its comments.
func (d *document) withoutComments(e extent) string { return e.cut(d.text, d.comments) }

const bom = "\uFEFF"

// A mode is the entry point that a message came through.
type mode uint8

const (
	modeMessage mode = iota
	modePR
	modeCommit
)

// An input is what one parse is given.
type input struct {
	mode        mode
	title, body string
	single      bool // a log has shown that it is one message
}

// A source is the caller's text in the one form that the stages read, with
// LF line ends and no byte order mark, and the way back to the caller's bytes.
type source struct {
	mode mode
	text string
	body int     // where the body starts in text: 0, or after a title given apart
	bom  int     // bytes dropped from the start of the body
	crs  []int32 // the offset in text of each LF that lost its CR
}

// readSource normalises the body and puts the title, if any, in a paragraph above it.
func readSource(in input) source { return readSourceInto(nil, in) }

// readSourceInto is readSource with the memory of an earlier source's crs.
func readSourceInto(crs []int32, in input) source {
	body := strings.TrimLeft(in.body, bom)
	s := source{mode: in.mode, text: body, bom: len(in.body) - len(body), crs: crs[:0]}
	if in.title == "" && strings.IndexByte(body, '\r') < 0 {
		return s
	}
	var text strings.Builder
	text.Grow(len(in.title) + len(body) + 2)
	if in.title != "" {
		text.WriteString(titleBreaks.Replace(in.title))
		text.WriteString("\n\n")
	}
	s.body = text.Len()
	s.crs = writeWithLF(&text, body, s.crs)
	s.text = text.String()
	return s
}

// titleBreaks keeps a title on one line and its offsets unchanged.
var titleBreaks = strings.NewReplacer("\r", " ", "\n", " ")

// writeWithLF writes body with LF line ends, and appends to crs where it dropped a CR.
func writeWithLF(text *strings.Builder, body string, crs []int32) []int32 {
	for {
		i := strings.IndexByte(body, '\r')
		if i < 0 {
			text.WriteString(body)
			return crs
		}
		text.WriteString(body[:i])
		if body = body[i+1:]; byteAt(body, 0) == '\n' {
			crs = append(crs, int32(text.Len()))
		} else {
			text.WriteByte('\n')
		}
	}
}

// checkEncoding reports the first byte that is not UTF-8.
func (s *source) checkEncoding(found *problems) {
	if utf8.ValidString(s.text) {
		return
	}
	for i, r := range s.text {
		if r == utf8.RuneError && !strings.HasPrefix(s.text[i:], string(utf8.RuneError)) {
			found.report(ProblemNotUTF8, extent{i, i + 1},
				"this is not UTF-8, so some characters will be wrong; convert the text to UTF-8")
			return
		}
	}
}

// offset converts an offset in the body of s.text to the caller's.
func (s *source) offset(pos int) int {
	dropped, _ := slices.BinarySearch(s.crs, int32(pos))
	return pos - s.body + s.bom + dropped
}

// lineNumber returns the caller's number for the line of the body at pos.
func (s *source) lineNumber(pos int) int {
	return 1 + strings.Count(s.text[s.body:pos], "\n")
}

// A locator makes every Span. It counts on from the last one, so a list in text
// order takes linear time.
type locator struct {
	*source
	pos, line, dropped int // dropped counts the CRs before pos
}

// span returns the place of e in the caller's bytes.
func (l *locator) span(e extent) Span {
	if e.start < l.body {
		return Span{Start: e.start, End: e.end, Line: 1, InTitle: true}
	}
	if l.line == 0 || e.start < l.pos {
		l.pos, l.line, l.dropped = l.body, 1, 0
	}
	l.line += strings.Count(l.text[l.pos:e.start], "\n")
	l.pos = e.start
	for l.hasCRBefore(e.start) {
		l.dropped++
	}
	start := e.start - l.body + l.bom + l.dropped
	if l.hasCRBefore(e.end) {
		return Span{Start: start, End: l.offset(e.end), Line: l.line}
	}
	return Span{Start: start, End: start + e.end - e.start, Line: l.line}
}

// hasCRBefore reports whether a CR that is not yet counted stood before pos.
func (l *locator) hasCRBefore(pos int) bool {
	return l.dropped < len(l.crs) && int(l.crs[l.dropped]) < pos
}

// readDocument cuts the text below the envelope's header into the lines of b's document, and
// finds what kind of text each is.
func readDocument(b *lineBuilder, merged *mergeText, cfg *settings) {
	d := b.document
	src := &d.source
	b.belowMergeHeader = merged.tool != ""
	d.followsGit = src.mode == modeCommit || b.belowMergeHeader

	// A title that is known to be one is kept out of the Markdown.
	title, known := findTitle(src, merged, cfg.headings)
	base := max(src.body, merged.rest)
	if known && !title.empty() {
		b.addTitle(title)
		base = max(base, title.end)
	}
	readBlocks(b, base)
	b.finish()
	if !title.empty() && len(d.lines) > 0 {
		d.titled = d.lines[0].kind == lineProse && d.lines[0].start <= title.start
	}

	markMergeText(d, merged, cfg.forge)
	classifyLines(d, cfg.headings)
	botDetails := markQuotes(d, cfg)
	markGenerated(d, botDetails)
	d.templated = cfg.template.find(d)
	findGitTrailers(d, merged)
}

// endOpenFence ends a fence that the author left open above the line at pos, which a tool
// wrote. What the fence held from there on becomes lines of code.
func endOpenFence(d *document, pos int) {
	last, start := len(d.lines)-1, lineStart(d.text, pos)
	if last < 0 {
		return
	}
	l := &d.lines[last]
	f := d.fenceOf(l)
	if f == nil || f.closed() || !(extent{f.info.end + 1, l.end}).holds(start) {
		return
	}
	text := d.text[:l.end]
	l.end = max(space.skipBack(text, start), f.info.end)
	f.content.end = max(l.end, f.content.start)
	for e := range linesFrom(text, start) {
		code := line{start: lineStart(text, e.start), inner: e.start, end: e.end, kind: lineCode}
		d.lines = append(d.lines, code)
	}
}

// classifyLines finds the form and the label of each live line, once for all the stages.
func classifyLines(d *document, own topics) {
	for i := range d.lines {
		l := &d.lines[i]
		if !l.isLive() || l.inner == l.end {
			continue
		}
		if l.kind == lineHeading {
			d.addLabel(l, own.parseHashHeading(d.live, l.content()))
			continue
		}
		if l.syntax = syntaxOf(d.liveText(l)); l.item || d.isTitle(i) {
			continue
		}
		if h, ok := own.parseLabel(d.live, l.content()); ok {
			d.addLabel(l, h)
		}
	}
}

func (d *document) addLabel(l *line, h label) {
	d.labels = append(d.labels, h)
	l.label = int32(len(d.labels))
}

// A form is what a line looks like by itself, whatever stands around it. It may have several.
// The files named form_* hold the functions that tell each one.
type syntax uint16

const (
	syntaxBox        syntax = 1 << iota // "[ ] text" or "[x] text"
	syntaxCommand                       // "/name args"
	syntaxField                         // "Key: value", "Two Words: value" or "KEY=value"
	syntaxToolFooter                    // a field that is a footer wherever it stands
	syntaxFooter                        // that, or any other that Conventional Commits takes for one
	syntaxBreaking                      // "BREAKING CHANGE: text"
	syntaxNote                          // "Changelog: text"
)

// syntaxOf returns the forms of a line that has no indentation or markers.
func syntaxOf(line string) syntax {
	switch {
	case commandName(line) != "":
		return syntaxCommand
	case hasBox(line):
		return syntaxBox
	case !letter.at(line, 0):
		return 0
	}
	key, value, isField := cutKey(line)
	_, isBreaking := cutBreaking(line)
	_, isNote := parseNoteLine(line)
	isTools := isField && isToolFooter(key, value)
	return syntaxIf(syntaxField, isField) |
		syntaxIf(syntaxToolFooter, isTools) |
		syntaxIf(syntaxFooter, isBreaking || isTools || isConventionalFooter(line)) |
		syntaxIf(syntaxBreaking, isBreaking) |
		syntaxIf(syntaxNote, isNote)
}

func syntaxIf(f syntax, has bool) syntax {
	if has {
		return f
	}
	return 0
}

// is reports whether f includes any of those forms.
func (f syntax) is(those syntax) bool { return f&those != 0 }

// An aside is text that is on the page but is not the author's claim: a quote,
// struck-out text, or another project's changelog.

// markQuotes finds the asides, and marks the lines that start in one. It returns those that
// are an update bot's <details>.
func markQuotes(d *document, cfg *settings) (botDetails []extent) {
	t := quoteFinder{document: d, author: cfg.author}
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
	d.quotes = mergeExtents(t.found)
	for i := 0; i < len(d.lines) && len(d.quotes) > 0; i++ {
		l := &d.lines[i]
		l.quoted = l.quoted || covers(d.quotes, l.inner)
	}
	return t.botDetails
}

// An element counts the open HTML tags of one kind.
type element struct{ depth, start int }

// An quoteFinder collects asides, and pairs up the HTML tags that make one.
type quoteFinder struct {
	*document
	author            string
	found, botDetails []extent

	quote, strike, details element
	askedBot, isBot        bool
}

// findStrikes records the ~struck~ and ~~struck~~ text of the paragraph p.
func (t *quoteFinder) findStrikes(p extent, tilde *finder) {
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
func (t *quoteFinder) findFencedQuotes() {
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
func (t *quoteFinder) visit(pos int) {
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
func (t *quoteFinder) step(e *element, pos int, closing bool) bool {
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
func (t *quoteFinder) finish() {
	for _, e := range [...]element{t.quote, t.details} {
		if e.depth > 0 {
			t.found = append(t.found, extent{e.start, len(t.live)})
		}
	}
}

// joined reports whether line i carries on the sentence of the line before.
// Titles, commands and trailers stand alone even inside a paragraph.
func (r *parseState) joined(i int) bool {
	if !r.lines[i].continues {
		return false
	}
	switch own, above := r.roles[i], r.roles[i-1]; {
	case own.has(roleHeading):
		return false
	case own.has(roleNote):
		return above.has(roleNote | roleHeading)
	default:
		return own == roleNone && (above == roleNone || above.has(roleHeading))
	}
}

// isWrapped reports whether line i carries on a sentence that the line above broke off
// in the middle.
func (r *parseState) isWrapped(i int) bool {
	return r.joined(i) && (letter | comma).has(r.lastByte(&r.lines[i-1]))
}

// paragraphEnd returns the line after line i and those joined to it.
func (r *parseState) paragraphEnd(i int) int {
	for i++; i < len(r.lines) && r.joined(i); {
		i++
	}
	return i
}

// paragraph returns the text of line i and those joined to it, after its markers.
func (r *parseState) paragraph(i int) extent {
	return extent{r.lines[i].inner, r.lines[r.paragraphEnd(i)-1].end}
}

// wrapEnd returns the line after line i and those that it was wrapped onto. An author may
// write on directly below a template's line, in what is to Markdown the same paragraph.
func (r *parseState) wrapEnd(i int) int {
	const width = 70 // GitHub's squash wraps at 72
	for i++; i < len(r.lines) && r.joined(i); i++ {
		l, above := &r.lines[i], &r.lines[i-1]
		word, _ := cutField(r.liveText(l))
		isFull := above.end-above.start+len(word) >= width && above.end-above.start <= width+2
		if l.inner == l.start && isCapitalised(word) && !isFull {
			break
		}
	}
	return i
}
