package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

// atRest reports whether the database's file is all there is of it.
func (d *dialect) atRest() bool {
	target := followLinks(d.path)
	return !exists(target+"-wal") && !exists(target+"-journal")
}

// readFrozen reads a database at rest without the side files, and so the locks, of WAL mode.
func (d *dialect) readFrozen(ctx context.Context, file fs.FileInfo) (warehouse.Session, error) {
	conn, err := d.open(d.path, sqlitelib.Frozen)
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: conn}
	if err := c.begin(ctx, beginRead...); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return &session{dialect: d, conn: c, frozen: file}, nil
}

// frozenReader fails rather than give rows from a file that has been written meanwhile.
type frozenReader struct {
	record.Reader
	session *session
}

func (r frozenReader) Read(b *record.Batch) error {
	err := r.Reader.Read(b)
	d, was := r.session.dialect, r.session.frozen
	if now, statErr := os.Stat(d.path); statErr != nil || now.Size() != was.Size() || !now.ModTime().Equal(was.ModTime()) {
		return fmt.Errorf("%s changed while it was read; try again. To read during a load takes permission to write to it and its folder", d.name)
	}
	return err
}
