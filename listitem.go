package prmeta

import (
	"slices"
	"strings"
)

// This file writes a stranger's text as one item of a Markdown list. It escapes the few things
// that would act on the page around the item, and then reads the item back. If anything is still
// left to escape, or a forge might read the item in another way, it escapes the text whole.

// listItem returns text as an item, with its line end. The suffix ends the first paragraph, as it
// would be lost in a list or a fence.
func listItem(text, suffix string) string {
	text = strings.TrimSpace(withPlainSpace(text))
	suffix = withPlainSpace(suffix)
	if line := text + suffix; isPlainLine(line) {
		return "- " + line + "\n"
	}
	if end := firstParagraphEnd(text); end > 0 {
		text = text[:end] + suffix + text[end:]
	} else {
		text = strings.TrimSpace(suffix + "\n\n" + text)
	}
	item := "- " + strings.TrimPrefix(indentLines(readMarks(text).escape(), "  "), "  ")
	if back := readMarks(item); back.escape() != item || back.isInDoubt() {
		item = "- " + escapeWhole(text)
	}
	return item + "\n"
}

// withPlainSpace returns text with no control character but LF. A tab would change its width when
// its line is indented.
func withPlainSpace(text string) string {
	text = strings.ReplaceAll(withoutControls(text), "\t", "    ")
	return strings.ReplaceAll(text, "\r", "\n")
}

// isPlainLine reports whether text is one line with nothing to escape, as most titles are.
func isPlainLine(text string) bool {
	return (letter|star).at(text, 0) && blockOf(text) == blockParagraph && !strings.ContainsAny(text, "\n<@]&")
}

// firstParagraphEnd returns where the paragraph that text opens with ends, or a table starts in
// it. It is 0 if text opens with something else, such as a fence.
func firstParagraphEnd(text string) (end int) {
	for i, l := range readMarks(text).lines {
		opensBlock := i > 0 && !l.continues
		if !l.isLive() || opensBlock || byteAt(text, l.inner) == '|' {
			break
		}
		end = l.end
	}
	return end
}

// escapeTitle returns Markdown that shows a title as it is written, with its code spans and URLs.
// It leaves "<" and "@" to listItem.
func escapeTitle(title string) string {
	scanner := inlineScanner{src: title}
	scanner.takeCodeSpans(extent{0, len(title)})
	var b strings.Builder
	inURL := false // where a backslash would show
	for i := range len(title) {
		opensURL := opensWebURL(title[i:]) || strings.HasPrefix(title[i:], "www.")
		inURL = opensURL || inURL && !isAnyAt(" <>`", title, i)
		if !inURL && isInlineMark(title, i) && !overlaps(scanner.found, extent{i, i + 1}) {
			b.WriteByte('\\')
		}
		b.WriteByte(title[i])
	}
	// "1. Prepare", "> quote" and "[x] done" would open a list, a quote and a task.
	if text := b.String(); blockOf(text) == blockContainer || hasBox(text) {
		return digit.prefix(text) + `\` + digit.trimLeft(text)
	}
	return b.String()
}

// isInlineMark reports whether Markdown might give a meaning to the byte at i.
func isInlineMark(text string, i int) bool {
	switch text[i] {
	case '\\', '`', '*', '~':
		return true
	case '_': // it has none in "snake_case"
		return !alnum.at(text, i-1) || !alnum.at(text, i+1)
	case '(': // "[text](URL)"
		return byteAt(text, i-1) == ']'
	case '&': // "&amp;"
		return byteAt(text, (alnum|sigil).skip(text, i+1)) == ';'
	}
	return false
}

// escapeWhole returns text on one line, with no markup on any reading.
func escapeWhole(text string) string {
	var b strings.Builder
	for _, c := range []byte(unfold(text)) {
		if isGraphic(c) && !alnum.has(c) {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return strings.ReplaceAll(b.String(), "@", "@"+zeroWidthSpace)
}

// A markedText is a text, and the blocks and hidden text that it will have once it is escaped.
type markedText struct {
	*parseState
	written string
}

// readMarks reads the marks of text and not its words, so that no line is taken for a note or a
// tool's text. It sees no HTML and no link's definition, which escape will disarm.
func readMarks(text string) markedText {
	marks := []byte(text)
	for i, c := range marks {
		switch {
		case c == '<', c == ':' && byteAt(text, i-1) == ']':
			marks[i] = 1 // which is neither text nor a mark
		case letter.has(c), c >= 0x80:
			marks[i] = 'x'
		}
	}
	return markedText{readBody(string(marks)), text}
}

// escape returns the text without HTML, headings, definitions, images or mentions.
func (m markedText) escape() string {
	var edits []edit
	live := masked(m.written, m.hidden)
	scanner := refScanner{settings: &settings{forge: &gitLab}, written: m.written} // the most lenient
	for _, l := range m.lines {
		if l.kind == lineFence || l.kind == lineCode {
			continue
		}
		text := l.content().of(m.written)
		isUnderline := l.continues && strings.Trim(text, "-= ") == ""
		if l.kind == lineRule || isHashHeading(text) || isUnderline {
			edits = append(edits, insertAt(l.inner, `\`))
		}
		edits = append(edits, m.inlineEscapes(l.content())...)
		scanner.scan(live, l.content())
	}
	for _, mention := range scanner.mentions {
		edits = append(edits, m.replace(mention, "`"+mention.of(m.written)+"`"))
	}
	for _, h := range m.hidden {
		if image := h.of(m.written); strings.HasPrefix(image, "![]") {
			edits = append(edits, edit{extent{h.start, h.start + len("![")}, "[image"})
		} else if strings.HasPrefix(image, "![") {
			edits = append(edits, edit{extent{h.start, h.start + len("!")}, ""})
		}
	}
	sortByStart(edits)
	return m.splice(m.written, edits)
}

// autolink matches "<https://example.com>", unless it has something that might open other markup.
var autolink = lazyRegexp("^<https?://[^\\s<>`\\[\\]|]*>")

// inlineEscapes returns the edits for the single characters of the line e that are outside code.
func (m markedText) inlineEscapes(e extent) (edits []edit) {
	for i := e.start; i < e.end; i++ {
		at := extent{i, i + 1}
		rest := m.written[i:e.end]
		if h := within(m.hidden, at); len(h) > 0 && h[0].kind == hiddenCode {
			continue
		}
		switch {
		case rest[0] == '<' && !autolink().MatchString(rest):
			edits = append(edits, m.replace(at, "&lt;"))
		case strings.HasPrefix(rest, "]:"):
			edits = append(edits, insertAt(at.end, `\`))
		case strings.HasPrefix(rest, "&#"), strings.HasPrefix(rest, "&commat;"): // either may be an "@"
			edits = append(edits, m.replace(at, "&amp;"))
		}
	}
	return edits
}

// replace returns the edit that puts text in the place of e, and of any backslash that escapes it.
func (m markedText) replace(e extent, text string) edit {
	if isEscaped(m.written, e.start) {
		e.start--
	}
	return edit{e, text}
}

// isInDoubt reports whether a forge might pair the backticks otherwise than CommonMark does, and
// so take for HTML what is code here. It cuts a table into cells first, and its bare URLs run on
// over a backtick.
func (m markedText) isInDoubt() bool {
	hasTable := false
	for _, l := range m.lines {
		text := l.content().of(m.written)
		if l.continues && strings.Trim(text, "-|: ") == "" {
			hasTable = true
		}
		if strings.HasPrefix(text, "<") && m.live[l.inner] == '`' { // it may end the code span
			return true
		}
	}
	from := 0
	for _, h := range m.hidden {
		text := h.of(m.written)
		if !strings.Contains(text, "`") {
			continue
		}
		before := m.written[from:h.start]
		followsURL := containsAny(before[strings.LastIndexAny(before, " \n")+1:], []string{"://", "www."})
		spansCells := hasTable && strings.ContainsAny(text, "|\n")
		if h.kind != hiddenCode || followsURL || spansCells {
			return true
		}
		from = h.end
	}
	isTooDeep := func(p problem) bool { return p.code == ProblemTooDeep }
	return slices.ContainsFunc(m.problems, isTooDeep) || emptyItem().MatchString(m.written)
}

// emptyItem matches an item with no text above a blank line, at which goldmark, and so Gitea,
// ends the outer list too.
var emptyItem = lazyRegexp(`(?m)^(?:[ >]|[-*+] |\d+[.)] )*(?:[-*+]|\d+[.)]) *\n *\n`)
