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

const devType = "dev"

// A note is a NoteBlock at an extent, with what it takes to rewrite it.
type note struct {
	extent
	typ, text string
	none      bool   // it says that no note is needed
	whole     extent // the block with its fences or label
	fence     *fence // nil unless the fences can stay around other content
}

func (n *note) isUserFacing() bool { return n.typ != devType }

// notes are the release notes of a message, and what they come to.
type notes struct {
	list     []note
	sum      ReleaseNote // without its Blocks
	problems problems
}

type noteReader struct {
	*document
	roles   roles
	outline outline
	found   notes
}

func (nr *noteReader) add(typ string, content, whole extent) *note {
	text := cleanNote(nr.withoutBoilerplate(content))
	n := note{extent: content.trim(nr.text), typ: typ, text: text, whole: whole}
	n.none = isNone(text) || text == "" && typ == "none"
	nr.found.list = append(nr.found.list, n)
	return &nr.found.list[len(nr.found.list)-1]
}

// cleanNote returns the Text of a block with this content.
func cleanNote(content string) string {
	return strings.TrimSpace(dedent(dropComments(content)))
}

// isNone reports whether the whole of a note says that there is none.
func isNone(text string) bool {
	text = strings.TrimLeftFunc(text, isPunctuation)
	if c := lower(byteAt(text, 0)); c != 'n' && c != 'r' {
		return false
	}
	return oneOf(strings.TrimRightFunc(text, isPunctuation), "none", "no", "n/a", "na",
		"release-note-none", "no release note", "no release notes", "no changelog",
		"not applicable", "not needed", "not required")
}

// readNotes finds the notes in all their forms and sums them up.
func readNotes(d *document, r roles, o outline, cs *commands) notes {
	nr := noteReader{d, r, o, notes{list: d.buf.notes[:0]}}
	nr.findTaggedNotes()
	nr.findUntaggedNotes()
	fenced := slices.ContainsFunc(nr.found.list, func(n note) bool { return n.isUserFacing() })
	nr.findNoteLines(fenced)
	if !fenced { // beside a fence, the prose under the heading is a remark about it
		nr.findPlainNotes()
	}
	slices.SortFunc(nr.found.list, func(a, b note) int { return a.whole.start - b.whole.start })
	nr.found.sumUp(cs)
	return nr.found
}

func (ns *notes) sumUp(cs *commands) {
	r := &ns.sum
	var few [4]string
	texts := few[:0]
	none := cs.find("release-note-none")
	saysNone, action := !none.empty(), !cs.find("release-note-action-required").empty()
	for i := range ns.list {
		switch n := &ns.list[i]; {
		case !n.isUserFacing():
		case n.none:
			// A "none" for one category is no word on the others.
			if saysNone = true; n.typ == "" || n.typ == "none" {
				none = n.extent
			}
		case n.text == "":
			r.Status = NoteEmpty
		default:
			texts = append(texts, n.text)
			action = action || n.typ == "action-required" || n.typ == "action" || requiresAction(n.text)
		}
	}
	switch {
	case len(texts) > 0:
		r.Status, r.Text, r.ActionRequired = NotePresent, strings.Join(texts, "\n\n"), action
		if !none.empty() {
			ns.problems.report(ProblemConflictingNotes, none,
				"this says that there is no release note, but there is one, and tools may take "+
					"either; remove one of them")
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
		if !oneOf(text[start:end], "further", "user", "additional", "manual", "immediate", "other",
			"any", "operator", "admin") {
			break
		}
		text = text[:start]
	}
	return false
}

// A noteTag is what the info string of a release-note fence says.
type noteTag struct {
	typ  string
	rest string // text after the tag, which the author meant as the note
	// nearMiss reports a spelling that Prow and the Kubernetes notes tool miss.
	nearMiss bool
}

// noteTags are the words that open the info string, the longest first.
var noteTags = []struct {
	word     string
	typ      string
	nearMiss bool
}{
	{word: "release-notes"},
	{word: "release-note"},
	{word: "dev-release-notes", typ: devType},
	{word: "dev-release-note", typ: devType},
	{word: "releasenotes", nearMiss: true},
	{word: "releasenote", nearMiss: true},
	{word: "release notes", nearMiss: true},
	{word: "release note", nearMiss: true},
	{word: "release_notes", nearMiss: true},
	{word: "release_note", nearMiss: true},
}

// Gardener tags a note with a category and an audience.
var (
	gardenerCategories = []string{
		"breaking", "feature", "bugfix", "fix", "doc", "other", "improvement", "noteworthy", "action",
	}
	gardenerAudiences = []string{"user", "operator", "developer", "dependency"}
)

// isHashiCorpType tells a type after "release-note: " from a note on the fence's line.
func isHashiCorpType(s string) bool {
	return hasPrefixFold(s, "new-") && !strings.Contains(s, " ") ||
		oneOf(s, "enhancement", "improvement", "feature", "bug", "note", "deprecation", "breaking-change")
}

// parseNoteTag reports whether a fence with this info string is a release note.
func parseNoteTag(info string) (noteTag, bool) {
	switch info { // nearly every fence is one of these
	case "release-note":
		return noteTag{}, true
	case "", "docs":
		return noteTag{}, false
	}
	text := strings.TrimSpace(info)
	for _, known := range noteTags {
		if rest, ok := cutPrefixFold(text, known.word); ok && !alnum.at(rest, 0) {
			tag := noteTag{typ: known.typ, nearMiss: !strings.HasPrefix(info, known.word)}
			tag.readSuffix(rest)
			// HashiCorp's tool takes "releasenote:bug".
			tag.nearMiss = tag.nearMiss || known.nearMiss &&
				(known.word != "releasenote" || tag.typ == "")
			return tag, true
		}
	}
	category, rest := cutField(text)
	audience, source := cutField(rest) // a component, a reference and an author may follow
	if oneOf(category, gardenerCategories...) && oneOf(audience, gardenerAudiences...) &&
		!isSentence(source) {
		return noteTag{typ: strings.ToLower(category)}, true
	}
	return noteTag{}, false
}

// readSuffix reads what follows the tag's word: ":bug", "-none" or " text".
func (t *noteTag) readSuffix(suffix string) {
	word, rest := cutField(suffix)
	switch {
	case oneOf(word, "-none"):
		t.rest = word[1:]
		return
	case word == ":" && t.typ == "" && isHashiCorpType(rest):
		t.typ = strings.ToLower(rest)
		return
	case len(word) > 1 && (word[0] == ':' || word[0] == '-'):
		if t.typ == "" {
			t.typ = strings.ToLower(word[1:])
		}
		t.nearMiss = t.nearMiss || word[0] == '-'
	default:
		rest = strings.TrimLeft(suffix, ": \t")
	}
	t.rest = rest
	t.nearMiss = t.nearMiss || rest != "" || word == ":"
}

// gluedCloser returns the backticks that end the line e of a note, as in
// "NONE```", if the author meant them to close the fence: they are its only
// long run, and no proper closer is on the next line.
func gluedCloser(text string, e extent, opener string) (extent, bool) {
	line := strings.TrimRight(e.of(text), " \t")
	i := strings.Index(line, opener)
	if opener[0] != '`' || i <= 0 || runEnd(line, i) != len(line) {
		return extent{}, false
	}
	below := min(e.end+1, len(text))
	next := strings.TrimSpace(text[below:lineEnd(text, below)])
	if strings.HasPrefix(next, opener) && runEnd(next, 0) == len(next) {
		return extent{}, false
	}
	return extent{e.start + i, e.start + len(line)}, true
}

// strayNoteFence returns the note that opens on the line e although Markdown
// sees no fence: it is all on one line, has too few backticks, or comes after
// a label or an invisible character. Its closer is the next backticks that are
// enough, and they must end their line.
func strayNoteFence(text string, e extent) (fence, bool) {
	opener := nextRun(text[:e.end], e.start, '`')
	ticks := opener.of(text)
	if len(ticks) < 2 || !canPrecedeNote(text[e.start:opener.start]) {
		return fence{}, false
	}
	ticks = ticks[:min(len(ticks), 3)]
	info, _, oneLine := strings.Cut(text[opener.end:e.end], ticks)
	tag, ok := parseNoteTag(info)
	// Code spans in prose about notes look much the same.
	if !ok || oneLine && tag.rest == "" || len(ticks) < 3 && tag.rest != "" {
		return fence{}, false
	}
	f := fence{opener: opener, info: extent{opener.end, opener.end + len(info)}, stray: true}
	i := strings.Index(text[f.info.end:], ticks)
	if i < 0 {
		return fence{}, false
	}
	f.closer = nextRun(text, f.info.end+i, '`')
	f.content = extent{min(f.info.end+1, f.closer.start), f.closer.start}
	return f, endsLine(text, f.closer.end)
}

// canPrecedeNote reports whether s is nothing visible, or a heading or label.
func canPrecedeNote(s string) bool {
	s = strings.TrimFunc(s, isGap)
	return s == "" || strings.ContainsAny(s[:1], "*#") && strings.ContainsAny(s[len(s)-1:], "*:?") ||
		oneOf(s, "Release note:", "Release notes:")
}

// findTaggedNotes reads the fences whose info string says what they are.
func (nr *noteReader) findTaggedNotes() {
	for i := range nr.fences {
		f := &nr.fences[i]
		if l := &nr.lines[f.line]; l.quoted || l.generated {
			continue
		}
		info := f.info.of(nr.text)
		if tag, ok := parseNoteTag(info); ok {
			nr.addFencedNote(f, tag)
		} else if oneOf(strings.TrimSpace(info), "docs") {
			nr.roles[f.line] |= roleNote
			nr.readDocLinks(f.content.of(nr.text))
		}
	}
}

func (nr *noteReader) addFencedNote(f *fence, tag noteTag) {
	l := &nr.lines[f.line]
	nr.roles[f.line] |= roleNote
	content := f.content
	if tag.rest != "" {
		content.start = f.info.trim(nr.text).end - len(tag.rest)
		if f.content.trim(nr.text).empty() {
			content.end = f.info.end
		}
	}
	n := nr.add(tag.typ, content, l.whole())
	if tag.rest == "" && !f.stray {
		n.fence = f
	}
	if tag.nearMiss || f.stray || f.glued || nr.text[f.opener.start] != '`' {
		nr.found.problems.report(ProblemMalformedNote, l.content().trim(nr.text),
			"other tools may miss or misread this note; write \"```release-note\", the note and "+
				"\"```\" on lines of their own")
	}
}

// findUntaggedNotes reads the fences that only their heading marks as notes.
func (nr *noteReader) findUntaggedNotes() {
	for i := range nr.outline {
		if h := &nr.outline[i]; h.kind != SectionReleaseNote || nr.holdsNote(i) {
			continue
		}
		if f := nr.fenceUnder(i); f != nil {
			if tag, ok := nr.impliedTag(f); ok {
				nr.addFencedNote(f, tag)
			}
		}
	}
}

// fenceUnder returns the fence that opens the i'th heading's section, or nil. A question
// may have a word for an answer first; after more, a fence is a sample of the change.
func (nr *noteReader) fenceUnder(i int) *fence {
	h := &nr.outline[i]
	words := len(strings.Fields(nr.withoutBoilerplate(h.textOnLine(nr.document))))
	first, end := noteReach(nr.document, nr.roles, nr.outline, i)
	if h.asks && strings.Contains(h.title.of(nr.live), "any") { // Apache's, which asks for a sample
		return nil
	}
	for j := first; j < end && (words == 0 || words == 1 && h.asks); j++ {
		switch l := &nr.lines[j]; {
		case l.kind == kindFence && !l.quoted:
			return nr.fenceAt(j)
		case !nr.isBoilerplate(l):
			words += len(strings.Fields(l.whole().of(nr.live)))
		}
	}
	return nil
}

// holdsNote reports whether a note has been found under the i'th heading.
func (nr *noteReader) holdsNote(i int) bool {
	for j := nr.outline[i].line + 1; j < nr.outline.end(nr.document, i); j++ {
		if nr.roles[j].has(roleNote) {
			return true
		}
	}
	return false
}

// impliedTag reads the info string of a fence under a release-note heading. It
// is nothing, a name for plain text, or the note itself, as in "```NONE".
func (nr *noteReader) impliedTag(f *fence) (noteTag, bool) {
	info := strings.TrimSpace(f.info.of(nr.text))
	if oneOf(info, "", "text", "txt", "plain", "markdown", "md") {
		return noteTag{}, true
	}
	_, moreWords := cutField(info)
	return noteTag{rest: info, nearMiss: true}, isNone(info) ||
		moreWords != "" && f.content.trim(nr.text).empty()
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

func (nr *noteReader) readDocLinks(content string) {
	for line := range strings.Lines(dropComments(content)) {
		colon := strings.Index(line, "://")
		if colon < 0 {
			continue
		}
		url, isWeb := scanURL(line, colon)
		if !isWeb {
			continue
		}
		description := strings.TrimLeft(line[:url.start], " \t-+")
		description = strings.TrimPrefix(description, "* ")
		if text, isLink := strings.CutSuffix(description, "]("); isLink {
			description = strings.Replace(text, "[", "", 1)
		}
		link := DocLink{Description: strings.TrimRight(description, " \t:-<("), URL: url.of(line)}
		nr.found.sum.Docs = append(nr.found.sum.Docs, link)
	}
}
