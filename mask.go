package prmeta

// Mask returns body with spaces in the place of its code, its comments and other hidden
// text, and its quoted or struck-out text. The length and the line ends are the same, so
// a bot can search the result for a syntax of its own and use the offsets in body.
//
// It fails only for a body over [MaxSize].
func Mask(body string) (string, error) {
	if err := checkSize(len(body)); err != nil {
		return "", err
	}
	d := readBody(body)
	mask := []byte(body)
	for i := d.bom; i < len(mask); i++ {
		if mask[i] != '\n' && mask[i] != '\r' {
			mask[i] = ' '
		}
	}
	inert := mergeExtents(append(convert(d.hidden, (*hidden).bounds), d.asides...))
	for i := range d.lines {
		if l := &d.lines[i]; l.kind != kindFence && l.kind != kindCode {
			for e := range l.whole().without(inert) {
				start, end := d.offset(e.start), d.offset(e.end)
				copy(mask[start:end], body[start:end])
			}
		}
	}
	return string(mask), nil
}
