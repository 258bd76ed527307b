package prmeta_test

import (
	"testing"

	"github.com/org/prmeta"
)

func TestTrailers(t *testing.T) {
	const signOff = "Signed-off-by: A\n"
	for _, tt := range []struct{ name, text, want string }{
		{"the title", "a: b", ""},
		{"the first paragraph", "T\na: b", ""},
		{"above the last paragraph", "T\n\na: b\n\nc", ""},
		{"beside prose", "T\n\na: b\nc", ""},
		{"a key with an underscore", "T\n\na_b: c", ""},
		{"a URL, and a space before the colon", "T\n\nhttps://a.io\nK : v", "K=v"},
		{"CRLF, a continuation and no value", "T\r\n\r\nRefs: #1, #2\r\n\tand #3\r\nE:\r\n", "Refs=#1, #2 and #3 E="},
		{"a breaking change", "T\n\nBREAKING CHANGE: a\nK: v", "BREAKING CHANGE=a K=v"},
		{"a sign-off and three lines of prose", "T\n\na\nb\nc\n" + signOff, "Signed-off-by=A"},
		{"a sign-off and four lines of prose", "T\n\na\nb\nc\nd\n" + signOff, ""},
		{"git's comments and conflicts", "T\n\nK: v\n# c\nL: w\n\nConflicts:\n\ta\n\n# c", "K=v L=w"},
		{"the title below a header", "Merge pull request #1 from a/b\n\nc: d", ""},
		{"above the scissors", "T\n\nK: v\n# ------------------------ >8 ------------------------\ndiff", "K=v"},
	} {
		check(t, tt.name, keysAndValues(parseCommit(t, tt.text).Trailers), tt.want)
	}
	check(t, "a body of fields and a sign-off", len(parseBody(t, "Bug: 1\n"+signOff).Trailers), 2)
	check(t, "a body of a field and a note", len(parseBody(t, "Bug: 1\nChangelog: a").Trailers), 2)
	check(t, "a body of fields alone", len(parseBody(t, "ui: a\ndb: b").Trailers), 0)
	check(t, "a body of one sign-off", len(parseBody(t, signOff).Trailers), 1)
}

func TestFooters(t *testing.T) {
	for _, tt := range []struct{ name, text, footers, prose string }{
		{"a tool's, in mid-text", "a\n\nAcked-by: A\n\nb", "Acked-by=A", "a\n\nb"},
		{"among the last footers", "a\n\nBug: 12\n\nReviewed By: b\n\nK: v", "Bug=12 Reviewed By=b K=v", "a"},
		{"a key with a hyphen", "Release-As: 2.0.0\n\na", "Release-As=2.0.0", "a"},
		{"a wrapped address", "a\n\nTested-by: A B\n<a@example.com>\n\nb", "Tested-by=A B <a@example.com>", "a\n\nb"},
		{
			"fields in prose", "Port: 80\n\na\n\nScope: only the cache\n\nK: v",
			"K=v", "Port: 80\n\na\n\nScope: only the cache",
		},
		{
			"in code and quotes", "a\n\n```\nAcked-by: A\n```\n> Acked-by: B",
			"", "a\n\n```\nAcked-by: A\n```\n> Acked-by: B",
		},
	} {
		pr := parseCommit(t, "T\n\n"+tt.text)
		check(t, tt.name, [2]string{keysAndValues(pr.Footers), pr.What}, [2]string{tt.footers, tt.prose})
	}
}

func TestFootersAreNoProse(t *testing.T) {
	for _, tt := range []struct{ name, text, footers string }{
		{"a commit with its subject", `Fixes: 1a2b3c4 ("Add a cache")`, `Fixes=1a2b3c4 ("Add a cache")`},
		{"a subject without quotes", "Reverts: 1a2b3c4 (Add a cache)\n\nK: v", "Reverts=1a2b3c4 (Add a cache) K=v"},
		{"an excuse alone", "NO_DOC=only a test", "NO_DOC=only a test"},
		{
			"excuses that hang", "NO_DOC=it is not in a\n       release\nNO_TEST=ci", "NO_DOC=it is not in a release NO_TEST=ci",
		},
		{"Chromium's", "BUG=none\nTEST=ran it by hand", "BUG=none TEST=ran it by hand"},
		{"a list of logins", "Reviewers: ann, bo, cy, di", "Reviewers=ann, bo, cy, di"},
		{"a team", "Reviewed-by: the storage team", "Reviewed-by=the storage team"},
	} {
		pr := parseCommit(t, "T\n\na\n\n"+tt.text)
		check(t, tt.name, [2]string{keysAndValues(pr.Footers), pr.Description}, [2]string{tt.footers, "a"})
	}
}

func TestSentencesAreNoFooters(t *testing.T) {
	for name, text := range map[string]string{
		"a request to reviewers":  "Reviewers: please look at the lock first.",
		"a cause":                 "Caused-by: a race in the old loop",
		"an aside with a name":    "Drive-by: ask @ann to rename the helper",
		"words after a hash":      "Fixes: 1a2b3c4 by taking the lock",
		"a wrapped subject":       "Fixes: 1a2b3c4 (\"Add a\ncache\")",
		"a command":               "CC=clang make check",
		"a command that is told":  "To try it, run:\n\nNO_PROXY=localhost make check",
		"a variable's effect":     "NO_COLOR=1 turns it off.",
		"a sentence that runs on": "TEST=ran the server and then\nstopped it.",
		"code":                    "Work-around: `--no-cache`",
		"a C++ name":              "std::move(x).",
		"a footnote":              "1: https://example.com/a",
		"an error's text":         "KeyError: it maps to <undefined>",
		"a list of names":         "Namely: A1, B2 and C3.",
		"Japanese":                "追加した\n\nadd: 検査を追加",
	} {
		for _, below := range []string{"", "\n\nSigned-off-by: A"} {
			check(t, name+below, parseCommit(t, "T\n\na\n\n"+text+below).Description, "a\n\n"+text)
		}
	}
	check(t, "an indented field", keysAndValues(parseCommit(t, "T\n\n  a\n\n  see: #1\n\nK: v").Footers), "K=v")
}

func TestTrailersOfABodyAreVisible(t *testing.T) {
	for _, tt := range []struct{ name, text, want string }{
		{"in a comment", "a\n\n<!-- b\n\nSigned-off-by: A\n-->", ""},
		{"in a fence", "a\n\n```\nb\n\nSigned-off-by: A\n```", ""},
		{"in a code element", "a\n\n<pre>\n\nSigned-off-by: A\n</pre>", ""},
		{"in a quote", "a\n\n<blockquote>\n\nSigned-off-by: A", ""},
		{"with comments around it", "a\n\nSigned-off-by: A <!-- b -->\n\n<!-- c -->", "Signed-off-by=A"},
		{"the answer to a heading", "## Why\n\nSpeed: low\nCost: high", ""},
		{"the answer to a label", "**Why**:\n\nSpeed: low", ""},
		{"a tool's, under a heading", "## Why\n\nAcked-by: A", "Acked-by=A"},
	} {
		check(t, tt.name, keysAndValues(parseBody(t, tt.text).Trailers), tt.want)
	}
}

func keysAndValues(trailers []prmeta.Trailer) string {
	return words(each(trailers, func(t prmeta.Trailer) string { return t.Key + "=" + t.Value }))
}

func TestStrandedTrailers(t *testing.T) {
	const ann = "Co-authored-by: Ann <ann@example.com>"
	for _, tt := range []struct{ name, text, want string }{
		{"reported once", ann + "\n\na\n\n" + ann + "\n\nb", "stranded-trailer"},
		{"beside prose", "Closes #1\n" + ann, "stranded-trailer"},
		{"also among the trailers", "co-authored-by: A. <ANN@example.com>\n\na\n\n" + ann, ""},
		{"a bot's", "Signed-off-by: app[bot] <app@example.com>\n\n" + ann, ""},
		{"a review, and a credit in code", "Reviewed-by: Bo <bo@example.com>\n\na\n```\n" + ann + "\n```", ""},
	} {
		check(t, tt.name, words(codes(parseCommit(t, "T\n\n"+tt.text))), tt.want)
	}
}

func TestPerson(t *testing.T) {
	const noreply = "@users.noreply.github.com"
	for _, tt := range []struct{ name, value, who, address, login string }{
		{"a remark after the address", "Ada Q <ada@example.com> # v2", "Ada Q", "ada@example.com", ""},
		{"a numbered account", "Bo R<12+Bo-r" + noreply + ">", "Bo R", "12+Bo-r" + noreply, "Bo-r"},
		{"a login of digits", "<12" + noreply + ">", "", "12" + noreply, "12"},
		{"a bot", "a[bot] <1+a[bot]" + noreply + ">", "a[bot]", "1+a[bot]" + noreply, "a[bot]"},
		{"a host like GitHub's", "A <a" + noreply + ".example.com>", "A", "a" + noreply + ".example.com", ""},
		{name: "a name alone", value: "Ada Q"},
		{name: "no brackets", value: "ada@example.com"},
		{name: "empty brackets", value: "A <>"},
		{name: "an open bracket", value: "A <a@b"},
		{name: "a URL", value: "<https://example.com/@a>"},
	} {
		got, ok := prmeta.Trailer{Value: tt.value}.Person()
		want := prmeta.Person{Name: tt.who, Address: tt.address, Login: tt.login}
		check(t, tt.name, []any{got, ok}, []any{want, want != prmeta.Person{}})
	}
}
