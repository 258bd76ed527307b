package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/org/prmeta"
)

// readJSON does a job with each pull request or comment in a series of JSON values. Only an
// error in the JSON's syntax, or an item over maxItem, ends the sequence early.
func readJSON[T any](p prmeta.Parser, in io.Reader, job func(*request) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		place := 0
		for item, err := range jsonItems(in) {
			var r *request
			var result T
			if place++; err == nil {
				r, err = readItem(p, item)
			}
			if err == nil {
				result, err = job(r)
			}
			if err != nil {
				err = fmt.Errorf("JSON item %d: %s", place, strings.TrimPrefix(err.Error(), "prmeta: "))
			}
			if !yield(result, err) {
				return
			}
		}
	}
}

func readItem(p prmeta.Parser, item []byte) (*request, error) {
	var obj object
	var mismatch *json.UnmarshalTypeError
	switch err := json.Unmarshal(item, &obj); {
	case errors.As(err, &mismatch):
		key := cmp.Or(strings.ToLower(mismatch.Field), "a pull request")
		return nil, fmt.Errorf("%s cannot be a JSON %s", key, mismatch.Value)
	case err != nil:
		return nil, err
	}
	return obj.request(p)
}

// An object holds the keys that the forges and gh use for a pull request, an
// issue or a comment, and for a webhook's event about one.
type object struct {
	Title, Body, Description, Note text
	Number, IID                    int
	User, Author                   account
	AuthorID                       int `json:"author_id"`

	// What a GitLab note is about.
	NoteableType string `json:"noteable_type"` //nolint:misspell // GitLab's spelling
	NoteableIID  int    `json:"noteable_iid"`  //nolint:misspell // likewise

	// Gitea's event about a review has its text in Content, and its author in Sender.
	// Other objects use both keys for other things.
	Content, Sender json.RawMessage

	URL     string
	HTMLURL string `json:"html_url"`
	WebURL  string `json:"web_url"`

	Repository, Project repository
	Base                struct{ Repo repository }

	Comment, Review, Issue *object
	PullRequest            *object `json:"pull_request"`
	MergeRequest           *object `json:"merge_request"`
	Attributes             *object `json:"object_attributes"`
}

type account struct {
	Login, Username string
	ID              any // a number, but a string from gh
}

type repository struct {
	FullName string `json:"full_name"`
	Path     string `json:"path_with_namespace"`
}

// A text is a string that may be null, which is not the same as absent.
type text struct {
	value   string
	present bool
}

func (t *text) UnmarshalJSON(data []byte) error {
	t.present = true
	err := json.Unmarshal(data, &t.value)
	if !utf8.Valid(data) { // undo the decoder's repair, so that the parser reports it
		t.value = strings.ReplaceAll(t.value, string(utf8.RuneError), "\xff")
	}
	return err
}

func (o *object) hasText() bool { return o.Title.present || o.Body.present || o.Note.present }

// subject returns the object that has the text, or nil. An event about a comment
// has the pull request too.
func (o *object) subject() *object {
	for _, s := range []*object{o, o.Comment, o.Review, o.PullRequest, o.Attributes, o.Issue} {
		if s != nil && s.hasText() {
			return s
		}
	}
	return nil
}

// request returns the subject of o, which fills in the empty fields of p.
func (o *object) request(p prmeta.Parser) (*request, error) {
	if o.adoptGiteaReview() {
		p.Forge = cmp.Or(p.Forge, prmeta.ForgeGitea)
	}
	s := o.subject()
	if s == nil {
		return nil, errors.New(`it has no "title" or "body", and no pull request or comment in it`)
	}
	thread := cmp.Or(o.PullRequest, o.MergeRequest, o.Issue, s)
	ref, _ := prmeta.ParseRef(cmp.Or(s.HTMLURL, s.WebURL, s.URL)) // any other URL says nothing
	p.Repo = cmp.Or(p.Repo, o.Repository.FullName, o.Project.Path, s.Base.Repo.FullName, ref.Repo)
	p.Host = cmp.Or(p.Host, ref.Host)
	p.Author = cmp.Or(p.Author, o.login(s))
	if o.Attributes != nil || s.hasGitLabKeys() || ref.MergeRequest {
		p.Forge = cmp.Or(p.Forge, prmeta.ForgeGitLab)
	}
	return &request{
		parser: p, title: s.Title.value, body: cmp.Or(s.Body.value, s.Note.value, s.Description.value),
		number: cmp.Or(s.Number, s.IID, s.NoteableIID, thread.Number, thread.IID, ref.Number),
	}, nil
}

func (o *object) hasGitLabKeys() bool { return o.IID != 0 || o.NoteableType != "" }

// adoptGiteaReview reports whether o is Gitea's event about a review, and if so gives the
// review the keys that GitHub's has.
func (o *object) adoptGiteaReview() bool {
	review := o.Review
	if review == nil || review.Body.present || review.Content == nil {
		return false
	}
	if err := json.Unmarshal(review.Content, &review.Body); err != nil {
		review.Body = text{}
		return false
	}
	_ = json.Unmarshal(o.Sender, &review.User) // without one the author is unknown
	if o.PullRequest != nil {
		review.HTMLURL = o.PullRequest.HTMLURL
	}
	return true
}

// login returns the login of the author of s, the subject of o, or "".
func (o *object) login(s *object) string {
	login := cmp.Or(s.User.Login, s.Author.Login, s.Author.Username)
	// GitLab's event names only who caused it.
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

// startsAsJSON reports whether the start of in is JSON objects or arrays of them and
// nothing else, as a message that opens with "[WIP]" or an example is not. It returns
// a reader for all of in, which must repeat any error.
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
	atEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	return opens && atEnd, io.MultiReader(&head, in)
}
