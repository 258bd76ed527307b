package prmeta

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Changelog is what a range of commits gives to a release, newest first.
type Changelog struct {
	// Changes holds the Conventional Commit entries of the common types (feat, fix, perf,
	// revert, build, chore, ci, deps, docs, refactor, style and test), and every breaking change.
	Changes []Entry `json:"changes,omitempty"`
	// Notes holds the release notes for users, one for each block.
	Notes []Entry `json:"notes,omitempty"`
}

// An Entry is one item of a [Changelog].
type Entry struct {
	// Type is that of the [Conventional] or the [NoteBlock]. It is "" for a note that has none,
	// and for a breaking change under a plain title.
	Type string `json:"type,omitempty"`
	// Scope is as written. A note has none.
	Scope string `json:"scope,omitempty"`
	// Text is the note, or the change's description without a final "(#8)" or "closes #3".
	// It is never empty.
	Text string `json:"text,omitempty"`
	// Breaking reports a breaking change, or a note that requires action.
	Breaking bool `json:"breaking,omitempty"`
	// BreakingText is as in [Conventional].
	BreakingText string `json:"breaking_text,omitempty"`
	// Number is that of the pull request, also for a commit of a merged branch, or 0.
	Number int `json:"number,omitempty"`
	// PR is the message that the entry comes from.
	PR *PR `json:"pr,omitempty"`
}

// NewChangelog lists what the commits really changed, each change once. It takes them newest
// first, as [ParseLog] gives them from "git log --parents", and skips any that are nil.
//
// What [DropReverted] drops is not listed, and a cherry-pick and its origin are one change.
// The commits of a merged branch give its entries, with the pull request's number. The merge
// adds its own only if they give none, or if it alone is breaking or alone is a feat, fix or
// perf. For notes it is the other way round: the merge's note, or its "none", speaks for the
// branch. Merging the main line into a branch gives nothing.
//
// Without [PR.CommitParents], a merge and an older commit that say the same are one change, and
// no other commit gets the merge's number. Where the answer depends on parents that the log
// lacks, the error says so: for a reverted merge whose branch may be in the list, and for plain
// "git log" if it shows a merged branch but not which entries are on it.
//
// Time and memory grow about in proportion to the commits. To keep them so, reverts may undo
// each commit 64 times on average, and any further reverts are listed as such.
func NewChangelog(commits []*PR) (*Changelog, error) {
	h := newHistory(commits)
	if pr := cmp.Or(h.doubt, h.firstUnplaced()); pr != nil {
		return nil, fmt.Errorf("prmeta: the log does not show which commits each merge brought, "+
			"which matters for %s; make it with git log --parents", quote(cmp.Or(pr.Title, pr.Commit)))
	}
	listings := h.list()
	log := new(Changelog)
	for _, i := range h.given {
		if i != noCommit {
			log.Changes = append(log.Changes, listings[i].changes...)
			log.Notes = append(log.Notes, listings[i].notes...)
		}
	}
	return log, nil
}

// releaseTypes are the types that users read in a changelog, and that raise a version.
var releaseTypes = words("feat, fix, perf, revert")

// isPublished reports whether c belongs in a Changelog, as "lightningd: tidy" does not.
func isPublished(c Conventional) bool { return c.Breaking || commonTypes.has(c.Type) }

// entryKey is the same for two entries that say the same, whether or not they are breaking.
func entryKey(c Conventional) string {
	return strings.ToLower(c.Type + "(" + c.Scope + "): " + withoutFinalRefs(c.Description))
}

// firstUnplaced returns a commit of plain "git log" whose entry or note depends on whether it is
// on a merged branch, or nil. That log names the two parents of each merge, and says nothing of
// where the other commits stand.
func (h *history) firstUnplaced() *PR {
	if h.parents != parentsOfMerges {
		return nil
	}
	onMainLine, belowBranch := map[int]bool{}, false
	for i := len(h.commits) - 1; i >= 0; i-- {
		c := &h.commits[i]
		if c.branch < i {
			if !belowBranch || onMainLine[i] { // or else it may be a pull request into a branch
				onMainLine[h.hashes.find(c.CommitParents[0])] = true
			}
			belowBranch = true
		}
		isPlaced := !belowBranch || c.merge != noCommit || onMainLine[i] || c.Number != 0
		matters := c.isRevert || c.PickedCommits != nil || c.ReleaseNote.Status == NotePresent ||
			slices.ContainsFunc(c.Changes, isPublished)
		if matters && !isPlaced {
			return c.PR
		}
	}
	return nil
}

// A listing is what one commit gives to a Changelog.
type listing struct {
	changes, notes []Entry
	number         int  // of its pull request
	spokenFor      bool // the merge of its pull request has a note, or says that it needs none
}

// list returns the listing of each commit.
func (h *history) list() []listing {
	listings := make([]listing, len(h.commits))
	for i := len(h.commits) - 1; i >= 0; i-- { // so that a merge comes before its branch
		c, l := &h.commits[i], &listings[i]
		if l.number = c.Number; c.merge == noCommit {
			continue
		}
		merge, above := &h.commits[c.merge], &listings[c.merge]
		if c.Number == 0 || c.syncs {
			l.number = above.number
		}
		status := merge.ReleaseNote.Status
		speaks := !merge.isGone() && (status == NotePresent || status == NoteNone)
		l.spokenFor = l.number == above.number && (speaks || above.spokenFor)
	}

	chosen, seen := h.chooseCopies(listings), newBranchTally()
	for i := range h.commits {
		c, l := &h.commits[i], &listings[i]
		switch {
		case c.isGone():
			seen.addGone(i, c.PR)
		case c.syncs:
		case chosen[c.change] != i:
			seen.lastCopy = i
			seen.add(i, c.entries(l.number))
		case seen.lastCopy >= c.branch && seen.lastOriginal < c.branch: // it merges only cherry-picks
		default:
			l.changes = seen.admit(c.entries(l.number), c.branch, listings)
			if seen.add(i, l.changes); !c.isMerge {
				seen.lastOriginal = i
			}
			if !l.spokenFor {
				l.notes = noteEntries(c.PR, l.number)
			}
		}
	}
	return listings
}

// chooseCopies returns, for each change, the commit that lists it. Of those in force that is the
// origin, or else the oldest. But an origin that no pull request merged yields to a pick that one
// merged earlier.
func (h *history) chooseCopies(listings []listing) []int {
	chosen := slices.Repeat([]int{noCommit}, len(h.commits))
	for i := range h.commits {
		switch c := &h.commits[i]; {
		case c.isGone():
		case chosen[c.change] == noCommit, c.change == i && listings[i].number != 0:
			chosen[c.change] = i
		}
	}
	return chosen
}

// A branchTally tells a merge what its branch has given. It holds the last commit so far with
// each property, and the branch has one such if that is at or after the branch's start.
type branchTally struct {
	lastEntry, lastRelease, lastBreaking int
	lastOriginal, lastCopy               int
	listed, gone                         map[string]int // by entryKey
}

func newBranchTally() *branchTally {
	return &branchTally{noCommit, noCommit, noCommit, noCommit, noCommit, map[string]int{}, map[string]int{}}
}

func (e *Entry) key() string {
	return entryKey(Conventional{Type: e.Type, Scope: e.Scope, Description: e.Text})
}

func (t *branchTally) add(i int, entries []Entry) {
	for _, e := range entries {
		if t.lastEntry, t.listed[e.key()] = i, i; e.Breaking {
			t.lastBreaking = i
		}
		if e.Breaking || releaseTypes.has(e.Type) {
			t.lastRelease = i
		}
	}
}

func (t *branchTally) addGone(i int, pr *PR) {
	for _, c := range pr.Changes {
		t.gone[entryKey(c)] = i
	}
}

// admit returns those of a commit's entries that add to what its branch gives, which starts at
// that index. Where a merge only adds a "!" to a commit's entry, it takes that entry's place.
func (t *branchTally) admit(entries []Entry, branch int, listings []listing) (admitted []Entry) {
	for _, e := range entries {
		key := e.key()
		if at, ok := t.gone[key]; ok && at >= branch {
			continue
		}
		isNews := t.lastEntry < branch || e.Breaking && t.lastBreaking < branch ||
			releaseTypes.has(e.Type) && t.lastRelease < branch
		if !isNews {
			continue
		}
		if at, ok := t.listed[key]; ok && at >= branch {
			isSame := func(other Entry) bool { return other.key() == key }
			listings[at].changes = slices.DeleteFunc(listings[at].changes, isSame)
			delete(t.listed, key)
		}
		admitted = append(admitted, e)
	}
	return admitted
}

// entries returns what c would give to Changelog.Changes by itself.
func (c *commit) entries(number int) (list []Entry) {
	for i, change := range c.Changes {
		if change.Type == "revert" && c.undoes {
			continue
		}
		// `Reapply "feat: keep coupons"` brings a feature, if an earlier release reverted it.
		if i == 0 && change.Type == "revert" {
			if t := parseRevertTitle(c.Title); t.reverts > 0 && t.reverts%2 == 0 {
				change, _ = parseConventional(t.inner)
			}
		}
		if isPublished(change) && change.Description != "" {
			squashed, _ := squashNumber(change.Description, "#!")
			list = append(list, Entry{
				Type: change.Type, Scope: change.Scope, Text: withoutFinalRefs(change.Description),
				Breaking: change.Breaking, BreakingText: change.BreakingText,
				Number: cmp.Or(number, squashed), PR: c.PR,
			})
		}
	}
	return list
}

// noteEntries returns an entry for each block that is a part of the note's Text.
func noteEntries(pr *PR, number int) (list []Entry) {
	note, anyAction := &pr.ReleaseNote, false
	rest := note.Text + "\n\n"
	for _, b := range note.Blocks {
		if after, ok := strings.CutPrefix(rest, b.Text+"\n\n"); ok && b.Text != "" && b.Type != devType {
			action := note.ActionRequired && (actionTypes.has(b.Type) || requiresAction(b.Text))
			list = append(list, Entry{Type: b.Type, Text: b.Text, Breaking: action, Number: number, PR: pr})
			rest, anyAction = after, anyAction || action
		}
	}
	for i := 0; i < len(list) && note.ActionRequired && !anyAction; i++ { // a command said so
		list[i].Breaking = true
	}
	return list
}

// sentenceGoesOn are the words after which "fixes #3" is a part of the sentence, as in "try to
// fix #3".
var sentenceGoesOn = words(`to, that, which, this, it, a, the, will, would, should, may, might, could,
	not, partially, partly, really, hopefully`)

// withoutFinalRefs returns text without the likes of "(#8)", "(fixes #3)" and ", closes #3 and
// #4" at its end, unless nothing else is left. A reference that ends a sentence stays.
func withoutFinalRefs(text string) string {
	const most = 8 // which keeps the search linear
	for range most {
		shorter := strings.TrimRight(text[:finalRefsStart(text)], " \t,;:.-–—")
		if len(shorter) == len(strings.TrimRight(text, " \t,;:.-–—")) || shorter == "" {
			break
		}
		text = shorter
	}
	return text
}

// finalRefsStart returns where one such ending starts, or len(text).
func finalRefsStart(text string) int {
	trimmed := (blank | dot).trimRight(text)
	if !strings.ContainsAny(trimmed, "#!/-") {
		return len(text)
	}
	if open := strings.LastIndexAny(trimmed, "(["); open > 0 && isAnyAt(")]", trimmed, len(trimmed)-1) {
		inside := trimmed[open+1 : len(trimmed)-1]
		if onlyNames(inside) && !strings.Contains(inside, "@") && digit.at(inside, len(inside)-1) {
			return open
		}
		return len(text)
	}
	for end, hasRef := len(trimmed), false; end > 0; {
		start := strings.LastIndexAny(trimmed[:end], " \t,") + 1
		word := trimmed[start:end]
		end = (blank | comma).skipBack(trimmed, start)
		switch _, isRef := parseRef(word); {
		case isRef:
			hasRef = true
		case !hasRef:
			return len(text)
		case closingKeywords.has(strings.TrimSuffix(word, ":")):
			before := letter.skipBack(trimmed, end)
			if lead := trimmed[before:end]; equalFold(lead, "and") {
				return before
			} else if sentenceGoesOn.has(lead) && !comma.at(trimmed, end) {
				return len(text)
			}
			return start
		case !equalFold(word, "and") && !equalFold(word, "issue"):
			return len(text)
		}
	}
	return len(text)
}
