package prmeta

import (
	"iter"
	"slices"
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
	if strings.Contains(text, "8 -") { // much the faster search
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
		if p.empty() {
			return
		}
		// Git never takes the first paragraph, though a body may be a sign-off alone.
		isFirst := space.skipBack(text, p.start) <= d.body
		if isFirst && (d.titled && d.mode != modePR || d.followsGit(env) ||
			!isToolTrailer(p.of(text))) {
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

func (t *trailer) breaks() bool {
	return strings.HasPrefix(t.key, "BREAKING") && strings.Contains(t.key, "CHANGE")
}

// readTrailers reads the trailers of the pull request with that number.
func readTrailers(d *document, r roles, env *envelope, number int) []trailer {
	list := d.buf.trailers[:0]
	for e := range d.gitTrailers(env) {
		first := d.lineAt(e.start)
		text, onLine := e.of(d.text), first < len(d.lines) && d.lines[first].start < e.end
		if onLine && r[first].has(roleTitle|roleEnvelope) || covers(d.regions, e.start) {
			continue
		}
		if !d.followsGit(env) {
			if onLine && !d.lines[first].isOwnProse() ||
				onLine && !isToolTrailer(text) && d.isAnswer(r, first) {
				continue
			}
			e, text = e.trim(d.live), d.withoutComments(e)
		}
		key, value, _ := cutTrailer(text)
		t := trailer{e.trim(d.text), key, unfold(value)}
		list = append(list, t)
		if !t.isRemark() {
			r.giveFooter(d, e)
		}
		if onLine && r[first].has(roleTrailer) && t.linksTo(number) {
			r[first] |= roleSelf
		}
	}
	return list
}

// giveFooter keeps the lines of the footer at e out of the prose.
func (r roles) giveFooter(d *document, e extent) {
	for i := d.lineAt(e.start); i < len(d.lines) && d.lines[i].start < e.end; i++ {
		if l := &d.lines[i]; r[i] == roleNone && l.kind != kindFence && l.start >= e.start {
			r[i] = roleTrailer
		}
	}
}

// remarkKeys open a paragraph of prose, however short it is.
var remarkKeys = []string{
	"note", "notes", "nb", "ps", "edit", "update", "todo", "warning", "example", "before", "after",
	"summary", "description", "reason", "problem", "solution", "result", "error", "tldr",
}

// isRemark reports whether t is the author's prose in the form of a trailer, as
// "EDIT: it works now" is.
func (t *trailer) isRemark() bool {
	if t.breaks() || isToolFooter(t.key, t.value) || onlyNames(t.value) ||
		strings.HasSuffix(t.value, ">") {
		return false
	}
	return countWords(t.value) > 1 || t.value == "" || oneOf(t.key, remarkKeys...) ||
		slices.Contains(commonTypes, t.key)
}

// countWords counts the fields of s that are words, unlike "b/123" and a URL.
func countWords(s string) (n int) {
	for field := range strings.FieldsSeq(s) {
		if digit.find(field, 0) == len(field) && !strings.Contains(field, "/") {
			n++
		}
	}
	return n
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

// cutFooter splits a line like a trailer whose key may be up to three words, or a
// line like "KEY_NAME=value".
func cutFooter(line string) (key, value string, ok bool) {
	const maxWords = 3
	end := (wordChar | hyphen).skip(line, 0)
	if key = line[:end]; byteAt(line, end) == '=' {
		return key, line[end+1:], isCapitalised(key) && key == strings.ToUpper(key)
	}
	for n := 1; n < maxWords && byteAt(line, end) == ' ' && letter.at(line, end+1); n++ {
		end = (alnum | hyphen).skip(line, end+1)
	}
	if byteAt(line, end) != ':' || !letter.at(line, 0) {
		return "", "", false
	}
	return line[:end], line[end+1:], end+1 == len(line) || space.at(line, end+1)
}

// toolKeys are the keys of tools' footers that their form does not give away.
var toolKeys = []string{
	"Reviewed By", "Pulled By", "Approved by", "Differential Revision", "Pull Request resolved",
	"Original commit changeset", "Original Phabricator Diff", "Oncall Short Name",
	"Reviewers", "Subscribers", "Release justification", "Epic",
	"COPYBARA_INTEGRATE_REVIEW", "FUTURE_COPYBARA_INTEGRATE_REVIEW",
	"NO_CHANGELOG", "Kubernetes-commit", "Reviewed-on", "Made-with",
}

// isToolFooter reports whether a line with that key and value is a footer wherever it
// stands, unlike "kubelet: fix a leak".
func isToolFooter(key, value string) bool {
	if oneOf(key, toolKeys...) {
		return true
	}
	if hasSuffixFold(key, "-by") && !strings.Contains(key, " ") {
		return creditsSomeone(key, value)
	}
	word, more := cutField(strings.TrimSpace(value))
	if word == "" || more != "" || !strings.Contains(key, "-") || strings.Contains(key, " ") {
		return false
	}
	return isCapitalised(key) && !letter.all(strings.TrimRight(word, ".")) || hasSuffixFold(key, "-id")
}

// creditsSomeone tells "Reviewed-by: the storage team" and "Patch-by: Ann Lee" from
// "Drive-by: rename the helper".
func creditsSomeone(key, value string) bool {
	key = strings.ToLower(key)
	isParticiple := strings.Contains(key, "ed-") || strings.Contains(key, "en-")
	names := strings.Fields(value)
	isWord := func(name string) bool { return name == strings.ToLower(name) }
	return isParticiple || strings.Contains(value, "@") || len(names) < 2 ||
		!slices.ContainsFunc(names, isWord)
}

// isToolTrailer reports whether text opens with a tool's footer.
func isToolTrailer(text string) bool {
	key, value, ok := cutFooter(text[:lineEnd(text, 0)])
	return ok && isToolFooter(key, value)
}

// readFooters returns the trailers and the footers that git's rule leaves out: tools'
// own wherever squashing or a template has stranded them, and any "Key: value" among
// those that end the message.
func readFooters(d *document, r roles, trailers []trailer) []trailer {
	list := d.buf.footers[:0]
	inTail, endsInFooter := true, false
	for i := len(d.lines) - 1; i >= 0; i-- {
		l := &d.lines[i]
		if l.keyed && !overlaps(trailers, l.whole()) {
			switch t, ok := d.footerAt(r, i); {
			case !ok:
			case t.breaks(): // which may be paragraphs of prose
				list = append(list, t)
			case isToolFooter(t.key, t.value), inTail && endsInFooter && t.isField() &&
				d.standsApart(r, i):
				list = append(list, t)
				r.giveFooter(d, t.extent)
			}
		}
		if inTail && r[i] == roleNone && !l.generated && l.kind != kindRule {
			inTail = endsInFooter && onlyNames(l.content().of(d.live))
		}
		endsInFooter = endsInFooter || r[i].has(roleTrailer)
	}
	if len(list) == 0 {
		return trailers
	}
	list = append(list, trailers...)
	slices.SortFunc(list, func(a, b trailer) int { return a.start - b.start })
	return list
}

// checkStranded reports the co-authors and sign-offs that git will not see.
func checkStranded(trailers, footers []trailer) (found problems) {
	if len(footers) == len(trailers) {
		return nil
	}
	seen := map[string]bool{}
	for i := range trailers {
		seen[trailers[i].credit()] = true
	}
	for i := range footers {
		if credit := footers[i].credit(); credit != "" && !seen[credit] {
			seen[credit] = true
			found.report(ProblemStrandedTrailer, footers[i].extent,
				"git will not see this "+quote(footers[i].key)+
					"; put it in the last paragraph, with nothing but trailers")
		}
	}
	return found
}

// credit returns the key and the address of a person's sign-off or co-authorship, and "" for
// any other trailer.
func (t *trailer) credit() string {
	if !oneOf(t.key, "Co-authored-by", "Signed-off-by") || !strings.Contains(t.value, "@") ||
		strings.Contains(t.value, "[bot]") {
		return ""
	}
	address := t.value[strings.LastIndexAny(t.value, "< ")+1:]
	return strings.ToLower(t.key + strings.TrimSuffix(address, ">"))
}

// isField reports whether t is like "Bug: 123", and not like "See this page: URL".
func (t *trailer) isField() bool {
	_, more := cutField(t.key)
	return !t.isRemark() && (more == "" || isCapitalised(more) && !equalFold(t.key, "Test Plan"))
}

// standsApart reports whether line i, which has the form of a footer, is neither part of
// a sentence nor the answer to a heading.
func (d *document) standsApart(r roles, i int) bool {
	if d.joined(r, i) {
		above := d.lines[i-1].whole().of(d.live)
		if _, _, ok := cutFooter(above); !ok && !onlyNames(above) {
			return false
		}
	}
	return !d.isAnswer(r, i)
}

// footerAt reads line i as a footer. GitHub's squash may have wrapped an address or a
// URL onto the next line.
func (d *document) footerAt(r roles, i int) (t trailer, ok bool) {
	l := &d.lines[i]
	if !l.isOwnProse() || l.inRegion || r[i].has(roleTitle|roleEnvelope) {
		return t, false
	}
	e := l.content()
	if _, _, ok = cutFooter(e.of(d.live)); !ok {
		return t, false
	}
	if i+1 < len(d.lines) && d.lines[i+1].continues {
		next := d.lines[i+1].content().trim(d.live).of(d.live)
		if d.lastByte(l) == ':' && isBareURL(next) || isAddress(next) {
			e.end = d.lines[i+1].end
		}
	}
	key, value, ok := cutFooter(d.withoutComments(e))
	return trailer{extent{l.start, e.end}.trim(d.live), key, unfold(value)}, ok
}

func isAddress(s string) bool {
	return strings.HasPrefix(s, "<") && strings.HasSuffix(s, ">") && strings.Contains(s, "@") &&
		!strings.Contains(s, " ")
}

// isFooter reports whether line opens a footer: "Key: value" or "Key #1". The
// capital tells one from a wrapped line of prose.
func isFooter(line string) bool {
	if _, ok := cutBreaking(line); ok || isToolTrailer(line) {
		return true
	}
	rest := line[(alnum|hyphen).skip(line, 0):]
	return isCapitalised(line) &&
		(strings.HasPrefix(rest, ": ") || strings.HasPrefix(rest, " #") && digit.at(rest, 2))
}

// continuesFooter reports whether line i is more of the footer above it. A
// footer runs to the next one, across blank lines.
func (d *document) continuesFooter(r roles, i int) bool {
	l := &d.lines[i]
	return (r[i] == roleNone || r[i] == roleTrailer && l.inner > l.start) &&
		l.kind != kindHeading && l.kind != kindRule && !l.quoted && !l.generated &&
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
		if !originLines.openings[l.opening] || l.kind != kindProse || l.quoted || l.inRegion {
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

// trailerText returns the text that git's rule is applied to. In a body, the comments and
// regions that end it are passed over.
func (d *document) trailerText(env *envelope) string {
	if d.followsGit(env) {
		return d.text
	}
	end := space.skipBack(d.live, len(d.live))
	for i := len(d.regions) - 1; i >= 0 && d.regions[i].end >= end; i-- {
		end = space.skipBack(d.live, min(end, d.regions[i].start))
	}
	return d.live[:end]
}
