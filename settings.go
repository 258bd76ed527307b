package prmeta

import (
	"cmp"
	"fmt"
	"strings"
)

// settings are a Parser's fields, checked and in canonical form.
type settings struct {
	repo, author string
	host         string // with the path, if any, that the forge is installed under
	forge        *forge // nil until it is settled, unless the caller chose
	forgeIsGuess bool   // neither the caller nor the message has told it
	headings     topics
	ownKeywords  *lexicon[Relation] // nil if the caller gives none
	template     templateText
	trackers     *wordSet // nil if the caller names none
}

// defaults are the settings of the zero Parser.
var defaults settings

func newSettings(p Parser) (s settings, err error) {
	repo := strings.TrimSpace(p.Repo)
	host, base, _ := strings.Cut(strings.TrimRight(strings.TrimSpace(p.Host), "/"), "/")
	name := Forge(strings.ToLower(strings.TrimSpace(string(p.Forge))))
	s.author = strings.TrimPrefix(strings.TrimSpace(p.Author), "@")
	if name != "" {
		s.forge = forges[name]
	}
	switch {
	case repo != "" && !isRepo(repo), len(repo) > maxRepo:
		return s, fieldError("Repo", p.Repo, `"owner/name"`)
	case host+base != "" && !isHost(host), base != "" && !isPath(base), len(host+base) > maxHost:
		return s, fieldError("Host", p.Host, `a host name like "git.example.com", and any path`)
	case name != "" && s.forge == nil:
		return s, fieldError("Forge", string(p.Forge), `"github", "gitlab" or "gitea"`)
	case len(p.Template) > MaxSize:
		return s, fmt.Errorf("prmeta: Parser.Template has over %d bytes", MaxSize)
	case s.author != "" && !gitLab.isLogin(s.author): // the most lenient of the forges
		return s, fieldError("Author", p.Author, "a login")
	}
	s.repo, s.host = strings.ToLower(repo), canonicalHost(host)
	if base != "" {
		s.host += "/" + base
	}
	s.template = readTemplate(p.Template)
	if s.trackers, err = newTrackers(p.Trackers); err != nil {
		return s, err
	}
	if s.ownKeywords, err = newKeywords(p.Keywords); err != nil {
		return s, err
	}
	s.headings, err = newTopics(p.Headings)
	return s, err
}

func fieldError(field, value, want string) error {
	return fmt.Errorf("prmeta: Parser.%s is %s; want %s", field, quote(value), want)
}

func newTrackers(names []string) (*wordSet, error) {
	if len(names) == 0 {
		return nil, nil
	}
	set := new(wordSet)
	for _, name := range names {
		if name = strings.TrimSpace(name); !isProject(name) {
			return nil, fieldError("Trackers", name, `project keys like "SHOP"`)
		}
		set.add(name)
	}
	return set, nil
}

func newKeywords(keywords map[string]Relation) (*lexicon[Relation], error) {
	const longest = 100 // in bytes
	if len(keywords) == 0 {
		return nil, nil
	}
	own := new(lexicon[Relation])
	for keyword, relation := range keywords {
		phrase := strings.TrimSpace(string(wordsBefore(keyword)))
		if trimPunctuation(phrase) == "" || len(phrase) > longest {
			return nil, fieldError("Keywords", keyword, `a word or a short phrase, like "zamyka"`)
		}
		known := len(own.phrases)
		value := own.add(phrase)
		if len(own.phrases) == known && *value != relation {
			return nil, fmt.Errorf("prmeta: Parser.Keywords gives two relations to spellings of %s",
				quote(keyword))
		}
		*value = relation
	}
	return own, nil
}

func newTopics(headings map[string]SectionKind) (topics, error) {
	if len(headings) == 0 {
		return nil, nil
	}
	own := make(topics, len(headings))
	for heading, kind := range headings {
		key := headingKey(heading)
		if key == "" {
			return nil, fmt.Errorf("prmeta: Parser.Headings has %s, which has no letter or digit "+
				"to match", quote(heading))
		}
		if other, ok := own[key]; ok && other != kind {
			return nil, fmt.Errorf("prmeta: Parser.Headings gives two kinds to spellings of %s",
				quote(heading))
		}
		own[key] = kind
	}
	return own, nil
}

// settled returns s with its forge and host filled in, from what the message implies
// if the caller has not chosen.
func (s settings) settled(env *envelope, src *source) settings {
	s.forgeIsGuess = cmp.Or(s.forge, env.forge) == nil && env.tool == "" && s.host == ""
	s.forge = cmp.Or(s.forge, env.forge, &gitHub)
	if s.host == "" {
		s.host = cmp.Or(siteHost(s.forge, src), s.forge.host)
	}
	return s
}

// siteHost returns the host and path in the last footer with which f links to the pull request
// of a merged commit, or "".
func siteHost(f *forge, src *source) string {
	for _, footer := range f.hostFooters {
		url := footerURL(src, footer)
		if ref, _, ok := parseIssueURL(url, f, f.host); ok && ref.fits() {
			return ref.Host
		}
		// Without nested groups, what stands before "owner/name/pulls/1" is the forge's own path.
		_, rest, _ := strings.Cut(url, "://")
		if parts := strings.Split(rest, "/"); len(parts) > 5 && !f.nestedGroups && len(rest) <= maxHost {
			home := canonicalHost(parts[0]) + "/" + strings.Join(parts[1:len(parts)-4], "/")
			if _, atHome, _ := parseIssueURL(url, f, home); atHome {
				return home
			}
		}
	}
	return ""
}

// atHome returns ref without its repository if that is the home one.
func (s *settings) atHome(ref Ref) Ref {
	if ref.Host == "" && ref.Repo == s.repo {
		ref.Repo = ""
	}
	return ref
}

// tracks reports whether the keys of a project with that name may be tickets.
func (s *settings) tracks(project string) bool {
	if s.trackers != nil {
		return s.trackers.has(project)
	}
	return looksLikeProject(project)
}
