package prmeta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file tells what a heading is about.

// topics are a project's own headings, by headingKey. The nil value knows only the
// built-in ones.
type topics map[string]SectionKind

// of returns the topic of a heading that may have maxSpare unexpected words.
func (own topics) of(heading string, maxSpare int) topic {
	t, isExact := own.exact(heading)
	if !isExact {
		t = topicOfWords(heading, maxSpare)
	}
	if t.kind == SectionReleaseNote && !isExact {
		t.asks = strings.ContainsAny(heading, "?？") || t.asks && !noteNames.occursIn(heading)
	}
	return t
}

// exact returns the topic of a heading that is known as a whole.
func (own topics) exact(heading string) (topic, bool) {
	key := appendHeadingKey(make([]byte, 0, 96), heading)
	if kind, ok := own[string(key)]; ok {
		return always(kind), true
	}
	t, ok := exactTopics[string(key)]
	return t, ok
}

var exactTopics = func() map[string]topic {
	table := map[string]topic{}
	for t, headings := range exactHeadings {
		for _, h := range headings {
			table[headingKey(h)] = t
		}
	}
	return table
}()

// headingKey returns the letters and digits of heading, in lower case, less shortcodes and
// anything in parentheses: "(s)" and "(optional)" change nothing.
func headingKey(heading string) string { return string(appendHeadingKey(nil, heading)) }

func appendHeadingKey(key []byte, heading string) []byte {
	inParens, from := false, 0
	for i, r := range heading {
		switch {
		case alnum.has(heading[i]):
			if !inParens && i >= from {
				key = append(key, byte(r)|lowerBit)
			}
		case r == ' ':
		case r == '(', r == '（':
			inParens = true
		case r == ')', r == '）':
			inParens = false
		case inParens || i < from:
		case r == ':':
			from = shortcodeEnd(heading, i)
		case r >= utf8.RuneSelf && !isPunctuation(r):
			key = utf8.AppendRune(key, foldCase(r))
		}
	}
	return key
}

// A use is what a word is to one language, or to one of its rules.
type use struct {
	language int16
	rule     int16 // for the parts from usedFirst on
	part     usePart
}

type usePart uint8

const (
	usedPlain usePart = iota
	usedJoining
	usedFirst
	usedSecond
	usedAlso
)

// headingWords has the uses of each word of each language.
var headingWords = indexHeadingWords()

func indexHeadingWords() *lexicon[[]use] {
	table := new(lexicon[[]use])
	add := func(list string, language, rule int, part usePart) {
		for word := range strings.FieldsSeq(list) {
			uses := table.add(word)
			*uses = append(*uses, use{int16(language), int16(rule), part})
		}
	}
	for i, l := range languages {
		add(l.plain, i, 0, usedPlain)
		add(l.conjunctions, i, 0, usedJoining)
		for j, rule := range l.headings {
			add(rule.first, i, j, usedFirst)
			add(rule.second, i, j, usedSecond)
			add(rule.also, i, j, usedAlso)
		}
	}
	return table
}

// A headingWord is a word of a heading, or a mark that ends one of its subjects.
type headingWord struct {
	uses     []use
	isMark   bool
	caseless bool // beside words of another script, it is their translation
}

func (w *headingWord) is(part usePart, language, rule int16) bool {
	return slices.Contains(w.uses, use{language, rule, part})
}

const english = 0 // its index in languages

// isOnlyIn reports whether w is a word of the language, and not of English.
func (w *headingWord) isOnlyIn(language int16) bool {
	isIn := func(u use) bool { return u.language == language }
	return slices.ContainsFunc(w.uses, isIn) && w.uses[0].language != english
}

// topicOfWords returns the topic in the first language that knows the heading.
func topicOfWords(heading string, maxSpare int) (t topic) {
	words := appendHeadingWords(make([]headingWord, 0, 8), heading)
	for i := range int16(len(languages)) {
		if i != english && !slices.ContainsFunc(words, func(w headingWord) bool { return w.isOnlyIn(i) }) {
			continue // "Reviewer" is French too, but English has the say
		}
		if next := topicIn(i, words, maxSpare); next.known() || t.rank == rankUnknown {
			t = next
		}
		if t.known() {
			break
		}
	}
	return t
}

// topicIn returns the topic of the first subject that has one, as in "Screenshots or notes",
// unless a later subject says that it is the description.
func topicIn(language int16, words []headingWord, maxSpare int) (t topic) {
	for start, end := 0, 0; start < len(words); start = end + 1 {
		end = start
		for end < len(words) && !words[end].isMark && !words[end].is(usedJoining, language, 0) {
			end++
		}
		if end == start {
			continue
		}
		switch next := topicOfSubject(language, words[start:end], maxSpare); {
		case !t.known() && next.rank > rankUnknown, next == topicFormality:
			t = next
		case t.kind == SectionWhy && next.kind == SectionWhat:
			t = common(SectionWhat)
		}
		maxSpare = min(maxSpare, 2)
	}
	return t
}

// topicOfSubject returns the topic of the language's first rule that fits the words.
func topicOfSubject(language int16, words []headingWord, maxSpare int) (t topic) {
	rules := languages[language].headings
	best := int16(len(rules))
	for i := 0; i < len(words) && len(words) <= maxHeadingWords; i++ {
		for _, u := range words[i].uses {
			isCandidate := u.language == language && u.part == usedFirst
			if isCandidate && u.rule < best && fits(u, words, words[i].caseless, maxSpare) {
				best, t = u.rule, rules[u.rule].topic
			}
		}
	}
	return t
}

// fits reports whether the rule that one of the words is the first of fits them all. In a
// language that has case, it passes over words that have none.
func fits(first use, words []headingWord, caseless bool, maxSpare int) bool {
	rule := &languages[first.language].headings[first.rule]
	isExpected := func(u use) bool {
		if u.part == usedPlain {
			return u.language == first.language || u.language == english // like "PR"
		}
		return u.part != usedJoining && u.language == first.language && u.rule == first.rule
	}
	hasSecond, spare := rule.second == "", 0
	for i := range words {
		w := &words[i]
		hasSecond = hasSecond || w.is(usedSecond, first.language, first.rule)
		if (caseless || !w.caseless) && !slices.ContainsFunc(w.uses, isExpected) {
			spare++
		}
	}
	return hasSecond && spare <= min(rule.spare, maxSpare)
}

// appendHeadingWords appends the words of s. It passes over emoji, the numbering before them
// and remarks in brackets.
func appendHeadingWords(words []headingWord, s string) []headingWord {
	const enough = 4 * maxHeadingWords
	for pos, end := 0, 0; pos < len(s) && len(words) < enough; pos = end {
		r, size := utf8.DecodeRuneInString(s[pos:])
		switch end = pos + size; {
		case r == ' ':
		case r == '`' || unicode.IsLetter(r):
			uses, length := headingWords.prefix(s[pos:])
			if end = pos + length; length == 0 {
				end = unknownWordEnd(s, pos)
			}
			words = append(words, headingWord{uses: uses, caseless: isCaseless(r)})
		case digit.at(s, pos) && blank.at(s, pos-1) && len(words) > 0: // "Bug 1" is one of several
			words, end = append(words, headingWord{}), digit.skip(s, pos)
		case r == '(', r == '（', r == '[' && hasPrefixFold(s[end:], "optional"):
			if length := strings.IndexAny(s[end:], ")]）"); length >= 0 {
				end += length
			} else {
				end = len(s)
			}
		case shortcodeEnd(s, pos) > pos:
			end = shortcodeEnd(s, pos)
		case strings.ContainsRune("/&,?+|:—–、，：？・／", r), r == '-' && blank.at(s, end):
			words = append(words, headingWord{isMark: true})
		}
	}
	return words
}

// unknownWordEnd returns the end of the word, or of the code, that starts at pos. In a script
// with no spaces, that is after two letters or before a known word.
func unknownWordEnd(s string, pos int) int {
	first, size := utf8.DecodeRuneInString(s[pos:])
	if isCaseless(first) {
		next, more := utf8.DecodeRuneInString(s[pos+size:])
		if isCaseless(next) && !headingWords.opens(s[pos+size:]) {
			size += more
		}
		return pos + size
	}
	rest := strings.TrimLeftFunc(s[runEnd(s, pos+size-1):], continuesWord)
	return len(s) - len(rest)
}

// hasWords reports whether text has a word that would count in a heading.
func hasWords(text string) bool {
	words := appendHeadingWords(nil, text)
	return len(words) > 0 && !words[0].isMark
}
