package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// SetReleaseNote returns body with note as its one user-facing release note.
//
// It replaces the content of the first such block and removes any others. Where
// there is none it adds one: under the release-note heading if there is one, or
// else at the end, above any trailers. An empty body gives the block alone.
//
// The fence is longer than any in the note, so the note cannot break out of it. A
// note that is not in a proper fence is replaced whole by one that is. [Parse]
// gives the note back, trimmed and without comments: "NONE" gives [NoteNone] and
// "" gives [NoteEmpty].
//
// A /release-note-none command stays, like everything else outside the note. A real
// note outranks it, and Parse then reports [ProblemConflictingNotes].
//
// Tools that ignore fences, as Prow's commands do, still see the note's text. See
// the package's overview for what every edit promises.
func SetReleaseNote(body, note string) (string, error) {
	ed, err := newEditor(body, "set the release note")
	if err = cmp.Or(err, checkSize(len(note))); err != nil {
		return "", err
	}
	note = noteContent(note)
	edits, err := ed.planNote(note)
	if err != nil {
		return "", err
	}
	return ed.apply(edits, func(after *editor) bool { return after.hasOnlyNote(cleanNote(note)) })
}

// noteContent returns note as whole lines that end in LF.
func noteContent(note string) string {
	src := readSource(input{body: note}, nil)
	text := extent{0, len(src.text)}.trim(src.text)
	if text.empty() {
		return ""
	}
	note = src.text[blank.skipBack(src.text, text.start):text.end] + "\n"
	// Git finds these in a fence too, but not when they are indented.
	for line := range strings.Lines(note) {
		if isGitsOwn(line) || line == scissors+"\n" {
			return indentLines(note, " ")
		}
	}
	return note
}

func indentLines(text, indent string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	return b.String()
}

func (ed *editor) userNotes() []note {
	return slices.DeleteFunc(slices.Clone(ed.notes.list), func(n note) bool { return !n.isUserFacing() })
}

func (ed *editor) hasOnlyNote(text string) bool {
	notes := ed.userNotes()
	return len(notes) == 1 && notes[0].text == text && notes[0].fence != nil && notes[0].fence.closed()
}

// planNote returns the edits that make content the one user-facing note.
func (ed *editor) planNote(content string) (edits []edit, err error) {
	notes := ed.userNotes()
	if len(notes) == 0 {
		e, err := ed.insertParagraph(ed.placeForNote(), renderNote(content))
		return []edit{e}, err
	}
	for i, n := range notes {
		if last := ed.lineAt(n.whole.end - 1); last < len(ed.lines) {
			err = ed.checkClosed(last)
		}
		switch {
		case err != nil:
			return nil, err
		case i > 0:
			edits = append(edits, ed.planRemove(n.whole))
		case n.fence != nil:
			edits, err = ed.planRefill(n.fence, content)
		default:
			edits = append(edits, ed.planReplace(n.whole, content))
		}
		if err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// placeForNote returns where a first note goes.
func (ed *editor) placeForNote() int {
	for i := range ed.outline {
		if ed.outline[i].kind != SectionReleaseNote {
			continue
		}
		_, below := noteReach(ed.document, ed.roles, ed.outline, i)
		for j := below; ed.outline[i].asks && j < ed.outline.end(ed.document, i); j++ {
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

// renderNote returns a whole block, without a final LF.
func renderNote(content string) string {
	fence := strings.Repeat("`", fenceLength(content, '`', 3))
	return fence + "release-note\n" + content + fence
}

// planRefill replaces the content of f, and lengthens its fences as needed.
func (ed *editor) planRefill(f *fence, content string) ([]edit, error) {
	l, opener, closer := &ed.lines[f.line], f.opener.of(ed.text), f.closer.of(ed.text)
	length := fenceLength(content, opener[0], len(opener))
	// In a list, the content lines up with the fence.
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, ed.text[l.start:f.opener.start])
	indented := strings.Count(content, "\n") - strings.Count(content, "\n\n")
	if err := checkSize(len(content) + min(indented, MaxSize/max(len(indent), 1)+1)*len(indent)); err != nil {
		return nil, err
	}
	fill := edit{extent{f.content.start, lineStart(ed.text, f.closer.start)}, indentLines(content, indent)}
	if f.glued {
		fill.end, fill.text = f.closer.start, fill.text+indent
	}
	return []edit{
		{extent{l.start, l.start}, ed.outOfHTML(l.start)},
		{extent{f.opener.end, f.opener.end}, strings.Repeat(opener[:1], length-len(opener))},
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

// planReplace puts a new block, on lines of its own, in the place of e.
func (ed *editor) planReplace(e extent, content string) edit {
	block := ed.outOfHTML(e.start) + renderNote(content)
	if e.start > lineStart(ed.text, e.start) {
		e.start, block = blank.skipBack(ed.text, e.start), "\n"+block
	}
	if !endsLine(ed.text, e.end) {
		block += "\n" // a comment follows on the same line
	} else if below := endingAfter(ed.trailers, e.end); len(below) > 0 && below[0].start == lineEnd(ed.text, e.end)+1 {
		block += "\n" // trailers need a paragraph of their own
	}
	return edit{e, block}
}

func (ed *editor) planRemove(e extent) edit {
	if end := blank.skip(ed.text, e.end); e.start == lineStart(ed.text, e.start) && byteAt(ed.text, end) == '\n' {
		e.end = end + 1
	}
	return edit{extent: e}
}
