package prmeta

import (
	"cmp"
	"fmt"
	"strings"
)

// This file checks the fields of a Parser, and fills in what a message implies for those that
// the caller has left unset.

// settings are a Parser's fields, checked and in canonical form.
type settings struct {
	repo, author    string
	host            string // with the path, if any, that the forge is installed under
	forge           *forge // nil until settled is called, unless the caller chose one
	forgeIsGuess    bool   // neither the caller nor the message says which forge it is
	headings        topics
	callersKeywords *lexicon[Relation] // nil if the caller gives none
	template        *template          // nil if the caller gives none
	required        []requirement
	trackers        *wordSet // nil if the caller names none
}

// defaults are the settings of the zero Parser.
var defaults settings

// newSettings checks the fields of p, and returns an error for the first that is malformed.
func newSettings(p Parser) (s settings, err error) {
	if err := s.setHome(p); err != nil {
		return s, err
	}
	s.author = strings.TrimPrefix(strings.TrimSpace(p.Author), "@")
	if s.author != "" && !gitLab.isLogin(s.author) { // the most lenient of the forges
		return s, fieldError("Author", p.Author, "a login")
	}
	if len(p.Template) > MaxSize {
		return s, fmt.Errorf("prmeta: Parser.Template has over %d bytes", MaxSize)
	}
	s.template = readTemplate(p.Template)
	var errs [4]error
	s.required, errs[0] = newRequirements(p.Require)
	s.trackers, errs[1] = newTrackers(p.Trackers)
	s.callersKeywords, errs[2] = newKeywords(p.Keywords)
	s.headings, errs[3] = newTopics(p.Headings)
	return s, cmp.Or(errs[:]...)
}

// setHome checks the repository, host and forge of p, and copies them to s.
func (s *settings) setHome(p Parser) error {
	s.repo = strings.ToLower(strings.TrimSpace(p.Repo))
	if s.repo != "" && (!isRepo(strings.TrimSpace(p.Repo)) || len(s.repo) > maxRepo) {
		return fieldError("Repo", p.Repo, `"owner/name"`)
	}
	if address := strings.TrimRight(strings.TrimSpace(p.Host), "/"); address != "" {
		host, path, hasPath := strings.Cut(address, "/")
		isWellFormed := isHost(host) && (!hasPath || isPath(path))
		if !isWellFormed || len(host+path) > maxHost {
			return fieldError("Host", p.Host, `a host name like "git.example.com", and any path`)
		}
		s.host = canonicalHost(host) + address[len(host):]
	}
	name := Forge(strings.ToLower(strings.TrimSpace(string(p.Forge))))
	s.forge = forges[name]
	if name != "" && s.forge == nil {
		return fieldError("Forge", string(p.Forge), `"github", "gitlab" or "gitea"`)
	}
	return nil
}

func fieldError(field, value, want string) error {
	return fmt.Errorf("prmeta: Parser.%s is %s; want %s", field, quote(value), want)
}

// settled returns s with a forge and a host. Where the caller has not chosen them, they are
// those that the message implies, or else GitHub's.
func (s settings) settled(merged *mergeText, src *source) settings {
	s.forgeIsGuess = cmp.Or(s.forge, merged.forge) == nil && merged.tool == "" && s.host == ""
	s.forge = cmp.Or(s.forge, merged.forge, &gitHub)
	if s.host == "" {
		s.host = cmp.Or(siteHost(s.forge, src), s.forge.host)
	}
	return s
}

// siteHost returns the host, with any path, that a merge commit's footer links to, or "". For
// "Reviewed-on: https://example.com/git/acme/web/pulls/1" it is "example.com/git".
func siteHost(f *forge, src *source) string {
	for _, footer := range f.hostFooters {
		url := footerURL(src, footer)
		if ref, _, ok := parseIssueURL(url, f, f.host); ok && ref.fits() {
			return ref.Host
		}
		// Without nested groups, what stands before "owner/name/pulls/1" is the forge's own path.
		_, rest, _ := strings.Cut(url, "://")
		parts := strings.Split(rest, "/")
		if f.nestedGroups || len(parts) <= 5 || len(rest) > maxHost {
			continue
		}
		home := canonicalHost(parts[0]) + "/" + strings.Join(parts[1:len(parts)-4], "/")
		if _, atHome, _ := parseIssueURL(url, f, home); atHome {
			return home
		}
	}
	return ""
}
