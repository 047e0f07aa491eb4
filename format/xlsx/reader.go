package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/feed"
	"github.com/garner/garner/format/internal/header"
	"github.com/garner/garner/format/internal/spool"
	"github.com/garner/garner/record"
)

type reader struct {
	spooled  io.Closer
	book     *book
	cutter   *cutter
	schema   atomic.Pointer[record.Schema]
	firstRow int64
	parser   record.Parser // for Read
	notes    []string
}

func newReader(source io.Reader, options format.ReadOptions) (record.Reader, error) {
	input, spooled, err := spool.RandomAccess(source)
	if err != nil {
		return nil, err
	}
	r := &reader{spooled: spooled}
	if err := r.open(input, options); err != nil {
		_ = r.Close() // the first fault is the one to tell
		return nil, err
	}
	return r, nil
}

func (r *reader) open(input format.RandomAccess, options format.ReadOptions) error {
	parts, err := openArchive(input)
	if err != nil {
		return err
	}
	book, err := openBook(parts)
	if err != nil {
		return err
	}
	r.book = book
	chosen, others, err := book.choose(options.Sheet, options.Key)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		r.notes = append(r.notes, fmt.Sprintf("sheet %q read; not read: %s", chosen.name, listOf(others)))
	}
	if err := r.readHeader(chosen, options); err != nil {
		return err
	}
	r.parser = r.NewParser()
	r.cutter, err = book.cutter(chosen)
	return err
}

func (r *reader) readHeader(s sheet, options format.ReadOptions) error {
	top, err := r.book.sample(s, int64(options.HeaderRow), header.SampleRows)
	if err == nil {
		err = header.Check(top.rows, options, unit)
	}
	if err != nil {
		return err
	}
	at := header.Find(top.rows, options)
	head := top.rows[at]
	if r.firstRow = head.Line; !options.NoHeader {
		if r.firstRow++; top.faults[head.Line] != nil {
			return top.faults[head.Line]
		}
	}
	// A title may reach further than the table does.
	width := 0
	for _, row := range top.rows[at:] {
		for i, value := range row.Cells {
			if !value.IsNull() {
				width = max(width, i+1)
			}
		}
	}
	r.schema.Store(&record.Schema{Fields: header.Fields(head.Cells[:width], options), Unit: unit})
	r.notes = append(r.notes, header.Notes(top.rows, at, unit)...)
	return nil
}

// sample is the top of a sheet.
type sample struct {
	rows   []header.Row            // all of one width
	faults map[int64]*record.Error // of those that are rejects
}

// sample reads up to count rows that are not blank, from firstRow on.
func (b *book) sample(s sheet, firstRow int64, count int) (sample, error) {
	top := sample{faults: map[int64]*record.Error{}}
	k, err := b.cutter(s)
	if err != nil {
		return top, err
	}
	p := &parser{book: b, schema: new(atomic.Pointer[record.Schema]), firstRow: firstRow}
	p.schema.Store(&record.Schema{})
	for len(top.rows) < count {
		chunk, batch := new(record.Chunk), new(record.Batch) // the sample keeps their memory
		if err = k.cut(chunk, header.SampleRows); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return top, err
		}
		if err := p.Parse(chunk, batch, nil); err != nil {
			return top, err
		}
		for i, line := range batch.Lines {
			top.rows = append(top.rows, header.Row{Line: line, Cells: batch.Row(i)})
		}
		for _, reject := range batch.Rejects {
			top.rows = append(top.rows, header.Row{Line: reject.Err.Line, Cells: reject.Values})
			top.faults[reject.Err.Line] = reject.Err
		}
	}
	slices.SortStableFunc(top.rows, func(a, b header.Row) int { return cmp.Compare(a.Line, b.Line) })
	for i, row := range top.rows {
		top.rows[i].Cells = append(row.Cells, make([]record.Value, len(p.schema.Load().Fields)-len(row.Cells))...)
	}
	return top, nil
}

// Read implements record.Reader.
func (r *reader) Read(b *record.Batch) error { return feed.Read(r, r.parser, b) }

// Cut implements record.Splitter.
func (r *reader) Cut(c *record.Chunk) error {
	mostRows, started := 4*record.BatchCells/(len(r.schema.Load().Fields)+1), r.cutter.started
	err := r.cutter.cut(c, mostRows)
	if err == nil && !started && !r.cutter.finished {
		err = r.cutter.cut(c, mostRows) // that was what comes before the rows, and types are guessed from the first chunk
	}
	if errors.Is(err, io.EOF) {
		return cmp.Or(r.book.strings.wait(), err)
	}
	return err
}

// NewParser implements record.Splitter.
func (r *reader) NewParser() record.Parser {
	return &parser{book: r.book, schema: &r.schema, firstRow: r.firstRow}
}

// Signature implements record.Splitter. It promises nothing, as a row's bytes only point to its strings and styles.
func (r *reader) Signature() string { return "" }

// Notes implements record.Describer.
func (r *reader) Notes() []string { return r.notes }

// Close implements record.Reader.
func (r *reader) Close() error {
	if r.book != nil {
		r.book.strings.stop()
	}
	return r.spooled.Close()
}
