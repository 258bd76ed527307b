package prmeta

import (
	"sort"
	"strings"
	"unicode"
)

// An extent is a half-open range of the normalised text.
type extent struct{ start, end int }

func (e extent) of(text string) string { return text[e.start:e.end] }
func (e extent) empty() bool           { return e.start >= e.end }

// trim shrinks e past white space at both ends.
func (e extent) trim(text string) extent {
	if !e.empty() && isGraphic(text[e.start]) && isGraphic(text[e.end-1]) {
		return e
	}
	rest := strings.TrimLeftFunc(e.of(text), unicode.IsSpace)
	if rest == "" {
		return extent{e.start, e.start}
	}
	start := e.end - len(rest)
	return extent{start, start + len(strings.TrimSpace(rest))}
}

// endingAfter returns the tail of sorted, disjoint extents that end after pos.
func endingAfter(extents []extent, pos int) []extent {
	return extents[sort.Search(len(extents), func(i int) bool { return extents[i].end > pos }):]
}

// lineEnd returns the offset of the next LF from pos, or the end of s.
func lineEnd(s string, pos int) int {
	if i := strings.IndexByte(s[pos:], '\n'); i >= 0 {
		return pos + i
	}
	return len(s)
}

// lineStart returns the start of the line that holds pos.
func lineStart(s string, pos int) int {
	return strings.LastIndexByte(s[:pos], '\n') + 1
}

// nextLine returns the first line from pos that is not blank, without its
// indentation. At the end of s it is empty.
func nextLine(s string, pos int) extent {
	start := space.skip(s, pos)
	return extent{start, lineEnd(s, start)}
}

// endsLine reports whether only blanks follow pos on its line.
func endsLine(s string, pos int) bool {
	end := blank.skip(s, pos)
	return end == len(s) || s[end] == '\n'
}
