package prmeta

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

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
