package prmeta

// This file finds quoted and struck-out text. A reference there is still a reference, but it is no
// claim of the author's, and a command there does nothing.

// markQuotes finds the text that is on the page but does not speak for the author, and marks the
// lines that start in it. That text is a quote, struck-out text, the title of a reverted change, or
// the <details> in which an update bot quotes another project's changelog. It returns the bot's
// <details>.
func markQuotes(d *document, cfg *settings) (botDetails []extent) {
	q := quoteFinder{document: d, author: cfg.author}
	for i := range d.lines {
		l := &d.lines[i]
		if l.quoted {
			q.add(l.whole())
		}
		if l.isLive() {
			q.add(revertedSubject(d.live, l.content()))
			q.addStrikes(l)
		}
	}
	q.addElements()
	if cfg.forge.fencedQuotes {
		q.addFencedQuotes()
	}
	if d.titled {
		q.add(revertedTitle(d.live, d.lines[0].content()))
	}
	d.quotes = mergeExtents(q.found)
	d.struck = mergeExtents(d.struck)
	for i := range d.lines {
		if covers(d.quotes, d.lines[i].inner) {
			d.lines[i].quoted = true
		}
	}
	return q.botDetails
}

// A quoteFinder collects the text that markQuotes looks for.
type quoteFinder struct {
	*document
	author            string
	found, botDetails []extent
	askedBot, isBot   bool // whether byUpdateBot has looked, and its answer

	tilde finder
	// strikeStarts has the start of the text that an open "~" strikes out at index 1, and that of
	// an open "~~" at index 2. It has 0 where none is open.
	strikeStarts [3]int
}

func (q *quoteFinder) add(e extent) {
	if !e.empty() {
		q.found = append(q.found, e)
	}
}

// addStruck records the struck-out text at e, if any, which with its marks is at whole.
func (q *quoteFinder) addStruck(e, whole extent) {
	if !e.empty() {
		q.add(e)
		q.struck = append(q.struck, extent{blank.skipBack(q.text, whole.start), whole.end})
	}
}

// addElements records the text in a <blockquote>, a <del> or its like, and an update bot's
// <details>.
func (q *quoteFinder) addElements() {
	var quote, strike, details openElements
	for t := range q.liveTags() {
		switch {
		case equalFold(t.name, "blockquote"):
			q.add(quote.count(t))
		case strikeTags.has(t.name):
			if whole, isTag := parseTag(q.text, t.start); isTag { // unlike the "<s" of "n <s or more"
				e := strike.count(t)
				q.addStruck(e, extent{e.start, whole.end})
			}
		case equalFold(t.name, "details") && q.byUpdateBot(t.start):
			if e := details.count(t); !e.empty() {
				q.add(e)
				q.botDetails = append(q.botDetails, extent{e.start, lineEnd(q.live, t.start)})
			}
			if details.depth == 0 && quote.start > details.start {
				quote = openElements{} // the bot cut a changelog short, and left its quote open
			}
		}
	}
	// An element that is never closed runs to the end, as in a browser. An open <s> does not,
	// because it is more often a type parameter.
	for _, open := range [...]openElements{quote, details} {
		if open.depth > 0 {
			q.add(extent{open.start, len(q.live)})
		}
	}
}

// An openElements counts the HTML elements of one name that are open.
type openElements struct {
	depth int
	start int // of the outermost
}

// count takes in the next tag. If that closes the outermost element, count returns the element.
func (o *openElements) count(t tag) (closed extent) {
	if !t.closing {
		if o.depth == 0 {
			o.start = t.start
		}
		o.depth++
		return closed
	}
	if o.depth == 1 {
		closed = extent{o.start, t.end}
	}
	o.depth = max(o.depth-1, 0)
	return closed
}

// addStrikes records the ~struck~ and ~~struck~~ text that ends on l. It may have started on an
// earlier line of the paragraph.
func (q *quoteFinder) addStrikes(l *line) {
	if !l.continues {
		clear(q.strikeStarts[:])
	}
	for end := l.inner; ; {
		start := q.tilde.next(q.live, "~", end)
		if start >= l.end {
			return
		}
		end = runEnd(q.live, start)
		tildes := end - start
		if tildes >= len(q.strikeStarts) || isEscaped(q.live, start) {
			continue
		}
		// A single tilde inside a word, as in "HEAD~1", is no mark.
		mayClose := !space.at(q.live, start-1) && (tildes == 2 || endsWord(q.live, end))
		mayOpen := !space.at(q.live, end) && (tildes == 2 || startsWord(q.live, start))
		if q.strikeStarts[tildes] > 0 && mayClose {
			open := q.strikeStarts[tildes]
			q.addStruck(extent{open, start}, extent{open - tildes, end})
			q.strikeStarts[tildes] = 0
		} else if mayOpen {
			q.strikeStarts[tildes] = end
		}
	}
}

// addFencedQuotes records GitLab's quotes, which stand between two lines of ">>>" outside code.
func (q *quoteFinder) addFencedQuotes() {
	open := notOpen // the offset of the opening ">>>"
	for e := range linesFrom(q.live, 0) {
		isFence := blank.trimRight(e.of(q.live)) == ">>>" && inColumn0(q.live, e.start)
		// Markdown takes ">>>" for an empty quote, which makes no line. A line that holds it is code.
		if !isFence || q.lineHolding(e.start) != nil {
			continue
		}
		if open == notOpen {
			open = e.start
		} else {
			q.add(extent{open, e.start})
			open = notOpen
		}
	}
}
