package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A templateText is the sentences of a project's pull-request template. Matching them
// needs no knowledge of their language, and ignores how they are wrapped.
type templateText []string

// readTemplate cuts text into sentences. A line that does not carry on in lower case
// starts one, and so does any after a blank line.
func readTemplate(text string) (t templateText) {
	if text == "" {
		return nil
	}
	text = readSource(input{body: text}, nil).text
	for pos := space.skip(text, 0); pos < len(text); pos = space.skip(text, pos) {
		if strings.HasPrefix(text[pos:], commentOpen) {
			if n := strings.Index(text[pos:], commentClose); n >= 0 {
				pos += n + len(commentClose)
				continue
			}
			break
		}
		start := pos
		if marker := listMarker(text[pos:lineEnd(text, pos)]); marker != "" || text[pos] == '>' {
			pos += max(len(marker), len(">"))
			continue
		}
		// A default of "none" is the author's answer if it stays.
		pos = sentenceEnd(text, pos)
		if sentence := strings.TrimSpace(text[start:pos]); sentence != "" && !isNone(sentence) {
			t = append(t, sentence)
		}
	}
	return t
}

// sentenceMarks are the bytes at which a sentence may end. 0x82 is the last of "。".
var sentenceMarks = [256]bool{'.': true, '?': true, '!': true, '\n': true, '<': true, 0x82: true}

// sentenceEnd returns the end of the sentence that starts at pos.
func sentenceEnd(text string, pos int) int {
	for pos++; pos < len(text); pos++ {
		switch c := text[pos]; {
		case !sentenceMarks[c]:
		case c == '<':
			if strings.HasPrefix(text[pos:], commentOpen) {
				return pos
			}
		case c == '\n':
			next, _ := utf8.DecodeRuneInString(text[blank.skip(text, pos+1):])
			if !unicode.IsLower(next) {
				return pos
			}
		case endsSentence(text, pos+1):
			return pos + 1
		}
	}
	return len(text)
}

// endsSentence reports whether a full stop or the like ends at pos.
func endsSentence(text string, pos int) bool {
	if c := text[pos-1]; c == '.' || c == '?' || c == '!' {
		return pos == len(text) || space.at(text, pos)
	}
	return strings.HasSuffix(text[:pos], "。")
}

// find returns the text of d that is the template's, in order. Tasks stay, since the
// author answers them by ticking.
func (t templateText) find(d *document) (found []extent) {
	if t == nil {
		return nil
	}
	done := 0
	for i := range d.lines {
		l := &d.lines[i]
		_, isTask := parseCheckbox(l.content().of(d.live))
		switch {
		case i == 0 && d.titled, l.end <= done, l.kind == kindHeading, l.kind == kindRule:
		case l.item && isTask:
			done = d.lines[d.spanEnd(i, toParagraphEnd)-1].end
		case l.kind == kindProse:
			found, done = t.appendFound(found, d, extent{max(l.inner, done), l.end}, l.start)
		case t.matchesAll(l.content().of(d.text)):
			found = append(found, l.whole())
		case l.kind == kindFence:
			if f := d.fenceAt(i); isNoteFence(f.info.of(d.text)) {
				found, _ = t.appendFound(found, d, f.content, f.content.start)
			}
		}
	}
	return found
}

func isNoteFence(info string) bool {
	_, ok := parseNoteTag(info)
	return ok
}

// appendFound appends the template's sentences that start in e, and returns their end.
// One that opens e takes the markers from margin on with it.
func (t templateText) appendFound(found []extent, d *document, e extent, margin int) ([]extent, int) {
	done := e.start
	if n := len(found); n > 0 {
		margin = max(margin, found[n-1].end)
	}
	for pos := space.skip(d.live, e.start); pos < e.end; pos = space.skip(d.live, pos) {
		end := t.match(d, pos)
		switch {
		case end == pos:
			pos = sentenceEnd(d.live[:e.end], pos)
			continue
		case pos > e.start:
			found = append(found, extent{max(done, blank.skipBack(d.text, pos)), end})
		case endsLine(d.live, end):
			found = append(found, extent{margin, end})
		default:
			end = blank.skip(d.text, end)
			found = append(found, extent{pos, end})
		}
		pos, done = end, end
	}
	return found, done
}

// match returns the end of the template's sentences at pos, which is pos if there are
// none. They must end as a sentence or a line does, so "Fixes #" is not in "Fixes #1".
func (t templateText) match(d *document, pos int) int {
	const mostOnALine = 8 // which keeps the search linear
	for n, end := 0, pos; n < mostOnALine; n++ {
		if end = t.longestAt(d.text, space.skip(d.live, end)); end == 0 {
			break
		}
		if endsLine(d.live, end) || endsSentence(d.text, end) {
			return end
		}
	}
	return pos
}

// matchesAll reports whether code is nothing but the template's sentences.
func (t templateText) matchesAll(code string) bool {
	pos := 0
	for pos < len(code) {
		if pos = t.longestAt(code, pos); pos == 0 {
			return false
		}
		pos = space.skip(code, pos)
	}
	return true
}

// longestAt returns the end of the longest sentence at pos in text, or 0.
func (t templateText) longestAt(text string, pos int) (end int) {
	for _, sentence := range t {
		if lower(sentence[0]) == lower(byteAt(text, pos)) {
			end = max(end, matchWrapped(text, pos, sentence))
		}
	}
	return end
}

// matchWrapped returns the end of sentence at pos in text, or 0. White space, quote
// marks and letter case make no difference.
func matchWrapped(text string, pos int, sentence string) int {
	for i := 0; i < len(sentence); {
		switch {
		case pos < len(text) && lower(sentence[i]) == lower(text[pos]):
			i, pos = i+1, pos+1
		case space.at(sentence, i) || sentence[i] == '>':
			i++
		case space.at(text, pos) || byteAt(text, pos) == '>':
			pos++
		default:
			return 0
		}
	}
	return pos
}

// withoutBoilerplate returns the text at e less the template's.
func (d *document) withoutBoilerplate(e extent) string { return e.cut(d.text, d.boilerplate) }

// isBoilerplate reports whether all of l is the template's.
func (d *document) isBoilerplate(l *line) bool {
	for part := range l.content().without(d.boilerplate) {
		if !space.all(part.of(d.live)) {
			return false
		}
	}
	return true
}
