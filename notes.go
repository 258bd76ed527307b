package prmeta

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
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
func readNotes(r *parseState, o outline, cs *commands, spare []note) notes {
	nr := noteReader{parseState: r, outline: o, found: notes{list: spare[:0]}}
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

const devType = "dev" // of a note that is not user-facing

// A noteTagWord opens the info string of a release-note fence.
type noteTagWord struct {
	word string
	typ  string
	// nearMiss marks a spelling that Prow and the Kubernetes notes tool miss.
	nearMiss bool
	// typedIsFine marks one that HashiCorp's tool takes if a type follows.
	typedIsFine bool
}

var noteTags = func() *lexicon[noteTagWord] {
	tags := new(lexicon[noteTagWord])
	for _, row := range []noteTagWord{
		{word: "release-note"},
		{word: "release-notes"},
		{word: "dev-release-note", typ: devType},
		{word: "dev-release-notes", typ: devType},
		{word: "releasenote", nearMiss: true, typedIsFine: true},
		{word: "releasenotes", nearMiss: true},
		{word: "release note", nearMiss: true},
		{word: "release notes", nearMiss: true},
	} {
		*tags.add(row.word) = row
	}
	return tags
}()

var (
	// Gardener tags a note with a category and an audience.
	gardenerCategories = words(`breaking, feature, bugfix, fix, doc, other, improvement, noteworthy,
		action`)
	gardenerAudiences = words("user, operator, developer, dependency")

	hashiCorpTypes = words("enhancement, improvement, feature, bug, note, deprecation, breaking-change")
	actionTypes    = words("action, action-required")
	plainTextTags  = words("text, txt, plain, markdown, md")
	// A heading that has these is for a note, and not for the answer to a question.
	noteNames = words("release note, release notes, changelog")
	// A fence may follow these on their line.
	fenceLabels = words("Release note:, Release notes:")
)

// A noteLabel makes a note of the line that it opens.
type noteLabel struct {
	label      string
	open, shut string // around its type
	none       bool   // the label alone says that there is none
	isLog      bool   // it names a changelog, which is often another project's
	inProse    bool   // the label is as often prose
	runsTo     noteEnding
}

// A noteEnding says where a note that a line opens ends.
type noteEnding uint8

const (
	toFooter    noteEnding = iota // or a blank line
	toBlankLine                   // past a line like "Warning: text"
	toLastWords                   // past blank lines, in a commit
)

var noteLabels = func() *lexicon[*noteLabel] {
	labels := new(lexicon[*noteLabel])
	for _, row := range []*noteLabel{
		{label: "Release note", open: "(", shut: ")", runsTo: toLastWords}, // CockroachDB
		{label: "Release notes", open: "(", shut: ")"},
		{label: "Release-note"},
		{label: "Release-notes"},
		{label: "RELNOTES", open: "[", shut: "]", runsTo: toBlankLine}, // Bazel
		{label: "Changelog", open: "-", isLog: true},
		{label: "Changelog entry", isLog: true},
		{label: "Change log", isLog: true},
		{label: "Changelog-None", none: true},
		{label: "NO_CHANGELOG", none: true},
		{label: "Notes", inProse: true}, // Electron
	} {
		*labels.add(row.label) = row
	}
	return labels
}()

var (
	// looseNones mean none only outside a fence, since other tools would publish them.
	looseNones = words("nothing, blank, empty, null, skip, no notes")
	// noneTags are Meta's, as in "Changelog: [Internal] text".
	noneTags = words("internal, none")
	// changeKinds are the categories of Keep a Changelog and GitLab.
	changeKinds = words(`added, changed, deprecated, removed, fixed, security, performance, other,
		breaking`)
	// These open a title like "Bump x to 1.2", below which a changelog is x's.
	updateVerbs = words("bump, bumps, update, upgrade, roll")
)

// The words of "no further action required".
var (
	actionRequired   = words("action required")
	actionDenials    = words("no, without")
	actionAdjectives = words("further, user, additional, manual, immediate, other, any, operator, admin")
)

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
	list []note
	docs []extent    // the "docs" fences that are filled in
	sum  ReleaseNote // without its Blocks
}

type noteReader struct {
	*parseState
	outline outline
	found   notes
}

func (nr *noteReader) add(typ string, content, whole extent) *note {
	text := cleanNote(nr.withoutTemplate(content))
	n := note{extent: content.trim(nr.text), typ: typ, text: text, whole: whole}
	n.none = isNone(text) || text == "" && typ == "none"
	nr.found.list = append(nr.found.list, n)
	return &nr.found.list[len(nr.found.list)-1]
}

// cleanNote returns the Text of a block with this content. A stub like "TBD" is no text.
func cleanNote(content string) string {
	if text := strings.TrimSpace(dedent(dropComments(content))); !isStub(text) {
		return text
	}
	return ""
}

// holdsNote reports whether a note has been found under the i'th heading.
func (nr *noteReader) holdsNote(i int) bool {
	for j := nr.outline[i].line + 1; j < nr.outline.end(&nr.document, i); j++ {
		if nr.roles[j].has(roleNote) {
			return true
		}
	}
	return false
}

// linesForNote returns the lines below the i'th heading that may be its note: those up to the
// next section, a line of another purpose, or the end of a <details> around it.
func linesForNote(r *parseState, o outline, i int) (first, end int) {
	h, details := &o[i], 0
	for end = h.below; end < o.end(&r.document, i); end++ {
		l := &r.lines[end]
		if details += detailsOpened(r.liveText(l)); details < 0 {
			break
		}
		if r.endsPlainNote(end) || r.headsOtherText(l, h.level) {
			break
		}
		// "kubeadm: added a flag" is a trailer to git, but here it is the note.
		isNote := end == h.below && r.roles[end] == roleTrailer && !isGitsOwn(l.whole().of(r.text))
		if r.roles[end] != roleNone && !isNote {
			break
		}
	}
	return h.below, end
}

// headsOtherText reports whether l, which starts no section, is a heading or bold label that
// ends a note with a heading of that style. Under a "#" heading, most are subheadings.
func (r *parseState) headsOtherText(l *line, note headingLevel) bool {
	own := r.labelOf(l)
	switch {
	case own == nil || own.level == levelPlain:
		return false
	case note.isLabel():
		return true
	}
	return own.strength > strengthUnknown && !r.standsAsHeading(l) // "**Risk**: low"
}

// endsPlainNote reports whether line i is no part of a note above it, whatever its role.
func (r *parseState) endsPlainNote(i int) bool {
	l := &r.lines[i]
	switch {
	case l.kind == lineRule, l.generated, l.isTask(), l.is(syntaxToolFooter):
		return true
	case overlaps(r.generated, extent{r.lines[i-1].end, l.start}): // a region with nothing visible
		return true
	case !r.hasOnlyNames(l):
		return false
	}
	// A line that carries on a sentence starts in lower case, or with the reference.
	text := r.liveText(l)
	return !l.continues || isCapitalised(text) || lineLeads.has(letter.prefix(text))
}

// findTaggedNotes reads the fences whose info string says what they are.
func (nr *noteReader) findTaggedNotes() {
	for i := range nr.lines {
		switch f := nr.fenceOf(&nr.lines[i]); {
		case f == nil || nr.lines[i].isForeign():
		case f.isNote:
			nr.addFencedNote(i, f.tag)
		case equalFold(strings.TrimSpace(f.info.of(nr.text)), "docs"):
			nr.roles[i] |= roleNote
			nr.readDocLinks(f.content.of(nr.text))
			if !space.all(dropComments(nr.withoutTemplate(f.content))) {
				nr.found.docs = append(nr.found.docs, f.content)
			}
		}
	}
}

// addFencedNote adds the note that is the fence on line i.
func (nr *noteReader) addFencedNote(i int, tag noteTag) {
	l := &nr.lines[i]
	f := nr.fenceOf(l)
	nr.roles[i] |= roleNote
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
	isProperFence := !f.stray && !f.glued && nr.text[f.opener.start] == '`'
	if tag.nearMiss || !isProperFence {
		nr.report(ProblemMalformedNote, l.content().trim(nr.text),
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
		if line, found := nr.fenceUnder(i); found {
			if tag, ok := nr.impliedTag(nr.fenceOf(&nr.lines[line])); ok {
				nr.addFencedNote(line, tag)
			}
		}
	}
}

// fenceUnder returns the line of the fence that opens the i'th heading's section. A question
// may have a word for an answer first; after more, a fence is a sample of the change.
func (nr *noteReader) fenceUnder(i int) (line int, found bool) {
	h, mostWords := &nr.outline[i], 0
	if h.asks {
		mostWords = 1
	}
	words := len(strings.Fields(nr.withoutTemplate(h.textOnLine(&nr.document))))
	first, end := linesForNote(nr.parseState, nr.outline, i)
	for j := first; j < end && words <= mostWords; j++ {
		switch l := &nr.lines[j]; {
		case l.kind == lineFence && !l.quoted:
			return j, isNoteUnder(h, nr.fenceOf(l).content.of(nr.text), j+1 == end)
		case !nr.isTemplated(l):
			words += len(strings.Fields(l.whole().of(nr.live)))
		}
	}
	return 0, false
}

// isNoteUnder reports whether a fence that opens h's section, and may be all of it, is the note.
func isNoteUnder(h *heading, content string, alone bool) bool {
	if h.asks {
		return !isSample(content)
	}
	return alone || h.level.isLabel() || isNone(content) // Prow takes the first fence below a label
}

// impliedTag reads the info string of a fence under a release-note heading. It
// is nothing, a name for plain text, or the note itself, as in "```NONE".
func (nr *noteReader) impliedTag(f *fence) (noteTag, bool) {
	info := strings.TrimSpace(f.info.of(nr.text))
	if info == "" || plainTextTags.has(info) {
		return noteTag{}, true
	}
	_, moreWords := cutField(info)
	return noteTag{rest: info, nearMiss: true}, isNone(info) ||
		moreWords != "" && f.content.trim(nr.text).empty()
}

func (nr *noteReader) readDocLinks(content string) {
	for line := range strings.Lines(dropComments(content)) {
		colon := strings.Index(line, "://")
		if colon < 0 {
			continue
		}
		url := scanURL(line, colon)
		if !opensWebURL(url.of(line)) {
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

// isSample reports whether the content of a fence is code or output, as opposed to a note:
// it is not empty or none, and its first line is no sentence of plain words.
func isSample(content string) bool {
	line := firstLine(strings.TrimSpace(dropComments(content)))
	if line == "" || saysNone(line) {
		return false
	}
	fields, plain := strings.Fields(line), 0
	for _, field := range fields {
		if !strings.ContainsFunc(strings.Trim(field, ".,:;-"), isPunctuation) {
			plain++
		}
	}
	if isMostlyWords := plain*3 >= len(fields)*2; !isMostlyWords || digit.at(line, 0) {
		return true
	}
	return !isCapitalised(line) && !isSentence(line)
}

// A noteTag is what the info string of a release-note fence says.
type noteTag struct {
	typ  string
	rest string // text after the tag, which the author meant as the note
	// nearMiss reports a spelling that Prow and the Kubernetes notes tool miss.
	nearMiss bool
}

// parseNoteTag reports whether a fence with this info string is a release note.
func parseNoteTag(info string) (noteTag, bool) {
	text := strings.TrimSpace(info)
	if known, end := noteTags.prefix(text); end > 0 {
		tag := noteTag{typ: known.typ, nearMiss: !strings.HasPrefix(info, known.word)}
		tag.readSuffix(text[end:])
		if !known.typedIsFine || tag.typ == "" {
			tag.nearMiss = tag.nearMiss || known.nearMiss
		}
		return tag, true
	}
	category, rest := cutField(text)
	audience, source := cutField(rest) // a component, a reference and an author may follow
	if gardenerCategories.has(category) && gardenerAudiences.has(audience) && !isSentence(source) {
		return noteTag{typ: strings.ToLower(category)}, true
	}
	return noteTag{}, false
}

// readSuffix reads what follows the tag's word: ":bug", "-none" or " text".
func (t *noteTag) readSuffix(suffix string) {
	word, rest := cutField(suffix)
	switch {
	case equalFold(word, "-none"):
		t.rest = word[1:]
		return
	case word == ":" && t.typ == "" && isHashiCorpType(rest):
		t.typ = strings.ToLower(rest)
		return
	case len(word) > 1 && (colon|hyphen).at(word, 0):
		t.typ = cmp.Or(t.typ, strings.ToLower(word[1:]))
		t.nearMiss = t.nearMiss || word[0] == '-'
	default:
		rest = (colon | blank).trimLeft(suffix)
	}
	t.rest = rest
	t.nearMiss = t.nearMiss || rest != "" || word == ":"
}

// isHashiCorpType tells a type after "release-note: " from a note on the fence's line.
func isHashiCorpType(s string) bool {
	return hashiCorpTypes.has(s) || hasPrefixFold(s, "new-") && !strings.Contains(s, " ")
}

// gluedCloser returns the backticks that end the line e of a note, as in
// "NONE```", if the author meant them to close the fence: they are its only
// long run, and no proper closer is on the next line.
func gluedCloser(text string, e extent, opener string) (extent, bool) {
	line := blank.trimRight(e.of(text))
	i := strings.Index(line, opener)
	if opener[0] != '`' || i <= 0 || runEnd(line, i) != len(line) {
		return extent{}, false
	}
	next := strings.TrimSpace(firstLine(text[min(e.end+1, len(text)):]))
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
	// Code spans in prose about notes look much the same.
	tag, ok := parseNoteTag(info)
	switch {
	case !ok, oneLine && tag.rest == "", len(ticks) < 3 && tag.rest != "":
		return fence{}, false
	}
	f := fence{opener: opener, isNote: true, tag: tag, stray: true}
	f.info = extent{opener.end, opener.end + len(info)}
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
	isMarked := isAnyAt("*#", s, 0) && isAnyAt("*:?", s, len(s)-1)
	return s == "" || isMarked || fenceLabels.has(s)
}

// A noteLine is a line like "Release note (bug fix): text".
type noteLine struct {
	*noteLabel
	typ, text string
}

func parseNoteLine(line string) (n noteLine, ok bool) {
	label, end := noteLabels.prefix(line)
	if end == 0 {
		return n, false
	}
	n.noteLabel = label
	ok = n.readRest(line[end:])
	return n, ok
}

// readRest reads what follows the label, and reports whether it is a note's.
func (n *noteLine) readRest(rest string) bool {
	rest = n.cutType(rest)
	n.text = rest[min(len(rest), 1):]
	switch byteAt(rest, 0) {
	case ':':
		typed := strings.TrimLeft(n.text, " ") // as in "Release note: (ui): text"
		if n.typ == "" && n.open == "(" && strings.Contains(typed, "):") {
			n.text = strings.TrimPrefix(n.cutType(typed), ":")
		}
		return true
	case '=':
		isSwitchedOff := n.none && equalFold(n.text, "false")
		return n.label == strings.ToUpper(n.label) && !isSwitchedOff
	}
	if n.text = rest; n.none {
		return rest == ""
	}
	return n.typ != "" && n.open == "(" && isCapitalised(rest) // "Release note (ui) Text"
}

// cutType takes the type, if any, and the blanks around it off the start of rest.
func (n *noteLine) cutType(rest string) string {
	rest = strings.TrimLeft(rest, " ")
	inner, typed := strings.CutPrefix(rest, n.open)
	if !typed || n.open == "" {
		return rest
	}
	if end := strings.Index(inner, cmp.Or(n.shut, ":")); end > 0 && (n.shut != "" || letter.all(inner[:end])) {
		n.typ, rest = strings.ToLower(strings.TrimSpace(inner[:end])), inner[end+len(n.shut):]
	}
	return strings.TrimLeft(rest, " ")
}

// isNone reports whether the whole of text says that there is none.
func isNone(text string) bool { return isWhole(nones, text) }

// isWhole reports whether text is one of the phrases, with any punctuation around it.
func isWhole(phrases *wordSet, text string) bool {
	text = skipPunctuation(text)
	_, end := phrases.prefix(text)
	return end > 0 && skipPunctuation(text[end:]) == ""
}

// saysNone is like isNone, but takes more spellings and a reason, as in "None (tests
// only)". In a fence, other tools would publish those.
func saysNone(text string) bool {
	if isNone(text) || isWhole(looseNones, text) {
		return true
	}
	text = skipPunctuation(text)
	_, end := nones.prefix(text)
	rest := text[end:]
	mark, _ := utf8.DecodeRuneInString(blank.trimLeft(rest))
	isCompound := hyphen.at(rest, 0) && letter.at(rest, 1) // "no-op"
	return end > 0 && !isCompound && strings.ContainsRune("(.,;:-–—\n（。，、；：", mark)
}

// meansNone reports whether a note without a fence says that there is none, in words or
// with a tag. In a changelog, Meta's "Internal" does too.
func meansNone(text string, isLog bool) bool {
	if tag, _ := cutChangeTags(text); noneTags.has(tag) || saysNone(text) {
		return true
	}
	rest, isInternal := cutPrefixFold(skipPunctuation(text), "internal")
	return isLog && isInternal && !letter.at(blank.trimLeft(rest), 0)
}

// cutChangeTags cuts Meta's "[General][Fixed] - " off a single entry, and returns the tag
// that is its kind.
func cutChangeTags(text string) (kind, rest string) {
	rest = space.trimLeft(text)
	for strings.HasPrefix(rest, "[") {
		tag := (letter | blank | slash).prefix(rest[1:])
		after, closed := strings.CutPrefix(rest[1+len(tag):], "]")
		if !closed || strings.HasPrefix(after, "(") {
			break
		}
		if noneTags.has(tag) || changeKinds.has(tag) && !equalFold(kind, "internal") {
			kind = tag
		}
		rest = blank.trimLeft(after)
	}
	if kind == "" || strings.Contains(rest, "\n[") {
		return "", text
	}
	return kind, (blank | hyphen | colon).trimLeft(rest)
}

// isPointer reports whether text opens with a URL or a link alone, which points to notes
// elsewhere.
func isPointer(text string) bool {
	line := firstLine(strings.TrimSpace(text))
	line = strings.TrimSpace(line[len(listMarker(line)):])
	isLink := strings.HasPrefix(line, "[") && strings.Contains(line, "](") && strings.HasSuffix(line, ")")
	return isLink && !isSentence(line) || isBareURL(strings.TrimPrefix(line, "<"))
}

// requiresAction reports whether text says "action required" and means it.
func requiresAction(text string) bool {
	const longestAnswer = 32                                          // as in "Action required: none"
	if !strings.Contains(text, "q") && !strings.Contains(text, "Q") { // as most notes do not
		return false
	}
	for start := range len(text) {
		if letter.at(text, start-1) {
			continue
		}
		if _, length := actionRequired.prefix(text[start:]); length > 0 {
			after := text[start+length:]
			if !endsInDenial(text[:start]) && !isNone(firstLine(after[:min(len(after), longestAnswer)])) {
				return true
			}
		}
	}
	return false
}

// endsInDenial reports whether text ends in the likes of "no" or "no further".
func endsInDenial(text string) bool {
	for range 3 {
		text = space.trimRight(text)
		before := letter.trimRight(text)
		if word := text[len(before):]; !actionAdjectives.has(word) {
			return actionDenials.has(word)
		}
		text = before
	}
	return false
}
