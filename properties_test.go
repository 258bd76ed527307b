package prmeta_test

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/org/prmeta"
)

// This file has the properties of a parse that hold for any text. They are checked on the golden
// files, the corpus, the generated texts and the fuzzer's inputs.

var entryPoints = []string{"Parse", "ParsePR", "ParseCommit"}

var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// checkProperties parses text through the entry point named call. It checks that the spans are
// right, no word is lost, the JSON reads back and is in proportion, the prose is trimmed and
// holds no command, line ends make no difference, and nothing acts from inside a fence.
func checkProperties(t *testing.T, call, title, text string) {
	t.Helper()
	parse := func(text string) *prmeta.PR { return parseWith(t, prmeta.Parser{}, call, title, text) }
	pr := parse(text)
	checkSpans(t, pr, title, text)
	checkNothingIsLost(t, pr, call, title, text)
	checkRoundTrips(t, pr, utf8.ValidString(title) && utf8.ValidString(text))
	if size := len(toJSON(pr)); size > 100*(len(title)+len(text))+1024 {
		t.Errorf("%s: %q gives %d bytes of JSON", call, text, size)
	}
	for _, prose := range append(each(pr.Sections, func(s prmeta.Section) string { return s.Text }),
		pr.Description, pr.What, pr.Intro) {
		if trimmed := strings.TrimSpace(prose); prose != trimmed && (trimmed == "" || trimmed[0] != '/') {
			t.Errorf("%s: %q gives the prose %q, which is not trimmed", call, text, prose)
		}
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

// checkNothingIsLost checks that every word is in a prose field, or is on a line that the code
// has chosen to leave out. So it finds text that is lost by accident, and cannot find a wrong
// guess. The golden files and the tables of boilerplate_test.go guard those.
func checkNothingIsLost(t *testing.T, pr *prmeta.PR, call, title, text string) {
	t.Helper()
	rest := []byte(text)
	for _, o := range prmeta.Omissions(call, title, text) {
		copy(rest[o.Span.Start:], strings.Repeat("\n", o.Span.End-o.Span.Start))
	}
	parts := pr.What + "\n" + pr.Intro
	for _, s := range pr.Sections {
		parts += "\n" + s.Text
		if !holds(pr.Description, s.Text) {
			t.Fatalf("%s: %q has %q in a section, but not in its description", call, text, s.Text)
		}
	}
	for _, word := range plainWord.FindAllString(string(rest), -1) {
		if !strings.Contains(pr.Description, word) || !strings.Contains(parts, word) {
			t.Fatalf("%s: %q loses %q", call, text, word)
		}
	}
}

var plainWord = regexp.MustCompile(`\pL+`)

// checkSame is like check, but quicker where the two are equal.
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

// messagePart matches the span of a note like "Changelog: Title" or "Changelog: added", which is the
// word that stands for the message's own text.
var messagePart = regexp.MustCompile(`(?i)^[^\pL\pN]*(title|body|commit|all|added|changed|deprecated|removed|fixed|` +
	`security|performance|other|breaking|feature|bug|fix|bugfix|enhancement)[^\pL\pN]*$`)

// claims returns a claim for each span of pr, by the name of its list.
func claims(pr *prmeta.PR) map[string][]claim {
	m := map[string][]claim{}
	add := func(list string, span *prmeta.Span, covers func(string) bool) {
		m[list] = append(m[list], claim{span, covers})
	}
	for i, v := range pr.Sections {
		add("section", &pr.Sections[i].Span, func(s string) bool {
			return s != "" && holds(s, v.Heading) && holds(s, v.Text)
		})
	}
	for i, v := range pr.Tasks {
		add("task", &pr.Tasks[i].Span, func(s string) bool { return strings.HasPrefix(s, "[") && holds(s, v.Text) })
	}
	for i, v := range pr.Links {
		add("link", &pr.Links[i].Span, func(s string) bool { return strings.Contains(s, strconv.Itoa(v.Ref.Number)) })
	}
	for i, v := range pr.Tickets {
		number := v.Key[strings.LastIndexAny(v.Key, "#-")+1:]
		add("ticket", &pr.Tickets[i].Span, func(s string) bool { return strings.Contains(s, number) })
	}
	for i, v := range pr.Commands {
		add("command", &pr.Commands[i].Span, func(s string) bool {
			return strings.HasPrefix(strings.ToLower(s), "/"+v.Name) && holds(s, v.Text)
		})
	}
	for i, v := range pr.Mentions {
		add("mention", &pr.Mentions[i].Span, func(s string) bool { return s == "@"+v.Name })
	}
	for i, v := range pr.ReleaseNote.Blocks {
		add("note", &pr.ReleaseNote.Blocks[i].Span, func(s string) bool {
			return holds(s, v.Text) || messagePart.MatchString(s)
		})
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

// withoutOffsets clears the Start and End of each span in pr, since they depend on the line ends.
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
		if l.Closes && !slices.Contains(pr.Closes, l.Ref) ||
			l.Relation == prmeta.RelFixes && !slices.Contains(pr.Fixes, l.Ref) {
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

func checkMask(t *testing.T, body string) {
	t.Helper()
	mask, err := prmeta.Mask(body)
	if err != nil || len(mask) != len(body) {
		t.Fatalf("Mask(%q) = %q, %v", body, mask, err)
	}
	for i := range len(body) {
		if mask[i] != body[i] && (mask[i] != ' ' || body[i] == '\n' || body[i] == '\r') {
			t.Fatalf("Mask(%q) = %q, which changes byte %d", body, mask, i)
		}
	}
	for _, c := range parseBody(t, body).Commands {
		if mask[c.Span.Start] != '/' {
			t.Errorf("Mask(%q) = %q, which hides /%s", body, mask, c.Name)
		}
	}
}
