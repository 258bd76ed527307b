package prmeta

import "strings"

// endsInLaunchpadKey reports whether a number after text is a bug in Launchpad.
func endsInLaunchpadKey(text string) bool {
	key, colon := strings.CutSuffix(text[:blank.skipBack(text, len(text))], ":")
	key = key[(letter|hyphen).skipBack(key, len(key)):]
	return key == "LP" || colon && oneOf(key, "Closes-Bug", "Partial-Bug", "Related-Bug")
}
