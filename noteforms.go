package prmeta

import "strings"

// findTaggedNotes reads the fences whose info string says what they are.
func (s *state) findTaggedNotes() {
	for i := range s.fences {
		f := &s.fences[i]
		if s.lines[f.line].quoted {
			continue
		}
		info := f.info.of(s.text)
		if tag, ok := parseNoteTag(info); ok {
			s.addFencedNote(f, tag)
		} else if oneOf(strings.TrimSpace(info), "docs") {
			s.lines[f.line].role = roleNote
			s.readDocLinks(f.content.of(s.text))
		}
	}
}

func (s *state) addFencedNote(f *fence, tag noteTag) {
	l := &s.lines[f.line]
	l.role = roleNote
	content := f.content
	if tag.rest != "" {
		content.start = f.info.trim(s.text).end - len(tag.rest)
		if f.content.trim(s.text).empty() {
			content.end = f.info.end
		}
	}
	n := s.addNote(tag.typ, content, l.whole())
	if tag.rest == "" && !f.stray {
		n.fence = f
	}
	if tag.nearMiss || f.stray || f.glued || s.text[f.opener.start] != '`' {
		s.report(ProblemMalformedNote, l.content().trim(s.text),
			"other tools may miss or misread this note; write \"```release-note\", the note and \"```\" on lines of their own")
	}
}

// noteReach returns the lines below the i'th heading that may be its note:
// those up to the next heading, rule or line of another purpose.
func (s *state) noteReach(i int) (first, end int) {
	first = s.outline[i].line + 1
	for end = first; end < s.nextHeading(i); end++ {
		l := &s.lines[end]
		// "kubeadm: added a flag" is a trailer to git, but here it is the note.
		isProse := l.role == roleNone ||
			end == first && l.role == roleTrailer && !isToolTrailer(l.whole().of(s.text)) && !isGitsOwn(l.whole().of(s.text))
		if !isProse || l.kind == kindHeading || l.kind == kindRule {
			break
		}
	}
	return first, end
}

// findUntaggedNotes reads the fences that only their heading marks as notes.
func (s *state) findUntaggedNotes() {
	for i := range s.outline {
		h := &s.outline[i]
		if h.kind != SectionReleaseNote || s.holdsNote(i) {
			continue
		}
		j, end := s.noteReach(i)
		for h.asks && j < end && s.lines[j].kind != kindFence {
			j++
		}
		onHeading := s.textOnLine(h)
		if j == end || s.lines[j].kind != kindFence || s.lines[j].quoted || !h.asks && !onHeading.empty() {
			continue
		}
		f := s.fenceAt(j)
		if tag, ok := s.impliedTag(f); ok {
			s.addFencedNote(f, tag)
		}
	}
}

// holdsNote reports whether a note has been found under the i'th heading.
func (s *state) holdsNote(i int) bool {
	for j := s.outline[i].line + 1; j < s.nextHeading(i); j++ {
		if s.lines[j].role == roleNote {
			return true
		}
	}
	return false
}

// impliedTag reads the info string of a fence under a release-note heading. It
// is nothing, a name for plain text, or the note itself, as in "```NONE".
func (s *state) impliedTag(f *fence) (noteTag, bool) {
	info := strings.TrimSpace(f.info.of(s.text))
	if oneOf(info, "", "text", "txt", "plain", "markdown", "md") {
		return noteTag{}, true
	}
	_, moreWords := cutField(info)
	return noteTag{rest: info, nearMiss: true}, isNone(info) || moreWords != "" && f.content.trim(s.text).empty()
}

// findPlainNotes reads the prose under release-note headings.
func (s *state) findPlainNotes() {
	for i := range s.outline {
		if h := &s.outline[i]; h.kind == SectionReleaseNote && !s.holdsNote(i) {
			s.readPlainNote(i)
		}
	}
}

func (s *state) readPlainNote(i int) {
	h := &s.outline[i]
	first, end := s.noteReach(i)
	whole := s.textOnLine(h)
	onHeading, next := !whole.empty(), first
	if !onHeading {
		if first == end || s.lines[first].quoted {
			return
		}
		whole, next = s.lines[first].whole(), first+1
	}
	if isNone(dropComments(whole.of(s.text))) {
		end = next // what follows "none" is not more of it
	} else if h.asks {
		return
	}
	if end > next {
		whole.end = s.lines[end-1].end
	}
	if isBareURL(whole.of(s.live)) {
		return
	}
	h.noteOnLine = onHeading
	s.claimNote(first, end)
	s.addNote("", s.unwrapCodeSpan(whole), whole)
}

func (s *state) claimNote(first, end int) {
	for i := first; i < end; i++ {
		s.lines[i].role = roleNote
	}
}

// isBareURL tells a pointer to another project's notes from a note.
func isBareURL(text string) bool {
	url, rest := cutField(strings.TrimSpace(text))
	return rest == "" && (hasPrefixFold(url, "https://") || hasPrefixFold(url, "http://"))
}

// unwrapCodeSpan returns e without its backticks if it is one code span.
func (d *document) unwrapCodeSpan(e extent) extent {
	trimmed := e.trim(d.text)
	text := trimmed.of(d.text)
	inner := strings.Trim(text, "`")
	ticks := len(text) - len(strings.TrimLeft(text, "`"))
	if ticks == 0 || len(inner) != len(text)-2*ticks || strings.Contains(inner, text[:ticks]) {
		return e
	}
	return extent{trimmed.start + ticks, trimmed.end - ticks}
}

// noteLines are the labels of notes that are a line of the message, with the
// brackets around their type: CockroachDB's and Bazel's.
var noteLines = []struct{ label, open, shut string }{
	{"Release notes", "(", ")"},
	{"Release note", "(", ")"},
	{"RELNOTES", "[", "]"},
}

// A noteLine is a line like "Release note (bug fix): text".
type noteLine struct{ typ, text string }

func parseNoteLine(line string) (n noteLine, ok bool) {
	if !hasPrefixFold(line, "rel") {
		return n, false
	}
	for _, form := range noteLines {
		rest, ok := cutPrefixFold(line, form.label)
		if !ok {
			continue
		}
		if inner, typed := strings.CutPrefix(strings.TrimLeft(rest, " "), form.open); typed {
			n.typ, rest, _ = strings.Cut(inner, form.shut)
		}
		n.text, ok = strings.CutPrefix(strings.TrimLeft(rest, " "), ":")
		return n, ok && !isBareURL(n.text)
	}
	return n, false
}

// findNoteLines reads the notes that run from their label to a blank line.
func (s *state) findNoteLines() {
	for i := range s.lines {
		l := &s.lines[i]
		if l.lead != 'r' || !l.isOwnProse() || l.role != roleNone && l.role != roleTrailer {
			continue
		}
		text := l.content().of(s.live)
		n, ok := parseNoteLine(text)
		if !ok || s.joined(i) && !isCapitalised(text) { // a wrapped sentence
			continue
		}
		content, end := extent{l.end - len(n.text), l.end}, i+1
		for saysNone := isNone(n.text); !saysNone && end < len(s.lines) && s.continuesNoteLine(end); end++ {
			content.end = s.lines[end].end
		}
		s.claimNote(i, end)
		s.addNote(strings.ToLower(strings.TrimSpace(n.typ)), content, extent{l.start, content.end})
	}
}

func (s *state) continuesNoteLine(i int) bool {
	text := s.lines[i].content().of(s.live)
	_, isNote := parseNoteLine(text)
	return s.adjacent(i) && s.continuesFooter(i) && !isNote && !hasPrefixFold(text, "Release justification:")
}
