package prmeta

import (
	"cmp"
	"html"
	"iter"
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
		if c.r != '@' || !c.startsWord {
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
