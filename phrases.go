package prmeta

import (
	"fmt"
	"strings"
)

// This file reads the words that lead up to a reference. It goes backwards from it: past fillers
// like "issue", to a phrase like "part of", and on to any word that negates or hedges that.

// relationPhrases are the words before a reference that relate it.
var relationPhrases = newLexicon(map[Relation]string{
	RelFixes: gitHubKeywords + ", closing, fixing, resolving, fix for, solves",
	RelRelated: `ref, ref., refs, xref, xref., xrefs, reference, references, refer to, refers to,
		see, see also, related, related to, relates to, updates, informs, address, addresses`,
	RelPartOf: `part of, parent, towards, toward, contributes to, tracking, umbrella, partially,
		partly, partial`,
	RelDependsOn: `depends, depends on, depend on, depends upon, dependent on, blocked by,
		blocked on, requires`,
	RelReverts: "revert, reverts, reverting, revert of",
	RelCherryPicks: `cherry pick, cherry picks, pick of, picked from, cherrypick, cherrypick of,
		backport, backports, backport of, backported from`,
})

// fillerList has the words that may stand between a phrase and its reference: "fixes issue #1".
const fillerList = "pr, prs, pull, mr, issue, issues, merge, request, bug, ticket"

var (
	fillers = words(fillerList)
	// pickVerbs stand before a commit's hash, as in "Backport of 1a2b3c4 from #1".
	pickVerbs = words("backport, backports, backported, pick, picked")
	// lineLeads start a new statement, like "fixes #1" or "r? @ann", even right below a sentence.
	lineLeads = words(gitHubKeywords, "cc, r")
)

// Words before a phrase that change what it says.
var (
	negations = words("not, never, cannot, without, longer, nor, neither, doesnt, dont, wont")
	partials  = words("partially, partly, partial, part, mostly, almost, help, helps, towards, toward")
	hedges    = words("may, might, could, maybe, perhaps, possibly, probably, potentially, likely")
	// These may stand between such a word and the phrase: "not meant to fix #1".
	linkingWords = words(`fully, completely, entirely, really, actually, quite, yet, directly,
		necessarily, itself, also, to, of, be, is, will, would, should, meant, intended, going,
		supposed, a, or, fix, close, resolve`)
)

// newKeywords checks Parser.Keywords and returns them as a lexicon, or nil if there are none.
func newKeywords(keywords map[string]Relation) (*lexicon[Relation], error) {
	const longest = 100 // in bytes
	if len(keywords) == 0 {
		return nil, nil
	}
	own := new(lexicon[Relation])
	for keyword, relation := range keywords {
		phrase := strings.TrimSpace(string(wordsBefore(keyword)))
		if trimPunctuation(phrase) == "" || len(phrase) > longest {
			return nil, fieldError("Keywords", keyword, `a word or a short phrase, like "zamyka"`)
		}
		known := len(own.phrases)
		value := own.add(phrase)
		if len(own.phrases) == known && *value != relation {
			return nil, fmt.Errorf("prmeta: Parser.Keywords gives two relations to spellings of %s",
				quote(keyword))
		}
		*value = relation
	}
	return own, nil
}

// relationBefore returns the relation that text gives to a reference after it.
func (s *settings) relationBefore(text string) Relation {
	const escapedBreak = `\n` // a script wrote `Done.\nFixes #1` and meant a line break
	if i := strings.LastIndex(text, escapedBreak); i >= 0 && isCapitalised(text[i+len(escapedBreak):]) {
		text = text[i+len(escapedBreak):]
	}
	lead := wordsBefore(text)
	phrase := lead.withoutFillers()
	if relation, ok := s.ownRelation(lead, phrase); ok {
		return relation
	}
	before := phrase
	last := before.next()
	if relation, start, ok := relationPhrases.suffix(string(phrase)); ok {
		return qualifyRelation(relation, last, phrase[:start])
	}
	switch {
	case s.forge.keywords.has(last):
		return qualifyRelation(RelFixes, last, before)
	case last == "For" && before.atLineStart(): // the Go project's way to link without closing
		return RelRelated
	case equalFold(last, "from") && leadingHash(before.next()) != "" && before.hasNear(pickVerbs, 2):
		return RelCherryPicks
	}
	return RelMention
}

// ownRelation returns the relation of the first of leads that ends in one of Parser.Keywords, and
// reports whether any does.
func (s *settings) ownRelation(leads ...backwardWords) (Relation, bool) {
	if s.ownKeywords == nil {
		return RelMention, false
	}
	for _, lead := range leads {
		relation, start, ok := s.ownKeywords.suffix(string(lead))
		if !ok {
			continue
		}
		if before := lead[:start]; !before.atLineStart() && isNegation(before.next()) {
			return RelMention, true
		}
		return relation, true
	}
	return RelMention, false
}

// qualifyRelation returns a phrase's relation as the words before it change it: "does not fix"
// is a mention, "partly fixes" a part, and "might fix" related. Last is the phrase's last word.
func qualifyRelation(relation Relation, last string, before backwardWords) Relation {
	if before.atLineStart() && isCapitalised(last) {
		return relation // a new sentence, whatever the line above ends with
	}
	isFix := relation == RelFixes
	isRemark := isFix && !isOwnClaim(last, before)
	word := before.next()
	for linkingWords.has(word) {
		word = before.next()
	}
	switch {
	case partials.has(word) && (isFix || hasPrefixFold(last, "address")):
		return RelPartOf
	case isFix && hedges.has(word):
		return RelRelated
	case isRemark, isNegation(word):
		return RelMention
	}
	return relation
}

func isNegation(word string) bool {
	return negations.has(word) || hasSuffixFold(word, "n't") || hasSuffixFold(word, "n’t")
}

// Words that tell this change's claim from a remark about another.
var (
	// After these, "fixing" is a claim: "thus fixing #1".
	beforeOwnGerund = words("is, also, and, thus, thereby, pr")
	// After these, "a fix for" is one: "adds a fix for #1".
	beforeOwnFix = words("bug, adds, add, contains, includes, provides, implements, as")
	// After these a keyword is an adjective: "the closed #1".
	beforeAdjective = words(`the, a, now, already, previously, supersedes, no, of, from, to, in, on,
		for, with`)
	emptySubjects = words("nothing")
	people        = words("we, i, you, they")
	conditions    = words("once, until, when, after, before, if, unless")
	futureVerbs   = words("will, can")
	laterChanges  = words("follow, followup, later, future, next, separate, another")
)

// isOwnClaim reports whether a keyword after these words says what this change does, as
// opposed to another or a later one.
func isOwnClaim(keyword string, before backwardWords) bool {
	const longestSubject = 4 // words, as in "nothing in this branch resolves #1"
	if before.hasNear(emptySubjects, longestSubject) {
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
	case people.has(word): // "once we fix #1"
		return !conditions.has(before.next())
	case futureVerbs.has(word): // "a later change will fix #1"
		return !before.hasNear(laterChanges, 3)
	default: // "the fix #1"
		return !equalFold(word, "the")
	}
}

// isOwnFix tells "adds a fix for #1" from "the fix for #1", given the word before "fix".
func isOwnFix(word string, before backwardWords) bool {
	if equalFold(word, "a") {
		word = before.next()
	}
	if equalFold(word, "is") {
		return !equalFold(before.next(), "there")
	}
	return word == "" || beforeOwnFix.has(word)
}

// A backwardWords reads the words of a clause from its last to its first. Its value is the text
// that is not yet read.
type backwardWords string

// wordsBefore returns the words that lead up to a reference after text.
func wordsBefore(text string) backwardWords {
	return backwardWords(strings.TrimRightFunc(text, isLeadIn))
}

// isLeadIn reports whether r may stand between a phrase and its reference, as in
// "**Fixes**: - #1" or the template's "Fixes # URL".
func isLeadIn(r rune) bool {
	return isPunctuation(r) && (isGap(r) || strings.ContainsRune(`:：-–—#*_\`, r))
}

// next reads one more word. It returns "" at punctuation, where the clause starts.
func (w *backwardWords) next() string {
	text := (space | emphasis | hyphen).trimRight(string(*w))
	start := alnum.skipBack(text, len(text))
	head := strings.TrimRight(text[:start], "'’")
	if start < len(text) && letter.at(head, len(head)-1) { // "doesn't" is one word
		start = alnum.skipBack(text, len(head))
	}
	if !startsWord(text, start) {
		start = len(text)
	}
	*w = backwardWords(text[:start])
	return text[start:]
}

// withoutFillers returns w without the fillers that it ends in. "The" goes with the filler after
// it, so "Fixes: the issue" gives "Fixes".
func (w backwardWords) withoutFillers() backwardWords {
	for n := 0; ; n++ {
		rest := w
		word := rest.next()
		if !fillers.has(word) && (n == 0 || !equalFold(word, "the")) {
			return w
		}
		w = backwardWords((space | emphasis | hyphen | colon).trimRight(string(rest)))
	}
}

// hasNear reports whether one of the next n words is in set.
func (w backwardWords) hasNear(set *wordSet, n int) bool {
	for range n {
		if set.has(w.next()) {
			return true
		}
	}
	return false
}

// atLineStart reports whether the last word read is the first of its line.
func (w backwardWords) atLineStart() bool {
	return inColumn0(string(w), blank.skipBack(string(w), len(w)))
}
