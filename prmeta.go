package prmeta

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// A PR is what one message says about a pull request.
//
// Whatever the message does not say is left at its zero value, and empty
// lists are nil. Lists are in the order of the text.
//
// The prose fields are Description, What, Why, Intro, ReviewerNotes and each section's Text.
// They are Markdown with LF line ends, and trimmed, except that a line which would become a
// command keeps a space before it.
//
// A PR survives a round trip through [encoding/json], except that invalid
// UTF-8 becomes U+FFFD. Keys are the field names in snake_case, and empty
// values are left out.
type PR struct {
	// The title.

	// Number is the pull request's number: from a merge header, or else a " (#N)"
	// that ends the title, or else a footer like "PR-URL:". It is 0 for a bors
	// batch, and always from [ParsePR].
	Number int `json:"number,omitempty"`
	// Title is one trimmed line, without the " (#N)" that gave Number. It is
	// "" if the text opens with a heading, template label, comment, fence,
	// quote, task or command.
	Title string `json:"title,omitempty"`
	// Draft reports a mark like "[WIP]", "Draft:" or "(do not merge)" at the start or the end of
	// the title, or in brackets after its type. The same words in a sentence do not count.
	Draft bool `json:"draft,omitempty"`
	// Fixup reports a title that opens with "fixup!", "squash!" or "amend!".
	Fixup bool `json:"fixup,omitempty"`
	// Conventional is nil unless Title is a Conventional Commit title. It has the
	// BREAKING CHANGE footers of the whole message.
	Conventional *Conventional `json:"conventional,omitempty"`
	// Changes holds the message's entries, each with the BREAKING CHANGE footers below it: the
	// title's, which for `Revert "..."` has the type "revert", and each paragraph that opens
	// with a common type such as "feat" or "fix". A list of squashed commits gives entries only
	// if the title gives none. release-please's BEGIN_COMMIT_OVERRIDE block replaces them all.
	//
	// In a title any word before a colon is a type, as in "kubelet: fix a leak", and a breaking
	// change under a plain title has none. [NewChangelog] picks the entries to publish.
	Changes []Conventional `json:"changes,omitempty"`
	// The prose. Use Description, unless you want a summary.

	// Description is all that the author wrote about the change, in its own order, with the
	// headings that have some of it under them. It leaves out the title, comments, commands,
	// notes and footers; what a forge, a tool or [Parser.Template] supplied; and process
	// checklists, formalities and unfilled prompts. A line that is in doubt stays.
	Description string `json:"description,omitempty"`

	// The next four are short answers, for showing to people. Each holds prose or nothing. They
	// leave out the lines that only name issues or people, like "Fixes #1" and "cc @ann", and an
	// answer that is only "N/A", a link or an image is "".

	// What answers "what does this do?". It is the first of these that has prose: a section like
	// "Summary"; the prose outside sections, followed by sections like "Changes"; the first
	// section of unknown kind; Why; a bot's summary, which Description lacks; a section like
	// "Notes". If it is "", the author did not describe the change, so show the Title.
	What string `json:"what,omitempty"`
	// Why is the first [SectionWhy] that has prose. A template that asks
	// "what and why" under one heading fills only What.
	Why string `json:"why,omitempty"`
	// Intro is the prose outside any section, where that is not part of What.
	Intro string `json:"intro,omitempty"`
	// ReviewerNotes is the first [SectionReviewerNotes] that has prose.
	ReviewerNotes string `json:"reviewer_notes,omitempty"`

	// Sections holds every section, empty ones too. They do not overlap.
	Sections []Section `json:"sections,omitempty"`
	// Tasks holds the check-list items that are neither quoted nor struck out.
	Tasks []Task `json:"tasks,omitempty"`

	// Issues and tickets.

	// Fixes holds what the author says the change fixes, each once.
	Fixes []Ref `json:"fixes,omitempty"`
	// Closes holds what matches the forge's closing syntax, each once,
	// whether or not the author meant it.
	Closes []Ref `json:"closes,omitempty"`
	// Links holds every occurrence of a reference.
	Links []Link `json:"links,omitempty"`
	// Tickets holds every occurrence of a tracker's key.
	Tickets []Ticket `json:"tickets,omitempty"`

	// The release note.

	// ReleaseNote is the zero value if the message has no note.
	ReleaseNote ReleaseNote `json:"release_note,omitzero"`

	// Commands and people.

	// Commands holds every slash command, known to this package or not.
	// The five fields after it sum them up: each list holds a value once,
	// ignoring case, and the last command about a value wins.
	Commands []Command `json:"commands,omitempty"`
	// SIGs holds the "sig/" labels of Labels without the prefix.
	SIGs []string `json:"sigs,omitempty"`
	// Labels holds lower-case labels, such as "sig/storage" and "kind/bug".
	Labels []string `json:"labels,omitempty"`
	// Assignees holds the logins given to /assign, as first spelt, without "@".
	Assignees []string `json:"assignees,omitempty"`
	// CC holds the logins and "org/team" names given to /cc, likewise.
	CC []string `json:"cc,omitempty"`
	// Removed holds what the commands take away.
	Removed Removed `json:"removed,omitzero"`
	// Mentions holds every @name, those in commands and quotes too.
	Mentions []Mention `json:"mentions,omitempty"`

	// The merge and the footers.

	// Batch holds the pull requests tested or merged together, as written.
	// It may include Number.
	Batch []int `json:"batch,omitempty"`
	// Merge is nil without a merge header, banner or footer.
	Merge *Merge `json:"merge,omitempty"`
	// Trailers holds the git trailers that end the message.
	Trailers []Trailer `json:"trailers,omitempty"`
	// Footers holds Trailers and the footers that git's rule leaves out: those above
	// the last paragraph, and those like "Reviewed By: ann" and "NO_DOC=test fix". One of
	// release-please's marked blocks is a footer too. Its key is "BEGIN_COMMIT_OVERRIDE" or
	// "BEGIN_NESTED_COMMIT", and its value has the description of each of its entries on a line.
	Footers []Trailer `json:"footers,omitempty"`

	// The commit and its history.

	// Commit is the message's own hash, where [ParseLog] finds it in the log.
	Commit string `json:"commit,omitempty"`
	// CommitParents holds the hashes of its parents, the first parent first, where the log
	// gives them. Plain "git log" does so only for a merge, and abbreviates them.
	CommitParents []string `json:"commit_parents,omitempty"`
	// CommitAuthor is "Name <address>", where the log gives it.
	CommitAuthor string `json:"commit_author,omitempty"`
	// CommitDate is the author's date, likewise, with the author's offset from UTC.
	CommitDate time.Time `json:"commit_date,omitzero"`
	// RevertedCommits holds the hashes after "This reverts commit", and those of a "Refs:"
	// footer below a "revert:" title, in lower case, each once.
	RevertedCommits []string `json:"reverted_commits,omitempty"`
	// PickedCommits holds the hashes that "git cherry-pick -x" recorded, and those after
	// "(backported from commit", likewise.
	PickedCommits []string `json:"picked_commits,omitempty"`

	// Mistakes.

	// Problems holds what looks like a mistake by the author.
	Problems []Problem `json:"problems,omitempty"`
}

// A Span is the half-open range [Start, End) of the caller's own bytes,
// counting any byte order mark and carriage returns, so that text[Start:End]
// is what was found. From [ParseLog] it indexes the single message, as UTF-8
// without a mark, not the log. No result holds the zero Span, whose Line is 0.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
	// Line is the line that holds Start, counted from 1. LF, CRLF and a lone
	// CR each end a line.
	Line int `json:"line"`
	// InTitle reports that the span indexes the title given to [ParsePR],
	// not the body.
	InTitle bool `json:"in_title,omitempty"`
}

// A Problem is a likely mistake in the text. The rest of the [PR] is still
// filled in.
type Problem struct {
	Code ProblemCode `json:"code"`
	// Message says what will happen and what to write instead. It is one line of printable
	// Markdown. The author's words and the text to write are in code spans, so it does
	// nothing when it is posted as a comment. Its wording may change.
	Message string `json:"message"`
	// Span covers the text at fault.
	Span Span `json:"span"`
}

// A ProblemCode names a kind of [Problem]. Codes are stable and never empty,
// and more may be added.
type ProblemCode string

// The kinds of [Problem].
const (
	// The author says that an issue is fixed, and the forge will not close it.
	ProblemFixesNotClosed ProblemCode = "fixes-not-closed"
	// The forge will close an issue that the text negates, hedges, quotes or
	// strikes out.
	ProblemClosesUnintended ProblemCode = "closes-unintended"
	// A code fence swallows the rest of the text.
	ProblemUnclosedFence ProblemCode = "unclosed-fence"
	// An HTML comment swallows the rest of the text.
	ProblemUnclosedComment ProblemCode = "unclosed-comment"
	// A note block is written in a way that other tools miss or misread.
	ProblemMalformedNote ProblemCode = "malformed-note"
	// A "none" stands beside a real note.
	ProblemConflictingNotes ProblemCode = "conflicting-notes"
	// A command has commas or prose among its names, or lacks an argument.
	ProblemMalformedCommand ProblemCode = "malformed-command"
	// The title is nearly a Conventional Commit title.
	ProblemMalformedTitle ProblemCode = "malformed-title"
	// Release tools will miss a breaking change, or take the denial of one for one.
	ProblemMalformedBreaking ProblemCode = "malformed-breaking"
	// The body is empty, or says no more than [Parser.Template].
	ProblemUnfilledTemplate ProblemCode = "unfilled-template"
	// A section that [Parser.Require] names is missing or not filled in.
	ProblemUnfilledSection ProblemCode = "unfilled-section"
	// GitHub has cut the title short, and put its rest in the body.
	ProblemTruncatedTitle ProblemCode = "truncated-title"
	// A list item has a box like "[]" or "[x ]", which a forge shows as text.
	ProblemMalformedTask ProblemCode = "malformed-task"
	// A co-author or sign-off stands where git will not see it, and not also among the
	// trailers.
	ProblemStrandedTrailer ProblemCode = "stranded-trailer"
	// Quotes or lists are nested past 16; the deeper text is not read.
	ProblemTooDeep ProblemCode = "too-deep"
	// The text is a log of several messages; [ParseLog] reads those.
	ProblemMultipleMessages ProblemCode = "multiple-messages"
	// The text is not UTF-8. It is read as it is, and no encoding is guessed.
	ProblemNotUTF8 ProblemCode = "not-utf8"
)

// A problem is a Problem at an extent.
type problem struct {
	extent
	code    ProblemCode
	message string
}

// problems are those found in one message, in any order.
type problems []problem

func (list *problems) report(code ProblemCode, at extent, message string) {
	*list = append(*list, problem{at, code, message})
}

// quote makes a stranger's text fit for an error: short, and free of control characters.
func quote(s string) string { return strconv.Quote(abbreviate(s, 80)) }

// asCode makes a stranger's text fit for a Problem's message: one short line of printable text, in
// a code span, where it links and notifies nothing.
func asCode(s string) string {
	const longest = 240 // in bytes, and enough for advice with two references
	s = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsPrint(r):
			return r
		}
		return unicode.ReplacementChar
	}, abbreviate(s, longest))
	ticks := "`"
	for strings.Contains(s, ticks) {
		ticks += "`"
	}
	if len(ticks) > 1 || s == "" {
		s = " " + s + " " // which Markdown takes off again
	}
	return ticks + s + ticks
}

// abbreviate cuts s after about limit bytes, and marks the cut.
func abbreviate(s string, limit int) string {
	for i := range s {
		if i >= limit {
			return s[:i] + "..."
		}
	}
	return s
}

// clip abbreviates a stranger's text that a result repeats many times, such as the heading of each
// task, so that the result stays in proportion to the input. It keeps 200 bytes, or fewer if
// many are characters that JSON writes as "\u003c".
func clip(s string) string {
	const maxBytes, maxEscapes = 200, 40
	escapes := 0
	for i, r := range s {
		if r < ' ' || strings.ContainsRune("<>&\"\\\u2028\u2029\uFFFD", r) {
			escapes++
		}
		if _, size := utf8.DecodeRuneInString(s[i:]); i+size > maxBytes || escapes > maxEscapes {
			return s[:i]
		}
	}
	return s
}
