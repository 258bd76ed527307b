package prmeta

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This file finds what could act in a text. It does not ask the parser, since one
// misreading there would be a way past it: each rule looks at the characters alone, and
// what it is not sure of is live.

// zeroWidthSpace breaks a forge's patterns, and does not show.
const zeroWidthSpace = "\u200b"

// Defuse returns text in a form that reads the same and does nothing. It closes no issue,
// notifies nobody, fires no command and skips no CI run: as a body, a comment or a commit
// message, on any [Forge], and to Prow, which ignores fences.
//
// It puts a zero-width space into each closing keyword before a reference, after the "@"
// of each mention, before each command, and into "[skip ci]" and its kin. A command in a
// fence is indented by a space instead. Defuse sees through entities, backslash escapes,
// emphasis, comments, tags and Unicode case folding, and takes what is in doubt for live:
// a mention stays only between single backticks on one line that are code on any reading.
//
// References and links still work. The exception is a URL that holds a mention and may
// not be shown as a link, such as a bare one in an HTML block. A package's scope in a
// link's target, as in "[p](/packages/@acme/pkg)", is never taken for a team.
//
// Defusing twice changes nothing. It fails only if text or the result is over [MaxSize].
func Defuse(text string) (string, error) {
	if err := checkSize(len(text)); err != nil {
		return "", err
	}
	text = defuseWith(text, keywordBreaks, mentionBreaks, commandBreaks, skipMarkerBreaks)
	if err := checkSize(len(text)); err != nil {
		return "", err
	}
	return text, nil
}

// A defuser returns the insertions that disarm one kind of thing in a text with LF line ends.
type defuser func(text string) []edit

// defuseWith returns text with the insertions of each defuser, and its own line ends.
func defuseWith(text string, defusers ...defuser) string {
	src := readSource(input{body: text})
	var edits []edit
	for _, find := range defusers {
		edits = append(edits, find(src.text)...)
	}
	sortByStart(edits)
	return src.splice(text, slices.Compact(edits))
}

func insertAt(pos int, text string) edit { return edit{extent{pos, pos}, text} }
func breakAt(pos int) edit               { return insertAt(pos, zeroWidthSpace) }

// keywordBreaks is the defuser of closing keywords.
func keywordBreaks(text string) (edits []edit) {
	inAddress := false // the word so far may be a URL, which must stay whole
	afterTag := false  // markup may have ended here, and a keyword begun before it
	for c := range glyphs(text) {
		if c.startsWord && isLatin(c.r) {
			if e, found := breakKeyword(text, c, inAddress, afterTag); found {
				edits = append(edits, e)
			}
		}
		mark := text[c.start]
		afterTag = mark == '>' || afterTag && isEmphasis(mark)
		if strings.IndexByte(" \t\n<>", mark) >= 0 {
			inAddress = false
		} else if strings.ContainsRune("/.@", c.r) {
			inAddress = true
		}
	}
	return edits
}

// breakKeyword disarms the closing keyword, if any, that starts with first.
func breakKeyword(text string, first glyph, inAddress, afterTag bool) (e edit, found bool) {
	word, end := shownWord(text, first.start)
	spells := func(keyword string) bool {
		return keyword == word || afterTag && strings.HasSuffix(keyword, word)
	}
	if !slices.ContainsFunc(liveKeywords, spells) {
		return edit{}, false
	}
	target, found := referenceAfter(text, end)
	if !found || !inAddress {
		return breakAt(first.end), found
	}
	e = breakAt(target)
	if space.find(text[:target], end) == target { // the URL would take the break in
		e.text = " " + e.text
	}
	if bareURLStart().MatchString(text[target:]) { // it is a link only after a space
		e.text += " "
	}
	return e, true
}

var (
	bareURLStart    = lazyRegexp(`^(?:[a-z]+://|www\.)`)
	linkStart       = lazyRegexp(`^(?i:!?\[|<a[\s/>]|<[a-z]+://)`)
	definitionStart = lazyRegexp(`^\[[^\[\]]*\]:`)
	// "#1", "ann#1", "group/app!1", "#[1](url)", "GH-1", a tracker's key or a URL.
	referenceStart = lazyRegexp(
		`^(?i:[\w./-]*(?:[#!]\d|[#!]?\[)|g[hl]-\d|(?-i:[A-Z][A-Z\d]+)-\d|[a-z]+://|www\.)`)
	referencePart = lazyRegexp(`^[\w./#!:-]*$`)
	// GitLab allows "Closes issues #1 and #2".
	listFiller = lazyRegexp(`^(?i:issues?|and)?,*$`)
)

// referenceAfter reports whether a forge might find a reference after the keyword that
// ends at pos, and where it starts.
func referenceAfter(text string, pos int) (start int, found bool) {
	spaced, wrapped := false, false
	for ; pos < len(text); pos = shownAt(text, pos).end {
		switch c := shownAt(text, pos); {
		case spaced && linkStart().MatchString(text[pos:]): // its target may be an issue
			return pos, !wrapped || !definitionStart().MatchString(text[pos:])
		case c.r == unsure: // only a commit closes across lines, and it has no markup
			return pos, !wrapped
		case unicode.IsSpace(c.r):
			spaced, wrapped = true, wrapped || text[pos] == '\n'
		case c.r != ':' && c.r != unseen:
			return pos, spaced && startsReference(text, pos)
		}
	}
	return pos, false
}

// startsReference reports whether a reference, or a list of them, may be shown at pos.
func startsReference(text string, pos int) bool {
	for pos < len(text) {
		field, next := shownField(text, pos)
		if referenceStart().MatchString(field) {
			return true
		}
		if next.r == unsure {
			return referencePart().MatchString(field)
		}
		if !listFiller().MatchString(field) {
			return false
		}
		pos = next.end
	}
	return false
}

// mentionBreaks is the defuser of mentions.
func mentionBreaks(text string) (edits []edit) {
	havens := mentionHavens(text)
	for c := range glyphs(text) {
		if c.r != '@' || !c.startsWord {
			continue
		}
		for len(havens) > 0 && havens[0].end <= c.start {
			havens = havens[1:]
		}
		if len(havens) > 0 && havens[0].start <= c.start {
			continue
		}
		if next := nextShown(text, c.end); isLatinOrDigit(next.r) || next.r == unsure {
			edits = append(edits, breakAt(c.end))
		}
	}
	return edits
}

var (
	// Prow drops comments before it looks for labels, and takes "/kindly" for "/kind ly".
	labelCommandStart = lazyRegexp(
		`^/(?:<!--|(?i:(?:remove-)?(?:` + strings.Join(labelCommands, "|") + `)))`)
	commandWord = lazyRegexp(`^/(?i:[a-z][a-z\d_-]*)`)
	fenceMark   = lazyRegexp("^ {0,3}(```+|~~~+)")
)

// commandBreaks is the defuser of slash commands.
func commandBreaks(text string) (edits []edit) {
	fence, above := "", ""
	for start, end := 0, 0; start < len(text); start = end + 1 {
		end = lineEnd(text, start)
		line := text[start:end]
		// A plain space keeps code runnable, and a link's target whole. Elsewhere it
		// might be trimmed.
		isVerbatim := fence != "" || strings.HasSuffix(above, "](") || strings.HasSuffix(above, "]:")
		if isCommand := mayBeCommand(line); isCommand && isVerbatim {
			edits = append(edits, insertAt(start, " "))
		} else if isCommand {
			edits = append(edits, breakAt(start))
		}
		for _, rest, ok := strings.Cut(line, "-->"); ok; _, rest, ok = strings.Cut(rest, "-->") {
			if mayBeCommand(rest) {
				edits = append(edits, breakAt(end-len(rest)))
			}
		}
		fence, above = fenceAfter(line, fence), strings.TrimSpace(line)
	}
	return edits
}

// mayBeCommand reports whether any bot might find a command at the start of line.
func mayBeCommand(line string) bool {
	if byteAt(line, 0) != '/' {
		return false
	}
	word := commandWord().FindString(line)
	isPath := (slash | dot).at(line, len(word))
	return word != "" && !isPath || labelCommandStart().MatchString(line)
}

// fenceAfter guesses the mark of the fence that is open after line, given the one before.
func fenceAfter(line, open string) string {
	switch m := fenceMark().FindStringSubmatch(line); {
	case m == nil:
		return open
	case open == "":
		return m[1]
	case strings.HasPrefix(m[1], open):
		return ""
	}
	return open
}

// skipMarker matches the markers of GitHub, GitLab and Azure. A tool that wraps text may
// change the white space in one.
var skipMarker = sync.OnceValue(func() *regexp.Regexp {
	const gap, service = `[\s_-]+`, `(?:ci|actions|azp|azpipelines|azurepipelines)`
	return regexp.MustCompile(`(?im)\[(?:skip` + gap + service + `|` + service + gap + `skip|no` +
		gap + `ci)\]|\*\*\*NO_CI|^[ \t]*skip-checks\s*:\s*true`)
})

// skipMarkerBreaks is the defuser of the markers that skip CI. They act only in a commit,
// which is raw text.
func skipMarkerBreaks(text string) (edits []edit) {
	for _, m := range skipMarker().FindAllStringIndex(text, -1) {
		first := m[0] + strings.IndexFunc(text[m[0]:], unicode.IsLetter)
		_, size := utf8.DecodeRuneInString(text[first:])
		edits = append(edits, breakAt(first+size))
	}
	return edits
}
