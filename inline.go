package prmeta

import "strings"

const (
	commentOpen  = "<!--"
	commentClose = "-->"
)

// A finder remembers where a string next occurs, so that repeated searches
// from rising positions read the text once. The zero value has not looked yet.
type finder struct {
	after int // one more than the offset found
}

// next returns the offset of needle at or after from, or len(s).
func (f *finder) next(s, needle string, from int) int {
	if f.after <= from {
		f.search(s, needle, from)
	}
	return f.after - 1
}

func (f *finder) search(s, needle string, from int) {
	f.after = len(s) + 1
	if i := strings.Index(s[from:], needle); i >= 0 {
		f.after = from + i + 1
	}
}

// An inlineScanner finds the code spans and comments of src, from left to
// right, in linear time.
type inlineScanner struct {
	src        string
	tick, open finder
	closer     int // the end of the last "-->" found, or -1 once none is left

	// After a code span fails to close, lastRun[n] is the offset of the last
	// run of n backticks before indexed, and no further search need fail.
	lastRun map[int]int
	indexed int
}

// A hidden is a code span or a comment.
type hidden struct {
	extent
	comment  bool
	unclosed bool // a comment without "-->"; the extent is its opener
}

// next returns the first hidden text that starts in [from, limit). A code span
// must end by limit, and a comment may run on.
func (s *inlineScanner) next(from, limit int) (h hidden, ok bool) {
	for from < limit {
		tick, open := s.tick.next(s.src, "`", from), s.open.next(s.src, commentOpen, from)
		start := min(tick, open)
		switch {
		case start >= limit:
			return h, false
		case isEscaped(s.src, start):
			from = start + 1
		case start == open:
			return s.comment(start), true
		default:
			from = runEnd(s.src, start)
			if end := s.codeSpanEnd(from, limit, from-start); end > 0 {
				return hidden{extent: extent{start, end}}, true
			}
		}
	}
	return h, false
}

func (s *inlineScanner) comment(start int) hidden {
	// The opener's own hyphens can close it, as in "<!-->".
	end := s.closerAfter(start + len("<!"))
	if end == 0 {
		return hidden{extent: extent{start, start + len(commentOpen)}, comment: true, unclosed: true}
	}
	return hidden{extent: extent{start, end}, comment: true}
}

// closerAfter returns the end of the first "-->" from pos on, or 0. Like a
// finder it reads the text once, but it looks for the ">", which is much rarer
// than a hyphen.
func (s *inlineScanner) closerAfter(pos int) int {
	for pos += len("--"); s.closer >= 0 && s.closer <= pos; {
		i := strings.IndexByte(s.src[pos:], '>')
		if i < 0 {
			s.closer = -1
		} else if end := pos + i + 1; strings.HasSuffix(s.src[:end], commentClose) {
			s.closer = end
		} else {
			pos = end
		}
	}
	return max(s.closer, 0)
}

// codeSpanEnd returns the end of the first run of exactly n backticks in
// [from, limit), or 0.
func (s *inlineScanner) codeSpanEnd(from, limit, n int) int {
	if from >= limit || limit == s.indexed && s.lastRun[n] < from {
		return 0
	}
	src := s.src[:limit]
	for run := nextRun(src, from, '`'); !run.empty(); run = nextRun(src, run.end, '`') {
		if run.end-run.start == n {
			return run.end
		}
	}
	if s.lastRun == nil {
		s.lastRun = map[int]int{}
	}
	for run := nextRun(src, from, '`'); !run.empty(); run = nextRun(src, run.end, '`') {
		s.lastRun[run.end-run.start] = run.start
	}
	s.indexed = limit
	return 0
}

// nextRun returns the first run of c at or after from, or an empty extent.
func nextRun(s string, from int, c byte) extent {
	i := strings.IndexByte(s[from:], c)
	if i < 0 {
		return extent{}
	}
	return extent{from + i, runEnd(s, from+i)}
}

func isEscaped(s string, i int) bool {
	if byteAt(s, i-1) != '\\' {
		return false
	}
	backslashes := i - len(strings.TrimRight(s[:i], `\`))
	return backslashes%2 == 1
}

// dropComments returns s without the closed comments outside its code spans.
func dropComments(s string) string {
	if !strings.Contains(s, commentOpen) {
		return s
	}
	var b strings.Builder
	scanner, kept := inlineScanner{src: s}, 0
	for h, ok := scanner.next(0, len(s)); ok; h, ok = scanner.next(h.end, len(s)) {
		if h.comment && !h.unclosed {
			b.WriteString(s[kept:h.start])
			kept = h.end
		}
	}
	b.WriteString(s[kept:])
	return b.String()
}

// The fillers of comments and code spans, long enough to mask most in one copy.
var commentFiller, codeFiller = strings.Repeat(" ", 1024), strings.Repeat("`", 1024)

// masked returns text with its comments turned into spaces and its code spans into
// backticks.
func masked(text string, list []hidden) string {
	if len(list) == 0 {
		return text
	}
	var live strings.Builder
	live.Grow(len(text))
	for _, h := range list {
		live.WriteString(text[live.Len():h.start])
		filler := codeFiller
		if h.comment {
			filler = commentFiller
		}
		for live.Len() < h.end {
			live.WriteString(filler[:min(len(filler), h.end-live.Len())])
		}
	}
	live.WriteString(text[live.Len():])
	return live.String()
}
