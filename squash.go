package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"
)

// This file cuts the analysis of a pull request down to what its squash message must say.
// The second part then writes that.

// SquashMessage returns the commit message for squashing a pull request: its title, the author's
// account of the change, and what tools read from a commit, which is its fixes, breaking changes,
// release notes, docs links and footers, each once. Git's trailers are the last paragraph. Put
// any " (#N)" into title.
//
// The account is [PR.Description], or a [SectionCommitMessage] that says more than "N/A". These
// are left out of it:
//
//   - the sections for reviewers, which are [SectionReviewerNotes], [SectionType],
//     [SectionChecklist] and [SectionScreenshots], but for what they close, and for
//     the author's own list under a heading like "Tasks";
//   - a section that says only "N/A", a line of pings like "cc @ann", and struck-out text;
//   - the heading of a [SectionWhat] or a [SectionIssues], and the title where the body repeats it.
//
// The message closes each of [PR.Fixes] that follows a closing keyword of the author's, with the
// rest of its list: "Fixes #1, #2" closes both. Any other claim, like "Solves #1" or a bare
// reference under a heading, closes nothing. To close every claim, call [AddFixes] first.
//
// The message is plain text with LF line ends, wrapped at 72 columns. What cannot become plain
// text stays as written. An image becomes its URL, and a control character U+FFFD. Notes, entries,
// override blocks and footers keep the author's form where a commit reads that the same way. They,
// breaking changes, code, tables and URLs are not wrapped.
//
// [ParseCommit] reads the same title, entries, breaking changes, notes, docs links, tools' footers,
// and reverted and picked commits back. The message fires no command and skips no CI run. If it
// cannot be written so, or git could not take title for one, the error wraps [ErrUnsafeEdit].
func SquashMessage(title, body string) (string, error) { return Parser{}.SquashMessage(title, body) }

// SquashMessage is like the function [SquashMessage], with the settings of p, such as its own
// heading for a commit message.
func (p Parser) SquashMessage(title, body string) (string, error) {
	cfg, err := newSettings(p)
	if err := cmp.Or(err, checkSize(len(title)+len(body))); err != nil {
		return "", err
	}
	s := &squasher{given: cfg}
	// A commit's number is no part of its title or its entry, so it must not be here either.
	title = withoutControls(title)
	if n, start := squashNumber(title, cmp.Or(cfg.forge, &gitHub).numberMarks()); n > 0 {
		s.number = strings.TrimRightFunc(title[start:], isGap)
		title = title[:start]
	}
	s.analyse(input{mode: modePR, title: title, body: withoutControls(body)}, cfg)
	if s.title.text == "" {
		return "", errors.New("prmeta: a squash message needs a title")
	}
	entry, _ := parseConventional(s.title.entry)
	s.subject = cmp.Or(entry.Description, s.title.entry)
	s.commands.list = nil
	s.findOverrides()
	s.chooseFixes()
	s.chooseNotes()
	s.chooseFooters()
	s.chooseProse()
	return s.write()
}

// withoutControls replaces the characters that a terminal would obey.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		reorders := r >= '\u202a' && unicode.Is(unicode.Bidi_Control, r)
		if reorders || unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// A squasher writes the message for one pull request. Its analysis is that of the pull request,
// until the methods named choose leave only what the message must say.
type squasher struct {
	analysis
	given   settings // the caller's, before the text has settled any
	number  string   // the " (#N)" that ended the title
	subject string   // the title without any type, such as "feat: "
	// overrides run from a marker like "BEGIN_COMMIT_OVERRIDE" to its closer, or are one alone.
	overrides []extent

	isFenced       bool // the prose is a commit-message section that is one block of code
	breakingAsCode bool // as prose, the text of a breaking change would end too soon
}

// findOverrides finds the blocks that release-please reads as a commit message of their own. Each is
// written whole, with the footers and all else in it.
func (s *squasher) findOverrides() {
	isOpen := false
	for i := range s.lines {
		l := &s.lines[i]
		if !s.roles[i].has(roleMarker) {
			continue
		}
		opens := strings.Contains(s.liveText(l), "BEGIN")
		if isOpen && !opens {
			s.overrides[len(s.overrides)-1].end = l.end
		} else {
			s.overrides = append(s.overrides, l.whole())
		}
		isOpen = opens
	}
}

// chooseFixes leaves in links.fixes what the message must close, and marks those links as closing.
func (s *squasher) chooseFixes() {
	// A keyword counts only if Defuse would break it, so that defused text can close nothing.
	breaks := sync.OnceValue(func() []edit { return keywordBreaks(s.text) })
	var fixes []Ref
	previous := new(link)
	for i := range s.links.list {
		l := &s.links.list[i]
		if l.relation != RelFixes || !l.ref.isClosable() {
			l.closes = false
		} else if !l.closes && !covers(s.generated, l.start) {
			l.closes = s.continuesFixes(previous, l) || overlaps(breaks(), s.keywordOf(previous, l))
		}
		if l.closes {
			fixes = append(fixes, l.ref)
		}
		previous = l
	}
	s.links.fixes = unique(fixes)
}

// continuesFixes reports whether l is in one list with previous, which closes. In "Fixes #1, #2"
// the parser has seen that. In "Fixes:\n- #1\n- #2", l opens the item below that of previous.
func (s *squasher) continuesFixes(previous, l *link) bool {
	i := s.lineAt(previous.start) + 1
	opensNextLine := i < len(s.lines) && s.lines[i].inner == l.start
	return previous.closes && (l.listed || opensNextLine)
}

// keywordOf returns the closing keyword that leads to l, as in "Fixes issue #1" and "Fixes:\n- #1",
// or else an empty extent. It looks no further back than the previous link. The last word of a
// heading like "Which issue this PR fixes" is the template's, and is no keyword.
func (s *squasher) keywordOf(previous, l *link) extent {
	before := s.live[min(previous.end, l.start):l.start]
	word := ""
	for before != "" && isListFiller(word) {
		before = strings.TrimRightFunc(before, func(r rune) bool { return !unicode.IsLetter(r) })
		word = before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
		before = strings.TrimSuffix(before, word)
	}
	start := previous.end + len(before)
	if !s.forge.keywords.has(word) {
		return extent{}
	}
	keyword := extent{start, start + len(word)}
	h := s.outline.at(s.lineAt(start))
	if h == nil || start >= h.body {
		return keyword
	}
	if h.line == s.lineAt(l.start) && s.isKeywordLabel(&h.label) { // "**Fixes**: #1"
		return keyword
	}
	return extent{}
}

// isKeywordLabel reports whether h is a closing keyword and no more, like "**Fixes**:".
func (s *squasher) isKeywordLabel(h *label) bool { return s.forge.keywords.has(h.text(&s.document)) }

// chooseNotes drops the notes that say nothing, and a "none" beside a real note.
func (s *squasher) chooseNotes() {
	s.notes.list = slices.DeleteFunc(s.notes.list, func(n note) bool {
		if n.none {
			return s.notes.sum.Status != NoteNone
		}
		return n.text == ""
	})
}

// chooseFooters keeps each footer once. It drops "skip-checks: true", pings, and footers that are
// empty or the template's. A remark like "Note: it is slow" is left to the prose.
func (s *squasher) chooseFooters() {
	var chosen []trailer
	seen := map[string]bool{}
	for _, t := range s.footers {
		identity := strings.ToLower(t.key + " " + t.value)
		switch {
		case t.breaks(): // a declaration is written as one, and a denial as prose
			for i := range s.linesTouching(t.extent) {
				s.roles[i] &^= roleTrailer
			}
		case !s.isWrittenAsFooter(t.extent), seen[identity]:
		case pingLeads.has(t.key) && strings.HasPrefix(t.value, "@"):
		case t.value == "", equalFold(t.key, "skip-checks"), covers(s.templated, t.start):
		default:
			seen[identity] = true
			chosen = append(chosen, t)
		}
	}
	s.footers = chosen
}

// isWrittenAsFooter reports whether the footer at e is no prose, and is either no part of a note or
// a whole one, as "Changelog: text" is.
func (s *squasher) isWrittenAsFooter(e extent) bool {
	if role := s.roleAt(e.start); !role.has(roleNote) {
		return role.has(roleTrailer)
	}
	notes := endingAfter(s.notes.list, e.start)
	return len(notes) > 0 && notes[0].whole.trim(s.text) == e && s.headingOfNote(&notes[0]) == nil
}

// chooseProse omits all that is not the author's account of the change. It also omits the entries
// and breaking changes, which are written in another way.
func (s *squasher) chooseProse() {
	s.omitPings()
	for i := range s.lines {
		if s.isStruckOut(i) {
			s.omitted[i] = omitRepeat
		}
	}
	s.omitRepeatsOfTitle()
	s.omit(s.changes.breaking...)
	s.chooseSections()
	for i, b := range s.blocks {
		// Of what the description has kept, only a bare heading or a label like "Fixes:" may go with
		// the text below it. Anything else, like "TBD", must stay, as code does.
		if s.omitted[b.first] == kept && s.saysMoreThanLabel(&b) {
			s.blocks[i].kind = proseCode
		}
	}
	// An omitted heading no longer stands between a label like "Fixes:" and the end.
	isGone := func(b proseBlock) bool { return b.kind == proseHeading && s.omitted[b.first] != kept }
	omitEmptyBlocks(&s.parseState, slices.DeleteFunc(s.blocks, isGone), s.omitted)
	s.omit(s.changes.entries...) // last, since each stays under its heading
}

// saysMoreThanLabel reports whether b is a heading with an answer, or a paragraph with no final colon.
func (s *squasher) saysMoreThanLabel(b *proseBlock) bool {
	if b.kind == proseHeading {
		return !s.standsAlone(b.first, b.label) && !s.roles[b.first].has(roleNote)
	}
	text := (blank | emphasis).trimRight(s.textOf(b.first, b.end))
	return b.kind == proseParagraph && !endsInColon(text)
}

// omit leaves the lines that the extents touch out of the prose.
func (s *squasher) omit(extents ...extent) {
	for _, e := range extents {
		for i := range s.linesTouching(e) {
			s.omitted[i] = omitRepeat
		}
	}
}

// omitPings omits the paragraphs like "cc @ann @bo". They are those that a short answer leaves out
// and that name people but no issue.
func (s *squasher) omitPings() {
	if len(s.links.mentions) == 0 {
		return
	}
	short := newAnswerChooser(&s.analysis)
	short.tickets = nil // a line like "SHOP-1 @ann" is no ping
	short.omitNames(0, len(s.lines))
	for _, b := range s.blocks {
		e := extent{s.lines[b.first].start, s.lines[b.end-1].end}
		namesPeople := overlaps(s.links.mentions, e) && !overlaps(s.links.list, e)
		if namesPeople && b.kind == proseParagraph && short.omitted[b.first] != kept {
			s.omit(e)
		}
	}
}

// isStruckOut reports whether line i has no word outside its struck-out text, or is a task that is
// called off, like "- [ ] ~~Docs~~ not needed".
func (s *squasher) isStruckOut(i int) bool {
	l := &s.lines[i]
	if !overlaps(s.struck, l.whole()) {
		return false
	}
	if l.isTask() && !l.quoted { // a quoted one is never among the tasks
		return !overlaps(s.tasks, l.whole())
	}
	return trimPunctuation(l.content().cut(s.text, s.struck)) == ""
}

// omitRepeatsOfTitle omits each sentence that only says the title again, unless it is one item of
// a longer list.
func (s *squasher) omitRepeatsOfTitle() {
	for _, b := range s.blocks[1:] {
		e := s.contentOf(b.first, b.end)
		hasNeighbour := s.lines[b.first-1].item || b.end < len(s.lines) && s.lines[b.end].item
		isInList := s.lines[b.first].item && hasNeighbour
		if b.kind != proseCode && !isInList && s.repeatsTitle(e.of(s.text)) {
			s.omit(e)
		}
	}
}

// repeatsTitle reports whether text has just the words of the title, with or without its type.
func (s *squasher) repeatsTitle(text string) bool {
	const mostMarks = 16 // in bytes, as of "## **" and "**."
	isAsShort := len(text) < len(s.title.text)+mostMarks
	return isAsShort && hasAllWords(s.title.text, text) && hasAllWords(text, s.subject)
}

// sameAsTitle are the answers under "Commit message" that ask for the usual one.
var sameAsTitle = words(`same as title, same as the title, same as pr title, same as the pr title,
	same as above, as above, see above, see title, see the title, use the title, use pr title,
	use the pr title, default`)

// chooseSections omits the sections that are for reviewers or say nothing. If a commit-message
// section holds a message, it omits all else.
func (s *squasher) chooseSections() {
	for i, own := range s.sections {
		h := &s.outline[i]
		switch own.kind {
		case SectionReviewerNotes, SectionType, SectionChecklist, SectionScreenshots:
			if own.kind != SectionChecklist || !workHeadings.occursIn(own.heading) { // "Tasks" are the author's
				s.omit(extent{own.start, s.lines[s.endOfSubject(h, own.endLine)-1].end})
			}
		}
		switch {
		case isNone(own.text), own.kind == SectionCommitMessage && saysOnly(own.text, sameAsTitle):
			s.omit(own.extent)
		case own.kind != SectionCommitMessage, !own.filled, own.text == "", opensTask(own.text):
		default:
			s.omit(extent{0, s.lines[h.line].start}, extent{s.lines[own.endLine-1].end, endless})
			s.isFenced = h.below+1 == own.endLine && !s.lines[h.below].isLive()
			return
		}
	}
}

// endOfSubject returns the first line below h that turns to the account of the change, or else end.
// A "### Description" under "# Checklist" does, and so does the paragraph below "**Type**: bug".
func (s *squasher) endOfSubject(h *heading, end int) int {
	if !s.standsAlone(h.line, &h.label) {
		return s.paragraphEnd(h.line)
	}
	for i := h.below; i < end; i++ {
		if sub := s.headingOn(i); sub != nil && (sub.kind == SectionWhat || sub.kind == SectionWhy) {
			return i
		}
	}
	return end
}

// isAccount reports whether line i is a part of the prose that the message has. A rule and the
// underline of a heading are not.
func (s *squasher) isAccount(i int) bool {
	l := &s.lines[i]
	if s.roles[i].has(^roleHeading) || s.omitted[i] != kept || s.isGenerated(l) {
		return false
	}
	return !s.isSeparator(l) && strings.Trim(l.content().of(s.text), "= \t") != ""
}

// headingOn returns the heading or label that line i opens with, or nil. A line in bold counts
// only if it starts a section or has a heading's words, since it may as well be a sentence.
func (s *squasher) headingOn(i int) *label {
	l := &s.lines[i]
	if h := s.outline.at(i); h != nil && h.line == i {
		return &h.label
	}
	if l.kind == lineHeading || s.standsAsHeading(l) && s.labelOf(l).strength > strengthUnknown {
		return s.labelOf(l)
	}
	return nil
}

// standsAlone reports whether h has line i to itself, unlike the "Why:" of "Why: it leaks".
func (s *squasher) standsAlone(i int, h *label) bool { return blank.all(s.live[h.body:s.lines[i].end]) }

// This part writes a squash message, reads it back as a commit, and compares the facts of the two
// as an edit does. What differs is repaired, or else the message is refused.

// write writes the message and repairs it until it reads back right.
func (s *squasher) write() (string, error) {
	const mostReadings = 3
	isMention := func(f fact) bool { return f.kind == factMention } // which may be lost, but not gained
	message, proseEnd := s.compose()
	want := s.releaseFacts()
	readBack := new(analysis)
	for reading := 1; ; reading++ {
		if err := checkSize(len(message)); err != nil {
			return "", err
		}
		readBack.analyse(input{mode: modeCommit, body: message}, s.given)
		got := readBack.releaseFacts()
		lost := slices.DeleteFunc(factsExcept(want, got), isMention)
		gained := slices.DeleteFunc(factsExcept(got, want), readBack.isProseFooter)
		repairs := s.repairReferences(readBack, proseEnd)
		var fault factKind
		switch changed := slices.Concat(lost, gained); {
		case !readBack.titled || readBack.lines[0].start > 0: // it opens a body, or is a merge header
			fault = "the title"
		case len(readBack.regions) > 0: // taking comments out has put the markers of one together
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
			want = s.releaseFacts()
		default:
			repairs = append(repairs, disarmLines(readBack, gained)...)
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
		entries := overlapping(s.changes.entries, l.whole())
		switch {
		case !block.empty():
			writeBreaking(block.start)
			w.writeApart(disarmedAs(overlaps(s.changes.breaking, block), s.withoutComments(block)))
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
			w.writeApart(safeFence("docs", docs))
		}
	}
	for _, lines := range s.footerParagraphs() {
		w.writeApart(disarmed(strings.Join(unique(lines), "\n")))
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
	return strings.TrimSpace("BREAKING CHANGE:" + disarmed(indentActing(text)))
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
	return disarmed(strings.Join(lines, "\n"))
}

// noteBlock returns n in the author's form, or "" if it goes among the footers or in an override.
func (s *squasher) noteBlock(n *note) string {
	switch {
	case n.whole.empty():
		return safeFence(noteTagFor(n.typ), n.text)
	case overlaps(s.footers, n.whole), covers(s.overrides, n.start):
		return ""
	}
	if l := &s.lines[s.lineAt(n.whole.start)]; l.kind == lineFence && l.end >= n.whole.end {
		return safeFence(strings.TrimSpace(s.infoOfNote(n)), n.text)
	}
	// The notes stand below the last entry. If that is breaking, this one may be what says so.
	entries := s.changes.list
	isBreaking := len(entries) > 0 && entries[len(entries)-1].Breaking
	text := strings.TrimSpace(dedent(s.withoutComments(n.whole)))
	return s.labelOfNote(n) + disarmedAs(isBreaking, indentActing(text))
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
		return disarmed(unfold(h.text(&s.document))) + ":\n"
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

// safeFence returns text in a fence with that tag. If a line of it would act in a commit, all are
// indented, which a reader takes off again.
func safeFence(tag, text string) string {
	content := asLines(text)
	if disarmed(content) != content || countActing(content) > 0 {
		content = disarmed(indentLines(content, " "))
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
		if line := unfold(s.withoutComments(l.content())); isAddedByGit(line) {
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
	add := func(kind factKind, pos int, text string) {
		if kind == factFooter && (a.roleAt(pos).has(roleNote) || covers(a.changes.entries, pos)) {
			return // it is compared as a note or an entry
		}
		words := strings.Fields(strings.ReplaceAll(text, zeroWidthSpace, ""))
		facts = append(facts, newFact(kind, pos, string(kind)+strings.Join(words, " ")))
	}
	a.eachReleaseFact(add)
	sum := &a.notes.sum
	add(factNote, -1, sum.Text) // the notes keep their order, though footers go last
	if sum.Status == NoteNone || sum.ActionRequired {
		add(factNote, -1, string(sum.Status))
	}
	return facts
}

// isProseFooter reports whether f is a line like "Ticket: URL", which is a footer only because it
// stands last. No tool acts on it, so a squash message may gain it. A breaking change counts
// too, since it is compared as a fact of its own.
func (a *analysis) isProseFooter(f fact) bool {
	if f.kind != factFooter {
		return false
	}
	syntax := syntaxOf(firstLine(a.text[f.pos:]))
	return !syntax.is(syntaxToolFooter) || syntax.is(syntaxBreaking)
}

// factsExcept returns the facts that list lacks, wherever they stand.
func factsExcept(facts, list []fact) []fact {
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
		s.rewriteNotesAsFences()
	}
	return hasLostNote || s.breakingAsCode
}

// rewriteNotesAsFences turns each note into a fence, which can hold any text, and drops the footers
// that were notes. A command like "/release-note-none" becomes a fence too, or a fence's type.
func (s *squasher) rewriteNotesAsFences() {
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

// repairReferences returns the edits after which readBack reverts what the pull request does, and closes
// its fixes and nothing else.
func (s *squasher) repairReferences(readBack *analysis, proseEnd int) (edits []edit) {
	for _, hash := range except(s.origins.reverted, readBack.origins.reverted) {
		edits = append(edits, insertAt(proseEnd, "\n\n"+revertPrefix+" "+hash+"."))
	}
	if open := except(s.links.fixes, readBack.links.closes); len(open) > 0 {
		edits = append(edits, insertAt(proseEnd, "\n\n"+s.closingLines("Fixes ", open)))
	}
	links := readBack.links.list
	// A footer like "See merge request a/b!1" has the message read by another forge's rules, but
	// the commit may still land on the pull request's.
	if readBack.forge != s.forge || readBack.host != s.host {
		atHome := new(analysis)
		atHome.analyse(input{mode: modeCommit, body: readBack.text}, s.settings)
		links = slices.Concat(links, atHome.links.list)
	}
	isFix := setOf(s.links.fixes)
	for _, l := range links {
		if l.closes && !isFix[l.ref] {
			edits = append(edits, breakAt(l.start))
		}
	}
	return unique(edits)
}

// disarmLines returns the edits that make code of each line from which readBack has gained a fact,
// since nothing acts in code.
func disarmLines(readBack *analysis, gained []fact) (edits []edit) {
	for _, i := range unique(convert(gained, readBack.lineOfFact)) {
		if i == 0 || i == len(readBack.lines) {
			continue
		}
		// Code needs a paragraph of its own, and must clear any list above it.
		above := &readBack.lines[i-1]
		indent := codeIndent(above.inner - above.start)
		if readBack.adjacent(i) {
			indent = "\n" + indent
		}
		edits = append(edits, insertAt(readBack.lines[i].start, indent))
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

// This part knows which lines of a commit message git, a bot or a release tool would act on, and
// keeps prose from becoming one.

// actingOpeners start the lines that "git revert" and release-please write or obey.
var actingOpeners = words(revertPrefix, revertPrefix+"s",
	overrideBegin, overrideEnd, nestedBegin, nestedEnd)

// mayAct reports whether a line that starts with text may be more than prose to a release tool or
// a bot, as "feat: x", "Signed-off-by: Ann" and "This reverts commit 1a2b3c4" are.
func mayAct(text string) bool {
	syntax := syntaxOf(text)
	if syntax.is(syntaxNote) {
		n, _ := parseNoteLine(text)
		return !n.inProse || blank.all(n.text)
	}
	if typ := letter.prefix(text); commonTypes.has(typ) && isAnyAt(":(!", text, len(typ)) {
		_, isEntry := parseConventional(text)
		isLabel := isCapitalised(typ) && text[len(typ)] == ':' // "Fix: x"
		return isEntry && !isLabel
	}
	if actingOpeners.opens(text) || pickLines.opens(text) {
		return true
	}
	opensBlock := opensFence(text) || strings.HasPrefix(text, commentOpen)
	return opensBlock || syntax.is(syntaxCommand|syntaxToolFooter|syntaxBreaking)
}

// countActing counts the lines of text that may act.
func countActing(text string) (n int) {
	for line := range strings.Lines(text) {
		if mayAct(strings.TrimSpace(line)) {
			n++
		}
	}
	return n
}

// indentActing indents each line of text but the first that may act. The text is a note or a
// breaking change, so such a line is in its code, which release tools do not tell from prose.
func indentActing(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 && mayAct(line) && !opensFence(line) && !breakingWords().MatchString(line) {
			lines[i] = " " + line
		}
	}
	return strings.Join(lines, "\n")
}

// disarmed returns text with no marker that skips CI or a release, and no line that git or a tool
// outside this package would act on.
func disarmed(text string) string { return disarmedAs(false, text) }

// disarmedAs is like disarmed, but lets text declare a breaking change if isBreaking is set.
func disarmedAs(isBreaking bool, text string) string {
	lines := strings.Split(spliced(text, unique(directiveBreaks(text))), "\n")
	for i, line := range lines {
		if !isBreaking && breakingWords().MatchString(line) {
			line = breakingWords().ReplaceAllString(line, "$1\u00a0$2")
		}
		if misreadLine().MatchString(line) || mayBeCommand(line) {
			line = " " + line
		}
		lines[i] = line
	}
	return strings.Join(lines, "\n")
}

var (
	// misreadLine matches a line that does harm in column 0. Git drops one that starts with "#", and
	// "git am" takes "--- ", "diff -" and "Index: " for the start of the patch. Release-please drops
	// the whole commit for a line like "save(cart, now())".
	misreadLine = lazyRegexp(`^(?:#|(?:---|Index:)(?:\s|$)|diff -|[^ \t(:!]+\([^()]*(?:\(|$))`)
	// breakingWords matches a line that opens with "breaking change", in two parts around the gap.
	// Semantic-release cuts a major release for it in any case, and even after a "*" or a "|".
	breakingWords = lazyRegexp(`^(?i)([ \t*|]*breaking)[ -](change(?:[\s:]|$))`)
)
