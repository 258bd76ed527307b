package prmeta

import (
	"iter"
	"strings"
)

// This file finds and reshapes the lines of a string whose line ends are LF.

// lineEnd returns the offset of the next LF from pos, or the end of s.
func lineEnd(s string, pos int) int {
	if i := strings.IndexByte(s[pos:], '\n'); i >= 0 {
		return pos + i
	}
	return len(s)
}

// lineStart returns the start of the line that holds pos.
func lineStart(s string, pos int) int { return strings.LastIndexByte(s[:pos], '\n') + 1 }

func firstLine(s string) string { return s[:lineEnd(s, 0)] }

// lineBefore returns the line that ends just before the line starting at pos.
func lineBefore(s string, pos int) extent { return extent{lineStart(s, pos-1), pos - 1} }

// nextLine returns the first line from pos that is not blank, without its
// indentation. At the end of s it is empty.
func nextLine(s string, pos int) extent {
	start := space.skip(s, pos)
	return extent{start, lineEnd(s, start)}
}

// linesFrom yields the lines from pos on as nextLine finds them.
func linesFrom(s string, pos int) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		l := nextLine(s, pos)
		for !l.empty() && yield(l) {
			l = nextLine(s, l.end)
		}
	}
}

// inColumn0 reports whether a line starts at pos.
func inColumn0(s string, pos int) bool { return pos == 0 || s[pos-1] == '\n' }

// endsLine reports whether only blanks follow pos on its line.
func endsLine(s string, pos int) bool {
	end := blank.skip(s, pos)
	return end == len(s) || s[end] == '\n'
}

// nextBlankLine returns the first line end from pos that a blank line follows, or len(s).
func nextBlankLine(s string, pos int) int {
	end := lineEnd(s, pos)
	for end < len(s) && byteAt(s, blank.skip(s, end+1)) != '\n' {
		end = lineEnd(s, end+1)
	}
	return end
}

// hasBlankLine reports whether a blank line stands between two line ends of s.
func hasBlankLine(s string) bool { return nextBlankLine(s, 0) < len(s) }

// unfold trims s and turns each line break, with the white space around it,
// into one space.
func unfold(s string) string {
	s = strings.TrimSpace(s)
	if !strings.Contains(s, "\n") {
		return s
	}
	var b strings.Builder
	for line := range strings.Lines(s) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(strings.TrimSpace(line))
	}
	return b.String()
}

// indentLines puts indent before each line of s that is not empty.
func indentLines(s, indent string) string {
	var b strings.Builder
	for line := range strings.Lines(s) {
		if line != "\n" {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	return b.String()
}

// dedent removes the indentation that all lines of s share, and empties those
// that are blank.
func dedent(s string) string {
	indented := false
	for pos := 0; pos < len(s) && !indented; pos = lineEnd(s, pos) + 1 {
		indented = blank.at(s, pos)
	}
	if !indented {
		return s
	}
	indent := commonIndent(s)
	var b strings.Builder
	for line := range strings.Lines(s) {
		if space.all(line) {
			b.WriteByte('\n')
		} else {
			b.WriteString(line[len(indent):])
		}
	}
	return b.String()
}

func commonIndent(s string) (indent string) {
	found := false
	for line := range strings.Lines(s) {
		if space.all(line) {
			continue
		}
		if !found {
			indent, found = blank.prefix(line), true
		}
		n := 0
		for n < len(indent) && byteAt(line, n) == indent[n] {
			n++
		}
		indent = indent[:n]
	}
	return indent
}
