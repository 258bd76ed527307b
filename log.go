package prmeta

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// This file cuts a log into messages, in bounded memory. split tells the form of the log from
// its start, and then one of splitGit, splitAtNULs and splitDump reads it line by line. The hard
// part is that a message, a file's name or a patch may imitate the line that starts a commit, so
// each of them starts one only where git alone could have written it.
//
// checkSingleMessage does the opposite job: it notices a log that was given as one message.

// ParseLog parses many messages from r, one at a time, in memory that does not
// grow with their number. It tells these forms apart by itself:
//
//   - plain "git log", with any --parents, decorations, signatures, notes, colour,
//     lists of files or patches, but not --graph;
//   - "git log -z --format='%H %P%n%B'", also without %P, with %h and %p, with %x00
//     in place of -z, or for one commit with neither;
//   - "git log -z --format=%B";
//   - anything else, which is one message unless it holds Kubernetes
//     submit-queue banners: each starts a message, with the merge header above it.
//     A log of another form gets [ProblemMultipleMessages] where its text shows it.
//
// Messages from git are parsed as by [ParseCommit], and their text cannot start
// another record. [PR.Commit], [PR.CommitParents], [PR.CommitAuthor] and
// [PR.CommitDate] are set where the log gives them. Other messages are parsed as by
// [Parse]. The input is UTF-8, or UTF-16 with a byte order mark; the mark is no part
// of the first message.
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
// "git log -z --format='%H %P%n%B'" with no patches or lists of files.
func ParseLog(r io.Reader) iter.Seq2[*PR, error] { return Parser{}.ParseLog(r) }

// ParseLog is like the function [ParseLog], with the settings of p.
func (p Parser) ParseLog(r io.Reader) iter.Seq2[*PR, error] {
	return func(yield func(*PR, error) bool) {
		cfg, err := newSettings(p)
		if err != nil {
			yield(nil, err)
			return
		}
		count := 0
		err = splitLog(r, func(rec *record) bool {
			count++
			return yield(cfg.parseRecord(rec, count))
		})
		if err != nil {
			yield(nil, fmt.Errorf("prmeta: reading message %d: %w", count+1, err))
		}
	}
}

func (s settings) parseRecord(rec *record, place int) (*PR, error) {
	if err := checkSize(rec.size); err != nil {
		if rec.commit != "" {
			return nil, fmt.Errorf("%w (message %d of the log, commit %s)", err, place, rec.commit)
		}
		return nil, fmt.Errorf("%w (message %d of the log)", err, place)
	}
	in := input{mode: modeMessage, body: string(rec.text)}
	if rec.fromGit {
		in.mode = modeCommit
		in.single = true
	}
	pr, err := s.parse(in)
	if err == nil {
		pr.Commit = rec.commit
		pr.CommitParents = rec.parents
		pr.CommitAuthor = rec.author
		pr.CommitDate = rec.date
	}
	return pr, err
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

// A record is one message of a log, with what the log says of its commit. Text past MaxSize is
// counted in size, and not kept.
type record struct {
	text    []byte
	size    int
	fromGit bool

	commit, author string
	parents        []string
	date           time.Time
}

// write appends p. Dropped is the number of bytes that the line reader has already cut from it.
func (r *record) write(p []byte, dropped int) {
	r.size += len(p) + dropped
	if r.size <= MaxSize {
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

// split tells the form of the log and splits it. A NUL outranks every other sign,
// because it is the one thing that a commit message cannot hold.
func (s *splitter) split() bool {
	first, hasNUL := strings.CutSuffix(s.in.peek(0, 0), "\x00")
	if opensGitLog(strings.TrimLeft(first, "\r\n")) {
		if !hasNUL || continuesGitLog(first, s.in.peek(len(first)+1, '\n')) {
			return s.splitGit()
		}
	}
	switch hash := s.firstHash(first, hasNUL); {
	case hasNUL:
		return s.splitAtNULs(hash)
	case hash == "":
		return s.splitDump()
	case len(first) >= MaxSize || secondHashLine(first).empty(): // "git log -1", or a huge first message
		return s.splitAtNULs(hash)
	}
	return s.keepWhole() // only NULs could tell which hashes start messages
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

// opensGitLog reports whether text opens with an entry of plain "git log", whose
// header always names the author.
func opensGitLog(text string) bool {
	if !opensEntry(firstLine(text)) {
		return false
	}
	for line := range strings.Lines(text) {
		key, value := cutField(withoutGraph(withoutColour(line)))
		isRawAuthor := key == "author" && strings.Contains(value, "> ") // "author Ann <a@b.io> 1 +0000"
		if isRawAuthor || equalFold(key, "Author:") {
			return true
		}
		if line == "\n" || line == "\r\n" {
			break
		}
	}
	return false
}

// continuesGitLog reports whether a NUL, given the text before it and the line after it, is one
// that "git log -z" writes between entries or names of files. If not, the log has the form "-z
// --format=%B" and its first message only looks like an entry.
func continuesGitLog(before, after string) bool {
	// With -z, NULs end the names of files too.
	last := withoutColour(after[strings.LastIndexByte(after, 0)+1:])
	endsWithNames := last == "" && !strings.HasSuffix(before, "\n")
	hasPatch := strings.HasPrefix(last, patchOpener) ||
		strings.Contains(withoutColour(before), "\n"+patchOpener)
	return endsWithNames || hasPatch || opensEntry(last)
}

// splitGit splits plain "git log". Git indents every line of a message, so none
// can pass for the "commit" line that opens an entry.
func (s *splitter) splitGit() bool {
	s.rec.fromGit = true
	var e logEntry
	var diff patch
	nulSeparated := false // the log is from -z, so only a line after a NUL opens an entry
	listsParents := false
	for s.in.next() {
		line := trimLineEnd(s.in.line)
		isMessage := e.part == inMessage && bytes.HasPrefix(line, []byte(gitIndent))
		if !isMessage && diff.holds(line, s.in.atNUL) {
			continue
		}
		var hash string
		var others []string
		if !isMessage && (s.in.afterNUL || !nulSeparated) {
			hash, others = cutEntryLine(string(line))
		}
		if hash != "" {
			// With --children the other hashes are no parents, and the first entry has none.
			listsParents = listsParents || s.rec.commit == "" && others != nil
			e = logEntry{part: inHeader, pending: hash, afterNUL: s.in.afterNUL}
			e.coloured = bytes.IndexByte(line, escape) >= 0
			if listsParents {
				e.parents = others
			}
			diff = patch{}
			continue
		}
		if !s.readEntryLine(&e, line) {
			return false
		}
		if e.afterNUL && e.pending == "" {
			nulSeparated = true
		}
	}
	return s.flushLast()
}

// A logEntry is the state of reading one commit of plain "git log".
type logEntry struct {
	part logEntryPart
	// pending is the hash of a "commit HASH" line that is not yet trusted, since a listed file
	// may have that name. An author, a date or a message below confirms it.
	pending  string
	parents  []string
	afterNUL bool
	coloured bool
	raw      bool // from --format=raw, whose signatures have lines of one space
	blanks   int  // the blank lines that are not yet known to be inside the message
}

type logEntryPart uint8

const (
	inRest logEntryPart = iota // notes, lists of files and patches
	inHeader
	inMessage
)

// cutEntryLine reads a line like "commit 1a2b3c4 5d6e7f8 (HEAD -> main)", which opens an entry
// of plain "git log". It returns the hash, or "" for any other line, and the hashes after it.
// Options like --left-right put a mark before the first.
func cutEntryLine(line string) (hash string, others []string) {
	rest, ok := strings.CutPrefix(withoutColour(strings.TrimPrefix(line, bom)), "commit ")
	if !ok {
		return "", nil
	}
	rest, _, _ = strings.Cut(rest[alnum.find(rest, 0):], "\t") // --source names a branch there
	hash, rest = cutHash(rest)
	others, _ = cutHashes(rest)
	return hash, others
}

func opensEntry(line string) bool {
	hash, _ := cutEntryLine(line)
	return hash != ""
}

// logHeaderKeys are those of the header lines of plain "git log" that are read.
var logHeaderKeys = words("Merge:, Author:, Date:, AuthorDate:, parent, author")

// readEntryLine reads a line below the one that opened e.
func (s *splitter) readEntryLine(e *logEntry, line []byte) bool {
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

// confirm trusts e's pending hash: it emits the record before, and starts e's.
func (s *splitter) confirm(e *logEntry) bool {
	if e.pending == "" {
		return true
	}
	more := s.rec.commit == "" || s.flush()
	s.rec.commit = e.pending
	s.rec.parents = e.parents
	e.pending = ""
	return more
}

// mostParents bounds the memory of a forged entry. The largest real merges have under 100.
const mostParents = 1000

// readHeaderLine reads a line like "Author: Ann <ann@example.com>", or its form in --format=raw.
func (s *splitter) readHeaderLine(e *logEntry, line string) bool {
	if line == "" || !e.raw && blank.all(line) { // an editor may have left blanks on it
		e.part = inMessage
	}
	key, value := cutField(blank.trimRight(line))
	if !logHeaderKeys.has(key) {
		return true
	}
	more := s.confirm(e)
	switch hashes, _ := cutHashes(value); {
	case equalFold(key, "Merge:"):
		if len(hashes) > len(s.rec.parents) { // those from --parents are not abbreviated
			s.rec.parents = hashes
		}
	case equalFold(key, "parent"):
		if len(e.parents) == 0 && len(s.rec.parents) < mostParents {
			s.rec.parents = append(s.rec.parents, hashes...)
		}
	case key == "author":
		end := strings.LastIndexByte(value, '>') + 1
		s.rec.author = value[:end]
		s.rec.date = parseGitDate(strings.TrimSpace(value[end:]))
		e.raw = true
	case equalFold(key, "Author:"):
		s.rec.author = value
	default:
		s.rec.date = parseGitDate(value)
	}
	return more
}

func (s *splitter) writeMessageLine(e *logEntry, text []byte) {
	lf := []byte{'\n'}
	for ; e.blanks > 0; e.blanks-- {
		s.rec.write(lf, 0)
	}
	if e.coloured { // --grep colours its matches
		text = []byte(withoutColour(string(text)))
	}
	s.rec.write(text, s.in.dropped)
	s.rec.write(lf, 0)
}

// gitDateLayouts are those of --date=default, iso, iso-strict and rfc.
var gitDateLayouts = [...]string{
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

// A patch follows the output of -p, so that a line of a changed file is never taken for one of
// git's own.
type patch struct {
	open    bool
	midLine bool // a NUL has interrupted a line
	// left is how many more lines the hunk has at least. With --word-diff its lines have no "+"
	// or "-" to tell them by, and their exact number is not given.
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

// firstHash returns the hash on the line above the log's first message, or "". A title like
// "added" or "20240101" would pass for an abbreviated hash. So a short one counts only with text
// directly below it, and only if it has git's usual length or the second message has a hash too.
func (s *splitter) firstHash(first string, hasNUL bool) string {
	hash, textBelow := cutHashLine(withoutSignature(first))
	isUsual := textBelow && len(hash) >= usualHashLength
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

// cutHashLine returns the hash if the first line of text is a hash line, or else "". It reports
// whether the second line has text.
func cutHashLine(text string) (hash string, textBelow bool) {
	line, rest, _ := strings.Cut(text, "\n")
	hash, _ = parseHashLine(line)
	return hash, strings.Trim(firstLine(rest), " \t\r\x00") != ""
}

// signatureReports start what git prints above a custom format, for --show-signature
// with each kind of key, and for --log-size.
var signatureReports = words(`gpg:, gpgsm:, Good "git" signature, No signature,
	Could not verify signature, merged tag ', parent #, log size`)

// withoutSignature drops the lines like "gpg: Good signature" that git prints directly above a
// commit's hash.
func withoutSignature(text string) string {
	if !signatureReports.opens(withoutColour(firstLine(text))) {
		return text
	}
	for rest := text; rest != ""; {
		line, below, _ := strings.Cut(rest, "\n")
		if isHashLine(line) {
			return rest
		}
		if strings.TrimSpace(line) == "" {
			break
		}
		rest = below
	}
	return text
}

// splitAtNULs splits "git log -z --format=%B", or with a first hash "%H%n%B".
func (s *splitter) splitAtNULs(firstHash string) bool {
	s.rec.fromGit = true
	var between afterMessage
	for opens := true; s.in.next(); opens = s.in.atNUL {
		line := bytes.TrimSuffix(s.in.line, []byte{0})
		if firstHash == "" || s.rec.commit != "" {
			s.rec.write(line, s.in.dropped)
		} else if hash, parents := between.read(&s.in, opens, isFullHash(firstHash)); hash != "" {
			s.rec.reset() // drop any report on the commit's signature
			s.rec.commit = hash
			s.rec.parents = parents
			between = afterMessage{}
		} else if !between.listing {
			s.rec.write(line, s.in.dropped)
		}
		if s.in.atNUL && !between.listing && !s.flush() {
			return false
		}
	}
	return s.rec.isBlank() && s.rec.commit == "" || s.flushLast()
}

// An afterMessage reads what stands between the NUL that ends a message and the next hash, which
// may be a list of files or a patch.
type afterMessage struct {
	listing bool // git has begun a list of files or a patch
	prose   bool // a blank line has shown that this is a message without a hash
	diff    patch
}

// read is parseHashLine for the current line, if that may start a record. Opens reports that the
// line directly follows a NUL, and full that the log's hashes are not abbreviated.
func (g *afterMessage) read(in *lineReader, opens, full bool) (hash string, parents []string) {
	line := trimLineEnd(in.line)
	if opens {
		g.prose = false
	}
	switch {
	case opens && (len(line) == 0 || string(line) == "---"): // as git opens a list or a patch
		g.listing = true
	case len(line) == 0 && !g.listing:
		g.prose = true
	}
	if g.prose || g.listing && g.isListed(line, in.atNUL) {
		return "", nil
	}
	hash, parents = parseHashLine(string(line))
	mayBeFileName := g.listing && in.atNUL
	if !isFullHash(hash) && (full || mayBeFileName) {
		return "", nil
	}
	return hash, parents
}

// isListed takes the next line of a listing, and reports whether it is surely no hash.
func (g *afterMessage) isListed(line []byte, atNUL bool) bool {
	return g.diff.holds(line, atNUL) || len(line) == 0 || line[0] == ' '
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
	if s.in.afterNUL {
		return false, false
	}
	text := space.trimRight(string(trimLineEnd(line))) // an indented one is quoted
	_, isBanner = matchBanner(text, extent{0, len(text)})
	return gitHubHeader.matches(text), isBanner
}

// checkSingleMessage reports a text that is a log.
func checkSingleMessage(r *parseState, merged *mergeText) {
	if at := signOfLog(&r.document, merged); !at.empty() {
		r.report(ProblemMultipleMessages, at,
			"this is a log, and its messages will be read as one; give ParseLog or prmeta the output "+
				"of git log --parents, or of git log -z --format='%H %P%n%B'")
	}
}

// signOfLog returns the line that shows the text to be a log, if any.
func signOfLog(d *document, merged *mergeText) extent {
	if merged.tool != "" { // git has written nothing before the message
		return secondMerge(d, merged.header)
	}
	first := nextLine(d.text, 0)
	if opensGitLog(withoutGraph(d.text[first.start:])) || opensPatchMail(first.of(d.text)) {
		return first
	}
	if at := secondHashLine(d.text); !at.empty() {
		return at
	}
	return secondMerge(d, first)
}

// secondMerge returns the line that starts a second merge message: any banner below the title,
// or the second of two merge headers. A single header below a title may be the subject of a
// squashed commit.
func secondMerge(d *document, first extent) extent {
	seenHeader := false
	for i := range d.lines {
		l := &d.lines[i]
		if !l.isOwnProse() || !headerWords.opens(d.liveText(l)) {
			continue
		}
		if _, ok := matchBanner(d.live, l.whole()); ok {
			return l.whole()
		}
		if l.start > first.start && !l.byMergeTool && isMergeHeader(d.live, l.whole()) {
			if seenHeader || isMergeHeader(d.text, first) {
				return l.whole()
			}
			seenHeader = true
		}
	}
	return extent{}
}

// isMergeHeader reports whether line is a tool's header that names a pull request or a branch,
// and so could not be a sentence.
func isMergeHeader(text string, line extent) bool {
	for i := range mergeFormats {
		if mergeFormats[i].likeProse {
			continue
		}
		if f, ok := mergeFormats[i].header.match(text, line); ok && (f.number > 0 || !f.src.empty()) {
			return true
		}
	}
	return false
}

// secondHashLine looks for the output of --oneline or "%H%n%B" without NULs: a text that opens
// with a hash, and has a later line that opens with another in the same way. It returns that
// later line, if any.
func secondHashLine(text string) extent {
	const shortest = 6 // "bf16" is a word
	line := nextLine(text, len(text)-len(withoutSignature(text)))
	first, firstAlone := lineHash(line.of(text))
	for len(first) >= shortest && !line.empty() {
		line = nextLine(text, line.end)
		hash, alone := lineHash(line.of(text))
		alike := len(hash) >= shortest && isFullHash(hash) == isFullHash(first) && alone == firstAlone
		isSure := cannotBeProse(first) || cannotBeProse(hash)
		if alike && hash != first && isSure {
			return line
		}
	}
	return extent{}
}

// lineHash returns the hash that line starts with, or "", and reports whether only parents follow.
func lineHash(line string) (hash string, alone bool) {
	line = withoutGraph(withoutColour(line))
	hash, _ = cutHash(line)
	return hash, hash != "" && isHashLine(line)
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

// cutHashes splits s after the hashes that it starts with.
func cutHashes(s string) (hashes []string, rest string) {
	for hash, after := cutHash(s); hash != ""; hash, after = cutHash(s) {
		hashes = append(hashes, hash)
		s = after
	}
	return hashes, s
}

// parseHashLine reads a line of the format "%H" or "%H %P". The hash is "" for any other.
func parseHashLine(line string) (hash string, parents []string) {
	hashes, rest := cutHashes(strings.TrimSpace(withoutColour(strings.TrimPrefix(line, bom))))
	if hashes == nil || rest != "" {
		return "", nil
	}
	if len(hashes) > 1 {
		parents = hashes[1:]
	}
	// Git abbreviates all alike, so a title like "deadbeef added" is no such line.
	shortest := min(len(hashes[0]), usualHashLength)
	if slices.ContainsFunc(parents, func(p string) bool { return len(p) < shortest }) {
		return "", nil
	}
	return hashes[0], parents
}

func isHashLine(line string) bool {
	hash, _ := parseHashLine(line)
	return hash != ""
}

// usualHashLength is the fewest digits to which git abbreviates a hash by default.
const usualHashLength = 7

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
	return colourCode().ReplaceAllString(s, "")
}

var colourCode = lazyRegexp("\x1b\\[[0-9;:]*m?")
