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
// therefore need not foresee all that its text could do. The edits themselves follow, but for
// SetReleaseNote (edit_note.go) and SetRegion (regions.go).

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
	line := 1 + strings.Count(ed.text[ed.body:pos], "\n")
	return fmt.Errorf("%w: cannot %s: line %d: %s", ErrUnsafeEdit, ed.job, line, reason)
}

// splice sorts the edits, and makes them to written, which is the caller's own bytes.
func (s *source) splice(written string, edits []edit) string {
	if len(edits) == 0 {
		return written
	}
	sortByStart(edits)
	var b strings.Builder
	kept := 0
	topLine := strings.SplitAfterN(written, "\n", 2)[0]
	lineEnd := lastLineEnd(topLine, "\n")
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

// This part plans the edits of AddFixes.

// AddFixes returns body with a line like "Fixes #1" for each of refs that it does not
// close yet. It fills in a template's "Fixes #", "Closes: #" or "Fixes #{number}" if there is
// one, and otherwise writes in the issues section, or else at the end, above any trailers.
//
// It does not know the home repository, so to it "#1" and "acme/web#1" differ. A merge
// request, or a reference with a Host, cannot be closed and is an error. See the
// package's overview for what every edit promises.
func AddFixes(body string, refs ...Ref) (string, error) { return Parser{}.AddFixes(body, refs...) }

// AddFixes is like the function [AddFixes], with the settings of p: it follows the closing
// syntax of p's forge, and knows each way to write an issue of its repository.
func (p Parser) AddFixes(body string, refs ...Ref) (string, error) {
	cfg, err := newSettings(p)
	if err != nil {
		return "", err
	}
	refs, err = closableRefs(refs, &cfg)
	if err != nil {
		return "", err
	}
	ed, err := newEditor(body, "add the fixes", cfg)
	if err != nil {
		return "", err
	}
	refs = ed.notClosed(refs)
	if len(refs) == 0 {
		return body, nil
	}
	lines := ed.closingLines("Fixes ", refs)
	lacksTitle := ed.mode != modePR && !ed.titled
	if lacksTitle && !slices.Contains(ed.roles, roleNone) {
		lines = "<!-- no title -->\n" + lines // or the fix would be read as the merge's title
	}
	done := func(after *editor) bool { return len(after.notClosed(refs)) == 0 }
	// Each place is passed over if the fixes would change the meaning of what is there.
	var plans []plan
	if lead, mark := ed.unfilledFix(); !mark.empty() && ed.aboveMisreadFence(lead.start) == lead.start {
		plans = append(plans, ed.planFill(lead, mark, refs))
	}
	if i := slices.IndexFunc(ed.outline, func(h heading) bool { return h.kind == SectionIssues }); i >= 0 {
		plans = append(plans, ed.planInsert(ed.endOfSection(i), lines))
	}
	return ed.apply(done, append(plans, ed.planInsert(ed.endOfProse(), lines))...)
}

// closingLines returns a line with keyword for each of refs, without a final LF.
func (s *settings) closingLines(keyword string, refs []Ref) string {
	return strings.Join(convert(refs, func(r *Ref) string {
		return keyword + s.atHome(*r).String()
	}), "\n")
}

// closableRefs returns refs in canonical form, or an error if no keyword can close one. If cfg
// has no forge, a reference like "group/subgroup/app#1" sets it to GitLab.
func closableRefs(refs []Ref, cfg *settings) (checked []Ref, err error) {
	for _, r := range refs {
		canonical, err := ParseRef(r.String())
		if host, _, _ := strings.Cut(cfg.host, "/"); canonical.Host == host {
			canonical.Host = ""
		}
		switch {
		case err != nil:
			return nil, err
		case !canonical.isClosable() || canonical.Number != r.Number:
			return nil, fmt.Errorf("prmeta: cannot add a fix for %s, which no keyword closes",
				quote(r.String()))
		case strings.Count(r.Repo, "/") > 1:
			cfg.forge = cmp.Or(cfg.forge, &gitLab)
		}
		canonical.Repo = cmp.Or(canonical.Repo, cfg.repo)
		checked = append(checked, canonical)
	}
	return checked, nil
}

// notClosed returns those of refs that the body does not close, each once.
func (ed *editor) notClosed(refs []Ref) []Ref {
	var closed []Ref
	for _, l := range ed.links.list {
		if l.closes && !covers(ed.regions, l.start) { // a region's next update may drop it
			closed = append(closed, l.ref)
		}
	}
	return unique(except(refs, closed))
}

// unfilledFix finds the first line like "Fixes #", "Closes: #<number>" or "Closes # (issue)". It
// returns the keyword, and the "#" with any placeholder that touches it.
func (ed *editor) unfilledFix() (lead, mark extent) {
	for i := range ed.lines {
		l := &ed.lines[i]
		if l.kind != lineProse || l.isForeign() {
			continue
		}
		if ed.roles[i].has(roleNote) || overlaps(ed.regions, l.whole()) {
			continue
		}
		e := l.content()
		if h := ed.outline.at(i); h != nil && h.line == i {
			e = h.textOnLine(&ed.document)
		}
		words, rest, found := strings.Cut(e.of(ed.live), "#")
		if !found || !closingKeywords.has(strings.TrimRight(words, ": ")) {
			continue
		}
		lead = extent{e.start, e.start + len(words)}
		mark = extent{lead.end, lead.end + len("#")}
		rest = (blank | dot).trimRight(rest)
		switch {
		case overlaps(ed.links.list, e), overlaps(ed.links.tickets, e): // "Fixes # (URL)" is filled in
		case rest == "", strings.HasPrefix(rest, " ("):
			return lead, mark
		case isUnfilledReference(ed.text[lead.start : mark.end+len(rest)]):
			return lead, extent{mark.start, mark.end + len(rest)}
		}
	}
	return extent{}, extent{}
}

// planFill puts the first of refs in the place of mark, and a line for each of the others below.
// "Closes: #" may be a trailer, so the edit takes it in whole, and the lines below repeat its key.
func (ed *editor) planFill(lead, mark extent, refs []Ref) plan {
	end := ed.lineHolding(mark.start).end
	keyword := lead.of(ed.text)
	text := ed.closingLines(keyword, refs[:1]) + ed.text[mark.end:end]
	if !overlaps(ed.trailers, lead) {
		keyword = "Fixes "
	}
	if len(refs) > 1 {
		text += "\n" + ed.closingLines(keyword, refs[1:])
	}
	return planOf(edit{extent{lead.start, end}, text})
}

// endOfSection returns the place for a last paragraph under the i'th heading, which is above any
// rule or tool's text there.
func (ed *editor) endOfSection(i int) int {
	end := ed.outline.end(&ed.document, i)
	for j := ed.outline[i].below; j < end; j++ {
		if l := &ed.lines[j]; l.kind == lineRule || l.generated {
			return ed.aboveLine(j)
		}
	}
	return ed.aboveLine(end)
}

// This part has the edits that add no text: SetTasks and StripComments.

// SetTasks returns body with the box of each task ticked or not, as done says. It calls done
// once for each of [PR.Tasks], in order, and changes only the boxes that differ.
//
// Unlike the other edits it writes in regions too, so that a bot which has rewritten its list
// with [SetRegion] can put people's ticks back. It fails only for a nil done or a body over
// [MaxSize].
func SetTasks(body string, done func(Task) bool) (string, error) {
	if done == nil {
		return "", errors.New("prmeta: cannot set the tasks with a nil function")
	}
	ed, err := newEditor(body, "set the tasks", settings{})
	if err != nil {
		return "", err
	}
	var edits []edit
	for i, t := range ed.result().Tasks {
		mark := extent{ed.tasks[i].start + len("["), ed.tasks[i].start + len("[x")}
		if tick := done(t); tick && !t.Done {
			edits = append(edits, edit{mark, "x"})
		} else if !tick && t.Done {
			edits = append(edits, edit{mark, " "})
		}
	}
	// A tick changes what its own task says and nothing else, so there is nothing to refuse.
	return ed.splice(body, edits), nil
}

// StripComments returns body without its HTML comments and the link definitions that
// serve as comments, such as "[//]: # (hint)". One that has a line to itself takes the
// line with it.
//
// The comments that mark a region with text in it stay, since that text would otherwise
// become the author's. A comment that is never closed is an error. See the package's
// overview for what every edit promises.
func StripComments(body string) (string, error) {
	ed, err := newEditor(body, "strip the comments", settings{})
	if err != nil {
		return "", err
	}
	if err := ed.checkCommentsClosed(len(ed.text)); err != nil {
		return "", err
	}
	note := ed.notes.sum.Text // it may start inside a comment, where apply does not compare it
	done := func(after *editor) bool {
		return len(after.strippable()) == 0 && after.notes.sum.Text == note
	}
	if done(ed) {
		return body, nil
	}
	return ed.apply(done, planOf(convert(ed.strippable(), ed.planStrip)...))
}

// strippable returns the comments that can go without changing what the body says. Those that
// have only blanks or one line end between them are joined.
func (ed *editor) strippable() (list []extent) {
	for _, c := range ed.comments {
		if overlaps(ed.definitions, c) || ed.isInFilledRegion(c) || ed.marksText(c) {
			continue
		}
		if n := len(list); n > 0 && isSmallGap(ed.text[list[n-1].end:c.start]) {
			list[n-1].end = c.end
		} else {
			list = append(list, c)
		}
	}
	return list
}

// isSmallGap reports whether gap is only blanks, with at most one line end.
func isSmallGap(gap string) bool { return space.all(gap) && strings.Count(gap, "\n") <= 1 }

// isInFilledRegion reports whether the comment at e is in, or a marker of, a region that
// holds more than its two markers.
func (ed *editor) isInFilledRegion(e extent) bool {
	region := covering(ed.regions, e.start)
	if region.empty() {
		return false
	}
	inside := overlapping(ed.comments, region)
	return len(inside) > 2 || !space.all(ed.text[inside[0].end:inside[1].start])
}

// marksText reports whether the comment at e is a marker of generated text.
func (ed *editor) marksText(e extent) bool {
	region := covering(ed.generated, e.start)
	i := ed.lineAt(region.start)
	return overlaps(ed.markers, e) && i < len(ed.lines) && ed.lines[i].start < region.end
}

// planStrip removes the comment at e. It leaves a space or a blank line where the text around
// the comment would otherwise join up, as in "@<!-- -->ann" or "<!-- -->/hold".
func (ed *editor) planStrip(e *extent) edit {
	text := ed.text
	start := blank.skipBack(text, e.start)
	end := blank.skip(text, e.end)
	opensLine := inColumn0(text, start)
	isGlued := *e == extent{start, end}
	switch {
	case opensLine && endsLine(text, end):
		belowText := start > 0 && !blank.all(lineBefore(text, start).of(text))
		if end < len(text) && (!belowText || endsLine(text, end+1)) {
			end++
		}
		return edit{extent{start, end}, ""}
	case opensLine && text[end] == '/':
		return edit{extent{start, end}, " "}
	case opensLine:
		return edit{extent{e.start, end}, ""}
	case isGlued && (isAnyAt("@#", text, start-1) || isAnyAt("@#", text, end)):
		return edit{*e, " "}
	}
	return edit{*e, ""}
}
