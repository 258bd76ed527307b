package prmeta

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// This file defuses mentions. Most of it finds the code and the URLs in which an "@" can stay.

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
