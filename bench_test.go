package prmeta_test

import (
	"cmp"
	_ "embed"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"

	"github.com/org/prmeta"
)

// This file times Parse beside what a bot would use without it: regular expressions, or goldmark.

// baseline is what a bot without this package runs on each message: one
// precompiled expression for each job, modelled on the rules of Prow's plugins.
var baseline = struct {
	comment, code, note, label, removeLabel, customLabel, assign, cc, hold, milestone, closes *regexp.Regexp
}{
	comment:     regexp.MustCompile(`(?s)<!--.*?-->`),
	code:        regexp.MustCompile("(?ms)^(?:```.*?^```|~~~.*?^~~~)"),
	note:        regexp.MustCompile("(?s)(?:Release note\\*\\*:\\s*(?:<!--[^<>]*-->\\s*)?```(?:release-note)?|```release-note)(.*?)```"),
	label:       regexp.MustCompile(`(?m)^/(area|committee|kind|language|priority|sig|triage|wg)[ \t]+(.*)$`),
	removeLabel: regexp.MustCompile(`(?m)^/remove-(area|committee|kind|language|priority|sig|triage|wg)[ \t]+(.*)$`),
	customLabel: regexp.MustCompile(`(?m)^/(remove-)?label (\S+)[ \t\r]*$`),
	assign:      regexp.MustCompile(`(?mi)^/(un)?assign((?: @?[\w-]+)*)[ \t\r]*$`),
	cc:          regexp.MustCompile(`(?mi)^/(un)?cc((?: +@?[\w/-]+)*)[ \t\r]*$`),
	hold:        regexp.MustCompile(`(?mi)^/(un|remove-)?hold(?:[ \t]+(.*))?\r?$`),
	milestone:   regexp.MustCompile(`(?m)^/milestone[ \t]+(.+)$`),
	closes:      regexp.MustCompile(`(?i)(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[\s:]+((?:\w+/\w+)?#\d+)`),
}

// runBaseline gives each expression the text that Prow gives it: only labels
// are matched without comments, and only one job without code blocks.
func runBaseline(text string) (found int) {
	b := &baseline
	uncommented := b.comment.ReplaceAllString(text, "")
	for _, re := range [...]*regexp.Regexp{b.label, b.removeLabel, b.customLabel} {
		found += len(re.FindAllStringSubmatch(uncommented, -1))
	}
	for _, re := range [...]*regexp.Regexp{b.assign, b.cc, b.hold} {
		found += len(re.FindAllStringSubmatch(text, -1))
	}
	return found + len(b.note.FindStringSubmatch(text)) + len(b.milestone.FindStringSubmatch(text)) +
		len(b.closes.FindAllStringSubmatch(b.code.ReplaceAllString(text, ""), -1))
}

// taggedNote starts with a literal, which lets the regexp package skip ahead.
var taggedNote = regexp.MustCompile("(?s)```release-note(.*?)```")

// A sample is a message, also as bytes so that goldmark is not charged for a copy.
type sample struct {
	text  string
	bytes []byte
}

var gfm = parser.New(parser.WithExtensions(extension.NewGFMParser()))

var contenders = []struct {
	name string
	run  func(sample) int
}{
	{"Parse", func(s sample) int { return countLinks(prmeta.Parse(s.text)) }},
	{"template", func(s sample) int { return countLinks(prmeta.Parser{Template: unfilled}.Parse(s.text)) }},
	{"goldmark", func(s sample) int { return gfm.Parse(s.bytes).Pos() }},
	{"regexps", func(s sample) int { return runBaseline(s.text) }},
	{"noteRegexp", func(s sample) int { return len(taggedNote.FindStringSubmatch(s.text)) }},
}

//go:embed testdata/bodies/template-unfilled.txt
var unfilled string

func countLinks(pr *prmeta.PR, err error) int {
	if err != nil {
		panic(err)
	}
	return len(pr.Links)
}

func benchmarkSets() []string {
	if os.Getenv("PRMETA_CORPUS") == "" {
		return []string{"testdata"}
	}
	return []string{"labelled", "pr-bodies"}
}

// BenchmarkMessage times one message per operation, in turn from each set.
func BenchmarkMessage(b *testing.B) {
	for _, set := range benchmarkSets() {
		samples, size := loadSamples(b, set)
		for _, c := range contenders {
			b.Run("set="+set+"/by="+c.name, func(b *testing.B) {
				b.SetBytes(int64(size / len(samples)))
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					c.run(samples[i%len(samples)])
				}
			})
		}
	}
}

// BenchmarkRatio runs the contenders by turns, so that a busy machine slows them
// alike, and reports the median of each one's time over that of Parse.
func BenchmarkRatio(b *testing.B) {
	for _, set := range benchmarkSets() {
		samples, _ := loadSamples(b, set)
		b.Run("set="+set, func(b *testing.B) {
			ratios := make([][]float64, len(contenders))
			for b.Loop() {
				var own time.Duration
				for i, c := range contenders {
					const messages = 1200 // enough to include collections
					start := time.Now()
					for n := range (messages/len(samples) + 1) * len(samples) {
						c.run(samples[n%len(samples)])
					}
					elapsed := time.Since(start)
					own = cmp.Or(own, elapsed)
					ratios[i] = append(ratios[i], float64(elapsed)/float64(own))
				}
			}
			b.ReportMetric(0, "ns/op")
			for i, c := range contenders[1:] {
				slices.Sort(ratios[i+1])
				b.ReportMetric(ratios[i+1][b.N/2], "x-"+c.name)
			}
		})
	}
}

func loadSamples(b *testing.B, set string) (samples []sample, size int) {
	b.Helper()
	var texts []string
	if set == "testdata" {
		texts = each(goldenInputs(b), func(name string) string { return readFile(b, name) })
	} else {
		texts = each(readCorpus(b, set), func(r record) string { return r.Text })
	}
	return each(texts, func(t string) sample { return sample{t, []byte(t)} }), len(strings.Join(texts, ""))
}

// A baseline that matched nothing would be no measure of anything.
func TestBaselineMatches(t *testing.T) {
	for name, text := range map[string]string{
		"tagged note":       "```release-note\nx\n```",
		"note under label":  "**Release note**:\n```\nx\n```",
		"label":             "/kind bug",
		"removed label":     "/remove-sig apps",
		"custom label":      "/label x",
		"assignee, with CR": "/assign @ada\r",
		"team in cc":        "/cc @acme/db",
		"hold":              "/hold cancel",
		"milestone":         "/milestone v1",
		"closing keyword":   "Fixes: acme/web#7",
	} {
		if runBaseline(text) == 0 {
			t.Errorf("%s: the baseline finds nothing in %q", name, text)
		}
	}
	if text := "<!--\n/kind bug\n-->\n```\nFixes #1\n```"; runBaseline(text) != 0 {
		t.Errorf("the baseline finds something in %q", text)
	}
}
