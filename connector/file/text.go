package file

import (
	"bytes"
	"context"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/garner/garner/format"
	"github.com/garner/garner/record"
)

// ReadText gives all of one file, or of stdin for "-", for a document that is not records.
// It decompresses the file, and obeys a byte-order mark.
func ReadText(ctx context.Context, path string, stdin io.Reader) ([]byte, error) {
	in := &Input{options: Options{Formats: Formats{format.Format{Name: "text"}}, Format: "text", Stdin: stdin}}
	defer in.Close()
	s, err := in.newSource(ctx, path)
	if err != nil {
		return nil, err
	}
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
