package prmeta

import (
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	gmtext "github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// This file is all of the package that knows goldmark. It gives goldmark the text from a list, a
// quote or indented code on, and stops it at the first line outside them.

// maxDepth caps the nesting of quotes and lists. Goldmark's time for a line
// grows with the depth, and real messages nest 2 deep.
const maxDepth = 16

// readNested reads the lists, quotes and indented code that start at pos, and returns their end.
func readNested(b *lineBuilder, pos int) (end int) {
	run := &goldmarkRun{lineBuilder: b, base: pos, end: len(b.text)}
	pc := parser.NewContext()
	pc.Set(runKey, run)
	nestedParser.ParseStringSource(b.text[pos:], parser.WithContext(pc))
	return run.end
}

// A goldmarkRun is one call of goldmark, on a stretch of lists, quotes and indented code. The
// parsers below hand each line to the lineBuilder as it goes by, because goldmark's finished tree
// lacks positions that the stages need.
type goldmarkRun struct {
	*lineBuilder
	base int   // where the run starts in the text
	end  int   // where it ends, which is the end of the text until a line outside it is met
	leaf block // the last block of text that was opened
}

// runKey finds the goldmarkRun in goldmark's context.
var runKey = parser.NewContextKey()

// nestedParser has goldmark's block parsers, wrapped or replaced by those below. The priorities
// only put them in CommonMark's order, lowest first. No node keeps any text, so goldmark's inline
// phase has nothing to do.
var nestedParser = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
	util.Prioritized[parser.BlockParser](leafParser{[]byte("-*_#`~<")}, 200),
	util.Prioritized[parser.BlockParser](containerParser{parser.NewListParser()}, 300),
	util.Prioritized[parser.BlockParser](containerParser{parser.NewListItemParser()}, 400),
	util.Prioritized[parser.BlockParser](codeParser{parser.NewCodeBlockParser()}, 500),
	util.Prioritized[parser.BlockParser](containerParser{parser.NewBlockquoteParser()}, 800),
	util.Prioritized[parser.BlockParser](leafParser{}, 1000),
))

// currentLine returns the run that goldmark is in, and the part of its line that it has not yet
// read, without the indentation and the LF.
func currentLine(r gmtext.Reader, pc parser.Context) (*goldmarkRun, extent) {
	run := pc.Get(runKey).(*goldmarkRun)
	_, unread := r.Position()
	end := run.base + unread.Stop
	if byteAt(run.text, end-1) == '\n' {
		end--
	}
	return run, extent{min(blank.skip(run.text, run.base+unread.Start), end), end}
}

// isAlreadyRead reports whether the line e belongs to a comment or the like that opened above it.
// Such a line continues every open block.
func (run *goldmarkRun) isAlreadyRead(e extent) bool { return e.end <= run.readUntil }

// mayOpen reports whether the line e may open a block in this run.
func (run *goldmarkRun) mayOpen(e extent) bool {
	return !e.empty() && !run.isAlreadyRead(e) && e.start < run.end
}

// prune drops the finished block before node, so that the tree stays a few nodes
// large however long the text is.
func prune(node ast.Node) {
	if before := node.PreviousSibling(); before != nil {
		node.Parent().RemoveChild(before)
	}
}

// A leafParser reads the blocks that hold only text: paragraphs, headings, rules and fences. Its
// triggers are the characters that may open them. The leafParser with no triggers makes a paragraph
// of any line that no other parser wants. The first such block outside all lists and quotes ends
// the run.
type leafParser struct{ triggers []byte }

func (p leafParser) Trigger() []byte { return p.triggers }

func (p leafParser) CanInterruptParagraph() bool { return p.triggers != nil }

func (leafParser) CanAcceptIndentedLine() bool { return false }

func (leafParser) Close(node ast.Node, _ gmtext.Reader, _ parser.Context) { prune(node) }

func (p leafParser) Open(parent ast.Node, r gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	run, e := currentLine(r, pc)
	leaf := blockOf(e.of(run.text))
	if leaf == blockContainer {
		leaf = blockParagraph
	}
	// A paragraph is left to the leafParser with no triggers.
	if !run.mayOpen(e) || leaf == blockParagraph && p.triggers != nil {
		return nil, parser.NoChildren
	}
	if parent.Kind() == ast.KindDocument {
		run.end = lineStart(run.text, e.start)
		return nil, parser.NoChildren
	}
	run.open(leaf, e)
	run.leaf = leaf
	r.AdvanceToEOL()
	if leaf == blockParagraph {
		return ast.NewParagraph(), parser.NoChildren
	}
	return ast.NewThematicBreak(), parser.NoChildren // any leaf but a paragraph will do
}

func (leafParser) Continue(_ ast.Node, r gmtext.Reader, pc parser.Context) parser.State {
	run, e := currentLine(r, pc)
	state := parser.Continue | parser.NoChildren
	switch {
	case run.isAlreadyRead(e): // the line has been added already
	case run.leaf == blockParagraph && run.mayOpen(e):
		run.addText(e, lineProse, continuesBlock)
	case run.leaf == blockFence:
		line, _ := r.PeekLine()
		width, _ := util.IndentWidth(line, r.LineOffset())
		if run.continueFence(e, width >= codeIndentWidth) {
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
	run, e := currentLine(r, pc)
	if !run.mayOpen(e) {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, r, pc)
	if node != nil {
		run.add(e, lineCode)
	}
	return node, state
}

func (p codeParser) Continue(node ast.Node, r gmtext.Reader, pc parser.Context) parser.State {
	run, e := currentLine(r, pc)
	state := p.BlockParser.Continue(node, r, pc)
	if state != parser.Close {
		run.extend(e)
	}
	return state
}

// A containerParser reads lists, their items or quotes, down to maxDepth. A deeper list or quote
// is kept as one block of code, or else its markers and fences would turn into live text. Items
// are never capped, because a list without its item corrupts goldmark's tree.
type containerParser struct{ parser.BlockParser }

func (p containerParser) Open(
	parent ast.Node, r gmtext.Reader, pc parser.Context,
) (ast.Node, parser.State) {
	run, e := currentLine(r, pc)
	if !run.mayOpen(e) {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, r, pc)
	if node == nil || node.Kind() == ast.KindListItem || depth(parent) < maxDepth {
		return node, state
	}
	run.addTooDeep(e)
	r.AdvanceToEOL()
	return ast.NewThematicBreak(), parser.NoChildren
}

// isTooDeep reports whether node is the leaf that containerParser made in place of a list or
// quote.
func isTooDeep(node ast.Node) bool { return node.Kind() == ast.KindThematicBreak }

func (p containerParser) Continue(node ast.Node, r gmtext.Reader, pc parser.Context) parser.State {
	run, e := currentLine(r, pc)
	if run.isAlreadyRead(e) {
		return parser.Continue | parser.HasChildren
	}
	if !isTooDeep(node) {
		return p.BlockParser.Continue(node, r, pc)
	}
	// What is too deep goes on over the lines that are blank, indented or quoted.
	rest, _ := r.PeekLine()
	if !e.empty() && rest[0] != '>' && !util.IsSpace(rest[0]) {
		return parser.Close
	}
	run.extend(e)
	r.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}

func (p containerParser) Close(node ast.Node, r gmtext.Reader, pc parser.Context) {
	if !isTooDeep(node) {
		p.BlockParser.Close(node, r, pc)
	}
	prune(node)
}

// depth counts the lists and quotes that are or hold node.
func depth(node ast.Node) (containers int) {
	for ; node != nil; node = node.Parent() {
		if kind := node.Kind(); kind == ast.KindList || kind == ast.KindBlockquote {
			containers++
		}
	}
	return containers
}
