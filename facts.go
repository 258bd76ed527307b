package prmeta

import (
	"fmt"
	"slices"
)

// A fact is one thing that the text says, at its first byte. An edit must leave those
// outside it as they were.
type fact struct {
	kind string // for errors
	pos  int    // -1 if it is about the whole message
	kept int    // its offset among the bytes that the edits keep
	says any    // comparable
}

// The kinds of fact that cutting a text short is bound to change.
const (
	factNote   = "a note"
	factHidden = "code or a comment"
	factLine   = "the meaning of a line"
)

// factsOutside returns the facts that do not start in one of the ranges. Problems are
// not facts, since an edit may well cure one.
func (a *analysis) factsOutside(ranges []extent) []fact {
	dropped := make([]int, len(ranges)+1) // by the ranges before each
	for i, r := range ranges {
		dropped[i+1] = dropped[i] + r.end - r.start
	}
	var facts []fact
	a.eachFact(func(kind string, pos int, says any) {
		if rest := endingAfter(ranges, pos); len(rest) == 0 || pos < rest[0].start {
			facts = append(facts, fact{kind, pos, pos - dropped[len(ranges)-len(rest)], says})
		}
	})
	return facts
}

// eachFact calls add with all that a PR is made from, one kind after another. The kinds
// that make the clearest error come first.
func (a *analysis) eachFact(add func(kind string, pos int, says any)) {
	add("the title", -1, a.title.text)
	add("the merge", -1, fmt.Sprint(a.merge.number, a.merge.batch, a.merge.header))
	add("a reverted or picked commit", -1, fmt.Sprint(a.origins))
	for _, t := range a.trailers {
		add("a trailer", t.start, [...]string{t.key, t.value})
	}
	for _, t := range a.footers {
		add("a footer", t.start, [...]string{t.key, t.value})
	}
	for _, c := range a.commands.list {
		add("a command", c.start, [...]string{c.name, c.text})
	}
	for _, n := range a.notes.list {
		if !n.empty() {
			add(factNote, n.start, [...]string{n.typ, n.text})
		}
	}
	for _, s := range a.sections {
		add("a section", s.start, [...]string{string(s.kind), s.heading})
	}
	for _, t := range a.tasks {
		add("a task", t.start, task{text: t.text, done: t.done})
	}
	for _, l := range a.links.list {
		add("a reference", l.start, link{ref: l.ref, relation: l.relation, closes: l.closes})
	}
	for _, l := range a.links.tickets {
		add("a ticket", l.start, link{key: l.key, relation: l.relation})
	}
	for _, m := range a.links.mentions {
		add("a mention", m.start, m.of(a.text))
	}
	for _, h := range a.hidden {
		add(factHidden, h.start, h.of(a.text))
	}
	for i := range a.lines {
		add(factLine, a.lines[i].inner, a.lineFact(i))
	}
}

// A lineFact is what a line is, and for prose which field it goes to.
type lineFact struct {
	kind                         lineKind
	role                         role
	quoted, generated, inSection bool
}

func (a *analysis) lineFact(i int) lineFact {
	l := &a.lines[i]
	f := lineFact{kind: l.kind, role: a.roles[i], quoted: l.quoted, generated: l.generated}
	if f.role.has(roleHeading) {
		f.role = roleHeading // a note may move from its line to a block below
	}
	if f.role == roleNone && !l.generated {
		below := endingAfter(a.sections, l.inner)
		f.inSection = len(below) > 0 && below[0].start <= l.inner
	}
	return f
}

// firstDifference returns the first fact that was lost or gained. One that has no place in
// the old text is put at pos.
func firstDifference(before, after []fact, pos int) (changed fact, differs bool) {
	same := 0
	for same < min(len(before), len(after)) && before[same].isKeptAs(after[same]) {
		same++
	}
	lost, gained := before[same:], after[same:]
	switch {
	case len(lost) > 0 && !slices.ContainsFunc(gained, lost[0].isKeptAs):
		if changed = lost[0]; changed.pos < 0 {
			changed.pos = pos
		}
		return changed, true
	case len(gained) > 0:
		return fact{kind: gained[0].kind, pos: pos}, true
	}
	return fact{}, false
}

func (f fact) isKeptAs(other fact) bool {
	return f.kind == other.kind && f.kept == other.kept && f.says == other.says
}
