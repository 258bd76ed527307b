package prmeta

import "strings"

// This file finds the blocks that are told by their shape, such as a row of badges or Renovate's
// settings. Each function whose name ends in "End" is a signatureFinder.

var (
	// badgeMarks are found in the addresses of badges and buttons.
	badgeMarks = []string{"shields.io/", "badge", "button", "open-in-", "/banner.svg"}
	// uploadMarks are found in the addresses of the pictures that an author has uploaded, which may
	// well show a button.
	uploadMarks = []string{"/user-attachments/", "/user-images.", "/uploads/", "/attachments/"}
)

// badgesEnd finds a paragraph of badges and buttons that shows no words.
func badgesEnd(d *document, i int) int {
	l := &d.lines[i]
	text := l.content().of(d.text)
	opensLinkedImage := strings.HasPrefix(text, "[![") || strings.HasPrefix(text, "[<img") ||
		strings.HasPrefix(text, "<a ")
	if !opensLinkedImage || l.continues || !l.isOwnProse() {
		return i
	}
	end := toolParagraphEnd(d, i)
	p := extent{l.inner, d.lines[end-1].end}
	if text = p.of(d.text); showsWords(d, p) || !containsAny(text, badgeMarks) ||
		containsAny(text, uploadMarks) {
		return i
	}
	return end
}

// toolDetails start the <summary> of each <details> that tools add.
var toolDetails = words(`Firewall rules blocked me, Dependabot commands and options,
	Mergify commands and options, Original prompt</summary>, Developer Certificate of Origin`)

// toolDetailsEnd finds a <details> that a tool adds, like Copilot's warning about firewall rules,
// with any "> [!WARNING]" above it.
func toolDetailsEnd(d *document, i int) int {
	open := i
	if d.lines[i].quoted && strings.HasPrefix(d.liveText(&d.lines[i]), "[!") {
		open++
	}
	if open+1 >= len(d.lines) || !hasPrefixFold(d.liveText(&d.lines[open]), "<details") ||
		!toolDetails.opens(summaryOf(d, d.lines[open].inner)) {
		return i
	}
	end := open
	for depth := 0; end == open || depth > 0 && end < len(d.lines); end++ {
		if d.lines[end].isFlush(syntaxToolFooter) {
			break
		}
		depth += detailsOpened(d.liveText(&d.lines[end]))
	}
	return end
}

// These are the headings of PR-Agent, which writes them in bold.
var (
	agentIntro    = words("User description")
	agentOpener   = words("PR Type")
	agentHeadings = words(`PR Type, Description, Changes walkthrough, Diagram Walkthrough,
		Changes diagram, File Walkthrough`)
)

// prAgentEnd finds the "### **User description**" that PR-Agent puts above the author's text, and
// its own parts below that, which open with "### **PR Type**" and have "___" between them.
func prAgentEnd(d *document, i int) int {
	switch title := boldHeading(d, i); {
	case agentIntro.has(title):
		return i + 1
	case !agentOpener.has(title) || i+2 >= len(d.lines) || d.liveText(&d.lines[i+2]) != "___":
		return i
	}
	end := i + 1
	for ; mayJoin(d, end); end++ {
		l := &d.lines[end]
		opensPart := l.kind == lineHeading || l.kind == lineProse && isUnderRule(d, end)
		isAgents := d.firstByte(l) == '<' || l.quoted || agentHeadings.opens(headingWordsAt(d, end))
		if opensPart && !isAgents {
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

// headingWordsAt returns line i without the marks and emoji around its words.
func headingWordsAt(d *document, i int) string { return trimPunctuation(d.liveText(&d.lines[i])) }

// renovateEnd finds Renovate's "### Configuration". Each of its paragraphs has an emoji and a bold
// label, and may have a list below it. The first is "📅 **Schedule**: ...".
func renovateEnd(d *document, i int) int {
	if i+1 == len(d.lines) || renovateSetting(d, i+1) != "Schedule" ||
		!hasSuffixFold(headingWordsAt(d, i), "configuration") {
		return i
	}
	end := i + 1
	for mayJoin(d, end) && renovateSetting(d, end) != "" {
		end = listEnd(d, toolParagraphEnd(d, end))
	}
	return end
}

// renovateSetting returns the label of line i if that is like "🔕 **Ignore**: ...", or else "".
func renovateSetting(d *document, i int) string {
	emoji, rest := cutField(d.liveText(&d.lines[i]))
	if byteAt(emoji, 0) <= 0x7f && shortcodeEnd(emoji, 0) == 0 || !strings.HasPrefix(rest, "**") {
		return ""
	}
	return letter.prefix(rest[len("**"):])
}

// creditLists head the lists of people that merge bots add.
var creditLists = words("Authors:, Approvers:")

// creditListEnd finds a merge bot's "Approvers:" above items like "- Ann (https://github.com/ann)".
func creditListEnd(d *document, i int) int {
	l := &d.lines[i]
	if l.continues || i+1 == len(d.lines) || !d.lines[i+1].item || !creditLists.has(d.liveText(l)) {
		return i
	}
	end := listEnd(d, i+1)
	for j := i + 1; j < end; j++ {
		if !lastWordIsAddress(d.lines[j].content().of(d.text)) {
			return i
		}
	}
	return end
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

var (
	mergifyBackport = words("This is an automatic backport of pull request")
	copybaraCommit  = newPatterns("{_hash} by {_name...} <{_address}>:")
)

// copybaraLineEnd finds the "--" and the "1a2b3c4 by Ann <address>:" that Copybara writes above
// a commit that it has imported.
func copybaraLineEnd(d *document, i int) int {
	line := d.lines[i].content().of(d.text)
	if line == "--" || leadingHash(line) != "" && copybaraCommit.matches(line) {
		return i + 1
	}
	return i
}

// appendBackportSentence appends the place of "This is an automatic backport of pull request #1
// done by [Mergify](URL).", if it is on l. Mergify glues it to the last line of the old body with
// an "<hr>", so it may be only a part of l.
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
