package job

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// Retry says when failed work is tried again. The zero value never does.
type Retry struct {
	// Limit is how many more attempts may follow the first.
	Limit int
	// Delay is the wait before the first of them, and doubles each time. The default is 100 ms.
	Delay time.Duration
	// MaxDelay caps the wait. The default is 30 s.
	MaxDelay time.Duration
	// If picks the errors that are worth another attempt. The default is all.
	If func(error) bool
}

func (r Retry) do(ctx context.Context, onRetry func(error), attempt func() error) error {
	delay := cmp.Or(r.Delay, 100*time.Millisecond)
	for retries := 0; ; retries++ {
		err := attempt()
		if err == nil || retries >= r.Limit || ctx.Err() != nil || errors.Is(err, ErrUndo) || (r.If != nil && !r.If(err)) {
			return err
		}
		onRetry(err)
		delay = min(delay, cmp.Or(r.MaxDelay, 30*time.Second))
		select {
		case <-time.After(delay):
			delay *= 2
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
