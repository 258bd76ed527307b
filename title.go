package prmeta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// findTitle returns the title's place in the text, which is empty if there is
// none. A title is known if the caller, an envelope or git's convention says
// that there is one; any other first line may just as well open a body.
func findTitle(src *source, env *envelope, cfg *config) (title extent, known bool) {
	if src.mode == modePR {
		return extent{0, src.body}.trim(src.text), true
	}
	if !env.title.empty() {
		return env.title, true
	}
	first := nextLine(src.text, env.rest)
	wrapped := env.tool != ""
	known = wrapped || src.mode == modeCommit
	if d, ok := parseDefinition(src.text, first.start); ok {
		// "[docs]: typo" has the form of a link definition too.
		if url := src.text[d.url.start]; url == '#' || url == '<' {
			return extent{}, false
		}
		known = true
	}
	if opensBody(first.of(src.text), known, cfg) ||
		wrapped && isToolTrailer(first.of(src.text)) ||
		len(env.lines) > 0 && env.lines[0].start == first.start {
		return extent{}, false
	}
	return first, known
}

// opensBody reports whether the first line is the start of a body rather than a
// title. Where a title is expected, only an unmistakable line is.
func opensBody(line string, expectTitle bool, cfg *config) bool {
	if expectTitle && alnum.at(line, 0) && alnum.at(line, len(line)-1) && cfg.headings == nil {
		return false // as nearly every title is
	}
	text := strings.TrimLeftFunc(line, isInvisible)
	if text == "" || opensBlock(text) {
		return true
	}
	if name := commandName(text); name != "" {
		_, known := commandRules[strings.ToLower(name)]
		return known || !expectTitle
	}
	if h, ok := cfg.parseLabel(line, extent{0, len(line)}); ok {
		return h.known() || !expectTitle && h.style != styleBare
	}
	if h, ok := cfg.parsePlainLabel(line, extent{0, len(line)}); ok {
		// "Testing: add a fake clock" is a title.
		unanswered := blank.all(line[h.body:]) || h.kind == SectionWhat
		return h.rank == rankTemplate || !expectTitle && h.rank == rankCommon && unanswered
	}
	n, isNote := parseNoteLine(text)
	isNote = isNote && !n.form.inProse && !n.form.isLog // "changelog: add 1.2" is a title
	isTag := text[0] == '<' && letter.at(text, 1)
	return !expectTitle && (isNote || isTag)
}

// opensBlock reports whether text opens a quote, comment, fence, heading or task.
func opensBlock(text string) bool {
	switch run := runEnd(text, 0); text[0] {
	case '>':
		return true
	case '<':
		return strings.HasPrefix(text, commentOpen)
	case '`', '~':
		return run >= 3
	case '#':
		return run <= 6 && (run == len(text) || blank.at(text, run))
	case '-', '+', '*':
		return opensTask(text)
	}
	return false
}

// A title is the first line of a message.
type title struct {
	extent
	text         string
	entry        string // the text after any tags, emoji, ticket key and draft mark
	draft, fixup bool
	problems     problems
}

func readTitle(d *document, cfg *config) (t title) {
	if !d.titled {
		return t
	}
	t.extent = d.lines[0].whole().trim(d.text)
	t.text = strings.TrimFunc(d.withoutComments(d.lines[0].whole()), isGap)
	for rest := t.text; rest != t.entry; {
		t.entry, rest = rest, t.cutPrefix(rest, cfg)
	}
	word, _ := cutField(t.entry)
	t.fixup = word == "fixup!" || word == "squash!" || word == "amend!"
	if isTruncated(d, t.text) {
		t.problems.report(ProblemTruncatedTitle, t.extent,
			"the forge has cut this title short; write it whole, and take its rest out of the body")
	}
	return t
}

// cutPrefix returns text without the first thing that may stand before a title's entry.
func (t *title) cutPrefix(text string, cfg *config) string {
	const separators = " \t:|-.–—"
	mark, size := utf8.DecodeRuneInString(text)
	end := max(shortcodeEnd(text, 0), cfg.keyEnd(text), draftEnd(text))
	switch {
	case end > 0:
		t.draft = t.draft || end == draftEnd(text)
	case mark == '(' && cfg.keyEnd(text[1:]) > 0:
		end = strings.IndexByte(text, ')') + 1
	case mark == '[':
		end = strings.IndexByte(text, ']') + 1
	case mark >= utf8.RuneSelf && mark != utf8.RuneError && isPunctuation(mark) &&
		!unicode.IsPunct(mark):
		end = size
	}
	if end == 0 {
		return text
	}
	return strings.TrimLeft(text[end:], separators)
}

// draftEnd returns the end of the likes of "WIP", "[WIP]" and "Draft:" that text starts
// with, or 0.
func draftEnd(text string) int {
	bracket := strings.IndexByte("[(", byteAt(text, 0))
	start := min(bracket+1, 1)
	end := wordChar.skip(text, start)
	switch word, next := text[start:end], byteAt(text, end); {
	case !oneOf(word, "wip", "draft"):
	case bracket >= 0:
		if next == "])"[bracket] {
			return end + 1
		}
	case next == ':', oneOf(word, "wip") && (next != '-' || !alnum.at(text, end+1)):
		return end
	}
	return 0
}

// isTruncated reports whether GitHub has made the title from a subject that was too long.
// It leaves 69 characters, and opens the body with the rest.
func isTruncated(d *document, title string) bool {
	const ellipsis, nearlyFull = "…", 66
	return strings.HasSuffix(title, ellipsis) && (utf8.RuneCountInString(title) >= nearlyFull ||
		len(d.lines) > 1 && strings.HasPrefix(d.text[d.lines[1].inner:], ellipsis))
}

// squashNumber returns the N of a final " (#N)", and where that starts.
func squashNumber(title string, f *forge) (number, start int) {
	rest, ok := strings.CutSuffix(strings.TrimRightFunc(title, isGap), ")")
	digits := digit.skipBack(rest, len(rest))
	mark := rest[:digits]
	if !ok || !strings.HasSuffix(mark, " (#") &&
		(f.bang != bangIssue || !strings.HasSuffix(mark, " (!")) {
		return 0, 0
	}
	return parseNumber(rest[digits:]), digits - len(" (#")
}

// withoutBracketPrefixes drops the likes of "[release-1.2] " from a title.
func withoutBracketPrefixes(title string) string {
	for strings.HasPrefix(title, "[") {
		_, rest, ok := strings.Cut(title, "]")
		if !ok {
			break
		}
		title = strings.TrimLeft(rest, " \t:")
	}
	return title
}

// A Conventional is a title or another entry in the form of Conventional Commits 1.0.0,
// "type(scope)!: description". In a title it may follow a tag like "[release-1.2]", an
// emoji, a ticket key or a draft mark.
//
// The specification allows any type, so the title "kubelet: fix a leak" has one.
type Conventional struct {
	// Type is one word in lower case, never empty.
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

// commonTypes are those that open an entry in a body, and for which a near miss in a
// title is worth a warning.
var commonTypes = []string{
	"feat", "fix", "build", "chore", "ci", "docs", "perf", "refactor", "revert", "style", "test",
}

// conventionals are what a message says as a Conventional Commit.
type conventionals struct {
	title    *Conventional
	changes  []Conventional
	problems problems
}

func readConventionals(d *document, r roles, t *title) (c conventionals) {
	cr := changeReader{document: d, roles: r}
	entry, ok := parseConventional(t.entry)
	if typ := t.entry[:(alnum|hyphen).skip(t.entry, 0)]; ok {
		cr.add(entry)
	} else if oneOf(typ, commonTypes...) && isNearConventional(t.entry[len(typ):]) {
		typ = strings.ToLower(typ)
		c.problems.report(ProblemMalformedTitle, t.extent,
			"release tools will not read "+quote(t.entry)+
				` as a Conventional Commit; write "`+typ+`: text", "`+typ+`(scope): text" or "`+
				typ+`(scope)!: text"`)
	}
	if c.changes = cr.readBody(); ok {
		c.title = new(Conventional)
		*c.title = entry.withFooters(cr.footers)
	}
	return c
}

// parseConventional parses "type(scope)!: description".
func parseConventional(text string) (c Conventional, ok bool) {
	end := (alnum | hyphen).skip(text, 0)
	rest := text[end:]
	inner, scoped := strings.CutPrefix(rest, "(")
	if scoped {
		c.Scope, rest, _ = strings.Cut(inner, ")")
		c.Scope = strings.TrimSpace(c.Scope)
	}
	rest, c.Breaking = strings.CutPrefix(rest, "!")
	rest, ok = strings.CutPrefix(rest, ":")
	if !ok || !letter.at(text, 0) || !blank.at(rest, 0) || scoped && c.Scope == "" {
		return c, false
	}
	c.Type, c.Description = strings.ToLower(text[:end]), strings.TrimSpace(rest)
	return c, c.Description != ""
}

// isNearConventional reports whether what follows the type has the marks of a
// Conventional Commit title in the wrong places. "Fix (some) leaks" has not.
func isNearConventional(rest string) bool {
	if strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "!") {
		return !strings.HasPrefix(rest, "() ")
	}
	rest = strings.TrimLeft(rest, " \t")
	if strings.HasPrefix(rest, "(") {
		_, rest, _ = strings.Cut(rest, ")")
	}
	rest = strings.TrimLeft(rest, " \t!")
	return strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::")
}

// cutBreaking removes the key of a BREAKING CHANGE footer, which the
// specification wants in capitals.
func cutBreaking(line string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(line, "BREAKING"); ok && (blank|hyphen).at(rest, 0) {
		if rest, ok = strings.CutPrefix(rest[1:], "CHANGE"); ok {
			return strings.CutPrefix(strings.TrimPrefix(rest, "S"), ":")
		}
	}
	return line, false
}

// withFooters returns c with the texts of its BREAKING CHANGE footers.
func (c Conventional) withFooters(texts []string) Conventional {
	if len(texts) > 0 {
		filled := slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return s == "" })
		c.Breaking, c.BreakingText = true, strings.Join(filled, "\n\n")
	}
	return c
}

// A changeReader collects the entries for a changelog.
type changeReader struct {
	*document
	roles   roles
	list    []Conventional
	footers []string // every BREAKING CHANGE footer's text
	owned   int      // how many of them stand above the last entry
}

// add ends the last entry, and starts the next.
func (cr *changeReader) add(next Conventional) {
	cr.endEntry()
	cr.list = append(cr.list, next)
}

func (cr *changeReader) endEntry() {
	if n := len(cr.list); n > 0 && cr.owned < len(cr.footers) {
		cr.list[n-1] = cr.list[n-1].withFooters(cr.footers[cr.owned:])
	}
	cr.owned = len(cr.footers)
}

// The lines with which release-please lets an author correct the entries.
const (
	overrideBegin, overrideEnd = "BEGIN_COMMIT_OVERRIDE", "END_COMMIT_OVERRIDE"
	nestedBegin, nestedEnd     = "BEGIN_NESTED_COMMIT", "END_NESTED_COMMIT"
)

// readBody reads the lines below the title, and returns all the entries.
func (cr *changeReader) readBody() []Conventional {
	var override []Conventional
	inOverride, belowEntry := false, -1
	for i := range cr.lines {
		l := &cr.lines[i]
		mayBeMarker := l.initial == overrideBegin[0] || l.initial == overrideEnd[0]
		if !l.keyed && !mayBeMarker || l.kind != kindProse || l.quoted || l.generated ||
			cr.roles[i].has(roleTitle|roleEnvelope|roleNote) {
			continue
		}
		text := l.content().of(cr.live)
		if rest, ok := cutBreaking(text); ok && !l.item {
			cr.readFooter(i, l.end-len(rest))
		} else if marker := releasePleaseMarker(text); marker != "" {
			cr.roles[i] |= roleMarker
			if cr.endEntry(); marker == overrideBegin && override == nil {
				cr.list, inOverride = nil, true
			} else if marker == overrideEnd && inOverride {
				override, inOverride = cr.list, false
			}
		} else if c, end := cr.entryAt(i, i == belowEntry); end > i {
			cr.add(c)
			belowEntry = end
		}
	}
	if cr.endEntry(); override != nil {
		return slices.Clip(override)
	}
	return cr.list
}

func releasePleaseMarker(line string) string {
	if c := byteAt(line, 0); c == 'B' || c == 'E' {
		switch line = strings.TrimSpace(line); line {
		case overrideBegin, overrideEnd, nestedBegin, nestedEnd:
			return line
		}
	}
	return ""
}

// entryAt reads the entry, if any, that line i opens, and returns the line after it.
func (cr *changeReader) entryAt(i int, belowEntry bool) (c Conventional, end int) {
	if !cr.mayOpenEntry(i, belowEntry) {
		return c, i
	}
	for end = i + 1; end < len(cr.lines) && cr.isWrapped(cr.roles, end) && cr.carriesOn(end); {
		end++
	}
	text := cr.withoutComments(extent{cr.lines[i].inner, cr.lines[end-1].end})
	if c, ok := parseConventional(unfold(text)); ok && !onlyNames(c.Description) {
		return c, end
	}
	return c, i
}

// mayOpenEntry reports whether line i starts with a type where an entry may: first in one
// of release-please's blocks, a "*" item or a paragraph, or below another entry.
func (cr *changeReader) mayOpenEntry(i int, belowEntry bool) bool {
	l := &cr.lines[i]
	text := l.content().of(cr.live)
	typ := text[:letter.skip(text, 0)]
	switch next := byteAt(text, len(typ)); {
	case next != ':' && next != '(' && next != '!':
		return false
	case i > 0 && oneOf(releasePleaseMarker(cr.lines[i-1].content().of(cr.live)), overrideBegin,
		nestedBegin):
		return true
	case !oneOf(typ, commonTypes...):
		return false
	case l.item:
		return cr.text[l.start] == '*'
	case isCapitalised(typ) && next == ':': // a template's field, like "Test: by hand"
		return false
	}
	return belowEntry || !cr.joined(cr.roles, i)
}

// carriesOn reports whether line i is the wrapped rest of an entry.
func (cr *changeReader) carriesOn(i int) bool {
	text := cr.lines[i].content().of(cr.live)
	_, isEntry := parseConventional(text)
	return !isEntry && !isCapitalised(text) && !onlyNames(text)
}

// readFooter reads the BREAKING CHANGE footer whose text starts at pos, on line i.
func (cr *changeReader) readFooter(i, pos int) {
	for i+1 < len(cr.lines) && cr.continuesFooter(cr.roles, i+1) && !cr.endsBreaking(i+1) {
		i++
	}
	cr.footers = append(cr.footers, strings.TrimSpace(cr.withoutComments(extent{pos, cr.lines[i].end})))
}

// endsBreaking reports whether line i opens another entry, commit or footer.
func (cr *changeReader) endsBreaking(i int) bool {
	l := &cr.lines[i]
	text := l.content().of(cr.live)
	_, isAnother := cutBreaking(text)
	if _, end := cr.entryAt(i, false); end > i || isAnother && !l.item || releasePleaseMarker(text) != "" {
		return true
	}
	if !l.item {
		return letter.at(text, 0) && !cr.isWrapped(cr.roles, i) && onlyNames(text)
	}
	return cr.opensSquashedCommit(i)
}

// opensSquashedCommit reports whether line i is a "*" item after a sentence, in a squash
// whose body opens with such an item.
func (d *document) opensSquashedCommit(i int) bool {
	l := &d.lines[i]
	return d.titled && d.lines[1].item && l.item && d.text[l.start] == '*' && !d.adjacent(i) &&
		d.lastByte(&d.lines[i-1]) != ':'
}

// revertedTitle returns the quoted part of a title like `Revert "Fix #1"`,
// which is another change's claim.
func (d *document) revertedTitle() extent {
	if !d.titled {
		return extent{}
	}
	l := &d.lines[0]
	quoted, ok := cutPrefixFold(withoutBracketPrefixes(l.content().of(d.live)), `Revert "`)
	if !ok {
		return extent{}
	}
	start := l.end - len(quoted)
	if end := strings.LastIndexByte(quoted, '"'); end >= 0 {
		return extent{start, start + end}
	}
	return extent{start, l.end} // the title was truncated
}
