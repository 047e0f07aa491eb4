package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/garner/garner/internal/atomicfile"
	"github.com/garner/garner/internal/writeback"
)

// writeLocal is [Stores.Write] for a path that is no URL.
func writeLocal(ctx context.Context, path string, fill func(io.Writer) error) error {
	if c := codecFor(path); c != nil {
		fill = compressing(c, fill)
	}
	err := write(ctx, path, fill)
	if fault, ok := errors.AsType[*fs.PathError](err); ok && (fault.Path == path || strings.Contains(fault.Path, atomicfile.TempPrefix)) {
		return fmt.Errorf("%s: %w", path, cause(err))
	}
	return err
}

func compressing(c *codec, fill func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		packer, err := c.newWriter(w)
		if err != nil {
			return err
		}
		return closeAfter(packer, fill(packer))
	}
}

func write(ctx context.Context, path string, fill func(io.Writer) error) error {
	// Opening the file also proves that we may write to it, which a rename would not ask.
	existing, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return atomicfile.Replace(ctx, followLinks(path), nil, syncing(fill))
	}
	if err != nil {
		return err
	}
	info, err := existing.Stat()
	if err == nil && (!info.Mode().IsRegular() || isDescriptor(path)) {
		return closeAfter(existing, fill(existing))
	}
	if err := closeAfter(existing, err); err != nil {
		return err
	}
	return atomicfile.Replace(ctx, followLinks(path), info, syncing(fill))
}

// IsReplaced reports whether [Write] leaves path as it was if it fails, as it does unless that is a device or pipe.
func IsReplaced(path string) bool {
	info, err := os.Stat(path)
	return !isDescriptor(path) && (err != nil || info.Mode().IsRegular())
}

// syncing has the disk work while a file is filled, and not only after.
func syncing(fill func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		file, ok := w.(*os.File)
		if !ok {
			return fill(w)
		}
		out := syncedFile{file, writeback.NewSyncer(func() error { return writeback.Start(file) })}
		return cmp.Or(fill(out), out.syncer.Wait())
	}
}

type syncedFile struct {
	file   *os.File
	syncer *writeback.Syncer
}

func (f syncedFile) Write(p []byte) (int, error) {
	defer f.syncer.Wrote(len(p))
	return f.file.Write(p)
}

// isDescriptor knows the names of files that the process has open, which may well be regular ones.
func isDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

// followLinks differs from filepath.EvalSymlinks in that the target need not exist.
// The caller has tried to open path, and so knows that the links form no loop.
func followLinks(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(target) {
		folder, _ := filepath.Split(path)
		target = folder + target
	}
	return followLinks(target)
}

// closeAfter closes c, and gives err or else what the closing says.
func closeAfter(c io.Closer, err error) error {
	if closeErr := c.Close(); err == nil {
		return closeErr
	}
	return err
}
