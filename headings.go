package prmeta

import (
	"sort"
	"strings"
)

// A style is how a heading is written. The values 1 to 6 are that many "#".
type style uint8

const (
	styleColonOutside style = iota + 7 // **X**:
	styleColonInside                   // **X:**
	styleBare                          // **X**
	stylePlain                         // Release notes:
)

func (s style) isLabel() bool { return s >= styleColonOutside }

// A heading is a line that starts a section.
type heading struct {
	topic
	style style
	line  int    // index in lines
	title extent // its words
	body  int    // where the section's text starts, on the same line
}

// textOnLine returns the part of h's section that shares its line.
func (h *heading) textOnLine(d *document) extent {
	return extent{h.body, d.lines[h.line].end}.trim(d.live)
}

// An outline is the headings of a document, in order.
type outline []heading

// at returns the heading that the line is, or nil.
func (o outline) at(line int) *heading {
	if i := sort.Search(len(o), func(i int) bool { return o[i].line >= line }); i < len(o) && o[i].line == line {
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
		mayBe := l.kind == kindHeading || l.kind == kindProse && (l.initial == '*' || l.initial == '_' || endsPlainLabel(d.lastByte(l)))
		if !mayBe || r[i] != roleNone || l.quoted || l.item || l.generated {
			continue
		}
		if h, ok := cfg.parseHeading(d, i); ok && h.startsSection(o) {
			h.line, r[i] = i, roleHeading
			o = append(o, h)
		}
	}
	return o
}

// endsPlainLabel reports whether a label without marks can end in c.
func endsPlainLabel(c byte) bool { return c == ':' || c == '?' }

func (c *config) parseHeading(d *document, i int) (h heading, ok bool) {
	if l := &d.lines[i]; l.kind == kindHeading {
		h, ok = c.parseHashHeading(d, l.content()), true
	} else if h, ok = c.parseLabel(d.live, l.content()); ok {
		ok = h.rank > rankWeak || !blank.at(d.text, l.start)
	}
	// Renovate's "Release Notes" are another project's.
	if h.kind == SectionReleaseNote && i+1 < len(d.lines) && d.lines[i+1].quoted && byteAt(d.live, d.lines[i+1].inner) == '<' {
		h.topic = topic{}
	}
	return h, ok
}

// startsSection reports whether h ends the last section of the outline rather
// than belonging to it.
func (h *heading) startsSection(outline []heading) bool {
	if h.rank == rankTemplate || h.rank == rankCommon && h.style.isLabel() {
		return true
	}
	if len(outline) == 0 {
		// A bold line alone is emphasis as often as a label.
		return h.style != styleBare || h.rank != rankUnknown
	}
	switch open := &outline[len(outline)-1]; {
	case h.style.isLabel():
		return h.style == open.style
	case open.kind == SectionReleaseNote:
		return true
	default:
		// A known heading is not lost under an unknown one, such as a page title.
		return h.style <= open.style || h.rank == rankCommon && open.rank == rankUnknown
	}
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
	if h.topic = c.topicOf(text); h.rank > rankUnknown {
		return h
	}
	if i := strings.IndexAny(text, ":?"); i >= 0 {
		if m := c.topicOf(text[:i]); m.rank > rankWeak {
			h.topic, h.title.end = m, h.title.start+i+1
			h.body = e.end - len(strings.TrimLeft(d.live[h.title.end:e.end], "*_:"))
		}
	}
	return h
}

// parseLabel reads the label that the line e of text starts with.
func (c *config) parseLabel(text string, e extent) (h heading, ok bool) {
	line := e.of(text)
	if !strings.HasPrefix(line, "**") && !strings.HasPrefix(line, "__") {
		return parsePlainLabel(text, e)
	}
	title, rest, closed := strings.Cut(line[2:], line[:2])
	if !closed || title == "" {
		return h, false
	}
	h = heading{topic: c.topicOf(title), style: styleBare, title: extent{e.start + 2, e.start + 2 + len(title)}}
	rest, colon := strings.CutPrefix(withoutHint(rest), ":")
	if colon {
		h.style = styleColonOutside
	} else if strings.HasSuffix(strings.TrimSpace(title), ":") {
		h.style = styleColonInside
	}
	h.body = e.end - len(rest)
	// "**Testing** is slow" is a sentence, but no sentence starts with a
	// template's question.
	question := h.rank == rankTemplate && h.kind != SectionReleaseNote || strings.HasSuffix(title, "?")
	return h, h.style != styleBare || question || blank.all(rest)
}

// isBoldLabel reports whether line starts with a label like "**X**:" or "**X:**", or is
// all bold.
func isBoldLabel(line string) bool {
	h, ok := new(config).parseLabel(line, extent{0, len(line)})
	return ok && h.style != stylePlain
}

// parsePlainLabel reads "Release notes:", or a question of the Kubernetes
// template that has lost its marks by being copied from the page.
func parsePlainLabel(text string, e extent) (h heading, ok bool) {
	line := text[e.start:max(e.start, blank.skipBack(text, e.end))]
	if !endsPlainLabel(byteAt(line, len(line)-1)) || !opensTemplateHeading[lower(line[0])] {
		return h, false
	}
	h = heading{topic: builtinTopic(line), style: stylePlain, title: e, body: e.end}
	if h.kind == SectionReleaseNote && !h.asks {
		return h, oneOf(line, "Release note:", "Release notes:")
	}
	return h, h.rank == rankTemplate && h.kind != SectionWhy && strings.Count(line, " ") >= 4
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
