package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func logOf(messages ...string) string { return strings.Join(messages, "\n\x00") + "\n\x00" }

func TestChangelogAndNotes(t *testing.T) {
	const note = "\n\n```release-note\nB.\n```"
	const plainLog = "commit aaaaaaa\nMerge: bbbbbbb ccccccc\nAuthor: A\n\n    Merge pull request #1 from a/b\n\n" +
		"commit ccccccc\nAuthor: A\n\n    fix: c\n\ncommit ddddddd\nAuthor: A\n\n    fix: d\n"
	checkRuns(t, []runCase{
		{name: "changes", args: "-changelog", stdin: logOf("fix: a (#1)"), stdout: "### Bug fixes\n\n- a (#1)\n"},
		{name: "notes", args: "-notes", stdin: logOf("A (#1)" + note), stdout: "### Changes\n\n- B. (#1)\n"},
		{name: "GitLab's JSON", args: "-json -changelog", stdin: `[{"iid":7,"title":"fix: a"}]`,
			stdout: "### Bug fixes\n\n- a (!7)\n"},
		{name: "the JSON tells the repository", args: "-json -changelog",
			stdin: `[{"url":"https://github.com/a/b/pull/9","title":"revert: it broke","body":"Reverts a/b#7"},
				{"url":"https://github.com/a/b/pull/7","title":"feat: a"}]`},
		{name: "only notes", args: "-changelog", stdin: logOf("docs: a" + note), stderr: "try -notes"},
		{name: "only entries", args: "-notes", stdin: logOf("fix: a"), stderr: "try -changelog"},
		{name: "neither", args: "-notes", stdin: logOf("docs: a")},
		{name: "most lack notes", args: "-notes", stdin: logOf("A (#3)"+note, "B (#2)", "C (#1)"),
			stdout: "### Changes\n\n- B. (#3)\n", stderr: "--base BRANCH --search 'merged:>DATE' --limit"},
		{name: "a none is an answer", args: "-notes", stdin: logOf("A (#3)"+note, "B (#2)\n\nChangelog: none", "C (#1)"),
			stdout: "### Changes\n\n- B. (#3)\n"},
		{name: "no parents", args: "-changelog", stdin: plainLog, status: exitError, stderr: "--parents"},
	})
}

// A corpusRun is a record of the corpus's runs.jsonl.
type corpusRun struct {
	ID, Stdin string
	Args      []string
	Want      struct {
		Status         int
		Matches, Lacks []string
	}
}

func TestCorpusRuns(t *testing.T) {
	dir := os.Getenv("PRMETA_CORPUS")
	if dir == "" {
		t.Skip("PRMETA_CORPUS is not set")
	}
	if !filepath.IsAbs(dir) { // it is from the module's root
		dir = filepath.Join("..", "..", dir)
	}
	records, err := os.ReadFile(filepath.Join(dir, "runs.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(records)) {
		var c corpusRun
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		var stdout strings.Builder
		if status := run(c.Args, strings.NewReader(c.Stdin), &stdout, io.Discard); status != c.Want.Status {
			t.Errorf("%s: status %d, want %d", c.ID, status, c.Want.Status)
		}
		for want, patterns := range map[bool][]string{true: c.Want.Matches, false: c.Want.Lacks} {
			for _, pattern := range patterns {
				if regexp.MustCompile("(?m)"+pattern).MatchString(stdout.String()) != want {
					t.Errorf("%s: %q matches %q: want %t", c.ID, &stdout, pattern, want)
				}
			}
		}
	}
}
