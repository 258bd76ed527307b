package prmeta

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// This file reads Conventional Commit entries and their breaking changes. The title gives the
// first entry. Then one pass over the body finds any more, and gives each BREAKING CHANGE footer
// to the entry above it, as release-please does. Last, when the sections are known, it warns of
// a breaking change that is declared in a way that release tools will get wrong.

// A Conventional is a title or another entry in the form of Conventional Commits 1.0.0,
// "type(scope)!: description". In a title it may follow a tag like "[release-1.2]", an emoji, a
// ticket key, a number like "#12", a draft mark or a label like "backport:".
//
// In a title, any one word before a colon is a type, as the specification has it. So
// "kubelet: fix a leak" has the type "kubelet". [NewChangelog] keeps only the common types.
type Conventional struct {
	// Type is one word of any script, in lower case. It is "" only in [PR.Changes], for a
	// breaking change under a title that has no type.
	Type string `json:"type,omitempty"`
	// Scope is as written, or "" if there is none.
	Scope string `json:"scope,omitempty"`
	// Description is the rest of the entry, or the title if there is no Type. It is never empty.
	Description string `json:"description,omitempty"`
	// Breaking reports a "!", the type "breaking", or a "BREAKING CHANGE:" in capitals. That may be
	// in bold or open a "*" item. A denial like "BREAKING CHANGE: none" does not count.
	Breaking bool `json:"breaking,omitempty"`
	// BreakingText is the text of those footers, joined by a blank line. For a title with a "!"
	// and no footer it is that of the [SectionBreaking], if any.
	BreakingText string `json:"breaking_text,omitempty"`
}

// commonTypes are the types that release tools know. Only they open an entry in a body, and only
// for them is a near miss in a title worth a warning.
var commonTypes = words(commonTypeList)

const commonTypeList = `feat, fix, build, chore, ci, deps, docs, perf, refactor, revert, style,
	test`

// With these lines, release-please lets an author replace a message's entries or add to them.
const (
	overrideBegin, overrideEnd = "BEGIN_COMMIT_OVERRIDE", "END_COMMIT_OVERRIDE"
	nestedBegin, nestedEnd     = "BEGIN_NESTED_COMMIT", "END_NESTED_COMMIT"
)

// changes are what a message says as a Conventional Commit.
type changes struct {
	title *Conventional // the title's entry, with the footers of the whole message
	list  []Conventional

	hasBang    bool // an entry has a "!"
	overridden bool // a BEGIN_COMMIT_OVERRIDE block has replaced the list

	// marked has each marked block with an entry, as PR.Footers shows it. Only so can a PR tell
	// such an entry from a squash's scratch work.
	marked []trailer

	entries       []extent // the place of each entry in the body, even if an override replaces it
	breaking      []extent // the place of each declaration of a breaking change, with its key
	breakingTexts []string // the text of each of those, without its key
}

// readChanges reads the entries of the title and the body.
func readChanges(r *parseState, t *title) changes {
	cr := changeReader{parseState: r, plainTitle: t.text}
	entry, isEntry := parseConventional(t.entry)
	if rest, ok := cutBreaking(t.entry); ok && !blank.all(rest) { // the footer is the title
		isEntry = false
		cr.add(Conventional{Description: strings.TrimSpace(rest), Breaking: true})
	} else if isEntry {
		cr.add(entry)
	} else if revert, ok := revertEntry(t.entry); ok {
		cr.add(revert)
	} else {
		checkNearConventional(r, t)
	}
	cr.titleIsEntry = len(cr.list) > 0
	cr.readBody()
	if isEntry {
		whole := entry.withFooters(cr.footers)
		cr.title = &whole
	}
	return cr.changes
}

// parseConventional parses "type(scope)!: description".
func parseConventional(text string) (c Conventional, ok bool) {
	typ := leadingType(text)
	rest, scoped := strings.CutPrefix(text[len(typ):], "(")
	if scoped {
		c.Scope, rest, _ = strings.Cut(rest, ")")
		c.Scope = strings.TrimSpace(c.Scope)
	}
	rest, c.Breaking = strings.CutPrefix(rest, "!")
	rest, ok = strings.CutPrefix(rest, ":")
	if !ok || typ == "" || !blank.at(rest, 0) {
		return c, false
	}
	c.Type = strings.ToLower(typ)
	c.Description = strings.TrimSpace(rest)
	c.Breaking = c.Breaking || c.Type == "breaking"
	return c, c.Description != ""
}

// leadingType returns the word, in any script, that text starts with. In a script like Chinese,
// which puts no spaces between words, a long run of letters is a sentence and gives "".
func leadingType(text string) string {
	const mostCaseless = 6
	caseless := 0
	for i, r := range text {
		switch {
		case isCaseless(r) && caseless == mostCaseless:
			return ""
		case isCaseless(r):
			caseless++
		case unicode.IsLetter(r):
		case i == 0 || !continuesWord(r) && r != '-':
			return text[:i]
		}
	}
	return text
}

// revertEntry returns the entry for a title like `Revert "feat: keep coupons"`. Git's
// `Reapply "T"` is short for the revert of `Revert "T"`.
func revertEntry(title string) (c Conventional, ok bool) {
	reverted := revertedTitle(title, extent{0, len(title)})
	c = Conventional{Type: "revert", Description: reverted.of(title)}
	if quoted, isReapply := cutPrefixFold(title, `Reapply "`); isReapply {
		c.Description = `Revert "` + quoted
	}
	return c, strings.TrimSpace(c.Description) != ""
}

// checkNearConventional warns of a title like "fix!(db): text", which release tools skip.
func checkNearConventional(r *parseState, t *title) {
	typ := (alnum | hyphen).prefix(t.entry)
	if !commonTypes.has(typ) || !isNearConventional(t.entry[len(typ):]) {
		return
	}
	typ = strings.ToLower(typ)
	r.report(ProblemMalformedTitle, t.extent, "release tools will not read "+asCode(t.entry)+
		" as a Conventional Commit; write "+asCode(typ+": text")+", "+asCode(typ+"(scope): text")+
		" or "+asCode(typ+"(scope)!: text"))
}

// isNearConventional reports whether rest, which follows a type, has the marks of an entry in the
// wrong places, as in "fix (db) : text". "Fix (some) leaks" and "build() leaks" have not.
func isNearConventional(rest string) bool {
	if isAnyAt("(!", rest, 0) {
		return !strings.HasPrefix(rest, "() ")
	}
	rest = blank.trimLeft(rest)
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ")")
	}
	rest = strings.TrimLeft(rest, " \t!")
	return strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::")
}

// A changeReader collects the entries for a changelog.
type changeReader struct {
	*parseState
	changes
	plainTitle string   // stands in for an entry, if a footer has none above it
	footers    []string // the text of each BREAKING CHANGE footer
	given      int      // how many of them have gone to the entries above the last
	inOverride bool
	block      trailer  // the marked block that is open, if it has a key
	inBlock    []string // the descriptions of its entries

	// titleIsEntry reports that the title gives an entry. It then sums up any squashed commits,
	// whose own subjects are work in progress that nobody publishes.
	titleIsEntry bool
}

// readBody reads the lines below the title.
func (cr *changeReader) readBody() {
	var override []Conventional
	belowEntry := -1
	for i := range cr.lines {
		if !cr.isAuthorsLine(i) {
			continue
		}
		if cr.readFooter(i); cr.roles[i].has(roleNote) {
			continue
		}
		marker := cr.markerAt(i)
		if marker == "" {
			belowEntry = cr.readEntry(i, belowEntry)
			continue
		}
		cr.roles[i] |= roleMarker
		cr.endBlock()
		if marker == overrideBegin || marker == nestedBegin {
			cr.block = trailer{extent: cr.lines[i].content().trim(cr.text), key: marker}
		}
		switch {
		case marker == overrideBegin && !cr.overridden && !cr.isEmptyOverride(i):
			cr.endEntry()
			cr.list, cr.inOverride, cr.overridden = nil, true, true
		case marker == overrideEnd && cr.inOverride:
			cr.endEntry()
			override, cr.inOverride = slices.Clone(cr.list), false
		}
	}
	cr.endBlock()
	cr.endEntry()
	if cr.overridden && !cr.inOverride {
		cr.list = override
	}
}

// endBlock records the marked block that is open, if any.
func (cr *changeReader) endBlock() {
	if cr.block.key != "" && cr.inBlock != nil {
		cr.block.value = strings.Join(cr.inBlock, "\n")
		cr.marked = append(cr.marked, cr.block)
	}
	cr.block = trailer{}
	cr.inBlock = nil
}

// isAuthorsLine reports whether line i is prose of the body that the author wrote.
func (r *parseState) isAuthorsLine(i int) bool {
	l := &r.lines[i]
	return l.kind == lineProse && !l.isForeign() && !r.roles[i].has(roleTitle|roleMergeText)
}

// isEmptyOverride reports whether the block that opens on line i has nothing in it. A template
// may supply such a block, and release-please ignores it.
func (cr *changeReader) isEmptyOverride(i int) bool {
	return i+1 == len(cr.lines) || cr.markerAt(i+1) == overrideEnd
}

// readEntry adds the entry, if any, that line i opens. It takes and returns the line below the
// last entry.
func (cr *changeReader) readEntry(i, belowEntry int) int {
	l := &cr.lines[i]
	c, end := cr.entryAt(i, i == belowEntry)
	switch {
	case end == i:
		return belowEntry
	case cr.inOverride:
	case cr.titleIsEntry && (l.item || l.squashed):
		return belowEntry
	case cr.titleIsEntry && len(cr.list) == 1 && c.repeats(cr.list[0]):
		return end
	}
	cr.add(c)
	cr.entries = append(cr.entries, extent{l.inner, cr.lines[end-1].end})
	cr.inBlock = append(cr.inBlock, c.Description)
	cr.block.end = cr.lines[end-1].end
	return end
}

// repeats reports whether c says no more than the title's entry, as the first line of many
// bodies does.
func (c Conventional) repeats(title Conventional) bool {
	bare := func(text string) string {
		if number, start := squashNumber(text, "#!"); number > 0 {
			text = text[:start]
		}
		return strings.TrimSuffix(text, ".")
	}
	return c.Type == title.Type && c.Scope == title.Scope && (title.Breaking || !c.Breaking) &&
		equalFold(bare(c.Description), bare(title.Description))
}

// add ends the last entry, and starts the next.
func (cr *changeReader) add(next Conventional) {
	cr.endEntry()
	cr.list, cr.hasBang = append(cr.list, next), cr.hasBang || next.Breaking
}

// endEntry gives the last entry the footers that have been read since it began.
func (cr *changeReader) endEntry() {
	footers := cr.footers[cr.given:]
	if len(footers) > 0 && len(cr.list) == 0 && cr.plainTitle != "" {
		cr.list = append(cr.list, Conventional{Description: cr.plainTitle})
	}
	if n := len(cr.list); n > 0 {
		cr.list[n-1] = cr.list[n-1].withFooters(footers)
	}
	cr.given = len(cr.footers)
}

// withFooters returns c with the texts of its BREAKING CHANGE footers.
func (c Conventional) withFooters(texts []string) Conventional {
	if len(texts) > 0 {
		filled := slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return s == "" })
		c.Breaking, c.BreakingText = true, strings.Join(filled, "\n\n")
	}
	return c
}

// markerAt returns line i if it is a marker like "BEGIN_COMMIT_OVERRIDE", or else "".
func (cr *changeReader) markerAt(i int) string {
	switch line := strings.TrimSpace(cr.liveText(&cr.lines[i])); line {
	case overrideBegin, overrideEnd, nestedBegin, nestedEnd:
		return line
	}
	return ""
}

// entryAt reads the entry that line i opens, and returns the line after it, or i if there is no
// entry. BelowEntry says that another one ends on the line above.
func (cr *changeReader) entryAt(i int, belowEntry bool) (c Conventional, end int) {
	if !cr.mayOpenEntry(i, belowEntry) {
		return c, i
	}
	for end = i + 1; end < len(cr.lines) && cr.carriesOn(end); {
		end++
	}
	text := cr.withoutComments(extent{cr.lines[i].inner, cr.lines[end-1].end})
	c, ok := parseConventional(unfold(text))
	if first, _ := cutField(c.Description); !ok || isRefOrMention(first) && onlyNames(c.Description) {
		return c, i // "fix: #1" is a footer
	}
	return c, end
}

// mayOpenEntry reports whether line i starts with a type, and stands where an entry may: at the
// top of a paragraph or a marked block, in a "*" item, or directly below another entry. Only in a
// marked block may the type be an uncommon one, like "security".
func (cr *changeReader) mayOpenEntry(i int, belowEntry bool) bool {
	l := &cr.lines[i]
	text := cr.liveText(l)
	typ := letter.prefix(text)
	switch {
	case !isAnyAt(":(!", text, len(typ)):
		return false
	case i > 0 && strings.HasPrefix(cr.markerAt(i-1), "BEGIN"):
		return true
	case !commonTypes.has(typ) && (!cr.inOverride || isCapitalised(typ)):
		return false
	case l.item:
		return cr.text[l.start] == '*' // GitHub's squash writes no other bullet
	case isCapitalised(typ) && text[len(typ)] == ':': // a template's field, like "Test: by hand"
		return false
	}
	return belowEntry || !cr.joined(i)
}

// carriesOn reports whether line i is the wrapped rest of an entry.
func (cr *changeReader) carriesOn(i int) bool {
	l := &cr.lines[i]
	if !cr.isWrapped(i) || cr.hasOnlyNames(l) {
		return false
	}
	_, isEntry := parseConventional(cr.liveText(l))
	return !isEntry && !isCapitalised(cr.liveText(l))
}

// opensSquashedCommit reports whether line i is the "* subject" with which GitHub's squash opens
// each commit. Such a body starts with an item. An item below "These go:" is the author's own.
func (r *parseState) opensSquashedCommit(i int) bool {
	l := &r.lines[i]
	if !r.titled || !r.lines[1].item {
		return false
	}
	standsApart := !r.adjacent(i) && r.lastByte(&r.lines[i-1]) != ':'
	return l.item && r.text[l.start] == '*' && standsApart
}

var (
	// breakingKeys open a line that may declare a breaking change, in the right way or not.
	breakingKeys = words("breaking, breaking change, breaking changes")
	// breakingDenials open an answer that says there is none, as "None" does.
	breakingDenials = words(`no breaking, not breaking, not a breaking, non breaking,
		there are no breaking, there is no breaking, there are none, nope, nothing breaks`)
	// reassurances make it doubtful that an answer declares anything, wherever they stand in it.
	reassurances = words(`no breaking, not breaking, not a breaking, non breaking, any breaking,
		without breaking, additive, unlikely, is backward, is backwards, are backward,
		are backwards, fully backward, fully backwards, fully compatible`)
	// noMore are the openings with "no" that tell of something gone.
	noMore = words("no more, no longer")
)

// A breakingLine is a line that opens with one of breakingKeys, in any case and after any marks.
// For "**Breaking change**: text" its parts are "**", "Breaking change" and "**: text".
type breakingLine struct {
	marks, key, rest string
	bullet           byte // the first character of the item's marker, or 0
}

// breakingLineAt reports whether line i is a breakingLine. An unticked box says nothing.
func (d *document) breakingLineAt(i int) (b breakingLine, ok bool) {
	l := &d.lines[i]
	text := d.liveText(l)
	if l.isTask() && d.isTicked(l) {
		text = text[boxLen:]
	} else if l.isTask() {
		return b, false
	}
	rest := skipPunctuation(text)
	_, end := breakingKeys.prefix(rest)
	if end == 0 {
		return b, false
	}
	b = breakingLine{marks: text[:len(text)-len(rest)], key: rest[:end], rest: rest[end:]}
	if l.item {
		b.bullet = d.text[blank.skip(d.text, l.start)]
	}
	return b, !strings.ContainsAny(b.marks, "`\"'“<|") // the key is only quoted, or in a table
}

// text returns what follows the key and its marks on the line.
func (b breakingLine) text() string {
	rest := strings.TrimPrefix(strings.TrimLeft(b.rest, "*_])?"), ":")
	if b.marks != "" {
		rest = emphasis.trimLeft(rest)
	}
	return blank.trimLeft(rest)
}

// isFooter reports whether b counts as a footer: it is in capitals, has a colon, and is in no
// item but a "*" one unless it is in bold. Authors explain the convention in lists with "-".
func (b breakingLine) isFooter() bool {
	_, inCapitals := cutBreaking(b.key + ":")
	isSetOff := b.bullet == 0 || b.bullet == '*' || strings.Contains(b.marks, "**")
	return inCapitals && isSetOff && colon.at(emphasis.trimLeft(b.rest), 0)
}

// readFooter reads the BREAKING CHANGE footer, if any, that line i opens.
func (cr *changeReader) readFooter(i int) {
	first := &cr.lines[i]
	b, ok := cr.breakingLineAt(i)
	if !ok || !b.isFooter() || first.isTask() || deniesBreaking(cr.answerTo(b, i)) {
		return
	}
	last := i
	for last+1 < len(cr.lines) && cr.continuesBreaking(last+1, i) {
		last++
	}
	content := extent{first.end - len(b.text()), cr.lines[last].end}
	if cr.isTemplated(first) && space.all(dropComments(cr.withoutTemplate(content))) {
		return
	}
	text := strings.TrimSpace(cr.withoutComments(content))
	if strings.HasSuffix(b.marks, "**") && strings.HasPrefix(b.rest, ": ") {
		text = strings.Replace(text, "**", "", 1) // "**BREAKING CHANGE: text**"
	}
	cr.footers = append(cr.footers, text)
	if !cr.roles[i].has(roleNote) { // a note is moved or rewritten only as a whole
		cr.breaking = append(cr.breaking, extent{first.inner, cr.lines[last].end})
		cr.breakingTexts = append(cr.breakingTexts, text)
	}
	// A footer of one paragraph leaves the prose however it is wrapped. Nothing marks where a
	// longer one ends, so that stays.
	if first.isFlush(syntaxBreaking) && cr.paragraphEnd(i) == last+1 {
		cr.giveFooter(extent{first.start, content.end})
	}
}

// answerTo returns the first line of what b, on line i, has to say.
func (r *parseState) answerTo(b breakingLine, i int) string {
	if text := b.text(); text != "" || i+1 == len(r.lines) || !r.continuesFooter(i+1) {
		return text
	}
	return r.liveText(&r.lines[i+1])
}

// deniesBreaking reports whether answer is like "None" or "No breaking changes". "No more
// support for v1" is not.
func deniesBreaking(answer string) bool {
	return saysNone(answer) || breakingDenials.opens(skipPunctuation(answer))
}

// continuesBreaking reports whether line i is more of the BREAKING CHANGE footer that starts on
// the line top. It runs up to another entry, commit or footer, and never past its item or note.
func (cr *changeReader) continuesBreaking(i, top int) bool {
	l, first := &cr.lines[i], &cr.lines[top]
	if b, ok := cr.breakingLineAt(i); ok && b.isFooter() || cr.markerAt(i) != "" {
		return false
	}
	if cr.roles[top].has(roleNote) {
		return l.continues && cr.roles[i].has(roleNote)
	}
	indent := blank.skip(cr.text, l.start) - l.start
	switch _, end := cr.entryAt(i, false); {
	case end > i, !cr.continuesFooter(i):
		return false
	case first.item && !l.continues && indent < first.inner-first.start:
		return false
	case l.item:
		return !cr.opensSquashedCommit(i)
	case l.is(syntaxFooter) && indent <= first.inner-first.start:
		return false
	case cr.hasOnlyNames(l) && !cr.isWrapped(i):
		// "Fixes #1" ends it. "This fixes #1." does so only as a paragraph of its own.
		lead := letter.prefix(cr.liveText(l))
		return lead == "" || l.continues && !lineLeads.has(lead)
	}
	return true
}

// readSections finishes the breaking changes, for which it needs the sections. One like
// "## Breaking changes" gives the text for a title's "!", and is worth a warning without it.
func (c *changes) readSections(r *parseState, list sections) {
	if c.title == nil || c.overridden {
		return
	}
	var s section
	for i := 0; i < len(list) && !s.filled; i++ {
		if list[i].kind == SectionBreaking {
			s = list[i]
		}
	}
	if !c.hasBang && commonTypes.has(c.title.Type) {
		checkBreaking(r, &s)
	}
	if !c.hasBang || !c.list[0].Breaking || len(c.breaking) > 0 {
		return
	}
	if s = r.withoutLastNames(s); holdsProse(s.text) && !opensTask(s.text) && !deniesBreaking(firstLine(s.text)) {
		c.title.BreakingText, c.list[0].BreakingText = s.text, s.text
		c.breaking, c.breakingTexts = []extent{s.extent}, []string{s.text}
	}
}

// withoutLastNames returns s without the lines like "Closes #1" that end it. They are about the
// whole change, and stand there only because s is the last section.
func (r *parseState) withoutLastNames(s section) section {
	for i := r.lineAt(s.end - 1); s.text != "" && i < len(r.lines); i-- {
		l := &r.lines[i]
		text, isLast := strings.CutSuffix(s.text, "\n"+l.whole().trim(r.text).of(r.text))
		if !isLast || !r.hasOnlyNames(l) || r.isWrapped(i) {
			break
		}
		s.text, s.end = space.trimRight(text), r.lines[i-1].end
	}
	return s
}

// checkBreaking warns of the first denial that release tools will take for a breaking change, or
// else of the first declaration that they will miss. S is the section for those, and may be zero.
func checkBreaking(r *parseState, s *section) {
	var missed, denied extent
	for i := 0; i < len(r.lines) && !r.opensChangelog(i); i++ {
		b, ok := r.breakingLineAt(i)
		ok = ok && r.isAuthorsLine(i)
		switch at := r.lines[i].content(); {
		case ok && b.isSeenByTools() && deniesBreaking(r.answerTo(b, i)):
			denied = cmp.Or(denied, at)
		case ok && b.isSeenByTools() && b.isFooter() && b.marks == "":
			return // the release is a major one, as the author means
		case ok && r.declaresBreaking(b, i), s.holds(at.start) && r.sectionDeclares(s, i):
			missed = cmp.Or(missed, at)
		}
	}
	if !denied.empty() {
		r.report(ProblemMalformedBreaking, denied.trim(r.text),
			"release tools will take this for a breaking change, and make a major release; "+
				"remove the line")
	} else if !missed.empty() {
		r.report(ProblemMalformedBreaking, missed.trim(r.text),
			"release tools may miss this breaking change; put `!` before the title's colon, or "+
				"open a paragraph with `BREAKING CHANGE: text`")
	}
}

// sectionDeclares reports whether line i of the section s shows that something breaks: it is a
// ticked "Yes", or the heading above an answer that says so.
func (d *document) sectionDeclares(s *section, i int) bool {
	l := &d.lines[i]
	if l.isTask() {
		return d.isTicked(l) && hasPrefixFold(skipPunctuation(d.liveText(l)[boxLen:]), "yes")
	}
	return l.inner == s.start && !opensTask(s.text) && surelyBreaks(firstLine(s.text))
}

// isSeenByTools reports whether some version of semantic-release takes b for a footer. It ignores
// case and asterisks, but wants the singular and a colon right after it.
func (b breakingLine) isSeenByTools() bool {
	isPlain := star.all(b.marks) && (b.bullet == 0 || b.bullet == '*')
	return isPlain && hasSuffixFold(b.key, "change") && colon.at(b.rest, 0)
}

// opensChangelog reports whether line i is a heading like "## [2.0.0](URL)". The breaking changes
// below it are those of a release or a dependency, and not this change's own.
func (d *document) opensChangelog(i int) bool {
	if l := &d.lines[i]; l.kind == lineHeading {
		word, _ := cutField(skipPunctuation(l.content().of(d.text)))
		return hasVersion(word) && strings.Count(word, ".") > 1
	}
	return false
}

// declaresBreaking reports whether the author means b, on line i, to say that the change breaks
// something. Its key must be set off from the text, unlike that of "Breaking changes are rare".
func (r *parseState) declaresBreaking(b breakingLine, i int) bool {
	l, answer := &r.lines[i], r.answerTo(b, i)
	after := blank.trimLeft(emphasis.trimLeft(b.rest))
	hasNoun := len(b.key) > len("breaking")
	shouts := hasNoun && b.key == strings.ToUpper(b.key) && !r.isWrapped(i)
	switch {
	case l.isTask(): // "[x] Breaking change (a fix that changes behaviour)"
		return hasSuffixFold(b.key, "change") && !alnum.at(after, 0) && !deniesBreaking(b.text())
	case r.isTemplated(l), r.isWrapped(i) && !isCapitalised(b.key):
		return false
	case shouts && b.marks == "" && after == "": // "BREAKING CHANGE" alone
		return !deniesBreaking(answer)
	case b.text() == "" && r.roles[i].has(roleHeading): // sectionDeclares tells
		return false
	}
	isSetOff := isAnyAt(":])", after, 0) || hasNoun && (opensWithDash(after) || isAnyAt("?", after, 0))
	return (isSetOff || shouts) && surelyBreaks(answer)
}

// surelyBreaks reports whether answer says that something breaks, and gives no reason to doubt it,
// as "No public names change" does.
func surelyBreaks(answer string) bool {
	opening := skipPunctuation(answer)
	if nones.opens(opening) && !noMore.opens(opening) || reassurances.occursIn(answer) {
		return false
	}
	return holdsProse(answer) && !isStub(answer) && !deniesBreaking(answer)
}
