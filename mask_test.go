package prmeta_test

import (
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
