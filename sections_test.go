package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func outline(pr *prmeta.PR) string {
	return strings.Join(each(pr.Sections, func(s prmeta.Section) string { return string(s.Kind) + "[" + s.Heading + "]" + s.Text }), "|")
}

func TestSections(t *testing.T) {
	for body, want := range map[string]string{
		"## What\na\n### Why\nb\n# WHY? ##\nc":                   "what[What]a\n### Why\nb|why[WHY?]c",
		"# Page\n## 📝 **Summary** (required)\na":                 "[Page]|what[📝 **Summary** (required)]a",
		"## Why: a\n## What <!-- x -->\nb":                       "why[Why]a|what[What]b",
		"## Summary\na\n**Problem:** b\n**Why:** c":              "what[Summary]a\n**Problem:** b|why[Why]c",
		"**What**: a\n**Steps:**\n**Before**\n**Risk**: b":       "what[What]a\n**Steps:**\n**Before**|[Risk]b",
		"**Summary**\na\n**Shots**\nb\n**Testing** is slow":      "what[Summary]a|[Shots]b\n**Testing** is slow",
		"__Context__ _(optional)_: a":                            "why[Context]a",
		"**Which issue this PR fixes** *(see `#<n>`)*: a":        "issues[Which issue this PR fixes]a",
		"Special notes for your reviewer:\na\nSummary:\nb":       "reviewer-notes[Special notes for your reviewer]a\nSummary:\nb",
		"# What\na\n#### Special notes for your reviewer:\nb":    "what[What]a|reviewer-notes[Special notes for your reviewer]b",
		"**Read this first**\n- **What**: a\n> ## Why\n#Why\n**": "",
		"```\n## Why\n```\n<!--\n## Why\n-->\n\n    ## Why":      "",
	} {
		check(t, body, outline(parseBody(t, body)), want)
		checkProperties(t, "ParsePR", "", body)
	}
}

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

func TestOwnHeadings(t *testing.T) {
	p := prmeta.Parser{Headings: map[string]prmeta.SectionKind{
		"Зачем?": prmeta.SectionWhy, "changelog": prmeta.SectionReleaseNote, "Roll-out": "rollout", "Summary": prmeta.SectionOther,
	}}
	const body = "## ЗАЧЕМ\na\n**Rollout**: b\n## Summary\nc\n## What\nd\n## Changelog\ne"
	pr := parseWith(t, p, "ParsePR", "", body)
	check(t, body, outline(pr), "why[ЗАЧЕМ]a|rollout[Rollout]b|[Summary]c|what[What]d|release-note[Changelog]")
	check(t, body, []string{pr.Why, pr.What, pr.ReleaseNote.Text}, []string{"a", "d", "e"})
}

func TestTasks(t *testing.T) {
	const body = "- [X] a <!-- b -->\n  c\n  1. [ ]\n- [y] no\n- [x]no\n\n[x] no\n> - [x] no\n<!--\n- [ ] no\n-->"
	check(t, body, parse(t, body).Tasks, []prmeta.Task{
		{Text: "a c", Done: true, Span: prmeta.Span{Start: 2, End: 22, Line: 1}},
		{Span: prmeta.Span{Start: 28, End: 31, Line: 3}},
	})
}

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
