package prmeta

import (
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file turns a body's prose into the plain text of a commit message, a block at a time. A
// plainWriter lays the blocks out, a markupRemover takes the markup out of each, and the
// functions at the end wrap it. What cannot become plain text stays as written.

const messageWidth = 72 // in columns

// A plainWriter writes the lines of an analysed body as plain text.
type plainWriter struct {
	*analysis
	out strings.Builder
	// closedTags has the names, in lower case, of the HTML tags that the body closes somewhere.
	closedTags map[string]bool
	// isCodeProse reports that the one block to write is a commit message in a fence.
	isCodeProse bool

	// hasProse reports that more has been written than lines like "Fixes #1".
	hasProse bool

	// These describe what was written last.
	above       *line // its last line in the body, or nil if it is to stand apart
	isHeading   bool
	isAsWritten bool // it is an entry, and in no list
	listWidth   int  // the width of its list markers and indentation
}

func newPlainWriter(a *analysis) *plainWriter {
	w := &plainWriter{analysis: a, closedTags: map[string]bool{}}
	for t := range tagsIn(a.text, extent{a.body, len(a.text)}) {
		if t.closing {
			w.closedTags[strings.ToLower(t.name)] = true
		}
	}
	return w
}

// isProse reports whether line i is a part of the description.
func (w *plainWriter) isProse(i int) bool {
	return w.roles[i]&^roleHeading == roleNone && w.omitted[i] == kept && !w.isGenerated(&w.lines[i])
}

// writeBlock writes the block of prose, if any, that starts at line i, and returns the line
// after it.
func (w *plainWriter) writeBlock(i int) (end int) {
	l, h := &w.lines[i], w.headingOn(i)
	switch {
	case !w.isProse(i):
	case l.kind == lineFence:
		w.writeFence(w.fenceOf(l))
	case l.kind == lineCode:
		w.writeCode(w.ownText(l.whole()))
	case w.roles[i] == roleHeading && h == nil && w.outline.at(i) != nil: // an underline
	case w.isSeparator(l), strings.Trim(l.content().of(w.text), "= \t") == "":
		w.above = nil
	case h != nil && blank.all(w.live[h.body:l.end]):
		w.writeHeading(l, h)
	default:
		return w.writeParagraph(i, h)
	}
	return i + 1
}

// headingOn returns the heading or label that line i opens with, or nil. A line in bold counts
// only if it starts a section or has a heading's words, since it may as well be a sentence.
func (w *plainWriter) headingOn(i int) *label {
	l := &w.lines[i]
	if h := w.outline.at(i); h != nil && h.line == i {
		return &h.label
	}
	if l.kind == lineHeading || w.standsAsHeading(l) && w.labelOf(l).strength > strengthUnknown {
		return w.labelOf(l)
	}
	return nil
}

// ownText returns the author's part of the text at e, as the description has it.
func (w *plainWriter) ownText(e extent) string {
	own := newProseWriter(&w.parseState, nil)
	own.write(e)
	return own.written()
}

// markersOf returns the quote and list markers, and the indentation, that stand before l's text.
func (w *plainWriter) markersOf(l *line) string {
	markers := w.withoutComments(extent{l.start, l.inner})
	if blank.all(markers) && w.listWidth == 0 { // it is in no list that is written
		return ""
	}
	return markers
}

// write writes text, which stands for the lines from first to last. It goes directly below what
// was written last if that is a heading, or if the body has no blank line between them.
func (w *plainWriter) write(text string, first, last *line) {
	if w.out.Len() > 0 && (w.above == nil || w.isAsWritten || !w.isHeading && w.isApart(w.above, first)) {
		w.out.WriteByte('\n')
	}
	w.out.WriteString(text + "\n")
	w.hasProse = w.hasProse || !onlyNames(text)
	w.above, w.isHeading, w.isAsWritten = last, false, false
	w.listWidth = len(w.markersOf(first))
}

// isApart reports whether a blank line goes between two lines. A list that has lost an item stays
// one list.
func (w *plainWriter) isApart(above, below *line) bool {
	gap := w.text[above.end:below.start]
	return gap != "\n" && (!below.item || w.listWidth == 0 || hasBlankLine(gap))
}

// writeApart writes text as a paragraph of its own.
func (w *plainWriter) writeApart(text string) {
	if text == "" {
		return
	}
	if w.out.Len() > 0 {
		w.out.WriteByte('\n')
	}
	w.out.WriteString(text + "\n")
	w.above, w.hasProse = nil, true
}

// writeAsWritten writes the entry at e, which starts on line i, as one line with its markup. It
// returns the line after e. Only a list item or another entry stands directly beside it.
func (w *plainWriter) writeAsWritten(i int, e extent) (end int) {
	l, end := &w.lines[i], w.lineAt(e.end-1)+1
	if !l.item && !w.isAsWritten {
		w.above = nil
	}
	w.isAsWritten = false
	w.write(guarded(w.markersOf(l)+unfold(w.withoutComments(e))), l, &w.lines[end-1])
	w.isAsWritten = !l.item
	return end
}

func (w *plainWriter) writeFence(f *fence) {
	if info := strings.TrimSpace(f.info.of(w.text)); strings.Contains(info, " ") {
		w.writeCode(info) // it is text, and not the name of a language
	}
	w.writeCode(w.ownText(f.content))
}

// writeCode writes code with enough indentation that it is code below a list too.
func (w *plainWriter) writeCode(code string) {
	indent := strings.Repeat(" ", min(w.listWidth, messageWidth/2)) + gitIndent
	if code = strings.Trim(dedent(code), "\n"); w.isCodeProse {
		if first, rest, _ := strings.Cut(code, "\n\n"); w.isTitleAgain(first) {
			code = rest
		}
		indent = ""
	}
	w.writeApart(guarded(indentLines(code, indent)))
}

// writeHeading writes a heading that has its line to itself as a label, like "Motivation:". The
// message opens neither with a heading like "Summary", nor with one that repeats the title.
func (w *plainWriter) writeHeading(l *line, h *label) {
	text := w.withoutComments(h.title)
	if h.level == levelPlain { // whose title leaves out the "?" of "Why?"
		text = w.withoutComments(l.content())
	} else if h.level.isLabel() {
		text = h.text(&w.document)
	}
	text = unfold(w.withoutMarkup(text, l))
	w.above = nil
	if text == "" || w.isNeedless(h) || !w.hasProse && hasAllWords(w.title.text+pullRequestWords, text) {
		return
	}
	endsInWord := strings.TrimRightFunc(text, isPunctuation) == strings.TrimRight(text, ")`")
	if label := text + ":"; endsInWord && !mayAct(label) && !onlyNames(label) {
		text = label
	}
	if mayAct(text) { // as "## feat: keep carts" would without its marks
		text = w.ownText(l.content())
	}
	w.write(guarded(wrap(w.markersOf(l), text)), l, l)
	w.isHeading = true
}

// isNeedless reports whether h is "Commit message", or a heading like "Summary" that would open
// the prose.
func (w *plainWriter) isNeedless(h *label) bool {
	return h.kind == SectionCommitMessage || h.kind == SectionWhat && !w.hasProse
}

// pullRequestWords make a heading like "Pull Request Template", which names the form and not the change.
const pullRequestWords = " pr pull merge request template"

// hasAllWords reports whether each word of part is in text, in any case.
func hasAllWords(text, part string) bool {
	const longest = 400 // in bytes, which keeps the search short
	if len(text) > longest || len(part) > longest {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(text), isPunctuation)
	for word := range strings.FieldsFuncSeq(strings.ToLower(part), isPunctuation) {
		if !slices.Contains(words, word) {
			return false
		}
	}
	return true
}

// writeParagraph writes the paragraph that starts at line first, where h is its label or nil,
// and returns the line after it.
func (w *plainWriter) writeParagraph(first int, h *label) (end int) {
	l := &w.lines[first]
	var b strings.Builder
	b.WriteString(w.firstLineOf(l, h))
	for end = first + 1; end < len(w.lines) && w.lines[end].continues; end++ {
		next := &w.lines[end]
		if !w.isProse(end) || w.roles[end] != roleNone {
			break
		}
		b.WriteString("\n")
		if !next.quoted && !next.html {
			b.WriteString(blank.prefix(w.text[next.start:]))
		}
		b.WriteString(w.ownText(next.content()))
	}
	written := b.String()
	if w.closedTags["pre"] && strings.Contains(written, "<pre") {
		w.writeCode(written)
		return end
	}
	written = unfoldHidden(written)
	markers := w.markersOf(l)
	text := w.withoutMarkup(written, l)
	// A forge and a release tool see no entry in "**feat: x**", and must not come to see one.
	if !strings.ContainsAny(markers, "->") && countActing(text) > countActing(written) {
		text = written
	}
	if text = strings.TrimSpace(text); text != "" && (w.hasProse || !w.isTitleAgain(text)) {
		w.write(guarded(wrapParagraph(markers, text)), l, &w.lines[end-1])
	}
	return end
}

// unfoldHidden returns the paragraph with each code span, tag and link's target on one line, so
// that nothing in them can come to open a line of the message.
func unfoldHidden(paragraph string) string {
	scanner := inlineScanner{src: paragraph}
	scanner.finishParagraph(len(paragraph))
	return new(source).splice(paragraph, convert(scanner.found, func(h *hidden) edit {
		return edit{h.extent, strings.ReplaceAll(h.of(paragraph), "\n", " ")}
	}))
}

// firstLineOf returns the text of l, whose label is h or nil, without the marks of a heading or a
// template's hint. A label like "Summary:" is left out if it would open the message.
func (w *plainWriter) firstLineOf(l *line, h *label) string {
	switch {
	case h == nil:
		return w.ownText(l.content())
	case w.isNeedless(h) && !mayAct(blank.trimLeft(w.text[h.body:l.end])):
		return w.ownText(extent{h.body, l.end})
	case l.kind == lineHeading && !mayAct(w.text[h.title.start:l.end]):
		return w.ownText(extent{h.title.start, l.end})
	case !h.hint.empty():
		return w.ownText(extent{l.inner, h.hint.start}) + w.ownText(extent{h.hint.end, l.end})
	}
	return w.ownText(l.content())
}

// isTitleAgain reports whether text has the words of the title, with or without its type.
func (w *plainWriter) isTitleAgain(text string) bool {
	entry, _ := parseConventional(w.title.entry)
	return sameWords(text, w.title.text) || sameWords(text, w.title.entry) ||
		entry.Description != "" && sameWords(text, entry.Description)
}

// sameWords reports whether a and b differ only in case and punctuation.
func sameWords(a, b string) bool {
	wordsOfA, wordsOfB := strings.FieldsFunc(a, isPunctuation), strings.FieldsFunc(b, isPunctuation)
	return slices.EqualFunc(wordsOfA, wordsOfB, strings.EqualFold)
}

// countActing counts the lines of text that may act.
func countActing(text string) (n int) {
	for line := range strings.Lines(text) {
		if mayAct(strings.TrimSpace(line)) {
			n++
		}
	}
	return n
}

// A markupRemover plans the edits that take the inline markup out of one paragraph. It reads from
// left to right as CommonMark does, so the stars of "2**10" and of code are no markup to it.
type markupRemover struct {
	text       string
	closedTags map[string]bool
	codeSpans  inlineScanner

	edits    []edit // in no order
	runs     []emphasisRun
	brackets []openBracket
	anchor   string // the URL of the open <a>
	raised   int    // how many <sup> and <sub> are open that stay as written
}

// withoutMarkup returns text, which starts on the line l, without bold marks, tags, entities and
// escapes, and with its links and images as their text and URL.
func (w *plainWriter) withoutMarkup(text string, l *line) string {
	marks := "\\`*_[]<&"
	if l.html { // where Markdown means nothing
		marks = "<&"
	}
	r := markupRemover{text: text, closedTags: w.closedTags, codeSpans: inlineScanner{src: text}}
	for pos := 0; pos < len(text); {
		i := strings.IndexAny(text[pos:], marks)
		if i < 0 {
			break
		}
		pos = r.read(pos + i)
	}
	r.pairEmphasis(r.runs)
	sortByStart(r.edits)
	return new(source).splice(text, r.edits)
}

// replace plans to put text in the place of e, and returns the end of e.
func (r *markupRemover) replace(e extent, text string) int {
	r.edits = append(r.edits, edit{e, text})
	return e.end
}

// read reads the markup, if any, that starts at pos, and returns where to go on.
func (r *markupRemover) read(pos int) int {
	switch r.text[pos] {
	case '\\':
		if isAnyAt("*_[]#\n", r.text, pos+1) { // in "C:\.cache" the author means the backslash
			r.replace(extent{pos, pos + 1}, "")
		}
		return pos + 2
	case '`':
		if span, ok := r.codeSpans.codeSpan(pos, len(r.text)); ok {
			return span.end
		}
		return runEnd(r.text, pos)
	case '*', '_':
		r.runs = append(r.runs, readEmphasisRun(r.text, pos))
		return runEnd(r.text, pos)
	case '[':
		r.brackets = append(r.brackets, openBracket{pos, len(r.edits), len(r.runs)})
	case ']':
		return r.readLink(pos)
	case '<':
		return r.readTag(pos)
	case '&':
		return r.readEntity(pos)
	}
	return pos + 1
}

// An emphasisRun is a run of "*" or "_". Its extent shrinks as its marks are paired.
type emphasisRun struct {
	extent
	length        int // at first
	opens, closes bool
}

// readEmphasisRun applies CommonMark's rules of flanking to the run at pos.
func readEmphasisRun(text string, pos int) emphasisRun {
	e := extent{pos, runEnd(text, pos)}
	before, after := ' ', ' '
	if e.start > 0 {
		before, _ = utf8.DecodeLastRuneInString(text[:e.start])
	}
	if e.end < len(text) {
		after, _ = utf8.DecodeRuneInString(text[e.end:])
	}
	isMark := func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	flanks := func(inside, outside rune) bool {
		return !unicode.IsSpace(inside) &&
			(!isMark(inside) || unicode.IsSpace(outside) || isMark(outside))
	}
	left, right := flanks(after, before), flanks(before, after)
	if text[pos] == '_' { // which marks nothing inside a word
		left, right = left && (!right || isMark(before)), right && (!left || isMark(after))
	}
	return emphasisRun{e, e.end - e.start, left, right}
}

// pairEmphasis pairs the runs as CommonMark does, and removes the marks of bold text.
func (r *markupRemover) pairEmphasis(runs []emphasisRun) {
	var open []emphasisRun
	for _, closer := range runs {
		for closer.closes && !closer.empty() {
			i := r.findOpener(open, closer)
			if i < 0 {
				break
			}
			opener := &open[i]
			n := min(opener.end-opener.start, closer.end-closer.start)
			r.removeBold(extent{opener.end - n, opener.end}, extent{closer.start, closer.start + n})
			opener.end, closer.start = opener.end-n, closer.start+n
			if open = open[:i+1]; opener.empty() {
				open = open[:i]
			}
		}
		if closer.opens && !closer.empty() {
			open = append(open, closer)
		}
	}
}

// findOpener returns the index of the last of open that closer can close, or -1.
func (r *markupRemover) findOpener(open []emphasisRun, closer emphasisRun) int {
	const deepest = 16 // which keeps the search linear
	for i := len(open) - 1; i >= max(0, len(open)-deepest); i-- {
		opener := open[i]
		// This is the "rule of three", by which the "**" in "*a**b*" pairs with neither "*".
		clashes := (opener.closes || closer.opens) && (opener.length+closer.length)%3 == 0 &&
			closer.length%3 != 0
		if r.text[opener.start] == r.text[closer.start] && !clashes {
			return i
		}
	}
	return -1
}

// removeBold removes a pair of "**" or "***". Other pairs stay: "*not*" is how plain text shows
// stress, and "__init__", "2**3 + 4**5" and "a/**/b or c/**/d" are bold only by accident.
func (r *markupRemover) removeBold(opener, closer extent) {
	inWord := !startsWord(r.text, opener.start) || !endsWord(r.text, closer.end)
	isGlob := slash.at(r.text, opener.end) && slash.at(r.text, closer.start-1)
	if strings.HasPrefix(opener.of(r.text), "**") && !inWord && !isGlob {
		r.replace(opener, "")
		r.replace(closer, "")
	}
}

// An openBracket is a "[", with the number of edits and runs that came before it.
type openBracket struct{ pos, edits, runs int }

// readLink reads the link or image, if any, whose text ends at the "]" at pos. One that refers
// to a definition, like "[guide][1]", is plain enough as it is.
func (r *markupRemover) readLink(pos int) int {
	if len(r.brackets) == 0 {
		return pos + 1
	}
	open := r.brackets[len(r.brackets)-1]
	r.brackets = r.brackets[:len(r.brackets)-1]
	target, end := parseLinkTarget(r.text, pos+1)
	if end == 0 {
		return pos + 1
	}
	r.pairEmphasis(r.runs[open.runs:])
	r.runs = r.runs[:open.runs]
	text := r.text[open.pos+1 : pos]
	url := strings.Trim(r.text[target.start:destinationEnd(r.text, target.start)], "<>")
	if byteAt(r.text, open.pos-1) == '!' && !isEscaped(r.text, open.pos-1) {
		open.pos, text = open.pos-1, "" // a reader does not see an image's text
	} else {
		r.brackets = r.brackets[:0] // a link holds no other
	}
	if byteAt(r.text, open.pos-1) == '#' && !isEscaped(r.text, open.pos-1) && opensWebURL(url) &&
		digit.all(text) && urlSaysAll(url, "#"+text) { // "#[12](URL)"
		open.pos, text = open.pos-1, ""
	}
	switch {
	case opensWebURL(url) && urlSaysAll(url, text):
		r.edits = r.edits[:open.edits]
		if byteAt(r.text, end) == '!' || byteAt(r.text, end) == '[' { // another image follows
			url += " "
		}
		r.replace(extent{open.pos, end}, url)
	case space.all(text), strings.HasPrefix(text, "@"): // it shows nothing, or would become a mention
		r.edits = r.edits[:open.edits]
	default:
		r.replace(extent{open.pos, open.pos + 1}, "")
		r.replace(extent{pos, end}, urlAfterText(url))
	}
	return end
}

// urlSaysAll reports whether a link's text adds nothing to its URL, as "#12" adds nothing to that
// of issue 12.
func urlSaysAll(url, text string) bool {
	return space.all(text) || text == url || strings.Contains(text, "#") && hasAllWords(url, text)
}

// urlAfterText returns what follows a link's text. A link to a place in the pull request's own
// page or diff leads nowhere from a commit.
func urlAfterText(url string) string {
	if url == "" || url[0] == '#' || strings.HasPrefix(url, "diffhunk:") {
		return ""
	}
	return " (" + url + ")"
}

var (
	// styleTags change only how their text looks.
	styleTags = words("b, strong, i, em, u, ins, small, span, font, kbd, sub, sup, a, picture, video")
	// emptyTags need no closing tag.
	emptyTags = words("br, hr, img, source")
)

// readTag reads the HTML tag, if any, at pos. One that is never closed, as in "wrap it in a
// <div>", is what the author is talking about.
func (r *markupRemover) readTag(pos int) int {
	t, ok := parseTag(r.text, pos)
	if !ok {
		return pos + 1
	}
	if name := strings.ToLower(t.name); r.closedTags[name] || emptyTags.has(name) {
		if text, ok := r.plainTag(name, &t); ok {
			r.replace(t.extent, text)
		}
	}
	return t.end
}

// plainTag returns what stands for t in plain text, and reports whether anything can.
func (r *markupRemover) plainTag(name string, t *tag) (text string, ok bool) {
	switch src := t.attribute(r.text, "src").of(r.text); {
	case src != "":
		return r.setApart(t.extent, src), opensWebURL(src)
	case name == "sup" || name == "sub":
		return "", !r.isRaised(t)
	case name == "a" && t.closing:
		if !strings.HasSuffix(r.text[:t.start], r.anchor) {
			text = urlAfterText(r.anchor)
		}
		r.anchor = ""
	case name == "a":
		r.anchor = unfold(t.attribute(r.text, "href").of(r.text))
	case name == "code":
		text = "`"
	case name == "li" && !t.closing:
		text = "\n- "
	case name == "td" || name == "th":
		if t.closing {
			text = " "
		}
	case name != "blockquote" && blockTags.has(name), name == "br":
		text = "\n"
	default:
		return "", styleTags.has(name) || name == "source"
	}
	return text, true
}

// setApart returns text with the spaces that it needs in the place of e.
func (r *markupRemover) setApart(e extent, text string) string {
	if e.start > 0 && !isAnyAt(" \t\n>", r.text, e.start-1) {
		text = " " + text
	}
	if !space.at(r.text, e.end) {
		text += " "
	}
	return text
}

// isRaised reports whether t belongs to an exponent or an index, as in "10<sup>3</sup>", and not
// to a line of small print.
func (r *markupRemover) isRaised(t *tag) bool {
	switch {
	case t.closing && r.raised > 0:
		r.raised--
	case !t.closing && t.start > 0 && !isAnyAt(" \t\n>", r.text, t.start-1):
		r.raised++
	default:
		return false
	}
	return true
}

// readEntity reads the entity, if any, at pos. One that stands for a control character or an
// invisible one stays as written, and so does the "&#64;" with which a bot avoids a mention.
func (r *markupRemover) readEntity(pos int) int {
	end := alnum.skip(r.text, min(pos+len("&#"), len(r.text)))
	if byteAt(r.text, end) != ';' {
		return pos + 1
	}
	e := extent{pos, end + 1}
	text := html.UnescapeString(e.of(r.text))
	switch c, size := utf8.DecodeRuneInString(text); {
	case size < len(text), c == '@', !unicode.IsGraphic(c):
		return e.end
	case unicode.IsSpace(c):
		text = " "
	}
	return r.replace(e, text)
}

// wrapParagraph wraps the lines of text, the first of them after markers. A forge shows the
// author's line breaks, so they stay, unless the author has wrapped at a greater width. The rows
// of a table are not wrapped.
func wrapParagraph(markers, text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), blank.all)
	var wrapped []string
	indent, inTable := continuation(markers[:min(len(markers), messageWidth/2)]), false
	for i, end := 0, 0; i < len(lines); i = end {
		if i > 0 {
			if markers = blank.prefix(lines[i]); len(markers) <= len(indent)+1 {
				markers = indent
			}
		}
		inTable = inTable || i+1 < len(lines) && isTableDivider(lines[i+1])
		if end = i + 1; inTable || strings.HasPrefix(blank.trimLeft(lines[i]), "|") {
			wrapped = append(wrapped, markers+strings.TrimSpace(lines[i]))
			continue
		}
		for isWide := false; end < len(lines); end++ {
			isWide = isWide || len(markers)+columns(lines[end-1]) > messageWidth
			if !isWide || !isWrappedByHand(lines[end-1], strings.TrimSpace(lines[end])) {
				break
			}
		}
		wrapped = append(wrapped, wrap(markers, unfold(strings.Join(lines[i:end], "\n"))))
	}
	return strings.Join(wrapped, "\n")
}

// isWrappedByHand reports whether line carries on from above only because that line was full.
func isWrappedByHand(above, line string) bool {
	const shortestFull, longestFull = 55, 125
	if len(above) < shortestFull || len(above) > longestFull {
		return false
	}
	if syntaxOf(line).is(syntaxField) || onlyNames(line) || mayAct(line) || opensLikeBlock(line) {
		return false
	}
	above = strings.TrimSpace(above)
	lastWord := above[strings.LastIndexByte(above, ' ')+1:]
	return !isCapitalised(line) || !isAnyAt(".:!?", above, len(above)-1) && !opensWebURL(lastWord)
}

// wrap wraps text, which is one line, after the markers of its quote or item.
func wrap(markers, text string) string {
	var b strings.Builder
	b.WriteString(markers)
	width, indent := len(markers), continuation(markers[:min(len(markers), messageWidth/2)])
	for i, piece := range unbreakables(text) {
		if i > 0 && width+columns(piece) > messageWidth {
			b.WriteString("\n" + indent)
			width, piece = len(indent), blank.trimLeft(piece)
		}
		b.WriteString(piece)
		width += columns(piece)
	}
	return b.String()
}

// unbreakables cuts text wherever a line may end. Each piece has any space before it. A line may
// not end in a short code span or after a closing keyword, nor where the next would come to act.
func unbreakables(text string) (pieces []string) {
	if len(text) <= messageWidth/2 {
		return []string{text}
	}
	scanner := inlineScanner{src: text}
	scanner.takeCodeSpans(extent{0, len(text)})
	spans := slices.DeleteFunc(scanner.found, func(h hidden) bool {
		// Half of a span with three backticks would open a fence.
		return h.end-h.start > messageWidth && !strings.HasPrefix(h.of(text), "```")
	})
	if hasBox(text) { // which stays with its first word
		spans = slices.Insert(spans, 0, hidden{extent: extent{0, boxLen + len(" ")}})
	}
	start, last := 0, ' '
	for i, r := range text {
		mayBreak := isWideLetter(r) && (isWideLetter(last) || strings.ContainsRune("、。，", last))
		if r == ' ' && last != ' ' {
			mayBreak = !endsInKeyword(text[start:i]) && mayOpenLine(text[blank.skip(text, i):])
		}
		if mayBreak && !overlaps(spans, extent{i, i + 1}) {
			pieces, start = append(pieces, text[start:i]), i
		}
		last = r
	}
	return append(pieces, text[start:])
}

// mayOpenLine reports whether a wrapped line may start with text.
func mayOpenLine(text string) bool {
	text = text[:min(len(text), messageWidth)]
	word, _ := cutField(text)
	if word == "" || opensLikeBlock(word) || opensCall(word) || breakingWordsGap(text) >= 0 {
		return false
	}
	return !needsIndent(text) && !mayAct(text)
}

// opensLikeBlock reports whether text starts like a list item, a table's row or another block.
func opensLikeBlock(text string) bool {
	word, _ := cutField(text)
	return isAnyAt("#/<>|=", word, 0) || blockOf(word+" x") != blockParagraph
}

func endsInKeyword(text string) bool {
	word := colon.trimRight(text)
	return gitLab.keywords.has(word[letter.skipBack(word, len(word)):])
}

// isWideLetter reports whether r takes two columns, and a line may end beside it.
func isWideLetter(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// columns returns the width of s in a terminal.
func columns(s string) (n int) {
	for _, r := range s {
		isWideMark := '、' <= r && r <= 'ー' || '！' <= r && r <= '｠'
		if n++; r > unicode.MaxASCII && (isWideMark || isWideLetter(r) || unicode.Is(unicode.Hangul, r)) {
			n++
		}
	}
	return n
}
