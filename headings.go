package prmeta

import (
	"sort"
	"strings"
)

// A style is how a heading is written. The values 1 to 6 are that many "#", and an
// underlined heading is 1 or 2.
type style uint8

const (
	styleColonOutside style = iota + 7 // **X**:
	styleColonInside                   // **X:**
	styleBare                          // **X**
	stylePlain                         // Summary:
)

func (s style) isLabel() bool { return s >= styleColonOutside }

// The most bytes of a label and of a question that have no marks.
const longestLabel, longestQuestion = 32, 100

// A heading is a line that starts a section.
type heading struct {
	topic
	style style
	line  int    // index in lines
	below int    // the line after it and any underline
	title extent // its words
	body  int    // where the section's text starts, on the same line
}

// textOnLine returns the part of h's section that shares its line.
func (h *heading) textOnLine(d *document) extent {
	return extent{h.body, d.lines[h.line].end}.trim(d.live)
}

// isAside reports whether h is a plain label for no more than its own paragraph.
// Phabricator's two fields run on.
func (h *heading) isAside(d *document) bool {
	return h.style == stylePlain && h.kind != SectionWhat && !h.textOnLine(d).empty() &&
		!equalFold(h.title.of(d.live), "Test Plan") && d.lastByte(&d.lines[h.line]) != ':'
}

// headingText returns the title at e without its emphasis and final colon.
func (d *document) headingText(e extent) string {
	const marks = star | underscore | blank
	text := e.of(d.text)
	if text != e.of(d.live) {
		text = d.withoutComments(e)
	}
	text = text[marks.skip(text, 0):]
	text = text[:marks.skipBack(text, len(text))]
	start := (wordChar|hyphen).skipBack(text, len(text)-1) - 1
	if shortcodeEnd(text, start) == len(text) {
		return text
	}
	return text[:(marks|colon).skipBack(text, len(text))]
}

// An outline is the headings of a document, in order.
type outline []heading

// at returns the heading that the line is or underlines, or nil.
func (o outline) at(line int) *heading {
	i := sort.Search(len(o), func(i int) bool { return o[i].below > line })
	if i < len(o) && o[i].line <= line {
		return &o[i]
	}
	return nil
}

// end returns the line of the heading after the i'th, or the number of lines.
func (o outline) end(d *document, i int) int {
	if i+1 < len(o) {
		return o[i+1].line
	}
	return len(d.lines)
}

// readHeadings finds the lines that start a section.
func readHeadings(d *document, r roles, cfg *config) outline {
	o := outline(d.buf.headings[:0])
	for i := range d.lines {
		l := &d.lines[i]
		if !l.isLive() || r[i] != roleNone || l.quoted || l.item || l.generated || !d.mayBeHeading(i) {
			continue
		}
		if h, ok := cfg.parseHeading(d, r, i); ok && h.startsSection(o) {
			r.give(roleHeading, i, h.below)
			o = append(roomy(o, 1), h)
		}
	}
	return o
}

// mayBeHeading spares most lines of prose a closer look.
func (d *document) mayBeHeading(i int) bool {
	l := &d.lines[i]
	if l.kind == kindHeading || l.keyed || l.initial == '*' || l.initial == '_' {
		return true
	}
	last := d.lastByte(l)
	return last == ':' || last == '?' || l.end-l.inner <= longestLabel ||
		i+1 < len(d.lines) && (d.lines[i+1].initial == '=' || d.lines[i+1].initial == '-')
}

func (c *config) parseHeading(d *document, r roles, i int) (h heading, ok bool) {
	l, below := &d.lines[i], i+1
	switch level := d.underline(r, i); {
	case l.kind == kindHeading:
		h, ok = c.parseHashHeading(d, l.content()), true
	case l.initial == '*' || l.initial == '_':
		h, ok = c.parseLabel(d.live, l.content())
		ok = ok && (h.rank > rankWeak || !blank.at(d.text, l.start))
	case level > 0:
		h, ok = c.parseUnderlined(d, i, level)
		below++
	default:
		h, ok = c.parsePlainLabel(d.live, l.content())
		ok = ok && (h.rank == rankTemplate || d.opensField(r, i))
	}
	// Renovate's "Release Notes" are another project's.
	if h.kind == SectionReleaseNote && below < len(d.lines) && d.lines[below].quoted &&
		d.lines[below].initial == '<' {
		h.topic = topic{}
	}
	h.line, h.below = i, below
	return h, ok
}

// opensField reports whether line i opens a paragraph, or follows a line like itself
// in a form whose fields have no blank lines between them.
func (d *document) opensField(r roles, i int) bool {
	if !d.lines[i].continues || r[i-1] != roleNone {
		return true
	}
	_, value, isField := cutFooter(d.lines[i-1].content().of(d.live))
	return isField && !d.lines[i-1].item && !isSentence(value) &&
		strings.Contains(d.lines[i].content().of(d.live), ":")
}

// underline returns the level that a line of "=" or "-" below it gives line i, or 0.
func (d *document) underline(r roles, i int) style {
	if i+1 == len(d.lines) {
		return 0
	}
	below := &d.lines[i+1]
	marks := below.content().of(d.live)
	level := strings.IndexByte("=-", byteAt(marks, 0)) + 1
	if level == 0 || !d.adjacent(i+1) || d.joined(r, i) || below.item || below.quoted || below.generated {
		return 0
	}
	if end := runEnd(marks, 0); end < 3 || !blank.all(marks[end:]) {
		return 0
	}
	return style(level)
}

// parseUnderlined reads line i as an underlined heading. Authors and GitHub's squash also
// put a rule directly below a sentence, which is then a heading only by accident.
func (c *config) parseUnderlined(d *document, i int, level style) (h heading, ok bool) {
	l, under := &d.lines[i], &d.lines[i+1]
	text := l.content().trim(d.live).of(d.live)
	h = heading{topic: c.topicOf(text, maxHeadingWords), style: level, title: l.content(), body: l.end}
	if strings.HasSuffix(text, ".") || strings.Contains(text, ": ") || onlyNames(text) || isNone(text) {
		return h, false
	}
	isFitted := under.end-under.inner >= len(text)-1
	return h, isFitted || !isSentence(text) || c.topicOf(text, 0).known()
}

// startsSection reports whether h ends the last section of the outline rather
// than belonging to it.
func (h *heading) startsSection(o outline) bool {
	if len(o) == 0 {
		// A bold line alone is emphasis as often as a label.
		return h.style != styleBare || h.known()
	}
	open := &o[len(o)-1]
	// A test's output or a check list may hold any words.
	inProse := open.kind == SectionWhat || open.kind == SectionWhy || open.kind == SectionIssues ||
		open.kind == SectionOther
	switch {
	case h.rank == rankTemplate, h.style == open.style:
		return true
	case h.style == stylePlain:
		return h.rank == rankCommon && h.kind != open.kind && (inProse || h.kind == SectionReleaseNote)
	case open.kind == SectionReviewerNotes && h.kind == SectionTesting && h.style.isLabel():
		return false // how to test it is a note for reviewers
	case h.style.isLabel():
		return h.rank == rankCommon && (h.kind != open.kind || open.style.isLabel())
	case h.style < open.style, open.kind == SectionReleaseNote:
		return true
	case !inProse || !h.known() || h.topic == open.topic:
		return false
	}
	return open.kind != SectionWhat || h.kind == SectionWhy ||
		h.rank == rankCommon && h.kind != SectionWhat
}

// parseHashHeading reads a "#" heading. A known one may be followed by its
// answer, as in "## Why: reads were slow".
func (c *config) parseHashHeading(d *document, e extent) heading {
	start := runEnd(d.live, e.start)
	h := heading{style: style(start - e.start), title: extent{start, e.end}.trim(d.live), body: e.end}
	if text := strings.TrimRight(h.title.of(d.live), "#"); text == "" || blank.at(text, len(text)-1) {
		h.title.end = h.title.start + len(text)
	}
	text := h.title.of(d.live)
	if h.topic = c.topicOf(text, maxHeadingWords); h.rank == rankTemplate {
		return h
	}
	if end := questionEnd(text); end < len(text) && c.topicOf(text[end:], 0).rank == rankUnknown {
		if t := c.topicOf(text[:end], 0); t.known() {
			h.topic, h.title.end = t, h.title.start+end
			h.body = e.end - len(strings.TrimLeft(d.live[h.title.end:e.end], "*_:"))
		}
	}
	return h
}

// questionEnd returns the end of the first ":" or "?" of a heading that has words after
// it, or else the heading's end.
func questionEnd(heading string) int {
	for i := 0; i < len(heading); i++ {
		switch c := heading[i]; {
		case c == '(':
			return len(heading)
		case shortcodeEnd(heading, i) > i:
			i = shortcodeEnd(heading, i) - 1
		case c == ':' || c == '?':
			if word, _ := nextHeadingWord(heading, i+1); word == "" &&
				!strings.Contains(heading[i:], "#") {
				return len(heading)
			}
			return i + 1
		}
	}
	return len(heading)
}

// parseLabel reads the bold or italic label that the line e of text starts with.
func (c *config) parseLabel(text string, e extent) (h heading, ok bool) {
	line := e.of(text)
	if line == "" || line[0] != '*' && line[0] != '_' {
		return h, false
	}
	marks := min(runEnd(line, 0), len("**"))
	title, rest, closed := strings.Cut(line[marks:], line[:marks])
	if !closed || title == "" {
		return h, false
	}
	h = heading{style: styleBare, title: extent{e.start + marks, e.start + marks + len(title)}}
	rest, colon := strings.CutPrefix(withoutHint(rest), ":")
	if colon {
		h.style = styleColonOutside
	} else if strings.HasSuffix(strings.TrimSpace(title), ":") {
		h.style = styleColonInside
	}
	h.body, h.topic = e.end-len(rest), c.topicOfLabel(title, marks == 2 && blank.all(rest))
	// "**Testing** is slow" is a sentence, but no sentence starts with a
	// template's question.
	question := h.rank == rankTemplate && h.kind != SectionReleaseNote || strings.HasSuffix(title, "?")
	return h, (h.style != styleBare || question || blank.all(rest)) && (marks == 2 || h.known())
}

// topicOfLabel is strict with a label that opens a paragraph, which is as often the
// subject of that paragraph, and with a sentence in bold.
func (c *config) topicOfLabel(title string, alone bool) topic {
	if strings.HasSuffix(title, "?") || alone && !strings.HasSuffix(title, ".") {
		return c.topicOf(title, maxHeadingWords)
	}
	return c.topicOf(title, 0)
}

// isBoldLabel reports whether line starts with a label like "**X**:" or "**X:**", or is
// all bold.
func isBoldLabel(line string) bool {
	_, ok := new(config).parseLabel(line, extent{0, len(line)})
	return ok
}

// parsePlainLabel reads a short label of a known kind, like "Test plan:" or a lone
// "Motivation", or a template's question that has lost its marks by being copied.
func (c *config) parsePlainLabel(text string, e extent) (h heading, ok bool) {
	line := text[e.start:max(e.start, blank.skipBack(text, e.end))]
	if !isCapitalised(line) || c.headings == nil && !labelOpenings.has(line[:letter.skip(line, 0)]) {
		return h, false
	}
	h = heading{style: stylePlain, title: e, body: e.end}
	if last := line[len(line)-1]; (last == ':' || last == '?') && len(line) <= longestQuestion {
		if h.topic = c.topicOf(line, 0); h.rank == rankTemplate && strings.Count(line, " ") >= 4 {
			return h, true
		}
	}
	end := (letter | blank | hyphen | slash).skip(line[:min(len(line), longestLabel)], 0)
	title, rest := line[:end], line[end:]
	if rest != "" && rest != "?" && (rest[0] != ':' || len(rest) > 1 && !blank.at(rest, 1)) {
		return h, false
	}
	h.title.end, h.body = e.start+end, e.start+min(end+1, len(line))
	h.topic = c.topicOf(title, 0)
	return h, h.isPlainLabel(title, rest)
}

// isPlainLabel tells a label with that title from the start of a sentence, an entry
// for a changelog, a note and a footer. The rest of its line includes the colon.
func (h *heading) isPlainLabel(title, rest string) bool {
	const maxWords = 4
	first, _ := cutField(title)
	answered := len(rest) > 1
	switch {
	case h.kind == SectionOther, h.kind == SectionBreaking && answered,
		strings.Count(title, " ") >= maxWords:
		return false
	case h.rank == rankTemplate && h.kind != SectionReleaseNote: // the caller's own
		return true
	case oneOf(first,
		"this", "these", "it", "i", "we", "in", "for", "with", "the", "a", "added", "add"):
		return false
	case h.kind == SectionIssues:
		return h.rank == rankCommon && !answered
	case h.kind == SectionReleaseNote:
		return !answered
	case rest == "":
		return h.rank == rankCommon && (first == title ||
			h.kind == SectionTesting && hasSuffixFold(title, "plan")) ||
			oneOf(title, "problem", "solution", "background", "changes")
	}
	return !answered || !oneOf(title, commonTypes...) && !oneOf(title, "bug", "type", "kind", "doc")
}

// withoutHint skips the white space and the template's "*(optional, ...)*" that
// may follow a label.
func withoutHint(s string) string {
	s = strings.TrimPrefix(s, "*")
	s = s[blank.skip(s, 0):]
	for _, hint := range [...]struct{ open, shut string }{{"*(", ")*"}, {"_(", ")_"}} {
		if strings.HasPrefix(s, hint.open) {
			if _, after, ok := strings.Cut(s, hint.shut); ok {
				return after[blank.skip(after, 0):]
			}
		}
	}
	return s
}
