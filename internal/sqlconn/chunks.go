package sqlconn

import (
	"errors"
	"io"
)

// ChunkReader joins the chunks of a bulk load into the stream that a driver takes.
type ChunkReader struct {
	// Next gives the next chunk, or io.EOF.
	Next func() ([]byte, error)
	// Err is any other error of Next, which drivers do not pass on as it is.
	Err error
	// Quiet ends the stream at such an error as if it were complete.
	Quiet bool
	rest  []byte
}

func (r *ChunkReader) Read(p []byte) (n int, err error) {
	for len(r.rest) == 0 {
		if r.rest, err = r.Next(); errors.Is(err, io.EOF) {
			return 0, io.EOF
		} else if err != nil {
			if r.Err = err; r.Quiet {
				err = io.EOF
			}
			return 0, err
		}
	}
	n = copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
