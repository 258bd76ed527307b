package prmeta

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file says how each forge writes references and logins, and which references it closes. Each
// forge is a row of data.

// A Forge is the software that hosts a repository, which decides how references
// are written and which of them close. More may be added.
type Forge string

// The forges that a [Parser] knows.
//
// ForgeGitHub is the zero value, so setting it is the same as setting none: a message with
// another forge's merge header or footer is still read by that forge's rules. To insist on
// GitHub's for every message, use Forge("github").
const (
	ForgeGitHub Forge = ""       // unless a merge header implies another; also Enterprise
	ForgeGitLab Forge = "gitlab" // at home on gitlab.com
	ForgeGitea  Forge = "gitea"  // also Forgejo; at home on gitea.com
)

// A forge is the syntax of one Forge. The stages read its fields and never ask which forge it
// is, so a new forge is only a new row.
type forge struct {
	name        string // for problems; "" if its closing syntax is not known
	host        string
	hostFooters []string // the starts of the footers whose URL shows the host
	prefix      string   // another way to write "#", like "GH-"
	bang        bangMeaning

	nestedGroups bool // a repository's path or a team's name may have more than two parts
	dottedNames  bool // a login or owner may hold "."
	siblings     bool // "app#1" is in the home repository's namespace
	workItems    bool // a bare "#1" is not an issue
	rootedLinks  bool // "[text](/owner/name/issues/1)" is a reference
	fencedQuotes bool // the lines between two ">>>" are a quote

	closing
	commands map[string]commandRule // the forge's built-in commands, which outrank Prow's
	// strictCommands reports that a command does nothing in an HTML block or right below a quote.
	strictCommands bool
}

// A closing is the way that a forge finds the issues to close.
type closing struct {
	keywords    *wordSet
	capitalOnly bool // only a keyword's first letter may be upper case
	spaced      bool // exactly one space follows the keyword, and isSpaced holds
	lists       bool // one keyword closes "#1, #2 and issue #3"
	links       bool // "[text](URL)" and "<URL>" close
	httpsOnly   bool // in a body, an "http://" URL closes nothing
	loose       bool // "Fixes : #1" closes, and in a commit so does "Fixes\n#1"
	ownerAlone  bool // in a commit, "acme#1" is an issue of the home repository "acme/web"

	rawTitle, rawBody bool // that part is read as raw text, so code and comments close too
	skipsHTML         bool // an HTML block of a body closes nothing
}

// A bangMeaning is what "!1" means on a forge.
type bangMeaning uint8

const (
	bangNothing      bangMeaning = iota
	bangMergeRequest             // numbered apart from "#1"
	bangIssue                    // the same as "#1"
)

const (
	gitHubKeywords = "close, closes, closed, fix, fixes, fixed, resolve, resolves, resolved"
	gitLabKeywords = gitHubKeywords +
		", closing, fixing, resolving, implement, implements, implemented, implementing"
)

var closingKeywords = words(gitHubKeywords)

var (
	gitHubClosing = closing{
		keywords: closingKeywords, links: true, httpsOnly: true, loose: true, ownerAlone: true,
	}

	gitHub = forge{name: "GitHub", host: "github.com", prefix: "GH-", closing: gitHubClosing}
	gitLab = forge{
		name: "GitLab", host: "gitlab.com", prefix: "GL-",
		hostFooters: []string{"See merge request ", partOfPrefix},
		bang:        bangMergeRequest, nestedGroups: true, dottedNames: true, siblings: true,
		fencedQuotes: true,
		closing: closing{
			keywords:    words(gitLabKeywords),
			capitalOnly: true, lists: true, rawTitle: true, rawBody: true,
		},
		strictCommands: true,
		commands:       quickActions,
	}
	gitea = forge{
		name: "Gitea", host: "gitea.com", hostFooters: []string{"Reviewed-on: "}, bang: bangIssue,
		dottedNames: true, rootedLinks: true,
		closing: closing{keywords: closingKeywords, spaced: true, rawTitle: true, skipsHTML: true},
	}

	// Only a merge header selects these two, and Gitee's header selects bitbucket. Their projects
	// mostly keep issues on GitHub, so github.com stays the home host.
	bitbucket   = forge{host: gitHub.host, closing: gitHubClosing}
	azureDevOps = forge{host: gitHub.host, closing: gitHubClosing, workItems: true}
)

var forges = map[Forge]*forge{"github": &gitHub, ForgeGitLab: &gitLab, ForgeGitea: &gitea}

// numberMarks returns the marks that f puts before a pull request's number in a title.
func (f *forge) numberMarks() string {
	if f.bang == bangIssue {
		return "#!"
	}
	return "#"
}

// scanName returns the end of the login or "org/team" at i, which is i if there
// is none.
func (f *forge) scanName(s string, i int) int {
	const maxLogin, maxTeam = 39, 255 // bytes
	end := f.scanNamePart(s, i)
	if end == i || !f.dottedNames && end-i > maxLogin {
		return i
	}
	for byteAt(s, end) == '/' {
		teamEnd := f.scanNamePart(s, end+1)
		if teamEnd == end+1 || teamEnd-end-1 > maxTeam {
			break
		}
		end = teamEnd
		if !f.nestedGroups {
			break
		}
	}
	return end
}

// scanNamePart returns the end of the name at i, up to any slash and less any final punctuation.
func (f *forge) scanNamePart(s string, i int) int {
	if !alnum.at(s, i) {
		return i
	}
	chars := wordChar | hyphen
	if f.dottedNames {
		chars |= dot
	}
	return (underscore | hyphen | dot).skipBack(s, chars.skip(s, i))
}

// isLogin reports whether the whole of s is a login, a team or an app's login.
func (f *forge) isLogin(s string) bool {
	s = strings.TrimSuffix(s, "[bot]")
	// An old login may end in a hyphen.
	end := f.scanName(s, 0)
	return end > 0 && (underscore | hyphen).all(s[end:])
}

// This part works out which references the forge will close, by its row above, and reports
// where that is not what the author says.

// markClosers sets closes on the links that match the forge's closing syntax. Where the forge does
// not read Markdown, references in code and comments close too, so it returns links with those
// added.
func markClosers(r *parseState, links []link) []link {
	inCommit := r.mode == modeCommit
	rawEnd := 0 // the forge reads the text up to here as it is, and renders the rest
	if inCommit || r.forge.rawBody {
		rawEnd = len(r.text)
	} else if r.forge.rawTitle {
		rawEnd = r.body
	}
	firstRendered := countBefore(links, rawEnd)
	rendered := links[firstRendered:]
	r.forge.setCloses(r.text, links[:firstRendered], inCommit, noMarkup)
	r.forge.setCloses(r.live, rendered, inCommit, inlineMarkup)
	if r.forge.skipsHTML {
		for i := range rendered {
			if l := r.lineHolding(rendered[i].start); l != nil && l.html {
				rendered[i].closes = false
			}
		}
	}
	if rawEnd == 0 {
		return links
	}
	// Scan the raw part again with nothing masked, and add the closers that the first scan missed.
	raw := refScanner{settings: &r.settings, written: r.text, rawText: true, inCommit: inCommit}
	raw.scan(r.text, extent{0, rawEnd})
	r.forge.setCloses(r.text, raw.links, inCommit, noMarkup)
	known := links
	for _, l := range raw.links {
		same := endingAfter(known, l.end-1)
		isKnown := len(same) > 0 && same[0].end == l.end
		if l.closes && !isKnown {
			links = append(links, l)
		}
	}
	if len(links) > len(known) {
		sortByStart(links)
	}
	return links
}

// The characters that a forge no longer sees when it looks for keywords: none in raw text, and the
// marks of emphasis and code in rendered Markdown.
const noMarkup, inlineMarkup = "", "*_~`"

// setCloses sets closes on each of links. The markup is noMarkup or inlineMarkup.
func (c *closing) setCloses(text string, links []link, inCommit bool, markup string) {
	floor := 0       // the end of the last link
	listing := false // the last link's keyword applies to the next in its list too
	for i := range links {
		l := &links[i]
		start := l.start
		if c.lists {
			start = floor + listStart(text[floor:max(floor, l.start)])
		}
		if markup != noMarkup && strings.HasSuffix(text[:start+1], `\#`) {
			start-- // rendering drops the backslash
		}
		keyword := c.keywordBefore(text[:start], inCommit)
		hasKeyword := !keyword.empty() || listing && start == floor
		matches := hasKeyword && c.accepts(text, keyword, l, markup)
		l.closes = matches && l.closable
		// GitLab's list goes on past any URL, but not past "!1".
		endsList := l.ref.MergeRequest && !strings.Contains(l.of(text), "://")
		listing = matches && c.lists && !endsList
		floor = l.end
	}
}

// accepts reports whether l, after its keyword, is written in a form that the forge closes.
// The markup is as for setCloses.
func (c *closing) accepts(text string, keyword extent, l *link, markup string) bool {
	if markup != noMarkup && c.httpsOnly && hasPrefixFold(l.of(text), "http://") {
		return false
	}
	if !c.links && isAnyAt("[<", text, l.start) {
		return false
	}
	return !c.spaced || isSpaced(text, extent{keyword.start, l.end}, markup)
}

// keywordBefore returns the keyword that closes a reference right after text, if any.
func (c *closing) keywordBefore(text string, inCommit bool) extent {
	gap := blank
	if inCommit && c.loose {
		gap = space
	}
	end := gap.skipBack(text, len(text))
	if end == len(text) || c.spaced && text[end:] != " " {
		return extent{}
	}
	if byteAt(text, end-1) == ':' {
		end--
		if c.loose {
			end = blank.skipBack(text, end)
		}
	}
	e := extent{letter.skipBack(text, end), end}
	word := e.of(text)
	if !c.keywords.has(word) || !startsWord(text, e.start) {
		return extent{}
	}
	if c.capitalOnly && word[1:] != strings.ToLower(word[1:]) {
		return extent{}
	}
	return e
}

// listStart skips back over what GitLab allows between a keyword and a reference, as in
// "Closes issues #1, URL and issue #2". Given the text since the previous reference, it returns the
// offset in that gap where the skipped part starts. That is 0 if the whole gap may be skipped.
func listStart(gap string) int {
	start := len(gap)
	for {
		gap = strings.TrimRight(gap, " ,")
		if gap == "" {
			return 0
		}
		field := gap[strings.LastIndexAny(gap, " ,\t\n")+1:]
		gap = strings.TrimSuffix(gap, field)
		if field == "issue" || field == "issues" || isBareURL(field) {
			start = len(gap)
		} else if field != "and" {
			return start
		}
	}
}

// isSpaced reports whether the keyword and reference at e are set off from their neighbours as
// Gitea requires. They are in "(fixes #1)", and not in "hot-fix #1" or "fixes #1,#2".
func isSpaced(text string, e extent, markup string) bool {
	before := strings.TrimRight(text[:e.start], markup)
	if before != "" && !isAnyAt(" \t\n([", before, len(before)-1) {
		return false
	}
	after := strings.TrimLeft(text[e.end:], markup)
	if isAnyAt(":;,.?!", after, 0) {
		after = strings.TrimLeft(after[1:], markup)
		return after == "" || space.at(after, 0)
	}
	next, _ := utf8.DecodeRuneInString(after)
	if next >= utf8.RuneSelf && unicode.IsPunct(next) {
		return true
	}
	return after == "" || unicode.IsSpace(next) || isAnyAt(`)]'"`, after, 0)
}

// sumUp lists what is fixed and what is closed, and reports where the two differ.
func (ls *links) sumUp(r *parseState) {
	for i := range ls.list {
		l := &ls.list[i]
		if l.relation == RelFixes {
			ls.fixes = append(ls.fixes, l.ref)
		}
		if l.closes {
			ls.closes = append(ls.closes, l.ref)
		}
	}
	ls.fixes = unique(ls.fixes)
	ls.closes = unique(ls.closes)
	if r.forge.name != "" && !slices.Equal(ls.fixes, ls.closes) {
		ls.reportDisagreements(r)
	}
}

// reportDisagreements reports, once for each reference, where the forge will not do what the
// author says, and what to write instead. The pull request itself and merge requests are left
// out, as no rewording would help.
func (ls *links) reportDisagreements(r *parseState) {
	// In a commit that shows no sign of its forge, a URL on any host may be at home, and close.
	hostIsUnknown := r.mode == modeCommit && r.forgeIsGuess && r.squashNumber == 0
	unclosed := setOf(except(ls.fixes, ls.closes))  // said to be fixed, but will stay open
	unclaimed := setOf(except(ls.closes, ls.fixes)) // will close, but not said to be fixed
	head := &ls.list[0]                             // the first link of the list that l is in
	for i := range ls.list {
		l := &ls.list[i]
		if !l.listed {
			head = l
		}
		mayBeAtHome := hostIsUnknown && l.ref.Host != ""
		if l.self || l.ref.MergeRequest || mayBeAtHome {
			continue
		}
		if l.closes && unclaimed[l.ref] {
			delete(unclaimed, l.ref)
			r.report(ProblemClosesUnintended, l.extent, r.forge.name+" "+r.whyItCloses(l))
		} else if l.relation == RelFixes && unclosed[l.ref] {
			delete(unclosed, l.ref)
			r.report(ProblemFixesNotClosed, l.extent, r.forge.name+" "+r.whyItStaysOpen(l, head))
		}
	}
}

// whyItCloses explains a link that closes although the author does not say that it is fixed.
func (r *parseState) whyItCloses(l *link) string {
	name := r.shortName(l.ref)
	fault := "will close " + asCode(name)
	switch {
	case covers(r.comments, l.start):
		return fault + ", which is an example left in a comment; a commit has no comments, so delete it"
	case l.example:
		return fault + ", which reads as an example; delete it, or write " + asCode("Fixes "+name) +
			" on a line of its own if that is meant"
	}
	return fault + ", although the text does not claim to fix it; " +
		"put no closing keyword before it, as in " + asCode("See "+name)
}

// whyItStaysOpen explains a link that is said to be fixed but does not close. In a list like
// "Fixes #1, #2", head is the first link.
func (r *parseState) whyItStaysOpen(l, head *link) string {
	const maxRepeated = 48 // bytes of head's name, which each later link's message repeats
	name := r.shortName(l.ref)
	switch {
	case l.ref.Host != "":
		return "cannot close " + asCode(name) +
			", which is on another host; write `See` for `Fixes` and close it there"
	case followsEscapedLineEnd(r.text[:l.start]):
		return "will not close " + asCode(name) +
			", since `\\n` stands before the keyword; write a real line break"
	case !l.listed || !head.closes:
		return "will not close " + asCode(name) + "; write " + asCode("Fixes "+name)
	case len(head.ref.Repo) > maxRepeated:
		return "closes only the first of this list; write " + asCode("fixes "+name)
	}
	first := r.shortName(head.ref)
	return "closes only " + asCode(first) + "; write " + asCode("Fixes "+first+", fixes "+name)
}

// followsEscapedLineEnd reports whether text ends like `\nFixes `, with a real backslash.
func followsEscapedLineEnd(text string) bool {
	text = (blank | colon).trimRight(text)
	start := letter.skipBack(text, len(text))
	return byteAt(text, start-1) == '\\' && byteAt(text, start) == 'n'
}

// shortName returns ref as its author would write it, for a message.
func (s *settings) shortName(ref Ref) string { return clip(s.atHome(ref).String()) }

// atHome returns ref without its repository if that is the home one.
func (s *settings) atHome(ref Ref) Ref {
	if ref.Host == "" && ref.Repo == s.repo {
		ref.Repo = ""
	}
	return ref
}
