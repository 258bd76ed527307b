package prmeta

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds slash commands, like "/kind bug". Any name makes a command, unless its line
// describes a path. What the known commands do is in the second part.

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

// otherCommands are well-known bots' commands that have no effect here: Prow's, GitLab's, and
// those of build and review bots.
var otherCommands = words(`test, retest, retest-required, ok-to-test, override, skip, close, reopen,
	retitle, auto-cc, remove-hold, remove-lgtm, remove-approve, release-note, jira, shrug, title,
	draft, ready, merge, rebase, due, estimate, spend, relate, reviewer, assign_reviewer,
	request_review, target_branch, azp, backport, benchmark, build, deploy, rerun, run, claim, ask,
	describe, review, gemini`)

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

// find returns the place of the first command with the name, which is empty if
// there is none.
func (cs *commands) find(name string) extent {
	for _, c := range cs.list {
		if c.name == name {
			return c.extent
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
		if !l.is(syntaxCommand) {
			continue
		}
		if r.forge.strictCommands && (l.html || inQuote) {
			continue
		}
		name := commandName(r.liveText(l))
		if !r.mayBeToolsLine(i) {
			cr.checkIndented(i, name)
			continue
		}
		// In "/ho<!-- -->ld" the name depends on whether a bot strips comments, so it is no command.
		if name != commandName(r.withoutComments(l.whole())) {
			continue
		}
		if !cr.mayBeProse(i, name) {
			r.roles[i] = roleCommand
		}
		cr.add(l, name)
	}
	if len(cr.found.effects) > 0 {
		cr.sumUp()
	}
	return cr.found
}

// commandName returns the name of the command that text opens with, or "". It looks at that line
// alone, so that no edit elsewhere can turn a line into a command.
func commandName(text string) string {
	if byteAt(text, 0) != '/' || !letter.at(text, 1) {
		return ""
	}
	end := (wordChar | hyphen).skip(text, 1)
	name := text[1:end]
	rest := text[end:]
	if next, _ := utf8.DecodeRuneInString(rest); rest != "" && !unicode.IsSpace(next) {
		return ""
	}
	if describesName(firstLine(rest)) && !hasCommandRule(name) && !otherCommands.has(name) {
		return ""
	}
	return name
}

// auxiliaryList has the verbs that follow a subject and never open an order.
const auxiliaryList = `is, are, was, were, isn't, has, have, had, does, doesn't, did, can, cannot,
	will, won't, would, should, must`

var (
	auxiliaries = words(auxiliaryList)
	// afterSubject make a subject of the "/name" before them, as in "/login is gone", "/login
	// endpoint returns 401", "/login no longer works" and "/login - signs in".
	afterSubject = words(auxiliaryList, `where, which, and, or, no, now, also, still, endpoint, route,
		page, path, directory, folder, command, -, –, —, ->, =>, →, :`)
	// afterVerb show that the word before them is a verb, as in "/login takes a token" and "/login
	// fails with 401".
	afterVerb = words("a, an, the, its, their, your, you, with, when, if")
)

// describesName reports whether rest, which follows a "/name" on its line, plainly describes the
// name, as in "/login takes a token". A command is an order, so its arguments never start that way.
func describesName(rest string) bool {
	first, more := cutField(strings.TrimSpace(rest))
	if more == "" || isCapitalised(first) {
		return false
	}
	second, _ := cutField(more)
	return afterSubject.has(first) || isInflected(first) && afterVerb.has(second)
}

// isInflected reports whether word could be a verb with a subject, like "takes" or "returned".
func isInflected(word string) bool {
	return letter.all(word) && (strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ed"))
}

// mayBeProse reports whether the command on line i could as well be a line about a path. A name
// with a rule, like "/hold", needs the most evidence of prose, and an unknown name the least.
func (cr *commandReader) mayBeProse(i int, name string) bool {
	rest := strings.TrimSpace(cr.liveText(&cr.lines[i])[len("/")+len(name):])
	switch {
	case describesName(rest): // "/hold is broken"
		return true
	case hasCommandRule(name):
		return false
	case otherCommands.has(name): // "/close button is too small"
		_, more := cutField(rest)
		second, _ := cutField(more)
		isInSentence := rest != "" && cr.continuesWrappedLine(i)
		return auxiliaries.has(second) || isInSentence
	}
	return readsAsWords(rest) || cr.continuesWrappedLine(i) || cr.continuesListOfPaths(i)
}

// readsAsWords reports whether the arguments in rest are for people rather than for a bot.
// "accepts tokens", "once the build is green" and the usage "[song]" are. "run e2e --all" is not.
func readsAsWords(rest string) bool {
	first, _ := cutField(rest)
	isUsage := isAnyAt("<[", rest, 0)
	return isUsage || isInflected(first) || readsAsSentence(rest) || !isASCII(rest)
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
	if i == 0 || cr.roles[i-1] != roleNone || !cr.lines[i-1].isPlainProse() {
		return false
	}
	above := &cr.lines[i-1]
	return cr.lastByte(above) == ':' || cr.firstByte(above) == '/' && cr.adjacent(i)
}

// checkIndented reports the known command with this name on line i, if it does nothing because it
// is indented. No bot reads commands in a commit, and SquashMessage indents them there on purpose.
func (cr *commandReader) checkIndented(i int, name string) {
	l := &cr.lines[i]
	if cr.followsGit || cr.roles[i] != roleNone || !l.isPlainProse() {
		return
	}
	if l.generated || covers(cr.templated, l.inner) || cr.continuesWrappedLine(i) {
		return
	}
	// Below "It reads these:", "/build" is a folder.
	isKnown := hasCommandRule(name) || otherCommands.has(name) && !cr.continuesListOfPaths(i)
	if isKnown && blank.at(cr.text, l.start) && !cr.mayBeProse(i, name) {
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
	rule, isForgeCommand := cr.forge.commands[c.name]
	if !isForgeCommand {
		rule = prowCommands[c.name]
	}
	c.undo = rule.undo || strings.HasPrefix(c.name, "remove-") || c.hasUndoArg(&rule)
	cr.found.list = append(cr.found.list, c)
	if c.text != "" || rule.example == "" {
		cr.applyRule(&c, &rule)
	} else if rest.trim(cr.text).empty() { // "/kind <!-- pick one -->" is a template's prompt
		cr.reportCommand(&c, "has no argument", rule.example)
	}
}

// This part has what the known commands do. Each effect of a command adds a value to a list or
// removes one, and sumUp folds the effects into the labels, assignees and reviewers.
//
// A new command is a row in prowCommands or quickActions.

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
	undoArg string // the first argument that makes it an undo, like the "cancel" of "/hold cancel"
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

// hasCommandRule reports whether name is in prowCommands.
func hasCommandRule(name string) bool {
	_, ok := prowCommands[strings.ToLower(name)]
	return ok
}

// lists are the values that commands add, or those that they remove, by their subject.
type lists [subjectCC + 1][]string

// An effect is one value that a command adds to a list or removes from it.
type effect struct {
	subject subject
	value   string
	undo    bool
}

// hasUndoArg reports whether c has the argument that takes it back, as "/hold cancel" has.
func (c *command) hasUndoArg(rule *commandRule) bool {
	for i, arg := range c.args {
		if equalFold(arg, rule.undoArg) {
			return i == 0 || rule.anyArg
		}
	}
	return false
}

// applyRule records the effects of c, and reports any fault in its arguments.
func (cr *commandReader) applyRule(c *command, rule *commandRule) {
	switch {
	case rule.subject == subjectLabels && rule.quick:
		cr.applyQuickLabels(c)
	case rule.subject == subjectLabels:
		cr.applyLabels(c, rule.prefix)
	case rule.subject != subjectNone:
		cr.applyNames(c, rule)
	case !c.undo && rule.undoArg != "" && equalFold(letter.prefix(c.text), rule.undoArg):
		// A bot does not see the "cancel" in "/hold cancel, it is ready".
		cr.reportCommand(c, "has a mark after "+asCode(rule.undoArg), rule.undoArg)
	}
}

// applyLabels reads the labels of a command like "/sig node apps".
func (cr *commandReader) applyLabels(c *command, prefix string) {
	names, _ := leadingValues(c.text, isLabelName)
	// Prow's /label takes one name, so "/label two words" is prose.
	if prefix == "" && len(names) > 1 && !strings.Contains(c.text, ",") {
		names = nil
	}
	for _, name := range names {
		cr.apply(c, subjectLabels, prefix+strings.ToLower(name))
	}
	if !slices.Equal(names, c.args) {
		cr.reportCommand(c, "has more than label names after it", exampleArguments(names, ""))
	}
}

// isLabelName reports whether word can be a label, like "a/b.c" or "größe".
func isLabelName(word string) bool {
	isOdd := func(r rune) bool { return isPunctuation(r) && !strings.ContainsRune("-_./:+", r) }
	return skipPunctuation(word) == word && !strings.ContainsFunc(word, isOdd)
}

// requestWords give away a sentence like "/cc please review", whose words would pass for logins.
var requestWords = words(`please, ptal, for, to, the, this, when, if, me, review, someone, anyone`)

// applyNames reads the logins of a command like "/cc @ann @bo". A bare "/cc" names the author.
// GitLab also takes a list like "@ann, bo and me".
func (cr *commandReader) applyNames(c *command, rule *commandRule) {
	// Once Prow's arguments start with an "@", a word without one is prose.
	needsAt := !rule.quick && strings.HasPrefix(c.text, "@")
	isAuthor := func(word string) bool { return word == "me" && (rule.quick || c.text == "") }
	accepted, reachedEnd := leadingValues(cmp.Or(c.text, "me"), func(word string) bool {
		name, hasAt := strings.CutPrefix(word, "@")
		if !hasAt && (needsAt || requestWords.has(word)) {
			return isAuthor(word)
		}
		// Prow can ask a team to review, but cannot assign it.
		takesTeams := rule.quick || rule.subject == subjectCC
		return cr.forge.isLogin(name) && (takesTeams || !strings.Contains(name, "/"))
	})
	// Without an "@", "/assign whoever (is free)" and "/cc owners and reviewers" name nobody.
	isSentence := !reachedEnd || slices.Contains(c.args, "and")
	if isSentence && !needsAt && !rule.quick {
		accepted = nil
	}
	var names []string
	for _, word := range accepted {
		name := strings.TrimPrefix(word, "@")
		if isAuthor(word) {
			name = cr.author
		}
		if name != "" {
			names = append(names, name)
			cr.apply(c, rule.subject, name)
		}
	}
	// Prow takes nothing but spaces between the names.
	hasPunctuation := !rule.quick && c.text != "" && !slices.Equal(accepted, c.args)
	if !reachedEnd || hasPunctuation {
		cr.reportCommand(c, "has more than names after it", exampleArguments(names, "@"))
	}
}

// leadingValues returns the words that text starts with, up to the first that isValue refuses. It
// passes over commas, "and", and the punctuation that ends a word.
func leadingValues(text string, isValue func(word string) bool) (values []string, reachedEnd bool) {
	for word := range strings.FieldsFuncSeq(text, isListSeparator) {
		word = strings.TrimRight(word, ".;:!?")
		if word == "" || word == "and" {
			continue
		}
		if !isValue(word) {
			return values, false
		}
		values = append(values, word)
	}
	return values, true
}

// quickLabel matches one label of a list like `~bug, ~"needs review"`.
var quickLabel = lazyRegexp(`~?"[^"]*"?|[^\s,]+`)

// applyQuickLabels reads the labels of a GitLab command. Once they start with a "~", a word without
// one is prose, like the "and" of "~bug and ~ui".
func (cr *commandReader) applyQuickLabels(c *command) {
	for _, word := range quickLabel().FindAllString(c.text, -1) {
		isProse := c.text[0] == '~' && !isAnyAt(`~"`, word, 0)
		if name := strings.Trim(word, `~", `); name != "" && !isProse {
			cr.apply(c, subjectLabels, strings.ToLower(name))
		}
	}
}

// apply records that c adds value to a list, or removes it.
func (cr *commandReader) apply(c *command, to subject, value string) {
	cr.found.effects = append(cr.found.effects, effect{to, value, c.undo})
}

// reportCommand reports what is wrong with c, and suggests example as its arguments.
func (cr *commandReader) reportCommand(c *command, fault, example string) {
	cr.report(ProblemMalformedCommand, c.extent, asCode("/"+c.name)+" "+fault+
		", so bots will ignore or misread it; write "+asCode("/"+c.name+" "+example)+
		" on a line of its own")
}

// exampleArguments returns the first few values as a command's arguments, each after sigil.
func exampleArguments(values []string, sigil string) string {
	const most = 4
	return sigil + cmp.Or(strings.Join(values[:min(len(values), most)], " "+sigil), "name")
}

// sumUp turns the effects into lists. A value keeps its first place and spelling. The last effect
// on a value decides whether it is added or removed.
func (cr *commandReader) sumUp() {
	places := map[effect]int{}
	kept := cr.found.effects[:0]
	for _, e := range cr.found.effects {
		key := effect{subject: e.subject, value: strings.ToLower(e.value)}
		if i, seen := places[key]; seen {
			kept[i].undo = e.undo
		} else {
			places[key] = len(kept)
			kept = append(kept, e)
		}
	}
	for _, e := range kept {
		to := &cr.found.added
		if e.undo {
			to = &cr.found.removed
		}
		to[e.subject] = append(to[e.subject], e.value)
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
