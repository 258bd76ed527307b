package prmeta_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/org/prmeta"
)

func TestSizeLimit(t *testing.T) {
	atLimit := strings.Repeat("a", prmeta.MaxSize)
	check(t, "a message at the limit", len(parse(t, atLimit).Title), prmeta.MaxSize)
	_, fromParse := prmeta.Parse(atLimit + "a")
	_, fromPR := prmeta.ParsePR("a", atLimit)
	_, fromCommit := prmeta.ParseCommit(atLimit + "a")
	for _, err := range []error{fromParse, fromPR, fromCommit} {
		if !errors.Is(err, prmeta.ErrTooLarge) ||
			!strings.Contains(err.Error(), "2097153 bytes, and the limit is 2097152") {
			t.Errorf("one byte over the limit gives %v", err)
		}
	}
}

func TestMalformedParser(t *testing.T) {
	type headings = map[string]prmeta.SectionKind
	for want, p := range map[string]prmeta.Parser{
		`Repo is "web"`:            {Repo: "web"},
		`Host is "https://a.io"`:   {Host: "https://a.io"},
		`Forge is "svn"`:           {Forge: "svn"},
		`Author is "a b"`:          {Author: "a b"},
		`Require is " "`:           {Require: []string{"testing", " "}},
		`Headings has "?"`:         {Headings: headings{"?": prmeta.SectionWhy}},
		`Headings gives two kinds`: {Headings: headings{"a": prmeta.SectionWhy, "A:": prmeta.SectionWhat}},
	} {
		_, err := p.Parse("a")
		_, errs := collect(p.ParseLog(strings.NewReader("a")))
		if err == nil || !strings.Contains(err.Error(), want) || len(errs) != 1 {
			t.Errorf("%+v gives %v and %v; want %s", p, err, errs, want)
		}
	}
}

func TestEmptyText(t *testing.T) {
	for name, text := range map[string]string{"nothing": "", "white space": " \r\n\t", "a byte order mark": "\uFEFF"} {
		for _, call := range entryPoints {
			check(t, name, toJSON(parseWith(t, prmeta.Parser{}, call, "", text)), "{}")
		}
	}
}

func TestParsePRTrustsNoMergeHeader(t *testing.T) {
	const title = " Fix #1 <!--\n`@a` (#2) "
	pr := parseWith(t, prmeta.Parser{}, "ParsePR", title,
		"Merge pull request #3 from a/b\n\nAutomatic merge from submit-queue (batch tested with PRs 4)\n/hold\n-->")
	check(t, title, []any{pr.Title, pr.Number, pr.Batch, pr.Merge == nil, links(pr), commandNames(pr),
		len(pr.Mentions), len(pr.Problems)},
		[]any{"Fix #1 <!-- `@a` (#2)", 0, []int(nil), true, "#1:fixes! #2 #3", "hold", 0, 0})
	check(t, title, pr.Links[0].Span, prmeta.Span{Start: 5, End: 7, Line: 1, InTitle: true})
	check(t, "a title like a command", parseWith(t, prmeta.Parser{}, "ParsePR", "/hold", "").Commands, nil)
}

// Results must not point into the scratch space that later calls reuse.
func TestSharedParser(t *testing.T) {
	p := prmeta.Parser{Repo: "acme/web", Headings: map[string]prmeta.SectionKind{"Details": prmeta.SectionWhy}}
	texts := each(goldenInputs(t), func(name string) string { return readFile(t, name) })
	var first []*prmeta.PR
	var want []string
	for _, text := range texts {
		pr := parseWith(t, p, "Parse", "", text)
		first, want = append(first, pr), append(want, toJSON(pr))
	}
	var wg sync.WaitGroup
	for g := range 8 {
		wg.Go(func() {
			for n := range texts {
				i := (n + 13*g) % len(texts)
				if pr, err := p.Parse(texts[i]); err != nil || toJSON(pr) != want[i] {
					t.Errorf("%q gives %s, %v", texts[i], toJSON(pr), err)
				}
			}
		})
	}
	wg.Wait()
	check(t, "the first results", each(first, func(pr *prmeta.PR) string { return toJSON(pr) }), want)
}

func TestNotUTF8(t *testing.T) {
	pr := parse(t, "Caf\u00e9 \uFFFD\n\nna\xefve \xe9t\xe9")
	check(t, "codes", codes(pr), []string{"not-utf8"})
	check(t, "span", pr.Problems[0].Span, prmeta.Span{Start: 13, End: 14, Line: 3})
	check(t, "what", pr.What, "na\xefve \xe9t\xe9")
}
