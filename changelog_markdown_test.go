package prmeta_test

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/org/prmeta"
)

func changelogOf(t *testing.T, log ...string) *prmeta.Changelog {
	t.Helper()
	changelog, err := prmeta.NewChangelog(historyOf(t, log...))
	if err != nil {
		t.Fatal(err)
	}
	return changelog
}

func noted(text string) string { return "\n\n````release-note\n" + text + "\n````" }

func TestChangesMarkdown(t *testing.T) {
	got := changelogOf(t, ` Revert "feat: old cart" (#6)`, "abc perf: cache it", " fix(db): close `rows`, fixes #2 (#5)",
		" docs: a typo", " Release 2", " feat(cart): keep coupons (#4)", " feat!: one file (#3)\n\nBREAKING CHANGE: a\nb\n\nc",
	).ChangesMarkdown()
	check(t, "Conventional titles", got, "### Breaking changes\n\n- one file (#3)\n\n  a\n  b\n\n  c\n\n### Features\n\n"+
		"- **cart:** keep coupons (#4)\n\n### Bug fixes\n\n- **db:** close `rows` (#5)\n\n"+
		"### Performance\n\n- cache it (abcabca)\n\n### Reverts\n\n- feat: old cart (#6)\n")

	got = changelogOf(t, " Add it (#3)", " fix: b", " Mend it (#1)").ChangesMarkdown()
	check(t, "plain titles", got, "### Bug fixes\n\n- b\n\n### Other changes\n\n- Add it (#3)\n- Mend it (#1)\n")
	check(t, "nothing", new(prmeta.Changelog).ChangesMarkdown()+new(prmeta.Changelog).NotesMarkdown(), "")
}

func TestNotesMarkdown(t *testing.T) {
	got := changelogOf(t,
		" F (#6)\n\n/kind cleanup\n/kind deprecation\n/kind zebra"+noted("Flag x will go."),
		" E (#5)\n\n/kind bug"+noted("No leak."),
		" D (#4)"+noted("* One.\n  - Part.\n* Two."),
		" C (#3)\n\n/kind api-change\n/sig node apps"+noted("Adds it."),
		" B (#2)\n\nRelease note (bug fix): Mends it.",
		" A (#1)"+noted("**ACTION REQUIRED**: run\n\n    x"),
		" A (#1)"+noted("It is gone. [action required]"),
		" A (#1)"+noted("There is action required of admins."),
	).NotesMarkdown()
	check(t, "kinds", got, "### Action required\n\n- run (#1)\n\n      x\n- It is gone. (#1)\n"+
		"- There is action required of admins. (#1)\n\n### Deprecation\n\n- Flag x will go. (#6)\n\n"+
		"### API change\n\n- Adds it. (#3) [SIG node, apps]\n\n### Bug\n\n- No leak. (#5)\n\n"+
		"### Bug fix\n\n- Mends it. (#2)\n\n### Other changes\n\n- One. (#4)\n  - Part.\n- Two. (#4)\n")
	check(t, "no kinds", changelogOf(t, " A"+noted("B.")).NotesMarkdown(), "### Changes\n\n- B.\n")
}

func TestTitleIsPlainText(t *testing.T) {
	for title, want := range map[string]string{
		"keep __init__.py and snake_case":      `keep \_\_init\_\_.py and snake_case`,
		"read `Option<T>`/`a_*` as <b> & &lt;": "read `Option<T>`/`a_*` as &lt;b> & \\&lt;",
		"bump @babel/core for a@b.io":          "bump `@babel/core` for a@b.io",
		"see <https://a.io/_b_>, [c](d) ~e~ `": "see <https://a.io/_b_>, [c]\\(d) \\~e\\~ \\`",
		"see www.a.io/_b_c":                    "see www.a.io/_b_c",
		"1. first":                             `1\. first`,
		"# one":                                `\# one`,
		"[x] done":                             `\[x] done`,
		"ring \a":                              "ring \uFFFD",
	} {
		log := prmeta.Changelog{Changes: []prmeta.Entry{{Type: "fix", Text: title}}}
		check(t, title, log.ChangesMarkdown(), "### Bug fixes\n\n- "+want+"\n")
	}
}

func TestNoteKeepsItsMarkdown(t *testing.T) {
	for note, want := range map[string]string{
		"*A* [b](c) `<d>` <https://e.io>":  "*A* [b](c) `<d>` <https://e.io> (#1)",
		"<h1>A</h1> <details> &#64;b":      "&lt;h1>A&lt;/h1> &lt;details> &amp;#64;b (#1)",
		"Thanks, @ann and \\@bo.":          "Thanks, `@ann` and `@bo`. (#1)",
		"![A chart](a.png) ![](b.png)":     "[A chart](a.png) [image](b.png) (#1)",
		"A:\n```go\n@b <- c\n```":          "A: (#1)\n  ```go\n  @b <- c\n  ```",
		"```go\nb <- c\n```":               "(#1)\n\n  ```go\n  b <- c\n  ```",
		"A\n\n## B\nC\n===\n\n[d]: e":      "A (#1)\n\n  \\## B\n  C\n  \\===\n\n  [d]\\: e",
		"A\n| b | c |\n|-|-|\n| d | `e` |": "A (#1)\n  | b | c |\n  |-|-|\n  | d | `e` |",
		"http://a.io/`<b>`":                "http\\:\\/\\/a\\.io\\/\\`\\<b\\>\\` \\(\\#1\\)",
	} {
		log := prmeta.Changelog{Notes: []prmeta.Entry{{Text: note, Number: 1}}}
		check(t, note, log.NotesMarkdown(), "### Changes\n\n- "+want+"\n")
	}
}

var (
	fullParser  = parser.New(parser.WithExtensions(extension.NewGFMParser()))
	liveMention = regexp.MustCompile(`(^|\s)@[a-zA-Z]+(\s|$)`)
)

// checkIsOnlyLists reads a page as a forge does, and checks that it is headings with a list below
// each, in which nothing acts.
func checkIsOnlyLists(t *testing.T, page string) {
	t.Helper()
	source := []byte(page)
	doc := fullParser.Parse(source)
	fault := ""
	if doc.ChildCount() != 2*strings.Count("\n"+page, "\n### ") {
		fault = "text outside the lists"
	}
	if strings.ContainsFunc(page, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
		fault = "a control character"
	}
	_ = ast.Walk(doc, func(n ast.Node, _ bool) (ast.WalkStatus, error) {
		switch n.Kind() {
		case ast.KindHTMLBlock, ast.KindRawHTML, ast.KindLinkReferenceDefinition, ast.KindImage:
			fault = n.Kind().String()
		case ast.KindHeading:
			if n.Parent() != doc {
				fault = "a heading in an item"
			}
		case ast.KindText:
			isInert := n.Parent().Kind() == ast.KindCodeSpan || n.Parent().Kind() == ast.KindLink
			if !isInert && liveMention.MatchString(n.(*ast.Text).Value.Value(source)) {
				fault = "a mention"
			}
		}
		return ast.WalkContinue, nil
	})
	if fault != "" {
		t.Errorf("%q has %s", page, fault)
	}
}

func TestAuthorsTextStaysText(t *testing.T) {
	tokens := []string{
		"<b>", "<!--", "<script>", "`", "``", "```", "~~~", "\n", "\n", "\n\n", " ", " ", "    ", "\t", "# ", "#", "- ", "* ",
		"1. ", "> ", "---", "===", "-", "[a]", "[", "]", "](", ")", "(", ": ", `"`, `\`, "|", "|-|", "a", "http://a.io/", "*",
		"\x1b", "\r", "\u202e", "`<b>`", " `<b>`", " @ann ", "![", "!", "<http://a.io/", ">", "www.a.io/", "```release-note",
	}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range 1 + random.IntN(12) {
			b.WriteString(tokens[random.IntN(len(tokens))])
		}
		return b.String()
	}
	for i := 0; i < prmeta.Rounds(100_000) && !t.Failed(); i++ {
		e := prmeta.Entry{Type: "fix", Text: text(), Number: i % 3, PR: new(prmeta.PR)}
		if i%4 == 0 {
			e.Scope, e.BreakingText, e.PR.SIGs = text(), text(), []string{text()}
		}
		entries := []prmeta.Entry{e, {Type: "fix", Text: "last", PR: new(prmeta.PR)}}
		log := prmeta.Changelog{Changes: entries, Notes: entries}
		for _, page := range []string{log.ChangesMarkdown(), log.NotesMarkdown()} {
			checkIsOnlyLists(t, page)
			check(t, page, strings.HasSuffix(page, "\n- last\n"), true)
		}
	}
}

// TestRealTextStaysText takes each whole body for a note, as they have more markup than notes do.
func TestRealTextStaysText(t *testing.T) {
	names, err := filepath.Glob(filepath.Join("testdata", "*", "*.txt"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no bodies: %v", err)
	}
	for _, name := range names {
		log := prmeta.Changelog{Notes: []prmeta.Entry{{Text: readFile(t, name), Number: 1}}}
		checkIsOnlyLists(t, log.NotesMarkdown())
	}
}
