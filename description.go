package prmeta

import (
	"cmp"
	"strings"
)

// A proseWriter joins the lines of a prose field, closing the gaps that comments and
// lines with a role leave. It copies nothing until there is such a gap.
type proseWriter struct {
	*parseState
	omitted omissions

	copied []byte // the prose before run
	run    extent // the rest of it
	solid  int    // its length without the rules at its end
}

func newProseWriter(r *parseState, omitted omissions) proseWriter {
	return proseWriter{parseState: r, omitted: omitted, copied: r.scratch[:0]}
}

// readDescription returns PR.Description.
func readDescription(r *parseState, o outline, omitted omissions) string {
	w := newProseWriter(r, omitted)
	w.writeDescription(o)
	return w.finish()
}

func (w *proseWriter) length() int { return len(w.copied) + w.run.end - w.run.start }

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

// shortAnswers are the fields of a PR that each hold one part of the prose.
type shortAnswers struct{ what, why, intro, reviewerNotes string }

func chooseAnswers(r *parseState, list sections, outside string) (a shortAnswers) {
	a.why = cmp.Or(list.firstProse(ofKind(SectionWhy)), list.firstText(ofKind(SectionWhy)))
	a.reviewerNotes = list.firstText(ofKind(SectionReviewerNotes))
	a.what, a.intro = list.chooseWhat(r, outside)
	return a
}

// chooseWhat returns the author's description, and the prose outside sections if that
// is not part of it.
func (list sections) chooseWhat(r *parseState, outside string) (what, intro string) {
	if strings.HasPrefix(outside, renovateOpening) { // its headings are another project's
		return outside, ""
	}
	isPlainlyWhat := func(t topic) bool { return t.kind == SectionWhat && t.strength > strengthWeak }
	if what = list.firstProse(isPlainlyWhat); what != "" {
		return what, outside
	}
	var parts []string
	if intro = outside; holdsProse(outside) {
		parts, intro = append(parts, outside), ""
	}
	for i := range list {
		if s := &list[i]; s.topic == weak(SectionWhat) && holdsProse(s.text) {
			parts = append(parts, s.text)
		}
	}
	if len(parts) > 0 {
		return strings.Join(parts, "\n\n"), intro
	}
	what = cmp.Or(
		list.firstUnknown(),
		list.firstProse(ofKind(SectionWhy)),
		botSummary(r),
		list.firstProse(mayDescribe),
		list.firstText(ofKind(SectionWhat)))
	if what == "" {
		return outside, ""
	}
	return what, outside
}

// firstUnknown returns the first prose of unknown kind. What follows the account of the
// testing is seldom the description, and nor is a list of tasks.
func (list sections) firstUnknown() string {
	for i := 0; i < len(list) && list[i].kind != SectionTesting; i++ {
		if s := &list[i]; s.strength == strengthUnknown && holdsProse(s.text) && !opensTask(s.text) {
			return s.text
		}
	}
	return ""
}

func ofKind(kind SectionKind) func(topic) bool {
	return func(t topic) bool { return t.kind == kind }
}

// mayDescribe reports whether a section may hold the description when no other does.
func mayDescribe(t topic) bool {
	switch t.kind {
	case SectionIssues, SectionDocs, SectionBreaking:
		return true
	}
	return !t.known()
}

func (list sections) firstText(wanted func(topic) bool) string {
	for i := range list {
		if s := &list[i]; wanted(s.topic) && s.text != "" {
			return s.text
		}
	}
	return ""
}

func (list sections) firstProse(wanted func(topic) bool) string {
	for i := range list {
		if s := &list[i]; wanted(s.topic) && holdsProse(s.text) {
			return s.text
		}
	}
	return ""
}

// botSummary returns the first summary that a bot has added, without its headings,
// small print and badges.
func botSummary(r *parseState) string {
	for _, e := range r.summaries {
		w := newProseWriter(r, nil)
		for i := r.lineAt(e.start); i < len(r.lines) && r.lines[i].inner < e.end; i++ {
			l := &r.lines[i]
			if !w.isEmpty() && isSmallPrint(r.live[l.inner:min(l.end, e.end)]) {
				break
			}
			if l.kind != lineHeading && l.kind != lineRule && !l.isFlush(syntaxToolFooter) {
				w.writePart(extent{max(l.start, e.start), min(l.end, e.end)})
			}
		}
		if text := w.finish(); holdsProse(text) {
			return text
		}
	}
	return ""
}

func isSmallPrint(line string) bool {
	if !strings.HasPrefix(line, "<") {
		return false
	}
	name, _ := scanTag(line, 0)
	return smallPrintTags.has(name)
}

// holdsProse reports whether text says more than "Fixes #1", "cc @ann" or "N/A".
func holdsProse(text string) bool {
	for line := range strings.Lines(text) {
		if _, saysMore := scanNames(line); saysMore && !isNone(line) {
			return true
		}
	}
	return false
}
