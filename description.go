package prmeta

// readDescription returns all the prose in its own order, with the headings that have some left
// under them.
func readDescription(r *reading, o outline, omitted omissions) string {
	w := newProseWriter(r, omitted)
	for i := range r.lines {
		if r.roles[i] != roleHeading {
			w.writeLines(i, i+1)
			continue
		}
		switch h, l := o.at(i), &r.lines[i]; {
		case h == nil: // it restates the title
			w.write(l.whole())
		case omitted[h.line] != kept:
		case h.line == i && !h.hint.empty():
			w.write(extent{l.start, h.hint.start})
			w.write(extent{h.hint.end, l.end})
		default:
			w.write(l.whole())
		}
	}
	return w.finish()
}
