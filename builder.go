package prmeta

import "strings"

// A lineBuilder fills a document from the blocks of its text, and finds their
// hidden text. It does both in one pass because a comment hides the fences and
// lists inside it.
type lineBuilder struct {
	*document
	problems *problems
	inline   inlineScanner

	belowEnvelope bool // a forge or bot has wrapped the message

	// hiddenUntil is the end of the last line of text, which a comment or a stray
	// note fence may have carried on over the lines below.
	hiddenUntil int
	htmlUntil   int // the end of the last HTML block
	// undecided is the end of a construct that is one only if the open paragraph
	// goes on that far. The lines up to there wait for the paragraph's end.
	undecided        int
	angle, tick, gap finder
}

// reset makes b fill d, and reuse the memory of its lists.
func (b *lineBuilder) reset(d *document, src source, found *problems) {
	*b = lineBuilder{document: d, problems: found}
	b.inline = inlineScanner{src: src.text, found: d.hidden[:0], defines: strings.Contains(src.text, "]:")}
	*d = document{
		source: src, lines: d.lines[:0], fences: d.fences[:0], labels: d.labels[:0], comments: d.comments[:0],
	}
}

func (b *lineBuilder) last() *line { return &b.lines[len(b.lines)-1] }

func (b *lineBuilder) finish() {
	b.inline.finishParagraph(b.hiddenUntil)
	b.hidden, b.definitions = b.inline.finish()
	b.live = masked(b.text, b.hidden)
	for _, h := range b.hidden {
		if h.kind == hiddenComment {
			b.comments = append(b.comments, h.extent)
		}
	}
	b.joinCommentedLines()
	if len(b.lines) == 0 || b.last().quoted {
		return
	}
	if f := b.fenceOf(b.last()); f != nil && !f.closed() {
		b.problems.report(ProblemUnclosedFence, extent{f.opener.start, f.info.end}.trim(b.text),
			"this fence is never closed, so the rest of the text is code; "+
				"close it with a line of "+quote(f.opener.of(b.text)))
	}
}

// joinCommentedLines joins each line that starts inside a comment to the one above. A
// comment that opens in a paragraph is known to be one only at the paragraph's end.
func (b *lineBuilder) joinCommentedLines() {
	if len(b.comments) == 0 {
		return
	}
	kept := b.lines[:0]
	for _, l := range b.lines {
		if l.continues && covers(b.comments, l.start-1) {
			kept[len(kept)-1].end = l.end
		} else {
			kept = append(kept, l)
		}
	}
	b.lines = kept
}

// add appends a line whose text, after any markers, is e.
func (b *lineBuilder) add(e extent, kind lineKind) *line {
	b.lines = append(b.lines, line{start: lineStart(b.text, e.start), inner: e.start, end: e.end, kind: kind})
	l := b.last()
	for i := l.start; i < l.inner; i++ {
		if b.text[i] == '>' {
			l.quoted, l.item = true, false
		} else if !blank.at(b.text, i) {
			l.item = true
		}
	}
	l.html = l.start < b.htmlUntil
	return l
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
		b.last().end = e.end
	}
}

// addTitle appends a title that is no part of the Markdown, and so cannot open
// a comment or a fence over the body.
func (b *lineBuilder) addTitle(e extent) {
	b.lines = append(b.lines, line{start: e.start, inner: e.start, end: e.end})
	b.inline.takeCodeSpans(e)
}

func (b *lineBuilder) addTooDeep(e extent) {
	b.add(e, kindCode)
	if found := *b.problems; len(found) == 0 || found[len(found)-1].code != ProblemTooDeep {
		b.problems.report(ProblemTooDeep, e, "quotes or lists are nested more than 16 deep, so "+
			"this text is not read; nest it less deeply")
	}
}

// addText appends a line of a paragraph or heading.
func (b *lineBuilder) addText(e extent, kind lineKind, continues bool) {
	i := len(b.lines)
	l := b.add(e, kind)
	if continues && i > 0 {
		l.continues = b.lines[i-1].kind == kindProse && b.adjacent(i)
	}
	if !l.continues {
		b.inline.finishParagraph(b.hiddenUntil)
		b.inline.pos, b.undecided = e.start, 0
		if b.inline.takeDefinition(e.start) {
			b.lines, b.hiddenUntil = b.lines[:i], b.inline.pos
			return
		}
	}
	if !l.html && b.text[e.start] == '<' && opensHTMLBlock(e.of(b.text), continues) {
		l.html, b.htmlUntil = true, nextBlankLine(b.text, e.end)
	}
	tail := e.start
	if b.angle.next(b.text, "<", max(e.start, b.undecided)) < e.end {
		tail = b.scanLine(l)
	}
	if b.hiddenUntil = l.end; b.tick.next(b.text, "`", tail) < l.end {
		if f, ok := strayNoteFence(b.text, extent{tail, l.end}); ok {
			b.hiddenUntil = b.addStrayFence(f)
			return
		}
	}
	if l.inner == l.end {
		b.lines = b.lines[:i]
	}
}

// scanLine scans the paragraph up to the end of l, moving that end past anything
// that runs on, and l's inner text past any comments that it opens with. It returns
// the end of the last comment or run-on.
func (b *lineBuilder) scanLine(l *line) (tail int) {
	for tail = l.inner; ; {
		c, ok := b.inline.next(l.end, reach{
			paragraph: b.gap.next(b.text, "\n\n", l.end), runOn: len(b.text),
			lineStart: l.inner, inHTML: l.html,
		})
		if !ok {
			return tail
		}
		if c.next > l.end && !c.runsOn {
			b.undecided = c.next
			return tail
		}
		b.inline.take(c)
		if c.lacks != "" {
			b.reportUnclosed(c)
		}
		if c.next > l.end || c.kind == hiddenComment {
			tail = c.next
		}
		if c.next > l.end {
			l.end = lineEnd(b.text, c.next)
		}
		if c.kind == hiddenComment && c.start == l.inner {
			l.inner = blank.skip(b.text, c.end)
		}
	}
}

func (b *lineBuilder) reportUnclosed(c construct) {
	b.lacks = c.lacks
	if c.kind == hiddenCode {
		b.problems.report(ProblemUnclosedFence, extent{c.start, c.start + len(c.lacks) - len("/")},
			"this tag is never closed, so the rest of the text is code; close it with "+quote(c.lacks))
		return
	}
	opener := rawForms[rawFormOf(c.of(b.text))].open
	b.problems.report(ProblemUnclosedComment, extent{c.start, c.start + len(opener)},
		"this comment is never closed, so the rest of the text is hidden; "+
			"close it with "+quote(c.lacks))
}

func (b *lineBuilder) openFence(e extent) {
	b.add(e, kindFence).fence = int32(len(b.fences))
	info, below := runEnd(b.text, e.start), min(e.end+1, len(b.text))
	f := fence{opener: extent{e.start, info}, info: extent{info, e.end}, content: extent{below, below}}
	f.tag, f.isNote = parseNoteTag(f.info.of(b.text))
	b.fences = append(b.fences, f)
}

// continueFence adds a line to the open fence, and reports whether it closes it.
func (b *lineBuilder) continueFence(e extent, indented bool) (closed bool) {
	f := &b.fences[len(b.fences)-1]
	opener := f.opener.of(b.text)
	b.extend(e)
	if !indented && strings.HasPrefix(e.of(b.text), opener) &&
		endsLine(b.text, runEnd(b.text, e.start)) {
		f.closer = extent{e.start, runEnd(b.text, e.start)}
		return true
	}
	f.content.end = e.end
	if f.isNote {
		f.closer, f.glued = gluedCloser(b.text, e, opener)
	}
	if f.glued {
		f.content.end = f.closer.start
	}
	return f.glued
}

// addStrayFence splits f off the last line, and returns the end of f.
func (b *lineBuilder) addStrayFence(f fence) (end int) {
	before := b.last()
	l := *before
	l.kind, l.continues, l.inner, l.end = kindFence, false, f.opener.start,
		lineEnd(b.text, f.closer.end)
	before.end = before.inner + len(strings.TrimRightFunc(b.text[before.inner:f.opener.start], isGap))
	b.inline.dropFrom(f.opener.start)
	b.inline.finishParagraph(before.end)
	b.inline.pos = l.end
	if before.inner == before.end {
		b.lines = b.lines[:len(b.lines)-1]
	} else {
		l.start = before.end
	}
	l.fence = int32(len(b.fences))
	b.fences, b.lines = append(b.fences, f), append(b.lines, l)
	return l.end
}
