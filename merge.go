package prmeta

import (
	"cmp"
	"slices"
	"strings"
)

// This file reads what a forge or merge bot writes around the author's text. A tool that puts a
// header on the first line has a row in mergeFormats. Headers are read first, from the raw text,
// since they say where the author's Markdown starts. The tools that merge several pull requests
// at once go on in batch.go, and those that only add a footer are in the second part.

// A Merge is what the header, banner or footer of a merge commit says. A field that
// it does not give is empty.
type Merge struct {
	// Tool is what wrote the message. It is never empty.
	Tool Tool `json:"tool,omitempty"`
	// Source is the merged branch as the tool writes it, with a fork's owner:
	// "ann/fix" on GitHub, "ann:fix" from homu.
	Source string `json:"source,omitempty"`
	// Target is the branch that it was merged into.
	Target string `json:"target,omitempty"`
	// Reviewers holds the logins after bors's or homu's "r=", each once.
	// Other tools name their reviewers in [PR.Trailers].
	Reviewers []string `json:"reviewers,omitempty"`
}

// A Tool is a forge or bot that writes merge commits. More may be added.
type Tool string

// The tools whose merge commits are recognised.
const (
	ToolGit             Tool = "git" // its own "Merge branch 'x'", which is no pull request and stays the title
	ToolGitHub          Tool = "github"
	ToolGitLab          Tool = "gitlab"
	ToolGitea           Tool = "gitea" // and Forgejo
	ToolGitee           Tool = "gitee" // and GitCode
	ToolBitbucketCloud  Tool = "bitbucket-cloud"
	ToolBitbucketServer Tool = "bitbucket-server"
	ToolAzureDevOps     Tool = "azure-devops"
	ToolSubmitQueue     Tool = "submit-queue" // Kubernetes, 2015 to 2018
	ToolBors            Tool = "bors"
	ToolHomu            Tool = "homu"
	ToolMergify         Tool = "mergify"
	ToolBitcoinCore     Tool = "bitcoin-core" // its merge script
	ToolScylla          Tool = "scylla"       // ScyllaDB's merge script, and those like it
	ToolSymfony         Tool = "symfony"      // its merge script, which Twig uses too
	ToolApache          Tool = "apache"       // its projects' merge scripts
	ToolNode            Tool = "node"         // the "PR-URL:" of Node.js
	ToolShipIt          Tool = "shipit"       // Meta's, and ghstack
	ToolCopybara        Tool = "copybara"
)

// A mergeFormat is the way that one tool wraps a pull request in a merge commit.
type mergeFormat struct {
	tool   Tool
	forge  *forge   // the forge that the header implies, or nil
	header patterns // the first line
	lines  patterns // the tool's own lines further down
	// likeProse reports a header that could be any title, as "fix #12 in the parser" could. Only
	// finish can tell.
	likeProse bool
	// finish reads what the patterns cannot. It returns false if the message turns out not to
	// have this format.
	finish func(*mergeText) bool
}

// mergeFormats are tried in order against the first line.
var mergeFormats = []mergeFormat{
	{tool: ToolGitHub, header: gitHubHeader, finish: (*mergeText).readBannerBelow},
	{
		tool: ToolGitLab, forge: &gitLab, finish: (*mergeText).readGitLabFooter,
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
		tool: ToolGitee, forge: &bitbucket,
		header:    newPatterns("!{n} merge {src} into {dst}", "!{n} {title...}"),
		lines:     newPatterns("Merge pull request !{n} from {src...}", "See merge request: {_ref}"),
		likeProse: true, finish: (*mergeText).isByGitee,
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
		// With neither a number nor a branch, "Pull request: a guide" is a title.
		finish: func(m *mergeText) bool { return m.number != 0 || m.source != "" },
	},
	{
		tool: ToolAzureDevOps, forge: &azureDevOps,
		header: newPatterns("Merged PR {n}: {title...}", "Merge pull request {n} from {src} into {dst}"),
		lines:  newPatterns("Related work items: #{_items...}"),
	},
	{
		tool: ToolHomu, finish: (*mergeText).readRollup,
		header: newPatterns(
			"Auto merge of #{n} - {src}, r={who...}",
			"Rollup merge of #{n} - {src}, r={who...}",
		),
	},
	{tool: ToolMergify, header: newPatterns("Merge of #{n}")},
	{tool: ToolBitcoinCore, header: bitcoinHeader, finish: (*mergeText).readBitcoinLists},
	{tool: ToolScylla, header: scyllaHeader, finish: (*mergeText).readScyllaFooter},
	{tool: ToolSymfony, header: symfonyHeader, likeProse: true, finish: (*mergeText).readSymfonyParts},
	{tool: ToolBors, header: newPatterns("Merge #{_numbers...}"), finish: (*mergeText).readBorsMembers},
}

var gitHubHeader = newPatterns("Merge pull request #{n} from {src}")

// headerWords holds the opening of each header and banner. Most lines start with none of them,
// and need not be tried against the rows.
var headerWords = lazyWords(func() []string {
	openings := banners.openings()
	for _, format := range mergeFormats {
		openings = append(openings, format.header.openings()...)
	}
	return openings
})

// A mergeText is what a forge or bot wrote around the author's text. The zero value means that
// the message has no merge header.
type mergeText struct {
	text   string
	header extent
	rest   int // where the text below the header and banner starts

	tool           Tool
	forge          *forge
	source, target string
	reviewers      []string
	number         int
	batch          []int
	title          extent // set only if the tool has put the title inside one of the tool's lines
	lines          []mergeLine
}

// A mergeLine is a line that the tool wrote further down, like "See merge request !7".
type mergeLine struct {
	extent
	author extent // any part that repeats the author's words, which may hold references
}

// read reads the merge header that the text starts with, and the lines that go with it. For ParsePR
// it reads nothing, since the author could have typed such a header.
func (m *mergeText) read(src *source) {
	*m = mergeText{}
	if src.mode == modePR {
		return
	}
	m.text = src.text
	m.header = nextLine(src.text, 0)
	if m.readBanner() || m.readHeader() {
		return
	}
	// With no header, a footer that names a merge request can still show that the forge is GitLab.
	const longestFooters = 1024 // bytes
	tail := src.text[max(0, len(src.text)-longestFooters):]
	for _, prefix := range gitLab.hostFooters {
		if !strings.Contains(tail, prefix) {
			continue
		}
		if ref, _ := parseRef(footerURL(src, prefix)); ref.MergeRequest {
			m.forge = &gitLab
		}
	}
}

// readHeader reads the message by the first of mergeFormats that it has. If it has none,
// readHeader changes nothing and returns false.
func (m *mergeText) readHeader() bool {
	if !headerWords.opens(m.header.of(m.text)) {
		return false
	}
	unread := *m
	for i := range mergeFormats {
		if f, ok := mergeFormats[i].header.match(m.text, m.header); ok {
			if m.readFormat(&mergeFormats[i], f) {
				return true
			}
			*m = unread
		}
	}
	return false
}

// readFormat reads a message whose first line has matched the header of format. It returns false
// if the rest of the message does not have that format.
func (m *mergeText) readFormat(format *mergeFormat, header fields) bool {
	m.tool = format.tool
	m.forge = format.forge
	m.rest = m.header.end
	m.recordFields(header)
	if format.lines != nil {
		for l := range linesFrom(m.text, m.rest) {
			if f, ok := format.lines.match(m.text, l); ok {
				m.recordFields(f)
				m.addLine(l)
			}
		}
	}
	return format.finish == nil || format.finish(m)
}

// recordFields records what a pattern has captured. The first line to give a number, title or
// branch wins, and reviewers add up.
func (m *mergeText) recordFields(f fields) {
	m.number = cmp.Or(m.number, f.number)
	m.title = cmp.Or(m.title, f.title)
	if m.source == "" {
		m.source = f.src.of(m.text)
		m.target = f.dst.of(m.text)
	}
	m.reviewers = slices.AppendSeq(m.reviewers, strings.FieldsFuncSeq(f.who.of(m.text), isListSeparator))
}

// addLine records a line further down that holds none of the author's words.
func (m *mergeText) addLine(l extent) { m.addLineRepeating(l, extent{}) }

// addLineRepeating records a line further down, and the part of it that repeats the author's words.
func (m *mergeText) addLineRepeating(l, author extent) {
	m.lines = append(m.lines, mergeLine{l, author})
}

// opensWith reports whether the tool's first line below the header starts at pos.
func (m *mergeText) opensWith(pos int) bool { return len(m.lines) > 0 && m.lines[0].start == pos }

// footerURL finds the last line of a commit that starts with prefix, and returns the URL or
// reference after the prefix, or "".
func footerURL(src *source, prefix string) string {
	start := strings.LastIndex(src.text, "\n"+prefix)
	if src.mode == modePR || start < 0 {
		return ""
	}
	url, _ := cutField(src.text[start+len("\n")+len(prefix):])
	return strings.TrimSuffix(url, ">")
}

// isByGitee reports whether the message has a sign of Gitee besides the "!12" of its header: on
// GitLab, "!12 follow-up: drop a flag" is a title. The line "From: @ann" is such a sign, but is
// left to be read as a footer, since it names the author.
func (m *mergeText) isByGitee() bool {
	return m.source != "" || m.lines != nil || strings.Contains(m.text, "\nFrom: @")
}

var (
	gitLabFooter = newPatterns("See merge request {refs}")
	gitLabCloses = newPatterns("Closes {refs...}")
)

// readGitLabFooter reads "See merge request group/app!7" and the "Closes #1 and #2" that GitLab
// puts above it. Only the last such footer counts, since the description may quote others.
func (m *mergeText) readGitLabFooter() bool {
	var previous, above, footer extent
	for l := range linesFrom(m.text, m.rest) {
		f, _ := gitLabFooter.match(m.text, l)
		if ref, _ := parseRef(f.refs.of(m.text)); ref.MergeRequest {
			m.number = ref.Number
			above = previous
			footer = l
		}
		previous = l
	}
	isTitle := above == nextLine(m.text, m.rest)
	if f, _ := gitLabCloses.match(m.text, above); !isTitle && onlyNames(f.refs.of(m.text)) {
		m.addLineRepeating(above, above)
	}
	if !footer.empty() {
		m.addLine(footer)
	}
	return true
}

var (
	bitcoinHeader      = newPatterns("Merge #{n}: {title...}", "Merge {refs}: {title...}")
	bitcoinDescription = newPatterns("Pull request description:")
	bitcoinACKs        = newPatterns("ACKs for top commit:", "ACKs for commit {_hash}:",
		"Top commit has no ACKs.")
)

// readBitcoinLists reads the list of commits above "Pull request description:", and the list
// below "ACKs for top commit:". The script indents the description, so none of its lines can
// pass for the script's own.
func (m *mergeText) readBitcoinLists() bool {
	if f, _ := bitcoinHeader.match(m.text, m.header); m.number == 0 {
		ref, _ := parseRef(f.refs.of(m.text))
		m.number = ref.Number
	}
	inACKs := false
	for l := range linesFrom(m.text, m.rest) {
		if line := l.of(m.text); inColumn0(m.text, l.start) {
			inACKs = bitcoinACKs.matches(line)
			if bitcoinDescription.matches(line) || leadingHash(line) != "" {
				m.addLine(l)
			}
		}
		if inACKs {
			m.addLine(l)
		}
	}
	return m.number > 0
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

// readScyllaFooter reads the last "Closes #7", which names the pull request, and the list of
// commits below it. Earlier "Closes" lines are the author's. With no such line it returns false,
// since then a person wrote the header.
func (m *mergeText) readScyllaFooter() bool {
	inCommits := false
	for l := range linesFrom(m.text, m.rest) {
		f, _ := scyllaFooter.match(m.text, l)
		switch ref, ok := parseRef(f.refs.of(m.text)); {
		case inCommits && blank.at(m.text, l.start-1):
			m.addLineRepeating(l, l)
		case ok:
			m.number = ref.Number
			m.lines = []mergeLine{{extent: l}}
			inCommits = false
		case scyllaCommits.matches(l.of(m.text)) && len(m.lines) == 1: // only "Closes #7" so far
			m.addLine(l)
			inCommits = true
		default:
			inCommits = false
		}
	}
	return m.number > 0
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
func (m *mergeText) readSymfonyParts() bool {
	sentence := nextLine(m.text, m.rest)
	f, ok := symfonyBranch.match(m.text, sentence)
	if !ok {
		return false
	}
	m.target = f.dst.of(m.text)
	m.rest = sentence.end
	if end := m.underlinedEnd(nextLine(m.text, m.rest), "Discussion"); end > 0 {
		m.title = extent{} // the title is repeated below, without its authors
		m.rest = end
	} else if titleLen := strings.LastIndex(m.title.of(m.text), " ("); titleLen > 0 {
		m.title.end = m.title.start + titleLen // without the authors, as in "Title (ann, bo)"
	}
	headingEnd := 0 // of the last "Commits" and its underline, or 0
	for l := range linesFrom(m.text, m.rest) {
		switch end := m.underlinedEnd(l, "Commits"); {
		case end > 0:
			m.lines = []mergeLine{{extent: l}, {extent: nextLine(m.text, l.end)}}
			headingEnd = end
		case headingEnd > 0 && l.start > headingEnd && leadingHash(l.of(m.text)) != "":
			m.addLineRepeating(l, l)
		}
	}
	return true
}

// underlinedEnd returns the end of the underline, if the line l is word with a line of hyphens
// directly below it. Otherwise it returns 0.
func (m *mergeText) underlinedEnd(l extent, word string) int {
	if blank.trimRight(l.of(m.text)) != word {
		return 0
	}
	if rule := nextLine(m.text, l.end); rule.start == l.end+1 && isRule(rule.of(m.text)) {
		return rule.end
	}
	return 0
}

// markMergeText marks the lines of d that the merge tool wrote. A message with no merge header may
// be a squash, so it also cuts a final " (#7)" off such a title and sets d.squashNumber.
func markMergeText(d *document, merged *mergeText, f *forge) {
	for _, l := range merged.lines {
		markMergeLine(d, l)
	}
	if d.titled && d.mode != modePR && merged.tool == "" {
		title := &d.lines[0]
		if number, start := squashNumber(d.liveText(title), f.numberMarks()); number > 0 {
			d.squashNumber = number
			title.end = title.inner + start
		}
	}
}

// markMergeLine marks one line as the tool's, and narrows it to any words of the author's. It ends
// a fence that the author left open above the line.
func markMergeLine(d *document, tool mergeLine) {
	endOpenFence(d, tool.start)
	i := d.lineAt(tool.start)
	if i == len(d.lines) || d.isTitle(i) {
		return
	}
	l := &d.lines[i]
	if l.kind != lineFence && l.start == lineStart(d.text, tool.start) {
		l.byMergeTool = true
	}
	if !l.byMergeTool || l.end != tool.end {
		return
	}
	if tool.author.empty() {
		l.inner = l.end
	} else if tool.author.start >= l.inner {
		l.inner = tool.author.start
		l.end = tool.author.end
	}
	if l.kind == lineHeading { // a "#" there is the tool's, and makes no heading
		l.kind = lineProse
	}
}

// This part finds a merged pull request's number and tool, where a footer or git's own subject
// gives them and no header does. Footers are read from the finished document, so that one in code
// or a quote does not count.

// A mergeFooter is a line like "PR-URL: URL", which names the merged pull request where no
// header does.
type mergeFooter struct {
	tool  Tool
	lines patterns
	needs string // text that the message must also have, or else the author wrote the line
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
var mergeFooterWords = lazyWords(func() (openings []string) {
	for _, footer := range mergeFooters {
		openings = append(openings, footer.lines.openings()...)
	}
	return openings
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
	var needs [len(mergeFooters)]finder // so that the text is searched once for each row
	for i := len(r.lines) - 1; i >= 0; i-- {
		l := &r.lines[i]
		if !mergeFooterWords.opens(r.liveText(l)) || !r.mayBeToolsLine(i) || l.inRegion {
			continue
		}
		for j, row := range mergeFooters {
			f, ok := row.lines.match(r.live, l.content())
			if !ok || !r.resolvePullNumber(r.live, &f) {
				continue
			}
			if row.needs != "" && needs[j].next(r.text, row.needs, 0) == len(r.text) {
				continue
			}
			r.roles[i] = roleTrailer | roleMergeFooter
			m.recordFooter(f.number, row.tool, f.src.of(r.text))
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

// recordFooter records what a footer says. It ignores what the header or a later footer has said
// already, a footer that names another pull request, and any footer of a batch.
func (m *merge) recordFooter(number int, tool Tool, source string) {
	if m.batch != nil {
		return
	}
	m.number = cmp.Or(m.number, number)
	if m.header == nil && m.number == number && tool != "" {
		m.header = &Merge{Tool: tool, Source: source}
	}
}

// resolvePullNumber sets f.number from a footer's reference, if it has one, and reports whether the
// footer names a pull request of the home repository. A branch needs its owner:
// "Closes #7 from ann/fix" is a footer, and "Closes #7 from now on" is not.
func (s *settings) resolvePullNumber(text string, f *fields) bool {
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
