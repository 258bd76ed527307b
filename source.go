package prmeta

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const bom = "\uFEFF"

// A mode is the entry point that a message came through.
type mode uint8

const (
	modeMessage mode = iota
	modePR
	modeCommit
)

// An input is what one parse is given.
type input struct {
	mode        mode
	title, body string
	single      bool // a log has shown that it is one message
}

// A source is the caller's text in the one form that the stages read, with
// LF line ends and no byte order mark, and the way back to the caller's bytes.
type source struct {
	mode mode
	text string
	body int     // where the body starts in text: 0, or after a title given apart
	bom  int     // bytes dropped from the start of the body
	crs  []int32 // the offset in text of each LF that lost its CR
}

// readSource normalises the body and puts the title, if any, in a paragraph above it.
func readSource(in input) source { return readSourceInto(nil, in) }

// readSourceInto is readSource with the memory of an earlier source's crs.
func readSourceInto(crs []int32, in input) source {
	body := strings.TrimLeft(in.body, bom)
	s := source{mode: in.mode, text: body, bom: len(in.body) - len(body), crs: crs[:0]}
	if in.title == "" && strings.IndexByte(body, '\r') < 0 {
		return s
	}
	var text strings.Builder
	text.Grow(len(in.title) + len(body) + 2)
	if in.title != "" {
		text.WriteString(titleBreaks.Replace(in.title))
		text.WriteString("\n\n")
	}
	s.body = text.Len()
	s.crs = writeWithLF(&text, body, s.crs)
	s.text = text.String()
	return s
}

// titleBreaks keeps a title on one line and its offsets unchanged.
var titleBreaks = strings.NewReplacer("\r", " ", "\n", " ")

// writeWithLF writes body with LF line ends, and appends to crs where it dropped a CR.
func writeWithLF(text *strings.Builder, body string, crs []int32) []int32 {
	for {
		i := strings.IndexByte(body, '\r')
		if i < 0 {
			text.WriteString(body)
			return crs
		}
		text.WriteString(body[:i])
		if body = body[i+1:]; byteAt(body, 0) == '\n' {
			crs = append(crs, int32(text.Len()))
		} else {
			text.WriteByte('\n')
		}
	}
}

// asLines returns text as whole lines that end in LF, without blank ones at its ends.
func asLines(text string) string {
	text = readSource(input{body: text}).text
	e := extent{0, len(text)}.trim(text)
	if e.empty() {
		return ""
	}
	return text[blank.skipBack(text, e.start):e.end] + "\n"
}

// checkEncoding reports the first byte that is not UTF-8.
func (s *source) checkEncoding(found *problems) {
	if utf8.ValidString(s.text) {
		return
	}
	for i, r := range s.text {
		if r == utf8.RuneError && !strings.HasPrefix(s.text[i:], string(utf8.RuneError)) {
			found.report(ProblemNotUTF8, extent{i, i + 1},
				"this is not UTF-8, so some characters will be wrong; convert the text to UTF-8")
			return
		}
	}
}

// offset converts an offset in the body of s.text to the caller's.
func (s *source) offset(pos int) int {
	dropped, _ := slices.BinarySearch(s.crs, int32(pos))
	return pos - s.body + s.bom + dropped
}

// lineNumber returns the caller's number for the line of the body at pos.
func (s *source) lineNumber(pos int) int {
	return 1 + strings.Count(s.text[s.body:pos], "\n")
}

// A locator makes every Span. It counts on from the last one, so a list in text
// order takes linear time.
type locator struct {
	*source
	pos, line, dropped int // dropped counts the CRs before pos
}

// span returns the place of e in the caller's bytes.
func (l *locator) span(e extent) Span {
	if e.start < l.body {
		return Span{Start: e.start, End: e.end, Line: 1, InTitle: true}
	}
	if l.line == 0 || e.start < l.pos {
		l.pos, l.line, l.dropped = l.body, 1, 0
	}
	l.line += strings.Count(l.text[l.pos:e.start], "\n")
	l.pos = e.start
	for l.hasCRBefore(e.start) {
		l.dropped++
	}
	start := e.start - l.body + l.bom + l.dropped
	if l.hasCRBefore(e.end) {
		return Span{Start: start, End: l.offset(e.end), Line: l.line}
	}
	return Span{Start: start, End: start + e.end - e.start, Line: l.line}
}

// hasCRBefore reports whether a CR that is not yet counted stood before pos.
func (l *locator) hasCRBefore(pos int) bool {
	return l.dropped < len(l.crs) && int(l.crs[l.dropped]) < pos
}

// An edit replaces an extent with text whose lines end in LF.
type edit struct {
	extent
	text string
}

// splice makes the edits, which are in order, to the caller's own bytes.
func (s *source) splice(written string, edits []edit) string {
	var b strings.Builder
	kept, lineEnd := 0, lastLineEnd(written[:strings.IndexByte(written, '\n')+1], "")
	if lineEnd == "" {
		lineEnd = lastLineEnd(written, "\n")
	}
	for _, e := range edits {
		start := max(kept, s.offset(e.start))
		// A merge message has LF in its header and may have CRLF in its body.
		lineEnd = lastLineEnd(written[kept:start], lineEnd)
		b.WriteString(written[kept:start])
		b.WriteString(strings.ReplaceAll(e.text, "\n", lineEnd))
		kept = max(start, s.offset(e.end))
	}
	return b.String() + written[kept:]
}

// lastLineEnd returns the line end to write below text, or otherwise if it has none.
func lastLineEnd(text, otherwise string) string {
	switch i := strings.LastIndexAny(text, "\r\n"); {
	case i < 0:
		return otherwise
	case text[i] == '\r' || byteAt(text, i-1) == '\r':
		return "\r\n"
	}
	return "\n"
}
