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
			return t.insertVersions(l, versions)
		}
		return t.appendNewest(l, versions)
	})
}

// appendNewest does the trigger's work too, for versions that are known to be the newest.
func (t *tx) appendNewest(l *warehouse.Layout, versions *warehouse.Versions) error {
	var replaced []int64
	var current []int
	for i, stamp := range versions.Stamps {
		if stamp.Replaces > 0 {
			replaced = append(replaced, stamp.Replaces)
		}
		if stamp.Replaces != warehouse.Past && stamp.Op != warehouse.Delete {
			current = append(current, i)
		}
	}
	if err := t.insertNumbered(l, versions); err != nil {
		return err
	}
	remove := func(rows int) string {
		return "DELETE FROM " + sqlconn.Quote(l.Current) + " WHERE _seq IN " + placeholders(rows)
	}
	err := t.inGroups(remove, len(replaced), 1, func(stmt *sqlitelib.Stmt, first, i int) { stmt.BindInt(first, replaced[i]) })
	if err != nil {
		return err
	}
	binder := versionBinder{versions: versions}
	return t.insert(l.Current, sqltext.Names(l.Stored()), len(current), func(stmt *sqlitelib.Stmt, first, i int) {
		binder.bind(stmt, first, current[i])
	})
}

func (t *tx) insertVersions(l *warehouse.Layout, versions *warehouse.Versions) error {
	binder := versionBinder{versions: versions}
	return t.insert(l.History, sqltext.Names(l.Stored()), len(versions.Stamps), binder.bind)
}

// insertNumbered is insertVersions, but leaves it to SQLite to count up from the first Seq. For a statement
// that gives several rowids, it would keep a journal.
func (t *tx) insertNumbered(l *warehouse.Layout, versions *warehouse.Versions) error {
	stamps, names := versions.Stamps, sqltext.Names(l.Stored())
	if len(stamps) < 2 || stamps[len(stamps)-1].Seq-stamps[0].Seq >= int64(len(stamps)) {
		return t.insertVersions(l, versions)
	}
	binder := versionBinder{versions: versions}
	if err := t.insert(l.History, names, 1, binder.bind); err != nil {
		return err
	}
	binder.unnumbered = true
	return t.insert(l.History, slices.Delete(names, len(l.Columns), len(l.Columns)+1), len(stamps)-1, func(stmt *sqlitelib.Stmt, first, i int) {
		binder.bind(stmt, first, i+1)
	})
}

// bindRow binds row i to the parameters from first on.
type bindRow func(stmt *sqlitelib.Stmt, first, i int)

func (t *tx) insert(table string, columns []string, count int, bind bindRow) error {
	// OR FAIL spares SQLite a copy of each page, for undoing the one statement. But triggers would inherit it.
	verb := "INSERT OR FAIL"
	if t.conn.Triggers() {
		verb = "INSERT"
	}
	return t.inGroups(func(rows int) string {
		values := slices.Repeat([]string{placeholders(len(columns))}, rows)
		return fmt.Sprintf("%s INTO %s (%s) VALUES %s", verb, sqlconn.Quote(table), sqltext.List(columns), strings.Join(values, ","))
	}, count, len(columns), bind)
}

// inGroups runs statements for count rows of width parameters. More rows to a statement are quicker to run but slower to compile.
func (t *tx) inGroups(sql func(rows int) string, count, width int, bind bindRow) error {
	const maxValues = 512
	// run takes the rows from start to end, a whole number of groups.
	run := func(start, end, group int) error {
		if start == end {
			return nil
		}
		stmt, err := t.conn.Prepare(sql(group))
		if err != nil {
			return err
		}
		defer stmt.Close()
		for ; start < end && err == nil; start += group {
			for i := range group {
				bind(stmt, i*width, start+i)
			}
			err = stmt.Run()
		}
		return err
	}
	group := max(1, min(count/64, maxValues/width))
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
	// unnumbered leaves Seq out.
	unnumbered bool
}

func (b *versionBinder) bind(stmt *sqlitelib.Stmt, first, i int) {
	row, stamp := b.versions.Row(i), &b.versions.Stamps[i]
	stmt.BindRow(first, row)
	own := first + len(row)
	if b.unnumbered {
		own--
	} else {
		stmt.BindInt(own, stamp.Seq)
	}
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
