package prmeta_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func commandNames(pr *prmeta.PR) string {
	return words(each(pr.Commands, func(c prmeta.Command) string {
		if c.Undo {
			return "-" + c.Name
		}
		return c.Name
	}))
}

func TestWhatIsACommand(t *testing.T) {
	for text, want := range map[string]string{
		"/HOLD\n/Retest all\t\r\n/signal lost\n/hold\u00a0now":                   "hold retest signal hold",
		"/unhold\n/remove-hold\n/hold Cancel\n/hold cancelled\n/milestone clear": "-unhold -remove-hold -hold hold -milestone",
		"/usr/bin/go\n/ x\n/1\n /hold\nuse /hold\n/hold!\n- /hold":               "",
		"```\n/a\n```\n~~~\n/b\n~~~\n<!--\n/c\n\n/d\n-->/e\n`x\n/f\ny`":          "",
		"<!--\n\n/a\n\n```\n-->\n/b":                                             "b",
		"> /a\n\n<blockquote>\n/b\n</blockquote>\n\n~~x\n/c\ny~~":                "",
		"> x\n/a\n- y\n/b\n<img src=x>\n/c\n---\n<details>\n/d":                  "a b c d",
		"`<!--` opens one\n/a\n`-->`":                                            "a",
		"\\<!-- x\n/a\n--> <!-->\n/b\n\\`\n/c\n`":                                "a b c",
		"a <!-- never closed\n/a":                                                "a",
	} {
		check(t, text, commandNames(parseBody(t, text)), want)
		checkProperties(t, "ParsePR", "", text)
	}
}

func TestCommandFields(t *testing.T) {
	const text = "Hi\r\n/Hold  for `v2`  <!-- why? -->\r\n"
	check(t, text, parseBody(t, text).Commands, []prmeta.Command{
		{Name: "hold", Args: []string{"for", "`v2`"}, Text: "for `v2`", Span: prmeta.Span{Start: 4, End: 19, Line: 2}},
	})
}

func TestCommandLists(t *testing.T) {
	// The lists are SIGs, labels, assignees, cc, and those three removed.
	for text, want := range map[string]string{
		"/sig Node\tapps \n/KIND bug\n/sig node":       "node apps|sig/node sig/apps kind/bug|||||",
		"/label sig/cli\n/area a/b.c\n/triage größe":   "cli|sig/cli area/a/b.c triage/größe|||||",
		"/sig a b\n/remove-sig a c\n/sig c":            "b c|sig/b sig/c|||sig/a||",
		"/label x\n/remove-label X":                    "||||x||",
		"/assign @Ada  @bo\n/unassign ada":             "||bo|||Ada|",
		"/assign ada bo\n/cc @acme/db @app[bot]":       "||ada bo|acme/db app[bot]|||",
		"/cc ada @bo\n/uncc @cy\n/assign":              "||me|ada bo|||cy",
		"/kind <!-- pick one -->":                      "||||||",
		"/sig a, b.":                                   "a b|sig/a sig/b|||||malformed",
		"/kind bug (I think)":                          "|kind/bug|||||malformed",
		"/kind\n/label two words\n/milestone":          "||||||malformed",
		"/cc @ada,@bo":                                 "|||ada bo|||malformed",
		"/cc @ada have a look @bo":                     "|||ada|||malformed",
		"/cc please review\n/assign whoever (is free)": "||||||malformed",
	} {
		pr := parseWith(t, prmeta.Parser{Author: "@me"}, "ParsePR", "", text)
		lists := [][]string{pr.SIGs, pr.Labels, pr.Assignees, pr.CC, pr.Removed.Labels,
			pr.Removed.Assignees, pr.Removed.CC}
		got := strings.Join(each(lists, words[string]), "|")
		if strings.Contains(words(codes(pr)), "malformed-command") {
			got += "malformed"
		}
		check(t, text, got, want)
	}
	check(t, "no author", parseBody(t, "/assign").Assignees, nil)
	check(t, "GitLab", parseWith(t, prmeta.Parser{Forge: prmeta.ForgeGitLab}, "ParsePR", "",
		"/label ~Bug ~a::b").Labels, []string{"bug", "a::b"})
}

func TestQuickActions(t *testing.T) {
	p := prmeta.Parser{Forge: prmeta.ForgeGitLab, Author: "ada"}
	for text, want := range map[string]string{
		`/labels ~"Needs review", ~a::b and ~c`:   "[needs review a::b c] [] [] []",
		"/label a\n/remove_label ~a\n/unlabel":    "[] [] [a] []",
		"/assign me, @bo and g/s/team":            "[] [ada bo g/s/team] [] []",
		"/assign @bo please":                      "[] [bo] [] [malformed-command]",
		">>>\n/label ~a\n>>>\n\n<div>\n/label ~b": "[] [] [] []",
	} {
		pr := parseWith(t, p, "ParsePR", "", text)
		check(t, text, fmt.Sprint(pr.Labels, pr.Assignees, pr.Removed.Labels, codes(pr)), want)
	}
}

func TestProwsOwnRules(t *testing.T) {
	const text = "/approve no-issue cancel\n/hold until we cancel\n/lifecycle stale\n/assign @ada @acme/db"
	pr := parseBody(t, text)
	check(t, text, fmt.Sprint(commandNames(pr), pr.Labels, pr.Assignees, codes(pr)),
		"-approve hold lifecycle assign[lifecycle/stale] [ada] [malformed-command]")
}
