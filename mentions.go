package prmeta

import "strings"

// A Mention is one "@login" or "@org/team".
type Mention struct {
	// Name is as written, without the "@", and never empty.
	Name string `json:"name,omitempty"`
	// Span covers the "@" and the name.
	Span Span `json:"span"`
}

// scanName returns the end of the login or "org/team" at i, which is i if there
// is none.
func (f *forge) scanName(s string, i int) int {
	const maxLogin, maxTeam = 39, 255
	end := f.scanNamePart(s, i)
	if !f.dottedNames && end-i > maxLogin {
		return i
	}
	if end > i && byteAt(s, end) == '/' {
		if team := f.scanNamePart(s, end+1); team > end+1 && team-end-1 <= maxTeam {
			return team
		}
	}
	return end
}

func (f *forge) scanNamePart(s string, i int) int {
	if !alnum.at(s, i) {
		return i
	}
	chars := wordChar | hyphen
	if f.dottedNames {
		chars |= dot
	}
	return (underscore | hyphen | dot).skipBack(s, chars.skip(s, i))
}

// scanMention reads the mention, if any, whose "@" is at i. Addresses, versions
// and package paths are not mentions.
func (sc *refScanner) scanMention(i int) {
	if !startsWord(sc.text, i) || byteAt(sc.text, i-1) == '/' {
		return
	}
	end := sc.forge.scanName(sc.text, i+1)
	if end == i+1 || !endsWord(sc.text, end) {
		return
	}
	if next := byteAt(sc.text, end); (next == '.' || next == '/') && wordChar.at(sc.text, end+1) {
		return
	}
	sc.mentions = push(sc.mentions, Mention{Name: sc.state.text[i+1 : end], Span: extent{i, end}.span()})
}

// isName reports whether the whole of s is a login, a team or an app's login.
func (f *forge) isName(s string) bool {
	s = strings.TrimSuffix(s, "[bot]")
	// An old login may end in a hyphen.
	end := f.scanName(s, 0)
	return end > 0 && (underscore | hyphen).all(s[end:])
}
