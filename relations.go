package prmeta

import "strings"

// A relater gives each reference its relation: from the words before it, from
// the list it is in, or from the line that leads into that list.
type relater struct {
	*state
	// lead is the relation that the list reaching down to the line before
	// belowLead took from the line above it.
	lead      Relation
	belowLead int
}

// relateParagraph relates refs[from:], which are in the paragraph that starts at
// line first.
func (rl *relater) relateParagraph(first, from int) {
	line, floor := first, rl.lines[first].text
	for i := from; i < len(rl.refs); i++ {
		r := &rl.refs[i]
		for rl.lines[line].end <= r.start {
			line++
		}
		before := rl.live[floor:r.start]
		opensLine := floor <= rl.lines[line].text && rl.opensLine(line, r.start)
		switch {
		case rl.inAside(r.start):
		case i > from && isListGap(before):
			if r.listed = rl.continuesList(i, line, before); r.listed {
				r.relation = rl.refs[i-1].relation
			}
		case opensLine && !rl.isWrapped(line):
			r.relation = rl.relationFromAbove(i, line)
			rl.lead, rl.belowLead = r.relation, rl.paragraphEnd(line)
		default:
			r.relation = rl.forge.relationBefore(before)
		}
		floor = r.end
	}
	// An afterthought is about its own reference, not those listed after it.
	for i := from; i < len(rl.refs); i++ {
		if r := &rl.refs[i]; r.relation == RelFixes {
			r.relation = afterthought(rl.live[r.end:])
		}
	}
}

// paragraphEnd returns the line after the given one and its wrapped lines.
func (rl *relater) paragraphEnd(line int) int {
	if line < rl.belowLead {
		return rl.belowLead
	}
	for line++; line < len(rl.lines) && rl.joined(line); {
		line++
	}
	return line
}

// opensLine reports whether no word comes before pos on the line, but for a
// heading or a check box.
func (rl *relater) opensLine(line, pos int) bool {
	start := rl.lines[line].text
	if h := rl.headingAt(line); h != nil && h.body <= pos {
		start = h.body
	}
	before := rl.live[start:pos]
	if _, ok := parseCheckbox(before); ok {
		before = before[checkboxLen:]
	}
	return strings.TrimLeftFunc(before, isLeadIn) == ""
}

// isWrapped reports whether the line carries on a sentence that the line above
// broke off in the middle.
func (rl *relater) isWrapped(line int) bool {
	if !rl.joined(line) {
		return false
	}
	above := &rl.lines[line-1]
	h := rl.headingAt(line - 1)
	return classOf[rl.lastByte(above)]&letter != 0 && (h == nil || h.body < above.end)
}

// continuesList reports whether the i'th reference, which only gap separates
// from the one before, is listed with it.
func (rl *relater) continuesList(i, line int, gap string) bool {
	if strings.Contains(gap, "\n") && strings.Trim(gap, " \t\n") == "" {
		return rl.standsAlone(i, line)
	}
	return !startsClause(rl.live[rl.refs[i].end:])
}

// standsAlone reports whether the line holds only references from the i'th on,
// and perhaps a remark in parentheses.
func (rl *relater) standsAlone(i, line int) bool {
	end := rl.lines[line].end
	for i+1 < len(rl.refs) && rl.refs[i+1].start < end && isListGap(rl.live[rl.refs[i].end:rl.refs[i+1].start]) {
		i++
	}
	rest := strings.TrimSpace(rl.live[min(rl.refs[i].end, end):end])
	return strings.HasPrefix(rest, "(") || strings.TrimFunc(rest, isPunctuation) == ""
}

// relationFromAbove relates the i'th reference, which opens its line, by the
// heading that it answers or the line that leads into it, such as "Fixes:".
func (rl *relater) relationFromAbove(i, line int) Relation {
	l, alone := &rl.lines[line], rl.standsAlone(i, line)
	if h := rl.headingAt(line); h != nil {
		if h.body > rl.refs[i].start || !alone && h.kind == SectionIssues {
			return RelMention
		}
		return rl.forge.relationBefore(h.title.of(rl.live))
	}
	if line == 0 || !alone && !l.item {
		return RelMention
	}
	above, h := &rl.lines[line-1], rl.headingAt(line-1)
	text := strings.TrimSpace(above.content().of(rl.live))
	switch {
	case line == rl.belowLead:
		return rl.lead
	case h != nil && h.body >= above.content().trim(rl.live).end:
		if alone || h.kind == SectionIssues || h.style.isLabel() {
			return rl.forge.relationBefore(h.title.of(rl.live))
		}
	case leadsIntoList(above, text):
		return rl.forge.relationBefore(text)
	}
	return RelMention
}

// leadsIntoList reports whether the line l, whose text is given, waits for
// references below it, as "Fixes:", a lone "Fixes" and the template's "Fixes #" do.
func leadsIntoList(l *line, text string) bool {
	if l.kind != kindProse || l.quoted || l.role == roleCommand {
		return false
	}
	return strings.HasSuffix(text, ":") || l.role != roleTitle && (strings.HasSuffix(text, "#") || letter.all(text))
}
