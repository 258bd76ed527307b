package prmeta

import (
	"strings"
)

// A Section is the text under a "#" heading or a bold label. Deeper headings
// are part of it.
type Section struct {
	Kind SectionKind `json:"kind,omitempty"`
	// Heading is as written, without its marks, hint or final colon.
	Heading string `json:"heading,omitempty"`
	// Text is cleaned like [PR.What], and is "" for an unfilled section.
	Text string `json:"text,omitempty"`
	// Span runs from the heading to the end of the section's last line.
	Span Span `json:"span"`
}

// A SectionKind says what a section is for. More may be added, and
// [Parser.Headings] may use kinds of its own.
type SectionKind string

// The built-in kinds of [Section], each with a heading that has it.
const (
	SectionOther         SectionKind = ""               // any unknown heading
	SectionWhat          SectionKind = "what"           // Summary
	SectionWhy           SectionKind = "why"            // Motivation
	SectionReviewerNotes SectionKind = "reviewer-notes" // Special notes for your reviewer
	SectionIssues        SectionKind = "issues"         // Which issue(s) this PR fixes
	SectionType          SectionKind = "type"           // What type of PR is this?
	SectionTesting       SectionKind = "testing"        // Test plan
	SectionReleaseNote   SectionKind = "release-note"   // Release notes
	SectionDocs          SectionKind = "docs"           // Additional documentation
)

// readSections fills in the sections and the fields taken from them.
func (s *state) readSections() {
	pr := s.pr
	if len(s.outline) > 0 {
		pr.Sections = make([]Section, len(s.outline))
	}
	for i := range s.outline {
		pr.Sections[i] = s.section(i)
	}
	pr.What = firstText(pr.Sections, SectionWhat)
	pr.Why = firstText(pr.Sections, SectionWhy)
	pr.ReviewerNotes = firstText(pr.Sections, SectionReviewerNotes)
	if pr.What == "" {
		pr.What = s.proseOutsideSections()
	}
}

func firstText(sections []Section, kind SectionKind) string {
	for i := range sections {
		if sections[i].Kind == kind && sections[i].Text != "" {
			return sections[i].Text
		}
	}
	return ""
}

func (s *state) section(i int) Section {
	h := &s.outline[i]
	head, below := &s.lines[h.line], s.lines[h.line+1:s.sectionEnd(i)]
	w := s.newProseWriter()
	if !h.noteOnLine {
		w.write(extent{h.body, head.end})
	}
	w.writeLines(below)
	span := extent{head.text, head.end}
	for j := range below {
		if below[j].role != roleTrailer && below[j].role != roleEnvelope {
			span.end = below[j].end
		}
	}
	title := strings.TrimFunc(s.withoutComments(h.title), func(r rune) bool { return r == ':' || r == '*' || r == '_' || r == ' ' || r == '\t' })
	return Section{Kind: h.kind, Heading: title, Text: w.finish(), Span: span.trim(s.text).span()}
}

// sectionEnd returns the index of the line after the i'th section. A
// release-note section ends with its block, because authors write on below it.
func (s *state) sectionEnd(i int) int {
	h, end := &s.outline[i], s.nextHeading(i)
	if h.kind != SectionReleaseNote {
		return end
	}
	j := h.line + 1
	for j < end && s.lines[j].role != roleNote && !h.noteOnLine {
		j++
	}
	for j < end && s.lines[j].role == roleNote {
		j++
	}
	return j
}

func (s *state) proseOutsideSections() string {
	w, from := s.newProseWriter(), 0
	for i := range s.outline {
		w.writeLines(s.lines[from:s.outline[i].line])
		from = s.sectionEnd(i)
	}
	w.writeLines(s.lines[from:])
	return w.finish()
}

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
