package prmeta_test

import (
	"errors"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/org/prmeta"
)

// In these results "·" is a zero-width space and "␣" an added space.
var defusedTexts = map[string][]string{
	"keywords": {
		"F·ixes #1, c·loses: a/b#2; i·mplements issue GL-3, r·eopens !4, f·ixes SHOP-5",
		"R·esolves\r\nhttps://example.com/a/b/issues/1 and hot-f·ix #2",
		"F·ixes\n\n \n#1", "F·ixes ann#7", "F·ixes #[7](u)",
		"F·ixes<!---->#7", "f·ix<!---->https://a.io/b/c/issues/1", "F·ixes : #7", `F·ixes \#7`, "F·ixes issues, and #1",
		"_F·ixes GH-1_", "F·ixes &num;1", `F·ixes\: #1`, `C·loses GH\-1`, "**F·ixes** ~~#1~~",
		"&#70;·ixes&nbsp;#&#49;", "<div>&nbspf·ix &#35&#49", "C·loſes #1", "F·i<!-- -->x·es <b>#1</b>",
		"F·ixes <!-- a --> #1 `f·ix #2`", "`<!--` F·ixes &num;1 `-->`",
		"F·ixes <!-- > --> #1", `Fi<x y="<">x·es #1`, "> F·ixes <b\n> >#1",
		"F·ixes [it](u), f·ixes <a href=u>it</a>, f·ixes <https://a.io/b/c/issues/1>",
		"It fixes a leak; see #1 and prefix #2. <b>Fixes</b> it <!-- a -->\nif i<n {",
	},
	"mentions": {
		"@·ann @·acme/db a/@·bo _@·cy_ a@example.com acme/web@1a2b3c4 @ @@",
		"&#64;·ann &commat;·ann @·&#97;nn &#x40;·ann", "<div>&#64·ann &#32@·bo", `a\@·ann`,
		"@·<!-- -->ann", "x://y,@·ann", "https://a.io/b,@·ann",
	},
	"code": {
		"`@ann` and (`@bo`), [a](b) <b> `@cy`</b>\n| `@di` |",
		"<!-- a -->\n`@ann`", "<div>\n\n`@ann`", "`\n\n`@ann`",
		"<div>\n`@·ann`", "- <div>`@·ann`", "<!--\n\n--> `@·ann`", "<?\n\n?> `@·ann`",
		"a | b\n-|-\n` | @·ann`", "\\`@·ann`", "`a\n` @·ann `b`", "``@·ann``",
		"a <b c='`'>@·ann`", "[a](`) @·ann`", "[a](b '`') @·ann`", "www.a.io/` @·ann`",
		"[a][`] @·ann`\n\n[`]: b",
		"Merge pull request #1 from a/b\n\nAn open `\nmark ` and ` @·ann ` here",
	},
	"fences": {
		"```sh\nnpm install @types/node\n```\n@·ann\n~~~\n@bo\n~~~", "1. Run\n   ```\n   @a/b\n\n   ```",
		// None of these is a closed fence on every reading.
		"> ```\n> @·ann", "```\n@·ann", "<div>\n```\n@·ann\n```", "- a\n  ```\n@·ann\n  ```", "- ```\n  ```\n  @·ann\n  ```",
		"<div><!--\n\n```\n-->\n@·ann\n```", "````\n```\n````\n@·ann\n```", "```release-note\n@·ann\n```",
	},
	"addresses": {
		"Co-authored-by: aide[bot] <7+aide[bot]@users.noreply.github.com> josé@example.com",
		"[bot]@·example.com aide[bot]@·ann é@·ann.lee",
	},
	"claims that a squash message would close": {
		"F·ixes:\n- #1", "F·ixes:\n\n1. #1", "F·ixes the bug #1", "C·loses (#1)", "F·ixes#1", "F·ixes # 1",
		"Solves #1, #2 and is a fix for https://github.com/a/b/issues/3", "https://a.io/fix#1",
	},
	"region markers": {
		"<!-- ci:star·t -->a<!--CI-EN·D-->", "<!-- S·TART COPILOT TIPS -->", "[//]: # (ci:en·d)",
		"<!-- e·llipsis_hidden:en·d -->",
		"<!-- at the start --> (cold start)",
	},
	"links": {
		"https://example.com/@cy www.npmjs.com/@acme/pkg [p](/packages/@acme/pkg)",
		"<https://a.io/@b> [@·c](https://a.io/?q=@c 'd')\n\n[e]: https://a.io/@e",
		`<li><a href="https://a.io/@b/c@1...@b/c@2">d</a>`,
		"https://a.io/fix ␣·␣#1", "www.a.io/?b=fix\n␣·␣https://a.io/b/c/issues/1",
		"[a]: https://a.io/fix\n[b]: https://a.io/b", "[a](\n␣/b)",
		// None of these is a link on every reading.
		"<div>https://a.io/@·ann", "[ https://a.io/@·ann", "[a](@·ann)", "[a](/@·ann)",
		"](/@·acme/db)", "[[a](b)](/@·acme/db)", "a\n[b]: /@·acme/db",
	},
	"commands": {
		"·/hold\n/usr/bin/go\n<!-- a -->·/kind bug\n```\n␣/approve\n```\n·/lgtm",
		"·/cloſe", "·/ſkip\r·/Kind", "·/kindly/x", "·/<!-- -->kind a", "\uFEFF·/hold", "a /hold\n/ b",
		"\u00a0·/hold", "a\n\uFEFF·/hold", " \u2003 ·/hold", "a\n /hold",
	},
	"skip markers": {
		"[s·kip ci] [C·I SKIP] [n·o ci] [s·kip actions] [a·ctions skip] [c·i-skip] [ſ·kip_ci]",
		"***N·O_CI***N·O_CI*** [s·kip azp] [a·zpipelines skip] [s·kip\nazurepipelines]",
		"a\n\n\ns·kip-checks: true", "S·kip-checks:true", "skip ci [skip it] skip-checks: false",
		"[s·k<!-- -->ip ci] <!-- a -->[<!-- b -->s·kip release]", "b·ors r+\n <!-- -->B·ors: try\nbors is slow",
		"\u00a0b·ors r+",
	},
}

func TestDefuse(t *testing.T) {
	before := strings.NewReplacer("·", "", "␣", "")
	after := strings.NewReplacer("·", "\u200b", "␣", " ")
	for name, results := range defusedTexts {
		t.Run(name, func(t *testing.T) {
			for _, want := range results {
				text := before.Replace(want)
				got, err := prmeta.Defuse(text)
				check(t, text, []any{got, err}, []any{after.Replace(want), nil})
				checkStaysInert(t, checkDefuse(t, text), 0)
			}
		})
	}
}

var defuseTokens = slices.Concat(
	strings.Fields(`Fixes fix cloſe Fi xes &#70;ix implements issue and #1 # 1 !2 GH-1 GH\-1 a/b#1
		ann#1 &num; \# : \: , . / - = @ @ann @acme/db &#64; &commat; &#97; ann &nbsp; &#32 & ; é
		* ** _ ~~ \ | > < <!-- --> <? ?> <![CDATA[ ]]> <b> </b> <div> <pre> </pre> <a </a> href=" " '
		[ ] ( ) ]( ![ [a] [a]: [a](b) https://a.io/ https://github.com/a/b/issues/1 www.a.io/ x://y
		/hold /kind /cloſe [skip ci] ***NO_CI*** skip-checks: true bors r+ [sk ip Solves
		<!--ci:start--> <!--ci:end--> (ci:end) [//]: a[bot] @a.com &lt; <br>`),
	[]string{"`", "`", "`", "``", "`@ann`", "\n```\n", "\n-|-\n", "\n- ", "\n> ", "\n    ", "\u200b"},
	[]string{"\u00a0", "\uFEFF", "\n1. ", "bug", "\n- [x] "},
	[]string{"\n", "\n", "\n", "\n\n", "\r\n", "\r", "\t", "Fixes ", "[skip ci]", `<a href="`, `">`},
	slices.Repeat([]string{" "}, 16),
)

func TestDefuseTokenSoup(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := 0; i < prmeta.Rounds(5000) && !t.Failed(); i++ {
		var text strings.Builder
		for range 2 + random.IntN(14) {
			text.WriteString(defuseTokens[random.IntN(len(defuseTokens))])
		}
		checkStaysInert(t, checkDefuse(t, text.String()), i)
	}
}

// A link may give way where it could be a mention, but no real one should have to.
func TestCorpusDefuse(t *testing.T) {
	for _, set := range corpusSets {
		for _, r := range readCorpus(t, set.name) {
			defused := checkDefuse(t, r.Text)
			check(t, r.ID, linkTargets(t, defused), linkTargets(t, r.Text))
		}
	}
}

func TestOversizeText(t *testing.T) {
	huge := strings.Repeat("a", prmeta.MaxSize+1)
	for name, call := range textCalls {
		if _, err := call(huge); name != "Truncate" && !errors.Is(err, prmeta.ErrTooLarge) {
			t.Errorf("%s gives %v", name, err)
		}
	}
	if _, err := prmeta.Defuse(huge[:prmeta.MaxSize-len(" @a")] + " @a"); !errors.Is(err, prmeta.ErrTooLarge) {
		t.Errorf("an oversize result gives %v", err)
	}
}

// checkDefuse checks that text, once defused, reads the same and does nothing. It returns
// the defused text.
func checkDefuse(t *testing.T, text string) string {
	t.Helper()
	defused, ok := checkTwice(t, text, prmeta.Defuse)
	visible := strings.NewReplacer("\u200b", "", " ", "").Replace
	if !ok || visible(defused) != visible(text) && utf8.ValidString(text) {
		t.Fatalf("Defuse(%q) = %q, which reads differently", text, defused)
	}
	if acts := actions(t, defused, "ParsePR", "ParseCommit"); len(acts) > 0 {
		t.Errorf("Defuse(%q) = %q, which acts: %s", text, defused, acts)
	}
	b, uncommented := &baseline, baseline.comment.ReplaceAllString(defused, "")
	for _, re := range []*regexp.Regexp{b.label, b.removeLabel, b.customLabel, b.assign, b.cc, b.hold, b.milestone} {
		if re.MatchString(defused) || re.MatchString(uncommented) {
			t.Errorf("Defuse(%q) = %q, which matches %s", text, defused, re)
		}
	}
	if live := liveParts(t, defused); len(live) > 0 {
		t.Errorf("Defuse(%q) = %q, in which %q is live", text, defused, live)
	}
	kept := linkTargets(t, defused)
	for _, target := range linkTargets(t, text) {
		survives := func(after string) bool {
			return after == target || strings.HasPrefix(after, target) && oracle.mayAct.MatchString(after)
		}
		if !slices.ContainsFunc(kept, survives) && !oracle.mayAct.MatchString(target) {
			t.Errorf("Defuse(%q) = %q, which breaks the link to %q", text, defused, target)
		}
	}
	return defused
}

// actions returns what text closes, mentions and commands on any forge, through those entry points.
func actions(t *testing.T, text string, calls ...string) (acts []string) {
	t.Helper()
	for _, forge := range []prmeta.Forge{"github", prmeta.ForgeGitLab, prmeta.ForgeGitea} {
		for _, call := range calls {
			pr := parseWith(t, prmeta.Parser{Forge: forge, Repo: "acme/web"}, call, "", text)
			pr.Closes = slices.DeleteFunc(pr.Closes, func(r prmeta.Ref) bool { return r.Number >= someFixes[0].Number })
			if len(pr.Closes)+len(pr.Mentions)+len(pr.Commands) > 0 {
				acts = append(acts, call+" on "+string(forge)+" gives "+toJSON([]any{pr.Closes, pr.Mentions, pr.Commands}))
			}
		}
	}
	return acts
}

// checkStaysInert puts defused text into a body in each way, makes a sequence of edits that the
// seed picks, and squashes the result. Any of them may refuse, but none may make the text act.
func checkStaysInert(t *testing.T, defused string, seed int) {
	t.Helper()
	inRegion, _ := prmeta.SetRegion("Intro.", "quote", defused)
	inNote, _ := prmeta.SetReleaseNote("Intro.\n\nChangelog: Old.", defused)
	edits := []string{"StripComments", "Truncate", "SetReleaseNote", "AddFixes", "SetRegion", "SetTasks"}
	random := rand.New(rand.NewPCG(7, uint64(seed)))
	for _, body := range []string{defused, inRegion, inNote} {
		var made []string
		for _, i := range random.Perm(len(edits))[:random.IntN(4)] {
			if edited, err := textCalls[edits[i]](body); err == nil {
				body, made = edited, append(made, edits[i])
			}
		}
		message, _ := textCalls["SquashMessage"](body)
		acts := slices.Concat(actions(t, body, "ParsePR"), actions(t, message, "ParseCommit"),
			oracle.skip.FindAllString(toLF.Replace(body)+"\n"+message, -1), oracle.bors.FindAllString(toLF.Replace(body), -1))
		if forged, found := prmeta.Region(body, "ci"); found {
			acts = append(acts, "the region "+forged)
		}
		if len(acts) > 0 {
			t.Errorf("%q after %s is %q and squashes to %q, which acts: %s", defused, made, body, message, acts)
		}
	}
}

const (
	keywordPattern = `(?i)(?:^|[^a-z0-9])` +
		`(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?|reopen(?:s|ed)?)`
	referencePattern = `(?:issues? +)?(?:[\w./-]*\\?[#!]\d|g[hl]-\d|https?://)`
)

// The oracle knows the forges' rules as plain expressions, and nothing of this package.
var oracle = struct {
	rawCloser, shownCloser, mention, command, skip *regexp.Regexp
	bors, fences, address                          *regexp.Regexp
	codeOrURL, scope, markup, target, mayAct       *regexp.Regexp
}{
	rawCloser:   regexp.MustCompile(keywordPattern + `[\s:]*\s` + referencePattern),
	shownCloser: regexp.MustCompile(keywordPattern + `[ \t\xa0:]*[ \t\xa0]` + referencePattern),
	mention:     regexp.MustCompile(`(?:^|[^a-zA-Z0-9])@[a-zA-Z0-9]`),
	command:     regexp.MustCompile(`(?im)^/(?:[a-z][\w-]*(?:\s|$)|(?:remove-)?(?:area|kind|sig))`),
	skip: regexp.MustCompile(`(?im)\[(?:no ci|skip[ _-]` + skippedPattern + `|` + skippedPattern +
		`[ _-]skip)\]|\*\*\*NO_CI\*\*\*|^skip-checks: ?true`),
	bors: regexp.MustCompile(`(?im)^[ \t]*bors:? r\+`),
	// Only the renderer can tell which lines between two marks are code.
	fences:    regexp.MustCompile("(?s)(?:```|~~~).*(?:```|~~~)"),
	address:   regexp.MustCompile(`[\pL\pN\pM](?:\[bot\])?@[\w.-]+\.(?:com|org|net|edu|gov|io|dev)\b`),
	codeOrURL: regexp.MustCompile("`[^`\n]*`|(?:https?://|www\\.)[\\w.-]+[/?#:][^\\s<>,`]*"),
	scope:     regexp.MustCompile(`(?:\]\(|\]:|href=|src=)\s*[^\s<>]*/@[\w.-]+(?:/|%2[fF])`),
	markup: regexp.MustCompile(`(?s)<!--(?:-?>|.*?-->)|<[!?][^>]*>|` +
		`</?([a-zA-Z][^\s/>]*)(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*>`),
	target: regexp.MustCompile(`<(?:a href|img src)="([^"<>\s]*)"`),
	// Safety comes first where a target is also a mention, a marker or the like.
	mayAct: regexp.MustCompile(`(?i)@|&|%5B|\[|NO_CI|start|begin|end|%20|%3C|%3E|%0A`),
}

const skippedPattern = `(?:ci|actions|azp|azpipelines|azurepipelines)`

func render(t *testing.T, text string) string {
	t.Helper()
	source := []byte(toLF.Replace(strings.TrimLeft(text, "\uFEFF")))
	var page strings.Builder
	if err := gfmRenderer.Render(&page, source, gfm.Parse(source)); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// shownText returns the text of a page, and the same without each "@" that is inside code
// or a link, where it mentions nobody.
func shownText(page string) (all, prose string) {
	var inert string // the open element
	add := func(text string) {
		text = html.UnescapeString(text)
		if all += text; inert != "" && text != "" {
			text = " " + strings.ReplaceAll(text, "@", " ")
		}
		prose += text
	}
	pos := 0
	for _, m := range oracle.markup.FindAllStringSubmatchIndex(page, -1) {
		add(page[pos:m[0]])
		if pos = m[1]; m[2] < 0 {
			continue
		}
		switch name, closing := page[m[2]:m[3]], page[m[0]+1] == '/'; {
		case closing && name == inert:
			inert = ""
		case !closing && inert == "" && slices.Contains([]string{"a", "code", "pre"}, name):
			inert = name
		}
	}
	add(page[pos:])
	return all, prose
}

// liveParts returns what acts in text, as a commit or to Prow, or once it is rendered.
func liveParts(t *testing.T, text string) (live []string) {
	t.Helper()
	raw := toLF.Replace(text)
	plain := oracle.scope.ReplaceAllString(oracle.codeOrURL.ReplaceAllString(raw, "="), "=")
	if plain = oracle.address.ReplaceAllString(plain, "a"); oracle.fences.MatchString(raw) {
		plain = ""
	}
	shown, prose := shownText(render(t, text))
	prose = oracle.address.ReplaceAllString(prose, "a")
	return slices.Concat(
		oracle.rawCloser.FindAllString(raw, -1),
		oracle.shownCloser.FindAllString(shown, -1),
		oracle.mention.FindAllString(plain, -1),
		oracle.mention.FindAllString(prose, -1),
		oracle.command.FindAllString(raw, -1),
		oracle.command.FindAllString(baseline.comment.ReplaceAllString(raw, ""), -1),
		oracle.skip.FindAllString(raw, -1),
		oracle.bors.FindAllString(raw, -1),
	)
}

func linkTargets(t *testing.T, text string) []string {
	t.Helper()
	return each(oracle.target.FindAllStringSubmatch(render(t, text), -1),
		func(m []string) string { return m[1] })
}
