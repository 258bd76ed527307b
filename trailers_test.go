package prmeta_test

import (
	"testing"

	"github.com/org/prmeta"
)

func TestTrailers(t *testing.T) {
	const signOff = "Signed-off-by: A\n"
	for text, want := range map[string]string{
		"a: b":                     "",
		"T\na: b":                  "",
		"T\n\na: b\n\nc":           "",
		"T\n\na: b\nc":             "",
		"T\n\na_b: c":              "",
		"T\n\nhttps://a.io\nK : v": "K=v",
		"T\r\n\r\nRefs: #1, #2\r\n\tand #3\r\nE:\r\n":                             "Refs=#1, #2 and #3 E=",
		"T\n\nBREAKING CHANGE: a\nK: v":                                           "BREAKING CHANGE=a K=v",
		"T\n\na\nb\nc\n" + signOff:                                                "Signed-off-by=A",
		"T\n\na\nb\nc\nd\n" + signOff:                                             "",
		"T\n\nK: v\n# c\nL: w\n\nConflicts:\n\ta\n\n# c":                          "K=v L=w",
		"Merge pull request #1 from a/b\n\nc: d":                                  "",
		"T\n\nK: v\n# ------------------------ >8 ------------------------\ndiff": "K=v",
	} {
		check(t, text, keysAndValues(parseCommit(t, text).Trailers), want)
	}
	check(t, "a body of one sign-off", len(parseBody(t, signOff).Trailers), 1)
}

func TestFooters(t *testing.T) {
	for text, want := range map[string][2]string{
		"a\n\nAcked-by: A\n\nb":                          {"Acked-by=A", "a\n\nb"},
		"a\n\nBug: 12\n\nReviewed By: b\n\nK: v":         {"Bug=12 Reviewed By=b K=v", "a"},
		"Release-As: 2.0.0\n\na":                         {"Release-As=2.0.0", "a"},
		"a\n\nTested-by: A B\n<a@example.com>\n\nb":      {"Tested-by=A B <a@example.com>", "a\n\nb"},
		"Port: 80\n\na\n\nScope: only the cache\n\nK: v": {"K=v", "Port: 80\n\na\n\nScope: only the cache"},
		"a\n\n```\nAcked-by: A\n```\n> Acked-by: B":      {"", "a\n\n```\nAcked-by: A\n```\n> Acked-by: B"},
	} {
		pr := parseCommit(t, "T\n\n"+text)
		check(t, text, [2]string{keysAndValues(pr.Footers), pr.What}, want)
	}
}

func TestTrailersOfABodyAreVisible(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\n<!-- b\n\nSigned-off-by: A\n-->":           "",
		"a\n\n```\nb\n\nSigned-off-by: A\n```":           "",
		"a\n\n<pre>\n\nSigned-off-by: A\n</pre>":         "",
		"a\n\n<blockquote>\n\nSigned-off-by: A":          "",
		"a\n\nSigned-off-by: A <!-- b -->\n\n<!-- c -->": "Signed-off-by=A",
		"## Why\n\nSpeed: low\nCost: high":               "",
		"**Why**:\n\nSpeed: low":                         "",
		"## Why\n\nAcked-by: A":                          "Acked-by=A",
	} {
		check(t, text, keysAndValues(parseBody(t, text).Trailers), want)
	}
}

func keysAndValues(trailers []prmeta.Trailer) string {
	return words(each(trailers, func(t prmeta.Trailer) string { return t.Key + "=" + t.Value }))
}

func TestStrandedTrailers(t *testing.T) {
	const ann = "Co-authored-by: Ann <ann@example.com>"
	for text, want := range map[string]string{
		ann + "\n\na\n\n" + ann + "\n\nb":                              "stranded-trailer",
		"Closes #1\n" + ann:                                            "stranded-trailer",
		"co-authored-by: A. <ANN@example.com>\n\na\n\n" + ann:          "",
		"Signed-off-by: app[bot] <app@example.com>\n\n" + ann:          "",
		"Reviewed-by: Bo <bo@example.com>\n\na\n```\n" + ann + "\n```": "",
	} {
		check(t, text, words(codes(parseCommit(t, "T\n\n"+text))), want)
	}
}

func TestPerson(t *testing.T) {
	const noreply = "@users.noreply.github.com"
	for value, want := range map[string]prmeta.Person{
		"Ada Q <ada@example.com> # v2":     {Name: "Ada Q", Address: "ada@example.com"},
		"Bo R<12+Bo-r" + noreply + ">":     {Name: "Bo R", Address: "12+Bo-r" + noreply, Login: "Bo-r"},
		"<12" + noreply + ">":              {Address: "12" + noreply, Login: "12"},
		"a[bot] <1+a[bot]" + noreply + ">": {Name: "a[bot]", Address: "1+a[bot]" + noreply, Login: "a[bot]"},
		"A <a" + noreply + ".example.com>": {Name: "A", Address: "a" + noreply + ".example.com"},
		"Ada Q":                            {}, "ada@example.com": {}, "A <>": {}, "A <a@b": {}, "<https://example.com/@a>": {},
	} {
		got, ok := prmeta.Trailer{Value: value}.Person()
		check(t, value, []any{got, ok}, []any{want, want != prmeta.Person{}})
	}
}
