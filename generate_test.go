package prmeta_test

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/org/prmeta"
)

// marks are the tokens that the package reads byte by byte, and so has in no table.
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

// sourceLiterals returns the strings in the package's source, in its order, so that a
// new row in any table is a token at once.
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

// text returns an opening, or none, and then pieces with gaps between them.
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

// patternsNear returns pattern i and the next few. They are likely to be one tool's,
// and to mean something only below its header.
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

// The seed is fixed, but the texts change with the package's literals and the golden
// files. Keep a text that fails as an input of FuzzParse or FuzzEdits.
func TestGeneratedTexts(t *testing.T) {
	const mostFailures = 10
	texts := prmeta.Rounds(3000)
	g, random := newGenerator(t), rand.New(rand.NewPCG(1, 2))
	for i, failures := 0, 0; i < texts && failures < mostFailures; i++ {
		text := g.text(random.IntN)
		if !t.Run(strconv.Itoa(i), func(t *testing.T) { checkText(t, text) }) {
			failures++
		}
	}
}

// A message that stops short leaves each reader in the middle of its work.
func TestCutGoldenFiles(t *testing.T) {
	for _, file := range readGoldens(t) {
		for _, cut := range somePart(file.cuts) {
			for _, call := range entryPoints {
				checkParses(t, call, file.text[:cut])
			}
		}
	}
}

// Chance seldom brings three tables together. This puts each tool's lines above every
// row, cut after its first word.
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

// checkParses asks only for a result, and so is quick enough for a million texts.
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

// maxFuzzed keeps the properties' own quadratic checks fast.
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
				t.Errorf("ParsePR(%q, %q) trusts an envelope", title, body)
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

// FuzzEdits checks every function that writes. The text is a note and a region's.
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
