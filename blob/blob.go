// Package blob keeps files under keys: in a local [Folder], in [Memory] or, with package s3, in a bucket.
// All behave alike, as package blobtest checks.
package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// ErrNotExist is wrapped in the error for a key that holds nothing.
var ErrNotExist = fs.ErrNotExist

// Info describes a stored file.
type Info struct {
	Key  string
	Size int64
	// ETag changes whenever the content does. It may also change when the same content is put again.
	ETag string
}

// Driver is one kind of storage. It is used from many goroutines, and is never given an empty key.
// Its errors need not name the key. For a missing key, Stat and Open give an [ErrNotExist].
type Driver interface {
	// List gives all complete files whose keys start with prefix, in any order.
	List(ctx context.Context, prefix string) ([]Info, error)
	Stat(ctx context.Context, key string) (Info, error)
	// Open reads from offset, which is not negative, for length bytes or, if that is negative, to
	// the end. It also says how many bytes that will be, which is fewer where the file ends earlier.
	Open(ctx context.Context, key string, offset, length int64) (io.ReadCloser, int64, error)
	// Put stores what fill writes, and changes nothing if fill fails or ctx ends.
	Put(ctx context.Context, key string, fill func(io.Writer) error) error
	// Delete succeeds for a missing key too.
	Delete(ctx context.Context, key string) error
}

// Store is a set of files, for use from any goroutine. Keys are paths with slashes, such as out/1.csv.
type Store struct {
	driver       Driver
	name, prefix string
}

// Opener gives the store at a URL such as s3://bucket/folder.
type Opener func(ctx context.Context, url string) (*Store, error)

// New gives the store over a driver. Messages call it name.
func New(name string, driver Driver) *Store {
	return &Store{driver: driver, name: strings.TrimSuffix(name, "/") + "/"}
}

// Sub gives the part of the store that lies in a folder, with keys relative to that.
func (s *Store) Sub(folder string) *Store {
	if folder = strings.Trim(folder, "/"); folder == "" {
		return s
	}
	return &Store{driver: s.driver, name: s.name, prefix: s.prefix + folder + "/"}
}

// Name gives the URL or path of a key, for messages.
func (s *Store) Name(key string) string { return s.name + s.prefix + key }

// List gives the files whose keys start with prefix, at any depth, in the order of their keys.
func (s *Store) List(ctx context.Context, prefix string) ([]Info, error) {
	files, err := s.driver.List(ctx, s.prefix+prefix)
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, s.named(prefix, err)
	}
	for i := range files {
		files[i].Key = strings.TrimPrefix(files[i].Key, s.prefix)
	}
	slices.SortFunc(files, func(a, b Info) int { return strings.Compare(a.Key, b.Key) })
	return files, nil
}

// Stat describes one file.
func (s *Store) Stat(ctx context.Context, key string) (Info, error) {
	if err := s.check(ctx, key); err != nil {
		return Info{}, err
	}
	info, err := s.driver.Stat(ctx, s.prefix+key)
	info.Key = key
	return info, s.named(key, err)
}

// Open reads a file. A transfer that breaks off gives an error, never an early io.EOF.
func (s *Store) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	return s.OpenRange(ctx, key, 0, -1)
}

// OpenRange reads length bytes from offset on. It stops at the file's end, to which a negative length reads.
func (s *Store) OpenRange(ctx context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	if err := s.check(ctx, key); err != nil {
		return nil, err
	}
	if offset < 0 {
		return nil, s.named(key, fmt.Errorf("the offset %d is negative", offset))
	}
	body, size, err := s.driver.Open(ctx, s.prefix+key, offset, length)
	if err != nil {
		return nil, s.named(key, err)
	}
	return &reader{ReadCloser: body, ctx: ctx, name: s.Name(key), left: size}, nil
}

// Put stores what fill writes, in bounded memory. Readers see the old file or the whole new one,
// which is durable on return. If fill fails, nothing changes, and its error is given as it is.
func (s *Store) Put(ctx context.Context, key string, fill func(io.Writer) error) error {
	if err := s.check(ctx, key); err != nil {
		return err
	}
	var fillErr error
	err := s.driver.Put(ctx, s.prefix+key, func(w io.Writer) error {
		fillErr = fill(writer{w, s, key})
		return fillErr
	})
	if fillErr != nil {
		return fillErr
	}
	return s.named(key, err)
}

// Delete removes a file, if it exists.
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := s.check(ctx, key); err != nil {
		return err
	}
	return s.named(key, s.driver.Delete(ctx, s.prefix+key))
}

// Clear removes all files, and what a writer that was killed has left of unfinished ones in a local folder.
func (s *Store) Clear(ctx context.Context) error {
	if f, ok := s.driver.(folder); ok {
		if err := f.sweep(ctx, s.prefix); err != nil {
			return s.named("", err)
		}
	}
	files, err := s.List(ctx, "")
	deletions, ctx := errgroup.WithContext(ctx)
	deletions.SetLimit(8)
	for _, file := range files {
		deletions.Go(func() error { return s.Delete(ctx, file.Key) })
	}
	return errors.Join(err, deletions.Wait())
}

func (s *Store) check(ctx context.Context, key string) error {
	if key == "" || strings.HasSuffix(key, "/") {
		return s.named(key, errors.New("this names a folder, not a file"))
	}
	return ctx.Err()
}

func (s *Store) named(key string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", s.Name(key), err)
}

type writer struct {
	to    io.Writer
	store *Store
	key   string
}

func (w writer) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	return n, w.store.named(w.key, err)
}

type reader struct {
	io.ReadCloser
	ctx  context.Context
	name string
	left int64
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.left -= int64(n)
	switch {
	case r.ctx.Err() != nil:
		return n, r.ctx.Err()
	case err == nil || r.left <= 0 && errors.Is(err, io.EOF):
		return n, err
	}
	// Not wrapping err keeps a caller from taking it for the end of the file.
	return n, fmt.Errorf("%s: reading broke off with %d bytes to go (%v)", r.name, r.left, err)
}

// section cuts a range down to what a file of the given size has of it.
func section(r io.ReaderAt, size, offset, length int64) *io.SectionReader {
	rest := max(size-offset, 0)
	if length < 0 || length > rest {
		length = rest
	}
	return io.NewSectionReader(r, offset, length)
}
