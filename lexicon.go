package prmeta

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A lexicon is a table of words and phrases, each with a value. It is the one way that
// this package matches words.
//
// It ignores case in any script, but no other letter passes for an ASCII one. A space in a
// phrase stands for any white space, hyphens and emphasis, so "part of" matches "Part-of"
// and may be wrapped. A match never ends inside a word, except in scripts that put no
// spaces between words. The zero value is empty.
type lexicon[V any] struct {
	root    lexiconNode[V]
	phrases []string  // as they were added
	longest int       // in bytes
	starts  [256]bool // the bytes that a match may start with
}

// A lexiconNode stands for the phrases that start alike.
type lexiconNode[V any] struct {
	letters  uint32            // the letterBit of each letter that may come next
	others   []rune            // the other characters that may
	children []*lexiconNode[V] // for the letters from "a" on, and then for the others
	isPhrase bool
	value    V
}

// A wordSet is a lexicon with no values.
type wordSet = lexicon[struct{}]

// words returns the set of the phrases in lists, which have commas between them.
func words(lists ...string) *wordSet {
	set := new(wordSet)
	for _, list := range lists {
		set.addAll(list, struct{}{})
	}
	return set
}

// newLexicon returns the lexicon that gives each value to its list of phrases.
func newLexicon[V comparable](rows map[V]string) *lexicon[V] {
	l := new(lexicon[V])
	for value, list := range rows {
		l.addAll(list, value)
	}
	return l
}

// phrasesOf splits a list at its commas.
func phrasesOf(list string) (phrases []string) {
	for phrase := range strings.SplitSeq(list, ",") {
		if phrase = strings.TrimSpace(phrase); phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

func (l *lexicon[V]) addAll(list string, value V) {
	for _, phrase := range phrasesOf(list) {
		*l.add(phrase) = value
	}
}

// add adds phrase if it is new, and returns the place of its value.
func (l *lexicon[V]) add(phrase string) *V {
	phrase = strings.Join(strings.Fields(phrase), " ")
	first, _ := utf8.DecodeRuneInString(phrase)
	for r := unicode.SimpleFold(first); ; r = unicode.SimpleFold(r) {
		if l.starts[string(r)[0]] = true; r == first {
			break
		}
	}
	n := &l.root
	for _, r := range phrase {
		n = n.addChild(foldCase(r))
	}
	if !n.isPhrase {
		n.isPhrase, l.phrases, l.longest = true, append(l.phrases, phrase), max(l.longest, len(phrase))
	}
	return &n.value
}

func (n *lexiconNode[V]) addChild(r rune) *lexiconNode[V] {
	if child := n.child(r); child != nil {
		return child
	}
	child, bit := new(lexiconNode[V]), letterBit(r)
	if bit == 0 {
		n.others, n.children = append(n.others, r), append(n.children, child)
		return child
	}
	n.letters |= bit
	n.children = slices.Insert(n.children, bits.OnesCount32(n.letters&(bit-1)), child)
	return child
}

func (n *lexiconNode[V]) child(r rune) *lexiconNode[V] {
	if bit := letterBit(r); bit != 0 {
		return n.afterLetter(bit)
	}
	if i := slices.Index(n.others, r); i >= 0 {
		return n.children[len(n.children)-len(n.others)+i]
	}
	return nil
}

func (n *lexiconNode[V]) afterLetter(bit uint32) *lexiconNode[V] {
	if n.letters&bit == 0 {
		return nil
	}
	return n.children[bits.OnesCount32(n.letters&(bit-1))]
}

// letterBit returns the bit for one of "a" to "z", or 0 for any other character.
func letterBit(r rune) uint32 { return 1 << uint32(r-'a') & (1<<26 - 1) }

func foldCase(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return rune(lower(byte(r)))
	case r == '’':
		return '\''
	case unicode.ToLower(r) < utf8.RuneSelf: // the Kelvin sign
		return r
	}
	return unicode.ToLower(r)
}

// prefix returns the value and the end of the longest phrase that s starts with. The end
// is 0 if there is none.
func (l *lexicon[V]) prefix(s string) (value V, end int) {
	if s == "" || !l.starts[s[0]] {
		return value, 0
	}
	for n, pos := &l.root, 0; n != nil && pos < len(s); {
		last := rune(lower(s[pos]))
		if bit := letterBit(last); bit != 0 {
			n, pos = n.afterLetter(bit), pos+1
		} else {
			n, last, pos = n.afterOther(s, pos)
		}
		if n != nil && n.isPhrase && !splitsWord(last, s[pos:]) {
			value, end = n.value, pos
		}
	}
	return value, end
}

// afterOther returns the node after the character at pos, which is no ASCII letter, and its end.
func (n *lexiconNode[V]) afterOther(s string, pos int) (next *lexiconNode[V], r rune, end int) {
	const joiners = space | hyphen | emphasis
	if len(n.others) == 0 {
		return nil, 0, pos
	}
	r, size := utf8.DecodeRuneInString(s[pos:])
	if next = n.child(foldCase(r)); joiners.has(s[pos]) && (next == nil || r == ' ') {
		return n.child(' '), r, joiners.skip(s, pos)
	}
	return next, r, pos + size
}

// splitsWord reports whether last and the start of rest are parts of one word.
func splitsWord(last rune, rest string) bool {
	if rest == "" || space.has(rest[0]) {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return continuesWord(next) && continuesWord(last)
}

// lookUp returns the value of the phrase that is the whole of s.
func (l *lexicon[V]) lookUp(s string) (value V, ok bool) {
	if v, end := l.prefix(s); end > 0 && end == len(s) {
		return v, true
	}
	return value, false
}

// suffix returns the value and the start of the longest phrase that s ends with.
func (l *lexicon[V]) suffix(s string) (value V, start int, ok bool) {
	const indentation = 16 // of a phrase that is wrapped
	for start = max(0, len(s)-l.longest-indentation); start < len(s); start++ {
		if l.starts[s[start]] && mayStartPhrase(s, start) {
			if value, ok = l.lookUp(s[start:]); ok {
				return value, start, true
			}
		}
	}
	return value, len(s), false
}

func mayStartPhrase(s string, pos int) bool {
	if alnum.at(s, pos) {
		return !alnum.at(s, pos-1) && startsWord(s, pos)
	}
	first, _ := utf8.DecodeRuneInString(s[pos:])
	return first != utf8.RuneError && (!continuesWord(first) || startsWord(s, pos))
}

// has reports whether the whole of s is a phrase.
func (l *lexicon[V]) has(s string) bool {
	_, ok := l.lookUp(s)
	return ok
}

// opens reports whether s starts with a phrase.
func (l *lexicon[V]) opens(s string) bool {
	_, end := l.prefix(s)
	return end > 0
}

// ends reports whether s ends with a phrase.
func (l *lexicon[V]) ends(s string) bool {
	_, _, ok := l.suffix(s)
	return ok
}

// occursIn reports whether s has a phrase anywhere.
func (l *lexicon[V]) occursIn(s string) bool {
	for pos := range len(s) {
		if l.starts[s[pos]] && mayStartPhrase(s, pos) && l.opens(s[pos:]) {
			return true
		}
	}
	return false
}
