package prmeta

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An extent is a half-open range of the normalised text.
type extent struct{ start, end int }

func (e extent) of(text string) string { return text[e.start:e.end] }
func (e extent) bounds() extent        { return e }
func (e extent) empty() bool           { return e.start >= e.end }

// trim shrinks e past white space at both ends.
func (e extent) trim(text string) extent {
	if !e.empty() && isGraphic(text[e.start]) && isGraphic(text[e.end-1]) {
		return e
	}
	rest := strings.TrimLeftFunc(e.of(text), unicode.IsSpace)
	if rest == "" {
		return extent{e.start, e.start}
	}
	start := e.end - len(rest)
	return extent{start, start + len(strings.TrimSpace(rest))}
}

// endingAfter returns the tail of a sorted list of disjoint extents that end after pos.
func endingAfter[E interface{ bounds() extent }](list []E, pos int) []E {
	low, high := 0, len(list)
	for low < high {
		if middle := int(uint(low+high) / 2); list[middle].bounds().end > pos {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return list[low:]
}

// covers reports whether one of a sorted list of disjoint extents holds pos.
func covers(list []extent, pos int) bool {
	rest := endingAfter(list, pos)
	return len(rest) > 0 && rest[0].start <= pos
}

// overlaps reports whether one of a sorted list of disjoint extents shares a byte with e.
func overlaps[E interface{ bounds() extent }](list []E, e extent) bool {
	rest := endingAfter(list, e.start)
	return len(rest) > 0 && rest[0].bounds().start < e.end
}

// without yields the parts of e that are not in a sorted list of disjoint extents.
func (e extent) without(list []extent) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		for _, cut := range endingAfter(list, e.start) {
			if cut.start >= e.end {
				break
			}
			if e.start < cut.start && !yield(extent{e.start, cut.start}) {
				return
			}
			e.start = cut.end
		}
		if !e.empty() {
			yield(e)
		}
	}
}

// cut returns the text at e less that in a sorted list of disjoint extents.
func (e extent) cut(text string, list []extent) string {
	if !overlaps(list, e) {
		return e.of(text)
	}
	var b strings.Builder
	for part := range e.without(list) {
		b.WriteString(part.of(text))
	}
	return b.String()
}

// lineEnd returns the offset of the next LF from pos, or the end of s.
func lineEnd(s string, pos int) int {
	if i := strings.IndexByte(s[pos:], '\n'); i >= 0 {
		return pos + i
	}
	return len(s)
}

// lineStart returns the start of the line that holds pos.
func lineStart(s string, pos int) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; pos >= 8 && s[pos-1] != '\n'; pos -= 8 { // the library has no fast search backwards
		x := binary.LittleEndian.Uint64([]byte(s[pos-8:pos])) ^ '\n'*ones
		if hasZeroByte := (x-ones)&^x&highBits != 0; hasZeroByte {
			break
		}
	}
	return strings.LastIndexByte(s[:pos], '\n') + 1
}

// nextLine returns the first line from pos that is not blank, without its
// indentation. At the end of s it is empty.
func nextLine(s string, pos int) extent {
	start := space.skip(s, pos)
	return extent{start, lineEnd(s, start)}
}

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

// search looks for the needle's last byte, which in "-->" and the like is much the
// rarest.
func (f *finder) search(s, needle string, from int) {
	f.from, f.after = from, len(s)+1
	for end := from + len(needle) - 1; end < len(s); {
		i := strings.IndexByte(s[end:], needle[len(needle)-1])
		if end += i + 1; i < 0 {
			return
		}
		if s[end-len(needle):end] == needle {
			f.after = end - len(needle) + 1
			return
		}
	}
}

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
	colon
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
		colon:      ":",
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

// nextRun returns the first run of c at or after from, or an empty extent.
func nextRun(s string, from int, c byte) extent {
	i := strings.IndexByte(s[from:], c)
	if i < 0 {
		return extent{}
	}
	return extent{from + i, runEnd(s, from+i)}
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

// hasWordsPrefix is like hasPrefixFold, but any white space matches a space of
// prefix, so that the words may have been wrapped.
func hasWordsPrefix(s, prefix string) bool {
	pos := 0
	for i := range len(prefix) {
		switch {
		case prefix[i] == ' ' && space.at(s, pos):
			pos = space.skip(s, pos)
		case lower(prefix[i]) == lower(byteAt(s, pos)):
			pos++
		default:
			return false
		}
	}
	return true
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

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// lookUp returns what a table with short, lower-case keys has for word in any case.
func lookUp[V any](table map[string]V, word string) (v V) {
	var key [32]byte
	if len(word) > len(key) {
		return v
	}
	for i := range len(word) {
		key[i] = lower(word[i])
	}
	return table[string(key[:len(word)])]
}

// isGraphic reports whether c is a visible ASCII character.
func isGraphic(c byte) bool { return ' ' < c && c < 0x7f }

// cutField splits s, which has no leading white space, after its first word.
func cutField(s string) (field, rest string) {
	end := space.find(s, 0)
	return s[:end], s[space.skip(s, end):]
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

// isInvisible reports whether r is a zero-width space or the like.
func isInvisible(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) }

// isGap reports whether r shows as nothing or as white space.
func isGap(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || '\t' <= r && r <= '\r'
	}
	return unicode.IsSpace(r) || isInvisible(r)
}

// isPunctuation reports whether r is anything but a letter or a digit.
func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return classOf[byte(r)]&alnum == 0
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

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

// An index numbers distinct keys in the order that they are first seen. A few
// keys are searched in turn; a map keeps many linear.
type index[K comparable] struct {
	few  [8]K
	n    int
	many map[K]int
	most int // how many keys there may be
}

// add returns the number of key, and reports whether the key is new.
func (x *index[K]) add(key K) (i int, isNew bool) {
	for i := range min(x.n, len(x.few)) {
		if x.few[i] == key {
			return i, false
		}
	}
	if i, ok := x.many[key]; ok {
		return i, false
	}
	if x.n < len(x.few) {
		x.few[x.n] = key
	} else {
		if x.many == nil {
			x.many = make(map[K]int, x.most)
		}
		x.many[key] = x.n
	}
	x.n++
	return x.n - 1, true
}

// unique drops the repeats from list, in place.
func unique(list []string) []string {
	if len(list) < 2 {
		return list
	}
	seen, kept := index[string]{most: len(list)}, list[:0]
	for _, v := range list {
		if _, isNew := seen.add(v); isNew {
			kept = append(kept, v)
		}
	}
	return kept
}

// unfold trims s and turns each line break, with the white space around it,
// into one space.
func unfold(s string) string {
	s = strings.TrimSpace(s)
	if !strings.Contains(s, "\n") {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for line := range strings.Lines(s) {
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(strings.TrimSpace(line))
	}
	return b.String()
}

// dedent removes the indentation that all lines of s share, and empties those
// that are blank.
func dedent(s string) string {
	indented := false
	for pos := 0; pos < len(s) && !indented; pos = lineEnd(s, pos) + 1 {
		indented = blank.at(s, pos)
	}
	if !indented {
		return s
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

func commonIndent(s string) (indent string) {
	found := false
	for line := range strings.Lines(s) {
		if space.all(line) {
			continue
		}
		if !found {
			indent, found = line[:blank.skip(line, 0)], true
		}
		n := 0
		for n < len(indent) && byteAt(line, n) == indent[n] {
			n++
		}
		indent = indent[:n]
	}
	return indent
}

// convert returns f of each item, or nil for an empty list.
func convert[T, U any](list []T, f func(*T) U) []U {
	if len(list) == 0 {
		return nil
	}
	out := make([]U, len(list))
	for i := range list {
		out[i] = f(&list[i])
	}
	return out
}

// roomy returns list, ready for n more to be appended. It doubles one that lacks the room,
// since append's smaller steps allocate five times a long list's size in all.
func roomy[S ~[]T, T any](list S, n int) S {
	if n <= cap(list)-len(list) {
		return list
	}
	return slices.Grow(list, len(list))
}

// An opening is a hash of the first three bytes of a line, whatever their case.
type opening uint16

func openingOf(s string) opening {
	o := foldedAt(s, 0) + foldedAt(s, 1)<<3 + foldedAt(s, 2)<<6
	return o % opening(len(openings{}))
}

// foldedAt returns the five bits of s[i] that a letter has in either case. They are 0
// for white space and out of range.
func foldedAt(s string, i int) opening {
	if i >= len(s) || s[i] <= ' ' {
		return 0
	}
	return opening(s[i] & 0x1f)
}

// An openings is the set of those of a table's rows. It spares nearly all lines a
// closer look.
type openings [1024]bool

// add notes that a row starts with prefix. A shorter one than the hash takes in may be
// followed by anything.
func (set *openings) add(prefix string) {
	set[openingOf(prefix)] = true
	for o := 0; o < len(set) && len(prefix) < 3; o++ {
		set[o] = true
	}
}

// has reports whether s may start with one of the rows.
func (set *openings) has(s string) bool { return set[openingOf(s)] }

// mergeExtents sorts extents and joins those that overlap, in place.
func mergeExtents(extents []extent) []extent {
	if len(extents) < 2 {
		return extents
	}
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	merged := extents[:1]
	for _, e := range extents[1:] {
		if last := &merged[len(merged)-1]; e.start <= last.end {
			last.end = max(last.end, e.end)
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}

// isSentence reports whether s has more words than a name or a setting would.
func isSentence(s string) bool {
	for range 3 {
		_, s = cutField(s[space.skip(s, 0):])
	}
	return s != ""
}

// A wordSet is a set of short words, whatever their case.
type wordSet struct {
	openings openings
	words    map[string]bool
}

func newWordSet(words ...string) *wordSet {
	set := &wordSet{words: map[string]bool{}}
	for word := range strings.FieldsSeq(strings.Join(words, " ")) {
		set.openings[openingOf(word)], set.words[word] = true, true
	}
	return set
}

func (set *wordSet) has(word string) bool { return set.openings.has(word) && lookUp(set.words, word) }
