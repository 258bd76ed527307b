package prmeta

import (
	"slices"
	"sort"
	"strings"
)

// This file decides which lines start a section. By now each line has been parsed by itself as a
// label like "## Summary" (headings_labels.go), and the label's words have given it a topic
// (headings_topics.go). appendHeadings walks the document, and keeps the labels that start a
// section and are not just a part of the one above.

// A heading is a line that starts a section.
type heading struct {
	label
	line  int // index in lines
	below int // the line after it and any underline
}

// textOnLine returns the part of h's section that shares its line.
func (h *heading) textOnLine(d *document) extent {
	return extent{h.body, d.lines[h.line].end}.trim(d.live)
}

// isInline reports whether h is a plain label that covers only its own paragraph, like "Tested:
// by hand". Phabricator's "Summary:" and "Test Plan:" cover all up to the next heading.
func (h *heading) isInline(d *document) bool {
	if h.level != levelPlain || h.describes() || equalFold(h.title.of(d.live), "Test Plan") {
		return false
	}
	return !h.textOnLine(d).empty() && d.lastByte(&d.lines[h.line]) != ':'
}

// An outline is the headings of a document, in order.
type outline []heading

// at returns the heading that is on that line, or has its underline there, or nil.
func (o outline) at(line int) *heading {
	i := sort.Search(len(o), func(i int) bool { return o[i].below > line })
	if i < len(o) && o[i].line <= line {
		return &o[i]
	}
	return nil
}

// end returns the line of the heading after the i'th, or the number of lines.
func (o outline) end(d *document, i int) int {
	if i+1 < len(o) {
		return o[i+1].line
	}
	return len(d.lines)
}

// appendHeadings appends the lines that start a section to o, which is empty.
func appendHeadings(o outline, r *parseState, t *title) outline {
	o = slices.Grow(o, len(r.labels)) // at once, since growing by steps costs five times the memory
	isNoteOpen := false               // the last heading is like "Release notes", and its note may go on
	for i := range r.lines {
		l := &r.lines[i]
		if r.roles[i] != roleNone || l.isForeign() || l.item {
			continue
		}
		h, ok := r.headingAt(i)
		if !ok {
			isNoteOpen = isNoteOpen && !r.isWholeNote(l)
			continue
		}
		if i == 1 && r.restatesTitle(&h, t) {
			r.give(roleHeading, i, h.below)
			continue
		}
		isInNote := isNoteOpen && h.isPartOfNote(&o[len(o)-1])
		if !isInNote && h.startsSection(o) {
			r.give(roleHeading, i, h.below)
			o = append(o, h)
			isNoteOpen = h.kind == SectionReleaseNote && !h.asks
		}
	}
	return o
}

// headingAt returns the heading that line i has the form of. Whether it starts a section
// depends on the headings above, and is for startsSection to say.
func (r *parseState) headingAt(i int) (h heading, ok bool) {
	h = heading{line: i, below: i + 1}
	if level := r.underline(i); level > 0 {
		h.label, ok = r.underlinedLabel(i, level)
		h.below++
	} else if own := r.labelOf(&r.lines[i]); own != nil {
		h.label = *own
		ok = r.labelMayHead(i, own)
	}
	if h.kind == SectionReleaseNote && r.opensQuotedHTML(h.below) {
		h.topic = topic{} // Renovate's "Release Notes" are another project's
	}
	return h, ok
}

// labelMayHead reports whether the label h of line i stands where a heading may. An indented
// "**Changes:**" is more likely a part of a list's item.
func (r *parseState) labelMayHead(i int, h *label) bool {
	if h.level == levelPlain {
		return h.strength == strengthAlways || r.opensField(i)
	}
	return !h.level.isLabel() || h.strength > strengthWeak || !blank.at(r.text, r.lines[i].start)
}

// opensQuotedHTML reports whether line i opens the <details> in which an update bot quotes
// another project.
func (r *parseState) opensQuotedHTML(i int) bool {
	return i < len(r.lines) && r.lines[i].quoted && r.firstByte(&r.lines[i]) == '<'
}

// opensField reports whether a plain label may stand on line i. It may open a paragraph, or
// follow a short field, as "Testing: by hand" follows "Risk: low". Anywhere else it is the
// wrapped rest of a sentence.
func (r *parseState) opensField(i int) bool {
	l := &r.lines[i]
	if !l.continues || r.roles[i-1] != roleNone {
		return true
	}
	above := &r.lines[i-1]
	if !above.is(syntaxField) || above.item {
		return false
	}
	_, value, _ := cutKey(r.liveText(above))
	return hasAtMostWords(value, wordsInName) && strings.Contains(r.liveText(l), ":")
}

// underline returns the level that a line of "=" or "-" below it gives line i, or 0.
func (r *parseState) underline(i int) headingLevel {
	l := &r.lines[i]
	if i+1 == len(r.lines) || l.kind != lineProse || emphasis.has(r.firstByte(l)) {
		return 0
	}
	below := &r.lines[i+1]
	marks := blank.trimRight(r.liveText(below))
	level := headingLevel(strings.IndexByte("=-", byteAt(marks, 0)) + 1)
	if level == 0 || len(marks) < len("---") || runEnd(marks, 0) < len(marks) {
		return 0
	}
	if !r.adjacent(i+1) || r.joined(i) {
		return 0
	}
	if below.item || below.isForeign() {
		return 0
	}
	return level
}

// underlinedLabel reads line i as an underlined heading. Authors and GitHub's squash also
// put a rule directly below a sentence or an image, which is then a heading only by accident.
func (r *parseState) underlinedLabel(i int, level headingLevel) (h label, ok bool) {
	l := &r.lines[i]
	text := strings.TrimSpace(r.liveText(l))
	if strings.HasSuffix(text, ".") || strings.Contains(text, ": ") {
		return h, false // "It works now." or "Risk: low"
	}
	if r.hasOnlyNames(l) || isNone(text) || !showsWords(&r.document, l.content()) {
		return h, false // "Fixes #1", "N/A" or an image
	}
	h = label{topic: r.headings.of(text, maxHeadingWords), level: level, title: l.content(), body: l.end}
	isFullyUnderlined := len(r.liveText(&r.lines[i+1])) >= len(text)-1
	return h, isFullyUnderlined || hasAtMostWords(text, wordsInName) || r.headings.of(text, 0).known()
}

// restatesTitle reports whether h, which opens the body, only says the title again.
func (r *parseState) restatesTitle(h *heading, t *title) bool {
	if !r.titled || h.level.isLabel() || h.strength == strengthAlways {
		return false
	}
	return restates(h.title.of(r.text), t.entry) && h.body == r.lines[h.line].end
}

// restates reports whether a heading says the title again: most of its words are in the title,
// and they are at least half of the title's.
func restates(heading, title string) bool {
	const longest = 300
	if len(heading) > longest || len(title) > longest {
		return false
	}
	inTitle := setOf(strings.FieldsFunc(strings.ToLower(title), isPunctuation))
	words := strings.FieldsFunc(strings.ToLower(heading), isPunctuation)
	shared := 0
	for _, word := range words {
		if inTitle[word] {
			shared++
		}
	}
	return shared >= 2 && shared*2 > len(words) && shared*2 >= len(inTitle)
}

// isWholeNote reports whether l is a complete note, which is a note's fence or a "None". A
// subheading below it is no part of the note.
func (r *parseState) isWholeNote(l *line) bool {
	if f := r.fenceOf(l); f != nil {
		return f.isNote
	}
	return isNone(r.liveText(l))
}

// isPartOfNote reports whether h belongs to the note under the heading open, as "### Added"
// does under "## Changelog". One that turns to another subject, like "### Testing", does not.
func (h *heading) isPartOfNote(open *heading) bool {
	if open.level.isLabel() || h.level <= open.level || h.strength == strengthAlways {
		return false
	}
	return h.strength < strengthCommon || h.kind == SectionBreaking || h.kind == SectionWhat
}

// startsSection reports whether h ends the last section of the outline rather
// than belonging to it.
func (h *heading) startsSection(o outline) bool {
	if len(o) == 0 {
		// A bold line alone is emphasis as often as a label.
		return h.level != levelBold || h.known()
	}
	open := &o[len(o)-1]
	changesSubject := h.strength == strengthCommon && h.kind != open.kind
	switch {
	case h.strength == strengthAlways, h.level == open.level:
		return true
	case open.kind == SectionCommitMessage && h.level > open.level:
		return false // a message may have headings of its own
	case h.level == levelPlain: // "Testing:" under "## Summary"
		return changesSubject && (open.headsProse() || h.kind == SectionReleaseNote)
	case open.kind == SectionReviewerNotes && h.kind == SectionTesting && h.level.isLabel():
		return false // how to test it is a note for reviewers
	case h.level.isLabel(): // "**Why:**" under "## Summary"
		return changesSubject || h.strength == strengthCommon && open.level.isLabel()
	case h.level < open.level, open.kind == SectionReleaseNote:
		return true
	case !open.headsProse(), !h.known(), h.topic == open.topic:
		return false
	}
	// What is left is a known subheading in prose. "### Changes" stays under "## Summary", but
	// "### Problem" and "### Testing" do not.
	return open.kind != SectionWhat || h.kind == SectionWhy || changesSubject
}

// headsProse reports whether a section about t holds prose, so that a subheading in it can be
// taken at its word. A "Summary" in a test's output or in a checklist cannot.
func (t topic) headsProse() bool {
	switch t.kind {
	case SectionWhat, SectionWhy, SectionIssues, SectionOther:
		return true
	}
	return false
}
