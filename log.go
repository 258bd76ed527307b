package prmeta

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParseLog parses many messages from r, one at a time, in memory that does not
// grow with their number. It tells these forms apart by itself:
//
//   - plain "git log", with any decorations, signatures, notes, colour, lists of
//     files or patches, but not --graph;
//   - "git log -z --format=%H%n%B", also with %h, with %x00 in place of -z, or for
//     one commit with neither;
//   - "git log -z --format=%B";
//   - anything else, which is one message unless it holds Kubernetes
//     submit-queue banners: each starts a message, with the merge header above it.
//     A log of another form gets [ProblemMultipleMessages] where its text shows it.
//
// Messages from git are parsed as by [ParseCommit], and their text cannot start
// another record. [PR.Commit], [PR.CommitAuthor] and [PR.CommitDate] are set where
// the log gives them. Other messages are parsed as by [Parse]. The input is UTF-8,
// or UTF-16 with a byte order mark; the mark is no part of the first message.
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
// "git log -z --format=%H%n%B" with no patches or lists of files.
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
		in.mode, in.single = modeCommit, true
	}
	pr, err := s.parse(in)
	if err == nil {
		pr.Commit, pr.CommitAuthor, pr.CommitDate = rec.commit, rec.author, rec.date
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

// split tells the form of the log and splits it. A NUL outranks every other sign,
// because it is the one thing that a commit message cannot hold.
func (s *splitter) split() bool {
	first, hasNUL := strings.CutSuffix(s.in.peek(0, 0), "\x00")
	if opensGitLog(strings.TrimLeft(first, "\r\n")) &&
		(!hasNUL || continuesGitLog(first, s.in.peek(len(first)+1, '\n'))) {
		return s.splitGit()
	}
	hash := s.firstHash(first, hasNUL)
	switch {
	case hasNUL, hash != "" && (len(first) >= MaxSize || secondHashLine(first).empty()):
		return s.splitAtNULs(hash)
	case hash != "": // only NULs could tell which hashes start messages
		return s.keepWhole()
	}
	return s.splitDump()
}

// keepWhole makes one record of all the input.
func (s *splitter) keepWhole() bool {
	for s.in.next() {
		s.rec.write(s.in.line, s.in.dropped)
	}
	return s.flushLast()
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
