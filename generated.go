package prmeta

import (
	"math"
	"slices"
	"strings"
)

// This file finds the text that bots and tools have put between markers.

// markGenerated finds that text, given the <details> that are an update bot's, and marks
// the lines that start in it.
func markGenerated(d *document, botDetails []extent) {
	for _, c := range d.comments {
		if kind, ok := parseMarker(c.of(d.text)); ok {
			d.markers = append(d.markers, marker{c, kind})
		}
	}
	marked := mergeExtents(slices.Concat(findRegions(d), botDetails))
	for i := 0; i < len(d.lines) && len(d.regions) > 0; i++ {
		d.lines[i].inRegion = covers(d.regions, d.lines[i].inner)
	}
	d.generated = mergeExtents(append(findSignatures(d, marked), marked...))
	d.summaries = mergeExtents(d.summaries)
	for i := 0; i < len(d.lines) && len(d.generated) > 0; i++ {
		d.lines[i].generated = covers(d.generated, d.lines[i].inner)
	}
}

// parseMarker parses a comment like "<!-- NAME:start -->" or a bot's own.
func parseMarker(comment string) (m markerKind, ok bool) {
	const longest = 200
	text, ok := strings.CutPrefix(comment, commentOpen)
	if !ok { // "[//]: # (NAME-start)"
		_, text, _ = strings.Cut(comment, "(")
	}
	if len(text) > longest {
		return m, false
	}
	text = strings.TrimRight((space | hyphen).trimLeft(text), " \t\n->)")
	if m, end := botMarkers.prefix(text); end > 0 {
		return m, true
	}
	beforeEdge := letter.trimRight(text)
	closes, isEdge := markerEdges.lookUp(text[len(beforeEdge):])
	name := strings.TrimRight(beforeEdge, ":_- ")
	if !isEdge || name == "" || space.find(name, 0) < len(name) {
		return m, false
	}
	return markerKind{name: strings.ToLower(name), closes: closes}, true
}

// endless is the end of a region that would take in anything added to the text.
const endless = math.MaxInt

// findRegions pairs up the markers. It returns the regions, and what an opener that needs
// no closer takes in.
func findRegions(d *document) (marked []extent) {
	if len(d.markers) == 0 {
		return nil
	}
	add := func(opener marker, end int) extent {
		e := extent{opener.start, end}
		isInName := func(part string) bool { return strings.Contains(opener.name, part) }
		if slices.ContainsFunc(summaryNames, isInName) {
			d.summaries = append(d.summaries, e)
		}
		marked = append(marked, e)
		return e
	}
	opened := map[string]marker{}
	for _, m := range d.markers {
		switch opener, isOpen := opened[m.name]; {
		case isOpen && (m.closes || m.toggles):
			d.regions = append(d.regions, add(opener, m.end))
			delete(opened, m.name)
		case !m.closes && !opener.open:
			opened[m.name] = m
		}
	}
	d.regions = mergeExtents(d.regions)
	for _, m := range d.markers {
		if m.open && !covers(d.regions, m.start) { // nothing in a region reaches out of it
			add(m, endless)
		}
	}
	return marked
}
