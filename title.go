package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file tells whether a message has a title, and reads the marks on it. Much of the text that
// users parse is a body alone, so a first line is the title only if it does not look like the
// start of a body.

var (
	// draftMarks say that a pull request is not ready, as in "[WIP] Add a page".
	draftMarks = words("wip, draft")
	// fixupMarks open the title of a commit that "git rebase --autosquash" folds into another.
	fixupMarks = words("fixup!, squash!, amend!")
)

// A title is the first line of a message.
type title struct {
	extent
	text         string
	entry        string // the text after any tags, emoji, ticket key and draft mark
	draft, fixup bool
}

// findTitle returns the title's place in the text, which is empty if there is none. The title is
// known if the caller, a merge header or git's convention says that there is one. Any other
// first line may still turn out to be Markdown, such as a heading with its underline below.
func findTitle(src *source, merged *mergeText, own topics) (title extent, known bool) {
	if src.mode == modePR {
		return extent{0, src.body}.trim(src.text), true
	}
	if !merged.title.empty() {
		return merged.title, true
	}
	first, belowHeader := nextLine(src.text, merged.rest), merged.tool != ""
	known = belowHeader || src.mode == modeCommit
	if d, ok := parseDefinition(src.text, first.start); ok {
		if isAnyAt("#<", src.text, d.url.start) { // "[//]: # (a hidden hint)"
			return extent{}, false
		}
		known = true // "[docs]: typo" has the form of a link definition too
	}
	line := first.of(src.text)
	writtenByTool := merged.opensWith(first.start) ||
		belowHeader && (opensToolFooter(line) || line == squashedLogHeader)
	if writtenByTool || own.opensBody(line, known) {
		return extent{}, false
	}
	return first, known
}

// opensBody reports whether the first line is the start of a body, like "**Summary**:", and so no
// title. Where a title is expected, as in a commit, only an unmistakable line opens a body.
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
	case isLabel && h.level != levelPlain:
		return h.known() || !expectTitle && h.level != levelBold
	case expectTitle:
		return isLabel && h.strength == strengthAlways
	case isLabel: // "Testing: add a fake clock" is a title
		unanswered := blank.all(line[h.body:]) || h.kind == SectionWhat
		return h.strength == strengthAlways || h.strength == strengthCommon && unanswered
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

// readTitle reads the title that findTitle has found, if any.
func readTitle(r *parseState) (t title) {
	if !r.titled {
		return t
	}
	t.extent = r.lines[0].whole().trim(r.text)
	t.text = strings.TrimFunc(r.withoutComments(r.lines[0].whole()), isGap)
	for rest := t.text; rest != t.entry; {
		t.entry, rest = rest, t.cutPrefix(rest, &r.settings)
	}
	word, _ := cutField(t.entry)
	t.fixup = fixupMarks.has(word) && word == strings.ToLower(word) // as git wants it

	body := ""
	if len(r.lines) > 1 {
		body = r.text[r.lines[1].inner:]
	}
	if isTruncatedTitle(t.text, body) {
		r.report(ProblemTruncatedTitle, t.extent,
			"the forge has cut this title short; write it whole, and take its rest out of the body")
	}
	return t
}

// cutPrefix returns text without the tag, emoji, ticket key or draft mark that it starts with, as
// in "[1.2] SHOP-1 fix: text". It notes a draft mark in t.
func (t *title) cutPrefix(text string, cfg *settings) string {
	const separators = " \t:|-.–—"
	mark, size := utf8.DecodeRuneInString(text)
	end := max(shortcodeEnd(text, 0), cfg.keyEnd(text), draftEnd(text))
	switch {
	case end > 0:
		t.draft = t.draft || end == draftEnd(text)
	case mark == '(' && cfg.keyEnd(text[1:]) > 0:
		end = strings.IndexByte(text, ')') + 1
	case mark == '[':
		end = strings.IndexByte(text, ']') + 1
	case isEmoji(mark):
		end = size
	}
	if end == 0 {
		return text
	}
	return strings.TrimLeft(text[end:], separators)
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

// isEmoji reports whether r is a symbol like "✨", or one of the characters that join or vary them.
func isEmoji(r rune) bool {
	if r < utf8.RuneSelf || r == utf8.RuneError {
		return false
	}
	return isPunctuation(r) && !unicode.IsPunct(r)
}

// isTruncatedTitle reports whether GitHub has made title from a commit's subject that was too
// long. It keeps 69 characters and "…", and opens the body with "…" and the rest.
func isTruncatedTitle(title, body string) bool {
	const ellipsis, nearlyFull = "…", 66
	return strings.HasSuffix(title, ellipsis) &&
		(utf8.RuneCountInString(title) >= nearlyFull || strings.HasPrefix(body, ellipsis))
}

// squashNumber returns the N of the " (#N)" that ends title, and where that starts. Marks holds
// the characters that the forge may write in the place of "#".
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
