package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// This file is the one way that a body is edited: analyse it, plan the edits, splice
// them in, analyse the result, and refuse it unless every fact outside the edits is
// as it was.

// An edit replaces an extent with text whose lines end in LF.
type edit struct {
	extent
	text string
}

// An editor is an analysed body.
type editor struct {
	*document
	*analysis
	written string // the caller's own bytes
	job     string // for errors
}

// newEditor analyses a merge message or a body. In a body the first line is no
// title, so that a sign-off alone is still a trailer.
func newEditor(body, job string, cfg config) (*editor, error) {
	if err := checkSize(len(body)); err != nil {
		return nil, err
	}
	in, buf := input{mode: modeMessage, body: body}, new(buffers)
	src := readSource(in, nil)
	switch env := readEnvelope(&src); {
	case env.tool == "":
		in.mode = modePR
	case env.forge == &azureDevOps: // whose "#1" must not change either
		cfg.forge = cmp.Or(cfg.forge, &gitHub)
	}
	a := analyse(in, &cfg, buf)
	return &editor{a.doc, a, body, job}, nil
}

// ErrUnsafeEdit is wrapped by the error of an edit that would change or lose other text,
// as an unclosed fence could make it do. Test for it with [errors.Is].
var ErrUnsafeEdit = errors.New("prmeta: unsafe edit")

func (ed *editor) refuse(pos int, reason string) error {
	return fmt.Errorf("%w: cannot %s: line %d: %s", ErrUnsafeEdit, ed.job, ed.lineNumber(pos), reason)
}

// apply makes the edits, which are in order. It refuses unless they do their job,
// which done tells from the result, and change nothing else.
func (ed *editor) apply(edits []edit, done func(after *editor) bool) (string, error) {
	if len(edits) == 0 {
		return ed.written, nil
	}
	after, err := newEditor(ed.splice(ed.written, edits), ed.job, ed.cfg)
	if err != nil {
		return "", err
	}
	if !done(after) {
		return "", ed.refuse(edits[0].start, "the text around the edit would change its meaning; "+
			"look for an unclosed comment, a stray fence or a marker, here and in the new text")
	}
	var cut, added []extent
	shift := 0
	for _, e := range edits {
		cut = append(cut, e.extent)
		added = append(added, extent{e.start + shift, e.start + shift + len(e.text)})
		shift += len(e.text) - (e.end - e.start)
	}
	was, is := ed.factsOutside(cut), after.factsOutside(added)
	if changed, differs := firstDifference(was, is, edits[0].start); differs {
		return "", ed.refuse(changed.pos, "the edit would change "+changed.kind+" in other text")
	}
	return after.written, nil
}

// splice makes the edits, which are in order, to the caller's own bytes.
func (s *source) splice(written string, edits []edit) string {
	var b strings.Builder
	kept, lineEnd := 0, lastLineEnd(written[:strings.IndexByte(written, '\n')+1], "")
	if lineEnd == "" {
		lineEnd = lastLineEnd(written, "\n")
	}
	for _, e := range edits {
		start := max(kept, s.offset(e.start))
		// A merge message has LF in its header and may have CRLF in its body.
		lineEnd = lastLineEnd(written[kept:start], lineEnd)
		b.WriteString(written[kept:start])
		b.WriteString(strings.ReplaceAll(e.text, "\n", lineEnd))
		kept = max(start, s.offset(e.end))
	}
	return b.String() + written[kept:]
}

// lastLineEnd returns the line end to write below text, or otherwise if it has none.
func lastLineEnd(text, otherwise string) string {
	switch i := strings.LastIndexAny(text, "\r\n"); {
	case i < 0:
		return otherwise
	case text[i] == '\r' || byteAt(text, i-1) == '\r':
		return "\r\n"
	}
	return "\n"
}

// insertParagraph plans to add text, which has no final LF, as a paragraph of its own
// at pos, which is the start of a line or the end of the body.
func (ed *editor) insertParagraph(pos int, text string) (edit, error) {
	if region := endingAfter(ed.regions, pos); len(region) > 0 && region[0].start < pos {
		pos = lineStart(ed.text, region[0].start) // its next update would delete the text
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
		if l := &ed.lines[i]; !l.continues && (l.kind != kindRule ||
			i+1 < below && ed.lines[i+1].generated) {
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
	pos := trailerParagraph(ed.trailerText(&ed.env)).start
	if ed.titled && pos < ed.lines[0].end {
		return ed.trailers[0].start
	}
	return pos
}

// isToolsLine reports whether line i is a footer, a rule or unmarked generated text, some
// of which is known by standing last.
func (ed *editor) isToolsLine(i int) bool {
	l := &ed.lines[i]
	if l.inRegion {
		return false
	}
	if l.generated {
		region := endingAfter(ed.generated, l.inner)[0]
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
	for _, p := range ed.document.problems {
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
	if ed.lines[i].kind == kindFence && !ed.fenceAt(i).closed() {
		return ed.refuse(ed.lines[i].inner, "the fence that opens here is never closed")
	}
	return nil
}
