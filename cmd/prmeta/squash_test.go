package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestSquash(t *testing.T) {
	const pull = `{"number": 7, "title": "T", "body": "## Why\nb\u001b\n\n/hold"}`
	checkRuns(t, []runCase{
		{name: "a title", args: "-squash -title T", stdin: "Fixes #1, #2", stdout: "T\n\nFixes #1, #2\n\nFixes #2\n"},
		{name: "a number", args: "-squash -json", stdin: pull, stdout: "T (#7)\n\nWhy:\nb\uFFFD\n"},
		{name: "a merge request", args: "-squash -json", stdin: `{"iid": 7, "title": "T (!7)"}`, stdout: "T (!7)\n"},
		{name: "several", args: "-squash -json", stdin: `[{"title": "T"}, {"title": "U"}]`, stdout: "T\n\x00U\n"},
		{name: "a comment", args: "-squash -json", stdin: `{"body": "b"}`, status: exitError, stderr: "needs a title"},
		{name: "a log", args: "-squash", status: exitError, stderr: "-squash needs a pull request"},
		{name: "with -check", args: "-squash -json -check", status: exitError, stderr: "goes with neither"},
	})
}

// ghPull returns gh's JSON for a pull request by Ada, whose commits have that JSON.
func ghPull(body string, commits ...string) string {
	return fmt.Sprintf(`{"title": "T", "body": %q, "author": {"login": "ada-q", "name": "Ada Q"}, "commits": [%s]}`,
		body, strings.Join(commits, ","))
}

func ghCommit(name, email, login, body string) string {
	data, _ := json.Marshal(map[string]any{
		"messageHeadline": "Work", "messageBody": body,
		"authors": []map[string]string{{"name": name, "email": email, "login": login}},
	})
	return string(data)
}

func TestSquashCredits(t *testing.T) {
	const (
		bo       = "Co-authored-by: Bo R <bo@example.com>\n"
		cy       = "Co-authored-by: Cy <cy@example.com>\n"
		adaSigns = "Signed-off-by: Ada Q <ada@example.com>\n"
	)
	byAda := func(body string) string { return ghCommit("Ada", "ada@example.com", "Ada-Q", body) }
	byBo := ghCommit("Bo R", "bo@example.com", "bo-r", "")
	for _, tt := range []struct{ name, json, want string }{
		{"authors and their lines, each once", ghPull("Why.", byAda(cy+adaSigns), byBo, byAda(adaSigns), byBo),
			"Why.\n\n" + cy + adaSigns + bo},
		{"with no body", ghPull("", byBo), bo},
		{"with those of the body", ghPull("Why.\n\n"+bo, byBo, byAda(cy)), "Why.\n\n" + bo + cy},
		{"above the last paragraph", ghPull("", byAda("co-authored-by: Cy <cy@example.com>\n\nMore text.")), cy},
		{"below a breaking change", ghPull("BREAKING CHANGE: it is gone", byBo), "BREAKING CHANGE: it is gone\n\n" + bo},
		{"an account with two addresses", ghPull("", byBo, ghCommit("bo", "7+bo-r@users.noreply.github.com", "", "")), bo},
		{"two people with one address", ghPull("", byAda(cy+"Co-authored-by: Di <cy@example.com>")),
			cy + "Co-authored-by: Di <cy@example.com>\n"},
		{"the author as a co-author", ghPull("Why.", byAda("Co-authored-by: A <ADA@example.com>")), "Why.\n"},
		{"the author with no account", ghPull("Why.", ghCommit("Ada Q", "ada@home.example", "", "")), "Why.\n"},
		{"the author's namesake", ghPull("", ghCommit("Ada Q", "q@example.com", "other", "")),
			"Co-authored-by: Ada Q <q@example.com>\n"},
		{"an app as the author", `{"title": "T", "body": "Why.", "author": {"login": "app/helper"}, "commits": [` +
			ghCommit("helper[bot]", "4+Helper@users.noreply.github.com", "Helper", "") + `]}`, "Why.\n"},
		{"an app as a co-author", ghPull("", ghCommit("app[bot]", "4+app[bot]@users.noreply.github.com", "", "")),
			"Co-authored-by: app[bot] <4+app[bot]@users.noreply.github.com>\n"},
		{"no address", ghPull("Why.", ghCommit("Bo R", "", "", "")), "Why.\n"},
		{"a count of commits", `{"title": "T", "body": "Why.", "commits": 2}`, "Why.\n"},
	} {
		if got := mustRun(t, "-json -squash", tt.json); got != "T\n\n"+tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, "T\n\n"+tt.want)
		}
	}
	checkRuns(t, []runCase{{name: "commits of another shape", args: "-json -squash", stdin: ghPull("", "1"),
		status: exitError, stderr: `its "commits" are not as`}})
}

func TestCreditStaysText(t *testing.T) {
	for _, tt := range []struct{ name, author, address string }{
		{"a closing keyword", "Fixes #1", "a@example.com"},
		{"a keyword before the address", "Fixes", "https://github.com/a/b/issues/1"},
		{"a skip marker", "[skip ci]", "a@example.com"},
		{"line breaks", "A\n\nBREAKING CHANGE: x\r/hold\u2028b", "a@example.com>\nRelease-As: <9"},
		{"another address", "A <boss@example.com>", "a@example.com"},
		{"a mention and controls", "@team \x1b[2J\u202e\x00", "a@example.com"},
	} {
		message := mustRun(t, "-json -squash", ghPull("", ghCommit(tt.author, tt.address, "", "")))
		pr, err := prmeta.ParseCommit(message)
		if err != nil {
			t.Fatal(err)
		}
		acts := len(pr.Closes)+len(pr.Commands)+len(pr.Mentions) > 0 || strings.Contains(message, "[skip ci]")
		if acts || len(pr.Trailers) != 1 || strings.Count(message, "\n") != 3 || strings.Count(message, "<") != 1 ||
			strings.ContainsAny(message, "\r\x00\x1b\u202e\u2028") {
			t.Errorf("%s gives %q", tt.name, message)
		}
	}
}
