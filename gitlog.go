package prmeta

import (
	"bytes"
	"strings"
)

// splitAtNULs splits "git log -z --format=%B", with "%H%n" in front if hashed.
func (s *splitter) splitAtNULs(hashed bool) bool {
	s.rec.fromGit = true
	for opens := true; s.in.next(); opens = s.in.atNUL {
		line := bytes.TrimSuffix(s.in.line, []byte{0})
		if opens && hashed {
			s.rec.commit = fullHashLine(string(line))
		}
		if !opens || s.rec.commit == "" {
			s.rec.write(line, s.in.dropped)
		}
		if s.in.atNUL && !s.flush() {
			return false
		}
	}
	return s.rec.isBlank() && s.rec.commit == "" || s.flushLast()
}

// fullHashLine returns the SHA-1 or SHA-256 hash that is all of line, or "".
func fullHashLine(line string) string {
	line = strings.TrimSpace(withoutColour(strings.TrimPrefix(line, bom)))
	if (len(line) == 40 || len(line) == 64) && hexDigit.all(line) {
		return line
	}
	return ""
}

// The parts of an entry of plain "git log".
const (
	inHeader = iota
	inMessage
	inRest // notes, statistics and diffs
)

// splitGit splits plain "git log". Git indents every line of a message, so none
// can pass for the "commit" line that opens an entry.
func (s *splitter) splitGit(nulSeparated bool) bool {
	s.rec.fromGit = true
	part, blanks, coloured := inRest, 0, false
	for s.in.next() {
		line := bytes.TrimRight(s.in.line, "\x00\r\n")
		text, indented := bytes.CutPrefix(line, []byte("    "))
		if hash := s.openingHash(line, nulSeparated); hash != "" {
			if s.rec.commit != "" && !s.flush() {
				return false
			}
			s.rec.commit, part, blanks, coloured = hash, inHeader, 0, bytes.IndexByte(line, escape) >= 0
			continue
		}
		switch {
		case part == inHeader && len(line) == 0:
			part = inMessage
		case part != inMessage:
		case len(line) == 0: // an editor may have trimmed the indentation
			blanks++
		case !indented:
			part = inRest
		default:
			if coloured { // by --grep
				text = []byte(withoutColour(string(text)))
			}
			s.writeMessageLine(blanks, text)
			blanks = 0
		}
	}
	return s.flushLast()
}

func (s *splitter) writeMessageLine(blanksAbove int, text []byte) {
	lf := []byte{'\n'}
	for range blanksAbove {
		s.rec.write(lf, 0)
	}
	s.rec.write(text, s.in.dropped)
	if s.in.dropped == 0 { // or else it is among them
		s.rec.write(lf, 0)
	}
}

// openingHash returns the hash of the entry that line opens, or "".
func (s *splitter) openingHash(line []byte, nulSeparated bool) string {
	line = bytes.TrimPrefix(line, []byte(bom))
	if len(line) == 0 || line[0] != 'c' && line[0] != escape || s.rec.commit != "" && s.in.afterNUL != nulSeparated {
		return ""
	}
	return strings.Clone(commitLineHash(string(line)))
}

// commitLineHash returns the hash of a line like "commit 1a2b3c4 (HEAD)", or "".
func commitLineHash(line string) string {
	rest, ok := strings.CutPrefix(withoutColour(line), "commit ")
	hash := leadingHash(rest)
	if after := strings.TrimRight(rest[len(hash):], " \r"); !ok || after != "" && after[0] != '\t' && !strings.HasPrefix(after, " (") {
		return ""
	}
	return hash
}

// looksLikeGitLog reports whether text opens with an entry of plain "git log".
func looksLikeGitLog(text string) bool {
	if c := byteAt(text, 0); c != 'c' && c != escape {
		return false
	}
	first, rest, _ := strings.Cut(text, "\n")
	key, _ := cutField(strings.TrimLeft(withoutColour(rest[:lineEnd(rest, 0)]), `|\ `))
	// The last three start the lines of --show-signature.
	return commitLineHash(first) != "" && oneOf(key, "Author:", "Merge:", "Reflog:", "tree", "gpg:", "Good", "No")
}

// endsInDiff reports whether text breaks off inside a line of a patch, where a
// NUL is a file's content.
func endsInDiff(text string) bool {
	last := withoutColour(text[lineStart(text, len(text)):])
	return strings.Contains(text, "diff --git ") && strings.ContainsAny(last[:min(len(last), 1)], "+- ")
}

const escape = '\x1b'

// withoutColour removes the terminal's colour codes from s.
func withoutColour(s string) string {
	if strings.IndexByte(s, escape) < 0 {
		return s
	}
	var b strings.Builder
	for {
		before, code, found := strings.Cut(s, "\x1b[")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		s = strings.TrimPrefix(strings.TrimLeft(code, "0123456789;:"), "m")
	}
}
