package prmeta

import (
	"slices"
	"strconv"
	"strings"
)

// origins are the commits that a message reverts or was picked from.
type origins struct{ reverted, picked []string }

// readOrigins reads the lines that git revert and git cherry-pick -x write, and the "Refs:"
// footer that Conventional Commits advises for a revert.
func readOrigins(r *parseState, t *title) (o origins) {
	for i := range r.lines {
		l := &r.lines[i]
		if l.kind != lineProse || l.quoted || l.inRegion {
			continue
		}
		switch text := r.text[l.inner:]; { // the hashes may be wrapped, or in backticks
		case hasPrefixFold(text, revertPrefix):
			o.reverted = append(o.reverted, leadingHashes(strings.TrimPrefix(text[len(revertPrefix):], "s"))...)
		case hasPrefixFold(text, "Refs:") && revertWords.opens(t.entry):
			o.reverted = append(o.reverted, leadingHashes(l.content().of(r.text)[len("Refs:"):])...)
		case hasPrefixFold(text, pickPrefix):
			hashes := leadingHashes(text[len(pickPrefix):])
			if o.picked = append(o.picked, hashes...); hashes != nil && r.roles[i] == roleNone {
				r.roles[i] = roleTrailer // as git counts it
			}
		}
	}
	return origins{unique(o.reverted), unique(o.picked)}
}

// leadingHashes returns the hashes of a list like " 1a2b3c4, 5d6e7f8 and 9a0b1c2" that text
// starts with, in lower case.
func leadingHashes(text string) (hashes []string) {
	for space.at(text, 0) {
		gap := space.prefix(text)
		text = strings.TrimPrefix(text[len(gap):], "`")
		word := leadingHash(text)
		switch joiner := letter.prefix(text); {
		case hashes != nil && hasBlankLine(gap):
			return hashes
		case word != "":
			hashes = append(hashes, strings.ToLower(word))
		case hashes != nil && hashJoiners.has(joiner):
			word = joiner
		default:
			return hashes
		}
		text = strings.TrimLeft(text[len(word):], "`,")
	}
	return hashes
}

// DropReverted returns the commits that are left when those that cancel are taken out: each
// revert, and what it reverts. It takes them newest first, as "git log" prints them, keeps
// that order, and does not change commits.
//
// A revert is matched with an older commit by [PR.RevertedCommits] and [PR.Commit], either of
// which may be abbreviated; failing that by pull-request number; and failing that by title. A
// revert of something outside the list stays, and reverting a revert brings the first commit
// back. A nil entry stays too, and so does a squash of which only a part is a revert.
func DropReverted(commits []*PR) []*PR {
	h := newHistory(commits)
	var left []*PR
	for i, pr := range commits {
		if h.dropped[i] {
			continue // so it reverts nothing either
		}
		if h.newest = i; pr == nil || !h.dropTargets(pr) {
			left = append(left, pr)
		}
	}
	return left
}

// A history finds the older commits that a revert names.
type history struct {
	commits []*PR
	dropped []bool
	newest  int              // the revert at hand
	places  map[string][]int // by hashKey, numberKey and titleKey, the newest first
}

func newHistory(commits []*PR) *history {
	h := &history{commits: commits, dropped: make([]bool, len(commits)), places: map[string][]int{}}
	for i, pr := range commits {
		if pr == nil {
			continue
		}
		keys := []string{hashKey(pr.Commit), numberKey(pr.Number), titleKey(pr.Title)}
		if c, ok := parseConventional(pr.Title); ok { // "revert: keep coupons" leaves the type out
			keys = append(keys, titleKey(c.Description))
		} else if c, ok := revertEntry(pr.Title); ok && !strings.HasPrefix(pr.Title, "Revert") {
			keys = append(keys, titleKey(`Revert "`+c.Description+`"`))
		}
		for _, key := range keys {
			h.places[key] = append(h.places[key], i)
		}
	}
	return h
}

// Git abbreviates a hash to no fewer digits than shortestHash, and usually to usualHash or more.
const shortestHash, usualHash = 4, 7

func hashKey(hash string) string { return "hash " + strings.ToLower(hash[:min(len(hash), usualHash)]) }

func numberKey(number int) string { return "number " + strconv.Itoa(number) }

func titleKey(title string) string { return "title " + strings.ToLower(title) }

// dropTargets drops what pr reverts, and reports whether that was all in the list.
func (h *history) dropTargets(pr *PR) bool {
	entry, isRevert := asRevert(pr)
	if !isRevert && (strings.HasPrefix(pr.Description, "* ") || pr.RevertedCommits == nil) {
		return false
	}
	if found := countFunc(pr.RevertedCommits, h.dropHash); found > 0 || !isRevert {
		return found == len(pr.RevertedCommits)
	}
	numbers := revertedNumbers(pr)
	dropNumber := func(n int) bool { return h.drop(numberKey(n), func(*PR) bool { return true }) }
	if found := countFunc(numbers, dropNumber); found > 0 {
		return found == len(numbers)
	}
	title := strings.Trim(entry.Description, `"`)
	if strings.Count(title, `"`)%2 == 1 { // the marks were a nested title's
		title = entry.Description
	}
	if number, start := squashNumber(title, "#!"); number > 0 {
		title = title[:start]
	}
	// An older commit that has another number is another change with the same title.
	mayBeIt := func(older *PR) bool { return older.Number == 0 || numbers == nil }
	return title != "" && h.drop(titleKey(title), mayBeIt)
}

// asRevert reports whether the title of pr says that it is a revert, and of which title if it
// names one.
func asRevert(pr *PR) (entry Conventional, ok bool) {
	if pr.Conventional != nil {
		return *pr.Conventional, pr.Conventional.Type == "revert"
	}
	title := withoutTags(pr.Title)
	entry, _ = revertEntry(title)
	return entry, revertWords.opens(title)
}

func revertedNumbers(pr *PR) (numbers []int) {
	for _, l := range pr.Links {
		if l.Relation == RelReverts {
			numbers = append(numbers, l.Ref.Number)
		}
	}
	return unique(numbers)
}

func (h *history) dropHash(hash string) bool {
	isIt := func(older *PR) bool {
		return hasPrefixFold(hash, older.Commit) || hasPrefixFold(older.Commit, hash)
	}
	for length := min(len(hash), usualHash); length >= shortestHash; length-- {
		if h.drop(hashKey(hash[:length]), isIt) {
			return true
		}
	}
	return false
}

// drop drops the nearest older commit that has the key and is it, and reports whether there
// was one.
func (h *history) drop(key string, isIt func(*PR) bool) bool {
	const mostAlike = 8 // which keeps the search linear
	places := h.places[key]
	for len(places) > 0 && (places[0] <= h.newest || h.dropped[places[0]]) {
		places = places[1:]
	}
	h.places[key] = places
	i := slices.IndexFunc(places[:min(len(places), mostAlike)], func(i int) bool {
		return !h.dropped[i] && isIt(h.commits[i])
	})
	if i >= 0 {
		h.dropped[places[i]] = true
	}
	return i >= 0
}

func countFunc[T any](list []T, f func(T) bool) (n int) {
	for _, v := range list {
		if f(v) {
			n++
		}
	}
	return n
}

// revertedTitle returns the quoted part of the title at e if it is like `Revert "Fix #1"`.
func revertedTitle(text string, e extent) extent {
	quoted, ok := cutPrefixFold(withoutTags(e.of(text)), `Revert "`)
	if !ok {
		return extent{}
	}
	start := e.end - len(quoted)
	if end := strings.LastIndexByte(quoted, '"'); end >= 0 {
		return extent{start, start + end}
	}
	return extent{start, e.end} // the title was truncated
}

// revertedSubject returns the "(SUBJECT, DATE)" that "git revert --reference" puts after the hash
// on the line e, if any.
func revertedSubject(text string, e extent) extent {
	rest, ok := strings.CutPrefix(e.of(text), revertPrefix+" ")
	if !ok {
		return extent{}
	}
	if hash := leadingHash(rest); hash != "" && strings.HasPrefix(rest[len(hash):], " (") {
		return extent{e.end - len(rest) + len(hash), e.end}
	}
	return extent{}
}

var (
	revertWords = words("revert, reverts, reapply")
	// hashJoiners stand between the hashes of "This reverts commits 1a2b3c4 and 5d6e7f8".
	hashJoiners = words("and, commit, commits")
)
