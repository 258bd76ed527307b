// Package prmeta turns a pull-request body or a merge-commit message into a
// typed value: its title, description, fixed issues, release note, slash
// commands and more.
//
//	pr, err := prmeta.ParsePR(title, body)
//	if err != nil {
//		return err
//	}
//	fmt.Println(pr.Fixes, pr.Labels, pr.ReleaseNote.Text)
//
// It reads Markdown as Markdown, so text in code and comments fires nothing, and
// a quote is not the author's claim. It tells what the author meant
// ([PR.Fixes]) from what the forge will do ([PR.Closes]), and reports where they
// differ ([PR.Problems]). What it finds has a [Span] in the caller's own bytes,
// and line ends and a byte order mark change nothing else.
//
// # Which function to call
//
// To read:
//
//   - [ParsePR] for a title and body, or a comment, from a forge's API or webhook.
//   - [ParseCommit] for one commit message.
//   - [ParseLog] for many messages, such as the output of "git log".
//   - [Parse] for one text that may be either a merge message or a body.
//   - [Mask] to search a body for a bot's own syntax.
//
// For a release, [NewChangelog] lists what a range of commits really changed, and
// [Changelog.ChangesMarkdown] and [Changelog.NotesMarkdown] write that for a release page.
//
// To write:
//
//   - [SetReleaseNote], [AddFixes] and [SetTasks] to fill in a body.
//   - [SetRegion] and [Region] to keep a part of a body that belongs to a bot.
//   - [StripComments] to drop a template's hints.
//   - [SquashMessage] to turn a pull request into a commit message.
//   - [Truncate] to fit a text into [MaxGitHubBody].
//   - [Defuse] to post a stranger's text so that it does nothing.
//
// A [Parser] knows the project: its repository, forge, template, required sections, headings
// and trackers. It has eight of these functions as methods: Parse, ParsePR, ParseCommit,
// ParseLog, NewChangelog, SetReleaseNote, AddFixes and SquashMessage.
//
// # Look-alikes
//
//   - [PR.Description] is all that the author wrote; [PR.What] is one part, for a summary.
//   - [PR.Fixes] is what the author means; [PR.Closes] is what the forge will do.
//   - [PR.Changes] is every entry of a message; [PR.Conventional] is the title alone.
//   - [PR.Footers] is every footer, wherever it stands; [PR.Trailers] is those that git sees.
//   - [ParsePR] takes a forge's title and body, and trusts no merge header; [Parse] takes one
//     text that may be a merge message.
//
// # Edits
//
// SetReleaseNote, AddFixes, SetRegion and StripComments keep every other byte of the
// body, and write its kind of line end. Each parses its result, and returns an error
// that wraps [ErrUnsafeEdit] and names the line rather than change what any other text
// says, as an unclosed fence could make it do. None adds text to another's region. An
// edit made twice changes nothing the second time. What [Defuse] has disarmed stays so
// through every edit, and through [SquashMessage].
//
// # Trust
//
// Every field is the author's claim, not proof. Anyone who can open a pull
// request can write "/approve", a Signed-off-by trailer or, in a commit, a merge
// header. Check the author's rights before acting, and escape text from a [PR]
// before showing it; only [Problem.Message] is already safe to print or to post.
//
// # Limits
//
// A message may have up to [MaxSize] bytes, and quotes and lists are read 16
// deep. Within those limits time and memory grow in proportion to the text,
// whatever it holds. Parsing fails only for a message that is too large, a malformed
// [Parser] field or a failed read; any other text gives a result.
//
// The package uses no network, files or logging, so it cannot know whether an
// issue or a login exists.
//
// Headings are known in English, Chinese, French, German, Japanese, Korean, Portuguese,
// Russian and Spanish, and the words before a reference in English. What a template
// supplied is a guess unless [Parser.Template] is set, and a line in doubt is kept.
//
// Strings in a result may share memory with the input, and so keep all of it
// alive. Use [strings.Clone] to store a small part of a large message.
//
// # Compatibility
//
// Programs that use this package, and JSON that they have stored, keep working in
// later releases. Fields and constants may be added, so use keyed struct
// literals and give a switch a default case. Recognition may improve, so the same
// text may give a more accurate result, and the wording of messages may change.
package prmeta
