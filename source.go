package prmeta

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const bom = "\uFEFF"

// A source is the caller's text in the one form that the stages read, with
// LF line ends and no byte order mark, and the way back to the caller's bytes.
type source struct {
	mode mode
	text string
	body int   // where the body starts in text: 0, or after a title given apart
	bom  int   // bytes dropped from the start of the body
	crs  []int // the offset in text of each LF that lost its CR
}

// readSource normalises the body and puts the title, if any, in a paragraph above it.
func readSource(in input, crs []int) source {
	body := strings.TrimLeft(in.body, bom)
	s := source{mode: in.mode, text: body, bom: len(in.body) - len(body)}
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
	s.crs = writeWithLF(&text, body, crs)
	s.text = text.String()
	return s
}

// titleBreaks keeps a title on one line and its offsets unchanged.
var titleBreaks = strings.NewReplacer("\r", " ", "\n", " ")

// writeWithLF writes body with LF line ends, and appends to crs where it dropped a CR.
func writeWithLF(text *strings.Builder, body string, crs []int) []int {
	for {
		i := strings.IndexByte(body, '\r')
		if i < 0 {
			text.WriteString(body)
			return crs
		}
		text.WriteString(body[:i])
		if body = body[i+1:]; byteAt(body, 0) != '\n' {
			text.WriteByte('\n')
			continue
		}
		crs = append(crs, text.Len())
		if strings.HasPrefix(body, "\n\r\n") { // a blank line is not worth a search
			text.WriteByte('\n')
			body, crs = body[len("\n\r"):], append(crs, text.Len())
		}
	}
}

// checkEncoding reports the first byte that is not UTF-8.
func checkEncoding(s *source) (found problems) {
	if utf8.ValidString(s.text) {
		return nil
	}
	for i, r := range s.text {
		if r == utf8.RuneError && !strings.HasPrefix(s.text[i:], string(utf8.RuneError)) {
			found.report(ProblemNotUTF8, extent{i, i + 1},
				"this is not UTF-8, so some characters will be wrong; convert the text to UTF-8")
			break
		}
	}
	return found
}

// offset converts an offset in the body of s.text to the caller's.
func (s *source) offset(pos int) int {
	dropped, _ := slices.BinarySearch(s.crs, pos)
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
	pos, line int
}

// span returns the place of e in the caller's bytes.
func (l *locator) span(e extent) Span {
	if e.start < l.body {
		return Span{Start: e.start, End: e.end, Line: 1, InTitle: true}
	}
	if l.line == 0 || e.start < l.pos {
		l.pos, l.line = l.body, 1
	}
	l.line += strings.Count(l.text[l.pos:e.start], "\n")
	l.pos = e.start
	dropped := min(l.line-1, len(l.crs)) // unless the line ends are mixed
	if dropped > 0 && l.crs[dropped-1] >= e.start {
		dropped, _ = slices.BinarySearch(l.crs, e.start)
	}
	start := e.start + l.bom - l.body + dropped
	for dropped < len(l.crs) && l.crs[dropped] < e.end {
		dropped++
	}
	return Span{Start: start, End: e.end + l.bom - l.body + dropped, Line: l.line}
}
