// Package rows writes the text formats that are a head, a text for each row, and a tail.
package rows

import (
	"io"

	"github.com/garner/garner/record"
)

// Layout says how a format sets out its rows.
type Layout struct {
	Head, Between, Tail string
	AppendRow           func(dst []byte, row []record.Value) []byte
}

// NewWriter writes rows to w in the given layout.
func NewWriter(w io.Writer, layout Layout) record.Writer {
	return &writer{to: w, layout: layout, buffer: []byte(layout.Head)}
}

type writer struct {
	to      io.Writer
	layout  Layout
	buffer  []byte
	started bool
}

func (w *writer) Write(b *record.Batch) error {
	for i := range b.Len() {
		if w.started {
			w.buffer = append(w.buffer, w.layout.Between...)
		}
		w.buffer, w.started = w.layout.AppendRow(w.buffer, b.Row(i)), true
	}
	return w.flush()
}

func (w *writer) Close() error {
	w.buffer = append(w.buffer, w.layout.Tail...)
	return w.flush()
}

func (w *writer) flush() error {
	_, err := w.to.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}
