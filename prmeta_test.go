package prmeta_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestProblems(t *testing.T) {
	deepQuote, deepList := strings.Repeat("> ", 17), strings.Repeat("- ", 17)
	// Each problem is its code and the text that it covers.
	for text, want := range map[string]string{
		"T\n\nFixes #1, #2, #2":            "fixes-not-closed #2",
		"T\n\nFixes #1, #2. Closes #2":     "",
		"T\n\nFixes #\nFixes #NONE":        "",
		"T\n\nIt can't fix #1":             "closes-unintended #1",
		"T\n\n> Fixes #1\n\nYes, fixes #1": "",
		"T\n\n~~~~ go \na\n~~~":            "unclosed-fence ~~~~ go",
		"T\n\n- a\n  ```\n  b\n```\nc":     "unclosed-fence ```",
		"T\n\n- ```\n  a\n\nb\n\n> ```":    "",
		"T\n\n <!-- a\n\nFixes #1, #2":     "unclosed-comment <!--",
		"T\n\na <!-- b":                    "",
		"fix!(db): a":                      "malformed-title fix!(db): a",
		"Feat (db): a (#1)":                "malformed-title Feat (db): a",
		"fix:a":                            "malformed-title fix:a",
		"docs(): a":                        "",
		"Fix (some) leaks":                 "",
		"test::run is slow":                "",
		"kubelet:a":                        "",

		"T\n\n" + deepQuote[2:] + "a":                   "",
		"T\n\n" + deepQuote + "a\n" + deepQuote + "b":   "too-deep > a",
		"T\n\n" + deepList + "a\n\n" + deepList + "b":   "too-deep - a",
		"T\n\nAuto commit by PR queue bot":              "multiple-messages Auto commit by PR queue bot",
		"T\n\n```\nAuto commit by PR queue bot\n```":    "",
		"commit abcdef1\nAuthor: A\n\n    T":            "multiple-messages commit abcdef1",
		"* commit abcdef1\n| Author: A\n":               "multiple-messages * commit abcdef1",
		"fix:a\n\n/cc @a,\nnot fix #1\n/sig\n```":       "malformed-title fix:a|malformed-command /cc @a,|closes-unintended #1|malformed-command /sig|unclosed-fence ```",
		"Merged in a (pull request #1)\n\nfix issue #2": "",
	} {
		got := each(parse(t, text).Problems, func(p prmeta.Problem) string {
			return string(p.Code) +
				" " + text[p.Span.Start:p.Span.End]
		})
		check(t, text, strings.Join(got, "|"), want)
		checkProperties(t, "Parse", "", text)
	}
}

func TestProblemMessages(t *testing.T) {
	for text, want := range map[string]string{
		"Fixes #11, #12":                          `GitHub closes only #11; write "Fixes #11, fixes #12"`,
		"Fixes issue a/b#1":                       `GitHub will not close a/b#1; write "Fixes a/b#1"`,
		"Fixes https://gitlab.com/a/b/-/issues/1": `GitHub cannot close gitlab.com:a/b#1, which is on another host; write "See" for "Fixes" and close it there`,
		"/cc @a, @b":                              `/cc has more than names after it, so bots will ignore or misread it; write "/cc @a @b" on a line of its own`,
		"fix:\x1b[2J\u202e" + strings.Repeat("a",
			99): `release tools will not read "fix:\x1b[2J\u202e` + strings.Repeat("a", 69) +
			`..." as a Conventional Commit; write "fix: text", "fix(scope): text" or "fix(scope)!: text"`,
	} {
		check(t, text, parseWith(t, prmeta.Parser{Repo: "acme/web"}, "Parse", "", text).Problems[0].Message, want)
	}
}

func TestTextPastTheNestingCapIsNotRead(t *testing.T) {
	deep, indent := strings.Repeat("- ", 17), strings.Repeat("  ", 17)
	text := deep + "Fixes #1 @a\n\n" + indent + "Fixes #2\n" + indent[2:] + "See #3\n\nFixes #4"
	pr := parseBody(t, text)
	check(t, text, []any{links(pr), len(pr.Mentions)}, []any{"#3:related #4:fixes!", 0})
}

func TestUnfilledTemplateHasNoProblems(t *testing.T) {
	for _, name := range []string{"testdata/bodies/template-unfilled.txt", "testdata/merges/fixes-unfilled.txt"} {
		check(t, name, parse(t, readFile(t, name)).Problems, nil)
	}
}

// The files were written by the first release, and are never regenerated.
func TestStoredJSONOpensWhole(t *testing.T) {
	names, err := filepath.Glob("testdata/format1/*.json")
	if err != nil || len(names) == 0 {
		t.Fatalf("no stored files: %v", err)
	}
	for _, name := range names {
		stored := []byte(readFile(t, name))
		again := []byte(toJSON(decode[*prmeta.PR](stored)))
		check(t, name, decode[any](again), decode[any](stored))
	}
}
