package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// AddFixes returns body with a line like "Fixes #1" for each of refs that it does not
// close yet. It fills in a template's "Fixes #" if there is one, and otherwise writes in
// the issues section, or else at the end, above any trailers.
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
	if refs, err = closableRefs(refs, &cfg); err != nil {
		return "", err
	}
	ed, err := newEditor(body, "add the fixes", cfg)
	if err != nil {
		return "", err
	}
	if refs = ed.notClosed(refs); len(refs) == 0 {
		return body, nil
	}
	lines := ed.closingLines(refs)
	done := func(after *editor) bool { return len(after.notClosed(refs)) == 0 }
	// Each place is passed over if the fixes would change the meaning of what is there.
	if mark := ed.unfilledFix(); !mark.empty() {
		if edited, err := ed.apply(ed.planFill(mark, lines[len(fixesKeyword):]), done); err == nil {
			return edited, nil
		}
	}
	if ed.mode != modePR && !ed.titled && !slices.Contains(ed.roles, roleNone) {
		lines = "<!-- no title -->\n" + lines // a merge message's first line would become one
	}
	if edited, err := ed.insert(ed.endOfIssues(), lines, done); err == nil {
		return edited, nil
	}
	return ed.insert(ed.endOfProse(), lines, done)
}

const fixesKeyword = "Fixes "

// closingLines returns a line that closes each of refs, without a final LF.
func (s *settings) closingLines(refs []Ref) string {
	return strings.Join(convert(refs, func(r *Ref) string {
		return fixesKeyword + s.atHome(*r).String()
	}), "\n")
}

// closableRefs returns refs in canonical form. If the caller has chosen no forge, a nested
// group chooses GitLab.
func closableRefs(refs []Ref, cfg *settings) (checked []Ref, err error) {
	for _, r := range refs {
		canonical, err := ParseRef(r.String())
		if host, _, _ := strings.Cut(cfg.host, "/"); canonical.Host == host {
			canonical.Host = ""
		}
		switch {
		case r == Ref{}:
			return nil, errors.New("prmeta: cannot add a fix for the zero Ref")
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

// unfilledFix returns the "#" of the first line like "Fixes #" or "Closes # (issue)".
func (ed *editor) unfilledFix() extent {
	for i := range ed.lines {
		l := &ed.lines[i]
		if l.kind != kindProse || l.isForeign() || overlaps(ed.regions, l.whole()) {
			continue
		}
		e := l.content()
		if h := ed.outline.at(i); h != nil && h.line == i {
			e = h.textOnLine(&ed.document)
		}
		words, rest, found := strings.Cut(e.of(ed.live), "#")
		isUnfilled := strings.Trim(rest, " \t.") == "" || strings.HasPrefix(rest, " (")
		if found && isUnfilled && closingKeywords.has(strings.TrimRight(words, ": ")) {
			return extent{e.start + len(words), e.start + len(words) + 1}
		}
	}
	return extent{}
}

// planFill puts the first line of text in the place of mark, and any others below its line.
func (ed *editor) planFill(mark extent, text string) []edit {
	first, end := lineEnd(text, 0), ed.lines[ed.lineAt(mark.start)].end
	return []edit{{mark, text[:first]}, {extent{end, end}, text[first:]}}
}

// endOfIssues returns the place for a last paragraph of the issues section, or else of
// the prose.
func (ed *editor) endOfIssues() int {
	i := slices.IndexFunc(ed.outline, func(h heading) bool { return h.kind == SectionIssues })
	if i < 0 {
		return ed.endOfProse()
	}
	end := ed.outline[i].below
	for end < ed.outline.end(&ed.document, i) && ed.lines[end].kind != kindRule &&
		!ed.lines[end].generated {
		end++
	}
	return ed.aboveLine(end)
}
