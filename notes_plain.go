package prmeta

import "strings"

// This file reads the notes that have no fence: the prose under a heading, and lines
// like "Changelog: text". It is better to miss one than to invent one.

// findPlainNotes reads the prose under release-note headings.
func (nr *noteReader) findPlainNotes() {
	for i := range nr.outline {
		if h := &nr.outline[i]; h.kind == SectionReleaseNote && !nr.holdsNote(i) {
			nr.readPlainNote(i)
		}
	}
}

func (nr *noteReader) readPlainNote(i int) {
	h := &nr.outline[i]
	first, end := linesForNote(nr.parseState, nr.outline, i)
	for first < end && nr.isTemplated(&nr.lines[first]) {
		first++
	}
	for first < end && nr.lines[end-1].kind == lineHeading { // with nothing under it
		end--
	}
	whole, next := h.textOnLine(&nr.document), first
	switch {
	case !whole.empty() && !onlyNames(whole.of(nr.live)):
		first = h.line
	case first == end:
		if !h.asks {
			nr.found.sum.Status = NoteEmpty
		}
		return
	case nr.lines[first].quoted:
		return
	default:
		whole, next = nr.lines[first].whole(), first+1
	}
	if saysNone(dropComments(whole.of(nr.text))) {
		end = next // what follows "none" is not more of it
	} else if h.asks {
		return
	}
	if end > next {
		whole.end = nr.lines[end-1].end
	}
	content := whole
	if n, ok := parseNoteLine(whole.of(nr.live)); ok && n.inProse {
		content.start = whole.end - len(n.text)
	}
	isLog := !strings.Contains(strings.ToLower(h.title.of(nr.live)), "note")
	if nr.addPlain("", content, whole, isLog) {
		nr.give(roleNote, first, end)
	}
}

// addPlain adds a note that has no fence, unless it is another project's, and reports
// whether it did. A changelog, unlike a note, is often that.
func (nr *noteReader) addPlain(typ string, content, whole extent, isLog bool) bool {
	content = unwrapCodeSpan(nr.text, content)
	text := content.of(nr.text)
	tag, rest := cutChangeTags(text)
	none := meansNone(dropComments(text), isLog)
	switch {
	case none:
	case isPointer(text), isLog && tag == "" && nr.updatesDependency():
		return false
	case tag != "" && typ == "":
		typ, content.start = strings.ToLower(tag), content.end-len(rest)
	}
	n := nr.add(typ, content, whole)
	n.none = n.none || none
	return true
}

func (nr *noteReader) updatesDependency() bool {
	return nr.titled && isDependencyUpdate(nr.lines[0].content().of(nr.text))
}

// unwrapCodeSpan returns e without its backticks if it is one code span.
func unwrapCodeSpan(s string, e extent) extent {
	trimmed := e.trim(s)
	text := trimmed.of(s)
	inner := strings.Trim(text, "`")
	ticks := len(text) - len(strings.TrimLeft(text, "`"))
	if ticks == 0 || len(inner) != len(text)-2*ticks || strings.Contains(inner, text[:ticks]) {
		return e
	}
	return extent{trimmed.start + ticks, trimmed.end - ticks}
}

// findNoteLines reads the notes that run on from their label.
func (nr *noteReader) findNoteLines(fenced bool) {
	for i := 0; i < len(nr.lines); i++ {
		if !nr.opensNoteLine(i) {
			continue
		}
		n, _ := parseNoteLine(nr.liveText(&nr.lines[i]))
		if i == 0 && fenced && n.isLog { // the title of a commit that was read as a body
			continue
		}
		end := i + 1
		if !n.none && !meansNone(n.text, n.isLog) {
			for end < len(nr.lines) && nr.continuesNoteLine(end, n) {
				end++
			}
		}
		if nr.addNoteLine(n, i, end) {
			nr.give(roleNote, i, end)
		}
		i = end - 1
	}
}

// opensNoteLine reports whether line i has a note's label, and is not the rest of a sentence.
func (nr *noteReader) opensNoteLine(i int) bool {
	l := &nr.lines[i]
	if !l.is(syntaxNote) || !l.isOwnProse() || l.generated {
		return false
	}
	return !nr.roles[i].has(^roleTrailer) && (isCapitalised(nr.liveText(l)) || !nr.isWrapped(i))
}

// addNoteLine adds the note n on the lines from first up to end, if it is one.
func (nr *noteReader) addNoteLine(n noteLine, first, end int) bool {
	l := &nr.lines[first]
	whole := extent{l.start, nr.lines[end-1].end}
	content := extent{l.end - len(n.text), whole.end}.trim(nr.text)
	text := content.of(nr.text)
	switch {
	case n.none:
		nr.add("none", extent{whole.end, whole.end}, whole)
		return true
	case n.inProse && !saysNone(text) && !nr.isElectronNote(n, first, end):
		return false
	case n.isLog && changeKinds.has(text): // GitLab's, whose note is the title
		return false
	case len(text) > 1 && text[0] == '"' && strings.IndexByte(text[1:], '"') == len(text)-2:
		content = extent{content.start + 1, content.end - 1}
	}
	return nr.addPlain(n.typ, content, whole, n.isLog && n.typ == "")
}

// isElectronNote reports whether the "Notes:" on the lines from first up to end is the
// last paragraph of a commit that has no sections, with text or "*" bullets.
func (nr *noteReader) isElectronNote(n noteLine, first, end int) bool {
	l := &nr.lines[first]
	hasBullets := end > first+1 && nr.text[nr.lines[first+1].start] == '*'
	switch {
	case nr.mode != modeCommit, len(nr.outline) > 0:
		return false
	case l.continues, !isCapitalised(nr.liveText(l)):
		return false
	case blank.all(n.text) && !hasBullets:
		return false
	}
	for i := end; i < len(nr.lines); i++ {
		below := &nr.lines[i]
		if below.is(syntaxNote) && strings.HasPrefix(nr.liveText(below), n.label) {
			return false
		}
		if nr.roles[i] == roleNone && below.kind != lineRule {
			return false
		}
	}
	return true
}

// continuesNoteLine reports whether line i is more of the note n above it.
func (nr *noteReader) continuesNoteLine(i int, n noteLine) bool {
	if l := &nr.lines[i]; l.is(syntaxNote) || l.quoted || nr.headsOtherText(l, levelPlain) {
		return false
	}
	if nr.endsPlainNote(i) || hasPrefixFold(nr.liveText(&nr.lines[i]), "</details>") {
		return false
	}
	switch adjacent := nr.adjacent(i); {
	case n.runsTo == toBlankLine:
		return adjacent && !nr.roles[i].has(^roleTrailer)
	case n.runsTo == toLastWords && !adjacent:
		isSure := nr.mode == modeCommit || n.typ != ""
		return isSure && !nr.opensSquashedCommit(i) && nr.continuesFooter(i)
	default:
		return adjacent && nr.continuesFooter(i)
	}
}
