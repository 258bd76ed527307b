package prmeta

import (
	"iter"
	"slices"
	"sort"
	"strings"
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

// A lineBuilder fills a document from the blocks that goldmark finds, and
// masks their comments and code spans. It does both in one pass because a
// comment hides the fences and lists inside it.
type lineBuilder struct {
	*document
	buf    []byte // a copy of the text, which masking turns into live
	masked bool
	// hiddenUntil is the end of the last line of text, which a comment or a stray
	// note fence may have carried on over the lines below.
	hiddenUntil int

	inline        inlineScanner
	pending       extent // text of the open paragraph that is not yet masked
	ticks         bool   // pending may hold a backtick
	comment, tick finder
	inNote        bool // the open fence is tagged as a note
}

func (b *lineBuilder) start(d *document, buf []byte) {
	if len(d.text) > maxPooled { // spare a long table most of its copying
		d.lines = slices.Grow(d.lines, strings.Count(d.text, "\n")-2*strings.Count(d.text, "\n\n")+1)
	}
	*b = lineBuilder{document: d, buf: buf, inline: inlineScanner{src: d.text}}
}

func (b *lineBuilder) finish() {
	b.maskPending()
	b.live = b.text
	if b.masked {
		b.live = string(b.buf)
	}
	if f := b.swallowingFence(); f != nil {
		b.report(ProblemUnclosedFence, extent{f.opener.start, f.info.end}.trim(b.text),
			"this fence is never closed, so the rest of the text is code; close it with a line of "+quote(f.opener.of(b.text)))
	}
}

// add appends a line whose text, after any markers, is e.
func (b *lineBuilder) add(e extent, kind lineKind) *line {
	l := line{start: lineStart(b.text, e.start), text: e.start, end: e.end, lead: lower(byteAt(b.text, e.start)), kind: kind}
	for i := l.start; i < l.text; i++ {
		if b.text[i] == '>' {
			l.quoted, l.item = true, false
		} else if !blank.at(b.text, i) {
			l.item = true
		}
	}
	b.lines = push(b.lines, l)
	return &b.lines[len(b.lines)-1]
}

// open appends the line e, which opens a block that holds only text.
func (b *lineBuilder) open(leaf block, e extent) {
	switch leaf {
	case blockFence:
		b.openFence(e)
	case blockRule:
		b.add(e, kindRule)
	case blockHeading:
		b.addText(e, kindHeading, false)
	default:
		b.addText(e, kindProse, false)
	}
}

// extend adds e, unless it is blank, to the code block that is the last line.
func (b *lineBuilder) extend(e extent) {
	if !e.empty() {
		b.lines[len(b.lines)-1].end = e.end
	}
}

// addTitle appends a title that is no part of the Markdown, and so cannot open
// a comment or a fence over the body.
func (b *lineBuilder) addTitle(e extent) {
	b.lines = push(b.lines, line{start: e.start, text: e.start, end: e.end, lead: lower(b.text[e.start]), role: roleTitle})
	b.pending, b.ticks = e, true
	b.maskPending()
}

func (b *lineBuilder) addTooDeep(e extent) {
	b.add(e, kindCode)
	if n := len(b.problems); n == 0 || b.problems[n-1].Code != ProblemTooDeep {
		b.report(ProblemTooDeep, e, "quotes or lists are nested more than 16 deep, so this text is not read; nest it less deeply")
	}
}

// addText appends a line of a paragraph or heading.
func (b *lineBuilder) addText(e extent, kind lineKind, continues bool) {
	l := b.add(e, kind)
	i := len(b.lines) - 1
	l.continues = continues && i > 0 && b.lines[i-1].kind == kindProse && b.adjacent(i)
	if !l.continues {
		b.maskPending()
		b.pending.start = e.start
	}
	tail := e.start
	if b.comment.next(b.text, commentOpen, e.start) < e.end {
		tail = b.maskComments(l)
	}
	b.pending.end, b.hiddenUntil = l.end, l.end
	if b.tick.next(b.text, "`", tail) < l.end {
		b.ticks = true
		if f, ok := strayNoteFence(b.text, extent{tail, l.end}); ok {
			b.hiddenUntil = b.addStrayFence(f)
			return
		}
	}
	if l.text == l.end {
		b.lines = b.lines[:i]
	}
}

// maskComments masks the paragraph up to the end of l, moving that end past
// any comment that runs on and l's text past any that it opens with. It returns
// the end of the last comment.
//
// What follows is not yet known to be the same paragraph, so a code span
// cannot run on from a line that holds "<!--".
func (b *lineBuilder) maskComments(l *line) (tail int) {
	tail = l.text
	for h, ok := b.inline.next(b.pending.start, l.end); ok; h, ok = b.inline.next(h.end, l.end) {
		if h.unclosed && h.start == l.text {
			b.report(ProblemUnclosedComment, h.extent, `this comment is never closed, so the rest of the text is hidden; close it with "-->"`)
			h.end, h.unclosed = len(b.text), false
		}
		switch {
		case !h.comment:
			b.mask(h.extent, codeFiller)
		case !h.unclosed:
			b.comments = push(b.comments, h.extent)
			if tail = h.end; tail > l.end {
				l.end = lineEnd(b.text, tail)
			}
			if h.start > l.start || tail < l.end { // or else the line is left out
				b.mask(h.extent, commentFiller)
			}
			if h.start == l.text {
				l.text = blank.skip(b.text, tail)
				l.lead = lower(byteAt(b.text, l.text))
			}
		}
	}
	b.pending.start = l.end
	return tail
}

// maskPending masks the code spans of the paragraph that has just ended.
func (b *lineBuilder) maskPending() {
	if !b.ticks {
		return
	}
	limit := b.pending.end
	for h, ok := b.inline.next(b.pending.start, limit); ok; h, ok = b.inline.next(h.end, limit) {
		if h.comment { // in a title, where it is plain text
			h.end = h.start + len(commentOpen)
		} else {
			b.mask(h.extent, codeFiller)
		}
	}
	b.ticks = false
}

// The fillers of comments and code spans, long enough to mask most in one copy.
var commentFiller, codeFiller = strings.Repeat(" ", 1024), strings.Repeat("`", 1024)

func (b *lineBuilder) mask(e extent, filler string) {
	b.masked = true
	for e.start < e.end {
		e.start += copy(b.buf[e.start:e.end], filler)
	}
}

func (b *lineBuilder) openFence(e extent) {
	b.add(e, kindFence).index = len(b.fences)
	info, below := runEnd(b.text, e.start), min(e.end+1, len(b.text))
	f := fence{
		line:    len(b.lines) - 1,
		opener:  extent{e.start, info},
		info:    extent{info, e.end},
		content: extent{below, below},
	}
	b.fences = push(b.fences, f)
	_, b.inNote = parseNoteTag(f.info.of(b.text))
}

// continueFence adds a line to the open fence, and reports whether it closes it.
func (b *lineBuilder) continueFence(e extent, indented bool) (closed bool) {
	f := &b.fences[len(b.fences)-1]
	opener := f.opener.of(b.text)
	b.extend(e)
	if !indented && strings.HasPrefix(e.of(b.text), opener) && endsLine(b.text, runEnd(b.text, e.start)) {
		f.closer = extent{e.start, runEnd(b.text, e.start)}
		return true
	}
	f.content.end = e.end
	if b.inNote {
		f.closer, f.glued = gluedCloser(b.text, e, opener)
	}
	if f.glued {
		f.content.end = f.closer.start
	}
	return f.glued
}

// addStrayFence splits f off the last line, and returns the end of f.
func (b *lineBuilder) addStrayFence(f fence) (end int) {
	before := &b.lines[len(b.lines)-1]
	l := *before
	l.kind, l.continues, l.text, l.end = kindFence, false, f.opener.start, lineEnd(b.text, f.closer.end)
	before.end = before.text + len(strings.TrimRightFunc(b.text[before.text:f.opener.start], isGap))
	b.pending.end = before.end
	if before.text == before.end {
		b.lines = b.lines[:len(b.lines)-1]
	} else {
		l.start = before.end
	}
	f.line, l.index = len(b.lines), len(b.fences)
	b.fences, b.lines = push(b.fences, f), push(b.lines, l)
	return l.end
}
