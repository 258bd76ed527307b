package prmeta_test

import (
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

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

// historyOf parses commits that are each a message after any hashes, the commit's own first, with
// "<" between them. Three letters stand for a hash, in the message too if "commit " precedes them.
func historyOf(t *testing.T, log ...string) (commits []*prmeta.PR) {
	t.Helper()
	long := func(short string) string { return strings.Repeat(short, 4) }
	for _, entry := range log {
		hashes, message, _ := strings.Cut(entry, " ")
		pr := parseCommit(t, shortHash.ReplaceAllString(message, "${1}$2$2$2$2"))
		own, parents, hasParents := strings.Cut(hashes, "<")
		if pr.Commit = long(own); hasParents {
			pr.CommitParents = each(strings.Split(parents, "<"), long)
		}
		commits = append(commits, pr)
	}
	return commits
}

var shortHash = regexp.MustCompile(`(commit |Refs: |, |made to )([\da-f]{3})\b`)

func undoes(hash string) string { return "\n\nThis reverts commit " + hash + "." }
func picks(hash string) string  { return "\n\n(cherry picked from commit " + hash + ")" }

const gitLabMerge = " Merge branch 'a' into 'main'\n\nA\n\nSee merge request a/b!7"

func merges(number int, text string) string {
	return fmt.Sprintf(" Merge pull request #%d from ann/topic\n\n%s", number, text)
}

func TestDropReverted(t *testing.T) {
	// The commits that stay end in "+".
	for name, log := range map[string][]string{
		"by hash":                   {"111 Undo it" + undoes("aaa"), "bbb B+", "aaa A"},
		"by a longer hash":          {"111 Revert it" + undoes("aaaaaaaaaaaaffff"), "aaa A"},
		"by a shorter hash":         {"111 Revert it" + undoes("abcabca"), "abc A"},
		"by an ambiguous hash":      {"111 Revert it" + undoes("aaaaaaa") + "+", "aaa A+", "aaaaaaab B+"},
		"by number":                 {` Revert "Old name (#8)" (#9)`, " A (#8)"},
		"by GitHub's link":          {" Revert \"A\" (#9)\n\nReverts a/b#8", " A (#8)"},
		"by GitHub's branch":        {"111<aaa<222 Merge pull request #9 from a/revert-8-x\n\nRevert \"Old\"", `222<aaa Revert "Old"`, "aaa<000 A (#8)"},
		"by title":                  {` Revert "feat: a"`, " feat: a", " feat: a+"},
		"by title, with no hashes":  {` Revert "A"` + undoes("aaa"), " A"},
		"by description":            {" revert: keep coupons", " feat: keep coupons"},
		"a hash outside the list":   {`111 Revert "A"` + undoes("bbb") + "+", "aaa A+"},
		"another number":            {` Revert "A (#1)" (#9)+`, " A (#8)+"},
		"another repository":        {" Revert \"B\" (#9)\n\nReverts other/repo#8+", " A (#8)+"},
		"one of a number's commits": {` Revert "A (#8)"`, " B (#8)+", " A (#8)"},
		"a number of two commits":   {" Revert #8+", " B (#8)+", " A (#8)+"},
		"partly outside":            {"111 revert: both\n\nRefs: aaa, bbb+", "aaa A"},
		"a newer commit":            {" A+", ` Revert "A"+`},
		"a title that says more":    {` Revert "A" on Windows+`, " A+"},
		"twice":                     {` Revert "Revert "A""`, ` Revert "A"`, " A+"},
		"reapplied":                 {` Reapply "A"`, ` Revert "A"`, " A+"},
		"three times":               {` Revert "Reapply "A""`, ` Reapply "A"`, ` Revert "A"`, " A"},
		"in a squash":               {"111 feat: b\n\n* Revert it" + undoes("aaa") + "+", "aaa A"},
		"taken back in a squash":    {"111 feat: b\n\n* Revert \"A\"" + undoes("aaa") + "\n\n* Reapply \"A\"+", "aaa A+"},
		"under another type":        {" refactor: revert #8 (#9)", " A (#8)"},
		"after labels":              {` [1.2] SHOP-1 cart: Revert "A"`, " A"},
		"in the author's words":     {"111 Use B\n\nThis PR reverts `aaaaaaa` and [#7](https://a.io).+", "aaa A"},
		"by a footer":               {" Use B\n\nIt is faster.\n\nReverts: #8+", " A (#8)"},
		"two by number":             {" Back out #7 and #8", " B (#8)", " A (#7)"},
		"undone again":              {" perf: undo revert #8+", " Revert #8", " A (#8)"},
		"only thought of":           {" fix: b\n\nInstead of reverting #8, mend it. We may revert #8 later.+", " A (#8)+"},
		"avoided":                   {" fix: avoid reverting #8+", " A (#8)+"},
		"in a quote":                {"111 Undo it\n\n> This reverts commit aaa.+", "aaa A+"},
		"by GitLab's button":        {"111<ccc Revert \"Merge branch 'a'\"\n\nThis reverts merge request !7", "ccc<000<aaa" + gitLabMerge, "aaa<000 A"},
		"by Gitea's button":         {"111 revert bbbbbbbbbbbb\n\nrevert B" + undoes("aaa"), "bbb B" + undoes("aaa"), "aaa A+"},
		"by Gitee's button":         {" 回退 'Pull Request !8 : Old name'", " A (#8)"},
		"by Bitbucket's button":     {` Revert "Old name (pull request #8)"`, " A (#8)"},
		"by Azure's words":          {"111 Revert it\n\nReverted commit `aaaaaaaa`.", "aaa A"},
		"whatever the graph shows":  {"aaa<111 A", "111<000 Revert it" + undoes("aaa")},
		"only a mention":            {" fix: b\n\nThis reverts #8 in part.+", " A (#8)+"},
		"partially, by number":      {" Revert the flag\n\nThis partially reverts #8.+", " A (#8)+"},
		"partially, by hash":        {"111 Revert \"A\"\n\nThis reverts commit aaa, except\nfor its test.+", "aaa A+"},
		"only on one system":        {"111 Revert \"A\" on Windows only" + undoes("aaa") + "+", "aaa A+"},
		"only one part":             {"111 Revert \"A\"" + undoes("aaa") + "\n\nOnly the menu is reverted.+", "aaa A+"},
		"such words in the reason":  {"111 Revert it since it only works here" + undoes("aaa"), "aaa A"},
		"a title with such words":   {`111 Revert "Read part of it"` + undoes("aaa") + " Most of us hit it.", "aaa Read part of it"},
		"an entry of its own":       {"111 feat!: b" + undoes("aaa") + "+", "aaa feat: a"},
		"a note of its own":         {"111 Swap it" + undoes("aaa") + "\n\nRELNOTES: Uses B.+", "aaa A"},
		"a merge and its branch":    {`111<ccc Revert "A"` + undoes("ccc"), "ccc<000<bbb" + merges(1, "A"), "bbb<aaa B", "aaa<000 A"},
		"a merge with no parents":   {`111 Revert "A"` + undoes("ccc") + "+", "ccc" + merges(1, "A") + "+", "aaa A+"},
		"a log of merges":           {`111 Revert "A"` + undoes("ccc"), "ccc" + merges(2, "A"), "aaa" + merges(1, "B") + "+"},
		"the other side of a merge": {
			"111<ccc Revert it\n\nThis reverts commit ccc, reversing\nchanges made to aaa.+",
			"ccc<000<aaa" + merges(1, "A") + "+", "aaa<000 A+",
		},
		"a merge's copy": {
			`111<ccc Revert "feat: a"` + undoes("aaa"), "ccc<000<bbb" + merges(1, "feat: a"), "bbb<aaa B+", "aaa<000 feat: a",
		},
		"a pick of an origin outside": {"111 Revert it" + undoes("aaa"), "bbb A" + picks("aaa")},
	} {
		commits := historyOf(t, each(log, func(s string) string { return strings.TrimSuffix(s, "+") })...)
		var want []string
		for i, entry := range log {
			if strings.HasSuffix(entry, "+") {
				want = append(want, fmt.Sprint(i))
			}
		}
		given := toJSON(commits)
		left := each(prmeta.DropReverted(commits), func(pr *prmeta.PR) string { return fmt.Sprint(slices.Index(commits, pr)) })
		check(t, name, left, want)
		check(t, name, toJSON(commits), given)
	}
	check(t, "nil", prmeta.DropReverted([]*prmeta.PR{nil, {}}), []*prmeta.PR{nil, {}})
}

func TestRevertsKnowTheHomeRepository(t *testing.T) {
	p := prmeta.Parser{Repo: "acme/web"}
	for link, want := range map[string]int{"acme/web#8": 0, "#8": 0, "acme/lib#8": 2} {
		commits := each([]string{"revert: the cache (#9)\n\nReverts " + link, "feat: a (#8)"},
			func(message string) *prmeta.PR { return parseWith(t, p, "ParseCommit", "", message) })
		log, err := p.NewChangelog(commits)
		if err != nil {
			t.Fatal(err)
		}
		check(t, link, len(log.Changes), want)
	}
	if _, err := (prmeta.Parser{Repo: "web"}).NewChangelog(nil); err == nil {
		t.Error("a malformed Repo gives no error")
	}
}

// listed writes each entry as "type(scope)!: text #N", less what it lacks.
func listed(entries []prmeta.Entry) string {
	return strings.Join(each(entries, func(e prmeta.Entry) string {
		head := e.Type + strings.TrimSuffix("("+e.Scope+")", "()") + map[bool]string{true: "!"}[e.Breaking]
		ref := prmeta.Ref{Number: e.Number, MergeRequest: e.MergeRequest}
		return strings.TrimSpace(strings.TrimPrefix(fmt.Sprintf("%s: %s %s", head, e.Text, ref), ": "))
	}), "|")
}

func TestNewChangelog(t *testing.T) {
	const none, needsParents = "\n\nRELNOTES: none", "an error"
	branch := func(merge, second, first string) []string {
		return []string{"ccc<000<bbb" + merges(7, merge), "bbb<aaa " + second, "aaa<000 " + first}
	}
	for _, tt := range []struct {
		name           string
		log            []string
		changes, notes string
	}{
		{"common types and breaking changes", []string{" lightningd: tidy", " docs(a): b", " db!: c"}, "docs(a): b|db!: c", ""},
		{"two commits with one title", []string{" fix: a", " fix: a"}, "fix: a|fix: a", ""},
		{"a commit listed twice", []string{"aaa fix: a", "aaa fix: a"}, "fix: a", ""},
		{"the branch gives the entries", branch("feat: all", "fix: b", "feat: a"), "fix: b #7|feat: a #7", ""},
		{"the branch gives none", branch("docs: all", "B", "A"), "docs: all #7", ""},
		{"the branch gives only chores", branch("feat: all", "chore: b", "A"), "feat: all #7|chore: b #7", ""},
		{"the merge alone is breaking", branch("feat!: all", "fix: b", "A"), "feat!: all #7|fix: b #7", ""},
		{"the merge adds a bang", branch("feat!: a", "fix: b", "feat: a"), "feat!: a #7|fix: b #7", ""},
		{"both are breaking", branch("feat!: all", "fix!: b", "A"), "fix!: b #7", ""},
		{"a squash keeps its number", branch("Release", "fix: b (#5)", "A"), "fix: b #5", ""},
		{"the merge's note", branch("T\n\nRELNOTES: All.", "B\n\nRELNOTES: B.", "A"), "", "All. #7"},
		{"the merge's none", branch("T"+none, "B\n\nRELNOTES: B.", "A (#5)\n\nRELNOTES: A."), "", "A. #5"},
		{"the branch's notes", branch("T", "B\n\nChangelog-Fixed: B.", "A"), "", "fixed: B. #7"},
		{"a note for each block", []string{" T\n\n```release-note\nA.\n```\n```dev-release-note\nB.\n```\n" +
			"```release-note:bug\nNONE\n```\n```release-note:action\nC.\n```"}, "", "A.|action!: C."},
		{"action by command", []string{" T\n\n/release-note-action-required\n\nRELNOTES: A."}, "", "!: A."},
		{"a pull request into a branch", []string{
			"ddd<000<ccc" + merges(8, "Release"+none), "ccc<aaa<bbb" + merges(7, "T\n\nRELNOTES: B."),
			"bbb<aaa fix: b", "aaa<000 fix: a",
		}, "fix: b #7", "B. #7"},
		{"main merged into a branch", []string{
			"ddd<bbb<ccc" + merges(8, "T"), "ccc<aaa<bbb" + merges(7, "fix: catch up"), "bbb<000 fix: b", "aaa<000 fix: a",
		}, "fix: b|fix: a #8", ""},
		{"first parents only", []string{"ccc<aaa<bbb" + merges(7, "fix: b"), "aaa<000 fix: a"}, "fix: b #7|fix: a", ""},
		{"a ring of parents", []string{"aaa<bbb fix: a", "bbb<aaa fix: b"}, "fix: a|fix: b", ""},
		{"two picks of one commit", []string{"ccc fix: b" + picks("aaa"), "bbb fix: a" + picks("aaa")}, "fix: a", ""},
		{"a squash with a pick in it", []string{"bbb feat: b\n\n* fix: a" + picks("aaa"), "aaa fix: a"}, "feat: b|fix: a", ""},
		{"a merge of picks", []string{
			"ccc<aaa<bbb" + merges(7, "fix: a for 1.x\n\nRELNOTES: A."), "bbb<000 A" + picks("aaa"), "aaa<000 A\n\nRELNOTES: A.",
		}, "", "A."},
		{"a pick reverted before its origin is merged", []string{
			"ddd<ccc<aaa" + merges(7, "T"), "ccc<bbb Revert it" + undoes("bbb"), "bbb<000 fix: a" + picks("aaa"), "aaa<000 fix: a",
		}, "fix: a #7", ""},
		{"a pick reverted after its origin's branch took it in", []string{
			"ddd<ccc<eee" + merges(7, "T"), "ccc<bbb Revert it" + undoes("bbb"), "eee<aaa<bbb Merge branch 'main'",
			"bbb<000 fix: a" + picks("aaa"), "aaa<000 fix: a",
		}, "", ""},
		{"a revert of an older release", []string{` Revert "feat!: a (#1)" (#2)`}, "revert: feat!: a #2", ""},
		{"reapplied after a release", []string{` Reapply "feat(b): a (#1)" (#3)`, ` Reapply "Tidy"`}, "feat(b): a #3", ""},
		{"landed again under its own title", []string{
			"ccc feat: a, again" + undoes("bbb"), `bbb Revert "feat: a"` + undoes("aaa"), "aaa feat: a",
		}, "feat: a, again", ""},
		{"a merge's copy of a reverted entry", append([]string{"111<ccc Revert it" + undoes("aaa")},
			branch("feat: a\n\nRELNOTES: B.", "B", "feat: a")...), "", "B. #7"},
		{"oldest first", []string{"aaa feat: a", "bbb fix: b", "ccc Revert it" + undoes("aaa")}, "fix: b", ""},
		{"no parents", []string{merges(7, "feat: a"), " fix: b", " feat: a"}, needsParents, ""},
		{"no parents, and only merges", []string{merges(7, "feat: b"), merges(6, "fix: a")}, "feat: b #7|fix: a #6", ""},
		{"a plain log", []string{"ccc<000<bbb" + merges(7, "T"), "bbb fix: b", "aaa fix: a"}, needsParents, ""},
		{"the title speaks for a squash", []string{" feat: a\n\nfix: typo\n\nfix!: b\n\nfeat: a again"}, "feat: a|fix!: b", ""},
		{"the title again, with a footer", []string{" feat!: a\n\nfix: typo\n\nfeat: a\n\nBREAKING CHANGE: b"}, "feat!: a", ""},
		{"a plain title does not", []string{" Tidy\n\nfix: a\n\nfeat: b"}, "fix: a|feat: b", ""},
		{"a nested block", []string{" feat: a\n\nfix: typo\n\nBEGIN_NESTED_COMMIT\nfix: b\nEND_NESTED_COMMIT"}, "feat: a|fix: b", ""},
		{"an override", []string{" feat: a\n\nBEGIN_COMMIT_OVERRIDE\nfeat: a\n\nfix: b\nEND_COMMIT_OVERRIDE"}, "feat: a|fix: b", ""},
		{"feature is feat", []string{" feature: a"}, "feat: a", ""},
		{"a fixup", []string{" amend! fix: a\n\nfix: a\n\nRELNOTES: A.", " fix: a"}, "fix: a", ""},
		{"opting out", []string{" fix: a\n\nChangelog: skip", " fix: b [skip changelog]", " fix!: c [no changelog]"}, "fix!: c", ""},
		{"a merge's copy of what opts out", branch("feat: a", "fix: b", "feat: a"+none), "fix: b #7", ""},
		{"a merge that opts out", branch("T [skip changelog]", "fix!: b", "feat: a"), "fix!: b #7", ""},
		{"a backport by number", []string{" fix: a for 1.x (#9)\n\nBackport of #7", " fix: a (#7)"}, "fix: a #7", ""},
		{"a backport by subject", []string{" fix: a (#7) (#9)", " fix: b (#7) (#8)", " fix: a (#7)"}, "fix: b #8|fix: a #7", ""},
		{"two backports", []string{" [1.3] fix: a (#9)\n\nBackport of #7", " [1.2] fix: a (#8)\n\nBackport of #7"}, "fix: a #8", ""},
		{"a merged backport", []string{
			"ccc<aaa<bbb" + merges(9, "Backport of #7"), "bbb<aaa fix: a for 1.x", "aaa<000 fix: a (#7)",
		}, "fix: a #7", ""},
		{"a note that only the pick has", []string{"bbb A (#9)\n\nRELNOTES: A." + picks("aaa"), "aaa A (#8)" + none}, "", "A. #9"},
		{"a typed revert of an older release", []string{` chore: revert "feat: a (#1)"`, ` fix: Revert "feat: b"`},
			`revert: feat: a|fix: Revert "feat: b"`, ""},
		{"Gitea's revert of an older release", []string{" revert 1a2b3c4\n\nrevert feat: a (#1)\n\nBREAKING CHANGE: b"},
			"revert: feat: a", ""},
		{"a revert in a retitled pull request", []string{
			"ddd<aaa<ccc" + merges(8, "revert: it broke"), "ccc<bbb Tidy", "bbb<aaa Revert it" + undoes("aaa"), "aaa<000 feat: a",
		}, "", ""},
		{"GitLab's numbers", []string{"ddd<ccc fix: c (#3)", "ccc<000<aaa" + gitLabMerge, "aaa<000 fix: a (#2)"}, "fix: c #3|fix: a !7", ""},
		{"other numbers with a bang", []string{"bbb<aaa Merged PR 8: fix: b", "aaa<000 fix: a (!7)"}, "fix: b !8|fix: a !7", ""},
	} {
		log, err := prmeta.NewChangelog(append(historyOf(t, tt.log...), nil))
		if err != nil {
			check(t, tt.name, strings.Contains(err.Error(), "git log --parents") && tt.changes == needsParents, true)
			continue
		}
		check(t, tt.name, []string{listed(log.Changes), listed(log.Notes)}, []string{tt.changes, tt.notes})
	}
}

func TestOthers(t *testing.T) {
	for want, log := range map[string][]string{
		"B|cart: a #7": {" B", " docs: c", " D\n\nChangelog: skip", " fixup! B", " cart: a (#7)"},
		"T #7":         {"ccc<000<bbb" + merges(7, "T"), "bbb<aaa B", "aaa<000 A"},
		"":             {"ccc<000<bbb" + merges(7, "T"), "bbb<aaa B", "aaa<000 fix: a"},
		"B|A":          {"ccc<000<bbb Merge branch 'a'", "bbb<aaa B", "aaa<000 A"},
		"A #7":         {" B\n\nPR Close #7", " A\n\nPR Close #7"},
		"B #7|A #6":    {"ddd<000<ccc" + merges(8, "Rollup"), "ccc<aaa<bbb" + merges(7, "B"), "bbb<aaa b", "aaa<000 A (#6)"},
	} {
		changelog, err := prmeta.NewChangelog(historyOf(t, log...))
		if err != nil {
			t.Fatal(err)
		}
		check(t, strings.Join(log, "|"), listed(changelog.Others), want)
	}
}

func TestEntryText(t *testing.T) {
	for _, tt := range []struct{ name, description, want string }{
		{"two numbers", "keep it (#1) (#2)", "keep it"},
		{"a fix in parentheses", "keep it (fixes #1, #3).", "keep it"},
		{"a fix after a comma", "keep it, close #1 and acme/web#3", "keep it"},
		{"a fix as a sentence", "keep it. Fixes: https://github.com/acme/web/issues/1", "keep it"},
		{"another repository", "keep it (acme/plans#1)", "keep it (acme/plans#1)"},
		{"marks for tools", "keep [ci skip] it [a] (#1) [skip ci]", "keep it [a]"},
		{"only a mark", "[skip ci]", "[skip ci]"},
		{"a fix after and", "keep it and fix issue #1", "keep it"},
		{"a reference that ends the sentence", "undo the harm of #1", "undo the harm of #1"},
		{"a keyword in the sentence", "try to fix #1", "try to fix #1"},
		{"nothing else", "closes #1", "closes #1"},
		{"a remark", "keep it (on x86-64)", "keep it (on x86-64)"},
		{"a full stop", "keep a/b.", "keep a/b."},
	} {
		log, err := prmeta.Parser{Repo: "acme/web"}.NewChangelog(historyOf(t, " fix: "+tt.description))
		if err != nil {
			t.Fatal(err)
		}
		check(t, tt.name, log.Changes[0].Text, tt.want)
	}
}

// historyShapes give commit i of a history in which each is a parent of the next, or of a merge.
var historyShapes = map[string]func(i int) (message string, parents []int){
	"squashes": func(i int) (string, []int) { return fmt.Sprintf("fix: a (#%d)", i), []int{i - 1} },
	"merges": func(i int) (string, []int) {
		if i%2 == 0 {
			return merges(i, "fix: a"), []int{i - 2, i - 1}
		}
		return "fix: a", []int{i / 4 * 2} // from far back
	},
	"nested merges": func(i int) (string, []int) { return merges(i, "fix: a"), []int{0, i - 1} },
	"reverts of reverts": func(i int) (string, []int) {
		return "Revert it" + undoes(hashOf(i-1)), []int{i - 1}
	},
	"reverts of nested merges": func(i int) (string, []int) {
		if i%2 == 0 {
			return merges(i, "fix: a"), []int{0, i - 1}
		}
		return "Revert it" + undoes(hashOf(i-1)), []int{i - 1}
	},
	"reverted picks": func(i int) (string, []int) {
		if i%2 == 0 {
			return "fix: a" + picks(hashOf(2)), []int{i - 1}
		}
		return `Revert "fix: a"`, []int{i - 1}
	},
}

func hashOf(i int) string { return fmt.Sprintf("%040x", i) }

// BenchmarkChangelog reports the cost for each commit at 100,000 commits, over that at 10,000.
func BenchmarkChangelog(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(historyShapes)) {
		b.Run(name, func(b *testing.B) {
			const small, large = 10_000, 100_000
			commits := make([]*prmeta.PR, large)
			for i := range commits {
				message, parents := historyShapes[name](large - i)
				commits[i] = parseCommit(b, message)
				commits[i].Commit, commits[i].CommitParents = hashOf(large-i), each(parents, hashOf)
			}
			cost := func(n int) (elapsed time.Duration, bytes uint64) {
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				start := time.Now()
				for range large / n {
					if _, err := prmeta.NewChangelog(commits[large-n:]); err != nil {
						b.Fatal(err)
					}
				}
				elapsed = time.Since(start)
				runtime.ReadMemStats(&after)
				return elapsed, after.TotalAlloc - before.TotalAlloc
			}
			for b.Loop() {
				smallTime, smallBytes := cost(small)
				largeTime, largeBytes := cost(large)
				b.ReportMetric(float64(largeTime)/float64(smallTime), "x-time")
				b.ReportMetric(float64(largeBytes)/float64(smallBytes), "x-bytes")
			}
		})
	}
}

// FuzzNewChangelog makes a history from its choices: each commit takes its message and parents
// from them, and any may be missing, repeated or in a ring.
func FuzzNewChangelog(f *testing.F) {
	f.Add([]byte("\x00\x01\x01\x02\x02\x03\x05\x00\x01\x03\x02\x01"), "feat!: a (#1)")
	f.Add([]byte("a history that means nothing"), `Reapply "fix: a", closes #2`)
	f.Fuzz(func(t *testing.T, choices []byte, text string) {
		var commits []*prmeta.PR
		for c := range slices.Chunk(choices[:min(len(choices), 150)/3*3], 3) {
			first, second := hashOf(int(c[1]%16)), hashOf(int(c[2]%16))
			messages := []string{
				text, "fix: a", merges(1, text), "Revert it" + undoes(second), `Revert "` + text + `"`,
				text + picks(second), text + undoes(second), "A (#1)\n\nRELNOTES: " + text,
			}
			pr := parseCommit(t, shorten(messages[c[0]%8]))
			pr.Commit, pr.CommitParents = hashOf(len(commits)%16), []string{first, second}[:c[0]/8%3]
			commits = append(commits, pr)
		}
		checkDropReverted(t, commits)
		log, err := prmeta.NewChangelog(commits)
		if err != nil {
			check(t, err.Error(), strings.Contains(err.Error(), "--parents"), true)
			return
		}
		checkIsOnlyLists(t, log.ChangesMarkdown()+log.NotesMarkdown())
		left := prmeta.DropReverted(commits)
		for _, e := range slices.Concat(log.Changes, log.Notes, log.Others) {
			if e.Text == "" || !slices.Contains(left, e.PR) {
				t.Errorf("%q is listed from %q, which is reverted or says nothing", e.Text, e.PR.Title)
			}
		}
	})
}

var revertWord = regexp.MustCompile(`(?i)revert|reapply|undo|back\W*out|roll\W*back|回退`)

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
		return revertWord.MatchString(toJSON(pr))
	}
	if len(left) < len(commits) && !slices.ContainsFunc(commits, mayRevert) {
		t.Errorf("%d of %d commits are dropped, and none is a revert", len(commits)-len(left), len(commits))
	}
}

func TestBackportedFrom(t *testing.T) {
	pr := parseCommit(t, "T\n\nIt leaked.\n\n(backported from commit 1a2b3c4)")
	check(t, "a backport", []string{words(pr.PickedCommits), pr.Description}, []string{"1a2b3c4", "It leaked."})
}

func TestMarkedBlocksAreFooters(t *testing.T) {
	pr := parseCommit(t, "feat: a\n\nfix: b\n\nBEGIN_NESTED_COMMIT\nfix: c\nfeat: d\nEND_NESTED_COMMIT\n\nAcked-by: E")
	got := each(pr.Footers, func(f prmeta.Trailer) string { return f.Key + "=" + f.Value })
	check(t, "footers", got, []string{"BEGIN_NESTED_COMMIT=c\nd", "Acked-by=E"})
}

func TestOrigins(t *testing.T) {
	const text = "T\n\nThis reverts commit\nABCDEF1, reversing\nchanges made to 1234567.\nThis reverts commit abcdef1.\n" +
		"This reverts commit abc.\n> This reverts commit 7654321.\n\n(cherry picked from commit 1111111)\n(cherry picked from commit 2222222)"
	pr := parseCommit(t, text)
	check(t, text, [][]string{pr.RevertedCommits, pr.PickedCommits}, [][]string{{"abcdef1"}, {"1111111", "2222222"}})
}
