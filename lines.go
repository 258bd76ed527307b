package prmeta

import (
	"slices"
	"strings"
)

// A lineBuilder fills a document from the blocks that goldmark finds, and
// masks their comments and code spans. It does both in one pass because a
// comment hides the fences and lists inside it.
type lineBuilder struct {
	*document
	buf    []byte // goldmark's input, which masking turns into live
	masked bool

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

// addText appends a line of a paragraph or heading. It returns where the line
// ends, which is past e if a comment or a stray note fence runs on.
func (b *lineBuilder) addText(e extent, kind lineKind, continues bool) (end int) {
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
	b.pending.end, end = l.end, l.end
	if b.tick.next(b.text, "`", tail) < end {
		b.ticks = true
		if f, ok := strayNoteFence(b.text, extent{tail, end}); ok {
			return b.addStrayFence(f)
		}
	}
	if l.text == l.end {
		b.lines = b.lines[:i]
	}
	return end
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

// continueFence adds a line of content to the open fence, and reports whether
// a closer glued to it ends the fence.
func (b *lineBuilder) continueFence(e extent) (glued bool) {
	f := &b.fences[len(b.fences)-1]
	b.extend(e)
	f.content.end = e.end
	if b.inNote {
		f.closer, f.glued = gluedCloser(b.text, e, f.opener.of(b.text))
	}
	if f.glued {
		f.content.end = f.closer.start
	}
	return f.glued
}

func (b *lineBuilder) closeFence(e extent) {
	b.extend(e)
	b.fences[len(b.fences)-1].closer = extent{e.start, runEnd(b.text, e.start)}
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
