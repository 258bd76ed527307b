package prmeta

import (
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// These tests make a message from each row of each of the package's tables, and check that the
// row has its effect. So a row fails if it is misspelt, or if an earlier row always wins.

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

func TestEveryMergeFormatFires(t *testing.T) {
	// These tools' headers count only with such a line below them.
	needed := map[Tool]string{ToolScylla: "Closes #7", ToolSymfony: "This PR was merged into the 7 branch."}
	for _, d := range mergeFormats {
		var below []string
		if d.lines != nil {
			below = convert(d.lines, (*pattern).sample)
		}
		if line, ok := needed[d.tool]; ok {
			below = []string{line}
		}
		for _, header := range d.header {
			text := header.sample() + "\n\n" + strings.Join(below, "\n\n")
			if pr := mustParse(t, modeCommit, text); pr.Merge == nil || pr.Merge.Tool != d.tool || pr.What != "" {
				t.Errorf("%q gives %+v and the prose %q; want %s and none", text, pr.Merge, pr.What, d.tool)
			}
		}
	}
}

func TestEveryBannerFires(t *testing.T) {
	for _, banner := range banners {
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

func TestUnknownPlaceholder(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("{titel} is accepted")
		}
	}()
	newPattern("Merge {titel}")
}

func TestEveryHeadingFires(t *testing.T) {
	for want, headings := range exactHeadings {
		for _, heading := range headings {
			if pr := mustParse(t, modePR, "## "+heading); len(pr.Sections) != 1 || pr.Sections[0].Kind != want.kind {
				t.Errorf("%q gives %+v; want %q", heading, pr.Sections, want.kind)
			}
		}
	}
}

func TestEveryPhraseFires(t *testing.T) {
	for _, phrase := range relationPhrases.phrases {
		want, _ := relationPhrases.lookUp(phrase)
		if got := mustParse(t, modePR, phrase+" #1").Links[0].Relation; got != want {
			t.Errorf("%q gives %q; want %q", phrase, got, want)
		}
	}
}

func TestEveryNoteLabelFires(t *testing.T) {
	for _, label := range noteLabels.phrases {
		want := NotePresent
		if row, _ := noteLabels.lookUp(label); row.none {
			want = NoteNone
		}
		if got := mustParse(t, modeCommit, "T\n\n"+label+": Adds a flag.").ReleaseNote.Status; got != want {
			t.Errorf("%q gives %q; want %q", label, got, want)
		}
	}
}

// An effectOnPR is what each of the words does when it is put into text: the JSON of the result
// then has one string, or lacks it.
type effectOnPR struct {
	words      []string
	text       string // with "§" for the word
	has, lacks string
}

// TestEveryWordHasItsEffect puts each word of each list into a text. The same text with a
// word that is in no list must not have the effect.
func TestEveryWordHasItsEffect(t *testing.T) {
	const fixes, note, ticket = `"fixes":["#1"]`, `"status":"present"`, `"key":"SHOP-1"`
	for name, tt := range map[string]effectOnPR{
		"closing keywords": {words: closingKeywords.phrases, text: "§ #1", has: `"closes":["#1"]`},
		"fillers":          {words: phrasesOf("issue, issues, bug, ticket"), text: "closes § #1", has: fixes},
		"pull nouns":       {words: pullNouns.phrases, text: "fixes § #1", has: `"relation":"related"`},
		"list words":       {words: listWords.phrases, text: "fixes #2 § #1", has: `"#2","#1"`},
		"pick verbs":       {words: pickVerbs.phrases, text: "§ 1a2b3c4 from #1", has: "cherry-picks"},
		"glued leads":      {words: gluedLeads.phrases, text: "§#1", has: `"ref":"#1"`},
		"negations":        {words: negations.phrases, text: "it § fix #1", lacks: fixes},
		"partials":         {words: partials.phrases, text: "it § fix #1", has: "part-of"},
		"hedges":           {words: hedges.phrases, text: "it § fix #1", has: "related"},
		"linking words":    {words: linkingWords.phrases, text: "not § fix #1", lacks: fixes},
		"own gerunds":      {words: beforeOwnGerund.phrases, text: "a § fixing #1", has: fixes},
		"own fixes":        {words: beforeOwnFix.phrases, text: "it § a fix for #1", has: fixes},
		"adjectives":       {words: beforeAdjective.phrases, text: "x § closed #1", lacks: fixes},
		"people":           {words: people.phrases, text: "once § fix #1", lacks: fixes},
		"conditions":       {words: conditions.phrases, text: "§ we fix #1", lacks: fixes},
		"later changes":    {words: laterChanges.phrases, text: "a § change will fix #1", lacks: fixes},
		"relative words":   {words: relativeWords.phrases, text: "#2, § closed #1", lacks: fixes},
		"afterthoughts":    {words: partialAfterthoughts.phrases, text: "fixes #1 (§)", has: "part-of"},
		"clause verbs":     {words: clauseVerbs.phrases, text: "fixes #1, #2 § next", has: fixes},
		"issue paths":      {words: issuePathWords.phrases, text: "https://a.io/b/c/§/1", has: "a.io:b/c"},
		"aliases":          {words: gitHubAliases.phrases, text: "https://§/b/c/pull/1", has: `"b/c#1"`},
		"colours":          {words: colourWords, text: "§: #123", lacks: `"ref"`},
		"standards":        {words: upper(standards.phrases), text: "See §-1", lacks: "tickets"},
		"tracker words":    {words: trackerWords.phrases, text: "a §: SHOP-1", has: ticket},
		"ticket keywords":  {words: ticketKeywords.phrases, text: "T\n\n§ SHOP-1", has: `"relation":"fixes"`},
		"Launchpad keys":   {words: launchpadKeys.phrases, text: "§: #1", has: "LP#1"},
		"request words":    {words: requestWords.phrases, text: "/cc ann §", has: "malformed-command"},

		"note tags":       {words: noteTags.phrases, text: "```§\na\n```", has: `"blocks"`},
		"categories":      {words: gardenerCategories.phrases, text: "```§ user\na\n```", has: note},
		"audiences":       {words: gardenerAudiences.phrases, text: "```fix §\na\n```", has: note},
		"HashiCorp types": {words: hashiCorpTypes.phrases, text: "```release-note: §\na\n```", has: `"type"`},
		"action types":    {words: actionTypes.phrases, text: "```release-note:§\na\n```", has: "action_required"},
		"plain text tags": {words: plainTextTags.phrases, text: "# Release note\n```§\na\n```", has: `"text":"a"`},
		"nones":           {words: nones.phrases, text: "```release-note\n§\n```", has: `"status":"none"`},
		"loose nones":     {words: looseNones.phrases, text: "T\n\nChangelog: §", has: `"status":"none"`},
		"none tags":       {words: noneTags.phrases, text: "T\n\nChangelog: [§] a", has: `"status":"none"`},
		"change kinds":    {words: changeKinds.phrases, text: "T\n\nChangelog: [§] a", has: `"text":"a"`},
		"update verbs":    {words: updateVerbs.phrases, text: "§ a to 1.2\n\nChangelog: b", lacks: note},
		"denials":         {words: actionDenials.phrases, text: "RELNOTES: § action required", lacks: "action_required"},
		"their adjectives": {
			words: actionAdjectives.phrases, text: "RELNOTES: no § action required", lacks: "action_required",
		},

		"common types": {words: commonTypes.phrases, text: "T\n\n§: a b", has: `"changes"`},
		"draft marks":  {words: draftMarks.phrases, text: "[§] a", has: `"draft"`},
		"fixup marks":  {words: fixupMarks.phrases, text: "§ a", has: `"fixup"`},
		"tool keys":    {words: toolKeys.phrases, text: "T\n\n§: a b\n\nc", has: `"what":"c"`},
		"credit keys":  {words: creditKeys.phrases, text: "T\n\n§: a@b\n\nc", has: "stranded-trailer"},
		"remark keys":  {words: remarkKeys.phrases, text: "T\n\na\n\n§: 12", lacks: `"what":"a"`},

		"block tags":       {words: blockTags.phrases, text: "T\n\n<§>a <!--\n\n#1\n-->", lacks: `"ref"`},
		"strike tags":      {words: strikeTags.phrases, text: "T\n\n<§>fixes #1</§>", lacks: fixes},
		"separator tags":   {words: separatorTags.phrases, text: "T\n\na\n\n<§>", has: `"what":"a"`},
		"code elements":    {words: codeElements[:], text: "T\n\n<§>#1</§>", lacks: `"ref"`},
		"marker edges":     {words: phrasesOf("start, begin"), text: "T\n\n<!-- a:§ -->b<!-- a:end -->", lacks: `"what"`},
		"summary names":    {words: summaryNames, text: "T\n\n<!-- §:start -->b<!-- §:end -->", has: `"what":"b"`},
		"update bot marks": {words: updateBotMarks, text: "T\n\n<details>\nfixes #1\n</details>\n\n§", lacks: fixes},
		"lone labels":      {words: titled(loneLabels.phrases), text: "T\n\n§\nb", has: "sections"},
	} {
		for _, word := range tt.words {
			if !tt.showsWith(t, word) {
				t.Errorf("%s: %q has no effect in %q", name, word, tt.text)
			}
		}
		if tt.showsWith(t, "ZORK") {
			t.Errorf("%s: any word has the effect in %q", name, tt.text)
		}
	}
}

func (e effectOnPR) showsWith(t *testing.T, word string) bool {
	t.Helper()
	data, err := json.Marshal(mustParse(t, modeMessage, strings.ReplaceAll(e.text, "§", word)))
	if err != nil {
		t.Fatal(err)
	}
	if e.lacks != "" {
		return !strings.Contains(string(data), e.lacks)
	}
	return strings.Contains(string(data), e.has)
}

func upper(list []string) []string {
	return convert(list, func(s *string) string { return strings.ToUpper(*s) })
}

func titled(list []string) []string {
	return convert(list, func(s *string) string { return strings.ToUpper((*s)[:1]) + (*s)[1:] })
}

func TestEveryBotMarkerFires(t *testing.T) {
	openers, closers := map[string]string{}, map[string]string{}
	for _, phrase := range botMarkers.phrases {
		if m, _ := botMarkers.lookUp(phrase); m.closes {
			closers[m.name] = "<!-- " + phrase + " -->\nc"
		} else if openers[phrase] = m.name; m.toggles {
			closers[m.name] = "<!-- " + phrase + " -->\nc"
		}
	}
	for phrase, name := range openers {
		text, want := "a\n\n<!-- "+phrase+" -->\nb\n"+closers[name], "a"
		if closers[name] != "" {
			want = "a\n\nc"
		}
		if got := mustParse(t, modePR, text).What; got != want {
			t.Errorf("%q gives %q; want %q", text, got, want)
		}
		delete(closers, name)
	}
	if len(closers) > 0 {
		t.Errorf("no marker opens %v", closers)
	}
}

func TestHashesOfEveryLength(t *testing.T) {
	for _, length := range []int{7, 40, 64} { // abbreviated, SHA-1 and SHA-256
		hash := strings.Repeat("a1", 32)[:length]
		message := "T\n\nThis reverts commit " + hash + ".\n\n(cherry picked from commit " + hash + ")\n"
		for pr, err := range ParseLog(strings.NewReader(hash + "\n" + message + "\x00")) {
			got := slices.Concat([]string{pr.Commit}, pr.RevertedCommits, pr.PickedCommits)
			if err != nil || !slices.Equal(got, []string{hash, hash, hash}) {
				t.Errorf("%d digits give %q, %v", length, got, err)
			}
		}
	}
}

func TestEveryCommandFires(t *testing.T) {
	for name, rule := range prowCommands {
		pr := mustParse(t, modePR, "/"+name+" x")
		values := slices.Concat(pr.Labels, pr.Assignees, pr.CC, pr.Removed.Labels, pr.Removed.Assignees, pr.Removed.CC)
		if len(pr.Commands) != 1 || slices.Contains(values, rule.prefix+"x") != (rule.subject != subjectNone) {
			t.Errorf("/%s x gives %+v and %q", name, pr.Commands, values)
		}
	}
}

func TestEveryHeadingRuleFires(t *testing.T) {
	for _, l := range languages {
		for _, rule := range l.headings {
			for first := range strings.FieldsSeq(rule.first) {
				second, _ := cutField(strings.TrimSpace(rule.second))
				if uses, _ := headingWords.lookUp(first); l.name != "English" && uses[0].language == english {
					continue // it counts only beside a word of its own language
				}
				if got := topics(nil).of(first+" "+second, 0); got.kind != rule.kind || got.strength == strengthUnknown {
					t.Errorf("%s: %q gives %+v; want %+v", l.name, first+" "+second, got, rule.topic)
				}
			}
		}
	}
}

func TestEveryMergeFooterFires(t *testing.T) {
	fill := strings.NewReplacer(
		"https://7", "https://github.com/a/b/pull/7", "from 7)", "from a/b#7)", "from 7", "from a/b",
		"<7>", "<https://a.io/b/c/-/merge_requests/7>", ": 7", ": a/b#7", "=7", "=a/b#7", "PR 7", "PR a/b#7")
	for _, row := range mergeFooters {
		for _, p := range row.lines {
			text := "T\n\n" + fill.Replace(p.sample()) + "\n" + row.needs
			if pr := mustParse(t, modeCommit, text); pr.Number != 7 || row.tool != "" && pr.Merge.Tool != row.tool {
				t.Errorf("%q gives %d and %+v", text, pr.Number, pr.Merge)
			}
		}
	}
}

func TestEverySignatureFires(t *testing.T) {
	for kind, rows := range signatures {
		for _, row := range rows {
			row.words = slices.Clone(row.words)
			for i, w := range row.words {
				if w.name == "who" {
					row.words[i] = patternWord{prefix: w.prefix + "Cursor" + w.suffix}
				}
			}
			added := row.sample()
			switch signatureKind(kind) {
			case withStack:
				added += "\n- #7 ⬅"
			case withSummary:
				added = "# " + added + "\nb"
			}
			if pr := mustParse(t, modePR, "a\n\n"+added); pr.Description != "a" {
				t.Errorf("%q gives %q", added, pr.Description)
			}
		}
	}
}

func TestManualHasEveryProblemAndTool(t *testing.T) {
	manual, err := os.ReadFile("docs/syntax.md")
	if err != nil {
		t.Fatal(err)
	}
	constant := regexp.MustCompile(`(?:ProblemCode|Tool) += "(.+?)"`)
	for _, file := range []string{"prmeta.go", "merge.go"} {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		constants := constant.FindAllStringSubmatch(string(source), -1)
		if len(constants) == 0 {
			t.Errorf("%s has no constants", file)
		}
		for _, c := range constants {
			if !strings.Contains(string(manual), "`"+c[1]+"`") {
				t.Errorf("docs/syntax.md lacks %q", c[1])
			}
		}
	}
}

func TestDefaultsAreTheZeroParsers(t *testing.T) {
	if got, err := newSettings(Parser{}); err != nil || !reflect.DeepEqual(got, defaults) {
		t.Errorf("the zero Parser gives %+v, %v; want %+v", got, err, defaults)
	}
}
