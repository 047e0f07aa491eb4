package mapreduce_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	mr "github.com/garner/garner/mapreduce"
	"github.com/garner/garner/record"
)

const numberCount, remainders = 60_000, 20_000

// numbers gives each number below numberCount under its remainder.
func numbers(options ...mr.Option) mr.Job[int, int] {
	var content strings.Builder
	content.WriteString("n\n")
	for n := range numberCount {
		fmt.Fprintln(&content, n)
	}
	source := record.Source{Open: func(context.Context) (record.Reader, error) {
		return csv.Format.NewReader(strings.NewReader(content.String()), format.ReadOptions{})
	}}
	open := func(context.Context) ([]record.Source, error) { return []record.Source{source}, nil }
	return mr.From(open, func(_ context.Context, b *mr.Batch, emit mr.Emit[int, int]) error {
		for _, v := range b.Values {
			emit(int(v.Int())%remainders, int(v.Int()))
		}
		return nil
	}, append(options, mr.Partitions(1))...)
}

// eachValue computes a job, and reads its result twice.
func eachValue(t *testing.T, settings mr.Settings, job mr.AnyJob, visit func(i, value int)) (count int, err error) {
	e, err := mr.New(settings)
	must(t, err)
	mr.Register(e, "test", func(context.Context, mr.None) ([]mr.AnyJob, error) { return []mr.AnyJob{job}, nil })
	result, err := e.Compute(t.Context(), "test", mr.None{}, mr.RunOptions{})
	if err != nil {
		return 0, err
	}
	defer result.Close()
	for range 2 {
		pairs, err := mr.Read[int, int](t.Context(), result, 0)
		for count = 0; err == nil; count++ {
			var value int
			if _, value, err = pairs.Next(); err != nil {
				break
			}
			visit(count, value)
		}
		if !errors.Is(err, io.EOF) {
			return count, err
		}
	}
	return count, nil
}

// The runs stay in memory, are merged by their reader, or are too many for that.
func TestSpillingChangesNoResult(t *testing.T) {
	for _, settings := range []mr.Settings{{}, {MemoryLimit: 1 << 20}, {MemoryLimit: 1 << 20, MaxOpenFiles: 2}} {
		settings.Cores, settings.Retries = 3, -1
		check := func(job mr.AnyJob, pairs int, want func(i int) int) {
			count, err := eachValue(t, settings, job, func(i, value int) {
				if value != want(i) {
					t.Fatalf("%+v: value %d is %d, not %d", settings, i, value, want(i))
				}
			})
			if count != pairs || err != nil {
				t.Errorf("%+v: %d pairs, %v", settings, count, err)
			}
		}
		check(numbers(), numberCount, func(i int) int { return i/3 + i%3*remainders })
		check(mr.Reduce(numbers(), func(_, a, b int) int { return a + b }), remainders, func(i int) int { return 3*i + 3*remainders })

		_, err := eachValue(t, settings, mr.Reduce(numbers(), func(_, _, _ int) int { panic("no sum") }), func(int, int) {})
		if failure, ok := errors.AsType[*mr.TaskError](err); !ok || failure.Step != "1 (read)" || !strings.Contains(failure.Cause, "no sum") {
			t.Errorf("%+v: a panic became %v", settings, err)
		}
	}
}

func TestReadingStepsTakeTurns(t *testing.T) {
	var read atomic.Bool
	first := mr.From(func(context.Context) ([]record.Source, error) {
		defer read.Store(true)
		return nil, nil
	}, func(context.Context, *mr.Batch, mr.Emit[int, int]) error { return nil }, mr.Partitions(1))
	must(t, run(t, mr.Append(first, numbers(mr.Before(func(context.Context) error {
		if !read.Load() {
			return errors.New("it has overtaken the first")
		}
		return nil
	})))))
}
