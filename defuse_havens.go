package prmeta

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// This file finds the havens of a text, for Defuse: the code spans and URLs in which an
// "@" mentions nobody, as Markdown or as a commit. It knows only their plainest forms, and
// any other syntax that could change their meaning puts the rest of a paragraph in doubt.

const (
	// urlTail has nothing that could end a code span, a cell, a link or a tag.
	urlTail    = `[\w.~/?=&%#+:@!$-]*`
	domainName = `(?:[a-zA-Z\d-]+\.)+[a-z]+(?::\d+)?`
	plainURL   = `https?://` + domainName + `[/?#]` + urlTail
	// notMarks opens a class of the characters that open and close nothing.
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

// A havenScanner finds havens, one line after another.
type havenScanner struct {
	text       string // ends with the current line
	havens     []extent
	inHTML     bool // the line may be in an HTML block
	inLinkText bool // the last bracket of the line or cell is a "["

	// These last until a blank line.
	inParagraph     bool // a link's definition cannot start here
	ticksInDoubt    bool // it is not known which backticks pair up
	bracketsInDoubt bool // it is not known whether a "[" is open
	brackets        int  // how many are, which keeps a bare URL from being a link
}

// mentionHavens returns the havens of text, by their starts.
func mentionHavens(text string) []extent {
	var s havenScanner
	// Each kind is followed by itself, since an opener may be code and hide no other.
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
	slices.SortFunc(s.havens, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	return s.havens
}

func (s *havenScanner) scanLine(start int) {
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
func (s *havenScanner) step(pos int) int {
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
func (s *havenScanner) doubt() {
	s.ticksInDoubt = true
	s.bracketsInDoubt = s.bracketsInDoubt || s.brackets > 0
}

// keep records the haven, if any, of that length at start, and returns its end.
func (s *havenScanner) keep(start, length int) int {
	if length > 0 {
		s.havens = append(s.havens, extent{start, start + length})
	}
	return start + length
}

// keepMatches records what re matches in part, which is the text at start.
func (s *havenScanner) keepMatches(re *regexp.Regexp, start int, part string) {
	for _, m := range re.FindAllStringIndex(part, -1) {
		s.keep(start+m[0], m[1]-m[0])
	}
}

// linksURLAt reports whether a bare URL at pos would be shown as a link.
func (s *havenScanner) linksURLAt(pos int) bool {
	if s.inHTML || s.bracketsInDoubt || s.brackets > 0 {
		return false
	}
	if indent := blank.skipBack(s.text, pos); indent == 0 || s.text[indent-1] == '\n' {
		return true
	}
	return strings.IndexByte(" (*_~", s.text[pos-1]) >= 0 && byteAt(s.text, pos-2) != '\\'
}

func (s *havenScanner) codeSpan(start int) int {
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
func (s *havenScanner) endsWordAt(pos int) bool {
	word := s.text[strings.LastIndexAny(s.text[:pos], " \t\n`")+1 : pos]
	return strings.ContainsFunc(word, isLatinOrDigit)
}

func (s *havenScanner) angle(start int) int {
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
func (s *havenScanner) closeBracket(pos int) int {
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
