package prmeta_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata")

// goldenCalls gives the entry point for each folder of testdata.
var goldenCalls = map[string]string{"merges": "Parse", "bodies": "ParsePR", "commits": "ParseCommit"}

func goldenInputs(tb testing.TB) []string {
	tb.Helper()
	names, err := filepath.Glob(filepath.Join("testdata", "*", "*.txt"))
	if err != nil || len(names) == 0 {
		tb.Fatalf("no golden files: %v", err)
	}
	return names
}

func TestGolden(t *testing.T) {
	for _, name := range goldenInputs(t) {
		dir, base := filepath.Base(filepath.Dir(name)), strings.TrimSuffix(name, ".txt")
		t.Run(dir+"/"+filepath.Base(base), func(t *testing.T) {
			text := readFile(t, name)
			got := parseWith(t, prmeta.Parser{}, goldenCalls[dir], "", text)
			if *update {
				writeGolden(t, base+".json", got)
			}
			// Strict decoding also shows that stored JSON opens whole.
			want, dec := new(prmeta.PR), json.NewDecoder(strings.NewReader(readFile(t, base+".json")))
			dec.DisallowUnknownFields()
			if err := dec.Decode(want); err != nil {
				t.Fatal(err)
			}
			check(t, name, got, want)
			checkProperties(t, goldenCalls[dir], "", text)
			refused := checkWriting(t, text)
			if len(refused) > 0 != slices.ContainsFunc(got.Problems, isUnclosed) {
				t.Errorf("%s refused, with the problems %s", refused, codes(got))
			}
		})
	}
}

func writeGolden(t *testing.T, name string, pr *prmeta.PR) {
	t.Helper()
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "\t")
	if err := enc.Encode(pr); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, buf.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
}
