package prmeta

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// This file cuts a message or a template into pieces, at every line end and sentence end. Each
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
