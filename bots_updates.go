package prmeta

import "strings"

// This file tells whether Renovate or Dependabot wrote a message. Their <details> quote other
// projects' changelogs, in which a "Fixes #1" or a "BREAKING CHANGE:" must not count.

// Renovate opens with one of these, above a table.
const (
	renovateOpening       = "This PR contains the following updates"
	renovateGitLabOpening = "This MR contains the following updates"
)

// dependabotDetails are the summaries of the <details> below Dependabot's opening.
var dependabotDetails = words(`Release notes, Changelog, Commits, Upgrade guide,
	Vulnerabilities fixed, Maintainer changes, Install script changes`)

// updateBots are the logins of the bots that update dependencies.
var updateBots = words("dependabot, renovate, dependabot[bot], renovate[bot]")

// updateBotMarks are texts that only Renovate and Dependabot write. They match to the letter.
var updateBotMarks = []string{
	"<!--renovate-",
	"[Mend Renovate]",
	"[Renovate Bot]",
	"Dependabot commands and options",
	"Dependabot will resolve any conflicts",
	"(dependabot-automerge-start)",
	"Signed-off-by: dependabot",
	"<em>Sourced from",
	"*Sourced from [",
}

// byUpdateBot reports whether Renovate or Dependabot wrote the text, whose first <details> is at
// pos. Only the first call searches the text.
func (q *quoteFinder) byUpdateBot(pos int) bool {
	if !q.askedBot {
		q.askedBot = true
		q.isBot = updateBots.has(q.author) || announcesUpdates(q.document, pos) ||
			containsAny(q.text, updateBotMarks)
	}
	return q.isBot
}

// announcesUpdates reports whether the text above the <details> at pos has an update bot's opening.
// An author may write the same words, but follows Renovate's with prose or a list and not with a
// table, and Dependabot's with a <details> of their own, like "Logs".
func announcesUpdates(d *document, pos int) bool {
	above := d.text[:pos]
	for _, opening := range [...]string{renovateOpening, renovateGitLabOpening} {
		if _, rest, found := strings.Cut(above, opening); found {
			below := nextLine(rest, lineEnd(rest, 0)).of(rest)
			isAuthors := letter.at(below, 0) || listMarker(below) != ""
			return !isAuthors || strings.Contains(below, "|")
		}
	}
	summary := summaryOf(d, pos)
	return (summary == "" || dependabotDetails.opens(summary)) && announcesBump(above)
}

// announcesBump reports whether text has Dependabot's opening, like "Bumps [name](URL) from 1 to
// 2."
func announcesBump(text string) bool {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		verb, rest := cutField(strings.TrimSpace(paragraph))
		if verb != "Bumps" {
			continue
		}
		_, afterName := cutField(rest)
		if strings.HasPrefix(rest, "[") || strings.HasPrefix(afterName, "from ") ||
			strings.Contains(rest, " group ") {
			return true
		}
	}
	return false
}
