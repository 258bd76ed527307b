package prmeta_test

import (
	"testing"

	"github.com/org/prmeta"
)

func TestTasks(t *testing.T) {
	const body = "- [X] a <!-- b -->\n  c\n  1. [ ]\n- [y] no\n- [x]no\n\n[x] no\n> - [x] no\n<!--\n- [ ] no\n-->"
	check(t, body, parse(t, body).Tasks, []prmeta.Task{
		{Text: "a c", Done: true, Span: prmeta.Span{Start: 2, End: 22, Line: 1}},
		{Span: prmeta.Span{Start: 28, End: 31, Line: 3}},
	})
}
