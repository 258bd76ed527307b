package prmeta

import (
	"slices"
	"strings"
	"testing"
)

// These tests make a message from each row of each table, so a row that an earlier
// one shadows, or that a shortcut skips, fails.

func mustParse(t *testing.T, m mode, text string) *PR {
	t.Helper()
	pr, err := Parser{}.parse(input{mode: m, body: text})
	if err != nil {
		t.Fatal(err)
	}
	return pr
}

// sample returns a line that matches p, with 7 for every placeholder.
func (p pattern) sample() string {
	return strings.Join(convert(p.words, func(w *patternWord) string {
		if w.name == "" {
			return w.prefix
		}
		if w.name == "refs" && w.suffix == ":" {
			return "a/b#7:"
		}
		return w.prefix + "7" + w.suffix
	}), " ")
}

func TestEveryDialectFires(t *testing.T) {
	for _, d := range dialects {
		var below []string
		if d.lines != nil {
			below = convert(d.lines.forms, (*pattern).sample)
		}
		if d.tool == ToolScylla {
			below = []string{"Closes #7"}
		}
		for _, header := range d.header.forms {
			text := header.sample() + "\n\n" + strings.Join(below, "\n\n")
			if pr := mustParse(t, modeCommit, text); pr.Merge == nil || pr.Merge.Tool != d.tool || pr.What != "" {
				t.Errorf("%q gives %+v and the prose %q; want %s and none", text, pr.Merge, pr.What, d.tool)
			}
		}
	}
	for _, banner := range banners.forms {
		text := banner.sample()
		if pr := mustParse(t, modeMessage, text); pr.Merge == nil || pr.Merge.Tool != ToolSubmitQueue {
			t.Errorf("%q is no banner", text)
		}
		if pr := mustParse(t, modeMessage, "T\n\n"+text); len(pr.Problems) != 1 {
			t.Errorf("%q does not show a second message", text)
		}
		records := 0
		for _, err := range ParseLog(strings.NewReader(text + "\n" + text)) {
			if err == nil {
				records++
			}
		}
		if records != 2 {
			t.Errorf("%q does not split a log", text)
		}
	}
}

func TestNewDialectNeedsOnlyARow(t *testing.T) {
	defer func(rows []dialect) { dialects = rows }(dialects)
	dialects = append(slices.Clip(dialects), dialect{
		tool: "train", header: newPatterns("Merge #{n} from {src} via train", "[train] #{n}: {title...}"),
	})
	TestEveryDialectFires(t)
}

func TestUnknownPlaceholder(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("{titel} is accepted")
		}
	}()
	newPattern("Merge {titel}")
}

func TestEveryHeadingFires(t *testing.T) {
	for heading, want := range exactHeadings {
		if pr := mustParse(t, modePR, "## "+heading); len(pr.Sections) != 1 || pr.Sections[0].Kind != want.kind {
			t.Errorf("%q gives %+v; want %q", heading, pr.Sections, want.kind)
		}
	}
}

func TestEveryNoteFormFires(t *testing.T) {
	var texts []string
	for _, form := range noteLines {
		text := "T\n\n" + form.label + ": Adds a flag."
		if !form.none {
			texts = append(texts, text)
		} else if got := mustParse(t, modeCommit, text).ReleaseNote.Status; got != NoteNone {
			t.Errorf("%q gives %q", text, got)
		}
	}
	for _, tag := range noteTags {
		texts = append(texts, "```"+tag.word+"\nAdds a flag.\n```")
	}
	for _, category := range gardenerCategories {
		for _, audience := range gardenerAudiences {
			texts = append(texts, "```"+category+" "+audience+"\nAdds a flag.\n```")
		}
	}
	for _, text := range texts {
		if got := mustParse(t, modeCommit, text).ReleaseNote.Blocks; len(got) != 1 || got[0].Text != "Adds a flag." {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func TestEveryPhraseFires(t *testing.T) {
	for _, phrases := range relationPhrases {
		for _, p := range phrases {
			words := slices.Clone(p.words)
			slices.Reverse(words)
			text := strings.Join(words, " ") + " #1"
			if got := mustParse(t, modePR, text).Links[0].Relation; got != p.relation {
				t.Errorf("%q gives %q; want %q", text, got, p.relation)
			}
		}
	}
}

func TestEveryCommandFires(t *testing.T) {
	for name, rule := range commandRules {
		pr := mustParse(t, modePR, "/"+name+" x")
		values := slices.Concat(pr.Labels, pr.Assignees, pr.CC, pr.Removed.Labels, pr.Removed.Assignees, pr.Removed.CC)
		if len(pr.Commands) != 1 || slices.Contains(values, rule.prefix+"x") != (rule.subject != subjectNone) {
			t.Errorf("/%s x gives %+v and %q", name, pr.Commands, values)
		}
	}
}

func TestEveryHeadingRuleFires(t *testing.T) {
	for _, rule := range headingRules {
		for first := range strings.FieldsSeq(rule.first) {
			second, _ := cutField(strings.TrimSpace(rule.second))
			if got := new(config).topicOf(first+" "+second, 0); got.kind != rule.kind || got.rank == rankUnknown {
				t.Errorf("%q gives %+v; want %+v", first+" "+second, got, rule.topic)
			}
		}
	}
}

func TestEveryMergeFooterFires(t *testing.T) {
	fill := strings.NewReplacer("https://7", "https://github.com/a/b/pull/7", "from 7", "from a/b",
		": 7", ": a/b#7", "=7", "=a/b#7", "PR 7", "PR a/b#7")
	for _, row := range mergeFooters {
		for _, p := range row.lines.forms {
			text := "T\n\n" + fill.Replace(p.sample()) + row.needs
			if pr := mustParse(t, modeCommit, text); pr.Number != 7 || row.tool != "" && pr.Merge.Tool != row.tool {
				t.Errorf("%q gives %d and %+v", text, pr.Number, pr.Merge)
			}
		}
	}
}

func TestEverySignatureFires(t *testing.T) {
	for _, s := range signatures {
		text := "a\n\n" + s.words + " b"
		if s.span == toSectionEnd {
			text = "a\n\n# " + s.words + " b"
		}
		if pr := mustParse(t, modePR, text); pr.What != "a" || len(pr.Sections) > 0 {
			t.Errorf("%q gives %q and %+v", text, pr.What, pr.Sections)
		}
	}
}
