package prmeta

import (
	"slices"
	"strconv"
	"strings"
)

// This file finds the "Key: value" lines that end a message by git's own rule, which looks only at
// the last paragraph. footers.go adds those that git does not see.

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

// A Person is whom a trailer like "Co-authored-by:" names.
type Person struct {
	// Name is as written, and may be empty.
	Name string `json:"name,omitempty"`
	// Address is the e-mail address, without its angle brackets.
	Address string `json:"address,omitempty"`
	// Login is the GitHub account, which only its "users.noreply.github.com" addresses tell.
	Login string `json:"login,omitempty"`
}

// Person returns whom t names, and reports whether its value has git's form for that,
// "Name <address>". A remark may follow the address. The key plays no part.
func (t Trailer) Person() (Person, bool) {
	name, rest, _ := strings.Cut(t.Value, "<")
	address, _, closed := strings.Cut(rest, ">")
	address = strings.TrimSpace(address)
	account, _, _ := strings.Cut(address, "@")
	if !closed || !isAddress("<"+address+">") || strings.Contains(account, "://") {
		return Person{}, false
	}
	p := Person{Name: strings.TrimSpace(name), Address: address}
	if equalFold(address[len(account):], "@users.noreply.github.com") {
		login := strings.TrimPrefix(account, digit.prefix(account)+"+")
		if gitHub.isLogin(login) && !strings.Contains(login, "/") {
			p.Login = login
		}
	}
	return p, true
}

// The lines that git writes.
const (
	scissors      = "# ------------------------ >8 ------------------------"
	gitIndent     = "    " // of a message in a log
	signOffPrefix = "Signed-off-by: "
	revertPrefix  = "This reverts commit"
	pickPrefix    = "(cherry picked from commit"
)

// A trailer is a Trailer at an extent.
type trailer struct {
	extent
	key, value string
}

// breaks reports whether t is a BREAKING CHANGE footer.
func (t *trailer) breaks() bool {
	return strings.HasPrefix(t.key, "BREAKING") && strings.Contains(t.key, "CHANGE")
}

// markGitTrailers sets d.trailerBlock and d.gitTrailers by git's rule. Git knows no Markdown, so
// this also ends a fence that the author left open above the trailers.
func markGitTrailers(d *document, merged *mergeText) {
	text := d.text
	if !d.followsGit {
		text = withoutFinalRegions(d)
	}
	p := trailerParagraph(text)
	if p.empty() {
		return
	}
	// Git never takes the first paragraph, though a body may be a sign-off alone.
	if space.skipBack(text, p.start) <= d.body {
		isBody := !d.followsGit && (d.mode == modePR || !d.titled)
		if !isBody || !isToolsParagraph(p.of(text)) {
			return
		}
	}
	d.trailerBlock = p
	d.gitTrailers = slices.DeleteFunc(splitTrailers(text, p), func(e extent) bool {
		return e.start < max(merged.rest, d.body) || covers(d.regions, e.start)
	})
	for _, e := range d.gitTrailers {
		endOpenFence(d, e.start)
	}
}

// isToolsParagraph reports whether a paragraph of trailers is surely that, and not prose like
// "cache: keep entries longer". It has a tool's footer, or a note among other lines.
func isToolsParagraph(p string) bool {
	hasSeveral := strings.Contains(p, "\n")
	for line := range strings.SplitSeq(p, "\n") {
		if hasSeveral && isNoteLine(line) || opensToolFooter(line) {
			return true
		}
	}
	return false
}

// withoutFinalRegions returns the live text less the comments and regions that end it.
func withoutFinalRegions(d *document) string {
	text := space.trimRight(d.live)
	for i := len(d.regions) - 1; i >= 0 && d.regions[i].end >= len(text); i-- {
		text = space.trimRight(text[:min(len(text), d.regions[i].start)])
	}
	return text
}

// trailerParagraph returns the last paragraph of text if git's rule takes it for trailers: all its
// lines are trailers, or a quarter are and git added one of them. It may be the first paragraph.
func trailerParagraph(text string) extent {
	var (
		trailers, prose int
		indented        int  // lines that continue a trailer if one stands above them, or else are prose
		byGit           bool // git added one of the trailers
	)
	end := messageEnd(text)
	pos := end + 1
	for pos > 0 {
		l := lineBefore(text, pos)
		line := l.of(text)
		if blank.all(line) {
			break
		}
		pos = l.start
		if blank.at(line, 0) {
			indented++
			continue
		}
		switch _, _, isTrailer := cutTrailer(line); {
		case isAddedByGit(line):
			trailers++
			byGit = true
		case isTrailer:
			trailers++
		case line[0] == '#': // a comment to git, which does not count itself
			prose += indented
		default:
			prose += indented + 1
		}
		indented = 0
	}
	prose += indented
	aQuarterSuffices := byGit && trailers*3 >= prose // one trailer to three lines of prose
	if trailers > 0 && (prose == 0 || aQuarterSuffices) {
		return extent{pos, end}
	}
	return extent{}
}

// messageEnd returns the end of what git keeps of text. Git drops the scissors line and all below
// it, and then any blank lines, comments and lists of conflicts at the end.
func messageEnd(text string) int {
	if strings.Contains(text, ">8 -") { // a part of scissors, and much faster to search for
		text, _, _ = strings.Cut(text, "\n"+scissors+"\n")
	}
	end := len(text) + 1 // the start of the first dropped line, as if text ended in an LF
	for pos := end; pos > 0; {
		l := lineBefore(text, pos)
		switch line := l.of(text); {
		case blank.all(line), line[0] == '#':
			if pos == end { // all below this line is dropped
				end = l.start
			}
		case line == "Conflicts:":
			end = l.start
		case line[0] != '\t': // a line with a tab may be a path below "Conflicts:"
			return max(end-1, 0)
		}
		pos = l.start
	}
	return max(end-1, 0)
}

// splitTrailers returns the trailers of the paragraph p, each with its continuation lines.
// A bare URL is none.
func splitTrailers(text string, p extent) (trailers []extent) {
	text = text[:p.end]
	for pos := p.start; pos < p.end; {
		e := extent{pos, lineEnd(text, pos)}
		_, value, ok := cutTrailer(e.of(text))
		for ok && blank.at(text, e.end+1) {
			e.end = lineEnd(text, e.end+1)
		}
		if ok && !strings.HasPrefix(value, "//") {
			trailers = append(trailers, e)
		}
		pos = e.end + 1
	}
	return trailers
}

// cutTrailer splits a line that has the form of a git trailer.
func cutTrailer(line string) (key, value string, ok bool) {
	if value, ok := cutBreaking(line); ok {
		return line[:len(line)-len(value)-1], value, true
	}
	key = (alnum | hyphen).prefix(line)
	value, ok = strings.CutPrefix(blank.trimLeft(line[len(key):]), ":")
	if !ok || key == "" {
		return "", "", false
	}
	return key, value, true
}

// cutBreaking removes the key of a BREAKING CHANGE footer, which the
// specification wants in capitals.
func cutBreaking(line string) (string, bool) {
	rest, ok := strings.CutPrefix(line, "BREAKING")
	if !ok || !(blank|hyphen).at(rest, 0) {
		return line, false
	}
	rest, ok = strings.CutPrefix(rest[1:], "CHANGE")
	if !ok {
		return line, false
	}
	return strings.CutPrefix(strings.TrimPrefix(rest, "S"), ":")
}

// isAddedByGit reports whether line is a sign-off or a cherry-pick line, which git itself adds.
func isAddedByGit(line string) bool {
	return strings.HasPrefix(line, signOffPrefix) || strings.HasPrefix(line, pickPrefix+" ")
}

// readTrailers reads the trailers that markGitTrailers has found, and takes them out of the prose.
// A trailer that links to the pull request itself, which has the given number, gets roleSelf.
func readTrailers(r *parseState, number int) (list []trailer) {
	for _, e := range r.gitTrailers {
		// In a commit, git also finds a trailer inside a comment, which is on no line.
		first := r.lineAt(e.start)
		onLine := first < len(r.lines) && r.lines[first].start < e.end
		if onLine && !r.mayBeTrailer(first) {
			continue
		}
		text := e.of(r.text)
		if !r.followsGit {
			text = r.withoutComments(e)
			e = e.trim(r.live)
		}
		key, value, _ := cutTrailer(text)
		t := trailer{e.trim(r.text), key, unfold(value)}
		list = append(list, t)
		if !t.isRemark() && !r.isCutShort(r.lineAt(e.end-1), t.value) {
			r.giveTrailerRole(e)
		}
		if onLine && r.roles[first].has(roleTrailer) && t.linksTo(number) {
			r.roles[first] |= roleSelf
		}
	}
	return list
}

// mayBeTrailer reports whether line i, which git's rule takes for a trailer, is one. In a body,
// a line that a reader sees as a quote, an item or the answer to a heading is not.
func (r *parseState) mayBeTrailer(i int) bool {
	switch l := &r.lines[i]; {
	case r.roles[i].has(roleTitle | roleMergeText):
		return false
	case r.followsGit:
		return true
	case l.kind == lineCode: // it is below a fence that was left open
		return true
	default:
		return l.isPlainProse() && (l.is(syntaxToolFooter) || !r.isAnswer(i))
	}
}

// linksTo reports whether t is Gitea's "Reviewed-on: URL" for the pull request with that number.
func (t *trailer) linksTo(number int) bool {
	return t.key == "Reviewed-on" && strings.HasSuffix(t.value, "/pulls/"+strconv.Itoa(number))
}
