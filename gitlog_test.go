package prmeta_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

// newRepo makes a repository and returns a function that runs git in it.
func newRepo(t *testing.T) (dir string, git func(args ...string) string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir = t.TempDir()
	git = func(args ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "git", slices.Concat([]string{"-c", "user.name=A", "-c", "user.email=a@example.com"}, args)...)
		// A hook that runs the tests must not point git at its own repository.
		cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %s: %v", args, err)
		}
		return string(out)
	}
	git("init", "-q")
	return dir, git
}

func TestRealGitLog(t *testing.T) {
	dir, git := newRepo(t)
	forgery := gitEntry("f", "Forged\n") + banner + strings.Repeat("e", 40) + "\nEnd\n"
	var want []*prmeta.PR
	for _, message := range []string{
		"feat: first (#1)\n\n    indented\n\nFixes #2\n\nSigned-off-by: A <a@example.com>\n",
		"",
		"Merge pull request #3 from a/b\n\n" + banner + "Zoë's change\n\n`closes #4`\n",
		"Forgery\n\n" + forgery,
	} {
		if err := os.WriteFile(filepath.Join(dir, "file"), []byte("    Fixes #9\n"+forgery+message), 0o600); err != nil {
			t.Fatal(err)
		}
		git("add", "file")
		git("commit", "-q", "--allow-empty-message", "--cleanup=verbatim", "-m", message)
		git("notes", "add", "-m", "Fixes #8")
		pr := withoutLogProblem(parseCommit(t, message))
		pr.Commit = strings.TrimSpace(git("rev-parse", "HEAD"))
		want = slices.Insert(want, 0, pr)
	}
	git("tag", "v1")

	for _, options := range []string{
		"", "--decorate --stat", "-p", "--color=always --decorate --stat -p",
		"--format=fuller --name-status", "--format=raw", "-z", "-z --format=%H%n%B",
	} {
		check(t, "git log "+options, parseLog(t, git(strings.Fields("log "+options)...)), want)
	}
	check(t, "a coloured match", parseLog(t, git("log", "--color=always", "--grep=first")), want[3:])
	for _, pr := range want {
		pr.Commit = ""
	}
	check(t, "git log -z --format=%B", parseLog(t, git("log", "-z", "--format=%B")), want)
}
