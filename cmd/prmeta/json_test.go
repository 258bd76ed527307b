package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/org/prmeta"
)

//nolint:misspell // GitLab spells its keys so
func TestJSONForms(t *testing.T) {
	const (
		text   = `"Fixes #1\r\n/assign"`
		gitHub = `"repository": {"full_name": "acme/web"}, "sender": {"login": "other"}`
		pull   = `{"number": 7, "title": "T", "body": ` + text + `, "user": {"login": "ada", "id": 1}}`
		other  = `{"number": 7, "title": "Other", "body": "Fixes #2", "user": {"login": "other"}}`
		reply  = `{"body": ` + text + `, "user": {"login": "ada"}}`
		gitLab = `"user": {"id": 5, "username": "ada"}, "project": {"path_with_namespace": "a/b/c"},
			"repository": {"name": "c"}`
		want  = `7 "T" [acme/web#1] [ada]`
		wantC = `7 "" [acme/web#1] [ada]`
	)
	for _, tt := range []struct{ name, args, json, want string }{
		{"pull request event", "", `{"number": 7, "pull_request": ` + pull + `, ` + gitHub + `}`, want},
		{"comment event", "", `{"issue": ` + other + `, "comment": ` + reply + `, ` + gitHub + `}`, wantC},
		{"review event", "", `{"pull_request": ` + other + `, "review": ` + reply + `, ` + gitHub + `}`, wantC},
		{"review comment event", "", `{"pull_request": ` + other + `, "comment": ` + reply + `, ` +
			gitHub + `}`, wantC},
		{"flags win", "-repo x/y -author bo", `{"pull_request": ` + pull + `, ` + gitHub + `}`, `7 "T" [x/y#1] [bo]`},
		{
			"GitLab event", "", `{` + gitLab + `, "object_attributes": {"iid": 7, "author_id": 5, "title": "T",
			"description": "Implements #1\n/assign", "url": "https://git.io/a/b/c/-/merge_requests/7"}}`,
			`7 "T" [a/b/c#1] [ada]`,
		},
		{
			"GitLab event caused by another user", "",
			`{` + gitLab + `, "object_attributes": {"iid": 7, "author_id": 6, "title": "T", "description": ` + text + `}}`,
			`7 "T" [a/b/c#1] []`,
		},
		{
			"GitLab comment event", "", `{` + gitLab + `, "merge_request": {"iid": 7, "title": "Other"},
			"object_attributes": {"author_id": 5, "note": ` + text + `}}`, `7 "" [a/b/c#1] [ada]`,
		},
		{
			"GitLab REST", "", `{"iid": 7, "title": "T", "description": "Implements #1\n/assign",
			"author": {"username": "ada"}, "web_url": "https://gitlab.com/a/b/c/-/merge_requests/7"}`,
			`7 "T" [a/b/c#1] [ada]`,
		},
		{
			"gh pr view", "", `{"title": "T", "body": ` + text + `, "author": {"id": "U_1", "login": "ada"},
			"url": "https://github.com/acme/web/pull/7"}`, want,
		},
		{
			"gh on another host", "", `{"title": "T", "body": "Fixes https://h.io/acme/web/issues/1\n/assign",
			"author": {"login": "app/renovate"}, "url": "https://h.io/acme/web/pull/7"}`,
			`7 "T" [acme/web#1] [renovate[bot]]`,
		},
		{
			"REST pull request", "", `{"url": "https://api.github.com/repos/acme/web/pulls/7", "head": {"repo": null},
			"base": {"repo": {"full_name": "acme/web"}}, ` + pull[1:], want,
		},
		{"REST issue", "", `{"pull_request": {"url": ""}, "html_url": "https://github.com/acme/web/pull/7", ` +
			pull[1:], want},
		{"REST comment", "", `{"html_url": "https://github.com/acme/web/pull/7#issuecomment-3", ` + reply[1:], wantC},
		{"null body", "", `{"body": null, "user": null}`, `0 "" [] []`},
		{"author that is no login", "", `{"body": "/assign", "user": {"login": "Ada Q"}}`, `0 "" [] []`},
		{"typed number", "", `{"title": "T (#9)"}`, `0 "T (#9)" [] []`},
		{"lines and pages", "",
			"{\"title\": \"A\"}\r\n [ {\"title\": \"B\"},\n{\"title\": \"C\"} ][]\n[{\"title\": \"D\"}]\n",
			`0 "A" [] []0 "B" [] []0 "C" [] []0 "D" [] []`},
		{"slurped pages", "", `[[` + pull + `], [], [` + reply + `]]`, `7 "T" [#1] [ada]0 "" [#1] [ada]`},
		{"search", "", `{"total_count": 2, "items": [{"title": "A"}, {"title": "B"}], "more": false}`,
			`0 "A" [] []0 "B" [] []`},
		{"slurped search", "", `[{"items": [{"title": "A"}]}, {"items": []}, {"items": [{"title": "B"}]}]`,
			`0 "A" [] []0 "B" [] []`},
		{"gh comments", "", `{"comments": [{"url": "https://github.com/acme/web/pull/7#issuecomment-3", ` +
			reply[1:] + `, {"body": ""}], "number": 7}`, wantC + `0 "" [] []`},
		{"pull request with its comments", "", `{"comments": [` + reply + `], "title": "T"}`, `0 "T" [] []`},
		{"comments that are no list", "", `{"comments": 3, "items": {"a": [1]}, "title": "T"}`, `0 "T" [] []`},
		{"GitLab REST note", "-repo a/b/c", `{"body": "Implements #1\n/assign me", "author": {"username": "ada"},
			"noteable_type": "MergeRequest", "noteable_iid": 7}`, `7 "" [a/b/c#1] [ada]`},
		{
			"Gitea review event", "", `{"pull_request": {"html_url": "https://h.io/acme/web/pulls/7", ` + other[1:] +
				`, "sender": {"login": "ada"}, "review": {"type": "pull_request_review_comment",
			"content": "Fixes !1, fixes https://h.io/acme/web/issues/3\n/assign"}}`,
			`7 "" [acme/web#1 acme/web#3] [ada]`,
		},
		{"Gitea pull request event", "", `{"pull_request": ` + pull + `, "review": null, ` + gitHub + `}`, want},
		{"a URL on gitea.com", "", `{"url": "https://gitea.com/acme/web/pulls/7", "title": "T", "body": "Fixes !1"}`,
			`7 "T" [acme/web#1] []`},
		{"Gitea on its own host, under a path", "", `{"pull_request": {"html_url": "https://h.io/git/acme/web/pulls/7",
			"number": 7, "title": "T", "body": "Fixes !1, fixes https://h.io/git/acme/web/issues/2"}, ` + gitHub + `}`,
			`7 "T" [acme/web#1 acme/web#2] []`},
		{"content that is no review", "", `{"title": "T", "content": {}, "sender": 1}`, `0 "T" [] []`},
		{"no pull requests", "", "[]\n", ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := ""
			for line := range strings.Lines(mustRun(t, "-json "+tt.args, tt.json)) {
				var pr prmeta.PR
				if err := json.Unmarshal([]byte(line), &pr); err != nil {
					t.Fatal(err)
				}
				got += fmt.Sprintf("%d %q %v %v", pr.Number, pr.Title, pr.Fixes, pr.Assignees)
			}
			if got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
		checkRuns(t, []runCase{{name: tt.name + " without the flag", stdin: tt.json, status: 2, stderr: "-json"}})
	}
}

//nolint:misspell // GitLab spells its keys so
func TestOnlyAPullRequestCloses(t *testing.T) {
	const (
		text  = `"It does not fix #1. Fixes #2, #3"`
		body  = `"body": ` + text
		whole = `"title": "T", ` + body
		site  = "https://github.com/acme/"
	)
	for _, tt := range []struct {
		name, json string
		closes     bool
	}{
		{"a pull request's event", `{"pull_request": {` + whole + `}}`, true},
		{"a body alone", `{` + body + `}`, true},
		{"a pull request as an issue", `{"issue": {"pull_request": {}, ` + whole + `}}`, true},
		{"a repository named issues", `{"url": "` + site + `issues/pull/7", ` + whole + `}`, true},
		{"a merge request's event", `{"object_kind": "merge_request", "object_attributes": {` + whole + `}}`, true},
		{"into the default branch", `{"base": {"ref": "main", "repo": {"default_branch": "main"}}, ` + whole + `}`, true},
		{"into a branch that may be the default", `{"base": {"ref": "1.x"}, ` + whole + `}`, true},

		{"into another branch", `{"repository": {"default_branch": "main"},
			"pull_request": {"base": {"ref": "1.x"}, ` + whole + `}}`, false},
		{"into another branch, by REST", `{"base": {"ref": "1.x", "repo": {"default_branch": "main"}}, ` + whole + `}`, false},
		{"into another branch on GitLab", `{"project": {"default_branch": "main"},
			"object_attributes": {"target_branch": "1.x", ` + whole + `}}`, false},
		{"a comment's event", `{"issue": {"pull_request": {}, "title": "T"}, "comment": {` + body + `}}`, false},
		{"a review's event", `{"pull_request": {"title": "T"}, "review": {` + body + `}}`, false},
		{"an issue's event", `{"issue": {` + whole + `}}`, false},
		{"an issue from gh", `{"url": "` + site + `web/issues/7", ` + whole + `}`, false},
		{"comments from gh", `{"comments": [{` + body + `}]}`, false},
		{"a review from gh", `{"authorAssociation": "NONE", ` + body + `}`, false},
		{"a REST review", `{"html_url": "` + site + `web/pull/7#pullrequestreview-3", ` + body + `}`, false},
		{"GitLab's comment event", `{"object_attributes": {"note": ` + text + `}}`, false},
		{"GitLab's REST note", `{"noteable_type": "MergeRequest", ` + body + `}`, false},
		{"GitLab's issue event", `{"object_kind": "issue", "object_attributes": {` + whole + `}}`, false},
	} {
		got := mustRun(t, "-json", tt.json)
		if strings.Contains(got, `"closes"`) != tt.closes || strings.Contains(got, `"problems"`) != tt.closes ||
			!strings.Contains(got, `"fixes":[`) {
			t.Errorf("%s gives %s", tt.name, got)
		}
	}
}

func TestJSONWithNothingToRead(t *testing.T) {
	const mergeGroup = `{"action": "checks_requested", "merge_group": {"head_commit": {"message": "Fixes#1"}}}`
	checkRuns(t, []runCase{
		{name: "no input to check", args: "-json -check", status: exitError, stderr: "<stdin>: the input is empty"},
		{name: "no input to squash", args: "-json -squash", stdin: " \r\n", status: exitError, stderr: "is empty"},
		{name: "an empty list", args: "-json -check", stdin: "[]"},
		{name: "a merge group passes", args: "-json -check -require testing", stdin: mergeGroup},
		{name: "a merge group has no squash", args: "-json -squash", stdin: mergeGroup, status: exitError,
			stderr: "needs a title"},
	})
}

func TestBoundedReaderFillsItsBuffer(t *testing.T) {
	r := &boundedReader{in: iotest.OneByteReader(strings.NewReader("12345")), bound: 9}
	var got []string
	for range 3 {
		n, err := r.Read(make([]byte, 3))
		got = append(got, fmt.Sprint(n, " ", err))
	}
	if want := "3 <nil>|2 <nil>|0 EOF"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONErrors(t *testing.T) {
	const a = `{"title":"A"}`
	large := `{"body":"` + strings.Repeat("x", prmeta.MaxSize+1) + `"}`
	cases := []runCase{
		{name: "no text", stdin: `[{"number":1},` + a + `]`,
			stderr: `<stdin>: JSON item 1: it has no "title" or "body"`},
		{name: "null", stdin: a + "null", stderr: "item 2: it has no"},
		{name: "no object", stdin: `[[[]],` + a + `]`, stderr: "item 1: a pull request cannot be a JSON array"},
		{name: "wrong type", stdin: `{"body":1}` + a, stderr: "item 1: body cannot be a JSON number"},
		{name: "wrong type in an event", stdin: `{"pull_request":{"title":[]}}` + a,
			stderr: "item 1: title cannot be a JSON array"},
		{name: "wrong type of number", stdin: `{"body":"","number":"7"}` + a,
			stderr: "item 1: number must be a whole number like 7, not a JSON string"},
		{name: "bad repository", stdin: `{"body":"","repository":{"full_name":"\u001b"}}` + a,
			stderr: `item 1: Parser.Repo is "\x1b"`},
		{name: "large body", stdin: large + a, stderr: "item 1: message too large"},
		{name: "cut object", stdin: a + `{"ti`, stderr: "item 2: the JSON is cut short"},
		{name: "cut array", stdin: "[" + a, stderr: "item 2: the JSON is cut short"},
		{name: "cut after a comma", stdin: "[" + a + ",", stderr: "item 2: the JSON is cut short"},
		{name: "cut page", stdin: "[[" + a + "]", stderr: "item 2: the JSON is cut short"},
		{name: "cut list", stdin: `{"items":[` + a + ",", stderr: "item 2: the JSON is cut short"},
		{name: "cut after a key", stdin: a + `{"items"`, stderr: "item 2: the JSON is cut short"},
		{name: "no object in a list", stdin: `{"items":[1,` + a + `]}`,
			stderr: "item 1: a pull request cannot be a JSON number"},
		{name: "stray bracket", stdin: a + "]", stderr: "item 2: "},
		{name: "prose", stdin: a + "Fixes #1", stderr: "item 2: "},
	}
	for i := range cases {
		cases[i].args, cases[i].status, cases[i].stdout = "-json", exitError, a+"\n"
	}
	checkRuns(t, cases)
}

func TestJSONCheckNamesThePullRequest(t *testing.T) {
	checkRuns(t, []runCase{{
		name: "by its number, or else its place",
		args: "-json -check", stdin: `[{"number":7,"title":"Fixes#1"},{"body":"/kind"}]`, status: 1,
		stdout: "<stdin>:1: fixes-not-closed: GitHub will not close `#1`; write `Fixes #1` (in the title of #7)\n" +
			"<stdin>:1" + noKind + " (in message 2)\n",
	}})
}

func TestJSONStreams(t *testing.T) {
	failure := errors.New("disk on fire")
	var out strings.Builder
	run([]string{"-json"}, io.MultiReader(strings.NewReader(`[{"title":"A"},`), iotest.ErrReader(failure)), &out, &out)
	if want := `{"title":"A"}` + "\nprmeta: <stdin>: JSON item 2: disk on fire\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestJSONStopsWhenAsked(t *testing.T) {
	for name, in := range map[string]string{
		"in a series":             `{}{}`,
		"in a page":               `[[{},{}]]`,
		"in a list":               `{"items":[{},{}]}{}`,
		"in a list that's broken": `{"items":[{},`,
	} {
		stop := errors.New("stop")
		calls := 0
		err := readItems(strings.NewReader(in), func([]byte) error {
			calls++
			return stop
		})
		if calls != 1 || !errors.Is(err, stop) {
			t.Errorf("%s: %d items, and the error %v", name, calls, err)
		}
	}
}

func TestJSONItemLimit(t *testing.T) {
	const a = `{"title":"A"}`
	padded := func(size int) string {
		const head, tail = `{"title":"A","pad":"`, `"}`
		return head + strings.Repeat("x", size-len(head)-len(tail)) + tail
	}
	long, each := "["+strings.Repeat(padded(maxItem/16)+",", 20)+a+"]", strings.Repeat(a+"\n", 21)
	checkRuns(t, []runCase{
		{name: "at the limit", args: "-json", stdin: padded(maxItem), stdout: a + "\n"},
		{name: "over it", args: "-json", stdin: padded(maxItem + 1), status: 2,
			stderr: "item 1: message too large: over the limit of 16777216 bytes of JSON"},
		{name: "long array", args: "-json", stdin: long, stdout: each},
		{name: "long slurped page", args: "-json", stdin: "[" + long + "]", stdout: each},
		{name: "long list", args: "-json", stdin: `[{"items":` + long + `,"b":1}]`, stdout: each},
		{name: "item with a long list", args: "-json", stdin: `{"title":"A","comments":` + long + `}`,
			stdout: a + "\n"},
	})
	filler := strings.Repeat("1", 2*maxItem)
	for name, head := range map[string]string{
		"a body":                a + `{"body":"`,
		"a key":                 "[" + a + `,{"`,
		"a top-level string":    a + `"`,
		"a number in an array":  a + `{"id":[`,
		"an item of a page":     "[[" + a + `,"`,
		"an item of a list":     `{"items":[` + a + `,"`,
		"a value after a list":  `{"items":[` + a + `],"b":"`,
		"a list that is a text": a + `{"comments":"`,
	} {
		var stdout, stderr strings.Builder
		in := strings.NewReader(head + filler)
		status := run([]string{"-json"}, in, &stdout, &stderr)
		got := fmt.Sprint(status, " ", stdout.String(), stderr.String())
		if want := "2 " + a + "\nprmeta: <stdin>: JSON item 2: message too large"; !strings.HasPrefix(got, want) {
			t.Errorf("%s with no end gives %q, want %q", name, got, want)
		}
		if read := int(in.Size()) - in.Len(); read > maxItem+1<<20 {
			t.Errorf("%s with no end is read for %d bytes", name, read)
		}
	}
}

func TestJSONNeedsItsFlag(t *testing.T) {
	checkRuns(t, []runCase{
		{name: "long", stdin: "[" + strings.Repeat(`{"title":"A"},`, 10_000) + "{}]", status: 2, stderr: "-json"},
		{name: "with a title", args: "-title T", stdin: `{"body":"A"}`, status: 2, stderr: "-json"},
	})
	for name, prose := range map[string]string{
		"a tag":                    "[WIP] A",
		"an array of numbers":      "[1]",
		"an empty array and prose": "[]byte is faster",
		"braces":                   "{a} is b",
		"an object and prose":      `{"a":1} is refused`,
		"a string":                 `"A"`,
		"an object and a NUL":      "{}\x00",
	} {
		if got := mustRun(t, "", prose); !strings.HasPrefix(got, `{"title":`) {
			t.Errorf("%s: %q gives %s", name, prose, got)
		}
	}
}
