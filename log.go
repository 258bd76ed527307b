package prmeta

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParseLog parses many messages from r, one at a time, in memory that does not
// grow with their number. It tells these forms apart by itself:
//
//   - plain "git log", with any decorations, signatures, notes, colour, lists of
//     files or patches, but not --graph;
//   - "git log -z --format=%H%n%B", also with %h, with %x00 in place of -z, or for
//     one commit with neither;
//   - "git log -z --format=%B";
//   - anything else, which is one message unless it holds Kubernetes
//     submit-queue banners: each starts a message, with the merge header above it.
//     A log of another form gets [ProblemMultipleMessages] where its text shows it.
//
// Messages from git are parsed as by [ParseCommit], and their text cannot start
// another record. [PR.Commit], [PR.CommitAuthor] and [PR.CommitDate] are set where
// the log gives them. Other messages are parsed as by [Parse]. The input is UTF-8,
// or UTF-16 with a byte order mark; the mark is no part of the first message.
//
// A message over [MaxSize] yields an error that wraps [ErrTooLarge] and names its
// place, and the sequence goes on. A failed read yields its error and ends the
// sequence. Each pair has a PR or an error, never both. The sequence consumes r,
// so range over it only once.
//
// The form is told from the start of the log, for which ParseLog may read [MaxSize]
// bytes ahead. With "--format=%B" a first message can imitate another form. With
// --word-diff a file's content can forge or hide an entry, and with -z so can a
// listed file name that holds a line break. For a stranger's history, use
// "git log -z --format=%H%n%B" with no patches or lists of files.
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
		pr.Commit, pr.CommitAuthor, pr.CommitDate = rec.commit, rec.author, rec.date
	}
	return pr, err
}

// checkSingleMessage reports a text that is a log.
func checkSingleMessage(d *document) (found problems) {
	if at := signOfLog(d); !at.empty() {
		found.report(ProblemMultipleMessages, at,
			"this is a log, and its messages will be read as one; "+
				"parse it with ParseLog, from plain git log or git log -z --format=%H%n%B")
	}
	return found
}

// signOfLog returns the line that shows the text to be a log, if any.
func signOfLog(d *document) extent {
	first := nextLine(d.text, 0)
	if line := first.of(d.text); mayOpenLog(line) {
		if opensGitLog(withoutGraph(d.text[first.start:])) || opensPatchMail(line) {
			return first
		}
		if at := secondHashLine(d.text); !at.empty() {
			return at
		}
	}
	return secondMerge(d, first)
}

// mayOpenLog spares a first line of prose or Markdown a closer look.
func mayOpenLog(line string) bool {
	if alnum.at(line, 0) {
		return logOpenings.has(line) || hexDigit.all(line[:min(len(line), 4)])
	}
	return !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, commentOpen)
}

// logOpenings holds those of the words that git opens a log with.
var logOpenings = func() (set openings) {
	for _, words := range append([]string{"commit", "From"}, signatureOpeners...) {
		set.add(words)
	}
	return set
}()

// secondMerge returns the first banner below the envelope, or else the second of
// two merge headers. One header below a title may be a squashed commit's.
func secondMerge(d *document, first extent) extent {
	seenHeader := false
	for i := range d.lines {
		l := &d.lines[i]
		if !mergeOpenings[l.opening] || !l.isOwnProse() {
			continue
		}
		if _, ok := matchBanner(d.live, l.whole()); ok {
			return l.whole()
		}
		if l.start > first.start && !l.envelope && isMergeHeader(d.live, l.whole()) {
			if seenHeader || isMergeHeader(d.text, first) {
				return l.whole()
			}
			seenHeader = true
		}
	}
	return extent{}
}

// mergeOpenings holds those of the banners and merge headers.
var mergeOpenings = func() openings {
	set := banners.openings
	for _, d := range dialects {
		for c, opens := range d.header.openings {
			set[c] = set[c] || opens
		}
	}
	return set
}()

// isMergeHeader reports whether line is a tool's header that names a pull request
// or a branch, as prose would not.
func isMergeHeader(text string, line extent) bool {
	for i := range dialects {
		header := dialects[i].header
		if !header.openings.has(line.of(text)) {
			continue
		}
		if f, ok := header.match(text, line); ok && (f.number > 0 || !f.src.empty()) {
			return true
		}
	}
	return false
}

// A record is one message of a log. Past MaxSize its text is only counted.
type record struct {
	text    []byte
	size    int
	fromGit bool

	commit, author string
	date           time.Time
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

func (r *record) reset() { *r = record{text: r.text[:0], fromGit: r.fromGit} }

func (r *record) isBlank() bool { return r.size <= MaxSize && len(bytes.TrimFunc(r.text, isGap)) == 0 }

// A splitter cuts a log into records. Its split methods report whether the
// caller wants more.
type splitter struct {
	in   lineReader
	emit func(*record) bool
	rec  record
}

// splitLog calls emit with each record of r until it returns false. The record
// is valid only during the call.
func splitLog(r io.Reader, emit func(*record) bool) error {
	s := splitter{emit: emit}
	s.in.r = transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	if !s.split() {
		return nil
	}
	return s.in.failure()
}

// split tells the form of the log and splits it. A NUL outranks every other sign,
// because it is the one thing that a commit message cannot hold.
func (s *splitter) split() bool {
	first, hasNUL := strings.CutSuffix(s.in.peek(0, 0), "\x00")
	if opensGitLog(strings.TrimLeft(first, "\r\n")) &&
		(!hasNUL || continuesGitLog(first, s.in.peek(len(first)+1, '\n'))) {
		return s.splitGit()
	}
	hash := s.firstHash(first, hasNUL)
	switch {
	case hasNUL, hash != "" && (len(first) >= MaxSize || secondHashLine(first).empty()):
		return s.splitAtNULs(hash)
	case hash != "": // only NULs could tell which hashes start messages
		return s.keepWhole()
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

// keepWhole makes one record of all the input.
func (s *splitter) keepWhole() bool {
	for s.in.next() {
		s.rec.write(s.in.line, s.in.dropped)
	}
	return s.flushLast()
}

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
			return s.flush() && s.splitAtNULs("")
		}
	}
	s.rec.take(&held)
	return s.rec.isBlank() || s.flushLast()
}

func (s *splitter) classifyDumpLine() (isHeader, isBanner bool) {
	line := bytes.TrimPrefix(s.in.line, []byte(bom))
	if s.in.afterNUL || !mergeOpenings[openingOf(string(line[:min(len(line), 3)]))] {
		return false, false
	}
	text := string(bytes.TrimSpace(line))
	_, isHeader = gitHubHeader.match(text, extent{0, len(text)})
	_, isBanner = matchBanner(text, extent{0, len(text)})
	return isHeader, isBanner
}

// lookahead is enough for the largest message and the hash before it.
const lookahead = MaxSize + 128

// A lineReader reads lines that end in an LF or a NUL, and keeps no more of one
// than a message can hold.
type lineReader struct {
	r      io.Reader
	err    error
	buf    [4096]byte
	unread []byte
	run    []byte // taken from unread, through its first NUL, so that it is searched for once
	joined []byte // a line that came in several reads

	line     []byte // with its last byte; valid until the next call
	dropped  int    // the bytes that were too many for line
	atNUL    bool   // a NUL ends this line
	afterNUL bool   // a NUL ended the line before
}

// read returns more input, which is valid until the next call.
func (l *lineReader) read() []byte {
	var n int
	n, l.err = l.r.Read(l.buf[:])
	return l.buf[:n]
}

// peek returns the input from an offset through the next delim, or as much as
// lookahead allows. It may be called only before next.
func (l *lineReader) peek(from int, delim byte) string {
	for pos := from; ; {
		end := min(len(l.unread), from+lookahead)
		if i := bytes.IndexByte(l.unread[pos:end], delim); i >= 0 {
			return string(l.unread[from : pos+i+1])
		}
		if pos = end; l.err != nil || end == from+lookahead {
			return string(l.unread[from:end])
		}
		more := l.read()
		l.unread = append(roomy(l.unread, len(more)), more...)
	}
}

// next reads a line, and reports whether there was one.
func (l *lineReader) next() bool {
	l.line, l.dropped, l.afterNUL = l.piece(), 0, l.atNUL
	if len(l.line) > 0 && !endsInSeparator(l.line) {
		l.join()
	}
	l.atNUL = len(l.line) > 0 && l.line[len(l.line)-1] == 0
	return len(l.line) > 0
}

// piece returns the rest of the line, or as much of it as one read has brought.
// It is empty only at the end of the input.
func (l *lineReader) piece() (p []byte) {
	if len(l.run) == 0 {
		for len(l.unread) == 0 && l.err == nil {
			l.unread = l.read()
		}
		l.run, l.unread = cutAfter(l.unread, 0)
	}
	p, l.run = cutAfter(l.run, '\n')
	return p
}

// join adds the line's other pieces to the first.
func (l *lineReader) join() {
	l.joined = l.joined[:0]
	for p := l.line; len(p) > 0; p = l.piece() {
		kept := min(len(p), lookahead-len(l.joined))
		l.joined, l.dropped = append(l.joined, p[:kept]...), l.dropped+len(p)-kept
		if endsInSeparator(p) {
			l.joined[len(l.joined)-1] = p[len(p)-1]
			break
		}
	}
	l.line = l.joined
}

func endsInSeparator(p []byte) bool { return p[len(p)-1] == '\n' || p[len(p)-1] == 0 }

// cutAfter splits p after its first c, or else at its end.
func cutAfter(p []byte, c byte) (before, after []byte) {
	if i := bytes.IndexByte(p, c); i >= 0 {
		return p[:i+1], p[i+1:]
	}
	return p, nil
}

// failure returns the error that ended the input, unless that was its end.
func (l *lineReader) failure() error {
	if l.err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure, as io.Reader has it
		return nil
	}
	return l.err
}
