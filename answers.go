package prmeta

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// This file picks What, Why, Intro and ReviewerNotes from among the sections. They are for
// showing to people, so each holds prose or nothing, and has no line that only names issues or
// people.

// shortAnswers are the fields of a PR that each hold one part of the prose.
type shortAnswers struct{ what, why, intro, reviewerNotes string }

// An answerChooser writes the sections of a message as short answers.
type answerChooser struct {
	sectionReader
	blocks   []proseBlock
	sections sections
	tickets  []extent
}

// newAnswerChooser returns a chooser with a copy of the omissions of a, since the other prose fields
// keep the lines that it omits.
func newAnswerChooser(a *analysis) answerChooser {
	a.omittedCopy = append(a.omittedCopy[:0], a.omitted...)
	return answerChooser{
		sectionReader: sectionReader{parseState: &a.parseState, outline: a.outline, omitted: a.omittedCopy},
		blocks:        a.blocks,
		sections:      a.sections,
		tickets:       mergeExtents(convert(a.links.tickets, (*link).bounds)),
	}
}

// choose picks the short answers.
func (c *answerChooser) choose() (a shortAnswers) {
	a.why = c.first(ofKind(SectionWhy))
	a.reviewerNotes = c.first(ofKind(SectionReviewerNotes))
	a.what, a.intro = c.chooseWhat(proseOrNothing(c.outside()), a.why)
	return a
}

// omitNames omits the paragraphs like "Fixes #1" and "cc @ann" among the lines from first up to end,
// and the subheadings that had nothing else. They stay below a sentence that introduces them, like
// "The same went into:". It reports whether there are any.
func (c *answerChooser) omitNames(first, end int) (found bool) {
	blocks := c.blocks[c.blocksAbove(first):c.blocksAbove(end)]
	const noLead = -1
	lead := noLead // the index of the block that introduces the current one
	for i := range blocks {
		b := &blocks[i]
		text, hasTicket := c.withoutTickets(b)
		named, saysMore := scanNames(text)
		followsLead := lead == i-1
		if lead != noLead && !c.isIntroduced(b, text, followsLead) {
			lead = noLead
		}
		switch {
		case saysMore:
			if endsInColon(text) || endsInConnective(text) {
				lead = i
			}
		case (named || hasTicket) && lead == noLead, endsInColon(text) && c.opensWithNames(blocks[i+1:]):
			c.omitted.omit(omitRepeat, b.first, b.end)
		}
	}
	found = slices.Contains(c.omitted[first:end], omitRepeat)
	if found {
		omitEmptyBlocks(c.parseState, blocks, c.omitted)
	}
	return found
}

// blocksAbove counts the blocks that start above line i.
func (c *answerChooser) blocksAbove(i int) int {
	return sort.Search(len(c.blocks), func(n int) bool { return c.blocks[n].first >= i })
}

// isIntroduced reports whether b, with that text, is a part of what a colon above introduces: the
// block directly below the colon, and the rest of its list.
func (c *answerChooser) isIntroduced(b *proseBlock, text string, followsLead bool) bool {
	if b.kind != proseParagraph || pingLeads.opens(text) {
		return false
	}
	return followsLead || c.lines[b.first].item || c.adjacent(b.first)
}

// opensWithNames reports whether the first of blocks only names issues or people, so that a bare
// "Fixes:" above it is a part of it.
func (c *answerChooser) opensWithNames(blocks []proseBlock) bool {
	if len(blocks) == 0 {
		return false
	}
	text, _ := c.withoutTickets(&blocks[0])
	return onlyNames(text)
}

// withoutTickets returns the text of a paragraph that is kept, or of the answer on a heading's
// line, less its comments and tickets, and reports whether it had a ticket.
func (c *answerChooser) withoutTickets(b *proseBlock) (text string, hasTicket bool) {
	e := c.contentOf(b.first, b.end)
	switch {
	case c.omitted[b.first] != kept:
		return "", false
	case b.kind == proseHeading:
		e = extent{b.label.body, c.lines[b.first].end}
	case b.kind != proseParagraph:
		return "", false
	}
	text = e.cut(c.text, c.tickets)
	if overlaps(c.comments, e) {
		text = dropComments(text)
	}
	if pingLeads.opens(text) { // merge bots put the names of "r? @ann" in code spans
		text = strings.ReplaceAll(text, "`", "")
	}
	return (space | emphasis).trimRight(text), overlaps(c.tickets, e)
}

// chooseWhat returns PR.What and PR.Intro, given the prose outside sections and PR.Why. It tries
// the sources in the order that the comment on PR.What gives.
func (c *answerChooser) chooseWhat(outside, why string) (what, intro string) {
	if strings.HasPrefix(outside, renovateOpening) { // its headings are another project's
		return outside, ""
	}
	if what := c.first(isPlainlyWhat); what != "" {
		return what, outside
	}
	parts := []string{outside}
	for i, s := range c.sections {
		if s.topic == weak(SectionWhat) {
			parts = append(parts, c.answer(i))
		}
	}
	what = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
	if what != "" {
		return what, ""
	}
	return cmp.Or(c.firstUnknown(), why, botSummary(c.parseState), c.first(mayDescribe)), ""
}

func ofKind(kind SectionKind) func(topic) bool {
	return func(t topic) bool { return t.kind == kind }
}

func isPlainlyWhat(t topic) bool { return t.describes() && t.strength > strengthWeak }

// mayDescribe reports whether a section may hold the description when no other does.
func mayDescribe(t topic) bool {
	switch t.kind {
	case SectionIssues, SectionDocs, SectionBreaking:
		return true
	}
	return !t.known()
}

// first returns the answer of the first wanted section that has one.
func (c *answerChooser) first(wanted func(topic) bool) string {
	for i := range c.sections {
		if !wanted(c.sections[i].topic) {
			continue
		}
		if text := c.answer(i); text != "" {
			return text
		}
	}
	return ""
}

// firstUnknown returns the first answer under a heading that no rule knows, like "The cure". It
// passes over a list of tasks and stops at a testing section, since neither such a list nor
// what follows the tests is often the description.
func (c *answerChooser) firstUnknown() string {
	for i, s := range c.sections {
		if s.kind == SectionTesting {
			break
		}
		if s.strength != strengthUnknown || opensTask(s.text) {
			continue
		}
		if text := c.answer(i); text != "" {
			return text
		}
	}
	return ""
}

// answer returns the i'th section as a short answer.
func (c *answerChooser) answer(i int) string {
	s := &c.sections[i]
	h := &c.outline[i]
	if s.text != "" && c.omitNames(h.line, s.endLine) {
		return proseOrNothing(c.read(h, s.endLine).text)
	}
	return proseOrNothing(s.text)
}

// outside returns the prose that is in none of the sections, less the lines that only name things.
func (c *answerChooser) outside() string {
	w := newProseWriter(c.parseState, c.omitted)
	write := func(first, end int) {
		if first < end {
			c.omitNames(first, end)
			w.writeLines(first, end)
		}
	}
	from := 0
	for i := range c.sections {
		write(from, c.outline[i].line)
		from = c.sections[i].endLine
	}
	write(from, len(c.lines))
	return w.finish()
}

// proseOrNothing returns text, or "" if it has only images, links and the likes of "N/A".
func proseOrNothing(text string) string {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isImage := opensImage(line) && isAnyAt(")>", line, len(line)-1)
		if !isImage && !pointsElsewhere(line) && saysSomething(line) {
			return text
		}
	}
	return ""
}

// botSummary returns the first summary that a bot has added, without its headings, small print
// and badges.
func botSummary(r *parseState) string {
	for _, e := range r.summaries {
		w := newProseWriter(r, nil)
		for i := range r.linesTouching(e) {
			l := &r.lines[i]
			if tag, _ := scanTag(r.live, l.inner); smallPrintTags.has(tag) && !w.isEmpty() {
				break
			}
			if l.kind != lineHeading && l.kind != lineRule {
				w.writePart(extent{max(l.start, e.start), min(l.end, e.end)})
			}
		}
		if text := w.finish(); holdsProse(text) {
			return text
		}
	}
	return ""
}
