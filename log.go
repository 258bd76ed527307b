package prmeta

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ParseLog parses many messages from r, one at a time, in memory that does not
// grow with their number. It tells these forms apart by itself:
//
//   - plain "git log", with or without decorations, notes, colour, --stat or -p;
//   - "git log -z --format=%B" and "git log -z --format=%H%n%B";
//   - anything else, which is one message unless it holds Kubernetes
//     submit-queue banners: each starts a message, with the merge header above it.
//
// Messages from git are parsed as by [ParseCommit], with [PR.Commit] set where
// the log gives it, and their text cannot start another record. Others are
// parsed as by [Parse]. The input may be UTF-8, or UTF-16 with a byte order mark.
//
// A message over [MaxSize] yields an error that wraps [ErrTooLarge] and names its
// place, and the sequence goes on. A failed read yields its error and ends the
// sequence. Each pair has a PR or an error, never both.
//
// The form is told from the first message, for which ParseLog may read [MaxSize]
// bytes ahead. With "--format=%B" that message is all there is to go by, and one
// made to look like another form can pass for it; prefer "%H%n%B" for a
// stranger's history. The sequence consumes r, so range over it only once.
func ParseLog(r io.Reader) iter.Seq2[*PR, error] { return Parser{}.ParseLog(r) }

// ParseLog is like the function [ParseLog], with the settings of p.
func (p Parser) ParseLog(r io.Reader) iter.Seq2[*PR, error] {
	return func(yield func(*PR, error) bool) {
		c, err := p.config()
		if err != nil {
			yield(nil, err)
			return
		}
		count := 0
		err = splitLog(r, func(rec *record) bool {
			count++
			return yield(c.parseRecord(rec, count))
		})
		if err != nil {
			yield(nil, fmt.Errorf("prmeta: reading message %d: %w", count+1, err))
		}
	}
}

func (c config) parseRecord(rec *record, place int) (*PR, error) {
	if err := checkSize(rec.size); err != nil {
		if rec.commit != "" {
			return nil, fmt.Errorf("%w (message %d of the log, commit %s)", err, place, rec.commit)
		}
		return nil, fmt.Errorf("%w (message %d of the log)", err, place)
	}
	in := input{mode: modeMessage, body: string(rec.text)}
	if rec.fromGit {
		in.mode, in.single = modeCommit, true
	}
	pr, err := c.parse(in)
	if err == nil {
		pr.Commit = rec.commit
	}
	return pr, err
}

// checkSingleMessage reports a text that is a log.
func checkSingleMessage(d *document) (found problems) {
	if at := secondMessage(d); !at.empty() {
		found.report(ProblemMultipleMessages, at, "this is a log, and its messages will be read as one; "+
			"parse it with ParseLog, from git log without --graph")
	}
	return found
}

// secondMessage returns the line that shows the text to be a log, if any.
func secondMessage(d *document) extent {
	if first := nextLine(d.text, 0); looksLikeGitLog(strings.TrimPrefix(d.text[first.start:], "* ")) {
		return first
	}
	for i := range d.lines {
		if l := &d.lines[i]; banners.initials[l.initial] && l.isOwnProse() {
			if _, ok := matchBanner(d.live, l.whole()); ok {
				return l.whole()
			}
		}
	}
	return extent{}
}

// A record is one message of a log. Past MaxSize its text is only counted.
type record struct {
	text    []byte
	size    int
	commit  string
	fromGit bool
}

// write appends p, and counts dropped more bytes that were too many to keep.
func (r *record) write(p []byte, dropped int) {
	if r.size += len(p) + dropped; r.size <= MaxSize {
		r.text = append(r.text, p...)
	}
}

// take moves the text of other to the end of r.
func (r *record) take(other *record) {
	r.write(other.text, other.size-len(other.text))
	other.reset()
}

func (r *record) reset() { r.text, r.size, r.commit = r.text[:0], 0, "" }

func (r *record) isBlank() bool { return r.size <= MaxSize && len(bytes.TrimFunc(r.text, isGap)) == 0 }

// A splitter cuts a log into records. Its split methods report whether the
// caller wants more.
type splitter struct {
	in   *lineReader
	emit func(*record) bool
	rec  record
}

// splitLog calls emit with each record of r until it returns false. The record
// is valid only during the call.
func splitLog(r io.Reader, emit func(*record) bool) error {
	head, in := readHead(decodeUTF16(r), showsForm)
	s := splitter{in: in, emit: emit}
	if !s.split(strings.TrimPrefix(head, bom)) {
		return nil
	}
	return in.failure()
}

// lookahead is enough for the largest message and the hash before it.
const lookahead = MaxSize + 128

// showsForm reports whether head, whose first NUL is at nul or -1, is enough for
// split to choose.
func showsForm(head []byte, nul int) bool {
	if nul < 0 {
		return len(head) >= lookahead
	}
	return len(head) > nul+len("\x1b[33mcommit ") || !bytes.Contains(head[:min(nul, 32)], []byte("commit "))
}

// split splits a log that starts with head. A NUL outranks every other sign of
// the form, because it is the one thing that a commit message cannot hold.
func (s *splitter) split(head string) bool {
	first, after, hasNUL := strings.Cut(head, "\x00")
	if looksLikeGitLog(strings.TrimLeft(first, "\r\n")) {
		if !hasNUL || endsInDiff(first) {
			return s.splitGit(false)
		}
		if strings.HasPrefix(withoutColour(after), "commit ") {
			return s.splitGit(true)
		}
	}
	hashed := fullHashLine(first[:lineEnd(first, 0)]) != ""
	if hasNUL || hashed && len(head) >= MaxSize {
		return s.splitAtNULs(hashed)
	}
	return s.splitDump()
}

// flush emits the record and starts the next.
func (s *splitter) flush() bool {
	more := s.emit(&s.rec)
	s.rec.reset()
	return more
}

// flushLast emits the record at the end of the input, unless a failed read may
// have cut it short.
func (s *splitter) flushLast() bool { return s.in.failure() != nil || s.flush() }

// splitDump starts a record at each banner, or at the merge header above it. It
// does so inside a fence too, because real messages leave fences open.
func (s *splitter) splitDump() bool {
	var held record // a merge header and the blank lines below it
	for s.in.next() {
		isHeader, isBanner := s.classifyDumpLine()
		isBlank := len(bytes.TrimSpace(s.in.line)) == 0
		if isBanner && !s.rec.isBlank() && !s.flush() {
			return false
		}
		if !isBlank {
			s.rec.take(&held)
		}
		if isHeader || held.size > 0 {
			held.write(s.in.line, s.in.dropped)
		} else {
			s.rec.write(s.in.line, s.in.dropped)
		}
		if s.in.atNUL && s.rec.size > MaxSize {
			// The first message of "git log -z" was too large to show the form.
			s.rec.size--
			return s.flush() && s.splitAtNULs(false)
		}
	}
	s.rec.take(&held)
	return s.rec.isBlank() || s.flushLast()
}

func (s *splitter) classifyDumpLine() (isHeader, isBanner bool) {
	line := bytes.TrimPrefix(s.in.line, []byte(bom))
	if s.in.afterNUL || len(line) == 0 || !banners.initials[line[0]] && !gitHubHeader.initials[line[0]] {
		return false, false
	}
	text := string(bytes.TrimSpace(line))
	_, isHeader = gitHubHeader.match(text, extent{0, len(text)})
	_, isBanner = matchBanner(text, extent{0, len(text)})
	return isHeader, isBanner
}

// A lineReader reads lines that end in an LF or a NUL, and keeps no more of one
// than a message can hold.
type lineReader struct {
	r   *bufio.Reader
	err error

	line     []byte // with its last byte
	dropped  int    // the bytes that were too many for line
	atNUL    bool   // a NUL ends this line
	afterNUL bool   // a NUL ended the line before
}

// buffered waits for input and returns what there is, without consuming it.
func buffered(r *bufio.Reader) ([]byte, error) {
	if _, err := r.Peek(1); err != nil {
		return nil, err
	}
	return r.Peek(r.Buffered())
}

// next reads a line, and reports whether there was one.
func (l *lineReader) next() bool {
	l.line, l.dropped, l.afterNUL, l.atNUL = l.line[:0], 0, l.atNUL, false
	for l.err == nil {
		var chunk []byte
		chunk, l.err = buffered(l.r)
		lf := bytes.IndexByte(chunk, '\n')
		if lf >= 0 {
			chunk = chunk[:lf+1]
		}
		if nul := bytes.IndexByte(chunk, 0); nul >= 0 {
			chunk, l.atNUL = chunk[:nul+1], true
		}
		kept := min(len(chunk), lookahead-len(l.line))
		l.line, l.dropped = append(l.line, chunk[:kept]...), l.dropped+len(chunk)-kept
		_, _ = l.r.Discard(len(chunk)) // cannot fail: the bytes are buffered
		if lf >= 0 || l.atNUL {
			break
		}
	}
	if l.atNUL && l.dropped > 0 {
		l.line[len(l.line)-1] = 0
	}
	return len(l.line) > 0
}

// failure returns the error that ended the input, unless that was its end.
func (l *lineReader) failure() error {
	if l.err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure, as io.Reader has it
		return nil
	}
	return l.err
}

// readHead reads from r until enough is satisfied with the bytes so far and the
// offset of their first NUL. It returns them, and a reader that starts with them.
func readHead(r *bufio.Reader, enough func(head []byte, nul int) bool) (string, *lineReader) {
	var head []byte
	var rest io.Reader = r
	for nul := -1; !enough(head, nul); {
		chunk, err := buffered(r)
		if err != nil {
			rest = failingReader{err}
			break
		}
		if i := bytes.IndexByte(chunk, 0); i >= 0 && nul < 0 {
			nul = len(head) + i
		}
		head = append(head, chunk...)
		_, _ = r.Discard(len(chunk)) // cannot fail: the bytes are buffered
	}
	text := string(head)
	return text, &lineReader{r: bufio.NewReader(io.MultiReader(strings.NewReader(text), rest))}
}

// A failingReader repeats an error that was met while reading ahead.
type failingReader struct{ err error }

func (f failingReader) Read([]byte) (int, error) { return 0, f.err }

// decodeUTF16 returns r as UTF-8. PowerShell's ">" writes UTF-16 with a byte
// order mark.
func decodeUTF16(r io.Reader) *bufio.Reader {
	in := bufio.NewReader(r)
	mark, err := in.Peek(2)
	switch {
	case err != nil:
		return bufio.NewReader(io.MultiReader(bytes.NewReader(mark), failingReader{err}))
	case string(mark) == "\xff\xfe":
		_, _ = in.Discard(len(mark))
		return bufio.NewReader(&utf16Reader{in: in, order: binary.LittleEndian})
	case string(mark) == "\xfe\xff":
		_, _ = in.Discard(len(mark))
		return bufio.NewReader(&utf16Reader{in: in, order: binary.BigEndian})
	}
	return in
}

var errHalfCharacter = errors.New("the UTF-16 text ends in half a character")

// A utf16Reader converts UTF-16 to UTF-8.
type utf16Reader struct {
	in      *bufio.Reader
	order   binary.ByteOrder
	err     error
	pending []byte // the part of a rune that did not fit
	buf     [utf8.UTFMax]byte
}

func (u *utf16Reader) Read(p []byte) (n int, err error) {
	for n < len(p) && (len(u.pending) > 0 || u.err == nil && (n == 0 || u.in.Buffered() > 0)) {
		if len(u.pending) == 0 {
			u.decodeRune()
		}
		copied := copy(p[n:], u.pending)
		u.pending, n = u.pending[copied:], n+copied
	}
	if n == 0 {
		return 0, u.err
	}
	return n, nil
}

// decodeRune sets pending to the next rune, or else sets err. A surrogate
// without its partner becomes U+FFFD.
func (u *utf16Reader) decodeRune() {
	unit, err := u.in.Peek(2)
	if u.err = err; err != nil {
		if len(unit) > 0 && errors.Is(err, io.EOF) {
			u.err = errHalfCharacter
		}
		return
	}
	r, size := rune(u.order.Uint16(unit)), 2
	if utf16.IsSurrogate(r) {
		var pair []byte
		if pair, u.err = u.in.Peek(4); u.err == nil {
			if r = utf16.DecodeRune(r, rune(u.order.Uint16(pair[2:]))); r != utf8.RuneError {
				size = 4
			}
		}
	}
	_, _ = u.in.Discard(size) // cannot fail: the bytes are buffered
	u.pending = utf8.AppendRune(u.buf[:0], r)
}
