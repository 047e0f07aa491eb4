package xml

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/rows"
	"github.com/garner/garner/record"
)

func newWriter(w io.Writer, schema *record.Schema, options format.WriteOptions) (record.Writer, error) {
	var head strings.Builder
	head.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	tags := make([]string, len(schema.Fields))
	for i, field := range schema.Fields {
		if tags[i] = encodeName(field.Name); field.Type == record.JSON {
			head.WriteString(jsonInstruction + tags[i] + "?>\n")
		}
	}
	root := encodeName(cmp.Or(options.Name, "rows"))
	return rows.NewWriter(w, rows.Layout{
		Head: head.String() + "<" + root + ">\n", Tail: "</" + root + ">\n",
		AppendRow: func(dst []byte, row []record.Value) []byte {
			dst = append(dst, "  <row>"...)
			for i, v := range row {
				if dst = append(append(dst, '<'), tags[i]...); len(v.Data) == 0 {
					dst = append(dst, "/>"...)
				} else {
					dst = appendEscaped(append(dst, '>'), v.Data)
					dst = append(append(append(dst, "</"...), tags[i]...), '>')
				}
			}
			return append(dst, "</row>\n"...)
		},
	}), nil
}

// escapes holds the references for characters that are markup, or that readers take for layout.
var escapes = [...]string{'\t': "&#9;", '\n': "&#10;", '\r': "&#13;", '&': "&amp;", '<': "&lt;", '>': "&gt;"}

func appendEscaped(dst, text []byte) []byte {
	done := 0
	for i, c := range text {
		// 0xEF starts U+FFFE and U+FFFF, which XML forbids.
		if !notPlain[c] && c != '>' && c != 0xEF {
			continue
		}
		switch r, size := utf8.DecodeRune(text[i:]); {
		case int(c) < len(escapes) && escapes[c] != "":
			dst, done = append(append(dst, text[done:i]...), escapes[c]...), i+size
		case r < ' ' || r == 0xFFFE || r == 0xFFFF:
			dst, done = fmt.Appendf(append(dst, text[done:i]...), charInstruction+"%04X?>", r), i+size
		}
	}
	return append(dst, text[done:]...)
}
