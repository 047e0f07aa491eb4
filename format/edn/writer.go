package edn

import (
	"bytes"
	"io"
	"regexp"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/rows"
	scan "github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

func newWriter(w io.Writer, schema *record.Schema, _ format.WriteOptions) (record.Writer, error) {
	keyword := regexp.MustCompile(`^[\pL_][\pL\d_.*+!?-]*$`)
	keys := make([][]byte, len(schema.Fields))
	for i, field := range schema.Fields {
		if i > 0 {
			keys[i] = []byte(", ")
		}
		if keyword.MatchString(field.Name) {
			keys[i] = append(keys[i], ":"+field.Name+" "...)
		} else {
			keys[i] = append(record.AppendJSONString(keys[i], []byte(field.Name)), ' ')
		}
	}
	return rows.NewWriter(w, rows.Layout{
		Head: "[", Between: "\n ", Tail: "]\n",
		AppendRow: func(dst []byte, row []record.Value) []byte {
			dst = append(dst, '{')
			for i, v := range row {
				dst = appendValue(append(dst, keys[i]...), v)
			}
			return append(dst, '}')
		},
	}), nil
}

func appendValue(dst []byte, v record.Value) []byte {
	switch v.Kind {
	case record.Null, record.Absent:
		return append(dst, "nil"...)
	case record.Decimal:
		return append(append(dst, v.Data...), 'M')
	case record.Float:
		if !bytes.ContainsAny(v.Data, ".e") {
			return append(append(dst, v.Data...), ".0"...)
		}
	case record.Instant:
		dst = append(dst, "#inst "...)
	case record.JSON:
		return appendFromJSON(dst, v.Data)
	}
	return record.AppendJSON(dst, v)
}

// appendFromJSON appends the EDN for canonical JSON. Names stay strings, and numbers stay exact.
func appendFromJSON(dst, json []byte) []byte {
	for i := 0; i < len(json); {
		c := json[i]
		end, fault := scan.Value(json, i, 0)
		switch token := json[i:end]; {
		case c == ':' || c == ',':
			dst, end = append(dst, ' '), i+1
		case fault != scan.OK: // a bracket
			dst, end = append(dst, c), i+1
		case c == 'n':
			dst = append(dst, "nil"...)
		case c != '-' && !isDigit(c):
			dst = append(dst, token...)
		case bytes.ContainsAny(token, ".eE"):
			dst = append(append(dst, token...), 'M')
		case len(token) > 18:
			dst = append(append(dst, token...), 'N')
		default:
			dst = append(dst, token...)
		}
		i = end
	}
	return dst
}
