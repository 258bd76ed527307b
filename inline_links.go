package prmeta

import "strings"

// This file reads Markdown's links, images and link definitions.

// closeBracket reads the link or image, if any, whose text ends at the "]" at pos.
func (s *inlineScanner) closeBracket(pos, limit int) (construct, bool) {
	if len(s.brackets) == 0 {
		return construct{}, false
	}
	open := s.brackets[len(s.brackets)-1]
	isImage := byteAt(s.src, open-1) == '!' && !isEscaped(s.src, open-1)
	if target, end := parseLinkTarget(s.src[:limit], pos+1); end > 0 {
		if isImage {
			target = extent{open - 1, end}
		}
		return construct{hidden: hidden{target, hiddenMarkup}, next: end}, true
	}
	s.brackets = s.brackets[:len(s.brackets)-1]
	if s.definitions == nil {
		return construct{}, false
	}
	// It may be a reference, which finish looks up when all the definitions are known.
	label := parseLinkLabel(s.src[:limit], pos+1)
	ref := reference{label: label, hides: label}
	if label.empty() {
		ref.label = parseLinkLabel(s.src[:pos+1], open)
	}
	if isImage {
		ref.hides = extent{open - 1, max(pos, label.end) + 1}
	}
	s.references = append(s.references, ref)
	return construct{}, false
}

// A reference is a "[text]", "[text][label]" or "![text]", which is a link or an image
// only if its label is defined somewhere.
type reference struct {
	label extent
	hides extent // what is hidden if the label is defined
}

// parseLinkTarget parses `(url "title")` at pos, and returns the part inside the parentheses. The
// end is 0 if there is none.
func parseLinkTarget(s string, pos int) (inside extent, end int) {
	if byteAt(s, pos) != '(' {
		return inside, 0
	}
	inside.start = space.skip(s, pos+1)
	inside.end = destinationEnd(s, inside.start)
	if title := space.skip(s, inside.end); title > inside.end {
		inside.end = max(inside.end, linkTitleEnd(s, title))
	}
	end = space.skip(s, inside.end)
	if byteAt(s, end) != ')' {
		return inside, 0
	}
	return inside, end + 1
}

// destinationEnd returns the end of the link's URL at start, which may be in "<>", or else start.
func destinationEnd(s string, start int) int {
	if byteAt(s, start) == '<' {
		if n := strings.IndexAny(s[start+1:], "<>\n"); n >= 0 && s[start+1+n] == '>' {
			return start + n + 2
		}
		return start
	}
	const maxParens = 32 // GitHub's own limit, which keeps the search linear
	pos := start
	parens := 0
	for ; pos < len(s) && s[pos] > ' ' && parens <= maxParens; pos++ {
		switch s[pos] {
		case '\\':
			if isGraphic(byteAt(s, pos+1)) {
				pos++
			}
		case '(':
			parens++
		case ')':
			if parens == 0 {
				return pos
			}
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
	const openers, closers = `"'(`, `"')`
	kind := strings.IndexByte(openers, byteAt(s, start))
	if kind < 0 {
		return 0
	}
	for pos := start + 1; pos < len(s); pos++ {
		switch c := s[pos]; {
		case c == '\\' && isGraphic(byteAt(s, pos+1)):
			pos++
		case c == closers[kind]:
			return pos + 1
		case c == openers[kind], c == '\n' && endsLine(s, pos+1):
			return 0
		}
	}
	return 0
}

// parseLinkLabel returns the inside of the link's "[label]" at pos, if any.
func parseLinkLabel(s string, pos int) extent {
	const longest = 999 // CommonMark's limit
	if byteAt(s, pos) != '[' {
		return extent{}
	}
	for end := pos + 1; end < min(len(s), pos+longest+2) && s[end] != '['; end++ {
		if s[end] == ']' {
			return extent{pos + 1, end}
		}
		if s[end] == '\\' {
			end++
		}
	}
	return extent{}
}

// A definition is a link definition, like "[label]: URL".
type definition struct {
	extent
	label, url extent
}

// takeDefinition takes the link definition, if any, at start.
func (s *inlineScanner) takeDefinition(start int) bool {
	if s.definitions == nil {
		return false
	}
	d, ok := parseDefinition(s.src, start)
	if !ok {
		return false
	}
	if key := linkLabelKey(d.label.of(s.src)); s.definitions[key].empty() { // the first one counts
		s.definitions[key] = d
	}
	s.found = append(s.found, hidden{d.extent, hiddenComment})
	s.pos = d.end
	return true
}

// parseDefinition parses a link definition, `[label]: url "title"`, at start. Nothing may follow
// it on its last line. "[^1]: text" is a footnote, and no definition.
func parseDefinition(s string, start int) (d definition, ok bool) {
	label := parseLinkLabel(s, start)
	if space.all(label.of(s)) || !colon.at(s, label.end+1) || s[label.start] == '^' {
		return d, false
	}
	url := space.skip(s, label.end+len("]:"))
	end := destinationEnd(s, url)
	if end == url || hasBlankLine(s[start:url]) {
		return d, false
	}
	d = definition{label: label, url: extent{url, end}}
	if title := space.skip(s, end); title > end && !hasBlankLine(s[end:title]) {
		if titleEnd := linkTitleEnd(s, title); titleEnd > 0 && endsLine(s, titleEnd) {
			end = titleEnd
		}
	}
	d.extent = extent{start, blank.skip(s, end)}
	return d, endsLine(s, end)
}

// linkLabelKey returns what is the same in all the spellings of a label.
func linkLabelKey(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(label), " "))
}
