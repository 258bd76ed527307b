package prmeta_test

import (
	"strings"
	"testing"

	"github.com/org/prmeta"
)

func TestSetTasks(t *testing.T) {
	const body = "\uFEFF- [ ] a\r\n- [X] b\r\n- [X] c\r\n\r\n> - [ ] a\r\n\r\n`- [ ] a`"
	got, err := prmeta.SetTasks(body, func(t prmeta.Task) bool { return t.Text != "b" })
	check(t, body, []any{got, err}, []any{strings.Replace(body, "[ ] a\r\n- [X]", "[x] a\r\n- [ ]", 1), nil})
	if _, err := prmeta.SetTasks(body, nil); err == nil {
		t.Error("a nil function is accepted")
	}
}

// checkSetTasks checks that ticking every box changes those that were empty, and no other byte.
func checkSetTasks(t *testing.T, body string) {
	t.Helper()
	want := []byte(body)
	for _, task := range parseAsEdited(t, body).Tasks {
		if !task.Done {
			want[task.Span.Start+1] = 'x'
		}
	}
	got, err := prmeta.SetTasks(body, func(prmeta.Task) bool { return true })
	if err != nil || got != string(want) {
		t.Errorf("SetTasks(%q) = %q, %v; want %q", body, got, err, want)
	}
}
