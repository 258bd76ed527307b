package prmeta

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// This file reads what one message says that it reverts or was picked from. readOrigins is a
// stage of the parser, and takes the lines that git writes. readRevert works on a finished PR,
// and also takes the words of forges and people. reverts.go acts on what it finds.

var (
	revertWords = words("revert, reverts, reverted, reverting, reapply")
	// undoWords also open the title of a revert. The last is Gitee's.
	undoWords = words("undo, back out, backout, roll back, rollback, 回退")
	// partialWords, in a sentence about reverting, say that some of the change stays.
	partialWords = words(`partial, partially, partly, in part, part of, parts of, portion, portions,
		some of, most of, half of, mostly, except, but keep, but keeps, but keeping, while keeping, only`)
	// reasonWords open the part of such a sentence that is about the fault, not about the revert:
	// "Revert it since it only works here".
	reasonWords = words("because, since, as it, reason for revert")
	// nameJoiners stand among the names in "reverts commit 1a2b3c4 and merge request !7".
	nameJoiners = words("and, the, of, commit, commits, merge, pull, request, requests, pr, prs, mr")
	// pickLines open the line that names a commit's origin: git's own, and a backport's.
	pickLines = words(pickPrefix, "(backported from commit")
	// quotedPulls are how the buttons of Gitee and Bitbucket quote a pull request.
	quotedPulls = sync.OnceValue(func() patterns {
		return newPatterns("Pull Request !{n} : {title...}", "{title...} (pull request #{n})")
	})
)

// origins are the commits that a message reverts or was picked from.
type origins struct{ reverted, picked []string }

// readOrigins reads the lines that "git revert" and "git cherry-pick -x" write, and the "Refs:"
// footer that Conventional Commits advises for a revert.
func readOrigins(r *parseState, t *title) origins {
	var reverted, picked []string
	for i := range r.lines {
		l := &r.lines[i]
		if l.kind != lineProse || l.quoted || l.inRegion {
			continue
		}
		text := r.text[l.inner:] // not the line alone, as its hashes may be wrapped or in backticks
		switch _, pickEnd := pickLines.prefix(text); {
		case hasPrefixFold(text, revertPrefix):
			hashes, _ := leadingNames(text[len("This reverts"):])
			reverted = append(reverted, hashes...)
		case hasPrefixFold(text, "Refs:") && revertWords.opens(t.entry):
			hashes, _ := leadingNames(l.content().of(r.text)[len("Refs"):])
			reverted = append(reverted, hashes...)
		case pickEnd > 0:
			hashes, _ := leadingNames(text[pickEnd:])
			picked = append(picked, hashes...)
			if hashes != nil && r.roles[i] == roleNone {
				r.roles[i] = roleTrailer // as git counts it
			}
		}
	}
	return origins{unique(reverted), unique(picked)}
}

// leadingNames returns the hashes, in lower case, and the references of a list that text starts
// with, like " commits `1a2b3c4`, 5d6e7f8 and #7". The list ends with its sentence.
func leadingNames(text string) (hashes []string, refs []Ref) {
	text = strings.TrimPrefix(text, ":")
	for space.at(text, 0) {
		gap := space.prefix(text)
		if hasBlankLine(gap) && len(hashes)+len(refs) > 0 {
			break
		}
		field := text[len(gap):space.find(text, len(gap))]
		text = text[len(gap)+len(field):]
		name, _, _ := strings.Cut(field, "](") // "[#7](URL)"
		name = strings.Trim(name, "`[]()<>,.:;")
		ref, isRef := parseRef(name)
		switch hash := leadingHash(name); {
		case isRef:
			refs = append(refs, ref)
		case hash != "":
			hashes = append(hashes, strings.ToLower(hash))
		case !nameJoiners.has(name):
			return hashes, refs
		}
		if isAnyAt(".)", field, len(field)-1) {
			break
		}
	}
	return hashes, refs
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

// A revertTitle is a title with the reverts around it counted and taken off. That of
// `Revert "feat: keep coupons (#8)"` is one revert of "feat: keep coupons".
type revertTitle struct {
	reverts int
	inner   string
}

// parseRevertTitle reads the forms `Revert "T"`, `Reapply "T"` and "revert: T", however they are
// nested. A title that says more, like `Revert "T" on Windows`, has none of them.
func parseRevertTitle(title string) revertTitle {
	const deepest = 16 // which keeps the search linear
	t := revertTitle{inner: withoutFinalRefs(title)}
	for t.reverts < deepest {
		word, rest := cutRevertWord(t.inner)
		quoted := blank.trimLeft(rest)
		entry, isEntry := parseConventional(word + rest)
		if isEntry {
			quoted = entry.Description
		}
		if isInQuotes(quoted) {
			quoted = quoted[1 : len(quoted)-1]
		} else if !isEntry || entry.Type != "revert" {
			break
		}
		t.inner = withoutFinalRefs(quoted)
		t.reverts++
		if equalFold(word, "Reapply") { // it is short for `Revert "Revert "T""`
			t.reverts++
		}
	}
	return t
}

func isInQuotes(s string) bool { return len(s) > 2 && isAnyAt(`"'`, s, 0) && s[0] == s[len(s)-1] }

// cutRevertWord splits a title that is about a revert after the word that says so. Only labels
// may come before that word, as in "[1.2] SHOP-1 fix(cart): revert #8". For any other title, like
// "fix: avoid reverting #8", both results are "".
func cutRevertWord(title string) (word, rest string) {
	const mostLabels = 4
	for range mostLabels {
		title = withoutTags(title)
		_, revertEnd := revertWords.prefix(title)
		_, undoEnd := undoWords.prefix(title)
		if end := max(revertEnd, undoEnd); end > 0 && !hyphen.at(title, end) {
			return title[:end], title[end:]
		}
		label, after := cutField(title)
		if !strings.HasSuffix(label, ":") && strings.ContainsFunc(label, unicode.IsLower) {
			break
		}
		title = after
	}
	return "", ""
}

// asGitsRevert rewrites the message of Gitea's button as git would have it, and returns any other
// as it is. Gitea's title is "revert HASH", and its body is "revert " and the whole old message,
// whose footers and notes are not the revert's own.
func asGitsRevert(pr *PR) *PR {
	hash, hasHash := strings.CutPrefix(pr.Title, "revert ")
	oldMessage, hasOldMessage := strings.CutPrefix(pr.Description, "revert ")
	if !hasHash || !hasOldMessage || !hexDigit.all(hash) {
		return pr
	}
	subject := firstLine(oldMessage)
	return &PR{
		Title:         `Revert "` + subject + `"`,
		Description:   "Reverts " + hash,
		Changes:       []Conventional{{Type: "revert", Description: subject}},
		Number:        pr.Number,
		Merge:         pr.Merge,
		Commit:        pr.Commit,
		CommitParents: pr.CommitParents,
	}
}

// A revert is what a message says that it undoes.
type revert struct {
	hashes []string
	refs   []Ref
	// isTitled reports that the title is about the revert, and does not name a change of its own.
	isTitled  bool
	isPartial bool
	// keptParent is the side of a merge that "git revert -m" says it has kept.
	keptParent string
}

// readRevert returns what pr reverts, or nil if it is no revert. It names that by a hash or a
// pull request after a word like "reverts", or else by the title that its own title quotes.
func readRevert(pr *PR) *revert {
	word, rest := cutRevertWord(pr.Title)
	prose := pr.Description
	for _, footer := range pr.Footers {
		if revertWords.has(footer.Key) { // "Reverts: #8"
			prose += "\n\nReverts " + footer.Value
			break
		}
	}
	if word == "" && pr.RevertedCommits == nil && !strings.Contains(prose, "evert") {
		return nil // as for nearly every commit, which is spared the reading
	}

	r := &revert{hashes: slices.Clone(pr.RevertedCommits), isTitled: word != ""}
	r.addNames(rest)
	live, _ := Mask(prose) // with no quotes or code; a text that is too large names nothing
	for pos := letter.find(live, 0); pos < len(live); pos = letter.find(live, pos) {
		word := letter.prefix(live[pos:])
		pos += len(word)
		// "This reverts #8" says what the change does. "Instead of reverting #8" does not.
		isPast := word == "Reverted" && r.isTitled
		if equalFold(word, "reverts") || word == "Revert" || isPast {
			r.addNames(prose[pos:])
		}
	}
	if r.isTitled && r.refs == nil {
		r.refs = quotedRefs(pr, rest)
	}
	if !r.isTitled && len(r.hashes)+len(r.refs) == 0 {
		return nil
	}
	r.isPartial = isPartialRevert(pr.Title, live) || !r.isTitled && reappliesInSquash(pr)
	_, kept, _ := strings.Cut(unfold(prose), "reversing changes made to ")
	r.keptParent = leadingHash(kept)
	return r
}

func (r *revert) addNames(text string) {
	hashes, refs := leadingNames(text)
	r.hashes = append(r.hashes, hashes...)
	r.refs = append(r.refs, refs...)
}

// quotedRefs returns the pull requests that a revert names less directly: in the title that it
// quotes, as `Revert "Keep coupons (#8)"` does, or in GitHub's name for its branch,
// "ann/revert-8-coupons". Rest is the title after its word for reverting.
func quotedRefs(pr *PR, rest string) []Ref {
	if refs := linkedRefs(pr, RelReverts); refs != nil {
		return refs
	}
	quoted := strings.Trim(rest, ` "'`)
	f, _ := quotedPulls().match(quoted, extent{0, len(quoted)})
	if pr.Merge != nil && f.number == 0 {
		_, name, _ := strings.Cut(pr.Merge.Source, "/revert-")
		number, _, _ := strings.Cut(name, "-")
		f.number = parseNumber(number)
	}
	if f.number == 0 {
		return nil
	}
	return []Ref{{Number: f.number}}
}

// reappliesInSquash reports whether pr is a squash in which one commit takes back another's
// revert, as `* Reapply "T"` does. The line "This reverts commit" above it is then out of date.
func reappliesInSquash(pr *PR) bool {
	return containsAny(pr.Description, []string{`* Reapply "`, `* Revert "Revert`})
}

// isPartialRevert reports whether a sentence is like "This reverts part of #8". The title that a
// revert quotes is another change's, so its words do not count.
func isPartialRevert(title, prose string) bool {
	quoted := parseRevertTitle(title)
	if quoted.reverts == 0 {
		quoted.inner = revertedTitle(title, extent{0, len(title)}).of(title)
	}
	text := title + "\n\n" + prose
	if quoted.inner != "" {
		text = strings.ReplaceAll(text, quoted.inner, "")
	}
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		for sentence := range strings.SplitSeq(unfold(paragraph), ". ") {
			claim := sentence[:reasonWords.index(sentence)]
			if revertWords.occursIn(claim) && partialWords.occursIn(claim) {
				return true
			}
		}
	}
	return false
}
