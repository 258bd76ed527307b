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

// badgesEnd finds a paragraph of badges and buttons that shows no words, like
// "[![CI](https://example.com/badge.svg)](URL)".
func badgesEnd(d *document, i int) int {
	l := &d.lines[i]
	if l.continues || !l.isOwnProse() || !opensLinkedImage(l.content().of(d.text)) {
		return i
	}
	end := toolParagraphEnd(d, i)
	paragraph := extent{l.inner, d.lines[end-1].end}
	text := paragraph.of(d.text)
	if showsWords(d, paragraph) || !containsAny(text, badgeMarks) || containsAny(text, uploadMarks) {
		return i
	}
	return end
}

// opensLinkedImage reports whether line starts as an image inside a link does.
func opensLinkedImage(line string) bool {
	return strings.HasPrefix(line, "[![") || strings.HasPrefix(line, "[<img") ||
		strings.HasPrefix(line, "<a ")
}

// toolDetails start the <summary> of each <details> that tools add.
var toolDetails = words(`Firewall rules blocked me, Dependabot commands and options,
	Mergify commands and options, Original prompt</summary>, Developer Certificate of Origin`)

// toolDetailsEnd finds a <details> that a tool adds, like Copilot's warning about firewall rules,
// with any "> [!WARNING]" above it.
func toolDetailsEnd(d *document, i int) int {
	end := i
	if l := &d.lines[i]; l.quoted && strings.HasPrefix(d.liveText(l), "[!") {
		end++
	}
	if end+1 >= len(d.lines) {
		return i
	}
	opener := &d.lines[end]
	if !hasPrefixFold(d.liveText(opener), "<details") || !toolDetails.opens(summaryOf(d, opener.inner)) {
		return i
	}
	depth := 0
	for end < len(d.lines) && !d.lines[end].isFlush(syntaxToolFooter) {
		depth += detailsOpened(d.liveText(&d.lines[end]))
		end++
		if depth <= 0 {
			break
		}
	}
	return end
}

// prAgentHeadings head the parts that PR-Agent writes.
var prAgentHeadings = words(`PR Type, Description, Changes walkthrough, Diagram Walkthrough,
	Changes diagram, File Walkthrough`)

// prAgentEnd finds the "### **User description**" that PR-Agent puts above the author's text, and
// its own parts below that, which open with "### **PR Type**" and have "___" between them.
func prAgentEnd(d *document, i int) int {
	title := d.labelOf(&d.lines[i]).title.of(d.live)
	if !strings.HasPrefix(title, "**") {
		return i
	}
	title = trimPunctuation(title)
	if equalFold(title, "User description") {
		return i + 1
	}
	if !equalFold(title, "PR Type") || i+2 >= len(d.lines) || d.liveText(&d.lines[i+2]) != "___" {
		return i
	}
	end := i + 1
	for ; mayJoin(d, end); end++ {
		l := &d.lines[end]
		opensPart := l.kind == lineHeading || l.kind == lineProse && isUnderRule(d, end)
		isAgents := d.firstByte(l) == '<' || l.quoted || prAgentHeadings.opens(bareWordsAt(d, end))
		if opensPart && !isAgents {
			break
		}
	}
	return end
}

// bareWordsAt returns line i without the marks and emoji around its words.
func bareWordsAt(d *document, i int) string { return trimPunctuation(d.liveText(&d.lines[i])) }

// renovateEnd finds Renovate's "### Configuration". Each of its paragraphs has an emoji and a bold
// label, and may have a list below it. The first is "📅 **Schedule**: ...".
func renovateEnd(d *document, i int) int {
	end := i + 1
	if renovateSetting(d, end) != "Schedule" || !hasSuffixFold(bareWordsAt(d, i), "configuration") {
		return i
	}
	for renovateSetting(d, end) != "" {
		end = listEnd(d, toolParagraphEnd(d, end))
	}
	return end
}

// renovateSetting returns the label of line i if there is such a line and it is like
// "🔕 **Ignore**: ...". Otherwise it returns "".
func renovateSetting(d *document, i int) string {
	if !mayJoin(d, i) {
		return ""
	}
	emoji, rest := cutField(d.liveText(&d.lines[i]))
	label, isBold := strings.CutPrefix(rest, "**")
	if !isBold || isASCII(emoji) && shortcodeEnd(emoji, 0) == 0 {
		return ""
	}
	return letter.prefix(label)
}

// conflictsEnd finds git's "Conflicts:" and the paths below it, each after a tab. Newer versions
// put a "#" before each line.
func conflictsEnd(d *document, i int) int {
	var indent string
	switch blank.trimRight(d.lines[i].whole().of(d.text)) {
	case "Conflicts:":
		indent = "\t"
	case "# Conflicts:":
		indent = "#\t"
	default:
		return i
	}
	end := i + 1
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
	start := l.inner
	from := start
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
