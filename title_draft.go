package prmeta

import (
	"strings"
	"unicode/utf8"
)

// This file finds the marks with which a title says that its pull request is not ready, as in
// "[WIP] Add a page". The same words may be part of a sentence, so a mark must be set off.

var draftMarks = words(`wip, draft, dnm, work in progress, do not merge, don't merge, dont merge,
	do not merge yet, don't merge yet, dont merge yet, not for merge, not for merge yet,
	not for merging, not for merging yet, not ready for review, not ready for review yet`)

// draftBrackets are what may stand around a draft mark.
var draftBrackets = [...]struct{ open, shut string }{
	{"[", "]"}, {"(", ")"}, {"<", ">"}, {"**", "**"}, {"【", "】"},
}

// longestDraftTag is the most bytes between those brackets. The limit keeps the scan of a title
// with many brackets linear.
const longestDraftTag = 60

// draftEnd returns the end of the draft mark that text starts with, or 0. A mark is in brackets,
// in capitals, or set off as in "Draft: text". "Draft the plan" and "Do not merge empty configs"
// are sentences.
func draftEnd(text string) int {
	for _, b := range draftBrackets {
		if rest, ok := strings.CutPrefix(text, b.open); ok {
			tag, _, closed := strings.Cut(rest[:min(len(rest), longestDraftTag)], b.shut)
			if !closed || !isDraftTag(tag) {
				return 0
			}
			return len(b.open + tag + b.shut)
		}
	}
	_, end := draftMarks.prefix(text)
	isCompound := (hyphen|underscore).at(text, end) && alnum.at(text, end+1) // "wip-limit"
	if end == 0 || isCompound {
		return 0
	}
	mark := text[:end]
	rest := blank.trimLeft(text[end:])
	isSetOff := rest == "" || isAnyAt(":!|", rest, 0) || opensWithDash(rest)
	inCapitals := mark == strings.ToUpper(mark) && blank.at(text, end)
	if isSetOff || inCapitals || equalFold(mark, "wip") {
		return end
	}
	return 0
}

// opensWithDash reports whether s starts with a dash that parts two phrases.
func opensWithDash(s string) bool {
	return strings.HasPrefix(s, "- ") || strings.HasPrefix(s, "–") || strings.HasPrefix(s, "—")
}

// isDraftTag reports whether the text between brackets is a draft mark, or a list with one in it
// like "RFC/WIP" and "WIP - needs tests".
func isDraftTag(tag string) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(",;:/|!–—", r) }
	for part := range strings.FieldsFuncSeq(tag, isSeparator) {
		mark, _, _ := strings.Cut(part, "- ")
		if draftMarks.has(strings.TrimSpace(mark)) {
			return true
		}
	}
	return false
}

// endsInDraftMark reports whether title ends like "text (WIP)", "text [WIP] [ci]" or "text - WIP".
// In "Hide posts that are WIP" it is the sentence's own last word.
func endsInDraftMark(title string) bool {
	title = title[max(0, len(title)-2*longestDraftTag):]
	for isAnyAt("])", title, len(title)-1) {
		open := strings.LastIndexAny(title, "[(")
		if open <= 0 || alnum.at(title, open-1) { // "save(draft)"
			return false
		}
		if draftEnd(title[open:]) > 0 {
			return true
		}
		title = blank.trimRight(title[:open])
	}
	title = strings.TrimRight(title, ".!")
	start := (letter | blank).skipBack(title, len(title))
	separator, _ := utf8.DecodeLastRuneInString(title[:start])
	return strings.ContainsRune("-–—|.", separator) && blank.at(title, start) &&
		isDraftTag(title[start:])
}

// hasDraftMarkAfterType reports whether entry is like "feat: [WIP] text".
func hasDraftMarkAfterType(entry string) bool {
	typ, rest, _ := strings.Cut(entry, ": ")
	return isAnyAt("[(", rest, 0) && !strings.Contains(typ, " ") && draftEnd(rest) > 0
}
