package prmeta

import (
	"iter"
	"strings"
)

// A Merge is what the header or banner of a merge commit says. A field that it
// does not give is empty.
type Merge struct {
	// Tool is what wrote the message. It is never empty.
	Tool Tool `json:"tool,omitempty"`
	// Source is the merged branch as the tool writes it, with a fork's owner:
	// "ann/fix" on GitHub, "ann:fix" from homu.
	Source string `json:"source,omitempty"`
	// Target is the branch that it was merged into.
	Target string `json:"target,omitempty"`
	// Reviewers holds the logins after bors's or homu's "r=", each once.
	// Other tools name their reviewers in [PR.Trailers].
	Reviewers []string `json:"reviewers,omitempty"`
}

// An envelope is what a forge or bot wrote around the author's text.
type envelope struct {
	text   string
	header extent
	rest   int // where the text below the header and banner starts

	Merge  // Tool is empty if there is no envelope
	forge  *forge
	number int
	batch  []int
	title  extent // if it is inside one of the tool's lines
	inner  []innerLine
}

// An innerLine is a line of the envelope that stands below rest.
type innerLine struct {
	extent
	author extent // the part, if any, that is searched for references
}

// read reads the envelope that text starts with, if any.
func (e *envelope) read(text string) {
	*e = envelope{text: text, header: nextLine(text, 0)}
	if e.readBanner(); e.Tool != "" || !letter.at(text, e.header.start) {
		return
	}
	for i := range dialects {
		if f, ok := dialects[i].header.match(text, e.header); ok {
			if !e.readDialect(&dialects[i], f) {
				*e = envelope{}
			}
			return
		}
	}
}

func (e *envelope) readDialect(d *dialect, header fields) bool {
	e.Tool, e.forge, e.rest = d.tool, d.forge, e.header.end
	e.take(header)
	if d.lines != nil {
		for l := range e.linesFrom(e.rest) {
			if f, ok := d.lines.match(e.text, l); ok {
				e.take(f)
				e.inner = push(e.inner, innerLine{extent: l})
			}
		}
	}
	return d.finish == nil || d.finish(e)
}

// take keeps the fields that are not yet known.
func (e *envelope) take(f fields) {
	if e.number == 0 {
		e.number = f.number
	}
	if e.title.empty() {
		e.title = f.title
	}
	if e.Source == "" {
		e.Source, e.Target = f.src.of(e.text), f.dst.of(e.text)
	}
	for name := range strings.FieldsFuncSeq(f.who.of(e.text), isListSeparator) {
		e.Reviewers = push(e.Reviewers, name)
	}
}

// linesFrom yields the lines from pos on that are not blank.
func (e *envelope) linesFrom(pos int) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		l := nextLine(e.text, pos)
		for !l.empty() && yield(l) {
			l = nextLine(e.text, l.end)
		}
	}
}

var (
	gitLabFooter = newPatterns("See merge request {refs}")
	gitLabCloses = newPatterns("Closes {refs...}")
)

// readGitLabFooter takes the number from the last footer, since the description
// above it may quote others, and the "Closes" line that GitLab puts before it.
func (e *envelope) readGitLabFooter() bool {
	var previous, above, footer extent
	for l := range e.linesFrom(e.rest) {
		if f, ok := gitLabFooter.match(e.text, l); ok {
			if ref, ok := parseRef(f.refs.of(e.text)); ok && ref.MergeRequest {
				e.number, above, footer = ref.Number, previous, l
			}
		}
		previous = l
	}
	isTitle := above == nextLine(e.text, e.rest)
	if f, ok := gitLabCloses.match(e.text, above); ok && !isTitle && isRefList(f.refs.of(e.text)) {
		e.inner = append(e.inner, innerLine{above, above})
	}
	if !footer.empty() {
		e.inner = append(e.inner, innerLine{extent: footer})
	}
	return true
}

// isRefList reports whether s is like "#1, #2 and group/app#3".
func isRefList(s string) bool {
	for field := range strings.FieldsFuncSeq(s, isListSeparator) {
		if _, ok := parseRef(field); !ok && field != "and" {
			return false
		}
	}
	return true
}

// applyEnvelope fills in what the envelope says, and keeps its inner lines out
// of the description and its numbers out of the references.
func (s *state) applyEnvelope() {
	e := &s.envelope
	if e.Tool == "" {
		return
	}
	s.pr.Number, s.pr.Batch = e.number, e.batch
	s.pr.Merge = &Merge{Tool: e.Tool, Source: e.Source, Target: e.Target, Reviewers: unique(e.Reviewers)}
	for _, inner := range e.inner {
		s.claim(inner.extent, roleEnvelope)
		i := s.lineAt(inner.start)
		if i == len(s.lines) || s.lines[i].role != roleEnvelope || s.lines[i].end != inner.end {
			continue
		}
		if l := &s.lines[i]; inner.author.empty() {
			l.text = l.end
		} else if inner.author.start >= l.text {
			l.text, l.end = inner.author.start, inner.author.end
		}
	}
}
