package prmeta

// This file holds the slash commands that are summed up.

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

// requestWords give away a sentence whose every word would pass for a login.
var requestWords = words(`please, ptal, for, to, the, this, and, when, if, me, review, someone,
	anyone`)
