package prmeta

import (
	"iter"
	"slices"
	"strings"
)

// This file finds the hidden text inside paragraphs: code spans, comments, the attributes of HTML
// tags, the targets of links, and images. A forge finds no reference or mention there, so the
// document masks it. The scanner and code spans come first, then HTML, and then links. It
// follows CommonMark, and is written by hand because goldmark's inline parser is quadratic on some
// text.

// A hidden is a piece of text in which no reference, mention or command counts.
type hidden struct {
	extent
	kind hiddenKind
}

type hiddenKind uint8

const (
	hiddenCode    hiddenKind = iota // a code span, or a <pre>, <code> or <tt> element
	hiddenMarkup                    // a tag's attributes, a link's target, an image
	hiddenComment                   // a comment, a link definition or "<?...?>": also left out of prose
)

// masked returns text with its comments turned into spaces, and its other hidden
// text into backticks.
func masked(text string, list []hidden) string {
	if len(list) == 0 {
		return text
	}
	var live strings.Builder
	live.Grow(len(text))
	for _, h := range list {
		live.WriteString(text[live.Len():h.start])
		filler := codeFiller
		if h.kind == hiddenComment {
			filler = commentFiller
		}
		for live.Len() < h.end {
			live.WriteString(filler[:min(len(filler), h.end-live.Len())])
		}
	}
	live.WriteString(text[live.Len():])
	return live.String()
}

// The fillers are long enough for masked to cover most hidden text in one copy.
var (
	commentFiller = strings.Repeat(" ", 1024)
	codeFiller    = strings.Repeat("`", 1024)
)

// dropComments returns s without the closed comments that are outside its code spans. It is for
// text that has no blocks, such as the inside of a note's fence.
func dropComments(s string) string {
	if !strings.Contains(s, commentOpen) {
		return s
	}
	scanner := inlineScanner{src: s}
	scanner.finishParagraph(len(s))
	var comments []extent
	for _, h := range scanner.found {
		if strings.HasPrefix(h.of(s), commentOpen) {
			comments = append(comments, h.extent)
		}
	}
	return extent{0, len(s)}.cut(s, comments)
}

// An inlineScanner finds the hidden text of src, from left to right. It remembers each search that
// may fail, so that many openers with no closer still take linear time.
type inlineScanner struct {
	src      string
	pos      int // the text before it has been read
	found    []hidden
	brackets []int // the offset of each "[" that is still open

	backtick, angle, leftBracket, rightBracket finder

	closers  [len(rawHTMLKinds)]finder // for the closer of each kind; a comment's is the first
	unclosed [len(codeElements)]int    // how far each element is known to have no closing tag
	runs     map[int][]extent          // the runs of backticks, by their length

	// definitions are keyed by linkLabelKey. If the map is nil, as it is for the many texts with
	// no "]:", neither definitions nor references are looked for.
	definitions map[string]definition
	references  []reference
}

// A construct is one piece of inline syntax: a code span, a comment, a tag, a link's target or an
// image. It embeds the part of it that is hidden, which is empty for a tag like "<b>".
type construct struct {
	hidden
	next   int  // where the whole construct ends
	runsOn bool // it may go on past the end of its paragraph, as a comment that opens a line does
	// lacks is the closer, like "-->", of a construct that is never closed and so hides the rest
	// of the text.
	lacks string
}

// codeAt returns a construct that is code, and so hides all of itself.
func codeAt(e extent) construct { return construct{hidden: hidden{e, hiddenCode}, next: e.end} }

// An inlineLimits says what the text around a construct allows.
type inlineLimits struct {
	paragraph int  // where the paragraph ends; most constructs must end by then
	runOn     int  // where a construct that runs on must end
	lineStart int  // where the line starts, after any markers; HTML that opens there is a block
	inHTML    bool // the line is in an HTML block, where any comment runs on
	onlyCode  bool // the text has code spans and no other Markdown
}

// noLineStart is a lineStart that no offset equals, so that no HTML opens a block.
const noLineStart = -1

// finishParagraph finds the hidden text in what is left of the paragraph that ends at end.
func (s *inlineScanner) finishParagraph(end int) {
	s.acceptAll(inlineLimits{paragraph: end, runOn: end, lineStart: noLineStart})
}

// hideCodeSpans records the code spans of e as hidden. It is for text like a title, in which no
// other Markdown counts.
func (s *inlineScanner) hideCodeSpans(e extent) {
	s.pos = e.start
	s.acceptAll(inlineLimits{paragraph: e.end, onlyCode: true})
}

// acceptAll accepts every construct up to the end of the paragraph.
func (s *inlineScanner) acceptAll(limits inlineLimits) {
	for {
		c, ok := s.next(limits.paragraph, limits)
		if !ok {
			break
		}
		s.accept(c)
	}
	s.brackets = s.brackets[:0]
}

// next returns the first construct that starts before stop. The caller then accepts the construct,
// or leaves it for later if it is not yet known to end inside its paragraph.
func (s *inlineScanner) next(stop int, limits inlineLimits) (c construct, ok bool) {
	for s.pos < stop {
		s.pos = min(stop,
			s.backtick.next(s.src, "`", s.pos),
			s.angle.next(s.src, "<", s.pos),
			s.leftBracket.next(s.src, "[", s.pos),
			s.rightBracket.next(s.src, "]", s.pos))
		if s.pos == stop {
			break
		}
		mark := s.src[s.pos]
		markEnd := s.pos + 1
		switch {
		case isEscaped(s.src, s.pos), limits.onlyCode && mark != '`': // the mark is plain text
		case mark == '`':
			c, ok = s.codeSpan(s.pos, limits.paragraph)
			markEnd = runEnd(s.src, s.pos)
		case mark == '<':
			c, ok = s.html(s.pos, limits)
		case mark == '[':
			s.brackets = append(s.brackets, s.pos)
		default:
			c, ok = s.closeBracket(s.pos, limits.paragraph)
		}
		if ok {
			break
		}
		s.pos = markEnd
	}
	return c, ok
}

// accept records the construct that next has returned, and moves past it.
func (s *inlineScanner) accept(c construct) {
	if s.src[s.pos] == ']' {
		s.brackets = s.brackets[:len(s.brackets)-1]
	}
	s.forgetAfter(c.start) // an image hides its text, and with it any code span in that text
	if !c.empty() {
		s.found = append(s.found, c.hidden)
	}
	s.pos = c.next
}

// forgetAfter forgets the hidden text that ends after pos.
func (s *inlineScanner) forgetAfter(pos int) {
	for n := len(s.found); n > 0 && s.found[n-1].end > pos; n-- {
		s.found = s.found[:n-1]
	}
}

// finish hides the label of each "[text][label]", and all of each "![text]", whose label is
// defined. It returns all the hidden text and the definitions that are used, each in order.
func (s *inlineScanner) finish() (list []hidden, used []definition) {
	for _, ref := range s.references {
		if d, ok := s.definitions[linkLabelKey(ref.label.of(s.src))]; ok {
			s.found = append(s.found, hidden{ref.hides, hiddenMarkup})
			used = append(used, d)
		}
	}
	if len(used) == 0 {
		return s.found, nil
	}
	sortByStart(used)
	sortByStart(s.found)
	// An image's text may hold hidden text of its own, so cut off what overlaps.
	list = s.found[:0]
	end := 0
	for _, h := range s.found {
		h.start = max(h.start, end)
		if !h.empty() {
			list = append(list, h)
			end = h.end
		}
	}
	return list, slices.Compact(used)
}

// codeSpan reads the code span, if any, whose backticks open at start and which ends by limit. It
// is closed by the next run of just as many backticks.
func (s *inlineScanner) codeSpan(start, limit int) (construct, bool) {
	from := runEnd(s.src, start)
	length := from - start
	closer := nextRun(s.src[:limit], from, '`')
	if !closer.empty() && closer.end-closer.start != length {
		closer = s.runOf(length, from)
	}
	return codeAt(extent{start, closer.end}), !closer.empty() && closer.end <= limit
}

// runOf returns the first run of exactly that many backticks from pos on, if any. It lists all
// the runs when it is first called, so that no opener searches the text again.
func (s *inlineScanner) runOf(length, pos int) extent {
	if s.runs == nil {
		s.runs = map[int][]extent{}
		for run := nextRun(s.src, 0, '`'); !run.empty(); run = nextRun(s.src, run.end, '`') {
			n := run.end - run.start
			s.runs[n] = append(s.runs[n], run)
		}
	}
	if later := endingAfter(s.runs[length], pos); len(later) > 0 {
		return later[0]
	}
	return extent{}
}

// This part reads the HTML in Markdown: comments, tags and the elements that hold code.

const (
	commentOpen  = "<!--"
	commentClose = "-->"
)

// A rawHTML is a kind of HTML, such as a comment, that is no tag and ends at a fixed closer.
type rawHTML struct {
	opener, closer string
	kind           hiddenKind
}

// rawHTMLKinds are tried in order, since "<!" starts two of the others.
var rawHTMLKinds = [...]rawHTML{
	{commentOpen, commentClose, hiddenComment},
	{"<?", "?>", hiddenComment},
	{"<![CDATA[", "]]>", hiddenMarkup},
	{"<!", ">", hiddenMarkup},
}

// codeElements hold code, which is hidden like a code span.
var codeElements = [...]string{"pre", "code", "tt"}

// containerTags hold the text below them until they are closed.
var containerTags = [...]string{"details", "blockquote"}

var (
	// blockTags open an HTML block whatever follows them.
	blockTags = words(`details, summary, div, p, blockquote, table, thead, tbody, tr, td, th, ul, ol,
		li, dl, dt, dd, hr, h1, h2, h3, h4, h5, h6, center, section`)
	// strikeTags strike their text out.
	strikeTags = words("del, s, strike")
	// separatorTags only set text apart.
	separatorTags = words("br, hr")
	// smallPrintTags open the remarks and links that a bot puts below its summary.
	smallPrintTags = words("sup, sub, small, a")
)

// html reads the construct, if any, whose "<" is at start.
func (s *inlineScanner) html(start int, limits inlineLimits) (construct, bool) {
	if raw := rawHTMLKind(s.src[start:]); raw >= 0 {
		return s.rawHTML(raw, start, limits)
	}
	t, ok := parseTag(s.src[:limits.paragraph], start)
	if !ok {
		return construct{}, false
	}
	for i, name := range codeElements {
		if equalFold(t.name, name) && !t.closing {
			return s.codeElement(i, t.extent, limits), true
		}
	}
	attributes := hidden{t.attributes, hiddenMarkup}
	return construct{hidden: attributes, next: t.end, runsOn: start == limits.lineStart}, true
}

// rawHTMLKind returns the index in rawHTMLKinds of the kind that s opens, or -1. The "<?>" of a
// type like "List<?>" opens none.
func rawHTMLKind(s string) int {
	if !isAnyAt("!?", s, 1) || strings.HasPrefix(s, "<?>") {
		return -1
	}
	for i, raw := range rawHTMLKinds {
		rest, ok := strings.CutPrefix(s, raw.opener)
		if ok && (raw.opener != "<!" || letter.at(rest, 0)) {
			return i
		}
	}
	return -1
}

// rawHTML reads the comment or the like that opens at start, which is of rawHTMLKinds[i]. If it
// opens a line, it runs to its closer, or else to the end of the text. In mid-line it is plain text
// unless its paragraph has the closer.
func (s *inlineScanner) rawHTML(i, start int, limits inlineLimits) (construct, bool) {
	raw := &rawHTMLKinds[i]
	isComment := raw.opener == commentOpen
	opensLine := start == limits.lineStart
	runsOn := opensLine || limits.inHTML && isComment
	// A comment's own hyphens can close it, as in "<!-->".
	end := s.closers[i].next(s.src, raw.closer, start+len("<!")) + len(raw.closer)
	lacks := ""
	switch {
	case opensLine && end > limits.runOn:
		end = len(s.src)
		lacks = raw.closer
	case end > limits.runOn, end > limits.paragraph && !runsOn:
		return construct{}, false
	case !runsOn && !isComment:
		// A browser ends it at the first ">", which keeps the words of "List<? a> or Set<?>" live.
		end = start + strings.IndexByte(s.src[start:], '>') + 1
	}
	return construct{hidden{extent{start, end}, raw.kind}, end, runsOn, lacks}, true
}

// codeElement reads an element of codeElements[i], whose opening tag is at open. If it is never
// closed, it hides the rest of the text only if it opens its line. In a sentence like "use a
// <pre> here" it hides no more than the paragraph.
func (s *inlineScanner) codeElement(i int, open extent, limits inlineLimits) construct {
	if s.unclosed[i] < limits.runOn {
		if end := s.elementEnd(codeElements[i], open.end, limits.runOn); end > 0 {
			c := codeAt(extent{open.start, end})
			c.runsOn = true
			return c
		}
		s.unclosed[i] = limits.runOn
	}
	if open.start != limits.lineStart {
		return codeAt(extent{open.start, limits.paragraph})
	}
	c := codeAt(extent{open.start, len(s.src)})
	c.runsOn = true
	c.lacks = "</" + codeElements[i] + ">"
	return c
}

// elementEnd returns the end of the closing tag of the element that is open at pos, allowing for
// elements of the same name inside it. If too few closing tags stand before limit, it returns the
// end of the last one, or 0.
func (s *inlineScanner) elementEnd(name string, pos, limit int) (end int) {
	src := s.src[:limit]
	var angle finder
	for depth := 1; depth > 0 && pos < limit; {
		at := angle.next(src, "<", pos)
		pos = at + 1
		if strings.HasPrefix(src[at:], commentOpen) { // a tag in a comment closes nothing
			if closer := s.closers[0].next(s.src, commentClose, pos); closer < limit {
				pos = closer
			}
		}
		t, ok := parseTag(src, at)
		if !ok {
			continue
		}
		pos = t.end
		if !equalFold(t.name, name) {
			continue
		}
		if t.closing {
			depth--
			end = t.end
		} else {
			depth++
		}
	}
	return end
}

// A tag is an HTML tag, like `<a href="URL">` or "</a>".
type tag struct {
	extent
	name       string
	closing    bool
	attributes extent // from after the first white space behind the name
}

// tagStart reads the "<name" or "</name" at pos, with which every tag starts. The extent of the
// result ends after the name, and the name is "" if there is none.
func tagStart(s string, pos int) tag {
	start := pos + len("<")
	closing := slash.at(s, start)
	if closing {
		start++
	}
	if byteAt(s, pos) != '<' || !letter.at(s, start) {
		return tag{}
	}
	end := (alnum | hyphen).skip(s, start)
	return tag{extent: extent{pos, end}, name: s[start:end], closing: closing}
}

// parseTag parses the whole tag whose "<" is at start, by CommonMark's grammar. Trying it at
// every "<" of a text takes linear time, because a "<" outside quotes ends each try.
func parseTag(s string, start int) (tag, bool) {
	t := tagStart(s, start)
	if t.name == "" {
		return t, false
	}
	t.attributes = extent{t.end + 1, t.end} // empty until an attribute moves its end
	for !t.closing && space.at(s, t.attributes.end) {
		_, _, end := parseAttribute(s, t.attributes.end)
		if end == 0 {
			break
		}
		t.attributes.end = end
	}
	pos := space.skip(s, t.attributes.end)
	if slash.at(s, pos) {
		pos++
	}
	t.end = pos + 1
	return t, byteAt(s, pos) == '>' && !hasBlankLine(t.of(s))
}

// parseAttribute parses an attribute like `href="URL"` after the white space at pos. The end is 0
// if there is none.
func parseAttribute(s string, pos int) (name string, value extent, end int) {
	start := space.skip(s, pos)
	if !(letter | underscore | colon).at(s, start) {
		return "", value, 0
	}
	end = (wordChar | hyphen | dot | colon).skip(s, start)
	name = s[start:end]
	pos = space.skip(s, end)
	if byteAt(s, pos) != '=' {
		return name, value, end
	}
	pos = space.skip(s, pos+1)
	if isAnyAt(`"'`, s, pos) {
		if length := strings.IndexByte(s[pos+1:], s[pos]); length >= 0 {
			return name, extent{pos + 1, pos + 1 + length}, pos + length + 2
		}
	} else if length := strings.IndexAny(s[pos:], " \t\n\"'=<>`"); length > 0 {
		return name, extent{pos, pos + length}, pos + length
	}
	return "", value, 0
}

// attribute returns the value of t's attribute with that name, if any.
func (t *tag) attribute(s, wanted string) extent {
	for pos := t.attributes.start - 1; pos > 0 && pos < t.attributes.end; {
		name, value, end := parseAttribute(s, pos)
		if equalFold(name, wanted) {
			return value
		}
		pos = end
	}
	return extent{}
}

// scanTag returns the name of the tag whose "<" is at pos, or "" if there is none. Unlike parseTag
// it does not read the attributes, and so works on live text, where they are masked.
func scanTag(s string, pos int) (name string, closing bool) {
	t := tagStart(s, pos)
	if !isAnyAt("> \t\n", s, t.end) || isEscaped(s, pos) {
		return "", false
	}
	return t.name, t.closing
}

// tagsIn yields the tags that scanTag finds at e in live text. The extent of each is its "<".
func tagsIn(live string, e extent) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		text := live[:e.end]
		for run := nextRun(text, e.start, '<'); !run.empty(); run = nextRun(text, run.end, '<') {
			run.start = run.end - 1 // only the last "<" of "<<b>" opens a tag
			name, closing := scanTag(live, run.start)
			if name != "" && !yield(tag{extent: run, name: name, closing: closing}) {
				return
			}
		}
	}
}

// detailsOpened returns how many more <details> a line of live text opens than it closes.
func detailsOpened(line string) (n int) {
	for t := range tagsIn(line, extent{0, len(line)}) {
		if !equalFold(t.name, "details") {
			continue
		}
		if t.closing {
			n--
		} else {
			n++
		}
	}
	return n
}

// summaryOf returns the live text that follows the "<summary>" of the <details> at pos, or "" if
// there is none nearby. It is cut off at a fixed length, and not at the "</summary>".
func summaryOf(d *document, pos int) string {
	const longest = 200 // bytes
	_, summary, _ := strings.Cut(d.live[pos:min(pos+longest, len(d.live))], "<summary>")
	return space.trimLeft(summary)
}

// showsWords reports whether the text at e shows a letter or a digit. Its tags, its images and
// entities like "&nbsp;" show none.
func showsWords(d *document, e extent) bool {
	markupEnd := 0
	for i, r := range e.of(d.live) {
		pos := e.start + i
		if pos < markupEnd {
			continue
		}
		switch {
		case r == '<':
			if t, ok := parseTag(d.text[:e.end], pos); ok {
				markupEnd = t.end
			}
		case r == '&':
			if end := (alnum | sigil).skip(d.live, pos+1); byteAt(d.live, end) == ';' {
				markupEnd = end
			}
		case !isPunctuation(r):
			return true
		}
	}
	return false
}

// opensHTMLBlock reports whether a forge takes line, and those down to the next blank line, for
// HTML. A block's tag like "<div>" has that effect, as has any tag that is alone on a paragraph's
// first line.
func opensHTMLBlock(line string, inParagraph bool) bool {
	t, ok := parseTag(line, 0)
	isAlone := ok && endsLine(line, t.end)
	return blockTags.has(t.name) || isAlone && !inParagraph
}

// This part reads Markdown's links, images and link definitions.

// closeBracket reads the link or image, if any, whose text ends at the "]" at pos. With no "(URL)"
// after the bracket it reports none, but notes a possible reference for finish.
func (s *inlineScanner) closeBracket(pos, limit int) (construct, bool) {
	if len(s.brackets) == 0 {
		return construct{}, false
	}
	open := s.brackets[len(s.brackets)-1]
	isImage := byteAt(s.src, open-1) == '!' && !isEscaped(s.src, open-1)
	if target, end := parseLinkTarget(s.src[:limit], pos+1); end > 0 {
		if isImage {
			target = extent{open - 1, end}
		}
		return construct{hidden: hidden{target, hiddenMarkup}, next: end}, true
	}
	s.brackets = s.brackets[:len(s.brackets)-1]
	if s.definitions == nil {
		return construct{}, false
	}
	// It may be a reference, which finish looks up when all the definitions are known.
	label := parseLinkLabel(s.src[:limit], pos+1)
	ref := reference{label: label, hides: label}
	if label.empty() {
		ref.label = parseLinkLabel(s.src[:pos+1], open)
	}
	if isImage {
		ref.hides = extent{open - 1, max(pos, label.end) + 1}
	}
	s.references = append(s.references, ref)
	return construct{}, false
}

// A reference is a "[text]", "[text][label]" or "![text]", which is a link or an image only if its
// label is defined somewhere. The word is CommonMark's, and has nothing to do with a Ref.
type reference struct {
	label extent
	hides extent // what is hidden if the label is defined
}

// parseLinkTarget parses `(url "title")` at pos, and returns the part inside the parentheses. The
// end is 0 if there is none.
func parseLinkTarget(s string, pos int) (inside extent, end int) {
	if byteAt(s, pos) != '(' {
		return inside, 0
	}
	inside.start = space.skip(s, pos+1)
	inside.end = destinationEnd(s, inside.start)
	if titleStart := space.skip(s, inside.end); titleStart > inside.end {
		inside.end = max(inside.end, linkTitleEnd(s, titleStart))
	}
	end = space.skip(s, inside.end)
	if byteAt(s, end) != ')' {
		return inside, 0
	}
	return inside, end + 1
}

// destinationEnd returns the end of the link's URL at start, which may be in "<>", or else start.
func destinationEnd(s string, start int) int {
	if byteAt(s, start) == '<' {
		if n := strings.IndexAny(s[start+1:], "<>\n"); n >= 0 && s[start+1+n] == '>' {
			return start + n + 2
		}
		return start
	}
	const maxParens = 32 // GitHub's own limit, which keeps the search linear
	pos := start
	parens := 0
	for ; pos < len(s) && s[pos] > ' ' && parens <= maxParens; pos++ {
		switch s[pos] {
		case '\\':
			if isGraphic(byteAt(s, pos+1)) {
				pos++
			}
		case '(':
			parens++
		case ')':
			if parens == 0 {
				return pos
			}
			parens--
		}
	}
	if parens > 0 {
		return start
	}
	return pos
}

// linkTitleEnd returns the end of the title in quotes or parentheses at start, or 0.
func linkTitleEnd(s string, start int) int {
	const openers, closers = `"'(`, `"')`
	kind := strings.IndexByte(openers, byteAt(s, start))
	if kind < 0 {
		return 0
	}
	for pos := start + 1; pos < len(s); pos++ {
		switch c := s[pos]; {
		case c == '\\' && isGraphic(byteAt(s, pos+1)):
			pos++
		case c == closers[kind]:
			return pos + 1
		case c == openers[kind], c == '\n' && endsLine(s, pos+1):
			return 0
		}
	}
	return 0
}

// parseLinkLabel returns the inside of the link's "[label]" at pos, if any.
func parseLinkLabel(s string, pos int) extent {
	const longest = 999 // CommonMark's limit
	if byteAt(s, pos) != '[' {
		return extent{}
	}
	for end := pos + 1; end < min(len(s), pos+longest+2) && s[end] != '['; end++ {
		if s[end] == ']' {
			return extent{pos + 1, end}
		}
		if s[end] == '\\' {
			end++
		}
	}
	return extent{}
}

// A definition is a link definition, like "[label]: URL".
type definition struct {
	extent
	label, url extent
}

// hideDefinition records the link definition at start as hidden and moves past it. It reports
// whether there is one.
func (s *inlineScanner) hideDefinition(start int) bool {
	if s.definitions == nil {
		return false
	}
	d, ok := parseDefinition(s.src, start)
	if !ok {
		return false
	}
	if key := linkLabelKey(d.label.of(s.src)); s.definitions[key].empty() { // the first one counts
		s.definitions[key] = d
	}
	s.found = append(s.found, hidden{d.extent, hiddenComment})
	s.pos = d.end
	return true
}

// parseDefinition parses a link definition, `[label]: url "title"`, at start. Nothing may follow
// it on its last line. "[^1]: text" is a footnote, and no definition.
func parseDefinition(s string, start int) (d definition, ok bool) {
	label := parseLinkLabel(s, start)
	if space.all(label.of(s)) || !colon.at(s, label.end+1) || s[label.start] == '^' {
		return d, false
	}
	urlStart := space.skip(s, label.end+len("]:"))
	end := destinationEnd(s, urlStart)
	if end == urlStart || hasBlankLine(s[start:urlStart]) {
		return d, false
	}
	d = definition{label: label, url: extent{urlStart, end}}
	if titleStart := space.skip(s, end); titleStart > end && !hasBlankLine(s[end:titleStart]) {
		if titleEnd := linkTitleEnd(s, titleStart); titleEnd > 0 && endsLine(s, titleEnd) {
			end = titleEnd
		}
	}
	d.extent = extent{start, blank.skip(s, end)}
	return d, endsLine(s, end)
}

// linkLabelKey returns what is the same in all the spellings of a label.
func linkLabelKey(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(label), " "))
}
