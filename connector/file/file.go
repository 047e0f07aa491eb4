// Package file reads records from files, patterns and pipes, and writes files atomically.
// It knows gzip and zstd, and takes the formats from its caller.
package file

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// Options says how files are read. Only Formats is required.
type Options struct {
	// Formats are those that a file may have.
	Formats Formats
	// Format names the format of all the files. By default each file's extension does.
	Format string
	// Read is handed to the format.
	Read format.ReadOptions
	// Stdin is what the path "-" reads.
	Stdin io.Reader
}

// Input is a set of files, as they were when it was opened.
type Input struct{ files []*source }

// Open finds the files that paths name or match. It copies a pipe to a temporary file first, so that
// every source can be read again. The caller closes the Input once it is done with the sources.
func Open(ctx context.Context, paths []string, options Options) (*Input, error) {
	files, err := expand(paths)
	if err != nil {
		return nil, err
	}
	input := &Input{}
	for _, path := range files {
		found, err := newSource(ctx, path, options)
		if err != nil {
			return nil, errors.Join(err, input.Close())
		}
		input.files = append(input.files, found)
	}
	return input, nil
}

// Sources gives a source for each file, in name order. Its Version is a hash of the content.
// Reading fails once the file is no longer as it was, so a half-written file is never taken for a whole one.
func (in *Input) Sources() []record.Source {
	sources := make([]record.Source, len(in.files))
	for i, s := range in.files {
		sources[i] = record.Source{Name: s.name, Size: s.info.Size(), Open: s.open, Version: s.version}
	}
	return sources
}

// Progress gives how many of the files' bytes have been read. Any goroutine may call it at any time.
// A source that is opened again counts from its start.
func (in *Input) Progress() (done, total int64) {
	for _, s := range in.files {
		done += min(s.bytesRead.Load(), s.info.Size())
		total += s.info.Size()
	}
	return done, total
}

// Close removes the copies of pipes.
func (in *Input) Close() error {
	var errs []error
	for _, s := range in.files {
		if s.spool != nil {
			errs = append(errs, s.spool.Close())
		}
	}
	return errors.Join(errs...)
}

func newSource(ctx context.Context, path string, options Options) (s *source, err error) {
	s = &source{name: displayName(path), options: options.Read}
	if path != Stdin {
		if s.info, err = os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, cause(err))
		}
		if s.info.IsDir() {
			return nil, fmt.Errorf("%s is a folder; name its files with a pattern, such as '%s'", path, filepath.Join(path, "*.csv"))
		}
	}
	if s.format, err = options.Formats.For(path, options.Format); err != nil {
		return nil, err
	}
	if path != Stdin && s.info.Mode().IsRegular() {
		return s, nil
	}
	s.spool, err = newSpool(ctx, func() (io.ReadCloser, error) {
		if path != Stdin {
			return os.Open(path)
		}
		if options.Stdin == nil {
			return nil, errors.New("there is no standard input to read")
		}
		return io.NopCloser(options.Stdin), nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	if s.info, err = s.spool.Stat(); err != nil {
		return nil, errors.Join(err, s.spool.Close())
	}
	return s, nil
}
