package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// markClosers marks the references that match the forge's closing syntax. A
// commit message is not Markdown to a forge, so there code and comments close
// too, and those references are added.
func (s *state) markClosers() {
	text := s.live
	if s.mode == modeCommit {
		text = s.text
	}
	var previous occurrence
	for i := range s.refs {
		s.markCloser(text, &s.refs[i], &previous)
		previous = s.refs[i]
	}
	if s.mode == modeCommit {
		s.addHiddenClosers()
	}
}

func (s *state) markCloser(text string, r, previous *occurrence) {
	inList := s.forge.closesLists && previous.closes && isGitLabListGap(text[previous.end:r.start])
	r.closes = !r.inert && (inList || s.forge.endsInKeyword(text[:r.start], s.mode == modeCommit))
}

func (s *state) addHiddenClosers() {
	live, next := len(s.refs), 0
	var previous occurrence
	s.scanRaw(func(r occurrence) {
		s.markCloser(s.text, &r, &previous)
		for previous = r; next < live && s.refs[next].end < r.end; {
			next++
		}
		if isLive := next < live && s.refs[next].end == r.end; r.closes && !isLive {
			s.refs = push(s.refs, r)
		}
	})
	if len(s.refs) > live && live > 0 {
		slices.SortFunc(s.refs, func(a, b occurrence) int { return cmp.Compare(a.start, b.start) })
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
		end = blank.skipBack(text, letter.skipBack(text, end))
		end = len(strings.TrimSuffix(text[:end], ":"))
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
func (s *state) checkClosers() {
	if s.forge.name == "" {
		return
	}
	head := &s.refs[0] // of the list that r is in
	for i := range s.refs {
		r := &s.refs[i]
		if !r.listed {
			head = r
		}
		if r.closes == (r.relation == RelFixes) || r.ref.MergeRequest {
			continue
		}
		v := &s.verdicts[r.verdict]
		if v.reported || v.fixed == v.closed {
			continue
		}
		if v.reported = true; v.fixed {
			s.report(ProblemFixesNotClosed, r.extent, s.notClosedMessage(r, head))
		} else {
			s.report(ProblemClosesUnintended, r.extent, s.unintendedMessage(r))
		}
	}
}

func (s *state) unintendedMessage(r *occurrence) string {
	name := s.shortName(r.ref)
	return s.forge.name + " will close " + name +
		`, although the text does not claim to fix it; put no closing keyword before it, as in "See ` + name + `"`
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
