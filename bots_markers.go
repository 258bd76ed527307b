package prmeta

import "strings"

// This file reads the comments that bots put around their text. regions.go pairs them up. To add a
// bot's own marker, add a row to botMarkers.

// botMarkers are the words that bots' own marker comments start with.
var botMarkers = newLexicon(map[markerKind]string{
	{name: "auto-generated", open: true}: `this is an auto-generated comment,
		this is an auto-generated description`, // CodeRabbit, cubic
	{name: "auto-generated", closes: true}:    "end of auto-generated",
	{name: "copilot", open: true}:             "start copilot",
	{name: "pr-codex summary"}:                "start pr-codex",
	{name: "pr-codex summary", closes: true}:  "end pr-codex",
	{name: "sapling", open: true}:             "begin sapling footer",
	{name: "ellipsis summary", toggles: true}: "ellipsis_hidden",
	{name: "cursor"}:                          "cursor_summary",
	{name: "cursor", closes: true}:            "/cursor_summary",
})

// A marker is a comment that opens or closes a region of generated text.
type marker struct {
	extent
	markerKind
}

// A markerKind is what a marker says about its region.
type markerKind struct {
	name    string // in lower case
	closes  bool
	open    bool // the region may lack a closer, and then runs to the end of the text
	toggles bool // the closer is the same comment again
}

// markerEdges are the last word of any other marker, as in "<!-- NAME:start -->". The value is
// true for a closer.
var markerEdges = newLexicon(map[bool]string{false: "start, begin", true: "end"})

// A region sums the change up if its name holds one of summaryNames.
var summaryNames = []string{"auto-generated", "cursor", "summary", "description"}

// parseMarker parses a comment like "<!-- NAME:start -->", or one that starts with one of
// botMarkers.
func parseMarker(comment string) (markerKind, bool) {
	const longest = 200
	text, isHTML := strings.CutPrefix(comment, commentOpen)
	if !isHTML { // "[//]: # (NAME-start)"
		_, text, _ = strings.Cut(comment, "(")
	}
	if len(text) > longest {
		return markerKind{}, false
	}
	text = strings.TrimRight((space | hyphen).trimLeft(text), " \t\n->)")
	if kind, end := botMarkers.prefix(text); end > 0 {
		return kind, true
	}
	beforeEdge := letter.trimRight(text)
	closes, isEdge := markerEdges.lookUp(text[len(beforeEdge):])
	name := strings.TrimRight(beforeEdge, ":_- ")
	if !isEdge || name == "" || strings.ContainsAny(name, " \t\n") {
		return markerKind{}, false
	}
	return markerKind{name: strings.ToLower(name), closes: closes}, true
}
