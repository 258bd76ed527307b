package prmeta

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// This file reads the list items that have a box.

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

// readTasks returns the tasks that are neither quoted nor struck out, and reports malformed
// boxes.
func readTasks(r *parseState, o outline) (list []task) {
	heading := "" // the last heading above the line searchedTo
	searchedTo := 0
	for i := range r.lines {
		l := &r.lines[i]
		if !l.item || l.quoted || !l.isLive() {
			continue
		}
		if !l.isTask() {
			checkBox(r, l)
			continue
		}
		e := taskExtent(r, i)
		words := extent{e.start + boxLen, e.end}
		if isStruck(&r.document, words, r.isTicked(l)) {
			continue
		}
		heading = cmp.Or(lastHeading(&r.document, o, searchedTo, i), heading)
		searchedTo = i
		list = append(list, task{e, unfold(r.withoutComments(words)), heading, r.isTicked(l)})
	}
	return list
}

// taskExtent returns the paragraph of the task on line i, up to any generated text.
func taskExtent(r *parseState, i int) extent {
	e := r.paragraph(i)
	if g := endingAfter(r.generated, e.start); len(g) > 0 && g[0].start >= e.start+boxLen {
		e.end = min(e.end, g[0].start)
	}
	return e.trim(r.text)
}

// isStruck reports whether the text of a task, at e, is struck out. Words may follow the struck
// text. In "[ ] ~~Docs~~ not needed" they are an excuse, and the task is gone. In "[x] ~~Docs~~
// Examples" they are a correction, and it stays.
func isStruck(d *document, e extent, done bool) bool {
	struck := endingAfter(d.quotes, e.start)
	if len(struck) == 0 || !e.holds(struck[0].start) {
		return false
	}
	after := d.live[min(struck[0].end, e.end):e.end]
	if d.live[struck[0].start] == '<' {
		_, after, _ = strings.Cut(after, ">")
	}
	before := strings.Trim(d.live[e.start:struck[0].start], " \t~*_")
	isCorrected := done && trimPunctuation(after) != ""
	return before == "" && !isCorrected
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
func checkBox(r *parseState, l *line) {
	if rest, found := cutAnyBox(r.liveText(l)); found && rest != "" {
		r.report(ProblemMalformedTask, extent{l.inner, l.end - len(rest)}.trim(r.live),
			"this box is shown as text and is no task; write `[ ]` or `[x]`")
	}
}

const boxLen = len("[ ]")

// tickMarks are what authors type into a box, to tick it or to strike it out. A forge takes only
// the first two for a tick.
const tickMarks = "xX✅✔✓☑√\ufe0f-~/"

// notApplicable is what authors type into a box that is not for them.
const notApplicable = "n/a"

// cutAnyBox cuts off the box that text starts with, which may be as careless as "[X ]" or "[✅]",
// or be answered with "[N/A]".
func cutAnyBox(text string) (rest string, found bool) {
	const longest = len("[ ✔\ufe0f ]")
	inside, _, closes := strings.Cut(text[:min(len(text), longest)], "]")
	mark, opens := strings.CutPrefix(inside, "[")
	if !opens || !closes {
		return text, false
	}
	mark = strings.TrimSuffix(strings.TrimSpace(mark), "\ufe0f") // which asks for an emoji's colour
	isMark := utf8.RuneCountInString(mark) <= 1 && strings.Contains(tickMarks, mark)
	rest = text[len(inside)+len("]"):]
	isBox := isMark || equalFold(mark, notApplicable)
	if !isBox || !endsMarker(rest, 0) {
		return text, false
	}
	return blank.trimLeft(rest), true
}

// hasBox reports whether s starts with a task's box.
func hasBox(s string) bool {
	if len(s) < boxLen || s[0] != '[' || s[2] != ']' {
		return false
	}
	return isAnyAt(" xX", s, 1) && endsMarker(s, boxLen)
}

// opensTask reports whether text starts with a list item that is a task.
func opensTask(text string) bool {
	marker := listMarker(firstLine(text))
	return marker != "" && hasBox(blank.trimLeft(text[len(marker):]))
}

// isTicked reports whether the box that l opens with is ticked.
func (d *document) isTicked(l *line) bool { return d.text[l.inner+len("[")] != ' ' }
