package mapping

import (
	"bytes"
	"iter"
	"slices"

	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

// deepestJSON is past what a canonical value may have.
const deepestJSON = 1000

// asJSON gives a cell that holds an array or object as canonical JSON, and any other as it is.
func asJSON(v record.Value, b *record.Batch) record.Value {
	reading := record.Reading{Type: record.JSON, Known: true}
	if out, ok := reading.Convert(v, b); ok && !out.IsNull() {
		return out
	}
	if v.Kind == record.JSON {
		v.Kind = record.Text
	}
	return v
}

func isList(v record.Value) bool { return v.Kind == record.JSON && v.Data[0] == '[' }

func isObject(v record.Value) bool { return v.Kind == record.JSON && v.Data[0] == '{' }

// elements visits the items of a canonical array, or the names and members of a canonical object.
func elements(v record.Value, b *record.Batch) iter.Seq2[[]byte, record.Value] {
	return func(yield func([]byte, record.Value) bool) {
		for at := 1; at < len(v.Data)-1; at++ {
			var name, item record.Value
			if isObject(v) {
				name, at = nextValue(v.Data, at, b)
				at++
			}
			if item, at = nextValue(v.Data, at, b); !yield(name.Data, item) {
				return
			}
		}
	}
}

func nextValue(data []byte, start int, b *record.Batch) (v record.Value, end int) {
	end, _ = jsonscan.Value(data, start, deepestJSON)
	switch v.Data = data[start:end]; v.Data[0] {
	case '"':
		grown, _, _ := jsonscan.AppendString(b.Buffer, data, start+1)
		return b.Take(record.Text, grown), end
	case 'n':
		return record.Value{}, end
	case 't', 'f':
		v.Kind = record.Bool
	case '[', '{':
		v.Kind = record.JSON
	default:
		v.Kind = record.Number
	}
	return v, end
}

func memberOf(v record.Value, name string, b *record.Batch) record.Value {
	if isObject(v) {
		for key, member := range elements(v, b) {
			if string(key) == name {
				return member
			}
		}
	}
	if v.Kind == record.Null {
		return v
	}
	return absent
}

// appendObject appends the object of sorted parts whose paths agree up to depth, or nothing if all are absent.
func appendObject(dst []byte, parts []column, depth int, cells []record.Value) []byte {
	start, mark := len(dst), byte('{')
	for len(parts) > 0 {
		name := parts[0].Path[depth]
		count := slices.IndexFunc(parts, func(c column) bool { return c.Path[depth] != name })
		if count < 0 {
			count = len(parts)
		}
		group, own, before := parts[:count], absent, len(dst)
		for parts = parts[count:]; len(group) > 0 && len(group[0].Path) == depth+1; group = group[1:] {
			if own.Kind == record.Absent {
				own = cells[group[0].slot]
			}
		}
		dst = append(record.AppendJSONString(append(dst, mark), []byte(name)), ':')
		named := len(dst)
		if dst = appendObject(dst, group, depth+1, cells); len(dst) == named && own.Kind != record.Absent {
			dst = record.AppendJSON(dst, own)
		}
		if len(dst) == named {
			dst = dst[:before]
		} else {
			mark = ','
		}
	}
	if len(dst) == start {
		return dst
	}
	return append(dst, '}')
}

// appendItems appends the items of a JSON list, or the pieces of text between separators, trimmed and not empty.
// It reports false for a value that is neither a list nor to be split.
func appendItems(items []record.Value, v record.Value, separators []string, b *record.Batch) ([]record.Value, bool) {
	if list := asJSON(v, b); isList(list) {
		for _, item := range elements(list, b) {
			items = append(items, item)
		}
		return items, true
	}
	if len(separators) == 0 || v.Kind == record.JSON {
		return items, false
	}
	for start, at := 0, 0; at <= len(v.Data); {
		size := 0
		for _, separator := range separators {
			if len(separator) > size && bytes.HasPrefix(v.Data[at:], []byte(separator)) {
				size = len(separator)
			}
		}
		if size > 0 || at == len(v.Data) {
			if piece := bytes.TrimSpace(v.Data[start:at]); len(piece) > 0 {
				items = append(items, record.Value{Kind: record.Untyped, Data: piece})
			}
			start = at + size
		}
		at += max(size, 1)
	}
	return items, true
}
