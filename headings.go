package prmeta

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// isInline reports whether h is a plain label for no more than its own paragraph, like
// "Tested: by hand". Phabricator's two fields run on.
func (h *heading) isInline(d *document) bool {
	if h.level != levelPlain || h.kind == SectionWhat || equalFold(h.title.of(d.live), "Test Plan") {
		return false
	}
	return !h.textOnLine(d).empty() && d.lastByte(&d.lines[h.line]) != ':'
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

// An outline is the headings of a document, in order.
type outline []heading

// at returns the heading that the line is or underlines, or nil.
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
	isNoteOpen := false // the last heading is for a note, which has not yet ended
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

// isWholeNote reports whether l is a note that no subheading could add to.
func (r *parseState) isWholeNote(l *line) bool {
	if f := r.fenceOf(l); f != nil {
		return f.isNote
	}
	return isNone(r.liveText(l))
}

// isPartOfNote reports whether h is a subheading like "Added" of the note under open, and does
// not plainly turn to another subject.
func (h *heading) isPartOfNote(open *heading) bool {
	if open.level.isLabel() || h.level <= open.level || h.strength == strengthAlways {
		return false
	}
	return h.strength < strengthCommon || h.kind == SectionBreaking || h.kind == SectionWhat
}

// headingAt returns the heading, if any, that line i would be if nothing were above it.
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

func (r *parseState) opensQuotedHTML(i int) bool {
	return i < len(r.lines) && r.lines[i].quoted && r.firstByte(&r.lines[i]) == '<'
}

// opensField reports whether line i opens a paragraph, or follows a line like itself
// in a form whose fields have no blank lines between them.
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
	return !isSentence(value) && strings.Contains(r.liveText(l), ":")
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
// put a rule directly below a sentence, which is then a heading only by accident.
func (r *parseState) underlinedLabel(i int, level headingLevel) (h label, ok bool) {
	l, under := &r.lines[i], &r.lines[i+1]
	text := strings.TrimSpace(r.liveText(l))
	isStatement := strings.HasSuffix(text, ".") || strings.Contains(text, ": ")
	if isStatement || r.hasOnlyNames(l) || isNone(text) {
		return h, false
	}
	h = label{topic: r.headings.of(text, maxHeadingWords), level: level, title: l.content(), body: l.end}
	isFitted := under.end-under.inner >= len(text)-1
	return h, isFitted || !isSentence(text) || r.headings.of(text, 0).known()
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

// headsProse reports whether the headings in a section about t mean what they say. A test's
// output or a check list may hold any words.
func (t topic) headsProse() bool {
	switch t.kind {
	case SectionWhat, SectionWhy, SectionIssues, SectionOther:
		return true
	}
	return false
}

// A style is how a heading is written. The values 1 to 6 are that many "#", and an
// underlined heading is 1 or 2.
type headingLevel uint8

const (
	levelBoldThenColon headingLevel = iota + 7 // **X**:
	levelBoldWithColon                         // **X:**
	levelBold                                  // **X**
	levelPlain                                 // Summary:
)

func (s headingLevel) isLabel() bool { return s >= levelBoldThenColon }

// A label is a heading, or a word or two that may serve as one.
type label struct {
	topic
	level headingLevel
	title extent // its words
	hint  extent // the template's "*(optional, ...)*" after them, if any
	body  int    // where the text after it starts, on the same line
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

// questionEnd returns the end of the first ":" or "?" of a heading that has words after
// it, or else the heading's end.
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

	// A label that opens a paragraph is as often its subject, so it may have no other words.
	// Nor may a sentence in bold.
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

func endsInColon(s string) bool { return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：") }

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

// isPlainLabel tells a label with that title from the start of a sentence, an entry
// for a changelog, a note and a footer. A mark may end it, and an answer follow that.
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

// of returns the topic of a heading that may have maxSpare unexpected words.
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
	t, ok := exactTopics[string(key)]
	return t, ok
}

var exactTopics = func() map[string]topic {
	table := map[string]topic{}
	for t, headings := range exactHeadings {
		for _, h := range headings {
			table[headingKey(h)] = t
		}
	}
	return table
}()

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

// A use is what a word is to one language, or to one of its rules.
type use struct {
	language int16
	rule     int16 // for the parts from usedFirst on
	part     usePart
}

type usePart uint8

const (
	usedPlain usePart = iota
	usedJoining
	usedFirst
	usedSecond
	usedAlso
)

// headingWords has the uses of each word of each language.
var headingWords = indexHeadingWords()

func indexHeadingWords() *lexicon[[]use] {
	table := new(lexicon[[]use])
	add := func(list string, language, rule int, part usePart) {
		for word := range strings.FieldsSeq(list) {
			uses := table.add(word)
			*uses = append(*uses, use{int16(language), int16(rule), part})
		}
	}
	for i, l := range languages {
		add(l.plain, i, 0, usedPlain)
		add(l.conjunctions, i, 0, usedJoining)
		for j, rule := range l.headings {
			add(rule.first, i, j, usedFirst)
			add(rule.second, i, j, usedSecond)
			add(rule.also, i, j, usedAlso)
		}
	}
	return table
}

// A headingWord is a word of a heading, or a mark that ends one of its subjects.
type headingWord struct {
	uses     []use
	isMark   bool
	caseless bool // beside words of another script, it is their translation
}

func (w *headingWord) is(part usePart, language, rule int16) bool {
	return slices.Contains(w.uses, use{language, rule, part})
}

const english = 0 // its index in languages

// isOnlyIn reports whether w is a word of the language, and not of English.
func (w *headingWord) isOnlyIn(language int16) bool {
	isIn := func(u use) bool { return u.language == language }
	return slices.ContainsFunc(w.uses, isIn) && w.uses[0].language != english
}

// topicOfWords returns the topic in the first language that knows the heading.
func topicOfWords(heading string, maxSpare int) (t topic) {
	words := appendHeadingWords(make([]headingWord, 0, 8), heading)
	for i := range int16(len(languages)) {
		if i != english && !slices.ContainsFunc(words, func(w headingWord) bool { return w.isOnlyIn(i) }) {
			continue // "Reviewer" is French too, but English has the say
		}
		if next := topicIn(i, words, maxSpare); next.known() || t.strength == strengthUnknown {
			t = next
		}
		if t.known() {
			break
		}
	}
	return t
}

// topicIn returns the topic of the first subject that has one, as in "Screenshots or notes",
// unless a later subject says that it is the description.
func topicIn(language int16, words []headingWord, maxSpare int) (t topic) {
	for start, end := 0, 0; start < len(words); start = end + 1 {
		end = start
		for end < len(words) && !words[end].isMark && !words[end].is(usedJoining, language, 0) {
			end++
		}
		if end == start {
			continue
		}
		switch next := topicOfSubject(language, words[start:end], maxSpare); {
		case !t.known() && next.strength > strengthUnknown, next == topicFormality:
			t = next
		case t.kind == SectionWhy && next.kind == SectionWhat:
			t = common(SectionWhat)
		}
		maxSpare = min(maxSpare, 2)
	}
	return t
}

// topicOfSubject returns the topic of the language's first rule that fits the words.
func topicOfSubject(language int16, words []headingWord, maxSpare int) (t topic) {
	rules := languages[language].headings
	best := int16(len(rules))
	for i := 0; i < len(words) && len(words) <= maxHeadingWords; i++ {
		for _, u := range words[i].uses {
			isCandidate := u.language == language && u.part == usedFirst
			if isCandidate && u.rule < best && fits(u, words, words[i].caseless, maxSpare) {
				best, t = u.rule, rules[u.rule].topic
			}
		}
	}
	return t
}

// fits reports whether the rule that one of the words is the first of fits them all. In a
// language that has case, it passes over words that have none.
func fits(first use, words []headingWord, caseless bool, maxSpare int) bool {
	rule := &languages[first.language].headings[first.rule]
	isExpected := func(u use) bool {
		if u.part == usedPlain {
			return u.language == first.language || u.language == english // like "PR"
		}
		return u.part != usedJoining && u.language == first.language && u.rule == first.rule
	}
	hasSecond, spare := rule.second == "", 0
	for i := range words {
		w := &words[i]
		hasSecond = hasSecond || w.is(usedSecond, first.language, first.rule)
		if (caseless || !w.caseless) && !slices.ContainsFunc(w.uses, isExpected) {
			spare++
		}
	}
	return hasSecond && spare <= min(rule.spare, maxSpare)
}

// appendHeadingWords appends the words of s. It passes over emoji, the numbering before them
// and remarks in brackets.
func appendHeadingWords(words []headingWord, s string) []headingWord {
	const enough = 4 * maxHeadingWords
	for pos, end := 0, 0; pos < len(s) && len(words) < enough; pos = end {
		r, size := utf8.DecodeRuneInString(s[pos:])
		switch end = pos + size; {
		case r == ' ':
		case r == '`' || unicode.IsLetter(r):
			uses, length := headingWords.prefix(s[pos:])
			if end = pos + length; length == 0 {
				end = unknownWordEnd(s, pos)
			}
			words = append(words, headingWord{uses: uses, caseless: isCaseless(r)})
		case digit.at(s, pos) && blank.at(s, pos-1) && len(words) > 0: // "Bug 1" is one of several
			words, end = append(words, headingWord{}), digit.skip(s, pos)
		case r == '(', r == '（', r == '[' && hasPrefixFold(s[end:], "optional"):
			if length := strings.IndexAny(s[end:], ")]）"); length >= 0 {
				end += length
			} else {
				end = len(s)
			}
		case shortcodeEnd(s, pos) > pos:
			end = shortcodeEnd(s, pos)
		case strings.ContainsRune("/&,?+|:—–、，：？・／", r), r == '-' && blank.at(s, end):
			words = append(words, headingWord{isMark: true})
		}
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

// A rank says how surely a heading is a section of its own when it stands
// inside another.
type strength uint8

const (
	strengthUnknown strength = iota
	strengthWeak             // as often a subheading, like "Changes"
	strengthCommon           // it starts a section in any of another kind that is prose
	strengthAlways           // it always starts a section
)

// A topic is what a heading's words tell.
type topic struct {
	kind     SectionKind
	strength strength
	// asks marks a question like "Any user-facing change?", to which prose is
	// an answer and not a release note.
	asks bool
}

func weak(kind SectionKind) topic { return topic{kind: kind, strength: strengthWeak} }

func common(kind SectionKind) topic { return topic{kind: kind, strength: strengthCommon} }

func always(kind SectionKind) topic { return topic{kind: kind, strength: strengthAlways} }

// These have no kind, but are known not to head the description.
var (
	topicFormality = common(SectionOther) // "AI disclosure"
	topicRemark    = weak(SectionOther)   // "Notes"
)

// known reports whether t is more than a heading that any author might make up.
func (t topic) known() bool { return t.kind != SectionOther || t == topicFormality }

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
