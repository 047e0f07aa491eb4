package sqlite

import (
	"context"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/record"
)

// Offsets in the header of a database.
const (
	versionsOffset  = 18
	reservedOffset  = 20
	pageCountOffset = 28
	vacuumOffset    = 52
	encodingOffset  = 56
)

// fileShape is what the page builder must know of a database.
type fileShape struct {
	pageSize int
	// ordinary is set if the builder can write for it.
	ordinary bool
}

func (t *tx) firstPage(ctx context.Context) (page []byte, err error) {
	err = t.conn.Each(ctx, "SELECT data FROM sqlite_dbpage WHERE pgno = 1", func(row *sqlitelib.Stmt) { page = slices.Clone(row.Blob(0)) })
	return page, err
}

func (t *tx) shape(ctx context.Context) (fileShape, error) {
	page, err := t.firstPage(ctx)
	if err != nil {
		return fileShape{}, err
	}
	const utf8 = 1
	field := func(offset int) uint32 { return binary.BigEndian.Uint32(page[offset:]) }
	return fileShape{len(page), page[reservedOffset] == 0 && field(vacuumOffset) == 0 && field(encodingOffset) == utf8}, nil
}

// pageSink takes pages that lie after the end of the database, within a transaction.
type pageSink interface {
	// write may be called from several goroutines at once.
	write(ctx context.Context, first uint32, pages []byte) error
	// keep makes the database as long as the given number of pages.
	keep(ctx context.Context, pages uint32) error
	discard(ctx context.Context) error
}

// draftSink writes straight to a draft, whose connection is closed meanwhile.
type draftSink struct {
	tx       *tx
	pageSize int64
	// before is how many pages the draft had.
	before int64
}

func (s *draftSink) write(ctx context.Context, first uint32, pages []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	file, offset := s.tx.draft.file, int64(first-1)*s.pageSize
	if _, err := file.WriteAt(pages, offset); err != nil {
		return s.tx.dialect.fileError(err)
	}
	s.tx.draft.syncer.Wrote(len(pages))
	return nil
}

func (s *draftSink) keep(ctx context.Context, pages uint32) error {
	file := s.tx.draft.file
	if _, err := file.WriteAt(binary.BigEndian.AppendUint32(nil, pages), pageCountOffset); err != nil {
		return s.tx.dialect.fileError(err)
	}
	return s.tx.openDraft(ctx)
}

func (s *draftSink) discard(ctx context.Context) error {
	if err := s.tx.draft.file.Truncate(s.before * s.pageSize); err != nil {
		return s.tx.dialect.fileError(err)
	}
	return s.tx.openDraft(ctx)
}

// loggedSink hands pages to SQLite, so that they go through its log as any change does.
type loggedSink struct {
	tx       *tx
	pageSize int
	mutex    sync.Mutex
}

func (s *loggedSink) write(ctx context.Context, first uint32, pages []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.tx.do(ctx, func() error {
		return s.tx.insert("sqlite_dbpage", []string{"pgno", "data"}, len(pages)/s.pageSize, func(stmt *sqlitelib.Stmt, param, i int) {
			stmt.BindInt(param, int64(first)+int64(i))
			stmt.BindBlob(param+1, pages[i*s.pageSize:][:s.pageSize])
		})
	})
}

func (s *loggedSink) keep(ctx context.Context, pages uint32) error {
	t := s.tx
	return t.do(ctx, func() error {
		page, err := t.firstPage(ctx)
		if err != nil {
			return err
		}
		binary.BigEndian.PutUint32(page[pageCountOffset:], pages)
		header := record.Value{Kind: record.Bytes, Data: record.AppendBytes(nil, page)}
		if err := t.conn.Exec(ctx, "UPDATE sqlite_dbpage SET data = ? WHERE pgno = 1", header); err != nil {
			return err
		}
		// SQLite keeps what it has parsed of a cached page, such as one that a rollback gave up.
		if err := t.conn.DropCache(); err != nil {
			return err
		}
		// Within a transaction SQLite reads the size from the header only after a rollback to a savepoint.
		return t.conn.ExecAll(ctx, "SAVEPOINT size", "ROLLBACK TO size", "RELEASE bulk")
	})
}

func (s *loggedSink) discard(ctx context.Context) error { return s.tx.undoBulk(ctx) }
