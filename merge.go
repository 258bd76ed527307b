package prmeta

import (
	"cmp"
	"strings"
)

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
	ToolGitHub          Tool = "github"
	ToolGitLab          Tool = "gitlab"
	ToolGitea           Tool = "gitea" // and Forgejo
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
	var needs [len(mergeFooters)]finder
	for i := len(r.lines) - 1; i >= 0 && r.mode != modePR; i-- {
		if l := &r.lines[i]; !mergeFooterWords.opens(r.liveText(l)) || !r.mayBeToolsLine(i) || l.inRegion {
			continue
		}
		for j := range mergeFooters {
			row := &mergeFooters[j]
			f, ok := row.lines.match(r.live, r.lines[i].content())
			if !ok || !r.readPullNumber(r.live, &f) {
				continue
			}
			if row.needs != "" && needs[j].next(r.text, row.needs, 0) == len(r.text) {
				continue
			}
			r.roles[i] = roleTrailer | roleMergeFooter
			m.take(f.number, Merge{Tool: row.tool, Source: f.src.of(r.text)})
			if row.tool == ToolApache {
				markApacheCommits(r, i+1)
			}
			break
		}
	}
	return m
}

// take keeps what a footer says, unless that is known or about another pull request.
func (m *merge) take(number int, footer Merge) {
	if m.batch != nil {
		return
	}
	m.number = cmp.Or(m.number, number)
	if m.header == nil && m.number == number && footer.Tool != "" {
		m.header = &Merge{Tool: footer.Tool, Source: footer.Source}
	}
}

// readPullNumber sets f's number from its reference, and reports whether that names a
// pull request of the home repository.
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
		isScripts := r.hasOnlyNames(l) || leadingHash(l.whole().of(r.live)) != ""
		if isScripts && r.roles[i] == roleNone && !l.inRegion {
			r.roles[i] = roleTrailer
		}
	}
}

// An envelope is what a forge or bot wrote around the author's text. The zero
// value means that there is none.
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
	title          extent // if it is inside one of the tool's lines
	lines          []mergeLine
}

// An mergeLine is a line of the envelope that stands below rest.
type mergeLine struct {
	extent
	author extent // the part, if any, that is searched for references
}

// take keeps the fields that are not yet known.
func (e *mergeText) take(f fields) {
	if e.number == 0 {
		e.number = f.number
	}
	if e.title.empty() {
		e.title = f.title
	}
	if e.source == "" {
		e.source, e.target = f.src.of(e.text), f.dst.of(e.text)
	}
	for name := range strings.FieldsFuncSeq(f.who.of(e.text), isListSeparator) {
		e.reviewers = append(e.reviewers, name)
	}
}

// addLine notes a line below rest that is all the tool's own.
func (e *mergeText) addLine(l extent) { e.lines = append(e.lines, mergeLine{extent: l}) }

// opensWith reports whether the tool's first line below the header starts at pos.
func (e *mergeText) opensWith(pos int) bool { return len(e.lines) > 0 && e.lines[0].start == pos }

// footerURL returns the URL after the last line of a commit that starts with prefix, or "".
func footerURL(src *source, prefix string) string {
	if src.mode == modePR || !strings.Contains(src.text, prefix) {
		return ""
	}
	start := strings.LastIndex(src.text, "\n"+prefix)
	if start < 0 {
		return ""
	}
	url, _ := cutField(src.text[start+len("\n")+len(prefix):])
	return strings.TrimSuffix(url, ">")
}

// A dialect is one tool's way of wrapping a pull request in a merge commit.
type mergeFormat struct {
	tool   Tool
	forge  *forge   // whose syntax the message has, if the header tells
	header patterns // the first line
	lines  patterns // the tool's own lines further down
	// likeProse reports a header that only finish can tell from a sentence.
	likeProse bool
	// finish reads what patterns alone cannot, and reports whether the message
	// is of this dialect after all.
	finish func(*mergeText) bool
}

func (e *mergeText) readFormat(d *mergeFormat, header fields) bool {
	e.tool, e.forge, e.rest = d.tool, d.forge, e.header.end
	e.take(header)
	if d.lines != nil {
		for l := range linesFrom(e.text, e.rest) {
			if f, ok := d.lines.match(e.text, l); ok {
				e.take(f)
				e.addLine(l)
			}
		}
	}
	return d.finish == nil || d.finish(e)
}

var gitHubHeader = newPatterns("Merge pull request #{n} from {src}")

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
		finish: func(e *mergeText) bool { return e.number != 0 || e.source != "" },
	},
	{
		tool: ToolAzureDevOps, forge: &azureDevOps,
		header: newPatterns("Merged PR {n}: {title...}"),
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

// read reads the envelope that the text starts with. In a body from a forge
// the author could have typed one, so there none is read.
func (e *mergeText) read(src *source) {
	if *e = (mergeText{}); src.mode == modePR {
		return
	}
	unread := mergeText{text: src.text, header: nextLine(src.text, 0)}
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
func (e *mergeText) readHeader() bool {
	if e.readBanner(); e.tool != "" {
		return true
	}
	if !headerWords.opens(e.header.of(e.text)) {
		return false
	}
	unread := *e
	for i := range mergeFormats {
		if f, ok := mergeFormats[i].header.match(e.text, e.header); ok {
			if e.readFormat(&mergeFormats[i], f) {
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
func (e *mergeText) readGitLabFooter() bool {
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
		e.lines = append(e.lines, mergeLine{above, above})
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
func (e *mergeText) readBitcoinLists() bool {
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
func (e *mergeText) readScyllaFooter() bool {
	inCommits := false
	for l := range linesFrom(e.text, e.rest) {
		f, _ := scyllaFooter.match(e.text, l)
		switch ref, ok := parseRef(f.refs.of(e.text)); {
		case inCommits && blank.at(e.text, l.start-1):
			e.lines = append(e.lines, mergeLine{l, l})
		case ok:
			e.number, e.lines, inCommits = ref.Number, []mergeLine{{extent: l}}, false
		case scyllaCommits.matches(l.of(e.text)) && len(e.lines) == 1:
			e.lines, inCommits = append(e.lines, mergeLine{extent: l}), true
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
func (e *mergeText) readSymfonyParts() bool {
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
			e.lines, listEnd = []mergeLine{{extent: l}, {extent: nextLine(e.text, l.end)}}, end
		case listEnd > 0 && l.start > listEnd && leadingHash(l.of(e.text)) != "":
			e.lines = append(e.lines, mergeLine{l, l})
		}
	}
	return true
}

// underlinedEnd returns the end of the rule directly below the line l if that is word, or 0.
func (e *mergeText) underlinedEnd(l extent, word string) int {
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
	for _, d := range mergeFormats {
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

// markMergeText marks the lines that a forge or bot wrote below the header, or else takes the
// " (#N)" that a forge wrote off the title.
func markMergeText(d *document, merged *mergeText, f *forge) {
	for _, l := range merged.lines {
		markMergeLine(d, l)
	}
	if d.titled && d.mode != modePR && merged.tool == "" {
		title := &d.lines[0]
		if number, start := squashNumber(d.liveText(title), f.numberMarks()); number > 0 {
			d.squashNumber, title.end = number, title.inner+start
		}
	}
}

func markMergeLine(d *document, tool mergeLine) {
	endOpenFence(d, tool.start)
	i := d.lineAt(tool.start)
	if i == len(d.lines) || d.isTitle(i) {
		return
	}
	l := &d.lines[i]
	l.byMergeTool = l.byMergeTool || l.kind != lineFence && l.start == lineStart(d.text, tool.start)
	switch {
	case !l.byMergeTool || l.end != tool.end:
		return
	case tool.author.empty():
		l.inner = l.end
	case tool.author.start >= l.inner:
		l.inner, l.end = tool.author.start, tool.author.end
	}
	if l.kind == lineHeading { // its marks are the tool's
		l.kind = lineProse
	}
}

// partOfPrefix opens the footer with which GitLab's Marge bot names the merge request.
const partOfPrefix = "Part-of: <"
