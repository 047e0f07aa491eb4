package store

import (
	"context"
	"errors"
	"sync"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

const (
	// mostRunsAtOnce is how many runs are read at a time, in search of those that a user may see.
	mostRunsAtOnce = 4096
	// countedAtOnce is how many versions of small runs one query counts. The count of a larger run is kept.
	countedAtOnce = 10_000
	mostShares    = 10_000
)

// Runs gives the runs before a number, or the latest if that is 0, newest first. limit counts numbers; a run has an entry for each table.
func (v *View) Runs(ctx context.Context, before int64, limit int) (runs []Run, err error) {
	switch {
	case v.User.Role == Visitor:
		return nil, refuse(Forbidden, "log in to look at the past")
	case limit < 1 || before < 0:
		return nil, refuse(Invalid, "the limit must be positive, and a run's number cannot be negative")
	}
	counter, numbers := shareCounter{v, map[runOf]share{}}, 0
	for count := min(limit, mostRunsAtOnce); ; count = min(4*count, mostRunsAtOnce) {
		var entries []warehouse.RunEntry
		if entries, before, err = v.store.db.RunEntries(ctx, before, count); err != nil {
			return nil, err
		}
		for i, entry := range entries {
			fresh := len(runs) == 0 || runs[len(runs)-1].Number != entry.Run
			if fresh && numbers == limit {
				return runs, nil
			}
			if run, err := counter.describe(ctx, entries[i:]); err != nil {
				return nil, err
			} else if run != nil {
				runs, numbers = append(runs, *run), numbers+pick(fresh, 1, 0)
			}
		}
		if before == 0 || numbers == limit {
			return runs, nil
		}
		clear(counter.known)
	}
}

type runOf struct {
	table string
	run   int64
}

// share counts those of a run's versions that a user may see.
type share struct{ inserted, updated, deleted int64 }

// shareCounter finds a user's shares of the runs of one page.
type shareCounter struct {
	*View
	known map[runOf]share
}

// describe gives the first of some entries as the user may see it, or nil if they may not. The others are those that follow.
func (c shareCounter) describe(ctx context.Context, entries []warehouse.RunEntry) (*Run, error) {
	entry := entries[0]
	t := c.Table(entry.Table)
	if t == nil || !t.HasPast {
		return nil, nil
	}
	run := &Run{Number: entry.Run, Table: t, Started: entry.Started}
	run.Pipeline, run.Source = c.namesOf(t, entry)
	if c.visible(t) == nil {
		run.Inserted, run.Updated, run.Deleted, run.Rejected = entry.Inserted, entry.Updated, entry.Deleted, entry.Rejected
		return run, nil
	}
	if _, counted := c.known[runOf{t.Name, entry.Run}]; !counted && entry.LastSeq > entry.AfterSeq {
		count := pick(entry.LastSeq-entry.AfterSeq > countedAtOnce, c.countLarge, c.countSmall)
		if err := count(ctx, t, entries); err != nil {
			return nil, err
		}
	}
	own := c.known[runOf{t.Name, entry.Run}]
	if own == (share{}) {
		return nil, nil
	}
	run.Inserted, run.Updated, run.Deleted = own.inserted, own.updated, own.deleted
	return run, nil
}

// countSmall counts the first entry, and as many of the table's next ones as one quick query can.
func (c shareCounter) countSmall(ctx context.Context, t *Table, entries []warehouse.RunEntry) error {
	after, last := entries[0].AfterSeq, entries[0].LastSeq
	for i, entry := range entries {
		if entry.Table != t.Name {
			continue
		} else if i > 0 && last-entry.AfterSeq > countedAtOnce {
			break
		}
		after, c.known[runOf{t.Name, entry.Run}] = entry.AfterSeq, share{}
	}
	return c.read(ctx, Query{Table: t, History: true, Where: between(after, last)}, func(r *reading) error {
		s := r.statement()
		in := s.queried(nil)
		s.selects(in, []*Column{RunNumber, Op})
		s.write(", count(*)")
		s.types = append(s.types, record.Int)
		s.from(in, r.Where)
		s.write(" GROUP BY 1, 2")
		return s.run(func(row []record.Value) error {
			key := runOf{t.Name, row[0].Int()}
			own := c.known[key]
			switch warehouse.Op(row[1].String()) {
			case warehouse.Insert:
				own.inserted = row[2].Int()
			case warehouse.Update:
				own.updated = row[2].Int()
			case warehouse.Delete:
				own.deleted = row[2].Int()
			}
			c.known[key] = own
			return nil
		})
	})
}

// shares keeps the counts of large runs, which change only with the edition of their table's history.
type shares struct {
	mu   sync.Mutex
	kept map[shareKey]share
}

type shareKey struct {
	runOf
	edition, organisation string
}

// countLarge counts the first entry, unless that has been done for the user's organisation.
func (c shareCounter) countLarge(ctx context.Context, t *Table, entries []warehouse.RunEntry) error {
	extent, err := c.store.db.Extent(ctx, t.stored)
	if errors.Is(err, warehouse.ErrReshaped) {
		return c.countSmall(ctx, t, entries[:1])
	} else if err != nil {
		return err
	}
	s, key := &c.store.shares, shareKey{runOf{t.Name, entries[0].Run}, extent.Edition, c.User.Organisation}
	s.mu.Lock()
	own, found := s.kept[key]
	s.mu.Unlock()
	if c.known[key.runOf] = own; found {
		return nil
	}
	if err := c.countSmall(ctx, t, entries[:1]); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kept == nil || len(s.kept) >= mostShares {
		s.kept = map[shareKey]share{}
	}
	s.kept[key] = c.known[key.runOf]
	return nil
}
