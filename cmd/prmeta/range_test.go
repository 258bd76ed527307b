package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

// A clone is a real repository in the current folder, which the user's settings do not reach.
type clone struct{ t *testing.T }

func newClone(t *testing.T) clone {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	t.Chdir(dir)
	for _, variable := range os.Environ() { // a hook that runs the tests names its own repository
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			t.Setenv(name, "")
			_ = os.Unsetenv(name) // Setenv restores it
		}
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "XDG_CONFIG_HOME": dir,
		"GIT_CEILING_DIRECTORIES": filepath.Dir(dir), "GIT_CONFIG_COUNT": "1",
		"GIT_CONFIG_KEY_0": "maintenance.auto", "GIT_CONFIG_VALUE_0": "false", // or it doubles the processes
		"GIT_AUTHOR_NAME": "A", "GIT_AUTHOR_EMAIL": "a@example.com", "GIT_AUTHOR_DATE": "2025-01-01T00:00:00Z",
		"GIT_COMMITTER_NAME": "C", "GIT_COMMITTER_EMAIL": "c@example.com", "GIT_COMMITTER_DATE": "2025-01-01T00:00:00Z",
	} {
		t.Setenv(name, value)
	}
	c := clone{t}
	c.git("init", "-q", "-b", "main", "--template=")
	c.git("commit", "-q", "--allow-empty", "-m", "Start")
	return c
}

func (c clone) git(args ...string) string {
	c.t.Helper()
	out, err := git("", args...)
	if err != nil {
		c.t.Fatal(err)
	}
	return out
}

// commit commits a file whose text is the message, and returns the hash.
func (c clone) commit(file, message string) string {
	c.t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		c.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(message), 0o600); err != nil {
		c.t.Fatal(err)
	}
	c.git("add", file)
	c.git("commit", "-q", "-m", message)
	return c.git("rev-parse", "HEAD")
}

func fixes(items ...string) string { return "### Bug fixes\n\n- " + strings.Join(items, "\n- ") + "\n" }

func TestRange(t *testing.T) {
	c := newClone(t)
	c.commit("web/a", "fix: a (#1)")
	c.git("tag", "v1")
	c.commit("web/b", "fix: b (#2)\n\n/kind")
	hash := c.commit("api/c", "fix: c (#3)\n\nRelease note: C.")
	c.git("tag", "-a", "-m", "Two", "v2")
	c.commit("v1", "fix: d (#4)") // a file named like the tag
	c.git("config", "log.showSignature", "true")
	c.git("config", "format.pretty", "oneline")
	c.git("config", "color.ui", "always")
	checkRuns(t, []runCase{
		{name: "two tags", args: "-changelog -range v1..v2", stdout: fixes("c (#3)", "b (#2)")},
		{name: "up to HEAD", args: "-changelog -range v2..", stdout: fixes("d (#4)")},
		{name: "a first release", args: "-changelog -range v1", stdout: fixes("a (#1)")},
		{name: "no earlier tag", args: "-changelog -range ..v1", stdout: fixes("a (#1)")},
		{name: "an empty range", args: "-changelog -range v2..v2"},
		{name: "a folder", args: "-changelog -range v1.. -path web", stdout: fixes("b (#2)")},
		{name: "two folders", args: "-changelog -range v1.. -path web/ -path api", stdout: fixes("c (#3)", "b (#2)")},
		{name: "a folder with nothing new", args: "-changelog -range v2.. -path web"},
		{name: "notes", args: "-notes -range v1..v2", stdout: "### Changes\n\n- C. (#3)\n"},
		{name: "no problems", args: "-check -range v1.. -path api"},

		{name: "a mistyped folder", args: "-changelog -range v1.. -path wbe", status: exitError, stderr: `-path "wbe"`},
		{name: "an unknown tag", args: "-changelog -range v0..v1", status: exitError, stderr: `commit "v0"`},
		{name: "three dots", args: "-changelog -range v1...v2", status: exitError, stderr: "write -range as"},
		{name: "a negation", args: "-changelog -range ^v1", status: exitError, stderr: `"^v1"`},
		{name: "an option", args: "-changelog -range=--output=out", status: exitError, stderr: `"--output=out"`},
		{name: "an option as a path", args: "-changelog -range v1.. -path=--output=out", status: exitError, stderr: "-path"},
		{name: "with a file", args: "-range v1.. a.txt", status: exitError, stderr: "-range goes with no file"},
		{name: "a path alone", args: "-path web", status: exitError, stderr: "-path needs -range"},
	})
	if status := c.git("status", "--porcelain"); status != "" {
		t.Errorf("the clone has changed: %s", status)
	}
	got := mustRun(t, "-range v1..v2 -path api", "")
	if strings.Count(got, "\n") != 1 || !strings.Contains(got, `"commit":"`+hash) || !strings.Contains(got, "a@example.com") {
		t.Errorf("the JSON is %s", got)
	}
	var stdout strings.Builder
	if run([]string{"-check", "-range", "v1..v2"}, nil, &stdout, &stdout) != exitProblems ||
		!strings.HasPrefix(stdout.String(), "v1..v2:3: malformed-command") {
		t.Errorf("-check gives %q", &stdout)
	}
}

func TestRangeNeedsAWholeClone(t *testing.T) {
	c := newClone(t)
	c.commit("a", "fix: a (#1)")
	c.git("tag", "v1")
	c.commit("b", "fix: b (#2)")
	c.commit("c", "fix: c (#3)")
	source := "file://" + filepath.ToSlash(c.git("rev-parse", "--show-toplevel"))
	c.git("clone", "-q", "--depth=1", source, "shallow")
	t.Chdir("shallow")
	const advice = "fetch-depth: 0"
	checkRuns(t, []runCase{{name: "no tag", args: "-changelog -range v1..", status: exitError, stderr: advice}})
	c.git("fetch", "-q", "--depth=1", "origin", "tag", "v1")
	checkRuns(t, []runCase{{name: "cut inside", args: "-changelog -range v1..", status: exitError, stderr: advice}})
	c.git("fetch", "-q", "--depth=3")
	checkRuns(t, []runCase{{name: "cut below", args: "-changelog -range v1..", stdout: fixes("c (#3)", "b (#2)")}})

	outside := t.TempDir()
	t.Chdir(outside)
	checkRuns(t, []runCase{{name: "no repository", args: "-range v1..", status: exitError, stderr: "must run in a clone"}})
	t.Setenv("PATH", outside)
	checkRuns(t, []runCase{{name: "no git", args: "-range v1..", status: exitError, stderr: "install it"}})
}

func TestRangeLeavesOutBackports(t *testing.T) {
	c := newClone(t)
	c.git("branch", "release")
	picked := c.commit("a", "fix: picked (#1)")
	copied := c.commit("b", "fix: copied (#2)")
	c.commit("c", "fix: rewritten (#3)")
	c.commit("d", "fix: named (#4)")
	withdrawn := c.commit("e", "fix: withdrawn from the release (#5)")
	regretted := c.commit("f", "fix: regretted (#6)")
	c.git("revert", "--no-commit", regretted)
	c.git("commit", "-q", "-m", "Revert \"fix: regretted (#6)\" (#7)\n\nThis reverts commit "+regretted+".")
	c.commit("g", "fix: one title")

	c.git("checkout", "-q", "release")
	c.commit("h", "fix: one title")
	c.git("cherry-pick", "-x", picked, regretted, withdrawn)
	c.git("revert", "--no-edit", "HEAD")
	c.git("cherry-pick", "--no-commit", copied)
	c.git("commit", "-q", "-m", "Another title")
	c.commit("c", "fix: rewritten (#3) (#8)")
	c.commit("d", "[1.x] Mend it (#9)\n\nBackport of #4")
	want := fixes("one title ("+c.git("rev-parse", "main")[:7]+")", "withdrawn from the release (#5)") +
		"\n### Reverts\n\n- fix: regretted (#7)\n"
	checkRuns(t, []runCase{{name: "each kind", args: "-changelog -range release..main", stdout: want}})
}

func TestRangeAfterTheReleaseIsMergedBack(t *testing.T) {
	c := newClone(t)
	c.git("branch", "release")
	picked := c.commit("a", "fix: picked (#1)")
	copied := c.commit("b", "fix: copied (#2)")
	c.git("checkout", "-q", "-b", "topic")
	c.commit("c", "fix: in a picked merge")
	c.git("checkout", "-q", "main")
	c.git("merge", "-q", "--no-ff", "-m", "Merge pull request #3 from ann/topic\n\nfix: all\n\nRelease note: All.", "topic")
	c.commit("d", "fix: new (#4)")
	c.git("checkout", "-q", "release")
	c.git("commit", "-q", "--allow-empty", "-m", "Prepare the release")
	c.git("cherry-pick", "-x", picked)
	c.git("cherry-pick", copied)
	c.git("cherry-pick", "-x", "-m", "1", "main^")
	c.git("checkout", "-q", "main")
	c.git("merge", "-q", "--no-edit", "release")
	checkRuns(t, []runCase{
		{name: "changes", args: "-changelog -range release..main", stdout: fixes("new (#4)")},
		{name: "notes", args: "-notes -range release..main", stderr: "no release notes"},
	})
}

func TestRangeWithAPickThatIsRevertedBeforeItsOriginIsMerged(t *testing.T) {
	c := newClone(t)
	c.git("branch", "release")
	c.git("checkout", "-q", "-b", "topic")
	origin := c.commit("a", "fix: a")
	c.git("checkout", "-q", "main")
	c.commit("b", "fix: b (#2)")
	c.git("cherry-pick", "-x", origin)
	c.git("revert", "--no-edit", "HEAD")
	c.git("merge", "-q", "--no-ff", "-m", "Merge pull request #1 from ann/topic\n\nfix: a", "topic")
	c.git("checkout", "-q", "release")
	c.git("commit", "-q", "--allow-empty", "-m", "Prepare the release")
	c.git("cherry-pick", origin)
	checkRuns(t, []runCase{{name: "both have it", args: "-changelog -range release..main", stdout: fixes("b (#2)")}})
}

func TestRangeWithABackportThatIsRevertedByNumber(t *testing.T) {
	c := newClone(t)
	c.git("branch", "release")
	c.commit("a", "fix: a (#1)")
	c.git("checkout", "-q", "release")
	c.commit("a", "fix: a (#1) (#2)")
	c.commit("a", "revert: it broke (#3)\n\nReverts acme/web#2")
	checkRuns(t, []runCase{{name: "the release lacks it", args: "-changelog -repo acme/web -range release..main",
		stdout: fixes("a (#1)")}})
}

func TestPathIsFromTheCurrentFolder(t *testing.T) {
	c := newClone(t)
	c.commit("web/a", "fix: a (#1)")
	c.commit("api/b", "fix: b (#2)")
	t.Chdir("web")
	checkRuns(t, []runCase{{name: "a dot", args: "-changelog -range HEAD -path .", stdout: fixes("a (#1)")}})
}

func TestRangeKnowsRebasedReverts(t *testing.T) {
	c := newClone(t)
	old := c.commit("a", "fix: a")
	c.git("tag", "v1")
	c.commit("a2", "fix: a (#2)")
	c.commit("b", "fix: b (#3)")
	c.commit("c", "Revert \"fix: a\" (#4)\n\nThis reverts commit "+old+".")
	c.commit("d", "Revert \"fix: b\"\n\nThis reverts commit "+strings.Repeat("1", 40)+".")
	checkRuns(t, []runCase{{name: "only a lost hash yields to the title", args: "-changelog -range v1..",
		stdout: fixes("a (#2)") + "\n### Reverts\n\n- fix: a (#4)\n"}})
}

func TestOriginFillsTheParser(t *testing.T) {
	c := newClone(t)
	for _, tt := range []struct {
		url   string
		flags prmeta.Parser
		want  string
	}{
		{url: "https://ann:word@github.com/acme/web.git", want: "github.com acme/web "},
		{url: "git@gitlab.com:acme/tools/cli.git", want: "gitlab.com acme/tools/cli gitlab"},
		{url: "ssh://git@codeberg.org:2222/acme/web/", want: "codeberg.org acme/web gitea"},
		{url: "https://example.com:8443/acme/web", want: "example.com:8443 acme/web "},
		{url: "work:acme/web", want: " acme/web "},
		{url: "/srv/acme/web.git", want: "  "},
		{url: "../acme/web", want: "  "},
		{url: "https://example.com/web", want: "  "},
		{url: "https://example.com/git/acme/web", flags: prmeta.Parser{Host: "example.com/git"}, want: "example.com/git acme/web "},
		{url: "git@gitlab.com:a/b", flags: prmeta.Parser{Repo: "c/d", Forge: "github"}, want: "gitlab.com c/d github"},
	} {
		c.git("config", "remote.origin.url", tt.url)
		p := withOrigin(tt.flags)
		if got := p.Host + " " + p.Repo + " " + string(p.Forge); got != tt.want {
			t.Errorf("%s gives %q, want %q", tt.url, got, tt.want)
		}
	}
}
