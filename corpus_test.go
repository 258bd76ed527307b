package prmeta_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

// This file compares the package's results with the known answers of a corpus. The corpus is not
// in the repository, so these tests are skipped unless PRMETA_CORPUS names its folder.

// A record is a message and what is known about it. The format is described in
// testdata/README.md.
type record struct {
	ID, Text, Call, Title string
	Parser                prmeta.Parser
	Note                  string // for SetReleaseNote
	Limit                 int    // for Truncate
	Want                  map[string]json.RawMessage
}

func corpusDir(tb testing.TB) string {
	tb.Helper()
	dir := os.Getenv("PRMETA_CORPUS")
	if dir == "" {
		tb.Skip("PRMETA_CORPUS is not set")
	}
	return dir
}

func readCorpus(tb testing.TB, set string) []record {
	tb.Helper()
	var records []record
	for dec := json.NewDecoder(strings.NewReader(readFile(tb, filepath.Join(corpusDir(tb), set+".jsonl")))); ; {
		var r record
		if err := dec.Decode(&r); errors.Is(err, io.EOF) && len(records) > 0 {
			return records
		} else if err != nil {
			tb.Fatalf("%s: %v", set, err)
		}
		records = append(records, r)
	}
}

func (r *record) parse(call string) (*prmeta.PR, error) {
	switch call {
	case "ParsePR":
		return r.Parser.ParsePR(r.Title, r.Text)
	case "ParseCommit":
		return r.Parser.ParseCommit(r.Text)
	}
	return r.Parser.Parse(r.Text)
}

var corpusSets = []struct {
	name  string
	calls []string // nil if each record names its own
	real  bool     // the messages are not made up, so few of them may be refused
}{
	{"labelled", []string{"Parse"}, true},
	{"cases", nil, false},
	{"submit-queue", []string{"Parse"}, true},
	{"pr-bodies", []string{"Parse", "ParsePR"}, true},
	{"merges", []string{"ParseCommit"}, true},
	{"projects", nil, true},
	{"headings", nil, true},
	{"faults", nil, false},
	{"misreads", nil, false},
	{"reports", nil, false},
	{"answers", nil, false},
	{"writes", nil, false},
	{"outputs", nil, false},
}

// knownMisses returns the records, each as "SET ID", that the package gets wrong.
func knownMisses(t *testing.T) map[string]bool {
	t.Helper()
	known := map[string]bool{}
	for line := range strings.Lines(readFile(t, "testdata/known-misses")) {
		if fields := strings.Fields(line); len(fields) > 2 && fields[0] != "#" {
			known[fields[0]+" "+fields[1]] = true
		}
	}
	return known
}

func TestCorpusAgreement(t *testing.T) {
	corpusDir(t)
	known := knownMisses(t)
	for _, set := range corpusSets {
		t.Run(set.name, func(t *testing.T) {
			records, right := readCorpus(t, set.name), 0
			for _, r := range records {
				misses, name := r.misses(set.calls), set.name+" "+r.ID
				switch {
				case len(misses) > 0 && !known[name]:
					t.Errorf("new miss: %s: %s", name, strings.Join(misses, "; "))
				case len(misses) > 0:
					t.Logf("known miss: %s: %s", name, strings.Join(misses, "; "))
				case known[name]:
					t.Errorf("now right: %s; take it out of testdata/known-misses", name)
				default:
					right++
				}
			}
			fmt.Printf("%s: %d of %d right\n", set.name, right, len(records))
		})
	}
}

// misses describes each known answer of r that one of the calls gets wrong.
func (r *record) misses(calls []string) (misses []string) {
	if write, ok := writingCalls[r.Call]; ok {
		return r.missesInText(write(r))
	}
	if calls == nil {
		calls = []string{r.Call}
	}
	for _, call := range calls {
		pr, err := r.parse(call)
		if err != nil {
			return []string{err.Error()}
		}
		for key, want := range r.Want {
			if got, ok := agrees(pr, key, want); !ok {
				misses = append(misses, fmt.Sprintf("%s = %s, want %s", key, got, want))
			}
		}
	}
	return misses
}

// writingCalls are the calls whose result is a text. Those with several names pass a stranger's
// text through one function after another.
var writingCalls = map[string]func(*record) (string, error){
	"SquashMessage":  func(r *record) (string, error) { return r.Parser.SquashMessage(r.Title, r.Text) },
	"SetReleaseNote": func(r *record) (string, error) { return prmeta.SetReleaseNote(r.Text, r.Note) },
	"AddFixes":       func(r *record) (string, error) { return prmeta.AddFixes(r.Text, prmeta.Ref{Number: 7}) },
	"Truncate":       func(r *record) (string, error) { return prmeta.Truncate(r.Text, r.Limit) },
	"Defuse":         func(r *record) (string, error) { return prmeta.Defuse(r.Text) },
	"Defuse, StripComments": func(r *record) (string, error) {
		defused, err := prmeta.Defuse(r.Text)
		if err != nil {
			return "", err
		}
		return prmeta.StripComments(defused)
	},
	"Defuse, SetRegion": func(r *record) (string, error) { return r.quotedIn("Intro.") },
	"Defuse, SetRegion, SquashMessage": func(r *record) (string, error) {
		body, err := r.quotedIn("Intro.")
		if err != nil {
			return "", err
		}
		return r.Parser.SquashMessage(r.Title, body)
	},
	"Defuse, SetRegion, Region": func(r *record) (string, error) {
		body, err := r.quotedIn("<!-- quote:start -->\n<!-- quote:end -->\n\n" +
			"<!-- ci:start -->\nTests failed\n<!-- ci:end -->\n")
		text, _ := prmeta.Region(body, "ci")
		return text, err
	},
}

// quotedIn returns body with the record's text, defused, in the region "quote".
func (r *record) quotedIn(body string) (string, error) {
	defused, err := prmeta.Defuse(r.Text)
	if err != nil {
		return "", err
	}
	return prmeta.SetRegion(body, "quote", defused)
}

// missesInText checks a written text against the expressions that it must match, and those that
// it must not.
func (r *record) missesInText(text string, err error) (misses []string) {
	if err != nil {
		return []string{err.Error()}
	}
	for key, want := range r.Want {
		if key != "matches" && key != "lacks" {
			return []string{"the unknown key " + key}
		}
		for _, expr := range decode[[]string](want) {
			if regexp.MustCompile("(?m)"+expr).MatchString(text) != (key == "matches") {
				misses = append(misses, fmt.Sprintf("got %q, want a text that %s %#q", text, key, expr))
			}
		}
	}
	return misses
}

func TestCorpusLogs(t *testing.T) {
	for i, want := range []int{32, 30, 23, 26, 30} {
		name := filepath.Join(corpusDir(t), "logs", fmt.Sprintf("log-%d.txt", i))
		if got := len(parseLog(t, readFile(t, name))); got != want {
			t.Errorf("%s has %d messages, want %d", name, got, want)
		}
	}
}

func TestCorpusProperties(t *testing.T) {
	corpusDir(t)
	for _, set := range corpusSets {
		t.Run(set.name, func(t *testing.T) {
			t.Parallel()
			records, refused := readCorpus(t, set.name), map[string]int{}
			for _, r := range records {
				for _, call := range entryPoints {
					checkProperties(t, call, r.Title, r.Text)
				}
				for _, name := range checkWriting(t, r.Text) {
					refused[name]++
					t.Logf("%s: %s is refused", r.ID, name)
				}
				if t.Failed() {
					t.Fatalf("in %s", r.ID)
				}
			}
			for name, n := range refused {
				if set.real && n*100 >= len(records) {
					t.Errorf("%s refuses %d of %d", name, n, len(records))
				}
			}
		})
	}
}

func isUnclosed(p prmeta.Problem) bool {
	return p.Code == prmeta.ProblemUnclosedFence || p.Code == prmeta.ProblemUnclosedComment
}

// agrees compares one known answer of a corpus record with pr, and returns what
// pr says as JSON.
func agrees(pr *prmeta.PR, key string, want json.RawMessage) (got string, ok bool) {
	if check, loose := looseAnswers[key]; loose {
		value, ok := check(pr, want)
		return toJSON(value), ok
	}
	value, known := exactAnswers(pr)[key]
	if !known {
		return "an unknown key", false
	}
	got, wanted := toJSON(value), toJSON(decode[any](want))
	if key == "fixes" || key == "closes" || key == "refs" {
		wanted = strings.ToLower(wanted)
	}
	return got, got == wanted || got == "null" && wanted == "[]"
}

func toJSON(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func decode[T any](data json.RawMessage) (v T) {
	if err := json.Unmarshal(data, &v); err != nil {
		panic(err)
	}
	return v
}

// exactAnswers returns what pr says for each key whose known answer it must equal.
func exactAnswers(pr *prmeta.PR) map[string]any {
	note, merge := pr.ReleaseNote, prmeta.Merge{}
	if pr.Merge != nil {
		merge = *pr.Merge
	}
	var conventional []any
	if c := pr.Conventional; c != nil {
		conventional = []any{c.Type, c.Scope, c.Breaking}
	}
	kinds := each(pr.Sections, func(s prmeta.Section) prmeta.SectionKind { return s.Kind })
	status := note.Status
	if status == prmeta.NoteMissing {
		status = "missing"
	}
	return map[string]any{
		"title": pr.Title, "number": pr.Number, "batch": pr.Batch, "conventional": conventional,
		"what": pr.What, "why": pr.Why, "reviewer_notes": pr.ReviewerNotes, "intro": pr.Intro,
		"description": pr.Description, "filled": each(pr.Sections, func(s prmeta.Section) bool { return s.Filled }),
		"generated": slices.Concat(each(pr.Links, func(l prmeta.Link) bool { return l.Generated }),
			each(pr.Tickets, func(t prmeta.Ticket) bool { return t.Generated }),
			each(pr.Tasks, func(t prmeta.Task) bool { return t.Generated })),
		"draft": pr.Draft, "fixup": pr.Fixup,
		"changes": each(pr.Changes, func(c prmeta.Conventional) []any {
			return []any{c.Type, c.Scope, c.Breaking}
		}),
		"tickets":       each(pr.Tickets, func(t prmeta.Ticket) []any { return []any{t.Key, t.Relation} }),
		"ticket_keys":   distinct(each(pr.Tickets, func(t prmeta.Ticket) string { return t.Key })),
		"task_headings": each(pr.Tasks, func(t prmeta.Task) string { return t.Heading }),
		"footers":       each(pr.Footers, func(t prmeta.Trailer) [2]string { return [2]string{t.Key, t.Value} }),
		"sigs":          pr.SIGs, "labels": pr.Labels, "assignees": pr.Assignees, "cc": pr.CC,
		"kinds": withPrefix(pr.Labels, "kind/"), "areas": withPrefix(pr.Labels, "area/"),
		"removed_labels": pr.Removed.Labels, "removed_assignees": pr.Removed.Assignees,
		"fixes": pr.Fixes, "closes": pr.Closes, "links": len(pr.Links),
		"refs":        distinct(each(pr.Links, func(l prmeta.Link) prmeta.Ref { return l.Ref })),
		"note_status": status, "note_exact": note.Text, "action_required": note.ActionRequired,
		"note_types": each(note.Blocks, func(b prmeta.NoteBlock) string { return b.Type }),
		"doc_urls":   each(note.Docs, func(d prmeta.DocLink) string { return d.URL }),
		"commands":   each(pr.Commands, func(c prmeta.Command) string { return c.Name }),
		"undo":       each(pr.Commands, func(c prmeta.Command) bool { return c.Undo }),
		"mentions":   distinct(each(pr.Mentions, func(m prmeta.Mention) string { return m.Name })),
		"tasks":      each(pr.Tasks, func(t prmeta.Task) bool { return t.Done }),
		"task_texts": each(pr.Tasks, func(t prmeta.Task) string { return t.Text }),
		"first_kind": append(kinds, "")[0], "kinds_of_sections": kinds,
		"source": merge.Source, "target": merge.Target, "reverted": pr.RevertedCommits, "picked": pr.PickedCommits,
	}
}

// looseAnswers has a comparison for each key whose known answer is only a part or a form of the
// result.
var looseAnswers = map[string]func(*prmeta.PR, json.RawMessage) (got any, ok bool){
	"what_has": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.What, strings.Contains(pr.What, decode[string](want))
	},
	"what_not": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.What, !strings.Contains(pr.What, decode[string](want))
	},
	"description_has": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Description, !slices.ContainsFunc(decode[[]string](want), func(s string) bool {
			return !hasWords(pr.Description, s)
		})
	},
	"description_not": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Description, !slices.ContainsFunc(decode[[]string](want), func(s string) bool {
			return hasWords(pr.Description, s)
		})
	},
	"why_has": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Why, strings.Contains(pr.Why, decode[string](want))
	},
	"reviewer_notes_has": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.ReviewerNotes, strings.Contains(pr.ReviewerNotes, decode[string](want))
	},
	"note_text": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.ReleaseNote.Text, collapse(pr.ReleaseNote.Text) == collapse(decode[string](want))
	},
	"breaking_text": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Conventional, pr.Conventional != nil &&
			collapse(pr.Conventional.BreakingText) == collapse(decode[string](want))
	},
	"labels_superset": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Labels, !slices.ContainsFunc(pr.Labels, func(l string) bool {
			return (strings.HasPrefix(l, "kind/") || strings.HasPrefix(l, "sig/")) &&
				!slices.Contains(decode[[]string](want), l)
		})
	},
	"relations": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		for ref, relation := range decode[map[string]prmeta.Relation](want) {
			isWanted := func(l prmeta.Link) bool { return l.Ref.String() == ref && l.Relation == relation }
			if !slices.ContainsFunc(pr.Links, isWanted) {
				return pr.Links, false
			}
		}
		return nil, true
	},
	"problems": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		got, wanted := codes(pr), decode[[]string](want)
		missing := slices.ContainsFunc(wanted, func(code string) bool { return !slices.Contains(got, code) })
		return got, !missing && (len(wanted) > 0 || len(got) == 0)
	},
	"trailers": agreesOnTrailers,
}

// agreesOnTrailers compares with git's answer. Git also takes a title like "api: fix it", a line
// of a bors batch and a URL for trailers, and docs/syntax.md says that this package does not.
func agreesOnTrailers(pr *prmeta.PR, want json.RawMessage) (any, bool) {
	got := each(pr.Trailers, func(t prmeta.Trailer) [2]string { return [2]string{t.Key, t.Value} })
	wanted := slices.DeleteFunc(decode[[][2]string](want), func(t [2]string) bool {
		isTitle := collapse(strings.Replace(pr.Title, ":", ": ", 1)) == collapse(t[0]+": "+t[1]) ||
			collapse(strings.Replace(pr.Title, " :", ": ", 1)) == collapse(t[0]+": "+t[1])
		isBorsMember := pr.Merge != nil && pr.Merge.Tool == prmeta.ToolBors &&
			slices.ContainsFunc(append([]int{pr.Number}, pr.Batch...), func(n int) bool { return toJSON(n) == t[0] })
		return isTitle || isBorsMember || strings.HasPrefix(t[1], "//")
	})
	isBreaking := func(t [2]string) bool { return t[0] == "BREAKING CHANGE" }
	if slices.ContainsFunc(got, isBreaking) && !slices.ContainsFunc(wanted, isBreaking) {
		// To git that line is prose, which may cost the paragraph its other trailers.
		return got, len(wanted) == 0 || slices.Equal(slices.DeleteFunc(slices.Clone(got), isBreaking), wanted)
	}
	return got, slices.Equal(got, wanted)
}

// hasWords reports whether text holds the words of passage, one after another.
func hasWords(text, passage string) bool {
	spaced := func(s string) string { return " " + strings.Join(plainWord.FindAllString(s, -1), " ") + " " }
	return strings.Contains(spaced(text), spaced(passage))
}

// collapse drops bullets and evens out white space, as published notes do.
func collapse(text string) string {
	var words []string
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) > 1 && (fields[0] == "*" || fields[0] == "-") {
			fields = fields[1:]
		}
		words = append(words, fields...)
	}
	return strings.Join(words, " ")
}

func withPrefix(labels []string, prefix string) (names []string) {
	for _, l := range labels {
		if name, ok := strings.CutPrefix(l, prefix); ok {
			names = append(names, name)
		}
	}
	return names
}
