package prmeta

// An index numbers distinct keys in the order that they are first seen. A few
// keys are searched in turn; a map keeps many linear.
type index[K comparable] struct {
	few  [8]K
	n    int
	many map[K]int
	most int // how many keys there may be
}

// add returns the number of key, and reports whether the key is new.
func (x *index[K]) add(key K) (i int, isNew bool) {
	for i := range min(x.n, len(x.few)) {
		if x.few[i] == key {
			return i, false
		}
	}
	if i, ok := x.many[key]; ok {
		return i, false
	}
	if x.n < len(x.few) {
		x.few[x.n] = key
	} else {
		if x.many == nil {
			x.many = make(map[K]int, x.most)
		}
		x.many[key] = x.n
	}
	x.n++
	return x.n - 1, true
}

// unique drops the repeats from list, in place.
func unique(list []string) []string {
	if len(list) < 2 {
		return list
	}
	seen, kept := index[string]{most: len(list)}, list[:0]
	for _, v := range list {
		if _, isNew := seen.add(v); isNew {
			kept = append(kept, v)
		}
	}
	return kept
}

// clone copies scratch space into a result, where an empty list is nil.
func clone[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	out := make([]T, len(list))
	copy(out, list)
	return out
}

// push appends v, growing a full list by half. The built-in grows a short list
// faster than a long one, so that a large message would cost more per byte.
func push[T any](list []T, v T) []T {
	if n := len(list); n == cap(list) {
		list = append(make([]T, 0, n+n/2+2), list...)
	}
	return append(list, v)
}

// appendAtMost appends v, making room for n items if it is the first.
func appendAtMost[T any](list []T, v T, n int) []T {
	if list == nil {
		list = make([]T, 0, n)
	}
	return append(list, v)
}
