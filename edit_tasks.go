package prmeta

import "errors"

// SetTasks returns body with the box of each task ticked or not, as done says. It calls done
// once for each of [PR.Tasks], in order, and changes only the boxes that differ.
//
// Unlike the other edits it writes in regions too, so that a bot which has rewritten its list
// with [SetRegion] can put people's ticks back. It fails only for a nil done or a body over
// [MaxSize].
func SetTasks(body string, done func(Task) bool) (string, error) {
	if done == nil {
		return "", errors.New("prmeta: cannot set the tasks with a nil function")
	}
	ed, err := newEditor(body, "set the tasks", settings{})
	if err != nil {
		return "", err
	}
	var edits []edit
	for i, t := range ed.result().Tasks {
		mark := extent{ed.tasks[i].start + len("["), ed.tasks[i].start + len("[x")}
		switch tick := done(t); {
		case tick == t.Done:
		case tick:
			edits = append(edits, edit{mark, "x"})
		default:
			edits = append(edits, edit{mark, " "})
		}
	}
	// A tick changes what its own task says and nothing else, so there is nothing to refuse.
	return ed.splice(body, edits), nil
}
