package prmeta

// A class is a set of ASCII characters. Classes combine with |.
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
	star
	blank // space and tab
	newline

	alnum    = letter | digit
	wordChar = alnum | underscore
	hexDigit = digit | hexLetter
	space    = blank | newline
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
		blank:      " \t",
		newline:    "\n",
	} {
		for i := range len(chars) {
			table[chars[i]] |= c
		}
	}
	return table
}()

// at reports whether s has a character of the class at i, which may be out
// of range.
func (c class) at(s string, i int) bool {
	return uint(i) < uint(len(s)) && classOf[s[i]]&c != 0
}

// skip returns the end of the run of the class that starts at i.
func (c class) skip(s string, i int) int {
	for c.at(s, i) {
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
	for i < len(s) && classOf[s[i]]&c == 0 {
		i++
	}
	return i
}

// all reports whether s holds no character outside the class.
func (c class) all(s string) bool { return c.skip(s, 0) == len(s) }

// byteAt returns s[i], or 0 if i is out of range.
func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

// runEnd returns the end of the run of equal bytes that starts at i.
func runEnd(s string, i int) int {
	c := s[i]
	for i < len(s) && s[i] == c {
		i++
	}
	return i
}

var lowerOf = func() (table [256]byte) {
	for c := range table {
		if table[c] = byte(c); 'A' <= c && c <= 'Z' {
			table[c] += 'a' - 'A'
		}
	}
	return table
}()

func lower(c byte) byte { return lowerOf[c] }

func isCapitalised(s string) bool { return s != "" && s[0] != lower(s[0]) }

// equalFold ignores ASCII case only. With [strings.EqualFold], look-alikes
// such as "ſ" and the Kelvin sign would spell keywords.
func equalFold(a, b string) bool {
	return len(a) == len(b) && hasPrefixFold(a, b)
}

func hasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if lowerOf[s[i]] != lowerOf[prefix[i]] {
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

// oneOf reports whether s is one of words, ignoring case.
func oneOf(s string, words ...string) bool {
	for _, w := range words {
		if equalFold(s, w) {
			return true
		}
	}
	return false
}

// isGraphic reports whether c is a visible ASCII character.
func isGraphic(c byte) bool { return ' ' < c && c < 0x7f }
