package prmeta_test

import (
	"fmt"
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
		{"a box", "- [ ] Docs", "- [ ] Docs"},
	} {
		check(t, tt.name, parseWith(t, p, "ParsePR", "", tt.body).What, tt.want)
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
