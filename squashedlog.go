package prmeta

import "strings"

// This file reads the log that "git merge --squash" puts into a message. Git indents each
// commit's message, which to Markdown would make it code.

// opensSquashedLog reports whether the line e is the first "commit HASH" of such a log.
func (b *lineBuilder) opensSquashedLog(e extent) bool {
	if b.mode == modePR || len(b.lines) == 0 || !strings.HasPrefix(e.of(b.text), "commit ") {
		return false
	}
	above := strings.TrimSpace(b.last().whole().of(b.text))
	return above == squashedLogHeader && squashedLogLines.matches(e.of(b.text))
}

// readSquashedLog adds the log that starts at pos, and returns its end. Git's own lines are an
// envelope's, and the messages are plain paragraphs and items.
func readSquashedLog(b *lineBuilder, pos int) (end int) {
	if header := b.last(); len(b.lines) > 1 || b.belowEnvelope { // or else it is the title
		header.envelope, header.inner = true, header.end
	}
	for e := nextLine(b.text, pos); !e.empty(); e = nextLine(b.text, max(e.end, b.hiddenUntil)) {
		start := lineStart(b.text, e.start)
		switch {
		case strings.HasPrefix(b.text[start:], gitIndent):
			b.addSquashed(e)
		case start == e.start && squashedLogLines.matches(e.of(b.text)):
			b.add(extent{e.end, e.end}, kindProse).envelope = true
		default:
			return start
		}
	}
	return len(b.text)
}

// addSquashed appends the line e of a squashed commit's message.
func (b *lineBuilder) addSquashed(e extent) {
	marker, first := listMarker(e.of(b.text)), len(b.lines)
	if e.start = blank.skip(b.text, e.start+len(marker)); !e.empty() {
		b.addText(e, kindProse, marker == "" && b.last().squashed)
	}
	if first < len(b.lines) && b.lines[first].kind == kindProse {
		b.lines[first].squashed = true
	}
}
