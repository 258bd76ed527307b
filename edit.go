package prmeta

import (
	"fmt"
	"slices"
	"strings"
)

// SetReleaseNote returns body with note as its one user-facing release note.
//
// It replaces the content of the first such block and removes any others. Where
// there is none it adds one: under the release-note heading if there is one, or
// else at the end, above any trailers. An empty body gives the block alone.
//
// Every other byte is kept, and new lines end as the line above them does. The
// fence is longer than any in the note, so the note cannot break out of it. A
// note that is not in a proper fence is replaced whole by one that is. Doing it
// twice changes nothing, and [Parse] gives the note back, trimmed and without
// comments: "NONE" gives [NoteNone] and "" gives [NoteEmpty].
//
// It returns an error that names the line if the note would land in a comment or
// an open fence, and one that wraps [ErrTooLarge] if the result would be over
// [MaxSize].
//
// Tools that ignore fences, as Prow's commands do, still see the note's text.
func SetReleaseNote(body, note string) (string, error) {
	if err := checkSize(max(len(body), len(note))); err != nil {
		return "", err
	}
	note = noteContent(note)
	before := readForEdit(body)
	edits, err := before.planNote(note)
	if err != nil {
		return "", err
	}
	result := before.apply(body, edits)
	if err := checkSize(len(result)); err != nil {
		return "", err
	}
	after := readForEdit(result)
	if !after.hasOnlyNote(cleanNote(note)) || after.actsBeyond(before) {
		return "", before.editError(edits[0].start, "the text around the note would change its meaning; look for an unclosed comment or a stray fence")
	}
	return result, nil
}

// noteContent returns note as whole lines that end in LF.
func noteContent(note string) string {
	src := readSource(input{body: note}, new(buffers))
	text := extent{0, len(src.text)}.trim(src.text)
	if text.empty() {
		return ""
	}
	note = src.text[blank.skipBack(src.text, text.start):text.end] + "\n"
	// Git finds these in a fence too, but not when they are indented.
	for line := range strings.Lines(note) {
		if isGitsOwn(line) {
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

// readForEdit analyses a merge message or a body. In a body the first line is no
// title, so that a sign-off alone is still a trailer.
func readForEdit(body string) *editor {
	in, buf := input{mode: modeMessage, body: body}, new(buffers)
	if src := readSource(in, buf); readEnvelope(&src).tool == "" {
		in.mode = modePR
	}
	a := analyse(in, config{}, buf)
	return &editor{a.doc, a}
}

// An editor plans the edits of one text.
type editor struct {
	*document
	analysis
}

// An edit replaces an extent with text whose lines end in LF.
type edit struct {
	extent
	text string
}

// apply makes the edits, which are in order, to the caller's own bytes.
func (s *editor) apply(body string, edits []edit) string {
	var b strings.Builder
	kept := 0
	for _, e := range edits {
		start := max(kept, s.offset(e.start))
		b.WriteString(body[kept:start])
		if e.text != "" {
			b.WriteString(strings.ReplaceAll(e.text, "\n", lineEndNear(body, start)))
		}
		kept = s.offset(e.end)
	}
	b.WriteString(body[kept:])
	return b.String()
}

// lineEndNear returns the line end above pos, or else the first. It is asked
// for each place because a merge message has LF in its header and may have CRLF
// in its body.
func lineEndNear(body string, pos int) string {
	i := strings.LastIndexAny(body[:pos], "\r\n")
	if i < 0 {
		i = strings.IndexAny(body, "\r\n")
	}
	if byteAt(body, i) == '\r' || byteAt(body, i-1) == '\r' {
		return "\r\n"
	}
	return "\n"
}

func (s *editor) editError(pos int, reason string) error {
	return fmt.Errorf("prmeta: cannot set the release note: line %d: %s", s.lineNumber(pos), reason)
}

func (s *editor) userNotes() []note {
	return slices.DeleteFunc(slices.Clone(s.notes.list), func(n note) bool { return !n.isUserFacing() })
}

func (s *editor) hasOnlyNote(text string) bool {
	notes := s.userNotes()
	return len(notes) == 1 && notes[0].text == text && notes[0].fence != nil && notes[0].fence.closed()
}

// actsBeyond reports whether s would make a bot or forge do more than other.
func (s *editor) actsBeyond(other *editor) bool {
	a, b := s.result(), other.result()
	return len(a.Commands) > len(b.Commands) || len(a.Closes) > len(b.Closes) || len(a.Fixes) > len(b.Fixes)
}

// planNote returns the edits that make content the one user-facing note.
func (s *editor) planNote(content string) ([]edit, error) {
	notes := s.userNotes()
	if len(notes) == 0 {
		e, err := s.planInsert(content)
		return []edit{e}, err
	}
	var edits []edit
	for i, n := range notes {
		if last := s.lineAt(n.whole.end - 1); last < len(s.lines) {
			if err := s.checkClosed(last); err != nil {
				return nil, err
			}
		}
		switch {
		case i > 0:
			edits = append(edits, s.planRemove(n.whole))
		case n.fence != nil:
			edits = s.planRefill(n.fence, content)
		default:
			edits = append(edits, s.planReplace(n.whole, content))
		}
	}
	return edits, nil
}

// checkClosed returns an error if line i is a fence that is never closed.
func (s *editor) checkClosed(i int) error {
	if s.lines[i].kind == kindFence && !s.fenceAt(i).closed() {
		return s.editError(s.lines[i].inner, "the fence that opens here is never closed")
	}
	return nil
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
func (s *editor) planRefill(f *fence, content string) []edit {
	opener, closer := f.opener.of(s.text), f.closer.of(s.text)
	length := fenceLength(content, opener[0], len(opener))
	// In a list, the content lines up with the fence.
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, s.text[s.lines[f.line].start:f.opener.start])
	fill := edit{extent{f.content.start, lineStart(s.text, f.closer.start)}, indentLines(content, indent)}
	if f.glued {
		fill.end, fill.text = f.closer.start, fill.text+indent
	}
	return []edit{
		{extent{f.opener.end, f.opener.end}, strings.Repeat(opener[:1], length-len(opener))},
		fill,
		{extent{f.closer.end, f.closer.end}, strings.Repeat(opener[:1], max(0, length-len(closer)))},
	}
}

// planReplace puts a new block, on lines of its own, in the place of e.
func (s *editor) planReplace(e extent, content string) edit {
	block := renderNote(content)
	if e.start > lineStart(s.text, e.start) {
		e.start, block = blank.skipBack(s.text, e.start), "\n"+block
	}
	if !endsLine(s.text, e.end) {
		block += "\n" // a comment follows on the same line
	} else if next := s.lineAt(e.end); next < len(s.lines) && s.roles[next]&^roleSelf == roleTrailer && s.lines[next].start == lineEnd(s.text, e.end)+1 {
		block += "\n" // trailers need a paragraph of their own
	}
	return edit{e, block}
}

func (s *editor) planRemove(e extent) edit {
	if end := blank.skip(s.text, e.end); e.start == lineStart(s.text, e.start) && byteAt(s.text, end) == '\n' {
		e.end = end + 1
	}
	return edit{extent: e}
}

// planInsert adds a block as a paragraph of its own.
func (s *editor) planInsert(content string) (edit, error) {
	below, pos := s.insertionPoint()
	if err := s.checkOpenAt(below, pos); err != nil {
		return edit{}, err
	}
	text := renderNote(content) + "\n"
	if pos > lineStart(s.text, pos) {
		text = "\n" + text
	}
	if above := s.text[space.skipBack(s.text, pos):pos]; len(above) < pos && strings.Count(above+text[:1], "\n") < 2 {
		text = "\n" + text
	}
	if !endsLine(s.text, pos) {
		text += "\n"
	}
	return edit{extent{pos, pos}, text}, nil
}

// insertionPoint returns the offset for a new block, which is the start of a
// line or the end of the text, and the index of the first line below it.
func (s *editor) insertionPoint() (below, pos int) {
	for i := range s.outline {
		if s.outline[i].kind != SectionReleaseNote {
			continue
		}
		// The template's comments belong to the heading.
		_, below = noteReach(s.document, s.roles, s.outline, i)
		if below < len(s.lines) && s.lines[below].start == lineStart(s.text, s.lines[below].start) {
			return below, lineEnd(s.text, space.skipBack(s.text, s.lines[below].start)) + 1
		}
	}
	pos = len(s.text)
	if len(s.trailers) > 0 {
		pos = trailerParagraph(s.text).start
		if s.titled && pos < s.lines[0].end {
			pos = s.trailers[0].start
		}
	}
	below = s.lineAt(pos)
	if below < len(s.lines) && s.lines[below].start < pos { // trailers to git, but inside a block
		return len(s.lines), len(s.text)
	}
	return below, pos
}

// checkOpenAt returns an error if pos, which is above line below, is in a
// comment, an HTML quote or a fence.
func (s *editor) checkOpenAt(below, pos int) error {
	for _, c := range endingAfter(s.hidden, pos-1) {
		if c.kind == hiddenComment && c.start < pos && (c.end > pos || !strings.HasSuffix(c.of(s.text), commentClose)) {
			return s.editError(c.start, "the comment that opens here is still open where the note would go")
		}
	}
	if rest := endingAfter(s.asides, pos-1); len(rest) > 0 && rest[0].start < pos && s.text[rest[0].start] == '<' {
		return s.editError(rest[0].start, "the quote that opens here is never closed")
	}
	if below > 0 {
		return s.checkClosed(below - 1)
	}
	return nil
}
