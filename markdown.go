package prmeta

import (
	"strings"
)

// This file cuts the text into Markdown's blocks, and turns those into the lines of the document.
//
// A paragraph, a heading, a rule or a fence is told by its first line, and so is a list item that
// is one plain paragraph. The hard part is where other lists, quotes and indented code end, and
// goldmark.go has goldmark decide that.

// readBlocks adds the blocks of b's text, from pos on, to b's document.
func readBlocks(b *lineBuilder, pos int) {
	open := blockNone
	for pos < len(b.text) {
		if b.text[pos] == '\n' && open != blockFence {
			pos++
			open = blockNone
			continue
		}
		e := extent{blank.skip(b.text, pos), lineEnd(b.text, pos)}
		line := e.of(b.text)
		indented := e.start > pos && isCodeIndent(b.text[pos:e.start])
		switch next := blockOf(line); {
		case open == blockFence:
			if b.continueFence(e, indented) {
				open = blockNone
			}
		case next == blockNone:
			open = blockNone
		case open == blockNone && b.opensSquashedLog(e):
			pos = readSquashedLog(b, pos)
			continue
		case open == blockItem && next == blockParagraph,
			open == blockParagraph && (indented || !next.interrupts(line)):
			b.addText(e, lineProse, continuesBlock)
		case next == blockContainer && e.start == pos && isPlainItem(b.text, e):
			e.start += len(listMarker(line)) + len(" ")
			b.addText(e, lineProse, startsBlock)
			open = blockItem
		case next == blockContainer || indented:
			if end := readNested(b, pos); end > pos {
				pos = end
				open = blockNone
				continue
			}
			next = blockParagraph // goldmark sees no such block here
			fallthrough
		default:
			b.open(next, e)
			open = next
		}
		pos = max(e.end, b.readUntil) + 1
	}
}

// codeIndentWidth is how many columns of indentation make a line code.
const codeIndentWidth = 4

// isCodeIndent reports whether the blanks at the start of a line are wide enough for code.
func isCodeIndent(blanks string) bool {
	return len(blanks) >= codeIndentWidth || strings.Contains(blanks, "\t")
}

// A block is what a line opens. It follows CommonMark, with two exceptions. An underlined heading
// is left to appendHeadings, because "/sig node" above a rule is still a command. An HTML block is
// a paragraph, or it would hide every line up to the next blank line.
type block uint8

const (
	blockNone block = iota // a blank line
	blockParagraph
	blockRaw // a comment, <pre> or the like, which ends a paragraph or list above it
	blockHeading
	blockRule
	blockFence
	blockContainer // a list or a quote
	blockItem      // the one paragraph of an item that isPlainItem accepts
)

// blockOf returns the block that line, which has no indentation, would open.
func blockOf(line string) block {
	switch {
	case line == "":
		return blockNone
	case letter.at(line, 0):
		return blockParagraph
	case isHashHeading(line):
		return blockHeading
	case opensFence(line):
		return blockFence
	case opensRawBlock(line):
		return blockRaw
	case isRule(line):
		return blockRule
	case line[0] == '>' || listMarker(line) != "":
		return blockContainer
	}
	return blockParagraph
}

func isHashHeading(line string) bool {
	const deepest = 6
	depth := len(line) - len(strings.TrimLeft(line, "#"))
	return 0 < depth && depth <= deepest && endsMarker(line, depth)
}

// endsMarker reports whether the marker of a heading or an item may end at pos.
func endsMarker(line string, pos int) bool { return pos == len(line) || blank.at(line, pos) }

// opensFence reports whether line is like "```go" or "~~~". A line like "```a```" is a code span.
func opensFence(line string) bool {
	if strings.HasPrefix(line, "```") {
		return !strings.Contains(line[runEnd(line, 0):], "`")
	}
	return strings.HasPrefix(line, "~~~")
}

func opensRawBlock(line string) bool {
	if line[0] != '<' {
		return false
	}
	name, closing := scanTag(line, 0)
	return rawHTMLKind(line) >= 0 || equalFold(name, "pre") && !closing
}

// isRule reports whether line is like "---" or "* * *".
func isRule(line string) bool {
	mark := classOf[byteAt(line, 0)] & (hyphen | emphasis)
	return mark != 0 && (mark | blank).all(line) && strings.Count(line, line[:1]) >= len("---")
}

// listMarker returns the bullet, or the number like "1.", that line starts with, or "".
func listMarker(line string) string {
	const maxDigits = 9
	digits := digit.skip(line, 0)
	marks := "-+*"
	if digits > 0 {
		marks = ".)"
	}
	if digits > maxDigits || !isAnyAt(marks, line, digits) || !endsMarker(line, digits+1) {
		return ""
	}
	return line[:digits+1]
}

// interrupts reports whether line, which would open b, ends a paragraph directly above it. A list
// does so only if it starts with a bullet or at 1, and its first item is not empty.
func (b block) interrupts(line string) bool {
	if b != blockContainer || line[0] == '>' {
		return b != blockParagraph
	}
	marker := listMarker(line)
	number := marker[:len(marker)-1] // "" for a bullet
	return !blank.all(line[len(marker):]) && (number == "" || strings.TrimLeft(number, "0") == "1")
}

// isPlainItem reports whether the line e, which is in column 0, opens a list item that holds one
// paragraph and no more. Nearly all items do, and they need no goldmark.
func isPlainItem(text string, e extent) bool {
	marker := listMarker(e.of(text))
	e.start += len(marker) + len(" ")
	if marker == "" || byteAt(text, e.start-1) != ' ' || blank.at(text, e.start) {
		return false
	}
	for isPlainText(e.of(text)) {
		below := nextLine(text, e.end)
		if below.empty() {
			return true
		}
		adjacent := blank.skipBack(text, below.start) == e.end+1
		if !adjacent || blockOf(below.of(text)) != blockParagraph {
			return inColumn0(text, below.start) // an indented block would belong to the item
		}
		e = below
	}
	return false
}

// isPlainText reports whether line is text that opens nothing that could run on past its
// paragraph: no HTML, link definition or backticks that may open a note's fence.
func isPlainText(line string) bool {
	if blockOf(line) != blockParagraph {
		return false
	}
	mayDefineLink := line[0] == '[' && strings.Contains(line, "]:")
	return !mayDefineLink && !strings.Contains(line, "<") && !strings.Contains(line, "``")
}

// continuation returns what must stand before the later lines of a block whose first line has
// these markers. A quote's marker is repeated and an item's turns into blanks, so "> 1. " gives
// a ">" and four spaces.
func continuation(markers string) string {
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, markers)
}

// This part turns Markdown's blocks into the lines and fences of a document.

// A lineBuilder fills a document from the blocks of its text, and finds their hidden text. It does
// both in one pass, because a comment hides the fences and lists inside it.
type lineBuilder struct {
	*document
	*problems
	inline inlineScanner

	belowMergeHeader bool // a forge or bot has put a header above the message

	// readUntil is the end of the last line of text. A comment, or a note's fence that opens in
	// mid-line, may have carried that line on over the physical lines below, which then open no
	// block.
	readUntil int
	htmlUntil int // the end of the last HTML block
	// waitUntil is where a code span or the like would end that opened on an earlier line. It is a
	// real span only if the paragraph goes on that far, so the lines up to there are not scanned
	// until the paragraph has ended.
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
	b.inline.finishParagraph(b.readUntil)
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
		b.report(ProblemUnclosedFence, extent{f.opener.start, f.info.end}.trim(b.text),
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
		b.addText(e, lineHeading, startsBlock)
	default:
		b.addText(e, lineProse, startsBlock)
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
	b.inline.hideCodeSpans(e)
}

// addTooDeep appends, as code, a line that is nested past maxDepth.
func (b *lineBuilder) addTooDeep(e extent) {
	b.add(e, lineCode)
	if found := *b.problems; len(found) == 0 || found[len(found)-1].code != ProblemTooDeep {
		b.report(ProblemTooDeep, e, "quotes or lists are nested more than 16 deep, so "+
			"this text is not read; nest it less deeply")
	}
}

// The values of addText's argument continues.
const startsBlock, continuesBlock = false, true

// addText appends a line of a paragraph or a heading, and reads as much of its inline syntax as
// decides where the line ends. A link definition or a line of only comments is read, but not
// appended.
func (b *lineBuilder) addText(e extent, kind lineKind, continues bool) {
	i := len(b.lines)
	l := b.add(e, kind)
	if continues && i > 0 {
		l.continues = b.lines[i-1].kind == lineProse && b.adjacent(i)
	}
	if !l.continues {
		b.inline.finishParagraph(b.readUntil)
		b.inline.pos = e.start
		b.waitUntil = 0
		if b.inline.hideDefinition(e.start) {
			b.lines = b.lines[:i]
			b.readUntil = b.inline.pos
			return
		}
	}
	if !l.html && b.text[e.start] == '<' && opensHTMLBlock(e.of(b.text), continues) {
		l.html = true
		b.htmlUntil = nextBlankLine(b.text, e.end)
	}
	tail := e.start // from here on, a note's fence may open in mid-line
	if b.angle.next(b.text, "<", max(e.start, b.waitUntil)) < e.end {
		tail = b.scanLine(l)
	}
	b.readUntil = l.end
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
// anything that runs on to later lines, and l.inner past the comments that l opens with. It returns
// the end of the last comment or of the last thing that ran on, since a note's fence may open in
// mid-line only after that.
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
		b.inline.accept(c)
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
		b.report(ProblemUnclosedFence, extent{c.start, c.start + len(c.lacks) - len("/")},
			"this tag is never closed, so the rest of the text is code; close it with "+asCode(c.lacks))
		return
	}
	opener := rawHTMLKinds[rawHTMLKind(c.of(b.text))].opener
	b.report(ProblemUnclosedComment, extent{c.start, c.start + len(opener)},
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
	stray bool // the opener is in a place where CommonMark sees none, as in "Note: ```release-note"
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
	b.inline.forgetAfter(l.inner)
	b.inline.finishParagraph(before.end)
	if before.inner == before.end {
		b.lines = b.lines[:len(b.lines)-1]
	} else {
		l.start = before.end
	}

	b.fences = append(b.fences, f)
	b.lines = append(b.lines, l)
	b.inline.pos = l.end
	b.readUntil = l.end
}

// This part reads the log that "git merge --squash" puts in a message, which is no Markdown.

// squashedLogHeader is the line that "git merge --squash" writes above its log.
const squashedLogHeader = "Squashed commit of the following:"

// squashedLogLines are git's own lines in that log, between the indented messages.
var squashedLogLines = newPatterns(
	"commit {_hash}",
	"commit {_hash} ({_names...})",
	"Merge: {_hash} {_hash}",
	"Author: {_name...} <{_address}>",
	"Date: {_date...}",
	"... and {_count} more commits", // Bitbucket adds this
)

// opensSquashedLog reports whether the line e is the first "commit HASH" below squashedLogHeader.
func (b *lineBuilder) opensSquashedLog(e extent) bool {
	if b.mode == modePR || len(b.lines) == 0 || !strings.HasPrefix(e.of(b.text), "commit ") {
		return false
	}
	above := strings.TrimSpace(b.last().whole().of(b.text))
	return above == squashedLogHeader && squashedLogLines.matches(e.of(b.text))
}

// readSquashedLog adds the log of "git merge --squash" that starts at pos, and returns its end.
// Git's own lines are marked as a merge tool's. The messages, which Markdown would take for
// indented code, become paragraphs and items.
func readSquashedLog(b *lineBuilder, pos int) (end int) {
	if len(b.lines) > 1 || b.belowMergeHeader { // otherwise squashedLogHeader is the title
		header := b.last()
		header.byMergeTool = true
		header.inner = header.end
	}
	for e := nextLine(b.text, pos); !e.empty(); e = nextLine(b.text, max(e.end, b.readUntil)) {
		start := lineStart(b.text, e.start)
		switch {
		case strings.HasPrefix(b.text[start:], gitIndent):
			b.addSquashed(e)
		case start == pos, // this line opened the log, and may be slightly indented
			start == e.start && squashedLogLines.matches(e.of(b.text)):
			l := b.add(extent{e.end, e.end}, lineProse)
			l.byMergeTool = true
		default:
			return start
		}
	}
	return len(b.text)
}

// addSquashed appends the line e of a squashed commit's message.
func (b *lineBuilder) addSquashed(e extent) {
	marker := listMarker(e.of(b.text))
	e.start = blank.skip(b.text, e.start+len(marker))
	if e.empty() {
		return
	}
	i := len(b.lines)
	b.addText(e, lineProse, marker == "" && b.last().squashed)
	if i < len(b.lines) && b.lines[i].kind == lineProse {
		b.lines[i].squashed = true
	}
}
