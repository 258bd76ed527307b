package prmeta

import "strings"

// This file reads the parts of Markdown's links.

// parseLinkTarget parses `(url "title")` at pos, and returns the part inside the
// parentheses. The end is 0 if there is none.
func parseLinkTarget(s string, pos int) (inside extent, end int) {
	if byteAt(s, pos) != '(' {
		return inside, 0
	}
	inside.start = space.skip(s, pos+1)
	inside.end = destinationEnd(s, inside.start)
	if title := space.skip(s, inside.end); title > inside.end {
		inside.end = max(inside.end, linkTitleEnd(s, title))
	}
	if end = space.skip(s, inside.end); byteAt(s, end) != ')' {
		return inside, 0
	}
	return inside, end + 1
}

// destinationEnd returns the end of the link's URL at start, or start.
func destinationEnd(s string, start int) int {
	if byteAt(s, start) == '<' {
		if n := strings.IndexAny(s[start+1:], "<>\n"); n >= 0 && s[start+1+n] == '>' {
			return start + n + 2
		}
		return start
	}
	const maxParens = 32 // as in GitHub's parser, which keeps the search linear
	pos, parens := start, 0
	for ; pos < len(s) && s[pos] > ' ' && parens <= maxParens; pos++ {
		switch c := s[pos]; {
		case c == '\\' && isGraphic(byteAt(s, pos+1)):
			pos++
		case c == '(':
			parens++
		case c == ')' && parens == 0:
			return pos
		case c == ')':
			parens--
		}
	}
	if parens > 0 {
		return start
	}
	return pos
}

// linkTitleEnd returns the end of the title in quotes or parentheses at start, or 0.
func linkTitleEnd(s string, start int) int {
	kind := strings.IndexByte(`"'(`, byteAt(s, start))
	for pos := start + 1; kind >= 0 && pos < len(s); pos++ {
		switch c := s[pos]; {
		case c == '\\' && isGraphic(byteAt(s, pos+1)):
			pos++
		case c == `"')`[kind]:
			return pos + 1
		case c == s[start], c == '\n' && endsLine(s, pos+1):
			return 0
		}
	}
	return 0
}

const maxLinkLabel = 999 // CommonMark's

// parseLinkLabel returns the inside of the link's "[label]" at pos, if any.
func parseLinkLabel(s string, pos int) extent {
	for end := pos + 1; byteAt(s, pos) == '[' && end < min(len(s), pos+maxLinkLabel+2); end++ {
		switch s[end] {
		case '\\':
			end++
		case '[':
			return extent{}
		case ']':
			return extent{pos + 1, end}
		}
	}
	return extent{}
}

// A definition is a link definition.
type definition struct {
	extent
	label, url extent
}

// parseDefinition parses a link definition, `[label]: url "title"`, at start. It
// ends with its last line. "[^1]: text" is a footnote.
func parseDefinition(s string, start int) (d definition, ok bool) {
	label := parseLinkLabel(s, start)
	if space.all(label.of(s)) || byteAt(s, label.end+1) != ':' || s[label.start] == '^' {
		return d, false
	}
	url := space.skip(s, label.end+len("]:"))
	end := destinationEnd(s, url)
	if d.label, d.url = label, (extent{url, end}); end == url || hasBlankLine(s[start:url]) {
		return d, false
	}
	if title := space.skip(s, end); title > end && !hasBlankLine(s[end:title]) {
		if titleEnd := linkTitleEnd(s, title); titleEnd > 0 && endsLine(s, titleEnd) {
			end = titleEnd
		}
	}
	d.extent = extent{start, blank.skip(s, end)}
	return d, endsLine(s, end)
}

func linkLabelKey(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(label), " "))
}
