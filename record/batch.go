package record

import "slices"

// MaxColumns is the most fields that a schema, and columns that a table, may have.
const MaxColumns = 1000

// BatchCells is about how many values a reader should put in one batch: enough to make the
// hand-over cheap, few enough to stay in a core's cache.
const BatchCells = 16 << 10

// Field is one column of an input or a result.
type Field struct {
	// Name is the header as written. It may be empty, and may repeat. A nested field's is its Path joined by dots.
	Name string
	// Path leads to a nested field, and is nil for any other.
	Path []string
	// Type is the kind of all of the field's values other than null, which are then canonical.
	// It is Null where that is not known, as in any file that has yet to be typed.
	Type Kind
}

// Schema describes the rows of a batch. It is never changed once a batch has carried it,
// so a consumer may cache by pointer.
type Schema struct {
	Fields []Field
	// Documents is set where each record names its own fields (JSON, XML, EDN), so that absent means null.
	Documents bool
	// EmptyText is set where the format can tell empty text from null.
	EmptyText bool
	// Semicolons is set for a file separated by them, in which 1.234 may well be over a thousand.
	Semicolons bool
	// Final promises that all of a source's batches have this schema, and that a field without a Type has only nulls.
	Final bool
	// Unit is what Batch.Lines counts, such as "row" or "record". Empty means "line".
	Unit string
	// Readings holds how mapping steps have read the columns that they compute with, under names of their
	// own. It is stored with a rejected record, which is then read the same way when it comes back alone.
	Readings map[string]Reading
}

// Batch is a run of records. Whoever fills it owns the bytes that its values point to, and may
// overwrite them when the same Batch is next filled, but not before.
type Batch struct {
	// Schema may differ from one batch of a reader to the next, as documents bring new fields.
	Schema *Schema
	// Values holds the rows one after the other, each as wide as the schema.
	Values []Value
	// Lines holds where each row starts in its input, counted from 1. Its length is the number of rows.
	Lines []int64
	// Raw holds each row as it stood in the input, without the line end. It is empty if the format has no such thing.
	Raw [][]byte
	// Rejects holds the bad records that were met among the rows, in order.
	Rejects []Reject
	// Buffer is room for values' bytes. Growing it leaves earlier values intact.
	Buffer []byte

	// Input is where a step that fills this batch reads its own input, so that both live equally long.
	Input *Batch
	// From holds for each row the row of Input that it was made of, or -1 if that is not known.
	// It is empty in a batch that no step made.
	From []int32
}

// Record is one row with its schema.
type Record struct {
	Schema *Schema
	Values []Value
	// Shared says, of an origin, that a step made several rows of it.
	Shared bool
}

// Reject is a record that cannot be used, after which reading can go on.
type Reject struct {
	// Err says what is wrong and where. The consumer adds the source's name.
	Err *Error
	// Raw is the record as it stood in the input.
	Raw []byte
	// Values holds, by field, those cells that were certainly read right, and null for the others. It may be short.
	Values []Value
	// Origin is the record as its source gave it, before any step. It is zero if it could not be parsed.
	Origin Record
}

// Reset empties the batch for rows of the given schema, and keeps its memory.
func (b *Batch) Reset(schema *Schema) {
	*b = Batch{
		Schema: schema, Values: b.Values[:0], Lines: b.Lines[:0], Raw: b.Raw[:0],
		Rejects: b.Rejects[:0], Buffer: b.Buffer[:0], Input: b.Input, From: b.From[:0],
	}
}

// Len gives the number of rows.
func (b *Batch) Len() int { return len(b.Lines) }

// Full reports whether the batch has reached a good size.
func (b *Batch) Full() bool {
	return len(b.Values)+len(b.Lines)+len(b.Rejects) >= BatchCells || len(b.Buffer) >= 1<<20
}

// Row gives row i, which shares the batch's memory.
func (b *Batch) Row(i int) []Value {
	width := len(b.Schema.Fields)
	return b.Values[i*width : (i+1)*width : (i+1)*width]
}

// Origin gives the record that row i was made of, as its source gave it, or zero if that is not known.
func (b *Batch) Origin(i int) Record {
	shared := false
	for len(b.From) > 0 {
		if len(b.From) != b.Len() || b.From[i] < 0 {
			return Record{}
		}
		shared = shared || (i > 0 && b.From[i-1] == b.From[i]) || (i+1 < len(b.From) && b.From[i+1] == b.From[i])
		b, i = b.Input, int(b.From[i])
	}
	return Record{b.Schema, b.Row(i), shared}
}

// RawRow gives row i as it stood in the input, or as a JSON object where the format has no such thing.
func (b *Batch) RawRow(i int) []byte {
	if len(b.Raw) > 0 {
		return b.Raw[i]
	}
	origin := b.Origin(i)
	if origin.Schema == nil {
		origin = Record{Schema: b.Schema, Values: b.Row(i)}
	}
	raw := []byte{'{'}
	for at, v := range origin.Values {
		if v.Kind == Absent {
			continue
		}
		if len(raw) > 1 {
			raw = append(raw, ',')
		}
		raw = AppendJSONString(raw, []byte(origin.Schema.Fields[at].Name))
		raw = AppendJSON(append(raw, ':'), v)
	}
	return append(raw, '}')
}

// AddRow adds a row of nulls and gives it, to be filled before the next is added.
func (b *Batch) AddRow(line int64) []Value {
	start, width := len(b.Values), len(b.Schema.Fields)
	b.Values = slices.Grow(b.Values, width)[:start+width]
	b.Lines = append(b.Lines, line)
	row := b.Values[start:]
	clear(row)
	return row
}

// Keep copies data into the batch's buffer and gives it as a value.
func (b *Batch) Keep(kind Kind, data []byte) Value {
	return b.Take(kind, append(b.Buffer, data...))
}

// Take gives as a value what was just appended to the buffer:
//
//	row[i] = b.Take(record.Int, strconv.AppendInt(b.Buffer, n, 10))
func (b *Batch) Take(kind Kind, grown []byte) Value {
	start := len(b.Buffer)
	b.Buffer = grown
	return Value{Kind: kind, Data: grown[start:len(grown):len(grown)]}
}
