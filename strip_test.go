package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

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
