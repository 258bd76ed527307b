package prmeta

import (
	"slices"
	"strings"
)

// DropReverted returns the commits that are left when those that cancel are taken out: each
// revert, and what it undoes. It takes them newest first, as "git log" prints them, keeps that
// order, and does not change commits. For a changelog, [NewChangelog] does this and more.
//
// A revert cancels only what it surely undoes whole. It names that by [PR.RevertedCommits],
// which may be abbreviated; failing that by a pull request's number; and failing that by its
// title, unless it gives a hash that is not in the list. Reverting a merge takes its branch
// too, reverting a commit takes its cherry-picks and any merge that only repeats it, and
// reverting a revert brings the change back.
//
// These stay: a revert of something outside the list, a partial revert and its target, a commit
// that reverts one change and has an entry for another, and a nil entry. So does a merge with
// its revert, if its branch may be in the list and [PR.CommitParents] do not say which that is.
func DropReverted(commits []*PR) []*PR {
	h := newHistory(commits)
	var left []*PR
	for i, pr := range commits {
		if pr == nil || !h.commits[h.given[i]].isGone() {
			left = append(left, pr)
		}
	}
	return left
}

// The rest of this file reads what a message says that it reverts, and replays the reverts of a
// history from the oldest on. Each records the commits that it switched off or on, so that a
// revert of it can switch just those back, as git does.

var (
	revertWords = words("revert, reverts, reverted, reverting, reapply")
	// partialWords, in a sentence about reverting, say that some of the change stays.
	partialWords = words(`partial, partially, partly, in part, part of, parts of, portion, portions,
		some of, most of, half of, mostly, except, but keep, but keeps, but keeping, while keeping, only`)
	// reasonWords open the part of such a sentence that is about the fault, not about the revert.
	reasonWords = words("because, since, as it, reason for revert")
	// hashJoiners stand between the hashes of "This reverts commits 1a2b3c4 and 5d6e7f8".
	hashJoiners = words("and, commit, commits")
	// pickLines open the line that names a commit's origin. The first is git's own.
	pickLines = words(pickPrefix, "(backported from commit")
)

// origins are the commits that a message reverts or was picked from.
type origins struct{ reverted, picked []string }

// readOrigins reads the lines that "git revert" and "git cherry-pick -x" write, and the "Refs:"
// footer that Conventional Commits advises for a revert.
func readOrigins(r *parseState, t *title) (o origins) {
	for i := range r.lines {
		l := &r.lines[i]
		if l.kind != lineProse || l.quoted || l.inRegion {
			continue
		}
		text := r.text[l.inner:] // not the line alone, as its hashes may be wrapped or in backticks
		switch _, pickEnd := pickLines.prefix(text); {
		case hasPrefixFold(text, revertPrefix):
			o.reverted = append(o.reverted, leadingHashes(strings.TrimPrefix(text[len(revertPrefix):], "s"))...)
		case hasPrefixFold(text, "Refs:") && revertWords.opens(t.entry):
			o.reverted = append(o.reverted, leadingHashes(l.content().of(r.text)[len("Refs:"):])...)
		case pickEnd > 0:
			hashes := leadingHashes(text[pickEnd:])
			if o.picked = append(o.picked, hashes...); hashes != nil && r.roles[i] == roleNone {
				r.roles[i] = roleTrailer // as git counts it
			}
		}
	}
	return origins{unique(o.reverted), unique(o.picked)}
}

// leadingHashes returns the hashes of a list like " 1a2b3c4, 5d6e7f8 and 9a0b1c2" that text
// starts with, in lower case.
func leadingHashes(text string) (hashes []string) {
	for space.at(text, 0) {
		gap := space.prefix(text)
		text = strings.TrimPrefix(text[len(gap):], "`")
		word := leadingHash(text)
		switch joiner := letter.prefix(text); {
		case hashes != nil && hasBlankLine(gap):
			return hashes
		case word != "":
			hashes = append(hashes, strings.ToLower(word))
		case hashes != nil && hashJoiners.has(joiner):
			word = joiner
		default:
			return hashes
		}
		text = strings.TrimLeft(text[len(word):], "`,")
	}
	return hashes
}

// revertedTitle returns the quoted part of the title at e if it is like `Revert "Fix #1"`.
func revertedTitle(text string, e extent) extent {
	quoted, ok := cutPrefixFold(withoutTags(e.of(text)), `Revert "`)
	if !ok {
		return extent{}
	}
	start := e.end - len(quoted)
	if end := strings.LastIndexByte(quoted, '"'); end >= 0 {
		return extent{start, start + end}
	}
	return extent{start, e.end} // the title was truncated
}

// revertedSubject returns the "(SUBJECT, DATE)" that "git revert --reference" puts after the hash
// on the line e, if any.
func revertedSubject(text string, e extent) extent {
	rest, ok := strings.CutPrefix(e.of(text), revertPrefix+" ")
	if !ok {
		return extent{}
	}
	if hash := leadingHash(rest); hash != "" && strings.HasPrefix(rest[len(hash):], " (") {
		return extent{e.end - len(rest) + len(hash), e.end}
	}
	return extent{}
}

// A revertTitle is a title with the reverts around it counted and taken off. That of
// `Revert "feat: keep coupons (#8)"` is one revert of "feat: keep coupons".
type revertTitle struct {
	reverts int
	inner   string
}

// parseRevertTitle reads the forms `Revert "T"`, `Reapply "T"` and "revert: T", however they are
// nested. A title that says more, like `Revert "T" on Windows`, has none of them.
func parseRevertTitle(title string) (t revertTitle) {
	const deepest = 16 // which keeps the search linear
	for t.inner = withoutFinalRefs(title); t.reverts < deepest; {
		text := withoutTags(t.inner)
		word, rest := cutField(text)
		c, isEntry := parseConventional(text)
		switch {
		case isEntry && c.Type == "revert":
			t.reverts, rest = t.reverts+1, c.Description
		case !isInQuotes(rest):
			return t
		case equalFold(word, "Revert"):
			t.reverts++
		case equalFold(word, "Reapply"):
			t.reverts += 2
		default:
			return t
		}
		if isInQuotes(rest) {
			rest = rest[1 : len(rest)-1]
		}
		t.inner = withoutFinalRefs(rest)
	}
	return t
}

func isInQuotes(s string) bool { return len(s) > 2 && s[0] == '"' && s[len(s)-1] == '"' }

// isTitledRevert reports whether the title of pr says that it is a revert, in any words.
func isTitledRevert(pr *PR) bool {
	if pr.Conventional != nil {
		return pr.Conventional.Type == "revert"
	}
	return revertWords.opens(withoutTags(pr.Title))
}

// isPartialRevert reports whether a sentence of pr is like "This reverts part of #8". The title
// that a revert quotes is another change's, so its words do not count.
func isPartialRevert(pr *PR) bool {
	quoted := parseRevertTitle(pr.Title)
	if quoted.reverts == 0 {
		quoted.inner = revertedTitle(pr.Title, extent{0, len(pr.Title)}).of(pr.Title)
	}
	text := pr.Title + "\n\n" + pr.Description
	if quoted.inner != "" {
		text = strings.ReplaceAll(text, quoted.inner, "")
	}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		for sentence := range strings.SplitSeq(unfold(paragraph), ". ") {
			for pos := letter.find(sentence, 0); pos < len(sentence); {
				if reasonWords.opens(sentence[pos:]) {
					sentence = sentence[:pos]
				}
				pos = letter.find(sentence, letter.skip(sentence, pos))
			}
			if revertWords.occursIn(sentence) && partialWords.occursIn(sentence) {
				return true
			}
		}
	}
	return false
}

// A revertState is what the reverts of a history have made of a commit.
type revertState struct {
	undone    bool // a revert has switched it off
	cancelled bool // it is a revert that has cancelled all its targets, and says nothing else
	// hollow reports a merge that has nothing left to say, as its branch has been reverted.
	hollow bool
	// isRevert reports that it has tried to undo a commit, and undoes that it has found them all.
	isRevert, undoes bool
	// redundant reports that a copy of its change was in force when it arrived.
	redundant bool
	flips     []flip // what it has switched, in order
	flippedBy []int  // the reverts that have switched it off and on, by turns
}

// A flip switches one commit off, or back on.
type flip struct {
	commit int
	off    bool
}

func (c *commit) isGone() bool { return c.undone || c.cancelled || c.hollow }

// A reverter replays a history. Its maps hold the commits before the current one, oldest first.
type reverter struct {
	*history
	current  int
	byNumber map[int][]int
	byTitle  map[revertTitle][]int // in lower case
	copies   map[int][]int         // the commits of each change that has several
	home     string                // the repository that a bare "#1" is in, if the messages show it
	// firstLoose is the oldest commit that could be on a branch, for all that its message says.
	firstLoose int
	lastRevert int
}

// mostAlike caps the search among commits with one number, title or change, to keep it linear.
const mostAlike = 8

func nearest(list []int) []int { return list[max(0, len(list)-mostAlike):] }

func (h *history) applyReverts() {
	r := reverter{
		history: h, byNumber: map[int][]int{}, byTitle: map[revertTitle][]int{}, copies: map[int][]int{},
		home: homeRepo(h.commits), firstLoose: len(h.commits), lastRevert: noCommit,
	}
	for i := range h.commits {
		if c := &h.commits[i]; c.change != i {
			r.copies[c.change] = nil
		}
	}
	for r.current = range h.commits {
		r.applyRevert()
		r.remember()
	}
	h.findHollowMerges()
}

// homeRepo returns Parser.Repo, which shows in a reference that has a repository although its
// text is only "#1".
func homeRepo(commits []commit) string {
	for i := range commits {
		for _, l := range commits[i].Links {
			bare := Ref{Number: l.Ref.Number}
			if l.Ref.Repo != "" && l.Span.End-l.Span.Start == len(bare.String()) {
				return l.Ref.Repo
			}
		}
	}
	return ""
}

// remember lets later reverts find the current commit.
func (r *reverter) remember() {
	i, c := r.current, &r.commits[r.current]
	if c.Number != 0 {
		r.byNumber[c.Number] = append(r.byNumber[c.Number], i)
	} else if !c.isMerge {
		r.firstLoose = min(r.firstLoose, i)
	}
	titles := []revertTitle{parseRevertTitle(strings.ToLower(c.Title))}
	if entry, ok := parseConventional(titles[0].inner); ok { // "revert: keep coupons" leaves the type out
		titles = append(titles, revertTitle{titles[0].reverts, entry.Description})
	}
	for _, t := range titles {
		r.byTitle[t] = append(r.byTitle[t], i)
	}
	if copies, isCopied := r.copies[c.change]; isCopied {
		c.redundant = slices.ContainsFunc(nearest(copies), func(j int) bool { return !r.commits[j].undone })
		if !c.redundant && slices.ContainsFunc(nearest(copies), r.isSyncedWith) {
			c.undone = true
		}
		r.copies[c.change] = append(copies, i)
	}
}

// isSyncedWith reports whether the branch of the current commit goes on to merge the main line at
// a time when that has the given copy of it in force. Git then takes the two for one, so a later
// revert of the copy wins when the branch is merged.
func (r *reverter) isSyncedWith(other int) bool {
	for i := r.current + 1; i < r.commits[r.current].merge && r.steps > 0; i++ {
		if r.steps--; !r.commits[i].syncs || !r.isAncestor(other, i) {
			continue
		}
		inForce := true
		for _, revert := range r.commits[other].flippedBy {
			inForce = inForce != r.isAncestor(revert, i)
		}
		if r.steps -= len(r.commits[other].flippedBy); inForce {
			return true
		}
	}
	return false
}

// applyRevert undoes what the current commit reverts, if anything.
func (r *reverter) applyRevert() {
	c := &r.commits[r.current]
	isTitled := isTitledRevert(c.PR)
	switch {
	case !isTitled && (c.RevertedCommits == nil || isSquashedList(c.PR)):
		return
	case r.lastRevert >= c.branch: // it merges a revert, which has done the work
		return
	}
	c.isRevert, r.lastRevert = true, r.current
	if isPartialRevert(c.PR) || r.mergesAs(c) != nil && isPartialRevert(r.mergesAs(c)) {
		return
	}
	ownEntry := func(e Conventional) bool { return e.Type != "revert" && isPublished(e) }
	saysMore := slices.ContainsFunc(c.Changes, ownEntry) || !isTitled && c.ReleaseNote.Status == NotePresent
	targets := r.findTargets(c)
	c.undoes = len(targets) > 0
	for _, target := range targets {
		// "feat: keep coupons again", which reverts a revert, is itself the entry for the change.
		isReland := target != noCommit && saysMore && r.commits[target].isRevert
		c.undoes = target != noCommit && !isReland && r.undo(target) && c.undoes
	}
	c.cancelled = c.undoes && !saysMore
}

// mergesAs returns the merge of the pull request that c is on, if that has the title of c.
// GitHub's button for a revert names the target there, and not in the commit.
func (r *reverter) mergesAs(c *commit) *PR {
	if c.merge != noCommit && r.commits[c.merge].Title == c.Title {
		return r.commits[c.merge].PR
	}
	return nil
}

// findTargets returns the commits that the revert c names, with noCommit for each that is not
// in the history.
func (r *reverter) findTargets(c *commit) []int {
	targets := convert(c.RevertedCommits, func(hash *string) int { return r.hashes.find(*hash) })
	if !isTitledRevert(c.PR) || slices.ContainsFunc(targets, func(i int) bool { return i != noCommit }) {
		return targets
	}
	title := parseRevertTitle(strings.ToLower(c.Title))
	title.reverts--
	refs := unique(append(revertedRefs(c.PR), revertedRefs(r.mergesAs(c))...))
	byNumber := convert(refs, func(ref *Ref) int { return r.findNumber(*ref, title) })
	if slices.ContainsFunc(byNumber, func(i int) bool { return i != noCommit }) {
		return unique(byNumber)
	}
	for _, i := range slices.Backward(nearest(r.byTitle[title])) {
		// A commit with another hash or number is another change with the same title.
		older := &r.commits[i]
		if !older.undone && (older.Commit == "" || targets == nil) && (older.Number == 0 || refs == nil) {
			return []int{i}
		}
	}
	return nil
}

// revertedRefs returns the pull requests that pr says it reverts. It may be nil.
func revertedRefs(pr *PR) (refs []Ref) {
	if pr == nil {
		return nil
	}
	for _, l := range pr.Links {
		if l.Relation == RelReverts {
			refs = append(refs, l.Ref)
		}
	}
	if pr.Merge != nil && refs == nil { // GitHub names the branch "revert-8-coupons"
		_, name, _ := strings.Cut(pr.Merge.Source, "/revert-")
		if number, end := scanNumber(name, 0); number > 0 && hyphen.at(name, end) {
			refs = append(refs, Ref{Number: number})
		}
	}
	return refs
}

// findNumber returns the pull request that ref names, or noCommit. The title is the one that the
// revert quotes. It must agree where the number could be another repository's, as that of
// "acme/lib#8" could, or where several commits share it.
func (r *reverter) findNumber(ref Ref, title revertTitle) int {
	alike := nearest(r.byNumber[ref.Number])
	isHome := ref.Host == "" && (ref.Repo == "" || ref.Repo == r.home)
	if len(alike) == 0 || !isHome && r.home != "" {
		return noCommit
	}
	for _, i := range slices.Backward(alike) {
		if parseRevertTitle(strings.ToLower(r.commits[i].Title)) == title {
			return i
		}
	}
	if last := alike[len(alike)-1]; isHome && (len(alike) == 1 || r.commits[last].isMerge) {
		return last
	}
	return noCommit
}

// undo switches off what target brought, and switches back what it reverted. It reports
// whether it could tell what that was.
func (r *reverter) undo(target int) bool {
	t := &r.commits[target]
	switch {
	case target >= r.current, t.syncs, r.steps <= 0:
		return false
	case t.isMerge && r.keepsBranch(t):
		return false
	case t.isMerge && r.mayHaveUnknownBranch(target):
		r.doubt = t.PR
		return false
	}
	for i := target; i >= t.branch; i-- {
		c := &r.commits[i]
		r.steps -= 1 + len(c.flips)
		for _, f := range slices.Backward(c.flips) {
			r.flip(flip{f.commit, !f.off}, true)
		}
		// A merge that repeats a change on the main line has not brought it.
		if !c.cancelled {
			r.flip(flip{i, true}, i == target || !c.redundant)
		}
	}
	return true
}

// keepsBranch reports whether the current commit is from "git revert -m 2", which undoes the
// main line's side of the merge.
func (r *reverter) keepsBranch(merge *commit) bool {
	_, kept, _ := strings.Cut(unfold(r.commits[r.current].Description), "reversing changes made to ")
	kept = leadingHash(kept)
	return kept != "" && len(merge.CommitParents) > 1 && hasPrefixFold(kept, merge.CommitParents[1])
}

// mayHaveUnknownBranch reports whether the history may hold commits of the merge's branch that
// the log does not show to be on it.
func (r *reverter) mayHaveUnknownBranch(merge int) bool {
	switch r.parents {
	case parentsOfNone:
		return r.firstLoose < merge || r.commits[merge].branch < merge
	case parentsOfMerges:
		return r.hashes.find(r.commits[merge].CommitParents[1]) != noCommit
	}
	return false
}

// flip makes f for the current commit. Switching a commit off may take with it the copies of
// its change that the current commit has in its past.
func (r *reverter) flip(f flip, withCopies bool) {
	current, commits := &r.commits[r.current], []int{f.commit}
	for _, i := range nearest(r.copies[r.commits[f.commit].change]) {
		if i == f.commit || !f.off || !withCopies || r.commits[i].undone {
			continue
		}
		if r.parents == parentsOfMerges { // the copy may be on a branch that is merged later
			r.doubt = current.PR
		}
		if r.isAncestor(i, r.current) {
			commits = append(commits, i)
		}
	}
	for _, i := range commits {
		if c := &r.commits[i]; c.undone != f.off {
			c.undone, current.flips = f.off, append(current.flips, flip{i, f.off})
			c.flippedBy = append(c.flippedBy, r.current)
		}
	}
}

// findHollowMerges marks the merges whose whole branch has been reverted, and those that only
// repeat the entry of a reverted commit.
func (h *history) findHollowMerges() {
	lastLeft, lastGone := noCommit, noCommit // of the commits that are no merges
	goneEntries := map[string]int{}
	for i := range h.commits {
		switch c := &h.commits[i]; {
		case c.branch < i:
			isAllGone := lastGone >= c.branch && lastLeft < c.branch
			isOwn := func(e Conventional) bool {
				at, isGone := goneEntries[entryKey(e)]
				return !isGone || at < c.branch
			}
			onlyRepeats := c.Changes != nil && !slices.ContainsFunc(c.Changes, isOwn) &&
				c.ReleaseNote.Status != NotePresent
			c.hollow = onlyRepeats || isAllGone && (h.parents == parentsOfAll || isTitledRevert(c.PR))
			if isAllGone && !c.isGone() && h.parents == parentsOfMerges {
				h.doubt = c.PR // the rest of its branch may or may not be left
			}
		case c.isMerge:
		case c.isGone():
			lastGone = i
			for _, e := range c.Changes {
				goneEntries[entryKey(e)] = i
			}
		default:
			lastLeft = i
		}
	}
}
