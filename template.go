package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds the text that a message shares with Parser.Template, sentence by sentence.

// A templateText is the sentences of a project's pull-request template. Matching them
// needs no knowledge of their language, and ignores how they are wrapped.
type templateText struct{ sentences *sentenceSet }

// readTemplate cuts text into sentences. A line that does not carry on in lower case
// starts one, and so does any after a blank line.
func readTemplate(text string) templateText {
	if text == "" {
		return templateText{}
	}
	text = readSource(input{body: text}).text
	var sentences []string
	endOfLine := 0
	for pos := space.skip(text, 0); pos < len(text); pos = space.skip(text, pos) {
		if strings.HasPrefix(text[pos:], commentOpen) {
			if n := strings.Index(text[pos:], commentClose); n >= 0 {
				pos += n + len(commentClose)
				continue
			}
			break
		}
		start := pos
		if endOfLine <= pos {
			endOfLine = lineEnd(text, pos)
		}
		if marker := listMarker(text[pos:endOfLine]); marker != "" || text[pos] == '>' {
			pos += max(len(marker), len(">"))
			continue
		}
		// A default of "none" is the author's answer if it stays.
		pos = sentenceEnd(text, pos)
		if sentence := strings.TrimSpace(text[start:pos]); sentence != "" && !isNone(sentence) {
			sentences = append(sentences, sentence)
		}
	}
	return templateText{newSentenceSet(sentences)}
}

// sentenceEnd returns the end of the sentence that starts at pos.
func sentenceEnd(text string, pos int) int {
	for pos++; pos < len(text); pos++ {
		switch c := text[pos]; {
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

// find returns the text of d that is the template's, in order. Tasks stay, since the
// author answers them by ticking.
func (t templateText) find(d *document) (found []extent) {
	if t.sentences == nil {
		return nil
	}
	m := templateMatcher{d, t.sentences.longestEnds(d.text), blankEnds(d.live)}
	done := 0
	for i := range d.lines {
		l := &d.lines[i]
		switch {
		case d.isTitle(i), l.end <= done, l.kind == lineHeading, l.kind == lineRule:
		case l.isTask():
			done = d.lines[d.blockEnd(i)-1].end
		case l.kind == lineProse:
			found, done = m.appendFound(found, extent{max(l.inner, done), l.end}, l.start)
		case t.matchesAll(l.content().of(d.text)):
			found = append(found, l.whole())
		case l.kind == lineFence && d.fenceOf(l).isNote:
			content := d.fenceOf(l).content
			found, _ = m.appendFound(found, content, content.start)
		}
	}
	return found
}

// A templateMatcher finds a template's sentences in a document. Matches can overlap,
// so it looks up at each offset what it would otherwise read again and again.
type templateMatcher struct {
	d            *document
	sentenceEnds []int32 // of the longest sentence that starts there, or 0
	blankEnds    []int32 // of the blanks that start there in the live text
}

// blankEnds returns blank.skip(text, i) for each i up to len(text).
func blankEnds(text string) []int32 {
	ends := make([]int32, len(text)+1)
	for i, end := len(text), 0; i >= 0; i-- {
		if !blank.at(text, i) {
			end = i
		}
		ends[i] = int32(end)
	}
	return ends
}

// appendFound appends the template's sentences that start in e, and returns their end.
// One that opens e takes the markers from margin on with it.
func (m *templateMatcher) appendFound(found []extent, e extent, margin int) ([]extent, int) {
	d, done := m.d, e.start
	if n := len(found); n > 0 {
		margin = max(margin, found[n-1].end)
	}
	live := d.live[:e.end]
	for pos := space.skip(live, e.start); pos < e.end; pos = space.skip(live, pos) {
		end := m.match(pos)
		switch {
		case end == pos:
			pos = sentenceEnd(live, pos)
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
func (m *templateMatcher) match(pos int) int {
	const mostOnALine = 8 // which keeps the search linear
	for n, next := 0, pos; n < mostOnALine; n++ {
		end := int(m.sentenceEnds[next])
		if end == 0 {
			break
		}
		next = int(m.blankEnds[end])
		if endsLine(m.d.live, next) || endsSentence(m.d.text, end) {
			return end
		}
	}
	return pos
}

// matchesAll reports whether code is nothing but the template's sentences.
func (t templateText) matchesAll(code string) bool {
	ends := t.sentences.longestEnds(code)
	for pos := 0; pos < len(code); pos = space.skip(code, pos) {
		if pos = int(ends[pos]); pos == 0 {
			return false
		}
	}
	return true
}

// withoutTemplate returns the text at e less the template's.
func (d *document) withoutTemplate(e extent) string { return e.cut(d.text, d.templated) }

// isTemplated reports whether all of l is the template's.
func (d *document) isTemplated(l *line) bool {
	for part := range l.content().without(d.templated) {
		if !space.all(part.of(d.live)) {
			return false
		}
	}
	return true
}

// wrapping is what may differ between two copies of a sentence, beside letter case:
// white space and quote marks.
const wrapping = " \t\n>"

func isWrapping(c byte) bool { return c == '>' || space.has(c) }

// A sentenceSet finds the longest of its sentences at every offset of a text, in one
// pass. It is an Aho-Corasick automaton that reads backwards and skips wrapping.
type sentenceSet struct {
	nodes   []sentenceNode // a trie of the reversed sentences, with the root at 0
	root    [256]int32     // the root's children, which most bytes of a text consult
	members []member
}

// A sentenceNode stands for the last bytes of a sentence. A link of 0 is none.
type sentenceNode struct {
	first          byte  // of those bytes
	child, sibling int32 // children have one more byte in front
	fallback       int32 // the node of the longest proper prefix that has one
	longest        int32 // the longest member that is a prefix, from 1
}

// A member is one sentence of a sentenceSet.
type member struct {
	size int    // without wrapping
	tail string // the wrapping that ends it, like the ">" of "<br>"
}

// newSentenceSet returns nil if there are no sentences.
func newSentenceSet(sentences []string) *sentenceSet {
	if len(sentences) == 0 {
		return nil
	}
	size := 0
	for _, sentence := range sentences {
		size += len(sentence)
	}
	s := &sentenceSet{nodes: make([]sentenceNode, 1, 1+size), members: make([]member, 1, 1+len(sentences))}
	for _, sentence := range sentences {
		s.add(sentence)
	}
	s.link()
	return s
}

// child returns the node that is c in front of parent, or 0.
func (s *sentenceSet) child(parent int32, c byte) int32 {
	if parent == 0 {
		return s.root[c]
	}
	n := s.nodes[parent].child
	for n != 0 && s.nodes[n].first != c {
		n = s.nodes[n].sibling
	}
	return n
}

// add puts sentence in the trie. Of two that differ only in wrapping, the longer
// tail is kept.
func (s *sentenceSet) add(sentence string) {
	const longestTail = 16 // which keeps the search linear
	n, size := int32(0), 0
	for i := len(sentence) - 1; i >= 0; i-- {
		if c := lower(sentence[i]); !isWrapping(c) {
			n, size = s.addChild(n, c), size+1
		}
	}
	tail := sentence[len(strings.TrimRight(sentence, wrapping)):]
	tail = tail[:min(len(tail), longestTail)]
	if node := &s.nodes[n]; n != 0 && (node.longest == 0 || len(tail) > len(s.members[node.longest].tail)) {
		node.longest = int32(len(s.members))
		s.members = append(s.members, member{size, tail})
	}
}

// addChild is child, but makes the node if there is none.
func (s *sentenceSet) addChild(parent int32, c byte) int32 {
	if n := s.child(parent, c); n != 0 {
		return n
	}
	n := int32(len(s.nodes))
	s.nodes = append(s.nodes, sentenceNode{first: c, sibling: s.nodes[parent].child})
	s.nodes[parent].child = n
	if parent == 0 {
		s.root[c] = n
	}
	return n
}

// link fills in the fallbacks, shorter nodes first.
func (s *sentenceSet) link() {
	queue := make([]int32, 1, len(s.nodes))
	for i := 0; i < len(queue); i++ {
		parent := queue[i]
		for n := s.nodes[parent].child; n != 0; n = s.nodes[n].sibling {
			node := &s.nodes[n]
			if parent != 0 {
				node.fallback = s.step(s.nodes[parent].fallback, node.first)
			}
			if node.longest == 0 {
				node.longest = s.nodes[node.fallback].longest
			}
			queue = append(queue, n)
		}
	}
}

// step returns the longest node that is a prefix of c in front of n.
func (s *sentenceSet) step(n int32, c byte) int32 {
	for ; n != 0; n = s.nodes[n].fallback {
		if child := s.child(n, c); child != 0 {
			return child
		}
	}
	return s.root[c]
}

// longestEnds returns, for each offset up to len(text), the end of the longest
// sentence that starts there, or 0.
func (s *sentenceSet) longestEnds(text string) []int32 {
	ends := make([]int32, len(text)+1)
	read := make([]int32, 0, len(text)) // the offsets of the bytes that are not wrapping
	for i, n := len(text)-1, int32(0); i >= 0; i-- {
		c := lower(text[i])
		if isWrapping(c) {
			continue
		}
		read, n = append(read, int32(i)), s.step(n, c)
		if longest := s.nodes[n].longest; longest != 0 {
			m := s.members[longest]
			ends[i] = int32(skipTail(text, int(read[len(read)-m.size])+1, m.tail))
		}
	}
	return ends
}

// skipTail skips the text at pos that is tail, or tail with bytes left out.
func skipTail(text string, pos int, tail string) int {
	for i := range len(tail) {
		if byteAt(text, pos) == tail[i] {
			pos++
		}
	}
	return pos
}
