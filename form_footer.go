package prmeta

import (
	"slices"
	"strings"
)

// This file reads the lines that may be trailers or footers, and has git's rule for them.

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
func cutBreaking(line string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(line, "BREAKING"); ok && (blank|hyphen).at(rest, 0) {
		if rest, ok = strings.CutPrefix(rest[1:], "CHANGE"); ok {
			return strings.CutPrefix(strings.TrimPrefix(rest, "S"), ":")
		}
	}
	return line, false
}

// cutKey splits a line like a trailer whose key may be up to three words, or a
// line like "KEY_NAME=value".
func cutKey(line string) (key, value string, ok bool) {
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

// isToolFooter reports whether a line with that key and value is a footer wherever it
// stands, unlike "kubelet: fix a leak".
func isToolFooter(key, value string) bool {
	switch {
	case toolKeys.has(key):
		return true
	case strings.Contains(key, " ") || !strings.Contains(key, "-"):
		return false
	case hasSuffixFold(key, "-by"):
		return creditsSomeone(key, value)
	}
	word, more := cutField(strings.TrimSpace(value))
	if word == "" || more != "" {
		return false
	}
	isIdentifier := !letter.all(dot.trimRight(word)) // "Gerrit-Branch: 1.2", not "Follow-up: soon"
	return isCapitalised(key) && isIdentifier || hasSuffixFold(key, "-id")
}

// creditsSomeone tells "Reviewed-by: the storage team" and "Patch-by: Ann Lee" from
// "Drive-by: rename the helper".
func creditsSomeone(key, value string) bool {
	if strings.Contains(value, "@") {
		return true
	}
	key = strings.ToLower(key)
	isParticiple := strings.Contains(key, "ed-") || strings.Contains(key, "en-")
	names := strings.Fields(value)
	isLowerCase := func(name string) bool { return name == strings.ToLower(name) }
	return isParticiple || len(names) < 2 || !slices.ContainsFunc(names, isLowerCase)
}

// opensToolFooter reports whether the first line of text is a tool's footer.
func opensToolFooter(text string) bool {
	key, value, ok := cutKey(firstLine(text))
	return ok && isToolFooter(key, value)
}

// isConventionalFooter reports whether line is like "Key: value" or "Key #1". The
// capital tells one from a wrapped line of prose.
func isConventionalFooter(line string) bool {
	rest := (alnum | hyphen).trimLeft(line)
	isNumbered := strings.HasPrefix(rest, " #") && digit.at(rest, len(" #"))
	return isCapitalised(line) && (strings.HasPrefix(rest, ": ") || isNumbered)
}

// isAddress reports whether s is like "<ann@example.com>".
func isAddress(s string) bool {
	isBracketed := strings.HasPrefix(s, "<") && strings.HasSuffix(s, ">")
	return isBracketed && strings.Contains(s, "@") && !strings.Contains(s, " ")
}

// isGitsOwn reports whether line is one that git itself adds, which makes a
// paragraph trailers even with some prose in it.
func isGitsOwn(line string) bool {
	return strings.HasPrefix(line, signOffPrefix) || strings.HasPrefix(line, pickPrefix+" ")
}

// messageEnd returns the end of what git keeps of text: it drops the scissors
// and all below, and final blank lines, comments and lists of conflicts.
func messageEnd(text string) int {
	if strings.Contains(text, "8 -") { // much the faster search, as line ends are common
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
	aQuarterSuffices := byGit && trailers*3 >= prose
	if trailers > 0 && (prose == 0 || aQuarterSuffices) {
		return extent{pos, end}
	}
	return extent{}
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
