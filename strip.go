package prmeta

import "strings"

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
	for _, p := range ed.problems {
		if p.code == ProblemUnclosedComment {
			return "", ed.checkOpenAt(len(ed.text))
		}
	}
	var edits []edit
	for _, e := range ed.strippable() {
		edits = append(edits, ed.planStrip(e))
	}
	return ed.apply(edits, func(after *editor) bool { return len(after.strippable()) == 0 })
}

// strippable returns the comments that mean nothing, joined where only blanks or one
// line end stand between them.
func (ed *editor) strippable() (list []extent) {
	for _, c := range ed.comments {
		if overlaps(ed.definitions, c) || ed.isInFilledRegion(c) || ed.marksText(c) {
			continue
		}
		if n := len(list); n > 0 && isTight(ed.text[list[n-1].end:c.start]) {
			list[n-1].end = c.end
		} else {
			list = append(list, c)
		}
	}
	return list
}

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

func isTight(gap string) bool { return space.all(gap) && strings.Count(gap, "\n") <= 1 }

// marksText reports whether the comment at e is a marker of generated text.
func (ed *editor) marksText(e extent) bool {
	region := covering(ed.generated, e.start)
	if region.empty() || !overlaps(ed.markers, e) {
		return false
	}
	i := ed.lineAt(region.start)
	return i < len(ed.lines) && ed.lines[i].start < region.end
}

// planStrip removes the comment at e, but not the break that it makes in the text.
func (ed *editor) planStrip(e extent) edit {
	text := ed.text
	start, end := blank.skipBack(text, e.start), blank.skip(text, e.end)
	opensLine, isGlued := inColumn0(text, start), start == e.start && end == e.end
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
		return edit{e, " "}
	}
	return edit{e, ""}
}
