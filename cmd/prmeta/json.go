package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/org/prmeta"
)

// This file finds the pull request or comment in one item of JSON. The forges' shapes overlap
// and do not conflict, so one struct decodes them all.

// readJSON takes each pull request or comment in a series of JSON values.
// Only an error in the JSON's syntax, or an item over maxItem, ends the reading early.
func (c *command) readJSON(in io.Reader) {
	err := readItems(in, func(item []byte) error {
		c.takeRequest(readItem(c.parser, item))
		return c.writeErr
	})
	if err != nil && c.writeErr == nil {
		c.advance(err)
	}
}

func readItem(p prmeta.Parser, item []byte) (*request, error) {
	var obj object
	var mismatch *json.UnmarshalTypeError
	switch err := json.Unmarshal(item, &obj); {
	case errors.As(err, &mismatch) && mismatch.Type.Kind() == reflect.Int:
		return nil, fmt.Errorf("%s must be a whole number like 7, not a JSON %s",
			strings.ToLower(mismatch.Field), mismatch.Value)
	case errors.As(err, &mismatch):
		key := cmp.Or(strings.ToLower(mismatch.Field), "a pull request")
		return nil, mismatchError(key, mismatch.Value)
	case err != nil:
		return nil, err
	}
	return obj.request(p)
}

// An object holds the keys that the forges and gh use for a pull request, an
// issue or a comment, and for a webhook's event about one.
type object struct {
	// These are raw, since a text that is null is not the same as one that is absent.
	Title, Body, Description, Note json.RawMessage

	Number, IID  int
	User, Author account
	AuthorID     int `json:"author_id"`

	// What a GitLab note is about.
	NoteableType string `json:"noteable_type"` //nolint:misspell // GitLab's spelling
	NoteableIID  int    `json:"noteable_iid"`  //nolint:misspell // likewise

	// Gitea's event about a review has its text in Content, and its author in Sender.
	// Other objects use both keys for other things.
	Content, Sender json.RawMessage

	Commits    json.RawMessage // gh's list, or the REST API's count
	MergeGroup *struct{}       `json:"merge_group"`
	Kind       string          `json:"object_kind"` // of a GitLab event
	// AuthorAssociation is in gh's comments and reviews, which need have no URL.
	AuthorAssociation string

	URL     string
	HTMLURL string `json:"html_url"`
	WebURL  string `json:"web_url"`

	Repository, Project repository
	Base                struct {
		Ref  string
		Repo repository
	}
	TargetBranch string `json:"target_branch"` // GitLab's Base.Ref

	Comment, Review, Issue *object
	PullRequest            *object `json:"pull_request"`
	MergeRequest           *object `json:"merge_request"`
	Attributes             *object `json:"object_attributes"`
}

type account struct {
	Login, Username, Name string
	ID                    any // a number, but a string from gh
}

type repository struct {
	FullName      string `json:"full_name"`
	Path          string `json:"path_with_namespace"`
	DefaultBranch string `json:"default_branch"`
}

// decodeText returns the string that is the value of key, or "" if that is null or absent.
func decodeText(key string, value json.RawMessage) (text string, err error) {
	var mismatch *json.UnmarshalTypeError
	if errors.As(json.Unmarshal(value, &text), &mismatch) {
		return "", mismatchError(key, mismatch.Value)
	}
	if !utf8.Valid(value) { // undo the decoder's repair, so that the parser reports it
		text = strings.ReplaceAll(text, string(utf8.RuneError), "\xff")
	}
	return text, nil
}

func mismatchError(key, kind string) error { return fmt.Errorf("%s cannot be a JSON %s", key, kind) }

func (o *object) hasText() bool { return o.Title != nil || o.Body != nil || o.Note != nil }

// subject returns the object whose text is to be read, or nil. An event about a comment holds
// the pull request too, so the comment comes first.
func (o *object) subject() *object {
	for _, s := range []*object{o, o.Comment, o.Review, o.PullRequest, o.Attributes, o.Issue} {
		if s != nil && s.hasText() {
			return s
		}
	}
	return nil
}

// request returns the subject of o as a request. The JSON fills in the fields of p that no flag
// has set.
func (o *object) request(p prmeta.Parser) (*request, error) {
	isGiteaReview := o.adoptGiteaReview()
	s := o.subject()
	switch {
	case s == nil && o.MergeGroup != nil: // a merge queue's event, which has no description
		return &request{parser: p, notPull: true}, nil
	case s == nil:
		return nil, errors.New(`it has no "title" or "body", and no pull request or comment in it`)
	}
	title, titleErr := decodeText("title", s.Title)
	body, bodyErr := decodeText("body", s.Body)
	description, descriptionErr := decodeText("description", s.Description)
	note, noteErr := decodeText("note", s.Note)
	if err := cmp.Or(titleErr, bodyErr, descriptionErr, noteErr); err != nil {
		return nil, err
	}
	thread := cmp.Or(o.PullRequest, o.MergeRequest, o.Issue, s)
	ref, _ := prmeta.ParseRef(s.url()) // any other URL says nothing
	repo := cmp.Or(o.Repository.FullName, o.Project.Path, s.Base.Repo.FullName, ref.Repo)
	p = withHome(p, cmp.Or(siteOf(s.url(), repo), ref.Host), repo)
	p.Author = cmp.Or(p.Author, o.login(s))
	hasGitLabKeys := o.Attributes != nil || s.IID != 0 || s.NoteableType != ""
	if hasGitLabKeys || ref.MergeRequest {
		p.Forge = cmp.Or(p.Forge, prmeta.ForgeGitLab)
	}
	if isGiteaReview || folderOf(s.HTMLURL) == "pulls" { // GitHub's pages have "pull"
		p.Forge = cmp.Or(p.Forge, prmeta.ForgeGitea)
	}
	return &request{
		parser:     p,
		title:      title,
		body:       cmp.Or(body, note, description),
		number:     cmp.Or(s.Number, s.IID, s.NoteableIID, thread.Number, thread.IID, ref.Number),
		notPull:    o.isComment(s) || o.isIssue(s),
		offDefault: o.isOffDefault(s),
		authorName: s.Author.Name,
		commits:    s.Commits,
	}, nil
}

func (o *object) url() string { return cmp.Or(o.HTMLURL, o.WebURL, o.URL) }

// folderOf returns the "pull" of ".../pull/7".
func folderOf(url string) string { return path.Base(path.Dir(url)) }

// siteOf returns the "example.com/git" of "https://example.com/git/acme/web/pulls/7", given the
// repository. It is "" unless the URL is that of a page of a forge that is installed under a path.
func siteOf(url, repo string) string {
	_, address, _ := strings.Cut(url, "://")
	site, _, found := strings.Cut(address, "/"+repo+"/")
	if !found || !strings.Contains(site, "/") || strings.HasSuffix(site, "/repos") { // that is an API's
		return ""
	}
	return site
}

// isOffDefault reports whether s, the subject of o, is known to be aimed at a branch other than
// the default.
func (o *object) isOffDefault(s *object) bool {
	target := cmp.Or(s.Base.Ref, s.TargetBranch)
	defaultBranch := cmp.Or(s.Base.Repo.DefaultBranch, o.Repository.DefaultBranch, o.Project.DefaultBranch)
	return target != "" && defaultBranch != "" && target != defaultBranch
}

// isComment reports whether s, the subject of o, is a comment or a review. Having no title does
// not tell, since "gh pr view --json body" has none either.
func (o *object) isComment(s *object) bool {
	isGitLabNote := s.Note != nil || s.NoteableType != ""
	if s == o.Comment || s == o.Review || isGitLabNote {
		return true
	}
	return s.Title == nil && (strings.Contains(s.url(), "#") || s.AuthorAssociation != "")
}

// isIssue reports whether s, the subject of o, is an issue. GitHub also calls a pull request one,
// but then gives it the key "pull_request".
func (o *object) isIssue(s *object) bool {
	folder := folderOf(s.url())
	hasIssuesURL := folder == "issues" || folder == "work_items"
	isIssuesEvent := s == o.Issue || o.Kind == "issue" || o.Kind == "work_item"
	return s.PullRequest == nil && (hasIssuesURL || isIssuesEvent)
}

// adoptGiteaReview reports whether o is Gitea's event about a review, and if so gives the
// review the keys that GitHub's has.
func (o *object) adoptGiteaReview() bool {
	review := o.Review
	if review == nil || review.Body != nil || review.Content == nil {
		return false
	}
	review.Body = review.Content
	_ = json.Unmarshal(o.Sender, &review.User) // without one the author is unknown
	if o.PullRequest != nil {
		review.HTMLURL = o.PullRequest.HTMLURL
	}
	return true
}

// login returns the login of the author of s, the subject of o, or "".
func (o *object) login(s *object) string {
	login := cmp.Or(s.User.Login, s.Author.Login, s.Author.Username)
	// GitLab's event has only the author's ID, and the name of the user who caused it.
	if s == o.Attributes && o.User.ID == float64(s.AuthorID) {
		login = o.User.Username
	}
	if app, ok := strings.CutPrefix(login, "app/"); ok { // gh's name for a bot
		login = app + "[bot]"
	}
	if _, err := (prmeta.Parser{Author: login}).Parse(""); err != nil {
		return "" // such as an imported account, which no command can name
	}
	return login
}

// startsAsJSON reports whether the start of in is nothing but JSON objects or arrays of them. A
// message that opens with "[WIP]", or with an object and then prose, is not. It also returns a
// reader for all of in. A read error is dropped here, so in must return it again.
func startsAsJSON(in io.Reader) (bool, io.Reader) {
	const enough = 64 << 10
	var head bytes.Buffer
	dec := json.NewDecoder(io.TeeReader(io.LimitReader(in, enough), &head))
	token, err := dec.Token()
	for token == json.Delim('[') {
		token, err = dec.Token()
	}
	opens := token == json.Delim('{') || token == json.Delim(']')
	for opens && err == nil {
		_, err = dec.Token()
	}
	return opens && isCutShort(err), io.MultiReader(&head, in)
}
