package prmeta

import "slices"

// This file cuts the prose into sections, at the headings that headings.go has found.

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
	SectionCommitMessage SectionKind = "commit-message" // Commit message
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
	*parseState
	outline outline
	omitted omissions
	filling []extent // the notes, commands and references that fill a section
}

// appendSections appends the sections to list, which is empty.
func appendSections(list sections, sr sectionReader) sections {
	list = slices.Grow(list, len(sr.outline))
	for i := range sr.outline {
		list = append(list, sr.read(&sr.outline[i], sectionEnd(sr.parseState, sr.outline, i)))
	}
	return list
}

// read reads the section that starts at h and ends before line end.
func (sr *sectionReader) read(h *heading, end int) section {
	head := &sr.lines[h.line]
	s := section{extent: head.content(), topic: h.topic, heading: h.text(&sr.document), endLine: end}
	w := newProseWriter(sr.parseState, sr.omitted)
	if !sr.roles[h.line].has(roleNote) && sr.omitted[h.line] == kept {
		w.write(extent{h.body, head.end})
	}
	s.filled = !w.isEmpty()
	isForBoxes := h.kind == SectionChecklist || h.kind == SectionType
	ticksFill := true // a checklist under a subheading answers only that
	inTask := false   // the words of a task fill nothing, only its tick
	for i := h.line + 1; i < end; i++ {
		l := &sr.lines[i]
		if sr.roles[i].has(roleNote) || !sr.roles[i].has(roleTrailer|roleMergeText) {
			s.end = l.end
		}
		inTask = l.isTask() || inTask && l.continues
		before := w.keptLen
		w.writeLines(i, i+1)
		addsProse := w.keptLen > before
		switch {
		case l.isTask():
			isAuthorsTick := sr.isTicked(l) && !l.isForeign()
			s.filled = s.filled || isAuthorsTick && ticksFill
		case addsProse && !inTask:
			s.filled = true
		case i >= h.below && sr.isHeading(i):
			ticksFill = isForBoxes
		}
	}
	s.filled = s.filled || overlaps(sr.filling, s.extent)
	s.extent = s.trim(sr.text)
	if !w.isEmpty() {
		s.text = w.finish()
	}
	return s
}

// sectionEnd returns the index of the line after the i'th section. Some sections end before the
// next heading, because authors write on below them. "Release notes" ends with its note, "What type
// of PR is this?" with its commands, and "Tested: by hand" with its paragraph.
func sectionEnd(r *parseState, o outline, i int) int {
	h := &o[i]
	end := o.end(&r.document, i)
	if h.isInline(&r.document) {
		return min(end, r.paragraphEnd(h.line))
	}
	answer := h.answerRole()
	next := h.line
	for next < end && !r.roles[next].has(answer) {
		next++
	}
	if next == end && answer == roleNote && !h.asks {
		_, next = linesForNote(r, o, i)
	}
	for next < end && r.roles[next].has(answer) {
		next++
	}
	return next
}

// appendFilling appends the places of what fills a section although it is not prose: a note, a
// command like "/kind bug", a breaking change, and a reference that the author wrote.
func (a *analysis) appendFilling(list []extent) []extent {
	if len(a.outline) == 0 {
		return list
	}
	for _, n := range a.notes.list {
		if n.none || n.text != "" {
			list = append(list, n.whole)
		}
	}
	for _, c := range a.commands.list {
		if c.text != "" || prowCommands[c.name].example == "" {
			list = append(list, c.extent)
		}
	}
	for _, links := range [...][]link{a.links.list, a.links.tickets} {
		for i := range links {
			e := links[i].extent
			if !covers(a.generated, e.start) && !covers(a.templated, e.start) {
				list = append(list, e)
			}
		}
	}
	list = append(list, a.notes.docs...)
	list = append(list, a.changes.breaking...)
	return mergeExtents(list)
}
