package prmeta

import (
	"bytes"
	"io"
	"time"
)

// This file reads a log by lines and collects its records, in bounded memory.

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

// flush emits the record and starts the next.
func (s *splitter) flush() bool {
	more := s.emit(&s.rec)
	s.rec.reset()
	return more
}

// flushLast emits the record at the end of the input, unless a failed read may
// have cut it short.
func (s *splitter) flushLast() bool { return s.in.failure() != nil || s.flush() }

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
		l.unread = append(l.unread, l.read()...)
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

func trimLineEnd(line []byte) []byte {
	for len(line) > 0 && (endsInSeparator(line) || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line
}
