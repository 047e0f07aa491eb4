package table

import (
	"bytes"
	"context"
	endian "encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/record"
)

// Aggregate gives one row for each group of rows, in the order of the groups.
type Aggregate struct {
	// By names the columns whose values make a group. Empty values make one too. With none, all rows are one group.
	By []string `yaml:"by"`
	// Values holds the columns to compute, by name, as in {n: count(), total: sum(price)}.
	Values []Measure `yaml:"values"`
}

// Measure is one computed column of an [Aggregate].
type Measure struct {
	Name string `yaml:"-" garner:"name"`
	// Of is count(), or count, count_distinct, sum, min, max or mean of a column. All but count() pass over empty values.
	Of string `yaml:"of" garner:"short,required"`
}

// Apply aggregates the input.
func (a Aggregate) Apply(ctx context.Context, options Options, in Input) (*Output, error) {
	return run(ctx, spec{Aggregate: &a}, "aggregated", options, in)
}

// Validate says what is wrong with the step, whatever its input.
func (a *Aggregate) Validate() error {
	_, err := a.compile()
	return err
}

type function uint8

const (
	countRows function = iota
	count
	countDistinct
	sum
	mean
	minimum
	maximum
)

var (
	functions = map[string]function{
		"count": count, "count_distinct": countDistinct, "distinct_count": countDistinct,
		"sum": sum, "mean": mean, "avg": mean, "min": minimum, "max": maximum,
	}
	call = regexp.MustCompile(`(?is)^\s*(\w+)\s*\(\s*(distinct\s+)?(\S.*?)?\s*\)\s*$`)
)

// smallWhole is so little that it takes more rows than any disk holds for their sum to pass 64 bits.
const smallWhole = 1 << 20

type measure struct {
	Measure
	function function
	column   int // among the typed ones
}

// aggregator emits, for each row, its group and 0 with a state that has a part for each measure.
// For each distinct count it also emits the group, 1, the measure's number and the value, with no state.
type aggregator struct {
	by       int // the first so many typed columns make the group
	names    []string
	measures []measure
}

func (a *Aggregate) compile() (*aggregator, error) {
	op := &aggregator{by: len(a.By), names: slices.Clone(a.By)}
	outputs := slices.Clone(a.By)
	for _, m := range a.Values {
		compiled, err := op.parse(m)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Name, err)
		}
		op.measures, outputs = append(op.measures, compiled), append(outputs, m.Name)
	}
	switch {
	case len(outputs) == 0:
		return nil, errors.New("give by, values or both, as in {by: [city], values: {n: count()}}")
	case len(outputs) > record.MaxColumns:
		return nil, fmt.Errorf("the output would have over %d columns", record.MaxColumns)
	}
	for i, name := range outputs {
		if name == "" || slices.Contains(outputs[:i], name) {
			return nil, fmt.Errorf("each column of the output needs a name of its own, which %q is not", name)
		}
	}
	return op, nil
}

func (a *aggregator) parse(m Measure) (measure, error) {
	parts := call.FindStringSubmatch(m.Of)
	if parts == nil {
		parts = make([]string, 4)
	}
	f, known := functions[strings.ToLower(parts[1])]
	distinct, name := parts[2] != "", unquote(parts[3])
	switch {
	case !known || (distinct && f != count):
		return measure{}, fmt.Errorf("%q is not count(), or count, count_distinct, sum, min, max or mean of a column", m.Of)
	case distinct:
		f = countDistinct
	case f == count && (name == "" || parts[3] == "*"):
		return measure{Measure: m, function: countRows}, nil
	}
	if name == "" {
		return measure{}, fmt.Errorf("%s needs a column, as in %s(price)", parts[1], parts[1])
	}
	if !slices.Contains(a.names, name) {
		a.names = append(a.names, name)
	}
	return measure{m, f, slices.Index(a.names, name)}, nil
}

func (a *aggregator) typed(int) ([]string, int)      { return a.names, a.by }
func (*aggregator) drops(int) bool                   { return false }
func (*aggregator) partitioning() []mapreduce.Option { return nil }
func (*aggregator) carries() bool                    { return false }
func (*aggregator) adjust([]*view)                   {}

func (a *aggregator) check(views []*view) error {
	for _, m := range a.measures {
		if m.function != sum && m.function != mean {
			continue
		}
		if c := &views[0].columns[m.column]; c.kind != record.Null && !isNumber(c.kind) {
			return &record.Error{Column: c.name, Reason: fmt.Sprintf("%s needs numbers, but the column is %s", m.Of, c.Type), Hint: c.example()}
		}
	}
	return nil
}

func (a *aggregator) newMapper(v *view) func(*row, emit) {
	if a.check([]*view{v}) != nil {
		return func(*row, emit) {} // the run fails, unless it finds other types
	}
	keyRoom, stateRoom := make([]byte, 0, 1<<10), make([]byte, 0, 1<<10+32*len(a.measures))
	return func(r *row, emit emit) {
		key, state := append(keyRoom, rowKey), stateRoom
		for i := range a.by {
			key = appendKey(key, &r.typed[i])
		}
		for i := range a.measures {
			m := &a.measures[i]
			if m.function == countRows {
				state = endian.LittleEndian.AppendUint64(state, 1)
			} else if v := &r.typed[m.column]; m.function == sum && v.Kind == record.Int {
				state = appendSmall(state, v.whole, 0)
				if uint64(v.whole+smallWhole) > 2*smallWhole {
					r.large = true
				}
			} else if m.function == sum {
				state = appendSum(state, v)
			} else if m.function != countDistinct {
				state = appendPart(state, m.function, v)
			} else if v.Kind != record.Null {
				own := appendKey(endian.BigEndian.AppendUint16(append(key, 1), uint16(i)), v)
				emit(own, nil)
				key = own[:len(key)]
			}
		}
		emit(append(key, 0), state)
	}
}

// appendPart appends the state of one value: a count, a count and a sum, or a size and a key.
func appendPart(state []byte, f function, v *cell) []byte {
	var present uint64
	if v.Kind != record.Null {
		present = 1
	}
	switch f {
	case count:
		return endian.LittleEndian.AppendUint64(state, present)
	case mean:
		return appendSum(endian.LittleEndian.AppendUint64(state, present), v)
	}
	start := len(state)
	state = appendKey(append(state, 0, 0, 0, 0), v)
	endian.LittleEndian.PutUint32(state[start:], uint32(len(state)-start-4))
	return state
}

func extremeSize(part []byte) int { return 4 + int(endian.LittleEndian.Uint32(part)) }

func (a *aggregator) finish(read []pairs, _ int) pairs { return mapreduce.Reduce(read[0], a.merge) }

func (a *aggregator) merge(_, state, more binary) binary {
	if len(more) == 0 {
		return state
	}
	at := 0
	for i := range a.measures {
		f := a.measures[i].function
		if f == countRows || f == count || f == mean {
			endian.LittleEndian.PutUint64(state[at:], endian.LittleEndian.Uint64(state[at:])+endian.LittleEndian.Uint64(more))
			at, more = at+8, more[8:]
		}
		switch f {
		case sum, mean:
			if addAlike(state[at:], more) {
				at, more = at+sumBytes, more[sumBytes:]
				continue
			}
			if !addSmall(state[at:], more) {
				state = slices.Replace(state, at, at+sumSize(state[at:]), addLarge(state[at:], more)...)
			}
			at, more = at+sumSize(state[at:]), more[sumSize(more):]
		case minimum, maximum:
			held, other := state[at:at+extremeSize(state[at:])], more[:extremeSize(more)]
			if other[4] != nullLast && (held[4] == nullLast || (bytes.Compare(other[4:], held[4:]) < 0) == (f == minimum)) {
				state = slices.Replace(state, at, at+len(held), other...)
			}
			at, more = at+extremeSize(state[at:]), more[len(other):]
		}
	}
	return state
}

func (a *aggregator) newWriter(views []*view, out *sink) (*record.Schema, writer) {
	columns, schema := views[0].columns, &record.Schema{EmptyText: true, Final: true, Unit: "row"}
	for _, c := range columns[:a.by] {
		schema.Fields = append(schema.Fields, record.Field{Name: c.name, Type: c.outputType()})
		schema.Final = schema.Final && !c.long
	}
	for _, m := range a.measures {
		f := record.Field{Name: m.Name, Type: record.Int}
		switch m.function {
		case sum:
			if columns[m.column].Type != record.Int || views[0].large {
				// It may outgrow its column's type, and so is typed like any other value.
				f.Type, schema.Final = record.Null, false
			}
		case mean:
			f.Type = max(columns[m.column].kind, record.Decimal)
		case minimum, maximum:
			f.Type, schema.Final = columns[m.column].outputType(), schema.Final && !columns[m.column].long
		}
		schema.Fields = append(schema.Fields, f)
	}
	return schema, &grouper{aggregator: a, columns: columns, out: out, distinct: make([]int64, len(a.measures))}
}

// grouper makes a row of each group's state, and counts into it the distinct values that follow.
type grouper struct {
	*aggregator
	columns  []column
	out      *sink
	row      []record.Value
	group    []byte
	distinct []int64
}

func (g *grouper) add(key, state []byte) (err error) {
	if g.row != nil && bytes.HasPrefix(key, g.group) {
		g.distinct[endian.BigEndian.Uint16(key[len(g.group)+1:])]++
		return nil
	}
	g.endRow()
	if g.row, err = g.out.newRow(); err != nil {
		return err
	}
	g.group = append(g.group[:0], key[:len(key)-1]...)
	for i := range g.by {
		g.row[i], key = cutKey(key, &g.columns[i], g.out.Batch)
	}
	for i := range g.measures {
		g.row[g.by+i], state = g.cutPart(&g.measures[i], state)
	}
	return nil
}

func (g *grouper) cutPart(m *measure, state []byte) (v record.Value, rest []byte) {
	b := g.out.Batch
	switch m.function {
	case countDistinct:
		return v, state
	case countRows, count:
		return b.Take(record.Int, strconv.AppendUint(b.Buffer, endian.LittleEndian.Uint64(state), 10)), state[8:]
	case sum:
		return sumValue(state, &g.columns[m.column], b), state[sumSize(state):]
	case mean:
		return meanValue(state[8:], endian.LittleEndian.Uint64(state), g.columns[m.column].kind, b), state[8+sumSize(state[8:]):]
	}
	return cutKey(state[4:], &g.columns[m.column], b)
}

func (g *grouper) endRow() {
	for i := 0; i < len(g.measures) && g.row != nil; i++ {
		if g.measures[i].function == countDistinct {
			g.row[g.by+i], g.distinct[i] = g.out.Take(record.Int, strconv.AppendInt(g.out.Buffer, g.distinct[i], 10)), 0
		}
	}
}

func (g *grouper) end() (err error) {
	// Without groups, no rows still have a count.
	if g.row == nil && g.by == 0 {
		g.row, err = g.out.newRow()
		for i := 0; i < len(g.measures) && err == nil; i++ {
			if g.measures[i].function <= count {
				g.row[i] = record.IntValue(0)
			}
		}
	}
	g.endRow()
	return err
}
