package prmeta

import (
	"strings"
	"unicode/utf8"
)

// This file reads the prose under a release-note heading as a note. It also has what such a note
// shares with one like "Changelog: text": where it ends, and which text is no note at all.

var (
	// looseNones mean "none" only outside a fence. In one, other tools would publish them.
	looseNones = words("nothing, nope, blank, empty, null, skip, no notes")
	// noneTags are Meta's tags for no note, as in "Changelog: [Internal] text".
	noneTags = words("internal, none")
	// asideOpeners open a quote that explains the form, like "> If none, write N/A".
	asideOpeners = words("if you, if none, if not, leave, e.g., example, for example, note, tip, hint")
	// updateVerbs open a title like "Bump x to 1.2", below which a changelog is x's.
	updateVerbs = words("bump, bumps, update, upgrade, roll")
)

// readPlainNote reads the prose under the i'th heading as its note. Under a question like "Any
// user-facing change?" the prose is an answer, and counts only if it says no.
func (nr *noteReader) readPlainNote(i int) {
	h := &nr.outline[i]
	first, end := linesForNote(nr.parseState, nr.outline, i)
	for first < end && nr.isTemplated(&nr.lines[first]) {
		first++
	}
	for first < end && nr.lines[end-1].kind == lineHeading { // an unused "### Fixed"
		end--
	}
	opening := h.textOnLine(&nr.document)
	if opening.empty() && !h.asks {
		quoteEnd := nr.blockQuoteEnd(first, end)
		if quoteEnd > first && nr.readQuotedNote(first, quoteEnd) {
			return
		}
		first = quoteEnd
	}
	switch {
	case !opening.empty() && !onlyNames(opening.of(nr.live)): // "**Release note**: text"
		nr.addNoteUnder(h, opening, h.line, first, end)
	case first < end && !nr.lines[first].quoted:
		nr.addNoteUnder(h, nr.lines[first].whole(), first, first+1, end)
	case first == end && !h.asks:
		nr.found.sum.Status = NoteEmpty
	}
}

// addNoteUnder adds the plain note under h. Its opening is on the line first, and its other lines
// are those from second up to end.
func (nr *noteReader) addNoteUnder(h *heading, opening extent, first, second, end int) {
	if saysNone(dropComments(opening.of(nr.text))) {
		end = second // the lines below a "none" are no part of it
	} else if h.asks {
		return
	}
	whole := opening
	if end > second {
		whole.end = nr.lines[end-1].end
	}
	content := whole
	if n, ok := parseNoteLine(whole.of(nr.live)); ok && n.inProse { // "Notes: text"
		content.start = whole.end - len(n.text)
	}
	isLog := !strings.Contains(strings.ToLower(h.title.of(nr.live)), "note")
	if nr.addPlain("", content, whole, isLog) {
		nr.give(roleNote, first, end)
	}
}

// blockQuoteEnd returns the line after the block quote that opens on the line first, but at most
// end. GitHub's squash may have wrapped the quote onto lines that have no ">".
func (r *parseState) blockQuoteEnd(first, end int) int {
	for first < end && byteAt(r.text, blank.skip(r.text, r.lines[first].start)) == '>' {
		first = min(r.wrapEnd(first), end)
	}
	return first
}

// readQuotedNote reads the block quote that opens a release-note section, on the lines from first
// up to end. Some templates have the author write the note there, and others their own hint. It
// reports false for a hint, below which the note may follow.
func (nr *noteReader) readQuotedNote(first, end int) bool {
	whole := extent{nr.lines[first].start, nr.lines[end-1].end}
	var lines strings.Builder
	for line := range strings.Lines(nr.withoutTemplate(whole)) {
		line = strings.TrimPrefix(blank.trimLeft(line), ">")
		lines.WriteString(strings.TrimPrefix(line, " "))
	}
	text := cleanNote(lines.String())
	if text == "" || isHintForNote(text) {
		return false
	}
	if nr.lines[first].kind != lineProse || pointsElsewhere(text) || nr.updatesDependency() {
		return true // it is another project's
	}
	content := extent{blank.skip(nr.text, whole.start) + len(">"), whole.end}
	n := nr.add("", text, content, whole)
	n.none = saysNone(text)
	nr.give(roleNote, first, end)
	return true
}

// isHintForNote reports whether a quoted text says how to write the note, as "One line that sums
// up this pull request" and "This goes into the changelog" do.
func isHintForNote(text string) bool {
	if asideOpeners.opens(skipPunctuation(text)) || isPrompt(text, placing{asHint: true, asAnswer: true}) {
		return true
	}
	return thisChange.occursIn(text) || noteNames.occursIn(text) && !saysNone(text)
}

// linesForNote returns the lines below the i'th heading that may be its note: those up to the
// next section, a line of another purpose, or the end of a <details> around the heading.
func linesForNote(r *parseState, o outline, i int) (first, end int) {
	h := &o[i]
	openDetails := 0
	for end = h.below; end < o.end(&r.document, i); end++ {
		l := &r.lines[end]
		openDetails += detailsOpened(r.liveText(l))
		if openDetails < 0 || r.endsPlainNote(end, h.level) {
			break
		}
		// "kubeadm: added a flag" is a trailer to git, but right below the heading it is the note.
		isNote := end == h.below && r.roles[end] == roleTrailer && !isGitsOwn(l.whole().of(r.text))
		if r.roles[end] != roleNone && !isNote {
			break
		}
	}
	return h.below, end
}

// endsPlainNote reports whether line i is by its form no part of a note above it: it is a rule,
// a task, a tool's text, another label, or a line like "Fixes #3" or "Fixes 1a2b3c4". Level is that
// of the note's own heading.
func (r *parseState) endsPlainNote(i int, level headingLevel) bool {
	l := &r.lines[i]
	switch {
	case l.kind == lineRule, l.generated, l.isTask(), l.is(syntaxToolFooter), r.headsOtherText(l, level):
		return true
	case overlaps(r.generated, extent{r.lines[i-1].end, l.start}): // a bot's empty region is between
		return true
	}
	text := r.liveText(l)
	lead, rest := cutField(text)
	if isCapitalised(lead) && lineLeads.has(lead) && citesCommit(rest) {
		return true
	}
	if !r.hasOnlyNames(l) {
		return false
	}
	// The "#12." that ends a wrapped sentence is still the note's.
	return !l.continues || isCapitalised(text) || lineLeads.has(letter.prefix(text))
}

// headsOtherText reports whether l is a heading or bold label that ends a note, although it starts
// no section. Level is that of the note's own heading. Any such line ends a note under a label.
// Under a "#" heading most are the note's subheadings, and only one like "**Risk**: low" ends it.
func (r *parseState) headsOtherText(l *line, level headingLevel) bool {
	own := r.labelOf(l)
	if own == nil || own.level == levelPlain {
		return false
	}
	return level.isLabel() || own.strength > strengthUnknown && !r.standsAsHeading(l)
}

// addPlain adds a note that has no fence, and reports whether it did. It leaves out a link to
// notes elsewhere, and the changelog of a dependency. IsLog says that the label names a changelog.
func (nr *noteReader) addPlain(typ string, content, whole extent, isLog bool) bool {
	content = insideMarks(nr.text, content, "`")
	text := content.of(nr.text)
	none := meansNone(dropComments(text), isLog)
	if !none {
		tag, rest := cutChangeTags(text)
		isForeignLog := isLog && tag == "" && nr.updatesDependency()
		if isForeignLog || pointsElsewhere(text) {
			return false
		}
		if typ == "" {
			typ = strings.ToLower(tag)
			content.start = content.end - len(rest)
		}
	}
	n := nr.add(typ, nr.plainText(content), content, whole)
	n.none = n.none || none
	return true
}

// plainText returns the text at content, less the template's. Where it starts after a label, the
// rest of its paragraph may be indented to line up with it, and loses that indentation.
func (nr *noteReader) plainText(content extent) string {
	if start := blank.skipBack(nr.text, content.start); inColumn0(nr.text, start) {
		return nr.withoutTemplate(extent{start, content.end})
	}
	text := nr.withoutTemplate(content)
	hanging := extent{lineEnd(text, 0), nextBlankLine(text, 0)}
	return text[:hanging.start] + dedent(hanging.of(text)) + text[hanging.end:]
}

// insideMarks returns e without the marks around it, if the text of s there is like "`none`": it
// has the mark at both ends, and nowhere else.
func insideMarks(s string, e extent, mark string) extent {
	trimmed := e.trim(s)
	text := trimmed.of(s)
	inner := strings.Trim(text, mark)
	before, after, _ := strings.Cut(text, inner)
	if before == "" || before != after || strings.Contains(inner, mark) {
		return e
	}
	return extent{trimmed.start + len(before), trimmed.end - len(after)}
}

// cutChangeTags cuts Meta's "[General][Fixed] - " off a note of one entry, and returns the tag
// that is its kind. Without such a tag, rest is all of text.
func cutChangeTags(text string) (kind, rest string) {
	rest = space.trimLeft(text)
	for strings.HasPrefix(rest, "[") {
		tag := (letter | blank | slash).prefix(rest[1:])
		after, closed := strings.CutPrefix(rest[1+len(tag):], "]")
		if !closed || strings.HasPrefix(after, "(") { // "[Fixed](URL)" is a link
			break
		}
		if noneTags.has(tag) || changeKinds.has(tag) && !noneTags.has(kind) { // "[Internal]" wins
			kind = tag
		}
		rest = blank.trimLeft(after)
	}
	if kind == "" || strings.Contains(rest, "\n[") {
		return "", text
	}
	return kind, (blank | hyphen | colon).trimLeft(rest)
}

// meansNone reports whether a note without a fence says that there is none, in words or with a
// tag like "[Internal]". In a changelog, Meta's bare "Internal" does too.
func meansNone(text string, isLog bool) bool {
	if tag, _ := cutChangeTags(text); noneTags.has(tag) || saysNone(text) {
		return true
	}
	rest, isInternal := cutPrefixFold(skipPunctuation(text), "internal")
	return isLog && isInternal && !letter.at(blank.trimLeft(rest), 0)
}

// saysNone is like isNone, but takes more spellings, and a reason as in "None (tests only)".
// It is not for a fence, where other tools would publish those.
func saysNone(text string) bool {
	if isNone(text) || saysOnly(text, looseNones) {
		return true
	}
	text = skipPunctuation(text)
	_, end := nones.prefix(text)
	rest := text[end:]
	mark, _ := utf8.DecodeRuneInString(blank.trimLeft(rest))
	isCompound := hyphen.at(rest, 0) && letter.at(rest, 1) // "no-op"
	return end > 0 && !isCompound && strings.ContainsRune("(.,;:-–—\n（。，、；：", mark)
}

// pointsElsewhere reports whether the first line of text is only a URL or a short link, like
// "[v2.0](https://example.com/v2)".
func pointsElsewhere(text string) bool {
	line := firstLine(strings.TrimSpace(text))
	line = strings.TrimSpace(line[len(listMarker(line)):])
	if strings.HasPrefix(line, "[") {
		isLink := strings.Contains(line, "](") && strings.HasSuffix(line, ")")
		return isLink && hasAtMostWords(line, wordsInName)
	}
	return isBareURL(strings.TrimPrefix(line, "<"))
}

// updatesDependency reports whether the title is like "Bump x to 1.2".
func (nr *noteReader) updatesDependency() bool {
	const longest = 200
	if !nr.titled {
		return false
	}
	title := nr.lines[0].content().of(nr.text)
	afterVerb := false
	for word := range strings.FieldsSeq(title[:min(len(title), longest)]) {
		if afterVerb && hasVersion(word) {
			return true
		}
		afterVerb = afterVerb || updateVerbs.has(word)
	}
	return false
}
