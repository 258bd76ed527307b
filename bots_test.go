package prmeta_test

import (
	"testing"

	"github.com/org/prmeta"
)

func TestUpdateBotsQuoteOtherProjects(t *testing.T) {
	const details = "\n\n## Release Notes\n\n<details>\n<blockquote>\n\n" +
		"Fixes #1\n/hold\nBREAKING CHANGE: a\nRelease note: b\n\n</details>\n\nFixes #2"
	for _, tt := range []struct{ name, intro, author string }{
		{"Dependabot's opening with a link", "Bumps [a](https://a.io) from 1 to 2.", ""},
		{"Dependabot's opening without one", "Bumps a from 1 to 2.", ""},
		{"Renovate's opening", "This PR contains the following updates:", ""},
		{"a bot's login", "An update.", "renovate[bot]"},
	} {
		pr := parseWith(t, prmeta.Parser{Author: tt.author}, "ParsePR", "fix: a", tt.intro+details)
		got := []any{words(pr.Fixes), len(pr.Commands), pr.Conventional.Breaking, pr.ReleaseNote.Status}
		check(t, tt.name, got, []any{"#2", 0, false, prmeta.NoteMissing})
	}
	check(t, "a person's details", words(parseBody(t, "Bumps the limit.\n<details>\nFixes #1\n</details>").Fixes), "#1")
}

func TestMarkedRegions(t *testing.T) {
	for _, tt := range []struct{ name, opener, closer string }{
		{"a colon", "bot:start", "bot:end"},
		{"an underscore, in any case", "BOT_START", "bot_end"},
		{"hyphens", "review-badge-begin", "review-badge-end"},
	} {
		text := "Adds a flag.\n<!-- " + tt.opener + " -->\n\n---\n\nOpen the review."
		check(t, tt.name, parseBody(t, text+"\n<!-- "+tt.closer+" -->").What, "Adds a flag.")
		check(t, tt.name+", never closed", parseBody(t, text).What, "Adds a flag.\n\n---\n\nOpen the review.")
	}
}

func TestUnmarkedGeneratedText(t *testing.T) {
	for _, tt := range []struct{ name, added string }{
		{"a signature after an emoji", "🤖 Generated with [Tool](https://example.com)"},
		{"a grant of a licence", "---\nI license this work under the\nproject's terms.\n\nSigned-off-by: A"},
		{"a stack", "Stack from [ghstack](https://example.com):\n* #2\n* #1"},
		{"a bot's summary", "## Summary by Tool\nIt is good.\n### Details\nVery good."},
		{"Copybara's lines", "--\n1a2b3c4d by Ada Q <ada@example.com>:"},
		{"Dependabot's metadata", "---\nupdated-dependencies:\n- dependency-name: x\n..."},
	} {
		pr := parseCommit(t, "T\n\nAdds a flag.\n\n"+tt.added)
		check(t, tt.name, pr.What+outline(pr), "Adds a flag.")
	}
}

func TestAuthorsTextIsNoTools(t *testing.T) {
	for _, tt := range []struct{ name, text string }{
		{"a command that generates files", "Generated with `make`."},
		{"a remark about a licence", "a\n\n---\nThe license moves.\n\nb"},
	} {
		check(t, tt.name, parseBody(t, tt.text).What, tt.text)
	}
}
