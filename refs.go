package prmeta

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A Ref identifies an issue or pull request. Those that this package returns
// are canonical: in lower case, and equal exactly if they name the same thing
// the same way, so they serve as map keys. Set [Parser.Repo] to make "#1" equal
// its long forms.
//
// The zero Ref is not a reference. In JSON a Ref is a string.
type Ref struct {
	// Host is "" for the home host; see [Parser.Host].
	Host string
	// Repo is "owner/name", with more parts for GitLab's nested groups. It is
	// "" for a bare "#1" when [Parser.Repo] is unset.
	Repo string
	// Number is from 1 to 2³¹-1.
	Number int
	// MergeRequest marks GitLab's "!1", which is numbered apart from "#1".
	MergeRequest bool
}

// ParseRef parses one reference: any form that [Ref.String] writes, "GH-1", or
// the URL of an issue, pull request or merge request, for which the home host
// is github.com. It ignores case and the white space around s.
func ParseRef(s string) (Ref, error) {
	r, ok := parseRef(strings.TrimSpace(s))
	if !ok {
		return Ref{}, fmt.Errorf("prmeta: %s is not a reference like #1, owner/name#1 or an issue URL", quote(s))
	}
	return r, nil
}

func parseRef(s string) (r Ref, ok bool) {
	if strings.Contains(s, "://") {
		r, _, ok = parseIssueURL(s, &gitHub, gitHub.host)
		return r, ok
	}
	if number, ok := cutPrefixFold(s, gitHub.prefix); ok && digit.all(number) {
		r.Number = parseNumber(number)
		return r, r.Number > 0
	}
	mark := strings.LastIndexAny(s, "#!")
	if mark < 0 {
		return Ref{}, false
	}
	r = Ref{Repo: s[:mark], Number: parseNumber(s[mark+1:]), MergeRequest: s[mark] == '!'}
	if colon := strings.LastIndexByte(r.Repo, ':'); colon >= 0 {
		if r.Host, r.Repo = r.Repo[:colon], r.Repo[colon+1:]; !isHost(r.Host) {
			return Ref{}, false
		}
	}
	if r.Number == 0 || r.Repo != "" && !isRepo(r.Repo) {
		return Ref{}, false
	}
	r.Host, r.Repo = strings.ToLower(r.Host), strings.ToLower(r.Repo)
	return r, true
}

// isRepo reports whether s is "owner/name" or a longer path of that kind.
func isRepo(s string) bool {
	parts := 0
	for part := range strings.SplitSeq(s, "/") {
		if dot.all(part) || !(wordChar | hyphen | dot).all(part) {
			return false
		}
		parts++
	}
	return parts >= 2
}

// String returns "#1", "owner/name#1", "group/app!1" or, on another host,
// "host:owner/name#1". For any Ref that this package returns,
// ParseRef(r.String()) is r. The zero Ref gives "".
func (r Ref) String() string {
	if r == (Ref{}) {
		return ""
	}
	host, mark := "", "#"
	if r.Host != "" {
		host = r.Host + ":"
	}
	if r.MergeRequest {
		mark = "!"
	}
	return host + r.Repo + mark + strconv.Itoa(r.Number)
}

// Compare returns -1, 0 or +1 as r sorts before, with or after other: by host,
// then repository, then issues before merge requests, then number.
func (r Ref) Compare(other Ref) int {
	if c := cmp.Or(strings.Compare(r.Host, other.Host), strings.Compare(r.Repo, other.Repo)); c != 0 {
		return c
	}
	switch {
	case r.MergeRequest == other.MergeRequest:
		return cmp.Compare(r.Number, other.Number)
	case r.MergeRequest:
		return +1
	}
	return -1
}

// MarshalText implements [encoding.TextMarshaler] with [Ref.String].
func (r Ref) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler] with [ParseRef]. Empty
// text gives the zero Ref.
func (r *Ref) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*r = Ref{}
		return nil
	}
	*r, err = ParseRef(string(text))
	return err
}

// A Link is one occurrence of a reference.
type Link struct {
	// Ref is never the zero Ref.
	Ref Ref `json:"ref"`
	// Relation is what the author says of it.
	Relation Relation `json:"relation,omitempty"`
	// Closes reports that this occurrence matches the forge's closing syntax.
	Closes bool `json:"closes,omitempty"`
	// Span covers the reference, or the whole URL or link that gives it.
	Span Span `json:"span"`
}

// A Relation is what the words before a reference say of it. More may be added.
type Relation string

// The relations of a [Link], each with words that give it.
const (
	RelMention     Relation = ""             // none, or ones that are negated or quoted
	RelFixes       Relation = "fixes"        // fixes, closes, resolves
	RelRelated     Relation = "related"      // see, xref, might fix
	RelPartOf      Relation = "part-of"      // part of, towards, partially fixes
	RelDependsOn   Relation = "depends-on"   // depends on, blocked by
	RelReverts     Relation = "reverts"      // reverts
	RelCherryPicks Relation = "cherry-picks" // cherry pick of, backport of
)

// An occurrence is a Link while it is worked out.
type occurrence struct {
	extent
	ref      Ref
	relation Relation
	closes   bool
	inert    bool // no keyword can close it
	listed   bool // it has its relation from the one before it
	verdict  int  // index in verdicts, if it fixes or closes
}

// readLinks finds the references and mentions, and relates the references.
func (s *state) readLinks() {
	rel := relater{state: s}
	for first, last := range s.paragraphs() {
		from := len(s.refs)
		if s.scanProse(extent{s.textStart(first), s.lines[last].end}); len(s.refs) > from {
			rel.relateParagraph(first, from)
		}
	}
	s.relateTitleRefs()
	s.markClosers()
	s.unclaimOpenTasks()
	s.pr.Mentions = clone(s.mentions)
	if len(s.refs) > 0 {
		s.sumUpLinks()
	}
}

// A verdict is what all the occurrences of one reference come to.
type verdict struct{ fixed, closed, reported bool }

func (s *state) sumUpLinks() {
	pr, seen := s.pr, index[Ref]{most: len(s.refs)}
	pr.Links = make([]Link, len(s.refs))
	for i := range s.refs {
		r := &s.refs[i]
		pr.Links[i] = Link{Ref: r.ref, Relation: r.relation, Closes: r.closes, Span: r.span()}
		if r.relation != RelFixes && !r.closes {
			continue
		}
		number, isNew := seen.add(r.ref)
		if r.verdict = number; isNew {
			s.verdicts = push(s.verdicts, verdict{})
		}
		v := &s.verdicts[number]
		if r.relation == RelFixes && !v.fixed {
			v.fixed, pr.Fixes = true, appendAtMost(pr.Fixes, r.ref, len(s.refs)-i)
		}
		if r.closes && !v.closed {
			v.closed, pr.Closes = true, appendAtMost(pr.Closes, r.ref, len(s.refs)-i)
		}
	}
	s.checkClosers()
}
