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
	// Host is "" for the home host; see [Parser.Host]. It has at most 300 bytes.
	Host string
	// Repo is "owner/name", with more parts for GitLab's nested groups. It is
	// "" for a bare "#1" when [Parser.Repo] is unset. It has at most 1,024 bytes:
	// a longer name or host, which no forge gives out, makes no reference.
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
	if !ok || !r.fits() {
		return Ref{}, refError(s)
	}
	return r, nil
}

func refError(s string) error {
	return fmt.Errorf("prmeta: %s is not a reference like #1, owner/name#1 or an issue URL", quote(s))
}

const maxRepo, maxHost = 1024, 300

func (r Ref) fits() bool { return len(r.Repo) <= maxRepo && len(r.Host) <= maxHost }

// isClosable reports whether a keyword can close r.
func (r Ref) isClosable() bool { return r.Host == "" && !r.MergeRequest }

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
func isRepo(s string) bool { return strings.Contains(s, "/") && isPath(s) }

// isPath reports whether s is plain names with slashes between them.
func isPath(s string) bool {
	for part := range strings.SplitSeq(s, "/") {
		if dot.all(part) || !(wordChar | hyphen | dot).all(part) {
			return false
		}
	}
	return true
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

// UnmarshalText implements [encoding.TextUnmarshaler] like [ParseRef], but with no
// limit on a name's length, so that stored JSON always opens. Empty text gives the
// zero Ref.
func (r *Ref) UnmarshalText(text []byte) error {
	ref, ok := parseRef(strings.TrimSpace(string(text)))
	if *r = ref; !ok && len(text) > 0 {
		return refError(string(text))
	}
	return nil
}

// isHost reports whether s is an ASCII host name, with or without a port.
func isHost(s string) bool {
	name, port, hasPort := strings.Cut(s, ":")
	if hasPort && (port == "" || !digit.all(port)) {
		return false
	}
	return alnum.at(name, 0) && (alnum | hyphen | dot).all(name)
}

func canonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ":443")
	if bare, ok := strings.CutPrefix(host, "www."); ok && isHost(bare) {
		return bare
	}
	return host
}

// parseIssueURL parses the URL of an issue or the like for a repository whose
// forge is f, at home: a host, and any path under it. It reports whether a keyword can close it.
func parseIssueURL(url string, f *forge, home string) (r Ref, closable, ok bool) {
	_, rest, _ := strings.Cut(url, "://")
	host, path, _ := strings.Cut(rest, "/")
	if !opensWebURL(url) || !isHost(host) {
		return Ref{}, false, false
	}
	host = canonicalHost(host)
	homeHost, base, hasBase := strings.Cut(home, "/")
	closable = host == homeHost
	if closable && hasBase {
		path, closable = cutPrefixFold(path, base+"/")
	}
	isHome := closable
	if gitHubAliases.has(host) {
		host, isHome = gitHub.host, home == gitHub.host
	}
	path, _, _ = strings.Cut(path, "#")
	path, _, _ = strings.Cut(path, "?")
	r, marked := parseIssuePath(path)
	mayNest := marked || isHome && f.nestedGroups
	mayNest = host == gitLab.host || mayNest && host != gitHub.host
	isTooDeep := !mayNest && strings.Count(r.Repo, "/") > 1
	if r.Number == 0 || isTooDeep || isLookAlike(host, homeHost) {
		return Ref{}, false, false
	}
	if !isHome {
		r.Host = host
	}
	return r, closable, true
}

// isLookAlike reports whether host holds the name of a better-known one, as
// "github.com.example.org" does.
func isLookAlike(host, home string) bool {
	if host == home {
		return false
	}
	for _, known := range [...]string{home, gitHub.host, gitLab.host, gitea.host} {
		if _, rest, found := strings.Cut(host, known); host != known && found && !alnum.at(rest, 0) {
			return true
		}
	}
	return false
}

// parseIssuePath parses a path like "owner/name/issues/1/more". It reports
// whether GitLab's "/-/" marks the end of the repository.
func parseIssuePath(path string) (r Ref, marked bool) {
	var kind, rest string
	for n, start := 0, 0; start < len(path); n, start = n+1, start+len(kind)+len("/") {
		if kind, rest, _ = strings.Cut(path[start:], "/"); n < 2 || !issuePathWords.has(kind) {
			continue
		}
		number, rest, _ := strings.Cut(strings.TrimPrefix(rest, "incident/"), "/")
		if r.Number = parseNumber(strings.TrimRightFunc(number, isPunctuation)); r.Number == 0 {
			continue
		}
		r.Repo, marked = strings.CutSuffix(path[:start-1], "/-")
		leadsElsewhere := strings.HasPrefix(rest, "..") || strings.Contains(rest, "/../")
		if !isRepo(r.Repo) || strings.Contains(r.Repo, "/-/") || leadsElsewhere {
			break
		}
		r.Repo, r.MergeRequest = strings.ToLower(r.Repo), equalFold(kind, "merge_requests")
		return r, marked
	}
	return Ref{}, false
}

// isRefList reports whether s is like "#1, #2 and group/app#3".
func isRefList(s string) bool {
	for field := range strings.FieldsFuncSeq(s, isListSeparator) {
		if _, ok := parseRef(field); !ok && field != "and" {
			return false
		}
	}
	return true
}
