// Prmeta prints what pull-request bodies and merge messages say, as JSON Lines,
// or checks them for mistakes.
//
// Usage:
//
//	prmeta [flags] [file ...]
//
// It reads the files, or standard input, with [prmeta.ParseLog]. Run
// "prmeta -h" for the flags and examples.
//
// The exit status is 0 on success, 1 if -check found a problem, and 2 if the
// flags, a file or a message could not be read.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"os"
	"runtime/debug"

	"github.com/org/prmeta"
)

const (
	exitOK       = 0
	exitProblems = 1
	exitError    = 2
)

const usage = `usage: prmeta [flags] [file ...]

Prmeta prints one JSON object for each pull-request body, merge message or
commit in the files. With no file, or "-", it reads standard input.

Examples:
  git log | prmeta                            one object for each commit
  prmeta -pretty message.txt                  one message, indented
  prmeta -title "Fix a leak" -check body.md   list the mistakes in a pull request
  git log | prmeta -forge gitlab -host git.example.com -repo group/app

Exit status: 0 success, 1 -check found a problem, 2 an error.

Flags:
`

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

type options struct {
	parser                 prmeta.Parser
	title                  *string // nil without -title
	pretty, check, version bool
	files                  []string
}

func (o *options) flags() *flag.FlagSet {
	f := flag.NewFlagSet("prmeta", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	f.Func("title", "read one pull-request body, with this `title` (\"\" for a comment)", func(s string) error {
		o.title = &s
		return nil
	})
	f.StringVar(&o.parser.Repo, "repo", "", "the home repository, `owner/name`, which fills in a bare #1")
	f.StringVar(&o.parser.Author, "author", "", "the `login` that a bare /assign or /cc means")
	f.StringVar(&o.parser.Host, "host", "", "the home `host` (default: the forge's public one)")
	f.StringVar((*string)(&o.parser.Forge), "forge", "", "the `name` of the forge: github, gitlab or gitea (default: as the merge header implies, or github)")
	f.BoolVar(&o.pretty, "pretty", false, "indent the JSON")
	f.BoolVar(&o.check, "check", false, "print problems, not JSON, and exit 1 if there are any")
	f.BoolVar(&o.version, "version", false, "print the version")
	return f
}

func (o *options) parse(args []string) error {
	f := o.flags()
	if err := f.Parse(args); err != nil {
		return err
	}
	if o.files = f.Args(); len(o.files) == 0 {
		o.files = []string{"-"}
	}
	if o.title != nil && len(o.files) > 1 {
		return errors.New("-title goes with one body, not several files")
	}
	_, err := o.parser.Parse("") // a malformed field is one error, not one for each file
	return err
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var o options
	err := o.parse(args)
	out := newOutput(stdout, stderr, o.pretty)
	switch {
	case errors.Is(err, flag.ErrHelp):
		f := o.flags()
		f.SetOutput(out.stdout)
		out.printf("%s", usage)
		f.PrintDefaults()
	case err != nil:
		out.fail("", fmt.Errorf(`%w (see "prmeta -h")`, err))
	case o.version:
		out.printf("prmeta %s\n", version())
	default:
		for _, name := range o.files {
			o.process(name, stdin, out)
		}
	}
	return out.finish()
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func (o *options) process(name string, in io.Reader, out *output) {
	if name == "-" {
		name = "<stdin>"
	} else {
		f, err := os.Open(name)
		if err != nil {
			out.fail("", err)
			return
		}
		defer func() { _ = f.Close() }() // it was only read
		in = f
	}
	if o.check {
		out.writeProblems(name, o.messages(in))
	} else {
		out.writeJSON(name, o.messages(in))
	}
}

func (o *options) messages(in io.Reader) iter.Seq2[*prmeta.PR, error] {
	if o.title == nil {
		return o.parser.ParseLog(in)
	}
	return func(yield func(*prmeta.PR, error) bool) { yield(o.parseBody(in)) }
}

func (o *options) parseBody(in io.Reader) (*prmeta.PR, error) {
	body, err := io.ReadAll(io.LimitReader(in, prmeta.MaxSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(body) > prmeta.MaxSize:
		return nil, fmt.Errorf("%w: over the limit of %d bytes", prmeta.ErrTooLarge, prmeta.MaxSize)
	case bytes.HasPrefix(body, []byte("\xff\xfe")), bytes.HasPrefix(body, []byte("\xfe\xff")):
		return nil, errors.New("the body is UTF-16, and -title needs UTF-8")
	}
	return o.parser.ParsePR(*o.title, string(body))
}
