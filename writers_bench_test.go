package prmeta_test

import (
	"slices"
	"testing"
	"time"

	"github.com/org/prmeta"
)

// BenchmarkWriters runs ParsePR and a function that writes by turns, so that a busy machine slows
// them alike, and reports the median of how many parses the function costs.
func BenchmarkWriters(b *testing.B) {
	for _, set := range benchmarkSets() {
		samples, _ := loadSamples(b, set)
		timeOf := func(call func(string) (string, error)) float64 {
			start := time.Now()
			for _, s := range samples {
				_, _ = call(s.text)
			}
			return float64(time.Since(start))
		}
		parse := func(text string) (string, error) {
			_, err := prmeta.ParsePR("feat: a", text)
			return "", err
		}
		for _, name := range []string{"Defuse", "SquashMessage", "SetReleaseNote", "AddFixes", "Truncate"} {
			b.Run("set="+set+"/by="+name, func(b *testing.B) {
				var ratios []float64
				for b.Loop() {
					ratios = append(ratios, timeOf(textCalls[name])/timeOf(parse))
				}
				slices.Sort(ratios)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(ratios[len(ratios)/2], "x-parse")
			})
		}
	}
}
