package prmeta

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// cutField splits s, which has no leading white space, after its first word.
func cutField(s string) (field, rest string) {
	end := space.find(s, 0)
	return s[:end], s[space.skip(s, end):]
}

// scanNumber reads the issue number at i. It returns 0 for a leading zero,
// which marks a colour, and for a number that would overflow an int32.
func scanNumber(s string, i int) (n, end int) {
	end = digit.skip(s, i)
	if byteAt(s, i) == '0' {
		return 0, end
	}
	for ; i < end; i++ {
		d := int(s[i] - '0')
		if n > (math.MaxInt32-d)/10 {
			return 0, end
		}
		n = n*10 + d
	}
	return n, end
}

// parseNumber returns the issue number that is the whole of s, or 0.
func parseNumber(s string) int {
	if n, end := scanNumber(s, 0); end == len(s) {
		return n
	}
	return 0
}

// isInvisible reports whether r is a zero-width space or the like.
func isInvisible(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }

// isGap reports whether r shows as nothing or as white space.
func isGap(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) }

// isPunctuation reports whether r is anything but a letter or a digit.
func isPunctuation(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// continuesWord reports whether r would be read as part of a token that it
// touches. Chinese, Japanese and Korean letters would not: their writers put
// no space around "#1".
func continuesWord(r rune) bool {
	if r < utf8.RuneSelf {
		return classOf[r]&alnum != 0
	}
	const firstCJK = 0x2E80
	return unicode.IsDigit(r) || r < firstCJK && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// isTransparent reports whether r neither joins nor separates by itself: an
// underscore may be emphasis, and a zero-width space may split a word.
func isTransparent(r rune) bool { return r == '_' || isInvisible(r) }

// startsWord reports whether a token that starts at i stands free of the
// text before it.
func startsWord(s string, i int) bool {
	if i == 0 || space.at(s, i-1) {
		return true
	}
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(s[:i], isTransparent))
	return !continuesWord(r)
}

// endsWord reports whether a token that ends at i stands free of the text
// after it.
func endsWord(s string, i int) bool {
	if i == len(s) || space.at(s, i) {
		return true
	}
	r, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(s[i:], isTransparent))
	return !continuesWord(r)
}
