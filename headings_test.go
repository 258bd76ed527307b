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
	for body, want := range map[string]string{
		"## What\na\n### Why\nb\n# WHY? ##\nc":                   "what[What]a|why[Why]b|why[WHY?]c",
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

func TestSectionsWithoutHashes(t *testing.T) {
	for body, want := range map[string]string{
		"Summary:\na\n\nTEST PLAN: b\n\nc":              "what[Summary]a|testing[TEST PLAN]b\n\nc",
		"Motivation\na\n\nTested: b\n\nc":               "why[Motivation]a|testing[Tested]b",
		"Description: a\nRisk: low\nTesting: b":         "what[Description]a\nRisk: low|testing[Testing]b",
		"*Description*: a\n\n_Really_: b":               "what[Description]a\n\n_Really_: b",
		"Usage\n=====\na\n\nWhy\n---\nb":                "[Usage]a|why[Why]b",
		"a\n\nThese are the changes:\nb\n\nfix: c\n\nd": "",
		"It is about the\nSummary: a\nb":                "",
		"/sig node\n---\nFixes #1\n---\na":              "",
		"It works on my machine now\n---\na":            "",
	} {
		check(t, body, outline(parseBody(t, body)), want)
		checkProperties(t, "ParsePR", "", body)
	}
	for _, title := range []string{"Documentation", "Release notes", "Testing: add a clock", "Changelog: add 1.2"} {
		check(t, title, parseCommit(t, title+"\n\na").Title, title)
	}
}

func TestDeeperHeadings(t *testing.T) {
	for body, want := range map[string]string{
		"# Objective\na\n## Solution\nb\n## Testing\nc": "why[Objective]a|what[Solution]b|testing[Testing]c",
		"# Summary\na\n## Changes\nb\n## Docs\nc":       "what[Summary]a\n## Changes\nb\n## Docs\nc",
		"# Testing\n## Summary\na":                      "testing[Testing]## Summary\na",
	} {
		check(t, body, outline(parseBody(t, body)), want)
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
		prmeta.SectionDocs:          {"Docs impact"},
		prmeta.SectionOther: {
			"Known issues", "Input validation", "Full changelog", "How to roll back", "What comes next",
			"Describe any AI tools used", "API changes",
		},
	} {
		for _, heading := range headings {
			check(t, heading, parseBody(t, "## "+heading+"\na").Sections[0].Kind, kind)
		}
	}
}

func TestLabelsInAnyLanguage(t *testing.T) {
	own := prmeta.Parser{Headings: map[string]prmeta.SectionKind{"Opis": "what", "缘由": "why"}}
	for body, want := range map[string]string{
		"Descrição: a":       "what[Descrição]a",
		"描述：a":               "what[描述]a",
		"**概要：** a":          "what[概要]a",
		"Описание\na":        "what[Описание]a",
		"opis: a\n\n缘由：b":    "what[opis]a|why[缘由]b",
		"## 测试 / Tests\na":   "testing[测试 / Tests]a",
		"## 修复了购物车里的描述错误\na": "[修复了购物车里的描述错误]a",
	} {
		check(t, body, outline(parseWith(t, own, "ParsePR", "", body)), want)
	}
}
