package prmeta

import (
	"slices"
	"strings"
)

// This file drops what is left empty once the boilerplate is gone: the headings with no text
// under them, and the labels and stubs with no answer.

// A pruner goes up the blocks of a message. Its fields describe the blocks below the current one.
type pruner struct {
	*parseState
	omitted omissions

	textLevel   headingLevel // a heading more prominent than this has text under it
	endsSection bool         // no text follows before the next section
	hasLost     bool         // the block directly below is omitted
}

// belowAnyHeading is the textLevel directly above some text.
const belowAnyHeading = levelBoldThenColon + 1

// dropEmpty omits the headings, labels and stubs that have no text left below them.
func dropEmpty(r *parseState, blocks []proseBlock, omitted omissions) {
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
			p.hasLost = true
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
	p.hasLost = false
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
	p.hasLost = false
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
	if strings.HasSuffix(name, ")") { // "Firmware version (exact):"
		name = withoutRemark(name)
	}
	return !strings.ContainsAny(name, ":`#@[0123456789") && hasAtMostWords(name, 2+oneIf(l.item))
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
	isWholeBody := b.first == oneIf(p.titled) && b.end == len(p.lines)
	switch {
	case hasText:
		return saysOnly(title, formTitles)
	case statesSomething(title):
		return false
	case p.hasLost && (h.level == levelBoldThenColon || asksSomething(title)): // "**Please check**"
		return true
	case mayBeRemark: // "**Do not merge**"
		return p.hasLost && (endsInQuestion(title) || hasAtMostWords(title, 1))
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
		return !endsInQuestion(answer) && !hasPleaseOrYou(answer)
	}
	hasStop := strings.HasSuffix(title, ".") || strings.Contains(title, ". ")
	asks := strings.Contains(title, "?") || asksSomething(title)
	return hasStop && !asks && !hasAtMostWords(title, 5)
}
