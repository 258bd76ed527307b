package prmeta

// A Section is the text under a heading, a bold label or a plain label of a known
// kind, such as "Test plan:". A deeper heading is part of it, unless that plainly
// turns to another subject, as "Testing" does under "Summary".
type Section struct {
	Kind SectionKind `json:"kind,omitempty"`
	// Heading is as written, without its marks, hint or final colon.
	Heading string `json:"heading,omitempty"`
	// Text is the prose under the heading, cleaned like [PR.Description].
	Text string `json:"text,omitempty"`
	// Filled reports that the author put something here: prose, a note, a command, a
	// reference or a tick. Unlike Text, it suits a check that a template was filled in.
	Filled bool `json:"filled,omitempty"`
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
	filled        bool
	endLine       int // the index of the line after it
}

// sections are those of one message, in order.
type sections []section

// A sectionReader cuts the prose at the headings.
type sectionReader struct {
	*reading
	outline outline
	omitted omissions
	answers []extent // the notes, commands and references that fill a section
}

// appendSections appends the sections to list, which is empty. It also returns the prose that is
// in none of them.
func appendSections(list sections, sr sectionReader) (sections, string) {
	r, o, omitted := sr.reading, sr.outline, sr.omitted
	for i := range o {
		list = append(list, sr.read(&o[i], sectionEnd(r, o, i)))
	}
	outside, from := newProseWriter(r, omitted), 0
	for i := range o {
		outside.writeLines(from, o[i].line)
		from = list[i].endLine
	}
	outside.writeLines(from, len(r.lines))
	return list, outside.finish()
}

// read reads the section from h up to the line end.
func (sr *sectionReader) read(h *heading, end int) section {
	head := &sr.lines[h.line]
	s := section{extent: head.content(), topic: h.topic, heading: h.text(&sr.document), endLine: end}
	w := newProseWriter(sr.reading, sr.omitted)
	if !sr.roles[h.line].has(roleNote) && sr.omitted[h.line] == kept {
		w.write(extent{h.body, head.end})
	}
	s.filled = !w.isEmpty()
	for i := h.line + 1; i < end; i++ {
		l, before := &sr.lines[i], w.solid
		if role := sr.roles[i]; role.has(roleNote) || !role.has(roleTrailer|roleEnvelope) {
			s.end = l.end
		}
		if w.writeLines(i, i+1); l.isTask() {
			s.filled = s.filled || sr.isTicked(l) && !l.isForeign()
		} else if w.solid > before && !sr.isMoreOfTask(i) {
			s.filled = true
		}
	}
	s.filled = s.filled || overlaps(sr.answers, s.extent)
	s.extent, s.text = s.trim(sr.text), w.finish()
	return s
}

// isMoreOfTask reports whether line i is the wrapped rest of a task, given that no line above
// it has filled its section.
func (sr *sectionReader) isMoreOfTask(i int) bool {
	return sr.lines[i].continues && !sr.roles[i-1].has(roleHeading|roleCommand)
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
