package prmeta

import (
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

var (
	markdownKey = parser.NewContextKey()

	// The priorities are CommonMark's. Setext headings are left out because
	// "/sig node" above a rule is still a command, and HTML blocks because
	// they would hide every line up to the next blank one.
	blockParser = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized[parser.BlockParser](leafParser{pruning{parser.NewThematicBreakParser()}, kindRule}, 200),
		util.Prioritized[parser.BlockParser](containerParser{pruning{parser.NewListParser()}}, 300),
		// A list without its item corrupts the tree, so items are never capped.
		util.Prioritized[parser.BlockParser](pruning{parser.NewListItemParser()}, 400),
		util.Prioritized[parser.BlockParser](leafParser{pruning{parser.NewCodeBlockParser()}, kindCode}, 500),
		util.Prioritized[parser.BlockParser](leafParser{pruning{parser.NewATXHeadingParser()}, kindHeading}, 600),
		util.Prioritized[parser.BlockParser](leafParser{pruning{parser.NewFencedCodeBlockParser()}, kindFence}, 700),
		util.Prioritized[parser.BlockParser](containerParser{pruning{parser.NewBlockquoteParser()}}, 800),
		util.Prioritized[parser.BlockParser](commentParser{}, 900),
		util.Prioritized[parser.BlockParser](paragraphParser{}, 1000),
	))
)

// A markdown is goldmark's state for one message at a time.
type markdown struct {
	builder *lineBuilder
	base    int // where goldmark's input starts in the text
	context parser.Context
	options []parser.ParseOption

	// Goldmark looks only at the open paragraph and the one that replaces it,
	// so two nodes serve in turn for all of them.
	paragraphs [2]ast.Paragraph
	turn       int
}

// read reports the blocks of b's text, from base on, to b.
func (m *markdown) read(b *lineBuilder, base int) {
	if m.context == nil {
		m.context = parser.NewContext()
		m.options = []parser.ParseOption{parser.WithContext(m.context)}
	}
	m.builder, m.base = b, base
	m.paragraphs = [2]ast.Paragraph{}
	for key := range parser.ContextKeyMax + 1 {
		m.context.Set(key, nil)
	}
	m.context.Set(markdownKey, m)
	blockParser.Parse(b.buf[base:], m.options...)
}

// current returns the state and the unread part of the reader's line, without
// its indentation and LF.
func current(r text.Reader, pc parser.Context) (*markdown, extent) {
	_, segment := r.Position()
	return locate(segment, pc)
}

func locate(segment text.Segment, pc parser.Context) (*markdown, extent) {
	m := pc.Get(markdownKey).(*markdown)
	src, end := m.builder.text, m.base+segment.Stop
	if byteAt(src, end-1) == '\n' {
		end--
	}
	return m, extent{min(blank.skip(src, m.base+segment.Start), end), end}
}

// addText passes on a line of text, and moves the reader past whatever a
// comment or a stray note fence on it took in.
func (m *markdown) addText(r text.Reader, e extent, kind lineKind, continues bool) {
	r.AdvanceToEOL()
	if end := m.builder.addText(e, kind, continues); end > e.end {
		number, _ := r.Position()
		end -= m.base
		r.SetPosition(number, text.NewSegment(end, min(end+1, len(r.Source()))))
	}
}

// newLeaf returns the node for a block that goldmark has no kind for.
func newLeaf() ast.Node { return ast.NewThematicBreak() }

func isLeaf(n ast.Node) bool { return n.Kind() == ast.KindThematicBreak }

// prune drops the finished block before n, so that the tree stays a few nodes
// large however long the text is.
func prune(n ast.Node) {
	if before := n.PreviousSibling(); before != nil {
		n.Parent().RemoveChild(before)
	}
}

// pruning is one of goldmark's parsers, made to prune.
type pruning struct{ parser.BlockParser }

func (p pruning) Close(n ast.Node, r text.Reader, pc parser.Context) {
	if !isLeaf(n) {
		p.BlockParser.Close(n, r, pc)
	}
	prune(n)
}

// containerParser reads quotes or lists down to maxDepth. A deeper one becomes
// a leaf, or else its markers and fences would turn into live text.
type containerParser struct{ pruning }

func (p containerParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, before := r.Position()
	n, state := p.BlockParser.Open(parent, r, pc)
	if n == nil || depth(parent) < maxDepth {
		return n, state
	}
	m, e := locate(before, pc)
	m.builder.addTooDeep(e)
	r.AdvanceToEOL()
	return newLeaf(), parser.NoChildren
}

func (p containerParser) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	if !isLeaf(n) {
		return p.pruning.Continue(n, r, pc)
	}
	m, e := current(r, pc)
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

func (p leafParser) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if p.kind == kindCode && pc.BlockIndent() < 4 {
		return nil, parser.NoChildren // goldmark asks about every paragraph
	}
	_, before := r.Position()
	n, state := p.BlockParser.Open(parent, r, pc)
	if n == nil {
		return nil, state
	}
	switch m, e := locate(before, pc); p.kind {
	case kindHeading:
		n.(*ast.Heading).SetSource(nil)
		m.addText(r, e, kindHeading, false)
	case kindFence:
		m.builder.openFence(e)
	default:
		m.builder.add(e, p.kind)
	}
	return n, state
}

func (p leafParser) Continue(n ast.Node, r text.Reader, pc parser.Context) parser.State {
	code, ok := n.(*ast.CodeBlock)
	if !ok {
		return parser.Close
	}
	code.Value.Truncate(0)
	m, e := current(r, pc)
	state := p.pruning.Continue(n, r, pc)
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

func (paragraphParser) Trigger() []byte             { return nil }
func (paragraphParser) CanInterruptParagraph() bool { return false }
func (paragraphParser) CanAcceptIndentedLine() bool { return false }

func (paragraphParser) Open(_ ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m, e := current(r, pc)
	if e.empty() {
		return nil, parser.NoChildren
	}
	m.addText(r, e, kindProse, false)
	m.turn ^= 1
	n := &m.paragraphs[m.turn]
	n.Init(n)
	return n, parser.NoChildren
}

func (paragraphParser) Continue(_ ast.Node, r text.Reader, pc parser.Context) parser.State {
	m, e := current(r, pc)
	if e.empty() {
		return parser.Close
	}
	m.addText(r, e, kindProse, true)
	return parser.Continue | parser.NoChildren
}

func (paragraphParser) Close(n ast.Node, _ text.Reader, _ parser.Context) { prune(n) }

// commentParser makes a line that opens with a comment a block of its own, as
// CommonMark does, so that it ends a paragraph, quote or list above it.
type commentParser struct{ paragraphParser }

func (commentParser) Trigger() []byte             { return []byte{'<'} }
func (commentParser) CanInterruptParagraph() bool { return true }

func (commentParser) Open(_ ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	m, e := current(r, pc)
	if !hasPrefixFold(e.of(m.builder.text), commentOpen) {
		return nil, parser.NoChildren
	}
	m.addText(r, e, kindProse, false)
	return newLeaf(), parser.NoChildren
}

func (commentParser) Continue(ast.Node, text.Reader, parser.Context) parser.State {
	return parser.Close
}
