package linked

import "io"

// output gathers JSON, and passes it on in large pieces. Its first error sticks.
type output struct {
	to      io.Writer
	json    []byte
	written int64
	err     error
}

// spill passes on a full buffer, but for the last byte, which tells whether a comma is due.
// It reports whether writing can go on.
func (o *output) spill() bool {
	if last := len(o.json) - 1; last >= 256<<10 {
		o.write(o.json[:last])
		o.json = append(o.json[:0], o.json[last])
	}
	return o.err == nil
}

func (o *output) write(data []byte) {
	if o.err == nil {
		var n int
		n, o.err = o.to.Write(data)
		o.written += int64(n)
	}
}

func (o *output) close() (int64, error) {
	o.write(append(o.json, '\n'))
	return o.written, o.err
}

// WriteTo writes the tables as an object keyed by table id, each with its rows keyed by row id.
func (ts Tables) WriteTo(w io.Writer) (int64, error) {
	o := output{to: w}
	o.tables(ts)
	return o.close()
}

// WriteTo writes an object that has the tables of each key.
func (ts Translations) WriteTo(w io.Writer) (int64, error) {
	o := output{to: w, json: []byte{'{'}}
	for _, t := range ts {
		o.json = appendName(o.json, quote(t.Key))
		o.tables(t.Tables)
	}
	o.json = append(o.json, '}')
	return o.close()
}

func (o *output) tables(ts Tables) {
	o.json = append(o.json, '{')
	for _, t := range ts {
		o.json = append(appendQuoted(separate(o.json), t.ID), ':')
		o.json = append(append(o.json, t.Definition[:len(t.Definition)-1]...), `,"columns":[`...)
		for _, c := range t.Columns {
			o.json = append(separate(o.json), c.Definition...)
		}
		o.json = append(o.json, `],"rows":{`...)
		for row := range t.Rows() {
			if o.json = row.appendJSON(append(appendQuoted(separate(o.json), row.ID()), ':')); !o.spill() {
				return
			}
		}
		o.json = append(o.json, "}}"...)
	}
	o.json = append(o.json, '}')
}

func (r Row) appendJSON(dst []byte) []byte {
	switch {
	case !r.table.reshaped:
		return append(dst, r.stored.json...)
	case r.table.translated:
		dst = append(append(append(dst, `{"final":`...), r.final()...), `,"values":`...)
		return append(r.appendCells(dst), '}')
	}
	dst = append(dst, '{')
	for name, value := range r.stored.withoutCells().Members() {
		if dst = appendName(dst, name); string(name.text()) == "values" {
			dst = r.appendCells(dst)
		} else {
			dst = append(dst, r.attribute(name, value)...)
		}
	}
	return append(dst, '}')
}

func (r Row) appendCells(dst []byte) []byte {
	dst = append(dst, '[')
	for _, c := range r.table.Columns {
		dst = append(separate(dst), r.Cell(c).orNull()...)
	}
	return append(dst, ']')
}
