package prmeta

import (
	"iter"
	"sort"
)

// A document is a message cut into lines. Every stage after the Markdown
// reader works on it.
type document struct {
	source
	// live is text, byte for byte, with the comments of lines turned into spaces
	// and their code spans into backticks.
	live     string
	lines    []line
	fences   []fence
	comments []extent
	asides   []extent // quoted or struck-out text
	problems []Problem
}

// A line is a line of prose, or a whole code block. Blank lines and lines
// that hold only comments are left out. A comment that spans several physical
// lines joins them into one.
type line struct {
	start int // column 0
	text  int // after the indentation and the quote and list markers
	end   int // before the LF
	index int // in fences or in the outline, for a line that is in one

	lead      byte // the first byte of its text in lower case, which spares most stages a closer look
	kind      lineKind
	role      role
	continues bool // it continues the paragraph of the line before
	item      bool // it opens a list item
	quoted    bool // it starts in an aside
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

// A role is what a stage has claimed a line for. Only lines without one are
// the description.
type role uint8

const (
	roleNone role = iota
	roleTitle
	roleEnvelope
	roleTrailer
	roleCommand
	roleHeading
	roleNote
)

func (l *line) whole() extent   { return extent{l.start, l.end} }
func (l *line) content() extent { return extent{l.text, l.end} }

// isLive reports whether l can hold references and mentions.
func (l *line) isLive() bool { return l.kind == kindProse || l.kind == kindHeading }

// isOwnProse reports whether l is the author's own words and opens no list item.
func (l *line) isOwnProse() bool { return l.kind == kindProse && !l.quoted && !l.item }

// A fence is a fenced code block.
type fence struct {
	line    int    // index in lines
	opener  extent // the backticks or tildes
	info    extent // the rest of the opening line
	content extent
	closer  extent // empty if the fence is never closed

	// CommonMark reads these differently, but the author meant a note.
	stray bool // the opener is not a fence
	glued bool // the closer ends the last line of content
}

func (f *fence) closed() bool { return !f.closer.empty() }

func (d *document) report(code ProblemCode, at extent, message string) {
	d.problems = push(d.problems, Problem{Code: code, Message: message, Span: at.span()})
}

// lineAt returns the index of the first line that ends after pos.
func (d *document) lineAt(pos int) int {
	return sort.Search(len(d.lines), func(i int) bool { return d.lines[i].end > pos })
}

// fenceAt returns the fence that is line i.
func (d *document) fenceAt(i int) *fence {
	return &d.fences[d.lines[i].index]
}

// swallowingFence returns the fence that is open at the end of the text, or nil.
func (d *document) swallowingFence() *fence {
	if last := len(d.lines) - 1; last >= 0 && d.lines[last].kind == kindFence && !d.lines[last].quoted {
		if f := d.fenceAt(last); !f.closed() {
			return f
		}
	}
	return nil
}

// claim gives the role to the unclaimed lines that start in e, and takes e out
// of a fence that the author left open above it.
func (d *document) claim(e extent, r role) {
	start := lineStart(d.text, e.start)
	for i := d.lineAt(e.start); i < len(d.lines) && d.lines[i].start < e.end; i++ {
		switch l := &d.lines[i]; {
		case l.kind == kindFence:
			if f := d.fenceAt(i); !f.closed() && start > f.info.end {
				l.end = max(space.skipBack(d.text, start), f.info.end)
				f.content.end = max(l.end, f.content.start)
			}
		case l.role == roleNone && l.start >= start:
			l.role = r
		}
	}
}

// joined reports whether line i carries on the sentence of the line before.
// Titles, commands and trailers stand alone even inside a paragraph.
func (d *document) joined(i int) bool {
	if !d.lines[i].continues {
		return false
	}
	r, before := d.lines[i].role, d.lines[i-1].role
	return (r == roleNone || r == roleNote) && (before == r || before == roleHeading)
}

// paragraphs yields the bounds in lines of each run of joined, live lines.
func (d *document) paragraphs() iter.Seq2[int, int] {
	return func(yield func(first, last int) bool) {
		for i := 0; i < len(d.lines); i++ {
			first := i
			for i+1 < len(d.lines) && d.joined(i+1) {
				i++
			}
			if d.lines[first].isLive() && !yield(first, i) {
				return
			}
		}
	}
}

// lastByte returns the last byte of l's live text that is not blank.
func (d *document) lastByte(l *line) byte {
	return byteAt(d.live, blank.skipBack(d.live, l.end)-1)
}

// adjacent reports whether line i follows the line before with none between.
func (d *document) adjacent(i int) bool {
	return d.lines[i].start == d.lines[i-1].end+1
}
