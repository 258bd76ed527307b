package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class is a set of ASCII characters. Classes combine with |. Their methods take
// offsets that may be out of range, where there is no character.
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
	sigil // marks a reference or a mention
	blank // space and tab
	newline

	alnum    = letter | digit
	wordChar = alnum | underscore
	hexDigit = digit | hexLetter
	space    = blank | newline
	emphasis = star | underscore
)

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
	for i < len(s) && !c.has(s[i]) {
		i++
	}
	return i
}

// all reports whether s holds no character outside the class.
func (c class) all(s string) bool { return c.skip(s, 0) == len(s) }

// prefix returns the run of the class that s starts with.
func (c class) prefix(s string) string { return s[:c.skip(s, 0)] }

// trimLeft returns s without that run.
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

// isEscaped reports whether a backslash escapes the character at i.
func isEscaped(s string, i int) bool {
	start := i
	for byteAt(s, start-1) == '\\' {
		start--
	}
	return (i-start)%2 == 1
}

// lowerBit turns a letter into lower case, and leaves a digit as it is.
const lowerBit = 'a' - 'A'

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func isCapitalised(s string) bool { return s != "" && s[0] != lower(s[0]) }

// equalFold ignores ASCII case only. With [strings.EqualFold], look-alikes
// such as "ſ" and the Kelvin sign would spell keywords.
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
	if s = skipPunctuation(s); alnum.at(s, len(s)-1) {
		return s
	}
	return strings.TrimRightFunc(s, isPunctuation)
}

// skipPunctuation returns s from its first letter or digit.
func skipPunctuation(s string) string {
	for s != "" && s[0] < utf8.RuneSelf {
		if alnum.has(s[0]) {
			return s
		}
		s = s[1:]
	}
	return strings.TrimLeftFunc(s, isPunctuation)
}

// continuesWord reports whether r would be read as part of a token that it
// touches. Chinese, Japanese, Korean and Thai letters would not: their writers put
// no space around "#1".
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

// isTransparent reports whether r neither joins nor separates by itself: an
// underscore may be emphasis, and a zero-width space may split a word.
func isTransparent(r rune) bool { return r == '_' || isInvisible(r) }

// startsWord reports whether a token that starts at i stands free of the
// text before it.
func startsWord(s string, i int) bool {
	if space.at(s, i-1) {
		return true
	}
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(s[:i], isTransparent))
	return !continuesWord(r)
}

// endsWord reports whether a token that ends at i stands free of the text
// after it.
func endsWord(s string, i int) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(s[i:], isTransparent))
	return !continuesWord(r)
}
