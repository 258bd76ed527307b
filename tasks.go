package prmeta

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
			e := extent{l.inner, d.lines[d.paragraphEnd(r, i)-1].end}.trim(d.text)
			list = append(list, task{e, unfold(d.withoutComments(extent{e.start + checkboxLen, e.end})), done})
		}
	}
	return list
}
