package prmeta

import (
	"cmp"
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
	commits []commit
	given   []int // the index of each commit of the caller's list, or noCommit for a nil one
	hashes  hashIndex
	parents parentsGiven

	// steps is how much work is left for following reverts. No real history runs out, but a
	// crafted one could otherwise take quadratic time.
	steps int
	// doubt is a commit for which the log says too little to give a sure answer, or nil.
	doubt *PR
}

const noCommit = -1

// A commit is a message and its place in a history.
type commit struct {
	*PR
	parents []int // those that are in the history
	isMerge bool
	branch  int // where its branch starts; its own index if it has none in the history
	merge   int // the merge whose branch it is directly on, or noCommit on the main line
	// syncs reports a merge that brings the main line into a branch, and so has no change.
	syncs bool
	// change is the same for a commit and all its cherry-picks: the index of one of them.
	change int

	revertState
}

// parentsGiven is how much a log says of parents.
type parentsGiven uint8

const (
	parentsOfNone   parentsGiven = iota // as from "git log --format=%B", or a forge's API
	parentsOfMerges                     // as from plain "git log"
	parentsOfAll                        // as from "git log --parents"
)

// newHistory orders the commits, which are newest first, and applies their reverts.
func newHistory(list []*PR) *history {
	const stepsPerCommit = 64
	h := &history{given: make([]int, len(list)), steps: stepsPerCommit * (len(list) + 1000)}
	for i, pr := range list {
		if pr == nil {
			continue
		}
		h.hashes.add(pr.Commit, i)
		if len(pr.CommitParents) == 1 {
			h.parents = parentsOfAll
		} else if len(pr.CommitParents) > 1 {
			h.parents = max(h.parents, parentsOfMerges)
		}
	}
	h.walk(list)
	h.findCopies()
	h.applyReverts()
	return h
}

// walk fills in the commits of h from list.
func (h *history) walk(list []*PR) {
	w := walker{history: h, list: list, edges: h.findEdges(list), seen: make([]bool, len(list))}
	h.commits = make([]commit, 0, len(list))
	isParent := make([]bool, len(list))
	oldestFirst := make([]int, 0, len(list))
	for i, pr := range slices.Backward(list) {
		if h.given[i] = noCommit; pr != nil {
			oldestFirst = append(oldestFirst, i)
		}
		for _, parent := range w.edges[i] {
			if parent != noCommit {
				isParent[parent] = true
			}
		}
	}
	if w.isReversed() {
		slices.Reverse(oldestFirst)
	}
	for _, i := range oldestFirst {
		if !isParent[i] {
			w.visit(i)
		}
	}
	for _, i := range oldestFirst { // forged parents may form a ring, which no other commit reaches
		w.visit(i)
	}
	h.hashes.renumber(h.given)
}

// findEdges returns, for each commit of list, the indexes of the parents to walk to. A parent
// that is not in the list is noCommit.
func (h *history) findEdges(list []*PR) [][]int {
	if h.parents == parentsOfNone {
		return guessBranches(list)
	}
	edges := make([][]int, len(list))
	for i, pr := range list {
		if pr == nil {
			continue
		}
		edges[i] = convert(pr.CommitParents, func(hash *string) int { return h.hashes.find(*hash) })
		// With most parents unknown, a walk cannot tell what the main line reaches. Only the
		// last commit of a pull request is surely on its branch.
		if h.parents == parentsOfMerges && len(edges[i]) > 1 {
			if edges[i][0] = noCommit; !describesBranch(pr) {
				edges[i][1] = noCommit
			}
			edges[i] = edges[i][:2]
		}
	}
	return edges
}

// describesBranch reports whether a merge says anything of its branch that a changelog would
// use, as git's own "Merge branch 'main'" does not.
func describesBranch(merge *PR) bool {
	return merge.Number != 0 || merge.Changes != nil || merge.ReleaseNote.Status != NoteMissing
}

// guessBranches returns the edges for a log with no parents. A merge's branch is then the
// nearest older commit that has the same entry, title or note.
func guessBranches(list []*PR) [][]int {
	edges := make([][]int, len(list))
	waiting := map[string][]int{} // the merges with no branch yet, by what they say
	for i, pr := range list {
		if pr == nil {
			continue
		}
		says := []string{strings.ToLower(pr.Title), pr.ReleaseNote.Text}
		for _, c := range pr.Changes {
			says = append(says, entryKey(c))
		}
		for _, text := range slices.DeleteFunc(says, func(s string) bool { return s == "" }) {
			if hasMergeHeader(pr) {
				waiting[text] = append(waiting[text], i)
				continue
			}
			merges := waiting[text]
			if len(merges) == 0 {
				continue
			}
			if merge := merges[len(merges)-1]; pr.Number == 0 || pr.Number == list[merge].Number {
				if waiting[text] = merges[:len(merges)-1]; edges[merge] == nil {
					edges[merge] = []int{noCommit}
				}
				edges[merge] = append(edges[merge], i)
			}
		}
	}
	return edges
}

// hasMergeHeader reports whether pr reads like a merge commit, in a log that would not give its
// parents. A log that has authors gives those of every merge.
func hasMergeHeader(pr *PR) bool {
	if pr.Merge == nil || pr.CommitAuthor != "" {
		return false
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
	edges [][]int
	seen  []bool
}

// isReversed reports whether parents and reverted commits come first, as from "git log
// --reverse". It counts them all, since a wrong clock can put one out of order.
func (w *walker) isReversed() bool {
	balance := 0
	for i, pr := range w.list {
		if pr == nil {
			continue
		}
		for _, hash := range slices.Concat(pr.CommitParents, pr.RevertedCommits) {
			if older := w.hashes.find(hash); older != noCommit {
				balance += cmp.Compare(i, older)
			}
		}
	}
	return balance > 0
}

// visit adds tip and all that it reaches, unless they have been added. It returns the commits
// that it added by first parents alone.
func (w *walker) visit(tip int) (line []int) {
	for i := tip; i != noCommit && !w.seen[i]; {
		w.seen[i], line = true, append(line, i)
		if len(w.edges[i]) == 0 {
			break
		}
		i = w.edges[i][0]
	}
	for _, i := range slices.Backward(line) {
		w.add(i)
	}
	return line
}

// add adds commit i after its branch. Its first parent has been added.
func (w *walker) add(i int) {
	c := commit{PR: w.list[i], branch: len(w.commits), merge: noCommit}
	c.isMerge = len(c.CommitParents) > 1 || w.parents == parentsOfNone && hasMergeHeader(c.PR)
	var onBranch []int
	for n, parent := range w.edges[i] {
		if n > 0 {
			onBranch = append(onBranch, w.visit(parent)...)
		}
		if parent != noCommit && w.given[parent] != noCommit {
			c.parents = append(c.parents, w.given[parent])
		}
	}
	w.given[i] = len(w.commits)
	for _, j := range onBranch {
		member := &w.commits[w.given[j]]
		member.merge = w.given[i]
		member.syncs = member.isMerge && member.branch == w.given[j] && w.parents == parentsOfAll
	}
	w.commits = append(w.commits, c)
}

// isAncestor reports whether commit i has the older one in its past. Without all the parents,
// it takes every older commit to be.
func (h *history) isAncestor(older, i int) bool {
	seen := map[int]bool{}
	for stack := []int{i}; len(stack) > 0 && h.steps > 0; h.steps-- {
		i, stack = stack[len(stack)-1], stack[:len(stack)-1]
		switch c := &h.commits[i]; {
		case i < older || seen[i]:
		case i == older || c.merge == noCommit || h.parents != parentsOfAll:
			return true
		default:
			seen[i], stack = true, append(stack, c.parents...)
		}
	}
	return false
}

// findCopies gives each cherry-pick the change of its origin. Two picks of one commit are one
// change even if the origin is not in the history, and its hash then stands for the first.
func (h *history) findCopies() {
	for i := range h.commits {
		c := &h.commits[i]
		if c.change = h.hashes.find(c.Commit); c.change == noCommit { // or else it may be listed twice
			c.change = i
		}
	}
	outside := map[string]int{}
	for i := range h.commits {
		c := &h.commits[i]
		if len(c.PickedCommits) == 0 {
			continue
		}
		// A pick of a pick lists both, the origin first.
		hash := strings.ToLower(c.PickedCommits[0])
		origin := h.hashes.find(hash)
		if first, ok := outside[hash]; ok {
			origin = first
		}
		switch {
		case origin == noCommit && !isSquashedList(c.PR):
			outside[hash] = i
		case origin == noCommit:
		case !isSquashedList(c.PR) || strings.Contains(c.Title, h.commits[origin].Title):
			c.change = h.commits[origin].change
		}
	}
	for hash, i := range outside {
		h.hashes.add(hash, i)
	}
}

// isSquashedList reports whether pr lists several commits as GitHub's squash does. A line like
// "This reverts commit" or "(cherry picked from commit" is then about one of them, not the whole.
func isSquashedList(pr *PR) bool { return strings.HasPrefix(pr.Description, "* ") }

// A hashIndex finds commits by their hashes, either of which may be abbreviated.
type hashIndex struct {
	places  map[string]int
	lengths []int    // of the hashes in places, each once
	sorted  []string // those hashes, once a search has needed them
}

// add records the place of hash, unless it has one.
func (x *hashIndex) add(hash string, place int) {
	hash = strings.ToLower(hash)
	if _, known := x.places[hash]; known || hash == "" {
		return
	}
	if x.places == nil {
		x.places = map[string]int{}
	}
	x.places[hash], x.sorted = place, x.sorted[:0]
	if !slices.Contains(x.lengths, len(hash)) {
		x.lengths = append(x.lengths, len(hash))
	}
}

// renumber changes each place i to places[i].
func (x *hashIndex) renumber(places []int) {
	for hash, i := range x.places {
		x.places[hash] = places[i]
	}
}

// find returns the place of the one commit that hash names, or noCommit.
func (x *hashIndex) find(hash string) int {
	hash = strings.ToLower(hash)
	for _, length := range x.lengths {
		if place, ok := x.places[hash[:min(length, len(hash))]]; ok {
			return place
		}
	}
	if len(x.sorted) == 0 {
		for known := range x.places {
			x.sorted = append(x.sorted, known)
		}
		slices.Sort(x.sorted)
	}
	i, _ := slices.BinarySearch(x.sorted, hash)
	matches := func(i int) bool { return i < len(x.sorted) && strings.HasPrefix(x.sorted[i], hash) }
	if hash == "" || !matches(i) || matches(i+1) {
		return noCommit
	}
	return x.places[x.sorted[i]]
}
