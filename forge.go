package prmeta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Forge is the software that hosts a repository, which decides how references
// are written and which of them close. More may be added.
type Forge string

// The forges that a [Parser] knows. The zero value lets a merge header imply
// another; Forge("github") insists on GitHub.
const (
	ForgeGitHub Forge = ""       // also GitHub Enterprise
	ForgeGitLab Forge = "gitlab" // at home on gitlab.com
	ForgeGitea  Forge = "gitea"  // also Forgejo; at home on gitea.com
)

// A bang is what "!1" means.
type bang uint8

const (
	bangNothing      bang = iota
	bangMergeRequest      // numbered apart from "#1"
	bangIssue             // the same as "#1"
)

// A forge is the syntax of one Forge. The stages ask it, and never which one it is.
type forge struct {
	name       string // for problems; "" if its closing syntax is not known
	host       string
	hostFooter string // the line of a merge commit whose URL gives the host
	prefix     string // another way to write "#"
	bang       bang

	nestedGroups bool // a repository's path or a team's name may have more than two parts
	dottedNames  bool // a login or owner may hold "."
	siblings     bool // "app#1" is in the home repository's namespace
	workItems    bool // a bare "#1" is not an issue
	fencedQuotes bool // the lines between two ">>>" are a quote

	closing
	commands map[string]commandRule // its own, which outrank Prow's
	// strictHTML reports that a command in an HTML block is inert.
	strictHTML bool
}

// A closing is the way that a forge finds the issues to close.
type closing struct {
	keywords      []string
	capitalOnly   bool // only a keyword's first letter may be upper case
	spaced        bool // one space follows the keyword, and white space or the like is on both sides
	lists         bool // one keyword closes "#1, #2 and issue #3"
	links         bool // "[text](URL)" and "<URL>" close
	wrapsInCommit bool // in a commit, a line break may follow the keyword

	rawTitle, rawBody bool // they are not read as Markdown, as a commit never is
	skipsHTML         bool // an HTML block of a body closes nothing
}

var (
	gitHubClosing = closing{keywords: closingKeywords, links: true, wrapsInCommit: true}

	gitHub = forge{name: "GitHub", host: "github.com", prefix: "GH-", closing: gitHubClosing}
	gitLab = forge{
		name: "GitLab", host: "gitlab.com", hostFooter: "See merge request ", prefix: "GL-",
		bang: bangMergeRequest, nestedGroups: true, dottedNames: true, siblings: true,
		fencedQuotes: true,
		closing: closing{
			keywords: slices.Concat(closingKeywords, []string{
				"closing", "fixing", "resolving", "implement", "implements", "implemented",
				"implementing",
			}),
			capitalOnly: true, lists: true, rawTitle: true, rawBody: true,
		},
		strictHTML: true,
		commands: map[string]commandRule{
			"label":        {subject: subjectLabels, quick: true, example: "~name"},
			"labels":       {subject: subjectLabels, quick: true, example: "~name"},
			"unlabel":      {subject: subjectLabels, quick: true, undo: true},
			"remove_label": {subject: subjectLabels, quick: true, undo: true},
			"assign":       {subject: subjectAssignees, quick: true},
			"unassign":     {subject: subjectAssignees, quick: true, undo: true},
			"cc":           {subject: subjectCC, quick: true},
		},
	}
	gitea = forge{
		name: "Gitea", host: "gitea.com", hostFooter: "Reviewed-on: ", bang: bangIssue,
		dottedNames: true,
		closing:     closing{keywords: closingKeywords, spaced: true, rawTitle: true, skipsHTML: true},
	}

	// These two are known only by their envelopes. Their projects mostly keep
	// issues on GitHub, so that stays the home host.
	bitbucket   = forge{host: gitHub.host, closing: gitHubClosing}
	azureDevOps = forge{host: gitHub.host, closing: gitHubClosing, workItems: true}
)

var closingKeywords = []string{
	"close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved",
}

var forges = map[Forge]*forge{"github": &gitHub, ForgeGitLab: &gitLab, ForgeGitea: &gitea}

// markClosers marks the links that match the forge's closing syntax. Where the forge
// does not read Markdown, code and comments close too, and those links are added.
func markClosers(d *document, links []link, cfg *config) []link {
	inCommit, rawEnd := d.mode == modeCommit, 0
	if inCommit || cfg.forge.rawBody {
		rawEnd = len(d.text)
	} else if cfg.forge.rawTitle {
		rawEnd = d.body
	}
	rendered := endingAfter(links, rawEnd)
	cfg.forge.mark(d.text, links[:len(links)-len(rendered)], inCommit, "")
	cfg.forge.mark(d.live, rendered, false, "*_~`")
	for i := 0; i < len(rendered) && cfg.forge.skipsHTML; i++ {
		if line := d.lineAt(rendered[i].start); line < len(d.lines) && d.lines[line].html {
			rendered[i].closes = false
		}
	}
	if rawEnd == 0 {
		return links
	}
	raw := refScanner{config: cfg, written: d.text, plain: true}
	raw.scan(d.text, extent{0, rawEnd})
	cfg.forge.mark(d.text, raw.links, inCommit, "")
	live := links
	for _, l := range raw.links {
		if same := endingAfter(live, l.end-1); l.closes && (len(same) == 0 || same[0].end != l.end) {
			links = append(links, l)
		}
	}
	if len(links) > len(live) {
		sortLinks(links)
	}
	return links
}

// mark marks the links that close. The forge does not see the characters in markup.
func (c *closing) mark(text string, links []link, inCommit bool, markup string) {
	floor, listing := 0, false
	for i := range links {
		l := &links[i]
		start, isLink := l.start, text[l.start] == '[' || text[l.start] == '<'
		if c.lists {
			start = floor + listStart(text[floor:max(floor, l.start)])
		}
		keyword := c.keywordBefore(text[:start], inCommit)
		listing = (listing && start == floor || !keyword.empty()) && (c.links || !isLink) &&
			(!c.spaced || isSpaced(text, extent{keyword.start, l.end}, markup))
		l.closes = listing && !l.inert
		endsList := l.ref.MergeRequest && !strings.Contains(l.of(text), "://")
		floor, listing = l.end, listing && c.lists && !endsList
	}
}

// keywordBefore returns the keyword that closes a reference right after text, if any.
func (c *closing) keywordBefore(text string, inCommit bool) extent {
	end := blank.skipBack(text, len(text))
	switch {
	case inCommit && c.wrapsInCommit && byteAt(text, end-1) == '\n':
		end = blank.skipBack(text, end-1)
	case end == len(text), c.spaced && text[end:] != " ":
		return extent{}
	case byteAt(text, end-1) == ':':
		end--
	}
	e := extent{letter.skipBack(text, end), end}
	if word := e.of(text); oneOf(word, c.keywords...) && startsWord(text, e.start) &&
		(!c.capitalOnly || word[1:] == strings.ToLower(word[1:])) {
		return e
	}
	return extent{}
}

// listStart returns where the list that GitLab's pattern runs over starts in gap, which is
// the text before a reference. It is 0 if the list reaches back to the reference before.
func listStart(gap string) int {
	start := len(gap)
	for end := start; ; {
		end = len(strings.TrimRight(gap[:end], " ,"))
		field := gap[strings.LastIndexAny(gap[:end], " ,\t\n")+1 : end]
		switch {
		case end == 0:
			return 0
		case field == "issue", field == "issues", isBareURL(field):
			start = end - len(field)
		case field != "and":
			return start
		}
		end -= len(field)
	}
}

// isSpaced reports whether Gitea takes the keyword and reference at e for separate words.
func isSpaced(text string, e extent, markup string) bool {
	before, after := strings.TrimRight(text[:e.start], markup), strings.TrimLeft(text[e.end:], markup)
	if before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n([") {
		return false
	}
	switch next, _ := utf8.DecodeRuneInString(after); {
	case after == "" || unicode.IsSpace(next) || strings.ContainsRune(`)]'"`, next):
		return true
	case strings.ContainsRune(":;,.?!", next):
		rest := strings.TrimLeft(after[1:], markup)
		return rest == "" || space.at(rest, 0)
	default:
		return next >= utf8.RuneSelf && unicode.IsPunct(next)
	}
}

// A verdict is what all the links to one reference come to.
type verdict struct{ fixed, closed, reported bool }

// sumUp lists what is fixed and what is closed, and reports, once for each
// reference, where the author and the forge disagree.
func (ls *links) sumUp(cfg *config) {
	seen, verdicts := index[Ref]{most: len(ls.list)}, make([]verdict, 0, 8)
	verdictOn := func(l *link) *verdict {
		i, isNew := seen.add(l.ref)
		if isNew {
			verdicts = append(verdicts, verdict{})
		}
		return &verdicts[i]
	}
	for i := range ls.list {
		l := &ls.list[i]
		if l.relation == RelFixes && !verdictOn(l).fixed {
			verdictOn(l).fixed, ls.fixes = true, append(ls.fixes, l.ref)
		}
		if l.closes && !verdictOn(l).closed {
			verdictOn(l).closed, ls.closes = true, append(ls.closes, l.ref)
		}
	}
	head := 0 // of the list that l is in
	for i := range ls.list {
		l := &ls.list[i]
		if !l.listed {
			head = i
		}
		if l.closes == (l.relation == RelFixes) || l.self || l.ref.MergeRequest ||
			cfg.forge.name == "" {
			continue
		}
		if v := verdictOn(l); !v.reported && v.fixed != v.closed {
			v.reported = true
			ls.problems = append(ls.problems, cfg.closingProblem(l, &ls.list[head]))
		}
	}
}

// closingProblem says how the author and the forge disagree about l, which is in
// the list that head opens.
func (c *config) closingProblem(l, head *link) problem {
	const maxRepeated = 48 // a list's first name is in a message for each of the others
	name, p := c.shortName(l.ref), problem{extent: l.extent, code: ProblemFixesNotClosed}
	switch {
	case l.closes:
		p.code = ProblemClosesUnintended
		p.message = " will close " + name + `, although the text does not claim to fix it; ` +
			`put no closing keyword before it, as in "See ` + name + `"`
	case l.ref.Host != "":
		p.message = " cannot close " + name + `, which is on another host; ` +
			`write "See" for "Fixes" and close it there`
	case l.listed && head.closes && len(head.ref.Repo) > maxRepeated:
		p.message = ` closes only the first of this list; write "fixes ` + name + `"`
	case l.listed && head.closes:
		first := c.shortName(head.ref)
		p.message = " closes only " + first + `; write "Fixes ` + first + ", fixes " + name + `"`
	default:
		p.message = " will not close " + name + `; write "Fixes ` + name + `"`
	}
	p.message = c.forge.name + p.message
	return p
}

// shortName returns ref as its author would write it at home.
func (c *config) shortName(ref Ref) string {
	if ref.Host == "" && ref.Repo == c.repo {
		ref.Repo = ""
	}
	return clip(ref.String())
}

// siteHost returns the host in the last footer with which f links to the pull request of
// a merge commit, or "".
func (f *forge) siteHost(src *source) string {
	if f.hostFooter == "" || src.mode == modePR {
		return ""
	}
	footer := strings.LastIndex(src.text, "\n"+f.hostFooter)
	if footer < 0 {
		return ""
	}
	url, _ := cutField(src.text[footer+len("\n")+len(f.hostFooter):])
	if ref, _, ok := parseIssueURL(url, f, f.host); ok && ref.fits() {
		return ref.Host
	}
	return ""
}
