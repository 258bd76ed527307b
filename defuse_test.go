package prmeta_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestMask(t *testing.T) {
	for body, want := range map[string]string{
		"r? @a `r? @b` <!-- é\r\n-->c":        "r? @a                \r\n   c",
		"\uFEFF> a\n\n```\nb\n```\n- c ~~d~~": "\uFEFF   \n\n   \n \n   \n- c ~~ ~~",
		"[a](b)\n\n    c":                     "[a]( )\n\n     ",
	} {
		got, err := prmeta.Mask(body)
		check(t, body, []any{got, err}, []any{want, nil})
	}
}

func TestStripComments(t *testing.T) {
	const region = "<!-- a:start -->\nb\n<!-- a:end -->"
	for body, want := range map[string]string{
		"<!-- a -->\r\nb <!-- c --> d\r\n\r\n[//]: # (e)\r\n": "b  d\r\n\r\n",
		"a\n<!-- b -->\n<!-- c -->\nd":                        "a\n\nd",
		"<!-- a -->/hold\n\n@<!-- -->b":                       " /hold\n\n@ b",
		"<!-- a -->     b `<!-- c -->`":                       "b `<!-- c -->`",
		"[a]\n\n[a]: https://example.com":                     "[a]\n\n[a]: https://example.com",
		region + "\n<!-- c:start --><!-- c:end -->":           region + "\n",
	} {
		got, err := prmeta.StripComments(body)
		check(t, body, []any{got, err}, []any{want, nil})
		checkStrip(t, body)
	}
	if _, err := prmeta.StripComments("a\n\n<!-- b"); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("an open comment gives %v", err)
	}
}

func TestDefuse(t *testing.T) {
	for _, want := range []string{
		"F·ixes #1, c·loses: a/b#2; i·mplements issue GL-3",
		"R·esolves\r\nhttps://example.com/a/b/issues/1 and hot-fix ·#2",
		"F·ixes <!-- a --> #1 `f·ix #2`",
		"@·ann @·acme/db `@bo` a@example.com https://example.com/@cy",
		"·/hold\n/usr/bin/go\n<!-- a -->·/kind bug\n```\n␣/approve\n@·ann\n```",
		"Merge pull request #1 from a/b\n\nAn open `\nmark ` and ` @·ann ` here",
		"It fixes a leak; see #1 and prefix #2. Fixes UTF-8.",
	} {
		text := strings.NewReplacer("·", "", "␣", "").Replace(want)
		got, err := prmeta.Defuse(text)
		check(t, text, []any{got, err}, []any{strings.NewReplacer("·", "\u200b", "␣", " ").Replace(want), nil})
		checkDefuse(t, text)
	}
}

func TestOversizeText(t *testing.T) {
	huge := strings.Repeat("a", prmeta.MaxSize+1)
	for name, call := range textCalls {
		if _, err := call(huge); !errors.Is(err, prmeta.ErrTooLarge) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if _, err := prmeta.Defuse(strings.Repeat("@a ", prmeta.MaxSize/3)); !errors.Is(err, prmeta.ErrTooLarge) {
		t.Errorf("an oversize result gives %v", err)
	}
}
