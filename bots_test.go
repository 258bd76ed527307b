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

func TestMarkedRegions(t *testing.T) {
	for opener, closer := range map[string]string{
		"bot:start": "bot:end", "BOT_START": "bot_end", "review-badge-begin": "review-badge-end",
	} {
		text := "Adds a flag.\n<!-- " + opener + " -->\n\n---\n\nOpen the review."
		check(t, text, parseBody(t, text+"\n<!-- "+closer+" -->").What, "Adds a flag.")
		check(t, text, parseBody(t, text).What, "Adds a flag.\n\n---\n\nOpen the review.")
	}
}

func TestUnmarkedGeneratedText(t *testing.T) {
	for _, added := range []string{
		"🤖 Generated with [Tool](https://example.com)",
		"---\nI license this work under the\nproject's terms.\n\nSigned-off-by: A",
		"Stack from [ghstack](https://example.com):\n* #2\n* #1",
		"## Summary by Tool\nIt is good.\n### Details\nVery good.",
		"--\n1a2b3c4d by Ada Q <ada@example.com>:",
		"---\nupdated-dependencies:\n- dependency-name: x\n...",
	} {
		text := "T\n\nAdds a flag.\n\n" + added
		pr := parseCommit(t, text)
		check(t, text, pr.What+outline(pr), "Adds a flag.")
	}
	for _, own := range []string{"Generated with `make`.", "a\n\n---\nThe license moves.\n\nb"} {
		check(t, own, parseBody(t, own).What, own)
	}
}
