package prmeta

import "strings"

// This file writes the prose fields. A proseWriter joins the lines that have no role and are not
// boilerplate, which gives Description and each section's text.

// readDescription returns PR.Description: all the prose in order, with the headings that have some
// left under them.
func readDescription(r *parseState, o outline, omitted omissions) string {
	w := newProseWriter(r, omitted)
	for i := range r.lines {
		if r.roles[i] != roleHeading {
			w.writeLines(i, i+1)
		} else if omitted[i] == kept {
			w.writeHeading(&r.lines[i], o.at(i))
		}
	}
	return w.finish()
}

// A proseWriter joins the lines of a prose field, closing the gaps that comments and
// lines with a role leave. It copies nothing until there is such a gap.
type proseWriter struct {
	*parseState
	omitted omissions

	// The prose so far is the bytes in copied, followed by the message's text at run.
	copied  []byte
	run     extent
	keptLen int // the length of that prose, not counting a rule like "---" that ends it
}

func newProseWriter(r *parseState, omitted omissions) proseWriter {
	return proseWriter{parseState: r, omitted: omitted, copied: r.scratch[:0]}
}

func (w *proseWriter) length() int { return len(w.copied) + w.run.end - w.run.start }

func (w *proseWriter) isEmpty() bool { return w.keptLen == 0 }

// writeHeading writes the line l of the heading h, without the template's hint. For a heading that
// only repeats the title, h is nil.
func (w *proseWriter) writeHeading(l *line, h *heading) {
	if h == nil || h.hint.empty() {
		w.write(l.whole())
		return
	}
	w.write(extent{l.start, h.hint.start})
	w.write(extent{h.hint.end, l.end})
}

// writeLines writes the lines from first up to end that are prose.
func (w *proseWriter) writeLines(first, end int) {
	for i := first; i < end; i++ {
		if w.roles[i] != roleNone || w.omitted[i] != kept {
			continue
		}
		switch l := &w.lines[i]; {
		case l.squashed:
			w.write(extent{l.start + len(gitIndent), l.end})
		case w.isSeparator(l):
			w.writeSeparator(l)
		default:
			w.write(l.whole())
		}
	}
}

// writeSeparator writes a rule like "---" if prose stands directly above it. The rule counts only
// once more prose follows, so it never opens or ends a field.
func (w *proseWriter) writeSeparator(l *line) {
	keptLen := w.keptLen
	if keptLen > 0 && keptLen == w.length() {
		w.write(l.whole())
		w.keptLen = keptLen
	}
}

// write writes the text at e, less what a tool or the template supplied.
func (w *proseWriter) write(e extent) {
	if len(w.generated)+len(w.templated) == 0 {
		w.writePart(e)
		return
	}
	for byAuthor := range e.without(w.generated) {
		for part := range byAuthor.without(w.templated) {
			if part.end < e.end {
				part.end = max(part.start, blank.skipBack(w.text, part.end))
			}
			w.writePart(part)
		}
	}
}

// writePart writes the text at e, less its comments. If only white space lies between e and the
// text before, the run grows and nothing is copied.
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
	for _, c := range overlapping(w.comments, e) {
		w.run.end = max(c.start, e.start)
		w.restartAt(min(c.end, e.end))
	}
	w.run.end = e.end
	w.keptLen = w.length()
}

// restartAt copies the run, and starts a new one at pos.
func (w *proseWriter) restartAt(pos int) {
	w.copied = append(w.copied, w.run.of(w.text)...)
	w.run = extent{pos, pos}
}

// lineBreak returns the line ends that replace a gap from which text was dropped. They make a
// blank line if the gap starts or ends with one.
func lineBreak(gap string) string {
	if !strings.Contains(gap, "\n") {
		return ""
	}
	opening := space.prefix(gap)
	ending := gap[space.skipBack(gap, len(gap)):]
	if strings.Count(opening, "\n") > 1 || strings.Count(ending, "\n") > 1 {
		return "\n\n"
	}
	return "\n"
}

// written ends the writing and returns the text. If nothing was dropped from its middle, it is
// a substring of the message.
func (w *proseWriter) written() string {
	text := w.run.of(w.text)
	if len(w.copied) > 0 {
		w.copied = append(w.copied, text...)
		text = string(w.copied)
		w.scratch = w.copied
	}
	return text[:w.keptLen]
}

// finish returns the text as a prose field has it.
func (w *proseWriter) finish() string {
	text := w.written()
	if strings.HasPrefix(text, "    ") || strings.HasPrefix(text, "\t") {
		text = dedent(text) // so that its lines stay aligned when it is trimmed
	}
	return indentCommands(trimBy(text, isPadding))
}

// indentCommands puts a space before each line of prose that would act as a command. A line like
// "<!-- a -->/approve" is no command in the body, but the prose lacks the comment, and a bot may
// post the prose under its own name.
func indentCommands(prose string) string {
	if !hasSlashLine(prose) {
		return prose
	}
	r := readBody(prose)
	var edits []edit
	for _, c := range readCommands(r, new(commands)).list {
		edits = append(edits, insertAt(c.start, " "))
	}
	return r.splice(prose, edits)
}

// hasSlashLine reports whether a line of text looks like a command, or may without a comment.
func hasSlashLine(text string) bool {
	for run := nextRun(text, 0, '/'); !run.empty(); run = nextRun(text, lineEnd(text, run.end), '/') {
		if !inColumn0(text, run.start) {
			continue
		}
		line := firstLine(text[run.start:])
		if commandName(line) != "" || strings.Contains(line, commentOpen) {
			return true
		}
	}
	return false
}
