package prmeta_test

import (
	"testing"
)

func TestWhat(t *testing.T) {
	for body, want := range map[string]string{
		"a\r\n\r\n\r\nb \r\n": "a\n\n\nb",
		"a\n/sig x\nb\n\n/kind y\n\n<!-- z -->\n\nc <!-- z\n-->d": "a\nb\n\nc d",
		"intro\n## What\n## Summary\na\n## Description\nb":        "a",
		"intro\n## What\n<!-- x -->\n## Testing\nb":               "intro",
		"a\n**Release note**:\n```release-note\nb\n```\nc":        "a\nc",
		"---\na\n\n***\n\nb\n\n---\n\nAcked-by: B":                "a\n\n***\n\nb",
		"Signed-off-by: A <a@example.com>\n\na":                   "a",
		"Note: one paragraph is no trailer":                       "Note: one paragraph is no trailer",
		"a\n```\n<!-- kept -->\n/kept\n```":                       "a\n```\n<!-- kept -->\n/kept\n```",
	} {
		check(t, body, parseBody(t, body).What, want)
	}
}

func TestProseMakesNoCommand(t *testing.T) {
	for body, want := range map[string]string{
		" /approve":                    " /approve",
		"<!-- x -->/approve":           " /approve",
		"a\n/app<!-- x -->rove":        "a\n /approve",
		"**What**: /approve":           " /approve",
		"    /approve\n\na":            " /approve\n\na",
		"    a\n\n    b":               "a\n\nb",
		"a <!-- x -->\n/etc/hosts too": "a \n/etc/hosts too",
	} {
		check(t, body, parseBody(t, body).What, want)
	}
}

func TestWhatIsTheFirstThatHoldsProse(t *testing.T) {
	const bot = "<!-- CURSOR_SUMMARY -->\n## Overview\nbot\n\n<sup>small</sup>\n<!-- /CURSOR_SUMMARY -->\n"
	for body, want := range map[string][2]string{
		"lead\n## Changes\nb\n## Summary\nc":                    {"c", "lead"},
		"lead\n## Summary\nN/A\n## Changes\nb\n## Details\nc":   {"lead\n\nb\n\nc", ""},
		"Fixes #1\n## Why\nb\n## Notes\nc\n## The cure\nd":      {"d", "Fixes #1"},
		"## Why\nb\n## Testing\nc\n## Numbers\nd\n" + bot:       {"b", ""},
		"Related:\n- #1\n\n" + bot:                              {"bot", "Related:\n- #1"},
		"## AI disclosure\nb\n## Notes\nc":                      {"c", ""},
		"Fixes #1\n## Checklist\nb":                             {"Fixes #1", ""},
		"b\n\n- [x] I read the guide\n- [x] add a flag\n\n<br>": {"b\n\n- [x] add a flag", ""},
		"b\n\nEDIT: it works now":                               {"b\n\nEDIT: it works now", ""},
	} {
		pr := parseBody(t, body)
		check(t, body, [2]string{pr.What, pr.Intro}, want)
	}
}
