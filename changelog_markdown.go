package prmeta

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// This file writes a Changelog as Markdown for a release page: its headings, and what stands in
// each item. listitem.go keeps an author's text inside its item.

// ChangesMarkdown returns the changes that users read, under the headings "Breaking changes",
// "Features", "Bug fixes", "Performance" and "Reverts". Others follow under "Other changes" if
// they outnumber Changes, as they do in a project with plain titles. It is "" if there is
// nothing to list.
//
// An item is "- **scope:** text (#N)", with the commit's short hash if it has no number, and
// below it the text of a breaking change. A title is plain text but for its code spans. No text
// can open HTML or a heading, leave its item or notify anyone: a mention is written as code, an
// image as a link, and a control character as U+FFFD.
func (c *Changelog) ChangesMarkdown() string {
	items := map[string][]string{} // by type
	for _, e := range c.Changes {
		if e.Breaking {
			items["!"] = append(items["!"], changeItem(&e))
		} else if releaseTypes.has(e.Type) {
			items[e.Type] = append(items[e.Type], changeItem(&e))
		}
	}
	page := headedList("Breaking changes", items["!"]) +
		headedList("Features", items["feat"]) +
		headedList("Bug fixes", items["fix"]) +
		headedList("Performance", items["perf"]) +
		headedList("Reverts", items["revert"])
	if len(c.Others) > len(c.Changes) {
		page += headedList("Other changes", convert(c.Others, changeItem))
	}
	return strings.TrimPrefix(page, "\n")
}

// NotesMarkdown returns the release notes. Those under "Action required" come first. Each other
// note stands under its type, or else the most important of its "kind/" labels, or else "Other
// changes". It is "" if there are no notes.
//
// An item is "- text (#N) [SIG node]", and a note that is a list gives one for each of its own.
// An author's emphasis, links, lists and code still work. Otherwise the text is made safe as by
// [Changelog.ChangesMarkdown].
func (c *Changelog) NotesMarkdown() string {
	var actions []string
	items := map[string][]string{} // by heading
	var labelKind, sigs string     // worked out once for a message, which may have many notes and labels
	for i, e := range c.Notes {
		if i == 0 || e.PR != c.Notes[i-1].PR {
			pr := cmp.Or(e.PR, new(PR))
			labelKind = mostImportantKind(pr.Labels)
			sigs = sigSuffix(pr.SIGs)
		}
		suffix := e.source() + sigs
		if e.Breaking {
			actions = append(actions, noteItems(withoutActionRequired(e.Text), suffix)...)
			continue
		}
		heading := kindHeading(cmp.Or(e.Type, labelKind, "other"))
		items[heading] = append(items[heading], noteItems(e.Text, suffix)...)
	}

	lists := []string{headedList("Action required", actions)}
	others := slices.Concat(items["Other"], items[""])
	delete(items, "Other")
	delete(items, "")
	for _, kind := range slices.SortedFunc(maps.Keys(items), compareKinds) {
		lists = append(lists, headedList(kind, items[kind]))
	}
	page := strings.Join(lists, "")
	if page == "" {
		page = headedList("Changes", others)
	} else {
		page += headedList("Other changes", others)
	}
	return strings.TrimPrefix(page, "\n")
}

// headedList returns a blank line, a heading and its items, or "" if there are no items.
func headedList(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n### " + heading + "\n\n" + strings.Join(items, "")
}

// source returns what leads a reader from an entry to its change: " (#7)", " (1a2b3c4)" or "".
func (e *Entry) source() string {
	switch {
	case e.Number != 0:
		return " (" + Ref{Number: e.Number, MergeRequest: e.MergeRequest}.String() + ")"
	case e.PR != nil && e.PR.Commit != "":
		return " (" + e.PR.Commit[:min(len(e.PR.Commit), usualHashLength)] + ")"
	}
	return ""
}

func changeItem(e *Entry) string {
	text := escapeTitle(e.Text)
	if e.Scope != "" {
		text = "**" + escapeTitle(e.Scope) + ":** " + text
	}
	if e.BreakingText != "" && e.BreakingText != e.Text {
		text += "\n\n" + e.BreakingText
	}
	return listItem(text, e.source())
}

// noteItems returns a note as one item, or as several if it is a list.
func noteItems(note, suffix string) (items []string) {
	lines := readMarks(note).lines
	opensItem := func(l line) bool { return l.item && !blank.at(note, l.start) }
	if len(lines) == 0 || !opensItem(lines[0]) {
		return []string{listItem(note, suffix)}
	}
	end := len(note)
	for _, l := range slices.Backward(lines) {
		if opensItem(l) {
			// With blanks for its marker, all the item's lines are indented alike.
			text := strings.Repeat(" ", l.inner-l.start) + note[l.inner:end]
			items = append(items, listItem(dedent(text), suffix))
			end = l.start
		}
	}
	slices.Reverse(items)
	return items
}

// actionLabel matches "ACTION REQUIRED:" or "[action required]" where it is no part of a
// sentence. Its group is what stands before it.
var actionLabel = lazyRegexp(`(?im)(^(?:[-*+] )?|[.!] )[*_\[(]*action[ -]required(?:[*_\]):.!]+| [-–—]|$) *`)

// withoutActionRequired drops that label from a note, since the heading says it.
func withoutActionRequired(note string) string {
	return cmp.Or(strings.TrimSpace(actionLabel().ReplaceAllString(note, "$1")), note)
}

// sigSuffix returns the likes of " [SIG node, apps]". It is clipped, since each item repeats it.
func sigSuffix(sigs []string) string {
	if len(sigs) == 0 {
		return ""
	}
	return " [SIG " + escapeTitle(clip(strings.Join(sigs, ", "))) + "]"
}

// kindOrder has the headings of Kubernetes' kinds, from the least important to the most.
var kindOrder = []string{
	"Flake", "Cleanup", "Regression", "Bug", "Failing test", "Documentation", "Design", "Feature",
	"API change", "Deprecation",
}

// compareKinds puts the most important heading first, and those that kindOrder lacks last, by
// the alphabet.
func compareKinds(a, b string) int {
	return cmp.Or(slices.Index(kindOrder, b)-slices.Index(kindOrder, a), strings.Compare(a, b))
}

// mostImportantKind returns the heading for the foremost "kind/" label, or "".
func mostImportantKind(labels []string) (best string) {
	for _, label := range labels {
		kind, isKind := strings.CutPrefix(label, "kind/")
		if heading := kindHeading(kind); isKind && (best == "" || compareKinds(heading, best) < 0) {
			best = heading
		}
	}
	return best
}

// acronyms are those in the kinds that Kubernetes and CockroachDB use.
var acronyms = words("api, cli, sql")

// kindHeading returns "API change" for "api-change". It keeps only letters and digits, so the
// heading has no markup.
func kindHeading(kind string) string {
	parts := strings.FieldsFunc(clip(kind), isPunctuation)
	for i, word := range parts {
		if acronyms.has(word) {
			parts[i] = strings.ToUpper(word)
		} else if i == 0 {
			letters := []rune(word)
			letters[0] = unicode.ToUpper(letters[0])
			parts[i] = string(letters)
		}
	}
	return strings.Join(parts, " ")
}
