// Package file reads records from files, patterns, pipes and URLs, and writes files atomically.
// It knows gzip and zstd, and takes the formats and the blob stores from its caller.
package file

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/garner/garner/format"
	"github.com/garner/garner/httppolicy"
	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/internal/scratch"
	"github.com/garner/garner/record"
)

// Options says how files are read. Only Formats is required.
type Options struct {
	// Formats are those that a file may have.
	Formats Formats
	// Format names the format of all the files. By default each file's extension does, or else its server.
	Format string
	// Read is handed to the format.
	Read format.ReadOptions
	// Stdin is what the path "-" reads.
	Stdin io.Reader

	// HTTP says how http and https URLs are fetched.
	HTTP httppolicy.Policy
	// Stores opens the URLs of other schemes.
	Stores Stores
	// Loaded, if not nil, gives the Version in which the caller already has a source, or "". A remote
	// file that still has it is not downloaded until it is read. It is called from several goroutines.
	Loaded func(name string) string
	// OnDownload, if not nil, is told how many bytes have come, of how many are known to be coming.
	// It is called from several goroutines.
	OnDownload func(done, total int64)
}

// Input is a set of files, as they were when it was opened.
type Input struct {
	options   Options
	files     []*source
	downloads downloads

	mu     sync.Mutex
	spools []*scratch.File
}

// Open finds the files that paths name or match. It copies pipes and remote files to temporary ones, so that
// every source can be read again quickly. The caller closes the Input once it is done with the sources.
func Open(ctx context.Context, paths []string, options Options) (*Input, error) {
	in := &Input{options: options}
	if err := in.find(ctx, paths); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return in, nil
}

func (in *Input) find(ctx context.Context, paths []string) (err error) {
	local := slices.DeleteFunc(slices.Clone(paths), IsURL)
	urls := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !IsURL(path) })
	if len(local) > 0 || len(urls) == 0 {
		if local, err = expand(local); err != nil {
			return err
		}
	}
	for _, path := range local {
		found, err := in.newSource(ctx, path)
		if err != nil {
			return err
		}
		in.files = append(in.files, found)
	}
	return in.findRemote(ctx, urls)
}

// Sources gives a source for each file, in name order, local ones first. Its Version comes from its
// ETag, or is a hash of the content. Reading fails once a file is no longer as it was, so a
// half-written one is never taken for a whole one.
func (in *Input) Sources() []record.Source {
	sources := make([]record.Source, len(in.files))
	for i, s := range in.files {
		sources[i] = s.public()
	}
	return sources
}

// SetRead replaces Options.Read, before any source is opened.
func (in *Input) SetRead(options format.ReadOptions) { in.options.Read = options }

// Progress gives how many of the files' bytes have been read. Any goroutine may call it at any time.
// A source that is opened again counts from its start.
func (in *Input) Progress() (done, total int64) {
	for _, s := range in.files {
		done += min(s.bytesRead.Load(), s.size.Load())
		total += s.size.Load()
	}
	return done, total
}

// Close removes the temporary copies.
func (in *Input) Close() error {
	in.downloads.close()
	var errs []error
	for _, spool := range in.spools {
		errs = append(errs, spool.Close())
	}
	return errors.Join(errs...)
}

func (in *Input) newSpool() (*scratch.File, error) {
	spool, err := scratch.New()
	if err == nil {
		in.mu.Lock()
		defer in.mu.Unlock()
		in.spools = append(in.spools, spool)
	}
	return spool, err
}

func (in *Input) newSource(ctx context.Context, path string) (s *source, err error) {
	s = &source{name: displayName(path), options: &in.options.Read}
	if path != Stdin {
		if s.info, err = os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, cause(err))
		}
		if s.info.IsDir() {
			return nil, fmt.Errorf("%s is a folder; name its files with a pattern, such as '%s'", path, filepath.Join(path, "*.csv"))
		}
	}
	if s.format, err = in.options.Formats.For(path, in.options.Format); err != nil {
		return nil, err
	}
	if path != Stdin && s.info.Mode().IsRegular() {
		s.size.Store(s.info.Size())
		return s, nil
	}
	spool, err := in.newSpool()
	if err == nil {
		s.copy, err = copyPipe(ctx, spool, path, in.options.Stdin)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	s.size.Store(s.copy.Size())
	return s, nil
}

// Embedded gives the source for a file that came inside something else, such as a mail. Its format
// is options.Format, or else that of its name or its content type. It gives false if there is none.
func Embedded(name, contentType string, data *io.SectionReader, options Options) (record.Source, bool) {
	s := &source{name: name, options: &options.Read, copy: data, charset: httpclient.Charset(contentType)}
	s.size.Store(data.Size())
	found, err := options.Formats.For(name, options.Format)
	ok := err == nil
	// Mail programs call much text/plain, so a name with some other extension is believed first.
	if !ok && options.Format == "" && !hasOwnExtension(name) {
		found, ok = options.Formats.withMediaType(contentType)
	}
	s.format = found
	return s.public(), ok
}
