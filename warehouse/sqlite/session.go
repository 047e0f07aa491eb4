package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/garner/garner/internal/sqlconn"
	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

type session struct {
	dialect *dialect
	// conn is nil once the session is closed.
	conn *connection
	// frozen is the file as it was, if it is read without locks.
	frozen fs.FileInfo
	// rows is the last result, which its reader may have left open.
	rows   *sqlitelib.Rows
	writes bool
	// lookups counts the rows that have been sought or placed by key.
	lookups int64
	// failure is the error that ended the transaction, if one did.
	failure error
}

var errEnded = errors.New("the transaction has ended")

// do calls work under ctx. Some errors roll a transaction back, and what came after would commit on its own.
func (s *session) do(ctx context.Context, work func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if s.conn == nil || !s.conn.InTransaction() {
		return cmp.Or(s.failure, errEnded)
	}
	s.closeRows()
	err := s.conn.Do(ctx, work)
	if err != nil && s.conn != nil && !s.conn.InTransaction() {
		s.failure = err
	}
	return err
}

func (s *session) closeRows() {
	if s.rows != nil {
		_ = s.rows.Close() // it cannot fail
		s.rows = nil
	}
}

// read gives the rows of the statement that start prepares, run as next binds it.
func (s *session) read(ctx context.Context, types []record.Kind, start func() (*sqlitelib.Stmt, error), next func() bool) (record.Reader, error) {
	err := s.do(ctx, func() error {
		stmt, err := start()
		if err == nil {
			s.rows, err = stmt.Rows(ctx, types, next)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if s.frozen != nil {
		return frozenReader{s.rows, s}, nil
	}
	return s.rows, nil
}

func (s *session) Query(ctx context.Context, sql string, types []record.Kind, args ...record.Value) (record.Reader, error) {
	return s.read(ctx, types, func() (*sqlitelib.Stmt, error) {
		if types == nil {
			return s.conn.PrepareQuery(sql, args...)
		}
		return s.conn.Prepare(sql, args...)
	}, nil)
}

func (s *session) Find(ctx context.Context, l *warehouse.Layout, table string, by []string, wanted *record.Batch) (record.Reader, error) {
	var stmt *sqlitelib.Stmt
	start := func() (_ *sqlitelib.Stmt, err error) {
		if err := s.expectLookups(ctx, wanted.Len()); err != nil {
			return nil, err
		}
		stmt, err = s.conn.Prepare(fmt.Sprintf("SELECT %s FROM %s WHERE (%s) = %s",
			sqltext.Stored(l, ""), sqlconn.Quote(table), sqltext.List(by), placeholders(len(by))))
		return stmt, err
	}
	done := 0
	return s.read(ctx, sqltext.Kinds(l.Stored()), start, func() bool {
		if done == wanted.Len() {
			return false
		}
		stmt.BindRow(0, wanted.Values[done*len(by):][:len(by)])
		done++
		return true
	})
}

// pagesPerLookup is about how many pages a disk reads in order in the time of one lookup.
const pagesPerLookup = 64

// expectLookups has the whole file read ahead once that is cheaper than fetching scattered pages, should it not be cached.
func (s *session) expectLookups(ctx context.Context, n int) error {
	s.lookups += int64(n)
	pages, err := s.conn.Int(ctx, "PRAGMA page_count")
	if err != nil || s.lookups*pagesPerLookup <= max(pages, 4096) {
		return err
	}
	s.conn.ReadAhead()
	if s.writes && s.lookups >= wideLookups {
		return s.conn.WidenCache(ctx)
	}
	return nil
}

// wideLookups is from how many a writer may touch more pages than its usual cache holds.
const wideLookups = 2000

func (s *session) Exists(ctx context.Context, name string) (bool, error) {
	var taken int64
	err := s.do(ctx, func() (err error) {
		taken, err = s.conn.Int(ctx, `SELECT ?1 LIKE 'sqlite\_%' ESCAPE '\'
			OR EXISTS (SELECT 1 FROM sqlite_schema WHERE type <> 'trigger' AND name = ?1 COLLATE NOCASE)`, record.TextValue(name))
		return err
	})
	return taken != 0, err
}

func (s *session) Name(table string) string { return sqlconn.Quote(table) }

func (s *session) Close() error {
	if s.conn == nil {
		return nil
	}
	s.closeRows()
	conn := s.conn
	s.conn = nil
	return s.dialect.release(conn)
}
