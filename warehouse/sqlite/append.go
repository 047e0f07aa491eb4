package sqlite

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/warehouse"
)

func (t *tx) Append(ctx context.Context, l *warehouse.Layout, versions *warehouse.Versions) error {
	return t.do(ctx, func() error {
		if !versions.Newest || t.usersTriggers || t.dialect.options.Plain {
			t.conn.SetTriggers(true)
			defer t.conn.SetTriggers(t.usersTriggers)
			return t.insertVersions(l, l.History, versions)
		}
		if err := t.insertVersions(l, l.History, versions); err != nil {
			return err
		}
		return t.replaceCurrent(l, versions)
	})
}

// replaceCurrent does the trigger's work for versions that are known to be the newest.
func (t *tx) replaceCurrent(l *warehouse.Layout, versions *warehouse.Versions) error {
	remove, err := t.conn.Prepare("DELETE FROM " + quote(l.Current) + " WHERE _seq = ?")
	if err != nil {
		return err
	}
	defer remove.Close()
	add, err := t.conn.Prepare(insertSQL(l.Current, names(l.Stored()), 1))
	if err != nil {
		return err
	}
	defer add.Close()
	binder := versionBinder{versions: versions}
	for i, stamp := range versions.Stamps {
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

func (t *tx) insertVersions(l *warehouse.Layout, table string, versions *warehouse.Versions) error {
	binder := versionBinder{versions: versions}
	return t.insert(table, names(l.Stored()), len(versions.Stamps), binder.bind)
}

// insertSQL says OR ROLLBACK, which spares SQLite a journal for undoing just the one statement.
func insertSQL(table string, columns []string, rows int) string {
	values := slices.Repeat([]string{placeholders(len(columns))}, rows)
	return fmt.Sprintf("INSERT OR ROLLBACK INTO %s (%s) VALUES %s", quote(table), list("", columns), strings.Join(values, ","))
}

// insert adds count rows, several to a statement. bind binds row i to the parameters from first on.
func (t *tx) insert(table string, columns []string, count int, bind func(stmt *sqlitelib.Stmt, first, i int)) error {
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
	// A longer statement is quicker to run, but slower to compile.
	group := max(1, min(count/32, 32))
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
