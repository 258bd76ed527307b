package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/org/prmeta"
)

// This file writes results and errors, and keeps the exit status.

// take prints the next message of the file as the flags say, or else its error.
func (c *command) take(pr *prmeta.PR, err error) {
	if !c.advance(err) {
		return
	}
	dropProblems(pr, c.ignored...)
	switch {
	case c.listsChanges():
		c.collect(pr)
	case c.check: // a problem names its message only if there are several, which is not yet known
		c.held = pr
	default:
		c.writeJSON(pr)
	}
}

// takeRequest is like take, for a request that is still to be parsed or squashed.
func (c *command) takeRequest(r *request, err error) {
	switch {
	case err != nil:
		c.advance(err)
	case c.squash:
		if message, err := r.squash(); c.advance(err) {
			c.printf("%s%s", c.separator, message)
			c.separator = "\x00" // as "git log -z" has it
		}
	default:
		c.lastParser = r.parser
		c.take(r.parse())
	}
}

// advance moves on to the next message of the file, and reports its error, if any. It returns
// whether there was none.
func (c *command) advance(err error) bool {
	c.writeProblems()
	c.place++
	if err == nil {
		return true
	}
	if c.json && !errors.Is(err, errEmpty) {
		err = fmt.Errorf("JSON item %d: %s", c.place, strings.TrimPrefix(err.Error(), "prmeta: "))
	}
	c.fail(err)
	return false
}

// endFile writes what is left of the file's output.
func (c *command) endFile() {
	if c.place == 1 { // the only message needs no name
		c.place = 0
	}
	c.writeProblems()
	c.file = ""
	c.place = 0
}

func (c *command) printf(format string, args ...any) {
	_, c.writeErr = fmt.Fprintf(c.stdout, format, args...) // run reports it
}

// fail reports an error, with the name of the file that is being read.
func (c *command) fail(err error) {
	c.status = exitError
	message := strings.TrimPrefix(err.Error(), "prmeta: ")
	if c.file != "" {
		message = c.file + ": " + message
	}
	c.warn(message)
}

// warn writes a line to standard error, and leaves the exit status as it is.
func (c *command) warn(message string) {
	_ = c.stdout.Flush() // keep the order of the two streams; run reports a failure
	// If this fails, there is nowhere left to report it.
	_, _ = fmt.Fprintf(c.stderr, "prmeta: %s\n", printable(message))
}

// writeJSON writes pr, escaping also the characters that JSON allows but a terminal would obey.
func (c *command) writeJSON(pr *prmeta.PR) {
	c.encoded.Reset()
	encoder := json.NewEncoder(&c.encoded)
	encoder.SetEscapeHTML(false)
	if c.pretty {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(pr); err != nil {
		c.fail(err)
	}
	text := c.encoded.Bytes()
	kept := 0
	for i, b := range text {
		if b < unicode.MaxASCII { // the encoder has escaped the controls below DEL
			continue
		}
		if r, size := utf8.DecodeRune(text[i:]); isControl(r) {
			c.printf(`%s\u%04x`, text[kept:i], r)
			kept = i + size
		}
	}
	_, c.writeErr = c.stdout.Write(text[kept:])
}

// isControl reports whether a terminal would obey r.
func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// writeProblems writes the problems of the message that is held, if any.
func (c *command) writeProblems() {
	if c.held == nil {
		return
	}
	for _, p := range c.held.Problems {
		where := c.name(c.held)
		// What an empty body lacks has the title for its span, but is not the title's fault.
		isLack := p.Code == prmeta.ProblemUnfilledTemplate || p.Code == prmeta.ProblemUnfilledSection
		if p.Span.InTitle && !isLack {
			where = strings.TrimSuffix("the title of "+where, " of ")
		}
		if where != "" {
			where = " (in " + where + ")"
		}
		c.printf("%s:%d: %s: %s%s\n", printable(c.file), p.Span.Line, p.Code, p.Message, where)
		c.status = max(c.status, exitProblems)
	}
	c.held = nil
}

// name returns the words that tell pr from the other messages of its file, like "commit 1a2b3c4"
// or "#7". It is "" if none are needed.
func (c *command) name(pr *prmeta.PR) string {
	switch {
	case pr.Commit != "":
		return "commit " + pr.Commit
	case c.place == 0:
		return ""
	case c.json && pr.Number != 0 && pr.Title != "": // comments share a number
		return "#" + strconv.Itoa(pr.Number)
	}
	return "message " + strconv.Itoa(c.place)
}

// printable quotes s if a terminal might obey some of it.
func printable(s string) string {
	isHidden := func(r rune) bool { return !unicode.IsGraphic(r) }
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isHidden) {
		return s
	}
	return strconv.Quote(s)
}
