package prmeta_test

import (
	"testing"

	"github.com/org/prmeta"
)

func TestHeadingKinds(t *testing.T) {
	for kind, headings := range map[prmeta.SectionKind][]string{
		prmeta.SectionWhat: {
			":memo: 1. Short description", "TL;DR", "What's new?", "Background & approach", "描述 Description",
		},
		prmeta.SectionWhy:           {"Root cause analysis", "Why would anyone want it?", "Current behaviour"},
		prmeta.SectionIssues:        {"[optional] Linked Jira tickets", "Closes"},
		prmeta.SectionTesting:       {"How can reviewers verify the fix?", "QA steps", "Test summary"},
		prmeta.SectionChecklist:     {"Before merging", "Maintainer check list"},
		prmeta.SectionScreenshots:   {"Screen recordings (if any)", "Before / after screenshots"},
		prmeta.SectionType:          {"Kind of contribution", "Changelog category"},
		prmeta.SectionBreaking:      {"Is this a breaking change?"},
		prmeta.SectionReleaseNote:   {"Suggested changelog entry"},
		prmeta.SectionReviewerNotes: {"Tips for the reviewer"},
		prmeta.SectionDocs:          {"Docs impact"},
		prmeta.SectionOther: {
			"Known issues", "Input validation", "Full changelog", "How to roll back", "What comes next",
			"Describe any AI tools used", "API changes",
		},
	} {
		for _, heading := range headings {
			check(t, heading, parseBody(t, "## "+heading+"\na").Sections[0].Kind, kind)
		}
	}
}
