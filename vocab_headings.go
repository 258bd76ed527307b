package prmeta

// This file holds what headings mean, and the English ones. Two in five real headings are
// worded as no other template words them, so most are known by their words.

// A rank says how surely a heading is a section of its own when it stands
// inside another.
type rank uint8

const (
	rankUnknown rank = iota
	rankWeak         // as often a subheading, like "Changes"
	rankCommon       // it starts a section in any of another kind that is prose
	rankAlways       // it always starts a section
)

// A topic is what a heading's words tell.
type topic struct {
	kind SectionKind
	rank rank
	// asks marks a question like "Any user-facing change?", to which prose is
	// an answer and not a release note.
	asks bool
}

func weak(kind SectionKind) topic   { return topic{kind: kind, rank: rankWeak} }
func common(kind SectionKind) topic { return topic{kind: kind, rank: rankCommon} }
func always(kind SectionKind) topic { return topic{kind: kind, rank: rankAlways} }

// These have no kind, but are known not to head the description.
var (
	topicFormality = common(SectionOther) // "AI disclosure"
	topicRemark    = weak(SectionOther)   // "Notes"
)

// known reports whether t is more than a heading that any author might make up.
func (t topic) known() bool { return t.kind != SectionOther || t == topicFormality }

// exactHeadings are the questions of the best-known templates, and the headings
// whose words mislead.
var exactHeadings = map[topic][]string{
	always(SectionWhat): {
		"What this PR does / why we need it", "What this PR does and why we need it",
		"What does this PR do and why", "What does this MR do and why",
		"What changes were proposed in this pull request", "What is changed and how it works",
	},
	common(SectionWhat): {"Commit message"},
	weak(SectionWhat):   {"Brief change log", "Brief changelog", "This PR", "In this PR", "This diff"},
	always(SectionWhy): {
		"Why are the changes needed", "Why we need it", "Why do we need it",
		"What problem does this PR solve",
	},
	always(SectionReviewerNotes): {
		"Special notes for your reviewer", "Special notes for your reviewers",
		"Special notes for reviewers", "Special notes for reviewer", "Special notes for the reviewer",
	},
	common(SectionReviewerNotes): {"Special notes", "For reviewers", "For the reviewer"},
	always(SectionIssues): {
		"Which issue(s) this PR fixes", "Which issues this PR fixes", "Which issue does this PR close",
		"Which issue(s) this PR is related to", "Which issues this PR is related to",
	},
	always(SectionType):        {"What type of PR is this"},
	common(SectionType):        {"This is a", "This PR is a", "My PR is a", "This change is a"},
	common(SectionReleaseNote): {"Notes de version"},
	common(SectionTesting):     {"How do we know it works"},
	always(SectionReleaseNote): {"Release note(s)", "Release notes"},
	{SectionReleaseNote, rankAlways, true}: {
		"Does this PR introduce a user-facing change", "Does this PR introduce any user-facing change",
		"Does this introduce a user-facing change", "Any user-facing change",
	},
	always(SectionDocs): {
		"Additional documentation e.g., KEPs (Kubernetes Enhancement Proposals), usage docs, etc.",
		"Additional documentation",
	},
}

// A headingRule fits a heading that has one word of first and one of second, if that
// is not empty, and at most spare words that are neither those, its also words nor its
// language's plain words. Its lists are single words, with white space between them.
type headingRule struct {
	topic
	first, second, also string
	spare               int
}

// Lists of words start with white space, so that they can be joined.
const (
	plainWords = ` a an the this these that your my our its of for in to on by with from is are was
		were be been being has have do does did it i you we s m ve any there here one please pr prs pull
		request requests mr patch commit brief short long detailed general main key proposed make made
		following optional mandatory required applicable if`

	aiWords      = " ai llm llms genai generative"
	changeWords  = " change changes changed"
	issueWords   = " issue issues ticket tickets jira"
	logWords     = " changelog changelogs relnotes"
	noteWords    = " note notes"
	reviewWords  = " reviewer reviewers review reviews reviewing"
	summaryWords = " summary summarize summarise description describe overview explanation explain"
	testWords    = " test tests testing tested qa"
	verifyWords  = ` verify verified verifying verification verifications validate validated validating
		validation`
	testCompanions = ` plan plans steps manual manually automated unit integration performed done run
		added new instructions results result cases coverage scenarios strategy evidence local locally
		details information related output acceptance areas regression notes summary` + changeWords
)

const maxHeadingWords = 24

// englishHeadings are tried in order, so the narrower come first.
var englishHeadings = []headingRule{
	{
		topic: topicFormality, spare: maxHeadingWords,
		first: aiWords,
		second: `disclosure usage use used using assistance assisted generated generation tooling
			tools policy declaration statement`,
	},
	{
		topic: topicFormality, spare: 2,
		first: `license licence licensing cla dco legal authorship disclosure disclaimer
			attestation`,
	},
	{topic: topicFormality, first: "conflicts reviewers subscribers tags labels" + aiWords},
	{topic: topicRemark, spare: 1, first: "known open remaining", second: issueWords},
	{topic: topicRemark, spare: 3, first: "full upstream", second: logWords + noteWords},

	{
		topic: common(SectionChecklist), spare: maxHeadingWords,
		first: "checklist checklists checkmarks",
	},
	{topic: common(SectionChecklist), spare: 3, first: "check", second: "list self"},
	{
		topic: common(SectionChecklist), spare: 6,
		first:  "before pre tasks",
		second: "submitting submit submission merging merge requesting launch flight landing",
	},
	{topic: common(SectionChecklist), spare: 2, first: "definition", second: "done"},
	{
		topic: common(SectionChecklist), spare: 1,
		first:  "merge merging",
		second: "requirements criteria",
	},
	{
		topic: common(SectionChecklist),
		first: "checks tasks reminders confirmation confirmations",
		also:  "submitter author contributor maintainer final pre scope quality" + reviewWords,
	},

	{
		topic: common(SectionType),
		first: "type types kind kinds category categories nature",
		also:  `what which introduce introduces code contribution issue` + changeWords + logWords,
	},
	{topic: common(SectionBreaking), spare: 4, first: "breaking", second: changeWords},
	{
		topic: common(SectionBreaking),
		first: "breaking incompatible",
		also:  "backward backwards bc api" + changeWords,
	},
	{
		topic: common(SectionReleaseNote), spare: 2,
		first:  "release",
		second: noteWords,
		also:   "update needed" + summaryWords + changeWords,
	},
	{
		topic: common(SectionReleaseNote), spare: 1,
		first: logWords,
		also:  "entry entries user facing suggested message update needed" + summaryWords,
	},
	{topic: common(SectionReleaseNote), first: "change", second: "log", also: "entry entries"},
	{
		topic: topic{SectionReleaseNote, rankCommon, true}, spare: 1,
		first:  "user users customer",
		second: "facing visible",
		also:   "introduce introduces" + changeWords,
	},
	{
		topic: common(SectionScreenshots), spare: 2,
		first: "screenshot screenshots screencast screencasts",
	},
	{
		topic: common(SectionScreenshots),
		first: "recording recordings video videos showcase demo demos visuals media images pictures",
		also:  "screen ui visual",
	},
	{
		topic: common(SectionReviewerNotes), spare: 2,
		first:  reviewWords,
		second: `instructions guide guidance how focus tips hints attention start information` + noteWords,
		also:   "special additional",
	},

	{
		topic: common(SectionTesting), spare: 5,
		first:  "how what",
		second: "checked" + testWords + verifyWords,
	},
	{topic: common(SectionTesting), spare: 1, first: testWords, also: testCompanions},
	{topic: common(SectionTesting), first: "proof" + verifyWords, also: testCompanions},

	{
		topic:  weak(SectionWhat),
		first:  "how bug bugs",
		second: "fix fixes fixed solve solved",
		also:   "issue problem",
	},
	{topic: topicRemark, spare: 3, first: "how", second: "to"},
	{
		topic:  weak(SectionWhy),
		first:  "current existing old",
		second: "behavior behaviour",
		also:   "what",
	},
	{topic: weak(SectionWhat), first: "new updated", second: "behavior behaviour", also: "what"},

	{
		topic: common(SectionWhy), spare: 4,
		first: "why motivation motivations rationale justification",
	},
	{topic: weak(SectionWhy), first: "issue bug", second: summaryWords},
	{
		topic: common(SectionIssues), spare: 1,
		first: issueWords,
		second: `related linked link links relevant fix fixes fixed close closes closed resolves
			resolved reference references referenced associated applicable target tracking
			number which addressed url`,
		also: "github what other parent",
	},
	{topic: common(SectionIssues), first: "asana trello linear notion", also: "task card story link"},
	{topic: common(SectionIssues), spare: 1, first: "work", second: "item items"},
	{topic: common(SectionIssues), first: "issues ticket tickets jira", also: "github"},
	{
		topic: weak(SectionIssues),
		first: "issue fixes closes resolves related relates reference references refs",
		also:  "work links",
	},
	{topic: weak(SectionDocs), spare: 3, first: "documentation docs", second: "require requires need needs"},
	{
		topic: weak(SectionDocs),
		first: "documentation documentations docs doc documented",
		also:  "update updates updated added additional needed impact sync user" + changeWords,
	},

	{topic: weak(SectionWhy), first: "what", second: "solves solving"},
	{topic: common(SectionWhy), first: "context", also: "background business want provide" + changeWords},
	{
		topic: weak(SectionWhy),
		first: `problem problems background purpose objective objectives goal goals aim reason
			reasons reasoning intent cause symptom symptoms bug broken wrong`,
		also: `what which root statement analysis solve solves solved solving address addresses
			addressed fix fixes trying` + summaryWords + changeWords,
	},

	{topic: weak(SectionWhat), first: "explanation"},
	{
		topic: common(SectionWhat), spare: 1,
		first: "tldr tl;dr abstract introduction" + summaryWords,
		also:  "what how fixed fixes work approach solution implementation high level" + changeWords,
	},
	{
		topic: common(SectionWhat),
		first: "what about",
		also: `feature doing done new included include introduced implement implements implemented add
			adds added fix fixes fixed accomplish code` + changeWords,
	},
	{
		topic: weak(SectionWhat),
		first: `solution solutions approach fix implementation implemented details detail
			modification modifications resolution proposal how` + changeWords,
		also: "works work how technical code list included applied",
	},

	{
		topic: topicRemark, spare: 2,
		first: `additional other misc before after impact risk risks links benchmark benchmarks
			results performance todo todos scope alternatives example examples usage
			compatibility migration deployment rollout rollback security limitations caveats
			drawbacks follow future next stack reproduce reproduction repro environment logs
			files` + noteWords,
	},
}

// Words that tell a plain label like "Test plan:" from other lines.
var (
	// sentenceOpeners start a sentence, as in "These are the changes:".
	sentenceOpeners = words("this, these, it, i, we, in, for, with, the, a, and, added, add")
	// loneLabels are the weak ones that count without a colon.
	loneLabels = words("problem, solution, background, changes")
	// entryKeys open a changelog's entry or a footer, as in "Docs: fix a typo".
	entryKeys = words(commonTypeList, "bug, type, kind, doc")
)
