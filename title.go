package prmeta

import (
	"strings"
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
	text string
}

func readTitle(d *document) (t title) {
	if d.titled {
		t.extent = d.lines[0].whole().trim(d.text)
		t.text = strings.TrimFunc(d.withoutComments(d.lines[0].whole()), isGap)
	}
	return t
}

// squashNumber returns the N of a final " (#N)", and where that starts.
func squashNumber(title string, f *forge) (number, start int) {
	rest, ok := strings.CutSuffix(strings.TrimRightFunc(title, isGap), ")")
	digits := digit.skipBack(rest, len(rest))
	mark := rest[:digits]
	if !ok || !strings.HasSuffix(mark, " (#") && (f.bang != bangIssue || !strings.HasSuffix(mark, " (!")) {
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

// conventionals are what a message says as a Conventional Commit.
type conventionals struct {
	title    *Conventional
	problems problems
}

func readConventionals(d *document, r roles, t *title) (c conventionals) {
	text := withoutBracketPrefixes(t.text)
	if !letter.at(text, 0) {
		return c
	}
	end := (alnum | hyphen).skip(text, 0)
	typ, rest := text[:end], text[end:]
	if c.title = parseConventional(typ, rest); c.title != nil {
		readBreaking(d, r, c.title)
	} else if oneOf(typ, commonTypes...) && isNearConventional(rest) {
		typ = strings.ToLower(typ)
		c.problems.report(ProblemMalformedTitle, t.extent, "release tools will not read "+quote(text)+
			` as a Conventional Commit; write "`+typ+`: text", "`+typ+`(scope): text" or "`+typ+`(scope)!: text"`)
	}
	return c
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

// readBreaking reads the BREAKING CHANGE footers into c.
func readBreaking(d *document, r roles, c *Conventional) {
	var texts []string
	for i := 1; i < len(d.lines); i++ {
		l := &d.lines[i]
		rest, ok := cutBreaking(l.content().of(d.live))
		if !ok || !l.isOwnProse() {
			continue
		}
		for i+1 < len(d.lines) && d.continuesFooter(r, i+1) {
			i++
		}
		c.Breaking = true
		if text := strings.TrimSpace(d.withoutComments(extent{l.end - len(rest), d.lines[i].end})); text != "" {
			texts = append(texts, text)
		}
	}
	c.BreakingText = strings.Join(texts, "\n\n")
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
