package prmeta_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/org/prmeta"
)

const projectTemplate = "<!-- Thanks! -->\u00a0\r\n## Description\r\n" +
	"Say what changed. Link the issue,\nlike fixes #123.\n\nFixes #\n\n" +
	"- Add tests\n- [ ] Docs\n\n> Be kind to\n> everyone\n\n请描述改动。谢谢。\n\n" +
	"/kind bug\n\n```sh\nmake test\n```\n\n" +
	"## Release notes\n```release-note\nOne line for users\nNONE\n```\n"

func TestTemplate(t *testing.T) {
	p := prmeta.Parser{Template: projectTemplate}
	for _, tt := range []struct{ name, body, want string }{
		{"other wrapping and case", "Say what\nchanged. LINK the issue, like\nfixes #123.", ""},
		{"an answer between prompts", "Say what changed. Adds a flag. Say what changed.", "Adds a flag."},
		{"other markers", "Adds a flag.\n\nFixes #\n* Add tests\n> Be kind to everyone", "Adds a flag."},
		{"Chinese sentences", "请描述改动。加了缓存。", "加了缓存。"},
		{
			"lines that the author wrote on", "Add tests for the cache\n\nFixes #4",
			"Add tests for the cache\n\nFixes #4",
		},
		{
			"code that the author added to", "a\n```sh\nmake test\n```\n```sh\nmake test\nok\n```",
			"a\n```sh\nmake test\nok\n```",
		},
		{"a box", "- [X] Docs", ""},
	} {
		check(t, tt.name, parseWith(t, p, "ParsePR", "", tt.body).Description, tt.want)
	}
	for _, tt := range []struct{ name, body, want string }{
		{"a hint in a note", "```release-note\nOne line for users\n```", "empty "},
		{"an answer below the hint", "```release-note\nOne line for users\nAdds a flag.\n```", "present Adds a flag."},
		{"a default of none", "```release-note\nNONE\n```", "none "},
		{"a hint in a plain note", "## Release notes\nOne line for users\n\nAdds a flag.", "present Adds a flag."},
	} {
		note := parseWith(t, p, "ParsePR", "", tt.body).ReleaseNote
		check(t, tt.name, string(note.Status)+" "+note.Text, tt.want)
	}
	pr := parseWith(t, p, "ParsePR", "", projectTemplate)
	check(t, "the template itself", fmt.Sprint(pr.Fixes, pr.Closes, pr.Labels, len(pr.Tasks), len(pr.Sections)),
		"[] [#123] [kind/bug] 1 2")
}

func TestTemplateIsSubtractedExactly(t *testing.T) {
	const table = "| Part | Done |\n| --- | --- |\n"
	for _, tt := range []struct{ name, template, body, want string }{
		{"boxes and their parts", "- [ ] Told\n  - by post\n- [ ] Paid", "a\n\n- [x] Told\n  - by post\n* [x ] Paid", "a"},
		{"boxes that are struck out", "- [ ] Told\n- [ ] Paid", "a\n\n- [-] Told\n- [~] Paid", "a"},
		{"a box that does not apply", "- [ ] Told\n- [ ] Paid", "a\n\n- [x] Told\n- [N/A] Paid", "a"},
		{"text below a checklist", "## Checklist\n- [ ] Told", "## Checklist\n- [x] Told\n\na", "a"},
		{"an added box", "## Depot\n- [ ] Told", "a\n## Depot\n- [x] Told\n- [ ] Paid", "a\n## Depot\n- [ ] Paid"},
		{"an added box like a pledge", "- [ ] Told", "- [x] Told\n- [x] I ran the tests", "- [x] I ran the tests"},
		{"a box that is written on", "- [ ] Told them.", "- [x] Told them. Twice.", "- [x] Told them. Twice."},
		{"a box that is written in", "- [ ] Told\n- [ ] Paid", "- [x] Told\n  - by post\n- [ ] Paid", "- [x] Told\n  - by post"},
		{"an option's word as an answer", "- [ ] Never", "Never", "Never"},
		{"an answer beside a question", "Is it safe? Say why.", "Is it safe? Say why. Yes", "Is it safe? Yes"},
		{"labels", "Build link:\nOwner:", "Build link:\nhttps://a.io\nOwner:", "Build link:\nhttps://a.io"},
		{"an abbreviation", "Say it. E.g. so.", "E.g. crates stack.", "E.g. crates stack."},
		{"an untouched table", table + "| lid | |", "a\n\n" + table + "| lid | |", "a"},
		{"a table with an answer", table + "| lid | |\n| box | |", table + "| lid | |\n| box | yes |", table + "| box | yes |"},
		{"rules and bare markers", "Say it\n-\n\n---\n\nThanks", "a\n-\n\n---\n\nThanks\n\nb", "a\n\nb"},
		{"an empty heading that is a sentence", "## Tell us all about it", "a\n## Tell us all about it", "a"},
		{"a page's title", "# Request\nHello!\n## Summary", "# Request\nHello!\n## Summary\na", "## Summary\na"},
		{"an underlined heading", "Why\n---\n\nHow\n---", "Why\n---\na\n\nHow\n---", "Why\n---\na"},
		{"a remark in bold", "**Please read the whole guide.**", "**Please read the whole guide.**\n\na", "a"},
		{"a label inside a paragraph", "Say it\n**here**", "Say it\n**here**\n\na", "a"},
		{"a default answer", "## Risks\nN/A\n## Costs", "## Risks\nN/A\n## Costs\nN/A", "## Costs\nN/A"},
		{
			"the author's own details", "<details>\n<summary>Tips</summary>\n</details>\n\n## Log",
			"## Log\n<details>\na\n</details>\n\nb", "## Log\n<details>\na\n</details>\n\nb",
		},
		{"the end of the author's sentence", "Run the\ntests.", "This mends two\ntests.", "This mends two\ntests."},
		{"wrapping that makes a list", "Say it - in short - here.", "a\n\nSay it\n- in short -\nhere.", "a"},
		{"a wrapped heading", "## Say what the\tchange does", "## Say what the\nchange does\n\na", "a"},
		{"a wrapped box", "  - [ ] Told the Depot Manager", "- [x] Told the\nDepot Manager\n\na", "a"},
		{"an unwrapped sentence", "Read the\nCrate Guide.", "Read the Crate Guide.\n\na", "a"},
		{"kinds of space", "Say\u00a0it.\u00a0Be brief.", "Say\u200b it.\u3000Be  brief.\n\na", "a"},
		{"normalisation and case", "D\u00e9crivez-le.", "DE\u0301CRIVEZ-LE.\n\na", "a"},
		{"a comment taken out", "Link: <!-- if any --> here", "Link: here\n\na", "a"},
		{"words that the template hides", "## What\n<!-- Open.\nSay it.", "Say it.", "Say it."},
		{"another template's checklist", "Say it.", "a\n## Checklist\n- [x] Tests pass", "a"},
	} {
		p := prmeta.Parser{Template: tt.template}
		check(t, tt.name, parseWith(t, p, "ParsePR", "T", tt.body).Description, tt.want)
		check(t, tt.name+", in a commit", parseWith(t, p, "ParseCommit", "", "T\n\n"+tt.body).Description, tt.want)
		check(t, tt.name+", untouched", parseWith(t, p, "ParsePR", "T", tt.template).Description, "")
	}
}

func TestUnfilledTemplate(t *testing.T) {
	const template = "## Summary\n<!-- Say it -->\n\n- [x] Small\n- [ ] Told\n\n/kind bug\n```release-note\nNONE\n```\n"
	p := prmeta.Parser{Template: template}
	for _, tt := range []struct {
		name, call, title, body string
		want                    bool
	}{
		{"untouched", "ParsePR", "T", template, true},
		{"empty", "ParsePR", "T", " \r\n", true},
		{"a part of it", "ParsePR", "T", "## Summary\n\n---", true},
		{"only a comment", "ParsePR", "T", "<!-- mine -->", true},
		{"only a bot has added to it", "ParsePR", "T", template + "<!-- a:start -->\nb\n<!-- a:end -->", true},
		{"a word", "ParsePR", "T", template + "Done", false},
		{"a tick", "ParsePR", "T", strings.Replace(template, "[ ]", "[x]", 1), false},
		{"a note", "ParsePR", "T", strings.Replace(template, "NONE", "Crates stack.", 1), false},
		{"a comment on a pull request", "ParsePR", "", "", false},
		{"a commit", "ParseCommit", "", "T", false},
	} {
		pr := parseWith(t, p, tt.call, tt.title, tt.body)
		check(t, tt.name, slices.Contains(codes(pr), "unfilled-template"), tt.want)
		checkSpans(t, pr, tt.title, tt.body)
	}
	check(t, "no template", codes(parseWith(t, prmeta.Parser{}, "ParsePR", "T", "")), nil)
}

// The template that was prepared last must not leak into a parse with another.
func TestTemplatesTakeTurns(t *testing.T) {
	var wg sync.WaitGroup
	for template, want := range map[string]string{"One.": "Two.", "Two.": "One."} {
		wg.Go(func() {
			for range 50 {
				if pr, err := (prmeta.Parser{Template: template}).ParsePR("T", "One. Two."); err != nil || pr.Description != want {
					t.Errorf("%q gives %+v, %v", template, pr, err)
				}
			}
		})
	}
	wg.Wait()
}

func TestAuthorMayUseTheTemplatesWords(t *testing.T) {
	p := prmeta.Parser{Template: "## Risk\nLow\n\n## Impact\n\nAdd tests.\n"}
	for _, tt := range []struct{ name, body, want string }{
		{"one word in its place", "## Risk\nLow\n\n## Impact\nSmall", "## Impact\nSmall"},
		{"one word elsewhere", "## Risk\nHigh\n\n## Impact\nLow", "## Risk\nHigh\n\n## Impact\nLow"},
		{"a sentence between the author's", "Fix it. Add tests. Bump Go.", "Fix it. Add tests. Bump Go."},
	} {
		check(t, tt.name, parseWith(t, p, "ParsePR", "T", tt.body).Description, tt.want)
	}
}

func TestRequireTakesOtherSpellings(t *testing.T) {
	for _, tt := range []struct{ name, require, body string }{
		{"a note for its heading", "Release notes", "It leaked.\n\nChangelog: None"},
		{"a decomposed heading", "Pr\u00fcfung", "## Pru\u0308fung\nVon Hand."},
	} {
		pr := parseWith(t, prmeta.Parser{Require: []string{tt.require}}, "ParsePR", "T", tt.body)
		check(t, tt.name, codes(pr), nil)
	}
}
