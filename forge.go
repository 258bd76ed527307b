package prmeta

import "strings"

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
