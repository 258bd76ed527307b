package prmeta

import (
	"strings"
	"unicode"
)

// This file guesses which lines a template supplied, for when Parser.Template does not say:
// checklists, prompts, placeholders and formalities. It then drops the headings that have nothing
// left under them. A line that is in doubt is the author's, and stays.

// An omission is why a line that is prose, or a heading, is in no prose field.
type omission uint8

const (
	kept             omission = iota
	omitChecklist             // a process checklist, or boxes for the type of change
	omitPrompt                // a request that addresses the author
	omitPlaceholder           // "Fixes # (issue)", or "TBD" for an answer
	omitFormality             // a licence's grant or a disclosure of AI
	omitEmptyHeading          // a heading, label or <details> with nothing left under it
	omitRepeat                // a squash message has it elsewhere
)

// omissions holds the omission of each line.
type omissions []omission

type boilerplateFinder struct {
	*parseState
	outline outline
	found   omissions
}

// findBoilerplate returns the omission of each line. It reuses the memory of spare.
func findBoilerplate(r *parseState, o outline, spare omissions) omissions {
	f := boilerplateFinder{r, o, append(spare[:0], make(omissions, len(r.lines))...)}
	var under headingsAbove
	for i, end := 0, 0; i < len(r.lines); i = end {
		l := &r.lines[i]
		if end = i + 1; len(o) > 0 && o[0].line == i {
			under = headingsAbove{&o[0].label, &o[0].label}
			f.checkFormality(&o[0])
			o = o[1:]
		} else if r.standsAsHeading(l) {
			under.label = r.labelOf(l)
		}
		switch {
		case r.roles[i] != roleNone || l.kind != lineProse || l.generated:
		case f.mayBeOnChecklist(i, under):
			end = f.checkTasks(i, under)
		case isWhole(questionTables, f.liveText(l)):
			end = f.checkQuestions(i)
		default:
			end = f.checkProse(i, under)
		}
	}
	f.findEmptyDetails()
	f.findEmptyHeadings()
	return f.found
}

// headingsAbove are the section's heading and the nearest one above a line. Either may be nil.
type headingsAbove struct{ section, label *label }

func (c headingsAbove) isAbout(kind SectionKind) bool {
	is := func(h *label) bool { return h != nil && h.kind == kind }
	return is(c.label) || is(c.section)
}

func (f *boilerplateFinder) omit(why omission, first, end int) {
	for i := first; i < end; i++ {
		f.found[i] = why
	}
}

// Words of process checklists.
const (
	// processNounList has what every project asks of every change.
	processNounList = `test, tests, testing, tested, doc, docs, documentation, documented, documents,
		changelog, changeset, release note, release notes, readme, guide, guideline, guidelines,
		contributing, contribution, contributor, conduct, cla, dco, license, licence, sign, signed,
		lint, linter, linting, fmt, format, formatted, formatting, style, self review, reviewed, ci,
		coverage, warnings, conventional, commit, commits, squash, squashed, rebased, title, label,
		labels, issue, pr, pull request, breaking, comments, commented, screenshots, locally, schema`
	// processFillerList has the other words of such items.
	processFillerList = `a, an, the, this, that, these, my, our, i, have, has, had, is, are, was, were, be,
		been, it, its, in, on, of, to, for, with, and, or, if, as, where, when, all, any, no, not, does,
		do, can, will, add, adds, added, update, updates, updated, written, write, run, ran, pass,
		passes, passed, passing, make, made, sure, ensure, check, checked, follow, follows, followed,
		read, include, includes, included, linked, applied, unit, integration, e2e, manual, new,
		existing, relevant, necessary, needed, required, applicable, appropriate, corresponding, code,
		change, changes, changed, entry, project, builds, build, clean, without, errors, accordingly`
)

var (
	processNouns = words(processNounList)
	processWords = words(processNounList, processFillerList)

	// englishPledges open a task like "I have read the guide", if it is about process.
	englishPledges = words("i, my, i've, i'm, you, your")

	// options are the boxes of which an author picks one, as under "Type of change".
	options = words(`yes, no, n/a, none, other, bug, bugfix, bug fix, hotfix, feature, new feature,
		enhancement, improvement, breaking change, refactor, refactoring, documentation,
		documentation update, docs, chore, style, code style update, performance,
		performance improvement, maintenance, dependency update, ci, build, test, tests`)

	// workHeadings head the author's own list of work, whatever its items say.
	workHeadings = words(`task, tasks, todo, todos, to do, progress, plan, remaining, next, follow up,
		implementation, human`)
)

// A taskTally counts the items of a list of tasks.
type taskTally struct {
	items, ticked int
	routine       int // those that could be asked of any change
	mayBeProcess  int // those that have a word of process at all, or are not in English
}

// checkTasks reads the list of tasks that line first opens, and returns the line after it.
func (f *boilerplateFinder) checkTasks(first int, under headingsAbove) (end int) {
	var tally taskTally
	for end = first; end < len(f.lines) && f.mayBeOnChecklist(end, under); {
		i, l := end, &f.lines[end]
		end = f.wrapEnd(i)
		text := f.live[l.inner:f.lines[end-1].end]
		if l.isTask() {
			text = strings.TrimSpace(text[boxLen:])
		} else if blank.at(f.text, l.start) { // a part of the item above
			continue
		}
		pledge := l.isTask() && isPledge(text)
		if pledge {
			f.omit(omitChecklist, i, end)
		}
		if tally.items++; pledge || isOption(text) || isRoutine(text) {
			tally.routine++
		}
		if mayBeProcess(text) {
			tally.mayBeProcess++
		}
		if l.isTask() && f.isTicked(l) {
			tally.ticked++
		}
	}
	if f.isProcess(tally, first, under) {
		f.omit(omitChecklist, first, end)
		if f.leadsInto(first) {
			f.found[first-1] = omitChecklist
		}
	}
	return end
}

// mayBeOnChecklist reports whether line i is a task, or any item under a checklist's heading.
func (f *boilerplateFinder) mayBeOnChecklist(i int, under headingsAbove) bool {
	l := &f.lines[i]
	if l.isForeign() || f.roles[i] != roleNone || l.kind != lineProse {
		return false
	}
	isUnderChecklist := under.label != nil && under.label.kind == SectionChecklist
	return l.isTask() || l.item && isUnderChecklist
}

// isProcess tells a template's list of tasks, which starts at line first, from the author's own.
func (f *boilerplateFinder) isProcess(list taskTally, first int, under headingsAbove) bool {
	heading := ""
	if f.leadsInto(first) {
		heading = f.liveText(&f.lines[first-1])
	} else if under.label != nil {
		heading = under.label.title.of(f.live)
	}
	switch {
	case under.isAbout(SectionType):
		return true
	case workHeadings.occursIn(heading):
		return false
	case under.isAbout(SectionChecklist):
		return list.items > 0 && list.mayBeProcess*5 >= list.items*2
	case under.isAbout(SectionTesting): // all ticked, it is the author's account
		return list.items > max(list.ticked, 1) && list.routine == list.items
	}
	return list.items > 1 && list.routine*3 >= list.items*2
}

// leadsInto reports whether the line above line i is a whole paragraph that ends in a colon.
func (f *boilerplateFinder) leadsInto(i int) bool {
	if i == 0 || f.roles[i-1] != roleNone {
		return false
	}
	above := &f.lines[i-1]
	text := (blank | emphasis).trimRight(f.liveText(above))
	isOneSentence := !above.continues && !strings.Contains(text, ". ")
	return above.isOwnProse() && isOneSentence && strings.HasSuffix(text, ":")
}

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

// checkQuestions reads a table like Symfony's "Q | A", which is a checklist unless one of its
// answers is a sentence. It returns the line after it.
func (f *boilerplateFinder) checkQuestions(first int) (end int) {
	isChecklist := true
	for end = first + 1; end < len(f.lines) && f.joined(end); end++ {
		_, answer, isRow := strings.Cut(strings.Trim(f.liveText(&f.lines[end]), "| \t"), "|")
		if !isRow && f.firstByte(&f.lines[end]) != '|' {
			break
		}
		isChecklist = isChecklist && (!isSentence(answer) || onlyNames(answer))
	}
	if isChecklist {
		f.omit(omitChecklist, first, end)
	}
	return end
}

// An English prompt has an opener and a clue that it addresses the author: "Please describe your
// changes", but not "Describe the flag in the manual" or "Please check the second commit".
var (
	politeWords   = words("please, briefly, also, optionally, if applicable, if so, if yes")
	promptOpeners = words(`describe, explain, summarize, summarise, provide, include, list, add, put,
		insert, paste, attach, link, enter, write, fill, replace, delete, remove, check, tick, mark,
		select, choose, mention, give, specify, indicate, tell us, make sure, ensure, go over,
		uncomment, thank you for, thanks for, before submitting, before you, a clear and concise,
		a brief description, a short description, what types of`)
	addressClues = words(`your change, your changes, your pr, your pull request, your contribution,
		your description, contributing to, opening a pull request, submitting a pr,
		sending a pull request, you ran, you made, you have made, you tested, you added, you've,
		that apply`)
	// formClues count only after "please", or in a short line that is all of a heading's answer.
	formClues = words(`not relevant, not applicable, any other context, anything else, any dependencies,
		any additional context, relevant motivation, summary of the change, summary of the changes,
		description of what, description of the change, description of the changes, description here,
		this section, this line, the boxes, an x in, help explain, your code, describe`)
	thisChange = words("this pr, this pull request, this mr") // in a quoted prompt
	// firstPerson words show that the author has written on in a prompt's paragraph.
	firstPerson  = words("i, i'm, i've, i'd, i'll, my, me")
	secondPerson = words("you, your")
)

// checkProse reads the prompt or placeholder, if any, on line i, and returns the line after it.
func (f *boilerplateFinder) checkProse(i int, under headingsAbove) (end int) {
	l := &f.lines[i]
	text, forAnswer := f.liveText(l), i > 0 && f.roles[i-1].has(roleHeading)
	switch {
	case f.isWrapped(i):
	case isUnfilledReference(text), forAnswer && isStub(text), f.isEmptyField(i):
		f.found[i] = omitPlaceholder
	case opensPrompt(text):
		end = f.wrapEnd(i)
		text = f.live[l.inner:f.lines[end-1].end]
		// Above a checklist, any request is the template's.
		isAboutBoxes := under.isAbout(SectionChecklist) || under.isAbout(SectionType)
		introducesBoxes := isAboutBoxes && end < len(f.lines) && f.lines[end].isTask()
		isQuotedHint := forAnswer && l.quoted && thisChange.occursIn(text)
		if isPrompt(text, forAnswer) || introducesBoxes || isQuotedHint {
			f.omit(omitPrompt, i, end)
		}
		return end
	}
	return i + 1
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

var (
	// stubs stand where a template wants an answer.
	stubs = words("tbd, todo, to do, xxx, wip")
	// stubWords stand where it wants a number, as in "Fixes #ISSUE_NUMBER".
	stubWords = words(`x, xx, xxx, xxxx, xxxxx, n, nnn, nnnn, issue, issues, number, num, no, id, link,
		here, your, insert, the, to, of, if, any, applicable, related, ticket, github`)

	// questionTables head a table of questions like "Bug fix? | yes".
	questionTables = words("q | a, question | answer, questions | answers")

	aiNames = words(strings.ReplaceAll(aiWords, " ", ","))
)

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

// isEmptyField reports whether line i is a lone "Key:" with only footers below it.
func (f *boilerplateFinder) isEmptyField(i int) bool {
	l := &f.lines[i]
	isLast := i+1 == len(f.lines) || f.roles[i+1].has(roleTrailer)
	return isLast && l.isFlush(syntaxField) &&
		letter.all(strings.TrimSuffix(blank.trimRight(f.liveText(l)), ":"))
}

// checkFormality omits what is under a heading like "AI disclosure" or "License", if it is
// no more than a formality.
func (f *boilerplateFinder) checkFormality(h *heading) {
	const longestDisclosure, longestGrant = 200, 600 // in bytes
	if h.topic != topicFormality {
		return
	}
	end, size, grants := h.below, 0, false
	for ; end < len(f.lines) && f.roles[end] == roleNone && f.lines[end].kind == lineProse; end++ {
		if l := &f.lines[end]; !l.isTask() {
			size, grants = size+l.end-l.inner, grants || grantWords.occursIn(f.liveText(l))
		}
	}
	isAboutAI := aiNames.occursIn(h.title.of(f.live))
	isDisclosure, isGrant := isAboutAI && size <= longestDisclosure, grants && size <= longestGrant
	if isDisclosure || isGrant || size == 0 {
		f.omit(omitFormality, h.below, end)
	}
}

// holdsText reports whether line i has some of the author's own text.
func (f *boilerplateFinder) holdsText(i int) bool {
	l := &f.lines[i]
	if f.roles[i] != roleNone || f.found[i] != kept || f.isSeparator(l) {
		return false
	}
	return !f.isGenerated(l) && (len(f.templated) == 0 || !f.isTemplated(l))
}

// findEmptyDetails omits each <details> that has lost all but its summary.
func (f *boilerplateFinder) findEmptyDetails() {
	open, hasLost := -1, false
	for i := range f.lines {
		text := f.liveText(&f.lines[i])
		switch {
		case hasPrefixFold(text, "<details") && isOnlySummary(text):
			open, hasLost = i, false
		case open < 0:
		case equalFold(blank.trimRight(text), "</details>") && hasLost:
			f.omit(omitEmptyHeading, open, i+1)
			open = -1
		case !f.holdsText(i):
			hasLost = true
		case !isOnlySummary(text):
			open = -1
		}
	}
}

// isOnlySummary reports whether a line of HTML shows no more than a <summary>.
func isOnlySummary(line string) bool {
	line = blank.trimRight(line)
	return strings.HasPrefix(line, "<") && (hasSuffixFold(line, "</summary>") || equalFold(line, "<details>"))
}

// findEmptyHeadings omits the headings that have nothing left under them. It reads upwards.
func (f *boilerplateFinder) findEmptyHeadings() {
	const nothing, anyDepth = 0, levelBoldThenColon + 1
	textLevel := headingLevel(nothing) // a heading shallower than this has text under it
	hasLost := false                   // the line below is omitted, or is not prose
	for i := len(f.lines) - 1; i >= 0; i-- {
		h := f.bareHeadingAt(i)
		switch {
		case h == nil && f.roles[i].has(roleHeading) && !f.roles[i].has(roleNote):
			if !f.isUnderline(i) { // it has its answer on its line
				textLevel, hasLost = anyDepth, false
			}
		case h == nil && f.holdsText(i):
			textLevel, hasLost = anyDepth, false
		case h == nil:
			hasLost = true
		case f.isEmptyHeading(i, h, min(h.level, levelBoldThenColon) < textLevel, hasLost):
			f.found[i] = omitEmptyHeading
			textLevel, hasLost = min(textLevel, h.level), false
		case f.roles[i].has(roleHeading):
			textLevel, hasLost = min(h.level, levelBoldThenColon), false
		default:
			textLevel, hasLost = anyDepth, false
		}
	}
}

// bareHeadingAt returns the heading or label that is all of line i, or nil.
func (f *boilerplateFinder) bareHeadingAt(i int) *label {
	l := &f.lines[i]
	if f.roles[i] == roleNone {
		if l.generated || !f.standsAsHeading(l) || !blank.all(f.live[f.labelOf(l).body:l.end]) {
			return nil
		}
		return f.labelOf(l)
	}
	if !f.roles[i].has(roleHeading) {
		return nil
	}
	h := f.outline.at(i)
	if h == nil || h.line != i {
		return nil
	}
	if answer := h.textOnLine(&f.document).of(f.live); answer != "" && !isUnfilledReference(answer) {
		return nil
	}
	return &h.label
}

func (f *boilerplateFinder) isUnderline(i int) bool {
	h := f.outline.at(i)
	return h != nil && h.line != i
}

// isEmptyHeading reports whether h, on line i, heads nothing and says nothing by itself.
func (f *boilerplateFinder) isEmptyHeading(i int, h *label, hasText, hasLost bool) bool {
	title := h.title.of(f.live)
	switch isSection := f.roles[i].has(roleHeading); {
	case isSection && h.kind == SectionReleaseNote: // the text below its note is not under it
		return !hasText || !h.asks && hasLost
	case hasText, digit.find(title, 0) < len(title) && strings.ContainsAny(title, "#@"):
		return false
	case !isSection && h.level.isLabel(): // as often a remark in bold
		return hasLost && h.known()
	}
	return h.strength > strengthUnknown || !isSentence(title) || strings.HasSuffix(title, "?")
}
