package prmeta

import (
	"bufio"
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
		s := splitter{settings: cfg, yield: yield}
		s.split(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		if err := s.pieces.Err(); err != nil && !s.stopped {
			yield(nil, fmt.Errorf("prmeta: reading message %d: %w", s.count+1, err))
		}
	}
}

// A record is one message of a log, with what the log says of its commit.
type record struct {
	text []byte

	commit, author string
	parents        []string
	date           time.Time
}

// write appends p, unless the text is too large already.
func (r *record) write(p []byte) {
	if !r.isTooLarge() {
		r.text = append(r.text, p...)
	}
}

func (r *record) isTooLarge() bool { return len(r.text) > MaxSize }

func (r *record) isBlank() bool { return !r.isTooLarge() && len(bytes.TrimFunc(r.text, isGap)) == 0 }

func (r *record) reset() { *r = record{text: r.text[:0]} }

// A splitter cuts a log into records, and yields the PR of each.
type splitter struct {
	lineReader
	settings settings
	yield    func(*PR, error) bool
	mode     mode // modeCommit if each record is known to be one commit's message
	rec      record
	count    int // of the records that have been yielded
}

// split tells the form of the log and splits it. A NUL outranks every other sign,
// because it is the one thing that a commit message cannot hold.
func (s *splitter) split(log io.Reader) {
	var head bytes.Buffer
	ahead := bufio.NewReader(io.TeeReader(io.LimitReader(log, lookahead), &head))
	s.pieces = bufio.NewScanner(io.MultiReader(&head, log))
	s.pieces.Split(scanPiece)

	first, _ := ahead.ReadString(0) // log returns an error again to the scanner
	first, hasNUL := strings.CutSuffix(first, "\x00")
	hash := firstHash(first, ahead)
	s.mode = modeCommit
	opensAsEntry := opensGitLog(strings.TrimLeft(first, "\r\n"))
	switch {
	case opensAsEntry && (!hasNUL || continuesGitLog(first, ahead)):
		s.splitGit()
	case hasNUL:
		s.splitAtNULs(hash)
	case hash == "":
		s.splitDump()
	case len(first) >= MaxSize || secondHashLine(first).empty(): // "git log -1", or a huge first message
		s.splitAtNULs(hash)
	default: // only NULs could tell which hashes start messages, so all the text is one
		s.mode = modeMessage
		s.splitAtNULs("")
	}
}

// flush yields the record and starts the next.
func (s *splitter) flush() {
	s.count++
	if !s.stopped {
		s.stopped = !s.yield(s.parseRecord())
	}
	s.rec.reset()
}

// flushLast yields the record at the end of the input, unless there is none, or a failed read may
// have cut it short.
func (s *splitter) flushLast() {
	isEmpty := s.rec.commit == "" && s.rec.isBlank()
	if !isEmpty && s.pieces.Err() == nil {
		s.flush()
	}
}

func (s *splitter) parseRecord() (*PR, error) {
	if s.rec.isTooLarge() {
		place := fmt.Sprintf("message %d of the log", s.count)
		if s.rec.commit != "" {
			place += ", commit " + s.rec.commit
		}
		return nil, fmt.Errorf("%w: over the limit of %d bytes (%s)", ErrTooLarge, MaxSize, place)
	}
	pr, err := s.settings.parse(input{mode: s.mode, body: string(s.rec.text), single: s.mode == modeCommit})
	if err == nil {
		pr.Commit = s.rec.commit
		pr.CommitParents = s.rec.parents
		pr.CommitAuthor = s.rec.author
		pr.CommitDate = s.rec.date
	}
	return pr, err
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

// continuesGitLog reports whether a NUL, given the text before it and the input after it, is one
// that "git log -z" writes between entries or names of files. If not, the log has the form "-z
// --format=%B" and its first message only looks like an entry.
func continuesGitLog(before string, ahead *bufio.Reader) bool {
	after, _ := ahead.ReadString('\n')
	// With -z, NULs end the names of files too.
	last := withoutColour(after[strings.LastIndexByte(after, 0)+1:])
	endsWithNames := last == "" && !strings.HasSuffix(before, "\n")
	hasPatch := strings.HasPrefix(last, patchOpener) ||
		strings.Contains(withoutColour(before), "\n"+patchOpener)
	return endsWithNames || hasPatch || opensEntry(last)
}

// splitGit splits plain "git log". Git indents every line of a message, so none
// can pass for the "commit" line that opens an entry.
func (s *splitter) splitGit() {
	var e logEntry
	var diff patch
	nulSeparated := false // the log is from -z, so only a line after a NUL opens an entry
	listsParents := false
	for s.next() {
		line := trimLineEnd(s.line)
		isMessage := e.part == inMessage && bytes.HasPrefix(line, []byte(gitIndent))
		if !isMessage && diff.holds(line, s.atNUL) {
			continue
		}
		var hash string
		var others []string
		if !isMessage && (s.afterNUL || !nulSeparated) {
			hash, others = cutEntryLine(string(line))
		}
		if hash != "" {
			// With --children the other hashes are no parents, and the first entry has none.
			if s.rec.commit == "" && others != nil {
				listsParents = true
			}
			e = logEntry{part: inHeader, pending: hash, afterNUL: s.afterNUL}
			e.coloured = bytes.IndexByte(line, escape) >= 0
			if listsParents {
				e.parents = others
			}
			diff = patch{}
			continue
		}
		s.readEntryLine(&e, line)
		if e.afterNUL && e.pending == "" {
			nulSeparated = true
		}
	}
	s.flushLast()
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
func (s *splitter) readEntryLine(e *logEntry, line []byte) {
	text, indented := bytes.CutPrefix(line, []byte(gitIndent))
	switch {
	case e.part == inRest:
	case e.part == inHeader:
		s.readHeaderLine(e, withoutColour(string(line)))
	case indented:
		s.confirm(e)
		s.writeMessageLine(e, text)
	case len(bytes.TrimSpace(line)) == 0: // an editor may have trimmed the indentation
		e.blanks++
	default:
		e.part = inRest
	}
}

// confirm trusts e's pending hash: it yields the record before, and starts e's.
func (s *splitter) confirm(e *logEntry) {
	if e.pending == "" {
		return
	}
	if s.rec.commit != "" {
		s.flush()
	}
	s.rec.commit = e.pending
	s.rec.parents = e.parents
	e.pending = ""
}

// mostParents bounds the memory of a forged entry. The largest real merges have under 100.
const mostParents = 1000

// readHeaderLine reads a line like "Author: Ann <ann@example.com>", or its form in --format=raw.
func (s *splitter) readHeaderLine(e *logEntry, line string) {
	if line == "" || !e.raw && blank.all(line) { // an editor may have left blanks on it
		e.part = inMessage
	}
	key, value := cutField(blank.trimRight(line))
	if !logHeaderKeys.has(key) {
		return
	}
	s.confirm(e)
	hashes, _ := cutHashes(value)
	switch strings.ToLower(key) {
	case "merge:":
		if len(hashes) > len(s.rec.parents) { // those from --parents are not abbreviated
			s.rec.parents = hashes
		}
	case "parent":
		if len(e.parents) == 0 && len(s.rec.parents) < mostParents {
			s.rec.parents = append(s.rec.parents, hashes...)
		}
	case "author":
		end := strings.LastIndexByte(value, '>') + 1
		s.rec.author = value[:end]
		s.rec.date = parseGitDate(strings.TrimSpace(value[end:]))
		e.raw = true
	case "author:":
		s.rec.author = value
	default:
		s.rec.date = parseGitDate(value)
	}
}

func (s *splitter) writeMessageLine(e *logEntry, text []byte) {
	lf := []byte{'\n'}
	for ; e.blanks > 0; e.blanks-- {
		s.rec.write(lf)
	}
	if e.coloured && len(text) <= MaxSize { // --grep colours its matches; a cut line must stay too long
		text = []byte(withoutColour(string(text)))
	}
	s.rec.write(text)
	s.rec.write(lf)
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
	if _, err := t.MarshalText(); err != nil {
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
	if !content {
		p.readHeader(withoutColour(string(line)))
	} else if !p.midLine {
		p.left--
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
func firstHash(first string, ahead *bufio.Reader) string {
	hash, textBelow := cutHashLine(first)
	isUsual := textBelow && len(hash) >= usualHashLength
	if hash == "" || isFullHash(hash) || isUsual {
		return hash
	}
	second, _ := ahead.ReadString(0)
	if next, below := cutHashLine(strings.TrimLeft(second, "\r\n")); next != "" && (textBelow || below) {
		return hash
	}
	return ""
}

// cutHashLine returns the hash if text opens with a hash line, below any signature, or else "".
// It reports whether the next line has text.
func cutHashLine(text string) (hash string, textBelow bool) {
	line, rest, _ := strings.Cut(withoutSignature(text), "\n")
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
func (s *splitter) splitAtNULs(firstHash string) {
	var between afterMessage
	for opens := true; s.next(); opens = s.atNUL {
		line := bytes.TrimSuffix(s.line, []byte{0})
		if firstHash != "" && s.rec.commit == "" {
			if hash, parents := between.read(&s.lineReader, opens, isFullHash(firstHash)); hash != "" {
				s.rec.reset() // drop any report on the commit's signature
				s.rec.commit = hash
				s.rec.parents = parents
				between = afterMessage{}
				line = nil
			}
		}
		if between.listing {
			continue
		}
		s.rec.write(line)
		if s.atNUL {
			s.flush()
		}
	}
	s.flushLast()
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
func (s *splitter) splitDump() {
	s.mode = modeMessage
	var held record // a merge header and the blank lines below it
	for s.next() {
		text := space.trimRight(string(trimLineEnd(s.line))) // an indented one is quoted
		text = strings.TrimPrefix(text, bom)
		_, isBanner := matchBanner(text, extent{0, len(text)})
		if isBanner && !s.afterNUL && !s.rec.isBlank() {
			s.flush()
		}
		if len(bytes.TrimSpace(s.line)) > 0 {
			s.rec.write(held.text)
			held.reset()
		}
		if len(held.text) > 0 || gitHubHeader.matches(text) {
			held.write(s.line)
		} else {
			s.rec.write(s.line)
		}
		if s.atNUL && s.rec.isTooLarge() {
			// The first message of "git log -z" was too large to show the form.
			s.flush()
			s.mode = modeCommit
			s.splitAtNULs("")
			return
		}
	}
	s.rec.write(held.text)
	s.flushLast()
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
		if !l.isPlainProse() || !headerWords.opens(d.liveText(l)) {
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
	const shortest = 4
	const longest = 64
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
func withoutGraph(line string) string { return strings.TrimLeft(line, `*|\/<>=+ `) }

const escape = '\x1b'

// withoutColour removes the terminal's colour codes from s.
func withoutColour(s string) string {
	if strings.IndexByte(s, escape) < 0 {
		return s
	}
	return colourCode().ReplaceAllString(s, "")
}

var colourCode = lazyRegexp("\x1b\\[[0-9;:]*m?")

// This part reads a log line by line, in bounded memory, for log.go.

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
