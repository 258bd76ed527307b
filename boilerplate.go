package prmeta

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds the lines that are prose in form, but not the author's. Parser.Template names
// them exactly (template.go). Without it they are guessed, mostly by their shape and place:
// checklists, prompts, placeholders and formalities. A line that is in doubt stays.

// An omission is why a line that is prose, or a heading, is in no prose field.
type omission uint8

const (
	kept             omission = iota
	omitTemplate              // it is in Parser.Template
	omitChecklist             // a process checklist, or boxes for the type of change
	omitPrompt                // a request that addresses the author
	omitPlaceholder           // "Fixes # (issue)", or "TBD" for an answer
	omitFormality             // a licence's grant, or a yes or no about the use of AI
	omitEmptyHeading          // a heading, label or <details> with nothing left under it
	omitBoxes                 // a list of boxes that only its place marks as a checklist
	omitRepeat                // a squash message has it elsewhere
)

func (o omission) isChecklist() bool { return o == omitChecklist || o == omitBoxes }

// omissions holds the omission of each line.
type omissions []omission

type boilerplateFinder struct {
	*parseState
	outline outline
	found   omissions

	// These are the heading of the section that is being read, and the nearest heading of any
	// depth. Either may be nil.
	section, nearest *label

	usesTemplate     bool // the message has a line of Parser.Template
	hasBoxes         bool // some line is omitBoxes
	followsChecklist bool // a list above is plainly a template's
}

// findBoilerplate returns the omission of each line. It reuses the memory of spare.
func findBoilerplate(r *parseState, o outline, spare omissions) omissions {
	spare = append(spare[:0], make(omissions, len(r.lines))...)
	f := boilerplateFinder{parseState: r, outline: o, found: spare}
	for i, origin := range r.lineOrigins {
		// A label in the middle of a paragraph may have turned out to head nothing.
		if origin == fromTemplate || origin == templateHeading && !f.isHeading(i) {
			f.found[i] = omitTemplate
		}
		f.usesTemplate = f.usesTemplate || origin != fromAuthor
	}
	for i := 0; i < len(r.lines); {
		if len(o) > 0 && o[0].line == i {
			f.section, f.nearest, o = &o[0].label, &o[0].label, o[1:]
		} else if l := &r.lines[i]; r.standsAsHeading(l) {
			f.nearest = r.labelOf(l)
		}
		i = f.guess(i)
	}
	if f.hasBoxes {
		f.keepOnlyDescription()
	}
	// What has lost all its text goes too (description.go).
	f.findEmptyLabels()
	f.findEmptyDetails()
	f.findEmptyHeadings()
	return f.found
}

// guess reads the boilerplate, if any, that starts on line i, and returns the line after it.
func (f *boilerplateFinder) guess(i int) (end int) {
	switch l := &f.lines[i]; {
	case !f.isProse(i) || f.found[i] != kept:
		return i + 1
	case f.usesTemplate: // so any box or answer that is left is the author's
		return f.checkProse(i)
	case f.opensChecklistItem(i):
		return f.checkList(i)
	case isWhole(questionTables, f.liveText(l)):
		return f.checkQuestions(i)
	case f.nearest != nil && f.nearest.topic == topicFormality && f.isFormality(i):
		end = f.paragraphEnd(i)
		f.omit(omitFormality, i, end)
		return end
	}
	return f.checkProse(i)
}

// isProse reports whether line i is prose with no role, which no tool added.
func (f *boilerplateFinder) isProse(i int) bool {
	return f.roles[i] == roleNone && f.lines[i].kind == lineProse && !f.lines[i].generated
}

// isUnder reports whether the section or the nearest heading is of that kind.
func (f *boilerplateFinder) isUnder(kind SectionKind) bool {
	return f.section != nil && f.section.kind == kind || f.nearest != nil && f.nearest.kind == kind
}

// isUnderBoxHeading reports whether a heading like "Checklist" or "Type of change" stands above.
func (f *boilerplateFinder) isUnderBoxHeading() bool {
	return f.isUnder(SectionChecklist) || f.isUnder(SectionType)
}

// isHeading reports whether line i is a heading of any depth, or its underline.
func (f *boilerplateFinder) isHeading(i int) bool {
	return f.roles[i].has(roleHeading) || f.standsAsHeading(&f.lines[i])
}

// omit omits those of the lines from first up to end that are still kept.
func (f *boilerplateFinder) omit(why omission, first, end int) {
	for i := first; i < end; i++ {
		if f.found[i] == kept {
			f.found[i] = why
		}
	}
}

// textOf returns the live text of the lines from first up to end.
func (f *boilerplateFinder) textOf(first, end int) string {
	return f.live[f.lines[first].inner:f.lines[end-1].end]
}

var (
	// workHeadings head the author's own list of work.
	workHeadings = words(`task, tasks, todo, todos, to do, to dos, progress, plan, remaining, next,
		follow up, follow ups, implementation, implementations, pending, unresolved, roadmap, wip,
		work, future, analysis, features, limitations, known issues, human, aufgaben, tareas,
		pendientes, tarefas, tâches, à faire, задачи, 待办, 待辦, 任务, 任務, タスク, やること, 残作業, 할 일`)

	// englishPledges open a task like "I have read the guide", if it is about process.
	englishPledges = words("i, my, i've, i'm, you, your")

	// ifNeeded is said by one who does not know the change, as in "Update the docs if needed".
	ifNeeded = words(`if needed, as needed, if necessary, if applicable, where applicable,
		if appropriate, if relevant, if required`)

	// options are the boxes of which an author picks one, as under "Type of change".
	options = words(`yes, no, n/a, none, other, fix, bug, bugfix, bug fix, hotfix, feature,
		new feature, enhancement, improvement, breaking change, refactor, refactoring, documentation,
		documentation update, docs, chore, style, code style update, performance,
		performance improvement, maintenance, dependency update, ci, build, test, tests`)
)

// processSubjects are what every project asks of every change, each as a bit with its words.
var processSubjects = newLexicon(map[uint]string{
	1 << 0: "test, tests, testing, tested, coverage, ci, locally",
	1 << 1: "doc, docs, documentation, documented, documents, readme, comments, commented",
	1 << 2: "changelog, changeset, release note, release notes, breaking",
	1 << 3: "guide, guideline, guidelines, contributing, contribution, contributor, conduct",
	1 << 4: "cla, dco, license, licence, sign, signed",
	1 << 5: "lint, linter, linting, fmt, format, formatted, formatting, style, warnings",
	1 << 6: "conventional, commit, commits, squash, squashed, rebased",
	1 << 7: "issue, pr, pull request, title, label, labels, screenshots, self review, reviewed",
})

// subjectsOf returns the set of processSubjects that text speaks of.
func subjectsOf(text string) (set uint) {
	for pos := letter.find(text, 0); pos < len(text); pos = letter.find(text, alnum.skip(text, pos)) {
		subject, _ := processSubjects.prefix(text[pos:])
		set |= subject
	}
	return set
}

// A listTally counts the items of a list, leaving out those that only explain another.
type listTally struct {
	items, boxes, ticked int
	pledges              int // like "I have read the guide"
	options              int // like "Bug fix"
	conditional          int // like "Docs updated, if needed"
	routine              int // those that could be asked of any change, pledges included
	terse                int // the others that are like "Tests added"
	aboutProcess         int // those that are routine, or have a word of process at all
	notEnglish           int
	specific             int // those that name an issue, or code that is no matter of process
	informal             int // those that open in lower case

	subjects uint // of all the items, as from subjectsOf
}

// add counts an item, given its text from any box on.
func (t *listTally) add(item string) {
	count := func(n *int, is bool) {
		if is {
			*n++
		}
	}
	text, hasBox := cutAnyBox(item)
	subjects, pledge, option := subjectsOf(text), isPledge(text), isOption(text)
	asks := secondPerson.occursIn(text) || endsInQuestion(strings.TrimSpace(text))
	conditional := ifNeeded.occursIn(text)
	routine := pledge || asks || option || conditional
	t.items++
	t.subjects |= subjects
	count(&t.boxes, hasBox)
	count(&t.ticked, strings.ContainsAny(item[:len(item)-len(text)], tickMarks))
	count(&t.pledges, pledge)
	count(&t.options, option)
	count(&t.conditional, conditional)
	count(&t.routine, routine)
	count(&t.terse, !routine && subjects != 0 && hasAtMostWords(withoutRemark(text), 4))
	count(&t.aboutProcess, routine || subjects != 0)
	count(&t.notEnglish, strings.ContainsFunc(text, isForeignLetter))
	count(&t.informal, letter.at(text, 0) && !isCapitalised(text))
	code := strings.IndexByte(text, '`')
	count(&t.specific, code == 0 || code > 0 && subjects == 0 && !routine || namesIssue(text))
}

// isRoutine reports whether the list could be asked of any change. Two thirds of its items must be
// so, or be about process and range over its subjects, which an author's list of tests does not.
func (t *listTally) isRoutine() bool {
	isMost := func(n int) bool { return t.items > 1 && n*3 >= t.items*2 }
	subjects := bits.OnesCount(t.subjects)
	switch {
	case t.conditional >= max(2, t.items/3): // an author would know whether they apply
		return true
	case t.isAllTicked() && t.aboutProcess < t.items && t.routine == t.options && subjects < 3:
		return false // a report like "New parser", "Tests", "Docs"
	}
	return isMost(t.routine) || subjects >= 2 && isMost(t.routine+t.terse) ||
		subjects >= 4 && isMost(t.aboutProcess)
}

func (t *listTally) isAllTicked() bool { return t.ticked == t.boxes }

// isAboutProcess reports whether at least two items in five have a word of process.
func (t *listTally) isAboutProcess() bool { return t.aboutProcess*5 >= t.items*2 }

// readsAsAuthors reports whether the list is an account of what was done, which is all ticked, or
// is mostly files, issues or jottings.
func (t *listTally) readsAsAuthors() bool {
	return t.isAllTicked() && !t.isAboutProcess() || (t.specific+t.informal)*2 > t.items
}

// isOwnWork reports whether a list is the author's even under "Checklist": it has nothing of
// process, or is all ticked and has little, like a last "Update the tests".
func (t *listTally) isOwnWork() bool {
	hasLittle := t.aboutProcess*4 <= t.items && t.notEnglish == 0 || t.specific*2 > t.items
	return t.items > 2 && (t.aboutProcess == 0 || t.isAllTicked() && hasLittle)
}

// judgeTests is judgeList under a heading about testing, where authors often list their own tests.
// A template's are kinds of test, like "Unit tests", or choices under a question like "How was it
// tested?", which isAnswer reports.
func (t *listTally) judgeTests(isAnswer bool) omission {
	isOffered := isAnswer || t.items > 1 && (!t.isAllTicked() || t.routine*2 >= t.items)
	if isOffered && t.routine+t.terse == t.items {
		return omitChecklist
	}
	return omitIf(isAnswer && !t.isAllTicked() && t.specific == 0, omitBoxes)
}

func isForeignLetter(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }

// namesIssue reports whether text has a reference like "#12".
func namesIssue(text string) bool {
	_, rest, _ := strings.Cut(text, "#")
	return digit.at(rest, 0)
}

// checkList reads the list that line first opens, and returns the line after it.
func (f *boilerplateFinder) checkList(first int) (end int) {
	var tally listTally
	for end = first; end == first || end < len(f.lines) && f.continuesList(end); {
		i := end
		end = f.itemEnd(i)
		if i == first || f.hasAnyBox(i) || !f.isIndented(i) {
			tally.add(f.textOf(i, end))
		}
	}
	top := f.promptsAbove(first)
	why := f.judgeList(&tally, first, top)
	if why == kept && (f.namesWork(first) || tally.pledges == 0) {
		return end
	}
	f.omitItems(why, first, end)
	if why == kept {
		return end
	}
	f.hasBoxes = f.hasBoxes || why == omitBoxes
	f.followsChecklist = f.followsChecklist || why == omitChecklist
	if top >= 0 {
		f.omit(why, top, first)
	} else if f.leadIn(first) != "" {
		f.omit(why, first-1, first)
	}
	return f.omitRemarksBelow(why, end)
}

// omitItems omits the items of a list for a reason, which may be kept. A pledge always goes. The
// author's remark inside an item always stays: one like "I could not run these", or, away from a
// heading like "Checklist", any that is below a tick and does not address the author.
func (f *boilerplateFinder) omitItems(why omission, first, end int) {
	belowTick := false
	for i := first; i < end; {
		next := f.itemEnd(i)
		text, hasBox := cutAnyBox(f.textOf(i, next))
		isRemark := !hasBox && f.isIndented(i) &&
			(firstPerson.occursIn(text) || belowTick && !f.isUnderBoxHeading() && !hasPleaseOrYou(text))
		if hasBox {
			belowTick = f.isTicked(&f.lines[i])
		}
		if hasBox && isPledge(text) {
			f.omit(omitChecklist, i, next)
		} else if !isRemark {
			f.omit(why, i, next)
		}
		i = next
	}
}

// itemEnd returns the line after the item on line i. Markdown would carry it on over a
// screenshot, a label in bold or a line in a script with no capitals, but below a box those are
// an answer.
func (f *boilerplateFinder) itemEnd(i int) int {
	end := f.wrapEnd(i)
	for j := i + 1; j < end; j++ {
		l := &f.lines[j]
		first, _ := utf8.DecodeRuneInString(f.liveText(l))
		if f.opensUpload(j) || !f.isIndented(j) && (isCaseless(first) || l.label != 0) {
			return j
		}
	}
	return end
}

// opensUpload reports whether line i starts with an image, or with the address of an attachment.
func (f *boilerplateFinder) opensUpload(i int) bool {
	text := f.lines[i].content().of(f.text)
	return strings.HasPrefix(text, "![") || hasPrefixFold(text, "<img") ||
		opensWebURL(text) && strings.Contains(text, "/assets/")
}

// tickMarks are what authors type into a box. A forge takes only the first two for a tick.
const tickMarks = "xX✅✔✓☑√\ufe0f"

// notApplicable is what authors type into a box that is not for them.
const notApplicable = "n/a"

// cutAnyBox cuts off the box that text starts with, which may be as careless as "[X ]" or "[✅]",
// or be answered with "[N/A]".
func cutAnyBox(text string) (rest string, found bool) {
	rest, opens := strings.CutPrefix(text, "[")
	rest = blank.trimLeft(rest)
	if mark, size := utf8.DecodeRuneInString(rest); strings.ContainsRune(tickMarks, mark) {
		rest = strings.TrimPrefix(rest[size:], "\ufe0f") // which asks for the emoji's colour form
	} else {
		rest, _ = cutPrefixFold(rest, notApplicable)
	}
	rest, closes := strings.CutPrefix(blank.trimLeft(rest), "]")
	if !opens || !closes || !endsMarker(rest, 0) {
		return text, false
	}
	return blank.trimLeft(rest), true
}

// hasAnyBox reports whether line i opens an item or a paragraph with a box, and is not quoted.
func (f *boilerplateFinder) hasAnyBox(i int) bool {
	if i == len(f.lines) || f.firstByte(&f.lines[i]) != '[' {
		return false
	}
	l := &f.lines[i]
	_, found := cutAnyBox(f.liveText(l))
	return found && f.isProse(i) && !l.quoted && (!l.continues || f.isHeading(i-1))
}

// holdsBox reports whether line i has a box, or opens an item that has one inside it.
func (f *boilerplateFinder) holdsBox(i int) bool {
	l := &f.lines[i]
	return f.hasAnyBox(i) || l.item && !l.quoted && f.hasAnyBox(i+1) && f.indentOf(i+1) > f.indentOf(i)
}

// opensChecklistItem reports whether line i holds a box, or is any item under a heading like
// "Checklist".
func (f *boilerplateFinder) opensChecklistItem(i int) bool {
	l := &f.lines[i]
	isUnderChecklist := f.nearest != nil && f.nearest.kind == SectionChecklist
	return l.item && !l.quoted && isUnderChecklist || f.holdsBox(i)
}

// continuesList reports whether line i belongs to the list above it. After a blank line, an item
// with no box may well open the author's own list.
func (f *boilerplateFinder) continuesList(i int) bool {
	if !f.isProse(i) || f.isHeading(i) || f.opensUpload(i) {
		return false
	}
	isAmidBoxes := f.lines[i].item && f.hasAnyBox(i+1) && f.adjacent(i+1) // like "- x] Docs"
	return f.isIndented(i) || f.holdsBox(i) ||
		f.adjacent(i) && (isAmidBoxes || f.opensChecklistItem(i))
}

// leadIn returns the line above line i if that introduces it, or else "". It is a paragraph of
// one sentence that ends in a colon, like "Pick one:", or a request in bold or about the boxes.
func (f *boilerplateFinder) leadIn(i int) string {
	if i == 0 || f.roles[i-1] != roleNone {
		return ""
	}
	above := &f.lines[i-1]
	text := (blank | emphasis).trimRight(f.liveText(above))
	isAlone := !above.continues && !strings.Contains(text, ". ")
	isRequest := opensPrompt(text) && hasPleaseOrYou(text)
	if above.isOwnProse() && isAlone && endsInColon(text) ||
		isRequest && (strings.HasPrefix(text, "**") || boxWords.occursIn(text)) {
		return text
	}
	return ""
}

func (f *boilerplateFinder) nearestTitle() string { return f.shortTitle(f.nearest) }

// shortTitle returns the words of h, or "" for nil. It cuts a long title short, since every list
// below it asks.
func (f *boilerplateFinder) shortTitle(h *label) string {
	const longest = 200
	if h == nil {
		return ""
	}
	title := h.title.of(f.live)
	return (blank | emphasis).trimRight(title[:min(len(title), longest)])
}

// namesWork reports whether the list on line first stands under the likes of "TODO:".
func (f *boilerplateFinder) namesWork(first int) bool {
	if lead := f.leadIn(first); lead != "" {
		return workHeadings.occursIn(lead) && !opensPrompt(lead)
	}
	title := f.nearestTitle()
	return workHeadings.occursIn(title) && !endsInQuestion(title) &&
		f.nearest.kind != SectionTesting && f.nearest.kind != SectionType
}

// judgeList tells a template's list, which starts on line first, from the author's own. Top is
// the first line that introduces it, as promptsAbove returns it.
func (f *boilerplateFinder) judgeList(list *listTally, first, top int) omission {
	hasHeading := top >= 0 // nothing of the author's stands between the list and its heading
	// The words of process are known only in English, so another language is given the benefit.
	fitsChecklist := list.isAboutProcess() || list.notEnglish*2 > list.items
	switch {
	case f.namesWork(first):
		return omitIf(list.boxes > 0 && list.pledges*2 > list.items, omitChecklist)
	case list.boxes == 0: // plain reminders, which count only as the first list under "Checklist"
		return omitIf(hasHeading && !f.found[top-1].isChecklist() && fitsChecklist, omitChecklist)
	case f.isUnder(SectionType), f.isUnder(SectionChecklist) && fitsChecklist:
		return omitChecklist
	case list.pledges >= max(2, list.items/4), f.hasHintAboutBoxes(first):
		return omitChecklist
	case f.isUnder(SectionChecklist):
		return omitIf(!list.isOwnWork(), omitBoxes)
	case f.isUnder(SectionTesting) && hasHeading && f.followsChecklist && !list.isAllTicked() &&
		!hasSuffixFold(f.nearestTitle(), "plan"): // one more of the template's lists
		return omitBoxes
	case f.isUnder(SectionTesting):
		return list.judgeTests(hasHeading && endsInQuestion(f.nearestTitle()))
	case list.isRoutine(), list.isAboutProcess() && asksForProcess(f.leadIn(first)):
		return omitChecklist
	case !hasHeading:
		return kept
	case list.options == list.items && list.isAllTicked(): // "[x] Fix", with the others deleted
		return omitChecklist
	}
	isAnswer := endsInQuestion(f.nearestTitle())
	return omitIf(f.mayHeadChecklist() && (isAnswer || !list.readsAsAuthors()), omitBoxes)
}

// asksForProcess reports whether the line that leads into a list is like "Please make sure:" or
// "I have:".
func asksForProcess(lead string) bool {
	return opensPrompt(lead) || hasPleaseOrYou(lead) || englishPledges.opens(lead)
}

// boxWords are in a template's hint on how to fill in a checklist.
var boxWords = words("an x, an `x`, the boxes, these boxes, any boxes, all boxes, that apply",
	"tick, check off, checklist")

// hasHintAboutBoxes reports whether a comment like "<!-- Put an x in the boxes that apply -->"
// stands directly above line i.
func (f *boilerplateFinder) hasHintAboutBoxes(i int) bool {
	gap := extent{f.body, f.lines[i].start}
	if i > 0 {
		gap.start = f.lines[i-1].end
	}
	return slices.ContainsFunc(within(f.comments, gap), func(c extent) bool {
		return c.start >= gap.start && boxWords.occursIn(c.of(f.text))
	})
}

func omitIf(condition bool, why omission) omission {
	if condition {
		return why
	}
	return kept
}

// mayHeadChecklist reports whether the nearest heading may be one that a template has only for a
// list of boxes, like "Review". "Summary" is not, nor is an author's "Move the cache out of core".
func (f *boilerplateFinder) mayHeadChecklist() bool {
	h, title := f.nearest, f.nearestTitle()
	switch {
	case h == nil, h.describes(), h.kind == SectionWhy, h.kind == SectionReviewerNotes:
		return false
	case h.known(), endsInQuestion(title), hasPleaseOrYou(title), ifNeeded.occursIn(title):
		return true
	case strings.Contains(title, "(s)"): // an author would know how many
		return true
	case strings.Contains(title, "`"): // as in "Before `v2`": a template would not know the name
		return false
	case workHeadings.occursIn(f.shortTitle(f.section)): // like "### Parser" under "## TODO"
		return false
	}
	title = trimPunctuation(withoutRemark(title))
	return !isSentence(title) && !hasSuffixFold(title, "changes")
}

// promptsAbove returns the first of the lines that introduce the list on line first, if they reach
// up to a heading or to another checklist. If the author's text stands between, it returns -1.
func (f *boilerplateFinder) promptsAbove(first int) (top int) {
	for top = first; top > 0; {
		end, why := top, f.found[top-1]
		if f.isHeading(top-1) || why.isChecklist() {
			return top
		}
		for top--; top > 0 && f.joined(top) && f.roles[top-1] == roleNone && !f.isHeading(top-1); {
			top--
		}
		if !f.isProse(top) || why == kept && !f.introducesBoxes(top, end) {
			break
		}
	}
	return -1
}

// introducesBoxes reports whether the paragraph on the lines from first up to end, which stands
// above a list of boxes, reads as the template's. Less is needed under a heading like "Checklist".
func (f *boilerplateFinder) introducesBoxes(first, end int) bool {
	l, text := &f.lines[first], (space | emphasis).trimRight(f.textOf(first, end))
	switch {
	case l.item && !l.quoted, f.hasAnyBox(first), f.opensUpload(first), opensWebURL(text):
		return false
	case firstPerson.occursIn(text), namesIssue(text), isNone(text):
		return false
	case endsInQuestion(text), first > 0 && f.isHeading(first-1) && f.isSetOff(first, end):
		return true
	case opensPrompt(text) && (hasPleaseOrYou(text) || formClues.occursIn(text)):
		return true
	case !f.isUnderBoxHeading():
		return false
	}
	isLabel := endsInColon(text) || !isSentence(text) && !endsSentence(text, len(text))
	return isLabel || opensPrompt(text) || hasPleaseOrYou(text) || boxWords.occursIn(text) ||
		f.isSetOff(first, end)
}

var (
	thanks = words("thanks, thank you, many thanks")
	// contributing is what a template thanks for. An author thanks for a review or for the project.
	contributing = words(`contributing, contribution, contributions, helping, submitting, opening,
		your pr, your pull request`)
)

// omitRemarksBelow omits the thanks and the quoted advice that follow a checklist from line first
// on, and returns the line after them. Any other text there may be the author's.
func (f *boilerplateFinder) omitRemarksBelow(why omission, first int) int {
	for first < len(f.lines) && f.isProse(first) && !f.isHeading(first) {
		end := f.wrapEnd(first)
		text := f.textOf(first, end)
		isThanks := thanks.opens(skipPunctuation(text)) && contributing.occursIn(text)
		isAdvice := f.isSetOff(first, end) &&
			(hasPleaseOrYou(text) || f.lines[first].quoted && f.isUnder(SectionType))
		if !isThanks && !isAdvice || firstPerson.occursIn(text) {
			break
		}
		f.omit(why, first, end)
		first = end
	}
	return first
}

// keepOnlyDescription takes back omitBoxes if the author has described the change nowhere else.
func (f *boilerplateFinder) keepOnlyDescription() {
	for i := range f.lines {
		if f.holdsText(i) && !f.isHeading(i) && holdsProse(f.liveText(&f.lines[i])) {
			return
		}
		if h := f.outline.at(i); h != nil && holdsProse(h.textOnLine(&f.document).of(f.live)) {
			return
		}
	}
	for i, why := range f.found {
		if why == omitBoxes {
			f.found[i] = kept
		}
	}
}

// isPledge reports whether the text of a task is like "I have read the guide".
func isPledge(text string) bool {
	text, _ = cutPrefixFold(skipPunctuation(text), "yes, ")
	return pledges.opens(text) || englishPledges.opens(text) && subjectsOf(text) != 0
}

// isOption reports whether the text of a task is a choice like "Bug fix (no breaking change)".
func isOption(text string) bool {
	text = skipPunctuation(text[shortcodeEnd(text, 0):])
	_, end := options.prefix(text)
	rest := (blank | emphasis).trimLeft(text[end:])
	return end > 0 && (strings.HasPrefix(rest, "(") || trimPunctuation(rest) == "")
}

// withoutRemark returns text up to any remark in parentheses.
func withoutRemark(text string) string {
	text, _, _ = strings.Cut(text, " (")
	return text
}

func hasAtMostWords(text string, n int) bool {
	for range n {
		_, text = cutField(space.trimLeft(text))
	}
	return text == ""
}

// questionTables head a table of questions like "Bug fix? | yes".
var questionTables = words("q | a, question | answer, questions | answers")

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

var (
	aiNames = words(strings.ReplaceAll(aiWords, " ", ","))
	yesOrNo = words("yes, no, none, n/a")
)

// isFormality reports whether the paragraph on line i, which stands under a heading like "License"
// or "AI disclosure", is a grant of a licence, or a bare answer like "No AI was used". An account
// of how AI was used is the author's prose.
func (f *boilerplateFinder) isFormality(i int) bool {
	const longestGrant, mostWords = 600, 6 // bytes, and words of an answer
	if f.lines[i].continues && !f.isHeading(i-1) || f.isHeading(i) {
		return false
	}
	text := f.textOf(i, f.paragraphEnd(i))
	if grantWords.occursIn(text) && (firstPerson.occursIn(text) || secondPerson.occursIn(text)) {
		return len(text) <= longestGrant
	}
	return f.isHeading(i-1) && aiNames.occursIn(f.nearestTitle()) &&
		yesOrNo.opens(skipPunctuation(text)) && hasAtMostWords(text, mostWords)
}

// An English prompt has an opener and a sign that it addresses the author: "Please describe your
// changes", but not "Describe the flag in the manual" or "Please check the second commit".
var (
	politeWords = words("please, briefly, also, optionally, if applicable, if so, if yes")
	// requests open a prompt, and seldom an account of a change.
	requests = words(requestList)
	// promptOpeners also has the verbs that do open one, as in "Add a flag".
	promptOpeners = words(requestList, `provide, include, list, add, put, insert, link, write,
		replace, delete, remove, check, mark, select, choose, give, make sure, ensure, uncomment`)

	addressClues = words(`your change, your changes, your pr, your pull request, your contribution,
		your description, contributing to, opening a pull request, submitting a pr,
		sending a pull request, you ran, you made, you have made, you tested, you added, you've,
		that apply, our contributing, our contribution`)
	// formClues speak of the form that the author is filling in.
	formClues = words(`not relevant, not applicable, any other context, anything else,
		any dependencies, any additional context, relevant motivation, summary of the change,
		summary of the changes, description of what, description of the change,
		description of the changes, description here, this section, this line, this text, the boxes,
		check box, an x, help explain, your code, describe, if any`)
	// answerNouns name what a prompt asks for. An author may "Add a description of the flag" too.
	answerNouns = words("summary, description, overview, screenshots, context")
	thisChange  = words("this pr, this pull request, this mr, the pr, the pull request")

	// firstPerson words show that the author is speaking.
	firstPerson  = words("i, i'm, i've, i'd, i'll, my, me")
	secondPerson = words("you, your")
	please       = words("please")
)

const requestList = `describe, explain, summarize, summarise, paste, attach, enter, fill, tick,
	mention, specify, indicate, tell us, go over, thank you for, thanks for, before submitting,
	before you, a clear and concise, a brief description, a short description, what types of`

func hasPleaseOrYou(text string) bool { return please.occursIn(text) || secondPerson.occursIn(text) }

// checkProse reads the prompt or placeholder, if any, on line i, and returns the line after it.
func (f *boilerplateFinder) checkProse(i int) (end int) {
	text := f.liveText(&f.lines[i])
	forAnswer := i > 0 && (f.isHeading(i-1) || f.found[i-1] == omitPrompt)
	switch {
	case isUnfilledReference(text) && (isCapitalised(text) || !f.isWrapped(i)),
		forAnswer && (isStub(text) || isEllipsis(text)) && f.endsSection(i):
		f.found[i] = omitPlaceholder
	case isStubField(text):
		f.found[i] = omitPlaceholder
	case f.isWrapped(i):
	case forAnswer && isQuestionAboutChange(text):
		f.found[i] = omitPrompt
	case opensPrompt(text), isAnyAt("_*([{", text, 0):
		end = i + 1 // what follows "*A hint*" is its answer
		if f.lines[i].quoted || !f.isSetOff(i, end) {
			end = f.wrapEnd(i)
		}
		if f.isPrompt(i, end, forAnswer) {
			f.omit(omitPrompt, i, end)
		}
		return end
	}
	return i + 1
}

var questionWords = words("what, why, how, which, does, is")

// isQuestionAboutChange reports whether line is one short question like "What does this PR do?".
func isQuestionAboutChange(line string) bool {
	const longest = 100
	line = blank.trimRight(line)
	return strings.HasSuffix(line, "?") && len(line) <= longest && questionWords.opens(line) &&
		thisChange.occursIn(line) && !firstPerson.occursIn(line) && !strings.Contains(line, ". ")
}

// isStubField reports whether line is like "Build number: xxxx".
func isStubField(line string) bool {
	if line = blank.trimRight(line); !hasSuffixFold(line, "xxx") {
		return false
	}
	key, value, _ := cutKey(line)
	return key != "" && strings.Trim(value, "xX# ") == ""
}

// endsSection reports whether no prose follows line i before the next heading. If some does, a
// "TODO:" on line i is its label.
func (f *boilerplateFinder) endsSection(i int) bool {
	return i+1 == len(f.lines) || f.isHeading(i+1) || !f.holdsText(i+1)
}

// opensPrompt reports whether line starts as a template's request to the author may.
func opensPrompt(line string) bool {
	line = withoutPoliteness(line)
	return promptOpeners.opens(line) || prompts.opens(line) || endsAsPrompt(line)
}

// withoutPoliteness returns text from its verb on, without the likes of "If so, please briefly".
func withoutPoliteness(text string) string {
	for range 3 {
		text = skipPunctuation(text)
		_, end := politeWords.prefix(text)
		if end == 0 {
			break
		}
		text = text[end:]
	}
	return skipPunctuation(text)
}

// endsAsPrompt reports whether text is a request in a language that puts the verb last.
func endsAsPrompt(text string) bool {
	const enough = 8 // bytes, to reach past final punctuation
	return !isASCII(text[max(0, len(text)-enough):]) && promptEndings.ends(trimPunctuation(text))
}

// isPrompt reports whether the lines from first up to end, which open as a prompt may, plainly
// address the author and hold no answer. If forAnswer is set, they stand directly under a heading.
func (f *boilerplateFinder) isPrompt(first, end int, forAnswer bool) bool {
	const longest, longestLine = 400, 120
	text := f.textOf(first, end)
	if len(text) > longest || firstPerson.occursIn(text) {
		return false
	}
	rest := withoutPoliteness(text)
	_, afterOpener := cutField(rest) // an author may well say "Describe the flag"
	isRequest, isForm := requests.opens(rest), formClues.occursIn(afterOpener)
	asksForAnswer := isForm || answerNouns.occursIn(afterOpener)
	addresses, isHint := addressClues.occursIn(text), f.isSetOff(first, end)
	switch last := lastSentence(text); {
	case !opensPrompt(text): // like "_[One line about your change]_"
		return isHint && addresses
	case thanks.opens(rest): // and not to a person
		return addresses && !strings.Contains(text, "@") && (opensPrompt(last) || hasPleaseOrYou(last))
	case isHint && (isForm || addresses),
		isHint && forAnswer && (isRequest || asksForAnswer || thisChange.occursIn(text)):
		return true
	case !opensPrompt(last) && !secondPerson.occursIn(last): // the author has written on
		return false
	case !promptOpeners.opens(rest): // it is in another language
		_, answer, _ := strings.Cut(strings.Replace(rest, "：", ": ", 1), ": ")
		return trimPunctuation(answer) == ""
	case isRequest && thisChange.occursIn(text):
		return true
	case please.opens(skipPunctuation(text)):
		return addresses || isForm || forAnswer && (isRequest || asksForAnswer)
	case addresses: // but "Add a warning if your changes are unsaved" is the author's
		return isRequest || asksForAnswer
	}
	return forAnswer && isForm && len(text) <= longestLine
}

// isSetOff reports whether the lines from first up to end are marked as a hint is: quoted, in
// italics, or in brackets of any kind.
func (f *boilerplateFinder) isSetOff(first, end int) bool {
	const openers, closers = "_*([{", "_*)]}"
	text := (space | dot).trimRight(f.textOf(first, end))
	mark := strings.IndexByte(openers, byteAt(text, 0))
	isBold := strings.HasPrefix(text, "**") && !strings.HasPrefix(text, "***")
	return f.lines[first].quoted || mark >= 0 && text[len(text)-1] == closers[mark] && !isBold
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
)

// isUnfilledReference reports whether line is like "Fixes # (issue)" or "Closes #000".
func isUnfilledReference(line string) bool {
	const longest = 80
	if len(line) > longest || strings.Count(line, "#") != 1 ||
		strings.ContainsAny(line, "@`123456789") {
		return false
	}
	lead, rest, _ := strings.Cut(line, "#")
	if lead == "" && letter.at(rest, 0) && !hasPrefixFold(rest, "xxx") { // "#Issue" was meant as a heading
		return false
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

// isStub reports whether the whole of text is the likes of "TBD".
func isStub(text string) bool { return isWhole(stubs, text) }

// isEllipsis reports whether text is like "..." or "[…]".
func isEllipsis(text string) bool {
	text = strings.Trim(text, "[]() \t")
	return text == "..." || text == "…"
}
