package prmeta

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
	if l.sure || l.relation != RelMention {
		return true
	}
	opensTitle := l.start < t.end-len(t.entry)
	return opensTitle || followsTracker(d.live[:l.start])
}
