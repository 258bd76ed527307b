package prmeta_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestTitles(t *testing.T) {
	const header = "Merge pull request #7 from a/b\n\n"
	for text, want := range map[string]string{
		"\n  T (#1) (#2) \nW": "2 T (#1)", "T(#1)": "0 T(#1)", "T (#01)": "0 T (#01)", "T (!1)": "0 T (!1)",
		"T <!-- a\nb --> U": "0 T  U", "#1 is fixed": "0 #1 is fixed", "- T": "0 - T",
		"**T**": "0 **T**", "/etc/hosts is read": "0 /etc/hosts is read",
		"# T": "0 ", "**Summary**: W": "0 ", "**Risk**: W": "0 ", "<!-- a -->\nW": "0 ",
		"```\nW": "0 ", "/retest": "0 ",
		"> W": "0 ", "- [ ] W": "0 ", "<details>": "0 ", "    W": "0 ", "---\nW": "0 ", "RELNOTES: W": "0 ",
		header + "/healthz is slow": "7 /healthz is slow", header + "**WIP**: T": "7 **WIP**: T",
		header + "/sig node":         "7 ",
		header + "**Release note**:": "7 ", header + "     T": "7 T",
	} {
		pr := parse(t, text)
		check(t, text, fmt.Sprint(pr.Number, " ", pr.Title), want)
	}
	check(t, "Gitea's external tracker", parseWith(t, prmeta.Parser{Forge: prmeta.ForgeGitea},
		"Parse", "", "T (!3)").Number, 3)
}

func TestTitlePrefixes(t *testing.T) {
	for title, want := range map[string]string{
		":bug: fix: a": "fix", "✨️ feat: a": "feat", "SHOP-1 - [ui] fix: a": "fix", "GH-12: a": "", "utf-8: a": "utf-8",
		"WIP": "draft ", "wip: fix: a": "draft fix", "[1.2] [WIP] a": "draft ", "(Draft) fix: a": "draft fix",
		"Draft the plan": "", "WIP-limits: a": "wip-limits", "fixup! fix: a": "fixup ", "amend! a": "fixup ",
	} {
		pr, got := parseWith(t, prmeta.Parser{}, "ParsePR", title, ""), ""
		if pr.Draft {
			got += "draft "
		}
		if pr.Fixup {
			got += "fixup "
		}
		if pr.Conventional != nil {
			got += pr.Conventional.Type
		}
		check(t, title, got, want)
	}
}

func TestTruncatedTitle(t *testing.T) {
	for text, want := range map[string]string{
		"Retry the up… (#1)\n\n…loads": "truncated-title", strings.Repeat("a", 69) + "…": "truncated-title",
		"Wait for it…\n\nDone": "",
	} {
		check(t, text, words(codes(parseCommit(t, text))), want)
	}
}
