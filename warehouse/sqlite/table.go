package sqlite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// objects gives what the schema holds of and about a table, in order of creation.
func (t *tx) objects(ctx context.Context, l *warehouse.Layout) (found []object, err error) {
	err = t.conn.Each(ctx, `SELECT type, name, tbl_name, sql FROM sqlite_schema
		WHERE sql IS NOT NULL AND (tbl_name COLLATE NOCASE IN (?, ?, ?) OR name GLOB ?) ORDER BY rowid`,
		func(row *sqlitelib.Stmt) {
			found = append(found, object{row.Text(0), row.Text(1), row.Text(2), row.Text(3)})
		},
		record.TextValue(l.History), record.TextValue(l.Current), record.TextValue(l.View), record.TextValue(sqltext.ObjectName(l, "*")))
	return found, err
}

// usersObjects picks the indexes and triggers that users have put on the tables or the view.
func usersObjects(l *warehouse.Layout, found []object) []object {
	return slices.DeleteFunc(slices.Clone(found), func(o object) bool {
		return o.kind == "table" || o.kind == "view" || strings.HasPrefix(o.name, sqltext.ObjectName(l, ""))
	})
}

// outdated picks those of wanted that were not found just so.
func outdated(wanted, found []object) []object {
	return slices.DeleteFunc(wanted, func(o object) bool {
		return slices.ContainsFunc(found, func(f object) bool { return f.sql == o.sql })
	})
}

func hasTable(found []object, name string) bool {
	return slices.ContainsFunc(found, func(o object) bool { return o.kind == "table" && strings.EqualFold(o.name, name) })
}

// make creates objects, in place of any of the same kind and name.
func (t *tx) make(ctx context.Context, objects ...object) error {
	for _, o := range objects {
		if err := t.conn.ExecAll(ctx, o.drop(), o.sql); err != nil {
			return fmt.Errorf("creating the %s %s: %w", o.kind, o.name, err)
		}
	}
	return nil
}

// remake is make for users' objects, whose SQL may be of an older kind.
func (t *tx) remake(ctx context.Context, objects []object) error {
	t.conn.SetQuotedStrings(true)
	defer t.conn.SetQuotedStrings(false)
	return t.make(ctx, objects...)
}

// watch makes the row in which a table's triggers leave their mark, and reports whether it was missing.
func (t *tx) watch(ctx context.Context, l *warehouse.Layout) (missing bool, err error) {
	if err := t.conn.Exec(ctx, watchTableSQL); err != nil {
		return false, err
	}
	id := record.IntValue(l.ID)
	if n, err := t.conn.Int(ctx, "SELECT count(*) FROM _garner_watch WHERE id = ?", id); err != nil || n > 0 {
		return false, err
	}
	return true, t.conn.Exec(ctx, "INSERT INTO _garner_watch (id) VALUES (?)", id)
}

// takeMark clears a table's mark of drift, and reports whether there was one.
func (t *tx) takeMark(ctx context.Context, id int64) (bool, error) {
	err := t.conn.Exec(ctx, "UPDATE _garner_watch SET drifted = 0, applying = 0 WHERE id = ? AND (drifted OR applying)", record.IntValue(id))
	return t.conn.Changes() > 0, err
}

// Claim has no lock to take: the transaction holds the only one that SQLite has.
func (t *tx) Claim(ctx context.Context, l *warehouse.Layout) (drifted bool, err error) {
	err = t.do(ctx, func() error {
		found, err := t.objects(ctx, l)
		if err != nil {
			return err
		}
		if !hasTable(found, l.History) {
			return fmt.Errorf("the table %s has been dropped or renamed; put it back, or load into a table of another name", l.History)
		}
		unwatched, err := t.watch(ctx, l)
		if err != nil {
			return err
		}
		repaired, err := t.repair(ctx, l, found)
		if err != nil {
			return err
		}
		marked, err := t.takeMark(ctx, l.ID)
		drifted = unwatched || repaired || marked
		t.claimed = append(t.claimed, l.ID)
		if slices.ContainsFunc(usersObjects(l, found), object.isTrigger) {
			t.usersTriggers = true
			t.conn.SetTriggers(true)
		}
		return err
	})
	return drifted, err
}

// repair makes what is missing or outdated, and reports whether the current table depended on any of it.
func (t *tx) repair(ctx context.Context, l *warehouse.Layout, found []object) (bool, error) {
	if !hasTable(found, l.Current) {
		if err := t.make(ctx, tables(l)[1]); err != nil {
			return false, err
		}
	}
	broken := outdated(triggersAndView(l), found)
	if err := t.make(ctx, broken...); err != nil {
		return false, err
	}
	drifted := slices.ContainsFunc(broken, object.isTrigger)
	for _, index := range outdated(indexes(l), found) {
		var err error
		if index.table == l.History {
			err = t.make(ctx, index)
		} else {
			drifted, err = true, t.Refresh(ctx, l) // without its index the table may have got duplicates
		}
		if err != nil {
			return false, err
		}
	}
	return drifted, nil
}

func (t *tx) Refresh(ctx context.Context, l *warehouse.Layout) error {
	// Rows that came while the triggers were missing have not been tidied.
	respell := fmt.Sprintf("UPDATE %s SET _valid_from = %s WHERE %s AND %s",
		sqlconn.Quote(l.History), respellSQL("_valid_from"), misspeltSQL("_valid_from"), isTimeSQL("_valid_from"))
	index := indexes(l)[1]
	return t.do(ctx, func() error {
		err := t.conn.ExecAll(ctx, respell, index.drop(), "DELETE FROM "+sqlconn.Quote(l.Current), refillSQL(l), index.sql)
		if err == nil {
			_, err = t.takeMark(ctx, l.ID)
		}
		return err
	})
}

func (t *tx) Extend(ctx context.Context, l *warehouse.Layout, had int) error {
	return t.do(ctx, func() error {
		found, err := t.objects(ctx, l)
		if err != nil {
			return err
		}
		for _, table := range []string{l.History, l.Current} {
			for _, column := range l.Columns[had:] {
				if err := t.addColumn(ctx, table, column); err != nil {
					return fmt.Errorf("adding a column to %s: %w", table, err)
				}
			}
		}
		if err := t.make(ctx, outdated(triggersAndView(l), found)...); err != nil {
			return err
		}
		// Triggers on the view went with it.
		return t.remake(ctx, slices.DeleteFunc(usersObjects(l, found), func(o object) bool { return !strings.EqualFold(o.table, l.View) }))
	})
}

func (t *tx) addColumn(ctx context.Context, table string, column warehouse.ColumnType) error {
	name := column.Name
	if slices.Contains([]string{"oid", "rowid", "_rowid_"}, strings.ToLower(name)) {
		// CREATE TABLE takes these names, but ALTER TABLE does not.
		column.Name = "_garner_new"
	}
	err := t.conn.Exec(ctx, "ALTER TABLE "+sqlconn.Quote(table)+" ADD COLUMN "+columnSQL(column))
	if err != nil || name == column.Name {
		return err
	}
	return t.editSchema(ctx, func() error {
		return t.conn.Exec(ctx, "UPDATE sqlite_schema SET sql = replace(sql, ?, ?) WHERE type = 'table' AND name = ? COLLATE NOCASE",
			record.TextValue(sqlconn.Quote(column.Name)), record.TextValue(sqlconn.Quote(name)), record.TextValue(table))
	})
}

// editSchema lets edit write to sqlite_schema, and makes every connection read that again.
func (t *tx) editSchema(ctx context.Context, edit func() error) error {
	t.conn.file = nil // after a rollback it might keep the edited schema
	version, err := t.conn.Int(ctx, "PRAGMA schema_version")
	if err != nil {
		return err
	}
	if err := t.conn.Exec(ctx, "PRAGMA writable_schema = ON"); err != nil {
		return err
	}
	if err := edit(); err != nil {
		return err
	}
	return t.conn.ExecAll(ctx, fmt.Sprint("PRAGMA schema_version = ", version+1), "PRAGMA writable_schema = RESET")
}

// Rewrite makes both tables anew, since SQLite cannot change a column's type. Views do not mind that.
func (t *tx) Rewrite(ctx context.Context, old, l *warehouse.Layout, next func() (*warehouse.Versions, error)) error {
	return t.do(ctx, func() error {
		if err := t.refuseUsersColumns(ctx, old); err != nil {
			return err
		}
		found, err := t.objects(ctx, old)
		if err != nil {
			return err
		}
		lastSeq, err := t.conn.Int(ctx, "SELECT seq FROM sqlite_sequence WHERE name = ?", record.TextValue(l.History))
		if err != nil {
			return err
		}
		if err := t.make(ctx, tables(l)...); err != nil {
			return err
		}
		if err := t.setLastSeq(ctx, l, lastSeq); err != nil {
			return err
		}
		if err := t.fill(l, next); err != nil {
			return err
		}
		index := indexes(l)
		if err := t.conn.ExecAll(ctx, copyAllSQL(l), index[0].sql, "DELETE FROM "+sqlconn.Quote(l.Current)+" WHERE "+pastSQL(l), index[1].sql); err != nil {
			return err
		}
		if err := t.make(ctx, triggersAndView(l)...); err != nil {
			return err
		}
		return t.remake(ctx, usersObjects(old, found))
	})
}

func (t *tx) fill(l *warehouse.Layout, next func() (*warehouse.Versions, error)) error {
	for {
		versions, err := next()
		if err != nil || versions == nil {
			return err
		}
		if err := t.insertVersions(l, versions); err != nil {
			return err
		}
	}
}

// setLastSeq tells a new history table the highest _seq that has been used.
func (t *tx) setLastSeq(ctx context.Context, l *warehouse.Layout, seq int64) error {
	return t.conn.Exec(ctx, "INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)", record.TextValue(l.History), record.IntValue(seq))
}

// refuseUsersColumns fails if a rewrite would lose a column that another client added.
func (t *tx) refuseUsersColumns(ctx context.Context, l *warehouse.Layout) error {
	for _, table := range []string{l.History, l.Current} {
		var has []string
		err := t.conn.Each(ctx, "SELECT name FROM pragma_table_xinfo(?)", func(row *sqlitelib.Stmt) { has = append(has, row.Text(0)) }, record.TextValue(table))
		if err == nil {
			err = sqltext.CheckColumns(l, table, has)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
