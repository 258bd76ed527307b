package prmeta

import (
	"iter"
	"strings"
)

// This file reads the HTML in Markdown: comments, tags and the elements that hold code.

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

// rawHTML reads the comment or the like that opens at start, which is of rawHTMLKinds[i]. One
// that opens a line runs to its closer, or else to the end of the text. Any other is plain text
// unless its paragraph closes it.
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
	if !letter.at(s, start) {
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
	t.attributes = extent{t.end + 1, t.end}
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
	const longest = 200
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

// opensHTMLBlock reports whether a forge takes line, and those down to a blank one, for HTML. It
// does for a block's tag like "<div>", and for any tag that is alone on a paragraph's first line.
func opensHTMLBlock(line string, inParagraph bool) bool {
	t, ok := parseTag(line, 0)
	isAlone := ok && endsLine(line, t.end)
	return blockTags.has(t.name) || isAlone && !inParagraph
}
