package xlsx

import (
	"bytes"
	"fmt"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"github.com/garner/garner/record"
)

type parser struct {
	book     *book
	schema   *atomic.Pointer[record.Schema] // the widest that any parser has needed
	firstRow int64                          // those above it are not records
	strings  stringTable                    // as much of the shared strings as was needed so far
}

// cell is a cell as the sheet stores it.
type cell struct {
	column  int
	style   int
	kind    []byte // the t attribute
	value   []byte
	stored  bool // there is a value, if only an empty one
	formula bool
}

// Parse implements record.Parser.
func (p *parser) Parse(c *record.Chunk, b *record.Batch, skip func(raw []byte) bool) error {
	b.Reset(p.schema.Load())
	if !utf8.Valid(c.Data) {
		return damaged("its text is not UTF-8")
	}
	var t tag
	m := markup{data: c.Data}
	for line := c.Line; m.next(&t); {
		if !t.opens || !t.is("row") {
			continue
		}
		if line = rowNumber(&t, line); !t.closes && line >= p.firstRow {
			if err := p.parseRow(&m, t.start, line, b, skip); err != nil {
				return err
			}
		}
		line++
	}
	return nil
}

// parseRow adds the row whose opening tag, at start, m has just passed.
func (p *parser) parseRow(m *markup, start int, line int64, b *record.Batch, skip func(raw []byte) bool) error {
	row, blank, uncomputed := b.AddRow(line), true, -1
	c := cell{column: -1}
	for {
		previous := c.column
		if !m.plainCell(&c) {
			c.column = previous
			if more, err := m.anyCell(&c, b); err != nil {
				return atRow(line, err)
			} else if !more {
				break
			}
		}
		if len(c.value) == 0 {
			if c.formula && (!c.stored || string(c.kind) != "str") && uncomputed < 0 {
				uncomputed, blank = c.column, false
			}
			continue
		}
		value, err := p.value(&c, b)
		if err != nil {
			return err
		}
		if len(value.Data) == 0 {
			continue
		}
		if c.column >= len(row) {
			if row, err = p.widen(b, c.column, line); err != nil {
				return err
			}
		}
		if row[c.column].Kind != record.Null {
			return atRow(line, damaged("cell %s occurs twice", cellName(c.column, line)))
		}
		row[c.column], blank = value, false
	}
	raw := m.data[start:m.at]
	switch {
	case blank || skip != nil && skip(raw):
	case uncomputed >= 0:
		b.Rejects = append(b.Rejects, record.Reject{Err: noResult(b.Schema, uncomputed, line), Raw: raw, Values: slices.Clone(row)})
	default:
		b.Raw = append(b.Raw, raw)
		return nil
	}
	b.Values, b.Lines = b.Values[:len(b.Values)-len(row)], b.Lines[:len(b.Lines)-1]
	return nil
}

func atRow(line int64, fault *record.Error) error {
	fault.Unit, fault.Line = unit, line
	return fault
}

func noResult(schema *record.Schema, column int, line int64) *record.Error {
	fault := &record.Error{
		Unit: unit, Line: line, Reason: fmt.Sprintf("the formula in cell %s has no stored result", cellName(column, line)),
		Hint: "open and save the workbook in a spreadsheet program, which computes it",
	}
	if column < len(schema.Fields) {
		fault.Column = schema.Fields[column].Name
	}
	return fault
}

// widen adds unnamed columns to the batch, up to the given one, and gives its last row.
func (p *parser) widen(b *record.Batch, column int, line int64) ([]record.Value, error) {
	if column >= record.MaxColumns {
		return nil, atRow(line, &record.Error{
			Reason: fmt.Sprintf("cell %s is beyond the limit of %d columns", cellName(column, line), record.MaxColumns),
			Hint:   "clear it, or split the sheet by columns",
		})
	}
	schema := p.schema.Load()
	for ; len(schema.Fields) <= column; schema = p.schema.Load() {
		wider := &record.Schema{Fields: make([]record.Field, column+1), Unit: unit}
		copy(wider.Fields, schema.Fields)
		p.schema.CompareAndSwap(schema, wider)
	}
	old, width := len(b.Schema.Fields), len(schema.Fields)
	b.Schema, b.Values = schema, slices.Grow(b.Values, b.Len()*(width-old))[:b.Len()*width]
	for i := b.Len() - 1; i >= 0; i-- {
		copy(b.Row(i), b.Values[i*old:(i+1)*old])
		clear(b.Row(i)[old:])
	}
	return b.Row(b.Len() - 1), nil
}

// plainCell reads a cell as nearly every program writes it, and otherwise gives false without moving.
func (m *markup) plainCell(c *cell) bool {
	data := m.data[m.at:]
	if !hasPrefix(data, `<c r="`) {
		return false
	}
	column, letters := columnOf(data[len(`<c r="`):])
	data = skipDigits(data[len(`<c r="`)+letters:])
	*c = cell{column: column}
	if hasPrefix(data, `" s="`) {
		for data = data[len(`" s="`):]; len(data) > 0 && data[0]-'0' <= 9; data = data[1:] {
			c.style = c.style*10 + int(data[0]-'0')
		}
	}
	if hasPrefix(data, `" t="`) {
		data = data[len(`" t="`):]
		length := 0
		for length < len(data) && data[length] != '"' {
			length++
		}
		c.kind, data = data[:length], data[length:]
	}
	switch {
	case letters == 0:
		return false
	case hasPrefix(data, `"><v>`):
		if data = c.cutValue(data[len(`"><v>`):]); !hasPrefix(data, "</v></c>") {
			return false
		}
		data = data[len("</v></c>"):]
	case hasPrefix(data, `"><is><t>`) && string(c.kind) == "inlineStr":
		if data = c.cutValue(data[len(`"><is><t>`):]); !hasPrefix(data, "</t></is></c>") {
			return false
		}
		data = data[len("</t></is></c>"):]
	case hasPrefix(data, `"/>`):
		data = data[len(`"/>`):]
	default:
		return false
	}
	m.at = len(m.data) - len(data)
	return true
}

func (c *cell) cutValue(data []byte) (rest []byte) {
	length := plainLength(data)
	c.value = data[:length:length]
	return data[length:]
}

func skipDigits(data []byte) []byte {
	i := 0
	for i < len(data) && data[i]-'0' <= 9 {
		i++
	}
	return data[i:]
}

// columnOf reads the letters that start a cell's name, and gives the column counted from 0.
func columnOf(name []byte) (column, letters int) {
	for ; letters < min(len(name), 4) && (name[letters]|0x20)-'a' < 26; letters++ {
		column = column*26 + int(name[letters]|0x20) - 'a' + 1
	}
	return column - 1, letters
}

// anyCell reads the cell after c however it is written, or gives false at the row's end.
func (m *markup) anyCell(c *cell, b *record.Batch) (bool, *record.Error) {
	var t tag
	for inCell := false; m.next(&t); {
		switch {
		case t.is("row") && !inCell && !t.opens:
			return false, nil
		case t.is("row") || t.is("c") && t.opens == inCell:
			return false, damaged("its rows and cells are not nested properly")
		case t.is("c"):
			if inCell = true; t.opens {
				c.readAttributes(t.attributes)
			}
			if t.closes {
				return true, nil
			}
		case t.is("f"):
			c.formula = true
		case t.is("v") && t.opens:
			if c.stored = true; !t.closes && len(c.value) == 0 {
				c.value = b.Take(record.Text, m.appendText(b.Buffer)).Data
			}
		case t.is("is") && !t.closes:
			text, _ := m.appendRichText(b.Buffer, "is")
			c.kind, c.value, c.stored = kindString, b.Take(record.Text, text).Data, true
		}
	}
	return false, damaged("the row breaks off")
}

var kindString = []byte("str")

// readAttributes starts the cell that follows c, or that stands where the attributes say.
func (c *cell) readAttributes(attributes []byte) {
	*c = cell{column: c.column + 1}
	for {
		var key, value []byte
		if key, value, attributes = cutAttribute(attributes); key == nil {
			return
		}
		switch string(key) {
		case "r":
			if column, letters := columnOf(bytes.TrimPrefix(value, []byte("$"))); letters > 0 {
				c.column = column
			}
		case "s":
			c.style = wholeNumber(value)
		case "t":
			c.kind = value
		}
	}
}
