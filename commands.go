package prmeta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Command is a line that starts in column 0 with "/name", outside code,
// comments and quotes.
type Command struct {
	// Name is in lower case, without the slash, and as spelt: "/unhold" has the
	// name "unhold". It is never empty.
	Name string `json:"name,omitempty"`
	// Args is Text split at white space.
	Args []string `json:"args,omitempty"`
	// Text is the rest of the line, trimmed and without comments.
	Text string `json:"text,omitempty"`
	// Undo reports a command that takes something back: "/remove-*",
	// "/unassign", "/uncc", "/unhold", "/unlabel", "/hold cancel" and the like.
	Undo bool `json:"undo,omitempty"`
	// Span covers the line from the slash.
	Span Span `json:"span"`
}

// Removed holds what commands take away. No value is also in the list of [PR]
// with the same name.
type Removed struct {
	Labels    []string `json:"labels,omitempty"`    // by /remove-sig, /remove-label and the like
	Assignees []string `json:"assignees,omitempty"` // by /unassign
	CC        []string `json:"cc,omitempty"`        // by /uncc
}

// A subject is the list that a command's arguments go to.
type subject uint8

const (
	subjectNone subject = iota
	subjectLabels
	subjectAssignees
	subjectCC
)

// A commandRule is what a known command does.
type commandRule struct {
	subject subject
	prefix  string // of its labels
	undo    bool
	undoArg string // the first argument that makes it an undo
	example string // of its argument, if it needs one
}

var commandRules = withLabelCommands(map[string]commandRule{
	"assign":       {subject: subjectAssignees},
	"unassign":     {subject: subjectAssignees, undo: true},
	"cc":           {subject: subjectCC},
	"uncc":         {subject: subjectCC, undo: true},
	"label":        {subject: subjectLabels, example: "name"},
	"remove-label": {subject: subjectLabels, example: "name"},
	"unlabel":      {subject: subjectLabels, example: "name", undo: true},
	"hold":         {undoArg: "cancel"},
	"unhold":       {undo: true},
	"lgtm":         {undoArg: "cancel"},
	"approve":      {undoArg: "cancel"},
	"milestone":    {undoArg: "clear", example: "v1.2"},
	"cherrypick":   {example: "branch"},
	"cherry-pick":  {example: "branch"},

	"release-note-none":            {},
	"release-note-action-required": {},
}, "area", "committee", "kind", "language", "priority", "sig", "triage", "wg")

func withLabelCommands(rules map[string]commandRule, names ...string) map[string]commandRule {
	for _, name := range names {
		rules[name] = commandRule{subject: subjectLabels, prefix: name + "/", example: "name"}
		rules["remove-"+name] = rules[name]
	}
	return rules
}

// commandName returns the name of the command that line is, or "".
func commandName(line string) string {
	if byteAt(line, 0) != '/' || !letter.at(line, 1) {
		return ""
	}
	end := (wordChar | hyphen).skip(line, 1)
	if next, _ := utf8.DecodeRuneInString(line[end:]); end < len(line) && !unicode.IsSpace(next) {
		return ""
	}
	return line[1:end]
}

func (s *state) readCommands() {
	for i := range s.lines {
		l := &s.lines[i]
		if l.lead != '/' || l.role != roleNone || !l.isOwnProse() {
			continue
		}
		if name := commandName(l.whole().of(s.live)); name != "" {
			l.role = roleCommand
			s.addCommand(l, len(name))
		}
	}
	s.pr.Commands = clone(s.commands)
	s.sumUpCommands()
}

func (s *state) addCommand(l *line, nameLen int) {
	name, rest := extent{l.start + 1, l.start + 1 + nameLen}, extent{l.start + 1 + nameLen, l.end}
	c := Command{
		Name: strings.ToLower(name.of(s.text)),
		Text: strings.TrimSpace(s.withoutComments(rest)),
		Span: l.whole().trim(s.live).span(),
	}
	if c.Text != "" {
		c.Args = strings.Fields(c.Text)
	}
	rule := commandRules[c.Name]
	c.Undo = rule.undo || strings.HasPrefix(c.Name, "remove-") || c.Text != "" && oneOf(c.Args[0], rule.undoArg)
	s.commands = push(s.commands, c)
	switch {
	case c.Text == "" && rule.example != "":
		if rest.trim(s.text).empty() { // a comment there is a template's prompt
			s.reportCommand(&c, "has no argument", rule.example)
		}
	case rule.subject == subjectLabels:
		s.applyLabels(&c, rule.prefix)
	case rule.subject != subjectNone:
		s.applyNames(&c, rule.subject)
	}
}

func (s *state) reportCommand(c *Command, fault, example string) {
	s.report(ProblemMalformedCommand, extent{c.Span.Start, c.Span.End},
		"/"+c.Name+" "+fault+", so bots will ignore or misread it; write "+quote("/"+c.Name+" "+example)+" on a line of its own")
}

// findCommand returns the place of the first command with the name, which is
// empty if there is none.
func (s *state) findCommand(name string) extent {
	for i := range s.commands {
		if c := &s.commands[i]; c.Name == name {
			return extent{c.Span.Start, c.Span.End}
		}
	}
	return extent{}
}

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
