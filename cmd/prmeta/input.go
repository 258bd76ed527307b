package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/org/prmeta"
)

var (
	errJSON     = errors.New("this is JSON; read it with -json")
	errEmpty    = errors.New("the input is empty; did the command before this one fail?")
	errTooLarge = fmt.Errorf("%w: over the limit of %d bytes", prmeta.ErrTooLarge, prmeta.MaxSize)
)

func dropProblems(pr *prmeta.PR, codes ...prmeta.ProblemCode) {
	pr.Problems = slices.DeleteFunc(pr.Problems, func(p prmeta.Problem) bool {
		return slices.Contains(codes, p.Code)
	})
}

// readText reads the one body that -title goes with, or else a log.
func (c *command) readText(in io.Reader) {
	isJSON, in := startsAsJSON(in)
	switch {
	case isJSON:
		c.fail(errJSON)
	case c.title != nil:
		body, err := readLimited(in)
		if len(body) > prmeta.MaxSize {
			err = errTooLarge
		}
		c.takeRequest(&request{parser: c.parser, title: *c.title, body: body}, err)
	default:
		for pr, err := range c.parser.ParseLog(in) {
			c.take(pr, err)
			if c.writeErr != nil {
				return
			}
		}
	}
}

// A request is a pull request, an issue or a comment, with the settings to read it by.
type request struct {
	parser      prmeta.Parser
	title, body string
	number      int  // 0 if it is not known
	notPull     bool // it is known to be no pull request, so it closes nothing and has no template
	offDefault  bool // it is aimed at a branch other than the default, and so closes nothing

	authorName string          // as opposed to the login in parser
	commits    json.RawMessage // gh's list, which only a squash needs
}

func (r *request) parse() (*prmeta.PR, error) {
	if r.notPull {
		r.parser.Template = ""
		r.parser.Require = nil
	}
	if len(r.parser.Require) > 0 && r.title == "" { // the parser would pass it as a comment
		return nil, errors.New("-require needs the pull request's title")
	}
	pr, err := r.parser.ParsePR(r.title, r.body)
	if err != nil {
		return nil, err
	}
	pr.Number = r.number
	if r.notPull || r.offDefault {
		pr.Closes = nil
		for i := range pr.Links {
			pr.Links[i].Closes = false
		}
		dropProblems(pr, prmeta.ProblemClosesUnintended, prmeta.ProblemFixesNotClosed)
	}
	return pr, nil
}

// withHome returns p with that host and repository, and the forge that the host is known to run,
// where no flag has given them.
func withHome(p prmeta.Parser, host, repo string) prmeta.Parser {
	p.Host = cmp.Or(p.Host, host)
	p.Repo = cmp.Or(p.Repo, repo)
	switch name, _, _ := strings.Cut(strings.ToLower(p.Host), "."); name {
	case "gitlab":
		p.Forge = cmp.Or(p.Forge, prmeta.ForgeGitLab)
	case "gitea", "forgejo", "codeberg":
		p.Forge = cmp.Or(p.Forge, prmeta.ForgeGitea)
	}
	return p
}

// decode drops a byte order mark, and converts UTF-16 that has one to UTF-8.
func decode(in io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(in, 64<<10), unicode.BOMOverride(transform.Nop))
}

func (o *options) readTemplate(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }() // it was only read
	text, err := readLimited(decode(f))
	// To the parser "" is no template, and it would then pass an empty body.
	o.parser.Template = cmp.Or(text, "\n")
	return err
}

// readLimited reads at most one byte more than a message may have.
func readLimited(in io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(in, prmeta.MaxSize+1))
	return string(text), err
}

// isTerminal reports whether in is a character device other than the null device. On Windows,
// where the two cannot be told apart, the null device counts too.
func isTerminal(in io.Reader) bool {
	f, ok := in.(fs.File)
	if !ok {
		return false
	}
	info, err := f.Stat()
	if err != nil || info.Mode()&fs.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return runtime.GOOS == "windows" || err != nil || !os.SameFile(info, null)
}
