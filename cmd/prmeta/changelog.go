package main

import (
	"errors"
	"slices"

	"github.com/org/prmeta"
)

// This file does what -changelog and -notes ask for. The library writes the Markdown.

const notesAdvice = "most of these pull requests have neither a release note nor a \"none\" in " +
	"their commits; if the notes are in their descriptions, run: gh pr list --state merged " +
	"--base BRANCH --search 'merged:>DATE' --limit 1000 --json url,title,body | prmeta -json -notes"

// collect keeps a message for a changelog. A log in a form that cannot be split, like
// that of "git log --oneline", is an error here, since all but its first commit would be lost.
func (c *command) collect(pr *prmeta.PR) {
	for _, p := range pr.Problems {
		if p.Code == prmeta.ProblemMultipleMessages {
			c.fail(errors.New(p.Message))
		}
	}
	c.collected.commits = append(c.collected.commits, pr)
}

// writeChangelog writes the changelog or the notes of what r has.
func (c *command) writeChangelog(r *gitRange, p prmeta.Parser) {
	log, err := p.NewChangelog(r.withReleasedUndone())
	if err != nil {
		c.fail(err)
		return
	}
	isLeftOut := func(e prmeta.Entry) bool { return !r.has(e.PR) }
	log.Changes = slices.DeleteFunc(log.Changes, isLeftOut)
	log.Notes = slices.DeleteFunc(log.Notes, isLeftOut)
	log.Others = slices.DeleteFunc(log.Others, isLeftOut)
	if c.changelog {
		page := log.ChangesMarkdown()
		c.printf("%s", page)
		if page == "" && len(log.Notes) > 0 {
			c.warn("there are no changes to publish, but there are release notes; try -notes")
		}
		return
	}
	c.printf("%s", log.NotesMarkdown())
	if len(log.Notes) == 0 && log.ChangesMarkdown() != "" {
		c.warn("there are no release notes, but there are changes; try -changelog")
	}
	if !c.json && mostLackNotes(r) {
		c.warn(notesAdvice)
	}
}

// mostLackNotes reports whether r has over twice as many pull requests as commits with a note or
// a "none". Any commit of a branch may hold that of its pull request.
func mostLackNotes(r *gitRange) bool {
	pulls := map[int]bool{}
	answers := 0
	for _, pr := range r.commits {
		if !r.has(pr) {
			continue
		}
		if pr.Number != 0 {
			pulls[pr.Number] = true
		}
		if status := pr.ReleaseNote.Status; status == prmeta.NotePresent || status == prmeta.NoteNone {
			answers++
		}
	}
	return len(pulls) > 2*answers
}
