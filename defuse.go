package prmeta

import (
	"slices"
	"strings"
)

// zeroWidthSpace breaks a forge's patterns, and does not show.
const zeroWidthSpace = "\u200b"

// Defuse returns text in a form that reads the same and does nothing. It closes no issue,
// notifies nobody and fires no command: as a body, a comment or a commit message, on any
// [Forge], and to Prow, which ignores fences. References and links still work.
//
// It puts a zero-width space into each closing keyword before a reference, after the "@"
// of each mention, and before each command. Code changes only where it would act: a
// mention in a code span stays, and a command in a code block is indented by a space.
// Defusing twice changes nothing. It fails only if text or the result is over [MaxSize].
func Defuse(text string) (string, error) {
	body, err := readBody(text)
	if err != nil {
		return "", err
	}
	readings := append(readAsCommit(text), body)
	edits := append(defuseCommands(body), defuseMentions(body.text, readings)...)
	views := []string{body.text}
	for _, d := range readings {
		views = append(views, d.live)
	}
	for _, view := range slices.Compact(views) { // the readings mostly agree
		edits = append(edits, defuseKeywords(view)...)
	}
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	text = body.splice(text, slices.Compact(edits))
	if err := checkSize(len(text)); err != nil {
		return "", err
	}
	return text, nil
}

// readAsCommit reads text without its envelope, which defusing may break, and with it.
// Each has its own title, and no code span or comment runs on from a title.
func readAsCommit(text string) []*document {
	src, cfg := readSource(input{mode: modeCommit, body: text}, nil), config{forge: &gitHub}
	readings := []*document{readDocument(src, &envelope{}, &cfg, new(buffers))}
	if env := readEnvelope(&src); env.tool != "" {
		readings = append(readings, readDocument(src, &env, &cfg, new(buffers)))
	}
	return readings
}

func breakAt(pos int) edit { return edit{extent{pos, pos}, zeroWidthSpace} }

func defuseCommands(d *document) (edits []edit) {
	var slashes finder
	for pos := slashes.next(d.text, "/", 0); pos < len(d.text); pos = slashes.next(d.text, "/", pos+1) {
		// Prow drops comments before it looks for labels.
		opensLine := pos == 0 || d.text[pos-1] == '\n'
		if !opensLine && !strings.HasSuffix(d.text[:pos], commentClose) || !mayBeCommand(d.text[pos:]) {
			continue
		}
		i := d.lineAt(pos)
		if opensLine && i < len(d.lines) && d.lines[i].start < pos && d.lines[i].kind == kindFence {
			edits = append(edits, edit{extent{pos, pos}, " "})
		} else {
			edits = append(edits, breakAt(pos))
		}
	}
	return edits
}

// mayBeCommand reports whether any bot would take text, which starts with a slash, for a
// command. Prow takes "/kindly" for "/kind ly".
func mayBeCommand(text string) bool {
	name := text[1:(wordChar|hyphen).skip(text, 1)]
	return commandName(text) != "" || strings.HasPrefix(text[1+len(name):], commentOpen) ||
		slices.ContainsFunc(labelCommands, func(label string) bool {
			return strings.HasPrefix(strings.TrimPrefix(name, "remove-"), label)
		})
}

// defuseMentions leaves a mention only if it is code in every reading of text.
func defuseMentions(text string, readings []*document) (edits []edit) {
	var at, scheme finder
	for pos := 0; at.next(text, "@", pos) < len(text); {
		mark := at.next(text, "@", pos)
		if colon := scheme.next(text, "://", pos); colon < mark {
			url, _ := scanURL(text, colon)
			pos = url.end
			continue
		}
		live := slices.ContainsFunc(readings, func(d *document) bool { return !d.inCodeSpan(mark) })
		if pos = mark + 1; alnum.at(text, pos) && !alnum.at(text, mark-1) && live {
			edits = append(edits, breakAt(pos))
		}
	}
	return edits
}

// inCodeSpan reports whether pos is in a short code span on one line, which hides a
// mention in a commit too.
func (d *document) inCodeSpan(pos int) bool {
	const longest = 1000
	rest := endingAfter(d.hidden, pos)
	return len(rest) > 0 && rest[0].start < pos && d.text[rest[0].start] == '`' &&
		rest[0].end-rest[0].start <= longest && !strings.Contains(rest[0].of(d.text), "\n")
}

var anyKeyword = newWordSet(append([]string{"reopen reopens reopened"}, gitLab.keywords...)...)

// defuseKeywords breaks each keyword that any forge would act on.
func defuseKeywords(text string) (edits []edit) {
	for start, end := letter.find(text, 0), 0; start < len(text); start = letter.find(text, end) {
		end = letter.skip(text, start)
		if !anyKeyword.has(text[start:end]) {
			continue
		}
		gap := min(colon.skip(text, end), end+1)
		target := space.skip(text, gap)
		if target == gap || !mayBeReference(text[target:]) {
			continue
		}
		if (slash|hyphen|dot).at(text, start-1) && !space.at(text, start-2) { // it may end a URL
			edits = append(edits, breakAt(target))
		} else {
			edits = append(edits, breakAt(start+1))
		}
	}
	return edits
}

// mayBeReference reports whether text starts with something that a forge might close.
func mayBeReference(text string) bool {
	field, rest := cutField(text)
	if oneOf(field, "issue", "issues") {
		field, _ = cutField(rest)
	}
	if strings.HasPrefix(field, zeroWidthSpace) {
		return false
	}
	if byteAt(field, 0) == '[' || equalFold(field, "<a") {
		return true
	}
	for i := 1; i < len(field); i++ {
		if digit.at(field, i) && (field[i-1] == '#' || field[i-1] == '!') {
			return true
		}
	}
	return strings.Contains(field, "://") || new(config).keyEnd(field) > 0
}
