package prmeta

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file decides what the author means by a reference: "Fixes #1" claims a fix, and "does not
// fix #1" does not. A relater looks at where the reference stands: in a sentence, in a list, or
// below a heading. A phrasebook then reads backwards from it: past fillers like "issue", to a
// phrase like "part of", and on to any word that negates or hedges that.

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
)

var (
	pullNouns  = words(pullNounList)                   // "fixes PR #1"
	fillers    = words(fillerList)                     // "fixes issue #1"
	issueNouns = words("issue, issues")                // GitLab's "Closes issues #1 and #2"
	listWords  = words("and, also, issue, issues, pr") // "#1 and also #2"
	pickVerbs  = words("backport, backports, backported, pick, picked")
	pickLinks  = words("of, commit") // "Backport of 1a2b3c4 from #1"

	// gluedLeads may touch the "#", as in "Fixes#1". No forge links that, but the author meant to.
	gluedLeads = words(gitHubKeywords, "issue, pr")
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

// Words that tell this change's claim from a remark about another.
var (
	// After these, "fixing" is a claim: "thus fixing #1".
	beforeOwnGerund = words("is, also, and, thus, thereby, pr")
	// After these, "a fix for" is one: "adds a fix for #1".
	beforeOwnFix = words("bug, adds, add, contains, includes, provides, implements, as")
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

// Words that introduce a template's example.
//
//nolint:misspell // some are French
var (
	// "List them here, e.g. Closes #123"
	exampleLeads = words(`e.g., e.g, eg., eg, ex., for example, for instance, such as, like, z.B.,
		z. B., zum Beispiel, p. ej., por ejemplo, por exemplo, par exemple, например, 例如, 例えば`)
	// "Example: Closes #123"
	exampleLabels = words(`example, examples, ex, format, syntax, Beispiel, ejemplo, exemplo, exemple,
		пример, 例, 示例`)
	// "If there is an issue, write Closes #123"
	exampleVerbs = words("write, say, use, put, add, type, include, format, syntax, keyword")
)

// Words after a reference.
var (
	// HashiCorp's bot writes "This PR is auto-generated from #1 to be assessed for backporting".
	backportPurposes = words("to be assessed for backporting")

	partialAfterthoughts = words("partially, partly, partial, part, mostly") // "Fixes #1 (partly)"
	// These make the reference before them a subject: "Fixes #1, #2 is next".
	clauseVerbs = words(`is, isn, was, will, has, needs, remains, stays, should, can, does, still,
		tracks, requires, would, means, takes`)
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

// A relater gives each reference its relation: from the words before it, from
// the list it is in, or from the line that leads into that list.
type relater struct {
	*parseState
	phrasebook
	outline outline
	links   []link // of the paragraph at hand
	// In a list like "Fixes:\n- #1\n- #2", each item hands its relation down to the next.
	itemRelation Relation // of the last reference that opened a line
	nextItem     int      // the line below that reference's paragraph
}

// authorsStart returns where the author's own words start on a line. That is after a template's
// heading, like "**Which issue this PR fixes**:", whose hint may hold an example.
func (rl *relater) authorsStart(line int) int {
	if h := rl.sectionHeading(line); h != nil && h.strength == strengthAlways &&
		!strings.Contains(h.title.of(rl.live), "#") {
		return h.body
	}
	return rl.lines[line].inner
}

// sectionHeading returns the heading on the line, or nil if the line starts no section.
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
		bracketed := rl.isBracketed(r, line, before)
		if bracketed {
			before = before[:len(before)-1]
		}
		opensLine := floor <= rl.lines[line].inner && rl.opensLine(line, r.start)
		switch {
		case covers(rl.quotes, r.start), covers(rl.templated, r.start):
		case i > 0 && isListGap(before):
			if r.listed = rl.continuesList(i, line, before); r.listed {
				r.relation, r.example = rl.links[i-1].relation, rl.links[i-1].example
			}
		case opensLine && !rl.breaksSentence(line):
			r.relation = rl.relationFromAbove(i, line)
			if rl.itemRelation = r.relation; line >= rl.nextItem {
				rl.nextItem = rl.paragraphEnd(line)
			}
		default:
			r.relation = rl.relationInSentence(i, before)
		}
		if r.relation == RelMention && rl.live[r.start] == '[' && !covers(rl.quotes, r.start) {
			r.relation = rl.relationInLinkText(r)
		}
		if floor = r.end; bracketed && !r.isTicket() && isAnyAt("])", rl.live, floor) {
			floor++
		}
	}
	rl.unclaimCited(extent{rl.lines[first].inner, rl.lines[rl.paragraphEnd(line)-1].end})
}

// isBracketed reports whether before ends in a bracket that only sets l off from its phrase, as
// in "Closes [#1]" and "Fixes (#1)". Parentheses count only if the phrase opens a line of the
// body, since a forge adds them to titles like "Typo fix (#1)".
func (rl *relater) isBracketed(l *link, line int, before string) bool {
	switch byteAt(before, len(before)-1) {
	case '[':
		return l.isTicket() || byteAt(rl.live, l.end) == ']'
	case '(':
		words := wordsBefore(before[:len(before)-1])
		keyword := words.next()
		return closingKeywords.has(keyword) && hasSuffixFold(keyword, "s") && words.atLineStart() &&
			!rl.isTitle(line) && !rl.lines[line].item
	}
	return false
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

// breaksSentence reports whether the line continues a sentence from the line above, as in "This
// fixes\n#1". A heading with no text after it starts no sentence.
func (rl *relater) breaksSentence(line int) bool {
	if !rl.isWrapped(line) {
		return false
	}
	h := rl.sectionHeading(line - 1)
	return h == nil || !h.textOnLine(&rl.document).empty()
}

// continuesList reports whether the i'th reference is in one list with the reference before it,
// given the gap between them. It is in "Fixes #1, #2", and not in "Fixes #1, #2 is next" or
// "Fixes #1\n#2 came first".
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
	case line == rl.nextItem:
		return rl.itemRelation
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

// relationInSentence relates the i'th reference by the text before it, which reaches back to the
// previous reference or the start of the paragraph.
func (rl *relater) relationInSentence(i int, before string) Relation {
	book := rl.phrasebook
	if lead := wordsBefore(before); rl.links[i].isTicket() && lead.next() != "" && lead.atLineStart() {
		// "Implements SHOP-1" claims a ticket, but "the reader implements MSC-2918" does not.
		book.keywords = ticketKeywords
	}
	l, relation := &rl.links[i], book.relationBefore(before)
	if relation == RelMention && backportPurposes.opens(space.trimLeft(rl.live[l.end:])) {
		return RelCherryPicks
	}
	if relation != RelFixes {
		return relation
	}
	words := wordsBefore(before)
	keyword, isPull := words.next(), false
	for ; fillers.has(keyword); keyword = words.next() {
		isPull = isPull || pullNouns.has(keyword)
	}
	if equalFold(keyword, "for") { // "a fix for #1"
		keyword, isPull = words.next(), isPull || strings.Contains(l.of(rl.text), "/pull/")
	}
	switch l.example = rl.isExample(i, string(words), keyword); {
	case l.example:
		return RelMention
	case isPull && hasPrefixFold(keyword, "fix"): // "fixes PR #1" mends it, and does not close it
		return RelRelated
	case hasSuffixFold(keyword, "ing") && startsClause(rl.live[l.end:]): // "Resolving #4 needs more"
		return RelMention
	case i > 0 && !rl.links[i-1].isTicket() && isAboutPrevious(rl.links[i-1].relation, words, keyword):
		return RelMention
	}
	return relation
}

// isExample reports whether the i'th reference and its keyword only show what to write, given
// the text before the keyword.
func (rl *relater) isExample(i int, before, keyword string) bool {
	l := &rl.links[i]
	lead := strings.TrimRight(before, " \t\n,:：*_'‘([")
	gap := before[len(lead):]
	onSameLine := !strings.Contains(gap, "\n")
	// A capital in mid-line marks words to copy: it is missing in "it helps, e.g. fixes #57".
	isToCopy := onSameLine && isCapitalised(keyword)
	switch {
	case strings.HasSuffix(gap, "'") && byteAt(rl.live, l.end) == '\'', // "write 'Fixes #1'"
		strings.HasSuffix(gap, "‘") && strings.HasPrefix(rl.live[l.end:], "’"):
		return true
	case i > 0 && rl.links[i-1].example && onSameLine && len(lead) <= len(", and"):
		return isListGap(strings.TrimSuffix(lead, "or")) // "e.g. Fixes #1 or Closes #2"
	case introducesExample(lead, gap):
		return isToCopy || isMadeUp(l.ref.Number) || asksForIssue(lead)
	}
	return isToCopy && isMadeUp(l.ref.Number) && exampleVerbs.ends(lead)
}

// asksForIssue reports whether the last sentence of lead is like "Please link an issue, e.g.".
func asksForIssue(lead string) bool {
	sentence := lastSentence(lead[lineStart(lead, len(lead)):])
	return opensPrompt(sentence) && issueNouns.occursIn(sentence)
}

// isMadeUp reports whether number is of the kind that examples have, like 123 and 9999.
func isMadeUp(number int) bool {
	const counting = "123456789"
	digits := strconv.Itoa(number)
	return len(digits) >= 3 && (strings.HasPrefix(counting, digits) || strings.Trim(digits, "9") == "")
}

// introducesExample reports whether lead, with the punctuation in gap after it, ends in words
// like "e.g." or is a label like "Example:".
func introducesExample(lead, gap string) bool {
	if _, start, ok := exampleLabels.suffix(lead); ok && strings.ContainsAny(gap, ":：") {
		if rest := backwardWords(lead[:start]); rest.atLineStart() || rest.next() == "" {
			return true
		}
	}
	// "Like" also ends a clause: "Merge it when you like, Fixes #1".
	return exampleLeads.ends(lead) && (!hasSuffixFold(lead, "like") || !strings.ContainsAny(gap, ",\n"))
}

// isAboutPrevious reports whether keyword says what the previous reference did, and not what
// this change does, as in "#140, which closed #122" and "#140 (fix for #122)". It is given that
// reference's relation, and the words between it and the keyword.
func isAboutPrevious(previous Relation, between backwardWords, keyword string) bool {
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

// relationInLinkText relates a link like "[fixes #4](URL)".
func (rl *relater) relationInLinkText(l *link) Relation {
	words, _, found := strings.Cut(rl.live[l.start+len("["):l.end], "#")
	if !found {
		return RelMention
	}
	return rl.relationBefore(words)
}

// unclaimCited takes back the fixes in the paragraph e that stand in quotation marks, as in `it
// said "fixes #1"`, and applies relationAfterFix to the others. The quoted title in git's
// `Reapply "Fix #1"` is still a claim.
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
			l.relation = relationAfterFix(rl.live[l.end:])
		}
	}
}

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

// relationAfterFix returns the relation of a fixed reference, given the text after it, which may
// weaken the claim: "Fixes #1 (partially)", "fixes #1, probably?", "fixes #1's second remark".
func relationAfterFix(text string) Relation {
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
		if inOpenTask && l.relation == RelFixes && !l.closes && !followsClaim {
			l.relation = RelRelated
		}
	}
}

// unclaimSelf marks the links to the pull request itself, which has that number, and those in a
// merge tool's footer, like "Closes #7 from ann/fix". They may close, but fix nothing.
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
	// On Bitbucket and Azure DevOps, which have no name here, "#1" is an issue on GitHub.
	return r == self && s.forge.name != ""
}

// A phrasebook holds the words that relate a reference in one project, on top of
// relationPhrases.
type phrasebook struct {
	own      *lexicon[Relation] // Parser.Keywords, or nil
	keywords *wordSet           // those that close on the forge
}

// relationBefore returns the relation that text gives to a reference after it.
func (b phrasebook) relationBefore(text string) Relation {
	const mostFillers = 3
	if i := strings.LastIndex(text, `\n`); i >= 0 && isCapitalised(text[i+len(`\n`):]) {
		text = text[i+len(`\n`):] // a script wrote `Done.\nFixes #1` and meant a line break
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
		words = backwardWords(strings.TrimSuffix(strings.TrimRight(string(words), " "), ":"))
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
		return qualifyRelation(relation, last, backwardWords(text[:start]))
	}
	if b.keywords.has(last) {
		return qualifyRelation(RelFixes, last, words)
	}
	return RelMention
}

// ownRelation reports whether words end in one of the project's own phrases, perhaps with a
// filler after it as in "zamyka issue #1", and returns its relation.
func (b phrasebook) ownRelation(words backwardWords) (Relation, bool) {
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

// isFiller reports whether word may stand between a phrase and its reference, with n fillers
// after it. "The" needs one, as in "fixes the issue #1".
func isFiller(word string, n int) bool { return fillers.has(word) || n > 0 && equalFold(word, "the") }

// qualifyRelation returns a phrase's relation as the words before it change it: "does not fix"
// is a mention, "partly fixes" a part, and "might fix" related. Last is the phrase's last word.
func qualifyRelation(relation Relation, last string, before backwardWords) Relation {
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

func isNegation(word string) bool {
	return negations.has(word) || hasSuffixFold(word, "n't") || hasSuffixFold(word, "n’t")
}

// isOwnClaim reports whether a keyword after these words says what this change does, as
// opposed to another or a later one.
func isOwnClaim(keyword string, before backwardWords) bool {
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
	case hasSuffixFold(keyword, "es"): // "it fixes #1"
		return true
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
	*w = backwardWords(text[:start])
	return text[start:]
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

// endsInPick reports whether the next words are like "Backport 1a2b3c4".
func (w backwardWords) endsInPick() bool {
	if leadingHash(w.next()) == "" {
		return false
	}
	word := w.next()
	if pickLinks.has(word) {
		word = w.next()
	}
	return pickVerbs.has(word)
}

// leadWords may stand with references and mentions in a line that says nothing else, like "Also
// see #1, cc @ann".
var leadWords = lazyLexicon(func(set *wordSet) {
	set.addAll(fillerList+","+pingLeadList+", and, also, for, r, this, the, jira", struct{}{})
	for _, phrase := range relationPhrases.ready().phrases {
		set.addAll(strings.ReplaceAll(phrase, " ", ","), struct{}{})
	}
})

// pingLeads open a line that calls people in.
var pingLeads = words(pingLeadList, "r?")

const pingLeadList = "cc, fyi, ping, ptal"

// hasOnlyNames reports whether l is a line of prose for which onlyNames holds. Few lines are
// ever asked about, so it is worked out on demand, and not for every line in advance.
func (d *document) hasOnlyNames(l *line) bool {
	return l.kind == lineProse && !l.is(syntaxCommand) && onlyNames(d.liveText(l))
}

// onlyNames reports whether text is references or mentions with their lead words and
// nothing else, as "Fixes #3", "cc @ann" and a template's unfilled "Fixes #" are.
func onlyNames(text string) bool {
	named, saysMore := scanNames(text)
	return named && !saysMore
}

// scanNames reports whether text has a reference or a mention, and whether it says more: that
// is, has any word but those and leadWords. It stops at the first such word.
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

// isRefOrMention reports whether a word is a reference, a mention, or the bare "#" of an
// unfilled "Fixes #". It may have punctuation around it.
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
