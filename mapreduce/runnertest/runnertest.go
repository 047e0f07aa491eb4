// Package runnertest is the conformance suite for a [mapreduce.Runner]: whatever runs the tasks,
// a pipeline gives the same pairs and the same errors.
package runnertest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/blob"
	mr "github.com/garner/garner/mapreduce"
)

// Start gives a runner whose tasks go to the given engines, until the test ends. A nil runner is the embedded one.
type Start func(t *testing.T, workers []*mr.Engine) mr.Runner

// Run runs the suite.
func Run(t *testing.T, start Start) {
	for name, test := range map[string]func(*testing.T, *cluster){
		"reduce": testReduce, "order": testOrder, "branches": testBranches, "combine": testCombine,
		"dump and load": testDump, "empty": testEmpty, "retry": testRetry, "failure": testFailure,
		"resume": testResume, "cancel": testCancel, "jobs": testJobs, "records": testRecords,
	} {
		t.Run(name, func(t *testing.T) { test(t, &cluster{t: t, start: start, store: blob.Memory()}) })
	}
}

// cluster is a coordinator and two workers, with so little memory that they spill.
type cluster struct {
	t           *testing.T
	start       Start
	store       *blob.Store
	coordinator *mr.Engine
	options     mr.RunOptions
}

const pipeline = "test"

// define registers the one pipeline, and starts the workers.
func (c *cluster) define(build func() []mr.AnyJob) {
	var engines []*mr.Engine
	for range 3 {
		e, err := mr.New(mr.Settings{Store: c.store, Cores: 2, MemoryLimit: 200 << 10, MaxOpenFiles: 3, Retries: 2, RetryDelay: time.Millisecond})
		must(c.t, err)
		mr.Register(e, pipeline, func(context.Context, mr.None) ([]mr.AnyJob, error) { return build(), nil })
		engines = append(engines, e)
	}
	c.coordinator, c.options.Runner = engines[0], c.start(c.t, engines[1:])
}

func (c *cluster) run(ctx context.Context) error {
	return c.coordinator.Run(ctx, pipeline, mr.None{}, c.options)
}

// compute also checks that closing the result leaves nothing in the store.
func (c *cluster) compute() *mr.Result {
	c.t.Helper()
	result, err := c.coordinator.Compute(c.t.Context(), pipeline, mr.None{}, c.options)
	must(c.t, err)
	c.t.Cleanup(func() {
		must(c.t, result.Close())
		if left, err := c.store.List(context.Background(), "garner-run-"); err != nil || len(left) > 0 {
			c.t.Errorf("left in the store: %v, %v", left, err)
		}
	})
	return result
}

// text gives the pairs of a job as "key=value key=value".
func text[K, V any](t *testing.T, result *mr.Result, job int) string {
	t.Helper()
	pairs, err := mr.Read[K, V](t.Context(), result, job)
	must(t, err)
	var all []string
	for {
		key, value, err := pairs.Next()
		if errors.Is(err, io.EOF) {
			return strings.Join(all, " ")
		}
		must(t, err)
		all = append(all, fmt.Sprintf("%v=%v", key, value))
	}
}

// upTo gives the keys from 0 to below count, each in the partition of its remainder.
func upTo(count, partitions int) mr.Job[int, mr.None] {
	return mr.Parallelize(func(_ context.Context, emit func(int)) error {
		for n := range count {
			emit(n)
		}
		return nil
	}, mr.Partitions(partitions), mr.Partitioner("remainder", func(key, count int) int { return key % count }))
}

// each maps a number to one pair.
func each[K, V any](job mr.Job[int, mr.None], fn func(int) (K, V), options ...mr.Option) mr.Job[K, V] {
	return mr.Map(job, func(_ context.Context, n int, _ mr.None, emit mr.Emit[K, V]) error {
		emit(fn(n))
		return nil
	}, append([]mr.Option{mr.Hashed()}, options...)...)
}

func add[K any](_ K, a, b int) int { return a + b }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got  %.500s\nwant %.500s", fmt.Sprint(got), fmt.Sprint(want))
	}
}
