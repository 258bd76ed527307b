package prmeta

import (
	"os"
	"slices"
	"strings"
)

// Rounds returns how many of a generated test's cases to run: all of them if PRMETA_FULL is
// set, as it is by .ci/run, and otherwise a twentieth. It is here so that the tests inside the
// package and those outside can share it.
func Rounds(all int) int {
	if os.Getenv("PRMETA_FULL") != "" {
		return all
	}
	return (all + 19) / 20
}

// An Omission is text that the prose fields leave out, and why.
type Omission struct {
	Span   Span
	Reason string
}

// Omissions returns every part of text that the entry point named call has a reason to leave out
// of the prose.
func Omissions(call, title, text string) (list []Omission) {
	modes := map[string]mode{"ParsePR": modePR, "ParseCommit": modeCommit}
	in := input{mode: modes[call], body: text}
	if in.mode == modePR {
		in.title = title
	}
	a := new(analysis)
	a.analyse(in, settings{})
	d, merged, at := &a.parseState, &a.merged, &locator{source: &a.source}
	add := func(reason string, e extent) {
		if e.end = min(e.end, len(d.text)); e.start >= d.body && !e.empty() {
			list = append(list, Omission{at.span(e), reason})
		}
	}
	add("the merge tool's text", extent{d.body, merged.rest})
	for _, l := range merged.lines {
		add("the merge tool's text", l.extent)
	}
	for _, e := range d.comments {
		add("a comment", e)
	}
	for _, e := range d.generated {
		add("generated text", e)
	}
	for _, t := range a.footers {
		add("a footer", t.extent)
	}
	for i := range d.lines {
		switch l := &d.lines[i]; {
		case a.roles[i] != roleNone:
			add("a role", extent{l.start, lineEnd(d.text, l.end)})
		case d.isSeparator(l):
			add("a separator", l.whole())
		case a.omitted[i] != kept:
			add("boilerplate", l.whole())
		}
	}
	for _, e := range a.onlyInDescription() {
		add("no short answer", e)
	}
	return list
}

// onlyInDescription returns the lines outside sections that the description has, and that the
// short answers have a reason to leave out.
func (a *analysis) onlyInDescription() (list []extent) {
	c := newAnswerChooser(a)
	hasProse := proseOrNothing(c.outside()) != ""
	for i := range a.lines {
		l := &a.lines[i]
		isLeftOut := c.omitted[i] != kept || !hasProse && !overlaps(a.sections, l.content())
		isMissing := func(word string) bool { return !strings.Contains(a.description, word) }
		own := l.whole().cut(a.text, mergeExtents(slices.Concat(a.comments, a.generated)))
		if isLeftOut && !slices.ContainsFunc(strings.FieldsFunc(own, isPunctuation), isMissing) {
			list = append(list, l.whole())
		}
	}
	return list
}
