package prmeta

import (
	"bufio"
	"bytes"
)

// This file reads a log line by line, in bounded memory, for log.go.

// lookahead is enough for the largest message and the hash before it.
const lookahead = MaxSize + 128

// A lineReader reads lines that end in an LF or a NUL. Of a line that is too long for any message
// it keeps the start and the end, which together are still too long.
type lineReader struct {
	pieces  *bufio.Scanner // split by scanPiece
	stopped bool           // no more lines are wanted

	line     []byte // with its last byte; valid until the next call
	atNUL    bool   // a NUL ends this line
	afterNUL bool   // a NUL ended the line before
}

// next reads a line, and reports whether there was one.
func (l *lineReader) next() bool {
	l.line = l.line[:0]
	for !l.stopped && !endsInSeparator(l.line) && l.pieces.Scan() {
		kept := l.line[:min(len(l.line), lookahead)]
		l.line = append(kept, l.pieces.Bytes()...) //nolint:gocritic // kept is the start of line
	}
	l.afterNUL = l.atNUL
	l.atNUL = bytes.HasSuffix(l.line, []byte{0})
	return len(l.line) > 0
}

// scanPiece is a [bufio.SplitFunc] for the rest of a line, or as much of it as has been read. It
// never waits for more, so the scanner's buffer stays small, and each search of it short.
func scanPiece(data []byte, _ bool) (advance int, piece []byte, err error) {
	if len(data) > 0 {
		piece = through(through(data, '\n'), 0)
	}
	return len(piece), piece, nil
}

// through returns p up to and with its first c, or else all of p.
func through(p []byte, c byte) []byte {
	if i := bytes.IndexByte(p, c); i >= 0 {
		return p[:i+1]
	}
	return p
}

func endsInSeparator(p []byte) bool { return len(p) > 0 && (p[len(p)-1] == '\n' || p[len(p)-1] == 0) }

func trimLineEnd(line []byte) []byte { return bytes.TrimRight(line, "\r\n\x00") }
