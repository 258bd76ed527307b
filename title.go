package prmeta

import "strings"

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
