package mapping

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/garner/garner/record"
)

// segment is a run of row-wise steps, which share one pass over each row.
type segment struct {
	number int
	binds  []func(*binder)
	// first is set for the segment that reads the source, and untraced for one after a step that does not say where its rows come from.
	first, untraced bool
	// guesses says that a step needs the types of columns, and impure that equal records need not give equal rows.
	guesses, impure bool
	// serial keeps the rows in one goroutine.
	serial bool
}

func (s *segment) wrap(_ context.Context, r *run, sources []record.Source) ([]record.Source, error) {
	for i, in := range sources {
		sources[i].Open = (&mapped{segment: s, run: r, in: in, tally: r.newTally()}).open
	}
	return sources, nil
}

// mapped is one source behind a segment.
type mapped struct {
	*segment
	run   *run
	in    record.Source
	tally *tally

	// misled says that the first rows have misled once. surveyed then holds the types that all rows give.
	misled   atomic.Bool
	surveyed *types
}

func (m *mapped) newTypes() *types {
	return &types{prior: m.run.prior, nulls: m.run.env.Nulls, observing: true, columns: map[string]*columnType{}}
}

func (m *mapped) open(ctx context.Context) (record.Reader, error) {
	if m.misled.Load() && m.surveyed == nil {
		if err := m.survey(ctx); err != nil {
			return nil, err
		}
	}
	in, err := m.in.Open(ctx)
	if err != nil {
		return nil, err
	}
	m.tally.reset()
	r := &reader{wrapped: wrapped{in}, source: m, types: m.surveyed}
	if splitter, ok := in.(record.Splitter); ok && !m.serial {
		r.splitter = splitter
	}
	if r.types == nil {
		open, err := r.sample()
		if err != nil {
			return nil, errors.Join(err, in.Close())
		}
		if open {
			m.misled.Store(true)
			if err := in.Close(); err != nil {
				return nil, err
			}
			return m.open(ctx)
		}
	}
	if r.splitter != nil {
		return &splitReader{r}, nil
	}
	return r, nil
}

// survey reads the whole source for its types.
func (m *mapped) survey(ctx context.Context) error {
	var t *types
	err := untilSettled(func() error {
		t = m.newTypes()
		t.surveying = true
		observer := &mapper{segment: m.segment, types: t}
		return eachBatch(ctx, m.in, observer.observe)
	})
	if err == nil {
		t.settle()
		m.surveyed = t
	}
	return err
}

// untilSettled calls read again for as long as its source asks for that.
func untilSettled(read func() error) error {
	const most = 20
	for range most {
		if err := read(); !errors.Is(err, record.ErrReread) {
			return err
		}
	}
	return errors.New("the input gives other records each time it is read")
}

func eachBatch(ctx context.Context, source record.Source, visit func(*record.Batch) error) error {
	in, err := source.Open(ctx)
	if err != nil {
		return err
	}
	for b, err := range record.Batches(in) {
		if err == nil {
			err = visit(b)
		}
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// wrapped passes on a reader's notes.
type wrapped struct{ record.Reader }

func (w wrapped) Notes() []string {
	if describer, ok := w.Reader.(record.Describer); ok {
		return describer.Notes()
	}
	return nil
}

// inputOf gives the batch that a step reads into when it fills b.
func inputOf(b *record.Batch) *record.Batch {
	if b.Input == nil {
		b.Input = &record.Batch{}
	}
	return b.Input
}

// reader is one reading of a mapped source.
type reader struct {
	wrapped
	splitter record.Splitter // nil unless the input is one
	source   *mapped
	types    *types

	// The piece that the types were guessed from is held until it is asked for, as is the end if that came instead.
	heldChunk *record.Chunk
	heldBatch *record.Batch
	ended     bool

	// For Read.
	parser *parser
	chunks map[*record.Batch]*record.Chunk
}

// sample guesses the types from the first rows, and reports whether only all rows can settle them.
func (r *reader) sample() (open bool, err error) {
	r.types = r.source.newTypes()
	if r.source.guesses {
		first := &record.Batch{}
		if r.splitter == nil {
			r.heldBatch, err = first, r.Reader.Read(first)
		} else {
			r.heldChunk = &record.Chunk{}
			err = r.splitter.Cut(r.heldChunk)
			if err == nil {
				err = r.splitter.NewParser().Parse(r.heldChunk, first, nil)
			}
		}
		if r.ended = errors.Is(err, io.EOF); r.ended {
			err = nil
		} else if err == nil {
			err = (&mapper{segment: r.source.segment, types: r.types}).observe(first)
		}
	}
	return r.types.settle(), err
}

func (r *reader) Read(b *record.Batch) (err error) {
	if r.parser == nil {
		r.parser, r.chunks = r.newParser(), map[*record.Batch]*record.Chunk{}
	}
	switch {
	case r.splitter != nil:
		// Each batch points into a chunk of its own.
		if r.chunks[b] == nil {
			r.chunks[b] = &record.Chunk{}
		}
		if err = r.cut(r.chunks[b]); err == nil {
			return r.parser.Parse(r.chunks[b], b, nil)
		}
	case r.ended:
		err = io.EOF
	case r.heldBatch != nil:
		b.Input, r.heldBatch = r.heldBatch, nil
	default:
		err = r.Reader.Read(inputOf(b))
	}
	if err != nil {
		b.Reset(nil)
		return err
	}
	return r.parser.finish(nil, b, 0)
}

func (r *reader) cut(c *record.Chunk) error {
	r.source.tally.retire(c)
	defer r.source.tally.retire(c)
	if r.ended {
		return io.EOF
	}
	if r.heldChunk != nil {
		*c, r.heldChunk = *r.heldChunk, nil
		return nil
	}
	return r.splitter.Cut(c)
}

func (r *reader) newParser() *parser {
	p := &parser{segment: r.source.segment, types: r.types, source: r.source}
	if r.splitter != nil {
		p.inner = r.splitter.NewParser()
	}
	return p
}

// splitReader lets the steps run inside each of the consumer's workers.
type splitReader struct{ *reader }

func (r *splitReader) Cut(c *record.Chunk) error { return r.cut(c) }

func (r *splitReader) NewParser() record.Parser { return r.newParser() }

func (r *splitReader) Signature() string {
	inner := r.splitter.Signature()
	if inner == "" || r.source.impure || r.source.untraced {
		return ""
	}
	readings := map[string]string{}
	for id, c := range r.types.columns {
		readings[id] = fmt.Sprint(c.verdict.Reading, c.doubt)
	}
	return fmt.Sprintf("%s\n%s %q", inner, r.source.run.signature, readings)
}

type parser struct {
	mapper
	inner  record.Parser
	source *mapped
}

func (p *parser) Parse(c *record.Chunk, b *record.Batch, skip func(raw []byte) bool) error {
	var skipped int64
	counted := skip
	if skip != nil {
		counted = func(raw []byte) bool {
			known := skip(raw)
			if known {
				skipped++
			}
			return known
		}
	}
	if err := p.inner.Parse(c, inputOf(b), counted); err != nil {
		return err
	}
	return p.finish(c, b, skipped)
}

// finish maps the Input of b, which came from c if that is not nil.
func (p *parser) finish(c *record.Chunk, b *record.Batch, skipped int64) (err error) {
	var counts Counts
	if counts.Filtered, err = p.fill(b); errors.Is(err, record.ErrReread) {
		p.source.misled.Store(true)
	}
	if p.source.first {
		counts.Read = int64(b.Input.Len()+len(b.Input.Rejects)) + skipped
	}
	p.source.tally.count(c, counts)
	return err
}
