package prmeta

import (
	"cmp"
	"strings"
)

// This file writes the prose fields. A proseWriter joins the lines that have no role and are not
// boilerplate, which gives Description and each section's text. chooseAnswers then picks What,
// Why, Intro and ReviewerNotes from among the sections. The last part finds the labels,
// <details> and headings that have nothing left under them, and so are not written.

// readDescription returns PR.Description.
func readDescription(r *parseState, o outline, omitted omissions) string {
	w := newProseWriter(r, omitted)
	w.writeDescription(o)
	return w.finish()
}

// A proseWriter joins the lines of a prose field, closing the gaps that comments and
// lines with a role leave. It copies nothing until there is such a gap.
type proseWriter struct {
	*parseState
	omitted omissions

	// The prose so far is copied, followed by the text at run.
	copied []byte
	run    extent
	solid  int // the length of that prose, not counting a rule like "---" that ends it
}

func newProseWriter(r *parseState, omitted omissions) proseWriter {
	return proseWriter{parseState: r, omitted: omitted, copied: r.scratch[:0]}
}

func (w *proseWriter) length() int { return len(w.copied) + w.run.end - w.run.start }

func (w *proseWriter) isEmpty() bool { return w.solid == 0 }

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
		case w.omitted[h.line] != kept: // the underline of an omitted heading
		case h.line == i && !h.hint.empty():
			w.write(extent{l.start, h.hint.start})
			w.write(extent{h.hint.end, l.end})
		default:
			w.write(l.whole())
		}
	}
}

// writeLines writes the lines from first up to end that are prose. A rule like "---" is kept
// only between two pieces of prose, and only once.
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

// write writes the text at e, less what a tool or the template supplied.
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
	for _, c := range within(w.comments, e) {
		w.run.end = max(c.start, e.start)
		w.restartAt(min(c.end, e.end))
	}
	w.run.end = e.end
	w.solid = w.length()
}

// restartAt copies the run, and starts a new one at pos.
func (w *proseWriter) restartAt(pos int) {
	w.copied, w.run = append(w.copied, w.run.of(w.text)...), extent{pos, pos}
}

// lineBreak returns the line ends that replace a gap from which text was dropped. They make a
// blank line if the gap starts or ends with one.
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

// written ends the writing and returns the text. If nothing was dropped from its middle, it is
// a substring of the message.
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

// indentCommands puts a space before each line of prose that would act as a command. A line
// like "<!-- a -->/approve" is none in the body, but becomes one without its comment, and a bot
// may post the prose under its own name.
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

// hasSlashLine reports whether a line of text looks like a command, or may without a comment.
func hasSlashLine(text string) bool {
	for run := nextRun(text, 0, '/'); !run.empty(); run = nextRun(text, lineEnd(text, run.end), '/') {
		if !inColumn0(text, run.start) {
			continue
		}
		if line := firstLine(text[run.start:]); commandName(line) != "" || strings.Contains(line, commentOpen) {
			return true
		}
	}
	return false
}

// shortAnswers are the fields of a PR that each hold one part of the prose.
type shortAnswers struct{ what, why, intro, reviewerNotes string }

// chooseAnswers picks the short answers from the sections and from the prose outside them.
func chooseAnswers(r *parseState, list sections, outside string) (a shortAnswers) {
	a.why = cmp.Or(list.firstProse(ofKind(SectionWhy)), list.firstText(ofKind(SectionWhy)))
	a.reviewerNotes = list.firstText(ofKind(SectionReviewerNotes))
	a.what, a.intro = list.chooseWhat(r, outside)
	return a
}

// chooseWhat returns PR.What and PR.Intro. It tries the sources in the order that the comment
// on PR.What gives.
func (list sections) chooseWhat(r *parseState, outside string) (what, intro string) {
	if strings.HasPrefix(outside, renovateOpening) { // its headings are another project's
		return outside, ""
	}
	isPlainlyWhat := func(t topic) bool { return t.describes() && t.strength > strengthWeak }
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
		list.firstText(topic.describes))
	if what == "" {
		return outside, ""
	}
	return what, outside
}

// firstUnknown returns the first prose under a heading that no rule knows, like "The cure". It
// passes over a list of tasks and stops at a testing section, since neither such a list nor
// what follows the tests is often the description.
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

// firstText returns the text of the first wanted section that has any.
func (list sections) firstText(wanted func(topic) bool) string {
	for i := range list {
		if s := &list[i]; wanted(s.topic) && s.text != "" {
			return s.text
		}
	}
	return ""
}

// firstProse is like firstText, but passes over a text like "Fixes #1" or "N/A".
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

// isSmallPrint reports whether line opens with a tag like <sup>.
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

// holdsText reports whether line i has some of the author's own text.
func (f *boilerplateFinder) holdsText(i int) bool {
	l := &f.lines[i]
	return f.roles[i] == roleNone && f.found[i] == kept && !f.isSeparator(l) && !f.isGenerated(l)
}

// findEmptyLabels omits the short labels that have no answer, like "Issue number:" or a list of
// "- Hardware:" and "- Toolchain:". Such a label has only others like it between itself and the
// next section, the footers or the end.
func (f *boilerplateFinder) findEmptyLabels() {
	atEnd := true
	for i := len(f.lines) - 1; i >= 0; i-- {
		switch l := &f.lines[i]; {
		case f.roles[i].has(roleTrailer):
			atEnd = true
		case l.kind == lineHeading: // above the first section, "Changes:" may introduce them all
			atEnd = f.outline.at(i) != nil && f.outline[0].line < i
		case !atEnd, f.found[i] != kept:
		case f.isProse(i) && !l.quoted && !f.isWrapped(i) && isLoneLabel(f.liveText(l), l.item):
			f.found[i] = omitPlaceholder
		default:
			atEnd = false
		}
	}
}

// isLoneLabel reports whether line is a word or two and a colon, or a keyword like "Closes",
// though not the answer "Fixed". In a list item a label may be longer, or be a question in bold
// with a hint in parentheses.
func isLoneLabel(line string, inItem bool) bool {
	if rest, isBold := strings.CutPrefix(line, "**"); isBold && inItem {
		question, hint, _ := strings.Cut(rest, "**")
		hint = strings.TrimSpace(hint)
		if hint == "" || hint[0] == '(' && strings.HasSuffix(hint, ")") {
			return endsInQuestion(question) || endsInColon(question) ||
				strings.HasSuffix(hint, " here)")
		}
	}
	line = (blank | emphasis).trimRight(line)
	if !endsInColon(line) {
		return isCapitalised(line) && closingKeywords.has(line) && hasSuffixFold(line, "s")
	}
	name := withoutRemark(strings.TrimSuffix(line, ":"))
	if strings.ContainsAny(name, ":`#@[") || digit.find(name, 0) < len(name) {
		return false
	}
	return hasAtMostWords(name, 2) || inItem && hasAtMostWords(name, 3)
}

// findEmptyDetails omits each <details> that has lost all but its summary.
func (f *boilerplateFinder) findEmptyDetails() {
	open, hasLost := -1, false
	for i := range f.lines {
		text := f.liveText(&f.lines[i])
		switch {
		case hasPrefixFold(text, "<details") && isOnlySummary(text):
			open, hasLost = i, false
		case open < 0:
		case equalFold(blank.trimRight(text), "</details>") && hasLost:
			f.omit(omitEmptyHeading, open, i+1)
			open = -1
		case !f.holdsText(i):
			hasLost = true
		case !isOnlySummary(text):
			open = -1
		}
	}
}

// isOnlySummary reports whether a line of HTML shows no more than a <summary>.
func isOnlySummary(line string) bool {
	line = blank.trimRight(line)
	return strings.HasPrefix(line, "<") && hasSuffixFold(line, "</summary>") ||
		equalFold(line, "<details>")
}

// findEmptyHeadings omits the headings that have nothing left under them. It reads upwards.
func (f *boilerplateFinder) findEmptyHeadings() {
	const nothing, anyDepth = 0, levelBoldThenColon + 1
	textLevel := headingLevel(nothing) // a heading shallower than this has text under it
	hasLost := false                   // the line below is omitted, or is not prose
	for i := len(f.lines) - 1; i >= 0; i-- {
		h := f.bareHeadingAt(i)
		switch {
		case h == nil && f.roles[i].has(roleHeading) && !f.roles[i].has(roleNote):
			if !f.isUnderline(i) && f.found[i] == kept { // it has its answer on its line
				textLevel, hasLost = anyDepth, false
			}
		case h == nil && f.holdsText(i):
			textLevel, hasLost = anyDepth, false
		case h == nil:
			hasLost = true
		case f.isEmptyHeading(i, h, min(h.level, levelBoldThenColon) < textLevel, hasLost):
			f.found[i] = omitEmptyHeading
			textLevel, hasLost = min(textLevel, h.level), false
		case f.roles[i].has(roleHeading), f.originOf(i) == templateHeading,
			!h.level.isLabel() && h.level < textLevel:
			textLevel, hasLost = min(h.level, levelBoldThenColon), false
		default: // it is text by itself
			textLevel, hasLost = anyDepth, false
		}
	}
}

// bareHeadingAt returns the heading or label that is all of line i, or nil.
func (f *boilerplateFinder) bareHeadingAt(i int) *label {
	l := &f.lines[i]
	if f.roles[i] == roleNone {
		if l.generated || !f.standsAsHeading(l) || !blank.all(f.live[f.labelOf(l).body:l.end]) {
			return nil
		}
		return f.labelOf(l)
	}
	if !f.roles[i].has(roleHeading) {
		return nil
	}
	h := f.outline.at(i)
	if h == nil || h.line != i {
		return nil
	}
	if answer := h.textOnLine(&f.document).of(f.live); answer != "" && !isUnfilledReference(answer) {
		return nil
	}
	return &h.label
}

func (f *boilerplateFinder) isUnderline(i int) bool {
	h := f.outline.at(i)
	return h != nil && h.line != i
}

// templateTitles name the form itself, and say nothing even above the author's text.
var templateTitles = words("pull request template, pr template, merge request template")

// isEmptyHeading reports whether h, on line i, heads nothing and says nothing by itself.
func (f *boilerplateFinder) isEmptyHeading(i int, h *label, hasText, hasLost bool) bool {
	title := h.title.of(f.live)
	switch isSection := f.roles[i].has(roleHeading); {
	case f.found[i] != kept, !hasText && f.originOf(i) == templateHeading, isWhole(templateTitles, title):
		return true
	case f.originOf(i) == templateHeading && f.isPageTitle(i, h):
		return true
	case isSection && h.kind == SectionReleaseNote: // the text below its note is not under it
		return !hasText || !h.asks && hasLost
	case hasText:
		return (h.kind == SectionChecklist || h.kind == SectionType) && f.isAboveChecklist(i)
	case digit.find(title, 0) < len(title) && strings.ContainsAny(title, "#@"),
		holdsAnswer(title):
		return false
	case f.headsChecklist(i, title):
		return true
	case isWholeSentence(title):
		return false
	case !isSection && h.level.isLabel(): // as often a remark in bold
		return hasLost && (h.known() || h.level != levelBold || endsInQuestion(title))
	case f.isFirstLine(i) && i+1 == len(f.lines) && !h.known(): // the author's whole text
		return false
	}
	return h.strength > strengthUnknown || !isSentence(title) || strings.HasSuffix(title, "?")
}

// holdsAnswer reports whether a title has its own answer, as "**Why: it leaks**" does.
func holdsAnswer(title string) bool {
	_, answer, _ := strings.Cut(withoutRemark(title[shortcodeEnd(title, 0):]), ": ")
	return holdsProse(answer) && !endsInQuestion(answer) && !hasPleaseOrYou(answer)
}

// isWholeSentence reports whether a title is a sentence with a full stop, which asks nothing of the
// author, like "The same goes for images.".
func isWholeSentence(title string) bool {
	hasStop := strings.HasSuffix(title, ".") || strings.Contains(title, ". ")
	return hasStop && !hasAtMostWords(title, 5) && !strings.Contains(title, "?") &&
		!opensPrompt(title) && !hasPleaseOrYou(title)
}

// headsChecklist reports whether the heading on line i, with that title, was there for a checklist
// directly below it. The author's own last words may stand there too, like "**Do not merge**".
func (f *boilerplateFinder) headsChecklist(i int, title string) bool {
	if !f.isAboveChecklist(i) {
		return false
	}
	_, more := cutField(trimPunctuation(title))
	return more == "" || f.found[i+1] == omitBoxes || endsInColon(title) || hasPleaseOrYou(title) ||
		opensPrompt(title)
}

// isAboveChecklist reports whether an omitted checklist follows line i, after prompts at most.
func (f *boilerplateFinder) isAboveChecklist(i int) bool {
	for i++; i < len(f.lines) && f.found[i] == omitPrompt; {
		i++
	}
	return i < len(f.lines) && (f.found[i].isChecklist() || f.found[i] == omitTemplate && f.hasAnyBox(i))
}

// isFirstLine reports whether line i is the first below the title.
func (f *boilerplateFinder) isFirstLine(i int) bool { return i == 0 || f.isTitle(i-1) }

// isPageTitle reports whether h, on line i, is like a "# Pull request" above all other headings,
// with no text of its own.
func (f *boilerplateFinder) isPageTitle(i int, h *label) bool {
	if !f.isFirstLine(i) || h.known() {
		return false
	}
	for i++; i < len(f.lines) && !f.isHeading(i); i++ {
		if f.holdsText(i) {
			return false
		}
	}
	return true
}
