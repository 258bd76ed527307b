package prmeta

import (
	"strings"
)

// This file finds the keys of outside trackers, like "SHOP-412". Names like "UTF-8" have the
// same shape, so it takes two steps: the refScanner collects each word that could be a key, and
// splitTickets keeps those that stand where only a key would.

// A Ticket is one occurrence of a key in a tracker outside the forge: Jira, Linear,
// Azure Boards or Launchpad. It is never in [PR.Fixes].
//
// With no [Parser.Trackers], a key like "SHOP-412" counts if it is in capitals, is not a
// standard's name like "UTF-8", and opens or ends the title, is a Conventional scope, follows
// the title's type, a relation's words or the likes of "Jira:", has a line to itself, or is in
// the tracker's URL. "AB#1" and Launchpad's bugs always count.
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
	// launchpadKeys are OpenStack's footers, whose "#1" is a bug on Launchpad.
	launchpadKeys = words("Closes-Bug, Partial-Bug, Related-Bug")
)

// newTrackers checks Parser.Trackers and returns them as a set, or nil if there are none.
func newTrackers(names []string) (*wordSet, error) {
	if len(names) == 0 {
		return nil, nil
	}
	set := new(wordSet)
	for _, name := range names {
		if name = strings.TrimSpace(name); !isProject(name) {
			return nil, fieldError("Trackers", name, `project keys like "SHOP"`)
		}
		set.add(name)
	}
	return set, nil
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
	switch project, mark, key := cutTicketKey(text); {
	case mark == '#' && project == "AB":
		return len(key)
	case mark != '-':
	case forgePrefixes.has(project), looksLikeProject(project), s.tracks(project):
		return len(key)
	}
	return 0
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

// continuesKeyList reports whether the word at pos continues a list of keys. In "SHOP-1, DES-5"
// the second is a key too, although DES is also a standard.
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

// continuesLaunchpadList reports whether the number at pos follows a Launchpad bug and a comma,
// as in "Closes-Bug: #1, #2".
func (sc *refScanner) continuesLaunchpadList(pos int) bool {
	if len(sc.links) == 0 {
		return false
	}
	last := &sc.links[len(sc.links)-1]
	return strings.HasPrefix(last.key, "LP#") && last.end == sc.floor &&
		strings.TrimSpace(sc.text[sc.floor:pos]) == ","
}

// addTicket adds a key. Unless it is sure to be a ticket, splitTickets decides by its place.
func (sc *refScanner) addTicket(e extent, key string, sure bool) {
	if !sc.plain {
		sc.links = append(sc.links, link{extent: e, key: strings.ToUpper(key), sure: sure})
	}
	sc.floor = e.end
}

// keyInURL returns the project and the key of a ticket's page in Jira or Linear, or "".
func keyInURL(url string) (project, key string) {
	_, rest, found := strings.Cut(url, "/browse/")
	if !found && strings.Contains(url, "://linear.app/") {
		_, rest, _ = strings.Cut(url, "/issue/")
	}
	if _, selected, onBoard := strings.Cut(url, "selectedIssue="); onBoard && !found {
		rest = selected
	}
	if project, mark, key := cutTicketKey(rest); mark == '-' && isProject(project) {
		return project, key
	}
	return "", ""
}

// splitTickets separates links into references and tickets, and drops the keys that do not count
// as tickets. A key counts if the one before it in a list does.
func splitTickets(d *document, t *title, links []link) (refs, tickets []link) {
	refs, afterTicket := links[:0], false
	for _, l := range links {
		if !l.isTicket() {
			l.listed = l.listed && !afterTicket
			refs, afterTicket = append(refs, l), false
			continue
		}
		if afterTicket = l.listed && afterTicket || countsAsTicket(d, t, &l); afterTicket {
			tickets = append(tickets, l)
		}
	}
	return refs, tickets
}

// countsAsTicket reports whether the key l stands where only a ticket's would.
func countsAsTicket(d *document, t *title, l *link) bool {
	const longestAround = 64 // bytes; a limit keeps a line of many keys linear
	if l.sure || l.relation != RelMention || followsTracker(d.live[:l.start]) {
		return true
	}
	if l.start < t.end {
		return framesTitle(t, l.extent, d.text)
	}
	line := d.lineHolding(l.start)
	if line == nil || line.quoted {
		return false
	}
	if l.start > line.inner {
		return l.start-line.inner <= longestAround &&
			isScope(d.live[line.inner:l.start], d.live[l.end:])
	}
	// A line of keys alone, like "SHOP-1, SHOP-2".
	return !line.item && line.end-l.start <= longestAround && isKeyList(d.live[l.start:line.end])
}

// followsTracker reports whether before ends in the likes of "Jira:".
func followsTracker(before string) bool {
	return trackerWords.ends(string(wordsBefore(strings.TrimSuffix(before, "["))))
}

// framesTitle reports whether the key at e opens or ends the title, or goes with its type:
// "[SHOP-1] Retry", "Retry (SHOP-1)", "fix(SHOP-1): retry" or "fix: SHOP-1 retry".
func framesTitle(t *title, e extent, text string) bool {
	const longestAround = 200 // bytes; a limit keeps a title of many keys linear
	entry := t.end - len(t.entry)
	if e.start < entry {
		return true
	}
	if e.start-entry > longestAround {
		return false
	}
	before, after := text[entry:e.start], text[e.end:min(t.end, e.end+longestAround)]
	if typ := leadingType(before); typ != "" {
		switch rest := strings.TrimRight(before[len(typ):], " [("); {
		case rest == "" && strings.HasSuffix(before, "(") && isAnyAt("),", after, 0): // its scope
			return true
		case strings.HasSuffix(rest, ":") && !strings.Contains(rest, " "):
			return true
		}
	}
	// At the end, a key is set off from the sentence: "[SHOP-1]", "(SHOP-1)", "- SHOP-1".
	mark := blank.skipBack(before, len(before)) - 1
	return isAnyAt("[(-|,.", before, mark) && isKeyList(after)
}

// isScope reports whether what stands between before and after is the scope of an entry
// in the body, like "feat(SHOP-1): keep coupons".
func isScope(before, after string) bool {
	typ, opened := strings.CutSuffix(before, "(")
	return opened && commonTypes.has(typ) && isAnyAt("),", after, 0)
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
	const longest = 32
	return letter.at(name, 0) && wordChar.all(name) && len(name) <= longest
}

// isProductVersion tells "JDK-17" from that product's ticket "JDK-8223291".
func isProductVersion(project, number string) bool { return len(number) <= 2 && products.has(project) }
