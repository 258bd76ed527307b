package main

import (
	"errors"
	"iter"

	"github.com/org/prmeta"
)

// This file does what -changelog and -notes ask for. The library writes the Markdown.

const notesAdvice = "most of these pull requests have neither a release note nor a \"none\" in " +
	"their commits; if the notes are in their descriptions, run: gh pr list --state merged " +
	"--base BRANCH --search 'merged:>DATE' --limit 1000 --json url,title,body | prmeta -json -notes"

// collect keeps the messages of a file for a changelog. A log in a form that cannot be split, like
// that of "git log --oneline", is an error here, since all but its first commit would be lost.
func (o *options) collect(file string, messages iter.Seq2[*prmeta.PR, error], out *output) {
	for pr, err := range messages {
		if err != nil {
			out.fail(file, err)
			continue
		}
		for _, p := range pr.Problems {
			if p.Code == prmeta.ProblemMultipleMessages {
				out.fail(file, errors.New(p.Message))
			}
		}
		o.collected.commits = append(o.collected.commits, pr)
	}
}

// writeChangelog writes the changelog or the notes of r.
func (o *options) writeChangelog(r *gitRange, p prmeta.Parser, out *output) {
	log, err := r.changelog(p)
	if err != nil {
		out.fail("", err)
		return
	}
	if o.changelog {
		page := log.ChangesMarkdown()
		out.printf("%s", page)
		if page == "" && len(log.Notes) > 0 {
			out.warn("there are no changes to publish, but there are release notes; try -notes")
		}
		return
	}
	out.printf("%s", log.NotesMarkdown())
	if len(log.Notes) == 0 && log.ChangesMarkdown() != "" {
		out.warn("there are no release notes, but there are changes; try -changelog")
	}
	if !o.json && mostLackNotes(r) {
		out.warn(notesAdvice)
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
