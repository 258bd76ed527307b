package prmeta

// A reading is a document while the stages read it. They share it, and change only two
// things: they give roles to lines, and they report problems.
type reading struct {
	document
	settings
	roles    []role // of each line
	problems problems

	// The next reading reuses the memory of these.
	builder lineBuilder
	scratch []byte // for one proseWriter at a time
}

// A role is what a stage has read a line as. A line may have several, as
// "RELNOTES: x" is both a trailer and a note, and those with none are prose.
// No stage takes one away.
type role uint16

const (
	roleTitle role = 1 << iota
	roleEnvelope
	roleTrailer
	roleSelf  // it names the pull request itself, and so holds no reference
	roleMerge // it names a merged pull request, and so claims nothing
	roleCommand
	roleHeading
	roleNote
	roleMarker // it tells a tool where something starts or ends

	roleNone role = 0
)

// has reports whether r includes any of those roles.
func (r role) has(those role) bool { return r&those != 0 }

// read makes r the reading of src. It reuses the memory of an earlier one.
func (r *reading) read(src source, env *envelope, cfg settings) {
	r.settings, r.problems = cfg, nil
	r.builder.reset(&r.document, src, &r.problems)
	readDocument(&r.builder, env, &r.settings)
	r.roles = append(r.roles[:0], make([]role, len(r.lines))...)
	for i := range r.lines {
		if r.isTitle(i) {
			r.roles[i] = roleTitle
		} else if r.lines[i].envelope {
			r.roles[i] = roleEnvelope
		}
	}
}

// readBody returns the reading of a body, which has no title or envelope.
func readBody(text string) *reading {
	r := new(reading)
	r.read(readSource(input{mode: modePR, body: text}), new(envelope), settings{forge: &gitHub})
	return r
}

func (r *reading) report(code ProblemCode, at extent, message string) {
	r.problems.report(code, at, message)
}

// give adds a role to the lines from first up to end.
func (r *reading) give(to role, first, end int) {
	for i := first; i < end; i++ {
		r.roles[i] |= to
	}
}

// roleAt returns the role of the line that holds pos.
func (r *reading) roleAt(pos int) role {
	if r.lineHolding(pos) == nil {
		return roleNone
	}
	return r.roles[r.lineAt(pos)]
}

// mayBeToolsLine reports whether line i stands where a command or a tool's footer may: it
// is prose with no role, in column 0.
func (r *reading) mayBeToolsLine(i int) bool {
	l := &r.lines[i]
	return r.roles[i] == roleNone && l.isOwnProse() && l.inner == l.start
}

// joined reports whether line i carries on the sentence of the line before.
// Titles, commands and trailers stand alone even inside a paragraph.
func (r *reading) joined(i int) bool {
	if !r.lines[i].continues {
		return false
	}
	switch own, above := r.roles[i], r.roles[i-1]; {
	case own.has(roleHeading):
		return false
	case own.has(roleNote):
		return above.has(roleNote | roleHeading)
	default:
		return own == roleNone && (above == roleNone || above.has(roleHeading))
	}
}

// isWrapped reports whether line i carries on a sentence that the line above broke off
// in the middle.
func (r *reading) isWrapped(i int) bool {
	return r.joined(i) && (letter | comma).has(r.lastByte(&r.lines[i-1]))
}

// paragraphEnd returns the line after line i and those joined to it.
func (r *reading) paragraphEnd(i int) int {
	for i++; i < len(r.lines) && r.joined(i); {
		i++
	}
	return i
}

// paragraph returns the text of line i and those joined to it, after its markers.
func (r *reading) paragraph(i int) extent {
	return extent{r.lines[i].inner, r.lines[r.paragraphEnd(i)-1].end}
}

// continuesFooter reports whether line i is more of the footer above it. A
// footer runs to the next one, across blank lines.
func (r *reading) continuesFooter(i int) bool {
	switch l := &r.lines[i]; {
	case l.kind == kindHeading, l.kind == kindRule, l.isForeign(), l.isFlush(formFooter):
		return false
	case r.roles[i] == roleTrailer:
		return l.inner > l.start
	}
	return r.roles[i] == roleNone
}

// opensSquashedCommit reports whether line i is a "*" item after a sentence, in a squash
// whose body opens with such an item.
func (r *reading) opensSquashedCommit(i int) bool {
	l := &r.lines[i]
	if !r.titled || !r.lines[1].item {
		return false
	}
	standsApart := !r.adjacent(i) && r.lastByte(&r.lines[i-1]) != ':'
	return l.item && r.text[l.start] == '*' && standsApart
}
