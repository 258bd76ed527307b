package prmeta

import (
	"maps"
	"slices"
	"strings"
)

// This file puts a list of commits into the order in which they reached the main line, and
// finds the branch of each merge and the copies of each change. NewChangelog and DropReverted
// both work on the result.
//
// The order is that of a walk which takes a commit's first parent, then its other parents, and
// then the commit. What the walk first meets through a merge's second parent is what that parent
// reaches and the first does not. So a merge's branch is the run of commits directly before it,
// and one pass finds every branch.

// A history is a list of commits, oldest first. Commits refer to each other by their index.
type history struct {
	settings
	commits []commit
	given   []int // the index of each commit of the caller's list, or noCommit for a nil one
	hashes  hashIndex
	// lacksParents reports a log that has a merge, and does not show which commits it brought.
	lacksParents bool
}

const noCommit = -1

// A commit is a message and its place in a history.
type commit struct {
	*PR
	parents []int // those that are in the history
	branch  int   // where its branch starts; its own index if it has none in the history
	merge   int   // the merge whose branch it is directly on, or noCommit on the main line
	// syncs reports a merge that brings the main line into a branch, and so has no change.
	syncs bool
	// change is the same for a commit and all its copies: the index of one of them.
	change int

	revertState
	listing
}

// newHistory orders the commits, which are newest first, and applies their reverts.
func newHistory(list []*PR, cfg settings) *history {
	h := &history{
		settings:     cfg,
		commits:      make([]commit, 0, len(list)),
		given:        slices.Repeat([]int{noCommit}, len(list)),
		hashes:       hashIndex{places: make(map[string]int, len(list))},
		lacksParents: lacksParents(list),
	}
	h.walk(list)
	h.findCopies()
	h.applyReverts()
	return h
}

// lacksParents reports whether list has a merge but not the parents of the other commits, as
// with plain "git log" and "git log --format=%B".
func lacksParents(list []*PR) bool {
	var merge *PR
	parentless := 0
	for _, pr := range list {
		switch {
		case pr == nil:
		case len(pr.CommitParents) == 1:
			return false
		case isMerge(pr):
			merge = pr
		case merge != nil || pr.Commit != "": // not the stray text above a dump's first banner
			parentless++
		}
	}
	if merge == nil {
		return false
	}
	// Plain "git log" abbreviates a merge's parents. In a log that does not, one commit may be
	// the first of the repository.
	if slices.ContainsFunc(merge.CommitParents, isFullHash) {
		return parentless > 1
	}
	return parentless > 0
}

// isMerge reports whether pr is a merge commit. In a log that gives no parents at all, which is
// one with no authors, only the message can tell.
func isMerge(pr *PR) bool {
	if pr.Merge == nil || pr.CommitAuthor != "" || pr.CommitParents != nil {
		return len(pr.CommitParents) > 1
	}
	switch pr.Merge.Tool {
	case ToolApache, ToolNode, ToolShipIt, ToolCopybara: // they add a footer to a plain commit
		return false
	case ToolGitLab: // so does its Marge bot, which names no branch
		return pr.Merge.Source != ""
	}
	return true
}

// A walker adds the commits of a list to a history. Its indexes are those of the list.
type walker struct {
	*history
	list  []*PR
	edges [][]int // the parents of each commit, with noCommit for one that is not in the list
	seen  []bool
}

// walk fills in the commits of h from list.
func (h *history) walk(list []*PR) {
	w := walker{h, list, make([][]int, len(list)), make([]bool, len(list))}
	var oldestFirst []int
	for i, pr := range slices.Backward(list) {
		if pr != nil {
			oldestFirst = append(oldestFirst, i)
			h.hashes.add(pr.Commit, i)
		}
	}
	isParent := make([]bool, len(list))
	for _, i := range oldestFirst {
		for _, hash := range list[i].CommitParents {
			if h.lacksParents { // a walk of the merges alone would find false branches
				break
			}
			parent := h.hashes.find(hash)
			w.edges[i] = append(w.edges[i], parent)
			if parent != noCommit {
				isParent[parent] = true
			}
		}
	}
	for _, i := range oldestFirst {
		if !isParent[i] {
			w.visit(i)
		}
	}
	for _, i := range oldestFirst { // forged parents may form a ring, which no other commit reaches
		w.visit(i)
	}
}

// visit adds tip and all that it reaches, unless they have been added. It returns the commits
// that it added by first parents alone.
func (w *walker) visit(tip int) (line []int) {
	for i := tip; i != noCommit && !w.seen[i]; {
		w.seen[i] = true
		line = append(line, i)
		if len(w.edges[i]) > 0 {
			i = w.edges[i][0]
		}
	}
	for _, i := range slices.Backward(line) {
		w.add(i)
	}
	return line
}

// add adds commit i after its branch. Its first parent has been added.
func (w *walker) add(i int) {
	c := commit{PR: asGitsRevert(w.list[i]), branch: len(w.commits), merge: noCommit}
	c.base.PR = w.list[i]
	var onBranch []int
	for _, parent := range w.edges[i] {
		onBranch = append(onBranch, w.visit(parent)...)
		if parent != noCommit {
			c.parents = append(c.parents, w.given[parent])
		}
	}
	w.given[i] = len(w.commits)
	for _, j := range onBranch {
		member := &w.commits[w.given[j]]
		member.merge = w.given[i]
		member.syncs = isMerge(member.PR) && member.branch == w.given[j]
	}
	w.commits = append(w.commits, c)
}

// find returns the one commit that hash names, or noCommit.
func (h *history) find(hash string) int {
	if place := h.hashes.find(hash); place != noCommit {
		return h.given[place]
	}
	return noCommit
}

// findCopies gives each cherry-pick or backport the change of its origin.
func (h *history) findCopies() {
	byNumber := map[int]int{}
	for i := range h.commits {
		c := &h.commits[i]
		if c.Number != 0 {
			byNumber[c.Number] = i
		}
		c.change = h.find(c.Commit) // which is another commit if this one is listed twice
		if c.change == noCommit {
			c.change = i
		}
	}
	// Two copies are one change even if their origin is not in the history.
	firstCopies := map[string]int{}
	for i := range h.commits {
		c := &h.commits[i]
		origin, name := h.originOf(c, byNumber)
		first, isSecondCopy := firstCopies[name]
		switch {
		case origin != noCommit:
			c.change = h.commits[origin].change
		case isSecondCopy:
			c.change = first
		case name != "":
			firstCopies[name] = i
		}
	}
	// A revert of such a copy often names the origin.
	for place, i := range h.given {
		if i != noCommit && len(h.commits[i].PickedCommits) > 0 && !isSquashedList(h.commits[i].PR) {
			h.hashes.add(h.commits[i].PickedCommits[0], place)
		}
	}
}

// originOf returns the commit that c is a copy of, or noCommit. If that is outside the history,
// it also returns a name that all its copies share.
func (h *history) originOf(c *commit, byNumber map[int]int) (origin int, name string) {
	hasTitleOf := func(i int) bool { return i != noCommit && strings.Contains(c.Title, h.commits[i].Title) }
	if len(c.PickedCommits) > 0 {
		hash := c.PickedCommits[0] // a pick of a pick lists both, the origin first
		if origin := h.find(hash); !isSquashedList(c.PR) || hasTitleOf(origin) {
			return origin, hash
		}
	}
	// "Backport of #7". One that names several pull requests is a copy of none of them.
	if refs := linkedRefs(c.PR, RelCherryPicks); len(refs) == 1 && h.isHome(refs[0]) {
		if origin, ok := byNumber[refs[0].Number]; ok {
			return origin, ""
		}
		return noCommit, refs[0].String() + withoutFinalRefs(withoutTags(c.Title))
	}
	// "fix: stop a leak (#7) (#9)"
	number, _ := squashNumber(c.Title, "#")
	if origin, ok := byNumber[number]; ok && hasTitleOf(origin) {
		return origin, ""
	}
	return noCommit, ""
}

// linkedRefs returns the references to which pr has that relation, each once.
func linkedRefs(pr *PR, relation Relation) (refs []Ref) {
	for _, l := range pr.Links {
		if l.Relation == relation {
			refs = append(refs, l.Ref)
		}
	}
	return unique(refs)
}

// isHome reports whether ref is known to be in the history's own repository.
func (h *history) isHome(ref Ref) bool { return ref.Repo == "" || ref.Repo == h.repo }

// isSquashedList reports whether pr lists several commits as GitHub's squash does. A line like
// "(cherry picked from commit" is then about one of them, not the whole.
func isSquashedList(pr *PR) bool { return strings.HasPrefix(pr.Description, "* ") }

// A hashIndex finds a place in the caller's list by a commit's hash. Both the hash that it holds
// and the one that it is asked for may be abbreviated.
type hashIndex struct {
	places map[string]int
	sorted []string // the hashes in places, once a search has needed them
}

// add records the place of hash, unless it has one.
func (x *hashIndex) add(hash string, place int) {
	hash = strings.ToLower(hash)
	if _, known := x.places[hash]; known || hash == "" {
		return
	}
	x.places[hash] = place
	x.sorted = nil
}

// find returns the place of the one commit that hash names, or noCommit.
func (x *hashIndex) find(hash string) int {
	if place, ok := x.places[hash]; ok { // as for nearly every parent
		return place
	}
	hash = strings.ToLower(hash)
	for length := len(hash); length > 0; length-- {
		if place, ok := x.places[hash[:length]]; ok {
			return place
		}
	}
	if hash == "" || isFullHash(hash) {
		return noCommit
	}
	if x.sorted == nil {
		x.sorted = slices.Sorted(maps.Keys(x.places))
	}
	i, _ := slices.BinarySearch(x.sorted, hash)
	matches := func(i int) bool { return i < len(x.sorted) && strings.HasPrefix(x.sorted[i], hash) }
	if !matches(i) || matches(i+1) {
		return noCommit
	}
	return x.places[x.sorted[i]]
}
