package prmeta_test

import (
	"testing"

	"github.com/org/prmeta"
)

func TestConventional(t *testing.T) {
	type conventional = prmeta.Conventional
	for text, want := range map[string]*conventional{
		"FEAT( Api )!: a (#1)":         {Type: "feat", Scope: "Api", Description: "a", Breaking: true},
		"[1.2][x] kube-dns: a":         {Type: "kube-dns", Description: "a"},
		"fix: a\n\nbreaking change: b": {Type: "fix", Description: "a"},
		"fix: a\n\n```\nBREAKING CHANGE: b\n```\n> BREAKING CHANGE: b": {Type: "fix", Description: "a"},
		"fix: a\n\nBREAKING CHANGE: b\nc\n\nd\nRefs #1\nBREAKING-CHANGE: e\n\n* fix: next": {
			Type: "fix", Description: "a", Breaking: true, BreakingText: "b\nc\n\nd\n\ne",
		},
		"pkg/a: b": nil, "Fix it: b": nil, `Revert "fix: a"`: nil, "[fix: a": nil, "A\n\nBREAKING CHANGE: b": nil,
	} {
		check(t, text, parseCommit(t, text).Conventional, want)
	}
}

func TestChanges(t *testing.T) {
	for text, want := range map[string]string{
		"ui: a\n\n* feat: b\n\nBREAKING CHANGE: c\n\n* tidy\n\n* Fix: d":                   "ui!c:a",
		"T\n\nfix: a long\none\nfeat(x)!: b\n\nwe\nfix: c":                                 "fix:a long one feat!:b",
		"fix: a\n\nBREAKING CHANGES:\n\n* b\n\n* c\n\ncloses #1":                           "fix!* b\n\n* c:a",
		"T\n\n- fix: a\n\nTest: by hand\n\nfix: #1\n\n> fix: b":                            "",
		"fix: a\n\nBEGIN_NESTED_COMMIT\ndeps: b\nEND_NESTED_COMMIT":                        "fix:a deps:b",
		"fix: a\n\nBEGIN_COMMIT_OVERRIDE\ndeps: b\nfeat: c\nEND_COMMIT_OVERRIDE\n\nfix: d": "deps:b feat:c",
	} {
		check(t, text, words(each(parseCommit(t, text).Changes, func(c prmeta.Conventional) string {
			if c.Breaking {
				c.Type += "!" + c.BreakingText
			}
			return c.Type + ":" + c.Description
		})), want)
	}
}
