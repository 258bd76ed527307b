package prmeta

import "strings"

// This file turns Markdown's blocks into the lines and fences of a document.

// A lineBuilder fills a document from the blocks of its text, and finds their hidden text. It does
// both in one pass, because a comment hides the fences and lists inside it.
type lineBuilder struct {
	*document
	problems *problems
	inline   inlineScanner

	belowMergeHeader bool // a forge or bot has put a header above the message

	// takenUntil is the end of the last line of text. A comment or a note's stray fence may have
	// carried that line on over the physical lines below, which then open no block.
	takenUntil int
	htmlUntil  int // the end of the last HTML block
	// waitUntil is the end of something like a code span that opened on an earlier line. It is one
	// only if the paragraph goes on that far, so the lines up to there are scanned when the
	// paragraph has ended.
	waitUntil int

	angle, backtick, emptyLine finder
}

// reset empties d, keeping the memory of its lists, and readies b to fill it from src.
func (b *lineBuilder) reset(d *document, src source, found *problems) {
	*b = lineBuilder{document: d, problems: found}
	b.inline = inlineScanner{src: src.text, found: d.hidden[:0]}
	if strings.Contains(src.text, "]:") {
		b.inline.definitions = map[string]definition{}
	}
	*d = document{
		source: src, lines: d.lines[:0], fences: d.fences[:0], labels: d.labels[:0],
		comments: d.comments[:0],
	}
}

// finish completes the document after its last block, and reports a fence that is still open.
func (b *lineBuilder) finish() {
	b.inline.finishParagraph(b.takenUntil)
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
				"close it with a line of "+asCode(f.opener.of(b.text)))
	}
}

// joinCommentedLines joins each line that starts inside a comment to the one above. That cannot
// be done sooner, because a "<!--" in the middle of a paragraph opens a comment only if the
// paragraph goes on to close it.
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

func (b *lineBuilder) last() *line { return &b.lines[len(b.lines)-1] }

// open appends the line e, which opens a block that holds only text.
func (b *lineBuilder) open(leaf block, e extent) {
	switch leaf {
	case blockFence:
		b.openFence(e)
	case blockRule:
		b.add(e, lineRule)
	case blockHeading:
		b.addText(e, lineHeading, false)
	default:
		b.addText(e, lineProse, false)
	}
}

// add appends a line whose text, after any markers, is e.
func (b *lineBuilder) add(e extent, kind lineKind) *line {
	start := lineStart(b.text, e.start)
	b.lines = append(b.lines, line{start: start, inner: e.start, end: e.end, kind: kind})
	l := b.last()
	for i := start; i < l.inner; i++ {
		if b.text[i] == '>' {
			l.quoted = true
			l.item = false
		} else if !blank.at(b.text, i) {
			l.item = true
		}
	}
	l.html = start < b.htmlUntil
	return l
}

// extend adds e, unless it is blank, to the code block that is the last line.
func (b *lineBuilder) extend(e extent) {
	if !e.empty() {
		b.last().end = e.end
	}
}

// addTitle appends a title. It is no part of the Markdown, and so cannot open a comment or a
// fence over the body.
func (b *lineBuilder) addTitle(e extent) {
	b.lines = append(b.lines, line{start: e.start, inner: e.start, end: e.end})
	b.inline.takeCodeSpans(e)
}

// addTooDeep appends, as code, a line that is nested past maxDepth.
func (b *lineBuilder) addTooDeep(e extent) {
	b.add(e, lineCode)
	if found := *b.problems; len(found) == 0 || found[len(found)-1].code != ProblemTooDeep {
		b.problems.report(ProblemTooDeep, e, "quotes or lists are nested more than 16 deep, so "+
			"this text is not read; nest it less deeply")
	}
}

// addText appends a line of a paragraph or a heading, and reads as much of its inline syntax as
// decides where the line ends. The flag continues is set unless the line opens its block.
func (b *lineBuilder) addText(e extent, kind lineKind, continues bool) {
	i := len(b.lines)
	l := b.add(e, kind)
	if continues && i > 0 {
		l.continues = b.lines[i-1].kind == lineProse && b.adjacent(i)
	}
	if !l.continues {
		b.inline.finishParagraph(b.takenUntil)
		b.inline.pos = e.start
		b.waitUntil = 0
		if b.inline.takeDefinition(e.start) {
			b.lines = b.lines[:i]
			b.takenUntil = b.inline.pos
			return
		}
	}
	if !l.html && b.text[e.start] == '<' && opensHTMLBlock(e.of(b.text), continues) {
		l.html = true
		b.htmlUntil = nextBlankLine(b.text, e.end)
	}
	tail := e.start
	if b.angle.next(b.text, "<", max(e.start, b.waitUntil)) < e.end {
		tail = b.scanLine(l)
	}
	b.takenUntil = l.end
	if b.backtick.next(b.text, "`", tail) < l.end {
		if f, ok := strayNoteFence(b.text, extent{tail, l.end}); ok {
			b.addStrayFence(f)
			return
		}
	}
	if l.inner == l.end { // it holds only comments
		b.lines = b.lines[:i]
	}
}

// scanLine reads the inline syntax of the open paragraph up to the end of l. It moves l.end past
// anything that runs on to later lines, and l.inner past the comments that l opens with. It
// returns the end of the last comment or of the last thing that ran on. Only after that may a
// note's stray fence open.
func (b *lineBuilder) scanLine(l *line) (tail int) {
	tail = l.inner
	for {
		c, ok := b.inline.next(l.end, inlineLimits{
			paragraph: b.emptyLine.next(b.text, "\n\n", l.end),
			runOn:     len(b.text),
			lineStart: l.inner,
			inHTML:    l.html,
		})
		if !ok {
			return tail
		}
		if c.next > l.end {
			if !c.runsOn {
				b.waitUntil = c.next
				return tail
			}
			tail = c.next
			l.end = lineEnd(b.text, c.next)
		}
		b.inline.take(c)
		if c.lacks != "" {
			b.reportUnclosed(c)
		}
		if c.kind == hiddenComment {
			tail = c.next
			if c.start == l.inner {
				l.inner = blank.skip(b.text, c.end)
			}
		}
	}
}

// reportUnclosed reports a comment or a code element that hides the rest of the text.
func (b *lineBuilder) reportUnclosed(c construct) {
	b.lacks = c.lacks
	if c.kind == hiddenCode {
		b.problems.report(ProblemUnclosedFence, extent{c.start, c.start + len(c.lacks) - len("/")},
			"this tag is never closed, so the rest of the text is code; close it with "+asCode(c.lacks))
		return
	}
	opener := rawHTMLKinds[rawHTMLKind(c.of(b.text))].opener
	b.problems.report(ProblemUnclosedComment, extent{c.start, c.start + len(opener)},
		"this comment is never closed, so the rest of the text is hidden; "+
			"close it with "+asCode(c.lacks))
}

// A fence is a fenced code block.
type fence struct {
	opener  extent // the backticks or tildes
	info    extent // the rest of the opening line
	content extent
	closer  extent // empty if the fence is never closed

	isNote bool    // the info string is a note's tag, like "release-note"
	tag    noteTag // what that tag says

	// These mark a note's fence that CommonMark would read differently, though the author plainly
	// meant a note.
	stray bool // the opener is none to CommonMark, as in "Note: ```release-note"
	glued bool // the closer ends the last line of content, as in "NONE```"
}

func (f *fence) closed() bool { return !f.closer.empty() }

// openFence appends the fence whose first line is e.
func (b *lineBuilder) openFence(e extent) {
	l := b.add(e, lineFence)
	l.fence = int32(len(b.fences))
	info := extent{runEnd(b.text, e.start), e.end}
	below := min(e.end+1, len(b.text))
	f := fence{opener: extent{e.start, info.start}, info: info, content: extent{below, below}}
	f.tag, f.isNote = parseNoteTag(info.of(b.text))
	b.fences = append(b.fences, f)
}

// continueFence adds the line e to the open fence, and reports whether the line closes the fence.
func (b *lineBuilder) continueFence(e extent, indented bool) (closed bool) {
	f := &b.fences[len(b.fences)-1]
	opener := f.opener.of(b.text)
	b.extend(e)
	if !indented && strings.HasPrefix(e.of(b.text), opener) {
		if end := runEnd(b.text, e.start); endsLine(b.text, end) {
			f.closer = extent{e.start, end}
			return true
		}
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

// addStrayFence makes a line of its own for f, which opens in the middle of the last line, as in
// "Note: ```release-note".
func (b *lineBuilder) addStrayFence(f fence) {
	before := b.last()
	l := *before
	l.kind = lineFence
	l.fence = int32(len(b.fences))
	l.continues = false
	l.inner = f.opener.start
	l.end = lineEnd(b.text, f.closer.end)

	before.end = before.inner + len(strings.TrimRightFunc(b.text[before.inner:l.inner], isGap))
	b.inline.dropFrom(l.inner)
	b.inline.finishParagraph(before.end)
	if before.inner == before.end {
		b.lines = b.lines[:len(b.lines)-1]
	} else {
		l.start = before.end
	}

	b.fences = append(b.fences, f)
	b.lines = append(b.lines, l)
	b.inline.pos = l.end
	b.takenUntil = l.end
}
