package sqlite

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// tx is a session that writes. Triggers are off, but for a table that has users' own.
type tx struct {
	session
	// draft is nil unless the transaction creates the database.
	draft *draft
	// claimed holds the IDs of the layouts that have been claimed or created.
	claimed []int64
	// usersTriggers is set if users have triggers on any of those.
	usersTriggers bool
	scrub         bool
	// inherited holds users' objects on retired tables, to be made on their successors.
	inherited []object
	// retired holds the statements that drop those tables.
	retired []string
}

const (
	// pageSize is that of a new database.
	pageSize = sqlitelib.PageSize
	// maxValueBytes is SQLite's limit on a value, and on a row.
	maxValueBytes = 1_000_000_000
)

// openDraft connects to the draft, which is synced once, when it is whole.
func (t *tx) openDraft(ctx context.Context) error {
	conn, err := t.dialect.open(t.draft.path(), sqlitelib.Existing)
	if err != nil {
		return err
	}
	t.conn = &connection{Conn: conn}
	conn.SetTriggers(t.usersTriggers)
	return conn.ExecAll(ctx, fmt.Sprint("PRAGMA page_size = ", pageSize), "PRAGMA journal_mode = MEMORY",
		"PRAGMA synchronous = OFF", "PRAGMA cache_size = -16000", "BEGIN IMMEDIATE")
}

// closeDraft writes all that the connection holds to the draft, and closes the connection.
func (t *tx) closeDraft(ctx context.Context) error {
	err := t.do(ctx, func() error { return t.conn.Exec(ctx, "COMMIT") })
	return errors.Join(err, t.session.Close())
}

func (t *tx) Exec(ctx context.Context, sql string, args ...record.Value) (met int64, err error) {
	err = t.do(ctx, func() error {
		err := t.conn.Exec(ctx, sql, args...)
		met = t.conn.Changes()
		return err
	})
	return met, err
}

func (t *tx) CreatePlain(ctx context.Context, table string, columns []warehouse.ColumnType, key []string) error {
	return t.do(ctx, func() error { return t.conn.Exec(ctx, plainTableSQL(table, columns, key)) })
}

func (t *tx) Insert(ctx context.Context, table string, rows *record.Batch) error {
	return t.do(ctx, func() error {
		return t.insert(table, sqltext.FieldNames(rows), rows.Len(), func(stmt *sqlitelib.Stmt, first, i int) {
			stmt.BindRow(first, rows.Row(i))
		})
	})
}

func (t *tx) Storable(v record.Value, _ bool) error {
	if len(v.Data) >= maxValueBytes {
		return errors.New("SQLite cannot hold a value of 1 GB or more")
	}
	return nil
}

func (t *tx) Scrub(ctx context.Context) error {
	t.scrub = true
	// ANALYZE keeps samples of keys here.
	const samples = "sqlite_stat4"
	return t.do(ctx, func() error {
		// This erases the rows themselves with the commit, whatever becomes of the VACUUM after it.
		if err := t.conn.Exec(ctx, "PRAGMA secure_delete = ON"); err != nil {
			return err
		}
		if n, err := t.conn.Int(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = ?", record.TextValue(samples)); err != nil || n == 0 {
			return err
		}
		return t.conn.Exec(ctx, "DELETE FROM "+samples)
	})
}

func (t *tx) Commit(ctx context.Context) error {
	err := t.do(ctx, func() error {
		if err := t.conn.ExecAll(ctx, t.retired...); err != nil {
			return err
		}
		if err := t.remake(ctx, t.inherited); err != nil {
			return err
		}
		for _, id := range t.claimed {
			if _, err := t.takeMark(ctx, id); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if t.draft != nil {
		return t.commitDraft(ctx)
	}
	// From here on an interrupt would leave it unclear what happened.
	if err := t.conn.Exec(context.WithoutCancel(ctx), "COMMIT"); err != nil {
		return err
	}
	if t.conn.wrote = true; t.scrub {
		return t.vacuum(ctx)
	}
	// The commit stands even if the log cannot be copied to the file now. The next writer will do it.
	// FULL takes the write lock, under which pages can be gathered; without waiting it holds nobody up for longer.
	t.conn.SetWaiting(false)
	defer t.conn.SetWaiting(true)
	_ = t.conn.Exec(ctx, "PRAGMA wal_checkpoint(FULL)")
	return nil
}

func (t *tx) commitDraft(ctx context.Context) error {
	// A header is written only with a first change, and an empty file is no database.
	if err := t.conn.Exec(ctx, watchTableSQL); err != nil {
		return err
	}
	if t.scrub {
		if err := t.conn.ExecAll(ctx, "COMMIT", "VACUUM", "BEGIN"); err != nil {
			return err
		}
	}
	if err := t.closeDraft(ctx); err != nil {
		return err
	}
	err := t.dialect.fileError(t.draft.publish(ctx))
	// Others may write as soon as the commit is done. A lock file that stays does no harm.
	_ = t.Close()
	return err
}

// scrubPatience is how long a scrub waits for readers of the old state.
var scrubPatience = 10 * time.Second

// vacuum rewrites the file and empties the log, as old copies of a row may lie in any page's unused room.
func (t *tx) vacuum(ctx context.Context) error {
	// VACUUM parses users' tables and indexes anew.
	t.conn.SetQuotedStrings(true)
	defer t.conn.SetQuotedStrings(false)
	err := t.conn.begin(ctx, "VACUUM")
	if err == nil {
		err = t.emptyLog(ctx)
	}
	if err != nil {
		return fmt.Errorf("the rows are deleted, but old copies of them may remain in the database's files: %w", err)
	}
	return nil
}

func (t *tx) emptyLog(ctx context.Context) error {
	t.conn.SetWaiting(false)
	defer t.conn.SetWaiting(true)
	for start := time.Now(); time.Since(start) < scrubPatience; {
		if busy, err := t.conn.Int(ctx, "PRAGMA wal_checkpoint(TRUNCATE)"); err != nil || busy == 0 {
			return err
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
	return fmt.Errorf("another program is reading %s; close it and run this again", t.dialect.name)
}

func (t *tx) Close() error {
	if t.scrub && t.conn != nil {
		t.conn.file = nil // later sessions do without secure_delete
	}
	err := t.session.Close()
	if t.draft != nil {
		err = errors.Join(err, t.draft.close())
		t.draft = nil
	}
	return err
}
