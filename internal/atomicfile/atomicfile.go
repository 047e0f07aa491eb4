// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// TempPrefix hides an unfinished file, so that an inbox in the same folder does not match it.
const TempPrefix = ".garner-"

// Replace makes path hold what fill writes, once that is complete and on disk. The file takes the
// mode of old, unless that is nil.
func Replace(ctx context.Context, path string, old fs.FileInfo, fill func(io.Writer) error) error {
	mode := fs.FileMode(0o666) // less the umask
	if old != nil {
		mode = old.Mode().Perm()
	}
	folder, _ := filepath.Split(path)
	temp, err := os.OpenFile(folder+TempPrefix+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if old != nil {
		_ = temp.Chmod(mode) // undoes the umask, on file systems that have modes
	}
	if err = fill(temp); err == nil {
		err = temp.Sync()
	}
	if err := cmp.Or(err, temp.Close(), ctx.Err()); err != nil {
		return err
	}
	if err := os.Rename(temp.Name(), path); err != nil {
		return err
	}
	if parent, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = parent.Sync(), parent.Close() // not every system can sync a folder
	}
	return nil
}
