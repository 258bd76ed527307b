//go:build unix

package prmeta_test

import (
	"fmt"
	"testing"

	"github.com/org/prmeta"
)

// lineKinds has a line of each kind that the description treats differently.
var lineKinds = []string{
	"", "b", "Some text.", "  b", "> b", "- b", "- [ ] b", "- [x] I read the guide", "  - [x] b", "[ ] b",
	"## B", "## Checklist", "## Type of change", "## Release notes", "**B**", "**Why**: b", "Pick one:", "---",
	"Fixes #", "Fixes #1", "cc @a", "N/A", "TBD", "Please describe your change.", "_A hint_", "![b](c)",
	"<!-- tick -->", "```\n```", "/kind b", "Changelog: b", "K: v", "BREAKING CHANGE: b", "| Q | A", "中",
}

// BenchmarkGrowthOfPairs repeats each pair of kinds of line by turns. A rule that searched the
// lines around one kind for the other would be quadratic on that pair.
func BenchmarkGrowthOfPairs(b *testing.B) {
	parse := func(text string) { _, _ = prmeta.ParsePR("T", text) }
	for i, first := range lineKinds {
		for _, second := range lineKinds[i:] {
			s := shape{unit: first + "\n" + second + "\n"}
			b.Run(fmt.Sprintf("%q", s.unit), func(b *testing.B) { checkGrowth(b, bodySize, s.job(parse)) })
		}
	}
}
