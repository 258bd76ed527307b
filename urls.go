package prmeta

import (
	"strings"
	"unicode/utf8"
)

// scanURL returns the URL whose "://" is at colon, without the punctuation that
// ends a sentence, and reports whether its scheme is http or https.
func scanURL(s string, colon int) (url extent, isWeb bool) {
	url = extent{letter.skipBack(s, colon), colon + len("://")}
	for parens := 0; url.end < len(s); url.end++ {
		c := s[url.end]
		if classOf[c]&(wordChar|hyphen|dot|slash) != 0 {
			continue
		}
		switch c {
		case '(':
			parens++
		case ')':
			parens--
		}
		if parens < 0 || endsURL(s, url.end) {
			break
		}
	}
	for strings.IndexByte(".,;:!?*_~'", s[url.end-1]) >= 0 {
		url.end--
	}
	return url, oneOf(s[url.start:colon], "http", "https")
}

// endsURL reports whether a URL cannot go on at i.
func endsURL(s string, i int) bool {
	switch c := s[i]; c {
	case ' ', '\t', '\n', '<', '>', '"', '`', ']', '|':
		return true
	case ',':
		return hasPrefixFold(s[i+1:], "http")
	default:
		// Punctuation such as "。" after an issue's number.
		return c >= utf8.RuneSelf && digit.at(s, i-1) && endsWord(s, i)
	}
}

// isHost reports whether s is an ASCII host name, with or without a port.
func isHost(s string) bool {
	name, port, hasPort := strings.Cut(s, ":")
	return alnum.at(name, 0) && (alnum | hyphen | dot).all(name) && (!hasPort || port != "" && digit.all(port))
}

func canonicalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(host), ":443")
	if bare := strings.TrimPrefix(host, "www."); isHost(bare) {
		return bare
	}
	return host
}

// gitHubAliases reach github.com without leaving a backlink, and so close nothing.
var gitHubAliases = []string{"redirect.github.com", "github-redirect.dependabot.com"}

// parseIssueURL parses the URL of an issue or the like for a repository whose
// forge is f, on the host home. It reports whether a keyword can close it.
func parseIssueURL(url string, f *forge, home string) (r Ref, closable, ok bool) {
	scheme, rest, _ := strings.Cut(url, "://")
	host, path, _ := strings.Cut(rest, "/")
	path, _, _ = strings.Cut(path, "#")
	path, _, _ = strings.Cut(path, "?")
	r, explicit := parseIssuePath(path)
	if r.Number == 0 || !oneOf(scheme, "http", "https") || !isHost(host) {
		return Ref{}, false, false
	}
	host = canonicalHost(host)
	closable = host == home
	if oneOf(host, gitHubAliases...) {
		host = gitHub.host
	}
	nested := host == gitLab.host || host != gitHub.host && (explicit || host == home && f.nestedGroups)
	if !nested && strings.Count(r.Repo, "/") > 1 || isLookAlike(host, home) {
		return Ref{}, false, false
	}
	if host != home {
		r.Host = host
	}
	return r, closable, true
}

// isLookAlike reports whether host holds the name of a better-known one, as
// "github.com.example.org" does.
func isLookAlike(host, home string) bool {
	if host == home {
		return false
	}
	for _, known := range [...]string{home, gitHub.host, gitLab.host, gitea.host} {
		if host != known && strings.Contains(host, known) {
			return true
		}
	}
	return false
}

// parseIssuePath parses a path like "owner/name/issues/1/more". It reports
// whether GitLab's "/-/" marks the end of the repository.
func parseIssuePath(path string) (r Ref, explicit bool) {
	start := 0
	for n := 0; start < len(path); n++ {
		end := slash.find(path, start)
		kind := path[start:end]
		if n >= 2 && oneOf(kind, "issues", "pull", "pulls", "merge_requests", "work_items") && end < len(path) {
			number, rest, _ := strings.Cut(path[end+1:], "/")
			if r.Number = parseNumber(number); r.Number > 0 {
				r.Repo, explicit = strings.CutSuffix(path[:start-1], "/-")
				if !isRepo(r.Repo) || strings.Contains(r.Repo, "/-/") || strings.HasPrefix(rest, "..") || strings.Contains(rest, "/../") {
					break
				}
				r.Repo, r.MergeRequest = strings.ToLower(r.Repo), equalFold(kind, "merge_requests")
				return r, explicit
			}
		}
		start = end + 1
	}
	return Ref{}, false
}
