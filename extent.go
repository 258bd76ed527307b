package prmeta

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
)

// This file has ranges of a text, and the tools for lists of them and of other things.

// An extent is a range of bytes in the normalised text, from start up to but not including end.
// The functions that search a list of extents need it sorted, with no two overlapping.
type extent struct{ start, end int }

// A bounded is an extent, or any type that embeds one.
type bounded interface{ bounds() extent }

func (e extent) of(text string) string { return text[e.start:e.end] }

func (e extent) bounds() extent { return e }

func (e extent) empty() bool { return e.start >= e.end }

func (e extent) holds(pos int) bool { return e.start <= pos && pos < e.end }

// trim shrinks e past white space at both ends.
func (e extent) trim(text string) extent {
	if !e.empty() && isGraphic(text[e.start]) && isGraphic(text[e.end-1]) {
		return e
	}
	rest := strings.TrimLeftFunc(e.of(text), unicode.IsSpace)
	if rest != "" {
		e.start = e.end - len(rest)
	}
	return extent{e.start, e.start + len(strings.TrimSpace(rest))}
}

// countBefore returns how many items of list end at or before pos.
func countBefore[E bounded](list []E, pos int) int {
	return sort.Search(len(list), func(i int) bool { return list[i].bounds().end > pos })
}

// endingAfter returns the items of list that end after pos.
func endingAfter[E bounded](list []E, pos int) []E { return list[countBefore(list, pos):] }

// overlapping returns the items of list that share a byte with e.
func overlapping[E bounded](list []E, e extent) []E {
	list = endingAfter(list, e.start)
	n := 0
	for n < len(list) && list[n].bounds().start < e.end {
		n++
	}
	return list[:n]
}

// overlaps reports whether an item of list shares a byte with e.
func overlaps[E bounded](list []E, e extent) bool {
	if len(list) == 0 {
		return false
	}
	rest := endingAfter(list, e.start)
	return len(rest) > 0 && rest[0].bounds().start < e.end
}

// covering returns the item of list that holds pos, or an empty extent.
func covering(list []extent, pos int) extent {
	if rest := endingAfter(list, pos); len(rest) > 0 && rest[0].start <= pos {
		return rest[0]
	}
	return extent{}
}

// covers reports whether an item of list holds pos.
func covers(list []extent, pos int) bool { return len(list) > 0 && !covering(list, pos).empty() }

// without yields the parts of e that are not in list.
func (e extent) without(list []extent) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		for _, cut := range overlapping(list, e) {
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

// cut returns the text at e without the parts that are in list.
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

// sortByStart puts list into the order of the text.
func sortByStart[E bounded](list []E) {
	slices.SortStableFunc(list, func(a, b E) int { return a.bounds().start - b.bounds().start })
}

// mergeExtents sorts extents and joins those that overlap or touch, in place.
func mergeExtents(extents []extent) []extent {
	if len(extents) < 2 {
		return extents
	}
	sortByStart(extents)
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

// unique drops the repeats from list, in place.
func unique[T comparable](list []T) []T {
	if len(list) < 2 { // as most are, which then need no map
		return list
	}
	seen := map[T]bool{}
	kept := list[:0]
	for _, v := range list {
		if !seen[v] {
			seen[v] = true
			kept = append(kept, v)
		}
	}
	return kept
}

// except returns the items that list lacks: except({2, 3}, {1, 2}) is {3}.
func except[T comparable](items, list []T) []T {
	has := setOf(list)
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return has[item] })
}

// setOf returns the set of the items of list.
func setOf[T comparable](list []T) map[T]bool {
	set := map[T]bool{}
	for _, item := range list {
		set[item] = true
	}
	return set
}

// oneIf returns 1 for true and 0 for false, for counting.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
