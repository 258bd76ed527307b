package prmeta

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// This file reads the notes that have no fence: the prose under a heading, and lines
// like "Changelog: text". It is better to miss one than to invent one.

// noteReach returns the lines below the i'th heading that may be its note:
// those up to the next heading or line of another purpose.
func noteReach(d *document, r roles, o outline, i int) (first, end int) {
	first = o[i].below
	for end = first; end < o.end(d, i) && !endsPlainNote(d, end); end++ {
		text := d.lines[end].whole().of(d.text)
		// "kubeadm: added a flag" is a trailer to git, but here it is the note.
		isNote := end == first && r[end] == roleTrailer && !isToolTrailer(text) && !isGitsOwn(text)
		if r[end] != roleNone && !isNote {
			break
		}
	}
	return first, end
}

// endsPlainNote reports whether line i is no part of a note above it, whatever its role.
func endsPlainNote(d *document, i int) bool {
	l := &d.lines[i]
	if l.kind == kindHeading || l.kind == kindRule || l.generated {
		return true
	}
	if overlaps(d.generated, extent{d.lines[i-1].end, l.start}) {
		return true // a region with nothing visible in it
	}
	text := l.content().of(d.live)
	_, isTask := parseCheckbox(text)
	// A line that carries on a sentence starts in lower case, or with the reference.
	first := text[:letter.skip(text, 0)]
	opens := !l.continues || isCapitalised(text) || oneOf(first, "cc", "r") ||
		oneOf(first, closingKeywords...)
	return l.kind == kindProse &&
		(l.item && isTask || !l.item && isBoldLabel(text) || isToolTrailer(text) ||
			opens && onlyNames(text))
}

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
	first, end := noteReach(nr.document, nr.roles, nr.outline, i)
	for first < end && nr.isBoilerplate(&nr.lines[first]) {
		first++
	}
	whole, next := h.textOnLine(nr.document), first
	switch {
	case !whole.empty() && !onlyNames(whole.of(nr.live)):
		first = h.line
	case first == end:
		if !h.asks && !nr.hasSubheading(i) {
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
	if n, ok := parseNoteLine(whole.of(nr.live)); ok && n.form.inProse {
		content.start = whole.end - len(n.text)
	}
	isLog := !strings.Contains(strings.ToLower(h.title.of(nr.live)), "note")
	if nr.addPlain("", content, whole, isLog) {
		nr.roles.give(roleNote, first, end)
	}
}

// hasSubheading reports whether a deeper heading directly follows the i'th.
func (nr *noteReader) hasSubheading(i int) bool {
	return i+1 < len(nr.outline) && nr.outline[i+1].line == nr.outline[i].below &&
		nr.outline[i+1].style > nr.outline[i].style && !nr.outline[i+1].known()
}

// addPlain adds a note that has no fence, unless it is another project's, and reports
// whether it did. A changelog, unlike a note, is often that.
func (nr *noteReader) addPlain(typ string, content, whole extent, isLog bool) bool {
	content = nr.unwrapCodeSpan(content)
	text := content.of(nr.text)
	tag, rest := cutChangeTags(text)
	none := meansNone(dropComments(text), isLog)
	switch {
	case none:
	case isPointer(content.of(nr.text)), isLog && tag == "" && nr.updatesDependency():
		return false
	case tag != "" && typ == "":
		typ, content.start = strings.ToLower(tag), content.end-len(rest)
	}
	n := nr.add(typ, content, whole)
	n.none = n.none || none
	return true
}

// saysNone is like isNone, but takes more spellings and a reason, as in "None (tests
// only)". In a fence, other tools would publish those.
func saysNone(text string) bool {
	text = strings.TrimLeftFunc(text, isPunctuation)
	if isNone(text) || oneOf(strings.TrimRightFunc(text, isPunctuation),
		"nothing", "blank", "empty", "null", "skip", "no notes", "no-notes", "no_notes") {
		return true
	}
	end := (letter | slash).skip(text, 0)
	mark, _ := utf8.DecodeRuneInString(text[blank.skip(text, end):])
	isCompound := byteAt(text, end) == '-' && letter.at(text, end+1)
	return isNone(text[:end]) && !isCompound && strings.ContainsRune("(.,;:-–—\n", mark)
}

// meansNone reports whether a note without a fence says that there is none, in words or
// with a tag.
func meansNone(text string, isLog bool) bool {
	tag, _ := cutChangeTags(text)
	return saysNone(text) || oneOf(tag, "internal", "none") || isLog && isInternal(text)
}

// isInternal reports whether a changelog's entry is Meta's word for none.
func isInternal(text string) bool {
	text = strings.TrimLeftFunc(text, isPunctuation)
	rest, ok := cutPrefixFold(text, "internal")
	return ok && !letter.at(rest, blank.skip(rest, 0))
}

// changeKinds are the categories of Keep a Changelog and GitLab.
var changeKinds = []string{
	"added", "changed", "deprecated", "removed", "fixed", "security", "performance", "other",
	"breaking",
}

// cutChangeTags cuts Meta's "[General][Fixed] - " off a single entry, and returns the tag
// that is its kind.
func cutChangeTags(text string) (kind, rest string) {
	pos := space.skip(text, 0)
	for byteAt(text, pos) == '[' {
		end := (letter | blank | slash).skip(text, pos+1)
		if byteAt(text, end) != ']' || byteAt(text, end+1) == '(' {
			break
		}
		tag := text[pos+1 : end]
		if oneOf(tag, "internal", "none") || oneOf(tag, changeKinds...) &&
			!equalFold(kind, "internal") {
			kind = tag
		}
		pos = blank.skip(text, end+1)
	}
	if kind == "" || strings.Contains(text[pos:], "\n[") {
		return "", text
	}
	return kind, text[(blank|hyphen|colon).skip(text, pos):]
}

// isPointer reports whether text opens with a URL or a link alone, which points to notes
// elsewhere.
func isPointer(text string) bool {
	line := strings.TrimSpace(text)
	line = line[:lineEnd(line, 0)]
	line = strings.TrimSpace(line[len(listMarker(line)):])
	isLink := strings.HasPrefix(line, "[") && strings.Contains(line, "](") &&
		strings.HasSuffix(line, ")")
	return isLink && !isSentence(line) || isBareURL(strings.TrimPrefix(line, "<"))
}

// isBareURL reports whether text is one URL.
func isBareURL(text string) bool {
	url, rest := cutField(strings.TrimSpace(text))
	return rest == "" && (hasPrefixFold(url, "https://") || hasPrefixFold(url, "http://"))
}

// updatesDependency reports whether the title is like "Bump x to 1.2".
func (d *document) updatesDependency() bool {
	const longest = 200
	if !d.titled {
		return false
	}
	title, verb := d.lines[0].content().of(d.text), false
	for word := range strings.FieldsSeq(title[:min(len(title), longest)]) {
		if i := strings.IndexByte(word, '.'); verb && digit.at(word, i-1) && digit.at(word, i+1) {
			return true
		}
		verb = verb || oneOf(word, "bump", "bumps", "update", "upgrade", "roll")
	}
	return false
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

// A noteLineForm is a label that makes a note of a line of the message.
type noteLineForm struct {
	label      string
	open, shut string // around its type
	none       bool   // the label alone says that there is none
	isLog      bool
	inProse    bool // the label is as often prose
	reach      noteLineReach
}

// A noteLineReach says where a note that a line opens ends.
type noteLineReach uint8

const (
	toFooter    noteLineReach = iota // or a blank line
	toBlankLine                      // past a line like "Warning: text"
	toLastWords                      // past blank lines, in a commit
)

// noteLines are tried in order, so a label comes before its own prefixes.
var noteLines = []noteLineForm{
	{label: "Release notes", open: "(", shut: ")"},
	{label: "Release note", open: "(", shut: ")", reach: toLastWords},
	{label: "Release-notes"},
	{label: "Release-note"},
	{label: "RELNOTES", open: "[", shut: "]", reach: toBlankLine},
	{label: "Changelog-None", none: true},
	{label: "NO_CHANGELOG", none: true},
	{label: "Changelog entry", isLog: true},
	{label: "Changelog", open: "-", isLog: true},
	{label: "Change log", isLog: true},
	{label: "Notes", inProse: true},
}

var noteLineOpenings = func() (set openings) {
	for _, form := range noteLines {
		set.add(form.label)
	}
	return set
}()

// A noteLine is a line like "Release note (bug fix): text".
type noteLine struct {
	form      *noteLineForm
	typ, text string
}

func parseNoteLine(line string) (n noteLine, ok bool) {
	if !noteLineOpenings.has(line) {
		return n, false
	}
	for i := range noteLines {
		if rest, ok := cutPrefixFold(line, noteLines[i].label); ok {
			n.form = &noteLines[i]
			return n, n.readRest(rest)
		}
	}
	return n, false
}

// readRest reads what follows the label, and reports whether it is a note's.
func (n *noteLine) readRest(rest string) bool {
	rest = n.cutType(rest)
	n.text = rest[min(len(rest), 1):]
	switch byteAt(rest, 0) {
	case ':':
		typed := strings.TrimLeft(n.text, " ") // as in "Release note: (ui): text"
		if n.typ == "" && n.form.open == "(" && strings.Contains(typed, "):") {
			n.text = strings.TrimPrefix(n.cutType(typed), ":")
		}
		return true
	case '=':
		return n.form.label == strings.ToUpper(n.form.label) &&
			(!n.form.none || !oneOf(n.text, "false"))
	}
	n.text = rest
	return n.form.none && rest == "" || n.typ != "" && n.form.open == "(" && isCapitalised(rest)
}

// cutType takes the type, if any, and the blanks around it off the start of rest.
func (n *noteLine) cutType(rest string) string {
	rest = strings.TrimLeft(rest, " ")
	inner, typed := strings.CutPrefix(rest, n.form.open)
	if end := strings.Index(inner, cmp.Or(n.form.shut, ":")); typed && n.form.open != "" && end > 0 {
		if n.form.shut != "" || letter.all(inner[:end]) {
			n.typ, rest = strings.ToLower(strings.TrimSpace(inner[:end])), inner[end+len(n.form.shut):]
		}
	}
	return strings.TrimLeft(rest, " ")
}

// findNoteLines reads the notes that run on from their label.
func (nr *noteReader) findNoteLines(fenced bool) {
	for i := 0; i < len(nr.lines); i++ {
		l := &nr.lines[i]
		if !noteLineOpenings[l.opening] || !l.isOwnProse() || l.generated ||
			nr.roles[i].has(^roleTrailer) {
			continue
		}
		text := l.content().of(nr.live)
		n, ok := parseNoteLine(text)
		if !ok || nr.isWrapped(nr.roles, i) && !isCapitalised(text) {
			continue
		}
		if i == 0 && fenced && n.form.isLog { // the title of a commit that was read as a body
			continue
		}
		end := i + 1
		runsOn := !n.form.none && !meansNone(n.text, n.form.isLog)
		for runsOn && end < len(nr.lines) && nr.continuesNoteLine(end, n) {
			end++
		}
		if nr.addNoteLine(n, i, end) {
			nr.roles.give(roleNote, i, end)
		}
		i = end - 1
	}
}

// addNoteLine adds the note n on the lines from first up to end, if it is one.
func (nr *noteReader) addNoteLine(n noteLine, first, end int) bool {
	l := &nr.lines[first]
	whole := extent{l.start, nr.lines[end-1].end}
	content := extent{l.end - len(n.text), whole.end}.trim(nr.text)
	text := content.of(nr.text)
	switch {
	case n.form.none:
		nr.add("none", extent{whole.end, whole.end}, whole)
		return true
	case n.form.inProse && !saysNone(text) && !nr.isElectronNote(n, first, end):
		return false
	case n.form.isLog && oneOf(text, changeKinds...): // GitLab's, whose note is the title
		return false
	case len(text) > 1 && text[0] == '"' && strings.IndexByte(text[1:], '"') == len(text)-2:
		content = extent{content.start + 1, content.end - 1}
	}
	return nr.addPlain(n.typ, content, whole, n.form.isLog && n.typ == "")
}

// isElectronNote reports whether the "Notes:" on the lines from first up to end is the
// last paragraph of a commit that has no sections, with text or "*" bullets.
func (nr *noteReader) isElectronNote(n noteLine, first, end int) bool {
	if nr.mode != modeCommit || len(nr.outline) > 0 || nr.lines[first].continues ||
		nr.lines[first].initial != 'N' ||
		blank.all(n.text) && (end == first+1 || nr.text[nr.lines[first+1].start] != '*') {
		return false
	}
	for i := end; i < len(nr.lines); i++ {
		l := &nr.lines[i]
		if other, ok := parseNoteLine(l.content().of(nr.live)); ok && other.form.inProse ||
			nr.roles[i] == roleNone && l.kind != kindRule {
			return false
		}
	}
	return true
}

// continuesNoteLine reports whether line i is more of the note n above it.
func (nr *noteReader) continuesNoteLine(i int, n noteLine) bool {
	l := &nr.lines[i]
	text := l.content().of(nr.live)
	if _, isNote := parseNoteLine(text); isNote || l.quoted || endsPlainNote(nr.document, i) {
		return false
	}
	switch adjacent := nr.adjacent(i); {
	case n.form.reach == toBlankLine:
		return adjacent && !nr.roles[i].has(^roleTrailer)
	case n.form.reach == toLastWords && !adjacent:
		return (nr.mode == modeCommit || n.typ != "") && !nr.opensSquashedCommit(i) &&
			nr.continuesFooter(nr.roles, i)
	default:
		return adjacent && nr.continuesFooter(nr.roles, i)
	}
}
