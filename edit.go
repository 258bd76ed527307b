package prmeta

import (
	"cmp"
	"errors"
	"fmt"
)

// This file is the one way that a body is edited: analyse it, plan the edits, splice
// them in, analyse the result, and refuse it unless every fact outside the edits is
// as it was.

// An editor is an analysed body.
type editor struct {
	analysis
	written string // the caller's own bytes
	job     string // for errors
}

// newEditor analyses a merge message or a body. In a body the first line is no
// title, so that a sign-off alone is still a trailer.
func newEditor(body, job string, cfg settings) (*editor, error) {
	if err := checkSize(len(body)); err != nil {
		return nil, err
	}
	in := input{mode: modeMessage, body: body}
	src := readSource(in)
	var env envelope
	switch env.read(&src); {
	case env.tool == "":
		in.mode = modePR
	case env.forge == &azureDevOps: // whose "#1" must not change either
		cfg.forge = cmp.Or(cfg.forge, &gitHub)
	}
	ed := &editor{written: body, job: job}
	ed.analyse(in, cfg)
	return ed, nil
}

// ErrUnsafeEdit is wrapped by the error of an edit that would change or lose other text,
// as an unclosed fence could make it do. Test for it with [errors.Is].
var ErrUnsafeEdit = errors.New("prmeta: unsafe edit")

func (ed *editor) refuse(pos int, reason string) error {
	return fmt.Errorf("%w: cannot %s: line %d: %s", ErrUnsafeEdit, ed.job, ed.lineNumber(pos), reason)
}

// apply makes the edits, which are in order. It refuses unless they do their job,
// which done tells from the result, and change nothing else.
func (ed *editor) apply(edits []edit, done func(after *editor) bool) (string, error) {
	if len(edits) == 0 {
		return ed.written, nil
	}
	after, err := newEditor(ed.splice(ed.written, edits), ed.job, ed.settings)
	if err != nil {
		return "", err
	}
	if !done(after) {
		return "", ed.refuse(edits[0].start, "the text around the edit would change its meaning; "+
			"look for an unclosed comment, a stray fence or a marker, here and in the new text")
	}
	var cut, added []extent
	shift := 0
	for _, e := range edits {
		cut = append(cut, e.extent)
		added = append(added, extent{e.start + shift, e.start + shift + len(e.text)})
		shift += len(e.text) - (e.end - e.start)
	}
	was, is := ed.factsOutside(cut), after.factsOutside(added)
	if changed, differs := firstDifference(was, is, edits[0].start); differs {
		return "", ed.refuse(changed.pos, "the edit would change "+changed.kind+" in other text")
	}
	return after.written, nil
}

// notClosed returns those of refs that the body does not close, each once.
func (ed *editor) notClosed(refs []Ref) (open []Ref) {
	seen := map[Ref]bool{}
	for _, l := range ed.links.list {
		if l.closes && !covers(ed.regions, l.start) { // a region's next update may drop it
			seen[l.ref] = true
		}
	}
	for _, r := range refs {
		if !seen[r] {
			seen[r], open = true, append(open, r)
		}
	}
	return open
}
