package prmeta_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf16"

	"github.com/org/prmeta"
)

const banner = "Automatic merge from submit-queue\n\n"

func titles(prs []*prmeta.PR) string {
	return strings.Join(each(prs, func(pr *prmeta.PR) string {
		return pr.Commit[:min(len(pr.Commit), 2)] + pr.Title
	}), "|")
}

func TestLogForms(t *testing.T) {
	const header = "Merge pull request #1 from a/b\n\n"
	hash := strings.Repeat("a", 40) + "\n"
	for _, tt := range []struct{ name, log, want string }{
		{"only white space", "\n \n", ""},
		{"one message", "A\n\nB", "A"},
		{"banners", "\uFEFF\n" + banner + "A\n" + banner, "A|"},
		{"banners below headers and in a fence",
			"A\n" + header + banner + "B\n```\n" + header + "c\n" + banner + "C\n" + header, "A|B|C"},
		{"quoted banners", "A\n> " + banner + " " + banner, "A"},
		{"a NUL outranks a banner", "A\n" + banner + "\x00\x00B\x00\r\n", "A||B"},
		{"hashes and NULs", hash + "A\n\x00" + hash + "\x00B", "aaA|aa|B"},
		{"one hash and no NUL", hash + "A", "aaA"},
		{"a hash inside a message", hash + "\x00B\n\n" + hash + "\x00", "aa|B"},
		{"a word that looks like a hash", "added\n- a file\x00Next\x00", "added|Next"},
		{"dates that look like hashes", "20240102\n\x0020240101\n\x00", "20240102|20240101"},
		{"a title of two words like hashes", "deadbeef added\nto a list\x00B\x00", "deadbeef added|B"},
		{"a title about gpg", "gpg: fix the agent\n\n" + hash + "\x00", "gpg: fix the agent"},
		{"a short hash above an empty message", "1a2b3c4\n\x005d6e7f8\nB\x00", "1a|5dB"},
		{"a title that starts with commit", "commit abcdef1 broke it\n\nAuthor: A", "commit abcdef1 broke it"},
		{"an entry with no header", gitEntry("a", "A\n") + "commit bbbbbbb\n\n    B\n", "aaA|bbB"},
		{"a first message that imitates an entry",
			gitEntry("a", "A\n") + "Closes #1\x00B\n\x00", "commit " + hash[:40] + "|B"},
		{"spaces and CRLF", strings.ReplaceAll(gitEntry("a", "A\n")+gitEntry("b", "B\n"), "\n", " \r\n"), "aaA|bbB"},
		{"entries between NULs", gitEntry("a", "A\n") + "\x00" + gitEntry("b", "B\n"), "aaA|bbB"},
		{"a first message that imitates two entries",
			gitEntry("a", "A\n") + gitEntry("b", "B\n") + "\x00", "commit " + hash[:40]},
		{"a NUL in a patch",
			gitEntry("a", "A\n") + "diff --git a b\n+\x00commit bbbbbbb\n" + gitEntry("c", "C\n"), "aaA|ccC"},
	} {
		check(t, tt.name, titles(parseLog(t, tt.log)), tt.want)
	}
}

func TestLogSpansIndexTheMessage(t *testing.T) {
	const message = "T\n\n`closes #1`\n\nSee #2\n"
	log := gitEntry("a", "A\n") + strings.ReplaceAll(gitEntry("b", message), "    \n", "\n")
	got, want := parseLog(t, log)[1], parseCommit(t, message)
	want.Commit, want.CommitAuthor, want.CommitDate = strings.Repeat("b", 40), "A <a@example.com>", time.Unix(0, 0)
	check(t, log, got, want)
}

func TestOversizedMessageInLog(t *testing.T) {
	hash := strings.Repeat("a", 40) + "\n"
	for name, huge := range map[string]string{
		"one line":   strings.Repeat("x", 2*prmeta.MaxSize) + "\n",
		"many lines": strings.Repeat("xxxxxxx\n", prmeta.MaxSize/4),
	} {
		for _, tt := range []struct{ log, titles, place string }{
			{banner + "A\n" + banner + huge + banner + "B", "A|B", "(message 2 of the log)"},
			{huge + "\x00B\n" + banner + "\x00", "B", "(message 1 of the log)"},
			{"A\x00" + huge[:len(huge)-1] + "\x00B", "A|B", "(message 2 of the log)"},
			{hash + huge + banner + "\x00" + hash + "B", "aaB", "(message 1 of the log, commit aaaa"},
			{gitEntry("a", huge) + gitEntry("b", "B\n"), "bbB", "(message 1 of the log, commit aaaa"},
		} {
			prs, errs := collect(prmeta.ParseLog(strings.NewReader(tt.log)))
			check(t, name+tt.place, titles(prs), tt.titles)
			if len(errs) != 1 || !errors.Is(errs[0], prmeta.ErrTooLarge) ||
				!strings.Contains(errs[0].Error(), tt.place) {
				t.Errorf("%s: got %v; want ErrTooLarge %s", name, errs, tt.place)
			}
		}
	}
}

func TestReadErrorEndsLog(t *testing.T) {
	failure := errors.New("disk on fire")
	for _, tt := range []struct{ name, log, want string }{
		{"at the start", "", ""},
		{"after a banner", banner + "A\n" + banner + "cut", "A"},
		{"after a NUL", "A\x00cut", "A"},
		{"in an entry", gitEntry("a", "A\n") + gitEntry("b", "cut"), "aaA"},
	} {
		prs, errs := collect(prmeta.ParseLog(io.MultiReader(strings.NewReader(tt.log), iotest.ErrReader(failure))))
		check(t, tt.name, titles(prs), tt.want)
		if len(errs) != 1 || !errors.Is(errs[0], failure) {
			t.Errorf("%s: got %v; want the reader's error", tt.name, errs)
		}
	}
}

// An endless is a log that repeats for ever.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestLogStreams(t *testing.T) {
	for _, text := range []string{banner + "A\n", "A\x00", gitEntry("a", "A\n")} {
		in, count := &endless{text: text}, 0
		for pr, err := range prmeta.ParseLog(in) {
			if count++; err != nil || pr.Title != "A" || count == 3 {
				break
			}
		}
		if count != 3 || in.read > prmeta.MaxSize+64<<10 {
			t.Errorf("%q: %d messages from %d bytes", text, count, in.read)
		}
	}
}

func toUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestUTF16Log(t *testing.T) {
	log := gitEntry("a", "Zoë 🎉\n\nFixes #1\n") + gitEntry("b", strings.Repeat("修", 5000)+"\n")
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		check(t, order.String(), parseLog(t, toUTF16(strings.ReplaceAll(log, "\n", "\r\n"), order)), parseLog(t, log))
	}
	check(t, "a lone surrogate", titles(parseLog(t, "\xff\xfe\x00\xd8A\x00")), "\uFFFDA")
	check(t, "half a character", titles(parseLog(t, "\xff\xfeA\x00B")), "A\uFFFD")
}

func TestUTF8MarkIsDropped(t *testing.T) {
	for _, log := range []string{"T\n\nFixes #1", "Fixes #1\x00", gitEntry("a", "Fixes #1\n")} {
		check(t, log, parseLog(t, "\uFEFF"+log), parseLog(t, log))
	}
}

func TestLogThatIsNotUTF8(t *testing.T) {
	prs := parseLog(t, gitEntry("a", "Zo\xeb\n")+gitEntry("b", "Zoë\n"))
	check(t, "titles", titles(prs), "aaZo\xeb|bbZoë")
	check(t, "problems", each(prs, codes), [][]string{{"not-utf8"}, nil})
}

func TestSignsOfLog(t *testing.T) {
	const one, two = "Merge pull request #1 from a/b\n\nA\n", "Merge pull request #2 from a/c\n\nB\n"
	const gitLab = "Merge branch 'a' into 'main'\n\nA\n\nSee merge request a/b!1\n"
	for _, tt := range []struct {
		name, text string
		want       bool
	}{
		{"two merges", one + two, true},
		{"two merges below a title", "T\n\n" + one + "\n" + two, true},
		{"two GitLab merges", gitLab + gitLab, true},
		{"oneline", "1a2b3c4 A\r\n5d6e7f8 B\r\n", true},
		{"an entry with CR line ends", strings.ReplaceAll(gitEntry("a", "A\n"), "\n", "\r"), true},
		{"one squashed merge", "T\n\n" + one, false},
		{"a merge in a list", one + "\n* " + two, false},
		{"a merge in a fence", one + "```\n" + two + "```", false},
		{"years", "2024 roadmap\n\n2025 is next", false},
		{"words of hex letters", "added a test\nadded another", false},
		{"a type's name", "Bf16 routing\n\n* Added a test", false},
		{"the same word twice", "ed25519 keys\n\ned25519 is fast", false},
		{"dates", "20240102 backup\n20240101 is gone", false},
		{"one hash", "1a2b3c4 broke it", false},
		{"a list of commits below a title", "Bump\n\n1a2b3c4 A\n5d6e7f8 B", false},
		{"a sentence with From", "From 1a2b3c4 on, uploads are retried", false},
	} {
		check(t, tt.name, isReportedAsLog(parse(t, tt.text)), tt.want)
	}
}

func isReportedAsLog(pr *prmeta.PR) bool {
	return slices.Contains(codes(pr), string(prmeta.ProblemMultipleMessages))
}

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

func (r *repo) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.t.Context(), "git", args...)
	// A hook that runs the tests must not point git at its own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Dir, cmd.Env = r.dir, append(cmd.Env,
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "XDG_CONFIG_HOME="+r.dir,
		"GIT_AUTHOR_NAME=Zoë Q", "GIT_AUTHOR_EMAIL=zoe@example.com", "GIT_AUTHOR_DATE="+repoDate,
		"GIT_COMMITTER_NAME=C", "GIT_COMMITTER_EMAIL=c@example.com", "GIT_COMMITTER_DATE=2025-01-01T00:00:00Z")
	return cmd
}

func (r *repo) git(args ...string) string {
	r.t.Helper()
	out, err := r.command(args...).Output()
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
	hashes := strings.Fields(r.git("rev-parse", "HEAD", "HEAD^@"))
	pr.Commit, pr.CommitParents, pr.CommitAuthor = hashes[0], hashes[1:], repoAuthor
	pr.CommitDate, _ = time.Parse(time.RFC3339, repoDate)
	r.history = slices.Insert(r.history, 0, pr)
}

var listsParents = regexp.MustCompile(`--parents|%[Pp]|format=raw`)

// want returns the history as a log with those options gives it.
func (r *repo) want(options string, hashLength int) []*prmeta.PR {
	return each(r.history, func(full *prmeta.PR) *prmeta.PR {
		pr := *full
		pr.Commit = pr.Commit[:hashLength]
		parentLength := hashLength
		if !listsParents.MatchString(options) {
			if parentLength = 7; len(pr.CommitParents) < 2 {
				pr.CommitParents = nil
			}
		}
		pr.CommitParents = each(pr.CommitParents, func(hash string) string { return hash[:parentLength] })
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
	r.checkLogs(40, "-z --format=%H%x20%P%n%B", "--format=%H%x20%P%n%B%x00 --stat", "--format=raw --parents", "--parents --source")
	r.checkLogs(7, "-z --format=%h%x20%p%n%B", "--abbrev-commit --parents")
	r.checkLogs(6, "--abbrev=6 --abbrev-commit", "--abbrev=6 -z --format=%h%n%B")
	r.checkLogs(4, "--abbrev=4 --abbrev-commit --parents", "--abbrev=4 -z --format=%h%n%B")
	r.checkLogs(0, "-z --format=%B")
	check(t, "a coloured match", r.log("--color=always --grep=first --author=Q"), r.want("", 40)[5:])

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
		check(t, options, got, r.want(options, 40))
	}
	r.git("merge", "-q", "-s", "ours", "--no-commit", "main")
	r.commit("Merge\n", "a", "4\n")
	r.checkLogs(40, "--parents --cc", "-z --cc", "-z -c --name-status", "--children -c", "-z --format=%H%x20%P%n%B")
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
		"log --format=%H%n%B", "log --format=%h%n%B", "log --format=%H%x20%P%n%B", "log --format=%B",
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
