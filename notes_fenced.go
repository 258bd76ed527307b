package prmeta

import "strings"

// This file reads the notes that are in a fence, and the links of a "docs" fence.

// findTaggedNotes reads the fences whose info string says what they are.
func (nr *noteReader) findTaggedNotes() {
	for i := range nr.lines {
		switch f := nr.fenceOf(&nr.lines[i]); {
		case f == nil || nr.lines[i].isForeign():
		case f.isNote:
			nr.addFencedNote(i, f.tag)
		case equalFold(strings.TrimSpace(f.info.of(nr.text)), "docs"):
			nr.roles[i] |= roleNote
			nr.readDocLinks(f.content.of(nr.text))
			if !space.all(dropComments(nr.withoutTemplate(f.content))) {
				nr.found.docs = append(nr.found.docs, f.content)
			}
		}
	}
}

// addFencedNote adds the note that is the fence on line i.
func (nr *noteReader) addFencedNote(i int, tag noteTag) {
	l := &nr.lines[i]
	f := nr.fenceOf(l)
	nr.roles[i] |= roleNote
	content := f.content
	if tag.rest != "" {
		content.start = f.info.trim(nr.text).end - len(tag.rest)
		if f.content.trim(nr.text).empty() {
			content.end = f.info.end
		}
	}
	n := nr.add(tag.typ, content, l.whole())
	if tag.rest == "" && !f.stray {
		n.fence = f
	}
	isProperFence := !f.stray && !f.glued && nr.text[f.opener.start] == '`'
	if tag.nearMiss || !isProperFence {
		nr.report(ProblemMalformedNote, l.content().trim(nr.text),
			"other tools may miss or misread this note; write \"```release-note\", the note and "+
				"\"```\" on lines of their own")
	}
}

// findUntaggedNotes reads the fences that only their heading marks as notes.
func (nr *noteReader) findUntaggedNotes() {
	for i := range nr.outline {
		if h := &nr.outline[i]; h.kind != SectionReleaseNote || nr.holdsNote(i) {
			continue
		}
		if line, found := nr.fenceUnder(i); found {
			if tag, ok := nr.impliedTag(nr.fenceOf(&nr.lines[line])); ok {
				nr.addFencedNote(line, tag)
			}
		}
	}
}

// fenceUnder returns the line of the fence that opens the i'th heading's section. A question
// may have a word for an answer first; after more, a fence is a sample of the change.
func (nr *noteReader) fenceUnder(i int) (line int, found bool) {
	h, mostWords := &nr.outline[i], 0
	if h.asks {
		mostWords = 1
	}
	words := len(strings.Fields(nr.withoutTemplate(h.textOnLine(&nr.document))))
	first, end := noteReach(nr.reading, nr.outline, i)
	for j := first; j < end && words <= mostWords; j++ {
		switch l := &nr.lines[j]; {
		case l.kind == kindFence && !l.quoted:
			return j, isNoteUnder(h, nr.fenceOf(l).content.of(nr.text), j+1 == end)
		case !nr.isTemplated(l):
			words += len(strings.Fields(l.whole().of(nr.live)))
		}
	}
	return 0, false
}

// isNoteUnder reports whether a fence that opens h's section, and may be all of it, is the note.
func isNoteUnder(h *heading, content string, alone bool) bool {
	if h.asks {
		return !isSample(content)
	}
	return alone || h.style.isLabel() || isNone(content) // Prow takes the first fence below a label
}

// impliedTag reads the info string of a fence under a release-note heading. It
// is nothing, a name for plain text, or the note itself, as in "```NONE".
func (nr *noteReader) impliedTag(f *fence) (noteTag, bool) {
	info := strings.TrimSpace(f.info.of(nr.text))
	if info == "" || plainTextTags.has(info) {
		return noteTag{}, true
	}
	_, moreWords := cutField(info)
	return noteTag{rest: info, nearMiss: true}, isNone(info) ||
		moreWords != "" && f.content.trim(nr.text).empty()
}

func (nr *noteReader) readDocLinks(content string) {
	for line := range strings.Lines(dropComments(content)) {
		colon := strings.Index(line, "://")
		if colon < 0 {
			continue
		}
		url := scanURL(line, colon)
		if !opensWebURL(url.of(line)) {
			continue
		}
		description := strings.TrimLeft(line[:url.start], " \t-+")
		description = strings.TrimPrefix(description, "* ")
		if text, isLink := strings.CutSuffix(description, "]("); isLink {
			description = strings.Replace(text, "[", "", 1)
		}
		link := DocLink{Description: strings.TrimRight(description, " \t:-<("), URL: url.of(line)}
		nr.found.sum.Docs = append(nr.found.sum.Docs, link)
	}
}

// isSample reports whether the content of a fence is code or output, as opposed to a note:
// it is not empty or none, and its first line is no sentence of plain words.
func isSample(content string) bool {
	line := firstLine(strings.TrimSpace(dropComments(content)))
	if line == "" || saysNone(line) {
		return false
	}
	fields, plain := strings.Fields(line), 0
	for _, field := range fields {
		if !strings.ContainsFunc(strings.Trim(field, ".,:;-"), isPunctuation) {
			plain++
		}
	}
	if isMostlyWords := plain*3 >= len(fields)*2; !isMostlyWords || digit.at(line, 0) {
		return true
	}
	return !isCapitalised(line) && !isSentence(line)
}
