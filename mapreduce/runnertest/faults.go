package runnertest

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	mr "github.com/garner/garner/mapreduce"
)

// What a failed attempt has emitted does not count.
func testRetry(t *testing.T, c *cluster) {
	var hooks atomic.Int64
	c.define(func() []mr.AnyJob {
		return []mr.AnyJob{mr.Map(upTo(2, 2), func(ctx context.Context, n int, _ mr.None, emit mr.Emit[int, int]) error {
			attempt := mr.TaskOf(ctx).Attempt
			switch emit(n, attempt); {
			case n == 1 && attempt == 1:
				return errors.New("not yet")
			case n == 1 && attempt == 2:
				panic("nor now")
			}
			return nil
		}, mr.Before(func(context.Context) error { hooks.Add(1); return nil }))}
	})
	equal(t, text[int, int](t, c.compute(), 0), "0=1 1=3")
	equal(t, hooks.Load(), 4)
}

func failAt(partition int, cause func() error) mr.Option {
	return mr.Before(func(ctx context.Context) error {
		if mr.TaskOf(ctx).Partition == partition {
			return cause()
		}
		return nil
	})
}

func testFailure(t *testing.T, c *cluster) {
	var permanent atomic.Bool
	c.define(func() []mr.AnyJob {
		return []mr.AnyJob{mr.Repartition(upTo(2, 2), mr.Name("lookup"), failAt(1, func() error {
			if permanent.Load() {
				return mr.Permanent(mr.ErrUnshared)
			}
			return errors.New("no answer")
		}))}
	})
	failure, ok := errors.AsType[*mr.TaskError](c.run(t.Context()))
	if !ok {
		t.Fatal("the run gave no TaskError")
	}
	equal(t, failure.Error(), "step 2 (lookup), partition 1, attempt 3: no answer")
	permanent.Store(true)
	if failure, ok = errors.AsType[*mr.TaskError](c.run(t.Context())); !ok || failure.Attempt != 1 || !errors.Is(failure, mr.ErrUnshared) {
		t.Errorf("a permanent error became %v", failure)
	}
}

func testResume(t *testing.T, c *cluster) {
	var calls atomic.Int64
	var mended atomic.Bool
	c.define(func() []mr.AnyJob {
		first := each(upTo(4, 2), func(n int) (int, int) {
			calls.Add(1)
			return n % 2, n
		})
		return []mr.AnyJob{mr.Reduce(first, add, failAt(0, func() error {
			if mended.Load() {
				return nil
			}
			return mr.Permanent(errors.New("broken"))
		}))}
	})
	c.options.ID = "nightly"
	if c.run(t.Context()) == nil {
		t.Fatal("the broken run succeeded")
	}
	mended.Store(true)
	equal(t, text[int, int](t, c.compute(), 0), "0=2 1=4")
	equal(t, calls.Load(), 4)
}

func testCancel(t *testing.T, c *cluster) {
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	stop := sync.OnceFunc(func() { close(stopped) })
	c.define(func() []mr.AnyJob {
		return []mr.AnyJob{mr.Repartition(upTo(1, 1), mr.Before(func(ctx context.Context) error {
			cancel()
			<-ctx.Done()
			stop()
			return ctx.Err()
		}))}
	})
	if err := c.run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	select {
	case <-stopped:
	case <-time.After(time.Minute):
		t.Error("the task was never stopped")
	}
}

func testJobs(t *testing.T, c *cluster) {
	var running, overlaps atomic.Int64
	c.define(func() []mr.AnyJob {
		return []mr.AnyJob{mr.Repartition(upTo(4, 4), mr.Jobs(1), mr.Before(func(context.Context) error {
			overlaps.Add(running.Add(1) - 1)
			time.Sleep(20 * time.Millisecond) // gives others the chance to overlap
			running.Add(-1)
			return nil
		}))}
	})
	equal(t, text[int, mr.None](t, c.compute(), 0), "0={} 1={} 2={} 3={}")
	equal(t, overlaps.Load(), 0)
}
