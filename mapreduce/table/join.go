package table

import (
	"bytes"
	"cmp"
	"context"
	endian "encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/internal/shuffle"
	"github.com/garner/garner/record"
)

// Join pairs each row with every row of another input that has the same key. An empty key matches nothing.
// The output is in the order of the keys, and has the other input's columns, but for its key, after the row's own.
type Join struct {
	// On names the columns of the key.
	On []string `yaml:"on" garner:"required"`
	// RightOn names them in the other input, if they have other names there.
	RightOn []string `yaml:"right_on"`
	// Type says what becomes of a row without a match: inner, the default, drops it, and left keeps it.
	Type string `yaml:"type" enum:"inner|left"`
	// Prefix goes before the names of the other input's columns. By default only a name that is taken gets one: right_.
	Prefix string `yaml:"prefix"`
}

// Apply joins the inputs.
func (j Join) Apply(ctx context.Context, options Options, left, right Input) (*Output, error) {
	return run(ctx, spec{Join: &j}, "joined", options, left, right)
}

// Validate says what is wrong with the step, whatever its inputs.
func (j *Join) Validate() error {
	switch {
	case len(j.On) == 0 || slices.Contains(j.On, "") || slices.Contains(j.RightOn, ""):
		return errors.New("name the columns to join on, as in {on: [id]}")
	case len(j.RightOn) > 0 && len(j.RightOn) != len(j.On):
		return fmt.Errorf("on names %d columns, but right_on %d", len(j.On), len(j.RightOn))
	case j.Type != "" && j.Type != "inner" && j.Type != "left":
		return errors.New("type takes inner or left")
	}
	return nil
}

const leftInput, rightInput = 0, 1

func (j *Join) typed(input int) []string {
	if input == rightInput && len(j.RightOn) > 0 {
		return j.RightOn
	}
	return j.On
}

func (*Join) carries() bool             { return true }
func (*Join) check([]*view) error       { return nil }
func (*Join) finish(read []pairs) pairs { return mapreduce.Append(read[leftInput], read[rightInput]) }

// adjust makes the two sides of each key comparable: as times if they can be, else as they were written.
func (*Join) adjust(views []*view) {
	for i := range views[leftInput].columns {
		a, b := &views[leftInput].columns[i], &views[rightInput].columns[i]
		switch low, high := min(a.Type, b.Type), max(a.Type, b.Type); {
		case low == high || low == record.Null || (isNumber(low) && isNumber(high)):
		case low == record.Date && high == record.Timestamp:
			a.Type, b.Type = high, high
		default:
			for _, c := range []*column{a, b} {
				c.Reading, c.Open = record.Reading{Type: record.Text}, true
			}
		}
	}
}

// A pair's key is the row's key, its side and its position, so that the right rows of a key come
// first. Its value is the size of the row's key, and the cells.
func (j *Join) newMapper(input int, _ *view) func(*row, emit) {
	var key, value []byte
	keepsUnmatched := input == leftInput && j.Type == "left"
	return func(r *row, emit emit) {
		key = append(key[:0], rowKey)
		for i := range r.typed {
			if r.typed[i].Kind == record.Null && !keepsUnmatched {
				return
			}
			key = appendKey(key, &r.typed[i])
		}
		value = r.appendCells(endian.AppendUvarint(value[:0], uint64(len(key)-1)))
		key = r.appendPosition(append(key, byte(rightInput-input)))
		emit(key, value)
	}
}

func (j *Join) newWriter(views []*view, out *sink) (*record.Schema, writer) {
	schema, right := views[leftInput].schema(), views[rightInput].schema()
	schema.EmptyText, schema.Semicolons = schema.EmptyText || right.EmptyText, schema.Semicolons || right.Semicolons
	w := &joiner{out: out, keepsUnmatched: j.Type == "left", leftWidth: len(schema.Fields), kept: make([]bool, len(right.Fields))}
	taken, isKey := map[string]bool{}, map[int]bool{}
	for _, f := range schema.Fields {
		taken[cmp.Or(record.SnakeCase(f.Name), f.Name)] = true
	}
	for _, name := range j.typed(rightInput) {
		for _, at := range placesOf(right, name) {
			isKey[at] = true
		}
	}
	for at, f := range right.Fields {
		if w.kept[at] = !isKey[at]; isKey[at] {
			continue
		}
		name := j.Prefix + f.Name
		for taken[cmp.Or(record.SnakeCase(name), name)] {
			name = "right_" + name
		}
		if name != f.Name {
			f.Name, f.Path = name, nil
		}
		taken[cmp.Or(record.SnakeCase(name), name)], schema.Fields = true, append(schema.Fields, f)
	}
	return schema, w
}

// heldBytes is how much of one key's right rows stays in memory.
const heldBytes = 4 << 20

type joiner struct {
	out            *sink
	keepsUnmatched bool
	leftWidth      int
	kept           []bool

	// The right rows of key are those in held, and then those in file.
	key      []byte
	held     []byte
	ends     []int
	file     *shuffle.File
	overflow *shuffle.Writer
}

func (j *joiner) add(key, value []byte) error {
	size, n := endian.Uvarint(value)
	cells, isLeft := value[n:], key[size] != 0
	if !bytes.Equal(key[:size], j.key) {
		j.key, j.held, j.ends = append(j.key[:0], key[:size]...), j.held[:0], j.ends[:0]
		if j.file != nil {
			j.file.Free()
			j.file = nil
		}
	}
	switch {
	case isLeft:
		return j.match(cells)
	case len(j.held)+8*len(j.ends) < heldBytes:
		j.held = append(j.held, cells...)
		j.ends = append(j.ends, len(j.held))
		return nil
	case j.file == nil:
		j.file = j.out.scratch.Create()
		j.overflow = shuffle.NewWriter(j.out.ctx, j.file)
	}
	return j.overflow.Add(cells, nil)
}

func (j *joiner) match(left []byte) error {
	if len(j.ends) == 0 && j.keepsUnmatched {
		return j.write(left, nil)
	}
	start := 0
	for _, end := range j.ends {
		if err := j.write(left, j.held[start:end]); err != nil {
			return err
		}
		start = end
	}
	if j.file == nil {
		return nil
	}
	if err := j.overflow.Flush(); err != nil {
		return err
	}
	return shuffle.Each(j.file.Whole().Open(j.out.ctx), func(right, _ []byte) error { return j.write(left, right) })
}

func (j *joiner) write(left, right []byte) error {
	row, err := j.out.newRow()
	if err != nil {
		return err
	}
	cells := j.out.Take(record.Bytes, append(append(j.out.Buffer, left...), right...)).Data
	for i := range j.leftWidth {
		cells = cutCell(&row[i], cells)
	}
	var dropped record.Value
	for i, row := 0, row[j.leftWidth:]; len(cells) > 0; i++ {
		if j.kept[i] {
			cells, row = cutCell(&row[0], cells), row[1:]
		} else {
			cells = cutCell(&dropped, cells)
		}
	}
	return nil
}

func (*joiner) end() error { return nil }
