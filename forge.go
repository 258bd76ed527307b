package prmeta

import (
	"slices"
	"strings"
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

// A forge is the syntax of one Forge.
type forge struct {
	name   string // for problems; "" if its closing syntax is not known
	host   string
	prefix string // another way to write "#"
	bang   bang

	nestedGroups bool // a repository's path may have more than two parts
	dottedNames  bool // a login or owner may hold "."
	workItems    bool // a bare "#1" is not an issue

	keywords      []string
	capitalOnly   bool // only a keyword's first letter may be upper case
	oneSpace      bool // exactly one space follows the keyword
	closesLists   bool // one keyword closes "#1, #2 and issue #3"
	wrapsInCommit bool // in a commit, a line break may follow the keyword
}

var closingKeywords = []string{"close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"}

var (
	gitHub = forge{name: "GitHub", host: "github.com", prefix: "GH-", keywords: closingKeywords, wrapsInCommit: true}
	gitLab = forge{
		name: "GitLab", host: "gitlab.com", prefix: "GL-", bang: bangMergeRequest, nestedGroups: true, dottedNames: true,
		keywords: slices.Concat(closingKeywords,
			[]string{"closing", "fixing", "resolving", "implement", "implements", "implemented", "implementing"}),
		capitalOnly: true, closesLists: true,
	}
	gitea = forge{name: "Gitea", host: "gitea.com", bang: bangIssue, dottedNames: true, keywords: closingKeywords, oneSpace: true}

	// These two are known only by their envelopes. Their projects mostly keep
	// issues on GitHub, so that stays the home host.
	bitbucket   = forge{host: gitHub.host, keywords: closingKeywords}
	azureDevOps = forge{host: gitHub.host, keywords: closingKeywords, workItems: true}
)

var forges = map[Forge]*forge{"github": &gitHub, ForgeGitLab: &gitLab, ForgeGitea: &gitea}

// markClosers marks the links that match the forge's closing syntax. A commit
// message is not Markdown to a forge, so there code and comments close too, and
// those links are added.
func markClosers(d *document, links []link, cfg *config) []link {
	if d.mode != modeCommit {
		cfg.forge.markClosers(d.live, links, false)
		return links
	}
	raw := refScanner{config: cfg, written: d.text, plain: true}
	raw.scan(d.text, extent{0, len(d.text)})
	cfg.forge.markClosers(d.text, links, true)
	cfg.forge.markClosers(d.text, raw.links, true)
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

func (f *forge) markClosers(text string, links []link, inCommit bool) {
	for i := range links {
		l := &links[i]
		inList := f.closesLists && i > 0 && links[i-1].closes && isGitLabListGap(text[links[i-1].end:l.start])
		l.closes = !l.inert && (inList || f.endsInKeyword(text[:l.start], inCommit))
	}
}

// endsInKeyword reports whether a reference right after text is closed.
func (f *forge) endsInKeyword(text string, inCommit bool) bool {
	end := blank.skipBack(text, len(text))
	switch {
	case inCommit && f.wrapsInCommit && byteAt(text, end-1) == '\n':
		end = blank.skipBack(text, end-1)
	case end == len(text), f.oneSpace && text[end:] != " ":
		return false
	case byteAt(text, end-1) == ':':
		end--
	case f.closesLists && oneOf(text[letter.skipBack(text, end):end], "issue", "issues"):
		end = blank.skipBack(text, letter.skipBack(text, end))
		end = len(strings.TrimSuffix(text[:end], ":"))
	}
	return f.isKeywordAt(text, end)
}

// isKeywordAt reports whether a closing keyword ends at end.
func (f *forge) isKeywordAt(text string, end int) bool {
	start := letter.skipBack(text, end)
	word := text[start:end]
	return oneOf(word, f.keywords...) && startsWord(text, start) && (!f.capitalOnly || word[1:] == strings.ToLower(word[1:]))
}

// isGitLabListGap reports whether GitLab's pattern runs on across gap.
func isGitLabListGap(gap string) bool {
	gap = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(gap, " "), ","), " ")
	gap = strings.TrimLeft(strings.TrimPrefix(gap, "and "), " ")
	return oneOf(strings.TrimRight(gap, " "), "", "issue", "issues")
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
