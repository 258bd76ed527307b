package prmeta

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// This file gives the caller's text plain line ends, and maps positions back to the caller's
// bytes.

// An input is what one parse is given.
type input struct {
	mode        mode
	title, body string
	single      bool // it was cut from a log, and so is known to be one message
}

// A mode is the entry point that a message came through.
type mode uint8

const (
	modeMessage mode = iota
	modePR
	modeCommit
)

// A source is the caller's text in the one form that the stages read: with LF line ends and no
// byte order mark. It remembers what was dropped, so that a position can be turned back into one
// in the caller's bytes.
type source struct {
	mode mode
	text string
	body int     // where the body starts in text: at 0, or below a title that was given apart
	bom  int     // how many bytes were dropped from the start of the body
	crs  []int32 // the offset in text of each LF that lost its CR
}

const bom = "\uFEFF"

// readSource normalises the body and puts the title, if any, in a paragraph above it.
func readSource(in input) source { return readSourceInto(nil, in) }

// readSourceInto is like readSource, and reuses the memory of crs for the new source's list.
func readSourceInto(crs []int32, in input) source {
	body := strings.TrimLeft(in.body, bom)
	s := source{mode: in.mode, text: body, bom: len(in.body) - len(body), crs: crs[:0]}
	if in.title == "" && !strings.Contains(body, "\r") {
		return s
	}
	var text strings.Builder
	text.Grow(len(in.title) + len(body) + 2)
	if in.title != "" {
		text.WriteString(titleBreaks.Replace(in.title))
		text.WriteString("\n\n")
	}
	s.body = text.Len()
	for {
		cr := strings.IndexByte(body, '\r')
		if cr < 0 {
			break
		}
		text.WriteString(body[:cr])
		body = body[cr+1:]
		if byteAt(body, 0) == '\n' {
			s.crs = append(s.crs, int32(text.Len()))
		} else {
			text.WriteByte('\n') // a lone CR ends a line too
		}
	}
	text.WriteString(body)
	s.text = text.String()
	return s
}

// titleBreaks keeps a title on one line, without changing its offsets.
var titleBreaks = strings.NewReplacer("\r", " ", "\n", " ")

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

// offset converts a position in the body of s.text to one in the caller's bytes.
func (s *source) offset(pos int) int {
	dropped, _ := slices.BinarySearch(s.crs, int32(pos))
	return pos - s.body + s.bom + dropped
}

// A locator turns extents into Spans. It counts onwards from the last extent, so the text is read
// only once for a list of extents that is in order.
type locator struct {
	*source
	pos      int // the start of the last extent, or 0 before the first
	lineEnds int // in the body before pos
	dropped  int // the CRs before pos
}

// span returns the place of e in the caller's bytes.
func (l *locator) span(e extent) Span {
	if e.start < l.body {
		return Span{Start: e.start, End: e.end, Line: 1, InTitle: true}
	}
	if l.pos == 0 || e.start < l.pos {
		*l = locator{source: l.source, pos: l.body}
	}
	l.lineEnds += strings.Count(l.text[l.pos:e.start], "\n")
	l.pos = e.start
	l.dropped = l.droppedBefore(e.start)
	shift := l.bom - l.body
	return Span{
		Start: e.start + shift + l.dropped,
		End:   e.end + shift + l.droppedBefore(e.end),
		Line:  l.lineEnds + 1,
	}
}

// droppedBefore counts the CRs before pos, which is not before the last extent's start.
func (l *locator) droppedBefore(pos int) int {
	n := l.dropped
	for n < len(l.crs) && int(l.crs[n]) < pos {
		n++
	}
	return n
}
