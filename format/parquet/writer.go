package parquet

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// groupBytes is about how much data, before compression, a row group holds in memory.
const groupBytes = 64 << 20

type writer struct {
	file    *parquet.GenericWriter[any]
	fields  []record.Field
	values  []parquet.Value
	pending int
}

// orderedGroup keeps its fields in the order given, where a parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func newWriter(w io.Writer, schema *record.Schema, _ format.WriteOptions) (record.Writer, error) {
	if len(schema.Fields) == 0 {
		return nil, errors.New("a Parquet file needs at least one column")
	}
	root := orderedGroup{Group: parquet.Group{}}
	var types []string
	for _, field := range schema.Fields {
		if root.Group[field.Name] != nil {
			return nil, fmt.Errorf("a Parquet file cannot have two columns named %q; rename one", field.Name)
		}
		column := parquet.Optional(nodeFor(field.Type))
		root.Group[field.Name] = column
		root.fields = append(root.fields, parquet.Group{field.Name: column}.Fields()...)
		types = append(types, field.Type.String())
	}
	file := parquet.NewGenericWriter[any](w, parquet.NewSchema("schema", root), parquet.Compression(&parquet.Snappy),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), parquet.KeyValueMetadata(typesKey, strings.Join(types, ",")))
	return &writer{file: file, fields: schema.Fields}, nil
}

func nodeFor(kind record.Kind) parquet.Node {
	switch kind {
	case record.Bool:
		return parquet.Leaf(parquet.BooleanType)
	case record.Int:
		return parquet.Int(64)
	case record.Decimal, record.Float:
		// A DECIMAL needs one scale for all rows, known before the first. A double gives every digit back.
		return parquet.Leaf(parquet.DoubleType)
	case record.Date:
		return parquet.Date()
	case record.Timestamp, record.Instant:
		return parquet.TimestampAdjusted(parquet.Microsecond, kind == record.Instant)
	case record.JSON:
		return parquet.JSON()
	case record.Bytes:
		return parquet.Leaf(parquet.ByteArrayType)
	}
	return parquet.String()
}

func store(kind record.Kind, v record.Value) parquet.Value {
	switch kind {
	case record.Bool:
		return parquet.BooleanValue(v.Bool())
	case record.Int:
		return parquet.Int64Value(v.Int())
	case record.Decimal, record.Float:
		return parquet.DoubleValue(v.Float())
	case record.Date:
		return parquet.Int32Value(int32(v.Time().Unix() / secondsPerDay))
	case record.Timestamp, record.Instant:
		return parquet.Int64Value(v.Time().UnixMicro())
	case record.Bytes:
		return parquet.ByteArrayValue(v.AppendRaw(nil))
	}
	return parquet.ByteArrayValue(v.Data)
}

func (w *writer) Write(b *record.Batch) error {
	if b.Len() == 0 {
		return nil
	}
	for at, column := range w.file.ColumnWriters() {
		w.values = w.values[:0]
		null := parquet.NullValue().Level(0, 0, at)
		for i := at; i < len(b.Values); i += len(w.fields) {
			v := &b.Values[i]
			if w.pending += 1 + len(v.Data); v.IsNull() {
				w.values = append(w.values, null)
				continue
			}
			// Another client can put anything into a SQLite column.
			field := &w.fields[at]
			if v.Kind == record.Text && field.Type != record.Text && field.Type != record.Null {
				return &record.Error{
					Column: field.Name, Reason: fmt.Sprintf("%q is not of type %s, so Parquet cannot hold it", record.Shorten(v.String()), field.Type),
					Hint: "correct the value, or write another format",
				}
			}
			w.values = append(w.values, store(field.Type, *v).Level(0, 1, at))
		}
		if _, err := column.WriteRowValues(w.values); err != nil {
			return err
		}
	}
	if w.pending < groupBytes {
		return nil
	}
	w.pending = 0
	return w.file.Flush()
}

func (w *writer) Close() error { return w.file.Close() }
