package prmeta

import (
	"strings"
	"unicode"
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

// A section is a Section at an extent.
type section struct {
	extent
	kind          SectionKind
	heading, text string
}

// A description is the prose of a message.
type description struct {
	sections                 []section
	what, why, reviewerNotes string
}

// readSections reads the lines that have no role as prose.
func readSections(d *document, r roles, o outline) description {
	sr := sectionReader{d, r, o}
	sections := d.buf.sections[:0]
	for i := range o {
		sections = append(sections, sr.section(i))
	}
	what := firstText(sections, SectionWhat)
	if what == "" {
		what = sr.proseOutside()
	}
	return description{sections, what, firstText(sections, SectionWhy), firstText(sections, SectionReviewerNotes)}
}

func firstText(sections []section, kind SectionKind) string {
	for i := range sections {
		if sections[i].kind == kind && sections[i].text != "" {
			return sections[i].text
		}
	}
	return ""
}

type sectionReader struct {
	*document
	roles   roles
	outline outline
}

func (sr *sectionReader) section(i int) section {
	h := &sr.outline[i]
	head, end := &sr.lines[h.line], sr.sectionEnd(i)
	w := newProseWriter(sr.document, sr.roles)
	if !sr.roles[h.line].has(roleNote) {
		w.write(extent{h.body, head.end})
	}
	w.writeLines(h.line+1, end)
	at := head.content()
	for j := h.line + 1; j < end; j++ {
		if r := sr.roles[j]; r.has(roleNote) || !r.has(roleTrailer|roleEnvelope) {
			at.end = sr.lines[j].end
		}
	}
	title := strings.Trim(sr.withoutComments(h.title), ":*_ \t")
	return section{at.trim(sr.text), h.kind, title, w.finish()}
}

// sectionEnd returns the index of the line after the i'th section. A
// release-note section ends with its block, because authors write on below it.
func (sr *sectionReader) sectionEnd(i int) int {
	h, end := &sr.outline[i], sr.outline.end(sr.document, i)
	if h.kind != SectionReleaseNote {
		return end
	}
	j := h.line
	for j < end && !sr.roles[j].has(roleNote) {
		j++
	}
	if j == end && !h.asks {
		_, j = noteReach(sr.document, sr.roles, sr.outline, i)
	}
	for j < end && sr.roles[j].has(roleNote) {
		j++
	}
	return j
}

// proseOutside returns the prose that is in no section.
func (sr *sectionReader) proseOutside() string {
	w, from := newProseWriter(sr.document, sr.roles), 0
	for i := range sr.outline {
		w.writeLines(from, sr.outline[i].line)
		from = sr.sectionEnd(i)
	}
	w.writeLines(from, len(sr.lines))
	return w.finish()
}

// A proseWriter joins the lines of a description, closing the gaps that
// comments and lines with a role leave.
type proseWriter struct {
	*document
	roles       roles
	prose       []byte
	first, last int // the text written so far lies between these offsets
	solid       int // its length without the rules at its end
}

func newProseWriter(d *document, r roles) proseWriter {
	return proseWriter{document: d, roles: r, prose: d.buf.prose[:0]}
}

// writeLines writes the lines from first up to end that have no role. A rule at
// either end of the text separates it from something else, and is dropped.
func (w *proseWriter) writeLines(first, end int) {
	for i := first; i < end; i++ {
		switch l, solid := &w.lines[i], w.solid; {
		case w.roles[i] != roleNone:
		case l.kind != kindRule:
			w.write(l.whole())
		case solid > 0:
			w.write(l.whole())
			w.solid = solid
		}
	}
}

func (w *proseWriter) write(e extent) {
	for _, g := range endingAfter(w.generated, e.start) {
		if g.start >= e.end {
			break
		}
		w.writePart(extent{e.start, blank.skipBack(w.text, g.start)})
		e.start = min(g.end, e.end)
	}
	w.writePart(e)
}

func (w *proseWriter) writePart(e extent) {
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
	text := w.text[w.first:min(w.first+len(written), len(w.text))]
	if text != string(written) {
		text = string(written)
	}
	if w.solid > 0 && w.lines[w.lineAt(w.first)].kind == kindCode { // which is code by its indentation
		return indentCommands(strings.TrimRightFunc(text, unicode.IsSpace))
	}
	return indentCommands(strings.TrimSpace(text))
}
