package prmeta

import "strings"

// This file finds the places where a new paragraph may go.

// insertParagraph plans to add text, which has no final LF, as a paragraph of its own
// at pos, which is the start of a line or the end of the body.
func (ed *editor) insertParagraph(pos int, text string) (edit, error) {
	if region := covering(ed.regions, pos); !region.empty() && region.start < pos {
		pos = lineStart(ed.text, region.start) // its next update would delete the text
	}
	if err := ed.checkOpenAt(pos); err != nil {
		return edit{}, err
	}
	if text += "\n"; pos > lineStart(ed.text, pos) {
		text = "\n" + text
	}
	above := ed.text[space.skipBack(ed.text, pos):pos]
	if len(above) < pos && strings.Count(above+text[:1], "\n") < 2 {
		text = "\n" + text
	}
	if !endsLine(ed.text, pos) {
		text += "\n"
	}
	return edit{extent{pos, pos}, text}, nil
}

// insert adds text as a paragraph at pos, as apply makes an edit.
func (ed *editor) insert(pos int, text string, done func(after *editor) bool) (string, error) {
	e, err := ed.insertParagraph(pos, text)
	if err != nil {
		return "", err
	}
	return ed.apply([]edit{e}, done)
}

// endOfProse returns the place for a new last paragraph, which is above the trailers
// and whatever else a tool has ended the text with.
func (ed *editor) endOfProse() int {
	pos := ed.startOfTrailers()
	below := ed.lineAt(pos)
	if below < len(ed.lines) && ed.lines[below].start < pos { // trailers to git, but inside a block
		return len(ed.text)
	}
	for i := below - 1; i >= 0 && ed.isToolsLine(i); i-- {
		opensSignature := i+1 < below && ed.lines[i+1].generated
		if l := &ed.lines[i]; !l.continues && (l.kind != kindRule || opensSignature) {
			pos = l.start
		}
	}
	if n := len(ed.generated); n > 0 && ed.generated[n-1].end == endless {
		pos = min(pos, lineStart(ed.text, ed.generated[n-1].start))
	}
	return pos
}

// startOfTrailers returns the start of their paragraph, or else the end of the text.
func (ed *editor) startOfTrailers() int {
	if len(ed.trailers) == 0 {
		return len(ed.text)
	}
	if ed.titled && ed.trailerBlock.start < ed.lines[0].end {
		return ed.trailers[0].start
	}
	return ed.trailerBlock.start
}

// isToolsLine reports whether line i is a footer, a rule or unmarked generated text, some
// of which is known by standing last.
func (ed *editor) isToolsLine(i int) bool {
	l := &ed.lines[i]
	if l.inRegion {
		return false
	}
	if l.generated {
		region := covering(ed.generated, l.inner)
		return ed.text[region.start] != '<' && ed.live[region.start] != ' '
	}
	return l.kind == kindRule || ed.roles[i].has(roleTrailer|roleEnvelope)
}

// aboveLine returns the place for a new paragraph above line i and below the comments
// over it, which belong to what they follow.
func (ed *editor) aboveLine(i int) int {
	end := ed.endOfProse()
	if i == len(ed.lines) || ed.lines[i].start >= end {
		return end
	}
	pos := ed.lines[i].start
	if i > 0 {
		if g := endingAfter(ed.generated, ed.lines[i-1].end); len(g) > 0 &&
			g[0].start > ed.lines[i-1].end {
			pos = min(pos, g[0].start)
		}
	}
	return min(lineEnd(ed.text, space.skipBack(ed.text, pos))+1, lineStart(ed.text, pos))
}

// checkOpenAt returns an error if pos is in a comment, an HTML quote or a fence.
func (ed *editor) checkOpenAt(pos int) error {
	for _, p := range ed.problems {
		if p.code == ProblemUnclosedComment && p.start < pos {
			return ed.refuse(p.start, "the comment that opens here is never closed")
		}
	}
	if rest := endingAfter(ed.asides, pos-1); len(rest) > 0 && rest[0].start < pos &&
		ed.text[rest[0].start] == '<' {
		return ed.refuse(rest[0].start, "the quote that opens here is never closed")
	}
	if below := ed.lineAt(pos); below > 0 {
		return ed.checkClosed(below - 1)
	}
	return nil
}

// checkClosed returns an error if line i is a fence that is never closed.
func (ed *editor) checkClosed(i int) error {
	if f := ed.fenceOf(&ed.lines[i]); f != nil && !f.closed() {
		return ed.refuse(ed.lines[i].inner, "the fence that opens here is never closed")
	}
	return nil
}
