package prmeta

import (
	"slices"
	"strings"
	"unicode"
)

// This file reads Conventional Commit entries. The title gives the first. Then one pass over the
// body finds any more, and gives each BREAKING CHANGE footer to the entry above it, as
// release-please does. The footers themselves are read in breaking.go.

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

// commonTypes are the types that release tools know. An entry in a body needs one of them, and so
// does the warning about a malformed title like "fix (db): text".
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

	// marked has each override or nested block that holds an entry, as PR.Footers shows it. A
	// changelog needs them to tell these entries from the subjects of squashed commits.
	marked []trailer

	entries       []extent // the place of each entry in the body, even if an override replaces it
	breaking      []extent // the place of each declaration of a breaking change, with its key
	breakingTexts []string // the text of each of those, without its key
}

// A changeReader collects the entries for a changelog.
type changeReader struct {
	*parseState
	changes
	plainTitle  string   // stands in for an entry, if a footer has none above it
	footers     []string // the text of each BREAKING CHANGE footer
	footersUsed int      // how many of the footers belong to entries that have ended
	belowEntry  int      // the line below the body's last entry, or 0
	inOverride  bool
	block       trailer  // the open override or nested block; its key is "" if none is open
	inBlock     []string // the descriptions of its entries

	// titleIsEntry reports that the title gives an entry. It then sums up any squashed commits,
	// whose own subjects are work in progress that nobody publishes.
	titleIsEntry bool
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
	if typ == "" || !colon.at(rest, 0) || !blank.at(rest, 1) {
		return c, false
	}
	c.Type = strings.ToLower(typ)
	c.Description = strings.TrimSpace(rest[1:])
	c.Breaking = c.Breaking || c.Type == "breaking"
	return c, c.Description != ""
}

// leadingType returns the word, in any script, that text starts with. In a script like Chinese,
// which puts no spaces between words, a long run of letters is a sentence and gives "".
func leadingType(text string) string {
	const mostCaseless = 6
	caseless := 0
	for i, r := range text {
		if isCaseless(r) {
			caseless++
		}
		if caseless > mostCaseless {
			return ""
		}
		if unicode.IsLetter(r) {
			continue
		}
		mayBeInside := continuesWord(r) || r == '-'
		if i == 0 || !mayBeInside {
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

// readBody reads the lines below the title.
func (cr *changeReader) readBody() {
	var override []Conventional
	for i := range cr.lines {
		if !cr.isAuthorsLine(i) {
			continue
		}
		cr.readFooter(i)
		if cr.roles[i].has(roleNote) {
			continue
		}
		marker := cr.markerAt(i)
		if marker == "" {
			cr.readEntry(i)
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
			cr.list = nil
			cr.inOverride = true
			cr.overridden = true
		case marker == overrideEnd && cr.inOverride:
			cr.endEntry()
			override = slices.Clone(cr.list)
			cr.inOverride = false
		}
	}
	cr.endBlock()
	cr.endEntry()
	if cr.overridden && !cr.inOverride { // drop the entries below the override's end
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

// readEntry adds the entry, if any, that line i opens.
func (cr *changeReader) readEntry(i int) {
	c, end := cr.entryAt(i)
	if end == i {
		return
	}
	l := &cr.lines[i]
	titleSumsUp := cr.titleIsEntry && !cr.inOverride
	if titleSumsUp && (l.item || l.squashed) {
		return
	}
	cr.belowEntry = end
	if titleSumsUp && len(cr.list) == 1 && c.repeats(cr.list[0]) {
		return
	}
	cr.add(c)
	cr.block.end = cr.lines[end-1].end
	cr.inBlock = append(cr.inBlock, c.Description)
	cr.entries = append(cr.entries, extent{l.inner, cr.block.end})
}

// repeats reports whether c says no more than the title's entry, as the first line of many
// bodies does.
func (c Conventional) repeats(title Conventional) bool {
	addsBreak := c.Breaking && !title.Breaking
	return !addsBreak && c.key() == title.key()
}

// key is the same for two entries that say the same, whether or not they are breaking, as "Keep
// carts (#5)" and "keep carts." do.
func (c Conventional) key() string {
	text := dot.trimRight(withoutFinalRefs(withoutToolMarks(c.Description)))
	return strings.ToLower(c.Type + "(" + c.Scope + "): " + text)
}

// add ends the last entry, and starts the next.
func (cr *changeReader) add(next Conventional) {
	cr.endEntry()
	cr.list = append(cr.list, next)
	cr.hasBang = cr.hasBang || next.Breaking
}

// endEntry gives the last entry the footers that have been read since it began. If there are
// footers but no entry, it makes an entry of the title.
func (cr *changeReader) endEntry() {
	footers := cr.footers[cr.footersUsed:]
	if len(footers) > 0 && len(cr.list) == 0 && cr.plainTitle != "" {
		cr.list = append(cr.list, Conventional{Description: cr.plainTitle})
	}
	if n := len(cr.list); n > 0 {
		cr.list[n-1] = cr.list[n-1].withFooters(footers)
	}
	cr.footersUsed = len(cr.footers)
}

// withFooters returns c with the texts of its BREAKING CHANGE footers.
func (c Conventional) withFooters(texts []string) Conventional {
	if len(texts) > 0 {
		c.Breaking = true
		filled := except(texts, []string{""})
		c.BreakingText = strings.Join(filled, "\n\n")
	}
	return c
}

// markerAt returns line i if it is a marker like "BEGIN_COMMIT_OVERRIDE", or else "".
func (cr *changeReader) markerAt(i int) string {
	switch line := blank.trimRight(cr.liveText(&cr.lines[i])); line {
	case overrideBegin, overrideEnd, nestedBegin, nestedEnd:
		return line
	}
	return ""
}

// entryAt reads the entry that line i opens. It returns the line after the entry, or i if there is
// none.
func (cr *changeReader) entryAt(i int) (c Conventional, end int) {
	if !cr.mayOpenEntry(i) {
		return c, i
	}
	end = i + 1
	for end < len(cr.lines) && cr.continuesEntry(end) {
		end++
	}
	text := cr.withoutComments(cr.contentOf(i, end))
	c, ok := parseConventional(unfold(text))
	first, _ := cutField(c.Description)
	isFooter := isRefOrMention(first) && onlyNames(c.Description) // "fix: #1"
	if !ok || isFooter {
		return c, i
	}
	return c, end
}

// mayOpenEntry reports whether line i starts with a type, and stands where an entry may: at the
// top of a paragraph or a marked block, in a "*" item, or directly below another entry. Only in a
// marked block may the type be an uncommon one, like "security".
func (cr *changeReader) mayOpenEntry(i int) bool {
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
	return i == cr.belowEntry || !cr.joined(i)
}

// continuesEntry reports whether line i is the wrapped rest of an entry.
func (cr *changeReader) continuesEntry(i int) bool {
	l := &cr.lines[i]
	if !cr.isWrapped(i) || cr.hasOnlyNames(l) {
		return false
	}
	text := cr.liveText(l)
	_, isEntry := parseConventional(text)
	return !isEntry && !isCapitalised(text)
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
