package prmeta

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// This is the one file that knows goldmark. Goldmark decides where each block
// starts and ends, and the parsers here pass that on to a lineBuilder as it
// happens, because the finished tree lacks positions that the stages need.
// No node keeps its text, so goldmark's inline phase has nothing to do.

// maxDepth caps the nesting of quotes and lists. Goldmark's time for a line
// grows with the depth, and real messages nest 2 deep.
const maxDepth = 16

// The priorities are CommonMark's. Setext headings are left out because
// "/sig node" above a rule is still a command, and HTML blocks because
// they would hide every line up to the next blank one.
var blockParser = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
	util.Prioritized[parser.BlockParser](&leafParser{pruning{parser.NewThematicBreakParser()}, kindRule}, 200),
	util.Prioritized[parser.BlockParser](&containerParser{pruning{parser.NewListParser()}}, 300),
	// A list without its item corrupts the tree, so items are never capped.
	util.Prioritized[parser.BlockParser](&pruning{parser.NewListItemParser()}, 400),
	util.Prioritized[parser.BlockParser](&leafParser{pruning{parser.NewCodeBlockParser()}, kindCode}, 500),
	util.Prioritized[parser.BlockParser](&leafParser{pruning{parser.NewATXHeadingParser()}, kindHeading}, 600),
	util.Prioritized[parser.BlockParser](&leafParser{pruning{parser.NewFencedCodeBlockParser()}, kindFence}, 700),
	util.Prioritized[parser.BlockParser](&containerParser{pruning{parser.NewBlockquoteParser()}}, 800),
	util.Prioritized[parser.BlockParser](&commentParser{}, 900),
	util.Prioritized[parser.BlockParser](&paragraphParser{}, 1000),
))

// A markdown is goldmark's context for one message at a time. It replaces the
// methods that goldmark calls for every line with ones that reuse their memory.
type markdown struct {
	parser.Context
	builder *lineBuilder
	base    int // where goldmark's input starts in the text
	options []parser.ParseOption

	store          []any
	opened         []parser.Block
	offset, indent int
	code           [1]text.Segment

	// Goldmark looks only at the open leaf and the one that replaces it, so two
	// nodes serve in turn for all of them.
	leaves [2]leaf
	turn   int
}

// read reports the blocks of b's text, from base on, to b.
func (m *markdown) read(b *lineBuilder, base int) {
	if m.Context == nil {
		m.Context, m.store = parser.NewContext(), make([]any, parser.ContextKeyMax+1)
		m.options = []parser.ParseOption{parser.WithContext(m)}
	}
	m.builder, m.base, m.leaves = b, base, [2]leaf{}
	clear(m.store)
	blockParser.Parse(b.buf[base:], m.options...)
}

func (m *markdown) Get(key parser.ContextKey) any    { return m.store[key] }
func (m *markdown) Set(key parser.ContextKey, v any) { m.store[key] = v }
func (m *markdown) BlockOffset() int                 { return m.offset }
func (m *markdown) SetBlockOffset(offset int)        { m.offset = offset }
func (m *markdown) BlockIndent() int                 { return m.indent }
func (m *markdown) SetBlockIndent(indent int)        { m.indent = indent }
func (m *markdown) OpenedBlocks() []parser.Block     { return m.opened }

func (m *markdown) SetOpenedBlocks(blocks []parser.Block) {
	if blocks == nil {
		blocks = m.opened[:0]
	}
	m.opened = blocks
}

func (m *markdown) LastOpenedBlock() parser.Block {
	if len(m.opened) == 0 {
		return parser.Block{}
	}
	return m.opened[len(m.opened)-1]
}

func (m *markdown) ComputeIfAbsent(key parser.ContextKey, compute func() any) any {
	if m.store[key] == nil {
		m.store[key] = compute()
	}
	return m.store[key]
}

// line returns the unread part of a line, without its indentation and LF.
func (m *markdown) line(unread text.Segment) extent {
	src, end := m.builder.text, m.base+unread.Stop
	if byteAt(src, end-1) == '\n' {
		end--
	}
	return extent{min(blank.skip(src, m.base+unread.Start), end), end}
}

// current returns the state and the unread part of the reader's line.
func current(r text.Reader, pc parser.Context) (*markdown, extent) {
	m := pc.(*markdown)
	_, unread := r.Position()
	return m, m.line(unread)
}

// addText passes on a line of text, and moves the reader past whatever a
// comment or a stray note fence on it took in. Outside lists and quotes, where
// empty lines only end a block, it moves past those too and reports that it did.
func (m *markdown) addText(r text.Reader, parent ast.Node, e extent, kind lineKind, continues bool) (ended bool) {
	src, end := m.builder.text, m.builder.addText(e, kind, continues)
	_, atTop := parent.(*ast.Document)
	if ended = atTop && byteAt(src, end+1) == '\n'; ended {
		end = runEnd(src, end) - 1
	}
	r.SetPosition(0, text.NewSegment(end-m.base, min(end+1, len(src))-m.base))
	return ended
}

// skipToLastBlank moves from the blank line e to the last of its run. Each would
// cost a call for every open list, and all but one change nothing.
func (m *markdown) skipToLastBlank(r text.Reader, e extent) {
	src := m.builder.text
	for range strings.Count(src[e.end:space.skip(src, e.end)], "\n") - 1 {
		r.AdvanceLine()
	}
}

// A leaf is the node for a block that none of goldmark's parsers reads.
type leaf struct {
	ast.Paragraph
	open bool // it is a paragraph that the next line may continue
}

func (l *leaf) Kind() ast.NodeKind {
	if l.open {
		return ast.KindParagraph
	}
	return ast.KindThematicBreak
}

func (m *markdown) newLeaf(open bool) ast.Node {
	m.turn ^= 1
	l := &m.leaves[m.turn]
	if _, forgotten := l.Parent().(*ast.Document); forgotten {
		l.BaseNode = ast.BaseNode{}
	}
	l.Init(l)
	l.open = open
	return l
}

func isLeaf(n ast.Node) bool {
	_, ok := n.(*leaf)
	return ok
}

// prune drops the finished block before n, so that the tree stays a few nodes
// large however long the text is.
func prune(n ast.Node) {
	parent := n.Parent()
	if root, ok := parent.(*ast.Document); ok {
		root.BaseNode = ast.BaseNode{} // nothing asks for its children
		root.Init(root)
	} else if before := n.PreviousSibling(); before != nil {
		parent.RemoveChild(before)
	}
}

// pruning is one of goldmark's parsers, made to prune.
type pruning struct{ parser.BlockParser }

func (p *pruning) Close(n ast.Node, r text.Reader, pc parser.Context) {
	if !isLeaf(n) {
		p.BlockParser.Close(n, r, pc)
	}
	prune(n)
}

// containerParser reads quotes or lists down to maxDepth. A deeper one becomes
// a leaf, or else its markers and fences would turn into live text.
type containerParser struct{ pruning }

func (p *containerParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, before := r.Position()
	n, state := p.BlockParser.Open(parent, r, pc)
	if n == nil || depth(parent) < maxDepth {
		return n, state
	}
	m := pc.(*markdown)
	m.builder.addTooDeep(m.line(before))
	r.AdvanceToEOL()
	return m.newLeaf(false), parser.NoChildren
}

func (p *containerParser) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	m, e := current(r, pc)
	if !isLeaf(n) {
		if e.empty() && n == m.opened[0].Node {
			m.skipToLastBlank(r, e)
		}
		return p.BlockParser.Continue(n, r, pc)
	}
	if rest, _ := r.PeekLine(); !e.empty() && rest[0] != '>' && !util.IsSpace(rest[0]) {
		return parser.Close
	}
	m.builder.extend(e)
	r.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func depth(n ast.Node) (containers int) {
	for ; n != nil; n = n.Parent() {
		if kind := n.Kind(); kind == ast.KindList || kind == ast.KindBlockquote {
			containers++
		}
	}
	return containers
}

// leafParser reads rules, headings or code blocks.
type leafParser struct {
	pruning
	kind lineKind
}

func (p *leafParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m := pc.(*markdown)
	if p.kind == kindCode && m.indent < 4 {
		return nil, parser.NoChildren // goldmark asks about every paragraph
	}
	_, before := r.Position()
	n, state := p.BlockParser.Open(parent, r, pc)
	if n == nil {
		return nil, state
	}
	switch e := m.line(before); p.kind {
	case kindHeading:
		n.(*ast.Heading).SetSource(nil)
		m.addText(r, parent, e, kindHeading, false)
	case kindFence:
		m.builder.openFence(e)
	default:
		m.builder.add(e, p.kind)
	}
	return n, state
}

func (p *leafParser) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	code, ok := n.(*ast.CodeBlock)
	if !ok {
		return parser.Close
	}
	m, e := current(r, pc)
	code.Value = text.NewLinesFromSegments(m.code[:0])
	state := p.BlockParser.Continue(n, r, pc)
	switch {
	case p.kind == kindCode:
		if state != parser.Close {
			m.builder.extend(e)
		}
	case state == parser.Close:
		m.builder.closeFence(e)
	case m.builder.continueFence(e):
		return parser.Close
	}
	return state
}

// paragraphParser takes any line that no other parser wants.
type paragraphParser struct{}

func (*paragraphParser) Trigger() []byte             { return nil }
func (*paragraphParser) CanInterruptParagraph() bool { return false }
func (*paragraphParser) CanAcceptIndentedLine() bool { return false }

func (*paragraphParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m, e := current(r, pc)
	if e.empty() {
		return nil, parser.NoChildren
	}
	ended := m.addText(r, parent, e, kindProse, false)
	return m.newLeaf(!ended), parser.NoChildren
}

func (*paragraphParser) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	l := n.(*leaf)
	if !l.open {
		return parser.Close
	}
	m, e := current(r, pc)
	if e.empty() {
		return parser.Close
	}
	l.open = !m.addText(r, l.Parent(), e, kindProse, true)
	return parser.Continue | parser.NoChildren
}

func (*paragraphParser) Close(n ast.Node, _ text.Reader, _ parser.Context) { prune(n) }

// commentParser makes a line that opens with a comment a block of its own, as
// CommonMark does, so that it ends a paragraph, quote or list above it.
type commentParser struct{ paragraphParser }

func (*commentParser) Trigger() []byte             { return []byte{'<'} }
func (*commentParser) CanInterruptParagraph() bool { return true }

func (*commentParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m, e := current(r, pc)
	if !strings.HasPrefix(e.of(m.builder.text), commentOpen) {
		return nil, parser.NoChildren
	}
	m.addText(r, parent, e, kindProse, false)
	return m.newLeaf(false), parser.NoChildren
}
