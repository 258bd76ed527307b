package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

// ticks lets a table write a backtick as an apostrophe.
var ticks = strings.NewReplacer("'", "`").Replace

func TestNoteForms(t *testing.T) {
	const malformed = "malformed-note"
	for _, tt := range []struct{ body, status, text, types, problems string }{
		{body: "Nothing here.\n'''\nx\n'''"},
		{body: "> '''release-note\n> Theirs.\n> '''\n\n<!--\n'''release-note\nx\n'''\n-->"},
		{body: "Write a '''release-note''' block, or ''release-note x''."},
		{body: "Release notes: https://example.com/v2\n\n## Release notes\nhttps://example.com/v2"},
		{body: "Look in the\nrelease notes: they tell.\nRelease notes are dull."},
		{body: "## Any user-facing change?\nYes, a new flag."},
		{body: "## Release notes\n> theirs"},
		{body: "'''dev-release-note\nAPI.\n'''", types: "dev"},

		{body: "'''release-note\r\n\r\n'''\r\n'''docs\r\n'''", status: "empty"},
		{body: "'''release-note\n<!-- write it here -->\n'''", status: "empty"},
		{body: "**Release note**:\n\nSigned-off-by: A <a@example.com>", status: "empty"},
		{body: "**Release note**: fixes #1", status: "empty"},
		{body: "**Release note**:\n'''text\n'''", status: "empty"},

		{body: "'''release-note\n \"None\".\n'''", status: "none"},
		{body: "'''release-note\n- N/A\n'''\n'''release-note\n'''", status: "none", types: " "},
		{body: "'''release-note-none\n'''", status: "none"},
		{body: "'''release-note:none\n'''", status: "none", types: "none"},
		{body: "/release-note-none", status: "none"},
		{body: "**Release note**: 'no'\n\nThanks!", status: "none"},
		{body: "#### Does this PR introduce a user-facing change?\nNA", status: "none"},
		{body: "Release note: None.\nEpic: x", status: "none"},
		{body: "RELNOTES: n/a", status: "none"},

		{"'''release-notes\nNone of it hangs.\n'''", "present", "None of it hangs.", "", ""},
		{"''''release-note\nUse:\n'''\n  a\n'''\n''''", "present", "Use:\n'''\n  a\n'''", "", ""},
		{"- x\n\n  '''release-note\n  a\n \n    b <!-- c -->'<!--d-->'\n  '''", "present",
			"a\n\n  b '<!--d-->'", "", ""},
		{"'''release-note\nRun '''x'''\n'''", "present", "Run '''x'''", "", ""},
		{"'''releasenote:Bug\na\n'''\n'''release-note:new\nb\n'''", "present", "a\n\nb", "bug new", ""},
		{"'''release-note: new-resource\na\n'''\n'''fix user a/b #1 @c\nb\n'''", "present", "a\n\nb",
			"new-resource fix", ""},
		{"'''Feature user\na\n'''\n'''other operator\nNONE\n'''", "present", "a", "feature other", ""},
		{"'''\nlog\n'''\n**Release note**:\n<!-- x -->\n'''\na\n'''\n'''\nlog\n'''", "present", "a", "", ""},
		{"## Any user-facing change?\nYes:\n'''\nAdds a flag\n'''", "present", "Adds a flag", "", ""},
		{"## Does this PR introduce any user-facing change?\n'''\nAdds a flag\n'''", "present", "Adds a flag", "", ""},
		{body: "## Does this PR introduce _any_ user-facing change?\n'''\npip install acme-web\n'''"},
		{"## Release notes\nSee below.\n'''release-note\na\n'''", "present", "a", "", ""},
		{"## Release notes\n- a\n\n- b\n### More\nc", "present", "- a\n\n- b\n### More\nc", "", ""},
		{"## Release notes\na\n### Breaking changes\nb\n### Testing\nc", "present", "a\n### Breaking changes\nb", "", ""},
		{"## Release notes\n'''\na\n'''\nb", "present", "'''\na\n'''\nb", "", ""},
		{"## Release notes\n**Before**\n\na\n\n<details>\nb\n</details>\n\n</details>", "present",
			"**Before**\n\na\n\n<details>\nb\n</details>", "", ""},
		{body: "## Release notes\n### Added\n### Fixed", status: "empty"},
		{body: "'''release-note\nTODO\n'''", status: "empty"},
		{body: "## 更新日志\n无，仅测试。", status: "none"},
		{"Release Notes:\n\nSet:\n'''yaml\na\n'''\n***\nc", "present", "Set:\n'''yaml\na\n'''", "", ""},
		{"x\n\n## Release notes\n\ncli: adds -q", "present", "cli: adds -q", "", ""},
		{"**Release note**: a\nb\n/sig x\nc", "present", "a\nb", "", ""},
		{"Release note (SQL change): a\nb\nRelease notes: c\n\nd", "present", "a\nb\n\nc", "sql change ", ""},
		{"RELNOTES[NEW]: a\nPiperOrigin-RevId: 1", "present", "a", "new", ""},

		{"''' release-note\na\n'''", "present", "a", "", malformed},
		{"'''Release Note\na\n'''", "present", "a", "", malformed},
		{"~~~release-note\na\n~~~", "present", "a", "", malformed},
		{"'''release-note a b'''", "present", "a b", "", malformed},
		{"'''release-note: a\nb\n'''", "present", "a\nb", "", malformed},
		{"'''release-note-beta\na\n'''", "present", "a", "beta", malformed},
		{"''release-note:bug\na\n''", "present", "a", "bug", malformed},
		{"'''release-note\na'''\n\n'''\nlog\n'''", "present", "a", "", malformed},
		{"\u200b'''release-note\na\n\nb\n'''\nc", "present", "a\n\nb", "", malformed},
		{"**Release note**:'''release-note\na\n'''", "present", "a", "", malformed},
		{"<!-- x -->'''release-note\na\n'''", "present", "a", "", malformed},
		{"**Release note**:\n'''Adds a flag\n'''", "present", "Adds a flag", "", malformed},
		{"x\n\n'''release-note\na\n\nChange-Id: I1", "present", "a", "", "unclosed-fence"},
		{"'''release-note\nNONE\n'''\n'''release-note\na\n'''", "present", "a", " ", "conflicting-notes"},
		{"/release-note-none\n'''release-note\na\n'''", "present", "a", "", "conflicting-notes"},
	} {
		body := ticks(tt.body)
		pr := parseBody(t, body)
		note := pr.ReleaseNote
		types := words(each(note.Blocks, func(b prmeta.NoteBlock) string { return b.Type }))
		check(t, body, []string{string(note.Status), note.Text, types, words(codes(pr))},
			[]string{tt.status, ticks(tt.text), tt.types, tt.problems})
		checkProperties(t, "ParsePR", "", body)
	}
}

func TestActionRequired(t *testing.T) {
	for note, want := range map[string]bool{
		"ACTION REQUIRED: move it":                   true,
		"[action required] a":                        true,
		"No data is lost. Action\nrequired: restart": true,
		"No action required, but action required":    true,
		"No action required.":                        false,
		"no further user action required":            false,
		"Action required: none":                      false,
		"A transaction required quorum":              false,
		"required":                                   false,
	} {
		check(t, note, parseBody(t, "```release-note\n"+note+"\n```").ReleaseNote.ActionRequired, want)
	}
	check(t, "by command", parseBody(t, "/release-note-action-required\n```release-note\na\n```").ReleaseNote.ActionRequired, true)
	check(t, "for developers", parseBody(t, "```dev-release-note\naction required\n```").ReleaseNote.ActionRequired, false)
}

func TestNoteSpans(t *testing.T) {
	for body, want := range map[string]prmeta.Span{
		"\uFEFF```release-note\r\n Hi.\r\n```": {Start: 21, End: 24, Line: 2},
		"```release-note\r\n```":               {Start: 17, End: 17, Line: 2},
	} {
		check(t, body, parse(t, body).ReleaseNote.Blocks[0].Span, want)
	}
}

func TestDocLinks(t *testing.T) {
	const body = "```docs\n- [KEP]: https://a.io/1\n* Usage - <http://a.io/2>.\n- [Guide](https://a.io/3)\nhttps://a.io/4\nNONE\nftp://a.io\n<!-- https://a.io -->\n```"
	check(t, body, parseBody(t, body).ReleaseNote.Docs, []prmeta.DocLink{
		{Description: "[KEP]", URL: "https://a.io/1"},
		{Description: "Usage", URL: "http://a.io/2"},
		{Description: "Guide", URL: "https://a.io/3"},
		{URL: "https://a.io/4"},
	})
}

// noteEnders are not part of a plain note above them.
var noteEnders = []string{
	"Fixes #12", "- Closes acme/web#1, #2.", "cc @ada-q", "- [x] I signed the agreement",
	"**Risk**: low", "---", "/hold",
	"Acked-by: B\n\nThanks.", "<!-- bot:start -->\nA preview.\n<!-- bot:end -->",
	"<!-- bot:start -->\n<!-- bot:end -->\nMore.",
}

func TestPlainNoteEnds(t *testing.T) {
	for _, below := range noteEnders {
		for _, gap := range []string{"\n", "\n\n"} {
			if below == "---" && gap == "\n" {
				continue // it would underline the note
			}
			body := "## Release notes\nOld note" + gap + below + "\n"
			check(t, body, parseBody(t, body).ReleaseNote.Text, "Old note")
			edited, err := prmeta.SetReleaseNote(body, "New")
			if want := strings.Replace(body, "Old note", "```release-note\nNew\n```", 1); err != nil || edited != want {
				t.Errorf("SetReleaseNote(%q) = %q, %v; want %q", body, edited, err, want)
			}
			body = "## Release notes" + gap + below + "\n"
			check(t, body, parseBody(t, body).ReleaseNote.Status, prmeta.NoteEmpty)
			check(t, body, checkEdit(t, body, "New"), true)
		}
	}
	const wrapped = "Undoes the change in\n#12."
	check(t, wrapped, parseBody(t, "## Release notes\n"+wrapped).ReleaseNote.Text, wrapped)
}

func TestPlainNotesInCommits(t *testing.T) {
	for text, want := range map[string]string{
		"changelog: a b":                              "present  a b",
		"Changelog-Fixed: a b":                        "present fixed a b",
		"Changelog:\n[General][Added] - a b":          "present added a b",
		"## Changelog\n- a\n- b":                      "present  - a\n- b",
		`RELNOTES="a b"`:                              "present  a b",
		"RELNOTES: a\nWarning: b\nChange-Id: I1":      "present  a\nWarning: b",
		"Release note: (ui): a\n\nb\n\nFixes #1":      "present ui a\n\nb",
		"Notes: a b\n\nAcked-by: A":                   "present  a b",
		"Notes:\n* a\n* b":                            "present  * a\n* b",
		"## Release notes\nNotes: a b":                "present  a b",
		"Notes: no-notes\n\na":                        "none  ",
		"Changelog: [Internal] a b":                   "none  ",
		"Changelog-None":                              "none none ",
		"NO_CHANGELOG=true":                           "none none ",
		"Release note: None (tests only)":             "none  ",
		"Release note: None of them hang.":            "present  None of them hang.",
		"Changelog: fixed":                            "  ",
		"Notes:\n- a":                                 "  ",
		"Notes: a\n\nb":                               "  ",
		"Release notes:\nhttps://example.com/v2\n\na": "  ",
	} {
		note := parseCommit(t, "T\n\n"+text).ReleaseNote
		types := strings.Join(each(note.Blocks, func(b prmeta.NoteBlock) string { return b.Type }), ",")
		check(t, text, string(note.Status)+" "+types+" "+note.Text, want)
		checkProperties(t, "ParseCommit", "", "T\n\n"+text)
	}
	const bump = "Bump left to 1.2\n\nChangelog:\n- pads faster"
	check(t, bump, parseCommit(t, bump).ReleaseNote.Status, prmeta.NoteMissing)
}
