package prmeta

import (
	"html"
	"strings"
	"unicode"
)

// This file takes the inline markup out of a paragraph. What cannot become plain text stays as
// written.

// A markupRemover plans the edits that take the inline markup out of one paragraph. It reads from
// left to right as CommonMark does, so the stars of "2**10" and of code are no markup to it.
type markupRemover struct {
	text       string
	closedTags map[string]bool
	codeSpans  inlineScanner

	edits    []edit // in no order
	bold     extent // the stars that may open bold text
	brackets []openBracket
	anchor   string // the URL of the open <a>
}

// withoutMarkup returns text, which starts on the line l, without bold marks, tags, entities and
// escapes, and with its links and images as their text and URL.
func (w *plainWriter) withoutMarkup(text string, l *line) string {
	marks := "\\`*[]<&"
	if l.html { // where Markdown means nothing
		marks = "<&"
	}
	r := markupRemover{text: text, closedTags: w.closedTags, codeSpans: inlineScanner{src: text}}
	for pos := 0; pos < len(text); {
		i := strings.IndexAny(text[pos:], marks)
		if i < 0 {
			break
		}
		pos = r.read(pos + i)
	}
	return spliced(text, r.edits)
}

// replace plans to put text in the place of e.
func (r *markupRemover) replace(e extent, text string) { r.edits = append(r.edits, edit{e, text}) }

// read reads the markup, if any, that starts at pos, and returns where to go on.
func (r *markupRemover) read(pos int) int {
	switch r.text[pos] {
	case '\\':
		if isAnyAt("*_[]#\n", r.text, pos+1) { // in "C:\.cache" the author means the backslash
			r.replace(extent{pos, pos + 1}, "")
		}
		return pos + 2
	case '`':
		if span, ok := r.codeSpans.codeSpan(pos, len(r.text)); ok {
			return span.end
		}
	case '*':
		r.readStars(pos)
	case '[':
		r.brackets = append(r.brackets, openBracket{pos, len(r.edits)})
		return pos + 1
	case ']':
		return r.readLink(pos)
	case '<':
		return r.readTag(pos)
	case '&':
		return r.readEntity(pos)
	}
	return runEnd(r.text, pos)
}

// readStars removes the "**" at pos if it closes bold words, and the one that opened them. Other
// stars stay: "*not*" is how plain text shows stress, and "2**3 + 4**5" and "a/** or b/**" are bold
// only by accident.
func (r *markupRemover) readStars(pos int) {
	end := runEnd(r.text, pos)
	pair := extent{pos, pos + len("**")}
	switch {
	case end < pair.end:
	case !r.bold.empty() && !space.at(r.text, pos-1) && endsWord(r.text, end):
		r.replace(r.bold, "")
		r.replace(pair, "")
		r.bold = extent{}
	case !space.at(r.text, end) && !slash.at(r.text, pos-1) && startsWord(r.text, pos):
		r.bold = pair
	}
}

// An openBracket is a "[", with the number of edits that came before it.
type openBracket struct{ pos, edits int }

// readLink reads the link or image, if any, whose text ends at the "]" at pos. One that refers
// to a definition, like "[guide][1]", is plain enough as it is.
func (r *markupRemover) readLink(pos int) int {
	if len(r.brackets) == 0 {
		return pos + 1
	}
	open := r.brackets[len(r.brackets)-1]
	r.brackets = r.brackets[:len(r.brackets)-1]
	target, end := parseLinkTarget(r.text, pos+1)
	if end == 0 {
		return pos + 1
	}
	text := r.text[open.pos+1 : pos]
	url := strings.Trim(r.text[target.start:destinationEnd(r.text, target.start)], "<>")
	if byteAt(r.text, open.pos-1) == '!' && !isEscaped(r.text, open.pos-1) {
		open.pos--
		text = "" // a reader does not see an image's text
	} else {
		r.brackets = nil // a link holds no other
	}
	namesIssue := strings.Contains(text, "#") && hasAllWords(url, text) // "[#12](URL of issue 12)"
	switch {
	case opensWebURL(url) && (space.all(text) || text == url || namesIssue): // the text adds nothing
		r.edits = r.edits[:open.edits]
		if isAnyAt("![", r.text, end) { // another image follows
			url += " "
		}
		r.replace(extent{open.pos, end}, url)
	case space.all(text), strings.HasPrefix(text, "@"): // it shows nothing, or would become a mention
		r.edits = r.edits[:open.edits]
	default:
		r.replace(extent{open.pos, open.pos + 1}, "")
		r.replace(extent{pos, end}, urlAfterText(url))
	}
	return end
}

// urlAfterText returns what follows a link's text. A link to a place in the pull request's own
// page or diff leads nowhere from a commit.
func urlAfterText(url string) string {
	if url == "" || url[0] == '#' || strings.HasPrefix(url, "diffhunk:") {
		return ""
	}
	return " (" + url + ")"
}

var (
	// styleTags change only how their text looks.
	styleTags = words("b, strong, i, em, u, ins, small, span, font, kbd, picture, video, source")
	// emptyTags need no closing tag.
	emptyTags = words("br, hr, img, source")
)

// readTag reads the HTML tag, if any, at pos. One that is never closed, as in "wrap it in a
// <div>", is what the author is talking about.
func (r *markupRemover) readTag(pos int) int {
	t, ok := parseTag(r.text, pos)
	if !ok {
		return pos + 1
	}
	if name := strings.ToLower(t.name); r.closedTags[name] || emptyTags.has(name) {
		r.replace(t.extent, r.plainTag(name, &t))
	}
	return t.end
}

// plainTag returns what stands for t in plain text, which is t itself if nothing can.
func (r *markupRemover) plainTag(name string, t *tag) string {
	switch src := t.attribute(r.text, "src").of(r.text); {
	case opensWebURL(src):
		return " " + src + " "
	case src != "":
	case name == "a":
		url := r.anchor
		r.anchor = unfold(t.attribute(r.text, "href").of(r.text))
		return urlAfterText(url)
	case name == "code":
		return "`"
	case name == "li" && !t.closing:
		return "\n- "
	case name != "blockquote" && blockTags.has(name), name == "br":
		return "\n"
	case styleTags.has(name):
		return ""
	}
	return t.of(r.text)
}

// readEntity reads the entity, if any, at pos. One that stands for a control character or an
// invisible one stays as written, and so does the "&#64;" with which a bot avoids a mention.
func (r *markupRemover) readEntity(pos int) int {
	c := glyphAt(r.text, pos)
	switch {
	case r.text[c.end-1] != ';', c.r == '@', !unicode.IsGraphic(c.r):
	case unicode.IsSpace(c.r):
		r.replace(c.extent, " ")
	default:
		r.replace(c.extent, html.UnescapeString(c.of(r.text)))
	}
	return c.end
}
