package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// A Forge is the software that hosts a repository, which decides how references
// are written and which of them close. More may be added.
type Forge string

// The forges that a [Parser] knows. The zero value lets a merge header imply
// another; Forge("github") insists on GitHub.
const (
	ForgeGitHub Forge = ""       // also GitHub Enterprise
	ForgeGitLab Forge = "gitlab" // at home on gitlab.com
	ForgeGitea  Forge = "gitea"  // also Forgejo; at home on gitea.com
)

// A bang is what "!1" means.
type bang uint8

const (
	bangNothing      bang = iota
	bangMergeRequest      // numbered apart from "#1"
	bangIssue             // the same as "#1"
)

// A forge is the syntax of one Forge.
type forge struct {
	name   string // for problems; "" if its closing syntax is not known
	host   string
	prefix string // another way to write "#"
	bang   bang

	nestedGroups bool // a repository's path may have more than two parts
	dottedNames  bool // a login or owner may hold "."
	workItems    bool // a bare "#1" is not an issue

	keywords      []string
	capitalOnly   bool // only a keyword's first letter may be upper case
	oneSpace      bool // exactly one space follows the keyword
	closesLists   bool // one keyword closes "#1, #2 and issue #3"
	wrapsInCommit bool // in a commit, a line break may follow the keyword
}

var closingKeywords = []string{"close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"}

var (
	gitHub = forge{name: "GitHub", host: "github.com", prefix: "GH-", keywords: closingKeywords, wrapsInCommit: true}
	gitLab = forge{
		name: "GitLab", host: "gitlab.com", prefix: "GL-", bang: bangMergeRequest, nestedGroups: true, dottedNames: true,
		keywords: slices.Concat(closingKeywords,
			[]string{"closing", "fixing", "resolving", "implement", "implements", "implemented", "implementing"}),
		capitalOnly: true, closesLists: true,
	}
	gitea = forge{name: "Gitea", host: "gitea.com", bang: bangIssue, dottedNames: true, keywords: closingKeywords, oneSpace: true}

	// These two are known only by their envelopes. Their projects mostly keep
	// issues on GitHub, so that stays the home host.
	bitbucket   = forge{host: gitHub.host, keywords: closingKeywords}
	azureDevOps = forge{host: gitHub.host, keywords: closingKeywords, workItems: true}
)

var forges = map[Forge]*forge{"github": &gitHub, ForgeGitLab: &gitLab, ForgeGitea: &gitea}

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
