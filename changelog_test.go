package prmeta_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestRevertedCommits(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"a merge", "This reverts commit 1A2B3C4, reversing\nchanges made to 5d6e7f8.", "1a2b3c4"},
		{"a wrapped list", "This reverts commits `1a2b3c4`, 5d6e7f8 and\ncommit 9a0b1c2.", "1a2b3c4 5d6e7f8 9a0b1c2"},
		{"a hash in the next paragraph", "This reverts commit 1a2b3c4\n\n5d6e7f8 was fine.", "1a2b3c4"},
		{"a Refs footer", "Refs: 1a2b3c4, 5d6e7f8", "1a2b3c4 5d6e7f8"},
		{"no hash", "This reverts committed changes.", ""},
	} {
		check(t, tt.name, words(parseCommit(t, "revert: a\n\n"+tt.body).RevertedCommits), tt.want)
	}
	check(t, "no revert", parseCommit(t, "fix: a\n\nRefs: 1a2b3c4").RevertedCommits, nil)
}

func TestDropReverted(t *testing.T) {
	// Each commit is its hash, and then its message. Those that stay end in "+".
	const a, b = "aaaaaaa1", "bbbbbbb2"
	undo := func(hash string) string { return "\n\nThis reverts commit " + hash + "." }
	for name, log := range map[string][]string{
		"by hash":          {"1111 Undo it" + undo(a+"ffff"), b + " B+", a + " A"},
		"by a short hash":  {"1111 Revert it" + undo(a[:7]), a + " A"},
		"by a shorter one": {"1111 Revert it" + undo(a), "aaaa A"},
		"by number":        {` Revert "Old name (#8)" (#9)`, " A (#8)"},
		"by its link":      {" Revert the cache (#9)\n\nReverts a/b#8", " A (#8)"},
		"by title":         {`1111 Revert "feat: a"` + undo(b), "2222 feat: a", "3333 feat: a+"},
		"by description":   {" revert: keep coupons", " feat: keep coupons"},
		"another number":   {` Revert "A (#1)" (#9)+`, " A (#8)+"},
		"outside":          {`1111 Revert "B"` + undo(b) + "+", a + " A+"},
		"partly outside":   {"1111 revert: both\n\nRefs: " + a + ", " + b + "+", a + " A"},
		"a newer commit":   {" A+", ` Revert "A"+`},
		"twice":            {` Revert "Revert "A""`, ` Revert "A"`, " A+"},
		"reapplied":        {` Reapply "A"`, ` Revert "A"`, " A+"},
		"three times":      {` Revert "Reapply "A""`, ` Reapply "A"`, ` Revert "A"`, " A"},
		"in a squash":      {"1111 feat: b\n\n* Revert it" + undo(a) + "+", a + " A+"},
		"only a mention":   {" fix: b\n\nThis reverts #8 in part.+", " A (#8)+"},
	} {
		var commits, want []*prmeta.PR
		for _, entry := range log {
			entry, stays := strings.CutSuffix(entry, "+")
			hash, message, _ := strings.Cut(entry, " ")
			pr := parseCommit(t, message)
			if pr.Commit, commits = hash, append(commits, pr); stays {
				want = append(want, pr)
			}
		}
		given := slices.Clone(commits)
		check(t, name, prmeta.DropReverted(commits), want)
		check(t, name, commits, given)
	}
	check(t, "nil", prmeta.DropReverted([]*prmeta.PR{nil, {}}), []*prmeta.PR{nil, {}})
}

// checkDropReverted checks that what is left of commits is in order, and that none is left
// without a revert among them.
func checkDropReverted(t *testing.T, commits []*prmeta.PR) {
	t.Helper()
	left, rest := prmeta.DropReverted(commits), commits
	for _, pr := range left {
		i := slices.Index(rest, pr)
		if i < 0 {
			t.Fatalf("%q is out of order", pr.Title)
		}
		rest = rest[i+1:]
	}
	mayRevert := func(pr *prmeta.PR) bool {
		title := strings.ToLower(pr.Title)
		return pr.RevertedCommits != nil || strings.Contains(title, "revert") || strings.Contains(title, "reapply")
	}
	if len(left) < len(commits) && !slices.ContainsFunc(commits, mayRevert) {
		t.Errorf("%d of %d commits are dropped, and none is a revert", len(commits)-len(left), len(commits))
	}
}

func TestOrigins(t *testing.T) {
	const text = "T\n\nThis reverts commit\nABCDEF1, reversing\nchanges made to 1234567.\nThis reverts commit abcdef1.\n" +
		"This reverts commit abc.\n> This reverts commit 7654321.\n\n(cherry picked from commit 1111111)\n(cherry picked from commit 2222222)"
	pr := parseCommit(t, text)
	check(t, text, [][]string{pr.RevertedCommits, pr.PickedCommits}, [][]string{{"abcdef1"}, {"1111111", "2222222"}})
}
