package prmeta_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func commandNames(pr *prmeta.PR) string {
	return words(each(pr.Commands, func(c prmeta.Command) string {
		if c.Undo {
			return "-" + c.Name
		}
		return c.Name
	}))
}

func TestWhatIsACommand(t *testing.T) {
	for _, tt := range []textCase{
		{"any name, case and white space", "/HOLD\n/Retest all\t\r\n/signal lost\n/hold\u00a0now",
			"hold retest signal hold"},
		{"undoing", "/unhold\n/remove-hold\n/hold Cancel\n/hold cancelled\n/milestone clear",
			"-unhold -remove-hold -hold hold -milestone"},
		{"paths, and not in column 0", "/usr/bin/go\n/ x\n/1\n /hold\nuse /hold\n/hold!\n- /hold", ""},
		{"in code and comments", "```\n/a\n```\n~~~\n/b\n~~~\n<!--\n/c\n\n/d\n-->/e\n`x\n/f\ny`", ""},
		{"a fence inside a comment", "<!--\n\n/a\n\n```\n-->\n/b", "b"},
		{"quoted and struck out", "> /a\n\n<blockquote>\n/b\n</blockquote>\n\n~~x\n/c\ny~~", ""},
		{"below a quote, an item or HTML", "> x\n/a\n- y\n/b\n<img src=x>\n/c\n---\n<details>\n/d", "a b c d"},
		{"a comment's marks in code", "`<!--` opens one\n/a\n`-->`", "a"},
		{"marks that open nothing", "\\<!-- x\n/a\n--> <!-->\n/b\n\\`\n/c\n`", "a b c"},
		{"after an unclosed comment's mark", "a <!-- never closed\n/a", "a"},
	} {
		check(t, tt.name, commandNames(parseBody(t, tt.text)), tt.want)
		checkProperties(t, "ParsePR", "", tt.text)
	}
}

func TestPathOrCommand(t *testing.T) {
	const long = "The cache cannot go beside the program, so it is written to\n"
	for _, tt := range []struct {
		name, above, lines, commands string
		inProse                      bool
	}{
		{"the subject of a verb", "", "/login takes a token\n/logout is gone\n/me now needs one\n/a no longer works", "", true},
		{"called what it is", "", "/users endpoint returns 404", "", true},
		{"two paths", "", "/login and /logout moved", "", true},
		{"a list with descriptions", "", "/start - begins a game\n/stop → ends it", "", true},
		{"a verb with a bare object", "", "/login accepts tokens", "login", true},
		{"a sentence or an order", "", "/publish once the build is green", "publish", true},
		{"another language", "", "/login はトークンを受け取る", "login", true},
		{"a list below a lead-in", "New routes:\n\n", "/login\n/logout", "login logout", true},
		{"wrapped onto its line", long, "/tmp instead.", "tmp", true},
		{"a usage line", "", "/play [song]", "play", true},
		{"a past tense", "", "/docs moved", "docs", true},
		{"known commands described", "", "/retest runs the failed jobs\n/hold is broken", "retest hold", true},

		{"an unknown command", "Done.\n", "/preview\n/e2e run --all linux-arm64", "preview e2e", false},
		{"known commands with words", "", "/retitle Keep the coupons after login\n/backport to release/8.0\n" +
			"/test windows linux arm\n/hold until the schema is final", "retitle backport test hold", false},
		{"a known command below a lead-in", "For the bot:\n", "/retest", "retest", false},
		{"a known command below a long line", long, "/retest", "retest", false},
	} {
		pr := parseBody(t, tt.above+tt.lines)
		check(t, tt.name, commandNames(pr), tt.commands)
		for line := range strings.SplitSeq(tt.lines, "\n") {
			check(t, tt.name+": "+line, strings.Contains(pr.Description, line), tt.inProse)
		}
		checkProperties(t, "ParsePR", "", tt.above+tt.lines)
	}
}

func TestIndentedCommand(t *testing.T) {
	for _, tt := range []textCase{
		{"one space", " /retest", "malformed-command"},
		{"below a prompt", "Pick one:\n  /kind bug", "malformed-command"},
		{"an unknown name", " /login", ""},
		{"code", "    /retest", ""},
		{"a list item", "- /retest", ""},
		{"a quote", "> /kind bug", ""},
		{"a command described", " /hold - stops the merge", ""},
		{"a list of folders", "It reads these:\n  /build\n  /test", ""},
	} {
		pr := parseBody(t, tt.text)
		check(t, tt.name, commandNames(pr)+words(codes(pr)), tt.want)
	}
	check(t, "a commit", codes(parseCommit(t, "T\n\n /retest")), nil)
	withTemplate := parseWith(t, prmeta.Parser{Template: " /kind bug"}, "ParsePR", "", "Why.\n\n /kind bug")
	check(t, "the template's own", codes(withTemplate), nil)
}

func TestCommandFields(t *testing.T) {
	const text = "Hi\r\n/Hold  for `v2`  <!-- why? -->\r\n"
	check(t, text, parseBody(t, text).Commands, []prmeta.Command{
		{Name: "hold", Args: []string{"for", "`v2`"}, Text: "for `v2`", Span: prmeta.Span{Start: 4, End: 19, Line: 2}},
	})
}

func TestCommandLists(t *testing.T) {
	// The lists are SIGs, labels, assignees, cc, and those three removed.
	for _, tt := range []textCase{
		{"labels, each once", "/sig Node\tapps \n/KIND bug\n/sig node", "node apps|sig/node sig/apps kind/bug|||||"},
		{"odd label names", "/label sig/cli\n/area a/b.c\n/triage größe", "cli|sig/cli area/a/b.c triage/größe|||||"},
		{"the last command wins", "/sig a b\n/remove-sig a c\n/sig c", "b c|sig/b sig/c|||sig/a||"},
		{"removing ignores case", "/label x\n/remove-label X", "||||x||"},
		{"a login keeps its first spelling", "/assign @Ada  @bo\n/unassign ada", "||bo|||Ada|"},
		{"teams and apps", "/assign ada bo\n/cc @acme/db @app[bot]", "||ada bo|acme/db app[bot]|||"},
		{"a bare /assign is the author", "/cc ada @bo\n/uncc @cy\n/assign", "||me|ada bo|||cy"},
		{"a template's prompt", "/kind <!-- pick one -->", "||||||"},
		{"punctuation after labels", "/sig a, b.", "a b|sig/a sig/b|||||malformed"},
		{"a remark after a label", "/kind bug (I think)", "|kind/bug|||||malformed"},
		{"missing and extra arguments", "/kind\n/label two words\n/milestone", "||||||malformed"},
		{"commas between logins", "/cc @ada,@bo", "|||ada bo|||malformed"},
		{"prose after a login", "/cc @ada have a look @bo", "|||ada|||malformed"},
		{"and between labels", "/sig a and b", "a b|sig/a sig/b|||||malformed"},
		{"and between plain words", "/cc owners and reviewers\n/label this and that", "||||||malformed"},
		{"only prose", "/cc please review\n/assign whoever (is free)", "||||||malformed"},
	} {
		pr := parseWith(t, prmeta.Parser{Author: "@me"}, "ParsePR", "", tt.text)
		lists := [][]string{pr.SIGs, pr.Labels, pr.Assignees, pr.CC, pr.Removed.Labels,
			pr.Removed.Assignees, pr.Removed.CC}
		got := strings.Join(each(lists, words[string]), "|")
		if strings.Contains(words(codes(pr)), "malformed-command") {
			got += "malformed"
		}
		check(t, tt.name, got, tt.want)
	}
	check(t, "no author", parseBody(t, "/assign").Assignees, nil)
	check(t, "GitLab", parseWith(t, prmeta.Parser{Forge: prmeta.ForgeGitLab}, "ParsePR", "",
		"/label ~Bug ~a::b").Labels, []string{"bug", "a::b"})
}

func TestQuickActions(t *testing.T) {
	p := prmeta.Parser{Forge: prmeta.ForgeGitLab, Author: "ada"}
	for _, tt := range []textCase{
		{"quoted and scoped labels", `/labels ~"Needs review", ~a::b and ~c`, "[needs review a::b c] [] [] []"},
		{"removing labels", "/label a\n/remove_label ~a\n/unlabel", "[] [] [a] []"},
		{"me and nested teams", "/assign me, @bo and g/s/team", "[] [ada bo g/s/team] [] []"},
		{"prose after a login", "/assign @bo please", "[] [bo] [] [malformed-command]"},
		{"in a quote or HTML", ">>>\n/label ~a\n>>>\n\n<div>\n/label ~b", "[] [] [] []"},
	} {
		pr := parseWith(t, p, "ParsePR", "", tt.text)
		check(t, tt.name, fmt.Sprint(pr.Labels, pr.Assignees, pr.Removed.Labels, codes(pr)), tt.want)
	}
}

func TestProwsOwnRules(t *testing.T) {
	const text = "/approve no-issue cancel\n/hold until we cancel\n/lifecycle stale\n/assign @ada @acme/db"
	pr := parseBody(t, text)
	check(t, text, fmt.Sprint(commandNames(pr), pr.Labels, pr.Assignees, codes(pr)),
		"-approve hold lifecycle assign[lifecycle/stale] [ada] [malformed-command]")
}

func TestSentenceWithAKnownNameStays(t *testing.T) {
	for _, tt := range []struct{ name, line, want string }{
		{"a noun and a verb", "/close button is too small", "/close button is too small"},
		{"a verb", "/reopen fails with an error", "/reopen fails with an error"},
		{"arguments", "/test unit and lint", ""},
	} {
		check(t, tt.name, strings.TrimSpace(parseBody(t, tt.line).Description), tt.want)
	}
}

func TestCommandsThatBotsMisread(t *testing.T) {
	pr := parseBody(t, "/cc @ann and @bo\n/hold cancel, it is ready")
	check(t, "names", pr.CC, []string{"ann", "bo"})
	check(t, "problems", codes(pr), []string{"malformed-command", "malformed-command"})
	check(t, "a reason that starts alike", codes(parseBody(t, "/hold cancelled orders are not tested")), nil)
}
