package queue_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/internal/testserver"
	mr "github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/queue"
	"github.com/garner/garner/mapreduce/runnertest"
)

type wakeUp struct{ Message json.RawMessage }

func (wakeUp) Kind() string { return "mapreduce" }

// onRiver gives the queue on the servers that the environment names. With an engine, it works until stop is called.
func onRiver(ctx context.Context, e *mr.Engine, lease time.Duration) (q *queue.Queue, stop func(), err error) {
	pool, err := pgxpool.New(ctx, os.Getenv("TEST_POSTGRES"))
	if err != nil {
		return nil, nil, err
	}
	q = &queue.Queue{Redis: redis.NewClient(&redis.Options{Addr: os.Getenv("TEST_REDIS")}), Namespace: "app", Lease: lease}
	config := &river.Config{JobTimeout: -1, MaxAttempts: 1, FetchCooldown: 5 * time.Millisecond, FetchPollInterval: 50 * time.Millisecond, Logger: slog.New(slog.DiscardHandler)}
	if e != nil {
		config.Workers, config.Queues = river.NewWorkers(), map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: e.Cores()}}
		river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[wakeUp]) error {
			return q.Work(ctx, e, job.Args.Message)
		}))
	}
	client, err := river.NewClient(riverpgxv5.New(pool), config)
	if err == nil && e != nil {
		err = client.Start(ctx)
	}
	q.Enqueue = func(ctx context.Context, message []byte) error {
		_, err := client.Insert(ctx, wakeUp{message}, nil)
		return err
	}
	return q, func() {
		_ = client.StopAndCancel(context.Background())
		pool.Close()
		_ = q.Redis.Close()
	}, err
}

var processes = runnertest.Processes{
	Store: func(context.Context) (*blob.Store, error) { return blob.Folder(os.Getenv("TEST_STORAGE")), nil },
	Runner: func(ctx context.Context) (mr.Runner, error) {
		q, _, err := onRiver(ctx, nil, 3*time.Second)
		return q, err
	},
	Work: func(ctx context.Context, e *mr.Engine) error {
		if _, _, err := onRiver(ctx, e, 3*time.Second); err != nil {
			return err
		}
		select {}
	},
}

func TestMain(m *testing.M) {
	processes.Main()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func redisAddress(t *testing.T) string { return strings.TrimPrefix(testserver.Redis(t), "redis://") }

func startRiver(t *testing.T) {
	url := testserver.Postgres(t)
	pool, err := pgxpool.New(t.Context(), url)
	must(t, err)
	defer pool.Close()
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	must(t, err)
	_, err = migrator.Migrate(t.Context(), rivermigrate.DirectionUp, nil)
	must(t, err)
	t.Setenv("TEST_POSTGRES", url)
}

func TestConformance(t *testing.T) {
	t.Setenv("TEST_REDIS", redisAddress(t))
	runnertest.Run(t, func(t *testing.T, workers []*mr.Engine) (runner mr.Runner) {
		startRiver(t)
		for _, e := range workers {
			q, stop, err := onRiver(context.Background(), e, 30*time.Second)
			must(t, err)
			t.Cleanup(stop)
			runner = q
		}
		return runner
	})
}

func TestKills(t *testing.T) {
	startRiver(t)
	proxy := testserver.NewProxy(t, testserver.Redis(t))
	t.Setenv("TEST_REDIS", strings.TrimPrefix(proxy.URL, "redis://"))
	t.Setenv("TEST_STORAGE", t.TempDir())
	processes.Kill(t, proxy.Cut)
}

// app is an application whose queue is goroutines, with a pipeline of one task that calls work.
type app struct {
	*queue.Queue
	engine  *mr.Engine
	workers sync.WaitGroup
	options []mr.Option
}

func newApp(t *testing.T, work func(ctx context.Context, a *app) error) *app {
	a := &app{Queue: &queue.Queue{Redis: redis.NewClient(&redis.Options{Addr: redisAddress(t)}), Namespace: "app", TTL: time.Hour, Lease: time.Second}}
	var err error
	a.engine, err = mr.New(mr.Settings{Store: blob.Memory(), Cores: 2, Retries: 2, RetryDelay: time.Millisecond})
	must(t, err)
	mr.Register(a.engine, "one", func(context.Context, mr.None) ([]mr.AnyJob, error) {
		start := mr.Parallelize(func(_ context.Context, emit func(int)) error { emit(1); return nil }, mr.Partitions(1))
		return []mr.AnyJob{mr.Map(start, func(ctx context.Context, _ int, _ mr.None, emit mr.Emit[int, int]) error {
			emit(1, mr.TaskOf(ctx).Attempt)
			return work(ctx, a)
		}, a.options...)}, nil
	})
	a.Enqueue = func(_ context.Context, message []byte) error {
		a.workers.Go(func() { _ = a.Work(t.Context(), a.engine, message) })
		return nil
	}
	t.Cleanup(a.workers.Wait)
	return a
}

// attempt gives the number of the attempt that was committed.
func (a *app) attempt(t *testing.T) int {
	result, err := a.engine.Compute(t.Context(), "one", mr.None{}, mr.RunOptions{Runner: a})
	must(t, err)
	defer result.Close()
	pairs, err := mr.Read[int, int](t.Context(), result, 0)
	must(t, err)
	_, attempt, err := pairs.Next()
	must(t, err)
	return attempt
}

func TestKeysHaveNamespaceAndTTLAndAreDeleted(t *testing.T) {
	a := newApp(t, func(ctx context.Context, a *app) error {
		keys := a.Redis.Keys(ctx, "*").Val()
		for _, key := range keys {
			if !strings.HasPrefix(key, "app:garner:") || a.Redis.TTL(ctx, key).Val() <= 0 {
				return errors.New(key)
			}
		}
		return a.Redis.Exists(ctx, keys...).Err() // which needs at least one
	})
	a.Lease = time.Minute
	if attempt, left := a.attempt(t), a.Redis.Keys(t.Context(), "*").Val(); attempt != 1 || len(left) > 0 {
		t.Errorf("attempt %d left %v", attempt, left)
	}
}

func TestLostTasksAreDoneAgain(t *testing.T) {
	var calls atomic.Int64
	a := newApp(t, func(ctx context.Context, a *app) error {
		if calls.Add(1) == 1 {
			return a.Redis.FlushAll(ctx).Err()
		}
		return nil
	})
	if a.attempt(t); calls.Load() < 2 {
		t.Error("a task without a lease was committed")
	}
}

func TestAnAttemptThatLostItsLeaseIsNotCommitted(t *testing.T) {
	a := newApp(t, func(ctx context.Context, a *app) error {
		if mr.TaskOf(ctx).Attempt > 1 {
			return nil
		}
		stream := a.Redis.Keys(ctx, "*:tasks").Val()[0]
		return a.Redis.XClaimJustID(ctx, &redis.XClaimArgs{Stream: stream, Group: "workers", Consumer: "another", Messages: []string{"1-0"}}).Err()
	})
	if attempt := a.attempt(t); attempt < 2 {
		t.Errorf("attempt %d was committed", attempt)
	}
}

func TestDeathsCountAsAttempts(t *testing.T) {
	type key struct{}
	a := newApp(t, func(ctx context.Context, _ *app) error {
		ctx.Value(key{}).(context.CancelFunc)()
		return nil
	})
	a.Enqueue = func(_ context.Context, message []byte) error {
		ctx, die := context.WithCancel(t.Context())
		a.workers.Go(func() { _ = a.Work(context.WithValue(ctx, key{}, die), a.engine, message) })
		return nil
	}
	err := a.engine.Run(t.Context(), "one", mr.None{}, mr.RunOptions{Runner: a})
	if err == nil || err.Error() != "step 2 (map), partition 0, attempt 3: its worker died or stopped answering" {
		t.Error(err)
	}
}

func TestAStepsEnqueuerIsUsedAndALostWakeUpResent(t *testing.T) {
	a := newApp(t, func(context.Context, *app) error { return nil })
	deliver, sent := a.Enqueue, 0
	a.Enqueue, a.options = nil, []mr.Option{mr.Enqueuer(func(ctx context.Context, message []byte) error {
		if sent++; sent == 1 {
			return nil
		}
		return deliver(ctx, message)
	})}
	if a.attempt(t); sent < 2 {
		t.Errorf("%d wake-ups were sent", sent)
	}
}
