package prmeta

import (
	"fmt"
	"iter"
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
// that text added to the result is live. It cuts sooner rather than make a new fact, as cutting
// "#123" to "#12", "/hold cancel" to "/hold" or a code span in two would. A release note may be
// shortened. The result has the line ends of body.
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
	// Each try finds a reason to cut sooner. Real text needs two or three.
	const mostCarefulTries = 8
	for pos, tries := normalisedLength(head), 0; pos > 0; tries++ {
		result, sooner := t.tryAt(t.wordEndBefore(pos))
		if result != "" {
			return result, nil
		}
		if pos = sooner; tries >= mostCarefulTries {
			pos /= 2
		}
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
	*editor
	limit int
	facts map[fact]bool // of the whole body
}

func newTruncator(whole *editor, limit int) *truncator {
	t := &truncator{whole, limit, map[fact]bool{}}
	for _, f := range whole.factsOutside(nil) {
		t.facts[f] = true
	}
	return t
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

// tryAt returns the body cut at pos, or else a place before pos to try.
func (t *truncator) tryAt(pos int) (result string, sooner int) {
	head, err := newEditor(t.written[:t.offset(pos)], t.job, settings{})
	if err != nil || pos == 0 {
		return "", 0
	}
	result = t.splice(t.written, []edit{{extent{pos, len(t.text)}, t.ending(head)}})
	if excess := utf8.RuneCountInString(result) - t.limit; excess > 0 {
		kept := head.written
		return "", min(pos-1, normalisedLength(firstRunes(kept, utf8.RuneCountInString(kept)-excess)))
	}
	const probe = "/probe"
	after, err := newEditor(result+"\n\n"+probe, t.job, settings{})
	if err != nil {
		return "", pos / 2
	}
	if at := t.firstNewFact(after, pos); at < pos {
		return "", t.startOfWhatHid(at)
	}
	if n := len(after.commands.list); n == 0 || after.commands.list[n-1].start < pos { // a block is open
		return "", max(0, lineStart(t.text, pos)-1)
	}
	return result, pos
}

// firstNewFact returns the place of the first fact that after has and the whole body has not,
// or else end. Code, notes and the meaning of lines do not count, as any cut may shorten them.
func (t *truncator) firstNewFact(after *editor, end int) int {
	for _, f := range after.factsOutside(nil) {
		switch f.kind {
		case factHidden, factLine, factNote:
		default:
			if f.pos >= 0 && !t.facts[f] {
				end = min(end, f.pos)
			}
		}
	}
	for _, n := range after.notes.list {
		if was := within(t.notes.list, n.extent); n.none && len(was) > 0 && !was[0].none {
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

// ending returns the mark, and the closer of each thing that head leaves open.
func (t *truncator) ending(head *editor) string {
	var b strings.Builder
	if head.lacks != "" {
		b.WriteString("\n" + head.lacks)
	} else if n := len(head.lines); n > 0 {
		l := &head.lines[n-1]
		if f := head.fenceOf(l); f != nil && !f.closed() {
			b.WriteString("\n" + continuation(head.text[l.start:f.opener.start]) + f.opener.of(head.text))
		}
	}
	// The mark goes inside a region, which its next update then clears.
	isMarked := false
	for _, closer := range slices.Backward(t.openContainers(head)) {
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

// A closer is the text that ends an HTML element or a region. Its extent is that of the opener.
type closer struct {
	extent
	text     string
	isMarker bool
}

// openContainers returns the closers of the elements and regions that head leaves open, the
// outermost first.
func (t *truncator) openContainers(head *editor) (open []closer) {
	for _, name := range containerTags {
		var stack []closer
		for e, closing := range head.tags(name) {
			if !closing {
				stack = append(stack, closer{extent: e, text: "</" + name + ">"})
			} else if len(stack) > 0 {
				stack = stack[:len(stack)-1]
			}
		}
		open = append(open, stack...)
	}
	for first, last := range t.markerPairs() {
		if first.end <= len(head.text) && last.end > len(head.text) {
			open = append(open, closer{first.extent, last.of(t.text), true})
		}
	}
	sortByStart(open)
	return open
}

// tags yields the place of each live HTML tag with that name, and whether it is a closing one.
func (d *document) tags(name string) iter.Seq2[extent, bool] {
	return func(yield func(extent, bool) bool) {
		var angle finder
		for at := angle.next(d.live, "<", 0); at < len(d.live); at = angle.next(d.live, "<", at+1) {
			found, closing := scanTag(d.live, at)
			if !equalFold(found, name) {
				continue
			}
			if l := d.lineHolding(at); l != nil && l.isLive() && !yield(extent{at, at + 1}, closing) {
				return
			}
		}
	}
}
