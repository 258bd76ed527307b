package prmeta

import (
	"math"
	"slices"
	"strings"
)

// This file finds the text that bots and tools have added to a message.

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
		case m.closes && isOpen:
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

// findSignatures returns what tools have added without markers, outside the marked text.
func findSignatures(d *document, marked []extent) (found []extent) {
	byMergify := strings.Contains(d.text, "Mergify")
	for i := 0; i < len(d.lines); i++ {
		l := &d.lines[i]
		if d.isTitle(i) || !l.isLive() || covers(marked, l.inner) {
			continue
		}
		if byMergify {
			found = appendBackportSentence(found, d, l)
		}
		end := i
		for _, find := range signatureFinders {
			end = max(end, find(d, i))
		}
		if end > i {
			found, i = append(found, extent{l.start, d.lines[end-1].end}), end-1
		}
	}
	return found
}

// signatureFinders each return the line after the text that a tool has added from line i
// on, or else i.
var signatureFinders = [...]func(d *document, i int) (end int){
	signatureEnd, noticeEnd, conflictsEnd, copybaraLineEnd,
}

// signatureEnd finds the text that one of signatures opens, like "🤖 Generated with [Tool]".
func signatureEnd(d *document, i int) int {
	l := &d.lines[i]
	from := signatureStart(d, l)
	if from < 0 {
		return i
	}
	reach, length := signatures.prefix(d.text[from:])
	if length == 0 || (reach == toSectionEnd) != (l.kind == kindHeading) {
		return i
	}
	end := reachEnd(d, i, reach)
	if reach == toSectionEnd {
		d.summaries = append(d.summaries, extent{l.start, d.lines[end-1].end})
	}
	return end
}

// signatureStart returns where a signature would start on l, after any emoji, emphasis or
// heading's marks, or -1 if none can.
func signatureStart(d *document, l *line) int {
	const longestMarks = 40
	text := l.content().of(d.text)
	switch {
	case l.item, isAnyAt("`/<", text, 0):
		return -1
	case letter.at(text, 0) && l.continues && !isCapitalised(text): // a wrapped sentence
		return -1
	}
	marks := shortcodeEnd(text, 0)
	from := letter.find(text[:min(len(text), marks+longestMarks)], marks)
	if from == len(text) || trimPunctuation(text[marks:from]) != "" {
		return -1
	}
	return l.inner + from
}

// reachEnd returns the line after those that a signature on line i takes in.
func reachEnd(d *document, i int, reach signatureReach) int {
	end := i + 1
	for ; end < len(d.lines); end++ {
		switch l := &d.lines[end]; {
		case l.isFlush(formToolFooter), l.inRegion:
			return end
		case reach == toSectionEnd && isUnderHeading(d, l, &d.lines[i]):
		case reach == toListEnd && (l.item || l.continues):
		case reach == toParagraphEnd && l.continues:
		default:
			return end
		}
	}
	return end
}

func isUnderHeading(d *document, l, heading *line) bool {
	return l.kind != kindHeading || d.labelOf(l).style > d.labelOf(heading).style
}

// noticeEnd finds a last paragraph under a rule that grants a licence or names the tool that
// wrote the text, like "This PR was generated by [Tool](URL)". The author's remark about
// generated files is none.
func noticeEnd(d *document, i int) int {
	const longest = 500
	if i == 0 || d.lines[i-1].kind != kindRule || d.lines[i].kind != kindProse {
		return i
	}
	end := reachEnd(d, i, toParagraphEnd)
	below := end
	if below < len(d.lines) && d.lines[below].kind == kindRule {
		below++
	}
	text := d.text[d.lines[i].inner:d.lines[end-1].end]
	if isLast := below == len(d.lines) || d.lines[below].isFlush(formToolFooter); !isLast || len(text) > longest {
		return i
	}
	grantsLicence := licenceWords.occursIn(text) && grantWords.occursIn(text)
	namesTool := generatedWords.occursIn(text) && aboutThisText.occursIn(text)
	if grantsLicence || namesTool {
		return end
	}
	return i
}

// conflictsEnd finds git's "# Conflicts:" and the lines like "#\tpath" below it.
func conflictsEnd(d *document, i int) int {
	if blank.trimRight(d.lines[i].whole().of(d.text)) != "# Conflicts:" {
		return i
	}
	end := i + 1
	for end < len(d.lines) && strings.HasPrefix(d.lines[end].whole().of(d.text), "#\t") {
		end++
	}
	if end == i+1 {
		return i
	}
	return end
}

// copybaraLineEnd finds the "--" and the "1a2b3c4 by Ann <address>:" that Copybara writes above
// a commit that it has imported.
func copybaraLineEnd(d *document, i int) int {
	line := d.lines[i].content().of(d.text)
	if line == "--" || leadingHash(line) != "" && copybaraCommit.matches(line) {
		return i + 1
	}
	return i
}

// appendBackportSentence appends Mergify's sentence on l, which it glues to the old body.
func appendBackportSentence(list []extent, d *document, l *line) []extent {
	const rule, longest = "<hr>", 200
	start, from := l.inner, l.inner
	if i := strings.Index(d.liveText(l), rule); i >= 0 {
		start += i
		from = space.skip(d.live, start+len(rule))
	}
	if mergifyBackport.opens(d.live[from:]) {
		if end := strings.Index(d.text[from:min(from+longest, len(d.text))], ")."); end >= 0 {
			list = append(list, extent{start, from + end + len(").")})
		}
	}
	return list
}
