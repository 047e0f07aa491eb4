package table

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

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

func (j *Join) typed(input int) (names []string, passed int) {
	switch {
	case input == leftInput:
		return j.On, len(j.On)
	case len(j.RightOn) > 0:
		return j.RightOn, 0
	}
	return j.On, 0
}

func (*Join) carries() bool          { return true }
func (j *Join) drops(input int) bool { return input == rightInput || j.Type != "left" }
func (*Join) check([]*view) error    { return nil }

// adjust makes the two sides of each key comparable: as numbers or times if they can be, else as they were written.
func (*Join) adjust(views []*view) {
	for i := range views[leftInput].columns {
		a, b := &views[leftInput].columns[i], &views[rightInput].columns[i]
		switch low, high := min(a.kind, b.kind), max(a.kind, b.kind); {
		case low == high || low == record.Null:
		case isNumber(low) && isNumber(high):
			a.kind, b.kind = max(a.kind, record.Decimal), max(b.kind, record.Decimal)
		case low == record.Date && high == record.Timestamp:
			// They have the same keys.
		default:
			if a.Why == "" && b.Why == "" {
				a.Why = fmt.Sprintf("it is of type %s, but the other source's %s is of type %s", a.kind, b.name, b.kind)
			}
			for _, c := range []*column{a, b} {
				c.Reading, c.Open, c.kind, c.long = record.Reading{Type: record.Text}, true, record.Text, false
			}
		}
	}
}

// A pair's key is the row's key, its side and its position, so that the right rows of a key come first,
// and then how many bytes follow the row's key. Its value is the cells.
func (j *Join) newMapper(v *view) func(*row, emit) {
	dropsUnmatched, side := j.drops(v.input), byte(rightInput-v.input)
	return func(r *row, emit emit) {
		key := append(r.room[:0], rowKey)
		for i := range r.typed {
			if r.typed[i].Kind == record.Null && dropsUnmatched {
				return
			}
			key = appendKey(key, &r.typed[i])
		}
		size := len(key)
		key = r.appendPosition(append(key, side))
		r.emitCells(append(key, byte(len(key)+1-size)), emit)
	}
}

// cutSide gives what a pair is joined on.
func cutSide(key []byte) (on []byte, isLeft bool) {
	size := len(key) - int(key[len(key)-1])
	return key[:size], key[size] != 0
}

func (*Join) partitioning() []mapreduce.Option {
	return []mapreduce.Option{mapreduce.Partitioner("the join's key", func(key binary, count int) int {
		if key[0] != rowKey || count == 1 {
			return 0
		}
		on, _ := cutSide(key)
		return int(xxh3.Hash(on) % uint64(count))
	})}
}

func (j *Join) finish(read []pairs, partitions int) pairs {
	both := mapreduce.Append(read[leftInput], read[rightInput])
	if partitions == 1 {
		return both
	}
	return mapreduce.MapPartitions(both, j.match, mapreduce.Name("match"))
}

// match drops the rows that will not be in the output. The others are paired up only where the output
// is read, as that may make far more of them.
func (j *Join) match(_ context.Context, _ int, sorted iter.Seq2[binary, binary], emit emit) error {
	var current, held []byte
	var ends []int // of the keys and values in held: right rows that have yet to be matched
	hasRight := false
	release := func() {
		for start, i := 0, 0; i < len(ends); start, i = ends[i+1], i+2 {
			emit(held[start:ends[i]], held[ends[i]:ends[i+1]])
		}
		held, ends = held[:0], ends[:0]
	}
	for key, value := range sorted {
		if key[0] != rowKey {
			emit(key, value)
			continue
		}
		on, isLeft := cutSide(key)
		if !bytes.Equal(on, current) {
			current, held, ends, hasRight = append(current[:0], on...), held[:0], ends[:0], false
		}
		if isLeft || len(held) > heldBytes {
			release()
		}
		if !isLeft {
			held, hasRight = append(append(held, key...), value...), true
			ends = append(ends, len(held)-len(value), len(held))
		} else if hasRight || !j.drops(leftInput) {
			emit(key, value)
		}
	}
	return nil
}

func (j *Join) newWriter(views []*view, out *sink) (*record.Schema, writer) {
	schema, right := views[leftInput].schema(), views[rightInput].schema()
	schema.EmptyText, schema.Semicolons = schema.EmptyText || right.EmptyText, schema.Semicolons || right.Semicolons
	w := &joiner{out: out, keepsUnmatched: j.Type == "left", leftWidth: len(schema.Fields), kept: make([]bool, len(right.Fields))}
	taken, isKey := map[string]bool{}, map[int]bool{}
	for _, f := range schema.Fields {
		taken[cmp.Or(record.SnakeCase(f.Name), f.Name)] = true
	}
	for _, c := range views[rightInput].columns {
		for _, at := range c.placesIn(right) {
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

func (j *joiner) add(key, cells []byte) error {
	on, isLeft := cutSide(key)
	if !bytes.Equal(on, j.key) {
		j.key, j.held, j.ends = append(j.key[:0], on...), j.held[:0], j.ends[:0]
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
