package prmeta

import "strings"

// This file reads the merges of the tools that test or merge several pull requests together, and
// so give PR.Batch: the Kubernetes submit queue, bors and homu. Their headers are rows of
// mergeFormats, in merge.go.

// banners are the lines that the Kubernetes merge queue put above the title.
var banners = newPatterns(
	"Automatic merge from submit-queue (batch tested with PRs {refs...})",
	"Automatic merge from submit-queue",
	"Auto commit by PR queue bot",
)

// matchBanner reports whether the line e of text is a banner, and returns its list of pull
// requests. Advice on cherry-picking may follow the banner on its line.
func matchBanner(text string, e extent) (list string, ok bool) {
	first, advice, _ := strings.Cut(e.of(text), ".")
	f, ok := banners.match(text, extent{e.start, e.start + len(first)})
	advice = (dot | blank).trimLeft(advice)
	return f.refs.of(text), ok && (advice == "" || hasPrefixFold(advice, "If you want to cherry-pick"))
}

// readBanner reads the next line if it is a banner, like "Automatic merge from submit-queue
// (batch tested with PRs 11, 12)", and reports whether it is.
func (m *mergeText) readBanner() bool {
	l := nextLine(m.text, m.rest)
	list, ok := matchBanner(m.text, l)
	if ok {
		m.tool = ToolSubmitQueue
		m.rest = l.end
		m.batch, _ = parseNumbers(list)
	}
	return ok
}

// readBannerBelow reads the banner, if any, below GitHub's header. It always returns true, since
// the header needs no banner to be GitHub's.
func (m *mergeText) readBannerBelow() bool {
	m.readBanner()
	return true
}

// parseNumbers returns the numbers of a list like "1, 2" or "#1 #2", and
// reports whether it holds nothing else.
func parseNumbers(list string) (numbers []int, onlyNumbers bool) {
	const separator = space | comma
	onlyNumbers = true
	for list = separator.trimLeft(list); list != ""; {
		end := separator.find(list, 0)
		if n := parseNumber(strings.TrimPrefix(list[:end], "#")); n > 0 {
			numbers = append(numbers, n)
		} else {
			onlyNumbers = false
		}
		list = separator.trimLeft(list[end:])
	}
	return numbers, onlyNumbers
}

var borsMember = newPatterns(
	"{n}: {title...} r={who} a={_author}",
	"{n}: {title...} r= a={_author}",
	"{n}: {title...} r={who}",
	"{n}: {title...}",
)

// readBorsMembers reads "Merge #11 #12", and the line like "11: Title r=ann a=bo" that opens
// each pull request's text. The first one's title is that of the message.
func (m *mergeText) readBorsMembers() bool {
	numbers, onlyNumbers := parseNumbers(m.header.of(m.text)[len("Merge"):])
	if !onlyNumbers {
		return false
	}
	unseen := setOf(numbers)
	first := nextLine(m.text, m.rest)
	for l := range linesFrom(m.text, m.rest) {
		f, ok := borsMember.match(m.text, l)
		if !ok || !unseen[f.number] {
			continue
		}
		delete(unseen, f.number)
		if l == first {
			m.rest = l.end
			m.title = f.title
		} else {
			m.addLineRepeating(l, f.title)
		}
		m.recordFields(fields{who: f.who})
	}
	if len(numbers) == 1 {
		m.number = numbers[0]
	} else {
		m.batch = numbers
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

// readRollup reads the lists below homu's "Rollup of 5 pull requests". Only the pull requests under
// "Successful merges:" are in the batch. It always returns true, since homu's header needs no
// rollup.
func (m *mergeText) readRollup() bool {
	title := nextLine(m.text, m.rest)
	if !rollupTitle.matches(title.of(m.text)) {
		return true
	}
	inMerged := false
	for l := range linesFrom(m.text, title.end) {
		list, opensMerged := rollupMerged.match(m.text, l)
		member, _ := rollupMember.match(m.text, l)
		ref, isMember := parseRef(member.refs.of(m.text))
		switch {
		case opensMerged:
			inMerged = true
			numbers, _ := parseNumbers(list.refs.of(m.text))
			m.batch = append(m.batch, numbers...)
			m.addLine(l)
		case rollupFailed.matches(l.of(m.text)):
			inMerged = false
			m.addLine(l)
		case isMember && inMerged:
			m.batch = append(m.batch, ref.Number)
			m.addLineRepeating(l, member.title)
		case isMember, rollupFooter.matches(l.of(m.text)):
			m.addLine(l)
		}
	}
	return true
}
