package prmeta

import (
	"cmp"
	"strings"
)

// This file reads the release notes that start on the line of their label, like "Changelog: text".
// Nothing marks where such a note ends, and much prose looks like one, so the rules would rather
// miss a note than invent one.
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

// saysNone reports whether n's label or its first line says that there is no note.
func (n *noteLine) saysNone() bool { return n.none || meansNone(n.text, n.isLog) }

// isCategory reports whether n is like GitLab's "Changelog: added".
func (n *noteLine) isCategory() bool { return n.isLog && changeKinds.has(trimPunctuation(n.text)) }

// part returns the one of messageParts that n stands for, or "" if n has a text of its own.
// "Changelog: Body" names the part, and a category stands for the title.
func (n *noteLine) part() string {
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
	rest = n.cutType(rest)
	switch byteAt(rest, 0) {
	case ':':
		n.text = rest[1:]
		if n.typ == "" && n.open == "(" && strings.Contains(rest, "):") { // "Release note: (ui): text"
			n.text = strings.TrimPrefix(n.cutType(n.text), ":")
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

// cutType takes a type like "(bug fix)", and the spaces around it, off the start of rest.
func (n *noteLine) cutType(rest string) string {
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

// findNoteLines reads the notes that start on the line of their label. Fenced says that the
// message has a note in a fence too.
func (nr *noteReader) findNoteLines(fenced bool) {
	for i := 0; i < len(nr.lines); i++ {
		l := &nr.lines[i]
		if !l.is(syntaxNote) || !nr.mayOpenNote(i) {
			continue
		}
		n, _ := parseNoteLine(nr.liveText(l))
		// Beside a fence, neither a category nor a title like "CHANGELOG: update for 1.2" is a note.
		mayBeTitle := i == 0 && n.isLog
		if fenced && (mayBeTitle || n.isCategory()) {
			continue
		}
		end := nr.noteLineEnd(n, i)
		if nr.addNoteLine(n, i, end) {
			nr.give(roleNote, i, end)
		}
		i = end - 1
	}
}

// mayOpenNote reports whether line i stands where a note may start. It does not if it only carries
// on a sentence, as "release notes: they tell" does below "Look in the".
func (nr *noteReader) mayOpenNote(i int) bool {
	l := &nr.lines[i]
	if !l.isOwnProse() || l.generated || nr.roles[i].has(^roleTrailer) {
		return false
	}
	return isCapitalised(nr.liveText(l)) || !nr.isWrapped(i) || nr.opensField(i)
}

// noteLineEnd returns the line after the note n, which opens line i.
func (nr *noteReader) noteLineEnd(n noteLine, i int) int {
	end := i + 1
	if n.isMark || n.part() != "" {
		return end
	}
	if n.saysNone() {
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
		nr.add("none", "", content, whole) // the content is the reason, if any
	case n.part() != "":
		if n.isCategory() {
			n.typ = strings.ToLower(trimPunctuation(n.text))
		}
		nr.add(n.typ, nr.messageText(n.part()), content, whole)
	case n.takesTags && content.empty():
		return false
	case n.takesTags: // Qt's note is the project's own, even if it is about a dependency
		added := nr.add(n.typ, nr.plainText(content), content, whole)
		added.none = added.none || noneTags.has(n.typ)
	case n.inProse && !saysNone(text) && !nr.isElectronNote(n, first, end):
		return false
	default:
		content = insideMarks(nr.text, content, `"`) // RELNOTES="text"
		return nr.addPlain(n.typ, content, whole, n.isLog && n.typ == "")
	}
	return true
}

// messageText returns that part of the message, for a note like "Changelog: Title". Only the first
// such note gets any text.
func (nr *noteReader) messageText(part string) string {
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
