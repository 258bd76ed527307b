package prmeta

import (
	"slices"
	"strings"
)

// This file says what one commit would give to a Changelog by itself. changelog.go then chooses
// among the commits.

// releaseTypes are the types that users read in a changelog, and that raise a version.
var releaseTypes = words("feat, fix, perf, revert")

// publishedChanges returns the entries of c that belong in a Changelog, as "lightningd: tidy"
// does not.
func publishedChanges(c *commit) (list []Conventional) {
	inBlock := map[string]bool{}
	for _, footer := range c.Footers {
		if footer.Key == overrideBegin || footer.Key == nestedBegin {
			for description := range strings.SplitSeq(footer.Value, "\n") {
				inBlock[description] = true
			}
		}
	}
	for i, change := range c.Changes {
		switch {
		case inBlock[change.Description]:
		case i == 0 && c.title.reverts > 0:
			change = revertChange(change, parseRevertTitle(c.Title))
		case i > 0 && c.Conventional != nil && !change.Breaking:
			continue // the title speaks for a squash, and "fix: typo" below it is scratch work
		}
		if change.Type == "feature" {
			change.Type = "feat"
		}
		if change.Description != "" && (change.Breaking || commonTypes.has(change.Type)) {
			list = append(list, change)
		}
	}
	return list
}

// revertChange returns the entry for a title that quotes a change of an earlier release. It is
// given the title's own entry.
func revertChange(own Conventional, title revertTitle) Conventional {
	switch {
	case title.reverts%2 == 0: // `Reapply "feat: keep coupons"` brings a feature
		reapplied, _ := parseConventional(title.inner)
		return reapplied
	case own.Breaking || releaseTypes.has(own.Type):
		return own
	}
	return Conventional{Type: "revert", Description: title.inner} // `chore: revert "feat: a"`
}

// newEntry returns the entry for a change. It is given one that has the commit and its pull request.
func (h *history) newEntry(e Entry, change Conventional) Entry {
	e.Type = change.Type
	e.Scope = change.Scope
	e.Breaking = change.Breaking
	e.BreakingText = change.BreakingText

	text := withoutToolMarks(change.Description)
	// The number that ends a reverted title is the old pull request's.
	if number, start := squashNumber(text, "#!"); number > 0 && e.Number == 0 && e.Type != "revert" {
		e.Number = number
		e.MergeRequest = text[start+len(" (")] == '!'
	}
	e.Text = withoutFinalRefs(text)
	// The entry's own number leads a reader to the other references, but perhaps not to one like
	// "acme/plans#92".
	for field := range strings.FieldsSeq(text[len(e.Text):]) {
		if ref, _ := parseRef(strings.Trim(field, "()[],.")); !h.isHome(ref) {
			e.Text = text
		}
	}
	return e
}

// withoutToolMarks returns a title without the likes of "[skip ci]" and "[skip changelog]", unless
// nothing else is left.
func withoutToolMarks(title string) string {
	var b strings.Builder
	for part := range strings.SplitAfterSeq(title, "]") {
		mark := part[max(0, strings.LastIndexByte(part, '[')):]
		if strings.HasPrefix(mark, "[") && (noteLabels.has(mark) || skipMarker().MatchString(mark)) {
			part = blank.trimRight(strings.TrimSuffix(part, mark))
		}
		b.WriteString(part)
	}
	if text := strings.TrimSpace(b.String()); text != "" {
		return text
	}
	return title
}

// noteEntries returns an entry for each block that is a part of the note's Text.
func noteEntries(base Entry, note *ReleaseNote) (list []Entry) {
	rest := note.Text + "\n\n"
	for _, b := range note.Blocks {
		after, isPart := strings.CutPrefix(rest, b.Text+"\n\n")
		if !isPart || b.Text == "" || b.Type == devType {
			continue
		}
		rest = after
		e := base
		e.Type = b.Type
		e.Text = b.Text
		e.Breaking = note.ActionRequired && (actionTypes.has(b.Type) || requiresAction(b.Text))
		list = append(list, e)
	}
	// If no block says that action is required, a command may have said so of them all.
	if !slices.ContainsFunc(list, func(e Entry) bool { return e.Breaking }) {
		for i := range list {
			list[i].Breaking = note.ActionRequired
		}
	}
	return list
}

// sentenceGoesOn are the words after which "fixes #3" is a part of the sentence, as in "try to
// fix #3".
var sentenceGoesOn = words(`to, that, which, this, it, a, the, will, would, should, may, might, could,
	not, partially, partly, really, hopefully`)

// withoutFinalRefs returns text without the likes of "(#8)", "(fixes #3)" and ", closes #3 and
// #4" at its end, unless nothing else is left. A reference that ends a sentence stays.
func withoutFinalRefs(text string) string {
	const most = 8 // which keeps the search linear
	for range most {
		ending := (blank | dot).trimRight(text)
		start := max(bracketedRefsStart(ending), closingRefsStart(ending))
		shorter := strings.TrimRight(text[:start], " \t,;:.-–—")
		if shorter == "" {
			break
		}
		text = shorter
	}
	return text
}

// bracketedRefsStart returns where an ending like "(#8)" or "[fixes #3]" starts, or 0.
func bracketedRefsStart(text string) int {
	last := len(text) - 1
	if !isAnyAt(")]", text, last) || !digit.at(text, last-1) {
		return 0
	}
	open := max(0, strings.LastIndexAny(text, "(["))
	if inside := text[open+1 : last]; !onlyNames(inside) || strings.Contains(inside, "@") {
		return 0
	}
	return open
}

// closingRefsStart returns where an ending like "and closes #3 and #4" starts, or 0.
func closingRefsStart(text string) int {
	if !digit.at(text, len(text)-1) {
		return 0
	}
	hasRef := false
	for end := len(text); end > 0; {
		start := strings.LastIndexAny(text[:end], " \t,") + 1
		word := text[start:end]
		end = (blank | comma).skipBack(text, start)
		lead := text[letter.skipBack(text, end):end]
		switch _, isRef := parseRef(word); {
		case isRef:
			hasRef = true
		case hasRef && listWords.has(word):
		case !hasRef || !closingKeywords.has(strings.TrimSuffix(word, ":")):
			return 0
		case equalFold(lead, "and"):
			return end - len(lead)
		case sentenceGoesOn.has(lead) && !comma.at(text, end):
			return 0
		default:
			return start
		}
	}
	return 0
}
