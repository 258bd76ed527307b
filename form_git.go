package prmeta

import "strings"

// This file reads the lines that git prints around the messages of a log.

// entryHash returns the hash of a line that opens an entry of plain "git log", or
// "". That is "commit", any mark such as "<" or "=", and a hash. Git's options add
// much else after it.
func entryHash(line string) string {
	rest, ok := strings.CutPrefix(withoutColour(strings.TrimPrefix(line, bom)), "commit ")
	if !ok {
		return ""
	}
	hash, _ := cutHash(rest[alnum.find(rest, 0):])
	return strings.Clone(hash)
}

// opensGitLog reports whether text opens with an entry of plain "git log", whose
// header always names the author.
func opensGitLog(text string) bool {
	if entryHash(firstLine(text)) == "" {
		return false
	}
	for line := range strings.Lines(text) {
		key, value := cutField(withoutGraph(withoutColour(line)))
		if equalFold(key, "Author:") || key == "author" && strings.Contains(value, "> ") {
			return true
		}
		if line == "\n" || line == "\r\n" {
			break
		}
	}
	return false
}

// cutHashLine returns the hash that is all of the first line of text, or "", and
// reports whether the second line has text.
func cutHashLine(text string) (hash string, textBelow bool) {
	line, rest, _ := strings.Cut(text, "\n")
	return hashLine(line), strings.Trim(firstLine(rest), " \t\r\x00") != ""
}

// withoutSignature returns text from its first hash line on, if a report about a
// signature stands directly above that.
func withoutSignature(text string) string {
	if !signatureReports.opens(withoutColour(firstLine(text))) {
		return text
	}
	for rest := text; rest != ""; {
		line, below, _ := strings.Cut(rest, "\n")
		if hashLine(line) != "" {
			return rest
		}
		if rest = below; strings.TrimSpace(line) == "" {
			break
		}
	}
	return text
}

// secondHashLine returns the second of two lines that start with hashes in the same
// way, as from --oneline or "%H%n%B", if the other opens the text.
func secondHashLine(text string) extent {
	const shortest = 6 // "bf16" is a word
	line := nextLine(text, len(text)-len(withoutSignature(text)))
	first, firstRest := cutHash(withoutGraph(withoutColour(line.of(text))))
	for len(first) >= shortest && !line.empty() {
		line = nextLine(text, line.end)
		hash, rest := cutHash(withoutGraph(withoutColour(line.of(text))))
		alike := len(hash) >= shortest && isFullHash(hash) == isFullHash(first) &&
			(rest == "") == (firstRest == "")
		isSure := cannotBeProse(first) || cannotBeProse(hash)
		if alike && hash != first && isSure {
			return line
		}
	}
	return extent{}
}

// opensPatchMail reports whether line is the first of --pretty=email or format-patch.
func opensPatchMail(line string) bool {
	rest, ok := strings.CutPrefix(line, "From ")
	_, date := cutHash(rest)
	return ok && date == "Mon Sep 17 00:00:00 2001"
}

// cutHash splits s after a first word that git could have written as a hash, and
// trims the rest. Without one, both results are "".
func cutHash(s string) (hash, rest string) {
	const shortest, longest = 4, 64
	end := hexDigit.skip(s, 0)
	if end < shortest || end > longest || byteAt(s, end) > ' ' {
		return "", ""
	}
	return s[:end], strings.TrimSpace(s[end:])
}

// hashLine returns the hash that is all of line, or "".
func hashLine(line string) string {
	hash, rest := cutHash(strings.TrimSpace(withoutColour(strings.TrimPrefix(line, bom))))
	if rest != "" {
		return ""
	}
	return hash
}

// isFullHash reports whether hash has the length of a SHA-1 or SHA-256.
func isFullHash(hash string) bool { return len(hash) == 40 || len(hash) == 64 }

// cannotBeProse reports whether hash is more than a word or number like "decade" or "202401".
func cannotBeProse(hash string) bool {
	return isFullHash(hash) || !digit.all(hash) && !letter.all(hash)
}

// withoutGraph removes the drawing that --graph and its marks put before a line.
func withoutGraph(line string) string {
	if alnum.at(line, 0) {
		return line
	}
	return strings.TrimLeft(line, `*|\/<>=+ `)
}

const escape = '\x1b'

// withoutColour removes the terminal's colour codes from s.
func withoutColour(s string) string {
	if strings.IndexByte(s, escape) < 0 {
		return s
	}
	var b strings.Builder
	for {
		before, code, found := strings.Cut(s, "\x1b[")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		s = strings.TrimPrefix(strings.TrimLeft(code, "0123456789;:"), "m")
	}
}
