package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func outline(pr *prmeta.PR) string {
	return strings.Join(each(pr.Sections, func(s prmeta.Section) string {
		return string(s.Kind) +
			"[" + s.Heading + "]" + s.Text
	}), "|")
}

func TestSections(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"three depths", "## What\na\n### Why\nb\n# WHY? ##\nc", "what[What]a|why[Why]b|why[WHY?]c"},
		{"an emoji and a remark", "# Page\n## 📝 **Summary** (required)\na", "[Page]|what[📝 **Summary** (required)]a"},
		{"an answer on the heading's line", "## Why: a\n## What <!-- x -->\nb", "why[Why]a|what[What]b"},
		{
			"bold labels under a heading", "## Summary\na\n**Problem:** b\n**Why:** c",
			"what[Summary]a\n**Problem:** b|why[Why]c",
		},
		{
			"labels in another style", "**What**: a\n**Steps:**\n**Before**\n**Risk**: b",
			"what[What]a\n**Steps:**\n**Before**|[Risk]b",
		},
		{
			"lone bold lines", "**Summary**\na\n**Shots**\nb\n**Testing** is slow",
			"what[Summary]a|[Shots]b\n**Testing** is slow",
		},
		{"a hint in italics", "__Context__ _(optional)_: a", "why[Context]a"},
		{"a hint with code", "**Which issue this PR fixes** *(see `#<n>`)*: a", "issues[Which issue this PR fixes]a"},
		{
			"a plain question of a template", "Special notes for your reviewer:\na\nSummary:\nb",
			"reviewer-notes[Special notes for your reviewer]a\nSummary:\nb",
		},
		{
			"a deeper question of a template", "# What\na\n#### Special notes for your reviewer:\nb",
			"what[What]a|reviewer-notes[Special notes for your reviewer]b",
		},
		{"near misses", "**Read this first**\n- **What**: a\n> ## Why\n#Why\n**", ""},
		{"hidden headings", "```\n## Why\n```\n<!--\n## Why\n-->\n\n    ## Why", ""},
	} {
		check(t, tt.name, outline(parseBody(t, tt.body)), tt.want)
		checkProperties(t, "ParsePR", "", tt.body)
	}
}

func TestSectionsWithoutHashes(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"Phabricator's fields", "Summary:\na\n\nTEST PLAN: b\n\nc", "what[Summary]a|testing[TEST PLAN]b\n\nc"},
		{"a label for one paragraph", "Motivation\na\n\nTested: b\n\nc", "why[Motivation]a|testing[Tested]b"},
		{
			"fields with no blank lines", "Description: a\nRisk: low\nTesting: b",
			"what[Description]a\nRisk: low|testing[Testing]b",
		},
		{
			"a template's long label", "Fixes #1\n\nChanges proposed in this pull request:\n- a",
			"what[Changes proposed in this pull request]- a",
		},
		{"italic labels", "*Description*: a\n\n_Really_: b", "what[Description]a\n\n_Really_: b"},
		{"underlined headings", "Usage\n=====\na\n\nWhy\n---\nb", "[Usage]a|why[Why]b"},
		{"a sentence and an entry", "a\n\nThese are the changes:\nb\n\nfix: c\n\nd", ""},
		{"a wrapped sentence", "It is about the\nSummary: a\nb", ""},
		{"a command and a reference above rules", "/sig node\n---\nFixes #1\n---\na", ""},
		{"an image above a rule", "![a](a.png)\n---\nb", ""},
		{"a sentence above a rule", "It works on my machine now\n---\na", ""},
	} {
		check(t, tt.name, outline(parseBody(t, tt.body)), tt.want)
		checkProperties(t, "ParsePR", "", tt.body)
	}
	for _, title := range []string{"Documentation", "Release notes", "Testing: add a clock", "Changelog: add 1.2"} {
		check(t, title, parseCommit(t, title+"\n\na").Title, title)
	}
}

func TestDeeperHeadings(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{
			"other subjects under a reason", "# Objective\na\n## Solution\nb\n## Testing\nc",
			"why[Objective]a|what[Solution]b|testing[Testing]c",
		},
		{
			"weak subjects under a summary", "# Summary\na\n## Changes\nb\n## Docs\nc",
			"what[Summary]a\n## Changes\nb\n## Docs\nc",
		},
		{
			"the parts of a commit message", "# Commit message\na\n## Why\nb\n\nTested: c\n# Notes\nd",
			"commit-message[Commit message]a\n## Why\nb\n\nTested: c|[Notes]d",
		},
		{"a summary of the tests", "# Testing\n## Summary\na", "testing[Testing]## Summary\na"},
	} {
		check(t, tt.name, outline(parseBody(t, tt.body)), tt.want)
	}
}

func TestOwnHeadings(t *testing.T) {
	p := prmeta.Parser{Headings: map[string]prmeta.SectionKind{
		"Зачем?": prmeta.SectionWhy, "changelog": prmeta.SectionReleaseNote, "Roll-out": "rollout",
		"Summary": prmeta.SectionOther,
	}}
	const body = "## ЗАЧЕМ\na\n**Rollout**: b\n## Summary\nc\n## What\nd\n## Changelog\ne"
	pr := parseWith(t, p, "ParsePR", "", body)
	check(t, body, outline(pr), "why[ЗАЧЕМ]a|rollout[Rollout]b|[Summary]c|what[What]d|release-note[Changelog]")
	check(t, body, []string{pr.Why, pr.What, pr.ReleaseNote.Text}, []string{"a", "d", "e"})
}

func TestHeadingKinds(t *testing.T) {
	for kind, headings := range map[prmeta.SectionKind][]string{
		prmeta.SectionWhat: {
			":memo: 1. Short description", "TL;DR", "What's new?", "Background & approach", "描述 Description",
		},
		prmeta.SectionWhy:           {"Root cause analysis", "Why would anyone want it?", "Current behaviour"},
		prmeta.SectionIssues:        {"[optional] Linked Jira tickets", "Closes"},
		prmeta.SectionTesting:       {"How can reviewers verify the fix?", "QA steps", "Test summary"},
		prmeta.SectionChecklist:     {"Before merging", "Maintainer check list"},
		prmeta.SectionScreenshots:   {"Screen recordings (if any)", "Before / after screenshots"},
		prmeta.SectionType:          {"Kind of contribution", "Changelog category"},
		prmeta.SectionBreaking:      {"Is this a breaking change?"},
		prmeta.SectionReleaseNote:   {"Suggested changelog entry"},
		prmeta.SectionReviewerNotes: {"Tips for the reviewer"},
		prmeta.SectionCommitMessage: {"Commit Message", "Proposed squash commit message (optional)"},
		prmeta.SectionDocs:          {"Docs impact"},
		prmeta.SectionOther: {
			"Known issues", "Input validation", "Full changelog", "How to roll back", "What comes next",
			"Describe any AI tools used", "API changes", "End commit message", "Original commit message",
		},
	} {
		for _, heading := range headings {
			check(t, heading, parseBody(t, "## "+heading+"\na").Sections[0].Kind, kind)
		}
	}
}

func TestLabelsInAnyLanguage(t *testing.T) {
	own := prmeta.Parser{Headings: map[string]prmeta.SectionKind{"Opis": "what", "缘由": "why"}}
	for _, tt := range []struct{ name, body, want string }{
		{"Portuguese", "Descrição: a", "what[Descrição]a"},
		{"a full-width colon", "描述：a", "what[描述]a"},
		{"Japanese in bold", "**概要：** a", "what[概要]a"},
		{"Russian with no colon", "Описание\na", "what[Описание]a"},
		{"the project's own", "opis: a\n\n缘由：b", "what[opis]a|why[缘由]b"},
		{"two scripts", "## 测试 / Tests\na", "testing[测试 / Tests]a"},
		{"a Chinese sentence", "## 修复了购物车里的描述错误\na", "[修复了购物车里的描述错误]a"},
	} {
		check(t, tt.name, outline(parseWith(t, own, "ParsePR", "", tt.body)), tt.want)
	}
}
