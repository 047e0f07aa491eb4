package file

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/internal/httpclient"
	"github.com/garner/garner/internal/scratch"
)

const parallelDownloads = 8

// remote is the part of a source that is a file elsewhere.
type remote struct {
	input *Input
	// url orders the files and tells them apart. It may hold secrets.
	url string
	// fetch sets version and, unless that is the one given, downloads the file.
	fetch func(ctx context.Context, spool *scratch.File, unless string) error
	// version is empty if the file has no ETag.
	version string
	// served is the name that a server gave the file.
	served string

	late sync.Mutex // held to download a file that was thought not to be needed
}

// downloads is what the remote files of an input share.
type downloads struct {
	client      *httpclient.Client
	done, total atomic.Int64
}

func (d *downloads) close() {
	if d.client != nil {
		d.client.Close()
	}
}

func (in *Input) findRemote(ctx context.Context, urls []string) (err error) {
	for _, url := range urls {
		if err := in.options.Stores.CheckRead(url); err != nil {
			return err
		}
	}
	if web := slices.DeleteFunc(slices.Clone(urls), func(url string) bool { return !isHTTP(url) }); len(web) > 0 {
		if in.downloads.client, err = httpclient.New(in.options.HTTP, web...); err != nil {
			return err
		}
	}
	var files []*source
	for _, url := range urls {
		find := in.findInStore
		if isHTTP(url) {
			find = in.findOnWeb
		}
		found, err := find(ctx, url)
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	slices.SortFunc(files, func(a, b *source) int {
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.remote.url, b.remote.url))
	})
	files = slices.CompactFunc(files, func(a, b *source) bool { return a.remote.url == b.remote.url })
	repeats := map[string]int{} // URLs may differ only in the query, which no name shows
	for _, s := range files {
		if repeats[s.name]++; repeats[s.name] > 1 {
			s.name += fmt.Sprintf(" (%d)", repeats[s.name])
		}
	}
	in.files = append(in.files, files...)
	return in.download(ctx, in.options.Loaded)
}

// Download fetches the remote files that Options.Loaded has spared, for a caller who needs them after all.
// Sources must be asked for afresh.
func (in *Input) Download(ctx context.Context) error { return in.download(ctx, nil) }

func (in *Input) download(ctx context.Context, loaded func(name string) string) error {
	waiting := make(chan *source, len(in.files))
	for _, s := range in.files {
		if s.remote != nil && s.copy == nil {
			waiting <- s
		}
	}
	close(waiting)
	group, ctx := errgroup.WithContext(ctx)
	for range min(parallelDownloads, len(waiting)) {
		group.Go(func() error {
			spool, err := in.newSpool()
			for s := range waiting {
				unless := ""
				if loaded != nil {
					unless = loaded(s.name)
				}
				if err == nil {
					err = s.remote.fetch(ctx, spool, unless)
				}
				if err != nil {
					break
				}
			}
			return err
		})
	}
	return group.Wait()
}

// require downloads the file if that has been spared.
func (s *source) require(ctx context.Context) error {
	s.remote.late.Lock()
	defer s.remote.late.Unlock()
	if s.copy != nil {
		return nil
	}
	spool, err := s.remote.input.newSpool()
	if err != nil {
		return err
	}
	return s.remote.fetch(ctx, spool, "")
}

// Tagged reports whether all of the files are remote ones with an ETag, whose Version costs no download.
func (in *Input) Tagged() bool {
	return !slices.ContainsFunc(in.files, func(s *source) bool { return s.remote == nil || s.remote.version == "" })
}

// ServedName gives the name that a server gave to the first file, or "".
func (in *Input) ServedName() string {
	if first := in.files[0]; first.remote != nil {
		return first.remote.served
	}
	return ""
}

// keep copies a file's body, of the given size if that is not negative.
func (s *source) keep(spool *scratch.File, body io.Reader, size int64) (err error) {
	in := s.remote.input
	in.downloads.total.Add(max(size, 0))
	if s.copy, err = spool.Add(&metered{body, in}); err == nil {
		s.size.Store(s.copy.Size())
	}
	return err
}

type metered struct {
	from  io.Reader
	input *Input
}

func (m *metered) Read(p []byte) (int, error) {
	n, err := m.from.Read(p)
	if report := m.input.options.OnDownload; report != nil {
		done, total := m.input.downloads.done.Add(int64(n)), m.input.downloads.total.Load()
		if total < done {
			total = 0
		}
		report(done, total)
	}
	return n, err
}
