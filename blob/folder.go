package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/garner/garner/internal/atomicfile"
)

// Folder gives the store of the files in and below a local folder, which is made when it is first written to.
// Deleting a file also removes the folders that this leaves empty, all but dir itself.
func Folder(dir string) *Store { return New(dir, folder(filepath.Clean(dir))) }

type folder string

func (f folder) path(key string) (string, error) {
	local, err := filepath.Localize(key)
	if err != nil {
		return "", errors.New("the key is not a plain path inside the folder")
	}
	return filepath.Join(string(f), local), nil
}

func (f folder) List(ctx context.Context, prefix string) (files []Info, err error) {
	err = fs.WalkDir(os.DirFS(string(f)), path.Dir(prefix+"x"), func(key string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(key, prefix) && !strings.HasPrefix(entry.Name(), atomicfile.TempPrefix) {
			var info Info
			if info, err = f.Stat(ctx, key); err == nil {
				files = append(files, info)
			}
		}
		if isMissing(err) { // another process may be deleting
			return nil
		}
		return errors.Join(err, ctx.Err())
	})
	return files, err
}

func (f folder) Stat(_ context.Context, key string) (Info, error) {
	name, err := f.path(key)
	if err != nil {
		return Info{}, err
	}
	info, err := regular(os.Stat(name))
	if err != nil {
		return Info{}, err
	}
	return Info{Key: key, Size: info.Size(), ETag: fmt.Sprintf("%x-%x", info.ModTime().UnixNano(), info.Size())}, nil
}

func regular(info fs.FileInfo, err error) (fs.FileInfo, error) {
	if isMissing(err) || err == nil && !info.Mode().IsRegular() {
		return nil, ErrNotExist
	}
	return info, err
}

func isMissing(err error) bool { return errors.Is(err, ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

func (f folder) Open(_ context.Context, key string, offset, length int64) (io.ReadCloser, int64, error) {
	name, err := f.path(key)
	if err != nil {
		return nil, 0, err
	}
	file, err := os.Open(name)
	if err != nil {
		_, err = regular(nil, err)
		return nil, 0, err
	}
	info, err := regular(file.Stat())
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	part := section(file, info.Size(), offset, length)
	return struct {
		io.Reader
		io.Closer
	}{part, file}, part.Size(), nil
}

func (f folder) Put(ctx context.Context, key string, fill func(io.Writer) error) error {
	name, err := f.path(key)
	if err != nil {
		return err
	}
	// A Delete may remove the new folder before the file is in it, and then it is made again.
	for tries, started := 0, false; ; tries++ {
		if err = os.MkdirAll(filepath.Dir(name), 0o777); err == nil {
			err = atomicfile.Replace(ctx, name, nil, func(w io.Writer) error {
				started = true
				err := fill(w)
				// The system's own stamp is too coarse to tell two quick puts apart, as the ETag must.
				_ = os.Chtimes(w.(*os.File).Name(), time.Time{}, time.Now())
				return err
			})
		}
		if raced := errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist); started || !raced || tries == 100 {
			return err
		}
	}
}

func (f folder) Delete(ctx context.Context, key string) error {
	if _, err := f.Stat(ctx, key); isMissing(err) {
		return nil
	}
	name, err := f.path(key)
	if err != nil {
		return err
	}
	if err := os.Remove(name); err != nil && !isMissing(err) {
		return err
	}
	f.prune(key)
	return nil
}

// prune removes the folders above a key, as far as they are empty.
func (f folder) prune(key string) {
	for dir := path.Dir(key); dir != "." && syscall.Rmdir(filepath.Join(string(f), filepath.FromSlash(dir))) == nil; {
		dir = path.Dir(dir)
	}
}

// sweep removes the unfinished files below a prefix, and the folders that are or become empty.
func (f folder) sweep(ctx context.Context, prefix string) error {
	return fs.WalkDir(os.DirFS(string(f)), path.Dir(prefix+"x"), func(key string, entry fs.DirEntry, err error) error {
		switch {
		case isMissing(err):
			return nil
		case err == nil && entry.IsDir():
			f.prune(key + "/")
		case err == nil && strings.HasPrefix(entry.Name(), atomicfile.TempPrefix):
			return f.Delete(ctx, key)
		}
		return err
	})
}
