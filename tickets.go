package prmeta

import "strings"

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

// splitTickets takes the tickets out of links, and returns those that count.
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
	const longestAround = 64 // which keeps the search linear
	if l.sure || l.relation != RelMention || followsTracker(d.live[:l.start]) {
		return true
	}
	if l.start < t.end {
		return frames(t, l.extent, d.text)
	}
	line := d.lineHolding(l.start)
	if line == nil || line.quoted {
		return false
	}
	if l.start > line.inner {
		return l.start-line.inner <= longestAround && isScope(d.live[line.inner:l.start], d.live[l.end:])
	}
	// A line of keys alone, like "SHOP-1, SHOP-2".
	return !line.item && line.end-l.start <= longestAround && isKeyList(d.live[l.start:line.end])
}

// isScope reports whether what stands between before and after is the scope of an entry
// in the body, like "feat(SHOP-1): keep coupons".
func isScope(before, after string) bool {
	typ, opened := strings.CutSuffix(before, "(")
	return opened && commonTypes.has(typ) && isAnyAt("),", after, 0)
}

// frames reports whether the key at e opens or ends the title, or opens what follows its type.
func frames(t *title, e extent, text string) bool {
	const longestAround = 200 // which keeps the search linear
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
