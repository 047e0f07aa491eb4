package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// source is one file. It is open only while it is read, as an inbox may hold thousands.
type source struct {
	name      string
	info      fs.FileInfo       // of a local file
	copy      *io.SectionReader // nil for a regular file, and for a remote one until it is downloaded
	remote    *remote
	format    format.Format
	options   *format.ReadOptions
	charset   string // as its sender stated it
	size      atomic.Int64
	bytesRead atomic.Int64
}

func (s *source) public() record.Source {
	return record.Source{Name: s.name, Size: s.size.Load(), Open: s.open, Version: s.version}
}

func (s *source) open(ctx context.Context) (record.Reader, error) {
	s.bytesRead.Store(0)
	c, err := s.openContent(ctx, &s.bytesRead)
	if err != nil {
		return nil, err
	}
	plain, err := c.decompressed()
	if err != nil {
		return nil, errors.Join(c.explain(err), c.Close())
	}
	options := *s.options
	options.Encoding = cmp.Or(options.Encoding, s.charset)
	records, err := s.format.NewReader(plain, options)
	if err != nil {
		return nil, errors.Join(c.explain(err), c.Close())
	}
	r := &reader{records: records, content: c}
	if splitter, ok := records.(record.Splitter); ok {
		return &splitReader{reader: r, splitter: splitter}, nil
	}
	return r, nil
}

func (s *source) version(ctx context.Context) (string, error) {
	if s.remote != nil && s.remote.version != "" {
		return s.remote.version, nil
	}
	c, err := s.openContent(ctx, new(atomic.Int64))
	if err != nil {
		return "", err
	}
	defer c.Close()
	hash := xxh3.New()
	_, err = io.CopyBuffer(hash, c.bytes(), make([]byte, min(s.size.Load()+1, 64<<10)))
	if err = c.explain(err); err != nil {
		return "", err
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes()), nil
}

// content is one opening of a source's bytes.
type content struct {
	ctx     context.Context
	source  *source
	data    io.ReaderAt
	file    *os.File // nil where data is a copy
	count   *atomic.Int64
	inflate io.Closer // nil unless the bytes are being decompressed
}

func (s *source) openContent(ctx context.Context, count *atomic.Int64) (c *content, err error) {
	c = &content{ctx: ctx, source: s, count: count}
	if s.remote != nil {
		if err := s.require(ctx); err != nil {
			return nil, err
		}
	}
	if c.data = s.copy; s.copy == nil {
		if c.file, err = os.Open(s.name); err != nil {
			return nil, cause(err)
		}
		c.data = c.file
	}
	if err := c.explain(nil); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *content) ReadAt(p []byte, offset int64) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := c.data.ReadAt(p, offset)
	c.count.Add(int64(n))
	return n, err
}

func (c *content) bytes() *io.SectionReader { return io.NewSectionReader(c, 0, c.source.size.Load()) }

// explain gives the deeper reason why reading ended, if there is one, and else err. It checks even a
// clean end, since a file that is cut short can end at a record's edge.
func (c *content) explain(err error) error {
	if cancelled := c.ctx.Err(); cancelled != nil {
		return cancelled
	}
	if c.file == nil {
		return err
	}
	now, statErr := c.file.Stat()
	if statErr != nil {
		return cause(statErr)
	}
	if was := c.source.info; !os.SameFile(was, now) || was.Size() != now.Size() || !was.ModTime().Equal(now.ModTime()) {
		return &record.Error{
			Source: c.source.name, Reason: "the file changed while it was being read", Hint: "load it again once it is complete",
		}
	}
	return err
}

func (c *content) Close() (err error) {
	if c.inflate != nil {
		err = c.inflate.Close()
	}
	if c.file == nil {
		return err
	}
	return errors.Join(err, c.file.Close())
}

// reader is a format's reader that owns its file.
type reader struct {
	records record.Reader
	content *content
	closed  bool
}

func (r *reader) Read(b *record.Batch) error { return r.checked(r.records.Read(b)) }

func (r *reader) checked(err error) error {
	if err == nil {
		return r.content.ctx.Err()
	}
	return r.content.explain(err)
}

func (r *reader) Notes() []string {
	if describer, ok := r.records.(record.Describer); ok {
		return describer.Notes()
	}
	return nil
}

func (r *reader) Project(wanted func(record.Field) bool) {
	if projector, ok := r.records.(record.Projector); ok {
		projector.Project(wanted)
	}
}

func (r *reader) Close() error {
	if r.closed {
		return nil
	}
	r.closed = true
	return errors.Join(r.records.Close(), r.content.Close())
}

type splitReader struct {
	*reader
	splitter record.Splitter
}

func (r *splitReader) Cut(c *record.Chunk) error { return r.checked(r.splitter.Cut(c)) }
func (r *splitReader) NewParser() record.Parser  { return r.splitter.NewParser() }
func (r *splitReader) Signature() string         { return r.splitter.Signature() }
