package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A rank says how surely a heading is a section of its own when it stands
// inside another.
type rank uint8

const (
	rankUnknown  rank = iota
	rankWeak          // as often a subheading, like "Problem"
	rankCommon        // as a bold label it always starts a section
	rankTemplate      // it always starts a section
)

// A meaning is what a heading's words tell.
type meaning struct {
	kind SectionKind
	rank rank
	// asks marks a question like "Any user-facing change?", to which prose is
	// an answer and not a release note.
	asks bool
}

type headingRow struct {
	meaning
	headings []string
}

var builtinHeadings = headingTable([]headingRow{
	{meaning{kind: SectionWhat, rank: rankTemplate}, []string{
		"What this PR does / why we need it", "What this PR does and why we need it", "What does this PR do and why",
		"What does this MR do and why", "What changes were proposed in this pull request", "What is changed and how it works",
	}},
	{meaning{kind: SectionWhat, rank: rankCommon}, []string{
		"What", "Summary", "Description", "Overview", "What this PR does", "What does this PR do",
		"What does this pull request do", "What does this MR do", "What changed", "What and why", "What / why",
		"Proposed changes", "Proposed change", "Summary of changes", "Description of changes",
		"Description of the change", "Describe your changes", "PR description", "PR summary", "Change summary",
	}},
	{meaning{kind: SectionWhat, rank: rankWeak}, []string{"Changes", "Changes made", "Solution"}},
	{meaning{kind: SectionWhy, rank: rankTemplate}, []string{
		"Why are the changes needed", "Why we need it", "Why do we need it", "What problem does this PR solve",
	}},
	{meaning{kind: SectionWhy, rank: rankCommon}, []string{
		"Why", "Motivation", "Context", "Motivation and context", "Motivation / context", "Context and motivation",
		"Rationale", "Why this change", "Why is this needed", "Why is this change needed", "Why is it important",
	}},
	{meaning{kind: SectionWhy, rank: rankWeak}, []string{"Background", "Problem", "Reason", "Purpose"}},
	{meaning{kind: SectionReviewerNotes, rank: rankTemplate}, []string{
		"Special notes for your reviewer", "Special notes for your reviewers", "Special notes for reviewers",
		"Special notes for reviewer", "Special notes for the reviewer",
	}},
	{meaning{kind: SectionReviewerNotes, rank: rankCommon}, []string{
		"Special notes", "Reviewer notes", "Review notes", "Notes for reviewers", "Notes for reviewer",
		"Notes for the reviewer", "Notes for your reviewer", "Notes to reviewers", "Note to reviewers", "Note for reviewers",
	}},
	{meaning{kind: SectionIssues, rank: rankTemplate}, []string{
		"Which issue(s) this PR fixes", "Which issues this PR fixes", "Which issue(s) this PR is related to",
		"Which issues this PR is related to", "Which issue does this PR close",
	}},
	{meaning{kind: SectionIssues, rank: rankCommon}, []string{
		"Related issue(s)", "Related issues", "Linked issue(s)", "Linked issues", "Relevant issues",
	}},
	{meaning{kind: SectionType, rank: rankTemplate}, []string{"What type of PR is this"}},
	{meaning{kind: SectionType, rank: rankCommon}, []string{"Type of change", "Types of changes"}},
	{meaning{kind: SectionTesting, rank: rankCommon}, []string{
		"Testing", "Test plan", "How to test", "How has this been tested", "How was this tested", "How was this patch tested",
	}},
	{meaning{kind: SectionTesting, rank: rankWeak}, []string{"Tests", "Validation", "Verification"}},
	{meaning{kind: SectionReleaseNote, rank: rankTemplate}, []string{"Release note(s)", "Release notes"}},
	{meaning{kind: SectionReleaseNote, rank: rankTemplate, asks: true}, []string{
		"Does this PR introduce a user-facing change", "Does this PR introduce any user-facing change",
		"Does this introduce a user-facing change", "Any user-facing change",
	}},
	{meaning{kind: SectionDocs, rank: rankTemplate}, []string{
		"Additional documentation e.g., KEPs (Kubernetes Enhancement Proposals), usage docs, etc.",
		"Additional documentation",
	}},
})

// opensTemplateHeading marks the lower-case initials of the template headings.
var opensTemplateHeading = func() (initials [256]bool) {
	for heading, m := range builtinHeadings {
		if m.rank == rankTemplate {
			initials[lower(heading[0])] = true
		}
	}
	return initials
}()

func headingTable(rows []headingRow) map[string]meaning {
	table := map[string]meaning{}
	for _, row := range rows {
		for _, h := range row.headings {
			// The usual spellings are there too, to be found without making a key.
			for _, key := range []string{string(appendHeadingKey(nil, h)), h, h + ":", h + "?", strings.TrimSuffix(h, "(s)")} {
				table[key] = row.meaning
			}
		}
	}
	return table
}

// appendHeadingKey appends the letters and digits of heading, in lower case,
// less any in parentheses: "(s)" and "(optional)" change nothing.
func appendHeadingKey(key []byte, heading string) []byte {
	inParens := false
	for _, r := range heading {
		switch {
		case r == '(' || r == ')':
			inParens = r == '('
		case inParens:
		case r < utf8.RuneSelf:
			if classOf[r]&alnum != 0 {
				key = append(key, lower(byte(r)))
			}
		case !isPunctuation(r):
			key = utf8.AppendRune(key, unicode.ToLower(r))
		}
	}
	return key
}

func (c *config) meaningOf(heading string) meaning {
	if c.headings != nil {
		var buf [96]byte
		if kind, ok := c.headings[string(appendHeadingKey(buf[:0], heading))]; ok {
			return meaning{kind: kind, rank: rankTemplate}
		}
	}
	return builtinMeaning(heading)
}

func builtinMeaning(heading string) meaning {
	if m, ok := builtinHeadings[heading]; ok {
		return m
	}
	var buf [96]byte
	return builtinHeadings[string(appendHeadingKey(buf[:0], heading))]
}
