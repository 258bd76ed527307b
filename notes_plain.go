package prmeta

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// This file reads the release notes that have no fence: lines like "Changelog: text", and the
// prose under a release-note heading. Nothing marks where such a note ends, and much prose
// looks like one, so the rules would rather miss a note than invent one.
//
// A new form of line is a row in noteLabels.

// noteLabels are the labels that make a note of the line that they open.
var noteLabels = lazyLexicon(func(labels *lexicon[*noteLabel]) {
	for _, row := range []*noteLabel{
		{label: "Release note", open: "(", shut: ")", runsTo: toNextFooter}, // CockroachDB
		{label: "Release notes", open: "(", shut: ")"},
		{label: "Release-note"},
		{label: "Release-notes"},
		{label: "RELNOTES", open: "[", shut: "]", runsTo: toBlankLine}, // Bazel
		{label: "Changelog", open: "-", isLog: true},
		{label: "Changelog entry", isLog: true},
		{label: "Change log", isLog: true},
		{label: "[ChangeLog]", takesTags: true, isLog: true}, // Qt
		{label: "Changelog-None", none: true},
		{label: "NO_CHANGELOG", none: true},
		{label: "[skip changelog]", none: true},
		{label: "[changelog skip]", none: true},
		{label: "[no changelog]", none: true},
		{label: "[skip release notes]", none: true},
		{label: "[no release notes]", none: true},
		{label: "Notes", inProse: true}, // Electron
	} {
		*labels.add(row.label) = row
	}
})

// A noteLabel is one form of note line. A colon follows the label and any type, or "=" if the
// label is in capitals. One that says "none" may stand alone.
type noteLabel struct {
	label      string
	open, shut string // what stands around a type, as in "RELNOTES[NEW]" and "Changelog-Fixed"
	takesTags  bool   // any number of "[tags]" follow it, and no colon
	none       bool   // the label alone says that there is no note
	isLog      bool   // it names a changelog, which is often another project's
	inProse    bool   // it opens a remark as often as a note
	runsTo     noteEnding
}

// A noteEnding says how far a note runs below its label.
type noteEnding uint8

const (
	toBlankLineOrFooter noteEnding = iota
	toBlankLine                    // even past a line like "Warning: text"
	toNextFooter                   // even past blank lines, in a commit
)

var (
	// looseNones mean "none" only outside a fence. In one, other tools would publish them.
	looseNones = words("nothing, nope, blank, empty, null, skip, no notes")
	// noneTags are Meta's tags for no note, as in "Changelog: [Internal] text".
	noneTags = words("internal, none")
	// changeKinds are the categories of Keep a Changelog and GitLab, as in "[Fixed] text".
	changeKinds = words(`added, changed, deprecated, removed, fixed, security, performance, other,
		breaking, feature, bug, fix, bugfix, enhancement`)
	// messageParts are the words with which CFEngine's "Changelog: Title" makes a note of the
	// message's own text.
	messageParts = newLexicon(map[messagePart]string{
		partTitle: "title", partBody: "body", partTitle | partBody: "commit, all",
	})
	// asideOpeners open a quote that explains the form, and is no note.
	asideOpeners = words("if you, if none, if not, leave, e.g., example, for example, note, tip, hint")
	// remarkOpeners open a "Notes:" that is for reviewers, like "Notes: this is slow".
	remarkOpeners = words("i, we, this, these, that, it, there, see, please, also")
	// updateVerbs open a title like "Bump x to 1.2", below which a changelog is x's.
	updateVerbs = words("bump, bumps, update, upgrade, roll")
)

// A messagePart is the title of a message, its body, or both.
type messagePart uint8

const (
	partTitle messagePart = 1 << iota
	partBody
)

// A noteLine is a line like "Release note (bug fix): text".
type noteLine struct {
	*noteLabel
	typ, text string
}

// saysNone reports whether n's label or its first line says that there is no note.
func (n *noteLine) saysNone() bool { return n.none || meansNone(n.text, n.isLog) }

// part returns the part of the message that is the note n, or 0. "Changelog: Body" names it, and
// GitLab's "Changelog: added" takes the title.
func (n *noteLine) part() messagePart {
	if !n.isLog || strings.Contains(n.text, "`") { // "Title `x`" is a note of its own
		return 0
	}
	word := trimPunctuation(n.text)
	if changeKinds.has(word) {
		return partTitle
	}
	part, _ := messageParts.lookUp(word)
	return part
}

// parseNoteLine reports whether line has the form of a note, whatever stands around it.
func parseNoteLine(line string) (n noteLine, ok bool) {
	label, end := noteLabels.prefix(line)
	if end == 0 {
		return n, false
	}
	n.noteLabel = label
	if label.takesTags {
		ok = n.readTags(line[end:])
		return n, ok
	}
	ok = n.readRest(line[end:])
	// "changelog-check: run on forks" is about a tool of that name.
	namesTool := n.open == "-" && n.typ != "" && !isCapitalised(line) && !changeKinds.has(n.typ)
	return n, ok && !namesTool
}

// readTags reads the tags and the text that follow Qt's label, as in "[ChangeLog][][QIcon] text".
// The first tag that is not empty is the type. It reports false for a link, "[Changelog](URL)".
func (n *noteLine) readTags(rest string) bool {
	for strings.HasPrefix(rest, "[") {
		tag, after, closed := strings.Cut(rest[1:], "]")
		if !closed || strings.Contains(tag, "`") { // the label of a link is masked
			return false
		}
		n.typ, rest = cmp.Or(n.typ, strings.ToLower(strings.TrimSpace(tag))), after
	}
	n.text = (colon | blank).trimLeft(rest)
	if n.text == "" { // the text may start on the next line
		return n.typ != ""
	}
	return len(n.text) < len(rest)
}

// readRest reads the type and the text that follow the label. It reports false if the label's
// words only open a sentence, as in "Release notes are dull".
func (n *noteLine) readRest(rest string) bool {
	rest = n.cutType(rest)
	n.text = rest[min(len(rest), 1):]
	switch byteAt(rest, 0) {
	case ':':
		typed := strings.TrimLeft(n.text, " ") // as in "Release note: (ui): text"
		if n.typ == "" && n.open == "(" && strings.Contains(typed, "):") {
			n.text = strings.TrimPrefix(n.cutType(typed), ":")
		}
		return true
	case '=':
		isSwitchedOff := n.none && equalFold(n.text, "false")
		return n.label == strings.ToUpper(n.label) && !isSwitchedOff && !isShellSetting(n.text)
	}
	if n.text = rest; n.none {
		return rest == "" || rest == "."
	}
	return n.typ != "" && n.open == "(" && isCapitalised(rest) // "Release note (ui) Text"
}

// cutType takes a type like "(bug fix)", and the spaces around it, off the start of rest.
func (n *noteLine) cutType(rest string) string {
	rest = strings.TrimLeft(rest, " ")
	inner, typed := strings.CutPrefix(rest, n.open)
	if !typed || n.open == "" {
		return rest
	}
	// A type that nothing shuts, as in "Changelog-Fixed:", is one word.
	end := strings.Index(inner, cmp.Or(n.shut, ":"))
	if end > 0 && (n.shut != "" || letter.all(inner[:end])) {
		n.typ, rest = strings.ToLower(strings.TrimSpace(inner[:end])), inner[end+len(n.shut):]
	}
	return strings.TrimLeft(rest, " ")
}

// findNoteLines reads the notes that start on the line of their label. Fenced says that the
// message has a note in a fence too.
func (nr *noteReader) findNoteLines(fenced bool) {
	for i := 0; i < len(nr.lines); i++ {
		if !nr.opensNoteLine(i) {
			continue
		}
		n, _ := parseNoteLine(nr.liveText(&nr.lines[i]))
		// Beside a fence, "CHANGELOG: update for 1.2" is a commit's title, and "Changelog: added" is
		// only a category.
		if fenced && n.isLog && (i == 0 || changeKinds.has(trimPunctuation(n.text))) {
			continue
		}
		end := nr.noteLineEnd(n, i)
		if nr.addNoteLine(n, i, end) {
			nr.give(roleNote, i, end)
		}
		i = end - 1
	}
}

// opensNoteLine reports whether line i opens with a note's label. It does not if it only carries
// on a sentence, as "release notes: they tell" does below "Look in the".
func (nr *noteReader) opensNoteLine(i int) bool {
	l := &nr.lines[i]
	if !l.is(syntaxNote) || !l.isOwnProse() || l.generated {
		return false
	}
	return !nr.roles[i].has(^roleTrailer) &&
		(isCapitalised(nr.liveText(l)) || !nr.isWrapped(i) || nr.opensField(i))
}

// titleSkipsChangelog reports whether the title starts or ends with a mark like "[skip changelog]".
func (nr *noteReader) titleSkipsChangelog() bool {
	if !nr.titled {
		return false
	}
	title := strings.TrimSpace(nr.liveText(&nr.lines[0]))
	var first, last *noteLabel
	if strings.HasPrefix(title, "[") {
		first, _ = noteLabels.prefix(title)
	}
	if strings.HasSuffix(title, "]") {
		last, _, _ = noteLabels.suffix(title)
	}
	return first != nil && first.none || last != nil && last.none
}

// noteLineEnd returns the line after the note n, which opens line i.
func (nr *noteReader) noteLineEnd(n noteLine, i int) int {
	switch {
	case n.none && strings.HasPrefix(n.label, "["): // a mark, which takes no reason
		return i + 1
	case n.saysNone():
		return nr.hangingEnd(i) // the reason may go on in indented lines
	case n.part() != 0:
		return i + 1
	}
	for i++; i < len(nr.lines) && nr.continuesNoteLine(i, n); {
		i++
	}
	return i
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
	case n.runsTo == toNextFooter && !adjacent:
		// In a body, an untyped "Release note:" is more often a template's field.
		isCockroachDBs := nr.mode == modeCommit || n.typ != ""
		return isCockroachDBs && !nr.opensSquashedCommit(i) && nr.continuesFooter(i)
	default:
		return adjacent && nr.continuesFooter(i)
	}
}

// addNoteLine adds the note n, on the lines from first up to end, and reports whether it is one.
func (nr *noteReader) addNoteLine(n noteLine, first, end int) bool {
	l := &nr.lines[first]
	whole := extent{l.start, nr.lines[end-1].end}
	content := extent{l.end - len(n.text), whole.end}.trim(nr.text)
	text := content.of(nr.text)
	switch {
	case n.saysNone() && nr.isCutShort(end-1, text):
		// The reason for the "none" is a paragraph of prose, which must stay whole.
		nr.denial = l.content()
		return false
	case n.none:
		nr.add("none", "", content, whole) // which is the reason, if any
		return true
	case n.part() != 0:
		if category := trimPunctuation(n.text); changeKinds.has(category) {
			n.typ = strings.ToLower(category)
		}
		nr.add(n.typ, nr.messageText(n.part()), content, whole)
		return true
	case n.takesTags && content.empty():
		return false
	case n.takesTags: // Qt's is the project's own, even if it is about a dependency
		added := nr.add(n.typ, nr.plainText(content), content, whole)
		added.none = added.none || noneTags.has(n.typ)
		return true
	case n.inProse && !saysNone(text) && !nr.isElectronNote(n, first, end):
		return false
	case len(text) > 1 && text[0] == '"' && strings.IndexByte(text[1:], '"') == len(text)-2:
		content = extent{content.start + 1, content.end - 1} // RELNOTES="text"
	}
	return nr.addPlain(n.typ, content, whole, n.isLog && n.typ == "")
}

// messageText returns that part of the message, for a note like "Changelog: Title". The body is
// its prose without lines like "Fixes #1". Only the first such note gets any text.
func (nr *noteReader) messageText(part messagePart) string {
	if nr.tookMessage {
		return ""
	}
	nr.tookMessage = true
	var text strings.Builder
	for i := range nr.lines {
		switch l := &nr.lines[i]; {
		case nr.isTitle(i) && part&partTitle != 0:
			text.WriteString(strings.TrimSpace(l.whole().of(nr.text)) + "\n")
		case part&partBody == 0, nr.roles[i].has(^roleHeading), l.generated, l.is(syntaxNote):
		case nr.hasOnlyNames(l) && !nr.isWrapped(i):
		default:
			if i > 0 && !nr.adjacent(i) {
				text.WriteByte('\n')
			}
			text.WriteString(nr.withoutTemplate(l.whole()) + "\n")
		}
	}
	return text.String()
}

// isElectronNote reports whether the "Notes:" on the lines from first up to end stands as
// Electron's does: it has text or "*" bullets, and is the last prose of a commit with no sections.
func (nr *noteReader) isElectronNote(n noteLine, first, end int) bool {
	l := &nr.lines[first]
	hasBullets := end > first+1 && nr.text[nr.lines[first+1].start] == '*'
	switch {
	case nr.mode != modeCommit, len(nr.outline) > 0:
		return false
	case l.continues, !isCapitalised(nr.liveText(l)):
		return false
	case blank.all(n.text) && !hasBullets, remarkOpeners.opens(blank.trimLeft(n.text)):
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

// findPlainNotes reads the prose under the release-note headings that have no other note.
func (nr *noteReader) findPlainNotes() {
	for i := range nr.outline {
		if nr.lacksNote(i) {
			nr.readPlainNote(i)
		}
	}
}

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
	if h.textOnLine(&nr.document).empty() && !h.asks {
		quoteEnd := nr.blockQuoteEnd(first, end)
		if quoteEnd > first && nr.readQuotedNote(first, quoteEnd) {
			return
		}
		first = quoteEnd
	}
	// At first, whole is the note's opening line, and next is the line below that.
	whole, next := h.textOnLine(&nr.document), first
	switch {
	case !whole.empty() && !onlyNames(whole.of(nr.live)): // "**Release note**: text"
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
		end = next // the lines below a "none" are no part of it
	} else if h.asks {
		return
	}
	if end > next {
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

// blockQuoteEnd returns the line after those from first on, and before end, that open with ">".
// GitHub's squash may have wrapped them onto lines that do not.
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
	switch {
	case text == "", asideOpeners.opens(skipPunctuation(text)), isPrompt(text, placing{asHint: true, asAnswer: true}):
		return false
	case thisChange.occursIn(text), noteNames.occursIn(text) && !saysNone(text):
		return false
	case nr.lines[first].kind != lineProse, pointsElsewhere(text), nr.updatesDependency():
		return true // it is another project's
	}
	content := extent{whole.start + strings.IndexByte(whole.of(nr.text), '>') + 1, whole.end}
	n := nr.add("", text, content, whole)
	n.none = saysNone(text)
	nr.give(roleNote, first, end)
	return true
}

// linesForNote returns the lines below the i'th heading that may be its note: those up to the
// next section, a line of another purpose, or the end of a <details> around the heading.
func linesForNote(r *parseState, o outline, i int) (first, end int) {
	h, details := &o[i], 0
	for end = h.below; end < o.end(&r.document, i); end++ {
		l := &r.lines[end]
		if details += detailsOpened(r.liveText(l)); details < 0 {
			break
		}
		if r.endsPlainNote(end) || r.headsOtherText(l, h.level) {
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

// headsOtherText reports whether l is a heading or bold label that ends a note, although it starts
// no section. Level is that of the note's own heading. Any such line ends a note under a label.
// Under a "#" heading most are the note's subheadings, and only one like "**Risk**: low" ends it.
func (r *parseState) headsOtherText(l *line, level headingLevel) bool {
	own := r.labelOf(l)
	switch {
	case own == nil || own.level == levelPlain:
		return false
	case level.isLabel():
		return true
	}
	return own.strength > strengthUnknown && !r.standsAsHeading(l)
}

// endsPlainNote reports whether line i is by its form no part of a note above it: it is a rule,
// a task, a tool's text, or a line like "Fixes #3" or "Fixes 1a2b3c4".
func (r *parseState) endsPlainNote(i int) bool {
	l := &r.lines[i]
	switch {
	case l.kind == lineRule, l.generated, l.isTask(), l.is(syntaxToolFooter):
		return true
	case overlaps(r.generated, extent{r.lines[i-1].end, l.start}): // an empty region is between
		return true
	}
	text := r.liveText(l)
	lead, rest := cutField(text)
	if isCapitalised(lead) && lineLeads.has(lead) && citesCommit(rest) {
		return true
	}
	// The "#12." that ends a wrapped sentence is still the note's.
	return r.hasOnlyNames(l) &&
		(!l.continues || isCapitalised(text) || lineLeads.has(letter.prefix(text)))
}

// addPlain adds a note that has no fence, and reports whether it did. It leaves out a link to
// notes elsewhere, and the changelog of a dependency. IsLog says that the label names a changelog.
func (nr *noteReader) addPlain(typ string, content, whole extent, isLog bool) bool {
	content = unwrapCodeSpan(nr.text, content)
	text := content.of(nr.text)
	tag, rest := cutChangeTags(text)
	none := meansNone(dropComments(text), isLog)
	switch {
	case none:
	case pointsElsewhere(text), isLog && tag == "" && nr.updatesDependency():
		return false
	case tag != "" && typ == "":
		typ, content.start = strings.ToLower(tag), content.end-len(rest)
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

// unwrapCodeSpan returns e without its backticks if it is one code span, like "`none`".
func unwrapCodeSpan(s string, e extent) extent {
	trimmed := e.trim(s)
	text := trimmed.of(s)
	if !strings.HasPrefix(text, "`") {
		return e
	}
	scanner := inlineScanner{src: text}
	if span, ok := scanner.codeSpan(0, len(text)); !ok || span.end < len(text) {
		return e
	}
	ticks := runEnd(text, 0)
	return extent{trimmed.start + ticks, trimmed.end - ticks}
}

// cutChangeTags cuts Meta's "[General][Fixed] - " off a note of one entry, and returns the tag
// that is its kind. Without such a tag, rest is all of text.
func cutChangeTags(text string) (kind, rest string) {
	rest = space.trimLeft(text)
	for strings.HasPrefix(rest, "[") {
		tag := (letter | blank | slash).prefix(rest[1:])
		after, closed := strings.CutPrefix(rest[1+len(tag):], "]")
		if !closed || strings.HasPrefix(after, "(") {
			break
		}
		if noneTags.has(tag) || changeKinds.has(tag) && !equalFold(kind, "internal") {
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
		return strings.Contains(line, "](") && strings.HasSuffix(line, ")") && hasAtMostWords(line, wordsInName)
	}
	return isBareURL(strings.TrimPrefix(line, "<"))
}

// updatesDependency reports whether the title is like "Bump x to 1.2".
func (nr *noteReader) updatesDependency() bool {
	const longest = 200
	if !nr.titled {
		return false
	}
	title, afterVerb := nr.lines[0].content().of(nr.text), false
	for word := range strings.FieldsSeq(title[:min(len(title), longest)]) {
		if afterVerb && hasVersion(word) {
			return true
		}
		afterVerb = afterVerb || updateVerbs.has(word)
	}
	return false
}
