package prmeta

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A relater gives each reference its relation: from the words before it, from
// the list it is in, or from the line that leads into that list.
type relater struct {
	*document
	roles   roles
	outline outline
	forge   *forge
	links   []link // of the paragraph at hand
	// lead is the relation that the list reaching down to the line before
	// belowLead took from the line above it.
	lead      Relation
	belowLead int
}

// authorsStart returns where the author's words start on a line, which is after
// any heading that the template supplied.
func (rl *relater) authorsStart(line int) int {
	if h := rl.headingAt(line); h != nil && h.rank == rankTemplate &&
		!strings.Contains(h.title.of(rl.live), "#") {
		return h.body
	}
	return rl.lines[line].inner
}

// headingAt returns the heading that the line is, or nil.
func (rl *relater) headingAt(line int) *heading {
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
		if r.key != "" {
			before = strings.TrimSuffix(before, "[")
		}
		opensLine := floor <= rl.lines[line].inner && rl.opensLine(line, r.start)
		switch {
		case covers(rl.asides, r.start), covers(rl.boilerplate, r.start):
		case i > 0 && isListGap(before):
			if r.listed = rl.continuesList(i, line, before); r.listed {
				r.relation = rl.links[i-1].relation
			}
		case opensLine && !rl.breaksSentence(line):
			r.relation = rl.relationFromAbove(i, line)
			if rl.lead = r.relation; line >= rl.belowLead {
				rl.belowLead = rl.paragraphEnd(rl.roles, line)
			}
		default:
			r.relation = rl.relationInSentence(i, before)
		}
		if r.relation == RelMention && rl.live[r.start] == '[' && !covers(rl.asides, r.start) {
			r.relation = rl.relationInLinkText(r)
		}
		floor = r.end
	}
	rl.unclaimCited(extent{rl.lines[first].inner, rl.lines[rl.paragraphEnd(rl.roles, line)-1].end})
}

// relationInSentence relates the i'th reference by the words before it.
func (rl *relater) relationInSentence(i int, before string) Relation {
	relation := rl.forge.relationBefore(before)
	if relation != RelFixes {
		return relation
	}
	l, words := &rl.links[i], wordsBack{text: strings.TrimRightFunc(before, isLeadIn)}
	keyword, isPull := words.next(), false
	for ; oneOf(keyword, fillers...); keyword = words.next() {
		isPull = isPull || oneOf(keyword, "pr", "prs", "pull", "mr")
	}
	if oneOf(keyword, "for") {
		keyword, isPull = words.next(), isPull || strings.Contains(l.of(rl.text), "/pull/")
	}
	switch {
	case isPull && hasPrefixFold(keyword, "fix"): // a pull request is mended, not closed
		return RelRelated
	case hasSuffixFold(keyword, "ing") && startsClause(rl.live[l.end:]): // "Resolving #4 needs more"
		return RelMention
	case i > 0 && rl.links[i-1].key == "" && isAboutPrevious(rl.links[i-1].relation, words, keyword):
		return RelMention
	}
	return relation
}

// isAboutPrevious reports whether the subject of keyword is the reference before it, whose
// relation is given, as in "#140, which closed #122" and "#140 (fix for #122)".
func isAboutPrevious(previous Relation, between wordsBack, keyword string) bool {
	word := between.next()
	if oneOf(word, "also", "had", "already") {
		word = between.next()
	}
	isPast, gap := hasSuffixFold(keyword, "ed"), strings.Trim(between.text, " \n")
	switch {
	case oneOf(word, "which", "that"):
		return strings.Trim(gap, ",()") == "" && (isPast || previous == RelReverts)
	case previous == RelFixes:
		return false
	case oneOf(word, "to"):
		return gap == "" && previous == RelMention
	}
	return word == "" && (gap == "(" && equalFold(keyword, "fix") ||
		gap == "" && isPast && !isCapitalised(keyword))
}

// relationInLinkText relates a link like "[fixes #4](URL)".
func (rl *relater) relationInLinkText(l *link) Relation {
	words, _, found := strings.Cut(rl.live[l.start+len("["):l.end], "#")
	if !found {
		return RelMention
	}
	return rl.forge.relationBefore(words)
}

// unclaimCited corrects the fixes of the paragraph e that stand in quotation marks, or
// that the words after them qualify.
func (rl *relater) unclaimCited(e extent) {
	cited, pos, text := extent{}, e.start, rl.live[:e.end]
	if !strings.Contains(e.of(text), `"`) && !strings.Contains(e.of(text), "“") {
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

// opensLine reports whether no word comes before pos on the line, but for a
// heading or a check box.
func (rl *relater) opensLine(line, pos int) bool {
	start := rl.lines[line].inner
	if h := rl.headingAt(line); h != nil && h.body <= pos {
		start = h.body
	}
	before := rl.live[start:pos]
	if _, ok := parseCheckbox(before); ok {
		before = before[checkboxLen:]
	}
	return strings.TrimLeftFunc(before, isLeadIn) == ""
}

// breaksSentence reports whether the line above, which is not a heading alone, breaks
// off in the middle of a sentence.
func (rl *relater) breaksSentence(line int) bool {
	if !rl.isWrapped(rl.roles, line) {
		return false
	}
	h := rl.headingAt(line - 1)
	return h == nil || !h.textOnLine(rl.document).empty()
}

// continuesList reports whether the i'th reference, which only gap separates
// from the one before, is listed with it.
func (rl *relater) continuesList(i, line int, gap string) bool {
	if strings.Contains(gap, "\n") && strings.Trim(gap, " \t\n") == "" {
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
	return strings.HasPrefix(rest, "(") || strings.TrimFunc(rest, isPunctuation) == ""
}

// relationFromAbove relates the i'th reference, which opens its line, by the
// heading that it answers or the line that leads into it, such as "Fixes:".
func (rl *relater) relationFromAbove(i, line int) Relation {
	l, alone := &rl.lines[line], rl.standsAlone(i, line)
	if h := rl.headingAt(line); h != nil {
		if h.body > rl.links[i].start || !alone && h.kind == SectionIssues {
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
	case h != nil && h.textOnLine(rl.document).empty():
		if alone || h.kind == SectionIssues || h.style.isLabel() {
			return rl.forge.relationBefore(h.title.of(rl.live))
		}
	case leadsIntoList(above, rl.roles[line-1], text):
		return rl.forge.relationBefore(text)
	}
	return RelMention
}

// leadsIntoList reports whether the line l, whose text is given, waits for
// references below it, as "Fixes:", a lone "Fixes" and the template's "Fixes #" do.
func leadsIntoList(l *line, r role, text string) bool {
	if l.kind != kindProse || l.quoted || r == roleCommand {
		return false
	}
	return strings.HasSuffix(text, ":") || r != roleTitle &&
		(strings.HasSuffix(text, "#") || letter.all(text))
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
	title, reverted := &d.lines[0], d.revertedTitle()
	picks := hasPrefixFold(withoutBracketPrefixes(title.content().of(d.live)),
		"Automated cherry pick of")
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

// unclaimSelf marks the links to the pull request itself, which has that number, and those
// in a tool's footer that names one.
func (rl *relater) unclaimSelf(links []link, number int, cfg *config) {
	for i := range links {
		l := &links[i]
		if l.relation != RelFixes && !l.closes {
			continue
		}
		role := rl.roles.at(rl.document, l.start)
		namesPull := role.has(roleEnvelope) || strings.Contains(l.of(rl.text), "/pull")
		l.self = role.has(roleMerge) || cfg.isSelf(l.ref, number, namesPull)
		if l.self && l.relation == RelFixes {
			l.relation = RelMention
		}
	}
}

// isSelf reports whether r is the pull request with that number. Where the home repository
// is unknown, any will do if the text shows that r names a pull request.
func (c *config) isSelf(r Ref, number int, namesPull bool) bool {
	if r.Number != number || r.Host != "" || c.forge.name == "" ||
		r.MergeRequest != (c.forge.bang == bangMergeRequest) {
		return false
	}
	return r.Repo == c.repo || c.repo == "" && namesPull
}

// relationPhrases are the words before a reference that relate it.
var relationPhrases = phraseTable(map[Relation][]string{
	RelFixes: {
		"close", "closes", "closed", "closing", "fix", "fixes", "fixed", "fixing", "fix for",
		"resolve", "resolves", "resolved", "resolving", "solves",
	},
	RelRelated: {
		"ref", "refs", "xref", "xrefs", "reference", "references", "refer to", "refers to",
		"see", "see also", "related", "related to", "relates to", "updates", "informs",
		"address", "addresses",
	},
	RelPartOf: {
		"part of", "parent", "towards", "toward", "contributes to", "tracking", "umbrella",
		"partially", "partly", "partial",
	},
	RelDependsOn: {
		"depends", "depends on", "depend on", "depends upon", "dependent on", "blocked by",
		"blocked on", "requires",
	},
	RelReverts: {"revert", "reverts", "reverting", "revert of"},
	RelCherryPicks: {
		"cherry pick", "cherry picks", "pick of", "picked from", "cherrypick", "cherrypick of",
		"backport", "backports", "backport of", "backported from",
	},
})

// A phrase is the words, last first, that give a relation.
type phrase struct {
	words    []string
	relation Relation
}

// phraseTable returns the phrases by their last word, the longest first.
func phraseTable(rows map[Relation][]string) map[string][]phrase {
	table := map[string][]phrase{}
	for relation, phrases := range rows {
		for _, text := range phrases {
			words := strings.Fields(text)
			slices.Reverse(words)
			last := words[0]
			table[last] = append(table[last], phrase{words, relation})
			slices.SortFunc(table[last], func(a, b phrase) int { return len(b.words) - len(a.words) })
		}
	}
	return table
}

// Words that change what a phrase after them says, and words that may stand
// between the two.
var (
	negations = []string{
		"not", "never", "cannot", "without", "longer", "nor", "neither", "doesnt", "dont", "wont",
	}
	partials = []string{
		"partially", "partly", "partial", "part", "mostly", "almost", "help", "helps", "towards",
		"toward",
	}
	hedges = []string{
		"may", "might", "could", "maybe", "perhaps", "possibly", "probably", "potentially", "likely",
	}
	linking = []string{
		"fully", "completely", "entirely", "really", "actually", "quite", "yet", "directly",
		"necessarily", "itself", "also", "to", "of", "be", "is", "will", "would", "should",
		"meant", "intended", "going", "supposed", "a", "or", "fix", "close", "resolve",
	}
	// fillers may stand between a phrase and its reference.
	fillers = []string{
		"issue", "issues", "pr", "prs", "pull", "merge", "request", "mr", "bug", "ticket",
	}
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

// skip reads on, and reports whether the next words are these.
func (w *wordsBack) skip(words []string) bool {
	for _, word := range words {
		if !equalFold(w.next(), word) {
			return false
		}
	}
	return true
}

// skipPick reads on if the next words are like "Backport 1a2b3c4", and reports whether
// they are.
func (w *wordsBack) skipPick() bool {
	before := *w
	if leadingHash(before.next()) == "" {
		return false
	}
	word := before.next()
	if oneOf(word, "of", "commit") {
		word = before.next()
	}
	return oneOf(word, "backport", "backports", "backported", "pick", "picked")
}

// isLeadIn reports whether r may stand between a phrase and its reference, as in
// "**Fixes**: - #1" or the template's "Fixes # URL".
func isLeadIn(r rune) bool {
	switch r {
	case ':', '：', '-', '–', '—', '#', '*', '_':
		return true
	}
	return isGap(r)
}

// relationBefore returns the relation that text gives to a reference after it.
func (f *forge) relationBefore(text string) Relation {
	words := wordsBack{text: strings.TrimRightFunc(text, isLeadIn)}
	if hasSuffixFold(words.text, "ref.") {
		words.text = words.text[:len(words.text)-1]
	}
	last := words.next()
	for n := 0; n < 3 && (oneOf(last, fillers...) || n > 0 && oneOf(last, "the")); n++ {
		words.text = strings.TrimSuffix(strings.TrimRight(words.text, " "), ":")
		last = words.next()
	}
	if last == "" {
		return RelMention
	}
	if oneOf(last, "from") && words.skipPick() {
		return RelCherryPicks
	}
	if last == "For" && words.lineStart { // the Go project's way to link without closing
		return RelRelated
	}
	for _, p := range lookUp(relationPhrases, last) {
		if before := words; before.skip(p.words[1:]) {
			return qualify(p.relation, last, before)
		}
	}
	if oneOf(last, f.keywords...) {
		return qualify(RelFixes, last, words)
	}
	return RelMention
}

// qualify returns what becomes of the relation of a phrase that ends in last,
// given the words before the phrase.
func qualify(relation Relation, last string, before wordsBack) Relation {
	if before.lineStart && isCapitalised(last) {
		return relation // a new sentence, whatever the line above ends with
	}
	claims := relation != RelFixes || isOwnClaim(last, before)
	word := before.next()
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
	case !claims:
		return RelMention
	}
	return relation
}

// isOwnClaim reports whether a keyword after these words says what this change does, as
// opposed to another or a later one.
func isOwnClaim(keyword string, before wordsBack) bool {
	word := before.next()
	switch {
	case word == "":
		return true
	case hasSuffixFold(keyword, "ing"): // "while fixing #1"
		return oneOf(word, "is", "also", "and", "thus", "thereby", "pr")
	case oneOf(keyword, "for"): // "the fix for #1"
		if oneOf(word, "a") {
			word = before.next()
		}
		if oneOf(word, "is") {
			return !oneOf(before.next(), "there")
		}
		return oneOf(word, "", "bug", "adds", "add", "contains", "includes", "provides",
			"implements", "as")
	case hasSuffixFold(keyword, "ed"): // "the closed #1", "no issue closed: #1"
		return !oneOf(word, "the", "a", "now", "already", "previously", "supersedes", "no",
			"of", "from", "to", "in", "on", "for", "with") &&
			!oneOf(before.next(), "no")
	case hasSuffixFold(keyword, "es"):
		return !oneOf(word, "no")
	case oneOf(word, "we", "i", "you", "they"): // "once we fix #1"
		return !oneOf(before.next(), "once", "until", "when", "after", "before", "if", "unless")
	case oneOf(word, "will", "can"): // "a later change will fix #1"
		for range 3 {
			if oneOf(before.next(), "follow", "followup", "later", "future", "next", "separate",
				"another") {
				return false
			}
		}
	}
	return !oneOf(word, "the")
}

// afterthought returns what becomes of a fix that text follows, as in
// "Fixes #1 (partially)", "fixes #1, probably?" or "fixes #1's second remark".
func afterthought(text string) Relation {
	if hasPrefixFold(text, "'s ") || hasPrefixFold(text, "’s ") {
		return RelMention
	}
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
		if end == 0 && text != "" || end > 0 &&
			!oneOf(text[:end], "and", "also", "issue", "issues", "pr") {
			return false
		}
		text = text[end:]
	}
	return true
}

// leadWords may stand with references in a line that says nothing else.
var leadWords = func() *wordSet {
	words := append([]string{"and also for cc fyi r this the"}, fillers...)
	for _, phrases := range relationPhrases {
		for _, p := range phrases {
			words = append(words, p.words...)
		}
	}
	return newWordSet(words...)
}()

// onlyNames reports whether text is references or mentions with their lead words and
// nothing else, as "Fixes #3", "cc @ann" and a template's unfilled "Fixes #" are.
func onlyNames(text string) bool {
	named, saysMore := scanNames(text)
	return named && !saysMore
}

// scanNames reports whether text has a reference or a mention, and whether it has a word
// that does not lead to one. It stops at that word.
func scanNames(text string) (named, saysMore bool) {
	for text = strings.TrimSpace(text); text != ""; {
		var field string
		if field, text = cutField(text); letter.all(field) {
			if !leadWords.has(field) {
				return named, true
			}
			continue
		}
		switch word := strings.TrimFunc(field, isPunctuation); {
		case word != "" && leadWords.has(word) && field[0] != '@', field == "[x]":
		case isName(field):
			named = true
		case word != "":
			return named, true
		}
	}
	return named, false
}

// isName reports whether a field of text is a reference, a mention or an unfilled "#".
func isName(field string) bool {
	if !strings.ContainsAny(field, "#@-/!") {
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

// startsClause reports whether text makes the reference before it the subject of
// a new clause, as in "Fixes #1, #2 is next".
func startsClause(text string) bool {
	start := blank.skip(text, 0)
	return oneOf(text[start:letter.skip(text, start)],
		"is", "isn", "was", "will", "has", "needs", "remains", "stays", "should", "can", "does",
		"still", "tracks", "requires", "would", "means", "takes")
}
