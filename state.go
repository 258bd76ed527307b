package prmeta

import "sync"

// A state is everything that one parse works with. Its slices are scratch
// space that the next parse reuses, so nothing in a PR may point into them.
type state struct {
	work
}

// work is the part of a state that starts afresh for each message.
type work struct {
	config
	mode mode
	pr   *PR

	envelope envelope
	builder  lineBuilder
	document

	outline  []heading
	commands []Command
	changes  []change
	notes    []note
	refs     []occurrence
	verdicts []verdict
	mentions []Mention

	buf, prose []byte
	values     []string
}

var states = sync.Pool{New: func() any { return new(state) }}

// maxPooled keeps one huge message from pinning its scratch space.
const maxPooled = 64 << 10

func newState(c config) *state {
	s := states.Get().(*state)
	s.config = c
	return s
}

func (s *state) release() {
	if len(s.text) > maxPooled {
		return
	}
	s.work = work{
		document: document{
			source: source{crs: s.crs[:0]},
			lines:  s.lines[:0], fences: s.fences[:0], comments: s.comments[:0], asides: s.asides[:0],
		},
		outline: s.outline[:0], commands: s.commands[:0], changes: s.changes[:0], notes: s.notes[:0],
		refs: s.refs[:0], verdicts: s.verdicts[:0], mentions: s.mentions[:0], buf: s.buf, prose: s.prose, values: s.values,
	}
	states.Put(s)
}
