package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads the parts of a title, and tells a title from the first line of a body.

// opensBody reports whether the first line is the start of a body rather than a
// title. Where a title is expected, only an unmistakable line is.
func (own topics) opensBody(line string, expectTitle bool) bool {
	text := strings.TrimLeftFunc(line, isInvisible)
	if text == "" || opensBodyBlock(text) {
		return true
	}
	if name := commandName(text); name != "" {
		_, known := prowCommands[strings.ToLower(name)]
		return known || !expectTitle
	}
	if expectTitle && !emphasis.at(line, 0) && !strings.ContainsAny(line, ":?") {
		return false // "Release notes" is a title, but not with a colon
	}
	h, isLabel := own.parseLabel(line, extent{0, len(line)})
	switch {
	case isLabel && h.style != stylePlain:
		return h.known() || !expectTitle && h.style != styleBare
	case expectTitle:
		return isLabel && h.rank == rankAlways
	case isLabel: // "Testing: add a fake clock" is a title
		unanswered := blank.all(line[h.body:]) || h.kind == SectionWhat
		return h.rank == rankAlways || h.rank == rankCommon && unanswered
	case text[0] == '<':
		return letter.at(text, 1) && draftEnd(text) == 0
	}
	n, isNote := parseNoteLine(text)
	return isNote && !n.inProse && !n.isLog // "changelog: add 1.2" is a title
}

// opensBodyBlock reports whether text opens a quote, comment, fence, heading or task.
func opensBodyBlock(text string) bool {
	switch text[0] {
	case '>':
		return true
	case '`', '~':
		return runEnd(text, 0) >= len("```")
	case '-', '+', '*':
		return opensTask(text)
	}
	return strings.HasPrefix(text, commentOpen) || isHashHeading(text)
}

// squashNumber returns the N of a final " (#N)", and where that starts. The marks are those
// that the forge puts before a pull request's number.
func squashNumber(title, marks string) (number, start int) {
	rest, ok := strings.CutSuffix(strings.TrimRightFunc(title, isGap), ")")
	digits := digit.skipBack(rest, len(rest))
	if !ok || !isAnyAt(marks, rest, digits-1) || !strings.HasSuffix(rest[:digits-1], " (") {
		return 0, 0
	}
	return parseNumber(rest[digits:]), digits - len(" (#")
}

// withoutTags drops the likes of "[release-1.2] " from the start of a title.
func withoutTags(title string) string {
	for strings.HasPrefix(title, "[") {
		_, rest, ok := strings.Cut(title, "]")
		if !ok {
			break
		}
		title = (blank | colon).trimLeft(rest)
	}
	return title
}

// revertedTitle returns the quoted part of the title at e if it is like `Revert "Fix #1"`.
func revertedTitle(text string, e extent) extent {
	quoted, ok := cutPrefixFold(withoutTags(e.of(text)), `Revert "`)
	if !ok {
		return extent{}
	}
	start := e.end - len(quoted)
	if end := strings.LastIndexByte(quoted, '"'); end >= 0 {
		return extent{start, start + end}
	}
	return extent{start, e.end} // the title was truncated
}

// revertedSubject returns the "(SUBJECT, DATE)" that "git revert --reference" puts after the hash
// on the line e, if any.
func revertedSubject(text string, e extent) extent {
	rest, ok := strings.CutPrefix(e.of(text), revertPrefix+" ")
	if !ok {
		return extent{}
	}
	if hash := leadingHash(rest); hash != "" && strings.HasPrefix(rest[len(hash):], " (") {
		return extent{e.end - len(rest) + len(hash), e.end}
	}
	return extent{}
}

// draftEnd returns the end of the likes of "WIP", "[WIP]" and "Draft:" that text starts
// with, or 0.
func draftEnd(text string) int {
	const openers, closers = "[(<", "])>"
	bracket := strings.IndexByte(openers, byteAt(text, 0))
	start := min(bracket+1, 1)
	end := wordChar.skip(text, start)
	isCompound := hyphen.at(text, end) && alnum.at(text, end+1) // "wip-limit"
	switch word := text[start:end]; {
	case !draftMarks.has(word):
	case bracket >= 0:
		if byteAt(text, end) == closers[bracket] {
			return end + 1
		}
	case colon.at(text, end), equalFold(word, "wip") && !isCompound:
		return end
	}
	return 0
}

// isDependencyUpdate reports whether title is like "Bump x to 1.2".
func isDependencyUpdate(title string) bool {
	const longest = 200
	afterVerb := false
	for word := range strings.FieldsSeq(title[:min(len(title), longest)]) {
		if i := strings.IndexByte(word, '.'); afterVerb && digit.at(word, i-1) && digit.at(word, i+1) {
			return true
		}
		afterVerb = afterVerb || updateVerbs.has(word)
	}
	return false
}

// isTruncatedTitle reports whether GitHub has made title from a subject that was too long.
// It leaves 69 characters, and opens the body with the rest.
func isTruncatedTitle(title, body string) bool {
	const ellipsis, nearlyFull = "…", 66
	return strings.HasSuffix(title, ellipsis) &&
		(utf8.RuneCountInString(title) >= nearlyFull || strings.HasPrefix(body, ellipsis))
}

// parseConventional parses "type(scope)!: description".
func parseConventional(text string) (c Conventional, ok bool) {
	typ := leadingType(text)
	rest, scoped := strings.CutPrefix(text[len(typ):], "(")
	if scoped {
		c.Scope, rest, _ = strings.Cut(rest, ")")
		c.Scope = strings.TrimSpace(c.Scope)
	}
	rest, c.Breaking = strings.CutPrefix(rest, "!")
	rest, ok = strings.CutPrefix(rest, ":")
	if !ok || typ == "" || !blank.at(rest, 0) {
		return c, false
	}
	c.Type, c.Description = strings.ToLower(typ), strings.TrimSpace(rest)
	return c, c.Description != ""
}

// leadingType returns the word, in any script, that text starts with. Where there are no spaces
// to end a word, a long one is a sentence and gives "".
func leadingType(text string) string {
	const mostCaseless = 6
	caseless := 0
	for i, r := range text {
		switch {
		case isCaseless(r) && caseless == mostCaseless:
			return ""
		case isCaseless(r):
			caseless++
		case unicode.IsLetter(r):
		case i == 0 || !continuesWord(r) && r != '-':
			return text[:i]
		}
	}
	return text
}

// isNearConventional reports whether what follows the type has the marks of a
// Conventional Commit title in the wrong places. "Fix (some) leaks" has not.
func isNearConventional(rest string) bool {
	if isAnyAt("(!", rest, 0) {
		return !strings.HasPrefix(rest, "() ")
	}
	rest = blank.trimLeft(rest)
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ")")
	}
	rest = strings.TrimLeft(rest, " \t!")
	return strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::")
}
