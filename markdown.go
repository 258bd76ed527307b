package prmeta

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	gmtext "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// This file finds the blocks of the Markdown, and is the one that knows goldmark.
//
// A block that holds only text is told by its first line, and so is a list item that is
// one plain paragraph. The hard part is where other lists, quotes and indented code end,
// and goldmark decides that: it is given the text from such a block on, and is stopped
// at the first line outside them.

// maxDepth caps the nesting of quotes and lists. Goldmark's time for a line
// grows with the depth, and real messages nest 2 deep.
const maxDepth = 16

// readBlocks reports the blocks of b's text, from pos on, to b.
func readBlocks(b *lineBuilder, pos int) {
	for open := blockNone; pos < len(b.text); {
		if b.text[pos] == '\n' && open != blockFence {
			pos, open = pos+1, blockNone
			continue
		}
		e := extent{blank.skip(b.text, pos), lineEnd(b.text, pos)}
		indented := e.start > pos && (e.start-pos >= 4 || strings.Contains(b.text[pos:e.start], "\t"))
		line := e.of(b.text)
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
			b.addText(e, lineProse, true)
		case next == blockContainer && e.start == pos && isPlainItem(b.text, e):
			b.addText(extent{e.start + len(listMarker(line)) + len(" "), e.end}, lineProse, false)
			open = blockItem
		case next == blockContainer || indented:
			if end := readNested(b, pos); end > pos {
				pos, open = end, blockNone
				continue
			}
			next = blockParagraph // goldmark sees no such block here
			fallthrough
		default:
			b.open(next, e)
			open = next
		}
		pos = max(e.end, b.hiddenUntil) + 1
	}
}

// The priorities are CommonMark's. No node keeps any inline text, so goldmark's
// inline phase has nothing to do.
var nestedParser = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
	util.Prioritized[parser.BlockParser](leafParser{triggers: "-*_#`~<"}, 200),
	util.Prioritized[parser.BlockParser](containerParser{parser.NewListParser()}, 300),
	util.Prioritized[parser.BlockParser](containerParser{parser.NewListItemParser()}, 400),
	util.Prioritized[parser.BlockParser](codeParser{parser.NewCodeBlockParser()}, 500),
	util.Prioritized[parser.BlockParser](containerParser{parser.NewBlockquoteParser()}, 800),
	util.Prioritized[parser.BlockParser](leafParser{}, 1000),
))

var nestingKey = parser.NewContextKey()

// A nesting is one run of goldmark. The parsers below pass its lines on as they
// go by, because the finished tree lacks positions that the stages need.
type nesting struct {
	*lineBuilder
	base, end int   // the run's part of the text; the end moves up when it is found
	leaf      block // the last one opened
}

// readNested reads the lists, quotes and indented code that start at pos, and
// returns where they end.
func readNested(b *lineBuilder, pos int) (end int) {
	n, pc := &nesting{lineBuilder: b, base: pos, end: len(b.text)}, parser.NewContext()
	pc.Set(nestingKey, n)
	nestedParser.ParseStringSource(b.text[pos:], parser.WithContext(pc))
	return n.end
}

// current returns the run, and the unread part of the reader's line without its
// indentation and LF.
func current(r gmtext.Reader, pc parser.Context) (*nesting, extent) {
	n := pc.Get(nestingKey).(*nesting)
	_, unread := r.Position()
	end := n.base + unread.Stop
	if byteAt(n.text, end-1) == '\n' {
		end--
	}
	return n, extent{min(blank.skip(n.text, n.base+unread.Start), end), end}
}

// hides reports whether the line e belongs to a comment or the like that opened
// above it. Such a line continues every open block.
func (n *nesting) hides(e extent) bool { return e.end <= n.hiddenUntil }

// mayOpen reports whether the line e may open a block in this run.
func (n *nesting) mayOpen(e extent) bool { return !e.empty() && !n.hides(e) && e.start < n.end }

// prune drops the finished block before node, so that the tree stays a few nodes
// large however long the text is.
func prune(node ast.Node) {
	if before := node.PreviousSibling(); before != nil {
		node.Parent().RemoveChild(before)
	}
}

// A leafParser reads the blocks that hold only text. Without triggers it takes any
// line that no other parser wants, as a paragraph.
type leafParser struct{ triggers string }

func (p leafParser) Trigger() []byte {
	if p.triggers == "" {
		return nil
	}
	return []byte(p.triggers)
}

func (p leafParser) CanInterruptParagraph() bool { return p.triggers != "" }

func (leafParser) CanAcceptIndentedLine() bool { return false }

func (leafParser) Close(node ast.Node, _ gmtext.Reader, _ parser.Context) { prune(node) }

func (p leafParser) Open(parent ast.Node, r gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	n, e := current(r, pc)
	leaf := blockOf(e.of(n.text))
	if leaf == blockContainer {
		leaf = blockParagraph
	}
	if !n.mayOpen(e) || leaf == blockParagraph && p.triggers != "" {
		return nil, parser.NoChildren
	}
	if parent.Kind() == ast.KindDocument {
		n.end = lineStart(n.text, e.start)
		return nil, parser.NoChildren
	}
	n.open(leaf, e)
	r.AdvanceToEOL()
	if n.leaf = leaf; leaf == blockParagraph {
		return ast.NewParagraph(), parser.NoChildren
	}
	return ast.NewThematicBreak(), parser.NoChildren // to goldmark, any other leaf is the same
}

func (leafParser) Continue(_ ast.Node, r gmtext.Reader, pc parser.Context) parser.State {
	state := parser.Continue | parser.NoChildren
	switch n, e := current(r, pc); {
	case n.hides(e):
	case n.leaf == blockParagraph && n.mayOpen(e):
		n.addText(e, lineProse, true)
	case n.leaf == blockFence:
		line, _ := r.PeekLine()
		if width, _ := util.IndentWidth(line, r.LineOffset()); n.continueFence(e, width >= 4) {
			state = parser.Close
		}
	default:
		return parser.Close
	}
	r.AdvanceToEOL()
	return state
}

// A codeParser reads indented code.
type codeParser struct{ parser.BlockParser }

func (p codeParser) Open(parent ast.Node, r gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	n, e := current(r, pc)
	if !n.mayOpen(e) {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, r, pc)
	if node != nil {
		n.add(e, lineCode)
	}
	return node, state
}

func (p codeParser) Continue(node ast.Node, r gmtext.Reader, pc parser.Context) parser.State {
	n, e := current(r, pc)
	state := p.BlockParser.Continue(node, r, pc)
	if state != parser.Close {
		n.extend(e)
	}
	return state
}

// A containerParser reads lists, their items or quotes, down to maxDepth. A deeper
// list or quote becomes a leaf, or else its markers and fences would turn into live
// text. Items are never capped, because a list without its item corrupts the tree.
type containerParser struct{ parser.BlockParser }

func (p containerParser) Open(parent ast.Node, r gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	n, e := current(r, pc)
	if !n.mayOpen(e) {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, r, pc)
	if node == nil || node.Kind() == ast.KindListItem || depth(parent) < maxDepth {
		return node, state
	}
	n.addTooDeep(e)
	r.AdvanceToEOL()
	return ast.NewThematicBreak(), parser.NoChildren
}

func isTooDeep(node ast.Node) bool { return node.Kind() == ast.KindThematicBreak }

func (p containerParser) Continue(node ast.Node, r gmtext.Reader, pc parser.Context) parser.State {
	n, e := current(r, pc)
	switch {
	case n.hides(e):
		return parser.Continue | parser.HasChildren
	case !isTooDeep(node):
		return p.BlockParser.Continue(node, r, pc)
	}
	if rest, _ := r.PeekLine(); !e.empty() && rest[0] != '>' && !util.IsSpace(rest[0]) {
		return parser.Close
	}
	n.extend(e)
	r.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (p containerParser) Close(node ast.Node, r gmtext.Reader, pc parser.Context) {
	if !isTooDeep(node) {
		p.BlockParser.Close(node, r, pc)
	}
	prune(node)
}

func depth(node ast.Node) (containers int) {
	for ; node != nil; node = node.Parent() {
		if kind := node.Kind(); kind == ast.KindList || kind == ast.KindBlockquote {
			containers++
		}
	}
	return containers
}

// A lineBuilder fills a document from the blocks of its text, and finds their
// hidden text. It does both in one pass because a comment hides the fences and
// lists inside it.
type lineBuilder struct {
	*document
	problems *problems
	inline   inlineScanner

	belowMergeHeader bool // a forge or bot has wrapped the message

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
		b.add(e, lineRule)
	case blockHeading:
		b.addText(e, lineHeading, false)
	default:
		b.addText(e, lineProse, false)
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
	b.add(e, lineCode)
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
		l.continues = b.lines[i-1].kind == lineProse && b.adjacent(i)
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
		c, ok := b.inline.next(l.end, inlineLimits{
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
	opener := rawHTMLKinds[rawHTMLKind(c.of(b.text))].open
	b.problems.report(ProblemUnclosedComment, extent{c.start, c.start + len(opener)},
		"this comment is never closed, so the rest of the text is hidden; "+
			"close it with "+quote(c.lacks))
}

func (b *lineBuilder) openFence(e extent) {
	b.add(e, lineFence).fence = int32(len(b.fences))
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
	l.kind, l.continues, l.inner, l.end = lineFence, false, f.opener.start,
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

// A block is what a line opens, going by CommonMark. Underlined headings are
// left to appendHeadings, because "/sig node" above a rule is still a command, and
// HTML blocks are paragraphs, or they would hide every line up to a blank one.
type block uint8

const (
	blockNone block = iota
	blockParagraph
	blockRaw // a comment, <pre> or the like, which ends a paragraph or list above it
	blockHeading
	blockRule
	blockFence
	blockContainer // a list or a quote
	blockItem      // the paragraph of a plain item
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
	rest := strings.TrimLeft(line, "#")
	depth := len(line) - len(rest)
	return 0 < depth && depth <= deepest && endsMarker(line, depth)
}

// endsMarker reports whether the marker of a heading or an item may end at pos.
func endsMarker(line string, pos int) bool { return pos == len(line) || blank.at(line, pos) }

func opensFence(line string) bool {
	if !isAnyAt("`~", line, 0) {
		return false
	}
	run := runEnd(line, 0)
	return run >= len("```") && (line[0] == '~' || !strings.Contains(line[run:], "`"))
}

func opensRawBlock(line string) bool {
	if line[0] != '<' {
		return false
	}
	name, closing := scanTag(line, 0)
	return rawHTMLKind(line) >= 0 || equalFold(name, "pre") && !closing
}

func isRule(line string) bool {
	if !(hyphen | emphasis).at(line, 0) {
		return false
	}
	count := 0
	for i := 0; i < len(line); i = blank.skip(line, i+1) {
		if line[i] != line[0] {
			return false
		}
		count++
	}
	return count >= len("---")
}

// listMarker returns the bullet or the "1." that line starts with, or "".
func listMarker(line string) string {
	const maxDigits = 9
	digits, marks := digit.skip(line, 0), "-+*"
	if digits > 0 {
		marks = ".)"
	}
	if digits > maxDigits || !isAnyAt(marks, line, digits) || !endsMarker(line, digits+1) {
		return ""
	}
	return line[:digits+1]
}

// interrupts reports whether line, which would open b, ends a paragraph above it.
// A list does only if it starts with a bullet or at 1, and not with an empty item.
func (b block) interrupts(line string) bool {
	if b != blockContainer || line[0] == '>' {
		return b != blockParagraph
	}
	marker := listMarker(line)
	number := marker[:len(marker)-1]
	return !blank.all(line[len(marker):]) && (number == "" || strings.TrimLeft(number, "0") == "1")
}

// isPlainItem reports whether the line e, in column 0, opens a list item that is one
// paragraph and no more. Nearly all are, and goldmark has nothing to decide about them.
func isPlainItem(text string, e extent) bool {
	marker := listMarker(e.of(text))
	if marker == "" || !strings.HasPrefix(e.of(text)[len(marker):], " ") {
		return false
	}
	if e.start += len(marker) + len(" "); blank.at(text, e.start) {
		return false
	}
	for isPlainText(e.of(text)) {
		below := nextLine(text, e.end)
		switch adjacent := blank.skipBack(text, below.start) == e.end+1; {
		case below.empty():
			return true
		case !adjacent:
			return inColumn0(text, below.start)
		case blockOf(below.of(text)) != blockParagraph:
			return inColumn0(text, below.start)
		}
		e = below
	}
	return false
}

// isPlainText reports whether line is text in which nothing can run on past its end.
func isPlainText(line string) bool {
	if blockOf(line) != blockParagraph {
		return false
	}
	mayDefineLink := line[0] == '[' && strings.Contains(line, "]:")
	return !mayDefineLink && !strings.Contains(line, "<") && !strings.Contains(line, "``")
}

// continuation returns what stands before the later lines of a block whose first has these
// markers: those of its quotes, and blanks for those of its items.
func continuation(markers string) string {
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, markers)
}

// opensSquashedLog reports whether the line e is the first "commit HASH" of such a log.
func (b *lineBuilder) opensSquashedLog(e extent) bool {
	if b.mode == modePR || len(b.lines) == 0 || !strings.HasPrefix(e.of(b.text), "commit ") {
		return false
	}
	above := strings.TrimSpace(b.last().whole().of(b.text))
	return above == squashedLogHeader && squashedLogLines.matches(e.of(b.text))
}

// readSquashedLog adds the log that starts at pos, and returns its end. Git's own lines are an
// envelope's, and the messages are plain paragraphs and items.
func readSquashedLog(b *lineBuilder, pos int) (end int) {
	if header := b.last(); len(b.lines) > 1 || b.belowMergeHeader { // or else it is the title
		header.byMergeTool, header.inner = true, header.end
	}
	for e := nextLine(b.text, pos); !e.empty(); e = nextLine(b.text, max(e.end, b.hiddenUntil)) {
		start := lineStart(b.text, e.start)
		switch {
		case strings.HasPrefix(b.text[start:], gitIndent):
			b.addSquashed(e)
		case start == e.start && squashedLogLines.matches(e.of(b.text)):
			b.add(extent{e.end, e.end}, lineProse).byMergeTool = true
		default:
			return start
		}
	}
	return len(b.text)
}

// addSquashed appends the line e of a squashed commit's message.
func (b *lineBuilder) addSquashed(e extent) {
	marker, first := listMarker(e.of(b.text)), len(b.lines)
	if e.start = blank.skip(b.text, e.start+len(marker)); !e.empty() {
		b.addText(e, lineProse, marker == "" && b.last().squashed)
	}
	if first < len(b.lines) && b.lines[first].kind == lineProse {
		b.lines[first].squashed = true
	}
}

// A fence is a fenced code block.
type fence struct {
	opener  extent // the backticks or tildes
	info    extent // the rest of the opening line
	content extent
	closer  extent // empty if the fence is never closed

	isNote bool    // its info string says so
	tag    noteTag // and what more
	// CommonMark reads these differently, but the author meant a note.
	stray bool // the opener is not a fence
	glued bool // the closer ends the last line of content
}

func (f *fence) closed() bool { return !f.closer.empty() }

// The lines that "git merge --squash" writes above the indented messages.
const squashedLogHeader = "Squashed commit of the following:"

var squashedLogLines = newPatterns(
	"commit {_hash}",
	"commit {_hash} ({_names...})",
	"Merge: {_hash} {_hash}",
	"Author: {_name...} <{_address}>",
	"Date: {_date...}",
	"... and {_count} more commits", // Bitbucket's
)
