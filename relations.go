package prmeta

import (
	"strings"
)

// A relater gives each reference its relation: from the words before it, from
// the list it is in, or from the line that leads into that list.
type relater struct {
	*state
	// lead is the relation that the list reaching down to the line before
	// belowLead took from the line above it.
	lead      Relation
	belowLead int
}

// relateParagraph relates refs[from:], which are in the paragraph that starts at
// line first.
func (rl *relater) relateParagraph(first, from int) {
	line, floor := first, rl.lines[first].text
	for i := from; i < len(rl.refs); i++ {
		r := &rl.refs[i]
		for rl.lines[line].end <= r.start {
			line++
		}
		before := rl.live[floor:r.start]
		opensLine := floor <= rl.lines[line].text && rl.opensLine(line, r.start)
		switch {
		case rl.inAside(r.start):
		case i > from && isListGap(before):
			if r.listed = rl.continuesList(i, line, before); r.listed {
				r.relation = rl.refs[i-1].relation
			}
		case opensLine && !rl.isWrapped(line):
			r.relation = rl.relationFromAbove(i, line)
			rl.lead, rl.belowLead = r.relation, rl.paragraphEnd(line)
		default:
			r.relation = rl.forge.relationBefore(before)
		}
		floor = r.end
	}
	// An afterthought is about its own reference, not those listed after it.
	for i := from; i < len(rl.refs); i++ {
		if r := &rl.refs[i]; r.relation == RelFixes {
			r.relation = afterthought(rl.live[r.end:])
		}
	}
}

// paragraphEnd returns the line after the given one and its wrapped lines.
func (rl *relater) paragraphEnd(line int) int {
	if line < rl.belowLead {
		return rl.belowLead
	}
	for line++; line < len(rl.lines) && rl.joined(line); {
		line++
	}
	return line
}

// opensLine reports whether no word comes before pos on the line, but for a
// heading or a check box.
func (rl *relater) opensLine(line, pos int) bool {
	start := rl.lines[line].text
	if h := rl.headingAt(line); h != nil && h.body <= pos {
		start = h.body
	}
	before := rl.live[start:pos]
	if _, ok := parseCheckbox(before); ok {
		before = before[checkboxLen:]
	}
	return strings.TrimLeftFunc(before, isLeadIn) == ""
}

// isWrapped reports whether the line carries on a sentence that the line above
// broke off in the middle.
func (rl *relater) isWrapped(line int) bool {
	if !rl.joined(line) {
		return false
	}
	above := &rl.lines[line-1]
	h := rl.headingAt(line - 1)
	return classOf[rl.lastByte(above)]&letter != 0 && (h == nil || h.body < above.end)
}

// continuesList reports whether the i'th reference, which only gap separates
// from the one before, is listed with it.
func (rl *relater) continuesList(i, line int, gap string) bool {
	if strings.Contains(gap, "\n") && strings.Trim(gap, " \t\n") == "" {
		return rl.standsAlone(i, line)
	}
	return !startsClause(rl.live[rl.refs[i].end:])
}

// standsAlone reports whether the line holds only references from the i'th on,
// and perhaps a remark in parentheses.
func (rl *relater) standsAlone(i, line int) bool {
	end := rl.lines[line].end
	for i+1 < len(rl.refs) && rl.refs[i+1].start < end && isListGap(rl.live[rl.refs[i].end:rl.refs[i+1].start]) {
		i++
	}
	rest := strings.TrimSpace(rl.live[min(rl.refs[i].end, end):end])
	return strings.HasPrefix(rest, "(") || strings.TrimFunc(rest, isPunctuation) == ""
}

// relationFromAbove relates the i'th reference, which opens its line, by the
// heading that it answers or the line that leads into it, such as "Fixes:".
func (rl *relater) relationFromAbove(i, line int) Relation {
	l, alone := &rl.lines[line], rl.standsAlone(i, line)
	if h := rl.headingAt(line); h != nil {
		if h.body > rl.refs[i].start || !alone && h.kind == SectionIssues {
			return RelMention
		}
		return rl.forge.relationBefore(h.title.of(rl.live))
	}
	if line == 0 || !alone && !l.item {
		return RelMention
	}
	above, h := &rl.lines[line-1], rl.headingAt(line-1)
	text := strings.TrimSpace(above.content().of(rl.live))
	switch {
	case line == rl.belowLead:
		return rl.lead
	case h != nil && h.body >= above.content().trim(rl.live).end:
		if alone || h.kind == SectionIssues || h.style.isLabel() {
			return rl.forge.relationBefore(h.title.of(rl.live))
		}
	case leadsIntoList(above, text):
		return rl.forge.relationBefore(text)
	}
	return RelMention
}

// leadsIntoList reports whether the line l, whose text is given, waits for
// references below it, as "Fixes:", a lone "Fixes" and the template's "Fixes #" do.
func leadsIntoList(l *line, text string) bool {
	if l.kind != kindProse || l.quoted || l.role == roleCommand {
		return false
	}
	return strings.HasSuffix(text, ":") || l.role != roleTitle && (strings.HasSuffix(text, "#") || letter.all(text))
}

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
