package prmeta

import (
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
