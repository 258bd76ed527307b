package prmeta

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file cuts a body short. It cuts at the end of a word, closes what that leaves open, and
// analyses the result. If that says something new, it tries again at an earlier place.

// MaxGitHubBody is the most code points that GitHub takes in the body of a pull request, an
// issue or a comment.
const MaxGitHubBody = 65536

const cutMark = "[…]"

// Truncate returns body if it has at most limit code points. Otherwise it returns as much of
// the start as fits, up to the end of a word, and a paragraph "[…]" that marks the cut.
//
// It closes any fence, comment, <details>, <blockquote> or region that the cut leaves open, so
// that text added to the result is live. It cuts sooner rather than show a comment's text or make
// a new fact, as cutting "#123" to "#12", "/hold cancel" to "/hold" or a code span in two would. A
// release note may be shortened. The result has the line ends of body.
//
// It fails if limit is too small for the mark, or if the result would be over [MaxSize].
func Truncate(body string, limit int) (string, error) {
	if limit >= 0 && utf8.RuneCountInString(body) <= limit {
		return body, nil
	}
	if shortest := utf8.RuneCountInString(cutMark); limit < shortest {
		return "", fmt.Errorf("prmeta: cannot truncate to %d code points; the mark of the cut takes %d",
			limit, shortest)
	}
	head := firstRunes(body, limit)
	if err := checkSize(len(head)); err != nil {
		return "", err
	}
	whole, err := newEditor(body[:min(len(body), MaxSize)], "truncate", settings{})
	if err != nil {
		return "", err
	}
	t := newTruncator(whole, limit)
	// Each try finds a reason to cut sooner. It may analyse half of what is left to spend, so all
	// of them together cost at most three analyses of the body.
	toSpend := 3 * len(t.text)
	for pos := normalisedLength(head); pos > 0; pos = min(pos, toSpend/2) {
		pos = t.fit(pos)
		toSpend -= pos
		result, sooner := t.tryAt(pos)
		if result != "" {
			return result, nil
		}
		pos = sooner
	}
	return cutMark, nil
}

func firstRunes(s string, n int) string {
	for i := range s {
		if n--; n < 0 {
			return s[:i]
		}
	}
	return s
}

func normalisedLength(s string) int { return len(readSource(input{body: s}).text) }

// A truncator cuts one body.
type truncator struct {
	document // of the whole body, as are the next three
	written  string
	notes    []note
	facts    []fact // in the order of compareFacts

	limit int
	after *editor // of the last try
}

// newTruncator takes what it needs from whole, and leaves the rest of its memory to the tries.
func newTruncator(whole *editor, limit int) *truncator {
	t := &truncator{whole.document, whole.written, whole.notes.list, whole.lastingFacts(), limit, whole}
	slices.SortFunc(t.facts, compareFacts)
	whole.document, whole.notes.list = document{labels: t.labels}, nil
	t.labels = nil
	return t
}

// lastingFacts returns the facts that a cut must not create. Any cut may shorten code, a note, an
// entry or a breaking change, and change how the last line is read.
func (a *analysis) lastingFacts() []fact {
	facts := make([]fact, 0, len(a.sections)+len(a.links.list))
	a.eachFact(func(kind factKind, pos int, says any) {
		switch kind {
		case factHidden, factLine, factNote, factEntry, factBreaking:
		default:
			facts = append(facts, newFact(kind, pos, says))
		}
	})
	return facts
}

func compareFacts(a, b fact) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.pos, b.pos), cmp.Compare(a.digest, b.digest))
}

// fit returns the last place up to pos where a cut leaves room for the ending.
func (t *truncator) fit(pos int) int {
	const mostCarefulSteps = 4 // an earlier cut may need a longer ending
	for steps := 0; ; steps++ {
		if pos = t.outsideComment(t.wordEndBefore(pos)); pos == 0 {
			return 0
		}
		cut := t.cutAt(pos)
		excess := max(utf8.RuneCountInString(cut)-t.limit, len(cut)+len(probe)-MaxSize)
		if excess <= 0 {
			return pos
		}
		kept := t.written[:t.offset(pos)]
		pos = min(pos-1, normalisedLength(firstRunes(kept, utf8.RuneCountInString(kept)-excess)))
		if steps >= mostCarefulSteps {
			pos /= 2
		}
	}
}

// outsideComment returns pos, or else the end of the text before the comment that holds it. Only
// a comment in column 0 can be cut and closed; any other would show as text.
func (t *truncator) outsideComment(pos int) int {
	for {
		c := covering(t.comments, pos-1)
		if c.end <= pos ||
			inColumn0(t.text, c.start) && strings.HasPrefix(t.text[c.start:pos], commentOpen) {
			return pos
		}
		pos = space.skipBack(t.text, c.start)
	}
}

// cutAt returns the body up to pos, with its ending.
func (t *truncator) cutAt(pos int) string {
	return t.splice(t.written, []edit{{extent{pos, len(t.text)}, t.ending(pos)}})
}

// wordEndBefore returns the last place up to pos that is inside no word, reference or URL. A
// word too long to be any of those is cut between two characters.
func (t *truncator) wordEndBefore(pos int) int {
	const longestWord = 2 * maxRepo
	for !utf8.RuneStart(byteAt(t.text, pos)) && pos > 0 {
		pos--
	}
	for end := pos; end > 0 && pos-end < longestWord; {
		last, size := utf8.DecodeLastRuneInString(t.text[:end])
		if space.at(t.text, end) || isGap(last) || isCaseless(last) {
			return space.skipBack(t.text, end)
		}
		if end -= size; end == 0 {
			return 0
		}
	}
	return pos
}

// probe is a command that is live below a result only if nothing is left open.
const probe = "\n\n/probe"

// tryAt returns the body cut at pos, or else a place before pos to try.
func (t *truncator) tryAt(pos int) (result string, sooner int) {
	result, after := t.cutAt(pos), t.after
	if pos == 0 || after.load(result+probe, settings{}) != nil {
		return "", 0
	}
	if at := t.firstNewFact(after, pos); at < pos {
		return "", t.startOfWhatHid(at)
	}
	if n := len(after.commands.list); n == 0 || after.commands.list[n-1].start < pos {
		return "", max(0, lineStart(t.text, pos)-1)
	}
	return result, pos
}

// firstNewFact returns the place of the first fact that after has and the whole body has not,
// or else end.
func (t *truncator) firstNewFact(after *editor, end int) int {
	for _, f := range after.lastingFacts() {
		if _, isOld := slices.BinarySearchFunc(t.facts, f, compareFacts); f.pos >= 0 && !isOld {
			end = min(end, int(f.pos))
		}
	}
	for _, n := range after.notes.list {
		if was := within(t.notes, n.extent); n.none && len(was) > 0 && !was[0].none {
			end = min(end, n.start) // "None of it hangs" was cut to "None"
		}
	}
	return end
}

// startOfWhatHid returns the start of the code or other hidden text of the whole body that holds
// pos, or else pos.
func (t *truncator) startOfWhatHid(pos int) int {
	if in := within(t.hidden, extent{pos, pos + 1}); len(in) > 0 {
		return in[0].start
	}
	return pos
}

// ending returns the mark, and the closer of each thing that a cut at pos leaves open.
func (t *truncator) ending(pos int) string {
	var b strings.Builder
	if closer := t.closerOfBlock(pos); closer != "" {
		b.WriteString("\n" + closer)
	}
	// The mark goes inside a region, which its next update then clears.
	isMarked := false
	for _, closer := range slices.Backward(t.openContainers(pos)) {
		if closer.isMarker && !isMarked {
			b.WriteString("\n\n" + cutMark)
			isMarked = true
		}
		b.WriteString("\n\n" + closer.text)
	}
	if !isMarked {
		b.WriteString("\n\n" + cutMark)
	}
	return b.String()
}

// closerOfBlock returns the line that closes the fence, comment or <pre> which a cut at pos leaves
// open, or "".
func (t *truncator) closerOfBlock(pos int) string {
	if in := within(t.hidden, extent{pos - 1, pos}); len(in) > 0 && pos < in[0].end {
		head := t.text[in[0].start:pos]
		if kind := rawHTMLKind(head); kind >= 0 {
			return rawHTMLKinds[kind].closer
		}
		if open, ok := parseTag(head, 0); ok && head[0] == '<' && in[0].kind == hiddenCode {
			return "</" + strings.ToLower(open.name) + ">"
		}
	}
	if l := t.lineHolding(pos - 1); l != nil && l.kind == lineFence {
		if f := t.fenceOf(l); f.opener.end <= pos && (!f.closed() || pos < f.closer.end) {
			return continuation(t.text[l.start:f.opener.start]) + f.opener.of(t.text)
		}
	}
	return ""
}

// A closer is the text that ends an HTML element or a region. Its extent is that of the opener.
type closer struct {
	extent
	text     string
	isMarker bool
}

// openContainers returns the closers of the elements and regions that a cut at pos leaves open,
// the outermost first.
func (t *truncator) openContainers(pos int) (open []closer) {
	for _, name := range containerTags {
		var stack []closer
		for tag := range t.liveTags() {
			if tag.start >= pos {
				break
			}
			switch {
			case !equalFold(tag.name, name):
			case !tag.closing:
				stack = append(stack, closer{extent: tag.extent, text: "</" + name + ">"})
			case len(stack) > 0:
				stack = stack[:len(stack)-1]
			}
		}
		open = append(open, stack...)
	}
	for first, last := range t.markerPairs() {
		if first.end <= pos && last.end > pos {
			open = append(open, closer{first.extent, last.of(t.text), true})
		}
	}
	sortByStart(open)
	return open
}
