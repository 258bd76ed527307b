package prmeta

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This file has the two matchers that the package's tables are written for. A lexicon finds words
// and phrases in an author's text, however they are capitalised or wrapped. A pattern matches a
// whole line that a tool writes, and picks out its parts. Neither backtracks, and both are much
// faster than regular expressions.

// A lexicon is a table of words and phrases, each with a value. The zero value is empty.
//
// It ignores case in any script, but no other letter passes for an ASCII one. A space in a phrase
// stands for any white space, hyphens and emphasis, so "part of" matches "Part-of" and may be
// wrapped. A match never ends inside a word, except in scripts that put no spaces between words.
type lexicon[V any] struct {
	trie
	phrases []string // as they were added
	values  []V      // the value of each phrase
	longest int      // the length of the longest phrase, in bytes
}

// A wordSet is a lexicon with no values.
type wordSet = lexicon[struct{}]

// words returns the set of the phrases in lists. Each list has commas between its phrases.
func words(lists ...string) *wordSet {
	set := new(wordSet)
	for _, list := range lists {
		set.addAll(list, struct{}{})
	}
	return set
}

// newLexicon returns a lexicon from rows, each of which is a value and the list of the phrases
// that have it.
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

// addAll gives value to each phrase of a list with commas.
func (l *lexicon[V]) addAll(list string, value V) {
	for _, phrase := range phrasesOf(list) {
		*l.add(phrase) = value
	}
}

// add adds phrase if it is new, and returns a pointer to its value, which is valid until the next
// add.
func (l *lexicon[V]) add(phrase string) *V {
	phrase = strings.Join(strings.Fields(phrase), " ")
	first, _ := utf8.DecodeRuneInString(phrase)
	for r := unicode.SimpleFold(first); ; r = unicode.SimpleFold(r) {
		if l.starts[string(r)[0]] = true; r == first {
			break
		}
	}
	if l.nodes == nil {
		l.nodes = make([]trieNode, 1)
	}
	n := int32(0)
	for _, r := range phrase {
		n = l.addChild(n, foldCase(r))
	}
	node := &l.nodes[n]
	if node.phrase == 0 {
		l.phrases, l.values = append(l.phrases, phrase), append(l.values, *new(V))
		node.phrase, l.longest = int32(len(l.phrases)), max(l.longest, len(phrase))
	}
	return &l.values[node.phrase-1]
}

// has reports whether the whole of s is a phrase.
func (l *lexicon[V]) has(s string) bool {
	_, end := l.longestPhrase(s)
	return end > 0 && end == len(s)
}

// opens reports whether s starts with a phrase.
func (l *lexicon[V]) opens(s string) bool {
	_, end := l.longestPhrase(s)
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

// lookUp returns the value of the phrase that is the whole of s.
func (l *lexicon[V]) lookUp(s string) (value V, ok bool) {
	if phrase, end := l.longestPhrase(s); end > 0 && end == len(s) {
		return l.values[phrase-1], true
	}
	return value, false
}

// prefix returns the value and the end of the longest phrase that s starts with. The end
// is 0 if there is none.
func (l *lexicon[V]) prefix(s string) (value V, end int) {
	if phrase, end := l.longestPhrase(s); end > 0 {
		return l.values[phrase-1], end
	}
	return value, 0
}

// skipAll returns s without the phrases that it starts with, and the spaces and commas after each.
func (l *lexicon[V]) skipAll(s string) string {
	for _, end := l.longestPhrase(s); end > 0; _, end = l.longestPhrase(s) {
		s = (space | comma).trimLeft(s[end:])
	}
	return s
}

// suffix returns the value and the start of the longest phrase that s ends with.
func (l *lexicon[V]) suffix(s string) (value V, start int, ok bool) {
	const indentation = 16 // allows for a phrase that is wrapped onto an indented line
	for start = max(0, len(s)-l.longest-indentation); start < len(s); start++ {
		if l.starts[s[start]] && mayStartPhrase(s, start) {
			if value, ok = l.lookUp(s[start:]); ok {
				return value, start, true
			}
		}
	}
	return value, len(s), false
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
	for n, pos := int32(0), 0; pos < len(s); {
		var last rune
		if alnum.has(s[pos]) {
			last = rune(s[pos] | lowerBit)
			n, pos = t.child(n, last), pos+1
		} else {
			n, last, pos = t.followMark(n, s, pos)
		}
		if n == 0 {
			break
		}
		if p := t.nodes[n].phrase; p != 0 && !splitsWord(last, s[pos:]) {
			phrase, end = p, pos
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
	if next = t.child(n, foldCase(r)); joiners.has(s[pos]) && (next == 0 || r == ' ') {
		if next = t.child(n, ' '); next != 0 {
			return next, r, joiners.skip(s, pos)
		}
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

// A pattern matches one line that a forge or bot writes, word by word, ignoring case and the
// amount of white space. It is written like the line:
//
//	Merge pull request #{n} from {src}
//
// A word has at most one placeholder. {n} matches a number. {src}, {dst}, {who}, {title} and
// {refs} match any text and keep it, and a name that starts with "_" matches any text and drops
// it. One placeholder may end in "...", as {title...} does. It takes all the words that the
// others leave, so matching never backtracks.
type pattern struct {
	words []patternWord
	long  int // the index of the word with "...", or len(words)
}

// A patternWord is a placeholder's name and the text around it, or only a prefix if the word has
// no placeholder.
type patternWord struct{ prefix, name, suffix string }

// A fields holds what the placeholders of a pattern have matched.
type fields struct {
	number                     int
	src, dst, who, title, refs extent
}

// named returns the field that keeps the text of a placeholder, or nil.
func (f *fields) named(name string) *extent {
	switch name {
	case "src":
		return &f.src
	case "dst":
		return &f.dst
	case "who":
		return &f.who
	case "title":
		return &f.title
	case "refs":
		return &f.refs
	}
	return nil
}

// newPattern compiles a pattern. It panics on an unknown placeholder, as [regexp.MustCompile]
// would.
func newPattern(text string) pattern {
	words := strings.Fields(text)
	p := pattern{long: len(words)}
	for i, word := range words {
		prefix, rest, hasPlaceholder := strings.Cut(word, "{")
		name, suffix, _ := strings.Cut(rest, "}")
		name, long := strings.CutSuffix(name, "...")
		if long {
			p.long = i
		}
		if hasPlaceholder && !isPlaceholder(name) {
			panic("prmeta: unknown placeholder in the pattern " + text)
		}
		p.words = append(p.words, patternWord{prefix, name, suffix})
	}
	return p
}

func isPlaceholder(name string) bool {
	return name == "n" || strings.HasPrefix(name, "_") || new(fields).named(name) != nil
}

// match reports whether p matches all of text from start on, and fills f. The text must have no
// white space at either end. The words before a placeholder with "..." are matched from the left,
// and those after it from the right.
func (p *pattern) match(text string, start int, f *fields) bool {
	for i := range p.long {
		end := blank.find(text, min(start+len(p.words[i].prefix), len(text)))
		if !p.words[i].match(text, extent{start, end}, f) {
			return false
		}
		start = blank.skip(text, end)
	}
	if p.long == len(p.words) {
		return start == len(text)
	}
	end := len(text)
	for i := len(p.words) - 1; i > p.long; i-- {
		word := extent{start + strings.LastIndexAny(text[start:end], " \t") + 1, end}
		if !p.words[i].match(text, word, f) {
			return false
		}
		end = max(start, blank.skipBack(text, word.start))
	}
	return p.words[p.long].match(text, extent{start, end}, f)
}

func (w *patternWord) match(text string, e extent, f *fields) bool {
	word := e.of(text)
	if w.name == "" {
		return word == w.prefix || equalFold(word, w.prefix)
	}
	value := extent{e.start + len(w.prefix), e.end - len(w.suffix)}
	if value.empty() || !hasPrefixFold(word, w.prefix) || !hasSuffixFold(word, w.suffix) {
		return false
	}
	if w.name == "n" {
		f.number = parseNumber(value.of(text))
		return f.number > 0
	}
	if field := f.named(w.name); field != nil {
		*field = value
	}
	return true
}

// opening returns the words that p starts with, up to its first placeholder or punctuation.
func (p *pattern) opening() string {
	var words []string
	for _, w := range p.words {
		word := (wordChar | hyphen).prefix(w.prefix)
		if words = append(words, word); word != w.prefix || w.name != "" {
			break
		}
	}
	return strings.Join(words, " ")
}

// A patterns lists the ways to write one line, the most specific first.
type patterns []pattern

func newPatterns(texts ...string) (ps patterns) {
	for _, text := range texts {
		ps = append(ps, newPattern(text))
	}
	return ps
}

// match returns the fields of the first pattern that matches the line e of text. The line must
// have no indentation.
func (ps patterns) match(text string, e extent) (fields, bool) {
	line := e.of(text)
	for i := range ps {
		if !hasPrefixFold(line, ps[i].words[0].prefix) {
			continue
		}
		if f := (fields{}); ps[i].match(text[:e.start+len(blank.trimRight(line))], e.start, &f) {
			return f, true
		}
	}
	return fields{}, false
}

// matches reports whether one of the patterns matches line.
func (ps patterns) matches(line string) bool {
	_, ok := ps.match(line, extent{0, len(line)})
	return ok
}

// firstWords returns the first word of each pattern, as a list for words. One look in that set
// then rules out most lines for many patterns. No pattern may start with a placeholder.
func (ps patterns) firstWords() string {
	var list strings.Builder
	for i := range ps {
		list.WriteString(ps[i].words[0].prefix + ",")
	}
	return list.String()
}

// lazyRegexp compiles expr when it is first used, so that a program that only parses does not pay
// for it at its start and in each garbage collection.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
