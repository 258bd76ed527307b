package prmeta

import (
	"cmp"
	"strings"
)

// This file chooses the short answers among the sections.

// shortAnswers are the fields of a PR that each hold one part of the prose.
type shortAnswers struct{ what, why, intro, reviewerNotes string }

func chooseAnswers(r *reading, list sections, outside string) (a shortAnswers) {
	a.why = cmp.Or(list.firstProse(ofKind(SectionWhy)), list.firstText(ofKind(SectionWhy)))
	a.reviewerNotes = list.firstText(ofKind(SectionReviewerNotes))
	a.what, a.intro = list.chooseWhat(r, outside)
	return a
}

// chooseWhat returns the author's description, and the prose outside sections if that
// is not part of it.
func (list sections) chooseWhat(r *reading, outside string) (what, intro string) {
	if strings.HasPrefix(outside, renovateOpening) { // its headings are another project's
		return outside, ""
	}
	isPlainlyWhat := func(t topic) bool { return t.kind == SectionWhat && t.rank > rankWeak }
	if what = list.firstProse(isPlainlyWhat); what != "" {
		return what, outside
	}
	var parts []string
	if intro = outside; holdsProse(outside) {
		parts, intro = append(parts, outside), ""
	}
	for i := range list {
		if s := &list[i]; s.topic == weak(SectionWhat) && holdsProse(s.text) {
			parts = append(parts, s.text)
		}
	}
	if len(parts) > 0 {
		return strings.Join(parts, "\n\n"), intro
	}
	what = cmp.Or(
		list.firstUnknown(),
		list.firstProse(ofKind(SectionWhy)),
		botSummary(r),
		list.firstProse(mayDescribe),
		list.firstText(ofKind(SectionWhat)))
	if what == "" {
		return outside, ""
	}
	return what, outside
}

// firstUnknown returns the first prose of unknown kind. What follows the account of the
// testing is seldom the description, and nor is a list of tasks.
func (list sections) firstUnknown() string {
	for i := 0; i < len(list) && list[i].kind != SectionTesting; i++ {
		if s := &list[i]; s.rank == rankUnknown && holdsProse(s.text) && !opensTask(s.text) {
			return s.text
		}
	}
	return ""
}

func ofKind(kind SectionKind) func(topic) bool {
	return func(t topic) bool { return t.kind == kind }
}

// mayDescribe reports whether a section may hold the description when no other does.
func mayDescribe(t topic) bool {
	switch t.kind {
	case SectionIssues, SectionDocs, SectionBreaking:
		return true
	}
	return !t.known()
}

func (list sections) firstText(wanted func(topic) bool) string {
	for i := range list {
		if s := &list[i]; wanted(s.topic) && s.text != "" {
			return s.text
		}
	}
	return ""
}

func (list sections) firstProse(wanted func(topic) bool) string {
	for i := range list {
		if s := &list[i]; wanted(s.topic) && holdsProse(s.text) {
			return s.text
		}
	}
	return ""
}

// botSummary returns the first summary that a bot has added, without its headings,
// small print and badges.
func botSummary(r *reading) string {
	for _, e := range r.summaries {
		w := newProseWriter(r, nil)
		for i := r.lineAt(e.start); i < len(r.lines) && r.lines[i].inner < e.end; i++ {
			l := &r.lines[i]
			if !w.isEmpty() && isSmallPrint(r.live[l.inner:min(l.end, e.end)]) {
				break
			}
			if l.kind != kindHeading && l.kind != kindRule && !l.isFlush(formToolFooter) {
				w.writePart(extent{max(l.start, e.start), min(l.end, e.end)})
			}
		}
		if text := w.finish(); holdsProse(text) {
			return text
		}
	}
	return ""
}

func isSmallPrint(line string) bool {
	if !strings.HasPrefix(line, "<") {
		return false
	}
	name, _ := scanTag(line, 0)
	return smallPrintTags.has(name)
}
