package prmeta

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// This file writes a Changelog as Markdown for a release page: its headings, and what stands in
// each item. The second part keeps an author's text inside its item.

// ChangesMarkdown returns the changes that users read, under the headings "Breaking changes",
// "Features", "Bug fixes", "Performance" and "Reverts". Others follow under "Other changes" if
// they outnumber Changes, as they do in a project with plain titles. It is "" if there is
// nothing to list.
//
// An item is "- **scope:** text (#N)", with the commit's short hash if it has no number, and
// below it the text of a breaking change. A title is plain text but for its code spans. No text
// can open HTML or a heading, leave its item or notify anyone: a mention is written as code, an
// image as a link, and a control character as U+FFFD.
func (c *Changelog) ChangesMarkdown() string {
	items := map[string][]string{} // by type
	for _, e := range c.Changes {
		if e.Breaking {
			items["!"] = append(items["!"], changeItem(&e))
		} else if releaseTypes.has(e.Type) {
			items[e.Type] = append(items[e.Type], changeItem(&e))
		}
	}
	page := headedList("Breaking changes", items["!"]) +
		headedList("Features", items["feat"]) +
		headedList("Bug fixes", items["fix"]) +
		headedList("Performance", items["perf"]) +
		headedList("Reverts", items["revert"])
	if len(c.Others) > len(c.Changes) {
		page += headedList("Other changes", convert(c.Others, changeItem))
	}
	return strings.TrimPrefix(page, "\n")
}

// NotesMarkdown returns the release notes. Those under "Action required" come first. Each other
// note stands under its type, or else the most important of its "kind/" labels, or else "Other
// changes". It is "" if there are no notes.
//
// An item is "- text (#N) [SIG node]", and a note that is a list gives one for each of its own.
// An author's emphasis, links, lists and code still work. Otherwise the text is made safe as by
// [Changelog.ChangesMarkdown].
func (c *Changelog) NotesMarkdown() string {
	var actions []string
	items := map[string][]string{} // by heading
	var labelKind, sigs string     // worked out once for a message, which may have many notes and labels
	for i, e := range c.Notes {
		if i == 0 || e.PR != c.Notes[i-1].PR {
			pr := cmp.Or(e.PR, new(PR))
			labelKind = mostImportantKind(pr.Labels)
			sigs = sigSuffix(pr.SIGs)
		}
		suffix := e.source() + sigs
		if e.Breaking {
			actions = append(actions, noteItems(withoutActionRequired(e.Text), suffix)...)
			continue
		}
		heading := kindHeading(cmp.Or(e.Type, labelKind, "other"))
		items[heading] = append(items[heading], noteItems(e.Text, suffix)...)
	}

	lists := []string{headedList("Action required", actions)}
	others := slices.Concat(items["Other"], items[""])
	delete(items, "Other")
	delete(items, "")
	for _, kind := range slices.SortedFunc(maps.Keys(items), compareKinds) {
		lists = append(lists, headedList(kind, items[kind]))
	}
	page := strings.Join(lists, "")
	if page == "" {
		page = headedList("Changes", others)
	} else {
		page += headedList("Other changes", others)
	}
	return strings.TrimPrefix(page, "\n")
}

// headedList returns a blank line, a heading and its items, or "" if there are no items.
func headedList(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n### " + heading + "\n\n" + strings.Join(items, "")
}

// source returns what leads a reader from an entry to its change: " (#7)", " (1a2b3c4)" or "".
func (e *Entry) source() string {
	switch {
	case e.Number != 0:
		return " (" + Ref{Number: e.Number, MergeRequest: e.MergeRequest}.String() + ")"
	case e.PR != nil && e.PR.Commit != "":
		return " (" + e.PR.Commit[:min(len(e.PR.Commit), usualHashLength)] + ")"
	}
	return ""
}

func changeItem(e *Entry) string {
	text := escapeTitle(e.Text)
	if e.Scope != "" {
		text = "**" + escapeTitle(e.Scope) + ":** " + text
	}
	if e.BreakingText != "" && e.BreakingText != e.Text {
		text += "\n\n" + e.BreakingText
	}
	return listItem(text, e.source())
}

// noteItems returns a note as one item, or as several if it is a list.
func noteItems(note, suffix string) (items []string) {
	lines := readMarks(note).lines
	opensItem := func(l line) bool { return l.item && !blank.at(note, l.start) }
	if len(lines) == 0 || !opensItem(lines[0]) {
		return []string{listItem(note, suffix)}
	}
	end := len(note)
	for _, l := range slices.Backward(lines) {
		if opensItem(l) {
			// With blanks for its marker, all the item's lines are indented alike.
			text := strings.Repeat(" ", l.inner-l.start) + note[l.inner:end]
			items = append(items, listItem(dedent(text), suffix))
			end = l.start
		}
	}
	slices.Reverse(items)
	return items
}

// actionLabel matches "ACTION REQUIRED:" or "[action required]" where it is no part of a
// sentence. Its group is what stands before it.
var actionLabel = lazyRegexp(`(?im)(^(?:[-*+] )?|[.!] )[*_\[(]*action[ -]required(?:[*_\]):.!]+| [-–—]|$) *`)

// withoutActionRequired drops that label from a note, since the heading says it.
func withoutActionRequired(note string) string {
	return cmp.Or(strings.TrimSpace(actionLabel().ReplaceAllString(note, "$1")), note)
}

// sigSuffix returns the likes of " [SIG node, apps]". It is clipped, since each item repeats it.
func sigSuffix(sigs []string) string {
	if len(sigs) == 0 {
		return ""
	}
	return " [SIG " + escapeTitle(clip(strings.Join(sigs, ", "))) + "]"
}

// kindOrder has the headings of Kubernetes' kinds, from the least important to the most.
var kindOrder = []string{
	"Flake", "Cleanup", "Regression", "Bug", "Failing test", "Documentation", "Design", "Feature",
	"API change", "Deprecation",
}

// compareKinds puts the most important heading first, and those that kindOrder lacks last, by
// the alphabet.
func compareKinds(a, b string) int {
	return cmp.Or(slices.Index(kindOrder, b)-slices.Index(kindOrder, a), strings.Compare(a, b))
}

// mostImportantKind returns the heading for the foremost "kind/" label, or "".
func mostImportantKind(labels []string) (best string) {
	for _, label := range labels {
		kind, isKind := strings.CutPrefix(label, "kind/")
		if heading := kindHeading(kind); isKind && (best == "" || compareKinds(heading, best) < 0) {
			best = heading
		}
	}
	return best
}

// acronyms are those in the kinds that Kubernetes and CockroachDB use.
var acronyms = words("api, cli, sql")

// kindHeading returns "API change" for "api-change". It keeps only letters and digits, so the
// heading has no markup.
func kindHeading(kind string) string {
	parts := strings.FieldsFunc(clip(kind), isPunctuation)
	for i, word := range parts {
		if acronyms.has(word) {
			parts[i] = strings.ToUpper(word)
		} else if i == 0 {
			letters := []rune(word)
			letters[0] = unicode.ToUpper(letters[0])
			parts[i] = string(letters)
		}
	}
	return strings.Join(parts, " ")
}

// This part writes a stranger's text as one item of a Markdown list. It escapes the few things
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
	scanner.hideCodeSpans(extent{0, len(title)})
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
	return m.splice(m.written, edits)
}

// autolink matches "<https://example.com>", unless it has something that might open other markup.
var autolink = lazyRegexp("^<https?://[^\\s<>`\\[\\]|]*>")

// inlineEscapes returns the edits for the single characters of the line e that are outside code.
func (m markedText) inlineEscapes(e extent) (edits []edit) {
	for i := e.start; i < e.end; i++ {
		at := extent{i, i + 1}
		rest := m.written[i:e.end]
		if h := overlapping(m.hidden, at); len(h) > 0 && h[0].kind == hiddenCode {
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
