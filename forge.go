package prmeta

import "slices"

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
