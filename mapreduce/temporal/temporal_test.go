package temporal

import (
	"context"
	"iter"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.temporal.io/api/enums/v1"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/blob/s3"
	"github.com/garner/garner/internal/testserver"
	mr "github.com/garner/garner/mapreduce"
	"github.com/garner/garner/mapreduce/runnertest"
)

var processes = runnertest.Processes{
	Store:  func(ctx context.Context) (*blob.Store, error) { return s3.Open(ctx, os.Getenv("TEST_STORAGE")) },
	Runner: func(ctx context.Context) (mr.Runner, error) { return Dial(ctx, os.Getenv("TEST_CLUSTER")) },
	Work: func(ctx context.Context, e *mr.Engine) error {
		c, err := Dial(ctx, os.Getenv("TEST_CLUSTER"))
		if err != nil {
			return err
		}
		return c.Work(ctx, e)
	},
}

func TestMain(m *testing.M) {
	processes.Main()
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// start gives each worker a client of its own, as it would have in its own process.
func start(t testing.TB, workers ...*mr.Engine) (c mr.Cluster) {
	url := testserver.Temporal(t) + "&lease=20s"
	var working sync.WaitGroup
	for _, e := range workers {
		own, err := Dial(t.Context(), url)
		must(t, err)
		working.Go(func() {
			if err := own.Work(t.Context(), e); err != nil {
				t.Error(err)
			}
			_ = own.Close()
		})
		c = own
	}
	t.Cleanup(working.Wait)
	return c
}

func TestConformance(t *testing.T) {
	runnertest.Run(t, func(t *testing.T, workers []*mr.Engine) mr.Runner { return start(t, workers...) })
}

func TestKills(t *testing.T) {
	t.Setenv("TEST_STORAGE", testserver.S3(t))
	t.Setenv("TEST_CLUSTER", testserver.Temporal(t)+"&lease=3s")
	proxy := testserver.NewProxy(t, os.Getenv("AWS_ENDPOINT_URL"))
	t.Setenv("AWS_ENDPOINT_URL", proxy.URL)
	processes.Kill(t, func() { proxy.CutAfter(10_000) })
}

type args struct {
	Password     string
	Tasks, Steps int
}

// counting gives an engine whose pipeline counts its tasks, and keeps the last one.
func counting(t testing.TB, tasks *atomic.Int64, last *atomic.Value) *mr.Engine {
	e, err := mr.New(mr.Settings{Store: blob.Memory(), Cores: 8})
	must(t, err)
	mr.Register(e, "count", func(_ context.Context, a args) ([]mr.AnyJob, error) {
		job := mr.Parallelize(func(_ context.Context, emit func(string)) error { emit(a.Password); return nil }, mr.Partitions(a.Tasks))
		for range a.Steps {
			job = mr.EachPartition(job, func(ctx context.Context, _ int, _ iter.Seq2[string, mr.None]) error {
				tasks.Add(1)
				last.Store(mr.TaskOf(ctx))
				return nil
			})
		}
		return []mr.AnyJob{job}, nil
	})
	return e
}

func history(t testing.TB, c mr.Cluster, task mr.Task) (events int, text string) {
	var all strings.Builder
	pages := c.(*Cluster).client.GetWorkflowHistory(t.Context(), "garner-"+task.Run.Token, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for ; pages.HasNext(); events++ {
		event, err := pages.Next()
		must(t, err)
		all.WriteString(event.String())
	}
	return events, all.String()
}

func TestHistoryHoldsNoArgumentsAndFewTasks(t *testing.T) {
	defer func(own, batch int) { ownTasks, batchTasks = own, batch }(ownTasks, batchTasks)
	ownTasks, batchTasks = 10, 4
	var tasks atomic.Int64
	var last atomic.Value
	e := counting(t, &tasks, &last)
	c := start(t, e)
	must(t, e.Run(t.Context(), "count", args{"hunter2", 10, 2}, mr.RunOptions{Runner: c}))
	_, text := history(t, c, last.Load().(mr.Task))
	own, children := strings.Count(text, "EVENT_TYPE_ACTIVITY_TASK_COMPLETED"), strings.Count(text, "EVENT_TYPE_CHILD_WORKFLOW_EXECUTION_COMPLETED")
	if tasks.Load() != 20 || own != 10 || children != 3 || strings.Contains(text, "hunter2") || !strings.Contains(text, "each partition") {
		t.Errorf("%d tasks, %d of them its own, and %d children in\n%.2000s", tasks.Load(), own, children, text)
	}
}

func TestBadURLs(t *testing.T) {
	for _, url := range []string{"temporal://", "temporal://me:hunter2@127.0.0.1", "temporal://127.0.0.1?lease=0", "temporal://127.0.0.1?key=hunter2", "127.0.0.1:7233"} {
		if _, _, err := parse(url); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func benchmark(b *testing.B, a args) {
	var tasks atomic.Int64
	var last atomic.Value
	e := counting(b, &tasks, &last)
	c := start(b, e)
	must(b, e.Run(b.Context(), "count", args{"warm", 1, 1}, mr.RunOptions{Runner: c}))
	for b.Loop() {
		must(b, e.Run(b.Context(), "count", a, mr.RunOptions{Runner: c}))
	}
	events, _ := history(b, c, last.Load().(mr.Task))
	b.ReportMetric(float64(events), "events")
}

func BenchmarkFourSteps(b *testing.B)  { benchmark(b, args{Tasks: 2, Steps: 4}) }
func Benchmark10000Tasks(b *testing.B) { benchmark(b, args{Tasks: 10_000, Steps: 1}) }
