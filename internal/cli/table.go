package cli

import (
	"bytes"
	"io"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// tableFormat is aligned text for people. It can only be written.
var tableFormat = format.Format{Name: "table", NewWriter: newTableWriter}

const (
	// Widths come from the first rows alone, so that a result of any size streams.
	sampleRows  = 1000
	sampleBytes = 4 << 20
	// A cell wider than this is shown whole, but does not widen its column.
	maxColumnWidth = 100
)

type tableWriter struct {
	out       io.Writer
	widths    []int
	textual   []bool // by column: it holds more than numbers, and so is aligned left
	held      [][]string
	heldBytes int
	streaming bool
	line      []byte
}

func newTableWriter(w io.Writer, schema *record.Schema, _ format.WriteOptions) (record.Writer, error) {
	t := &tableWriter{out: w, widths: make([]int, len(schema.Fields)), textual: make([]bool, len(schema.Fields))}
	header := make([]string, len(schema.Fields))
	for i, field := range schema.Fields {
		header[i] = harmless(field.Name)
		t.textual[i] = !isNumeric(field.Type)
	}
	t.hold(header)
	return t, nil
}

func isNumeric(kind record.Kind) bool {
	return kind == record.Null || kind == record.Int || kind == record.Decimal || kind == record.Float
}

func (t *tableWriter) Write(b *record.Batch) error {
	for i := range b.Len() {
		cells := make([]string, len(t.widths))
		for at, value := range b.Row(i) {
			cells[at] = harmless(value.String())
			if !t.streaming && !isNumeric(value.Kind) {
				t.textual[at] = true
			}
		}
		var err error
		if t.streaming {
			err = t.print(cells)
		} else if t.hold(cells); len(t.held) > sampleRows || t.heldBytes > sampleBytes {
			err = t.release()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *tableWriter) Close() error {
	if t.streaming {
		return nil
	}
	return t.release()
}

func (t *tableWriter) hold(cells []string) {
	t.held = append(t.held, cells)
	for at, cell := range cells {
		t.heldBytes += len(cell)
		t.fit(at, cell)
	}
}

// fit widens a column for a cell, and gives the padding that the cell needs.
func (t *tableWriter) fit(at int, cell string) int {
	width := runewidth.StringWidth(cell)
	if width <= maxColumnWidth {
		t.widths[at] = max(t.widths[at], width)
	}
	return max(t.widths[at]-width, 0)
}

// release prints the header, a rule and the rows held so far.
func (t *tableWriter) release() error {
	rule := make([]string, len(t.widths))
	for at, width := range t.widths {
		rule[at] = strings.Repeat("-", width)
	}
	rows := append([][]string{t.held[0], rule}, t.held[1:]...)
	t.held, t.streaming = nil, true
	for _, cells := range rows {
		if err := t.print(cells); err != nil {
			return err
		}
	}
	return nil
}

func (t *tableWriter) print(cells []string) error {
	line := t.line[:0]
	for at, cell := range cells {
		padding := strings.Repeat(" ", t.fit(at, cell))
		if t.textual[at] {
			line = append(append(line, cell...), padding...)
		} else {
			line = append(append(line, padding...), cell...)
		}
		line = append(line, "  "...)
	}
	t.line = append(bytes.TrimRight(line, " "), '\n')
	_, err := t.out.Write(t.line)
	return err
}
