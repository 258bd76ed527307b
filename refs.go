package prmeta

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file has the types for references, like "#1" or an issue's URL, the parsers of a single one,
// and then the scanner that finds them in a paragraph. readLinks asks relations.go what the author
// means by each, and forge.go what the forge will close.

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
	return cmp.Or(
		strings.Compare(r.Host, other.Host),
		strings.Compare(r.Repo, other.Repo),
		oneIf(r.MergeRequest)-oneIf(other.MergeRequest),
		cmp.Compare(r.Number, other.Number),
	)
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
	sure     bool   // the key is a ticket wherever it stands, so countsAsTicket need not judge it
	relation Relation
	closes   bool // the forge will close it
	closable bool // it would close after a keyword, which a URL on another host would not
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
		earlier := len(sc.links)
		paragraph := r.contentOf(first, end)
		sc.scan(r.live, paragraph)
		if len(sc.links) > earlier {
			rl.relateParagraph(paragraph, first, sc.links[earlier:])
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
	if hostEnd := strings.LastIndexByte(r.Repo, ':'); hostEnd >= 0 {
		r.Host = r.Repo[:hostEnd]
		r.Repo = r.Repo[hostEnd+1:]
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

// parseIssueURL parses the URL of an issue, pull request or merge request. The home repository is
// on the forge f at home, which is a host and perhaps a path, like "example.com/git". Only a URL
// that starts with home is closable by a keyword.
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
	r, hasGitLabMark := parseIssuePath(path)
	if r.Number == 0 || isLookAlike(host, homeHost) {
		return Ref{}, false, false
	}
	// Only GitLab has paths like "group/sub/app". Elsewhere that is a file or some other page.
	showsGitLab := hasGitLabMark || isHome && f.nestedGroups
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
func parseIssuePath(path string) (r Ref, hasGitLabMark bool) {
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
		repo, hasGitLabMark = strings.CutSuffix(repo, "/-")
		leadsElsewhere := strings.HasPrefix(rest, "..") || strings.Contains(rest, "/../")
		if !isRepo(repo) || strings.Contains(repo, "/-/") || leadsElsewhere {
			break
		}
		r.Repo = strings.ToLower(repo)
		r.MergeRequest = equalFold(kind, "merge_requests")
		return r, hasGitLabMark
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

// This part finds the references and mentions in a paragraph, in each form that a forge knows.

// A refScanner finds references, tickets and mentions in a single pass, stopping only at
// the bytes that mark them.
type refScanner struct {
	*settings
	written string // the message as written, with nothing masked; the targets of links come from it
	// rawText makes the scanner read as a forge does where it renders no Markdown. It then finds
	// only references: no mentions, tickets or "[text](URL)".
	rawText  bool
	inCommit bool // the message is a commit's, where GitHub also knows "owner#1"
	links    []link
	mentions []extent

	text  string // the message, up to the end of the paragraph being read
	floor int    // the end of the last thing found; the next one cannot start before it
	// Only at its end does "[text](URL)" or "<a>text</a>" turn out to be a link.
	bracket int // the offset of the last "[", or notOpen
	anchor  int // the offset of the open <a>, or notOpen
}

// notOpen stands for the offset of an opening mark while there is none.
const notOpen = -1

// The values of link.closable, for the callers of add.
const canClose, cannotClose = true, false

// scan appends what is in the paragraph e of text to links and mentions.
func (sc *refScanner) scan(text string, e extent) {
	text = text[:e.end]
	sc.text = text
	sc.floor = e.start
	sc.bracket = notOpen
	sc.anchor = notOpen
	const marks = sigil | hyphen | colon | linkMark
	for i := marks.find(text, e.start); i < len(text); i = marks.find(text, max(i+1, sc.floor)) {
		sc.visit(i)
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
	case sc.rawText:
		return // raw text has no mentions and no markup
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

// add adds the reference at e, which is closable if a keyword can close it in that spelling.
func (sc *refScanner) add(e extent, ref Ref, closable bool) {
	sc.links = append(sc.links, link{extent: e, ref: ref, closable: closable && !ref.MergeRequest})
	sc.floor = e.end
}

// scanNumbered reads "#1", "owner/name#1" or the same with "!", whose mark is at i.
func (sc *refScanner) scanNumbered(i int) {
	number, end := scanNumber(sc.text, i+1)
	if number == 0 {
		sc.scanFilledBlank(i)
		return
	}
	isBang := sc.text[i] == '!'
	isUnknownMark := isBang && sc.forge.bang == bangNothing
	if isUnknownMark || !endsWord(sc.text, end) {
		return
	}
	if !isBang && sc.scanNumberedTicket(extent{i, end}) {
		return
	}
	before := sc.text[sc.floor:i]
	touching := before[pathChar.skipBack(before, len(before)):]
	// The path is "acme/web" in "_acme/web#1_" and in "...acme/web#1".
	path := (underscore | hyphen | dot).trimLeft(touching)
	start := i - len(path)
	repo, closable := sc.repoNamed(path)
	namesRepo := repo != "" && len(repo) <= maxRepo && startsWord(sc.text, start)
	if !namesRepo { // it may still be a bare "#1", in the home repository
		digits := end - i - 1
		if sc.forge.workItems || !sc.isBare(i, path) || isColour(before, digits) {
			return
		}
		start = i
		repo = sc.repo
		closable = true
	}
	isMergeRequest := isBang && sc.forge.bang == bangMergeRequest
	ref := Ref{Repo: strings.ToLower(repo), Number: number, MergeRequest: isMergeRequest}
	sc.add(extent{start, end}, ref, closable)
}

// repoNamed returns the repository that path means before a "#", or "". It also reports whether a
// keyword can close a reference that is written so.
func (sc *refScanner) repoNamed(path string) (repo string, closable bool) {
	if !wordChar.at(path, len(path)-1) {
		return "", false
	}
	if sc.isRepoPath(path) {
		return path, true
	}
	if first, rest, found := strings.Cut(path, "/"); found {
		if equalFold(first, sc.host) && sc.isRepoPath(rest) {
			return rest, false // no forge links "host/owner/name#1"
		}
		return "", false
	}
	group := sc.repo[:strings.LastIndexByte(sc.repo, '/')+1]
	switch {
	case sc.inCommit && sc.forge.ownerAlone && equalFold(path+"/", group): // "owner#1"
		return sc.repo, true
	case sc.forge.siblings && group != "" && !wordsBeforeHash.has(path): // "app#1"
		return group + path, true
	}
	return "", false
}

// wordsBeforeHash show that a mistyped reference after them is meant as one, as in "Fixes#1" and
// "issue # 1". No forge links those.
var wordsBeforeHash = words(gitHubKeywords, "issue, pr")

// scanFilledBlank reads a number that is set off from the "#" at i, as in "Fixes # 316" and
// "Fixes # [316]". Authors fill in a template's "Fixes # [issue]" like that. They mean a fix,
// but no forge sees a reference.
func (sc *refScanner) scanFilledBlank(i int) {
	start := blank.skip(sc.text, i+1)
	hasBracket := isAnyAt("[(<{", sc.text, start)
	if hasBracket {
		start++
	}
	number, end := scanNumber(sc.text, start)
	if number == 0 || sc.text[i] != '#' || sc.forge.workItems {
		return
	}
	if hasBracket {
		if !isAnyAt("])>}", sc.text, end) || byteAt(sc.text, end+1) == '(' {
			return // "#[316](URL)" is a link
		}
		end++
	}
	lead := (blank | colon | star).trimRight(sc.text[sc.floor:i])
	if wordsBeforeHash.ends(lead) && endsWord(sc.text, end) {
		sc.add(extent{i, end}, Ref{Repo: sc.repo, Number: number}, cannotClose)
	}
}

// isRepoPath reports whether the forge takes path, before a "#", for a repository.
func (sc *refScanner) isRepoPath(path string) bool {
	owner, name, _ := strings.Cut(path, "/")
	fitsDepth := sc.forge.nestedGroups || !strings.Contains(name, "/")
	fitsOwner := sc.forge.dottedNames || !strings.Contains(owner, ".")
	return isRepo(path) && fitsDepth && fitsOwner
}

// isBare reports whether the mark at i starts a reference with no repository. It does not in
// "&#39;", "docs/#1" or "C#10". The path is what touches the mark, like "docs/" or "C".
func (sc *refScanner) isBare(i int, path string) bool {
	switch byteAt(sc.text, i-1) {
	case '&':
		return false
	case '\\': // "\#1" is escaped, but "Fixes \#1" closes all the same
		return wordsBefore(sc.text[sc.floor:i]).hasNear(closingKeywords, 1)
	case '/': // "#1/#2"
		return sc.floor == i-1 && digit.at(sc.text, i-2)
	}
	return startsWord(sc.text, i) || sc.text[i] == '#' && wordsBeforeHash.has(path)
}

// isColour reports whether a number with that many digits is a colour, given the text before it,
// as in "color: #123456".
func isColour(before string, digits int) bool {
	if digits != len("RGB") && digits != len("RRGGBB") && digits != len("RRGGBBAA") {
		return false
	}
	before = strings.TrimRight(before, ` :="'`)
	return hasSuffixFold(before, "color") || hasSuffixFold(before, "colour")
}

// scanPrefixed reads "GH-1" or a ticket's key, whose hyphen is at i.
func (sc *refScanner) scanPrefixed(i int) {
	number, end := scanNumber(sc.text, i+1)
	if number == 0 || !endsWord(sc.text, end) {
		return
	}
	start := max(sc.floor, underscore.skip(sc.text, wordChar.skipBack(sc.text, i)))
	if start >= i || !startsWord(sc.text, start) {
		return
	}
	e := extent{start, end}
	if !equalFold(sc.text[start:i+1], sc.forge.prefix) {
		sc.scanKey(e)
	} else if !isInName(sc.text, e) {
		sc.add(e, Ref{Repo: sc.repo, Number: number}, canClose)
	}
}

// isInName reports whether the key at e is part of a branch's name, a path or a version, as in
// "gh-3-fix", "x/gh-4" and "SHOP-1.2".
func isInName(text string, e extent) bool {
	goesOn := (hyphen|dot).at(text, e.end) && alnum.at(text, e.end+1)
	return goesOn || (hyphen|dot|slash).at(text, e.start-1)
}

// scanColon reads the URL whose colon is at i, or a Launchpad footer with no "#", like
// "Closes-Bug: 1". Nothing inside a URL is a reference or a mention.
func (sc *refScanner) scanColon(i int) {
	if !strings.HasPrefix(sc.text[i:], "://") {
		start := i + len(": ")
		if number, end := scanNumber(sc.text, start); number > 0 && launchpadKeys.ends(sc.text[:i]) {
			sc.scanNumberedTicket(extent{start, end})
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

// addURL adds the reference or ticket that url names, with e as its place. It reports whether url
// names either.
func (sc *refScanner) addURL(url string, e extent) bool {
	earlier := len(sc.links)
	if ref, closable, ok := parseIssueURL(url, sc.forge, sc.host); ok && ref.fits() {
		sc.add(e, ref, closable)
	} else if project, key := keyInURL(url); key != "" && (sc.trackers == nil || sc.tracks(project)) {
		sc.addTicket(e, key, sureTicket)
	}
	return len(sc.links) > earlier
}

// closeBracket reads the "](url)", if any, at i.
func (sc *refScanner) closeBracket(i int) {
	start := sc.bracket
	sc.bracket = notOpen
	if start == notOpen || byteAt(sc.text, i+1) != '(' {
		return
	}
	target, end := parseLinkTarget(sc.written[:len(sc.text)], i+1)
	if end == 0 {
		return
	}
	url := strings.TrimPrefix(target.of(sc.written), "<")
	schemeEnd := letter.skip(url, 0)
	switch {
	case strings.HasPrefix(url[schemeEnd:], "://"):
		sc.addLink(scanURL(url, schemeEnd).of(url), extent{start, end})
	case strings.HasPrefix(url, "/") && sc.forge.rootedLinks:
		host, _, _ := strings.Cut(sc.host, "/")
		path, _ := cutField(url)
		sc.addLink("https://"+host+path, extent{start, end})
	case strings.HasPrefix(url, "#"): // a place on the same page
		sc.forgetRefsAndMentions(start)
	}
	sc.floor = end
}

// scanAnchor reads the <a> or </a>, if any, at i. At the </a> it adds the link.
func (sc *refScanner) scanAnchor(i int) {
	name, closing := scanTag(sc.text, i)
	if !equalFold(name, "a") {
		return
	}
	if !closing {
		sc.anchor = i
		return
	}
	if sc.anchor == notOpen {
		return
	}
	t, _ := parseTag(sc.written[:i], sc.anchor)
	sc.floor = min(i+len("</a>"), len(sc.text))
	sc.addLink(t.attribute(sc.written, "href").of(sc.written), extent{sc.anchor, sc.floor})
	sc.anchor = notOpen
	sc.bracket = notOpen
}

// addLink adds the reference or ticket, if any, of a link with text. The URL decides, so
// "[#1](URL of issue 7)" is #7, and "[#1](some other page)" is nothing. A ticket's key in the
// text is kept unless the URL gives a reference or ticket in its place.
func (sc *refScanner) addLink(url string, e extent) {
	firstInText := countBefore(sc.links, e.start)
	sc.forgetRefsAndMentions(e.start)
	if sc.addURL(url, e) {
		// The URL's link is now the last. Delete the tickets of the text, which stand before it.
		sc.links = slices.Delete(sc.links, firstInText, len(sc.links)-1)
	}
}

// forgetRefsAndMentions forgets the references and mentions found from pos on. Tickets stay.
func (sc *refScanner) forgetRefsAndMentions(pos int) {
	sc.mentions = sc.mentions[:countBefore(sc.mentions, pos)]
	first := countBefore(sc.links, pos)
	tickets := slices.DeleteFunc(sc.links[first:], func(l link) bool { return !l.isTicket() })
	sc.links = sc.links[:first+len(tickets)]
}

// addDefinitions adds the references in the link definitions that the text uses, like "[bug]:
// URL". No keyword closes those.
func (sc *refScanner) addDefinitions(used []definition) {
	for _, d := range used {
		if sc.addURL(strings.Trim(d.url.of(sc.written), "<>"), d.url) {
			sc.links[len(sc.links)-1].closable = false
		}
	}
	if len(used) > 0 {
		sortByStart(sc.links)
	}
}

// scanMention reads the mention, if any, whose "@" is at i. There is none in an address, like
// "app[bot]@example.com", or in a package's path, like "x/@y" and "@a/b/c".
func (sc *refScanner) scanMention(i int) {
	if !startsWord(sc.text, i) || byteAt(sc.text, i-1) == '/' || strings.HasSuffix(sc.text[:i], "[bot]") {
		return
	}
	end := sc.forge.scanName(sc.text, i+1)
	goesOn := (dot|slash).at(sc.text, end) && wordChar.at(sc.text, end+1)
	if end > i+1 && endsWord(sc.text, end) && !goesOn {
		sc.mentions = append(sc.mentions, extent{i, end})
	}
}
