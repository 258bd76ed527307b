package prmeta

// This file holds the ways that projects mark a release note, and say that there is none.

const devType = "dev" // of a note that is not user-facing

// A noteTagWord opens the info string of a release-note fence.
type noteTagWord struct {
	word string
	typ  string
	// nearMiss marks a spelling that Prow and the Kubernetes notes tool miss.
	nearMiss bool
	// typedIsFine marks one that HashiCorp's tool takes if a type follows.
	typedIsFine bool
}

var noteTags = func() *lexicon[noteTagWord] {
	tags := new(lexicon[noteTagWord])
	for _, row := range []noteTagWord{
		{word: "release-note"},
		{word: "release-notes"},
		{word: "dev-release-note", typ: devType},
		{word: "dev-release-notes", typ: devType},
		{word: "releasenote", nearMiss: true, typedIsFine: true},
		{word: "releasenotes", nearMiss: true},
		{word: "release note", nearMiss: true},
		{word: "release notes", nearMiss: true},
	} {
		*tags.add(row.word) = row
	}
	return tags
}()

var (
	// Gardener tags a note with a category and an audience.
	gardenerCategories = words(`breaking, feature, bugfix, fix, doc, other, improvement, noteworthy,
		action`)
	gardenerAudiences = words("user, operator, developer, dependency")

	hashiCorpTypes = words("enhancement, improvement, feature, bug, note, deprecation, breaking-change")
	actionTypes    = words("action, action-required")
	plainTextTags  = words("text, txt, plain, markdown, md")
	// A heading that has these is for a note, and not for the answer to a question.
	noteNames = words("release note, release notes, changelog")
	// A fence may follow these on their line.
	fenceLabels = words("Release note:, Release notes:")
)

// A noteLabel makes a note of the line that it opens.
type noteLabel struct {
	label      string
	open, shut string // around its type
	none       bool   // the label alone says that there is none
	isLog      bool   // it names a changelog, which is often another project's
	inProse    bool   // the label is as often prose
	reach      noteLineReach
}

// A noteLineReach says where a note that a line opens ends.
type noteLineReach uint8

const (
	toFooter    noteLineReach = iota // or a blank line
	toBlankLine                      // past a line like "Warning: text"
	toLastWords                      // past blank lines, in a commit
)

var noteLabels = func() *lexicon[*noteLabel] {
	labels := new(lexicon[*noteLabel])
	for _, row := range []*noteLabel{
		{label: "Release note", open: "(", shut: ")", reach: toLastWords}, // CockroachDB
		{label: "Release notes", open: "(", shut: ")"},
		{label: "Release-note"},
		{label: "Release-notes"},
		{label: "RELNOTES", open: "[", shut: "]", reach: toBlankLine}, // Bazel
		{label: "Changelog", open: "-", isLog: true},
		{label: "Changelog entry", isLog: true},
		{label: "Change log", isLog: true},
		{label: "Changelog-None", none: true},
		{label: "NO_CHANGELOG", none: true},
		{label: "Notes", inProse: true}, // Electron
	} {
		*labels.add(row.label) = row
	}
	return labels
}()

var (
	// looseNones mean none only outside a fence, since other tools would publish them.
	looseNones = words("nothing, blank, empty, null, skip, no notes")
	// noneTags are Meta's, as in "Changelog: [Internal] text".
	noneTags = words("internal, none")
	// changeKinds are the categories of Keep a Changelog and GitLab.
	changeKinds = words(`added, changed, deprecated, removed, fixed, security, performance, other,
		breaking`)
	// These open a title like "Bump x to 1.2", below which a changelog is x's.
	updateVerbs = words("bump, bumps, update, upgrade, roll")
)

// The words of "no further action required".
var (
	actionRequired   = words("action required")
	actionDenials    = words("no, without")
	actionAdjectives = words("further, user, additional, manual, immediate, other, any, operator, admin")
)
