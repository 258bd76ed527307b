package prmeta

import (
	"sort"
	"strings"
)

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

// isInline reports whether h is a plain label for no more than its own paragraph, like
// "Tested: by hand". Phabricator's two fields run on.
func (h *heading) isInline(d *document) bool {
	if h.style != stylePlain || h.kind == SectionWhat || equalFold(h.title.of(d.live), "Test Plan") {
		return false
	}
	return !h.textOnLine(d).empty() && d.lastByte(&d.lines[h.line]) != ':'
}

// text returns the title of h without its emphasis and final colon.
func (h *label) text(d *document) string {
	const marks = emphasis | blank
	text := marks.trimRight(marks.trimLeft(d.withoutComments(h.title)))
	if start := (wordChar|hyphen).skipBack(text, len(text)-1) - 1; shortcodeEnd(text, start) == len(text) {
		return text
	}
	for endsInColon(text) {
		text = (marks | colon).trimRight(strings.TrimSuffix(text, "："))
	}
	return text
}

// An outline is the headings of a document, in order.
type outline []heading

// at returns the heading that the line is or underlines, or nil.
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
func appendHeadings(o outline, r *reading, t *title) outline {
	isNoteOpen := false // the last heading is for a note, which has not yet ended
	for i := range r.lines {
		l := &r.lines[i]
		if r.roles[i] != roleNone || l.isForeign() || l.item {
			continue
		}
		switch h, ok := r.headingAt(i); {
		case !ok:
			isNoteOpen = isNoteOpen && !r.isWholeNote(l)
		case i == 1 && r.restatesTitle(&h, t):
			r.give(roleHeading, i, h.below)
		case isNoteOpen && h.isPartOfNote(&o[len(o)-1]):
		case h.startsSection(o):
			r.give(roleHeading, i, h.below)
			o, isNoteOpen = append(o, h), h.kind == SectionReleaseNote && !h.asks
		}
	}
	return o
}

// restatesTitle reports whether h, which opens the body, only says the title again.
func (r *reading) restatesTitle(h *heading, t *title) bool {
	if !r.titled || h.style.isLabel() || h.rank == rankAlways {
		return false
	}
	entry := t.entry
	if c, ok := parseConventional(entry); ok {
		entry = c.Description
	}
	return restates(h.title.of(r.text), entry) && h.body == r.lines[h.line].end
}

// isWholeNote reports whether l is a note that no subheading could add to.
func (r *reading) isWholeNote(l *line) bool {
	if f := r.fenceOf(l); f != nil {
		return f.isNote
	}
	return isNone(r.liveText(l))
}

// isPartOfNote reports whether h is a subheading like "Added" of the note under open, and does
// not plainly turn to another subject.
func (h *heading) isPartOfNote(open *heading) bool {
	if open.style.isLabel() || h.style <= open.style || h.rank == rankAlways {
		return false
	}
	return h.rank < rankCommon || h.kind == SectionBreaking || h.kind == SectionWhat
}

// headingAt returns the heading, if any, that line i would be if nothing were above it.
func (r *reading) headingAt(i int) (h heading, ok bool) {
	l := &r.lines[i]
	h = heading{line: i, below: i + 1}
	own, underlined := r.labelOf(l), r.underline(i)
	switch {
	case underlined > 0:
		h.label, ok = r.underlinedLabel(i, underlined)
		h.below++
	case own == nil:
		return h, false
	case own.style == stylePlain:
		h.label, ok = *own, own.rank == rankAlways || r.opensField(i)
	case own.style.isLabel():
		h.label, ok = *own, own.rank > rankWeak || !blank.at(r.text, l.start)
	default:
		h.label, ok = *own, true
	}
	if h.kind == SectionReleaseNote && r.opensQuotedHTML(h.below) {
		h.topic = topic{} // Renovate's "Release Notes" are another project's
	}
	return h, ok
}

func (r *reading) opensQuotedHTML(i int) bool {
	return i < len(r.lines) && r.lines[i].quoted && r.firstByte(&r.lines[i]) == '<'
}

// opensField reports whether line i opens a paragraph, or follows a line like itself
// in a form whose fields have no blank lines between them.
func (r *reading) opensField(i int) bool {
	l := &r.lines[i]
	if !l.continues || r.roles[i-1] != roleNone {
		return true
	}
	above := &r.lines[i-1]
	if !above.is(formField) || above.item {
		return false
	}
	_, value, _ := cutKey(r.liveText(above))
	return !isSentence(value) && strings.Contains(r.liveText(l), ":")
}

// underline returns the level that a line of "=" or "-" below it gives line i, or 0.
func (r *reading) underline(i int) style {
	if i+1 == len(r.lines) || r.lines[i].kind != kindProse || emphasis.has(r.firstByte(&r.lines[i])) {
		return 0
	}
	below := &r.lines[i+1]
	marks := blank.trimRight(r.liveText(below))
	switch level := strings.IndexByte("=-", byteAt(marks, 0)) + 1; {
	case level == 0, len(marks) < len("---"), runEnd(marks, 0) < len(marks):
		return 0
	case !r.adjacent(i + 1), r.joined(i), below.item, below.isForeign():
		return 0
	default:
		return style(level)
	}
}

// underlinedLabel reads line i as an underlined heading. Authors and GitHub's squash also
// put a rule directly below a sentence, which is then a heading only by accident.
func (r *reading) underlinedLabel(i int, level style) (h label, ok bool) {
	l, under := &r.lines[i], &r.lines[i+1]
	text := strings.TrimSpace(r.liveText(l))
	isStatement := strings.HasSuffix(text, ".") || strings.Contains(text, ": ")
	if isStatement || r.hasOnlyNames(l) || isNone(text) {
		return h, false
	}
	h = label{topic: r.headings.of(text, maxHeadingWords), style: level, title: l.content(), body: l.end}
	isFitted := under.end-under.inner >= len(text)-1
	return h, isFitted || !isSentence(text) || r.headings.of(text, 0).known()
}

// startsSection reports whether h ends the last section of the outline rather
// than belonging to it.
func (h *heading) startsSection(o outline) bool {
	if len(o) == 0 {
		// A bold line alone is emphasis as often as a label.
		return h.style != styleBare || h.known()
	}
	open := &o[len(o)-1]
	changesSubject := h.rank == rankCommon && h.kind != open.kind
	switch {
	case h.rank == rankAlways, h.style == open.style:
		return true
	case h.style == stylePlain:
		return changesSubject && (open.headsProse() || h.kind == SectionReleaseNote)
	case open.kind == SectionReviewerNotes && h.kind == SectionTesting && h.style.isLabel():
		return false // how to test it is a note for reviewers
	case h.style.isLabel():
		return changesSubject || h.rank == rankCommon && open.style.isLabel()
	case h.style < open.style, open.kind == SectionReleaseNote:
		return true
	case !open.headsProse() || !h.known() || h.topic == open.topic:
		return false
	}
	return open.kind != SectionWhat || h.kind == SectionWhy || changesSubject
}

// headsProse reports whether the headings in a section about t mean what they say. A test's
// output or a check list may hold any words.
func (t topic) headsProse() bool {
	switch t.kind {
	case SectionWhat, SectionWhy, SectionIssues, SectionOther:
		return true
	}
	return false
}
