package prmeta

import "strings"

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
