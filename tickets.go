package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// This file finds the keys of outside trackers, like "SHOP-412". Names like "UTF-8" have the
// same shape, so it takes two steps: the refScanner collects each word that could be a key, and
// splitTickets keeps those that stand where only a key would.

// A Ticket is one occurrence of a key in a tracker outside the forge: Jira, Linear,
// Azure Boards or Launchpad. It is never in [PR.Fixes].
//
// With no [Parser.Trackers], a key like "SHOP-412" counts if it is in capitals, is not a
// standard's name like "UTF-8", and stands where only a key would. That is: it opens or ends the
// title, is a Conventional scope, or follows the title's type; it follows a "#", a relation's
// words or the likes of "Jira:"; it has a line to itself, or a smart commit's command like
// "#time" after it; or it is in the tracker's URL or in the name of the merged branch. "AB#1"
// and Launchpad's bugs always count.
//
// With Trackers, so does a key in a title that a forge made from a branch's name, like
// "Feature/shop 412 keep coupons".
type Ticket struct {
	// Key is in capitals, like "SHOP-412", "AB#5120" or "LP#2053201".
	Key string `json:"key,omitempty"`
	// Relation is what the author says of it.
	Relation Relation `json:"relation,omitempty"`
	// Generated is as for a [Link].
	Generated bool `json:"generated,omitempty"`
	// Span covers the key, or the whole URL or link that gives it.
	Span Span `json:"span"`
}

// Words around tickets.
var (
	// standards are the prefixes of names that look like keys.
	standards = words(
		"utf, wtf, ucs, cp, iso, iec, ieee, ansi, itu, ecma, es, rfc, bcp, fips, nist, sp, pkcs, pci",
		"soc, wcag, ipv, http, tls, ssl, sha, md, crc, aes, des, rsa, hmac, ecdsa, base, mpeg, usb",
		"utc, gmt, covid, x86, arm, aarch, risc, win, fp, bf, int, top, avx, sse, sm, cuda, llvm",
		"gcc, clang, python, gpt, glm, llama, cve, cwe, ghsa, rustsec, pysec, go, osv, gpl, lgpl",
		"agpl, bsd, mpl, epl, cc, jsr, flip, spip, erc, osc, adr, gh, gl, pr, issue, bug, psr, rc",
		"bp, step, phase, part, test, req, fr, nfr, ac")
	// products have both numbered versions, like "JDK-17", and a tracker.
	products        = words("jdk, java, node, ruby, php, scala, kotlin, swift, sql")
	proposalEndings = words("ip, ep") // after one letter, as in "KIP-1" and "PEP-8"
	forgePrefixes   = words("gh, gl") // "GH-1" is a reference
	// trackerWords stand before a key, as in "Jira: SHOP-1".
	trackerWords = words(`jira, linear, ticket, tickets, issue, issues, epic, task, task-number,
		story, bug, bugs, work item`)
	// ticketKeywords are Linear's, which close a ticket.
	ticketKeywords = words(gitLabKeywords, "complete, completes, completed, completing")
	// smartCommands follow a key and a "#" in one of Jira's smart commits.
	smartCommands = newLexicon(map[Relation]string{
		RelMention: "time, comment",
		RelFixes:   gitHubKeywords + ", done",
	})
	// branchKinds are no projects in a branch's name like "HOTFIX-2".
	branchKinds = words("feature, feat, fix, bugfix, hotfix, patch, release, sprint, version")
	// launchpadKeys are OpenStack's footers, whose "#1" is a bug on Launchpad.
	launchpadKeys = words("Closes-Bug, Partial-Bug, Related-Bug")
)

// newTrackers checks Parser.Trackers and returns them as a set, or nil if there are none.
func newTrackers(names []string) (*wordSet, error) {
	if len(names) == 0 {
		return nil, nil
	}
	for _, name := range names {
		if !isProject(strings.TrimSpace(name)) {
			return nil, fieldError("Trackers", name, `project keys like "SHOP"`)
		}
	}
	return words(names...), nil
}

// tracks reports whether the keys of a project with that name may be tickets.
func (s *settings) tracks(project string) bool {
	if s.trackers != nil {
		return s.trackers.has(project)
	}
	return looksLikeProject(project)
}

// keyEnd returns the end of the ticket's key or the likes of "GH-1" that text starts with, or 0.
func (s *settings) keyEnd(text string) int {
	project, mark, key := cutTicketKey(text)
	if mark == '#' && project == "AB" {
		return len(key)
	}
	if mark != '-' {
		return 0
	}
	if forgePrefixes.has(project) || looksLikeProject(project) || s.tracks(project) {
		return len(key)
	}
	return 0
}

// scanKey reads the word at e, which has the shape of "SHOP-412", if it may be a ticket's key.
func (sc *refScanner) scanKey(e extent) {
	key := e.of(sc.text)
	project, number, _ := strings.Cut(key, "-")
	if sc.trackers != nil {
		if sc.tracks(project) {
			sc.addTicket(e, key, sureTicket)
		}
		return
	}
	if isInName(sc.text, e) || isProductVersion(project, number) {
		return
	}
	// In "SHOP-1, DES-5" the second is a key too, although DES is also a standard.
	if looksLikeProject(project) || isInCapitals(project) && sc.keyListedBefore(e.start) != "" {
		// "#SHOP-1" is marked as a ticket, but "#L10-12" is a range of lines.
		isMarked := byteAt(sc.text, e.start-1) == '#' && startsWord(sc.text, e.start-1)
		sc.addTicket(e, key, isMarked && letter.at(project, 1))
	}
}

// keyListedBefore returns the key that stands before pos in a list, like "SHOP-1, ", or "".
func (sc *refScanner) keyListedBefore(pos int) string {
	const longestGap = len(", and also ")
	if len(sc.links) == 0 || pos-sc.floor > longestGap {
		return ""
	}
	last := &sc.links[len(sc.links)-1]
	gap := sc.text[sc.floor:pos]
	if last.end != sc.floor || !isListGap(gap) || space.all(gap) {
		return ""
	}
	return last.key
}

// scanNumberedTicket reads "AB#1" or a Launchpad bug, whose number is at e, and reports
// whether it is one.
func (sc *refScanner) scanNumberedTicket(e extent) bool {
	number := strings.TrimPrefix(e.of(sc.text), "#")
	before, hasColon := strings.CutSuffix(blank.trimRight(sc.text[:e.start]), ":")
	start := min(max(sc.floor, letter.skipBack(before, len(before))), len(before))
	switch word := before[start:]; {
	case word == "AB" && len(before) == e.start, word == "LP": // "AB#1", "LP: #1"
		sc.addTicket(extent{start, e.end}, word+"#"+number, sureTicket)
	case hasColon && launchpadKeys.ends(before), // "Closes-Bug: #1, #2"
		strings.HasSuffix(before, ",") && strings.HasPrefix(sc.keyListedBefore(e.start), "LP#"):
		sc.addTicket(e, "LP#"+number, sureTicket)
	default:
		return false
	}
	return true
}

// claimsTicket reports whether before ends in one of Linear's keywords that opens its line.
// "Implements SHOP-1" claims a ticket, but "the reader implements MSC-2918" does not.
func (s *settings) claimsTicket(before string) bool {
	words := wordsBefore(before)
	if _, isCallers := s.callersRelation(words); isCallers {
		return false
	}
	keyword := words.next()
	return ticketKeywords.has(keyword) && words.atLineStart() &&
		qualifyRelation(RelFixes, keyword, words) == RelFixes
}

// sureTicket tells addTicket that the key is a ticket wherever it stands.
const sureTicket = true

// addTicket adds the key at e, but not in raw text, where it is only skipped. Unless the key is
// sure to be a ticket, splitTickets decides by its place.
func (sc *refScanner) addTicket(e extent, key string, sure bool) {
	if !sc.rawText {
		sc.links = append(sc.links, link{extent: e, key: strings.ToUpper(key), sure: sure})
	}
	sc.floor = e.end
}

// keyInURL returns the project and the key of a ticket's page in Jira or Linear, or "".
func keyInURL(url string) (project, key string) {
	_, rest, found := strings.Cut(url, "/browse/")
	if strings.Contains(url, "://linear.app/") {
		_, rest, _ = strings.Cut(url, "/issue/")
	} else if !found {
		_, rest, _ = strings.Cut(url, "selectedIssue=")
	}
	if project, mark, key := cutTicketKey(rest); mark == '-' && isProject(project) {
		return project, key
	}
	return "", ""
}

// splitTickets separates links into references and tickets, and drops the keys that do not count as
// tickets. In a list, a key also counts if the key before it does. The references overwrite links.
func splitTickets(d *document, t *title, links []link) (refs, tickets []link) {
	refs = links[:0]
	afterTicket := false
	for _, l := range links {
		if !l.isTicket() {
			l.listed = l.listed && !afterTicket
			refs = append(refs, l)
			afterTicket = false
			continue
		}
		if relation, ok := smartCommand(d.live[l.end:]); ok && !covers(d.quotes, l.start) {
			l.sure = true
			l.relation = cmp.Or(relation, l.relation)
		}
		listedAfterTicket := l.listed && afterTicket
		afterTicket = listedAfterTicket || countsAsTicket(d, t, &l)
		if afterTicket {
			tickets = append(tickets, l)
		}
	}
	return refs, tickets
}

// keyContext is how many bytes on each side of a key are read to judge it. A limit keeps a line of
// many keys linear.
const keyContext = 200

// smartCommand reports whether the rest of a key's line makes the key part of one of Jira's smart
// commits, like "SHOP-1 #time 2h #close", and returns the relation that the commands give. A
// workflow may add commands like "#in-review". Those count only if nothing but keys stands before
// them.
func smartCommand(after string) (relation Relation, ok bool) {
	text, rest, found := strings.Cut(firstLine(after[:min(len(after), keyContext)]), " #")
	ok = letter.at(rest, 0) && isKeyList(text)
	for found {
		if given, end := smartCommands.prefix(rest); end > 0 {
			relation = cmp.Or(relation, given)
			ok = true
		}
		_, rest, found = strings.Cut(rest, " #")
	}
	return relation, ok
}

// countsAsTicket reports whether the key l stands where only a ticket's would.
func countsAsTicket(d *document, t *title, l *link) bool {
	if l.sure || l.relation != RelMention || followsTracker(d.live[:l.start]) {
		return true
	}
	if l.start < t.end {
		return framesTitle(t, l.extent, d.text)
	}
	line := d.lineHolding(l.start)
	if line == nil || line.quoted || line.end-l.start > keyContext {
		return false
	}
	if l.start > line.inner {
		return opensScope(d.live[line.inner:l.start])
	}
	// A line of keys alone, like "SHOP-1, SHOP-2".
	return !line.item && isKeyList(d.live[l.start:line.end])
}

// followsTracker reports whether before ends in the likes of "Jira:".
func followsTracker(before string) bool {
	return trackerWords.ends(string(wordsBefore(strings.TrimSuffix(before, "["))))
}

// framesTitle reports whether the key at e opens or ends the title, or goes with its type:
// "[SHOP-1] Retry", "Retry (SHOP-1)", "fix(SHOP-1): retry" or "fix: SHOP-1 retry".
func framesTitle(t *title, e extent, text string) bool {
	entryStart := t.end - len(t.entry)
	if e.start < entryStart {
		return true
	}
	if e.start-entryStart > keyContext {
		return false
	}
	before := text[entryStart:e.start]
	lead := strings.TrimRight(before, " [(")
	followsType := strings.HasSuffix(lead, ":") && !strings.Contains(lead, " ")
	if followsType && leadingType(lead) != "" || opensScope(before) {
		return true
	}
	// At the end, a key is set off from the sentence: "[SHOP-1]", "(SHOP-1)", "- SHOP-1".
	mark := blank.skipBack(before, len(before)) - 1
	return isAnyAt("[(-|,.", before, mark) && isKeyList(text[e.end:min(t.end, e.end+keyContext)])
}

// opensScope reports whether text is the start of an entry up to its scope, like the "feat(" of
// "feat(SHOP-1): keep coupons".
func opensScope(text string) bool {
	typ, opened := strings.CutSuffix(text, "(")
	return opened && commonTypes.has(typ)
}

// isKeyList reports whether text is only keys, references and punctuation.
func isKeyList(text string) bool {
	for field := range strings.FieldsFuncSeq(text, isListSeparator) {
		field = trimPunctuation(field)
		if _, _, key := cutTicketKey(field); key != field && !digit.all(field) {
			return false
		}
	}
	return true
}

// addBranchTickets adds the keys in the name of the branch that a merge header, or git's own
// subject for a merge, gives.
func (ls *links) addBranchTickets(r *parseState, merged *mergeText) {
	branch := merged.source
	if merged.tool == "" && r.titled && r.mode != modePR {
		if git := parseGitMerge(r.liveText(&r.lines[0])); git != nil {
			branch = git.Source
		}
	}
	start := strings.Index(r.text, branch)
	if branch == "" || start < 0 {
		return
	}
	// A fork's owner, as in "ANN-1/retry" and "ANN-1:retry", is no part of the name.
	ownerEnd := strings.IndexByte(branch, ':') // -1 with no owner, so the name starts at 0
	if merged.tool == ToolGitHub || merged.tool == ToolSubmitQueue {
		ownerEnd = strings.IndexByte(branch, '/')
	}
	ls.addKeysInBranch(r, r.text, extent{start + ownerEnd + 1, start + len(branch)})
}

// addTitleTickets adds the keys in a title that a forge made from a branch's name. That may be
// the name as it is, "feature/SHOP-412-keep-coupons", or have spaces for its hyphens,
// "Feature/shop 412 keep coupons". Only Parser.Trackers tells the second from "Android 11 support".
func (ls *links) addTitleTickets(r *parseState, t *title) {
	start := t.end - len(t.entry)
	text := r.live[:t.end]
	word := extent{start, pathChar.skip(text, start)}
	lastSlash := strings.LastIndexByte(word.of(text), '/')
	if lastSlash >= 0 {
		ls.addKeysInBranch(r, text, word)
	} else if pathChar.all(t.of(text)) {
		ls.addKeysInBranch(r, text, t.extent)
	}
	if r.trackers == nil || byteAt(text, word.end) != ' ' {
		return
	}
	project := extent{start + lastSlash + 1, word.end}
	number, end := scanNumber(text, word.end+1)
	standsFree := end == t.end || (blank|colon).at(text, end)
	if number > 0 && standsFree && r.trackers.has(project.of(text)) {
		ls.insertTicket(text, extent{project.start, end})
	}
}

// addKeysInBranch adds the keys in the branch's name at e. Any punctuation may surround them, as
// in "ann/fix_SHOP-412-retry".
func (ls *links) addKeysInBranch(r *parseState, text string, e extent) {
	const longest = 255 // bytes; a limit keeps the insertions linear
	name := text[e.start:min(e.end, e.start+longest)]
	for i := hyphen.find(name, 0); i < len(name); i = hyphen.find(name, i+1) {
		start := alnum.skipBack(name, i)
		project := name[start:i]
		number, end := scanNumber(name, i+1)
		goesOn := letter.at(name, end) || dot.at(name, end) && alnum.at(name, end+1) // "YAML-1.2"
		if number == 0 || goesOn || !r.tracks(project) {
			continue
		}
		isOtherName := branchKinds.has(project) || isProductVersion(project, name[i+1:end])
		if r.trackers != nil || !isOtherName {
			ls.insertTicket(text, extent{e.start + start, e.start + end})
		}
	}
}

// insertTicket adds the key at e, which may have a space for its hyphen, in the order of the text.
// It does nothing if a ticket has been found there already.
func (ls *links) insertTicket(text string, e extent) {
	if !overlaps(ls.tickets, e) {
		key := strings.ToUpper(strings.ReplaceAll(e.of(text), " ", "-"))
		at := countBefore(ls.tickets, e.start)
		ls.tickets = slices.Insert(ls.tickets, at, link{extent: e, key: key})
	}
}

// cutTicketKey returns the key, like "SHOP-412" or "AB#1", that text starts with, its project,
// and the byte between that and the number. The key is "" if there is none.
func cutTicketKey(text string) (project string, mark byte, key string) {
	project = wordChar.prefix(text)
	number, end := scanNumber(text, len(project)+1)
	if number == 0 || wordChar.at(text, end) {
		return "", 0, ""
	}
	return project, text[len(project)], text[:end]
}

// looksLikeProject reports whether name passes for a tracker's project when the caller has named
// none: "SHOP" does, and "shop", "UTF" and "PEP" do not.
func looksLikeProject(name string) bool {
	return isInCapitals(name) && !proposalEndings.has(name[1:]) && !standards.has(name)
}

// isInCapitals reports whether name has the form of a project's, in capitals and with at least
// two characters.
func isInCapitals(name string) bool {
	return len(name) > 1 && isProject(name) && name == strings.ToUpper(name)
}

// isProject reports whether name has the form of the "SHOP" in "SHOP-412".
func isProject(name string) bool {
	const longest = 32 // bytes
	return letter.at(name, 0) && wordChar.all(name) && len(name) <= longest
}

// isProductVersion tells a version like "JDK-17", which has at most two digits, from that product's
// ticket "JDK-8223291".
func isProductVersion(project, number string) bool { return len(number) <= 2 && products.has(project) }
