// Package spool lets formats that need to seek read from a stream.
package spool

import (
	"errors"
	"io"

	"github.com/garner/garner/format"
	"github.com/garner/garner/internal/scratch"
)

// RandomAccess gives r itself if it can be read at any place, and otherwise a copy of it in a
// temporary file. The closer removes the copy; it never closes r.
func RandomAccess(r io.Reader) (format.RandomAccess, io.Closer, error) {
	if direct, ok := r.(format.RandomAccess); ok {
		return direct, io.NopCloser(r), nil
	}
	file, err := scratch.New()
	if err != nil {
		return nil, nil, err
	}
	copied, err := file.Add(r)
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return copied, file, nil
}
