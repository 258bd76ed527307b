package prmeta

import (
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This file finds words and phrases in an author's text, however they are capitalised or wrapped.
// The package's tables of words are written for it.

// A wordSet is a table of words and phrases.
//
// It ignores case in any script, but no other letter passes for an ASCII one. A space in a phrase
// stands for any white space, hyphens and emphasis, so "part of" matches "Part-of" and may be
// wrapped. A match never ends inside a word, except in scripts that put no spaces between words.
type wordSet struct {
	// fill adds the phrases on first use, so that a program does not pay for the package's tables
	// at its start.
	fill   func()
	filled sync.Once

	trie
	count   int32 // of the phrases, which are numbered from 1
	longest int   // the length of the longest phrase, in bytes
}

// words returns the set of the phrases in lists. Each list has commas between its phrases.
func words(lists ...string) *wordSet {
	return lazyWords(func() []string { return lists })
}

// lazyWords is like words, for lists that take time to work out.
func lazyWords(lists func() []string) *wordSet {
	w := new(wordSet)
	w.fill = func() {
		for phrase := range strings.SplitSeq(strings.Join(lists(), ","), ",") {
			w.add(phrase)
		}
	}
	return w
}

// add adds phrase if it is new, and returns its number. That of a blank phrase is 0.
func (w *wordSet) add(phrase string) int32 {
	phrase = unfold(phrase)
	if phrase == "" {
		return 0
	}
	node := w.addPath(phrase)
	if node.phrase == 0 {
		w.count++
		w.longest = max(w.longest, len(phrase))
		node.phrase = w.count
	}
	return node.phrase
}

// prefix returns the number of the longest phrase that s starts with, and where it ends in s. Both
// are 0 if there is none.
func (w *wordSet) prefix(s string) (number int32, end int) {
	w.filled.Do(w.fill)
	if !w.mayMatchAt(s, 0) {
		return 0, 0
	}
	var n int32 // the node for s up to pos
	for pos := 0; pos < len(s); {
		last := rune(s[pos] | lowerBit)
		if alnum.has(s[pos]) {
			n = w.child(n, last)
			pos++
		} else {
			n, last, pos = w.followMark(n, s, pos)
		}
		if n == 0 {
			break
		}
		if phrase := w.nodes[n].phrase; phrase != 0 && !splitsWord(last, s[pos:]) {
			number = phrase
			end = pos
		}
	}
	return number, end
}

// opens reports whether s starts with a phrase.
func (w *wordSet) opens(s string) bool {
	_, end := w.prefix(s)
	return end > 0
}

// has reports whether the whole of s is a phrase.
func (w *wordSet) has(s string) bool {
	_, end := w.prefix(s)
	return end > 0 && end == len(s)
}

// suffix returns the number and the start of the longest phrase that s ends with. The number is 0
// if there is none.
func (w *wordSet) suffix(s string) (number int32, start int) {
	const indentation = 16 // allows for a phrase that is wrapped onto an indented line
	w.filled.Do(w.fill)
	for pos := max(0, len(s)-w.longest-indentation); pos < len(s); pos++ {
		if !w.mayMatchAt(s, pos) || !mayStartPhrase(s, pos) {
			continue
		}
		if number, length := w.prefix(s[pos:]); pos+length == len(s) {
			return number, pos
		}
	}
	return 0, len(s)
}

// ends reports whether s ends with a phrase.
func (w *wordSet) ends(s string) bool {
	number, _ := w.suffix(s)
	return number != 0
}

// occursIn reports whether s has a phrase anywhere.
func (w *wordSet) occursIn(s string) bool { return w.index(s) < len(s) }

// index returns the start of the first phrase in s, or len(s).
func (w *wordSet) index(s string) int {
	w.filled.Do(w.fill)
	for pos := range len(s) {
		if w.mayMatchAt(s, pos) && mayStartPhrase(s, pos) && w.opens(s[pos:]) {
			return pos
		}
	}
	return len(s)
}

// skipAll returns s without the phrases that it starts with, and the spaces and commas after each.
func (w *wordSet) skipAll(s string) string {
	for {
		_, end := w.prefix(s)
		if end == 0 {
			return s
		}
		s = (space | comma).trimLeft(s[end:])
	}
}

// A lexicon is a wordSet in which each phrase has a value.
type lexicon[V any] struct {
	wordSet
	values []V // by the number of the phrase, so the first stands for none
}

// lazyLexicon returns a lexicon to which fill adds the phrases on first use.
func lazyLexicon[V any](fill func(*lexicon[V])) *lexicon[V] {
	l := &lexicon[V]{values: make([]V, 1)}
	l.fill = func() { fill(l) }
	return l
}

// newLexicon returns a lexicon from rows, each of which is a value and the list of the phrases
// that have it.
func newLexicon[V comparable](rows map[V]string) *lexicon[V] {
	return lazyLexicon(func(l *lexicon[V]) {
		for value, list := range rows {
			for phrase := range strings.SplitSeq(list, ",") {
				*l.add(phrase) = value
			}
		}
	})
}

// add adds phrase, which is not blank, if it is new. It returns a pointer to its value, which is
// valid until the next add.
func (l *lexicon[V]) add(phrase string) *V {
	number := l.wordSet.add(phrase)
	if int(number) == len(l.values) {
		var zero V
		l.values = append(l.values, zero)
	}
	return &l.values[number]
}

// prefix returns the value and the end of the longest phrase that s starts with. The end
// is 0 if there is none.
func (l *lexicon[V]) prefix(s string) (value V, end int) {
	number, end := l.wordSet.prefix(s)
	return l.values[number], end
}

// suffix returns the value and the start of the longest phrase that s ends with.
func (l *lexicon[V]) suffix(s string) (value V, start int, ok bool) {
	number, start := l.wordSet.suffix(s)
	return l.values[number], start, number != 0
}

// mayStartPhrase reports whether pos is at the start of a character and not inside a word.
func mayStartPhrase(s string, pos int) bool {
	if alnum.at(s, pos) {
		return !alnum.at(s, pos-1) && startsWord(s, pos)
	}
	first, _ := utf8.DecodeRuneInString(s[pos:])
	return first != utf8.RuneError && (!continuesWord(first) || startsWord(s, pos))
}

// A trie finds the phrases of a wordSet. It has a node for each prefix of a phrase, with the root
// at 0. Most text fails at its first or second letter, whereas a map would have to fold and hash
// the whole word, which costs a parse about 3% more. Nodes refer to each other by index, because
// every garbage collection of the program would have to follow pointers.
type trie struct {
	nodes []trieNode
	root  []int32 // the root's ASCII children, which are too many to search
	// pairs has a row for the first byte of each phrase, with a bit for the second.
	pairs [pairCodes]uint32
}

// pairCodes is the number of values that a byte is reduced to in trie.pairs. The two cases of an
// ASCII letter get the same one.
const pairCodes = 32

// mayMatchAt rules out most places in s by their first two bytes.
func (t *trie) mayMatchAt(s string, pos int) bool {
	return t.pairs[byteAt(s, pos)%pairCodes]>>(byteAt(s, pos+1)%pairCodes)&1 != 0
}

// A trieNode stands for one prefix. Its children stand for the prefixes that are one character
// longer. An index of 0 means none.
type trieNode struct {
	last rune // the last character of the prefix
	// children has the first node of each of a few lists. A child's last character picks its list.
	children [childLists]int32
	sibling  int32 // the next node in its list
	phrase   int32 // the number of the phrase that ends here, or 0
}

// childLists is enough that a search seldom goes past the first node of a list.
const childLists = 4

// followMark moves from node n over the character r at pos, which is no ASCII letter or digit.
// Where a phrase has a space, it moves over a whole run of white space, hyphens and emphasis. The
// next node is 0 if no phrase goes on that way.
func (t *trie) followMark(n int32, s string, pos int) (next int32, r rune, end int) {
	const joiners = space | hyphen | emphasis
	r, size := utf8.DecodeRuneInString(s[pos:])
	next = t.child(n, foldCase(r))
	if joiners.has(s[pos]) && (next == 0 || r == ' ') {
		return t.child(n, ' '), r, joiners.skip(s, pos)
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

// foldCase returns the form of r that a trie holds: in lower case, and with a plain apostrophe.
func foldCase(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return rune(lower(byte(r)))
	case r == '’':
		return '\''
	case unicode.ToLower(r) < utf8.RuneSelf: // the Kelvin sign must not pass for a "k"
		return r
	}
	return unicode.ToLower(r)
}

// child returns the child of parent for the character r, or 0.
func (t *trie) child(parent int32, r rune) int32 {
	if parent == 0 && r < utf8.RuneSelf {
		return t.root[r]
	}
	n := t.nodes[parent].children[uint32(r)%childLists]
	for n != 0 && t.nodes[n].last != r {
		n = t.nodes[n].sibling
	}
	return n
}

// addPath returns the node for phrase, and makes it and those above it if they are new.
func (t *trie) addPath(phrase string) *trieNode {
	if t.nodes == nil {
		t.nodes = make([]trieNode, 1)
		t.root = make([]int32, utf8.RuneSelf)
	}
	if alnum.at(phrase, 0) && alnum.at(phrase, 1) {
		t.pairs[phrase[0]%pairCodes] |= 1 << (phrase[1] % pairCodes)
	} else {
		first, _ := utf8.DecodeRuneInString(phrase)
		for _, r := range [...]rune{first, unicode.ToLower(first), unicode.ToUpper(first)} {
			t.pairs[string(r)[0]%pairCodes] = math.MaxUint32
		}
	}
	var n int32
	for _, r := range phrase {
		n = t.addChild(n, foldCase(r))
	}
	return &t.nodes[n]
}

// addChild is like child, but makes the node if there is none.
func (t *trie) addChild(parent int32, r rune) int32 {
	if n := t.child(parent, r); n != 0 {
		return n
	}
	n := int32(len(t.nodes))
	list := uint32(r) % childLists
	t.nodes = append(t.nodes, trieNode{last: r, sibling: t.nodes[parent].children[list]})
	t.nodes[parent].children[list] = n
	if parent == 0 && r < utf8.RuneSelf {
		t.root[r] = n
	}
	return n
}
