package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/garner/garner/internal/search"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// versions is a table's history up to a point, indexed in memory. Each version is a row of the index, in order of Seq.
// It is shared by all users and never changes. What it finds is only ever used within a [selection].
type versions struct {
	warehouse.Extent
	seqs    []int64
	current search.Set
	// cells has the loaded columns.
	cells *search.Index
	// places is nil if the table has none, and holds NaN for a row that has none.
	places []Place
	// memo is shared by all of an edition.
	memo *memo
}

// rowOf finds a version.
func (x *versions) rowOf(seq int64) (row int, known bool) {
	if seq > 0 && seq <= int64(len(x.seqs)) && x.seqs[seq-1] == seq {
		return int(seq - 1), true
	}
	return slices.BinarySearch(x.seqs, seq)
}

// indexes holds those of the tables that have been searched.
type indexes struct {
	// ctx outlasts requests, so that the work of a long build is not lost with one that is given up.
	ctx     context.Context
	cancel  context.CancelFunc
	mutex   sync.Mutex
	byTable map[string]*tableIndex
	work    sync.WaitGroup
}

type tableIndex struct {
	// updating is held while latest's successor is made.
	updating chan struct{}
	latest   atomic.Pointer[versions]
}

func newIndexes() *indexes {
	ctx, cancel := context.WithCancel(context.Background())
	return &indexes{ctx: ctx, cancel: cancel, byTable: map[string]*tableIndex{}}
}

func (all *indexes) close() {
	all.mutex.Lock()
	all.cancel()
	clear(all.byTable)
	all.mutex.Unlock()
	all.work.Wait()
}

func (all *indexes) keepOnly(contents *warehouse.Contents) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	for name := range all.byTable {
		if find(contents.Tables, func(s *warehouse.Source) bool { return s.Name == name }) == nil {
			delete(all.byTable, name)
		}
	}
}

func (all *indexes) of(t *Table) *tableIndex {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if all.byTable[t.Name] == nil {
		all.byTable[t.Name] = &tableIndex{updating: make(chan struct{}, 1)}
	}
	return all.byTable[t.Name]
}

// start runs work in a goroutine that close waits for.
func (all *indexes) start(work func()) {
	all.mutex.Lock()
	defer all.mutex.Unlock()
	if all.ctx.Err() == nil {
		all.work.Go(work)
	} else {
		go work() // which fails at once
	}
}

// readyIndex gives a table's index if it is up to date, or else nil.
func (s *Store) readyIndex(ctx context.Context, t *Table) (*versions, error) {
	x := s.indexes.of(t).latest.Load()
	if x == nil {
		return nil, nil
	}
	if extent, err := s.db.Extent(ctx, t.stored); err != nil || extent != x.Extent {
		return nil, err
	}
	return x, nil
}

// index gives a table's index, with all that was committed before the call.
func (s *Store) index(ctx context.Context, t *Table) (*versions, error) {
	if x, err := s.readyIndex(ctx, t); x != nil || err != nil {
		return x, err
	}
	index := s.indexes.of(t)
	select {
	case index.updating <- struct{}{}:
	case <-ctx.Done():
		return nil, notYetIndexed(ctx, t)
	}
	var x *versions
	done := make(chan error, 1)
	s.indexes.start(func() {
		var err error
		x, err = s.update(s.indexes.ctx, index, t)
		<-index.updating
		done <- err
	})
	select {
	case err := <-done:
		return x, err
	case <-ctx.Done():
		return nil, notYetIndexed(ctx, t)
	}
}

// notYetIndexed is the error of a request that has ended while it waited for an index. A narrower one would wait as long.
func notYetIndexed(ctx context.Context, t *Table) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return refuse(Busy, "%s is still being indexed for search; try again in a moment", t.Name)
	}
	return ctx.Err()
}

func (s *Store) update(ctx context.Context, index *tableIndex, t *Table) (*versions, error) {
	old := index.latest.Load()
	extent, err := s.db.Extent(ctx, t.stored)
	if err != nil || old != nil && old.Extent == extent {
		return old, err
	}
	continues := false
	if old != nil {
		if continues, err = s.db.Continues(ctx, t.stored, old.Extent, extent); err != nil {
			return nil, err
		}
	}
	if !continues {
		index.latest.Store(nil)
		// This waits until MySQL has swapped in the tables that the catalog already tells of.
		if err := s.refresh(ctx, time.Now(), true); err != nil {
			return nil, err
		}
		old = &versions{cells: search.New(typesOf(t.Columns[:len(t.stored.Columns)])...), memo: &memo{}}
	}
	x, err := s.extend(ctx, old, t, extent)
	if err == nil {
		err = s.checkEdition(ctx, t, x)
	}
	if err != nil {
		return nil, err
	}
	index.latest.Store(x)
	return x, nil
}

// checkEdition fails if what has been read by an index may have been rewritten meanwhile.
func (s *Store) checkEdition(ctx context.Context, t *Table, x *versions) error {
	extent, err := s.db.Extent(ctx, t.stored)
	if err == nil && extent.Edition != x.Edition {
		err = fmt.Errorf("%s %w", t.Name, warehouse.ErrReshaped)
	}
	return err
}

// extend gives old with the versions that have come since, which are at least those of an extent.
func (s *Store) extend(ctx context.Context, old *versions, t *Table, extent warehouse.Extent) (*versions, error) {
	x := *old
	if x.Extent = extent; extent.LastSeq == old.LastSeq {
		return &x, nil
	}
	// A lookup by key costs about as much as reading twenty rows.
	whole := len(old.seqs) == 0 || (extent.LastSeq-old.LastSeq)*20 > int64(len(old.seqs))
	standing, err := s.readStanding(ctx, t, old.LastSeq, whole)
	if err != nil {
		return nil, err
	}
	x.LastSeq = max(old.LastSeq, standing.lastSeq)
	if err := s.readVersions(ctx, &x, t, old.LastSeq); err != nil {
		return nil, err
	}
	x.current = pick(whole, nil, old.current).Grown(len(x.seqs))
	for _, seq := range standing.past {
		if row, known := x.rowOf(seq); known {
			x.current.Remove(row)
		}
	}
	for _, seq := range standing.current {
		if row, known := x.rowOf(seq); known {
			x.current.Add(row)
		}
	}
	return &x, nil
}

// standing says which versions were current at the moment when the history reached lastSeq.
type standing struct {
	lastSeq       int64
	current, past []int64
}

// readStanding reads that of the whole table, or of the keys that have a version after a Seq. One statement sees one moment.
func (s *Store) readStanding(ctx context.Context, t *Table, after int64, whole bool) (found standing, err error) {
	sql := `SELECT "_seq", "_seq" FROM ` + t.stored.Current + ` UNION ALL SELECT max("_seq"), NULL FROM ` + t.stored.History
	if !whole {
		each := func(pattern, separator string) string {
			terms := make([]string, len(t.Key))
			for i, c := range t.Key {
				terms[i] = fmt.Sprintf(pattern, `"`+c.Name+`"`)
			}
			return strings.Join(terms, separator)
		}
		// The limit keeps SQLite from walking the whole index on the key for the sake of DISTINCT.
		sql = fmt.Sprintf(`SELECT h."_seq", c."_seq" FROM (SELECT DISTINCT %[1]s FROM (SELECT %[1]s FROM %[2]s WHERE "_seq" > %[3]d LIMIT %[4]d) a) n `+
			`JOIN %[2]s h ON %[5]s LEFT JOIN %[6]s c ON %[7]s`, each("%s", ", "), t.stored.History, after, unlimited,
			each("h.%[1]s = n.%[1]s", " AND "), t.stored.Current, each("c.%[1]s = n.%[1]s", " AND "))
	}
	err = s.live.Ask(ctx, sql, []record.Kind{record.Int, record.Int}, nil, func(row []record.Value) error {
		seq := row[0].Int()
		if found.lastSeq = max(found.lastSeq, seq); !row[1].IsNull() && row[1].Int() == seq {
			found.current = append(found.current, seq)
		} else {
			found.past = append(found.past, seq)
		}
		return nil
	})
	return found, err
}

// indexedAtOnce keeps each statement short, as a load that changes the table's columns must wait for it.
const indexedAtOnce = 100_000

// readVersions adds to x those after a Seq, up to its last.
func (s *Store) readVersions(ctx context.Context, x *versions, t *Table, after int64) error {
	columns := t.Columns[:len(t.stored.Columns)]
	sql, types := `SELECT "_seq"`, append([]record.Kind{record.Int}, typesOf(columns)...)
	for _, c := range columns {
		sql += `, "` + c.Name + `"`
	}
	sql += fmt.Sprintf(` FROM %s WHERE "_seq" > ? AND "_seq" <= ? ORDER BY "_seq" LIMIT %d`, t.stored.History, indexedAtOnce)
	latitude, longitude := slices.Index(columns, t.Latitude), slices.Index(columns, t.Longitude)
	cells := x.cells.Extend()
	for more := true; more; {
		had := len(x.seqs)
		err := s.live.Ask(ctx, sql, types, []record.Value{record.IntValue(after), record.IntValue(x.LastSeq)}, func(row []record.Value) error {
			after, row = row[0].Int(), row[1:]
			cells.Add(len(x.seqs), row)
			if x.seqs = append(x.seqs, after); latitude >= 0 {
				x.places = append(x.places, Place{degrees(row[latitude]), degrees(row[longitude])})
			}
			return nil
		})
		if err != nil {
			return err
		}
		more = len(x.seqs)-had == indexedAtOnce
	}
	x.cells = cells.Finish(len(x.seqs))
	return nil
}

func degrees(v record.Value) float64 {
	if !isNumber(v.Kind) {
		return math.NaN()
	}
	return v.Float()
}
