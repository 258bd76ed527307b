package prmeta

import (
	"strings"
)

// findTitle returns the title's place in the text, which is empty if there is
// none. A title is known if the caller, an envelope or git's convention says
// that there is one; any other first line may just as well open a body.
func (s *state) findTitle() (title extent, known bool) {
	if s.mode == modePR {
		return extent{0, s.body}.trim(s.text), true
	}
	if !s.envelope.title.empty() {
		return s.envelope.title, true
	}
	first := nextLine(s.text, s.envelope.rest)
	wrapped := s.envelope.Tool != ""
	known = wrapped || s.mode == modeCommit
	if s.opensBody(first, known) ||
		wrapped && isToolTrailer(first.of(s.text)) ||
		len(s.envelope.inner) > 0 && s.envelope.inner[0].start == first.start {
		return extent{}, false
	}
	return first, known
}

// opensBody reports whether the first line is the start of a body rather than a
// title. Where a title is expected, only an unmistakable line is.
func (s *state) opensBody(e extent, expectTitle bool) bool {
	text := strings.TrimLeftFunc(e.of(s.text), isInvisible)
	if text == "" || opensBlock(text) {
		return true
	}
	if name := commandName(text); name != "" {
		_, known := commandRules[strings.ToLower(name)]
		return known || !expectTitle
	}
	if h, ok := s.parseLabel(s.text, e); ok {
		return h.rank > rankUnknown || !expectTitle && h.style != styleBare
	}
	_, isNote := parseNoteLine(text)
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
		_, isTask := parseCheckbox(text[blank.skip(text, 1):])
		return isTask
	}
	return false
}

// titleLine returns the line that is the title, or nil.
func (d *document) titleLine() *line {
	if len(d.lines) == 0 || d.lines[0].role != roleTitle {
		return nil
	}
	return &d.lines[0]
}

// readTitle fills in the title, and the number that a squash merge appends to it.
func (s *state) readTitle() {
	l := s.titleLine()
	if l == nil {
		return
	}
	if s.mode != modePR && s.envelope.Tool == "" {
		if number, start := s.squashNumber(l.content().of(s.live)); number > 0 {
			s.pr.Number, l.end = number, l.text+start
		}
	}
	s.pr.Title = strings.TrimFunc(s.withoutComments(l.whole()), isGap)
	s.readConventional(l.whole().trim(s.text))
}

// squashNumber returns the N of a final " (#N)", and where that starts.
func (s *state) squashNumber(title string) (number, start int) {
	rest, ok := strings.CutSuffix(strings.TrimRightFunc(title, isGap), ")")
	digits := digit.skipBack(rest, len(rest))
	mark := rest[:digits]
	if !ok || !strings.HasSuffix(mark, " (#") && (s.forge.bang != bangIssue || !strings.HasSuffix(mark, " (!")) {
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

// A Conventional is a title in the form of Conventional Commits 1.0.0,
// "type(scope)!: description", after any prefix like "[release-1.2]".
//
// The specification allows any type, so "kubelet: fix a leak" has one.
type Conventional struct {
	// Type is one word in lower case, never empty.
	Type string `json:"type,omitempty"`
	// Scope is as written, or "" if there is none.
	Scope string `json:"scope,omitempty"`
	// Description is the rest of the title, never empty.
	Description string `json:"description,omitempty"`
	// Breaking reports a "!" in the title or a BREAKING CHANGE footer.
	Breaking bool `json:"breaking,omitempty"`
	// BreakingText is the text of those footers, joined by a blank line, or
	// "" if there are none.
	BreakingText string `json:"breaking_text,omitempty"`
}

// commonTypes are the types for which a near miss is worth a warning.
var commonTypes = []string{"feat", "fix", "build", "chore", "ci", "docs", "perf", "refactor", "revert", "style", "test"}

// readConventional reads the title, which stands at e.
func (s *state) readConventional(e extent) {
	title := withoutBracketPrefixes(s.pr.Title)
	if !letter.at(title, 0) {
		return
	}
	end := (alnum | hyphen).skip(title, 0)
	typ, rest := title[:end], title[end:]
	if s.pr.Conventional = parseConventional(typ, rest); s.pr.Conventional != nil {
		return
	}
	if oneOf(typ, commonTypes...) && isNearConventional(rest) {
		typ = strings.ToLower(typ)
		s.report(ProblemMalformedTitle, e, "release tools will not read "+quote(title)+
			` as a Conventional Commit; write "`+typ+`: text", "`+typ+`(scope): text" or "`+typ+`(scope)!: text"`)
	}
}

// parseConventional reads what follows the type, and returns nil if that is
// not as specified.
func parseConventional(typ, rest string) *Conventional {
	inner, scoped := strings.CutPrefix(rest, "(")
	scope := ""
	if scoped {
		scope, rest, _ = strings.Cut(inner, ")")
		scope = strings.TrimSpace(scope)
	}
	rest, breaking := strings.CutPrefix(rest, "!")
	rest, colon := strings.CutPrefix(rest, ":")
	description := strings.TrimSpace(rest)
	if !colon || !blank.at(rest, 0) || description == "" || scoped && scope == "" {
		return nil
	}
	return &Conventional{Type: strings.ToLower(typ), Scope: scope, Description: description, Breaking: breaking}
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
	if rest, ok = strings.CutPrefix(line, "BREAKING CHANGE:"); ok {
		return rest, true
	}
	return strings.CutPrefix(line, "BREAKING-CHANGE:")
}

// isFooter reports whether line opens a footer: "Key: value" or "Key #1". The
// capital tells one from a wrapped line of prose.
func isFooter(line string) bool {
	if _, ok := cutBreaking(line); ok || isToolTrailer(line) {
		return true
	}
	rest := line[(alnum|hyphen).skip(line, 0):]
	return isCapitalised(line) && (strings.HasPrefix(rest, ": ") || strings.HasPrefix(rest, " #") && digit.at(rest, 2))
}

// readBreaking reads the BREAKING CHANGE footers of a Conventional Commit.
func (s *state) readBreaking() {
	c := s.pr.Conventional
	if c == nil {
		return
	}
	var texts []string
	for i := 1; i < len(s.lines); i++ {
		l := &s.lines[i]
		rest, ok := cutBreaking(l.content().of(s.live))
		if !ok || !l.isOwnProse() {
			continue
		}
		for i+1 < len(s.lines) && s.continuesFooter(i+1) {
			i++
		}
		c.Breaking = true
		if text := strings.TrimSpace(s.withoutComments(extent{l.end - len(rest), s.lines[i].end})); text != "" {
			texts = push(texts, text)
		}
	}
	c.BreakingText = strings.Join(texts, "\n\n")
}

// continuesFooter reports whether line i is more of the footer above it. A
// footer runs to the next one, across blank lines.
func (d *document) continuesFooter(i int) bool {
	l := &d.lines[i]
	nextSquashedCommit := d.text[l.start] == '*' && l.item && !d.adjacent(i)
	return (l.role == roleNone || l.role == roleTrailer && l.text > l.start) &&
		l.kind != kindHeading && l.kind != kindRule && !l.quoted && !nextSquashedCommit &&
		!isFooter(l.whole().of(d.live))
}

const (
	revertPrefix = "This reverts commit"
	pickPrefix   = "(cherry picked from commit"
)

// readOrigins reads the lines that git revert and git cherry-pick -x write.
func (s *state) readOrigins() {
	var reverted, picked []string
	for i := range s.lines {
		l := &s.lines[i]
		if l.lead != 't' && l.lead != '(' || l.kind != kindProse || l.quoted {
			continue
		}
		if hash := hashAfter(s.live[l.text:], revertPrefix); hash != "" {
			reverted = push(reverted, hash)
		} else if hash := hashAfter(s.live[l.text:], pickPrefix); hash != "" {
			picked = push(picked, hash)
			if l.role == roleNone {
				l.role = roleTrailer // as git counts it
			}
		}
	}
	s.pr.RevertedCommits, s.pr.PickedCommits = unique(reverted), unique(picked)
}

// hashAfter returns the commit hash after prefix, which may have wrapped onto
// the next line, or "".
func hashAfter(text, prefix string) string {
	rest, ok := cutPrefixFold(text, prefix)
	if !ok || !space.at(rest, 0) {
		return ""
	}
	return strings.ToLower(leadingHash(rest[space.skip(rest, 0):]))
}

// leadingHash returns the full or abbreviated hash that s starts with, or "".
func leadingHash(s string) string {
	const shortest, longest = 7, 64
	end := hexDigit.skip(s, 0)
	if end < shortest || end > longest || alnum.at(s, end) {
		return ""
	}
	return s[:end]
}

// revertedTitle returns the quoted part of a title like `Revert "Fix #1"`,
// which is another change's claim.
func (d *document) revertedTitle() extent {
	l := d.titleLine()
	if l == nil {
		return extent{}
	}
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

// relateTitleRefs relates the references of a revert's or a Kubernetes cherry
// pick's title by their place in it:
//
//	Revert "Cache reads (#1)"
//	Automated cherry pick of #1: Cache reads #2: Drop a flag
func (s *state) relateTitleRefs() {
	reverted := s.revertedTitle()
	picks := hasPrefixFold(withoutBracketPrefixes(s.pr.Title), "Automated cherry pick of")
	if reverted.empty() && !picks {
		return
	}
	for i := 0; i < len(s.refs) && s.refs[i].start < s.lines[0].end; i++ {
		switch r := &s.refs[i]; {
		case r.end == reverted.end-len(")") && byteAt(s.live, r.start-1) == '(':
			r.relation = RelReverts
		case picks && byteAt(s.live, r.end) == ':' && r.relation == RelMention:
			r.relation = RelCherryPicks
		}
	}
}
