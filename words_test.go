package prmeta

import (
	"testing"
)

func TestLexicon(t *testing.T) {
	l := words("fix, part, part of, no-op, j'ai, Описание, 修复, work")
	for text, want := range map[string][2]string{ // the prefix and the suffix
		"FIX":            {"FIX", "FIX"},
		"fixes prefix":   {},
		"_fix_ a_fix":    {},
		"Part-of it":     {"Part-of", ""},
		"a part**\n  of": {"", "part**\n  of"},
		"part office":    {"part", ""},
		"no op":          {},
		"J’ai":           {"J’ai", "J’ai"},
		"ОПИСАНИЕ":       {"ОПИСАНИЕ", "ОПИСАНИЕ"},
		"описанием":      {},
		"修复了修复":          {"修复", "修复"},
		"wor\u212a":      {}, // the Kelvin sign
		"fixé éfix":      {},
	} {
		_, end := l.prefix(text)
		_, start, _ := l.suffix(text)
		if got := [2]string{text[:end], text[start:]}; got != want {
			t.Errorf("%q starts and ends with %q; want %q", text, got, want)
		}
	}
}
