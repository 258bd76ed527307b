package main

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/org/prmeta"
)

func logOf(messages ...string) string { return strings.Join(messages, "\n\x00") + "\n\x00" }

func TestChangelogAndNotes(t *testing.T) {
	const note = "\n\n```release-note\n"
	const plainLog = "commit aaaaaaa\nMerge: bbbbbbb ccccccc\nAuthor: A\n\n    Merge pull request #1 from a/b\n\n" +
		"commit ccccccc\nAuthor: A\n\n    fix: c\n\ncommit ddddddd\nAuthor: A\n\n    fix: d\n"
	checkRuns(t, []runCase{
		{name: "groups in order", args: "-changelog",
			stdin: logOf(`Revert "feat: old cart" (#6)`, "perf: cache it", "fix(db): close `rows`, fixes #2 (#5)",
				"docs: a typo", "feat(cart): keep coupons (#4)", "feat!: one file (#3)\n\nBREAKING CHANGE: a\nb\n\nc"),
			stdout: "### Breaking changes\n\n- one file (#3)\n\n  a\n  b\n\n  c\n\n### Features\n\n" +
				"- **cart:** keep coupons (#4)\n\n### Bug fixes\n\n- **db:** close `rows` (#5)\n\n" +
				"### Performance\n\n- cache it\n\n### Reverts\n\n- feat: old cart (#6)\n"},
		{name: "notes by action, kind and type", args: "-notes",
			stdin: logOf("A (#4)"+note+"* One.\n* Two.\n```", "B (#3)\n\n/kind api-change\n/sig node apps"+note+"Adds it.\n```",
				"C (#2)\n\nRelease note (bug fix): Mends it.", "D (#1)"+note+"Action required: run\n\n    x\n```"),
			stdout: "### Action required\n\n- Action required: run (#1)\n\n      x\n\n### API change\n\n" +
				"- Adds it. (#3) [SIG node, apps]\n\n### Bug fix\n\n- Mends it. (#2)\n\n" +
				"### Other changes\n\n- One. (#4)\n- Two. (#4)\n"},
		{name: "code stays code", args: "-changelog",
			stdin:  logOf("fix(<a>*)!: `<b>` and <i>\n\nBREAKING CHANGE: use\n\n```go\nx <- 1\n```"),
			stdout: "### Breaking changes\n\n- **&lt;a>\\*:** `<b>` and &lt;i>\n\n  use\n\n  ```go\n  x <- 1\n  ```\n"},
		{name: "from JSON", args: "-json -changelog", stdin: `[{"number":7,"title":"fix: a","body":""}]`,
			stdout: "### Bug fixes\n\n- a (#7)\n"},
		{name: "notes from JSON", args: "-json -notes", stdin: `[{"number":7,"title":"A","body":"RELNOTES: B."}]`,
			stdout: "### Changes\n\n- B. (#7)\n"},
		{name: "GitLab's numbers", args: "-forge gitlab -changelog",
			stdin:  logOf("Merge branch 'a' into 'b'\n\nfix: a\n\nSee merge request a/b!7"),
			stdout: "### Bug fixes\n\n- a (!7)\n"},
		{name: "only notes", args: "-changelog", stdin: logOf("A" + note + "B.\n```"), stderr: "try -notes"},
		{name: "only entries", args: "-notes", stdin: logOf("fix: a"), stderr: "try -changelog"},
		{name: "neither", args: "-notes", stdin: logOf("docs: a")},
		{name: "no parents", args: "-changelog", stdin: plainLog, status: exitError, stderr: "--parents"},
	})
}

// TestAuthorsTextStaysText gives random markup to a Markdown parser, as a changelog's entry
// above another.
func TestAuthorsTextStaysText(t *testing.T) {
	tokens := []string{
		"<b>", "<!--", "<script>", "`", "``", "```", "~~~", "\n", "\n", "\n\n", " ", " ", "    ", "\t", "# ", "#", "- ", "* ",
		"1. ", "> ", "---", "===", "-", "[a]", "[", "]", "](", ")", "(", ": ", `"`, `\`, "|", "|-|", "a", "http://a.io/", "*",
		"\x1b", "\r", "\u202e", "`<b>`", " `<b>`",
	}
	random, markdown := rand.New(rand.NewPCG(1, 2)), parser.New(parser.WithExtensions(extension.NewGFMParser()))
	text := func() (s string) {
		for range 1 + random.IntN(12) {
			s += tokens[random.IntN(len(tokens))]
		}
		return s
	}
	for i := range 20000 {
		e := prmeta.Entry{Text: strings.TrimSpace(text()) + "a", Number: i % 3, PR: new(prmeta.PR)}
		if i%4 == 0 {
			e.Scope, e.BreakingText = strings.ReplaceAll(text(), "\n", ""), text()
		}
		item := (&options{notes: i%2 == 1}).items(e)
		doc := markdown.Parse([]byte(item + "- last\n"))
		isText := doc.ChildCount() == 1 && doc.FirstChild().Kind() == ast.KindList &&
			!strings.ContainsFunc(item, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
		_ = ast.Walk(doc, func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			switch n.Kind() {
			case ast.KindHeading, ast.KindHTMLBlock, ast.KindRawHTML, ast.KindLinkReferenceDefinition:
				isText = false
			}
			return ast.WalkContinue, nil
		})
		if !isText {
			t.Fatalf("%q, %q and %q give %q", e.Scope, e.Text, e.BreakingText, item)
		}
	}
}
