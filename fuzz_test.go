package prmeta_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/org/prmeta"
)

// seeds returns the golden inputs and a little of each awkward shape. Inputs
// that have found a fault are in testdata/fuzz.
func seeds(f *testing.F) []string {
	f.Helper()
	texts := each(goldenInputs(f), func(name string) string { return readFile(f, name) })
	return append(texts, each(shapes, func(s shape) string { return s.text(len(s.head) + 24) })...)
}

// maxFuzzed keeps the properties' own quadratic checks fast.
const maxFuzzed = 8 << 10

func shorten(text string) string { return text[:min(len(text), maxFuzzed)] }

// FuzzGenerated mutates the choices of the generator, and so whole tokens.
func FuzzGenerated(f *testing.F) {
	g, random := newGenerator(f), rand.NewChaCha8([32]byte{})
	for range 50 {
		choices := make([]byte, 128)
		_, _ = random.Read(choices) // it cannot fail
		f.Add(choices)
	}
	f.Fuzz(func(t *testing.T, choices []byte) {
		checkText(t, g.text(chooseFrom(choices)))
	})
}

// FuzzParse checks Parse, ParseCommit and ParsePR, which alone takes the title.
func FuzzParse(f *testing.F) {
	for i, text := range seeds(f) {
		f.Add([]string{"", "fix(db)!: close `rows`, fixes #1 <!--", `Revert "Add it (#2)" @ada`}[i%3], text)
	}
	f.Fuzz(func(t *testing.T, title, body string) {
		title, body = shorten(title), shorten(body)
		checkProperties(t, "Parse", "", body)
		checkProperties(t, "ParseCommit", "", body)
		checkProperties(t, "ParsePR", title, body)
		for _, forge := range []prmeta.Forge{prmeta.ForgeGitLab, prmeta.ForgeGitea} {
			pr := parseWith(t, prmeta.Parser{
				Forge: forge, Repo: "acme/web", Trackers: []string{"a"},
				Keywords: map[string]prmeta.Relation{"a b": prmeta.RelFixes, "修复": prmeta.RelPartOf},
				Headings: map[string]prmeta.SectionKind{"a": prmeta.SectionReleaseNote},
				Template: title + "\n" + body[:len(body)/2],
			}, "ParsePR", title, body)
			checkSpans(t, pr, title, body)
			checkRoundTrips(t, pr, false)
			if pr.Number != 0 || pr.Batch != nil || pr.Merge != nil {
				t.Errorf("ParsePR(%q, %q) trusts an envelope", title, body)
			}
		}
	})
}

func FuzzParseLog(f *testing.F) {
	for _, text := range seeds(f) {
		f.Add(text)
	}
	f.Add(gitEntry("a", "One\n") + gitEntry("b", "Two\n"))
	f.Add("\xff\xfeA\x00\x00\xd8\x00\x00")
	f.Fuzz(func(t *testing.T, text string) {
		text = shorten(text)
		whole, wholeErr := collect(prmeta.ParseLog(strings.NewReader(text)))
		bytewise, bytewiseErr := collect(prmeta.ParseLog(iotest.OneByteReader(strings.NewReader(text))))
		if toJSON(whole) != toJSON(bytewise) || len(wholeErr) != len(bytewiseErr) {
			t.Errorf("%q depends on how it is read", text)
		}

		checkDropReverted(t, whole)

		// Whatever a commit says, it stays one record with its own hash.
		message := strings.ReplaceAll(text, "\x00", "") + "\n"
		first, second := strings.Repeat("a", 40), strings.Repeat("b", 40)
		for _, log := range []string{
			gitEntry("a", message) + gitEntry("b", message),
			first + "\n" + message + "\x00" + second + "\n" + message + "\x00",
		} {
			got := each(parseLog(t, log), func(pr *prmeta.PR) string { return pr.Commit })
			check(t, log, got, []string{first, second})
		}
		if prs := parseLog(t, "First\x00"+message+"\x00"); len(prs) != 2 {
			t.Errorf("%q makes %d records", message, len(prs)-1)
		} else {
			checkSame(t, message, prs[1], withoutLogProblem(parseCommit(t, message)))
		}
	})
}

func withoutLogProblem(pr *prmeta.PR) *prmeta.PR {
	var kept []prmeta.Problem
	for _, p := range pr.Problems {
		if p.Code != prmeta.ProblemMultipleMessages {
			kept = append(kept, p)
		}
	}
	pr.Problems = kept
	return pr
}

func FuzzParseRef(f *testing.F) {
	for _, s := range []string{"#1", "gh-2", "Acme/Web#3", "a/b/c!4", "h.io:80:a/b#5",
		"https://gitlab.com/a/b/-/merge_requests/6#x"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		ref, err := prmeta.ParseRef(s)
		if err != nil {
			if ref != (prmeta.Ref{}) {
				t.Errorf("ParseRef(%q) = %#v with an error", s, ref)
			}
			return
		}
		text := ref.String()
		if back, err := prmeta.ParseRef(text); err != nil || back != ref || back.Compare(ref) != 0 {
			t.Errorf("ParseRef(%q) = %#v, but ParseRef(%q) = %#v, %v", s, ref, text, back, err)
		}
		if ref.Number < 1 || text != strings.ToLower(text) {
			t.Errorf("ParseRef(%q) = %#v is not canonical", s, ref)
		}
	})
}

// FuzzEdits checks every function that writes. The text is a note and a region's.
func FuzzEdits(f *testing.F) {
	texts := []string{
		"", "NONE", "a\r\n```\n/lgtm\nFixes #1 <!-- b -->", "  a\n\nSigned-off-by: b\n~~~",
		"# a\r\n- b", "```\n<!-- bot:end -->\n```", "Acked-by: a <!--",
	}
	for i, body := range seeds(f) {
		f.Add(body, texts[i%len(texts)])
	}
	f.Fuzz(func(t *testing.T, body, text string) {
		body, text = shorten(body), shorten(text)
		checkWriting(t, body)
		checkRegion(t, body, text)
		checkEdit(t, body, text)
		if _, err := prmeta.SetReleaseNote(body, text); errors.Is(err, prmeta.ErrTooLarge) {
			t.Errorf("SetReleaseNote(%q, %q): %v", body, text, err)
		}
	})
}
