package prmeta

import (
	"slices"
	"strings"
)

// This file replays the reverts of a history, from the oldest on. Each records the commits that
// it switched off or on, so that a revert of it can switch just those back, as git does.

// DropReverted returns the commits that are left when those that cancel are taken out: each
// revert, and what it undoes. It takes them newest first, as "git log" prints them, keeps that
// order, and does not change commits. For a changelog, [NewChangelog] does this and more.
//
// A revert is known by what it names, whatever the type of its title: a hash or a pull request
// after a word like "reverts", or else the title that it quotes. It cancels only what it surely
// undoes whole. So a title does not count if [PR.RevertedCommits] has a hash that is not in the
// list, and a number like "acme/web#8", which may be another repository's, counts only if the
// titles agree. Reverting a merge takes its branch too, reverting a commit takes its cherry-picks
// and any merge that only repeats it, and reverting a revert brings the change back.
//
// These stay: a revert of something outside the list, a partial revert and its target, a commit
// whose title says something else than that it reverts, and a nil entry. So does a merge with
// its revert, if its branch may be in the list and [PR.CommitParents] do not say which that is.
func DropReverted(commits []*PR) []*PR {
	h := newHistory(commits, defaults)
	var left []*PR
	for i, pr := range commits {
		if pr == nil || !h.commits[h.given[i]].isGone() {
			left = append(left, pr)
		}
	}
	return left
}

// A revertState is what the reverts of a history have made of a commit.
type revertState struct {
	revert *revert     // what it says that it reverts, or nil
	title  revertTitle // in lower case, for a revert to find it by

	undone bool // a revert has switched it off
	// cancelled reports that it has nothing left to say. It is a revert that has undone all its
	// targets, or the merge of a branch that is gone.
	cancelled bool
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

func (c *commit) isGone() bool { return c.undone || c.cancelled }

// A reverter replays a history. Its maps hold the commits before the current one, oldest first.
type reverter struct {
	*history
	current  int
	byNumber map[int][]int
	byTitle  map[revertTitle][]int // only the titles that some revert quotes
	copies   map[int][]int         // the commits of each change that has several

	lastRevert  int // the newest revert so far
	firstCommit int // the oldest commit that is no merge

	// steps is how much work is left. No real history runs out, but a crafted one could otherwise
	// take quadratic time.
	steps int
}

// nearest returns the last few commits of a list. Searching no more of those that share a number,
// a title or a change keeps the work linear.
func nearest(list []int) []int {
	const most = 8
	return list[max(0, len(list)-most):]
}

func (h *history) applyReverts() {
	const stepsPerCommit = 64
	r := reverter{
		history:     h,
		byNumber:    map[int][]int{},
		byTitle:     map[revertTitle][]int{},
		copies:      map[int][]int{},
		lastRevert:  noCommit,
		firstCommit: slices.IndexFunc(h.commits, func(c commit) bool { return !isMerge(c.PR) }),
		steps:       stepsPerCommit * (len(h.commits) + 1000),
	}
	for i := range h.commits {
		c := &h.commits[i]
		c.revert = readRevert(c.PR)
		c.title.inner = withoutFinalRefs(c.Title)
		if c.revert != nil {
			c.title = parseRevertTitle(c.Title)
		}
		c.title.inner = strings.ToLower(c.title.inner)
		if c.title.reverts > 0 {
			r.byTitle[c.quotedTitle()] = nil
		}
		if c.change != i {
			r.copies[c.change] = nil
		}
	}
	for r.current = range h.commits {
		r.applyRevert()
		r.remember()
	}
	h.cancelEmptiedMerges()
}

// quotedTitle returns the title that the target of c would have.
func (c *commit) quotedTitle() revertTitle { return revertTitle{c.title.reverts - 1, c.title.inner} }

// remember lets later reverts find the current commit.
func (r *reverter) remember() {
	c := &r.commits[r.current]
	if c.Number != 0 {
		r.byNumber[c.Number] = append(r.byNumber[c.Number], r.current)
	}
	entry, _ := parseConventional(c.title.inner) // "revert: keep coupons" leaves the type out
	for _, title := range [...]revertTitle{c.title, {c.title.reverts, entry.Description}} {
		if list, isQuoted := r.byTitle[title]; isQuoted {
			r.byTitle[title] = append(list, r.current)
		}
	}
	if copies, isCopied := r.copies[c.change]; isCopied {
		c.redundant = slices.ContainsFunc(nearest(copies), func(i int) bool { return !r.commits[i].undone })
		if !c.redundant && slices.ContainsFunc(nearest(copies), r.isSyncedWith) {
			c.undone = true
		}
		r.copies[c.change] = append(copies, r.current)
	}
}

// isSyncedWith reports whether the branch of the current commit goes on to merge the main line at
// a time when that has the given copy of it in force. Git then takes the two for one, so a later
// revert of the copy wins when the branch is merged.
func (r *reverter) isSyncedWith(other int) bool {
	for i := r.current + 1; i < r.commits[r.current].merge && r.steps > 0; i++ {
		r.steps--
		if !r.commits[i].syncs || !r.isAncestor(other, i) {
			continue
		}
		inForce := true
		for _, revert := range r.commits[other].flippedBy {
			r.steps--
			if r.isAncestor(revert, i) {
				inForce = !inForce
			}
		}
		if inForce {
			return true
		}
	}
	return false
}

// isAncestor reports whether commit i has the older one in its past.
func (r *reverter) isAncestor(older, i int) bool {
	seen := map[int]bool{}
	for queue := []int{i}; len(queue) > 0 && r.steps > 0; queue = queue[1:] {
		r.steps--
		switch next := queue[0]; {
		case next < older || seen[next]:
		case next == older || r.commits[next].merge == noCommit: // the main line has all before it
			return true
		default:
			seen[next] = true
			queue = append(queue, r.commits[next].parents...)
		}
	}
	return false
}

// applyRevert undoes what the current commit reverts, if anything.
func (r *reverter) applyRevert() {
	c := &r.commits[r.current]
	if c.revert == nil || c.undone {
		return
	}
	if r.lastRevert >= c.branch { // it merges a revert, which has done the work
		c.cancelled = c.revert.isTitled && r.commits[r.lastRevert].cancelled
		return
	}
	r.lastRevert = r.current
	said := r.withWordsOfMerge(c)
	if said.isPartial {
		return
	}
	targets := r.findTargets(c, said)
	c.cancelled = said.isTitled && len(targets) > 0
	for _, target := range targets {
		if target == noCommit || !r.undo(target) {
			c.cancelled = false
		}
	}
}

// withWordsOfMerge returns the revert of c, with what the merge of its pull request adds.
// GitHub's button names the target there, and not in the commit.
func (r *reverter) withWordsOfMerge(c *commit) revert {
	said := *c.revert
	if c.merge == noCommit || r.commits[c.merge].revert == nil {
		return said
	}
	merge := &r.commits[c.merge]
	if merge.Title != c.Title && len(said.hashes)+len(said.refs) > 0 {
		return said // the pull request may revert several changes
	}
	said.isPartial = said.isPartial || merge.revert.isPartial
	if said.refs == nil && r.steps > 0 {
		said.refs = merge.revert.refs
		r.steps -= len(said.refs)
	}
	return said
}

// findTargets returns the commits that the revert c names, with noCommit for each that is not
// in the history.
func (r *reverter) findTargets(c *commit, said revert) (targets []int) {
	isFound := func(i int) bool { return i != noCommit }
	for n, hash := range said.hashes {
		// Only those of git's own lines, which come first, are known to be commits' hashes.
		if target := r.find(hash); isFound(target) || n < len(c.RevertedCommits) {
			targets = append(targets, target)
		}
	}
	if slices.ContainsFunc(targets, isFound) {
		return unique(targets)
	}
	targets = convert(said.refs, func(ref *Ref) int { return r.findNumber(*ref, c.quotedTitle()) })
	if slices.ContainsFunc(targets, isFound) {
		return unique(targets)
	}
	for _, i := range slices.Backward(nearest(r.byTitle[c.quotedTitle()])) {
		// A commit with another hash or number is another change with the same title.
		older := &r.commits[i]
		hasOtherHash := older.Commit != "" && len(c.RevertedCommits) > 0
		hasOtherNumber := older.Number != 0 && said.refs != nil
		if !older.undone && !hasOtherHash && !hasOtherNumber {
			return []int{i}
		}
	}
	return nil
}

// findNumber returns the pull request that ref names, or noCommit. The title is the one that the
// revert quotes. It must agree where the number could be another repository's, as that of
// "acme/lib#8" could, or where several commits share it.
func (r *reverter) findNumber(ref Ref, title revertTitle) int {
	alike := nearest(r.byNumber[ref.Number])
	for _, i := range slices.Backward(alike) {
		older := &r.commits[i]
		isWholePull := len(alike) == 1 || isMerge(older.PR)
		if older.undone { // "Undo the revert of #8" does not revert it again
			continue
		}
		if older.title == title || isWholePull && r.isHome(ref) {
			return i
		}
	}
	return noCommit
}

// undo switches off what target brought, and switches back what it reverted. It reports
// whether it could tell what that was.
func (r *reverter) undo(target int) bool {
	if !r.mayUndo(target) {
		return false
	}
	for i := target; i >= r.commits[target].branch; i-- {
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

// mayUndo reports whether the current commit surely undoes target, with all its branch.
func (r *reverter) mayUndo(target int) bool {
	said := r.commits[r.current].revert
	t := &r.commits[target]
	switch {
	case target == r.current, t.syncs, r.steps <= 0:
		return false
	case !said.isTitled && t.revert != nil && t.cancelled:
		return false // "feat: keep coupons again", which reverts a revert, is itself the change
	case !isMerge(t.PR):
		return true
	case r.lacksParents && r.firstCommit < target: // which may be on its branch
		return false
	}
	// "git revert -m 2" keeps the branch, and undoes the main line's side of the merge.
	return len(t.CommitParents) < 2 || !hasPrefixFold(said.keptParent, t.CommitParents[1])
}

// flip makes f for the current commit. Switching a commit off may take with it the copies of
// its change that the current commit has in its past.
func (r *reverter) flip(f flip, withCopies bool) {
	current := &r.commits[r.current]
	flipped := []int{f.commit}
	for _, i := range nearest(r.copies[r.commits[f.commit].change]) {
		if f.off && withCopies && r.isAncestor(i, r.current) {
			flipped = append(flipped, i)
		}
	}
	for _, i := range flipped {
		if c := &r.commits[i]; c.undone != f.off {
			c.undone = f.off
			c.flippedBy = append(c.flippedBy, r.current)
			current.flips = append(current.flips, flip{i, f.off})
		}
	}
}

// cancelEmptiedMerges cancels each merge whose whole branch is gone, and each that only repeats
// the entries of commits that are gone.
func (h *history) cancelEmptiedMerges() {
	// A branch is the run of commits before its merge. So it has a commit that is left, for one,
	// exactly if the newest such commit is not before the branch's start.
	lastLeft := noCommit
	lastGone := noCommit
	goneEntries := newestByKey{}
	for i := range h.commits {
		switch c := &h.commits[i]; {
		case isMerge(c.PR):
			isOwn := func(e Conventional) bool { return !goneEntries.hasSince(e, c.branch) }
			saysMore := c.ReleaseNote.Status == NotePresent || slices.ContainsFunc(c.Changes, isOwn)
			onlyRepeats := c.Changes != nil && !saysMore
			if lastGone >= c.branch && (lastLeft < c.branch || onlyRepeats) {
				c.cancelled = true
			}
		case c.isGone():
			lastGone = i
			goneEntries.add(c.Changes, i)
		default:
			lastLeft = i
		}
	}
}
