package prmeta

import "strings"

// This file holds the English words by which a template's own text is known.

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
