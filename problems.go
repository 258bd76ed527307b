package prmeta

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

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

// clip cuts a stranger's text that a result repeats: at 200 bytes, and sooner if it
// is full of characters that JSON writes with six.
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
