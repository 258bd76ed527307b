package prmeta_test

import (
	"encoding/binary"
	"errors"
	"io"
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
		return pr.Commit[:min(len(pr.Commit),
			2)] + pr.Title
	}), "|")
}

func TestLogForms(t *testing.T) {
	const header = "Merge pull request #1 from a/b\n\n"
	hash := strings.Repeat("a", 40) + "\n"
	for log, want := range map[string]string{
		"\n \n":                              "",
		"A\n\nB":                             "A",
		"\uFEFF\n" + banner + "A\n" + banner: "A|",
		"A\n" + header + banner + "B\n```\n" + header + "c\n" + banner + "C\n" + header: "A|B|C",
		"A\n> " + banner + " " + banner:                                                       "A",
		"A\n" + banner + "\x00\x00B\x00\r\n":                                                  "A||B",
		hash + "A\n\x00" + hash + "\x00B":                                                     "aaA|aa|B",
		hash + "A":                                                                            "aaA",
		hash + "\x00B\n\n" + hash + "\x00":                                                    "aa|B",
		"added\n- a file\x00Next\x00":                                                         "added|Next",
		"20240102\n\x0020240101\n\x00":                                                        "20240102|20240101",
		"gpg: fix the agent\n\n" + hash + "\x00":                                              "gpg: fix the agent",
		"1a2b3c4\n\x005d6e7f8\nB\x00":                                                         "1a|5dB",
		"commit abcdef1 broke it\n\nAuthor: A":                                                "commit abcdef1 broke it",
		gitEntry("a", "A\n") + "commit bbbbbbb\n\n    B\n":                                    "aaA|bbB",
		gitEntry("a", "A\n") + "Closes #1\x00B\n\x00":                                         "commit " + hash[:40] + "|B",
		strings.ReplaceAll(gitEntry("a", "A\n")+gitEntry("b", "B\n"), "\n", " \r\n"):          "aaA|bbB",
		gitEntry("a", "A\n") + "\x00" + gitEntry("b", "B\n"):                                  "aaA|bbB",
		gitEntry("a", "A\n") + gitEntry("b", "B\n") + "\x00":                                  "commit " + hash[:40],
		gitEntry("a", "A\n") + "diff --git a b\n+\x00commit bbbbbbb\n" + gitEntry("c", "C\n"): "aaA|ccC",
	} {
		check(t, log, titles(parseLog(t, log)), want)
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
	for log, want := range map[string]string{
		"": "", banner + "A\n" + banner + "cut": "A", "A\x00cut": "A",
		gitEntry("a", "A\n") + gitEntry("b", "cut"): "aaA",
	} {
		prs, errs := collect(prmeta.ParseLog(io.MultiReader(strings.NewReader(log), iotest.ErrReader(failure))))
		check(t, log, titles(prs), want)
		if len(errs) != 1 || !errors.Is(errs[0], failure) {
			t.Errorf("%q: got %v; want the reader's error", log, errs)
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
	for text, want := range map[string]bool{
		one + two:                    true,
		"T\n\n" + one + "\n" + two:   true,
		gitLab + gitLab:              true,
		"1a2b3c4 A\r\n5d6e7f8 B\r\n": true,
		strings.ReplaceAll(gitEntry("a", "A\n"), "\n", "\r"): true,
		"T\n\n" + one:                          false,
		one + "\n* " + two:                     false,
		one + "```\n" + two + "```":            false,
		"2024 roadmap\n\n2025 is next":         false,
		"added a test\nadded another":          false,
		"Bf16 routing\n\n* Added a test":       false,
		"ed25519 keys\n\ned25519 is fast":      false,
		"20240102 backup\n20240101 is gone":    false,
		"1a2b3c4 broke it":                     false,
		"Bump\n\n1a2b3c4 A\n5d6e7f8 B":         false,
		"From 1a2b3c4 on, uploads are retried": false,
	} {
		check(t, text, isReportedAsLog(parse(t, text)), want)
	}
}

func isReportedAsLog(pr *prmeta.PR) bool {
	return slices.Contains(codes(pr), string(prmeta.ProblemMultipleMessages))
}
