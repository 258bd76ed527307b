package prmeta

import "strings"

// This file reads HTML tags.

// rawFormOf returns the index in rawForms of the one that s opens, or -1.
func rawFormOf(s string) int {
	if !isAnyAt("!?", s, 1) || strings.HasPrefix(s, "<?>") {
		return -1
	}
	for i, form := range rawForms {
		if rest, ok := strings.CutPrefix(s, form.open); ok && (form.open != "<!" || letter.at(rest, 0)) {
			return i
		}
	}
	return -1
}

// scanTag reads the name of the HTML tag whose "<" is at pos. It is "" if there
// is no tag.
func scanTag(s string, pos int) (name string, closing bool) {
	rest, closing := strings.CutPrefix(s[pos+1:], "/")
	name = letter.prefix(rest)
	if !isAnyAt("> \t\n", rest, len(name)) || isEscaped(s, pos) {
		return "", false
	}
	return name, closing
}

// A tag is an HTML tag, as CommonMark has it.
type tag struct {
	extent
	name       string
	closing    bool
	attributes extent // after the white space that ends the name
}

// parseTag parses the tag whose "<" is at start. Searches from one "<" after
// another stay linear, because a "<" outside quotes ends each.
func parseTag(s string, start int) (t tag, ok bool) {
	name := start + 1
	if t.closing = byteAt(s, name) == '/'; t.closing {
		name++
	}
	if !letter.at(s, name) {
		return t, false
	}
	pos := (alnum | hyphen).skip(s, name)
	t.name, t.attributes.start = s[name:pos], pos+1
	for !t.closing && space.at(s, pos) {
		_, _, end := parseAttribute(s, pos)
		if end == 0 {
			break
		}
		pos = end
	}
	t.attributes.end = pos
	if pos = space.skip(s, pos); byteAt(s, pos) == '/' {
		pos++
	}
	t.extent = extent{start, pos + 1}
	return t, byteAt(s, pos) == '>' && !hasBlankLine(t.of(s))
}

// parseAttribute parses the attribute after the white space at pos. The end is 0 if
// there is none.
func parseAttribute(s string, pos int) (name string, value extent, end int) {
	start := space.skip(s, pos)
	if !(letter | underscore | colon).at(s, start) {
		return "", value, 0
	}
	end = (wordChar | hyphen | dot | colon).skip(s, start)
	name, pos = s[start:end], space.skip(s, end)
	if byteAt(s, pos) != '=' {
		return name, value, end
	}
	pos = space.skip(s, pos+1)
	if c := byteAt(s, pos); c == '"' || c == '\'' {
		length := strings.IndexByte(s[pos+1:], c)
		if length < 0 {
			return "", value, 0
		}
		return name, extent{pos + 1, pos + 1 + length}, pos + length + 2
	}
	length := strings.IndexAny(s[pos:], " \t\n\"'=<>`")
	if length <= 0 {
		return "", value, 0
	}
	return name, extent{pos, pos + length}, pos + length
}

// attribute returns the value of t's attribute with that name, if any.
func (t *tag) attribute(s, wanted string) extent {
	for pos := t.attributes.start - 1; pos > 0 && pos < t.attributes.end; {
		name, value, end := parseAttribute(s, pos)
		if equalFold(name, wanted) {
			return value
		}
		pos = end
	}
	return extent{}
}

// opensHTMLBlock reports whether a forge takes line, and those down to a blank one,
// for HTML.
func opensHTMLBlock(line string, inParagraph bool) bool {
	t, whole := parseTag(line, 0)
	isAlone := whole && endsLine(line, t.end)
	return blockTags.has(t.name) || isAlone && !inParagraph
}

// detailsOpened returns how many more <details> line opens than it closes.
func detailsOpened(line string) (n int) {
	var angle finder
	for at := angle.next(line, "<", 0); at < len(line); at = angle.next(line, "<", at+1) {
		if name, closing := scanTag(line, at); equalFold(name, "details") && closing {
			n--
		} else if equalFold(name, "details") {
			n++
		}
	}
	return n
}
