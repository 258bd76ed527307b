package prmeta

import (
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SquashMessage returns the commit message for squashing a pull request: its title, its
// [PR.Description], a line like "Fixes #1" for each fix that needs one, its release note, any
// BREAKING CHANGE footer, and its other footers, each once. Git's trailers are the last paragraph.
// Put any " (#N)" into title.
//
// The message is plain text with LF line ends, wrapped at 72 columns. Code, tables, URLs, the note
// and footers are not wrapped, and no line below the title starts with the "#" that git drops.
// Control characters become U+FFFD.
//
// [ParseCommit] reads the same title, note and breaking change back. The message closes exactly
// those of [PR.Fixes] that the forge can close, fires no command, and carries no marker like
// "[skip ci]" over from the body. Where text would act otherwise, it gets a zero-width space, as
// from [Defuse]. If that is not enough, or git could not take title for one, the error wraps
// [ErrUnsafeEdit].
func SquashMessage(title, body string) (string, error) { return Parser{}.SquashMessage(title, body) }

// SquashMessage is like the function [SquashMessage], with the settings of p.
func (p Parser) SquashMessage(title, body string) (string, error) {
	cfg, err := newSettings(p)
	if err != nil {
		return "", err
	}
	if err := checkSize(len(title) + len(body)); err != nil {
		return "", err
	}
	s := &squasher{given: cfg}
	s.analyse(input{mode: modePR, title: withoutControls(title), body: withoutControls(body)}, cfg)
	if s.title.text == "" {
		return "", errors.New("prmeta: a squash message needs a title")
	}
	return s.write()
}

// withoutControls replaces the characters that a terminal would obey.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		reorders := r >= '\u202a' && unicode.Is(unicode.Bidi_Control, r)
		if reorders || unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// A squasher writes the message for one analysed pull request.
type squasher struct {
	analysis
	given settings // before the text has settled any
}

// write disarms what would act in a commit, adds what the prose does not close, and reads the
// message back.
func (s *squasher) write() (string, error) {
	fixes := slices.DeleteFunc(slices.Clone(s.links.fixes), func(r Ref) bool { return !r.isClosable() })
	head := joinParagraphs(s.title.text, guarded(s.prose()))
	tail := guarded(joinParagraphs(s.noteBlocks(), s.breakingFooters(), s.otherFooters()))
	if err := checkSize(len(head) + len(tail)); err != nil {
		return "", err
	}
	// One break may bare the next keyword or note.
	const mostPasses = 4
	back := s.readBack(joinParagraphs(head, tail))
	for range mostPasses {
		breaks := strayFacts(back, fixes, len(head))
		if len(breaks) == 0 {
			break
		}
		inHead := len(breaks) - len(endingAfter(breaks, len(head)))
		message, headLength := back.splice(back.text, breaks), len(head)+inHead*len(zeroWidthSpace)
		head, tail = message[:headLength], strings.Trim(message[headLength:], "\n")
		back = s.readBack(joinParagraphs(head, tail))
	}
	if open := back.notClosed(fixes); len(open) > 0 {
		back = s.readBack(joinParagraphs(head, s.closingLines(open), tail))
	}
	if fault := s.difference(back, fixes); fault != "" {
		return "", fmt.Errorf("%w: cannot write the squash message: as a commit, its text would change %s",
			ErrUnsafeEdit, fault)
	}
	return back.text, checkSize(len(back.text))
}

func (s *squasher) readBack(message string) *editor {
	back := new(editor)
	back.analyse(input{mode: modeCommit, body: message + "\n"}, s.given)
	return back
}

func joinParagraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), "\n\n")
}

// guarded returns text with no marker that skips CI, and no line that git drops or a bot obeys.
func guarded(text string) string {
	var b strings.Builder
	for line := range strings.Lines(defuseWith(text, skipMarkerBreaks)) {
		if line[0] == '#' || mayBeCommand(line) {
			b.WriteByte(' ')
		}
		b.WriteString(line)
	}
	return b.String()
}

// prose returns the description as plain text, less the breaking footers and a first line that
// is the title again. The definitions of its links follow it.
func (s *squasher) prose() string {
	omitted := slices.Clone(s.omitted)
	for i := range s.lines {
		l := &s.lines[i]
		isTitleAgain := i == 1 && s.blockEnd(i) == i+1 && sameWords(l.content().of(s.text), s.title.text)
		if isTitleAgain || overlaps(s.changes.breaking, l.whole()) {
			omitted[i] = omitRepeat
		}
	}
	w := newProseWriter(&s.parseState, omitted)
	w.writeDescription(s.outline)
	description := w.written()
	const mostDefinitions = 100 // which keeps the search linear
	var definitions []string
	for _, d := range s.definitions[:min(len(s.definitions), mostDefinitions)] {
		if label := "[" + d.label.of(s.text) + "]"; strings.Contains(description, label) {
			definitions = append(definitions, label+": "+d.url.of(s.text))
		}
	}
	return joinParagraphs(plainText(description), strings.Join(definitions, "\n"))
}

// noteBlocks returns the release note, in fences so that its text and types stay as they are.
func (s *squasher) noteBlocks() string {
	var blocks []string
	sum := &s.notes.sum
	for _, n := range s.notes.list {
		if n.none || n.text == "" {
			continue
		}
		tag := "release-note"
		switch {
		case n.typ != "" && !strings.ContainsAny(n.typ, "` \t\n"):
			tag += ":" + n.typ
		case sum.ActionRequired && !requiresAction(sum.Text): // a command said so
			tag += ":action-required"
		}
		content := n.text + "\n"
		if guarded(content) != content {
			content = indentLines(content, " ") // which a reader takes off again
		}
		blocks = append(blocks, renderFence(tag, noteContent(content)))
	}
	if sum.Status == NoteNone {
		blocks = append(blocks, "Release note: none")
	}
	return joinParagraphs(blocks...)
}

func (s *squasher) breakingFooters() string {
	return joinParagraphs(convert(s.changes.breaking, func(e *extent) string {
		return strings.TrimSpace(s.withoutComments(*e))
	})...)
}

// otherFooters returns the footers that are not in the message yet, each once. Those that git
// takes for trailers have the last paragraph to themselves.
func (s *squasher) otherFooters() string {
	var others, trailers []string
	seen := map[string]bool{}
	for _, t := range s.footers {
		if s.roleAt(t.start)&^roleSelf != roleTrailer || overlaps(s.changes.breaking, t.extent) {
			continue // it is prose, a note or a breaking change
		}
		line := unfold(s.withoutComments(t.extent))
		identity := t.key + " " + t.value
		if p, ok := (Trailer{Value: t.value}).Person(); ok {
			identity = t.key + " " + p.Address
		}
		if identity = strings.ToLower(identity); seen[identity] || equalFold(t.key, "skip-checks") {
			continue
		}
		seen[identity] = true
		if _, _, isTrailer := cutTrailer(line); isTrailer {
			trailers = append(trailers, line)
		} else {
			others = append(others, line)
		}
	}
	return joinParagraphs(strings.Join(others, "\n"), strings.Join(trailers, "\n"))
}

// strayFacts returns the breaks for what back closes besides fixes, and for the notes and breaking
// changes that its prose, which ends at proseEnd, has come to spell.
func strayFacts(back *editor, fixes []Ref, proseEnd int) (breaks []edit) {
	isFix := map[Ref]bool{}
	for _, r := range fixes {
		isFix[r] = true
	}
	for _, l := range back.links.list {
		if l.closes && !isFix[l.ref] {
			breaks = append(breaks, breakAt(l.start))
		}
	}
	for i := range back.lines {
		l := &back.lines[i]
		isStray := back.roles[i].has(roleNote) && l.is(syntaxNote) || l.is(syntaxBreaking)
		if h := back.outline.at(i); h != nil && h.line == i && h.kind == SectionReleaseNote {
			isStray = overlaps(back.notes.list, extent{l.start, proseEnd})
		}
		if !isStray || i == 0 || l.end > proseEnd {
			continue
		}
		if start := strings.IndexFunc(back.liveText(l), unicode.IsLetter); start >= 0 {
			_, size := utf8.DecodeRuneInString(back.text[l.inner+start:])
			breaks = append(breaks, breakAt(l.inner+start+size))
		}
	}
	sortByStart(breaks)
	return breaks
}

// sameWords reports whether a and b differ only in case and punctuation.
func sameWords(a, b string) bool {
	wordsOfA, wordsOfB := strings.FieldsFunc(a, isPunctuation), strings.FieldsFunc(b, isPunctuation)
	return slices.EqualFunc(wordsOfA, wordsOfB, strings.EqualFold)
}

// difference names what the message, read back, says otherwise than the pull request, or is "".
func (s *squasher) difference(back *editor, fixes []Ref) string {
	same := func(a, b string) bool {
		words := func(s string) []string { return strings.Fields(strings.ReplaceAll(s, zeroWidthSpace, "")) }
		return slices.Equal(words(a), words(b))
	}
	switch {
	case !back.titled || back.lines[0].start > 0: // it opens a body, or is a merge header
		return "the title"
	case len(back.links.closes) != len(fixes) || len(back.notClosed(fixes)) > 0:
		return "what it closes"
	case len(back.commands.list) > 0:
		return "a command"
	case !same(back.notes.sum.Text, s.notes.sum.Text):
		return "the release note"
	case !same(breakingText(&back.changes), breakingText(&s.changes)):
		return "the breaking change"
	}
	return ""
}

func breakingText(c *changes) string {
	if c.title == nil {
		return ""
	}
	return c.title.BreakingText
}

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
