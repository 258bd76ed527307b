package main

import (
	"io"
	"os"
	"strings"

	"github.com/org/prmeta"
)

// scissors follows the comment prefix on the line below which "git commit -v" puts the diff.
const scissors = " ------------------------ >8 ------------------------"

// parseEdit parses the file that git gives a commit-msg hook. A problem's line is
// that of the file, where the author will look for it.
func parseEdit(p prmeta.Parser, in io.Reader) (*prmeta.PR, error) {
	file, err := readLimited(in)
	if err != nil {
		return nil, err
	}
	prefix := commentPrefix(file)
	message, lines, cut := cleanUp(file, prefix, dropsComments(file, prefix))
	if !cut && len(file) > prmeta.MaxSize {
		return nil, errTooLarge
	}
	pr, err := p.ParseCommit(message)
	if err != nil {
		return nil, err
	}
	for i := range pr.Problems {
		span := &pr.Problems[i].Span
		span.Line = lines[min(span.Line, len(lines))-1] // a lone CR ends a line only for the parser
	}
	return pr, nil
}

// commentPrefix returns what starts git's comment lines in file, or "" if it has none.
func commentPrefix(file string) string {
	// The two keys are one setting, in which the last value wins.
	settings := askGit("config", "--get-regexp", `^core\.comment(char|string)$`)
	if strings.HasSuffix(strings.ToLower(settings), " auto") {
		return chosenPrefix(file)
	}
	// Git knows best which key it obeys: before 2.45 it ignores core.commentString.
	comment, _ := git("x\n", "stripspace", "--comment-lines")
	if prefix, ok := strings.CutSuffix(comment, " x"); ok {
		return prefix
	}
	return "#"
}

// dropsComments reports whether git will drop the comment lines of file. By default it does so
// only after an editor has run, so "git commit -m '#12 is next'" keeps its line.
func dropsComments(file, prefix string) bool {
	switch askGit("config", "commit.cleanup") {
	case "strip":
		return true
	case "whitespace", "verbatim", "scissors":
		return false
	}
	// Git sets the editor to ":" for a hook if it ran none. A script may choose that editor too,
	// and then the file has git's hints, one of whose lines is the prefix alone.
	return os.Getenv("GIT_EDITOR") != ":" || strings.Contains(file, "\n"+prefix+"\n")
}

// chosenPrefix returns the comment character that git chose for file under the setting "auto",
// or "". Git does not tell a hook its choice. But its hints come last in the file, and one of
// their lines is that character alone.
func chosenPrefix(file string) (prefix string) {
	const candidates = "#;@!$%^&|:"
	for line := range strings.Lines(file) {
		line = strings.TrimRight(line, "\r\n")
		if len(line) == 1 && strings.Contains(candidates, line) {
			prefix = line
		}
	}
	return prefix
}

// cleanUp returns the message that git commits: without anything from the scissors on, white
// space at the ends of lines, extra blank lines and, if dropComments is set, comment lines. It
// also returns the file's number for each line, and reports whether there were scissors.
func cleanUp(file, prefix string, dropComments bool) (message string, lines []int, cut bool) {
	var b strings.Builder
	number := 0
	blankAbove := false
	for line := range strings.Lines(file) {
		number++
		isComment := prefix != "" && strings.HasPrefix(line, prefix)
		line = strings.TrimRight(line, " \t\r\n")
		switch {
		case isComment && line == prefix+scissors:
			return b.String(), lines, true
		case line == "":
			blankAbove = b.Len() > 0
		case !isComment || !dropComments:
			if blankAbove {
				b.WriteByte('\n')
				lines = append(lines, number-1)
				blankAbove = false
			}
			b.WriteString(line + "\n")
			lines = append(lines, number)
		}
	}
	return b.String(), lines, false
}
