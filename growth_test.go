package prmeta_test

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/org/prmeta"
)

// A shape is awkward input: a head, and then a unit over and over. In a unit,
// "%d" stands for a rising number. What follows "…" in the head comes last.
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
	{"envelope lines in a fence", "Merged PR 1: a\n\n```\n", "Related work items: #1\n\n"},
	{"envelope lines in a comment", "Merged PR 1: a\n\nb <!--\n", "Related work items: #1\n"},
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
	{"signatures", "", "# Summary by a\n\n---\nlicence\n\n<hr><hr>\n"},
	{"summaries", "", "<!-- summary:start --># a\n<!-- summary:end -->\n"},
	{"summaries on a line", "", "<!-- summary:start -->#1<!-- summary:end --> "},
	{"quotation marks", "", `"a fixes #1 “ `},
	{"changelog lines", "a\n\n", "Notes: a\n\nChangelog: [a][Added]\n"},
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

// openers start something that a reader may search the rest of the text to end, and
// each has the closer that ends it.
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

// templateShapes pair a Parser.Template with a body, and both grow.
var templateShapes = []struct{ template, body shape }{
	{shape{"many sentences", "", "Say %d.\n"}, shape{unit: "Say %d it.\n"}},
	{shape{"many sentences, all found", "", "Say %d.\n"}, shape{unit: "Say %d.\n"}},
	{shape{"many sentences in code", "", "Say %d.\n"}, shape{head: "```\n", unit: "Say %d.\n"}},
	{shape{"many sentences in a note", "", "Say %d.\n"}, shape{head: "```release-note\n", unit: "Say %d it.\n"}},
	{shape{"sentences on one line", "", "A. "}, shape{unit: "A. "}},
	{shape{"one sentence over and over", "", "Say\n"}, shape{unit: "Say it\n"}},
	{shape{"long sentence, nearly found", "…b", "a\n"}, shape{unit: "a\n"}},
	{shape{"long gap in a sentence", "a…b", " "}, shape{unit: "a\n"}},
	{shape{"long run of marks", "a", ">"}, shape{unit: "a b\n"}},
	{shape{"long comment in the body", "", "Say %d.\n"}, shape{head: "a <!--\n…-->", unit: "b\n"}},
}

// logShapes are awkward for ParseLog alone.
var logShapes = []shape{
	{"entries", "", gitEntry("a", "T\n")},
	{"one long entry", gitEntry("a", "T\n"), "    a\n"},
	{"blank lines in an entry", gitEntry("a", "T\n") + "…    a\n", "\n"},
	{"headers", "commit " + strings.Repeat("a", 40) + "\n", "Author: A\n"},
	{"bare commit lines", "", "commit " + strings.Repeat("a", 40) + "\n"},
	{"patch", gitEntry("a", "T\n"), "diff --git a/a b/a\n@@ -1 +1 @@\n-a\n+b\n"},
	{"one-line entries", "", "abcdef%d T\n"},
	{"records", "", "T\n\x00"},
	{"empty records", "T", "\x00"},
	{"banners", "", "Merge pull request #%d from a/b\n\nAutomatic merge from submit-queue\n\nT\n"},
	{"UTF-16", "\xff\xfe", "a\x00\n\x00"},
}

// defuseShapes are awkward for Defuse alone: each stands between a keyword and a mention.
var defuseShapes = each([]string{
	"fix ", "fix <!--", "f<b>", "fix <b c='", "fix [", "fix a/", "@<", "@*", "&", "&#1", "<!--",
	"`", "`a` ", "a`", "](", "][", "]: ", "[^", "<a b=\"c\" ", "(https://a.io/", "(www.a", "-->/a",
	"[skip ", "\n", "<?\n", "/a\n", "issue ", "> ",
}, func(unit string) shape { return shape{fmt.Sprintf("%q", unit), "fix …--> @a", unit} })

// growthCalls may refuse a text, and must be quick about that too.
func growthCalls() map[string]func(text string) {
	withTemplate := prmeta.Parser{Template: "Say it.\nSay\n\nA", Forge: prmeta.ForgeGitLab, Repo: "a/b"}
	calls := map[string]func(string){
		// One reads the first line as Markdown, the other as a header or a title.
		"ParsePR":     func(text string) { _, _ = prmeta.ParsePR("", text) },
		"ParseCommit": func(text string) { _, _ = prmeta.ParseCommit(text) },
		"ParseLog":    func(text string) { collect(prmeta.ParseLog(strings.NewReader(text))) },
		"Parser":      func(text string) { _, _ = withTemplate.ParsePR("", text) },
		"Region":      func(text string) { prmeta.Region(text, "a") },
	}
	for name, call := range textCalls {
		calls[name] = func(text string) { _, _ = call(text) }
	}
	return calls
}

const (
	// With scale times the input, a byte costs the same if the work is linear and
	// scale times as much if it is quadratic. maxGrowth is a factor of 8 from both.
	scale, maxGrowth = 64, 8

	// A body of GitHub's greatest size may cost ParsePR maxSlowdown times what as
	// many bytes of real bodies do.
	bodySize, maxSlowdown = 64 << 10, 200

	// Every measurement is the least of this many runs, whatever they show.
	runs = 3
)

// revertShapes are logs for DropReverted.
var revertShapes = []shape{
	{"one title", "", "Revert \"a (#1)\"\x00a (#2)\x00"},
	{"like hashes", "", "1a2b3c4%d\nRevert it\n\nThis reverts commit 1a2b3c4f.\x00"},
}

// A job makes the input of a given size, and returns the work to be measured.
type job func(size int) (work func())

func (s shape) job(call func(string)) job {
	return func(size int) func() {
		text := s.text(len(s.head) + size)
		return func() { call(text) }
	}
}

// A cost is CPU time and bytes allocated.
type cost struct {
	time  time.Duration
	bytes uint64
}

// leastCosts does the works by turns, so that a busy machine slows them alike, and
// returns the least that each has cost. Garbage is collected only between runs:
// where a collection falls is chance, and can cost more than the work.
func leastCosts(works ...func()) []cost {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	least := slices.Repeat([]cost{{math.MaxInt64, math.MaxUint64}}, len(works))
	for range runs {
		runtime.GC()
		for i, work := range works {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			start := cpuTime()
			work()
			least[i].time = min(least[i].time, cpuTime()-start)
			runtime.ReadMemStats(&after)
			least[i].bytes = min(least[i].bytes, after.TotalAlloc-before.TotalAlloc)
		}
	}
	return least
}

func repeat(n int, work func()) func() {
	return func() {
		for range n {
			work()
		}
	}
}

// checkGrowth fails if a byte of input costs much more at size than at size/scale.
// It reports the cost at size, and both ratios.
func checkGrowth(b *testing.B, size int, j job) {
	b.Helper()
	const repeats = 8 // of the small input, to make it long enough to time
	var costs []cost
	for b.Loop() {
		costs = leastCosts(repeat(repeats, j(size/scale)), j(size))
	}
	// A call may cost next to nothing, above all where pooled buffers fit its input,
	// and a ratio to that is noise. So every byte of input has a flat charge too.
	const flatNanoseconds, flatBytes = 10, 64
	perByte := func(c cost, size int) (time, bytes float64) {
		return float64(c.time)/float64(size) + flatNanoseconds, float64(c.bytes)/float64(size) + flatBytes
	}
	smallTime, smallBytes := perByte(costs[0], repeats*size/scale)
	largeTime, largeBytes := perByte(costs[1], size)
	timeGrowth, bytesGrowth := largeTime/smallTime, largeBytes/smallBytes
	if max(timeGrowth, bytesGrowth) > maxGrowth {
		b.Errorf("%d KiB takes %v: byte for byte, %.1f times the time and %.1f times the memory of %d KiB",
			size>>10, costs[1].time, timeGrowth, bytesGrowth, size/scale>>10)
	}
	perMiB := 1 << 20 / float64(size)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(costs[1].time.Seconds()*1000*perMiB, "ms/MiB")
	b.ReportMetric(float64(costs[1].bytes)/1e6*perMiB, "MB/MiB")
	b.ReportMetric(timeGrowth, "x-time")
	b.ReportMetric(bytesGrowth, "x-memory")
}

// checkSlowdown fails if work takes over maxSlowdown times as long as usual.
func checkSlowdown(b *testing.B, work, usual func()) {
	b.Helper()
	var costs []cost
	for b.Loop() {
		costs = leastCosts(work, usual)
	}
	slowdown := float64(costs[0].time) / float64(costs[1].time)
	if slowdown > maxSlowdown {
		b.Errorf("%d KiB takes %v, %.0f times as long as real bodies", bodySize>>10, costs[0].time, slowdown)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(slowdown, "x-real")
}

// realBodies returns the work of parsing bodySize bytes of real bodies, each alone.
func realBodies(b *testing.B, parse func(string)) func() {
	b.Helper()
	names, err := filepath.Glob(filepath.Join("testdata", "bodies", "*.txt"))
	if err != nil || len(names) == 0 {
		b.Fatalf("no real bodies: %v", err)
	}
	var bodies []string
	for left := bodySize; left > 0; {
		body := readFile(b, names[len(bodies)%len(names)])
		bodies = append(bodies, body[:min(len(body), left)])
		left -= len(body)
	}
	return func() {
		for _, body := range bodies {
			parse(body)
		}
	}
}

// BenchmarkGrowth fails on work that is superlinear, or linear and far too slow.
// Run it with -benchtime 1x.
func BenchmarkGrowth(b *testing.B) {
	const size = 2 * bodySize
	calls := growthCalls()
	names := slices.Sorted(maps.Keys(calls))
	grow := func(name string, size int, j job) {
		b.Run(name, func(b *testing.B) { checkGrowth(b, size, j) })
	}
	for _, s := range shapes {
		for _, name := range names {
			grow("named/"+s.name+"/"+name, size, s.job(calls[name]))
		}
	}
	// These are too many for every call, so the calls take turns. All of them parse.
	for i, s := range crossedShapes() {
		name := names[i%len(names)]
		grow("crossed/"+s.name+"/"+name, bodySize, s.job(calls[name]))
	}
	for _, s := range logShapes {
		grow("log/"+s.name, size, s.job(calls["ParseLog"]))
	}
	for _, s := range defuseShapes {
		grow("defuse/"+s.name, size, s.job(calls["Defuse"]))
	}
	for _, s := range revertShapes {
		grow("reverts/"+s.name, size, func(size int) func() {
			commits, _ := collect(prmeta.ParseLog(strings.NewReader(s.text(size))))
			return func() { prmeta.DropReverted(commits) }
		})
	}
	for _, s := range templateShapes {
		grow("template/"+s.template.name, size, func(size int) func() {
			p, body := prmeta.Parser{Template: s.template.text(size)}, s.body.text(size)
			return func() { _, _ = p.ParsePR("", body) }
		})
	}
	usual := realBodies(b, calls["ParsePR"])
	for _, s := range slices.Concat(shapes, crossedShapes()) {
		b.Run("slowdown/"+s.name, func(b *testing.B) {
			text := s.text(bodySize)
			checkSlowdown(b, func() { calls["ParsePR"](text) }, usual)
		})
	}
}

// Time is left to the benchmark, but every shape must parse and edit at all.
func TestShapes(t *testing.T) {
	for _, s := range somePart(slices.Concat(shapes, defuseShapes)) {
		t.Run(s.name, func(t *testing.T) { checkText(t, s.text(len(s.head)+2<<10)) })
	}
	for _, s := range somePart(crossedShapes()) {
		t.Run(s.name, func(t *testing.T) { checkText(t, s.text(len(s.head)+16)) })
	}
}
