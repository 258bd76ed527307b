package prmeta

import (
	"errors"
	"strings"
	"testing"
)

// The tests outside the package use these to tell what a squash message or an edit may leave out.
var (
	IsNone     = isNone
	IsNoteLine = isNoteLine
	OnlyNames  = onlyNames
)

// Each edit puts text in the place of "|", and so changes one kind of fact outside itself.
func TestEveryKindOfFactIsGuarded(t *testing.T) {
	const merge = "Merge pull request #1"
	for _, tt := range []struct{ kind, body, text string }{
		{"the title", merge + " from a/b\n\nT|", "x"},
		{"the merge", merge + "| from a/b\n\nT", "2"},
		{"a reverted commit", "This reverts commit 1a2b3c4|", "d"},
		{"a trailer", "a\n\nAcked-by: A\n|", "b\n"},
		{"a footer", "Acked-by: A|\n\na", "B"},
		{"a command", "/sig a|", "b"},
		{"a note", "```release-note\na|\n```", "b"},
		{"a docs link", "```docs\nhttps://a.io/|\n```", "b"},
		{"an entry", "a\n\nfix: b|\n\nc", "d"},
		{"a breaking change", "BREAKING CHANGE: a\n\nb|", "c"},
		{`a marker like "[skip ci]"`, "[skip |]", "ci"},
		{"a section", "# a|", "b"},
		{"a task", "- [ ] a|", "b"},
		{"a reference", "a |#1", "fixes "},
		{"a reference", "see AB#1|", "2"},
		{"a mention", "a |@ann", "b"},
		{"a mention", "a b|@ann", " "},
		{"code or a comment", "`a|`", "b"},
		{"the meaning of a line", "a\n\n|b", "> "},
	} {
		pos := strings.IndexByte(tt.body, '|')
		ed, err := newEditor(strings.Replace(tt.body, "|", "", 1), "test", settings{})
		if err != nil {
			t.Fatal(err)
		}
		_, err = ed.apply(func(*editor) bool { return true }, planOf(insertAt(pos, tt.text)))
		if !errors.Is(err, ErrUnsafeEdit) || !strings.Contains(err.Error(), "change "+tt.kind+" in") {
			t.Errorf("%q with %q gives %v; want a refusal about %s", tt.body, tt.text, err, tt.kind)
		}
	}
}
