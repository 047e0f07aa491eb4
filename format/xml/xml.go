// Package xml reads and writes XML.
//
// Attributes and child elements are a record's fields. An element that repeats within any record
// is a list in all of them, so the input is read twice: once for its shape, then for its values.
// Nothing outside the input is ever fetched.
package xml

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/internal/spool"
	"github.com/garner/garner/format/internal/text"
	"github.com/garner/garner/record"
)

// Format is XML.
var Format = format.Format{Name: "xml", Extensions: []string{".xml"}, NewReader: newReader, NewWriter: newWriter}

func newReader(r io.Reader, options format.ReadOptions) (record.Reader, error) {
	input, closer, err := spool.RandomAccess(r)
	if err != nil {
		return nil, err
	}
	reader := &reader{Closer: closer}
	if err := reader.prepare(input, options); err != nil {
		return nil, errors.Join(err, closer.Close())
	}
	return reader, nil
}

// open gives a scanner at the start of the input.
func open(input format.RandomAccess, encoding string) (*scanner, error) {
	head, err := io.ReadAll(io.NewSectionReader(input, 0, min(input.Size(), 512)))
	if err != nil {
		return nil, err
	}
	decoded, err := text.Decode(io.NewSectionReader(input, 0, input.Size()), cmp.Or(encoding, declaredEncoding(head)))
	return &scanner{From: decoded}, err
}

func declaredEncoding(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("<\x00")):
		return "utf-16le"
	case bytes.HasPrefix(head, []byte("\x00<")):
		return "utf-16be"
	}
	match := regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']+)`).FindSubmatch(head)
	// A declaration that could be read byte by byte is not in UTF-16, whatever it says.
	if match == nil || bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf-16")) {
		return ""
	}
	return string(match[1])
}
