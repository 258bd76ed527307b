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

// A topic is what a heading's words tell.
type topic struct {
	kind SectionKind
	rank rank
	// asks marks a question like "Any user-facing change?", to which prose is
	// an answer and not a release note.
	asks bool
}

type headingRow struct {
	topic
	headings []string
}

var builtinHeadings = headingTable([]headingRow{
	{topic{kind: SectionWhat, rank: rankTemplate}, []string{
		"What this PR does / why we need it", "What this PR does and why we need it", "What does this PR do and why",
		"What does this MR do and why", "What changes were proposed in this pull request", "What is changed and how it works",
	}},
	{topic{kind: SectionWhat, rank: rankCommon}, []string{
		"What", "Summary", "Description", "Overview", "What this PR does", "What does this PR do",
		"What does this pull request do", "What does this MR do", "What changed", "What and why", "What / why",
		"Proposed changes", "Proposed change", "Summary of changes", "Description of changes",
		"Description of the change", "Describe your changes", "PR description", "PR summary", "Change summary",
	}},
	{topic{kind: SectionWhat, rank: rankWeak}, []string{"Changes", "Changes made", "Solution"}},
	{topic{kind: SectionWhy, rank: rankTemplate}, []string{
		"Why are the changes needed", "Why we need it", "Why do we need it", "What problem does this PR solve",
	}},
	{topic{kind: SectionWhy, rank: rankCommon}, []string{
		"Why", "Motivation", "Context", "Motivation and context", "Motivation / context", "Context and motivation",
		"Rationale", "Why this change", "Why is this needed", "Why is this change needed", "Why is it important",
	}},
	{topic{kind: SectionWhy, rank: rankWeak}, []string{"Background", "Problem", "Reason", "Purpose"}},
	{topic{kind: SectionReviewerNotes, rank: rankTemplate}, []string{
		"Special notes for your reviewer", "Special notes for your reviewers", "Special notes for reviewers",
		"Special notes for reviewer", "Special notes for the reviewer",
	}},
	{topic{kind: SectionReviewerNotes, rank: rankCommon}, []string{
		"Special notes", "Reviewer notes", "Review notes", "Notes for reviewers", "Notes for reviewer",
		"Notes for the reviewer", "Notes for your reviewer", "Notes to reviewers", "Note to reviewers", "Note for reviewers",
	}},
	{topic{kind: SectionIssues, rank: rankTemplate}, []string{
		"Which issue(s) this PR fixes", "Which issues this PR fixes", "Which issue(s) this PR is related to",
		"Which issues this PR is related to", "Which issue does this PR close",
	}},
	{topic{kind: SectionIssues, rank: rankCommon}, []string{
		"Related issue(s)", "Related issues", "Linked issue(s)", "Linked issues", "Relevant issues",
	}},
	{topic{kind: SectionType, rank: rankTemplate}, []string{"What type of PR is this"}},
	{topic{kind: SectionType, rank: rankCommon}, []string{"Type of change", "Types of changes"}},
	{topic{kind: SectionTesting, rank: rankCommon}, []string{
		"Testing", "Test plan", "How to test", "How has this been tested", "How was this tested", "How was this patch tested",
	}},
	{topic{kind: SectionTesting, rank: rankWeak}, []string{"Tests", "Validation", "Verification"}},
	{topic{kind: SectionReleaseNote, rank: rankTemplate}, []string{"Release note(s)", "Release notes"}},
	{topic{kind: SectionReleaseNote, rank: rankTemplate, asks: true}, []string{
		"Does this PR introduce a user-facing change", "Does this PR introduce any user-facing change",
		"Does this introduce a user-facing change", "Any user-facing change",
	}},
	{topic{kind: SectionDocs, rank: rankTemplate}, []string{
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

func headingTable(rows []headingRow) map[string]topic {
	table := map[string]topic{}
	for _, row := range rows {
		for _, h := range row.headings {
			// The usual spellings are there too, to be found without making a key.
			for _, key := range []string{string(appendHeadingKey(nil, h)), h, h + ":", h + "?", strings.TrimSuffix(h, "(s)")} {
				table[key] = row.topic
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

func (c *config) topicOf(heading string) topic {
	if c.headings != nil {
		var buf [96]byte
		if kind, ok := c.headings[string(appendHeadingKey(buf[:0], heading))]; ok {
			return topic{kind: kind, rank: rankTemplate}
		}
	}
	return builtinTopic(heading)
}

func builtinTopic(heading string) topic {
	if m, ok := builtinHeadings[heading]; ok {
		return m
	}
	var buf [96]byte
	return builtinHeadings[string(appendHeadingKey(buf[:0], heading))]
}
