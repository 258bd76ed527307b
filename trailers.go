package prmeta

import (
	"iter"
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

// gitTrailers yields the trailers that git's rule finds, each with its continuation
// lines.
func (d *document) gitTrailers(env *envelope) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		text := d.trailerText(env)
		p := trailerParagraph(text)
		// Git never takes the first paragraph, though a body may be a sign-off alone.
		isFirst := p.start <= space.skip(text, d.body)
		if p.empty() || isFirst && (d.titled && d.mode != modePR || d.followsGit(env) || !isToolTrailer(p.of(text))) {
			return
		}
		text = text[:p.end]
		for pos := p.start; pos < p.end; {
			e := extent{pos, lineEnd(text, pos)}
			_, value, ok := cutTrailer(e.of(text))
			for ok && blank.at(text, e.end+1) {
				e.end = lineEnd(text, e.end+1)
			}
			if ok && e.start >= max(env.rest, d.body) && !strings.HasPrefix(value, "//") && !yield(e) {
				return
			}
			pos = e.end + 1
		}
	}
}

// A trailer is a Trailer at an extent.
type trailer struct {
	extent
	key, value string
}

// readTrailers reads the trailers of the pull request with that number.
func readTrailers(d *document, r roles, env *envelope, number int) []trailer {
	list := d.buf.trailers[:0]
	for e := range d.gitTrailers(env) {
		first := d.lineAt(e.start)
		text, onLine := e.of(d.text), first < len(d.lines) && d.lines[first].start < e.end
		if onLine && r[first] != roleNone {
			continue
		}
		if !d.followsGit(env) {
			if onLine && !d.lines[first].isOwnProse() || onLine && !isToolTrailer(text) && d.isAnswer(r, first) {
				continue
			}
			e, text = e.trim(d.live), d.withoutComments(e)
		}
		key, value, _ := cutTrailer(text)
		t := trailer{e.trim(d.text), key, unfold(value)}
		list = append(list, t)
		for i := first; i < len(d.lines) && d.lines[i].start < e.end; i++ {
			if l := &d.lines[i]; r[i] == roleNone && l.kind != kindFence && l.start >= e.start {
				r[i] = roleTrailer
				if i == first && t.linksTo(number) {
					r[i] |= roleSelf
				}
			}
		}
	}
	markSignOffs(d, r)
	return list
}

// isAnswer reports whether line i, which has the form of a trailer, is in a paragraph
// of such lines directly under a heading or a bold label.
func (d *document) isAnswer(r roles, i int) bool {
	const longest = 20 // of answers, which keeps the search linear
	for n := 0; i > 0 && n < longest && r[i-1] == roleNone; i, n = i-1, n+1 {
		above := &d.lines[i-1]
		if above.kind == kindHeading || strings.HasPrefix(above.content().of(d.live), "**") {
			return true
		}
		if !d.lines[i].continues {
			break
		}
	}
	return false
}

// linksTo reports whether t is Gitea's link to the pull request with that number.
func (t *trailer) linksTo(number int) bool {
	return t.key == "Reviewed-on" && strings.HasSuffix(t.value, "/pulls/"+strconv.Itoa(number))
}

// markSignOffs keeps sign-offs and the like out of the description wherever they
// stand. Squashing and templates strand them where git does not count them.
func markSignOffs(d *document, r roles) {
	for i := range d.lines {
		l := &d.lines[i]
		last := d.lastByte(l)
		endsInAddressOrID := last == '>' || classOf[last]&digit != 0
		if endsInAddressOrID && r[i] == roleNone && l.kind == kindProse && isToolTrailer(l.whole().of(d.live)) {
			r[i] = roleTrailer
		}
	}
}

// isFooter reports whether line opens a footer: "Key: value" or "Key #1". The
// capital tells one from a wrapped line of prose.
func isFooter(line string) bool {
	if _, ok := cutBreaking(line); ok || isToolTrailer(line) {
		return true
	}
	rest := line[(alnum|hyphen).skip(line, 0):]
	return isCapitalised(line) && (strings.HasPrefix(rest, ": ") || strings.HasPrefix(rest, " #") && digit.at(rest, 2))
}

// continuesFooter reports whether line i is more of the footer above it. A
// footer runs to the next one, across blank lines.
func (d *document) continuesFooter(r roles, i int) bool {
	l := &d.lines[i]
	nextSquashedCommit := d.text[l.start] == '*' && l.item && !d.adjacent(i)
	return (r[i] == roleNone || r[i] == roleTrailer && l.inner > l.start) &&
		l.kind != kindHeading && l.kind != kindRule && !l.quoted && !l.generated && !nextSquashedCommit &&
		!isFooter(l.whole().of(d.live))
}

const (
	revertPrefix = "This reverts commit"
	pickPrefix   = "(cherry picked from commit"
)

// origins are the commits that a message reverts or was picked from.
type origins struct{ reverted, picked []string }

var originLines = newPatterns(revertPrefix, pickPrefix)

// readOrigins reads the lines that git revert and git cherry-pick -x write.
func readOrigins(d *document, r roles) (o origins) {
	for i := range d.lines {
		l := &d.lines[i]
		if !originLines.initials[l.initial] || l.kind != kindProse || l.quoted {
			continue
		}
		if hash := hashAfter(d.live[l.inner:], revertPrefix); hash != "" {
			o.reverted = append(o.reverted, hash)
		} else if hash := hashAfter(d.live[l.inner:], pickPrefix); hash != "" {
			o.picked = append(o.picked, hash)
			if r[i] == roleNone {
				r[i] = roleTrailer // as git counts it
			}
		}
	}
	return origins{unique(o.reverted), unique(o.picked)}
}

// hashAfter returns the commit hash after prefix, which may have wrapped onto
// the next line, or "".
func hashAfter(text, prefix string) string {
	rest, ok := cutPrefixFold(text, prefix)
	if !ok || !space.at(rest, 0) {
		return ""
	}
	return strings.ToLower(leadingHash(rest[space.skip(rest, 0):]))
}

// leadingHash returns the full or abbreviated hash that s starts with, or "".
func leadingHash(s string) string {
	const shortest, longest = 7, 64
	end := hexDigit.skip(s, 0)
	if end < shortest || end > longest || alnum.at(s, end) {
		return ""
	}
	return s[:end]
}

// followsGit reports whether the text is a commit's, whose trailers are those of the
// raw text. A body's are those that a reader sees.
func (d *document) followsGit(env *envelope) bool { return d.mode == modeCommit || env.tool != "" }

func (d *document) trailerText(env *envelope) string {
	if d.followsGit(env) {
		return d.text
	}
	return d.live
}
