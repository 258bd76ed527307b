package prmeta_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestTitles(t *testing.T) {
	const header = "Merge pull request #7 from a/b\n\n"
	for _, tt := range []struct{ name, text, want string }{
		{"the last of two numbers", "\n  T (#1) (#2) \nW", "2 T (#1)"},
		{"a number with no space", "T(#1)", "0 T(#1)"},
		{"a number with a leading zero", "T (#01)", "0 T (#01)"},
		{"another forge's number", "T (!1)", "0 T (!1)"},
		{"a comment inside", "T <!-- a\nb --> U", "0 T  U"},
		{"a reference first", "#1 is fixed", "0 #1 is fixed"},
		{"a bullet", "- T", "0 - T"},
		{"in bold", "**T**", "0 **T**"},
		{"a path", "/etc/hosts is read", "0 /etc/hosts is read"},

		{"a heading", "# T", "0 "},
		{"a known label", "**Summary**: W", "0 "},
		{"another label", "**Risk**: W", "0 "},
		{"a comment", "<!-- a -->\nW", "0 "},
		{"a fence", "```\nW", "0 "},
		{"a command", "/retest", "0 "},
		{"a quote", "> W", "0 "},
		{"a task", "- [ ] W", "0 "},
		{"a tag", "<details>", "0 "},
		{"indented code", "    W", "0 "},
		{"a rule", "---\nW", "0 "},
		{"a note", "RELNOTES: W", "0 "},

		{"an unknown command below a header", header + "/healthz is slow", "7 /healthz is slow"},
		{"an unknown label below a header", header + "**WIP**: T", "7 **WIP**: T"},
		{"a known command below a header", header + "/sig node", "7 "},
		{"a known label below a header", header + "**Release note**:", "7 "},
		{"indented below a header", header + "     T", "7 T"},
	} {
		pr := parse(t, tt.text)
		check(t, tt.name, fmt.Sprint(pr.Number, " ", pr.Title), tt.want)
	}
	check(t, "Gitea's external tracker", parseWith(t, prmeta.Parser{Forge: prmeta.ForgeGitea},
		"Parse", "", "T (!3)").Number, 3)
}

func TestTitlePrefixes(t *testing.T) {
	for _, tt := range []struct{ name, title, want string }{
		{"an emoji's name", ":bug: fix: a", "fix"},
		{"an emoji", "✨️ feat: a", "feat"},
		{"a ticket and a tag", "SHOP-1 - [ui] fix: a", "fix"},
		{"an issue is no type", "GH-12: a", ""},
		{"a type like a ticket", "utf-8: a", "utf-8"},
		{"a draft mark alone", "WIP", "draft "},
		{"a draft mark with a colon", "wip: fix: a", "draft fix"},
		{"a draft mark after a tag", "[1.2] [WIP] a", "draft "},
		{"a draft mark in parentheses", "(Draft) fix: a", "draft fix"},
		{"draft as a verb", "Draft the plan", ""},
		{"a draft mark in a compound", "WIP-limits: a", "wip-limits"},
		{"a number", "#12 fix: a", "fix"},
		{"a number in parentheses", "(#12) fix: a", "fix"},
		{"a colour is no number", "#12ab fix: a", ""},
		{"a backport's label", "Backport #12: fix(x): a", "fix"},
		{"an imported pull request", "PR #12: fix: a", "fix"},
		{"a branch", "release-1.x: fix: a", "fix"},
		{"backport as an area", "backport: fix a typo", "backport"},
		{"an area above a folder", "tools: build: a", "tools"},
		{"a revert by number", "Revert #12: feat: a", ""},
		{"a fixup", "fixup! fix: a", "fixup "},
		{"an amendment", "amend! a", "fixup "},
	} {
		pr, got := parseWith(t, prmeta.Parser{}, "ParsePR", tt.title, ""), ""
		if pr.Draft {
			got += "draft "
		}
		if pr.Fixup {
			got += "fixup "
		}
		if pr.Conventional != nil {
			got += pr.Conventional.Type
		}
		check(t, tt.name, got, tt.want)
	}
}

func TestDraftMarks(t *testing.T) {
	for _, tt := range []struct {
		name, title string
		want        bool
	}{
		{"words in brackets", "[Do not merge] a", true},
		{"hyphens for spaces", "[do-not-merge] a", true},
		{"with yet", "(Don’t merge yet) a", true},
		{"in a list of tags", "[RFC/WIP] a", true},
		{"with a reason", "[WIP - needs tests] a", true},
		{"in bold", "**DNM** a", true},
		{"before a colon", "dnm: a", true},
		{"before a dash", "Work in progress - a", true},
		{"in capitals", "DO NOT MERGE try arm", true},
		{"the whole title", "Do not merge", true},
		{"after the type", "feat(ui): [WIP] a", true},
		{"last, in parentheses", "Add a page (do not merge)", true},
		{"last but for a tag", "Add a page [WIP] [skip ci]", true},
		{"last, after a dash", "Add a page - WIP", true},
		{"last, as a sentence", "Try arm. Do not merge!", true},

		{"the start of a sentence", "Do not merge blank rows", false},
		{"the end of a sentence", "Hide posts that are WIP", false},
		{"the end of a clause", "If the rows differ, do not merge", false},
		{"a compound", "DRAFT-07 schemas load", false},
		{"a compound at the end", "Rename it to auto-draft", false},
		{"an adjective in brackets", "Load schemas (draft 7)", false},
		{"an argument", "Speed up save(draft)", false},
		{"a scope", "fix(draft): a", false},
		{"in mid-title", "Strip [WIP] from titles", false},
		{"a reverted title", `Revert "Add a page [WIP]"`, false},
	} {
		check(t, tt.name, parseWith(t, prmeta.Parser{}, "ParsePR", tt.title, "").Draft, tt.want)
	}
}

func TestTruncatedTitle(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"the rest in the body", "Retry the up… (#1)\n\n…loads", "truncated-title"},
		{"as long as GitHub leaves it", strings.Repeat("a", 69) + "…", "truncated-title"},
		{"the author's own ellipsis", "Wait for it…\n\nDone", ""},
	} {
		check(t, tt.name, words(codes(parseCommit(t, tt.text))), tt.want)
	}
}
