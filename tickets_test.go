package prmeta_test

import (
	"testing"

	"github.com/org/prmeta"
)

func checkTickets(t *testing.T, p prmeta.Parser, table map[string]string) {
	t.Helper()
	for text, want := range table {
		pr := parseWith(t, p, "ParseCommit", "", text)
		got := each(pr.Tickets, func(k prmeta.Ticket) string { return k.Key + ":" + string(k.Relation) })
		check(t, text, words(got)+"|"+words(pr.Fixes), want)
		checkProperties(t, "ParseCommit", "", text)
	}
}

func TestTickets(t *testing.T) {
	const jira = "https://acme.example.com/browse/"
	checkTickets(t, prmeta.Parser{}, map[string]string{
		"[ui][SHOP-1][OPS-2] Drop SHOP-3":                     "SHOP-1: OPS-2:|",
		"WIP: (SHOP-1) Retry":                                 "SHOP-1:|",
		"T\n\nFixes SHOP-1, SHOP-2 and #3":                    "SHOP-1:fixes SHOP-2:fixes|#3",
		"T\n\nJira: SHOP-1, SHOP-2\n\nLike SHOP-3":            "SHOP-1: SHOP-2:|",
		"T\n\nSee [SHOP-1](" + jira + "SHOP-2)":               "SHOP-2:related|",
		"T\n\nFixes [SHOP-1](https://example.com/t)":          "SHOP-1:fixes|",
		"T\n\nFixes AB#1; LP: #2":                             "AB#1:fixes LP#2:|",
		"T\n\nCloses-Bug: #1, #2\nRelated-Bug: 3":             "LP#1:fixes LP#2:fixes LP#3:related|",
		"[CIP-14] SHA-256: fix shop-1, fix X-1, fix SHOP-1.2": "|",
		"T\n\nFixes `SHOP-1` <!-- SHOP-2 --> a/SHOP-3":        "|",
	})
	checkTickets(t, prmeta.Parser{Trackers: []string{" shop"}}, map[string]string{
		"OPS-1: from ann/shop-2-retry, " + jira + "OPS-3, AB#4": "SHOP-2: AB#4:|",
		"T\n\nworkshop-1 `SHOP-2`":                              "|",
	})
	if _, err := (prmeta.Parser{Trackers: []string{"SHOP-1"}}).Parse(""); err == nil {
		t.Error("a key is accepted as a tracker")
	}
}

func TestPlacesThatOnlyAKeyHas(t *testing.T) {
	for text, want := range map[string]string{
		"Keep coupons (SHOP-1, SHOP-2) (#9)":   "SHOP-1 SHOP-2",
		"Keep coupons - SHOP-1":                "SHOP-1",
		"fix(SHOP-1): keep coupons":            "SHOP-1",
		"fix: SHOP-1 keep coupons":             "SHOP-1",
		"T\n\nSHOP-1 SHOP-2":                   "SHOP-1 SHOP-2",
		"T\n\nJIRA Issues: SHOP-1, DES-2":      "SHOP-1 DES-2",
		"T\n\nCompleted SHOP-1":                "SHOP-1",
		"T\n\n* feat(SHOP-1, SHOP-2): keep it": "SHOP-1 SHOP-2",
		"T\n\n* draw(LCD-20): is slow":         "",
		"T\n\n> fix(SHOP-1): keep it":          "",
		"Count all rows (SQL-92)":              "",
		"Support the LCD-20":                   "",
		"Support it (LCD-20 and others)":       "",
		"T\n\nThis requires JDK-17":            "",
		"T\n\nSee JDK-8000001":                 "JDK-8000001",
		"Read names (UTF-8)":                   "",
		"T\n\nLCD-20 is new.\n\n- LCD-21":      "",
		"T\n\nThe reader implements MSC-2918":  "",
	} {
		check(t, text, words(each(parseCommit(t, text).Tickets, func(k prmeta.Ticket) string { return k.Key })), want)
	}
}
