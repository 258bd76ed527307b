package prmeta_test

import (
	"fmt"
	"maps"
	"runtime"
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

// Sixteen times the input costs 16 times as much if the work is linear, and 256
// times if it is quadratic. Caches and the collector do not reach maxGrowth.
const small, large, maxGrowth = 16 << 10, 256 << 10, 64

// A cost is the least time that one call has taken, and the bytes it allocated.
type cost struct{ time, bytes float64 }

// measure works through the same number of bytes at either size, so that both pay
// for collections, on a heap that has already grown to fit.
func (c *cost) measure(call func(string), text string) {
	var before, after runtime.MemStats
	repeats := max(1, large/len(text))
	call(text)
	runtime.ReadMemStats(&before)
	start := time.Now()
	for range repeats {
		call(text)
	}
	elapsed := time.Since(start).Seconds() / float64(repeats)
	runtime.ReadMemStats(&after)
	if c.time == 0 || elapsed < c.time {
		// The text itself is counted, as a call may allocate next to nothing.
		*c = cost{elapsed, float64(after.TotalAlloc-before.TotalAlloc)/float64(repeats) + float64(len(text))}
	}
}

// growthCalls may refuse a text, and must be quick about that too.
func growthCalls() map[string]func(text string) {
	withTemplate := prmeta.Parser{Template: "Say it.\nSay\n\nA", Forge: prmeta.ForgeGitLab, Repo: "a/b"}
	calls := map[string]func(string){
		// One reads the first line as Markdown, the other as a header or a title.
		"ParsePR":     func(text string) { _, _ = prmeta.ParsePR("", text) },
		"ParseCommit": func(text string) { _, _ = prmeta.ParseCommit(text) },
		"Parser":      func(text string) { _, _ = withTemplate.ParsePR("", text) },
		"Region":      func(text string) { prmeta.Region(text, "a") },
	}
	for name, call := range textCalls {
		calls[name] = func(text string) { _, _ = call(text) }
	}
	return calls
}

// BenchmarkGrowth runs each call on each shape at two sizes by turns. It reports
// the cost of the larger and its ratio to that of the smaller, and fails on a ratio
// that only superlinear work reaches.
func BenchmarkGrowth(b *testing.B) {
	// A small heap hands its pages back between calls, and then only the larger
	// text, whose lists need long runs of them, pays to get them again.
	ballast := make([]byte, 32<<20)
	defer runtime.KeepAlive(ballast)

	calls := growthCalls()
	for _, s := range shapes {
		smallText, largeText := s.text(len(s.head)+small), s.text(len(s.head)+large)
		for _, name := range slices.Sorted(maps.Keys(calls)) {
			b.Run(s.name+"/"+name, func(b *testing.B) { benchmarkGrowth(b, calls[name], smallText, largeText) })
		}
	}
}

func benchmarkGrowth(b *testing.B, call func(string), smallText, largeText string) {
	b.Helper()
	var smallCost, largeCost, growth cost
	measure := func() {
		smallCost.measure(call, smallText)
		largeCost.measure(call, largeText)
		growth = cost{largeCost.time / smallCost.time, largeCost.bytes / smallCost.bytes}
	}
	for b.Loop() {
		measure()
	}
	// A busy machine can slow one run, but not all of them.
	for retries := 20; retries > 0 && growth.time > maxGrowth; retries-- {
		measure()
	}
	if growth.time > maxGrowth || growth.bytes > maxGrowth {
		b.Errorf("%d times the input takes %.0f times the time and %.0f times the bytes",
			large/small, growth.time, growth.bytes)
	}
	const perMiB = 1 << 20 / large
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(largeCost.time*1000*perMiB, "ms/MiB")
	b.ReportMetric(largeCost.bytes/1e6*perMiB, "MB/MiB")
	b.ReportMetric(growth.time, "x-time")
	b.ReportMetric(growth.bytes, "x-memory")
}

// Time is left to the benchmark, but every shape must parse and edit at all.
func TestShapes(t *testing.T) {
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			text := s.text(len(s.head) + 2<<10)
			for _, call := range entryPoints {
				checkProperties(t, call, "", text)
			}
			checkWriting(t, text)
		})
	}
}
