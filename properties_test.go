package prmeta_test

import (
	"encoding/json"
	"errors"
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

// These properties hold for any text. The goldens, the corpus and the fuzz
// targets all check them.

var entryPoints = []string{"Parse", "ParsePR", "ParseCommit"}

var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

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

// checkNothingIsLost checks that every word is in a prose field, or is left out for a reason
// that the code names.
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
		add("section", &pr.Sections[i].Span, func(s string) bool {
			return s != "" &&
				holds(s, v.Heading) && holds(s, v.Text)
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
	for _, ref := range before.Closes {
		if !slices.Contains(after.Closes, ref) && !strings.Contains(body, "Merge ") { // GitLab closes in a fence
			t.Errorf("SetReleaseNote(%q, %q) = %q, which no longer closes %s", body, note, edited, ref)
		}
	}
	// What stays of a plain note is prose, so the edited text may have more.
	kept := factsBesideNotes(after)
	for _, fact := range factsBesideNotes(before) {
		i := slices.Index(kept, fact)
		if i < 0 {
			t.Fatalf("SetReleaseNote(%q, %q) = %q, which loses %s", body, note, edited, fact)
		}
		kept = slices.Delete(kept, i, i+1)
	}
	if len(kept) > 0 && len(before.ReleaseNote.Blocks) == 0 {
		t.Errorf("SetReleaseNote(%q, %q) = %q, which gains %s", body, note, edited, kept)
	}
	return true
}

// checkEditsAroundRegion puts text into a region of body, makes the other edits, and updates
// the region. It reports whether none of them refused.
func checkEditsAroundRegion(t *testing.T, body, text string) bool {
	t.Helper()
	edited, err := prmeta.SetRegion(body, "box", text)
	inside, _ := prmeta.Region(edited, "box")
	for _, name := range []string{"AddFixes", "SetReleaseNote", "StripComments"} {
		if err != nil {
			return false
		}
		edited, err = textCalls[name](edited)
		if got, _ := prmeta.Region(edited, "box"); err == nil && got != inside {
			t.Errorf("%s changes the region %q of %q to %q", name, inside, body, got)
		}
	}
	if err == nil {
		edited, err = prmeta.SetRegion(edited, "box", "New.")
	}
	if err != nil {
		return false
	}
	pr := parseAsEdited(t, edited)
	if !slices.Contains(pr.Closes, someFixes[0]) || pr.ReleaseNote.Text != "A note." {
		t.Errorf("%q with the region %q ends as %q, which has lost an edit", body, text, edited)
	}
	return true
}

// checkTwice makes an edit, which must name a line if it refuses, and change nothing
// the second time.
func checkTwice(t *testing.T, body string, edit func(string) (string, error)) (edited string, ok bool) {
	t.Helper()
	edited, err := edit(body)
	if err != nil {
		if !errors.Is(err, prmeta.ErrUnsafeEdit) || !strings.Contains(err.Error(), "line ") {
			t.Errorf("%q: %v is no refusal that names a line", body, err)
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
	fromFooters := []prmeta.Tool{prmeta.ToolApache, prmeta.ToolNode, prmeta.ToolShipIt, prmeta.ToolCopybara}
	switch pr := parse(t, text); {
	case pr.Merge == nil || slices.Contains(fromFooters, pr.Merge.Tool),
		pr.Merge.Tool == prmeta.ToolGitLab && pr.Merge.Source == "":
		return parseBody(t, text)
	case pr.Merge.Tool == prmeta.ToolAzureDevOps:
		return parseWith(t, prmeta.Parser{Forge: "github"}, "Parse", "", text)
	default:
		return pr
	}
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
	facts = append(facts, toJSON([]any{pr.Title, pr.Number, pr.Batch, pr.Merge, pr.Labels,
		pr.Assignees, pr.CC, pr.Removed}))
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

var someFixes = []prmeta.Ref{{Number: 2147483001}, {Repo: "acme/web", Number: 2147483002}}

// textCalls are the functions that make one text of another.
var textCalls = map[string]func(string) (string, error){
	"SetReleaseNote": func(body string) (string, error) { return prmeta.SetReleaseNote(body, "A note.") },
	"AddFixes":       func(body string) (string, error) { return prmeta.AddFixes(body, someFixes...) },
	"SetRegion":      func(body string) (string, error) { return prmeta.SetRegion(body, "bot", "# A\n- b") },
	"StripComments":  prmeta.StripComments,
	"Defuse":         prmeta.Defuse,
	"SetTasks": func(body string) (string, error) {
		return prmeta.SetTasks(body, func(t prmeta.Task) bool { return !t.Done })
	},
	"Truncate":      func(body string) (string, error) { return prmeta.Truncate(body, len(body)*3/4+3) },
	"SquashMessage": func(body string) (string, error) { return prmeta.SquashMessage("feat: a", body) },
	"Mask":          prmeta.Mask,
}

// checkWriting checks every function that writes, and names those that refused.
func checkWriting(t *testing.T, body string) (refused []string) {
	t.Helper()
	checkMask(t, body)
	checkDefuse(t, body)
	checkSetTasks(t, body)
	checkTruncate(t, body, 3+utf8.RuneCountInString(body)*(1+len(body)%7)/8)
	for name, edited := range map[string]bool{
		"SetReleaseNote": checkEdit(t, body, "Adds `-q`.\n```\n/approve\nFixes #1\n```"),
		"AddFixes":       checkAddFixes(t, body),
		"SetRegion":      checkRegion(t, body, "# Report\n- all passed"),
		"StripComments":  checkStrip(t, body),
		"SquashMessage":  checkSquash(t, prmeta.Parser{}, "feat: a", body),
		"a sequence":     checkEditsAroundRegion(t, "Body.\n", body),
	} {
		if !edited {
			refused = append(refused, name)
		}
	}
	return refused
}

func checkAddFixes(t *testing.T, body string) bool {
	t.Helper()
	edited, ok := checkTwice(t, body, textCalls["AddFixes"])
	if !ok {
		return false
	}
	before, after := parseAsEdited(t, body), parseAsEdited(t, edited)
	for _, ref := range someFixes {
		if !slices.Contains(after.Closes, ref) {
			t.Errorf("%q gives %q, which does not close %s", body, edited, ref)
		}
	}
	isAdded := func(l prmeta.Link) bool { return slices.Contains(someFixes, l.Ref) }
	before.Links, after.Links = slices.DeleteFunc(before.Links, isAdded), slices.DeleteFunc(after.Links, isAdded)
	check(t, body+" -> "+edited, allFacts(after), allFacts(before))
	if !holds(edited, body) {
		t.Errorf("%q gives %q, which lacks some of it", body, edited)
	}
	return true
}

func checkRegion(t *testing.T, body, text string) bool {
	t.Helper()
	edited, ok := checkTwice(t, body, func(body string) (string, error) { return prmeta.SetRegion(body, "bot", text) })
	if !ok {
		return false
	}
	if got, found := prmeta.Region(edited, "bot"); !found ||
		!holds(got, strings.Trim(text, "\uFEFF")) || !holds(text, got) {
		t.Errorf("%q with %q gives %q, whose region is %q", body, text, edited, got)
	}
	if _, found := prmeta.Region(body, "bot"); !found {
		before, after := parseAsEdited(t, body), parseAsEdited(t, edited)
		if !isInsertion(body, edited) || after.ReleaseNote.Text != before.ReleaseNote.Text {
			t.Errorf("%q with %q gives %q, which changes more", body, text, edited)
		}
		if !strings.ContainsAny(text, "@:/[0123456789") {
			check(t, body+" -> "+edited, allFacts(after), allFacts(before))
		}
	}
	return true
}

func checkStrip(t *testing.T, body string) bool {
	t.Helper()
	edited, ok := checkTwice(t, body, prmeta.StripComments)
	if ok {
		check(t, body+" -> "+edited, allFacts(parseAsEdited(t, edited)), allFacts(parseAsEdited(t, body)))
	}
	if ok && !holds(body, edited) {
		t.Errorf("%q gives %q, which adds to it", body, edited)
	}
	return ok
}

// allFacts returns what pr says, but for its prose and the places.
func allFacts(pr *prmeta.PR) []string {
	note, bare := pr.ReleaseNote, *pr
	bare.ReleaseNote.Blocks = nil
	headings := each(pr.Sections, func(s prmeta.Section) string { return s.Heading })
	return append(factsBesideNotes(&bare), toJSON([]any{note.Status, note.Text, headings}))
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
