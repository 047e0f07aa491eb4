package file

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/garner/garner/internal/scratch"
)

// copyPipe copies what can be read only once.
func copyPipe(ctx context.Context, into *scratch.File, path string, stdin io.Reader) (*io.SectionReader, error) {
	if path == Stdin && stdin == nil {
		return nil, errors.New("there is no standard input to read")
	}
	var copied *io.SectionReader
	fill := func() (err error) {
		if path != Stdin {
			pipe, err := os.Open(path)
			if err != nil {
				return cause(err)
			}
			defer pipe.Close()
			stdin = pipe
		}
		copied, err = into.Add(stdin)
		return err
	}
	// Opening or reading a pipe cannot be interrupted, so a cancelled copy is left to fail at its next write.
	done := make(chan error, 1)
	go func() { done <- fill() }()
	select {
	case err := <-done:
		return copied, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
