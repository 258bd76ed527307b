package prmeta

import (
	"sort"
	"strings"
)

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
	asides      []extent     // quoted or struck-out text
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

	form        // of a line of prose, from inner on
	fence int32 // its index in fences, if it is one
	label int32 // one more than its index in labels, or 0; every heading has one

	kind      lineKind
	continues bool // it continues the paragraph of the line before
	item      bool // it opens a list item
	quoted    bool // it starts in an aside
	html      bool // it is in what a forge takes for an HTML block
	generated bool // it starts in generated text
	inRegion  bool // that text is between a pair of markers
	squashed  bool // it is of a message that "git merge --squash" has indented
	envelope  bool // a forge or bot wrote it, and only the author's part is left between inner and end
}

// A lineKind is what Markdown makes of a line.
type lineKind uint8

const (
	kindProse lineKind = iota
	kindHeading
	kindRule
	kindFence
	kindCode // indented, or nested too deep to read
)

func (l *line) whole() extent   { return extent{l.start, l.end} }
func (l *line) content() extent { return extent{l.inner, l.end} }

// isLive reports whether l can hold references and mentions.
func (l *line) isLive() bool { return l.kind == kindProse || l.kind == kindHeading }

// isOwnProse reports whether l is the author's own words and opens no list item.
func (l *line) isOwnProse() bool { return l.kind == kindProse && !l.quoted && !l.item }

// isForeign reports whether l is not the author's own: it is quoted, or a tool added it.
func (l *line) isForeign() bool { return l.quoted || l.generated }

// isTask reports whether l is a list item with a box.
func (l *line) isTask() bool { return l.item && l.is(formBox) }

// isFlush reports whether l has one of the forms, starting in column 0.
func (l *line) isFlush(f form) bool { return l.is(f) && l.inner == l.start }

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
	if l.kind != kindFence {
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
	if own == nil || l.quoted || own.style == stylePlain {
		return false
	}
	return l.kind == kindHeading || !l.continues && blank.all(d.live[own.body:l.end])
}

// isTicked reports whether the box that l opens with is ticked.
func (d *document) isTicked(l *line) bool { return d.text[l.inner+len("[")] != ' ' }

// isSeparator reports whether l is a rule or a line break in HTML.
func (d *document) isSeparator(l *line) bool {
	return l.kind == kindRule ||
		d.firstByte(l) == '<' && separatorTags.has(strings.Trim(l.content().of(d.text), "</> \t"))
}

// isGenerated reports whether a tool added all of l.
func (d *document) isGenerated(l *line) bool {
	return l.generated && covering(d.generated, l.inner).end >= blank.skipBack(d.live, l.end)
}

// withoutComments returns the text at e less its comments.
func (d *document) withoutComments(e extent) string { return e.cut(d.text, d.comments) }

// A marker is a comment that opens or closes a region of generated text.
type marker struct {
	extent
	markerKind
}

// hasOnlyNames is onlyNames for a line of prose. It is no form, because few lines are asked.
func (d *document) hasOnlyNames(l *line) bool {
	return l.kind == kindProse && !l.is(formCommand) && onlyNames(d.liveText(l))
}
