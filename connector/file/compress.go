package file

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/garner/garner/record"
)

// A compressed file is refused as soon as it has given more than FreeExpansion bytes, and more than
// MaxExpansion times the bytes that those were made from.
const (
	FreeExpansion = 128 << 20
	MaxExpansion  = 250
)

// maxWindow is the most memory that a zstd frame may ask for. It is the zstd program's own default.
const maxWindow = 128 << 20

type codec struct {
	name       string
	extensions []string
	magic      []string
	newReader  func(io.Reader) (io.ReadCloser, error)
	newWriter  func(io.Writer) (io.WriteCloser, error)
}

var codecs = []codec{{
	name: "gzip", extensions: []string{".gz", ".gzip"}, magic: []string{"\x1f\x8b\x08"},
	newReader: func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
	newWriter: func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
}, {
	// The second magic is that of the skippable frame with which pzstd starts a file.
	name: "zstd", extensions: []string{".zst", ".zstd"}, magic: []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"},
	newReader: func(r io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	},
	newWriter: func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
}}

func codecFor(path string) *codec {
	for i, c := range codecs {
		if slices.Contains(c.extensions, strings.ToLower(filepath.Ext(path))) {
			return &codecs[i]
		}
	}
	return nil
}

func trimCompression(path string) string {
	if codecFor(path) == nil {
		return path
	}
	return strings.TrimSuffix(path, filepath.Ext(path))
}

// decompressed gives the bytes for the format. It goes by the first bytes, as a pipe has no extension.
func (c *content) decompressed() (io.Reader, error) {
	var start [4]byte
	n, err := c.data.ReadAt(start[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, cause(err)
	}
	for _, each := range codecs {
		if slices.ContainsFunc(each.magic, func(magic string) bool { return strings.HasPrefix(string(start[:n]), magic) }) {
			ahead := newReadAhead(&inflater{codec: each, content: c})
			c.inflate = ahead
			return ahead, nil
		}
	}
	return c.bytes(), nil
}

// inflater decompresses within the limit.
type inflater struct {
	codec   codec
	content *content
	packed  *io.SectionReader
	plain   io.ReadCloser
	given   int64
}

func (f *inflater) Read(p []byte) (int, error) {
	if f.plain == nil {
		f.packed = f.content.bytes()
		plain, err := f.codec.newReader(bufio.NewReaderSize(f.packed, 64<<10))
		if err != nil {
			return 0, f.damaged(err)
		}
		f.plain = plain
	}
	n, err := f.plain.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, f.damaged(err)
	}
	f.given += int64(n)
	if taken, _ := f.packed.Seek(0, io.SeekCurrent); f.given > max(FreeExpansion, MaxExpansion*taken) {
		return 0, &record.Error{
			Reason: fmt.Sprintf("the decompressed size is over the limit: more than %d MiB, and %d times the %s data",
				FreeExpansion>>20, MaxExpansion, f.codec.name),
			Hint: "if the file is sound, decompress it first",
		}
	}
	return n, err
}

// damaged does not wrap err, so that no format can take io.ErrUnexpectedEOF for the end of its input.
func (f *inflater) damaged(err error) error {
	return &record.Error{Reason: fmt.Sprintf("the %s data is damaged or cut short (%v)", f.codec.name, err)}
}

func (f *inflater) Close() error {
	if f.plain != nil {
		_ = f.plain.Close() // it only repeats what Read has said
	}
	return nil
}
