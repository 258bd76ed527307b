package prmeta_test

import (
	"testing"

	"github.com/org/prmeta"
)

func TestUpdateBotsQuoteOtherProjects(t *testing.T) {
	const details = "\n\n## Release Notes\n\n<details>\n<blockquote>\n\nFixes #1\n/hold\nBREAKING CHANGE: a\nRelease note: b\n\n</details>\n\nFixes #2"
	for intro, author := range map[string]string{
		"Bumps [a](https://a.io) from 1 to 2.":    "",
		"Bumps a from 1 to 2.":                    "",
		"This PR contains the following updates:": "",
		"An update.": "renovate[bot]",
	} {
		pr := parseWith(t, prmeta.Parser{Author: author}, "ParsePR", "fix: a", intro+details)
		got := []any{words(pr.Fixes), len(pr.Commands), pr.Conventional.Breaking, pr.ReleaseNote.Status}
		check(t, intro, got, []any{"#2", 0, false, prmeta.NoteMissing})
	}
	check(t, "a person's details", words(parseBody(t, "Bumps the limit.\n<details>\nFixes #1\n</details>").Fixes), "#1")
}
