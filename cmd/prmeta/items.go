package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/org/prmeta"
)

// This file splits a stream of JSON into items, each of which should be one message. It
// reads token by token, so that a list of any length takes only the memory of one item.

// maxItem is the most JSON that one item may take. It has room for a body of
// [prmeta.MaxSize] in which every byte is escaped, as in "\u003c".
const maxItem = 8 * prmeta.MaxSize

var (
	errItemTooLarge = fmt.Errorf("%w: over the limit of %d bytes of JSON", prmeta.ErrTooLarge, maxItem)
	errCutShort     = errors.New("the JSON is cut short")
)

// listKeys are the keys under which an object may list items: "items" in the result of a search,
// and "comments" in the output of gh.
var listKeys = []string{"items", "comments"}

// readItems passes the items of a series of JSON values to emit, until either fails. A value is a
// page or an array of pages, and a page is an item, an array of items or an object that lists them.
func readItems(in io.Reader, emit func(item []byte) error) error {
	input := &boundedReader{in: in}
	r := itemReader{dec: json.NewDecoder(input), input: input, emit: emit}
	r.dec.UseNumber() // a number that is skipped need not fit a float64
	err := r.series()
	if isCutShort(err) {
		return errCutShort
	}
	return err
}

// isCutShort reports whether err is one of the ways in which a decoder, by its method and the
// version of Go, says that the input ended inside a value.
func isCutShort(err error) bool {
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		return syntax.Error() == json.Unmarshal(nil, new(any)).Error()
	}
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// An itemReader passes the items of its decoder to emit.
type itemReader struct {
	dec   *json.Decoder
	input *boundedReader
	emit  func(item []byte) error
}

// allow lets the decoder read that many bytes past what it has decoded.
func (r *itemReader) allow(size int) { r.input.bound = r.dec.InputOffset() + int64(size) }

// series reads the top-level values, to the end of the input.
func (r *itemReader) series() error {
	for isEmpty := true; ; isEmpty = false {
		r.allow(maxItem)
		first, err := r.dec.Token()
		switch {
		case errors.Is(err, io.EOF) && isEmpty:
			return errEmpty
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case first == json.Delim('['):
			err = r.each(r.nextPage)
		default:
			err = r.page(first)
		}
		if err != nil {
			return err
		}
	}
}

// each calls read for each element of the array that has been opened, and reads its "]".
func (r *itemReader) each(read func() error) error {
	for r.allow(maxItem); r.dec.More(); r.allow(maxItem) {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := r.dec.Token()
	return err
}

// eachItem is like each, but passes the JSON of each element to use.
func (r *itemReader) eachItem(use func(item []byte) error) error {
	return r.each(func() error {
		var item json.RawMessage
		if err := r.dec.Decode(&item); err != nil {
			return err
		}
		return use(item)
	})
}

func (r *itemReader) nextPage() error {
	first, err := r.dec.Token()
	if err != nil {
		return err
	}
	return r.page(first)
}

// page reads the rest of the page that starts with first.
func (r *itemReader) page(first json.Token) error {
	switch first {
	case json.Delim('['):
		return r.eachItem(r.emit)
	case json.Delim('{'):
		return r.object()
	}
	item, err := json.Marshal(first)
	if err != nil {
		return err
	}
	return r.emit(item)
}

// An openObject is what has been read of an object so far. An object with its own title or body
// is one item, even if it also lists comments. That title may come after the list, so the listed
// items are held back until the object ends, or until they exceed maxItem.
type openObject struct {
	members []byte // the JSON of all members but the lists, each after a comma
	hasList bool
	held    []byte // the listed items, each ended by a NUL, which JSON cannot hold
}

func (o *openObject) item() []byte {
	return fmt.Appendf(nil, "{%s}", bytes.TrimPrefix(o.members, []byte(",")))
}

// isList reports whether o, so far, has a list of items and no text of its own.
func (o *openObject) isList() bool {
	if !o.hasList {
		return false
	}
	var obj object
	_ = json.Unmarshal(o.item(), &obj) // a key of the wrong type does not stop the others
	return obj.subject() == nil
}

// object reads the rest of an object, and emits it or what it lists.
func (r *itemReader) object() error {
	var o openObject
	err := r.eachMember(func(key string) error { return r.member(&o, key) })
	if o.isList() { // the items before an error count, as in an array
		return cmp.Or(r.release(&o), err)
	}
	if err != nil {
		return err
	}
	return r.emit(o.item())
}

// eachMember calls read for each key of the object that has been opened, and reads its "}".
func (r *itemReader) eachMember(read func(key string) error) error {
	for r.dec.More() {
		token, err := r.dec.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder allows nothing else here
		if err := read(key); err != nil {
			return err
		}
	}
	_, err := r.dec.Token()
	return err
}

// member reads the value of key into o.
func (r *itemReader) member(o *openObject, key string) error {
	if slices.Contains(listKeys, key) {
		return r.list(o, key)
	}
	var value json.RawMessage
	if err := r.dec.Decode(&value); err != nil {
		return err
	}
	name, err := json.Marshal(key)
	o.members = fmt.Appendf(o.members, ",%s:%s", name, value)
	return err
}

// list reads the value of one of listKeys. Only an array lists anything: the REST API's
// "comments" is a count.
func (r *itemReader) list(o *openObject, key string) error {
	switch first, err := r.dec.Token(); {
	case first == json.Delim('{'):
		return r.eachMember(func(string) error { return r.dec.Decode(new(json.RawMessage)) })
	case first != json.Delim('['):
		return err
	}
	o.hasList = true
	left := r.input.bound - r.dec.InputOffset()
	defer r.allow(int(left)) // the list does not count towards the object's size
	return r.eachItem(func(item []byte) error {
		if key == "comments" { // keep that knowledge with the item, in the way that an event does
			item = fmt.Appendf(nil, `{"comment":%s}`, item)
		}
		o.held = fmt.Appendf(o.held, "%s\x00", item)
		if len(o.held) <= maxItem {
			return nil
		}
		if !o.isList() {
			o.held = nil
		}
		return r.release(o)
	})
}

// release emits the items that o holds.
func (r *itemReader) release(o *openObject) error {
	for len(o.held) > 0 {
		item, rest, _ := bytes.Cut(o.held, []byte{0})
		o.held = rest
		if err := r.emit(item); err != nil {
			return err
		}
	}
	return nil
}

// A boundedReader fails rather than read past an offset. A decoder holds all of a
// value before it decodes any, so only its reader can refuse a large one in time.
type boundedReader struct {
	in            io.Reader
	offset, bound int64
}

// Read fills p if it can. After each read a decoder scans its pending white space again, so
// short reads would make that quadratic. Full ones double its buffer each time.
func (r *boundedReader) Read(p []byte) (int, error) {
	if r.offset >= r.bound {
		return 0, errItemTooLarge
	}
	n, err := io.ReadFull(r.in, p[:min(int64(len(p)), r.bound-r.offset)])
	r.offset += int64(n)
	if n > 0 {
		return n, nil // in returns its error again on the next read
	}
	return 0, err
}
