package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/org/prmeta"
)

// An output writes results and errors, and keeps the exit status.
type output struct {
	stdout *bufio.Writer
	stderr io.Writer
	status int
	broken bool // writing to stdout has failed

	byNumber bool // name a message by its pull request's number, not by its place in the file

	separator string // what goes before the next commit message

	encoder *json.Encoder
	encoded bytes.Buffer
}

func newOutput(stdout, stderr io.Writer, pretty bool) *output {
	o := &output{stdout: bufio.NewWriterSize(stdout, 64<<10), stderr: stderr}
	o.encoder = json.NewEncoder(&o.encoded)
	o.encoder.SetEscapeHTML(false)
	if pretty {
		o.encoder.SetIndent("", "  ")
	}
	return o
}

func (o *output) printf(format string, args ...any) {
	_, err := fmt.Fprintf(o.stdout, format, args...)
	o.broken = err != nil // finish reports it
}

// fail reports an error, with the name of its file unless that is "".
func (o *output) fail(file string, err error) {
	o.status = exitError
	message := strings.TrimPrefix(err.Error(), "prmeta: ")
	if file != "" {
		message = file + ": " + message
	}
	o.warn(message)
}

// warn writes a line to standard error, and leaves the exit status as it is.
func (o *output) warn(message string) {
	_ = o.stdout.Flush() // keep the order of the two streams; finish reports a failure
	// If this fails, there is nowhere left to report it.
	_, _ = fmt.Fprintf(o.stderr, "prmeta: %s\n", printable(message))
}

// finish flushes standard output and returns the exit status.
func (o *output) finish() int {
	if err := o.stdout.Flush(); err != nil {
		o.fail("", err)
	}
	return o.status
}

func (o *output) writeJSON(file string, messages iter.Seq2[*prmeta.PR, error]) {
	for pr, err := range messages {
		o.encoded.Reset()
		if err == nil {
			err = o.encoder.Encode(pr)
		}
		if err != nil {
			o.fail(file, err)
			continue
		}
		o.writeEscaped(o.encoded.Bytes())
		if o.broken {
			return
		}
	}
}

// writeMessages writes commit messages with a NUL between them, as "git log -z" does.
func (o *output) writeMessages(file string, messages iter.Seq2[string, error]) {
	for message, err := range messages {
		if err != nil {
			o.fail(file, err)
			continue
		}
		o.printf("%s%s", o.separator, message)
		o.separator = "\x00"
		if o.broken {
			return
		}
	}
}

// writeEscaped writes JSON, escaping the characters that it allows but that a
// terminal would obey.
func (o *output) writeEscaped(text []byte) {
	kept := 0
	for i := plainLength(text); i < len(text); i += plainLength(text[i:]) {
		r, size := utf8.DecodeRune(text[i:])
		if isControl(r) {
			o.printf(`%s\u%04x`, text[kept:i], r)
			kept = i + size
		}
		i += size
	}
	_, err := o.stdout.Write(text[kept:])
	o.broken = err != nil
}

// isControl reports whether a terminal would obey r.
func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// plainLength counts the bytes at the start of text that are below DEL.
func plainLength(text []byte) (n int) {
	const del = 0x7f
	for n < len(text) && text[n] < del {
		n++
	}
	return n
}

// writeProblems writes the problems of each message of a file. A problem names its message only
// if there are several, so the first message waits until that is known.
func (o *output) writeProblems(file string, messages iter.Seq2[*prmeta.PR, error]) {
	var first *prmeta.PR
	place := 0
	for pr, err := range messages {
		place++
		if place == 2 {
			o.writeProblemsOf(file, first, 1)
		}
		switch {
		case err != nil:
			o.fail(file, err)
		case place == 1:
			first = pr
		default:
			o.writeProblemsOf(file, pr, place)
		}
		if o.broken {
			return
		}
	}
	if place == 1 {
		o.writeProblemsOf(file, first, 0)
	}
}

// writeProblemsOf writes the problems of pr, which may be nil. Its place in the
// log is 0 if it is the only message.
func (o *output) writeProblemsOf(file string, pr *prmeta.PR, place int) {
	if pr == nil {
		return
	}
	for _, p := range pr.Problems {
		where := o.name(pr, place)
		// What an empty body lacks has the title for its span, but is not the title's fault.
		isLack := p.Code == prmeta.ProblemUnfilledTemplate || p.Code == prmeta.ProblemUnfilledSection
		if p.Span.InTitle && !isLack {
			where = strings.TrimSuffix("the title of "+where, " of ")
		}
		if where != "" {
			where = " (in " + where + ")"
		}
		o.printf("%s:%d: %s: %s%s\n", printable(file), p.Span.Line, p.Code, p.Message, where)
		o.status = max(o.status, exitProblems)
	}
}

// name returns the words that tell pr from the other messages of its file, like "commit 1a2b3c4"
// or "#7". It is "" if none are needed.
func (o *output) name(pr *prmeta.PR, place int) string {
	switch {
	case pr.Commit != "":
		return "commit " + pr.Commit
	case place == 0:
		return ""
	case o.byNumber && pr.Number != 0 && pr.Title != "": // comments share a number
		return "#" + strconv.Itoa(pr.Number)
	}
	return "message " + strconv.Itoa(place)
}

// printable quotes s if a terminal might obey some of it.
func printable(s string) string {
	isHidden := func(r rune) bool { return !unicode.IsGraphic(r) }
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isHidden) {
		return s
	}
	return strconv.Quote(s)
}
