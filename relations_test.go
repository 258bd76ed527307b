package prmeta_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestRelations(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParsePR", []textCase{
		{"keywords in any case", "FIXES: #1; closed  #2; **Resolve #3**", "#1:fixes! #2:fixes! #3:fixes!"},
		{"a list", "Fixes #1, #2 and issue #3 & #4", "#1:fixes! #2:fixes #3:fixes #4:fixes"},
		{"a subject ends a list", "Fixes #1, #2 is next", "#1:fixes! #2"},
		{"a list down the lines", "Fixes #1\n#2\n#3 came first", "#1:fixes! #2:fixes #3"},
		{"a dash or an empty mark between", "Fixes - #1. Fixes # " + issueURL + "2", "#1:fixes acme/web#2:fixes"},
		{"fillers, no space and emphasis", "Fixes the issue #1. Fixes#2. **Fixes:** #3", "#1:fixes #2:fixes #3:fixes"},
		{"a no-break space", "Fixes\u00a0#1", "#1:fixes"},
		{"an autolink", "Fixes <" + issueURL + "1>", "acme/web#1:fixes!"},
		{"a link with text", "Fixes [it](" + issueURL + "1)", "acme/web#1:fixes!"},
		{"comments between", "<!-- which? --> Fixes <!-- this: --> #1", "#1:fixes!"},
		{"a wrapped sentence", "This fixes\n#1 at last", "#1:fixes"},
		{"lists below a lead", "Fixes:\n- #1 (crash)\n- #2\n\nSee:\n\n* #3", "#1:fixes #2:fixes #3:related"},
		{"an item does not lead the next", "- Fixes #1\n- #2", "#1:fixes! #2"},
		{"a sentence below an unfilled prompt", "Fixes #\n#1 caused this", "#1"},
		{"below a heading", "#### Which issue(s) this PR fixes:\n#1", "#1:fixes"},
		{"after a label", "**Which issue this PR fixes**: #1", "#1:fixes"},
		{"a sentence after a label", "**Which issue this PR fixes**: #1 is close", "#1"},
		{"an item below a heading about issues", "## Related issues\n- #1 has more", "#1:related"},
		{"a sentence below a heading", "## Fixes\n#1 made it worse", "#1"},
		{"a keyword inside a word", "It prefixes #1, préfixes #2, re_fix #3", "#1 #2 #3"},
		{"a keyword far from the reference", "Fixes flaky tests in #1; the fix (#2)", "#1 #2"},
		{"negated", "Does not fix #1. Doesn’t fully close #2", "#1! #2!"},
		{"negated for a whole list", "It won't fix or close #1 and #2", "#1! #2"},
		{"a negation of something else", "Not only fixes #1. Do not crash, fixes #2", "#1:fixes! #2:fixes!"},
		{"a negation on the line above", "like it or not\nFixes #1", "#1:fixes!"},
		{"a wrapped negation", "It does not\nfix #1", "#1!"},
		{"partial", "Partially fixes #1; helps to fix #2", "#1:part-of! #2:part-of!"},
		{"weakened afterwards", "Fixes #1 (partially), fixes #2, probably?", "#1:part-of! #2:related!"},
		{"an adverb that starts more", "Fixes #1 partially by chance", "#1:fixes!"},
		{"hedged", "May fix #1. Should fix #2", "#1:related! #2:fixes!"},
		{"about another change", "Found while fixing #1. Undo the fix for #2", "#1 #2"},
		{"a fix for", "A fix for #1", "#1:fixes"},
		{"open tasks", "- [ ] Close issue #1\n- [ ] closes #2", "#1:related #2:fixes!"},
		{"struck out", "~~Fixes #1~~ ~fixes #2~ <del>fixes #3</del>", "#1! #2! #3!"},
		{"tildes that strike nothing", "~5 ms, fixes #1, ~/a and ~b", "#1:fixes!"},
		{"quoted", "> Fixes #1\n\nFixes #2", "#1! #2:fixes!"},
		{"quoted in HTML", "<blockquote>fixes #1</blockquote> fixes #2", "#1! #2:fixes!"},
		{"an unclosed quote", "<BLOCKQUOTE>\n\nfixes #1", "#1!"},
		{"tags that quote nothing", "Vec<s> fixes #1 <details>fixes #2</details>", "#1:fixes! #2:fixes!"},
		{"related", "ref #1, x-ref: #2, see also #3, Ref. #4", "#1:related #2:related #3:related #4:related"},
		{"the Go project's For", "For #1\nwritten for #2", "#1:related #2"},
		{"part of", "Part of #1, parent #2, towards #3", "#1:part-of #2:part-of #3:part-of"},
		{"partly addresses", "Partly addresses #1", "#1:part-of"},
		{"depends on", "Depends on PR #1, blocked by #2", "#1:depends-on #2:depends-on"},
		{"a negated relation", "Not related to #1", "#1"},
		{"reverts and picks", "Reverts a/b#1. Cherry pick of #2 #3", "a/b#1:reverts #2:cherry-picks #3:cherry-picks"},
		{"a wrapped backport", "a backport of\npull request #1", "#1:cherry-picks"},
		{"URLs that cannot close",
			"Fixes https://redirect.github.com/a/b/issues/1 and fixes https://gitlab.com/a/b/issues/2", "a/b#1:fixes gitlab.com:a/b#2:fixes"},
	})
}

func TestNoClaim(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParsePR", []textCase{
		{"in quotation marks", `It said "it closes #1" and “Fixes #2”. Fixes #3`, "#1! #2! #3:fixes!"},
		{"a mark that nothing closes", `Escape (") too. Fixes #1`, "#1:fixes!"},
		{"inch marks", `A 5" screen. Fixes #1. A 7" one`, "#1:fixes!"},
		{"a denial as a label", "No bug fixed: #1", "#1!"},
		{"what another change did", "Like #1, which closed #2. #3 fixed #4", "#1 #2! #3 #4!"},
		{"another change's purpose", "Added in #1 to fix #2", "#1 #2!"},
		{"the future", "Until we fix #1. A later change will close #2", "#1! #2!"},
		{"this change's future", "When merged, this will close #1", "#1:fixes!"},
		{"a possessive and an adjective", "Fixes #1's typo. Drop a link to closed issue #2", "#1! #2"},
		{"a gerund as the subject", "Closing #1 requires more", "#1"},
		{"a fix that is awaited", "Off until there is a fix for #1", "#1"},
		{"mending a pull request", "A fix for PR #1", "#1:related"},
		{"a keyword in link text", "[Fixes #1](" + issueURL + "1)", "acme/web#1:fixes"},
		{"a list in an open task", "- [ ] Close issue #1, #2", "#1:related #2:related"},
		{"a backport of a commit", "Backport of 1a2b3c4d from #1", "#1:cherry-picks"},
	})
	pr := parseCommit(t, "T (#7)\n\nCloses #7, fixes a/b#7")
	check(t, "itself", fmt.Sprint(pr.Fixes, pr.Closes, codes(pr)), "[a/b#7] [#7 a/b#7] []")
}

func TestExampleIsNoClaim(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParsePR", []textCase{
		{"after e.g.", "Name the issue, e.g. Closes #58", "#58!"},
		{"in a request", "Please link an issue, e.g. closes #42", "#42!"},
		{"in parentheses", "Linked issue (e.g., fixes #1234):", "#1234!"},
		{"after a label", "**Example:** Resolves #58", "#58!"},
		{"in emphasis", "Link it like **Fixes #58**", "#58!"},
		{"in single quotes", "Write 'closes #58' or ‘fixes #59’ here", "#58! #59!"},
		{"in another language", "Issue nennen, z. B. Closes #58", "#58!"},
		{"after an order", "If there is an issue, write Fixes #999", "#999!"},
		{"several", "For instance: Fixes #58, #59 or Closes #60", "#58! #59 #60!"},
		{"wrapped, with a made-up number", "Name the issue, for example\nFixes #123", "#123!"},

		{"a real fix below the prompt", "For example:\nFixes #58", "#58:fixes!"},
		{"a real fix below the example", "e.g. Fixes #123\nFixes #58", "#123! #58:fixes!"},
		{"a real fix after the example", "e.g. Fixes #123. Closes #58", "#123! #58:fixes!"},
		{"an order's word as a noun", "Add the missing type Fixes #58", "#58:fixes!"},
		{"an example of something else", "It crashes, e.g. with no name. Fixes #123", "#123:fixes!"},
		{"a change to an example", "Mend the example: Closes #58", "#58:fixes!"},
		{"like as a verb", "Squash it if you like, Closes #58", "#58:fixes!"},
	})
	problems := parseBody(t, "e.g. Closes #58").Problems
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "reads as an example") {
		t.Errorf("an example gives %+v", problems)
	}
}

func TestNumberSetOffFromItsKeyword(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParsePR", []textCase{
		{"after a space", "Fixes # 41", "#41:fixes"},
		{"in any brackets", "Fixes # [41]\nCloses #(42)\n**Resolves:** #<43>\nfixes issue #{44}",
			"#41:fixes #42:fixes #43:fixes #44:fixes"},
		{"with its mark in brackets", "It closes [#41].\nFixes (#42)\nFixes # (#43)", "#41:fixes #42:fixes #43:fixes"},
		{"a list in brackets", "Closes [#41], [#42]", "#41:fixes #42:fixes"},
		{"negated", "It does not fix # 41", "#41"},
		{"a link", "Fixes #[41](" + issueURL + "42)", "acme/web#42:fixes"},

		{"no keyword", "Row # 41 and #[42]", ""},
		{"a footnote", "Apply the fix [1]", ""},
		{"a heading", "Bug fixes\n# 2 ways", ""},
		{"titles that a forge numbered", "Small fixes (#41)\n\n- Fixes (#42)", "#41 #42"},
	})
	check(t, "the warning", codes(parseBody(t, "Fixes # [41]")), []string{"fixes-not-closed"})
}

func TestHashiCorpBackport(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParsePR", []textCase{
		{"the bot's sentence", "This PR is auto-generated from #9 to be assessed for\nbackporting.", "#9:cherry-picks"},
		{"anything else that is generated", "The table is auto-generated from #9.", "#9"},
	})
}

func TestKeywords(t *testing.T) {
	p := prmeta.Parser{Keywords: map[string]prmeta.Relation{
		"Zamyka:": prmeta.RelFixes, "修复": prmeta.RelFixes, "hängt ab von": prmeta.RelDependsOn, "see": prmeta.RelMention,
	}}
	for _, tt := range []textCase{
		{"any case, and a list", "ZAMYKA #1, #2", "#1:fixes #2:fixes"},
		{"a filler", "zamyka issue #1", "#1:fixes"},
		{"leading into a list", "Zamyka:\n- #1", "#1:fixes"},
		{"with no spaces", "这修复#1", "#1:fixes"},
		{"a wrapped phrase", "Hängt ab\nvon #1", "#1:depends-on"},
		{"outranking a built-in word", "See #1", "#1"},
		{"inside a word", "niezamyka #1", "#1"},
		{"negated", "does not zamyka #1", "#1"},
	} {
		check(t, tt.name, links(parseWith(t, p, "ParsePR", "", tt.text)), tt.want)
	}
	for name, keywords := range map[string]map[string]prmeta.Relation{
		"only punctuation":         {" : ": "fixes"},
		"two relations for a word": {"a": "fixes", "A": "related"},
	} {
		if _, err := (prmeta.Parser{Keywords: keywords}).Parse(""); err == nil {
			t.Errorf("%s: %v is accepted", name, keywords)
		}
	}
}
