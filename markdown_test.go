package prmeta

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// stockParser has goldmark's own block parsers, less those for underlined headings
// and HTML blocks, which are documented departures.
var stockParser = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
	util.Prioritized(parser.NewThematicBreakParser(), 200),
	util.Prioritized(parser.NewListParser(), 300),
	util.Prioritized(parser.NewListItemParser(), 400),
	util.Prioritized(parser.NewCodeBlockParser(), 500),
	util.Prioritized(parser.NewATXHeadingParser(), 600),
	util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
	util.Prioritized(parser.NewBlockquoteParser(), 800),
	util.Prioritized(parser.NewParagraphParser(), 1000),
))

func describeLine(text string, pos int, kind lineKind, continues bool) string {
	return fmt.Sprintf("line %d: kind %d, continues %t", strings.Count(text[:pos], "\n")+1, kind, continues)
}

// stockLines describes each line of prose below n, and the first of each other block.
func stockLines(text string, n ast.Node) (lines []string) {
	switch n := n.(type) {
	case *ast.Paragraph:
		for i, segment := range n.Source() {
			lines = append(lines, describeLine(text, segment.Start, lineProse, i > 0))
		}
	case *ast.Heading:
		if opensItem(text, n) { // a departure: such a heading is read as text
			return []string{describeLine(text, n.Pos(), lineProse, false)}
		}
		return []string{describeLine(text, n.Pos(), lineHeading, false)}
	case *ast.ThematicBreak:
		return []string{describeLine(text, n.Pos(), lineRule, false)}
	case *ast.CodeBlock:
		if n.CodeBlockKind == ast.CodeBlockKindFenced {
			return []string{describeLine(text, n.Pos(), lineFence, false)}
		}
		return []string{describeLine(text, n.Value.Segments()[0].Start, lineCode, false)}
	}
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		lines = append(lines, stockLines(text, child)...)
	}
	return lines
}

// opensItem reports whether a list item opens on the line of n.
func opensItem(text string, n ast.Node) bool {
	_, isInItem := n.Parent().(*ast.ListItem)
	return isInItem && strings.Trim(text[lineStart(text, n.Pos()):n.Pos()], " \t>") != ""
}

// withoutFenceTrailers returns the lines less those that git's trailers took from a fence
// left open, which is a documented departure. No other code starts where a trailer does.
func withoutFenceTrailers(doc *parseState) []line {
	for i, l := range doc.lines {
		opensTrailer := slices.ContainsFunc(doc.gitTrailers, func(e extent) bool { return e.start == l.inner })
		if l.kind == lineCode && opensTrailer {
			return doc.lines[:i]
		}
	}
	return doc.lines
}

// checkLineKinds compares the table of lines with stock goldmark's tree, unless the
// text may hold one of the other departures. It reports whether it compared them.
func checkLineKinds(t *testing.T, text string) bool {
	t.Helper()
	doc := readBody(text)
	text = doc.text
	hidesLines := strings.Contains(text, "<") || strings.Contains(text, "]:")
	mendedNote := slices.ContainsFunc(doc.fences, func(f fence) bool { return f.stray || f.glued })
	tooDeep := slices.ContainsFunc(doc.problems, func(p problem) bool { return p.code == ProblemTooDeep })
	// Unlike CommonMark, goldmark takes these two for white space.
	if hidesLines || mendedNote || tooDeep || strings.ContainsAny(text, "\f\v") {
		return false
	}
	text += "\n" // without which goldmark misreads the end of a fence's opening line
	doc = readBody(text)
	got := convert(withoutFenceTrailers(doc), func(l *line) string {
		return describeLine(text, l.start, l.kind, l.continues)
	})
	if want := stockLines(text, stockParser.Parse([]byte(text))); !slices.Equal(got, want) {
		t.Errorf("%q:\n got %q\nwant %q", text, got, want)
	}
	return true
}

var blockTokens = []string{
	"\n", "\n", "\n", "\n\n", " ", "  ", "   ", "    ", "\t", "a", "b c", "- ", "-", "* ", "+ ", "1. ", "01) ",
	"2. ", "1.", "> ", ">", "# ", "#", "####### ", "```", "````", "~~~", "`", "---", "* * *", "__ _", "===",
	"k: v", ":", "Signed-off-by: A",
}

func TestLineKindsAgreeWithGoldmark(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range Rounds(50_000) {
		var text strings.Builder
		for range 1 + random.IntN(16) {
			text.WriteString(blockTokens[random.IntN(len(blockTokens))])
		}
		if !checkLineKinds(t, text.String()) || t.Failed() {
			t.Fatalf("stopped at %q", &text)
		}
	}
}

func FuzzLineKinds(f *testing.F) {
	f.Add(strings.Join(blockTokens, "\n"))
	f.Add("a\n- b\nc\n\n  ```\n  d\ne\n> 1. f\n>\n>        g\n# h")
	f.Fuzz(func(t *testing.T, text string) { checkLineKinds(t, text[:min(len(text), 2<<10)]) })
}
