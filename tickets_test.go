package prmeta_test

import (
	"testing"

	"github.com/org/prmeta"
)

// checkTickets writes each ticket as its key, ":" and its relation, and then "|" and the fixes.
func checkTickets(t *testing.T, p prmeta.Parser, cases []textCase) {
	t.Helper()
	for _, tt := range cases {
		pr := parseWith(t, p, "ParseCommit", "", tt.text)
		got := each(pr.Tickets, func(k prmeta.Ticket) string { return k.Key + ":" + string(k.Relation) })
		check(t, tt.name, words(got)+"|"+words(pr.Fixes), tt.want)
		checkProperties(t, "ParseCommit", "", tt.text)
	}
}

func TestTickets(t *testing.T) {
	const jira = "https://acme.example.com/browse/"
	checkTickets(t, prmeta.Parser{}, []textCase{
		{"in a title's tags", "[ui][SHOP-1][OPS-2] Drop SHOP-3", "SHOP-1: OPS-2:|"},
		{"after a draft mark", "WIP: (SHOP-1) Retry", "SHOP-1:|"},
		{"listed with a reference", "T\n\nFixes SHOP-1, SHOP-2 and #3", "SHOP-1:fixes SHOP-2:fixes|#3"},
		{"after a tracker's name", "T\n\nJira: SHOP-1, SHOP-2\n\nLike SHOP-3", "SHOP-1: SHOP-2:|"},
		{"a link's URL outranks its text", "T\n\nSee [SHOP-1](" + jira + "SHOP-2)", "SHOP-2:related|"},
		{"a link to some other page", "T\n\nFixes [SHOP-1](https://example.com/t)", "SHOP-1:fixes|"},
		{"Azure Boards and Launchpad", "T\n\nFixes AB#1; LP: #2", "AB#1:fixes LP#2:|"},
		{"OpenStack's footers", "T\n\nCloses-Bug: #1, #2\nRelated-Bug: 3", "LP#1:fixes LP#2:fixes LP#3:related|"},
		{"names that are no keys", "[CIP-14] SHA-256: fix shop-1, fix X-1, fix SHOP-1.2", "|"},
		{"in code, comments and paths", "T\n\nFixes `SHOP-1` <!-- SHOP-2 --> a/SHOP-3", "|"},
	})
	checkTickets(t, prmeta.Parser{Trackers: []string{" shop"}}, []textCase{
		{"only the named project, anywhere", "OPS-1: from ann/shop-2-retry, " + jira + "OPS-3, AB#4", "SHOP-2: AB#4:|"},
		{"inside a word or code", "T\n\nworkshop-1 `SHOP-2`", "|"},
	})
	if _, err := (prmeta.Parser{Trackers: []string{"SHOP-1"}}).Parse(""); err == nil {
		t.Error("a key is accepted as a tracker")
	}
}

func TestPlacesThatOnlyAKeyHas(t *testing.T) {
	for _, tt := range []textCase{
		{"ending the title, in parentheses", "Keep coupons (SHOP-1, SHOP-2) (#9)", "SHOP-1 SHOP-2"},
		{"ending the title, after a dash", "Keep coupons - SHOP-1", "SHOP-1"},
		{"the scope", "fix(SHOP-1): keep coupons", "SHOP-1"},
		{"after the type", "fix: SHOP-1 keep coupons", "SHOP-1"},
		{"a line of keys", "T\n\nSHOP-1 SHOP-2", "SHOP-1 SHOP-2"},
		{"a standard's name in a list of keys", "T\n\nJIRA Issues: SHOP-1, DES-2", "SHOP-1 DES-2"},
		{"after Linear's keyword", "T\n\nCompleted SHOP-1", "SHOP-1"},
		{"the scope of a squashed commit", "T\n\n* feat(SHOP-1, SHOP-2): keep it", "SHOP-1 SHOP-2"},
		{"the scope of no common type", "T\n\n* draw(LCD-20): is slow", ""},
		{"a quoted scope", "T\n\n> fix(SHOP-1): keep it", ""},
		{"a product's version in the title", "Count all rows (SQL-92)", ""},
		{"the title's last word", "Support the LCD-20", ""},
		{"in a remark", "Support it (LCD-20 and others)", ""},
		{"a product's version after a phrase", "T\n\nThis requires JDK-17", ""},
		{"a product's ticket", "T\n\nSee JDK-8000001", "JDK-8000001"},
		{"a standard", "Read names (UTF-8)", ""},
		{"a subject, and a list item", "T\n\nLCD-20 is new.\n\n- LCD-21", ""},
		{"implementing a standard", "T\n\nThe reader implements MSC-2918", ""},
	} {
		keys := each(parseCommit(t, tt.text).Tickets, func(k prmeta.Ticket) string { return k.Key })
		check(t, tt.name, words(keys), tt.want)
	}
}

func TestTicketsInTheMergedBranch(t *testing.T) {
	const header = "Merge pull request #9 from "
	checkTickets(t, prmeta.Parser{}, []textCase{
		{"on GitHub", header + "ann/feature/SHOP-41_keep-OPS-70\n\nSHOP-42: keep it", "SHOP-41: OPS-70: SHOP-42:|"},
		{"on GitLab", "Merge branch 'SHOP-41-keep' into 'OPS-7'\n\nKeep it\n\nSee merge request !9", "SHOP-41:|"},
		{"in git's own merge", "Merge branch 'fix/SHOP-41'", "SHOP-41:|"},
		{"a fork's owner", header + "ANN-20/keep", "|"},
		{"a fork's owner, from homu", "Auto merge of #9 - ANN-20:keep, r=bo", "|"},
		{"names that are no keys", header + "ann/patch-1/CVE-2024-1/JDK-17/YAML-1.2/RELEASE-2024", "|"},
	})
	checkTickets(t, prmeta.Parser{Trackers: []string{"SHOP"}}, []textCase{
		{"in any case", header + "ann/fix-shop-4-OPS-70", "SHOP-4:|"},
		{"found only once in a title", "Merge branch 'shop-4'", "SHOP-4:|"},
	})
}

func TestTicketsInTitlesFromBranches(t *testing.T) {
	checkTickets(t, prmeta.Parser{}, []textCase{
		{"after a folder", "Feature/SHOP-41 keep coupons", "SHOP-41:|"},
		{"the name as it is", "SHOP-41-keep-coupons (#9)", "SHOP-41:|"},
		{"with spaces, and no trackers named", "Feature/shop 41 keep coupons", "|"},
		{"a kind of branch", "Ann/HOTFIX-20", "|"},
		{"a standard and a version", "docs/UTF-8/YAML-1.2 notes", "|"},
	})
	checkTickets(t, prmeta.Parser{Trackers: []string{"SHOP"}}, []textCase{
		{"with spaces", "Shop 41 keep coupons", "SHOP-41:|"},
		{"with spaces, after folders", "Draft: Ann/fix/shop 41 keep coupons, like SHOP-2", "SHOP-41: SHOP-2:|"},
		{"found only once", "Feature/shop-41 keep coupons", "SHOP-41:|"},
		{"in mid-title", "List shop 3 first", "|"},
		{"a version", "Shop 2.0 is out", "|"},
		{"another word", "Android 11 support", "|"},
	})
}

func TestMarkedTickets(t *testing.T) {
	checkTickets(t, prmeta.Parser{}, []textCase{
		{"after a hash", "#OPS-7 rotate the key\n\nIt is like #OPS-8. Fixes #OPS-9", "OPS-7: OPS-8: OPS-9:fixes|"},
		{"a fragment, lines and a standard", "T\n\nRead a.md#OPS-7 at #L10-12 on #UTF-8", "|"},
		{"a smart commit", "T\n\nSHOP-2 #time 2h #comment done", "SHOP-2:|"},
		{"a transition for several keys", "T\n\nNow SHOP-2 SHOP-3 #in-review", "SHOP-2: SHOP-3:|"},
		{"words before a command that closes", "T\n\nSHOP-2 keep coupons #time 2h #resolve", "SHOP-2:fixes|"},
		{"words before any other hash", "T\n\nThe LCD-20 needs an #include, as #3 says", "|"},
		{"a quoted smart commit", "T\n\n> SHOP-2 #close", "|"},
	})
}
