package prmeta

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestHashesOfEveryLength(t *testing.T) {
	for _, length := range []int{7, 40, 64} { // abbreviated, SHA-1 and SHA-256
		hash := strings.Repeat("a1", 32)[:length]
		message := "T\n\nThis reverts commit " + hash + ".\n\n(cherry picked from commit " + hash + ")\n"
		for pr, err := range ParseLog(strings.NewReader(hash + "\n" + message + "\x00")) {
			got := slices.Concat([]string{pr.Commit}, pr.RevertedCommits, pr.PickedCommits)
			if err != nil || !slices.Equal(got, []string{hash, hash, hash}) {
				t.Errorf("%d digits give %q, %v", length, got, err)
			}
		}
	}
}

func TestManualHasEveryProblemAndTool(t *testing.T) {
	manual, err := os.ReadFile("docs/syntax.md")
	if err != nil {
		t.Fatal(err)
	}
	constant := regexp.MustCompile(`(?:ProblemCode|Tool) += "(.+?)"`)
	for _, file := range []string{"prmeta.go", "merge.go"} {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		constants := constant.FindAllStringSubmatch(string(source), -1)
		if len(constants) == 0 {
			t.Errorf("%s has no constants", file)
		}
		for _, c := range constants {
			if !strings.Contains(string(manual), "`"+c[1]+"`") {
				t.Errorf("docs/syntax.md lacks %q", c[1])
			}
		}
	}
}

func TestDefaultsAreTheZeroParsers(t *testing.T) {
	if got, err := newSettings(Parser{}); err != nil || !reflect.DeepEqual(got, defaults) {
		t.Errorf("the zero Parser gives %+v, %v; want %+v", got, err, defaults)
	}
}
