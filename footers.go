package prmeta

import (
	"slices"
	"strings"
)

// This file reads the footers, which are the trailers and the lines that a reader takes for the
// same but git does not. They leave the prose, unless they are a remark of the author's that only
// has the form of a footer, like "Note: this is slow".

// toolKeys are the keys of the tools' footers that isToolFooter cannot tell by their shape.
var toolKeys = words(`Reviewed By, Pulled By, Approved by, Differential Revision,
	Pull Request resolved, Original commit changeset, Original Phabricator Diff, Oncall Short Name,
	Reviewers, Subscribers, Sponsored by, Related work items, git-svn-id, Epic,
	COPYBARA_INTEGRATE_REVIEW, FUTURE_COPYBARA_INTEGRATE_REVIEW, Kubernetes-commit, Reviewed-on,
	Made-with`)

// reasonKeys are like toolKeys, but their value may be a sentence.
var reasonKeys = words("Release justification, NO_CHANGELOG")

// chromiumKeys are those of footers like "TEST=by hand".
var chromiumKeys = words("BUG, TEST, TESTED, R, TBR")

// creditKeys are those of the trailers that are lost if git does not see them.
var creditKeys = words("Co-authored-by, Signed-off-by")

// remarkKeys open a line of prose, however short it is, as in "TODO: tests".
var remarkKeys = words(`note, notes, nb, ps, edit, update, todo, warning, example, before, after,
	summary, description, reason, justification, rationale, problem, solution, result, error, tldr`)

// isAnswer reports whether line i is in the paragraph directly under a heading or a bold label,
// as "Speed: low" is under "## Why".
func (r *parseState) isAnswer(i int) bool {
	const mostLines = 20 // which keeps the search linear
	top := max(0, i-mostLines)
	for ; i > top && r.roles[i-1] == roleNone; i-- {
		above := &r.lines[i-1]
		if above.kind == lineHeading || strings.HasPrefix(r.liveText(above), "**") {
			return true
		}
		if !r.lines[i].continues {
			break
		}
	}
	return false
}

// giveTrailerRole keeps the lines of the footer at e out of the prose. It skips fences, and lines
// that have a role already.
func (r *parseState) giveTrailerRole(e extent) {
	for i := range r.linesTouching(e) {
		if l := &r.lines[i]; r.roles[i] == roleNone && l.kind != lineFence && l.start >= e.start {
			r.roles[i] = roleTrailer
		}
	}
}

// isRemark reports whether t is the author's prose in the form of a trailer, as
// "EDIT: it works now" is.
func (t *trailer) isRemark() bool {
	switch {
	case t.breaks(), isToolFooter(t.key, t.value), onlyNames(t.value), endsInAddress(t.value):
		return false
	case t.value == "", remarkKeys.has(t.key):
		return true
	case citesCommit(t.value):
		return false
	case isAnyAt(":`", t.value, 0): // "std::move" or "Use: `x`"
		return true
	case digit.all(t.key) && isBareURL(t.value): // a footnote like "1: URL"
		return true
	case countPlainWords(t.value) > 1, strings.ContainsFunc(t.value, isCaseless): // "Scope: the cache"
		return true
	case !hasAtMostWords(t.value, wordsInName) && strings.HasSuffix(t.value, "."): // "Namely: A1, B2 and C3."
		return true
	}
	return commonTypes.has(t.key) && t.key == strings.ToLower(t.key) // "fix: typo", not "Test: yes"
}

// countPlainWords counts the fields of s that are words, unlike "b/123" and a URL.
func countPlainWords(s string) (n int) {
	for field := range strings.FieldsSeq(s) {
		if digit.find(field, 0) == len(field) && !strings.Contains(field, "/") {
			n++
		}
	}
	return n
}

// citesCommit reports whether value is only a commit's hash, with or without its subject as in
// `1a2b3c4 ("Add a cache")`.
func citesCommit(value string) bool {
	value = strings.TrimPrefix(value, "commit ")
	hash := leadingHash(value)
	subject := dot.trimRight(strings.TrimSpace(value[len(hash):]))
	if !cannotBeProse(hash) { // "Rows: 1234567 (at most)"
		return false
	}
	return subject == "" || isAnyAt(`("`, subject, 0) && isAnyAt(`)"`, subject, len(subject)-1)
}

// endsInAddress reports whether value is like "Ann Lee <ann@example.com>" or "See <URL>".
func endsInAddress(value string) bool {
	last := value[strings.LastIndexByte(value, '<')+1:]
	return strings.HasSuffix(last, ">") && strings.ContainsAny(last, "@/") &&
		!strings.Contains(last, " ")
}

// isCutShort reports whether value, which ends on line i, is a sentence that runs on into the
// prose of the next line. To take it out would leave half a sentence.
func (r *parseState) isCutShort(i int, value string) bool {
	if i+1 >= len(r.lines) || !r.lines[i+1].continues {
		return false
	}
	next := &r.lines[i+1]
	if next.is(syntaxField|syntaxNote|syntaxCommand) || endsInAddress(value) {
		return false
	}
	goesOnInLowerCase := letter.has(r.firstByte(next)) && !isCapitalised(r.liveText(next))
	return readsAsSentence(value) || goesOnInLowerCase && !hasAtMostWords(value, wordsInName)
}

// readsAsSentence reports whether value has a clause that is longer than a name and has three words
// in lower case. "ann, bo, cy", "Ann van Dam" and "the storage team" have none.
func readsAsSentence(value string) bool {
	for clause := range strings.SplitSeq(value, ",") {
		plain := 0
		for word := range strings.FieldsSeq(clause) {
			if letter.all(strings.TrimRight(word, ".:;?!")) && !isCapitalised(word) {
				plain++
			}
		}
		if plain >= 3 && !hasAtMostWords(clause, wordsInName) {
			return true
		}
	}
	return false
}

// readFooters returns the trailers together with the footers that git's rule leaves out. A tool's
// footer, like "Reviewed-by: Ann", counts wherever a squash or a template has left it. Any other
// "Key: value" counts only among the footers that end the message.
func readFooters(r *parseState, trailers []trailer) (list []trailer) {
	// The lines are read from the last one up.
	noProseBelow := true
	hasFooterBelow := false
	for i := len(r.lines) - 1; i >= 0; i-- {
		l := &r.lines[i]
		if l.is(syntaxField) && !overlaps(trailers, l.whole()) {
			t, ok := r.footerAt(i)
			atEnd := noProseBelow && hasFooterBelow
			if ok && t.breaks() { // its lines stay in the prose, since they may be paragraphs
				list = append(list, t)
			} else if ok && r.countsAsFooter(i, &t, atEnd) {
				list = append(list, t)
				r.giveTrailerRole(t.extent)
			}
		}
		if noProseBelow && r.isNumberedFooter(i) {
			key, value := cutField(strings.TrimSpace(r.withoutComments(l.content())))
			list = append(list, trailer{l.content().trim(r.live), key, value})
			r.roles[i] = roleTrailer
		}
		if r.roles[i] == roleNone && !l.generated && l.kind != lineRule {
			// A line like "Closes #1" may stand among the footers.
			noProseBelow = noProseBelow && hasFooterBelow && r.hasOnlyNames(l)
		}
		hasFooterBelow = hasFooterBelow || r.roles[i].has(roleTrailer)
	}
	if len(list) == 0 {
		return trailers
	}
	list = append(list, trailers...)
	sortByStart(list)
	checkStranded(r, trailers, list)
	return list
}

// footerAt reads line i as a footer. GitHub's squash may have wrapped an address or a URL onto the
// next line, and the value after a "=" may go on in indented lines.
func (r *parseState) footerAt(i int) (t trailer, ok bool) {
	l := &r.lines[i]
	if !l.isPlainProse() || l.inRegion || r.roles[i].has(roleTitle|roleMergeText) {
		return t, false
	}
	e := l.content()
	if i+1 < len(r.lines) && r.lines[i+1].continues {
		next := strings.TrimSpace(r.liveText(&r.lines[i+1]))
		isWrappedURL := r.lastByte(l) == ':' && isBareURL(next)
		if isWrappedURL || isAddress(next) {
			e.end = r.lines[i+1].end
		} else if r.isAssignment(i) {
			e.end = r.lines[r.hangingEnd(i)-1].end
		}
	}
	key, value, ok := cutKey(r.withoutComments(e))
	return trailer{extent{l.start, e.end}.trim(r.live), key, unfold(value)}, ok
}

// cutKey splits a line like "Key: value", whose key may have up to three words, or one like
// "KEY_NAME=value".
func cutKey(line string) (key, value string, ok bool) {
	end := (wordChar | hyphen).skip(line, 0)
	if byteAt(line, end) == '=' {
		key = line[:end]
		return key, line[end+1:], isCapitalised(key) && key == strings.ToUpper(key)
	}
	for n := 1; n < wordsInName && byteAt(line, end) == ' ' && letter.at(line, end+1); n++ {
		end = (alnum | hyphen).skip(line, end+1)
	}
	if byteAt(line, end) != ':' || !letter.at(line, 0) {
		return "", "", false
	}
	value = line[end+1:]
	return line[:end], value, value == "" || space.at(value, 0)
}

// isAddress reports whether s is like "<ann@example.com>".
func isAddress(s string) bool {
	isBracketed := strings.HasPrefix(s, "<") && strings.HasSuffix(s, ">")
	return isBracketed && strings.Contains(s, "@") && !strings.Contains(s, " ")
}

// isAssignment reports whether the field on line i is like "KEY=value".
func (d *document) isAssignment(i int) bool {
	return byteAt(d.live, (wordChar|hyphen).skip(d.live, d.lines[i].inner)) == '='
}

// hangingEnd returns the line after line i and, if that is not indented, the indented lines that
// carry it on.
func (d *document) hangingEnd(i int) int {
	end := i + 1
	if d.isIndented(i) {
		return end
	}
	for end < len(d.lines) && d.lines[end].continues && d.isIndented(end) {
		end++
	}
	return end
}

// countsAsFooter reports whether t, which starts on line i and is no trailer to git, is a footer.
// The caller sets atEnd if only footers follow t. The rest of a sentence is no footer, and nor is
// the answer to a heading.
func (r *parseState) countsAsFooter(i int, t *trailer, atEnd bool) bool {
	if r.isCutShort(r.lineAt(t.end-1), t.value) {
		return false
	}
	if isToolFooter(t.key, t.value) {
		return true
	}
	if l := &r.lines[i]; l.inner > l.start || !r.hasFooterShape(i, t, atEnd) {
		return false
	}
	isInSentence := r.joined(i) && !r.followsField(i) && !r.hasOnlyNames(&r.lines[i-1])
	return !isInSentence && !r.isAnswer(i)
}

// hasFooterShape reports whether t, which starts on line i, is written like a footer. "NO_DOC=only
// a test" and `Fixes: 1a2b3c4 ("Add a cache")` count anywhere. "Bug: 123" counts only if atEnd is
// set, and "See this page: URL" never does.
func (r *parseState) hasFooterShape(i int, t *trailer, atEnd bool) bool {
	if r.isAssignment(i) {
		if i > 0 && r.lastByte(&r.lines[i-1]) == ':' { // a command below "To try it, run:"
			return false
		}
		if t.isReviewTag() {
			return true
		}
	}
	if citesCommit(t.value) && strings.HasSuffix(t.value, `")`) {
		return true
	}
	if !atEnd || t.isRemark() || equalFold(t.key, "Test Plan") {
		return false
	}
	_, moreWords := cutField(t.key)
	return moreWords == "" || isCapitalised(moreWords)
}

// isReviewTag reports whether t, which has a "=", is like "NO_DOC=test fix" or "TEST=by hand". Any
// other such line of several words is more likely a command, like "CC=clang make".
func (t *trailer) isReviewTag() bool {
	isExcuse := strings.HasPrefix(t.key, "NO_")
	return (isExcuse || chromiumKeys.has(t.key)) && !isShellSetting(t.value)
}

// isShellSetting reports whether the text after a "=" opens a command or a sentence about a
// variable, as in "NO_COLOR=1 turns it off".
func isShellSetting(value string) bool {
	word, rest := cutField(blank.trimLeft(value))
	isSetting := digit.all(word) || word == "true" || word == "false"
	return isSetting && rest != ""
}

// followsField reports whether line i is directly below a "Key: value" or its indented rest.
func (d *document) followsField(i int) bool {
	above := i - 1
	for above > 0 && d.lines[above].continues && d.isIndented(above) {
		above--
	}
	return d.lines[above].isFlush(syntaxField)
}

// isToolFooter reports whether a line with that key and value is a footer wherever it stands,
// as "Acked-by: Ann" and "Change-Id: I12ab" are, and "kubelet: fix a leak" is not.
func isToolFooter(key, value string) bool {
	switch {
	case reasonKeys.has(key):
		return !isShellSetting(value)
	case toolKeys.has(key):
		return !readsAsSentence(value)
	case strings.Contains(key, " ") || !strings.Contains(key, "-"):
		return false
	case hasSuffixFold(key, "-by"):
		return creditsSomeone(key, value)
	}
	word, more := cutField(strings.TrimSpace(value))
	if word == "" || more != "" || word[0] == '`' {
		return false
	}
	isIdentifier := !letter.all(dot.trimRight(word)) // "Gerrit-Branch: 1.2", not "Follow-up: soon"
	return isCapitalised(key) && isIdentifier || hasSuffixFold(key, "-id")
}

// creditsSomeone tells "Reviewed-by: the storage team" and "Patch-by: Ann Lee" from
// "Drive-by: rename the helper" and "Caused-by: a race in the old loop".
func creditsSomeone(key, value string) bool {
	if endsInAddress(value) {
		return true
	}
	if readsAsSentence(value) {
		return false
	}
	if strings.Contains(strings.ToLower(key), "ed-") { // "Tested-by", "Signed-off-by"
		return true
	}
	names := strings.Fields(value)
	isLowerCase := func(name string) bool { return name == strings.ToLower(name) }
	return len(names) < 2 || !slices.ContainsFunc(names, isLowerCase)
}

// opensToolFooter reports whether line opens a tool's footer.
func opensToolFooter(line string) bool {
	key, value, ok := cutKey(line)
	return ok && isToolFooter(key, value)
}

// isNumberedFooter reports whether line i is Conventional Commits' "Refs #88" directly below a
// tool's footer. Anywhere else it is as likely a sentence.
func (r *parseState) isNumberedFooter(i int) bool {
	l := &r.lines[i]
	if !l.continues || !r.mayBeToolsLine(i) || l.inRegion {
		return false
	}
	isNumbered := l.is(syntaxFooter) && !l.is(syntaxField) && r.hasOnlyNames(l)
	return isNumbered && r.lines[i-1].isFlush(syntaxToolFooter)
}

// isConventionalFooter reports whether line is like "Key: value" or "Key #1". The key must have a
// capital, which a wrapped line of prose seldom has.
func isConventionalFooter(line string) bool {
	if !isCapitalised(line) {
		return false
	}
	rest := (alnum | hyphen).trimLeft(line)
	isNumbered := strings.HasPrefix(rest, " #") && digit.at(rest, len(" #"))
	return isNumbered || strings.HasPrefix(rest, ": ")
}

// continuesFooter reports whether line i is more of the footer above it. In Conventional Commits,
// a footer runs to the next one, across blank lines.
func (r *parseState) continuesFooter(i int) bool {
	switch l := &r.lines[i]; {
	case l.kind == lineHeading, l.kind == lineRule, l.isForeign(), l.isFlush(syntaxFooter):
		return false
	case r.roles[i] == roleTrailer:
		return l.inner > l.start
	}
	return r.roles[i] == roleNone
}

// checkStranded reports the co-authors and sign-offs that git will not see.
func checkStranded(r *parseState, trailers, footers []trailer) {
	seen := map[string]bool{}
	for _, t := range trailers {
		seen[t.credit()] = true
	}
	for _, t := range footers {
		if credit := t.credit(); credit != "" && !seen[credit] {
			seen[credit] = true
			r.report(ProblemStrandedTrailer, t.extent, "git will not see this "+asCode(t.key)+
				"; put it in the last paragraph, with nothing but trailers")
		}
	}
}

// credit returns a text that is the same for two sign-offs, or two co-author lines, of one
// person. It is "" for a bot's, and for any other trailer.
func (t *trailer) credit() string {
	isPerson := strings.Contains(t.value, "@") && !strings.Contains(t.value, "[bot]")
	if !creditKeys.has(t.key) || !isPerson {
		return ""
	}
	address := t.value[strings.LastIndexAny(t.value, "< ")+1:]
	return strings.ToLower(t.key + strings.TrimSuffix(address, ">"))
}
