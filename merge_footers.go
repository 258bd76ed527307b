package prmeta

import (
	"cmp"
	"strings"
)

// This file finds a merged pull request's number and tool, where a footer or git's own subject
// gives them and no header does. Footers are read from the finished document, so that one in code
// or a quote does not count.

// A mergeFooter is a line like "PR-URL: URL", which names the merged pull request where no
// header does.
type mergeFooter struct {
	tool  Tool
	lines patterns
	needs string // text that the message must also have, or the line is the author's own
}

var mergeFooters = [...]mergeFooter{
	{tool: ToolApache, lines: newPatterns(
		"Closes #{n} from {src}.", "Closes #{n} from {src}",
		"Closes #{n} from {src} and squashes the following commits:",
	)},
	{tool: ToolGitLab, needs: "/merge_requests/", lines: newPatterns(partOfPrefix + "{refs}>")},
	{tool: ToolGitLab, lines: gitLabFooter},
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
	{lines: newPatterns("PR Close #{n}", "GitHub-Pull-Request: {refs}", "(Merged from {refs})")},
}

// mergeFooterWords is like headerWords, for mergeFooters.
var mergeFooterWords = lazyLexicon(func(set *wordSet) {
	for _, footer := range mergeFooters {
		set.addAll(footer.lines.firstWords(), struct{}{})
	}
})

// partOfPrefix opens the footer with which GitLab's Marge bot names the merge request.
const partOfPrefix = "Part-of: <"

// gitMerges are the subjects that git gives a merge of its own. Each may go on with "into DST".
var gitMerges = newPatterns(
	"Merge branch '{src}'", "Merge branch '{src}' of {_url}", "Merge branches '{src}' {_others...}",
	"Merge branches '{src}', {_others...}", "Merge remote-tracking branch '{src}'",
	"Merge remote-tracking branches '{src}' {_others...}", "Merge remote branch '{src}'",
	"Merge tag '{src}'", "Merge tag '{src}' of {_url}", "Merge commit '{src}'",
	"Merge https://{_url}", "Merge git://{_url}", "Merge ssh://{_url}", "Merge github.com:{_path}",
)

// A merge is what the tool that merged a pull request says of it.
type merge struct {
	number int
	header *Merge
	batch  []int
}

// readMerge takes the number from the header, the title or else the last footer that
// names a pull request, since the description above it may quote others.
func readMerge(r *parseState, merged *mergeText) merge {
	m := merge{number: cmp.Or(merged.number, r.squashNumber), batch: merged.batch}
	if merged.tool != "" {
		m.header = &Merge{merged.tool, merged.source, merged.target, unique(merged.reviewers)}
	}
	if r.mode == modePR {
		return m
	}
	m.readFooters(r)
	if m.header == nil && m.number == 0 && r.titled {
		m.header = parseGitMerge(r.lines[0].whole().trim(r.text).of(r.text))
	}
	return m
}

// readFooters reads the lines that match a row of mergeFooters, from the last to the first.
func (m *merge) readFooters(r *parseState) {
	var needs [len(mergeFooters)]finder
	for i := len(r.lines) - 1; i >= 0; i-- {
		l := &r.lines[i]
		if !mergeFooterWords.opens(r.liveText(l)) || !r.mayBeToolsLine(i) || l.inRegion {
			continue
		}
		for j := range mergeFooters {
			row := &mergeFooters[j]
			f, ok := row.lines.match(r.live, l.content())
			if !ok || !r.readPullNumber(r.live, &f) {
				continue
			}
			if row.needs != "" && needs[j].next(r.text, row.needs, 0) == len(r.text) {
				continue
			}
			r.roles[i] = roleTrailer | roleMergeFooter
			m.take(f.number, row.tool, f.src.of(r.text))
			if row.tool == ToolApache {
				markApacheCommits(r, i+1)
			}
			break
		}
	}
}

// parseGitMerge returns the Merge for a subject like "Merge branch 'fix' into next", or nil.
func parseGitMerge(subject string) *Merge {
	if !hasPrefixFold(subject, "Merge") {
		return nil
	}
	target := ""
	words := strings.Fields(subject)
	if n := len(words); n > 2 && equalFold(words[n-2], "into") {
		target = strings.Trim(words[n-1], "'")
		words = words[:n-2]
	}
	subject = strings.Join(words, " ")
	if f, ok := gitMerges.match(subject, extent{0, len(subject)}); ok {
		return &Merge{Tool: ToolGit, Source: f.src.of(subject), Target: target}
	}
	return nil
}

// take records what a footer says, unless the header or a later footer has said it already, or
// it names another pull request.
func (m *merge) take(number int, tool Tool, source string) {
	if m.batch != nil {
		return
	}
	m.number = cmp.Or(m.number, number)
	if m.header == nil && m.number == number && tool != "" {
		m.header = &Merge{Tool: tool, Source: source}
	}
}

// readPullNumber reports whether a footer's fields name a pull request of the home repository,
// and sets their number from the reference. A branch needs its owner: "Closes #7 from ann/fix"
// is a footer, and "Closes #7 from now on" is not.
func (s *settings) readPullNumber(text string, f *fields) bool {
	if f.refs.empty() {
		return f.src.empty() || strings.ContainsAny(f.src.of(text), "/:")
	}
	name := f.refs.of(text)
	if strings.HasSuffix(text[:f.refs.start], "://") {
		name = "https://" + name
	}
	ref, _ := parseRef(strings.TrimSuffix(name, "."))
	f.number = ref.Number
	mayBeHome := s.repo == "" || ref.Repo == "" || ref.Repo == s.repo
	return ref.Number > 0 && mayBeHome && !strings.Contains(name, "/issues/")
}

// markApacheCommits keeps the lines like "1a2b3c4 [Ann] Subject" and "Closes #1" that
// Apache's scripts put below their footer out of the prose.
func markApacheCommits(r *parseState, first int) {
	for i := first; i < len(r.lines) && !r.roles[i].has(roleMergeFooter); i++ {
		l := &r.lines[i]
		isByScript := r.hasOnlyNames(l) || leadingHash(l.whole().of(r.live)) != ""
		if isByScript && r.roles[i] == roleNone && !l.inRegion {
			r.roles[i] = roleTrailer
		}
	}
}
