package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// This file plans the edits that put something into a body.

// SetReleaseNote returns body with note as its one user-facing release note.
//
// It replaces the content of the first such block and removes any others. Where
// there is none it adds one: under the release-note heading if there is one, or
// else at the end, above any trailers. An empty body gives the block alone.
//
// It deletes only what is surely the old note: a fence's content, or the first paragraph
// or list of a note that has no fence. The rest of such a note stays as prose, and so do
// its closing references, and a first line like "Changelog: text", which may be a title.
//
// The fence is longer than any in the note, so the note cannot break out of it. [Parse]
// gives the note back, trimmed and without comments: "NONE" gives [NoteNone] and
// "" gives [NoteEmpty].
//
// A /release-note-none command stays, like everything else outside the note. A real
// note outranks it, and Parse then reports [ProblemConflictingNotes].
//
// Tools that ignore fences, as Prow's commands do, still see the note's text. See
// the package's overview for what every edit promises.
func SetReleaseNote(body, note string) (string, error) {
	ed, err := newEditor(body, "set the release note", config{})
	if err = cmp.Or(err, checkSize(len(note))); err != nil {
		return "", err
	}
	note = noteContent(note)
	edits, err := ed.planNote(note)
	if err != nil {
		return "", err
	}
	return ed.apply(edits, func(after *editor) bool {
		return after.hasOnlyNote(cleanNote(note)) && len(after.notClosed(ed.closedByProse())) == 0
	})
}

// closedByProse returns what the body closes outside its regions and the fences of its notes.
func (ed *editor) closedByProse() (refs []Ref) {
	for _, l := range ed.links.list {
		i := ed.lineAt(l.start)
		inNoteFence := i < len(ed.lines) && ed.lines[i].kind == kindFence && ed.roles[i].has(roleNote)
		if l.closes && !inNoteFence && !covers(ed.regions, l.start) {
			refs = append(refs, l.ref)
		}
	}
	return refs
}

// noteContent returns note as the lines of a fence.
func noteContent(note string) string {
	note = asLines(note)
	// Git finds these in a fence too, but not when they are indented.
	for line := range strings.Lines(note) {
		if isGitsOwn(line) || line == scissors+"\n" {
			return indentLines(note, " ")
		}
	}
	return note
}

func indentLines(text, indent string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	return b.String()
}

func (ed *editor) userNotes() []note {
	return slices.DeleteFunc(slices.Clone(ed.notes.list),
		func(n note) bool { return !n.isUserFacing() })
}

func (ed *editor) hasOnlyNote(text string) bool {
	notes := ed.userNotes()
	return len(notes) == 1 && notes[0].text == text && notes[0].fence != nil && notes[0].fence.closed()
}

// planNote returns the edits that make content the one user-facing note.
func (ed *editor) planNote(content string) (edits []edit, err error) {
	notes := ed.userNotes()
	if len(notes) > 0 && ed.mayBeTitle(&notes[0]) {
		// Beside the new fence it is no note, so its lines change their meaning.
		edits, notes = []edit{{notes[0].whole, notes[0].whole.of(ed.text)}}, notes[1:]
	}
	if len(notes) == 0 {
		e, err := ed.insertParagraph(ed.placeForNote(), renderNote(content))
		return append(edits, e), err
	}
	for _, n := range notes {
		if last := ed.lineAt(n.whole.end - 1); last < len(ed.lines) {
			if err := ed.checkClosed(last); err != nil {
				return nil, err
			}
		}
	}
	first, err := ed.planFirstNote(&notes[0], content)
	edits = append(edits, first...)
	for _, n := range notes[1:] {
		edits = append(edits, ed.planRemove(n.whole, ed.remains(&n)))
	}
	return edits, err
}

// mayBeTitle reports whether n is a first line like "CHANGELOG: update for 1.2", which in
// a commit message is the title.
func (ed *editor) mayBeTitle(n *note) bool {
	l, isLine := parseNoteLine(ed.lines[0].content().of(ed.live))
	return isLine && l.form.isLog && !n.none && n.whole.start == ed.lines[0].start
}

// planFirstNote puts content in the place of n, or as near as it can be.
func (ed *editor) planFirstNote(n *note, content string) ([]edit, error) {
	if n.fence != nil {
		return ed.planRefill(n.fence, content)
	}
	block := renderNote(content)
	if rest := ed.remains(n); rest != "" {
		block += "\n\n" + rest
	}
	if len(ed.trailers) == 0 || ed.trailers[0].start >= n.whole.start {
		return []edit{ed.planReplace(n.whole, block)}, nil
	}
	// A fence among the trailers would cut off those above it.
	above, err := ed.insertParagraph(ed.startOfTrailers(), block)
	return []edit{above, ed.planRemove(n.whole, "")}, err
}

// remains returns what must stay of n as prose: what its first paragraph or list closes, and
// all below that.
func (ed *editor) remains(n *note) string {
	first := ed.lineAt(n.start)
	if n.empty() || ed.lines[first].kind == kindFence {
		return ""
	}
	last := first
	for last+1 < len(ed.lines) && ed.lines[last+1].start < n.whole.end && ed.inSameBlock(first, last+1) {
		last++
	}
	sure := extent{n.start, min(ed.lines[last].end, n.whole.end)}
	var kept []string
	for _, l := range endingAfter(ed.links.list, sure.start) {
		switch fixes := l.relation == RelFixes; {
		case l.start >= sure.end:
			return joinRemains(kept, ed.text[sure.end:n.whole.end])
		case l.closes && fixes:
			kept = append(kept, "Fixes "+l.of(ed.text))
		case l.closes || fixes: // only its own sentence says the same
			return ed.text[n.start:n.whole.end]
		}
	}
	return joinRemains(kept, ed.text[sure.end:n.whole.end])
}

func joinRemains(closers []string, below string) string {
	return strings.Trim(strings.Join(closers, "\n")+"\n\n"+asLines(below), "\n")
}

// inSameBlock reports whether line i carries on the paragraph or list that line first opens.
func (ed *editor) inSameBlock(first, i int) bool {
	l := &ed.lines[i]
	if ed.lines[first].item {
		return l.item || l.continues || l.inner > l.start
	}
	return l.continues
}

// placeForNote returns where a first note goes.
func (ed *editor) placeForNote() int {
	for i := range ed.outline {
		if ed.outline[i].kind != SectionReleaseNote {
			continue
		}
		_, below := noteReach(ed.document, ed.roles, ed.outline, i)
		for j := below; ed.outline[i].asks && j < ed.outline.end(ed.document, i); j++ {
			if ed.roles[j] == roleNone && !ed.lines[j].generated { // more of the answer
				below = j + 1
			}
		}
		return ed.aboveLine(below)
	}
	return ed.endOfProse()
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
func (ed *editor) planRefill(f *fence, content string) ([]edit, error) {
	l, opener, closer := &ed.lines[f.line], f.opener.of(ed.text), f.closer.of(ed.text)
	length := fenceLength(content, opener[0], len(opener))
	// In a list, the content lines up with the fence.
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, ed.text[l.start:f.opener.start])
	indented := strings.Count(content, "\n") - strings.Count(content, "\n\n")
	indented = min(indented, MaxSize/max(len(indent), 1)+1) // so that the product cannot overflow
	if err := checkSize(len(content) + indented*len(indent)); err != nil {
		return nil, err
	}
	fill := edit{extent{f.content.start, lineStart(ed.text, f.closer.start)},
		indentLines(content, indent)}
	if f.glued {
		fill.end, fill.text = f.closer.start, fill.text+indent
	}
	return []edit{
		{extent{l.start, l.start}, ed.outOfHTML(l.start)},
		{extent{f.opener.end, f.opener.end}, strings.Repeat(opener[:1], length-len(opener))},
		fill,
		{extent{f.closer.end, f.closer.end}, strings.Repeat(opener[:1], max(0, length-len(closer)))},
	}, nil
}

// outOfHTML returns the blank line that a fence at pos needs if it is in an HTML
// block, where a forge would show it as prose.
func (ed *editor) outOfHTML(pos int) string {
	if i := ed.lineAt(pos); i < len(ed.lines) && ed.lines[i].html {
		return "\n"
	}
	return ""
}

// planReplace puts block, on lines of its own, in the place of e.
func (ed *editor) planReplace(e extent, block string) edit {
	block = ed.outOfHTML(e.start) + block
	if e.start > lineStart(ed.text, e.start) {
		e.start, block = blank.skipBack(ed.text, e.start), "\n"+block
	}
	if !endsLine(ed.text, e.end) {
		block += "\n" // a comment follows on the same line
	} else if below := endingAfter(ed.trailers, e.end); len(below) > 0 &&
		below[0].start == lineEnd(ed.text, e.end)+1 {
		block += "\n" // trailers need a paragraph of their own
	}
	return edit{e, block}
}

// planRemove removes the note at e, but for its remains.
func (ed *editor) planRemove(e extent, remains string) edit {
	if remains != "" {
		return ed.planReplace(e, "\n"+remains)
	}
	if end := blank.skip(ed.text, e.end); e.start == lineStart(ed.text, e.start) &&
		byteAt(ed.text, end) == '\n' {
		e.end = end + 1
	}
	return edit{extent: e}
}

// asLines returns text as whole lines that end in LF, without blank ones at its ends.
func asLines(text string) string {
	text = readSource(input{body: text}, nil).text
	e := extent{0, len(text)}.trim(text)
	if e.empty() {
		return ""
	}
	return text[blank.skipBack(text, e.start):e.end] + "\n"
}

// AddFixes returns body with a line like "Fixes #1" for each of refs that it does not
// close yet. It fills in a template's "Fixes #" if there is one, and otherwise writes in
// the issues section, or else at the end, above any trailers.
//
// It does not know the home repository, so to it "#1" and "acme/web#1" differ. A merge
// request, or a reference with a Host, cannot be closed and is an error. See the
// package's overview for what every edit promises.
func AddFixes(body string, refs ...Ref) (string, error) {
	refs, cfg, err := closableRefs(refs)
	if err != nil {
		return "", err
	}
	ed, err := newEditor(body, "add the fixes", cfg)
	if err != nil {
		return "", err
	}
	if refs = ed.notClosed(refs); len(refs) == 0 {
		return body, nil
	}
	const keyword = "Fixes "
	lines := keyword + strings.Join(convert(refs, (*Ref).String), "\n"+keyword)
	done := func(after *editor) bool { return len(after.notClosed(refs)) == 0 }
	// Each place is passed over if the fixes would change the meaning of what is there.
	if mark := ed.unfilledFix(); !mark.empty() {
		if edited, err := ed.apply(ed.planFill(mark, lines[len(keyword):]), done); err == nil {
			return edited, nil
		}
	}
	if ed.mode != modePR && !ed.titled && !slices.Contains(ed.roles, roleNone) {
		lines = "<!-- no title -->\n" + lines // a merge message's first line would become one
	}
	if edited, err := ed.insert(ed.endOfIssues(), lines, done); err == nil {
		return edited, nil
	}
	return ed.insert(ed.endOfProse(), lines, done)
}

// closableRefs returns refs in canonical form, and the settings that read them.
func closableRefs(refs []Ref) (checked []Ref, cfg config, err error) {
	for _, r := range refs {
		canonical, err := ParseRef(r.String())
		switch {
		case r == Ref{}:
			return nil, cfg, errors.New("prmeta: cannot add a fix for the zero Ref")
		case err != nil:
			return nil, cfg, err
		case canonical.Host != "" || canonical.MergeRequest || canonical.Number != r.Number:
			return nil, cfg, fmt.Errorf("prmeta: cannot add a fix for %s, which no keyword closes",
				quote(r.String()))
		case strings.Count(r.Repo, "/") > 1:
			cfg.forge = &gitLab
		}
		checked = append(checked, canonical)
	}
	return checked, cfg, nil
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
		if l.kind != kindProse || l.quoted || l.generated {
			continue
		}
		e := l.content()
		if h := ed.outline.at(i); h != nil && h.line == i {
			e = h.textOnLine(ed.document)
		}
		words, rest, found := strings.Cut(e.of(ed.live), "#")
		isUnfilled := strings.Trim(rest, " \t.") == "" || strings.HasPrefix(rest, " (")
		if found && isUnfilled && !overlaps(ed.regions, l.whole()) && oneOf(strings.TrimRight(words, ": "), closingKeywords...) {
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
	for end < ed.outline.end(ed.document, i) && ed.lines[end].kind != kindRule &&
		!ed.lines[end].generated {
		end++
	}
	return ed.aboveLine(end)
}

// SetRegion returns body with text between the comments "<!-- name:start -->" and
// "<!-- name:end -->", which it adds at the end, above any trailers, if they are not
// there. A bot can so keep a part of a body up to date. Markers in code are not markers.
//
// A name is up to 100 letters, digits and single "-", "_", "." or "/" between them, and
// its case is ignored. Text that would end the region, or leave a fence or comment open,
// is an error. The region is in no prose field, but its references, mentions and commands
// count: pass a stranger's text through [Defuse] first. See the package's overview for
// what every edit promises.
func SetRegion(body, name, text string) (string, error) {
	if !isRegionName(name) {
		return "", fmt.Errorf(`prmeta: %s is not a region's name like "my-bot"`, quote(name))
	}
	ed, err := newEditor(body, "set the region "+name, config{})
	if err = cmp.Or(err, checkSize(len(text))); err != nil {
		return "", err
	}
	text = asLines(text)
	done := func(after *editor) bool {
		opener, closer := after.findRegion(name)
		return !closer.empty() && asLines(after.text[opener.end:closer.start]) == text
	}
	switch opener, closer := ed.findRegion(name); {
	case opener.empty():
		return ed.insert(ed.endOfProse(), "<!-- "+name+":start -->\n"+text+"<!-- "+name+":end -->",
			done)
	case closer.empty():
		return "", ed.refuse(opener.start, "the region that starts here never ends")
	case done(ed):
		return body, nil
	default:
		return ed.apply([]edit{ed.planRegion(extent{opener.end, closer.start}, text)}, done)
	}
}

// planRegion puts text, which is whole lines, in the place of e. A region that is within
// one line of prose stays so if it can.
func (ed *editor) planRegion(e extent, text string) edit {
	i := ed.lineAt(e.start)
	inLine := i < len(ed.lines) && ed.lines[i].inner < e.start && !strings.Contains(e.of(ed.text), "\n")
	if inLine && strings.Count(text, "\n") <= 1 {
		return edit{e, strings.TrimSuffix(text, "\n")}
	}
	return edit{e, "\n" + text}
}

// Region returns the text that [SetRegion] would replace, with LF line ends and without
// blank lines at its ends. It finds nothing for a malformed name or a body over [MaxSize].
func Region(body, name string) (text string, found bool) {
	d, err := newEditor(body, "", config{})
	if err != nil || !isRegionName(name) {
		return "", false
	}
	opener, closer := d.findRegion(name)
	if closer.empty() {
		return "", false
	}
	return strings.TrimSuffix(asLines(d.text[opener.end:closer.start]), "\n"), true
}

func isRegionName(name string) bool {
	const longest, marks = 100, underscore | hyphen | dot | slash
	for pos := 0; len(name) <= longest && alnum.at(name, pos); pos++ {
		if pos = alnum.skip(name, pos); !marks.at(name, pos) {
			m, _ := parseMarker(commentOpen + name + ":start")
			return pos == len(name) && equalFold(m.name, name) // and not a bot's own marker
		}
	}
	return false
}

// findRegion returns the markers of the first region with that name. Each is empty if
// there is none.
func (d *document) findRegion(name string) (opener, closer extent) {
	for m := range d.markers() {
		switch {
		case !equalFold(m.name, name):
		case m.closes && !opener.empty():
			return opener, m.extent
		case !m.closes:
			opener = m.extent
		}
	}
	return opener, extent{}
}
