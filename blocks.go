package prmeta

import (
	"strings"
	"unicode/utf8"
)

// This file cuts the lines of a message into blocks. The description is judged block by block
// (boilerplate.go), so that no rule has to search the lines around it.

// A proseBlock is a run of lines that stay in the prose or leave it together.
type proseBlock struct {
	kind       proseKind
	first, end int    // its lines
	label      *label // of a heading, or else nil
}

// A proseKind says which rules a block is judged by.
type proseKind uint8

const (
	proseOther     proseKind = iota // a rule, a tool's text, or a line with a role, like a note
	proseHeading                    // with its underline, and any answer on its line
	proseList                       // a list with boxes, or any list under "Checklist"
	proseCode                       // a fence, or indented code
	proseParagraph                  // a line with those that it is wrapped onto, or any other item
)

// A blockCutter cuts a message from the top down.
type blockCutter struct {
	*parseState
	outline        outline
	underChecklist bool // the last heading is like "Checklist"
}

// appendBlocks appends blocks that cover all the lines of a message.
func appendBlocks(list []proseBlock, r *parseState, o outline) []proseBlock {
	c := blockCutter{parseState: r, outline: o}
	for i := 0; i < len(r.lines); {
		b := c.blockAt(i)
		if b.kind == proseHeading {
			c.underChecklist = b.label.kind == SectionChecklist
		}
		list = append(list, b)
		i = b.end
	}
	return list
}

// blockAt returns the block that starts on line i.
func (c *blockCutter) blockAt(i int) proseBlock {
	l := &c.lines[i]
	b := proseBlock{first: i, end: i + 1}
	switch {
	case c.roles[i].has(roleHeading):
		if h := c.outline.at(i); h != nil {
			return proseBlock{proseHeading, i, h.below, &h.label}
		}
	case c.roles[i] != roleNone, c.isGenerated(l), c.isSeparator(l): // it stays proseOther
	case c.standsAsHeading(l) && !isEnclosed(c.liveText(l)): // in italics it is more often a hint
		b.kind = proseHeading
		b.label = c.labelOf(l)
	case l.kind != lineProse:
		b.kind = proseCode
	case c.opensList(i):
		b.kind = proseList
		b.end = c.listEnd(i)
	default:
		b.kind = proseParagraph
		b.end = c.paragraphBlockEnd(i)
	}
	return b
}

// paragraphBlockEnd returns the line after the paragraph that starts on line first. What follows
// a hint like "*Say why*" is its answer, and a line like "Fixes #1" is a statement of its own.
func (c *blockCutter) paragraphBlockEnd(first int) int {
	end := first + 1
	if isEnclosed(c.textOf(first, end)) {
		return end
	}
	for ; c.carriesOn(end); end++ {
		leavesQuote := c.lines[end-1].quoted && !c.lines[end].quoted
		followsNames := end == first+1 && c.isNamesLine(first)
		if (leavesQuote || followsNames || c.isNamesLine(end)) && !c.finishesSentence(end) {
			break
		}
	}
	return end
}

// carriesOn reports whether there is a line i, and it may be more of the paragraph above.
func (c *blockCutter) carriesOn(i int) bool {
	if i == len(c.lines) || !c.joined(i) || c.opensUpload(i) {
		return false
	}
	if c.startsAnew(i) && !c.isTableRow(i) {
		return false
	}
	return !c.lines[i].generated && c.originOf(i) == c.originOf(i-1)
}

// isNamesLine reports whether line i is like "Fixes #1" or "cc @ann".
func (c *blockCutter) isNamesLine(i int) bool {
	text := c.liveText(&c.lines[i])
	return (pingLeads.opens(text) || onlyNames(text)) && !c.isTableRow(i)
}

func (d *document) isTableRow(i int) bool { return strings.Contains(d.liveText(&d.lines[i]), "|") }

// opensList reports whether a proseList starts on line i. Given the project's template, any list
// that is not in it is the author's, and there is nothing to guess.
func (c *blockCutter) opensList(i int) bool {
	l := &c.lines[i]
	if c.usesTemplate || l.quoted {
		return false
	}
	return l.item && c.underChecklist || c.holdsBox(i)
}

// listEnd returns the line after the list that starts on line first.
func (c *blockCutter) listEnd(first int) int {
	end := c.wrapEnd(first)
	for c.continuesList(end) {
		end = c.wrapEnd(end)
	}
	return end
}

// continuesList reports whether line i belongs to the list above it. After a blank line, an item
// with no box may well open the author's own list.
func (c *blockCutter) continuesList(i int) bool {
	switch {
	case i == len(c.lines), !c.isProse(i), c.isHeading(i), c.opensUpload(i):
		return false
	case c.isIndented(i), c.holdsBox(i):
		return true
	}
	return c.adjacent(i) && c.opensList(i)
}

// wrapEnd returns the line after line i and those that it was wrapped onto.
func (r *parseState) wrapEnd(i int) int {
	end := i + 1
	for end < len(r.lines) && r.joined(end) && !r.startsAnew(end) && !r.opensAnswer(end) {
		end++
	}
	return end
}

// opensAnswer reports whether line i is a screenshot, a label in bold or a line in a script with
// no capitals. Markdown would take those for more of the box above, but they answer it.
func (d *document) opensAnswer(i int) bool {
	l := &d.lines[i]
	first, _ := utf8.DecodeRuneInString(d.liveText(l))
	opensNewText := isCaseless(first) || d.labelOf(l) != nil
	return d.opensUpload(i) || !d.isIndented(i) && opensNewText
}

// holdsBox reports whether line i has a box, or opens an item that has one inside it.
func (r *parseState) holdsBox(i int) bool {
	hasInnerBox := r.lines[i].item && r.hasAnyBox(i+1) && r.indentOf(i+1) > r.indentOf(i)
	return hasInnerBox || r.hasAnyBox(i)
}

// hasAnyBox reports whether line i opens with a box, and is not quoted.
func (r *parseState) hasAnyBox(i int) bool {
	if i == len(r.lines) {
		return false
	}
	l := &r.lines[i]
	if r.firstByte(l) != '[' || l.quoted || !r.isProse(i) {
		return false
	}
	_, found := cutAnyBox(r.liveText(l))
	return found
}

// opensUpload reports whether line i starts with an image, or with the address of an attachment.
func (d *document) opensUpload(i int) bool {
	text := d.lines[i].content().of(d.text)
	return opensImage(text) || opensWebURL(text) && strings.Contains(text, "/assets/")
}

func opensImage(text string) bool {
	return strings.HasPrefix(strings.TrimPrefix(text, "["), "![") || hasPrefixFold(text, "<img")
}

// isProse reports whether line i is prose with no role, which no tool added.
func (r *parseState) isProse(i int) bool {
	return r.roles[i] == roleNone && r.lines[i].kind == lineProse && !r.lines[i].generated
}

// isHeading reports whether line i is a heading of any depth, or its underline.
func (r *parseState) isHeading(i int) bool {
	return r.roles[i].has(roleHeading) || r.standsAsHeading(&r.lines[i])
}

// finishesSentence reports whether line i is only the rest of a sentence that was wrapped, like
// "#12." below "as was agreed in". A "cc @ann" or a "Fixes #1" never is.
func (r *parseState) finishesSentence(i int) bool {
	const narrowest, widest = 60, 100 // the columns at which people and tools wrap
	text := r.liveText(&r.lines[i])
	above := blank.trimRight(r.lines[i-1].whole().of(r.live))
	switch {
	case pingLeads.opens(text), isCapitalised(text) && lineLeads.opens(text):
		return false
	case endsInConnective(above):
		return true
	case endsSentence(above, len(above)), endsInColon(above), strings.HasPrefix(text, "@"):
		return false
	case connectives.opens(text) && !onlyNames(text): // "by closing the file" below "Fixes #1"
		return true
	}
	word, _ := cutField(text)
	couldBeWrapped := len(above) <= widest || hasAtMostWords(above, 1)
	return couldBeWrapped && len(above)+len(word) >= narrowest
}
