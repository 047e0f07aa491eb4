package pipeline

import (
	"cmp"
	"io"

	"golang.org/x/sync/errgroup"
)

const behindBytes = 256 << 10

// behind writes one block while the next is filled.
type behind struct {
	to               io.Writer
	filling, written []byte
	writing          errgroup.Group
}

// writeBehind has fill write to w, and returns when all is written.
func writeBehind(w io.Writer, fill func(io.Writer) error) error {
	b := &behind{to: w}
	err := fill(b)
	if err == nil {
		err = b.flush()
	}
	return cmp.Or(err, b.writing.Wait())
}

func (b *behind) Write(data []byte) (int, error) {
	if b.filling = append(b.filling, data...); len(b.filling) < behindBytes {
		return len(data), nil
	}
	return len(data), b.flush()
}

func (b *behind) flush() error {
	if err := b.writing.Wait(); err != nil {
		return err
	}
	b.filling, b.written = b.written[:0], b.filling
	b.writing.Go(func() error {
		_, err := b.to.Write(b.written)
		return err
	})
	return nil
}
