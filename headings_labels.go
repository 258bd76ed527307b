package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file parses one line by itself as a label, whatever stands around it.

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
	levelBoldThenColon headingLevel = iota + 7 // **X**:
	levelBoldWithColon                         // **X:**
	levelBold                                  // **X**
	levelPlain                                 // Summary:
)

// isLabel reports whether s is one of the ways that Markdown does not count as a heading.
func (s headingLevel) isLabel() bool { return s >= levelBoldThenColon }

// parseHashHeading reads the "#" heading at e. A known one may be followed by its
// answer, as in "## Why: reads were slow".
func (own topics) parseHashHeading(text string, e extent) label {
	start := runEnd(text, e.start)
	h := label{level: headingLevel(start - e.start), title: extent{start, e.end}.trim(text), body: e.end}

	// Closing marks, as in "## Why ##", follow a space. The "#" of "C#" is none.
	unclosed := strings.TrimRight(h.title.of(text), "#")
	if unclosed == "" || blank.at(unclosed, len(unclosed)-1) {
		h.title.end = h.title.start + len(unclosed)
	}
	title := h.title.of(text)
	h.topic = own.of(title, maxHeadingWords)
	end := questionEnd(title)
	if h.strength == strengthAlways || end == len(title) {
		return h
	}
	// In "## Why: Background", the words after the colon are more of the heading.
	question := own.of(title[:end], 0)
	if question.known() && own.of(title[end:], 0).strength == strengthUnknown {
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
	h.topic = own.of(title, maxSpare)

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
func (own topics) parsePlainLabel(text string, e extent) (h label, ok bool) {
	line := blank.trimRight(e.of(text))
	first, _ := utf8.DecodeRuneInString(line)
	isLowerCase := unicode.IsLower(first)
	if !unicode.IsLetter(first) || isLowerCase && own == nil {
		return h, false
	}
	h = label{level: levelPlain, title: e, body: e.end}
	if mayBeCopiedQuestion(line) {
		h.topic, _ = own.exact(line)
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
	h.topic = own.of(title, 0)
	if isLowerCase { // only the caller's own headings count in lower case
		_, isOwn := own[headingKey(title)]
		return h, isOwn && hasColon
	}
	return h, h.isPlainLabel(title, rest != "", answer != "")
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
	case h.isTemplateQuestion():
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
