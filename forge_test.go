package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestClosingInCommits(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParseCommit", []textCase{
		{"in a code span", "T\n\nWrite `fixes #1` or `#2`; see #3", "#1! #3:related"},
		{"in a fence and a comment", "T\n\n```\ncloses #1\n```\n<!-- fix #2 -->", "#1! #2!"},
		{"across a line break", "T\n\nThis closes\n#1", "#1:fixes!"},
		{"across a blank line", "Some fix\n\n#1 was wrong", "#1!"},
		{"in the title", "fix: leak, closes #1 (#2)", "#1:fixes!"},
		{"in a reverted title", `Revert "Add it, fixes #1 (#2)", fixes #3`, "#1! #2:reverts #3:fixes!"},
		{"in a reverted title that is cut", `Revert "Add it, fixes #1 and a long…`, "#1!"},
		{"Kubernetes' cherry pick", "[1.2] Automated cherry pick of #1: a #2: b", "#1:cherry-picks #2:cherry-picks"},
	})
}

func TestForges(t *testing.T) {
	checkLinks(t, prmeta.Parser{Forge: prmeta.ForgeGitLab}, "ParsePR", []textCase{
		{"GitLab closes a list", "Closes #1, #2 and issue a/b/c#3. See !2",
			"#1:fixes! #2:fixes! a/b/c#3:fixes! !2:related"},
		{"GitLab's keywords and prefix", "Implements issues #1 GL-2; FIXES #3; GH-4", "#1:fixes! #2:fixes! #3:fixes"},
		{"GitLab's list ends with its line", "Closes #1,\n#2", "#1:fixes! #2:fixes"},
		{"a merge request never closes", "Closes !1, wow!2", "!1:fixes"},
		{"a work item's URL", "Fixing https://gitlab.com/a.b/c/d/-/work_items/1", "a.b/c/d#1:fixes!"},
		{"GitHub is another host", "Closes " + issueURL + "1", "github.com:acme/web#1:fixes"},
		{"a file's URL, and a dotted group", "https://gitlab.com/a/b/-/blob/x/-/issues/1 a.b/c!2", "a.b/c!2"},
	})
	checkLinks(t, prmeta.Parser{Forge: "Gitea ", Host: "Code.example.com"}, "ParsePR", []textCase{
		{"Gitea wants one space", "CLOSES: !1, #2; fixes  #3", "#1:fixes! #2:fixes #3:fixes"},
		{"Gitea at its own host", "Fixes https://code.example.com/a/b/pulls/1", "a/b#1:fixes!"},
	})
	checkLinks(t, prmeta.Parser{Host: "git.example.com", Repo: "Acme/Web"}, "ParsePR", []textCase{
		{"an own host and repository", "Fixes https://git.example.com/acme/web/issues/1, fixes #1",
			"acme/web#1:fixes! acme/web#1:fixes!"},
		{"github.com is then another host", "Fixes " + issueURL + "1", "github.com:acme/web#1:fixes"},
		{"a look-alike of the own host", "https://git.example.com.example.org/a/b/issues/1", ""},
	})
	// The caller's choice outranks the merge header's.
	checkLinks(t, prmeta.Parser{Forge: "github"}, "Parse", []textCase{
		{"GitHub's rules below GitLab's header",
			"Merge branch 'a' into 'b'\n\nT\n\nCloses #1, #2\n\nSee merge request !3", "#1:fixes! #2:fixes"},
	})
}

func TestGitLabCloses(t *testing.T) {
	const url = "https://gitlab.com/shop/web/-/issues/"
	checkLinks(t, prmeta.Parser{Forge: prmeta.ForgeGitLab, Repo: "shop/web"}, "ParsePR", []textCase{
		{"in code and comments", "`Closes #1` <!-- fixes #2 -->", "shop/web#1! shop/web#2!"},
		{"a project in the same group", "Closes app#1; see App!2. PR#3",
			"shop/app#1:fixes! shop/app!2:related shop/web#3"},
		{"links do not close", "Closes [#1](" + url + "1), fix <" + url + "2>", "shop/web#1:fixes shop/web#2:fixes"},
		{"issue is in lower case only", "Fixes Issue #1; fixes: issues #2", "shop/web#1:fixes shop/web#2:fixes!"},
		{"a list goes past a URL, not a merge request", "Closes #1 https://example.com/t and #2, !3, #4",
			"shop/web#1:fixes! shop/web#2! shop/web!3 shop/web#4"},
		{"an incident", "Closes " + url + "incident/1", "shop/web#1:fixes!"},
		{"a fenced quote", ">>>\nFixes #1\n>>>\nFixes #2", "shop/web#1! shop/web#2:fixes!"},
	})
}

func TestGiteaCloses(t *testing.T) {
	p := prmeta.Parser{Forge: prmeta.ForgeGitea}
	checkLinks(t, p, "ParsePR", []textCase{
		{"touching other text", "Fixes #1,#2 hot-fix #3", "#1:fixes #2:fixes #3:fixes"},
		{"with punctuation around", "(Fixes #1) **fixes #2.** fixes #3。", "#1:fixes! #2:fixes! #3:fixes!"},
		{"in HTML and code", "<div>\nFixes #1\n</div>\n\n`a fixes #2 b`", "#1:fixes"},
	})
	checkLinks(t, p, "ParseCommit", []textCase{
		{"a commit is raw text", "T\n\n`fixes #1` `a fixes #2 b`", "#2!"},
	})
	check(t, "a title", words(parseWith(t, p, "ParsePR", "`a fixes #1 b`", "").Closes), "#1")
}

func TestHostFromFooter(t *testing.T) {
	const site = "https://git.example.com/a/b/"
	checkLinks(t, prmeta.Parser{}, "ParseCommit", []textCase{
		{"GitLab's footer", "Merge branch 'a' into 'b'\n\nT\n\nCloses " + site + "-/issues/1\n\nSee merge request " +
			site + "-/merge_requests/2",
			"a/b#1:fixes!"},
		{"Gitea's footer", "Merge pull request 'T' (#2) from a into b\n\nFixes " + site + "issues/1\n\nReviewed-on: " +
			site + "pulls/2",
			"a/b#1:fixes!"},
		{"a GitLab squash", "T\n\nCloses #1, #2\n\nSee merge request a/b!3", "#1:fixes! #2:fixes! a/b!3:related"},
		{"no footer", "T\n\nhttps://github.company.example/a/b/issues/1", "github.company.example:a/b#1"},
	})
}

func TestGitHubsOwnAnswers(t *testing.T) {
	const url = "github.com/a/b/issues/1"
	for _, tt := range []struct{ name, text, inBody, inCommit string }{
		{"a space before the colon", "Fixes : #1", "#1", "#1"},
		{"an escaped mark", `Fixes \#1, not \#2`, "#1", ""},
		{"a blank line", "Fixes:\n\n#1", "", "#1"},
		{"the owner alone", "Fixes a#1, fixes c#2", "", "#1"},
		{"plain HTTP", "Fixes http://" + url, "", "#1"},
		{"punctuation after a URL", "Fixes https://" + url + ".-", "#1", "#1"},
		{"a host with no scheme", "Fixes github.com/a/b#1", "", ""},
		{"an escaped line break", `It works.\nFixes #1`, "", ""},
	} {
		p := prmeta.Parser{Repo: "a/b"}
		got := [2]string{words(parseWith(t, p, "ParsePR", "T", tt.text).Closes),
			words(parseWith(t, p, "ParseCommit", "", "T\n\n"+tt.text).Closes)}
		short := each(got[:], func(s string) string { return strings.TrimPrefix(s, "a/b") })
		check(t, tt.name, short, []string{tt.inBody, tt.inCommit})
	}
}

func TestWarningsAboutClosing(t *testing.T) {
	const elsewhere = "Fixes https://git.example.org/a/b/-/issues/1"
	for _, tt := range []textCase{
		{"in a comment", "T\n\n<!-- Fixes #999999 -->", "an example left in a comment"},
		{"after an escaped line break", "T\n\n" + `Done.\n\nCloses #1`, "write a real line break"},
		{"a remark about closing", "T\n\nIt would auto-close #1", "does not claim"},
		{"an empty subject", "T\n\nNothing here resolves #1", "does not claim"},
		{"another host than GitHub's", "T (#9)\n\n" + elsewhere, "on another host"},
		{"another host, on an unknown forge", "T\n\n" + elsewhere, ""},
		{"a real claim", "T\n\nThis auto-closes #1", ""},
	} {
		got := words(each(parseCommit(t, tt.text).Problems, func(p prmeta.Problem) string { return p.Message }))
		if !strings.Contains(got, tt.want) || tt.want == "" && got != "" {
			t.Errorf("%s: got %q; want %q", tt.name, got, tt.want)
		}
	}
}

func TestForgeUnderAPath(t *testing.T) {
	const body = "Fixes https://example.com/git/a/b/issues/1, fixes https://example.com/a/b/issues/2"
	p := prmeta.Parser{Forge: prmeta.ForgeGitea, Host: "example.com/git/"}
	check(t, body, links(parseWith(t, p, "ParsePR", "", body)), "a/b#1:fixes! example.com:a/b#2:fixes")
	merge := "Merge pull request 'T' (#3) from c into d\n\n" + body + "\n\nReviewed-on: https://example.com/git/a/b/pulls/3"
	check(t, merge, words(parseCommit(t, merge).Closes), "a/b#1")
	for name, host := range map[string]string{
		"no host": "/git", "dots": "example.com/..", "an empty name": "example.com//git", "a space": "example.com/a b",
	} {
		if _, err := (prmeta.Parser{Host: host}).Parse(""); err == nil {
			t.Errorf("%s: %q is accepted", name, host)
		}
	}
}
