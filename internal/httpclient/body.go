package httpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// With no time-out set, a download may take as long as it keeps moving.
const (
	stallTime  = 25 * time.Second
	stallBytes = 64 << 10
)

var (
	errTooLarge = errors.New("too large")
	errTimeout  = errors.New("timed out")
)

// watch ends an attempt that takes too long.
type watch struct {
	timer   *time.Timer
	cancel  context.CancelCauseFunc
	started time.Time
	sliding bool
	arrived int
}

func startWatch(ctx context.Context, timeout time.Duration) (context.Context, *watch) {
	ctx, cancel := context.WithCancelCause(ctx)
	limit := cmp.Or(timeout, stallTime)
	timer := time.AfterFunc(limit, func() {
		cancel(fmt.Errorf("%w after %s (timeout sets how long to wait)", errTimeout, limit))
	})
	return ctx, &watch{timer: timer, cancel: cancel, started: time.Now(), sliding: timeout == 0}
}

func (w *watch) progress(n int) {
	if w.arrived += n; w.sliding && w.arrived >= stallBytes {
		w.arrived = 0
		w.timer.Reset(stallTime)
	}
}

func (w *watch) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

// body remembers its failure, so that no reader can take a broken reply for a whole one.
type body struct {
	from  io.Reader
	left  int64
	watch *watch
	err   error
}

func (b *body) Read(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	n, err := b.from.Read(p)
	b.watch.progress(n)
	if b.left -= int64(n); b.left < 0 {
		n, err = 0, errTooLarge
	}
	if err != nil && !errors.Is(err, io.EOF) {
		b.err = err
	}
	return n, err
}
