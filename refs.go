package prmeta

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file finds references, like "#1" or an issue's URL, and mentions. A refScanner reads each
// paragraph once, and readLinks hands what it finds to relations.go for what the author means,
// and to forge.go for what the forge will close. The parsers of a single reference or URL come
// last.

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
	sc := refScanner{settings: &r.settings, written: r.text, inCommit: r.mode == modeCommit}
	sc.links, sc.mentions = spare.list[:0], spare.mentions[:0]
	rl := relater{parseState: r, outline: in.outline}
	rl.phrasebook = phrasebook{own: r.ownKeywords, keywords: r.forge.keywords}
	for first, end := 0, 0; first < len(r.lines); first = end {
		if end = r.paragraphEnd(first); !r.lines[first].isLive() || r.roles[first].has(roleSelf) {
			continue
		}
		from := len(sc.links)
		if sc.scan(r.live, extent{rl.authorsStart(first), r.lines[end-1].end}); len(sc.links) > from {
			rl.relateParagraph(first, sc.links[from:])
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

// A refScanner finds references, tickets and mentions in a single pass, stopping only at
// the bytes that mark them.
type refScanner struct {
	*settings
	written  string // the text with nothing masked, for the targets of links
	plain    bool   // read raw text as a forge does to close issues: no Markdown, no mentions
	inCommit bool
	links    []link
	mentions []extent

	text  string // the message, up to the end of the paragraph being read
	floor int    // the end of the last thing found; the next one cannot start before it
	// Only at its end does "[text](URL)" or "<a>text</a>" turn out to be a link.
	bracket int // the offset of the last "[", or -1
	anchor  int // the offset of the open <a>, or -1
}

// refMarks are the bytes at which visit has something to do.
var refMarks = [256]bool{
	'#': true, '!': true, '-': true, ':': true, '@': true, '[': true, ']': true, '<': true,
}

// scan appends what is in the paragraph e of text to links and mentions.
func (sc *refScanner) scan(text string, e extent) {
	text = text[:e.end]
	sc.text, sc.floor, sc.bracket, sc.anchor = text, e.start, -1, -1
	for i := e.start; i < len(text); i++ {
		if refMarks[text[i]] {
			sc.visit(i)
			i = max(i, sc.floor-1)
		}
	}
}

// visit reads whatever the byte at i marks.
func (sc *refScanner) visit(i int) {
	switch c := sc.text[i]; {
	case c == '-':
		sc.scanPrefixed(i)
	case c == ':':
		sc.scanColon(i)
	case c == '#' || c == '!':
		sc.scanNumbered(i)
	case sc.plain:
	case c == '@':
		sc.scanMention(i)
	case c == '[':
		sc.bracket = i
	case c == ']':
		sc.closeBracket(i)
	default:
		sc.scanAnchor(i)
	}
}

func (sc *refScanner) add(e extent, ref Ref, closable bool) {
	l := link{extent: e, ref: ref, inert: !closable || ref.MergeRequest}
	sc.links = append(sc.links, l)
	sc.floor = e.end
}

// scanNumbered reads "#1", "owner/name#1" or the same with "!", whose mark is at i.
func (sc *refScanner) scanNumbered(i int) {
	number, end := scanNumber(sc.text, i+1)
	isBang := sc.text[i] == '!'
	switch {
	case number == 0:
		sc.scanFilledBlank(i)
		return
	case !endsWord(sc.text, end):
		return
	case isBang && sc.forge.bang == bangNothing:
		return
	case !isBang && sc.scanNumberedTicket(extent{i, end}):
		return
	}
	ref := Ref{Repo: sc.repo, Number: number, MergeRequest: isBang && sc.forge.bang == bangMergeRequest}
	start := sc.floor + (wordChar|hyphen|dot|slash).skipBack(sc.text[sc.floor:], i-sc.floor)
	path := strings.TrimLeft(sc.text[start:i], "_-.")
	hasPath := wordChar.at(path, len(path)-1) && len(path) <= maxRepo &&
		startsWord(sc.text, i-len(path))
	switch {
	case hasPath && sc.isRepoPath(path):
		ref.Repo = strings.ToLower(path)
		sc.add(extent{i - len(path), end}, ref, true)
	case hasPath && hasPrefixFold(path, sc.host+"/") && sc.isRepoPath(path[len(sc.host)+1:]):
		ref.Repo = strings.ToLower(path[len(sc.host)+1:])
		sc.add(extent{i - len(path), end}, ref, false) // no forge links "host/owner/name#1"
	case hasPath && sc.isHomeOwner(path):
		sc.add(extent{i - len(path), end}, ref, true)
	case sc.isBare(i, path):
		if !sc.forge.workItems && !isColour(sc.text[sc.floor:i], end-i-1) {
			sc.add(extent{i, end}, ref, true)
		}
	case hasPath && sc.sibling(path) != "":
		ref.Repo = sc.sibling(path)
		sc.add(extent{i - len(path), end}, ref, true)
	}
}

// scanFilledBlank reads a number that is set off from the "#" at i, as in "Fixes # 316" and
// "Fixes # [316]". Authors fill in a template's "Fixes # [issue]" like that. They mean a fix,
// but no forge sees a reference.
func (sc *refScanner) scanFilledBlank(i int) {
	const openers, closers = "[(<{", "])>}"
	start := blank.skip(sc.text, i+1)
	bracket := strings.IndexByte(openers, byteAt(sc.text, start))
	if bracket >= 0 {
		start++
	}
	number, end := scanNumber(sc.text, start)
	if number == 0 || sc.text[i] != '#' || sc.forge.workItems || !endsWord(sc.text, end) {
		return
	}
	if bracket >= 0 {
		if byteAt(sc.text, end) != closers[bracket] || byteAt(sc.text, end+1) == '(' {
			return // "#[316](URL)" is a link
		}
		end++
	}
	lead := (blank | colon | star).trimRight(sc.text[sc.floor:i])
	if gluedLeads.ends(lead) {
		sc.add(extent{i, end}, Ref{Repo: sc.repo, Number: number}, false)
	}
}

// isRepoPath reports whether the forge takes path, before a "#", for a repository.
func (sc *refScanner) isRepoPath(path string) bool {
	owner, name, _ := strings.Cut(path, "/")
	fitsDepth := sc.forge.nestedGroups || !strings.Contains(name, "/")
	fitsOwner := sc.forge.dottedNames || !strings.Contains(owner, ".")
	return isRepo(path) && fitsDepth && fitsOwner
}

// isHomeOwner reports whether "name#1" is an issue of the home repository.
func (sc *refScanner) isHomeOwner(name string) bool {
	owner, _, _ := strings.Cut(sc.repo, "/")
	return sc.inCommit && sc.forge.ownerAlone && equalFold(name, owner)
}

// sibling returns the repository that GitLab's "app#1" means: the one with that name in the home
// repository's group. It is "" if there can be none.
func (sc *refScanner) sibling(name string) string {
	if !sc.forge.siblings || sc.repo == "" || strings.Contains(name, "/") {
		return ""
	}
	path := sc.repo[:strings.LastIndexByte(sc.repo, '/')+1] + strings.ToLower(name)
	if len(path) > maxRepo {
		return ""
	}
	return path
}

// isBare reports whether the mark at i starts a reference with no repository. It does not in
// "&#39;", "docs/#1" or "C#10". The text before holds the path characters that touch the mark.
func (sc *refScanner) isBare(i int, before string) bool {
	switch byteAt(sc.text, i-1) {
	case '&':
		return false
	case '\\': // "\#1" is escaped, but "Fixes \#1" closes all the same
		words := wordsBefore(sc.text[sc.floor:max(sc.floor, i-1)])
		return closingKeywords.has(words.next())
	case '/':
		return before == "/" && sc.floor == i-1 && digit.at(sc.text, i-2) // "#1/#2"
	}
	return startsWord(sc.text, i) || sc.text[i] == '#' && gluedLeads.has(before)
}

// colourWords may also end a longer name, like "bgcolor".
var colourWords = []string{"color", "colour"}

// isColour reports whether a number with that many digits is a colour, given the text before it,
// as in "color: #123456".
func isColour(before string, digits int) bool {
	if digits != 3 && digits != 6 && digits != 8 {
		return false
	}
	before = strings.TrimRight(before, ` :="'`)
	return slices.ContainsFunc(colourWords, func(word string) bool {
		return hasSuffixFold(before, word)
	})
}

// scanPrefixed reads "GH-1" or a ticket's key, whose hyphen is at i.
func (sc *refScanner) scanPrefixed(i int) {
	number, end := scanNumber(sc.text, i+1)
	if number == 0 || !endsWord(sc.text, end) {
		return
	}
	prefix := sc.forge.prefix
	e := extent{i + len("-") - len(prefix), end}
	if prefix == "" || !hasSuffixFold(sc.text[sc.floor:i+1], prefix) || !startsWord(sc.text, e.start) {
		sc.scanKey(i, end)
	} else if !isInName(sc.text, e) {
		sc.add(e, Ref{Repo: sc.repo, Number: number}, true)
	}
}

// isInName reports whether the key at e is part of a branch's name, a path or a version, as in
// "gh-3-fix", "x/gh-4" and "SHOP-1.2".
func isInName(text string, e extent) bool {
	return (hyphen|dot|slash).at(text, e.start-1) ||
		(hyphen|dot).at(text, e.end) && alnum.at(text, e.end+1)
}

// scanColon reads the URL whose colon is at i, or a Launchpad footer with no "#", like
// "Closes-Bug: 1". Nothing inside a URL is a reference or a mention.
func (sc *refScanner) scanColon(i int) {
	if !strings.HasPrefix(sc.text[i:], "://") {
		if number, end := scanNumber(sc.text, i+len(": ")); number > 0 &&
			launchpadKeys.ends(sc.text[:i]) {
			sc.scanNumberedTicket(extent{i + len(": "), end})
		}
		return
	}
	url := scanURL(sc.text, i)
	e := url
	if byteAt(sc.text, e.start-1) == '<' && byteAt(sc.text, e.end) == '>' {
		e = extent{e.start - 1, e.end + 1}
	}
	if e.start >= sc.floor {
		sc.addURL(url.of(sc.written), e)
	}
	sc.floor = e.end
}

// addURL adds the reference or ticket, if any, that url gives to the text e.
func (sc *refScanner) addURL(url string, e extent) {
	if ref, closable, ok := parseIssueURL(url, sc.forge, sc.host); ok && ref.fits() {
		sc.add(e, ref, closable)
		return
	}
	if project, key := keyInURL(url); key != "" && (sc.trackers == nil || sc.tracks(project)) {
		sc.addTicket(e, key, true)
	}
}

// closeBracket reads the "](url)", if any, at i.
func (sc *refScanner) closeBracket(i int) {
	start := sc.bracket
	sc.bracket = -1
	if start < 0 || byteAt(sc.text, i+1) != '(' {
		return
	}
	written := sc.written[:len(sc.text)]
	target, end := parseLinkTarget(written, i+1)
	if end == 0 {
		return
	}
	if byteAt(written, target.start) == '<' {
		target.start++
	}
	colon := letter.skip(written, target.start)
	switch path, _ := cutField(target.of(written)); {
	case strings.HasPrefix(written[colon:], "://"):
		sc.addLink(scanURL(written[:target.end], colon).of(written), extent{start, end})
	case strings.HasPrefix(path, "/") && sc.forge.rootedLinks:
		host, _, _ := strings.Cut(sc.host, "/")
		sc.addLink("https://"+host+path, extent{start, end})
	case strings.HasPrefix(path, "#"): // a place on the same page
		sc.dropFrom(start)
	}
	sc.floor = end
}

// scanAnchor reads the <a> or </a>, if any, at i, as closeBracket does a link.
func (sc *refScanner) scanAnchor(i int) {
	name, closing := scanTag(sc.text, i)
	switch start := sc.anchor; {
	case !equalFold(name, "a"):
	case !closing:
		sc.anchor = i
	case start >= 0:
		sc.anchor, sc.bracket = -1, -1
		t, _ := parseTag(sc.written[:i], start)
		sc.floor = min(i+len("</a>"), len(sc.text))
		sc.addLink(t.attribute(sc.written, "href").of(sc.written), extent{start, sc.floor})
	}
}

// addLink adds the reference or ticket, if any, of a link with text. The URL decides, so
// "[#1](URL of issue 7)" is #7, and "[#1](some other page)" is nothing. A ticket's key in the
// text is kept unless the URL gives a reference or ticket in its place.
func (sc *refScanner) addLink(url string, e extent) {
	sc.dropFrom(e.start)
	above, n := len(sc.links)-len(endingAfter(sc.links, e.start)), len(sc.links)
	if sc.addURL(url, e); len(sc.links) > n {
		sc.links = slices.Delete(sc.links, above, n)
	}
}

// dropFrom forgets the references and mentions found from pos on, and keeps the tickets.
func (sc *refScanner) dropFrom(pos int) {
	sc.mentions = sc.mentions[:len(sc.mentions)-len(endingAfter(sc.mentions, pos))]
	above := len(sc.links) - len(endingAfter(sc.links, pos))
	tickets := slices.DeleteFunc(sc.links[above:], func(l link) bool { return !l.isTicket() })
	sc.links = sc.links[:above+len(tickets)]
}

// addDefinitions adds the references in the link definitions that the text uses, like "[bug]:
// URL". No keyword closes those.
func (sc *refScanner) addDefinitions(used []definition) {
	for _, d := range used {
		url := d.url
		if sc.written[url.start] == '<' {
			url = extent{url.start + 1, url.end - 1}
		}
		n := len(sc.links)
		if sc.addURL(url.of(sc.written), d.url); len(sc.links) > n {
			sc.links[n].inert = true
		}
	}
	if len(used) > 0 {
		sortByStart(sc.links)
	}
}

// scanMention reads the mention, if any, whose "@" is at i. Addresses, versions
// and package paths are not mentions.
func (sc *refScanner) scanMention(i int) {
	if !startsWord(sc.text, i) || byteAt(sc.text, i-1) == '/' {
		return
	}
	end := sc.forge.scanName(sc.text, i+1)
	if strings.HasSuffix(sc.text[:i], "[bot]") && strings.Contains(sc.text[i:end], ".") {
		return // an app's address, where a login may hold dots
	}
	if end == i+1 || !endsWord(sc.text, end) {
		return
	}
	if (dot|slash).at(sc.text, end) && wordChar.at(sc.text, end+1) {
		return
	}
	sc.mentions = append(sc.mentions, extent{i, end})
}

// The most bytes in a Ref's Repo and Host.
const maxRepo, maxHost = 1024, 300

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
		host, isHome = gitHub.host, home == gitHub.host
	}
	path, _, _ = strings.Cut(path, "#")
	path, _, _ = strings.Cut(path, "?")
	r, marked := parseIssuePath(path)
	// Only GitLab has paths like "group/sub/app". Elsewhere that is a file or some other page.
	mayNest := marked || isHome && f.nestedGroups
	mayNest = host == gitLab.host || mayNest && host != gitHub.host
	if r.Number == 0 || !mayNest && strings.Count(r.Repo, "/") > 1 || isLookAlike(host, homeHost) {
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
