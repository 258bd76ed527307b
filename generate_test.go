package prmeta_test

import (
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/org/prmeta"
)

// This file makes up texts, and checks that the properties of properties_test.go hold for each.
// There are three sources: a generator that mixes the package's own words with pieces of the
// golden files, the fuzzer, and a list of awkward shapes. "go test" runs a twentieth of the
// texts, unless PRMETA_FULL is set.

// marks are tokens of Markdown, HTML and references. The package scans them byte by byte, so
// sourceLiterals does not find them.
var marks = []string{
	"#", "# ", "## ", "- ", "* ", "1. ", "> ", ">>>", "- [ ] ", "- [x] ", "---", "===", "|", "|-|-|",
	"`", "``", "```", "~~~", "```release-note", "*", "**", "_", "~", "~~", "\\",
	"[", "]", "(", ")", "![", "](", "[a]", "[a]: ", "[a](b)",
	"<", ">", "</", "/>", "<!--", "-->", "<?", "?>", "<![CDATA[", "]]>", "<!A", "<a href='", "<a>", "</a>",
	"<p>", "<div>", "</div>", "<pre>", "</pre>", "<code>", "</code>", "<details>", "</details>",
	"<blockquote>", "</blockquote>", "<!-- bot:start -->", "<!-- bot:end -->", "&#64;", "&amp;",
	":", ": ", ",", ".", "!", "?", "=", `"`, "'", "/", "@", "@ann", "/hold",
	"#1", "!2", "GH-3", "a/b#4", "SHOP-5", "https://github.com/a/b/issues/6", "1a2b3c4", "Ann <a@example.com>",
	"a", "This", "é", "。", "\u00a0", "\u200b", "\uFEFF", "\x00", "\xff",
}

// gaps go between tokens. The likelier ones are here more than once.
var gaps = []string{
	"", "", "", " ", " ", " ", " ", ": ", "\t",
	"\n", "\n", "\n", "\n\n", "\n\n", "\n\n", "\n ", "\n  ", "\n    ", "\n\t", "\n  \n", "\r\n", "\r",
}

// placeholder matches a name in one of the package's patterns, such as "{title...}".
var placeholder = regexp.MustCompile(`\{_?([a-z]+)(?:\.\.\.)?\}`)

// placeholderValues fill the placeholders. Any other stands for its own name.
var placeholderValues = map[string]string{
	"n": "1", "numbers": "1 #2", "refs": "a/b#2", "src": "ann/topic", "dst": "main",
	"who": "bo", "title": "Fix it", "hash": "1a2b3c4", "repo": "a/b",
}

func fillPlaceholders(pattern string) string {
	return placeholder.ReplaceAllStringFunc(pattern, func(s string) string {
		name := placeholder.FindStringSubmatch(s)[1]
		if value, ok := placeholderValues[name]; ok {
			return value
		}
		return name
	})
}

// sourceLiterals returns the string literals of the package's source, in order. So a word that is
// added to any table appears in the generated texts with no change here.
func sourceLiterals(tb testing.TB) (literals []string) {
	tb.Helper()
	names, err := filepath.Glob("*.go")
	if err != nil {
		tb.Fatal(err)
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			tb.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if lit, ok := node.(*ast.BasicLit); ok && lit.Kind == token.STRING {
				s, err := strconv.Unquote(lit.Value)
				if err != nil {
					tb.Fatal(err)
				}
				literals = append(literals, s)
			}
		}
	}
	return distinct(literals)
}

// A golden is the text of a golden file, and the offsets at which to cut it.
type golden struct {
	text string
	cuts []int
}

var wordOrMark = regexp.MustCompile(`[\pL\pN]+|[ \t]+|(?s:.)`)

func readGoldens(tb testing.TB) []golden {
	tb.Helper()
	return each(goldenInputs(tb), func(name string) golden {
		g := golden{text: readFile(tb, name), cuts: []int{0}}
		for _, word := range wordOrMark.FindAllStringIndex(g.text, -1) {
			g.cuts = append(g.cuts, word[1])
		}
		return g
	})
}

// A generator makes texts that the package half understands, which random bytes
// seldom are.
type generator struct {
	literals []string
	patterns []string // the literals that had placeholders: whole lines, such as merge headers
	goldens  []golden
}

func newGenerator(tb testing.TB) *generator {
	tb.Helper()
	g := &generator{goldens: readGoldens(tb)}
	for _, s := range sourceLiterals(tb) {
		if filled := fillPlaceholders(s); filled != s {
			g.patterns = append(g.patterns, filled)
		} else {
			g.literals = append(g.literals, s)
		}
	}
	if len(g.literals) == 0 || len(g.patterns) == 0 {
		tb.Fatalf("the source has %d literals and %d patterns", len(g.literals), len(g.patterns))
	}
	return g
}

// A chooser returns a number in [0, n).
type chooser func(n int) int

// chooseFrom spends two bytes of data on each choice, and then chooses 0 for ever.
func chooseFrom(data []byte) chooser {
	return func(n int) int {
		if len(data) < 2 {
			return 0
		}
		choice := int(data[0])<<8 | int(data[1])
		data = data[2:]
		return choice % n
	}
}

func pick[T any](choose chooser, list []T) T { return list[choose(len(list))] }

// text returns pieces with gaps between them. Half of the texts open with a merge header or the
// start of a golden file.
func (g *generator) text(choose chooser) string {
	const meanPieces = 10
	var b strings.Builder
	switch choose(4) {
	case 1:
		i := choose(len(g.patterns))
		b.WriteString(g.patterns[i] + "\n\n")
		if choose(2) == 1 {
			b.WriteString(pick(choose, g.patternsNear(i)) + pick(choose, gaps))
		}
	case 2:
		file := pick(choose, g.goldens)
		b.WriteString(file.text[:pick(choose, file.cuts)])
	}
	for gap := ""; b.Len() < maxFuzzed && choose(meanPieces) != 0; gap = pick(choose, gaps) {
		b.WriteString(gap + g.piece(choose))
	}
	return b.String()
}

// patternsNear returns pattern i and the next few. Neighbours in the source are likely to be one
// tool's lines, such as "See merge request !1", which mean something only below its header.
func (g *generator) patternsNear(i int) []string {
	return g.patterns[i:min(i+4, len(g.patterns))]
}

// piece returns a token, or a run of words from a golden file.
func (g *generator) piece(choose chooser) string {
	const longestRun = 40
	switch choose(10) {
	case 0, 1, 2, 3:
		return pick(choose, marks)
	case 4, 5:
		return pick(choose, g.literals)
	case 6: // tables that ignore case are in lower case
		s := pick(choose, g.literals)
		first := min(len(s), 1)
		return strings.ToUpper(s[:first]) + s[first:]
	case 7:
		return pick(choose, g.patterns)
	default:
		file := pick(choose, g.goldens)
		cuts := file.cuts[choose(len(file.cuts)):]
		return file.text[cuts[0]:pick(choose, cuts[:min(len(cuts), longestRun)])]
	}
}

// somePart returns as many of the cases as [prmeta.Rounds] allows, and the same ones on each run.
func somePart[T any](cases []T) []T {
	order := rand.New(rand.NewPCG(1, 2)).Perm(len(cases))
	return each(order[:prmeta.Rounds(len(cases))], func(i int) T { return cases[i] })
}

// checkText checks all that holds for any text.
func checkText(t *testing.T, text string) {
	t.Helper()
	defer func() {
		if err := recover(); err != nil {
			t.Errorf("%q: panic: %v\n%s", text, err, debug.Stack())
		}
	}()
	for _, call := range entryPoints {
		checkProperties(t, call, "", text)
	}
	checkWriting(t, text)
}

var (
	generatedTexts = flag.Int("texts", prmeta.Rounds(3000), "how many texts TestGeneratedTexts checks")
	generatorSeed  = flag.Uint64("seed", 1, "the seed of those texts")
)

// The seed is fixed unless -seed is given, but the texts change with the package's literals and the
// golden files. Keep a text that fails in onceFailed.
func TestGeneratedTexts(t *testing.T) {
	const mostFailures = 10
	g, random := newGenerator(t), rand.New(rand.NewPCG(*generatorSeed, 2))
	for i, failures := 0, 0; i < *generatedTexts && failures < mostFailures; i++ {
		text := g.text(random.IntN)
		if !t.Run(strconv.Itoa(i), func(t *testing.T) { checkText(t, text) }) {
			failures++
		}
	}
}

// onceFailed are generated texts that broke a property, cut down.
var onceFailed = []string{
	"x <!-- ellipsis_hidden a\n\n[a](b)",
	"\n\uFEFF/a",
	"a\n\nChangelog-None\n  see #1\n  and @ann",
	"Merge branch 'a' into 'b'\n\nT\n\n<!-- fixes #1 -->\n\nSee merge request a/b!2",
	"fixes<!---->https://github.com/a/b/issues/6",
	"a\n\n1. ### Commit message\n   b",
	"a\n\n**Commit message**\n<code>b\n",
	"@ann`make test`",
	"~~~a\tb",
	"># Why ?",
	"(optional ~)b~",
	"<a\"\n```\">b",
	"Merge pull request #1 from a/b\n\nT\n<?\n\nK: ?>",
	"~~~\u00a0 b",
	"a\n\t```releasenote\n\nchangelog:b",
	"## Changelog\na<blockquote\n\n/kind b\n",
	"## Changelog\n<blockquote>a\n\n/kind b\n\n</blockquote>",
	"*\t># Which issue",
	"#\nTBD\n##",
	"## Why\n**TBD**\n\n~~a~~",
	"b\n\nFixes*\n* A.",
	"Release note:~e\nns~",
	"#~<Stack from [ghstack]:\rr~",
	"Release-note: l]\nRelease note(x):y",
	"Changelog-None\nReleasenote\r|\n",
	"```releasenote:: )```",
	"[a]:Close:\n[a]",
	"a\n\nWhy\n<br>\na",
	"Release note:<s\nd</s>",
	"Release note:<s>\nd</s>",
	"<s\nPlease describe your change</s>",
	"**y**:Fix#\na",
	"F\nChangelog:Title<!--t-->",
	"Releasenote\n<!-->Notes:",
	"Release note(i):\n\n[a]:`\n[",
	"Changelog:\nFix #x",
	"<s\n\n></s>i",
	"Closes *\n\na",
	"- Fixes\n#",
	"a\n\nchangelog:\n#t",
	"Fix # (http://g/a/b/issues/6",
	"Fixes # (https://a.io/browse/SHOP-1)",
	"[a]\n\n[a]:fix\ns://",
	")\n\nBug ?\nr",
	"h\n#\t:rt:\nr",
	"Releasenote\n/kind : s",
	"4\n\nchangelog: \r\n1:o r",
	"<blockquote\n- [x] ]~a~",
	"h\n\n# <b>:rt: x</b>\nr",
	"h\n\n# ~~a~~ :rt: x\nr",
	"Fixes\n= \nPart-of: <https://gg/acme/w/merge_requests/47>\n https://github.com/a/b/issues/6^`ment",
}

func TestTextsThatOnceFailed(t *testing.T) {
	for _, text := range onceFailed {
		checkText(t, text)
	}
}

// A message that is cut short ends inside a link, a fence or a header, where an index can overrun.
func TestCutGoldenFiles(t *testing.T) {
	for _, file := range readGoldens(t) {
		for _, cut := range somePart(file.cuts) {
			for _, call := range entryPoints {
				checkParses(t, call, file.text[:cut])
			}
		}
	}
}

// The generator seldom puts a header, one of its tool's lines and a word from a table together.
// This test does so for the first word of every literal.
func TestCutRowsBelowPatterns(t *testing.T) {
	g := newGenerator(t)
	firstWords := somePart(distinct(each(g.literals, wordOrMark.FindString)))
	for i, header := range g.patterns {
		for _, line := range g.patternsNear(i) {
			for _, word := range firstWords {
				checkParses(t, "Parse", header+"\n\n"+line+"\n"+word)
				checkParses(t, "Parse", header+"\n\n"+line+"\n  "+word)
			}
			if t.Failed() {
				return
			}
		}
	}
}

// checkParses checks only that there is no panic or error, which is quick enough for a million texts.
func checkParses(t *testing.T, call, text string) { //nolint:thelper // Helper is slower than the parse
	defer func() {
		if err := recover(); err != nil {
			t.Errorf("%s(%q): panic: %v\n%s", call, text, err, debug.Stack())
		}
	}()
	r := record{Text: text}
	if _, err := r.parse(call); err != nil {
		t.Errorf("%s(%q): %v", call, text, err)
	}
}

// seeds returns the golden inputs and a little of each awkward shape. Inputs
// that have found a fault are in testdata/fuzz.
func seeds(f *testing.F) []string {
	f.Helper()
	texts := each(goldenInputs(f), func(name string) string { return readFile(f, name) })
	texts = append(texts, each(shapes, func(s shape) string { return s.text(len(s.head) + 24) })...)
	return somePart(texts)
}

// maxFuzzed limits the size of a text, because some of the checks on it are quadratic.
const maxFuzzed = 8 << 10

func shorten(text string) string { return text[:min(len(text), maxFuzzed)] }

// FuzzGenerated mutates the choices of the generator, and so whole tokens.
func FuzzGenerated(f *testing.F) {
	g, random := newGenerator(f), rand.NewChaCha8([32]byte{})
	for range prmeta.Rounds(50) {
		choices := make([]byte, 128)
		_, _ = random.Read(choices) // it cannot fail
		f.Add(choices)
	}
	f.Fuzz(func(t *testing.T, choices []byte) {
		checkText(t, g.text(chooseFrom(choices)))
	})
}

// FuzzParse checks Parse, ParseCommit and ParsePR, which alone takes the title.
func FuzzParse(f *testing.F) {
	for i, text := range seeds(f) {
		f.Add([]string{"", "fix(db)!: close `rows`, fixes #1 <!--", `Revert "Add it (#2)" @ada`}[i%3], text)
	}
	f.Fuzz(func(t *testing.T, title, body string) {
		title, body = shorten(title), shorten(body)
		checkProperties(t, "Parse", "", body)
		checkProperties(t, "ParseCommit", "", body)
		checkProperties(t, "ParsePR", title, body)
		for _, forge := range []prmeta.Forge{prmeta.ForgeGitLab, prmeta.ForgeGitea} {
			pr := parseWith(t, prmeta.Parser{
				Forge: forge, Repo: "acme/web", Trackers: []string{"a"},
				Keywords: map[string]prmeta.Relation{"a b": prmeta.RelFixes, "修复": prmeta.RelPartOf},
				Headings: map[string]prmeta.SectionKind{"a": prmeta.SectionReleaseNote},
				Template: title + "\n" + body[:len(body)/2],
			}, "ParsePR", title, body)
			checkSpans(t, pr, title, body)
			checkRoundTrips(t, pr, false)
			if pr.Number != 0 || pr.Batch != nil || pr.Merge != nil {
				t.Errorf("ParsePR(%q, %q) trusts a merge header", title, body)
			}
		}
	})
}

func FuzzParseLog(f *testing.F) {
	for _, text := range seeds(f) {
		f.Add(text)
	}
	f.Add(gitEntry("a", "One\n") + gitEntry("b", "Two\n"))
	f.Add("\xff\xfeA\x00\x00\xd8\x00\x00")
	f.Fuzz(func(t *testing.T, text string) {
		text = shorten(text)
		whole, wholeErr := collect(prmeta.ParseLog(strings.NewReader(text)))
		bytewise, bytewiseErr := collect(prmeta.ParseLog(iotest.OneByteReader(strings.NewReader(text))))
		if toJSON(whole) != toJSON(bytewise) || len(wholeErr) != len(bytewiseErr) {
			t.Errorf("%q depends on how it is read", text)
		}

		checkDropReverted(t, whole)

		// Whatever a commit says, it stays one record with its own hash.
		message := strings.ReplaceAll(text, "\x00", "") + "\n"
		first, second := strings.Repeat("a", 40), strings.Repeat("b", 40)
		for _, log := range []string{
			gitEntry("a", message) + gitEntry("b", message),
			first + "\n" + message + "\x00" + second + "\n" + message + "\x00",
		} {
			got := each(parseLog(t, log), func(pr *prmeta.PR) string { return pr.Commit })
			check(t, log, got, []string{first, second})
		}
		if prs := parseLog(t, "First\x00"+message+"\x00"); len(prs) != 2 {
			t.Errorf("%q makes %d records", message, len(prs)-1)
		} else {
			checkSame(t, message, prs[1], withoutLogProblem(parseCommit(t, message)))
		}
	})
}

func withoutLogProblem(pr *prmeta.PR) *prmeta.PR {
	var kept []prmeta.Problem
	for _, p := range pr.Problems {
		if p.Code != prmeta.ProblemMultipleMessages {
			kept = append(kept, p)
		}
	}
	pr.Problems = kept
	return pr
}

func FuzzParseRef(f *testing.F) {
	for _, s := range []string{"#1", "gh-2", "Acme/Web#3", "a/b/c!4", "h.io:80:a/b#5",
		"https://gitlab.com/a/b/-/merge_requests/6#x"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		ref, err := prmeta.ParseRef(s)
		if err != nil {
			if ref != (prmeta.Ref{}) {
				t.Errorf("ParseRef(%q) = %#v with an error", s, ref)
			}
			return
		}
		text := ref.String()
		if back, err := prmeta.ParseRef(text); err != nil || back != ref || back.Compare(ref) != 0 {
			t.Errorf("ParseRef(%q) = %#v, but ParseRef(%q) = %#v, %v", s, ref, text, back, err)
		}
		if ref.Number < 1 || text != strings.ToLower(text) {
			t.Errorf("ParseRef(%q) = %#v is not canonical", s, ref)
		}
	})
}

// FuzzEdits checks every function that writes. It writes text into the body as a note, and as a region.
func FuzzEdits(f *testing.F) {
	texts := []string{
		"", "NONE", "a\r\n```\n/lgtm\nFixes #1 <!-- b -->", "  a\n\nSigned-off-by: b\n~~~",
		"# a\r\n- b", "```\n<!-- bot:end -->\n```", "Acked-by: a <!--",
	}
	for i, body := range seeds(f) {
		f.Add(body, texts[i%len(texts)])
	}
	f.Fuzz(func(t *testing.T, body, text string) {
		body, text = shorten(body), shorten(text)
		checkWriting(t, body)
		checkRegion(t, body, text)
		checkEdit(t, body, text)
		if _, err := prmeta.SetReleaseNote(body, text); errors.Is(err, prmeta.ErrTooLarge) {
			t.Errorf("SetReleaseNote(%q, %q): %v", body, text, err)
		}
	})
}

// A shape is awkward input of any size: a head, and then a unit over and over. In a unit, "%d"
// stands for a rising number, and an empty unit for ever longer runs of backticks. If the head
// has a "…", the units go there.
type shape struct{ name, head, unit string }

var shapes = []shape{
	{"deep quote", "", ">"},
	{"deep quote lines", "", strings.Repeat("> ", 40) + "a\n"},
	{"deep list", "", "- "},
	{"deep list lines", "", strings.Repeat("- ", 16) + "a\n"},
	{"deep list then blank lines", strings.Repeat("- ", 40) + "a\n", "\n"},
	{"deep list then lazy lines", strings.Repeat("> - ", 8) + "a\n", "a\n"},
	{"quotes and lists by turns", "", "> 1. "},
	{"tabs", "", "\t"},
	{"tabs in lists", "", "-\t-\t\ta\n\t\t\tb\n"},
	{"blank lines in lists", "", "- a\n\n\n"},
	{"blank lines", "a", "\n"},
	{"carriage returns", "", "@a\r\n"},
	{"short lines", "", "a\n"},
	{"one huge line", "", "word "},
	{"one huge word", "fixes ", "a"},
	{"table", "|a|b|\n|-|-|\n", "|#1|@a|\n"},
	{"link definitions", "", "[%d]: a\n"},
	{"open comments", "", "a <!-- "},
	{"comments with one closer", "a …-->", "<!-- >"},
	{"open comment lines", "", "a <!--\n"},
	{"comments on a line", "", "<!--\n-->` #1"},
	{"comments in a note", "```release-note\n", "<!-- ` >"},
	{"backticks", "", "` `` "},
	{"rising backtick runs", "a", ""},
	{"backslashes", "", "\\`\\\\"},
	{"fences", "", "```\n"},
	{"notes", "", "```release-note\naction q\n```\n"},
	{"stray notes", "", "``release-note\n\n"},
	{"note lines", "", "Release note (a): b\n"},
	{"note headings", "", "## Release notes\na\n"},
	{"blank lines in a note", "```release-note\n", " a```\n\n\n"},
	{"action required", "```release-note\n", "no action required "},
	{"one word of required", "```release-note\n", "required"},
	{"doc links", "```docs\n", "a: https://a.io\n"},
	{"headings", "", "# a\n"},
	{"empty headings", "", "#\n"},
	{"empty items", "", "-\n"},
	{"short commands", "", "/a\n"},
	{"short references", "", "#1 "},
	{"labels in bold", "", "**a**: #1\n"},
	{"open bold", "", "**a"},
	{"path", "", "a/"},
	{"paths with marks", "", "a/a/a#"},
	{"url path", "https://github.com/", "a/issues/"},
	{"schemes", "", "a://"},
	{"brackets", "", "[a]("},
	{"links", "", "[#1 @a](https://github.com/a/b/issues/%d) "},
	{"anchors", "", "<a #1 </a><a "},
	{"html quotes", "", "<blockquote>#1</blockquote><details>"},
	{"strikes", "", "~~a~~ ~a "},
	{"underscores", "", "_#1_"},
	{"zero-width spaces", "", "\u200b\u200b\u200b#1\u200b@"},
	{"digits", "#", "1"},
	{"distinct refs", "Fixes ", "#%d, "},
	{"distinct closers", "", "fix #%d\n"},
	{"refs under a lead", "Fixes:\n", "- #%d\n"},
	{"refs on their own lines", "Fixes:\n", "#%d\n"},
	{"closers in code", "a\n\n```\n", "fix #%d\n"},
	{"distinct labels", "/kind ", "a%d "},
	{"distinct label commands", "", "/sig a%d\n"},
	{"distinct names", "/cc ", "@a%d "},
	{"distinct trailers", "a\n\n", "K%d: v\n"},
	{"folded trailer", "a\n\nK: v\n", " v\n"},
	{"conflict lists", "a\n\n", "\ta\n#\n"},
	{"distinct problems", "", "/cc @a%d,\n"},
	{"tasks", "", "- [x] #1\n"},
	{"breaking changes", "feat: a\n\n", "BREAKING CHANGE: a\nb\n"},
	{"title prefixes", "", "[a]"},
	{"batch", "Merge ", "#%d "},
	{"bors members", "Merge #1 #2\n\n", "%d: a r=b a=c\n"},
	{"rollup", "Auto merge of #1 - a:b, r=c\n\nRollup of 2 pull requests\n\nSuccessful merges:\n\n", " - #%d (a)\n"},
	{"merge tool's lines in a fence", "Merged PR 1: a\n\n```\n", "Related work items: #1\n\n"},
	{"merge tool's lines in a comment", "Merged PR 1: a\n\nb <!--\n", "Related work items: #1\n"},
	{"picked commits", "a\n\n", "(cherry picked from commit abcdef%d)\n"},
	{"long name before a list", "Fixes a/" + strings.Repeat("b", 1000) + "#1", ",#%d"},
	{"overlong name before a list", "Fixes a/" + strings.Repeat("b", 16000) + "#1", ",#%d"},
	{"long host before a list", "Fixes https://" + strings.Repeat("h", 290) + "/a/b/issues/1", ",#%d"},
	{"long heading before tasks", "# " + strings.Repeat("<", 16000) + "\n", "- [ ]\n"},
	{"open tags", "a ", `<a b="<a " `},
	{"open code elements", "a …</code>", "<code><!--"},
	{"code elements in items", "a …</code>", "- ` <code>\n"},
	{"open instructions", "a …>", "<? "},
	{"open link titles", "", `[a](b "c\"`},
	{"images in images", "…](a)", "![`a`"},
	{"used definitions", "[a]: https://github.com/a/b/issues/1\n\n", "![a][a] "},
	{"undecided lines", "a <b c='\n…'>", "<\n"},
	{"markers", "", "<!-- a%d:start -->b<!-- a:end -->\n"},
	{"indented commands", "", "# a\n /b\n"},
	{"plain labels", "", "Summary: a\nTests: b\n"},
	{"underlines", "", "a\n===\n"},
	{"long heading", "# ", ":a: (b) test / "},
	{"footers", "a\n\n", "Acked-by: %d\n\nK: v\n\n"},
	{"merge footers", "a\n\n", "Closes #%d from a/b.\nabcdef1 a\nCloses #1.\n"},
	{"signatures", "", "# Summary by cubic\n\n---\nlicence\n\n<hr><hr>\n"},
	{"stacks", "", "Stack:\n- a\n"},
	{"lists of credits", "", "Authors:\n- a\n"},
	{"openings of signatures", "", "Made with [\n"},
	{"pledges", "", "By submitting this PR, I agree.\n"},
	{"summaries", "", "<!-- summary:start --># a\n<!-- summary:end -->\n"},
	{"summaries on a line", "", "<!-- summary:start -->#1<!-- summary:end --> "},
	{"quotation marks", "", `"a fixes #1 “ `},
	{"changelog lines", "a\n\n", "Notes: a\n\nChangelog: [a][Added]\n"},
	{"notes that repeat the message", "fix: a\n\n", "b\n\nChangelog: Commit\n\n"},
	{"breaking items", "fix: a\n\n", "* BREAKING CHANGE: a\n"},
	{"folded reasons", "fix: a\n\n", "NO_DOC=a b\n  c\n"},
	{"template sentences", "", "Say it. Say\n"},
	{"unended template sentences", "", "Say "},
	{"tickets", "", "[SHOP-%d] "},
	{"tickets in links", "T\n\n", "[SHOP-1](https://a.io) <a>AB#1</a> Closes-Bug: 1, #2 "},
	{"long word before keys", "T\n\n", "A_1-1_"},
	{"title marks", "", "WIP: 🐛 :a: "},
	{"squashed entries", "T\n\n", "* feat: a\nb\n\nBREAKING CHANGE: c\n\n"},
	{"wrapped entries", "T\n\nBREAKING CHANGE: a\n\n", "fix( a\n"},
	{"struck tasks", "", "- [ ] ~a~\n- [] a\n"},
	{"comments between words", "", "a<!---->@<!---->"},
	{"keywords", "", "fix issue a/fix "},
	{"mentions in URLs", "", "a://@a `@a` -->/a"},
	{"lists of URLs", "Closes ", "https://a.io and "},
	{"fenced quotes", "", ">>>\n/label ~a\n"},
	{"nested teams", "@", "a/"},
	{"notes among footers", "a\n\n", "Notes: #1\n\n"},
	{"indented breaking changes", "feat: a\n\n", " BREAKING CHANGE: a\n"},
	{"underlines in open code", "", "--a<pre>\n"},
	{"nearly plain items", "", "- a\n b\n\n  c\n"},
	{"plain item with a late tag", "- a\n…<b>", "b\n"},
	{"squashed log", "T\n\nSquashed commit of the following:\n\n", "commit 1a2b3c4\n\n    fix: a\n    - #1\n\n"},
	{"squashed logs", "T\n\n", "Squashed commit of the following:\n\ncommit 1a2b3c4\n"},
	{"Symfony's lists", "bug #1 T (a)\n\nThis PR was merged into the 1 branch.\n\n", "Commits\n---\n\n1a2b3c4 a\n"},
	{"lists of hashes", "revert: a\n\n", "This reverts commit 1a2b3c4, and\n"},
	{"one list of hashes", "revert: a\n\nThis reverts commit", " 1a2b3c4\n"},
	{"checklists", "# Checklist\n", "- [ ] I have tests\nb\n  - c\n"},
	{"prompts", "", "# a\nPlease describe your change.\n"},
	{"wrapped prompts", "", "add a:\n"},
	{"tables of questions", "", "Q | A\n"},
	{"formalities", "", "**AI use**\n**License**\n"},
	{"empty details", "", "<details>\n/a\n"},
	{"tools' details", "", "<details><summary>Original prompt\nAcked-by: a\n"},
	{"run links", "", "Requested by\n\n---\nhttps://app.devin.ai/sessions/1\n"},
	{"badges", "", "[![a](https://a.io/badge)](b)\n"},
	{"PR-Agent's parts", "", "### **PR Type**\na\n___\n# b\n"},
	{"subheadings of a note", "# Release notes\n", "## a\n<details>\n"},
	{"a heading with no spaces", "# ", "测试的描述"},
	{"labels with no spaces", "", "描述：测\n"},
	{"keys in a title", "fix: ", "(SHOP-%d) "},
	{"lines of keys", "T\n\n", "SHOP-%d, DES-1\n"},
	{"escaped line ends", "", `\nFixes \#%d`},
	{"keywords above blank lines", "T\n\nfix", "\n\n#1 fix"},
	{"keywords to break", "", "not fix #%d "},
	{"markup to unwrap", "", "**a** [<b>c</b>](d) ![e](f) &amp; "},
	{"open strong emphasis", "", "**a "},
	{"unpaired emphasis", "", "*a_ "},
	{"linked images", "", "[![a](b)](c) "},
	{"open superscripts", "", "<sup>"},
	{"open anchors", "", "<a href=b>"},
	{"headings with text", "", "#\na\n"},
	{"notes among prose", "", "a\n\nNotes: b\n\n"},
	{"claims", "", "Solves #%d "},
	{"claims after fillers", "Fixes …#1 solves #2", "issue "},
	{"pings", "", "# a\ncc @a\n"},
	{"struck elements", "", "<s>a</s> <s"},
	{"open markers", "", "<!--a:start-->"},
	{"fenced mentions", "", "```\n@a\n```\n"},
	{"entries below breaking changes", "", "BREAKING CHANGE: a\n\nfix: b\n\n"},
	{"invalid UTF-8 and NUL", "", "\xff\x00#1\xe2"},
}

func (s shape) text(size int) string {
	var b strings.Builder
	head, tail, _ := strings.Cut(s.head, "…")
	b.WriteString(head)
	for i := 1; b.Len() < size; i++ {
		switch {
		case s.unit == "":
			b.WriteString(strings.Repeat("`", i) + " ")
		case strings.Contains(s.unit, "%d"):
			fmt.Fprintf(&b, s.unit, 100000+i)
		default:
			b.WriteString(s.unit)
		}
	}
	return b.String() + tail
}

// openers start something whose closer the parser has to search for. If it searched the rest of
// the text again on each line, the work would be quadratic.
var openers = []struct{ opener, closer string }{
	{"a<?", "?>"},
	{"a<!--", "-->"},
	{"a<![CDATA[", "]]>"},
	{"a<!A", ">"},
	{"a<b c='", "'>"},
	{"a<code>", "</code>"},
	{"a`", "`"},
	{"a[", "](b)"},
	{"[a](b '", "')"},
	{"[a]: b '", "'"},
	{"~~a", "b~~"},
	{"<p>\n", "</p>"},
	{"<pre>\n", "</pre>"},
	{"<details><blockquote>\n\n", "</blockquote></details>"},
	{"<!-- bot:start -->\n", "<!-- bot:end -->"},
	{"```release-note\n", "```"},
	{"> - a\n", "\n==="},
	{"|a|\n|-|\n", "\nb"},
	{"## Release notes\n", "## B"},
	{"Merge #1: T\n\nACKs for top commit:\n", "\nAcked-by: A"},
}

// repeatedLines go between an opener and its closer.
var repeatedLines = []string{
	"\nb", "b\n\n", "  b\n", "> b\n", "- b\n", "K: v\n", "#1 @a\n", "/a\n",
	"<??>\n", "<!---->\n", "b<?\n", "b<!--\n", "<b>\n", "`b`\n", "[b]\n",
}

// crossedShapes returns each opener with each repeated line, closed and left open.
func crossedShapes() (crossed []shape) {
	for _, o := range openers {
		for _, line := range repeatedLines {
			for _, closer := range []string{"", o.closer} {
				name := fmt.Sprintf("%q+%q+%q", o.opener, line, closer)
				crossed = append(crossed, shape{name, o.opener + "…" + closer, line})
			}
		}
	}
	return crossed
}

// defuseShapes are awkward for Defuse alone: each stands between a keyword and a mention.
var defuseShapes = each([]string{
	"fix ", "fix <!--", "f<b>", "fix <b c='", "fix [", "fix a/", "@<", "@*", "&", "&#1", "<!--",
	"`", "`a` ", "a`", "](", "][", "]: ", "[^", "<a b=\"c\" ", "(https://a.io/", "(www.a", "-->/a",
	"[skip ", "\n", "<?\n", "/a\n", "issue ", "> ", "]: (", "[sk<!---->", "- ", "\u00a0",
}, func(unit string) shape { return shape{fmt.Sprintf("%q", unit), "fix …--> @a", unit} })

// BenchmarkGrowth measures the shapes. This checks that their results are right.
func TestShapes(t *testing.T) {
	for _, s := range somePart(slices.Concat(shapes, defuseShapes)) {
		t.Run(s.name, func(t *testing.T) { checkText(t, s.text(len(s.head)+2<<10)) })
	}
	for _, s := range somePart(crossedShapes()) {
		t.Run(s.name, func(t *testing.T) { checkText(t, s.text(len(s.head)+16)) })
	}
}
