package prmeta

import "strconv"

// A Problem is a likely mistake in the text. The rest of the [PR] is still
// filled in.
type Problem struct {
	Code ProblemCode `json:"code"`
	// Message says what will happen and what to write instead. It is one
	// line of printable text, in which the author's words are quoted and
	// escaped. Its wording may change.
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
	// Quotes or lists are nested past 16; the deeper text is not read.
	ProblemTooDeep ProblemCode = "too-deep"
	// The text is a log of several messages; [ParseLog] reads those.
	ProblemMultipleMessages ProblemCode = "multiple-messages"
)

// quote makes a stranger's text fit for a message: short, and free of
// control characters.
func quote(s string) string {
	const limit = 80
	for i := range s {
		if i >= limit {
			return strconv.Quote(s[:i] + "...")
		}
	}
	return strconv.Quote(s)
}
