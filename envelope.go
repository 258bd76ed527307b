package prmeta

import "strings"

// An envelope is what a forge or bot wrote around the author's text. The zero
// value means that there is none.
type envelope struct {
	text   string
	header extent
	rest   int // where the text below the header and banner starts

	tool           Tool
	forge          *forge
	source, target string
	reviewers      []string
	number         int
	batch          []int
	title          extent // if it is inside one of the tool's lines
	lines          []envelopeLine
}

// An envelopeLine is a line of the envelope that stands below rest.
type envelopeLine struct {
	extent
	author extent // the part, if any, that is searched for references
}

// take keeps the fields that are not yet known.
func (e *envelope) take(f fields) {
	if e.number == 0 {
		e.number = f.number
	}
	if e.title.empty() {
		e.title = f.title
	}
	if e.source == "" {
		e.source, e.target = f.src.of(e.text), f.dst.of(e.text)
	}
	for name := range strings.FieldsFuncSeq(f.who.of(e.text), isListSeparator) {
		e.reviewers = append(e.reviewers, name)
	}
}

// addLine notes a line below rest that is all the tool's own.
func (e *envelope) addLine(l extent) { e.lines = append(e.lines, envelopeLine{extent: l}) }

// opensWith reports whether the tool's first line below the header starts at pos.
func (e *envelope) opensWith(pos int) bool { return len(e.lines) > 0 && e.lines[0].start == pos }

// footerURL returns the URL after the last line of a commit that starts with prefix, or "".
func footerURL(src *source, prefix string) string {
	if src.mode == modePR || !strings.Contains(src.text, prefix) {
		return ""
	}
	start := strings.LastIndex(src.text, "\n"+prefix)
	if start < 0 {
		return ""
	}
	url, _ := cutField(src.text[start+len("\n")+len(prefix):])
	return strings.TrimSuffix(url, ">")
}

// A dialect is one tool's way of wrapping a pull request in a merge commit.
type dialect struct {
	tool   Tool
	forge  *forge   // whose syntax the message has, if the header tells
	header patterns // the first line
	lines  patterns // the tool's own lines further down
	// likeProse reports a header that only finish can tell from a sentence.
	likeProse bool
	// finish reads what patterns alone cannot, and reports whether the message
	// is of this dialect after all.
	finish func(*envelope) bool
}

func (e *envelope) readDialect(d *dialect, header fields) bool {
	e.tool, e.forge, e.rest = d.tool, d.forge, e.header.end
	e.take(header)
	if d.lines != nil {
		for l := range linesFrom(e.text, e.rest) {
			if f, ok := d.lines.match(e.text, l); ok {
				e.take(f)
				e.addLine(l)
			}
		}
	}
	return d.finish == nil || d.finish(e)
}
