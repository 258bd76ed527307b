package prmeta

import "strings"

// This file says how each forge writes references and logins, and which references it closes. Each
// forge is a row of data, which refs_scan.go and closing.go apply to a message.

// A Forge is the software that hosts a repository, which decides how references
// are written and which of them close. More may be added.
type Forge string

// The forges that a [Parser] knows.
//
// ForgeGitHub is the zero value, so setting it is the same as setting none: a message with
// another forge's merge header or footer is still read by that forge's rules. To insist on
// GitHub's for every message, use Forge("github").
const (
	ForgeGitHub Forge = ""       // unless a merge header implies another; also Enterprise
	ForgeGitLab Forge = "gitlab" // at home on gitlab.com
	ForgeGitea  Forge = "gitea"  // also Forgejo; at home on gitea.com
)

// A forge is the syntax of one Forge. The stages read its fields and never ask which forge it
// is, so a new forge is only a new row.
type forge struct {
	name        string // for problems; "" if its closing syntax is not known
	host        string
	hostFooters []string // the starts of the footers whose URL shows the host
	prefix      string   // another way to write "#", like "GH-"
	bang        bangMeaning

	nestedGroups bool // a repository's path or a team's name may have more than two parts
	dottedNames  bool // a login or owner may hold "."
	siblings     bool // "app#1" is in the home repository's namespace
	workItems    bool // a bare "#1" is not an issue
	rootedLinks  bool // "[text](/owner/name/issues/1)" is a reference
	fencedQuotes bool // the lines between two ">>>" are a quote

	closing
	commands map[string]commandRule // its own, which outrank Prow's
	// strictCommands reports that a command does nothing in an HTML block or right below a quote.
	strictCommands bool
}

// A closing is the way that a forge finds the issues to close.
type closing struct {
	keywords    *wordSet
	capitalOnly bool // only a keyword's first letter may be upper case
	spaced      bool // exactly one space follows the keyword, and isSpaced holds
	lists       bool // one keyword closes "#1, #2 and issue #3"
	links       bool // "[text](URL)" and "<URL>" close
	httpsOnly   bool // in a body, an "http://" URL closes nothing
	loose       bool // "Fixes : #1" closes, and in a commit so does "Fixes\n#1"
	ownerAlone  bool // in a commit, "acme#1" is an issue of the home repository "acme/web"

	rawTitle, rawBody bool // it is raw text, like a commit, so code and comments close too
	skipsHTML         bool // an HTML block of a body closes nothing
}

// A bangMeaning is what "!1" means on a forge.
type bangMeaning uint8

const (
	bangNothing      bangMeaning = iota
	bangMergeRequest             // numbered apart from "#1"
	bangIssue                    // the same as "#1"
)

const (
	gitHubKeywords = "close, closes, closed, fix, fixes, fixed, resolve, resolves, resolved"
	gitLabKeywords = gitHubKeywords +
		", closing, fixing, resolving, implement, implements, implemented, implementing"
)

var closingKeywords = words(gitHubKeywords)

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

	// Only a merge header selects these two, and Gitee's selects the first. Their projects mostly
	// keep issues on GitHub, so that stays the home host.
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
	if end == i || !f.dottedNames && end-i > maxLogin {
		return i
	}
	for byteAt(s, end) == '/' {
		team := f.scanNamePart(s, end+1)
		if team == end+1 || team-end-1 > maxTeam {
			break
		}
		end = team
		if !f.nestedGroups {
			break
		}
	}
	return end
}

// scanNamePart returns the end of the name at i, up to any slash and less any final punctuation.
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
