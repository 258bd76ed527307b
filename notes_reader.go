package prmeta

import "strings"

// This file holds what the readers of each form of note share.

// A note is a NoteBlock at an extent, with what it takes to rewrite it.
type note struct {
	extent
	typ, text string
	none      bool   // it says that no note is needed
	whole     extent // the block with its fences or label
	fence     *fence // nil unless the fences can stay around other content
}

func (n *note) isUserFacing() bool { return n.typ != devType }

// notes are the release notes of a message, and what they come to.
type notes struct {
	list []note
	docs []extent    // the "docs" fences that are filled in
	sum  ReleaseNote // without its Blocks
}

type noteReader struct {
	*reading
	outline outline
	found   notes
}

func (nr *noteReader) add(typ string, content, whole extent) *note {
	text := cleanNote(nr.withoutTemplate(content))
	n := note{extent: content.trim(nr.text), typ: typ, text: text, whole: whole}
	n.none = isNone(text) || text == "" && typ == "none"
	nr.found.list = append(nr.found.list, n)
	return &nr.found.list[len(nr.found.list)-1]
}

// cleanNote returns the Text of a block with this content. A stub like "TBD" is no text.
func cleanNote(content string) string {
	if text := strings.TrimSpace(dedent(dropComments(content))); !isStub(text) {
		return text
	}
	return ""
}

// holdsNote reports whether a note has been found under the i'th heading.
func (nr *noteReader) holdsNote(i int) bool {
	for j := nr.outline[i].line + 1; j < nr.outline.end(&nr.document, i); j++ {
		if nr.roles[j].has(roleNote) {
			return true
		}
	}
	return false
}

// noteReach returns the lines below the i'th heading that may be its note: those up to the
// next section, a line of another purpose, or the end of a <details> around it.
func noteReach(r *reading, o outline, i int) (first, end int) {
	h, details := &o[i], 0
	for end = h.below; end < o.end(&r.document, i); end++ {
		l := &r.lines[end]
		if details += detailsOpened(r.liveText(l)); details < 0 {
			break
		}
		if r.endsPlainNote(end) || r.headsOtherText(l, h.style) {
			break
		}
		// "kubeadm: added a flag" is a trailer to git, but here it is the note.
		isNote := end == h.below && r.roles[end] == roleTrailer && !isGitsOwn(l.whole().of(r.text))
		if r.roles[end] != roleNone && !isNote {
			break
		}
	}
	return h.below, end
}

// headsOtherText reports whether l, which starts no section, is a heading or bold label that
// ends a note with a heading of that style. Under a "#" heading, most are subheadings.
func (r *reading) headsOtherText(l *line, note style) bool {
	own := r.labelOf(l)
	switch {
	case own == nil || own.style == stylePlain:
		return false
	case note.isLabel():
		return true
	}
	return own.rank > rankUnknown && !r.standsAsHeading(l) // "**Risk**: low"
}

// endsPlainNote reports whether line i is no part of a note above it, whatever its role.
func (r *reading) endsPlainNote(i int) bool {
	l := &r.lines[i]
	switch {
	case l.kind == kindRule, l.generated, l.isTask(), l.is(formToolFooter):
		return true
	case overlaps(r.generated, extent{r.lines[i-1].end, l.start}): // a region with nothing visible
		return true
	case !r.hasOnlyNames(l):
		return false
	}
	// A line that carries on a sentence starts in lower case, or with the reference.
	text := r.liveText(l)
	return !l.continues || isCapitalised(text) || lineLeads.has(letter.prefix(text))
}
