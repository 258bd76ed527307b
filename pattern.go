package prmeta

import "strings"

// A pattern matches one line that a forge or bot writes, word by word, ignoring
// case and the amount of white space.
//
// It is written like the line, with at most one placeholder in each word: {n}
// is a number; {src}, {dst}, {who}, {title} and {refs} are kept; any other name
// is ignored. One placeholder may end in "...", and takes all the words that
// the others leave, so matching never backtracks.
type pattern struct {
	words []patternWord
	long  int // the index of the word with "...", or len(words)
}

type patternWord struct{ prefix, name, suffix string }

// fields are the values of a pattern's placeholders.
type fields struct {
	number                     int
	src, dst, who, title, refs extent
}

func newPattern(text string) pattern {
	words := strings.Fields(text)
	p := pattern{long: len(words)}
	for i, word := range words {
		prefix, rest, _ := strings.Cut(word, "{")
		name, suffix, _ := strings.Cut(rest, "}")
		name, long := strings.CutSuffix(name, "...")
		if long {
			p.long = i
		}
		p.words = append(p.words, patternWord{prefix, name, suffix})
	}
	return p
}

// match matches text from start on, where there is no white space at either end.
func (p *pattern) match(text string, start int, f *fields) bool {
	for _, w := range p.words[:p.long] {
		end := start + len(w.prefix)
		if w.name == "" && strings.HasPrefix(text[start:], w.prefix) && byteAt(text, end) == ' ' {
			start = blank.skip(text, end) // as the tool wrote it
			continue
		}
		if end = blank.find(text, start); !w.match(text, extent{start, end}, f) {
			return false
		}
		start = blank.skip(text, end)
	}
	if p.long == len(p.words) {
		return start == len(text)
	}
	end := len(text)
	for i := len(p.words) - 1; i > p.long; i-- {
		word := extent{start + strings.LastIndexAny(text[start:end], " \t") + 1, end}
		if !p.words[i].match(text, word, f) {
			return false
		}
		end = max(start, blank.skipBack(text, word.start))
	}
	return p.words[p.long].match(text, extent{start, end}, f)
}

func (w patternWord) match(text string, e extent, f *fields) bool {
	word := e.of(text)
	if w.name == "" {
		return equalFold(word, w.prefix)
	}
	value := extent{e.start + len(w.prefix), e.end - len(w.suffix)}
	if value.empty() || !hasPrefixFold(word, w.prefix) || !hasSuffixFold(word, w.suffix) {
		return false
	}
	switch w.name {
	case "n":
		f.number = parseNumber(value.of(text))
		return f.number > 0
	case "src":
		f.src = value
	case "dst":
		f.dst = value
	case "who":
		f.who = value
	case "title":
		f.title = value
	case "refs":
		f.refs = value
	}
	return true
}

// patterns are the forms of one line, the most specific first.
type patterns []pattern

func newPatterns(texts ...string) patterns {
	ps := make(patterns, len(texts))
	for i, text := range texts {
		ps[i] = newPattern(text)
	}
	return ps
}

// match matches the line e of text, which must have no indentation.
func (ps patterns) match(text string, e extent) (fields, bool) {
	text = text[:max(e.start, blank.skipBack(text, e.end))]
	for i := range ps {
		if hasPrefixFold(text[e.start:], ps[i].words[0].prefix) {
			if f := (fields{}); ps[i].match(text, e.start, &f) {
				return f, true
			}
		}
	}
	return fields{}, false
}
