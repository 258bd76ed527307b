package prmeta

import (
	"bytes"
	"io"
)

// This file reads a log line by line, in bounded memory, for log.go.

// lookahead is enough for the largest message and the hash before it.
const lookahead = MaxSize + 128

// A lineReader reads lines that end in an LF or a NUL, and keeps no more of one
// than a message can hold.
type lineReader struct {
	r      io.Reader
	err    error
	buf    [4096]byte
	unread []byte
	run    []byte // the next part of unread, through its first NUL, so that each byte is searched once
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
		if l.err != nil || end == from+lookahead {
			return string(l.unread[from:end])
		}
		pos = end
		l.unread = append(l.unread, l.read()...)
	}
}

// next reads a line, and reports whether there was one.
func (l *lineReader) next() bool {
	l.afterNUL = l.atNUL
	l.dropped = 0
	l.line = l.piece()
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
		l.joined = append(l.joined, p[:kept]...)
		l.dropped += len(p) - kept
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
