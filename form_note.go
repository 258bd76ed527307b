package prmeta

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// This file reads the fences and lines that open a release note, and the notes that say
// that there is none.

// A noteTag is what the info string of a release-note fence says.
type noteTag struct {
	typ  string
	rest string // text after the tag, which the author meant as the note
	// nearMiss reports a spelling that Prow and the Kubernetes notes tool miss.
	nearMiss bool
}

// parseNoteTag reports whether a fence with this info string is a release note.
func parseNoteTag(info string) (noteTag, bool) {
	text := strings.TrimSpace(info)
	if known, end := noteTags.prefix(text); end > 0 {
		tag := noteTag{typ: known.typ, nearMiss: !strings.HasPrefix(info, known.word)}
		tag.readSuffix(text[end:])
		if !known.typedIsFine || tag.typ == "" {
			tag.nearMiss = tag.nearMiss || known.nearMiss
		}
		return tag, true
	}
	category, rest := cutField(text)
	audience, source := cutField(rest) // a component, a reference and an author may follow
	if gardenerCategories.has(category) && gardenerAudiences.has(audience) && !isSentence(source) {
		return noteTag{typ: strings.ToLower(category)}, true
	}
	return noteTag{}, false
}

// readSuffix reads what follows the tag's word: ":bug", "-none" or " text".
func (t *noteTag) readSuffix(suffix string) {
	word, rest := cutField(suffix)
	switch {
	case equalFold(word, "-none"):
		t.rest = word[1:]
		return
	case word == ":" && t.typ == "" && isHashiCorpType(rest):
		t.typ = strings.ToLower(rest)
		return
	case len(word) > 1 && (colon|hyphen).at(word, 0):
		t.typ = cmp.Or(t.typ, strings.ToLower(word[1:]))
		t.nearMiss = t.nearMiss || word[0] == '-'
	default:
		rest = (colon | blank).trimLeft(suffix)
	}
	t.rest = rest
	t.nearMiss = t.nearMiss || rest != "" || word == ":"
}

// isHashiCorpType tells a type after "release-note: " from a note on the fence's line.
func isHashiCorpType(s string) bool {
	return hashiCorpTypes.has(s) || hasPrefixFold(s, "new-") && !strings.Contains(s, " ")
}

// A fence is a fenced code block.
type fence struct {
	opener  extent // the backticks or tildes
	info    extent // the rest of the opening line
	content extent
	closer  extent // empty if the fence is never closed

	isNote bool    // its info string says so
	tag    noteTag // and what more
	// CommonMark reads these differently, but the author meant a note.
	stray bool // the opener is not a fence
	glued bool // the closer ends the last line of content
}

func (f *fence) closed() bool { return !f.closer.empty() }

// gluedCloser returns the backticks that end the line e of a note, as in
// "NONE```", if the author meant them to close the fence: they are its only
// long run, and no proper closer is on the next line.
func gluedCloser(text string, e extent, opener string) (extent, bool) {
	line := blank.trimRight(e.of(text))
	i := strings.Index(line, opener)
	if opener[0] != '`' || i <= 0 || runEnd(line, i) != len(line) {
		return extent{}, false
	}
	next := strings.TrimSpace(firstLine(text[min(e.end+1, len(text)):]))
	if strings.HasPrefix(next, opener) && runEnd(next, 0) == len(next) {
		return extent{}, false
	}
	return extent{e.start + i, e.start + len(line)}, true
}

// strayNoteFence returns the note that opens on the line e although Markdown
// sees no fence: it is all on one line, has too few backticks, or comes after
// a label or an invisible character. Its closer is the next backticks that are
// enough, and they must end their line.
func strayNoteFence(text string, e extent) (fence, bool) {
	opener := nextRun(text[:e.end], e.start, '`')
	ticks := opener.of(text)
	if len(ticks) < 2 || !canPrecedeNote(text[e.start:opener.start]) {
		return fence{}, false
	}
	ticks = ticks[:min(len(ticks), 3)]
	info, _, oneLine := strings.Cut(text[opener.end:e.end], ticks)
	// Code spans in prose about notes look much the same.
	tag, ok := parseNoteTag(info)
	switch {
	case !ok, oneLine && tag.rest == "", len(ticks) < 3 && tag.rest != "":
		return fence{}, false
	}
	f := fence{opener: opener, isNote: true, tag: tag, stray: true}
	f.info = extent{opener.end, opener.end + len(info)}
	i := strings.Index(text[f.info.end:], ticks)
	if i < 0 {
		return fence{}, false
	}
	f.closer = nextRun(text, f.info.end+i, '`')
	f.content = extent{min(f.info.end+1, f.closer.start), f.closer.start}
	return f, endsLine(text, f.closer.end)
}

// canPrecedeNote reports whether s is nothing visible, or a heading or label.
func canPrecedeNote(s string) bool {
	s = strings.TrimFunc(s, isGap)
	isMarked := isAnyAt("*#", s, 0) && isAnyAt("*:?", s, len(s)-1)
	return s == "" || isMarked || fenceLabels.has(s)
}

// A noteLine is a line like "Release note (bug fix): text".
type noteLine struct {
	*noteLabel
	typ, text string
}

func parseNoteLine(line string) (n noteLine, ok bool) {
	label, end := noteLabels.prefix(line)
	if end == 0 {
		return n, false
	}
	n.noteLabel = label
	ok = n.readRest(line[end:])
	return n, ok
}

// readRest reads what follows the label, and reports whether it is a note's.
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
		return n.label == strings.ToUpper(n.label) && !isSwitchedOff
	}
	if n.text = rest; n.none {
		return rest == ""
	}
	return n.typ != "" && n.open == "(" && isCapitalised(rest) // "Release note (ui) Text"
}

// cutType takes the type, if any, and the blanks around it off the start of rest.
func (n *noteLine) cutType(rest string) string {
	rest = strings.TrimLeft(rest, " ")
	inner, typed := strings.CutPrefix(rest, n.open)
	if !typed || n.open == "" {
		return rest
	}
	if end := strings.Index(inner, cmp.Or(n.shut, ":")); end > 0 && (n.shut != "" || letter.all(inner[:end])) {
		n.typ, rest = strings.ToLower(strings.TrimSpace(inner[:end])), inner[end+len(n.shut):]
	}
	return strings.TrimLeft(rest, " ")
}

// isNone reports whether the whole of text says that there is none.
func isNone(text string) bool { return isWhole(nones, text) }

// isWhole reports whether text is one of the phrases, with any punctuation around it.
func isWhole(phrases *wordSet, text string) bool {
	text = skipPunctuation(text)
	_, end := phrases.prefix(text)
	return end > 0 && skipPunctuation(text[end:]) == ""
}

// saysNone is like isNone, but takes more spellings and a reason, as in "None (tests
// only)". In a fence, other tools would publish those.
func saysNone(text string) bool {
	if isNone(text) || isWhole(looseNones, text) {
		return true
	}
	text = skipPunctuation(text)
	_, end := nones.prefix(text)
	rest := text[end:]
	mark, _ := utf8.DecodeRuneInString(blank.trimLeft(rest))
	isCompound := hyphen.at(rest, 0) && letter.at(rest, 1) // "no-op"
	return end > 0 && !isCompound && strings.ContainsRune("(.,;:-–—\n（。，、；：", mark)
}

// meansNone reports whether a note without a fence says that there is none, in words or
// with a tag. In a changelog, Meta's "Internal" does too.
func meansNone(text string, isLog bool) bool {
	if tag, _ := cutChangeTags(text); noneTags.has(tag) || saysNone(text) {
		return true
	}
	rest, isInternal := cutPrefixFold(skipPunctuation(text), "internal")
	return isLog && isInternal && !letter.at(blank.trimLeft(rest), 0)
}

// cutChangeTags cuts Meta's "[General][Fixed] - " off a single entry, and returns the tag
// that is its kind.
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

// isPointer reports whether text opens with a URL or a link alone, which points to notes
// elsewhere.
func isPointer(text string) bool {
	line := firstLine(strings.TrimSpace(text))
	line = strings.TrimSpace(line[len(listMarker(line)):])
	isLink := strings.HasPrefix(line, "[") && strings.Contains(line, "](") && strings.HasSuffix(line, ")")
	return isLink && !isSentence(line) || isBareURL(strings.TrimPrefix(line, "<"))
}

// requiresAction reports whether text says "action required" and means it.
func requiresAction(text string) bool {
	const longestAnswer = 32                                          // as in "Action required: none"
	if !strings.Contains(text, "q") && !strings.Contains(text, "Q") { // as most notes do not
		return false
	}
	for start := range len(text) {
		if letter.at(text, start-1) {
			continue
		}
		if _, length := actionRequired.prefix(text[start:]); length > 0 {
			after := text[start+length:]
			if !endsInDenial(text[:start]) && !isNone(firstLine(after[:min(len(after), longestAnswer)])) {
				return true
			}
		}
	}
	return false
}

// endsInDenial reports whether text ends in the likes of "no" or "no further".
func endsInDenial(text string) bool {
	for range 3 {
		text = space.trimRight(text)
		before := letter.trimRight(text)
		if word := text[len(before):]; !actionAdjectives.has(word) {
			return actionDenials.has(word)
		}
		text = before
	}
	return false
}
