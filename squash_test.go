package prmeta_test

import (
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/org/prmeta"
)

// A squashCase is a body, and the message that it gives below the title "feat: a". In the
// message, "·" is a zero-width space and "␣" a no-break space.
type squashCase struct{ name, body, want string }

func checkSquashCases(t *testing.T, cases []squashCase) {
	t.Helper()
	invisibles := strings.NewReplacer("·", "\u200b", "␣", "\u00a0")
	for _, tt := range cases {
		t.Run(tt.name, func(t *testing.T) {
			got, err := prmeta.SquashMessage("feat: a", tt.body)
			want := strings.TrimSpace("feat: a\n\n"+invisibles.Replace(tt.want)) + "\n"
			check(t, tt.body, []any{got, err}, []any{want, nil})
			checkSquash(t, prmeta.Parser{}, "feat: a", tt.body)
			checkShownWords(t, "feat: a", tt.body)
		})
	}
}

// unchanged is a case whose body is its message.
func unchanged(name, body string) squashCase { return squashCase{name, body, body} }

var mostOfLine = strings.Repeat("word ", 13) // 65 columns

func TestSquashRemovesOnlyMarkup(t *testing.T) {
	checkSquashCases(t, []squashCase{
		{"bold, entity and link", "**Two** tries &amp; a [guide](https://a.io).", "Two tries & a guide (https://a.io)."},
		{"bold with italics", "***All*** of **this *one***", "*All* of this *one*"},
		{"bold across lines", "b **one\ntwo**", "b one\ntwo"},
		{"bold in Chinese", "这是**重点**内容", "这是重点内容"},
		unchanged("stars that pair with nothing", "2**10, **kwargs and a ** b"),
		unchanged("bold by accident", "2**3 + 4**5 in __init__, a/**/b or c/**/d"),
		unchanged("stars in code", "`**a**` and ``b ` **c**``"),
		{"bold link", "**b [c](https://a.io)**", "b c (https://a.io)"},
		{"stars in an HTML block", "<div>**b**</div>", "**b**"},
		{"escapes", `a\_b \*\*c\*\* C:\.cache`, `a_b **c** C:\.cache`},
		unchanged("exponent", "10<sup>3</sup> and H<sub>2</sub>O"),
		unchanged("a tag that is talked about", "Wrap it in a <div>, as List<b> is."),
		{"tags", `b<br>c <a href="https://a.io">d</a> <code>e</code>`, "b\nc d (https://a.io) `e`"},
		{"HTML list", "<ul><li>b</li><li>c</li></ul>", "- b\n- c"},
		{"images", `![b](https://a.io/b)![c](https://a.io/c) <img alt="d" src="https://a.io/d">`,
			"https://a.io/b https://a.io/c  https://a.io/d"},
		{"link to an issue", "See [#1](https://a.io/b/c/pull/1), #[2](https://a.io/b/c/pull/2)",
			"See https://a.io/b/c/pull/1, #2 (https://a.io/b/c/pull/2)"},
		{"link to a person", "Thanks [@ann](https://a.io/ann)", "Thanks [@ann](https://a.io/ann)"},
		{"link within the page", "See [below](#why).", "See below."},
		{"link definition", "See [it][Ref].\n\n[ref]: https://a.io\n[unused]: https://b.io",
			"See [it][Ref].\n\n[ref]: https://a.io"},
		unchanged("entities that must stay", "b &#27; &#x202e; &#64;ann &#8203; &notit;"),
		{"control character", "b\x1b[2J", "b\uFFFD[2J"},
	})
}

func TestSquashLayout(t *testing.T) {
	checkSquashCases(t, []squashCase{
		{"empty body", "", ""},
		{"CRLF, comment and rule", "b\r\n<!-- c -->\r\n\r\n---\r\nd", "b\n\nd"},
		{"opening heading", "## Summary\n\nb\n\n## Why\n\nc", "b\n\nWhy:\nc"},
		{"opening label", "**Description**: b", "b"},
		{"opening heading below a fix", "Fixes #1\n## Summary\nb", "Fixes #1\n\nb"},
		{"heading that names the form", "# Pull Request\nb", "b"},
		{"underlined heading", "b\n\nWhy\n===\nc", "b\n\nWhy:\nc"},
		{"title as a heading", "# Feat: a\n## Summary\nb", "b"},
		{"title as a line", "A.\n\nb", "b"},
		{"title below other prose", "b\n\n## Why\nfeat - a", "b"},
		{"title as an entry", "feat: a\n\nb", "b"},
		{"details and code", "<details><summary>Log</summary>\n\n```sh\n# a\n/hold\n```\n</details>",
			"Log\n\n    # a\n    /hold"},
		{"text after a fence's marks", "```b\tc\n```", "    b\tc"},
		{"code below a list", "- b\n\n```\nfix: c\n```", "- b\n\n      fix: c"},
		{"paragraphs of a quote", "> b\n>\n> c", "> b\n\n> c"},
		unchanged("table", "| a | "+mostOfLine+mostOfLine+"|\n|---|---|"),
		{"long line", mostOfLine + "abcdefgh ij", mostOfLine[:64] + "\nabcdefgh ij"},
		{"long item", "- " + mostOfLine + "abcdefg", "- " + mostOfLine[:64] + "\n  abcdefg"},
		{"no reference opens a line", mostOfLine + "abcdef #1", mostOfLine[:64] + "\nabcdef #1"},
		{"code span stays whole", mostOfLine + "`a b c d` e", mostOfLine[:64] + "\n`a b c d` e"},
		{"wrapped by hand", mostOfLine + "abcdefgh ij\nklm\nNop", mostOfLine[:64] + "\nabcdefgh ij klm\nNop"},
		unchanged("span with a fence's marks", "```b "+mostOfLine+mostOfLine+"```"),
		unchanged("box above a long word", "- [ ] "+strings.Repeat("b", 72)),
		{"new sentence on a new line", mostOfLine + "abcdefgh ij.\nKlm", mostOfLine[:64] + "\nabcdefgh ij.\nKlm"},
		{"name on a wrapped line", mostOfLine + "abcdefgh ij\nKlm", mostOfLine[:64] + "\nabcdefgh ij Klm"},
		{"full-width marks", strings.Repeat("修，", 18) + "修修", strings.Repeat("修，", 18) + "\n修修"},
		{"Korean", strings.Repeat("수정 ", 15) + "끝", strings.Repeat("수정 ", 13) + "수정\n수정 끝"},
		{"Chinese", strings.Repeat("修", 37), strings.Repeat("修", 36) + "\n修"},
	})
}

func TestSquashKeepsOnlyTheAccount(t *testing.T) {
	checkSquashCases(t, []squashCase{
		{"notes for reviewers", "b\n\n## Notes for reviewers\nc, and it fixes #1\n\n## Why\nd", "b\n\nWhy:\nd\n\nFixes #1"},
		{"type and screenshots", "## Type of change\nA leak\n## Summary\nb\n## Screenshots\nc", "b"},
		{"account under a checklist", "# Checklist\nc\n### Description\nb", "b"},
		{"account below an answered label", "**Type**: bug\n\nb", "b"},
		{"section that says none", "b\n\n## Testing\nN/A\n\n**Why**: none", "b"},
		{"heading that has lost its text", "b\n\n## More\n### Screenshots\nc\n## Thanks\n~~d~~", "b"},
		{"label that comes to stand last", "b\n\nFixes:\n\n**Screenshots:**\nc", "b"},
		{"stub that comes to stand last", "## Why\nTBD\n\ncc @ann", "Why:\nTBD"},
		{"headings of what and issues", "b\n\n## Changes\nc\n\n## Related issues\nSee #1", "b\n\nc\n\nSee #1"},
		unchanged("label that opens a sentence", "Problem: b c d\n\nSolution: e f g"),
		{"quoted heading", "> ## Summary\n> b", "> Summary:\n> b"},
		{"heading that names an issue", "b\n\n## Related issue #1\nc", "b\n\nRelated issue #1\nc"},
		{"template's questions", "b\n## Why are the changes needed?\nc\n## How was it tested?\nd",
			"b\n\nMotivation:\nc\n\nTesting:\nd"},
		unchanged("question of one word", "b\n\nWhy ?\nc"),
		{"hint and emoji in a heading", "b\n\n## :memo: Risks (if any) -\nc", "b\n\nRisks:\nc"},
		{"pings", "b\ncc @ann\n\n@bo @cy\n\ncc: @di", "b"},
		unchanged("names that are led into", "Thanks to:\n@ann\n\nIdea by\n@bo"),
		{"struck-out text", "b ~~c~~ d <del>e</del>\n\n- ~f~\n- [ ] ~~g~~ h\n- i ~1 or ~2", "b d\n\n- i ~1 or ~2"},
		{"quoted task with struck-out text", "b\n\n> - [x] c ~~d~~ e", "b\n\n> - [x] c e"},
		{"indented list", "b\n\n - c\n   - d\n - e", "b\n\n- c\n  - d\n- e"},
		{"line that opens with a reference", "b, as in\n#1 and #2", "b, as in #1 and #2"},
	})
}

func TestAddFixesMakesASquashCloseEveryClaim(t *testing.T) {
	const body = "Solves #1.\n\n## Which issue this PR fixes\na/b#2"
	edited, err := prmeta.AddFixes(body, parseBody(t, body).Fixes...)
	message, squashErr := prmeta.SquashMessage("T", edited)
	check(t, message, []any{words(parseCommit(t, message).Closes), err, squashErr}, []any{"#1 a/b#2", nil, nil})
}

func TestSquashKeepsFacts(t *testing.T) {
	const hash = "1a2b3c4"
	checkSquashCases(t, []squashCase{
		{"list of fixes", "Fixes #1, #2", "Fixes #1, #2\n\nFixes #2"},
		{"items below a keyword", "Fixes:\n- #1\n- #2", "Fixes:\n- Fixes #1\n- Fixes #2"},
		{"keyword with a filler", "Fixes the bug #1", "Fixes the bug #1\n\nFixes #1"},
		{"keyword in bold", "b\n\n**Fixes**: #1", "b\n\nFixes: #1"},
		{"heading that closes", "b\n\n## Which issue this PR fixes: #1", "b\n\nFixes #1"},
		{"fix in a checklist", "## Checklist\n- [x] Closes #1\n- [x] Tests", "Fixes #1"},
		unchanged("fix on another host", "Fixes https://a.io/b/c/issues/1"),
		{"fixes in a region", "b\n\n<!-- c:start -->\nSolves #1. Fixes #2\n<!-- c:end -->", "b\n\nFixes #2"},

		unchanged("long entry", "b\n\nfix(c): **d** "+mostOfLine+"end\n\nperf: e\n\nf"),
		unchanged("override", "b\n\nBEGIN_COMMIT_OVERRIDE\nfix: c\nEND_COMMIT_OVERRIDE"),
		unchanged("footers in an override",
			"BEGIN_COMMIT_OVERRIDE\nfix!: b\nBREAKING CHANGE: c\nRelease-As: 2.0.0\nEND_COMMIT_OVERRIDE\n\nd"),
		{"entry below a heading", "b\n\n## More\nfix: c", "b\n\nMore:\n\nfix: c"},
		{"breaking change", "BREAKING CHANGE: b\n\n## Why\nc", "Why:\nc\n\nBREAKING CHANGE: b"},
		{"breaking change in bold", "- **BREAKING CHANGE:** b\n- c", "- c\n\nBREAKING CHANGE: b"},
		unchanged("breaking change in a note", "Release notes:\n* b\n* BREAKING CHANGE: c"),
		{"breaking change of each entry", "BREAKING CHANGE: b\n\nfix: c\n\nBREAKING-CHANGE: d",
			"BREAKING CHANGE: b\n\nfix: c\n\nBREAKING CHANGE: d"},

		unchanged("fenced note", "b\n\n```release-note:bug\nc\n```"),
		{"untagged note", "**Release note**:\n```\nNONE\n```", "```release-note\nNONE\n```"},
		{"note under a heading", "## Release notes\n\n- b", "Release notes:\n- b"},
		{"note with subheadings", "## Release notes\n### Added\n- b\n\n## Why\nc",
			"Why:\nc\n\n```release-note\n ### Added\n - b\n```"},
		{"note under a long heading", "## Release notes - what users need\nb", "```release-note\nb\n```"},
		unchanged("note that is the title", "b\n\nChangelog: Title"),
		unchanged("note in brackets", "b\n\n[ChangeLog][Core] Carts stay."),
		unchanged("mark for none", "b\n\n[skip changelog]"),
		{"quoted note", "## Release notes\n> b\n> c", "Release notes:\n> b\n> c"},
		{"note that runs on", "Release note (ui): b\n\n## Why\nc", "Why:\nc\n\nRelease note (ui): b"},
		unchanged("note among trailers", "b\n\nChangelog-Fixed: c d\nAcked-by: E"),
		{"command for none", "/release-note-none", "```release-note\nNONE\n```"},
		{"answer that says none", "b\n\n## Any user-facing change?\nNo", "b\n\nRelease note: No"},
		{"prose in a note's trailer", "Changelog: b\n See merge request a/b!2", "See merge request a/b!2\n\nChangelog: b"},
		{"command for action", "Changelog: b\n\n/release-note-action-required",
			"```release-note:action-required\nb\n```"},
		{"docs that say none", "b\n\n```docs\nN/A\n```", "b"},
		unchanged("docs", "b\n\n```docs\n- [Guide]: https://a.io\n```"),

		{"pick", "(cherry picked from commit " + hash + ")\n\nb\n\nAcked-by: C",
			"b\n\n(cherry picked from commit " + hash + ")\nAcked-by: C"},
		unchanged("revert", "This reverts commit "+hash+"."),
		{"footers, each once", "Acked-by: B\n\nc\n\nReviewed By: d\nBug: 1\nacked-by: b",
			"c\n\nReviewed By: d\n\nAcked-by: B\nBug: 1"},
		{"footer with no colon", "b\n\nAcked-by: C\nRefs #88", "b\n\nAcked-by: C\nRefs: #88"},
		unchanged("two names at one address", "b\n\nCo-authored-by: C <e@a.io>\nCo-authored-by: D <e@a.io>"),
		{"remark that is a trailer", "b\n\nEdit: " + mostOfLine + "end", "b\n\nEdit: " + mostOfLine[:64] + "\nend"},
		unchanged("backport", "b\n\n(backported from commit "+hash+")\n\nBug: 1"),
	})
}

func TestSquashGainsNothing(t *testing.T) {
	checkSquashCases(t, []squashCase{
		{"closing keywords and markers", "It does not fix #1. `fixes #2` [skip ci] [release skip]",
			"It does not fix ·#1. `fixes ·#2` [s·kip ci] [r·elease skip]"},
		{"command and git's comment", "#58 broke it\n\n/kind bug\n<!-- b -->/hold", " #58 broke it\n\n /hold"},
		{"trailer that skips checks", "b\n\nskip-checks: true", "b"},
		{"start of a patch", "b | c\n--- | ---\n\nIndex: d\nmore", "b | c\n --- | ---\n\n Index: d\nmore"},
		{"dashes like a scope", "---b(c, d())", " ---b(c, d())"},
		{"line like a scope", "save(b, now())\nload(c) is fine", " save(b, now())\nload(c) is fine"},
		{"wrapped call", mostOfLine + "we `save(b, now())`", mostOfLine[:64] + "\nwe `save(b, now())`"},
		{"wrapped dashes", mostOfLine + "abcdef --- g", mostOfLine[:64] + "\nabcdef --- g"},
		{"wrapped words of a breaking change", mostOfLine + "no breaking change here", mostOfLine[:64] + "\nno breaking change here"},
		{"wrapped revert", mostOfLine + "indeed This reverts commit 1a2b3c4", mostOfLine[:64] + "\nindeed This reverts commit 1a2b3c4"},
		{"words of a breaking change", "b\n\n### Breaking change\nOnly in tests\n\n* breaking change ahead",
			"b\n\nBreaking␣change:\nOnly in tests\n\n* breaking␣change ahead"},
		{"denial of a breaking change", "b\n\nBREAKING CHANGE: none", "b\n\nBREAKING␣CHANGE: none"},
		unchanged("entry in bold", "b\n\n**feat: c**"),
		{"entry as a heading", "b\n\n## fix: c\nd", "b\n\n ## fix: c\nd"},
		unchanged("footer in bold", "**Release-As:** 9.0.0\n\nb"),
		unchanged("footer in a link with no text", "b\n\n[](Release-As:9.0.0)"),
		{"footer in a tag", "b <img alt='\nRelease-As: 9.0.0' src=c>", "b <img alt=' Release-As: 9.0.0' src=c>"},
		{"footer in a note", "```release-note\nRelease-As: 9.0.0\n```", "```release-note\n Release-As: 9.0.0\n```"},
		{"footer in a breaking change", "BREAKING CHANGE: b\n```\nRelease-As: 9.0.0\n```",
			"BREAKING CHANGE: b\n```\n Release-As: 9.0.0\n```"},
		{"footer in an image's text", "b\n\n![Release-As: 9.0.0](https://a.io/c)", "b\n\nhttps://a.io/c"},
		unchanged("revert behind an opening label", "Summary: This reverts commit 1a2b3c4\n\nb"),
		{"line that comes to stand last", "b\n\nUser: c\n\n/hold", "b\n\nUser: c"},
		{"tool's footer that comes to stand alone", "b\n\n<a>Release-As: 9.0.0</a>", "b\n\n<a>Release-As: 9.0.0</a>"},
		{"reference below a heading", "b\n\n## Which issue this PR fixes\n\n<!-- c -->\n#1", "b\n\nSee #1"},
		{"reference beside a heading", "b\n\n**Which issue this PR fixes**: #1", "b\n\nSee #1"},
		{"reference below a keyword as a heading", "b\n\n## Fixes\n- #1", "b\n\n- #1"},
		unchanged("claims in other words", "Solves #1, #2, and is a fix for #3"),
		{"prose that is a note in a commit", "b\n\nNotes: c d", "b\n\n    Notes: c d"},
		{"mention in a link's target", "[b](@ann)", "    b (@ann)"},
	})
}

func TestSquashTakesTheCommitMessageSection(t *testing.T) {
	p := prmeta.Parser{Headings: map[string]prmeta.SectionKind{"For the log": prmeta.SectionCommitMessage}}
	for _, tt := range []squashCase{
		{"filled", "Hello.\n\n## For the log\nb\n\n## Testing\nc\n\nFixes #1\n\nAcked-by: D", "b\n\nFixes #1\n\nAcked-by: D"},
		{"empty", "Hello.\n\n## For the log\n<!-- optional -->", "Hello."},
		{"in a fence", "Hello.\n\n## For the log\n```\nfeat: a\n\nb\n\n- c\n```", "b\n\n- c"},
		{"facts outside it", "This reverts commit 1a2b3c4.\n\nfix: b\n\n## For the log\nc",
			"fix: b\n\nc\n\nThis reverts commit 1a2b3c4."},
	} {
		got, err := p.SquashMessage("feat: a", tt.body)
		check(t, tt.name, []any{got, err}, []any{"feat: a\n\n" + tt.want + "\n", nil})
	}
}

func TestSquashKeepsABreakingChangeOfAnyTitle(t *testing.T) {
	for _, tt := range []struct{ name, title, body, want string }{
		{"plain title", "Drop v1", "BREAKING CHANGE: b\n\n## Why\nc", "Why:\nc\n\nBREAKING CHANGE: b"},
		{"section", "feat!: a", "## Breaking changes\n- b\n\nAcked-by: C\n\n- d\n\n## Why\ne",
			"Why:\ne\n\nBREAKING CHANGE:\n- b\n\n- d\n\nAcked-by: C"},
		{"section that a footer cannot hold", "feat!: a", "## Breaking changes\nb\n\nOld: c\n\n### Steps\nd",
			"BREAKING CHANGE:\n\n    b\n\n    Old: c\n\n    ### Steps\n    d"},
	} {
		got, err := prmeta.SquashMessage(tt.title, tt.body)
		check(t, tt.name, []any{got, err}, []any{tt.title + "\n\n" + tt.want + "\n", nil})
	}
}

func TestSquashMessageFollowsTheForge(t *testing.T) {
	const body = "Closes #1 and a/b#2, and fixes issue #3"
	for forge, want := range map[prmeta.Forge]string{"github": "\n\nFixes #2\nFixes #3", prmeta.ForgeGitLab: ""} {
		got, err := prmeta.Parser{Forge: forge, Repo: "a/b"}.SquashMessage("T (#9)", "T\n\n"+body)
		check(t, string(forge), []any{got, err}, []any{"T (#9)\n\n" + body + want + "\n", nil})
	}
}

func TestCommitMessageSectionWithNoMessage(t *testing.T) {
	for _, tt := range []struct{ name, answer, want string }{
		{"none", "N/A", ""},
		{"a pointer to the title", "Same as the title.", ""},
		{"a box", "- [ ] Say why\n- [ ] Wrap it", "\n- [ ] Say why\n- [ ] Wrap it\n"},
	} {
		got, err := prmeta.SquashMessage("T", "Adds a cache.\n\n## Commit message\n"+tt.answer)
		check(t, tt.name, []any{got, err}, []any{"T\n\nAdds a cache.\n" + tt.want, nil})
	}
}

func TestSquashMessageRefuses(t *testing.T) {
	const forged = "<!<!-- a -->-- ci:start -->\nok\n<!<!-- a -->-- ci:end -->"
	if got, err := prmeta.SquashMessage("T", forged); err == nil {
		t.Errorf("markers with comments inside give %q", got)
	}
	for _, title := range []string{"", " ", "# a", "/hold", "Merge pull request #1 from a/b"} {
		if got, err := prmeta.SquashMessage(title, "a"); err == nil {
			t.Errorf("the title %q gives %q", title, got)
		}
	}
	if _, err := (prmeta.Parser{Repo: "a"}).SquashMessage("T", ""); err == nil {
		t.Error("a malformed Parser is accepted")
	}
}

func TestSquashKeepsShownWords(t *testing.T) {
	for _, name := range goldenInputs(t) {
		checkShownWords(t, "feat: a", readFile(t, name))
	}
}

func TestCorpusSquashKeepsShownWords(t *testing.T) {
	for _, set := range corpusSets {
		for _, r := range readCorpus(t, set.name) {
			if set.real {
				checkShownWords(t, "feat: a", r.Text)
			}
		}
	}
}

// checkShownWords checks that the squash message has each word that a renderer shows in the
// description, with the punctuation that touches it.
func checkShownWords(t *testing.T, title, body string) {
	t.Helper()
	message, err := prmeta.SquashMessage(title, body)
	if err != nil {
		return
	}
	// Chinese is wrapped within a word, and some escapes and entities stay as written.
	plain := strings.NewReplacer("\u200b", "", "\n", "", " ", "", "\\", "").Replace
	written := plain(message + html.UnescapeString(message))
	account, spared := accountOf(parseWith(t, prmeta.Parser{}, "ParsePR", title, body), body)
	page := render(t, account)
	written += plain(spared + html.UnescapeString(oracle.markup.ReplaceAllString(render(t, spared), "")))
	for word := range strings.FieldsSeq(html.UnescapeString(oracle.markup.ReplaceAllString(page, " "))) {
		isInURL := strings.Contains(word, "#") && holds(written, strings.ReplaceAll(word, "#", ""))
		isKept := strings.Contains(written, plain(strings.TrimRight(word, ":-"))) || isInURL
		if !isKept && plainWord.MatchString(word) && !strings.ContainsAny(word, "\x1b\uFFFD") {
			t.Errorf("SquashMessage(%q) = %q, which loses or changes %q", body, message, word)
		}
	}
}

// accountOf returns the prose that a squash message is made from, and the parts of it that the
// message may do without.
func accountOf(pr *prmeta.PR, body string) (account, spared string) {
	account = pr.Description
	parts := []string{pr.Title, "A."} // the title, and how the tests repeat it
	for _, s := range pr.Sections {
		switch {
		case slices.Contains(forReviewers, s.Kind), prmeta.IsNone(s.Text):
			parts = append(parts, s.Heading, s.Text, body[s.Span.Start:s.Span.End])
		case s.Kind == prmeta.SectionCommitMessage && s.Filled && s.Text != "" && account == pr.Description:
			account = s.Text
		case slices.Contains(needNoHeading, s.Kind), s.Kind != prmeta.SectionOther && strings.Contains(s.Heading, " "):
			parts = append(parts, s.Heading+"?") // a template's question gives way to one word
		}
	}
	parts = slices.Concat(parts, sparedMarkup.FindAllString(account, -1), struckTask.FindAllString(account, -1))
	parts = append(parts, struckLines.FindAllString(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body), -1)...)
	spared = strings.Join(parts, "\n\n")
	return account, spared + sparedLines(pr, account, spared)
}

// sparedLines returns the lines of account that are pings, and the headings that open it, are a
// template's, or stand above nothing but spared text.
func sparedLines(pr *prmeta.PR, account, spared string) (found string) {
	lines := slices.DeleteFunc(strings.Split(account, "\n"), func(l string) bool { return strings.TrimSpace(l) == "" })
	isHeading := func(line string) bool {
		return headingLine.MatchString(line) || slices.ContainsFunc(pr.Sections, func(s prmeta.Section) bool {
			return slices.Equal(plainWord.FindAllString(line, -1), plainWord.FindAllString(s.Heading, -1))
		})
	}
	firstProse := slices.IndexFunc(lines, func(l string) bool { return !isHeading(l) && !prmeta.OnlyNames(l) })
	hasLost := true // what stands below the line
	for i, line := range slices.Backward(lines) {
		mayGo := hasLost || firstProse < 0 || i < firstProse || isTemplatesHeading(line)
		if isHeading(line) && mayGo || mayBePing(line, lines[max(0, i-2):min(len(lines), i+3)]) {
			found += "\n\n" + line
		}
		isKept := func(word string) bool { return !strings.Contains(spared, word) && !strings.Contains(found, word) }
		hasLost = strings.Contains(line, "BREAKING") || sparedMarkup.MatchString(line) ||
			!slices.ContainsFunc(plainWord.FindAllString(lineBreakTag.ReplaceAllString(line, ""), -1), isKept)
	}
	return found
}

// mayBePing reports whether line has only names and their lead words, and one of the lines near it
// has a mention.
func mayBePing(line string, near []string) bool {
	words := strings.ReplaceAll(strings.TrimLeft(line, " \t>0123456789.)"), "`", "")
	return prmeta.OnlyNames(words+" @a") && strings.Contains(strings.Join(near, ""), "@")
}

// isTemplatesHeading reports whether a subheading is one that is left out or gives way to a word.
func isTemplatesHeading(line string) bool {
	pr, _ := prmeta.ParsePR("", line)
	return slices.ContainsFunc(pr.Sections, func(s prmeta.Section) bool {
		return slices.Contains(needNoHeading, s.Kind) || s.Kind != prmeta.SectionOther && strings.Contains(s.Heading, " ")
	})
}

var (
	forReviewers = []prmeta.SectionKind{
		prmeta.SectionReviewerNotes, prmeta.SectionType, prmeta.SectionChecklist, prmeta.SectionScreenshots,
	}
	needNoHeading = []prmeta.SectionKind{prmeta.SectionWhat, prmeta.SectionIssues, prmeta.SectionCommitMessage}

	headingLine = regexp.MustCompile(`^[ \t]*(?:#+(?:\s.*)?|[*_]+.*[*_:]\s*|(?:\S+\s+){0,3}\S*[:：][\s*_]*)\s*$`)
	struckTask  = regexp.MustCompile(`\[[ xX]\][ \t*_]*(?:~|<[ds]).*`)
	// struckLines matches struck-out text that is wrapped, whose first line may be no prose.
	struckLines  = regexp.MustCompile(`~[^~\s][^~\n]*(?:\n[^~\n]+)+~|(?is:<(?:del|s|strike)>.*\n.*</(?:del|s|strike)>)`)
	lineBreakTag = regexp.MustCompile(`(?i)^\s*<[bh]r\s*/?>\s*$`)
	// sparedMarkup matches struck-out text, and a heading's emoji or hint.
	sparedMarkup = regexp.MustCompile(`(?m)~(?:.|\n.)*~|(?is:<(?:del|s|strike)\b.*</(?:del|s|strike)\b)|` +
		`(?:^|#)(?:[\pZ\t*_\[]|<[^<>]*>|~+[^~]+~+)*:\w+:|(?i:\((?:if|in case|optional|please)\b.*\).*)`)
	// misread matches what git, CI or a release tool would act on in a message's body.
	misread = regexp.MustCompile(`\r|\n(?:#|---\s|Index: |diff -|[^\s(:!]+\([^)\n]*[(\n])|` +
		`(?i:\[(?:skip (?:ci|actions|release)|(?:ci|actions|release) skip|no ci)\])`)
	breakingWords = regexp.MustCompile(`(?im)^[ \t*|]*breaking[ -]change[:\s]`)
	fenceLanguage = regexp.MustCompile("(?:``+|~~~+)[\t\\pZ]*\\S+")
	// markup matches all else that plain text may do without: a tag, an image, a link's target, a
	// link's text that names an issue, and an entity.
	markup = regexp.MustCompile(`</?[a-zA-Z](?:[^<>"']|"[^"]*"|'[^']*')*>|` +
		`(?:!\[(?s:.*?)|\[[^\[\]]*#[^\[\]]*)?\]\((?:[^()]|\([^()]*\))*\)|&#?\w+;`)
)

// checkSquash checks SquashMessage, and reports whether it wrote one.
func checkSquash(t *testing.T, p prmeta.Parser, title, body string) bool {
	t.Helper()
	message, err := p.SquashMessage(title, body)
	if err != nil {
		if !errors.Is(err, prmeta.ErrUnsafeEdit) {
			t.Errorf("SquashMessage(%q): %v", body, err)
		}
		return false
	}
	if found := misread.FindString(message); found != "" {
		t.Errorf("SquashMessage(%q) = %q, in which %q would be misread", body, message, found)
	}
	body = strings.Map(withoutControl, body)
	pr, back := parseWith(t, p, "ParsePR", title, body), parseWith(t, p, "ParseCommit", "", message)
	check(t, body+" -> "+message, releaseFacts(back), releaseFacts(pr))
	isBreaking := slices.ContainsFunc(pr.Changes, func(c prmeta.Conventional) bool { return c.Breaking })
	if breakingWords.MatchString(message) && !isBreaking && !pr.Conventional.Breaking || len(back.Commands) > 0 {
		t.Errorf("SquashMessage(%q) = %q, which makes a major release or fires a command", body, message)
	}
	for _, l := range pr.Links {
		mustClose := l.Relation == prmeta.RelFixes && l.Ref.Host == "" && !l.Ref.MergeRequest && l.Closes
		if closes := slices.Contains(back.Closes, l.Ref); mustClose && !closes {
			t.Errorf("SquashMessage(%q) = %q, which does not close %s", body, message, l.Ref)
		}
	}
	for _, ref := range back.Closes {
		if !slices.Contains(pr.Fixes, ref) {
			t.Errorf("SquashMessage(%q) = %q, which closes %s", body, message, ref)
		}
	}
	account, spared := accountOf(pr, body)
	letters := func(s string) string { return strings.ToLower(strings.Join(plainWord.FindAllString(s, -1), "")) }
	written := letters(message) + " " + letters(spared+strings.Join(fenceLanguage.FindAllString(account, -1), " "))
	for _, word := range plainWord.FindAllString(markup.ReplaceAllString(account, " "), -1) {
		if !strings.Contains(written, letters(word)) {
			t.Fatalf("SquashMessage(%q) = %q, which loses %q", body, message, word)
		}
	}
	return true
}

// withoutControl returns what a squash message has for r.
func withoutControl(r rune) rune {
	if unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r) || r >= '\u202a' && unicode.Is(unicode.Bidi_Control, r) {
		return utf8.RuneError
	}
	return r
}

// releaseFacts returns what a release tool takes from pr, each thing once and however it is wrapped.
func releaseFacts(pr *prmeta.PR) []string {
	note := pr.ReleaseNote
	facts := []any{pr.Title, pr.Conventional, note.Text, note.Status == prmeta.NoteNone, note.ActionRequired, note.Docs,
		slices.Sorted(slices.Values(pr.PickedCommits)), slices.Sorted(slices.Values(pr.RevertedCommits))}
	for _, c := range pr.Changes {
		facts = append(facts, c)
	}
	return distinct(each(facts, func(fact any) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(fmt.Sprint(fact), "\u200b", "")), " ")
	}))
}

func TestSquashKeepsTheAuthorsTasks(t *testing.T) {
	message, err := prmeta.SquashMessage("Stack crates", "## Tasks\n- [x] Bolt the shelves\n\n## Checklist\n- [x] Tests pass")
	check(t, "", err, nil)
	check(t, "", message, "Stack crates\n\nTasks:\n- [x] Bolt the shelves\n")
}
