package prmeta_test

import (
	"fmt"
	"testing"

	"github.com/org/prmeta"
)

func TestRelations(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParsePR", map[string]string{
		"FIXES: #1; closed  #2; **Resolve #3**":       "#1:fixes! #2:fixes! #3:fixes!",
		"Fixes #1, #2 and issue #3 & #4":              "#1:fixes! #2:fixes #3:fixes #4:fixes",
		"Fixes #1, #2 is next":                        "#1:fixes! #2",
		"Fixes #1\n#2\n#3 came first":                 "#1:fixes! #2:fixes #3",
		"Fixes - #1. Fixes # " + issueURL + "2":       "#1:fixes acme/web#2:fixes",
		"Fixes the issue #1. Fixes#2. **Fixes:** #3":  "#1:fixes #2:fixes #3:fixes",
		"Fixes\u00a0#1":                               "#1:fixes",
		"Fixes <" + issueURL + "1>":                   "acme/web#1:fixes!",
		"Fixes [it](" + issueURL + "1)":               "acme/web#1:fixes!",
		"<!-- which? --> Fixes <!-- this: --> #1":     "#1:fixes!",
		"This fixes\n#1 at last":                      "#1:fixes",
		"Fixes:\n- #1 (crash)\n- #2\n\nSee:\n\n* #3":  "#1:fixes #2:fixes #3:related",
		"- Fixes #1\n- #2":                            "#1:fixes! #2",
		"Fixes #\n#1 caused this":                     "#1",
		"#### Which issue(s) this PR fixes:\n#1":      "#1:fixes",
		"**Which issue this PR fixes**: #1":           "#1:fixes",
		"**Which issue this PR fixes**: #1 is close":  "#1",
		"## Related issues\n- #1 has more":            "#1:related",
		"## Fixes\n#1 made it worse":                  "#1",
		"It prefixes #1, préfixes #2, re_fix #3":      "#1 #2 #3",
		"Fixes flaky tests in #1; the fix (#2)":       "#1 #2",
		"Does not fix #1. Doesn’t fully close #2":     "#1! #2!",
		"It won't fix or close #1 and #2":             "#1! #2",
		"Not only fixes #1. Do not crash, fixes #2":   "#1:fixes! #2:fixes!",
		"like it or not\nFixes #1":                    "#1:fixes!",
		"It does not\nfix #1":                         "#1!",
		"Partially fixes #1; helps to fix #2":         "#1:part-of! #2:part-of!",
		"Fixes #1 (partially), fixes #2, probably?":   "#1:part-of! #2:related!",
		"Fixes #1 partially by chance":                "#1:fixes!",
		"May fix #1. Should fix #2":                   "#1:related! #2:fixes!",
		"Found while fixing #1. Undo the fix for #2":  "#1 #2",
		"A fix for #1":                                "#1:fixes",
		"- [ ] Close issue #1\n- [ ] closes #2":       "#1:related #2:fixes!",
		"~~Fixes #1~~ ~fixes #2~ <del>fixes #3</del>": "#1! #2! #3!",
		"~5 ms, fixes #1, ~/a and ~b":                 "#1:fixes!",
		"> Fixes #1\n\nFixes #2":                      "#1! #2:fixes!",
		"<blockquote>fixes #1</blockquote> fixes #2":  "#1! #2:fixes!",
		"<BLOCKQUOTE>\n\nfixes #1":                    "#1!",
		"Vec<s> fixes #1 <details>fixes #2</details>": "#1:fixes! #2:fixes!",
		"ref #1, x-ref: #2, see also #3, Ref. #4":     "#1:related #2:related #3:related #4:related",
		"For #1\nwritten for #2":                      "#1:related #2",
		"Part of #1, parent #2, towards #3":           "#1:part-of #2:part-of #3:part-of",
		"Partly addresses #1":                         "#1:part-of",
		"Depends on PR #1, blocked by #2":             "#1:depends-on #2:depends-on",
		"Not related to #1":                           "#1",
		"Reverts a/b#1. Cherry pick of #2 #3":         "a/b#1:reverts #2:cherry-picks #3:cherry-picks",
		"a backport of\npull request #1":              "#1:cherry-picks",
		"Fixes https://redirect.github.com/a/b/issues/1 and fixes https://gitlab.com/a/b/issues/2": "a/b#1:fixes gitlab.com:a/b#2:fixes",
	})
}

func TestNoClaim(t *testing.T) {
	checkLinks(t, prmeta.Parser{}, "ParsePR", map[string]string{
		`It said "it closes #1" and “Fixes #2”. Fixes #3`: "#1! #2! #3:fixes!",
		`A 5" screen. Fixes #1. A 7" one`:                 "#1:fixes!",
		"No bug fixed: #1":                                "#1!",
		"Like #1, which closed #2. #3 fixed #4":           "#1 #2! #3 #4!",
		"Added in #1 to fix #2":                           "#1 #2!",
		"Until we fix #1. A later change will close #2":   "#1! #2!",
		"When merged, this will close #1":                 "#1:fixes!",
		"Fixes #1's typo. Drop a link to closed issue #2": "#1! #2",
		"Closing #1 requires more":                        "#1",
		"Off until there is a fix for #1":                 "#1",
		"A fix for PR #1":                                 "#1:related",
		"[Fixes #1](" + issueURL + "1)":                   "acme/web#1:fixes",
		"- [ ] Close issue #1, #2":                        "#1:related #2:related",
		"Backport of 1a2b3c4d from #1":                    "#1:cherry-picks",
	})
	pr := parseCommit(t, "T (#7)\n\nCloses #7, fixes a/b#7")
	check(t, "itself", fmt.Sprint(pr.Fixes, pr.Closes, codes(pr)), "[a/b#7] [#7 a/b#7] []")
}

func TestKeywords(t *testing.T) {
	p := prmeta.Parser{Keywords: map[string]prmeta.Relation{
		"Zamyka:": prmeta.RelFixes, "修复": prmeta.RelFixes, "hängt ab von": prmeta.RelDependsOn, "see": prmeta.RelMention,
	}}
	for body, want := range map[string]string{
		"ZAMYKA #1, #2": "#1:fixes #2:fixes", "zamyka issue #1": "#1:fixes", "Zamyka:\n- #1": "#1:fixes",
		"这修复#1": "#1:fixes", "Hängt ab\nvon #1": "#1:depends-on", "See #1": "#1",
		"niezamyka #1": "#1", "does not zamyka #1": "#1",
	} {
		check(t, body, links(parseWith(t, p, "ParsePR", "", body)), want)
	}
	for _, keywords := range []map[string]prmeta.Relation{{" : ": "fixes"}, {"a": "fixes", "A": "related"}} {
		if _, err := (prmeta.Parser{Keywords: keywords}).Parse(""); err == nil {
			t.Errorf("%v is accepted", keywords)
		}
	}
}
