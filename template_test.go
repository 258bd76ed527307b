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
	for body, want := range map[string]string{
		"Say what\nchanged. LINK the issue, like\nfixes #123.":        "",
		"Say what changed. Adds a flag. Say what changed.":            "Adds a flag.",
		"Adds a flag.\n\nFixes #\n* Add tests\n> Be kind to everyone": "Adds a flag.",
		"请描述改动。加了缓存。":                                                 "加了缓存。",
		"Add tests for the cache\n\nFixes #4":                         "Add tests for the cache\n\nFixes #4",
		"a\n```sh\nmake test\n```\n```sh\nmake test\nok\n```":         "a\n```sh\nmake test\nok\n```",
		"- [ ] Docs": "- [ ] Docs",
	} {
		check(t, body, parseWith(t, p, "ParsePR", "", body).What, want)
	}
	for body, want := range map[string]string{
		"```release-note\nOne line for users\n```":               "empty ",
		"```release-note\nOne line for users\nAdds a flag.\n```": "present Adds a flag.",
		"```release-note\nNONE\n```":                             "none ",
		"## Release notes\nOne line for users\n\nAdds a flag.":   "present Adds a flag.",
	} {
		note := parseWith(t, p, "ParsePR", "", body).ReleaseNote
		check(t, body, string(note.Status)+" "+note.Text, want)
	}
	pr := parseWith(t, p, "ParsePR", "", projectTemplate)
	check(t, "the template itself", fmt.Sprint(pr.Fixes, pr.Closes, pr.Labels, len(pr.Tasks), len(pr.Sections)),
		"[] [#123] [kind/bug] 1 2")
}
