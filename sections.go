package prmeta

// A Section is the text under a heading, a bold label or a plain label of a known
// kind, such as "Test plan:". A deeper heading is part of it, unless that plainly
// turns to another subject, as "Testing" does under "Summary".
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
	SectionChecklist     SectionKind = "checklist"      // Before submitting
	SectionScreenshots   SectionKind = "screenshots"    // Screenshots
	SectionBreaking      SectionKind = "breaking"       // Breaking changes
)

// A section is a Section at an extent.
type section struct {
	extent
	topic
	heading, text string
}

// readSections returns the sections, and the prose that is in none of them.
func readSections(r *reading, o outline) (list []section, outside string) {
	w, from := proseWriter{reading: r, dropsPledges: true}, 0
	list = make([]section, len(o))
	for i := range o {
		w.writeLines(from, o[i].line)
		from = sectionEnd(r, o, i)
		list[i] = readSection(r, &o[i], from)
	}
	w.writeLines(from, len(r.lines))
	return list, w.finish()
}

// readSection reads the section from h up to the line end.
func readSection(r *reading, h *heading, end int) section {
	head := &r.lines[h.line]
	w := proseWriter{reading: r, dropsPledges: h.kind == SectionWhat}
	if !r.roles[h.line].has(roleNote) {
		w.write(extent{h.body, head.end})
	}
	w.writeLines(h.below, end)
	at := head.content()
	for j := h.line + 1; j < end; j++ {
		if role := r.roles[j]; role.has(roleNote) || !role.has(roleTrailer|roleEnvelope) {
			at.end = r.lines[j].end
		}
	}
	return section{at.trim(r.text), h.topic, h.text(&r.document), w.finish()}
}

// sectionEnd returns the index of the line after the i'th section. A release-note
// section ends with its block, and a line like "Tested: by hand" with its paragraph,
// because authors write on below them.
func sectionEnd(r *reading, o outline, i int) int {
	h, end := &o[i], o.end(&r.document, i)
	if h.isInline(&r.document) {
		return min(end, r.paragraphEnd(h.line))
	}
	if h.kind != SectionReleaseNote {
		return end
	}
	j := h.line
	for j < end && !r.roles[j].has(roleNote) {
		j++
	}
	if j == end && !h.asks {
		_, j = noteReach(r, o, i)
	}
	for j < end && r.roles[j].has(roleNote) {
		j++
	}
	return j
}
