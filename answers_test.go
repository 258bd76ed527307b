package prmeta_test

import (
	"strings"
	"testing"
)

func TestWhatIsTheFirstThatHoldsProse(t *testing.T) {
	const bot = "<!-- CURSOR_SUMMARY -->\n## Overview\nbot\n\n<sup>small</sup>\n<!-- /CURSOR_SUMMARY -->\n"
	for _, tt := range []struct {
		name, body string
		want       [2]string
	}{
		{"a summary before changes", "lead\n## Changes\nb\n## Summary\nc", [2]string{"c", "lead"}},
		{
			"the lead and the weaker sections", "lead\n## Summary\nN/A\n## Changes\nb\n## Details\nc",
			[2]string{"lead\n\nb\n\nc", ""},
		},
		{
			"an unknown heading before the reason", "Fixes #1\n## Why\nb\n## Notes\nc\n## The cure\nd",
			[2]string{"d", ""},
		},
		{"the reason before a bot's summary", "## Why\nb\n## Testing\nc\n## Numbers\nd\n" + bot, [2]string{"b", ""}},
		{"a bot's summary before references", "Related:\n- #1\n\n" + bot, [2]string{"bot", ""}},
		{"a commit message before the lead", "lead\n\nCommit message: b\n\nc", [2]string{"b\n\nc", "lead"}},
		{"notes before a formality", "## AI disclosure\nb\n## Notes\nc", [2]string{"c", ""}},
		{"only a reference", "Fixes #1\n## Checklist\nb", [2]string{"", ""}},
		{
			"a pledge among tasks", "b\n\n- [x] I read the guide\n- [x] add a flag\n\n<br>",
			[2]string{"b\n\n- [x] add a flag", ""},
		},
		{"an afterthought", "b\n\nEDIT: it works now", [2]string{"b\n\nEDIT: it works now", ""}},
	} {
		pr := parseBody(t, tt.body)
		check(t, tt.name, [2]string{pr.What, pr.Intro}, tt.want)
	}
}

func TestNamesLeaveTheShortAnswers(t *testing.T) {
	const prose = "Crates now stack."
	for _, names := range []string{
		"Fixes #1", "fixes #1, #2 and a/b#3.", "Part of https://github.com/a/b/issues/1", "- Closes #1\n- See #2",
		"cc @ann @bo", "@acme/depot", "@ann PTAL", "r? `@ann`", "cc:\n@ann", "Related:\n- #1\n- #2",
		"Fixes SHOP-12", "Fixes #1 <!-- the old one -->",
	} {
		for _, body := range []string{names + "\n\n" + prose, prose + "\n" + names + "\n\n<br>"} {
			for heading, field := range map[string]int{"": 0, "## Summary\n": 0, "## Why\n": 1, "## For reviewers\n": 2} {
				pr := parseBody(t, heading+body)
				check(t, heading+body, [...]string{pr.What, pr.Why, pr.ReviewerNotes}[field], prose)
				kept, _, _ := strings.Cut(names, " <!--")
				check(t, heading+body, strings.Contains(pr.Description, kept), true)
			}
		}
		check(t, names, parseBody(t, names+"\n\n## Summary\n"+prose).Intro, "")
	}
	check(t, "a subheading", parseBody(t, "## Summary\na\n### Older\n#1").What, "a")
	check(t, "on a label's line", parseBody(t, "**Summary**: Fixes #1\n\na").What, "a")
}

func TestNamesInTheAuthorsSentencesStay(t *testing.T) {
	for _, body := range []string{
		"Fixes #1 by stacking the crates.",
		"Fixes #1\nby stacking the crates.",
		"The idea came from\n@ann.",
		"Crates fell over whenever the porter stacked three, which this change\nfixes #12.",
		"The same went into:\n\n- #12\n- #13",
		"It trips on this.\n\n```\n@ann\n#12\n```",
		"These go.\n\n- `@acme/lids`\n- `Stack` (see #1)",
		"| Crate | Issue |\n| - | - |\n| 1 | #12 |",
		"@ann, can the porter lift it?",
	} {
		check(t, body, parseBody(t, body).What, body)
	}
}

func TestAShortAnswerHoldsProseOrNothing(t *testing.T) {
	for _, text := range []string{
		"N/A", "None.", "nothing", "Not applicable", "Fixes #1", "https://example.com/plan", "![a crate](a.png)",
	} {
		pr := parseBody(t, text+"\n\n## Summary\n"+text+"\n## Why\n"+text+"\n## For reviewers\n"+text)
		check(t, text, pr.What+pr.Why+pr.Intro+pr.ReviewerNotes, "")
	}
}
