package prmeta

import (
	"slices"
	"strings"
)

const bom = "\uFEFF"

// A source is the caller's text in the one form that the stages read, with
// LF line ends and no byte order mark, and the way back to the caller's bytes.
type source struct {
	text string
	body int   // where the body starts in text: 0, or after a title given apart
	bom  int   // bytes dropped from the start of the body
	crs  []int // the offset in text of each LF that lost its CR
}

// load normalises the body and puts the title, if any, in a paragraph above
// it. It returns a copy of the text in buf.
func (s *source) load(buf []byte, title, body string) []byte {
	buf = slices.Grow(buf[:0], len(title)+len(body)+2)
	if title != "" {
		buf = append(buf, titleBreaks.Replace(title)...)
		buf = append(buf, "\n\n"...)
	}
	s.body = len(buf)
	for strings.HasPrefix(body, bom) {
		body = body[len(bom):]
		s.bom += len(bom)
	}
	if title == "" && strings.IndexByte(body, '\r') < 0 {
		s.text = body
		return append(buf, body...)
	}
	buf = s.appendWithLF(buf, body)
	s.text = string(buf)
	return buf
}

// titleBreaks keeps a title on one line and its offsets unchanged.
var titleBreaks = strings.NewReplacer("\r", " ", "\n", " ")

func (s *source) appendWithLF(buf []byte, body string) []byte {
	for {
		i := strings.IndexByte(body, '\r')
		if i < 0 {
			return append(buf, body...)
		}
		buf = append(buf, body[:i]...)
		if byteAt(body, i+1) == '\n' {
			s.crs = push(s.crs, len(buf))
			i++
		}
		buf = append(buf, '\n')
		body = body[i+1:]
	}
}

// span returns e as a Span that a locator has yet to place.
func (e extent) span() Span { return Span{Start: e.start, End: e.end} }

// offset converts an offset in the body of s.text to the caller's.
func (s *source) offset(pos int) int {
	dropped, _ := slices.BinarySearch(s.crs, pos)
	return pos - s.body + s.bom + dropped
}

// lineNumber returns the caller's number for the line of the body at pos.
func (s *source) lineNumber(pos int) int {
	return 1 + strings.Count(s.text[s.body:pos], "\n")
}

// A locator converts spans to the caller's offsets and numbers their lines.
// It counts on from the last span, so a list in text order takes linear time.
type locator struct {
	*source
	pos, line int
	dropped   int // the CRs before pos
}

func (l *locator) place(span *Span) {
	if span.Start < l.body {
		span.Line, span.InTitle = 1, true
		return
	}
	if l.line == 0 || span.Start < l.pos {
		l.pos, l.line, l.dropped = l.body, 1, 0
	}
	l.line += strings.Count(l.text[l.pos:span.Start], "\n")
	l.pos = span.Start
	l.dropped = l.crsBefore(span.Start, l.dropped)
	shift := l.bom - l.body
	*span = Span{Start: span.Start + shift + l.dropped, End: span.End + shift + l.crsBefore(span.End, l.dropped), Line: l.line}
}

// crsBefore counts the CRs dropped before pos, of which there are at least n.
func (s *source) crsBefore(pos, n int) int {
	for n < len(s.crs) && s.crs[n] < pos {
		n++
	}
	return n
}

// placeSpans converts every span of pr.
func (s *source) placeSpans(pr *PR) {
	l := locator{source: s}
	for i := range pr.Sections {
		l.place(&pr.Sections[i].Span)
	}
	for i := range pr.Tasks {
		l.place(&pr.Tasks[i].Span)
	}
	for i := range pr.Links {
		l.place(&pr.Links[i].Span)
	}
	for i := range pr.Commands {
		l.place(&pr.Commands[i].Span)
	}
	for i := range pr.Mentions {
		l.place(&pr.Mentions[i].Span)
	}
	for i := range pr.ReleaseNote.Blocks {
		l.place(&pr.ReleaseNote.Blocks[i].Span)
	}
	for i := range pr.Trailers {
		l.place(&pr.Trailers[i].Span)
	}
	for i := range pr.Problems {
		l.place(&pr.Problems[i].Span)
	}
}
