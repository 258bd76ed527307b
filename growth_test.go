//go:build unix

package prmeta_test

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/org/prmeta"
)

// This file checks that no input makes the package slow. It gives each awkward shape to each
// function at two sizes, and compares what a byte costs. It measures CPU time, which a busy
// machine does not change, and which the syscall package gives only on Unix.

const (
	// On 64 times the input, a byte costs the same if the work is linear, and 64 times as much
	// if it is quadratic. The limit lies a factor of 8 from both, so noise does not decide.
	scale, maxGrowth = 64, 8

	// A body of GitHub's greatest size may cost ParsePR maxSlowdown times what as
	// many bytes of real bodies do.
	bodySize, maxSlowdown = 64 << 10, 200

	// An edit parses at most four times, and compares the facts. With room for that and for noise,
	// it may take maxParses times as long as one parse.
	maxParses = 8

	// On any text up to MaxSize, no call may take the process over this many bytes.
	maxPeak = 1e9

	// Each measurement is the least of this many runs.
	runs = 3
)

// BenchmarkGrowth fails on work that is superlinear, or linear and far too slow, or that needs too
// much memory. Run it with -benchtime 1x.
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
	// There are too many crossed shapes to give each to every call, so the calls take turns.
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
	for _, name := range slices.Sorted(maps.Keys(changelogShapes)) {
		grow("changelog/"+name, size, func(size int) func() {
			commits, _ := collect(prmeta.ParseLog(strings.NewReader(changelogShapes[name](size))))
			return func() { writeChangelog(commits) }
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
	for _, name := range names {
		b.Run("peak/"+name, func(b *testing.B) { checkPeak(b, calls[name]) })
	}
	for _, name := range []string{"AddFixes", "SetRegion", "SetReleaseNote", "SetTasks", "StripComments", "Truncate"} {
		b.Run("parses/"+name, func(b *testing.B) { checkParseCount(b, calls[name], usual) })
	}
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

// revertShapes are logs for DropReverted.
var revertShapes = []shape{
	{"one title", "", "Revert \"a (#1)\"\x00a (#2)\x00"},
	{"like hashes", "", "1a2b3c4%d\nRevert it\n\nThis reverts commit 1a2b3c4f.\x00"},
}

// changelogShapes make logs of about a given size, in which two things grow at once.
var changelogShapes = map[string]func(size int) string{
	"many SIGs and bullets": func(size int) string {
		return "T\n\n" + repeated("/sig a%d\n", size/2) + "```release-note\n" + repeated("- a\n", size/2) + "```\x00"
	},
	"many kinds and notes": func(size int) string {
		return "T\n\n" + repeated("/kind a%d\n", size/2) + repeated("```release-note\na\n```\n", size/2) + "\x00"
	},
	"a merge that makes each entry breaking": func(size int) string {
		return logRecord(merges(1, "T\n\n"+repeated("fix!: a%d\n\n", size/2)), 2, 0, 1) +
			logRecord("T\n\n"+repeated("fix: a%d\n\n", size/2), 1, 0)
	},
	"one revert of many merges": func(size int) string {
		count := size / 256
		var names, log strings.Builder
		for i := count; i > 0; i-- {
			names.WriteString(undoes(hashOf(i)))
			log.WriteString(logRecord(merges(i, "T"), i, i-1, 0))
		}
		return logRecord("Revert them"+names.String(), count+1, count) + log.String()
	},
	"many reverts below a long merge": func(size int) string {
		count := size / 256
		var log strings.Builder
		log.WriteString(logRecord(merges(1, "Revert it\n\n"+repeated("Reverts #%d. ", size/2)), count+1, 0, count))
		for i := count; i > 0; i-- {
			log.WriteString(logRecord("Revert it", i, i-1))
		}
		return log.String()
	},
	"many references against a long title": func(size int) string {
		return "Revert it\n\n" + repeated("Reverts a/b%d#1\n", size/2) + "\x00" + repeated("A ", size/2) + "(#1)\x00"
	},
}

func repeated(unit string, size int) string { return shape{unit: unit}.text(size) }

// logRecord returns a commit as "git log -z --format='%H %P%n%B'" prints it.
func logRecord(message string, commits ...int) string {
	return strings.Join(each(commits, hashOf), " ") + "\n" + strings.TrimSpace(message) + "\n\x00"
}

func writeChangelog(commits []*prmeta.PR) {
	if log, err := prmeta.NewChangelog(commits); err == nil {
		_ = log.ChangesMarkdown() + log.NotesMarkdown()
	}
}

// growthCalls returns the functions to measure, by name. Their errors are ignored, since a
// refusal must be as quick as a result.
func growthCalls() map[string]func(text string) {
	withTemplate := prmeta.Parser{Template: "Say it.\nSay\n\nA", Forge: prmeta.ForgeGitLab, Repo: "a/b"}
	calls := map[string]func(string){
		// ParsePR reads the first line as Markdown, and ParseCommit as a header or a title.
		"ParsePR":     func(text string) { _, _ = prmeta.ParsePR("", text) },
		"ParseCommit": func(text string) { _, _ = prmeta.ParseCommit(text) },
		"ParseLog":    func(text string) { collect(prmeta.ParseLog(strings.NewReader(text))) },
		"Parser":      func(text string) { _, _ = withTemplate.ParsePR("", text) },
		"Markdown": func(text string) {
			entries := []prmeta.Entry{{Type: "fix", Text: text}}
			log := prmeta.Changelog{Changes: entries, Notes: entries}
			_ = log.ChangesMarkdown() + log.NotesMarkdown()
		},
		"Reverts": func(text string) {
			prmeta.DropReverted([]*prmeta.PR{{Title: "Revert it", Description: text}, {Title: text}})
		},
		"Region": func(text string) { prmeta.Region(text, "a") },
	}
	for name, call := range textCalls {
		calls[name] = func(text string) { _, _ = call(text) }
	}
	return calls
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

func costOf(work func()) cost {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := cpuTime()
	work()
	used := cpuTime() - start
	runtime.ReadMemStats(&after)
	return cost{used, after.TotalAlloc - before.TotalAlloc}
}

// leastCosts runs the functions by turns, so that a busy machine slows them alike, and returns
// the least that each has cost. Garbage is collected only between runs, because a collection
// starts at a chance moment and can cost more than the work.
func leastCosts(works ...func()) []cost {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	least := slices.Repeat([]cost{{math.MaxInt64, math.MaxUint64}}, len(works))
	for range runs {
		runtime.GC()
		for i, work := range works {
			c := costOf(work)
			least[i] = cost{min(least[i].time, c.time), min(least[i].bytes, c.bytes)}
		}
	}
	return least
}

// cpuTime returns the user and system time that the process has used.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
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
	// The small input may cost next to nothing, above all if pooled buffers fit it, and dividing
	// by that gives noise. So a flat cost is added to each byte of both inputs.
	const flatNanoseconds, flatBytes = 10, 128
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

// sampleSize is large enough to show what a byte of a shape costs, and small enough to try them all.
const sampleSize = bodySize / 4

// unpooledCost returns what call costs on text if it can reuse no memory of an earlier parse, as
// it cannot on the largest messages.
func unpooledCost(call func(string), text string) cost {
	runtime.GC()
	runtime.GC() // a sync.Pool outlives one collection
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	return costOf(func() { call(text) })
}

// checkParseCount fails if edit costs over maxParses times as much as a parse on one of the shapes.
// A shape that is quicker to parse than real bodies are is allowed their time.
func checkParseCount(b *testing.B, edit func(string), usual func()) {
	b.Helper()
	// An edit reads a text as a body, unless it opens with a merge header.
	asBody := func(text string) { _, _ = prmeta.ParsePR("", text) }
	asMerge := func(text string) { _, _ = prmeta.Parse(text) }
	floor, most := leastCosts(usual)[0].time*sampleSize/bodySize, 0.0
	for b.Loop() {
		for _, s := range shapes {
			text, parses := s.text(sampleSize), math.Inf(1)
			for run := 0; run < runs && parses > maxParses; run++ { // one run may be unlucky
				parse := max(unpooledCost(asBody, text).time, unpooledCost(asMerge, text).time, floor)
				parses = min(parses, float64(unpooledCost(edit, text).time)/float64(parse))
			}
			if most = max(most, parses); parses > maxParses {
				b.Errorf("%s: costs %.1f parses", s.name, parses)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(most, "x-parse")
}

// checkPeak fails if call takes the process over maxPeak on a text of nearly MaxSize. Texts of that
// size are slow, so it tries only the two shapes on which call allocates most.
func checkPeak(b *testing.B, call func(string)) {
	b.Helper()
	const tried, roomForEdit = 2, 1 << 10
	allocated := map[shape]uint64{}
	for _, s := range shapes {
		allocated[s] = unpooledCost(call, s.text(sampleSize)).bytes
	}
	greediest := slices.SortedFunc(slices.Values(shapes), func(s, t shape) int {
		return cmp.Compare(allocated[t], allocated[s])
	})
	var most uint64
	for b.Loop() {
		for _, s := range greediest[:tried] {
			text := s.text(prmeta.MaxSize - roomForEdit)
			peak := peakMemory(func() { call(text) })
			if most = max(most, peak); peak > maxPeak {
				b.Errorf("%s: the process peaks at %d MB", s.name, peak/1e6)
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(most)/1e6, "peak-MB")
}

// peakMemory returns the most bytes that the process holds from the system while it does the work.
// The system's own figure would not do, since it cannot be reset after an earlier peak.
func peakMemory(work func()) (peak uint64) {
	debug.FreeOSMemory()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(5 * time.Millisecond):
		}
		metrics.Read(samples)
		peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
	}
	return peak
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
