package pipeline

import (
	"cmp"
	"io"
	"os"

	"golang.org/x/sync/errgroup"
)

const (
	behindBytes = 256 << 10
	// syncBytes is how much of a file may wait in memory before the disk is set to work on it.
	syncBytes = 4 << 20
)

// behind writes one block while the next is filled. A file is synced as it grows, which leaves
// little to wait for at its end.
type behind struct {
	to               io.Writer
	filling, written []byte
	writing, syncing errgroup.Group
	unsynced         int
}

// writeBehind has fill write to w, and returns when all is written.
func writeBehind(w io.Writer, fill func(io.Writer) error) error {
	b := &behind{to: w}
	b.syncing.SetLimit(1)
	err := fill(b)
	if err == nil {
		err = b.flush()
	}
	return cmp.Or(err, b.writing.Wait(), b.syncing.Wait())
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
		b.unsynced += len(b.written)
		if file, ok := b.to.(*os.File); ok && b.unsynced >= syncBytes && b.syncing.TryGo(file.Sync) {
			b.unsynced = 0
		}
		return err
	})
	return nil
}
