package prmeta_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/renderer/html"

	"github.com/org/prmeta"
)

func TestHiddenText(t *testing.T) {
	// The text that is hidden holds #1, and the text that is not holds #2.
	for _, tt := range []struct{ name, text string }{
		{"a <pre> over a fence", "<PRE lang=go>\n\n```\nfixes #1\n</Pre> fixes #2"},
		{"nested <code>", "<code>a <code>b</code> <i title='</code>'><!-- </code> --> fixes #1</code> fixes #2"},
		{"an unclosed <tt> in a line", "a <tt>fixes #1\n\nfixes #2"},
		{"too few closing tags", "a <code><code></code> fixes #2"},
		{"link definitions", "[//]: # (fixes #1)\n[a]:\n  <b c>\n  'fixes #1'\nfixes #2"},
		{"a definition opens its block", "- [a]: b \"fixes #1\"\n\na\n[b]: c (fixes #2)"},
		{"a footnote", "[^1]: fixes #2"},
		{"text after a definition's title", "[a]: b\n\"c\" fixes #2"},
		{"a processing instruction", "<?a\n\nfixes #1 ?> fixes #2"},
		{"type parameters", "a <?b fixes #1 ?> List<?> fixes #2 List<?> <? c"},
		{"declarations", "a <!DOCTYPE fixes #1> <![CDATA[ fixes #1 ]]> <! fixes #2>"},
		{"attributes", "a <b c='fixes #1' d=e f\n/> x<y fixes #2 z>w"},
		{"an attribute over a list", "<div title=\"\n- fixes #1\n\">fixes #2"},
		{"a comment's opener in a value", "a <b title=\"<!--\nfixes #1\">fixes #2 -->"},
		{"a comment's opener in code", "`<!--\nfixes #1` fixes #2 -->"},
		{"links' targets", "[a](b(c)#1 (fixes #1)) [a](<b #1> 'c\\' #1') [a](b fixes #2)"},
		{"images", "![a `b` [c] fixes #1](d) \\![fixes #2](d)"},
		{"references to a label", "![fixes #1] [a][Fixes  #1] [a][fixes #2]\n\n[fixes #1]: b"},
		{"unclosed brackets", "[ a < b ![ fixes #2"},
	} {
		check(t, tt.name, links(parseBody(t, tt.text)), "#2:fixes!")
		checkProperties(t, "ParsePR", "", tt.text)
	}
}

func TestHiddenTextInProse(t *testing.T) {
	const kept = "a <img alt='b'> ![c](d) <code>e</code> [f]"
	check(t, kept, parseBody(t, "[//]: # (hint)\n"+kept+"<?x?>\n\n[f]: g").What, kept)
	check(t, "a title", parse(t, "[docs]: typo\n\nW").Title, "[docs]: typo")
	check(t, "a hint", parse(t, "[//]: # (hint)\nW").What, "W")
}

func TestDefinitionGivesItsLinksReference(t *testing.T) {
	text := "See [it][a] and [b].\n\n[a]: " + issueURL + "1\n[b]: <" + issueURL + "2>\n[unused]: " + issueURL + "3"
	check(t, text, links(parseBody(t, text)), "acme/web#1 acme/web#2")
}

var gfmRenderer = html.New(html.WithUnsafe(), html.WithExtensions(extension.NewGFMHTMLRenderer()))

// htmlMarkup matches what a browser takes for a comment or a tag.
var htmlMarkup = regexp.MustCompile(
	`(?s)<!--.*?(?:-->|$)|<[!?][^>]*>?|<(/?)([a-z]+)(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*>?`)

// plainText returns what a reader of the rendered text sees outside code.
func plainText(t *testing.T, text string) string {
	t.Helper()
	var page, plain strings.Builder
	if err := gfmRenderer.Render(&page, []byte(text), gfm.Parse([]byte(text))); err != nil {
		t.Fatal(err)
	}
	rendered, pos, inCode := page.String(), 0, 0
	for _, m := range append(htmlMarkup.FindAllStringSubmatchIndex(rendered, -1), []int{len(rendered), 0, -1, -1, -1}) {
		if inCode == 0 {
			plain.WriteString(rendered[pos:m[0]])
		}
		if pos = m[1]; m[4] >= 0 && slices.Contains([]string{"pre", "code", "tt"}, rendered[m[4]:m[5]]) {
			inCode = max(0, inCode+1-2*(m[3]-m[2]))
		}
	}
	return plain.String()
}

// inlinePieces and blockPieces are cut at "|", which marks the places for a probe.
var (
	inlinePieces = []string{
		"a|b", "`a|b`", "``a`|b``", "x <!--a|b-->", "x <?a|b?>", "<code>a|b</code>", "<tt>a|b</tt>",
		"x <pre>a|b</pre>", "<b>a|b</b>", `<i title="a|b">c</i>`, "<i title='<!--|`'>c</i>", "*a|b*",
		`[a](u "b|c")`, "[a](u 'b|c')", "[a](u (b|c))", "![a|b](u)", "[a|b]", "x < y|z > w", `\[a|b`, "x \\<!--|y",
		"x <!DOCTYPE a|b>", "x <![CDATA[a|b]]>",
	}
	blockPieces = []string{
		"```|a\n\n|```", "~~~|a|~~~", "<!--|a\n\n|-->", "<?a|\n\n|?>", "<pre>|a\n\n|</pre>", `[//]: # "a|b"`,
		"[//]: # (a|b)", "<div>|a|</div>", "<div title=\"|- a|\">b</div>", "<details>\n\n|a\n\n</details>",
		"- a|b", "> a\n\n|b", "# a|b", "***|a", "[a]: u|b", "    a\n\n|b",
	}
)

func randomDocument(random *rand.Rand) string {
	var blocks []string
	for range 1 + random.IntN(3) {
		block := blockPieces[random.IntN(len(blockPieces))]
		if random.IntN(2) == 0 {
			block = "x"
			for range 1 + random.IntN(3) {
				block += "| " + inlinePieces[random.IntN(len(inlinePieces))]
			}
		}
		blocks = append(blocks, block)
	}
	return strings.Join(blocks, "\n\n") + "|"
}

// A command and a closing keyword fire exactly where goldmark's GFM renderer shows them
// as plain text. The pieces leave out the departures that docs/syntax.md lists.
func TestFiringAgreesWithRenderer(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range prmeta.Rounds(1500) {
		parts := strings.Split(randomDocument(random), "|")
		for place := 1; place < len(parts); place++ {
			text := strings.Join(parts[:place], "\n") + "\n/approve\nFixes #77\n" + strings.Join(parts[place:], "\n")
			pr, plain := parseWith(t, prmeta.Parser{}, "ParsePR", "", text), plainText(t, text)
			got := [...]bool{len(pr.Commands) > 0, len(pr.Closes) > 0}
			if want := [...]bool{strings.Contains(plain, "/approve"),
				strings.Contains(plain, "Fixes #77")}; got != want {
				t.Fatalf("%q: the command and the keyword fire: %v; they are shown: %v", text, got, want)
			}
		}
	}
}

// A forge shows a "<!--" that its paragraph does not close.
func TestCommentInParagraphEndsWithIt(t *testing.T) {
	const body = "It choked on <!-- in prose.\n\nFixes #12\n\n<!-- hint -->\nRan it."
	check(t, body, links(parseBody(t, body)), "#12:fixes!")
	stripped, err := prmeta.StripComments(body)
	check(t, body, []any{stripped, err}, []any{"It choked on <!-- in prose.\n\nFixes #12\n\nRan it.", nil})
	check(t, "a list", links(parseBody(t, "a <!-- b\n- Fixes #1\n-->")), "#1:fixes!")
	check(t, "one paragraph", parseBody(t, "a <!-- b\nFixes #1\n--> c").What, "a  c")
	check(t, "an HTML block", links(parseBody(t, "<p>a <!-- b\n\nFixes #1\n\n-->")), "")
}

func TestMergeToolsLineHasNoTextOfItsOwn(t *testing.T) {
	pr := parse(t, "Merge #1: T\n\nACKs for top commit:\n  This")
	check(t, "the ACKs", []any{pr.Number, pr.What}, []any{1, ""})
}

func TestMask(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"a code span and a comment", "r? @a `r? @b` <!-- é\r\n-->c", "r? @a                \r\n   c"},
		{
			"a quote, a fence and struck-out text",
			"\uFEFF> a\n\n```\nb\n```\n- c ~~d~~", "\uFEFF   \n\n   \n \n   \n- c ~~ ~~",
		},
		{"a link's target and indented code", "[a](b)\n\n    c", "[a]( )\n\n     "},
	} {
		got, err := prmeta.Mask(tt.body)
		check(t, tt.name, []any{got, err}, []any{tt.want, nil})
	}
}
