package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/org/prmeta"
)

// This file writes what -squash prints: the library's squash message, with the pull request's
// number and the credits of its commits. A forge adds both to a message of its own, but neither
// to one that it is given.

const (
	coAuthorKey = "Co-authored-by"
	signOffKey  = "Signed-off-by"
)

// A commit is one of the "commits" that gh lists.
type commit struct {
	MessageHeadline, MessageBody string
	Authors                      []struct{ Name, Email, Login string }
}

// A credit is a co-author or a sign-off.
type credit struct {
	key string // coAuthorKey or signOffKey
	prmeta.Person
}

// squash returns the squash message.
func (r *request) squash() (string, error) {
	title := strings.TrimSpace(r.title)
	if r.number > 0 && title != "" {
		onGitLab := strings.EqualFold(strings.TrimSpace(string(r.parser.Forge)), string(prmeta.ForgeGitLab))
		suffix := " (" + prmeta.Ref{Number: r.number, MergeRequest: onGitLab}.String() + ")"
		title = strings.TrimSuffix(title, suffix) + suffix
	}
	message, err := r.parser.SquashMessage(title, r.body)
	if err != nil || !strings.HasPrefix(string(r.commits), "[") { // the REST API gives a count
		return message, err
	}
	var commits []commit
	if json.Unmarshal(r.commits, &commits) != nil {
		return "", errors.New(`its "commits" are not as "gh pr view --json commits" lists them`)
	}
	return r.addCredits(message, commits)
}

// addCredits adds the credits of commits that message lacks to its trailers.
func (r *request) addCredits(message string, commits []commit) (string, error) {
	credits, logins, err := creditsOf(commits)
	if err != nil {
		return "", err
	}
	written, err := prmeta.ParseCommit(message)
	if err != nil {
		return "", err
	}
	seen := map[string]bool{}
	for _, c := range creditsIn(written.Trailers) {
		seen[c.withLogin(logins).identity()] = true
	}
	var lines strings.Builder
	for _, c := range credits {
		c = c.withLogin(logins)
		isOwnCoAuthor := c.key == coAuthorKey && r.isAuthor(c.Person)
		if !seen[c.identity()] && !isOwnCoAuthor {
			seen[c.identity()] = true
			fmt.Fprintf(&lines, "%s: %s <%s>\n", c.key, c.Name, c.Address)
		}
	}
	if lines.Len() == 0 {
		return message, nil
	}
	// Anyone may call themselves "Fixes #1" or "[skip ci]".
	trailers, err := prmeta.Defuse(lines.String())
	if !endsInGitTrailers(written) {
		message += "\n"
	}
	return message + trailers, err
}

// creditsOf returns the authors of commits and the credits in their messages, in order. It also
// returns the accounts that the forge has found for those authors, by their address in lower case.
func creditsOf(commits []commit) (credits []credit, logins map[string]string, err error) {
	logins = map[string]string{}
	for _, c := range commits {
		for _, a := range c.Authors {
			if a.Email != "" { // a forge credits nobody without one
				author := prmeta.Person{Name: a.Name, Address: a.Email}
				credits = append(credits, newCredit(coAuthorKey, author))
			}
			if a.Login != "" {
				logins[strings.ToLower(a.Email)] = a.Login
			}
		}
		pr, err := prmeta.ParseCommit(c.MessageHeadline + "\n\n" + c.MessageBody)
		if err != nil {
			return nil, nil, err
		}
		credits = append(credits, creditsIn(pr.Footers)...)
	}
	return credits, logins, nil
}

// creditsIn returns the credits among footers.
func creditsIn(footers []prmeta.Trailer) (credits []credit) {
	for _, t := range footers {
		for _, key := range [...]string{coAuthorKey, signOffKey} {
			if p, ok := t.Person(); ok && strings.EqualFold(t.Key, key) {
				credits = append(credits, newCredit(key, p))
			}
		}
	}
	return credits
}

// newCredit returns the credit for p, without what could end its line or its address, or what a
// terminal would obey.
func newCredit(key string, p prmeta.Person) credit {
	isSeparator := func(r rune) bool { return r == '<' || r == '>' || unicode.IsSpace(r) }
	disarm := func(r rune) rune {
		if isControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}
	join := func(text, between string) string {
		return strings.Map(disarm, strings.Join(strings.FieldsFunc(text, isSeparator), between))
	}
	p.Address = join(p.Address, "")
	p.Name = cmp.Or(join(p.Name, " "), p.Address)
	return credit{key, p}
}

// withLogin returns c with the login that logins, or else its address, tells.
func (c credit) withLogin(logins map[string]string) credit {
	fromAddress, _ := prmeta.Trailer{Value: c.Name + " <" + c.Address + ">"}.Person()
	c.Login = cmp.Or(logins[strings.ToLower(c.Address)], fromAddress.Login)
	return c
}

// identity is the same for two credits that say the same. A co-author is an account, under any
// name and address. Without one, two people may share an address.
func (c credit) identity() string {
	if c.key == coAuthorKey && c.Login != "" {
		return strings.ToLower(c.Login)
	}
	return strings.ToLower(c.key + ": " + c.Name + " <" + c.Address + ">")
}

// isAuthor reports whether p is the pull request's author. The name tells if the address is not
// linked to an account, and for an app, whose commits may be another account's.
func (r *request) isAuthor(p prmeta.Person) bool {
	login := strings.TrimPrefix(strings.TrimSpace(r.parser.Author), "@")
	if p.Login != "" && strings.EqualFold(p.Login, login) {
		return true
	}
	if p.Login != "" && !strings.HasSuffix(p.Name, "[bot]") {
		return false
	}
	return strings.EqualFold(p.Name, login) || strings.EqualFold(p.Name, r.authorName)
}

// endsInGitTrailers reports whether more trailers may follow directly on the last line of pr.
// To git, a paragraph with "BREAKING CHANGE:" is prose.
func endsInGitTrailers(pr *prmeta.PR) bool {
	hasSpace := func(t prmeta.Trailer) bool { return strings.Contains(t.Key, " ") }
	return len(pr.Trailers) > 0 && !slices.ContainsFunc(pr.Trailers, hasSpace)
}
