package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestClosingInCommits(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParseCommit", map[string]string{
		"T\n\nWrite `fixes #1` or `#2`; see #3":      "#1! #3:related",
		"T\n\n```\ncloses #1\n```\n<!-- fix #2 -->":  "#1! #2!",
		"T\n\nThis closes\n#1":                       "#1:fixes!",
		"Some fix\n\n#1 was wrong":                   "#1!",
		"fix: leak, closes #1 (#2)":                  "#1:fixes!",
		`Revert "Add it, fixes #1 (#2)", fixes #3`:   "#1! #2:reverts #3:fixes!",
		`Revert "Add it, fixes #1 and a long…`:       "#1!",
		"[1.2] Automated cherry pick of #1: a #2: b": "#1:cherry-picks #2:cherry-picks",
	})
}

func TestForges(t *testing.T) {
	checkLinks(t, prmeta.Parser{Forge: prmeta.ForgeGitLab}, "ParsePR", map[string]string{
		"Closes #1, #2 and issue a/b/c#3. See !2":   "#1:fixes! #2:fixes! a/b/c#3:fixes! !2:related",
		"Implements issues #1 GL-2; FIXES #3; GH-4": "#1:fixes! #2:fixes! #3:fixes",
		"Closes #1,\n#2":   "#1:fixes! #2:fixes",
		"Closes !1, wow!2": "!1:fixes",
		"Fixing https://gitlab.com/a.b/c/d/-/work_items/1":   "a.b/c/d#1:fixes!",
		"Closes " + issueURL + "1":                           "github.com:acme/web#1:fixes",
		"https://gitlab.com/a/b/-/blob/x/-/issues/1 a.b/c!2": "a.b/c!2",
	})
	checkLinks(t, prmeta.Parser{Forge: "Gitea ", Host: "Code.example.com"}, "ParsePR", map[string]string{
		"CLOSES: !1, #2; fixes  #3":                  "#1:fixes! #2:fixes #3:fixes",
		"Fixes https://code.example.com/a/b/pulls/1": "a/b#1:fixes!",
	})
	checkLinks(t, prmeta.Parser{Host: "git.example.com", Repo: "Acme/Web"}, "ParsePR", map[string]string{
		"Fixes https://git.example.com/acme/web/issues/1, fixes #1": "acme/web#1:fixes! acme/web#1:fixes!",
		"Fixes " + issueURL + "1":                                   "github.com:acme/web#1:fixes",
		"https://git.example.com.example.org/a/b/issues/1":          "",
	})
	// The caller's choice outranks the envelope's.
	checkLinks(t, prmeta.Parser{Forge: "github"}, "Parse", map[string]string{
		"Merge branch 'a' into 'b'\n\nT\n\nCloses #1, #2\n\nSee merge request !3": "#1:fixes! #2:fixes",
	})
}

func TestGitLabCloses(t *testing.T) {
	const url = "https://gitlab.com/shop/web/-/issues/"
	checkLinks(t, prmeta.Parser{Forge: prmeta.ForgeGitLab, Repo: "shop/web"}, "ParsePR", map[string]string{
		"`Closes #1` <!-- fixes #2 -->":                  "shop/web#1! shop/web#2!",
		"Closes app#1; see App!2. PR#3":                  "shop/app#1:fixes! shop/app!2:related shop/web#3",
		"Closes [#1](" + url + "1), fix <" + url + "2>":  "shop/web#1:fixes shop/web#2:fixes",
		"Fixes Issue #1; fixes: issues #2":               "shop/web#1:fixes shop/web#2:fixes!",
		"Closes #1 https://example.com/t and #2, !3, #4": "shop/web#1:fixes! shop/web#2! shop/web!3 shop/web#4",
		"Closes " + url + "incident/1":                   "shop/web#1:fixes!",
		">>>\nFixes #1\n>>>\nFixes #2":                   "shop/web#1! shop/web#2:fixes!",
	})
}

func TestGiteaCloses(t *testing.T) {
	p := prmeta.Parser{Forge: prmeta.ForgeGitea}
	checkLinks(t, p, "ParsePR", map[string]string{
		"Fixes #1,#2 hot-fix #3":                    "#1:fixes #2:fixes #3:fixes",
		"(Fixes #1) **fixes #2.** fixes #3。":        "#1:fixes! #2:fixes! #3:fixes!",
		"<div>\nFixes #1\n</div>\n\n`a fixes #2 b`": "#1:fixes",
	})
	checkLinks(t, p, "ParseCommit", map[string]string{"T\n\n`fixes #1` `a fixes #2 b`": "#2!"})
	check(t, "a title", words(parseWith(t, p, "ParsePR", "`a fixes #1 b`", "").Closes), "#1")
}

func TestHostFromFooter(t *testing.T) {
	const site = "https://git.example.com/a/b/"
	checkLinks(t, prmeta.Parser{}, "ParseCommit", map[string]string{
		"Merge branch 'a' into 'b'\n\nT\n\nCloses " + site + "-/issues/1\n\nSee merge request " +
			site + "-/merge_requests/2": "a/b#1:fixes!",
		"Merge pull request 'T' (#2) from a into b\n\nFixes " + site + "issues/1\n\nReviewed-on: " +
			site + "pulls/2": "a/b#1:fixes!",
		"T\n\nhttps://github.company.example/a/b/issues/1": "github.company.example:a/b#1",
	})
}

func TestGitHubsOwnAnswers(t *testing.T) {
	const url = "github.com/a/b/issues/1"
	for text, want := range map[string][2]string{ // in a body, and in a commit
		"Fixes : #1":                  {"#1", "#1"},
		`Fixes \#1, not \#2`:          {"#1", ""},
		"Fixes:\n\n#1":                {"", "#1"},
		"Fixes a#1, fixes c#2":        {"", "#1"},
		"Fixes http://" + url:         {"", "#1"},
		"Fixes https://" + url + ".-": {"#1", "#1"},
		"Fixes github.com/a/b#1":      {"", ""},
		`It works.\nFixes #1`:         {"", ""},
	} {
		p := prmeta.Parser{Repo: "a/b"}
		got := [2]string{words(parseWith(t, p, "ParsePR", "T", text).Closes),
			words(parseWith(t, p, "ParseCommit", "", "T\n\n"+text).Closes)}
		check(t, text, each(got[:], func(s string) string { return strings.TrimPrefix(s, "a/b") }), want[:])
	}
}

func TestWarningsAboutClosing(t *testing.T) {
	const elsewhere = "Fixes https://git.example.org/a/b/-/issues/1"
	for text, want := range map[string]string{
		"T\n\n<!-- Fixes #999999 -->":   "an example left in a comment",
		"T\n\n" + `Done.\n\nCloses #1`:  "write a real line break",
		"T\n\nIt would auto-close #1":   "does not claim",
		"T\n\nNothing here resolves #1": "does not claim",
		"T (#9)\n\n" + elsewhere:        "on another host",
		"T\n\n" + elsewhere:             "",
		"T\n\nThis auto-closes #1":      "",
	} {
		got := strings.Join(each(parseCommit(t, text).Problems, func(p prmeta.Problem) string { return p.Message }), "|")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q gives %q; want %q", text, got, want)
		}
	}
}

func TestForgeUnderAPath(t *testing.T) {
	const body = "Fixes https://example.com/git/a/b/issues/1, fixes https://example.com/a/b/issues/2"
	p := prmeta.Parser{Forge: prmeta.ForgeGitea, Host: "example.com/git/"}
	check(t, body, links(parseWith(t, p, "ParsePR", "", body)), "a/b#1:fixes! example.com:a/b#2:fixes")
	merge := "Merge pull request 'T' (#3) from c into d\n\n" + body + "\n\nReviewed-on: https://example.com/git/a/b/pulls/3"
	check(t, merge, words(parseCommit(t, merge).Closes), "a/b#1")
	for _, host := range []string{"/git", "example.com/..", "example.com//git", "example.com/a b"} {
		if _, err := (prmeta.Parser{Host: host}).Parse(""); err == nil {
			t.Errorf("%q is accepted", host)
		}
	}
}
