package prmeta

import "strings"

// A noteTag is what the info string of a release-note fence says.
type noteTag struct {
	typ  string
	rest string // text after the tag, which the author meant as the note
	// nearMiss reports a spelling that Prow and the Kubernetes notes tool miss.
	nearMiss bool
}

// noteTags are the words that open the info string, the longest first.
var noteTags = []struct {
	word     string
	typ      string
	nearMiss bool
}{
	{word: "release-notes"},
	{word: "release-note"},
	{word: "dev-release-notes", typ: devType},
	{word: "dev-release-note", typ: devType},
	{word: "releasenotes", nearMiss: true},
	{word: "releasenote", nearMiss: true},
	{word: "release notes", nearMiss: true},
	{word: "release note", nearMiss: true},
	{word: "release_notes", nearMiss: true},
	{word: "release_note", nearMiss: true},
}

// Gardener tags a note with a category and an audience.
var (
	gardenerCategories = []string{"breaking", "feature", "bugfix", "doc", "other", "improvement", "noteworthy", "action"}
	gardenerAudiences  = []string{"user", "operator", "developer", "dependency"}
)

// parseNoteTag reports whether a fence with this info string is a release note.
func parseNoteTag(info string) (noteTag, bool) {
	switch info { // nearly every fence is one of these
	case "release-note":
		return noteTag{}, true
	case "", "docs":
		return noteTag{}, false
	}
	text := strings.TrimSpace(info)
	for _, known := range noteTags {
		if rest, ok := cutPrefixFold(text, known.word); ok && !alnum.at(rest, 0) {
			tag := noteTag{typ: known.typ, nearMiss: !strings.HasPrefix(info, known.word)}
			tag.readSuffix(rest)
			// HashiCorp's tool takes "releasenote:bug".
			tag.nearMiss = tag.nearMiss || known.nearMiss && (known.word != "releasenote" || tag.typ == "")
			return tag, true
		}
	}
	if category, audience := cutField(text); oneOf(audience, gardenerAudiences...) && oneOf(category, gardenerCategories...) {
		return noteTag{typ: strings.ToLower(category)}, true
	}
	return noteTag{}, false
}

// readSuffix reads what follows the tag's word: ":bug", "-none" or " text".
func (t *noteTag) readSuffix(suffix string) {
	word, rest := cutField(suffix)
	switch {
	case oneOf(word, "-none"):
		t.rest = word[1:]
		return
	case len(word) > 1 && (word[0] == ':' || word[0] == '-'):
		if t.typ == "" {
			t.typ = strings.ToLower(word[1:])
		}
		t.nearMiss = t.nearMiss || word[0] == '-'
	default:
		rest = strings.TrimLeft(suffix, ": \t")
	}
	t.rest = rest
	t.nearMiss = t.nearMiss || rest != "" || word == ":"
}

// gluedCloser returns the backticks that end the line e of a note, as in
// "NONE```", if the author meant them to close the fence: they are its only
// long run, and no proper closer is on the next line.
func gluedCloser(text string, e extent, opener string) (extent, bool) {
	line := strings.TrimRight(e.of(text), " \t")
	i := strings.Index(line, opener)
	if opener[0] != '`' || i <= 0 || runEnd(line, i) != len(line) {
		return extent{}, false
	}
	below := min(e.end+1, len(text))
	next := strings.TrimSpace(text[below:lineEnd(text, below)])
	if strings.HasPrefix(next, opener) && runEnd(next, 0) == len(next) {
		return extent{}, false
	}
	return extent{e.start + i, e.start + len(line)}, true
}

// strayNoteFence returns the note that opens on the line e although Markdown
// sees no fence: it is all on one line, has too few backticks, or comes after
// a label or an invisible character. Its closer is the next backticks that are
// enough, and they must end their line.
func strayNoteFence(text string, e extent) (fence, bool) {
	opener := nextRun(text[:e.end], e.start, '`')
	ticks := opener.of(text)
	if len(ticks) < 2 || !canPrecedeNote(text[e.start:opener.start]) {
		return fence{}, false
	}
	ticks = ticks[:min(len(ticks), 3)]
	info, _, oneLine := strings.Cut(text[opener.end:e.end], ticks)
	tag, ok := parseNoteTag(info)
	// Code spans in prose about notes look much the same.
	if !ok || oneLine && tag.rest == "" || len(ticks) < 3 && tag.rest != "" {
		return fence{}, false
	}
	f := fence{opener: opener, info: extent{opener.end, opener.end + len(info)}, stray: true}
	i := strings.Index(text[f.info.end:], ticks)
	if i < 0 {
		return fence{}, false
	}
	f.closer = nextRun(text, f.info.end+i, '`')
	f.content = extent{min(f.info.end+1, f.closer.start), f.closer.start}
	return f, endsLine(text, f.closer.end)
}

// canPrecedeNote reports whether s is nothing visible, or a heading or label.
func canPrecedeNote(s string) bool {
	s = strings.TrimFunc(s, isGap)
	return s == "" || strings.ContainsAny(s[:1], "*#") && strings.ContainsAny(s[len(s)-1:], "*:?")
}
