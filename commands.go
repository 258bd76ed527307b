package prmeta

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file finds slash commands, like "/kind bug". Any name makes a command, unless its line
// describes a path. What the known commands do is in commands_effects.go.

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
		if name == "" || name != commandName(r.withoutComments(l.whole())) {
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
	if !hasCommandRule(name) && !otherCommands.has(name) && describesName(firstLine(rest)) {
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

// describesName reports whether rest, which follows a "/name" on its line, plainly says what
// that is or does. A command is an order, so its arguments never start like that.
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

// mayBeProse reports whether the command on line i could as well be a line about a path. The
// better known its name is, the more evidence that takes.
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
		return auxiliaries.has(second) || rest != "" && cr.continuesWrappedLine(i)
	}
	return readsAsWords(rest) || cr.continuesWrappedLine(i) || cr.continuesListOfPaths(i)
}

// readsAsWords reports whether the arguments in rest are for people rather than for a bot.
// "accepts tokens", "once the build is green" and the usage "[song]" are. "run e2e --all" is not.
func readsAsWords(rest string) bool {
	const enough = 3
	plain := 0
	for word := range strings.FieldsSeq(rest) {
		if letter.all(strings.Trim(word, "(),.:;!?")) {
			plain++
		}
	}
	first, _ := cutField(rest)
	isUsage := isAnyAt("<[", rest, 0)
	opensAsProse := isUsage || isInflected(first)
	return plain >= enough || opensAsProse || !isASCII(rest)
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

// checkIndented reports the known command with this name on line i, if it does nothing because it
// is indented. No bot reads commands in a commit, and SquashMessage indents them there on purpose.
func (cr *commandReader) checkIndented(i int, name string) {
	l := &cr.lines[i]
	if cr.followsGit || cr.roles[i] != roleNone || !l.isOwnProse() {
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
	rule, isOwn := cr.forge.commands[c.name]
	if !isOwn {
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
