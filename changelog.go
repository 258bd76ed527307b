package prmeta

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// This file chooses which commits of a history give their entries to a Changelog, so that each
// change is listed once. history.go has found the branches and the copies, reverts.go what is
// gone, and the second part reads each commit. changelog_markdown.go writes the result.

// A Changelog is what a range of commits gives to a release, newest first.
type Changelog struct {
	// Changes holds the Conventional Commit entries of the common types (feat, fix, perf,
	// revert, build, chore, ci, deps, docs, refactor, style and test), and every breaking change.
	Changes []Entry `json:"changes,omitempty"`
	// Notes holds the release notes for users, one for each block.
	Notes []Entry `json:"notes,omitempty"`
	// Others holds the changes that give nothing to Changes, such as those with plain titles:
	// each pull request once, by its title, and each commit that was made without one.
	Others []Entry `json:"others,omitempty"`
}

// An Entry is one item of a [Changelog].
type Entry struct {
	// Type is that of the [Conventional] or the [NoteBlock], with "feat" for a change of the
	// type "feature". It is "" for a note that has none, and for a plain title.
	Type string `json:"type,omitempty"`
	// Scope is as written. A note has none.
	Scope string `json:"scope,omitempty"`
	// Text is the note, or the change's description without a mark like "[skip ci]" or a final
	// "(#8)" or "closes #3". A reference to another repository stays. Text is never empty.
	Text string `json:"text,omitempty"`
	// Breaking reports a breaking change, or a note that requires action.
	Breaking bool `json:"breaking,omitempty"`
	// BreakingText is as in [Conventional].
	BreakingText string `json:"breaking_text,omitempty"`
	// Number is that of the pull request, also for a commit of a merged branch, or 0.
	Number int `json:"number,omitempty"`
	// MergeRequest reports that Number is written "!N", as on GitLab, where "#N" is an issue.
	MergeRequest bool `json:"merge_request,omitempty"`
	// PR is the message that the entry comes from.
	PR *PR `json:"pr,omitempty"`
}

// NewChangelog lists what the commits really changed, each change once. It takes them newest
// first, as [ParseLog] gives them from "git log --parents", and skips any that are nil.
//
// What [DropReverted] drops is not listed, and a cherry-pick or backport and its origin are one
// change. The commits of a merged branch give its entries, with the pull request's number. The
// merge adds its own only if they give none, or if it alone is breaking or alone is a feat, fix
// or perf. For notes it is the other way round: the merge's note, or its "none", speaks for the
// branch. Merging the main line into a branch gives nothing, and nor does a [PR.Fixup].
//
// A Conventional title speaks for a squash: a paragraph like "fix: typo" below it is listed only
// if it is breaking, or is in one of release-please's marked blocks. A note of "none", as from
// "Changelog: skip" or "[skip changelog]", keeps out every entry that is not breaking.
//
// It is an error if the commits have a merge but lack the parents of the others, as with plain
// "git log". They do not then show what the merge brought.
//
// Time and memory grow about in proportion to the commits. To keep them so, reverts may undo
// each commit 64 times on average, and any further reverts are listed as such.
func NewChangelog(commits []*PR) (*Changelog, error) { return Parser{}.NewChangelog(commits) }

// NewChangelog is like the function [NewChangelog]. [Parser.Repo] tells it that "acme/web#8" is
// one of these pull requests, and [Parser.Forge] how to write the numbers of those that come
// from [Parser.ParsePR].
func (p Parser) NewChangelog(commits []*PR) (*Changelog, error) {
	cfg, err := newSettings(p)
	if err != nil {
		return nil, err
	}
	h := newHistory(commits, cfg)
	if h.lacksParents {
		return nil, errors.New("prmeta: the log does not show which commits each merge brought; " +
			"make it with git log --parents")
	}
	l := lister{
		history: h,

		lastEntry:    noCommit,
		lastRelease:  noCommit,
		lastBreaking: noCommit,
		lastOriginal: noCommit,
		lastCopy:     noCommit,
		withheld:     newestByKey{},
		listed:       map[string]placedEntry{},

		isNoted:    map[int]bool{},
		hasEntry:   map[int]bool{},
		hasCommits: map[int]bool{},
	}
	l.placeInPullRequests()
	l.chooseCopies()
	for i := range h.commits {
		l.list(i)
	}
	log := new(Changelog)
	for _, i := range h.given {
		if i != noCommit {
			own := &h.commits[i].entries
			log.Changes = append(log.Changes, own.Changes...)
			log.Notes = append(log.Notes, own.Notes...)
			log.Others = append(log.Others, own.Others...)
		}
	}
	log.Changes = slices.DeleteFunc(log.Changes, func(e Entry) bool { return e.Text == "" })
	return log, nil
}

// A listing is what one commit gives to a Changelog.
type listing struct {
	entries Changelog
	base    Entry // what all its entries have: the message, and the number of its pull request
	// mergeNote is NotePresent or NoteNone if the merge of its pull request speaks for it.
	mergeNote NoteStatus
	// isCopy reports that another commit lists its change.
	isCopy bool
}

// A lister fills in the listing of each commit, oldest first.
type lister struct {
	*history

	// These tell a merge what its branch has given. Each holds the newest commit so far of a kind.
	// A branch is the run of commits before its merge, so it has a commit of that kind exactly
	// if the newest is not before the branch's start.
	lastEntry, lastRelease, lastBreaking int
	lastOriginal, lastCopy               int
	withheld                             newestByKey // the entries that are reverted, or opt out
	listed                               map[string]placedEntry

	isNoted    map[int]bool // the changes that have a note listed
	hasEntry   map[int]bool // the pull requests, by number, that are in Changes or Others
	hasCommits map[int]bool // the pull requests that have a commit of their own, merges aside
}

// A placedEntry is an entry in the listing of a commit.
type placedEntry struct {
	*Entry
	commit int
}

// A newestByKey holds the newest commit with each entry, by its key.
type newestByKey map[string]int

func (m newestByKey) add(changes []Conventional, commit int) {
	for _, change := range changes {
		m[change.key()] = commit
	}
}

// hasSince reports whether the given commit or a newer one has that entry.
func (m newestByKey) hasSince(change Conventional, commit int) bool {
	newest, ok := m[change.key()]
	return ok && newest >= commit
}

// mergeTool returns the tool that wrote pr, or "".
func mergeTool(pr *PR) Tool {
	if pr.Merge == nil {
		return ""
	}
	return pr.Merge.Tool
}

// showsGitLab reports whether c is a merge or a revert by GitLab.
func showsGitLab(c commit) bool {
	isRevert := c.revert != nil && strings.Contains(c.Description, "This reverts merge request !")
	return isRevert || mergeTool(c.PR) == ToolGitLab
}

// placeInPullRequests gives each listing the number of its pull request, and what the merge of
// that says of notes.
func (l *lister) placeInPullRequests() {
	onGitLab := l.forge == &gitLab || l.forge == nil && slices.ContainsFunc(l.commits, showsGitLab)
	for i := len(l.commits) - 1; i >= 0; i-- { // so that a merge comes before its branch
		c := &l.commits[i]
		tool := mergeTool(c.PR)
		// GitLab adds no "(#7)" to a commit's title. An author who does so means an issue.
		namesIssue := onGitLab && tool == "" && c.Commit != ""
		hasBangTool := tool == ToolAzureDevOps || tool == ToolGitee
		writesBang := hasBangTool || onGitLab && !namesIssue
		c.base.Number = c.Number
		c.base.MergeRequest = writesBang && c.Number != 0
		if c.merge == noCommit {
			continue
		}
		merge := &l.commits[c.merge]
		yieldsToMerge := namesIssue && merge.base.Number != 0
		if c.Number == 0 || c.syncs || yieldsToMerge {
			c.base.Number = merge.base.Number
			c.base.MergeRequest = merge.base.MergeRequest
		}
		if c.base.Number != merge.base.Number {
			continue
		}
		c.mergeNote = merge.mergeNote
		if status := merge.ReleaseNote.Status; status != NoteEmpty && !merge.isGone() {
			c.mergeNote = cmp.Or(merge.mergeNote, status)
		}
	}
}

// chooseCopies marks all but one of the commits of each change as copies. The one is the origin,
// or else the oldest in force. But an origin that no pull request merged yields to an older pick.
func (l *lister) chooseCopies() {
	chosen := slices.Repeat([]int{noCommit}, len(l.commits))
	for i := range l.commits {
		c := &l.commits[i]
		isMergedOrigin := c.change == i && c.base.Number != 0
		if !c.isGone() && (chosen[c.change] == noCommit || isMergedOrigin) {
			chosen[c.change] = i
		}
	}
	for i := len(l.commits) - 1; i >= 0; i-- {
		c := &l.commits[i]
		isInBackport := c.merge != noCommit && l.commits[c.merge].isCopy
		c.isCopy = !c.isGone() && (chosen[c.change] != i || isInBackport)
		if chosen[c.change] == i && c.ReleaseNote.Status == NotePresent {
			l.isNoted[c.change] = true
		}
	}
}

// list fills in the listing of commit i.
func (l *lister) list(i int) {
	c := &l.commits[i]
	if c.isGone() {
		l.withheld.add(c.Changes, i)
		return
	}
	mergesOnlyCopies := !c.isCopy && l.lastCopy >= c.branch && l.lastOriginal < c.branch
	if c.syncs || c.Fixup || mergesOnlyCopies {
		return
	}
	// A backport may have the note that its origin lacks.
	repeatsNote := c.isCopy && l.isNoted[c.change]
	if c.mergeNote == NoteMissing && !repeatsNote {
		c.entries.Notes = noteEntries(c.base, &c.ReleaseNote)
	}
	if c.entries.Notes != nil {
		l.isNoted[c.change] = true
	}
	changes := publishedChanges(c)
	if c.isCopy {
		l.lastCopy = i
		l.count(changes, i)
		return
	}
	if !isMerge(c.PR) {
		l.lastOriginal = i
		l.hasCommits[c.base.Number] = true
	}
	optsOut := c.ReleaseNote.Status == NoteNone || c.mergeNote == NoteNone
	if changes != nil {
		l.listChanges(i, changes, optsOut)
	} else if !optsOut && l.isOther(i) {
		c.entries.Others = []Entry{l.newEntry(c.base, Conventional{Description: c.Title})}
		l.hasEntry[c.base.Number] = true
	}
}

// listChanges lists those of the changes of commit i that add to what its branch has given.
func (l *lister) listChanges(i int, changes []Conventional, optsOut bool) {
	c := &l.commits[i]
	changes = slices.DeleteFunc(changes, func(change Conventional) bool {
		return optsOut && !change.Breaking || !l.addsToBranch(change, c.branch)
	})
	if optsOut {
		l.withheld.add(c.Changes, i)
	}
	c.entries.Changes = make([]Entry, len(changes))
	l.count(changes, i)
	for n, change := range changes {
		l.hasEntry[c.base.Number] = true
		e := &c.entries.Changes[n]
		*e = l.newEntry(c.base, change)
		// Of two entries that say the same, the later takes the place of the earlier. A merge may
		// add a "!" to a commit's entry, and a squash's body may repeat its title above a footer.
		key := change.key()
		if earlier, ok := l.listed[key]; ok && earlier.commit >= c.branch {
			e.Breaking = e.Breaking || earlier.Breaking
			e.BreakingText = cmp.Or(e.BreakingText, earlier.BreakingText)
			earlier.Text = "" // NewChangelog drops it
		}
		l.listed[key] = placedEntry{e, i}
	}
}

// count records that commit i gives those changes.
func (l *lister) count(changes []Conventional, i int) {
	for _, change := range changes {
		l.lastEntry = i
		if change.Breaking {
			l.lastBreaking = i
		}
		if change.Breaking || releaseTypes.has(change.Type) {
			l.lastRelease = i
		}
	}
}

// addsToBranch reports whether a merge's entry tells users more than the commits from the start
// of its branch have.
func (l *lister) addsToBranch(change Conventional, start int) bool {
	switch {
	case l.withheld.hasSince(change, start):
		return false
	case change.Breaking:
		return l.lastBreaking < start
	case releaseTypes.has(change.Type):
		return l.lastRelease < start
	}
	return l.lastEntry < start
}

// isOther reports whether commit i, which has no entry, is listed by its title.
func (l *lister) isOther(i int) bool {
	c := &l.commits[i]
	number := c.base.Number
	switch {
	case c.Title == "":
		return false
	case number == 0: // git's own "Merge branch 'a'" says nothing, so its commits speak
		return !isMerge(c.PR)
	case l.hasEntry[number]:
		return false
	case c.merge != noCommit && l.commits[c.merge].base.Number == number:
		return false // its merge has the pull request's title
	}
	return c.branch == i || l.hasCommits[number] // a rollup only carries other pull requests
}

// This part says what one commit would give to a Changelog by itself. The first part chooses
// among the commits.

// releaseTypes are the types that users read in a changelog, and that raise a version.
var releaseTypes = words("feat, fix, perf, revert")

// publishedChanges returns the entries of c that belong in a Changelog, as "lightningd: tidy"
// does not.
func publishedChanges(c *commit) (list []Conventional) {
	inBlock := map[string]bool{}
	for _, footer := range c.Footers {
		if footer.Key == overrideBegin || footer.Key == nestedBegin {
			for description := range strings.SplitSeq(footer.Value, "\n") {
				inBlock[description] = true
			}
		}
	}
	for i, change := range c.Changes {
		switch {
		case inBlock[change.Description]:
		case i == 0 && c.title.reverts > 0:
			change = revertChange(change, parseRevertTitle(c.Title))
		case i > 0 && c.Conventional != nil && !change.Breaking:
			continue // the title speaks for a squash, and "fix: typo" below it is scratch work
		}
		if change.Type == "feature" {
			change.Type = "feat"
		}
		if change.Description != "" && (change.Breaking || commonTypes.has(change.Type)) {
			list = append(list, change)
		}
	}
	return list
}

// revertChange returns the entry for a title that quotes a change of an earlier release. It is
// given the title's own entry.
func revertChange(own Conventional, title revertTitle) Conventional {
	switch {
	case title.reverts%2 == 0: // `Reapply "feat: keep coupons"` brings a feature
		reapplied, _ := parseConventional(title.inner)
		return reapplied
	case own.Breaking || releaseTypes.has(own.Type):
		return own
	}
	return Conventional{Type: "revert", Description: title.inner} // `chore: revert "feat: a"`
}

// newEntry returns the entry for a change. It is given one that has the commit and its pull request.
func (h *history) newEntry(e Entry, change Conventional) Entry {
	e.Type = change.Type
	e.Scope = change.Scope
	e.Breaking = change.Breaking
	e.BreakingText = change.BreakingText

	text := withoutToolMarks(change.Description)
	// The number that ends a reverted title is the old pull request's.
	if number, start := squashNumber(text, "#!"); number > 0 && e.Number == 0 && e.Type != "revert" {
		e.Number = number
		e.MergeRequest = text[start+len(" (")] == '!'
	}
	e.Text = withoutFinalRefs(text)
	// The entry's own number leads a reader to the other references, but perhaps not to one like
	// "acme/plans#92".
	for field := range strings.FieldsSeq(text[len(e.Text):]) {
		if ref, _ := parseRef(strings.Trim(field, "()[],.")); !h.isHome(ref) {
			e.Text = text
		}
	}
	return e
}

// withoutToolMarks returns a title without the likes of "[skip ci]" and "[skip changelog]", unless
// nothing else is left.
func withoutToolMarks(title string) string {
	var b strings.Builder
	for part := range strings.SplitAfterSeq(title, "]") {
		mark := part[max(0, strings.LastIndexByte(part, '[')):]
		if strings.HasPrefix(mark, "[") && (noteLabels.has(mark) || skipMarker().MatchString(mark)) {
			part = blank.trimRight(strings.TrimSuffix(part, mark))
		}
		b.WriteString(part)
	}
	if text := strings.TrimSpace(b.String()); text != "" {
		return text
	}
	return title
}

// noteEntries returns an entry for each block that is a part of the note's Text.
func noteEntries(base Entry, note *ReleaseNote) (list []Entry) {
	rest := note.Text + "\n\n"
	for _, b := range note.Blocks {
		after, isPart := strings.CutPrefix(rest, b.Text+"\n\n")
		if !isPart || b.Text == "" || b.Type == devType {
			continue
		}
		rest = after
		e := base
		e.Type = b.Type
		e.Text = b.Text
		e.Breaking = note.ActionRequired && (actionTypes.has(b.Type) || requiresAction(b.Text))
		list = append(list, e)
	}
	// If no block says that action is required, a command may have said so of them all.
	if !slices.ContainsFunc(list, func(e Entry) bool { return e.Breaking }) {
		for i := range list {
			list[i].Breaking = note.ActionRequired
		}
	}
	return list
}

// sentenceGoesOn are the words after which "fixes #3" is a part of the sentence, as in "try to
// fix #3".
var sentenceGoesOn = words(`to, that, which, this, it, a, the, will, would, should, may, might, could,
	not, partially, partly, really, hopefully`)

// withoutFinalRefs returns text without the likes of "(#8)", "(fixes #3)" and ", closes #3 and
// #4" at its end, unless nothing else is left. A reference that ends a sentence stays.
func withoutFinalRefs(text string) string {
	const most = 8 // which keeps the search linear
	for range most {
		ending := (blank | dot).trimRight(text)
		start := max(bracketedRefsStart(ending), closingRefsStart(ending))
		shorter := strings.TrimRight(text[:start], " \t,;:.-–—")
		if shorter == "" {
			break
		}
		text = shorter
	}
	return text
}

// bracketedRefsStart returns where an ending like "(#8)" or "[fixes #3]" starts, or 0.
func bracketedRefsStart(text string) int {
	last := len(text) - 1
	if !isAnyAt(")]", text, last) || !digit.at(text, last-1) {
		return 0
	}
	open := max(0, strings.LastIndexAny(text, "(["))
	if inside := text[open+1 : last]; !onlyNames(inside) || strings.Contains(inside, "@") {
		return 0
	}
	return open
}

// closingRefsStart returns where an ending like "and closes #3 and #4" starts, or 0.
func closingRefsStart(text string) int {
	if !digit.at(text, len(text)-1) {
		return 0
	}
	hasRef := false
	for end := len(text); end > 0; {
		start := strings.LastIndexAny(text[:end], " \t,") + 1
		word := text[start:end]
		end = (blank | comma).skipBack(text, start)
		lead := text[letter.skipBack(text, end):end]
		switch _, isRef := parseRef(word); {
		case isRef:
			hasRef = true
		case hasRef && listWords.has(word):
		case !hasRef || !closingKeywords.has(strings.TrimSuffix(word, ":")):
			return 0
		case equalFold(lead, "and"):
			return end - len(lead)
		case sentenceGoesOn.has(lead) && !comma.at(text, end):
			return 0
		default:
			return start
		}
	}
	return 0
}
