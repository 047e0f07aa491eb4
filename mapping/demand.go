package mapping

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/garner/garner/record"
)

// keysAtOnce keeps a query short enough for every database to go by an index.
const keysAtOnce = 400

// demand gathers the keys that rows have asked a lookup for.
type demand struct {
	growing bool
	// columns names those of Lookup.On as the table does, and is nil if it lacks one.
	columns []string

	mutex sync.Mutex
	asked map[string]bool
	// open holds those that have yet to be looked for.
	open [][]record.Value
}

func (d *demand) add(key []byte, cells []func(*frame) record.Value, f *frame) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.columns == nil || d.asked[string(key)] {
		return
	}
	values := make([]record.Value, len(cells))
	for i, cell := range cells {
		values[i] = cell(f).Clone()
	}
	d.asked[string(key)], d.open = true, append(d.open, values)
}

// findWanted has each lookup read just the rows that the sources ask for. Steps may compute the keys, so
// it takes the sources through them to learn which: once for each lookup, as one may lead to the next.
func (c *Chain) findWanted(ctx context.Context, sources []record.Source) error {
	for _, t := range c.lookups {
		if err := t.describe(ctx, c.env.Find); err != nil {
			return fmt.Errorf("lookup in %s: %w", t.Table, err)
		}
	}
	for range c.lookups {
		trial, err := (&run{Chain: c}).wrap(ctx, sources)
		if err != nil {
			return err
		}
		for _, source := range trial {
			// What fails here for want of rows need not fail later, and all else fails again.
			_ = untilSettled(func() error { return eachBatch(ctx, source, func(*record.Batch) error { return nil }) })
		}
		if !slices.ContainsFunc(c.lookups, func(t *lookupTable) bool { return t.demand.open != nil }) {
			break
		}
		for _, t := range c.lookups {
			if err := t.fetch(ctx, c.env.Find); err != nil {
				return fmt.Errorf("lookup in %s: %w", t.Table, err)
			}
		}
	}
	return nil
}

func (t *lookupTable) describe(ctx context.Context, find FindRows) error {
	empty, growing, err := find(ctx, t.Table, nil)
	if err != nil {
		return err
	}
	t.reset()
	t.demand = &demand{growing: growing, asked: map[string]bool{}}
	positions, err := t.positions(empty.Schema)
	if err != nil || slices.Contains(positions[:len(t.On)], -1) {
		return err
	}
	for _, at := range positions[:len(t.On)] {
		t.demand.columns = append(t.demand.columns, empty.Schema.Fields[at].Name)
	}
	return t.add(empty)
}

func (t *lookupTable) fetch(ctx context.Context, find FindRows) error {
	for keys := range slices.Chunk(t.demand.open, keysAtOnce) {
		where := map[string][]record.Value{}
		for _, key := range keys {
			for i, column := range t.demand.columns {
				where[column] = append(where[column], key[i])
			}
		}
		rows, _, err := find(ctx, t.Table, where)
		if err == nil {
			err = t.add(rows)
		}
		if err != nil {
			return err
		}
	}
	t.demand.open = nil
	return nil
}
