package prmeta

import "strings"

// A proseWriter joins the lines of a prose field, closing the gaps that comments and
// lines with a role leave. It copies nothing until there is such a gap.
type proseWriter struct {
	*reading
	omitted omissions

	copied []byte // the prose before run
	run    extent // the rest of it
	solid  int    // its length without the rules at its end
}

func newProseWriter(r *reading, omitted omissions) proseWriter {
	return proseWriter{reading: r, omitted: omitted, copied: r.scratch[:0]}
}

// readDescription returns PR.Description.
func readDescription(r *reading, o outline, omitted omissions) string {
	w := newProseWriter(r, omitted)
	w.writeDescription(o)
	return w.finish()
}

func (w *proseWriter) length() int   { return len(w.copied) + w.run.end - w.run.start }
func (w *proseWriter) isEmpty() bool { return w.solid == 0 }

// writeLines writes the lines from first up to end that are prose. A rule at either end of
// the text, or below another, separates it from something else, and is dropped.
func (w *proseWriter) writeLines(first, end int) {
	for i := first; i < end; i++ {
		switch l, solid := &w.lines[i], w.solid; {
		case w.roles[i] != roleNone || w.omitted[i] != kept:
		case l.squashed:
			w.write(extent{l.start + len(gitIndent), l.end})
		case !w.isSeparator(l):
			w.write(l.whole())
		case solid > 0 && solid == w.length():
			w.write(l.whole())
			w.solid = solid
		}
	}
}

// writeDescription writes all the prose in its own order, with the headings that have some left
// under them.
func (w *proseWriter) writeDescription(o outline) {
	for i := range w.lines {
		if w.roles[i] != roleHeading {
			w.writeLines(i, i+1)
			continue
		}
		switch h, l := o.at(i), &w.lines[i]; {
		case w.omitted[i] != kept:
		case h == nil: // it restates the title
			w.write(l.whole())
		case w.omitted[h.line] != kept: // and this is its underline
		case h.line == i && !h.hint.empty():
			w.write(extent{l.start, h.hint.start})
			w.write(extent{h.hint.end, l.end})
		default:
			w.write(l.whole())
		}
	}
}

// write writes the author's own part of e.
func (w *proseWriter) write(e extent) {
	if len(w.generated)+len(w.templated) == 0 {
		w.writePart(e)
		return
	}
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
	case !space.all(gap), strings.HasSuffix(gap, "\n"+gitIndent):
		w.restartAt(e.start)
		w.copied = append(w.copied, lineBreak(gap)...)
	}
	for _, c := range within(w.comments, e) {
		w.run.end = max(c.start, e.start)
		w.restartAt(min(c.end, e.end))
	}
	w.run.end = e.end
	w.solid = w.length()
}

func (w *proseWriter) restartAt(pos int) {
	w.copied, w.run = append(w.copied, w.run.of(w.text)...), extent{pos, pos}
}

// lineBreak returns what stands in for a gap from which something was dropped: at most one
// blank line.
func lineBreak(gap string) string {
	if !strings.Contains(gap, "\n") {
		return ""
	}
	before, after := space.skip(gap, 0), space.skipBack(gap, len(gap))
	if strings.Count(gap[:before], "\n") > 1 || strings.Count(gap[after:], "\n") > 1 {
		return "\n\n"
	}
	return "\n"
}

// written ends the writing and returns the text, which is a part of the input where it can be.
func (w *proseWriter) written() string {
	text := w.run.of(w.text)
	if len(w.copied) > 0 {
		w.copied = append(w.copied, text...)
		text, w.scratch = string(w.copied), w.copied
	}
	return text[:w.solid]
}

// finish returns the text as a prose field has it.
func (w *proseWriter) finish() string {
	text := w.written()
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
	for _, c := range readCommands(r, new(commands)).list {
		edits = append(edits, edit{extent{c.start, c.start}, " "})
	}
	return r.splice(prose, edits)
}

// hasSlashLine reports whether a line of text looks like a command.
func hasSlashLine(text string) bool {
	for run := nextRun(text, 0, '/'); !run.empty(); run = nextRun(text, lineEnd(text, run.end), '/') {
		if inColumn0(text, run.start) && commandName(text[run.start:]) != "" {
			return true
		}
	}
	return false
}
