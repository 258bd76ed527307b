package prmeta

import (
	"cmp"
	"strings"
)

// This file reads the release notes that have no fence: first those that start on the line of their
// label, like "Changelog: text", and then the prose under a heading. Nothing marks where such a note
// ends, and much prose looks like one, so the rules would rather miss a note than invent one.
//
// A new form of line is a row in noteLabels.

// A noteLabel is one form of note line. Unless a field says otherwise, a colon follows the label
// and any type.
type noteLabel struct {
	open, shut string // what stands around a type, as in "RELNOTES[NEW]" and "Changelog-Fixed"
	isSetting  bool   // "=" may take the place of the colon
	takesTags  bool   // any number of "[tags]" follow it, and no colon
	none       bool   // the label says that there is no note, and may stand alone
	isMark     bool   // it is in brackets, takes no reason, and counts in a title too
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

// noteLabels are the labels that make a note of the line that they open.
var noteLabels = newLexicon(map[noteLabel]string{
	{}:                     "Release-note, Release-notes",
	{open: "(", shut: ")"}: "Release notes",
	{open: "(", shut: ")", runsTo: toNextFooter}:                 "Release note", // CockroachDB
	{open: "[", shut: "]", isSetting: true, runsTo: toBlankLine}: "RELNOTES",     // Bazel

	{inProse: true}:                "Notes",       // Electron
	{isLog: true, takesTags: true}: "[ChangeLog]", // Qt
	{isLog: true, open: "-"}:       "Changelog",
	{isLog: true}:                  "Changelog entry, Change log",

	{none: true}:                  "Changelog-None",
	{none: true, isSetting: true}: "NO_CHANGELOG",
	{none: true, isMark: true}: `[skip changelog], [changelog skip], [no changelog],
		[skip release notes], [no release notes]`,
})

var (
	// changeKinds are the categories of Keep a Changelog and GitLab, as in "[Fixed] text".
	changeKinds = words(`added, changed, deprecated, removed, fixed, security, performance, other,
		breaking, feature, bug, fix, bugfix, enhancement`)
	// messageParts are the words with which CFEngine's "Changelog: Title" makes a note of the
	// message's own text.
	messageParts = words("title, body, commit, all")
	// remarkOpeners open a "Notes:" that is for reviewers, like "Notes: this is slow".
	remarkOpeners = words("i, we, this, these, that, it, there, see, please, also")
)

// A noteLine is a line like "Release note (bug fix): text".
type noteLine struct {
	noteLabel
	typ, text string
}

// deniesNote reports whether n's label or its first line says that there is no note.
func (n *noteLine) deniesNote() bool { return n.none || meansNone(n.text, n.isLog) }

// isCategory reports whether n is like GitLab's "Changelog: added".
func (n *noteLine) isCategory() bool { return n.isLog && changeKinds.has(trimPunctuation(n.text)) }

// messagePart returns the word of messageParts that n stands for, or "" if n has a text of its own.
// It is "body" for "Changelog: Body", and "title" for a category like "Changelog: added".
func (n *noteLine) messagePart() string {
	word := trimPunctuation(n.text)
	switch {
	case !n.isLog || strings.Contains(n.text, "`"): // "Title `x`" is a note of its own
		return ""
	case n.isCategory():
		return "title"
	case messageParts.has(word):
		return strings.ToLower(word)
	}
	return ""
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
	if n.open == "-" && n.typ != "" && !isCapitalised(line) {
		// "changelog-check: run on forks" is about a tool of that name.
		ok = ok && changeKinds.has(n.typ)
	}
	return n, ok
}

// isNoteLine is parseNoteLine for the many lines that are no note, which it rules out sooner.
func isNoteLine(line string) bool {
	if !noteLabels.opens(line) {
		return false
	}
	_, ok := parseNoteLine(line)
	return ok
}

// readTags reads the tags and the text that follow Qt's label, as in "[ChangeLog][][QIcon] text".
// The first tag that is not empty is the type. It reports false for a link, "[Changelog](URL)".
func (n *noteLine) readTags(rest string) bool {
	for strings.HasPrefix(rest, "[") {
		tag, after, closed := strings.Cut(rest[1:], "]")
		if !closed || strings.Contains(tag, "`") { // the label of a link is masked with backticks
			return false
		}
		n.typ = cmp.Or(n.typ, strings.ToLower(strings.TrimSpace(tag)))
		rest = after
	}
	n.text = (colon | blank).trimLeft(rest)
	if n.text == "" { // the text may start on the next line
		return n.typ != ""
	}
	return n.text != rest
}

// readRest reads the type and the text that follow the label. It reports false if the label's
// words only open a sentence, as in "Release notes are dull".
func (n *noteLine) readRest(rest string) bool {
	rest = n.readType(rest)
	switch byteAt(rest, 0) {
	case ':':
		n.text = rest[1:]
		if n.typ == "" && n.open == "(" && strings.Contains(rest, "):") { // "Release note: (ui): text"
			n.text = strings.TrimPrefix(n.readType(n.text), ":")
		}
		return true
	case '=':
		n.text = rest[1:]
		isSwitchedOff := n.none && equalFold(n.text, "false")
		return n.isSetting && !isSwitchedOff && !isShellSetting(n.text)
	}
	n.text = rest
	if n.none {
		return dot.all(rest)
	}
	return n.typ != "" && n.open == "(" && isCapitalised(rest) // "Release note (ui) Text"
}

// readType sets n.typ if rest starts with a type like "(bug fix)". It returns what follows the type
// and the spaces around it.
func (n *noteLine) readType(rest string) string {
	rest = strings.TrimLeft(rest, " ")
	inner, typed := strings.CutPrefix(rest, n.open)
	if !typed || n.open == "" {
		return rest
	}
	// A type that nothing shuts, as in "Changelog-Fixed:", is one word.
	end := strings.Index(inner, cmp.Or(n.shut, ":"))
	if end <= 0 || n.shut == "" && !letter.all(inner[:end]) {
		return rest
	}
	n.typ = strings.ToLower(strings.TrimSpace(inner[:end]))
	return strings.TrimLeft(inner[end+len(n.shut):], " ")
}

// skipsChangelogByMark reports whether title starts or ends with a mark like "[skip changelog]".
func skipsChangelogByMark(title string) bool {
	title = strings.TrimSpace(title)
	label, _ := noteLabels.prefix(title)
	if !label.isMark && strings.HasSuffix(title, "]") {
		label, _, _ = noteLabels.suffix(title)
	}
	return label.isMark
}

// readNoteLines reads the notes that start on the line of their label.
func (nr *noteReader) readNoteLines(hasFencedNote bool) {
	for i := 0; i < len(nr.lines); i++ {
		l := &nr.lines[i]
		if !l.is(syntaxNote) || !nr.mayOpenNote(i) {
			continue
		}
		n, _ := parseNoteLine(nr.liveText(l))
		// Beside a fence, neither a category nor a title like "CHANGELOG: update for 1.2" is a note.
		mayBeTitle := i == 0 && n.isLog
		if hasFencedNote && (mayBeTitle || n.isCategory()) {
			continue
		}
		end := nr.noteLineEnd(n, i)
		if nr.addNoteLine(n, i, end) {
			nr.give(roleNote, i, end)
		}
		i = end - 1
	}
}

// mayOpenNote reports whether line i stands where a note may start. The rest of a wrapped sentence
// does not, like "release notes: they tell" below "Look in the".
func (nr *noteReader) mayOpenNote(i int) bool {
	l := &nr.lines[i]
	if !l.isPlainProse() || l.generated || nr.roles[i].has(^roleTrailer) {
		return false
	}
	return isCapitalised(nr.liveText(l)) || !nr.isWrapped(i) || nr.opensField(i)
}

// noteLineEnd returns the line after the note n, which opens line i.
func (nr *noteReader) noteLineEnd(n noteLine, i int) int {
	end := i + 1
	if n.isMark || n.messagePart() != "" {
		return end
	}
	if n.deniesNote() {
		return nr.hangingEnd(i) // the reason may go on in indented lines
	}
	for end < len(nr.lines) && nr.continuesNoteLine(end, n) {
		end++
	}
	return end
}

// continuesNoteLine reports whether line i is more of the note n above it.
func (nr *noteReader) continuesNoteLine(i int, n noteLine) bool {
	l := &nr.lines[i]
	if l.is(syntaxNote) || l.quoted || hasPrefixFold(nr.liveText(l), "</details>") {
		return false
	}
	if nr.endsPlainNote(i, levelPlain) {
		return false
	}
	if !nr.adjacent(i) {
		// In a body, an untyped "Release note:" is more often a template's field than CockroachDB's.
		passesBlankLines := n.runsTo == toNextFooter && (nr.mode == modeCommit || n.typ != "")
		return passesBlankLines && !nr.opensSquashedCommit(i) && nr.continuesFooter(i)
	}
	if n.runsTo == toBlankLine {
		return !nr.roles[i].has(^roleTrailer)
	}
	return nr.continuesFooter(i)
}

// addNoteLine adds the note n, on the lines from first up to end. It reports false, and adds
// nothing, if those lines are to stay in the prose.
func (nr *noteReader) addNoteLine(n noteLine, first, end int) bool {
	l := &nr.lines[first]
	whole := extent{l.start, nr.lines[end-1].end}
	content := extent{l.end - len(n.text), whole.end}.trim(nr.text)
	text := content.of(nr.text)
	switch {
	case n.deniesNote() && nr.isCutShort(end-1, text):
		// The reason for the "none" is a paragraph of prose, which must stay whole.
		nr.denial = l.content()
		return false
	case n.none:
		nr.add("none", "", content, whole) // the content is the reason, if any
	case n.messagePart() != "":
		if n.isCategory() {
			n.typ = strings.ToLower(trimPunctuation(n.text))
		}
		nr.add(n.typ, nr.claimMessageText(n.messagePart()), content.trim(nr.live), whole)
	case n.takesTags && content.empty():
		return false
	case n.takesTags: // Qt's note is the project's own, even if it is about a dependency
		added := nr.add(n.typ, nr.plainText(content), content, whole)
		added.none = added.none || noneTags.has(n.typ)
	case n.inProse && !saysNone(text) && !nr.isElectronNote(n, first, end):
		return false
	default:
		content = insideMarks(nr.text, content, `"`) // RELNOTES="text"
		isUntypedLog := n.isLog && n.typ == ""
		return nr.addPlain(n.typ, content, whole, isUntypedLog)
	}
	return true
}

// claimMessageText returns that part of the message, for a note like "Changelog: Title". Only the
// first call gets any text, and later ones get "".
func (nr *noteReader) claimMessageText(part string) string {
	if nr.tookMessage {
		return ""
	}
	nr.tookMessage = true
	var text strings.Builder
	for i := range nr.lines {
		whole := nr.lines[i].whole()
		if part != "body" && nr.isTitle(i) {
			text.WriteString(strings.TrimSpace(whole.of(nr.text)) + "\n")
		} else if part != "title" && nr.isBodyForNote(i) {
			if i > 0 && !nr.adjacent(i) {
				text.WriteByte('\n')
			}
			text.WriteString(nr.withoutTemplate(whole) + "\n")
		}
	}
	return text.String()
}

// isBodyForNote reports whether "Changelog: Body" takes line i. It takes the author's prose, less
// the lines like "Fixes #1".
func (nr *noteReader) isBodyForNote(i int) bool {
	l := &nr.lines[i]
	if nr.roles[i].has(^roleHeading) || l.generated || l.is(syntaxNote) {
		return false
	}
	return !nr.hasOnlyNames(l) || nr.isWrapped(i)
}

// isElectronNote reports whether the "Notes:" on the lines from first up to end stands as
// Electron's does: it has text or "*" bullets, and is the last prose of a commit with no sections.
func (nr *noteReader) isElectronNote(n noteLine, first, end int) bool {
	if nr.mode != modeCommit || len(nr.outline) > 0 {
		return false
	}
	l := &nr.lines[first]
	if l.continues || !isCapitalised(nr.liveText(l)) {
		return false
	}
	text := blank.trimLeft(n.text)
	hasBullets := end > first+1 && nr.text[nr.lines[first+1].start] == '*'
	if text == "" && !hasBullets || remarkOpeners.opens(text) {
		return false
	}
	for i := end; i < len(nr.lines); i++ {
		below := &nr.lines[i]
		isProse := nr.roles[i] == roleNone && below.kind != lineRule
		if isProse || below.is(syntaxNote) {
			return false
		}
	}
	return true
}

// This part reads the prose under a release-note heading as a note. It also has the rules that such
// a note shares with a line like "Changelog: text": where a note ends, and which text is no note.

var (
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
	if n, ok := parseNoteLine(blank.trimLeft(whole.of(nr.live))); ok && n.inProse { // "Notes: text"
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
// up to end. Some templates have the author write the note in the quote, and others put a hint
// there. It reports false for a hint, below which the note may follow. It reports true for the
// note, and for a quote of another project's notes, which it does not add.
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
		isNote := end == h.below && r.roles[end] == roleTrailer && !isAddedByGit(l.whole().of(r.text))
		if r.roles[end] != roleNone && !isNote {
			break
		}
	}
	return h.below, end
}

// endsPlainNote reports whether line i is by its form no part of a note above it: it is a rule, a
// task, a tool's text, another label, or a line like "Fixes #3" or "Fixes 1a2b3c4". The note stands
// under a heading of the given level.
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
// no section. The note stands under a heading of the given level. Under a label like "**Release
// note**:", every such line ends the note. Under a "#" heading, most are the note's subheadings,
// and only a known label with an answer, like "**Risk**: low", ends it.
func (r *parseState) headsOtherText(l *line, level headingLevel) bool {
	h := r.labelOf(l)
	if h == nil || h.level == levelPlain {
		return false
	}
	isKnownField := h.strength > strengthUnknown && !r.standsAsHeading(l)
	return level.isLabel() || isKnownField
}

// addPlain adds a note that has no fence, and reports whether it did. It leaves out a link to notes
// elsewhere, and the changelog of a dependency. The caller sets isLog if the label is like
// "Changelog" rather than "Release note".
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

// plainText returns the text at content, less what the template supplied. If the text starts after
// a label, the author may have indented the next lines to align with it. That indentation is
// removed.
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

// meansNone reports whether a note without a fence says that there is none, in words or with a tag
// like "[Internal]". Under a label like "Changelog:", for which isLog is set, Meta's bare
// "Internal" counts too.
func meansNone(text string, isLog bool) bool {
	if tag, _ := cutChangeTags(text); noneTags.has(tag) || saysNone(text) {
		return true
	}
	rest, isInternal := cutPrefixFold(skipPunctuation(text), "internal")
	return isLog && isInternal && !letter.at(blank.trimLeft(rest), 0)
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
