package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxSize is the most bytes that one message may have, title included. It is
// twice the largest description that GitLab allows.
const MaxSize = 2 << 20

// ErrTooLarge is wrapped by the error for a message over [MaxSize]. Test for it
// with [errors.Is].
var ErrTooLarge = errors.New("prmeta: message too large")

func checkSize(size int) error {
	if size > MaxSize {
		return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, MaxSize)
	}
	return nil
}

// A Parser parses the messages of one project. The zero value is ready to use,
// and is what the package's functions use. A Parser is safe for concurrent use
// as long as its fields do not change.
//
// Its methods return an error if a field is malformed.
type Parser struct {
	// Repo is the home repository, "owner/name". It fills in a bare "#1".
	Repo string
	// Host is the home host, such as "git.example.com", with a port if its URLs
	// have one. The default is the Forge's public host. A URL on another host
	// gives a [Ref] with a Host, and never closes.
	Host string
	// Forge says whose references and closing syntax apply. If it is unset, a
	// GitLab or Gitea merge header implies its own.
	Forge Forge
	// Author is the login that a bare /assign or /cc means. If it is unset, they
	// name nobody.
	Author string
	// Headings adds a project's own headings to the built-in ones, or overrides
	// them. They match without regard to case, emphasis, punctuation or words in
	// parentheses.
	Headings map[string]SectionKind
}

// Parse parses a merge message, or a pull-request body alone. The first line
// after any merge header and banner is the title, unless it is plainly part of
// a body.
//
// Any text up to [MaxSize] gives a result; mistakes in it go into
// [PR.Problems].
func Parse(body string) (*PR, error) { return Parser{}.Parse(body) }

// ParsePR parses a title and body from a forge's API or webhook. For a comment,
// pass "" as the title. The author could have typed a merge header, a banner
// or a final "(#1)", so none is trusted: Number, Batch and Merge stay empty.
func ParsePR(title, body string) (*PR, error) { return Parser{}.ParsePR(title, body) }

// ParseCommit is like [Parse], but [PR.Closes] follows the rules for commits. A
// forge does not read those as Markdown, so a closing keyword counts in code
// and comments too, and such a reference is then in [PR.Links].
func ParseCommit(message string) (*PR, error) { return Parser{}.ParseCommit(message) }

// Parse is like the function [Parse], with the settings of p.
func (p Parser) Parse(body string) (*PR, error) {
	return p.parse(input{mode: modeMessage, body: body})
}

// ParsePR is like the function [ParsePR], with the settings of p.
func (p Parser) ParsePR(title, body string) (*PR, error) {
	return p.parse(input{mode: modePR, title: title, body: body})
}

// ParseCommit is like the function [ParseCommit], with the settings of p.
func (p Parser) ParseCommit(message string) (*PR, error) {
	return p.parse(input{mode: modeCommit, body: message})
}

// A mode is the entry point that a message came through.
type mode uint8

const (
	modeMessage mode = iota
	modePR
	modeCommit
)

// An input is what one parse is given.
type input struct {
	mode        mode
	title, body string
	single      bool // a log has shown that it is one message
}

func (p Parser) parse(in input) (*PR, error) {
	c, err := p.config()
	if err != nil {
		return nil, err
	}
	return c.parse(in)
}

func (c config) parse(in input) (*PR, error) {
	if err := checkSize(len(in.title) + len(in.body)); err != nil {
		return nil, err
	}
	s := newState(c)
	defer s.release()
	s.run(in)
	s.placeSpans(s.pr)
	return s.pr, nil
}

// run is the pipeline. Each stage reads what those above it have found, and the
// lines that one claims are not there for those below.
func (s *state) run(in input) {
	s.mode, s.pr = in.mode, new(PR)
	s.buf = s.load(s.buf, in.title, in.body)
	if in.mode != modePR {
		s.envelope.read(s.text)
	}
	s.settleForge(s.envelope.forge)

	s.readLines()
	s.applyEnvelope()
	s.readTitle()
	s.findAsides()
	s.readTrailers()
	s.claimSignOffs()
	s.readOrigins()
	s.readCommands()
	s.findHeadings()
	s.readBreaking()
	s.readNotes()
	s.readSections()
	s.readTasks()
	s.readLinks()
	if in.mode != modePR && !in.single {
		s.checkSingleMessage()
	}

	slices.SortFunc(s.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Code, b.Code))
	})
	s.pr.Problems = s.problems
}

// readLines cuts the text below the envelope into lines. A title that is known
// to be one is kept out of the Markdown.
func (s *state) readLines() {
	title, known := s.findTitle()
	base := max(s.body, s.envelope.rest)
	s.builder.start(&s.document, s.buf)
	if known && !title.empty() {
		s.builder.addTitle(title)
		base = max(base, title.end)
	}
	readBlocks(&s.builder, base)
	s.builder.finish()
	if !known && !title.empty() && len(s.lines) > 0 && s.lines[0].kind == kindProse && s.lines[0].start <= title.start {
		s.lines[0].role = roleTitle
	}
}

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
