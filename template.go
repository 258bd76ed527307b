package prmeta

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// This file finds the text that a message shares with Parser.Template, in any language.
//
// Both are cut into pieces, at every line end and sentence end, and each piece is folded into a
// key that lacks whatever may differ between two copies: case, white space, bullets and ticks.
// The template's keys go into a map. A sentence of the message is the template's if the keys of
// its pieces, joined, are in the map, so it does not matter where either text was wrapped.

// A template is Parser.Template, prepared for matching. It never changes once it is made.
type template struct {
	text    string
	keys    map[string]bool
	longest int // the length of the longest key
	ticks   int // the number of boxes that are ticked from the start
}

// lastTemplate saves preparing the same template for every message, which can cost more than the
// parse. A Parser is a plain value, and has no place to keep it.
var lastTemplate atomic.Pointer[template]

// readTemplate prepares text for matching. It returns nil for "".
func readTemplate(text string) *template {
	if text == "" {
		return nil
	}
	if t := lastTemplate.Load(); t != nil && t.text == text {
		return t
	}
	d := &readBody(text).document
	var f foldedText
	f.read(d)
	t := &template{text: text, keys: make(map[string]bool, len(f.pieces)), ticks: countTicks(d)}
	folded := string(f.keys)
	add := func(key extent) {
		t.keys[key.of(folded)], t.longest = true, max(t.longest, key.end-key.start)
	}
	first := 0 // the piece that opens the sentence
	for i, p := range f.pieces {
		add(p.key)
		if f.isCommonplace(i) {
			before, after := f.withNeighbours(i)
			add(before)
			add(after)
		}
		if !f.continuesSentence(i) || f.opensLine(i) && !d.lines[p.line].continues {
			first = i
		}
		if first < i && i-first < mostPieces {
			add(extent{f.pieces[first].key.start, p.key.end})
		}
	}
	if len(text) <= largestReused {
		lastTemplate.Store(t)
	}
	return t
}

// mostPieces is the most lines that a sentence may be wrapped onto. It keeps the search linear.
const mostPieces = 32

// A foldedText is the visible text of a document below its title, cut into pieces.
type foldedText struct {
	d      *document
	pieces []piece
	keys   []byte // the keys of the pieces, with nothing between them and an LF at each end
}

// A piece is the part of a sentence that stands on one line.
type piece struct {
	extent
	key    extent // in foldedText.keys
	line   int    // its index in document.lines
	isLast bool   // it ends its sentence

	shared bool // it is the template's
	tied   bool // only wrapping parts it from the piece before, as the template has no break there
}

// read cuts d into pieces. It reuses the memory that f holds.
func (f *foldedText) read(d *document) {
	f.d, f.pieces, f.keys = d, slices.Grow(f.pieces[:0], len(d.lines)), append(f.keys[:0], '\n')
	for i := range d.lines {
		if d.isTitle(i) {
			continue
		}
		for part := range d.lines[i].content().without(d.comments) {
			text := d.text[:part.end]
			for pos := space.skip(text, part.start); pos < len(text); {
				end, isLast := pieceEnd(text, pos)
				p := piece{extent: extent{pos, end}, line: i, isLast: isLast}
				p.key.start = len(f.keys)
				f.keys = appendKey(f.keys, p.of(text))
				if p.key.end = len(f.keys); !p.key.empty() {
					f.pieces = append(f.pieces, p)
				}
				pos = space.skip(text, end)
			}
		}
	}
	f.keys = append(f.keys, '\n')
}

// pieceEnd returns the end of the piece that starts at pos, and reports whether a sentence ends
// there. None ends at the last dot of "e.g." or "...".
func pieceEnd(text string, pos int) (end int, isLast bool) {
	for end = pos; end < len(text); end++ {
		switch text[end] {
		case '\n':
			return end, false
		case '.', '?', '!':
			next, size := utf8.DecodeRuneInString(text[end+1:])
			if (size == 0 || isGap(next)) && byteAt(text, end-2) != '.' {
				return end + 1, true
			}
		case "。"[0], "？"[0]:
			if r, size := utf8.DecodeRuneInString(text[end:]); r == '。' || r == '？' || r == '！' {
				return end + size, true
			}
		}
	}
	return end, false
}

// appendKey appends the key of a piece. The key of "- [x] Add  Tests" is "[]addtests".
func appendKey(key []byte, text string) []byte {
	if !isASCII(text) {
		text = strings.Map(foldSpace, strings.ToLower(norm.NFC.String(text)))
	}
	start := len(key)
	for i := range len(text) {
		switch c := text[i]; c {
		case ' ', '\t', '>':
		case '-', '*', '+':
			if isBullet := (i == 0 || blank.at(text, i-1)) && endsMarker(text, i+1); !isBullet {
				key = append(key, c)
			}
		case ']':
			box := bytes.TrimRight(bytes.TrimSuffix(key[start:], []byte(notApplicable)), tickMarks)
			if bytes.HasSuffix(box, []byte("[")) {
				key = key[:start+len(box)]
			}
			key = append(key, c)
		default:
			key = append(key, lower(c))
		}
	}
	return key
}

// foldSpace turns a no-break space, a zero-width space or the like into a plain one.
func foldSpace(r rune) rune {
	if isGap(r) {
		return ' '
	}
	return r
}

// opensLine reports whether piece i is the first of its line.
func (f *foldedText) opensLine(i int) bool {
	return i == 0 || f.pieces[i].line != f.pieces[i-1].line
}

// continuesSentence reports whether piece i may be more of the sentence of the piece before.
// Markdown has no say, since wrapping can put a "-" or a "#" at the start of a line.
func (f *foldedText) continuesSentence(i int) bool {
	return i > 0 && !f.pieces[i-1].isLast && (!f.opensLine(i) || f.d.adjacent(f.pieces[i].line))
}

// isCommonplace reports whether piece i is something that any author may write as well: "N/A",
// "---", "1.", "</details>" or a one-word answer like "Low". It is the template's only in the
// template's place.
func (f *foldedText) isCommonplace(i int) bool {
	p := &f.pieces[i]
	text, l := blank.trimRight(p.of(f.d.text)), &f.d.lines[p.line]
	isOneWord := l.isOwnProse() && l.label == 0 && p.start == l.start && letter.all(text)
	return isOneWord || !showsWords(f.d, p.extent) || isNone(text) || listMarker(text) == text
}

// withNeighbours returns the key of piece i with the end of the piece before it, and with the start
// of the piece after it. At either end of the text, the LF stands in for that piece.
func (f *foldedText) withNeighbours(i int) (before, after extent) {
	const enough = 12 // bytes, to tell one place in a template from another
	key, around := f.pieces[i].key, extent{0, len(f.keys)}
	if i > 0 {
		around.start = max(f.pieces[i-1].key.start, key.start-enough)
	}
	if i+1 < len(f.pieces) {
		around.end = min(f.pieces[i+1].key.end, key.end+enough)
	}
	return extent{around.start, key.end}, extent{key.start, around.end}
}

// A lineOrigin says whether a line is wholly the template's.
type lineOrigin uint8

const (
	fromAuthor lineOrigin = iota // at least in part
	fromTemplate
	templateHeading // which stays in the prose if the author wrote under it
)

// subtractTemplate fills r.lineOrigins and r.templated.
func (r *parseState) subtractTemplate() {
	r.lineOrigins, r.templated = r.lineOrigins[:0], r.templated[:0]
	r.usesTemplate = false
	if r.template == nil {
		return
	}
	r.lineOrigins = append(r.lineOrigins, make([]lineOrigin, len(r.lines))...)
	f := &r.folded
	f.read(&r.document)
	for i := 0; i < len(f.pieces); {
		end := r.template.matchEnd(f, i)
		for j := i; j < end; j++ {
			p, before := &f.pieces[j], extent{f.pieces[i].key.start, f.pieces[j].key.start}
			p.shared, p.tied = true, j > i && !r.template.has(f, before)
		}
		i = max(end, i+1)
	}
	r.findOrigins()
	r.findTemplated()
	r.usesTemplate = slices.ContainsFunc(r.lineOrigins, func(o lineOrigin) bool { return o != fromAuthor })
}

// has reports whether the template has the key that stands at e in f.keys.
func (t *template) has(f *foldedText, e extent) bool { return t.keys[string(f.keys[e.start:e.end])] }

// matchEnd returns the end of the longest run of pieces, from first on, that is in the template.
// It returns first if there is none.
func (t *template) matchEnd(f *foldedText, first int) (end int) {
	end = first
	for i := first; i < len(f.pieces) && i-first < mostPieces; i++ {
		key := extent{f.pieces[first].key.start, f.pieces[i].key.end}
		if key.end-key.start > t.longest || i > first && !f.continuesSentence(i) {
			break
		}
		if t.has(f, key) {
			end = i + 1
		}
	}
	if end == first || f.endsAuthorsSentence(first) {
		return first
	}
	if end == first+1 && f.isCommonplace(first) {
		if before, after := f.withNeighbours(first); !t.has(f, before) && !t.has(f, after) {
			return first
		}
	}
	return end
}

// endsAuthorsSentence reports whether piece i is the wrapped rest of the author's sentence, like
// the "tests." below "This fixes two", whatever the template has. A label or a "fixes #" is not.
func (f *foldedText) endsAuthorsSentence(i int) bool {
	p := &f.pieces[i]
	if !f.continuesSentence(i) || f.pieces[i-1].shared || !f.d.lines[p.line].continues {
		return false
	}
	first, _ := utf8.DecodeRuneInString(p.of(f.d.text))
	last := f.keys[p.key.end-1]
	return unicode.IsLower(first) && last != ':' && last != '#'
}

// findOrigins decides which lines are the template's. It takes them as they were before any
// wrapping, and from the bottom up, because a line may have to stay for the sake of one below.
func (r *parseState) findOrigins() {
	pieces := r.folded.pieces
	var below answer
	for end := len(r.lines); end > 0; {
		first, n := end-1, len(pieces)
		for ; n > 0 && pieces[n-1].line >= first; n-- {
			if pieces[n-1].tied {
				first = min(first, pieces[n-2].line)
			}
		}
		own := pieces[n:]
		switch isWrittenOn := slices.ContainsFunc(own, func(p piece) bool { return !p.shared }); {
		case isWrittenOn, r.isTitle(first):
			r.keepWrittenOn(first, own)
			below = r.answerOn(first)
		case first+1 == end && r.isBareHeading(first):
			r.lineOrigins[first] = templateHeading
			unshare(own)
		case below.line > 0 && r.introduces(first, end, below):
			unshare(own)
			below = r.answerOn(first)
		default:
			for i := first; i < end; i++ {
				r.lineOrigins[i] = fromTemplate
			}
		}
		if r.lineOrigins[first] != fromAuthor && !r.lines[first].continues && !r.isIndented(first) {
			below = answer{}
		}
		pieces, end = pieces[:n], first
	}
}

func unshare(pieces []piece) {
	for i := range pieces {
		pieces[i].shared = false
	}
}

// keepWrittenOn decides what stays of line i, which has these pieces and some of the author's
// words. A paragraph loses a sentence like "Say what changed." at either end, and a note loses
// its hint. All else stays, since an answer needs its question: "Does it break? No".
func (r *parseState) keepWrittenOn(i int, pieces []piece) {
	l := &r.lines[i]
	if f := r.fenceOf(l); f != nil && f.isNote {
		return
	}
	if l.kind != lineProse || l.item || l.label != 0 || r.answerOn(i).isRow {
		unshare(pieces)
		return
	}
	lastOwn := -1
	for j := range pieces {
		if !pieces[j].shared {
			if lastOwn >= 0 {
				unshare(pieces[lastOwn:j])
			}
			lastOwn = j
		}
	}
	for end, j := len(pieces), len(pieces)-1; j >= 0; j-- {
		if pieces[j].tied {
			continue
		}
		last := &pieces[end-1]
		if !last.isLast || endsInQuestion(last.of(r.text)) {
			unshare(pieces[j:end])
		}
		end = j
	}
}

// isBareHeading reports whether line i is a heading with no text beside it, or an underline. A
// remark in bold, like "**Please read the guide.**", is none.
func (r *parseState) isBareHeading(i int) bool {
	if i > 0 && !r.isTitle(i-1) && r.underline(i-1) > 0 {
		i--
	}
	h, ok := r.headingAt(i)
	if l := &r.lines[i]; !ok || l.item || l.quoted || !h.textOnLine(&r.document).empty() {
		return false
	}
	title := h.title.of(r.live)
	return h.level != levelBold || h.known() || hasAtMostWords(title, wordsInName) || endsInQuestion(title)
}

// An answer is a line that stays in the prose, while it may still belong to a line above it. The
// zero value is none.
type answer struct {
	line, indent int
	isRow        bool // of a table
}

func (d *document) answerOn(i int) answer {
	return answer{i, d.indentOf(i), d.isTableRow(i)}
}

// introduces reports whether an answer would make no sense without the lines from first up to end:
// a short label directly above it, the item that it is in, or the head of its table.
func (r *parseState) introduces(first, end int, below answer) bool {
	l := &r.lines[first]
	text := (blank | emphasis).trimRight(r.liveText(l))
	switch {
	case l.kind != lineProse || l.quoted:
		return false
	case l.item:
		return below.indent >= l.inner-l.start
	case isTableDivider(text):
		return below.isRow
	case below.line != end || !r.adjacent(end):
		return false
	}
	return isTableDivider(r.liveText(&r.lines[end])) || endsInColon(text) && hasAtMostWords(text, wordsInName)
}

// indentOf returns the number of blanks that line i starts with.
func (d *document) indentOf(i int) int { return len(blank.prefix(d.lines[i].whole().of(d.text))) }

func (d *document) isIndented(i int) bool { return blank.at(d.text, d.lines[i].start) }

// isTableDivider reports whether line is like "| --- | :-: |".
func isTableDivider(line string) bool {
	return strings.Trim(line, "|:- \t") == "" && strings.Contains(line, "|") &&
		strings.Contains(line, "-")
}

// findTemplated turns each run of shared pieces into an extent. One that takes a whole line takes
// its markers too, and one that takes the start of a line takes the blanks after it.
func (r *parseState) findTemplated() {
	pieces := r.folded.pieces
	isCut := func(p *piece) bool { return p.shared && !isNone(p.of(r.text)) }
	for i := 0; i < len(pieces); i++ {
		first := &pieces[i]
		if !isCut(first) {
			continue
		}
		opensLine := r.folded.opensLine(i)
		for i+1 < len(pieces) && !r.folded.opensLine(i+1) && isCut(&pieces[i+1]) {
			i++
		}
		e := extent{first.start, pieces[i].end}
		if l := &r.lines[first.line]; opensLine && endsLine(r.live, e.end) {
			e.start = l.start
		} else if opensLine {
			e.end = blank.skip(r.text, e.end)
		}
		r.templated = append(r.templated, e)
	}
}

// originOf returns the origin of line i, which without a template is the author.
func (r *parseState) originOf(i int) lineOrigin {
	if len(r.lineOrigins) == 0 {
		return fromAuthor
	}
	return r.lineOrigins[i]
}

// withoutTemplate returns the text at e less the template's.
func (r *parseState) withoutTemplate(e extent) string { return e.cut(r.text, r.templated) }

// isTemplated reports whether withoutTemplate leaves nothing of l.
func (r *parseState) isTemplated(l *line) bool {
	for part := range l.content().without(r.templated) {
		if !space.all(part.of(r.live)) {
			return false
		}
	}
	return true
}

// checkTemplateFilled reports a pull request whose author has added no text and no tick to the
// template. What a bot adds does not count.
func checkTemplateFilled(r *parseState) {
	if r.template == nil || r.mode != modePR || !r.titled {
		return
	}
	for i := 1; i < len(r.lines); i++ {
		if l := &r.lines[i]; r.lineOrigins[i] == fromAuthor && !r.isGenerated(l) && !r.isSeparator(l) {
			return
		}
	}
	switch {
	case space.all(r.text[r.body:]):
		r.report(ProblemUnfilledTemplate, r.wholeBody(),
			"the description is empty; fill in the project's pull-request template")
	case countTicks(&r.document) <= r.template.ticks:
		r.report(ProblemUnfilledTemplate, r.wholeBody(), "the description says no more than the "+
			"project's pull-request template; fill it in with what the change does and why")
	}
}

func countTicks(d *document) (n int) {
	for i := range d.lines {
		if l := &d.lines[i]; l.isTask() && !l.generated && d.isTicked(l) {
			n++
		}
	}
	return n
}

// wholeBody returns the place for a problem with something that is missing. It is the body, or the
// title if the body is empty.
func (d *document) wholeBody() extent {
	if e := (extent{d.body, len(d.text)}).trim(d.text); !e.empty() {
		return e
	}
	return extent{0, d.body}.trim(d.text)
}
