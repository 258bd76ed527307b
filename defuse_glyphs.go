package prmeta

import (
	"html"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads a text as the characters that it may show, without the parser. It sees through
// entities, escapes, emphasis, comments and tags.

// A glyph is a character, and the text that spells it.
type glyph struct {
	extent
	r          rune
	startsWord bool // no letter or digit touches it from the left; set only by glyphs
}

// A glyph has one of these in place of a character if it is markup.
const (
	unseen rune = -1 - iota // it may show as nothing
	unsure                  // likewise, and where it ends is not known
)

// foldRune returns the lower case of r, with "s" for "ſ" and "k" for the Kelvin sign.
func foldRune(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// isLatin reports whether r folds to a letter from "a" to "z".
func isLatin(r rune) bool { return 'a' <= foldRune(r) && foldRune(r) <= 'z' }

// isLatinOrDigit is like isLatin, but takes "0" to "9" too.
func isLatinOrDigit(r rune) bool { return isLatin(r) || '0' <= r && r <= '9' }

// glyphs yields the characters of text, with entities decoded. Of a run of plain letters and digits
// it yields only the first.
func glyphs(text string) iter.Seq[glyph] {
	return func(yield func(glyph) bool) {
		inWord := false
		for pos := 0; pos < len(text); {
			c := glyphAt(text, pos)
			c.startsWord = !inWord
			if !yield(c) {
				return
			}
			pos = max(c.end, alnum.skip(text, pos))
			// After an entity, a commit shows its last byte and a page shows its character. A word
			// goes on only if both are letters or digits.
			inWord = alnum.at(text, pos-1) && !isPunctuation(c.r) && c.r < utf8.RuneSelf
		}
	}
}

// glyphAt returns the character or entity at pos. In an HTML block an entity needs no
// semicolon, so that "&nbspfix" shows as " fix".
func glyphAt(text string, pos int) glyph {
	r, size := utf8.DecodeRuneInString(text[pos:])
	if r != '&' {
		return glyph{extent: extent{pos, pos + size}, r: r}
	}
	// This takes in any semicolon. What is no part of the entity is given back below.
	end := min((alnum|sigil).skip(text, pos+1)+1, len(text))
	decoded := html.UnescapeString(text[pos:end])
	r, size = utf8.DecodeRuneInString(decoded)
	if rest := decoded[size:]; strings.HasSuffix(text[pos+1:end], rest) {
		end -= len(rest)
	}
	return glyph{extent: extent{pos, end}, r: r}
}

// plainMarkup matches a comment or a tag whose end is certain. It holds no other "<", so the
// search is linear and cannot skip other markup.
var (
	plainMarkup = lazyRegexp(`^<(?:!--[^<>]*--|` +
		`/?[a-zA-Z][a-zA-Z\d-]*(?:[ \t/](?:[^<>"'\n]|="[^<>"\n]*"|='[^<>'\n]*')*)?)>`)
	markupStart = lazyRegexp(`^<[!?/a-zA-Z]`)
)

// isEmphasis reports whether c may mark emphasis, struck-out text or code.
func isEmphasis(c byte) bool { return strings.IndexByte("*_~`", c) >= 0 }

// shownAt is like glyphAt, but knows backslash escapes, emphasis, comments and tags.
func shownAt(text string, pos int) glyph {
	c := glyphAt(text, pos)
	switch mark := byteAt(text, pos); {
	case isEmphasis(mark):
		c.r = unseen
	case mark == '\\':
		if next := byteAt(text, c.end); strings.IndexByte(`#!:-./_`, next) >= 0 {
			c.r = rune(next) // no other escape spells part of a reference
			c.end++
		}
	case mark == '<':
		if markup := plainMarkup().FindString(text[pos:]); markup != "" {
			c.r = unseen
			c.end = pos + len(markup)
		} else if markupStart().MatchString(text[pos:]) {
			c.r = unsure
		}
	}
	return c
}

// nextShown returns the first glyph from pos that is not unseen. At the end of text it
// is empty.
func nextShown(text string, pos int) glyph {
	c := shownAt(text, pos)
	for c.r == unseen {
		c = shownAt(text, c.end)
	}
	return c
}

// shownField returns what is shown from pos up to white space or unsure markup, and the
// glyph that ends it.
func shownField(text string, pos int) (field string, next glyph) {
	var b strings.Builder
	for next = nextShown(text, pos); !next.empty(); next = nextShown(text, next.end) {
		if next.r == unsure || unicode.IsSpace(next.r) {
			break
		}
		b.WriteRune(next.r)
	}
	return b.String(), next
}
