package btree

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Table builds a table from stretches of rows, which may come in any order.
type Table struct {
	file   *File
	mutex  sync.Mutex
	leaves []node
}

// NewTable starts a table.
func (f *File) NewTable() *Table { return &Table{file: f} }

// Writer adds stretches of rows to a table, for one goroutine.
type Writer struct {
	table *Table
	level *level
	last  int64
}

// NewWriter gives a writer. Writers may run at once.
func (t *Table) NewWriter() *Writer { return &Writer{table: t, level: newLevel(t.file, tableLeaf)} }

// Add adds a row to the stretch. Its rowid is positive and above that of the row before.
func (w *Writer) Add(rowid int64, r *Record) error {
	l := w.level
	c := cell{rowid: rowid, payload: r.payload()}
	size := l.cellSize(&c)
	if l.start >= 0 && size > l.room() {
		if err := l.close(&cell{rowid: w.last}); err != nil {
			return err
		}
	}
	l.open()
	l.put(&c, size)
	w.last = rowid
	return nil
}

// Flush ends the stretch. No other may have a rowid between its first and its last.
func (w *Writer) Flush() error {
	l := w.level
	if l.start >= 0 {
		if err := l.close(&cell{rowid: w.last}); err != nil {
			return err
		}
	}
	if err := l.write(); err != nil {
		return err
	}
	w.table.mutex.Lock()
	defer w.table.mutex.Unlock()
	w.table.leaves = append(w.table.leaves, l.nodes...)
	l.nodes = l.nodes[:0]
	return nil
}

// Finish gives the table's root. All writers have been flushed.
func (t *Table) Finish() (Twins, error) {
	if len(t.leaves) == 0 {
		w := t.NewWriter()
		w.level.open()
		if err := w.Flush(); err != nil {
			return Twins{}, err
		}
	}
	slices.SortFunc(t.leaves, func(a, b node) int { return cmp.Compare(a.rowid, b.rowid) })
	return t.file.root(tableInterior, t.leaves)
}

// shareEntries is the least number of entries that is worth a goroutine.
const shareEntries = 1024

// Index builds an index of count entries and gives its root. Each goroutine that it starts calls
// newEncoder for a function that adds to a record the values of entry i, in sorted order: its
// columns, then the rowid.
func (f *File) Index(count int, newEncoder func() func(i int, r *Record)) (Twins, error) {
	shares := make([][]node, max(1, min(count/shareEntries, runtime.GOMAXPROCS(0), 8)))
	// Every page is followed by an entry that goes up, so the last is followed by an empty one.
	cells := int64(count + 1)
	var group errgroup.Group
	for share := range shares {
		first, end := int(cells*int64(share)/int64(len(shares))), int(cells*int64(share+1)/int64(len(shares)))
		group.Go(func() (err error) {
			var r Record
			var c cell
			encode := newEncoder()
			shares[share], err = newLevel(f, indexLeaf).pack(end-first, func(i int) *cell {
				r.Reset()
				if first+i < count {
					encode(first+i, &r)
				}
				c.payload = r.payload()
				return &c
			})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Twins{}, err
	}
	return f.root(indexInterior, slices.Concat(shares...))
}
