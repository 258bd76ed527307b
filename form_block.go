package prmeta

import "strings"

// A block is what a line opens, going by CommonMark. Underlined headings are
// left to appendHeadings, because "/sig node" above a rule is still a command, and
// HTML blocks are paragraphs, or they would hide every line up to a blank one.
type block uint8

const (
	blockNone block = iota
	blockParagraph
	blockRaw // a comment, <pre> or the like, which ends a paragraph or list above it
	blockHeading
	blockRule
	blockFence
	blockContainer // a list or a quote
	blockItem      // the paragraph of a plain item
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
	rest := strings.TrimLeft(line, "#")
	depth := len(line) - len(rest)
	return 0 < depth && depth <= deepest && endsMarker(line, depth)
}

// endsMarker reports whether the marker of a heading or an item may end at pos.
func endsMarker(line string, pos int) bool { return pos == len(line) || blank.at(line, pos) }

func opensFence(line string) bool {
	if !isAnyAt("`~", line, 0) {
		return false
	}
	run := runEnd(line, 0)
	return run >= len("```") && (line[0] == '~' || !strings.Contains(line[run:], "`"))
}

func opensRawBlock(line string) bool {
	if line[0] != '<' {
		return false
	}
	name, closing := scanTag(line, 0)
	return rawFormOf(line) >= 0 || equalFold(name, "pre") && !closing
}

func isRule(line string) bool {
	if !(hyphen | emphasis).at(line, 0) {
		return false
	}
	count := 0
	for i := 0; i < len(line); i = blank.skip(line, i+1) {
		if line[i] != line[0] {
			return false
		}
		count++
	}
	return count >= len("---")
}

// listMarker returns the bullet or the "1." that line starts with, or "".
func listMarker(line string) string {
	const maxDigits = 9
	digits, marks := digit.skip(line, 0), "-+*"
	if digits > 0 {
		marks = ".)"
	}
	if digits > maxDigits || !isAnyAt(marks, line, digits) || !endsMarker(line, digits+1) {
		return ""
	}
	return line[:digits+1]
}

// interrupts reports whether line, which would open b, ends a paragraph above it.
// A list does only if it starts with a bullet or at 1, and not with an empty item.
func (b block) interrupts(line string) bool {
	if b != blockContainer || line[0] == '>' {
		return b != blockParagraph
	}
	marker := listMarker(line)
	number := marker[:len(marker)-1]
	return !blank.all(line[len(marker):]) && (number == "" || strings.TrimLeft(number, "0") == "1")
}

// isPlainItem reports whether the line e, in column 0, opens a list item that is one
// paragraph and no more. Nearly all are, and goldmark has nothing to decide about them.
func isPlainItem(text string, e extent) bool {
	marker := listMarker(e.of(text))
	if marker == "" || !strings.HasPrefix(e.of(text)[len(marker):], " ") {
		return false
	}
	if e.start += len(marker) + len(" "); blank.at(text, e.start) {
		return false
	}
	for isPlainText(e.of(text)) {
		below := nextLine(text, e.end)
		switch adjacent := blank.skipBack(text, below.start) == e.end+1; {
		case below.empty():
			return true
		case !adjacent:
			return inColumn0(text, below.start)
		case blockOf(below.of(text)) != blockParagraph:
			return inColumn0(text, below.start)
		}
		e = below
	}
	return false
}

// isPlainText reports whether line is text in which nothing can run on past its end.
func isPlainText(line string) bool {
	if blockOf(line) != blockParagraph {
		return false
	}
	mayDefineLink := line[0] == '[' && strings.Contains(line, "]:")
	return !mayDefineLink && !strings.Contains(line, "<") && !strings.Contains(line, "``")
}

// continuation returns what stands before the later lines of a block whose first has these
// markers: those of its quotes, and blanks for those of its items.
func continuation(markers string) string {
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, markers)
}
