package prmeta

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
)

// This file guesses whether a list of boxes is a template's checklist or the author's own list of
// work. It goes by the heading above the list, and by how many items are about process.

var (
	// workHeadings head the author's own list of work.
	workHeadings = words(`task, tasks, todo, todos, to do, to dos, progress, plan, remaining, next,
		follow up, follow ups, implementation, implementations, pending, unresolved, roadmap, wip,
		work, future, analysis, features, limitations, known issues, problems, human, aufgaben, tareas,
		pendientes, tarefas, tâches, à faire, задачи, 待办, 待辦, 任务, 任務, タスク, やること, 残作業, 할 일`)

	// englishPledges open a task like "I have read the guide", if it is about process.
	englishPledges = words("i, my, i've, i'm, you, your")

	// ifNeeded is said by one who does not know the change, as in "Update the docs if needed".
	ifNeeded = words(`if needed, as needed, if necessary, if applicable, where applicable,
		if appropriate, if relevant, if required`)

	// boxWords are in a template's hint on how to fill in a checklist.
	boxWords = words("an x, an `x`, the boxes, these boxes, any boxes, all boxes, that apply",
		"tick, check off, checklist")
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
	for pos := letter.find(text, 0); pos < len(text); {
		subject, _ := processSubjects.prefix(text[pos:])
		set |= subject
		pos = letter.find(text, alnum.skip(text, pos))
	}
	return set
}

// isPledge reports whether the text of a task is like "I have read the guide".
func isPledge(text string) bool {
	text, _ = cutPrefixFold(skipPunctuation(text), "yes, ")
	return pledges.opens(text) || englishPledges.opens(text) && subjectsOf(text) != 0
}

func isForeignLetter(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }

// A listTally counts the items of a list, leaving out the indented remarks that explain an item.
type listTally struct {
	items, boxes, ticked int

	formal       int // like "I have read the guide" or "Docs, if needed": a template's wording
	routine      int // formal, or a question to the author like "Did you test it?"
	terse        int // not routine, but about process in four words or fewer, like "Tests added"
	aboutProcess int // routine, or with any word of processSubjects
	notEnglish   int
	specific     int // naming an issue or code, or jotted down in lower case

	subjects uint // of all the items, as from subjectsOf
}

// tallyOf counts the items of the list b.
func (r *parseState) tallyOf(b *proseBlock) (t listTally) {
	for i := b.first; i < b.end; {
		end := r.wrapEnd(i)
		if i == b.first || r.hasAnyBox(i) || !r.isIndented(i) {
			t.add(r.textOf(i, end))
		}
		i = end
	}
	return t
}

// add counts an item, given its text from any box on.
func (t *listTally) add(item string) {
	text, hasBox := cutAnyBox(item)
	box := item[:len(item)-len(text)]
	subjects := subjectsOf(text)
	isFormal := isPledge(text) || ifNeeded.occursIn(text)
	asks := secondPerson.occursIn(text) || endsInQuestion(strings.TrimSpace(text))
	isRoutine := isFormal || asks
	isAboutProcess := isRoutine || subjects != 0
	namesCode := strings.Contains(text, "`") && !isAboutProcess
	isJotting := letter.at(text, 0) && !isCapitalised(text)

	t.items++
	t.subjects |= subjects
	t.boxes += oneIf(hasBox)
	t.ticked += oneIf(strings.ContainsAny(box, tickMarks))
	t.formal += oneIf(isFormal)
	t.routine += oneIf(isRoutine)
	t.terse += oneIf(!isRoutine && subjects != 0 && hasAtMostWords(withoutRemark(text), 4))
	t.aboutProcess += oneIf(isAboutProcess)
	t.notEnglish += oneIf(strings.ContainsFunc(text, isForeignLetter))
	t.specific += oneIf(namesCode || isJotting || namesIssue(text))
}

func (t *listTally) isAllTicked() bool { return t.ticked == t.boxes }

// isAboutProcess reports whether at least two items in five have a word of process.
func (t *listTally) isAboutProcess() bool { return t.aboutProcess*5 >= t.items*2 }

// isTwoThirds reports whether n is two thirds or more of several items.
func (t *listTally) isTwoThirds(n int) bool { return t.items > 1 && n*3 >= t.items*2 }

// isRoutine reports whether the list could be asked of any change. A template asks about many
// subjects, like tests, docs and the changelog, while an author's list of tests has one. So the
// more subjects a list has, the weaker the evidence that each item needs.
func (t *listTally) isRoutine() bool {
	subjects := bits.OnesCount(t.subjects)
	switch {
	case t.formal >= max(2, t.items/3): // a third of the items, and at least two
		return true
	case subjects >= 4:
		return t.isTwoThirds(t.aboutProcess)
	case t.isAllTicked() && t.aboutProcess < t.items:
		return false // a report like "New parser", "Tests", "Docs"
	case subjects >= 2:
		return t.isTwoThirds(t.routine + t.terse)
	}
	return t.isTwoThirds(t.routine)
}

// readsAsAuthors reports whether the list is an account of what was done, which is all ticked, or
// is mostly files, issues or jottings.
func (t *listTally) readsAsAuthors() bool {
	return t.isAllTicked() && !t.isAboutProcess() || t.specific*2 > t.items
}

// listsAuthorsWork reports whether a list of three or more items is the author's even under
// "Checklist". Either no item is about process, or all are ticked and the list is mostly about the
// change itself, with perhaps a last "Update the tests".
func (t *listTally) listsAuthorsWork() bool {
	hasLittleProcess := t.aboutProcess*4 <= t.items && t.notEnglish == 0 // a quarter at most
	isReport := t.isAllTicked() && (hasLittleProcess || t.specific*2 > t.items)
	return t.items > 2 && (t.aboutProcess == 0 || isReport)
}

// judgeList returns why the list is no part of the description, or kept if it is the author's. The
// line that introduces the list, like "Pick one:", is given in lead, which may be "".
func (j *judge) judgeList(b *proseBlock, list *listTally, lead string) omission {
	// The words of process are known only in English, so a list that is mostly in another language
	// is assumed to fit.
	fitsChecklist := list.isAboutProcess() || list.notEnglish*2 > list.items
	switch {
	case list.boxes == 0: // plain reminders, which count only as the first list under "Checklist"
		return omitIf(j.awaitsAnswer && fitsChecklist, omitChecklist)
	case j.isUnder(SectionType), j.isUnder(SectionChecklist) && fitsChecklist:
		return omitChecklist
	case j.hasHintAboutBoxes(b):
		return omitChecklist
	case j.isUnder(SectionChecklist):
		return omitIf(!list.listsAuthorsWork(), omitBoxes)
	case j.isUnder(SectionTesting):
		return j.judgeTests(list)
	case list.isRoutine():
		return omitChecklist
	case list.isAboutProcess() && (asksSomething(lead) || englishPledges.opens(lead)):
		return omitChecklist // below "Please make sure:" or "I have:"
	case !j.isInForm:
		return kept
	}
	return omitIf(j.headsChecklist(list), omitBoxes)
}

// hasHintAboutBoxes reports whether a comment like "<!-- Put an x in the boxes that apply -->"
// stands directly above b.
func (d *document) hasHintAboutBoxes(b *proseBlock) bool {
	gap := extent{d.body, d.lines[b.first].start}
	if b.first > 0 {
		gap.start = d.lines[b.first-1].end
	}
	return slices.ContainsFunc(overlapping(d.comments, gap), func(c extent) bool {
		return boxWords.occursIn(c.of(d.text))
	})
}

// judgeTests is judgeList under a heading about testing, where authors often list their own tests.
// A template's are kinds of test, like "Unit tests", or choices under "How was it tested?".
func (j *judge) judgeTests(list *listTally) omission {
	isAnswer := j.isInForm && endsInQuestion(j.title)
	isOffered := list.items > 1 && (!list.isAllTicked() || list.routine*2 >= list.items)
	if list.routine+list.terse == list.items && (isAnswer || isOffered) {
		return omitChecklist
	}
	return omitIf(isAnswer && !list.isAllTicked() && list.specific == 0, omitBoxes)
}

// namesWork reports whether the lead, or else the nearest heading, is like "TODO:".
func (j *judge) namesWork(lead string) bool {
	if lead != "" {
		return workHeadings.occursIn(lead) && !opensPrompt(lead)
	}
	return workHeadings.occursIn(j.title)
}

// headsChecklist reports whether the nearest heading is one that a template has only for the
// list, like "Review". "Summary" is not, nor is an author's "Move the cache out of core".
func (j *judge) headsChecklist(list *listTally) bool {
	h := j.nearest
	switch {
	case j.title == "", h.describes(), h.kind == SectionWhy, h.kind == SectionReviewerNotes:
		return false
	case endsInQuestion(j.title), hasPleaseOrYou(j.title), ifNeeded.occursIn(j.title):
		return true
	case list.readsAsAuthors():
		return false
	case strings.Contains(j.title, "`"), workHeadings.occursIn(j.sectionTitle): // "Before `v2`", or a part of "TODO"
		return false
	}
	title := trimPunctuation(withoutRemark(j.title))
	return hasAtMostWords(title, wordsInName) && !hasSuffixFold(title, "changes")
}

func omitIf(condition bool, why omission) omission {
	if condition {
		return why
	}
	return kept
}
