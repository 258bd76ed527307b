package prmeta

import "strings"

const (
	revertPrefix = "This reverts commit"
	pickPrefix   = "(cherry picked from commit"
)

// readOrigins reads the lines that git revert and git cherry-pick -x write.
func (s *state) readOrigins() {
	var reverted, picked []string
	for i := range s.lines {
		l := &s.lines[i]
		if l.lead != 't' && l.lead != '(' || l.kind != kindProse || l.quoted {
			continue
		}
		if hash := hashAfter(s.live[l.text:], revertPrefix); hash != "" {
			reverted = push(reverted, hash)
		} else if hash := hashAfter(s.live[l.text:], pickPrefix); hash != "" {
			picked = push(picked, hash)
			if l.role == roleNone {
				l.role = roleTrailer // as git counts it
			}
		}
	}
	s.pr.RevertedCommits, s.pr.PickedCommits = unique(reverted), unique(picked)
}

// hashAfter returns the commit hash after prefix, which may have wrapped onto
// the next line, or "".
func hashAfter(text, prefix string) string {
	rest, ok := cutPrefixFold(text, prefix)
	if !ok || !space.at(rest, 0) {
		return ""
	}
	return strings.ToLower(leadingHash(rest[space.skip(rest, 0):]))
}

// leadingHash returns the full or abbreviated hash that s starts with, or "".
func leadingHash(s string) string {
	const shortest, longest = 7, 64
	end := hexDigit.skip(s, 0)
	if end < shortest || end > longest || alnum.at(s, end) {
		return ""
	}
	return s[:end]
}

// revertedTitle returns the quoted part of a title like `Revert "Fix #1"`,
// which is another change's claim.
func (d *document) revertedTitle() extent {
	l := d.titleLine()
	if l == nil {
		return extent{}
	}
	quoted, ok := cutPrefixFold(withoutBracketPrefixes(l.content().of(d.live)), `Revert "`)
	if !ok {
		return extent{}
	}
	start := l.end - len(quoted)
	if end := strings.LastIndexByte(quoted, '"'); end >= 0 {
		return extent{start, start + end}
	}
	return extent{start, l.end} // the title was truncated
}

// relateTitleRefs relates the references of a revert's or a Kubernetes cherry
// pick's title by their place in it:
//
//	Revert "Cache reads (#1)"
//	Automated cherry pick of #1: Cache reads #2: Drop a flag
func (s *state) relateTitleRefs() {
	reverted := s.revertedTitle()
	picks := hasPrefixFold(withoutBracketPrefixes(s.pr.Title), "Automated cherry pick of")
	if reverted.empty() && !picks {
		return
	}
	for i := 0; i < len(s.refs) && s.refs[i].start < s.lines[0].end; i++ {
		switch r := &s.refs[i]; {
		case r.end == reverted.end-len(")") && byteAt(s.live, r.start-1) == '(':
			r.relation = RelReverts
		case picks && byteAt(s.live, r.end) == ':' && r.relation == RelMention:
			r.relation = RelCherryPicks
		}
	}
}
