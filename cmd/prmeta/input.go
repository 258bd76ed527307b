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
	in = decode(in)
	switch {
	case o.json:
		return parseJSON(o.parser, in)
	case o.edit:
		return only(parseEdit(o.parser, in))
	}
	isJSON, in := startsAsJSON(in)
	switch {
	case isJSON:
		return only(nil, errJSON)
	case o.title != nil:
		return only(parseBody(o.parser, *o.title, in))
	}
	return o.parser.ParseLog(in)
}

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

func only(pr *prmeta.PR, err error) iter.Seq2[*prmeta.PR, error] {
	return func(yield func(*prmeta.PR, error) bool) { yield(pr, err) }
}

func parseBody(p prmeta.Parser, title string, in io.Reader) (*prmeta.PR, error) {
	body, err := readLimited(in)
	switch {
	case err != nil:
		return nil, err
	case len(body) > prmeta.MaxSize:
		return nil, errTooLarge
	}
	return p.ParsePR(title, body)
}

// readLimited reads at most one byte more than a message may have.
func readLimited(in io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(in, prmeta.MaxSize+1))
	return string(text), err
}

// isTerminal reports whether in is a character device other than the null device,
// which Windows cannot tell from the rest.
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
