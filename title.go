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
	// pickLabels open the title of a copy of another change, as in "backport: fix: text".
	pickLabels = words("backport, cherry pick, cherrypick, automated cherry pick, reland")
	// fixupMarks open the title of a commit that "git rebase --autosquash" folds into another.
	fixupMarks = words("fixup!, squash!, amend!")
)

// A title is the first line of a message.
type title struct {
	extent
	text         string
	entry        string // the text after the tags, marks and labels that may open it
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
	first := nextLine(src.text, merged.rest)
	known = merged.tool != "" || src.mode == modeCommit
	if d, ok := parseDefinition(src.text, first.start); ok {
		if isAnyAt("#<", src.text, d.url.start) { // "[//]: # (a hidden hint)"
			return extent{}, false
		}
		known = true // "[docs]: typo" has the form of a link definition too
	}
	line := first.of(src.text)
	if merged.opensWith(first.start) || isToolsFirstLine(merged, line) || own.opensBody(line, known) {
		return extent{}, false
	}
	return first, known
}

// isToolsFirstLine reports whether the merge tool wrote line, the first below its header.
func isToolsFirstLine(merged *mergeText, line string) bool {
	// Bitbucket leaves out a title that is only the branch's name, and lists the commits.
	if merged.tool == ToolBitbucketCloud && strings.HasPrefix(line, "* ") {
		return true
	}
	return merged.tool != "" && (opensToolFooter(line) || line == squashedLogHeader)
}

// opensBody reports whether the first line is the start of a body, like "**Summary**:", and so no
// title. Where a title is expected, as in a commit, only an unmistakable line opens a body.
func (own topics) opensBody(line string, expectTitle bool) bool {
	text := strings.TrimLeftFunc(line, isInvisible)
	if text == "" || opensBodyBlock(text) {
		return true
	}
	if name := commandName(text); name != "" {
		return hasCommandRule(name) || !expectTitle
	}
	if expectTitle && !emphasis.at(line, 0) && !strings.ContainsAny(line, ":?") {
		return false // "Release notes" is a title, but not with a colon
	}
	h, isLabel := own.parseLabel(line, extent{0, len(line)})
	switch {
	case isLabel && h.level != levelPlain: // "**Risk**: low" opens a body, but "**Add a page**" does not
		return h.known() || !expectTitle && h.level != levelBold
	case expectTitle:
		return isLabel && h.strength == strengthAlways
	case isLabel: // "Testing: add a fake clock" is a title
		unanswered := blank.all(line[h.body:]) || h.kind == SectionWhat
		return h.strength == strengthAlways || h.strength == strengthCommon && unanswered
	case text[0] == '<': // "<details>" opens a body, but "<WIP>" does not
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
	whole := r.lines[0].whole()
	t.extent = whole.trim(r.text)
	t.text = strings.TrimFunc(r.withoutComments(whole), isGap)
	t.entry = t.text
	for {
		end, isDraftMark := titlePrefixEnd(t.entry, &r.settings)
		if end == 0 {
			break
		}
		t.draft = t.draft || isDraftMark
		t.entry = strings.TrimLeft(t.entry[end:], " \t:|-.,!–—")
	}
	t.draft = t.draft || endsInDraftMark(t.text) || hasDraftMarkAfterType(t.entry)
	word, _ := cutField(t.entry)
	t.fixup = fixupMarks.has(word) && word == strings.ToLower(word) // git wants lower case
	if isTruncatedTitle(r, t.text) {
		r.report(ProblemTruncatedTitle, t.extent,
			"the forge has cut this title short; write it whole, and take its rest out of the body")
	}
	return t
}

// titlePrefixEnd returns the end of the tag, emoji, ticket key, number, draft mark or label that
// text starts with, or 0. "[1.2] SHOP-1 fix: text" has two such prefixes.
func titlePrefixEnd(text string, cfg *settings) (end int, isDraftMark bool) {
	end = max(shortcodeEnd(text, 0), cfg.keyEnd(text), numberEnd(text))
	if draft := draftEnd(text); draft > end {
		return draft, true
	}
	mark, size := utf8.DecodeRuneInString(text)
	switch {
	case end > 0:
		return end, false
	case mark == '(' && max(cfg.keyEnd(text[1:]), numberEnd(text[1:])) > 0: // "(SHOP-1)"
		return strings.IndexByte(text, ')') + 1, false
	case mark == '[':
		return strings.IndexByte(text, ']') + 1, false
	case isEmoji(mark):
		return size, false
	}
	return pickLabelEnd(text), false
}

// numberEnd returns the end of the "#12" that text starts with, or 0.
func numberEnd(text string) int {
	if n, end := scanNumber(text, 1); n > 0 && text[0] == '#' && endsWord(text, end) {
		return end
	}
	return 0
}

// pickLabelEnd returns the end of the label before an entry of a common type, if it only says
// where the change comes from or goes: "backport:", "PR #12:" or "release-1.2:". It returns 0 for
// an area, as in "tools: build: text", where the second word is as likely a folder as a type.
func pickLabelEnd(text string) int {
	const longest = 80
	label, rest, _ := strings.Cut(text[:min(len(text), longest)], ": ")
	if !commonTypes.opens(rest) || revertWords.opens(label) {
		return 0
	}
	c, isEntry := parseConventional(text[len(label)+len(": "):])
	if !isEntry || !commonTypes.has(c.Type) {
		return 0
	}
	isBranch := (wordChar | hyphen | dot | slash).all(label) && hasVersion(label)
	if isBranch || pickLabels.opens(label) || onlyNames(strings.TrimPrefix(label, "PR ")) {
		return len(label)
	}
	return 0
}

// hasVersion reports whether word has a number like "1.2" or "1.x" in it.
func hasVersion(word string) bool {
	i := strings.IndexByte(word, '.')
	return digit.at(word, i-1) && (digit.at(word, i+1) || byteAt(word, i+1) == 'x')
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
func isTruncatedTitle(r *parseState, title string) bool {
	const nearlyFull = 66
	if !strings.HasSuffix(title, "…") {
		return false
	}
	bodyHasRest := len(r.lines) > 1 && strings.HasPrefix(r.text[r.lines[1].inner:], "…")
	return bodyHasRest || utf8.RuneCountInString(title) >= nearlyFull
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
