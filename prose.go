package prmeta

import "strings"

// A proseWriter joins the lines of a prose field, closing the gaps that comments and
// lines with a role leave. It copies nothing until there is such a gap.
type proseWriter struct {
	*reading
	dropsPledges bool

	copied []byte // the prose before run
	run    extent // the rest of it
	solid  int    // its length without the rules at its end
}

func (w *proseWriter) isEmpty() bool { return w.solid == 0 }

// writeLines writes the lines from first up to end that have no role. A rule at
// either end of the text separates it from something else, and is dropped.
func (w *proseWriter) writeLines(first, end int) {
	for i := first; i < end; i++ {
		switch l, solid := &w.lines[i], w.solid; {
		case w.roles[i] != roleNone:
		case w.dropsPledges && w.isPledge(l):
			i = w.paragraphEnd(i) - 1
		case !w.isSeparator(l):
			w.write(l.whole())
		case solid > 0:
			w.write(l.whole())
			w.solid = solid
		}
	}
}

// isPledge reports whether l is a task like "I have read the guide", which a template
// supplied.
func (r *reading) isPledge(l *line) bool {
	if !l.isTask() {
		return false
	}
	text := blank.trimLeft(r.liveText(l)[boxLen:])
	return letter.prefix(text) == "I" || strings.HasPrefix(text, "My ")
}

// isSeparator reports whether l is a rule or a line break in HTML.
func (r *reading) isSeparator(l *line) bool {
	return l.kind == kindRule ||
		r.firstByte(l) == '<' && separatorTags.has(strings.Trim(l.content().of(r.text), "</> \t"))
}

// write writes the author's own part of e.
func (w *proseWriter) write(e extent) {
	for own := range e.without(w.generated) {
		for part := range own.without(w.templated) {
			if part.end < e.end {
				part.end = max(part.start, blank.skipBack(w.text, part.end))
			}
			w.writePart(part)
		}
	}
}

func (w *proseWriter) writePart(e extent) {
	if blank.skip(w.live, e.start) >= e.end {
		return
	}
	switch gap := w.text[w.run.end:e.start]; {
	case w.isEmpty():
		w.run = extent{e.start, e.start}
	case !space.all(gap):
		w.restartAt(e.start)
		w.copied = append(w.copied, lineBreak(gap)...)
	}
	for _, c := range within(w.comments, e) {
		w.run.end = max(c.start, e.start)
		w.restartAt(min(c.end, e.end))
	}
	w.run.end = e.end
	w.solid = len(w.copied) + w.run.end - w.run.start
}

func (w *proseWriter) restartAt(pos int) {
	w.copied, w.run = append(w.copied, w.run.of(w.text)...), extent{pos, pos}
}

// lineBreak returns what stands in for the gap between two lines, from which something
// was dropped: at most one blank line.
func lineBreak(gap string) string {
	before, after := space.skip(gap, 0), space.skipBack(gap, len(gap))
	if strings.Count(gap[:before], "\n") > 1 || strings.Count(gap[after:], "\n") > 1 {
		return "\n\n"
	}
	return "\n"
}

// finish returns the text, which is a part of the input where it can be.
func (w *proseWriter) finish() string {
	text := w.run.of(w.text)
	if len(w.copied) > 0 {
		text = string(append(w.copied, text...))
	}
	text = text[:w.solid]
	if strings.HasPrefix(text, "    ") || strings.HasPrefix(text, "\t") {
		text = dedent(text) // so that its lines stay aligned when it is trimmed
	}
	return indentCommands(strings.TrimSpace(text))
}

// indentCommands puts a space before each command of prose, which had none before
// it was trimmed and lost its comments. A bot may post prose under its own name.
func indentCommands(prose string) string {
	if !hasSlashLine(prose) {
		return prose
	}
	r := readBody(prose)
	var edits []edit
	for _, c := range readCommands(r).list {
		edits = append(edits, edit{extent{c.start, c.start}, " "})
	}
	return r.splice(prose, edits)
}

// hasSlashLine reports whether a line of text looks like a command.
func hasSlashLine(text string) bool {
	for line := range strings.Lines(text) {
		if commandName(line) != "" {
			return true
		}
	}
	return false
}
