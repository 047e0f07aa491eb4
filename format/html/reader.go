package html

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/header"
	"github.com/garner/garner/format/internal/spool"
	"github.com/garner/garner/record"
)

const unit = "row"

// Spans may make a table this much larger than its markup, and no more.
const (
	freeGrowth = 16 << 20
	maxGrowth  = 50
)

type reader struct {
	io.Closer
	scanner *scanner
	grid    grid
	schema  *record.Schema
	headers []row
	waiting []row // read along with the header
	current row
	batch   *record.Batch // nil while rows go to waiting
	size    int64         // of the rows so far, with spans spread
	started bool
	err     error // io.EOF once the table has ended

	notes            []string
	repeats, banners int
	firstBanner      string
}

func newReader(r io.Reader, options format.ReadOptions) (record.Reader, error) {
	input, closer, err := spool.RandomAccess(r)
	if err != nil {
		return nil, err
	}
	reader := &reader{Closer: closer, schema: &record.Schema{Unit: unit}}
	if err := reader.open(input, options); err != nil {
		return nil, errors.Join(err, closer.Close())
	}
	return reader, nil
}

func (r *reader) open(input format.RandomAccess, options format.ReadOptions) error {
	tables, err := survey(input, options)
	if err != nil {
		return err
	}
	number, notes, err := choose(tables, options.Sheet)
	if err != nil {
		return err
	}
	if r.scanner, err = newScanner(input, options.Encoding); err != nil {
		return err
	}
	r.notes = notes
	r.scanner.onTable = func(t *table) {
		if t.wanted = t.number == number; t.wanted {
			r.schema.EmptyText = t.exact
		}
	}
	r.scanner.onRow = func(t *table) {
		if t.rows >= int64(options.HeaderRow) {
			r.err = cmp.Or(r.err, r.take(t))
		} else {
			r.err = cmp.Or(r.err, r.grid.lay(t, &r.current)) // its spans may reach the header
		}
	}
	r.scanner.onEnd = func(t *table) {
		if t.wanted {
			r.err = cmp.Or(r.err, io.EOF)
		}
	}
	if r.scanUntil(func() bool { return len(r.waiting) >= header.SampleRows }); r.failed() {
		return r.err
	}
	return r.readHeader(options)
}

func (r *reader) scanUntil(enough func() bool) {
	for r.err == nil && !enough() {
		err := r.scanner.step()
		if errors.Is(err, io.EOF) {
			err = &record.Error{Reason: "the page ends within the table", Hint: "it may be truncated, or lack a </table>"}
		}
		r.err = cmp.Or(r.err, err)
	}
}

func (r *reader) failed() bool { return r.err != nil && !errors.Is(r.err, io.EOF) }

// take lays out the row that has just ended, and passes it on unless it is blank.
func (r *reader) take(t *table) error {
	if err := r.grid.lay(t, &r.current); err != nil {
		return err
	}
	for _, p := range r.current.places {
		if r.batch == nil && !p.copied {
			r.size += int64(len(p.value.Data))
		}
	}
	if count, _ := r.current.filled(); len(t.cells) == 0 || count == 0 && !t.exact {
		return nil
	}
	if r.batch != nil {
		return r.add(&r.current)
	}
	r.waiting = append(r.waiting, r.current.clone())
	return r.checkGrowth(t.rows)
}

func (r *reader) checkGrowth(number int64) error {
	if r.size <= freeGrowth+maxGrowth*r.scanner.read {
		return nil
	}
	return inRow(number, &record.Error{Reason: fmt.Sprintf("rowspan and colspan make the table over %d times as large as the page", maxGrowth)})
}

// Read implements record.Reader.
func (r *reader) Read(b *record.Batch) error {
	b.Reset(r.schema)
	r.batch = b
	for ; len(r.waiting) > 0 && !b.Full(); r.waiting = r.waiting[1:] {
		if err := r.add(&r.waiting[0]); err != nil {
			r.err, r.waiting = err, nil
			return err
		}
	}
	r.scanUntil(b.Full)
	if r.failed() || r.started && b.Len()+len(b.Rejects) == 0 {
		return r.err
	}
	r.started = true
	return nil
}

func (r *reader) add(from *row) error {
	b, width := r.batch, len(r.schema.Fields)
	switch {
	case r.repeatsHeader(from):
		r.repeats++
		return nil
	case from.marked && from.isBanner() && len(from.places) >= width:
		r.banners++
		r.firstBanner = cmp.Or(r.firstBanner, from.places[0].value.String())
		return nil
	}
	if fault := faultIn(from, width); fault != nil {
		b.Rejects = append(b.Rejects, reject(from, fault))
		r.size += int64(len(b.Rejects[len(b.Rejects)-1].Raw))
		return r.checkGrowth(from.number)
	}
	values := b.AddRow(from.number)
	for i, p := range from.places[:min(width, len(from.places))] {
		if r.size += int64(len(p.value.Data)); p.copied && i > 0 {
			values[i] = values[i-1]
		} else if !p.value.IsNull() {
			values[i] = b.Keep(p.value.Kind, p.value.Data)
		}
	}
	return r.checkGrowth(from.number)
}

func faultIn(from *row, width int) *record.Error {
	if _, reach := from.filled(); reach > width {
		return &record.Error{Reason: fmt.Sprintf("it has %d cells, but the table has %d columns", reach, width)}
	}
	if slices.ContainsFunc(from.places, func(p place) bool { return !p.copied && !utf8.Valid(p.value.Data) }) {
		return notUTF8()
	}
	return nil
}

func reject(from *row, fault *record.Error) record.Reject {
	var cells [][]byte
	for _, p := range from.places {
		if !p.copied {
			cells = append(cells, p.value.Data)
		}
	}
	return record.Reject{Err: inRow(from.number, fault), Raw: bytes.Join(cells, []byte{'\t'})}
}

func inRow(number int64, fault *record.Error) *record.Error {
	fault.Unit, fault.Line = unit, number
	return fault
}

// Notes implements record.Describer.
func (r *reader) Notes() []string {
	notes := slices.Clone(r.notes)
	if r.repeats > 0 {
		notes = append(notes, fmt.Sprintf("rows skipped that repeat the header: %d", r.repeats))
	}
	if r.banners > 0 {
		notes = append(notes, fmt.Sprintf("headings skipped that span the table: %d, such as %.40q", r.banners, r.firstBanner))
	}
	return notes
}
