package prmeta

import "strings"

// A relater gives each reference its relation: from the words before it, from
// the list it is in, or from the line that leads into that list.
type relater struct {
	*reading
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
	if h := rl.sectionHeading(line); h != nil && h.rank == rankAlways &&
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
		case covers(rl.asides, r.start), covers(rl.templated, r.start):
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
		if r.relation == RelMention && rl.live[r.start] == '[' && !covers(rl.asides, r.start) {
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
		if alone || h.kind == SectionIssues || h.style.isLabel() {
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
	case l.kind != kindProse, l.quoted, r == roleCommand:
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
func unclaimSelf(r *reading, links []link, number int) {
	for i := range links {
		l := &links[i]
		if l.relation != RelFixes && !l.closes {
			continue
		}
		role := r.roleAt(l.start)
		namesPull := role.has(roleEnvelope) || strings.Contains(l.of(r.text), "/pull")
		l.self = role.has(roleMerge) || r.isSelf(l.ref, number, namesPull)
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
