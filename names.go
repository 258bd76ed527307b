package prmeta

import "strings"

// This file tells a line that only names issues or people, like "Fixes #1, cc @ann", from one
// that says something.

// leadWords may stand with references and mentions in a line that says nothing else, like "Also
// see #1, cc @ann".
var leadWords = lazyWords(func() []string {
	lists := []string{fillerList, pingLeadList, "and, also, for, r, this, the, jira"}
	for _, phrases := range relationRows {
		lists = append(lists, strings.Fields(phrases)...)
	}
	return lists
})

// pingLeads open a line that calls people in.
var pingLeads = words(pingLeadList, "r?")

const pingLeadList = "cc, fyi, ping, ptal"

// hasOnlyNames reports whether l is a line of prose like "Fixes #3" or "cc @ann": see onlyNames.
func (d *document) hasOnlyNames(l *line) bool {
	return l.kind == lineProse && onlyNames(d.liveText(l))
}

// onlyNames reports whether text is references or mentions with their lead words and
// nothing else, as "Fixes #3", "cc @ann" and a template's unfilled "Fixes #" are.
func onlyNames(text string) bool {
	named, saysMore := scanNames(text)
	return named && !saysMore
}

// scanNames reports whether text has a reference or a mention, and whether it says more, with a
// word that is neither of those nor in leadWords. It stops at the first such word, so a name after
// that word is not reported.
func scanNames(text string) (named, saysMore bool) {
	text = space.trimLeft(text)
	for text != "" {
		var field string
		field, text = cutField(text)
		word := trimPunctuation(field)
		if leadWords.has(word) || field == "[x]" {
			continue
		}
		if isRefOrMention(field) {
			named = true
		} else if word != "" {
			return named, true
		}
	}
	return named, false
}

// isRefOrMention reports whether a word is a reference, a mention, or the bare "#" of an
// unfilled "Fixes #". It may have punctuation around it.
func isRefOrMention(field string) bool {
	if (sigil|hyphen|slash).find(field, 0) == len(field) {
		return false
	}
	if field[0] == '#' { // as most do
		return !letter.at(field, 1)
	}
	field, _, _ = strings.Cut(field, "](")
	field = strings.Trim(field, "*_()[]<>,.;:")
	if _, number, ok := strings.Cut(field, "#"); ok && !strings.Contains(field, "://") {
		return !letter.at(number, 0)
	}
	_, isRef := parseRef(field)
	return isRef || strings.HasPrefix(field, "@")
}
