package prmeta

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// This file cuts the analysis of a pull request down to what its squash message must say.
// squash_write.go then writes that.

// SquashMessage returns the commit message for squashing a pull request: its title, the author's
// account of the change, and what tools read from a commit, which is its fixes, breaking changes,
// release notes, docs links and footers, each once. Git's trailers are the last paragraph. Put
// any " (#N)" into title.
//
// The account is [PR.Description], or a [SectionCommitMessage] that says more than "N/A". These
// are left out of it:
//
//   - the sections for reviewers, which are [SectionReviewerNotes], [SectionType],
//     [SectionChecklist] and [SectionScreenshots], but for what they close;
//   - a section that says only "N/A", a line of pings like "cc @ann", and struck-out text;
//   - the heading of a [SectionWhat] or a [SectionIssues], and the title where the body repeats it.
//
// The message closes each of [PR.Fixes] that follows a closing keyword of the author's, with the
// rest of its list: "Fixes #1, #2" closes both. Any other claim, like "Solves #1" or a bare
// reference under a heading, closes nothing. To close every claim, call [AddFixes] first.
//
// The message is plain text with LF line ends, wrapped at 72 columns. What cannot become plain
// text stays as written. An image becomes its URL, and a control character U+FFFD. Notes, entries,
// override blocks and footers keep the author's form where a commit reads that the same way. They,
// breaking changes, code, tables and URLs are not wrapped.
//
// [ParseCommit] reads the same title, entries, breaking changes, notes, docs links, tools' footers,
// and reverted and picked commits back. The message fires no command and skips no CI run. If it
// cannot be written so, or git could not take title for one, the error wraps [ErrUnsafeEdit].
func SquashMessage(title, body string) (string, error) { return Parser{}.SquashMessage(title, body) }

// SquashMessage is like the function [SquashMessage], with the settings of p, such as its own
// heading for a commit message.
func (p Parser) SquashMessage(title, body string) (string, error) {
	cfg, err := newSettings(p)
	if err := cmp.Or(err, checkSize(len(title)+len(body))); err != nil {
		return "", err
	}
	s := &squasher{given: cfg}
	// A commit's number is no part of its title or its entry, so it must not be here either.
	title = withoutControls(title)
	if n, start := squashNumber(title, cmp.Or(cfg.forge, &gitHub).numberMarks()); n > 0 {
		s.number = strings.TrimRightFunc(title[start:], isGap)
		title = title[:start]
	}
	s.analyse(input{mode: modePR, title: title, body: withoutControls(body)}, cfg)
	if s.title.text == "" {
		return "", errors.New("prmeta: a squash message needs a title")
	}
	entry, _ := parseConventional(s.title.entry)
	s.subject = cmp.Or(entry.Description, s.title.entry)
	s.struck = s.struckText()
	s.commands.list = nil
	s.findOverrides()
	s.chooseFixes()
	s.chooseNotes()
	s.chooseFooters()
	s.chooseProse()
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

// A squasher writes the message for one pull request. Its analysis is that of the pull request,
// until the methods named choose leave only what the message must say.
type squasher struct {
	analysis
	given   settings // the caller's, before the text has settled any
	number  string   // the " (#N)" that ended the title
	subject string   // the title without any type, such as "feat: "
	struck  []extent // the text that the author has struck out
	// overrides run from a marker like "BEGIN_COMMIT_OVERRIDE" to its closer, or are one alone.
	overrides []extent

	isFenced       bool // the prose is a commit-message section that is one block of code
	breakingAsCode bool // as prose, the text of a breaking change would end too soon
}

// findOverrides finds the blocks that release-please reads as a commit message of their own. Each is
// written whole, with the footers and all else in it.
func (s *squasher) findOverrides() {
	isOpen := false
	for i := range s.lines {
		l := &s.lines[i]
		if !s.roles[i].has(roleMarker) {
			continue
		}
		opens := strings.Contains(s.liveText(l), "BEGIN")
		if isOpen && !opens {
			s.overrides[len(s.overrides)-1].end = l.end
		} else {
			s.overrides = append(s.overrides, l.whole())
		}
		isOpen = opens
	}
}

// chooseFixes leaves in links.fixes what the message must close, and marks those links as closing.
func (s *squasher) chooseFixes() {
	// A keyword counts only if Defuse would break it, so that defused text can close nothing.
	breaks := sync.OnceValue(func() []edit { return keywordBreaks(s.text) })
	var fixes []Ref
	previous := new(link)
	for i := range s.links.list {
		l := &s.links.list[i]
		if l.relation != RelFixes || !l.ref.isClosable() {
			l.closes = false
		} else if !l.closes && !covers(s.generated, l.start) {
			l.closes = s.continuesFixes(previous, l) || overlaps(breaks(), s.keywordOf(previous, l))
		}
		if l.closes {
			fixes = append(fixes, l.ref)
		}
		previous = l
	}
	s.links.fixes = unique(fixes)
}

// continuesFixes reports whether l is in one list with previous, which closes. In "Fixes #1, #2"
// the parser has seen that. In "Fixes:\n- #1\n- #2", l opens the item below that of previous.
func (s *squasher) continuesFixes(previous, l *link) bool {
	i := s.lineAt(previous.start) + 1
	opensNextLine := i < len(s.lines) && s.lines[i].inner == l.start
	return previous.closes && (l.listed || opensNextLine)
}

// keywordOf returns the closing keyword that leads to l, as in "Fixes issue #1" and "Fixes:\n- #1",
// or else an empty extent. It looks no further back than the previous link. The last word of a
// heading like "Which issue this PR fixes" is the template's, and is no keyword.
func (s *squasher) keywordOf(previous, l *link) extent {
	before := s.live[min(previous.end, l.start):l.start]
	word := ""
	for before != "" && isListFiller(word) {
		before = strings.TrimRightFunc(before, func(r rune) bool { return !unicode.IsLetter(r) })
		word = before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]
		before = strings.TrimSuffix(before, word)
	}
	start := previous.end + len(before)
	if !s.forge.keywords.has(word) {
		return extent{}
	}
	keyword := extent{start, start + len(word)}
	h := s.outline.at(s.lineAt(start))
	if h == nil || start >= h.body {
		return keyword
	}
	if h.line == s.lineAt(l.start) && s.isKeywordLabel(&h.label) { // "**Fixes**: #1"
		return keyword
	}
	return extent{}
}

// isKeywordLabel reports whether h is a closing keyword and no more, like "**Fixes**:".
func (s *squasher) isKeywordLabel(h *label) bool { return s.forge.keywords.has(h.text(&s.document)) }

// chooseNotes drops the notes that say nothing, and a "none" beside a real note.
func (s *squasher) chooseNotes() {
	s.notes.list = slices.DeleteFunc(s.notes.list, func(n note) bool {
		if n.none {
			return s.notes.sum.Status != NoteNone
		}
		return n.text == ""
	})
}

// chooseFooters keeps each footer once. It drops "skip-checks: true", pings, and footers that are
// empty or the template's. A remark like "Note: it is slow" is left to the prose.
func (s *squasher) chooseFooters() {
	var chosen []trailer
	seen := map[string]bool{}
	for _, t := range s.footers {
		identity := strings.ToLower(t.key + " " + t.value)
		switch {
		case t.breaks(): // a declaration is written as one, and a denial as prose
			for i := s.lineAt(t.start); i < len(s.lines) && s.lines[i].start < t.end; i++ {
				s.roles[i] &^= roleTrailer
			}
		case !s.isWrittenAsFooter(t.extent), seen[identity]:
		case pingLeads.has(t.key) && strings.HasPrefix(t.value, "@"):
		case t.value == "", equalFold(t.key, "skip-checks"), covers(s.templated, t.start):
		default:
			seen[identity] = true
			chosen = append(chosen, t)
		}
	}
	s.footers = chosen
}

// isWrittenAsFooter reports whether the footer at e is no prose, and is either no part of a note or
// a whole one, as "Changelog: text" is.
func (s *squasher) isWrittenAsFooter(e extent) bool {
	if role := s.roleAt(e.start); !role.has(roleNote) {
		return role.has(roleTrailer)
	}
	notes := endingAfter(s.notes.list, e.start)
	return len(notes) > 0 && notes[0].whole.trim(s.text) == e && s.headingOfNote(&notes[0]) == nil
}

// chooseProse omits all that is not the author's account of the change. It also omits the entries
// and breaking changes, which are written in another way.
func (s *squasher) chooseProse() {
	s.omitPings()
	for i := range s.lines {
		if s.isStruckOut(i) {
			s.omitted[i] = omitRepeat
		}
	}
	s.omitRepeatsOfTitle()
	s.omit(s.changes.breaking...)
	s.chooseSections()
	for i, b := range s.blocks {
		// A "TBD" that the description has kept must stay, as code does, though what follows it goes.
		if b.kind == proseParagraph && isStub(s.textOf(b.first, b.end)) {
			s.blocks[i].kind = proseCode
		}
	}
	// An omitted heading no longer stands between a label like "Fixes:" and the end.
	isGone := func(b proseBlock) bool { return b.kind == proseHeading && s.omitted[b.first] != kept }
	dropEmpty(&s.parseState, slices.DeleteFunc(s.blocks, isGone), s.omitted)
	s.omit(s.changes.entries...) // last, since each stays under its heading
}

// omit leaves the lines that the extents touch out of the prose.
func (s *squasher) omit(extents ...extent) {
	for _, e := range extents {
		for i := s.lineAt(e.start); i < len(s.lines) && s.lines[i].start < e.end; i++ {
			s.omitted[i] = omitRepeat
		}
	}
}

// omitPings omits the paragraphs like "cc @ann @bo". They are those that a short answer leaves out
// and that name people but no issue.
func (s *squasher) omitPings() {
	if len(s.links.mentions) == 0 {
		return
	}
	short := answerChooser{sectionReader: sectionReader{parseState: &s.parseState, omitted: s.omitted}}
	short.omitNames(s.blocks)
	for _, b := range s.blocks {
		e := extent{s.lines[b.first].start, s.lines[b.end-1].end}
		namesPeople := overlaps(s.links.mentions, e) && !overlaps(s.links.list, e)
		if namesPeople && b.kind == proseParagraph && short.omitted[b.first] != kept {
			s.omit(e)
		}
	}
}

// isStruckOut reports whether line i has no word outside its struck-out text, or is a task that is
// called off, like "- [ ] ~~Docs~~ not needed".
func (s *squasher) isStruckOut(i int) bool {
	l := &s.lines[i]
	if !overlaps(s.struck, l.whole()) {
		return false
	}
	if l.isTask() {
		return !overlaps(s.tasks, l.whole())
	}
	return trimPunctuation(l.content().cut(s.text, s.struck)) == ""
}

// omitRepeatsOfTitle omits each sentence that only says the title again, unless it is one item of
// a longer list.
func (s *squasher) omitRepeatsOfTitle() {
	for _, b := range s.blocks[1:] {
		e := extent{s.lines[b.first].inner, s.lines[b.end-1].end}
		hasNeighbour := s.lines[b.first-1].item || b.end < len(s.lines) && s.lines[b.end].item
		isInList := s.lines[b.first].item && hasNeighbour
		if b.kind != proseCode && !isInList && s.repeatsTitle(e.of(s.text)) {
			s.omit(e)
		}
	}
}

// repeatsTitle reports whether text has just the words of the title, with or without its type.
func (s *squasher) repeatsTitle(text string) bool {
	const mostMarks = 16 // in bytes, as of "## **" and "**."
	isAsShort := len(text) < len(s.title.text)+mostMarks
	return isAsShort && hasAllWords(s.title.text, text) && hasAllWords(text, s.subject)
}

// sameAsTitle are the answers under "Commit message" that ask for the usual one.
var sameAsTitle = words(`same as title, same as the title, same as pr title, same as the pr title,
	same as above, as above, see above, see title, see the title, use the title, use pr title,
	use the pr title, default`)

// chooseSections omits the sections that are for reviewers or say nothing. If a commit-message
// section holds a message, it omits all else.
func (s *squasher) chooseSections() {
	for i, own := range s.sections {
		h := &s.outline[i]
		switch own.kind {
		case SectionReviewerNotes, SectionType, SectionChecklist, SectionScreenshots:
			s.omit(extent{own.start, s.lines[s.endOfSubject(h, own.endLine)-1].end})
		}
		switch {
		case isNone(own.text), own.kind == SectionCommitMessage && saysOnly(own.text, sameAsTitle):
			s.omit(own.extent)
		case own.kind != SectionCommitMessage, !own.filled, own.text == "", opensTask(own.text):
		default:
			s.omit(extent{0, s.lines[h.line].start}, extent{s.lines[own.endLine-1].end, endless})
			s.isFenced = h.below+1 == own.endLine && !s.lines[h.below].isLive()
			return
		}
	}
}

// endOfSubject returns the first line below h that turns to the account of the change, or else end.
// A "### Description" under "# Checklist" does, and so does the paragraph below "**Type**: bug".
func (s *squasher) endOfSubject(h *heading, end int) int {
	if !s.standsAlone(h.line, &h.label) {
		return s.paragraphEnd(h.line)
	}
	for i := h.below; i < end; i++ {
		if sub := s.headingOn(i); sub != nil && (sub.kind == SectionWhat || sub.kind == SectionWhy) {
			return i
		}
	}
	return end
}

// isAccount reports whether line i is a part of the prose that the message has. A rule and the
// underline of a heading are not.
func (s *squasher) isAccount(i int) bool {
	l := &s.lines[i]
	if s.roles[i].has(^roleHeading) || s.omitted[i] != kept || s.isGenerated(l) {
		return false
	}
	return !s.isSeparator(l) && strings.Trim(l.content().of(s.text), "= \t") != ""
}

// headingOn returns the heading or label that line i opens with, or nil. A line in bold counts
// only if it starts a section or has a heading's words, since it may as well be a sentence.
func (s *squasher) headingOn(i int) *label {
	l := &s.lines[i]
	if h := s.outline.at(i); h != nil && h.line == i {
		return &h.label
	}
	if l.kind == lineHeading || s.standsAsHeading(l) && s.labelOf(l).strength > strengthUnknown {
		return s.labelOf(l)
	}
	return nil
}

// standsAlone reports whether h has line i to itself, unlike the "Why:" of "Why: it leaks".
func (s *squasher) standsAlone(i int, h *label) bool { return blank.all(s.live[h.body:s.lines[i].end]) }

// struckText returns each piece of struck-out text, with its marks and the blanks before them.
func (d *document) struckText() (list []extent) {
	for _, e := range d.quotes {
		name, _ := scanTag(d.live, e.start)
		switch {
		case byteAt(d.live, e.start-1) == '~' && byteAt(d.live, e.end) == '~':
			e = extent{len(strings.TrimRight(d.live[:e.start], "~")), runEnd(d.live, e.end)}
		case d.live[e.start] == '<' && strikeTags.has(name):
			e.end += strings.IndexByte(d.live[e.end:], '>') + 1
		default:
			continue
		}
		list = append(list, extent{blank.skipBack(d.text, e.start), e.end})
	}
	return mergeExtents(list)
}
