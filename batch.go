package prmeta

import "strings"

// banners are the lines that the Kubernetes merge queue put above the title.
var banners = newPatterns(
	"Automatic merge from submit-queue (batch tested with PRs {refs...})",
	"Automatic merge from submit-queue",
	"Auto commit by PR queue bot",
)

// matchBanner reports whether the line e of text is a banner, and returns its
// list of pull requests.
func matchBanner(text string, e extent) (list string, ok bool) {
	first, advice, _ := strings.Cut(e.of(text), ".")
	f, ok := banners.match(text, extent{e.start, e.start + len(first)})
	advice = (dot | blank).trimLeft(advice)
	return f.refs.of(text), ok && (advice == "" || hasPrefixFold(advice, "If you want to cherry-pick"))
}

func (e *mergeText) readBanner() {
	l := nextLine(e.text, e.rest)
	if list, ok := matchBanner(e.text, l); ok {
		e.tool, e.rest = ToolSubmitQueue, l.end
		e.batch, _ = parseNumbers(list)
	}
}

// readBannerBelow reads the banner, if any, below GitHub's header.
func (e *mergeText) readBannerBelow() bool {
	e.readBanner()
	return true
}

// parseNumbers returns the numbers of a list like "1, 2" or "#1 #2", and
// reports whether it holds nothing else.
func parseNumbers(list string) (numbers []int, clean bool) {
	clean = true
	for i := (blank | comma).skip(list, 0); i < len(list); i = (blank | comma).skip(list, i) {
		if list[i] == '#' {
			i++
		}
		n, end := scanNumber(list, i)
		if i = (blank | comma).find(list, end); n == 0 || i > end {
			clean = false
		} else {
			numbers = append(numbers, n)
		}
	}
	return numbers, clean
}

var borsMember = newPatterns(
	"{n}: {title...} r={who} a={_author}",
	"{n}: {title...} r= a={_author}",
	"{n}: {title...} r={who}",
	"{n}: {title...}",
)

// readBorsMembers reads "Merge #1 #2" and the line that opens each member.
func (e *mergeText) readBorsMembers() bool {
	numbers, clean := parseNumbers(e.header.of(e.text)[len("Merge"):])
	if !clean {
		return false
	}
	unseen := make(map[int]bool, len(numbers))
	for _, n := range numbers {
		unseen[n] = true
	}
	first := nextLine(e.text, e.rest)
	for l := range linesFrom(e.text, e.rest) {
		f, ok := borsMember.match(e.text, l)
		if !ok || !unseen[f.number] {
			continue
		}
		delete(unseen, f.number)
		if l == first {
			e.rest, e.title = l.end, f.title
		} else {
			e.lines = append(e.lines, mergeLine{l, f.title})
		}
		e.take(fields{who: f.who})
	}
	if len(numbers) == 1 {
		e.number = numbers[0]
	} else {
		e.batch = numbers
	}
	return true
}

var (
	rollupTitle  = newPatterns("Rollup of {n} pull requests", "Rollup of {n} pull request")
	rollupMember = newPatterns("- {refs} ({title...})", "- {refs}")
	// The oldest rollups list their members on the same line.
	rollupMerged = newPatterns("Successful merges:", "- Successful merges: {refs...}")
	rollupFailed = newPatterns("Failed merges:", "- Failed merges:", "- Failed merges: {refs...}")
	rollupFooter = newPatterns("r? @ghost", "r? `@ghost`", "@rustbot modify labels: rollup",
		"`@rustbot` modify labels: rollup")
)

// readRollup reads the lists of a homu rollup. Only the successful merges are
// the batch.
func (e *mergeText) readRollup() bool {
	title := nextLine(e.text, e.rest)
	if !rollupTitle.matches(title.of(e.text)) {
		return true
	}
	merged := false
	for l := range linesFrom(e.text, title.end) {
		list, opensMerged := rollupMerged.match(e.text, l)
		number, memberTitle := e.matchRollupMember(l)
		switch {
		case opensMerged:
			numbers, _ := parseNumbers(list.refs.of(e.text))
			e.batch, merged = append(e.batch, numbers...), true
			e.addLine(l)
		case rollupFailed.matches(l.of(e.text)):
			merged = false
			e.addLine(l)
		case number > 0 && merged:
			e.batch, e.lines = append(e.batch, number), append(e.lines, mergeLine{l, memberTitle})
		case number > 0, rollupFooter.matches(l.of(e.text)):
			e.addLine(l)
		}
	}
	return true
}

// matchRollupMember reads a line like "- #1 (Title)". The number is 0 for any
// other.
func (e *mergeText) matchRollupMember(l extent) (number int, title extent) {
	f, _ := rollupMember.match(e.text, l)
	ref, _ := parseRef(f.refs.of(e.text))
	return ref.Number, f.title
}
