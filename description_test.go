package prmeta_test

import (
	"testing"
)

func TestWhat(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"blank lines stay", "a\r\n\r\n\r\nb \r\n", "a\n\n\nb"},
		{"commands and comments leave", "a\n/sig x\nb\n\n/kind y\n\n<!-- z -->\n\nc <!-- z\n-->d", "a\nb\n\nc d"},
		{"the first full section", "intro\n## What\n## Summary\na\n## Description\nb", "a"},
		{"an empty section", "intro\n## What\n<!-- x -->\n## Testing\nb", "intro"},
		{"text around a note", "a\n**Release note**:\n```release-note\nb\n```\nc", "a\nc"},
		{"rules at the ends", "---\na\n\n***\n\nb\n\n---\n\nAcked-by: B", "a\n\n***\n\nb"},
		{"a sign-off above", "Signed-off-by: A <a@example.com>\n\na", "a"},
		{"a remark like a trailer", "Note: one paragraph is no trailer", "Note: one paragraph is no trailer"},
		{"code is untouched", "a\n```\n<!-- kept -->\n/kept\n```", "a\n```\n<!-- kept -->\n/kept\n```"},
	} {
		check(t, tt.name, parseBody(t, tt.body).What, tt.want)
	}
}

func TestProseMakesNoCommand(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"an indented command", " /approve", " /approve"},
		{"after a comment", "<!-- x -->/approve", " /approve"},
		{"split by a comment", "a\n/app<!-- x -->rove", "a\n /approve"},
		{"after a label", "**What**: /approve", " /approve"},
		{"in indented code", "    /approve\n\na", " /approve\n\na"},
		{"in indented code, before a comment", "    /approve<!-- x -->", " /approve<!-- x -->"},
		{"indented code with none", "    a\n\n    b", "a\n\nb"},
		{"a path", "a <!-- x -->\n/etc/hosts too", "a \n/etc/hosts too"},
	} {
		check(t, tt.name, parseBody(t, tt.body).What, tt.want)
	}
}
