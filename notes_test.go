package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestNoteForms(t *testing.T) {
	const malformed = "malformed-note"
	for name, tt := range map[string]struct{ body, status, text, types, problems string }{
		"a fence with no tag": {body: "Nothing here.\n```\nx\n```"},
		"quoted and hidden fences": {
			body: "> ```release-note\n> Theirs.\n> ```\n\n<!--\n```release-note\nx\n```\n-->",
		},
		"code spans about notes": {body: "Write a ```release-note``` block, or ``release-note x``."},
		"links to notes elsewhere": {
			body: "Release notes: https://example.com/v2\n\n## Release notes\nhttps://example.com/v2",
		},
		"the label's words in sentences": {
			body: "Look in the\nrelease notes: they tell.\nRelease notes are dull.",
		},
		"a yes to a question":   {body: "## Any user-facing change?\nYes, a new flag."},
		"a quoted link":         {body: "Bump left to 1.2\n\n## Release notes\n> https://example.com/v2"},
		"a note for developers": {body: "```dev-release-note\nAPI.\n```", types: "dev"},

		"a blank fence":  {body: "```release-note\r\n\r\n```\r\n```docs\r\n```", status: "empty"},
		"only a comment": {body: "```release-note\n<!-- write it here -->\n```", status: "empty"},
		"a label above a trailer": {
			body: "**Release note**:\n\nSigned-off-by: A <a@example.com>", status: "empty",
		},
		"a label with only a fix":     {body: "**Release note**: fixes #1", status: "empty"},
		"a blank fence of plain text": {body: "**Release note**:\n```text\n```", status: "empty"},

		"none with punctuation": {body: "```release-note\n \"None\".\n```", status: "none"},
		"none beside a blank fence": {
			body: "```release-note\n- N/A\n```\n```release-note\n```", status: "none", types: " ",
		},
		"none in the tag":     {body: "```release-note-none\n```", status: "none"},
		"none as the type":    {body: "```release-note:none\n```", status: "none", types: "none"},
		"none by command":     {body: "/release-note-none", status: "none"},
		"none in a code span": {body: "**Release note**: `no`\n\nThanks!", status: "none"},
		"no to a question": {
			body: "#### Does this PR introduce a user-facing change?\nNA", status: "none",
		},
		"none on a line":       {body: "Release note: None.\nEpic: x", status: "none"},
		"none in Bazel's form": {body: "RELNOTES: n/a", status: "none"},

		"a note that opens with none": {
			body: "```release-notes\nNone of it hangs.\n```", status: "present", text: "None of it hangs.",
		},
		"a longer fence": {
			body: "````release-note\nUse:\n```\n  a\n```\n````", status: "present", text: "Use:\n```\n  a\n```",
		},
		"a fence in a list": {
			body:   "- x\n\n  ```release-note\n  a\n \n    b <!-- c -->`<!--d-->`\n  ```",
			status: "present", text: "a\n\n  b `<!--d-->`",
		},
		"backticks in the text": {
			body: "```release-note\nRun ```x```\n```", status: "present", text: "Run ```x```",
		},
		"HashiCorp's types": {
			body:   "```releasenote:Bug\na\n```\n```release-note:new\nb\n```",
			status: "present", text: "a\n\nb", types: "bug new",
		},
		"a spaced type and Gardener's tag": {
			body:   "```release-note: new-resource\na\n```\n```fix user a/b #1 @c\nb\n```",
			status: "present", text: "a\n\nb", types: "new-resource fix",
		},
		"none for one category": {
			body:   "```Feature user\na\n```\n```other operator\nNONE\n```",
			status: "present", text: "a", types: "feature other",
		},
		"the first fence below a label": {
			body:   "```\nlog\n```\n**Release note**:\n<!-- x -->\n```\na\n```\n```\nlog\n```",
			status: "present", text: "a",
		},
		"a fence after a yes": {
			body: "## Any user-facing change?\nYes:\n```\nAdds a flag\n```", status: "present", text: "Adds a flag",
			problems: "malformed-note",
		},
		"a fence under a question": {
			body:   "## Does this PR introduce any user-facing change?\n```\nAdds a flag\n```",
			status: "present", text: "Adds a flag", problems: "malformed-note",
		},
		"a sample under a question": {
			body: "## Does this PR introduce _any_ user-facing change?\n```\npip install acme-web\n```",
		},
		"a remark beside a fence": {
			body: "## Release notes\nSee below.\n```release-note\na\n```", status: "present", text: "a",
		},
		"prose with a subheading": {
			body: "## Release notes\n- a\n\n- b\n### More\nc", status: "present", text: "- a\n\n- b\n### More\nc",
		},
		"prose up to another section": {
			body:   "## Release notes\na\n### Breaking changes\nb\n### Testing\nc",
			status: "present", text: "a\n### Breaking changes\nb",
		},
		"prose that opens with a sample": {
			body: "## Release notes\n```\na\n```\nb", status: "present", text: "```\na\n```\nb",
		},
		"prose inside details": {
			body:   "## Release notes\n**Before**\n\na\n\n<details>\nb\n</details>\n\n</details>",
			status: "present", text: "**Before**\n\na\n\n<details>\nb\n</details>",
		},
		"unused subheadings": {body: "## Release notes\n### Added\n### Fixed", status: "empty"},
		"a quoted note": {
			body: "## Changelog\n> Fix - a\n> b\n>\n> - c\n\nd", status: "present", text: "Fix - a\nb\n\n- c",
		},
		"a note below a hint":     {body: "## Changelog\n> Describe it for users.\n\na", status: "present", text: "a"},
		"a note below an alert":   {body: "## Changelog\n> [!NOTE]\n> Be brief.\n\na", status: "present", text: "a"},
		"a hint alone":            {body: "## Changelog\n> One line that sums up this pull request.", status: "empty"},
		"a quote that is wrapped": {body: "## Changelog\n> a\nb", status: "present", text: "a\nb"},
		"a quoted none":           {body: "## Changelog\n> N/A", status: "none"},
		"a mark on a line":        {body: "a\n\n[Skip-Changelog]", status: "none", types: "none"},
		"a mark in a sentence":    {body: "[skip changelog] now works in titles."},
		"code after a keyword":    {body: "Changelog: Title `Crate`", status: "present", text: "Title `Crate`"},
		"none among fields":       {body: "owner: web\nrelease note: none", status: "none"},
		"a stub":                  {body: "```release-note\nTODO\n```", status: "empty"},
		"none in Chinese":         {body: "## 更新日志\n无，仅测试。", status: "none"},
		"prose up to a rule": {
			body:   "Release Notes:\n\nSet:\n```yaml\na\n```\n***\nc",
			status: "present", text: "Set:\n```yaml\na\n```",
		},
		"prose like a trailer": {
			body: "x\n\n## Release notes\n\ncli: adds -q", status: "present", text: "cli: adds -q",
		},
		"prose up to a command": {
			body: "**Release note**: a\nb\n/sig x\nc", status: "present", text: "a\nb",
		},
		"two note lines": {
			body:   "Release note (SQL change): a\nb\nRelease notes: c\n\nd",
			status: "present", text: "a\nb\n\nc", types: "sql change ",
		},
		"Bazel's type": {
			body: "RELNOTES[NEW]: a\nPiperOrigin-RevId: 1", status: "present", text: "a", types: "new",
		},

		"a space before the tag": {
			body: "``` release-note\na\n```", status: "present", text: "a", problems: malformed,
		},
		"a capitalised tag": {
			body: "```Release Note\na\n```", status: "present", text: "a", problems: malformed,
		},
		"tildes": {
			body: "~~~release-note\na\n~~~", status: "present", text: "a", problems: malformed,
		},
		"all on one line": {
			body: "```release-note a b```", status: "present", text: "a b", problems: malformed,
		},
		"text after the tag": {
			body: "```release-note: a\nb\n```", status: "present", text: "a\nb", problems: malformed,
		},
		"a type after a hyphen": {
			body: "```release-note-beta\na\n```", status: "present", text: "a", types: "beta", problems: malformed,
		},
		"two backticks": {
			body: "``release-note:bug\na\n``", status: "present", text: "a", types: "bug", problems: malformed,
		},
		"a glued closer": {
			body: "```release-note\na```\n\n```\nlog\n```", status: "present", text: "a", problems: malformed,
		},
		"after a zero-width space": {
			body: "\u200b```release-note\na\n\nb\n```\nc", status: "present", text: "a\n\nb", problems: malformed,
		},
		"after a label": {
			body: "**Release note**:```release-note\na\n```", status: "present", text: "a", problems: malformed,
		},
		"after a comment": {
			body: "<!-- x -->```release-note\na\n```", status: "present", text: "a", problems: malformed,
		},
		"text in the place of a tag": {
			body:   "**Release note**:\n```Adds a flag\n```",
			status: "present", text: "Adds a flag", problems: malformed,
		},
		"left open above a trailer": {
			body:   "x\n\n```release-note\na\n\nChange-Id: I1",
			status: "present", text: "a", problems: "unclosed-fence",
		},
		"none beside a note": {
			body:   "```release-note\nNONE\n```\n```release-note\na\n```",
			status: "present", text: "a", types: " ", problems: "conflicting-notes",
		},
		"the none command beside a note": {
			body:   "/release-note-none\n```release-note\na\n```",
			status: "present", text: "a", problems: "conflicting-notes",
		},
	} {
		pr := parseBody(t, tt.body)
		note := pr.ReleaseNote
		types := words(each(note.Blocks, func(b prmeta.NoteBlock) string { return b.Type }))
		check(t, name, []string{string(note.Status), note.Text, types, words(codes(pr))},
			[]string{tt.status, tt.text, tt.types, tt.problems})
		checkProperties(t, "ParsePR", "", tt.body)
	}
}

func TestPlaceholderNotes(t *testing.T) {
	for _, tt := range []struct {
		name, note string
		want       prmeta.NoteStatus
	}{
		{"dots", "...", prmeta.NoteEmpty},
		{"a bare bullet", "-", prmeta.NoteEmpty},
		{"a stub in an item", "- TBD", prmeta.NoteEmpty},
		{"choices", "- N/A *or* New/Changed …", prmeta.NoteEmpty},
		{"angle brackets", "<one-line summary>", prmeta.NoteEmpty},
		{"square brackets", "[Short description of the change]", prmeta.NoteEmpty},
		{"a request for here", "_Write the release note here._", prmeta.NoteEmpty},
		{"a request about the pull request", "Describe what this PR\nchanges for users.", prmeta.NoteEmpty},

		{"a request with no more words", "Describe the change for users.", prmeta.NoteEmpty},
		{"a reminder", "TODO: ask Ann", prmeta.NoteEmpty},
		{"a label for the place", "The entry goes here", prmeta.NoteEmpty},

		{"an imperative", "Add a release notes page", prmeta.NotePresent},
		{"an address to users", "Add your own themes", prmeta.NotePresent},
		{"a link to more", "Add a summary view, as shown [here](https://example.com).", prmeta.NotePresent},
		{"a list that trails off", "Reads gzip/zstd ...", prmeta.NotePresent},
		{"tags at both ends", "[ui] The message wraps [beta]", prmeta.NotePresent},
		{"an emoji", "🎉", prmeta.NotePresent},
	} {
		for _, body := range []string{"## Release notes\n\n" + tt.note, "```release-note\n" + tt.note + "\n```"} {
			check(t, tt.name+": "+body, parseBody(t, body).ReleaseNote.Status, tt.want)
		}
	}
}

func TestSpaceBeforeTag(t *testing.T) {
	problems := parseBody(t, "``` release-note:bug\na\n```").Problems
	const want = "remove the space between the backticks and `release-note:bug`"
	if len(problems) != 1 || !strings.Contains(problems[0].Message, want) {
		t.Errorf("got %+v; want one problem that names the space", problems)
	}
}

func TestSkipMarkInTitle(t *testing.T) {
	for _, tt := range []struct {
		name, title string
		want        prmeta.NoteStatus
	}{
		{"first", "[no changelog] Pin the runner", prmeta.NoteNone},
		{"last", "Pin the runner [skip changelog]", prmeta.NoteNone},
		{"in a sentence", "Read [skip changelog] in titles", prmeta.NoteMissing},
		{"another label", "[ChangeLog] Add 1.2", prmeta.NoteMissing},
	} {
		check(t, tt.name, parseCommit(t, tt.title).ReleaseNote.Status, tt.want)
	}
}

func TestNotesLeaveSentencesWhole(t *testing.T) {
	for _, tt := range []struct {
		name, text string
		want       prmeta.NoteStatus
	}{
		{"a paragraph after a none", "Changelog-None: the old test only\nread the header.", prmeta.NoteNone},
		{"a reason with few plain words", "Changelog-None: 'a' and 'b' are\nonly tests.", prmeta.NoteNone},
		{"a remark for reviewers", "Notes: this is slow on big inputs.", prmeta.NoteMissing},
		{"a wrapped reason", "Release note: None, since it is all in\nthe tests.", prmeta.NoteNone},
		{"a sentence about the setting", "NO_CHANGELOG=1 now skips the check.", prmeta.NoteMissing},
		{"a tool's name", "changelog-check: run on forks", prmeta.NoteMissing},
		{"a link", "[Changelog](https://example.com) has more.", prmeta.NoteMissing},
		{"a bare tag", "[changelog]", prmeta.NoteMissing},
	} {
		pr := parseCommit(t, "T\n\n"+tt.text)
		check(t, tt.name, []string{string(pr.ReleaseNote.Status), pr.Description}, []string{string(tt.want), tt.text})
	}
}

func TestActionRequired(t *testing.T) {
	fenced := func(note string) string { return "```release-note\n" + note + "\n```" }
	for _, tt := range []struct {
		name, body string
		want       bool
	}{
		{"in capitals", fenced("ACTION REQUIRED: move it"), true},
		{"in brackets", fenced("[action required] a"), true},
		{"wrapped, after another no", fenced("No data is lost. Action\nrequired: restart"), true},
		{"denied and then said", fenced("No action required, but action required"), true},
		{"by command", "/release-note-action-required\n" + fenced("a"), true},
		{"denied", fenced("No action required."), false},
		{"denied with adjectives", fenced("no further user action required"), false},
		{"answered with none", fenced("Action required: none"), false},
		{"inside a word", fenced("A transaction required quorum"), false},
		{"one word of the two", fenced("required"), false},
		{"for developers", "```dev-release-note\naction required\n```", false},
	} {
		check(t, tt.name, parseBody(t, tt.body).ReleaseNote.ActionRequired, tt.want)
	}
}

func TestNoteSpans(t *testing.T) {
	for _, tt := range []struct {
		name, body string
		want       prmeta.Span
	}{
		{"a BOM and CRLF", "\uFEFF```release-note\r\n Hi.\r\n```", prmeta.Span{Start: 21, End: 24, Line: 2}},
		{"a blank block", "```release-note\r\n```", prmeta.Span{Start: 17, End: 17, Line: 2}},
	} {
		check(t, tt.name, parse(t, tt.body).ReleaseNote.Blocks[0].Span, tt.want)
	}
}

func TestDocLinks(t *testing.T) {
	const body = "```docs\n- [KEP]: https://a.io/1\n* Usage - <http://a.io/2>.\n- [Guide](https://a.io/3)\n" +
		"https://a.io/4\nNONE\nftp://a.io\n<!-- https://a.io -->\n```"
	check(t, body, parseBody(t, body).ReleaseNote.Docs, []prmeta.DocLink{
		{Description: "[KEP]", URL: "https://a.io/1"},
		{Description: "Usage", URL: "http://a.io/2"},
		{Description: "Guide", URL: "https://a.io/3"},
		{URL: "https://a.io/4"},
	})
}

// noteEnders are not part of a plain note above them.
var noteEnders = map[string]string{
	"a fix":           "Fixes #12",
	"a list of fixes": "- Closes acme/web#1, #2.",
	"a mention":       "cc @ada-q",
	"a task":          "- [x] I signed the agreement",
	"a bold label":    "**Risk**: low",
	"a rule":          "---",
	"a command":       "/hold",
	"a footer":        "Acked-by: B\n\nThanks.",
	"a region":        "<!-- bot:start -->\nA preview.\n<!-- bot:end -->",
	"an empty region": "<!-- bot:start -->\n<!-- bot:end -->\nMore.",
}

func TestPlainNoteEnds(t *testing.T) {
	for name, below := range noteEnders {
		for _, gap := range []string{"\n", "\n\n"} {
			if below == "---" && gap == "\n" {
				continue // it would underline the note
			}
			body := "## Release notes\nOld note" + gap + below + "\n"
			check(t, name+gap, parseBody(t, body).ReleaseNote.Text, "Old note")
			edited, err := prmeta.SetReleaseNote(body, "New")
			if err != nil || !strings.HasSuffix(edited, gap+below+"\n") || parseBody(t, edited).ReleaseNote.Text != "New" {
				t.Errorf("SetReleaseNote(%q) = %q, %v; want the new note above the same text", body, edited, err)
			}
			body = "## Release notes" + gap + below + "\n"
			check(t, name+gap, parseBody(t, body).ReleaseNote.Status, prmeta.NoteEmpty)
			check(t, body, checkEdit(t, body, "New"), true)
		}
	}
	const wrapped = "Undoes the change in\n#12."
	check(t, wrapped, parseBody(t, "## Release notes\n"+wrapped).ReleaseNote.Text, wrapped)
}

func TestPlainNotesInCommits(t *testing.T) {
	for _, tt := range []struct{ name, text, status, types, want string }{
		{"a label in lower case", "changelog: a b", "present", "", "a b"},
		{"a type after a hyphen", "Changelog-Fixed: a b", "present", "fixed", "a b"},
		{"Meta's tags", "Changelog:\n[General][Added] - a b", "present", "added", "a b"},
		{"a list under a heading", "## Changelog\n- a\n- b", "present", "", "- a\n- b"},
		{"a quoted value", `RELNOTES="a b"`, "present", "", "a b"},
		{"Bazel's, past a field", "RELNOTES: a\nWarning: b\nChange-Id: I1", "present", "", "a\nWarning: b"},
		{"CockroachDB's, past a blank line", "Release note: (ui): a\n\nb\n\nFixes #1", "present", "ui", "a\n\nb"},
		{"Electron's line", "Notes: a b\n\nAcked-by: A", "present", "", "a b"},
		{"Electron's bullets", "Notes:\n* a\n* b", "present", "", "* a\n* b"},
		{"Electron's under a heading", "## Release notes\nNotes: a b", "present", "", "a b"},
		{"the title as the note", "a\n\nChangelog: Title", "present", "", "T"},
		{"the body as the note", "a\nb\n\nc\n\nFixes #1\n\nTicket: A-1\nChangelog: body", "present", "", "a\nb\n\nc"},
		{"both as the note", "a\n\nChangelog: Commit\nAcked-by: A", "present", "", "T\n\na"},
		{"the title only once", "Changelog: Title\nChangelog: Title", "present", ",", "T"},
		{"a note that opens with title", "Changelog: Title bars shrink", "present", "", "Title bars shrink"},
		{"Qt's", "a\n\n[ChangeLog] b\nc\n\nd", "present", "", "b\nc"},
		{"Qt's with tags", "[ChangeLog][][Icons][Big]\nb\n\n[ChangeLog][Net] c", "present", "icons,net", "b\n\nc"},
		{"a hanging indent", "Changelog: a\n           b", "present", "", "a\nb"},
		{"an indented list", "Changelog-Added:\n  - a\n  - b", "present", "added", "- a\n- b"},
		{"above a fixed commit", "Changelog-Fixed: a\nFixes 1a2b3c4", "present", "fixed", "a"},
		{"a note that opens with none", "Release note: None of them hang.", "present", "", "None of them hang."},

		{"Electron's none", "Notes: no-notes\n\na", "none", "", ""},
		{"Meta's none", "Changelog: [Internal] a b", "none", "", ""},
		{"none in the label", "Changelog-None", "none", "none", ""},
		{"none with a full stop", "Changelog-None.", "none", "none", ""},
		{"none as a setting", "NO_CHANGELOG=true", "none", "none", ""},
		{"none with a reason", "Release note: None (tests only)", "none", "", ""},

		{name: "remarks with other bullets", text: "Notes:\n- a"},
		{name: "a remark above more prose", text: "Notes: a\n\nb"},
		{name: "a link to notes elsewhere", text: "Release notes:\nhttps://example.com/v2\n\na"},
	} {
		note := parseCommit(t, "T\n\n"+tt.text).ReleaseNote
		types := strings.Join(each(note.Blocks, func(b prmeta.NoteBlock) string { return b.Type }), ",")
		check(t, tt.name, []string{string(note.Status), types, note.Text}, []string{tt.status, tt.types, tt.want})
		checkProperties(t, "ParseCommit", "", "T\n\n"+tt.text)
	}
	const bump = "Bump left to 1.2\n\nChangelog:\n- pads faster"
	check(t, "a dependency's changelog", parseCommit(t, bump).ReleaseNote.Status, prmeta.NoteMissing)
}

func TestACategoryMakesTheTitleTheNote(t *testing.T) {
	for _, category := range []string{"added", "Fixed", "feature", "bug"} {
		note := parseCommit(t, "Stack crates (#7)\n\nThey fell.\n\nChangelog: "+category).ReleaseNote
		check(t, category, []string{note.Text, note.Blocks[0].Type}, []string{"Stack crates", strings.ToLower(category)})
	}
}

func TestNoneAsASentence(t *testing.T) {
	for text, want := range map[string]prmeta.NoteStatus{
		"No changelog entry needed.":     prmeta.NoteNone,
		"No release note is required":    prmeta.NoteNone,
		"No password is needed any more": prmeta.NotePresent,
	} {
		check(t, text, parseBody(t, "## Changelog\n"+text).ReleaseNote.Status, want)
	}
}
