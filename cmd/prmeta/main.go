// Prmeta prints what pull-request bodies and merge messages say, as JSON Lines,
// checks them for mistakes, or writes a changelog, release notes or the message
// for a squash merge.
//
// Usage:
//
//	prmeta [flags] -range A..B
//	prmeta [flags] [file ...]
//
// It runs git for the commits of a range. Or it reads the files, or standard input,
// with [prmeta.ParseLog], or as one body, a forge's JSON or a commit-msg hook's file.
// Run "prmeta -h" for the flags and examples.
//
// The exit status is 0 on success, 1 if -check found a problem, and 2 if the
// flags, a file or a message could not be read.
package main

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/org/prmeta"
)

const (
	exitOK       = 0
	exitProblems = 1
	exitError    = 2
)

// gcPercent replaces the collector's default. The live heap is about one message, so by
// default the collector would run far too often.
const gcPercent = 400

const usage = `usage: prmeta [flags] -range A..B
       prmeta [flags] [file ...]

Prmeta prints a release's changelog or notes, or one JSON object for each
pull-request body, merge message or commit. With -range it runs git in the
current folder. Otherwise it reads the files, or standard input.

Examples:
  prmeta -changelog -range v1.2.0..v1.3.0           a changelog, in Markdown
  prmeta -changelog -range v1.2.0.. -path web       the same, of one folder
  prmeta -notes -range v1.2.0..v1.3.0               the release notes
  git log | prmeta                                  one object for each commit
  prmeta -pretty message.txt                        one message, indented
  prmeta -title "Fix a leak" -check body.md         a pull request's mistakes
  prmeta -json -check "$GITHUB_EVENT_PATH"          the same, in GitHub Actions
  prmeta -edit -check "$1"                          the same, in a commit-msg hook
  prmeta -json -check -template template.md -require testing,release-note pr.json
  gh pr list --state merged --base main --search 'merged:>2026-01-31' \
      --limit 1000 --json url,title,body | prmeta -json -notes
  gh pr view --json url,title,body,author,commits | prmeta -json -squash
  git log | prmeta -forge gitlab -host git.example.com -repo group/app

Exit status: 0 success, 1 -check found a problem, 2 an error.

Flags:
`

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// options are the command line.
type options struct {
	parser  prmeta.Parser
	ignored []prmeta.ProblemCode
	files   []string

	// What to read.
	title      *string // nil without -title
	revisions  *string // nil without -range
	paths      []string
	json, edit bool

	// What to print.
	check, squash, changelog, notes, pretty, version bool
}

func (o *options) listsChanges() bool { return o.changelog || o.notes }

// problemCodes are the codes that -ignore accepts.
var problemCodes = []prmeta.ProblemCode{
	prmeta.ProblemClosesUnintended, prmeta.ProblemConflictingNotes, prmeta.ProblemFixesNotClosed,
	prmeta.ProblemMalformedBreaking, prmeta.ProblemMalformedCommand, prmeta.ProblemMalformedNote,
	prmeta.ProblemMalformedTask, prmeta.ProblemMalformedTitle, prmeta.ProblemMultipleMessages,
	prmeta.ProblemNotUTF8, prmeta.ProblemStrandedTrailer, prmeta.ProblemTooDeep,
	prmeta.ProblemTruncatedTitle, prmeta.ProblemUnclosedComment, prmeta.ProblemUnclosedFence,
	prmeta.ProblemUnfilledSection, prmeta.ProblemUnfilledTemplate,
}

func (o *options) flags() *flag.FlagSet {
	f := flag.NewFlagSet("prmeta", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	f.Func("range", "run git for what `A..B` has that A lacks; without B up to HEAD, and without A "+
		"from the start", setOptional(&o.revisions))
	f.Func("path", "with -range, keep only the changes that touch this `folder` or file; may be repeated",
		func(path string) error {
			o.paths = append(o.paths, path)
			return nil
		})
	f.Func("title", "read one pull-request body, with this `title`", setOptional(&o.title))
	f.BoolVar(&o.json, "json", false, "read the JSON of a webhook, gh or a REST API")
	f.BoolVar(&o.edit, "edit", false, "read the file that git gives a commit-msg hook")

	f.StringVar(&o.parser.Repo, "repo", "", "the home repository, `owner/name`, which fills in a "+
		"bare #1")
	f.StringVar(&o.parser.Author, "author", "", "the author's `login`, for a bare /assign or /cc")
	f.StringVar(&o.parser.Host, "host", "", "the home `host` (default: the forge's public one)")
	f.StringVar((*string)(&o.parser.Forge), "forge", "",
		"the `name` of the forge: github, gitlab or gitea (default: as the merge header implies, "+
			"or github)")
	f.Func("template", "the project's pull-request template, a `file` whose text is not the author's",
		o.readTemplate)
	f.Func("trackers", "the tracker projects whose tickets count, as a `list` like SHOP,OPS",
		appendList(&o.parser.Trackers))
	f.Func("require", "the sections that must be filled in, as a `list` of headings or kinds like "+
		"testing,release-note", appendList(&o.parser.Require))
	f.Func("ignore", "the problems to leave out, as a `list` of codes like malformed-title",
		appendList(&o.ignored))

	f.BoolVar(&o.pretty, "pretty", false, "indent the JSON")
	f.BoolVar(&o.check, "check", false, "print problems, not JSON, and exit 1 if there are any")
	f.BoolVar(&o.squash, "squash", false, "print the squash message, not JSON; needs -json or -title")
	f.BoolVar(&o.changelog, "changelog", false, "print the changes as Markdown")
	f.BoolVar(&o.notes, "notes", false, "print the release notes as Markdown")
	f.BoolVar(&o.version, "version", false, "print the version")
	return f
}

// setOptional returns the function for a flag whose empty value differs from its absence.
func setOptional(option **string) func(string) error {
	return func(value string) error {
		*option = &value
		return nil
	}
}

// appendList returns the function for a flag whose value is a list with commas, and which may
// be repeated. The list may be empty, as a script's variable often is.
func appendList[S ~string](list *[]S) func(string) error {
	return func(value string) error {
		for item := range strings.SplitSeq(value, ",") {
			if name := strings.TrimSpace(item); name != "" {
				*list = append(*list, S(name))
			}
		}
		return nil
	}
}

func (o *options) parse(args []string) error {
	f := o.flags()
	if err := f.Parse(args); err != nil {
		return err
	}
	o.files = f.Args()
	if i := slices.IndexFunc(o.files, isStrayFlag); i > 0 && !slices.Contains(args, "--") {
		return fmt.Errorf("flags come first, but %s follows a file", o.files[i])
	}
	for i, code := range o.ignored {
		o.ignored[i] = prmeta.ProblemCode(strings.ToLower(string(code)))
		if !slices.Contains(problemCodes, o.ignored[i]) {
			known := strings.Trim(fmt.Sprint(problemCodes), "[]")
			return fmt.Errorf("-ignore has the unknown code %q; the codes are: %s", code, known)
		}
	}
	if err := o.checkConflicts(); err != nil {
		return err
	}
	_, err := o.parser.Parse("") // report a bad -repo or the like once, not for each file
	return err
}

func (o *options) checkConflicts() error {
	hasPull := o.json || o.title != nil
	hasOtherInput := hasPull || o.edit || len(o.files) > 0
	checksOrIndents := o.check || o.pretty
	switch {
	case o.revisions != nil && hasOtherInput:
		return errors.New("-range goes with no file, and none of -title, -json and -edit")
	case o.revisions == nil && o.paths != nil:
		return errors.New("-path needs -range")
	case hasPull && o.edit, o.json && o.title != nil:
		return errors.New("give only one of -title, -json and -edit")
	case o.changelog && o.notes:
		return errors.New("give only one of -changelog and -notes")
	case o.listsChanges() && (checksOrIndents || o.squash || o.edit):
		return errors.New("-changelog and -notes go with none of -check, -squash, -pretty and -edit")
	case o.squash && !hasPull:
		return errors.New("-squash needs a pull request, from -json or -title")
	case o.squash && checksOrIndents:
		return errors.New("-squash goes with neither -check nor -pretty")
	case o.title != nil && len(o.files) > 1:
		return errors.New("-title goes with one body, not several files")
	}
	return nil
}

// isStrayFlag reports whether arg looks like a flag and names no file.
func isStrayFlag(arg string) bool {
	if arg == "-" || !strings.HasPrefix(arg, "-") {
		return false
	}
	_, err := os.Lstat(arg)
	return err != nil
}

// A command is one run of the program. Each message that it reads goes to its take method.
type command struct {
	options
	stdout   *bufio.Writer
	stderr   io.Writer
	status   int
	writeErr error // writing to stdout has failed, so there is no point in reading on

	file  string     // the name of the file or range that is being read, or ""
	place int        // how many messages it has given
	held  *prmeta.PR // the last of them, if its problems are still to be written

	separator string // what goes before the next squash message
	encoded   bytes.Buffer

	// For a changelog, these are the messages of all files, and the settings that the JSON of the
	// last has filled in.
	collected  gitRange
	lastParser prmeta.Parser
}

// run is the whole command. It returns the exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := command{stdout: bufio.NewWriterSize(stdout, 64<<10), stderr: stderr}
	switch err := c.parse(args); {
	case errors.Is(err, flag.ErrHelp):
		printUsage(c.stdout)
	case err != nil:
		c.fail(fmt.Errorf(`%w (see "prmeta -h")`, err))
	case c.version:
		c.printf("prmeta %s\n", version())
	case c.revisions != nil:
		c.processRange()
	case len(c.files) == 0 && isTerminal(stdin):
		printUsage(stderr)
		return exitError
	default:
		c.processFiles(stdin)
	}
	if err := c.stdout.Flush(); err != nil {
		c.fail(err)
	}
	return c.status
}

func printUsage(w io.Writer) {
	_, _ = io.WriteString(w, usage) // a failure on standard output shows again when it is flushed
	f := new(options).flags()
	f.SetOutput(w)
	f.PrintDefaults()
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// processRange prints what the flags ask for, of the commits of -range.
func (c *command) processRange() {
	switch r, err := c.readRange(); {
	case err != nil:
		c.fail(err)
	case c.listsChanges():
		c.writeChangelog(r, c.parser)
	default:
		c.file = *c.revisions
		for _, pr := range r.commits {
			if r.has(pr) {
				c.take(pr, nil)
			}
		}
		c.endFile()
	}
}

// processFiles prints what the flags ask for, of the files or else of stdin.
func (c *command) processFiles(stdin io.Reader) {
	c.lastParser = c.parser
	if len(c.files) == 0 {
		c.files = []string{"-"}
	}
	for _, name := range c.files {
		c.processFile(name, stdin)
	}
	if !c.listsChanges() || c.status != exitOK { // a changelog that lacks some commits would look complete
		return
	}
	if c.collected.commits == nil && !c.json {
		c.fail(errEmpty)
		return
	}
	c.writeChangelog(&c.collected, c.lastParser)
}

// processFile reads the named file, or in if the name is "-".
func (c *command) processFile(name string, in io.Reader) {
	if name == "-" {
		name = "<stdin>"
	} else {
		f, err := os.Open(name)
		if err != nil {
			c.fail(err)
			return
		}
		defer func() { _ = f.Close() }() // it was only read
		in = f
	}
	c.file = name
	switch in := decode(in); {
	case c.edit:
		c.take(parseEdit(c.parser, in))
	case c.json:
		c.readJSON(in)
	default:
		c.readText(in)
	}
	c.endFile()
}
