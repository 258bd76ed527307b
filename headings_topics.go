package prmeta

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"
)

// This file says what a heading's topic is, and looks a heading up as a whole. One that is not
// known as a whole is matched word by word in headings_words.go.

// A topic is what a heading's words tell.
type topic struct {
	kind     SectionKind
	strength strength
	// asks marks a question like "Any user-facing change?", to which prose is
	// an answer and not a release note.
	asks bool
}

// A strength says how surely a heading starts a section of its own when it stands inside
// another.
type strength uint8

const (
	strengthUnknown strength = iota
	strengthWeak             // as often a subheading, like "Changes"
	strengthCommon           // it ends a section of prose about something else, like "Testing"
	strengthAlways           // it always starts a section, like a well-known template's question
)

func weak(kind SectionKind) topic { return topic{kind: kind, strength: strengthWeak} }

func common(kind SectionKind) topic { return topic{kind: kind, strength: strengthCommon} }

func always(kind SectionKind) topic { return topic{kind: kind, strength: strengthAlways} }

// These topics have no SectionKind, but tell that the text under them is not the description.
var (
	topicFormality = common(SectionOther) // "AI disclosure"
	topicRemark    = weak(SectionOther)   // "Notes"
)

// topicUserFacing is that of Kubernetes' "Does this PR introduce a user-facing change?".
var topicUserFacing = topic{kind: SectionReleaseNote, strength: strengthAlways, asks: true}

// known reports whether t has a kind or is a formality, unlike a heading that an author made
// up.
func (t topic) known() bool { return t.kind != SectionOther || t == topicFormality }

// describes reports whether the text under t says what the change does.
func (t topic) describes() bool { return t.kind == SectionWhat || t.kind == SectionCommitMessage }

// answerRole returns the role of the lines, if any, that answer t and are no prose: the note under
// "Release notes", or the "/kind bug" under "What type of PR is this?".
func (t topic) answerRole() role {
	switch t.kind {
	case SectionReleaseNote:
		return roleNote
	case SectionType:
		return roleCommand
	}
	return roleNone
}

// topics are a project's own headings, by headingKey. The nil value knows only the
// built-in ones.
type topics map[string]SectionKind

// newTopics checks Parser.Headings, and returns it by headingKey.
func newTopics(headings map[string]SectionKind) (topics, error) {
	if len(headings) == 0 {
		return nil, nil
	}
	own := make(topics, len(headings))
	for heading, kind := range headings {
		key := headingKey(heading)
		if key == "" {
			return nil, fmt.Errorf("prmeta: Parser.Headings has %s, which has no letter or digit "+
				"to match", quote(heading))
		}
		if other, ok := own[key]; ok && other != kind {
			return nil, fmt.Errorf("prmeta: Parser.Headings gives two kinds to spellings of %s",
				quote(heading))
		}
		own[key] = kind
	}
	return own, nil
}

// of returns the topic of a heading. At most maxSpare of its words may be ones that the topic's
// rule does not list.
func (own topics) of(heading string, maxSpare int) topic {
	if t, ok := own.exact(heading); ok {
		return t
	}
	t := topicOfWords(heading, maxSpare)
	if t.kind == SectionReleaseNote {
		// "Changelog updated?" and "User-facing changes" ask, and "User-facing release notes" does not.
		t.asks = strings.ContainsAny(heading, "?？") || t.asks && !noteNames.occursIn(heading)
	}
	return t
}

// exact returns the topic of a heading that is known as a whole.
func (own topics) exact(heading string) (topic, bool) {
	key := appendHeadingKey(make([]byte, 0, 96), heading)
	if kind, ok := own[string(key)]; ok {
		return always(kind), true
	}
	t, ok := exactTopics()[string(key)]
	return t, ok
}

// exactTopics is exactHeadings by headingKey.
var exactTopics = sync.OnceValue(func() map[string]topic {
	table := map[string]topic{}
	for t, headings := range exactHeadings {
		for _, h := range headings {
			table[headingKey(h)] = t
		}
	}
	return table
})

// headingKey returns the letters and digits of heading, in lower case, less shortcodes and
// anything in parentheses: "(s)" and "(optional)" change nothing.
func headingKey(heading string) string { return string(appendHeadingKey(nil, heading)) }

func appendHeadingKey(key []byte, heading string) []byte {
	inParens := false
	skipTo := 0 // the end of the last shortcode
	for i, r := range heading {
		switch {
		case r == '(', r == '（':
			inParens = true
		case r == ')', r == '）':
			inParens = false
		case inParens, i < skipTo:
			continue
		case alnum.has(heading[i]):
			key = append(key, byte(r)|lowerBit)
		case r == ':':
			skipTo = shortcodeEnd(heading, i)
		case r >= utf8.RuneSelf && !isPunctuation(r):
			key = utf8.AppendRune(key, foldCase(r))
		}
	}
	return key
}
