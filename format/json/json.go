// Package json reads and writes JSON and JSON Lines.
//
// Nested objects flatten into fields, arrays stay whole, and numbers keep their spelling.
// The readers are a [record.Splitter].
package json

import (
	"io"
	"slices"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/jsonread"
	"github.com/garner/garner/format/internal/rows"
	"github.com/garner/garner/format/internal/text"
	"github.com/garner/garner/record"
)

// Format is JSON. It reads an array of objects, the one such array in a wrapper object, a single
// object, or a sequence of them. It writes an array.
var Format = format.Format{
	Name:       "json",
	Extensions: []string{".json"},
	NewReader:  decoding(jsonread.NewDocument),
	NewWriter: func(w io.Writer, schema *record.Schema, _ format.WriteOptions) (record.Writer, error) {
		return rows.NewWriter(w, rows.Layout{Head: "[", Between: ",", Tail: "\n]\n", AppendRow: objects(schema, "\n{", "}")}), nil
	},
}

// Lines is JSON Lines: an object on each line. A bad line is a [record.Reject].
var Lines = format.Format{
	Name:       "jsonl",
	Extensions: []string{".jsonl", ".ndjson"},
	NewReader:  decoding(jsonread.NewLines),
	NewWriter: func(w io.Writer, schema *record.Schema, _ format.WriteOptions) (record.Writer, error) {
		return rows.NewWriter(w, rows.Layout{AppendRow: objects(schema, "{", "}\n")}), nil
	},
}

// Wrapping is what [Unwrap] found around the records.
type Wrapping = jsonread.Wrapping

// Unwrap reads JSON as [Format] does, and calls each with every record, checked but not parsed, and
// valid during the call. Its path may also pick from a list, as $.results[0].items does.
func Unwrap(r io.Reader, options format.ReadOptions, each func(raw []byte) error) (*Wrapping, error) {
	decoded, err := text.Decode(r, options.Encoding)
	if err != nil {
		return nil, err
	}
	return jsonread.Unwrap(decoded, options, each)
}

func decoding(open func(io.Reader, format.ReadOptions) (record.Splitter, error)) func(io.Reader, format.ReadOptions) (record.Reader, error) {
	return func(r io.Reader, options format.ReadOptions) (record.Reader, error) {
		decoded, err := text.Decode(r, options.Encoding)
		if err != nil {
			return nil, err
		}
		return open(decoded, options)
	}
}

// objects gives a function that appends a row as an object.
func objects(schema *record.Schema, before, after string) func([]byte, []record.Value) []byte {
	leads := make([][]byte, len(schema.Fields))
	for i, field := range schema.Fields {
		if i > 0 {
			leads[i] = []byte{','}
		}
		leads[i] = append(record.AppendJSONString(leads[i], []byte(field.Name)), ':')
		leads[i] = slices.Grow(leads[i], leadBytes)
	}
	return func(dst []byte, row []record.Value) []byte {
		dst = append(dst, before...)
		for i := range row {
			dst = record.AppendJSON(appendLead(dst, leads[i]), row[i])
		}
		return append(dst, after...)
	}
}

const leadBytes = 16

// appendLead spares a short lead, which has leadBytes of capacity, the call that append would make.
func appendLead(dst, lead []byte) []byte {
	if start := len(dst); len(lead) <= leadBytes && cap(dst)-start >= leadBytes {
		*(*[leadBytes]byte)(dst[start : start+leadBytes]) = [leadBytes]byte(lead[:leadBytes])
		return dst[:start+len(lead)]
	}
	return append(dst, lead...)
}
