package prmeta_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/org/prmeta"
)

func TestSquashMessage(t *testing.T) {
	long := strings.Repeat("word ", 13) // 65 columns
	for _, tt := range []struct{ name, body, want string }{
		{"empty body", "", ""},
		{"markup", "# Feat: a\r\n## Summary\r\n**Two** tries &amp; a [guide](https://a.io).\r\n<!-- b -->\r\n\r\n---\r\n![image](https://a.io/c)",
			"Summary:\nTwo tries & a guide (https://a.io).\n\nhttps://a.io/c"},
		{"details and code", "<details><summary>Log</summary>\n\n```sh\n# a\n/hold\n```\n</details>",
			"Log\n\n    # a\n    /hold"},
		{"link definition", "See [it][1].\n\n[1]: https://a.io", "See [it][1].\n\n[1]: https://a.io"},
		{"table", "| a | " + long + long + "|\n|---|---|", "| a | " + long + long + "|\n|---|---|"},

		{"long line", long + "abcdefgh ij", long[:64] + "\nabcdefgh ij"},
		{"long item", "- " + long + "abcdefg", "- " + long[:64] + "\n  abcdefg"},
		{"no reference opens a line", long + "abcdef #1", long[:64] + "\nabcdef #1"},
		{"code span stays whole", long + "`a b c d` e", long[:64] + "\n`a b c d` e"},
		{"wrapped by hand", long + "abcdefgh ij\nklm\nNop", long[:64] + "\nabcdefgh ij klm\nNop"},
		{"Chinese", strings.Repeat("修", 37), strings.Repeat("修", 36) + "\n修"},
		{"comment mark and control character", "#58 broke it\n\n/kind bug\n\x1b[2J", " #58 broke it\n\n\uFFFD[2J"},

		{"entry", "feat(store): a", "feat(store): a"},
		{"list of fixes", "Fixes #1, #2", "Fixes #1, #2\n\nFixes #2"},
		{"what must not act", "It does not fix #1. `fixes #2` [skip ci]",
			"It does not fix ·#1. `fixes ·#2` [s·kip ci]"},
		{"fix in a checklist", "## Checklist\n- [x] Closes #1\n- [x] Tests", "Fixes #1"},
		{"fix on another host", "Fixes https://a.io/b/c/issues/1", "Fixes https://a.io/b/c/issues/1"},

		{"note under a heading", "## Release notes\n### Added\n- b", "```release-note\n ### Added\n - b\n```"},
		{"typed note", "Changelog-Fixed: b c", "```release-note:fixed\nb c\n```"},
		{"command for none", "/release-note-none", "Release note: none"},
		{"prose like a note", "b\n\nNotes: c d", "b\n\nN·otes: c d"},
		{"breaking change", "BREAKING CHANGE: b\n\n## Why\nc", "Why:\nc\n\nBREAKING CHANGE: b"},
		{"footers", "Co-authored-by: B <b@a.io>\n\nc\n\nReviewed By: d\nco-authored-by: Bo <B@a.io>\nAcked-by: B <b@a.io>",
			"c\n\nReviewed By: d\n\nCo-authored-by: B <b@a.io>\nAcked-by: B <b@a.io>"},
	} {
		body, want := tt.body, strings.TrimSpace("feat: a\n\n"+strings.ReplaceAll(tt.want, "·", "\u200b"))+"\n"
		got, err := prmeta.SquashMessage("feat: a", body)
		check(t, tt.name, []any{got, err}, []any{want, nil})
		checkSquash(t, prmeta.Parser{}, "feat: a", body)
	}
}

func TestSquashMessageFollowsTheForge(t *testing.T) {
	const body = "Closes #1 and a/b#2, and fixes issue #3"
	for forge, want := range map[prmeta.Forge]string{"github": "\n\nFixes #2\nFixes #3", prmeta.ForgeGitLab: ""} {
		got, err := prmeta.Parser{Forge: forge, Repo: "a/b"}.SquashMessage("T (#9)", body)
		check(t, string(forge), []any{got, err}, []any{"T (#9)\n\n" + body + want + "\n", nil})
	}
}

func TestSquashMessageRefuses(t *testing.T) {
	for _, title := range []string{"", " ", "# a", "/hold", "Merge pull request #1 from a/b"} {
		if got, err := prmeta.SquashMessage(title, "a"); err == nil {
			t.Errorf("the title %q gives %q", title, got)
		}
	}
	if _, err := (prmeta.Parser{Repo: "a"}).SquashMessage("T", ""); err == nil {
		t.Error("a malformed Parser is accepted")
	}
}

var skipsCI = regexp.MustCompile(`(?i)\[(skip ci|ci skip|no ci|skip actions|actions skip)\]`)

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
	if strings.Contains(message, "\n#") || strings.Contains(message, "\r") || skipsCI.MatchString(message) {
		t.Errorf("SquashMessage(%q) = %q, which git or CI would misread", body, message)
	}
	if strings.ContainsRune(message, utf8.RuneError) { // which changes what the body says too
		return true
	}
	pr, back := parseWith(t, p, "ParsePR", title, body), parseWith(t, p, "ParseCommit", "", message)
	fixes := slices.DeleteFunc(pr.Fixes, func(r prmeta.Ref) bool { return r.Host != "" || r.MergeRequest })
	says := func(pr *prmeta.PR, closes []prmeta.Ref) string {
		slices.SortFunc(closes, prmeta.Ref.Compare)
		text := pr.Title + "|" + words(closes) + "|" + pr.ReleaseNote.Text + "|" + pr.Conventional.BreakingText
		return strings.Join(strings.Fields(strings.ReplaceAll(text, "\u200b", "")), " ")
	}
	check(t, body+" -> "+message, []any{says(back, back.Closes), len(back.Commands)}, []any{says(pr, fixes), 0})
	for _, word := range plainWord.FindAllString(markup.ReplaceAllString(fenceLine.ReplaceAllString(pr.Description, ""), " "), -1) {
		if !holds(strings.ToLower(message), strings.ToLower(word)) {
			t.Fatalf("SquashMessage(%q) = %q, which loses %q", body, message, word)
		}
	}
	return true
}

// These match all that plain text may do without.
var (
	fenceLine = regexp.MustCompile("(?:``|~~~).*")
	markup    = regexp.MustCompile(`(?s)<.*>|\[.*\)|&#?\w+;`)
)
