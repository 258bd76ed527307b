package prmeta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file tells a heading's topic from its words. It cuts the heading into words, and returns
// the topic of the first rule in languages.go that they fit.

// topicOfWords returns the topic in the first language that knows the heading.
func topicOfWords(heading string, maxSpare int) (t topic) {
	words := appendHeadingWords(make([]headingWord, 0, 8), heading)
	for i := range int16(len(languages)) {
		if i != english && !slices.ContainsFunc(words, func(w headingWord) bool { return w.isOnlyIn(i) }) {
			continue // a word like "Reviewer", which French shares, is read as English
		}
		if next := topicIn(i, words, maxSpare); next.known() || t.strength == strengthUnknown {
			t = next
		}
		if t.known() {
			break
		}
	}
	return t
}

// topicIn returns the topic of the words in one language. A heading may have several subjects,
// like "Screenshots or notes", and the first that has a topic decides. The exceptions are a
// later formality, and a description after a reason, as in "Background & approach".
func topicIn(language int16, words []headingWord, maxSpare int) (t topic) {
	for start, end := 0, 0; start < len(words); start = end + 1 {
		end = start
		for end < len(words) && !words[end].isMark && !words[end].is(inConjunctions, language, 0) {
			end++
		}
		if end == start {
			continue
		}
		switch next := topicOfSubject(language, words[start:end], maxSpare); {
		case !t.known() && next.strength > strengthUnknown, next == topicFormality:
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
			isCandidate := u.language == language && u.in == inFirst
			if isCandidate && u.rule < best && fits(u, words, words[i].caseless, maxSpare) {
				best, t = u.rule, rules[u.rule].topic
			}
		}
	}
	return t
}

// fits reports whether the words of a heading satisfy a rule. One of them is in the rule's
// first list, as first records, so what is left to check is the second list and the number of
// spare words.
//
// A heading like "测试 Tests" says the same in two scripts. So words without case count as spare
// only if caseless is set, which means that the first word is one of them.
func fits(first wordUse, words []headingWord, caseless bool, maxSpare int) bool {
	rule := &languages[first.language].headings[first.rule]
	isExpected := func(u wordUse) bool {
		if u.in == inPlain {
			return u.language == first.language || u.language == english // like "PR"
		}
		return u.in != inConjunctions && u.language == first.language && u.rule == first.rule
	}
	hasSecond, spare := rule.second == "", 0
	for i := range words {
		w := &words[i]
		hasSecond = hasSecond || w.is(inSecond, first.language, first.rule)
		if (caseless || !w.caseless) && !slices.ContainsFunc(w.uses, isExpected) {
			spare++
		}
	}
	return hasSecond && spare <= min(rule.spare, maxSpare)
}

// A headingWord is a word of a heading, or a mark like "/" or "&" between two of its subjects.
type headingWord struct {
	uses     []wordUse
	isMark   bool
	caseless bool // it is in a script without case, like Chinese
}

func (w *headingWord) is(in wordList, language, rule int16) bool {
	return slices.Contains(w.uses, wordUse{language, rule, in})
}

// isOnlyIn reports whether w is a word of the language, and not of English.
func (w *headingWord) isOnlyIn(language int16) bool {
	isIn := func(u wordUse) bool { return u.language == language }
	return slices.ContainsFunc(w.uses, isIn) && w.uses[0].language != english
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
		case digit.at(s, pos) && blank.at(s, pos-1) && len(words) > 0: // a spare word, as in "Bug 1"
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

// A wordUse is one list that a word is in.
type wordUse struct {
	language int16
	rule     int16 // 0 for the lists of the language itself
	in       wordList
}

// A wordList names one of the lists of a language or of a headingRule.
type wordList uint8

const (
	inPlain wordList = iota
	inConjunctions
	inFirst
	inSecond
	inAlso
)

// headingWords gives the lists that each word is in, so that a word is looked up once and not
// once for each rule.
var headingWords = lazyLexicon(indexHeadingWords)

func indexHeadingWords(table *lexicon[[]wordUse]) {
	add := func(list string, language, rule int, in wordList) {
		for word := range strings.FieldsSeq(list) {
			uses := table.add(word)
			*uses = append(*uses, wordUse{int16(language), int16(rule), in})
		}
	}
	for i, l := range languages {
		add(l.plain, i, 0, inPlain)
		add(l.conjunctions, i, 0, inConjunctions)
		for j, rule := range l.headings {
			add(rule.first, i, j, inFirst)
			add(rule.second, i, j, inSecond)
			add(rule.also, i, j, inAlso)
		}
	}
}
