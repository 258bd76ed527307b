package prmeta

import (
	"cmp"
	"fmt"
	"regexp"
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
// that text added to the result is live. It never cuts inside a tag, a link, an image, a code span,
// struck-out text or text between stars. It cuts sooner rather than make a new fact, as cutting
// "/hold cancel" to "/hold" would. A release note may be shortened. The result has the line ends
// of body.
//
// It fails if limit is too small for the mark, or if the result would be over [MaxSize].
func Truncate(body string, limit int) (string, error) {
	if utf8.RuneCountInString(body) <= limit {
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
	for pos := normalisedLength(head); pos > 0; {
		pos = t.fit(pos)
		toSpend -= pos
		result, sooner := t.tryAt(pos)
		if result != "" {
			return result, nil
		}
		pos = min(sooner, toSpend/2)
	}
	return cutMark, nil
}

// firstRunes returns the first n code points of s.
func firstRunes(s string, n int) string {
	for i := range s {
		if n <= 0 {
			return s[:i]
		}
		n--
	}
	return s
}

// normalisedLength returns the length of s with LF line ends.
func normalisedLength(s string) int { return len(readSource(input{body: s}).text) }

// A truncator cuts one body.
type truncator struct {
	// These are of the whole body.
	document
	written string
	notes   []note
	facts   []fact   // those of lastingFacts, in the order of compareFacts
	markup  []extent // what a cut must not fall inside

	limit int
	after *editor // of the last try
}

// newTruncator moves the document and the notes out of whole, which then analyses each try, so
// that a large body's other lists are not held twice.
func newTruncator(whole *editor, limit int) *truncator {
	facts := whole.lastingFacts()
	slices.SortFunc(facts, compareFacts)
	t := &truncator{whole.document, whole.written, whole.notes.list, facts, whole.uncuttable(), limit, whole}
	whole.document = document{labels: t.labels} // a cut needs no labels, so the tries reuse them
	whole.notes.list = nil
	t.labels = nil
	return t
}

// uncuttable returns the markup that a cut must not split, like a link, which would then show as
// text. It leaves out what closerOfHidden can close.
func (d *document) uncuttable() []extent {
	list := slices.Clone(d.struck)
	for _, h := range d.hidden {
		if d.closerOfHidden(h) == "" {
			list = append(list, h.extent)
		}
	}
	for _, markup := range markupAroundText {
		for _, m := range markup().FindAllStringIndex(d.live, -1) {
			list = append(list, extent{m[0], m[1]})
		}
	}
	return mergeExtents(list)
}

// markupAroundText match a tag, a box or a link, and emphasis. They are for live text, where a link's
// target is backticks. They are kept apart because one that opens with a literal is quick to find.
var markupAroundText = [...]func() *regexp.Regexp{
	lazyRegexp(`<[\w-]+\s[^<>\n]*\s*/?>`),
	lazyRegexp("\\[(?: \\]|[^\\[\\]]*\\](?:\\(\\s*`*\\s*\\)|\\[`+\\]))"),
	lazyRegexp(`\*\*?[^*\s](?:\n?[^*\n])*\*+`),
}

// lastingFacts returns the facts that a cut must not create. Any cut may shorten a note, an entry or
// a breaking change.
func (a *analysis) lastingFacts() []fact {
	return slices.DeleteFunc(a.statedFacts(), func(f fact) bool {
		mayBeShortened := f.kind == factNote || f.kind == factEntry || f.kind == factBreaking
		return mayBeShortened || f.pos < 0
	})
}

// compareFacts gives facts an order, so that a list of them can be searched. A map of them all
// would take several times the memory.
func compareFacts(a, b fact) int {
	return cmp.Or(cmp.Compare(a.pos, b.pos), cmp.Compare(a.kind, b.kind), cmp.Compare(a.digest, b.digest))
}

// fit returns the last place up to pos where a cut leaves room for the ending.
func (t *truncator) fit(pos int) int {
	// An earlier cut may need a longer ending. After a few exact steps pos is halved, which bounds
	// the work.
	const exactSteps = 4
	for steps := 0; ; steps++ {
		pos = t.outsideMarkup(pos)
		cut := t.cutAt(pos)
		// To drop a code point for each byte over MaxSize drops at least enough.
		excess := max(utf8.RuneCountInString(cut)-t.limit, len(cut)+len(probe)-MaxSize)
		if excess <= 0 || pos == 0 {
			return pos
		}
		kept := t.written[:t.offset(pos)]
		pos = min(pos-1, normalisedLength(firstRunes(kept, utf8.RuneCountInString(kept)-excess)))
		if steps >= exactSteps {
			pos /= 2
		}
	}
}

// outsideMarkup returns the last end of a word, up to pos, that is inside no markup.
func (t *truncator) outsideMarkup(pos int) int {
	for {
		pos = t.wordEndBefore(pos)
		around := covering(t.markup, pos-1)
		if around.end <= pos {
			return pos
		}
		pos = around.start
	}
}

// cutAt returns the body up to pos, with its ending.
func (t *truncator) cutAt(pos int) string {
	return t.splice(t.written, []edit{{extent{pos, len(t.text)}, t.ending(pos)}})
}

// wordEndBefore returns the last place up to pos that is inside no word, reference or URL. A
// word too long to be any of those is cut between two characters.
func (t *truncator) wordEndBefore(pos int) int {
	const longestWord = 2 * maxRepo // room for the URL of an issue in the longest repository
	for !utf8.RuneStart(byteAt(t.text, pos)) && pos > 0 {
		pos--
	}
	for end := pos; pos-end < longestWord; {
		last, size := utf8.DecodeLastRuneInString(t.text[:end])
		followsBreak := end == 0 || isGap(last) || isCaseless(last)
		if followsBreak || space.at(t.text, end) {
			return space.skipBack(t.text, end)
		}
		end -= size
	}
	return pos
}

// probe is a command that is live below a result only if nothing is left open.
const probe = "\n\n/probe"

// tryAt returns the body cut at pos. If that makes a new fact or leaves something open, it returns
// a place before pos to try.
func (t *truncator) tryAt(pos int) (result string, sooner int) {
	result = t.cutAt(pos)
	after := t.after
	if pos == 0 || after.load(result+probe, settings{}) != nil {
		return "", 0
	}
	sooner = pos
	for _, f := range after.lastingFacts() {
		if _, isOld := slices.BinarySearchFunc(t.facts, f, compareFacts); !isOld {
			sooner = min(sooner, f.pos)
		}
	}
	for _, n := range after.notes.list {
		if was := overlapping(t.notes, n.extent); n.none && len(was) > 0 && !was[0].none {
			sooner = min(sooner, n.start) // "None of it hangs" was cut to "None"
		}
	}
	if sooner < pos {
		return "", sooner
	}
	if n := len(after.commands.list); n == 0 || after.commands.list[n-1].start < pos {
		return "", max(0, lineStart(t.text, pos)-1) // the probe is hidden, so something is open
	}
	return result, pos
}

// ending returns the mark, and the closer of each thing that a cut at pos leaves open. The mark
// goes inside a region, which its next update then clears.
func (t *truncator) ending(pos int) string {
	var b strings.Builder
	if closer := t.closerOfBlock(pos); closer != "" {
		b.WriteString("\n" + closer)
	}
	mark := "\n\n" + cutMark
	for _, closer := range slices.Backward(t.openContainers(pos)) {
		if !strings.HasPrefix(closer.text, "</") { // it ends a region
			b.WriteString(mark)
			mark = ""
		}
		b.WriteString("\n\n" + closer.text)
	}
	return b.String() + mark
}

// closerOfBlock returns the line that closes the fence, comment or <pre> which a cut at pos leaves
// open, or "".
func (t *truncator) closerOfBlock(pos int) string {
	if in := overlapping(t.hidden, extent{pos - 1, pos}); len(in) > 0 && pos < in[0].end {
		return t.closerOfHidden(in[0])
	}
	l := t.lineHolding(pos - 1)
	if l == nil || l.kind != lineFence {
		return ""
	}
	f := t.fenceOf(l)
	if pos < f.opener.end || f.closed() && pos >= f.closer.end {
		return ""
	}
	return continuation(t.text[l.start:f.opener.start]) + f.opener.of(t.text)
}

// closerOfHidden returns what closes h after a cut, if it is an element like <pre> or a comment in
// column 0. Any other comment would show as text.
func (d *document) closerOfHidden(h hidden) string {
	text := h.of(d.text)
	if kind := rawHTMLKind(text); kind >= 0 && text[0] == '<' && inColumn0(d.text, h.start) {
		return rawHTMLKinds[kind].closer // "<!--" or "<pre>" as a block
	}
	if text[0] == '<' && h.kind == hiddenCode {
		return "</" + strings.ToLower(tagStart(text, 0).name) + ">" // "<code>" in a line
	}
	return ""
}

// openContainers returns the elements and regions that a cut at pos leaves open, the outermost
// first. Each is the extent of its opener and the text of its closer.
func (t *truncator) openContainers(pos int) (open []edit) {
	for tag := range t.liveTags() {
		name := strings.ToLower(tag.name)
		switch end := "</" + name + ">"; {
		case tag.start >= pos, !slices.Contains(containerTags[:], name):
		case !tag.closing:
			open = append(open, edit{tag.extent, end})
		case len(open) > 0 && open[len(open)-1].text == end:
			open = open[:len(open)-1]
		}
	}
	for first, last := range t.markerPairs() {
		if first.end <= pos && last.end > pos {
			open = append(open, edit{first.extent, last.of(t.text)})
		}
	}
	sortByStart(open)
	return open
}
