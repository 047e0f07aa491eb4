package warehouse

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/garner/garner/record"
)

func quote(name string) string { return `"` + name + `"` }

// quoteAll lists names for SQL, each after the prefix, such as a table's alias and its dot.
func quoteAll(prefix string, names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = prefix + quote(name)
	}
	return strings.Join(quoted, ", ")
}

// equalAll gives a condition with one parameter for each name.
func equalAll(names []string) string {
	terms := make([]string, len(names))
	for i, name := range names {
		terms[i] = quote(name) + " = ?"
	}
	return strings.Join(terms, " AND ")
}

func namesOf(columns []ColumnType) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// storedType is the type that a column's values come back as.
func storedType(kind record.Kind) record.Kind {
	if kind == record.Null {
		return record.Text
	}
	return kind
}

func typesOf(columns []ColumnType) []record.Kind {
	types := make([]record.Kind, len(columns))
	for i, c := range columns {
		types[i] = storedType(c.Type)
	}
	return types
}

func schemaOf(columns []ColumnType) *record.Schema {
	schema := &record.Schema{EmptyText: true, Unit: "row"}
	for _, c := range columns {
		schema.Fields = append(schema.Fields, record.Field{Name: c.Name, Type: storedType(c.Type)})
	}
	return schema
}

// eachRow runs a query and visits its rows.
func eachRow(
	ctx context.Context, s Session, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error,
) error {
	reader, err := s.Query(ctx, sql, types, args...)
	if err != nil {
		return err
	}
	return record.EachRow(reader, visit)
}

// queryInts gives the cells of a result whose width columns are all integers, row after row. Null is 0.
func queryInts(ctx context.Context, s Session, sql string, width int, args ...int64) ([]int64, error) {
	return queryIntsBy(ctx, s, sql, width, ints(args...))
}

func queryIntsBy(ctx context.Context, s Session, sql string, width int, args []record.Value) ([]int64, error) {
	types := make([]record.Kind, width)
	for i := range types {
		types[i] = record.Int
	}
	var cells []int64
	err := eachRow(ctx, s, sql, types, args, func(row []record.Value) error {
		for _, v := range row {
			cells = append(cells, v.Int())
		}
		return nil
	})
	return cells, err
}

// queryInt gives the first cell of a result, or 0 if there is none.
func queryInt(ctx context.Context, s Session, sql string, args ...record.Value) (int64, error) {
	cells, err := queryIntsBy(ctx, s, sql, 1, args)
	if len(cells) == 0 {
		return 0, err
	}
	return cells[0], err
}

func ints(numbers ...int64) []record.Value {
	values := make([]record.Value, len(numbers))
	for i, n := range numbers {
		values[i] = record.IntValue(n)
	}
	return values
}

// optionalInt is null for 0.
func optionalInt(n int64) record.Value {
	if n == 0 {
		return record.Value{}
	}
	return record.IntValue(n)
}

// validFromValue gives microseconds as a parameter to compare with ValidFromColumn.
func validFromValue(micros int64) record.Value {
	return record.Value{Kind: record.Instant, Data: time.UnixMicro(micros).UTC().AppendFormat(nil, ValidFromLayout)}
}

// readable gives text that every database can hold: NUL, and bytes that are not UTF-8, are spelled as \xfc.
func readable(text string) record.Value {
	spelled := make([]byte, 0, len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || (r == utf8.RuneError && size == 1) {
			spelled = fmt.Appendf(spelled, `\x%02x`, text[0])
		} else {
			spelled = append(spelled, text[:size]...)
		}
		text = text[size:]
	}
	return record.Value{Kind: record.Text, Data: spelled}
}

// relabelled gives another reader's rows under a schema of its own, each changed by mend if that is not nil.
type relabelled struct {
	record.Reader
	schema *record.Schema
	mend   func(*record.Batch)
}

func (r *relabelled) Read(b *record.Batch) error {
	if err := r.Reader.Read(b); err != nil {
		return err
	}
	b.Schema = r.schema
	if r.mend != nil {
		r.mend(b)
	}
	return nil
}

// queryColumns runs a query whose result has the given columns.
func queryColumns(
	ctx context.Context, s Session, sql string, columns []ColumnType, args ...record.Value,
) (*relabelled, error) {
	reader, err := s.Query(ctx, sql, typesOf(columns), args...)
	return &relabelled{Reader: reader, schema: schemaOf(columns)}, err
}

// noRows is a result that has only a schema.
type noRows struct{ schema *record.Schema }

func (r *noRows) Read(b *record.Batch) error {
	b.Reset(r.schema)
	if r.schema == nil {
		return io.EOF
	}
	r.schema = nil
	return nil
}

func (*noRows) Close() error { return nil }
