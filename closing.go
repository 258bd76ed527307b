package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// markClosers marks the references that match the forge's closing syntax.
func (s *state) markClosers() {
	if s.mode != modeCommit {
		s.markClosersIn(s.live, s.refs)
		return
	}
	// A commit message is not Markdown to a forge, so code and comments close too.
	live := len(s.refs)
	s.scanRaw()
	s.markClosersIn(s.text, s.refs[:live])
	s.markClosersIn(s.text, s.refs[live:])
	s.refs = s.refs[:live+len(slices.DeleteFunc(s.refs[live:], func(r occurrence) bool {
		_, known := slices.BinarySearchFunc(s.refs[:live], r, compareEnds)
		return !r.closes || known
	}))]
	if len(s.refs) > live {
		slices.SortStableFunc(s.refs, func(a, b occurrence) int { return cmp.Compare(a.start, b.start) })
	}
}

func compareEnds(a, b occurrence) int { return cmp.Compare(a.end, b.end) }

func (s *state) markClosersIn(text string, refs []occurrence) {
	floor := 0
	for i := range refs {
		r := &refs[i]
		gap := text[floor:r.start]
		inList := s.forge.closesLists && i > 0 && refs[i-1].closes && isGitLabListGap(gap)
		r.closes = !r.inert && (inList || s.forge.endsInKeyword(text[:r.start], s.mode == modeCommit))
		floor = r.end
	}
}

// endsInKeyword reports whether a reference right after text is closed.
func (f *forge) endsInKeyword(text string, inCommit bool) bool {
	end := blank.skipBack(text, len(text))
	switch {
	case inCommit && f.wrapsInCommit && byteAt(text, end-1) == '\n':
		end = blank.skipBack(text, end-1)
	case end == len(text), f.oneSpace && text[end:] != " ":
		return false
	case byteAt(text, end-1) == ':':
		end--
	case f.closesLists && oneOf(text[letter.skipBack(text, end):end], "issue", "issues"):
		return f.isKeywordAt(text, len(strings.TrimSuffix(text[:blank.skipBack(text, letter.skipBack(text, end))], ":")))
	}
	return f.isKeywordAt(text, end)
}

// isKeywordAt reports whether a closing keyword ends at end.
func (f *forge) isKeywordAt(text string, end int) bool {
	start := letter.skipBack(text, end)
	word := text[start:end]
	return oneOf(word, f.keywords...) && startsWord(text, start) && (!f.capitalOnly || word[1:] == strings.ToLower(word[1:]))
}

// isGitLabListGap reports whether GitLab's pattern runs on across gap.
func isGitLabListGap(gap string) bool {
	gap = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(gap, " "), ","), " ")
	gap = strings.TrimLeft(strings.TrimPrefix(gap, "and "), " ")
	return oneOf(strings.TrimRight(gap, " "), "", "issue", "issues")
}

// checkClosers reports, once for each reference, where the author and the forge
// disagree.
func (s *state) checkClosers(fixes, closes *index[Ref]) {
	if s.forge.name == "" {
		return
	}
	var reported index[Ref]
	head := &s.refs[0] // of the list that r is in
	for i := range s.refs {
		r := &s.refs[i]
		if !r.listed {
			head = r
		}
		notClosed := r.relation == RelFixes && !r.closes && !r.ref.MergeRequest && closes.find(r.ref) < 0
		unintended := r.closes && r.relation != RelFixes && fixes.find(r.ref) < 0
		if !notClosed && !unintended {
			continue
		}
		if _, isNew := reported.add(r.ref); isNew && notClosed {
			s.report(ProblemFixesNotClosed, r.extent, s.notClosedMessage(r, head))
		} else if isNew {
			name := s.shortName(r.ref)
			s.report(ProblemClosesUnintended, r.extent, s.forge.name+" will close "+name+
				`, although the text does not claim to fix it; put no closing keyword before it, as in "See `+name+`"`)
		}
	}
}

func (s *state) notClosedMessage(r, head *occurrence) string {
	name := s.shortName(r.ref)
	switch {
	case r.ref.Host != "":
		return s.forge.name + " cannot close " + name + `, which is on another host; write "See" for "Fixes" and close it there`
	case r.listed && head.closes:
		first := s.shortName(head.ref)
		return s.forge.name + " closes only " + first + `; write "Fixes ` + first + ", fixes " + name + `"`
	}
	return s.forge.name + " will not close " + name + `; write "Fixes ` + name + `"`
}

// shortName returns ref as its author would write it at home.
func (s *state) shortName(ref Ref) string {
	if ref.Host == "" && ref.Repo == s.repo {
		ref.Repo = ""
	}
	return ref.String()
}
