package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestConventional(t *testing.T) {
	type conventional = prmeta.Conventional
	for _, tt := range []struct {
		name, text string
		want       *conventional
	}{
		{"every part", "FEAT( Api )!: a (#1)", &conventional{Type: "feat", Scope: "Api", Description: "a", Breaking: true}},
		{"after tags", "[1.2][x] kube-dns: a", &conventional{Type: "kube-dns", Description: "a"}},
		{"a footer in lower case", "fix: a\n\nbreaking change: b", &conventional{Type: "fix", Description: "a"}},
		{
			"footers in code and quotes", "fix: a\n\n```\nBREAKING CHANGE: b\n```\n> BREAKING CHANGE: b",
			&conventional{Type: "fix", Description: "a"},
		},
		{
			"two footers", "fix: a\n\nBREAKING CHANGE: b\nc\n\nd\nRefs #1\nBREAKING-CHANGE: e\n\n* fix: next",
			&conventional{Type: "fix", Description: "a", Breaking: true, BreakingText: "b\nc\n\nd\n\ne"},
		},
		{"a path", "pkg/a: b", nil},
		{"two words", "Fix it: b", nil},
		{"a revert", `Revert "fix: a"`, nil},
		{"an open bracket", "[fix: a", nil},
		{"a footer under a plain title", "A\n\nBREAKING CHANGE: b", nil},
	} {
		check(t, tt.name, parseCommit(t, tt.text).Conventional, tt.want)
	}
}

func TestBreakingSection(t *testing.T) {
	const heading = "## Summary\na\n\n## Breaking changes\n"
	for _, tt := range []struct{ name, title, body, want string }{
		{"with a mark", "feat!: a", heading + "Use -b.\n<!-- c -->\n\n## Testing\nd", "Use -b."},
		{"above a closing line", "feat!: a", heading + "Use -b.\n\nCloses #1\ncc @ann", "Use -b."},
		{"without one", "feat: a", heading + "Use -b.", ""},
		{"a none", "feat!: a", heading + "None.", ""},
		{"only boxes", "feat!: a", heading + "- [x] Yes\n- [ ] No", ""},
		{"beside a footer", "feat!: a", heading + "Use -b.\n\nBREAKING CHANGE: c", "c"},
	} {
		pr := parseWith(t, prmeta.Parser{}, "ParsePR", tt.title, tt.body)
		check(t, tt.name, []string{pr.Conventional.BreakingText, pr.Changes[0].BreakingText}, []string{tt.want, tt.want})
	}
}

func TestTemplatesFooterBreaksNothing(t *testing.T) {
	p := prmeta.Parser{Template: "BREAKING CHANGE: say what users must do, or delete this line"}
	check(t, "untouched", parseWith(t, p, "ParsePR", "fix: a", "b\n\n"+p.Template).Conventional.Breaking, false)
}

func TestMalformedBreaking(t *testing.T) {
	const missed, denied = "malformed-breaking may miss", "malformed-breaking will take"
	for _, tt := range []struct{ name, text, want string }{
		{"not in capitals", "fix: a\n\nBreaking Change: b goes", missed},
		{"one word", "fix: a\n\nBREAKING: b goes", missed},
		{"the plural", "fix: a\n\nBREAKING CHANGES: b goes", missed},
		{"no colon", "fix: a\n\nBREAKING CHANGE\nb goes", missed},
		{"alone", "fix: a\n\nb\n\nBREAKING CHANGE", missed},
		{"a dash for the colon", "fix: a\n\nBreaking change - b goes", missed},
		{"in bold", "fix: a\n\n**BREAKING CHANGE:** b goes", missed},
		{"in brackets", "fix: a\n\n- [breaking] b goes", missed},
		{"another bullet", "fix: a\n\n- BREAKING CHANGE: b goes", missed},
		{"a section", "fix: a\n\n## Breaking changes\nb goes", missed},
		{"a section's box", "fix: a\n\n## Breaking change?\n- [x] Yes\n- [ ] No", missed},
		{"a ticked box", "fix: a\n\n- [ ] Fix\n- [x] Breaking change (b goes)", missed},
		{"a denial", "fix: a\n\nBREAKING CHANGE: none", denied},
		{"a denial in bold", "fix: a\n\n**Breaking change:** no", denied},
		{"a denial in lower case", "fix: a\n\n* breaking change: No.", denied},

		{"a proper footer", "fix: a\n\nBREAKING CHANGE: b goes", ""},
		{"a proper footer too", "fix: a\n\n## Breaking changes\nb goes\n\nBREAKING-CHANGE: b goes", ""},
		{"a mark in the title", "fix!: a\n\nBreaking: b goes", ""},
		{"a mark in another entry", "fix: a\n\nfeat!: b\n\nBreaking: b goes", ""},
		{"an area for a type", "ui: a\n\nBreaking: b goes", ""},
		{"a sentence", "fix: a\n\nBreaking changes are rare.\n\nIt is no\nbreaking change: b stays.", ""},
		{"a denial that tools miss", "fix: a\n\nBreaking changes: none\n\n- Breaking change: no", ""},
		{"a section that denies", "fix: a\n\n## Breaking changes\nThis is fully backward compatible.", ""},
		{"a section that denies in other words", "fix: a\n\n## Breaking changes\nNo public names change.", ""},
		{"a section's other box", "fix: a\n\n## Breaking change?\n- [ ] Yes\n- [x] No", ""},
		{"boxes in a fence", "fix: a\n\n## Breaking change?\n```\n[ ] Yes\n[x] No\n```", ""},
		{"a box of process", "fix: a\n\n- [x] Breaking changes are listed\n- [ ] Breaking change", ""},
		{"a release's changelog", "chore: release\n\n## [2.0.0](https://example.com)\n\n### BREAKING CHANGES\n\n* b", ""},
	} {
		// Each message opens with "release tools" and what they will do.
		got := words(each(parseCommit(t, tt.text).Problems, func(p prmeta.Problem) string {
			return string(p.Code) + " " + words(strings.Fields(p.Message)[2:4])
		}))
		check(t, tt.name, got, tt.want)
	}
}

func TestChanges(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"the title sums up a squash", "ui: a\n\n* feat: b\n\nBREAKING CHANGE: c\n\n* tidy\n\n* Fix: d", "ui!c:a"},
		{"wrapped and adjacent entries", "T\n\nfix: a long\none\nfeat(x)!: b\n\nwe\nfix: c", "fix:a long one feat!:b"},
		{"a list in a footer", "fix: a\n\nBREAKING CHANGES:\n\n* b\n\n* c\n\ncloses #1", "fix!* b\n\n* c:a"},
		{"look-alikes", "T\n\n- fix: a\n\nTest: by hand\n\nfix: #1\n\n> fix: b", ""},
		{"a nested commit", "fix: a\n\nBEGIN_NESTED_COMMIT\ndeps: b\nEND_NESTED_COMMIT", "fix:a deps:b"},
		{
			"an override", "fix: a\n\nBEGIN_COMMIT_OVERRIDE\ndeps: b\nfeat: c\nEND_COMMIT_OVERRIDE\n\nfix: d",
			"deps:b feat:c",
		},
		{"an empty override", "fix: a\n\nBEGIN_COMMIT_OVERRIDE\n<!-- b -->\nEND_COMMIT_OVERRIDE", "fix:a"},
		{"an override with no entry", "fix: a\n\nBEGIN_COMMIT_OVERRIDE\nhide it\nEND_COMMIT_OVERRIDE", ""},
		{
			"any type in an override", "fix: a\n\nBEGIN_COMMIT_OVERRIDE\nfeat: b\nui: c\n\nNote: d\nEND_COMMIT_OVERRIDE",
			"feat:b ui:c",
		},
		{
			"a footer outside an override",
			"fix: a\n\nBEGIN_COMMIT_OVERRIDE\nfix: b\nEND_COMMIT_OVERRIDE\n\nBREAKING CHANGE: c", "fix:b",
		},
		{"the title again", "fix: a\n\nfix: A.\n\nBREAKING CHANGE: b", "fix!b:a"},
		{"Bitbucket's list of commits", "Merged in a (pull request #1)\n\n* fix: b\n\n* feat: c", "fix:b feat:c"},

		{"breaking in a squashed commit", "fix: a\n\n* BREAKING CHANGE: b\nc\n  - d\n\n* e", "fix!b\nc\n  - d:a"},
		{"breaking in an item above prose", "fix: a\n\nb\n\n* BREAKING CHANGE: c\n* d\n\ne", "fix!c:a"},
		{"breaking above a footer", "fix: a\n\nBREAKING CHANGE: b\n  Old-Key: c\nNew-Key: d\ne", "fix!b\n  Old-Key: c:a"},
		{"breaking in bold", "fix: a\n\n**BREAKING CHANGE:** b\n\n__BREAKING CHANGE__: *c*", "fix!b\n\n*c*:a"},
		{"breaking all in bold", "fix: a\n\n**BREAKING CHANGE: b** c", "fix!b c:a"},
		{"breaking in bold in a list", "fix: a\n\n- ⚠️ **BREAKING CHANGE:** b\n- c", "fix!b:a"},
		{"breaking in a note", "fix: a\n\n## Release notes\nBREAKING CHANGE: b\nc\n\nd", "fix!b\nc:a"},
		{"breaking under a plain title", "Drop v1\n\nBREAKING CHANGE: b\n\nfix: c", "!b:Drop v1 fix:c"},
		{"breaking under an area", "api: drop v1\n\nBREAKING CHANGE: b", "api!b:drop v1"},
		{"breaking as the title", "BREAKING CHANGE: drop v1", "!:drop v1"},
		{"breaking that opens with no", "fix: a\n\nBREAKING CHANGE: no more v1", "fix!no more v1:a"},
		{"breaking denied", "fix: a\n\nBREAKING CHANGE: None.\n\nBREAKING CHANGE:\nno breaking changes", "fix:a"},
		{"breaking denied under a plain title", "T\n\nBREAKING CHANGE: n/a", ""},
		{
			"breaking explained", "docs: a\n\n- BREAKING CHANGE: major\n\n`x` BREAKING CHANGE: b\n\n\"BREAKING CHANGE: c\"", "docs:a",
		},
		{"breaking in a box", "fix: a\n\n* [ ] BREAKING CHANGE: b", "fix:a"},
	} {
		check(t, tt.name, words(each(parseCommit(t, tt.text).Changes, func(c prmeta.Conventional) string {
			if c.Breaking {
				c.Type += "!" + c.BreakingText
			}
			return c.Type + ":" + c.Description
		})), tt.want)
	}
}

func TestNothingBreaks(t *testing.T) {
	for name, body := range map[string]string{
		"a table's cell": "| BREAKING CHANGE: no | b |\n|-|-|\n| 1 | 2 |",
		"a denial":       "## Breaking changes\nNothing breaks; the API is the same.",
	} {
		pr := parseWith(t, prmeta.Parser{}, "ParsePR", "feat: a", body)
		check(t, name, []any{pr.Conventional.Breaking, len(pr.Problems)}, []any{false, 0})
	}
}

func TestTheTypeBreakingBreaks(t *testing.T) {
	check(t, "", parseCommit(t, "BREAKING: drop the lids").Conventional.Breaking, true)
}
