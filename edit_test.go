package prmeta_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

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
