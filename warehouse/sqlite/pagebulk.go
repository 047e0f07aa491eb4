package sqlite

import (
	"context"
	"errors"
	"fmt"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/sqlite/internal/btree"
)

// pageBulk builds new tables and their indexes page by page, after the end of the database, and
// then enters them in its schema.
type pageBulk struct {
	tx     *tx
	layout *warehouse.Layout
	sink   pageSink
	file   *btree.File
	table  *btree.Table
}

func (t *tx) newPageBulk(ctx context.Context, l *warehouse.Layout, pageSize int) (warehouse.Bulk, error) {
	pages, err := t.conn.Int(ctx, "PRAGMA page_count")
	if err != nil {
		return nil, err
	}
	var sink pageSink = &loggedSink{tx: t, pageSize: pageSize}
	if t.draft != nil {
		if err := t.closeDraft(ctx); err != nil {
			return nil, err
		}
		sink = &draftSink{tx: t, pageSize: int64(pageSize), before: pages}
	}
	// Writers and Finish run under the context of Create too.
	file := btree.NewFile(pageSize, uint32(pages), func(first uint32, pages []byte) error { return sink.write(ctx, first, pages) })
	return &pageBulk{tx: t, layout: l, sink: sink, file: file, table: file.NewTable()}, nil
}

func (b *pageBulk) NewWriter() func(*warehouse.Versions) error {
	writer := b.table.NewWriter()
	var encoder versionEncoder
	return func(versions *warehouse.Versions) error {
		for i := range versions.Stamps {
			stamp := &versions.Stamps[i]
			encoder.encode(versions.Row(i), stamp)
			if encoder.Size() >= maxValueBytes {
				return errors.New("SQLite cannot hold a row of 1 GB or more")
			}
			if err := writer.Add(stamp.Seq, &encoder.Record); err != nil {
				return err
			}
		}
		return writer.Flush()
	}
}

func (b *pageBulk) Finish(ctx context.Context, keys warehouse.SortedKeys) error {
	t, l := b.tx, b.layout
	tableRoots, err := b.table.Finish()
	if err != nil {
		return err
	}
	indexRoots, err := b.file.Index(keys.Len(), func() func(int, *btree.Record) { return keyEncoder(l, keys) })
	if err != nil {
		return err
	}
	if err := b.sink.keep(ctx, b.file.Pages()); err != nil {
		return err
	}
	return t.do(ctx, func() error {
		if pages, err := t.conn.Int(ctx, "PRAGMA page_count"); err != nil {
			return err
		} else if pages != int64(b.file.Pages()) {
			return errors.Join(fmt.Errorf("SQLite counts %d pages where %d were written", pages, b.file.Pages()), t.conn.Exec(ctx, "ROLLBACK"))
		}
		err := t.editSchema(ctx, func() error {
			if err := t.enter(ctx, tables(l), tableRoots); err != nil {
				return err
			}
			return t.enter(ctx, indexes(l), indexRoots)
		})
		if err != nil {
			return err
		}
		if err := t.setLastSeq(ctx, l, int64(keys.Len())); err != nil {
			return err
		}
		return t.equip(ctx, l)
	})
}

func (b *pageBulk) Abort(ctx context.Context) error { return b.sink.discard(ctx) }

// enter adds to the schema two objects whose pages are in place.
func (t *tx) enter(ctx context.Context, objects []object, roots btree.Twins) error {
	for i, o := range objects {
		err := t.conn.Exec(ctx, "INSERT INTO sqlite_schema (type, name, tbl_name, rootpage, sql) VALUES (?, ?, ?, ?, ?)",
			record.TextValue(o.kind), record.TextValue(o.name), record.TextValue(o.table), record.IntValue(int64(roots[i])), record.TextValue(o.sql))
		if err != nil {
			return err
		}
	}
	return nil
}

// versionEncoder encodes versions as rows of the tables that [tables] makes.
type versionEncoder struct {
	btree.Record
	clock clock
	raw   []byte
}

func (e *versionEncoder) encode(row []record.Value, stamp *warehouse.Stamp) {
	e.Reset()
	for i := range row {
		switch v := &row[i]; v.Kind {
		case record.Null, record.Absent:
			e.Null()
		case record.Bool:
			if v.Bool() {
				e.Int(1)
			} else {
				e.Int(0)
			}
		case record.Int:
			e.Int(v.Int())
		case record.Decimal, record.Float:
			e.Real(v.Float())
		case record.Bytes:
			e.raw = v.AppendRaw(e.raw[:0])
			e.Blob(e.raw)
		default:
			e.Text(v.Data)
		}
	}
	e.Null() // _seq is the rowid
	e.Text([]byte(stamp.Op))
	e.Text(e.clock.spell(stamp.ValidFrom))
	if stamp.Run == 0 {
		e.Null()
	} else {
		e.Int(stamp.Run)
	}
	e.Int(stamp.Hash)
}

// keyEncoder gives a function, for one goroutine, that encodes a key as an index entry.
func keyEncoder(l *warehouse.Layout, keys warehouse.SortedKeys) func(i int, r *btree.Record) {
	// Keys lie scattered in memory. Fetched in a tight loop, they are waited for together.
	const ahead = 64
	width := len(l.Key)
	fetched := make([]warehouse.KeyPart, ahead*width)
	var seqs [ahead]int64
	var first, end int
	return func(i int, r *btree.Record) {
		if i < first || i >= end {
			first, end = i, min(i+ahead, keys.Len())
			for n := range end - first {
				seqs[n] = keys.At(first+n, fetched[n*width:][:width])
			}
		}
		parts, seq := fetched[(i-first)*width:], seqs[i-first]
		for k, at := range l.Key {
			switch part := &parts[k]; l.Columns[at].Type {
			case record.Bool, record.Int:
				r.Int(part.Int)
			case record.Decimal, record.Float:
				r.Real(part.Float)
			case record.Bytes:
				r.Blob(part.Data)
			default:
				r.Text(part.Data)
			}
		}
		r.Int(seq)
	}
}
