package prmeta

import (
	"strings"
	"unicode/utf8"
)

// This file tells what kind of sentence a text is: how long, whether it asks something, whether it
// says "none" or only links elsewhere, and whether it is a template's prompt or placeholder. It
// knows English, and the few words of other languages that languages.go lists.

// hasAtMostWords reports whether white space parts text into n words or fewer.
func hasAtMostWords(text string, n int) bool {
	for range n {
		_, text = cutField(space.trimLeft(text))
	}
	return text == ""
}

// wordsInName is the most words that a name, a label or a setting has. More make a sentence.
const wordsInName = 3

// endsSentence reports whether a full stop or the like ends at pos.
func endsSentence(text string, pos int) bool {
	if isAnyAt(".?!", text, pos-1) {
		return pos == len(text) || space.at(text, pos)
	}
	return strings.HasSuffix(text[:pos], "。")
}

func endsInQuestion(s string) bool {
	return strings.HasSuffix(s, "?") || strings.HasSuffix(s, "？")
}

func endsInColon(s string) bool {
	return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：")
}

// opensWithDash reports whether s starts with a dash that parts two phrases.
func opensWithDash(s string) bool {
	return strings.HasPrefix(s, "- ") || strings.HasPrefix(s, "–") || strings.HasPrefix(s, "—")
}

// connectives cannot end a sentence, so the line below one goes on with it.
var connectives = words(`in, of, by, to, for, from, with, on, at, as, and, or, see, is, the, than,
	like, per, via`)

func endsInConnective(s string) bool {
	start := letter.skipBack(s, len(s))
	return connectives.has(s[start:]) && startsWord(s, start)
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

// withoutRemark returns text up to any remark in parentheses.
func withoutRemark(text string) string {
	text, _, _ = strings.Cut(text, " (")
	return text
}

// isEnclosed reports whether text, less a final full stop, is in italics or in brackets.
func isEnclosed(text string) bool {
	const openers, closers = "_*([{", "_*)]}"
	mark := strings.IndexByte(openers, byteAt(text, 0))
	isBold := strings.HasPrefix(text, "**") && !strings.HasPrefix(text, "***")
	if mark < 0 || isBold {
		return false
	}
	return strings.HasSuffix((space | dot).trimRight(text), closers[mark:mark+1])
}

// saysOnly reports whether text is one of the phrases, with any punctuation around it.
func saysOnly(text string, phrases *wordSet) bool {
	text = skipPunctuation(text)
	_, end := phrases.prefix(text)
	return end > 0 && skipPunctuation(text[end:]) == ""
}

// Three tests tell whether a text says "none". Each accepts all that the one above it does:
//
//   - isNone accepts only the bare answer: "N/A.", "No changelog entry needed". It judges a note in
//     a fence, since other tools would publish anything more as the note.
//   - saysNone adds casual words and a reason: "Nope", "None (tests only)". It judges an answer in
//     prose.
//   - meansNone, in notes_plain.go, adds a changelog's tags: "[Internal] Tidy up". It judges a
//     release note that has no fence.

// noneEndings may follow one of nones, as in "No changelog entry needed".
var noneEndings = words("needed, required, necessary, is needed, is required, is necessary")

// isNone reports whether the whole of text says that there is none, as "N/A." does.
func isNone(text string) bool {
	text = skipPunctuation(text)
	_, end := nones.prefix(text)
	if end == 0 {
		return false
	}
	rest := skipPunctuation(text[end:])
	return rest == "" || saysOnly(rest, noneEndings)
}

// looseNones are the casual words for "none", which isNone does not accept.
var looseNones = words("nothing, nope, blank, empty, null, skip, no notes")

// saysNone reports whether text says that there is none, casually or with a reason too.
func saysNone(text string) bool {
	if isNone(text) || saysOnly(text, looseNones) {
		return true
	}
	text = skipPunctuation(text)
	_, end := nones.prefix(text)
	rest := text[end:]
	mark, _ := utf8.DecodeRuneInString(blank.trimLeft(rest))
	isCompound := hyphen.at(rest, 0) && letter.at(rest, 1) // "no-op"
	return end > 0 && !isCompound && strings.ContainsRune("(.,;:-–—\n（。，、；：", mark)
}

// holdsProse reports whether text says more than "Fixes #1", "cc @ann" or "N/A".
func holdsProse(text string) bool {
	for line := range strings.Lines(text) {
		if saysSomething(line) {
			return true
		}
	}
	return false
}

// saysSomething is holdsProse for one line.
func saysSomething(line string) bool {
	_, saysMore := scanNames(line)
	return saysMore && !isNone(line) && !saysOnly(line, looseNones)
}

// namesIssue reports whether text has a reference like "#12".
func namesIssue(text string) bool {
	_, rest, _ := strings.Cut(text, "#")
	return digit.at(rest, 0)
}

// pointsElsewhere reports whether the first line of text is only a URL or a short link, like
// "[v2.0](https://example.com/v2)".
func pointsElsewhere(text string) bool {
	line := firstLine(strings.TrimSpace(text))
	line = strings.TrimSpace(line[len(listMarker(line)):])
	if strings.HasPrefix(line, "[") {
		isLink := strings.Contains(line, "](") && strings.HasSuffix(line, ")")
		return isLink && hasAtMostWords(line, wordsInName)
	}
	return isBareURL(strings.TrimPrefix(line, "<"))
}

// A prompt opens with an order, and shows that it is addressed to the author. "Please describe
// your changes" is one. "Describe the flag in the manual" and "Please check the second commit"
// are not.
var (
	politeWords = words("please, briefly, also, optionally, if applicable, if so, if yes")
	// requests open a prompt, and seldom an account of a change.
	requests = words(requestList)
	// orders also has the verbs that do open an account, as in "Add a flag".
	orders = words(requestList, `provide, include, list, add, put, insert, link, write, type,
		replace, delete, remove, check, mark, select, choose, give, make sure, ensure, uncomment`)

	// authorsWork are the phrases with which a template speaks of the author's change.
	authorsWork = words(`your change, your changes, your pr, your pull request, your contribution,
		your description, opening a pull request, submitting a pr,
		you ran, you made, you have made, you tested, you added, you've,
		that apply, our contributing, our contribution`)
	// formParts speak of the form that the author is filling in.
	formParts = words(`not relevant, not applicable, any other context, anything else,
		any dependencies, any additional context, relevant motivation, summary of the change,
		summary of the changes, description of what, description of the change,
		description of the changes, this section, this block, this line, this text, the boxes, check box, an x,
		help explain, your code, and describe, please describe, if any, your release note,
		your release notes, your changelog, description here, summary here, note here, notes here,
		entry here, change here, changes here, message here, text here`)
	// answerNouns name what a prompt asks for. An author may "Add a description of the flag" too.
	answerNouns   = words("summary, description, overview, screenshots, context")
	thisChange    = words("this pr, this pull request, this mr, the pr, the pull request")
	theChange     = words("the change, the changes")
	questionWords = words("what, why, how, which, does, is")

	firstPerson  = words("i, i'm, i've, i'd, i'll, my, me")
	secondPerson = words("you, your")
	please       = words("please")
	thanks       = words("thanks, thank you")
	// contributing is what a template thanks for. An author thanks for a review.
	contributing = words(`for contributing, for helping, for submitting, for opening, for sending,
		your contribution, your pr, your pull request`)
)

const requestList = `describe, explain, summarize, summarise, paste, attach, enter, fill, tick,
	mention, specify, indicate, tell us, go over, thank you for, thanks for, before submitting,
	before you, a clear and concise, a brief description, a short description, what types of`

func hasPleaseOrYou(text string) bool { return please.occursIn(text) || secondPerson.occursIn(text) }

// A placing is what the layout of a message says about a sentence.
type placing struct {
	asHint   bool // it is quoted, in italics or in brackets
	asAnswer bool // it stands where an answer belongs: directly under a heading, or in a note
}

// isPrompt reports whether text is a template's request to the author, with no answer in it. Weaker
// wording is enough where the layout suggests a prompt, as italics below a heading do.
func isPrompt(text string, at placing) bool {
	const longest = 400
	switch {
	case len(text) > longest:
		return false
	case opensPrompt(text):
		return !firstPerson.occursIn(text) && addressesAuthor(text, at)
	case isEnclosed(text): // "_[One line about your change]_"
		return authorsWork.occursIn(text) && !firstPerson.occursIn(text)
	}
	return at.asAnswer && isQuestionAboutChange(text)
}

// addressesAuthor is isPrompt for a text that opens with an order.
func addressesAuthor(text string, at placing) bool {
	const longestLine = 120
	order := withoutPoliteness(text)
	isRequest := requests.opens(order)
	namesForm := formParts.occursIn(order)
	wantsAnswer := isRequest || namesForm || answerNouns.occursIn(order)
	namesWork := authorsWork.occursIn(text)
	last := lastSentence(text)
	switch {
	case thanks.opens(order): // "Thanks for contributing!", but not to "@ann"
		return contributing.occursIn(text) && !strings.Contains(text, "@") && asksSomething(last)
	case at.asHint && (namesForm || namesWork): // "(Delete this line if not relevant)"
		return true
	case at.asHint && at.asAnswer && (wantsAnswer || thisChange.occursIn(text)):
		return true // "(Describe what remains.)"
	case !opensPrompt(last) && !secondPerson.occursIn(last): // "Please say why. It leaked."
		return false
	case !orders.opens(order): // it is in another language, and any answer follows a colon
		_, answer, _ := strings.Cut(strings.Replace(order, "：", ": ", 1), ": ")
		return trimPunctuation(answer) == ""
	case isRequest && (thisChange.occursIn(text) || theChange.occursIn(text)): // "Explain what this PR does"
		return true
	case please.opens(skipPunctuation(text)): // "Please add screenshots"
		return namesWork || namesForm || at.asAnswer && wantsAnswer
	case namesWork: // but "Add a warning if your changes are unsaved" is the author's
		return wantsAnswer
	}
	return at.asAnswer && namesForm && len(text) <= longestLine // "Add any other context"
}

// asksSomething reports whether text opens with an order, or says "please" or "you".
func asksSomething(text string) bool { return opensPrompt(text) || hasPleaseOrYou(text) }

// isQuestionAboutChange reports whether text is one short question like "What does this PR do?".
func isQuestionAboutChange(text string) bool {
	const longest = 100
	text = blank.trimRight(text)
	if !endsInQuestion(text) || len(text) > longest || strings.Contains(text, ". ") {
		return false
	}
	return questionWords.opens(text) && thisChange.occursIn(text) && !firstPerson.occursIn(text)
}

// opensPrompt reports whether text starts with an order. In a language that puts the verb last,
// it ends with one.
func opensPrompt(text string) bool {
	const enough = 8                  // bytes, to reach past final punctuation
	if strings.HasPrefix(text, "`") { // "`Tick` is now a number"
		return false
	}
	text = withoutPoliteness(text)
	if orders.opens(text) || prompts.opens(text) {
		return true
	}
	return !isASCII(text[max(0, len(text)-enough):]) && promptEndings.ends(trimPunctuation(text))
}

// withoutPoliteness returns text from its verb on, without the likes of "If so, please briefly".
func withoutPoliteness(text string) string {
	return skipPunctuation(politeWords.skipAll(skipPunctuation(text)))
}

var (
	// stubs stand where a template wants an answer.
	stubs = words("tbd, todo, to do, xxx, wip")
	// stubWords stand where it wants a number, as in "Fixes #ISSUE_NUMBER".
	stubWords = words(`x, xx, xxx, xxxx, xxxxx, n, nnn, nnnn, issue, issues, number, num, no, id, link,
		here, your, insert, the, to, of, if, any, applicable, related, ticket, github`)
)

// isStub reports whether the whole of text is the likes of "TBD" or "[...]".
func isStub(text string) bool {
	inside := strings.Trim(text, "[]() \t")
	return inside == "..." || inside == "…" || saysOnly(text, stubs)
}

// isUnfilledReference reports whether line is like "Fixes # (issue)" or "Closes #000".
func isUnfilledReference(line string) bool {
	const longest = 80
	if len(line) > longest || strings.Count(line, "#") != 1 || strings.ContainsAny(line, "@`123456789") {
		return false
	}
	lead, rest, _ := strings.Cut(line, "#")
	if lead == "" && letter.at(rest, 0) && !hasPrefixFold(rest, "xxx") {
		return false // "#Issue" was meant as a heading
	}
	// Words in brackets, like "#<numero da issue>", stand for the number in any language.
	if end := strings.IndexAny(rest, ">]})"); isAnyAt("<[{(", rest, 0) && end > 0 {
		line = lead + "#" + rest[end+1:]
	}
	for word := range strings.FieldsFuncSeq(line, isPunctuation) {
		if !leadWords.has(word) && !stubWords.has(word) && !digit.all(word) {
			return false
		}
	}
	return trimPunctuation(line) != "" || strings.TrimSpace(line) == "#"
}
