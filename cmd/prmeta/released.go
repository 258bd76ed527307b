package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/org/prmeta"
)

// This file finds the commits of A..B that A has released already, as cherry-picks or backports.

// findReleased fills in r.released.
func (r *gitRange) findReleased(p prmeta.Parser) error {
	backports, err := r.possibleBackports(p)
	if err != nil || backports == nil {
		return err
	}
	// Git marks the commits that only one side has: "=" if the other has their patch, or else "+".
	r.marks = map[string]byte{}
	if !isAncestor(r.base, r.tip) {
		for line := range strings.FieldsSeq(askGit("rev-list", "--cherry-mark", r.span("..."), "--")) {
			r.marks[line[1:]] = line[0]
		}
	}
	patches, err := r.patchIDs(backports)
	if err != nil {
		return err
	}
	byName := map[string][]*prmeta.PR{}
	for _, pr := range slices.Backward(r.commits) {
		names := commitNames(pr)
		if strings.HasPrefix(pr.Description, "* ") { // a squash, of whose commits only one may be a pick
			names = names[:1]
		}
		if pr.Number != 0 {
			names = append(names, fmt.Sprint(pr.Number), subject(pr))
		}
		// Of two commits with one patch, the later has brought the change back after a revert.
		if patch := patches[pr.Commit]; patch != "" {
			if byName[patch] == nil || isAncestor(pr.Commit, byName[patch][0].Commit) {
				byName[patch] = []*prmeta.PR{pr}
			}
		}
		for _, name := range names {
			byName[name] = append(byName[name], pr)
		}
	}
	for _, backport := range backports {
		// The surest evidence comes first, and the first that finds anything decides.
		evidence := [][]string{commitNames(backport), {patches[backport.Commit]}, pullNames(backport, p)}
		for _, names := range evidence {
			if r.release(backport, names, byName) {
				break
			}
		}
	}
	return nil
}

// release marks the commits with any of those names, and their cherry-picks, as released by
// backport. It reports whether there were any.
func (r *gitRange) release(backport *prmeta.PR, names []string, byName map[string][]*prmeta.PR) (found bool) {
	for _, name := range names {
		for _, pr := range byName[name] {
			found = true
			// If pr comes after the backport, it makes the change anew, as after a revert.
			if r.marks[backport.Commit] == 0 && isAncestor(backport.Commit, pr.Commit) {
				continue
			}
			for _, same := range byName[pr.Commit] {
				r.released[same.Commit] = true
			}
		}
	}
	return found
}

// possibleBackports returns the commits in force in A that some commit of the range lacks. They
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
	commits, err := gitLog(p, append([]string{logFormat}, strings.Fields(r.base+" --not "+fork+" --")...)...)
	if err != nil {
		return nil, err
	}
	return prmeta.DropReverted(commits), nil
}

// patchIDs returns the IDs of the patches, by hash, of the commits and backports that may have one
// in common. To make every patch would take far longer than all the rest. So it takes the pairs
// that git marks, which it does only on branches that have not been merged, and those that share
// a title.
func (r *gitRange) patchIDs(backports []*prmeta.PR) (map[string]string, error) {
	var hashes []string
	for hash, mark := range r.marks {
		if mark == '=' {
			hashes = append(hashes, hash)
		}
	}
	byTitle := map[string][]string{}
	for _, pr := range backports {
		byTitle[pr.Title] = append(byTitle[pr.Title], pr.Commit)
	}
	for _, pr := range r.commits {
		if alike, ok := byTitle[pr.Title]; ok {
			hashes = append(hashes, pr.Commit)
			hashes = append(hashes, alike...)
			byTitle[pr.Title] = nil // they are needed only once
		}
	}
	list := strings.Join(hashes, "\n") + "\n"
	patches, err := git(list, "diff-tree", "--stdin", "--patch", "--full-index", "--unified=0")
	if err != nil {
		return nil, err
	}
	lines, err := git(patches+"\n", "patch-id", "--stable")
	ids := map[string]string{}
	for pair := range slices.Chunk(strings.Fields(lines), 2) { // "ID HASH"
		ids[pair[1]] = pair[0]
	}
	return ids, err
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
