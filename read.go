package prmeta

import (
	"slices"
	"strings"
)

// This file makes a document, one step after another.

// readDocument cuts the text below the envelope's header into the lines of b's document, and
// finds what kind of text each is.
func readDocument(b *lineBuilder, env *envelope, cfg *settings) {
	d := b.document
	src := &d.source
	b.belowEnvelope = env.tool != ""
	d.followsGit = src.mode == modeCommit || b.belowEnvelope

	// A title that is known to be one is kept out of the Markdown.
	title, known := findTitle(src, env, cfg.headings)
	base := max(src.body, env.rest)
	if known && !title.empty() {
		b.addTitle(title)
		base = max(base, title.end)
	}
	readBlocks(b, base)
	b.finish()
	if !title.empty() && len(d.lines) > 0 {
		d.titled = d.lines[0].kind == kindProse && d.lines[0].start <= title.start
	}

	markEnvelope(d, env, cfg.forge)
	classifyLines(d, cfg.headings)
	botDetails := markAsides(d, cfg)
	markGenerated(d, botDetails)
	d.templated = cfg.template.find(d)
	findGitTrailers(d, env)
}

// findTitle returns the title's place in the text, which is empty if there is
// none. A title is known if the caller, an envelope or git's convention says
// that there is one; any other first line may just as well open a body.
func findTitle(src *source, env *envelope, own topics) (title extent, known bool) {
	if src.mode == modePR {
		return extent{0, src.body}.trim(src.text), true
	}
	if !env.title.empty() {
		return env.title, true
	}
	first, wrapped := nextLine(src.text, env.rest), env.tool != ""
	known = wrapped || src.mode == modeCommit
	if d, ok := parseDefinition(src.text, first.start); ok {
		if isAnyAt("#<", src.text, d.url.start) {
			return extent{}, false
		}
		known = true // "[docs]: typo" has the form of a link definition too
	}
	line := first.of(src.text)
	isTools := env.opensWith(first.start) || wrapped && opensToolsText(line)
	if isTools || own.opensBody(line, known) {
		return extent{}, false
	}
	return first, known
}

func opensToolsText(line string) bool { return opensToolFooter(line) || line == squashedLogHeader }

// markEnvelope marks the lines that a forge or bot wrote below the header, or else takes the
// " (#N)" that a forge wrote off the title.
func markEnvelope(d *document, env *envelope, f *forge) {
	for _, l := range env.lines {
		markEnvelopeLine(d, l)
	}
	if d.titled && d.mode != modePR && env.tool == "" {
		title := &d.lines[0]
		if number, start := squashNumber(d.liveText(title), f.numberMarks()); number > 0 {
			d.squashNumber, title.end = number, title.inner+start
		}
	}
}

func markEnvelopeLine(d *document, tool envelopeLine) {
	endOpenFence(d, tool.start)
	i := d.lineAt(tool.start)
	if i == len(d.lines) || d.isTitle(i) {
		return
	}
	l := &d.lines[i]
	l.envelope = l.envelope || l.kind != kindFence && l.start == lineStart(d.text, tool.start)
	switch {
	case !l.envelope || l.end != tool.end:
		return
	case tool.author.empty():
		l.inner = l.end
	case tool.author.start >= l.inner:
		l.inner, l.end = tool.author.start, tool.author.end
	}
	if l.kind == kindHeading { // its marks are the tool's
		l.kind = kindProse
	}
}

// endOpenFence ends a fence that the author left open above the line at pos, which a tool
// wrote. What the fence held from there on becomes lines of code.
func endOpenFence(d *document, pos int) {
	last, start := len(d.lines)-1, lineStart(d.text, pos)
	if last < 0 {
		return
	}
	l := &d.lines[last]
	f := d.fenceOf(l)
	if f == nil || f.closed() || !(extent{f.info.end + 1, l.end}).holds(start) {
		return
	}
	text := d.text[:l.end]
	l.end = max(space.skipBack(text, start), f.info.end)
	f.content.end = max(l.end, f.content.start)
	for e := range linesFrom(text, start) {
		code := line{start: lineStart(text, e.start), inner: e.start, end: e.end, kind: kindCode}
		d.lines = append(d.lines, code)
	}
}

// classifyLines finds the form and the label of each live line, once for all the stages.
func classifyLines(d *document, own topics) {
	for i := range d.lines {
		l := &d.lines[i]
		if !l.isLive() || l.inner == l.end {
			continue
		}
		if l.kind == kindHeading {
			d.addLabel(l, own.parseHashHeading(d.live, l.content()))
			continue
		}
		if l.form = formOf(d.liveText(l)); l.item || d.isTitle(i) {
			continue
		}
		if h, ok := own.parseLabel(d.live, l.content()); ok {
			d.addLabel(l, h)
		}
	}
}

func (d *document) addLabel(l *line, h label) {
	d.labels = append(d.labels, h)
	l.label = int32(len(d.labels))
}

// findGitTrailers applies git's rule. A fence that is left open ends above what it finds.
func findGitTrailers(d *document, env *envelope) {
	text := d.text
	if !d.followsGit {
		text = withoutFinalRegions(d)
	}
	p := trailerParagraph(text)
	if p.empty() {
		return
	}
	// Git never takes the first paragraph, though a body may be a sign-off alone.
	isFirst := space.skipBack(text, p.start) <= d.body
	isBody := !d.followsGit && (d.mode == modePR || !d.titled)
	if isFirst && (!isBody || !opensToolFooter(p.of(text))) {
		return
	}
	d.trailerBlock = p
	d.gitTrailers = slices.DeleteFunc(splitTrailers(text, p), func(e extent) bool {
		return e.start < max(env.rest, d.body) || covers(d.regions, e.start)
	})
	for _, e := range d.gitTrailers {
		endOpenFence(d, e.start)
	}
}

// withoutFinalRegions returns the live text less the comments and regions that end it.
func withoutFinalRegions(d *document) string {
	text := strings.TrimRight(d.live, " \t\n")
	for i := len(d.regions) - 1; i >= 0 && d.regions[i].end >= len(text); i-- {
		text = space.trimRight(text[:min(len(text), d.regions[i].start)])
	}
	return text
}
