package main

import (
	"io"
	"strings"

	"github.com/org/prmeta"
)

// scissors is the line below which git puts the diff of "git commit -v".
const scissors = "# ------------------------ >8 ------------------------"

// parseEdit parses the file that git gives a commit-msg hook. A problem's line is
// that of the file, where the author will look for it.
func parseEdit(p prmeta.Parser, in io.Reader) (*prmeta.PR, error) {
	file, err := readLimited(in)
	if err != nil {
		return nil, err
	}
	message, lines, cut := cleanUp(file)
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

// cleanUp returns the message that git commits after an edit: without "#" lines,
// anything from the scissors on, white space at the ends of lines, or extra blank
// lines. It also returns the file's number for each line, and reports whether there
// were scissors.
func cleanUp(file string) (message string, lines []int, cut bool) {
	var b strings.Builder
	number, blankAbove := 0, false
	for line := range strings.Lines(file) {
		number++
		switch line = strings.TrimRight(line, " \t\r\n"); {
		case line == scissors:
			return b.String(), lines, true
		case line == "":
			blankAbove = b.Len() > 0
		case line[0] != '#':
			if blankAbove {
				b.WriteByte('\n')
				lines, blankAbove = append(lines, number-1), false
			}
			b.WriteString(line)
			b.WriteByte('\n')
			lines = append(lines, number)
		}
	}
	return b.String(), lines, false
}
