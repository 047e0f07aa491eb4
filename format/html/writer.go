package html

import (
	"bytes"
	"cmp"
	"io"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/rows"
	"github.com/garner/garner/record"
)

// exactAttribute marks a table as ours. On a cell it holds, as a JSON string, a text that reading
// the page would alter, such as one with line breaks.
const exactAttribute = "data-garner"

func newWriter(w io.Writer, schema *record.Schema, options format.WriteOptions) (record.Writer, error) {
	var cells cellWriter
	head := []byte("<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<title>")
	head = appendEscaped(head, []byte(cmp.Or(options.Name, "rows")))
	head = append(head, "</title>\n<style>table{border-collapse:collapse}td,th{border:1px solid #ccc;padding:.2em .5em;"+
		"text-align:left;white-space:pre-wrap}</style>\n</head>\n<body>\n<table "+exactAttribute+">\n<thead>\n<tr>"...)
	for _, field := range schema.Fields {
		head = cells.append(head, "th", record.TextValue(field.Name))
	}
	return rows.NewWriter(w, rows.Layout{
		Head: string(head) + "</tr>\n</thead>\n<tbody>\n", Tail: "</tbody>\n</table>\n</body>\n</html>\n",
		AppendRow: func(dst []byte, row []record.Value) []byte {
			dst = append(dst, "<tr>"...)
			for _, v := range row {
				dst = cells.append(dst, "td", v)
			}
			return append(dst, "</tr>\n"...)
		},
	}), nil
}

type cellWriter struct {
	asRead words
	quoted []byte
}

func (c *cellWriter) append(dst []byte, tag string, v record.Value) []byte {
	dst = append(append(dst, '<'), tag...)
	if c.wouldChange(v) {
		c.quoted = record.AppendJSONString(c.quoted[:0], v.Data)
		dst = append(appendEscaped(append(dst, " "+exactAttribute+`="`...), c.quoted), '"')
	}
	dst = appendEscaped(append(dst, '>'), v.Data)
	return append(append(append(dst, "</"...), tag...), '>')
}

func (c *cellWriter) wouldChange(v record.Value) bool {
	if v.Kind != record.Text && v.Kind != record.JSON {
		return false
	}
	c.asRead.reset()
	c.asRead.add(v.Data)
	return len(v.Data) == 0 || !bytes.Equal(c.asRead.text, v.Data) || bytes.IndexByte(v.Data, 0) >= 0
}

var escapes = [256]string{0: "\uFFFD", '"': "&quot;", '&': "&amp;", '\'': "&#39;", '<': "&lt;", '>': "&gt;"}

func appendEscaped(dst, text []byte) []byte {
	done := 0
	for i, c := range text {
		if escapes[c] != "" {
			dst, done = append(append(dst, text[done:i]...), escapes[c]...), i+1
		}
	}
	return append(dst, text[done:]...)
}
