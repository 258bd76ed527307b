package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// This file collects the release notes of a message and sums them up. Its second part reads the
// notes in fences. Those without a fence are in notes_plain.go.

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
	nr.readTaggedFences()
	nr.readUnderHeadings(nr.readUntaggedNote)
	hasFencedNote := slices.ContainsFunc(nr.found.list, note.isUserFacing)
	nr.readNoteLines(hasFencedNote)
	if !hasFencedNote { // beside a fence, the prose under the heading is a remark about it
		nr.readUnderHeadings(nr.readPlainNote)
	}
	slices.SortFunc(nr.found.list, func(a, b note) int { return a.whole.start - b.whole.start })
	nr.sumUp(cs)
	return nr.found
}

// add records a note that says text. The extent content is where the author wrote the text, and
// whole also covers the fences or label.
func (nr *noteReader) add(typ, text string, content, whole extent) *note {
	text = cleanNote(text)
	n := note{extent: content.trim(nr.text), typ: typ, text: text, whole: whole}
	n.none = isNone(text) || text == "" && typ == "none"
	nr.found.list = append(nr.found.list, n)
	return &nr.found.list[len(nr.found.list)-1]
}

// readUnderHeadings calls read with the index of each release-note heading that has no note yet.
func (nr *noteReader) readUnderHeadings(read func(i int)) {
	for i, h := range nr.outline {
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
	if !isNone(text) && isPlaceholderNote(text) {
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
	for start := actionRequired.index(text); start < len(text); start = actionRequired.index(text) {
		_, length := actionRequired.prefix(text[start:])
		isDenied := actionDenials.ends(space.trimRight(text[:start]))
		text = text[start+length:]
		answer := firstLine(text[:min(len(text), longestAnswer)])
		if !isDenied && !isNone(answer) {
			return true
		}
	}
	return false
}

// This part reads the release notes in fences: first those whose tag says that they are notes,
// then the untagged ones under a release-note heading. It also finds the fences that an author
// wrote so that Markdown does not see them.
//
// A new tag for a fence is a word in noteTags.

// A noteTag is what the info string of a release-note fence says.
type noteTag struct {
	typ  string
	rest string // text after the tag, which the author meant as the note
	// nearMiss reports a spelling that Prow and the Kubernetes notes tool miss.
	nearMiss bool
	// spaced reports a space between the backticks and the tag, which those tools miss too.
	spaced bool
}

// noteTags are the words that open the info string of a release-note fence.
var noteTags = newLexicon(map[noteTag]string{
	{}:               "release-note, release-notes",
	{typ: devType}:   "dev-release-note, dev-release-notes",
	{nearMiss: true}: "releasenote, releasenotes, release note, release notes",
})

var (
	// Gardener tags a note with a category and an audience, as in "```bugfix operator".
	gardenerCategories = words(`breaking, feature, bugfix, fix, doc, other, improvement, noteworthy,
		action`)
	gardenerAudiences = words("user, operator, developer, dependency")
	// hashiCorpTypes may follow the tag after a space, as in "```release-note: bug".
	hashiCorpTypes = words(`enhancement, improvement, feature, bug, note, deprecation,
		breaking-change`)
	// plainTextTags are as good as no tag on a fence under a release-note heading.
	plainTextTags = words("text, txt, plain, markdown, md")
	// fenceLabels may stand before a note's fence, on the same line.
	fenceLabels = words("Release note:, Release notes:")
	// noteNames show that a heading asks for a note, and not for a yes or no.
	noteNames = words("release note, release notes, changelog")
)

// parseNoteTag reports whether a fence with this info string is a release note.
func parseNoteTag(info string) (noteTag, bool) {
	text := strings.TrimSpace(info)
	tag, end := noteTags.prefix(text)
	if end == 0 {
		return parseGardenerTag(text)
	}
	if strings.HasPrefix(text, "releasenote:") { // HashiCorp's tool takes this spelling with a type
		tag.nearMiss = false
	}
	if word := text[:end]; word != strings.ToLower(word) {
		tag.nearMiss = true
	}
	tag.spaced = !strings.HasPrefix(info, text)
	tag.readSuffix(text[end:])
	return tag, true
}

// parseGardenerTag reports whether info is like "bugfix operator". A component, a reference and an
// author may follow those two words.
func parseGardenerTag(info string) (noteTag, bool) {
	category, rest := cutField(info)
	audience, source := cutField(rest)
	ok := gardenerCategories.has(category) && gardenerAudiences.has(audience) &&
		hasAtMostWords(source, wordsInName)
	if !ok {
		return noteTag{}, false
	}
	return noteTag{typ: strings.ToLower(category)}, true
}

// readSuffix reads what follows the tag's word: ":bug", "-none" or " text".
func (t *noteTag) readSuffix(suffix string) {
	word, rest := cutField(suffix)
	switch {
	case equalFold(word, "-none"):
		t.rest = strings.TrimPrefix(word, "-") // "```release-note-none" is a note that says "none"
		return
	case word == ":" && t.typ == "" && isHashiCorpType(rest): // ": bug"
		t.typ = strings.ToLower(rest)
		return
	case len(word) > 1 && (colon|hyphen).at(word, 0): // ":bug" or "-bug"
		t.typ = cmp.Or(t.typ, strings.ToLower(word[1:]))
		t.nearMiss = t.nearMiss || word[0] == '-'
	default:
		rest = (colon | blank).trimLeft(suffix)
	}
	t.rest = rest
	t.nearMiss = t.nearMiss || rest != "" || word == ":"
}

// isHashiCorpType reports whether s, which follows "```release-note: ", is a type like "bug" or
// "new-resource". Anything else there is the note itself.
func isHashiCorpType(s string) bool {
	return hashiCorpTypes.has(s) || hasPrefixFold(s, "new-") && !strings.Contains(s, " ")
}

// readTaggedFences reads the fences whose tag says what they are: "```release-note", "```docs".
func (nr *noteReader) readTaggedFences() {
	for i := range nr.lines {
		l := &nr.lines[i]
		f := nr.fenceOf(l)
		if f == nil || l.isForeign() {
			continue
		}
		if f.isNote {
			nr.addFencedNote(i, f.tag)
		} else if equalFold(strings.TrimSpace(f.info.of(nr.text)), "docs") {
			nr.roles[i] |= roleNote
			nr.readDocLinks(f.content.of(nr.text))
			if !space.all(dropComments(nr.withoutTemplate(f.content))) {
				nr.found.docs = append(nr.found.docs, f.content)
			}
		}
	}
}

// addFencedNote adds the note that is the fence on line i, and warns if other tools may miss it.
func (nr *noteReader) addFencedNote(i int, tag noteTag) {
	l := &nr.lines[i]
	f := nr.fenceOf(l)
	nr.roles[i] |= roleNote
	info := f.info.trim(nr.text)
	content := f.content
	if tag.rest != "" { // the note starts on the fence's own line
		content.start = info.end - len(tag.rest)
		if f.content.trim(nr.text).empty() {
			content.end = f.info.end
		}
	}
	n := nr.add(tag.typ, nr.withoutTemplate(content), content, l.whole())
	if tag.rest == "" && !f.stray {
		n.fence = f
	}
	var advice string
	switch {
	case tag.nearMiss, f.stray, f.glued, nr.text[f.opener.start] != '`':
		advice = "write ```` ```release-note ````, the note and ```` ``` ```` on lines of their own"
	case tag.spaced:
		advice = "remove the space between the backticks and " + asCode(info.of(nr.text))
	default:
		return
	}
	nr.report(ProblemMalformedNote, l.content().trim(nr.text),
		"other tools may miss or misread this note; "+advice)
}

// readDocLinks reads the lines like "- [KEP]: https://example.com/kep" of a "docs" fence.
func (nr *noteReader) readDocLinks(content string) {
	for line := range strings.Lines(dropComments(content)) {
		schemeEnd := strings.Index(line, "://")
		if schemeEnd < 0 {
			continue
		}
		url := scanURL(line, schemeEnd)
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

// readUntaggedNote reads the fence that opens the i'th heading's section, if that makes it a note.
// Under a question, one word like "Yes:" may come first. After more words, a fence is a sample.
func (nr *noteReader) readUntaggedNote(i int) {
	h := &nr.outline[i]
	wordsAllowed := oneIf(h.asks)
	wordsBefore := len(strings.Fields(nr.withoutTemplate(h.textOnLine(&nr.document))))
	first, end := linesForNote(nr.parseState, nr.outline, i)
	for j := first; j < end && wordsBefore <= wordsAllowed; j++ {
		l := &nr.lines[j]
		if l.kind == lineFence && !l.quoted {
			f := nr.fenceOf(l)
			tag, ok := nr.impliedTag(f)
			endsSection := j+1 == end
			if ok && isNoteUnder(h, f.content.of(nr.text), endsSection) {
				// Under Kubernetes' question, Prow finds only a fence with the tag.
				tag.nearMiss = tag.nearMiss || h.topic == topicUserFacing
				nr.addFencedNote(j, tag)
			}
			return
		}
		if !nr.isTemplated(l) {
			wordsBefore += len(strings.Fields(l.whole().of(nr.live)))
		}
	}
}

// isNoteUnder reports whether a fence with this content, which opens h's section, is the note. If
// endsSection is set, nothing follows the fence in that section.
func isNoteUnder(h *heading, content string, endsSection bool) bool {
	if h.asks {
		return !isSample(content)
	}
	// Prow takes the first fence below the label "**Release note**:", whatever follows.
	return endsSection || h.level.isLabel() || isNone(content)
}

// isSample reports whether the content of a fence is code or output, like "pip install x" or
// "a = f(b)". A note is empty, says "none", or opens with a sentence of plain words.
func isSample(content string) bool {
	line := firstLine(strings.TrimSpace(dropComments(content)))
	// "None (tests only)" is an answer and no code, although in a fence it counts as a note's text.
	if line == "" || saysNone(line) {
		return false
	}
	fields := strings.Fields(line)
	withSymbols := 0
	for _, field := range fields {
		if strings.ContainsFunc(strings.Trim(field, ".,:;-"), isPunctuation) {
			withSymbols++
		}
	}
	isShortCommand := !isCapitalised(line) && len(fields) <= wordsInName
	isOverAThirdSymbols := withSymbols > len(fields)/3
	opensLikeOutput := digit.at(line, 0) // a time or a count, as in "12 tests passed in all"
	return isShortCommand || isOverAThirdSymbols || opensLikeOutput
}

// impliedTag reads the info string of a fence under a release-note heading. For a note, it is
// empty, a name for plain text, or the note itself, as in "```NONE".
func (nr *noteReader) impliedTag(f *fence) (noteTag, bool) {
	info := strings.TrimSpace(f.info.of(nr.text))
	if info == "" || plainTextTags.has(info) {
		return noteTag{}, true
	}
	_, moreWords := cutField(info)
	isNote := isNone(info) || moreWords != "" && f.content.trim(nr.text).empty()
	return noteTag{rest: info, nearMiss: true}, isNote
}

// strayNoteFence returns the note that opens on the line e in a stray fence: one that the author
// meant as a fence, but Markdown does not see. The fence may be all on one line, as in
// "```release-note NONE```", have only two backticks, or come after a label or an invisible
// character. It ends at the next run of as many backticks, which must end their line.
func strayNoteFence(text string, e extent) (f fence, ok bool) {
	opener := nextRun(text[:e.end], e.start, '`')
	ticks := opener.of(text)
	if len(ticks) < len("``") || !canPrecedeNote(text[e.start:opener.start]) {
		return f, false
	}
	ticks = ticks[:min(len(ticks), len("```"))]
	info, _, oneLine := strings.Cut(text[opener.end:e.end], ticks)
	tag, ok := parseNoteTag(info)
	// Prose about notes has code spans, which are no fences.
	isTagInSpan := tag.rest == "" && oneLine        // "```release-note```"
	isNoteInSpan := tag.rest != "" && ticks == "``" // "``release-note x``"
	if !ok || isTagInSpan || isNoteInSpan {
		return f, false
	}
	f = fence{opener: opener, isNote: true, tag: tag, stray: true}
	f.info = extent{opener.end, opener.end + len(info)}
	i := strings.Index(text[f.info.end:], ticks)
	if i < 0 {
		return fence{}, false
	}
	f.closer = nextRun(text, f.info.end+i, '`')
	f.content = extent{min(f.info.end+1, f.closer.start), f.closer.start}
	return f, endsLine(text, f.closer.end)
}

// canPrecedeNote reports whether s, which stands before a fence on its line, is nothing visible
// or a heading or label like "**Release note**:".
func canPrecedeNote(s string) bool {
	s = strings.TrimFunc(s, isGap)
	isMarkedLabel := isAnyAt("*#", s, 0) && isAnyAt("*:?", s, len(s)-1)
	return s == "" || isMarkedLabel || fenceLabels.has(s)
}

// gluedCloser returns the backticks that end the line e of a note, as in "NONE```", if the
// author meant them to close the fence: the line has no other such run, and the next line is
// no proper closer.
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
