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
	for _, tt := range []struct{ name, text, want string }{
		{"the rest of a list", "T\n\nFixes #1, #2, #2", "fixes-not-closed #2"},
		{"closed elsewhere", "T\n\nFixes #1, #2. Closes #2", ""},
		{"an unfilled template", "T\n\nFixes #\nFixes #NONE", ""},
		{"a negated fix", "T\n\nIt can't fix #1", "closes-unintended #1"},
		{"a quoted fix that is claimed too", "T\n\n> Fixes #1\n\nYes, fixes #1", ""},
		{"a closer too short", "T\n\n~~~~ go \na\n~~~", "unclosed-fence ~~~~ go"},
		{"a fence after a list's", "T\n\n- a\n  ```\n  b\n```\nc", "unclosed-fence ```"},
		{"fences that their blocks end", "T\n\n- ```\n  a\n\nb\n\n> ```", ""},
		{"an open comment", "T\n\n <!-- a\n\nFixes #1, #2", "unclosed-comment <!--"},
		{"a comment's opener in a line", "T\n\na <!-- b", ""},
		{"a bang before the scope", "fix!(db): a", "malformed-title fix!(db): a"},
		{"a space before the scope", "Feat (db): a (#1)", "malformed-title Feat (db): a"},
		{"no space after the colon", "fix:a", "malformed-title fix:a"},
		{"an empty scope", "docs(): a", ""},
		{"a remark in parentheses", "Fix (some) leaks", ""},
		{"a path", "test::run is slow", ""},
		{"an uncommon type", "kubelet:a", ""},
		{"16 quotes", "T\n\n" + deepQuote[2:] + "a", ""},
		{"17 quotes", "T\n\n" + deepQuote + "a\n" + deepQuote + "b", "too-deep > a"},
		{"17 lists", "T\n\n" + deepList + "a\n\n" + deepList + "b", "too-deep - a"},
		{"a banner below a title", "T\n\nAuto commit by PR queue bot", "multiple-messages Auto commit by PR queue bot"},
		{"a banner in a fence", "T\n\n```\nAuto commit by PR queue bot\n```", ""},
		{"a log", "commit abcdef1\nAuthor: A\n\n    T", "multiple-messages commit abcdef1"},
		{"a graph", "* commit abcdef1\n| Author: A\n", "multiple-messages * commit abcdef1"},
		{"several, in order",
			"fix:a\n\n/cc @a,\nnot fix #1\n/sig\n```",
			"malformed-title fix:a|malformed-command /cc @a,|closes-unintended #1|malformed-command /sig|unclosed-fence ```"},
		{"Bitbucket's closing is unknown", "Merged in a (pull request #1)\n\nfix issue #2", ""},
	} {
		got := each(parse(t, tt.text).Problems, func(p prmeta.Problem) string {
			return string(p.Code) + " " + tt.text[p.Span.Start:p.Span.End]
		})
		check(t, tt.name, strings.Join(got, "|"), tt.want)
		checkProperties(t, "Parse", "", tt.text)
	}
}

func TestProblemMessages(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"a list", "Fixes #11, #12", "GitHub closes only `#11`; write `Fixes #11, fixes #12`"},
		{"a word between", "Fixes issue a/b#1", "GitHub will not close `a/b#1`; write `Fixes a/b#1`"},
		{"another host", "Fixes https://gitlab.com/a/b/-/issues/1",
			"GitHub cannot close `gitlab.com:a/b#1`, which is on another host; write `See` for `Fixes` and close it there"},
		{"commas in a command", "/cc @a, @b",
			"`/cc` has more than names after it, so bots will ignore or misread it; write `/cc @a @b` on a line of its own"},
		{"backticks", "```\na", "this fence is never closed, so the rest of the text is code; close it with a line of ```` ``` ````"},
		{"a stranger's text is escaped and cut", "fix:\x1b[2J\u202e" + strings.Repeat("a", 300),
			"release tools will not read `fix:\ufffd[2J\ufffd" + strings.Repeat("a", 229) +
				"...` as a Conventional Commit; write `fix: text`, `fix(scope): text` or `fix(scope)!: text`"},
	} {
		pr := parseWith(t, prmeta.Parser{Repo: "acme/web"}, "Parse", "", tt.text)
		check(t, tt.name, pr.Problems[0].Message, tt.want)
	}
}

func TestAProblemsMessageDoesNothingInAComment(t *testing.T) {
	texts := []string{"fix:@acme/depot ` fixes #1 `` @ann", "/assign @ann, @bo", "``` release-note:@ann\na\n```"}
	for _, name := range goldenInputs(t) {
		texts = append(texts, readFile(t, name))
	}
	for _, text := range texts {
		for _, problem := range parse(t, text).Problems {
			posted := parseBody(t, problem.Message)
			check(t, problem.Message, len(posted.Mentions)+len(posted.Links)+len(posted.Commands)+len(posted.Problems), 0)
		}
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

// The files were written by released versions, and are never regenerated.
func TestStoredJSONOpensWhole(t *testing.T) {
	checkOpensWhole[prmeta.PR](t, "testdata/format1/*.json")
	checkOpensWhole[prmeta.Changelog](t, "testdata/format1/changelogs/*.json")
}

func checkOpensWhole[T any](t *testing.T, pattern string) {
	t.Helper()
	names, err := filepath.Glob(pattern)
	if err != nil || len(names) == 0 {
		t.Fatalf("no stored files: %v", err)
	}
	for _, name := range names {
		stored := []byte(readFile(t, name))
		again := []byte(toJSON(decode[*T](stored)))
		check(t, name, decode[any](again), decode[any](stored))
	}
}
