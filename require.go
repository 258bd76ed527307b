package prmeta

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// This file checks that a message has the sections that Parser.Require names, and fills them in.

// A requirement is one name of Parser.Require.
type requirement struct {
	name string
	key  string // the headingKey of name, which is compared with that of a heading or a kind
}

// newRequirements checks Parser.Require, and drops the repeats.
func newRequirements(names []string) (list []requirement, err error) {
	for _, name := range names {
		key := headingKey(norm.NFC.String(name))
		if key == "" {
			return nil, fieldError("Require", name, `a heading, or a kind of section like "testing"`)
		}
		if !slices.ContainsFunc(list, func(r requirement) bool { return r.key == key }) {
			list = append(list, requirement{strings.TrimSpace(name), key})
		}
	}
	return list, nil
}

// checkRequired reports each required section that is missing or not filled in.
func (sr *sectionReader) checkRequired(note NoteStatus) {
	if isComment := sr.mode == modePR && !sr.titled; isComment {
		return
	}
	for _, want := range sr.required {
		advice := "fill it in"
		if sr.headings.of(want.name, 0).kind == SectionReleaseNote {
			if note == NotePresent || note == NoteNone {
				continue
			}
			advice = "write a release note there, or `NONE`"
		}
		s, found := sr.findRequired(want)
		if !found {
			sr.report(ProblemUnfilledSection, sr.wholeBody(), "the required section "+
				asCode(want.name)+" is missing; add a heading like "+want.sample()+" and "+advice)
		} else if !s.filled {
			sr.report(ProblemUnfilledSection, s.extent,
				"the required section "+asCode(s.heading)+" is not filled in; "+advice)
		}
	}
}

// sampleHeadings has a heading for each kind whose own name is not one.
var sampleHeadings = map[SectionKind]string{SectionWhat: "Summary", SectionType: "Type of change"}

// sample returns a heading that meets the requirement, as code for a message.
func (r requirement) sample() string {
	heading := cmp.Or(sampleHeadings[SectionKind(r.name)], r.name)
	if heading == strings.ToLower(heading) { // a kind, like "release-note"
		first, size := utf8.DecodeRuneInString(heading)
		heading = string(unicode.ToUpper(first)) + strings.ReplaceAll(heading[size:], "-", " ")
	}
	return asCode("## " + heading)
}

// isMetBy reports whether r names a section with that heading and kind.
func (r requirement) isMetBy(heading string, kind SectionKind) bool {
	return headingKey(norm.NFC.String(heading)) == r.key || headingKey(string(kind)) == r.key
}

// findRequired returns a section that want names: a filled one, or else the first. A subheading
// counts too, although PR.Sections has it as a part of the section around it.
func (sr *sectionReader) findRequired(want requirement) (first section, found bool) {
	for i := 0; i < len(sr.lines); i++ {
		h := sr.anyHeadingAt(i)
		if h == nil || !want.isMetBy(h.text(&sr.document), h.kind) {
			continue
		}
		s := sr.read(h, sr.headingEnd(h))
		if s.filled {
			return s, true
		}
		if !found {
			first = s
			found = true
		}
		i = s.endLine - 1
	}
	return first, found
}

// anyHeadingAt returns the heading or the label with emphasis that line i opens with, whether or
// not it starts a section, or nil.
func (sr *sectionReader) anyHeadingAt(i int) *heading {
	if h := sr.outline.at(i); h != nil && h.line == i {
		return h
	}
	l := &sr.lines[i]
	if h := sr.labelOf(l); h != nil && h.level != levelPlain && !l.isForeign() {
		return &heading{*h, i, i + 1}
	}
	return nil
}

// headingEnd returns the line after all that stands under h, subheadings included.
func (sr *sectionReader) headingEnd(h *heading) int {
	for i := h.below; i < len(sr.lines); i++ {
		next := sr.anyHeadingAt(i)
		endsLabel := h.level.isLabel() && sr.roles[i].has(roleHeading) // as any section does
		if next != nil && (next.level <= h.level || endsLabel) {
			return i
		}
	}
	return len(sr.lines)
}
