package prmeta

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// This file cuts the prose into sections, at the headings that headings.go has found, checks
// those that Parser.Require names, and reads the tasks.

// A Section is the text under a heading, a bold label or a plain label of a known
// kind, such as "Test plan:". A deeper heading is part of it, unless that plainly
// turns to another subject, as "Testing" does under "Summary".
type Section struct {
	Kind SectionKind `json:"kind,omitempty"`
	// Heading is as written, without its marks, hint or final colon.
	Heading string `json:"heading,omitempty"`
	// Text is the prose under the heading, cleaned like [PR.Description].
	Text string `json:"text,omitempty"`
	// Filled reports that the author put something here: prose, a note, a command, a
	// reference or a tick. Unlike Text, it suits a check that a template was filled in.
	Filled bool `json:"filled,omitempty"`
	// Span runs from the heading to the end of the section's last line.
	Span Span `json:"span"`
}

// A SectionKind says what a section is for. More may be added, and
// [Parser.Headings] may use kinds of its own.
type SectionKind string

// The built-in kinds of [Section], each with a heading that has it.
const (
	SectionOther         SectionKind = ""               // any unknown heading
	SectionWhat          SectionKind = "what"           // Summary
	SectionWhy           SectionKind = "why"            // Motivation
	SectionReviewerNotes SectionKind = "reviewer-notes" // Special notes for your reviewer
	SectionIssues        SectionKind = "issues"         // Which issue(s) this PR fixes
	SectionType          SectionKind = "type"           // What type of PR is this?
	SectionTesting       SectionKind = "testing"        // Test plan
	SectionReleaseNote   SectionKind = "release-note"   // Release notes
	SectionDocs          SectionKind = "docs"           // Additional documentation
	SectionChecklist     SectionKind = "checklist"      // Before submitting
	SectionScreenshots   SectionKind = "screenshots"    // Screenshots
	SectionBreaking      SectionKind = "breaking"       // Breaking changes
	SectionCommitMessage SectionKind = "commit-message" // Commit message
)

// A Task is a check-list item, "- [ ] text" or "- [x] text".
type Task struct {
	// Text is the item's first paragraph on one line, without comments.
	Text string `json:"text,omitempty"`
	// Done reports that the box is ticked.
	Done bool `json:"done,omitempty"`
	// Heading is the nearest heading or label above, of any depth, cut at 200 bytes.
	Heading string `json:"heading,omitempty"`
	// Generated is as for a [Link].
	Generated bool `json:"generated,omitempty"`
	// Span runs from the "[" to the end of that paragraph.
	Span Span `json:"span"`
}

// A section is a Section at an extent.
type section struct {
	extent
	topic
	heading, text string
	filled        bool
	endLine       int // the index of the line after it
}

// sections are those of one message, in order.
type sections []section

// A sectionReader cuts the prose at the headings.
type sectionReader struct {
	*parseState
	outline outline
	omitted omissions
	filling []extent // the notes, commands and references that fill a section
}

// appendSections appends the sections to list, which is empty.
func appendSections(list sections, sr sectionReader) sections {
	list = slices.Grow(list, len(sr.outline))
	for i := range sr.outline {
		list = append(list, sr.read(&sr.outline[i], sectionEnd(sr.parseState, sr.outline, i)))
	}
	return list
}

// outside returns the prose that is in none of the sections.
func (sr *sectionReader) outside(list sections) string {
	w := newProseWriter(sr.parseState, sr.omitted)
	from := 0
	for i := range list {
		w.writeLines(from, sr.outline[i].line)
		from = list[i].endLine
	}
	w.writeLines(from, len(sr.lines))
	return w.finish()
}

// read reads the section that starts at h and ends before line end.
func (sr *sectionReader) read(h *heading, end int) section {
	head := &sr.lines[h.line]
	s := section{extent: head.content(), topic: h.topic, heading: h.text(&sr.document), endLine: end}
	w := newProseWriter(sr.parseState, sr.omitted)
	if !sr.roles[h.line].has(roleNote) && sr.omitted[h.line] == kept {
		w.write(extent{h.body, head.end})
	}
	s.filled = !w.isEmpty()
	isForBoxes := h.kind == SectionChecklist || h.kind == SectionType
	ticksFill := true // a checklist under a subheading answers only that
	for i := h.line + 1; i < end; i++ {
		l := &sr.lines[i]
		if role := sr.roles[i]; role.has(roleNote) || !role.has(roleTrailer|roleMergeText) {
			s.end = l.end
		}
		before := w.solid
		w.writeLines(i, i+1)
		isWritten := w.solid > before
		switch {
		case l.isTask():
			s.filled = s.filled || ticksFill && sr.isTicked(l) && !l.isForeign()
		case isWritten && !sr.isMoreOfTask(i):
			s.filled = true
		case i >= h.below && sr.isHeading(i):
			ticksFill = isForBoxes
		}
	}
	s.filled = s.filled || overlaps(sr.filling, s.extent)
	s.extent = s.trim(sr.text)
	s.text = w.finish()
	return s
}

// isMoreOfTask reports whether line i is the wrapped rest of a task. It matters only while the
// section is not filled, and then any paragraph that line i continues is a task, unless it
// opens with a heading or a command.
func (sr *sectionReader) isMoreOfTask(i int) bool {
	return sr.lines[i].continues && !sr.roles[i-1].has(roleHeading|roleCommand)
}

// sectionEnd returns the index of the line after the i'th section. One that a note or a command
// answers ends with that, and a line like "Tested: by hand" with its paragraph, because authors
// write on below them.
func sectionEnd(r *parseState, o outline, i int) int {
	h := &o[i]
	end := o.end(&r.document, i)
	if h.isInline(&r.document) {
		return min(end, r.paragraphEnd(h.line))
	}
	answer := h.answerRole()
	j := h.line
	for j < end && !r.roles[j].has(answer) {
		j++
	}
	if j == end && answer == roleNote && !h.asks {
		_, j = linesForNote(r, o, i)
	}
	for j < end && r.roles[j].has(answer) {
		j++
	}
	return j
}

// appendFilling appends the places of what fills a section although it is not prose: a note, a
// command like "/kind bug", a breaking change, and a reference that the author wrote.
func (a *analysis) appendFilling(list []extent) []extent {
	if len(a.outline) == 0 {
		return list
	}
	for _, n := range a.notes.list {
		if n.none || n.text != "" {
			list = append(list, n.whole)
		}
	}
	for _, c := range a.commands.list {
		if c.text != "" || prowCommands[c.name].example == "" {
			list = append(list, c.extent)
		}
	}
	for _, links := range [...][]link{a.links.list, a.links.tickets} {
		for i := range links {
			if e := links[i].extent; !covers(a.generated, e.start) && !covers(a.templated, e.start) {
				list = append(list, e)
			}
		}
	}
	return mergeExtents(append(append(list, a.notes.docs...), a.changes.breaking...))
}

// A requirement is one name of Parser.Require.
type requirement struct {
	name string
	key  string // its headingKey, which a heading's or a kind's must equal
}

// newRequirements checks Parser.Require, and drops the repeats.
func newRequirements(names []string) (list []requirement, err error) {
	for _, name := range names {
		key := headingKey(norm.NFC.String(name))
		if key == "" {
			return nil, fieldError("Require", name, `a heading, or a kind of section like "testing"`)
		}
		if !slices.ContainsFunc(list, func(r requirement) bool { return r.key == key }) {
			list = append(list, requirement{strings.TrimSpace(name), key})
		}
	}
	return list, nil
}

// checkRequired reports each required section that is missing or not filled in.
func (sr *sectionReader) checkRequired(note NoteStatus) {
	if isComment := sr.mode == modePR && !sr.titled; isComment {
		return
	}
	for _, want := range sr.required {
		isNote, advice := sr.headings.of(want.name, 0).kind == SectionReleaseNote, "fill it in"
		if isNote {
			advice = "write a release note there, or `NONE`"
		}
		switch s, found := sr.findRequired(want); {
		case s.filled, isNote && (note == NotePresent || note == NoteNone):
		case found:
			sr.report(ProblemUnfilledSection, s.extent,
				"the required section "+asCode(s.heading)+" is not filled in; "+advice)
		default:
			sr.report(ProblemUnfilledSection, sr.wholeBody(), "the required section "+
				asCode(want.name)+" is missing; add a heading like "+want.sample()+" and "+advice)
		}
	}
}

// sampleHeadings has a heading for each kind whose own name is not one.
var sampleHeadings = map[SectionKind]string{SectionWhat: "Summary", SectionType: "Type of change"}

// sample returns a heading that meets the requirement, as code for a message.
func (r requirement) sample() string {
	heading := cmp.Or(sampleHeadings[SectionKind(r.name)], r.name)
	if heading == strings.ToLower(heading) { // a kind, like "release-note"
		first, size := utf8.DecodeRuneInString(heading)
		heading = string(unicode.ToUpper(first)) + strings.ReplaceAll(heading[size:], "-", " ")
	}
	return asCode("## " + heading)
}

// findRequired returns a section that want names: a filled one, or else the first. A subheading
// counts too, although PR.Sections has it as a part of the section around it.
func (sr *sectionReader) findRequired(want requirement) (first section, found bool) {
	for i := 0; i < len(sr.lines); i++ {
		h := sr.anyHeadingAt(i)
		if h == nil || headingKey(norm.NFC.String(h.text(&sr.document))) != want.key &&
			headingKey(string(h.kind)) != want.key {
			continue
		}
		s := sr.read(h, sr.headingEnd(h))
		if s.filled {
			return s, true
		}
		if !found {
			first, found = s, true
		}
		i = s.endLine - 1
	}
	return first, found
}

// anyHeadingAt returns the heading or the label with emphasis that line i opens with, whether or
// not it starts a section, or nil.
func (sr *sectionReader) anyHeadingAt(i int) *heading {
	if h := sr.outline.at(i); h != nil && h.line == i {
		return h
	}
	l := &sr.lines[i]
	if own := sr.labelOf(l); own != nil && own.level != levelPlain && !l.isForeign() {
		return &heading{*own, i, i + 1}
	}
	return nil
}

// headingEnd returns the line after all that stands under h, subheadings included.
func (sr *sectionReader) headingEnd(h *heading) int {
	for i := h.below; i < len(sr.lines); i++ {
		if next := sr.anyHeadingAt(i); next != nil &&
			(next.level <= h.level || h.level.isLabel() && sr.roles[i].has(roleHeading)) {
			return i
		}
	}
	return len(sr.lines)
}

// A task is a Task at an extent.
type task struct {
	extent
	text, heading string
	done          bool
}

// readTasks returns the tasks that are neither quoted nor struck out, and reports malformed
// boxes.
func readTasks(r *parseState, o outline) (list []task) {
	heading, searched := "", 0
	for i := range r.lines {
		l := &r.lines[i]
		if !l.item || l.quoted || !l.isLive() {
			continue
		}
		if !l.isTask() {
			checkBox(r, l)
			continue
		}
		t := task{extent: taskExtent(r, i), done: r.isTicked(l)}
		if words := (extent{t.start + boxLen, t.end}); !isStruck(&r.document, words, t.done) {
			heading, searched = cmp.Or(lastHeading(&r.document, o, searched, i), heading), i
			t.text, t.heading = unfold(r.withoutComments(words)), heading
			list = append(list, t)
		}
	}
	return list
}

// taskExtent returns the paragraph of the task on line i, up to any generated text.
func taskExtent(r *parseState, i int) extent {
	e := r.paragraph(i)
	if g := endingAfter(r.generated, e.start); len(g) > 0 && g[0].start >= e.start+boxLen {
		e.end = min(e.end, g[0].start)
	}
	return e.trim(r.text)
}

// isStruck reports whether the text of a task, at e, is struck out. Words may follow the struck
// text. In "[ ] ~~Docs~~ not needed" they are an excuse, and the task is gone. In "[x] ~~Docs~~
// Examples" they are a correction, and it stays.
func isStruck(d *document, e extent, done bool) bool {
	struck := endingAfter(d.quotes, e.start)
	if len(struck) == 0 || !e.holds(struck[0].start) {
		return false
	}
	after := d.live[min(struck[0].end, e.end):e.end]
	if d.live[struck[0].start] == '<' {
		_, after, _ = strings.Cut(after, ">")
	}
	return strings.Trim(d.live[e.start:struck[0].start], " \t~*_") == "" &&
		(!done || trimPunctuation(after) == "")
}

// lastHeading returns the title of the last heading or label on the lines from first up
// to end, or "".
func lastHeading(d *document, o outline, first, end int) string {
	for i := end - 1; i >= first; i-- {
		if h := o.at(i); h != nil {
			return clip(h.text(d))
		}
		if l := &d.lines[i]; d.standsAsHeading(l) {
			return clip(d.labelOf(l).text(d))
		}
	}
	return ""
}

// checkBox reports a list item whose text starts with "[]", "[x ]" or the like.
func checkBox(r *parseState, l *line) {
	if rest, found := cutAnyBox(r.liveText(l)); found && rest != "" {
		r.report(ProblemMalformedTask, extent{l.inner, l.end - len(rest)}.trim(r.live),
			"this box is shown as text and is no task; write `[ ]` or `[x]`")
	}
}

const boxLen = len("[ ]")

// tickMarks are what authors type into a box, to tick it or to strike it out. A forge takes only
// the first two for a tick.
const tickMarks = "xX✅✔✓☑√\ufe0f-~/"

// notApplicable is what authors type into a box that is not for them.
const notApplicable = "n/a"

// cutAnyBox cuts off the box that text starts with, which may be as careless as "[X ]" or "[✅]",
// or be answered with "[N/A]".
func cutAnyBox(text string) (rest string, found bool) {
	const longest = len("[ ✔\ufe0f ]")
	inside, _, closes := strings.Cut(text[:min(len(text), longest)], "]")
	mark, opens := strings.CutPrefix(inside, "[")
	if !opens || !closes {
		return text, false
	}
	mark = strings.TrimSuffix(strings.TrimSpace(mark), "\ufe0f") // which asks for an emoji's colour
	isMark := utf8.RuneCountInString(mark) <= 1 && strings.Contains(tickMarks, mark)
	rest = text[len(inside)+len("]"):]
	if !isMark && !equalFold(mark, notApplicable) || !endsMarker(rest, 0) {
		return text, false
	}
	return blank.trimLeft(rest), true
}

// hasBox reports whether s starts with a task's box.
func hasBox(s string) bool {
	if len(s) < boxLen || s[0] != '[' || s[2] != ']' {
		return false
	}
	return isAnyAt(" xX", s, 1) && (len(s) == boxLen || blank.at(s, boxLen))
}

// opensTask reports whether text starts with a list item that is a task.
func opensTask(text string) bool {
	marker := listMarker(firstLine(text))
	return marker != "" && hasBox(blank.trimLeft(text[len(marker):]))
}

// isTicked reports whether the box that l opens with is ticked.
func (d *document) isTicked(l *line) bool { return d.text[l.inner+len("[")] != ' ' }
