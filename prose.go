package prmeta

import "strings"

// A proseWriter joins the lines of a description, closing the gaps that
// comments and claimed lines leave.
type proseWriter struct {
	*state
	first, last int // the text written so far lies between these offsets
	solid       int // its length without the rules at its end
}

func (s *state) newProseWriter() proseWriter {
	s.prose = s.prose[:0]
	return proseWriter{state: s}
}

// writeLines writes the unclaimed lines. A rule at either end of the text
// separates it from something else, and is dropped.
func (w *proseWriter) writeLines(lines []line) {
	for i := range lines {
		switch l, solid := &lines[i], w.solid; {
		case l.role != roleNone:
		case l.kind != kindRule:
			w.write(l.whole())
		case solid > 0:
			w.write(l.whole())
			w.solid = solid
		}
	}
}

func (w *proseWriter) write(e extent) {
	if blank.skip(w.live, e.start) >= e.end {
		return
	}
	if len(w.prose) == 0 {
		w.first = e.start
	} else {
		w.prose = append(w.prose, lineBreak(w.text[w.last:e.start])...)
	}
	w.prose = w.appendWithoutComments(w.prose, e)
	w.last, w.solid = e.end, len(w.prose)
}

// lineBreak returns what stands in for the gap between two lines: the gap
// itself if nothing was dropped from it, and otherwise at most one blank line.
func lineBreak(gap string) string {
	before, after := space.skip(gap, 0), space.skipBack(gap, len(gap))
	switch {
	case before == len(gap):
		return gap
	case strings.Count(gap[:before], "\n") > 1 || strings.Count(gap[after:], "\n") > 1:
		return "\n\n"
	}
	return "\n"
}

// finish returns the text, which is a part of the input where it can be.
func (w *proseWriter) finish() string {
	written := w.prose[:w.solid]
	if end := w.first + len(written); end <= len(w.text) && w.text[w.first:end] == string(written) {
		return strings.TrimSpace(w.text[w.first:end])
	}
	return strings.TrimSpace(string(written))
}

func (d *document) appendWithoutComments(buf []byte, e extent) []byte {
	for _, c := range endingAfter(d.comments, e.start) {
		if c.start >= e.end {
			break
		}
		buf = append(buf, d.text[e.start:max(c.start, e.start)]...)
		e.start = min(c.end, e.end)
	}
	return append(buf, e.of(d.text)...)
}

func (d *document) withoutComments(e extent) string {
	if rest := endingAfter(d.comments, e.start); len(rest) == 0 || rest[0].start >= e.end {
		return e.of(d.text)
	}
	return string(d.appendWithoutComments(nil, e))
}

// unfold trims s and turns each line break, with the white space around it,
// into one space.
func unfold(s string) string {
	s = strings.TrimSpace(s)
	if !strings.Contains(s, "\n") {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for line := range strings.Lines(s) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(strings.TrimSpace(line))
	}
	return b.String()
}

// dedent removes the indentation that all lines of s share, and empties those
// that are blank.
func dedent(s string) string {
	if !blank.at(s, 0) && !strings.Contains(s, "\n ") && !strings.Contains(s, "\n\t") {
		return s
	}
	indent := commonIndent(s)
	var b strings.Builder
	b.Grow(len(s))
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
			indent, found = line[:blank.skip(line, 0)], true
		}
		n := 0
		for n < len(indent) && byteAt(line, n) == indent[n] {
			n++
		}
		indent = indent[:n]
	}
	return indent
}
