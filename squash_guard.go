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
		if i > 0 && mayAct(line) && !opensFence(line) && breakingWordsGap(line) < 0 {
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
		if gap := breakingWordsGap(line); gap >= 0 && !isBreaking {
			lines[i] = line[:gap] + "\u00a0" + line[gap+1:]
		}
		if needsIndent(lines[i]) {
			lines[i] = " " + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}

// needsIndent reports whether line would act in column 0. Git drops one that starts with "#", and
// "git am" takes "--- ", "diff -" and "Index: " for the start of the patch. Prow obeys a command.
// Release-please drops the whole commit for a line like "save(cart, now())".
func needsIndent(line string) bool {
	switch word, _ := cutField(line); {
	case byteAt(line, 0) == '#', word == "---", word == "Index:", strings.HasPrefix(line, "diff -"):
		return true
	case opensCall(line):
		_, arguments, _ := strings.Cut(line, "(")
		return byteAt(arguments, strings.IndexAny(arguments, "()")) != ')'
	}
	return mayBeCommand(line)
}

// opensCall reports whether the first word of line runs into a "(", as a type does into its scope.
func opensCall(line string) bool {
	end := strings.IndexAny(line, " \t(:!")
	return end > 0 && line[end] == '('
}

// breakingWordsGap returns the place of the gap in "breaking change", if line opens with those
// words, or else -1. Semantic-release cuts a major release for them in any case, and even after
// indentation, a "*" or a "|".
func breakingWordsGap(line string) int {
	rest, ok := cutPrefixFold(strings.TrimLeft(line, " \t*|"), "breaking")
	if !ok || !isAnyAt(" -", rest, 0) {
		return -1
	}
	after, ok := cutPrefixFold(rest[1:], "change")
	if !ok || after != "" && !(space|colon).at(after, 0) {
		return -1
	}
	return len(line) - len(rest)
}
