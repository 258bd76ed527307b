package prmeta

import (
	"slices"
	"strings"
)

// This file finds the lines that are prose in form, but not the author's. Parser.Template names
// them exactly (template.go). Without it they are guessed, and a line that is in doubt stays.
//
// One pass goes down the blocks and judges each, and one goes up and drops what is left empty.
// All that a pass knows of the blocks behind it is in a few variables, so the work is
// linear whatever the blocks are.

// An omission is why a line that is prose, or a heading, is left out of a prose field.
type omission uint8

const (
	kept          omission = iota
	omitTemplate           // it is in Parser.Template
	omitChecklist          // a process checklist, or boxes for the type of change
	omitBoxes              // a list of boxes that only its place marks as a checklist
	omitPrompt             // a request that addresses the author
	omitEmpty              // a placeholder, or a heading or label with nothing left under it
	omitRepeat             // another field, or another part of a squash message, has it
)

// omissions holds the omission of each line.
type omissions []omission

// omit omits those of the lines from first up to end that are still kept.
func (list omissions) omit(why omission, first, end int) {
	for i := first; i < end; i++ {
		if list[i] == kept {
			list[i] = why
		}
	}
}

// A judge goes down the blocks of a message.
type judge struct {
	*parseState
	omitted omissions

	section      SectionKind // of the section that is being read
	sectionTitle string      // the words of its heading
	heading      proseBlock  // the nearest heading of any depth
	nearest      topic       // its topic
	title        string      // and its words

	// awaitsAnswer is set while only prompts follow the heading.
	awaitsAnswer bool
	// isInForm is set while all below the heading, or below the last checklist, may belong to the
	// form, which is the template that the author fills in. The author's own text ends that.
	isInForm bool
	// intro is the first line of the text that is omitted too if a checklist follows it.
	intro int

	above *proseBlock // the block above, if it is a paragraph
}

// findBoilerplate returns the omission of each line. It reuses the memory of spare.
func findBoilerplate(r *parseState, blocks []proseBlock, spare omissions) omissions {
	j := judge{parseState: r, omitted: append(spare[:0], make(omissions, len(r.lines))...)}
	for i, origin := range r.lineOrigins {
		// A label in the middle of a paragraph may have turned out to head nothing.
		if origin == fromTemplate || origin == templateHeading && !r.isHeading(i) {
			j.omitted[i] = omitTemplate
		}
	}
	for i := range blocks {
		j.read(&blocks[i])
	}
	if slices.Contains(j.omitted, omitBoxes) && !j.describesChange(blocks) {
		j.restoreBoxes()
	}
	omitEmptyBlocks(r, blocks, j.omitted)
	return j.omitted
}

// read judges the next block.
func (j *judge) read(b *proseBlock) {
	above := j.above
	j.above = nil
	switch {
	case b.kind == proseHeading:
		j.readHeading(b)
	case j.omitted[b.first] == omitTemplate:
		if j.hasAnyBox(b.first) {
			j.readChecklist(b)
		}
	case b.kind == proseList:
		j.readList(b, j.leadOf(above))
	case b.kind == proseParagraph:
		j.readParagraph(b)
	case b.kind == proseCode:
		j.readCode(b)
	case j.roles[b.first].has(j.nearest.answerRole()):
		j.omitHeading()
		j.leaveForm()
	}
}

func (j *judge) readHeading(b *proseBlock) {
	const longest = 200 // bytes, since every list below the heading reads its title
	title := b.label.title.of(j.live)
	j.heading = *b
	j.nearest = b.label.topic
	j.title = (blank | emphasis).trimRight(title[:min(len(title), longest)])
	if j.roles[b.first].has(roleHeading) {
		j.section = b.label.kind
		j.sectionTitle = j.title
	}
	j.awaitsAnswer = true
	j.isInForm = true
	j.intro = b.end
}

// omitHeading omits the nearest heading with the answer that it asks for, even if the author has
// written on below that answer.
func (j *judge) omitHeading() {
	if j.awaitsAnswer && !j.holdsAnswer(&j.heading) {
		j.omitted.omit(omitEmpty, j.heading.first, j.heading.end)
	}
}

// leaveForm records that the author's own text has begun.
func (j *judge) leaveForm() {
	j.awaitsAnswer = false
	j.isInForm = false
}

// isUnder reports whether the section or the nearest heading is of that kind.
func (j *judge) isUnder(kind SectionKind) bool { return j.section == kind || j.nearest.kind == kind }

// isUnderBoxHeading reports whether a heading like "Checklist" or "Type of change" stands above.
func (j *judge) isUnderBoxHeading() bool {
	return j.isUnder(SectionChecklist) || j.isUnder(SectionType)
}

// readCode omits a fence with nothing in it.
func (j *judge) readCode(b *proseBlock) {
	f := j.fenceOf(&j.lines[b.first])
	if f != nil && f.closed() && space.all(j.text[f.opener.end:f.closer.start]) {
		j.omitted[b.first] = omitEmpty
		return
	}
	j.leaveForm()
}

// readParagraph omits a prompt or a placeholder, and notes what may introduce a list.
func (j *judge) readParagraph(b *proseBlock) {
	text := space.trimRight(j.textOf(b.first, b.end))
	at := placing{asHint: j.lines[b.first].quoted || isEnclosed(text), asAnswer: j.awaitsAnswer}
	switch {
	case isUnfilledReference(text):
		j.omitted.omit(omitEmpty, b.first, b.end)
	case isPrompt(text, at), j.isFormsQuote(b, text), j.isFormality(text):
		j.omitted.omit(omitPrompt, b.first, b.end)
	case questionTables.opens(skipPunctuation(text)):
		j.readQuestions(b)
	case j.isInForm && j.introducesBoxes(b, text):
		j.awaitsAnswer = false
	default:
		j.leaveForm()
	}
	if !j.isInForm {
		j.intro = b.first
	}
	j.above = b
}

var yesOrNo = words("yes, no, none, n/a")

// isFormality reports whether text only answers a heading like "AI disclosure" with a yes or no, or
// one like "License" with a grant. An account of how AI was used is the author's prose.
func (j *judge) isFormality(text string) bool {
	const longestGrant, mostWords = 600, 6 // bytes, and words of an answer
	if j.nearest != topicFormality || !j.awaitsAnswer || j.usesTemplate {
		return false
	}
	isBareAnswer := yesOrNo.opens(skipPunctuation(text)) && hasAtMostWords(text, mostWords)
	return isBareAnswer || grantWords.occursIn(text) && len(text) <= longestGrant
}

// isFormsQuote reports whether b is a quote that belongs to the form: Kubernetes' choices like
// "> /kind bug", or advice like "> If you are unsure, ask" below a checklist.
func (j *judge) isFormsQuote(b *proseBlock, text string) bool {
	l := &j.lines[b.first]
	switch {
	case !l.quoted:
		return false
	case j.nearest.kind == SectionType:
		return j.isInForm || l.is(syntaxCommand)
	}
	return j.isInForm && !j.awaitsAnswer && hasPleaseOrYou(text) && !firstPerson.occursIn(text)
}

// leadOf returns the text of the paragraph b, which may be nil, if it belongs to the list below it:
// it is one sentence like "Pick one:", or a request like "Make sure you tick the boxes".
func (j *judge) leadOf(b *proseBlock) string {
	if b == nil {
		return ""
	}
	text := (space | emphasis).trimRight(j.textOf(b.first, b.end))
	isLead := opensPrompt(text) && hasPleaseOrYou(text) && boxWords.occursIn(text)
	if endsInColon(text) {
		l := &j.lines[b.first]
		isOneLine := b.end == b.first+1 && !l.continues
		isLead = isOneLine && l.isPlainProse() && !strings.Contains(text, ". ")
	}
	if !isLead {
		return ""
	}
	return text
}

// introducesBoxes reports whether the paragraph b, with that text, would be the template's if a
// checklist followed it, as "Tick what applies" would under "Checklist".
func (j *judge) introducesBoxes(b *proseBlock, text string) bool {
	switch {
	case !j.isUnderBoxHeading():
		return false
	case j.lines[b.first].item, j.opensUpload(b.first), opensWebURL(text):
		return false
	case firstPerson.occursIn(text), namesIssue(text), isNone(text):
		return false
	case asksSomething(text), boxWords.occursIn(text):
		return true
	}
	return hasAtMostWords(text, wordsInName) && !endsSentence(text, len(text)) // a label, like "For new flags"
}

// questionTables head a table of questions like "Bug fix? | yes".
var questionTables = words("q | a, question | answer, questions | answers")

// readQuestions omits a table like Symfony's "Q | A", unless one of its answers is a sentence.
func (j *judge) readQuestions(b *proseBlock) {
	for i := b.first; i < b.end; i++ {
		l := &j.lines[i]
		_, answer, hasTwoCells := strings.Cut(strings.Trim(j.liveText(l), "| \t"), "|")
		isRow := hasTwoCells || j.firstByte(l) == '|'
		isShort := hasAtMostWords(answer, wordsInName) || onlyNames(answer)
		if !isRow || !isShort {
			j.leaveForm()
			return
		}
	}
	j.omitted.omit(omitChecklist, b.first, b.end)
}

// readList omits the list b if it is a checklist, with what introduces it.
func (j *judge) readList(b *proseBlock, lead string) {
	list := j.tallyOf(b)
	if j.namesWork(lead) && list.formal*2 <= list.items { // at most half are like "I have read ..."
		j.leaveForm()
		return
	}
	why := j.judgeList(b, &list, lead)
	j.omitItems(b, why)
	if why == kept {
		j.leaveForm()
		return
	}
	if j.isInForm || lead != "" {
		j.omitted.omit(why, j.intro, b.first)
	}
	j.readChecklist(b)
}

// readChecklist records that b, which is omitted, is a checklist or a part of one.
func (j *judge) readChecklist(b *proseBlock) {
	if j.isInForm && (j.nearest.kind == SectionChecklist || j.nearest.kind == SectionType) {
		j.omitted.omit(j.omitted[b.first], j.heading.first, j.heading.end)
	}
	j.awaitsAnswer = false
	j.isInForm = true
	j.intro = b.end
}

// omitItems gives the items of the list b the omission why. There are two exceptions: a pledge like
// "I have read the guide" is always omitted, and the author's remark inside an item always stays.
func (j *judge) omitItems(b *proseBlock, why omission) {
	belowTick := false
	for i := b.first; i < b.end; {
		end := j.wrapEnd(i)
		text, hasBox := cutAnyBox(j.textOf(i, end))
		if hasBox {
			belowTick = j.isTicked(&j.lines[i])
		}
		switch {
		case hasBox && isPledge(text):
			j.omitted.omit(omitChecklist, i, end)
		case hasBox, !j.isIndented(i), !j.isRemark(text, belowTick):
			j.omitted.omit(why, i, end)
		}
		i = end
	}
}

// isRemark reports whether text, which is indented below a box, is the author's: it is like "I
// could not run these", or explains a tick away from a heading like "Checklist".
func (j *judge) isRemark(text string, belowTick bool) bool {
	explainsTick := belowTick && !j.isUnderBoxHeading() && !hasPleaseOrYou(text)
	return explainsTick || firstPerson.occursIn(text)
}

// describesChange reports whether any prose is kept. If none is, boxes that only their place
// marks as a checklist are the description after all.
func (j *judge) describesChange(blocks []proseBlock) bool {
	return slices.ContainsFunc(blocks, func(b proseBlock) bool {
		switch {
		case b.kind == proseOther, j.omitted[b.first] != kept:
			return false
		case b.kind == proseHeading:
			return holdsProse(j.live[b.label.body:j.lines[b.first].end])
		}
		return holdsProse(j.textOf(b.first, b.end))
	})
}

// restoreBoxes takes back every omitBoxes, so that those lists stay in the prose.
func (j *judge) restoreBoxes() {
	for i, why := range j.omitted {
		if why == omitBoxes {
			j.omitted[i] = kept
		}
	}
}

// This part drops what is left empty once the boilerplate is gone: the headings with no text
// under them, and the labels and stubs with no answer.

// A pruner goes up the blocks of a message. Its fields describe the blocks below the current one.
type pruner struct {
	*parseState
	omitted omissions

	textLevel      headingLevel // a heading more prominent than this has text under it
	endsSection    bool         // no text follows before the next section
	isAboveOmitted bool         // the block directly below is omitted
}

// belowAnyHeading is the textLevel directly above some text.
const belowAnyHeading = levelBoldThenColon + 1

// omitEmptyBlocks marks in omitted the headings, labels and stubs that have no text left below them.
func omitEmptyBlocks(r *parseState, blocks []proseBlock, omitted omissions) {
	p := pruner{parseState: r, omitted: omitted, endsSection: true}
	firstHeading := slices.IndexFunc(blocks, func(b proseBlock) bool { return b.kind == proseHeading })
	for i := len(blocks) - 1; i >= 0; i-- {
		b := &blocks[i]
		switch {
		case b.kind == proseOther:
			continue
		case b.kind == proseHeading && !r.holdsAnswer(b):
			p.pruneHeading(b, i == firstHeading)
		case !slices.Contains(omitted[b.first:b.end], kept), p.endsSection && r.isUnanswered(blocks, i):
			omitted.omit(omitEmpty, b.first, b.end)
			p.isAboveOmitted = true
		default:
			p.passText(b)
		}
	}
}

// passText records that b is text that stays.
func (p *pruner) passText(b *proseBlock) {
	p.textLevel = belowAnyHeading
	if p.roles[b.first] == roleHeading { // "**Why**: it leaks" is no text of the label above it
		p.textLevel = min(b.label.level, levelBoldThenColon)
	}
	p.endsSection = false
	p.isAboveOmitted = false
}

// pruneHeading omits the heading b if it is needless.
func (p *pruner) pruneHeading(b *proseBlock, isFirst bool) {
	level := min(b.label.level, levelBoldThenColon) // no label is under another
	hasText := level < p.textLevel
	isSection := p.roles[b.first].has(roleHeading)
	// A template's "# Request" above all the sections heads nothing of its own.
	isPageTitle := isFirst && p.endsSection && !b.label.known()
	isUnusedTemplate := p.originOf(b.first) == templateHeading && (!hasText || isPageTitle)
	switch {
	case p.omitted[b.first] != kept, isUnusedTemplate, p.isNeedless(b, hasText):
		p.omitted.omit(omitEmpty, b.first, b.end)
		p.textLevel = min(p.textLevel, b.label.level)
	case hasText && (isSection || !level.isLabel()):
		p.textLevel = level
	default: // it is text itself
		p.textLevel = belowAnyHeading
	}
	// A label above the first heading, like "Changes:", may introduce all the sections.
	p.endsSection = isSection && p.lines[b.first].kind == lineHeading && !isFirst
	p.isAboveOmitted = false
}

// isUnanswered reports whether the i'th block, which ends a section, is a short label like "Issue
// number:", a lone "Closes", or a heading's whole answer like "TBD".
func (r *parseState) isUnanswered(blocks []proseBlock, i int) bool {
	b := &blocks[i]
	l := &r.lines[b.first]
	text := (blank | emphasis).trimRight(r.textOf(b.first, b.end))
	switch {
	case b.kind != proseParagraph, b.end > b.first+1, l.quoted:
		return false
	case isStub(text):
		return i > 0 && blocks[i-1].kind == proseHeading
	case !endsInColon(text):
		return closingKeywords.has(text) && isCapitalised(text) && hasSuffixFold(text, "s") // but "Fixed" is an answer
	}
	name := strings.TrimSuffix(text, ":")
	mostWords := 2 + oneIf(l.item) // an item like "- Related issue number:" may have one more
	return !strings.ContainsAny(name, ":`#@[0123456789") && hasAtMostWords(name, mostWords)
}

// holdsAnswer reports whether the heading b has text after it on its line, as "**Why**: it leaks"
// has. A placeholder is none.
func (r *parseState) holdsAnswer(b *proseBlock) bool {
	answer := strings.TrimSpace(r.live[b.label.body:r.lines[b.first].end])
	return answer != "" && !isUnfilledReference(answer) && !r.roles[b.first].has(roleNote)
}

// formTitles name the form itself, and say nothing even above the author's text.
var formTitles = words("pull request, pull request template, pr template, merge request template")

// isNeedless reports whether the heading b heads nothing and says nothing by itself.
func (p *pruner) isNeedless(b *proseBlock, hasText bool) bool {
	h := b.label
	title := (blank | emphasis).trimRight(h.title.of(p.live))
	mayBeRemark := h.level == levelBold && !p.roles[b.first].has(roleHeading)
	isWholeBody := b.first == oneIf(p.titled) && b.end == len(p.lines) // a title is line 0
	switch {
	case hasText:
		return saysOnly(title, formTitles)
	case h.strength == strengthAlways:
		return true
	case statesSomething(title):
		return false
	case p.isAboveOmitted && (h.level == levelBoldThenColon || asksSomething(title)): // "**Please check**"
		return true
	case mayBeRemark: // "**Do not merge**"
		return p.isAboveOmitted && (endsInQuestion(title) || hasAtMostWords(title, 1))
	case isWholeBody: // "# Fix a typo"
		return h.known()
	}
	isName := hasAtMostWords(withoutRemark(title), wordsInName)
	return isName || h.strength > strengthUnknown || endsInQuestion(title)
}

// statesSomething reports whether the title of a heading is the author's own statement: it names
// an issue or a page, has its answer as "Why: it leaks" does, or is a sentence with a full stop.
func statesSomething(title string) bool {
	if namesIssue(title) || strings.Contains(title, "://") {
		return true
	}
	_, answer, _ := strings.Cut(withoutRemark(title[shortcodeEnd(title, 0):]), ": ")
	if holdsProse(answer) {
		return true
	}
	hasStop := strings.HasSuffix(title, ".") || strings.Contains(title, ". ")
	return hasStop && !asksSomething(title) && !hasAtMostWords(title, 5) // a shorter title is a name
}
