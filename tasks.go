package prmeta

import "strings"

// A Task is a check-list item, "- [ ] text" or "- [x] text".
type Task struct {
	// Text is the item's first paragraph on one line, without comments.
	Text string `json:"text,omitempty"`
	// Done reports that the box is ticked.
	Done bool `json:"done,omitempty"`
	// Span runs from the "[" to the end of that paragraph.
	Span Span `json:"span"`
}

const checkboxLen = len("[ ]")

func parseCheckbox(s string) (done, ok bool) {
	if len(s) < checkboxLen || s[0] != '[' || s[2] != ']' || len(s) > checkboxLen && !blank.at(s, checkboxLen) {
		return false, false
	}
	done = lower(s[1]) == 'x'
	return done, done || s[1] == ' '
}

// opensTask reports whether text starts with a list item that is a task.
func opensTask(text string) bool {
	marker := listMarker(text[:lineEnd(text, 0)])
	_, ok := parseCheckbox(text[blank.skip(text, len(marker)):])
	return marker != "" && ok
}

// A task is a Task at an extent.
type task struct {
	extent
	text string
	done bool
}

func readTasks(d *document, r roles) []task {
	list := d.buf.tasks[:0]
	for i := range d.lines {
		l := &d.lines[i]
		if l.initial != '[' || !l.item || l.quoted || !l.isLive() {
			continue
		}
		if done, ok := parseCheckbox(l.content().of(d.live)); ok {
			e := extent{l.inner, d.lines[d.paragraphEnd(r, i)-1].end}
			if g := endingAfter(d.generated, e.start); len(g) > 0 && g[0].start > e.start {
				e.end = min(e.end, g[0].start)
			}
			e = e.trim(d.text)
			list = append(list, task{e, unfold(d.withoutComments(extent{e.start + checkboxLen, e.end})), done})
		}
	}
	return list
}

// isPledge reports whether l is a task like "I have read the guide", which a template
// supplied.
func (d *document) isPledge(l *line) bool {
	text := l.content().of(d.live)
	if _, isTask := parseCheckbox(text); !isTask || !l.item {
		return false
	}
	text = text[blank.skip(text, checkboxLen):]
	return text[:letter.skip(text, 0)] == "I" || strings.HasPrefix(text, "My ")
}
