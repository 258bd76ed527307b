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
	for language := range int16(len(languages)) {
		isOwnWord := func(w headingWord) bool { return w.isOnlyIn(language) }
		if language != english && !slices.ContainsFunc(words, isOwnWord) {
			continue // a word like "Reviewer", which French shares, is read as English
		}
		next := topicIn(language, words, maxSpare)
		if next.known() {
			return next
		}
		if t.strength == strengthUnknown {
			t = next
		}
	}
	return t
}

// topicIn returns the topic of the words in one language. A heading may have several subjects,
// like "Screenshots or notes", and the first that has a topic decides. The exception is a
// description after a reason, as in "Background & approach".
func topicIn(language int16, words []headingWord, maxSpare int) (t topic) {
	start := 0
	for end := range len(words) + 1 {
		if end < len(words) && !words[end].endsSubject(language) {
			continue
		}
		subject := words[start:end]
		start = end + 1
		if len(subject) == 0 {
			continue
		}
		switch next := topicOfSubject(language, subject, maxSpare); {
		case !t.known() && next.strength > strengthUnknown:
			t = next
		case t.kind == SectionWhy && next.kind == SectionWhat:
			t = common(SectionWhat)
		}
		maxSpare = min(maxSpare, 2) // a later subject counts only if it is short
	}
	return t
}

// endsSubject reports whether w is a mark like "/" or a word like "and".
func (w *headingWord) endsSubject(language int16) bool {
	return w.isMark || w.is(inConjunctions, language, 0)
}

// topicOfSubject returns the topic of the language's first rule that fits the words.
func topicOfSubject(language int16, words []headingWord, maxSpare int) (t topic) {
	if len(words) > maxHeadingWords {
		return t
	}
	rules := languages[language].headings
	best := int16(len(rules))
	for _, w := range words {
		for _, u := range w.uses {
			isCandidate := u.language == language && u.in == inFirst && u.rule < best
			if isCandidate && fits(u, words, w.caseless, maxSpare) {
				best = u.rule
				t = rules[best].topic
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
	hasSecond := rule.second == ""
	spare := 0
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
	for pos := 0; pos < len(s) && len(words) < enough; {
		r, size := utf8.DecodeRuneInString(s[pos:])
		end := pos + size
		switch {
		case r == ' ': // the commonest case needs none of the tests below
		case r == '`' || unicode.IsLetter(r):
			uses, length := headingWords.prefix(s[pos:])
			end = pos + length
			if length == 0 {
				end = unknownWordEnd(s, pos)
			}
			words = append(words, headingWord{uses: uses, caseless: isCaseless(r)})
		case digit.at(s, pos) && blank.at(s, pos-1) && len(words) > 0: // a spare word, as in "Bug 1"
			words = append(words, headingWord{})
			end = digit.skip(s, pos)
		case r == '(', r == '（', r == '[' && hasPrefixFold(s[end:], "optional"):
			length := strings.IndexAny(s[end:], ")]）")
			if length < 0 {
				return words
			}
			end += length
		case shortcodeEnd(s, pos) > pos:
			end = shortcodeEnd(s, pos)
		case strings.ContainsRune("/&,?+|:—–、，：？・／", r), r == '-' && blank.at(s, end):
			words = append(words, headingWord{isMark: true})
		}
		pos = end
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
