package runnertest

import (
	"context"
	"fmt"
	"io"
	"iter"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/job"
	mr "github.com/garner/garner/mapreduce"
	"github.com/garner/garner/record"
)

func testReduce(t *testing.T, c *cluster) {
	const keys, big = 3000, 1 << 53 // beyond which a float64 merges neighbours
	c.define(func() []mr.AnyJob {
		pairs := each(upTo(4*keys, 3), func(n int) (int64, int) { return int64(big + n%keys), n })
		return []mr.AnyJob{mr.Reduce(pairs, func(key int64, a, b int) int {
			if key%2 == 0 {
				return max(a, b)
			}
			return a + b
		})}
	})
	var finished []string
	c.options.OnEvent = func(e job.Event) {
		if e.Kind == job.StepFinished {
			finished = append(finished, fmt.Sprint(e.Step, " ", e.Done))
		}
	}
	var want []string
	for n := range keys {
		want = append(want, fmt.Sprintf("%d=%d", big+n, []int{n + 3*keys, 4*n + 6*keys}[n%2]))
	}
	equal(t, text[int64, int](t, c.compute(), 0), strings.Join(want, " "))
	equal(t, strings.Join(finished, ", "), "1 (parallelize) 1, 2 (map) 3, 3 (reduce) 3")
}

// Equal keys go by task, then by emission, however often a task spills.
func testOrder(t *testing.T, c *cluster) {
	const count, tasks = 20000, 4
	c.define(func() []mr.AnyJob {
		pairs := each(upTo(count, tasks), func(n int) (bool, int) { return n%3 != 0, n }, mr.Partitions(1))
		return []mr.AnyJob{mr.MapPartitions(pairs, func(_ context.Context, _ int, sorted iter.Seq2[bool, int], emit mr.Emit[string, int]) error {
			for _, n := range sorted {
				emit("all", n)
			}
			return nil
		})}
	})
	var want []string
	for _, key := range []bool{false, true} {
		for task := range tasks {
			for n := task; n < count; n += tasks {
				if (n%3 != 0) == key {
					want = append(want, fmt.Sprint("all=", n))
				}
			}
		}
	}
	equal(t, text[string, int](t, c.compute(), 0), strings.Join(want, " "))
}

func testBranches(t *testing.T, c *cluster) {
	var calls atomic.Int64
	c.define(func() []mr.AnyJob {
		shared := each(upTo(3, 1), func(n int) (string, int) {
			calls.Add(1)
			return "k", n + 1
		})
		sum, highest := mr.Reduce(shared, add), mr.Reduce(shared, func(_ string, a, b int) int { return max(a, b) })
		return []mr.AnyJob{sum, highest, mr.Append(sum, highest), mr.Reduce(mr.Append(shared, sum, mr.Jobs(1)), add)}
	})
	result := c.compute()
	for i, want := range []string{"k=6", "k=3", "k=6 k=3", "k=12"} {
		equal(t, text[string, int](t, result, i), want)
	}
	equal(t, calls.Load(), 3)
}

func testCombine(t *testing.T, c *cluster) {
	c.define(func() []mr.AnyJob {
		left := each(upTo(4, 2), func(n int) (int, string) { return n % 3, fmt.Sprint("l", n) })
		right := each(upTo(3, 2), func(n int) (int, []string) { return 2 * n, []string{fmt.Sprint("r", n)} })
		return []mr.AnyJob{mr.Combine(left, right, func(_ context.Context, key int, l string, r []string, found bool, emit mr.Emit[string, string]) error {
			emit(l, fmt.Sprint(key, r, found))
			return nil
		})}
	})
	equal(t, text[string, string](t, c.compute(), 0), "l0=0 [r0] true l1=1 [] false l2=2 [r1] true l3=0 [r0] true")
}

func testDump(t *testing.T, c *cluster) {
	type point struct{ X, Y int }
	c.define(func() []mr.AnyJob {
		pairs := each(upTo(4, 2), func(n int) ([]any, point) { return []any{"<k>", n}, point{n, -n} }, mr.Partitions(1))
		return []mr.AnyJob{mr.Dump(pairs, c.store.Sub("out"))}
	})
	const want = "[<k> 0]={0 0} [<k> 1]={1 -1} [<k> 2]={2 -2} [<k> 3]={3 -3}"
	equal(t, text[[]any, point](t, c.compute(), 0), want)
	file, err := c.store.Open(t.Context(), "out/0/chunk.json")
	must(t, err)
	defer file.Close()
	content, err := io.ReadAll(file)
	must(t, err)
	equal(t, strings.Split(string(content), "\n")[1], `[["<k>",1],{"X":1,"Y":-1}]`)

	next := &cluster{t: t, start: c.start, store: c.store.Sub("next")}
	next.define(func() []mr.AnyJob { return []mr.AnyJob{mr.Load[[]any, point](c.store.Sub("out"), 1, mr.Partitions(3))} })
	equal(t, text[[]any, point](t, next.compute(), 0), want)
}

func testEmpty(t *testing.T, c *cluster) {
	var visited atomic.Int64
	c.define(func() []mr.AnyJob {
		return []mr.AnyJob{mr.EachPartition(mr.Repartition(upTo(0, 2), mr.Partitions(3)), func(_ context.Context, partition int, _ iter.Seq2[int, mr.None]) error {
			visited.Add(1 << (4 * partition))
			return nil
		})}
	})
	equal(t, text[int, mr.None](t, c.compute(), 0), "")
	equal(t, visited.Load(), 0x111)
}

// A large source is split among tasks, each record is read once, and the result is a source again.
func testRecords(t *testing.T, c *cluster) {
	const rows = 100_000
	var content strings.Builder
	content.WriteString("n,parity\n")
	for n := range rows {
		fmt.Fprintf(&content, "%d,\"%s\"\n", n, []string{"even", "odd\nly"}[n%2])
	}
	source := record.Source{Name: "numbers", Size: int64(content.Len()), Open: func(context.Context) (record.Reader, error) {
		return csv.Format.NewReader(strings.NewReader(content.String()), format.ReadOptions{})
	}}
	var tasks atomic.Int64
	c.define(func() []mr.AnyJob {
		read := mr.FromShared([]record.Source{source}, source.Size/3, func(_ context.Context, b *mr.Batch, emit mr.Emit[string, int]) error {
			for i := range b.Len() {
				emit(b.Row(i)[b.Column("parity")].String(), int(b.Row(i)[b.Column("n")].Int()))
			}
			return nil
		}, mr.Partitions(2), mr.Before(func(context.Context) error { tasks.Add(1); return nil }))
		return []mr.AnyJob{mr.Reduce(read, add)}
	})
	schema := &record.Schema{Fields: []record.Field{{Name: "parity"}, {Name: "sum"}}}
	reader, err := mr.Records(c.compute(), 0, "sums", schema, func(key string, sum int, row []record.Value, _ *record.Batch) {
		row[0], row[1] = record.TextValue(key), record.IntValue(int64(sum))
	}).Open(t.Context())
	must(t, err)
	var got string
	must(t, record.EachRow(reader, func(row []record.Value) error {
		got += fmt.Sprint(row)
		return nil
	}))
	equal(t, got, "[even 2499950000][odd\nly 2500000000]")
	equal(t, tasks.Load(), 3)
}
