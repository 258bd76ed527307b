package prmeta

import "strings"

// A refScanner finds the references and mentions of one paragraph in a single
// pass, stopping only at the bytes that mark them.
type refScanner struct {
	*state
	text  string // ends with the paragraph
	floor int    // the end of the last token, which no other may reach back past
	// raw, if set, takes the references of a text that is not Markdown.
	raw func(occurrence)

	// A link's text is known to be one only at its end.
	bracket int // the offset of the last "[", or -1
	anchor  int // the offset of the open <a>, or -1
}

var refMarks = [256]uint8{'#': 1, '!': 1, '-': 1, ':': 1, '@': 1, '[': 1, ']': 1, '<': 1}

// scanProse appends what is in a paragraph of live text to refs and mentions.
func (s *state) scanProse(e extent) {
	sc := refScanner{state: s, text: s.live[:e.end], floor: e.start, bracket: -1, anchor: -1}
	sc.run()
}

// scanRaw calls found with every reference of the text, in code and comments too.
func (s *state) scanRaw(found func(occurrence)) {
	sc := refScanner{state: s, text: s.text, raw: found}
	sc.run()
}

func (sc *refScanner) run() {
	for i := nextMark(sc.text, sc.floor); i < len(sc.text); i = nextMark(sc.text, max(i+1, sc.floor)) {
		sc.visit(i)
	}
}

// nextMark returns the offset of the next of refMarks from i, or len(s). It
// tests eight bytes with one branch, as most prose has none.
func nextMark(s string, i int) int {
	m := &refMarks
	for ; i+8 <= len(s); i += 8 {
		if b := s[i : i+8]; m[b[0]]|m[b[1]]|m[b[2]]|m[b[3]]|m[b[4]]|m[b[5]]|m[b[6]]|m[b[7]] != 0 {
			break
		}
	}
	for i < len(s) && m[s[i]] == 0 {
		i++
	}
	return i
}

func (sc *refScanner) visit(i int) {
	switch c := sc.text[i]; {
	case c == '-':
		sc.scanPrefixed(i)
	case c == ':':
		sc.scanBareURL(i)
	case c == '#' || c == '!':
		sc.scanNumbered(i)
	case sc.raw != nil:
	case c == '@':
		sc.scanMention(i)
	case c == '[':
		sc.bracket = i
	case c == ']':
		sc.closeBracket(i)
	default:
		sc.scanAnchor(i)
	}
}

func (sc *refScanner) add(e extent, ref Ref, closable bool) {
	r := occurrence{extent: e, ref: ref, inert: !closable || ref.MergeRequest}
	if sc.floor = e.end; sc.raw != nil {
		sc.raw(r)
	} else {
		sc.refs = push(sc.refs, r)
	}
}

// scanNumbered reads "#1", "owner/name#1" or the same with "!", whose mark is at i.
func (sc *refScanner) scanNumbered(i int) {
	if !digit.at(sc.text, i+1) {
		return
	}
	isBang := sc.text[i] == '!'
	number, end := scanNumber(sc.text, i+1)
	if number == 0 || isBang && sc.forge.bang == bangNothing || !endsWord(sc.text, end) {
		return
	}
	ref := Ref{Repo: sc.repo, Number: number, MergeRequest: isBang && sc.forge.bang == bangMergeRequest}
	start := sc.floor + (wordChar|hyphen|dot|slash).skipBack(sc.text[sc.floor:], i-sc.floor)
	path := strings.TrimLeft(sc.text[start:i], "_-.")
	if wordChar.at(path, len(path)-1) && sc.isRepoPath(path) && startsWord(sc.text, i-len(path)) {
		ref.Repo = strings.ToLower(path)
		sc.add(extent{i - len(path), end}, ref, true)
	} else if !sc.forge.workItems && sc.isBare(i, path) && !isColour(sc.text[sc.floor:i], end-i-1) {
		sc.add(extent{i, end}, ref, true)
	}
}

func (sc *refScanner) isRepoPath(path string) bool {
	owner, name, _ := strings.Cut(path, "/")
	return isRepo(path) &&
		(sc.forge.nestedGroups || !strings.Contains(name, "/")) &&
		(sc.forge.dottedNames || !strings.Contains(owner, "."))
}

// isBare reports whether the mark at i, after the path characters in before,
// starts a reference rather than ending an entity, a path or a word.
func (sc *refScanner) isBare(i int, before string) bool {
	switch byteAt(sc.text, i-1) {
	case '&', '\\':
		return false
	case '/':
		return before == "/" && sc.floor == i-1 && digit.at(sc.text, i-2) // "#1/#2"
	}
	// No forge links "Fixes#1", but its author means a reference.
	return startsWord(sc.text, i) || sc.text[i] == '#' && (oneOf(before, "issue", "pr") || oneOf(before, closingKeywords...))
}

// isColour reports whether a number of that many digits after before is one.
func isColour(before string, digits int) bool {
	if digits != 3 && digits != 6 && digits != 8 {
		return false
	}
	before = strings.TrimRight(before, ` :="'`)
	return hasSuffixFold(before, "color") || hasSuffixFold(before, "colour")
}

// scanPrefixed reads "GH-1", whose hyphen is at i.
func (sc *refScanner) scanPrefixed(i int) {
	if !digit.at(sc.text, i+1) || sc.forge.prefix == "" || !hasSuffixFold(sc.text[sc.floor:i+1], sc.forge.prefix) {
		return
	}
	start := i + 1 - len(sc.forge.prefix)
	number, end := scanNumber(sc.text, i+1)
	inName := (hyphen|dot|slash).at(sc.text, start-1) || (hyphen|dot).at(sc.text, end) && alnum.at(sc.text, end+1)
	if number > 0 && !inName && startsWord(sc.text, start) && endsWord(sc.text, end) {
		sc.add(extent{start, end}, Ref{Repo: sc.repo, Number: number}, true)
	}
}

// scanBareURL reads the URL, if any, whose colon is at i. Nothing inside a URL
// is a reference or a mention.
func (sc *refScanner) scanBareURL(i int) {
	if !strings.HasPrefix(sc.text[i:], "://") {
		return
	}
	url, _ := scanURL(sc.text, i)
	e := url
	if byteAt(sc.text, e.start-1) == '<' && byteAt(sc.text, e.end) == '>' {
		e = extent{e.start - 1, e.end + 1}
	}
	if e.start >= sc.floor {
		sc.addURL(url, e)
	}
	sc.floor = e.end
}

// addURL adds the reference, if any, that url gives to the text e.
func (sc *refScanner) addURL(url, e extent) {
	if ref, closable, ok := parseIssueURL(url.of(sc.text), sc.forge, sc.host); ok {
		sc.add(e, ref, closable)
	}
}

// closeBracket reads the "](url)", if any, at i. A link is what its URL says,
// whatever its text looks like.
func (sc *refScanner) closeBracket(i int) {
	start := sc.bracket
	sc.bracket = -1
	if start < 0 || byteAt(sc.text, i+1) != '(' {
		return
	}
	target := space.skip(sc.text, i+len("]("))
	if byteAt(sc.text, target) == '#' { // a place on the same page
		sc.dropFrom(start)
		sc.floor = target + 1
		return
	}
	if byteAt(sc.text, target) == '<' {
		target++
	}
	colon := letter.skip(sc.text, target)
	if !strings.HasPrefix(sc.text[colon:], "://") {
		return
	}
	url, _ := scanURL(sc.text, colon)
	end := url.end
	if byteAt(sc.text, end) == ')' {
		end++
	}
	sc.dropFrom(start)
	sc.addURL(url, extent{start, end})
	sc.floor = end
}

// scanAnchor reads the <a> or </a>, if any, at i, as closeBracket does a link.
func (sc *refScanner) scanAnchor(i int) {
	name, closing := scanTag(sc.text, i)
	switch start := sc.anchor; {
	case !oneOf(name, "a"):
	case !closing:
		sc.anchor = i
	case start >= 0:
		sc.anchor, sc.bracket = -1, -1
		first, ok := sc.dropFrom(start)
		sc.floor = min(i+len("</a>"), len(sc.text))
		if ok && hasSuffixFold(strings.TrimRight(sc.text[start:first.start], `"'`), "href=") {
			sc.add(extent{start, sc.floor}, first.ref, !first.inert)
		}
	}
}

// dropFrom forgets what was found from pos on, and returns the first reference
// that it forgot.
func (sc *refScanner) dropFrom(pos int) (first occurrence, ok bool) {
	for n := len(sc.mentions); n > 0 && sc.mentions[n-1].Span.Start >= pos; n-- {
		sc.mentions = sc.mentions[:n-1]
	}
	for n := len(sc.refs); n > 0 && sc.refs[n-1].end > pos; n-- {
		first, ok = sc.refs[n-1], sc.refs[n-1].start >= pos
		sc.refs = sc.refs[:n-1]
	}
	return first, ok
}
