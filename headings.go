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

// This file decides which lines start a section. Each line is first parsed by itself as a label
// like "## Summary", and the label's words give it a topic; the later parts of the file do that.
// appendHeadings then walks the document, and keeps the labels that start a section and are not
// just a part of the one above.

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
		h, ok := r.headingAt(i)
		if !ok {
			isNoteOpen = isNoteOpen && !r.isWholeNote(l)
			continue
		}
		if i == 1 && r.restatesTitle(&h, t) {
			r.give(roleHeading, i, h.below)
			continue
		}
		isInNote := isNoteOpen && h.isPartOfNote(&o[len(o)-1])
		if !isInNote && h.startsSection(o) {
			r.give(roleHeading, i, h.below)
			o = append(o, h)
			isNoteOpen = h.kind == SectionReleaseNote && !h.asks
		}
	}
	return o
}

// headingAt returns the heading that line i has the form of. Whether it starts a section
// depends on the headings above, and is for startsSection to say.
func (r *parseState) headingAt(i int) (h heading, ok bool) {
	h = heading{line: i, below: i + 1}
	if level := r.underline(i); level > 0 {
		h.label, ok = r.underlinedLabel(i, level)
		h.below++
	} else if found := r.labelOf(&r.lines[i]); found != nil {
		h.label = *found
		ok = r.labelMayHead(i, found)
	}
	if h.kind == SectionReleaseNote && r.opensQuotedHTML(h.below) {
		h.topic = topic{} // Renovate's "Release Notes" are another project's
	}
	return h, ok
}

// labelMayHead reports whether the label h of line i stands where a heading may. An indented
// "**Changes:**" is more likely a part of a list's item.
func (r *parseState) labelMayHead(i int, h *label) bool {
	if h.level == levelPlain {
		return h.strength == strengthAlways || r.opensField(i)
	}
	return !h.level.isLabel() || h.strength > strengthWeak || !blank.at(r.text, r.lines[i].start)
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
	l := &r.lines[i]
	if i+1 == len(r.lines) || l.kind != lineProse {
		return 0
	}
	below := &r.lines[i+1]
	marks := blank.trimRight(r.liveText(below))
	level := headingLevel(strings.IndexByte("=-", byteAt(marks, 0)) + 1) // 1 for "=", 2 for "-"
	if level == 0 || len(marks) < len("---") || runEnd(marks, 0) < len(marks) {
		return 0
	}
	if !r.adjacent(i+1) || r.joined(i) || below.item || below.isForeign() {
		return 0
	}
	return level
}

// underlinedLabel reads line i as an underlined heading. Authors and GitHub's squash also
// put a rule directly below a sentence or an image, which is then a heading only by accident.
func (r *parseState) underlinedLabel(i int, level headingLevel) (h label, ok bool) {
	l := &r.lines[i]
	text := strings.TrimSpace(r.liveText(l))
	if strings.HasSuffix(text, ".") || strings.Contains(text, ": ") {
		return h, false // "It works now." or "Risk: low"
	}
	if r.hasOnlyNames(l) || isNone(text) || !showsWords(&r.document, l.content()) {
		return h, false // "Fixes #1", "N/A" or an image
	}
	h = label{topic: r.headings.of(text, maxHeadingWords), level: level, title: l.content(), body: l.end}
	isFullyUnderlined := len(r.liveText(&r.lines[i+1])) >= len(text)-1
	return h, isFullyUnderlined || hasAtMostWords(text, wordsInName) || r.headings.of(text, 0).known()
}

// restatesTitle reports whether h, which opens the body, only says the title again.
func (r *parseState) restatesTitle(h *heading, t *title) bool {
	if !r.titled || h.level.isLabel() || h.strength == strengthAlways {
		return false
	}
	return restates(h.title.of(r.text), t.entry) && h.body == r.lines[h.line].end
}

// restates reports whether a heading says the title again. They must have two or more words in
// common, which are most of the heading's words and at least half of the title's.
func restates(heading, title string) bool {
	const longest = 300
	if len(heading) > longest || len(title) > longest {
		return false
	}
	inTitle := unique(lowerWords(title))
	words := lowerWords(heading)
	inBoth := len(words) - len(except(words, inTitle))
	return inBoth >= 2 && inBoth*2 > len(words) && inBoth*2 >= len(inTitle)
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
	case h.level == levelPlain: // "Testing:" under "## Summary"
		return changesSubject && (open.headsProse() || h.kind == SectionReleaseNote)
	case open.kind == SectionReviewerNotes && h.kind == SectionTesting && h.level.isLabel():
		return false // how to test it is a note for reviewers
	case h.level.isLabel(): // "**Why:**" under "## Summary"
		return changesSubject || h.strength == strengthCommon && open.level.isLabel()
	case h.level < open.level, open.kind == SectionReleaseNote:
		return true
	case !open.headsProse(), !h.known(), h.topic == open.topic:
		return false
	}
	// What is left is a known subheading in prose. "### Changes" stays under "## Summary", but
	// "### Problem" and "### Testing" do not.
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

// This part parses one line by itself as a label, whatever stands around it.

// A label is a line, or the start of one, that has the form of a heading: "## Summary",
// "**Summary**:" or "Summary:".
type label struct {
	topic
	level headingLevel
	title extent // its words
	hint  extent // the template's "*(optional, ...)*" after them, if any
	body  int    // where the text after it starts, on the same line
}

// text returns the title of h without its emphasis and final colon. The colon that closes an
// emoji's name, as in "Summary :memo:", stays.
func (h *label) text(d *document) string {
	const marks = emphasis | blank
	text := marks.trimRight(marks.trimLeft(d.withoutComments(h.title)))
	shortcodeStart := (wordChar|hyphen).skipBack(text, len(text)-1) - 1
	if shortcodeEnd(text, shortcodeStart) == len(text) {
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
	levelBoldThenColon headingLevel = iota + 7 // **X**:, the level after "######"
	levelBoldWithColon                         // **X:**
	levelBold                                  // **X**
	levelPlain                                 // Summary:
)

// isLabel reports whether s is one of the ways that Markdown does not count as a heading.
func (s headingLevel) isLabel() bool { return s >= levelBoldThenColon }

// parseHashHeading reads the "#" heading at e. A known one may be followed by its
// answer, as in "## Why: reads were slow".
func (custom topics) parseHashHeading(text string, e extent) label {
	start := runEnd(text, e.start)
	h := label{level: headingLevel(start - e.start), title: extent{start, e.end}.trim(text), body: e.end}

	// Closing marks, as in "## Why ##", follow a space. The "#" of "C#" is none.
	unclosed := strings.TrimRight(h.title.of(text), "#")
	if unclosed == "" || blank.at(unclosed, len(unclosed)-1) {
		h.title.end = h.title.start + len(unclosed)
	}
	title := h.title.of(text)
	h.topic = custom.of(title, maxHeadingWords)
	if h.strength == strengthAlways {
		return h
	}
	end := questionEnd(title)
	if end == len(title) {
		return h
	}
	// In "## Why: Background", the words after the colon are more of the heading.
	question := custom.of(title[:end], 0)
	if question.known() && custom.of(title[end:], 0).strength == strengthUnknown {
		h.topic = question
		h.title.end = h.title.start + end
		h.body = (emphasis | colon).skip(text[:e.end], h.title.end)
	}
	return h
}

// questionEnd returns where the answer starts in a heading like "Why: reads were slow", which
// is after the first ":" or "?". With no answer, it returns the heading's end.
func questionEnd(heading string) int {
	for i := 0; i < len(heading) && heading[i] != '('; i++ {
		if end := shortcodeEnd(heading, i); end > i {
			i = end - 1
			continue
		}
		if heading[i] == ':' || heading[i] == '?' {
			if answer := heading[i+1:]; hasWords(answer) || strings.Contains(answer, "#") {
				return i + 1
			}
			break
		}
	}
	return len(heading)
}

// parseLabel reads the label, with emphasis or without, that the line e of text starts with.
func (custom topics) parseLabel(text string, e extent) (label, bool) {
	if emphasis.at(text, e.start) {
		return custom.parseEmphasisedLabel(text, e)
	}
	return custom.parsePlainLabel(text, e)
}

// parseEmphasisedLabel reads a label like "**X**:", "**X:**", "**X**" or "_X_:".
func (custom topics) parseEmphasisedLabel(text string, e extent) (h label, ok bool) {
	line := e.of(text)
	marks := line[:min(runEnd(line, 0), len("**"))]
	title, rest, closed := strings.Cut(line[len(marks):], marks)
	if !closed || title == "" {
		return h, false
	}
	start := e.start + len(marks)
	h = label{level: levelBold, title: extent{start, start + len(title)}}
	afterHint := withoutHint(rest)
	if hint := (extent{e.end - len(rest), e.end - len(afterHint)}); strings.Contains(hint.of(text), "(") {
		h.hint = hint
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
	isBold := len(marks) == len("**")
	isAlone := blank.all(rest)
	isQuestion := strings.HasSuffix(title, "?")
	isHeading := isBold && isAlone && !strings.HasSuffix(title, ".")
	maxSpare := 0
	if isQuestion || isHeading {
		maxSpare = maxHeadingWords
	}
	h.topic = custom.of(title, maxSpare)

	// "**Testing** is slow" is a sentence, but no sentence starts with a question.
	mayOpenSentence := !isQuestion && !h.isTemplateQuestion()
	if h.level == levelBold && !isAlone && mayOpenSentence {
		return h, false
	}
	return h, isBold || h.known()
}

// isTemplateQuestion reports whether h is a well-known template's question or one of the caller's
// own headings. "Release notes" does not count, since those words also open a sentence or a note.
func (h *label) isTemplateQuestion() bool {
	return h.strength == strengthAlways && h.kind != SectionReleaseNote
}

// cutColon removes the colon, or its full-width form, that s starts with.
func cutColon(s string) (string, bool) {
	if rest, ok := strings.CutPrefix(s, ":"); ok {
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
func (custom topics) parsePlainLabel(text string, e extent) (h label, ok bool) {
	line := blank.trimRight(e.of(text))
	first, _ := utf8.DecodeRuneInString(line)
	isLowerCase := unicode.IsLower(first)
	if !unicode.IsLetter(first) || isLowerCase && custom == nil {
		return h, false
	}
	h = label{level: levelPlain, title: e, body: e.end}
	if mayBeCopiedQuestion(line) {
		h.topic, _ = custom.exact(line)
		if h.strength == strengthAlways {
			return h, true
		}
	}
	title := leadingWords(line)
	rest := line[len(title):]
	answer, hasColon := cutColon(rest)
	switch {
	case rest == "", rest == "?", rest == "？":
		answer = ""
	case !hasColon, rest[0] == ':' && !endsMarker(rest, 1): // "Tests, too" or "Test::run"
		return h, false
	}
	h.title.end = e.start + len(title)
	h.body = e.start + len(line) - len(answer)
	h.topic = custom.of(title, 0)
	if isLowerCase { // only the caller's own headings count in lower case
		_, isCustom := custom[headingKey(title)]
		return h, isCustom && hasColon
	}
	return h, h.isPlainLabel(title, rest, answer)
}

// mayBeCopiedQuestion reports whether line has the length and the last mark of a template's
// question, like "Special notes for your reviewer:".
func mayBeCopiedQuestion(line string) bool {
	const longest, fewestSpaces = 100, 4
	return isAnyAt(":?", line, len(line)-1) && len(line) <= longest &&
		strings.Count(line, " ") >= fewestSpaces
}

// leadingWords returns the words that line starts with, up to the length of a short label.
func leadingWords(line string) string {
	const longest = 32 // in characters
	const inLabel = letter | blank | hyphen | slash
	ascii := inLabel.prefix(line[:min(len(line), longest)])
	if byteAt(line, len(ascii)) < utf8.RuneSelf {
		return ascii
	}
	count := 0
	for i, r := range line {
		isPart := inLabel.at(line, i) || unicode.In(r, unicode.Letter, unicode.Mark)
		if !isPart || count == longest {
			return line[:i]
		}
		count++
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
// footer. For "Tested: by hand", rest is ": by hand" and answer is " by hand".
func (h *label) isPlainLabel(title, rest, answer string) bool {
	const maxWords = 4
	answered := answer != ""
	first, _ := cutField(title)
	switch {
	case h.kind == SectionOther, strings.Count(title, " ") >= maxWords:
		return false
	case h.kind == SectionBreaking && answered:
		return false
	case h.isTemplateQuestion():
		return true
	case sentenceOpeners.has(first):
		return false
	case h.kind == SectionIssues:
		return h.strength == strengthCommon && !answered
	case h.kind == SectionReleaseNote: // with an answer, the English ones are note lines
		return !answered || !isASCII(title)
	case rest != "":
		return !answered || !entryKeys.has(title)
	}
	if h.strength != strengthCommon {
		return loneLabels.has(title)
	}
	isTestPlan := hasSuffixFold(title, "plan")
	return first == title || isTestPlan
}

// This part says what a heading's topic is, and looks a heading up as a whole. One that is not
// known as a whole is matched word by word in the next part.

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

// topics are a project's own headings, by headingKey. The nil value knows only the
// built-in ones.
type topics map[string]SectionKind

// newTopics checks Parser.Headings, and returns it by headingKey.
func newTopics(headings map[string]SectionKind) (topics, error) {
	if len(headings) == 0 {
		return nil, nil
	}
	custom := make(topics, len(headings))
	for heading, kind := range headings {
		key := headingKey(heading)
		if key == "" {
			return nil, fmt.Errorf("prmeta: Parser.Headings has %s, which has no letter or digit "+
				"to match", quote(heading))
		}
		if other, ok := custom[key]; ok && other != kind {
			return nil, fmt.Errorf("prmeta: Parser.Headings gives two kinds to spellings of %s",
				quote(heading))
		}
		custom[key] = kind
	}
	return custom, nil
}

// of returns the topic of a heading. A spare word is one that the topic's rule does not list, like
// the "Flaky" of "Flaky tests". The heading may have at most maxSpare of them, so with 0 every word
// must be known.
func (custom topics) of(heading string, maxSpare int) topic {
	if t, ok := custom.exact(heading); ok {
		return t
	}
	t := topicOfWords(heading, maxSpare)
	if t.kind == SectionReleaseNote {
		// "Changelog updated?" and "User-facing changes" ask, and "User-facing release notes" does not.
		asksByWording := t.asks && !noteNames.occursIn(heading)
		t.asks = asksByWording || strings.ContainsAny(heading, "?？")
	}
	return t
}

// exact returns the topic of a heading that is known as a whole.
func (custom topics) exact(heading string) (topic, bool) {
	key := appendHeadingKey(make([]byte, 0, 96), heading) // most keys fit, and stay on the stack
	if kind, ok := custom[string(key)]; ok {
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
	for i := 0; i < len(heading); {
		if alnum.has(heading[i]) {
			key = append(key, heading[i]|lowerBit)
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(heading[i:])
		if r == '(' || r == '（' {
			size = strings.IndexFunc(heading[i:], isClosingParen)
			if size < 0 {
				break
			}
		} else if !isPunctuation(r) {
			key = utf8.AppendRune(key, foldCase(r))
		}
		i = max(i+size, shortcodeEnd(heading, i))
	}
	return key
}

func isClosingParen(r rune) bool { return r == ')' || r == '）' }

// This part tells a heading's topic from its words. It cuts the heading into words, and returns
// the topic of the first rule in languages.go that they fit.

// topicOfWords returns the topic in the first language that knows the heading.
func topicOfWords(heading string, maxSpare int) (t topic) {
	words := appendHeadingWords(make([]headingWord, 0, 8), heading)
	for language := range int16(len(languages)) {
		isInLanguage := func(w headingWord) bool { return w.isOnlyIn(language) }
		if language != english && !slices.ContainsFunc(words, isInLanguage) {
			continue // a word like "Reviewer", which French shares, is read as English
		}
		next := topicIn(language, words, maxSpare)
		if next.known() {
			return next
		}
		if t.strength == strengthUnknown {
			t = next
		}
	}
	return t
}

// topicIn returns the topic of the words in one language. A heading may have several subjects,
// like "Screenshots or notes", and the first that has a topic decides. The exception is a
// description after a reason, as in "Background & approach".
func topicIn(language int16, words []headingWord, maxSpare int) (t topic) {
	start := 0
	for end := range len(words) + 1 {
		if end < len(words) && !words[end].endsSubject(language) {
			continue
		}
		subject := words[start:end]
		start = end + 1
		if len(subject) == 0 {
			continue
		}
		switch next := topicOfSubject(language, subject, maxSpare); {
		case !t.known() && next.strength > strengthUnknown:
			t = next
		case t.kind == SectionWhy && next.kind == SectionWhat:
			t = common(SectionWhat)
		}
		maxSpare = min(maxSpare, 2) // a later subject counts only if it is short
	}
	return t
}

// endsSubject reports whether w is a mark like "/" or a word like "and".
func (w *headingWord) endsSubject(language int16) bool {
	return w.isMark || w.is(inConjunctions, language, 0)
}

// topicOfSubject returns the topic of the language's first rule that fits the words.
func topicOfSubject(language int16, words []headingWord, maxSpare int) (t topic) {
	if len(words) > maxHeadingWords {
		return t
	}
	rules := languages[language].headings
	best := int16(len(rules))
	for _, w := range words {
		for _, u := range w.uses {
			isCandidate := u.language == language && u.in == inFirst && u.rule < best
			if isCandidate && fits(u, words, w.caseless, maxSpare) {
				best = u.rule
				t = rules[best].topic
			}
		}
	}
	return t
}

// fits reports whether the words of a heading satisfy the rule that first names. The caller has
// found a word of the rule's first list, so what is left to check is the second list and the number
// of spare words.
//
// A heading like "测试 Tests" says the same in two scripts. So words in a script without case count
// as spare only if caseless is set, which means that the word found is in such a script.
func fits(first wordUse, words []headingWord, caseless bool, maxSpare int) bool {
	rule := &languages[first.language].headings[first.rule]
	isExpected := func(u wordUse) bool {
		if u.in == inPlain {
			return u.language == first.language || u.language == english // like "PR"
		}
		return u.in != inConjunctions && u.language == first.language && u.rule == first.rule
	}
	hasSecond := rule.second == ""
	spare := 0
	for i := range words {
		w := &words[i]
		hasSecond = hasSecond || w.is(inSecond, first.language, first.rule)
		if (caseless || !w.caseless) && !slices.ContainsFunc(w.uses, isExpected) {
			spare++
		}
	}
	return hasSecond && spare <= min(rule.spare, maxSpare)
}

// A headingWord is a word of a heading, or a mark like "/" or "&" between two of its subjects.
type headingWord struct {
	uses     []wordUse
	isMark   bool
	caseless bool // it is in a script without case, like Chinese
}

// is reports whether w is in that list of the language's rule.
func (w *headingWord) is(in wordList, language, rule int16) bool {
	return slices.Contains(w.uses, wordUse{language, rule, in})
}

// isOnlyIn reports whether w is a word of the language, and not of English.
func (w *headingWord) isOnlyIn(language int16) bool {
	isIn := func(u wordUse) bool { return u.language == language }
	return slices.ContainsFunc(w.uses, isIn) && w.uses[0].language != english // English is listed first
}

// appendHeadingWords appends the words of s. It passes over emoji, the numbering before them
// and remarks in brackets.
func appendHeadingWords(words []headingWord, s string) []headingWord {
	const enough = 4 * maxHeadingWords
	for pos := 0; pos < len(s) && len(words) < enough; {
		r, size := utf8.DecodeRuneInString(s[pos:])
		end := pos + size
		switch {
		case r == ' ': // the commonest case needs none of the tests below
		case r == '`' || unicode.IsLetter(r):
			uses, length := headingWords.prefix(s[pos:])
			end = pos + length
			if length == 0 {
				end = unknownWordEnd(s, pos)
			}
			words = append(words, headingWord{uses: uses, caseless: isCaseless(r)})
		case digit.at(s, pos) && blank.at(s, pos-1) && len(words) > 0: // a spare word, as in "Bug 1"
			words = append(words, headingWord{})
			end = digit.skip(s, pos)
		case r == '(', r == '（', r == '[' && hasPrefixFold(s[end:], "optional"):
			length := strings.IndexAny(s[end:], ")]）")
			if length < 0 {
				return words
			}
			end += length
		case shortcodeEnd(s, pos) > pos:
			end = shortcodeEnd(s, pos)
		case strings.ContainsRune("/&,?+|:—–、，：？・／", r), r == '-' && blank.at(s, end):
			words = append(words, headingWord{isMark: true})
		}
		pos = end
	}
	return words
}

// unknownWordEnd returns the end of the word, or of the code, that starts at pos. In a script
// with no spaces, that is after two letters or before a known word.
func unknownWordEnd(s string, pos int) int {
	first, size := utf8.DecodeRuneInString(s[pos:])
	if isCaseless(first) {
		next, more := utf8.DecodeRuneInString(s[pos+size:])
		if isCaseless(next) && !headingWords.opens(s[pos+size:]) {
			size += more
		}
		return pos + size
	}
	rest := strings.TrimLeftFunc(s[runEnd(s, pos+size-1):], continuesWord)
	return len(s) - len(rest)
}

// hasWords reports whether text has a word that would count in a heading.
func hasWords(text string) bool {
	words := appendHeadingWords(nil, text)
	return len(words) > 0 && !words[0].isMark
}

// A wordUse is one list that a word is in.
type wordUse struct {
	language int16
	rule     int16 // 0 for the lists of the language itself
	in       wordList
}

// A wordList names one of the lists of a language or of a headingRule.
type wordList uint8

const (
	inPlain wordList = iota
	inConjunctions
	inFirst
	inSecond
	inAlso
)

// headingWords gives the lists that each word is in, so that a word is looked up once and not
// once for each rule.
var headingWords = lazyLexicon(indexHeadingWords)

func indexHeadingWords(table *lexicon[[]wordUse]) {
	add := func(list string, language, rule int, in wordList) {
		for word := range strings.FieldsSeq(list) {
			uses := table.add(word)
			*uses = append(*uses, wordUse{int16(language), int16(rule), in})
		}
	}
	for i, l := range languages {
		add(l.plain, i, 0, inPlain)
		add(l.conjunctions, i, 0, inConjunctions)
		for j, rule := range l.headings {
			add(rule.first, i, j, inFirst)
			add(rule.second, i, j, inSecond)
			add(rule.also, i, j, inAlso)
		}
	}
}
