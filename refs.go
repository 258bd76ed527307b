package prmeta

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// This file has the types for references, like "#1" or an issue's URL, and the parsers of a single
// one. readLinks finds those of a message with refs_scan.go. It then asks relations.go what the
// author means by each, and closing.go what the forge will close.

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

// String returns "#1", "owner/name#1", "group/app!1" or, on another host,
// "host:owner/name#1". For any Ref that this package returns,
// ParseRef(r.String()) is r. The zero Ref gives "".
func (r Ref) String() string {
	if r == (Ref{}) {
		return ""
	}
	host := ""
	if r.Host != "" {
		host = r.Host + ":"
	}
	mark := "#"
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
	*r = ref
	if !ok && len(text) > 0 {
		return refError(string(text))
	}
	return nil
}

// A Link is one occurrence of a reference.
type Link struct {
	// Ref is never the zero Ref.
	Ref Ref `json:"ref"`
	// Relation is what the author says of it.
	Relation Relation `json:"relation,omitempty"`
	// Closes reports that this occurrence matches the forge's closing syntax.
	Closes bool `json:"closes,omitempty"`
	// Generated reports that it stands in a marked region or a tool's text, so that a bot can
	// tell its own words from the author's.
	Generated bool `json:"generated,omitempty"`
	// Span covers the reference, or the whole URL or link that gives it.
	Span Span `json:"span"`
}

// A Mention is one "@login" or "@org/team", or on GitLab "@group/sub/team".
type Mention struct {
	// Name is as written, without the "@", and never empty.
	Name string `json:"name,omitempty"`
	// Span covers the "@" and the name.
	Span Span `json:"span"`
}

// links are the references, tickets and mentions of a message.
type links struct {
	list, tickets []link
	mentions      []extent // each with its "@"
	fixes, closes []Ref    // the distinct references of list that are fixed, and that close
}

// A link is a Link or a Ticket at an extent. The two share a type because the same words
// relate both, and one list may hold both: "Fixes SHOP-1 and #2".
type link struct {
	extent
	ref      Ref
	key      string // of a ticket, which has no ref
	sure     bool   // the key is a ticket wherever it stands
	relation Relation
	closes   bool
	inert    bool // no keyword can close it, as for a URL on another host
	listed   bool // it continues a list, like #2 in "Fixes #1, #2", and shares its relation
	example  bool // it only shows what to write, as in "e.g. Closes #123"
	self     bool // it is the pull request itself, which may close without being fixed
}

func (l *link) isTicket() bool { return l.key != "" }

// A linkContext holds the results of earlier stages that readLinks needs.
type linkContext struct {
	title   *title
	number  int // of the pull request itself
	outline outline
	tasks   []task
}

// readLinks finds the references, tickets and mentions, and works out what the author and the
// forge make of them. It reuses the memory of spare, the result of an earlier parse.
func readLinks(r *parseState, in linkContext, spare *links) links {
	sc := refScanner{
		settings: &r.settings, written: r.text, inCommit: r.mode == modeCommit,
		links: spare.list[:0], mentions: spare.mentions[:0],
	}
	rl := relater{parseState: r, outline: in.outline}
	var end int
	for first := 0; first < len(r.lines); first = end {
		end = r.paragraphEnd(first)
		if !r.lines[first].isLive() || r.roles[first].has(roleSelf) {
			continue
		}
		known := len(sc.links)
		paragraph := extent{r.lines[first].inner, r.lines[end-1].end}
		sc.scan(r.live, paragraph)
		if len(sc.links) > known {
			rl.relateParagraph(paragraph, first, sc.links[known:])
		}
	}
	sc.addDefinitions(r.definitions)
	relateTitleLinks(&r.document, sc.links)
	refs, tickets := splitTickets(&r.document, in.title, sc.links)
	ls := links{list: markClosers(r, refs), tickets: tickets, mentions: sc.mentions}
	ls.addTitleTickets(r, in.title)
	unclaimOpenTasks(ls.list, in.tasks)
	unclaimSelf(r, ls.list, in.number)
	ls.sumUp(r)
	return ls
}

// The most bytes in a Ref's Repo and Host.
const maxRepo, maxHost = 1024, 300

// fits reports whether the names in r are within those limits.
func (r Ref) fits() bool { return len(r.Repo) <= maxRepo && len(r.Host) <= maxHost }

// isClosable reports whether a keyword can close r.
func (r Ref) isClosable() bool { return r.Host == "" && !r.MergeRequest }

func refError(s string) error {
	return fmt.Errorf("prmeta: %s is not a reference like #1, owner/name#1 or an issue URL", quote(s))
}

// parseRef is ParseRef with no trimming and no limit on the length of names.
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
		r.Host, r.Repo = r.Repo[:colon], r.Repo[colon+1:]
		if !isHost(r.Host) {
			return Ref{}, false
		}
	}
	if r.Number == 0 || r.Repo != "" && !isRepo(r.Repo) {
		return Ref{}, false
	}
	r.Host = strings.ToLower(r.Host)
	r.Repo = strings.ToLower(r.Repo)
	return r, true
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

// isHost reports whether s is an ASCII host name, with or without a port.
func isHost(s string) bool {
	name, port, hasPort := strings.Cut(s, ":")
	if hasPort && (port == "" || !digit.all(port)) {
		return false
	}
	return alnum.at(name, 0) && (alnum | hyphen | dot).all(name)
}

// canonicalHost returns host in lower case, without "www." or ":443".
func canonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ":443")
	if bare, ok := strings.CutPrefix(host, "www."); ok && isHost(bare) {
		return bare
	}
	return host
}

// The parts of URLs.
var (
	issuePathWords = words("issues, pull, pulls, merge_requests, work_items")
	// gitHubAliases reach github.com without leaving a backlink, and so close nothing.
	gitHubAliases = words("redirect.github.com, github-redirect.dependabot.com")
)

// parseIssueURL parses the URL of an issue, pull request or merge request. The home repository
// is on the forge f at home, which is a host and perhaps a path, like "example.com/git". A
// keyword can close only a URL that is there.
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
		host = gitHub.host
		isHome = home == gitHub.host
	}
	path, _, _ = strings.Cut(path, "#")
	path, _, _ = strings.Cut(path, "?")
	r, marked := parseIssuePath(path)
	if r.Number == 0 || isLookAlike(host, homeHost) {
		return Ref{}, false, false
	}
	// Only GitLab has paths like "group/sub/app". Elsewhere that is a file or some other page.
	showsGitLab := marked || isHome && f.nestedGroups
	mayNest := host == gitLab.host || showsGitLab && host != gitHub.host
	if !mayNest && strings.Count(r.Repo, "/") > 1 {
		return Ref{}, false, false
	}
	if !isHome {
		r.Host = host
	}
	return r, closable, true
}

// parseIssuePath parses a path like "owner/name/issues/1/more". It reports
// whether GitLab's "/-/" marks the end of the repository.
func parseIssuePath(path string) (r Ref, marked bool) {
	end := 0 // of the parts that have been read, with the slash after them
	for kind := range strings.SplitSeq(path, "/") {
		repo := strings.TrimSuffix(path[:end], "/")
		end = min(end+len(kind)+len("/"), len(path))
		if !issuePathWords.has(kind) || !strings.Contains(repo, "/") {
			continue
		}
		number, rest, _ := strings.Cut(strings.TrimPrefix(path[end:], "incident/"), "/")
		r.Number = parseNumber(strings.TrimRightFunc(number, isPunctuation))
		if r.Number == 0 {
			continue
		}
		repo, marked = strings.CutSuffix(repo, "/-")
		leadsElsewhere := strings.HasPrefix(rest, "..") || strings.Contains(rest, "/../")
		if !isRepo(repo) || strings.Contains(repo, "/-/") || leadsElsewhere {
			break
		}
		r.Repo = strings.ToLower(repo)
		r.MergeRequest = equalFold(kind, "merge_requests")
		return r, marked
	}
	return Ref{}, false
}

// isLookAlike reports whether host holds the name of a better-known one, as
// "github.com.example.org" does.
func isLookAlike(host, home string) bool {
	if host == home {
		return false
	}
	for _, known := range [...]string{home, gitHub.host, gitLab.host, gitea.host} {
		_, rest, found := strings.Cut(host, known)
		if found && host != known && !alnum.at(rest, 0) {
			return true
		}
	}
	return false
}
