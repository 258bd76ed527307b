package prmeta_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/org/prmeta"
)

func ExampleParse() {
	pr, err := prmeta.Parse(`Merge pull request #4120 from ada-q/grow-shares

Automatic merge from submit-queue (batch tested with PRs 4120, 4133)

Let file shares grow

**What this PR does / why we need it**: A full share can be enlarged.

**Which issue this PR fixes**: fixes #4001

/sig storage
`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pr.Number, pr.Title, pr.Batch)
	fmt.Println(pr.What)
	fmt.Println(pr.Fixes, pr.SIGs)
	// Output:
	// 4120 Let file shares grow [4120 4133]
	// A full share can be enlarged.
	// [#4001] [storage]
}

func ExampleParsePR() {
	pr, err := prmeta.ParsePR("Retry uploads", "Fixes #11, #12. It does not fix #13.\n<!-- Fixes #14 -->")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the author means:", pr.Fixes)
	fmt.Println("GitHub will close:", pr.Closes)
	// Output:
	// the author means: [#11 #12]
	// GitHub will close: [#11 #13]
}

func ExampleParseCommit() {
	pr, err := prmeta.ParseCommit(`feat(store): write version 2 files (#95)

BREAKING CHANGE: old files must be converted.
Reviewed-by: Bo R <bo@example.com>
`)
	if err != nil {
		log.Fatal(err)
	}
	if c := pr.Conventional; c != nil && c.Breaking {
		fmt.Printf("#%d breaks %s: %s\n", pr.Number, c.Scope, c.BreakingText)
	}
	// Output:
	// #95 breaks store: old files must be converted.
}

func ExampleParseLog() {
	gitLog := strings.NewReader(`commit 5d41402
Author: Ada Q <ada@example.com>

    Merge branch 'retry' into 'main'

    Retry uploads

    See merge request acme/web!64

commit 7d79303
Author: Bo R <bo@example.com>

    Quote paths (#63)
`)
	for pr, err := range prmeta.ParseLog(gitLog) {
		if err != nil {
			log.Print(err) // the rest still follow an oversized message
			continue
		}
		fmt.Println(pr.Commit, pr.Number, pr.Title)
	}
	// Output:
	// 5d41402 64 Retry uploads
	// 7d79303 63 Quote paths
}

func ExampleParseRef() {
	ref, err := prmeta.ParseRef("https://github.com/Acme/Web/issues/7#issuecomment-1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ref, ref == prmeta.Ref{Repo: "acme/web", Number: 7})
	// Output:
	// acme/web#7 true
}

func ExampleParser() {
	p := prmeta.Parser{
		Forge:    prmeta.ForgeGitLab,
		Repo:     "acme/tools/cli",
		Headings: map[string]prmeta.SectionKind{"Warum?": prmeta.SectionWhy},
	}
	pr, err := p.ParsePR("Retry uploads", "Closes #1 and #2\n\n## Warum?\nLinks drop.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pr.Closes, pr.Why)
	// Output:
	// [acme/tools/cli#1 acme/tools/cli#2] Links drop.
}

func ExampleSetReleaseNote() {
	body, err := prmeta.SetReleaseNote("## Release notes\n\n## Testing\nBy hand.", "Uploads are retried.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(body)
	// Output:
	// ## Release notes
	//
	// ```release-note
	// Uploads are retried.
	// ```
	//
	// ## Testing
	// By hand.
}

// A bot that labels and assigns from a GitHub pull_request webhook.
func Example_labelBot() {
	payload := `{
		"action": "opened",
		"repository": {"full_name": "acme/web"},
		"pull_request": {
			"title": "Retry uploads",
			"user": {"login": "ada-q"},
			"body": "<!--\r\n/kind feature\r\n-->\r\n/kind bug\r\n/sig storage\r\n/remove-sig apps\r\n/label lgtm\r\n/assign\r\n/cc @bo-r"
		}
	}`
	var event struct {
		Action     string
		Repository struct {
			FullName string `json:"full_name"`
		}
		PullRequest struct {
			Title, Body string
			User        struct{ Login string }
		} `json:"pull_request"`
	}
	if err := json.Unmarshal([]byte(payload), &event); err != nil {
		log.Fatal(err)
	}
	// The body's commands stay in it. To obey them again on each edit or push would undo what
	// maintainers have changed since, and ask the same people for a review once more.
	if event.Action != "opened" {
		return
	}

	p := prmeta.Parser{Repo: event.Repository.FullName, Author: event.PullRequest.User.Login}
	pr, err := p.ParsePR(event.PullRequest.Title, event.PullRequest.Body)
	if err != nil {
		log.Fatal(err)
	}
	// Anyone can write "/label lgtm", so touch only the kinds of label that authors may choose.
	isReserved := func(label string) bool {
		return !strings.HasPrefix(label, "kind/") && !strings.HasPrefix(label, "sig/")
	}
	fmt.Println("add labels:", slices.DeleteFunc(pr.Labels, isReserved))
	fmt.Println("remove labels:", slices.DeleteFunc(pr.Removed.Labels, isReserved))
	fmt.Println("assign:", pr.Assignees)
	fmt.Println("request reviews:", pr.CC)
	// Output:
	// add labels: [kind/bug sig/storage]
	// remove labels: [sig/apps]
	// assign: [ada-q]
	// request reviews: [bo-r]
}

// Release notes, with a mark on those that require action.
func Example_changelog() {
	// As from "git log -z --format=%B".
	history := strings.NewReader("" +
		"Grow shares (#3)\n\n/sig storage\n```release-note\nShares can grow.\n```\n\x00" +
		"Fix a typo (#2)\n\n```release-note\nNONE\n```\n\x00" +
		"Drop a flag (#1)\n\n/sig node\n```release-note\nAction required: remove --old.\n```\n\x00")

	var commits []*prmeta.PR
	for pr, err := range prmeta.ParseLog(history) {
		if err != nil {
			log.Fatal(err)
		}
		commits = append(commits, pr)
	}
	changelog, err := prmeta.NewChangelog(commits)
	if err != nil {
		log.Fatal(err)
	}
	for _, note := range changelog.Notes {
		if note.Breaking {
			fmt.Print("⚠ ")
		}
		fmt.Printf("%s (#%d) %v\n", note.Text, note.Number, note.PR.SIGs)
	}
	// Output:
	// Shares can grow. (#3) [storage]
	// ⚠ Action required: remove --old. (#1) [node]
}

// A linter that adds a rule of its own to the built-in ones.
func Example_linter() {
	pr, err := prmeta.ParsePR("Retry uploads", "Links drop.\n\nFixes #11, #12\n")
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range pr.Problems {
		fmt.Printf("line %d: %s\n", p.Span.Line, p.Message)
	}
	if s := pr.ReleaseNote.Status; s == prmeta.NoteMissing || s == prmeta.NoteEmpty {
		fmt.Println("add a release note, or write NONE in its block")
	}
	// Output:
	// line 3: GitHub closes only `#11`; write `Fixes #11, fixes #12`
	// add a release note, or write NONE in its block
}

func ExampleMask() {
	const body = "Ask with `r? @name`.\n\n> r? @bo-r\n\nr? @ada-q\n"
	mask, err := prmeta.Mask(body)
	if err != nil {
		log.Fatal(err)
	}
	if i := strings.Index(mask, "r? @"); i >= 0 {
		fmt.Print(body[i:])
	}
	// Output:
	// r? @ada-q
}

func ExampleSetRegion() {
	body := "Retries uploads.\n\nSigned-off-by: Ada Q <ada@example.com>\n"
	for _, report := range []string{"Tests are running.", "Tests passed."} {
		var err error
		if body, err = prmeta.SetRegion(body, "ci", report); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Print(body)
	// Output:
	// Retries uploads.
	//
	// <!-- ci:start -->
	// Tests passed.
	// <!-- ci:end -->
	//
	// Signed-off-by: Ada Q <ada@example.com>
}

// A bot that copies a pull request's description and note to its backport, without
// closing, notifying or commanding anything a second time.
func Example_backportBot() {
	parent, err := prmeta.ParsePR("Retry uploads",
		"Links drop, says @bo-r. Fixes #11\n\n/approve\n\nRelease note (bug fix): Uploads are retried.")
	if err != nil {
		log.Fatal(err)
	}
	description, err := prmeta.Defuse(parent.Description)
	if err != nil {
		log.Fatal(err)
	}
	note, err := prmeta.Defuse(cmp.Or(parent.ReleaseNote.Text, "NONE"))
	if err != nil {
		log.Fatal(err)
	}
	body, err := prmeta.SetReleaseNote("Backport of #64.\n\n"+description, note)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(strings.ReplaceAll(body, "\u200b", "·")) // to show the zero-width spaces
	// Output:
	// Backport of #64.
	//
	// Links drop, says @·bo-r. F·ixes #11
	//
	// ```release-note
	// Uploads are retried.
	// ```
}

// A merge bot that writes a squash message with the description, each fix and each co-author
// once, and without the template.
func Example_mergeBot() {
	const title, author = "Retry uploads (#64)", "ada@example.com"
	body := `## Summary
<!-- What does it do? For example: fixes #1 -->
Uploads are tried **twice** before they fail, with a second between the two tries.

Co-authored-by: Bo R <bo@example.com>

## Motivation
Links drop. Fixes #11, #12

## Checklist
- [x] Tests
`
	commits := []struct{ name, address, message string }{
		{"Ada Q", "ada@example.com", "Retry\n\nSigned-off-by: Ada Q <ada@example.com>"},
		{"Bo R", "bo@example.com", "Wait a second"},
		{"Cy S", "cy@example.com", "Fix a typo"},
	}
	// A forge credits the commits' authors only in a message of its own, so add them to the body.
	// SquashMessage writes each once.
	body += "\n"
	for _, c := range commits {
		if c.address != author {
			body += fmt.Sprintf("Co-authored-by: %s <%s>\n", c.name, c.address)
		}
		commit, err := prmeta.ParseCommit(c.message)
		if err != nil {
			log.Fatal(err)
		}
		for _, t := range commit.Footers {
			if strings.EqualFold(t.Key, "Co-authored-by") || strings.EqualFold(t.Key, "Signed-off-by") {
				body += t.Key + ": " + t.Value + "\n"
			}
		}
	}
	message, err := prmeta.SquashMessage(title, body)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(message)
	// Output:
	// Retry uploads (#64)
	//
	// Uploads are tried twice before they fail, with a second between the two
	// tries.
	//
	// Motivation:
	// Links drop. Fixes #11, #12
	//
	// Fixes #12
	//
	// Co-authored-by: Bo R <bo@example.com>
	// Signed-off-by: Ada Q <ada@example.com>
	// Co-authored-by: Cy S <cy@example.com>
}

func ExampleTrailer_Person() {
	pr, err := prmeta.ParseCommit("Retry uploads\n\nCo-authored-by: Bo R <1234+bo-r@users.noreply.github.com>")
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range pr.Footers {
		if p, ok := t.Person(); ok && strings.EqualFold(t.Key, "Co-authored-by") {
			fmt.Printf("Thanks to %s (%s)\n", p.Name, p.Login)
		}
	}
	// Output:
	// Thanks to Bo R (bo-r)
}

// A bot that fits a long report into its region of a body.
func ExampleTruncate() {
	body := "Retries uploads.\n"
	report := "```\n" + strings.Repeat("ok upload\n", 10000) + "```"

	// The room is what is left beside the region with one character in it.
	least, err := prmeta.SetRegion(body, "ci", ".")
	if err != nil {
		log.Fatal(err)
	}
	room := prmeta.MaxGitHubBody - utf8.RuneCountInString(least) + 1
	if strings.Contains(least, "\r") { // SetRegion will write these line ends
		report = strings.ReplaceAll(report, "\n", "\r\n")
	}
	if report, err = prmeta.Truncate(report, room); err != nil {
		log.Fatal(err)
	}
	if body, err = prmeta.SetRegion(body, "ci", report); err != nil {
		log.Fatal(err)
	}
	fmt.Println(utf8.RuneCountInString(body) <= prmeta.MaxGitHubBody)
	fmt.Print(body[strings.LastIndex(body, "ok upload"):])
	// Output:
	// true
	// ok upload
	// ```
	//
	// […]
	// <!-- ci:end -->
}

// A bot that rewrites its list of tasks, and keeps the ticks that people have made.
func ExampleSetTasks() {
	body := "<!-- qa:start -->\n- [x] Try the upload\n- [ ] Try the cart\n<!-- qa:end -->\n"
	old, err := prmeta.ParsePR("", body)
	if err != nil {
		log.Fatal(err)
	}
	ticked := map[string]bool{}
	for _, t := range old.Tasks {
		ticked[t.Text] = ticked[t.Text] || t.Generated && t.Done
	}
	if body, err = prmeta.SetRegion(body, "qa", "- [ ] Try the login\n- [ ] Try the upload"); err != nil {
		log.Fatal(err)
	}
	body, err = prmeta.SetTasks(body, func(t prmeta.Task) bool {
		return t.Done || t.Generated && ticked[t.Text]
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(body)
	// Output:
	// <!-- qa:start -->
	// - [ ] Try the login
	// - [x] Try the upload
	// <!-- qa:end -->
}

// A check that the author has filled in the project's template, and has deleted no section that
// the project needs.
func Example_templateChecker() {
	p := prmeta.Parser{
		Template: "## Summary\nSay what changes.\n\n## Testing\nSay how you know.\n\n## Rollout\n",
		Require:  []string{"Summary", "Testing", "Rollout"},
	}
	pr, err := p.ParsePR("Retry uploads", "## Summary\nRetries uploads.\n\n## Testing\nSay how you know.\n")
	if err != nil {
		log.Fatal(err)
	}
	for _, problem := range pr.Problems {
		fmt.Println(problem.Message)
	}
	// Output:
	// the required section `Rollout` is missing; add a heading like `## Rollout` and fill it in
	// the required section `Testing` is not filled in; fill it in
}

// A bot that keeps a list of links to the tickets that a pull request names.
func Example_ticketLinker() {
	const body = "Fixes shop-412. The log said `SHOP-9`.\n"
	pr, err := prmeta.Parser{Trackers: []string{"SHOP"}}.ParsePR("SHOP-400: keep coupons", body)
	if err != nil {
		log.Fatal(err)
	}
	var links []string
	for _, t := range pr.Tickets {
		if !t.Generated { // as those in its own list are
			links = append(links, "- https://jira.example.com/browse/"+t.Key)
		}
	}
	slices.Sort(links)
	linked, err := prmeta.SetRegion(body, "tickets", strings.Join(slices.Compact(links), "\n"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(linked)
	// Output:
	// Fixes shop-412. The log said `SHOP-9`.
	//
	// <!-- tickets:start -->
	// - https://jira.example.com/browse/SHOP-400
	// - https://jira.example.com/browse/SHOP-412
	// <!-- tickets:end -->
}

// The changes since the last release, and the part of the version to raise.
func Example_versionBump() {
	// As from "git log -z --format='%h %p%n%B' v1.2.0..".
	history := strings.NewReader("" +
		"5d41402 7d79303\nRevert \"feat!: drop the cart\"\n\nThis reverts commit 7d79303.\n\x00" +
		"7d79303 1a2b3c4\nfeat!: drop the cart (#10)\n\x00" +
		"1a2b3c4 0f1e2d3 9e107d9\nMerge pull request #9 from ada-q/coupons\n\nfeat: keep coupons\n\x00" +
		"9e107d9 0f1e2d3\nfeat: keep coupons, closes #4\n\x00")

	var commits []*prmeta.PR
	for pr, err := range prmeta.ParseLog(history) {
		if err != nil {
			log.Fatal(err)
		}
		commits = append(commits, pr)
	}
	changelog, err := prmeta.NewChangelog(commits)
	if err != nil {
		log.Fatal(err)
	}
	levels, bump := map[string]int{"fix": 1, "perf": 1, "revert": 1, "feat": 2}, 0
	for _, e := range changelog.Changes {
		fmt.Printf("%s: %s (#%d)\n", e.Type, e.Text, e.Number)
		if bump = max(bump, levels[e.Type]); e.Breaking {
			bump = 3
		}
	}
	fmt.Println("bump:", []string{"none", "patch", "minor", "major"}[bump])
	// Output:
	// feat: keep coupons (#9)
	// bump: minor
}
