package prmeta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file wraps plain text for a commit message, at places where no line comes to act.

// These are in columns.
const (
	messageWidth = 72
	widestIndent = messageWidth / 2
)

// wrapParagraph wraps the lines of text, the first of them after markers. A forge shows the
// author's line breaks, so they stay, unless the author has wrapped at a greater width. The rows
// of a table are not wrapped.
func wrapParagraph(markers, text string) string {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), blank.all)
	inTable := false
	var wrapped []string
	for len(lines) > 0 {
		inTable = inTable || len(lines) > 1 && isTableDivider(lines[1])
		count := 1
		if row := strings.TrimSpace(lines[0]); inTable || strings.HasPrefix(row, "|") {
			wrapped = append(wrapped, markers+row)
		} else {
			count = countRunOn(lines, messageWidth-len(markers))
			wrapped = append(wrapped, wrap(markers, unfold(strings.Join(lines[:count], "\n"))))
		}
		lines = lines[count:]
		markers = indentBelow(markers)
	}
	return strings.Join(wrapped, "\n")
}

// indentBelow returns what stands before the later lines of a block that has these markers.
func indentBelow(markers string) string {
	return continuation(markers[:min(len(markers), widestIndent)])
}

// countRunOn returns how many of lines are wrapped afresh with the first, which counts too. A line
// like "#12" is joined to the one above, since git would drop it.
func countRunOn(lines []string, width int) (n int) {
	isTooWide := false
	for n = 1; n < len(lines); n++ {
		line := strings.TrimSpace(lines[n])
		isTooWide = isTooWide || fittingLength(lines[n-1], width) < len(lines[n-1])
		opensReference := byteAt(line, 0) == '#' && digit.at(line, 1)
		if !opensReference && (!isTooWide || !isWrappedByHand(lines[n-1], line)) {
			break
		}
	}
	return n
}

// isWrappedByHand reports whether line carries on from above only because that line was full.
func isWrappedByHand(above, line string) bool {
	const shortestFull, longestFull = 55, 125
	if len(above) < shortestFull || len(above) > longestFull {
		return false
	}
	if syntaxOf(line).is(syntaxField) || onlyNames(line) || mayAct(line) || opensLikeBlock(line) {
		return false
	}
	above = strings.TrimSpace(above)
	aboveHasEnded := isAnyAt(".:!?", above, len(above)-1) || lastWordIsAddress(above)
	return !aboveHasEnded || !isCapitalised(line)
}

// wrap wraps text, which is one line, after the markers of its quote or item.
func wrap(markers, text string) string {
	scanner := inlineScanner{src: text}
	scanner.takeCodeSpans(extent{0, len(text)})
	var b strings.Builder
	for start := 0; start < len(text); {
		end := start + fittingLength(text[start:], messageWidth-len(markers))
		for end > start && !mayEndLine(text, end, scanner.found) {
			end--
		}
		for end == start || !mayEndLine(text, end, scanner.found) { // the line must be too long
			end++
		}
		b.WriteString(markers + text[start:end] + "\n")
		markers = indentBelow(markers)
		start = blank.skip(text, end)
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// mayEndLine reports whether a line may end at pos: at a space, or between two Chinese or Japanese
// letters. It may not end in a short code span, after a task's box or a closing keyword, or where
// the next line would come to act.
func mayEndLine(text string, pos int, codeSpans []hidden) bool {
	if pos == len(text) {
		return true
	}
	for _, span := range within(codeSpans, extent{pos, pos + 1}) {
		// Half of a span with three backticks would open a fence.
		if span.end-span.start <= messageWidth || strings.HasPrefix(span.of(text), "```") {
			return false
		}
	}
	last, _ := utf8.DecodeLastRuneInString(text[:pos])
	next, _ := utf8.DecodeRuneInString(text[pos:])
	if next != ' ' {
		return isWideLetter(next) && (isWideLetter(last) || strings.ContainsRune("、。，", last))
	}
	if last == ' ' || pos <= boxLen && hasBox(text) {
		return false
	}
	return !gitLab.keywords.ends(colon.trimRight(text[:pos])) && mayOpenLine(blank.trimLeft(text[pos:]))
}

// mayOpenLine reports whether a wrapped line may start with text. It may not with a call like
// "save(", since the ")" might not fit.
func mayOpenLine(text string) bool {
	text = text[:min(len(text), messageWidth)]
	opensCall := byteAt(text, strings.IndexAny(text, " \t(:!")) == '(' && text[0] != '('
	if text == "" || opensLikeBlock(text) || opensCall {
		return false
	}
	return !breakingWords().MatchString(text) && !misreadLine().MatchString(text) && !mayAct(text)
}

// opensLikeBlock reports whether text starts like a list item, a table's row or another block.
func opensLikeBlock(text string) bool {
	word, _ := cutField(text)
	return isAnyAt("#/<>|=", word, 0) || blockOf(word+" x") != blockParagraph
}

// isWideLetter reports whether r is Chinese or Japanese, so that a line may end beside it.
func isWideLetter(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// fittingLength returns how many bytes of s fit into that many columns of a terminal.
func fittingLength(s string, columns int) int {
	for i, r := range s {
		columns--
		if '、' <= r && r <= '힣' || '！' <= r && r <= '｠' { // Chinese, Japanese and Korean take two
			columns--
		}
		if columns < 0 {
			return i
		}
	}
	return len(s)
}
