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

// maxItem is the most JSON that one item may take. It has room for a body of
// [prmeta.MaxSize] in which every byte is escaped, as in "\u003c".
const maxItem = 8 * prmeta.MaxSize

var errItemTooLarge = fmt.Errorf("%w: over the limit of %d bytes of JSON",
	prmeta.ErrTooLarge, maxItem)

// parseJSON parses each pull request or comment in a series of JSON objects and
// arrays of objects. Only an error in the JSON's syntax, or an item over maxItem,
// ends the sequence early.
func parseJSON(p prmeta.Parser, in io.Reader) iter.Seq2[*prmeta.PR, error] {
	return func(yield func(*prmeta.PR, error) bool) {
		items := newItemReader(in)
		for place := 1; ; place++ {
			var obj object
			var pr *prmeta.PR
			var mismatch *json.UnmarshalTypeError
			err, canGoOn := items.next(&obj), true
			switch {
			case err == nil:
				pr, err = obj.parse(p)
			case errors.As(err, &mismatch):
				key := cmp.Or(strings.ToLower(mismatch.Field), "a pull request")
				err = fmt.Errorf("%s cannot be a JSON %s", key, mismatch.Value)
			case errors.Is(err, io.EOF):
				return
			default:
				canGoOn = false
			}
			if err != nil {
				err = fmt.Errorf("JSON item %d: %s", place, strings.TrimPrefix(err.Error(), "prmeta: "))
			}
			if !yield(pr, err) || !canGoOn {
				return
			}
		}
	}
}

// An itemReader decodes a series of values, and an array one element at a time.
type itemReader struct {
	*json.Decoder
	input   *boundedReader
	inArray bool
}

func newItemReader(in io.Reader) *itemReader {
	input := &boundedReader{in: in}
	return &itemReader{Decoder: json.NewDecoder(input), input: input}
}

// A boundedReader fails rather than read past an offset. A decoder holds all of a
// value before it decodes any, so only its reader can refuse a large one in time.
type boundedReader struct {
	in            io.Reader
	offset, bound int64
}

func (r *boundedReader) Read(p []byte) (int, error) {
	if r.offset >= r.bound {
		return 0, errItemTooLarge
	}
	n, err := r.in.Read(p[:min(int64(len(p)), r.bound-r.offset)])
	r.offset += int64(n)
	return n, err
}

// next decodes the next item into v. It returns io.EOF only after a whole value.
func (r *itemReader) next(v any) error {
	r.input.bound = r.InputOffset() + maxItem
	for !r.More() || !r.inArray && r.atArray() {
		if _, err := r.Token(); err != nil {
			return r.unexpected(err)
		}
		r.inArray = !r.inArray
	}
	return r.unexpected(r.Decode(v))
}

func (r *itemReader) atArray() bool {
	var c rune
	_, _ = fmt.Fscanf(r.Buffered(), "%c", &c) // More has read up to it
	return c == '['
}

func (r *itemReader) unexpected(err error) error {
	if r.inArray && errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// An object holds the keys that GitHub, GitLab and gh use for a pull request, an
// issue or a comment, and for a webhook's event about one.
type object struct {
	Title, Body, Description, Note text
	Number, IID                    int
	User, Author                   account
	AuthorID                       int `json:"author_id"`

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

// subject returns the object that has the text, or nil. An event about a comment
// has the pull request too.
func (o *object) subject() *object {
	for _, s := range []*object{o, o.Comment, o.Review, o.PullRequest, o.Attributes, o.Issue} {
		if s != nil && (s.Title.present || s.Body.present || s.Note.present) {
			return s
		}
	}
	return nil
}

// parse parses the subject of o, which fills in the empty fields of p.
func (o *object) parse(p prmeta.Parser) (*prmeta.PR, error) {
	s := o.subject()
	if s == nil {
		return nil, errors.New(`it has no "title" or "body", and no pull request or comment in it`)
	}
	thread := cmp.Or(o.PullRequest, o.MergeRequest, o.Issue, s)
	ref, _ := prmeta.ParseRef(cmp.Or(s.HTMLURL, s.WebURL, s.URL)) // any other URL says nothing
	p.Repo = cmp.Or(p.Repo, o.Repository.FullName, o.Project.Path, s.Base.Repo.FullName, ref.Repo)
	p.Host = cmp.Or(p.Host, ref.Host)
	p.Author = cmp.Or(p.Author, o.login(s))
	if o.Attributes != nil || s.IID != 0 || ref.MergeRequest {
		p.Forge = cmp.Or(p.Forge, prmeta.ForgeGitLab)
	}
	pr, err := p.ParsePR(s.Title.value, cmp.Or(s.Body.value, s.Note.value, s.Description.value))
	if err == nil {
		pr.Number = cmp.Or(s.Number, s.IID, thread.Number, thread.IID, ref.Number)
	}
	return pr, err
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
