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

func (s *state) readTasks() {
	for first, last := range s.paragraphs() {
		l := &s.lines[first]
		if l.lead != '[' || !l.item || l.quoted {
			continue
		}
		if done, ok := parseCheckbox(l.content().of(s.live)); ok {
			e := extent{l.text, s.lines[last].end}.trim(s.text)
			text := unfold(s.withoutComments(extent{e.start + checkboxLen, e.end}))
			s.pr.Tasks = push(s.pr.Tasks, Task{Text: text, Done: done, Span: e.span()})
		}
	}
}

// unclaimOpenTasks takes a line like "- [ ] Close issue #1" for work still to
// do. One that the forge will act on stays a fix, since authors forget to tick.
func (s *state) unclaimOpenTasks() {
	tasks := s.pr.Tasks
	for i := range s.refs {
		r := &s.refs[i]
		for len(tasks) > 0 && tasks[0].Span.End <= r.start {
			tasks = tasks[1:]
		}
		inOpenTask := len(tasks) > 0 && !tasks[0].Done && tasks[0].Span.Start <= r.start
		if inOpenTask && r.relation == RelFixes && !r.closes && !r.listed {
			r.relation = RelRelated
		}
	}
}
