package prmeta

import "strings"

// This file cuts the text into Markdown's blocks, and markdown_lines.go turns those into the lines
// of the document.
//
// A paragraph, a heading, a rule or a fence is told by its first line, and so is a list item that
// is one plain paragraph. The hard part is where other lists, quotes and indented code end, and
// markdown_nested.go has goldmark decide that.

// readBlocks adds the blocks of b's text, from pos on, to b's document.
func readBlocks(b *lineBuilder, pos int) {
	open := blockNone
	for pos < len(b.text) {
		if b.text[pos] == '\n' && open != blockFence {
			pos++
			open = blockNone
			continue
		}
		e := extent{blank.skip(b.text, pos), lineEnd(b.text, pos)}
		line := e.of(b.text)
		indented := e.start > pos && isCodeIndent(b.text[pos:e.start])
		switch next := blockOf(line); {
		case open == blockFence:
			if b.continueFence(e, indented) {
				open = blockNone
			}
		case next == blockNone:
			open = blockNone
		case open == blockNone && b.opensSquashedLog(e):
			pos = readSquashedLog(b, pos)
			continue
		case open == blockItem && next == blockParagraph,
			open == blockParagraph && (indented || !next.interrupts(line)):
			b.addText(e, lineProse, true)
		case next == blockContainer && e.start == pos && isPlainItem(b.text, e):
			e.start += len(listMarker(line)) + len(" ")
			b.addText(e, lineProse, false)
			open = blockItem
		case next == blockContainer || indented:
			if end := readNested(b, pos); end > pos {
				pos = end
				open = blockNone
				continue
			}
			next = blockParagraph // goldmark sees no such block here
			fallthrough
		default:
			b.open(next, e)
			open = next
		}
		pos = max(e.end, b.takenUntil) + 1
	}
}

// isCodeIndent reports whether the blanks at the start of a line are four columns wide or more.
func isCodeIndent(blanks string) bool { return len(blanks) >= 4 || strings.Contains(blanks, "\t") }

// A block is what a line opens, by CommonMark's rules but for two. An underlined heading is left
// to appendHeadings, because "/sig node" above a rule is still a command. An HTML block is a
// paragraph, or it would hide every line up to a blank one.
type block uint8

const (
	blockNone block = iota // a blank line
	blockParagraph
	blockRaw // a comment, <pre> or the like, which ends a paragraph or list above it
	blockHeading
	blockRule
	blockFence
	blockContainer // a list or a quote
	blockItem      // the one paragraph of an item that isPlainItem accepts
)

// blockOf returns the block that line, which has no indentation, would open.
func blockOf(line string) block {
	switch {
	case line == "":
		return blockNone
	case letter.at(line, 0):
		return blockParagraph
	case isHashHeading(line):
		return blockHeading
	case opensFence(line):
		return blockFence
	case opensRawBlock(line):
		return blockRaw
	case isRule(line):
		return blockRule
	case line[0] == '>' || listMarker(line) != "":
		return blockContainer
	}
	return blockParagraph
}

func isHashHeading(line string) bool {
	const deepest = 6
	depth := len(line) - len(strings.TrimLeft(line, "#"))
	return 0 < depth && depth <= deepest && endsMarker(line, depth)
}

// endsMarker reports whether the marker of a heading or an item may end at pos.
func endsMarker(line string, pos int) bool { return pos == len(line) || blank.at(line, pos) }

// opensFence reports whether line is like "```go" or "~~~". A line like "```a```" is a code span.
func opensFence(line string) bool {
	if strings.HasPrefix(line, "```") {
		return !strings.Contains(line[runEnd(line, 0):], "`")
	}
	return strings.HasPrefix(line, "~~~")
}

func opensRawBlock(line string) bool {
	if line[0] != '<' {
		return false
	}
	name, closing := scanTag(line, 0)
	return rawHTMLKind(line) >= 0 || equalFold(name, "pre") && !closing
}

// isRule reports whether line is like "---" or "* * *".
func isRule(line string) bool {
	mark := classOf[byteAt(line, 0)] & (hyphen | emphasis)
	return mark != 0 && (mark | blank).all(line) && strings.Count(line, line[:1]) >= len("---")
}

// listMarker returns the bullet, or the number like "1.", that line starts with, or "".
func listMarker(line string) string {
	const maxDigits = 9
	digits := digit.skip(line, 0)
	marks := "-+*"
	if digits > 0 {
		marks = ".)"
	}
	if digits > maxDigits || !isAnyAt(marks, line, digits) || !endsMarker(line, digits+1) {
		return ""
	}
	return line[:digits+1]
}

// interrupts reports whether line, which would open b, ends a paragraph directly above it. A list
// does so only if it starts with a bullet or at 1, and its first item is not empty.
func (b block) interrupts(line string) bool {
	if b != blockContainer || line[0] == '>' {
		return b != blockParagraph
	}
	marker := listMarker(line)
	number := marker[:len(marker)-1]
	return !blank.all(line[len(marker):]) && (number == "" || strings.TrimLeft(number, "0") == "1")
}

// isPlainItem reports whether the line e, which is in column 0, opens a list item that holds one
// paragraph and no more. Nearly all items do, and they need no goldmark.
func isPlainItem(text string, e extent) bool {
	marker := listMarker(e.of(text))
	e.start += len(marker) + len(" ")
	if marker == "" || byteAt(text, e.start-1) != ' ' || blank.at(text, e.start) {
		return false
	}
	for isPlainText(e.of(text)) {
		below := nextLine(text, e.end)
		if below.empty() {
			return true
		}
		adjacent := blank.skipBack(text, below.start) == e.end+1
		if !adjacent || blockOf(below.of(text)) != blockParagraph {
			return inColumn0(text, below.start) // an indented block would belong to the item
		}
		e = below
	}
	return false
}

// isPlainText reports whether line is text that opens nothing that could run on past its
// paragraph: no HTML, link definition or stray fence.
func isPlainText(line string) bool {
	if blockOf(line) != blockParagraph {
		return false
	}
	mayDefineLink := line[0] == '[' && strings.Contains(line, "]:")
	return !mayDefineLink && !strings.Contains(line, "<") && !strings.Contains(line, "``")
}

// continuation returns what must stand before the later lines of a block whose first line has
// these markers. A quote's marker is repeated and an item's turns into blanks, so "> 1. " gives
// a ">" and four spaces.
func continuation(markers string) string {
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, markers)
}
