package prmeta

import "strings"

// This file reads the keys of trackers outside the forge.

// isProject reports whether name has the form of the "SHOP" in "SHOP-412".
func isProject(name string) bool {
	const longest = 32
	return letter.at(name, 0) && wordChar.all(name) && len(name) <= longest
}

// looksLikeProject reports whether name would pass for a project's, where the caller names none.
func looksLikeProject(name string) bool {
	return isInCapitals(name) && !proposalEndings.has(name[1:]) && !standards.has(name)
}

// isProductVersion tells "JDK-17" from that product's ticket "JDK-8223291".
func isProductVersion(project, number string) bool { return len(number) <= 2 && products.has(project) }

// isInCapitals reports whether name is a project's, a standard's or the like.
func isInCapitals(name string) bool {
	return len(name) > 1 && isProject(name) && name == strings.ToUpper(name)
}

// cutTicketKey splits off the likes of "SHOP-412" or "AB#1" that text starts with. The key is
// "" if there is none.
func cutTicketKey(text string) (project string, mark byte, key string) {
	project = wordChar.prefix(text)
	number, end := scanNumber(text, len(project)+1)
	if number == 0 || wordChar.at(text, end) {
		return "", 0, ""
	}
	return project, text[len(project)], text[:end]
}

// keyInURL returns the project and the key of a ticket's page in Jira or Linear, or "".
func keyInURL(url string) (project, key string) {
	_, rest, found := strings.Cut(url, "/browse/")
	if !found && strings.Contains(url, "://linear.app/") {
		_, rest, _ = strings.Cut(url, "/issue/")
	}
	if _, selected, onBoard := strings.Cut(url, "selectedIssue="); onBoard && !found {
		rest = selected
	}
	if project, mark, key := cutTicketKey(rest); mark == '-' && isProject(project) {
		return project, key
	}
	return "", ""
}

// followsTracker reports whether before ends in the likes of "Jira:".
func followsTracker(before string) bool {
	return trackerWords.ends(string(wordsBefore(strings.TrimSuffix(before, "["))))
}
