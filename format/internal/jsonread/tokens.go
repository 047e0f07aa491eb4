package jsonread

import (
	"bytes"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/format/internal/window"
	scan "github.com/garner/garner/internal/jsonscan"
)

// tokens walks through JSON of any size.
type tokens struct{ window.Window }

// peek passes over white space and gives the next byte, or 0 at the end.
func (t *tokens) peek() byte {
	for {
		t.At = scan.Space(t.Data, t.At)
		if t.At < len(t.Data) || t.Keep && t.At > format.MaxRecordBytes || !t.More() {
			return scan.At(t.Data, t.At)
		}
	}
}

func (t *tokens) ended() bool { return t.peek() == 0 && t.At == len(t.Data) }

func (t *tokens) take(want byte) bool {
	if t.peek() != want {
		return false
	}
	t.At++
	return true
}

// tokenBytes is the longest token, but for strings and numbers, that the window's end can cut.
const tokenBytes = len(`\uD83D\uDE00`)

// value checks the next value and gives it whole. It is valid until the next call.
func (t *tokens) value() ([]byte, error) {
	for t.peek(); ; t.More() {
		end, fault := scan.Value(t.Data, t.At, format.MaxDepth)
		switch {
		case end-t.At > format.MaxRecordBytes:
			return nil, flatten.TooLong(t.Line(t.At))
		case end+tokenBytes > len(t.Data) && t.Err == nil:
		case fault != scan.OK:
			return nil, t.fail(fault, end)
		default:
			start := t.At
			t.At = end
			return t.Data[start:end], nil
		}
	}
}

func (t *tokens) fail(fault scan.Fault, at int) error {
	if err := t.Failure(); err != nil && at+tokenBytes > len(t.Data) {
		return err
	}
	return describe(fault, t.Data[at:], t.Line(at))
}

// each calls visit at every element or member value of the array or object that comes next.
func (t *tokens) each(depth int, visit func(name string) error) error {
	closer := t.peek() + 2
	if depth >= format.MaxDepth {
		return t.fail(scan.TooDeep, t.At)
	}
	if t.At++; t.take(closer) {
		return nil
	}
	for {
		var name string
		var err error
		if closer == '}' {
			name, err = t.name()
		}
		if err == nil {
			err = visit(name)
		}
		if err != nil || t.take(closer) {
			return err
		}
		if !t.take(',') {
			return t.fail(scan.Unexpected, t.At)
		}
	}
}

func (t *tokens) name() (string, error) {
	if t.peek() != '"' {
		return "", t.fail(scan.Unexpected, t.At)
	}
	quoted, err := t.value()
	if err != nil {
		return "", err
	}
	name, _, _ := scan.AppendString(nil, quoted, 1)
	if !t.take(':') {
		return "", t.fail(scan.Unexpected, t.At)
	}
	return string(name), nil
}

// skip checks and passes over the next value, however large.
func (t *tokens) skip(depth int) error {
	if c := t.peek(); c == '[' || c == '{' {
		return t.each(depth, func(string) error { return t.skip(depth + 1) })
	}
	_, err := t.value()
	return err
}

// startsDocument reports whether text that should have a record on each line begins with a list
// of them, with one that spans lines, or with two on a line.
func (t *tokens) startsDocument() bool {
	t.Keep = true
	defer t.Rewind()
	if t.take('[') {
		return t.peek() == '{' || t.peek() == ']'
	}
	first, err := t.value()
	if err != nil {
		return false
	}
	if bytes.IndexByte(first, '\n') >= 0 {
		return true
	}
	line := t.Line(t.At)
	return t.peek() == '{' && t.Line(t.At) == line
}
