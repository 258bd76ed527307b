package prmeta

import "strings"

// This file holds the merge commits of each forge and bot: a row, and beside it a function
// for what patterns cannot say. Those that merge in batches have theirs in batch.go.

var gitHubHeader = newPatterns("Merge pull request #{n} from {src}")

var dialects = []dialect{
	{tool: ToolGitHub, header: gitHubHeader, finish: (*envelope).readBannerBelow},
	{
		tool: ToolGitLab, forge: &gitLab, finish: (*envelope).readGitLabFooter,
		header: newPatterns("Merge branch '{src}' into '{dst}'"),
	},
	{
		tool: ToolGitea, forge: &gitea,
		header: newPatterns(
			"Merge pull request '{title...}' (#{n}) from {src} into {dst}",
			"Merge pull request '{title...}' (!{n}) from {src} into {dst}",
		),
	},
	{
		tool: ToolBitbucketCloud, forge: &bitbucket,
		header: newPatterns("Merged in {src...} (pull request #{n})"),
	},
	{
		tool: ToolBitbucketServer, forge: &bitbucket,
		header: newPatterns(
			"Merge pull request #{n} in {_repo} from {src} to {dst}",
			"Pull request #{n}: {title...}",
			"Pull request {n}: {title...}",
			"Pull request: {title...}",
		),
		lines: newPatterns(
			"Merge in {_repo} from {src} to {dst}",
			"* commit '{_hash}':",
			"* commit '{_hash}': ({_count} commits)",
		),
		// Without either, "Pull request: title" is prose.
		finish: func(e *envelope) bool { return e.number != 0 || e.source != "" },
	},
	{
		tool: ToolAzureDevOps, forge: &azureDevOps,
		header: newPatterns("Merged PR {n}: {title...}"),
		lines:  newPatterns("Related work items: #{_items...}"),
	},
	{
		tool: ToolHomu, finish: (*envelope).readRollup,
		header: newPatterns(
			"Auto merge of #{n} - {src}, r={who...}",
			"Rollup merge of #{n} - {src}, r={who...}",
		),
	},
	{tool: ToolMergify, header: newPatterns("Merge of #{n}")},
	{tool: ToolBitcoinCore, header: bitcoinHeader, finish: (*envelope).readBitcoinLists},
	{tool: ToolScylla, header: scyllaHeader, finish: (*envelope).readScyllaFooter},
	{tool: ToolSymfony, header: symfonyHeader, likeProse: true, finish: (*envelope).readSymfonyParts},
	{tool: ToolBors, header: newPatterns("Merge #{_numbers...}"), finish: (*envelope).readBorsMembers},
}

// read reads the envelope that the text starts with. In a body from a forge
// the author could have typed one, so there none is read.
func (e *envelope) read(src *source) {
	if *e = (envelope{}); src.mode == modePR {
		return
	}
	unread := envelope{text: src.text, header: nextLine(src.text, 0)}
	if *e = unread; e.readHeader() {
		return
	}
	const longestFooters = 1 << 10
	tail := src.text[max(0, len(src.text)-longestFooters):]
	if *e = unread; strings.Contains(tail, partOfPrefix) {
		if ref, _ := parseRef(footerURL(src, partOfPrefix)); ref.MergeRequest {
			e.forge = &gitLab
		}
	}
}

// readHeader reports whether the first line is a banner or a dialect's header.
func (e *envelope) readHeader() bool {
	if e.readBanner(); e.tool != "" {
		return true
	}
	if !headerWords.opens(e.header.of(e.text)) {
		return false
	}
	unread := *e
	for i := range dialects {
		if f, ok := dialects[i].header.match(e.text, e.header); ok {
			if e.readDialect(&dialects[i], f) {
				return true
			}
			*e = unread
		}
	}
	return false
}

var (
	gitLabFooter = newPatterns("See merge request {refs}")
	gitLabCloses = newPatterns("Closes {refs...}")
)

// readGitLabFooter takes the number from the last footer, since the description
// above it may quote others, and the "Closes" line that GitLab puts before it.
func (e *envelope) readGitLabFooter() bool {
	var previous, above, footer extent
	for l := range linesFrom(e.text, e.rest) {
		if f, ok := gitLabFooter.match(e.text, l); ok {
			if ref, ok := parseRef(f.refs.of(e.text)); ok && ref.MergeRequest {
				e.number, above, footer = ref.Number, previous, l
			}
		}
		previous = l
	}
	isTitle := above == nextLine(e.text, e.rest)
	if f, ok := gitLabCloses.match(e.text, above); ok && !isTitle && isRefList(f.refs.of(e.text)) {
		e.lines = append(e.lines, envelopeLine{above, above})
	}
	if !footer.empty() {
		e.addLine(footer)
	}
	return true
}

var (
	bitcoinHeader      = newPatterns("Merge #{n}: {title...}", "Merge {refs}: {title...}")
	bitcoinDescription = newPatterns("Pull request description:")
	bitcoinACKs        = newPatterns("ACKs for top commit:", "ACKs for commit {_hash}:",
		"Top commit has no ACKs.")
)

// readBitcoinLists reads the commits above the description and the ACKs below it. The
// description is indented, so none of its lines can pass for one of the script's.
func (e *envelope) readBitcoinLists() bool {
	if f, _ := bitcoinHeader.match(e.text, e.header); e.number == 0 {
		ref, _ := parseRef(f.refs.of(e.text))
		e.number = ref.Number
	}
	inACKs := false
	for l := range linesFrom(e.text, e.rest) {
		if line := l.of(e.text); inColumn0(e.text, l.start) {
			inACKs = bitcoinACKs.matches(line)
			if bitcoinDescription.matches(line) || leadingHash(line) != "" {
				e.addLine(l)
			}
		}
		if inACKs {
			e.addLine(l)
		}
	}
	return e.number > 0
}

var (
	scyllaHeader = newPatterns(
		"Merge '{title...}' from {_name}",
		"Merge '{title...}' from {_name} {_name}",
		"Merge '{title...}' from {_name} {_name} {_name}",
		"Merge '{title...}' from {_name} {_name} {_name} {_name}",
	)
	scyllaFooter  = newPatterns("Closes {refs}")
	scyllaCommits = newPatterns("* {_remote...}:")
)

// readScyllaFooter takes the number from the last "Closes" line, since those above it are
// the author's, and reads the commits below it. Without one, a person wrote the header.
func (e *envelope) readScyllaFooter() bool {
	inCommits := false
	for l := range linesFrom(e.text, e.rest) {
		f, _ := scyllaFooter.match(e.text, l)
		switch ref, ok := parseRef(f.refs.of(e.text)); {
		case inCommits && blank.at(e.text, l.start-1):
			e.lines = append(e.lines, envelopeLine{l, l})
		case ok:
			e.number, e.lines, inCommits = ref.Number, []envelopeLine{{extent: l}}, false
		case scyllaCommits.matches(l.of(e.text)) && len(e.lines) == 1:
			e.lines, inCommits = append(e.lines, envelopeLine{extent: l}), true
		default:
			inCommits = false
		}
	}
	return e.number > 0
}

var (
	symfonyHeader = newPatterns("bug #{n} {title...}", "feature #{n} {title...}", "minor #{n} {title...}",
		"security #{n} {title...}", "bugfix #{n} {title...}", "fix #{n} {title...}")
	symfonyBranch = newPatterns(
		"This PR was {_how...} into the {dst} branch.",
		"This PR was {_how...} into the {dst} branch instead.",
		"This PR was {_how...} into the {dst} branch (closes #{_number}).",
		"This PR was {_how...} into the {dst} branch instead (closes #{_number}).",
	)
)

// readSymfonyParts reads the sentence that names the branch, the underlined "Discussion" above
// the title and body, and the last underlined "Commits" with its list.
func (e *envelope) readSymfonyParts() bool {
	sentence := nextLine(e.text, e.rest)
	f, ok := symfonyBranch.match(e.text, sentence)
	if !ok {
		return false
	}
	e.target, e.rest = f.dst.of(e.text), sentence.end
	if end := e.underlinedEnd(nextLine(e.text, e.rest), "Discussion"); end > 0 {
		e.title, e.rest = extent{}, end // the header's title has the authors after it
	} else if authors := strings.LastIndex(e.title.of(e.text), " ("); authors > 0 {
		e.title.end = e.title.start + authors
	}
	listEnd := 0
	for l := range linesFrom(e.text, e.rest) {
		switch end := e.underlinedEnd(l, "Commits"); {
		case end > 0:
			e.lines, listEnd = []envelopeLine{{extent: l}, {extent: nextLine(e.text, l.end)}}, end
		case listEnd > 0 && l.start > listEnd && leadingHash(l.of(e.text)) != "":
			e.lines = append(e.lines, envelopeLine{l, l})
		}
	}
	return true
}

// underlinedEnd returns the end of the rule directly below the line l if that is word, or 0.
func (e *envelope) underlinedEnd(l extent, word string) int {
	if blank.trimRight(l.of(e.text)) != word {
		return 0
	}
	if rule := nextLine(e.text, l.end); rule.start == l.end+1 && isRule(rule.of(e.text)) {
		return rule.end
	}
	return 0
}

// A mergeFooter is a line that names the merged pull request, where no header does.
type mergeFooter struct {
	tool  Tool
	lines patterns
	needs string // text without which the line is the author's own
}

var mergeFooters = [...]mergeFooter{
	{tool: ToolApache, lines: newPatterns(
		"Closes #{n} from {src}.", "Closes #{n} from {src}",
		"Closes #{n} from {src} and squashes the following commits:",
	)},
	{tool: ToolGitLab, needs: "/merge_requests/", lines: newPatterns(partOfPrefix + "{refs}>")},
	{tool: ToolNode, lines: newPatterns("PR-URL: {refs}")},
	{tool: ToolShipIt, lines: newPatterns(
		"Pull Request resolved: {refs}", "Summary: Pull Request resolved: {refs}",
		"Pull-Request: {refs}", "Pull-Request-resolved: {refs}",
	)},
	{tool: ToolShipIt, needs: "\nDifferential Revision:", lines: newPatterns(
		"Closes https://{refs}", "Summary: Closes https://{refs}",
	)},
	{tool: ToolCopybara, lines: newPatterns(
		"COPYBARA_INTEGRATE_REVIEW={refs} from {src} {_hash}",
		"COPYBARA_INTEGRATE_REVIEW={refs} from {src}",
		"Imported from GitHub PR {refs}", "Merging this change closes #{n}",
	)},
	{tool: ToolCopybara, needs: "\nPiperOrigin-RevId:",
		lines: newPatterns("Closes #{n}.", "Merge https://{refs}")},
	{lines: newPatterns("PR Close #{n}", "GitHub-Pull-Request: {refs}")},
}

// One look at a line's first word tells whether any row of a table could match it.
var headerWords, mergeFooterWords = firstWordsOfHeaders(), firstWordsOfFooters()

func firstWordsOfHeaders() *wordSet {
	lists := []string{banners.firstWords()}
	for _, d := range dialects {
		lists = append(lists, d.header.firstWords())
	}
	return words(lists...)
}

func firstWordsOfFooters() *wordSet {
	var lists []string
	for _, f := range mergeFooters {
		lists = append(lists, f.lines.firstWords())
	}
	return words(lists...)
}
