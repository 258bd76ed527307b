package prmeta

import (
	"slices"
	"strings"
)

// A change is one value that a command adds to a list or removes from it.
type change struct {
	subject subject
	value   string
	undo    bool
}

// leadingValues returns the values that c's arguments start with, and reports
// whether the arguments are those values and nothing else. Commas and final
// punctuation are forgiven; the first word that parse refuses ends the list.
func (s *state) leadingValues(c *Command, parse func(word string) (string, bool)) (values []string, clean bool) {
	s.values, clean = slices.Grow(s.values[:0], len(c.Args)), true
	for _, arg := range c.Args {
		for field := range strings.SplitSeq(arg, ",") {
			word := field
			if !alnum.at(word, len(word)-1) {
				word = strings.TrimRight(word, ".;:!?")
			}
			clean = clean && word == arg
			if word == "" {
				continue
			}
			value, ok := parse(word)
			if !ok {
				return s.values, false
			}
			s.values = push(s.values, value)
		}
	}
	return s.values, clean
}

func (s *state) applyLabels(c *Command, prefix string) {
	names, clean := s.leadingValues(c, s.parseLabelName)
	// Prow's /label takes one name, so several words are prose.
	if prefix == "" && len(names) > 1 && clean && !strings.HasPrefix(c.Text, "~") {
		names, clean = names[:0], false
	}
	for _, name := range names {
		s.changes = push(s.changes, change{subjectLabels, prefix + strings.ToLower(name), c.Undo})
	}
	if !clean {
		s.reportCommand(c, "has more than label names after it", example(names, ""))
	}
}

func (s *state) parseLabelName(word string) (string, bool) {
	if s.forge == &gitLab {
		word = strings.TrimPrefix(word, "~")
	}
	if alnum.at(word, 0) && (wordChar | hyphen).all(word) {
		return word, true
	}
	isOdd := func(r rune) bool { return isPunctuation(r) && !strings.ContainsRune("-_./:+", r) }
	return word, strings.TrimLeftFunc(word, isPunctuation) == word && word != "" && !strings.ContainsFunc(word, isOdd)
}

func (s *state) applyNames(c *Command, to subject) {
	if c.Text == "" {
		if s.author != "" {
			s.changes = push(s.changes, change{to, s.author, c.Undo})
		}
		return
	}
	// Once a line starts with an "@", a word without one is prose.
	needsAt := strings.HasPrefix(c.Text, "@")
	names, clean := s.leadingValues(c, func(word string) (string, bool) {
		name, hasAt := strings.CutPrefix(word, "@")
		return name, (hasAt || !needsAt) && s.forge.isName(name)
	})
	if !needsAt && readsAsProse(c, len(names), clean) {
		names, clean = names[:0], false
	}
	for _, name := range names {
		s.changes = push(s.changes, change{to, name, c.Undo})
	}
	if !clean {
		s.reportCommand(c, "has more than names after it", example(names, "@"))
	}
}

// proseWords give away a sentence whose every word would pass for a login.
var proseWords = []string{"please", "ptal", "for", "to", "the", "this", "and", "when", "if", "me", "review", "someone", "anyone"}

// readsAsProse reports whether the arguments of c, which start with n possible
// logins but no "@", are a sentence.
func readsAsProse(c *Command, n int, clean bool) bool {
	return !clean && n < len(c.Args) && !strings.Contains(c.Text, ",") ||
		slices.ContainsFunc(c.Args, func(word string) bool { return oneOf(word, proseWords...) })
}

// example returns the first few values as a command's arguments.
func example(values []string, sigil string) string {
	if len(values) == 0 {
		return sigil + "name"
	}
	return sigil + strings.Join(values[:min(len(values), 4)], " "+sigil)
}

// sumUpCommands turns the changes into the lists of the PR. A value keeps its
// first place and spelling, and the last change to it wins.
func (s *state) sumUpCommands() {
	if len(s.changes) == 0 {
		return
	}
	type key struct {
		subject subject
		value   string
	}
	seen := index[key]{most: len(s.changes)}
	kept := s.changes[:0]
	for _, c := range s.changes {
		if i, isNew := seen.add(key{c.subject, strings.ToLower(c.value)}); isNew {
			kept = append(kept, c)
		} else {
			kept[i].undo = c.undo
		}
	}
	for _, c := range kept {
		list := s.pr.listFor(c)
		*list = push(*list, c.value)
	}
	for _, label := range s.pr.Labels {
		if sig, ok := strings.CutPrefix(label, "sig/"); ok && sig != "" {
			s.pr.SIGs = push(s.pr.SIGs, sig)
		}
	}
}

func (pr *PR) listFor(c change) *[]string {
	added, removed := &pr.Labels, &pr.Removed.Labels
	switch c.subject {
	case subjectAssignees:
		added, removed = &pr.Assignees, &pr.Removed.Assignees
	case subjectCC:
		added, removed = &pr.CC, &pr.Removed.CC
	}
	if c.undo {
		return removed
	}
	return added
}
