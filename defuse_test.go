package prmeta_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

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
