package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file tells which references a forge will close, whatever the author meant.

// markClosers marks the links that match the forge's closing syntax. Where the forge
// does not read Markdown, code and comments close too, and those links are added.
func markClosers(r *reading, links []link) []link {
	inCommit, rawEnd := r.mode == modeCommit, 0
	if inCommit || r.forge.rawBody {
		rawEnd = len(r.text)
	} else if r.forge.rawTitle {
		rawEnd = r.body
	}
	rendered := endingAfter(links, rawEnd)
	r.forge.mark(r.text, links[:len(links)-len(rendered)], inCommit, "")
	r.forge.mark(r.live, rendered, false, "*_~`")
	for i := 0; i < len(rendered) && r.forge.skipsHTML; i++ {
		if l := r.lineHolding(rendered[i].start); l != nil && l.html {
			rendered[i].closes = false
		}
	}
	if rawEnd == 0 {
		return links
	}
	raw := refScanner{settings: &r.settings, written: r.text, plain: true, inCommit: inCommit}
	raw.scan(r.text, extent{0, rawEnd})
	r.forge.mark(r.text, raw.links, inCommit, "")
	live := links
	for _, l := range raw.links {
		if same := endingAfter(live, l.end-1); l.closes && (len(same) == 0 || same[0].end != l.end) {
			links = append(links, l)
		}
	}
	if len(links) > len(live) {
		sortByStart(links)
	}
	return links
}

// mark marks the links that close. The forge does not see the characters in markup.
func (c *closing) mark(text string, links []link, inCommit bool, markup string) {
	floor, listing := 0, false
	for i := range links {
		l := &links[i]
		start := l.start
		if c.lists {
			start = floor + listStart(text[floor:max(floor, l.start)])
		}
		isRendered := markup != ""
		if isRendered && strings.HasSuffix(text[:start+1], `\#`) {
			start--
		}
		keyword := c.keywordBefore(text[:start], inCommit)
		switch {
		case isRendered && c.httpsOnly && hasPrefixFold(l.of(text), "http://"):
			listing = false
		case !c.links && isAnyAt("[<", text, l.start):
			listing = false
		case c.spaced && !isSpaced(text, extent{keyword.start, l.end}, markup):
			listing = false
		default:
			listing = listing && start == floor || !keyword.empty()
		}
		l.closes = listing && !l.inert
		endsList := l.ref.MergeRequest && !strings.Contains(l.of(text), "://")
		floor, listing = l.end, listing && c.lists && !endsList
	}
}

// keywordBefore returns the keyword that closes a reference right after text, if any.
func (c *closing) keywordBefore(text string, inCommit bool) extent {
	gap := blank
	if inCommit && c.loose {
		gap = space
	}
	end := gap.skipBack(text, len(text))
	if end == len(text) || c.spaced && text[end:] != " " {
		return extent{}
	}
	if byteAt(text, end-1) == ':' {
		if end--; c.loose {
			end = blank.skipBack(text, end)
		}
	}
	e := extent{letter.skipBack(text, end), end}
	word := e.of(text)
	if !c.keywords.has(word) || !startsWord(text, e.start) {
		return extent{}
	}
	if c.capitalOnly && word[1:] != strings.ToLower(word[1:]) {
		return extent{}
	}
	return e
}

// listStart returns where the list that GitLab's pattern runs over starts in gap, which is
// the text before a reference. It is 0 if the list reaches back to the reference before.
func listStart(gap string) int {
	start := len(gap)
	for end := start; ; {
		end = len(strings.TrimRight(gap[:end], " ,"))
		field := gap[strings.LastIndexAny(gap[:end], " ,\t\n")+1 : end]
		switch {
		case end == 0:
			return 0
		case issueNouns.has(field) && field == strings.ToLower(field), isBareURL(field):
			start = end - len(field)
		case field != "and":
			return start
		}
		end -= len(field)
	}
}

// isSpaced reports whether Gitea takes the keyword and reference at e for separate words.
func isSpaced(text string, e extent, markup string) bool {
	before, after := strings.TrimRight(text[:e.start], markup), strings.TrimLeft(text[e.end:], markup)
	if before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\n([") {
		return false
	}
	switch next, _ := utf8.DecodeRuneInString(after); {
	case after == "" || unicode.IsSpace(next) || strings.ContainsRune(`)]'"`, next):
		return true
	case strings.ContainsRune(":;,.?!", next):
		rest := strings.TrimLeft(after[1:], markup)
		return rest == "" || space.at(rest, 0)
	default:
		return next >= utf8.RuneSelf && unicode.IsPunct(next)
	}
}
