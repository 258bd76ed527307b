package prmeta_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

// links writes each link as its ref, then ":" and any relation, then "!" if it closes.
func links(pr *prmeta.PR) string {
	return words(each(pr.Links, func(l prmeta.Link) string {
		s := l.Ref.String()
		if l.Relation != prmeta.RelMention {
			s += ":" + string(l.Relation)
		}
		if l.Closes {
			s += "!"
		}
		return s
	}))
}

func checkLinks(t *testing.T, p prmeta.Parser, call string, table map[string]string) {
	t.Helper()
	for text, want := range table {
		check(t, text, links(parseWith(t, p, call, "", text)), want)
		checkProperties(t, call, "", text)
	}
}

const issueURL = "https://github.com/acme/web/issues/"

func TestReferenceForms(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParsePR", map[string]string{
		"#1, (#2) GH-3 gh-4. _#5_ **#6** #7/#8 #9-#10":           "#1 #2 #3 #4 #5 #6 #7 #8 #9 #10",
		"Red-Team/site.v2-x#8 and _a/b#9_":                       "red-team/site.v2-x#8 a/b#9",
		"PR#1 issue#2 修复#3。":                                     "#1 #2 #3",
		"#2147483647":                                            "#2147483647",
		issueURL + "1, " + issueURL + "2#issuecomment-3.":        "acme/web#1 acme/web#2",
		issueURL + "1," + issueURL + "2。":                        "acme/web#1 acme/web#2",
		"(HTTP://WWW.GitHub.com:443/Acme/Web/pull/4/files?w=1)":  "acme/web#4",
		"<" + issueURL + "5>":                                    "acme/web#5",
		"[#6](" + issueURL + "6) [#1](<" + issueURL + "7>)":      "acme/web#6 acme/web#7",
		"[wrapped\n#1](" + issueURL + "8 \"title\")":             "acme/web#8",
		"[#9](../issues/9) [#10]":                                "#9 #10",
		"<a\nhref=\"" + issueURL + "11\">#1</a>":                 "acme/web#11",
		"https://redirect.github.com/a/b/pull/1":                 "a/b#1",
		"https://gitlab.com/a/b/c/-/merge_requests/2":            "gitlab.com:a/b/c!2",
		"https://git.example.com:8443/a/b/issues/3":              "git.example.com:8443:a/b#3",
		"| #1 | " + issueURL + "2|":                              "#1 acme/web#2",
		"## About #1\n/hold until #2\n**About #3**: and also #4": "#1 #2 #3 #4",
	})
}

func TestNotReferences(t *testing.T) {
	for _, text := range []string{
		"#0 #007 #1a #1e5 #1_2 a#1 C#10 é#1 #1é ## 1 # 1 !1 GL-1", "#00ff00 #4b4b4b color: #123456",
		"&#39; &#8203; \\#1",
		"#2147483648 #99999999999999999999999 " + issueURL + "99999999999999999999",
		"high-1 sigh-2 gh-3-fix x/gh-4 gh-5.txt", "web#1 a/b/c#1 example.com/page#1 docs/#1",
		"https://example.com/spec#42-x ftp://a.io/#1 https://a.io/x_(y)#2 [see #3](https://a.io) [#4](#5)",
		"a\n> - b\n\n>     #1", "<a href=\"https://a.io\">#1</a>",
		"`#1` ``a ` #2`` <!-- #3 -->\n\n    #4\n\n~~~\n#5\n~~~",
		"#\u200b1 #1\u200b2 #\u00a01 a\u200b#1 ac\u200bme/web#1 G\u200bH-1 #１ #1\xd9\xa3 #\x001",
		"https://github.com.example.org/a/b/issues/1", "https://notgithub.com/a/b/issues/1",
		"https://github.com@example.org/a/b/issues/1", "https://gіthub.com/a/b/issues/1",
		"https://example.org/github.com/a/b/issues/1",
		"https://example.org/?u=" + issueURL + "1", "xhttps://github.com/a/b/issues/1",
		"https://github.com/a/b/blob/x/issues/1",
		issueURL + "1x " + issueURL + "new " + issueURL + "1/../2 " + issueURL + "1\u200b2",
	} {
		check(t, text, links(parseBody(t, text)), "")
	}
}

func TestFixesAndClosesHoldEachOnce(t *testing.T) {
	text := "Fixes #2, #1, #2" + strings.Repeat(", #3, #4, #5, #6, #7, #8, #9, #10, #11", 2) +
		"; closes GH-1, closes #2"
	pr := parseBody(t, text)
	check(t, text, words(pr.Fixes), "#2 #1 #3 #4 #5 #6 #7 #8 #9 #10 #11")
	check(t, text, words(pr.Closes), "#2 #1")
}

func TestParseRef(t *testing.T) {
	for text, want := range map[string]prmeta.Ref{
		"\t#1\n":               {Number: 1},
		"gh-2":                 {Number: 2},
		"Acme/Web#3":           {Repo: "acme/web", Number: 3},
		"gh-a/b#3":             {Repo: "gh-a/b", Number: 3},
		"a.b/c/d!4":            {Repo: "a.b/c/d", Number: 4, MergeRequest: true},
		"H.io:8443:a/b#5":      {Host: "h.io:8443", Repo: "a/b", Number: 5},
		issueURL + "6#comment": {Repo: "acme/web", Number: 6},
	} {
		got, err := prmeta.ParseRef(text)
		if err != nil {
			t.Error(err)
		}
		check(t, text, got, want)
	}
	for _, text := range []string{"", "1", "#", "#0", "#01", "#-1", "#1x", "GH-", "web#1", "a//b#1",
		"a b/c#1", ":a/b#1", "#4294967297", "https://a.io/1", "\x1b[2J"} {
		if got, err := prmeta.ParseRef(text); err == nil || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("ParseRef(%q) = %v, %v; want a printable error", text, got, err)
		}
	}
}

func TestRefOrderAndJSON(t *testing.T) {
	const sorted = `["","#2","#10","!1","a/b#1","a/c#1","h.io:a/a#1"]`
	refs := decode[[]prmeta.Ref]([]byte(`["h.io:a/a#1","!1","#10","a/c#1","","#2","a/b#1"]`))
	slices.SortFunc(refs, prmeta.Ref.Compare)
	check(t, "sorted refs", toJSON(refs), sorted)
	check(t, "#2 and !1", refs[1].Compare(refs[3])+2*refs[3].Compare(refs[1]), 1)
	if err := json.Unmarshal([]byte(`["x"]`), &refs); err == nil {
		t.Error(`"x" decodes as a Ref`)
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]string{
		"@ada-q, (@Bo-R) @acme/db. cc:@cy_acme _@di_ @app[bot]": "ada-q Bo-R acme/db cy_acme di app",
		"/cc @ada @ada\n> @bo": "ada ada bo",
		"a@b.io lib@next @a.b x/@y @a/b/c @ @-a @josé @\u200bada": "",
		"`@a` <!-- @b --> [@c](https://a.io) https://a.io/@d":     "",
		"@" + strings.Repeat("a", 40):                             "",
	} {
		check(t, text, words(each(parseBody(t, text).Mentions, func(m prmeta.Mention) string { return m.Name })), want)
	}
	pr := parseWith(t, prmeta.Parser{Forge: prmeta.ForgeGitLab}, "ParsePR", "", "Thanks, @ada.q.")
	check(t, "a GitLab login", pr.Mentions, []prmeta.Mention{{Name: "ada.q",
		Span: prmeta.Span{Start: 8, End: 14, Line: 1}}})
}

func TestNamesHaveALimit(t *testing.T) {
	repo, host := "a/"+strings.Repeat("b", 1022), strings.Repeat("h", 297)+".io"
	for text, want := range map[string]int{
		repo + "#1": 1, repo + "b#1": 0,
		"https://" + host + "/a/b/issues/1": 1, "https://h" + host + "/a/b/issues/1": 0,
		"https://github.com/" + repo + "b/issues/1": 0,
	} {
		_, err := prmeta.ParseRef(text)
		check(t, text, []any{len(parseBody(t, text).Links), err == nil}, []any{want, want == 1})
	}
	check(t, "stored JSON", decode[prmeta.Ref]([]byte(`"`+repo+`b#1"`)).Repo, repo+"b")
	if _, err := (prmeta.Parser{Repo: repo + "b"}).Parse(""); err == nil {
		t.Error("Parser.Repo has no limit")
	}
}
