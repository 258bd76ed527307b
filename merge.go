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
func readMerge(r *reading, env *envelope) merge {
	m := merge{number: cmp.Or(env.number, r.squashNumber), batch: env.batch}
	if env.tool != "" {
		m.header = &Merge{env.tool, env.source, env.target, unique(env.reviewers)}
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
			r.roles[i] = roleTrailer | roleMerge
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
func markApacheCommits(r *reading, first int) {
	for i := first; i < len(r.lines) && !r.roles[i].has(roleMerge); i++ {
		l := &r.lines[i]
		isScripts := r.hasOnlyNames(l) || leadingHash(l.whole().of(r.live)) != ""
		if isScripts && r.roles[i] == roleNone && !l.inRegion {
			r.roles[i] = roleTrailer
		}
	}
}
