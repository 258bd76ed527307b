package prmeta

import (
	"cmp"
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
	anyArg  bool   // that argument may stand anywhere
	quick   bool   // its arguments are a list as GitLab's quick actions have it
	example string // of its argument, if it needs one
}

func (rule *commandRule) isUndoneBy(args []string) bool {
	if !rule.anyArg {
		args = args[:min(len(args), 1)]
	}
	return slices.ContainsFunc(args, func(arg string) bool { return equalFold(arg, rule.undoArg) })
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
	"approve":      {undoArg: "cancel", anyArg: true},
	"milestone":    {undoArg: "clear", example: "v1.2"},
	"cherrypick":   {example: "branch"},
	"cherry-pick":  {example: "branch"},

	"release-note-none":            {},
	"release-note-action-required": {},
}, labelCommands)

// labelCommands are those that Prow turns into a label with their name for its prefix.
var labelCommands = []string{
	"area", "committee", "kind", "language", "lifecycle", "priority", "sig", "triage", "wg",
}

func withLabelCommands(rules map[string]commandRule, names []string) map[string]commandRule {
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

// A command is a Command at an extent.
type command struct {
	extent
	name, text string
	args       []string
	undo       bool
}

// commands are the slash commands of a message, and what they come to.
type commands struct {
	list           []command
	added, removed Removed // which is just the three lists
	problems       problems
}

// find returns the place of the first command with the name, which is empty if
// there is none.
func (cs *commands) find(name string) extent {
	for i := range cs.list {
		if cs.list[i].name == name {
			return cs.list[i].extent
		}
	}
	return extent{}
}

type commandReader struct {
	commands
	*config
	changes []change
}

func readCommands(d *document, r roles, cfg *config) commands {
	cr := commandReader{commands{list: d.buf.commands[:0]}, cfg, d.buf.changes[:0]}
	for i := range d.lines {
		l := &d.lines[i]
		if l.initial != '/' || r[i] != roleNone || !l.isOwnProse() || l.html && cfg.forge.strictHTML {
			continue
		}
		// A comment neither ends a name nor is part of one.
		if name := commandName(l.whole().of(d.live)); name != "" &&
			name == commandName(d.withoutComments(l.whole())) {
			r[i] = roleCommand
			cr.add(d, l, name)
		}
	}
	cr.sumUp()
	return cr.commands
}

// indentCommands puts a space before each command of prose, which had none before
// it was trimmed and lost its comments. A bot may post prose under its own name.
func indentCommands(prose string) string {
	if !hasSlashLine(prose) {
		return prose
	}
	buf := bufferPool.Get().(*buffers)
	defer bufferPool.Put(buf)
	cfg := config{forge: &gitHub}
	d := readDocument(source{mode: modePR, text: prose}, &envelope{}, &cfg, buf)
	var edits []edit
	for _, c := range readCommands(d, newRoles(d), &cfg).list {
		edits = append(edits, edit{extent{c.start, c.start}, " "})
	}
	return d.splice(prose, edits)
}

// hasSlashLine reports whether a line of text looks like a command.
func hasSlashLine(text string) bool {
	var slashLine finder
	for pos := 0; pos < len(text); pos = slashLine.next(text, "\n/", pos) + 1 {
		if commandName(text[pos:]) != "" {
			return true
		}
	}
	return false
}

func (cr *commandReader) add(d *document, l *line, name string) {
	rest := extent{l.start + len("/") + len(name), l.end}
	c := command{
		extent: l.whole().trim(d.live),
		name:   strings.ToLower(d.text[l.start+len("/") : rest.start]),
		text:   strings.TrimSpace(d.withoutComments(rest)),
	}
	if c.text != "" {
		c.args = strings.Fields(c.text)
	}
	rule, isOwn := cr.forge.commands[c.name]
	if !isOwn {
		rule = commandRules[c.name]
	}
	c.undo = rule.undo || strings.HasPrefix(c.name, "remove-") || rule.isUndoneBy(c.args)
	cr.list = append(cr.list, c)
	switch {
	case c.text == "" && rule.example != "":
		if rest.trim(d.text).empty() { // a comment there is a template's prompt
			cr.reportCommand(&c, "has no argument", rule.example)
		}
	case rule.quick && rule.subject == subjectLabels:
		cr.applyQuickLabels(&c)
	case rule.quick:
		cr.applyQuickNames(&c, rule.subject)
	case rule.subject == subjectLabels:
		cr.applyLabels(&c, rule.prefix)
	case rule.subject != subjectNone:
		cr.applyNames(&c, rule.subject)
	}
}

func (cr *commandReader) reportCommand(c *command, fault, example string) {
	cr.problems.report(ProblemMalformedCommand, c.extent, "/"+c.name+" "+fault+
		", so bots will ignore or misread it; write "+quote("/"+c.name+" "+example)+
		" on a line of its own")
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
func leadingValues(c *command, parse func(word string) (string, bool)) (values []string, clean bool) {
	values, clean = make([]string, 0, len(c.args)), true
	for _, arg := range c.args {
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
				return values, false
			}
			values = append(values, value)
		}
	}
	return values, clean
}

func (cr *commandReader) applyLabels(c *command, prefix string) {
	names, clean := leadingValues(c, parseLabelName)
	// Prow's /label takes one name, so several words are prose.
	if prefix == "" && len(names) > 1 && clean {
		names, clean = names[:0], false
	}
	for _, name := range names {
		cr.changes = append(cr.changes, change{subjectLabels, prefix + strings.ToLower(name), c.undo})
	}
	if !clean {
		cr.reportCommand(c, "has more than label names after it", example(names, ""))
	}
}

func parseLabelName(word string) (string, bool) {
	if alnum.at(word, 0) && (wordChar | hyphen).all(word) {
		return word, true
	}
	isOdd := func(r rune) bool { return isPunctuation(r) && !strings.ContainsRune("-_./:+", r) }
	return word, strings.TrimLeftFunc(word, isPunctuation) == word && word != "" &&
		!strings.ContainsFunc(word, isOdd)
}

func (cr *commandReader) applyNames(c *command, to subject) {
	if c.text == "" {
		if cr.author != "" {
			cr.changes = append(cr.changes, change{to, cr.author, c.undo})
		}
		return
	}
	// Once a line starts with an "@", a word without one is prose.
	needsAt := strings.HasPrefix(c.text, "@")
	names, clean := leadingValues(c, func(word string) (string, bool) {
		name, hasAt := strings.CutPrefix(word, "@")
		isTeam := strings.Contains(name, "/") // which can review, but not be assigned
		return name, (hasAt || !needsAt) && cr.forge.isName(name) && (!isTeam || to == subjectCC)
	})
	if !needsAt && readsAsProse(c, len(names), clean) {
		names, clean = names[:0], false
	}
	for _, name := range names {
		cr.changes = append(cr.changes, change{to, name, c.undo})
	}
	if !clean {
		cr.reportCommand(c, "has more than names after it", example(names, "@"))
	}
}

// applyQuickLabels reads a list like `~bug, ~"needs review"`.
func (cr *commandReader) applyQuickLabels(c *command) {
	for rest := c.text; rest != ""; rest = strings.TrimLeftFunc(rest, isListSeparator) {
		var name string
		if inner, quoted := strings.CutPrefix(strings.TrimPrefix(rest, "~"), `"`); quoted {
			name, rest, _ = strings.Cut(inner, `"`)
		} else {
			end := (space | comma).find(rest, 1)
			if name, rest = rest[:end], rest[end:]; name[0] != '~' && c.text[0] == '~' {
				continue // a word between the labels
			}
		}
		if name = strings.Trim(name, "~, "); name != "" {
			cr.changes = append(cr.changes, change{subjectLabels, strings.ToLower(name), c.undo})
		}
	}
}

// applyQuickNames reads a list like "@ann, bo and me".
func (cr *commandReader) applyQuickNames(c *command, to subject) {
	var names []string
	for word := range strings.FieldsFuncSeq(cmp.Or(c.text, "me"), isListSeparator) {
		name := strings.TrimPrefix(word, "@")
		if word == "me" {
			name = cr.author
		}
		if word == "and" || word == "me" && name == "" {
			continue
		}
		if !cr.forge.isName(name) || word != "me" && oneOf(word, proseWords...) {
			cr.reportCommand(c, "has more than names after it", example(names, "@"))
			return
		}
		names, cr.changes = append(names, name), append(cr.changes, change{to, name, c.undo})
	}
}

// proseWords give away a sentence whose every word would pass for a login.
var proseWords = []string{
	"please", "ptal", "for", "to", "the", "this", "and", "when", "if", "me", "review", "someone",
	"anyone",
}

// readsAsProse reports whether the arguments of c, which start with n possible
// logins but no "@", are a sentence.
func readsAsProse(c *command, n int, clean bool) bool {
	return !clean && n < len(c.args) && !strings.Contains(c.text, ",") ||
		slices.ContainsFunc(c.args, func(word string) bool { return oneOf(word, proseWords...) })
}

// example returns the first few values as a command's arguments.
func example(values []string, sigil string) string {
	if len(values) == 0 {
		return sigil + "name"
	}
	return sigil + strings.Join(values[:min(len(values), 4)], " "+sigil)
}

// sumUp turns the changes into lists. A value keeps its first place and spelling,
// and the last change to it wins.
func (cr *commandReader) sumUp() {
	type key struct {
		subject subject
		value   string
	}
	seen := index[key]{most: len(cr.changes)}
	kept := cr.changes[:0]
	for _, c := range cr.changes {
		if i, isNew := seen.add(key{c.subject, strings.ToLower(c.value)}); isNew {
			kept = append(kept, c)
		} else {
			kept[i].undo = c.undo
		}
	}
	for _, c := range kept {
		lists := &cr.added
		if c.undo {
			lists = &cr.removed
		}
		switch c.subject {
		case subjectLabels:
			lists.Labels = append(lists.Labels, c.value)
		case subjectAssignees:
			lists.Assignees = append(lists.Assignees, c.value)
		default:
			lists.CC = append(lists.CC, c.value)
		}
	}
}

func sigsOf(labels []string) (sigs []string) {
	for _, label := range labels {
		if sig, ok := strings.CutPrefix(label, "sig/"); ok && sig != "" {
			sigs = append(sigs, sig)
		}
	}
	return sigs
}
