package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A title is the first line of a message.
type title struct {
	extent
	text         string
	entry        string // the text after any tags, emoji, ticket key and draft mark
	draft, fixup bool
}

func readTitle(r *reading) (t title) {
	if !r.titled {
		return t
	}
	t.extent = r.lines[0].whole().trim(r.text)
	t.text = strings.TrimFunc(r.withoutComments(r.lines[0].whole()), isGap)
	for rest := t.text; rest != t.entry; {
		t.entry, rest = rest, t.cutPrefix(rest, &r.settings)
	}
	word, _ := cutField(t.entry)
	t.fixup = fixupMarks.has(word) && word == strings.ToLower(word) // as git wants it

	body := ""
	if len(r.lines) > 1 {
		body = r.text[r.lines[1].inner:]
	}
	if isTruncatedTitle(t.text, body) {
		r.report(ProblemTruncatedTitle, t.extent,
			"the forge has cut this title short; write it whole, and take its rest out of the body")
	}
	return t
}

// cutPrefix returns text without the first thing that may stand before a title's entry.
func (t *title) cutPrefix(text string, cfg *settings) string {
	const separators = " \t:|-.–—"
	mark, size := utf8.DecodeRuneInString(text)
	end := max(shortcodeEnd(text, 0), cfg.keyEnd(text), draftEnd(text))
	switch {
	case end > 0:
		t.draft = t.draft || end == draftEnd(text)
	case mark == '(' && cfg.keyEnd(text[1:]) > 0:
		end = strings.IndexByte(text, ')') + 1
	case mark == '[':
		end = strings.IndexByte(text, ']') + 1
	case isEmoji(mark):
		end = size
	}
	if end == 0 {
		return text
	}
	return strings.TrimLeft(text[end:], separators)
}

// isEmoji reports whether r is a symbol, or a part of one.
func isEmoji(r rune) bool {
	if r < utf8.RuneSelf || r == utf8.RuneError {
		return false
	}
	return isPunctuation(r) && !unicode.IsPunct(r)
}

// keyEnd returns the end of the ticket's key or the likes of "GH-1" that text starts with, or 0.
func (s *settings) keyEnd(text string) int {
	switch project, mark, key := cutTicketKey(text); {
	case mark == '#' && project == "AB":
		return len(key)
	case mark != '-':
	case forgePrefixes.has(project), looksLikeProject(project), s.tracks(project):
		return len(key)
	}
	return 0
}
