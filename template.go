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

// This file finds the text that a message repeats from Parser.Template, in any language.
//
// Both texts are split into pieces, each with a key (see the second part), and the template's keys
// go into a map. A sentence of the message is the template's if the keys of its pieces, joined, are
// in the map, so it does not matter where either text was wrapped.
//
// Every piece that matches is first marked to be cut. Then the cut is cancelled wherever the
// author's words need the piece, as "No" needs "Does it break?".

// A template is Parser.Template, prepared for matching. It never changes once it is made.
type template struct {
	text    string
	keys    map[string]bool
	longest int // the bytes in the longest key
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
	first := 0 // the index of the piece that opens the sentence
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
		if i-first < maxSentencePieces {
			add(extent{f.pieces[first].key.start, p.key.end})
		}
	}
	if len(text) <= largestReused {
		lastTemplate.Store(t)
	}
	return t
}

// maxSentencePieces is the most lines that a sentence may be wrapped onto. The limit keeps the
// search linear.
const maxSentencePieces = 32

// A lineOrigin says whether a line is wholly the template's.
type lineOrigin uint8

const (
	fromAuthor lineOrigin = iota // at least in part, or the author's answer needs the line
	fromTemplate
	templateHeading // the template's, but it stays in the prose if the author wrote under it
)

// subtractTemplate finds the text that the message repeats from the template. It changes no text,
// but fills r.lineOrigins, r.templated and r.usesTemplate.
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
			p.toCut = true
			// The sentence up to p is a key only if the template, too, breaks its line before p.
			upToHere := extent{f.pieces[i].key.start, p.key.start}
			p.wrapped = j > i && !r.template.has(f, upToHere)
		}
		i = max(end, i+1)
	}
	r.judgeLines()
	r.recordCuts()
}

// has reports whether the template has the key that stands at e in f.keys.
func (t *template) has(f *foldedText, e extent) bool { return t.keys[string(f.keys[e.start:e.end])] }

// matchEnd returns the index after the longest run of pieces, from index first on, that is in the
// template. It returns first if there is no such run.
func (t *template) matchEnd(f *foldedText, first int) (end int) {
	end = first
	for i := first; i < min(len(f.pieces), first+maxSentencePieces); i++ {
		key := extent{f.pieces[first].key.start, f.pieces[i].key.end}
		opensNextSentence := i > first && !f.continuesSentence(i)
		if opensNextSentence || key.end-key.start > t.longest {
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
// "tests." below "This fixes two". Such a piece stays even if the template has it too. A piece that
// ends like "note:" or "fixes #" asks for an answer, and so ends no sentence.
func (f *foldedText) endsAuthorsSentence(i int) bool {
	p := &f.pieces[i]
	if !f.continuesSentence(i) || f.pieces[i-1].toCut || !f.d.lines[p.line].continues {
		return false
	}
	first, _ := utf8.DecodeRuneInString(p.of(f.d.text))
	last := f.keys[p.key.end-1]
	return unicode.IsLower(first) && last != ':' && last != '#'
}

// judgeLines fills r.lineOrigins, and cancels the cuts of the pieces that must stay. Lines that
// only wrapping has parted are judged together. It goes from the bottom up, because a line may have
// to stay for the sake of an answer below it.
func (r *parseState) judgeLines() {
	pieces := r.folded.pieces
	var below answer
	for end := len(r.lines); end > 0; {
		first, firstPiece := unwrappedStart(pieces, end-1)
		onLine := pieces[firstPiece:]
		hasAuthorsWords := slices.ContainsFunc(onLine, func(p piece) bool { return !p.toCut })
		switch {
		case hasAuthorsWords, r.isTitle(first):
			r.limitCuts(first, onLine)
			below = r.answerOn(first)
		case first+1 == end && r.isBareHeading(first):
			r.lineOrigins[first] = templateHeading
			cancelCuts(onLine)
		case below.line > 0 && r.introduces(first, end, below):
			cancelCuts(onLine)
			below = r.answerOn(first)
		default:
			for i := first; i < end; i++ {
				r.lineOrigins[i] = fromTemplate
			}
		}
		if r.lineOrigins[first] != fromAuthor {
			r.usesTemplate = true
			if !r.lines[first].continues && !r.isIndented(first) {
				below = answer{} // no line above this block of the template's can introduce it
			}
		}
		pieces = pieces[:firstPiece]
		end = first
	}
}

// unwrappedStart returns where a line began before it was wrapped, as the index of a line and the
// index of a piece. None of pieces may stand below the given line.
func unwrappedStart(pieces []piece, line int) (lineIndex, pieceIndex int) {
	for i, p := range slices.Backward(pieces) {
		if p.line < line {
			return line, i + 1
		}
		if p.wrapped {
			line = pieces[i-1].line // the line above is part of it too
		}
	}
	return line, 0
}

// cancelCuts lets pieces stay in the text, although the template has them.
func cancelCuts(pieces []piece) {
	for i := range pieces {
		pieces[i].toCut = false
	}
}

// limitCuts cancels most cuts among the pieces of line i, which is the title or has some of the
// author's words. Only two kinds remain: a whole sentence like "Say what changed." at either end of
// a paragraph's line, and the template's hint in a release note's fence. All else stays, since an
// answer needs its question: "Does it break? No".
func (r *parseState) limitCuts(i int, pieces []piece) {
	l := &r.lines[i]
	if f := r.fenceOf(l); f != nil && f.isNote {
		return // every cut stands, so that the hint is no part of the note
	}
	isParagraph := l.kind == lineProse && !l.item && l.label == 0
	if !isParagraph || r.isTableRow(i) {
		cancelCuts(pieces)
		return
	}
	// What stands between two pieces of the author's stays.
	lastByAuthor := -1 // an index in pieces, or -1 before the first
	for j := range pieces {
		if !pieces[j].toCut {
			if lastByAuthor >= 0 {
				cancelCuts(pieces[lastByAuthor:j])
			}
			lastByAuthor = j
		}
	}
	// A question stays too, as does a part of a sentence. Wrapped pieces are judged as one.
	end := len(pieces)
	for j, p := range slices.Backward(pieces) {
		if p.wrapped {
			continue
		}
		last := &pieces[end-1]
		if !last.endsSentence || endsInQuestion(last.of(r.text)) {
			cancelCuts(pieces[j:end])
		}
		end = j
	}
}

// isBareHeading reports whether line i is a heading with no text beside it, or the underline of
// such a heading. A remark in bold, like "**Please read the guide.**", is no heading.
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
	line, indent int  // its index in document.lines, and the blanks that it starts with
	isRow        bool // of a table
}

func (d *document) answerOn(i int) answer {
	return answer{i, d.indentOf(i), d.isTableRow(i)}
}

// introduces reports whether the answer below would make no sense without the lines from first up
// to end. It needs them if they are a short label directly above it, the list item that it is in,
// or the head of its table.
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

// recordCuts adds each run of pieces that is still to be cut to r.templated. A cut of a whole line
// includes the line's markers, like "- ". A cut of a line's start includes the blanks after it.
func (r *parseState) recordCuts() {
	pieces := r.folded.pieces
	// A default like "NONE" or "N/A" stays: an author who leaves it has given it as the answer.
	isCut := func(p *piece) bool { return p.toCut && !isNone(p.of(r.text)) }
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

// withoutTemplate returns the text at e without the parts that are cut as the template's.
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

// This part splits a message or a template into pieces, at every line end and sentence end. Each
// piece is folded into a key that lacks whatever may differ between two copies: case, white space,
// bullets and ticks.

// A foldedText is the visible text of a document below its title, split into pieces.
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

	toCut bool // it matches the template, and cancelCuts has not let it stay
	// wrapped is set if the template has this piece and the one before on one line, so that only
	// wrapping has parted them.
	wrapped bool
}

// read splits d into pieces. It reuses the memory that f holds.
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
// there. No sentence ends at the last dot of "e.g." or "...".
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
// "---", "1.", "</details>" or a one-word answer like "Low". Such a piece counts as the template's
// only if the text before or after it matches the template too.
func (f *foldedText) isCommonplace(i int) bool {
	p := &f.pieces[i]
	l := &f.d.lines[p.line]
	text := blank.trimRight(p.of(f.d.text))
	opensPlainLine := l.isPlainProse() && l.label == 0 && p.start == l.start
	if opensPlainLine && letter.all(text) {
		return true
	}
	return !showsWords(f.d, p.extent) || isNone(text) || listMarker(text) == text
}

// withNeighbours returns two longer keys for piece i: one that includes the end of the piece
// before, and one that includes the start of the piece after. At either end of the text, the LF in
// f.keys stands in for the missing piece.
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
