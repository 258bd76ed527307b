package prmeta

import (
	"regexp"
	"strings"
	"sync"
)

// This file matches the lines that tools write, and picks out their parts. A pattern never
// backtracks, and takes about half the time of a regular expression.

// A pattern matches one line that a forge or bot writes, word by word, ignoring case and the
// amount of white space. It is written like the line:
//
//	Merge pull request #{n} from {src}
//
// A word has at most one placeholder. {n} matches a number. {src}, {dst}, {who}, {title} and
// {refs} match any text and keep it. Any other name, which is written like {_hash}, drops the
// text. One placeholder may end in "...", as {title...} does. It takes all the words that the
// others leave, so matching never backtracks.
type pattern struct {
	words []patternWord
	long  int // the index of the word with "...", or len(words)
	// opening is the first character and the words after it, up to a placeholder or punctuation.
	opening string
}

// A patternWord is a placeholder's name and the text around it, or only a prefix if the word has
// no placeholder.
type patternWord struct{ prefix, name, suffix string }

// A fields holds what the placeholders of a pattern have matched.
type fields struct {
	number                     int
	src, dst, who, title, refs extent
}

// named returns the field that keeps the text of a placeholder, or nil.
func (f *fields) named(name string) *extent {
	switch name {
	case "src":
		return &f.src
	case "dst":
		return &f.dst
	case "who":
		return &f.who
	case "title":
		return &f.title
	case "refs":
		return &f.refs
	}
	return nil
}

// newPattern compiles a pattern.
func newPattern(text string) pattern {
	words := strings.Fields(text)
	p := pattern{words: make([]patternWord, 0, len(words)), long: len(words)}
	p.opening = text[:(wordChar|hyphen|blank).skip(text, 1)]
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

// match reports whether p matches all of text from start on, and fills f. The text must have no
// white space at either end. The words before a placeholder with "..." are matched from the left,
// and those after it from the right.
func (p *pattern) match(text string, start int, f *fields) bool {
	for i := range p.long {
		end := blank.find(text, min(start+len(p.words[i].prefix), len(text)))
		if !p.words[i].match(text, extent{start, end}, f) {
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

// match reports whether w matches the word at e of text, and fills its field of f.
func (w *patternWord) match(text string, e extent, f *fields) bool {
	word := e.of(text)
	if w.name == "" {
		return word == w.prefix || equalFold(word, w.prefix)
	}
	value := extent{e.start + len(w.prefix), e.end - len(w.suffix)}
	if value.empty() || !hasPrefixFold(word, w.prefix) || !hasSuffixFold(word, w.suffix) {
		return false
	}
	if w.name == "n" {
		f.number = parseNumber(value.of(text))
		return f.number > 0
	}
	if field := f.named(w.name); field != nil {
		*field = value
	}
	return true
}

// A patterns lists the ways to write one line, the most specific first.
type patterns []pattern

func newPatterns(texts ...string) (ps patterns) {
	for _, text := range texts {
		ps = append(ps, newPattern(text))
	}
	return ps
}

// match returns the fields of the first pattern that matches the line e of text. The line must
// have no indentation.
func (ps patterns) match(text string, e extent) (fields, bool) {
	line := e.of(text)
	for i := range ps {
		if !hasPrefixFold(line, ps[i].words[0].prefix) {
			continue
		}
		var f fields
		end := e.start + len(blank.trimRight(line))
		if ps[i].match(text[:end], e.start, &f) {
			return f, true
		}
	}
	return fields{}, false
}

// matches reports whether one of the patterns matches line.
func (ps patterns) matches(line string) bool {
	_, ok := ps.match(line, extent{0, len(line)})
	return ok
}

// openings returns the plain words that each pattern starts with. One look in a set of them rules
// out most lines for many patterns.
func (ps patterns) openings() []string {
	return convert(ps, func(p *pattern) string { return p.opening })
}

// lazyRegexp compiles expr when it is first used, so that a program that only parses does not pay
// for it at its start and in each garbage collection.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
