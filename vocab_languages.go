package prmeta

// A language is the words of one language's templates. To add one, add a row to languages.
type language struct {
	name     string
	headings []headingRule
	// plain words may stand in any heading, and conjunctions join two subjects in one.
	// Both lists have white space between their words.
	plain, conjunctions string
	// nones are the whole answers that mean "none", with commas between them.
	nones string
}

// languages are tried in order.
var languages = []language{
	{
		name: "English", headings: englishHeadings, plain: plainWords, conjunctions: "and or",
		nones: `none, no, n/a, na, release-note-none, no release note, no release notes,
			no changelog, not applicable, not needed, not required`,
	},
}

// inAllLanguages returns the set of the phrases that list has in any language.
func inAllLanguages(list func(*language) string) *wordSet {
	set := new(wordSet)
	for i := range languages {
		set.addAll(list(&languages[i]), struct{}{})
	}
	return set
}

var nones = inAllLanguages(func(l *language) string { return l.nones })
