package prmeta

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"time"
)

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
			if hash := entryHash(line); hash != "" && (s.in.afterNUL || !nulSeparated) {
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

const gitIndent = "    "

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
	key, value := cutField(strings.TrimRight(line, " \t"))
	if key != "author" && !oneOf(key, "Author:", "Date:", "AuthorDate:") {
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

func trimLineEnd(line []byte) []byte {
	for len(line) > 0 && (endsInSeparator(line) || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line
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

// entryHash returns the hash of a line that opens an entry of plain "git log", or
// "". That is "commit", any mark such as "<" or "=", and a hash. Git's options add
// much else after it.
func entryHash[Line string | []byte](line Line) string {
	if len(line) == 0 || line[0] != 'c' && line[0] != escape && line[0] != bom[0] {
		return ""
	}
	rest, ok := strings.CutPrefix(withoutColour(strings.TrimPrefix(string(line), bom)), "commit ")
	if !ok {
		return ""
	}
	hash, _ := cutHash(rest[alnum.find(rest, 0):])
	return strings.Clone(hash)
}

// opensGitLog reports whether text opens with an entry of plain "git log", whose
// header always names the author.
func opensGitLog(text string) bool {
	if entryHash(text[:lineEnd(text, 0)]) == "" {
		return false
	}
	for line := range strings.Lines(text) {
		key, value := cutField(withoutGraph(withoutColour(line)))
		if oneOf(key, "Author:") || key == "author" && strings.Contains(value, "> ") {
			return true
		}
		if line == "\n" || line == "\r\n" {
			break
		}
	}
	return false
}

// continuesGitLog reports whether a NUL, with the text before it and the line after
// it, is part of plain "git log". Otherwise it ends a message that looks like one.
func continuesGitLog(before, after string) bool {
	// With -z, NULs end the names of files too.
	last := withoutColour(after[strings.LastIndexByte(after, 0)+1:])
	endsWithNames := last == "" && !strings.HasSuffix(before, "\n")
	return endsWithNames || entryHash(last) != "" || strings.HasPrefix(last, patchOpener) ||
		strings.Contains(withoutColour(before), "\n"+patchOpener)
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
	case len(line) > 0 && (line[0] == 'd' || line[0] == '@' || line[0] == escape):
		p.readHeader(withoutColour(string(line)))
	}
	p.midLine = p.open && atNUL && (content || len(line) > 0)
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
	g.listing = g.listing || opens && (len(line) == 0 || string(line) == "---")
	g.prose = !g.listing && !opens && (g.prose || len(line) == 0)
	if g.prose || g.listing && (g.diff.holds(line, in.atNUL) || len(line) == 0 || line[0] == ' ') {
		return ""
	}
	hash := hashLine(string(line))
	if !isFullHash(hash) && (full || g.listing && in.atNUL) { // it may be a file's name
		return ""
	}
	return hash
}

// firstHash returns the hash on the line above the log's first message, or "". A
// title such as "added" or "20240101" would pass for an abbreviated one, so that
// needs text directly below it, and git's usual length or a second such hash.
func (s *splitter) firstHash(first string, hasNUL bool) string {
	const usualLength = 7
	hash, textBelow := cutHashLine(withoutSignature(first))
	if hash == "" || isFullHash(hash) || textBelow && len(hash) >= usualLength {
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

// cutHashLine returns the hash that is all of the first line of text, or "", and
// reports whether the second line has text.
func cutHashLine(text string) (hash string, textBelow bool) {
	line, rest, _ := strings.Cut(text, "\n")
	return hashLine(line), strings.Trim(rest[:lineEnd(rest, 0)], " \t\r\x00") != ""
}

// signatureOpeners start what git prints above a custom format, for --show-signature
// with each kind of key, and for --log-size.
var signatureOpeners = []string{
	"gpg: ", "gpgsm: ", `Good "git" signature`, "No signature", "Could not verify signature",
	"merged tag '", "parent #", "log size ",
}

// withoutSignature returns text from its first hash line on, if a report about a
// signature stands directly above that.
func withoutSignature(text string) string {
	first := withoutColour(text[:lineEnd(text, 0)])
	opens := func(words string) bool { return strings.HasPrefix(first, words) }
	if !slices.ContainsFunc(signatureOpeners, opens) {
		return text
	}
	for rest := text; rest != ""; {
		line, below, _ := strings.Cut(rest, "\n")
		if hashLine(line) != "" {
			return rest
		}
		if rest = below; strings.TrimSpace(line) == "" {
			break
		}
	}
	return text
}

// secondHashLine returns the second of two lines that start with hashes in the same
// way, as from --oneline or "%H%n%B", if the other opens the text.
func secondHashLine(text string) extent {
	const shortest = 6 // "bf16" is a word
	line := nextLine(text, len(text)-len(withoutSignature(text)))
	first, firstRest := cutHash(withoutGraph(withoutColour(line.of(text))))
	for len(first) >= shortest && !line.empty() {
		line = nextLine(text, line.end)
		hash, rest := cutHash(withoutGraph(withoutColour(line.of(text))))
		alike := len(hash) >= shortest && isFullHash(hash) == isFullHash(first) &&
			(rest == "") == (firstRest == "")
		if alike && hash != first && (cannotBeProse(first) || cannotBeProse(hash)) {
			return line
		}
	}
	return extent{}
}

// opensPatchMail reports whether line is the first of --pretty=email or format-patch.
func opensPatchMail(line string) bool {
	rest, ok := strings.CutPrefix(line, "From ")
	_, date := cutHash(rest)
	return ok && date == "Mon Sep 17 00:00:00 2001"
}

// cutHash splits s after a first word that git could have written as a hash, and
// trims the rest. Without one, both results are "".
func cutHash(s string) (hash, rest string) {
	const shortest, longest = 4, 64
	end := hexDigit.skip(s, 0)
	if end < shortest || end > longest || byteAt(s, end) > ' ' {
		return "", ""
	}
	return s[:end], strings.TrimSpace(s[end:])
}

// hashLine returns the hash that is all of line, or "".
func hashLine(line string) string {
	hash, rest := cutHash(strings.TrimSpace(withoutColour(strings.TrimPrefix(line, bom))))
	if rest != "" {
		return ""
	}
	return hash
}

// isFullHash reports whether hash has the length of a SHA-1 or SHA-256.
func isFullHash(hash string) bool { return len(hash) == 40 || len(hash) == 64 }

// cannotBeProse reports whether hash is more than a word or number like "decade" or "202401".
func cannotBeProse(hash string) bool {
	return isFullHash(hash) || !digit.all(hash) && !letter.all(hash)
}

// withoutGraph removes the drawing that --graph and its marks put before a line.
func withoutGraph(line string) string {
	if alnum.at(line, 0) {
		return line
	}
	return strings.TrimLeft(line, `*|\/<>=+ `)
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
