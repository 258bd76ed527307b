package prmeta

import (
	"fmt"
	"hash/maphash"
	"slices"
)

// This file lists what a text says, as facts, and compares the facts of two texts. That is how the
// functions that write know that they have changed nothing else.

// A fact is one thing that the text says, such as a command or a reference. An edit must leave
// the facts outside it as they were.
type fact struct {
	kind   factKind
	pos    int    // where it starts, or -1 if it is about the whole message
	digest uint64 // a hash of what it says
}

// A factKind is what an error calls a fact, such as "a command".
type factKind string

// These are the kinds that some writer treats in a way of its own.
const (
	factFooter   factKind = "a footer"
	factNote     factKind = "a note"
	factEntry    factKind = "an entry"
	factBreaking factKind = "a breaking change"
	factMention  factKind = "a mention"
)

var factSeed = maphash.MakeSeed()

// newFact returns the fact that says that.
func newFact[T comparable](kind factKind, pos int, says T) fact {
	return fact{kind, pos, maphash.Comparable(factSeed, says)}
}

// eachReleaseFact calls add with each fact that release tools and bots take from a commit.
func (a *analysis) eachReleaseFact(add func(kind factKind, pos int, text string)) {
	add("the title", -1, a.title.text)
	for _, hash := range a.origins.reverted {
		add("a reverted commit", -1, hash)
	}
	for _, hash := range a.origins.picked {
		add("a picked commit", -1, hash)
	}
	for _, t := range a.footers {
		add(factFooter, t.start, t.key+": "+t.value)
	}
	for _, c := range a.commands.list {
		add("a command", c.start, c.name+" "+c.text)
	}
	for _, n := range a.notes.list {
		if n.text != "" {
			add(factNote, n.start, n.typ+": "+n.text)
		}
	}
	add("a docs link", -1, fmt.Sprint(a.notes.sum.Docs))
	for _, e := range a.changes.entries {
		add(factEntry, e.start, a.withoutComments(e))
	}
	for i, e := range a.changes.breaking {
		add(factBreaking, e.start, a.changes.breakingTexts[i])
	}
	for _, c := range a.changes.list { // which shows the entry that each breaking change belongs to
		add(factBreaking, -1, fmt.Sprint(c))
	}
	for _, m := range a.links.mentions {
		add(factMention, m.start, m.of(a.text))
	}
}

// statedFacts returns every fact that a PR is made from, one kind after another. An error names the
// first that differs, so the kinds that are easiest to understand come first. Problems are no facts,
// since an edit may well cure one.
func (a *analysis) statedFacts() []fact {
	list := make([]fact, 0, len(a.sections)+len(a.links.list))
	a.eachReleaseFact(func(kind factKind, pos int, text string) {
		list = append(list, newFact(kind, pos, text))
	})
	list = append(list, newFact("the merge", -1, fmt.Sprint(a.merge.number, a.merge.batch, a.merge.header)))
	for _, t := range a.trailers {
		list = append(list, fact{kind: "a trailer", pos: t.start})
	}
	for _, s := range a.sections {
		list = append(list, newFact("a section", s.start, string(s.kind)+": "+s.heading))
	}
	for _, t := range a.tasks {
		list = append(list, newFact("a task", t.start, task{text: t.text, done: t.done}))
	}
	for _, l := range slices.Concat(a.links.list, a.links.tickets) {
		says := link{ref: l.ref, key: l.key, relation: l.relation, closes: l.closes}
		list = append(list, newFact("a reference", l.start, says))
	}
	for _, pos := range directives(a.text) {
		list = append(list, fact{kind: `a marker like "[skip ci]"`, pos: pos})
	}
	return list
}

// facts returns the stated facts, and then how each part of the text was read.
func (a *analysis) facts() []fact {
	list := slices.Grow(a.statedFacts(), len(a.hidden)+len(a.lines))
	for _, h := range a.hidden {
		list = append(list, newFact("code or a comment", h.start, h.of(a.text)))
	}
	for i, l := range a.lines {
		list = append(list, newFact("the meaning of a line", l.inner, a.lineFact(i)))
	}
	return list
}

// A lineFact says how a line was read, which decides the prose field that it goes to.
type lineFact struct {
	kind                         lineKind
	role                         role
	quoted, generated, inSection bool
}

// lineFact returns how line i was read.
func (a *analysis) lineFact(i int) lineFact {
	l := &a.lines[i]
	f := lineFact{kind: l.kind, role: a.roles[i], quoted: l.quoted, generated: l.generated}
	if f.role.has(roleHeading) {
		f.role = roleHeading // a note may move from its line to a block below
	}
	if f.role == roleNone && !l.generated {
		f.inSection = overlaps(a.sections, extent{l.inner, l.inner + 1})
	}
	return f
}

// firstDifference returns the first fact outside the edits that they have lost or gained, or else
// the zero fact. Errors name a line of the old text, so a gained fact is put at the first edit.
func firstDifference(before, after []fact, edits []edit) fact {
	after = outsideEdits(after, edits)
	for _, f := range before {
		if overlaps(edits, extent{f.pos, f.pos + 1}) {
			continue
		}
		if !slices.Contains(after, f) {
			return f
		}
		if after[0] != f {
			break
		}
		after = after[1:]
	}
	if len(after) > 0 {
		return fact{kind: after[0].kind, pos: edits[0].start}
	}
	return fact{}
}

// outsideEdits returns those of the facts of an edited text that are not in what the edits wrote,
// each at its place in the old text. It reuses the memory of facts.
func outsideEdits(facts []fact, edits []edit) []fact {
	written := make([]extent, len(edits)) // where the text of each edit is now
	shifts := make([]int, len(edits)+1)   // how far the first i edits move what follows them
	for i, e := range edits {
		start := e.start + shifts[i]
		written[i] = extent{start, start + len(e.text)}
		shifts[i+1] = written[i].end - e.end
	}
	outside := facts[:0]
	for _, f := range facts {
		if !covers(written, f.pos) {
			f.pos -= shifts[len(edits)-len(endingAfter(written, f.pos))]
			outside = append(outside, f)
		}
	}
	return outside
}
