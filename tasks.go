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
	// Generated is as for a [Link].
	Generated bool `json:"generated,omitempty"`
	// Span runs from the "[" to the end of that paragraph.
	Span Span `json:"span"`
}

// A task is a Task at an extent.
type task struct {
	extent
	text, heading string
	done          bool
}

func readTasks(r *reading, o outline) (list []task) {
	heading, searched := "", 0
	for i := range r.lines {
		l := &r.lines[i]
		if !l.item || l.quoted || !l.isLive() {
			continue
		}
		if !l.isTask() {
			checkBox(r, l)
			continue
		}
		t := task{extent: taskExtent(r, i), done: r.isTicked(l)}
		if words := (extent{t.start + boxLen, t.end}); !isStruck(&r.document, words, t.done) {
			heading, searched = cmp.Or(lastHeading(&r.document, o, searched, i), heading), i
			t.text, t.heading = unfold(r.withoutComments(words)), heading
			list = append(list, t)
		}
	}
	return list
}

// taskExtent returns the paragraph of the task on line i, up to any generated text.
func taskExtent(r *reading, i int) extent {
	e := r.paragraph(i)
	if g := endingAfter(r.generated, e.start); len(g) > 0 && g[0].start >= e.start+boxLen {
		e.end = min(e.end, g[0].start)
	}
	return e.trim(r.text)
}

// isStruck reports whether a task's text at e is struck out. Words after that are an
// excuse if the box is empty, and a correction if it is ticked.
func isStruck(d *document, e extent, done bool) bool {
	struck := endingAfter(d.asides, e.start)
	if len(struck) == 0 || !e.holds(struck[0].start) {
		return false
	}
	after := d.live[min(struck[0].end, e.end):e.end]
	if d.live[struck[0].start] == '<' {
		_, after, _ = strings.Cut(after, ">")
	}
	return strings.Trim(d.live[e.start:struck[0].start], " \t~*_") == "" &&
		(!done || trimPunctuation(after) == "")
}

// lastHeading returns the title of the last heading or label on the lines from first up
// to end, or "".
func lastHeading(d *document, o outline, first, end int) string {
	for i := end - 1; i >= first; i-- {
		if h := o.at(i); h != nil {
			return clip(h.text(d))
		}
		if l := &d.lines[i]; d.standsAsHeading(l) {
			return clip(d.labelOf(l).text(d))
		}
	}
	return ""
}

// checkBox reports a list item whose text starts with "[]", "[x ]" or the like.
func checkBox(r *reading, l *line) {
	rest, opens := strings.CutPrefix(r.liveText(l), "[")
	rest, _ = cutPrefixFold(blank.trimLeft(rest), "x")
	rest, closes := strings.CutPrefix(blank.trimLeft(rest), "]")
	if hasText := blank.at(rest, 0) && !blank.all(rest); opens && closes && hasText {
		r.report(ProblemMalformedTask, extent{l.inner, l.end - len(rest)},
			`this box is shown as text and is no task; write "[ ]" or "[x]"`)
	}
}
