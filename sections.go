package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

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

// A description is the prose of a message.
type description struct {
	sections                        []section
	what, why, intro, reviewerNotes string
}

// readSections reads the lines that have no role as prose.
func readSections(d *document, r roles, o outline) description {
	sr := sectionReader{d, r, o}
	ds := description{sections: slices.Grow(d.buf.sections[:0], len(o))}
	for i := range o {
		ds.sections = append(ds.sections, sr.section(i))
	}
	ds.why = cmp.Or(ds.firstProse(ofKind(SectionWhy)), ds.firstText(ofKind(SectionWhy)))
	ds.reviewerNotes = ds.firstText(ofKind(SectionReviewerNotes))
	ds.what, ds.intro = ds.chooseWhat(d, sr.proseOutside())
	return ds
}

// chooseWhat returns the author's description, and the prose outside sections if that
// is not part of it.
func (ds *description) chooseWhat(d *document, outside string) (what, intro string) {
	if strings.HasPrefix(outside, renovateOpening) { // its headings are another project's
		return outside, ""
	}
	isPlainlyWhat := func(t topic) bool { return t.kind == SectionWhat && t.rank > rankWeak }
	if what = ds.firstProse(isPlainlyWhat); what != "" {
		return what, outside
	}
	var parts []string
	if intro = outside; holdsProse(outside) {
		parts, intro = append(parts, outside), ""
	}
	for i := range ds.sections {
		if s := &ds.sections[i]; s.topic == weak(SectionWhat) && holdsProse(s.text) {
			parts = append(parts, s.text)
		}
	}
	if len(parts) > 0 {
		return strings.Join(parts, "\n\n"), intro
	}
	what = cmp.Or(
		ds.firstUnknown(),
		ds.firstProse(ofKind(SectionWhy)),
		botSummary(d),
		ds.firstProse(mayDescribe),
		ds.firstText(ofKind(SectionWhat)))
	if what == "" {
		return outside, ""
	}
	return what, outside
}

// firstUnknown returns the first prose of unknown kind. What follows the account of the
// testing is seldom the description, and nor is a list of tasks.
func (ds *description) firstUnknown() string {
	for i := 0; i < len(ds.sections) && ds.sections[i].kind != SectionTesting; i++ {
		if s := &ds.sections[i]; s.rank == rankUnknown && holdsProse(s.text) && !opensTask(s.text) {
			return s.text
		}
	}
	return ""
}

func ofKind(kind SectionKind) func(topic) bool {
	return func(t topic) bool { return t.kind == kind }
}

// mayDescribe reports whether a section may hold the description when no other does.
func mayDescribe(t topic) bool {
	return !t.known() || t.kind == SectionIssues || t.kind == SectionDocs || t.kind == SectionBreaking
}

func (ds *description) firstText(wanted func(topic) bool) string {
	for i := range ds.sections {
		if s := &ds.sections[i]; wanted(s.topic) && s.text != "" {
			return s.text
		}
	}
	return ""
}

func (ds *description) firstProse(wanted func(topic) bool) string {
	for i := range ds.sections {
		if s := &ds.sections[i]; wanted(s.topic) && holdsProse(s.text) {
			return s.text
		}
	}
	return ""
}

// holdsProse reports whether text says more than "Fixes #1", "cc @ann" or "N/A".
func holdsProse(text string) bool {
	for pos, end := 0, 0; pos < len(text); pos = end + 1 {
		end = lineEnd(text, pos)
		if _, saysMore := scanNames(text[pos:end]); saysMore && !isNone(text[pos:end]) {
			return true
		}
	}
	return false
}

// botSummary returns the first summary that a bot has added, without its headings,
// small print and badges.
func botSummary(d *document) string {
	for _, e := range d.summaries {
		w := newProseWriter(d, nil)
		w.mayHoldCommand = true
		for i := d.lineAt(e.start); i < len(d.lines) && d.lines[i].inner < e.end; i++ {
			l := &d.lines[i]
			part := extent{max(l.start, e.start), min(l.end, e.end)}
			if w.solid > 0 && l.initial == '<' && isSmallPrint(d.live[l.inner:part.end]) {
				break
			}
			if l.kind != kindHeading && l.kind != kindRule && !isToolTrailer(part.of(d.live)) {
				w.writePart(part)
			}
		}
		if text := w.finish(); holdsProse(text) {
			return text
		}
	}
	return ""
}

func isSmallPrint(line string) bool {
	name, _ := scanTag(line, 0)
	return oneOf(name, "sup", "sub", "small", "a")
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
	if w.dropsPledges = h.kind == SectionWhat; !sr.roles[h.line].has(roleNote) {
		w.write(extent{h.body, head.end})
	}
	w.writeLines(h.below, end)
	at := head.content()
	for j := h.line + 1; j < end; j++ {
		if r := sr.roles[j]; r.has(roleNote) || !r.has(roleTrailer|roleEnvelope) {
			at.end = sr.lines[j].end
		}
	}
	return section{at.trim(sr.text), h.topic, sr.headingText(h.title), w.finish()}
}

// sectionEnd returns the index of the line after the i'th section. A release-note
// section ends with its block, and a line like "Tested: by hand" with its paragraph,
// because authors write on below them.
func (sr *sectionReader) sectionEnd(i int) int {
	h, end := &sr.outline[i], sr.outline.end(sr.document, i)
	if h.isAside(sr.document) {
		return min(end, sr.paragraphEnd(sr.roles, h.line))
	}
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
	w.dropsPledges = true
	for i := range sr.outline {
		w.writeLines(from, sr.outline[i].line)
		from = sr.sectionEnd(i)
	}
	w.writeLines(from, len(sr.lines))
	return w.finish()
}

// A proseWriter joins the lines of a description, closing the gaps that comments and
// lines with a role leave. It copies nothing until there is such a gap.
type proseWriter struct {
	*document
	roles        roles
	dropsPledges bool
	// mayHoldCommand reports a line that something around it may have kept inert.
	mayHoldCommand bool
	copied         []byte // the prose before run
	run            extent // the rest of it
	solid          int    // its length without the rules at its end
}

func newProseWriter(d *document, r roles) proseWriter {
	return proseWriter{document: d, roles: r, copied: d.buf.prose[:0]}
}

// writeLines writes the lines from first up to end that have no role. A rule at
// either end of the text separates it from something else, and is dropped.
func (w *proseWriter) writeLines(first, end int) {
	for i := first; i < end; i++ {
		l, solid := &w.lines[i], w.solid
		if w.roles[i] != roleNone {
			continue
		}
		w.mayHoldCommand = w.mayHoldCommand || l.initial == '/' || !l.isLive()
		switch {
		case w.dropsPledges && w.isPledge(l):
			i = w.paragraphEnd(w.roles, i) - 1
		case !w.isSeparator(l):
			w.write(l.whole())
		case solid > 0:
			w.write(l.whole())
			w.solid = solid
		}
	}
}

// isSeparator reports whether l is a rule or a line break in HTML.
func (d *document) isSeparator(l *line) bool {
	return l.kind == kindRule ||
		l.initial == '<' && oneOf(strings.Trim(l.content().of(d.text), "</> \t"), "br", "hr")
}

// write writes the author's own part of e.
func (w *proseWriter) write(e extent) {
	if len(w.generated) == 0 && len(w.boilerplate) == 0 {
		w.writePart(e)
		return
	}
	for own := range e.without(w.generated) {
		for part := range own.without(w.boilerplate) {
			if part.end < e.end {
				part.end = max(part.start, blank.skipBack(w.text, part.end))
			}
			w.writePart(part)
		}
	}
}

func (w *proseWriter) writePart(e extent) {
	if blank.skip(w.live, e.start) >= e.end {
		return
	}
	switch gap := w.text[w.run.end:e.start]; {
	case w.solid == 0:
		w.run = extent{e.start, e.start}
	case !space.all(gap):
		w.restartAt(e.start)
		w.copied = append(w.copied, lineBreak(gap)...)
	}
	for _, c := range endingAfter(w.comments, e.start) {
		if c.start >= e.end {
			break
		}
		w.run.end = max(c.start, e.start)
		w.restartAt(min(c.end, e.end))
	}
	w.run.end = e.end
	w.solid = len(w.copied) + w.run.end - w.run.start
}

func (w *proseWriter) restartAt(pos int) {
	w.copied, w.run = append(w.copied, w.run.of(w.text)...), extent{pos, pos}
}

// lineBreak returns what stands in for the gap between two lines, from which something
// was dropped: at most one blank line.
func lineBreak(gap string) string {
	before, after := space.skip(gap, 0), space.skipBack(gap, len(gap))
	if strings.Count(gap[:before], "\n") > 1 || strings.Count(gap[after:], "\n") > 1 {
		return "\n\n"
	}
	return "\n"
}

// finish returns the text, which is a part of the input where it can be.
func (w *proseWriter) finish() string {
	if w.solid == 0 {
		return ""
	}
	text := w.run.of(w.text)
	if len(w.copied) > 0 {
		text = string(append(w.copied, text...))
	}
	text = text[:w.solid]
	if strings.HasPrefix(text, "    ") || strings.HasPrefix(text, "\t") { // so that its lines stay aligned
		text = dedent(text)
	}
	text = strings.TrimSpace(text)
	if w.mayHoldCommand || len(w.copied) > 0 || byteAt(text, 0) == '/' {
		return indentCommands(text)
	}
	return text
}
