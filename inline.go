package prmeta

import (
	"slices"
	"strings"
)

const (
	commentOpen  = "<!--"
	commentClose = "-->"
)

// A rawHTML is a kind of HTML that ends at a fixed closer.
type rawHTML struct {
	open, shut string
	isComment  bool // it is left out of prose too
}

// rawHTMLKinds are tried in order.
var rawHTMLKinds = [...]rawHTML{
	{commentOpen, commentClose, true},
	{"<?", "?>", true},
	{"<![CDATA[", "]]>", false},
	{"<!", ">", false},
}

// containerTags hold the text below them until they are closed.
var containerTags = [...]string{"details", "blockquote"}

// codeElements hold code.
var codeElements = [...]string{"pre", "code", "tt"}

var (
	// blockTags open an HTML block whatever follows them.
	blockTags = words(`details, summary, div, p, blockquote, table, thead, tbody, tr, td, th, ul, ol,
		li, dl, dt, dd, hr, h1, h2, h3, h4, h5, h6, center, section`)
	// layoutTags mean nothing in plain text.
	layoutTags     = words("details, summary, div, p, br, hr, center, b, strong, i, em, sub, sup, small, img, video")
	unnamedImages  = words("image, img, screenshot") // the texts that editors give an image
	strikeTags     = words("del, s, strike")
	separatorTags  = words("br, hr")
	smallPrintTags = words("sup, sub, small, a")
)

// A hidden is text that fires nothing.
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

// An inlineScanner finds the hidden text of src, from left to right, in linear time.
type inlineScanner struct {
	src      string
	pos      int // what is before it has been read
	found    []hidden
	brackets []int // the offsets of the open "["

	tick, angle, open, shut finder
	closers                 [len(rawHTMLKinds)]finder
	unclosed                [len(codeElements)]int // how far each is known to have no closing tag
	runs                    map[int][]int          // the offsets of the runs of backticks, by length

	defines     bool                  // src may hold a link definition
	definitions map[string]definition // by linkLabelKey
	references  []reference
}

// A construct is a piece of inline syntax. It may hide nothing, as "<b>" does.
type construct struct {
	hidden
	next   int  // where it ends
	runsOn bool // it may go on past the end of its paragraph
	// lacks is the closer that it needs and does not have. It then hides the rest.
	lacks string
}

// A reach says how far a construct may go.
type inlineLimits struct {
	paragraph int
	runOn     int  // for one that runs on
	lineStart int  // where the line's own text starts; a construct there is an HTML block
	inHTML    bool // the line is in an HTML block, where only a browser reads comments
}

// next returns the first construct that starts before stop, without taking it.
func (s *inlineScanner) next(stop int, r inlineLimits) (c construct, ok bool) {
	for s.pos < stop {
		at := min(s.tick.next(s.src, "`", s.pos), s.angle.next(s.src, "<", s.pos),
			s.open.next(s.src, "[", s.pos), s.shut.next(s.src, "]", s.pos))
		if s.pos = min(at, stop); at >= stop {
			break
		}
		switch mark := s.src[at]; {
		case isEscaped(s.src, at):
		case mark == '`':
			c, ok = s.codeSpan(at, r.paragraph)
			at = runEnd(s.src, at) - 1
		case mark == '<':
			c, ok = s.html(at, r)
		case mark == '[':
			s.brackets = append(s.brackets, at)
		default:
			c, ok = s.closeBracket(at, r.paragraph)
		}
		if ok {
			return c, true
		}
		s.pos = at + 1
	}
	return c, false
}

// take records the construct that next has returned, and moves past it.
func (s *inlineScanner) take(c construct) {
	if s.src[s.pos] == ']' {
		s.brackets = s.brackets[:len(s.brackets)-1]
	}
	s.dropFrom(c.start) // in an image's text
	if !c.empty() {
		s.found = append(s.found, c.hidden)
	}
	s.pos = c.next
}

// dropFrom forgets the hidden text that ends after pos.
func (s *inlineScanner) dropFrom(pos int) {
	for n := len(s.found); n > 0 && s.found[n-1].end > pos; n-- {
		s.found = s.found[:n-1]
	}
}

// finishParagraph takes what is left of the paragraph that ends at end.
func (s *inlineScanner) finishParagraph(end int) {
	r := inlineLimits{paragraph: end, runOn: end, lineStart: -1}
	for c, ok := s.next(end, r); ok; c, ok = s.next(end, r) {
		s.take(c)
	}
	s.brackets = s.brackets[:0]
}

// takeCodeSpans takes those of e, which is a title: it has no other Markdown.
func (s *inlineScanner) takeCodeSpans(e extent) {
	for at := s.tick.next(s.src, "`", e.start); at < e.end; at = s.tick.next(s.src, "`", s.pos) {
		if s.pos = at + 1; isEscaped(s.src, at) {
			continue
		}
		if c, ok := s.codeSpan(at, e.end); ok {
			s.found, s.pos = append(s.found, c.hidden), c.next
		} else {
			s.pos = runEnd(s.src, at)
		}
	}
	s.pos = e.end
}

// hiding returns a construct that hides all of itself.
func hiding(e extent, kind hiddenKind) construct {
	return construct{hidden: hidden{e, kind}, next: e.end}
}

// codeSpan reads the code span, if any, that opens at start and ends by limit.
func (s *inlineScanner) codeSpan(start, limit int) (construct, bool) {
	from := runEnd(s.src, start)
	length, closer := from-start, nextRun(s.src[:limit], from, '`')
	if !closer.empty() && closer.end-closer.start != length {
		closer = s.runOf(length, from)
	}
	return hiding(extent{start, closer.end}, hiddenCode), !closer.empty() && closer.end <= limit
}

// runOf returns the first run of exactly that many backticks from pos on, if any.
func (s *inlineScanner) runOf(length, pos int) extent {
	if s.runs == nil {
		s.runs = map[int][]int{}
		for run := nextRun(s.src, 0, '`'); !run.empty(); run = nextRun(s.src, run.end, '`') {
			s.runs[run.end-run.start] = append(s.runs[run.end-run.start], run.start)
		}
	}
	starts := s.runs[length]
	if i, _ := slices.BinarySearch(starts, pos); i < len(starts) {
		return extent{starts[i], starts[i] + length}
	}
	return extent{}
}

// html reads the construct, if any, whose "<" is at start.
func (s *inlineScanner) html(start int, r inlineLimits) (construct, bool) {
	if raw := rawHTMLKind(s.src[start:]); raw >= 0 {
		return s.raw(raw, start, r)
	}
	t, ok := parseTag(s.src[:r.paragraph], start)
	if !ok {
		return construct{}, false
	}
	for i, name := range codeElements {
		if equalFold(t.name, name) && !t.closing {
			return s.codeElement(i, t.extent, r), true
		}
	}
	attributes := hidden{t.attributes, hiddenMarkup}
	return construct{hidden: attributes, next: t.end, runsOn: start == r.lineStart}, true
}

func (s *inlineScanner) raw(i, start int, r inlineLimits) (construct, bool) {
	raw := &rawHTMLKinds[i]
	// A comment's own hyphens can close it, as in "<!-->".
	end := s.closers[i].next(s.src, raw.shut, start+len("<!")) + len(raw.shut)
	c := hiding(extent{start, end}, hiddenMarkup)
	if raw.isComment {
		c.kind = hiddenComment
	}
	c.runsOn = start == r.lineStart || r.inHTML && raw.open == commentOpen
	switch {
	case c.runsOn && end <= r.runOn:
	case start == r.lineStart:
		c.end, c.next, c.lacks = len(s.src), len(s.src), raw.shut
	case end > r.paragraph:
		return c, false
	case raw.open != commentOpen:
		// A browser ends it sooner, which spares the prose between two type parameters.
		c.end = start + strings.IndexByte(s.src[start:], '>') + 1
		c.next = c.end
	}
	return c, true
}

// codeElement reads the i'th of codeElements, whose opening tag is open. Unless it
// opens its line, one that is never closed is mostly prose about the tag, and hides
// no more than its paragraph.
func (s *inlineScanner) codeElement(i int, open extent, r inlineLimits) construct {
	end := 0
	if s.unclosed[i] < r.runOn {
		end = s.elementEnd(codeElements[i], open.end, r.runOn)
	}
	c := hiding(extent{open.start, end}, hiddenCode)
	if c.runsOn = end > 0; c.runsOn {
		return c
	}
	s.unclosed[i] = max(s.unclosed[i], r.runOn)
	if c.end = r.paragraph; open.start == r.lineStart {
		c.end, c.runsOn, c.lacks = len(s.src), true, "</"+codeElements[i]+">"
	}
	c.next = c.end
	return c
}

// elementEnd returns the end of the closing tag of the element that is open at pos.
// If there are too few before limit it is the last one's, and with none it is 0.
func (s *inlineScanner) elementEnd(name string, pos, limit int) (end int) {
	src := s.src[:limit]
	var angle finder
	for depth := 1; depth > 0 && pos < limit; {
		at := angle.next(src, "<", pos)
		pos = at + 1
		if strings.HasPrefix(src[at:], commentOpen) {
			if shut := s.closers[0].next(s.src, commentClose, pos); shut < limit {
				pos = shut
			}
		} else if t, ok := parseTag(src, at); ok {
			if pos = t.end; equalFold(t.name, name) && t.closing {
				depth, end = depth-1, t.end
			} else if equalFold(t.name, name) {
				depth++
			}
		}
	}
	return end
}

// A reference is a "[text]", "[text][label]" or "![text]", which is a link or an image
// only if its label is defined somewhere.
type reference struct{ label, hides extent }

// closeBracket reads the link or image, if any, whose text ends at the "]" at pos.
func (s *inlineScanner) closeBracket(pos, limit int) (construct, bool) {
	if len(s.brackets) == 0 {
		return construct{}, false
	}
	open := s.brackets[len(s.brackets)-1]
	isImage := byteAt(s.src, open-1) == '!' && !isEscaped(s.src, open-1)
	switch target, end := parseLinkTarget(s.src[:limit], pos+1); {
	case end > 0 && isImage:
		return hiding(extent{open - 1, end}, hiddenMarkup), true
	case end > 0:
		return construct{hidden: hidden{target, hiddenMarkup}, next: end}, true
	}
	if s.brackets = s.brackets[:len(s.brackets)-1]; s.defines {
		s.addReference(open, pos, isImage, parseLinkLabel(s.src[:limit], pos+1))
	}
	return construct{}, false
}

func (s *inlineScanner) addReference(open, shut int, isImage bool, label extent) {
	ref := reference{label: label, hides: label}
	if label.empty() {
		ref.label = parseLinkLabel(s.src[:shut+1], open)
	}
	if isImage {
		ref.hides = extent{open - 1, max(shut, label.end) + 1}
	}
	s.references = append(s.references, ref)
}

// takeDefinition takes the link definition, if any, at start.
func (s *inlineScanner) takeDefinition(start int) bool {
	if !s.defines {
		return false
	}
	d, ok := parseDefinition(s.src, start)
	if !ok {
		return false
	}
	if s.definitions == nil {
		s.definitions = map[string]definition{}
	}
	if key := linkLabelKey(d.label.of(s.src)); s.definitions[key].empty() { // the first counts
		s.definitions[key] = d
	}
	s.found, s.pos = append(s.found, hidden{d.extent, hiddenComment}), d.end
	return true
}

// finish returns all the hidden text and the definitions that links use, in order.
func (s *inlineScanner) finish() (list []hidden, used []definition) {
	for _, ref := range s.references {
		if d, ok := s.definitions[linkLabelKey(ref.label.of(s.src))]; ok {
			s.found, used = append(s.found, hidden{ref.hides, hiddenMarkup}), append(used, d)
		}
	}
	if len(used) == 0 {
		return s.found, nil
	}
	sortByStart(used)
	sortByStart(s.found)
	list, end := s.found[:0], 0
	for _, h := range s.found {
		if h.start = max(h.start, end); !h.empty() {
			list, end = append(list, h), h.end
		}
	}
	return list, slices.Compact(used)
}

// dropComments returns s, which is no Markdown, without the closed comments outside
// its code spans.
func dropComments(s string) string {
	if !strings.Contains(s, commentOpen) {
		return s
	}
	scanner := inlineScanner{src: s}
	scanner.finishParagraph(len(s))
	var b strings.Builder
	kept := 0
	for _, h := range scanner.found {
		if strings.HasPrefix(h.of(s), commentOpen) {
			b.WriteString(s[kept:h.start])
			kept = h.end
		}
	}
	return b.String() + s[kept:]
}

// The fillers are long enough to mask most things in one copy.
var commentFiller, codeFiller = strings.Repeat(" ", 1024), strings.Repeat("`", 1024)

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

// rawHTMLKind returns the index in rawHTMLKinds of the one that s opens, or -1.
func rawHTMLKind(s string) int {
	if !isAnyAt("!?", s, 1) || strings.HasPrefix(s, "<?>") {
		return -1
	}
	for i, raw := range rawHTMLKinds {
		if rest, ok := strings.CutPrefix(s, raw.open); ok && (raw.open != "<!" || letter.at(rest, 0)) {
			return i
		}
	}
	return -1
}

// scanTag reads the name of the HTML tag whose "<" is at pos. It is "" if there
// is no tag.
func scanTag(s string, pos int) (name string, closing bool) {
	rest, closing := strings.CutPrefix(s[pos+1:], "/")
	name = letter.prefix(rest)
	if !isAnyAt("> \t\n", rest, len(name)) || isEscaped(s, pos) {
		return "", false
	}
	return name, closing
}

// A tag is an HTML tag, as CommonMark has it.
type tag struct {
	extent
	name       string
	closing    bool
	attributes extent // after the white space that ends the name
}

// parseTag parses the tag whose "<" is at start. Searches from one "<" after
// another stay linear, because a "<" outside quotes ends each.
func parseTag(s string, start int) (t tag, ok bool) {
	name := start + 1
	if t.closing = byteAt(s, name) == '/'; t.closing {
		name++
	}
	if !letter.at(s, name) {
		return t, false
	}
	pos := (alnum | hyphen).skip(s, name)
	t.name, t.attributes.start = s[name:pos], pos+1
	for !t.closing && space.at(s, pos) {
		_, _, end := parseAttribute(s, pos)
		if end == 0 {
			break
		}
		pos = end
	}
	t.attributes.end = pos
	if pos = space.skip(s, pos); byteAt(s, pos) == '/' {
		pos++
	}
	t.extent = extent{start, pos + 1}
	return t, byteAt(s, pos) == '>' && !hasBlankLine(t.of(s))
}

// parseAttribute parses the attribute after the white space at pos. The end is 0 if
// there is none.
func parseAttribute(s string, pos int) (name string, value extent, end int) {
	start := space.skip(s, pos)
	if !(letter | underscore | colon).at(s, start) {
		return "", value, 0
	}
	end = (wordChar | hyphen | dot | colon).skip(s, start)
	name, pos = s[start:end], space.skip(s, end)
	if byteAt(s, pos) != '=' {
		return name, value, end
	}
	pos = space.skip(s, pos+1)
	if c := byteAt(s, pos); c == '"' || c == '\'' {
		length := strings.IndexByte(s[pos+1:], c)
		if length < 0 {
			return "", value, 0
		}
		return name, extent{pos + 1, pos + 1 + length}, pos + length + 2
	}
	length := strings.IndexAny(s[pos:], " \t\n\"'=<>`")
	if length <= 0 {
		return "", value, 0
	}
	return name, extent{pos, pos + length}, pos + length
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

// opensHTMLBlock reports whether a forge takes line, and those down to a blank one,
// for HTML.
func opensHTMLBlock(line string, inParagraph bool) bool {
	t, whole := parseTag(line, 0)
	isAlone := whole && endsLine(line, t.end)
	return blockTags.has(t.name) || isAlone && !inParagraph
}

// detailsOpened returns how many more <details> line opens than it closes.
func detailsOpened(line string) (n int) {
	var angle finder
	for at := angle.next(line, "<", 0); at < len(line); at = angle.next(line, "<", at+1) {
		if name, closing := scanTag(line, at); equalFold(name, "details") && closing {
			n--
		} else if equalFold(name, "details") {
			n++
		}
	}
	return n
}

// parseLinkTarget parses `(url "title")` at pos, and returns the part inside the
// parentheses. The end is 0 if there is none.
func parseLinkTarget(s string, pos int) (inside extent, end int) {
	if byteAt(s, pos) != '(' {
		return inside, 0
	}
	inside.start = space.skip(s, pos+1)
	inside.end = destinationEnd(s, inside.start)
	if title := space.skip(s, inside.end); title > inside.end {
		inside.end = max(inside.end, linkTitleEnd(s, title))
	}
	if end = space.skip(s, inside.end); byteAt(s, end) != ')' {
		return inside, 0
	}
	return inside, end + 1
}

// destinationEnd returns the end of the link's URL at start, or start.
func destinationEnd(s string, start int) int {
	if byteAt(s, start) == '<' {
		if n := strings.IndexAny(s[start+1:], "<>\n"); n >= 0 && s[start+1+n] == '>' {
			return start + n + 2
		}
		return start
	}
	const maxParens = 32 // as in GitHub's parser, which keeps the search linear
	pos, parens := start, 0
	for ; pos < len(s) && s[pos] > ' ' && parens <= maxParens; pos++ {
		switch c := s[pos]; {
		case c == '\\' && isGraphic(byteAt(s, pos+1)):
			pos++
		case c == '(':
			parens++
		case c == ')' && parens == 0:
			return pos
		case c == ')':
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
	kind := strings.IndexByte(`"'(`, byteAt(s, start))
	for pos := start + 1; kind >= 0 && pos < len(s); pos++ {
		switch c := s[pos]; {
		case c == '\\' && isGraphic(byteAt(s, pos+1)):
			pos++
		case c == `"')`[kind]:
			return pos + 1
		case c == s[start], c == '\n' && endsLine(s, pos+1):
			return 0
		}
	}
	return 0
}

const maxLinkLabel = 999 // CommonMark's

// parseLinkLabel returns the inside of the link's "[label]" at pos, if any.
func parseLinkLabel(s string, pos int) extent {
	for end := pos + 1; byteAt(s, pos) == '[' && end < min(len(s), pos+maxLinkLabel+2); end++ {
		switch s[end] {
		case '\\':
			end++
		case '[':
			return extent{}
		case ']':
			return extent{pos + 1, end}
		}
	}
	return extent{}
}

// A definition is a link definition.
type definition struct {
	extent
	label, url extent
}

// parseDefinition parses a link definition, `[label]: url "title"`, at start. It
// ends with its last line. "[^1]: text" is a footnote.
func parseDefinition(s string, start int) (d definition, ok bool) {
	label := parseLinkLabel(s, start)
	if space.all(label.of(s)) || byteAt(s, label.end+1) != ':' || s[label.start] == '^' {
		return d, false
	}
	url := space.skip(s, label.end+len("]:"))
	end := destinationEnd(s, url)
	if d.label, d.url = label, (extent{url, end}); end == url || hasBlankLine(s[start:url]) {
		return d, false
	}
	if title := space.skip(s, end); title > end && !hasBlankLine(s[end:title]) {
		if titleEnd := linkTitleEnd(s, title); titleEnd > 0 && endsLine(s, titleEnd) {
			end = titleEnd
		}
	}
	d.extent = extent{start, blank.skip(s, end)}
	return d, endsLine(s, end)
}

func linkLabelKey(label string) string {
	return strings.ToLower(strings.Join(strings.Fields(label), " "))
}
