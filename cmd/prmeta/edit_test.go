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

func TestEdit(t *testing.T) {
	huge := strings.Repeat("x", prmeta.MaxSize+1)
	const title = `{"title":"T"}` + "\n"
	checkRuns(t, []runCase{
		{name: "only comments", args: "-edit", stdin: "\n# Fixes #1\n", stdout: "{}\n"},
		{name: "CRLF", args: "-edit", stdin: "T \r\n# a\r\n" + scissors + "\r\n+<!--\r\n", stdout: title},
		{name: "large diff", args: "-edit", stdin: "T\n" + scissors + "\n" + huge, stdout: title},
		{name: "large message", args: "-edit", stdin: "T\n#" + huge + "\nlost", status: 2, stderr: "too large"},
		{name: "line of the file", args: "-edit -check", stdin: "\n# a\nT\n\n\n# b\n/kind\n",
			status: 1, stdout: "<stdin>:7" + noKind + "\n"},
	})
}

func TestEditAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	git := func(args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "git",
			slices.Concat([]string{"-c", "user.name=A", "-c", "user.email=a@example.com"}, args)...)
		// A hook that runs the tests must not point git at its own repository.
		cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
			"XDG_CONFIG_HOME="+dir, "GIT_EDITOR=:")
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %s: %v", args, err)
		}
		return string(out)
	}
	git("init", "-q")
	for name, text := range map[string]string{
		"file":    "// This does not fix #3\n<!--\n",
		"message": "\nfix: leak  \n\n\n# Fixes #1\n\n #indented\n`closes` it\n#2 is dropped\nFixes #4\t\n\n\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	git("add", "file")
	git("commit", "-q", "-v", "-e", "-F", "message")
	edited, err := os.ReadFile(filepath.Join(dir, ".git", "COMMIT_EDITMSG"))
	if err != nil || !strings.Contains(string(edited), "does not fix #3") {
		t.Fatalf("git's file is %q, %v; want a diff in it", edited, err)
	}
	if got, want := mustRun(t, "-edit", string(edited)), mustRun(t, "", git("log", "-z", "--format=%B")); got != want {
		t.Errorf("got %swant %s", got, want)
	}
	if got := mustRun(t, "-edit -check", string(edited)); got != "" {
		t.Errorf("-check reports %s", got)
	}
}
