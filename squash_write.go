package prmeta

import (
	"fmt"
	"slices"
	"sort"
	"strings"
)

// This file writes a squash message, reads it back as a commit, and compares the facts of the two
// as an edit does. What differs is repaired, or else the message is refused.

// write writes the message and repairs it until it reads back right.
func (s *squasher) write() (string, error) {
	const mostReadings = 3
	isMention := func(f fact) bool { return f.kind == factMention } // which may be lost, but not gained
	message, proseEnd := s.compose()
	back := new(analysis)
	for reading := 1; ; reading++ {
		if err := checkSize(len(message)); err != nil {
			return "", err
		}
		back.analyse(input{mode: modeCommit, body: message}, s.given)
		want := s.releaseFacts()
		got := back.releaseFacts()
		lost := slices.DeleteFunc(missingFrom(got, want), isMention)
		gained := slices.DeleteFunc(missingFrom(want, got), back.isProseFooter)
		repairs := s.repairReferences(back, proseEnd)
		var fault factKind
		switch changed := slices.Concat(lost, gained); {
		case !back.titled || back.lines[0].start > 0: // it opens a body, or is a merge header
			fault = "the title"
		case len(back.regions) > 0: // taking comments out has put the markers of one together
			fault = "a region"
		case len(changed) > 0:
			fault = changed[0].kind
		case len(repairs) > 0:
			fault = "what it closes"
		default:
			return message, nil
		}
		switch {
		case reading == mostReadings:
			return "", fmt.Errorf("%w: cannot write the squash message: as a commit, its text "+
				"would change %s", ErrUnsafeEdit, fault)
		case reading == 1 && s.takeSaferForms(lost):
			message, proseEnd = s.compose()
		default:
			repairs = append(repairs, disarmLines(back, gained)...)
			message = spliced(message, repairs)
			for _, e := range slices.Backward(repairs) {
				if e.start <= proseEnd {
					proseEnd += len(e.text) // a repair only inserts
				}
			}
		}
	}
}

// compose writes the parts of the message, and says where a line like "Fixes #1" may be added. A
// breaking change runs on to the next footer or entry, so each is held back until the prose of its
// own entry is written.
func (s *squasher) compose() (message string, proseEnd int) {
	w := newPlainWriter(s)
	next := 0 // the first breaking change that is not written yet
	writeBreaking := func(before int) {
		for ; next < len(s.changes.breaking) && s.changes.breaking[next].start < before; next++ {
			if !covers(s.overrides, s.changes.breaking[next].start) {
				w.writeApart(s.breakingFooter(s.changes.breakingTexts[next]))
			}
		}
	}
	for i := 1; i < len(s.lines); {
		l := &s.lines[i]
		block := covering(s.overrides, l.inner)
		entries := within(s.changes.entries, l.whole())
		switch {
		case !block.empty():
			writeBreaking(block.start)
			w.writeApart(guardedAs(overlaps(s.changes.breaking, block), s.withoutComments(block)))
			i = s.lineAt(block.end-1) + 1
		case len(entries) > 0:
			writeBreaking(entries[0].start)
			i = w.writeEntry(i, entries[0])
		default:
			i = w.writeBlock(i)
		}
	}
	w.writeApart(s.definitionsFor(w.out.String()))
	proseEnd = w.out.Len() - len("\n")

	writeBreaking(endless)
	for i := range s.notes.list {
		w.writeApart(s.noteBlock(&s.notes.list[i]))
	}
	for _, e := range s.notes.docs {
		if docs := dedent(s.withoutComments(e)); !isNone(docs) {
			w.writeApart(fenced("docs", docs))
		}
	}
	for _, lines := range s.footerParagraphs() {
		w.writeApart(guarded(strings.Join(unique(lines), "\n")))
	}
	return w.out.String(), proseEnd
}

// breakingFooter returns the text of a breaking change as a footer, with the key that every release
// tool reads.
func (s *squasher) breakingFooter(text string) string {
	switch {
	case s.breakingAsCode:
		text = "\n\n" + indentLines(text, gitIndent)
	case blockOf(firstLine(text)) == blockParagraph:
		text = " " + text
	default: // a list or a fence
		text = "\n" + text
	}
	return strings.TrimSpace("BREAKING CHANGE:" + guarded(indentActing(text)))
}

// definitionsFor returns the definitions of the links like "[guide][1]" that text has.
func (s *squasher) definitionsFor(text string) string {
	used := map[string]bool{}
	for run := nextRun(text, 0, '['); !run.empty(); run = nextRun(text, run.end, '[') {
		used[linkLabelKey(parseLinkLabel(text, run.end-1).of(text))] = true
	}
	var lines []string
	for _, d := range s.definitions {
		if label := unfold(d.label.of(s.text)); used[linkLabelKey(label)] {
			lines = append(lines, "["+label+"]: "+d.url.of(s.text))
		}
	}
	return guarded(strings.Join(lines, "\n"))
}

// noteBlock returns n in the author's form, or "" if it goes among the footers or in an override.
func (s *squasher) noteBlock(n *note) string {
	switch {
	case n.whole.empty():
		return fenced(noteTagFor(n.typ), n.text)
	case overlaps(s.footers, n.whole), covers(s.overrides, n.start):
		return ""
	}
	if l := &s.lines[s.lineAt(n.whole.start)]; l.kind == lineFence && l.end >= n.whole.end {
		return fenced(strings.TrimSpace(s.infoOfNote(n)), n.text)
	}
	// The notes stand below the last entry. If that is breaking, this one may be what says so.
	entries := s.changes.list
	isBreaking := len(entries) > 0 && entries[len(entries)-1].Breaking
	text := strings.TrimSpace(dedent(s.withoutComments(n.whole)))
	return s.labelOfNote(n) + guardedAs(isBreaking, indentActing(text))
}

// labelOfNote returns the label that stands for the heading of n, if it needs one, with the line
// end or space after it.
func (s *squasher) labelOfNote(n *note) string {
	switch h := s.headingOfNote(n); {
	case h == nil:
		return ""
	case h.asks: // "Any user-facing change?" heads a note only in the template that asks it
		return "Release note: "
	default:
		return guarded(unfold(h.text(&s.document))) + ":\n"
	}
}

// headingOfNote returns the heading that makes n a note, or nil if n has a label or fence that
// does so wherever it stands.
func (a *analysis) headingOfNote(n *note) *heading {
	if n.fence != nil && n.fence.isNote {
		return nil
	}
	if own, ok := parseNoteLine(n.whole.of(a.live)); ok && !own.inProse {
		return nil
	}
	first := a.lineAt(n.whole.start)
	i := sort.Search(len(a.outline), func(i int) bool { return a.outline[i].line > first }) - 1
	if i < 0 || a.outline[i].kind != SectionReleaseNote {
		return nil
	}
	return &a.outline[i]
}

// fenced returns text in a fence with that tag. If a line of it would act in a commit, all are
// indented, which a reader takes off again.
func fenced(tag, text string) string {
	content := asLines(text)
	if guarded(content) != content || countActing(content) > 0 {
		content = guarded(indentLines(content, " "))
	}
	return renderFence(tag, noteContent(content))
}

// footerParagraphs returns the lines of the three paragraphs that end the message: those like
// "(backported from commit 1a2b3c4)", the footers that git does not take for trailers, and git's
// trailers, with its own "(cherry picked from commit 1a2b3c4)" first.
func (s *squasher) footerParagraphs() [][]string {
	var backports, others, trailers []string
	for i := range s.lines {
		l := &s.lines[i]
		if s.roles[i] != roleTrailer || !pickLines.opens(s.liveText(l)) {
			continue
		}
		if line := unfold(s.withoutComments(l.content())); isGitsOwn(line) {
			trailers = append(trailers, line)
		} else {
			backports = append(backports, line)
		}
	}
	for _, t := range s.footers {
		line := unfold(s.withoutComments(t.extent))
		_, _, isTrailer := cutTrailer(line)
		switch {
		case covers(s.changes.entries, t.start), covers(s.overrides, t.start): // written already
		case line == t.key+" "+t.value: // "Refs #88" would keep git from seeing any trailer
			trailers = append(trailers, t.key+": "+t.value)
		case isTrailer:
			trailers = append(trailers, line)
		default:
			others = append(others, line)
		}
	}
	return [][]string{backports, others, trailers}
}

// releaseFacts returns the facts that a squash message must keep. They are the same wherever they
// stand, however they are wrapped, and with any zero-width spaces.
func (a *analysis) releaseFacts() (facts []fact) {
	a.eachReleaseFact(func(kind factKind, pos int, text string) {
		// A footer that is also a note or an entry is compared as that.
		if kind != factFooter || !a.roleAt(pos).has(roleNote) && !covers(a.changes.entries, pos) {
			words := strings.Fields(strings.ReplaceAll(text, zeroWidthSpace, ""))
			facts = append(facts, newFact(kind, pos, string(kind)+strings.Join(words, " ")))
		}
	})
	if sum := &a.notes.sum; sum.Status == NoteNone || sum.ActionRequired {
		facts = append(facts, newFact(factNote, -1, sum.Status))
	}
	return facts
}

// isProseFooter reports whether f is a line like "Ticket: URL", which is a footer only because it
// stands last. No tool acts on it, so a squash message may gain it.
func (a *analysis) isProseFooter(f fact) bool {
	if f.kind != factFooter {
		return false
	}
	syntax := syntaxOf(firstLine(a.text[f.pos:]))
	return !syntax.is(syntaxToolFooter) || syntax.is(syntaxBreaking)
}

// missingFrom returns those of facts that list lacks, wherever they stand.
func missingFrom(list, facts []fact) []fact {
	has := map[uint64]bool{}
	for _, f := range list {
		has[f.digest] = true
	}
	return slices.DeleteFunc(slices.Clone(facts), func(f fact) bool { return has[f.digest] })
}

// takeSaferForms gives up the author's form of the notes and of the breaking changes, if one is
// among the lost facts. It reports whether it did.
func (s *squasher) takeSaferForms(lost []fact) bool {
	hasLostNote := false
	for _, f := range lost {
		hasLostNote = hasLostNote || f.kind == factNote
		s.breakingAsCode = s.breakingAsCode || f.kind == factBreaking && f.pos >= 0
	}
	if hasLostNote {
		s.forgetFormsOfNotes()
	}
	return hasLostNote || s.breakingAsCode
}

// forgetFormsOfNotes has the notes written in a form that can hold any text, and that also says
// what a command like "/release-note-none" did.
func (s *squasher) forgetFormsOfNotes() {
	needsAction := s.notes.sum.ActionRequired && !requiresAction(s.notes.sum.Text)
	var notes []note
	for _, n := range s.notes.list {
		if needsAction && n.isUserFacing() {
			n.typ = "action-required"
		}
		if !n.none {
			notes = append(notes, note{typ: fenceType(n.typ), text: n.text})
		}
	}
	if s.notes.sum.Status == NoteNone {
		notes = append(notes, note{text: "NONE"})
	}
	s.notes.list = notes
	s.footers = slices.DeleteFunc(s.footers, func(t trailer) bool { return s.roleAt(t.start).has(roleNote) })
}

// repairReferences returns the edits after which back reverts what the pull request does, and closes
// its fixes and nothing else.
func (s *squasher) repairReferences(back *analysis, proseEnd int) (edits []edit) {
	for _, hash := range notIn(back.origins.reverted, s.origins.reverted) {
		edits = append(edits, insertAt(proseEnd, "\n\n"+revertPrefix+" "+hash+"."))
	}
	if open := notIn(back.links.closes, s.links.fixes); len(open) > 0 {
		edits = append(edits, insertAt(proseEnd, "\n\n"+s.closingLines("Fixes ", open)))
	}
	isFix := setOf(s.links.fixes)
	for _, l := range back.links.list {
		if l.closes && !isFix[l.ref] {
			edits = append(edits, breakAt(l.start))
		}
	}
	return edits
}

// disarmLines returns the edits that make code of each line from which back has gained a fact,
// since nothing acts in code.
func disarmLines(back *analysis, gained []fact) (edits []edit) {
	for _, i := range unique(convert(gained, back.lineOfFact)) {
		if i == 0 || i == len(back.lines) {
			continue
		}
		// Code needs a paragraph of its own, and must clear any list above it.
		above := &back.lines[i-1]
		indent := codeIndent(above.inner - above.start)
		if back.adjacent(i) {
			indent = "\n" + indent
		}
		edits = append(edits, insertAt(back.lines[i].start, indent))
	}
	return edits
}

// lineOfFact returns the index of the line that makes f a fact, which for a note is its label.
func (a *analysis) lineOfFact(f *fact) int {
	if notes := endingAfter(a.notes.list, f.pos); f.kind == factNote && len(notes) > 0 {
		if h := a.headingOfNote(&notes[0]); h != nil {
			return h.line
		}
		return a.lineAt(notes[0].whole.start)
	}
	return a.lineAt(f.pos)
}
