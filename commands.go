package prmeta

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads slash commands, like "/kind bug". Any name makes a command, unless its line
// describes a path. Those with a commandRule also have effects, each of which adds a value to a
// list or removes one, and sumUp folds the effects into the labels, assignees and reviewers.

// A Command is a line that starts in column 0 with "/name", outside code,
// comments and quotes.
//
// A line that plainly describes a path, like "/login takes a token", is prose and no
// command. One that could be either, like "/deploy-docs once the build is green", is a
// Command and stays in the prose too.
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

// A commandRule is what a known command does.
type commandRule struct {
	subject subject
	prefix  string // goes before each of its labels, like "kind/"
	undo    bool   // it takes something back
	undoArg string // it does so if this is its first argument, as in "/hold cancel"
	anyArg  bool   // undoArg may also be a later argument
	quick   bool   // its arguments are written as in GitLab's quick actions
	example string // an argument to suggest, or "" if it needs none
}

// A subject is the list that a command's arguments go to.
type subject uint8

const (
	subjectNone subject = iota
	subjectLabels
	subjectAssignees
	subjectCC
)

// prowCommands are known on every forge.
var prowCommands = withLabelCommands(map[string]commandRule{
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

// withLabelCommands adds "/NAME" and "/remove-NAME" to rules for each of names.
func withLabelCommands(rules map[string]commandRule, names []string) map[string]commandRule {
	for _, name := range names {
		rules[name] = commandRule{subject: subjectLabels, prefix: name + "/", example: "name"}
		rules["remove-"+name] = rules[name]
	}
	return rules
}

// quickActions are GitLab's own commands, which outrank Prow's there.
var quickActions = map[string]commandRule{
	"label":        {subject: subjectLabels, quick: true, example: "~name"},
	"labels":       {subject: subjectLabels, quick: true, example: "~name"},
	"unlabel":      {subject: subjectLabels, quick: true, undo: true},
	"remove_label": {subject: subjectLabels, quick: true, undo: true},
	"assign":       {subject: subjectAssignees, quick: true},
	"unassign":     {subject: subjectAssignees, quick: true, undo: true},
	"cc":           {subject: subjectCC, quick: true},
}

// otherCommands are well-known bots' commands that have no effect here: Prow's, GitLab's, and
// those of build and review bots.
var otherCommands = words(`test, retest, retest-required, ok-to-test, override, skip, close, reopen,
	retitle, auto-cc, remove-hold, remove-lgtm, remove-approve, release-note, jira, shrug, title,
	draft, ready, merge, rebase, due, estimate, spend, relate, reviewer, assign_reviewer,
	request_review, target_branch, azp, backport, benchmark, build, deploy, rerun, run, claim, ask,
	describe, review, gemini`)

// Words that make the "/name" before them the subject of a sentence.
var (
	// afterSubject do so by themselves: "/login is gone", "/login endpoint returns 401".
	afterSubject = words(`is, are, was, were, isn't, has, have, had, does, doesn't, did, can, cannot,
		will, won't, would, should, must, where, which, endpoint, route, page, path, directory,
		folder, command`)
	// beforeVerb do so if a verb follows: "/login now takes tokens".
	beforeVerb = words("now, only, also, still")
	// objectOpeners show that the word before them is a verb: "/login takes a token".
	objectOpeners = words("a, an, the, its, their, your, you")
	// descriptionMarks stand between a name and its description: "/login - signs in".
	descriptionMarks = []string{"-", "–", "—", "->", "=>", "→", ":"}
)

// commands are the slash commands of a message, and their sum.
type commands struct {
	list           []command
	effects        []effect
	added, removed lists
}

// A command is a Command at an extent.
type command struct {
	extent
	name, text string
	args       []string
	undo       bool
}

// lists are the values that commands add, or those that they remove.
type lists struct{ labels, assignees, cc []string }

// An effect is one value that a command adds to a list or removes from it.
type effect struct {
	subject subject
	value   string
	undo    bool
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

// A commandReader collects the commands of one message.
type commandReader struct {
	*parseState
	found commands
}

// readCommands finds the commands, and gives that role to the lines that cannot be prose. It
// reuses the memory of spare, the result of an earlier parse.
func readCommands(r *parseState, spare *commands) commands {
	cr := commandReader{r, commands{list: spare.list[:0], effects: spare.effects[:0]}}
	inQuote := false // as Markdown has it, a quote goes on to the end of its paragraph
	for i := range r.lines {
		l := &r.lines[i]
		inQuote = l.quoted || inQuote && l.continues
		if !l.is(syntaxCommand) || r.forge.strictCommands && (l.html || inQuote) {
			continue
		}
		name := r.commandAt(i)
		if name == "" {
			cr.checkIndented(i)
			continue
		}
		if !cr.mayBeProse(i, name) {
			r.roles[i] = roleCommand
		}
		cr.add(l, name)
	}
	cr.sumUp()
	return cr.found
}

// commandAt returns the name of the command on line i, or "".
func (r *parseState) commandAt(i int) string {
	l := &r.lines[i]
	if !r.mayBeToolsLine(i) {
		return ""
	}
	// In "/ho<!-- -->ld" the name depends on whether a bot strips comments, so it is no command.
	if name := commandName(r.liveText(l)); name == commandName(r.withoutComments(l.whole())) {
		return name
	}
	return ""
}

// commandName returns the name of the command that text opens with, or "". It looks at that line
// alone, so that no edit elsewhere can turn a line into a command.
func commandName(text string) string {
	if byteAt(text, 0) != '/' || !letter.at(text, 1) {
		return ""
	}
	end := (wordChar | hyphen).skip(text, 1)
	if next, _ := utf8.DecodeRuneInString(text[end:]); end < len(text) && !unicode.IsSpace(next) {
		return ""
	}
	name := text[1:end]
	if !hasCommandRule(name) && !otherCommands.has(name) && describesName(firstLine(text[end:])) {
		return ""
	}
	return name
}

// hasCommandRule reports whether name is in the table of any forge.
func hasCommandRule(name string) bool {
	name = strings.ToLower(name)
	if _, ok := prowCommands[name]; ok {
		return true
	}
	_, ok := quickActions[name]
	return ok
}

// describesName reports whether rest, which follows a "/name" on its line, plainly says what
// that is or does. A command is an order, so its arguments never start like that.
func describesName(rest string) bool {
	first, more := cutField(strings.TrimSpace(rest))
	switch {
	case more == "" || isCapitalised(first):
		return false
	case slices.Contains(descriptionMarks, first):
		return true
	case first == "and", first == "or": // "/login and /logout moved"
		return more[0] == '/'
	case beforeVerb.has(first):
		first, more = cutField(more)
		return afterSubject.has(first) || isInflected(first) && more != ""
	}
	second, _ := cutField(more)
	return afterSubject.has(first) || first == "no" && second == "longer" ||
		isInflected(first) && objectOpeners.has(second)
}

// isInflected reports whether word could be a verb with a subject, like "takes" or "returned".
func isInflected(word string) bool {
	return letter.all(word) && (strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ed"))
}

// mayBeProse reports whether the command on line i could as well be a line about a path. The
// better known its name is, the more it takes.
func (cr *commandReader) mayBeProse(i int, name string) bool {
	rest := strings.TrimSpace(cr.liveText(&cr.lines[i])[len("/")+len(name):])
	switch {
	case hasCommandRule(name):
		return describesName(rest)
	case otherCommands.has(name):
		return describesName(rest) || isStatement(rest) || rest != "" && cr.continuesWrappedLine(i)
	}
	isUsage := isAnyAt("<[", rest, 0) // "/play [song]"
	return isUsage || hasPlainWords(rest) || cr.continuesWrappedLine(i) || cr.continuesListOfPaths(i)
}

var afterVerb = words("with, when, if, after, on")

// isStatement reports whether the arguments in rest make a sentence of the command, as "button is
// too small" and "fails with an error" do, and "windows linux arm" does not.
func isStatement(rest string) bool {
	first, more := cutField(rest)
	second, _ := cutField(more)
	return hasPlainWords(rest) && (afterSubject.has(second) || isInflected(first) && afterVerb.has(second))
}

// hasPlainWords reports whether the arguments in rest read as words rather than as settings:
// "accepts tokens" and "once the build is green" do, and "run e2e --all" does not.
func hasPlainWords(rest string) bool {
	const enough = 3
	n := 0
	for word := range strings.FieldsSeq(rest) {
		if word = strings.Trim(word, "(),.:;!?"); letter.all(word) || !isASCII(word) {
			n++
		}
	}
	first, more := cutField(rest)
	opensWithVerb := isInflected(first) && (more != "" || strings.HasSuffix(first, "ed"))
	return n >= enough || opensWithVerb || strings.ContainsFunc(rest, isCaseless)
}

// continuesWrappedLine reports whether line i only starts with a slash because a sentence was
// wrapped there, as in "... and so it writes to\n/tmp instead".
func (cr *commandReader) continuesWrappedLine(i int) bool {
	const shortestWrapped = 50 // bytes
	return cr.isWrapped(i) && cr.lines[i-1].end-cr.lines[i-1].start >= shortestWrapped
}

// continuesListOfPaths reports whether line i follows a lead-in like "New routes:", or a line
// with a slash that has been taken for prose.
func (cr *commandReader) continuesListOfPaths(i int) bool {
	if i == 0 || cr.roles[i-1] != roleNone || !cr.lines[i-1].isOwnProse() {
		return false
	}
	above := &cr.lines[i-1]
	return cr.lastByte(above) == ':' || cr.firstByte(above) == '/' && cr.adjacent(i)
}

// checkIndented reports a known command on line i that does nothing because it is indented. No
// bot reads commands in a commit, and SquashMessage indents them there on purpose.
func (cr *commandReader) checkIndented(i int) {
	l := &cr.lines[i]
	isIndented := l.inner > l.start && blank.all(cr.text[l.start:l.inner])
	if !isIndented || cr.followsGit || cr.roles[i] != roleNone || l.isForeign() ||
		covers(cr.templated, l.inner) || cr.continuesWrappedLine(i) {
		return
	}
	name := commandName(cr.liveText(l))
	rest := cr.liveText(l)[len("/")+len(name):]
	if describesName(rest) || cr.continuesListOfPaths(i) && !hasCommandRule(name) {
		return
	}
	if hasCommandRule(name) || otherCommands.has(name) && !hasPlainWords(rest) {
		cr.report(ProblemMalformedCommand, l.content().trim(cr.live), asCode("/"+name)+
			" is indented, so bots will ignore it; start its line with the slash")
	}
}

// add records the command on line l, and its effects.
func (cr *commandReader) add(l *line, name string) {
	rest := extent{l.start + len("/") + len(name), l.end}
	c := command{
		extent: l.whole().trim(cr.live),
		name:   strings.ToLower(name),
		text:   strings.TrimSpace(cr.withoutComments(rest)),
	}
	if c.text != "" {
		c.args = strings.Fields(c.text)
	}
	rule, isOwn := cr.forge.commands[c.name]
	if !isOwn {
		rule = prowCommands[c.name]
	}
	c.undo = rule.undo || strings.HasPrefix(c.name, "remove-") || c.hasUndoArg(&rule)
	cr.found.list = append(cr.found.list, c)
	switch {
	case c.text == "" && rule.example != "":
		if rest.trim(cr.text).empty() { // "/kind <!-- pick one -->" is a template's prompt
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
	case !c.undo && rule.undoArg != "" && equalFold(letter.prefix(c.text), rule.undoArg):
		cr.reportCommand(&c, "has a mark after "+asCode(rule.undoArg), rule.undoArg) // "/hold cancel, ..."
	}
}

func (c *command) hasUndoArg(rule *commandRule) bool {
	args := c.args
	if !rule.anyArg {
		args = args[:min(len(args), 1)]
	}
	return slices.ContainsFunc(args, func(arg string) bool { return equalFold(arg, rule.undoArg) })
}

// applyLabels reads the labels of a command like "/sig node apps".
func (cr *commandReader) applyLabels(c *command, prefix string) {
	names, clean := leadingValues(c, parseLabelName)
	// Prow's /label takes one name, so several words are prose.
	if prefix == "" && len(names) > 1 && clean {
		names, clean = names[:0], false
	}
	for _, name := range names {
		cr.apply(c, subjectLabels, prefix+strings.ToLower(name))
	}
	if !clean {
		cr.reportCommand(c, "has more than label names after it", example(names, ""))
	}
}

// parseLabelName returns word, and reports whether it can be a label, like "a/b.c" or "größe".
func parseLabelName(word string) (string, bool) {
	if alnum.at(word, 0) && (wordChar | hyphen).all(word) {
		return word, true
	}
	isOdd := func(r rune) bool { return isPunctuation(r) && !strings.ContainsRune("-_./:+", r) }
	return word, skipPunctuation(word) == word && word != "" &&
		!strings.ContainsFunc(word, isOdd)
}

// applyNames reads the logins of a command like "/cc @ann @bo". With none it means the author.
func (cr *commandReader) applyNames(c *command, to subject) {
	if c.text == "" {
		if cr.author != "" {
			cr.apply(c, to, cr.author)
		}
		return
	}
	// Once a line starts with an "@", a word without one is prose.
	needsAt := strings.HasPrefix(c.text, "@")
	names, clean := leadingValues(c, func(word string) (string, bool) {
		name, hasAt := strings.CutPrefix(word, "@")
		isTeam := strings.Contains(name, "/") // a team can review, but cannot be assigned
		if needsAt && !hasAt {
			return "", false
		}
		return name, cr.forge.isLogin(name) && (!isTeam || to == subjectCC)
	})
	if !needsAt && readsAsProse(c, len(names), clean) {
		names, clean = names[:0], false
	}
	for _, name := range names {
		cr.apply(c, to, name)
	}
	if !clean {
		cr.reportCommand(c, "has more than names after it", example(names, "@"))
	}
}

// requestWords give away a sentence whose every word would pass for a login.
var requestWords = words(`please, ptal, for, to, the, this, and, when, if, me, review, someone,
	anyone`)

// readsAsProse reports whether the arguments of c, which have no "@", are a sentence, as in "/cc
// please review". N and clean are what leadingValues found.
func readsAsProse(c *command, n int, clean bool) bool {
	breaksOff := !clean && n < len(c.args) && !strings.Contains(c.text, ",")
	return breaksOff || slices.ContainsFunc(c.args, requestWords.has)
}

// leadingValues returns the values that c's arguments start with, and reports
// whether the arguments are those values and nothing else. Commas and final
// punctuation are forgiven; the first word that parse refuses ends the list.
func leadingValues(c *command, parse func(word string) (string, bool)) (values []string, clean bool) {
	values, clean = make([]string, 0, len(c.args)), true
	for i, arg := range c.args {
		if arg == "and" && i > 0 && strings.HasPrefix(c.text, "@") { // "/cc @ann and @bo"
			clean = false
			continue
		}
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
			cr.apply(c, subjectLabels, strings.ToLower(name))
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
		if !cr.forge.isLogin(name) || word != "me" && requestWords.has(word) {
			cr.reportCommand(c, "has more than names after it", example(names, "@"))
			return
		}
		names = append(names, name)
		cr.apply(c, to, name)
	}
}

func (cr *commandReader) apply(c *command, to subject, value string) {
	cr.found.effects = append(cr.found.effects, effect{to, value, c.undo})
}

// reportCommand reports what is wrong with c, and suggests example as its arguments.
func (cr *commandReader) reportCommand(c *command, fault, example string) {
	cr.report(ProblemMalformedCommand, c.extent, asCode("/"+c.name)+" "+fault+
		", so bots will ignore or misread it; write "+asCode("/"+c.name+" "+example)+
		" on a line of its own")
}

// example returns the first few values as a command's arguments.
func example(values []string, sigil string) string {
	if len(values) == 0 {
		return sigil + "name"
	}
	return sigil + strings.Join(values[:min(len(values), 4)], " "+sigil)
}

// sumUp turns the effects into lists. A value keeps its first place and spelling,
// and the last effect on it wins.
func (cr *commandReader) sumUp() {
	if len(cr.found.effects) == 0 {
		return
	}
	places, kept := map[effect]int{}, cr.found.effects[:0]
	for _, e := range cr.found.effects {
		key := effect{subject: e.subject, value: strings.ToLower(e.value)}
		if i, seen := places[key]; seen {
			kept[i].undo = e.undo
		} else {
			places[key], kept = len(kept), append(kept, e)
		}
	}
	for _, e := range kept {
		to := &cr.found.added
		if e.undo {
			to = &cr.found.removed
		}
		switch e.subject {
		case subjectLabels:
			to.labels = append(to.labels, e.value)
		case subjectAssignees:
			to.assignees = append(to.assignees, e.value)
		default:
			to.cc = append(to.cc, e.value)
		}
	}
}

// sigsOf returns the "sig/" labels without their prefix.
func sigsOf(labels []string) (sigs []string) {
	for _, label := range labels {
		if sig, ok := strings.CutPrefix(label, "sig/"); ok && sig != "" {
			sigs = append(sigs, sig)
		}
	}
	return sigs
}
