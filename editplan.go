package prmeta

import "strings"

// planNote returns the edits that make content the one user-facing note.
func (s *state) planNote(content string) ([]edit, error) {
	notes := s.userNotes()
	if len(notes) == 0 {
		e, err := s.planInsert(content)
		return []edit{e}, err
	}
	var edits []edit
	for i, n := range notes {
		if last := s.lineAt(n.whole.end - 1); last < len(s.lines) {
			if err := s.checkClosed(last); err != nil {
				return nil, err
			}
		}
		switch {
		case i > 0:
			edits = append(edits, s.planRemove(n.whole))
		case n.fence != nil:
			edits = s.planRefill(n.fence, content)
		default:
			edits = append(edits, s.planReplace(n.whole, content))
		}
	}
	return edits, nil
}

// checkClosed returns an error if line i is a fence that is never closed.
func (s *state) checkClosed(i int) error {
	if s.lines[i].kind == kindFence && !s.fenceAt(i).closed() {
		return s.editError(s.lines[i].text, "the fence that opens here is never closed")
	}
	return nil
}

// fenceLength returns the length of a fence of c, at least shortest, that
// nothing in content can close.
func fenceLength(content string, c byte, shortest int) int {
	for run := nextRun(content, 0, c); !run.empty(); run = nextRun(content, run.end, c) {
		shortest = max(shortest, run.end-run.start+1)
	}
	return shortest
}

// renderNote returns a whole block, without a final LF.
func renderNote(content string) string {
	fence := strings.Repeat("`", fenceLength(content, '`', 3))
	return fence + "release-note\n" + content + fence
}

// planRefill replaces the content of f, and lengthens its fences as needed.
func (s *state) planRefill(f *fence, content string) []edit {
	opener, closer := f.opener.of(s.text), f.closer.of(s.text)
	length := fenceLength(content, opener[0], len(opener))
	// In a list, the content lines up with the fence.
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, s.text[s.lines[f.line].start:f.opener.start])
	fill := edit{extent{f.content.start, lineStart(s.text, f.closer.start)}, indentLines(content, indent)}
	if f.glued {
		fill.end, fill.text = f.closer.start, fill.text+indent
	}
	return []edit{
		{extent{f.opener.end, f.opener.end}, strings.Repeat(opener[:1], length-len(opener))},
		fill,
		{extent{f.closer.end, f.closer.end}, strings.Repeat(opener[:1], max(0, length-len(closer)))},
	}
}

// planReplace puts a new block, on lines of its own, in the place of e.
func (s *state) planReplace(e extent, content string) edit {
	block := renderNote(content)
	if e.start > lineStart(s.text, e.start) {
		e.start, block = blank.skipBack(s.text, e.start), "\n"+block
	}
	if !endsLine(s.text, e.end) {
		block += "\n" // a comment follows on the same line
	} else if next := s.lineAt(e.end); next < len(s.lines) && s.lines[next].role == roleTrailer && s.lines[next].start == lineEnd(s.text, e.end)+1 {
		block += "\n" // trailers need a paragraph of their own
	}
	return edit{e, block}
}

func (s *state) planRemove(e extent) edit {
	if end := blank.skip(s.text, e.end); e.start == lineStart(s.text, e.start) && byteAt(s.text, end) == '\n' {
		e.end = end + 1
	}
	return edit{extent: e}
}

// planInsert adds a block as a paragraph of its own.
func (s *state) planInsert(content string) (edit, error) {
	below, pos := s.insertionPoint()
	if err := s.checkOpenAt(below, pos); err != nil {
		return edit{}, err
	}
	text := renderNote(content) + "\n"
	if pos > lineStart(s.text, pos) {
		text = "\n" + text
	}
	if above := s.text[space.skipBack(s.text, pos):pos]; len(above) < pos && strings.Count(above+text[:1], "\n") < 2 {
		text = "\n" + text
	}
	if !endsLine(s.text, pos) {
		text += "\n"
	}
	return edit{extent{pos, pos}, text}, nil
}

// insertionPoint returns the offset for a new block, which is the start of a
// line or the end of the text, and the index of the first line below it.
func (s *state) insertionPoint() (below, pos int) {
	for i := range s.outline {
		if s.outline[i].kind != SectionReleaseNote {
			continue
		}
		// The template's comments belong to the heading.
		_, below = s.noteReach(i)
		if below < len(s.lines) && s.lines[below].start == lineStart(s.text, s.lines[below].start) {
			return below, lineEnd(s.text, space.skipBack(s.text, s.lines[below].start)) + 1
		}
	}
	pos = len(s.text)
	if len(s.pr.Trailers) > 0 {
		pos = trailerParagraph(s.text).start
		if title := s.titleLine(); title != nil && pos < title.end {
			pos = s.pr.Trailers[0].Span.Start
		}
	}
	below = s.lineAt(pos)
	if below < len(s.lines) && s.lines[below].start < pos { // trailers to git, but inside a block
		return len(s.lines), len(s.text)
	}
	return below, pos
}

// checkOpenAt returns an error if pos, which is above line below, is in a
// comment, an HTML quote or a fence.
func (s *state) checkOpenAt(below, pos int) error {
	for _, c := range endingAfter(s.comments, pos-1) {
		if c.start < pos && (c.end > pos || !strings.HasSuffix(c.of(s.text), commentClose)) {
			return s.editError(c.start, "the comment that opens here is still open where the note would go")
		}
	}
	if rest := endingAfter(s.asides, pos-1); len(rest) > 0 && rest[0].start < pos && s.text[rest[0].start] == '<' {
		return s.editError(rest[0].start, "the quote that opens here is never closed")
	}
	if below > 0 {
		return s.checkClosed(below - 1)
	}
	return nil
}
