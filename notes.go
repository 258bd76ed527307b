package prmeta

import (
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
	NoteEmpty   NoteStatus = "empty"   // the block, or the heading for one, is not filled in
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

// A DocLink is a line of a "docs" fence that holds a URL, such as
// "- [KEP]: https://example.com/kep".
type DocLink struct {
	// Description is the text before the URL, without its bullet and final
	// ":" or "-". It may be empty.
	Description string `json:"description,omitempty"`
	// URL starts with "http://" or "https://". It is not checked further.
	URL string `json:"url,omitempty"`
}

// readNotes finds the notes in all their forms and sums them up.
func readNotes(r *reading, o outline, cs *commands, spare []note) notes {
	nr := noteReader{reading: r, outline: o, found: notes{list: spare[:0]}}
	nr.findTaggedNotes()
	nr.findUntaggedNotes()
	fenced := slices.ContainsFunc(nr.found.list, func(n note) bool { return n.isUserFacing() })
	nr.findNoteLines(fenced)
	if !fenced { // beside a fence, the prose under the heading is a remark about it
		nr.findPlainNotes()
	}
	slices.SortFunc(nr.found.list, func(a, b note) int { return a.whole.start - b.whole.start })
	nr.sumUp(cs)
	return nr.found
}

func (nr *noteReader) sumUp(cs *commands) {
	sum := &nr.found.sum
	var texts []string
	none := cs.find("release-note-none")
	saysNone, action := !none.empty(), !cs.find("release-note-action-required").empty()
	for i := range nr.found.list {
		switch n := &nr.found.list[i]; {
		case !n.isUserFacing():
		case n.none:
			// A "none" for one category is no word on the others.
			if saysNone = true; n.typ == "" || n.typ == "none" {
				none = n.extent
			}
		case n.text == "":
			sum.Status = NoteEmpty
		default:
			texts = append(texts, n.text)
			action = action || actionTypes.has(n.typ) || requiresAction(n.text)
		}
	}
	switch {
	case len(texts) > 0:
		sum.Status, sum.Text, sum.ActionRequired = NotePresent, strings.Join(texts, "\n\n"), action
		if !none.empty() {
			nr.report(ProblemConflictingNotes, none,
				"this says that there is no release note, but there is one, and tools may take "+
					"either; remove one of them")
		}
	case saysNone:
		sum.Status = NoteNone
	}
}
