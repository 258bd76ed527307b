package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// This file writes a squash message. It first cuts the analysis of the pull request down to what
// the message must say. It then writes that, reads it back as a commit, and compares the facts of
// the two as an edit does. What differs is repaired, or else the message is refused.

// SquashMessage returns the commit message for squashing a pull request: its title, its
// [PR.Description], a line like "Fixes #1" for each fix that needs one, its breaking changes, its
// release notes and docs links, and its footers, each once. Git's trailers are the last paragraph.
// Put any " (#N)" into title.
//
// A [SectionCommitMessage] that says more than "N/A" takes the place of the description. An
// opening heading like "Summary" is left out, and so is the title where the body repeats it.
//
// The message is plain text with LF line ends, wrapped at 72 columns. Markup goes only where
// Markdown reads it as markup, and what cannot become plain text stays as written. An image
// becomes its URL, and a control character U+FFFD. Notes, entries, override blocks, breaking
// changes and footers keep the author's form where a commit reads that the same way. They, code,
// tables and URLs are not wrapped.
//
// [ParseCommit] reads the same title, entries, breaking changes, notes, docs links, and reverted
// and picked commits back, and the same footers less empty ones and "skip-checks". The message
// fires no command. It closes exactly those of [PR.Fixes] that the forge can close, but for a
// claim like "Solves #1" in a bot's text or in text from [Defuse].
//
// A line that git or a release tool would come to act on is wrapped elsewhere or indented. If it
// opens with the words "breaking change", which act even so, they get a no-break space. A stray
// closing keyword, and a marker like "[skip ci]" in the body, get a zero-width space. If all that
// is not enough, or git could not take title for one, the error wraps [ErrUnsafeEdit].
func SquashMessage(title, body string) (string, error) { return Parser{}.SquashMessage(title, body) }

// SquashMessage is like the function [SquashMessage], with the settings of p, such as its own
// heading for a commit message.
func (p Parser) SquashMessage(title, body string) (string, error) {
	cfg, err := newSettings(p)
	if err != nil {
		return "", err
	}
	if err := checkSize(len(title) + len(body)); err != nil {
		return "", err
	}
	s := &squasher{given: cfg}
	// A commit's number is no part of its title or its entry, so it must not be here either.
	title = withoutControls(title)
	if n, start := squashNumber(title, cmp.Or(cfg.forge, &gitHub).numberMarks()); n > 0 {
		title, s.number = title[:start], strings.TrimRightFunc(title[start:], isGap)
	}
	s.analyse(input{mode: modePR, title: title, body: withoutControls(body)}, cfg)
	if s.title.text == "" {
		return "", errors.New("prmeta: a squash message needs a title")
	}
	s.chooseProse()
	s.chooseFixes()
	s.chooseNotes()
	s.chooseFooters()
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
	given  settings // the caller's, before the text has settled any
	number string   // the " (#N)" that ended the title
	fixes  []Ref
	blocks []extent // from a marker like "BEGIN_COMMIT_OVERRIDE" to its closer, or one alone

	isFenced       bool // the prose is a commit-message section that is one block of code
	breakingAsCode bool // as prose, the text of a breaking change would end too soon
}

// omit leaves the lines that e touches out of the prose.
func (s *squasher) omit(e extent) {
	for i := s.lineAt(e.start); i < len(s.lines) && s.lines[i].start < e.end; i++ {
		s.omitted[i] = omitRepeat
	}
}

// chooseProse omits the entries and breaking changes, which are written in another way, and all
// but a commit-message section if one holds a message.
func (s *squasher) chooseProse() {
	s.findBlocks()
	for _, e := range slices.Concat(s.changes.entries, s.changes.breaking) {
		s.omit(e)
	}
	for i, own := range s.sections {
		switch {
		case own.kind != SectionCommitMessage || !own.filled || own.text == "" || opensTask(own.text):
		case isNone(own.text) || isWhole(sameAsTitle, own.text):
			s.omit(own.extent)
		default:
			s.omit(extent{0, lineStart(s.text, own.start)})
			s.omit(extent{lineEnd(s.text, own.end), len(s.text)})
			below := s.outline[i].below
			s.isFenced = below+1 == own.endLine && !s.lines[below].isLive()
			return
		}
	}
}

// sameAsTitle are the answers under "Commit message" that ask for the usual one.
var sameAsTitle = words(`same as title, same as the title, same as pr title, same as the pr title,
	same as above, as above, see above, see title, see the title, use the title, use pr title,
	use the pr title, default`)

// findBlocks finds the blocks that release-please reads as a commit message of their own. Each is
// written whole, with the footers and all else in it.
func (s *squasher) findBlocks() {
	isOpen := false
	for i := range s.lines {
		l := &s.lines[i]
		if !s.roles[i].has(roleMarker) {
			continue
		}
		opens := strings.Contains(s.liveText(l), "BEGIN")
		if isOpen && !opens {
			s.blocks[len(s.blocks)-1].end = l.end
		} else {
			s.blocks = append(s.blocks, l.whole())
		}
		isOpen = opens
	}
}

// chooseFixes finds what the message must close. A claim that the forge ignores, like "Solves #1",
// counts only in the author's own words.
func (s *squasher) chooseFixes() {
	for _, l := range s.links.list {
		isAuthors := !covers(s.generated, l.start) && !isAfterBreak(s.text, l.start)
		if l.relation == RelFixes && l.ref.isClosable() && (l.closes || isAuthors) {
			s.fixes = append(s.fixes, l.ref)
		}
	}
	s.fixes, s.commands.list = unique(s.fixes), nil
}

// chooseNotes drops the notes that say nothing, and a "none" beside a real note.
func (s *squasher) chooseNotes() {
	s.notes.list = slices.DeleteFunc(s.notes.list, func(n note) bool {
		return n.text == "" && !n.none || n.none && s.notes.sum.Status != NoteNone
	})
}

// forgetFormsOfNotes has the notes written in a form that can hold any text, and that also says
// what a command like "/release-note-none" did.
func (s *squasher) forgetFormsOfNotes() {
	var notes []note
	needsAction := s.notes.sum.ActionRequired && !slices.ContainsFunc(s.notes.list, func(n note) bool {
		return actionTypes.has(n.typ) || requiresAction(n.text)
	})
	for _, n := range s.notes.list {
		switch {
		case n.none:
		case needsAction && n.isUserFacing():
			notes = append(notes, note{typ: "action-required", text: n.text})
		default:
			notes = append(notes, note{typ: fenceType(n.typ), text: n.text})
		}
	}
	if s.notes.sum.Status == NoteNone {
		notes = append(notes, note{text: "none", none: true})
	}
	s.notes.list = notes
}

// chooseFooters keeps each footer once. It drops those that are empty or boilerplate, and
// "skip-checks: true".
func (s *squasher) chooseFooters() {
	seen := map[string]bool{}
	s.footers = slices.DeleteFunc(slices.Clone(s.footers), func(t trailer) bool {
		i := s.lineAt(t.start)
		if t.breaks() { // a declaration is written as one, and a denial as prose
			for ; i < len(s.lines) && s.lines[i].start < t.end; i++ {
				s.roles[i] &^= roleTrailer
			}
			return true
		}
		isProse := i < len(s.lines) && s.roles[i]&^roleHeading == roleNone
		if isProse && (t.value == "" || s.omitted[i] != kept || s.lines[i].generated) {
			return true
		}
		if !s.roleAt(t.start).has(roleNote) { // a note may end sooner, and the rest is prose
			s.omit(t.extent)
		}
		identity := strings.ToLower(t.key + " " + t.value)
		isRepeat := seen[identity]
		seen[identity] = true
		return isRepeat || t.value == "" || equalFold(t.key, "skip-checks") ||
			covers(s.templated, t.start)
	})
}

// A draft is a message in the writing.
type draft struct {
	text     string
	proseEnd int // where a line like "Fixes #1" goes
}

// write writes the message and repairs it until it reads back right.
func (s *squasher) write() (string, error) {
	const mostReadings = 3
	d, back := s.compose(), new(editor)
	for reading := 1; ; reading++ {
		if err := checkSize(len(d.text)); err != nil {
			return "", err
		}
		back.analyse(input{mode: modeCommit, body: d.text}, s.given)
		want, got := releaseFacts(&s.analysis), releaseFacts(&back.analysis)
		lost := slices.DeleteFunc(missingFrom(got, want), s.mayBeLost)
		gained := missingFrom(want, got)
		repairs := append(s.repairReverts(back, d.proseEnd), s.repairClosings(back, d.proseEnd)...)
		switch fault := s.firstFault(back, slices.Concat(lost, gained), repairs); {
		case fault == "":
			return d.text, nil
		case reading == mostReadings:
			return "", fmt.Errorf("%w: cannot write the squash message: as a commit, its text "+
				"would change %s", ErrUnsafeEdit, fault)
		case reading == 1 && s.takeSaferForms(lost):
			d = s.compose()
			continue
		case reading == 1 && len(repairs) > 0 && repairs[len(repairs)-1].start == d.proseEnd:
			// With "Fixes #1" below it, the last paragraph of the prose may cease to be footers.
			gained = slices.DeleteFunc(gained, func(f fact) bool { return f.kind == factFooter })
		}
		d = d.edited(append(repairs, disarmLines(back, gained)...))
	}
}

// takeSaferForms gives up the author's form of the notes and of the breaking changes, if one is
// among the lost facts. It reports whether it did.
func (s *squasher) takeSaferForms(lost []fact) bool {
	s.breakingAsCode = slices.ContainsFunc(lost, func(f fact) bool {
		return f.kind == factBreaking && f.pos >= 0
	})
	if slices.ContainsFunc(lost, func(f fact) bool { return f.kind == factNote }) {
		s.forgetFormsOfNotes()
		return true
	}
	return s.breakingAsCode
}

// edited returns d with the edits made.
func (d draft) edited(edits []edit) draft {
	sortByStart(edits)
	next := draft{new(source).splice(d.text, edits), d.proseEnd}
	for _, e := range edits {
		if e.start <= d.proseEnd {
			next.proseEnd += len(e.text) - (e.end - e.start)
		}
	}
	return next
}

// compose writes the parts of the message. A breaking change runs on to the next footer or
// entry, so each is held back until the prose of its own entry is written.
func (s *squasher) compose() draft {
	w := newPlainWriter(&s.analysis)
	w.isCodeProse = s.isFenced
	next := 0 // the first breaking change that is not written yet
	writeBreaking := func(before int) {
		for ; next < len(s.changes.breaking) && s.changes.breaking[next].start < before; next++ {
			if !covers(s.blocks, s.changes.breaking[next].start) {
				w.writeApart(s.breakingFooter(next))
			}
		}
	}
	for i := 1; i < len(s.lines); {
		l := &s.lines[i]
		switch block, entries := covering(s.blocks, l.inner), within(s.changes.entries, l.whole()); {
		case !block.empty():
			writeBreaking(block.start)
			w.writeApart(guardedAs(overlaps(s.changes.breaking, block), s.withoutComments(block)))
			i = s.lineAt(block.end-1) + 1
		case len(entries) > 0:
			writeBreaking(entries[0].start)
			i = w.writeAsWritten(i, entries[0])
		default:
			i = w.writeBlock(i)
		}
	}
	w.writeApart(s.definitionsFor(w.out.String()))
	head := strings.TrimRight(s.title.text+s.number+"\n\n"+w.out.String(), "\n")

	w.out.Reset()
	writeBreaking(endless)
	for i := range s.notes.list {
		w.writeApart(s.noteBlock(&s.notes.list[i]))
	}
	for _, e := range s.notes.docs {
		w.writeApart(fenced("docs", dedent(s.withoutComments(e))))
	}
	for _, paragraph := range s.footerParagraphs() {
		w.writeApart(guarded(paragraph))
	}
	if w.out.Len() == 0 {
		return draft{head + "\n", len(head)}
	}
	return draft{head + "\n\n" + w.out.String(), len(head)}
}

// breakingFooter returns the i'th breaking change as a footer. One that is in bold, in a list or
// under a heading gets the key that release tools read.
func (s *squasher) breakingFooter(i int) string {
	key, text := "BREAKING CHANGE:", s.changes.breakingTexts[i]
	written := strings.TrimSpace(s.withoutComments(s.changes.breaking[i]))
	rest, hasKey := cutBreaking(written)
	switch {
	case s.breakingAsCode:
		rest = "\n\n" + indentLines(text, gitIndent)
	case hasKey && strings.TrimSpace(rest) == text:
		key = strings.TrimSuffix(written, rest)
	case blockOf(firstLine(text)) == blockParagraph:
		rest = " " + text
	default: // a list or a fence
		rest = "\n" + text
	}
	return strings.TrimSpace(key + guarded(indentActing(rest)))
}

// definitionsFor returns the definitions of the links like "[guide][1]" that text has.
func (s *squasher) definitionsFor(text string) string {
	if len(s.definitions) == 0 {
		return ""
	}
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

// noteBlock returns n in the author's form, or "" if it goes among the footers or in a block.
func (s *squasher) noteBlock(n *note) string {
	switch {
	case n.whole.empty() && n.none:
		return "Release note: none"
	case n.whole.empty():
		return fenced(noteTagFor(n.typ), n.text)
	case s.isFooter(n), covers(s.blocks, n.start):
		return ""
	}
	first := s.lineAt(n.whole.start)
	if f := s.fenceOf(&s.lines[first]); f != nil && s.lines[first].end >= n.whole.end {
		if n.fence == nil || !f.isNote || f.tag.nearMiss {
			return fenced(noteTagFor(n.typ), n.text)
		}
		return fenced(strings.TrimSpace(f.info.of(s.text)), n.text)
	}
	text := strings.TrimSpace(dedent(s.withoutComments(n.whole)))
	// If the change is breaking, this note may be where the author says so.
	text = guardedAs(s.isBreaking(), indentActing(text))
	if h := s.headingOfNote(n); h != nil {
		return s.labelOfNote(h, n) + text
	}
	return text
}

// isBreaking reports whether the last entry, below which the notes stand, is a breaking change.
func (s *squasher) isBreaking() bool {
	return len(s.changes.list) > 0 && s.changes.list[len(s.changes.list)-1].Breaking
}

// labelOfNote returns what stands for h, the heading of n, with the line end or space after it.
// That is a label like "Release notes:", unless only a real heading would be read as the note's.
func (s *squasher) labelOfNote(h *heading, n *note) string {
	if h.asks { // "Any user-facing change?" heads a note only in the template that asks it
		return "Release note: "
	}
	label := unfold(h.text(&s.document)) + ":"
	plain, isLabel := s.headings.parseLabel(label, extent{0, len(label)})
	isLabel = isLabel && plain.kind == SectionReleaseNote
	for i := h.below; i < len(s.lines) && s.lines[i].start < n.whole.end; i++ {
		isLabel = isLabel && !s.standsAsHeading(&s.lines[i]) // which would end a label's note
	}
	if isLabel {
		return label + "\n"
	}
	return guarded(strings.Repeat("#", int(min(h.level, 6))) + " " + label + "\n")
}

// isFooter reports whether n is one of the message's footers, as "Changelog: text" may be.
func (s *squasher) isFooter(n *note) bool {
	same := within(s.footers, n.whole)
	return len(same) == 1 && same[0].extent == n.whole.trim(s.text) && s.headingOfNote(n) == nil
}

// headingOfNote returns the heading that makes n a note, or nil if n has a label or fence that
// does so wherever it stands.
func (a *analysis) headingOfNote(n *note) *heading {
	first := a.lineAt(n.whole.start)
	if first == len(a.lines) || n.fence != nil && n.fence.isNote {
		return nil
	}
	if own, ok := parseNoteLine(n.whole.of(a.live)); ok && !own.inProse {
		return nil
	}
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

// footerParagraphs returns the footers that git does not take for trailers, and then those that it
// does, with git's own "(cherry picked from commit 1a2b3c4)". It leaves out those that are written
// elsewhere.
func (s *squasher) footerParagraphs() [2]string {
	var others []string
	var trailers []edit      // each line, at its place in the body
	isNote := map[int]bool{} // by the start of the footer
	for i := range s.notes.list {
		if n := &s.notes.list[i]; s.isFooter(n) {
			isNote[n.whole.trim(s.text).start] = true
		}
	}
	for _, t := range s.footers {
		line, role := unfold(s.withoutComments(t.extent)), s.roleAt(t.start)
		switch _, _, isTrailer := cutTrailer(line); {
		case role.has(roleNote) && !isNote[t.start],
			covers(s.changes.entries, t.start), covers(s.blocks, t.start):
			continue
		case line == t.key+" "+t.value: // "Refs #88" would keep git from seeing any trailer
			line = t.key + ": " + t.value
		case !isTrailer:
			others = append(others, line)
			continue
		case t.isRemark() && !role.has(roleNote): // git joins an indented line to its trailer
			line = strings.ReplaceAll(wrap("", line), "\n", "\n ")
		}
		trailers = append(trailers, edit{t.extent, line})
	}
	for i := range s.lines {
		if l := &s.lines[i]; s.roles[i] == roleTrailer && hasPrefixFold(s.text[l.inner:], pickPrefix) {
			trailers = append(trailers, edit{l.content(), unfold(s.withoutComments(l.content()))})
		}
	}
	sortByStart(trailers)
	lines := unique(convert(trailers, func(e *edit) string { return e.text }))
	return [...]string{strings.Join(others, "\n"), strings.Join(lines, "\n")}
}

// releaseFacts returns the facts of a that a squash message must keep. They are the same wherever
// they stand, however they are wrapped, and with any zero-width spaces.
func releaseFacts(a *analysis) (facts []fact) {
	loosely := func(s string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(s, zeroWidthSpace, "")), " ")
	}
	a.eachReleaseFact(func(kind factKind, pos int, name, text string) {
		if kind != factFooter || !a.isMoreThanFooter(pos, name) {
			facts = append(facts, newFact(kind, pos, [...]string{loosely(name), loosely(text)}))
		}
	})
	if sum := &a.notes.sum; sum.Status == NoteNone || sum.ActionRequired {
		facts = append(facts, newFact(factNote, -1, sum.Status))
	}
	for _, m := range a.links.mentions {
		facts = append(facts, newFact(factMention, m.start, m.of(a.text)))
	}
	return facts
}

// isMoreThanFooter reports whether the footer at pos, with that key, is also a note, an entry or
// a part of a breaking change. It is then compared as that, whether or not it stands last.
func (a *analysis) isMoreThanFooter(pos int, key string) bool {
	role := a.roleAt(pos)
	return role.has(roleNote) || covers(a.changes.entries, pos) || (&trailer{key: key}).breaks() ||
		role == roleNone && covers(a.changes.breaking, pos)
}

// mayBeLost reports whether the message can do without the fact f of the pull request: a mention,
// or a line of prose like "Notes: only on Linux" that was a footer by standing last.
func (s *squasher) mayBeLost(f fact) bool {
	return f.kind == factMention || f.kind == factFooter && s.roleAt(int(f.pos))&^roleHeading == roleNone
}

// missingFrom returns those of facts that list lacks, wherever they stand.
func missingFrom(list, facts []fact) []fact {
	has := map[fact]bool{}
	for _, f := range list {
		has[fact{kind: f.kind, digest: f.digest}] = true
	}
	return slices.DeleteFunc(slices.Clone(facts), func(f fact) bool {
		return has[fact{kind: f.kind, digest: f.digest}]
	})
}

// firstFault names what the message, read back, says otherwise than the pull request, or is "".
func (s *squasher) firstFault(back *editor, changed []fact, repairs []edit) string {
	switch {
	case !back.titled || back.lines[0].start > 0: // it opens a body, or is a merge header
		return factNames[factTitle]
	case len(back.regions) > 0: // taking comments out has put the markers of one together
		return "a region"
	case len(changed) > 0:
		return factNames[changed[0].kind]
	case len(repairs) > 0:
		return "what it closes"
	}
	return ""
}

// repairClosings returns the edits after which back closes the fixes and nothing else. A fix that
// is alone on its line gets its keyword there, and any other a line at the end of the prose.
func (s *squasher) repairClosings(back *editor, proseEnd int) (edits []edit) {
	isFix, isOpen := map[Ref]bool{}, map[Ref]bool{}
	for _, r := range s.fixes {
		isFix[r] = true
	}
	open := back.notClosed(s.fixes)
	for _, r := range open {
		isOpen[r] = true
	}
	for _, l := range back.links.list {
		switch own := back.lineHolding(l.start); {
		case l.closes && !isFix[l.ref]:
			edits = append(edits, breakAt(l.start))
		case !isFix[l.ref], own == nil, own.start == 0, l.start > proseEnd:
		case own.isOwnProse() && own.content().trim(back.text) == l.extent &&
			(isOpen[l.ref] || own.inner > own.start):
			edits = append(edits, edit{extent{own.start, l.start}, "Fixes "})
			isOpen[l.ref] = false
		}
	}
	if open = slices.DeleteFunc(open, func(r Ref) bool { return !isOpen[r] }); len(open) > 0 {
		edits = append(edits, insertAt(proseEnd, "\n\n"+s.closingLines("Fixes ", open)))
	}
	return edits
}

// repairReverts returns the edits that add a line for each reverted commit that back lacks.
func (s *squasher) repairReverts(back *editor, proseEnd int) (edits []edit) {
	isReverted := map[string]bool{}
	for _, hash := range back.origins.reverted {
		isReverted[hash] = true
	}
	for _, hash := range s.origins.reverted {
		if !isReverted[hash] {
			edits = append(edits, insertAt(proseEnd, "\n\n"+revertPrefix+" "+hash+"."))
		}
	}
	return edits
}

// disarmLines returns the edits that make prose of each line from which back has gained a fact.
func disarmLines(back *editor, gained []fact) (edits []edit) {
	onlyFooter := map[int]bool{} // by line
	for _, f := range gained {
		if i := back.lineOfFact(f); i > 0 && i < len(back.lines) {
			only, seen := onlyFooter[i]
			onlyFooter[i] = f.kind == factFooter && (only || !seen)
		}
	}
	for _, i := range slices.Sorted(maps.Keys(onlyFooter)) {
		l, above := &back.lines[i], &back.lines[i-1]
		isTrailer := onlyFooter[i] && !l.is(syntaxToolFooter) && overlaps(back.gitTrailers, l.whole())
		hasMore := i+1 < len(back.lines) && back.adjacent(i+1)
		switch {
		case isTrailer && hasMore && back.lastByte(l) == ':': // "Screenshot:" above a URL
			edits = append(edits, insertAt(l.end, "\n"))
		case isTrailer && l.inner == l.start:
			edits = append(edits, insertAt(l.start, " "))
		default:
			// Nothing acts in code, which needs a paragraph of its own and must clear a list above.
			indent := strings.Repeat(" ", min(above.inner-above.start, messageWidth/2)) + gitIndent
			if back.adjacent(i) {
				indent = "\n" + indent
			}
			edits = append(edits, insertAt(l.start, indent))
			if hasMore && back.roles[i+1] == roleTrailer {
				edits = append(edits, insertAt(l.end, "\n"))
			}
		}
	}
	return edits
}

// lineOfFact returns the index of the line that makes f a fact, which for a note may be its heading.
func (a *analysis) lineOfFact(f fact) int {
	pos := int(f.pos)
	if notes := within(a.notes.list, extent{pos, pos + 1}); f.kind == factNote && len(notes) > 0 {
		if h := a.headingOfNote(&notes[0]); h != nil {
			return h.line
		}
		pos = notes[0].whole.start
	}
	return a.lineAt(pos)
}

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
		return isEntry && (!isCapitalised(typ) || text[len(typ)] != ':') // "Fix: x" is a label
	}
	return syntax.is(syntaxCommand|syntaxToolFooter|syntaxBreaking) || actingOpeners.opens(text) ||
		opensFence(text) || strings.HasPrefix(text, commentOpen)
}

// actingOpeners start the lines that git and release-please write or obey.
var actingOpeners = words(revertPrefix, revertPrefix+"s", pickPrefix,
	overrideBegin, overrideEnd, nestedBegin, nestedEnd)

// indentActing indents each line of text but the first that may act. The text is a note or a
// breaking change, so such a line is in its code, which release tools do not tell from prose.
func indentActing(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if b.Len() > 0 && mayAct(strings.TrimRight(line, "\n")) && !opensFence(line) &&
			breakingWordsGap(line) < 0 {
			b.WriteByte(' ')
		}
		b.WriteString(line)
	}
	return b.String()
}

// guarded returns text with no marker that skips CI or a release, and no line that git or a tool
// outside this package would act on.
func guarded(text string) string { return guardedAs(false, text) }

// guardedAs is like guarded, but lets text declare a breaking change if isBreaking is set.
func guardedAs(isBreaking bool, text string) string {
	var b strings.Builder
	for line := range strings.Lines(defuseWith(text, directiveBreaks)) {
		if needsIndent(line) {
			b.WriteByte(' ')
		}
		if gap := breakingWordsGap(line); gap >= 0 && !isBreaking {
			line = line[:gap] + "\u00a0" + line[gap+1:]
		}
		b.WriteString(line)
	}
	return b.String()
}

// needsIndent reports whether line would act in column 0. Git drops one that starts with "#", and
// "git am" takes "--- ", "diff -" and "Index: " for the start of the patch. Prow obeys a command.
// Release-please drops the whole commit for a line like "save(cart, now())".
func needsIndent(line string) bool {
	switch {
	case byteAt(line, 0) == '#', strings.HasPrefix(line, "diff -"), strings.HasPrefix(line, "Index: "):
		return true
	case line == "---", strings.HasPrefix(line, "---") && space.at(line, len("---")):
		return true
	case opensCall(line):
		_, arguments, _ := strings.Cut(line, "(")
		return byteAt(arguments, strings.IndexAny(arguments, "()")) != ')'
	}
	return mayBeCommand(line)
}

// opensCall reports whether the first word of line runs into a "(", as a type does into its scope.
func opensCall(line string) bool {
	end := strings.IndexAny(line, " \t\n(:!")
	return end > 0 && line[end] == '('
}

// breakingWordsGap returns the place of the gap in "breaking change", if line opens with those
// words, or else -1. Semantic-release cuts a major release for them in any case, and even after
// indentation, a "*" or a "|".
func breakingWordsGap(line string) int {
	rest, ok := cutPrefixFold(strings.TrimLeft(line, " \t*|"), "breaking")
	if !ok || !isAnyAt(" -", rest, 0) {
		return -1
	}
	after, ok := cutPrefixFold(rest[1:], "change")
	if !ok || after != "" && !(space|colon).at(after, 0) {
		return -1
	}
	return len(line) - len(rest)
}
