package prmeta

// This file notices a log that was given where one message belongs.

// checkSingleMessage reports a text that is a log.
func checkSingleMessage(r *reading, env *envelope) {
	if at := signOfLog(&r.document, env); !at.empty() {
		r.report(ProblemMultipleMessages, at,
			"this is a log, and its messages will be read as one; "+
				"parse it with ParseLog, from plain git log or git log -z --format=%H%n%B")
	}
}

// signOfLog returns the line that shows the text to be a log, if any.
func signOfLog(d *document, env *envelope) extent {
	if env.tool != "" { // git has written nothing before the message
		return secondMerge(d, env.header)
	}
	first := nextLine(d.text, 0)
	if opensGitLog(withoutGraph(d.text[first.start:])) || opensPatchMail(first.of(d.text)) {
		return first
	}
	if at := secondHashLine(d.text); !at.empty() {
		return at
	}
	return secondMerge(d, first)
}

// secondMerge returns the first banner below the envelope, or else the second of
// two merge headers. One header below a title may be a squashed commit's.
func secondMerge(d *document, first extent) extent {
	seenHeader := false
	for i := range d.lines {
		l := &d.lines[i]
		if !l.isOwnProse() || !headerWords.opens(d.liveText(l)) {
			continue
		}
		if _, ok := matchBanner(d.live, l.whole()); ok {
			return l.whole()
		}
		if l.start > first.start && !l.envelope && isMergeHeader(d.live, l.whole()) {
			if seenHeader || isMergeHeader(d.text, first) {
				return l.whole()
			}
			seenHeader = true
		}
	}
	return extent{}
}

// isMergeHeader reports whether line is a tool's header that names a pull request
// or a branch, as prose would not.
func isMergeHeader(text string, line extent) bool {
	for i := range dialects {
		if dialects[i].likeProse {
			continue
		}
		if f, ok := dialects[i].header.match(text, line); ok && (f.number > 0 || !f.src.empty()) {
			return true
		}
	}
	return false
}
