package prmeta

import (
	"cmp"
	"strings"
)

// A Task is a check-list item, "- [ ] text" or "- [x] text".
type Task struct {
	// Text is the item's first paragraph on one line, without comments.
	Text string `json:"text,omitempty"`
	// Done reports that the box is ticked.
	Done bool `json:"done,omitempty"`
	// Heading is the nearest heading or label above, of any depth, cut at 200 bytes.
	Heading string `json:"heading,omitempty"`
	// Span runs from the "[" to the end of that paragraph.
	Span Span `json:"span"`
}

const checkboxLen = len("[ ]")

func parseCheckbox(s string) (done, ok bool) {
	if len(s) < checkboxLen || s[0] != '[' || s[2] != ']' ||
		len(s) > checkboxLen && !blank.at(s, checkboxLen) {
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
	text, heading string
	done          bool
}

// tasks are the check-list items of a message.
type tasks struct {
	list     []task
	problems problems
}

func readTasks(d *document, r roles, o outline) tasks {
	ts := tasks{list: d.buf.tasks[:0]}
	heading, searched := "", 0
	for i := range d.lines {
		l := &d.lines[i]
		if l.initial != '[' || !l.item || l.quoted || !l.isLive() {
			continue
		}
		text := l.content().of(d.live)
		done, ok := parseCheckbox(text)
		if !ok {
			ts.checkBox(text, l.inner)
			continue
		}
		if e := d.taskExtent(r, i); !d.isStruck(extent{e.start + checkboxLen, e.end}, done) {
			heading, searched = cmp.Or(d.lastHeading(o, searched, i), heading), i
			text = unfold(d.withoutComments(extent{e.start + checkboxLen, e.end}))
			ts.list = append(ts.list, task{e, text, heading, done})
		}
	}
	return ts
}

// taskExtent returns the paragraph of the task on line i, up to any generated text.
func (d *document) taskExtent(r roles, i int) extent {
	e := extent{d.lines[i].inner, d.lines[d.paragraphEnd(r, i)-1].end}
	if g := endingAfter(d.generated, e.start); len(g) > 0 && g[0].start >= e.start+checkboxLen {
		e.end = min(e.end, g[0].start)
	}
	return e.trim(d.text)
}

// isStruck reports whether a task's text at e is struck out. Words after that are an
// excuse if the box is empty, and a correction if it is ticked.
func (d *document) isStruck(e extent, done bool) bool {
	struck := endingAfter(d.asides, e.start)
	if len(struck) == 0 || struck[0].start < e.start || struck[0].start >= e.end {
		return false
	}
	after := d.live[min(struck[0].end, e.end):e.end]
	if d.live[struck[0].start] == '<' {
		_, after, _ = strings.Cut(after, ">")
	}
	return strings.Trim(d.live[e.start:struck[0].start], " \t~*_") == "" &&
		(!done || strings.TrimFunc(after, isPunctuation) == "")
}

// lastHeading returns the title of the last heading or label on the lines from first up
// to end, or "".
func (d *document) lastHeading(o outline, first, end int) string {
	for i := end - 1; i >= first; i-- {
		l := &d.lines[i]
		if h := o.at(i); h != nil {
			return clip(d.headingText(h.title))
		}
		if l.kind == kindHeading && !l.quoted {
			return clip(d.headingText(new(config).parseHashHeading(d, l.content()).title))
		}
		if h, ok := new(config).parseLabel(d.live, l.content()); ok && l.isOwnProse() && !l.continues &&
			blank.all(d.live[h.body:l.end]) {
			return clip(d.headingText(h.title))
		}
	}
	return ""
}

// checkBox reports a list item at pos whose text starts with "[]", "[x ]" or the like.
func (ts *tasks) checkBox(text string, pos int) {
	end := blank.skip(text, 1)
	if lower(byteAt(text, end)) == 'x' {
		end = blank.skip(text, end+1)
	}
	if byteAt(text, end) == ']' && blank.at(text, end+1) && !blank.all(text[end+1:]) {
		ts.problems.report(ProblemMalformedTask, extent{pos, pos + end + 1},
			`this box is shown as text and is no task; write "[ ]" or "[x]"`)
	}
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
