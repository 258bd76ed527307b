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

// findTitle returns the title's place in the text, which is empty if there is none. It sets known
// if the caller, a merge header or git's convention says that there is a title. Otherwise the first
// line may still turn out to be Markdown, such as a heading with its underline below.
func findTitle(src *source, merged *mergeText, custom topics) (title extent, known bool) {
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
	if merged.opensWith(first.start) || isToolsFirstLine(merged, line) || custom.opensBody(line, known) {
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
func (custom topics) opensBody(line string, expectTitle bool) bool {
	text := strings.TrimLeftFunc(line, isInvisible)
	if text == "" || opensBodyBlock(text) {
		return true
	}
	if name := commandName(text); name != "" {
		return hasCommandRule(name) || !expectTitle
	}
	if expectTitle && !emphasis.at(line, 0) && !containsAny(line, []string{":", "?"}) {
		return false // "Release notes" is a title, but not with a colon
	}
	h, isLabel := custom.parseLabel(line, extent{0, len(line)})
	switch {
	case isLabel && h.level != levelPlain: // "**Risk**: low" opens a body, but "**Add a page**" does not
		hasColon := h.level != levelBold
		return h.known() || !expectTitle && hasColon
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
	hasFenceMarks := isAnyAt("`~", text, 0) && runEnd(text, 0) >= len("```")
	opensAside := text[0] == '>' || strings.HasPrefix(text, commentOpen)
	return hasFenceMarks || opensAside || isHashHeading(text) || opensTask(text)
}

// readTitle reads the title that findTitle has found, if any.
func readTitle(r *parseState) (t title) {
	if !r.titled {
		return t
	}
	whole := r.lines[0].whole()
	t.extent = whole.trim(r.text)
	t.text = trimBy(r.withoutComments(whole), isGap)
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
	const nearlyFull = 66 // characters
	if !strings.HasSuffix(title, "…") {
		return false
	}
	bodyHasRest := len(r.lines) > 1 && strings.HasPrefix(r.text[r.lines[1].inner:], "…")
	return bodyHasRest || utf8.RuneCountInString(title) >= nearlyFull
}

// squashNumber returns the N of the " (#N)" that ends title and the offset of that suffix, or
// zeros. The forge may write any character of marks in the place of "#".
func squashNumber(title, marks string) (number, start int) {
	rest, ok := strings.CutSuffix(strings.TrimRightFunc(title, isGap), ")")
	digitsStart := digit.skipBack(rest, len(rest))
	if !ok || !isAnyAt(marks, rest, digitsStart-1) || !strings.HasSuffix(rest[:digitsStart-1], " (") {
		return 0, 0
	}
	return parseNumber(rest[digitsStart:]), digitsStart - len(" (#")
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

// This part finds the marks with which a title says that its pull request is not ready, as in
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
	title = title[max(0, len(title)-2*longestDraftTag):] // room for the mark and one more tag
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
	if !blank.at(title, start) {
		return false
	}
	separator, _ := utf8.DecodeLastRuneInString(title[:start])
	return strings.ContainsRune("-–—|.", separator) && isDraftTag(title[start:])
}

// hasDraftMarkAfterType reports whether entry is like "feat: [WIP] text".
func hasDraftMarkAfterType(entry string) bool {
	typ, rest := cutField(entry)
	return strings.HasSuffix(typ, ":") && isAnyAt("[(", rest, 0) && draftEnd(rest) > 0
}
