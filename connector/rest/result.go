package rest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/record"
)

const unit = "record"

// Result holds the records of a run that reached its end. They are numbered from 1, in the server's order.
type Result struct {
	fetch   *fetch
	pages   []page
	records int64
	// pageEnds and seriesEnds hold the number of the last record of each.
	pageEnds, seriesEnds []int64
	newest               *mark
	marked               bool // a record had the since field
	lists                []string
	notes                []string
	doubt                string
}

func (r *Result) add(s *series) error {
	for _, p := range s.pages {
		if len(r.pages) > 0 && p.isJSON() != r.pages[0].isJSON() {
			return s.faultf("the reply is %s, but earlier ones were %s", p.format, r.pages[0].format)
		}
		if err := p.writer.wait(); err != nil {
			return s.faultf("%w", err)
		}
		r.newest, r.marked = newer(r.newest, p.since.newest), r.marked || p.since.newest != nil
		r.records += p.count
		r.pages, r.pageEnds = append(r.pages, p), append(r.pageEnds, r.records)
	}
	if len(s.pages) > 0 {
		r.seriesEnds = append(r.seriesEnds, r.records)
	}
	if s.layout.isJSON() && s.config.Records == "" && s.layout.records != "$" && s.layout.records != "" {
		s.notes = append(s.notes, fmt.Sprintf("records read from %q", s.layout.records))
	}
	if s.doubt != "" {
		r.doubt, s.notes = s.doubt, append(s.notes, s.doubt)
	}
	r.lists, r.notes = union(r.lists, s.lists), union(r.notes, s.notes)
	return nil
}

// Doubt gives the server's word that it has more records than were read, or "".
func (r *Result) Doubt() string { return r.doubt }

func (r *Result) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// Cursor gives the [Options.Cursor] of the next run. Store it with the records, and not before.
func (r *Result) Cursor() string { return r.newest.cursor() }

// Supersedes reports whether one record came on a later page of the same request than another. If the
// two have one key, the record changed while it was paged through, and the later is the newer.
func (r *Result) Supersedes(later, earlier int64) bool {
	place := func(ends []int64, number int64) int {
		at, _ := slices.BinarySearch(ends, number)
		return at
	}
	return place(r.pageEnds, later) > place(r.pageEnds, earlier) && place(r.seriesEnds, later) == place(r.seriesEnds, earlier)
}

// Close removes the temporary file.
func (r *Result) Close() error { return r.fetch.store.close() }

// Source gives the records. It can be opened until the result is closed.
func (r *Result) Source() record.Source {
	source := record.Source{Name: r.fetch.name}
	var extents []extent
	for _, p := range r.pages {
		extents = appendExtents(extents, p.extents...)
	}
	for _, e := range extents {
		source.Size += e.size
	}
	source.Open = func(ctx context.Context) (record.Reader, error) {
		if len(r.pages) > 0 && !r.pages[0].isJSON() {
			return &pageReader{ctx: ctx, result: r}, nil
		}
		lines, err := json.Lines.NewReader(r.fetch.store.open(extents), format.ReadOptions{Lists: r.fetch.Lists})
		if err != nil {
			return nil, err
		}
		return &lineReader{Splitter: lines.(record.Splitter), ctx: ctx, notes: r.notes}, nil
	}
	return source
}

// relabeller makes batches count records, and gives them the kept fields.
type relabeller struct {
	kept     []Kept
	from, to *record.Schema
}

func (l *relabeller) relabel(b *record.Batch) {
	if b.Schema != l.from {
		l.from, l.to = b.Schema, new(*b.Schema)
		l.to.Unit, l.to.Fields = unit, slices.Clip(l.to.Fields)
		for _, kept := range l.kept {
			l.to.Fields = append(l.to.Fields, record.Field{Name: kept.Name})
		}
	}
	b.Schema = l.to
	for _, reject := range b.Rejects {
		reject.Err.Unit = unit
	}
}

// lineReader reads stored JSON, in which a record's line is its number.
type lineReader struct {
	record.Splitter
	relabeller
	ctx   context.Context
	notes []string
}

func (r *lineReader) Read(b *record.Batch) error {
	if err := r.Splitter.Read(b); err != nil {
		return err
	}
	r.relabel(b)
	return r.ctx.Err()
}

func (r *lineReader) Cut(c *record.Chunk) error {
	if err := r.Splitter.Cut(c); err != nil {
		return err
	}
	return r.ctx.Err()
}

func (r *lineReader) NewParser() record.Parser { return &lineParser{Parser: r.Splitter.NewParser()} }

func (r *lineReader) Notes() []string { return r.notes }

type lineParser struct {
	record.Parser
	relabeller
}

func (p *lineParser) Parse(c *record.Chunk, b *record.Batch, skip func([]byte) bool) error {
	if err := p.Parser.Parse(c, b, skip); err != nil {
		return err
	}
	p.relabel(b)
	return nil
}

// pageReader reads stored XML or CSV, a page at a time.
type pageReader struct {
	ctx     context.Context
	result  *Result
	at      int
	current record.Reader
	batch   record.Batch
	labels  relabeller
	number  int64
}

func (r *pageReader) Read(b *record.Batch) (err error) {
	for f := r.result.fetch; r.at < len(r.result.pages) && r.ctx.Err() == nil; r.at++ {
		p := &r.result.pages[r.at]
		if r.current == nil {
			options := f.readOptions(p)
			options.Lists = slices.Concat(options.Lists, r.result.lists)
			if r.current, err = formats[p.format].NewReader(f.store.open(p.extents), options); err != nil {
				return err
			}
		}
		if err = r.current.Read(&r.batch); err == nil {
			r.copyBatch(b, p.kept)
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		if err := r.Close(); err != nil {
			return err
		}
	}
	if b.Reset(b.Schema); r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	return io.EOF
}

// copyBatch copies every value, as b has to outlive the page's reader.
func (r *pageReader) copyBatch(b *record.Batch, kept []record.Value) {
	from := &r.batch
	width, rejects := len(from.Schema.Fields), from.Rejects
	b.Reset(from.Schema)
	r.labels.kept = r.result.fetch.config.Keep
	r.labels.relabel(b)
	for i := 0; ; i++ {
		for ; len(rejects) > 0 && (i == from.Len() || rejects[0].Err.Line <= from.Lines[i]); rejects = rejects[1:] {
			r.number++
			reject := record.Reject{Err: rejects[0].Err, Raw: slices.Clone(rejects[0].Raw)}
			reject.Err.Unit, reject.Err.Line = unit, r.number
			for _, v := range rejects[0].Values {
				reject.Values = append(reject.Values, v.Clone())
			}
			b.Rejects = append(b.Rejects, reject)
		}
		if i == from.Len() {
			return
		}
		r.number++
		row := b.AddRow(r.number)
		for at, v := range from.Row(i) {
			row[at] = b.Keep(v.Kind, v.Data)
		}
		copy(row[width:], kept)
	}
}

func (r *pageReader) Notes() []string { return r.result.notes }

func (r *pageReader) Close() (err error) {
	if r.current != nil {
		err, r.current = r.current.Close(), nil
	}
	return err
}
