package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
)

// This file is the one way that a body is edited: analyse it, plan the edits, splice
// them in, analyse the result, and refuse it unless every fact outside the edits is
// as it was. A plan therefore need not foresee all that its text could do. The small edits
// come first, then the editor, the facts, and the places where text may be added.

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
	lines := ed.closingLines("Fixes ", refs)
	done := func(after *editor) bool { return len(after.notClosed(refs)) == 0 }
	// Each place is passed over if the fixes would change the meaning of what is there.
	var plans []plan
	if lead, mark := ed.unfilledFix(); !mark.empty() {
		plans = append(plans, plan{edits: []edit{ed.planFill(lead, mark, refs)}})
	}
	if ed.mode != modePR && !ed.titled && !slices.Contains(ed.roles, roleNone) {
		lines = "<!-- no title -->\n" + lines // or the fix would be read as the merge's title
	}
	for _, pos := range slices.Compact([]int{ed.endOfIssues(), ed.endOfProse()}) {
		plans = append(plans, ed.planInsert(pos, lines))
	}
	return ed.apply(done, plans...)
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

// unfilledFix finds the first line like "Fixes #", "Closes: #<number>" or "Closes # (issue)". It
// returns the keyword, and the "#" with any placeholder that touches it.
func (ed *editor) unfilledFix() (lead, mark extent) {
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
		if !found || !closingKeywords.has(strings.TrimRight(words, ": ")) {
			continue
		}
		lead = extent{e.start, e.start + len(words)}
		mark = extent{lead.end, lead.end + len("#")}
		switch rest = strings.TrimRight(rest, " \t."); {
		case rest == "", strings.HasPrefix(rest, " (") && !namesIssue(rest):
			return lead, mark
		case isUnfilledReference(ed.text[lead.start : mark.end+len(rest)]):
			return lead, extent{mark.start, mark.end + len(rest)}
		}
	}
	return extent{}, extent{}
}

// planFill puts the first of refs in the place of mark, and a line for each of the others below.
// "Closes: #" may be a trailer, so the edit takes it in whole, and the lines below repeat its key.
func (ed *editor) planFill(lead, mark extent, refs []Ref) edit {
	end, words := ed.lines[ed.lineAt(mark.start)].end, lead.of(ed.text)
	text := words + ed.atHome(refs[0]).String() + ed.text[mark.end:end]
	if !overlaps(ed.trailers, lead) {
		words = "Fixes "
	}
	if len(refs) > 1 {
		text += "\n" + ed.closingLines(words, refs[1:])
	}
	return edit{extent{lead.start, end}, text}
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
	return ed.apply(func(after *editor) bool { return len(after.strippable()) == 0 }, plan{edits: edits})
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
	switch merged.read(&src); {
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

// A plan is one way to do a job: its edits, in order, or the reason why there can be none.
type plan struct {
	edits []edit
	err   error
}

// apply returns the result of the first plan that does the job, which done tells, and changes no
// fact outside its edits. If there is none it returns the last one's error. Each result is analysed
// in ed's own memory, so ed is of no use afterwards.
func (ed *editor) apply(done func(after *editor) bool, plans ...plan) (result string, err error) {
	// This is enough of the old body to splice it and to name its lines.
	old := &editor{written: ed.written, job: ed.job}
	old.source, old.settings = ed.source, ed.settings
	old.crs = slices.Clone(old.crs)
	var before []fact
	for _, p := range plans {
		if err = p.err; err != nil {
			continue
		}
		if len(p.edits) == 0 {
			return old.written, nil
		}
		if before == nil {
			before = ed.facts()
		}
		if err = ed.load(old.splice(old.written, p.edits), old.settings); err != nil {
			continue
		}
		if !done(ed) {
			err = old.refuse(p.edits[0].start, "the text around the edit would change its meaning; "+
				"look for an unclosed comment, a stray fence or a marker, here and in the new text")
			continue
		}
		changed, differs := firstDifference(before, ed.facts(), p.edits)
		if !differs {
			return ed.written, nil
		}
		err = old.refuse(int(changed.pos),
			"the edit would change "+factNames[changed.kind]+" in other text")
	}
	return "", err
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
// the facts outside it as they were. A text may have millions, so each is kept small.
type fact struct {
	kind   factKind
	pos    int32  // where it starts, or -1 if it is about the whole message
	digest uint64 // a hash of what it says
}

var factSeed = maphash.MakeSeed()

// newFact returns the fact that says that, which is any comparable value.
func newFact(kind factKind, pos int, says any) fact {
	return fact{kind, int32(pos), maphash.Comparable(factSeed, says)}
}

type factKind uint8

// An error names the first fact that differs, so the kinds that are easiest to understand come
// first.
const (
	factTitle factKind = iota
	factOrigin
	factFooter
	factCommand
	factNote
	factDocs
	factEntry
	factBreaking
	factMerge
	factTrailer
	factSection
	factTask
	factReference
	factTicket
	factMention
	factDirective
	factHidden
	factLine
)

var factNames = [...]string{
	factTitle:     "the title",
	factOrigin:    "a reverted or picked commit",
	factFooter:    "a footer",
	factCommand:   "a command",
	factNote:      "a note",
	factDocs:      "a docs link",
	factEntry:     "an entry",
	factBreaking:  "a breaking change",
	factMerge:     "the merge",
	factTrailer:   "a trailer",
	factSection:   "a section",
	factTask:      "a task",
	factReference: "a reference",
	factTicket:    "a ticket",
	factMention:   "a mention",
	factDirective: `a marker like "[skip ci]"`,
	factHidden:    "code or a comment",
	factLine:      "the meaning of a line",
}

// facts returns all the facts. Problems are none, since an edit may well cure one.
func (a *analysis) facts() []fact {
	facts := make([]fact, 0, len(a.lines)+len(a.sections)+len(a.hidden)+len(a.links.list))
	a.eachFact(func(kind factKind, pos int, says any) { facts = append(facts, newFact(kind, pos, says)) })
	return facts
}

// eachReleaseFact calls add with each fact that release tools and bots take from a commit.
func (a *analysis) eachReleaseFact(add func(kind factKind, pos int, name, text string)) {
	add(factTitle, -1, "", a.title.text)
	for _, hash := range a.origins.reverted {
		add(factOrigin, -1, "reverted", hash)
	}
	for _, hash := range a.origins.picked {
		add(factOrigin, -1, "picked", hash)
	}
	for _, t := range a.footers {
		add(factFooter, t.start, t.key, t.value)
	}
	for _, c := range a.commands.list {
		add(factCommand, c.start, c.name, c.text)
	}
	for _, n := range a.notes.list {
		if n.text != "" {
			add(factNote, n.start, n.typ, n.text)
		}
	}
	for _, link := range a.notes.sum.Docs {
		add(factDocs, -1, link.Description, link.URL)
	}
	for _, e := range a.changes.entries {
		add(factEntry, e.start, "", a.withoutComments(e))
	}
	for i, e := range a.changes.breaking {
		add(factBreaking, e.start, "", a.changes.breakingTexts[i])
	}
	for _, c := range a.changes.list { // which shows the entry that each breaking change belongs to
		entry := fmt.Sprintf("%s(%s) %t: %s", c.Type, c.Scope, c.Breaking, c.Description)
		add(factBreaking, -1, entry, c.BreakingText)
	}
}

// eachFact calls add with every fact that a PR is made from, one kind after another.
func (a *analysis) eachFact(add func(kind factKind, pos int, says any)) {
	a.eachReleaseFact(func(kind factKind, pos int, name, text string) {
		add(kind, pos, [...]string{name, text})
	})
	add(factMerge, -1, fmt.Sprint(a.merge.number, a.merge.batch, a.merge.header))
	for _, t := range a.trailers {
		add(factTrailer, t.start, nil)
	}
	for _, s := range a.sections {
		add(factSection, s.start, [...]string{string(s.kind), s.heading})
	}
	for _, t := range a.tasks {
		add(factTask, t.start, task{text: t.text, done: t.done})
	}
	for _, l := range a.links.list {
		add(factReference, l.start, link{ref: l.ref, relation: l.relation, closes: l.closes})
	}
	for _, l := range a.links.tickets {
		add(factTicket, l.start, link{key: l.key, relation: l.relation})
	}
	for _, m := range a.links.mentions {
		add(factMention, m.start, m.of(a.text))
	}
	for pos := range directives(a.text) {
		add(factDirective, pos, nil)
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

// firstDifference returns the first fact outside the edits that they have lost or gained. Errors
// name a line of the old text, so a fact that has no place there is put at the first edit.
func firstDifference(before, after []fact, edits []edit) (changed fact, differs bool) {
	// added[i] is where the i'th edit's text is now, and shifts[i] how far the first i move what follows.
	added, shifts := make([]extent, len(edits)), make([]int32, len(edits)+1)
	for i, e := range edits {
		start := e.start + int(shifts[i])
		added[i] = extent{start, start + len(e.text)}
		shifts[i+1] = int32(added[i].end - e.end)
	}
	gained := after[:0] // at their places in the old text
	for _, f := range after {
		if rest := endingAfter(added, int(f.pos)); len(rest) == 0 || int(f.pos) < rest[0].start {
			f.pos -= shifts[len(added)-len(rest)]
			gained = append(gained, f)
		}
	}
	for _, f := range before {
		switch rest := endingAfter(edits, int(f.pos)); {
		case len(rest) > 0 && rest[0].start <= int(f.pos):
		case len(gained) > 0 && gained[0] == f:
			gained = gained[1:]
		case slices.Contains(gained, f):
			return fact{kind: gained[0].kind, pos: int32(edits[0].start)}, true
		case f.pos < 0:
			return fact{kind: f.kind, pos: int32(edits[0].start)}, true
		default:
			return f, true
		}
	}
	if len(gained) > 0 {
		return fact{kind: gained[0].kind, pos: int32(edits[0].start)}, true
	}
	return fact{}, false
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

// planInsert is insertParagraph as a whole plan.
func (ed *editor) planInsert(pos int, text string) plan {
	e, err := ed.insertParagraph(pos, text)
	return plan{[]edit{e}, err}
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
