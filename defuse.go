package prmeta

import (
	"cmp"
	"html"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds what could act in a text. It does not ask the parser, since one
// misreading there would be a way past it: each rule looks at the characters alone, and
// what it is not sure of is live. Only claimBreaks, whose finds no forge acts on, is different.

// Defuse returns text in a form that reads the same and does nothing. It closes no issue,
// notifies nobody, fires no command and skips no CI run: as a body, a comment or a commit
// message, on any [Forge], and to Prow, which ignores fences.
//
// It puts a zero-width space into each closing keyword before a reference, after the "@"
// of each mention, before each command, and into "bors r+", "[skip ci]" and its kin, and
// the markers of regions. A command in a fence is indented by a space instead. A claim like
// "Solves #1" gets one before its reference, so that [SquashMessage] does not act on it. The
// text stays inert through every edit of this package.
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
	text = defuseWith(text, keywordBreaks, mentionBreaks, commandBreaks, directiveBreaks, markerBreaks)
	if len(text) <= MaxSize {
		text = defuseWith(text, claimBreaks)
	}
	if err := checkSize(len(text)); err != nil {
		return "", err
	}
	return text, nil
}

// zeroWidthSpace breaks a forge's patterns, and does not show.
const zeroWidthSpace = "\u200b"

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

func breakAt(pos int) edit { return insertAt(pos, zeroWidthSpace) }

// liveKeywords are those that any forge acts on. The last three are Gitea's.
var liveKeywords = phrasesOf(gitLabKeywords + ", reopen, reopens, reopened")

// keywordBreaks is the defuser of closing keywords.
func keywordBreaks(text string) (edits []edit) {
	inAddress := false // the word so far may be a URL, which must stay whole
	afterTag := false  // a keyword may have begun before the tag, as in "Fi<b>xes"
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

// breakKeyword disarms the closing keyword, if any, that starts with first. In a URL like
// "https://a.io/fix #1" the break goes before the reference instead, so that the link works.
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
	safeSpans := findSafeSpans(text)
	for c := range glyphs(text) {
		if c.r != '@' || !c.startsWord || isInAddress(text, c.extent) {
			continue
		}
		for len(safeSpans) > 0 && safeSpans[0].end <= c.start {
			safeSpans = safeSpans[1:]
		}
		if len(safeSpans) > 0 && safeSpans[0].start <= c.start {
			continue
		}
		if next := nextShown(text, c.end); isLatinOrDigit(next.r) || next.r == unsure {
			edits = append(edits, breakAt(c.end))
		}
	}
	return edits
}

// addressDomain matches a domain that is too plainly one to be a login with dots, as GitLab has.
var addressDomain = lazyRegexp(`^(?:[a-zA-Z\d-]+\.)+(?:com|org|net|edu|gov|io|dev)(?:$|[\s>),;])`)

// isInAddress reports whether the "@" at e belongs to an address whose first part does not end
// in an ASCII letter or digit, like "helper[bot]@users.noreply.github.com" or "josé@example.com".
func isInAddress(text string, e extent) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text[:e.start], "[bot]"))
	return continuesWord(last) && addressDomain().MatchString(text[e.end:])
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

// directives yields the start of each marker like "[skip ci]" and each line like "bors r+". Tools
// look for them in raw text, so they act in code too.
func directives(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		opensLine := true
		for pos := range len(text) {
			c := text[pos]
			if (opensLine || c == '[' || c == '*') && isDirective(text[pos:]) && !yield(pos) {
				return
			}
			opensLine = c == '\n' || opensLine && blank.has(c)
		}
	}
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

// directiveBreaks is the defuser of directives, and of those that a comment keeps apart for now,
// as in "[sk<!-- -->ip ci]".
func directiveBreaks(text string) (edits []edit) {
	for pos := range directives(text) {
		edits = append(edits, breakAt(afterFirstLetter(text, pos)))
	}
	var comments []extent
	for pos := 0; ; {
		before, rest, _ := strings.Cut(text[pos:], commentOpen)
		_, after, closed := strings.Cut(rest, commentClose)
		if !closed {
			break
		}
		comments = append(comments, extent{pos + len(before), len(text) - len(after)})
		pos = len(text) - len(after)
	}
	if len(comments) == 0 {
		return edits
	}
	stripped, dropped := extent{0, len(text)}.cut(text, comments), 0
	for pos := range directives(stripped) {
		end := afterFirstLetter(stripped, pos)
		for ; len(comments) > 0 && comments[0].start < end+dropped; comments = comments[1:] {
			dropped += comments[0].end - comments[0].start
		}
		edits = append(edits, breakAt(end+dropped))
	}
	return edits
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

// markerBreaks is the defuser of markers like "<!-- ci:start -->" and "[//]: # (ci:start)", with
// which a text could pass for another bot's region, or end its own.
func markerBreaks(text string) (edits []edit) {
	var closer, paren, newline finder
	breakMarker := func(e extent) {
		isMarker := func(inside string) bool {
			_, ok := parseMarker(commentOpen + inside)
			return ok
		}
		if e.end-e.start > longestMarker || !isMarker(e.of(text)) {
			return
		}
		// A bot's own marker is known by its first words, and any other by its last.
		first := afterFirstLetter(text, e.start)
		if isMarker(text[e.start:first] + zeroWidthSpace + text[first:e.end]) {
			first = e.start + strings.LastIndexFunc(e.of(text), unicode.IsLetter)
		}
		edits = append(edits, breakAt(first))
	}
	for pos := range len(text) {
		switch rest := text[pos:]; {
		case strings.HasPrefix(rest, commentOpen):
			start := pos + len(commentOpen)
			breakMarker(extent{start, closer.next(text, commentClose, start)})
		case strings.HasPrefix(rest, "]:"), strings.HasPrefix(rest, "<?"):
			if start := paren.next(text, "(", pos) + 1; start < min(len(text), pos+longestMarker) {
				breakMarker(extent{start, newline.next(text, "\n", min(start+1, len(text)))})
			}
		}
	}
	return edits
}

const longestMarker = 200 // in bytes

// claimBreaks is the defuser of claims like "Solves #1". No forge acts on one, but a squash message
// would turn it into "Fixes #1", so this defuser alone asks the parser what is there.
func claimBreaks(text string) (edits []edit) {
	if digit.find(text, 0) == len(text) {
		return nil
	}
	a := new(analysis)
	ticked := strings.ReplaceAll(text, "[ ]", "[x]") // a task's claim counts once someone ticks it
	for _, f := range [...]*forge{&gitHub, &gitLab} {
		a.analyse(input{mode: modePR, body: ticked}, settings{forge: f})
		for _, l := range a.links.list {
			if l.relation != RelFixes || isAfterBreak(text, l.start) {
				continue
			}
			e := breakAt(len(strings.TrimSuffix(text[:l.start], "<")))
			isLink := e.start == 0 || isAnyAt(" \t\n(*_~", text, e.start-1)
			if isLink && bareURLStart().MatchString(text[e.start:]) { // and stays one only after a space
				e.text += " "
			}
			edits = append(edits, e)
		}
	}
	return edits
}

// isAfterBreak reports whether the reference at pos has a zero-width space before it.
func isAfterBreak(text string, pos int) bool {
	return strings.HasSuffix(strings.TrimRight(text[:pos], " <"), zeroWidthSpace)
}

// A glyph is a character, and the text that spells it.
type glyph struct {
	extent
	r          rune
	startsWord bool // no letter or digit touches it from the left; set only by glyphs
}

// A glyph has one of these in place of a character if it is markup.
const (
	unseen rune = -1 - iota // it may show as nothing
	unsure                  // likewise, and where it ends is not known
)

// foldRune returns the lower case of r, with "s" for "ſ" and "k" for the Kelvin sign.
func foldRune(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

func isLatin(r rune) bool { return 'a' <= foldRune(r) && foldRune(r) <= 'z' }

func isLatinOrDigit(r rune) bool { return isLatin(r) || '0' <= r && r <= '9' }

// glyphs yields the characters of text, with entities decoded.
func glyphs(text string) iter.Seq[glyph] {
	return func(yield func(glyph) bool) {
		for c := (glyph{}); c.end < len(text); {
			// After an entity, a commit shows its last byte and a page shows its character. A
			// word goes on only if both are letters or digits.
			inWord := alnum.at(text, c.end-1) && c.r < utf8.RuneSelf && isLatinOrDigit(c.r)
			c = glyphAt(text, c.end)
			if c.startsWord = !inWord; !yield(c) {
				return
			}
		}
	}
}

// glyphAt returns the character or entity at pos. In an HTML block an entity needs no
// semicolon, so that "&nbspfix" shows as " fix".
func glyphAt(text string, pos int) glyph {
	r, size := utf8.DecodeRuneInString(text[pos:])
	if r != '&' {
		return glyph{extent: extent{pos, pos + size}, r: r}
	}
	end := pos + 1
	if byteAt(text, end) == '#' {
		end++
	}
	if end = alnum.skip(text, end); byteAt(text, end) == ';' {
		end++
	}
	decoded := html.UnescapeString(text[pos:end])
	r, size = utf8.DecodeRuneInString(decoded)
	if rest := decoded[size:]; strings.HasSuffix(text[pos+1:end], rest) {
		end -= len(rest)
	}
	return glyph{extent: extent{pos, end}, r: r}
}

// plainMarkup matches a comment or a tag whose end is certain. It holds no other "<", so the
// search is linear and cannot skip other markup.
var (
	plainMarkup = lazyRegexp(`^<(?:!--[^<>]*--|` +
		`/?[a-zA-Z][a-zA-Z\d-]*(?:[ \t/](?:[^<>"'\n]|="[^<>"\n]*"|='[^<>'\n]*')*)?)>`)
	markupStart = lazyRegexp(`^<[!?/a-zA-Z]`)
)

// isEmphasis reports whether c may mark emphasis, struck-out text or code.
func isEmphasis(c byte) bool { return strings.IndexByte("*_~`", c) >= 0 }

// shownAt is like glyphAt, but knows backslash escapes, emphasis, comments and tags.
func shownAt(text string, pos int) glyph {
	c := glyphAt(text, pos)
	switch mark := byteAt(text, pos); {
	case isEmphasis(mark):
		c.r = unseen
	case mark == '\\':
		if next := byteAt(text, c.end); strings.IndexByte(`#!:-./_`, next) >= 0 {
			c.r, c.end = rune(next), c.end+1 // no other escape spells part of a reference
		}
	case mark == '<':
		if markup := plainMarkup().FindString(text[pos:]); markup != "" {
			c.r, c.end = unseen, pos+len(markup)
		} else if markupStart().MatchString(text[pos:]) {
			c.r = unsure
		}
	}
	return c
}

// nextShown returns the first glyph from pos that is not unseen. At the end of text it
// is empty.
func nextShown(text string, pos int) glyph {
	c := shownAt(text, pos)
	for c.r == unseen {
		c = shownAt(text, c.end)
	}
	return c
}

// shownWord returns the Latin letters shown from pos, in lower case, and their end. It stops
// once they are too many for a keyword.
func shownWord(text string, pos int) (word string, end int) {
	const enough = 16
	letters := make([]byte, 0, enough)
	for c := nextShown(text, pos); isLatin(c.r) && len(letters) < enough; c = nextShown(text, pos) {
		letters, pos = append(letters, byte(foldRune(c.r))), c.end
	}
	return string(letters), pos
}

// shownField returns what is shown from pos up to white space or unsure markup, and the
// glyph that ends it.
func shownField(text string, pos int) (field string, next glyph) {
	var b strings.Builder
	for next = nextShown(text, pos); !next.empty(); next = nextShown(text, next.end) {
		if next.r == unsure || unicode.IsSpace(next.r) {
			break
		}
		b.WriteRune(next.r)
	}
	return b.String(), next
}

const (
	// urlTail has nothing that could end a code span, a cell, a link or a tag.
	urlTail    = `[\w.~/?=&%#+:@!$-]*`
	domainName = `(?:[a-zA-Z\d-]+\.)+[a-z]+(?::\d+)?`
	plainURL   = `https?://` + domainName + `[/?#]` + urlTail
	// notMarks starts a character class, still to be closed, that leaves out Markdown's marks.
	notMarks   = "[^`<>()\\[\\]\"'|\\\\\\n"
	quotedText = `(?:"` + notMarks + `]*"|'` + notMarks + `]*')`
	// scopeInPath is the "/@acme/" of "[p](/packages/@acme/pkg)". No login is followed by a slash.
	scopeInPath = `/@[\w.-]+(?:/|%2[fF])`
)

var (
	webURL = lazyRegexp(plainURL)
	// Not every forge links "www." in a commit, so there only a path may hold an "@".
	bareURL     = lazyRegexp(`^(?:` + plainURL + `|www\.` + domainName + `(?:/@?[\w.~%+-]*)+)`)
	angledURL   = lazyRegexp(`^<` + plainURL + `>`)
	plainTarget = lazyRegexp(`^\]\((` + notMarks + `\s]*)(?: +` + quotedText + `)?\)`)
	plainTag    = lazyRegexp(
		`^</?[a-zA-Z][a-zA-Z\d]*(?: +[a-zA-Z-]+(?:=` + quotedText + `|=\w+)?)* */?>`)
	plainComment    = lazyRegexp("^<!--[^`<>\\[\\]]*-->")
	plainLabel      = lazyRegexp("^\\[[^`\\[\\]\\\\]*\\]")
	plainDefinition = lazyRegexp(`^\[[\w@][\w@/. -]{0,200}\]: *` + urlTail + `[\w/] *$`)
	packageScope    = lazyRegexp(scopeInPath)
	scopedAttribute = lazyRegexp(`(?:href|src)=["'][\w.~/:%+-]*` + scopeInPath)
)

// htmlBlocks are the kinds of HTML block, in which Markdown means nothing.
var htmlBlocks = [...]struct{ opener, closer func() *regexp.Regexp }{
	{lazyRegexp(`^</?[a-zA-Z][a-zA-Z\d-]*(?:[\s/>]|$)`), lazyRegexp(`^[ \t]*$`)},
	{
		lazyRegexp(`^<(?i:pre|script|style|textarea)`),
		lazyRegexp(`</(?:pre|script|style|textarea)>`),
	},
	{lazyRegexp(`^<!--`), lazyRegexp(`-->`)},
	{lazyRegexp(`^<\?`), lazyRegexp(`\?>`)},
	{lazyRegexp(`^<!\[`), lazyRegexp(`\]\]>`)},
	{lazyRegexp(`^<![a-zA-Z]`), lazyRegexp(`>\s*$`)},
}

// containerMarks matches what may stand before a block: the marks of quotes, list items,
// tasks and footnotes.
var containerMarks = lazyRegexp(`^(?:[\s>*+\d.)-]|\[[ xX]\]|\[\^[^\]]*\]:)*`)

// A safeSpanScanner finds the safe spans, one line after another. A safe span is code or a URL
// in which "@" mentions nobody however the text is read, so that it can stay as it is.
type safeSpanScanner struct {
	text       string // ends with the current line
	safeSpans  []extent
	inHTML     bool // the line may be in an HTML block
	fences     fenceDoubt
	inLinkText bool // the last bracket of the line or cell is a "["

	// These last until a blank line.
	inParagraph     bool // a link's definition cannot start here
	ticksInDoubt    bool // it is not known which backticks pair up
	bracketsInDoubt bool // it is not known whether a "[" is open
	brackets        int  // how many "[" are open; a bare URL inside one is no link
}

// findSafeSpans returns the safe spans of text, in the order of their starts.
func findSafeSpans(text string) []extent {
	var s safeSpanScanner
	// Each kind of HTML block is tracked apart. An opener may really be inside code, and
	// must not then hide the opener of another kind.
	var open [len(htmlBlocks)]bool
	for start := 0; start < len(text); start = len(s.text) + 1 {
		s.text, s.inHTML, s.inLinkText = text[:lineEnd(text, start)], false, false
		line := s.text[start:]
		content := line[len(containerMarks().FindString(line)):]
		if strings.Contains(line, "``") || strings.Contains(line, "~~~") {
			if end := s.fenceEnd(text, start, slices.Contains(open[:], true)); end > 0 {
				s.text = text[:s.keep(start, end-start)]
				s.inParagraph, s.ticksInDoubt, s.bracketsInDoubt, s.brackets = false, false, false, 0
				continue
			}
		}
		for i, block := range htmlBlocks {
			if open[i] || block.opener().MatchString(content) {
				s.inHTML, open[i] = true, !block.closer().MatchString(line)
			}
		}
		s.scanLine(start)
	}
	slices.SortFunc(s.safeSpans, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	return s.safeSpans
}

// A fenceDoubt says which later fences may pair up otherwise than they seem to.
type fenceDoubt uint8

const (
	doubtNoFence        fenceDoubt = iota
	doubtIndentedFences            // a fence may be open in a list, which column 0 would end
	doubtAllFences
)

// fenceEnd returns the end of the fence that opens on the line at start, if it is one on any
// reading. Otherwise it returns 0, and notes what that line puts in doubt.
func (s *safeSpanScanner) fenceEnd(text string, start int, inHTML bool) int {
	line := text[start:lineEnd(text, start)]
	opener, doubt := fenceMark().FindStringSubmatch(line), doubtAllFences
	switch {
	case strings.Contains(strings.ToLower(line), "release"):
		// A note is published outside its fence, and counts even where Markdown sees none.
	case opener == nil && !opensFence(line[len(containerMarks().FindString(line)):]):
		doubt = doubtNoFence
	case opener == nil:
		doubt = doubtIndentedFences
	case inHTML, !opensFence(blank.trimLeft(line)), s.fences == doubtAllFences:
	case s.fences == doubtNoFence || line[0] != ' ':
		if end := plainFenceEnd(text, start+len(line), blank.prefix(line), opener[1]); end > 0 {
			return end
		}
	}
	s.fences = max(s.fences, doubt)
	return 0
}

// rawHTMLEnd matches the end of a comment or an element that may have hidden a fence's opener.
var rawHTMLEnd = lazyRegexp(`(?i)-->|\?>|\]\]>|</(?:pre|code|tt)`)

// plainFenceEnd returns the end of the fence whose opener has that indentation and mark, and ends
// at pos. It returns 0 unless every line has the indentation, and only the last has the mark.
func plainFenceEnd(text string, pos int, indent, mark string) int {
	for l := range linesFrom(text, pos) {
		line, isAligned := strings.CutPrefix(text[lineStart(text, l.start):l.end], indent)
		switch {
		case !isAligned, rawHTMLEnd().MatchString(line):
			return 0
		case blank.trimRight(line) == mark:
			return l.end
		case strings.Contains(line, mark[:len("```")]):
			return 0
		}
	}
	return 0
}

func (s *safeSpanScanner) scanLine(start int) {
	switch line := s.text[start:]; {
	case blank.all(line):
		s.inParagraph, s.ticksInDoubt, s.bracketsInDoubt, s.brackets = false, false, false, 0
	case !s.inParagraph && !s.inHTML && plainDefinition().MatchString(line):
		target := start + strings.IndexByte(line, ']')
		s.keepMatches(packageScope(), target, s.text[target:])
	default:
		s.inParagraph = true
	}
	for pos := start; pos < len(s.text); {
		pos = s.step(pos)
	}
}

// step reads what is at pos and returns its end.
func (s *safeSpanScanner) step(pos int) int {
	switch s.text[pos] {
	case '\\':
		if byteAt(s.text, pos+1) == '`' { // a commit has no escapes
			s.doubt()
		}
		return pos + 2
	case '`':
		return s.codeSpan(pos)
	case '<':
		return s.angle(pos)
	case '|':
		s.inLinkText = false
	case '[':
		s.brackets++
		s.inLinkText = true
		isLabel := byteAt(s.text, pos-1) == ']' || byteAt(s.text, pos+1) == '^'
		if isLabel && !plainLabel().MatchString(s.text[pos:]) {
			s.doubt()
		}
	case ']':
		return s.closeBracket(pos)
	case 'h', 'w':
		if s.linksURLAt(pos) {
			return max(pos+1, s.keep(pos, len(bareURL().FindString(s.text[pos:]))))
		}
	}
	return pos + 1
}

// doubt notes syntax that may swallow a backtick or a bracket further on.
func (s *safeSpanScanner) doubt() {
	s.ticksInDoubt = true
	s.bracketsInDoubt = s.bracketsInDoubt || s.brackets > 0
}

// keep records the safe span of that length at start, unless it is empty, and returns its end.
func (s *safeSpanScanner) keep(start, length int) int {
	if length > 0 {
		s.safeSpans = append(s.safeSpans, extent{start, start + length})
	}
	return start + length
}

// keepMatches records what re matches in part, which is the text at start.
func (s *safeSpanScanner) keepMatches(re *regexp.Regexp, start int, part string) {
	for _, m := range re.FindAllStringIndex(part, -1) {
		s.keep(start+m[0], m[1]-m[0])
	}
}

// linksURLAt reports whether a bare URL at pos would be shown as a link.
func (s *safeSpanScanner) linksURLAt(pos int) bool {
	if s.inHTML || s.bracketsInDoubt || s.brackets > 0 {
		return false
	}
	if indent := blank.skipBack(s.text, pos); indent == 0 || s.text[indent-1] == '\n' {
		return true
	}
	return strings.IndexByte(" (*_~", s.text[pos-1]) >= 0 && byteAt(s.text, pos-2) != '\\'
}

// codeSpan reads the backtick at start, and keeps the span that it opens if that is surely code.
func (s *safeSpanScanner) codeSpan(start int) int {
	if !s.inHTML && !s.ticksInDoubt && !s.endsWordAt(start) {
		code, rest, closed := strings.Cut(s.text[start+1:], "`")
		isSingle := code != "" && byteAt(rest, 0) != '`'
		if closed && isSingle && !strings.Contains(code, "|") { // a table's cell ends there
			return s.keep(start, len(code)+len("``"))
		}
	}
	s.doubt()
	return start + 1
}

// endsWordAt reports whether a word runs up to the backtick at pos. If it is a URL or an
// address, it takes the backtick in.
func (s *safeSpanScanner) endsWordAt(pos int) bool {
	word := s.text[strings.LastIndexAny(s.text[:pos], " \t\n`")+1 : pos]
	return strings.ContainsFunc(word, isLatinOrDigit)
}

// angle reads the "<" at start, and keeps the URLs of the tag or autolink that it opens.
func (s *safeSpanScanner) angle(start int) int {
	rest := s.text[start:]
	if tag := plainTag().FindString(rest); tag != "" {
		s.keepMatches(webURL(), start, tag)
		s.keepMatches(scopedAttribute(), start, tag)
		return start + len(tag)
	}
	if url := angledURL().FindString(rest); url != "" && !s.inHTML {
		return s.keep(start, len(url))
	}
	if comment := plainComment().FindString(rest); comment != "" {
		return start + len(comment)
	}
	if !blank.at(rest, 1) {
		s.doubt()
	}
	return start + 1
}

// closeBracket reads a "]" and the target, if any, after it. If that makes no link, the
// target's URL is a bare one.
func (s *safeSpanScanner) closeBracket(pos int) int {
	endsLinkText := s.inLinkText && !s.ticksInDoubt
	s.brackets, s.inLinkText = max(0, s.brackets-1), false
	if byteAt(s.text, pos+1) != '(' {
		return pos + 1
	}
	m := plainTarget().FindStringSubmatch(s.text[pos:])
	if m == nil {
		s.doubt()
		return pos + 1
	}
	if start, target := pos+len("]("), m[1]; !s.inHTML {
		s.keep(start, len(bareURL().FindString(target)))
		if endsLinkText {
			s.keepMatches(packageScope(), start, target)
		}
	}
	return pos + len(m[0])
}
