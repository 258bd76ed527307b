package prmeta

import (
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
	name        string // for problems; "" if its closing syntax is not known
	host        string
	hostFooters []string // the lines of a merged commit whose URL gives the host
	prefix      string   // another way to write "#"
	bang        bang

	nestedGroups bool // a repository's path or a team's name may have more than two parts
	dottedNames  bool // a login or owner may hold "."
	siblings     bool // "app#1" is in the home repository's namespace
	workItems    bool // a bare "#1" is not an issue
	rootedLinks  bool // "[text](/owner/name/issues/1)" is a reference
	fencedQuotes bool // the lines between two ">>>" are a quote

	closing
	commands map[string]commandRule // its own, which outrank Prow's
	// strictCommands reports that a command is inert in an HTML block, and directly below a quote.
	strictCommands bool
}

// A closing is the way that a forge finds the issues to close.
type closing struct {
	keywords    *wordSet
	capitalOnly bool // only a keyword's first letter may be upper case
	spaced      bool // one space follows the keyword, and white space or the like is on both sides
	lists       bool // one keyword closes "#1, #2 and issue #3"
	links       bool // "[text](URL)" and "<URL>" close
	httpsOnly   bool // in a body, an "http://" URL closes nothing
	loose       bool // blanks may stand before the colon, and in a commit line breaks after the keyword
	ownerAlone  bool // in a commit, "acme#1" is an issue of the home repository "acme/web"

	rawTitle, rawBody bool // they are not read as Markdown, as a commit never is
	skipsHTML         bool // an HTML block of a body closes nothing
}

var (
	gitHubClosing = closing{
		keywords: closingKeywords, links: true, httpsOnly: true, loose: true, ownerAlone: true,
	}

	gitHub = forge{name: "GitHub", host: "github.com", prefix: "GH-", closing: gitHubClosing}
	gitLab = forge{
		name: "GitLab", host: "gitlab.com", prefix: "GL-",
		hostFooters: []string{"See merge request ", partOfPrefix},
		bang:        bangMergeRequest, nestedGroups: true, dottedNames: true, siblings: true,
		fencedQuotes: true,
		closing: closing{
			keywords:    words(gitLabKeywords),
			capitalOnly: true, lists: true, rawTitle: true, rawBody: true,
		},
		strictCommands: true,
		commands:       quickActions,
	}
	gitea = forge{
		name: "Gitea", host: "gitea.com", hostFooters: []string{"Reviewed-on: "}, bang: bangIssue,
		dottedNames: true, rootedLinks: true,
		closing: closing{keywords: closingKeywords, spaced: true, rawTitle: true, skipsHTML: true},
	}

	// These two are known only by their envelopes. Their projects mostly keep
	// issues on GitHub, so that stays the home host.
	bitbucket   = forge{host: gitHub.host, closing: gitHubClosing}
	azureDevOps = forge{host: gitHub.host, closing: gitHubClosing, workItems: true}
)

var forges = map[Forge]*forge{"github": &gitHub, ForgeGitLab: &gitLab, ForgeGitea: &gitea}

// numberMarks returns the marks that f puts before a pull request's number in a title.
func (f *forge) numberMarks() string {
	if f.bang == bangIssue {
		return "#!"
	}
	return "#"
}

// scanName returns the end of the login or "org/team" at i, which is i if there
// is none.
func (f *forge) scanName(s string, i int) int {
	const maxLogin, maxTeam = 39, 255
	end := f.scanNamePart(s, i)
	if !f.dottedNames && end-i > maxLogin {
		return i
	}
	for more := end > i; more && byteAt(s, end) == '/'; more = f.nestedGroups {
		team := f.scanNamePart(s, end+1)
		if team == end+1 || team-end-1 > maxTeam {
			break
		}
		end = team
	}
	return end
}

func (f *forge) scanNamePart(s string, i int) int {
	if !alnum.at(s, i) {
		return i
	}
	chars := wordChar | hyphen
	if f.dottedNames {
		chars |= dot
	}
	return (underscore | hyphen | dot).skipBack(s, chars.skip(s, i))
}

// isLogin reports whether the whole of s is a login, a team or an app's login.
func (f *forge) isLogin(s string) bool {
	s = strings.TrimSuffix(s, "[bot]")
	// An old login may end in a hyphen.
	end := f.scanName(s, 0)
	return end > 0 && (underscore | hyphen).all(s[end:])
}

// markClosers marks the links that match the forge's closing syntax. Where the forge
// does not read Markdown, code and comments close too, and those links are added.
func markClosers(r *parseState, links []link) []link {
	inCommit, rawEnd := r.mode == modeCommit, 0
	if inCommit || r.forge.rawBody {
		rawEnd = len(r.text)
	} else if r.forge.rawTitle {
		rawEnd = r.body
	}
	rendered := endingAfter(links, rawEnd)
	r.forge.mark(r.text, links[:len(links)-len(rendered)], inCommit, "")
	r.forge.mark(r.live, rendered, false, "*_~`")
	for i := 0; i < len(rendered) && r.forge.skipsHTML; i++ {
		if l := r.lineHolding(rendered[i].start); l != nil && l.html {
			rendered[i].closes = false
		}
	}
	if rawEnd == 0 {
		return links
	}
	raw := refScanner{settings: &r.settings, written: r.text, plain: true, inCommit: inCommit}
	raw.scan(r.text, extent{0, rawEnd})
	r.forge.mark(r.text, raw.links, inCommit, "")
	live := links
	for _, l := range raw.links {
		if same := endingAfter(live, l.end-1); l.closes && (len(same) == 0 || same[0].end != l.end) {
			links = append(links, l)
		}
	}
	if len(links) > len(live) {
		sortByStart(links)
	}
	return links
}

// mark marks the links that close. The forge does not see the characters in markup.
func (c *closing) mark(text string, links []link, inCommit bool, markup string) {
	floor, listing := 0, false
	for i := range links {
		l := &links[i]
		start := l.start
		if c.lists {
			start = floor + listStart(text[floor:max(floor, l.start)])
		}
		isRendered := markup != ""
		if isRendered && strings.HasSuffix(text[:start+1], `\#`) {
			start--
		}
		keyword := c.keywordBefore(text[:start], inCommit)
		switch {
		case isRendered && c.httpsOnly && hasPrefixFold(l.of(text), "http://"):
			listing = false
		case !c.links && isAnyAt("[<", text, l.start):
			listing = false
		case c.spaced && !isSpaced(text, extent{keyword.start, l.end}, markup):
			listing = false
		default:
			listing = listing && start == floor || !keyword.empty()
		}
		l.closes = listing && !l.inert
		endsList := l.ref.MergeRequest && !strings.Contains(l.of(text), "://")
		floor, listing = l.end, listing && c.lists && !endsList
	}
}

// keywordBefore returns the keyword that closes a reference right after text, if any.
func (c *closing) keywordBefore(text string, inCommit bool) extent {
	gap := blank
	if inCommit && c.loose {
		gap = space
	}
	end := gap.skipBack(text, len(text))
	if end == len(text) || c.spaced && text[end:] != " " {
		return extent{}
	}
	if byteAt(text, end-1) == ':' {
		if end--; c.loose {
			end = blank.skipBack(text, end)
		}
	}
	e := extent{letter.skipBack(text, end), end}
	word := e.of(text)
	if !c.keywords.has(word) || !startsWord(text, e.start) {
		return extent{}
	}
	if c.capitalOnly && word[1:] != strings.ToLower(word[1:]) {
		return extent{}
	}
	return e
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
		case issueNouns.has(field) && field == strings.ToLower(field), isBareURL(field):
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

const (
	gitHubKeywords = "close, closes, closed, fix, fixes, fixed, resolve, resolves, resolved"
	gitLabKeywords = gitHubKeywords +
		", closing, fixing, resolving, implement, implements, implemented, implementing"
)

var closingKeywords = words(gitHubKeywords)
