package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestBoilerplateLeavesTheDescription(t *testing.T) {
	for _, tt := range []struct{ name, text string }{
		{"boxes under a heading of their own", "### Depot\n- [x] The porter was told\n- [ ] A crate was ordered"},
		{"boxes in another language", "**Lager**\n- [ ] Pförtner informiert\n  - per Brief\n- [X ] Kiste bestellt"},
		{"an answer in boxes", "## Can it be rolled back?\n\n- [x] At once\n\nThanks for helping!"},
		{"boxes inside items", "## Tried on\n- Shell\n  - [x] ash\n  - [ ] rc\n- System\n  - [ ] Plan 9"},
		{"two lists and their labels", "## Checklist\nCrates:\n- [ ] Sealed\n\nIf you moved a shelf\n- [ ] Bolted"},
		{"advice below the types", "## Type of change\n- [x] A frame\n\n> Frames cost more"},
		{"advice below a checklist", "## Checklist\n- [x] Tests pass\n\n> If you are stuck, ask the porter."},
		{"a hint about the boxes", "<!-- Put an x in the boxes. -->\n- [x] Crates are sealed"},
		{"a list that the author is asked for", "I have:\n- [x] Added tests for the bug or the feature"},
		{"a list with two pledges", "- [x] Crates are sealed\n- [x] I ran the tests\n- [x] I signed the CLA\n- [x] Lids fit"},
		{
			"many subjects of process",
			"- [x] ran the linter on each file\n- [x] wrote a clear title for it\n" +
				"- [x] put a line in the changelog\n- [x] made sure that the tests cover it",
		},
		{"a heading that addresses the author", "## What we ask of you\n- [x] Told\n- [ ] Paid"},
		{"a lone box under Checklist", "## Checklist\n- [x] I did all of the below"},
		{"tests to pick from", "## How was it tested?\n- [x] On a real forklift\n- [ ] In the simulator at the depot"},
		{"ticked tests that address the author", "## Testing\n- [x] Your code builds\n- [x] Tests pass"},
		{"a rule for the boxes", "## Checklist\nAll boxes must be ticked by noon.\n- [✅] Lint passes\n- [ ✔️] Docs"},
		{"a question under a heading", "## Goal\nWhat is this PR for, and why now?"},
		{"crosses for an answer", "## Links\n- #xxxx"},
		{"a request under a heading", "## Design\nPlease explain the design.\nDescribe what this PR leaves out."},
		{"a hint in parentheses", "## Limits\n(Describe what remains.)"},
		{"a hint in brackets", "_[One line on your change]_"},
		{"a placeholder in any language", "Closes #<numero_del_caso>"},
		{"a placeholder of zeros", "Fixes #000"},
		{"an ellipsis", "## Other comments\n- [...]"},
		{"labels with no answer", "## Setup\n* Firmware version (exact):\n* Hardware:\n\n## Issues\nCloses"},
		{
			"a checklist with a prompt",
			"## Checklist\nBefore you submit, please go over these:\n- [x] Lint passes\n  - run `make lint`\n- [ ] Docs",
		},
		{"reminders without boxes", "## Reminders\n- Add the issue to the title\n- Run the linter"},
		{"types of change", "## Type of change\n- [x] A new painting\n- [ ] A new frame"},
		{"options with no heading", "Please pick one:\n- [x] 🐛 Bug fix (no breaking change)\n- [ ] New feature"},
		{"routine tasks", "- [x] Tests added\n- [ ] Update the documentation if necessary"},
		{"tasks that may not apply", "- [x] Crates are sealed\n- [ ] Lids, if needed\n- [ ] Straps (if relevant)\n- [x] Paid"},
		{"a request about the boxes", "Make sure you tick these boxes. Thanks!\n\n- [x] The title is short\n- [x] Paid"},
		{"a certificate of origin", "<details>\n<summary>Developer Certificate of Origin</summary>\n\nIts text\n</details>"},
		{"a pledge that opens with yes", "- [ ] Yes, I ran the linter."},
		{"a box that does not apply", "## Checklist\n- [x] Tests pass\n- [N/A] Docs"},
		{"a placeholder of several words", "Closes: #[the case that this settles]"},
		{"an empty heading with a shortcode", "### :mag: Crate results"},
		{"a prompt for what there may be", "Please describe the risks, if any."},
		{"a wrapped pledge", "- [x] I have read the\ncontributing guide"},
		{"a question in a box", "- [x] Have you baked the cake twice?"},
		{"kinds of test", "## Testing\n- [x] Unit tests\n- [ ] Manual tests (say which)"},
		{"a table of questions", "| Q | A\n| - | -\n| Bug fix? | yes\n| Issues | Fix #1, fix #2"},
		{"a table of questions with no border", "Q | A\n-- | --\nBug fix? | yes\nLicense | MIT"},
		{"a prompt in italics", "## Notes\n_Please explain your change. Tell us what you tried._"},
		{"a Chinese prompt", "## 背景\n请描述改动的原因。"},
		{"a Japanese prompt", "## 概要\n変更内容を記載してください。"},
		{"a quoted prompt", "## Design\n> Add an overview of what this PR does."},
		{"an empty field", "Log:\nAcked-by: B"},
		{"a wrapped signature", "###### Microsoft Reviewers: [Open in\nCodeFlow](https://example.com)"},
		{"a placeholder for a number", "Closes #ISSUE_NUMBER"},
		{"a label with no number", "**Related issue**: #"},
		{"a stub", "## Risks\nTBD"},
		{"a disclosure of AI", "## AI disclosure\nNo AI was used."},
		{"a grant", "## License\nI confirm that my contribution is under its terms."},
		{"nested empty headings", "# Page\n## Screenshots\n<!-- a -->\n\n---"},
		{
			"an agent's run under headings",
			"## Link to Devin run\nhttps://app.devin.ai/sessions/1\n\n## Requested by\nAda Q",
		},
		{"a badge", "[![Open](https://img.shields.io/badge/open-blue)](https://example.com)"},
		{
			"a button",
			`<a href="https://example.com"><img alt="Open" src="https://example.com/open-in-web.svg"></a>&nbsp;`,
		},
		{"small print", "<sub>Generated by [Quill](https://example.com) for 1a2b3c4.</sub>"},
		{
			"an agent's warning",
			"> [!WARNING]\n>\n> <details>\n> <summary>Firewall rules blocked me</summary>\n>\n> - b\n> </details>",
		},
		{
			"Renovate's configuration",
			"### Configuration\n\n📅 **Schedule**: b\nc\n\n🔕 **Ignore**: d\n\n- [ ] If you want to rebase/retry this PR, tick\nit",
		},
		{"boxes under a condition", "**Where relevant, if needed**:\n- [ ] crates have lids\n- [x] lids have straps"},
		{"an empty fence", "## Logs\n```\n\n```"},
		{"quoted types to pick from", "**What type of PR is this?**\n> Keep one:\n> /kind bug\n\n/kind flake\n\n> /kind cleanup"},
		{"release-please's greeting", "🤖 I have created a release *beep* *boop*\n---"},
		{
			"Changesets' opening",
			"This PR was opened by the [Changesets release](https://example.com) GitHub action. Merge it, or\n" +
				"else this PR will be updated.",
		},
		{"a list of credits", "Authors:\n  - Ada Q (https://example.com/ada)"},
		{"git's conflicts", "Conflicts:\n\ta.go\n\tb.go"},
		{
			"PR-Agent's parts",
			"___\n\n### **PR Type**\nTests\n\n___\n\n### **Description**\n- b\n\n___\n\n> <details>c</details>",
		},
	} {
		body := "Adds a flag.\n\n" + tt.text
		pr := parseBody(t, body)
		texts := each(pr.Sections, func(s prmeta.Section) string { return s.Text })
		check(t, tt.name, []string{pr.Description, pr.What + pr.Intro + strings.Join(texts, "")},
			[]string{"Adds a flag.", "Adds a flag."})
		checkProperties(t, "ParsePR", "", body)
	}
}

func TestTheAuthorsTextStays(t *testing.T) {
	for _, tt := range []struct{ name, text string }{
		{"boxes under a heading that names work", "## Next steps\n- [ ] Seal the crates\n- [ ] Bolt the shelf"},
		{"boxes under the changes", "## API changes\n- [x] Seal the crates\n- [ ] Bolt the shelf"},
		{"boxes under a sentence", "## Crates now stack on shelves\n- [x] Small ones\n- [ ] Large ones"},
		{"boxes below the author's text", "## Depot\nTwo things move.\n- [x] Crates\n- [ ] Shelves"},
		{"a report that is all ticked", "## Depot\n- [x] Sealed the crates\n- [x] Bolted the shelf"},
		{"a list of files", "## Migrated\n- [x] `crate.go`\n- [ ] `shelf.go`"},
		{"a list of issues", "## Depot\n- [x] #12\n- [ ] Lids, see #13"},
		{"the author's own test plan", "## Test plan\n- [x] Stack two crates\n- [ ] Check that the lid still fits"},
		{"a list of tests with no heading", "- [x] Tests for crates\n- [ ] Tests for shelves"},
		{"tasks in another language", "## Aufgaben\n- [x] Lexer portieren\n- [ ] Parser"},
		{"boxes under a heading that names code", "Crates stack.\n\n## Left before `v2`\n- [ ] Seal the crates\n- [ ] Bolt the shelf"},
		{"boxes under a part of the work", "## To-Dos\nTwo parts.\n### Depot\n- [x] Seal the crates\n- [ ] Bolt the shelf"},
		{"boxes under known issues", "## Known issues\n- [ ] Lids rattle\n- [ ] Docs lag"},
		{"a short report with no heading", "- [x] Crate parser\n- [x] Tests\n- [x] Docs"},
		{"open work under Checklist", "## Checklist\n- [x] Move the cache\n- [ ] Drop the lock\n- [ ] Measure it"},
		{"a report of code under Checklist", "## Checklist\n- [x] Add `Lid`\n- [x] Drop `Strap`\n- [x] Add tests"},
		{
			"a long plan with two conditions",
			"- [x] Seal\n- [x] Bolt\n- [x] Weigh\n- [x] Stack\n- [ ] Count\n- [ ] Paint\n- [ ] Ship\n" +
				"- [ ] Strap if needed\n- [ ] Wrap if needed",
		},
		{"an answer inside its heading", "### Depot: North Quay\n### Porter: Ann\nThey stack."},
		{"a list that names code", "## Depot\n- [ ] Move `Lid`\n- [ ] Split `Strap` in two"},
		{"an answer inside its label's emphasis", "**Why: crates fell over**"},
		{"a sentence in bold with a heading's words", "**The same goes for the screenshots.**\n\n**Tell me if it breaks**"},
		{"a pledge among things to do", "## TODO\n- [x] I moved the docs\n- [ ] Seal it\n- [ ] Bolt it"},
		{"a change to the product's AI", "## AI\nMonsters now flee."},
		{"a change to how LLMs are used", "## LLM usage\nCounts the tokens of each call."},
		{"a licence for contributions", "## License\nContributions are now under MIT."},
		{"an imperative about the user's changes", "Add a warning when your changes are unsaved."},
		{"thanks for a review", "Thanks for looking at this PR!"},
		{"thanks to a person", "Thanks for your contribution, @ann."},
		{"a summary in italics", "## Summary\n_Add a lid to each crate_"},
		{"a label above sections", "In short:\n## Crates\nThey stack."},
		{"a label above its answer", "Before:\n\nAfter:\n\n![a](https://example.com/a.png)"},
		{"an account of AI's help", "## AI disclosure\nA model drafted the tests, and I checked each."},
		{"an imperative about a description", "## Why\nAdd a description of the flag."},
		{"a stub as a label", "## Testing\nTODO:\n- stack two crates"},
		{"jottings", "## After the release\n- [ ] tell the depot"},
		{"a heading with no space", "#Issue"},
		{"a terse answer", "## Status\nFixed"},
		{
			"finished work under a checklist's heading",
			"## Checklist\n- [x] Move the cache\n- [x] Drop the lock\n- [x] Measure it",
		},
		{"a list of things to do", "## TODO\n- [ ] Add tests\n- [ ] Update the docs"},
		{"a test plan that is all ticked", "## Test plan\n- [x] All tests pass\n- [x] Lint passes"},
		{"a label with a link", "Rationale: https://example.com/talk"},
		{"a ticked account", "- [x] I moved the cache"},
		{"a lone task", "- [ ] Add tests"},
		{"a table with a sentence", "| Q | A\n| - | -\n| Description? | It keeps the cart between visits"},
		{"an imperative", "Describe the flag in the manual."},
		{"an imperative with a prompt's words", "Remove anything else that the cache holds."},
		{"an answer after a prompt", "Please describe your changes. Added a cache."},
		{"a request to the reviewer", "Please check that I have read your code right."},
		{"a change of licence", "## License\nMoves the project to MIT."},
		{"a heading that is a sentence", "## The cache is now dropped on exit"},
		{"a requester with no run", "Requested by: the storage team"},
		{"a link like a run's", "See https://example.com/tasks/0123456789abcdef0123"},
		{"a screenshot", "[![A screenshot](https://example.com/small.png)](https://example.com/large.png)"},
		{"a remark on generated files", "---\n\nThe files were generated by [a script](https://example.com)."},
		{"a remark on conflicts", "Conflicts: none so far"},
		{"a hash among other marks", `"!" / "#" / "$"`},
		{"a heading like Renovate's", "### Configuration\n\nSet the flag."},
		{"a sentence that was cut off", "## Notes\n- Lids (next week): they come in two sizes. Later:"},
		{"headings in items", "- ### Lids\n- ### Straps"},
		{"a summary with a request's verb", "## Summary\nAdd a way to describe crates"},
		{"a remark in bold", "**Do not merge yet**"},
	} {
		body := "Adds a flag.\n\n" + tt.text
		check(t, tt.name, parseBody(t, body).Description, body)
	}
}

func TestDescriptionKeepsHeadingsThatHaveText(t *testing.T) {
	for _, tt := range []struct{ name, body, want string }{
		{"an empty subheading above a full one", "## Summary\n### Old\n### New\na", "## Summary\n### New\na"},
		{"a heading that is the whole text", "# Fix typo", "# Fix typo"},
		{
			"empty ones between full ones",
			"# Page\n## Why\n## Summary\na\n\n---\n\n## Checklist\n\n---\n## Notes\nb",
			"# Page\n## Summary\na\n\n---\n\n## Notes\nb",
		},
		{"the template's own name", "# Pull Request Template\na", "a"},
		{"an empty label above an answered one", "**Summary**:\n\n**Why**: a", "**Why**: a"},
		{"underlined ones", "Why\n---\n\nSummary\n---\na", "Summary\n---\na"},
		{"a label loses its hint", "**Issues** *(optional)*: see #1", "**Issues**: see #1"},
		{"text below a note", "## Release notes\n```release-note\na\n```\nb", "b"},
		{"text below a question's note", "## Any user-facing change?\n```release-note\na\n```\nb", "b"},
		{"text below the type", "## What type of PR is this?\n/kind bug\n\nb", "b"},
		{"text below a pledge", "- [x] I have read the guide\nThis moves the cache.", "This moves the cache."},
	} {
		check(t, tt.name, parseBody(t, tt.body).Description, tt.want)
	}
}

func TestTheAuthorsTextBesideBoilerplate(t *testing.T) {
	const boxes = "## Depot\n- [x] Seal the crates\n- [ ] Bolt the shelf"
	for _, tt := range []struct{ name, body, want string }{
		{"boxes that are all the description", "Fixes #1\n\n" + boxes, "Fixes #1\n\n" + boxes},
		{"a checklist that is all there is", "## Checklist\n- [ ] Tests pass", ""},
		{"text below a checklist", "## Checklist\n- [x] Tests pass\n\nYou can now stack.", "You can now stack."},
		{"a list below a checklist", "## Checklist\n- [x] Tests pass\n\n* Fix the test", "* Fix the test"},
		{"a labelled list below one", "## Checklist\n- [x] Tests\n\nCaveats:\n- Docs lag", "Caveats:\n- Docs lag"},
		{"an answer directly below a hint", "_[One line on your change]_\nstacks crates", "stacks crates"},
		{"text above a checklist", "## Checklist\nIt needs no docs.\n- [ ] Docs", "## Checklist\nIt needs no docs."},
		{"a remark under a box", "## Checklist\n- [ ] Tests\n  - I could not run them", "- I could not run them"},
		{"a screenshot below a box", "- [x] I added screenshots\n![a](a.png)", "![a](a.png)"},
		{
			"a screenshot between boxes", "## Checklist\n- [x] Tests\n\n<img src=a.png>\n\n- [ ] Docs",
			"<img src=a.png>",
		},
		{"a remark below a tick", "a\n## Depot\n- [x] Told\n  - By post\n- [ ] Paid\n  - In cash", "a\n## Depot\n  - By post"},
		{"a label below a box", "- [x] I added screenshots\n**Before:**\nA wall.", "**Before:**\nA wall."},
		{"a sentence in Chinese above boxes", "## 自检\n只改了文档。\n- [ ] 已自测", "## 自检\n只改了文档。"},
		{"a reason in Chinese below a box", "- [x] 我已自测\n只改了文档", "只改了文档"},
		{"a bold remark above a pledge", "**Do not merge yet**\n- [x] I read the guide", "**Do not merge yet**"},
		{"text below a grant", "## CLA\nI agree to it.\n\nCrates stack.", "## CLA\n\nCrates stack."},
		{
			"the last line above a request", "- a\n- b\n\nPlease tick the boxes before you submit.\n- [x] I read the guide\n- [x] I ran the tests",
			"- a\n- b",
		},
		{"a screenshot below a prompt", "Please add screenshots of your change.\n![a](a.png)", "![a](a.png)"},
		{"a wrapped breaking change", "a\n\nBREAKING CHANGE: lids\nare gone.", "a"},
		{"a placeholder below an open sentence", "Adds a theme\nCloses #", "Adds a theme"},
	} {
		check(t, tt.name, parseBody(t, tt.body).Description, tt.want)
		checkProperties(t, "ParsePR", "", tt.body)
	}
}
