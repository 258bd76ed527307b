package prmeta_test

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestSetReleaseNote(t *testing.T) {
	const scissors = "# ------------------------ >8 ------------------------"
	const block = "```release-note\nN\n```"
	for _, tt := range []struct{ name, body, note, want string }{
		{"empty body", "", "N", block + "\n"},
		{"empty note", "", " \n", "```release-note\n```\n"},
		{"at the end", "a", "\nN\r\n", "a\n\n" + block + "\n"},
		{"after a list", "- a\n\n\n", "N", "- a\n\n\n" + block + "\n"},
		{"CRLF and BOM", "\uFEFFa\r\n", "N\nO", "\uFEFFa\r\n\r\n```release-note\r\nN\r\nO\r\n```\r\n"},
		{"CRLF below LF", "a\n\nb\r\n", "N", "a\n\nb\r\n\r\n```release-note\r\nN\r\n```\r\n"},
		{"after stray spaces", "a\n\n  ", "N", "a\n\n  \n" + block + "\n"},
		{"after a closed quote", "<blockquote>a</blockquote>", "N", "<blockquote>a</blockquote>\n\n" + block + "\n"},
		{"above trailers", "a\n\nK: v\n", "N", "a\n\n" + block + "\n\nK: v\n"},
		{"above two paragraphs of footers", "a\n\nFixes #5\nRelated: #6\n\nAcked-by: A", "N",
			"a\n\n" + block + "\n\nFixes #5\nRelated: #6\n\nAcked-by: A"},
		{"below a fix below a sign-off", "Acked-by: A\n\nFixes #5", "N", "Acked-by: A\n\nFixes #5\n\n" + block + "\n"},
		{"above a lone sign-off", "Acked-by: A", "N", block + "\n\nAcked-by: A"},
		{"below a title like a trailer", "Merge pull request #1 from a/b\n\nc: d", "N",
			"Merge pull request #1 from a/b\n\nc: d\n\n" + block + "\n"},
		{"between title and sign-off", "Merge #1\n\nc: d\nAcked-by: A", "N",
			"Merge #1\n\nc: d\n\n" + block + "\n\nAcked-by: A"},
		{"under the heading", "## Release notes\n<!-- a -->\n\n## B\nb", "N",
			"## Release notes\n<!-- a -->\n\n" + block + "\n\n## B\nb"},
		{"under the answer", "## Any user-facing change?\nYes\n/sig a", "N",
			"## Any user-facing change?\nYes\n/sig a\n\n" + block + "\n"},
		{"under an answer with a rule", "## Any user-facing change?\nYes\n\n---\n\nb", "N",
			"## Any user-facing change?\nYes\n\n---\n\nb\n\n" + block + "\n"},
		{"under all of the answer", "## Any user-facing change?\nYes\n/sig a\nb\n\n## Testing\nc", "N",
			"## Any user-facing change?\nYes\n/sig a\nb\n\n" + block + "\n\n## Testing\nc"},
		{"above a later open fence", "## Release notes\n## B\n```", "N",
			"## Release notes\n\n" + block + "\n\n## B\n```"},
		{"beside a note for developers", "```dev-release-note\na\n```\n", "N",
			"```dev-release-note\na\n```\n\n" + block + "\n"},

		{"content only", "a\r\n```release-note:bug \r\n<!-- b -->\r\n\r\n```` \r\nc\n", "N",
			"a\r\n```release-note:bug \r\nN\r\n``` \r\nc\n"},
		{"untagged", "**Release note**:\n```\n```", "N", "**Release note**:\n" + block},
		{"tagged as text", "## Release notes\n```text\nA b.\n```", "N", "## Release notes\n" + block},
		{"tag that Prow misses", "``` releasenote\na\n```", "N", block},
		{"in a list", "1. ```release-note\n   a\n   ```", "N\n\nO", "1. ```release-note\n   N\n\n   O\n   ```"},
		{"further blocks", block + "\na\n" + block + "\nb\nRELNOTES: c\n", "O", "```release-note\nO\n```\na\nb\n"},
		{"fence in the note", block, "```\n/lgtm\nFixes #1", "````release-note\n```\n/lgtm\nFixes #1\n````"},
		{"tildes", "~~~release-note\n~~~", "~~~ ```", "````release-note\n~~~ ```\n````"},
		{"sign-off in the note", "a", "b\n\nSigned-off-by: A", "a\n\n```release-note\n b\n\n Signed-off-by: A\n```\n"},

		{"scissors in the note", "a\n\nAcked-by: A", "Acked-by: B\n" + scissors,
			"a\n\n```release-note\n Acked-by: B\n " + scissors + "\n```\n\nAcked-by: A"},
		{"under a tag", "<details><summary>a</summary>\n" + block, "N\n\nO",
			"<details><summary>a</summary>\n\n```release-note\nN\n\nO\n```"},
		{"above a forge's footer", "Merged PR 1: T\n\nW\n\nRelated work items: #2", "N",
			"Merged PR 1: T\n\nW\n\n" + block + "\n\nRelated work items: #2"},
		{"above a region with no end", "a\n\n<!-- START COPILOT TIPS -->\nb", "N",
			"a\n\n" + block + "\n\n<!-- START COPILOT TIPS -->\nb"},
		{"beside a command for none", "/release-note-none", "N", "/release-note-none\n\n" + block + "\n"},

		{"glued closer", "```release-note\nNONE```\na", "N", block + "\na"},
		{"one line", "a\n```release-note NONE```\nb", "N", "a\n" + block + "\nb"},
		{"after a label", "**Release note**:```release-note a\n```", "N", "**Release note**:\n" + block},
		{"plain on the label", "**Release note**: NONE <!-- a -->\nb", "N",
			"**Release note**:\n" + block + "\n <!-- a -->\nb"},
		{"plain bullets", "## Release notes\n- a\n- b\n\n## C", "N", "## Release notes\nN\n\n## C"},
		{"line among trailers", "a\n\nChangelog: b\nK: v", "N", "a\n\nChangelog: N\nK: v"},

		{"typed line", "Changelog-Fixed: a\n", "N", "Changelog-Fixed: N\n"},
		{"first line that is a sentence", "Changelog: A b.\n", "N.", "Changelog: N.\n"},
		{"empty line", "a\n\nChangelog-Fixed: \n", "N", "a\n\nChangelog-Fixed: N\n"},
		{"lists under subheadings", "## Changelog\n### Added\n- a\n\n### Fixed\n- b\n", "N", "## Changelog\nN\n"},
		{"tags", "## Changelog\n[General][Fixed] - a", "N", "## Changelog\n[General][Fixed] - N"},
		{"word that stands for the title", "a\n\nChangelog: Title", "N", "a\n\nChangelog: N"},
		{"brackets", "a\n\n[ChangeLog][Core] b", "N", "a\n\n[ChangeLog][Core] N"},
		{"quote", "## Release notes\n> a\n> b", "N", "## Release notes\n> N"},
		{"text below a mark", "[skip changelog]\n  a", "N", block + "\n  a"},
		{"mark for none", "a\n\n[skip changelog]\n", "N", "a\n\n" + block + "\n"},
		{"label for none", "a\n\nChangelog-None", "NONE", "a\n\nChangelog-None"},
		{"label for none, and a note", "a\n\nChangelog-None", "N", "a\n\n" + block},
		{"line with a second paragraph", "Release note (ui): a\n\nb", "N", "b\n\nRelease note (ui): N"},
		{"two lines", "a\n\nRELNOTES: b\n\nRELNOTES: c\n", "N", "a\n\nRELNOTES: N\n\n"},
		{"paragraphs that a line cannot hold", "Changelog-Fixed: a", "N\n\nO", "```release-note:fixed\nN\n\nO\n```"},
		{"a fix that a line would close", "Release note (bug fix): a", "Fixes #1", "```release-note:bug-fix\nFixes #1\n```"},
		{"words that a line would take for none", "RELNOTES: a", "None, really", "```release-note\nNone, really\n```"},
		{"a command that trimming would revive", "## Changelog\na", " /hold", "## Changelog\n```release-note\n /hold\n```"},
		{"a fence among trailers", "a\n\nK: v\nChangelog: b", "N\n\nO", "a\n\n```release-note\nN\n\nO\n```\n\nK: v\n"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got, err := prmeta.SetReleaseNote(tt.body, tt.note)
			if err != nil {
				t.Fatal(err)
			}
			check(t, tt.body, got, tt.want)
			checkEdit(t, tt.body, tt.note)
		})
	}
}

func TestSetReleaseNoteDeletesOnlyTheNote(t *testing.T) {
	const block = "```release-note\nN\n```"
	for _, tt := range []struct{ name, body, want string }{
		{"prose below a list", "## Changelog\n- Fix b\n\n- c\n\nPlease review commit 2 first.\n",
			"## Changelog\n" + block + "\n\nPlease review commit 2 first.\n"},
		{"a fix below a line", "T\n\nchangelog: Remove bar\nfixes #52", "T\n\nchangelog: N\nfixes #52"},
		{"a fix in the note", "## Changelog\n- Fix b (fixes #4)\n", "## Changelog\nN\n\nFixes #4\n"},
		{"a list of fixes in the note", "## Changelog\n- Fix b (fixes #4, #5)\n",
			"## Changelog\n" + block + "\n\n- Fix b (fixes #4, #5)\n"},
		{"a request for review", "T\n\nchangelog: Remove bar\nr? @bo-r", "T\n\nchangelog: N\nr? @bo-r"},
		{"a first line that may be a title", "CHANGELOG: update for 1.2 (#54)\n",
			"CHANGELOG: update for 1.2 (#54)\n\n" + block + "\n"},
		{"a category", "a\n\nChangelog: added\nAcked-by: B", "a\n\n" + block + "\n\nChangelog: added\nAcked-by: B"},
		{"a first line that says none", "changelog: none\n", block + "\n"},
		{"among trailers", "Fix it\n\nfixes: #78\nchangelog: Fix x", "Fix it\n\nfixes: #78\nchangelog: N"},
		{"prose below a second note", block + "\n\nRelease note (ui): a\n\nb c\n", block + "\n\n\nb c\n"},
	} {
		got, err := prmeta.SetReleaseNote(tt.body, "N")
		check(t, tt.name, []any{got, err}, []any{tt.want, nil})
		checkEdit(t, tt.body, "N")
	}
}

func TestSetReleaseNoteRefuses(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"open fence", "a\r\n\r\n```go\r\nb", "line 3: the fence"},
		{"open fence above a sign-off", "a\n```\nb\n\nSigned-off-by: A", "line 2: the fence"},
		{"open note", "a\n```release-note\nb", "line 2: the fence"},
		{"open quote", "a\n<blockquote>\nb", "line 2: the quote"},
		{"open comment", "a\n\n<!-- b", "line 3: the comment"},
		{"comment that the note would close", "<p>a <!-- b\nc", "line 2: the text around"},
	} {
		got, err := prmeta.SetReleaseNote(tt.body, "N -->")
		if err == nil || got != "" || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %q, %v; want an error with %q", tt.name, got, err, tt.want)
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
	for _, tt := range []struct{ name, note, body string }{
		{"another merge footer", "See merge request g/a!999",
			"Merge branch 'a' into 'b'\n\nT\n\nSee merge request g/a!1" + block},
		{"another pull request of a rollup", "- #999",
			"Auto merge of #1 - a:b, r=c\n\nRollup of 2 pull requests\n\nSuccessful merges:\n\n- #2 (a)" + block},
		{"an update bot's mark", "Thanks [Renovate Bot]", "<details>\n\n/hold\n\n</details>" + block},
	} {
		if got, err := prmeta.SetReleaseNote(tt.body, tt.note); err == nil || !strings.Contains(err.Error(), "line ") {
			t.Errorf("%s: got %q, %v; want an error that names a line", tt.name, got, err)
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
	for _, l := range before.Links {
		// A GitLab merge closes from inside the old note's fence too.
		inFence := before.Merge != nil && l.Relation == prmeta.RelMention &&
			slices.ContainsFunc(before.ReleaseNote.Blocks, func(b prmeta.NoteBlock) bool { return isWithin(l.Span, b.Span) })
		if l.Closes && !inFence && !slices.Contains(after.Closes, l.Ref) {
			t.Errorf("SetReleaseNote(%q, %q) = %q, which no longer closes %s", body, note, edited, l.Ref)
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
