package prmeta

import "testing"

func TestWordSet(t *testing.T) {
	l := words("fix, part, part of, no-op, j'ai, Описание, 修复, work")
	for _, tt := range []struct{ name, text, prefix, suffix string }{
		{"any case", "FIX", "FIX", "FIX"},
		{"parts of words", "fixes prefix", "", ""},
		{"underscores", "_fix_ a_fix", "", ""},
		{"a hyphen for a space", "Part-of it", "Part-of", ""},
		{"emphasis and wrapping for a space", "a part**\n  of", "", "part**\n  of"},
		{"a longer phrase that ends inside a word", "part office", "part", ""},
		{"a space for a hyphen", "no op", "", ""},
		{"a curly apostrophe", "J’ai", "J’ai", "J’ai"},
		{"Cyrillic capitals", "ОПИСАНИЕ", "ОПИСАНИЕ", "ОПИСАНИЕ"},
		{"part of a Cyrillic word", "описанием", "", ""},
		{"a script without spaces", "修复了修复", "修复", "修复"},
		{"the Kelvin sign", "wor\u212a", "", ""},
		{"accented letters beside a word", "fixé éfix", "", ""},
	} {
		_, end := l.prefix(tt.text)
		_, start := l.suffix(tt.text)
		if prefix, suffix := tt.text[:end], tt.text[start:]; prefix != tt.prefix || suffix != tt.suffix {
			t.Errorf("%s: %q starts with %q and ends with %q; want %q and %q",
				tt.name, tt.text, prefix, suffix, tt.prefix, tt.suffix)
		}
	}
}
