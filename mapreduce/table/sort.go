package table

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/internal/keys"
	"github.com/garner/garner/record"
)

// Sort puts rows in order. Rows that are equal in all of its columns keep the order of the input.
type Sort struct {
	// By names the columns, each followed by "desc" if its highest values come first, as in [city, price desc].
	// Numbers and dates go by value, and text by code point.
	By []string `yaml:"by" garner:"short,required"`
	// Nulls says where empty values go. The default is last.
	Nulls string `yaml:"nulls" enum:"first|last"`
}

// Apply sorts the input.
func (s Sort) Apply(ctx context.Context, options Options, in Input) (*Output, error) {
	return run(ctx, spec{Sort: &s}, "sorted", options, in)
}

// Validate says what is wrong with the step, whatever its input.
func (s *Sort) Validate() error {
	_, err := s.compile()
	return err
}

type sorter struct {
	names      []string
	descending []bool
	null       byte
}

func (s *Sort) compile() (*sorter, error) {
	op := &sorter{null: nullLast}
	switch s.Nulls {
	case "first":
		op.null = nullFirst
	case "", "last":
	default:
		return nil, errors.New("nulls takes first or last")
	}
	for _, term := range s.By {
		space := strings.LastIndexByte(term, ' ')
		word := strings.ToLower(term[space+1:])
		ordered := space > 0 && (word == "asc" || word == "desc")
		if ordered {
			term = strings.TrimSpace(term[:space])
		}
		op.names, op.descending = append(op.names, unquote(term)), append(op.descending, ordered && word == "desc")
	}
	if len(op.names) == 0 || slices.Contains(op.names, "") {
		return nil, errors.New("name the columns to sort by, as in {by: [city, price desc]}")
	}
	return op, nil
}

// unquote takes a name out of backticks or quotes, in which it may hold anything.
func unquote(name string) string {
	if last := len(name) - 1; last > 0 && name[0] == name[last] && strings.Contains("`\"", name[:1]) {
		return name[1:last]
	}
	return name
}

func (s *sorter) typed(int) ([]string, int)      { return s.names, len(s.names) }
func (*sorter) drops(int) bool                   { return false }
func (*sorter) partitioning() []mapreduce.Option { return nil }
func (*sorter) carries() bool                    { return true }
func (*sorter) adjust([]*view)                   {}
func (*sorter) check([]*view) error              { return nil }

func (*sorter) finish(read []pairs, partitions int) pairs {
	if partitions == 1 {
		return read[0]
	}
	return mapreduce.Repartition(read[0], mapreduce.Name("merge"))
}

func (s *sorter) newMapper(*view) func(*row, emit) {
	return func(r *row, emit emit) {
		key := append(r.room[:0], rowKey)
		for i := range r.typed {
			start := len(key)
			if r.typed[i].Kind == record.Null {
				key = append(key, s.null)
			} else if key = appendKey(key, &r.typed[i]); s.descending[i] {
				keys.Invert(key[start:])
			}
		}
		r.emitCells(r.appendPosition(key), emit)
	}
}

func (*sorter) newWriter(views []*view, out *sink) (*record.Schema, writer) {
	return views[0].schema(), rowCopier{out}
}

type rowCopier struct{ out *sink }

func (c rowCopier) add(_, cells []byte) error {
	row, err := c.out.newRow()
	if err == nil {
		cells = c.out.Keep(record.Bytes, cells).Data
		for i := range row {
			cells = cutCell(&row[i], cells)
		}
	}
	return err
}

func (rowCopier) end() error { return nil }
