package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

// isolateGit moves the test to an empty folder, in which git has no settings.
func isolateGit(t *testing.T) {
	t.Helper()
	// A hook that runs the tests must not point git at its own repository.
	for _, v := range os.Environ() {
		if name, _, _ := strings.Cut(v, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "") // to have it restored
			if err := os.Unsetenv(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("XDG_CONFIG_HOME", dir)
	t.Setenv("GIT_EDITOR", "true")
}

func TestEdit(t *testing.T) {
	isolateGit(t)
	huge := strings.Repeat("x", prmeta.MaxSize+1)
	const title = `{"title":"T"}` + "\n"
	checkRuns(t, []runCase{
		{name: "only comments", args: "-edit", stdin: "\n# Fixes #1\n", stdout: "{}\n"},
		{name: "CRLF", args: "-edit", stdin: "T \r\n# a\r\n#" + scissors + "\r\n+<!--\r\n", stdout: title},
		{name: "large diff", args: "-edit", stdin: "T\n#" + scissors + "\n" + huge, stdout: title},
		{name: "large message", args: "-edit", stdin: "T\n#" + huge + "\nlost", status: 2, stderr: "too large"},
		{name: "line of the file", args: "-edit -check", stdin: "\n# a\nT\n\n\n# b\n/kind\n",
			status: 1, stdout: "<stdin>:7" + noKind + "\n"},
	})
}

func TestEditWithoutGit(t *testing.T) {
	isolateGit(t)
	t.Setenv("PATH", t.TempDir())
	checkRuns(t, []runCase{
		{name: "only # starts a comment", args: "-edit", stdin: "# a\n; T\n", stdout: `{"title":"; T"}` + "\n"},
	})
}

func TestEditAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	const (
		plain    = "\nfix: leak  \n\n\n# Fixes #1\n\n #indented\n`closes` it\n#2 is dropped\nFixes #4\t\n\n\n"
		numbered = "#412 Fix a leak\n\n; a\n// b\n\nFixes #4\n"
	)
	for _, tt := range []struct{ name, key, value, flag, message string }{
		{"default", "core.other", "1", "--edit", plain},
		{"character", "core.commentChar", ";", "--edit", numbered},
		{"string", "core.commentString", "//", "--edit", numbered},
		{"auto", "core.commentChar", "auto", "--edit", numbered},
		{"auto with # free", "core.commentChar", "auto", "--edit", "T\n\n;\n"},
		{"auto with no editor", "core.commentChar", "auto", "--no-edit", numbered},
		{"no editor", "core.other", "1", "--no-edit", numbered},
		{"no editor, but told to strip", "commit.cleanup", "strip", "--no-edit", numbered},
		{"an editor, but told to keep", "commit.cleanup", "scissors", "--edit", numbered},
	} {
		t.Run(tt.name, func(t *testing.T) {
			isolateGit(t)
			mustGit(t, "init", "-q")
			mustGit(t, "config", tt.key, tt.value)
			if err := os.WriteFile("file", []byte("// This does not fix #3\n<!--\n%\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			mustGit(t, "add", "file")
			commitAsHook(t, "-v", tt.flag, "-m", tt.message)
			edited, err := os.ReadFile(filepath.Join(".git", "COMMIT_EDITMSG"))
			hasDiff := strings.Contains(string(edited), "does not fix #3")
			if err != nil || hasDiff != (tt.flag == "--edit") {
				t.Fatalf("git's file is %q, %v", edited, err)
			}
			got, want := mustRun(t, "-edit", string(edited)), mustRun(t, "", mustGit(t, "log", "-z", "--format=%B"))
			if got != want {
				t.Errorf("got %swant %s", got, want)
			}
			if got := mustRun(t, "-edit -check", string(edited)); got != "" {
				t.Errorf("-check reports %s", got)
			}
		})
	}
}

func TestHookReadsAMessageGivenOnTheCommandLine(t *testing.T) {
	isolateGit(t)
	t.Setenv("GIT_EDITOR", ":")
	checkRuns(t, []runCase{
		{name: "no editor ran", args: "-edit -check", stdin: "#12 does not fix #7\n", status: exitProblems,
			stdout: "<stdin>:1: closes-unintended: GitHub will close `#7`, although the text does not claim to fix it; " +
				"put no closing keyword before it, as in `See #7`\n"},
		{name: "a script's editor ran", args: "-edit -check", stdin: "T\n\n# Hints\n#\n# On branch not fix #7\n"},
	})
}

// commitAsHook commits, and leaves GIT_EDITOR as git has set it for the commit-msg hook.
func commitAsHook(t *testing.T, args ...string) {
	t.Helper()
	const hook = "#!/bin/sh\nprintf %s \"$GIT_EDITOR\" >editor\n"
	mustGit(t, "config", "core.hooksPath", ".git")
	if err := os.WriteFile(filepath.Join(".git", "commit-msg"), []byte(hook), 0o700); err != nil {
		t.Fatal(err)
	}
	mustGit(t, slices.Concat([]string{"commit", "-q"}, args)...)
	editor, err := os.ReadFile("editor")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_EDITOR", string(editor))
}

func mustGit(t *testing.T, args ...string) string {
	t.Helper()
	args = slices.Concat([]string{"-c", "user.name=A", "-c", "user.email=a@example.com"}, args)
	out, err := exec.CommandContext(t.Context(), "git", args...).Output()
	if err != nil {
		t.Fatalf("git %s: %v", args, err)
	}
	return string(out)
}
