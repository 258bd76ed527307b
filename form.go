package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A form is what a line looks like by itself, whatever stands around it. It may have several.
// The files named form_* hold the functions that tell each one.
type form uint16

const (
	formBox        form = 1 << iota // "[ ] text" or "[x] text"
	formCommand                     // "/name args"
	formField                       // "Key: value", "Two Words: value" or "KEY=value"
	formToolFooter                  // a field that is a footer wherever it stands
	formFooter                      // that, or any other that Conventional Commits takes for one
	formBreaking                    // "BREAKING CHANGE: text"
	formNote                        // "Changelog: text"
)

// formOf returns the forms of a line that has no indentation or markers.
func formOf(line string) form {
	switch {
	case commandName(line) != "":
		return formCommand
	case hasBox(line):
		return formBox
	case !letter.at(line, 0):
		return 0
	}
	key, value, isField := cutKey(line)
	_, isBreaking := cutBreaking(line)
	_, isNote := parseNoteLine(line)
	isTools := isField && isToolFooter(key, value)
	return formIf(formField, isField) |
		formIf(formToolFooter, isTools) |
		formIf(formFooter, isBreaking || isTools || isConventionalFooter(line)) |
		formIf(formBreaking, isBreaking) |
		formIf(formNote, isNote)
}

func formIf(f form, has bool) form {
	if has {
		return f
	}
	return 0
}

// is reports whether f includes any of those forms.
func (f form) is(those form) bool { return f&those != 0 }

const boxLen = len("[ ]")

// hasBox reports whether s starts with a task's box.
func hasBox(s string) bool {
	if len(s) < boxLen || s[0] != '[' || s[2] != ']' {
		return false
	}
	return isAnyAt(" xX", s, 1) && (len(s) == boxLen || blank.at(s, boxLen))
}

// opensTask reports whether text starts with a list item that is a task.
func opensTask(text string) bool {
	marker := listMarker(firstLine(text))
	return marker != "" && hasBox(blank.trimLeft(text[len(marker):]))
}

// commandName returns the name of the command that line is, or "".
func commandName(line string) string {
	if byteAt(line, 0) != '/' || !letter.at(line, 1) {
		return ""
	}
	end := (wordChar | hyphen).skip(line, 1)
	if next, _ := utf8.DecodeRuneInString(line[end:]); end < len(line) && !unicode.IsSpace(next) {
		return ""
	}
	return line[1:end]
}

// leadWords may stand with references in a line that says nothing else.
var leadWords = words(leadList,
	strings.ReplaceAll(strings.Join(relationPhrases.phrases, ","), " ", ","))

// onlyNames reports whether text is references or mentions with their lead words and
// nothing else, as "Fixes #3", "cc @ann" and a template's unfilled "Fixes #" are.
func onlyNames(text string) bool {
	named, saysMore := scanNames(text)
	return named && !saysMore
}

// scanNames reports whether text has a reference or a mention, and whether it has a word
// that does not lead to one. It stops at that word.
func scanNames(text string) (named, saysMore bool) {
	for text = space.trimLeft(text); text != ""; {
		var field string
		field, text = cutField(text)
		switch word := trimPunctuation(field); {
		case leadWords.has(word) && field[0] != '@', field == "[x]":
		case isRefOrMention(field):
			named = true
		case word != "":
			return named, true
		}
	}
	return named, false
}

// isRefOrMention reports whether a field of text is one of those, or an unfilled "#".
func isRefOrMention(field string) bool {
	if (sigil|hyphen|slash).find(field, 0) == len(field) {
		return false
	}
	field, _, _ = strings.Cut(field, "](")
	field = strings.Trim(field, "*_()[]<>,.;:")
	if _, number, ok := strings.Cut(field, "#"); ok && !strings.Contains(field, "://") {
		return !letter.at(number, 0)
	}
	_, isRef := parseRef(field)
	return isRef || strings.HasPrefix(field, "@")
}

// holdsProse reports whether text says more than "Fixes #1", "cc @ann" or "N/A".
func holdsProse(text string) bool {
	for line := range strings.Lines(text) {
		if _, saysMore := scanNames(line); saysMore && !isNone(line) {
			return true
		}
	}
	return false
}
