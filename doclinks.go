package prmeta

import "strings"

// A DocLink is a line of a "docs" fence that holds a URL, such as
// "- [KEP]: https://example.com/kep".
type DocLink struct {
	// Description is the text before the URL, without its bullet and final
	// ":" or "-". It may be empty.
	Description string `json:"description,omitempty"`
	// URL starts with "http://" or "https://". It is not checked further.
	URL string `json:"url,omitempty"`
}

func (s *state) readDocLinks(content string) {
	for line := range strings.Lines(dropComments(content)) {
		colon := strings.Index(line, "://")
		if colon < 0 {
			continue
		}
		url, isWeb := scanURL(line, colon)
		if !isWeb {
			continue
		}
		description := strings.TrimLeft(line[:url.start], " \t-+")
		description = strings.TrimPrefix(description, "* ")
		if text, isLink := strings.CutSuffix(description, "]("); isLink {
			description = strings.Replace(text, "[", "", 1)
		}
		link := DocLink{Description: strings.TrimRight(description, " \t:-<("), URL: url.of(line)}
		s.pr.ReleaseNote.Docs = push(s.pr.ReleaseNote.Docs, link)
	}
}
