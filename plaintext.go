package prmeta

import (
	"html"
	"strings"
	"unicode"
)

// This file turns Markdown into the plain, wrapped text of a commit message.

const messageWidth = 72 // in columns

// A plainWriter writes the lines of one document.
type plainWriter struct {
	*parseState
	out strings.Builder
}

// plainText returns prose, which has no comments, without its markup and wrapped. Code is
// indented, and it and tables are otherwise as written.
func plainText(prose string) string {
	w := plainWriter{parseState: readBody(prose)}
	if len(w.comments) > 0 { // what was left out of it has made other text look like one
		return indentLines(strings.TrimSpace(prose), gitIndent)
	}
	for i := 0; i < len(w.lines); {
		if i > 0 && !w.isInParagraph(i) {
			w.endParagraph()
		}
		i = w.writeFrom(i)
	}
	return strings.Trim(w.out.String(), "\n")
}

// isInParagraph reports whether line i is written directly below the one before it.
func (w *plainWriter) isInParagraph(i int) bool {
	return w.adjacent(i) && w.lines[i].isLive() && w.lines[i-1].isLive()
}

func (w *plainWriter) endParagraph() {
	if !strings.HasSuffix(w.out.String(), "\n\n") {
		w.out.WriteByte('\n')
	}
}

// writeFrom writes line i and any that go with it, and returns the line after them.
func (w *plainWriter) writeFrom(i int) (end int) {
	l := &w.lines[i]
	switch {
	case l.kind == lineFence:
		f := w.fenceOf(l)
		if info := strings.TrimSpace(f.info.of(w.text)); strings.Contains(info, " ") { // no language's name
			w.writeCode(info)
		}
		w.writeCode(f.content.of(w.text))
	case l.kind == lineCode:
		w.writeCode(l.whole().of(w.text))
	case l.kind == lineRule, strings.Trim(l.content().of(w.text), "=") == "":
		w.endParagraph() // "git am" would end the message at "---"
	case l.kind == lineHeading, w.standsAsHeading(l) && w.labelOf(l).strength > strengthUnknown:
		w.endParagraph()
		w.writeWrapped("", w.plainHeading(l))
	case w.opensTable(i):
		end = w.blockEnd(i)
		w.out.WriteString(w.text[l.start:w.lines[end-1].end] + "\n")
		return end
	default:
		end = w.rewrapEnd(i)
		w.writeWrapped(w.text[l.start:l.inner], w.plainInline(extent{l.inner, w.lines[end-1].end}))
		return end
	}
	return i + 1
}

func (w *plainWriter) writeCode(code string) {
	if code = strings.Trim(dedent(code), "\n"); code != "" {
		w.out.WriteString(indentLines(code+"\n", gitIndent))
	}
}

// opensTable reports whether line i is above one like "|---|---|".
func (w *plainWriter) opensTable(i int) bool {
	if i+1 == len(w.lines) || !w.lines[i+1].continues {
		return false
	}
	below := w.liveText(&w.lines[i+1])
	return strings.Contains(below, "|") && strings.Contains(below, "-") && strings.Trim(below, "|-: \t") == ""
}

// rewrapEnd returns the line after those that are wrapped anew together with line i. A forge
// shows the author's line breaks, so they stay, unless the author has wrapped at a greater width
// or in the middle of some markup.
func (w *plainWriter) rewrapEnd(i int) int {
	isWide := false
	for i++; i < len(w.lines) && w.lines[i].continues; i++ {
		above := &w.lines[i-1]
		isWide = isWide || above.end-above.start > messageWidth
		inMarkup := overlaps(w.hidden, extent{above.end, above.end + 1})
		if !inMarkup && (!isWide || !w.isWrappedByHand(above, &w.lines[i])) {
			break
		}
	}
	return i
}

// isWrappedByHand reports whether l carries on from above only because that line was full.
func (w *plainWriter) isWrappedByHand(above, l *line) bool {
	const shortestFull, longestFull = 55, 125
	if length := above.end - above.start; length < shortestFull || length > longestFull {
		return false
	}
	if opensBlock := l.label != 0 || l.quoted; opensBlock || l.is(syntaxField) || w.hasOnlyNames(l) {
		return false
	}
	endsSentence := isAnyAt(".:!?", w.text, blank.skipBack(w.text, above.end)-1)
	return !endsSentence || !isCapitalised(w.liveText(l))
}

// plainHeading returns the words of a heading, with a colon where that does not make a footer.
func (w *plainWriter) plainHeading(l *line) string {
	h := w.labelOf(l)
	text := strings.TrimSpace(w.plainInline(extent{h.title.start, max(h.title.end, w.answerEnd(l))}))
	endsInWord := strings.HasSuffix(text, ")") || strings.TrimRightFunc(text, isPunctuation) == text
	wouldBeFooter := syntaxOf(text+":").is(syntaxNote|syntaxToolFooter|syntaxBreaking) || onlyNames(text+":")
	if text != "" && endsInWord && !wouldBeFooter {
		return text + ":"
	}
	return text
}

// answerEnd returns the end of the answer on a heading's own line, or 0.
func (w *plainWriter) answerEnd(l *line) int {
	if !blank.all(w.text[w.labelOf(l).body:l.end]) {
		return l.end
	}
	return 0
}

var (
	// In live text, the inside of a link's target and of a tag is backticks.
	inlineMarkup = lazyRegexp("(?i)\\[[^\\[\\]]*\\]\\(\\s*`+\\s*\\)|\\*\\*|</?(?:" +
		strings.Join(layoutTags.phrases, "|") + ")(?:\\s[`\\s]*)?/?>|&#?\\w+;|`+")
	imageMarkup = lazyRegexp(`^!\[([^\]]*)\]\(\s*<?([^\s)>]*)[^)]*\)$`)
)

// plainInline returns the text at e without bold marks, tags and entities, and with links and
// images as their text and URL. Code spans stay as they are.
func (w *plainWriter) plainInline(e extent) string {
	var b strings.Builder
	pos := e.start
	for _, m := range inlineMarkup().FindAllStringIndex(e.of(w.live), -1) {
		markup := extent{e.start + m[0], e.start + m[1]}
		b.WriteString(w.text[pos:markup.start])
		b.WriteString(w.plainMarkup(markup))
		pos = markup.end
	}
	return unfold(b.String() + w.text[pos:e.end])
}

func (w *plainWriter) plainMarkup(e extent) string {
	text := e.of(w.text)
	switch w.live[e.start] {
	case '&':
		return html.UnescapeString(text)
	case '*':
		touchesWord := !space.at(w.text, e.start-1) || !space.at(w.text, e.end)
		isGlob := slash.at(w.text, e.start-1) || slash.at(w.text, e.end)
		if touchesWord && !isGlob {
			return ""
		}
	case '[':
		shut := e.start + strings.LastIndex(e.of(w.live), "](")
		url, _ := cutField(strings.Trim(w.text[shut+len("]("):e.end-len(")")], " \t\n<>"))
		return withURL(w.plainInline(extent{e.start + len("["), shut}), url)
	case '<':
		t, _ := parseTag(w.text, e.start)
		if src := t.attribute(w.text, "src"); !src.empty() {
			return " " + withURL(t.attribute(w.text, "alt").of(w.text), src.of(w.text)) + " "
		}
		if blockTags.has(t.name) || separatorTags.has(t.name) {
			return " "
		}
		return ""
	default:
		if m := imageMarkup().FindStringSubmatch(text); m != nil {
			return withURL(m[1], m[2])
		}
	}
	return text
}

// withURL returns a link or an image as plain text. The URL of an issue says all that its text does.
func withURL(text, url string) string {
	_, isIssue := parseRef(url)
	if text = strings.TrimSpace(text); text == url || unnamedImages.has(text) || text == "" {
		return url
	}
	if isIssue && isRefOrMention(text) && !strings.Contains(text, " ") {
		return url
	}
	return text + " (" + url + ")"
}

// writeWrapped writes text after the markers of its quote or item.
func (w *plainWriter) writeWrapped(markers, text string) {
	const deepest = messageWidth / 2
	if text == "" {
		return
	}
	line, indent := markers, continuation(markers[:min(len(markers), deepest)])
	for i, word := range unbreakables(text) {
		if i > 0 && columns(line)+columns(word) > messageWidth {
			w.out.WriteString(line + "\n")
			line, word = indent, strings.TrimPrefix(word, " ")
		}
		line += word
	}
	w.out.WriteString(line + "\n")
}

// unbreakables cuts text wherever a line may end. Each piece has any space before it. A line may
// not end in a code span or after a closing keyword, nor the next start like a block or a command.
func unbreakables(text string) (pieces []string) {
	const longestSpan = 200
	start, spanEnd, last := 0, 0, ' '
	for i, r := range text {
		mayBreak := isWideLetter(last) && isWideLetter(r)
		if r == ' ' && last != ' ' {
			mayBreak = mayOpenLine(text[i+1:]) && !endsInKeyword(text[start:i])
		}
		if mayBreak && i >= spanEnd {
			pieces, start = append(pieces, text[start:i]), i
		}
		if r == '`' && i >= spanEnd {
			ticks := text[i:runEnd(text, i)]
			rest := text[i+len(ticks):]
			if spanEnd = i + len(ticks); strings.Contains(rest[:min(len(rest), longestSpan)], ticks) {
				spanEnd += strings.Index(rest, ticks) + len(ticks)
			}
		}
		last = r
	}
	return append(pieces, text[start:])
}

func mayOpenLine(text string) bool {
	const enough = 16
	word, _ := cutField(text[:min(len(text), enough)])
	return word != "" && !isAnyAt("#/<>|=", word, 0) && blockOf(word+" x") == blockParagraph
}

func endsInKeyword(text string) bool {
	word := colon.trimRight(text)
	return gitLab.keywords.has(word[letter.skipBack(word, len(word)):])
}

// isWideLetter reports whether r takes two columns, and a line may end beside it.
func isWideLetter(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

func columns(s string) (n int) {
	for _, r := range s {
		if n++; isWideLetter(r) || unicode.Is(unicode.Hangul, r) {
			n++
		}
	}
	return n
}
