package prmeta

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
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

// A link is a Link or a Ticket at an extent.
type link struct {
	extent
	ref      Ref
	key      string // of a ticket, which has no ref
	sure     bool   // the ticket counts wherever it stands
	relation Relation
	closes   bool
	inert    bool // no keyword can close it
	listed   bool // it has its relation from the one before it
	self     bool // it is the pull request itself, which may close without being fixed
}

// links are the references and mentions of a message, and what they come to.
type links struct {
	list, tickets []link
	mentions      []extent // each with its "@"
	fixes, closes []Ref
	problems      problems
}

// A linkContext is what the stages above have found that bears on a reference.
type linkContext struct {
	title   *title
	number  int // of the pull request itself
	outline outline
	tasks   []task
}

// readLinks finds the references, tickets and mentions, and relates the first two.
func readLinks(d *document, r roles, in linkContext, cfg *config) links {
	sc := refScanner{config: cfg, written: d.text, links: d.buf.links[:0], mentions: d.buf.mentions[:0]}
	rl := relater{document: d, roles: r, outline: in.outline, forge: cfg.forge}
	for first, last := range d.paragraphs(r) {
		from := len(sc.links)
		if !r[first].has(roleSelf) {
			sc.scan(d.live, extent{rl.authorsStart(first), d.lines[last].end})
		}
		if len(sc.links) > from {
			rl.relateParagraph(first, sc.links[from:])
		}
	}
	sc.addDefinitions(d.definitions)
	relateTitleLinks(d, sc.links)
	refs, tickets := splitTickets(d, in.title, sc.links)
	ls := links{list: markClosers(d, refs, cfg), tickets: tickets, mentions: sc.mentions}
	unclaimOpenTasks(ls.list, in.tasks)
	rl.unclaimSelf(ls.list, in.number, cfg)
	ls.sumUp(cfg)
	return ls
}

// A refScanner finds references and mentions in a single pass, stopping only at
// the bytes that mark them.
type refScanner struct {
	*config
	written  string // the text with nothing masked, for the targets of links
	plain    bool   // the text is not Markdown, and its mentions are not wanted
	links    []link
	mentions []extent

	text  string // ends with the paragraph
	floor int    // the end of the last token, which no other may reach back past
	// A link's text is known to be one only at its end.
	bracket int // the offset of the last "[", or -1
	anchor  int // the offset of the open <a>, or -1
}

var refMarks = [256]uint8{'#': 1, '!': 1, '-': 1, ':': 1, '@': 1, '[': 1, ']': 1, '<': 1}

// scan appends what is in the paragraph e of text to links and mentions.
func (sc *refScanner) scan(text string, e extent) {
	sc.text, sc.floor, sc.bracket, sc.anchor = text[:e.end], e.start, -1, -1
	for i := nextMark(sc.text, sc.floor); i < len(sc.text); i = nextMark(sc.text, max(i+1, sc.floor)) {
		sc.visit(i)
	}
}

// nextMark returns the offset of the next of refMarks from i, or len(s). It
// tests eight bytes with one branch, as most prose has none.
func nextMark(s string, i int) int {
	m := &refMarks
	for ; i+8 <= len(s); i += 8 {
		if b := s[i : i+8]; m[b[0]]|m[b[1]]|m[b[2]]|m[b[3]]|m[b[4]]|m[b[5]]|m[b[6]]|m[b[7]] != 0 {
			break
		}
	}
	for i < len(s) && m[s[i]] == 0 {
		i++
	}
	return i
}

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
	sc.links = append(roomy(sc.links, 1), l)
	sc.floor = e.end
}

// scanNumbered reads "#1", "owner/name#1" or the same with "!", whose mark is at i.
func (sc *refScanner) scanNumbered(i int) {
	if !digit.at(sc.text, i+1) {
		return
	}
	isBang := sc.text[i] == '!'
	number, end := scanNumber(sc.text, i+1)
	if number == 0 || isBang && sc.forge.bang == bangNothing || !endsWord(sc.text, end) {
		return
	}
	if !isBang && sc.scanNumberedTicket(extent{i, end}) {
		return
	}
	ref := Ref{Repo: sc.repo, Number: number, MergeRequest: isBang && sc.forge.bang == bangMergeRequest}
	start := sc.floor + (wordChar|hyphen|dot|slash).skipBack(sc.text[sc.floor:], i-sc.floor)
	path := strings.TrimLeft(sc.text[start:i], "_-.")
	isPath := wordChar.at(path, len(path)-1) && len(path) <= maxRepo && startsWord(sc.text, i-len(path))
	switch {
	case isPath && sc.isRepoPath(path):
		ref.Repo = strings.ToLower(path)
		sc.add(extent{i - len(path), end}, ref, true)
	case sc.isBare(i, path):
		if !sc.forge.workItems && !isColour(sc.text[sc.floor:i], end-i-1) {
			sc.add(extent{i, end}, ref, true)
		}
	case isPath && sc.sibling(path) != "":
		ref.Repo = sc.sibling(path)
		sc.add(extent{i - len(path), end}, ref, true)
	}
}

func (sc *refScanner) isRepoPath(path string) bool {
	owner, name, _ := strings.Cut(path, "/")
	return isRepo(path) &&
		(sc.forge.nestedGroups || !strings.Contains(name, "/")) &&
		(sc.forge.dottedNames || !strings.Contains(owner, "."))
}

// sibling returns the path of the project with that name beside the home one, or "".
func (c *config) sibling(name string) string {
	if !c.forge.siblings || c.repo == "" || strings.Contains(name, "/") {
		return ""
	}
	path := c.repo[:strings.LastIndexByte(c.repo, '/')+1] + strings.ToLower(name)
	if len(path) > maxRepo {
		return ""
	}
	return path
}

// isBare reports whether the mark at i, after the path characters in before,
// starts a reference rather than ending an entity, a path or a word.
func (sc *refScanner) isBare(i int, before string) bool {
	switch byteAt(sc.text, i-1) {
	case '&', '\\':
		return false
	case '/':
		return before == "/" && sc.floor == i-1 && digit.at(sc.text, i-2) // "#1/#2"
	}
	// No forge links "Fixes#1", but its author means a reference.
	return startsWord(sc.text, i) || sc.text[i] == '#' &&
		(oneOf(before, "issue", "pr") || oneOf(before, closingKeywords...))
}

// isColour reports whether a number of that many digits after before is one.
func isColour(before string, digits int) bool {
	if digits != 3 && digits != 6 && digits != 8 {
		return false
	}
	before = strings.TrimRight(before, ` :="'`)
	return hasSuffixFold(before, "color") || hasSuffixFold(before, "colour")
}

// scanPrefixed reads "GH-1" or a ticket's key, whose hyphen is at i.
func (sc *refScanner) scanPrefixed(i int) {
	if !digit.at(sc.text, i+1) {
		return
	}
	if sc.forge.prefix == "" || !hasSuffixFold(sc.text[sc.floor:i+1], sc.forge.prefix) ||
		!startsWord(sc.text, i+1-len(sc.forge.prefix)) {
		sc.scanKey(i)
		return
	}
	number, end := scanNumber(sc.text, i+1)
	e := extent{i + 1 - len(sc.forge.prefix), end}
	if number > 0 && !isInName(sc.text, e) && endsWord(sc.text, end) {
		sc.add(e, Ref{Repo: sc.repo, Number: number}, true)
	}
}

// isInName reports whether e is a part of a branch's name, a path or a version.
func isInName(text string, e extent) bool {
	return (hyphen|dot|slash).at(text, e.start-1) ||
		(hyphen|dot).at(text, e.end) && alnum.at(text, e.end+1)
}

// scanColon reads the URL whose colon is at i, or a Launchpad footer without its "#".
// Nothing inside a URL is a reference or a mention.
func (sc *refScanner) scanColon(i int) {
	if !strings.HasPrefix(sc.text[i:], "://") {
		if number, end := scanNumber(sc.text, i+len(": ")); number > 0 &&
			isLaunchpadFooter(sc.text[:i]) {
			sc.scanNumberedTicket(extent{i + len(": "), end})
		}
		return
	}
	url, _ := scanURL(sc.text, i)
	e := url
	if byteAt(sc.text, e.start-1) == '<' && byteAt(sc.text, e.end) == '>' {
		e = extent{e.start - 1, e.end + 1}
	}
	if e.start >= sc.floor {
		sc.addURL(url, e)
	}
	sc.floor = e.end
}

// addURL adds the reference or ticket, if any, that url gives to the text e.
func (sc *refScanner) addURL(url, e extent) {
	if ref, closable, ok := parseIssueURL(url.of(sc.written), sc.forge, sc.host); ok && ref.fits() {
		sc.add(e, ref, closable)
	} else if key := sc.keyInURL(url.of(sc.written)); key != "" {
		sc.addTicket(e, key, true)
	}
}

// addLink is addURL for a link with text, which is what its URL says, whatever the text
// looks like. Only a ticket's key outlives a URL that says nothing.
func (sc *refScanner) addLink(url, e extent) {
	sc.dropFrom(e.start)
	above, n := len(sc.links)-len(endingAfter(sc.links, e.start)), len(sc.links)
	if sc.addURL(url, e); len(sc.links) > n {
		sc.links = slices.Delete(sc.links, above, n)
	}
}

// addDefinitions adds the references that links have by way of a definition.
func (sc *refScanner) addDefinitions(used []definition) {
	for _, d := range used {
		url := d.url
		if sc.written[url.start] == '<' {
			url = extent{url.start + 1, url.end - 1}
		}
		n := len(sc.links)
		if sc.addURL(url, d.url); len(sc.links) > n {
			sc.links[n].inert = true
		}
	}
	if len(used) > 0 {
		sortLinks(sc.links)
	}
}

func sortLinks(links []link) {
	slices.SortFunc(links, func(a, b link) int { return cmp.Compare(a.start, b.start) })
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
	if strings.HasPrefix(written[colon:], "://") {
		url, _ := scanURL(written[:target.end], colon)
		sc.addLink(url, extent{start, end})
	} else if written[target.start] == '#' { // a place on the same page
		sc.dropFrom(start)
	}
	sc.floor = end
}

// scanAnchor reads the <a> or </a>, if any, at i, as closeBracket does a link.
func (sc *refScanner) scanAnchor(i int) {
	name, closing := scanTag(sc.text, i)
	switch start := sc.anchor; {
	case !oneOf(name, "a"):
	case !closing:
		sc.anchor = i
	case start >= 0:
		sc.anchor, sc.bracket = -1, -1
		t, _ := parseTag(sc.written[:i], start)
		sc.floor = min(i+len("</a>"), len(sc.text))
		sc.addLink(t.attribute(sc.written, "href"), extent{start, sc.floor})
	}
}

// dropFrom forgets the references and mentions that were found from pos on.
func (sc *refScanner) dropFrom(pos int) {
	sc.mentions = sc.mentions[:len(sc.mentions)-len(endingAfter(sc.mentions, pos))]
	above := len(sc.links) - len(endingAfter(sc.links, pos))
	tickets := slices.DeleteFunc(sc.links[above:], func(l link) bool { return l.key == "" })
	sc.links = sc.links[:above+len(tickets)]
}

// scanURL returns the URL whose "://" is at colon, without the punctuation that
// ends a sentence, and reports whether its scheme is http or https.
func scanURL(s string, colon int) (url extent, isWeb bool) {
	url = extent{letter.skipBack(s, colon), colon + len("://")}
	for parens := 0; url.end < len(s); url.end++ {
		c := s[url.end]
		if classOf[c]&(wordChar|hyphen|dot|slash) != 0 {
			continue
		}
		switch c {
		case '(':
			parens++
		case ')':
			parens--
		}
		if parens < 0 || endsURL(s, url.end) {
			break
		}
	}
	for strings.IndexByte(".,;:!?*_~'", s[url.end-1]) >= 0 {
		url.end--
	}
	return url, oneOf(s[url.start:colon], "http", "https")
}

// endsURL reports whether a URL cannot go on at i.
func endsURL(s string, i int) bool {
	switch c := s[i]; c {
	case ' ', '\t', '\n', '<', '>', '"', '`', ']', '|':
		return true
	case ',':
		return hasPrefixFold(s[i+1:], "http")
	default:
		// Punctuation such as "。" after an issue's number.
		return c >= utf8.RuneSelf && digit.at(s, i-1) && endsWord(s, i)
	}
}

// isHost reports whether s is an ASCII host name, with or without a port.
func isHost(s string) bool {
	name, port, hasPort := strings.Cut(s, ":")
	return alnum.at(name, 0) && (alnum | hyphen | dot).all(name) &&
		(!hasPort || port != "" && digit.all(port))
}

func canonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ":443")
	if bare := strings.TrimPrefix(host, "www."); isHost(bare) {
		return bare
	}
	return host
}

// gitHubAliases reach github.com without leaving a backlink, and so close nothing.
var gitHubAliases = []string{"redirect.github.com", "github-redirect.dependabot.com"}

// parseIssueURL parses the URL of an issue or the like for a repository whose
// forge is f, on the host home. It reports whether a keyword can close it.
func parseIssueURL(url string, f *forge, home string) (r Ref, closable, ok bool) {
	scheme, rest, _ := strings.Cut(url, "://")
	host, path, _ := strings.Cut(rest, "/")
	path, _, _ = strings.Cut(path, "#")
	path, _, _ = strings.Cut(path, "?")
	r, explicit := parseIssuePath(path)
	if r.Number == 0 || !oneOf(scheme, "http", "https") || !isHost(host) {
		return Ref{}, false, false
	}
	host = canonicalHost(host)
	closable = host == home
	if oneOf(host, gitHubAliases...) {
		host = gitHub.host
	}
	nested := host == gitLab.host || host != gitHub.host && (explicit || host == home && f.nestedGroups)
	if !nested && strings.Count(r.Repo, "/") > 1 || isLookAlike(host, home) {
		return Ref{}, false, false
	}
	if host != home {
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
func parseIssuePath(path string) (r Ref, explicit bool) {
	start := 0
	for n := 0; start < len(path); n++ {
		end := slash.find(path, start)
		kind := path[start:end]
		if n >= 2 && oneOf(kind, "issues", "pull", "pulls", "merge_requests", "work_items") &&
			end < len(path) {
			number, rest, _ := strings.Cut(strings.TrimPrefix(path[end+1:], "incident/"), "/")
			if r.Number = parseNumber(number); r.Number > 0 {
				r.Repo, explicit = strings.CutSuffix(path[:start-1], "/-")
				if !isRepo(r.Repo) || strings.Contains(r.Repo, "/-/") ||
					strings.HasPrefix(rest, "..") || strings.Contains(rest, "/../") {
					break
				}
				r.Repo, r.MergeRequest = strings.ToLower(r.Repo), equalFold(kind, "merge_requests")
				return r, explicit
			}
		}
		start = end + 1
	}
	return Ref{}, false
}

// A Mention is one "@login" or "@org/team", or on GitLab "@group/sub/team".
type Mention struct {
	// Name is as written, without the "@", and never empty.
	Name string `json:"name,omitempty"`
	// Span covers the "@" and the name.
	Span Span `json:"span"`
}

// scanName returns the end of the login or "org/team" at i, which is i if there
// is none.
func (f *forge) scanName(s string, i int) int {
	const maxLogin, maxTeam = 39, 255
	end := f.scanNamePart(s, i)
	if !f.dottedNames && end-i > maxLogin {
		return i
	}
	for more := end > i; more && byteAt(s, end) == '/'; more = f.nestedGroups {
		team := f.scanNamePart(s, end+1)
		if team == end+1 || team-end-1 > maxTeam {
			break
		}
		end = team
	}
	return end
}

func (f *forge) scanNamePart(s string, i int) int {
	if !alnum.at(s, i) {
		return i
	}
	chars := wordChar | hyphen
	if f.dottedNames {
		chars |= dot
	}
	return (underscore | hyphen | dot).skipBack(s, chars.skip(s, i))
}

// scanMention reads the mention, if any, whose "@" is at i. Addresses, versions
// and package paths are not mentions.
func (sc *refScanner) scanMention(i int) {
	if !startsWord(sc.text, i) || byteAt(sc.text, i-1) == '/' {
		return
	}
	end := sc.forge.scanName(sc.text, i+1)
	if end == i+1 || !endsWord(sc.text, end) {
		return
	}
	if next := byteAt(sc.text, end); (next == '.' || next == '/') && wordChar.at(sc.text, end+1) {
		return
	}
	sc.mentions = append(sc.mentions, extent{i, end})
}

// isName reports whether the whole of s is a login, a team or an app's login.
func (f *forge) isName(s string) bool {
	s = strings.TrimSuffix(s, "[bot]")
	// An old login may end in a hyphen.
	end := f.scanName(s, 0)
	return end > 0 && (underscore | hyphen).all(s[end:])
}
