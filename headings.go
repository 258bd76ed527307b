package prmeta

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This file decides which lines are headings, in three steps. A line is parsed by itself as a
// label: "## Summary", "**Summary**:" or "Summary:". The label's words give it a topic, by the
// tables in languages.go. Then appendHeadings walks the document, and keeps the labels that start
// a section and are not just a part of the one above.

// A label is a line, or the start of one, that has the form of a heading: "## Summary",
// "**Summary**:" or "Summary:".
type label struct {
	topic
	level headingLevel
	title extent // its words
	hint  extent // the template's "*(optional, ...)*" after them, if any
	body  int    // where the text after it starts, on the same line
}

// text returns the title of h without its emphasis and final colon.
func (h *label) text(d *document) string {
	const marks = emphasis | blank
	text := marks.trimRight(marks.trimLeft(d.withoutComments(h.title)))
	if start := (wordChar|hyphen).skipBack(text, len(text)-1) - 1; shortcodeEnd(text, start) == len(text) {
		return text
	}
	for endsInColon(text) {
		text = (marks | colon).trimRight(strings.TrimSuffix(text, "："))
	}
	return text
}

// A headingLevel is how a heading is written, from the most prominent way to the least. The
// values 1 to 6 are that many "#", and an underlined heading is 1 or 2.
type headingLevel uint8

const (
	levelBoldThenColon headingLevel = iota + 7 // **X**:
	levelBoldWithColon                         // **X:**
	levelBold                                  // **X**
	levelPlain                                 // Summary:
)

// isLabel reports whether s is one of the ways that Markdown does not count as a heading.
func (s headingLevel) isLabel() bool { return s >= levelBoldThenColon }

// A topic is what a heading's words tell.
type topic struct {
	kind     SectionKind
	strength strength
	// asks marks a question like "Any user-facing change?", to which prose is
	// an answer and not a release note.
	asks bool
}

// A strength says how surely a heading starts a section of its own when it stands inside
// another.
type strength uint8

const (
	strengthUnknown strength = iota
	strengthWeak             // as often a subheading, like "Changes"
	strengthCommon           // it ends a section of prose about something else, like "Testing"
	strengthAlways           // it always starts a section, like a well-known template's question
)

func weak(kind SectionKind) topic { return topic{kind: kind, strength: strengthWeak} }

func common(kind SectionKind) topic { return topic{kind: kind, strength: strengthCommon} }

func always(kind SectionKind) topic { return topic{kind: kind, strength: strengthAlways} }

// These topics have no SectionKind, but tell that the text under them is not the description.
var (
	topicFormality = common(SectionOther) // "AI disclosure"
	topicRemark    = weak(SectionOther)   // "Notes"
)

// topicUserFacing is that of Kubernetes' "Does this PR introduce a user-facing change?".
var topicUserFacing = topic{kind: SectionReleaseNote, strength: strengthAlways, asks: true}

// known reports whether t has a kind or is a formality, unlike a heading that an author made
// up.
func (t topic) known() bool { return t.kind != SectionOther || t == topicFormality }

// describes reports whether the text under t says what the change does.
func (t topic) describes() bool { return t.kind == SectionWhat || t.kind == SectionCommitMessage }

// answerRole returns the role of the lines, if any, that answer t and are no prose: the note under
// "Release notes", or the "/kind bug" under "What type of PR is this?".
func (t topic) answerRole() role {
	switch t.kind {
	case SectionReleaseNote:
		return roleNote
	case SectionType:
		return roleCommand
	}
	return roleNone
}

// A heading is a line that starts a section.
type heading struct {
	label
	line  int // index in lines
	below int // the line after it and any underline
}

// textOnLine returns the part of h's section that shares its line.
func (h *heading) textOnLine(d *document) extent {
	return extent{h.body, d.lines[h.line].end}.trim(d.live)
}

// isInline reports whether h is a plain label that covers only its own paragraph, like "Tested:
// by hand". Phabricator's "Summary:" and "Test Plan:" cover all up to the next heading.
func (h *heading) isInline(d *document) bool {
	if h.level != levelPlain || h.describes() || equalFold(h.title.of(d.live), "Test Plan") {
		return false
	}
	return !h.textOnLine(d).empty() && d.lastByte(&d.lines[h.line]) != ':'
}

// An outline is the headings of a document, in order.
type outline []heading

// at returns the heading that is on that line, or has its underline there, or nil.
func (o outline) at(line int) *heading {
	i := sort.Search(len(o), func(i int) bool { return o[i].below > line })
	if i < len(o) && o[i].line <= line {
		return &o[i]
	}
	return nil
}

// end returns the line of the heading after the i'th, or the number of lines.
func (o outline) end(d *document, i int) int {
	if i+1 < len(o) {
		return o[i+1].line
	}
	return len(d.lines)
}

// appendHeadings appends the lines that start a section to o, which is empty.
func appendHeadings(o outline, r *parseState, t *title) outline {
	o = slices.Grow(o, len(r.labels)) // at once, since growing by steps costs five times the memory
	isNoteOpen := false               // the last heading is like "Release notes", and its note may go on
	for i := range r.lines {
		l := &r.lines[i]
		if r.roles[i] != roleNone || l.isForeign() || l.item {
			continue
		}
		switch h, ok := r.headingAt(i); {
		case !ok:
			isNoteOpen = isNoteOpen && !r.isWholeNote(l)
		case i == 1 && r.restatesTitle(&h, t):
			r.give(roleHeading, i, h.below)
		case isNoteOpen && h.isPartOfNote(&o[len(o)-1]):
		case h.startsSection(o):
			r.give(roleHeading, i, h.below)
			o, isNoteOpen = append(o, h), h.kind == SectionReleaseNote && !h.asks
		}
	}
	return o
}

// headingAt returns the heading that line i has the form of. Whether it starts a section
// depends on the headings above, and is for startsSection to say.
func (r *parseState) headingAt(i int) (h heading, ok bool) {
	l := &r.lines[i]
	h = heading{line: i, below: i + 1}
	own, underlined := r.labelOf(l), r.underline(i)
	switch {
	case underlined > 0:
		h.label, ok = r.underlinedLabel(i, underlined)
		h.below++
	case own == nil:
		return h, false
	case own.level == levelPlain:
		h.label, ok = *own, own.strength == strengthAlways || r.opensField(i)
	case own.level.isLabel():
		h.label, ok = *own, own.strength > strengthWeak || !blank.at(r.text, l.start)
	default:
		h.label, ok = *own, true
	}
	if h.kind == SectionReleaseNote && r.opensQuotedHTML(h.below) {
		h.topic = topic{} // Renovate's "Release Notes" are another project's
	}
	return h, ok
}

// opensQuotedHTML reports whether line i opens the <details> in which an update bot quotes
// another project.
func (r *parseState) opensQuotedHTML(i int) bool {
	return i < len(r.lines) && r.lines[i].quoted && r.firstByte(&r.lines[i]) == '<'
}

// opensField reports whether a plain label may stand on line i. It may open a paragraph, or
// follow a short field, as "Testing: by hand" follows "Risk: low". Anywhere else it is the
// wrapped rest of a sentence.
func (r *parseState) opensField(i int) bool {
	l := &r.lines[i]
	if !l.continues || r.roles[i-1] != roleNone {
		return true
	}
	above := &r.lines[i-1]
	if !above.is(syntaxField) || above.item {
		return false
	}
	_, value, _ := cutKey(r.liveText(above))
	return hasAtMostWords(value, wordsInName) && strings.Contains(r.liveText(l), ":")
}

// underline returns the level that a line of "=" or "-" below it gives line i, or 0.
func (r *parseState) underline(i int) headingLevel {
	if i+1 == len(r.lines) || r.lines[i].kind != lineProse || emphasis.has(r.firstByte(&r.lines[i])) {
		return 0
	}
	below := &r.lines[i+1]
	marks := blank.trimRight(r.liveText(below))
	switch level := strings.IndexByte("=-", byteAt(marks, 0)) + 1; {
	case level == 0, len(marks) < len("---"), runEnd(marks, 0) < len(marks):
		return 0
	case !r.adjacent(i + 1), r.joined(i), below.item, below.isForeign():
		return 0
	default:
		return headingLevel(level)
	}
}

// underlinedLabel reads line i as an underlined heading. Authors and GitHub's squash also
// put a rule directly below a sentence or an image, which is then a heading only by accident.
func (r *parseState) underlinedLabel(i int, level headingLevel) (h label, ok bool) {
	l, under := &r.lines[i], &r.lines[i+1]
	text := strings.TrimSpace(r.liveText(l))
	isStatement := strings.HasSuffix(text, ".") || strings.Contains(text, ": ")
	if isStatement || r.hasOnlyNames(l) || isNone(text) || !showsWords(&r.document, l.content()) {
		return h, false
	}
	h = label{topic: r.headings.of(text, maxHeadingWords), level: level, title: l.content(), body: l.end}
	isFitted := under.end-under.inner >= len(text)-1
	return h, isFitted || hasAtMostWords(text, wordsInName) || r.headings.of(text, 0).known()
}

// restatesTitle reports whether h, which opens the body, only says the title again.
func (r *parseState) restatesTitle(h *heading, t *title) bool {
	if !r.titled || h.level.isLabel() || h.strength == strengthAlways {
		return false
	}
	entry := t.entry
	if c, ok := parseConventional(entry); ok {
		entry = c.Description
	}
	return restates(h.title.of(r.text), entry) && h.body == r.lines[h.line].end
}

// restates reports whether a heading says the title again: most of its words are in the title,
// and they are at least half of the title's.
func restates(heading, title string) bool {
	const longest = 300
	if len(heading) > longest || len(title) > longest {
		return false
	}
	inTitle := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), isPunctuation) {
		inTitle[word] = true
	}
	count, shared := 0, 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(heading), isPunctuation) {
		if count++; inTitle[word] {
			shared++
		}
	}
	return shared >= 2 && shared*2 > count && shared*2 >= len(inTitle)
}

// isWholeNote reports whether l is a complete note, which is a note's fence or a "None". A
// subheading below it is no part of the note.
func (r *parseState) isWholeNote(l *line) bool {
	if f := r.fenceOf(l); f != nil {
		return f.isNote
	}
	return isNone(r.liveText(l))
}

// isPartOfNote reports whether h belongs to the note under the heading open, as "### Added"
// does under "## Changelog". One that turns to another subject, like "### Testing", does not.
func (h *heading) isPartOfNote(open *heading) bool {
	if open.level.isLabel() || h.level <= open.level || h.strength == strengthAlways {
		return false
	}
	return h.strength < strengthCommon || h.kind == SectionBreaking || h.kind == SectionWhat
}

// startsSection reports whether h ends the last section of the outline rather
// than belonging to it.
func (h *heading) startsSection(o outline) bool {
	if len(o) == 0 {
		// A bold line alone is emphasis as often as a label.
		return h.level != levelBold || h.known()
	}
	open := &o[len(o)-1]
	changesSubject := h.strength == strengthCommon && h.kind != open.kind
	switch {
	case h.strength == strengthAlways, h.level == open.level:
		return true
	case open.kind == SectionCommitMessage && h.level > open.level:
		return false // a message may have headings of its own
	case h.level == levelPlain:
		return changesSubject && (open.headsProse() || h.kind == SectionReleaseNote)
	case open.kind == SectionReviewerNotes && h.kind == SectionTesting && h.level.isLabel():
		return false // how to test it is a note for reviewers
	case h.level.isLabel():
		return changesSubject || h.strength == strengthCommon && open.level.isLabel()
	case h.level < open.level, open.kind == SectionReleaseNote:
		return true
	case !open.headsProse() || !h.known() || h.topic == open.topic:
		return false
	}
	return open.kind != SectionWhat || h.kind == SectionWhy || changesSubject
}

// headsProse reports whether a section about t holds prose, so that a subheading in it can be
// taken at its word. A "Summary" in a test's output or in a checklist cannot.
func (t topic) headsProse() bool {
	switch t.kind {
	case SectionWhat, SectionWhy, SectionIssues, SectionOther:
		return true
	}
	return false
}

// parseHashHeading reads the "#" heading at e. A known one may be followed by its
// answer, as in "## Why: reads were slow".
func (own topics) parseHashHeading(text string, e extent) label {
	start := runEnd(text, e.start)
	h := label{level: headingLevel(start - e.start), title: extent{start, e.end}.trim(text), body: e.end}
	if title := strings.TrimRight(h.title.of(text), "#"); title == "" || blank.at(title, len(title)-1) {
		h.title.end = h.title.start + len(title)
	}
	title := h.title.of(text)
	if h.topic = own.of(title, maxHeadingWords); h.strength == strengthAlways {
		return h
	}
	if end := questionEnd(title); end < len(title) && own.of(title[end:], 0).strength == strengthUnknown {
		if t := own.of(title[:end], 0); t.known() {
			h.topic, h.title.end = t, h.title.start+end
			h.body = (emphasis | colon).skip(text[:e.end], h.title.end)
		}
	}
	return h
}

// questionEnd returns where the answer starts in a heading like "Why: reads were slow", which
// is after the first ":" or "?". With no answer, it returns the heading's end.
func questionEnd(heading string) int {
	for i := 0; i < len(heading) && heading[i] != '('; i++ {
		switch {
		case shortcodeEnd(heading, i) > i:
			i = shortcodeEnd(heading, i) - 1
		case !isAnyAt(":?", heading, i):
		case hasWords(heading[i+1:]) || strings.Contains(heading[i:], "#"):
			return i + 1
		default:
			return len(heading)
		}
	}
	return len(heading)
}

// parseLabel reads the label, with emphasis or without, that the line e of text starts with.
func (own topics) parseLabel(text string, e extent) (label, bool) {
	if !e.empty() && emphasis.at(text, e.start) {
		return own.parseEmphasisedLabel(text, e)
	}
	return own.parsePlainLabel(text, e)
}

// parseEmphasisedLabel reads a label like "**X**:", "**X:**", "**X**" or "_X_:".
func (own topics) parseEmphasisedLabel(text string, e extent) (h label, ok bool) {
	line := e.of(text)
	marks := line[:min(runEnd(line, 0), len("**"))]
	title, rest, closed := strings.Cut(line[len(marks):], marks)
	if !closed || title == "" {
		return h, false
	}
	start, isBold := e.start+len(marks), len(marks) == len("**")
	h = label{level: levelBold, title: extent{start, start + len(title)}}
	afterHint := withoutHint(rest)
	if hint := rest[:len(rest)-len(afterHint)]; strings.Contains(hint, "(") {
		h.hint = extent{e.end - len(rest), e.end - len(afterHint)}
	}
	rest, hasColon := cutColon(afterHint)
	if hasColon {
		h.level = levelBoldThenColon
	} else if endsInColon(strings.TrimSpace(title)) {
		h.level = levelBoldWithColon
	}
	h.body = e.end - len(rest)

	// A question, or a bold line that is no sentence, gets its topic as a heading does. In any
	// other label every word must be known, or "**Flaky tests:** fixed" would be about testing.
	alone, isQuestion, maxSpare := blank.all(rest), strings.HasSuffix(title, "?"), 0
	isHeading := isBold && alone && !strings.HasSuffix(title, ".")
	if isQuestion || isHeading {
		maxSpare = maxHeadingWords
	}
	h.topic = own.of(title, maxSpare)

	// "**Testing** is slow" is a sentence, but no sentence starts with a template's question.
	isQuestion = isQuestion || h.strength == strengthAlways && h.kind != SectionReleaseNote
	opensSentence := h.level == levelBold && !alone && !isQuestion
	return h, !opensSentence && (isBold || h.known())
}

// cutColon removes the colon, or its full-width form, that s starts with.
func cutColon(s string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(s, ":"); ok {
		return rest, true
	}
	return strings.CutPrefix(s, "：")
}

// withoutHint skips the white space and the template's "*(optional, ...)*" that
// may follow a label.
func withoutHint(s string) string {
	s = blank.trimLeft(strings.TrimPrefix(s, "*"))
	if emphasis.at(s, 0) && byteAt(s, 1) == '(' {
		if _, after, ok := strings.Cut(s, ")"+s[:1]); ok {
			return blank.trimLeft(after)
		}
	}
	return s
}

// parsePlainLabel reads a short label of a known kind, like "Test plan:" or a lone
// "Motivation", or a template's question that has lost its marks by being copied.
func (own topics) parsePlainLabel(text string, e extent) (h label, ok bool) {
	const longestQuestion = 100 // in bytes
	line := blank.trimRight(e.of(text))
	first, _ := utf8.DecodeRuneInString(line)
	if !unicode.IsLetter(first) || unicode.IsLower(first) && own == nil {
		return h, false
	}
	h = label{level: levelPlain, title: e, body: e.end}
	if isAnyAt(":?", line, len(line)-1) && len(line) <= longestQuestion && strings.Count(line, " ") >= 4 {
		if h.topic, _ = own.exact(line); h.strength == strengthAlways {
			return h, true
		}
	}
	title := leadingWords(line)
	rest := line[len(title):]
	answer, hasColon := cutColon(rest)
	switch {
	case rest == "?" || rest == "？":
		answer = ""
	case rest != "" && !hasColon, rest != "" && rest[0] == ':' && !endsMarker(rest, 1):
		return h, false
	}
	h.title.end, h.body = e.start+len(title), e.start+len(line)-len(answer)
	if h.topic = own.of(title, 0); unicode.IsLower(first) {
		_, ok = own[headingKey(title)]
		return h, ok && hasColon
	}
	return h, h.isPlainLabel(title, rest != "", answer != "")
}

// leadingWords returns the words that line starts with, up to the length of a short label.
func leadingWords(line string) string {
	const longest = 32 // in characters
	ascii := (letter | blank | hyphen | slash).prefix(line[:min(len(line), longest)])
	if byteAt(line, len(ascii)) < utf8.RuneSelf {
		return ascii
	}
	count := 0
	for i, r := range line {
		isPart := (letter|blank|hyphen|slash).at(line, i) ||
			r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Mark)
		if count++; !isPart || count > longest {
			return line[:i]
		}
	}
	return line
}

// These words tell a plain label like "Test plan:" from other lines.
var (
	// sentenceOpeners start a sentence, as in "These are the changes:".
	sentenceOpeners = words("this, these, it, i, we, in, for, with, the, a, and, added, add")
	// loneLabels are labels of a weak topic that count without a colon, alone on a line.
	loneLabels = words("problem, solution, background, changes")
	// entryKeys open a changelog's entry or a footer, as in "Docs: fix a typo".
	entryKeys = words(commonTypeList, "bug, type, kind, doc")
)

// isPlainLabel reports whether a line that opens with title is a label. It is not if it opens a
// sentence ("These are the changes:"), a changelog's entry ("Docs: fix a typo"), a note or a
// footer. If marked is set, a ":" or "?" follows the title, and if answered is set, text
// follows that.
func (h *label) isPlainLabel(title string, marked, answered bool) bool {
	const maxWords = 4
	first, _ := cutField(title)
	switch {
	case h.kind == SectionOther, strings.Count(title, " ") >= maxWords:
		return false
	case h.kind == SectionBreaking && answered:
		return false
	case h.strength == strengthAlways && h.kind != SectionReleaseNote: // the caller's own
		return true
	case sentenceOpeners.has(first):
		return false
	case h.kind == SectionIssues:
		return h.strength == strengthCommon && !answered
	case h.kind == SectionReleaseNote: // with an answer, the English ones are note lines
		return !answered || !isASCII(title)
	case marked:
		return !answered || !entryKeys.has(title)
	}
	if h.strength != strengthCommon {
		return loneLabels.has(title)
	}
	isTestPlan := h.kind == SectionTesting && hasSuffixFold(title, "plan")
	return first == title || isTestPlan
}

// topics are a project's own headings, by headingKey. The nil value knows only the
// built-in ones.
type topics map[string]SectionKind

// newTopics checks Parser.Headings, and returns it by headingKey.
func newTopics(headings map[string]SectionKind) (topics, error) {
	if len(headings) == 0 {
		return nil, nil
	}
	own := make(topics, len(headings))
	for heading, kind := range headings {
		key := headingKey(heading)
		if key == "" {
			return nil, fmt.Errorf("prmeta: Parser.Headings has %s, which has no letter or digit "+
				"to match", quote(heading))
		}
		if other, ok := own[key]; ok && other != kind {
			return nil, fmt.Errorf("prmeta: Parser.Headings gives two kinds to spellings of %s",
				quote(heading))
		}
		own[key] = kind
	}
	return own, nil
}

// of returns the topic of a heading. At most maxSpare of its words may be ones that the topic's
// rule does not list.
func (own topics) of(heading string, maxSpare int) topic {
	t, isExact := own.exact(heading)
	if !isExact {
		t = topicOfWords(heading, maxSpare)
	}
	if t.kind == SectionReleaseNote && !isExact {
		t.asks = strings.ContainsAny(heading, "?？") || t.asks && !noteNames.occursIn(heading)
	}
	return t
}

// exact returns the topic of a heading that is known as a whole.
func (own topics) exact(heading string) (topic, bool) {
	key := appendHeadingKey(make([]byte, 0, 96), heading)
	if kind, ok := own[string(key)]; ok {
		return always(kind), true
	}
	t, ok := exactTopics()[string(key)]
	return t, ok
}

// exactTopics is exactHeadings by headingKey.
var exactTopics = sync.OnceValue(func() map[string]topic {
	table := map[string]topic{}
	for t, headings := range exactHeadings {
		for _, h := range headings {
			table[headingKey(h)] = t
		}
	}
	return table
})

// headingKey returns the letters and digits of heading, in lower case, less shortcodes and
// anything in parentheses: "(s)" and "(optional)" change nothing.
func headingKey(heading string) string { return string(appendHeadingKey(nil, heading)) }

func appendHeadingKey(key []byte, heading string) []byte {
	inParens, from := false, 0
	for i, r := range heading {
		switch {
		case alnum.has(heading[i]):
			if !inParens && i >= from {
				key = append(key, byte(r)|lowerBit)
			}
		case r == ' ':
		case r == '(', r == '（':
			inParens = true
		case r == ')', r == '）':
			inParens = false
		case inParens || i < from:
		case r == ':':
			from = shortcodeEnd(heading, i)
		case r >= utf8.RuneSelf && !isPunctuation(r):
			key = utf8.AppendRune(key, foldCase(r))
		}
	}
	return key
}
