package prmeta

import (
	"slices"
	"strings"
)

// This file finds the hidden text inside paragraphs: code spans, comments, the attributes of HTML
// tags, the targets of links, and images. A forge finds no reference or mention there, so the
// document masks it. The scanner and code spans are here, and the rest of the syntax is in
// inline_html.go and inline_links.go. It follows CommonMark, and is written by hand because
// goldmark's inline parser is quadratic on some text.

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

	closers  [len(rawHTMLKinds)]finder
	unclosed [len(codeElements)]int // how far each element is known to have no closing tag
	runs     map[int][]extent       // the runs of backticks, by their length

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
	paragraph int  // where the paragraph ends, and most constructs must
	runOn     int  // where a construct that runs on must end
	lineStart int  // where the line's own text starts; HTML that opens there is a block
	inHTML    bool // the line is in an HTML block, where any comment runs on
	onlyCode  bool // the text has code spans and no other Markdown
}

// finishParagraph takes what is left of the paragraph that ends at end.
func (s *inlineScanner) finishParagraph(end int) {
	s.takeAll(inlineLimits{paragraph: end, runOn: end, lineStart: -1})
}

// takeCodeSpans takes the code spans of e. It is for text like a title, in which no other
// Markdown counts.
func (s *inlineScanner) takeCodeSpans(e extent) {
	s.pos = e.start
	s.takeAll(inlineLimits{paragraph: e.end, onlyCode: true})
}

// takeAll takes every construct up to the end of the paragraph.
func (s *inlineScanner) takeAll(limits inlineLimits) {
	for {
		c, ok := s.next(limits.paragraph, limits)
		if !ok {
			break
		}
		s.take(c)
	}
	s.brackets = s.brackets[:0]
}

// next returns the first construct that starts before stop. The caller then takes it, or leaves
// it for later if it is not yet known to end inside its paragraph.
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

// take records the construct that next has returned, and moves past it.
func (s *inlineScanner) take(c construct) {
	if s.src[s.pos] == ']' {
		s.brackets = s.brackets[:len(s.brackets)-1]
	}
	s.dropFrom(c.start) // an image hides its text, and with it any code span in that text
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

// finish hides what the references to defined labels hide. It returns all the hidden text and the
// definitions that are used, each in order.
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
