package prmeta

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// An extent is a half-open range of the normalised text. The functions here that take a
// list of them want it sorted and disjoint.
type extent struct{ start, end int }

// bounded is whatever embeds an extent.
type bounded interface{ bounds() extent }

func (e extent) of(text string) string { return text[e.start:e.end] }
func (e extent) bounds() extent        { return e }
func (e extent) empty() bool           { return e.start >= e.end }
func (e extent) holds(pos int) bool    { return e.start <= pos && pos < e.end }

// trim shrinks e past white space at both ends.
func (e extent) trim(text string) extent {
	if !e.empty() && isGraphic(text[e.start]) && isGraphic(text[e.end-1]) {
		return e
	}
	rest := strings.TrimLeftFunc(e.of(text), unicode.IsSpace)
	if rest == "" {
		return extent{e.start, e.start}
	}
	start := e.end - len(rest)
	return extent{start, start + len(strings.TrimSpace(rest))}
}

// endingAfter returns the tail of list that ends after pos.
func endingAfter[E bounded](list []E, pos int) []E {
	low, high := 0, len(list)
	for low < high {
		if middle := (low + high) / 2; list[middle].bounds().end > pos {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return list[low:]
}

// within returns the part of list that shares a byte with e.
func within[E bounded](list []E, e extent) []E {
	list = endingAfter(list, e.start)
	n := 0
	for n < len(list) && list[n].bounds().start < e.end {
		n++
	}
	return list[:n]
}

// overlaps reports whether one of list shares a byte with e.
func overlaps[E bounded](list []E, e extent) bool {
	rest := endingAfter(list, e.start)
	return len(rest) > 0 && rest[0].bounds().start < e.end
}

// covering returns the one of list that holds pos, or an empty extent.
func covering(list []extent, pos int) extent {
	if rest := endingAfter(list, pos); len(rest) > 0 && rest[0].start <= pos {
		return rest[0]
	}
	return extent{}
}

// covers reports whether one of list holds pos.
func covers(list []extent, pos int) bool { return len(list) > 0 && !covering(list, pos).empty() }

// without yields the parts of e that are not in list.
func (e extent) without(list []extent) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		for _, cut := range within(list, e) {
			if e.start < cut.start && !yield(extent{e.start, cut.start}) {
				return
			}
			e.start = cut.end
		}
		if !e.empty() {
			yield(e)
		}
	}
}

// cut returns the text at e less that in list.
func (e extent) cut(text string, list []extent) string {
	if !overlaps(list, e) {
		return e.of(text)
	}
	var b strings.Builder
	for part := range e.without(list) {
		b.WriteString(part.of(text))
	}
	return b.String()
}

// sortByStart puts any list into the order of the text.
func sortByStart[E bounded](list []E) {
	slices.SortStableFunc(list, func(a, b E) int {
		return cmp.Compare(a.bounds().start, b.bounds().start)
	})
}

// mergeExtents sorts any extents and joins those that overlap, in place.
func mergeExtents(extents []extent) []extent {
	if len(extents) < 2 {
		return extents
	}
	slices.SortFunc(extents, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	merged := extents[:1]
	for _, e := range extents[1:] {
		if last := &merged[len(merged)-1]; e.start <= last.end {
			last.end = max(last.end, e.end)
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}
