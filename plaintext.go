package prmeta

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file lays a body's prose out as the plain text of a commit message, a block at a time.
// The second part takes the markup out of each block, and the third wraps it.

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
	w.out.WriteString(disarmed(text) + "\n")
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
		w.writeApart(disarmed(text))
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
	w.writeApart(disarmed(code))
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
	isEnglishPhrase := strings.Contains(trimPunctuation(text), " ") && isASCII(text)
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
	return len(except(lowerWords(part), lowerWords(text))) == 0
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
	links := overlapping(w.links.list, l.whole())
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

// This part takes the inline markup out of a paragraph. What cannot become plain text stays as
// written.

// A markupRemover plans the edits that take the inline markup out of one paragraph. It reads from
// left to right as CommonMark does, so the stars of "2**10" and of code are no markup to it.
type markupRemover struct {
	text       string
	closedTags map[string]bool
	codeSpans  inlineScanner

	edits    []edit // in no order
	bold     extent // the stars that may open bold text
	brackets []openBracket
	anchor   string // the URL of the open <a>
}

// withoutMarkup returns text, which starts on the line l, without bold marks, tags, entities and
// escapes, and with its links and images as their text and URL.
func (w *plainWriter) withoutMarkup(text string, l *line) string {
	marks := "\\`*[]<&"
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
	return spliced(text, r.edits)
}

// replace plans to put text in the place of e.
func (r *markupRemover) replace(e extent, text string) { r.edits = append(r.edits, edit{e, text}) }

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
	case '*':
		r.readStars(pos)
	case '[':
		r.brackets = append(r.brackets, openBracket{pos, len(r.edits)})
		return pos + 1
	case ']':
		return r.readLink(pos)
	case '<':
		return r.readTag(pos)
	case '&':
		return r.readEntity(pos)
	}
	return runEnd(r.text, pos)
}

// readStars removes the "**" at pos if it closes bold words, and the one that opened them. Other
// stars stay: "*not*" is how plain text shows stress, and "2**3 + 4**5" and "a/** or b/**" are bold
// only by accident.
func (r *markupRemover) readStars(pos int) {
	end := runEnd(r.text, pos)
	pair := extent{pos, pos + len("**")}
	switch {
	case end < pair.end:
	case !r.bold.empty() && !space.at(r.text, pos-1) && endsWord(r.text, end):
		r.replace(r.bold, "")
		r.replace(pair, "")
		r.bold = extent{}
	case !space.at(r.text, end) && !slash.at(r.text, pos-1) && startsWord(r.text, pos):
		r.bold = pair
	}
}

// An openBracket is a "[", with the number of edits that came before it.
type openBracket struct{ pos, edits int }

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
	text := r.text[open.pos+1 : pos]
	url := strings.Trim(r.text[target.start:destinationEnd(r.text, target.start)], "<>")
	if byteAt(r.text, open.pos-1) == '!' && !isEscaped(r.text, open.pos-1) {
		open.pos--
		text = "" // a reader does not see an image's text
	} else {
		r.brackets = nil // a link holds no other
	}
	namesIssue := strings.Contains(text, "#") && hasAllWords(url, text) // "[#12](URL of issue 12)"
	switch {
	case opensWebURL(url) && (space.all(text) || text == url || namesIssue): // the text adds nothing
		r.edits = r.edits[:open.edits]
		if isAnyAt("![", r.text, end) { // another image follows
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
	styleTags = words("b, strong, i, em, u, ins, small, span, font, kbd, picture, video, source")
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
		r.replace(t.extent, r.plainTag(name, &t))
	}
	return t.end
}

// plainTag returns what stands for t in plain text, which is t itself if nothing can.
func (r *markupRemover) plainTag(name string, t *tag) string {
	switch src := t.attribute(r.text, "src").of(r.text); {
	case opensWebURL(src):
		return " " + src + " "
	case src != "":
	case name == "a":
		url := r.anchor
		r.anchor = unfold(t.attribute(r.text, "href").of(r.text))
		return urlAfterText(url)
	case name == "code":
		return "`"
	case name == "li" && !t.closing:
		return "\n- "
	case name != "blockquote" && blockTags.has(name), name == "br":
		return "\n"
	case styleTags.has(name):
		return ""
	}
	return t.of(r.text)
}

// readEntity reads the entity, if any, at pos. One that stands for a control character or an
// invisible one stays as written, and so does the "&#64;" with which a bot avoids a mention.
func (r *markupRemover) readEntity(pos int) int {
	c := glyphAt(r.text, pos)
	switch {
	case r.text[c.end-1] != ';', c.r == '@', !unicode.IsGraphic(c.r):
	case unicode.IsSpace(c.r):
		r.replace(c.extent, " ")
	default:
		r.replace(c.extent, html.UnescapeString(c.of(r.text)))
	}
	return c.end
}

// This part wraps plain text for a commit message, at places where no line comes to act.

// These are in columns.
const (
	messageWidth = 72
	widestIndent = messageWidth / 2
)

// wrapParagraph wraps the lines of text, the first of them after markers. A forge shows the
// author's line breaks, so they stay, unless the author has wrapped at a greater width. The rows
// of a table are not wrapped.
func wrapParagraph(markers, text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), blank.all)
	inTable := false
	var wrapped []string
	for len(lines) > 0 {
		inTable = inTable || len(lines) > 1 && isTableDivider(lines[1])
		count := 1
		if row := strings.TrimSpace(lines[0]); inTable || strings.HasPrefix(row, "|") {
			wrapped = append(wrapped, markers+row)
		} else {
			count = countRunOn(lines, messageWidth-len(markers))
			wrapped = append(wrapped, wrap(markers, unfold(strings.Join(lines[:count], "\n"))))
		}
		lines = lines[count:]
		markers = indentBelow(markers)
	}
	return strings.Join(wrapped, "\n")
}

// indentBelow returns what stands before the later lines of a block that has these markers.
func indentBelow(markers string) string {
	return continuation(markers[:min(len(markers), widestIndent)])
}

// countRunOn returns how many of lines are wrapped afresh with the first, which counts too. A line
// like "#12" is joined to the one above, since git would drop it.
func countRunOn(lines []string, width int) (n int) {
	isTooWide := false
	for n = 1; n < len(lines); n++ {
		line := strings.TrimSpace(lines[n])
		isTooWide = isTooWide || fittingLength(lines[n-1], width) < len(lines[n-1])
		opensReference := byteAt(line, 0) == '#' && digit.at(line, 1)
		if !opensReference && (!isTooWide || !isWrappedByHand(lines[n-1], line)) {
			break
		}
	}
	return n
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
	aboveHasEnded := isAnyAt(".:!?", above, len(above)-1) || lastWordIsAddress(above)
	return !aboveHasEnded || !isCapitalised(line)
}

// wrap wraps text, which is one line, after the markers of its quote or item.
func wrap(markers, text string) string {
	scanner := inlineScanner{src: text}
	scanner.hideCodeSpans(extent{0, len(text)})
	var b strings.Builder
	for start := 0; start < len(text); {
		end := start + fittingLength(text[start:], messageWidth-len(markers))
		for end > start && !mayEndLine(text, end, scanner.found) {
			end--
		}
		for end == start || !mayEndLine(text, end, scanner.found) { // the line must be too long
			end++
		}
		b.WriteString(markers + text[start:end] + "\n")
		markers = indentBelow(markers)
		start = blank.skip(text, end)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// mayEndLine reports whether a line may end at pos: at a space, or between two Chinese or Japanese
// letters. It may not end in a short code span, after a task's box or a closing keyword, or where
// the next line would come to act.
func mayEndLine(text string, pos int, codeSpans []hidden) bool {
	if pos == len(text) {
		return true
	}
	for _, span := range overlapping(codeSpans, extent{pos, pos + 1}) {
		// Half of a span with three backticks would open a fence.
		if span.end-span.start <= messageWidth || strings.HasPrefix(span.of(text), "```") {
			return false
		}
	}
	last, _ := utf8.DecodeLastRuneInString(text[:pos])
	next, _ := utf8.DecodeRuneInString(text[pos:])
	if next != ' ' {
		return isWideLetter(next) && (isWideLetter(last) || strings.ContainsRune("、。，", last))
	}
	if last == ' ' || pos <= boxLen && hasBox(text) {
		return false
	}
	return !gitLab.keywords.ends(colon.trimRight(text[:pos])) && mayOpenLine(blank.trimLeft(text[pos:]))
}

// mayOpenLine reports whether a wrapped line may start with text. It may not with a call like
// "save(", since the ")" might not fit.
func mayOpenLine(text string) bool {
	text = text[:min(len(text), messageWidth)]
	opensCall := byteAt(text, strings.IndexAny(text, " \t(:!")) == '(' && text[0] != '('
	if text == "" || opensLikeBlock(text) || opensCall {
		return false
	}
	return !breakingWords().MatchString(text) && !misreadLine().MatchString(text) && !mayAct(text)
}

// opensLikeBlock reports whether text starts like a list item, a table's row or another block.
func opensLikeBlock(text string) bool {
	word, _ := cutField(text)
	return isAnyAt("#/<>|=", word, 0) || blockOf(word+" x") != blockParagraph
}

// isWideLetter reports whether r is Chinese or Japanese, so that a line may end beside it.
func isWideLetter(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// fittingLength returns how many bytes of s fit into that many columns of a terminal.
func fittingLength(s string, columns int) int {
	for i, r := range s {
		columns--
		if '、' <= r && r <= '힣' || '！' <= r && r <= '｠' { // Chinese, Japanese and Korean take two
			columns--
		}
		if columns < 0 {
			return i
		}
	}
	return len(s)
}
