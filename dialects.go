package prmeta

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
)

// A dialect is one tool's way of wrapping a pull request in a merge commit.
type dialect struct {
	tool   Tool
	forge  *forge   // whose syntax the message has, if the header tells
	header patterns // the first line
	lines  patterns // the tool's own lines further down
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
			"Merge pull request #{n} in {repo} from {src} to {dst}",
			"Pull request #{n}: {title...}",
			"Pull request {n}: {title...}",
			"Pull request: {title...}",
		),
		lines: newPatterns(
			"Merge in {repo} from {src} to {dst}",
			"* commit '{hash}':",
			"* commit '{hash}': ({count} commits)",
			"Squashed commit of the following:",
			"commit {hash}",
			"Merge: {hash} {hash}",
			"Author: {name...} <{address}>",
			"Date: {weekday} {month} {day} {time} {year} {zone}",
			"... and {count} more commits",
		),
		// Without either, "Pull request: title" is prose.
		finish: func(e *envelope) bool { return e.number != 0 || e.Source != "" },
	},
	{
		tool: ToolAzureDevOps, forge: &azureDevOps,
		header: newPatterns("Merged PR {n}: {title...}"),
		lines:  newPatterns("Related work items: #{items...}"),
	},
	{
		tool: ToolHomu, finish: (*envelope).readRollup,
		header: newPatterns(
			"Auto merge of #{n} - {src}, r={who...}",
			"Rollup merge of #{n} - {src}, r={who...}",
		),
	},
	{tool: ToolMergify, header: newPatterns("Merge of #{n}")},
	{tool: ToolBors, header: newPatterns("Merge #{numbers...}"), finish: (*envelope).readBorsMembers},
}
