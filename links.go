package prmeta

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

// A Mention is one "@login" or "@org/team", or on GitLab "@group/sub/team".
type Mention struct {
	// Name is as written, without the "@", and never empty.
	Name string `json:"name,omitempty"`
	// Span covers the "@" and the name.
	Span Span `json:"span"`
}

// links are the references, tickets and mentions of a message, and what they come to.
type links struct {
	list, tickets []link
	mentions      []extent // each with its "@"
	fixes, closes []Ref
}

// A linkContext is what the stages above have found that bears on a reference.
type linkContext struct {
	title   *title
	number  int // of the pull request itself
	outline outline
	tasks   []task
}

// readLinks finds the references, tickets and mentions, and relates the first two.
func readLinks(r *reading, in linkContext, spare *links) links {
	sc := refScanner{settings: &r.settings, written: r.text, inCommit: r.mode == modeCommit}
	sc.links, sc.mentions = spare.list[:0], spare.mentions[:0]
	rl := relater{reading: r, phrasebook: phrasebook{r.ownKeywords, r.forge.keywords}, outline: in.outline}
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
	unclaimOpenTasks(ls.list, in.tasks)
	unclaimSelf(r, ls.list, in.number)
	ls.sumUp(r)
	return ls
}

// sumUp lists what is fixed and what is closed, and reports, once for each
// reference, where the author and the forge disagree.
func (ls *links) sumUp(r *reading) {
	if len(ls.list) == 0 {
		return
	}
	fixed, closed, reported := map[Ref]bool{}, map[Ref]bool{}, map[Ref]bool{}
	for i := range ls.list {
		l := &ls.list[i]
		if l.relation == RelFixes && !fixed[l.ref] {
			fixed[l.ref], ls.fixes = true, append(ls.fixes, l.ref)
		}
		if l.closes && !closed[l.ref] {
			closed[l.ref], ls.closes = true, append(ls.closes, l.ref)
		}
	}
	head := 0 // of the list that l is in
	for i := 0; i < len(ls.list) && r.forge.name != ""; i++ {
		l := &ls.list[i]
		if !l.listed {
			head = i
		}
		// A commit's own forge may be the one that its URL is on.
		mayBeAtHome := l.ref.Host != "" && r.showsNoForge()
		if mayBeAtHome || !l.disagrees() {
			continue
		}
		if fixed[l.ref] != closed[l.ref] && !reported[l.ref] {
			reported[l.ref] = true
			reportDisagreement(r, l, &ls.list[head])
		}
	}
}

// showsNoForge reports whether the text is a commit that might be on any forge.
func (r *reading) showsNoForge() bool {
	return r.mode == modeCommit && r.forgeIsGuess && r.squashNumber == 0
}

// disagrees reports whether the author and the forge differ about l, and could agree.
func (l *link) disagrees() bool {
	return l.closes != (l.relation == RelFixes) && !l.self && !l.ref.MergeRequest
}

// reportDisagreement says how the author and the forge differ about l, which is in
// the list that head opens.
func reportDisagreement(r *reading, l, head *link) {
	const maxRepeated = 48 // a list's first name is in a message for each of the others
	name, code, message := r.shortName(l.ref), ProblemFixesNotClosed, ""
	switch {
	case l.closes && covers(r.comments, l.start):
		code = ProblemClosesUnintended
		message = " will close " + name + `, which is an example left in a comment; ` +
			`a commit has no comments, so delete it`
	case l.closes:
		code = ProblemClosesUnintended
		message = " will close " + name + `, although the text does not claim to fix it; ` +
			`put no closing keyword before it, as in "See ` + name + `"`
	case l.ref.Host != "":
		message = " cannot close " + name + `, which is on another host; ` +
			`write "See" for "Fixes" and close it there`
	case followsEscapedLineEnd(r.text[:l.start]):
		message = " will not close " + name + `, since a backslash and an "n" stand before ` +
			`the keyword; write a real line break`
	case l.listed && head.closes && len(head.ref.Repo) > maxRepeated:
		message = ` closes only the first of this list; write "fixes ` + name + `"`
	case l.listed && head.closes:
		first := r.shortName(head.ref)
		message = " closes only " + first + `; write "Fixes ` + first + ", fixes " + name + `"`
	default:
		message = " will not close " + name + `; write "Fixes ` + name + `"`
	}
	r.report(code, l.extent, r.forge.name+message)
}

// followsEscapedLineEnd reports whether text ends like `\nFixes `, with a real backslash.
func followsEscapedLineEnd(text string) bool {
	text = (blank | colon).trimRight(text)
	start := letter.skipBack(text, len(text))
	return byteAt(text, start-1) == '\\' && byteAt(text, start) == 'n'
}

// shortName returns ref as its author would write it, for a message.
func (s *settings) shortName(ref Ref) string { return clip(s.atHome(ref).String()) }
