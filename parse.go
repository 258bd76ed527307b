package prmeta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
)

// This file is the map of the package. Every entry point checks the Parser's fields
// (settings.go), runs the stages over the message (analyse), and builds the PR from what they
// found (result). The comments in analyse name the file of each stage. Ranges, character classes
// and word tables, which all stages use, are in extent.go, text.go and words.go.
//
// The rest is built on the same analysis. ParseLog (log.go) cuts a log into messages and parses
// each, and changelog.go sums them up. The functions that write a body or a commit message
// (edit.go, regions.go, truncate.go, squash.go) analyse it before and after (facts.go). Only
// Defuse (defuse.go) does not use the parser.

// A Parser parses the messages of one project. The zero value is ready to use,
// and is what the package's functions use. A Parser is safe for concurrent use
// as long as its fields do not change.
//
// Its methods return an error if a field is malformed.
type Parser struct {
	// Repo is the home repository, "owner/name". It fills in a bare "#1".
	Repo string
	// Host is the home host, such as "git.example.com", with a port if its URLs have one, and
	// a path if the forge is installed under one: "example.com/git". The default is the one
	// that a GitLab or Gitea merge commit links to, or else the Forge's public host. A URL
	// elsewhere gives a [Ref] with a Host, and never closes.
	Host string
	// Forge says whose references and closing syntax apply. If it is unset, a
	// GitLab or Gitea merge header or footer implies its own.
	Forge Forge
	// Author is the login that a bare /assign or /cc means. If it is unset, they
	// name nobody.
	Author string
	// Headings adds a project's own headings to the built-in ones, or overrides
	// them. They match without regard to case, emphasis, punctuation or words in
	// parentheses, as headings and as labels like "Descrição:".
	Headings map[string]SectionKind
	// Keywords adds a project's own words before a reference, in any language, such as
	// "zamyka" or "DEPENDS_ON". They outrank the built-in ones and match in any case. They
	// give a relation, and never close: that is up to the forge.
	Keywords map[string]Relation
	// Template is the text of the project's pull-request template, in any language.
	// What a body shares with it is not the author's: it is in no prose field or note, and
	// claims no fix. Wrapping, case, kinds of space, Unicode normalisation and ticks make no
	// difference. A line that the author wrote on stays, and so does the heading, label, list
	// item or table's head that the author wrote under. Sections, tasks, commands and a note
	// of "none" are read as without it.
	//
	// If the body adds no text and no tick to it, [Parser.ParsePR] with a title reports
	// [ProblemUnfilledTemplate].
	Template string
	// Trackers names the project's tracker projects, such as "SHOP". Their keys are then
	// tickets anywhere in live text and in any case, and no other project's are.
	Trackers []string
	// Require names the sections that a message must have and fill in, each by a
	// [SectionKind], like "testing", or by a heading of any depth, like "Rollout", which
	// matches as those of Headings do. One that is missing or not [Section.Filled] is a
	// [ProblemUnfilledSection]. Any release note, or a "none", fills "release-note". A comment,
	// which is a [Parser.ParsePR] with no title, is not checked.
	Require []string
}

// MaxSize is the most bytes that one message may have, title included. It is
// twice the largest description that GitLab allows.
const MaxSize = 2 << 20

// ErrTooLarge is wrapped by the error for a message over [MaxSize]. Test for it
// with [errors.Is].
var ErrTooLarge = errors.New("prmeta: message too large")

// Parse parses a merge message, or a pull-request body alone. The first line
// after any merge header and banner is the title, unless it is plainly part of
// a body.
//
// Any text up to [MaxSize] gives a result; mistakes in it go into
// [PR.Problems].
func Parse(body string) (*PR, error) {
	return defaults.parse(input{mode: modeMessage, body: body})
}

// ParsePR parses a title and body from a forge's API or webhook. For a comment,
// pass "" as the title. The author could have typed a merge header, a banner
// or a final "(#1)", so none is trusted: Number, Batch and Merge stay empty.
func ParsePR(title, body string) (*PR, error) {
	return defaults.parse(input{mode: modePR, title: title, body: body})
}

// ParseCommit is like [Parse], but [PR.Closes] follows the rules for commits. A
// forge does not read those as Markdown, so a closing keyword counts in code
// and comments too, and such a reference is then in [PR.Links].
func ParseCommit(message string) (*PR, error) {
	return defaults.parse(input{mode: modeCommit, body: message})
}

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

func (p Parser) parse(in input) (*PR, error) {
	cfg, err := newSettings(p)
	if err != nil {
		return nil, err
	}
	return cfg.parse(in)
}

// parse is the one way from a message to a PR.
func (s settings) parse(in input) (*PR, error) {
	if err := checkSize(len(in.title) + len(in.body)); err != nil {
		return nil, err
	}
	a := analyses.Get().(*analysis)
	a.analyse(in, s)
	pr := a.result()
	if len(a.text) <= largestReused {
		analyses.Put(a)
	}
	return pr, nil
}

// checkSize returns an error for a message of that many bytes if it is over MaxSize.
func checkSize(size int) error {
	if size > MaxSize {
		return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, MaxSize)
	}
	return nil
}

// analyses lets a parse reuse the memory of an earlier one. The next parse overwrites the lists
// of an analysis, so no PR may point into them.
var analyses = sync.Pool{New: func() any { return new(analysis) }}

// largestReused is the longest text, in bytes, whose analysis goes back into the pool. One huge
// message would otherwise tie up its memory for good.
const largestReused = 64 << 10

// An analysis holds what each stage has found. Its positions are extents of the normalised
// text, and only result turns them into the caller's bytes.
type analysis struct {
	parseState
	merged   mergeText
	title    title
	merge    merge
	trailers []trailer
	footers  []trailer
	origins  origins
	commands commands
	outline  outline
	notes    notes
	changes  changes
	tasks    []task
	links    links
	sections sections
	blocks   []proseBlock
	omitted  omissions
	filling  []extent // the notes, commands and references that fill a section
	answers  shortAnswers

	description string
}

// analyse is the pipeline. It runs the stages in order, and a stage's arguments show which
// earlier results it reads. A stage gives a role to each line that it understands, and the lines
// left without one are the prose.
//
// An argument like a.outline[:0] or &a.links, which the stage then assigns to, is no input. It
// holds the result for an earlier message, and is passed so that its memory is used again.
func (a *analysis) analyse(in input, cfg settings) {
	// Cut the text into lines, and mark what is hidden, quoted or not the author's.
	src := readSourceInto(a.crs, in) // source.go
	r := &a.parseState
	merged := &a.merged
	merged.read(&src)                              // merge.go, batch.go
	r.read(src, merged, cfg.settled(merged, &src)) // markdown.go, inline.go, bots.go
	r.subtractTemplate()                           // template.go

	// Read the facts.
	a.title = readTitle(r)                                       // title.go
	a.merge = readMerge(r, merged)                               // merge.go
	a.trailers = readTrailers(r, a.merge.number)                 // trailers.go
	a.footers = readFooters(r, a.trailers)                       // footers.go
	a.origins = readOrigins(r, &a.title)                         // origins.go
	a.commands = readCommands(r, &a.commands)                    // commands.go
	a.outline = appendHeadings(a.outline[:0], r, &a.title)       // headings.go
	a.notes = readNotes(r, a.outline, &a.commands, a.notes.list) // notes.go, notes_plain.go
	a.changes = readChanges(r, &a.title)                         // conventional.go, breaking.go
	a.tasks = readTasks(r, a.outline)                            // tasks.go

	// Find the references (refs.go, tickets.go), what the author means by each (relations.go),
	// and what the forge will close (forge.go).
	a.links = readLinks(r, linkContext{&a.title, a.merge.number, a.outline, a.tasks}, &a.links)
	a.links.addBranchTickets(r, merged)

	// What is left is prose. Drop the boilerplate from it (blocks.go, boilerplate.go), and write
	// the rest as a whole (description.go) and in parts (sections.go, answers.go).
	a.blocks = appendBlocks(a.blocks[:0], r, a.outline)
	a.omitted = findBoilerplate(r, a.blocks, a.omitted)
	a.description = readDescription(r, a.outline, a.omitted)
	a.filling = a.appendFilling(a.filling[:0])
	reader := sectionReader{r, a.outline, a.omitted, a.filling}
	a.sections = appendSections(a.sections[:0], reader)
	chooser := newAnswerChooser(a)
	a.answers = chooser.choose()
	a.changes.readSections(r, a.sections) // breaking.go

	// Report what is wrong with the message as a whole.
	src.checkEncoding(&r.problems)
	checkTemplateFilled(r)                   // template.go
	reader.checkRequired(a.notes.sum.Status) // require.go
	if in.mode != modePR && !in.single {
		checkSingleMessage(r, merged) // log.go
	}
}

// result puts the findings together, with their places in the caller's bytes.
func (a *analysis) result() *PR {
	added := &a.commands.added
	removed := &a.commands.removed
	pr := &PR{
		Number:          a.merge.number,
		Title:           a.title.text,
		Draft:           a.title.draft,
		Fixup:           a.title.fixup,
		Conventional:    a.changes.title,
		Changes:         a.changes.list,
		Description:     a.description,
		What:            a.answers.what,
		Why:             a.answers.why,
		Intro:           a.answers.intro,
		ReviewerNotes:   a.answers.reviewerNotes,
		Fixes:           a.links.fixes,
		Closes:          a.links.closes,
		ReleaseNote:     a.notes.sum,
		SIGs:            sigsOf(added[subjectLabels]),
		Labels:          added[subjectLabels],
		Assignees:       added[subjectAssignees],
		CC:              added[subjectCC],
		Removed:         Removed{removed[subjectLabels], removed[subjectAssignees], removed[subjectCC]},
		Batch:           a.merge.batch,
		Merge:           a.merge.header,
		RevertedCommits: a.origins.reverted,
		PickedCommits:   a.origins.picked,
	}
	a.placeLists(pr)
	return pr
}

// placeLists fills the lists whose items have a Span.
func (a *analysis) placeLists(pr *PR) {
	at := &locator{source: &a.source}
	pr.Sections = convert(a.sections, func(s *section) Section {
		return Section{s.kind, s.heading, s.text, s.filled, at.span(s.extent)}
	})
	pr.Tasks = convert(a.tasks, func(t *task) Task {
		return Task{t.text, t.done, t.heading, covers(a.generated, t.start), at.span(t.extent)}
	})
	pr.Links = convert(a.links.list, func(l *link) Link {
		return Link{l.ref, l.relation, l.closes, covers(a.generated, l.start), at.span(l.extent)}
	})
	pr.Tickets = convert(a.links.tickets, func(l *link) Ticket {
		return Ticket{l.key, l.relation, covers(a.generated, l.start), at.span(l.extent)}
	})
	pr.ReleaseNote.Blocks = convert(a.notes.list, func(n *note) NoteBlock {
		return NoteBlock{Type: n.typ, Text: n.text, Span: at.span(n.extent)}
	})
	pr.Commands = convert(a.commands.list, func(c *command) Command {
		return Command{Name: c.name, Args: c.args, Text: c.text, Undo: c.undo, Span: at.span(c.extent)}
	})
	pr.Mentions = convert(a.links.mentions, func(m *extent) Mention {
		return Mention{Name: m.of(a.text)[len("@"):], Span: at.span(*m)}
	})
	toTrailer := func(t *trailer) Trailer {
		return Trailer{Key: t.key, Value: t.value, Span: at.span(t.extent)}
	}
	footers := slices.Concat(a.footers, a.changes.marked)
	sortByStart(footers)
	pr.Trailers = convert(a.trailers, toTrailer)
	pr.Footers = convert(footers, toTrailer)
	slices.SortStableFunc(a.problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.code, b.code))
	})
	pr.Problems = convert(a.problems, func(p *problem) Problem {
		return Problem{Code: p.code, Message: p.message, Span: at.span(p.extent)}
	})
}

// convert returns f of each item, or nil for an empty list.
func convert[T, U any](list []T, f func(*T) U) []U {
	if len(list) == 0 {
		return nil
	}
	out := make([]U, len(list))
	for i := range list {
		out[i] = f(&list[i])
	}
	return out
}

// A parseState is a document while the stages read it. They share it, give roles to its lines,
// and report problems to it.
type parseState struct {
	document
	settings
	roles []role // of each line
	problems

	// These say what the message shares with Parser.Template, and are empty without one.
	// templated is the text to cut from prose and notes. It has no heading, and no default of
	// "NONE", which is the author's note if it stays.
	lineOrigins  []lineOrigin
	templated    []extent
	usesTemplate bool // some line is the template's

	// These are kept only so that the next parse can reuse their memory.
	builder     lineBuilder
	folded      foldedText
	scratch     []byte    // for one proseWriter at a time
	omittedCopy omissions // for one answerChooser at a time
}

// A role is what a stage has read a line as. A line may have several, as
// "RELNOTES: x" is both a trailer and a note, and those with none are prose.
// No stage takes one away.
type role uint16

const (
	roleTitle     role = 1 << iota
	roleMergeText      // a forge or a merge bot wrote it, like "Merge pull request #1 from a/b"
	roleTrailer
	roleSelf        // it names the pull request itself, like "PR-URL: ...", so it is no reference
	roleMergeFooter // it names a merged pull request, like "Closes #1 from a/b", and claims no fix
	roleCommand
	roleHeading
	roleNote
	roleMarker // it marks a block for a tool, like "BEGIN_COMMIT_OVERRIDE"

	roleNone role = 0
)

// has reports whether r includes any of those roles.
func (r role) has(those role) bool { return r&those != 0 }

// read cuts src into lines, and gives the title and the merge tool's lines their roles. It
// reuses the memory that r holds from an earlier message.
func (r *parseState) read(src source, merged *mergeText, cfg settings) {
	r.settings = cfg
	r.problems = nil
	r.builder.reset(&r.document, src, &r.problems)
	readDocument(&r.builder, merged, &r.settings)
	r.roles = append(r.roles[:0], make([]role, len(r.lines))...)
	for i := range r.lines {
		if r.isTitle(i) {
			r.roles[i] = roleTitle
		} else if r.lines[i].byMergeTool {
			r.roles[i] = roleMergeText
		}
	}
}

// readBody cuts a body, which has no title or merge header, into lines. It runs no stage.
func readBody(text string) *parseState {
	r := new(parseState)
	r.read(readSource(input{mode: modePR, body: text}), new(mergeText), settings{forge: &gitHub})
	return r
}

// give adds a role to the lines from first up to end.
func (r *parseState) give(to role, first, end int) {
	for i := first; i < end; i++ {
		r.roles[i] |= to
	}
}

// roleAt returns the role of the line that holds pos.
func (r *parseState) roleAt(pos int) role {
	if r.lineHolding(pos) == nil {
		return roleNone
	}
	return r.roles[r.lineAt(pos)]
}

// mayBeToolsLine reports whether line i stands where a command or a tool's footer can: in
// column 0, outside quotes and lists, and with no role yet.
func (r *parseState) mayBeToolsLine(i int) bool {
	l := &r.lines[i]
	return r.roles[i] == roleNone && l.isPlainProse() && l.inner == l.start
}
