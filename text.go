package prmeta

import (
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file has the tools for plain text, which know nothing of Markdown or of pull requests. In
// order, they are for classes of characters, searches, letter case, the edges of words, lines, and
// tokens such as numbers, hashes and URLs.

// A class is a set of ASCII characters. Classes combine with "|", as in (letter | hyphen).skip(s,
// i). Their methods accept an offset that is out of range, and find no character there.
type class uint16

const (
	letter class = 1 << iota
	digit
	hexLetter
	underscore
	hyphen
	dot
	slash
	comma
	colon
	star
	sigil    // "#", "!" and "@", which mark a reference or a mention
	linkMark // "[", "]" and "<", which mark a link
	blank    // space and tab
	newline

	alnum    = letter | digit
	wordChar = alnum | underscore
	pathChar = wordChar | hyphen | dot | slash
	hexDigit = digit | hexLetter
	space    = blank | newline
	emphasis = star | underscore
)

// classOf gives the classes that each byte is in.
var classOf = func() (table [256]class) {
	for c, chars := range map[class]string{
		letter:     "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
		digit:      "0123456789",
		hexLetter:  "abcdefABCDEF",
		underscore: "_",
		hyphen:     "-",
		dot:        ".",
		slash:      "/",
		star:       "*",
		comma:      ",",
		colon:      ":",
		sigil:      "#!@",
		linkMark:   "[]<",
		blank:      " \t",
		newline:    "\n",
	} {
		for i := range len(chars) {
			table[chars[i]] |= c
		}
	}
	return table
}()

// has reports whether b is in the class.
func (c class) has(b byte) bool { return classOf[b]&c != 0 }

// at reports whether s has a character of the class at i.
func (c class) at(s string, i int) bool { return uint(i) < uint(len(s)) && c.has(s[i]) }

// skip returns the end of the run of the class that starts at i.
func (c class) skip(s string, i int) int {
	for uint(i) < uint(len(s)) && c.has(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of the class that ends at i.
func (c class) skipBack(s string, i int) int {
	for c.at(s, i-1) {
		i--
	}
	return i
}

// find returns the offset of the class's next character from i, or len(s).
func (c class) find(s string, i int) int {
	for uint(i) < uint(len(s)) && !c.has(s[i]) {
		i++
	}
	return i
}

// all reports whether s holds no character outside the class.
func (c class) all(s string) bool { return c.skip(s, 0) == len(s) }

// prefix returns the run of the class that s starts with.
func (c class) prefix(s string) string { return s[:c.skip(s, 0)] }

// trimLeft returns s without the run of the class that it starts with.
func (c class) trimLeft(s string) string { return s[c.skip(s, 0):] }

// trimRight returns s without the run of the class that it ends with.
func (c class) trimRight(s string) string { return s[:c.skipBack(s, len(s))] }

// byteAt returns s[i], or 0 if i is out of range.
func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// isAnyAt reports whether s has one of the ASCII characters in chars at i.
func isAnyAt(chars, s string, i int) bool {
	c := byteAt(s, i)
	for j := range len(chars) {
		if chars[j] == c {
			return true
		}
	}
	return false
}

// runEnd returns the end of the run of equal bytes that starts at i.
func runEnd(s string, i int) int {
	c := s[i]
	for i < len(s) && s[i] == c {
		i++
	}
	return i
}

// nextRun returns the first run of c at or after from, or an empty extent.
func nextRun(s string, from int, c byte) extent {
	i := strings.IndexByte(s[from:], c)
	if i < 0 {
		return extent{}
	}
	return extent{from + i, runEnd(s, from+i)}
}

// A finder remembers where one string next occurs in one text, so that repeated searches from
// rising positions read the text only once. The zero value has not looked yet.
type finder struct {
	from  int // where the last search started
	after int // one more than the offset found, so that 0 means no search yet
}

// next returns the offset of needle at or after from, or len(s).
func (f *finder) next(s, needle string, from int) int {
	if f.after <= from || from < f.from {
		f.search(s, needle, from)
	}
	return f.after - 1
}

// search finds the next needle by its last byte, which in "-->" and the like is much the rarest.
func (f *finder) search(s, needle string, from int) {
	f.from = from
	f.after = len(s) + 1
	for end := from + len(needle) - 1; end < len(s); {
		i := strings.IndexByte(s[end:], needle[len(needle)-1])
		if i < 0 {
			return
		}
		end += i + 1
		start := end - len(needle)
		// The first two tests only spare most candidates the full comparison.
		if len(needle) == 1 || s[start] == needle[0] && s[start:end] == needle {
			f.after = start + 1
			return
		}
	}
}

// isEscaped reports whether a backslash escapes the character at i.
func isEscaped(s string, i int) bool {
	backslashes := i - len(strings.TrimRight(s[:i], `\`))
	return backslashes%2 == 1
}

// lowerBit is the bit that turns an ASCII letter into lower case. A digit has it already.
const lowerBit = 'a' - 'A'

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | lowerBit
	}
	return c
}

// isCapitalised reports whether s starts with an ASCII capital.
func isCapitalised(s string) bool { return s != "" && s[0] != lower(s[0]) }

// equalFold reports whether a and b are equal but for ASCII case. With [strings.EqualFold],
// look-alikes such as "ſ" and the Kelvin sign would spell keywords.
func equalFold(a, b string) bool { return len(a) == len(b) && hasPrefixFold(a, b) }

func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if s[i] != prefix[i] && lower(s[i]) != lower(prefix[i]) {
			return false
		}
	}
	return true
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && equalFold(s[len(s)-len(suffix):], suffix)
}

func cutPrefixFold(s, prefix string) (string, bool) {
	if hasPrefixFold(s, prefix) {
		return s[len(prefix):], true
	}
	return s, false
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// isCaseless reports whether r is a letter of a script like Chinese, which has no case.
func isCaseless(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.Lo, unicode.Lm) }

// isGraphic reports whether c is a visible ASCII character.
func isGraphic(c byte) bool { return ' ' < c && c < 0x7f }

// isInvisible reports whether r is a zero-width space or the like.
func isInvisible(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }

// isPadding reports whether r is white space or a byte order mark. A later reader may trim both
// from the start of a line, so "/approve" behind them can still be a command.
func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// isGap reports whether r shows as nothing or as white space.
func isGap(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }

func isListSeparator(r rune) bool { return r == ',' || unicode.IsSpace(r) }

// isPunctuation reports whether r is anything but a letter or a digit.
func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return !alnum.has(byte(r))
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// trimPunctuation returns s from its first letter or digit to its last.
func trimPunctuation(s string) string {
	s = skipPunctuation(s)
	for s != "" && s[len(s)-1] < utf8.RuneSelf { // ASCII needs no decoding
		if alnum.has(s[len(s)-1]) {
			return s
		}
		s = s[:len(s)-1]
	}
	return strings.TrimRightFunc(s, isPunctuation)
}

// skipPunctuation returns s from its first letter or digit.
func skipPunctuation(s string) string {
	for s != "" && s[0] < utf8.RuneSelf { // ASCII needs no decoding
		if alnum.has(s[0]) {
			return s
		}
		s = s[1:]
	}
	return strings.TrimLeftFunc(s, isPunctuation)
}

// trimBy is [strings.TrimFunc] for kinds of white space, and quick if s has none at its ends.
func trimBy(s string, isSpace func(rune) bool) string {
	if isGraphic(byteAt(s, 0)) && isGraphic(byteAt(s, len(s)-1)) {
		return s
	}
	return strings.TrimFunc(s, isSpace)
}

// lowerWords returns the words of s in lower case.
func lowerWords(s string) []string { return strings.FieldsFunc(strings.ToLower(s), isPunctuation) }

// continuesWord reports whether r would be read as part of a word or a reference that it touches,
// as the "a" of "a#1" is. Chinese, Japanese, Korean and Thai letters are not read so, since their
// writers put no space around "#1".
func continuesWord(r rune) bool {
	const firstCJK = 0x2E80
	switch {
	case r < utf8.RuneSelf:
		return alnum.has(byte(r))
	case r >= firstCJK || unicode.Is(unicode.Thai, r):
		return unicode.IsDigit(r)
	}
	return !isPunctuation(r) || unicode.IsMark(r)
}

// isTransparent reports whether a test for the edge of a word should look past r. An underscore
// may be emphasis or part of a name, and a zero-width space may stand inside a word or beside it.
func isTransparent(r rune) bool { return r == '_' || isInvisible(r) }

// startsWord reports whether a word may start at i, because no other word runs up to there.
func startsWord(s string, i int) bool {
	if space.at(s, i-1) {
		return true
	}
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(s[:i], isTransparent))
	return !continuesWord(r)
}

// endsWord reports whether a word may end at i, because no letter or digit carries it on.
func endsWord(s string, i int) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(s[i:], isTransparent))
	return !continuesWord(r)
}

// lineEnd returns the offset of the next LF from pos, or the end of s.
func lineEnd(s string, pos int) int {
	if i := strings.IndexByte(s[pos:], '\n'); i >= 0 {
		return pos + i
	}
	return len(s)
}

// lineStart returns the start of the line that holds pos.
func lineStart(s string, pos int) int { return strings.LastIndexByte(s[:pos], '\n') + 1 }

func firstLine(s string) string { return s[:lineEnd(s, 0)] }

// lineBefore returns the line that ends just before the line starting at pos.
func lineBefore(s string, pos int) extent { return extent{lineStart(s, pos-1), pos - 1} }

// nextLine returns the first line from pos that is not blank, without its
// indentation. At the end of s it is empty.
func nextLine(s string, pos int) extent {
	start := space.skip(s, pos)
	return extent{start, lineEnd(s, start)}
}

// linesFrom yields the lines from pos on as nextLine finds them.
func linesFrom(s string, pos int) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		l := nextLine(s, pos)
		for !l.empty() && yield(l) {
			l = nextLine(s, l.end)
		}
	}
}

// inColumn0 reports whether a line starts at pos.
func inColumn0(s string, pos int) bool { return pos == 0 || s[pos-1] == '\n' }

// endsLine reports whether only blanks follow pos on its line.
func endsLine(s string, pos int) bool {
	end := blank.skip(s, pos)
	return end == len(s) || s[end] == '\n'
}

// nextBlankLine returns the first line end from pos that a blank line follows, or len(s).
func nextBlankLine(s string, pos int) int {
	end := lineEnd(s, pos)
	for end < len(s) && byteAt(s, blank.skip(s, end+1)) != '\n' {
		end = lineEnd(s, end+1)
	}
	return end
}

// hasBlankLine reports whether a blank line stands between two line ends of s.
func hasBlankLine(s string) bool { return nextBlankLine(s, 0) < len(s) }

// unfold trims s and turns each line break, with the white space around it, into one space.
func unfold(s string) string {
	s = strings.TrimSpace(s)
	if !strings.Contains(s, "\n") {
		return s
	}
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, " ")
}

// indentLines puts indent before each line of s that is not empty.
func indentLines(s, indent string) string {
	var b strings.Builder
	for line := range strings.Lines(s) {
		if line != "\n" {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	return b.String()
}

// dedent removes the indentation that all lines of s share, and empties the lines that are blank.
func dedent(s string) string {
	if !strings.Contains(s, "\n") { // as with most notes, which then need no copy
		return blank.trimLeft(s)
	}
	indent := commonIndent(s)
	var b strings.Builder
	b.Grow(len(s))
	for line := range strings.Lines(s) {
		if space.all(line) {
			b.WriteByte('\n')
		} else {
			b.WriteString(line[len(indent):])
		}
	}
	return b.String()
}

// commonIndent returns the indentation that all lines of s share, but for the blank ones.
func commonIndent(s string) string {
	start := space.skip(s, 0)
	indent := s[lineStart(s, start):start]
	for line := range strings.Lines(s) {
		n := 0
		for n < len(indent) && byteAt(line, n) == indent[n] {
			n++
		}
		if !space.all(line) {
			indent = indent[:n]
		}
	}
	return indent
}

// cutField splits s, which has no leading white space, after its first word.
func cutField(s string) (field, rest string) {
	end := space.find(s, 0)
	return s[:end], s[space.skip(s, end):]
}

// scanNumber returns the issue number at i, and the end of its digits. The number is 0 if there are
// no digits, if they have a leading zero, as in the colour "#007", or if they would overflow an
// int32.
func scanNumber(s string, i int) (n, end int) {
	const maxDigits = 10
	var value int64
	for end = i; digit.at(s, end); end++ {
		value = value*10 + int64(s[end]-'0')
	}
	if end-i > maxDigits || value > math.MaxInt32 || byteAt(s, i) == '0' {
		return 0, end
	}
	return int(value), end
}

// parseNumber returns the issue number that is the whole of s, or 0.
func parseNumber(s string) int {
	if n, end := scanNumber(s, 0); end == len(s) {
		return n
	}
	return 0
}

// leadingHash returns the full or abbreviated commit hash that s starts with, or "".
func leadingHash(s string) string {
	const shortest, longest = 7, 64 // digits: git's usual abbreviation, and a full SHA-256
	hash := hexDigit.prefix(s)
	if len(hash) < shortest || len(hash) > longest || alnum.at(s, len(hash)) {
		return ""
	}
	return hash
}

// shortcodeEnd returns the end of an emoji's name like ":bug:" at pos, or pos.
func shortcodeEnd(s string, pos int) int {
	if !colon.at(s, pos) {
		return pos
	}
	if end := (wordChar | hyphen).skip(s, pos+1); end > pos+1 && colon.at(s, end) {
		return end + 1
	}
	return pos
}

// scanURL returns the URL whose "://" is at schemeEnd, without any punctuation of the sentence
// after it.
func scanURL(s string, schemeEnd int) extent {
	url := extent{letter.skipBack(s, schemeEnd), schemeEnd + len("://")}
	for parens := 0; url.end < len(s); url.end++ {
		switch c := s[url.end]; {
		case pathChar.has(c):
			continue
		case c == '(':
			parens++
		case c == ')':
			parens--
		}
		if parens < 0 || endsURL(s, url.end) {
			break
		}
	}
	url.end = url.start + len(strings.TrimRight(url.of(s), ".,;:!?*_~'"))
	return url
}

// endsURL reports whether a URL cannot go on at i.
func endsURL(s string, i int) bool {
	switch c := s[i]; c {
	case ' ', '\t', '\n', '<', '>', '"', '`', ']', '|':
		return true
	case ',': // only in a list, like "URL,URL"
		return hasPrefixFold(s[i+1:], "http")
	default:
		// Chinese and Japanese put no space between an issue's URL and the "。" after it.
		return c > unicode.MaxASCII && digit.at(s, i-1) && endsWord(s, i)
	}
}

// opensWebURL reports whether s starts with "http://" or "https://".
func opensWebURL(s string) bool { return hasPrefixFold(s, "https://") || hasPrefixFold(s, "http://") }

// isBareURL reports whether text is one web URL.
func isBareURL(text string) bool {
	text = strings.TrimSpace(text)
	return opensWebURL(text) && hasAtMostWords(text, 1)
}

// lastWordIsAddress reports whether text ends in an e-mail address, a mention or a URL.
func lastWordIsAddress(text string) bool {
	text = blank.trimRight(text)
	last := text[strings.LastIndexByte(text, ' ')+1:]
	return strings.Contains(last, "@") || strings.Contains(last, "://")
}
