package prmeta

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// relationPhrases are the words before a reference that relate it.
var relationPhrases = newLexicon(map[Relation]string{
	RelFixes: gitHubKeywords + ", closing, fixing, resolving, fix for, solves",
	RelRelated: `ref, refs, xref, xrefs, reference, references, refer to, refers to, see, see also,
		related, related to, relates to, updates, informs, address, addresses`,
	RelPartOf: `part of, parent, towards, toward, contributes to, tracking, umbrella, partially,
		partly, partial`,
	RelDependsOn: `depends, depends on, depend on, depends upon, dependent on, blocked by,
		blocked on, requires`,
	RelReverts: "revert, reverts, reverting, revert of",
	RelCherryPicks: `cherry pick, cherry picks, pick of, picked from, cherrypick, cherrypick of,
		backport, backports, backport of, backported from`,
})

// Words between a phrase and its reference, or between two references.
const (
	pullNounList = "pr, prs, pull, mr"
	fillerList   = pullNounList + ", issue, issues, merge, request, bug, ticket"
	// leadList has the words besides relationPhrases' that a line of only names may hold.
	leadList = fillerList + ", and, also, for, cc, fyi, r, this, the"
)

var (
	pullNouns  = words(pullNounList)                   // "fixes PR #1"
	fillers    = words(fillerList)                     // "fixes issue #1"
	issueNouns = words("issue, issues")                // GitLab's "Closes issues #1 and #2"
	listWords  = words("and, also, issue, issues, pr") // "#1 and also #2"
	pickVerbs  = words("backport, backports, backported, pick, picked")
	pickLinks  = words("of, commit") // "Backport of 1a2b3c4 from #1"

	// These may touch the "#", as in "Fixes#1". No forge links that, but its author means to.
	gluedLeads = words(gitHubKeywords, "issue, pr")
	// These open a line of their own even directly below a sentence.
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

// Words that tell this change's claim from a remark about another.
var (
	beforeOwnGerund = words("is, also, and, thus, thereby, pr")                             // "thus fixing #1"
	beforeOwnFix    = words("bug, adds, add, contains, includes, provides, implements, as") // "adds a fix for #1"
	// After these a keyword is an adjective: "the closed #1".
	beforeAdjective = words(`the, a, now, already, previously, supersedes, no, of, from, to, in, on,
		for, with`)
	emptySubjects = words("nothing") // "nothing here resolves #1"
	people        = words("we, i, you, they")
	conditions    = words("once, until, when, after, before, if, unless") // "once we fix #1"
	futureVerbs   = words("will, can")
	laterChanges  = words("follow, followup, later, future, next, separate, another")
	relativeWords = words("which, that")        // "#140, which closed #122"
	pastAdverbs   = words("also, had, already") // "#140, which also closed #122"
)

// Words after a reference.
var (
	partialAfterthoughts = words("partially, partly, partial, part, mostly") // "Fixes #1 (partly)"
	// These make the reference before them a subject: "Fixes #1, #2 is next".
	clauseVerbs = words(`is, isn, was, will, has, needs, remains, stays, should, can, does, still,
		tracks, requires, would, means, takes`)
)

// A relater gives each reference its relation: from the words before it, from
// the list it is in, or from the line that leads into that list.
type relater struct {
	*parseState
	phrasebook
	outline outline
	links   []link // of the paragraph at hand
	// lead is the relation that the list reaching down to the line before
	// belowLead took from the line above it.
	lead      Relation
	belowLead int
}

// authorsStart returns where the author's words start on a line, which is after
// any heading that the template supplied.
func (rl *relater) authorsStart(line int) int {
	if h := rl.sectionHeading(line); h != nil && h.strength == strengthAlways &&
		!strings.Contains(h.title.of(rl.live), "#") {
		return h.body
	}
	return rl.lines[line].inner
}

// sectionHeading returns the heading of the outline that the line is, or nil.
func (rl *relater) sectionHeading(line int) *heading {
	if !rl.roles[line].has(roleHeading) {
		return nil
	}
	return rl.outline.at(line)
}

// relateParagraph relates the links of the paragraph that starts at line first.
func (rl *relater) relateParagraph(first int, links []link) {
	rl.links = links
	line, floor := first, rl.lines[first].inner
	for i := range links {
		r := &rl.links[i]
		for rl.lines[line].end <= r.start {
			line++
		}
		before := rl.live[floor:r.start]
		if r.isTicket() {
			before = strings.TrimSuffix(before, "[")
		}
		opensLine := floor <= rl.lines[line].inner && rl.opensLine(line, r.start)
		switch {
		case covers(rl.quotes, r.start), covers(rl.templated, r.start):
		case i > 0 && isListGap(before):
			if r.listed = rl.continuesList(i, line, before); r.listed {
				r.relation = rl.links[i-1].relation
			}
		case opensLine && !rl.breaksSentence(line):
			r.relation = rl.relationFromAbove(i, line)
			if rl.lead = r.relation; line >= rl.belowLead {
				rl.belowLead = rl.paragraphEnd(line)
			}
		default:
			r.relation = rl.relationInSentence(i, before)
		}
		if r.relation == RelMention && rl.live[r.start] == '[' && !covers(rl.quotes, r.start) {
			r.relation = rl.relationInLinkText(r)
		}
		floor = r.end
	}
	rl.unclaimCited(extent{rl.lines[first].inner, rl.lines[rl.paragraphEnd(line)-1].end})
}

// relationInSentence relates the i'th reference by the words before it.
func (rl *relater) relationInSentence(i int, before string) Relation {
	book := rl.phrasebook
	if lead := wordsBefore(before); rl.links[i].isTicket() && lead.next() != "" && lead.atLineStart() {
		// In a sentence, one also implements a standard.
		book.keywords = ticketKeywords
	}
	relation := book.relationBefore(before)
	if relation != RelFixes {
		return relation
	}
	l, words := &rl.links[i], wordsBefore(before)
	keyword, isPull := words.next(), false
	for ; fillers.has(keyword); keyword = words.next() {
		isPull = isPull || pullNouns.has(keyword)
	}
	if equalFold(keyword, "for") {
		keyword, isPull = words.next(), isPull || strings.Contains(l.of(rl.text), "/pull/")
	}
	followsRef := i > 0 && !rl.links[i-1].isTicket()
	switch {
	case isPull && hasPrefixFold(keyword, "fix"): // a pull request is mended, not closed
		return RelRelated
	case hasSuffixFold(keyword, "ing") && startsClause(rl.live[l.end:]): // "Resolving #4 needs more"
		return RelMention
	case followsRef && isAboutPrevious(rl.links[i-1].relation, words, keyword):
		return RelMention
	}
	return relation
}

// relationInLinkText relates a link like "[fixes #4](URL)".
func (rl *relater) relationInLinkText(l *link) Relation {
	words, _, found := strings.Cut(rl.live[l.start+len("["):l.end], "#")
	if !found {
		return RelMention
	}
	return rl.relationBefore(words)
}

// unclaimCited corrects the fixes of the paragraph e that stand in quotation marks, or
// that the words after them qualify.
func (rl *relater) unclaimCited(e extent) {
	cited, pos, text := extent{}, e.start, rl.live[:e.end]
	isReapplied := rl.titled && e.start == rl.lines[0].inner && hasPrefixFold(e.of(text), `Reapply "`)
	hasMarks := strings.Contains(e.of(text), `"`) || strings.Contains(e.of(text), "“")
	if isReapplied || !hasMarks {
		pos = e.end
	}
	for i := range rl.links {
		l := &rl.links[i]
		if l.relation != RelFixes {
			continue
		}
		for cited.end <= l.start && pos < l.start {
			cited = nextQuotation(text, pos)
			pos = cited.end
		}
		if cited.start < l.start && l.start < cited.end {
			l.relation = RelMention
		} else {
			l.relation = afterthought(rl.live[l.end:])
		}
	}
}

// opensLine reports whether no word comes before pos on the line, but for a
// heading or a check box.
func (rl *relater) opensLine(line, pos int) bool {
	start := rl.lines[line].inner
	if h := rl.sectionHeading(line); h != nil && h.body <= pos {
		start = h.body
	}
	before := rl.live[start:pos]
	if hasBox(before) {
		before = before[boxLen:]
	}
	return strings.TrimLeftFunc(before, isLeadIn) == ""
}

// breaksSentence reports whether the line above, which is not a heading alone, breaks
// off in the middle of a sentence.
func (rl *relater) breaksSentence(line int) bool {
	if !rl.isWrapped(line) {
		return false
	}
	h := rl.sectionHeading(line - 1)
	return h == nil || !h.textOnLine(&rl.document).empty()
}

// continuesList reports whether the i'th reference, which only gap separates
// from the one before, is listed with it.
func (rl *relater) continuesList(i, line int, gap string) bool {
	if strings.Contains(gap, "\n") && space.all(gap) {
		return rl.standsAlone(i, line)
	}
	return !startsClause(rl.live[rl.links[i].end:])
}

// standsAlone reports whether the line holds only references from the i'th on,
// and perhaps a remark in parentheses.
func (rl *relater) standsAlone(i, line int) bool {
	end := rl.lines[line].end
	for i+1 < len(rl.links) && rl.links[i+1].start < end &&
		isListGap(rl.live[rl.links[i].end:rl.links[i+1].start]) {
		i++
	}
	rest := strings.TrimSpace(rl.live[min(rl.links[i].end, end):end])
	return strings.HasPrefix(rest, "(") || trimPunctuation(rest) == ""
}

// relationFromAbove relates the i'th reference, which opens its line, by the
// heading that it answers or the line that leads into it, such as "Fixes:".
func (rl *relater) relationFromAbove(i, line int) Relation {
	l, alone := &rl.lines[line], rl.standsAlone(i, line)
	if h := rl.sectionHeading(line); h != nil {
		if h.body > rl.links[i].start || !alone && h.kind == SectionIssues {
			return RelMention
		}
		return rl.relationBefore(h.title.of(rl.live))
	}
	if line == 0 || !alone && !l.item {
		return RelMention
	}
	above, h := &rl.lines[line-1], rl.sectionHeading(line-1)
	text := strings.TrimSpace(rl.liveText(above))
	switch {
	case line == rl.belowLead:
		return rl.lead
	case h != nil && h.textOnLine(&rl.document).empty():
		if alone || h.kind == SectionIssues || h.level.isLabel() {
			return rl.relationBefore(h.title.of(rl.live))
		}
	case leadsIntoList(above, rl.roles[line-1], text):
		return rl.relationBefore(text)
	}
	return RelMention
}

// leadsIntoList reports whether the line l, whose text is given, waits for
// references below it, as "Fixes:", a lone "Fixes" and the template's "Fixes #" do.
func leadsIntoList(l *line, r role, text string) bool {
	switch {
	case l.kind != lineProse, l.quoted, r == roleCommand:
		return false
	case r == roleTitle:
		return strings.HasSuffix(text, ":")
	}
	return isAnyAt(":#", text, len(text)-1) || letter.all(text)
}

// relateTitleLinks relates the links of a revert's or a Kubernetes cherry pick's
// title by their place in it:
//
//	Revert "Cache reads (#1)"
//	Revert "Merge pull request #1 from ann/cache"
//	Automated cherry pick of #1: Cache reads #2: Drop a flag
func relateTitleLinks(d *document, links []link) {
	if !d.titled || len(links) == 0 {
		return
	}
	const merged = "Merge pull request "
	title := &d.lines[0]
	reverted := revertedTitle(d.live, title.content())
	picks := hasPrefixFold(withoutTags(d.liveText(title)), "Automated cherry pick of")
	for i := 0; i < len(links) && links[i].start < title.end; i++ {
		switch l := &links[i]; {
		case l.end == reverted.end-len(")") && byteAt(d.live, l.start-1) == '(',
			!reverted.empty() && l.start == reverted.start+len(merged) &&
				hasPrefixFold(reverted.of(d.live), merged):
			l.relation = RelReverts
		case picks && byteAt(d.live, l.end) == ':' && l.relation == RelMention:
			l.relation = RelCherryPicks
		}
	}
}

// unclaimOpenTasks takes a line like "- [ ] Close issue #1" for work still to
// do. One that the forge will act on stays a fix, since authors forget to tick.
func unclaimOpenTasks(links []link, tasks []task) {
	for i := range links {
		l := &links[i]
		tasks = endingAfter(tasks, l.start)
		inOpenTask := len(tasks) > 0 && !tasks[0].done && tasks[0].start <= l.start
		followsClaim := l.listed && i > 0 && links[i-1].relation == RelFixes
		isOnlyClaimed := l.relation == RelFixes && !l.closes
		if inOpenTask && isOnlyClaimed && !followsClaim {
			l.relation = RelRelated
		}
	}
}

// unclaimSelf marks the links to the pull request itself, which has that number, and those
// in a tool's footer that names one.
func unclaimSelf(r *parseState, links []link, number int) {
	for i := range links {
		l := &links[i]
		if l.relation != RelFixes && !l.closes {
			continue
		}
		role := r.roleAt(l.start)
		namesPull := role.has(roleMergeText) || strings.Contains(l.of(r.text), "/pull")
		l.self = role.has(roleMergeFooter) || r.isSelf(l.ref, number, namesPull)
		if l.self && l.relation == RelFixes {
			l.relation = RelMention
		}
	}
}

// isSelf reports whether r is the pull request with that number. Where the home repository
// is unknown, any will do if the text shows that r names a pull request.
func (s *settings) isSelf(r Ref, number int, namesPull bool) bool {
	self := Ref{Repo: s.repo, Number: number, MergeRequest: s.forge.bang == bangMergeRequest}
	if s.repo == "" && namesPull {
		self.Repo = r.Repo
	}
	return r == self && s.forge.name != "" // elsewhere, "#1" is GitHub's
}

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
	const longestSubject = 4 // words, as in "nothing in this branch"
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

// leadWords may stand with references in a line that says nothing else.
var leadWords = words(leadList,
	strings.ReplaceAll(strings.Join(relationPhrases.phrases, ","), " ", ","))

// onlyNames reports whether text is references or mentions with their lead words and
// nothing else, as "Fixes #3", "cc @ann" and a template's unfilled "Fixes #" are.
func onlyNames(text string) bool {
	named, saysMore := scanNames(text)
	return named && !saysMore
}

// scanNames reports whether text has a reference or a mention, and whether it has a word
// that does not lead to one. It stops at that word.
func scanNames(text string) (named, saysMore bool) {
	for text = space.trimLeft(text); text != ""; {
		var field string
		field, text = cutField(text)
		switch word := trimPunctuation(field); {
		case leadWords.has(word) && field[0] != '@', field == "[x]":
		case isRefOrMention(field):
			named = true
		case word != "":
			return named, true
		}
	}
	return named, false
}

// isRefOrMention reports whether a field of text is one of those, or an unfilled "#".
func isRefOrMention(field string) bool {
	if (sigil|hyphen|slash).find(field, 0) == len(field) {
		return false
	}
	field, _, _ = strings.Cut(field, "](")
	field = strings.Trim(field, "*_()[]<>,.;:")
	if _, number, ok := strings.Cut(field, "#"); ok && !strings.Contains(field, "://") {
		return !letter.at(number, 0)
	}
	_, isRef := parseRef(field)
	return isRef || strings.HasPrefix(field, "@")
}

// hasOnlyNames is onlyNames for a line of prose. It is no form, because few lines are asked.
func (d *document) hasOnlyNames(l *line) bool {
	return l.kind == lineProse && !l.is(syntaxCommand) && onlyNames(d.liveText(l))
}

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
