package prmeta

import (
	"slices"
	"strings"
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

func (l *link) isTicket() bool { return l.key != "" }

// A refScanner finds references, tickets and mentions in a single pass, stopping only at
// the bytes that mark them.
type refScanner struct {
	*settings
	written  string // the text with nothing masked, for the targets of links
	plain    bool   // the text is not Markdown, and its mentions are not wanted
	inCommit bool
	links    []link
	mentions []extent

	text  string // ends with the paragraph
	floor int    // the end of the last token, which no other may reach back past
	// A link's text is known to be one only at its end.
	bracket int // the offset of the last "[", or -1
	anchor  int // the offset of the open <a>, or -1
}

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
	case number == 0 || !endsWord(sc.text, end):
		return
	case isBang && sc.forge.bang == bangNothing:
		return
	case !isBang && sc.scanNumberedTicket(extent{i, end}):
		return
	}
	ref := Ref{Repo: sc.repo, Number: number, MergeRequest: isBang && sc.forge.bang == bangMergeRequest}
	start := sc.floor + (wordChar|hyphen|dot|slash).skipBack(sc.text[sc.floor:], i-sc.floor)
	path := strings.TrimLeft(sc.text[start:i], "_-.")
	hasPath := wordChar.at(path, len(path)-1) && len(path) <= maxRepo && startsWord(sc.text, i-len(path))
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

// sibling returns the path of the project with that name beside the home one, or "".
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

// isBare reports whether the mark at i, after the path characters in before,
// starts a reference rather than ending an entity, a path or a word.
func (sc *refScanner) isBare(i int, before string) bool {
	switch byteAt(sc.text, i-1) {
	case '&':
		return false
	case '\\': // the author means no reference, but a keyword closes it all the same
		words := wordsBefore(sc.text[sc.floor:max(sc.floor, i-1)])
		return closingKeywords.has(words.next())
	case '/':
		return before == "/" && sc.floor == i-1 && digit.at(sc.text, i-2) // "#1/#2"
	}
	return startsWord(sc.text, i) || sc.text[i] == '#' && gluedLeads.has(before)
}

// isColour reports whether a number of that many digits after before is one.
func isColour(before string, digits int) bool {
	if digits != 3 && digits != 6 && digits != 8 {
		return false
	}
	before = strings.TrimRight(before, ` :="'`)
	return slices.ContainsFunc(colourWords, func(word string) bool { return hasSuffixFold(before, word) })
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

// addLink is addURL for a link with text, which is what its URL says, whatever the text
// looks like. Only a ticket's key outlives a URL that says nothing.
func (sc *refScanner) addLink(url string, e extent) {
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
		if sc.addURL(url.of(sc.written), d.url); len(sc.links) > n {
			sc.links[n].inert = true
		}
	}
	if len(used) > 0 {
		sortByStart(sc.links)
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

// dropFrom forgets the references and mentions that were found from pos on.
func (sc *refScanner) dropFrom(pos int) {
	sc.mentions = sc.mentions[:len(sc.mentions)-len(endingAfter(sc.mentions, pos))]
	above := len(sc.links) - len(endingAfter(sc.links, pos))
	tickets := slices.DeleteFunc(sc.links[above:], func(l link) bool { return !l.isTicket() })
	sc.links = sc.links[:above+len(tickets)]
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
	if (dot|slash).at(sc.text, end) && wordChar.at(sc.text, end+1) {
		return
	}
	sc.mentions = append(sc.mentions, extent{i, end})
}

// addTicket adds a ticket, which unless it is sure counts only where splitTickets says.
func (sc *refScanner) addTicket(e extent, key string, sure bool) {
	if !sc.plain {
		sc.links = append(sc.links, link{extent: e, key: strings.ToUpper(key), sure: sure})
	}
	sc.floor = e.end
}

// scanKey reads the ticket's key, if any, whose hyphen is at i and whose number ends at end.
func (sc *refScanner) scanKey(i, end int) {
	start := max(sc.floor, underscore.skip(sc.text, wordChar.skipBack(sc.text, i)))
	if start >= i || !startsWord(sc.text, start) {
		return
	}
	switch e, project := (extent{start, end}), sc.text[start:i]; {
	case sc.trackers != nil:
		if sc.tracks(project) {
			sc.addTicket(e, e.of(sc.text), true)
		}
	case isInName(sc.text, e), isProductVersion(project, sc.text[i+1:end]):
	case looksLikeProject(project), isInCapitals(project) && sc.continuesKeyList(start):
		sc.addTicket(e, e.of(sc.text), false)
	}
}

// continuesKeyList reports whether only a comma or the like stands between a key and pos, where
// a name like "DES-5" is then a key too.
func (sc *refScanner) continuesKeyList(pos int) bool {
	const longestGap = len(", and also ")
	if len(sc.links) == 0 {
		return false
	}
	last := &sc.links[len(sc.links)-1]
	if !last.isTicket() || last.end != sc.floor || pos-last.end > longestGap {
		return false
	}
	gap := sc.text[last.end:pos]
	return isListGap(gap) && !space.all(gap)
}

// scanNumberedTicket reads "AB#1" or a Launchpad bug, whose number is at e, and reports
// whether it is one.
func (sc *refScanner) scanNumberedTicket(e extent) bool {
	number := strings.TrimPrefix(e.of(sc.text), "#")
	before, hasColon := strings.CutSuffix(blank.trimRight(sc.text[:e.start]), ":")
	start := min(max(sc.floor, letter.skipBack(before, len(before))), len(before))
	switch word := before[start:]; {
	case word == "AB" && len(before) == e.start, word == "LP":
		sc.addTicket(extent{start, e.end}, word+"#"+number, true)
	case hasColon && launchpadKeys.ends(before), sc.continuesLaunchpadList(e.start):
		sc.addTicket(e, "LP#"+number, true)
	default:
		return false
	}
	return true
}

// continuesLaunchpadList reports whether only a comma stands between a Launchpad bug and pos.
func (sc *refScanner) continuesLaunchpadList(pos int) bool {
	if len(sc.links) == 0 {
		return false
	}
	last := &sc.links[len(sc.links)-1]
	return strings.HasPrefix(last.key, "LP#") && last.end == sc.floor &&
		strings.TrimSpace(sc.text[sc.floor:pos]) == ","
}
