package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/org/prmeta"
)

// This file finds the commits of A..B that A has released already, as cherry-picks or backports.

// A matcher finds the commits of a range that a backport is a copy of.
type matcher struct {
	*gitRange
	parents map[string][]string // of the commits of the range, and of those that may be backports
	patches map[string]string   // the ID of a commit's patch, by its hash
	// byName has the commits of the range by hash, by origin, by patch, by number and by subject.
	byName  map[string][]*prmeta.PR
	inForce map[string]bool // the hashes of those that B has not reverted
}

// findReleased fills in r.released.
func (r *gitRange) findReleased(p prmeta.Parser) error {
	inBase, err := r.possibleBackports(p)
	if err != nil || inBase == nil {
		return err
	}
	m := matcher{r, map[string][]string{}, map[string]string{}, map[string][]*prmeta.PR{}, map[string]bool{}}
	for _, pr := range slices.Concat(r.commits, inBase) {
		m.parents[pr.Commit] = pr.CommitParents
	}
	backports := dropReverted(inBase, p.Repo)
	if err := m.findPatches(backports); err != nil {
		return err
	}
	for _, pr := range r.commits {
		m.index(pr)
	}
	for _, pr := range dropReverted(r.commits, p.Repo) {
		m.inForce[pr.Commit] = true
	}
	for _, backport := range backports {
		m.release(backport, p)
	}
	return nil
}

// dropReverted returns copies of the commits that [prmeta.DropReverted] leaves. That does not know
// the home repository, so the copies have "Reverts #8" for "Reverts acme/web#8".
func dropReverted(commits []*prmeta.PR, repo string) []*prmeta.PR {
	var copies []*prmeta.PR
	for _, pr := range commits {
		atHome := *pr
		atHome.Description = strings.ReplaceAll(pr.Description, " "+repo+"#", " #")
		copies = append(copies, &atHome)
	}
	return prmeta.DropReverted(copies)
}

// index adds a commit of the range to m.byName.
func (m *matcher) index(pr *prmeta.PR) {
	names := commitNames(pr)
	if strings.HasPrefix(pr.Description, "* ") { // a squash, of whose commits only one may be a pick
		names = names[:1]
	}
	if pr.Number != 0 {
		names = append(names, fmt.Sprint(pr.Number), subject(pr))
	}
	for _, name := range names {
		m.byName[name] = append(m.byName[name], pr)
	}
	// Of two commits with one patch, the later has brought the change back after a revert.
	if patch := m.patches[pr.Commit]; patch != "" {
		if m.byName[patch] == nil || m.descends(m.byName[patch][0].Commit, pr.Commit) {
			m.byName[patch] = []*prmeta.PR{pr}
		}
	}
}

// descends reports whether the commit newer has older in its history. To ask git each time would be slow.
func (m *matcher) descends(newer, older string) bool {
	seen := map[string]bool{}
	for queue := []string{newer}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == older {
			return true
		}
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, m.parents[queue[0]]...)
		}
	}
	return false
}

// find returns the commits that have any of those names.
func (m *matcher) find(names ...string) (found []*prmeta.PR) {
	for _, name := range names {
		found = append(found, m.byName[name]...)
	}
	return found
}

// release marks the commits of which backport is a copy. The surest evidence comes first, and the
// first that finds anything decides.
func (m *matcher) release(backport *prmeta.PR, p prmeta.Parser) {
	origins := m.find(commitNames(backport)...)
	if origins == nil {
		origins = m.find(m.patches[backport.Commit])
	}
	if origins == nil {
		origins = m.find(pullNames(backport, p)...)
	}
	for _, origin := range origins {
		// If it comes after the backport, it makes the change anew, as after a revert.
		if m.descends(origin.Commit, backport.Commit) {
			continue
		}
		// If B still has the change, a reverted pick of it is left to cancel with its revert.
		copies := m.find(commitNames(origin)...)
		isKept := slices.ContainsFunc(copies, func(pr *prmeta.PR) bool { return m.inForce[pr.Commit] })
		for _, pr := range copies {
			if m.inForce[pr.Commit] || !isKept {
				m.released[pr.Commit] = true
			}
		}
	}
}

// possibleBackports returns the commits of A that some commit of the range lacks. They
// are not only those that B lacks, since a release branch may have been merged back.
func (r *gitRange) possibleBackports(p prmeta.Parser) ([]*prmeta.PR, error) {
	if r.base == "" {
		return nil, nil
	}
	isOutside := map[string]bool{}
	for _, pr := range r.commits {
		for _, parent := range pr.CommitParents {
			isOutside[parent] = true
		}
	}
	for _, pr := range r.commits {
		delete(isOutside, pr.Commit)
	}
	// Every commit of the range has the fork in its history. There is none in unrelated histories.
	fork := askGit(slices.AppendSeq([]string{"merge-base", "--octopus", r.base}, maps.Keys(isOutside))...)
	return gitLog(p, append([]string{logFormat}, strings.Fields(r.base+" --not "+fork+" --")...)...)
}

// findPatches fills in m.patches for the commits and backports that may have one in common. To
// make every patch would take far longer than all the rest. Git compares the commits that only A
// or only B has. Any other backport is compared with the commits that share its title.
func (m *matcher) findPatches(backports []*prmeta.PR) error {
	var hashes []string
	isCompared := map[string]bool{}
	if !m.descends(m.tip, m.base) {
		marked, err := git("", "rev-list", "--cherry-mark", m.span("..."), "--")
		if err != nil {
			return err
		}
		for line := range strings.FieldsSeq(marked) { // "=HASH" if the other side has its patch
			isCompared[line[1:]] = true
			if line[0] == '=' {
				hashes = append(hashes, line[1:])
			}
		}
	}
	byTitle := map[string][]string{}
	for _, pr := range backports {
		if !isCompared[pr.Commit] {
			byTitle[pr.Title] = append(byTitle[pr.Title], pr.Commit)
		}
	}
	for _, pr := range m.commits {
		if alike, ok := byTitle[pr.Title]; ok {
			hashes = append(hashes, pr.Commit)
			hashes = append(hashes, alike...)
			byTitle[pr.Title] = nil // they are needed only once
		}
	}
	list := strings.Join(hashes, "\n") + "\n"
	patches, err := git(list, "diff-tree", "--stdin", "--patch", "--full-index", "--unified=0")
	if err != nil {
		return err
	}
	lines, err := git(patches+"\n", "patch-id", "--stable")
	for pair := range slices.Chunk(strings.Fields(lines), 2) { // "ID HASH"
		m.patches[pair[1]] = pair[0]
	}
	return err
}

// commitNames returns the hash of pr, and those that "git cherry-pick -x" has recorded in it.
func commitNames(pr *prmeta.PR) []string { return append([]string{pr.Commit}, pr.PickedCommits...) }

// subject returns the title of pr as GitHub's squash writes it.
func subject(pr *prmeta.PR) string { return fmt.Sprintf("%s (#%d)", pr.Title, pr.Number) }

// pullNames returns the names that a backport gives to its origin's pull request: the subject,
// which it may repeat before a number of its own, and the 7 of "Backport of #7".
func pullNames(backport *prmeta.PR, p prmeta.Parser) []string {
	names := []string{subject(backport), backport.Title}
	for _, l := range backport.Links {
		if l.Relation == prmeta.RelCherryPicks && strings.EqualFold(l.Ref.Repo, p.Repo) {
			names = append(names, fmt.Sprint(l.Ref.Number))
		}
	}
	return names
}

// withReleasedUndone returns the commits as NewChangelog should see them. Each released one
// becomes a stand-in that no real revert can name, so that a revert of it is listed as one of an
// earlier release. A last commit then reverts the stand-ins. That takes with them the branch of a
// released merge, and any merge that has brought only what is released.
func (r *gitRange) withReleasedUndone() []*prmeta.PR {
	if len(r.released) == 0 {
		return r.commits
	}
	rename := func(hash string) string {
		if r.released[hash] {
			return "released " + hash
		}
		return hash
	}
	last := &prmeta.PR{Fixup: true, CommitParents: []string{rename(r.tip)}} // a fixup gives no entry
	commits := []*prmeta.PR{last}
	for _, pr := range r.commits {
		for i, parent := range pr.CommitParents {
			pr.CommitParents[i] = rename(parent)
		}
		if r.released[pr.Commit] {
			pr = &prmeta.PR{
				Fixup: true, Commit: rename(pr.Commit), CommitParents: pr.CommitParents, Changes: pr.Changes,
			}
			last.RevertedCommits = append(last.RevertedCommits, pr.Commit)
		}
		commits = append(commits, pr)
	}
	return commits
}
