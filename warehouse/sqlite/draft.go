package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/garner/garner/internal/sqlconn/sqlitelib"
	"github.com/garner/garner/internal/writeback"
)

// A draft is a database that is built beside its final path, with no journal and no reader.
//
// Whoever holds the lock file owns the draft. Both have fixed names, so what a killed process left
// is removed by the next writer. Nothing is at the final path until the draft is whole and synced.
type draft struct {
	dialect *dialect
	// target is the final path, with links resolved.
	target string
	unlock func() error
	file   *os.File
	syncer *writeback.Syncer
}

const (
	draftSuffix = "-garner-new"
	lockSuffix  = "-garner-lock"
)

// fileOrDraft gives the database's file or, if there is none, waits its turn to start a draft.
func (d *dialect) fileOrDraft(ctx context.Context) (fs.FileInfo, *draft, error) {
	file, err := d.stat()
	if err != nil {
		return nil, nil, err
	}
	target := followLinks(d.path)
	if file != nil && !exists(target+lockSuffix) {
		return file, nil, nil
	}
	draft := &draft{dialect: d, target: target}
	for draft.unlock == nil {
		if draft.unlock, err = tryLock(target + lockSuffix); err != nil {
			return nil, nil, d.fileError(err)
		}
		if draft.unlock == nil {
			if err := pause(ctx); err != nil {
				return nil, nil, err
			}
		}
	}
	if file, err = d.stat(); file == nil && err == nil {
		if err = d.fileError(draft.create()); err == nil {
			return nil, draft, nil
		}
	}
	return file, nil, errors.Join(err, draft.close())
}

func (d *draft) path() string { return d.target + draftSuffix }

func (d *draft) create() (err error) {
	if err := remove(d.path()); err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if empty, err := os.Stat(d.target); err == nil {
		mode = empty.Mode().Perm() | 0o600
	}
	d.file, err = os.OpenFile(d.path(), os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	d.syncer = writeback.NewSyncer(d.file.Sync)
	return err
}

// close removes what is left of the draft, and lets the next writer in.
func (d *draft) close() error {
	if d.file != nil {
		_, _ = d.syncer.Wait(), d.file.Close() // it has been synced, or is not wanted
	}
	return errors.Join(remove(d.path()), d.unlock())
}

// publish puts the draft, to which there is no connection, in place.
func (d *draft) publish(ctx context.Context) error {
	// These two bytes of the header are all that PRAGMA journal_mode = WAL stores.
	if _, err := d.file.WriteAt([]byte{2, 2}, versionsOffset); err != nil {
		return err
	}
	if err := errors.Join(d.file.Sync(), d.syncer.Wait(), d.file.Close(), ctx.Err()); err != nil {
		return err
	}
	empty, err := os.Stat(d.target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = d.link()
	case err != nil:
	case empty.Size() > 0:
		err = d.overtaken()
	case !canReplace(d.target, empty, d.path()) || d.removeSideFiles() != nil || os.Rename(d.path(), d.target) != nil:
		return d.copyInto(ctx)
	}
	if err != nil {
		return err
	}
	return syncFolder(filepath.Dir(d.target))
}

// link gives the draft its final name, unless that has been taken.
func (d *draft) link() error {
	if err := d.removeSideFiles(); err != nil {
		return err
	}
	if os.Link(d.path(), d.target) == nil {
		return os.Remove(d.path())
	}
	if exists(d.target) {
		return d.overtaken()
	}
	return os.Rename(d.path(), d.target) // not all file systems have hard links
}

// removeSideFiles removes the logs of a deleted database, which SQLite would apply to the new one.
func (d *draft) removeSideFiles() error {
	return errors.Join(remove(d.target+"-wal"), remove(d.target+"-shm"), remove(d.target+"-journal"))
}

// copyInto fills an empty file that has to stay the same file, as when a program has it open.
func (d *draft) copyInto(ctx context.Context) error {
	from, err := d.dialect.open(d.path(), sqlitelib.Frozen)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := d.dialect.open(d.target, sqlitelib.Existing)
	if err != nil {
		return err
	}
	defer to.Close()
	if err := to.Exec(ctx, "PRAGMA synchronous = EXTRA"); err != nil {
		return err
	}
	copied, err := from.CopyToEmpty(ctx, to, func() bool {
		file, err := d.dialect.stat()
		return file == nil && err == nil
	})
	if err == nil && !copied {
		return d.overtaken()
	}
	return err
}

func (d *draft) overtaken() error {
	return fmt.Errorf("another program created %s meanwhile, so nothing was written; try again", d.dialect.name)
}

// fileError says what an error of the file system means for the database, and what to do.
func (d *dialect) fileError(err error) error {
	cause, ok := errors.AsType[syscall.Errno](err)
	switch {
	case !ok:
		return err
	case errors.Is(cause, fs.ErrNotExist), cause == syscall.ENOTDIR:
		return fmt.Errorf("%s: the folder %s does not exist; create it first", d.name, filepath.Dir(followLinks(d.path)))
	case errors.Is(cause, fs.ErrPermission), cause == syscall.EROFS:
		return fmt.Errorf("%s: %w; check the permissions on its folder, or name another file", d.name, cause)
	case sqlitelib.IsDiskFull(cause):
		return sqlitelib.DiskFull(d.name)
	}
	return fmt.Errorf("%s: %w", d.name, cause)
}

// absolute makes path proof against a change of directory. It keeps "..", which may follow a link.
func absolute(path string) (string, error) {
	folder, name := filepath.Split(path)
	if real, err := filepath.EvalSymlinks(folder); err == nil && folder != "" {
		path = filepath.Join(real, name)
	}
	return filepath.Abs(path)
}

// followLinks gives the file that path leads to, which need not exist. SQLite keeps its side files there.
func followLinks(path string) string {
	const maxLinks = 40
	for range maxLinks {
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = filepath.Dir(path) + string(filepath.Separator) + next
		}
		if next, err = absolute(next); err == nil {
			path = next
		}
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
