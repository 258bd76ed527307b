package prmeta_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/org/prmeta"
)

func TestTruncate(t *testing.T) {
	// The text after "|" does not fit, and the limit is the length of the result and spare more.
	more := strings.Repeat(" more", 40)
	for _, tt := range []struct {
		name, body, ending string
		spare              int
	}{
		{"reference", "Fixes| #123", "\n\n[…]", 3},
		{"word", "Carts outlive a session| considerably", "\n\n[…]", 6},
		{"CRLF", "a\r\n\r\nb|\r\nc", "\r\n\r\n[…]", 0},
		{"command", "a|\n/hold cancel", "\n\n[…]", 8},
		{"code span", "a| `b @ann fixes #1 ccccccccc`", "\n\n[…]", 18},
		{"struck-out text", "a| ~~it is bbbbbbbbbb~~", "\n\n[…]", 12},
		{"struck-out element", "a| <del>it is bbbbbbbbbb</del>", "\n\n[…]", 12},
		{"bold text", "a| **it is bbbbbbbbbb**", "\n\n[…]", 12},
		{"italics on two lines", "a| *it\nis bbbbbbbbbb*", "\n\n[…]", 12},
		{"box", "a\n-| [ ] b", "\n\n[…]", 2},
		{"tag", `a| <img width="6" alt="bbbbbbbbbb">`, "\n\n[…]", 18},
		{"link's text", "a| [it is bbbbbbbbbb](c)", "\n\n[…]", 12},
		{"link's title", `a| [b](c "it is dddddddddd")`, "\n\n[…]", 16},
		{"image in a link", "a| [![it is](b) cccccccccc](d)", "\n\n[…]", 16},
		{"brackets that make no link", "a [it is| bbbbbbbbbb]", "\n\n[…]", 5},
		{"Chinese", "修复了购物|车里的错误", "\n\n[…]", 0},
		{"fence", "~~~~go\na|\nb", "\n~~~~\n\n[…]", 0},
		{"fence in a quoted list", "> - ```\n>   a|\n>   b", "\n>   ```\n\n[…]", 0},
		{"comment", "<!-- a|\nb", "\n-->\n\n[…]", 0},
		{"comment within a line", "a| <!-- b c d e f g h i j k l -->", "\n\n[…]", 16},
		{"comment in a quote", "a\n\n>| <!-- b c d e f g h i j k l -->", "\n\n[…]", 16},
		{"definition as a comment", "a|\n\n[//]: # (b c d e f g h i j k l)\n\n", "\n\n[…]", 20},
		{"pre", "<pre>\na|\nb", "\n</pre>\n\n[…]", 0},
		{"nested elements", "<details>\n<details></details>\n<blockquote>\na|\nb", "\n\n</blockquote>\n\n</details>\n\n[…]", 0},
		{"region", "<!-- a:start -->\n<details>\nb|" + more + "\n</details>\n<!-- a:end -->", "\n\n</details>\n\n[…]\n\n<!-- a:end -->", 0},
		{"note that opens like none", "```release-note|\nNone of it hangs", "\n```\n\n[…]", 6},
		{"first word", "|word", "[…]", 1},
	} {
		kept, lost, _ := strings.Cut(tt.body, "|")
		body, want := kept+lost+more, kept+tt.ending
		limit := utf8.RuneCountInString(want) + tt.spare
		got, err := prmeta.Truncate(body, limit)
		check(t, tt.name, []any{got, err}, []any{want, nil})
		checkTruncate(t, body, limit)
	}
}

func TestTruncateLimits(t *testing.T) {
	for _, limit := range []int{-1, 0, 2} {
		if got, err := prmeta.Truncate("abcd", limit); err == nil {
			t.Errorf("the limit %d gives %q", limit, got)
		}
	}
	for body, limit := range map[string]int{"": 0, "é": 1, "```\na": 5} {
		got, err := prmeta.Truncate(body, limit)
		check(t, body, []any{got, err}, []any{body, nil})
	}
	if got, err := prmeta.Truncate(strings.Repeat("word ", prmeta.MaxSize/4), prmeta.MaxSize); len(got) < prmeta.MaxSize-20 {
		t.Errorf("the greatest limit gives %d bytes, %v", len(got), err)
	}
	for _, unit := range []string{"word ", "a", "é"} {
		got, err := prmeta.Truncate(strings.Repeat(unit, prmeta.MaxSize+1), prmeta.MaxGitHubBody)
		if spare := prmeta.MaxGitHubBody - utf8.RuneCountInString(got); err != nil || spare < 0 || spare > 5 {
			t.Errorf("a huge report of %q leaves %d to spare, %v", unit, spare, err)
		}
	}
}

func checkTruncate(t *testing.T, body string, limit int) {
	t.Helper()
	got, err := prmeta.Truncate(body, limit)
	if err != nil || utf8.RuneCountInString(got) > limit {
		t.Fatalf("Truncate(%q, %d) = %q, %v", body, limit, got, err)
	}
	if got == body {
		return
	}
	before, after := parseAsEdited(t, body), parseAsEdited(t, got+"\n\n/added")
	if n := len(after.Commands); n == 0 || after.Commands[n-1].Name != "added" || !strings.Contains(got, "[…]") {
		t.Fatalf("Truncate(%q, %d) = %q, which lacks its mark or leaves something open", body, limit, got)
	}
	after.Commands = after.Commands[:len(after.Commands)-1]
	facts := func(pr *prmeta.PR) []string {
		return slices.Concat(
			each(pr.Links, func(l prmeta.Link) string { return toJSON([]any{l.Ref, l.Relation, l.Closes}) }),
			each(pr.Mentions, func(m prmeta.Mention) string { return "@" + m.Name }),
			each(pr.Tickets, func(k prmeta.Ticket) string { return k.Key }),
			each(pr.Commands, func(c prmeta.Command) string { return "/" + c.Name + " " + c.Text }))
	}
	was := facts(before)
	for _, fact := range facts(after) {
		if !slices.Contains(was, fact) {
			t.Fatalf("Truncate(%q, %d) = %q, which gains %s", body, limit, got, fact)
		}
	}
}
