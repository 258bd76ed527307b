package prmeta

import "strings"

// This file knows which lines of a commit message git, a bot or a release tool would act on, and
// keeps prose from becoming one.

// actingOpeners start the lines that "git revert" and release-please write or obey.
var actingOpeners = words(revertPrefix, revertPrefix+"s",
	overrideBegin, overrideEnd, nestedBegin, nestedEnd)

// mayAct reports whether a line that starts with text may be more than prose to a release tool or
// a bot, as "feat: x", "Signed-off-by: Ann" and "This reverts commit 1a2b3c4" are.
func mayAct(text string) bool {
	syntax := syntaxOf(text)
	if syntax.is(syntaxNote) {
		n, _ := parseNoteLine(text)
		return !n.inProse || blank.all(n.text)
	}
	if typ := letter.prefix(text); commonTypes.has(typ) && isAnyAt(":(!", text, len(typ)) {
		_, isEntry := parseConventional(text)
		isLabel := isCapitalised(typ) && text[len(typ)] == ':' // "Fix: x"
		return isEntry && !isLabel
	}
	if actingOpeners.opens(text) || pickLines.opens(text) {
		return true
	}
	opensBlock := opensFence(text) || strings.HasPrefix(text, commentOpen)
	return opensBlock || syntax.is(syntaxCommand|syntaxToolFooter|syntaxBreaking)
}

// countActing counts the lines of text that may act.
func countActing(text string) (n int) {
	for line := range strings.Lines(text) {
		if mayAct(strings.TrimSpace(line)) {
			n++
		}
	}
	return n
}

// indentActing indents each line of text but the first that may act. The text is a note or a
// breaking change, so such a line is in its code, which release tools do not tell from prose.
func indentActing(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i > 0 && mayAct(line) && !opensFence(line) && !breakingWords().MatchString(line) {
			lines[i] = " " + line
		}
	}
	return strings.Join(lines, "\n")
}

// guarded returns text with no marker that skips CI or a release, and no line that git or a tool
// outside this package would act on.
func guarded(text string) string { return guardedAs(false, text) }

// guardedAs is like guarded, but lets text declare a breaking change if isBreaking is set.
func guardedAs(isBreaking bool, text string) string {
	lines := strings.Split(spliced(text, unique(directiveBreaks(text))), "\n")
	for i, line := range lines {
		if !isBreaking && breakingWords().MatchString(line) {
			line = breakingWords().ReplaceAllString(line, "$1\u00a0$2")
		}
		if misreadLine().MatchString(line) || mayBeCommand(line) {
			line = " " + line
		}
		lines[i] = line
	}
	return strings.Join(lines, "\n")
}

var (
	// misreadLine matches a line that does harm in column 0. Git drops one that starts with "#", and
	// "git am" takes "--- ", "diff -" and "Index: " for the start of the patch. Release-please drops
	// the whole commit for a line like "save(cart, now())".
	misreadLine = lazyRegexp(`^(?:#|(?:---|Index:)(?:\s|$)|diff -|[^ \t(:!]+\([^()]*(?:\(|$))`)
	// breakingWords matches a line that opens with "breaking change", in two parts around the gap.
	// Semantic-release cuts a major release for it in any case, and even after a "*" or a "|".
	breakingWords = lazyRegexp(`^(?i)([ \t*|]*breaking)[ -](change(?:[\s:]|$))`)
)
