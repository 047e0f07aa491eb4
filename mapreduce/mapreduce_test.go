package mapreduce_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/blob"
	mr "github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/runnertest"
)

type raw = json.RawMessage

func TestConformance(t *testing.T) {
	runnertest.Run(t, func(*testing.T, []*mr.Engine) mr.Runner { return nil })
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, job mr.AnyJob) error {
	e, err := mr.New(mr.Settings{Retries: -1})
	must(t, err)
	mr.Register(e, "test", func(context.Context, mr.None) ([]mr.AnyJob, error) { return []mr.AnyJob{job}, nil })
	return e.Run(t.Context(), "test", mr.None{}, mr.RunOptions{})
}

func keysOf[K any](partitions int, keys ...K) mr.Job[K, mr.None] {
	return mr.Parallelize(func(_ context.Context, emit func(K)) error {
		for _, key := range keys {
			emit(key)
		}
		return nil
	}, mr.Partitions(partitions))
}

func sorted[K any](t *testing.T, job mr.Job[K, mr.None]) (keys []K) {
	must(t, run(t, mr.EachPartition(job, func(_ context.Context, _ int, pairs iter.Seq2[K, mr.None]) error {
		for key := range pairs {
			keys = append(keys, key)
		}
		return nil
	})))
	return keys
}

func readJSON(t *testing.T, name string, v any) {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	must(t, json.Unmarshal(content, v))
}

func TestHashPartitionIsThatOfKraps(t *testing.T) {
	var data struct {
		Counts []int
		Cases  []struct {
			Input      string
			Partitions []int
		}
	}
	readJSON(t, "partitioner.json", &data)
	for _, c := range data.Cases {
		for i, count := range data.Counts {
			if got, err := mr.HashPartition(raw(c.Input), count); err != nil || got != c.Partitions[i] {
				t.Errorf("%s of %d: got %d, %v; want %d", c.Input, count, got, err, c.Partitions[i])
			}
		}
	}
}

func TestKeyOrder(t *testing.T) {
	type group struct{ Shuffled, Sorted []any }
	var data struct {
		Groups []group
		Equal  [][2]string
	}
	readJSON(t, "key-order.json", &data)
	for _, g := range append(data.Groups, group{[]any{[]any{}, "", 1, true, nil}, []any{nil, true, 1, "", []any{}}}) {
		got, _ := json.Marshal(sorted(t, keysOf(1, g.Shuffled...)))
		if want, _ := json.Marshal(g.Sorted); string(got) != string(want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for _, pair := range data.Equal {
		keys := sorted(t, mr.Reduce(keysOf(1, raw(pair[0]), raw(pair[1])), func(raw, mr.None, mr.None) mr.None { return mr.None{} }))
		if distinct := pair[1] == "9007199254740993"; distinct != (len(keys) == 2) {
			t.Errorf("%s became %s", pair, keys)
		}
	}
}

func TestDumpIsThatOfKraps(t *testing.T) {
	dir := t.TempDir()
	must(t, run(t, mr.Dump(keysOf(9, "earlier"), blob.Folder(dir))))
	must(t, run(t, mr.Dump(mr.Load[raw, raw](blob.Folder("testdata/dump"), 6), blob.Folder(dir))))
	for p := range 6 {
		name := fmt.Sprintf("%d/chunk.json", p)
		got, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		if want, _ := os.ReadFile("testdata/dump/" + name); string(got) != string(want) {
			t.Errorf("%s is\n%s\nwant\n%s", name, got, want)
		}
	}
	must(t, run(t, mr.Load[raw, raw](blob.Folder(dir), 6)))
}

func folderOf(t *testing.T, namesAndContents ...string) *blob.Store {
	store := blob.Memory()
	for file := range slices.Chunk(namesAndContents, 2) {
		must(t, store.Put(t.Context(), file[0], func(w io.Writer) error {
			_, err := io.WriteString(w, file[1])
			return err
		}))
	}
	return store
}

func TestLoadReadsEveryFileOfAPartition(t *testing.T) {
	folder := folderOf(t, "0/a", "[\"\\ud83d\", null]\r\n", "0/b.json", `["a",null]`)
	if got := sorted(t, mr.Load[string, mr.None](folder, 1)); !slices.Equal(got, []string{"a", "\xed\xa0\xbd"}) {
		t.Errorf("got %q", got)
	}
}

func TestMistakesAreErrors(t *testing.T) {
	kraps := blob.Folder("testdata/dump")
	first := mr.Partitioner("first", func(int, int) int { return 0 })
	combine := func(a, b mr.Job[int, mr.None]) mr.AnyJob {
		return mr.Combine(a, b, func(context.Context, int, mr.None, mr.None, bool, mr.Emit[int, int]) error { return nil })
	}
	twice := func(_ context.Context, _ int, pairs iter.Seq2[int, mr.None]) error {
		for range 2 {
			for range pairs {
			}
		}
		return errors.New("the second loop ended")
	}
	for want, job := range map[string]mr.AnyJob{
		"has no partition 6":           mr.Load[raw, raw](kraps, 7),
		"more than 5 partitions":       mr.Load[raw, raw](kraps, 5),
		"has no partition 0":           mr.Load[raw, raw](blob.Memory(), 1),
		"0/a, line 2":                  mr.Load[raw, raw](folderOf(t, "0/a", "[1,2]\n\n[3,4]\n"), 1),
		"null is no int":               mr.Load[int, int](folderOf(t, "0/a", "[1,null]\n"), 1),
		"differs from its manifest":    mr.Load[raw, raw](folderOf(t, "0/chunk.json", "[1,2]\n", "manifest.json", `{"xxh3":["0"]}`), 1),
		"read from a dump as":          mr.Dump(keysOf(1, 1<<53+1), blob.Memory()),
		"cannot be an object":          keysOf(1, map[string]int{"a": 1}),
		"not UTF-8":                    keysOf(1, "\xff"),
		"a string is not UTF-8":        keysOf(1, []string{"\xff"}),
		"would lose the field name":    mr.Map(keysOf(1, 1), func(context.Context, int, mr.None, mr.Emit[int, []struct{ name string }]) error { return nil }),
		"would lose the field n ":      mr.Load[int, struct{ n int }](kraps, 6),
		"outside 0 to 1":               mr.Repartition(keysOf(2, 1), mr.Partitioner("bad", func(_, count int) int { return count })),
		"the other 3 partitions":       mr.Append(keysOf(2, 1), keysOf(3, 1)),
		"by the partitioner first":     combine(keysOf(2, 1), mr.Repartition(keysOf(2, 1), first)),
		"has the key 5 more than once": combine(keysOf(1, 1), keysOf(1, 5, 5)),
		"Partitions is 0":              keysOf(0, 1),
		"Jobs is 0":                    mr.Repartition(keysOf(1, 1), mr.Jobs(0)),
		"put Repartition before it":    mr.Dump(keysOf(1, 1), blob.Memory(), mr.Partitions(2)),
		"only once":                    mr.EachPartition(keysOf(1, 1), twice),
		"never started":                mr.Repartition(mr.Job[int, int]{}, mr.Partitions(1)),
	} {
		if err := run(t, job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALoadWaitsForTheDumpBeforeIt(t *testing.T) {
	e, err := mr.New(mr.Settings{Retries: -1})
	must(t, err)
	folder := folderOf(t, "0/chunk.json", `["old",null]`)
	mr.Register(e, "test", func(context.Context, mr.None) ([]mr.AnyJob, error) {
		return []mr.AnyJob{mr.Dump(mr.Repartition(keysOf(1, "new")), folder), mr.Load[string, mr.None](folder, 1)}, nil
	})
	result, err := e.Compute(t.Context(), "test", mr.None{}, mr.RunOptions{})
	must(t, err)
	defer result.Close()
	pairs, err := mr.Read[string, mr.None](t.Context(), result, 1)
	must(t, err)
	if key, _, err := pairs.Next(); key != "new" {
		t.Error(key, err)
	}
}

// late is a runner that gives up on a task, which still goes on.
type late struct {
	worker *mr.Engine
	ended  chan error
	begun  chan struct{}
}

func (l late) Run(ctx context.Context, x *mr.Execution) error {
	go func() {
		_, err := l.worker.Do(ctx, x.Task(x.Stages[0], 0))
		l.ended <- err
	}()
	<-l.begun
	return errors.New("given up")
}

func TestNothingOutlivesARun(t *testing.T) {
	dir := t.TempDir()
	e, err := mr.New(mr.Settings{Store: blob.Folder(dir)})
	must(t, err)
	runner, resume := late{e, make(chan error), make(chan struct{})}, make(chan struct{})
	mr.Register(e, "test", func(context.Context, mr.None) ([]mr.AnyJob, error) {
		return []mr.AnyJob{mr.Map(keysOf(1, 1), func(ctx context.Context, _ int, _ mr.None, emit mr.Emit[int, int]) error {
			// This is what a worker leaves that is killed while it writes.
			ref := mr.TaskOf(ctx).Run
			stage := filepath.Join(dir, "garner-run-"+ref.ID, ref.Token, "1")
			err := errors.Join(os.Mkdir(stage, 0o700), os.WriteFile(filepath.Join(stage, ".garner-x.tmp"), nil, 0o600))
			close(runner.begun)
			<-resume
			emit(1, 1)
			return err
		})}, nil
	})
	if err := e.Run(t.Context(), "test", mr.None{}, mr.RunOptions{Runner: runner}); err == nil {
		t.Fatal("the run succeeded")
	}
	close(resume)
	if err := <-runner.ended; err == nil || !strings.Contains(err.Error(), "it has ended") {
		t.Error(err)
	}
	if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
		t.Error(left, err)
	}
}
