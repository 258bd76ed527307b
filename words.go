package prmeta

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This file finds words and phrases in an author's text, however they are capitalised or wrapped.
// The package's tables of words are written for it.

// A lexicon is a table of words and phrases, each with a value. It needs at least one.
//
// It ignores case in any script, but no other letter passes for an ASCII one. A space in a phrase
// stands for any white space, hyphens and emphasis, so "part of" matches "Part-of" and may be
// wrapped. A match never ends inside a word, except in scripts that put no spaces between words.
type lexicon[V any] struct {
	*trie
	phrases []string // as they were added
	values  []V      // the value of each phrase
	longest int      // the length of the longest phrase, in bytes

	fill   func() // if set, it adds the phrases when they are first needed
	filled sync.Once
}

// A wordSet is a lexicon with no values.
type wordSet = lexicon[struct{}]

// lazyLexicon returns a lexicon to which fill adds the phrases on first use, so that a program
// does not pay for the package's tables at its start.
func lazyLexicon[V any](fill func(*lexicon[V])) *lexicon[V] {
	l := new(lexicon[V])
	l.fill = func() { fill(l) }
	return l
}

// ready returns l once it has its phrases.
func (l *lexicon[V]) ready() *lexicon[V] {
	if l.fill != nil {
		l.filled.Do(l.fill)
	}
	return l
}

// words returns the set of the phrases in lists. Each list has commas between its phrases.
func words(lists ...string) *wordSet {
	return lazyLexicon(func(set *wordSet) {
		set.addAll(strings.Join(lists, ","), struct{}{})
	})
}

// newLexicon returns a lexicon from rows, each of which is a value and the list of the phrases
// that have it.
func newLexicon[V comparable](rows map[V]string) *lexicon[V] {
	return lazyLexicon(func(l *lexicon[V]) {
		for value, list := range rows {
			l.addAll(list, value)
		}
	})
}

// addAll gives value to each phrase of a list with commas.
func (l *lexicon[V]) addAll(list string, value V) {
	for phrase := range strings.SplitSeq(list, ",") {
		if !space.all(phrase) {
			*l.add(phrase) = value
		}
	}
}

// add adds phrase if it is new, and returns a pointer to its value, which is valid until the next
// add.
func (l *lexicon[V]) add(phrase string) *V {
	if l.trie == nil {
		l.trie = &trie{nodes: make([]trieNode, 1)}
	}
	phrase = strings.Join(strings.Fields(phrase), " ")
	node := l.addPath(phrase)
	if node.phrase == 0 {
		var none V
		l.phrases = append(l.phrases, phrase)
		l.values = append(l.values, none)
		l.longest = max(l.longest, len(phrase))
		node.phrase = int32(len(l.phrases))
	}
	return &l.values[node.phrase-1]
}

// prefix returns the value and the end of the longest phrase that s starts with. The end
// is 0 if there is none.
func (l *lexicon[V]) prefix(s string) (value V, end int) {
	phrase, end := l.ready().longestPhrase(s)
	if end > 0 {
		value = l.values[phrase-1]
	}
	return value, end
}

// lookUp returns the value of the phrase that is the whole of s.
func (l *lexicon[V]) lookUp(s string) (none V, ok bool) {
	if value, end := l.prefix(s); end > 0 && end == len(s) {
		return value, true
	}
	return none, false
}

// has reports whether the whole of s is a phrase.
func (l *lexicon[V]) has(s string) bool {
	_, end := l.ready().longestPhrase(s)
	return end > 0 && end == len(s)
}

// opens reports whether s starts with a phrase.
func (l *lexicon[V]) opens(s string) bool {
	_, end := l.ready().longestPhrase(s)
	return end > 0
}

// ends reports whether s ends with a phrase.
func (l *lexicon[V]) ends(s string) bool {
	_, _, ok := l.suffix(s)
	return ok
}

// occursIn reports whether s has a phrase anywhere.
func (l *lexicon[V]) occursIn(s string) bool {
	starts := &l.ready().starts
	for pos := range len(s) {
		if starts[s[pos]] && mayStartPhrase(s, pos) && l.opens(s[pos:]) {
			return true
		}
	}
	return false
}

// skipAll returns s without the phrases that it starts with, and the spaces and commas after each.
func (l *lexicon[V]) skipAll(s string) string {
	for {
		_, end := l.prefix(s)
		if end == 0 {
			return s
		}
		s = (space | comma).trimLeft(s[end:])
	}
}

// suffix returns the value and the start of the longest phrase that s ends with.
func (l *lexicon[V]) suffix(s string) (none V, start int, ok bool) {
	const indentation = 16 // allows for a phrase that is wrapped onto an indented line
	for start := max(0, len(s)-l.ready().longest-indentation); start < len(s); start++ {
		if !l.starts[s[start]] || !mayStartPhrase(s, start) {
			continue
		}
		if value, ok := l.lookUp(s[start:]); ok {
			return value, start, true
		}
	}
	return none, len(s), false
}

// mayStartPhrase reports whether pos is at the start of a character and not inside a word.
func mayStartPhrase(s string, pos int) bool {
	if alnum.at(s, pos) {
		return !alnum.at(s, pos-1) && startsWord(s, pos)
	}
	first, _ := utf8.DecodeRuneInString(s[pos:])
	return first != utf8.RuneError && (!continuesWord(first) || startsWord(s, pos))
}

// A trie finds the phrases of a lexicon. It has a node for each prefix of a phrase, with the root
// at 0. Most text fails at its first or second letter, whereas a map would have to fold and hash
// the whole word, which costs a parse about 3% more. Nodes refer to each other by index, because
// every garbage collection of the program would have to follow pointers.
type trie struct {
	nodes  []trieNode
	root   [utf8.RuneSelf]int32 // the root's ASCII children, which are too many to search
	starts [256]bool            // the bytes that a match may start with
}

// A trieNode stands for one prefix. Its children stand for the prefixes that are one character
// longer. An index of 0 means none.
type trieNode struct {
	last           rune  // the last character of the prefix
	child, sibling int32 // its first child, and its parent's next
	phrase         int32 // the index plus one of the phrase that ends here, or 0
}

// longestPhrase returns the index plus one of the longest phrase that s starts with, and where it
// ends in s. Both are 0 if there is none.
func (t *trie) longestPhrase(s string) (phrase int32, end int) {
	if s == "" || !t.starts[s[0]] {
		return 0, 0
	}
	var n int32 // the node for s up to pos
	for pos := 0; pos < len(s); {
		var last rune
		if alnum.has(s[pos]) {
			last = rune(s[pos] | lowerBit)
			n = t.child(n, last)
			pos++
		} else {
			n, last, pos = t.followMark(n, s, pos)
		}
		if n == 0 {
			break
		}
		if p := t.nodes[n].phrase; p != 0 && !splitsWord(last, s[pos:]) {
			phrase = p
			end = pos
		}
	}
	return phrase, end
}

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
	n := t.nodes[parent].child
	for n != 0 && t.nodes[n].last != r {
		n = t.nodes[n].sibling
	}
	return n
}

// addPath returns the node for phrase, and makes it and those above it if they are new.
func (t *trie) addPath(phrase string) *trieNode {
	first, _ := utf8.DecodeRuneInString(phrase)
	t.starts[phrase[0]] = true
	for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) { // its other cases
		t.starts[string(r)[0]] = true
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
	t.nodes = append(t.nodes, trieNode{last: r, sibling: t.nodes[parent].child})
	t.nodes[parent].child = n
	if parent == 0 && r < utf8.RuneSelf {
		t.root[r] = n
	}
	return n
}
