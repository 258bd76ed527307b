package prmeta

import (
	"html"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This file finds what could act in a text. It does not ask the parser, since one misreading
// there would be a way past it: each rule looks at the characters alone, and what it is not sure
// of is live. The second part reads the characters, and the third has the mentions.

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

// keywordStems are the first letters of liveKeywords.
var keywordStems = []string{"clo", "fix", "imp", "reo", "res"}

// mayOpenKeyword rules out most words by their first letters, up to any markup or entity.
func mayOpenKeyword(text string) bool {
	start := letter.prefix(text[:min(len(text), len("fix"))])
	return slices.ContainsFunc(keywordStems, func(stem string) bool { return hasPrefixFold(stem, start) })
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
		isTarget := strings.HasSuffix(space.trimRight(text[:first.start]), "]:")
		if !inAddress && !isTarget && (found || isGlued) {
			return []edit{breakAt(first.end)}
		}
		// After "https://a.io/fix" or "[a]: fix" the break goes before the reference, so that the link
		// works. The spaces keep it out of that URL, and of any after it.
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
		// A bot's own marker is known by its first words, and any other by its last. With a letter
		// before them, only the second kind is still a marker.
		words := (space | hyphen).trimLeft(inside.of(text))
		if botMarkers.opens(words) {
			edits = append(edits, breakAt(afterFirstLetter(text, inside.start)))
		}
		if _, isMarker := parseMarker(commentOpen + "x" + words); isMarker {
			lastLetter := inside.start + strings.LastIndexFunc(inside.of(text), unicode.IsLetter)
			edits = append(edits, breakAt(lastLetter))
		}
	}
	return edits
}

// This part reads a text as the characters that it may show, without the parser. It sees through
// entities, escapes, emphasis, comments and tags.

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

// isLatin reports whether r folds to a letter from "a" to "z".
func isLatin(r rune) bool { return 'a' <= foldRune(r) && foldRune(r) <= 'z' }

// isLatinOrDigit is like isLatin, but takes "0" to "9" too.
func isLatinOrDigit(r rune) bool { return isLatin(r) || '0' <= r && r <= '9' }

// glyphs yields the characters of text, with entities decoded. Of a run of plain letters and digits
// it yields only the first.
func glyphs(text string) iter.Seq[glyph] {
	return func(yield func(glyph) bool) {
		inWord := false
		for pos := 0; pos < len(text); {
			c := glyphAt(text, pos)
			c.startsWord = !inWord
			if !yield(c) {
				return
			}
			pos = max(c.end, alnum.skip(text, pos))
			// After an entity, a commit shows its last byte and a page shows its character. A word
			// goes on only if both are letters or digits.
			inWord = alnum.at(text, pos-1) && !isPunctuation(c.r) && c.r < utf8.RuneSelf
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
	// This takes in any semicolon. What is no part of the entity is given back below.
	end := min((alnum|sigil).skip(text, pos+1)+1, len(text))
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
			c.r = rune(next) // no other escape spells part of a reference
			c.end++
		}
	case mark == '<':
		if markup := plainMarkup().FindString(text[pos:]); markup != "" {
			c.r = unseen
			c.end = pos + len(markup)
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

// This part defuses mentions. Most of it finds the code and the URLs in which an "@" can stay.

// mentionBreaks returns the insertions that disarm the mentions of text.
func mentionBreaks(text string) (edits []edit) {
	if !strings.Contains(text, "@") && !strings.Contains(text, "&") {
		return nil
	}
	safeSpans := sync.OnceValue(func() []extent { return findSafeSpans(text) })
	for c := range glyphs(text) {
		if c.r != '@' || !c.startsWord || isInAddress(text, c.extent) {
			continue
		}
		next := nextShown(text, c.end)
		opensName := isLatinOrDigit(next.r) || next.r == unsure
		if opensName && !covers(safeSpans(), c.start) {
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
	plainComment = lazyRegexp("^<!--[^`<>\\[\\]]*-->")
	plainLabel   = lazyRegexp("^\\[[^`\\[\\]\\\\]*\\]")
	packageScope = lazyRegexp(scopeInPath)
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

var (
	// containerMarks matches what may stand before a block: the marks of quotes, list items, tasks
	// and footnotes.
	containerMarks = lazyRegexp(`^(?:[\s>*+\d.)-]|\[[ xX]\]|\[\^[^\]]*\]:)*`)
	fenceMark      = lazyRegexp("^ {0,3}(```+|~~~+)")
)

// A safeSpanScanner finds the safe spans, one line after another. A safe span is code or a URL
// in which "@" mentions nobody however the text is read, so that it can stay as it is.
type safeSpanScanner struct {
	text          string // ends with the current line
	safeSpans     []extent
	fencesInDoubt bool // later fences may pair up otherwise than they seem to
	inLinkText    bool // the last bracket of the line or cell is a "["
	inHTML        bool // the line may be in an HTML block
	// openHTML tracks each kind of HTML block apart. An opener may really be inside code, and must
	// not then hide the opener of another kind.
	openHTML [len(htmlBlocks)]bool

	// These last until a blank line.
	inDoubt  bool // some syntax above may have swallowed a backtick or a bracket
	brackets int  // how many "[" are open; a bare URL inside one is no link
}

// findSafeSpans returns the safe spans of text, in order.
func findSafeSpans(text string) []extent {
	var s safeSpanScanner
	for start := 0; start < len(text); start = len(s.text) + 1 {
		if end := s.fenceEnd(text, start); end > 0 {
			s.text = text[:s.keep(start, end-start)]
			s.inDoubt = false
			s.brackets = 0
		} else {
			s.text = text[:lineEnd(text, start)]
			s.scanLine(start)
		}
	}
	return mergeExtents(s.safeSpans)
}

// trackHTML notes the HTML blocks that line may open or close.
func (s *safeSpanScanner) trackHTML(line string) {
	content := ""
	if strings.Contains(line, "<") {
		content = containerMarks().ReplaceAllString(line, "")
	}
	s.inHTML = false
	for i, block := range htmlBlocks {
		if s.openHTML[i] || byteAt(content, 0) == '<' && block.opener().MatchString(content) {
			s.inHTML = true
			s.openHTML[i] = !block.closer().MatchString(line)
		}
	}
}

// fenceEnd returns the end of the fence that opens on the line at start, if it is one on any
// reading. Otherwise it returns 0, and notes what that line puts in doubt.
func (s *safeSpanScanner) fenceEnd(text string, start int) int {
	line := firstLine(text[start:])
	if s.fencesInDoubt || !strings.Contains(line, "``") && !strings.Contains(line, "~~~") {
		return 0
	}
	// A note is published outside its fence, and counts even where Markdown sees none.
	if strings.Contains(strings.ToLower(line), "release") {
		s.fencesInDoubt = true
		return 0
	}
	if !opensFence(containerMarks().ReplaceAllString(line, "")) {
		return 0
	}
	end := 0
	opener := fenceMark().FindStringSubmatch(line)
	if opener != nil && !slices.Contains(s.openHTML[:], true) {
		end = plainFenceEnd(text, start+len(line), blank.prefix(line), opener[1])
	}
	s.fencesInDoubt = end == 0
	return end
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

// scanLine reads the line at start, which is outside the fences.
func (s *safeSpanScanner) scanLine(start int) {
	line := s.text[start:]
	s.trackHTML(line)
	s.inLinkText = false
	if blank.all(line) {
		s.inDoubt = false
		s.brackets = 0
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
			s.inDoubt = true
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
			s.inDoubt = true
		}
	case ']':
		return s.closeBracket(pos)
	case 'h', 'w':
		if isAnyAt("tw", s.text, pos+1) && s.linksURLAt(pos) { // "http" or "www"
			return max(pos+1, s.keep(pos, len(bareURL().FindString(s.text[pos:]))))
		}
	}
	return pos + 1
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
	if s.inHTML || s.brackets > 0 {
		return false
	}
	if indent := blank.skipBack(s.text, pos); indent == 0 || s.text[indent-1] == '\n' {
		return true
	}
	return isAnyAt(" (*_~", s.text, pos-1) && byteAt(s.text, pos-2) != '\\'
}

// codeSpan reads the backtick at start, and keeps the span that it opens if that is surely code.
func (s *safeSpanScanner) codeSpan(start int) int {
	if !s.inHTML && !s.inDoubt && !s.endsWordAt(start) {
		code, rest, closed := strings.Cut(s.text[start+1:], "`")
		isSingle := code != "" && byteAt(rest, 0) != '`'
		if closed && isSingle && !strings.Contains(code, "|") { // a table's cell ends there
			return s.keep(start, len(code)+len("``"))
		}
	}
	s.inDoubt = true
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
		return start + len(tag)
	}
	if url := angledURL().FindString(rest); url != "" && !s.inHTML {
		return s.keep(start, len(url))
	}
	if comment := plainComment().FindString(rest); comment != "" {
		return start + len(comment)
	}
	if !blank.at(rest, 1) {
		s.inDoubt = true
	}
	return start + 1
}

// closeBracket reads a "]" and the target, if any, after it. If that makes no link, the
// target's URL is a bare one.
func (s *safeSpanScanner) closeBracket(pos int) int {
	endsLinkText := s.inLinkText && !s.inDoubt
	if s.brackets > 0 && !s.inDoubt {
		s.brackets--
	}
	s.inLinkText = false
	if byteAt(s.text, pos+1) != '(' {
		return pos + 1
	}
	m := plainTarget().FindStringSubmatch(s.text[pos:])
	if m == nil {
		s.inDoubt = true
		return pos + 1
	}
	if !s.inHTML {
		start := pos + len("](")
		s.keep(start, len(bareURL().FindString(m[1])))
		if endsLinkText {
			s.keepMatches(packageScope(), start, m[1])
		}
	}
	return pos + len(m[0])
}
