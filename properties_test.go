package prmeta_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/org/prmeta"
)

// These properties hold for any text. The goldens, the corpus and the fuzz
// targets all check them.

var entryPoints = []string{"Parse", "ParsePR", "ParseCommit"}

var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func checkProperties(t *testing.T, call, title, text string) {
	t.Helper()
	parse := func(text string) *prmeta.PR { return parseWith(t, prmeta.Parser{}, call, title, text) }
	pr := parse(text)
	checkSpans(t, pr, title, text)
	checkRoundTrips(t, pr, utf8.ValidString(title) && utf8.ValidString(text))
	if size := len(toJSON(pr)); size > 100*(len(title)+len(text))+1024 {
		t.Errorf("%s: %q gives %d bytes of JSON", call, text, size)
	}
	for _, prose := range append(each(pr.Sections, func(s prmeta.Section) string { return s.Text }), pr.What, pr.Intro) {
		if strings.Contains(prose, "/") && len(parseBody(t, prose).Commands) > 0 {
			t.Errorf("%s: %q gives the prose %q, which has a command", call, text, prose)
		}
	}

	lf := toLF.Replace(text)
	crlf := "\uFEFF" + strings.ReplaceAll(lf, "\n", "\r\n")
	fromCRLF := parse(crlf)
	checkSpans(t, fromCRLF, title, crlf)
	checkSame(t, crlf, withoutOffsets(fromCRLF), withoutOffsets(pr))
	checkSame(t, lf, withoutOffsets(parse(lf)), pr)

	fence := strings.Repeat("`", strings.Count(text, "`")+3)
	fenced := parseWith(t, prmeta.Parser{}, call, "", fence+"\n"+text+"\n"+fence+"\n")
	if len(fenced.Commands)+len(fenced.Fixes)+len(fenced.Mentions)+len(fenced.ReleaseNote.Blocks) > 0 {
		t.Errorf("%s: %q acts from inside a fence: %s", call, text, toJSON(fenced))
	}
}

// checkSame is check for the hot paths, where a diff is made only on failure.
func checkSame(t *testing.T, input string, got, want *prmeta.PR) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		check(t, input, got, want)
	}
}

// A claim is a span and a test of the text that it covers.
type claim struct {
	span   *prmeta.Span
	covers func(text string) bool
}

// claims returns the spans of pr, list by list.
func claims(pr *prmeta.PR) map[string][]claim {
	m := map[string][]claim{}
	add := func(list string, span *prmeta.Span, covers func(string) bool) {
		m[list] = append(m[list], claim{span, covers})
	}
	for i, v := range pr.Sections {
		add("section", &pr.Sections[i].Span, func(s string) bool { return s != "" && holds(s, v.Heading) && holds(s, v.Text) })
	}
	for i, v := range pr.Tasks {
		add("task", &pr.Tasks[i].Span, func(s string) bool { return strings.HasPrefix(s, "[") && holds(s, v.Text) })
	}
	for i, v := range pr.Links {
		add("link", &pr.Links[i].Span, func(s string) bool { return strings.Contains(s, strconv.Itoa(v.Ref.Number)) })
	}
	for i, v := range pr.Commands {
		add("command", &pr.Commands[i].Span, func(s string) bool { return strings.HasPrefix(strings.ToLower(s), "/"+v.Name) && holds(s, v.Text) })
	}
	for i, v := range pr.Mentions {
		add("mention", &pr.Mentions[i].Span, func(s string) bool { return s == "@"+v.Name })
	}
	for i, v := range pr.ReleaseNote.Blocks {
		add("note", &pr.ReleaseNote.Blocks[i].Span, func(s string) bool { return holds(s, v.Text) })
	}
	for name, list := range map[string][]prmeta.Trailer{"trailer": pr.Trailers, "footer": pr.Footers} {
		for i, v := range list {
			add(name, &list[i].Span, func(s string) bool { return holds(s, v.Key+v.Value) })
		}
	}
	for i := range pr.Problems {
		add("problem", &pr.Problems[i].Span, func(s string) bool { return s != "" })
	}
	return m
}

// holds reports whether the bytes of part, white space aside, are in text in order.
func holds(text, part string) bool {
	for _, c := range []byte(strings.Join(strings.Fields(part), "")) {
		i := strings.IndexByte(text, c)
		if i < 0 {
			return false
		}
		text = text[i+1:]
	}
	return true
}

func checkSpans(t *testing.T, pr *prmeta.PR, title, body string) {
	t.Helper()
	for list, claims := range claims(pr) {
		previous := prmeta.Span{InTitle: true}
		for _, c := range claims {
			span, text := *c.span, body
			if span.InTitle {
				text = title
			}
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Fatalf("%q: %s span %+v is outside the text", text, list, span)
			}
			if !c.covers(text[span.Start:span.End]) {
				t.Errorf("%q: %s span %+v covers %q", text, list, span, text[span.Start:span.End])
			}
			if line := 1 + strings.Count(toLF.Replace(text[:span.Start]), "\n"); span.Line != line && !span.InTitle {
				t.Errorf("%q: %s span %+v is on line %d", text, list, span, line)
			}
			if span.InTitle == previous.InTitle && span.Start < previous.Start || span.InTitle && !previous.InTitle {
				t.Errorf("%q: %s span %+v is out of order", text, list, span)
			}
			previous = span
		}
	}
}

// withoutOffsets clears what depends on line ends, in place.
func withoutOffsets(pr *prmeta.PR) *prmeta.PR {
	for _, claims := range claims(pr) {
		for _, c := range claims {
			c.span.Start, c.span.End = 0, 0
		}
	}
	return pr
}

func checkRoundTrips(t *testing.T, pr *prmeta.PR, validUTF8 bool) {
	t.Helper()
	for _, l := range pr.Links {
		if back, err := prmeta.ParseRef(l.Ref.String()); err != nil || back != l.Ref {
			t.Errorf("ParseRef(%q) = %#v, %v; want %#v", l.Ref, back, err, l.Ref)
		}
		if l.Closes && !slices.Contains(pr.Closes, l.Ref) || l.Relation == prmeta.RelFixes && !slices.Contains(pr.Fixes, l.Ref) {
			t.Errorf("%+v is missing from Fixes or Closes", l)
		}
	}
	for _, p := range pr.Problems {
		if p.Message == "" || strings.ContainsFunc(p.Message, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("the message %q is not printable text", p.Message)
		}
	}
	back, data := new(prmeta.PR), toJSON(pr)
	if err := json.Unmarshal([]byte(data), back); err != nil {
		t.Errorf("%s: %v", data, err)
	} else if validUTF8 {
		checkSame(t, data, back, pr)
	}
}

// checkEdit checks SetReleaseNote, and reports whether it made the edit.
func checkEdit(t *testing.T, body, note string) bool {
	t.Helper()
	edited, ok := checkTwice(t, body, func(body string) (string, error) { return prmeta.SetReleaseNote(body, note) })
	if !ok {
		return false
	}
	alone, err := prmeta.SetReleaseNote("", note)
	if err != nil {
		t.Fatalf("SetReleaseNote(\"\", %q): %v", note, err)
	}
	before, after, want := parseAsEdited(t, body), parseAsEdited(t, edited), parse(t, alone).ReleaseNote
	if after.ReleaseNote.Text != want.Text || !holds(note, want.Text) {
		t.Errorf("SetReleaseNote(%q, %q) = %q, whose note is %q", body, note, edited, after.ReleaseNote.Text)
	}
	if len(before.ReleaseNote.Blocks) == 0 && !isInsertion(body, edited) {
		t.Errorf("SetReleaseNote(%q, %q) = %q, which changes other bytes", body, note, edited)
	}
	check(t, body+" -> "+edited, factsBesideNotes(after), factsBesideNotes(before))
	return true
}

// checkTwice makes an edit, which must name a line if it refuses, and change nothing
// the second time.
func checkTwice(t *testing.T, body string, edit func(string) (string, error)) (edited string, ok bool) {
	t.Helper()
	edited, err := edit(body)
	if err != nil {
		if !strings.Contains(err.Error(), "line ") {
			t.Errorf("%q: %v names no line", body, err)
		}
		return "", false
	}
	if again, err := edit(edited); err != nil || again != edited {
		t.Errorf("%q gives %q, and then %q, %v", body, edited, again, err)
	}
	return edited, true
}

// parseAsEdited parses a merge message or a body, as the edits do.
func parseAsEdited(t *testing.T, text string) *prmeta.PR {
	t.Helper()
	if pr := parse(t, text); pr.Merge != nil {
		return pr
	}
	return parseBody(t, text)
}

// factsBesideNotes returns what pr says outside the lines of its notes, so that a
// comparison shows gains and losses alike.
func factsBesideNotes(pr *prmeta.PR) (facts []string) {
	add := func(span prmeta.Span, fact ...any) {
		inNote := func(b prmeta.NoteBlock) bool {
			return span.Start < b.Span.End && b.Span.Start < span.End || span.Line == b.Span.Line
		}
		if !slices.ContainsFunc(pr.ReleaseNote.Blocks, inNote) {
			facts = append(facts, toJSON(fact))
		}
	}
	facts = append(facts, toJSON([]any{pr.Title, pr.Number, pr.Batch, pr.Merge, pr.Labels, pr.Assignees, pr.CC, pr.Removed}))
	for _, v := range pr.Links {
		add(v.Span, v.Ref, v.Relation, v.Closes)
	}
	for _, v := range pr.Mentions {
		add(v.Span, v.Name)
	}
	for _, v := range pr.Commands {
		add(v.Span, v.Name, v.Text)
	}
	for _, v := range pr.Tasks {
		add(v.Span, v.Text, v.Done)
	}
	for _, v := range pr.Trailers {
		add(v.Span, v.Key, v.Value)
	}
	return facts
}

func isInsertion(before, after string) bool {
	same := 0
	for same < len(before) && same < len(after) && before[same] == after[same] {
		same++
	}
	return strings.HasSuffix(after[same:], before[same:])
}
