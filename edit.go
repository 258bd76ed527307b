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
	defer before.release()
	edits, err := before.planNote(note)
	if err != nil {
		return "", err
	}
	result := before.apply(body, edits)
	if err := checkSize(len(result)); err != nil {
		return "", err
	}
	after := readForEdit(result)
	defer after.release()
	if !after.hasOnlyNote(cleanNote(note)) || after.actsBeyond(before) {
		return "", before.editError(edits[0].start, "the text around the note would change its meaning; look for an unclosed comment or a stray fence")
	}
	return result, nil
}

// noteContent returns note as whole lines that end in LF.
func noteContent(note string) string {
	var src source
	src.load(nil, "", note)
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

// readForEdit parses a merge message or a body. In a body the first line is no
// title, so that a sign-off alone is still a trailer.
func readForEdit(body string) *state {
	var src source
	var e envelope
	src.load(nil, "", body)
	in := input{mode: modePR, body: body}
	if e.read(src.text); e.Tool != "" {
		in.mode = modeMessage
	}
	s := newState(config{})
	s.run(in)
	return s
}

// An edit replaces an extent with text whose lines end in LF.
type edit struct {
	extent
	text string
}

// apply makes the edits, which are in order, to the caller's own bytes.
func (s *state) apply(body string, edits []edit) string {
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

func (s *state) editError(pos int, reason string) error {
	return fmt.Errorf("prmeta: cannot set the release note: line %d: %s", s.lineNumber(pos), reason)
}

func (s *state) userNotes() []note {
	return slices.DeleteFunc(slices.Clone(s.notes), func(n note) bool { return !n.isUserFacing() })
}

func (s *state) hasOnlyNote(text string) bool {
	notes := s.userNotes()
	return len(notes) == 1 && notes[0].Text == text && notes[0].fence != nil && notes[0].fence.closed()
}

// actsBeyond reports whether s would make a bot or forge do more than other.
func (s *state) actsBeyond(other *state) bool {
	a, b := s.pr, other.pr
	return len(a.Commands) > len(b.Commands) || len(a.Closes) > len(b.Closes) || len(a.Fixes) > len(b.Fixes)
}
