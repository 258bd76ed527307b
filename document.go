package prmeta

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

// A document is a message cut into lines. Every stage works on it, and none
// changes it.
type document struct {
	source
	// live is text, byte for byte, with comments turned into spaces and other hidden
	// text into backticks.
	live     string
	lines    []line
	fences   []fence
	hidden   []hidden // in order
	comments []extent // those of them that are left out of prose

	definitions []definition // those that a link uses
	asides      []extent     // quoted or struck-out text
	regions     []extent     // the text between a pair of markers, and the markers
	generated   []extent     // those, and whatever else a bot or tool added
	summaries   []extent     // the parts of that which sum the change up
	boilerplate []extent     // what the template supplied

	titled   bool // the first line is the title
	squashed int  // the N of the " (#N)" that the title's line leaves out
	problems problems
	buf      *buffers
}

// readDocument cuts the text below the envelope's header into lines.
func readDocument(src source, env *envelope, cfg *config, buf *buffers) *document {
	b := &buf.builder
	*b = lineBuilder{}
	b.source, b.buf, b.lines, b.fences = src, buf, buf.lines[:0], buf.fences[:0]
	b.inline.src, b.inline.found, b.inline.brackets = src.text, buf.hidden[:0], buf.brackets[:0]
	b.inline.defines = strings.Contains(src.text, "]:")
	// A title that is known to be one is kept out of the Markdown.
	title, known := findTitle(&src, env, cfg)
	base := max(src.body, env.rest)
	if known && !title.empty() {
		b.addTitle(title)
		base = max(base, title.end)
	}
	readBlocks(b, base)
	b.finish()
	b.titled = !title.empty() && len(b.lines) > 0 && b.lines[0].kind == kindProse &&
		b.lines[0].start <= title.start
	for _, l := range env.lines {
		b.addEnvelopeLine(l)
	}
	if b.titled && src.mode != modePR && env.tool == "" {
		b.cutSquashNumber(cfg.forge)
	}
	asides, botDetails := findAsides(&b.document, cfg)
	b.markAsides(asides)
	regions, unclosed, summaries := markedRegions(&b.document)
	b.regions = regions
	for i := range b.lines {
		b.lines[i].inRegion = covers(regions, b.lines[i].inner)
	}
	b.markGenerated(findGenerated(&b.document, slices.Concat(regions, unclosed, botDetails), summaries))
	b.boilerplate = cfg.template.find(&b.document)
	if slices.ContainsFunc(b.fences, func(f fence) bool { return !f.closed() }) {
		for e := range b.gitTrailers(env) {
			b.endOpenFence(e.start)
		}
	}
	return &b.document
}

// readBody returns the document of a body, which has no title or envelope.
func readBody(text string) (*document, error) {
	if err := checkSize(len(text)); err != nil {
		return nil, err
	}
	src := readSource(input{mode: modePR, body: text}, nil)
	return readDocument(src, &envelope{}, &config{forge: &gitHub}, new(buffers)), nil
}

// A line is a line of prose, or a whole code block. Blank lines and lines
// that hold only comments are left out. A comment that spans several physical
// lines joins them into one.
type line struct {
	start int // column 0
	inner int // after the indentation and the quote and list markers
	end   int // before the LF
	fence int // its index in fences, if it is one

	// These three spare most stages a closer look.
	initial byte    // the byte at inner
	opening opening // of the text at inner
	keyed   bool    // it may start like "Key:" or "KEY="

	kind      lineKind
	continues bool // it continues the paragraph of the line before
	item      bool // it opens a list item
	quoted    bool // it starts in an aside
	html      bool // it is in what a forge takes for an HTML block
	generated bool // it starts in generated text
	inRegion  bool // that text is between a pair of markers
	envelope  bool // a forge or bot wrote it, and only the author's part is left between inner and end
}

// A lineKind is what Markdown makes of a line.
type lineKind uint8

const (
	kindProse lineKind = iota
	kindHeading
	kindRule
	kindFence
	kindCode // indented, or nested too deep to read
)

func (l *line) whole() extent   { return extent{l.start, l.end} }
func (l *line) content() extent { return extent{l.inner, l.end} }

// isLive reports whether l can hold references and mentions.
func (l *line) isLive() bool { return l.kind == kindProse || l.kind == kindHeading }

// startAt makes the text of l start at pos.
func (l *line) startAt(text string, pos int) {
	const longestKey = 64
	head := text[pos:max(pos, min(l.end, pos+longestKey))]
	l.inner, l.initial, l.opening = pos, byteAt(text, pos), openingOf(head)
	l.keyed = letter.at(head, 0) && (strings.IndexByte(head, ':') >= 0 ||
		byteAt(head, 1) <= '_' && strings.IndexByte(head, '=') >= 0)
}

// isOwnProse reports whether l is the author's own words and opens no list item.
func (l *line) isOwnProse() bool { return l.kind == kindProse && !l.quoted && !l.item }

// A fence is a fenced code block.
type fence struct {
	line    int    // index in lines
	opener  extent // the backticks or tildes
	info    extent // the rest of the opening line
	content extent
	closer  extent // empty if the fence is never closed

	// CommonMark reads these differently, but the author meant a note.
	stray bool // the opener is not a fence
	glued bool // the closer ends the last line of content
}

func (f *fence) closed() bool { return !f.closer.empty() }

// lineAt returns the index of the first line that ends after pos.
func (d *document) lineAt(pos int) int {
	return sort.Search(len(d.lines), func(i int) bool { return d.lines[i].end > pos })
}

// fenceAt returns the fence that is line i.
func (d *document) fenceAt(i int) *fence { return &d.fences[d.lines[i].fence] }

// swallowingFence returns the fence that is open at the end of the text, or nil.
func (d *document) swallowingFence() *fence {
	if last := len(d.lines) - 1; last >= 0 && d.lines[last].kind == kindFence && !d.lines[last].quoted {
		if f := d.fenceAt(last); !f.closed() {
			return f
		}
	}
	return nil
}

// lastByte returns the last byte of l's live text that is not blank.
func (d *document) lastByte(l *line) byte {
	return byteAt(d.live, blank.skipBack(d.live, l.end)-1)
}

// adjacent reports whether line i follows the line before with none between.
func (d *document) adjacent(i int) bool {
	return d.lines[i].start == d.lines[i-1].end+1
}

// withoutComments returns the text at e less its comments.
func (d *document) withoutComments(e extent) string { return e.cut(d.text, d.comments) }

// A role is what a stage has read a line as. A line may have several, as
// "RELNOTES: x" is both a trailer and a note, and those with none are prose.
type role uint16

const (
	roleTitle role = 1 << iota
	roleEnvelope
	roleTrailer
	roleSelf  // it names the pull request itself, and so holds no reference
	roleMerge // it names a merged pull request, and so claims nothing
	roleCommand
	roleHeading
	roleNote
	roleMarker // it tells a tool where something starts or ends

	roleNone role = 0
)

// has reports whether r includes any of those roles.
func (r role) has(those role) bool { return r&those != 0 }

// roles holds the role of each line of a document. A stage adds to them, and never
// takes one away.
type roles []role

func newRoles(d *document) roles {
	r := roles(d.buf.roles[:0])
	for i := range d.lines {
		switch {
		case i == 0 && d.titled:
			r = append(r, roleTitle)
		case d.lines[i].envelope:
			r = append(r, roleEnvelope)
		default:
			r = append(r, roleNone)
		}
	}
	return r
}

// give adds a role to the lines from first up to end.
func (r roles) give(to role, first, end int) {
	for i := first; i < end; i++ {
		r[i] |= to
	}
}

// at returns the role of the line that holds pos.
func (r roles) at(d *document, pos int) role {
	if i := d.lineAt(pos); i < len(r) && d.lines[i].start <= pos {
		return r[i]
	}
	return roleNone
}

// joined reports whether line i carries on the sentence of the line before.
// Titles, commands and trailers stand alone even inside a paragraph.
func (d *document) joined(r roles, i int) bool {
	switch {
	case !d.lines[i].continues:
		return false
	case r[i].has(roleHeading):
		return false
	case r[i].has(roleNote):
		return r[i-1].has(roleNote | roleHeading)
	}
	return r[i] == roleNone && (r[i-1] == roleNone || r[i-1].has(roleHeading))
}

// isWrapped reports whether line i carries on a sentence that the line above broke off
// in the middle.
func (d *document) isWrapped(r roles, i int) bool {
	return d.joined(r, i) && classOf[d.lastByte(&d.lines[i-1])]&(letter|comma) != 0
}

// paragraphEnd returns the line after line i and those joined to it.
func (d *document) paragraphEnd(r roles, i int) int {
	for i++; i < len(d.lines) && d.joined(r, i); {
		i++
	}
	return i
}

// paragraphs yields the first and last line of each run of joined, live lines.
func (d *document) paragraphs(r roles) iter.Seq2[int, int] {
	return func(yield func(first, last int) bool) {
		for first, end := 0, 0; first < len(d.lines); first = end {
			if end = d.paragraphEnd(r, first); d.lines[first].isLive() && !yield(first, end-1) {
				return
			}
		}
	}
}

// A lineBuilder fills a document from the blocks of its text, and finds their
// hidden text. It does both in one pass because a comment hides the fences and
// lists inside it.
type lineBuilder struct {
	document
	// hiddenUntil is the end of the last line of text, which a comment or a stray
	// note fence may have carried on over the lines below.
	hiddenUntil int
	htmlUntil   int // the end of the last HTML block

	inline inlineScanner
	// undecided is the end of a construct that is one only if the open paragraph
	// goes on that far. The lines up to there wait for the paragraph's end.
	undecided        int
	angle, tick, gap finder
	inNote           bool // the open fence is tagged as a note
}

func (b *lineBuilder) finish() {
	b.inline.finishParagraph(b.hiddenUntil)
	b.hidden, b.definitions = b.inline.finish()
	b.live, b.comments = masked(b.text, b.hidden), b.buf.comments[:0]
	for _, h := range b.hidden {
		if h.kind == hiddenComment {
			b.comments = append(b.comments, h.extent)
		}
	}
	b.joinCommentedLines()
	if f := b.swallowingFence(); f != nil {
		b.problems.report(ProblemUnclosedFence, extent{f.opener.start, f.info.end}.trim(b.text),
			"this fence is never closed, so the rest of the text is code; "+
				"close it with a line of "+quote(f.opener.of(b.text)))
	}
}

// joinCommentedLines joins each line that starts inside a comment to the one above. A
// comment that opens in a paragraph is known to be one only at the paragraph's end.
func (b *lineBuilder) joinCommentedLines() {
	kept := b.lines[:0]
	for _, l := range b.lines {
		if l.continues && covers(b.comments, l.start-1) {
			kept[len(kept)-1].end = l.end
			continue
		}
		if l.kind == kindFence {
			b.fences[l.fence].line = len(kept)
		}
		kept = append(kept, l)
	}
	b.lines = kept
}

// add appends a line whose text, after any markers, is e.
func (b *lineBuilder) add(e extent, kind lineKind) *line {
	l := line{start: lineStart(b.text, e.start), end: e.end, kind: kind}
	l.startAt(b.text, e.start)
	for i := l.start; i < l.inner; i++ {
		if b.text[i] == '>' {
			l.quoted, l.item = true, false
		} else if !blank.at(b.text, i) {
			l.item = true
		}
	}
	l.html = l.start < b.htmlUntil
	b.lines = append(roomy(b.lines, 1), l)
	return &b.lines[len(b.lines)-1]
}

// open appends the line e, which opens a block that holds only text.
func (b *lineBuilder) open(leaf block, e extent) {
	switch leaf {
	case blockFence:
		b.openFence(e)
	case blockRule:
		b.add(e, kindRule)
	case blockHeading:
		b.addText(e, kindHeading, false)
	default:
		if leaf != blockRaw || !b.takeLoneComment(e.start) {
			b.addText(e, kindProse, false)
		}
	}
}

// takeLoneComment passes over the comment at start if nothing follows it on its line, as
// is so for a template's hints.
func (b *lineBuilder) takeLoneComment(start int) bool {
	if !strings.HasPrefix(b.text[start:], commentOpen) {
		return false
	}
	b.inline.finishParagraph(b.hiddenUntil)
	c, _ := b.inline.raw(0, start, reach{runOn: len(b.text), lineStart: start})
	if c.lacks != "" || !endsLine(b.text, c.end) {
		return false
	}
	b.inline.pos = start
	b.inline.take(c)
	b.hiddenUntil = blank.skip(b.text, c.end)
	return true
}

// extend adds e, unless it is blank, to the code block that is the last line.
func (b *lineBuilder) extend(e extent) {
	if !e.empty() {
		b.lines[len(b.lines)-1].end = e.end
	}
}

// addTitle appends a title that is no part of the Markdown, and so cannot open
// a comment or a fence over the body.
func (b *lineBuilder) addTitle(e extent) {
	b.lines = append(b.lines, line{start: e.start, end: e.end})
	b.lines[0].startAt(b.text, e.start)
	b.inline.takeCodeSpans(e)
}

// addEnvelopeLine marks the line that a forge or bot wrote below the author's text.
func (b *lineBuilder) addEnvelopeLine(tool envelopeLine) {
	b.endOpenFence(tool.start)
	i := b.lineAt(tool.start)
	if i == len(b.lines) || i == 0 && b.titled {
		return
	}
	l := &b.lines[i]
	l.envelope = l.envelope || l.kind != kindFence && l.start == lineStart(b.text, tool.start)
	switch {
	case !l.envelope || l.end != tool.end:
	case tool.author.empty():
		l.startAt(b.text, l.end)
	case tool.author.start >= l.inner:
		l.end = tool.author.end
		l.startAt(b.text, tool.author.start)
	}
}

// endOpenFence ends a fence that the author left open above the line at pos, which
// a tool wrote.
func (b *lineBuilder) endOpenFence(pos int) {
	i, start := b.lineAt(pos), lineStart(b.text, pos)
	if i == len(b.lines) || b.lines[i].kind != kindFence {
		return
	}
	if f := b.fenceAt(i); !f.closed() && start > f.info.end {
		b.lines[i].end = max(space.skipBack(b.text, start), f.info.end)
		f.content.end = max(b.lines[i].end, f.content.start)
	}
}

// cutSquashNumber takes a final " (#N)" off the title's line.
func (b *lineBuilder) cutSquashNumber(f *forge) {
	l := &b.lines[0]
	if number, start := squashNumber(l.content().of(b.live), f); number > 0 {
		b.squashed, l.end = number, l.inner+start
	}
}

// markAsides records the asides and marks the lines that start in one.
func (b *lineBuilder) markAsides(asides []extent) {
	if b.asides = asides; len(asides) == 0 {
		return
	}
	for i := range b.lines {
		l := &b.lines[i]
		l.quoted = l.quoted || covers(asides, l.inner)
	}
}

// markGenerated does the same for generated text.
func (b *lineBuilder) markGenerated(generated, summaries []extent) {
	b.generated, b.summaries = generated, summaries
	for i := 0; i < len(b.lines) && len(generated) > 0; i++ {
		b.lines[i].generated = covers(generated, b.lines[i].inner)
	}
}

func (b *lineBuilder) addTooDeep(e extent) {
	b.add(e, kindCode)
	if n := len(b.problems); n == 0 || b.problems[n-1].code != ProblemTooDeep {
		b.problems.report(ProblemTooDeep, e, "quotes or lists are nested more than 16 deep, so "+
			"this text is not read; nest it less deeply")
	}
}

// addText appends a line of a paragraph or heading.
func (b *lineBuilder) addText(e extent, kind lineKind, continues bool) {
	i := len(b.lines)
	l := b.add(e, kind)
	l.continues = continues && i > 0 && b.lines[i-1].kind == kindProse && b.adjacent(i)
	if !l.continues {
		b.inline.finishParagraph(b.hiddenUntil)
		b.inline.pos, b.undecided = e.start, 0
	}
	if l.initial == '[' && !l.continues && b.inline.takeDefinition(e.start) {
		b.lines, b.hiddenUntil = b.lines[:i], b.inline.pos
		return
	}
	if !l.html && l.initial == '<' && opensHTMLBlock(e.of(b.text), continues) {
		l.html, b.htmlUntil = true, nextBlankLine(b.text, e.end)
	}
	tail := e.start
	if b.angle.next(b.text, "<", max(e.start, b.undecided)) < e.end {
		tail = b.scanLine(l)
	}
	if b.hiddenUntil = l.end; b.tick.next(b.text, "`", tail) < l.end {
		if f, ok := strayNoteFence(b.text, extent{tail, l.end}); ok {
			b.hiddenUntil = b.addStrayFence(f)
			return
		}
	}
	if l.inner == l.end {
		b.lines = b.lines[:i]
	}
}

// scanLine scans the paragraph up to the end of l, moving that end past anything
// that runs on, and l's inner text past any comments that it opens with. It returns
// the end of the last comment or run-on.
func (b *lineBuilder) scanLine(l *line) (tail int) {
	for tail = l.inner; ; {
		r := reach{paragraph: b.gap.next(b.text, "\n\n", l.end), runOn: len(b.text), lineStart: l.inner, inHTML: l.html}
		c, ok := b.inline.next(l.end, r)
		if !ok {
			return tail
		}
		if c.next > l.end && !c.runsOn {
			b.undecided = c.next
			return tail
		}
		b.inline.take(c)
		if c.lacks != "" {
			b.reportUnclosed(c)
		}
		if c.next > l.end || c.kind == hiddenComment {
			tail = c.next
		}
		if c.next > l.end {
			l.end = lineEnd(b.text, c.next)
		}
		if c.kind == hiddenComment && c.start == l.inner {
			l.startAt(b.text, blank.skip(b.text, c.end))
		}
	}
}

func (b *lineBuilder) reportUnclosed(c construct) {
	if c.kind == hiddenCode {
		b.problems.report(ProblemUnclosedFence, extent{c.start, c.start + len(c.lacks) - len("/")},
			"this tag is never closed, so the rest of the text is code; close it with "+quote(c.lacks))
		return
	}
	opener := rawForms[rawForm(c.of(b.text))].open
	b.problems.report(ProblemUnclosedComment, extent{c.start, c.start + len(opener)},
		"this comment is never closed, so the rest of the text is hidden; "+
			"close it with "+quote(c.lacks))
}

func (b *lineBuilder) openFence(e extent) {
	b.add(e, kindFence).fence = len(b.fences)
	info, below := runEnd(b.text, e.start), min(e.end+1, len(b.text))
	f := fence{
		line:    len(b.lines) - 1,
		opener:  extent{e.start, info},
		info:    extent{info, e.end},
		content: extent{below, below},
	}
	b.fences = append(b.fences, f)
	_, b.inNote = parseNoteTag(f.info.of(b.text))
}

// continueFence adds a line to the open fence, and reports whether it closes it.
func (b *lineBuilder) continueFence(e extent, indented bool) (closed bool) {
	f := &b.fences[len(b.fences)-1]
	opener := f.opener.of(b.text)
	b.extend(e)
	if !indented && strings.HasPrefix(e.of(b.text), opener) &&
		endsLine(b.text, runEnd(b.text, e.start)) {
		f.closer = extent{e.start, runEnd(b.text, e.start)}
		return true
	}
	f.content.end = e.end
	if b.inNote {
		f.closer, f.glued = gluedCloser(b.text, e, opener)
	}
	if f.glued {
		f.content.end = f.closer.start
	}
	return f.glued
}

// addStrayFence splits f off the last line, and returns the end of f.
func (b *lineBuilder) addStrayFence(f fence) (end int) {
	before := &b.lines[len(b.lines)-1]
	l := *before
	l.kind, l.continues, l.inner, l.end = kindFence, false, f.opener.start,
		lineEnd(b.text, f.closer.end)
	before.end = before.inner + len(strings.TrimRightFunc(b.text[before.inner:f.opener.start], isGap))
	b.inline.dropFrom(f.opener.start)
	b.inline.finishParagraph(before.end)
	b.inline.pos = l.end
	if before.inner == before.end {
		b.lines = b.lines[:len(b.lines)-1]
	} else {
		l.start = before.end
	}
	f.line, l.fence = len(b.lines), len(b.fences)
	b.fences, b.lines = append(b.fences, f), append(b.lines, l)
	return l.end
}
