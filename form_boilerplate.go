package prmeta

import (
	"strings"
	"unicode"
)

// This file tells a template's sentences from an author's, by their wording alone.

// isPledge reports whether the text of a task is like "I have read the guide".
func isPledge(text string) bool {
	text = skipPunctuation(text)
	return pledges.opens(text) || englishPledges.opens(text) && processNouns.occursIn(text)
}

// isOption reports whether the text of a task is a choice like "Bug fix (no breaking change)".
func isOption(text string) bool {
	text = skipPunctuation(text[shortcodeEnd(text, 0):])
	_, end := options.prefix(text)
	rest := (blank | emphasis).trimLeft(text[end:])
	return end > 0 && (strings.HasPrefix(rest, "(") || trimPunctuation(rest) == "")
}

// isRoutine reports whether the text of a task could be asked of any change, like "Update the
// docs if necessary": nearly all its words are those of process.
func isRoutine(text string) bool {
	text, _, _ = strings.Cut(text, " (")
	count, known := 0, 0
	for word := range strings.FieldsFuncSeq(text, isPunctuation) {
		if count++; processWords.has(word) {
			known++
		}
	}
	return known*4 >= count*3 && processNouns.occursIn(text)
}

// mayBeProcess reports whether the text of a task has any sign of a checklist's, or is in a
// language whose signs are not known.
func mayBeProcess(text string) bool {
	text = skipPunctuation(text)
	isForeign := strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII && unicode.IsLetter(r)
	})
	if isForeign || englishPledges.opens(text) || pledges.opens(text) {
		return true
	}
	return isOption(text) || onlyNames(text) || processNouns.occursIn(text)
}

// opensPrompt reports whether line starts as a template's request to the author may.
func opensPrompt(line string) bool {
	line = withoutPoliteness(line)
	return promptOpeners.opens(line) || prompts.opens(line) || endsAsPrompt(line)
}

func withoutPoliteness(text string) string {
	for range 3 {
		text = skipPunctuation(text)
		_, end := politeWords.prefix(text)
		if end == 0 {
			break
		}
		text = text[end:]
	}
	return text
}

func endsAsPrompt(text string) bool {
	const enough = 8 // bytes, to reach past final punctuation
	return !isASCII(text[max(0, len(text)-enough):]) && promptEndings.ends(trimPunctuation(text))
}

// isPrompt reports whether text, which opens as a prompt may, plainly addresses the author, and
// holds no answer. It may stand where a heading's answer belongs.
func isPrompt(text string, forAnswer bool) bool {
	const longest, longestLine = 400, 120
	if len(text) > longest || firstPerson.occursIn(text) {
		return false
	}
	if last := lastSentence(text); !opensPrompt(last) && !secondPerson.occursIn(last) {
		return false // the author has written on
	}
	rest := withoutPoliteness(text)
	if !promptOpeners.opens(rest) { // it is in another language
		_, answer, _ := strings.Cut(strings.Replace(rest, "：", ": ", 1), ": ")
		return trimPunctuation(answer) == ""
	}
	if hasPrefixFold(trimPunctuation(text), "please") {
		return addressClues.occursIn(text) || formClues.occursIn(text)
	}
	_, afterOpener := cutField(rest) // a commit may well say "Describe the flag"
	isLoneLine := forAnswer && len(text) <= longestLine
	return addressClues.occursIn(text) || isLoneLine && formClues.occursIn(afterOpener)
}

func lastSentence(text string) string {
	text = strings.TrimRightFunc(text, isPunctuation)
	for pos := len(text) - 1; pos > 0; pos-- {
		if endsSentence(text, pos) {
			return text[pos:]
		}
	}
	return text
}

// isUnfilledReference reports whether line is like "Fixes # (issue)" or "Closes #<number>".
func isUnfilledReference(line string) bool {
	const longest = 80
	if len(line) > longest || !strings.Contains(line, "#") || digit.find(line, 0) < len(line) {
		return false
	}
	if strings.ContainsAny(line, "@`") || strings.Count(line, "#") > 1 {
		return false
	}
	for word := range strings.FieldsFuncSeq(line, isPunctuation) {
		if !leadWords.has(word) && !stubWords.has(word) {
			return false
		}
	}
	return trimPunctuation(line) != "" || strings.TrimSpace(line) == "#"
}

// isStub reports whether the whole of text is the likes of "TBD".
func isStub(text string) bool { return isWhole(stubs, text) }

// restates reports whether a heading says no more and little less than the title.
func restates(heading, title string) bool {
	const longest = 300
	if len(heading) > longest || len(title) > longest {
		return false
	}
	inTitle := map[string]bool{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(title), isPunctuation) {
		inTitle[word] = true
	}
	count, shared := 0, 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(heading), isPunctuation) {
		if count++; inTitle[word] {
			shared++
		}
	}
	return shared >= 2 && shared*2 > count && shared*2 >= len(inTitle)
}
