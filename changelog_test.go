package prmeta_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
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
		"in a squash":               {"111 feat: b\n\n* Revert it" + undoes("aaa") + "+", "aaa A+"},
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
		commits := each([]string{"Revert the cache (#9)\n\nReverts " + link, "A (#8)\n\nFixes #1"},
			func(message string) *prmeta.PR { return parseWith(t, p, "ParseCommit", "", message) })
		check(t, link, len(prmeta.DropReverted(commits)), want)
	}
}

// listed writes each entry as "type(scope)!: text #N", less what it lacks.
func listed(entries []prmeta.Entry) string {
	return strings.Join(each(entries, func(e prmeta.Entry) string {
		head := e.Type + strings.TrimSuffix("("+e.Scope+")", "()") + map[bool]string{true: "!"}[e.Breaking]
		return strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%s: %s #%d", head, e.Text, e.Number), ": "), " #0")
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
		}, "fix: b #7|fix: a #8", "B. #7"},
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
		{"no parents", []string{merges(7, "feat: a"), " fix: b", " feat: a", " feat: a"}, "fix: b|feat: a #7|feat: a", ""},
		{"no parents, and one note", []string{merges(7, "T\n\nRELNOTES: A."), " U\n\nRELNOTES: A."}, "", "A. #7"},
		{"no parents, and a reverted merge", []string{"111 Revert it" + undoes("ccc"), "ccc" + merges(7, "T"), "aaa feat: a"},
			needsParents, ""},
		{"a plain log that shows enough", []string{"ddd fix: d", "ccc<aaa<bbb" + merges(7, "T"), "bbb fix: b", "aaa fix: a"},
			"fix: d|fix: b #7|fix: a", ""},
		{"a plain log that does not", []string{"ccc<000<bbb" + merges(7, "T"), "bbb fix: b", "aaa fix: a"}, needsParents, ""},
		{"a plain log with a pull request into a branch", []string{
			"ddd<000<ccc" + merges(8, "T"), "ccc<aaa<bbb" + merges(7, "T"), "bbb fix: b", "aaa fix: a",
		}, needsParents, ""},
		{"a plain log of git's merges", []string{"ccc<000<bbb Merge branch 'a'", "bbb fix: b", "aaa fix: a"}, "fix: b|fix: a", ""},
	} {
		log, err := prmeta.NewChangelog(append(historyOf(t, tt.log...), nil))
		if err != nil {
			check(t, tt.name, strings.Contains(err.Error(), "git log --parents") && tt.changes == needsParents, true)
			continue
		}
		check(t, tt.name, []string{listed(log.Changes), listed(log.Notes)}, []string{tt.changes, tt.notes})
	}
}

func TestEntryText(t *testing.T) {
	for _, tt := range []struct{ name, description, want string }{
		{"two numbers", "keep it (#1) (#2)", "keep it"},
		{"a fix in parentheses", "keep it (fixes #1, #3).", "keep it"},
		{"a fix after a comma", "keep it, close #1 and acme/web#3", "keep it"},
		{"a fix as a sentence", "keep it. Fixes: https://github.com/a/b/issues/1", "keep it"},
		{"a fix after and", "keep it and fix issue #1", "keep it"},
		{"a reference that ends the sentence", "undo the harm of #1", "undo the harm of #1"},
		{"a keyword in the sentence", "try to fix #1", "try to fix #1"},
		{"nothing else", "closes #1", "closes #1"},
		{"a remark", "keep it (on x86-64)", "keep it (on x86-64)"},
		{"a full stop", "keep a/b.", "keep a/b."},
	} {
		log, err := prmeta.NewChangelog(historyOf(t, " fix: "+tt.description))
		if err != nil {
			t.Fatal(err)
		}
		check(t, tt.name, log.Changes[0].Text, tt.want)
	}
}

// A simulation makes a random history with real git. Each change adds a file of its own name, so
// the tree tells what a changelog should list.
type simulation struct {
	*repo
	random  *rand.Rand
	numbers map[string][]int // for each change, the pull requests that brought it; 0 for none
	commits []string         // those on main that may be reverted or picked; a merge's ends in "^"
	topics  []*topic         // the open branches
	count   int
}

// A topic is a branch, with the changes and the commits that it will bring.
type topic struct {
	name             string
	changes, commits []string
}

// try runs a git command that may meet a conflict or have nothing to do, and then undoes it.
func (s *simulation) try(args ...string) (hash string, ok bool) {
	if s.command(args...).Run() != nil {
		s.git("reset", "-q", "--hard")
		return "", false
	}
	return strings.TrimSpace(s.git("rev-parse", "HEAD")), true
}

func (s *simulation) next() int { s.count++; return s.count }

func (s *simulation) change() (name, hash string) {
	name = fmt.Sprint("file", s.next())
	s.write(name, name)
	s.git("add", name)
	hash, _ = s.try("commit", "-q", "-m", []string{"feat: ", "fix: ", "feat!: "}[s.random.IntN(3)]+name)
	return name, hash
}

func (s *simulation) revert() (hash string, ok bool) {
	// The newest commits are the likeliest, so that reverts are reverted too.
	target := s.commits[len(s.commits)-1-s.random.IntN(1+s.random.IntN(len(s.commits)))]
	if merge, isMerge := strings.CutSuffix(target, "^"); isMerge {
		return s.try("revert", "--no-edit", "-m", "1", merge)
	}
	return s.try("revert", "--no-edit", target)
}

// merge merges the branch as GitHub or GitLab would, under the title of its last commit.
func (s *simulation) merge(b *topic) {
	number, title := s.next(), strings.TrimSpace(s.git("log", "-1", "--no-merges", "--first-parent", "--format=%s", b.name))
	message := fmt.Sprintf("Merge pull request #%d from ann/%s\n\n%s", number, b.name, title)
	if s.random.IntN(2) == 0 {
		message = fmt.Sprintf("Merge branch '%s' into 'main'\n\n%s\n\nSee merge request a/b!%d", b.name, title, number)
	}
	if hash, ok := s.try("merge", "-q", "--no-ff", "-m", message, b.name); ok {
		s.commits = append(append(s.commits, b.commits...), hash+"^")
		for _, name := range b.changes {
			s.numbers[name] = append(s.numbers[name], number)
		}
	}
}

func (s *simulation) step() {
	onMain := func(hash string, ok bool) {
		if ok {
			s.commits = append(s.commits, hash)
		}
	}
	switch action := s.random.IntN(12); {
	case action == 0 || s.commits == nil: // a direct commit
		name, hash := s.change()
		s.numbers[name], s.commits = []int{0}, append(s.commits, hash)
	case action == 1: // a squash
		name, _ := s.change()
		s.numbers[name] = []int{s.next()}
		onMain(s.try("commit", "-q", "--amend", "-m", fmt.Sprintf("feat: %s (#%d)", name, s.count)))
	case action <= 3:
		onMain(s.revert())
	case action == 4: // a revert through a pull request
		b := &topic{name: fmt.Sprint("undo", s.next())}
		s.git("checkout", "-q", "-b", b.name)
		hash, ok := s.revert()
		if s.git("checkout", "-q", "main"); ok {
			b.commits = []string{hash}
			s.merge(b)
		}
	case action == 5 || len(s.topics) == 0:
		s.topics = append(s.topics, &topic{name: fmt.Sprint("topic", s.next())})
		s.git("branch", s.topics[len(s.topics)-1].name)
		s.extend(s.topics[len(s.topics)-1])
	default:
		s.stepOnTopic(action, s.random.IntN(len(s.topics)))
	}
}

func (s *simulation) extend(b *topic) {
	s.git("checkout", "-q", b.name)
	name, hash := s.change()
	b.changes, b.commits = append(b.changes, name), append(b.commits, hash)
	s.git("checkout", "-q", "main")
}

func (s *simulation) stepOnTopic(action, i int) {
	switch b := s.topics[i]; action {
	case 6, 7:
		s.extend(b)
	case 8:
		s.git("checkout", "-q", b.name)
		s.try("merge", "-q", "--no-edit", "main")
		s.git("checkout", "-q", "main")
	case 9:
		n := s.random.IntN(len(b.commits))
		if hash, ok := s.try("cherry-pick", "-x", b.commits[n]); ok {
			s.numbers[b.changes[n]], s.commits = append(s.numbers[b.changes[n]], 0), append(s.commits, hash)
		}
	default:
		s.topics = slices.Delete(s.topics, i, i+1)
		s.merge(b)
	}
}

var histories = flag.Int("histories", 3, "how many random histories to make with git")

func TestRandomHistories(t *testing.T) {
	for seed := range *histories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := simulation{repo: newRepo(t), random: rand.New(rand.NewPCG(uint64(seed), 0)), numbers: map[string][]int{}}
			s.git("config", "maintenance.auto", "false") // which would double the processes
			s.git("commit", "-q", "--allow-empty", "-m", "Start")
			for range 24 {
				s.step()
			}
			for _, options := range []string{"--parents", "--parents --topo-order", "-z --format=%H%x20%P%n%B", ""} {
				log, err := prmeta.NewChangelog(s.log(options))
				if err != nil && options == "" && strings.Contains(err.Error(), "--parents") {
					continue
				} else if err != nil {
					t.Fatal(err)
				}
				s.checkChangelog(log, options)
			}
		})
	}
}

func (s *simulation) checkChangelog(log *prmeta.Changelog, options string) {
	names := each(log.Changes, func(e prmeta.Entry) string {
		if !slices.Contains(s.numbers[e.Text], e.Number) {
			s.t.Errorf("git log %s: %s has the number %d; want one of %d", options, e.Text, e.Number, s.numbers[e.Text])
		}
		return e.Text
	})
	slices.Sort(names)
	check(s.t, "git log "+options, words(names), words(strings.Fields(s.git("ls-files"))))
	if s.t.Failed() {
		s.t.Fatal(s.git("log", "--graph", "--name-status", "--format=%h %B"))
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
		left := prmeta.DropReverted(commits)
		for _, e := range slices.Concat(log.Changes, log.Notes) {
			if e.Text == "" || !slices.Contains(left, e.PR) {
				t.Errorf("%q is listed from %q, which is reverted or says nothing", e.Text, e.PR.Title)
			}
		}
	})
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

func TestBackportedFrom(t *testing.T) {
	pr := parseCommit(t, "T\n\nIt leaked.\n\n(backported from commit 1a2b3c4)")
	check(t, "a backport", []string{words(pr.PickedCommits), pr.Description}, []string{"1a2b3c4", "It leaked."})
}

func TestOrigins(t *testing.T) {
	const text = "T\n\nThis reverts commit\nABCDEF1, reversing\nchanges made to 1234567.\nThis reverts commit abcdef1.\n" +
		"This reverts commit abc.\n> This reverts commit 7654321.\n\n(cherry picked from commit 1111111)\n(cherry picked from commit 2222222)"
	pr := parseCommit(t, text)
	check(t, text, [][]string{pr.RevertedCommits, pr.PickedCommits}, [][]string{{"abcdef1"}, {"1111111", "2222222"}})
}
