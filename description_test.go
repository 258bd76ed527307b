package prmeta_test

import (
	"testing"
)

func TestWhat(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"blank lines stay", "a\r\n\r\n\r\nb \r\n", "a\n\n\nb"},
		{"commands and comments leave", "a\n/sig x\nb\n\n/kind y\n\n<!-- z -->\n\nc <!-- z\n-->d", "a\nb\n\nc d"},
		{"the first full section", "intro\n## What\n## Summary\na\n## Description\nb", "a"},
		{"an empty section", "intro\n## What\n<!-- x -->\n## Testing\nb", "intro"},
		{"text around a note", "a\n**Release note**:\n```release-note\nb\n```\nc", "a\nc"},
		{"rules at the ends", "---\na\n\n***\n\nb\n\n---\n\nAcked-by: B", "a\n\n***\n\nb"},
		{"a sign-off above", "Signed-off-by: A <a@example.com>\n\na", "a"},
		{"a remark like a trailer", "Note: one paragraph is no trailer", "Note: one paragraph is no trailer"},
		{"code is untouched", "a\n```\n<!-- kept -->\n/kept\n```", "a\n```\n<!-- kept -->\n/kept\n```"},
	} {
		check(t, tt.name, parseBody(t, tt.body).What, tt.want)
	}
}

func TestProseMakesNoCommand(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"an indented command", " /approve", " /approve"},
		{"after a comment", "<!-- x -->/approve", " /approve"},
		{"split by a comment", "a\n/app<!-- x -->rove", "a\n /approve"},
		{"after a label", "**What**: /approve", " /approve"},
		{"in indented code", "    /approve\n\na", " /approve\n\na"},
		{"in indented code, before a comment", "    /approve<!-- x -->", " /approve<!-- x -->"},
		{"indented code with none", "    a\n\n    b", "a\n\nb"},
		{"a path", "a <!-- x -->\n/etc/hosts too", "a \n/etc/hosts too"},
	} {
		check(t, tt.name, parseBody(t, tt.body).What, tt.want)
	}
}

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
			[2]string{"d", "Fixes #1"},
		},
		{"the reason before a bot's summary", "## Why\nb\n## Testing\nc\n## Numbers\nd\n" + bot, [2]string{"b", ""}},
		{"a bot's summary before references", "Related:\n- #1\n\n" + bot, [2]string{"bot", "Related:\n- #1"}},
		{"a commit message before the lead", "lead\n\nCommit message: b\n\nc", [2]string{"b\n\nc", "lead"}},
		{"notes before a formality", "## AI disclosure\nb\n## Notes\nc", [2]string{"c", ""}},
		{"only a reference", "Fixes #1\n## Checklist\nb", [2]string{"Fixes #1", ""}},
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
