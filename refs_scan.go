package prmeta

import (
	"slices"
	"strings"
)

// This file finds the references and mentions in a paragraph, in each form that a forge knows.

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
	sc.text = text
	sc.floor = e.start
	sc.bracket = -1
	sc.anchor = -1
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

// add adds the reference at e. Closable says whether a keyword can close it as it is written.
func (sc *refScanner) add(e extent, ref Ref, closable bool) {
	sc.links = append(sc.links, link{extent: e, ref: ref, inert: !closable || ref.MergeRequest})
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
	if !endsWord(sc.text, end) || isBang && sc.forge.bang == bangNothing {
		return
	}
	if !isBang && sc.scanNumberedTicket(extent{i, end}) {
		return
	}
	before := sc.text[sc.floor:i]
	path := strings.TrimLeft(before[(wordChar|hyphen|dot|slash).skipBack(before, len(before)):], "_-.")
	start := i - len(path)
	repo, closable := sc.repoNamed(path)
	if repo == "" || len(repo) > maxRepo || !startsWord(sc.text, start) {
		if sc.forge.workItems || !sc.isBare(i, path) || isColour(before, end-i-1) {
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
	case sc.forge.siblings && group != "" && !gluedLeads.has(path): // "app#1"
		return group + path, true
	}
	return "", false
}

// gluedLeads may touch the "#", as in "Fixes#1". No forge links that, but the author meant to.
var gluedLeads = words(gitHubKeywords, "issue, pr")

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
	if gluedLeads.ends(lead) && endsWord(sc.text, end) {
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

// isBare reports whether the mark at i starts a reference with no repository. It does not in
// "&#39;", "docs/#1" or "C#10". Path holds the characters of a path that touch the mark.
func (sc *refScanner) isBare(i int, path string) bool {
	switch byteAt(sc.text, i-1) {
	case '&':
		return false
	case '\\': // "\#1" is escaped, but "Fixes \#1" closes all the same
		return wordsBefore(sc.text[sc.floor:i]).hasNear(closingKeywords, 1)
	case '/': // "#1/#2"
		return sc.floor == i-1 && digit.at(sc.text, i-2)
	}
	return startsWord(sc.text, i) || sc.text[i] == '#' && gluedLeads.has(path)
}

// isColour reports whether a number with that many digits is a colour, given the text before it,
// as in "color: #123456".
func isColour(before string, digits int) bool {
	before = strings.TrimRight(before, ` :="'`)
	namesColour := hasSuffixFold(before, "color") || hasSuffixFold(before, "colour")
	fitsColour := digits == 3 || digits == 6 || digits == 8
	return namesColour && fitsColour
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
		sc.add(e, Ref{Repo: sc.repo, Number: number}, true)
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

// addURL adds the reference or ticket that url gives to the text e, and reports whether there is
// one.
func (sc *refScanner) addURL(url string, e extent) bool {
	known := len(sc.links)
	if ref, closable, ok := parseIssueURL(url, sc.forge, sc.host); ok && ref.fits() {
		sc.add(e, ref, closable)
	} else if project, key := keyInURL(url); key != "" && (sc.trackers == nil || sc.tracks(project)) {
		sc.addTicket(e, key, true)
	}
	return len(sc.links) > known
}

// closeBracket reads the "](url)", if any, at i.
func (sc *refScanner) closeBracket(i int) {
	start := sc.bracket
	sc.bracket = -1
	if start < 0 || byteAt(sc.text, i+1) != '(' {
		return
	}
	target, end := parseLinkTarget(sc.written[:len(sc.text)], i+1)
	if end == 0 {
		return
	}
	url := strings.TrimPrefix(target.of(sc.written), "<")
	colon := letter.skip(url, 0)
	switch {
	case strings.HasPrefix(url[colon:], "://"):
		sc.addLink(scanURL(url, colon).of(url), extent{start, end})
	case strings.HasPrefix(url, "/") && sc.forge.rootedLinks:
		host, _, _ := strings.Cut(sc.host, "/")
		path, _ := cutField(url)
		sc.addLink("https://"+host+path, extent{start, end})
	case strings.HasPrefix(url, "#"): // a place on the same page
		sc.dropFrom(start)
	}
	sc.floor = end
}

// scanAnchor reads the <a> or </a>, if any, at i, as closeBracket does a link.
func (sc *refScanner) scanAnchor(i int) {
	name, closing := scanTag(sc.text, i)
	if !equalFold(name, "a") {
		return
	}
	if !closing {
		sc.anchor = i
		return
	}
	if sc.anchor < 0 {
		return
	}
	t, _ := parseTag(sc.written[:i], sc.anchor)
	sc.floor = min(i+len("</a>"), len(sc.text))
	sc.addLink(t.attribute(sc.written, "href").of(sc.written), extent{sc.anchor, sc.floor})
	sc.anchor = -1
	sc.bracket = -1
}

// addLink adds the reference or ticket, if any, of a link with text. The URL decides, so
// "[#1](URL of issue 7)" is #7, and "[#1](some other page)" is nothing. A ticket's key in the
// text is kept unless the URL gives a reference or ticket in its place.
func (sc *refScanner) addLink(url string, e extent) {
	above := sc.dropFrom(e.start)
	if sc.addURL(url, e) {
		sc.links = slices.Delete(sc.links, above, len(sc.links)-1)
	}
}

// dropFrom forgets the references and mentions found from pos on, and keeps the tickets. It
// returns the number of links before pos.
func (sc *refScanner) dropFrom(pos int) (above int) {
	sc.mentions = sc.mentions[:len(sc.mentions)-len(endingAfter(sc.mentions, pos))]
	above = len(sc.links) - len(endingAfter(sc.links, pos))
	tickets := slices.DeleteFunc(sc.links[above:], func(l link) bool { return !l.isTicket() })
	sc.links = sc.links[:above+len(tickets)]
	return above
}

// addDefinitions adds the references in the link definitions that the text uses, like "[bug]:
// URL". No keyword closes those.
func (sc *refScanner) addDefinitions(used []definition) {
	for _, d := range used {
		if sc.addURL(strings.Trim(d.url.of(sc.written), "<>"), d.url) {
			sc.links[len(sc.links)-1].inert = true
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
