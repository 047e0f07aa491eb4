package httpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const (
	defaultRetries  = 5
	defaultRetryFor = 55 * time.Second
	firstBackoff    = 250 * time.Millisecond
	maxBackoff      = 15 * time.Second
)

// passing is a failure that another attempt may not meet.
type passing struct {
	error
	after time.Duration // the wait that the server asked for
	took  time.Duration // how long the attempt ran, up to stallTime
}

func (c *Client) retry(ctx context.Context, h *hop) error {
	retries, budget := defaultRetries, cmp.Or(c.policy.RetryFor, defaultRetryFor)
	if c.policy.Retries != nil {
		retries = *c.policy.Retries
	}
	var deadline time.Time
	backoff := c.backoff
	for attempts := 1; ; attempts++ {
		err := c.attemptWithToken(ctx, h)
		failed, ok := errors.AsType[*passing](err)
		if !ok {
			return err
		}
		if attempts == 1 {
			deadline = time.Now().Add(budget - failed.took)
		}
		// A server that names a time is rationing requests, not failing: only the clock limits those.
		if failed.after == 0 || c.policy.Retries != nil {
			retries--
		}
		wait := max(failed.after, backoff-rand.N(backoff/4+1))
		if left := time.Until(deadline); retries < 0 || wait+failed.took > left || (h.Once && failed.after == 0) {
			return giveUp(failed, attempts, left)
		}
		c.pause.extend(failed.after)
		if err := sleep(ctx, wait); err != nil {
			return err
		}
		if failed.after == 0 {
			backoff = min(2*backoff, maxBackoff)
		}
	}
}

func giveUp(last *passing, attempts int, left time.Duration) error {
	switch {
	case last.after > 0 && last.after > left:
		return fmt.Errorf("%w; the server asks for a wait of %s: try later, or raise retry_for", last.error, last.after.Round(time.Second))
	case attempts > 1:
		return fmt.Errorf("%w; gave up after %d attempts", last.error, attempts)
	}
	return last.error
}

// retryAfter reads a wait in seconds or until a date. A date counts from the server's own clock.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	until, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return min(max(until.Sub(now), 0), 1e9*time.Second)
}

// pause holds back all of a client's requests when the server has asked one of them to wait.
type pause struct {
	mu    sync.Mutex
	until time.Time
}

func (p *pause) extend(d time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(d); until.After(p.until) {
		p.until = until
	}
}

func (p *pause) left() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.until)
}

func (c *Client) awaitTurn(ctx context.Context) error {
	if err := sleep(ctx, c.pause.left()); err != nil {
		return err
	}
	return c.limiter.Wait(ctx)
}

func sleep(ctx context.Context, d time.Duration) error {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}
