package prmeta_test

import (
	"fmt"
	"testing"

	"github.com/org/prmeta"
)

// Each tool has a golden file. These are the near misses and the edges.
func TestMergeHeaders(t *testing.T) {
	const header, banner = "Merge pull request #7 from a/b\n\n", "Automatic merge from submit-queue"
	const gitLab = "Merge branch 'a' into 'b'\n\n"
	// Each wants the tool, the number, the batch, the title and What.
	for _, tt := range []struct{ name, text, want string }{
		{"stray spaces and case", "\uFEFF\n MERGE  pull request #7 from a/b \r\n\r\nT (#8)", `github 7 [] "T (#8)" ""`},
		{"a batch with a huge number", header + banner + " (batch tested with PRs 7,8, 99999999999). .\n\nT\n\nW",
			`submit-queue 7 [7 8] "T" "W"`},
		{"a banner with no title", "auto commit by PR queue bot\n\nKubernetes-commit: abc", `submit-queue 0 [] "" ""`},
		{"a banner's words in a sentence", banner + " is gone", ` 0 [] "` + banner + ` is gone" ""`},
		{"a sentence after a banner's words", banner + ". It is gone", ` 0 [] "` + banner + `. It is gone" ""`},
		{"a header below a title", "T\n\n" + header, ` 0 [] "T" "Merge pull request #7 from a/b"`},
		{"a number too large", "Merge pull request #99999999999 from a/b",
			` 0 [] "Merge pull request #99999999999 from a/b" ""`},
		{"git's own merge", "Merge branch 'a' into b", `git 0 [] "Merge branch 'a' into b" ""`},
		{"a squash with git's subject", "Merge branch 'a' (#7)", ` 7 [] "Merge branch 'a'" ""`},
		{"merge as a verb", "Merge branch rules into one", ` 0 [] "Merge branch rules into one" ""`},
		{"Gitee", "!7 T\nMerge pull request !7 from a/b", `gitee 7 [] "T" ""`},
		{"a title that opens with a merge request", "!7 again", ` 0 [] "!7 again" ""`},
		{"Gitee with an author", "!7 T\nFrom: @ann \nReviewed-by: @bo", `gitee 7 [] "T" ""`},
		{"Gitee with branches", "!7 merge a into b\n\nT\n\nW\n\nSee merge request: a/b!7", `gitee 7 [] "T" "W"`},
		{"Azure's other header", "Merge pull request 7 from a into b", `azure-devops 7 [] "" ""`},
		{"OpenSSL's footer", "T\n\nW\n\nReviewed-by: A\n(Merged from https://github.com/a/b/pull/7)", ` 7 [] "T" "W"`},
		{"words after bors's numbers", "Merge #1 and more", ` 0 [] "Merge #1 and more" ""`},
		{"a title about pull requests", "Pull request: a guide", ` 0 [] "Pull request: a guide" ""`},
		{"Bitbucket Server with no number", "Pull request: T\n\nMerge in A/b from c to d", `bitbucket-server 0 [] "T" ""`},
		{"a footer is no title", "Merged in a b (pull request #7)\n\nApproved-by: A", `bitbucket-cloud 7 [] "" ""`},
		{"GitLab with no title", gitLab + "See merge request !7", `gitlab 7 [] "" ""`},
		{"the author's own Closes", gitLab + "T\n\nCloses gaps\n\nSee merge request a/b!7", `gitlab 7 [] "T" "Closes gaps"`},
		{"a footer below an open fence", gitLab + "T\n\n```\nW\n\nSee merge request !7", "gitlab 7 [] \"T\" \"```\\nW\""},
		{"a title opens no comment", "Merge pull request '<!-- T' (!7) from a into b\n\nW -->",
			`gitea 7 [] "<!-- T" "W -->"`},
		{"Scylla's header with no footer", "Merge 'main' from upstream\n\nW", ` 0 [] "Merge 'main' from upstream" "W"`},
		{"Scylla with a long name", "Merge 'T' from A B C\n\nW\n\nReviewed-by: A\n\nCloses #7", `scylla 7 [] "T" "W"`},
		{"an indented log of a squash", "Squashed commit of the following:\n\n commit 1a2b3c4\n\n    W",
			` 0 [] "Squashed commit of the following:" "W"`},
		{"a bors batch", "Merge #7 #8\n\n7: T\n8: U\n\n9: W", `bors 0 [7 8] "T" ""`},
		{"an old rollup",
			"Auto merge of #7 - a, r=b\n\nRollup of 2 pull requests\n\n- Successful merges: #1, #2\n- Failed merges: #3\n\nW",
			`homu 7 [1 2] "Rollup of 2 pull requests" "W"`},
	} {
		pr, tool := parse(t, tt.text), prmeta.Tool("")
		if pr.Merge != nil {
			tool = pr.Merge.Tool
		}
		check(t, tt.name, fmt.Sprintf("%s %d %v %q %q", tool, pr.Number, pr.Batch, pr.Title, pr.What), tt.want)
		checkProperties(t, "ParseCommit", "", tt.text)
	}
}

func TestGitsOwnMerges(t *testing.T) {
	for _, tt := range []struct{ name, subject, source, target string }{
		{"a branch", "Merge branch 'a'", "a", ""},
		{"a pull", "Merge branch 'a' of example.com:b/c into d", "a", "d"},
		{"a pull of HEAD", "Merge https://example.com/b/c into d", "", "d"},
		{"two branches", "Merge branches 'a' and 'b' into c", "a", "c"},
		{"three branches", "Merge branches 'a', 'b' and 'c'", "a", ""},
		{"a remote's branch", "Merge remote-tracking branch 'origin/a' into 'b'", "origin/a", "b"},
		{"a tag", "Merge tag 'v1' of git://example.com/b", "v1", ""},
		{"a commit", "merge  commit '1a2b3c4' into b", "1a2b3c4", "b"},
	} {
		pr := parseCommit(t, tt.subject+"\r\n")
		check(t, tt.name, pr.Merge, &prmeta.Merge{Tool: prmeta.ToolGit, Source: tt.source, Target: tt.target})
		check(t, tt.name, pr.Title, tt.subject)
		check(t, tt.name, parseWith(t, prmeta.Parser{}, "ParsePR", tt.subject, "").Merge, nil)
	}
}

func TestNumberFromFooters(t *testing.T) {
	const url = "https://github.com/acme/web/pull/7"
	for _, tt := range []struct {
		name, footer string
		tool         prmeta.Tool
	}{
		{"Apache's, with its commits",
			"Closes #7 from ann/fix.\n\nCloses #7\n\n1a2b3c4 [Ann] Fix it", prmeta.ToolApache},
		{"the last of two", "PR-URL: " + url + "5\nPR-URL: " + url, prmeta.ToolNode},
		{"GitLab's, below a squash", "See merge request acme/web!7", prmeta.ToolGitLab},
		{"ShipIt's", "Pull Request resolved: " + url, prmeta.ToolShipIt},
		{"ShipIt's old form", "Closes " + url + "\n\nDifferential Revision: D1", prmeta.ToolShipIt},
		{"Copybara's", "COPYBARA_INTEGRATE_REVIEW=" + url + " from ann:fix 1a2b3c4", prmeta.ToolCopybara},
		{"Copybara's short form", "Closes #7.\n\nPiperOrigin-RevId: 1", prmeta.ToolCopybara},
	} {
		text := "T\n\nIt leaked.\n\n" + tt.footer
		pr := parseCommit(t, text)
		check(t, text, fmt.Sprint(pr.Number, pr.Merge.Tool, pr.Fixes, codes(pr), pr.What),
			fmt.Sprint(7, tt.tool, "[] []It leaked."))
		check(t, text, parseBody(t, text).Number, 0)
	}
	for _, tt := range []struct {
		name, text string
		want       int
	}{
		{"the title's number wins", "T (#9)\n\nPR-URL: " + url, 9},
		{"a branch has an owner", "T\n\nCloses #7 from now.", 0},
		{"a sentence about a merge request", "T\n\nSee merge request !7 for more.", 0},
		{"Closes alone", "T\n\nCloses #7.", 0},
		{"a quoted footer", "T\n\n> PR-URL: " + url, 0},
		{"another repository", "T\n\nPR-URL: https://github.com/a/other/pull/7", 0},
	} {
		check(t, tt.name, parseWith(t, prmeta.Parser{Repo: "acme/web"}, "ParseCommit", "", tt.text).Number, tt.want)
	}
}
