package prmeta_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/org/prmeta"
)

// Every commit of a repo has this author and date, so its hashes do not vary.
const (
	repoAuthor = "Zoë Q <zoe@example.com>"
	repoDate   = "2024-03-05T06:07:08+05:30"
)

// A repo is a real git repository.
type repo struct {
	t       *testing.T
	dir     string
	history []*prmeta.PR // what its log should give
}

func newRepo(t *testing.T, initOptions ...string) *repo {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	r := &repo{t: t, dir: t.TempDir()}
	r.git(append([]string{"init", "-q", "-b", "main"}, initOptions...)...)
	return r
}

func (r *repo) git(args ...string) string {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), "git", args...)
	// A hook that runs the tests must not point git at its own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Dir, cmd.Env = r.dir, append(cmd.Env,
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "XDG_CONFIG_HOME="+r.dir,
		"GIT_AUTHOR_NAME=Zoë Q", "GIT_AUTHOR_EMAIL=zoe@example.com", "GIT_AUTHOR_DATE="+repoDate,
		"GIT_COMMITTER_NAME=C", "GIT_COMMITTER_EMAIL=c@example.com", "GIT_COMMITTER_DATE=2025-01-01T00:00:00Z")
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v", args, err)
	}
	return string(out)
}

func (r *repo) log(options string) []*prmeta.PR {
	r.t.Helper()
	return parseLog(r.t, r.git(strings.Fields("log "+options)...))
}

func (r *repo) write(name, text string) string {
	r.t.Helper()
	name = filepath.Join(r.dir, name)
	if err := os.WriteFile(name, []byte(text), 0o700); err != nil {
		r.t.Fatal(err)
	}
	return name
}

// commit commits a file with that name and text.
func (r *repo) commit(message, name, text string) {
	r.t.Helper()
	r.write(name, text)
	r.git("add", name)
	r.git("commit", "-q", "--allow-empty-message", "--cleanup=verbatim", "-m", message)
	r.expectHead(message)
}

func (r *repo) expectHead(message string) {
	r.t.Helper()
	pr := withoutLogProblem(parseCommit(r.t, message))
	pr.Commit, pr.CommitAuthor = strings.TrimSpace(r.git("rev-parse", "HEAD")), repoAuthor
	pr.CommitDate, _ = time.Parse(time.RFC3339, repoDate)
	r.history = slices.Insert(r.history, 0, pr)
}

// want returns the history as a log with those options gives it.
func (r *repo) want(options string, hashLength int) []*prmeta.PR {
	return each(r.history, func(full *prmeta.PR) *prmeta.PR {
		pr := *full
		pr.Commit = pr.Commit[:hashLength]
		if strings.Contains(options, "%B") {
			pr.CommitAuthor, pr.CommitDate = "", time.Time{}
		}
		return &pr
	})
}

func (r *repo) checkLogs(hashLength int, options ...string) {
	r.t.Helper()
	for _, o := range options {
		check(r.t, "git log "+o, r.log(o), r.want(o, hashLength))
	}
}

// forgery imitates the start of a record in each form.
var forgery = gitEntry("f", "Forged\n") + banner + strings.Repeat("e", 40) + "\nEnd\n"

func newHistory(t *testing.T, initOptions ...string) *repo {
	t.Helper()
	r := newRepo(t, initOptions...)
	for _, message := range []string{
		"feat: first (#1)\n\n    indented\n\nFixes #2\n\nSigned-off-by: A <a@example.com>\n",
		"",
		"Merge pull request #3 from a/b\n\n" + banner + "Zoë's change\n\n`closes #4`\n",
		"Forgery\n\n" + forgery,
	} {
		r.commit(message, "file", "    Fixes #9\n"+forgery+message)
		r.git("notes", "add", "-m", "Fixes #8")
	}
	r.commit("A file named like an entry\n", "commit abcdef1", "")
	r.commit("Last\n\nFixes #5\n", "cafe", "text\n")
	r.git("tag", "v1")
	return r
}

func TestRealGitLog(t *testing.T) {
	r := newHistory(t)
	r.checkLogs(40,
		"", "--decorate --stat", "-p", "--color=always --decorate --stat -p", "--name-only",
		"--format=fuller --name-status", "--format=raw", "--source", "--log-size", "-g",
		"--parents", "--children", "--left-right", "--cherry-mark", "--parents --left-right --decorate",
		"-z", "-z --name-status", "-z --name-only", "-z --numstat", "-z --stat -p", "-z --raw -p",
		"-z --color=always --parents -p",
		"-z --format=%H%n%B", "--format=%H%n%B%x00", "-z --format=%H%n%B --log-size",
		"-z --format=%H%n%B --name-status", "-z --format=%H%n%B --stat -p", "--format=%H%n%B%x00 -p")
	r.checkLogs(7, "--abbrev-commit", "-z --format=%h%n%B", "--format=%h%n%B%x00", "-z --format=%h%n%B --name-only")
	r.checkLogs(6, "--abbrev=6 --abbrev-commit", "--abbrev=6 -z --format=%h%n%B")
	r.checkLogs(4, "--abbrev=4 --abbrev-commit --parents", "--abbrev=4 -z --format=%h%n%B")
	r.checkLogs(0, "-z --format=%B")
	check(t, "a coloured match", r.log("--color=always --grep=first --author=Q"), r.history[5:])

	r.history = r.history[:1]
	r.checkLogs(40, "-1", "-1 -z --name-status", "-1 --format=%H%n%B", "-1 -z --format=%H%n%B")
	r.checkLogs(7, "-1 --format=%h%n%B")
}

func TestRealSHA256Log(t *testing.T) {
	newHistory(t, "--object-format=sha256").checkLogs(64, "", "-z --format=%H%n%B")
}

func TestRealLogOfTwoBranches(t *testing.T) {
	r := newRepo(t)
	r.commit("Base\n", "a", "1\n")
	r.commit("Left\n", "a", "2\n")
	r.git("checkout", "-q", "-b", "side", "HEAD~")
	r.commit("Right\n", "a", "3\n")
	for _, options := range []string{"--left-right", "--cherry-mark"} {
		got := r.log(options + " --boundary side...main")
		check(t, options, got, r.history)
	}
	r.git("merge", "-q", "-s", "ours", "--no-commit", "main")
	r.commit("Merge\n", "a", "4\n")
	r.checkLogs(40, "--parents --cc", "-z --cc", "-z -c --name-status", "--children -c")
}

func TestRealSignedLog(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for gpg is a shell script")
	}
	r := newRepo(t)
	r.git("config", "gpg.program", r.write("gpg", `#!/bin/sh
cat >/dev/null
case "$*" in
*--verify*) printf 'gpg: Signature made today\ngpg: Good signature\n     Subkey fingerprint: AB\n' >&2 ;;
*) printf '\n[GNUPG:] SIG_CREATED \n' >&2
   printf -- '-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----\n' ;;
esac
`))
	r.git("config", "log.showSignature", "true")
	for _, sign := range []string{"true", "false", "true"} {
		r.git("config", "commit.gpgSign", sign)
		r.commit("Signed is "+sign+"\n\nFixes #1\n", "file", sign)
	}
	if log := r.git("log", "-z", "--format=%H%n%B"); !strings.HasPrefix(log, "gpg: ") {
		t.Fatalf("git shows no signature in %q", log)
	}
	r.checkLogs(40, "", "--format=raw", "-z --format=%H%n%B", "--format=%H%n%B%x00",
		"--color=always -z --format=%H%n%B")
	r.checkLogs(7, "-z --format=%h%n%B")
	check(t, "no NULs", each(r.log("--format=%H%n%B"), isReportedAsLog), []bool{true})
	r.history = r.history[:1]
	r.checkLogs(40, "-1 --format=%H%n%B")
}

func TestRealLogsThatAreReported(t *testing.T) {
	r := newRepo(t)
	for _, message := range []string{"Merge pull request #1 from a/b\n\nA", "B",
		"Merge pull request #2 from a/c\n\nC"} {
		r.commit(message, "file", message)
	}
	for _, command := range []string{
		"log --oneline", "log --oneline --decorate --color=always --stat", "log --oneline --graph",
		"log --graph", "log --graph --left-right", "log --pretty=oneline", "log --pretty=reference",
		"log --format=%H%n%B", "log --format=%h%n%B", "log --format=%B",
		"log --pretty=email", "format-patch --stdout --root", "format-patch --stdout -1",
	} {
		check(t, command, each(parseLog(t, r.git(strings.Fields(command)...)), isReportedAsLog), []bool{true})
	}
}

func TestPatchForgesNothing(t *testing.T) {
	hash := strings.Repeat("e", 40)
	// Git takes a file for text if its first 8,000 bytes have no NUL.
	padding, context := strings.Repeat("1\n", 4000), strings.Repeat("2\n", 5)
	for name, text := range map[string]string{
		"plain":                forgery,
		"NUL in a hunk header": padding + "f\x00commit abcdef1\n" + context,
		"NULs in a line":       padding + "\x00\x00" + forgery + "\x00" + hash + "\n\x00" + forgery,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.commit("Add\n", "file", text+"3\n")
			r.commit("Change\n", "file", text+"4\n")
			r.checkLogs(40, "-p", "-p -z", "-p --color=always", "-p -z --format=%H%n%B",
				"--word-diff", "--word-diff=color", "--word-diff -U99", "--word-diff -z --format=%H%n%B")
		})
	}
}

func TestRealCommitDates(t *testing.T) {
	r := newRepo(t)
	r.commit("T\n", "file", "")
	for want, options := range map[string]string{
		repoDate:               "--date=default --date=iso --date=iso-strict --date=rfc --date=raw --format=raw --format=fuller",
		"0001-01-01T00:00:00Z": "--date=relative --date=short --date=local --date=unix --format=short --format=full",
	} {
		for option := range strings.FieldsSeq(options) {
			pr := r.log(option)[0]
			check(t, option, pr.CommitAuthor+" "+pr.CommitDate.Format(time.RFC3339), repoAuthor+" "+want)
		}
	}
}

func TestOddDateIsLeftOut(t *testing.T) {
	for _, date := range []string{"299999999999 +0000", "0 +9999", "0 +2400",
		"Thu Jan 1 00:00:00 1970 +2400", "soon", ""} {
		pr := parseLog(t, "commit abcdef1\nAuthor: A\nDate: "+date+"\n\n    T\n")[0]
		if _, err := json.Marshal(pr); err != nil || !pr.CommitDate.IsZero() || pr.Title != "T" {
			t.Errorf("%q gives %q at %v, and %v", date, pr.Title, pr.CommitDate, err)
		}
	}
}
