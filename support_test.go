package prmeta_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/org/prmeta"
)

// This file has the helpers that the other tests share, and the test of the golden files.

func readFile(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

// parseWith parses through the entry point with that name.
func parseWith(tb testing.TB, p prmeta.Parser, call, title, text string) *prmeta.PR {
	tb.Helper()
	r := record{Parser: p, Title: title, Text: text}
	pr, err := r.parse(call)
	if err != nil {
		tb.Fatalf("%s(%q): %v", call, text, err)
	}
	return pr
}

func parse(tb testing.TB, text string) *prmeta.PR {
	tb.Helper()
	return parseWith(tb, prmeta.Parser{}, "Parse", "", text)
}

func parseBody(tb testing.TB, body string) *prmeta.PR {
	tb.Helper()
	return parseWith(tb, prmeta.Parser{}, "ParsePR", "", body)
}

func parseCommit(tb testing.TB, text string) *prmeta.PR {
	tb.Helper()
	return parseWith(tb, prmeta.Parser{}, "ParseCommit", "", text)
}

func parseLog(tb testing.TB, log string) (prs []*prmeta.PR) {
	tb.Helper()
	prs, errs := collect(prmeta.ParseLog(strings.NewReader(log)))
	if len(errs) > 0 {
		tb.Fatal(errs)
	}
	return prs
}

// check reports a difference between got and want. The label is the row's name, or its input.
func check[T any](tb testing.TB, label string, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Errorf("%q (-want +got):\n%s", label, diff)
	}
}

func each[T, U any](list []T, f func(T) U) (out []U) {
	for _, v := range list {
		out = append(out, f(v))
	}
	return out
}

func distinct[T comparable](list []T) (out []T) {
	for _, v := range list {
		if !slices.Contains(out, v) {
			out = append(out, v)
		}
	}
	return out
}

// words joins the items of a list with spaces, which is how the tests' tables write a list.
func words[T any](list []T) string {
	return strings.Join(each(list, func(v T) string { return fmt.Sprint(v) }), " ")
}

func codes(pr *prmeta.PR) []string {
	return each(pr.Problems, func(p prmeta.Problem) string { return string(p.Code) })
}

func collect(log iter.Seq2[*prmeta.PR, error]) (prs []*prmeta.PR, errs []error) {
	for pr, err := range log {
		if err != nil {
			errs = append(errs, err)
		} else {
			prs = append(prs, pr)
		}
	}
	return prs, errs
}

// gitEntry returns an entry of plain "git log" whose hash repeats one digit.
func gitEntry(digit, message string) string {
	header := "commit " + strings.Repeat(digit, 40) +
		"\nAuthor: A <a@example.com>\nDate:   Thu Jan 1 00:00:00 1970 +0000\n\n"
	return header + strings.TrimSuffix("    "+strings.ReplaceAll(message, "\n", "\n    "), "    ") + "\n"
}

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
