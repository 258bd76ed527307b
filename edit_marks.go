package prmeta

import (
	"errors"
	"strings"
)

// This file has the edits that add no text: SetTasks and StripComments.

// SetTasks returns body with the box of each task ticked or not, as done says. It calls done
// once for each of [PR.Tasks], in order, and changes only the boxes that differ.
//
// Unlike the other edits it writes in regions too, so that a bot which has rewritten its list
// with [SetRegion] can put people's ticks back. It fails only for a nil done or a body over
// [MaxSize].
func SetTasks(body string, done func(Task) bool) (string, error) {
	if done == nil {
		return "", errors.New("prmeta: cannot set the tasks with a nil function")
	}
	ed, err := newEditor(body, "set the tasks", settings{})
	if err != nil {
		return "", err
	}
	var edits []edit
	for i, t := range ed.result().Tasks {
		mark := extent{ed.tasks[i].start + len("["), ed.tasks[i].start + len("[x")}
		if tick := done(t); tick && !t.Done {
			edits = append(edits, edit{mark, "x"})
		} else if !tick && t.Done {
			edits = append(edits, edit{mark, " "})
		}
	}
	// A tick changes what its own task says and nothing else, so there is nothing to refuse.
	return ed.splice(body, edits), nil
}

// StripComments returns body without its HTML comments and the link definitions that
// serve as comments, such as "[//]: # (hint)". One that has a line to itself takes the
// line with it.
//
// The comments that mark a region with text in it stay, since that text would otherwise
// become the author's. A comment that is never closed is an error. See the package's
// overview for what every edit promises.
func StripComments(body string) (string, error) {
	ed, err := newEditor(body, "strip the comments", settings{})
	if err != nil {
		return "", err
	}
	if err := ed.checkCommentsClosed(len(ed.text)); err != nil {
		return "", err
	}
	done := func(after *editor) bool { return len(after.strippable()) == 0 }
	if done(ed) {
		return body, nil
	}
	return ed.apply(done, planOf(convert(ed.strippable(), ed.planStrip)...))
}

// strippable returns the comments that can go without changing what the body says. Those that
// have only blanks or one line end between them are joined.
func (ed *editor) strippable() (list []extent) {
	for _, c := range ed.comments {
		if overlaps(ed.definitions, c) || ed.isInFilledRegion(c) || ed.marksText(c) {
			continue
		}
		if n := len(list); n > 0 && isSmallGap(ed.text[list[n-1].end:c.start]) {
			list[n-1].end = c.end
		} else {
			list = append(list, c)
		}
	}
	return list
}

// isSmallGap reports whether gap is only blanks, with at most one line end.
func isSmallGap(gap string) bool { return space.all(gap) && strings.Count(gap, "\n") <= 1 }

// isInFilledRegion reports whether the comment at e is in, or a marker of, a region that
// holds more than its two markers.
func (ed *editor) isInFilledRegion(e extent) bool {
	region := covering(ed.regions, e.start)
	if region.empty() {
		return false
	}
	inside := within(ed.comments, region)
	return len(inside) > 2 || !space.all(ed.text[inside[0].end:inside[1].start])
}

// marksText reports whether the comment at e is a marker of generated text.
func (ed *editor) marksText(e extent) bool {
	region := covering(ed.generated, e.start)
	i := ed.lineAt(region.start)
	return overlaps(ed.markers, e) && i < len(ed.lines) && ed.lines[i].start < region.end
}

// planStrip removes the comment at e. It leaves a space or a blank line where the text around
// the comment would otherwise join up, as in "@<!-- -->ann" or "<!-- -->/hold".
func (ed *editor) planStrip(e *extent) edit {
	text := ed.text
	start := blank.skipBack(text, e.start)
	end := blank.skip(text, e.end)
	opensLine := inColumn0(text, start)
	isGlued := *e == extent{start, end}
	switch {
	case opensLine && endsLine(text, end):
		belowText := start > 0 && !blank.all(lineBefore(text, start).of(text))
		if end < len(text) && (!belowText || endsLine(text, end+1)) {
			end++
		}
		return edit{extent{start, end}, ""}
	case opensLine && text[end] == '/':
		return edit{extent{start, end}, " "}
	case opensLine:
		return edit{extent{e.start, end}, ""}
	case isGlued && (isAnyAt("@#", text, start-1) || isAnyAt("@#", text, end)):
		return edit{*e, " "}
	}
	return edit{*e, ""}
}
