package prmeta

import (
	"math"
	"strings"
)

// This file finds the small things in a string: fields, numbers, hashes and URLs.

// A finder remembers where a string next occurs, so that repeated searches
// from rising positions read the text once. The zero value has not looked yet.
type finder struct {
	from  int // where the last search started
	after int // one more than the offset found
}

// next returns the offset of needle at or after from, or len(s).
func (f *finder) next(s, needle string, from int) int {
	if f.after <= from || from < f.from {
		f.search(s, needle, from)
	}
	return f.after - 1
}

// search looks for the needle's last byte, which in "-->" and the like is much the rarest.
func (f *finder) search(s, needle string, from int) {
	f.from, f.after = from, len(s)+1
	for end := from + len(needle) - 1; end < len(s); {
		i := strings.IndexByte(s[end:], needle[len(needle)-1])
		if end += i + 1; i < 0 {
			return
		}
		if start := end - len(needle); s[start] == needle[0] && s[start:end] == needle {
			f.after = start + 1
			return
		}
	}
}

// cutField splits s, which has no leading white space, after its first word.
func cutField(s string) (field, rest string) {
	end := space.find(s, 0)
	return s[:end], s[space.skip(s, end):]
}

// isSentence reports whether s has more words than a name or a setting would.
func isSentence(s string) bool {
	for range 3 {
		_, s = cutField(space.trimLeft(s))
	}
	return s != ""
}

// endsSentence reports whether a full stop or the like ends at pos.
func endsSentence(text string, pos int) bool {
	if isAnyAt(".?!", text, pos-1) {
		return pos == len(text) || space.at(text, pos)
	}
	return strings.HasSuffix(text[:pos], "。")
}

// scanNumber reads the issue number at i. It returns 0 for a leading zero,
// which marks a colour, and for a number that would overflow an int32.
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
	const shortest, longest = 7, 64
	hash := hexDigit.prefix(s)
	if len(hash) < shortest || len(hash) > longest || alnum.at(s, len(hash)) {
		return ""
	}
	return hash
}

// shortcodeEnd returns the end of an emoji's name like ":bug:" at pos, or pos.
func shortcodeEnd(s string, pos int) int {
	if byteAt(s, pos) == ':' {
		if end := (wordChar | hyphen).skip(s, pos+1); end > pos+1 && byteAt(s, end) == ':' {
			return end + 1
		}
	}
	return pos
}

// scanURL returns the URL whose "://" is at colon, without the punctuation that
// ends a sentence.
func scanURL(s string, colon int) extent {
	url := extent{letter.skipBack(s, colon), colon + len("://")}
	for parens := 0; url.end < len(s); url.end++ {
		switch c := s[url.end]; {
		case (wordChar | hyphen | dot | slash).has(c):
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
	case ',':
		return hasPrefixFold(s[i+1:], "http")
	default:
		// Punctuation such as "。" after an issue's number.
		return c > 0x7f && digit.at(s, i-1) && endsWord(s, i)
	}
}

// opensWebURL reports whether s starts with "http://" or "https://".
func opensWebURL(s string) bool { return hasPrefixFold(s, "https://") || hasPrefixFold(s, "http://") }

// isBareURL reports whether text is one web URL.
func isBareURL(text string) bool {
	url, rest := cutField(strings.TrimSpace(text))
	return rest == "" && opensWebURL(url)
}

// unique drops the repeats from list, in place.
func unique[T comparable](list []T) []T {
	if len(list) < 2 {
		return list
	}
	seen, kept := map[T]bool{}, list[:0]
	for _, v := range list {
		if !seen[v] {
			seen[v], kept = true, append(kept, v)
		}
	}
	return kept
}

// nextRun returns the first run of c at or after from, or an empty extent.
func nextRun(s string, from int, c byte) extent {
	i := strings.IndexByte(s[from:], c)
	if i < 0 {
		return extent{}
	}
	return extent{from + i, runEnd(s, from+i)}
}
