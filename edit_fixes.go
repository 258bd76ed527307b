package prmeta

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// This file plans the edits of AddFixes.

// AddFixes returns body with a line like "Fixes #1" for each of refs that it does not
// close yet. It fills in a template's "Fixes #", "Closes: #" or "Fixes #{number}" if there is
// one, and otherwise writes in the issues section, or else at the end, above any trailers.
//
// It does not know the home repository, so to it "#1" and "acme/web#1" differ. A merge
// request, or a reference with a Host, cannot be closed and is an error. See the
// package's overview for what every edit promises.
func AddFixes(body string, refs ...Ref) (string, error) { return Parser{}.AddFixes(body, refs...) }

// AddFixes is like the function [AddFixes], with the settings of p: it follows the closing
// syntax of p's forge, and knows each way to write an issue of its repository.
func (p Parser) AddFixes(body string, refs ...Ref) (string, error) {
	cfg, err := newSettings(p)
	if err != nil {
		return "", err
	}
	refs, err = closableRefs(refs, &cfg)
	if err != nil {
		return "", err
	}
	ed, err := newEditor(body, "add the fixes", cfg)
	if err != nil {
		return "", err
	}
	refs = ed.notClosed(refs)
	if len(refs) == 0 {
		return body, nil
	}
	lines := ed.closingLines("Fixes ", refs)
	lacksTitle := ed.mode != modePR && !ed.titled
	if lacksTitle && !slices.Contains(ed.roles, roleNone) {
		lines = "<!-- no title -->\n" + lines // or the fix would be read as the merge's title
	}
	done := func(after *editor) bool { return len(after.notClosed(refs)) == 0 }
	// Each place is passed over if the fixes would change the meaning of what is there.
	var plans []plan
	if lead, mark := ed.unfilledFix(); !mark.empty() && ed.aboveMisreadFence(lead.start) == lead.start {
		plans = append(plans, ed.planFill(lead, mark, refs))
	}
	if i := slices.IndexFunc(ed.outline, func(h heading) bool { return h.kind == SectionIssues }); i >= 0 {
		plans = append(plans, ed.planInsert(ed.endOfSection(i), lines))
	}
	return ed.apply(done, append(plans, ed.planInsert(ed.endOfProse(), lines))...)
}

// closingLines returns a line with keyword for each of refs, without a final LF.
func (s *settings) closingLines(keyword string, refs []Ref) string {
	return strings.Join(convert(refs, func(r *Ref) string {
		return keyword + s.atHome(*r).String()
	}), "\n")
}

// closableRefs returns refs in canonical form, or an error if no keyword can close one. If cfg
// has no forge, a reference like "group/subgroup/app#1" sets it to GitLab.
func closableRefs(refs []Ref, cfg *settings) (checked []Ref, err error) {
	for _, r := range refs {
		canonical, err := ParseRef(r.String())
		if host, _, _ := strings.Cut(cfg.host, "/"); canonical.Host == host {
			canonical.Host = ""
		}
		switch {
		case err != nil:
			return nil, err
		case !canonical.isClosable() || canonical.Number != r.Number:
			return nil, fmt.Errorf("prmeta: cannot add a fix for %s, which no keyword closes",
				quote(r.String()))
		case strings.Count(r.Repo, "/") > 1:
			cfg.forge = cmp.Or(cfg.forge, &gitLab)
		}
		canonical.Repo = cmp.Or(canonical.Repo, cfg.repo)
		checked = append(checked, canonical)
	}
	return checked, nil
}

// notClosed returns those of refs that the body does not close, each once.
func (ed *editor) notClosed(refs []Ref) []Ref {
	var closed []Ref
	for _, l := range ed.links.list {
		if l.closes && !covers(ed.regions, l.start) { // a region's next update may drop it
			closed = append(closed, l.ref)
		}
	}
	return unique(notIn(closed, refs))
}

// unfilledFix finds the first line like "Fixes #", "Closes: #<number>" or "Closes # (issue)". It
// returns the keyword, and the "#" with any placeholder that touches it.
func (ed *editor) unfilledFix() (lead, mark extent) {
	for i := range ed.lines {
		l := &ed.lines[i]
		if l.kind != lineProse || l.isForeign() || overlaps(ed.regions, l.whole()) {
			continue
		}
		e := l.content()
		if h := ed.outline.at(i); h != nil && h.line == i {
			e = h.textOnLine(&ed.document)
		}
		words, rest, found := strings.Cut(e.of(ed.live), "#")
		if !found || !closingKeywords.has(strings.TrimRight(words, ": ")) {
			continue
		}
		lead = extent{e.start, e.start + len(words)}
		mark = extent{lead.end, lead.end + len("#")}
		rest = (blank | dot).trimRight(rest)
		switch {
		case rest == "", strings.HasPrefix(rest, " (") && !namesIssue(rest):
			return lead, mark
		case isUnfilledReference(ed.text[lead.start : mark.end+len(rest)]):
			return lead, extent{mark.start, mark.end + len(rest)}
		}
	}
	return extent{}, extent{}
}

// planFill puts the first of refs in the place of mark, and a line for each of the others below.
// "Closes: #" may be a trailer, so the edit takes it in whole, and the lines below repeat its key.
func (ed *editor) planFill(lead, mark extent, refs []Ref) plan {
	end := ed.lineHolding(mark.start).end
	keyword := lead.of(ed.text)
	text := ed.closingLines(keyword, refs[:1]) + ed.text[mark.end:end]
	if !overlaps(ed.trailers, lead) {
		keyword = "Fixes "
	}
	if len(refs) > 1 {
		text += "\n" + ed.closingLines(keyword, refs[1:])
	}
	return planOf(edit{extent{lead.start, end}, text})
}

// endOfSection returns the place for a last paragraph under the i'th heading, which is above any
// rule or tool's text there.
func (ed *editor) endOfSection(i int) int {
	end := ed.outline.end(&ed.document, i)
	for j := ed.outline[i].below; j < end; j++ {
		if l := &ed.lines[j]; l.kind == lineRule || l.generated {
			return ed.aboveLine(j)
		}
	}
	return ed.aboveLine(end)
}
