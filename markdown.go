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
			b.addText(e, kindProse, true)
		case next == blockContainer && e.start == pos && isPlainItem(b.text, e):
			b.addText(extent{e.start + len(listMarker(line)) + len(" "), e.end}, kindProse, false)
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

func (p leafParser) CanInterruptParagraph() bool                          { return p.triggers != "" }
func (leafParser) CanAcceptIndentedLine() bool                            { return false }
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
		n.addText(e, kindProse, true)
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
		n.add(e, kindCode)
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
