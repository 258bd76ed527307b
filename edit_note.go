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
// text and keep it from closing an issue. Where there is no note it adds a fence: under the
// release-note heading if there is one, or else at the end, above any trailers.
//
// It deletes only what is surely the old note: a fence's content, or the first paragraph
// or list of a note that has no fence, with any lists under "### Added" and the like.
// The rest of such a note stays as prose, and so do its closing references, and a first line
// like "CHANGELOG: add 1.2", which may be a title.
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
	if err = cmp.Or(err, checkSize(len(note))); err != nil {
		return "", err
	}
	note = noteContent(note)
	closed := ed.closedByProse()
	done := func(after *editor) bool {
		return after.hasOnlyNote(cleanNote(note)) && len(after.notClosed(closed)) == 0
	}
	inFence, err := ed.planFence(note)
	if edits := ed.planInOwnForm(note); edits != nil {
		return ed.apply(done, plan{edits: edits}, plan{inFence, err})
	}
	return ed.apply(done, plan{inFence, err})
}

// closedByProse returns what the body closes outside its regions and the fences of its notes.
func (ed *editor) closedByProse() (refs []Ref) {
	for _, l := range ed.links.list {
		i := ed.lineAt(l.start)
		inNoteFence := i < len(ed.lines) && ed.lines[i].kind == lineFence && ed.roles[i].has(roleNote)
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
		if isGitsOwn(line) || line == scissors+"\n" {
			return indentLines(note, " ")
		}
	}
	return note
}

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
	case n.none != isNone(text), ed.mayBeTitle(n), overlaps(ed.comments, n.extent):
		return false
	case n.empty(): // a label like "Changelog-None"
		return n.none
	}
	// The next edit must be able to tell where the note ends.
	claims := func(l link) bool { return l.closes || l.relation == RelFixes }
	return n.text == text && !slices.ContainsFunc(within(ed.links.list, n.extent), claims) &&
		ed.remains(n) == "" && ed.checkOpenAt(n.whole.end) == nil && ed.lacks == ""
}

// planInOwnForm returns the edits that make content the one user-facing note, in the form of the
// first. It returns nil if that is a fence, or there is none.
func (ed *editor) planInOwnForm(content string) []edit {
	notes := ed.userNotes()
	if len(notes) == 0 || ed.mayBeTitle(&notes[0]) || ed.checkNotesClosed(notes) != nil {
		return nil
	}
	n := &notes[0]
	if first := ed.lineAt(n.whole.start); n.fence != nil || ed.lines[first].kind == lineFence {
		return nil
	}
	if content = strings.TrimSpace(content); n.none && n.empty() && isNone(content) {
		content = "" // the label says it
	}
	// The edit takes the label in, since a trailer that starts there changes too.
	label, after := ed.text[n.whole.start:n.start], ed.text[n.end:n.whole.end]
	if strings.HasSuffix(label, ":") && content != "" { // the old note was empty
		label, after = label+" ", blank.trimLeft(after)
	}
	text := label + content + after
	switch rest := ed.remains(n); {
	case rest == "":
	case ed.headingOfNote(n) == nil: // below the label, it would be more of the note
		text = rest + "\n\n" + text
	default:
		text += "\n\n" + rest
	}
	return append([]edit{{n.whole, text}}, ed.planRemoveAll(notes[1:])...)
}

// planFence returns the edits that make content the one user-facing note, in a fence.
func (ed *editor) planFence(content string) (edits []edit, err error) {
	notes := ed.userNotes()
	if len(notes) > 0 && ed.mayBeTitle(&notes[0]) {
		// Beside the new fence this line is no longer a note. An edit that keeps its text
		// tells apply to expect that change.
		edits, notes = []edit{{notes[0].whole, notes[0].whole.of(ed.text)}}, notes[1:]
	}
	if len(notes) == 0 {
		e, err := ed.insertParagraph(ed.placeForNote(), renderFence(noteTagFor(""), content))
		return append(edits, e), err
	}
	if err := ed.checkNotesClosed(notes); err != nil {
		return nil, err
	}
	first, err := ed.planFirstNote(&notes[0], content)
	return slices.Concat(edits, first, ed.planRemoveAll(notes[1:])), err
}

// checkNotesClosed returns an error if one of notes ends in a fence that is never closed.
func (ed *editor) checkNotesClosed(notes []note) error {
	for _, n := range notes {
		if last := ed.lineAt(n.whole.end - 1); last < len(ed.lines) {
			if err := ed.checkClosed(last); err != nil {
				return err
			}
		}
	}
	return nil
}

func (ed *editor) planRemoveAll(notes []note) []edit {
	return convert(notes, func(n *note) edit { return ed.planRemove(n.whole, ed.remains(n)) })
}

// mayBeTitle reports whether n is a first line like "CHANGELOG: update for 1.2", which in a
// commit message is the title. A title has no type and no full stop.
func (ed *editor) mayBeTitle(n *note) bool {
	if n.none || n.typ != "" || strings.HasSuffix(n.text, ".") || n.whole.start != ed.lines[0].start {
		return false
	}
	l, isLine := parseNoteLine(ed.liveText(&ed.lines[0]))
	return isLine && l.isLog
}

// planFirstNote puts content in the place of n, or as near as it can be.
func (ed *editor) planFirstNote(n *note, content string) ([]edit, error) {
	if n.fence != nil {
		return ed.planRefill(n.fence, content)
	}
	block := renderFence(noteTagFor(n.typ), content)
	if n.typ == "none" { // that of "Changelog-None"
		block = renderFence(noteTagFor(""), content)
	}
	if rest := ed.remains(n); rest != "" {
		block += "\n\n" + rest
	}
	if len(ed.trailers) == 0 || ed.trailers[0].start >= n.whole.start {
		return []edit{ed.planReplace(n.whole, block)}, nil
	}
	// A fence among the trailers would cut off those above it.
	above, err := ed.insertParagraph(ed.startOfTrailers(), block)
	return []edit{above, ed.planRemove(n.whole, "")}, err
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
	var kept []string
	for _, l := range endingAfter(ed.links.list, sure.start) {
		switch fixes := l.relation == RelFixes; {
		case l.start >= sure.end:
			return joinRemains(kept, ed.text[sure.end:n.whole.end])
		case l.closes && fixes:
			kept = append(kept, "Fixes "+l.of(ed.text))
		case l.closes || fixes: // as in "fixes #4, #5", which no shorter text would match
			return ed.text[n.start:n.whole.end]
		}
	}
	return joinRemains(kept, ed.text[sure.end:n.whole.end])
}

func joinRemains(closers []string, below string) string {
	return strings.Trim(strings.Join(closers, "\n")+"\n\n"+asLines(below), "\n")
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
		if ed.outline[i].kind != SectionReleaseNote {
			continue
		}
		_, below := linesForNote(&ed.parseState, ed.outline, i)
		for j := below; ed.outline[i].asks && j < ed.outline.end(&ed.document, i); j++ {
			if ed.roles[j] == roleNone && !ed.lines[j].generated { // more of the answer
				below = j + 1
			}
		}
		return ed.aboveLine(below)
	}
	return ed.endOfProse()
}

// fenceLength returns the length of a fence of c, at least shortest, that
// nothing in content can close.
func fenceLength(content string, c byte, shortest int) int {
	for run := nextRun(content, 0, c); !run.empty(); run = nextRun(content, run.end, c) {
		shortest = max(shortest, run.end-run.start+1)
	}
	return shortest
}

// noteTagFor returns the info string of a fence for a note of that type.
func noteTagFor(typ string) string { return strings.TrimSuffix("release-note:"+fenceType(typ), ":") }

// fenceType returns a type like "bug fix" as the one word that a fence can have.
func fenceType(typ string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(typ, "`", "")), "-")
}

// renderFence returns a whole block, without a final LF.
func renderFence(tag, content string) string {
	fence := strings.Repeat("`", fenceLength(content, '`', len("```")))
	return fence + tag + "\n" + content + fence
}

// planRefill replaces the content of f, and lengthens its fences as needed.
func (ed *editor) planRefill(f *fence, content string) ([]edit, error) {
	l, opener, closer := ed.lineHolding(f.opener.start), f.opener.of(ed.text), f.closer.of(ed.text)
	length := fenceLength(content, opener[0], len(opener))
	// In a list, the content lines up with the fence.
	indent := continuation(ed.text[l.start:f.opener.start])
	indented := strings.Count(content, "\n") - strings.Count(content, "\n\n")
	indented = min(indented, MaxSize/max(len(indent), 1)+1) // so that the product cannot overflow
	if err := checkSize(len(content) + indented*len(indent)); err != nil {
		return nil, err
	}
	fill := edit{extent{f.content.start, lineStart(ed.text, f.closer.start)},
		indentLines(content, indent)}
	if f.glued {
		fill.end, fill.text = f.closer.start, fill.text+indent
	}
	info := edit{extent{f.opener.end, f.opener.end}, strings.Repeat(opener[:1], length-len(opener))}
	if !f.isNote && isSample(content) { // without a tag it would be read as code
		info.end, info.text = f.info.end, info.text+"release-note"
	}
	return []edit{
		{extent{l.start, l.start}, ed.outOfHTML(l.start)},
		info,
		fill,
		{extent{f.closer.end, f.closer.end}, strings.Repeat(opener[:1], max(0, length-len(closer)))},
	}, nil
}

// outOfHTML returns the blank line that a fence at pos needs if it is in an HTML
// block, where a forge would show it as prose.
func (ed *editor) outOfHTML(pos int) string {
	if i := ed.lineAt(pos); i < len(ed.lines) && ed.lines[i].html {
		return "\n"
	}
	return ""
}

// planReplace puts block, on lines of its own, in the place of e.
func (ed *editor) planReplace(e extent, block string) edit {
	block = ed.outOfHTML(e.start) + block
	if e.start > lineStart(ed.text, e.start) {
		e.start, block = blank.skipBack(ed.text, e.start), "\n"+block
	}
	if !endsLine(ed.text, e.end) {
		block += "\n" // a comment follows on the same line
	} else if below := endingAfter(ed.trailers, e.end); len(below) > 0 &&
		below[0].start == lineEnd(ed.text, e.end)+1 {
		block += "\n" // trailers need a paragraph of their own
	}
	return edit{e, block}
}

// planRemove removes the note at e, but for its remains.
func (ed *editor) planRemove(e extent, remains string) edit {
	if remains != "" {
		return ed.planReplace(e, "\n"+remains)
	}
	if end := blank.skip(ed.text, e.end); e.start == lineStart(ed.text, e.start) &&
		byteAt(ed.text, end) == '\n' {
		e.end = end + 1
	}
	return edit{extent: e}
}
