package prmeta

import (
	"slices"
	"strings"
)

// This file finds the text that tools add without markers: by its first words where those are
// known, and otherwise by its shape.

// findSignatures returns what tools have added without markers, outside the marked text.
func findSignatures(d *document, marked []extent) (found []extent) {
	byMergify := strings.Contains(d.text, "Mergify")
	for i := 0; i < len(d.lines); i++ {
		l := &d.lines[i]
		if d.isTitle(i) || !l.isLive() || covers(marked, l.inner) {
			continue
		}
		if byMergify {
			found = appendBackportSentence(found, d, l)
		}
		end := i
		for _, find := range signatureFinders(d, l) {
			end = max(end, find(d, i))
		}
		if end > i {
			found, i = append(found, extent{l.start, d.lines[end-1].end}), end-1
		}
	}
	return found
}

// A signatureFinder returns the line after the text that a tool has added from line i on, or
// else i.
type signatureFinder func(d *document, i int) (end int)

var (
	findersForHeading   = []signatureFinder{signatureEnd, runLinkEnd, conflictsEnd, prAgentEnd, renovateEnd}
	findersForItem      = []signatureFinder{signatureEnd, runLinkEnd}
	findersForParagraph = []signatureFinder{
		signatureEnd, runLinkEnd, conflictsEnd,
		noticeEnd, badgesEnd, toolDetailsEnd, creditListEnd, copybaraLineEnd,
	}
)

func signatureFinders(d *document, l *line) []signatureFinder {
	switch {
	case l.is(formCommand), d.standsAsHeading(l) && d.labelOf(l).rank == rankAlways:
		return nil
	case l.kind == kindHeading:
		return findersForHeading
	case l.item:
		return findersForItem
	}
	return findersForParagraph
}

// signatureEnd finds the text that one of signatures opens, like "🤖 Generated with [Tool]".
func signatureEnd(d *document, i int) int {
	l := &d.lines[i]
	from := signatureStart(d, l)
	if from < 0 {
		return i
	}
	reach, length := signatures.prefix(d.text[from:])
	if length == 0 || reach == toSectionEnd && l.kind != kindHeading {
		return i
	}
	end := reachEnd(d, i, reach)
	if reach == toSectionEnd {
		d.summaries = append(d.summaries, extent{l.start, d.lines[end-1].end})
	}
	return end
}

// signatureStart returns where a signature would start on l, after any emoji, emphasis or
// heading's marks, or -1 if none can.
func signatureStart(d *document, l *line) int {
	const longestMarks = 40
	text := l.content().of(d.text)
	switch {
	case l.isTask(): // Renovate's box
		return space.skip(d.live, l.inner+boxLen)
	case l.item, isAnyAt("`/<", text, 0):
		return -1
	case letter.at(text, 0) && l.continues && !isCapitalised(text): // a wrapped sentence
		return -1
	case letter.at(text, 0):
		return l.inner
	}
	marks := shortcodeEnd(text, 0)
	from := letter.find(text[:min(len(text), marks+longestMarks)], marks)
	if from == len(text) || trimPunctuation(text[marks:from]) != "" {
		return -1
	}
	return l.inner + from
}

// reachEnd returns the line after those that a signature on line i takes in.
func reachEnd(d *document, i int, reach signatureReach) int {
	end := i + 1
	for ; end < len(d.lines); end++ {
		switch l := &d.lines[end]; {
		case l.isFlush(formToolFooter), l.inRegion:
			return end
		case reach == toSectionEnd && isUnderHeading(d, l, &d.lines[i]):
		case reach == toListEnd && (l.item || l.continues):
		case reach == toParagraphEnd && l.continues:
		case reach == toQuoteEnd && continuesQuotation(d, end):
		case reach == toLineEnd && l.continues && d.lines[i].item:
		case end == i+1 && d.adjacent(end) && breaksOffInLink(d.liveText(&d.lines[i])):
		default:
			return end
		}
	}
	return end
}

// continuesQuotation reports whether line i is more of a paragraph, a quote, or a label for one.
func continuesQuotation(d *document, i int) bool {
	l := &d.lines[i]
	isLabel := i+1 < len(d.lines) && d.lines[i+1].quoted && d.lastByte(l) == ':'
	return l.continues || l.quoted || isLabel
}

// breaksOffInLink reports whether line was wrapped inside a link's text.
func breaksOffInLink(line string) bool {
	return strings.LastIndexByte(line, '[') > strings.LastIndexByte(line, ']')
}

func isUnderHeading(d *document, l, heading *line) bool {
	return l.kind != kindHeading || d.labelOf(l).style > d.labelOf(heading).style
}

// isLast reports whether only rules, footers and marked regions stand from line i on. It looks
// no further than the first that is not a rule.
func isLast(d *document, i int) bool {
	if i < len(d.lines) && d.lines[i].kind == kindRule {
		i++
	}
	return i == len(d.lines) || d.lines[i].isFlush(formToolFooter) || d.lines[i].inRegion
}

func isUnderRule(d *document, i int) bool { return i > 0 && d.lines[i-1].kind == kindRule }

// noticeEnd finds a last paragraph, set off by a rule or in small print, that grants a licence
// or names the tool that wrote the text: "This PR was created by [Tool](URL)". The author's
// remark about generated files is none.
func noticeEnd(d *document, i int) int {
	const longest = 500
	l := &d.lines[i]
	isSetOff := isUnderRule(d, i) || isAnyAt("<*_", d.text, l.inner) || d.firstByte(l) > 0x7f
	if !isSetOff || l.continues {
		return i
	}
	end := reachEnd(d, i, toParagraphEnd)
	text := d.text[l.inner:d.lines[end-1].end]
	if len(text) > longest || !isLast(d, end) {
		return i
	}
	grantsLicence := isUnderRule(d, i) && licenceWords.occursIn(text) && grantWords.occursIn(text)
	if grantsLicence || namesItsTool(text) {
		return end
	}
	return i
}

// namesItsTool reports whether text is like "<sub>Generated by [Tool](URL)</sub>".
func namesItsTool(text string) bool {
	if t, ok := parseTag(text, 0); ok && text[0] == '<' {
		text = text[t.end:]
	}
	text = skipPunctuation(text)
	isSigned := strings.Contains(text, "](") || strings.Contains(text, "<a ") ||
		hasPrefixFold(text, "automatically created by")
	return isSigned && textWords.opens(text) && generatedWords.occursIn(text)
}

// runLinkEnd finds a coding agent's link to its run and the name of who asked for it: as a
// bare URL, as "Link to Devin run: URL" and "Requested by: Ann", or under such headings.
func runLinkEnd(d *document, i int) int {
	l := &d.lines[i]
	text := skipPunctuation(l.content().of(d.text))
	_, labelEnd := runLabels.prefix(text)
	switch {
	case l.quoted:
	case labelEnd == 0:
		if isRunLink(text, isUnderRule(d, i) && isLast(d, i+1)) {
			return i + 1
		}
	case !isNearRunLink(d, i):
	case skipPunctuation(text[labelEnd:]) == "" && i+1 < len(d.lines) && d.lines[i+1].isOwnProse():
		return i + 2
	default:
		return i + 1
	}
	return i
}

// isRunLink reports whether line is the address of an agent's run, after a short label at
// most. Where it is set off as a tool's are, the agent need not be known.
func isRunLink(line string, setOff bool) bool {
	const longestLabel, shortestID = 40, 16
	colon := strings.Index(line[:min(len(line), longestLabel)], "://")
	if colon < 0 {
		return false
	}
	if !setOff && !runPages.opens(strings.TrimPrefix(line[colon+len("://"):], "www.")) {
		return false
	}
	url := scanURL(line, colon)
	label, page := line[:url.start], strings.TrimPrefix(line[colon+len("://"):url.end], "www.")
	if isSentence(label) || skipPunctuation(line[url.end:]) != "" {
		return false
	}
	lastPart := strings.LastIndexByte(page, '/') + 1
	endsInID := len(page)-lastPart >= shortestID && runSegments.ends(page[:lastPart])
	return runPages.opens(page) || endsInID
}

// isNearRunLink reports whether one of the few lines around line i links to a known agent's run.
func isNearRunLink(d *document, i int) bool {
	const near, longest = 6, 300
	for _, l := range d.lines[max(0, i-near):min(len(d.lines), i+near+1)] {
		if l.isLive() && runPages.occursIn(d.text[l.inner:min(l.end, l.inner+longest)]) {
			return true
		}
	}
	return false
}

// badgesEnd finds a paragraph of badges and buttons that shows no words.
func badgesEnd(d *document, i int) int {
	l := &d.lines[i]
	text := l.content().of(d.text)
	opensImage := strings.HasPrefix(text, "[![") || strings.HasPrefix(text, "[<img") ||
		strings.HasPrefix(text, "<a ")
	if !opensImage || l.continues || !l.isOwnProse() {
		return i
	}
	end := reachEnd(d, i, toParagraphEnd)
	p := extent{l.inner, d.lines[end-1].end}
	isInText := func(mark string) bool { return strings.Contains(p.of(d.text), mark) }
	if showsWords(p.of(d.live)) || !slices.ContainsFunc(badgeMarks, isInText) {
		return i
	}
	return end
}

// showsWords reports whether live text has a letter or digit outside its tags and entities.
func showsWords(live string) bool {
	inMarkup := false
	for _, r := range live {
		switch {
		case r == '<' || r == '&':
			inMarkup = true
		case r == '>' || r == ';':
			inMarkup = false
		case !inMarkup && !isPunctuation(r):
			return true
		}
	}
	return false
}

// toolDetailsEnd finds a <details> that a tool adds, like Copilot's warning about firewall rules,
// and the alert around it.
func toolDetailsEnd(d *document, i int) int {
	open := i
	if d.lines[i].quoted && strings.HasPrefix(d.liveText(&d.lines[i]), "[!") {
		open++
	}
	if open+1 >= len(d.lines) || !hasPrefixFold(d.liveText(&d.lines[open]), "<details") {
		return i
	}
	_, summary, _ := strings.Cut(d.live[d.lines[open].inner:d.lines[open+1].end], "<summary>")
	if !toolDetails.opens(summary) {
		return i
	}
	end := open
	for depth := 0; end == open || depth > 0 && end < len(d.lines); end++ {
		if d.lines[end].isFlush(formToolFooter) {
			break
		}
		depth += detailsOpened(d.liveText(&d.lines[end]))
	}
	return end
}

// prAgentEnd finds the "### **User description**" that PR-Agent puts above the author's text, and
// its own parts below that, which open with "### **PR Type**" and have "___" between them.
func prAgentEnd(d *document, i int) int {
	switch title := boldHeading(d, i); {
	case agentIntro.has(title):
		return i + 1
	case !agentOpener.has(title) || i+2 >= len(d.lines) || d.lines[i+2].kind != kindRule:
		return i
	}
	end := i + 1
	for ; end < len(d.lines); end++ {
		l := &d.lines[end]
		opensPart := l.kind == kindHeading || l.kind == kindProse && isUnderRule(d, end)
		isAgents := d.firstByte(l) == '<' || l.quoted || agentHeadings.opens(headingWordsAt(d, end))
		if isAuthors := opensPart && !isAgents; isAuthors || l.inRegion || l.isFlush(formToolFooter) {
			break
		}
	}
	return end
}

// boldHeading returns the words of the heading on line i if they are in bold, or "".
func boldHeading(d *document, i int) string {
	if !strings.HasPrefix(d.labelOf(&d.lines[i]).title.of(d.live), "**") {
		return ""
	}
	return headingWordsAt(d, i)
}

func headingWordsAt(d *document, i int) string { return trimPunctuation(d.liveText(&d.lines[i])) }

// renovateEnd finds Renovate's "### Configuration", whose paragraphs are like "📅 **Schedule**: ...".
func renovateEnd(d *document, i int) int {
	if i+1 == len(d.lines) || !strings.HasPrefix(d.liveText(&d.lines[i+1]), "📅 **Schedule**") {
		return i
	}
	end := i + 1
	for end < len(d.lines) && (d.lines[end].continues || d.firstByte(&d.lines[end]) > 0x7f) {
		end++
	}
	return end
}

// creditListEnd finds a merge bot's "Approvers:" above items like "- Ann (https://github.com/ann)".
func creditListEnd(d *document, i int) int {
	if i+1 == len(d.lines) || !d.lines[i+1].item || !creditLists.has(d.liveText(&d.lines[i])) {
		return i
	}
	if !strings.ContainsAny(d.liveText(&d.lines[i+1]), "@/") {
		return i
	}
	return reachEnd(d, i, toListEnd)
}

// conflictsEnd finds git's "Conflicts:" and the paths below it, each after a tab. Newer versions
// put a "#" before each line.
func conflictsEnd(d *document, i int) int {
	mark, found := strings.CutSuffix(blank.trimRight(d.lines[i].whole().of(d.text)), "Conflicts:")
	if !found || mark != "" && mark != "# " {
		return i
	}
	end, indent := i+1, strings.TrimSpace(mark)+"\t"
	for end < len(d.lines) && strings.HasPrefix(d.lines[end].whole().of(d.text), indent) {
		end++
	}
	if end == i+1 {
		return i
	}
	return end
}

// copybaraLineEnd finds the "--" and the "1a2b3c4 by Ann <address>:" that Copybara writes above
// a commit that it has imported.
func copybaraLineEnd(d *document, i int) int {
	line := d.lines[i].content().of(d.text)
	if line == "--" || leadingHash(line) != "" && copybaraCommit.matches(line) {
		return i + 1
	}
	return i
}

// appendBackportSentence appends Mergify's sentence on l, which it glues to the old body.
func appendBackportSentence(list []extent, d *document, l *line) []extent {
	const rule, longest = "<hr>", 200
	start, from := l.inner, l.inner
	if i := strings.Index(d.liveText(l), rule); i >= 0 {
		start += i
		from = space.skip(d.live, start+len(rule))
	}
	if mergifyBackport.opens(d.live[from:]) {
		if end := strings.Index(d.text[from:min(from+longest, len(d.text))], ")."); end >= 0 {
			list = append(list, extent{start, from + end + len(").")})
		}
	}
	return list
}
