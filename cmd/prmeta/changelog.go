package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/org/prmeta"
)

// This file writes a changelog or release notes as Markdown for a release page.

// changeHeadings are the types of change that users read, in order. Breaking changes come first.
var changeHeadings = []struct{ typ, heading string }{
	{"feat", "Features"}, {"fix", "Bug fixes"}, {"perf", "Performance"}, {"revert", "Reverts"},
}

// A group is a heading and the entries under it.
type group struct {
	heading string
	entries []prmeta.Entry
}

// writeChangelog writes what -changelog or -notes asks for.
func (o *options) writeChangelog(out *output, commits []*prmeta.PR) {
	log, err := prmeta.NewChangelog(commits)
	if err != nil {
		out.fail("", err)
		return
	}
	groups, others := groupChanges(log.Changes), groupNotes(log.Notes)
	hint := "there are no Conventional Commits to publish, but there are release notes; try -notes"
	if o.notes {
		groups, others = others, groups
		hint = "there are no release notes, but there are Conventional Commits; try -changelog"
	}
	if len(groups) == 0 && len(others) > 0 {
		out.warn(hint)
	}
	for i, g := range groups {
		if i > 0 {
			out.printf("\n")
		}
		out.printf("### %s\n\n", g.heading)
		for _, e := range g.entries {
			out.printf("%s", o.items(e))
		}
	}
}

func groupChanges(changes []prmeta.Entry) []group {
	groups := []group{{heading: "Breaking changes"}}
	byType := map[string][]prmeta.Entry{}
	for _, e := range changes {
		if e.Breaking {
			groups[0].entries = append(groups[0].entries, e)
		} else {
			byType[e.Type] = append(byType[e.Type], e)
		}
	}
	for _, row := range changeHeadings {
		groups = append(groups, group{row.heading, byType[row.typ]})
	}
	return slices.DeleteFunc(groups, isEmptyGroup)
}

func groupNotes(notes []prmeta.Entry) []group {
	action, other := group{heading: "Action required"}, group{heading: "Other changes"}
	byKind := map[string][]prmeta.Entry{}
	for _, e := range notes {
		switch kind := kindHeading(e); {
		case e.Breaking:
			action.entries = append(action.entries, e)
		case kind == "", kind == "Other":
			other.entries = append(other.entries, e)
		default:
			byKind[kind] = append(byKind[kind], e)
		}
	}
	groups := []group{action}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		groups = append(groups, group{kind, byKind[kind]})
	}
	if len(byKind) == 0 && action.entries == nil {
		other.heading = "Changes"
	}
	return slices.DeleteFunc(append(groups, other), isEmptyGroup)
}

func isEmptyGroup(g group) bool { return len(g.entries) == 0 }

// acronyms are those in the kinds that Kubernetes and CockroachDB use, like "api-change".
var acronyms = []string{"api", "cli", "sql"}

// kindHeading returns the words of a note's type, or else of its first "kind/" label.
func kindHeading(note prmeta.Entry) string {
	kind := note.Type
	for _, label := range note.PR.Labels {
		if name, ok := strings.CutPrefix(label, "kind/"); ok {
			kind = cmp.Or(kind, name)
		}
	}
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(kind, isGap)
	for i, word := range words {
		if first, size := utf8.DecodeRuneInString(word); slices.Contains(acronyms, word) {
			words[i] = strings.ToUpper(word)
		} else if i == 0 {
			words[i] = string(unicode.ToUpper(first)) + word[size:]
		}
	}
	return strings.Join(words, " ")
}

// items returns e as a list item. A note that is a list gives an item for each of its own.
func (o *options) items(e prmeta.Entry) string {
	var scope, suffix string
	if e.Scope != "" {
		scope = "**" + escapeName(e.Scope) + ":** "
	}
	if e.Number != 0 {
		suffix = fmt.Sprintf(" (%s%d)", numberMark(o.parser), e.Number)
	}
	if o.notes && e.PR.SIGs != nil {
		suffix += " [SIG " + escapeName(strings.Join(e.PR.SIGs, ", ")) + "]"
	}
	texts := []string{e.Text}
	if parts := bullet.Split(e.Text, -1); o.notes && parts[0] == "" && !fence.MatchString(e.Text) {
		texts = parts[1:]
	}
	var b strings.Builder
	for _, text := range texts {
		// The suffix ends the first paragraph, as it would be lost in a list or a fence.
		text = strings.TrimSpace(text)
		end := len(text)
		if at := paragraphEnd.FindStringIndex(text); at != nil {
			end = at[0]
		}
		item := scope + escapeText(text[:end]) + suffix + escapeText(text[end:])
		if e.BreakingText != "" && e.BreakingText != e.Text {
			item += "\n\n" + escapeText(e.BreakingText)
		}
		b.WriteString("- " + nonEmptyLine.ReplaceAllString(strings.TrimSpace(item), "\n  $1") + "\n")
	}
	return b.String()
}

var (
	bullet       = regexp.MustCompile(`(?m)^[-*+] +`)
	fence        = regexp.MustCompile("(?m)^(```+[^`\n]*|~~~+.*)$")
	paragraphEnd = regexp.MustCompile("\n[ \t]*(?:\n|[-*+] |1\\. |```|~~~|\\|)")
	nonEmptyLine = regexp.MustCompile(`\n(.)`)

	// blockStart matches what would make a line a heading, a rule, an underline, a fence, an
	// empty item or a link's definition. Its first group is the markers of any lists and quotes.
	blockStart = regexp.MustCompile("^((?:[ >]|[-*+] |\\d+[.)] )*?\\d*)" +
		"(#{1,6}(?: |$)|[+.)] *$|[-=*_][-=*_ ]*$|```|~~~|\\[.*\\]:|\\[[^\\]]*$)")
	// plainSpan matches a code span that is one on any reading: no URL, escape or table's cell
	// runs into it. plainTarget matches a link's target that holds no such span.
	plainSpan   = regexp.MustCompile("(^|\\s)([(*_\"']*)`[^`|\n]+`")
	plainTarget = regexp.MustCompile(`\]\([^\s()]*\)`)
	nameMarks   = regexp.MustCompile("[\\\\`*_~\\[\\]]")
)

// escapeName returns a scope or a label as text that has no Markdown.
func escapeName(name string) string {
	return strings.ReplaceAll(nameMarks.ReplaceAllString(withoutControls(name), `\$0`), "<", "&lt;")
}

// escapeText returns an author's Markdown so that it opens no HTML or heading, and stays in its
// list item. Emphasis, links, lists, code spans and closed fences still work.
func escapeText(text string) string {
	lines := strings.Split(withoutControls(text), "\n")
	hasFences := true // until one is found that is never closed
	for i, start := 0, 0; i <= len(lines); i++ {
		end := i
		if i > 0 && i < len(lines) && hasFences && fence.MatchString(lines[i]) {
			end = fenceEnd(lines, i)
			hasFences = end > i
		}
		if end > i || i == len(lines) {
			escapeProse(lines[start:i])
			start, i = end+1, end
		}
	}
	return strings.Join(lines, "\n")
}

// fenceEnd returns the line that closes the fence on line i, or i.
func fenceEnd(lines []string, i int) int {
	mark := lines[i][:1]
	opener := strings.TrimSuffix(lines[i], strings.TrimLeft(lines[i], mark))
	for end := i + 1; end < len(lines); end++ {
		closer, isCode := strings.TrimSpace(lines[end]), strings.HasPrefix(lines[end], "    ")
		if !isCode && strings.HasPrefix(closer, opener) && strings.Trim(closer, mark) == "" {
			return end
		}
	}
	return i
}

// escapeProse escapes lines that have no fence, in place. A "<" in a code span must stay as it
// is, so where it is in doubt which backticks pair up, every "<" is escaped.
func escapeProse(lines []string) {
	rest := plainSpan.ReplaceAllString(strings.Join(lines, "\n"), " ")
	inDoubt := strings.Contains(rest, "`") || strings.Contains(plainTarget.ReplaceAllString(rest, ""), "](")
	for i, line := range lines {
		var b strings.Builder
		for j, part := range strings.Split(line, "`") {
			if j > 0 {
				b.WriteByte('`')
			}
			if inDoubt || j%2 == 0 {
				part = strings.ReplaceAll(part, "<", "&lt;")
			}
			b.WriteString(part)
		}
		lines[i] = blockStart.ReplaceAllString(b.String(), `$1\$2`)
	}
}

// withoutControls replaces the characters that a terminal would obey, and tabs.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// numberMark returns what stands before the number of a pull request. On GitLab, "#1" would
// be an issue.
func numberMark(p prmeta.Parser) string {
	if strings.EqualFold(strings.TrimSpace(string(p.Forge)), string(prmeta.ForgeGitLab)) {
		return "!"
	}
	return "#"
}
