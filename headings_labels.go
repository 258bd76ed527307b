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
