package file

import (
	"bytes"
	"context"
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// ReadText gives all of one file, named as for [Open], for a document that is not records. It
// decompresses the file, and obeys a byte-order mark. The options' formats play no part.
func ReadText(ctx context.Context, path string, options Options) ([]byte, error) {
	options.Formats, options.Format = Formats{format.Format{Name: "text"}}, "text"
	in, err := Open(ctx, []string{path}, options)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if len(in.files) != 1 {
		return nil, fmt.Errorf("the path matches %d files; name just one", len(in.files))
	}
	s := in.files[0]
	c, err := s.openContent(ctx, &s.bytesRead)
	if err != nil {
		return nil, record.InSource(s.name, err)
	}
	defer c.Close()
	text := bytes.NewBuffer(make([]byte, 0, s.size.Load()+bytes.MinRead))
	plain, err := c.decompressed()
	if err == nil {
		_, err = text.ReadFrom(transform.NewReader(plain, unicode.BOMOverride(transform.Nop)))
	}
	return text.Bytes(), record.InSource(s.name, c.explain(err))
}
