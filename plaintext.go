package prmeta

import (
	"cmp"
	"strings"
)

// This file lays a body's prose out as the plain text of a commit message, a block at a time.
// plaintext_markup.go takes the markup out of each block, and plaintext_wrap.go wraps it.

// A plainWriter writes the title and the prose that a squasher has chosen.
type plainWriter struct {
	*squasher
	out strings.Builder
	// closedTags has the names, in lower case, of the HTML tags that the body closes somewhere.
	closedTags map[string]bool
	// hasProse reports that more has been written than lines like "Fixes #1".
	hasProse bool

	// These describe what was written last.
	above      *line // its last line in the body, or nil if it is to stand apart
	isHeading  bool
	listWidth  int // the width of its list markers and indentation, or 0 outside a list
	listIndent int // how far the body indents the outermost item of its list
}

// newPlainWriter returns a writer that has written the title.
func newPlainWriter(s *squasher) *plainWriter {
	w := &plainWriter{squasher: s, closedTags: map[string]bool{}}
	for t := range tagsIn(s.text, extent{s.body, len(s.text)}) {
		if t.closing {
			w.closedTags[strings.ToLower(t.name)] = true
		}
	}
	w.out.WriteString(s.title.text + s.number + "\n")
	return w
}

// writeBlock writes the block of prose, if any, that starts at line i, and returns the line
// after it.
func (w *plainWriter) writeBlock(i int) (end int) {
	l := &w.lines[i]
	switch h := w.headingOn(i); {
	case !w.isAccount(i):
	case l.kind == lineFence:
		f := w.fenceOf(l)
		if info := strings.TrimSpace(f.info.of(w.text)); !hasAtMostWords(info, 1) {
			w.writeCode(info) // it is text, and not the name of a language
		}
		w.writeCode(w.ownText(f.content))
	case l.kind == lineCode:
		w.writeCode(w.ownText(l.whole()))
	case h != nil && w.standsAlone(i, h):
		w.writeHeading(i, h)
	default:
		return w.writeParagraph(i, h)
	}
	return i + 1
}

// ownText returns the text at e as the description has it, less what is struck out.
func (w *plainWriter) ownText(e extent) string {
	own := newProseWriter(&w.parseState, nil)
	for part := range e.without(w.struck) {
		own.write(part)
	}
	return own.written()
}

// enterBlock returns the quote and list markers that stand before l's text, and notes which list
// it is in. Only what is nested in a list keeps its indentation.
func (w *plainWriter) enterBlock(l *line) (markers string) {
	markers = strings.ReplaceAll(w.withoutComments(extent{l.start, l.inner}), "\t", gitIndent)
	indent := blank.skip(markers, 0)
	if w.listWidth == 0 || indent < w.listIndent+len("- ") {
		w.listIndent = indent
	}
	markers = markers[w.listIndent:]
	w.listWidth = len(markers)
	return markers
}

// writeLines writes text, which stands for the lines from first to last. It goes directly below
// what was written last if that is a heading, or if the body has nothing between them.
func (w *plainWriter) writeLines(text string, first, last *line) {
	if w.above == nil || !w.isHeading && w.text[w.above.end:first.start] != "\n" {
		w.out.WriteByte('\n')
	}
	w.out.WriteString(guarded(text) + "\n")
	w.hasProse = w.hasProse || !onlyNames(text)
	w.above = last
	w.isHeading = false
}

// writeApart writes text as a paragraph of its own.
func (w *plainWriter) writeApart(text string) {
	if text != "" {
		w.out.WriteString("\n" + text + "\n")
		w.above = nil
		w.hasProse = true
	}
}

// writeEntry writes the entry at e, which starts on line i, as one line with its markup. It
// returns the line after e. Outside a list, an entry needs a paragraph of its own.
func (w *plainWriter) writeEntry(i int, e extent) (end int) {
	l := &w.lines[i]
	end = w.lineAt(e.end-1) + 1
	text := w.enterBlock(l) + unfold(w.withoutComments(e))
	if l.item {
		w.writeLines(text, l, &w.lines[end-1])
	} else {
		w.writeApart(guarded(text))
	}
	return end
}

// writeCode writes code, which is indented unless it is the commit message itself.
func (w *plainWriter) writeCode(code string) {
	code = strings.Trim(dedent(code), "\n")
	first, rest, _ := strings.Cut(code, "\n\n")
	switch {
	case !w.isFenced:
		code = indentLines(code, codeIndent(w.listWidth))
	case w.repeatsTitle(first):
		code = rest
	}
	w.writeApart(guarded(code))
}

// codeIndent returns the indentation that makes code of a line below list markers of that width.
func codeIndent(listWidth int) string {
	return strings.Repeat(" ", min(listWidth, widestIndent)) + gitIndent
}

// headingTrimmings matches what a template puts around a heading's words: the name of an emoji
// before them, and a hint like "(if any)" or a dash after them.
var headingTrimmings = lazyRegexp(`^:\w+: *|(?i: *\((?:if|in case|optional|please)\b.*\))?[ :-]*$`)

// writeHeading writes h, which has line i to itself, as a label like "Motivation:".
func (w *plainWriter) writeHeading(i int, h *label) {
	l := &w.lines[i]
	w.above = nil
	if w.isNeedless(i, h) {
		return
	}
	text := w.ownText(h.title)
	if h.level == levelPlain { // whose title leaves out the "?" of "Why?"
		text = w.ownText(l.content())
	} else if h.level.isLabel() {
		text = h.text(&w.document)
	}
	text = headingTrimmings().ReplaceAllString(unfold(w.withoutMarkup(text, l)), "")
	if text == "" || !w.hasProse && hasAllWords(w.title.text, text) {
		return
	}
	isQuestion := strings.HasSuffix(text, "?") || h.strength == strengthAlways
	isEnglishPhrase := strings.Contains(text, " ") && isASCII(text)
	if isQuestion && isEnglishPhrase && !l.quoted {
		text = cmp.Or(questionLabels[h.kind], text)
	}
	endsInWord := strings.TrimRightFunc(text, isPunctuation) == strings.TrimRight(text, ")`")
	if label := text + ":"; endsInWord && !mayAct(label) && !onlyNames(label) {
		text = label
	}
	if mayAct(text) { // as "## feat: keep carts" would without its marks
		text = w.ownText(l.content())
	}
	w.writeLines(wrap(w.enterBlock(l), text), l, l)
	w.isHeading = true
}

// questionLabels stand for a template's questions, as "Testing" does for "How has this been tested?".
var questionLabels = map[SectionKind]string{
	SectionWhy:     "Motivation",
	SectionTesting: "Testing",
	SectionDocs:    "Documentation",
}

// isNeedless reports whether h, on line i, is a heading like "Summary", "Related issues" or "Commit
// message", whose text speaks for itself. One that is quoted or names an issue stays. Below other
// prose, so do a subheading like "Changes" and the first word of a line like "Solution: wait".
func (w *plainWriter) isNeedless(i int, h *label) bool {
	if w.lines[i].quoted || overlaps(w.links.list, h.title) || overlaps(w.links.tickets, h.title) {
		return false
	}
	if h.kind == SectionIssues {
		return w.standsAlone(i, h) || !w.isKeywordLabel(h)
	}
	headsSection := w.roles[i].has(roleHeading) && (h.strength > strengthWeak || w.standsAlone(i, h))
	return h.describes() && (headsSection || !w.hasProse)
}

// hasAllWords reports whether each word of part is in text, in any case.
func hasAllWords(text, part string) bool {
	const longest = 400 // in bytes, which keeps the search short
	if len(text) > longest || len(part) > longest {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(text), isPunctuation)
	return len(notIn(words, strings.FieldsFunc(strings.ToLower(part), isPunctuation))) == 0
}

// writeParagraph writes the paragraph that starts at line first, where h is its label or nil,
// and returns the line after it.
func (w *plainWriter) writeParagraph(first int, h *label) (end int) {
	l := &w.lines[first]
	lines := []string{w.firstLineOf(first, h)}
	for end = first + 1; end < len(w.lines) && w.lines[end].continues; end++ {
		if w.roles[end] != roleNone || !w.isAccount(end) {
			break
		}
		lines = append(lines, w.ownText(w.lines[end].content()))
	}
	written := strings.Join(lines, "\n")
	if w.closedTags["pre"] && strings.Contains(written, "<pre") {
		w.writeCode(written)
		return end
	}
	written = unfoldHidden(written)
	text := strings.TrimSpace(w.withoutMarkup(written, l))
	if text == "" {
		return end
	}
	markers := w.enterBlock(l)
	// A forge and a release tool see no entry in "**feat: x**", and must not come to see one.
	if !strings.ContainsAny(markers, "->") && text != written && countActing(text) > countActing(written) {
		text = strings.TrimSpace(written)
	}
	w.writeLines(wrapParagraph(markers, w.wordBefore(l, text)+text), l, &w.lines[end-1])
	return end
}

// wordBefore returns the word that goes before text, the paragraph at l, if that opens with a line
// of bare references. A fix needs its keyword, and git would drop a line that starts with "#".
func (w *plainWriter) wordBefore(l *line, text string) string {
	links := within(w.links.list, l.whole())
	switch {
	case len(links) == 0, !strings.HasPrefix(text, links[0].of(w.text)), !onlyNames(firstLine(text)):
		return ""
	case links[0].closes:
		return "Fixes "
	case text[0] == '#' && !l.item:
		return "See "
	}
	return ""
}

// unfoldHidden returns the paragraph with each code span, tag and link's target on one line, so
// that nothing in them can come to open a line of the message.
func unfoldHidden(paragraph string) string {
	scanner := inlineScanner{src: paragraph}
	scanner.finishParagraph(len(paragraph))
	return spliced(paragraph, convert(scanner.found, func(h *hidden) edit {
		return edit{h.extent, strings.ReplaceAll(h.of(paragraph), "\n", " ")}
	}))
}

// firstLineOf returns the text of line i, whose label is h or nil, without the marks of a heading
// or a needless label like "Summary:".
func (w *plainWriter) firstLineOf(i int, h *label) string {
	l := &w.lines[i]
	switch {
	case h == nil:
	case w.isNeedless(i, h) && !mayAct(blank.trimLeft(w.text[h.body:l.end])):
		return w.ownText(extent{h.body, l.end})
	case l.kind == lineHeading && !mayAct(w.text[h.title.start:l.end]):
		return w.ownText(extent{h.title.start, l.end})
	}
	return w.ownText(l.content())
}
