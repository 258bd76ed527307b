package prmeta_test

import (
	"fmt"
	"testing"

	"github.com/org/prmeta"
)

func TestTitles(t *testing.T) {
	const header = "Merge pull request #7 from a/b\n\n"
	for text, want := range map[string]string{
		"\n  T (#1) (#2) \nW": "2 T (#1)", "T(#1)": "0 T(#1)", "T (#01)": "0 T (#01)", "T (!1)": "0 T (!1)",
		"T <!-- a\nb --> U": "0 T  U", "#1 is fixed": "0 #1 is fixed", "- T": "0 - T", "**T**": "0 **T**", "/etc/hosts is read": "0 /etc/hosts is read",
		"# T": "0 ", "**Summary**: W": "0 ", "**Risk**: W": "0 ", "<!-- a -->\nW": "0 ", "```\nW": "0 ", "/retest": "0 ",
		"> W": "0 ", "- [ ] W": "0 ", "<details>": "0 ", "    W": "0 ", "---\nW": "0 ", "RELNOTES: W": "0 ",
		header + "/healthz is slow": "7 /healthz is slow", header + "**WIP**: T": "7 **WIP**: T", header + "/sig node": "7 ",
		header + "**Release note**:": "7 ", header + "     T": "7 T",
	} {
		pr := parse(t, text)
		check(t, text, fmt.Sprint(pr.Number, " ", pr.Title), want)
	}
	check(t, "Gitea's external tracker", parseWith(t, prmeta.Parser{Forge: prmeta.ForgeGitea}, "Parse", "", "T (!3)").Number, 3)
}

func TestConventional(t *testing.T) {
	type conventional = prmeta.Conventional
	for text, want := range map[string]*conventional{
		"FEAT( Api )!: a (#1)":         {Type: "feat", Scope: "Api", Description: "a", Breaking: true},
		"[1.2][x] kube-dns: a":         {Type: "kube-dns", Description: "a"},
		"fix: a\n\nbreaking change: b": {Type: "fix", Description: "a"},
		"fix: a\n\n```\nBREAKING CHANGE: b\n```\n> BREAKING CHANGE: b": {Type: "fix", Description: "a"},
		"fix: a\n\nBREAKING CHANGE: b\nc\n\nd\nRefs #1\nBREAKING-CHANGE: e\n\n* next": {
			Type: "fix", Description: "a", Breaking: true, BreakingText: "b\nc\n\nd\n\ne",
		},
		"pkg/a: b": nil, "Fix it: b": nil, `Revert "fix: a"`: nil, "[fix: a": nil, "A\n\nBREAKING CHANGE: b": nil,
	} {
		check(t, text, parseCommit(t, text).Conventional, want)
	}
}
