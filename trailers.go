package prmeta

import (
	"strconv"
	"strings"
)

// A Trailer is a "Key: value" line in the last paragraph, as
// "git interpret-trailers" finds them. There are three departures from git: the
// title is never one, nor is a bare URL, and "BREAKING CHANGE:" is one.
type Trailer struct {
	// Key is as written, and never empty.
	Key string `json:"key,omitempty"`
	// Value is trimmed, with its continuation lines joined by a space. It may
	// be empty.
	Value string `json:"value,omitempty"`
	// Span covers the key and the value.
	Span Span `json:"span"`
}

const scissors = "# ------------------------ >8 ------------------------"

// cutTrailer splits a line that has the form of a trailer.
func cutTrailer(line string) (key, value string, ok bool) {
	if value, ok := cutBreaking(line); ok {
		return line[:len(line)-len(value)-1], value, true
	}
	end := (alnum | hyphen).skip(line, 0)
	colon := blank.skip(line, end)
	if end == 0 || byteAt(line, colon) != ':' {
		return "", "", false
	}
	return line[:end], line[colon+1:], true
}

// isToolTrailer reports whether line is a trailer wherever it stands, unlike
// "kubelet: fix a leak".
func isToolTrailer(line string) bool {
	key, _, ok := cutTrailer(line)
	return ok && (hasSuffixFold(key, "-by") ||
		oneOf(key, "Change-Id", "Reviewed-on", "Kubernetes-commit", "PiperOrigin-RevId"))
}

// isGitsOwn reports whether line is one that git itself adds, which makes a
// paragraph trailers even with some prose in it.
func isGitsOwn(line string) bool {
	return strings.HasPrefix(line, "Signed-off-by: ") || strings.HasPrefix(line, pickPrefix+" ")
}

// lineBefore returns the line that ends just before the line starting at pos.
func lineBefore(text string, pos int) extent {
	return extent{lineStart(text, pos-1), pos - 1}
}

// messageEnd returns the end of what git keeps of text: it drops the scissors
// and all below, and final blank lines, comments and lists of conflicts.
func messageEnd(text string) int {
	if strings.Contains(text, ">8 ") { // much the faster search
		text, _, _ = strings.Cut(text, "\n"+scissors+"\n")
	}
	end := len(text) + 1
	for pos := end; pos > 0; {
		l := lineBefore(text, pos)
		switch line := l.of(text); {
		case blank.all(line), line[0] == '#':
			if pos == end {
				end = l.start
			}
		case line == "Conflicts:":
			end = l.start
		case line[0] != '\t':
			return max(end-1, 0)
		}
		pos = l.start
	}
	return max(end-1, 0)
}

// trailerParagraph returns the last paragraph of text if git takes it for
// trailers, not minding that it may also be the first.
func trailerParagraph(text string) extent {
	end := messageEnd(text)
	var trailers, prose, indented int
	byGit, pos := false, end+1
	for pos > 0 {
		l := lineBefore(text, pos)
		line := l.of(text)
		if blank.all(line) {
			break
		}
		pos = l.start
		switch _, _, isTrailer := cutTrailer(line); {
		case line[0] == '#':
			prose, indented = prose+indented, 0
		case isTrailer || isGitsOwn(line):
			trailers, indented, byGit = trailers+1, 0, byGit || isGitsOwn(line)
		case blank.at(line, 0):
			indented++
		default:
			prose, indented = prose+indented+1, 0
		}
	}
	prose += indented
	if trailers > 0 && (prose == 0 || byGit && trailers*3 >= prose) {
		return extent{pos, end}
	}
	return extent{}
}

// claimSignOffs keeps sign-offs and the like out of the description wherever they
// stand. Squashing and templates strand them where git does not count them.
func (d *document) claimSignOffs() {
	for i := range d.lines {
		l := &d.lines[i]
		last := d.lastByte(l)
		endsInAddressOrID := last == '>' || classOf[last]&digit != 0
		if endsInAddressOrID && l.role == roleNone && l.kind == kindProse && isToolTrailer(l.whole().of(d.live)) {
			l.role = roleTrailer
		}
	}
}

// readTrailers reads the trailers from the raw text, as git does.
func (s *state) readTrailers() {
	p := trailerParagraph(s.text)
	// Git never takes the first paragraph, though a body may be a sign-off alone.
	isFirst := p.start <= space.skip(s.text, s.body)
	if p.empty() || isFirst && (s.mode != modePR || !isToolTrailer(p.of(s.text))) {
		return
	}
	text, room := s.text[:p.end], strings.Count(p.of(s.text), "\n")+1
	for pos := p.start; pos < p.end; {
		e := extent{pos, lineEnd(text, pos)}
		_, _, ok := cutTrailer(e.of(text))
		for ok && blank.at(text, e.end+1) {
			e.end = lineEnd(text, e.end+1)
		}
		if ok {
			s.addTrailer(e, room)
		}
		pos = e.end + 1
	}
}

func (s *state) addTrailer(e extent, room int) {
	key, value, _ := cutTrailer(e.of(s.text))
	i := s.lineAt(e.start)
	claimed := i < len(s.lines) && s.lines[i].start < e.end && s.lines[i].role != roleNone
	if claimed || e.start < max(s.envelope.rest, s.body) || strings.HasPrefix(value, "//") {
		return
	}
	t := Trailer{Key: key, Value: unfold(value), Span: e.trim(s.text).span()}
	s.pr.Trailers = appendAtMost(s.pr.Trailers, t, room)
	s.claim(e, roleTrailer)
	if s.isSelfLink(t) && i < len(s.lines) && s.lines[i].role == roleTrailer {
		s.lines[i].text = s.lines[i].end
	}
}

// isSelfLink reports whether t is Gitea's link to the pull request itself,
// which is the envelope's number and so no reference.
func (s *state) isSelfLink(t Trailer) bool {
	return t.Key == "Reviewed-on" && strings.HasSuffix(t.Value, "/pulls/"+strconv.Itoa(s.pr.Number))
}
