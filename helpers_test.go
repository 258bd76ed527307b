package prmeta_test

import (
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/org/prmeta"
)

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

// check compares what was got from input.
func check[T any](tb testing.TB, input string, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		tb.Errorf("%q (-want +got):\n%s", input, diff)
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

// words writes a list as tables give it: its items with spaces between.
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
