package prmeta

import (
	"cmp"
	"strings"
)

// This file reads the BREAKING CHANGE footers of a Conventional Commit. Then, when the sections are
// known, it warns of a breaking change that is declared in a way that release tools will get wrong.

var (
	// breakingKeys open a line that may declare a breaking change, in the right way or not.
	breakingKeys = words("breaking, breaking change, breaking changes")
	// breakingDenials open an answer that says there is none, as "None" does.
	breakingDenials = words(`no breaking, not breaking, not a breaking, non breaking,
		there are no breaking, there is no breaking, there are none, nope, nothing breaks`)
	// reassurances make it doubtful that an answer declares anything, wherever they stand in it, as
	// in "The new field is additive".
	reassurances = words(`no breaking, not breaking, not a breaking, non breaking, any breaking,
		without breaking, additive, unlikely, is backward, is backwards, are backward,
		are backwards, fully backward, fully backwards, fully compatible`)
	// noMore are the openings with "no" that tell of something gone, as in "No longer reads v1".
	noMore = words("no more, no longer")
)

// A breakingLine is a line that opens with one of breakingKeys, in any case and after any marks.
// For "**Breaking change**: text" its parts are "**", "Breaking change" and "**: text".
type breakingLine struct {
	marks, key, rest string
	// inAuthorsList reports an item whose bullet is not the "*" of GitHub's squash.
	inAuthorsList bool
}

// breakingLineAt returns line i as a breakingLine, or nil. An unticked box says nothing.
func (d *document) breakingLineAt(i int) *breakingLine {
	l := &d.lines[i]
	text := d.liveText(l)
	if l.isTask() && d.isTicked(l) {
		text = text[boxLen:]
	}
	rest := skipPunctuation(text)
	_, end := breakingKeys.prefix(rest)
	if end == 0 || l.isTask() && !d.isTicked(l) {
		return nil
	}
	marks := strings.TrimSuffix(text, rest)
	if strings.ContainsAny(marks, "`\"'“<|") { // the key is only quoted, or in a table
		return nil
	}
	inAuthorsList := l.item && d.text[blank.skip(d.text, l.start)] != '*'
	return &breakingLine{marks, rest[:end], rest[end:], inAuthorsList}
}

// text returns what follows the key and its marks on the line.
func (b *breakingLine) text() string {
	rest := strings.TrimPrefix(strings.TrimLeft(b.rest, "*_])?"), ":")
	if b.marks != "" {
		rest = emphasis.trimLeft(rest)
	}
	return blank.trimLeft(rest)
}

// hasFooterForm reports whether b is written as a BREAKING CHANGE footer: in capitals, and with a
// colon. In a "-" item it must be bold too, since authors explain the convention in such lists.
func (b *breakingLine) hasFooterForm() bool {
	_, inCapitals := cutBreaking(b.key + ":")
	isSetOff := !b.inAuthorsList || strings.Contains(b.marks, "**")
	return inCapitals && isSetOff && colon.at(emphasis.trimLeft(b.rest), 0)
}

// isSeenByTools reports whether some version of semantic-release takes b for a footer. It ignores
// case and asterisks, but wants the singular and a colon right after it.
func (b *breakingLine) isSeenByTools() bool {
	isPlain := star.all(b.marks) && !b.inAuthorsList
	return isPlain && hasSuffixFold(b.key, "change") && colon.at(b.rest, 0)
}

// readFooter reads the BREAKING CHANGE footer, if any, that line i opens.
func (cr *changeReader) readFooter(i int) {
	b := cr.breakingLineAt(i)
	if b == nil || !b.hasFooterForm() {
		return
	}
	first := &cr.lines[i]
	if first.isTask() || deniesBreaking(cr.answerTo(b, i)) {
		return
	}
	end := i + 1
	for end < len(cr.lines) && cr.continuesBreaking(end, i) {
		end++
	}
	content := extent{first.end - len(b.text()), cr.lines[end-1].end}
	if cr.isTemplated(first) && space.all(dropComments(cr.withoutTemplate(content))) {
		return
	}
	text := strings.TrimSpace(cr.withoutComments(content))
	if strings.HasSuffix(b.marks, "**") && strings.HasPrefix(b.rest, ": ") {
		text = strings.Replace(text, "**", "", 1) // "**BREAKING CHANGE: text**"
	}
	cr.footers = append(cr.footers, text)
	if !cr.roles[i].has(roleNote) { // a note is moved or rewritten only as a whole
		cr.breaking = append(cr.breaking, extent{first.inner, content.end})
		cr.breakingTexts = append(cr.breakingTexts, text)
	}
	// A footer of one paragraph is taken out of the prose. A longer footer stays in, because
	// nothing marks where it ends.
	if first.isFlush(syntaxBreaking) && cr.paragraphEnd(i) == end {
		cr.giveTrailerRole(extent{first.start, content.end})
	}
}

// answerTo returns the first line of what b, on line i, has to say. That may be the next line.
func (r *parseState) answerTo(b *breakingLine, i int) string {
	if b.text() == "" && i+1 < len(r.lines) && r.continuesFooter(i+1) {
		return r.liveText(&r.lines[i+1])
	}
	return b.text()
}

// deniesBreaking reports whether answer is like "None" or "No breaking changes". "No more
// support for v1" is not.
func deniesBreaking(answer string) bool {
	return saysNone(answer) || breakingDenials.opens(skipPunctuation(answer))
}

// continuesBreaking reports whether line i is more of the BREAKING CHANGE footer that starts on
// the line top. It runs up to another entry, commit or footer, and never past its item or note.
func (cr *changeReader) continuesBreaking(i, top int) bool {
	b := cr.breakingLineAt(i)
	opensNextFooter := b != nil && b.hasFooterForm()
	if opensNextFooter || cr.markerAt(i) != "" {
		return false
	}
	l := &cr.lines[i]
	if cr.roles[top].has(roleNote) {
		return l.continues && cr.roles[i].has(roleNote)
	}
	if _, end := cr.entryAt(i); end > i || !cr.continuesFooter(i) {
		return false
	}
	first := &cr.lines[top]
	keyIndent := first.inner - first.start
	indent := blank.skip(cr.text, l.start) - l.start
	switch {
	case first.item && !l.continues && indent < keyIndent: // the footer's item has ended
		return false
	case l.item:
		return !cr.opensSquashedCommit(i)
	case l.is(syntaxFooter) && indent <= keyIndent:
		return false
	case cr.hasOnlyNames(l) && !cr.isWrapped(i):
		// "Fixes #1" ends it. "This fixes #1." does so only as a paragraph of its own.
		lead := letter.prefix(cr.liveText(l))
		return lead == "" || l.continues && !lineLeads.has(lead)
	}
	return true
}

// readSections finishes the breaking changes, for which it needs the sections. If the title has a
// "!", a section like "## Breaking changes" gives its text. Without a "!", release tools miss what
// that section declares, which is worth a warning.
func (c *changes) readSections(r *parseState, list sections) {
	if c.title == nil || c.overridden {
		return
	}
	var s section
	for i := 0; i < len(list) && !s.filled; i++ {
		if list[i].kind == SectionBreaking {
			s = list[i]
		}
	}
	if !c.hasBang {
		if commonTypes.has(c.title.Type) {
			checkBreaking(r, &s)
		}
		return
	}
	if !c.list[0].Breaking || len(c.breaking) > 0 {
		return
	}
	s = r.withoutTrailingNames(s)
	if holdsProse(s.text) && !opensTask(s.text) && !deniesBreaking(firstLine(s.text)) {
		c.title.BreakingText = s.text
		c.list[0].BreakingText = s.text
		c.breaking = []extent{s.extent}
		c.breakingTexts = []string{s.text}
	}
}

// withoutTrailingNames returns s without the lines like "Closes #1" that end it. They are about the
// whole change, and stand there only because s is the last section.
func (r *parseState) withoutTrailingNames(s section) section {
	for i := r.lineAt(s.end - 1); s.text != "" && i < len(r.lines); i-- {
		l := &r.lines[i]
		text, endsSection := strings.CutSuffix(s.text, "\n"+strings.TrimSpace(l.whole().of(r.text)))
		if !endsSection || !r.hasOnlyNames(l) || r.isWrapped(i) {
			break
		}
		s.text = space.trimRight(text)
		s.end = r.lines[i-1].end
	}
	return s
}

// checkBreaking warns of the first denial that release tools will take for a breaking change, or
// else of the first declaration that they will miss. The section s is like "## Breaking changes",
// and is zero if the message has none.
func checkBreaking(r *parseState, s *section) {
	var missed, denied extent
	for i := 0; i < len(r.lines) && !r.opensChangelog(i); i++ {
		at := r.lines[i].content()
		if s.holds(at.start) && r.sectionDeclares(s, i) {
			missed = cmp.Or(missed, at)
		}
		b := r.breakingLineAt(i)
		if b == nil || !r.isAuthorsLine(i) {
			continue
		}
		switch {
		case b.isSeenByTools() && deniesBreaking(r.answerTo(b, i)):
			denied = cmp.Or(denied, at)
		case b.isSeenByTools() && b.hasFooterForm() && b.marks == "":
			return // the release is a major one, as the author means
		case r.declaresBreaking(b, i):
			missed = cmp.Or(missed, at)
		}
	}
	if !denied.empty() {
		r.report(ProblemMalformedBreaking, denied.trim(r.text),
			"release tools will take this for a breaking change, and make a major release; "+
				"remove the line")
	} else if !missed.empty() {
		r.report(ProblemMalformedBreaking, missed.trim(r.text),
			"release tools may miss this breaking change; put `!` before the title's colon, or "+
				"open a paragraph with `BREAKING CHANGE: text`")
	}
}

// sectionDeclares reports whether line i of the section s shows that something breaks: it is a
// ticked "Yes", or the heading above an answer that says so.
func (d *document) sectionDeclares(s *section, i int) bool {
	l := &d.lines[i]
	if l.isTask() {
		return d.isTicked(l) && hasPrefixFold(skipPunctuation(d.liveText(l)[boxLen:]), "yes")
	}
	return l.inner == s.start && !opensTask(s.text) && surelyBreaks(firstLine(s.text))
}

// opensChangelog reports whether line i is a heading like "## [2.0.0](URL)". The breaking changes
// below it are those of a release or a dependency, and not this change's own.
func (d *document) opensChangelog(i int) bool {
	l := &d.lines[i]
	if l.kind != lineHeading {
		return false
	}
	word, _ := cutField(skipPunctuation(l.content().of(d.text)))
	return hasVersion(word) && strings.Count(word, ".") > 1
}

// declaresBreaking reports whether the author means b, on line i, to say that the change breaks
// something. Its key must be in capitals or set off from the text, unlike that of "Breaking
// changes are rare".
func (r *parseState) declaresBreaking(b *breakingLine, i int) bool {
	l := &r.lines[i]
	after := (emphasis | blank).trimLeft(b.rest)
	inCapitals := strings.HasPrefix(b.key, "BREAKING CHANGE") && !r.isWrapped(i)
	switch {
	case l.isTask(): // "[x] Breaking change (a fix that changes behaviour)"
		return hasSuffixFold(b.key, "change") && !alnum.at(after, 0) && !deniesBreaking(b.text())
	case r.isTemplated(l), r.isWrapped(i) && !isCapitalised(b.key):
		return false
	case inCapitals && b.marks == "" && after == "": // "BREAKING CHANGE" alone
		return !deniesBreaking(r.answerTo(b, i))
	case b.text() == "" && r.roles[i].has(roleHeading): // sectionDeclares judges a heading
		return false
	}
	isSetOff := inCapitals || isAnyAt(":])?", after, 0) || opensWithDash(after)
	return isSetOff && surelyBreaks(r.answerTo(b, i))
}

// surelyBreaks reports whether answer says that something breaks, and gives no reason to doubt it,
// as "No public names change" does.
func surelyBreaks(answer string) bool {
	opening := skipPunctuation(answer)
	opensWithNo := nones.opens(opening) && !noMore.opens(opening)
	if opensWithNo || reassurances.occursIn(answer) {
		return false
	}
	return holdsProse(answer) && !isStub(answer) && !deniesBreaking(answer)
}
