package prmeta

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file writes a squash message from the parts of a pull request, and reads it back as a
// commit to check that it says the same. plaintext.go turns the prose into plain text.

// SquashMessage returns the commit message for squashing a pull request: its title, its
// [PR.Description], a line like "Fixes #1" for each fix that needs one, its release note, any
// BREAKING CHANGE footer, and its other footers, each once. Git's trailers are the last paragraph.
// Put any " (#N)" into title.
//
// The message is plain text with LF line ends, wrapped at 72 columns. Code, tables, URLs, the note
// and footers are not wrapped, and no line below the title starts with the "#" that git drops.
// Control characters become U+FFFD.
//
// [ParseCommit] reads the same title, note and breaking change back. The message closes exactly
// those of [PR.Fixes] that the forge can close, fires no command, and carries no marker like
// "[skip ci]" over from the body. Where text would act otherwise, it gets a zero-width space, as
// from [Defuse]. If that is not enough, or git could not take title for one, the error wraps
// [ErrUnsafeEdit].
func SquashMessage(title, body string) (string, error) { return Parser{}.SquashMessage(title, body) }

// SquashMessage is like the function [SquashMessage], with the settings of p.
func (p Parser) SquashMessage(title, body string) (string, error) {
	cfg, err := newSettings(p)
	if err != nil {
		return "", err
	}
	if err := checkSize(len(title) + len(body)); err != nil {
		return "", err
	}
	s := &squasher{given: cfg}
	s.analyse(input{mode: modePR, title: withoutControls(title), body: withoutControls(body)}, cfg)
	if s.title.text == "" {
		return "", errors.New("prmeta: a squash message needs a title")
	}
	return s.write()
}

// withoutControls replaces the characters that a terminal would obey.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		reorders := r >= '\u202a' && unicode.Is(unicode.Bidi_Control, r)
		if reorders || unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// A squasher writes the message for one analysed pull request.
type squasher struct {
	analysis
	given settings // before the text has settled any
}

// write disarms what would act in a commit, adds what the prose does not close, and reads the
// message back.
func (s *squasher) write() (string, error) {
	fixes := slices.DeleteFunc(slices.Clone(s.links.fixes), func(r Ref) bool { return !r.isClosable() })
	head := joinParagraphs(s.title.text, guarded(s.prose()))
	tail := guarded(joinParagraphs(s.noteBlocks(), s.breakingFooters(), s.otherFooters()))
	if err := checkSize(len(head) + len(tail)); err != nil {
		return "", err
	}
	// One break may bare the next keyword or note.
	const mostPasses = 4
	back := s.readBack(joinParagraphs(head, tail))
	for range mostPasses {
		breaks := strayFacts(back, fixes, len(head))
		if len(breaks) == 0 {
			break
		}
		inHead := len(breaks) - len(endingAfter(breaks, len(head)))
		message, headLength := back.splice(back.text, breaks), len(head)+inHead*len(zeroWidthSpace)
		head, tail = message[:headLength], strings.Trim(message[headLength:], "\n")
		back = s.readBack(joinParagraphs(head, tail))
	}
	if open := back.notClosed(fixes); len(open) > 0 {
		back = s.readBack(joinParagraphs(head, s.closingLines(open), tail))
	}
	if fault := s.difference(back, fixes); fault != "" {
		return "", fmt.Errorf("%w: cannot write the squash message: as a commit, its text would change %s",
			ErrUnsafeEdit, fault)
	}
	return back.text, checkSize(len(back.text))
}

func (s *squasher) readBack(message string) *editor {
	back := new(editor)
	back.analyse(input{mode: modeCommit, body: message + "\n"}, s.given)
	return back
}

func joinParagraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), "\n\n")
}

// guarded returns text with no marker that skips CI, and no line that git drops or a bot obeys.
func guarded(text string) string {
	var b strings.Builder
	for line := range strings.Lines(defuseWith(text, skipMarkerBreaks)) {
		if line[0] == '#' || mayBeCommand(line) {
			b.WriteByte(' ')
		}
		b.WriteString(line)
	}
	return b.String()
}

// prose returns the description as plain text, less the breaking footers and a first line that
// is the title again. The definitions of its links follow it.
func (s *squasher) prose() string {
	omitted := slices.Clone(s.omitted)
	for i := range s.lines {
		l := &s.lines[i]
		isTitleAgain := i == 1 && s.blockEnd(i) == i+1 && sameWords(l.content().of(s.text), s.title.text)
		if isTitleAgain || overlaps(s.changes.breaking, l.whole()) {
			omitted[i] = omitRepeat
		}
	}
	w := newProseWriter(&s.parseState, omitted)
	w.writeDescription(s.outline)
	description := w.written()
	const mostDefinitions = 100 // which keeps the search linear
	var definitions []string
	for _, d := range s.definitions[:min(len(s.definitions), mostDefinitions)] {
		if label := "[" + d.label.of(s.text) + "]"; strings.Contains(description, label) {
			definitions = append(definitions, label+": "+d.url.of(s.text))
		}
	}
	return joinParagraphs(plainText(description), strings.Join(definitions, "\n"))
}

// noteBlocks returns the release note, in fences so that its text and types stay as they are.
func (s *squasher) noteBlocks() string {
	var blocks []string
	sum := &s.notes.sum
	for _, n := range s.notes.list {
		if n.none || n.text == "" {
			continue
		}
		tag := "release-note"
		switch {
		case n.typ != "" && !strings.ContainsAny(n.typ, "` \t\n"):
			tag += ":" + n.typ
		case sum.ActionRequired && !requiresAction(sum.Text): // a command said so
			tag += ":action-required"
		}
		content := n.text + "\n"
		if guarded(content) != content {
			content = indentLines(content, " ") // which a reader takes off again
		}
		blocks = append(blocks, renderFence(tag, noteContent(content)))
	}
	if sum.Status == NoteNone {
		blocks = append(blocks, "Release note: none")
	}
	return joinParagraphs(blocks...)
}

func (s *squasher) breakingFooters() string {
	return joinParagraphs(convert(s.changes.breaking, func(e *extent) string {
		return strings.TrimSpace(s.withoutComments(*e))
	})...)
}

// otherFooters returns the footers that are not in the message yet, each once. Those that git
// takes for trailers have the last paragraph to themselves.
func (s *squasher) otherFooters() string {
	var others, trailers []string
	seen := map[string]bool{}
	for _, t := range s.footers {
		if s.roleAt(t.start)&^roleSelf != roleTrailer || overlaps(s.changes.breaking, t.extent) {
			continue // it is prose, a note or a breaking change
		}
		line := unfold(s.withoutComments(t.extent))
		identity := t.key + " " + t.value
		if p, ok := (Trailer{Value: t.value}).Person(); ok {
			identity = t.key + " " + p.Address
		}
		if identity = strings.ToLower(identity); seen[identity] || equalFold(t.key, "skip-checks") {
			continue
		}
		seen[identity] = true
		if _, _, isTrailer := cutTrailer(line); isTrailer {
			trailers = append(trailers, line)
		} else {
			others = append(others, line)
		}
	}
	return joinParagraphs(strings.Join(others, "\n"), strings.Join(trailers, "\n"))
}

// strayFacts returns the breaks for what back closes besides fixes, and for the notes and breaking
// changes that its prose, which ends at proseEnd, has come to spell.
func strayFacts(back *editor, fixes []Ref, proseEnd int) (breaks []edit) {
	isFix := map[Ref]bool{}
	for _, r := range fixes {
		isFix[r] = true
	}
	for _, l := range back.links.list {
		if l.closes && !isFix[l.ref] {
			breaks = append(breaks, breakAt(l.start))
		}
	}
	for i := range back.lines {
		l := &back.lines[i]
		isStray := back.roles[i].has(roleNote) && l.is(syntaxNote) || l.is(syntaxBreaking)
		if h := back.outline.at(i); h != nil && h.line == i && h.kind == SectionReleaseNote {
			isStray = overlaps(back.notes.list, extent{l.start, proseEnd})
		}
		if !isStray || i == 0 || l.end > proseEnd {
			continue
		}
		if start := strings.IndexFunc(back.liveText(l), unicode.IsLetter); start >= 0 {
			_, size := utf8.DecodeRuneInString(back.text[l.inner+start:])
			breaks = append(breaks, breakAt(l.inner+start+size))
		}
	}
	sortByStart(breaks)
	return breaks
}

// sameWords reports whether a and b differ only in case and punctuation.
func sameWords(a, b string) bool {
	wordsOfA, wordsOfB := strings.FieldsFunc(a, isPunctuation), strings.FieldsFunc(b, isPunctuation)
	return slices.EqualFunc(wordsOfA, wordsOfB, strings.EqualFold)
}

// difference names what the message, read back, says otherwise than the pull request, or is "".
func (s *squasher) difference(back *editor, fixes []Ref) string {
	same := func(a, b string) bool {
		words := func(s string) []string { return strings.Fields(strings.ReplaceAll(s, zeroWidthSpace, "")) }
		return slices.Equal(words(a), words(b))
	}
	switch {
	case !back.titled || back.lines[0].start > 0: // it opens a body, or is a merge header
		return "the title"
	case len(back.links.closes) != len(fixes) || len(back.notClosed(fixes)) > 0:
		return "what it closes"
	case len(back.commands.list) > 0:
		return "a command"
	case !same(back.notes.sum.Text, s.notes.sum.Text):
		return "the release note"
	case !same(breakingText(&back.changes), breakingText(&s.changes)):
		return "the breaking change"
	}
	return ""
}

func breakingText(c *changes) string {
	if c.title == nil {
		return ""
	}
	return c.title.BreakingText
}
