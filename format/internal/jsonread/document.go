package jsonread

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/garner/garner/format/internal/flatten"
	"github.com/garner/garner/record"
)

// document cuts the records out of JSON in which line ends mean nothing. In its chunks each record
// follows a frame that holds its size and line.
type document struct {
	*tokens
	path    []string // leads to the records
	given   bool     // by the user
	guessed bool     // from the start of a wrapper, whose end may yet prove it wrong
	reached bool
	note    string

	chunk *record.Chunk
	room  int // for how many more records
	pause func(struct{}) bool
	next  func() (struct{}, bool)
	stop  func()
	err   error
}

const frameBytes = 4 + 8

var errStopped = errors.New("the walk was stopped")

// cut lets the walk, which is a coroutine, run until it has filled the chunk.
func (d *document) cut(c *record.Chunk, limit int) error {
	if d.next == nil {
		d.next, d.stop = iter.Pull(func(pause func(struct{}) bool) {
			d.pause = pause
			d.err = cmp.Or(d.walkAll(), io.EOF)
		})
	}
	c.Data, d.chunk, d.room = c.Data[:0], c, limit
	if d.next(); len(c.Data) == 0 {
		return d.err
	}
	return nil
}

func (d *document) walkAll() error {
	for alone := d.guessed || d.peek() == '[' && !d.given; !d.ended(); {
		if err := d.walk(nil, d.path, true, 0); err != nil {
			return err
		}
		if alone && !d.ended() {
			return &record.Error{Line: d.Line(d.At), Reason: "unexpected " + excerpt(d.Data[d.At:]) + " after the end of the document"}
		}
	}
	if d.Failure() == nil && d.given && !d.reached {
		return &record.Error{
			Reason: fmt.Sprintf("there is nothing at %q", flatten.SpellPath(d.path)),
			Hint:   "give --records the path to the list of records",
		}
	}
	return d.Failure()
}

// walk passes over the value at a place, from where the rest of the path leads to records if onPath.
func (d *document) walk(place, rest []string, onPath bool, depth int) error {
	switch c := d.peek(); {
	case onPath && len(rest) == 0:
		return d.records(depth)
	case c == '{':
		return d.each(depth, func(name string) error {
			if onPath && (name == rest[0] || d.given && rest[0] == flatten.Any) {
				return d.walk(append(place, name), rest[1:], true, depth+1)
			}
			return d.walk(append(place, name), nil, false, depth+1)
		})
	case c == '[' && onPath && d.given:
		first := true
		defer func() { d.reached = d.reached || first }()
		return d.each(depth, func(string) error {
			first = false
			return d.walk(place, rest, true, depth+1)
		})
	case c == '[' && d.guessed:
		first := true
		return d.each(depth, func(string) error {
			if first && d.peek() == '{' {
				return severalLists([][]string{d.path, place})
			}
			first = false
			return d.skip(depth + 1)
		})
	}
	return d.skip(depth)
}

// records hands out the value that comes next or, if that is a list, its elements.
func (d *document) records(depth int) error {
	d.reached = true
	switch c := d.peek(); {
	case c == '[':
		return d.each(depth, d.record)
	case c == 'n' && depth > 0:
		return d.skip(depth) // null in place of an empty list
	}
	return d.record("")
}

func (d *document) record(string) error {
	raw, err := d.value()
	if err != nil {
		return err
	}
	c, line := d.chunk, d.Line(d.At-len(raw))
	if len(c.Data) == 0 {
		c.Line = line
	}
	c.Data = binary.LittleEndian.AppendUint32(c.Data, uint32(len(raw)))
	c.Data = append(binary.LittleEndian.AppendUint64(c.Data, uint64(line)), raw...)
	if d.room--; (d.room == 0 || len(c.Data) >= chunkBytes) && !d.pause(struct{}{}) {
		return errStopped
	}
	return nil
}

func (*document) split(dst []found, c *record.Chunk) []found {
	for rest := c.Data; len(rest) > 0; {
		end := frameBytes + int(binary.LittleEndian.Uint32(rest))
		dst = append(dst, found{raw: rest[frameBytes:end], line: int64(binary.LittleEndian.Uint64(rest[4:]))})
		rest = rest[end:]
	}
	return dst
}

func (d *document) notes() []string {
	if d.note == "" {
		return nil
	}
	return []string{d.note}
}

func (d *document) close() {
	if d.stop != nil {
		d.stop()
	}
}
