package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// This file is the one way that a body is edited: analyse it, plan the edits, splice them in,
// analyse the result, and refuse it unless every fact outside the edits is as it was. A plan
// therefore need not foresee all that its text could do. The last part finds the places where text
// may be added.

// ErrUnsafeEdit is wrapped by the error of an edit that would change or lose other text,
// as an unclosed fence could make it do. Test for it with [errors.Is].
var ErrUnsafeEdit = errors.New("prmeta: unsafe edit")

// An editor is an analysed body that edits can be applied to.
type editor struct {
	analysis
	written string // the caller's own bytes
	job     string // such as "add the fixes", for errors
}

// newEditor returns the editor of body for a job like "add the fixes".
func newEditor(body, job string, cfg settings) (*editor, error) {
	ed := &editor{job: job}
	return ed, ed.load(body, cfg)
}

// load makes ed the editor of body, and reuses its memory. Text with a merge header is analysed as
// a merge message, and any other as a body, whose first line is no title and may be a trailer.
func (ed *editor) load(body string, cfg settings) error {
	if err := checkSize(len(body)); err != nil {
		return err
	}
	in := input{mode: modeMessage, body: body}
	src := readSource(in)
	var merged mergeText
	merged.read(&src)
	switch {
	case merged.tool == "":
		in.mode = modePR
	case merged.forge == &azureDevOps:
		// Azure reads no "#1" as a reference, but an edit must not change one there either.
		cfg.forge = cmp.Or(cfg.forge, &gitHub)
	}
	ed.written = body
	ed.analyse(in, cfg)
	return nil
}

// An edit replaces an extent with text whose lines end in LF.
type edit struct {
	extent
	text string
}

// insertAt returns the edit that puts text at pos.
func insertAt(pos int, text string) edit { return edit{extent{pos, pos}, text} }

// A plan is one way to do a job: its edits, in order, or the reason why there can be none.
type plan struct {
	edits []edit
	err   error
}

// planOf returns the plan that makes those edits.
func planOf(edits ...edit) plan { return plan{edits: edits} }

// apply returns the result of the first plan that does the job, which done tells, and changes no
// fact outside its edits. If there is none it returns the last one's error. Each result is analysed
// in ed's own memory, so ed is of no use afterwards.
func (ed *editor) apply(done func(after *editor) bool, plans ...plan) (result string, err error) {
	// This is enough of the old body to splice it and to name its lines.
	old := &editor{written: ed.written, job: ed.job}
	old.source = ed.source
	old.crs = slices.Clone(ed.crs)
	cfg := ed.settings
	before := ed.facts()
	for _, p := range plans {
		err = p.err
		if err == nil {
			err = ed.load(old.splice(old.written, p.edits), cfg)
		}
		if err != nil {
			continue
		}
		if !done(ed) {
			err = old.refuse(p.edits[0].start, "the text around the edit would change its meaning; "+
				"look for an unclosed comment, a stray fence or a marker, here and in the new text")
			continue
		}
		changed := firstDifference(before, ed.facts(), p.edits)
		if changed.kind == "" {
			return ed.written, nil
		}
		if changed.pos < 0 {
			changed.pos = p.edits[0].start
		}
		err = old.refuse(changed.pos, "the edit would change "+string(changed.kind)+" in other text")
	}
	return "", err
}

// refuse returns the error for an edit that is unsafe because of the text at pos.
func (ed *editor) refuse(pos int, reason string) error {
	return fmt.Errorf("%w: cannot %s: line %d: %s", ErrUnsafeEdit, ed.job, ed.lineNumber(pos), reason)
}

// splice sorts the edits, and makes them to written, which is the caller's own bytes.
func (s *source) splice(written string, edits []edit) string {
	sortByStart(edits)
	var b strings.Builder
	kept := 0
	lineEnd := lastLineEnd(written, "\n")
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

// spliced is like splice, for a text with LF line ends.
func spliced(text string, edits []edit) string { return new(source).splice(text, edits) }

// lastLineEnd returns the kind of line end that text uses last, or otherwise if it has none. A
// lone CR gives CRLF.
func lastLineEnd(text, otherwise string) string {
	switch i := strings.LastIndexAny(text, "\r\n"); {
	case i < 0:
		return otherwise
	case text[i] == '\r' || byteAt(text, i-1) == '\r':
		return "\r\n"
	}
	return "\n"
}

// asLines returns text as whole lines that end in LF, without blank ones at its ends. It does not
// trim the first line, whose padding may be what keeps it from being a command.
func asLines(text string) string {
	text = strings.TrimRightFunc(readSource(input{body: text}).text, isPadding)
	if text == "" {
		return ""
	}
	start := len(text) - len(strings.TrimLeftFunc(text, isPadding))
	return text[lineStart(text, start):] + "\n"
}

// planInsert plans to add text, which has no final LF, as a paragraph of its own at pos, which is
// the start of a line or the end of the body.
func (ed *editor) planInsert(pos int, text string) plan {
	pos = ed.aboveMisreadFence(pos)
	if region := covering(ed.regions, pos); !region.empty() && region.start < pos {
		pos = lineStart(ed.text, region.start) // its next update would delete the text
	}
	text += "\n"
	if !inColumn0(ed.text, pos) {
		text = "\n" + text
	}
	above := ed.text[space.skipBack(ed.text, pos):pos]
	if len(above) < pos && strings.Count(above+text[:1], "\n") < 2 {
		text = "\n" + text
	}
	if !endsLine(ed.text, pos) {
		text += "\n"
	}
	return plan{[]edit{insertAt(pos, text)}, ed.checkOpenAt(pos)}
}

// aboveMisreadFence returns pos, unless a forge shows that place as code because it misreads a
// note's fence, such as one that ends in "NONE```". It then returns the start of that note's line.
func (ed *editor) aboveMisreadFence(pos int) int {
	i := slices.IndexFunc(ed.fences, func(f fence) bool { return f.glued || f.stray })
	if i < 0 {
		return pos
	}
	start := min(pos, lineStart(ed.text, ed.fences[i].opener.start))
	open := ""
	for line := range strings.SplitSeq(ed.text[start:pos], "\n") {
		open = fenceAfter(line, open)
	}
	if open == "" {
		return pos
	}
	return start
}

// endOfProse returns the place for a new last paragraph, which is above the footers and whatever
// else a tool has ended the text with.
func (ed *editor) endOfProse() int {
	pos := ed.startOfTrailers()
	below := ed.lineAt(pos)
	if below < len(ed.lines) && ed.lines[below].start < pos {
		// Git sees trailers here, but to Markdown they are the end of a code block.
		return len(ed.text)
	}
	hasPassedTool := false // in the paragraph at hand
	for i := below - 1; i >= 0; i-- {
		l := &ed.lines[i]
		// Footers may have lines like "Fixes #5" among them.
		isAmongFooters := (hasPassedTool || pos < len(ed.text)) && ed.hasOnlyNames(l)
		if !isAmongFooters && !ed.isToolsLine(i) {
			break
		}
		// A rule is the author's, unless it opens a signature.
		opensSignature := i+1 < below && ed.lines[i+1].generated
		if ed.isToolsLine(i) && (l.kind != lineRule || opensSignature) {
			hasPassedTool = true
		}
		if hasPassedTool && !l.continues {
			pos = l.start
			hasPassedTool = false
		}
	}
	if n := len(ed.generated); n > 0 && ed.generated[n-1].end == endless {
		pos = min(pos, lineStart(ed.text, ed.generated[n-1].start))
	}
	return pos
}

// startOfTrailers returns the start of the paragraph of trailers, or else the end of the text.
func (ed *editor) startOfTrailers() int {
	if len(ed.trailers) == 0 {
		return len(ed.text)
	}
	if ed.titled && ed.trailerBlock.start < ed.lines[0].end {
		return ed.trailers[0].start
	}
	return ed.trailerBlock.start
}

// isToolsLine reports whether line i is a footer, a rule or a signature like "Generated with
// [Tool](URL)". Some of these are recognised only at the end, so nothing may be added below them.
func (ed *editor) isToolsLine(i int) bool {
	l := &ed.lines[i]
	if l.inRegion {
		return false
	}
	if l.generated {
		region := covering(ed.generated, l.inner)
		return ed.text[region.start] != '<' && ed.live[region.start] != ' '
	}
	return l.kind == lineRule || ed.roles[i].has(roleTrailer|roleMergeText)
}

// aboveLine returns the place for a new paragraph above line i, which is not the first. It is below
// any comments there, since a template's hint belongs to the heading above it.
func (ed *editor) aboveLine(i int) int {
	end := ed.endOfProse()
	if i == len(ed.lines) || ed.lines[i].start >= end {
		return end
	}
	pos := ed.lines[i].start
	above := ed.lines[i-1].end
	if g := endingAfter(ed.generated, above); len(g) > 0 && g[0].start > above {
		pos = min(pos, g[0].start)
	}
	return min(lineEnd(ed.text, space.skipBack(ed.text, pos))+1, lineStart(ed.text, pos))
}

// checkOpenAt returns an error if text added at pos would be inside a comment, a <blockquote> or
// a fence that is never closed.
func (ed *editor) checkOpenAt(pos int) error {
	if err := ed.checkCommentsClosed(pos); err != nil {
		return err
	}
	if quote := covering(ed.quotes, pos-1); !quote.empty() && ed.text[quote.start] == '<' {
		return ed.refuse(quote.start, "the quote that opens here is never closed")
	}
	if below := ed.lineAt(pos); below > 0 {
		if f := ed.fenceOf(&ed.lines[below-1]); f != nil && !f.closed() {
			return ed.refuse(f.opener.start, "the fence that opens here is never closed")
		}
	}
	return nil
}

// checkCommentsClosed returns an error if a comment that opens before pos is never closed.
func (ed *editor) checkCommentsClosed(pos int) error {
	for _, p := range ed.problems {
		if p.code == ProblemUnclosedComment && p.start < pos {
			return ed.refuse(p.start, "the comment that opens here is never closed")
		}
	}
	return nil
}
