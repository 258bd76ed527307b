package prmeta

import (
	"cmp"
	"iter"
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

// An envelope is what a forge or bot wrote around the author's text. The zero
// value means that there is none.
type envelope struct {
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
	lines          []envelopeLine
}

// An envelopeLine is a line of the envelope that stands below rest.
type envelopeLine struct {
	extent
	author extent // the part, if any, that is searched for references
}

// readEnvelope reads the envelope that the text starts with. In a body from a forge
// the author could have typed one, so there none is read.
func readEnvelope(src *source) envelope {
	if src.mode == modePR {
		return envelope{}
	}
	header := nextLine(src.text, 0)
	e := envelope{text: src.text, header: header}
	if e.readBanner(); e.tool != "" {
		return e
	}
	for i, o := 0, openingOf(header.of(src.text)); i < len(dialects); i++ {
		if !dialects[i].header.openings[o] {
			continue
		}
		if f, ok := dialects[i].header.match(src.text, header); ok {
			if e := (&envelope{text: src.text, header: header}); e.readDialect(&dialects[i], f) {
				return *e
			}
		}
	}
	return envelope{}
}

func (e *envelope) readDialect(d *dialect, header fields) bool {
	e.tool, e.forge, e.rest = d.tool, d.forge, e.header.end
	e.take(header)
	if d.lines != nil {
		for l := range e.linesFrom(e.rest) {
			if f, ok := d.lines.match(e.text, l); ok {
				e.take(f)
				e.lines = append(e.lines, envelopeLine{extent: l})
			}
		}
	}
	return d.finish == nil || d.finish(e)
}

// take keeps the fields that are not yet known.
func (e *envelope) take(f fields) {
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

// linesFrom yields the lines from pos on that are not blank.
func (e *envelope) linesFrom(pos int) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		l := nextLine(e.text, pos)
		for !l.empty() && yield(l) {
			l = nextLine(e.text, l.end)
		}
	}
}

var (
	gitLabFooter = newPatterns("See merge request {refs}")
	gitLabCloses = newPatterns("Closes {refs...}")
)

// readGitLabFooter takes the number from the last footer, since the description
// above it may quote others, and the "Closes" line that GitLab puts before it.
func (e *envelope) readGitLabFooter() bool {
	var previous, above, footer extent
	for l := range e.linesFrom(e.rest) {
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
		e.lines = append(e.lines, envelopeLine{extent: footer})
	}
	return true
}

// isRefList reports whether s is like "#1, #2 and group/app#3".
func isRefList(s string) bool {
	for field := range strings.FieldsFuncSeq(s, isListSeparator) {
		if _, ok := parseRef(field); !ok && field != "and" {
			return false
		}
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
	for l := range e.linesFrom(e.rest) {
		_, opensDescription := bitcoinDescription.match(e.text, l)
		_, opensACKs := bitcoinACKs.match(e.text, l)
		if !blank.at(e.text, l.start-1) {
			inACKs = opensACKs
			if opensDescription || leadingHash(l.of(e.text)) != "" {
				e.lines = append(e.lines, envelopeLine{extent: l})
			}
		}
		if inACKs {
			e.lines = append(e.lines, envelopeLine{extent: l})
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
	for l := range e.linesFrom(e.rest) {
		f, _ := scyllaFooter.match(e.text, l)
		_, opensCommits := scyllaCommits.match(e.text, l)
		switch ref, ok := parseRef(f.refs.of(e.text)); {
		case inCommits && blank.at(e.text, l.start-1):
			e.lines = append(e.lines, envelopeLine{l, l})
		case ok:
			e.number, e.lines, inCommits = ref.Number, []envelopeLine{{extent: l}}, false
		case opensCommits && len(e.lines) == 1:
			e.lines, inCommits = append(e.lines, envelopeLine{extent: l}), true
		default:
			inCommits = false
		}
	}
	return e.number > 0
}

// A merge is what the tool that merged a pull request says of it.
type merge struct {
	number int
	header *Merge
}

// mergeFooters are the lines that name the merged pull request, where no header does.
var mergeFooters = [...]struct {
	tool  Tool
	lines *patterns
	needs string // text without which the line is the author's own
}{
	{tool: ToolApache, lines: newPatterns(
		"Closes #{n} from {src}.", "Closes #{n} from {src}",
		"Closes #{n} from {src} and squashes the following commits:",
	)},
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

var mergeFooterOpenings = func() (set openings) {
	for _, row := range mergeFooters {
		for _, p := range row.lines.forms {
			set.add(p.prefix())
		}
	}
	return set
}()

// readMerge takes the number from the header, the title or else the last footer that
// names a pull request, since the description above it may quote others.
func readMerge(d *document, r roles, env *envelope, cfg *config) (m merge) {
	if m.number = cmp.Or(env.number, d.squashed); env.tool != "" {
		m.header = &Merge{env.tool, env.source, env.target, unique(env.reviewers)}
	}
	var needs [len(mergeFooters)]finder
	for i := len(d.lines) - 1; i >= 0 && d.mode != modePR; i-- {
		l := &d.lines[i]
		if !mergeFooterOpenings[l.opening] || r[i] != roleNone || !l.isOwnProse() || l.inner > l.start || l.inRegion {
			continue
		}
		for j, row := range mergeFooters {
			f, ok := row.lines.match(d.live, l.content())
			if !ok || !cfg.readPullNumber(d.live, &f) ||
				row.needs != "" && needs[j].next(d.text, row.needs, 0) == len(d.text) {
				continue
			}
			if r[i] = roleTrailer | roleMerge; env.batch == nil {
				m.take(f.number, Merge{Tool: row.tool, Source: f.src.of(d.text)})
			}
			if row.tool == ToolApache {
				markSquashedCommits(d, r, i+1)
			}
			break
		}
	}
	return m
}

// take keeps what a footer says, unless that is known or about another pull request.
func (m *merge) take(number int, footer Merge) {
	m.number = cmp.Or(m.number, number)
	if m.header == nil && m.number == number && footer.Tool != "" {
		m.header = &footer
	}
}

// readPullNumber sets f's number from its reference, and reports whether that names a
// pull request of the home repository.
func (c *config) readPullNumber(text string, f *fields) bool {
	if f.refs.empty() {
		return f.src.empty() || strings.ContainsAny(f.src.of(text), "/:")
	}
	name := f.refs.of(text)
	if strings.HasSuffix(text[:f.refs.start], "://") {
		name = "https://" + name
	}
	ref, _ := parseRef(strings.TrimSuffix(name, "."))
	f.number = ref.Number
	return ref.Number > 0 && !strings.Contains(name, "/issues/") &&
		(c.repo == "" || ref.Repo == "" || ref.Repo == c.repo)
}

// markSquashedCommits keeps the lines like "1a2b3c4 [Ann] Subject" and "Closes #1" that
// Apache's scripts put below their footer out of the prose.
func markSquashedCommits(d *document, r roles, first int) {
	for i := first; i < len(d.lines) && !r[i].has(roleMerge); i++ {
		text := d.lines[i].whole().of(d.live)
		if r[i] == roleNone && !d.lines[i].inRegion && (leadingHash(text) != "" || onlyNames(text)) {
			r[i] = roleTrailer
		}
	}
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
	ToolApache          Tool = "apache"       // its projects' merge scripts
	ToolNode            Tool = "node"         // the "PR-URL:" of Node.js
	ToolShipIt          Tool = "shipit"       // Meta's, and ghstack
	ToolCopybara        Tool = "copybara"
)

// A dialect is one tool's way of wrapping a pull request in a merge commit.
type dialect struct {
	tool   Tool
	forge  *forge    // whose syntax the message has, if the header tells
	header *patterns // the first line
	lines  *patterns // the tool's own lines further down
	// finish reads what patterns alone cannot, and reports whether the message
	// is of this dialect after all.
	finish func(*envelope) bool
}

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
			"Squashed commit of the following:",
			"commit {_hash}",
			"Merge: {_hash} {_hash}",
			"Author: {_name...} <{_address}>",
			"Date: {_weekday} {_month} {_day} {_time} {_year} {_zone}",
			"... and {_count} more commits",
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
	{tool: ToolBors, header: newPatterns("Merge #{_numbers...}"), finish: (*envelope).readBorsMembers},
}

// A pattern matches one line that a forge or bot writes, word by word, ignoring
// case and the amount of white space.
//
// It is written like the line, with at most one placeholder in each word: {n} is a
// number; {src}, {dst}, {who}, {title} and {refs} are kept; a name that starts with
// "_" is ignored. One placeholder may end in "...", and takes all the words that
// the others leave, so matching never backtracks.
type pattern struct {
	words []patternWord
	long  int // the index of the word with "...", or len(words)
	// lead is the first few words, as the tool writes them, if they have no placeholder.
	lead      string
	leadWords int
}

type patternWord struct{ prefix, name, suffix string }

// fields are the values of a pattern's placeholders.
type fields struct {
	number                     int
	src, dst, who, title, refs extent
}

// named returns the field that keeps the text of a placeholder, or nil.
func (f *fields) named(name string) *extent {
	switch name {
	case "src":
		return &f.src
	case "dst":
		return &f.dst
	case "who":
		return &f.who
	case "title":
		return &f.title
	case "refs":
		return &f.refs
	}
	return nil
}

// newPattern panics on an unknown placeholder, as [regexp.MustCompile] would.
func newPattern(text string) pattern {
	words := strings.Fields(text)
	p := pattern{long: len(words)}
	for i, word := range words {
		prefix, rest, _ := strings.Cut(word, "{")
		name, suffix, _ := strings.Cut(rest, "}")
		name, long := strings.CutSuffix(name, "...")
		if long {
			p.long = i
		}
		if prefix != word && name != "n" && byteAt(name, 0) != '_' && new(fields).named(name) == nil {
			panic("prmeta: unknown placeholder in the pattern " + text)
		}
		p.words = append(p.words, patternWord{prefix, name, suffix})
		if name == "" && p.leadWords == i && i < len(words)-1 {
			p.lead, p.leadWords = p.lead+word+" ", i+1
		}
	}
	return p
}

// prefix returns the text that every line of p starts with.
func (p *pattern) prefix() string {
	if first := p.words[0]; first.name != "" || len(p.words) == 1 {
		return first.prefix
	}
	return p.words[0].prefix + " "
}

// match matches text from start on, where there is no white space at either end.
func (p *pattern) match(text string, start int, f *fields) bool {
	words := p.words[:p.long]
	if strings.HasPrefix(text[start:], p.lead) {
		words, start = words[p.leadWords:], blank.skip(text, start+len(p.lead))
	}
	for _, w := range words {
		end := blank.find(text, start)
		if !w.match(text, extent{start, end}, f) {
			return false
		}
		start = blank.skip(text, end)
	}
	if p.long == len(p.words) {
		return start == len(text)
	}
	end := len(text)
	for i := len(p.words) - 1; i > p.long; i-- {
		word := extent{start + strings.LastIndexAny(text[start:end], " \t") + 1, end}
		if !p.words[i].match(text, word, f) {
			return false
		}
		end = max(start, blank.skipBack(text, word.start))
	}
	return p.words[p.long].match(text, extent{start, end}, f)
}

func (w patternWord) match(text string, e extent, f *fields) bool {
	word := e.of(text)
	if w.name == "" {
		return equalFold(word, w.prefix)
	}
	value := extent{e.start + len(w.prefix), e.end - len(w.suffix)}
	if value.empty() || !hasPrefixFold(word, w.prefix) || !hasSuffixFold(word, w.suffix) {
		return false
	}
	if w.name == "n" {
		f.number = parseNumber(value.of(text))
		return f.number > 0
	}
	if field := f.named(w.name); field != nil {
		*field = value
	}
	return true
}

// patterns are the forms of one line, the most specific first.
type patterns struct {
	forms    []pattern
	openings openings
}

func newPatterns(texts ...string) *patterns {
	ps := new(patterns)
	for _, text := range texts {
		p := newPattern(text)
		ps.forms = append(ps.forms, p)
		ps.openings.add(p.prefix())
	}
	return ps
}

// match matches the line e of text, which must have no indentation.
func (ps *patterns) match(text string, e extent) (fields, bool) {
	if !ps.openings.has(e.of(text)) {
		return fields{}, false
	}
	text = text[:max(e.start, blank.skipBack(text, e.end))]
	for i := range ps.forms {
		if p := &ps.forms[i]; hasPrefixFold(text[e.start:], p.words[0].prefix) {
			if f := (fields{}); p.match(text, e.start, &f) {
				return f, true
			}
		}
	}
	return fields{}, false
}
