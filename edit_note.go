package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// This file plans the edits of SetReleaseNote: the first note is refilled or replaced, and any
// others are removed. A note without a fence has no sure end, so what may be prose is kept.

// SetReleaseNote returns body with note as its one user-facing release note.
//
// It replaces the text of the first such note and removes any others. That note keeps its
// type and its form, such as "Changelog-Fixed: text", unless only a fence can hold the new
// text and keep it from closing an issue. A fence that Prow would miss gets the tag
// "release-note". Where there is no note it adds a fence: under the release-note heading if
// there is one, or else at the end, above any footers.
//
// It deletes only what is surely the old note: a fence's content, or the first paragraph
// or list of a note that has no fence, with any lists under "### Added" and the like.
// The rest of such a note stays as prose, and so do its closing references, GitLab's
// "Changelog: added", and a first line like "CHANGELOG: add 1.2", which may be a title.
//
// A fence is longer than any in the note, so the note cannot break out of it. [Parse]
// gives the note back, trimmed and without comments: "NONE" gives [NoteNone] and
// "" gives [NoteEmpty].
//
// A /release-note-none command stays, like everything else outside the note. A real
// note outranks it, and Parse then reports [ProblemConflictingNotes].
//
// Tools that ignore fences, as Prow's commands do, still see the note's text. See
// the package's overview for what every edit promises.
func SetReleaseNote(body, note string) (string, error) { return Parser{}.SetReleaseNote(body, note) }

// SetReleaseNote is like the function [SetReleaseNote], with the settings of p, such as its own
// heading for a note.
func (p Parser) SetReleaseNote(body, note string) (string, error) {
	cfg, err := newSettings(p)
	if err != nil {
		return "", err
	}
	ed, err := newEditor(body, "set the release note", cfg)
	if err := cmp.Or(err, checkSize(len(note))); err != nil {
		return "", err
	}
	note = noteContent(note)
	closed := ed.closedByProse()
	commands := len(ed.commands.list)
	effects := len(ed.commands.effects) // a note like "/kind is now optional" adds labels
	// What stays of an old note is written anew, so apply does not see whether it acts as before.
	done := func(after *editor) bool {
		if len(after.commands.list) > commands || len(after.commands.effects) != effects {
			return false
		}
		return len(after.notClosed(closed)) == 0 && after.hasOnlyNote(cleanNote(note))
	}
	notes := ed.userNotes()
	for _, n := range notes {
		if err := ed.checkOpenAt(n.whole.end); err != nil {
			return "", err
		}
	}
	// Outside a fence the note is trimmed, which must not make a command of it.
	if len(notes) > 0 && ed.hasOwnForm(&notes[0]) && !mayBeCommand(strings.TrimSpace(note)) {
		return ed.apply(done, ed.planInOwnForm(notes, note), ed.planFence(notes, note))
	}
	return ed.apply(done, ed.planFence(notes, note))
}

// closedByProse returns what the body closes outside its regions and the fences of its notes.
func (ed *editor) closedByProse() (refs []Ref) {
	for _, l := range ed.links.list {
		inNoteFence := ed.roleAt(l.start).has(roleNote) && ed.lineHolding(l.start).kind == lineFence
		if l.closes && !inNoteFence && !covers(ed.regions, l.start) {
			refs = append(refs, l.ref)
		}
	}
	return refs
}

// noteContent returns note as the lines of a fence.
func noteContent(note string) string {
	note = asLines(note)
	// Git finds these in a fence too, but not when they are indented.
	for line := range strings.Lines(note) {
		if isAddedByGit(line) || line == scissors+"\n" {
			return indentLines(note, " ")
		}
	}
	return note
}

// userNotes returns the notes that are not for developers.
func (ed *editor) userNotes() []note {
	return slices.DeleteFunc(slices.Clone(ed.notes.list),
		func(n note) bool { return !n.isUserFacing() })
}

// hasOnlyNote reports whether text is the one user-facing note, and does nothing else.
func (ed *editor) hasOnlyNote(text string) bool {
	notes := ed.userNotes()
	if len(notes) != 1 {
		return false
	}
	n := &notes[0]
	switch {
	case n.fence != nil:
		return n.text == text && n.fence.closed()
	case n.none != isNone(text), ed.staysBesideFence(n), overlaps(ed.comments, n.extent):
		return false
	case n.text == "": // a label like "Changelog-None"
		return n.none
	}
	// The next edit must be able to tell where the note ends.
	leavesNothingOpen := ed.checkOpenAt(n.whole.end) == nil && ed.lacks == ""
	return n.text == text && ed.remains(n) == "" && leavesNothingOpen
}

// hasOwnForm reports whether n has no fence, and a new text may take the place of its own.
func (ed *editor) hasOwnForm(n *note) bool {
	return ed.lines[ed.lineAt(n.whole.start)].kind != lineFence && !ed.staysBesideFence(n)
}

// planInOwnForm plans to put content in the place of notes, in the form of the first.
func (ed *editor) planInOwnForm(notes []note, content string) plan {
	n := &notes[0]
	content = strings.TrimSpace(content)
	if n.none && n.text == "" && isNone(content) {
		content = n.of(ed.text) // the label says it, and any reason stays
	}
	// The edit takes the label in, since a trailer that starts there changes too.
	label := ed.text[n.whole.start:n.start]
	after := ed.text[n.end:n.whole.end]
	if strings.HasSuffix(label, ":") && content != "" { // the old note was empty
		label += " "
		after = blank.trimLeft(after)
	}
	text := label + content + after
	switch rest := ed.remains(n); {
	case rest == "":
	case ed.headingOfNote(n) == nil: // below the label, it would be more of the note
		text = rest + "\n\n" + text
	default:
		text += "\n\n" + rest
	}
	return planOf(append(convert(notes[1:], ed.removalOf), edit{n.whole, text})...)
}

// planFence plans to put content in the place of notes, in a fence.
func (ed *editor) planFence(notes []note, content string) (p plan) {
	switch {
	case len(notes) == 0:
		return ed.planInsert(ed.placeForNote(), renderFence("release-note", content))
	case ed.staysBesideFence(&notes[0]):
		// Beside the new fence this line is no longer a note. An edit that keeps its text tells
		// apply to expect that change.
		p = ed.planFence(notes[1:], content)
		p.edits = append(p.edits, edit{notes[0].whole, notes[0].whole.of(ed.text)})
		return p
	case notes[0].fence != nil:
		p = ed.planRefill(&notes[0], content)
	default:
		p = ed.planNewFence(&notes[0], content)
	}
	p.edits = append(p.edits, convert(notes[1:], ed.removalOf)...)
	return p
}

// staysBesideFence reports whether n is a line that may be more than a note, and so is not replaced.
// That is GitLab's "Changelog: added", and a first line like "CHANGELOG: update for 1.2", which in a
// commit message is the title. A title has no type and no full stop.
func (ed *editor) staysBesideFence(n *note) bool {
	l, isLine := parseNoteLine(firstLine(n.whole.of(ed.live)))
	if !isLine || !l.isLog || n.none {
		return false
	}
	mayBeTitle := n.whole.start == ed.lines[0].start && n.typ == "" && !strings.HasSuffix(n.text, ".")
	return mayBeTitle || l.isCategory()
}

// planNewFence plans to put a fence with content in the place of n, or as near as it can be.
func (ed *editor) planNewFence(n *note, content string) plan {
	typ := n.typ
	if typ == "none" { // that of "Changelog-None"
		typ = ""
	}
	block := renderFence(noteTagFor(typ), content)
	if rest := ed.remains(n); rest != "" {
		block += "\n\n" + rest
	}
	if len(ed.trailers) == 0 || ed.trailers[0].start >= n.whole.start {
		return planOf(ed.replacement(n.whole, block))
	}
	// A fence among the trailers would cut off those above it.
	p := ed.planInsert(ed.startOfTrailers(), block)
	p.edits = append(p.edits, ed.deletion(n.whole))
	return p
}

// remains returns the part of the note n that must stay as prose. That is all below its first
// paragraph or list, and a "Fixes #4" for each issue that the deleted text closed.
func (ed *editor) remains(n *note) string {
	first := ed.lineAt(n.start)
	switch {
	case n.empty(), ed.lines[first].kind == lineFence && ed.lines[first].end >= n.end:
		return ""
	case ed.lines[first].kind != lineProse && !ed.roles[first].has(roleHeading) && !ed.headsChanges(first):
		return n.whole.of(ed.text) // it opens with another subheading, or a sample
	}
	last := first
	for last+1 < len(ed.lines) && ed.lines[last+1].start < n.whole.end && ed.inSameBlock(first, last+1) {
		last++
	}
	sure := extent{n.start, min(ed.lines[last].end, n.whole.end)}
	var closers strings.Builder
	for _, l := range overlapping(ed.links.list, sure) {
		switch fixes := l.relation == RelFixes; {
		case l.closes && fixes:
			closers.WriteString("Fixes " + l.of(ed.text) + "\n")
		case l.closes || fixes: // as in "fixes #4, #5", which no shorter text would match
			return ed.text[n.start:n.whole.end]
		}
	}
	return strings.Trim(closers.String()+"\n"+asLines(ed.text[sure.end:n.whole.end]), "\n")
}

// inSameBlock reports whether line i carries on the paragraph or list that line first opens. The
// lists of a changelog count as one.
func (ed *editor) inSameBlock(first, i int) bool {
	l := &ed.lines[i]
	if ed.lines[first].item || ed.headsChanges(first) {
		return l.item || l.continues || l.inner > l.start || ed.headsChanges(i)
	}
	return l.continues
}

// headsChanges reports whether line i is a subheading like "### Added".
func (ed *editor) headsChanges(i int) bool {
	l := &ed.lines[i]
	return l.kind == lineHeading && changeKinds.has(trimPunctuation(ed.liveText(l)))
}

// placeForNote returns where a first note goes.
func (ed *editor) placeForNote() int {
	for i := range ed.outline {
		switch h := &ed.outline[i]; {
		case h.kind != SectionReleaseNote:
		case h.asks: // below all of the answer
			return ed.aboveLine(ed.outline.end(&ed.document, i))
		default:
			_, below := linesForNote(&ed.parseState, ed.outline, i)
			return ed.aboveLine(below)
		}
	}
	return ed.endOfProse()
}

// noteTagFor returns the info string of a fence for a note of that type.
func noteTagFor(typ string) string {
	if fenceType(typ) == "" {
		return "release-note"
	}
	return "release-note:" + fenceType(typ)
}

// fenceType returns a type like "bug fix" as the one word that a fence can have.
func fenceType(typ string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(typ, "`", "")), "-")
}

// renderFence returns a whole block that nothing in content can close, without a final LF.
func renderFence(tag, content string) string {
	fence := "```"
	for run := nextRun(content, 0, '`'); !run.empty(); run = nextRun(content, run.end, '`') {
		fence = max(fence, run.of(content)+"`")
	}
	return fence + tag + "\n" + content + fence
}

// infoOfNote returns the info string for the fence of n: the author's own if Prow knows it.
func (a *analysis) infoOfNote(n *note) string {
	f := n.fence
	if f == nil || !f.isNote || f.tag.nearMiss {
		return noteTagFor(n.typ)
	}
	return blank.trimLeft(f.info.of(a.text))
}

// planRefill plans to replace the content of n's fence. It leaves a fence that Prow reads: tagged,
// of backticks, and with the closer on a line of its own.
func (ed *editor) planRefill(n *note, content string) plan {
	f := n.fence
	start := ed.lineHolding(f.opener.start).start
	// In a list, the content lines up with the fence.
	indent := continuation(ed.text[start:f.opener.start])
	if lines := strings.Count(content, "\n"); len(indent) > MaxSize/(lines+1) {
		return plan{err: ErrTooLarge}
	}
	fill := indentLines(renderFence(ed.infoOfNote(n), content), indent)[len(indent):]
	return planOf(insertAt(start, ed.outOfHTML(start)), edit{extent{f.opener.start, f.closer.end}, fill})
}

// outOfHTML returns the blank line that a fence at pos needs if it is in an HTML
// block, where a forge would show it as prose.
func (ed *editor) outOfHTML(pos int) string {
	if l := ed.lineHolding(pos); l != nil && l.html {
		return "\n"
	}
	return ""
}

// replacement returns the edit that puts block, on lines of its own, in the place of e.
func (ed *editor) replacement(e extent, block string) edit {
	block = ed.outOfHTML(e.start) + block
	if !inColumn0(ed.text, e.start) {
		e.start = blank.skipBack(ed.text, e.start)
		block = "\n" + block
	}
	// A comment may follow on the same line, and trailers need a paragraph of their own.
	below := lineEnd(ed.text, e.end) + 1
	if !endsLine(ed.text, e.end) || overlaps(ed.trailers, extent{below, below + 1}) {
		block += "\n"
	}
	return edit{e, block}
}

// removalOf returns the edit that removes n, but for its remains.
func (ed *editor) removalOf(n *note) edit {
	if rest := ed.remains(n); rest != "" {
		return ed.replacement(n.whole, "\n"+rest)
	}
	return ed.deletion(n.whole)
}

// deletion returns the edit that deletes e, and its line if it has one to itself.
func (ed *editor) deletion(e extent) edit {
	if end := blank.skip(ed.text, e.end); inColumn0(ed.text, e.start) && byteAt(ed.text, end) == '\n' {
		e.end = end + 1
	}
	return edit{extent: e}
}
