package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

const (
	banner   = "Automatic merge from submit-queue\n\n"
	gitEntry = "commit abcdef1\nAuthor: A\n\n    T\n    \n    /kind\n"
	noKind   = ": malformed-command: `/kind` has no argument, so bots will ignore or misread it; " +
		"write `/kind name` on a line of its own"
)

// A runCase is one run of the command, and what it should give.
type runCase struct {
	name, args, stdin string
	status            int
	stdout, stderr    string // stderr need only be a part
}

func checkRuns(t *testing.T, cases []runCase) {
	t.Helper()
	for _, tt := range cases {
		t.Run(tt.name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			status := run(strings.Fields(tt.args), strings.NewReader(tt.stdin), &stdout, &stderr)
			stderrOK := strings.Contains(stderr.String(), tt.stderr) && (tt.stderr != "" || stderr.Len() == 0)
			if status != tt.status || stdout.String() != tt.stdout || !stderrOK {
				t.Errorf("got status %d, stdout %q, stderr %q\nwant status %d, stdout %q, stderr %q",
					status, &stdout, &stderr, tt.status, tt.stdout, tt.stderr)
			}
		})
	}
}

// mustRun returns what a run that succeeds prints.
func mustRun(t *testing.T, args, stdin string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := run(strings.Fields(args), strings.NewReader(stdin), &stdout, &stderr); status != exitOK {
		t.Fatalf("prmeta %s: status %d, stderr %q", args, status, &stderr)
	}
	return stdout.String()
}

func TestRun(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"a.txt": "A", "-b": "B", "template.md": "\xff\xfeS\x00a\x00y\x00.\x00"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	huge := strings.Repeat("x", prmeta.MaxSize+1)
	checkRuns(t, []runCase{
		{name: "nothing"},
		{name: "files and stdin", args: "a.txt - a.txt", stdin: "<b> & c",
			stdout: `{"title":"A"}` + "\n" + `{"description":"<b> & c","what":"<b> & c"}` + "\n" + `{"title":"A"}` + "\n"},
		{name: "pretty", args: "-pretty a.txt", stdout: "{\n  \"title\": \"A\"\n}\n"},
		{name: "terminal controls", stdin: "é\x1b\x7f\u009b\u202ea",
			stdout: `{"title":"é\u001b\u007f\u009b\u202ea"}` + "\n"},
		{name: "title", args: "-title T", stdin: "W (#1a)",
			stdout: `{"title":"T","description":"W (#1a)","what":"W (#1a)"}` + "\n"},
		{name: "template", args: "-title= -template template.md", stdin: "Say. W",
			stdout: `{"description":"W","what":"W"}` + "\n"},
		{name: "no template", args: "-template none.md", status: 2, stderr: "none.md"},
		{
			name: "trackers", args: "-title= -trackers OPS,A", stdin: "a-1",
			stdout: `{"description":"a-1",` +
				`"tickets":[{"key":"A-1","span":{"start":0,"end":3,"line":1}}]}` + "\n",
		},
		{name: "comment", args: "-title= -author ada", stdin: "/cc",
			stdout: `{"commands":[{"name":"cc","span":{"start":0,"end":3,"line":1}}],"cc":["ada"]}` + "\n"},
		{
			name: "forge", args: "-forge gitlab -host h.io -repo a/b", stdin: "A !1 https://h.io/c/d/-/issues/2",
			stdout: `{"title":"A !1 https://h.io/c/d/-/issues/2",` +
				`"links":[{"ref":"a/b!1","span":{"start":2,"end":4,"line":1}},` +
				`{"ref":"c/d#2","span":{"start":5,"end":32,"line":1}}]}` + "\n",
		},

		{name: "clean", args: "-check a.txt"},
		{name: "problem", args: "-check", stdin: "T\n/kind", status: 1, stdout: "<stdin>:2" + noKind + "\n"},
		{name: "problem in a commit", args: "-check", stdin: gitEntry, status: 1,
			stdout: "<stdin>:3" + noKind + " (in commit abcdef1)\n"},
		{
			name: "problems in a dump", args: "-check", stdin: banner + "/kind\n" + banner + "/kind\n", status: 1,
			stdout: "<stdin>:3" + noKind + " (in message 1)\n<stdin>:3" + noKind + " (in message 2)\n",
		},
		{
			name: "problem in the title", args: "-check -title Fixes#1", status: 1,
			stdout: "<stdin>:1: fixes-not-closed: GitHub will not close `#1`; write `Fixes #1` (in the title)\n",
		},
		{name: "an error outranks a problem", args: "-check", stdin: huge + "\n" + banner + "/kind",
			status: 2, stdout: "<stdin>:3" + noKind + " (in message 2)\n", stderr: "too large"},

		{name: "missing file", args: "b\x1b.txt a.txt", status: 2, stdout: `{"title":"A"}` + "\n", stderr: `b\x1b.txt`},
		{name: "folder", args: ".", status: 2, stderr: "prmeta: .: reading message 1"},
		{name: "large message", stdin: huge + "\x00A", status: 2, stdout: `{"title":"A"}` + "\n",
			stderr: "<stdin>: message too large"},
		{name: "large body", args: "-title T", stdin: huge, status: 2, stderr: "too large"},
		{name: "two bodies", args: "-title T a.txt a.txt", status: 2, stderr: "one body"},
		{name: "two kinds of input", args: "-json -edit", status: 2, stderr: "only one of"},
		{name: "a title for JSON", args: "-json -title T", status: 2, stderr: "only one of"},
		{name: "flag after a file", args: "a.txt -check", status: 2, stderr: "flags come first, but -check"},
		{name: "file named like a flag", args: "a.txt -b", stdout: `{"title":"A"}` + "\n" + `{"title":"B"}` + "\n"},
		{name: "bad flag", args: "-x", status: 2, stderr: "prmeta -h"},
		{name: "bad repo", args: "-repo web", status: 2, stderr: `"owner/name"`},
	})
}

func TestControlIsEscapedAtAnyOffset(t *testing.T) {
	for n := range 17 {
		for control, escaped := range map[string]string{"\x7f": `\u007f`, "\u009b": `\u009b`, "~é": "~é"} {
			pad := strings.Repeat("a", n+1)
			if got, want := mustRun(t, "", pad+control+pad), `{"title":"`+pad+escaped+pad+"\"}\n"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestHelpAndVersion(t *testing.T) {
	for arg, want := range map[string]string{"-h": "git log | prmeta", "-help": "-forge name", "-version": "prmeta "} {
		var stdout, stderr strings.Builder
		if status := run([]string{arg}, nil, &stdout, &stderr); status != 0 ||
			!strings.Contains(stdout.String(), want) {
			t.Errorf("%s gives status %d and %q", arg, status, &stdout)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestWriteErrorStopsReading(t *testing.T) {
	for _, args := range [][]string{nil, {"-check"}} {
		var stderr strings.Builder
		log := strings.NewReader(strings.Repeat("/kind\x00", 100_000))
		if status := run(args, log, fullDisk{}, &stderr); status != 2 ||
			stderr.String() != "prmeta: disk full\n" || log.Len() == 0 {
			t.Errorf("%s: status %d, stderr %q, %d bytes unread", args, status, &stderr, log.Len())
		}
	}
}

func TestChangelogFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("older.log", []byte("feat: stack crates (#1)"), 0o600); err != nil {
		t.Fatal(err)
	}
	const newer = "feat: label crates (#2)"
	cases := []runCase{
		{name: "several files make one list", args: "-changelog - older.log", stdin: newer,
			stdout: "### Features\n\n- label crates (#2)\n- stack crates (#1)\n"},
		{name: "notes from JSON", args: "-notes -json", stdin: `[{"number": 2, "body": "Release note: Labels."}]`,
			stdout: "### Changes\n\n- Labels. (#2)\n"},
		{name: "a hint is no failure", args: "-notes older.log", stderr: "try -changelog"},
		{name: "what a failed git leaves", args: "-changelog", status: exitError, stderr: "the input is empty"},
		{name: "no pull requests", args: "-changelog -json", stdin: "[]"},
		{name: "a missing file", args: "-changelog older.log none.log", status: exitError, stderr: "none.log"},
		{name: "a bad item", args: "-changelog -json", stdin: `[{"title": "feat: a"}, {}]`,
			status: exitError, stderr: "item 2"},
		{name: "a log that cannot be split", args: "-changelog", stdin: "1a2b3c4 feat: a\n5d6e7f8 fix: b\n",
			status: exitError, stderr: "<stdin>: "},
		{name: "both", args: "-changelog -notes", status: exitError, stderr: "only one of -changelog and -notes"},
	}
	for _, other := range []string{"-check", "-squash -json", "-pretty", "-edit"} {
		for _, args := range []string{"-changelog " + other, "-notes " + other} {
			cases = append(cases, runCase{name: args, args: args, status: exitError, stderr: "go with none of"})
		}
	}
	checkRuns(t, cases)
}

func TestTemplateCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	const template = "## Summary\nSay what it does.\n\n## Testing\n"
	if err := os.WriteFile("template.md", []byte(template), 0o600); err != nil {
		t.Fatal(err)
	}
	event := func(key, body string) string { return fmt.Sprintf(`{%q: {"title": "T", "body": %q}}`, key, body) }
	for _, tt := range []struct{ name, json, want string }{
		{"filled in", event("pull_request", template+"By hand.\n\nRelease note: none"), ""},
		{"a section deleted", event("pull_request", "## Summary\nRetries.\n\nRelease note: none"), "unfilled-section"},
		{"untouched", event("pull_request", template), "unfilled-section unfilled-section unfilled-template"},
		{"an issue has no such template", event("issue", ""), ""},
	} {
		var stdout strings.Builder
		args := []string{"-json", "-check", "-template", "template.md", "-require", "testing, release-note"}
		status := run(args, strings.NewReader(tt.json), &stdout, io.Discard)
		codes := slices.Sorted(slices.Values(regexp.MustCompile(`unfilled-\w+`).FindAllString(stdout.String(), -1)))
		if got := strings.Join(codes, " "); got != tt.want || status != min(len(codes), exitProblems) {
			t.Errorf("%s: got status %d and %q, want %q", tt.name, status, &stdout, tt.want)
		}
	}
	checkRuns(t, []runCase{{name: "no title", args: "-json -check -require testing", stdin: `{"body": "b"}`,
		status: exitError, stderr: "needs the pull request's title"}})
	var stdout strings.Builder
	run([]string{"-title", "T", "-check", "-template", "template.md"}, strings.NewReader(""), &stdout, io.Discard)
	if got := stdout.String(); !strings.Contains(got, "unfilled-template") || strings.Contains(got, "in the title") {
		t.Errorf("an empty body gives %q", got)
	}
}

func TestEmptyTemplateStillChecks(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, template := range []string{"", "\uFEFF", " \r\n"} {
		if err := os.WriteFile("template.md", []byte(template), 0o600); err != nil {
			t.Fatal(err)
		}
		args := []string{"-title", "T", "-check", "-template", "template.md"}
		for body, want := range map[string]int{"": exitProblems, "It retries.": exitOK} {
			if status := run(args, strings.NewReader(body), io.Discard, io.Discard); status != want {
				t.Errorf("template %q and body %q give status %d, want %d", template, body, status, want)
			}
		}
	}
}

func TestIgnore(t *testing.T) {
	const text = "T\n\nFixes#1\n/kind"
	checkRuns(t, []runCase{
		{name: "one code", args: "-check -ignore fixes-not-closed", stdin: text, status: exitProblems,
			stdout: "<stdin>:4" + noKind + "\n"},
		{name: "a list, in any case", args: "-check -ignore Fixes-Not-Closed,malformed-command,", stdin: text},
		{name: "repeated", args: "-check -ignore fixes-not-closed -ignore malformed-command", stdin: text},
		{name: "in JSON", args: "-ignore malformed-command", stdin: "/kind",
			stdout: `{"commands":[{"name":"kind","span":{"start":0,"end":5,"line":1}}]}` + "\n"},
		{name: "an unknown code", args: "-ignore typo", status: exitError,
			stderr: `unknown code "typo"; the codes are: closes-unintended conflicting-notes`},
	})
}

func TestIgnoreKnowsEveryCode(t *testing.T) {
	files, err := filepath.Glob(filepath.Join("..", "..", "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var declared []prmeta.ProblemCode
	constant := regexp.MustCompile(`\bProblem\w+ +ProblemCode = "(.+?)"`)
	for _, name := range files {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range constant.FindAllSubmatch(source, -1) {
			declared = append(declared, prmeta.ProblemCode(match[1]))
		}
	}
	if slices.Sort(declared); !slices.Equal(problemCodes, declared) {
		t.Errorf("problemCodes is %s; want %s", problemCodes, declared)
	}
}
