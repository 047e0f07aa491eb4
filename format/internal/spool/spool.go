// Package spool lets formats that need to seek read from a stream.
package spool

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/garner/garner/format"
)

// RandomAccess gives r itself if it can be read at any place, and otherwise a copy of it in a
// temporary file. The closer removes the copy; it never closes r.
func RandomAccess(r io.Reader) (format.RandomAccess, io.Closer, error) {
	if direct, ok := r.(format.RandomAccess); ok {
		return direct, io.NopCloser(r), nil
	}
	file, err := os.CreateTemp("", "garner-*")
	if err != nil {
		return nil, nil, fmt.Errorf("copy the input to a temporary file: %w", err)
	}
	// Where an open file can be removed, not even a kill leaves it behind.
	temp := &tempFile{file: file, removed: os.Remove(file.Name()) == nil}
	size, err := io.Copy(file, r)
	if err != nil {
		return nil, nil, errors.Join(err, temp.Close())
	}
	return io.NewSectionReader(file, 0, size), temp, nil
}

type tempFile struct {
	file    *os.File
	removed bool
}

func (t *tempFile) Close() error {
	err := t.file.Close()
	if t.removed {
		return err
	}
	return errors.Join(err, os.Remove(t.file.Name()))
}
