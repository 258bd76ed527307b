package prmeta

import "strings"

// relationPhrases are the one or two words before a reference that relate it.
var relationPhrases = phraseTable(map[Relation][]string{
	RelFixes: {
		"close", "closes", "closed", "closing", "fix", "fixes", "fixed", "fixing", "fix for",
		"resolve", "resolves", "resolved", "resolving", "solves",
	},
	RelRelated: {
		"ref", "refs", "xref", "xrefs", "reference", "references", "refer to", "refers to", "see", "see also",
		"related", "related to", "relates to", "updates", "informs", "address", "addresses",
	},
	RelPartOf:    {"part of", "parent", "towards", "toward", "contributes to", "tracking", "umbrella", "partially", "partly"},
	RelDependsOn: {"depends", "depends on", "depend on", "depends upon", "dependent on", "blocked by", "blocked on", "requires"},
	RelReverts:   {"revert", "reverts", "reverting", "revert of"},
	RelCherryPicks: {
		"cherry pick", "cherry picks", "pick of", "picked from", "cherrypick", "cherrypick of",
		"backport", "backports", "backport of", "backported from",
	},
})

func phraseTable(rows map[Relation][]string) map[string]Relation {
	table := map[string]Relation{}
	for relation, phrases := range rows {
		for _, phrase := range phrases {
			table[phrase] = relation
		}
	}
	return table
}

// Words that change what a phrase after them says, and words that may stand
// between the two.
var (
	negations = []string{"not", "never", "cannot", "without", "longer", "nor", "neither", "doesnt", "dont", "wont"}
	partials  = []string{"partially", "partly", "partial", "part", "mostly", "almost", "help", "helps", "towards", "toward"}
	hedges    = []string{"may", "might", "could", "maybe", "perhaps", "possibly", "probably", "potentially"}
	linking   = []string{
		"fully", "completely", "entirely", "really", "actually", "quite", "yet", "directly", "necessarily", "itself",
		"also", "to", "of", "be", "is", "will", "would", "should", "meant", "intended", "going", "supposed", "a", "or",
		"fix", "close", "resolve",
	}
	// fillers may stand between a phrase and its reference.
	fillers = []string{"issue", "issues", "pr", "prs", "pull", "merge", "request", "mr", "bug", "ticket"}
)

// A wordsBack reads the words of a clause from its end.
type wordsBack struct {
	text string
	// lineStart reports that the last word read is the first of its line.
	lineStart bool
}

// next returns the word before those read so far, or "" at punctuation.
func (w *wordsBack) next() string {
	text := w.text[:(space|star|underscore|hyphen).skipBack(w.text, len(w.text))]
	start := len(text)
	for {
		start = alnum.skipBack(text, start)
		head := strings.TrimSuffix(strings.TrimSuffix(text[:start], "'"), "’")
		if len(head) == start || start == len(text) || !letter.at(head, len(head)-1) {
			break
		}
		start = len(head) // an apostrophe, as in "doesn't"
	}
	if !startsWord(text, start) {
		start = len(text)
	}
	w.text = text[:start]
	before := blank.skipBack(text, start)
	w.lineStart = before == 0 || text[before-1] == '\n'
	return text[start:]
}

// isLeadIn reports whether r may stand between a phrase and its reference, as in
// "**Fixes**: - #1" or the template's "Fixes # URL".
func isLeadIn(r rune) bool {
	return isGap(r) || strings.ContainsRune(":：-–—#*_", r)
}

// relationBefore returns the relation that text gives to a reference after it.
func (f *forge) relationBefore(text string) Relation {
	words := wordsBack{text: strings.TrimRightFunc(text, isLeadIn)}
	if hasSuffixFold(words.text, "ref.") {
		words.text = words.text[:len(words.text)-1]
	}
	last := words.next()
	for n := 0; n < 3 && (oneOf(last, fillers...) || n > 0 && oneOf(last, "the")); n++ {
		last = words.next()
	}
	if last == "" {
		return RelMention
	}
	if last == "For" && words.lineStart { // the Go project's way to link without closing
		return RelRelated
	}
	afterOne := words
	if relation, ok := lookUpPhrase(words.next(), last); ok {
		return qualify(relation, last, words)
	}
	if relation, ok := lookUpPhrase("", last); ok {
		return qualify(relation, last, afterOne)
	}
	if oneOf(last, f.keywords...) {
		return qualify(RelFixes, last, afterOne)
	}
	return RelMention
}

func lookUpPhrase(first, second string) (Relation, bool) {
	var buf [24]byte
	if len(first)+len(second) >= len(buf) {
		return "", false
	}
	key := buf[:0]
	if first != "" {
		key = append(append(key, first...), ' ')
	}
	key = append(key, second...)
	for i, c := range key {
		key[i] = lower(c)
	}
	relation, ok := relationPhrases[string(key)]
	return relation, ok
}

// qualify returns what becomes of the relation of a phrase that ends in last,
// given the words before the phrase.
func qualify(relation Relation, last string, before wordsBack) Relation {
	if before.lineStart && isCapitalised(last) {
		return relation // a new sentence, whatever the line above ends with
	}
	word := before.next()
	// "while fixing #1" and "the fix for #1" are about another change.
	aboutAnother := hasSuffixFold(last, "ing") && word != "" && !oneOf(word, "is", "also", "and", "thus", "pr") ||
		oneOf(last, "for") && word != "" && !oneOf(word, "a", "is", "bug")
	for n := 0; n < 4 && oneOf(word, linking...); n++ {
		word = before.next()
	}
	switch {
	case oneOf(word, negations...) || hasSuffixFold(word, "n't") || hasSuffixFold(word, "n’t"):
		return RelMention
	case oneOf(word, partials...) && (relation == RelFixes || hasPrefixFold(last, "address")):
		return RelPartOf
	case relation == RelFixes && oneOf(word, hedges...):
		return RelRelated
	case relation == RelFixes && aboutAnother:
		return RelMention
	}
	return relation
}

// afterthought returns what becomes of a fix that text follows, as in
// "Fixes #1 (partially)" or "fixes #1, probably?".
func afterthought(text string) Relation {
	text = strings.TrimPrefix(text[(blank|comma).skip(text, 0):], "(")
	text, _ = cutPrefixFold(text, "at least ")
	text, _ = cutPrefixFold(text, "in ")
	end := letter.skip(text, 0)
	switch word, endsClause := text[:end], !letter.at(text, blank.skip(text, end)); {
	case endsClause && oneOf(word, "partially", "partly", "partial", "part", "mostly"):
		return RelPartOf
	case endsClause && oneOf(word, hedges...):
		return RelRelated
	}
	return RelFixes
}

// isListGap reports whether text only separates two references of a list.
func isListGap(text string) bool {
	for text != "" {
		text = strings.TrimLeft(text, " \t\n,&/+*")
		end := letter.skip(text, 0)
		if end == 0 && text != "" || end > 0 && !oneOf(text[:end], "and", "also", "issue", "issues", "pr") {
			return false
		}
		text = text[end:]
	}
	return true
}

// startsClause reports whether text makes the reference before it the subject of
// a new clause, as in "Fixes #1, #2 is next".
func startsClause(text string) bool {
	start := blank.skip(text, 0)
	return oneOf(text[start:letter.skip(text, start)],
		"is", "isn", "was", "will", "has", "needs", "remains", "stays", "should", "can", "does", "still", "tracks")
}
