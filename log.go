package prmeta

import (
	"fmt"
	"io"
	"iter"
	"strings"
)

// ParseLog parses many messages from r, one at a time, in memory that does not
// grow with their number. It tells these forms apart by itself:
//
//   - plain "git log", with or without decorations, notes, colour, --stat or -p;
//   - "git log -z --format=%B" and "git log -z --format=%H%n%B";
//   - anything else, which is one message unless it holds Kubernetes
//     submit-queue banners: each starts a message, with the merge header above it.
//
// Messages from git are parsed as by [ParseCommit], with [PR.Commit] set where
// the log gives it, and their text cannot start another record. Others are
// parsed as by [Parse]. The input may be UTF-8, or UTF-16 with a byte order mark.
//
// A message over [MaxSize] yields an error that wraps [ErrTooLarge] and names its
// place, and the sequence goes on. A failed read yields its error and ends the
// sequence. Each pair has a PR or an error, never both.
//
// The form is told from the first message, for which ParseLog may read [MaxSize]
// bytes ahead. With "--format=%B" that message is all there is to go by, and one
// made to look like another form can pass for it; prefer "%H%n%B" for a
// stranger's history. The sequence consumes r, so range over it only once.
func ParseLog(r io.Reader) iter.Seq2[*PR, error] { return Parser{}.ParseLog(r) }

// ParseLog is like the function [ParseLog], with the settings of p.
func (p Parser) ParseLog(r io.Reader) iter.Seq2[*PR, error] {
	return func(yield func(*PR, error) bool) {
		c, err := p.config()
		if err != nil {
			yield(nil, err)
			return
		}
		count := 0
		err = splitLog(r, func(rec *record) bool {
			count++
			return yield(c.parseRecord(rec, count))
		})
		if err != nil {
			yield(nil, fmt.Errorf("prmeta: reading message %d: %w", count+1, err))
		}
	}
}

func (c config) parseRecord(rec *record, place int) (*PR, error) {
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
	pr, err := c.parse(in)
	if err == nil {
		pr.Commit = rec.commit
	}
	return pr, err
}

// checkSingleMessage reports a text that is a log.
func (s *state) checkSingleMessage() {
	if at := s.secondMessage(); !at.empty() {
		s.report(ProblemMultipleMessages, at,
			"this is a log, and its messages will be read as one; parse it with ParseLog, from git log without --graph")
	}
}

// secondMessage returns the line that shows the text to be a log, if any.
func (s *state) secondMessage() extent {
	if first := nextLine(s.text, 0); looksLikeGitLog(strings.TrimPrefix(s.text[first.start:], "* ")) {
		return first
	}
	for i := range s.lines {
		l := &s.lines[i]
		if l.lead != 'a' || !l.isOwnProse() {
			continue
		}
		if _, ok := matchBanner(s.live, l.whole()); ok {
			return l.whole()
		}
	}
	return extent{}
}
