package prmeta

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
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
	isRaised bool   // the last <sup> or <sub> to open is an exponent or an index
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
		r.readStars(extent{pos, runEnd(r.text, pos)})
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

// readStars removes the "**" or "***" around bold words. Other stars stay: "*not*" is how plain
// text shows stress, and "2**3 + 4**5" and "a/** or b/**" are bold only by accident.
func (r *markupRemover) readStars(run extent) {
	shared := min(r.bold.end-r.bold.start, run.end-run.start)
	switch {
	case run.end-run.start < len("**"):
	case shared > 0 && !space.at(r.text, run.start-1) && endsWord(r.text, run.end):
		r.replace(extent{r.bold.end - shared, r.bold.end}, "")
		r.replace(extent{run.end - shared, run.end}, "")
		r.bold = extent{}
	case !space.at(r.text, run.end) && !slash.at(r.text, run.start-1) && startsWord(r.text, run.start):
		r.bold = run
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
	var mark byte // which may belong to the link
	if !isEscaped(r.text, open.pos-1) {
		mark = byteAt(r.text, open.pos-1)
	}
	isNumber := mark == '#' && digit.all(text) && urlSaysAll(url, "#"+text) // "#[12](URL)"
	if mark == '!' || isNumber {                                            // a reader does not see an image's text
		open.pos--
		text = ""
	}
	if mark != '!' {
		r.brackets = nil // a link holds no other
	}
	switch {
	case urlSaysAll(url, text):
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

// urlSaysAll reports whether a link's text adds nothing to its web URL, as "#12" adds nothing to
// that of issue 12.
func urlSaysAll(url, text string) bool {
	namesIssue := strings.Contains(text, "#") && hasAllWords(url, text)
	return opensWebURL(url) && (space.all(text) || text == url || namesIssue)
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
	followsWord := t.start > 0 && !isAnyAt(" \t\n>", r.text, t.start-1)
	switch src := t.attribute(r.text, "src").of(r.text); {
	case opensWebURL(src):
		if followsWord {
			src = " " + src
		}
		if !space.at(r.text, t.end) {
			src += " "
		}
		return src
	case src != "":
	case name == "sup" || name == "sub": // small print loses its tags, and "10<sup>3</sup>" keeps them
		if !t.closing {
			r.isRaised = followsWord
		}
		if !r.isRaised {
			return ""
		}
	case name == "a":
		url := r.anchor
		r.anchor = unfold(t.attribute(r.text, "href").of(r.text))
		if strings.HasSuffix(r.text[:t.start], url) {
			return ""
		}
		return urlAfterText(url)
	case name == "code":
		return "`"
	case name == "li" && !t.closing:
		return "\n- "
	case name == "td" || name == "th":
		return " "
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
	end := alnum.skip(r.text, pos+len("&#"))
	if byteAt(r.text, end) != ';' {
		return pos + 1
	}
	e := extent{pos, end + 1}
	text := html.UnescapeString(e.of(r.text))
	switch c, size := utf8.DecodeRuneInString(text); {
	case size < len(text), c == '@', !unicode.IsGraphic(c):
	case unicode.IsSpace(c):
		r.replace(e, " ")
	default:
		r.replace(e, text)
	}
	return e.end
}
