package prmeta

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"strings"
)

// This file pairs up the comments that mark a bot's region of a body, and reads and writes the
// text between them. bots.go says which comments are markers.

// SetRegion returns body with text between the comments "<!-- name:start -->" and
// "<!-- name:end -->", which it adds at the end, above any footers, if they are not
// there. A bot can so keep a part of a body up to date. Markers in code are not markers.
//
// A name is up to 100 letters, digits and single "-", "_", "." or "/" between them, and
// its case is ignored. Text that would end the region, or leave a fence or comment open,
// is an error. The region is in no prose field, but its references, mentions and commands
// count: pass a stranger's text through [Defuse] first. See the package's overview for
// what every edit promises.
func SetRegion(body, name, text string) (string, error) {
	if !isRegionName(name) {
		return "", fmt.Errorf(`prmeta: %s is not a region's name like "my-bot"`, quote(name))
	}
	ed, err := newEditor(body, "set the region "+name, settings{})
	if err := cmp.Or(err, checkSize(len(text))); err != nil {
		return "", err
	}
	text = asLines(text)
	done := func(after *editor) bool {
		opener, closer := after.findRegion(name)
		return !closer.empty() && asLines(after.text[opener.end:closer.start]) == text
	}
	switch opener, closer := ed.findRegion(name); {
	case opener.empty():
		region := "<!-- " + name + ":start -->\n" + text + "<!-- " + name + ":end -->"
		return ed.apply(done, ed.planInsert(ed.endOfProse(), region))
	case closer.empty():
		return "", ed.refuse(opener.start, "the region that starts here never ends")
	case ed.aboveMisreadFence(opener.start) < opener.start:
		return "", ed.refuse(opener.start, "a forge shows this region as code, in a note's fence above it")
	case done(ed):
		return body, nil
	default:
		return ed.apply(done, ed.planRegion(extent{opener.end, closer.start}, text))
	}
}

// planRegion puts text, which is whole lines, in the place of e. A region inside one line, like
// "Build: <!-- ci:start -->ok<!-- ci:end -->", stays on that line if text is one line too.
func (ed *editor) planRegion(e extent, text string) plan {
	l := ed.lineHolding(e.start)
	inLine := l != nil && l.inner < e.start && !strings.Contains(e.of(ed.text), "\n")
	if inLine && strings.Count(text, "\n") <= 1 {
		return planOf(edit{e, strings.TrimSuffix(text, "\n")})
	}
	return planOf(edit{e, "\n" + text})
}

// Region returns the text that [SetRegion] would replace, with LF line ends and without
// blank lines at its ends. It finds nothing for a malformed name or a body over [MaxSize].
func Region(body, name string) (text string, found bool) {
	d, err := newEditor(body, "", settings{})
	if err != nil || !isRegionName(name) {
		return "", false
	}
	opener, closer := d.findRegion(name)
	if closer.empty() {
		return "", false
	}
	return strings.TrimSuffix(asLines(d.text[opener.end:closer.start]), "\n"), true
}

var regionName = lazyRegexp(`^[a-zA-Z\d]+(?:[_./-][a-zA-Z\d]+)*$`)

// isRegionName reports whether name has the form of one, and is not that of a bot's own marker.
func isRegionName(name string) bool {
	const longest = 100
	m, _ := parseMarker(commentOpen + name + ":start")
	return len(name) <= longest && regionName().MatchString(name) && equalFold(m.name, name)
}

// findRegion returns the markers of the first region with that name. If there is none, closer
// is empty, and opener is the last one with that name, if any.
func (d *document) findRegion(name string) (opener, closer extent) {
	for first, last := range d.markerPairs() {
		if equalFold(first.name, name) {
			return first.extent, last.extent
		}
	}
	for _, m := range d.markers {
		if !m.closes && equalFold(m.name, name) {
			opener = m.extent
		}
	}
	return opener, extent{}
}

// findRegions fills in d.regions and adds to d.summaries. It returns all the text that markers
// claim: the regions, and the rest of the text after an opener like "<!-- START COPILOT TIPS -->",
// which needs no closer.
func findRegions(d *document) (marked []extent) {
	if d.markers == nil {
		return nil
	}
	add := func(opener marker, end int) extent {
		e := extent{opener.start, end}
		if containsAny(opener.name, summaryNames) {
			d.summaries = append(d.summaries, e)
		}
		marked = append(marked, e)
		return e
	}
	for opener, closer := range d.markerPairs() {
		d.regions = append(d.regions, add(opener, closer.end))
	}
	d.regions = mergeExtents(d.regions)
	for _, m := range d.markers {
		if m.open && !covers(d.regions, m.start) { // nothing in a region reaches out of it
			add(m, endless)
		}
	}
	return marked
}

// endless is the end of a region that has no closer, and so takes in anything added to the text.
const endless = math.MaxInt

// markerPairs yields the opener and the closer of each region, in the order of the closers.
// Of two openers with one name the later counts, unless the earlier needs no closer.
func (d *document) markerPairs() iter.Seq2[marker, marker] {
	return func(yield func(opener, closer marker) bool) {
		opened := map[string]marker{}
		for _, m := range d.markers {
			switch opener, isOpen := opened[m.name]; {
			case isOpen && (m.closes || m.toggles):
				delete(opened, m.name)
				if !yield(opener, m) {
					return
				}
			case !m.closes && !opener.open:
				opened[m.name] = m
			}
		}
	}
}
