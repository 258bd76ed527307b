package prmeta

import "strings"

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
