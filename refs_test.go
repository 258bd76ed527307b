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

// A textCase is a text and what it should give, written as its test writes results.
type textCase struct{ name, text, want string }

func checkLinks(t *testing.T, p prmeta.Parser, call string, cases []textCase) {
	t.Helper()
	for _, tt := range cases {
		check(t, tt.name, links(parseWith(t, p, call, "", tt.text)), tt.want)
		checkProperties(t, call, "", tt.text)
	}
}

const issueURL = "https://github.com/acme/web/issues/"

func TestReferenceForms(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParsePR", []textCase{
		{"bare numbers", "#1, (#2) GH-3 gh-4. _#5_ **#6** #7/#8 #9-#10", "#1 #2 #3 #4 #5 #6 #7 #8 #9 #10"},
		{"with a repository", "Red-Team/site.v2-x#8 and _a/b#9_", "red-team/site.v2-x#8 a/b#9"},
		{"glued to a lead word", "PR#1 issue#2 修复#3。", "#1 #2 #3"},
		{"the largest number", "#2147483647", "#2147483647"},
		{"URLs with punctuation and a fragment", issueURL + "1, " + issueURL + "2#issuecomment-3.",
			"acme/web#1 acme/web#2"},
		{"URLs with no space between", issueURL + "1," + issueURL + "2。", "acme/web#1 acme/web#2"},
		{"a URL in any spelling", "(HTTP://WWW.GitHub.com:443/Acme/Web/pull/4/files?w=1)", "acme/web#4"},
		{"an autolink", "<" + issueURL + "5>", "acme/web#5"},
		{"a link's URL outranks its text", "[#6](" + issueURL + "6) [#1](<" + issueURL + "7>)",
			"acme/web#6 acme/web#7"},
		{"a wrapped link with a title", "[wrapped\n#1](" + issueURL + "8 \"title\")", "acme/web#8"},
		{"links with no usable URL", "[#9](../issues/9) [#10]", "#9 #10"},
		{"an HTML link", "<a\nhref=\"" + issueURL + "11\">#1</a>", "acme/web#11"},
		{"GitHub's alias", "https://redirect.github.com/a/b/pull/1", "a/b#1"},
		{"a merge request", "https://gitlab.com/a/b/c/-/merge_requests/2", "gitlab.com:a/b/c!2"},
		{"another host, with a port", "https://git.example.com:8443/a/b/issues/3", "git.example.com:8443:a/b#3"},
		{"in a table", "| #1 | " + issueURL + "2|", "#1 acme/web#2"},
		{"in headings and commands", "## About #1\n/hold until #2\n**About #3**: and also #4", "#1 #2 #3 #4"},
	})
}

func TestNotReferences(t *testing.T) {
	for name, text := range map[string]string{
		"no number, or part of a word": "#0 #007 #1a #1e5 #1_2 a#1 C#10 é#1 #1é ## 1 # 1 !1 GL-1",
		"colours":                      "#00ff00 #4b4b4b color: #123456",
		"entities and escapes":         "&#39; &#8203; \\#1",
		"numbers that overflow":        "#2147483648 #99999999999999999999999 " + issueURL + "99999999999999999999",
		"the prefix inside a name":     "high-1 sigh-2 gh-3-fix x/gh-4 gh-5.txt",
		"paths of no repository":       "web#1 a/b/c#1 example.com/page#1 docs/#1",
		"fragments and link text": "https://example.com/spec#42-x ftp://a.io/#1 https://a.io/x_(y)#2 " +
			"[see #3](https://a.io) [#4](#5)",
		"code in a quote":          "a\n> - b\n\n>     #1",
		"the text of an HTML link": "<a href=\"https://a.io\">#1</a>",
		"code and comments":        "`#1` ``a ` #2`` <!-- #3 -->\n\n    #4\n\n~~~\n#5\n~~~",
		"odd characters inside": "#\u200b1 #1\u200b2 #\u00a01 a\u200b#1 ac\u200bme/web#1 G\u200bH-1 " +
			"#１ #1\xd9\xa3 #\x001",
		"GitHub as a subdomain":         "https://github.com.example.org/a/b/issues/1",
		"GitHub as a suffix":            "https://notgithub.com/a/b/issues/1",
		"GitHub as a user":              "https://github.com@example.org/a/b/issues/1",
		"GitHub with a Cyrillic letter": "https://gіthub.com/a/b/issues/1",
		"GitHub as a path":              "https://example.org/github.com/a/b/issues/1",
		"a URL in a query":              "https://example.org/?u=" + issueURL + "1",
		"another scheme":                "xhttps://github.com/a/b/issues/1",
		"a file's URL":                  "https://github.com/a/b/blob/x/issues/1",
		"URLs of no one issue": issueURL + "1x " + issueURL + "new " + issueURL + "1/../2 " +
			issueURL + "1\u200b2",
	} {
		check(t, name, links(parseBody(t, text)), "")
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
	for _, tt := range []struct {
		name, text string
		want       prmeta.Ref
	}{
		{"white space around it", "\t#1\n", prmeta.Ref{Number: 1}},
		{"GitHub's prefix", "gh-2", prmeta.Ref{Number: 2}},
		{"capitals", "Acme/Web#3", prmeta.Ref{Repo: "acme/web", Number: 3}},
		{"an owner like the prefix", "gh-a/b#3", prmeta.Ref{Repo: "gh-a/b", Number: 3}},
		{"a merge request", "a.b/c/d!4", prmeta.Ref{Repo: "a.b/c/d", Number: 4, MergeRequest: true}},
		{"a host with a port", "H.io:8443:a/b#5", prmeta.Ref{Host: "h.io:8443", Repo: "a/b", Number: 5}},
		{"a URL", issueURL + "6#comment", prmeta.Ref{Repo: "acme/web", Number: 6}},
	} {
		got, err := prmeta.ParseRef(tt.text)
		if err != nil {
			t.Error(err)
		}
		check(t, tt.name, got, tt.want)
	}
	for name, text := range map[string]string{
		"nothing": "", "no mark": "1", "no number": "#", "zero": "#0", "a leading zero": "#01",
		"a negative number": "#-1", "a letter after it": "#1x", "a prefix alone": "GH-", "no owner": "web#1",
		"an empty name": "a//b#1", "a space": "a b/c#1", "an empty host": ":a/b#1", "overflow": "#4294967297",
		"a URL of no issue": "https://a.io/1", "a control character": "\x1b[2J",
	} {
		if got, err := prmeta.ParseRef(text); err == nil || strings.Contains(err.Error(), "\x1b") {
			t.Errorf("%s: ParseRef(%q) = %v, %v; want a printable error", name, text, got, err)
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
	for _, tt := range []textCase{
		{"logins, teams and apps", "@ada-q, (@Bo-R) @acme/db. cc:@cy_acme _@di_ @app[bot]",
			"ada-q Bo-R acme/db cy_acme di app"},
		{"in commands and quotes", "/cc @ada @ada\n> @bo", "ada ada bo"},
		{"addresses, versions and paths", "a@b.io lib@next @a.b x/@y @a/b/c @ @-a @josé @\u200bada", ""},
		{"in code, comments and links", "`@a` <!-- @b --> [@c](https://a.io) https://a.io/@d", ""},
		{"too long for a login", "@" + strings.Repeat("a", 40), ""},
	} {
		names := each(parseBody(t, tt.text).Mentions, func(m prmeta.Mention) string { return m.Name })
		check(t, tt.name, words(names), tt.want)
	}
	pr := parseWith(t, prmeta.Parser{Forge: prmeta.ForgeGitLab}, "ParsePR", "", "Thanks, @ada.q.")
	address := parseWith(t, prmeta.Parser{Forge: prmeta.ForgeGitLab}, "ParsePR", "", "4+app[bot]@users.example.com")
	check(t, "an app's address on GitLab", address.Mentions, nil)
	check(t, "a GitLab login", pr.Mentions, []prmeta.Mention{{Name: "ada.q",
		Span: prmeta.Span{Start: 8, End: 14, Line: 1}}})
}

func TestNamesHaveALimit(t *testing.T) {
	repo, host := "a/"+strings.Repeat("b", 1022), strings.Repeat("h", 297)+".io"
	for _, tt := range []struct {
		name, text string
		links      int
	}{
		{"the longest repository", repo + "#1", 1},
		{"a longer repository", repo + "b#1", 0},
		{"the longest host", "https://" + host + "/a/b/issues/1", 1},
		{"a longer host", "https://h" + host + "/a/b/issues/1", 0},
		{"a longer repository in a URL", "https://github.com/" + repo + "b/issues/1", 0},
	} {
		_, err := prmeta.ParseRef(tt.text)
		check(t, tt.name, []any{len(parseBody(t, tt.text).Links), err == nil}, []any{tt.links, tt.links == 1})
	}
	check(t, "stored JSON", decode[prmeta.Ref]([]byte(`"`+repo+`b#1"`)).Repo, repo+"b")
	if _, err := (prmeta.Parser{Repo: repo + "b"}).Parse(""); err == nil {
		t.Error("Parser.Repo has no limit")
	}
}
