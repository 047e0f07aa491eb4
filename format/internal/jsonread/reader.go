// Package jsonread reads records from JSON, be it a document or one record to a line.
//
// A cutter finds the records and hands them out in chunks. Parsers, one for each goroutine,
// flatten them into rows.
package jsonread

import (
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/window"
	"github.com/garner/garner/record"
)

const (
	chunkBytes = 256 << 10
	// chunkRecords bounds a batch even if its chunk was cut before the records turned out to be wide.
	chunkRecords = 1024
)

type cutter interface {
	// cut fills c with at most limit records, or gives io.EOF.
	cut(c *record.Chunk, limit int) error
	// split appends the records of a chunk, with bytes whose capacity ends where the chunk's does. Any goroutine may call it.
	split(dst []found, c *record.Chunk) []found
	notes() []string
	close()
}

type reader struct {
	cutter cutter
	lists  []string
	wanted func(record.Field) bool
	width  atomic.Int64 // the most fields that a parser has met
	err    error

	// These serve Read.
	parser  record.Parser
	chunk   record.Chunk
	started bool
}

// NewDocument reads the records of a JSON document, or of several in a row, from UTF-8 text.
func NewDocument(text io.Reader, options format.ReadOptions) (record.Splitter, error) {
	doc := &document{tokens: &tokens{window.Window{From: text}}}
	if err := doc.locate(options); err != nil {
		return nil, err
	}
	return &reader{cutter: doc, lists: options.Lists}, nil
}

// NewLines reads a record from each line of UTF-8 text, unless its start shows it to be laid out otherwise.
func NewLines(text io.Reader, options format.ReadOptions) (record.Splitter, error) {
	if options.Records != "" {
		return NewDocument(text, options)
	}
	t := &tokens{window.Window{From: text}}
	if t.startsDocument() {
		return &reader{cutter: &document{tokens: t}, lists: options.Lists}, nil
	}
	return &reader{cutter: newLines(&t.Window), lists: options.Lists}, nil
}

func (r *reader) Cut(c *record.Chunk) error {
	if r.err == nil {
		r.err = r.cutter.cut(c, min(chunkRecords, 2*record.BatchCells/int(r.width.Load()+1)))
	}
	return r.err
}

func (r *reader) NewParser() record.Parser {
	p := &parser{reader: r}
	p.lists, p.wanted = r.lists, r.wanted
	return p
}

// Project implements record.Projector.
func (r *reader) Project(wanted func(record.Field) bool) { r.wanted = wanted }

func (r *reader) Signature() string {
	return fmt.Sprintf("json %q", slices.Sorted(slices.Values(r.lists)))
}

func (r *reader) Read(b *record.Batch) error {
	if r.parser == nil {
		r.parser = r.NewParser()
	}
	// The batch has to own the bytes that it points to, so the chunk lives in its buffer.
	r.chunk.Data = b.Buffer[:0]
	err := r.Cut(&r.chunk)
	if err == io.EOF && !r.started { //nolint:errorlint // a cutter gives it bare
		r.chunk.Data, err = nil, nil // no records still make a batch, for the schema
	}
	r.started = true
	if err != nil {
		b.Reset(b.Schema)
		return err
	}
	b.Buffer = r.chunk.Data[len(r.chunk.Data):]
	err = r.parser.Parse(&r.chunk, b, nil)
	if size := len(r.chunk.Data) + len(b.Buffer); size <= cap(r.chunk.Data) {
		b.Buffer = r.chunk.Data[:size]
	} else {
		b.Buffer = make([]byte, 0, size+size/4) // room for both next time
	}
	if err != nil {
		r.err = err
	}
	return err
}

// Notes implements record.Describer.
func (r *reader) Notes() []string { return r.cutter.notes() }

func (r *reader) Close() error {
	r.cutter.close()
	return nil
}
