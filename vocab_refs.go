package prmeta

// This file holds the words that stand around a reference or a ticket.

const (
	gitHubKeywords = "close, closes, closed, fix, fixes, fixed, resolve, resolves, resolved"
	gitLabKeywords = gitHubKeywords +
		", closing, fixing, resolving, implement, implements, implemented, implementing"
)

var closingKeywords = words(gitHubKeywords)

// liveKeywords are those that any forge acts on. The last three are Gitea's.
var liveKeywords = phrasesOf(gitLabKeywords + ", reopen, reopens, reopened")

// relationPhrases are the words before a reference that relate it.
var relationPhrases = newLexicon(map[Relation]string{
	RelFixes: gitHubKeywords + ", closing, fixing, resolving, fix for, solves",
	RelRelated: `ref, refs, xref, xrefs, reference, references, refer to, refers to, see, see also,
		related, related to, relates to, updates, informs, address, addresses`,
	RelPartOf: `part of, parent, towards, toward, contributes to, tracking, umbrella, partially,
		partly, partial`,
	RelDependsOn: `depends, depends on, depend on, depends upon, dependent on, blocked by,
		blocked on, requires`,
	RelReverts: "revert, reverts, reverting, revert of",
	RelCherryPicks: `cherry pick, cherry picks, pick of, picked from, cherrypick, cherrypick of,
		backport, backports, backport of, backported from`,
})

// Words between a phrase and its reference, or between two references.
const (
	pullNounList = "pr, prs, pull, mr"
	fillerList   = pullNounList + ", issue, issues, merge, request, bug, ticket"
	// leadList has the words besides relationPhrases' that a line of only names may hold.
	leadList = fillerList + ", and, also, for, cc, fyi, r, this, the"
)

var (
	pullNouns  = words(pullNounList)                   // "fixes PR #1"
	fillers    = words(fillerList)                     // "fixes issue #1"
	issueNouns = words("issue, issues")                // GitLab's "Closes issues #1 and #2"
	listWords  = words("and, also, issue, issues, pr") // "#1 and also #2"
	pickVerbs  = words("backport, backports, backported, pick, picked")
	pickLinks  = words("of, commit") // "Backport of 1a2b3c4 from #1"

	// These may touch the "#", as in "Fixes#1". No forge links that, but its author means to.
	gluedLeads = words(gitHubKeywords, "issue, pr")
	// These open a line of their own even directly below a sentence.
	lineLeads = words(gitHubKeywords, "cc, r")
)

// Words before a phrase that change what it says.
var (
	negations = words("not, never, cannot, without, longer, nor, neither, doesnt, dont, wont")
	partials  = words("partially, partly, partial, part, mostly, almost, help, helps, towards, toward")
	hedges    = words("may, might, could, maybe, perhaps, possibly, probably, potentially, likely")
	// These may stand between such a word and the phrase: "not meant to fix #1".
	linkingWords = words(`fully, completely, entirely, really, actually, quite, yet, directly,
		necessarily, itself, also, to, of, be, is, will, would, should, meant, intended, going,
		supposed, a, or, fix, close, resolve`)
)

// Words that tell this change's claim from a remark about another.
var (
	beforeOwnGerund = words("is, also, and, thus, thereby, pr")                             // "thus fixing #1"
	beforeOwnFix    = words("bug, adds, add, contains, includes, provides, implements, as") // "adds a fix for #1"
	// After these a keyword is an adjective: "the closed #1".
	beforeAdjective = words(`the, a, now, already, previously, supersedes, no, of, from, to, in, on,
		for, with`)
	emptySubjects = words("nothing") // "nothing here resolves #1"
	people        = words("we, i, you, they")
	conditions    = words("once, until, when, after, before, if, unless") // "once we fix #1"
	futureVerbs   = words("will, can")
	laterChanges  = words("follow, followup, later, future, next, separate, another")
	relativeWords = words("which, that")        // "#140, which closed #122"
	pastAdverbs   = words("also, had, already") // "#140, which also closed #122"
)

// Words after a reference.
var (
	partialAfterthoughts = words("partially, partly, partial, part, mostly") // "Fixes #1 (partly)"
	// These make the reference before them a subject: "Fixes #1, #2 is next".
	clauseVerbs = words(`is, isn, was, will, has, needs, remains, stays, should, can, does, still,
		tracks, requires, would, means, takes`)
)

// The parts of URLs.
var (
	issuePathWords = words("issues, pull, pulls, merge_requests, work_items")
	// gitHubAliases reach github.com without leaving a backlink, and so close nothing.
	gitHubAliases = words("redirect.github.com, github-redirect.dependabot.com")
)

var colourWords = []string{"color", "colour"} // which may end a longer name, like "bgcolor"

// Words around tickets.
var (
	// standards are the prefixes of names that look like keys.
	standards = words(
		"utf, wtf, ucs, cp, iso, iec, ieee, ansi, itu, ecma, es, rfc, bcp, fips, nist, sp, pkcs, pci",
		"soc, wcag, ipv, http, tls, ssl, sha, md, crc, aes, des, rsa, hmac, ecdsa, base, mpeg, usb",
		"utc, gmt, covid, x86, arm, aarch, risc, win, fp, bf, int, top, avx, sse, sm, cuda, llvm",
		"gcc, clang, python, gpt, glm, llama, cve, cwe, ghsa, rustsec, pysec, go, osv, gpl, lgpl",
		"agpl, bsd, mpl, epl, cc, jsr, flip, spip, erc, osc, adr, gh, gl, pr, issue, bug, psr, rc",
		"bp, step, phase, part, test, req, fr, nfr, ac")
	// products have both numbered versions and a tracker.
	products        = words("jdk, java, node, ruby, php, scala, kotlin, swift, sql")
	proposalEndings = words("ip, ep") // of "KIP-1" and "PEP-8"
	forgePrefixes   = words("gh, gl")
	// trackerWords stand before a key, as in "Jira: SHOP-1".
	trackerWords = words(`jira, linear, ticket, tickets, issue, issues, epic, task, task-number, story, bug,
		bugs, work item`)
	// ticketKeywords are Linear's, which close a ticket.
	ticketKeywords = words(gitLabKeywords, "complete, completes, completed, completing")
	launchpadKeys  = words("Closes-Bug, Partial-Bug, Related-Bug")
)
