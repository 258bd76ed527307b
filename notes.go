package prmeta

import (
	"slices"
	"strings"
)

// This file collects the release notes of a message and sums them up. A note has one of three
// forms, each with its own file: a fence (notes_fence.go), a line like "Changelog: text"
// (notes_lines.go), or the prose under a release-note heading (notes_plain.go).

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

// A NoteBlock is one release note: a fence, a line like "Release note: text" or
// "[ChangeLog] text", or the plain or quoted text under a release-note heading.
type NoteBlock struct {
	// Type is the note's category in lower case, such as "bug" for a
	// "release-note:bug" fence, or "" if it has none. Every type but "dev" is
	// user-facing.
	Type string `json:"type,omitempty"`
	// Text is as written, dedented and trimmed, with LF line ends and without comments or
	// the marks of a quote. It is "" for an empty block, and for a template's placeholder.
	// "Changelog: Title", "Body" and "Commit" give the message's title, its body and both, and a
	// category alone, as in "Changelog: added", gives the title.
	Text string `json:"text,omitempty"`
	// Span covers the content, which for "Changelog: Title" is the word "Title", and for
	// "Changelog-None" is the reason. For a blank block it is empty, and marks where the content
	// would start.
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

// devType is the type of a note for developers, the only one that is not user-facing.
const devType = "dev"

// notes are the release notes of a message, and their sum.
type notes struct {
	list []note
	docs []extent    // the "docs" fences that are filled in
	sum  ReleaseNote // without its Blocks
}

// A note is a NoteBlock, with what it takes to rewrite it. Its extent is the content.
type note struct {
	extent
	typ, text string
	none      bool   // it says that no note is needed
	whole     extent // the block with its fences or label
	fence     *fence // the fence, if new content can go into it as it stands
}

func (n note) isUserFacing() bool { return n.typ != devType }

// A noteReader collects the notes of one message.
type noteReader struct {
	*parseState
	outline outline
	found   notes
	// denial is where the author says "none" without a block, as in "/release-note-none".
	denial extent
	// tookMessage reports that a note like "Changelog: Title" has taken the message's own text.
	tookMessage bool
}

// readNotes finds the notes in all their forms and sums them up. It reuses the memory of spare.
func readNotes(r *parseState, o outline, cs *commands, spare []note) notes {
	nr := noteReader{parseState: r, outline: o, found: notes{list: spare[:0]}}
	nr.denial = cs.find("release-note-none")
	if r.titled && skipsChangelogByMark(r.liveText(&r.lines[0])) {
		nr.denial = r.lines[0].content()
	}
	nr.findTaggedNotes()
	nr.readUnderHeadings(nr.readUntaggedNote)
	fenced := slices.ContainsFunc(nr.found.list, note.isUserFacing)
	nr.findNoteLines(fenced)
	if !fenced { // beside a fence, the prose under the heading is a remark about it
		nr.readUnderHeadings(nr.readPlainNote)
	}
	slices.SortFunc(nr.found.list, func(a, b note) int { return a.whole.start - b.whole.start })
	nr.sumUp(cs)
	return nr.found
}

// add records a note that says text. Content is where the author wrote that, and whole also
// covers the fences or label.
func (nr *noteReader) add(typ, text string, content, whole extent) *note {
	text = cleanNote(text)
	n := note{extent: content.trim(nr.text), typ: typ, text: text, whole: whole}
	n.none = isNone(text) || text == "" && typ == "none"
	nr.found.list = append(nr.found.list, n)
	return &nr.found.list[len(nr.found.list)-1]
}

// readUnderHeadings calls read with the index of each release-note heading that has no note yet.
func (nr *noteReader) readUnderHeadings(read func(i int)) {
	for i := range nr.outline {
		h := &nr.outline[i]
		if h.kind != SectionReleaseNote {
			continue
		}
		below := nr.roles[h.line+1 : nr.outline.end(&nr.document, i)]
		if !slices.ContainsFunc(below, roleNote.has) {
			read(i)
		}
	}
}

// cleanNote returns the Text of a block with this content. A placeholder is no text.
func cleanNote(content string) string {
	text := strings.TrimSpace(dedent(dropComments(content)))
	if isPlaceholderNote(text) {
		return ""
	}
	return text
}

var (
	// formNouns are what a template names in the place of a note, as in "<short description>".
	formNouns = words(`note, notes, changelog, entry, description, summary, message, text, change,
		changes, sentence`)
	// noteStubs open a placeholder, whatever follows them. The last is Meta's "[CATEGORY] [TYPE]".
	noteStubs = words("replace me, replaceme, fill me in, todo:, tbd:, category] [type]")
)

// isPlaceholderNote reports whether text is only what a template has in the place of a note.
func isPlaceholderNote(text string) bool {
	const longest = 300
	if len(text) > longest {
		return false
	}
	marker := listMarker(firstLine(text))
	text = strings.Trim(unfold(text[len(marker):]), " \t*_")
	core := trimPunctuation(text)
	switch {
	case core == "": // "..." is a placeholder, but an emoji is not
		return isASCII(strings.ReplaceAll(text, "…", ""))
	case isStub(text), noteStubs.opens(core), offersChoices(text), hasSuffixFold(core, " goes here"):
		return true
	case isInBrackets(text) && !strings.ContainsAny(text, "=@:"): // "<short description>"
		return formNouns.occursIn(core) && !saysNone(core)
	}
	opening, _, _ := strings.Cut(text, ". ") // a template may go on with examples
	return isPrompt(opening, placing{asAnswer: true})
}

// isInBrackets reports whether all of text is in one pair of "<>", "[]" or "{}".
func isInBrackets(text string) bool {
	i := strings.IndexByte("<[{", text[0])
	return i >= 0 && strings.IndexByte(text, ">]}"[i]) == len(text)-1
}

// offersChoices reports whether text is like "N/A or Added/Fixed/Improved ...": a few words with
// several slashes, which trail off.
func offersChoices(text string) bool {
	choices, _, trailsOff := strings.Cut(strings.Replace(text, "…", "...", 1), "...")
	return trailsOff && strings.Count(choices, "/") > 1 && hasAtMostWords(choices, wordsInName)
}

// sumUp works out the status, the text and the need for action from the notes and commands.
func (nr *noteReader) sumUp(cs *commands) {
	sum := &nr.found.sum
	var texts []string
	hasNone := !nr.denial.empty()
	needsAction := !cs.find("release-note-action-required").empty()
	for _, n := range nr.found.list {
		if !n.isUserFacing() {
			continue
		}
		switch {
		case n.none:
			hasNone = true
			// A "none" in "```other operator" says nothing of the other categories.
			if n.typ == "" || n.typ == "none" {
				nr.denial = n.extent
			}
		case n.text == "":
			sum.Status = NoteEmpty
		default:
			texts = append(texts, n.text)
			needsAction = needsAction || actionTypes.has(n.typ) || requiresAction(n.text)
		}
	}
	switch {
	case len(texts) > 0:
		sum.Status = NotePresent
		sum.Text = strings.Join(texts, "\n\n")
		sum.ActionRequired = needsAction
		if !nr.denial.empty() {
			nr.report(ProblemConflictingNotes, nr.denial,
				"this says that there is no release note, but there is one, and tools may take "+
					"either; remove one of them")
		}
	case hasNone:
		sum.Status = NoteNone
	}
}

var (
	// actionTypes are the types of a note that requires action.
	actionTypes    = words("action, action-required")
	actionRequired = words("action required")
	// actionDenials turn the "action required" after them into its opposite.
	actionDenials = words(`no, no further, no additional, no other, no immediate, no manual, no user,
		no operator, no admin, no further user, no further manual, no additional user,
		no additional manual, no immediate user, no manual user, no other user, without, without any,
		without further, without additional, without manual, without user, without any further,
		without any manual, without any user`)
)

// requiresAction reports whether text says "action required" and means it, unlike
// "No action required" and "Action required: none".
func requiresAction(text string) bool {
	const longestAnswer = 32
	// Most notes have no "q", and are spared the search.
	if !strings.Contains(text, "q") && !strings.Contains(text, "Q") {
		return false
	}
	for start := range len(text) {
		_, length := actionRequired.prefix(text[start:])
		if length == 0 || letter.at(text, start-1) {
			continue
		}
		after := text[start+length:]
		answer := firstLine(after[:min(len(after), longestAnswer)])
		if !actionDenials.ends(space.trimRight(text[:start])) && !isNone(answer) {
			return true
		}
	}
	return false
}
