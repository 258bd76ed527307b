package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A simulation makes a random history with real git. Each change adds a file of its own name to
// one of two folders, so the trees tell what a changelog should list.
type simulation struct {
	clone
	random   *rand.Rand
	onGitLab bool
	numbers  map[string][]int // for each change, the pull requests that brought it; 0 for none
	landed   []landed         // the commits on main that may be reverted or picked
	topics   []*topic         // the open branches
	count    int
}

// A landed is a commit that has reached main.
type landed struct {
	hash    string
	number  int // of the pull request that it is, or 0
	isMerge bool
	title   string // where no other commit has it, and it is in the range
}

// A topic is a branch, with the changes and the commits that it will bring.
type topic struct {
	name    string
	changes []string
	commits []landed
}

func pick[T any](s *simulation, list ...T) T { return list[s.random.IntN(len(list))] }

func (s *simulation) next() int {
	s.count++
	return s.count
}

// try runs a git command that may meet a conflict or have nothing to do, and then undoes it.
func (s *simulation) try(args ...string) (hash string, ok bool) {
	if _, err := git("", args...); err != nil {
		s.git("reset", "-q", "--hard")
		return "", false
	}
	return s.git("rev-parse", "HEAD"), true
}

// change commits a new file. A number makes it a squash, which may have scratch lines.
func (s *simulation) change(number int) (name string, commit landed) {
	name = fmt.Sprint(pick(s, "api", "web"), "/file", s.next())
	message := pick(s, "feat: ", "fix: ", "feat!: ") + name
	if number != 0 {
		commit = landed{number: number, title: message}
		message += fmt.Sprintf(" (#%d)", number) + pick(s, "", "\n\nfix: typo\n\n"+message,
			"\n\n* "+message+"\n\n* fix: typo\n\n* Revert \"fix: typo\"\n\nThis reverts commit "+strings.Repeat("1", 40)+".")
	}
	commit.hash = s.commit(name, message)
	return name, commit
}

// revertMessages returns the ways in which forges and people word a revert of target, other than
// git's own. Number is that of the revert's pull request.
func (s *simulation) revertMessages(target landed, number int) []string {
	old := s.git("log", "-1", "--format=%B", target.hash)
	subject, _, _ := strings.Cut(old, "\n")
	gitsLine := "This reverts commit " + target.hash + "."
	messages := []string{
		fmt.Sprintf("revert %s\n\nrevert %s", target.hash, old),
		fmt.Sprintf("fix: Revert \"%s\"\n\n%s", subject, gitsLine),
		fmt.Sprintf("fix: revert the table (#%d)\n\n* Revert \"%s\"\n\n%s\n\n* fix: typo", number, subject, gitsLine),
		fmt.Sprintf("revert: the table\n\nRefs: %.9s", target.hash),
	}
	if target.number != 0 {
		messages = append(messages,
			fmt.Sprintf("Revert \"%s\"\n\nThis reverts merge request !%d", subject, target.number),
			fmt.Sprintf("refactor: revert #%d (#%d)", target.number, number),
			fmt.Sprintf("revert: it broke (#%d)\n\nReverts acme/web#%d", number, target.number),
			fmt.Sprintf("chore: revert \"%s\" (#%d)\n\nReverts acme/web#%d", subject, number, target.number))
	}
	if target.title != "" {
		messages = append(messages,
			fmt.Sprintf("!%d 回退 'Pull Request !%d : %s'\n\nMerge pull request !%[1]d from ann/undo", number, target.number, target.title),
			fmt.Sprintf("Revert \"%s (pull request #%d)\"", target.title, target.number),
			fmt.Sprintf("Merged PR %d: Revert \"%s\"", number, target.title),
			fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.", target.title, strings.Repeat("2", 40)))
	}
	return messages
}

// revert reverts a commit of main. The newest are the likeliest, so that reverts are reverted too.
func (s *simulation) revert(mayReword bool) (commit landed, ok bool) {
	target := s.landed[len(s.landed)-1-s.random.IntN(1+s.random.IntN(len(s.landed)))]
	args := []string{"revert", "--no-edit", target.hash}
	if target.isMerge {
		args = append(args, "-m", "1")
	}
	commit.hash, ok = s.try(args...)
	if ok && mayReword && s.random.IntN(3) > 0 {
		commit.hash, ok = s.try("commit", "-q", "--amend", "-m", pick(s, s.revertMessages(target, s.next())...))
	}
	return commit, ok
}

// merge merges the branch as its forge would, under the title of its last commit.
func (s *simulation) merge(b *topic) {
	number := s.next()
	title := s.git("log", "-1", "--no-merges", "--first-parent", "--format=%s", b.name)
	message := fmt.Sprintf("Merge pull request #%d from ann/%s\n\n%s", number, b.name, title)
	if s.onGitLab {
		message = fmt.Sprintf("Merge branch '%s' into 'main'\n\n%s\n\nSee merge request acme/web!%d", b.name, title, number)
	}
	if hash, ok := s.try("merge", "-q", "--no-ff", "-m", message, b.name); ok {
		s.landed = append(s.landed, b.commits...)
		s.landed = append(s.landed, landed{hash: hash, number: number, isMerge: true})
		for _, name := range b.changes {
			s.numbers[name] = append(s.numbers[name], number)
		}
	}
}

// land commits a change to main, directly or as a squash.
func (s *simulation) land() {
	number := pick(s, 0, s.next(), s.next())
	name, commit := s.change(number)
	s.numbers[name] = []int{number}
	s.landed = append(s.landed, commit)
}

func (s *simulation) step() {
	switch action := s.random.IntN(13); {
	case action <= 2:
		s.land()
	case action <= 4:
		if commit, ok := s.revert(true); ok {
			s.landed = append(s.landed, commit)
		}
	case action == 5: // a revert through a pull request
		b := &topic{name: fmt.Sprint("undo", s.next())}
		s.git("checkout", "-q", "-b", b.name)
		commit, ok := s.revert(false)
		s.git("checkout", "-q", "main")
		if ok {
			b.commits = []landed{commit}
			s.merge(b)
		}
	case action == 6 || len(s.topics) == 0:
		b := &topic{name: fmt.Sprint("topic", s.next())}
		s.topics = append(s.topics, b)
		s.git("branch", b.name)
		s.extend(b)
	default:
		s.stepOnTopic(s.random.IntN(len(s.topics)))
	}
}

func (s *simulation) extend(b *topic) {
	s.git("checkout", "-q", b.name)
	name, commit := s.change(0)
	b.changes = append(b.changes, name)
	b.commits = append(b.commits, commit)
	s.git("checkout", "-q", "main")
}

func (s *simulation) stepOnTopic(i int) {
	switch b := s.topics[i]; s.random.IntN(6) {
	case 0, 1:
		s.extend(b)
	case 2:
		s.git("checkout", "-q", b.name)
		s.try("merge", "-q", "--no-edit", "main")
		s.git("checkout", "-q", "main")
	case 3:
		n := s.random.IntN(len(b.commits))
		if hash, ok := s.try("cherry-pick", "-x", b.commits[n].hash); ok {
			s.numbers[b.changes[n]] = append(s.numbers[b.changes[n]], 0)
			s.landed = append(s.landed, landed{hash: hash})
		}
	default:
		s.topics = slices.Delete(s.topics, i, i+1)
		s.merge(b)
	}
}

// backport picks some of the changes onto the release branch, with and without -x, and reverts a
// few of the picks there.
func (s *simulation) backport() {
	s.git("checkout", "-q", "release")
	s.git("commit", "-q", "--allow-empty", "-m", "Prepare the release") // so that no pick is its origin
	for range s.random.IntN(5) {
		origin := pick(s, s.landed...)
		if !changeTitle.MatchString(s.git("log", "-1", "--format=%s", origin.hash)) {
			continue
		}
		if _, ok := s.try("cherry-pick", pick(s, "-x", "--no-edit"), origin.hash); ok && s.random.IntN(5) == 0 {
			s.try("revert", "--no-edit", "HEAD")
		}
	}
}

var (
	changeTitle = regexp.MustCompile(`^\w+!?: \w+/file`)
	changeItem  = regexp.MustCompile(`^- (\w+/file\d+) \((?:[#!](\d+)|\w+)\)\n`)
)

// check compares the changelog of a folder with what main has there and the release lacks.
func (s *simulation) check(folder string) {
	differing := func(filter string) []string {
		return strings.Fields(s.git("diff", "--name-only", "--no-renames", "--diff-filter="+filter, "release", "main", "--", folder))
	}
	args := "-changelog -range release..main"
	if folder != "." {
		args += " -path " + folder
	}
	page := mustRun(s.t, args, "")
	var listed []string
	for line := range strings.Lines(page) {
		match := changeItem.FindStringSubmatch(line)
		if match == nil {
			// Any other item can only be for a revert of what the release has.
			if strings.HasPrefix(line, "- ") && len(differing("D")) == 0 {
				s.t.Errorf("%s: %q is listed", args, line)
			}
			continue
		}
		listed = append(listed, match[1])
		if number, _ := strconv.Atoi(match[2]); !slices.Contains(s.numbers[match[1]], number) {
			s.t.Errorf("%s: %q should have one of the numbers %d", args, line, s.numbers[match[1]])
		}
	}
	slices.Sort(listed)
	if want := differing("A"); !slices.Equal(listed, want) {
		s.t.Errorf("%s lists %s; want %s", args, listed, want)
	}
	if s.t.Failed() {
		s.t.Fatal(page, s.git("log", "--graph", "--name-status", "--format=%h%d %B", "main", "release"))
	}
}

var histories = flag.Int("histories", 3, "how many random histories to make with git")

func TestRandomHistories(t *testing.T) {
	for seed := range *histories {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			s := simulation{
				clone: newClone(t), random: rand.New(rand.NewPCG(uint64(seed), 0)),
				onGitLab: seed%2 == 1, numbers: map[string][]int{},
			}
			s.git("config", "remote.origin.url", "https://example.com/acme/web")
			s.commit("api/README", "Add the API")
			s.commit("web/README", "Add the site")
			s.git("branch", "release")
			s.land()
			for range 20 {
				s.step()
			}
			s.backport()
			s.check(".")
			s.check(pick(&s, "api", "web"))
		})
	}
}
