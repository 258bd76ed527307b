package prmeta_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/org/prmeta"
)

// A record is a real message and what is known about it. The format is described
// in testdata/README.md.
type record struct {
	ID, Text, Call, Title string
	Parser                prmeta.Parser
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
	calls []string // none: each record names its own
	real  bool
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
}

// knownMisses returns the records, each as "SET ID", that the parser gets wrong.
func knownMisses(t *testing.T) map[string]bool {
	t.Helper()
	known := map[string]bool{}
	for line := range strings.Lines(readFile(t, "testdata/known-misses")) {
		if fields := strings.Fields(line); len(fields) >= 2 && fields[0] != "#" {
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
				case len(misses) == 0 && known[name]:
					t.Errorf("now right: %s; take it out of testdata/known-misses", name)
				case len(misses) == 0:
					right++
				}
			}
			fmt.Printf("%s: %d of %d right\n", set.name, right, len(records))
		})
	}
}

func (r *record) misses(calls []string) (misses []string) {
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
