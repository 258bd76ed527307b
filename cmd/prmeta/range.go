package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/org/prmeta"
)

// This file reads -range A..B, which is what B has and A lacks. It reads every commit of the
// range, and takes out afterwards what is released or is outside -path. Git's own filters would
// drop merges and reverts, on which the other commits' numbers and entries depend.

const shallowAdvice = `run "git fetch --unshallow --tags", or give actions/checkout "fetch-depth: 0"`

// logFormat is the cheapest form of log that has all that a changelog needs.
const logFormat = "--format=%H %P%n%B%x00"

// A gitRange is the commits of A..B.
type gitRange struct {
	base, tip string // the hashes of A and B; base is "" for all of B's history
	commits   []*prmeta.PR

	// These are sets of hashes.
	released map[string]bool // the commits of which A has a copy
	inPath   map[string]bool // the commits that touch -path; nil without that flag
}

// readRange reads the commits of -range.
func (o *options) readRange() (*gitRange, error) {
	r, err := resolveRange(*o.revisions)
	if err != nil {
		return nil, err
	}
	o.parser = withOrigin(o.parser)
	format := "--format=raw" // which also has each commit's author and date
	if o.listsChanges() {
		format = logFormat
	}
	r.commits, err = gitLog(o.parser, format, r.span(".."), "--")
	if err != nil || len(r.commits) == 0 {
		return r, err
	}
	if o.listsChanges() {
		r.forgetRebasedHashes()
	}
	if err := r.findReleased(o.parser); err != nil {
		return nil, err
	}
	return r, r.findInPath(o.paths)
}

// resolveRange finds the ends of "A..B". Without B the range ends at HEAD, and without A it
// starts at the first commit. From here on git is given only hashes.
func resolveRange(revisions string) (*gitRange, error) {
	if !strings.Contains(revisions, "..") {
		revisions = ".." + revisions
	}
	base, tip, _ := strings.Cut(revisions, "..")
	isShallow, err := git("", "rev-parse", "--is-shallow-repository")
	if err != nil {
		return nil, fmt.Errorf("-range must run in a clone of the project: %w", err)
	}
	r := &gitRange{base: base, tip: cmp.Or(tip, "HEAD"), released: map[string]bool{}}
	for _, end := range []*string{&r.base, &r.tip} {
		if *end == "" {
			continue
		}
		hash := askGit("rev-parse", "--verify", "--quiet", "--end-of-options", *end+"^{commit}")
		if hash == "" || hash[0] == '^' {
			return nil, fmt.Errorf("git knows no tag, branch or commit %q; write -range as "+
				"v1.2.0..v1.3.0, and if the clone lacks the tag, %s", *end, shallowAdvice)
		}
		*end = hash
	}
	// To git, the commit at which a shallow clone is cut has no parents.
	if isShallow == "true" && askGit("rev-list", "--max-parents=0", r.span("..."), "--") != "" {
		return nil, errors.New("this shallow clone lacks some of the range; " + shallowAdvice)
	}
	return r, nil
}

// span returns the range for git, with ".." or "..." between its ends.
func (r *gitRange) span(dots string) string {
	if r.base == "" {
		return r.tip
	}
	return r.base + dots + r.tip
}

// findInPath finds the commits that change any of paths. For a merge, that is what it brings to
// its first parent.
func (r *gitRange) findInPath(paths []string) error {
	if paths == nil {
		return nil
	}
	for _, path := range paths {
		if askGit("rev-list", "-1", "--full-history", r.tip, "--", path) == "" {
			return fmt.Errorf("no commit has ever touched -path %q; give it from the current folder", path)
		}
	}
	var pairs strings.Builder
	for _, pr := range r.commits {
		firstParent := pr.CommitParents[:min(1, len(pr.CommitParents))]
		fmt.Fprintln(&pairs, pr.Commit, strings.Join(firstParent, ""))
	}
	// This prints the first hash of each pair whose two trees differ there.
	diffTree := strings.Fields("diff-tree --stdin --root -r --no-patch --")
	hashes, err := git(pairs.String(), append(diffTree, paths...)...)
	r.inPath = map[string]bool{}
	for hash := range strings.FieldsSeq(hashes) {
		r.inPath[hash] = true
	}
	return err
}

// has reports whether pr is new in B, and is inside -path.
func (r *gitRange) has(pr *prmeta.PR) bool {
	return !r.released[pr.Commit] && (r.inPath == nil || r.inPath[pr.Commit])
}

// forgetRebasedHashes takes from each revert the hashes that are nowhere in B's history. A rebase
// has replaced those commits, so the revert's title must tell what it undoes.
func (r *gitRange) forgetRebasedHashes() {
	const short = 7 // a revert may abbreviate a hash to this length
	inRange := map[string]bool{}
	for _, pr := range r.commits {
		for _, hash := range commitNames(pr) {
			inRange[hash[:short]] = true
		}
	}
	for _, pr := range r.commits {
		pr.RevertedCommits = slices.DeleteFunc(pr.RevertedCommits, func(hash string) bool {
			return !inRange[hash[:short]] && !r.baseHas(hash)
		})
	}
}

// baseHas reports whether that commit is in A's history.
func (r *gitRange) baseHas(hash string) bool {
	if r.base == "" {
		return false
	}
	_, err := git("", "merge-base", "--is-ancestor", hash, r.base)
	return err == nil
}
