package prmeta

import (
	"iter"
	"sort"
)

// This file defines the document, which is what every stage reads: the text of source.go, cut into
// lines. readDocument makes one. It has markdown.go and inline.go find the blocks and the hidden
// text, and then marks the lines that are quoted (quotes.go) or generated (bots.go).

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
	blanked := mergeExtents(append(convert(d.hidden, (*hidden).bounds), d.quotes...))
	for i := range d.lines {
		if l := &d.lines[i]; l.kind != lineFence && l.kind != lineCode {
			for e := range l.whole().without(blanked) {
				start := d.offset(e.start)
				copy(mask[start:], body[start:d.offset(e.end)])
			}
		}
	}
	return string(mask), nil
}

// A document is a message cut into lines. Every stage works on it, and none changes it.
type document struct {
	source
	// live is text with its comments turned into spaces and its other hidden text, such as code
	// spans, into backticks. The offsets are the same, so a scanner that reads live need not know
	// about hidden text.
	live   string
	lines  []line
	fences []fence
	labels []label

	// Each of these lists is in the order of the text.
	hidden      []hidden
	comments    []extent     // the hidden text that is also left out of prose
	definitions []definition // the link definitions that a link uses
	quotes      []extent     // quoted or struck-out text
	struck      []extent     // the struck-out text, with its marks and the blanks before them
	markers     []marker     // the comments that open or close a region
	regions     []extent     // each pair of markers, with the text between them
	generated   []extent     // the regions, and whatever else a bot or tool added
	summaries   []extent     // the generated text that sums the change up

	trailerBlock extent   // the last paragraph, if git's rule takes it for trailers
	gitTrailers  []extent // the trailers in that paragraph

	// lacks is the missing "-->" or "</pre>" of a comment or an element that is never closed, and
	// so hides the rest of the text.
	lacks string

	titled       bool // the first line is the title
	squashNumber int  // the N of the " (#N)" that was cut from the title's line
	// followsGit is set for a commit, where git finds the trailers in the raw text. In a body,
	// only the text that a reader sees can hold them.
	followsGit bool
}

// A line is a line of prose, or a whole code block. Blank lines and lines that hold only comments
// are left out. A comment that spans several physical lines joins them into one.
type line struct {
	start int // the offset in the text of column 0
	inner int // the offset after the indentation and the markers of quotes and lists
	end   int // the offset of the LF, or of the end of the text

	syntax       // of a line of prose, from inner on
	fence  int32 // its index in document.fences, if it is a fence
	label  int32 // its index in document.labels plus one, or 0; every heading has a label

	kind      lineKind
	continues bool // it continues the paragraph of the line before
	item      bool // it opens a list item
	quoted    bool // it starts in quoted or struck-out text
	html      bool // it is in what a forge takes for an HTML block
	generated bool // it starts in text that a bot or tool added
	inRegion  bool // it starts between a pair of markers
	squashed  bool // it belongs to a message that "git merge --squash" has indented
	// byMergeTool is set if a forge or merge bot wrote the line. Then inner and end hold only the
	// author's part of it, such as the title in "Merged PR 1: title", which may be empty.
	byMergeTool bool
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

// A syntax is what a line looks like by itself, whatever stands around it. It is a set, since a
// line may have several.
type syntax uint16

const (
	syntaxBox        syntax = 1 << iota // "[ ] text" or "[x] text"
	syntaxCommand                       // "/name args"
	syntaxField                         // "Key: value", "Two Words: value" or "KEY=value"
	syntaxToolFooter                    // "Signed-off-by: Ann", which is a footer wherever it stands
	syntaxFooter                        // a tool's footer, or a footer to Conventional Commits
	syntaxBreaking                      // "BREAKING CHANGE: text"
	syntaxNote                          // "Changelog: text"
)

// readDocument fills b's document. It cuts the text below any merge header into lines, and then
// finds what kind of text each line is.
func readDocument(b *lineBuilder, merged *mergeText, cfg *settings) {
	d := b.document
	b.belowMergeHeader = merged.tool != ""
	d.followsGit = d.mode == modeCommit || b.belowMergeHeader

	// A known title is no Markdown. A first line that may be the title is read as Markdown, and
	// is the title if it turns out to be prose.
	title, known := findTitle(&d.source, merged, cfg.headings)
	start := max(d.body, merged.rest)
	if known && !title.empty() {
		b.addTitle(title)
		start = max(start, title.end)
	}
	readBlocks(b, start)
	b.finish()
	if !title.empty() && len(d.lines) > 0 {
		d.titled = d.lines[0].kind == lineProse && d.lines[0].start <= title.start
	}

	markMergeText(d, merged, cfg.forge)
	classifyLines(d, cfg.headings)
	botDetails := markQuotes(d, cfg)
	markGenerated(d, botDetails)
	markGitTrailers(d, merged)
}

// classifyLines finds the syntax and the label of each live line, so that the stages need not.
func classifyLines(d *document, headings topics) {
	for i := range d.lines {
		l := &d.lines[i]
		if !l.isLive() || l.inner == l.end {
			continue
		}
		if l.kind == lineHeading && !l.item {
			d.addLabel(l, headings.parseHashHeading(d.live, l.content()))
			continue
		}
		l.kind = lineProse // an item like "- ### Added retries" heads nothing
		l.syntax = syntaxOf(d.liveText(l))
		if l.item || d.isTitle(i) {
			continue
		}
		if h, ok := headings.parseLabel(d.live, l.content()); ok {
			d.addLabel(l, h)
		}
	}
}

func (d *document) addLabel(l *line, h label) {
	d.labels = append(d.labels, h)
	l.label = int32(len(d.labels))
}

// syntaxOf returns the syntax of a line that has no indentation or markers.
func syntaxOf(line string) (s syntax) {
	if commandName(line) != "" {
		return syntaxCommand
	}
	if hasBox(line) {
		return syntaxBox
	}
	if !letter.at(line, 0) && byteAt(line, 0) != '[' {
		return 0
	}
	if isNoteLine(line) {
		s = syntaxNote
	}
	if key, value, ok := cutKey(line); ok {
		s |= syntaxField
		if isToolFooter(key, value) {
			s |= syntaxToolFooter | syntaxFooter
		}
	}
	if _, ok := cutBreaking(line); ok {
		s |= syntaxBreaking | syntaxFooter
	}
	if isConventionalFooter(line) {
		s |= syntaxFooter
	}
	return s
}

// is reports whether s includes any of those.
func (s syntax) is(those syntax) bool { return s&those != 0 }

// endOpenFence ends a fence that the author left open above the line at pos, which a tool wrote,
// such as a "Signed-off-by:". The fence's lines from there on become separate lines of code.
func endOpenFence(d *document, pos int) {
	if len(d.lines) == 0 {
		return
	}
	l := &d.lines[len(d.lines)-1]
	f := d.fenceOf(l)
	start := lineStart(d.text, pos)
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

func (l *line) whole() extent { return extent{l.start, l.end} }

// content returns l without its indentation and markers.
func (l *line) content() extent { return extent{l.inner, l.end} }

// isLive reports whether l is prose or a heading, and so can hold references and mentions.
func (l *line) isLive() bool { return l.kind == lineProse || l.kind == lineHeading }

// isPlainProse reports whether l is prose that is not quoted and opens no list item. A tool may still
// have generated it.
func (l *line) isPlainProse() bool { return l.kind == lineProse && !l.quoted && !l.item }

// isForeign reports whether l is quoted or a tool added it, so that its words are not the author's.
func (l *line) isForeign() bool { return l.quoted || l.generated }

// isTask reports whether l is a list item with a box, like "- [x] Add tests".
func (l *line) isTask() bool { return l.item && l.is(syntaxBox) }

// isFlush reports whether l starts in column 0 and has one of those syntaxes.
func (l *line) isFlush(those syntax) bool { return l.is(those) && l.inner == l.start }

// lineAt returns the index of the first line that ends after pos.
func (d *document) lineAt(pos int) int {
	return sort.Search(len(d.lines), func(i int) bool { return d.lines[i].end > pos })
}

// linesTouching yields the index of each line that shares a byte with e.
func (d *document) linesTouching(e extent) iter.Seq[int] {
	return func(yield func(int) bool) {
		i := d.lineAt(e.start)
		for i < len(d.lines) && d.lines[i].start < e.end && yield(i) {
			i++
		}
	}
}

// lineHolding returns the line that holds pos, or nil.
func (d *document) lineHolding(pos int) *line {
	if i := d.lineAt(pos); i < len(d.lines) && d.lines[i].start <= pos {
		return &d.lines[i]
	}
	return nil
}

// contentOf returns the lines from first up to end, less the marks of the first one's list or quote.
func (d *document) contentOf(first, end int) extent {
	return extent{d.lines[first].inner, d.lines[end-1].end}
}

// textOf returns the live text of contentOf.
func (d *document) textOf(first, end int) string { return d.contentOf(first, end).of(d.live) }

// isTitle reports whether line i is the title.
func (d *document) isTitle(i int) bool { return i == 0 && d.titled }

// adjacent reports whether line i stands directly below the line before, with no blank line or
// comment between.
func (d *document) adjacent(i int) bool { return d.lines[i].start == d.lines[i-1].end+1 }

// isIndented reports whether line i starts with a blank.
func (d *document) isIndented(i int) bool { return blank.at(d.text, d.lines[i].start) }

// indentOf returns the number of blanks that line i starts with.
func (d *document) indentOf(i int) int { return len(blank.prefix(d.text[d.lines[i].start:])) }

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

// standsAsHeading reports whether l looks like a heading, whether or not it starts a section.
// Examples are "## Notes", and "**Notes**" alone on the first line of a paragraph.
func (d *document) standsAsHeading(l *line) bool {
	h := d.labelOf(l)
	if h == nil || l.quoted || h.level == levelPlain {
		return false
	}
	return l.kind == lineHeading || !l.continues && blank.all(d.live[h.body:l.end])
}

// isSeparator reports whether l is a rule, or holds only a "<br>" or an "<hr>".
func (d *document) isSeparator(l *line) bool {
	if d.firstByte(l) != '<' {
		return l.kind == lineRule
	}
	t, ok := parseTag(d.text[:l.end], l.inner)
	return ok && separatorTags.has(t.name) && blank.all(d.text[t.end:l.end])
}

// isGenerated reports whether a tool added all of l, and not only its start.
func (d *document) isGenerated(l *line) bool {
	return l.generated && covering(d.generated, l.inner).end >= blank.skipBack(d.live, l.end)
}

// withoutComments returns the text at e less its comments.
func (d *document) withoutComments(e extent) string { return e.cut(d.text, d.comments) }

// wholeBody returns the place for a problem with something that is missing. It is the body, or the
// title if the body is empty.
func (d *document) wholeBody() extent {
	if e := (extent{d.body, len(d.text)}).trim(d.text); !e.empty() {
		return e
	}
	return extent{0, d.body}.trim(d.text)
}

// liveTags yields the HTML tags of the document that are outside code and comments.
func (d *document) liveTags() iter.Seq[tag] {
	return func(yield func(tag) bool) {
		for t := range tagsIn(d.live, extent{0, len(d.live)}) {
			l := d.lineHolding(t.start)
			isLive := l != nil && l.isLive() && t.start >= l.inner
			if isLive && !yield(t) {
				return
			}
		}
	}
}

// paragraphEnd returns the index after line i and the lines that are joined to it. No sentence goes
// further, since a line with a role, such as "/hold" directly below, ends it.
func (r *parseState) paragraphEnd(i int) int {
	i++
	for i < len(r.lines) && r.joined(i) {
		i++
	}
	return i
}

// paragraph returns the place of line i, after its markers, and of the lines that are joined to
// it.
func (r *parseState) paragraph(i int) extent {
	return extent{r.lines[i].inner, r.lines[r.paragraphEnd(i)-1].end}
}

// joined reports whether line i carries on the text of the line before. A line with a role, such
// as a title, a command or a trailer, stands alone even inside a Markdown paragraph. The
// exceptions are the lines of one note, and the text below a label like "Summary:".
func (r *parseState) joined(i int) bool {
	if !r.lines[i].continues {
		return false
	}
	this := r.roles[i]
	above := r.roles[i-1]
	if this == roleNone {
		return above == roleNone || above.has(roleHeading)
	}
	return this.has(roleNote) && !this.has(roleHeading) && above.has(roleNote|roleHeading)
}

// startsAnew reports whether the author began line i as a new line, so that it is not the wrapped
// rest of the line above. Line i must start with a capital, as "Adds a flag" does below
// "Describe your change", and the line above must not look filled to a tool's width.
func (d *document) startsAnew(i int) bool {
	// A line looks filled if the next word would take it to minFull bytes. GitHub's squash wraps
	// at maxFull, so a longer line was not wrapped.
	const minFull, maxFull = 70, 72
	l := &d.lines[i]
	word, _ := cutField(d.liveText(l))
	aboveLen := d.lines[i-1].end - d.lines[i-1].start
	aboveIsFull := aboveLen+len(word) >= minFull && aboveLen <= maxFull
	return l.inner == l.start && isCapitalised(word) && !aboveIsFull
}

// isWrapped reports whether line i carries on a sentence that the line above broke off after a
// letter or a comma.
func (r *parseState) isWrapped(i int) bool {
	return r.joined(i) && (letter | comma).has(r.lastByte(&r.lines[i-1]))
}
