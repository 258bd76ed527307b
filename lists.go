package prmeta

// An index numbers distinct keys in the order that they are first seen. A few
// keys are searched in turn; a map keeps many linear.
type index[K comparable] struct {
	few  [8]K
	n    int
	many map[K]int
}

// find returns the number of key, or -1.
func (x *index[K]) find(key K) int {
	for i := range min(x.n, len(x.few)) {
		if x.few[i] == key {
			return i
		}
	}
	if i, ok := x.many[key]; ok {
		return i
	}
	return -1
}

// add returns the number of key, and reports whether the key is new.
func (x *index[K]) add(key K) (i int, isNew bool) {
	if i = x.find(key); i >= 0 {
		return i, false
	}
	if x.n < len(x.few) {
		x.few[x.n] = key
	} else {
		if x.many == nil {
			x.many = map[K]int{}
		}
		x.many[key] = x.n
	}
	x.n++
	return x.n - 1, true
}

// appendNew appends key to list unless x has seen it.
func (x *index[K]) appendNew(list []K, key K) []K {
	if _, isNew := x.add(key); isNew {
		return push(list, key)
	}
	return list
}

// unique drops the repeats from list, in place.
func unique(list []string) []string {
	var seen index[string]
	kept := list[:0]
	for _, v := range list {
		kept = seen.appendNew(kept, v)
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

// push appends v, doubling a full list. The built-in grows a long list by only
// a quarter, so that a large message would cost more per byte than a small one.
func push[T any](list []T, v T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, max(2*len(list), 2)), list...)
	}
	return append(list, v)
}
