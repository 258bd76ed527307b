package prmeta

// This file holds the words of titles and footers.

// commonTypes are the Conventional Commit types that open an entry in a body, and for which a
// near miss in a title is worth a warning.
var commonTypes = words(commonTypeList)

const commonTypeList = "feat, fix, build, chore, ci, deps, docs, perf, refactor, revert, style, test"

var (
	draftMarks = words("wip, draft")
	fixupMarks = words("fixup!, squash!, amend!")
)

// The lines with which release-please lets an author correct the entries.
const (
	overrideBegin, overrideEnd = "BEGIN_COMMIT_OVERRIDE", "END_COMMIT_OVERRIDE"
	nestedBegin, nestedEnd     = "BEGIN_NESTED_COMMIT", "END_NESTED_COMMIT"
)

// The lines that git writes.
const (
	scissors      = "# ------------------------ >8 ------------------------"
	gitIndent     = "    " // of a message in a log
	signOffPrefix = "Signed-off-by: "
	revertPrefix  = "This reverts commit"
	pickPrefix    = "(cherry picked from commit"
)

// The lines that "git merge --squash" writes above the indented messages.
const squashedLogHeader = "Squashed commit of the following:"

var squashedLogLines = newPatterns(
	"commit {_hash}",
	"commit {_hash} ({_names...})",
	"Merge: {_hash} {_hash}",
	"Author: {_name...} <{_address}>",
	"Date: {_date...}",
	"... and {_count} more commits", // Bitbucket's
)

var (
	revertWords = words("revert, reverts, reapply")
	// hashJoiners stand between the hashes of "This reverts commits 1a2b3c4 and 5d6e7f8".
	hashJoiners = words("and, commit, commits")
)

// partOfPrefix opens the footer with which GitLab's Marge bot names the merge request.
const partOfPrefix = "Part-of: <"

// toolKeys are the keys of tools' footers that their form does not give away.
var toolKeys = words(`Reviewed By, Pulled By, Approved by, Differential Revision,
	Pull Request resolved, Original commit changeset, Original Phabricator Diff, Oncall Short Name,
	Reviewers, Subscribers, Sponsored by, Related work items, git-svn-id, Release justification,
	Epic, COPYBARA_INTEGRATE_REVIEW,
	FUTURE_COPYBARA_INTEGRATE_REVIEW, NO_CHANGELOG, Kubernetes-commit, Reviewed-on, Made-with`)

// creditKeys are those of the trailers that are lost if git does not see them.
var creditKeys = words("Co-authored-by, Signed-off-by")

// remarkKeys open a paragraph of prose, however short it is.
var remarkKeys = words(`note, notes, nb, ps, edit, update, todo, warning, example, before, after,
	summary, description, reason, justification, rationale, problem, solution, result, error, tldr`)

// signatureReports start what git prints above a custom format, for --show-signature
// with each kind of key, and for --log-size.
var signatureReports = words(`gpg:, gpgsm:, Good "git" signature, No signature,
	Could not verify signature, merged tag ', parent #, log size`)

// logHeaderKeys are those of the header lines of plain "git log" that are read.
var logHeaderKeys = words("Author:, Date:, AuthorDate:")
