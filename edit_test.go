package prmeta_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/org/prmeta"
)

func TestAddFixes(t *testing.T) {
	refs := []prmeta.Ref{{Number: 1}, {Repo: "A/b", Number: 2}, {Number: 1}}
	const both = "Fixes #1\nFixes a/b#2"
	for _, tt := range []struct{ name, body, want string }{
		{"empty body", "", both + "\n"},
		{"closed already", "Closes #1, fixes a/b#2", "Closes #1, fixes a/b#2"},
		{"one is only listed", "a\r\n\r\nFixes #1, a/b#2", "a\r\n\r\nFixes #1, a/b#2\r\n\r\nFixes a/b#2\r\n"},
		{"above a sign-off", "a\n\nSigned-off-by: A", "a\n\n" + both + "\n\nSigned-off-by: A"},
		{"placeholder with an answer", "Closes # (#95)", "Closes # (#95)\n\nFixes #1\nFixes a/b#2\n"},
		{"placeholder", "Closes # (issue)\n\na", "Closes #1 (issue)\nFixes a/b#2\n\na"},
		{"placeholder that is a trailer", "a\n\nCloses: #\nAcked-by: A", "a\n\nCloses: #1\nCloses: a/b#2\nAcked-by: A"},
		{"trailer with a word", "a\n\nCloses: #XXX", "a\n\nCloses: #1\nCloses: a/b#2"},
		{"placeholder with words", "Fixes #{issue number}.\n\na", "Fixes #1.\nFixes a/b#2\n\na"},
		{"placeholder like a tag", "- Resolves #<issue_number>\n", "- Resolves #1\nFixes a/b#2\n"},
		{"no placeholder", "Fixes #cart\n", "Fixes #cart\n\n" + both + "\n"},
		{"above a fence with a glued closer", "a\n\n```release-note\nNONE```\n\nFixes #",
			"a\n\n" + both + "\n\n```release-note\nNONE```\n\nFixes #"},
		{"below one that a later fence closes", "```release-note\nNONE```\n```docs\n```",
			"```release-note\nNONE```\n```docs\n```\n\n" + both + "\n"},
		{"issues section", "`Fixes #`\n## Issues\na\n\n## Test", "`Fixes #`\n## Issues\na\n\n" + both + "\n\n## Test"},
	} {
		got, err := prmeta.AddFixes(tt.body, refs...)
		check(t, tt.name, []any{got, err}, []any{tt.want, nil})
	}
	got, err := prmeta.AddFixes("", prmeta.Ref{Repo: "a/b/c", Number: 1})
	check(t, "a nested group", []any{got, err}, []any{"Fixes a/b/c#1\n", nil})
	for _, ref := range []prmeta.Ref{
		{}, {Number: -1}, {Repo: "a\n/hold", Number: 1}, {Number: 1, MergeRequest: true},
		{Host: "example.com", Repo: "a/b", Number: 1},
	} {
		if got, err := prmeta.AddFixes("a", ref); err == nil {
			t.Errorf("%#v gives %q", ref, got)
		}
	}
	if _, err := prmeta.AddFixes("a\n```\nb", refs...); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("an open fence gives %v", err)
	}
}

func TestSetRegion(t *testing.T) {
	marks := strings.NewReplacer("{", "<!-- ci:start -->", "}", "<!-- ci:end -->").Replace
	for _, tt := range []struct{ name, body, want string }{
		{"new, above a trailer", "a\n\nAcked-by: A", "a\n\n{\nN\n}\n\nAcked-by: A"},
		{"CRLF", "a\r\n{\r\nold\r\n}\r\nb", "a\r\n{\r\nN\r\n}\r\nb"},
		{"within a line", "Build: {old} today", "Build: {N} today"},
		{"markers in code", "```\n{\n}\n```\n", "```\n{\n}\n```\n\n{\nN\n}\n"},
		{"above a closer that opens a fence", "Release note: ```release-note\na\n```",
			"{\nN\n}\n\nRelease note: ```release-note\na\n```"},
		{"markers in another case", "<!--CI:start--><!--CI:end-->", "<!--CI:start-->\nN\n<!--CI:end-->"},
	} {
		got, err := prmeta.SetRegion(marks(tt.body), "ci", "N")
		check(t, tt.name, []any{got, err}, []any{marks(tt.want), nil})
	}
	for _, tt := range []struct{ name, body, region, text string }{
		{"a region with no end", "a\n{\nb", "ci", "N"},
		{"a region in a fence that shows as open", "```release-note\nNONE```\n{\n}", "ci", "N"},
		{"text that ends the region", "{\n}\na", "ci", "}\nb"},
		{"text that opens a fence", "a", "ci", "```"},
		{"text that starts the region again", "a", "ci", "b {"},
		{"text that opens a comment", "{}", "ci", "<!-- a"},
		{"no name", "", "", "N"},
		{"a space in the name", "", "a b", "N"},
		{"two hyphens in the name", "", "a--b", "N"},
		{"a hyphen that ends the name", "", "a-", "N"},
		{"the name of a bot's own marker", "", "cursor_summary", "N"},
	} {
		if got, err := prmeta.SetRegion(marks(tt.body), tt.region, marks(tt.text)); err == nil {
			t.Errorf("%s gives %q", tt.name, got)
		}
	}
	if text, found := prmeta.Region(marks("`{` a }"), "ci"); found {
		t.Errorf("a marker in code gives %q", text)
	}
}

func TestRegionKeepsPadding(t *testing.T) {
	for _, text := range []string{"\u00a0/hold", " \u2003/hold"} {
		body, err := prmeta.SetRegion("a", "ci", "\n"+text)
		got, _ := prmeta.Region(body, "ci")
		check(t, text, []any{got, err, len(parseBody(t, body).Commands)}, []any{text, nil, 0})
	}
}

func TestRegionIsAClosedBox(t *testing.T) {
	for _, text := range []string{
		"Coverage: 81%", "Signed-off-by: A <a@example.com>", "This reverts commit 1a2b3c4d.",
		"(cherry picked from commit 1a2b3c4d)", "Fixes #\n\n## Release notes\n<!-- state -->", "<!-- state -->",
		"Fixes #2147483001", "<!-- START COPILOT TIPS -->", "PR-URL: https://github.com/a/b/pull/1",
	} {
		for _, body := range []string{"", "Body.\n", "Body.\n\nAcked-by: B\n", "## Issues\n", "Merge pull request #1 from a/b\n\nT\n"} {
			if !checkEditsAroundRegion(t, body, text) {
				t.Errorf("%q with the region %q is refused", body, text)
			}
		}
	}
}

func TestEditsFollowTheParser(t *testing.T) {
	p := prmeta.Parser{
		Repo: "a/b", Host: "git.example.com", Forge: prmeta.ForgeGitLab,
		Headings: map[string]prmeta.SectionKind{"News": prmeta.SectionReleaseNote},
	}
	const body = "Closes #1 and a/b#2\n\n## News\nOld.\n"
	got, err := p.AddFixes(body, prmeta.Ref{Repo: "a/b", Number: 1}, prmeta.Ref{Number: 2},
		prmeta.Ref{Host: "git.example.com", Repo: "a/b", Number: 3})
	check(t, body, []any{got, err}, []any{body + "\nFixes #3\n", nil})
	got, err = p.SetReleaseNote(body, "N")
	check(t, body, []any{got, err}, []any{strings.Replace(body, "Old.", "N", 1), nil})

	malformed := prmeta.Parser{Repo: "a"}
	_, fixesErr := malformed.AddFixes("")
	if _, err := malformed.SetReleaseNote("", ""); err == nil || fixesErr == nil {
		t.Errorf("a malformed Parser gives %v and %v", fixesErr, err)
	}
}

func TestSetTasks(t *testing.T) {
	const body = "\uFEFF- [ ] a\r\n- [X] b\r\n- [X] c\r\n\r\n> - [ ] a\r\n\r\n`- [ ] a`"
	got, err := prmeta.SetTasks(body, func(t prmeta.Task) bool { return t.Text != "b" })
	check(t, body, []any{got, err}, []any{strings.Replace(body, "[ ] a\r\n- [X]", "[x] a\r\n- [ ]", 1), nil})
	if _, err := prmeta.SetTasks(body, nil); err == nil {
		t.Error("a nil function is accepted")
	}
}

// checkSetTasks checks that ticking every box changes those that were empty, and no other byte.
func checkSetTasks(t *testing.T, body string) {
	t.Helper()
	want := []byte(body)
	for _, task := range parseAsEdited(t, body).Tasks {
		if !task.Done {
			want[task.Span.Start+1] = 'x'
		}
	}
	got, err := prmeta.SetTasks(body, func(prmeta.Task) bool { return true })
	if err != nil || got != string(want) {
		t.Errorf("SetTasks(%q) = %q, %v; want %q", body, got, err, want)
	}
}

func TestStripComments(t *testing.T) {
	const region = "<!-- a:start -->\nb\n<!-- a:end -->"
	for _, tt := range []struct{ name, body, want string }{
		{"each kind of comment", "<!-- a -->\r\nb <!-- c --> d\r\n\r\n[//]: # (e)\r\n", "b  d\r\n\r\n"},
		{"comments between lines", "a\n<!-- b -->\n<!-- c -->\nd", "a\n\nd"},
		{"comments that disarm", "<!-- a -->/hold\n\n@<!-- -->b", " /hold\n\n@ b"},
		{"a comment in code", "<!-- a -->     b `<!-- c -->`", "b `<!-- c -->`"},
		{"a definition in use", "[a]\n\n[a]: https://example.com", "[a]\n\n[a]: https://example.com"},
		{"regions, filled and empty", region + "\n<!-- c:start --><!-- c:end -->", region + "\n"},
	} {
		got, err := prmeta.StripComments(tt.body)
		check(t, tt.name, []any{got, err}, []any{tt.want, nil})
		checkStrip(t, tt.body)
	}
	if _, err := prmeta.StripComments("a\n\n<!-- b"); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("an open comment gives %v", err)
	}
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
	headerless := []prmeta.Tool{prmeta.ToolGit, prmeta.ToolApache, prmeta.ToolNode, prmeta.ToolShipIt, prmeta.ToolCopybara}
	switch pr := parse(t, text); {
	case pr.Merge == nil || slices.Contains(headerless, pr.Merge.Tool),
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
		startsBelow := func(b prmeta.NoteBlock) bool { return b.Span.Line == v.Span.Line+1 }
		isBareLabel := v.Value == "" && prmeta.IsNoteLine(v.Key+":")
		if isBareLabel && slices.ContainsFunc(pr.ReleaseNote.Blocks, startsBelow) {
			continue // a bare "Changelog:" belongs to the note below it
		}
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
	checkStaysInert(t, checkDefuse(t, body), len(body))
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

var unfilledFix = regexp.MustCompile(`#[ \t]*[^\s\d].*`)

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
	isFix := func(t prmeta.Trailer) bool { // as "Closes: #XXX" is, before and after it is filled
		return t.Value == "#" || unfilledFix.MatchString(t.Value) ||
			slices.ContainsFunc(someFixes, func(r prmeta.Ref) bool { return strings.HasPrefix(t.Value, r.String()) })
	}
	before.Trailers, after.Trailers = slices.DeleteFunc(before.Trailers, isFix), slices.DeleteFunc(after.Trailers, isFix)
	check(t, body+" -> "+edited, allFacts(after), allFacts(before))
	if !holds(edited, unfilledFix.ReplaceAllString(body, "")) {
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
		check(t, body+" -> "+edited, factsOutsideComments(t, edited), factsOutsideComments(t, body))
	}
	if ok && !holds(body, edited) {
		t.Errorf("%q gives %q, which adds to it", body, edited)
	}
	return ok
}

// factsOutsideComments is allFacts less the links and trailers in comments. GitLab and git read a
// merge's raw text, and rightly find them no longer once the comment is gone.
func factsOutsideComments(t *testing.T, text string) []string {
	t.Helper()
	pr := parseAsEdited(t, text)
	for _, o := range prmeta.Omissions("Parse", "", text) {
		if pr.Merge != nil && o.Reason == "a comment" {
			pr.Links = slices.DeleteFunc(pr.Links, func(l prmeta.Link) bool { return isWithin(l.Span, o.Span) })
			pr.Trailers = slices.DeleteFunc(pr.Trailers, func(t prmeta.Trailer) bool { return isWithin(t.Span, o.Span) })
		}
	}
	return allFacts(pr)
}

func isWithin(inner, outer prmeta.Span) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}

// allFacts returns what pr says, but for its prose and the places.
func allFacts(pr *prmeta.PR) []string {
	note, bare := pr.ReleaseNote, *pr
	bare.ReleaseNote.Blocks = nil
	bare.Trailers = slices.DeleteFunc(slices.Clone(pr.Trailers), func(t prmeta.Trailer) bool {
		return strings.Contains(t.Value, "-->") // git sees one in a comment, and it goes with that
	})
	headings := each(pr.Sections, func(s prmeta.Section) string { return s.Heading })
	return append(factsBesideNotes(&bare), toJSON([]any{note.Status, note.Text, headings}))
}
