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
		"Merge 'main' from upstream\n\nW":                                                                                 ` 0 [] "Merge 'main' from upstream" "W"`,
		"Merge 'T' from A B C\n\nW\n\nReviewed-by: A\n\nCloses #7":                                                        `scylla 7 [] "T" "W"`,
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

func TestNumberFromFooters(t *testing.T) {
	const url = "https://github.com/acme/web/pull/7"
	for footer, tool := range map[string]prmeta.Tool{
		"Closes #7 from ann/fix.\n\nCloses #7\n\n1a2b3c4 [Ann] Fix it": prmeta.ToolApache,
		"PR-URL: " + url + "5\nPR-URL: " + url:                         prmeta.ToolNode,
		"Pull Request resolved: " + url:                                prmeta.ToolShipIt,
		"Closes " + url + "\n\nDifferential Revision: D1":              prmeta.ToolShipIt,
		"COPYBARA_INTEGRATE_REVIEW=" + url + " from ann:fix 1a2b3c4":   prmeta.ToolCopybara,
		"Closes #7.\n\nPiperOrigin-RevId: 1":                           prmeta.ToolCopybara,
	} {
		text := "T\n\nIt leaked.\n\n" + footer
		pr := parseCommit(t, text)
		check(t, text, fmt.Sprint(pr.Number, pr.Merge.Tool, pr.Fixes, codes(pr), pr.What),
			fmt.Sprint(7, tool, "[] []It leaked."))
		check(t, text, parseBody(t, text).Number, 0)
	}
	for text, want := range map[string]int{
		"T (#9)\n\nPR-URL: " + url:                       9,
		"T\n\nCloses #7 from now.":                       0,
		"T\n\nCloses #7.":                                0,
		"T\n\n> PR-URL: " + url:                          0,
		"T\n\nPR-URL: https://github.com/a/other/pull/7": 0,
	} {
		check(t, text, parseWith(t, prmeta.Parser{Repo: "acme/web"}, "ParseCommit", "", text).Number, want)
	}
}
