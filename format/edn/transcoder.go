package edn

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/format/internal/window"
	"github.com/garner/garner/record"
)

// transcoder is a reader of the JSON for an EDN text.
type transcoder struct {
	window.Window
	out      []byte
	sent     int
	err      error
	open     []collection // the first stands for the top level
	holds    int          // how many open collections may yet rewrite their part of out
	newlines int          // passed in the input, and not yet in the output
	tags     []string     // the unknown ones
}

type collection struct {
	closer    byte
	isMap     bool
	count     int    // of elements, be they keys or values
	discards  int    // how many #_ wait for their element
	tagged    bool   // a tag waits for its element
	instant   bool   // and that tag is #inst
	namespace string // for the keys of this map
	next      string // for those of the map that comes next
	start     int    // of the collection in out, while it is held
	held      bool
	elements  []int // where each element of a set that is to be sorted starts in out
	sorted    bool
}

func (c *collection) wantsKey() bool { return c.isMap && c.count&1 == 0 }

const (
	outBytes = 64 << 10
	maxTags  = 8
)

var errCutShort = errors.New("the token goes on beyond the window")

func (t *transcoder) Read(p []byte) (int, error) {
	if t.sent == len(t.out) {
		t.out, t.sent = t.out[:0], 0
		for t.err == nil && (len(t.out) < outBytes || t.holds > 0) {
			t.err = t.step()
		}
		if t.err != nil && !errors.Is(t.err, io.EOF) {
			t.out = nil
		}
		if len(t.out) == 0 {
			return 0, t.err
		}
	}
	n := copy(p, t.out[t.sent:])
	t.sent += n
	return n, nil
}

// step transcodes one token, or reads more of the input.
func (t *transcoder) step() error {
	t.plainElements(&t.open[len(t.open)-1])
	d, i := t.Data, t.At
	for ; i < len(d) && classes[d[i]] == blank; i++ {
		if d[i] == '\n' {
			t.newlines++
		}
	}
	t.At = i
	err := errCutShort
	if i < len(d) {
		if err = t.token(&t.open[len(t.open)-1], d[i]); err == nil && len(t.out) <= format.MaxRecordBytes+outBytes {
			return nil
		}
	}
	switch {
	case err == nil || len(d)-i > format.MaxRecordBytes && errors.Is(err, errCutShort):
		return flatten.TooLong(t.Line(i))
	case !errors.Is(err, errCutShort):
		return err
	case t.Err == nil:
		t.More()
		return nil
	case t.Failure() != nil || i == len(d) && len(t.open) == 1 && t.open[0].discards == 0 && !t.open[0].tagged:
		return t.Err
	}
	fault := t.fault("it ends too early")
	fault.Hint = "it may be truncated, or lack a closing quote or bracket"
	return fault
}

func (t *transcoder) fault(reason string, args ...any) *record.Error {
	return &record.Error{Line: t.Line(t.At), Reason: "invalid EDN: " + fmt.Sprintf(reason, args...)}
}

func (t *transcoder) token(in *collection, first byte) error {
	switch first {
	case '{', '[':
		return t.enter(in, 1, collection{closer: first + 2, isMap: first == '{', namespace: in.next})
	case '(':
		return t.enter(in, 1, collection{closer: ')'})
	case '}', ']', ')':
		return t.leave(in, first)
	case '#':
		return t.dispatch(in)
	case ';':
		size := bytes.IndexAny(t.Data[t.At:], "\r\n")
		if size < 0 && t.Err == nil {
			return errCutShort
		} else if size < 0 {
			size = len(t.Data) - t.At
		}
		t.At += size
		return nil
	}
	return t.scalar(in, first)
}

// dispatch reads what starts with #.
func (t *transcoder) dispatch(in *collection) error {
	if t.At+1 == len(t.Data) {
		return errCutShort
	}
	switch t.Data[t.At+1] {
	case '{':
		// A set's order means nothing, and so must not make a change. At the top it holds the records.
		return t.enter(in, 2, collection{closer: '}', sorted: len(t.open) > 1})
	case '_':
		in.discards++
		t.At += 2
		return nil
	case '#':
		return t.scalar(in, '#')
	}
	tag, err := t.word()
	if err != nil {
		return err
	}
	if _, err := t.appendQuoted(nil, tag); err != nil {
		return err
	}
	switch {
	case len(tag) > 2 && tag[1] == ':':
		in.next = string(tag[2:]) + "/"
	case len(tag) == 1 || tag[1] < 'A':
		return t.fault("unexpected %.20q", tag)
	case string(tag) == "#inst":
		in.instant = true
	case string(tag) != "#uuid" && len(t.tags) < maxTags && !slices.Contains(t.tags, string(tag)):
		t.tags = append(t.tags, string(tag))
	}
	in.tagged = true
	t.At += len(tag)
	return nil
}

// begin writes what goes before an element, and gives the place where the element starts.
func (t *transcoder) begin(in *collection) int {
	switch {
	case in.discards > 0 || in.count == 0:
	case in.closer == 0:
		t.out = append(t.out, ' ')
	case in.isMap && !in.wantsKey():
		t.out = append(t.out, ':')
	default:
		t.out = append(t.out, ',')
	}
	for ; t.newlines > 0 && t.holds == 0; t.newlines-- {
		t.out = append(t.out, '\n')
	}
	return len(t.out)
}

// finish counts, or drops, the element that has been written from start on.
func (t *transcoder) finish(in *collection, start int) {
	if in.tagged {
		in.tagged, in.instant, in.next = false, false, ""
	}
	if in.discards > 0 {
		in.discards--
		t.out = t.out[:start]
		return
	}
	if in.wantsKey() && t.out[start] != '"' {
		t.out = record.AppendJSONString(t.out[:start], slices.Clone(t.out[start:]))
	}
	if in.count++; in.sorted {
		in.elements = append(in.elements, start)
	}
}

func (t *transcoder) enter(in *collection, size int, c collection) error {
	if len(t.open) > format.MaxDepth {
		return flatten.TooDeep(t.Line(t.At))
	}
	c.start = t.begin(in)
	if c.held = c.sorted || in.discards > 0 || in.wantsKey(); c.held {
		t.holds++
	}
	if c.isMap {
		t.out = append(t.out, '{')
	} else {
		t.out = append(t.out, '[')
	}
	t.open = append(t.open, c)
	t.At += size
	return nil
}

func (t *transcoder) leave(c *collection, closer byte) error {
	switch {
	case closer != c.closer || c.discards > 0 || c.tagged:
		return t.fault("unexpected %q", closer)
	case c.isMap && !c.wantsKey():
		return t.fault("the map that ends here has a key without a value")
	case c.isMap:
		t.out = append(t.out, '}')
	default:
		t.sort(c.elements)
		t.out = append(t.out, ']')
	}
	if c.held {
		t.holds--
	}
	t.open = t.open[:len(t.open)-1]
	t.finish(&t.open[len(t.open)-1], c.start)
	t.At++
	return nil
}

// sort puts in order the elements that end the output: numbers by size, and all else by spelling.
func (t *transcoder) sort(starts []int) {
	if len(starts) < 2 {
		return
	}
	type element struct {
		json   []byte
		number bool
		size   float64
	}
	elements := make([]element, len(starts))
	for i, end := range append(starts[1:], len(t.out)+1) {
		e := element{json: t.out[starts[i] : end-1]}
		if e.number = e.json[0] == '-' || isDigit(e.json[0]); e.number {
			e.size, _ = strconv.ParseFloat(string(e.json), 64)
		} else if canonical, ok := record.AppendCanonicalJSON(nil, e.json); ok {
			e.json = canonical
		}
		elements[i] = e
	}
	slices.SortFunc(elements, func(a, b element) int {
		if a.number && b.number {
			return cmp.Or(cmp.Compare(a.size, b.size), bytes.Compare(a.json, b.json))
		}
		return bytes.Compare(a.json, b.json)
	})
	var sorted []byte
	for _, e := range elements {
		sorted = append(append(sorted, e.json...), ',')
	}
	t.out = append(t.out[:starts[0]], sorted[:len(sorted)-1]...)
}
