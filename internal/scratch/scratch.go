// Package scratch keeps copies of streams in a temporary file, so that they can be read again.
package scratch

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrWrite is wrapped in an error of the temporary file, as opposed to one of the stream.
var ErrWrite = errors.New("keep a temporary copy")

// Temp is a temporary file.
type Temp struct {
	*os.File
	unlinked bool
}

// NewTemp makes an empty file, which the caller closes.
func NewTemp() (*Temp, error) {
	file, err := os.CreateTemp("", "garner-spool-")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrWrite, err)
	}
	// Where the system lets an open file lose its name, not even a kill leaves the data behind.
	return &Temp{File: file, unlinked: os.Remove(file.Name()) == nil}, nil
}

// Close removes the file.
func (t *Temp) Close() error {
	err := t.File.Close()
	if !t.unlinked {
		return os.Remove(t.Name())
	}
	return err
}

// File holds any number of copies, one after the other, and so takes one descriptor for them all.
type File struct {
	file   *Temp
	end    int64
	buffer []byte
}

// New makes an empty file, which the caller closes.
func New() (*File, error) {
	file, err := NewTemp()
	if err != nil {
		return nil, err
	}
	return &File{file: file, buffer: make([]byte, 256<<10)}, nil
}

// Add copies r to its end, and gives the copy. Calls must not overlap. After a failure the room is used again.
func (f *File) Add(r io.Reader) (*io.SectionReader, error) {
	size, err := io.CopyBuffer(writer{io.NewOffsetWriter(f.file, f.end)}, struct{ io.Reader }{r}, f.buffer)
	if err != nil {
		return nil, err
	}
	f.end += size
	return io.NewSectionReader(f.file, f.end-size, size), nil
}

type writer struct{ to io.Writer }

func (w writer) Write(p []byte) (n int, err error) {
	if n, err = w.to.Write(p); err != nil {
		err = fmt.Errorf("%w: %w", ErrWrite, err)
	}
	return n, err
}

// Close removes the file. An Add that is under way fails at its next write.
func (f *File) Close() error { return f.file.Close() }
