package prmeta

import "strings"

// This file reads the log that "git merge --squash" puts in a message, which is no Markdown.

// squashedLogHeader is the line that "git merge --squash" writes above its log.
const squashedLogHeader = "Squashed commit of the following:"

// squashedLogLines are git's own lines in that log, between the indented messages.
var squashedLogLines = newPatterns(
	"commit {_hash}",
	"commit {_hash} ({_names...})",
	"Merge: {_hash} {_hash}",
	"Author: {_name...} <{_address}>",
	"Date: {_date...}",
	"... and {_count} more commits", // Bitbucket adds this
)

// opensSquashedLog reports whether the line e is the first "commit HASH" below squashedLogHeader.
func (b *lineBuilder) opensSquashedLog(e extent) bool {
	if b.mode == modePR || len(b.lines) == 0 || !strings.HasPrefix(e.of(b.text), "commit ") {
		return false
	}
	above := strings.TrimSpace(b.last().whole().of(b.text))
	return above == squashedLogHeader && squashedLogLines.matches(e.of(b.text))
}

// readSquashedLog adds the log of "git merge --squash" that starts at pos, and returns its end.
// Git's own lines are marked as a merge tool's. The messages, which Markdown would take for
// indented code, become paragraphs and items.
func readSquashedLog(b *lineBuilder, pos int) (end int) {
	if len(b.lines) > 1 || b.belowMergeHeader { // otherwise the header is the title
		header := b.last()
		header.byMergeTool = true
		header.inner = header.end
	}
	for e := nextLine(b.text, pos); !e.empty(); e = nextLine(b.text, max(e.end, b.takenUntil)) {
		start := lineStart(b.text, e.start)
		switch {
		case strings.HasPrefix(b.text[start:], gitIndent):
			b.addSquashed(e)
		case start == pos, // this line opened the log, and may be slightly indented
			start == e.start && squashedLogLines.matches(e.of(b.text)):
			l := b.add(extent{e.end, e.end}, lineProse)
			l.byMergeTool = true
		default:
			return start
		}
	}
	return len(b.text)
}

// addSquashed appends the line e of a squashed commit's message.
func (b *lineBuilder) addSquashed(e extent) {
	marker := listMarker(e.of(b.text))
	e.start = blank.skip(b.text, e.start+len(marker))
	if e.empty() {
		return
	}
	i := len(b.lines)
	b.addText(e, lineProse, marker == "" && b.last().squashed)
	if i < len(b.lines) && b.lines[i].kind == lineProse {
		b.lines[i].squashed = true
	}
}
