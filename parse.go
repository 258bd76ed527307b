package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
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
	// have one. The default is the one that a GitLab or Gitea merge commit links
	// to, or else the Forge's public host. A URL on another host gives a [Ref] with a
	// Host, and never closes.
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
	// Template is the text of the project's pull-request template, in any language.
	// Sentences that a body shares with it, however they are wrapped, are not the
	// author's: they are in no prose field or note, and claim no fix. Headings, tasks,
	// commands and a note of "none" stay.
	Template string
	// Trackers names the project's tracker projects, such as "SHOP". Their keys are then
	// tickets anywhere in live text and in any case, and no other project's are.
	Trackers []string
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
	buf := bufferPool.Get().(*buffers)
	defer bufferPool.Put(buf)
	return analyse(in, &c, buf).result(), nil
}

// buffers give the stages' lists room for an ordinary message, and a longer list
// moves to the heap. The next parse reuses them, so no PR may point into them.
type buffers struct {
	builder  lineBuilder
	analysis analysis
	crs      [256]int
	lines    [128]line
	roles    [128]role
	fences   [8]fence
	hidden   [64]hidden
	comments [32]extent
	brackets [8]int
	trailers [8]trailer
	footers  [8]trailer
	commands [8]command
	changes  [16]change
	headings [16]heading
	notes    [4]note
	sections [16]section
	tasks    [16]task
	links    [16]link
	mentions [16]extent
	prose    [4096]byte
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

// An analysis is what the stages have found, at extents of the normalised text.
type analysis struct {
	env         envelope
	cfg         config
	doc         *document
	roles       roles
	title       title
	merge       merge
	trailers    []trailer
	footers     []trailer
	origins     origins
	commands    commands
	outline     outline
	notes       notes
	changes     conventionals
	description description
	tasks       tasks
	links       links
	logProblems problems
}

// analyse is the pipeline. A stage sees only what it is given, and changes nothing
// but roles: the lines to which it gives one are not prose to the stages below.
func analyse(in input, caller *config, buf *buffers) *analysis {
	buf.analysis = analysis{}
	a, src := &buf.analysis, readSource(in, buf.crs[:0])
	a.env = readEnvelope(&src)
	a.cfg = caller.withForge(a.env.forge, &src)
	cfg := &a.cfg
	doc := readDocument(src, &a.env, cfg, buf)
	roles := newRoles(doc)
	a.doc, a.roles = doc, roles

	a.title = readTitle(doc, cfg)
	a.merge = readMerge(doc, roles, &a.env, cfg)
	a.trailers = readTrailers(doc, roles, &a.env, a.merge.number)
	a.footers = readFooters(doc, roles, a.trailers)
	a.origins = readOrigins(doc, roles)
	a.commands = readCommands(doc, roles, cfg)
	a.outline = readHeadings(doc, roles, cfg)
	a.notes = readNotes(doc, roles, a.outline, &a.commands)
	a.changes = readConventionals(doc, roles, &a.title)
	a.description = readSections(doc, roles, a.outline)
	a.tasks = readTasks(doc, roles, a.outline)
	a.links = readLinks(doc, roles, linkContext{&a.title, a.merge.number, a.outline, a.tasks.list}, cfg)
	if in.mode != modePR && !in.single {
		a.logProblems = checkSingleMessage(doc)
	}
	return a
}

// result puts the findings together, with their places in the caller's bytes.
func (a *analysis) result() *PR {
	pr := new(PR)
	pr.Number, pr.Merge, pr.Batch = a.merge.number, a.merge.header, a.env.batch
	pr.Title, pr.Draft, pr.Fixup = a.title.text, a.title.draft, a.title.fixup
	pr.Conventional, pr.Changes = a.changes.title, a.changes.changes
	pr.What, pr.Why = a.description.what, a.description.why
	pr.Intro, pr.ReviewerNotes = a.description.intro, a.description.reviewerNotes
	pr.Fixes, pr.Closes, pr.ReleaseNote = a.links.fixes, a.links.closes, a.notes.sum
	pr.SIGs, pr.Labels = sigsOf(a.commands.added.Labels), a.commands.added.Labels
	pr.Assignees, pr.CC = a.commands.added.Assignees, a.commands.added.CC
	pr.Removed = a.commands.removed
	pr.RevertedCommits, pr.PickedCommits = a.origins.reverted, a.origins.picked
	a.placeLists(pr)
	return pr
}

// placeLists fills the lists whose items have a Span.
func (a *analysis) placeLists(pr *PR) {
	at := &locator{source: &a.doc.source}
	pr.Sections = convert(a.description.sections, func(s *section) Section {
		return Section{Kind: s.kind, Heading: s.heading, Text: s.text, Span: at.span(s.extent)}
	})
	pr.Tasks = convert(a.tasks.list, func(t *task) Task {
		return Task{Text: t.text, Done: t.done, Heading: t.heading, Span: at.span(t.extent)}
	})
	pr.Links = convert(a.links.list, func(l *link) Link {
		return Link{Ref: l.ref, Relation: l.relation, Closes: l.closes, Span: at.span(l.extent)}
	})
	pr.Tickets = convert(a.links.tickets, func(l *link) Ticket {
		return Ticket{Key: l.key, Relation: l.relation, Span: at.span(l.extent)}
	})
	pr.ReleaseNote.Blocks = convert(a.notes.list, func(n *note) NoteBlock {
		return NoteBlock{Type: n.typ, Text: n.text, Span: at.span(n.extent)}
	})
	pr.Commands = convert(a.commands.list, func(c *command) Command {
		return Command{Name: c.name, Args: c.args, Text: c.text, Undo: c.undo, Span: at.span(c.extent)}
	})
	pr.Mentions = convert(a.links.mentions, func(m *extent) Mention {
		return Mention{Name: m.of(a.doc.text)[len("@"):], Span: at.span(*m)}
	})
	toTrailer := func(t *trailer) Trailer {
		return Trailer{Key: t.key, Value: t.value, Span: at.span(t.extent)}
	}
	pr.Trailers, pr.Footers = convert(a.trailers, toTrailer), convert(a.footers, toTrailer)
	pr.Problems = convert(a.problems(), func(p *problem) Problem {
		return Problem{Code: p.code, Message: p.message, Span: at.span(p.extent)}
	})
}

// problems returns those of every stage, in the order of the text.
func (a *analysis) problems() problems {
	var all problems
	for _, found := range [...]problems{
		a.doc.problems, a.title.problems, a.commands.problems, a.notes.problems, a.changes.problems,
		a.tasks.problems, a.links.problems, a.logProblems,
		checkStranded(a.trailers, a.footers), checkEncoding(&a.doc.source),
	} {
		if found != nil {
			all = append(all, found...)
		}
	}
	if len(all) > 1 {
		slices.SortFunc(all, func(a, b problem) int {
			return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.code, b.code))
		})
	}
	return all
}

// A config is a Parser's fields, checked and in canonical form.
type config struct {
	repo, host, author string
	forge              *forge                 // nil until it is settled, unless the caller chose
	headings           map[string]SectionKind // by appendHeadingKey
	template           templateText
	trackers           []string
}

func (p Parser) config() (c config, err error) {
	repo, host := strings.TrimSpace(p.Repo), strings.TrimSpace(p.Host)
	name := Forge(strings.ToLower(strings.TrimSpace(string(p.Forge))))
	c.author = strings.TrimPrefix(strings.TrimSpace(p.Author), "@")
	if name != "" {
		c.forge = forges[name]
	}
	switch {
	case repo != "" && !isRepo(repo), len(repo) > maxRepo:
		return c, fieldError("Repo", p.Repo, `"owner/name"`)
	case host != "" && !isHost(host), len(host) > maxHost:
		return c, fieldError("Host", p.Host, `a host name like "git.example.com"`)
	case name != "" && c.forge == nil:
		return c, fieldError("Forge", string(p.Forge), `"github", "gitlab" or "gitea"`)
	case len(p.Template) > MaxSize:
		return c, fmt.Errorf("prmeta: Parser.Template has over %d bytes", MaxSize)
	case c.author != "" && !gitLab.isName(c.author): // the most lenient of the forges
		return c, fieldError("Author", p.Author, "a login")
	}
	c.repo, c.host = strings.ToLower(repo), canonicalHost(host)
	for _, name := range p.Trackers {
		if name = strings.TrimSpace(name); !isProject(name) {
			return c, fieldError("Trackers", name, `project keys like "SHOP"`)
		}
		c.trackers = append(c.trackers, name)
	}
	c.template = readTemplate(p.Template)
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
			return nil, fmt.Errorf("prmeta: Parser.Headings has %s, which has no letter or digit "+
				"to match", quote(heading))
		}
		if other, ok := keys[key]; ok && other != kind {
			return nil, fmt.Errorf("prmeta: Parser.Headings gives two kinds to spellings of %s",
				quote(heading))
		}
		keys[key] = kind
	}
	return keys, nil
}

// withForge returns c with its forge and host filled in, from what the message implies
// if the caller has not chosen.
func (c config) withForge(implied *forge, src *source) config {
	c.forge = cmp.Or(c.forge, implied, &gitHub)
	if c.host == "" {
		c.host = cmp.Or(c.forge.siteHost(src), c.forge.host)
	}
	return c
}
