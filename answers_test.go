package prmeta_test

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/org/prmeta"
)

// agrees compares one known answer of a corpus record with pr, and returns what
// pr says as JSON.
func agrees(pr *prmeta.PR, key string, want json.RawMessage) (got string, ok bool) {
	if check, loose := looseAnswers[key]; loose {
		value, ok := check(pr, want)
		return toJSON(value), ok
	}
	value, known := exactAnswers(pr)[key]
	if !known {
		return "an unknown key", false
	}
	got, wanted := toJSON(value), toJSON(decode[any](want))
	if key == "fixes" || key == "closes" || key == "refs" {
		wanted = strings.ToLower(wanted)
	}
	return got, got == wanted || got == "null" && wanted == "[]"
}

func toJSON(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func decode[T any](data json.RawMessage) (v T) {
	if err := json.Unmarshal(data, &v); err != nil {
		panic(err)
	}
	return v
}

func exactAnswers(pr *prmeta.PR) map[string]any {
	note, merge := pr.ReleaseNote, prmeta.Merge{}
	if pr.Merge != nil {
		merge = *pr.Merge
	}
	var conventional []any
	if c := pr.Conventional; c != nil {
		conventional = []any{c.Type, c.Scope, c.Breaking}
	}
	kinds := each(pr.Sections, func(s prmeta.Section) prmeta.SectionKind { return s.Kind })
	status := note.Status
	if status == prmeta.NoteMissing {
		status = "missing"
	}
	return map[string]any{
		"title": pr.Title, "number": pr.Number, "batch": pr.Batch, "conventional": conventional,
		"what": pr.What, "why": pr.Why, "reviewer_notes": pr.ReviewerNotes, "intro": pr.Intro,
		"description": pr.Description, "filled": each(pr.Sections, func(s prmeta.Section) bool { return s.Filled }),
		"generated": slices.Concat(each(pr.Links, func(l prmeta.Link) bool { return l.Generated }),
			each(pr.Tickets, func(t prmeta.Ticket) bool { return t.Generated }),
			each(pr.Tasks, func(t prmeta.Task) bool { return t.Generated })),
		"draft": pr.Draft, "fixup": pr.Fixup,
		"changes": each(pr.Changes, func(c prmeta.Conventional) []any {
			return []any{c.Type,
				c.Scope, c.Breaking}
		}),
		"tickets":       each(pr.Tickets, func(t prmeta.Ticket) []any { return []any{t.Key, t.Relation} }),
		"ticket_keys":   distinct(each(pr.Tickets, func(t prmeta.Ticket) string { return t.Key })),
		"task_headings": each(pr.Tasks, func(t prmeta.Task) string { return t.Heading }),
		"footers":       each(pr.Footers, func(t prmeta.Trailer) [2]string { return [2]string{t.Key, t.Value} }),
		"sigs":          pr.SIGs, "labels": pr.Labels, "assignees": pr.Assignees, "cc": pr.CC,
		"kinds": withPrefix(pr.Labels, "kind/"), "areas": withPrefix(pr.Labels, "area/"),
		"removed_labels": pr.Removed.Labels, "removed_assignees": pr.Removed.Assignees,
		"fixes": pr.Fixes, "closes": pr.Closes, "links": len(pr.Links),
		"refs":        distinct(each(pr.Links, func(l prmeta.Link) prmeta.Ref { return l.Ref })),
		"note_status": status, "note_exact": note.Text, "action_required": note.ActionRequired,
		"note_types": each(note.Blocks, func(b prmeta.NoteBlock) string { return b.Type }),
		"doc_urls":   each(note.Docs, func(d prmeta.DocLink) string { return d.URL }),
		"commands":   each(pr.Commands, func(c prmeta.Command) string { return c.Name }),
		"undo":       each(pr.Commands, func(c prmeta.Command) bool { return c.Undo }),
		"mentions":   distinct(each(pr.Mentions, func(m prmeta.Mention) string { return m.Name })),
		"tasks":      each(pr.Tasks, func(t prmeta.Task) bool { return t.Done }),
		"task_texts": each(pr.Tasks, func(t prmeta.Task) string { return t.Text }),
		"first_kind": append(kinds, "")[0], "kinds_of_sections": kinds,
		"source": merge.Source, "target": merge.Target, "reverted": pr.RevertedCommits, "picked": pr.PickedCommits,
	}
}

var looseAnswers = map[string]func(*prmeta.PR, json.RawMessage) (got any, ok bool){
	"what_has": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.What, strings.Contains(pr.What, decode[string](want))
	},
	"what_not": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.What, !strings.Contains(pr.What, decode[string](want))
	},
	"description_has": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Description, !slices.ContainsFunc(decode[[]string](want), func(s string) bool { return !hasWords(pr.Description, s) })
	},
	"description_not": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Description, !slices.ContainsFunc(decode[[]string](want), func(s string) bool { return hasWords(pr.Description, s) })
	},
	"why_has": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Why, strings.Contains(pr.Why, decode[string](want))
	},
	"reviewer_notes_has": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.ReviewerNotes, strings.Contains(pr.ReviewerNotes, decode[string](want))
	},
	"note_text": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.ReleaseNote.Text, collapse(pr.ReleaseNote.Text) == collapse(decode[string](want))
	},
	"breaking_text": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Conventional, pr.Conventional != nil &&
			collapse(pr.Conventional.BreakingText) == collapse(decode[string](want))
	},
	"labels_superset": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		return pr.Labels, !slices.ContainsFunc(pr.Labels, func(l string) bool {
			return (strings.HasPrefix(l, "kind/") || strings.HasPrefix(l, "sig/")) &&
				!slices.Contains(decode[[]string](want), l)
		})
	},
	"relations": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		for ref, relation := range decode[map[string]prmeta.Relation](want) {
			if !slices.ContainsFunc(pr.Links, func(l prmeta.Link) bool { return l.Ref.String() == ref && l.Relation == relation }) {
				return pr.Links, false
			}
		}
		return nil, true
	},
	"problems": func(pr *prmeta.PR, want json.RawMessage) (any, bool) {
		got, wanted := codes(pr), decode[[]string](want)
		missing := slices.ContainsFunc(wanted, func(code string) bool { return !slices.Contains(got, code) })
		return got, !missing && (len(wanted) > 0 || len(got) == 0)
	},
	"trailers": agreesOnTrailers,
}

// agreesOnTrailers compares with git's answer, less the documented departures.
func agreesOnTrailers(pr *prmeta.PR, want json.RawMessage) (any, bool) {
	got := each(pr.Trailers, func(t prmeta.Trailer) [2]string { return [2]string{t.Key, t.Value} })
	wanted := slices.DeleteFunc(decode[[][2]string](want), func(t [2]string) bool {
		isTitle := collapse(strings.Replace(pr.Title, ":", ": ", 1)) == collapse(t[0]+": "+t[1]) ||
			collapse(strings.Replace(pr.Title, " :", ": ", 1)) == collapse(t[0]+": "+t[1])
		isBorsMember := pr.Merge != nil && pr.Merge.Tool == prmeta.ToolBors &&
			slices.ContainsFunc(append([]int{pr.Number}, pr.Batch...), func(n int) bool { return toJSON(n) == t[0] })
		return isTitle || isBorsMember || strings.HasPrefix(t[1], "//")
	})
	isBreaking := func(t [2]string) bool { return t[0] == "BREAKING CHANGE" }
	if slices.ContainsFunc(got, isBreaking) && !slices.ContainsFunc(wanted, isBreaking) {
		// To git that line is prose, which may cost the paragraph its other trailers.
		return got, len(wanted) == 0 || slices.Equal(slices.DeleteFunc(slices.Clone(got), isBreaking), wanted)
	}
	return got, slices.Equal(got, wanted)
}

// hasWords reports whether text holds the words of passage, one after another.
func hasWords(text, passage string) bool {
	spaced := func(s string) string { return " " + strings.Join(plainWord.FindAllString(s, -1), " ") + " " }
	return strings.Contains(spaced(text), spaced(passage))
}

// collapse drops bullets and evens out white space, as published notes do.
func collapse(text string) string {
	var words []string
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) > 1 && (fields[0] == "*" || fields[0] == "-") {
			fields = fields[1:]
		}
		words = append(words, fields...)
	}
	return strings.Join(words, " ")
}

func withPrefix(labels []string, prefix string) (names []string) {
	for _, l := range labels {
		if name, ok := strings.CutPrefix(l, prefix); ok {
			names = append(names, name)
		}
	}
	return names
}
