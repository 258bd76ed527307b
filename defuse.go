package prmeta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds what could act in a text. It does not ask the parser, since one misreading
// there would be a way past it: each rule looks at the characters alone, and what it is not sure
// of is live. defuse_glyphs.go reads the characters, and defuse_mentions.go has the mentions.

// Defuse returns text in a form that reads the same and does nothing. It closes no issue,
// notifies nobody, fires no command and skips no CI run: as a body, a comment or a commit
// message, on any [Forge], and to Prow, which ignores fences.
//
// It puts a zero-width space into each closing keyword before a reference, after the "@"
// of each mention, before each command, and into "bors r+", "[skip ci]" and its kin, and
// the markers of regions. A command in a fence is indented by a space instead. The text stays
// inert through every edit of this package, and through [SquashMessage].
//
// Defuse sees through entities, backslash escapes, emphasis, comments, tags and Unicode case
// folding, and takes what is in doubt for live. An "@" stays in an e-mail address, and in code
// that is code on any reading: between single backticks on one line, or in a closed fence.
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
	src := readSource(input{body: text})
	edits := slices.Concat(keywordBreaks(src.text), mentionBreaks(src.text), commandBreaks(src.text),
		directiveBreaks(src.text), markerBreaks(src.text))
	sortByStart(edits)
	text = src.splice(text, slices.Compact(edits))
	if err := checkSize(len(text)); err != nil {
		return "", err
	}
	return text, nil
}

// zeroWidthSpace breaks a forge's patterns, and does not show.
const zeroWidthSpace = "\u200b"

// breakAt returns the edit that puts a zero-width space at pos.
func breakAt(pos int) edit { return insertAt(pos, zeroWidthSpace) }

// liveKeywords are those that any forge acts on, each between a space and a comma, so that a
// search finds a whole keyword or its end. The last three are Gitea's.
const liveKeywords = " " + gitLabKeywords + ", reopen, reopens, reopened,"

// keywordBreaks returns the insertions that disarm the closing keywords of text.
func keywordBreaks(text string) (edits []edit) {
	inAddress := false // the word so far may be a URL, which must stay whole
	afterTag := false  // a keyword may have begun before the tag, as in "Fi<b>xes"
	for c := range glyphs(text) {
		if c.startsWord && (afterTag || mayOpenKeyword(text[c.start:])) {
			edits = append(edits, breakKeyword(text, c, inAddress, afterTag)...)
		}
		mark := text[c.start]
		afterTag = mark == '>' || afterTag && isEmphasis(mark)
		if space.has(mark) || mark == '<' || mark == '>' {
			inAddress = false
		} else if c.r == '/' || c.r == '.' || c.r == '@' {
			inAddress = true
		}
	}
	return edits
}

// mayOpenKeyword rules out most words by their first two letters, unless one is markup or an entity.
func mayOpenKeyword(text string) bool {
	isPlain := letter.at(text, 0) && letter.at(text, 1)
	return !isPlain || isAnyAt("cfirCFIR", text, 0) && isAnyAt("eilmEILM", text, 1)
}

// breakKeyword disarms the closing keyword, if any, that starts with first. Markup may stand inside
// it, or end it, as in "fixes<!---->#1".
func breakKeyword(text string, first glyph, inAddress, afterTag bool) []edit {
	word := " "
	if afterTag {
		word = ""
	}
	for c := first; isLatin(c.r) && strings.Contains(liveKeywords, word); c = nextShown(text, c.end) {
		word += string(foldRune(c.r))
		if !strings.Contains(liveKeywords, word+",") {
			continue
		}
		target, found := referenceAfter(text, c.end)
		isGlued := byteAt(text, c.end) == '#' && digit.at(text, c.end+1) // "Fixes#1"
		if !inAddress && (found || isGlued) {
			return []edit{breakAt(first.end)}
		}
		// In "https://a.io/fix #1" the break goes before the reference, so that the link works. The
		// spaces keep it out of that URL, and of any after it.
		if found {
			return []edit{insertAt(target, " "+zeroWidthSpace+" ")}
		}
	}
	return nil
}

var (
	linkStart       = lazyRegexp(`^(?i:!?\[|<a[\s/>]|<[a-z]+://)`)
	definitionStart = lazyRegexp(`^\[[^\[\]]*\]:`)
	// "#1", "(#1)", "ann#1", "group/app!1", "#[1](url)", the "#" of "# 1", "GH-1", a tracker's key or
	// a URL.
	referenceStart = lazyRegexp(`^[(#]?(?i:[\w./-]*(?:[#!]\d|[#!]?\[)|#[(<{]?(?:\d|$)|g[hl]-\d|` +
		`(?-i:[A-Z][A-Z\d]+)-\d|[a-z]+://|www\.)`)
	referencePart = lazyRegexp(`^[\w./#!:-]*$`)
)

// referenceAfter reports whether a forge or a squash message might find a reference after the
// keyword that ends at pos, and where it starts.
func referenceAfter(text string, pos int) (start int, found bool) {
	var spaced, wrapped bool // whether white space has been passed, and a line end
	for ; pos < len(text); pos = shownAt(text, pos).end {
		switch c := shownAt(text, pos); {
		case spaced && linkStart().MatchString(text[pos:]): // its target may be an issue
			return pos, !wrapped || !definitionStart().MatchString(text[pos:])
		case c.r == unsure: // only a commit closes across lines, and it has no markup
			return pos, !wrapped
		case unicode.IsSpace(c.r), strings.HasPrefix(text[pos:], commentOpen):
			spaced = true
			wrapped = wrapped || text[pos] == '\n'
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
		if strings.HasPrefix(field, zeroWidthSpace) || !isListFiller(trimPunctuation(field)) {
			return false
		}
		pos = next.end
	}
	return false
}

// listFillers are the words of "Closes issues #1 and #2" and "Fixes the bug #1".
var listFillers = words(fillerList, "and, the")

// isListFiller reports whether word may stand between a keyword and its reference. A list's marker
// may too, and leaves a number or nothing.
func isListFiller(word string) bool { return digit.all(word) || listFillers.has(word) }

// commandStart matches a slash and a word that is no path, or the start of a command for labels.
// Prow drops comments before it looks for labels, and takes "/kindly" for "/kind ly".
var commandStart = lazyRegexp(`^(?i)/(?:[a-z][a-z\d_-]*(?:$|[^a-z\d_/.-])|` +
	`<!--|(?:remove-)?(?:` + strings.Join(labelCommands, "|") + `))`)

// commandBreaks returns the insertions that disarm the slash commands of text.
func commandBreaks(text string) (edits []edit) {
	fence := "" // the mark of the open fence
	above := "" // the line before
	for start := 0; start < len(text); start = lineEnd(text, start) + 1 {
		line := firstLine(text[start:])
		end := start + len(line)
		// A plain space keeps code runnable, and a link's target whole. Elsewhere it might be trimmed.
		isVerbatim := fence != "" || strings.HasSuffix(above, "](") || strings.HasSuffix(above, "]:")
		switch rest := strings.TrimLeftFunc(line, isPadding); {
		case !mayBeCommand(rest):
		case rest == line && isVerbatim:
			edits = append(edits, insertAt(start, " "))
		case rest == line || rest != blank.trimLeft(line): // any other padding might be trimmed too
			edits = append(edits, breakAt(end-len(rest)))
		}
		// Prow drops comments, after which a command that follows one may open its line.
		for rest := line; strings.Contains(rest, commentClose); {
			_, rest, _ = strings.Cut(rest, commentClose)
			if mayBeCommand(rest) {
				edits = append(edits, breakAt(end-len(rest)))
			}
		}
		fence = fenceAfter(line, fence)
		above = strings.TrimSpace(line)
	}
	return edits
}

// mayBeCommand reports whether any bot might find a command at the start of line.
func mayBeCommand(line string) bool { return slash.at(line, 0) && commandStart().MatchString(line) }

// fenceAfter returns the mark of the fence that is open after line, such as "```", given the one
// that is open before it. It knows no lists or quotes.
func fenceAfter(line, open string) string {
	line = blank.trimLeft(line)
	if !opensFence(line) {
		return open
	}
	mark := line[:runEnd(line, 0)]
	switch {
	case open == "":
		return mark
	case strings.HasPrefix(mark, open) && endsLine(line, len(mark)):
		return ""
	}
	return open
}

// A tool that wraps text may change the white space in a marker.
const skipGap, skipped = `[\s_-]+`, `(?:ci|actions|azp|azpipelines|azurepipelines|release)`

var (
	// skipMarker matches the markers of GitHub, GitLab, Azure and semantic-release.
	skipMarker = lazyRegexp(`^(?i:\[(?:skip` + skipGap + skipped + `|` + skipped + skipGap + `skip|no` +
		skipGap + `ci)\])`)
	// directiveLine matches GitHub's trailer that skips checks, and a command to bors.
	directiveLine = lazyRegexp(`^(?i:skip-checks\s*:\s*true|@?bors:?[ \t]+` +
		`(?:[rdp][+=-]|(?:merge|try|retry|cancel|ping|delegate|single|rollup)\b))`)
)

// directives returns the start of each marker like "[skip ci]" and each line like "bors r+". Tools
// look for them in raw text, so they act in code too.
func directives(text string) (starts []int) {
	opensLine := true
	for pos, r := range text {
		mayOpen := opensLine || r == '[' || r == '*'
		if mayOpen && isDirective(text[pos:]) {
			starts = append(starts, pos)
		}
		opensLine = r == '\n' || opensLine && isPadding(r)
	}
	return starts
}

// isDirective reports whether text starts with one. A look at its first letter spares most lines
// and brackets the expressions; the byte 0xC5 starts the "ſ" that folds to "s".
func isDirective(text string) bool {
	switch text[0] {
	case '*':
		return hasPrefixFold(text, "***NO_CI")
	case '[':
		return isAnyAt("acnrsACNRS\xc5", text, 1) && skipMarker().MatchString(text)
	}
	return isAnyAt("bsBS@\xc5", text, 0) && directiveLine().MatchString(text)
}

// directiveBreaks returns the insertions that disarm the directives of text, and those that a
// comment keeps apart for now, as in "[sk<!-- -->ip ci]".
func directiveBreaks(text string) (edits []edit) {
	for _, pos := range directives(text) {
		edits = append(edits, breakAt(afterFirstLetter(text, pos)))
	}
	comments := rawComments(text)
	if len(comments) == 0 {
		return edits
	}
	stripped := extent{0, len(text)}.cut(text, comments)
	dropped := 0 // the length of the comments before the directive at hand
	for _, pos := range directives(stripped) {
		end := afterFirstLetter(stripped, pos)
		for len(comments) > 0 && comments[0].start < end+dropped {
			dropped += comments[0].end - comments[0].start
			comments = comments[1:]
		}
		edits = append(edits, breakAt(end+dropped))
	}
	return edits
}

// rawComments returns the comments of text as a tool that knows no Markdown finds them.
func rawComments(text string) (comments []extent) {
	for pos := 0; ; {
		before, rest, _ := strings.Cut(text[pos:], commentOpen)
		_, after, closed := strings.Cut(rest, commentClose)
		if !closed {
			return comments
		}
		comments = append(comments, extent{pos + len(before), len(text) - len(after)})
		pos = len(text) - len(after)
	}
}

// afterFirstLetter returns the end of the first letter from pos on, or else of the text.
func afterFirstLetter(text string, pos int) int {
	for i, r := range text[pos:] {
		if unicode.IsLetter(r) {
			return pos + i + utf8.RuneLen(r)
		}
	}
	return len(text)
}

// markerBreaks returns the insertions that disarm markers like "<!-- ci:start -->" and
// "[//]: # (ci:start)", with which a text could pass for another bot's region, or end its own.
func markerBreaks(text string) (edits []edit) {
	const longest = 400 // in bytes, which keeps the search linear
	var closer, paren, newline finder
	for pos := range len(text) {
		if text[pos] != '<' && text[pos] != ']' {
			continue
		}
		var inside extent
		switch rest := text[pos:]; {
		case strings.HasPrefix(rest, commentOpen):
			inside.start = pos + len(commentOpen)
			inside.end = closer.next(text, commentClose, inside.start)
		case strings.HasPrefix(rest, "]:"), strings.HasPrefix(rest, "<?"):
			inside.start = paren.next(text, "(", pos) + 1
			inside.end = newline.next(text, "\n", min(inside.start+1, len(text)))
		}
		if inside.empty() || inside.end-pos > longest {
			continue
		}
		if _, isMarker := parseMarker(commentOpen + inside.of(text)); isMarker {
			// A bot's own marker is known by its first words, and any other by its last.
			lastLetter := inside.start + strings.LastIndexFunc(inside.of(text), unicode.IsLetter)
			edits = append(edits, breakAt(afterFirstLetter(text, inside.start)), breakAt(lastLetter))
		}
	}
	return edits
}
