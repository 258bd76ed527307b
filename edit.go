package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// This file is the one way that a body is edited: analyse it, plan the edits, splice
// them in, analyse the result, and refuse it unless every fact outside the edits is
// as it was. A plan therefore need not foresee all that its text could do. The small edits
// come first, then the editor, the facts, and the places where text may be added.

// AddFixes returns body with a line like "Fixes #1" for each of refs that it does not
// close yet. It fills in a template's "Fixes #" if there is one, and otherwise writes in
// the issues section, or else at the end, above any trailers.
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
	if refs, err = closableRefs(refs, &cfg); err != nil {
		return "", err
	}
	ed, err := newEditor(body, "add the fixes", cfg)
	if err != nil {
		return "", err
	}
	if refs = ed.notClosed(refs); len(refs) == 0 {
		return body, nil
	}
	lines := ed.closingLines(refs)
	done := func(after *editor) bool { return len(after.notClosed(refs)) == 0 }
	// Each place is passed over if the fixes would change the meaning of what is there.
	if mark := ed.unfilledFix(); !mark.empty() {
		if edited, err := ed.apply(ed.planFill(mark, lines[len(fixesKeyword):]), done); err == nil {
			return edited, nil
		}
	}
	if ed.mode != modePR && !ed.titled && !slices.Contains(ed.roles, roleNone) {
		lines = "<!-- no title -->\n" + lines // or the fix would be read as the merge's title
	}
	if edited, err := ed.insert(ed.endOfIssues(), lines, done); err == nil {
		return edited, nil
	}
	return ed.insert(ed.endOfProse(), lines, done)
}

const fixesKeyword = "Fixes "

// closingLines returns a line that closes each of refs, without a final LF.
func (s *settings) closingLines(refs []Ref) string {
	return strings.Join(convert(refs, func(r *Ref) string {
		return fixesKeyword + s.atHome(*r).String()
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
		case r == Ref{}:
			return nil, errors.New("prmeta: cannot add a fix for the zero Ref")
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
func (ed *editor) notClosed(refs []Ref) (open []Ref) {
	seen := map[Ref]bool{}
	for _, l := range ed.links.list {
		if l.closes && !covers(ed.regions, l.start) { // a region's next update may drop it
			seen[l.ref] = true
		}
	}
	for _, r := range refs {
		if !seen[r] {
			seen[r], open = true, append(open, r)
		}
	}
	return open
}

// unfilledFix returns the "#" of the first line like "Fixes #" or "Closes # (issue)".
func (ed *editor) unfilledFix() extent {
	for i := range ed.lines {
		l := &ed.lines[i]
		if l.kind != lineProse || l.isForeign() || overlaps(ed.regions, l.whole()) {
			continue
		}
		e := l.content()
		if h := ed.outline.at(i); h != nil && h.line == i {
			e = h.textOnLine(&ed.document)
		}
		words, rest, found := strings.Cut(e.of(ed.live), "#")
		isUnfilled := strings.Trim(rest, " \t.") == "" || strings.HasPrefix(rest, " (")
		if found && isUnfilled && closingKeywords.has(strings.TrimRight(words, ": ")) {
			return extent{e.start + len(words), e.start + len(words) + 1}
		}
	}
	return extent{}
}

// planFill puts the first line of text in the place of mark, and any others below its line.
func (ed *editor) planFill(mark extent, text string) []edit {
	first, end := lineEnd(text, 0), ed.lines[ed.lineAt(mark.start)].end
	return []edit{{mark, text[:first]}, {extent{end, end}, text[first:]}}
}

// endOfIssues returns the place for a last paragraph of the issues section, or else of
// the prose.
func (ed *editor) endOfIssues() int {
	i := slices.IndexFunc(ed.outline, func(h heading) bool { return h.kind == SectionIssues })
	if i < 0 {
		return ed.endOfProse()
	}
	end := ed.outline[i].below
	for end < ed.outline.end(&ed.document, i) && ed.lines[end].kind != lineRule &&
		!ed.lines[end].generated {
		end++
	}
	return ed.aboveLine(end)
}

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
		switch tick := done(t); {
		case tick == t.Done:
		case tick:
			edits = append(edits, edit{mark, "x"})
		default:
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
	for _, p := range ed.problems {
		if p.code == ProblemUnclosedComment {
			return "", ed.checkOpenAt(len(ed.text))
		}
	}
	var edits []edit
	for _, e := range ed.strippable() {
		edits = append(edits, ed.planStrip(e))
	}
	return ed.apply(edits, func(after *editor) bool { return len(after.strippable()) == 0 })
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

func isSmallGap(gap string) bool { return space.all(gap) && strings.Count(gap, "\n") <= 1 }

// isInFilledRegion reports whether the comment at e is in, or a marker of, a region that
// holds more than its two markers.
func (ed *editor) isInFilledRegion(e extent) bool {
	region := covering(ed.regions, e.start)
	if region.empty() {
		return false
	}
	inside := within(ed.comments, region)
	return len(inside) > 2 || !space.all(ed.text[inside[0].end:inside[1].start])
}

// marksText reports whether the comment at e is a marker of generated text.
func (ed *editor) marksText(e extent) bool {
	region := covering(ed.generated, e.start)
	if region.empty() || !overlaps(ed.markers, e) {
		return false
	}
	i := ed.lineAt(region.start)
	return i < len(ed.lines) && ed.lines[i].start < region.end
}

// planStrip removes the comment at e. It leaves a space or a blank line where the text around
// the comment would otherwise join up, as in "@<!-- -->ann" or "<!-- -->/hold".
func (ed *editor) planStrip(e extent) edit {
	text := ed.text
	start, end := blank.skipBack(text, e.start), blank.skip(text, e.end)
	opensLine, isGlued := inColumn0(text, start), start == e.start && end == e.end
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
		return edit{e, " "}
	}
	return edit{e, ""}
}

// ErrUnsafeEdit is wrapped by the error of an edit that would change or lose other text,
// as an unclosed fence could make it do. Test for it with [errors.Is].
var ErrUnsafeEdit = errors.New("prmeta: unsafe edit")

// An editor is an analysed body that edits can be applied to.
type editor struct {
	analysis
	written string // the caller's own bytes
	job     string // such as "add the fixes", for errors
}

// newEditor analyses text that has a merge header as a merge message, and any other as a body.
// The first line of a body is no title, so a body that is only a sign-off has a trailer.
func newEditor(body, job string, cfg settings) (*editor, error) {
	if err := checkSize(len(body)); err != nil {
		return nil, err
	}
	in := input{mode: modeMessage, body: body}
	src := readSource(in)
	var merged mergeText
	switch merged.read(&src); {
	case merged.tool == "":
		in.mode = modePR
	case merged.forge == &azureDevOps:
		// Azure reads no "#1" as a reference, but an edit must not change one there either.
		cfg.forge = cmp.Or(cfg.forge, &gitHub)
	}
	ed := &editor{written: body, job: job}
	ed.analyse(in, cfg)
	return ed, nil
}

// An edit replaces an extent with text whose lines end in LF.
type edit struct {
	extent
	text string
}

// apply makes the edits, which are in order, and analyses the result. It refuses if done says
// that they have not done their job, or if they have changed a fact outside themselves.
func (ed *editor) apply(edits []edit, done func(after *editor) bool) (string, error) {
	if len(edits) == 0 {
		return ed.written, nil
	}
	after, err := newEditor(ed.splice(ed.written, edits), ed.job, ed.settings)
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

// refuse returns the error for an edit that is unsafe because of the text at pos.
func (ed *editor) refuse(pos int, reason string) error {
	return fmt.Errorf("%w: cannot %s: line %d: %s", ErrUnsafeEdit, ed.job, ed.lineNumber(pos), reason)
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

// asLines returns text as whole lines that end in LF, without blank ones at its ends.
func asLines(text string) string {
	text = readSource(input{body: text}).text
	e := extent{0, len(text)}.trim(text)
	if e.empty() {
		return ""
	}
	return text[blank.skipBack(text, e.start):e.end] + "\n"
}

// A fact is one thing that the text says, such as a command or a reference. An edit must leave
// the facts outside it as they were.
type fact struct {
	kind string // such as "a command", for errors
	pos  int    // where it starts, or -1 if it is about the whole message
	kept int    // pos, counting only the bytes that the edits keep
	says any    // a comparable value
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
	dropped := make([]int, len(ranges)+1) // dropped[i] is the length of the first i ranges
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

// eachFact calls add with every fact that a PR is made from, one kind after another. An error
// names the first fact that differs, so the kinds that are easiest to understand come first.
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

// A lineFact says how a line was read, which decides the prose field that it goes to.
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

// firstDifference returns the first fact that was lost or gained. Errors name a line of the old
// text, so a fact that has no place there is reported at pos.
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

// insert adds text as a paragraph at pos, with the checks of apply.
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
	if below < len(ed.lines) && ed.lines[below].start < pos {
		// Git sees trailers here, but to Markdown they are the end of a code block.
		return len(ed.text)
	}
	for i := below - 1; i >= 0 && ed.isToolsLine(i); i-- {
		opensSignature := i+1 < below && ed.lines[i+1].generated
		if l := &ed.lines[i]; !l.continues && (l.kind != lineRule || opensSignature) {
			pos = l.start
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

// aboveLine returns the place for a new paragraph above line i. It is below any comments there,
// since a template's hint belongs to the heading above it.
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

// checkOpenAt returns an error if text added at pos would be inside a comment, a <blockquote> or
// a fence that is never closed.
func (ed *editor) checkOpenAt(pos int) error {
	for _, p := range ed.problems {
		if p.code == ProblemUnclosedComment && p.start < pos {
			return ed.refuse(p.start, "the comment that opens here is never closed")
		}
	}
	if rest := endingAfter(ed.quotes, pos-1); len(rest) > 0 && rest[0].start < pos &&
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
