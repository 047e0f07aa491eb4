package sqlite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

func (t *tx) Append(ctx context.Context, l *warehouse.Layout, versions *warehouse.Versions) error {
	return t.do(ctx, func() error {
		if err := t.expectLookups(ctx, len(versions.Stamps)); err != nil {
			return err
		}
		if !versions.Newest || t.usersTriggers || t.dialect.options.Plain {
			t.conn.SetTriggers(true)
			defer t.conn.SetTriggers(t.usersTriggers)
			return t.insertVersions(l, versions, groupSize(versions))
		}
		if err := t.insertVersions(l, versions, 1); err != nil {
			return err
		}
		return t.replaceCurrent(l, versions)
	})
}

// replaceCurrent does the trigger's work for versions that are known to be the newest.
func (t *tx) replaceCurrent(l *warehouse.Layout, versions *warehouse.Versions) error {
	remove, err := t.conn.Prepare("DELETE FROM " + sqlconn.Quote(l.Current) + " WHERE _seq = ?")
	if err != nil {
		return err
	}
	defer remove.Close()
	add, err := t.conn.Prepare(insertSQL(l.Current, sqltext.Names(l.Stored()), 1))
	if err != nil {
		return err
	}
	defer add.Close()
	binder := versionBinder{versions: versions}
	for i, stamp := range versions.Stamps {
		if stamp.Replaces == warehouse.Past {
			continue
		}
		if stamp.Replaces != 0 {
			remove.BindInt(0, stamp.Replaces)
			if err := remove.Run(); err != nil {
				return err
			}
		}
		if stamp.Op != warehouse.Delete {
			binder.bind(add, 0, i)
			if err := add.Run(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *tx) insertVersions(l *warehouse.Layout, versions *warehouse.Versions, group int) error {
	binder := versionBinder{versions: versions}
	return t.insert(l.History, sqltext.Names(l.Stored()), len(versions.Stamps), group, binder.bind)
}

// groupSize gives how many rows one statement should add. More are quicker to run but slower to compile.
// And unless triggers make it do so anyway, SQLite then copies each old page that it touches, for a possible undo.
func groupSize(versions *warehouse.Versions) int {
	const maxValues = 512
	rows := len(versions.Stamps)
	return max(1, min(rows/32, maxValues*rows/max(1, len(versions.Values)+5*rows)))
}

func insertSQL(table string, columns []string, rows int) string {
	values := slices.Repeat([]string{placeholders(len(columns))}, rows)
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", sqlconn.Quote(table), sqltext.List(columns), strings.Join(values, ","))
}

// insert adds count rows, group to a statement. bind binds row i to the parameters from first on.
func (t *tx) insert(table string, columns []string, count, group int, bind func(stmt *sqlitelib.Stmt, first, i int)) error {
	// run adds the rows from start to end, a whole number of groups.
	run := func(start, end, group int) error {
		if start == end {
			return nil
		}
		stmt, err := t.conn.Prepare(insertSQL(table, columns, group))
		if err != nil {
			return err
		}
		defer stmt.Close()
		for ; start < end && err == nil; start += group {
			for i := range group {
				bind(stmt, i*len(columns), start+i)
			}
			err = stmt.Run()
		}
		return err
	}
	grouped := count - count%group
	if err := run(0, grouped, group); err != nil {
		return err
	}
	return run(grouped, count, 1)
}

// versionBinder binds versions as the columns of Layout.Stored.
type versionBinder struct {
	versions *warehouse.Versions
	clock    clock
}

func (b *versionBinder) bind(stmt *sqlitelib.Stmt, first, i int) {
	row, stamp := b.versions.Row(i), &b.versions.Stamps[i]
	stmt.BindRow(first, row)
	own := first + len(row)
	stmt.BindInt(own, stamp.Seq)
	stmt.BindText(own+1, []byte(stamp.Op))
	stmt.BindText(own+2, b.clock.spell(stamp.ValidFrom))
	if stamp.Run == 0 {
		stmt.BindNull(own + 3)
	} else {
		stmt.BindInt(own+3, stamp.Run)
	}
	stmt.BindInt(own+4, stamp.Hash)
}

// clock spells _valid_from, which is mostly the same from one row to the next.
type clock struct {
	micros int64
	text   []byte
}

func (c *clock) spell(micros int64) []byte {
	if c.text == nil || micros != c.micros {
		c.micros, c.text = micros, time.UnixMicro(micros).UTC().AppendFormat(c.text[:0], warehouse.ValidFromLayout)
	}
	return c.text
}
