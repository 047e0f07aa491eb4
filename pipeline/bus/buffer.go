package bus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/garner/garner/mapping/resource"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// buffer holds the rows of one table that have yet to be loaded.
type buffer struct {
	rows    resource.Rows
	origins []origin
	sources []warehouse.Origin
	// loading is set during a load, which a lookup in the table itself must not start again.
	loading bool
	// loaded counts the first rows that are in the database already.
	loaded int
	batch  record.Batch
}

// origin is what a row keeps of its message, whatever steps make of it.
type origin struct {
	message          int
	time             time.Time
	undated, deletes bool
	// steps is nil if the row goes through none.
	steps *Target
	// key is keyColumn, if the table has that, and sourcesEnd is where the row's sources end.
	key        string
	sourcesEnd int
}

func (e *engine) buffer(table string) *buffer {
	if e.buffers[table] == nil {
		e.buffers[table] = &buffer{rows: resource.Rows{Reserved: e.reserved}}
	}
	return e.buffers[table]
}

func (b *buffer) truncate(n int) {
	b.rows.Truncate(n)
	b.origins, b.sources, b.loaded = b.origins[:n], b.sources[:b.sourcesStart(n)], min(b.loaded, n)
}

func (b *buffer) sourcesStart(row int) int {
	if row == 0 {
		return 0
	}
	return b.origins[row-1].sourcesEnd
}

func (p *pass) endRow(b *buffer, steps *Target, deletes bool) {
	m := &p.current
	if p.setContext(&b.rows); deletes {
		b.rows.Set(deletedColumn, record.BoolValue(true))
	}
	key := ""
	if p.keyless {
		key = m.rowKey()
		b.rows.Set(keyColumn, record.TextValue(key))
	}
	b.rows.End()
	b.sources = append(b.sources, p.sources...)
	b.origins = append(b.origins, origin{m.number, m.time, m.undated, deletes, steps, key, len(b.sources)})
}

// takeBack drops what the message in hand has buffered.
func (p *pass) takeBack() {
	p.scratch.Truncate(0)
	for _, b := range p.buffers {
		n := len(b.origins)
		for n > 0 && b.origins[n-1].message == p.current.number {
			n--
		}
		b.truncate(n)
	}
}

func (p *pass) flushAll(ctx context.Context) error {
	for _, table := range slices.Sorted(maps.Keys(p.buffers)) {
		if err := p.flush(ctx, table, p.next); err != nil {
			return err
		}
	}
	return nil
}

// flush loads a table's rows from the messages numbered below before.
func (p *pass) flush(ctx context.Context, table string, before int) error {
	b := p.buffer(table)
	if b.loading {
		return nil
	}
	b.loading = true
	defer func() { b.loading = false }()
	for b.loaded < len(b.origins) && b.origins[b.loaded].message < before {
		start, end := b.loaded, b.loaded+1
		for end < len(b.origins) && b.origins[end].message < before && b.origins[end].steps == b.origins[start].steps {
			end++
		}
		p.current.stored = p.current.stored || b.origins[end-1].message == p.current.number
		if err := p.load(ctx, table, b, start, end); err != nil {
			return p.fail(err)
		}
		b.loaded = end
	}
	if b.loaded == len(b.origins) {
		b.truncate(0)
	}
	return nil
}

func (p *pass) load(ctx context.Context, table string, b *buffer, start, end int) error {
	if width := b.rows.Fill(&b.batch, start, end); width > record.MaxColumns {
		return &record.Error{Reason: fmt.Sprintf("a table has at most %d columns, and %s would need %d", record.MaxColumns, table, width)}
	}
	options := *p.tables[table]
	options.Table, options.Pipeline = p.prefix+table, p.run.Name
	options.Events = &warehouse.Events{
		Resource: options.Events.Resource, Room: p.loadRoom,
		Undated: func(line int64) bool { return b.origins[line-1].undated },
		OnReject: func(fault record.Error) {
			p.condemn(b.origins[fault.Line-1].message, errors.New(reasonOf(table, fault)))
		},
	}
	if isSet(p.Archive) {
		options.Events.Origins = func(line int64) []warehouse.Origin {
			return b.sources[b.sourcesStart(int(line-1)):b.origins[line-1].sourcesEnd]
		}
	}
	store := func(sources ...record.Source) error {
		result, err := p.tx.Load(ctx, options, sources...)
		if err == nil {
			p.add(&tally{rows: *result})
		}
		return err
	}
	source := sourceOf(&b.batch)
	source.Name = p.source
	target := b.origins[start].steps
	if target == nil {
		return store(source)
	}
	return p.run.Through(ctx, target.Steps, p.findRows, source, func(sources ...record.Source) error {
		mapped, err := p.restamp(ctx, b, sources[0])
		for _, r := range mapped.Rejects {
			options.Events.OnReject(*r.Err)
		}
		if err != nil || mapped.Len() == 0 {
			return err
		}
		source.Open = sourceOf(mapped).Open
		return store(source)
	})
}

// restamp gives the rows that steps have made, each with the time, the deletion and the key of its message, which a map drops.
func (p *pass) restamp(ctx context.Context, b *buffer, source record.Source) (*record.Batch, error) {
	var rows resource.Rows
	var lines []int64
	out := &record.Batch{}
	var rejects []record.Reject
	err := record.Reread(func() error {
		rows, lines, rejects = resource.Rows{}, nil, nil
		nth := 0
		for in, err := range source.Batches(ctx) {
			if err != nil {
				return err
			}
			for _, r := range in.Rejects {
				rejects = append(rejects, record.Reject{Err: new(*r.Err)})
			}
			for i, line := range in.Lines {
				if nth++; len(lines) == 0 || lines[len(lines)-1] != line {
					nth = 1
				}
				p.addStamped(&rows, in, i, &b.origins[line-1], nth)
				lines = append(lines, line)
			}
		}
		return nil
	})
	rows.Fill(out, 0, rows.Len())
	out.Lines, out.Rejects = lines, rejects
	return out, err
}

// addStamped adds row i of a batch, which is the nth that steps have made of one.
func (p *pass) addStamped(rows *resource.Rows, in *record.Batch, i int, from *origin, nth int) {
	if rows.AddRow(in.Schema, in.Row(i), p.stamped()...); !p.ownTime {
		rows.Set(timeColumn, record.Value{Kind: record.Instant, Data: record.AppendTime(nil, record.Instant, from.time)})
	}
	if from.deletes {
		rows.Set(deletedColumn, record.BoolValue(true))
	}
	if p.keyless && nth > 1 {
		rows.Set(keyColumn, record.TextValue(fmt.Sprint(from.key, "#", nth)))
	} else if p.keyless {
		rows.Set(keyColumn, record.TextValue(from.key))
	}
	rows.End()
}

// stamped lists the columns that steps cannot set.
func (p *plan) stamped() []string {
	if p.row != nil {
		return p.reserved
	}
	return p.reserved[:2] // timeColumn and deletedColumn
}

func reasonOf(table string, fault record.Error) string {
	return (&record.Error{Source: table, Column: fault.Column, Reason: fault.Reason}).Error()
}

// sourceOf gives a batch in pieces, so that a load samples only the first and shares the rest among its workers.
func sourceOf(b *record.Batch) record.Source {
	return record.Source{Name: "messages", Open: func(context.Context) (record.Reader, error) { return &pieces{whole: b}, nil }}
}

type pieces struct {
	whole *record.Batch
	next  int
	ended bool
}

func (r *pieces) Read(b *record.Batch) error {
	whole := r.whole
	if b.Reset(whole.Schema); r.ended {
		return io.EOF
	}
	end, width := min(r.next+min(max(64, r.next), 512), whole.Len()), len(whole.Schema.Fields)
	b.Values, b.Lines = append(b.Values, whole.Values[r.next*width:end*width]...), append(b.Lines, whole.Lines[r.next:end]...)
	r.next, r.ended = end, end == whole.Len()
	return nil
}

func (*pieces) Close() error { return nil }
