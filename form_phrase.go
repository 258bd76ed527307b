package prmeta

import (
	"strings"
	"unicode/utf8"
)

// This file tells what the words around a reference say of it.

// A wordsBack reads the words of a clause from its end. Its value is the text not yet read.
type wordsBack string

// wordsBefore returns the words that lead up to a reference after text.
func wordsBefore(text string) wordsBack { return wordsBack(strings.TrimRightFunc(text, isLeadIn)) }

// isLeadIn reports whether r may stand between a phrase and its reference, as in
// "**Fixes**: - #1" or the template's "Fixes # URL".
func isLeadIn(r rune) bool {
	return isPunctuation(r) && (isGap(r) || strings.ContainsRune(`:：-–—#*_\`, r))
}

// next returns the word before those read so far, or "" at punctuation.
func (w *wordsBack) next() string {
	text := (space | emphasis | hyphen).trimRight(string(*w))
	start := alnum.skipBack(text, len(text))
	for start < len(text) { // past an apostrophe, as in "doesn't"
		head := strings.TrimSuffix(strings.TrimSuffix(text[:start], "'"), "’")
		if len(head) == start || !letter.at(head, len(head)-1) {
			break
		}
		start = alnum.skipBack(text, len(head))
	}
	if !startsWord(text, start) {
		start = len(text)
	}
	*w = wordsBack(text[:start])
	return text[start:]
}

// atLineStart reports whether the last word read is the first of its line.
func (w wordsBack) atLineStart() bool {
	return inColumn0(string(w), blank.skipBack(string(w), len(w)))
}

// endsInPick reports whether the next words are like "Backport 1a2b3c4".
func (w wordsBack) endsInPick() bool {
	if leadingHash(w.next()) == "" {
		return false
	}
	word := w.next()
	if pickLinks.has(word) {
		word = w.next()
	}
	return pickVerbs.has(word)
}

// A phrasebook is the words that relate a reference, beside relationPhrases.
type phrasebook struct {
	own      *lexicon[Relation] // the project's, or nil
	keywords *wordSet           // the forge's
}

// relationBefore returns the relation that text gives to a reference after it.
func (b phrasebook) relationBefore(text string) Relation {
	const mostFillers = 3
	if i := strings.LastIndex(text, `\n`); i >= 0 && isCapitalised(text[i+len(`\n`):]) {
		text = text[i+len(`\n`):] // a script meant a line break
	}
	words := wordsBefore(text)
	if relation, ok := b.ownRelation(words); ok {
		return relation
	}
	if hasSuffixFold(string(words), "ref.") {
		words = words[:len(words)-len(".")]
	}
	last := words.next()
	for n := 0; n < mostFillers && isFiller(last, n); n++ {
		words = wordsBack(strings.TrimSuffix(strings.TrimRight(string(words), " "), ":"))
		last = words.next()
	}
	switch {
	case last == "":
		return RelMention
	case equalFold(last, "from") && words.endsInPick():
		return RelCherryPicks
	case last == "For" && words.atLineStart(): // the Go project's way to link without closing
		return RelRelated
	}
	if relation, start, ok := relationPhrases.suffix(text[:len(words)+len(last)]); ok {
		return qualify(relation, last, wordsBack(text[:start]))
	}
	if b.keywords.has(last) {
		return qualify(RelFixes, last, words)
	}
	return RelMention
}

// ownRelation returns the relation of the project's own phrase, if words end in one or in one
// and a filler.
func (b phrasebook) ownRelation(words wordsBack) (Relation, bool) {
	if b.own == nil {
		return RelMention, false
	}
	relation, start, ok := b.own.suffix(string(words))
	if rest := words; !ok && fillers.has(rest.next()) {
		words = wordsBefore(string(rest))
		relation, start, ok = b.own.suffix(string(words))
	}
	if before := words[:start]; !before.atLineStart() && isNegation(before.next()) {
		return RelMention, ok
	}
	return relation, ok
}

func isNegation(word string) bool {
	return negations.has(word) || hasSuffixFold(word, "n't") || hasSuffixFold(word, "n’t")
}

// isFiller reports whether word may stand between a phrase and n more fillers, as both do in
// "fixes the issue #1".
func isFiller(word string, n int) bool { return fillers.has(word) || n > 0 && equalFold(word, "the") }

// qualify returns what becomes of the relation of a phrase that ends in last,
// given the words before the phrase.
func qualify(relation Relation, last string, before wordsBack) Relation {
	const mostLinking = 4
	if before.atLineStart() && isCapitalised(last) {
		return relation // a new sentence, whatever the line above ends with
	}
	claims := relation != RelFixes || isOwnClaim(last, before)
	word := before.next()
	for n := 0; n < mostLinking && linkingWords.has(word); n++ {
		word = before.next()
	}
	switch {
	case isNegation(word):
		return RelMention
	case partials.has(word) && (relation == RelFixes || hasPrefixFold(last, "address")):
		return RelPartOf
	case relation == RelFixes && hedges.has(word):
		return RelRelated
	case !claims:
		return RelMention
	}
	return relation
}

// isOwnClaim reports whether a keyword after these words says what this change does, as
// opposed to another or a later one.
func isOwnClaim(keyword string, before wordsBack) bool {
	const reachOfSubject = 4 // words, as in "nothing in this branch"
	if before.hasNear(emptySubjects, reachOfSubject) {
		return false
	}
	switch word := before.next(); {
	case word == "":
		return true
	case equalFold(word, "no"): // "no fixes #1", "no-close: #1"
		return false
	case equalFold(word, "auto"): // "it would auto-close #1"
		return hasSuffixFold(keyword, "s")
	case hasSuffixFold(keyword, "ing"): // "while fixing #1"
		return beforeOwnGerund.has(word)
	case equalFold(keyword, "for"):
		return isOwnFix(word, before)
	case hasSuffixFold(keyword, "ed"): // "the closed #1", "no issue closed: #1"
		return !beforeAdjective.has(word) && !equalFold(before.next(), "no")
	case hasSuffixFold(keyword, "es"):
		return true
	case people.has(word): // "once we fix #1"
		return !conditions.has(before.next())
	case futureVerbs.has(word): // "a later change will fix #1"
		return !before.hasNear(laterChanges, 3)
	default:
		return !equalFold(word, "the")
	}
}

// isOwnFix tells "adds a fix for #1" from "the fix for #1", given the word before "fix".
func isOwnFix(word string, before wordsBack) bool {
	if equalFold(word, "a") {
		word = before.next()
	}
	if equalFold(word, "is") {
		return !equalFold(before.next(), "there")
	}
	return word == "" || beforeOwnFix.has(word)
}

// hasNear reports whether one of the next n words is in set.
func (w wordsBack) hasNear(set *wordSet, n int) bool {
	for range n {
		if set.has(w.next()) {
			return true
		}
	}
	return false
}

// isAboutPrevious reports whether the subject of keyword is the reference before it, whose
// relation is given, as in "#140, which closed #122" and "#140 (fix for #122)".
func isAboutPrevious(previous Relation, between wordsBack, keyword string) bool {
	word := between.next()
	if pastAdverbs.has(word) {
		word = between.next()
	}
	isPast, gap := hasSuffixFold(keyword, "ed"), strings.Trim(string(between), " \n")
	switch {
	case relativeWords.has(word):
		return strings.Trim(gap, ",()") == "" && (isPast || previous == RelReverts)
	case previous == RelFixes:
		return false
	case word != "": // "#140 to fix #122"
		return equalFold(word, "to") && gap == "" && previous == RelMention
	case gap == "(":
		return equalFold(keyword, "fix")
	}
	return gap == "" && isPast && !isCapitalised(keyword)
}

// afterthought returns what becomes of a fix that text follows, as in
// "Fixes #1 (partially)", "fixes #1, probably?" or "fixes #1's second remark".
func afterthought(text string) Relation {
	if hasPrefixFold(text, "'s ") || hasPrefixFold(text, "’s ") {
		return RelMention
	}
	text = strings.TrimPrefix((blank | comma).trimLeft(text), "(")
	text, _ = cutPrefixFold(text, "at least ")
	text, _ = cutPrefixFold(text, "in ")
	word := letter.prefix(text)
	switch endsClause := !letter.at(text, blank.skip(text, len(word))); {
	case endsClause && partialAfterthoughts.has(word):
		return RelPartOf
	case endsClause && hedges.has(word):
		return RelRelated
	}
	return RelFixes
}

// isListGap reports whether text only separates two references of a list.
func isListGap(text string) bool {
	for {
		text = strings.TrimLeft(text, " \t\n,&/+*")
		word := letter.prefix(text)
		if !listWords.has(word) {
			return text == ""
		}
		text = text[len(word):]
	}
}

// startsClause reports whether text makes the reference before it the subject of
// a new clause, as in "Fixes #1, #2 is next".
func startsClause(text string) bool { return clauseVerbs.has(letter.prefix(blank.trimLeft(text))) }

// nextQuotation returns the first text in double quotation marks from pos, or else the
// end of s.
func nextQuotation(s string, pos int) extent {
	for {
		open := strings.IndexAny(s[pos:], `"“`)
		if open < 0 {
			return extent{len(s), len(s)}
		}
		_, size := utf8.DecodeRuneInString(s[pos+open:])
		if pos += open + size; !startsWord(s, pos-size) || space.at(s, pos) {
			continue
		}
		length := strings.IndexAny(s[pos:], `"”`)
		if length < 0 {
			return extent{len(s), len(s)}
		}
		return extent{pos, pos + length + 1}
	}
}
