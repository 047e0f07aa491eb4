package file

import (
	"context"
	"io"
	"os"
)

// spool is a temporary copy of a pipe.
type spool struct {
	*os.File
	unlinked bool
}

func newSpool(ctx context.Context, open func() (io.ReadCloser, error)) (*spool, error) {
	temp, err := os.CreateTemp("", "garner-spool-")
	if err != nil {
		return nil, err
	}
	// Where the system lets an open file lose its name, not even a kill leaves the data behind.
	s := &spool{File: temp, unlinked: os.Remove(temp.Name()) == nil}

	// Opening or reading a pipe cannot be interrupted, so a cancelled copy is left to fail at its next write.
	copied := make(chan error, 1)
	go func() { copied <- s.fill(open) }()
	select {
	case err = <-copied:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		_ = s.Close() // err says more
		return nil, err
	}
	return s, nil
}

func (s *spool) fill(open func() (io.ReadCloser, error)) error {
	pipe, err := open()
	if err != nil {
		return cause(err)
	}
	defer pipe.Close()
	// Hiding ReadFrom keeps the copy out of a splice, which would hold up Close for as long as the pipe is silent.
	_, err = io.Copy(struct{ io.Writer }{s.File}, struct{ io.Reader }{pipe})
	return err
}

func (s *spool) Close() error {
	err := s.File.Close()
	if !s.unlinked {
		return os.Remove(s.Name())
	}
	return err
}
