package prmeta_test

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/org/prmeta"
)

func TestSetReleaseNote(t *testing.T) {
	const scissors = "# ------------------------ >8 ------------------------"
	const block = "'''release-note\nN\n'''"
	for _, tt := range []struct{ name, body, note, want string }{
		{"empty body", "", "N", block + "\n"},
		{"empty note", "", " \n", "'''release-note\n'''\n"},
		{"at the end", "a", "\nN\r\n", "a\n\n" + block + "\n"},
		{"after a list", "- a\n\n\n", "N", "- a\n\n\n" + block + "\n"},
		{"CRLF and BOM", "\uFEFFa\r\n", "N\nO", "\uFEFFa\r\n\r\n'''release-note\r\nN\r\nO\r\n'''\r\n"},
		{"CRLF below LF", "a\n\nb\r\n", "N", "a\n\nb\r\n\r\n'''release-note\r\nN\r\n'''\r\n"},
		{"after stray spaces", "a\n\n  ", "N", "a\n\n  \n" + block + "\n"},
		{"after a closed quote", "<blockquote>a</blockquote>", "N", "<blockquote>a</blockquote>\n\n" + block + "\n"},
		{"above trailers", "a\n\nK: v\n", "N", "a\n\n" + block + "\n\nK: v\n"},
		{"above a lone sign-off", "Acked-by: A", "N", block + "\n\nAcked-by: A"},
		{"below a title like a trailer", "Merge pull request #1 from a/b\n\nc: d", "N",
			"Merge pull request #1 from a/b\n\nc: d\n\n" + block + "\n"},
		{"between title and sign-off", "Merge #1\n\nc: d\nAcked-by: A", "N",
			"Merge #1\n\nc: d\n\n" + block + "\n\nAcked-by: A"},
		{"under the heading", "## Release notes\n<!-- a -->\n\n## B\nb", "N",
			"## Release notes\n<!-- a -->\n\n" + block + "\n\n## B\nb"},
		{"under the answer", "## Any user-facing change?\nYes\n/sig a", "N",
			"## Any user-facing change?\nYes\n\n" + block + "\n\n/sig a"},
		{"above a later open fence", "## Release notes\n## B\n'''", "N",
			"## Release notes\n\n" + block + "\n\n## B\n'''"},
		{"beside a note for developers", "'''dev-release-note\na\n'''\n", "N",
			"'''dev-release-note\na\n'''\n\n" + block + "\n"},

		{"content only", "a\r\n'''release-note:bug \r\n<!-- b -->\r\n\r\n'''' \r\nc\n", "N",
			"a\r\n'''release-note:bug \r\nN\r\n'''' \r\nc\n"},
		{"untagged", "**Release note**:\n'''\n'''", "N", "**Release note**:\n'''\nN\n'''"},
		{"in a list", "1. '''release-note\n   a\n   '''", "N\n\nO", "1. '''release-note\n   N\n\n   O\n   '''"},
		{"further blocks", block + "\na\n" + block + "\nb\nRELNOTES: c\n", "O", "'''release-note\nO\n'''\na\nb\n"},
		{"fence in the note", block, "'''\n/lgtm\nFixes #1", "''''release-note\n'''\n/lgtm\nFixes #1\n''''"},
		{"tildes", "~~~release-note\n~~~", "~~~ '''", "~~~~release-note\n~~~ '''\n~~~~"},
		{"sign-off in the note", "a", "b\n\nSigned-off-by: A", "a\n\n'''release-note\n b\n\n Signed-off-by: A\n'''\n"},

		{"scissors in the note", "a\n\nAcked-by: A", "Acked-by: B\n" + scissors,
			"a\n\n'''release-note\n Acked-by: B\n " + scissors + "\n'''\n\nAcked-by: A"},
		{"under a tag", "<details><summary>a</summary>\n" + block, "N\n\nO",
			"<details><summary>a</summary>\n\n'''release-note\nN\n\nO\n'''"},
		{"above a forge's footer", "Merged PR 1: T\n\nW\n\nRelated work items: #2", "N",
			"Merged PR 1: T\n\nW\n\n" + block + "\n\nRelated work items: #2"},
		{"above a region with no end", "a\n\n<!-- START COPILOT TIPS -->\nb", "N",
			"a\n\n" + block + "\n\n<!-- START COPILOT TIPS -->\nb"},
		{"beside a command for none", "/release-note-none", "N", "/release-note-none\n\n" + block + "\n"},

		{"glued closer", "'''release-note\nNONE'''\na", "N", block + "\na"},
		{"one line", "a\n'''release-note NONE'''\nb", "N", "a\n" + block + "\nb"},
		{"after a label", "**Release note**:'''release-note a\n'''", "N", "**Release note**:\n" + block},
		{"plain on the label", "**Release note**: NONE <!-- a -->\nb", "N",
			"**Release note**:\n" + block + "\n <!-- a -->\nb"},
		{"plain bullets", "## Release notes\n- a\n- b\n\n## C", "N", "## Release notes\n" + block + "\n\n## C"},
		{"line among trailers", "a\n\nChangelog: b\nK: v", "N", "a\n\n" + block + "\n\nK: v"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			body, note := ticks(tt.body), ticks(tt.note)
			got, err := prmeta.SetReleaseNote(body, note)
			if err != nil {
				t.Fatal(err)
			}
			check(t, body, got, ticks(tt.want))
			checkEdit(t, body, note)
		})
	}
}

func TestSetReleaseNoteRefuses(t *testing.T) {
	for body, want := range map[string]string{
		"a\r\n\r\n'''go\r\nb":           "line 3: the fence",
		"a\n'''\nb\n\nSigned-off-by: A": "line 2: the fence",
		"a\n'''release-note\nb":         "line 2: the fence",
		"a\n<blockquote>\nb":            "line 2: the quote",
		"a\n\n<!-- b":                   "line 3: the comment",
		"<p>a <!-- b\nc":                "line 2: the text around",
	} {
		got, err := prmeta.SetReleaseNote(ticks(body), "N -->")
		if err == nil || got != "" || !strings.Contains(err.Error(), want) {
			t.Errorf("SetReleaseNote(%q) = %q, %v; want an error with %q", body, got, err, want)
		}
	}
	for _, size := range []int{prmeta.MaxSize, prmeta.MaxSize + 1} {
		if _, err := prmeta.SetReleaseNote(strings.Repeat("a", size), "N"); !errors.Is(err, prmeta.ErrTooLarge) {
			t.Errorf("a body of %d bytes gives %v", size, err)
		}
	}
}

func TestNoteCannotChangeOtherFacts(t *testing.T) {
	const block = "\n\n```release-note\na\n```\n"
	for note, body := range map[string]string{
		"See merge request g/a!999": "Merge branch 'a' into 'b'\n\nT\n\nSee merge request g/a!1" + block,
		"- #999":                    "Auto merge of #1 - a:b, r=c\n\nRollup of 2 pull requests\n\nSuccessful merges:\n\n- #2 (a)" + block,
		"Thanks [Renovate Bot]":     "<details>\n\n/hold\n\n</details>" + block,
	} {
		if got, err := prmeta.SetReleaseNote(body, note); err == nil || !strings.Contains(err.Error(), "line ") {
			t.Errorf("SetReleaseNote(%q, %q) = %q, %v; want an error that names a line", body, note, got, err)
		}
	}
}

func TestOversizedNoteIsRefusedFirst(t *testing.T) {
	indent := strings.Repeat("  ", 16)
	body, note := strings.Repeat("- ", 16)+"```release-note\n"+indent+"```", strings.Repeat("a\n", 1<<19)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := prmeta.SetReleaseNote(body, note)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, prmeta.ErrTooLarge) || allocated > 8<<20 {
		t.Errorf("got %v after allocating %d bytes", err, allocated)
	}
}

func TestAddFixes(t *testing.T) {
	refs := []prmeta.Ref{{Number: 1}, {Repo: "A/b", Number: 2}, {Number: 1}}
	const both = "Fixes #1\nFixes a/b#2"
	for body, want := range map[string]string{
		"":                                   both + "\n",
		"Closes #1, fixes a/b#2":             "Closes #1, fixes a/b#2",
		"a\r\n\r\nFixes #1, a/b#2":           "a\r\n\r\nFixes #1, a/b#2\r\n\r\nFixes a/b#2\r\n",
		"a\n\nSigned-off-by: A":              "a\n\n" + both + "\n\nSigned-off-by: A",
		"Closes # (issue)\n\na":              "Closes #1 (issue)\nFixes a/b#2\n\na",
		"`Fixes #`\n## Issues\na\n\n## Test": "`Fixes #`\n## Issues\na\n\n" + both + "\n\n## Test",
	} {
		got, err := prmeta.AddFixes(body, refs...)
		check(t, body, []any{got, err}, []any{want, nil})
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
	for body, want := range map[string]string{
		"a\n\nAcked-by: A":             "a\n\n{\nN\n}\n\nAcked-by: A",
		"a\r\n{\r\nold\r\n}\r\nb":      "a\r\n{\r\nN\r\n}\r\nb",
		"Build: {old} today":           "Build: {N} today",
		"```\n{\n}\n```\n":             "```\n{\n}\n```\n\n{\nN\n}\n",
		"<!--CI:start--><!--CI:end-->": "<!--CI:start-->\nN\n<!--CI:end-->",
	} {
		got, err := prmeta.SetRegion(marks(body), "ci", "N")
		check(t, body, []any{got, err}, []any{marks(want), nil})
	}
	for _, tt := range [][3]string{
		{"a\n{\nb", "ci", "N"}, {"{\n}\na", "ci", "}\nb"}, {"a", "ci", "```"}, {"a", "ci", "b {"},
		{"{}", "ci", "<!-- a"},
		{"", "", "N"}, {"", "a b", "N"}, {"", "a--b", "N"}, {"", "a-", "N"}, {"", "cursor_summary", "N"},
	} {
		if got, err := prmeta.SetRegion(marks(tt[0]), tt[1], marks(tt[2])); err == nil {
			t.Errorf("%q gives %q", tt, got)
		}
	}
	if text, found := prmeta.Region(marks("`{` a }"), "ci"); found {
		t.Errorf("a marker in code gives %q", text)
	}
}

func TestSetReleaseNoteDeletesOnlyTheNote(t *testing.T) {
	const block = "```release-note\nN\n```"
	for body, want := range map[string]string{
		"## Changelog\n- Fix b\n\n- c\n\nPlease review commit 2 first.\n": "## Changelog\n" + block + "\n\nPlease review commit 2 first.\n",
		"T\n\nchangelog: Remove bar\nfixes #52":                           "T\n\n" + block + "\nfixes #52",
		"## Changelog\n- Fix b (fixes #4)\n":                              "## Changelog\n" + block + "\n\nFixes #4\n",
		"## Changelog\n- Fix b (fixes #4, #5)\n":                          "## Changelog\n" + block + "\n\n- Fix b (fixes #4, #5)\n",
		"T\n\nchangelog: Remove bar\nr? @bo-r":                            "T\n\n" + block + "\nr? @bo-r",
		"CHANGELOG: update for 1.2 (#54)\n":                               "CHANGELOG: update for 1.2 (#54)\n\n" + block + "\n",
		"changelog: none\n":                                               block + "\n",
		"Fix it\n\nfixes: #78\nchangelog: Fix x":                          "Fix it\n\n" + block + "\n\nfixes: #78\n",
		block + "\n\nRelease note (ui): a\n\nb c\n":                       block + "\n\n\nb c\n",
	} {
		got, err := prmeta.SetReleaseNote(body, "N")
		check(t, body, []any{got, err}, []any{want, nil})
		checkEdit(t, body, "N")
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
	check(t, body, []any{got, err}, []any{strings.Replace(body, "Old.", "```release-note\nN\n```", 1), nil})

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
	for body, want := range map[string]string{
		"<!-- a -->\r\nb <!-- c --> d\r\n\r\n[//]: # (e)\r\n": "b  d\r\n\r\n",
		"a\n<!-- b -->\n<!-- c -->\nd":                        "a\n\nd",
		"<!-- a -->/hold\n\n@<!-- -->b":                       " /hold\n\n@ b",
		"<!-- a -->     b `<!-- c -->`":                       "b `<!-- c -->`",
		"[a]\n\n[a]: https://example.com":                     "[a]\n\n[a]: https://example.com",
		region + "\n<!-- c:start --><!-- c:end -->":           region + "\n",
	} {
		got, err := prmeta.StripComments(body)
		check(t, body, []any{got, err}, []any{want, nil})
		checkStrip(t, body)
	}
	if _, err := prmeta.StripComments("a\n\n<!-- b"); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("an open comment gives %v", err)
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
