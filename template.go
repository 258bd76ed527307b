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
// Both are cut into pieces with keys (the second part), and the template's keys go into a map.
// A sentence of the message is the template's if the keys of its pieces, joined, are in the map,
// so it does not matter where either text was wrapped.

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
	t := &template{text: text, keys: map[string]bool{}, ticks: countTicks(d)}
	folded := string(f.keys)
	add := func(key extent) {
		t.keys[key.of(folded)] = true
		t.longest = max(t.longest, key.end-key.start)
	}
	first := 0 // the piece that opens the sentence
	for i, p := range f.pieces {
		add(p.key)
		if f.isCommonplace(i) {
			before, after := f.withNeighbours(i)
			add(before)
			add(after)
		}
		opensBlock := f.opensLine(i) && !d.lines[p.line].continues
		if opensBlock || !f.continuesSentence(i) {
			first = i
		}
		if i-first < mostPieces {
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

// A lineOrigin says whether a line is wholly the template's.
type lineOrigin uint8

const (
	fromAuthor lineOrigin = iota // at least in part
	fromTemplate
	templateHeading // which stays in the prose if the author wrote under it
)

// subtractTemplate finds the text that the message shares with the template. It fills
// r.lineOrigins, r.templated and r.usesTemplate.
func (r *parseState) subtractTemplate() {
	r.lineOrigins = r.lineOrigins[:0]
	r.templated = r.templated[:0]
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
			p := &f.pieces[j]
			p.shared = true
			p.wrapped = j > i && !r.template.has(f, extent{f.pieces[i].key.start, p.key.start})
		}
		i = max(end, i+1)
	}
	r.findOrigins()
	r.findTemplated()
}

// has reports whether the template has the key that stands at e in f.keys.
func (t *template) has(f *foldedText, e extent) bool { return t.keys[string(f.keys[e.start:e.end])] }

// matchEnd returns the end of the longest run of pieces, from first on, that is in the template.
// It returns first if there is none.
func (t *template) matchEnd(f *foldedText, first int) (end int) {
	end = first
	for i := first; i < min(len(f.pieces), first+mostPieces); i++ {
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
		before, after := f.withNeighbours(first)
		if !t.has(f, before) && !t.has(f, after) {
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

// findOrigins decides which lines are the template's. Lines that were one before they were wrapped
// are judged together. It goes from the bottom up, because a line may have to stay for the sake of
// an answer below it.
func (r *parseState) findOrigins() {
	pieces := r.folded.pieces
	var below answer
	for end := len(r.lines); end > 0; {
		first := end - 1
		n := len(pieces)
		for ; n > 0 && pieces[n-1].line >= first; n-- {
			if pieces[n-1].wrapped {
				first = min(first, pieces[n-2].line)
			}
		}
		own := pieces[n:]
		isWrittenOn := slices.ContainsFunc(own, func(p piece) bool { return !p.shared })
		switch {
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
		if r.lineOrigins[first] != fromAuthor {
			r.usesTemplate = true
			if !r.lines[first].continues && !r.isIndented(first) {
				below = answer{} // it cannot belong to a line above this block of the template's
			}
		}
		pieces = pieces[:n]
		end = first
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
	isParagraph := l.kind == lineProse && !l.item && l.label == 0
	if !isParagraph || r.isTableRow(i) {
		unshare(pieces)
		return
	}
	// What stands between two pieces of the author's stays.
	lastOwn := -1
	for j := range pieces {
		if !pieces[j].shared {
			if lastOwn >= 0 {
				unshare(pieces[lastOwn:j])
			}
			lastOwn = j
		}
	}
	// So does a question, and anything that is no whole sentence.
	end := len(pieces)
	for j, p := range slices.Backward(pieces) {
		if p.wrapped {
			continue
		}
		last := &pieces[end-1]
		if !last.endsSentence || endsInQuestion(last.of(r.text)) {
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
	if r.lines[i].item || r.lines[i].quoted {
		return false
	}
	h, ok := r.headingAt(i)
	if !ok || !h.textOnLine(&r.document).empty() {
		return false
	}
	if h.level != levelBold || h.known() {
		return true
	}
	title := h.title.of(r.live)
	return hasAtMostWords(title, wordsInName) || endsInQuestion(title)
}

// An answer is a line that stays in the prose, and that may need a line above it to stay too. The
// zero value means that there is none.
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
	isLabel := endsInColon(text) && hasAtMostWords(text, wordsInName)
	return isLabel || isTableDivider(r.liveText(&r.lines[end]))
}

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
		l := &r.lines[i]
		if r.lineOrigins[i] == fromAuthor && !r.isGenerated(l) && !r.isSeparator(l) {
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

// This part cuts a message or a template into pieces, at every line end and sentence end. Each
// piece is folded into a key that lacks whatever may differ between two copies: case, white space,
// bullets and ticks.

// A foldedText is the visible text of a document below its title, cut into pieces.
type foldedText struct {
	d      *document
	pieces []piece
	keys   []byte // the keys of the pieces, with nothing between them and an LF at each end
}

// A piece is the part of a sentence that stands on one line.
type piece struct {
	extent
	key          extent // in foldedText.keys
	line         int    // its index in document.lines
	endsSentence bool

	shared bool // it is the template's
	// wrapped is set if the template has this piece and the one before on one line, so that only
	// wrapping has parted them.
	wrapped bool
}

// read cuts d into pieces. It reuses the memory that f holds.
func (f *foldedText) read(d *document) {
	f.d = d
	f.pieces = f.pieces[:0]
	f.keys = append(f.keys[:0], '\n')
	for i := range d.lines {
		if d.isTitle(i) {
			continue
		}
		for part := range d.lines[i].content().without(d.comments) {
			text := d.text[:part.end]
			for pos := space.skip(text, part.start); pos < len(text); {
				end, endsSentence := pieceEnd(text, pos)
				keyStart := len(f.keys)
				f.keys = appendKey(f.keys, text[pos:end])
				if key := (extent{keyStart, len(f.keys)}); !key.empty() {
					p := piece{extent: extent{pos, end}, key: key, line: i, endsSentence: endsSentence}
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
func pieceEnd(text string, pos int) (end int, endsSentence bool) {
	for i, r := range text[pos:] {
		end = pos + i
		switch r {
		case '\n':
			return end, false
		case '.', '?', '!':
			next, size := utf8.DecodeRuneInString(text[end+1:])
			if (size == 0 || isGap(next)) && !dot.at(text, end-2) {
				return end + 1, true
			}
		case '。', '？', '！':
			return end + utf8.RuneLen(r), true
		}
	}
	return len(text), false
}

// appendKey appends the key of a piece. The key of "- [x] Add  Tests" is "[]addtests".
func appendKey(key []byte, text string) []byte {
	if !isASCII(text) {
		text = strings.Map(foldSpace, strings.ToLower(norm.NFC.String(text)))
	}
	start := len(key)
	for i := range len(text) {
		switch text[i] {
		case ' ', '\t', '>':
			continue
		case '-', '*', '+':
			if (i == 0 || blank.at(text, i-1)) && endsMarker(text, i+1) { // a bullet
				continue
			}
		case ']': // drop the tick of a box
			box := bytes.TrimRight(bytes.TrimSuffix(key[start:], []byte(notApplicable)), tickMarks)
			if bytes.HasSuffix(box, []byte("[")) {
				key = key[:start+len(box)]
			}
		}
		key = append(key, lower(text[i]))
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
	if i == 0 || f.pieces[i-1].endsSentence {
		return false
	}
	return !f.opensLine(i) || f.d.adjacent(f.pieces[i].line)
}

// isCommonplace reports whether piece i is something that any author may write as well: "N/A",
// "---", "1.", "</details>" or a one-word answer like "Low". It is the template's only in the
// template's place.
func (f *foldedText) isCommonplace(i int) bool {
	p := &f.pieces[i]
	l := &f.d.lines[p.line]
	text := blank.trimRight(p.of(f.d.text))
	opensPlainLine := l.isOwnProse() && l.label == 0 && p.start == l.start
	if opensPlainLine && letter.all(text) {
		return true
	}
	return !showsWords(f.d, p.extent) || isNone(text) || listMarker(text) == text
}

// withNeighbours returns the key of piece i with the end of the piece before it, and with the start
// of the piece after it. At either end of the text, the LF stands in for that piece.
func (f *foldedText) withNeighbours(i int) (before, after extent) {
	const enough = 12 // bytes, to tell one place in a template from another
	key := f.pieces[i].key
	before = extent{0, key.end}
	after = extent{key.start, len(f.keys)}
	if i > 0 {
		before.start = max(f.pieces[i-1].key.start, key.start-enough)
	}
	if i+1 < len(f.pieces) {
		after.end = min(f.pieces[i+1].key.end, key.end+enough)
	}
	return before, after
}
