package prmeta

import (
	"bytes"
	"io"
	"strings"
)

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
	if s.in.afterNUL || !oneOf(string(line[:min(len(line), len("Auto"))]), "Auto", "Merg") {
		return false, false
	}
	text := string(bytes.TrimSpace(line))
	_, isHeader = gitHubHeader.match(text, extent{0, len(text)})
	_, isBanner = matchBanner(text, extent{0, len(text)})
	return isHeader, isBanner
}
