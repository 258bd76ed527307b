package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestTasks(t *testing.T) {
	const body = "- [X] a <!-- b -->\n  c\n  1. [ ]\n- [y] no\n- [x]no\n\n[x] no\n> - [x] no\n<!--\n- [ ] no\n-->"
	check(t, body, parse(t, body).Tasks, []prmeta.Task{
		{Text: "a c", Done: true, Span: prmeta.Span{Start: 2, End: 22, Line: 1}},
		{Span: prmeta.Span{Start: 28, End: 31, Line: 3}},
	})
}

func TestTaskHeadings(t *testing.T) {
	const body = "- [ ] a\n# Checklist\n- [ ] b\n- [ ] c\n### Docs:\n- [ ] d\n\n**Risk**\n- [ ] e"
	check(t, body, each(parseBody(t, body).Tasks, func(t prmeta.Task) string { return t.Heading }),
		[]string{"", "Checklist", "Checklist", "Docs", "Risk"})
}

func TestStruckAndMalformedTasks(t *testing.T) {
	const body = "- [ ] ~~a~~ not needed\n- [x] <del>b</del>\n- [x] ~~c~~ d\n- [ ] e ~f~\n" +
		"- [] g\n- [x ] h\n- []string\n- [](https://example.com) i"
	pr := parseBody(t, body)
	check(t, body, each(pr.Tasks, func(t prmeta.Task) string { return t.Text }), []string{"~~c~~ d", "e ~f~"})
	check(t, body, words(codes(pr)), "malformed-task malformed-task")
}

func TestFilled(t *testing.T) {
	for _, tt := range []struct {
		name, body string
		want       bool
	}{
		{"prose", "a", true},
		{"not applicable", "N/A", true},
		{"a command", "/kind bug", true},
		{"a tick", "- [x] I have read the guide", true},
		{"a reference", "Fixes #1", true},
		{"a note of none", "```release-note\nNONE\n```", true},
		{"a link to docs", "```docs\nhttps://example.com\n```", true},
		{"nothing", "", false},
		{"a comment", "<!-- a -->", false},
		{"a placeholder", "Fixes #", false},
		{"a command with no argument", "/kind <!-- a -->", false},
		{"a wrapped empty box", "- [ ] a\nb", false},
		{"an empty note", "```release-note\n```", false},
		{"generated text", "<!-- a:start -->\n#1\n<!-- a:end -->", false},
	} {
		check(t, tt.name, parseBody(t, "## Question\n"+tt.body).Sections[0].Filled, tt.want)
	}
}

func TestRequire(t *testing.T) {
	const missing = "the required section `testing` is missing; add a heading like `## Testing` and fill it in"
	const empty = "the required section `Rollout` is not filled in; fill it in"
	for _, tt := range []struct{ name, require, body, want string }{
		{"a kind", "testing", "## How was it tested?\nBy hand.", ""},
		{"a plain label", "testing", "Test plan: by hand", ""},
		{"a deleted section", "testing", "## Summary\na", missing},
		{"a name given twice", "testing,Testing", "", missing},
		{"a quoted section", "testing", "> ## Testing\n> a", missing},
		{
			"an empty section", "testing", "## QA\n<!-- a -->\n## Notes\nb",
			"the required section `QA` is not filled in; fill it in",
		},
		{"a stub", "Rollout", "## Rollout\nTBD", empty},
		{"the template's prompt", "Rollout", "**Rollout**: \nSay when.", empty},
		{"the second of two", "testing", "## Tests\n## Test plan\na", ""},
		{"another spelling", " roll-out ", "## 🚀 ROLLOUT (if any):\na", ""},
		{"a subheading", "Rollout", "## Summary\na\n### Rollout\nb", ""},
		{"an empty subheading", "Rollout", "## Summary\n### Rollout\n### Costs\nb", empty},
		{"text under a subheading", "Details", "# Details\n## Testing\na", ""},
		{"a checklist under a subheading", "Rollout", "# Rollout\n## Before merging\n- [x] Tests pass", empty},
		{"an answer directly below the prompt", "Rollout", "## Rollout\nSay when.\nOn Monday.", ""},
		{"a checklist in parts", "checklist", "# Checklist\n## Code\n- [x] Tests pass", ""},
		{"an empty fence", "Rollout", "## Rollout\n```\n```", empty},
		{"a tick", "checklist", "## Checklist\n- [x] Tests pass", ""},
		{"a note with no heading", "release-note", "Changelog: Crates stack.", ""},
		{"a none", "release-note", "/release-note-none", ""},
		{
			"an empty note", "release-note", "```release-note\n```",
			"the required section `release-note` is missing; add a heading like `## Release note` " +
				"and write a release note there, or `NONE`",
		},
	} {
		p := prmeta.Parser{Require: strings.Split(tt.require, ","), Template: "Say when."}
		pr := parseWith(t, p, "ParsePR", "T", tt.body)
		var got []string
		for _, problem := range pr.Problems {
			if problem.Code == prmeta.ProblemUnfilledSection {
				got = append(got, problem.Message)
			}
		}
		check(t, tt.name, strings.Join(got, "|"), tt.want)
		checkSpans(t, pr, "T", tt.body)
	}
	p := prmeta.Parser{Require: []string{"testing"}}
	check(t, "a comment", codes(parseWith(t, p, "ParsePR", "", "a")), nil)
	check(t, "a commit", codes(parseWith(t, p, "ParseCommit", "", "T\n\na")), []string{"unfilled-section"})
}

func TestTheSuggestedHeadingMeetsTheRequirement(t *testing.T) {
	for _, name := range strings.Fields(`what why reviewer-notes issues type testing release-note docs checklist
		screenshots breaking commit-message Rollout 缘由`) {
		p := prmeta.Parser{Require: []string{name}}
		_, heading, _ := strings.Cut(parseWith(t, p, "ParsePR", "T", "").Problems[0].Message, "like `")
		heading, _, _ = strings.Cut(heading, "`")
		check(t, heading, codes(parseWith(t, p, "ParsePR", "T", heading+"\nCrates stack.")), nil)
	}
}
