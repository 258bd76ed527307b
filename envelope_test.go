package prmeta_test

import (
	"fmt"
	"testing"

	"github.com/org/prmeta"
)

// Each dialect has a golden file. These are the near misses and the edges.
func TestEnvelopes(t *testing.T) {
	const header, banner = "Merge pull request #7 from a/b\n\n", "Automatic merge from submit-queue"
	for text, want := range map[string]string{
		"\uFEFF\n MERGE  pull request #7 from a/b \r\n\r\nT (#8)":                  `github 7 [] "T (#8)" ""`,
		header + banner + " (batch tested with PRs 7,8, 99999999999). .\n\nT\n\nW": `submit-queue 7 [7 8] "T" "W"`,
		"auto commit by PR queue bot\n\nKubernetes-commit: abc":                    `submit-queue 0 [] "" ""`,
		banner + " is gone":                                 ` 0 [] "` + banner + ` is gone" ""`,
		banner + ". It is gone":                             ` 0 [] "` + banner + `. It is gone" ""`,
		"T\n\n" + header:                                    ` 0 [] "T" "Merge pull request #7 from a/b"`,
		"Merge pull request #99999999999 from a/b":          ` 0 [] "Merge pull request #99999999999 from a/b" ""`,
		"Merge branch 'a' into b":                           ` 0 [] "Merge branch 'a' into b" ""`,
		"Merge #1 and more":                                 ` 0 [] "Merge #1 and more" ""`,
		"Pull request: a guide":                             ` 0 [] "Pull request: a guide" ""`,
		"Pull request: T\n\nMerge in A/b from c to d":       `bitbucket-server 0 [] "T" ""`,
		"Merged in a b (pull request #7)\n\nApproved-by: A": `bitbucket-cloud 7 [] "" ""`,
		"Merge branch 'a' into 'b'\n\nSee merge request !7": `gitlab 7 [] "" ""`,
		"Merge branch 'a' into 'b'\n\nT\n\nCloses gaps\n\nSee merge request a/b!7":                                        `gitlab 7 [] "T" "Closes gaps"`,
		"Merge branch 'a' into 'b'\n\nT\n\n```\nW\n\nSee merge request !7":                                                "gitlab 7 [] \"T\" \"```\\nW\"",
		"Merge pull request '<!-- T' (!7) from a into b\n\nW -->":                                                         `gitea 7 [] "<!-- T" "W -->"`,
		"Merge #7 #8\n\n7: T\n8: U\n\n9: W":                                                                               `bors 0 [7 8] "T" ""`,
		"Auto merge of #7 - a, r=b\n\nRollup of 2 pull requests\n\n- Successful merges: #1, #2\n- Failed merges: #3\n\nW": `homu 7 [1 2] "Rollup of 2 pull requests" "W"`,
	} {
		pr, tool := parse(t, text), prmeta.Tool("")
		if pr.Merge != nil {
			tool = pr.Merge.Tool
		}
		check(t, text, fmt.Sprintf("%s %d %v %q %q", tool, pr.Number, pr.Batch, pr.Title, pr.What), want)
		checkProperties(t, "ParseCommit", "", text)
	}
}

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

func TestOrigins(t *testing.T) {
	const text = "T\n\nThis reverts commit\nABCDEF1, reversing\nchanges made to 1234567.\nThis reverts commit abcdef1.\n" +
		"This reverts commit abc.\n> This reverts commit 7654321.\n\n(cherry picked from commit 1111111)\n(cherry picked from commit 2222222)"
	pr := parseCommit(t, text)
	check(t, text, [][]string{pr.RevertedCommits, pr.PickedCommits}, [][]string{{"abcdef1"}, {"1111111", "2222222"}})
}

func TestTrailers(t *testing.T) {
	const signOff = "Signed-off-by: A\n"
	for text, want := range map[string]string{
		"a: b":                     "",
		"T\na: b":                  "",
		"T\n\na: b\n\nc":           "",
		"T\n\na: b\nc":             "",
		"T\n\na_b: c":              "",
		"T\n\nhttps://a.io\nK : v": "K=v",
		"T\r\n\r\nRefs: #1, #2\r\n\tand #3\r\nE:\r\n":                             "Refs=#1, #2 and #3 E=",
		"T\n\nBREAKING CHANGE: a\nK: v":                                           "BREAKING CHANGE=a K=v",
		"T\n\na\nb\nc\n" + signOff:                                                "Signed-off-by=A",
		"T\n\na\nb\nc\nd\n" + signOff:                                             "",
		"T\n\nK: v\n# c\nL: w\n\nConflicts:\n\ta\n\n# c":                          "K=v L=w",
		"Merge pull request #1 from a/b\n\nc: d":                                  "",
		"T\n\nK: v\n# ------------------------ >8 ------------------------\ndiff": "K=v",
	} {
		check(t, text, words(each(parseCommit(t, text).Trailers, func(t prmeta.Trailer) string { return t.Key + "=" + t.Value })), want)
	}
	check(t, "a body of one sign-off", len(parseBody(t, signOff).Trailers), 1)
}
