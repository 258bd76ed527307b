package prmeta

import (
	"bytes"
	"strconv"
	"strings"
	"time"
)

// This file splits what git prints into its commits.

// splitGit splits plain "git log". Git indents every line of a message, so none
// can pass for the "commit" line that opens an entry.
func (s *splitter) splitGit() bool {
	s.rec.fromGit = true
	var e entry
	var diff patch
	nulSeparated := false
	for s.in.next() {
		line := trimLineEnd(s.in.line)
		if e.part != inMessage || !bytes.HasPrefix(line, []byte(gitIndent)) {
			if diff.holds(line, s.in.atNUL) {
				continue
			}
			if hash := entryHash(string(line)); hash != "" && (s.in.afterNUL || !nulSeparated) {
				e = entry{part: inHeader, pending: hash, afterNUL: s.in.afterNUL}
				e.coloured, diff = bytes.IndexByte(line, escape) >= 0, patch{}
				continue
			}
		}
		if !s.readEntryLine(&e, line) {
			return false
		}
		nulSeparated = nulSeparated || e.afterNUL && e.pending == ""
	}
	return s.flushLast()
}

// An entry is the state of reading one commit of plain "git log".
type entry struct {
	part entryPart
	// pending is the hash until an author, date or message shows that its line was
	// not the name of a file.
	pending  string
	afterNUL bool
	coloured bool
	raw      bool // from --format=raw, whose signatures have lines of one space
	blanks   int  // the blank lines that are not yet known to be inside the message
}

type entryPart uint8

const (
	inRest entryPart = iota // notes, lists of files and patches
	inHeader
	inMessage
)

// readEntryLine reads a line below the one that opened e.
func (s *splitter) readEntryLine(e *entry, line []byte) bool {
	text, indented := bytes.CutPrefix(line, []byte(gitIndent))
	switch {
	case e.part == inRest:
	case e.part == inHeader:
		return s.readHeaderLine(e, withoutColour(string(line)))
	case indented:
		if !s.confirm(e) {
			return false
		}
		s.writeMessageLine(e, text)
	case len(bytes.TrimSpace(line)) == 0: // an editor may have trimmed the indentation
		e.blanks++
	default:
		e.part = inRest
	}
	return true
}

// confirm makes e the record, after emitting the one before.
func (s *splitter) confirm(e *entry) bool {
	if e.pending == "" {
		return true
	}
	more := s.rec.commit == "" || s.flush()
	s.rec.commit, e.pending = e.pending, ""
	return more
}

func (s *splitter) readHeaderLine(e *entry, line string) bool {
	if line == "" || !e.raw && blank.all(line) {
		e.part = inMessage
	}
	key, value := cutField(blank.trimRight(line))
	if key != "author" && !logHeaderKeys.has(key) {
		return true
	}
	more := s.confirm(e)
	switch {
	case key == "author":
		end := strings.LastIndexByte(value, '>') + 1
		s.rec.author, s.rec.date = value[:end], parseGitDate(strings.TrimSpace(value[end:]))
		e.raw = true
	case equalFold(key, "Author:"):
		s.rec.author = value
	default:
		s.rec.date = parseGitDate(value)
	}
	return more
}

func (s *splitter) writeMessageLine(e *entry, text []byte) {
	lf := []byte{'\n'}
	for ; e.blanks > 0; e.blanks-- {
		s.rec.write(lf, 0)
	}
	if e.coloured { // by --grep
		text = []byte(withoutColour(string(text)))
	}
	s.rec.write(text, s.in.dropped)
	s.rec.write(lf, 0)
}

// gitDateLayouts are those of --date=default, iso, iso-strict and rfc.
var gitDateLayouts = []string{
	"Mon Jan 2 15:04:05 2006 -0700",
	"2006-01-02 15:04:05 -0700",
	time.RFC3339,
	"Mon, 2 Jan 2006 15:04:05 -0700",
}

// parseGitDate returns the time of a date that has seconds and an offset, or else
// the zero Time.
func parseGitDate(s string) time.Time {
	for _, layout := range gitDateLayouts {
		if t, err := time.ParseInLocation(layout, s, time.UTC); err == nil {
			return ifEncodable(t)
		}
	}
	seconds, offset := cutField(s) // --date=raw
	unix, err := strconv.ParseInt(seconds, 10, 40)
	zone, zoneErr := time.ParseInLocation("-0700", offset, time.UTC)
	if err != nil || zoneErr != nil {
		return time.Time{}
	}
	return ifEncodable(time.Unix(unix, 0).In(zone.Location()))
}

// ifEncodable returns the zero Time for one that would make a PR fail to encode.
// Git stores any year and offset.
func ifEncodable(t time.Time) time.Time {
	if _, err := t.AppendText(make([]byte, 0, len(time.RFC3339Nano))); err != nil {
		return time.Time{}
	}
	return t
}

// continuesGitLog reports whether a NUL, with the text before it and the line after
// it, is part of plain "git log". Otherwise it ends a message that looks like one.
func continuesGitLog(before, after string) bool {
	// With -z, NULs end the names of files too.
	last := withoutColour(after[strings.LastIndexByte(after, 0)+1:])
	endsWithNames := last == "" && !strings.HasSuffix(before, "\n")
	hasPatch := strings.HasPrefix(last, patchOpener) ||
		strings.Contains(withoutColour(before), "\n"+patchOpener)
	return endsWithNames || hasPatch || entryHash(last) != ""
}

// A patch follows the output of -p, to tell a file's content from git's own lines.
type patch struct {
	open    bool
	midLine bool // a NUL has interrupted a line
	// left is the fewest lines that the hunk can still have. With --word-diff they have
	// no prefix, and their exact number is not given.
	left int
}

const patchOpener = "diff --"

// holds takes the next line, and reports whether it is known to be a file's content.
func (p *patch) holds(line []byte, atNUL bool) bool {
	content := p.midLine || p.left > 0
	switch {
	case p.midLine:
	case p.left > 0:
		p.left--
	default:
		p.readHeader(withoutColour(string(line)))
	}
	hasBegun := content || len(line) > 0
	p.midLine = p.open && atNUL && hasBegun
	return content
}

// readHeader notes the start of a patch, or of a hunk such as "@@ -1,2 +1,3 @@".
func (p *patch) readHeader(line string) {
	p.open = p.open || strings.HasPrefix(line, patchOpener)
	if _, lines, ok := strings.Cut(line, " +"); ok && p.open && strings.HasPrefix(line, "@@") {
		p.left = 1
		if end := digit.skip(lines, 0); byteAt(lines, end) == ',' {
			p.left, _ = scanNumber(lines, end+1)
		}
	}
}

// splitAtNULs splits "git log -z --format=%B", or with a first hash "%H%n%B".
func (s *splitter) splitAtNULs(firstHash string) bool {
	s.rec.fromGit = true
	var between gap
	for opens := true; s.in.next(); opens = s.in.atNUL {
		line := bytes.TrimSuffix(s.in.line, []byte{0})
		if firstHash == "" || s.rec.commit != "" {
			s.rec.write(line, s.in.dropped)
		} else if hash := between.read(&s.in, opens, isFullHash(firstHash)); hash != "" {
			s.rec.reset() // of what git says about a signature
			s.rec.commit, between = hash, gap{}
		} else if !between.listing {
			s.rec.write(line, s.in.dropped)
		}
		if s.in.atNUL && !between.listing && !s.flush() {
			return false
		}
	}
	return s.rec.isBlank() && s.rec.commit == "" || s.flushLast()
}

// A gap is what stands between the NUL after a message and the next hash.
type gap struct {
	listing bool // git has begun a list of files or a patch
	prose   bool // a blank line has shown that this is a message without a hash
	diff    patch
}

// read returns the hash that is all of the current line, or "". The line may open
// a record, and the log's hashes may be full ones.
func (g *gap) read(in *lineReader, opens, full bool) string {
	line := trimLineEnd(in.line)
	if opens {
		g.listing, g.prose = g.listing || len(line) == 0 || string(line) == "---", false
	} else {
		g.prose = !g.listing && (g.prose || len(line) == 0)
	}
	if g.prose || g.listing && g.isListed(line, in.atNUL) {
		return ""
	}
	hash := hashLine(string(line))
	mayBeFileName := g.listing && in.atNUL
	if !isFullHash(hash) && (full || mayBeFileName) {
		return ""
	}
	return hash
}

// isListed takes the next line of a listing, and reports whether it is surely no hash.
func (g *gap) isListed(line []byte, atNUL bool) bool {
	return g.diff.holds(line, atNUL) || len(line) == 0 || line[0] == ' '
}

// firstHash returns the hash on the line above the log's first message, or "". A
// title such as "added" or "20240101" would pass for an abbreviated one, so that
// needs text directly below it, and git's usual length or a second such hash.
func (s *splitter) firstHash(first string, hasNUL bool) string {
	const usualLength = 7
	hash, textBelow := cutHashLine(withoutSignature(first))
	isUsual := textBelow && len(hash) >= usualLength
	if hash == "" || isFullHash(hash) || isUsual {
		return hash
	}
	if hasNUL {
		second := strings.TrimLeft(s.in.peek(len(first)+1, 0), "\r\n")
		if next, below := cutHashLine(withoutSignature(second)); next != "" && (textBelow || below) {
			return hash
		}
	}
	return ""
}
