package prmeta

import "strings"

// This file finds the lines that a template supplied, where the caller has given none. Where a
// line is in doubt, it is the author's.

// An omission is why a line that is prose, or a heading, is in no prose field.
type omission uint8

const (
	kept             omission = iota
	omitChecklist             // a process checklist, or boxes for the type of change
	omitPrompt                // a request that addresses the author
	omitPlaceholder           // "Fixes # (issue)", or "TBD" for an answer
	omitFormality             // a licence's grant or a disclosure of AI
	omitEmptyHeading          // a heading, label or <details> with nothing left under it
	omitRepeat                // a squash message has it elsewhere
)

// omissions holds the omission of each line.
type omissions []omission

type boilerplateFinder struct {
	*reading
	outline outline
	found   omissions
}

func findBoilerplate(r *reading, o outline, spare omissions) omissions {
	f := boilerplateFinder{r, o, append(spare[:0], make(omissions, len(r.lines))...)}
	var under headingsAbove
	for i, end := 0, 0; i < len(r.lines); i = end {
		l := &r.lines[i]
		if end = i + 1; len(o) > 0 && o[0].line == i {
			under = headingsAbove{&o[0].label, &o[0].label}
			f.checkFormality(&o[0])
			o = o[1:]
		} else if r.standsAsHeading(l) {
			under.label = r.labelOf(l)
		}
		switch {
		case r.roles[i] != roleNone || l.kind != kindProse || l.generated:
		case f.mayBeOnChecklist(i, under):
			end = f.checkTasks(i, under)
		case isWhole(questionTables, f.liveText(l)):
			end = f.checkQuestions(i)
		default:
			end = f.checkProse(i, under)
		}
	}
	f.findEmptyDetails()
	f.findEmptyHeadings()
	return f.found
}

// headingsAbove are the section's heading and the nearest one above a line. Either may be nil.
type headingsAbove struct{ section, label *label }

func (c headingsAbove) isAbout(kind SectionKind) bool {
	is := func(h *label) bool { return h != nil && h.kind == kind }
	return is(c.label) || is(c.section)
}

func (f *boilerplateFinder) omit(why omission, first, end int) {
	for i := first; i < end; i++ {
		f.found[i] = why
	}
}

// wrapEnd returns the line after line i and those that it was wrapped onto. An author may
// write on directly below a template's line, in what is to Markdown the same paragraph.
func (r *reading) wrapEnd(i int) int {
	const width = 70 // GitHub's squash wraps at 72
	for i++; i < len(r.lines) && r.joined(i); i++ {
		l, above := &r.lines[i], &r.lines[i-1]
		word, _ := cutField(r.liveText(l))
		isFull := above.end-above.start+len(word) >= width && above.end-above.start <= width+2
		if l.inner == l.start && isCapitalised(word) && !isFull {
			break
		}
	}
	return i
}

// A taskTally counts the items of a list of tasks.
type taskTally struct {
	items, ticked int
	routine       int // those that could be asked of any change
	mayBeProcess  int // those that have a word of process at all, or are not in English
}

// checkTasks reads the list of tasks that line first opens, and returns the line after it.
func (f *boilerplateFinder) checkTasks(first int, under headingsAbove) (end int) {
	var tally taskTally
	for end = first; end < len(f.lines) && f.mayBeOnChecklist(end, under); {
		i, l := end, &f.lines[end]
		end = f.wrapEnd(i)
		text := f.live[l.inner:f.lines[end-1].end]
		if l.isTask() {
			text = strings.TrimSpace(text[boxLen:])
		} else if blank.at(f.text, l.start) { // a part of the item above
			continue
		}
		pledge := l.isTask() && isPledge(text)
		if pledge {
			f.omit(omitChecklist, i, end)
		}
		if tally.items++; pledge || isOption(text) || isRoutine(text) {
			tally.routine++
		}
		if mayBeProcess(text) {
			tally.mayBeProcess++
		}
		if l.isTask() && f.isTicked(l) {
			tally.ticked++
		}
	}
	if f.isProcess(tally, first, under) {
		f.omit(omitChecklist, first, end)
		if f.leadsInto(first) {
			f.found[first-1] = omitChecklist
		}
	}
	return end
}

// mayBeOnChecklist reports whether line i is a task, or any item under a checklist's heading.
func (f *boilerplateFinder) mayBeOnChecklist(i int, under headingsAbove) bool {
	l := &f.lines[i]
	if l.isForeign() || f.roles[i] != roleNone || l.kind != kindProse {
		return false
	}
	isUnderChecklist := under.label != nil && under.label.kind == SectionChecklist
	return l.isTask() || l.item && isUnderChecklist
}

// checkQuestions reads a table like Symfony's "Q | A", which is a checklist unless one of its
// answers is a sentence. It returns the line after it.
func (f *boilerplateFinder) checkQuestions(first int) (end int) {
	isChecklist := true
	for end = first + 1; end < len(f.lines) && f.joined(end); end++ {
		_, answer, isRow := strings.Cut(strings.Trim(f.liveText(&f.lines[end]), "| \t"), "|")
		if !isRow && f.firstByte(&f.lines[end]) != '|' {
			break
		}
		isChecklist = isChecklist && (!isSentence(answer) || onlyNames(answer))
	}
	if isChecklist {
		f.omit(omitChecklist, first, end)
	}
	return end
}

// isProcess tells a template's list of tasks, which starts at line first, from the author's own.
func (f *boilerplateFinder) isProcess(list taskTally, first int, under headingsAbove) bool {
	heading := ""
	if f.leadsInto(first) {
		heading = f.liveText(&f.lines[first-1])
	} else if under.label != nil {
		heading = under.label.title.of(f.live)
	}
	switch {
	case under.isAbout(SectionType):
		return true
	case workHeadings.occursIn(heading):
		return false
	case under.isAbout(SectionChecklist):
		return list.items > 0 && list.mayBeProcess*5 >= list.items*2
	case under.isAbout(SectionTesting): // all ticked, it is the author's account
		return list.items > max(list.ticked, 1) && list.routine == list.items
	}
	return list.items > 1 && list.routine*3 >= list.items*2
}

// leadsInto reports whether the line above line i is a whole paragraph that ends in a colon.
func (f *boilerplateFinder) leadsInto(i int) bool {
	if i == 0 || f.roles[i-1] != roleNone {
		return false
	}
	above := &f.lines[i-1]
	text := (blank | emphasis).trimRight(f.liveText(above))
	isOneSentence := !above.continues && !strings.Contains(text, ". ")
	return above.isOwnProse() && isOneSentence && strings.HasSuffix(text, ":")
}

// checkProse reads the prompt or placeholder, if any, on line i, and returns the line after it.
func (f *boilerplateFinder) checkProse(i int, under headingsAbove) (end int) {
	l := &f.lines[i]
	text, forAnswer := f.liveText(l), i > 0 && f.roles[i-1].has(roleHeading)
	switch {
	case f.isWrapped(i):
	case isUnfilledReference(text), forAnswer && isStub(text), f.isEmptyField(i):
		f.found[i] = omitPlaceholder
	case opensPrompt(text):
		end = f.wrapEnd(i)
		text = f.live[l.inner:f.lines[end-1].end]
		// Above a checklist, any request is the template's.
		isAboutBoxes := under.isAbout(SectionChecklist) || under.isAbout(SectionType)
		introducesBoxes := isAboutBoxes && end < len(f.lines) && f.lines[end].isTask()
		isQuotedHint := forAnswer && l.quoted && thisChange.occursIn(text)
		if isPrompt(text, forAnswer) || introducesBoxes || isQuotedHint {
			f.omit(omitPrompt, i, end)
		}
		return end
	}
	return i + 1
}

// isEmptyField reports whether line i is a lone "Key:" with only footers below it.
func (f *boilerplateFinder) isEmptyField(i int) bool {
	l := &f.lines[i]
	isLast := i+1 == len(f.lines) || f.roles[i+1].has(roleTrailer)
	return isLast && l.isFlush(formField) &&
		letter.all(strings.TrimSuffix(blank.trimRight(f.liveText(l)), ":"))
}

// checkFormality omits what is under a heading like "AI disclosure" or "License", if it is
// no more than a formality.
func (f *boilerplateFinder) checkFormality(h *heading) {
	const longestDisclosure, longestGrant = 200, 600 // in bytes
	if h.topic != topicFormality {
		return
	}
	end, size, grants := h.below, 0, false
	for ; end < len(f.lines) && f.roles[end] == roleNone && f.lines[end].kind == kindProse; end++ {
		if l := &f.lines[end]; !l.isTask() {
			size, grants = size+l.end-l.inner, grants || grantWords.occursIn(f.liveText(l))
		}
	}
	isAboutAI := aiNames.occursIn(h.title.of(f.live))
	isDisclosure, isGrant := isAboutAI && size <= longestDisclosure, grants && size <= longestGrant
	if isDisclosure || isGrant || size == 0 {
		f.omit(omitFormality, h.below, end)
	}
}

// holdsText reports whether line i has some of the author's own text.
func (f *boilerplateFinder) holdsText(i int) bool {
	l := &f.lines[i]
	if f.roles[i] != roleNone || f.found[i] != kept || f.isSeparator(l) {
		return false
	}
	return !f.isGenerated(l) && (len(f.templated) == 0 || !f.isTemplated(l))
}

// findEmptyDetails omits each <details> that has lost all but its summary.
func (f *boilerplateFinder) findEmptyDetails() {
	open, hasLost := -1, false
	for i := range f.lines {
		text := f.liveText(&f.lines[i])
		switch {
		case hasPrefixFold(text, "<details") && isOnlySummary(text):
			open, hasLost = i, false
		case open < 0:
		case equalFold(blank.trimRight(text), "</details>") && hasLost:
			f.omit(omitEmptyHeading, open, i+1)
			open = -1
		case !f.holdsText(i):
			hasLost = true
		case !isOnlySummary(text):
			open = -1
		}
	}
}

// isOnlySummary reports whether a line of HTML shows no more than a <summary>.
func isOnlySummary(line string) bool {
	line = blank.trimRight(line)
	return strings.HasPrefix(line, "<") && (hasSuffixFold(line, "</summary>") || equalFold(line, "<details>"))
}

// findEmptyHeadings omits the headings that have nothing left under them. It reads upwards.
func (f *boilerplateFinder) findEmptyHeadings() {
	const nothing, anyDepth = 0, styleColonOutside + 1
	reach := style(nothing) // a heading shallower than this has text under it
	hasLost := false        // the line below is omitted, or is not prose
	for i := len(f.lines) - 1; i >= 0; i-- {
		h := f.bareHeadingAt(i)
		switch {
		case h == nil && f.roles[i].has(roleHeading) && !f.roles[i].has(roleNote):
			if !f.isUnderline(i) { // it has its answer on its line
				reach, hasLost = anyDepth, false
			}
		case h == nil && f.holdsText(i):
			reach, hasLost = anyDepth, false
		case h == nil:
			hasLost = true
		case f.isEmptyHeading(i, h, min(h.style, styleColonOutside) < reach, hasLost):
			f.found[i] = omitEmptyHeading
			reach, hasLost = min(reach, h.style), false
		case f.roles[i].has(roleHeading):
			reach, hasLost = min(h.style, styleColonOutside), false
		default:
			reach, hasLost = anyDepth, false
		}
	}
}

// bareHeadingAt returns the heading or label that is all of line i, or nil.
func (f *boilerplateFinder) bareHeadingAt(i int) *label {
	l := &f.lines[i]
	if f.roles[i] == roleNone {
		if l.generated || !f.standsAsHeading(l) || !blank.all(f.live[f.labelOf(l).body:l.end]) {
			return nil
		}
		return f.labelOf(l)
	}
	if !f.roles[i].has(roleHeading) {
		return nil
	}
	h := f.outline.at(i)
	if h == nil || h.line != i {
		return nil
	}
	if answer := h.textOnLine(&f.document).of(f.live); answer != "" && !isUnfilledReference(answer) {
		return nil
	}
	return &h.label
}

func (f *boilerplateFinder) isUnderline(i int) bool {
	h := f.outline.at(i)
	return h != nil && h.line != i
}

// isEmptyHeading reports whether h, on line i, heads nothing and says nothing by itself.
func (f *boilerplateFinder) isEmptyHeading(i int, h *label, hasText, hasLost bool) bool {
	title := h.title.of(f.live)
	switch isSection := f.roles[i].has(roleHeading); {
	case isSection && h.kind == SectionReleaseNote: // the text below its note is not under it
		return !hasText || !h.asks && hasLost
	case hasText, digit.find(title, 0) < len(title) && strings.ContainsAny(title, "#@"):
		return false
	case !isSection && h.style.isLabel(): // as often a remark in bold
		return hasLost && h.known()
	}
	return h.rank > rankUnknown || !isSentence(title) || strings.HasSuffix(title, "?")
}
