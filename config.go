package prmeta

import (
	"cmp"
	"fmt"
	"strings"
)

// A config is a Parser's fields, checked and in canonical form.
type config struct {
	repo, host, author string
	forge              *forge                 // nil until it is settled, unless the caller chose
	headings           map[string]SectionKind // by appendHeadingKey
}

func (p Parser) config() (c config, err error) {
	repo, host := strings.TrimSpace(p.Repo), strings.TrimSpace(p.Host)
	name := Forge(strings.ToLower(strings.TrimSpace(string(p.Forge))))
	c.author = strings.TrimPrefix(strings.TrimSpace(p.Author), "@")
	if name != "" {
		c.forge = forges[name]
	}
	switch {
	case repo != "" && !isRepo(repo):
		return c, fieldError("Repo", p.Repo, `"owner/name"`)
	case host != "" && !isHost(host):
		return c, fieldError("Host", p.Host, `a host name like "git.example.com"`)
	case name != "" && c.forge == nil:
		return c, fieldError("Forge", string(p.Forge), `"github", "gitlab" or "gitea"`)
	case c.author != "" && !gitLab.isName(c.author): // the most lenient of the forges
		return c, fieldError("Author", p.Author, "a login")
	}
	c.repo, c.host = strings.ToLower(repo), canonicalHost(host)
	c.headings, err = headingKeys(p.Headings)
	return c, err
}

func fieldError(field, value, want string) error {
	return fmt.Errorf("prmeta: Parser.%s is %s; want %s", field, quote(value), want)
}

func headingKeys(headings map[string]SectionKind) (map[string]SectionKind, error) {
	if len(headings) == 0 {
		return nil, nil
	}
	keys := make(map[string]SectionKind, len(headings))
	for heading, kind := range headings {
		key := string(appendHeadingKey(nil, heading))
		if key == "" {
			return nil, fmt.Errorf("prmeta: Parser.Headings has %s, which has no letter or digit to match", quote(heading))
		}
		if other, ok := keys[key]; ok && other != kind {
			return nil, fmt.Errorf("prmeta: Parser.Headings gives two kinds to spellings of %s", quote(heading))
		}
		keys[key] = kind
	}
	return keys, nil
}

// settleForge fills in the forge, from the one that the message implies if any,
// and then its host.
func (c *config) settleForge(implied *forge) {
	c.forge = cmp.Or(c.forge, implied, &gitHub)
	c.host = cmp.Or(c.host, c.forge.host)
}
