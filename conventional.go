package prmeta

import (
	"slices"
	"strings"
	"unicode"
)

// This file reads Conventional Commit entries and their breaking changes. The title gives the
// first entry. Then one pass over the body finds any more, and gives each BREAKING CHANGE footer
// to the entry above it, as release-please does.

// A Conventional is a title or another entry in the form of Conventional Commits 1.0.0,
// "type(scope)!: description". In a title it may follow a tag like "[release-1.2]", an
// emoji, a ticket key or a draft mark.
//
// The specification allows any type, so the title "kubelet: fix a leak" has one.
type Conventional struct {
	// Type is one word of any script, in lower case, never empty.
	Type string `json:"type,omitempty"`
	// Scope is as written, or "" if there is none.
	Scope string `json:"scope,omitempty"`
	// Description is the rest of the entry, never empty.
	Description string `json:"description,omitempty"`
	// Breaking reports a "!" or a BREAKING CHANGE footer.
	Breaking bool `json:"breaking,omitempty"`
	// BreakingText is the text of those footers, joined by a blank line, or
	// "" if there are none.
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

	entries       []extent // the place of each entry in the body, even if an override replaces it
	breaking      []extent // the place of each declaration of a breaking change, with its key
	breakingTexts []string // the text of each of those, without its key
}

// readChanges reads the entries of the title and the body.
func readChanges(r *parseState, t *title) (c changes) {
	cr := changeReader{parseState: r}
	entry, isEntry := parseConventional(t.entry)
	if isEntry {
		cr.add(entry)
	} else if revert, ok := revertEntry(t.entry); ok {
		cr.add(revert)
	} else {
		checkNearConventional(r, t)
	}
	cr.titleIsEntry = len(cr.list) > 0
	c.list = cr.readBody()
	c.entries, c.breaking, c.breakingTexts = cr.entries, cr.breaking, cr.footers
	if isEntry {
		whole := entry.withFooters(cr.footers)
		c.title = &whole
	}
	return c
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
	c.Type, c.Description = strings.ToLower(typ), strings.TrimSpace(rest)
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
	c = Conventional{Type: "revert", Description: revertedTitle(title, extent{0, len(title)}).of(title)}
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
	r.report(ProblemMalformedTitle, t.extent, "release tools will not read "+quote(t.entry)+
		` as a Conventional Commit; write "`+typ+`: text", "`+typ+`(scope): text" or "`+
		typ+`(scope)!: text"`)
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
	list     []Conventional
	entries  []extent
	footers  []string // the text of each BREAKING CHANGE footer
	breaking []extent // the place of each
	given    int      // how many of them have gone to the entries above the last

	// titleIsEntry reports that the title gives an entry. It then sums up any squashed commits,
	// whose own subjects are work in progress that nobody publishes.
	titleIsEntry bool
}

// readBody reads the lines below the title, and returns all the entries.
func (cr *changeReader) readBody() []Conventional {
	var override []Conventional
	inOverride, belowEntry := false, -1
	for i := range cr.lines {
		l := &cr.lines[i]
		if l.kind != lineProse || l.isForeign() || cr.roles[i].has(roleTitle|roleMergeText|roleNote) {
			continue
		}
		switch marker := cr.markerAt(i); {
		case l.is(syntaxBreaking) && !l.item:
			cr.readFooter(i)
		case marker != "":
			cr.roles[i] |= roleMarker
			if cr.endEntry(); marker == overrideBegin && override == nil {
				cr.list, inOverride = nil, true
			} else if marker == overrideEnd && inOverride {
				override, inOverride = cr.list, false
			}
		default:
			isSummedUp := cr.titleIsEntry && (l.item || l.squashed)
			if c, end := cr.entryAt(i, i == belowEntry); end > i && (inOverride || !isSummedUp) {
				cr.add(c)
				cr.entries = append(cr.entries, extent{l.inner, cr.lines[end-1].end})
				belowEntry = end
			}
		}
	}
	if cr.endEntry(); override != nil {
		return slices.Clip(override)
	}
	return cr.list
}

// add ends the last entry, and starts the next.
func (cr *changeReader) add(next Conventional) {
	cr.endEntry()
	cr.list = append(cr.list, next)
}

// endEntry gives the last entry the footers that have been read since it began.
func (cr *changeReader) endEntry() {
	if n := len(cr.list); n > 0 && cr.given < len(cr.footers) {
		cr.list[n-1] = cr.list[n-1].withFooters(cr.footers[cr.given:])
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
// top of a paragraph or a marked block, in a "*" item, or directly below another entry.
func (cr *changeReader) mayOpenEntry(i int, belowEntry bool) bool {
	l := &cr.lines[i]
	text := cr.liveText(l)
	typ := letter.prefix(text)
	switch {
	case !isAnyAt(":(!", text, len(typ)):
		return false
	case i > 0 && strings.HasPrefix(cr.markerAt(i-1), "BEGIN"):
		return true
	case !commonTypes.has(typ):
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

// readFooter reads the BREAKING CHANGE footer that line i opens.
func (cr *changeReader) readFooter(i int) {
	first := &cr.lines[i]
	rest, _ := cutBreaking(cr.liveText(first))
	for i+1 < len(cr.lines) && cr.continuesFooter(i+1) && !cr.endsBreaking(i+1, first) {
		i++
	}
	text := cr.withoutComments(extent{first.end - len(rest), cr.lines[i].end})
	cr.footers = append(cr.footers, strings.TrimSpace(text))
	cr.breaking = append(cr.breaking, extent{first.inner, cr.lines[i].end})
}

// endsBreaking reports whether line i ends the BREAKING CHANGE footer that starts on the line
// first, because it opens another entry, commit or footer.
func (cr *changeReader) endsBreaking(i int, first *line) bool {
	l := &cr.lines[i]
	switch _, end := cr.entryAt(i, false); {
	case end > i, cr.markerAt(i) != "":
		return true
	case l.item:
		return cr.opensSquashedCommit(i)
	case l.is(syntaxFooter) && l.inner-l.start <= first.inner-first.start:
		return true
	case cr.hasOnlyNames(l) && !cr.isWrapped(i):
		// "Fixes #1" ends it. "This fixes #1." does so only as a paragraph of its own.
		lead := letter.prefix(cr.liveText(l))
		return lead != "" && (!l.continues || lineLeads.has(lead))
	}
	return l.is(syntaxBreaking)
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
