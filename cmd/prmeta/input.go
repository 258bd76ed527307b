package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/org/prmeta"
)

var (
	errJSON     = errors.New("this is JSON; read it with -json")
	errTooLarge = fmt.Errorf("%w: over the limit of %d bytes", prmeta.ErrTooLarge, prmeta.MaxSize)
)

// messages parses in as the flags say.
func (o *options) messages(in io.Reader) iter.Seq2[*prmeta.PR, error] {
	switch in = decode(in); {
	case o.edit:
		return only(parseEdit(o.parser, in))
	case o.json || o.title != nil:
		return requests(o, in, (*request).parse)
	}
	isJSON, in := startsAsJSON(in)
	if isJSON {
		return only[*prmeta.PR](nil, errJSON)
	}
	return o.parser.ParseLog(in)
}

// A request is a pull request or a comment, with the settings to read it by.
type request struct {
	parser      prmeta.Parser
	title, body string
	number      int // 0 if it is not known
}

// requests yields the result of job for each request that -json or -title gives.
func requests[T any](o *options, in io.Reader, job func(*request) (T, error)) iter.Seq2[T, error] {
	if o.json {
		return readJSON(o.parser, in, job)
	}
	body, err := readBody(in)
	if err != nil {
		var none T
		return only(none, err)
	}
	return only(job(&request{parser: o.parser, title: *o.title, body: body}))
}

func (r *request) parse() (*prmeta.PR, error) {
	pr, err := r.parser.ParsePR(r.title, r.body)
	if err == nil {
		pr.Number = r.number
	}
	return pr, err
}

// squash returns the squash message, whose title ends in the number as a forge's would.
func (r *request) squash() (string, error) {
	title, mark := strings.TrimSpace(r.title), "#"
	if strings.EqualFold(strings.TrimSpace(string(r.parser.Forge)), string(prmeta.ForgeGitLab)) {
		mark = "!" // "#1" would be an issue
	}
	if suffix := fmt.Sprintf(" (%s%d)", mark, r.number); r.number > 0 && title != "" {
		title = strings.TrimSuffix(title, suffix) + suffix
	}
	return r.parser.SquashMessage(title, r.body)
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
	o.parser.Template, err = readLimited(decode(f))
	return err
}

// only returns a sequence of one result.
func only[T any](result T, err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) { yield(result, err) }
}

// readBody reads the one body that -title goes with.
func readBody(in io.Reader) (string, error) {
	isJSON, in := startsAsJSON(in)
	if isJSON {
		return "", errJSON
	}
	body, err := readLimited(in)
	if err == nil && len(body) > prmeta.MaxSize {
		return "", errTooLarge
	}
	return body, err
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
