package prmeta_test

import (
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
