package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// A ReleaseNote is what the message offers for the changelog. The zero value
// means that it has no note at all.
type ReleaseNote struct {
	Status NoteStatus `json:"status,omitempty"`
	// Text is the user-facing blocks that are neither empty nor "none", joined
	// by a blank line. It is "" unless Status is [NotePresent].
	Text string `json:"text,omitempty"`
	// ActionRequired reports that Text says "action required", in any case and
	// not after "no", or that a command or a block's type does. It is false
	// unless Status is [NotePresent].
	ActionRequired bool `json:"action_required,omitempty"`
	// Blocks holds every note as written, those for developers too.
	Blocks []NoteBlock `json:"blocks,omitempty"`
	// Docs holds the links in "docs" fences.
	Docs []DocLink `json:"docs,omitempty"`
}

// A NoteStatus sums up the user-facing blocks. More may be added.
type NoteStatus string

// The statuses of a [ReleaseNote]. Each outranks those above it, so one real
// note makes the status NotePresent.
const (
	NoteMissing NoteStatus = ""        // there is no block
	NoteEmpty   NoteStatus = "empty"   // the block is not filled in
	NoteNone    NoteStatus = "none"    // the author says that no note is needed
	NotePresent NoteStatus = "present" // there is a note
)

// A NoteBlock is one release note: a fence, a line like "Release note: text",
// or the plain text under a release-note heading.
type NoteBlock struct {
	// Type is the note's category in lower case, such as "bug" for a
	// "release-note:bug" fence, or "" if it has none. Every type but "dev" is
	// user-facing.
	Type string `json:"type,omitempty"`
	// Text is as written, dedented and trimmed, with LF line ends and without
	// comments. It is "" for an empty block.
	Text string `json:"text,omitempty"`
	// Span covers the content. For a blank block it is empty, and marks where
	// the content would start.
	Span Span `json:"span"`
}

const devType = "dev"

// A note is a NoteBlock with what it takes to rewrite it.
type note struct {
	NoteBlock
	whole extent // the block with its fences or label
	fence *fence // nil unless the fences can stay around other content
}

func (n *note) isUserFacing() bool { return n.Type != devType }

func (s *state) addNote(typ string, content, whole extent) *note {
	s.notes = push(s.notes, note{
		NoteBlock: NoteBlock{Type: typ, Text: cleanNote(content.of(s.text)), Span: content.trim(s.text).span()},
		whole:     whole,
	})
	return &s.notes[len(s.notes)-1]
}

// cleanNote returns the Text of a block with this content.
func cleanNote(content string) string {
	return strings.TrimSpace(dedent(dropComments(content)))
}

// isNone reports whether the whole of a note says that there is none.
func isNone(text string) bool {
	return oneOf(strings.TrimFunc(text, isPunctuation), "none", "no", "n/a", "na", "release-note-none")
}

// readNotes finds the notes in all their forms and sums them up.
func (s *state) readNotes() {
	s.findTaggedNotes()
	s.findUntaggedNotes()
	fenced := slices.ContainsFunc(s.notes, func(n note) bool { return n.isUserFacing() })
	s.findNoteLines()
	if !fenced { // beside a fence, the prose under the heading is a remark about it
		s.findPlainNotes()
	}
	if len(s.notes) > 0 {
		slices.SortFunc(s.notes, func(a, b note) int { return cmp.Compare(a.whole.start, b.whole.start) })
		s.pr.ReleaseNote.Blocks = make([]NoteBlock, len(s.notes))
	}
	for i := range s.notes {
		s.pr.ReleaseNote.Blocks[i] = s.notes[i].NoteBlock
	}
	s.sumUpNotes(&s.pr.ReleaseNote)
}

func (s *state) sumUpNotes(r *ReleaseNote) {
	var few [4]string
	texts := few[:0]
	none := s.findCommand("release-note-none")
	saysNone, action := !none.empty(), !s.findCommand("release-note-action-required").empty()
	for i := range s.notes {
		switch n := &s.notes[i]; {
		case !n.isUserFacing():
		case isNone(n.Text) || n.Text == "" && n.Type == "none":
			// A "none" for one category is no word on the others.
			if saysNone = true; n.Type == "" || n.Type == "none" {
				none = extent{n.Span.Start, n.Span.End}
			}
		case n.Text == "":
			r.Status = NoteEmpty
		default:
			texts = push(texts, n.Text)
			action = action || n.Type == "action-required" || n.Type == "action" || requiresAction(n.Text)
		}
	}
	switch {
	case len(texts) > 0:
		r.Status, r.Text, r.ActionRequired = NotePresent, strings.Join(texts, "\n\n"), action
		if !none.empty() {
			s.report(ProblemConflictingNotes, none,
				"this says that there is no release note, but there is one, and tools may take either; remove one of them")
		}
	case saysNone:
		r.Status = NoteNone
	}
}

// requiresAction reports whether text says "action required" and means it.
func requiresAction(text string) bool {
	const action, required = "action", "required"
	var small, capital finder // of its rarest letter
	for q := 1; q < len(text); {
		q = min(small.next(text, "q", q+1), capital.next(text, "Q", q+1))
		i := q - len("re")
		if !hasPrefixFold(text[i:], required) {
			continue
		}
		end := (space | hyphen).skipBack(text, i)
		start := end - len(action)
		if !hasSuffixFold(text[:end], action) || letter.at(text, start-1) {
			continue
		}
		after := text[i+len(required):]
		answer, _, _ := strings.Cut(after[:min(len(after), 32)], "\n") // as in "Action required: none"
		if !endsInNo(text[:start]) && !isNone(answer) {
			return true
		}
	}
	return false
}

// endsInNo reports whether text ends in the likes of "no" or "no further".
func endsInNo(text string) bool {
	for range 3 {
		end := space.skipBack(text, len(text))
		start := letter.skipBack(text, end)
		if oneOf(text[start:end], "no", "without") {
			return true
		}
		if !oneOf(text[start:end], "further", "user", "additional", "manual", "immediate", "other", "any", "operator", "admin") {
			break
		}
		text = text[:start]
	}
	return false
}
