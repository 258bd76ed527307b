package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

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
