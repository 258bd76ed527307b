package prmeta

import (
	"html"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads characters as a page might show them, for Defuse. It reads from any
// offset and keeps no state, so a comment or code span misjudged earlier hides nothing.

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

func isLatin(r rune) bool        { return 'a' <= foldRune(r) && foldRune(r) <= 'z' }
func isLatinOrDigit(r rune) bool { return isLatin(r) || '0' <= r && r <= '9' }

// glyphs yields the characters of text, with entities decoded.
func glyphs(text string) iter.Seq[glyph] {
	return func(yield func(glyph) bool) {
		for c := (glyph{}); c.end < len(text); {
			// A commit shows an entity's last byte, and a page its meaning.
			inWord := alnum.at(text, c.end-1) && c.r < utf8.RuneSelf && isLatinOrDigit(c.r)
			c = glyphAt(text, c.end)
			if c.startsWord = !inWord; !yield(c) {
				return
			}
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
	end := pos + 1
	if byteAt(text, end) == '#' {
		end++
	}
	if end = alnum.skip(text, end); byteAt(text, end) == ';' {
		end++
	}
	decoded := html.UnescapeString(text[pos:end])
	r, size = utf8.DecodeRuneInString(decoded)
	if rest := decoded[size:]; strings.HasSuffix(text[pos+1:end], rest) {
		end -= len(rest)
	}
	return glyph{extent: extent{pos, end}, r: r}
}

// No plain markup holds a "<", so a search for it is linear and cannot skip other markup.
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
			c.r, c.end = rune(next), c.end+1 // no other escape spells part of a reference
		}
	case mark == '<':
		if markup := plainMarkup().FindString(text[pos:]); markup != "" {
			c.r, c.end = unseen, pos+len(markup)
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

// shownWord returns the Latin letters shown from pos, in lower case, and their end. It stops
// once they are too many for a keyword.
func shownWord(text string, pos int) (word string, end int) {
	const enough = 16
	letters := make([]byte, 0, enough)
	for c := nextShown(text, pos); isLatin(c.r) && len(letters) < enough; c = nextShown(text, pos) {
		letters, pos = append(letters, byte(foldRune(c.r))), c.end
	}
	return string(letters), pos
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
