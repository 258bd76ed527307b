package prmeta

import (
	"slices"
	"strings"
)

// A Ticket is one occurrence of a key in a tracker outside the forge: Jira, Linear,
// Azure Boards or Launchpad. It is never in [PR.Fixes].
//
// With no [Parser.Trackers], a key like "SHOP-412" counts if it is in capitals, is not a
// standard's name like "UTF-8", and opens the title, follows a relation's words or
// "Jira:", or is in the tracker's URL. "AB#1" and Launchpad's bugs always count.
type Ticket struct {
	// Key is in capitals, like "SHOP-412", "AB#5120" or "LP#2053201".
	Key string `json:"key,omitempty"`
	// Relation is what the author says of it.
	Relation Relation `json:"relation,omitempty"`
	// Span covers the key, or the whole URL or link that gives it.
	Span Span `json:"span"`
}

// standards are the prefixes of names that look like keys.
var standards = newWordSet(
	"utf wtf ucs cp iso iec ieee ansi itu ecma es rfc bcp fips nist sp pkcs pci soc wcag",
	"ipv http tls ssl sha md crc aes des rsa hmac ecdsa base mpeg usb utc gmt covid",
	"x86 arm aarch risc win fp bf int top avx sse sm cuda llvm gcc clang python gpt glm llama",
	"cve cwe ghsa rustsec pysec go osv gpl lgpl agpl bsd mpl epl cc",
	"jsr flip spip erc osc adr gh gl pr issue")

const maxProject = 32 // bytes of a key before its hyphen

// isProject reports whether name has the form of the "SHOP" in "SHOP-412".
func isProject(name string) bool {
	return letter.at(name, 0) && wordChar.all(name) && len(name) <= maxProject
}

// tracks reports whether the keys of a project with that name may be tickets.
func (c *config) tracks(name string) bool {
	if c.trackers != nil {
		return oneOf(name, c.trackers...)
	}
	return looksLikeProject(name)
}

func looksLikeProject(name string) bool {
	isProposal := len(name) == 3 && oneOf(name[1:], "IP", "EP") // like KIP-1 and PEP-8
	return len(name) > 1 && isProject(name) && name == strings.ToUpper(name) &&
		!isProposal && !standards.has(name)
}

// keyEnd returns the end of the key or the likes of "GH-1" that text starts with, or 0.
func (c *config) keyEnd(text string) int {
	mark := wordChar.skip(text, 0)
	number, end := scanNumber(text, mark+1)
	if number == 0 || wordChar.at(text, end) {
		return 0
	}
	name := text[:mark]
	if text[mark] == '#' && name == "AB" ||
		text[mark] == '-' && (oneOf(name, "gh", "gl") || looksLikeProject(name) || c.tracks(name)) {
		return end
	}
	return 0
}

// addTicket adds a ticket, which unless it is sure counts only where splitTickets says.
func (sc *refScanner) addTicket(e extent, key string, sure bool) {
	if !sc.plain {
		sc.links = append(sc.links, link{extent: e, key: strings.ToUpper(key), sure: sure})
	}
	sc.floor = e.end
}

// scanKey reads the key, if any, whose hyphen is at i.
func (sc *refScanner) scanKey(i int) {
	number, end := scanNumber(sc.text, i+1)
	start := max(sc.floor, underscore.skip(sc.text, wordChar.skipBack(sc.text, i)))
	if number == 0 || start >= i || !sc.tracks(sc.text[start:i]) ||
		!startsWord(sc.text, start) || !endsWord(sc.text, end) {
		return
	}
	if sure := sc.trackers != nil; sure || !isInName(sc.text, extent{start, end}) {
		sc.addTicket(extent{start, end}, sc.text[start:end], sure)
	}
}

// scanNumberedTicket reads "AB#1" or a Launchpad bug, whose number is at e, and reports
// whether it is one.
func (sc *refScanner) scanNumberedTicket(e extent) bool {
	number := strings.TrimPrefix(e.of(sc.text), "#")
	before, colon := strings.CutSuffix(sc.text[:blank.skipBack(sc.text, e.start)], ":")
	start := min(max(sc.floor, letter.skipBack(before, len(before))), len(before))
	n := len(sc.links)
	switch word := before[start:]; {
	case word == "AB" && len(before) == e.start, word == "LP":
		sc.addTicket(extent{start, e.end}, word+"#"+number, true)
	case colon && oneOf(word, "bug") && isLaunchpadFooter(before),
		n > 0 && strings.HasPrefix(sc.links[n-1].key, "LP#") && sc.links[n-1].end == sc.floor &&
			strings.TrimSpace(sc.text[sc.floor:e.start]) == ",":
		sc.addTicket(e, "LP#"+number, true)
	default:
		return false
	}
	return true
}

func isLaunchpadFooter(before string) bool {
	return slices.ContainsFunc([]string{"Closes-Bug", "Partial-Bug", "Related-Bug"},
		func(key string) bool { return hasSuffixFold(before, key) })
}

// keyInURL returns the key of a ticket's page in Jira or Linear, or "".
func (c *config) keyInURL(url string) string {
	_, key, found := strings.Cut(url, "/browse/")
	if !found && strings.Contains(url, "://linear.app/") {
		_, key, _ = strings.Cut(url, "/issue/")
	}
	mark := wordChar.skip(key, 0)
	number, end := scanNumber(key, mark+1)
	if number == 0 || key[mark] != '-' || wordChar.at(key, end) || !isProject(key[:mark]) ||
		c.trackers != nil && !c.tracks(key[:mark]) {
		return ""
	}
	return key[:end]
}

// splitTickets takes the tickets out of links, and returns those that count.
func splitTickets(d *document, t *title, links []link) (refs, tickets []link) {
	if !slices.ContainsFunc(links, func(l link) bool { return l.key != "" }) {
		return links, nil
	}
	refs, afterTicket := links[:0], false
	for _, l := range links {
		if l.key == "" {
			l.listed = l.listed && !afterTicket
			refs, afterTicket = append(refs, l), false
			continue
		}
		opensTitle := l.start < t.end-len(t.entry)
		afterTicket = l.sure || opensTitle || l.relation != RelMention || l.listed && afterTicket ||
			followsTracker(d.live[:l.start])
		if afterTicket {
			tickets = append(tickets, l)
		}
	}
	return refs, tickets
}

// followsTracker reports whether before ends in the likes of "Jira:".
func followsTracker(before string) bool {
	words := wordsBack{text: strings.TrimRightFunc(strings.TrimSuffix(before, "["), isLeadIn)}
	return oneOf(words.next(), "jira", "linear", "ticket", "tickets", "issue", "epic")
}
