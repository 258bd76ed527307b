package prmeta

import (
	"fmt"
	"strconv"
	"strings"
)

// This file decides what the author means by a reference, from where it stands: in a sentence, in
// a list, below a heading, in a quotation or in an example. The words that lead up to it, like
// "does not fix", are read in the second part.
//
// A claim is a reference that the author says this change fixes, and so has the relation RelFixes.

// A Relation is what the words before a reference say of it. More may be added.
type Relation string

// The relations of a [Link], each with words that give it.
const (
	RelMention     Relation = ""             // none, or ones that are negated or quoted
	RelFixes       Relation = "fixes"        // fixes, closes, resolves
	RelRelated     Relation = "related"      // see, xref, might fix
	RelPartOf      Relation = "part-of"      // part of, towards, partially fixes
	RelDependsOn   Relation = "depends-on"   // depends on, blocked by
	RelReverts     Relation = "reverts"      // reverts
	RelCherryPicks Relation = "cherry-picks" // cherry pick of, backport of
)

// A relater gives each reference its relation: from the words before it, from
// the list it is in, or from the line that leads into that list.
type relater struct {
	*parseState
	outline outline
	links   []link // of the paragraph at hand
	// In a list like "Fixes:\n- #1\n- #2", each item hands its relation down to the next.
	itemRelation Relation // of the last reference that opened a line
	nextItem     int      // the index of the line below that reference's paragraph
}

// relateParagraph relates the links of the paragraph e, which starts at line first.
func (rl *relater) relateParagraph(e extent, first int, links []link) {
	rl.links = links
	line := first
	gapStart := e.start
	for i := range links {
		l := &links[i]
		for rl.lines[line].end <= l.start {
			line++
		}
		if !covers(rl.quotes, l.start) && !covers(rl.templated, l.start) {
			rl.relate(i, line, gapStart)
		}
		gapStart = l.end
	}
	rl.weakenClaims(e)
}

// relate sets the relation of rl.links[i], which stands on the line with that index. The text that
// leads up to the link starts at the offset gapStart: the end of the previous link, or the start of
// the paragraph.
func (rl *relater) relate(i, line, gapStart int) {
	l := &rl.links[i]
	before := rl.withoutBracket(rl.live[gapStart:l.start], l, line)
	isFirstOnLine := gapStart <= rl.lines[line].inner
	switch {
	case i > 0 && isListGap(before):
		l.listed = rl.continuesList(i, line, before)
		if l.listed {
			l.relation = rl.links[i-1].relation
			l.example = rl.links[i-1].example
		}
	case isFirstOnLine && rl.opensLine(line, l.start) && !rl.continuesSentence(line):
		l.relation = rl.relationFromAbove(i, line)
		rl.itemRelation = l.relation
		if line >= rl.nextItem {
			rl.nextItem = rl.paragraphEnd(line)
		}
	default:
		l.relation = rl.relationInSentence(i, before)
	}
	if l.relation == RelMention && rl.live[l.start] == '[' { // "[fixes #4](URL)"
		if linkText, _, found := strings.Cut(l.of(rl.live), "#"); found {
			l.relation = rl.relationBefore(linkText[len("["):])
		}
	}
}

// withoutBracket returns the text before l without a bracket that only sets l off from its
// phrase, as in "Closes [#1], [#2]" and "Fixes (#1)". A parenthesis counts only after a keyword
// that opens a line of the body, since a forge adds one to titles like "Typo fix (#1)".
func (rl *relater) withoutBracket(before string, l *link, line int) string {
	if lead, ok := strings.CutSuffix(before, "["); ok && (l.isTicket() || byteAt(rl.live, l.end) == ']') {
		return strings.TrimPrefix(lead, "]")
	}
	lead, ok := strings.CutSuffix(before, "(")
	if !ok || rl.isTitle(line) || rl.lines[line].item {
		return before
	}
	words := wordsBefore(lead)
	if closingKeywords.has(words.next()) && words.atLineStart() {
		return lead
	}
	return before
}

// opensLine reports whether no word comes before pos on the line, but for a
// heading or a check box.
func (rl *relater) opensLine(line, pos int) bool {
	start := rl.lines[line].inner
	if h := rl.outline.at(line); h != nil && h.body <= pos {
		start = h.body
	}
	before := rl.live[start:pos]
	if hasBox(before) {
		before = before[boxLen:]
	}
	return strings.TrimLeftFunc(before, isLeadIn) == ""
}

// continuesSentence reports whether the line goes on with a sentence from the line above, as in
// "This fixes\n#1".
func (rl *relater) continuesSentence(line int) bool {
	return rl.isWrapped(line) && rl.bareHeading(line-1) == nil
}

// bareHeading returns the heading on the line, or nil if there is none or text follows it there.
func (rl *relater) bareHeading(line int) *heading {
	if h := rl.outline.at(line); h != nil && h.textOnLine(&rl.document).empty() {
		return h
	}
	return nil
}

// continuesList reports whether the i'th reference is in one list with the reference before it,
// given the gap between them. "Fixes #1, #2" is a list. "Fixes #1, #2 is next" and
// "Fixes #1\n#2 came first" are not.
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
	pos := rl.links[i].end
	for _, next := range rl.links[i+1:] {
		if next.start >= end || !isListGap(rl.live[pos:next.start]) {
			break
		}
		pos = next.end
	}
	rest := strings.TrimSpace(rl.live[min(pos, end):end])
	return strings.HasPrefix(rest, "(") || trimPunctuation(rest) == ""
}

var (
	// listWords may stand between two references of a list, as in "#1 and also #2".
	listWords = words("and, also, issue, issues, pr")
	// clauseVerbs make the reference before them a subject.
	clauseVerbs = words(`is, isn, was, will, has, needs, remains, stays, should, can, does, still,
		tracks, requires, would, means, takes`)
)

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

// relationFromAbove relates the i'th reference, which opens its line, by the
// heading that it answers or the line that leads into it, such as "Fixes:".
func (rl *relater) relationFromAbove(i, line int) Relation {
	onlyRefs := rl.standsAlone(i, line)
	if h := rl.outline.at(line); h != nil {
		// "**Issue that this fixes**: #1 is similar" is a remark, and no answer.
		isRemark := !onlyRefs && h.kind == SectionIssues
		if isRemark || h.body > rl.links[i].start {
			return RelMention
		}
		return rl.relationBefore(h.title.of(rl.live))
	}
	if line == 0 || !onlyRefs && !rl.lines[line].item {
		return RelMention
	}
	if line == rl.nextItem {
		return rl.itemRelation
	}
	h := rl.bareHeading(line - 1)
	if h == nil {
		return rl.relationBefore(rl.listLead(line - 1))
	}
	if onlyRefs || h.kind == SectionIssues || h.level.isLabel() {
		return rl.relationBefore(h.title.of(rl.live))
	}
	return RelMention
}

// listLead returns the text of the line if it leads into references below it, and otherwise
// "". "Fixes:" leads into them anywhere. A lone "Fixes" and a template's "Fixes #" do so only in
// the body.
func (rl *relater) listLead(line int) string {
	l := &rl.lines[line]
	text := strings.TrimSpace(rl.liveText(l))
	isUnfinished := strings.HasSuffix(text, "#") || letter.all(text)
	leadsOn := strings.HasSuffix(text, ":") || isUnfinished && !rl.isTitle(line)
	if leadsOn && l.kind == lineProse && !l.quoted {
		return text
	}
	return ""
}

var (
	// HashiCorp's bot writes "This PR is auto-generated from #1 to be assessed for backporting".
	backportPurposes = words("to be assessed for backporting")
	// "Fixes PR #1" and "a fix for pull request #1" mend that change, and do not close it.
	mendingWords = words("fix, fixes, fixed, fixing, for")
	pullNouns    = words("pr, prs, mr, pull, pull request")
)

// relationInSentence relates the i'th reference by the text before it, which reaches back to the
// previous reference or the start of the paragraph.
func (rl *relater) relationInSentence(i int, before string) Relation {
	l := &rl.links[i]
	relation := rl.relationBefore(before)
	if relation == RelMention && backportPurposes.opens(space.trimLeft(rl.live[l.end:])) {
		return RelCherryPicks
	}
	if relation == RelMention && l.isTicket() && rl.claimsTicket(before) {
		relation = RelFixes
	}
	if relation != RelFixes {
		return relation
	}
	lead := wordsBefore(before)
	words := lead.withoutFillers()
	keyword := words.next()
	l.example = rl.isExample(i, string(words), keyword)
	switch {
	case l.example:
		return RelMention
	case mendingWords.has(keyword) && pullNouns.ends(string(lead)):
		return RelRelated
	case hasSuffixFold(keyword, "ing") && startsClause(rl.live[l.end:]): // "Resolving #4 needs more"
		return RelMention
	case i > 0 && isAboutPrevious(&rl.links[i-1], words, keyword):
		return RelMention
	}
	return RelFixes
}

// Words that introduce a template's example.
//
//nolint:misspell // some are French
var (
	// "List them here, e.g. closes #123"
	exampleLeads = words(`e.g., e.g, eg., eg, ex., for example, for instance, such as, z.B., z. B.,
		zum Beispiel, p. ej., por ejemplo, por exemplo, par exemple, например, 例如, 例えば`)
	// "Example: Closes #123"
	exampleLabels = words(`example, examples, ex, format, syntax, Beispiel, ejemplo, exemplo, exemple,
		пример, 例, 示例`)
	// "If there is an issue, write Closes #123"
	exampleVerbs = words("write, say, use, put, add, type, include, format, syntax, keyword")
	// madeUpNumbers are those that examples have.
	madeUpNumbers = words("123, 1234, 12345, 123456, 999, 9999, 99999, 999999")
)

// isExample reports whether the i'th reference and its keyword only show what to write, given
// the text before the keyword.
func (rl *relater) isExample(i int, before, keyword string) bool {
	lead := strings.TrimRight(before, " \t\n,:：*_'‘([")
	gap := before[len(lead):]
	isMadeUp := madeUpNumbers.has(strconv.Itoa(rl.links[i].ref.Number))
	switch {
	case strings.HasSuffix(gap, "'"), strings.HasSuffix(gap, "‘"): // "write 'Fixes #1'"
		return true
	case strings.Contains(gap, "\n"): // below "For example:", a real number is the author's answer
		return isMadeUp && exampleLeads.ends(lead)
	case i > 0 && rl.links[i-1].example && isListGap(strings.TrimSuffix(lead, "or")):
		return true // "e.g. Fixes #1 or Closes #2"
	case hasSuffixFold(lead, " like"): // but not "merge it when you like, Fixes #1"
		return !strings.Contains(gap, ",")
	case exampleVerbs.ends(lead): // a capital in mid-sentence marks words to copy
		return isMadeUp && isCapitalised(keyword)
	}
	label := skipPunctuation(lead[lineStart(lead, len(lead)):])
	return exampleLeads.ends(lead) || exampleLabels.has(label)
}

var (
	relativeWords = words("which, that")        // "#140, which closed #122"
	pastAdverbs   = words("also, had, already") // "#140, which also closed #122"
)

// isAboutPrevious reports whether keyword says what the previous reference did, and not what this
// change does, given the words between that reference and the keyword.
func isAboutPrevious(previous *link, between backwardWords, keyword string) bool {
	word := between.next()
	if pastAdverbs.has(word) {
		word = between.next()
	}
	isPast := hasSuffixFold(keyword, "ed")
	gap := strings.Trim(string(between), " \n")
	switch {
	case previous.isTicket():
		return false
	case relativeWords.has(word): // "#140, which closed #122"
		return strings.Trim(gap, ",()") == "" && (isPast || previous.relation == RelReverts)
	case previous.relation == RelFixes:
		return false
	case word == "": // "#140 fixed #122"
		return gap == "" && isPast && !isCapitalised(keyword)
	case gap == "(": // "#140 (fix for #122)"
		return equalFold(word, "fix")
	}
	return gap == "" && equalFold(word, "to") && previous.relation == RelMention // "in #140 to fix #122"
}

// weakenClaims turns the claims of the paragraph e that stand in quotation marks, as in `it said
// "fixes #1"`, into mentions. The words after a claim, like "(partly)", may weaken it too.
func (rl *relater) weakenClaims(e extent) {
	const reapply = `Reapply "` // the title that git quotes after this still makes its claims
	pos := e.start
	if hasPrefixFold(rl.live[pos:], reapply) {
		pos += len(reapply)
	}
	quoted := false
	closer := 0 // the offset of the mark that ends the last quotation
	for i := range rl.links {
		l := &rl.links[i]
		if l.relation != RelFixes {
			continue
		}
		quoted = endsInQuotation(rl.live[pos:l.start], quoted)
		pos = l.start
		if quoted && closer < pos {
			closer = pos + strings.IndexAny(rl.live[pos:e.end], `"”`)
			quoted = closer >= pos // false if IndexAny gave -1: an unclosed mark quotes nothing
		}
		if quoted {
			l.relation = RelMention
		} else {
			l.relation = relationAfterFix(rl.live[l.end:])
		}
	}
}

// endsInQuotation reports whether text ends inside double quotation marks, given whether it starts
// inside them. The mark in `a 5" screen` opens nothing.
func endsInQuotation(text string, quoted bool) bool {
	for i, r := range text {
		switch r {
		case '"', '“':
			quoted = !quoted && startsWord(text, i) && !space.at(text, i+1)
		case '”':
			quoted = false
		}
	}
	return quoted
}

// partialAfterthoughts weaken the claim before them, as in "Fixes #1 (partly)".
var partialAfterthoughts = words("partially, partly, partial, part, in part, mostly")

// relationAfterFix returns the relation of a fixed reference, given the text after it, which may
// weaken the claim: "Fixes #1 (partially)", "fixes #1, probably?", "fixes #1's second remark".
func relationAfterFix(text string) Relation {
	if hasPrefixFold(text, "'s ") || hasPrefixFold(text, "’s ") {
		return RelMention
	}
	text = strings.TrimLeft(text, " \t,(")
	text, _ = cutPrefixFold(text, "at least ")
	clause := blank.trimRight((letter | blank).prefix(text))
	switch {
	case partialAfterthoughts.has(clause):
		return RelPartOf
	case hedges.has(clause):
		return RelRelated
	}
	return RelFixes
}

// relateTitleLinks relates the links of a revert's or a Kubernetes cherry pick's
// title by their place in it:
//
//	Revert "Cache reads (#1)"
//	Revert "Merge pull request #1 from ann/cache"
//	Automated cherry pick of #1: Cache reads #2: Drop a flag
func relateTitleLinks(d *document, links []link) {
	if !d.titled || !overlaps(links, d.lines[0].content()) {
		return
	}
	title := &d.lines[0]
	reverted := revertedTitle(d.live, title.content())
	isPick := hasPrefixFold(withoutTags(d.liveText(title)), "Automated cherry pick of")
	links = overlapping(links, title.content())
	for i := range links {
		l := &links[i]
		endsReverted := l.end+len(")") == reverted.end && byteAt(d.live, l.start-1) == '('
		inHeader := reverted.holds(l.start) && equalFold(d.live[reverted.start:l.start], "Merge pull request ")
		if endsReverted || inHeader {
			l.relation = RelReverts
		} else if isPick && byteAt(d.live, l.end) == ':' && l.relation == RelMention {
			l.relation = RelCherryPicks
		}
	}
}

// unclaimOpenTasks makes a claim in an unticked task, like "- [ ] Close issue #1", merely related,
// as the work is still to do. If the forge will close the issue anyway, the claim stands, and so
// does the rest of its list, since authors forget to tick.
func unclaimOpenTasks(links []link, tasks []task) {
	for i := range links {
		l := &links[i]
		followsClaim := l.listed && i > 0 && links[i-1].relation == RelFixes
		if l.relation != RelFixes || l.closes || followsClaim {
			continue
		}
		if around := overlapping(tasks, l.extent); len(around) > 0 && !around[0].done {
			l.relation = RelRelated
		}
	}
}

// unclaimSelf sets self on the claims and closing links that name the pull request itself, which
// has that number, or that stand in a merge tool's footer, like "Closes #7 from ann/fix". Such
// links may close, but they fix nothing, so the claims become mentions.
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

// isSelf reports whether r is the pull request with that number. If the home repository is
// unknown, r may be in any repository, as long as namesPull says that it is a pull request.
func (s *settings) isSelf(r Ref, number int, namesPull bool) bool {
	self := Ref{Repo: s.repo, Number: number, MergeRequest: s.forge.bang == bangMergeRequest}
	if s.repo == "" && namesPull {
		self.Repo = r.Repo
	}
	// On Bitbucket and Azure DevOps, whose forge.name is "", "#1" is an issue on GitHub.
	return r == self && s.forge.name != ""
}

// This part reads the words that lead up to a reference. It goes backwards from it: past fillers
// like "issue", to a phrase like "part of", and on to any word that negates or hedges that.

// relationPhrases are the words before a reference that relate it.
var relationPhrases = newLexicon(relationRows)

var relationRows = map[Relation]string{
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
}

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
	// The phrases are added here and not on first use, so that an error can be returned.
	result := newLexicon[Relation](nil)
	for keyword, relation := range keywords {
		phrase := strings.Join(strings.Fields(string(wordsBefore(keyword))), " ")
		if trimPunctuation(phrase) == "" || len(phrase) > longest {
			return nil, fieldError("Keywords", keyword, `a word or a short phrase, like "zamyka"`)
		}
		countWas := result.count
		value := result.add(phrase)
		if result.count == countWas && *value != relation { // another spelling added it before
			return nil, fmt.Errorf("prmeta: Parser.Keywords gives two relations to spellings of %s",
				quote(keyword))
		}
		*value = relation
	}
	return result, nil
}

// relationBefore returns the relation that text gives to a reference after it.
func (s *settings) relationBefore(text string) Relation {
	// A script that wrote `Done.\nFixes #1` meant a line break.
	text = strings.ReplaceAll(text, `\n`, "\n")
	lead := wordsBefore(text)
	phrase := lead.withoutFillers()
	if relation, ok := s.callersRelation(lead, phrase); ok {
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
	// "Backport of 1a2b3c4 from #1", with the verb at most two words before the hash
	case equalFold(last, "from") && leadingHash(before.next()) != "" && before.hasNear(pickVerbs, 2):
		return RelCherryPicks
	}
	return RelMention
}

// callersRelation returns the relation that Parser.Keywords gives to the first of leads that ends
// in such a keyword, and reports whether any does. A negated keyword gives a mention.
func (s *settings) callersRelation(leads ...backwardWords) (Relation, bool) {
	if s.callersKeywords == nil {
		return RelMention, false
	}
	for _, lead := range leads {
		relation, start, ok := s.callersKeywords.suffix(string(lead))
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

// qualifyRelation returns a phrase's relation as the words before it change it: "does not fix" is a
// mention, "partly fixes" a part, and "might fix" related.
func qualifyRelation(relation Relation, lastWord string, before backwardWords) Relation {
	if before.atLineStart() && isCapitalised(lastWord) {
		return relation // a new sentence, whatever the line above ends with
	}
	isFix := relation == RelFixes
	isRemark := isFix && !isAboutThisChange(lastWord, before)
	word := before.next()
	for linkingWords.has(word) {
		word = before.next()
	}
	switch {
	case partials.has(word) && (isFix || hasPrefixFold(lastWord, "address")):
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
	beforeClaimingGerund = words("is, also, and, thus, thereby, pr")
	// After these, "a fix for" is one: "adds a fix for #1".
	beforeClaimingFix = words("bug, adds, add, contains, includes, provides, implements, as")
	// After these a keyword is an adjective: "the closed #1".
	beforeAdjective = words(`the, a, now, already, previously, supersedes, no, of, from, to, in, on,
		for, with`)
	emptySubjects = words("nothing")
	people        = words("we, i, you, they")
	conditions    = words("once, until, when, after, before, if, unless")
	futureVerbs   = words("will, can")
	laterChanges  = words("follow, followup, later, future, next, separate, another")
)

// isAboutThisChange reports whether a keyword after these words says what this change does, as
// opposed to another or a later change.
func isAboutThisChange(keyword string, before backwardWords) bool {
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
		return beforeClaimingGerund.has(word)
	case equalFold(keyword, "for"): // "a fix for #1"
		return isThisChangesFix(word, before)
	case hasSuffixFold(keyword, "ed"): // "the closed #1", "no issue closed: #1"
		return !beforeAdjective.has(word) && !equalFold(before.next(), "no")
	case people.has(word): // "once we fix #1"
		return !conditions.has(before.next())
	case futureVerbs.has(word): // "a later change will fix #1", with "later" in the 3 words before
		return !before.hasNear(laterChanges, 3)
	default: // "the fix #1"
		return !equalFold(word, "the")
	}
}

// isThisChangesFix tells "adds a fix for #1" from "the fix for #1", given the word before "fix".
func isThisChangesFix(word string, before backwardWords) bool {
	if equalFold(word, "a") {
		word = before.next()
	}
	if equalFold(word, "is") {
		return !equalFold(before.next(), "there")
	}
	return word == "" || beforeClaimingFix.has(word)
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
	head := strings.TrimSuffix(strings.TrimSuffix(text[:start], "'"), "’")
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
	for skipped := 0; ; skipped++ {
		rest := w
		word := rest.next()
		isArticle := skipped > 0 && equalFold(word, "the")
		if !isArticle && !fillers.has(word) {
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
