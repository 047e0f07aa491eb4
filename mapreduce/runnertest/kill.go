package runnertest

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/blob"
	mr "github.com/garner/garner/mapreduce"
)

// Processes describes a runner whose coordinator and workers are processes of the test's own program.
// That must call Main from its TestMain. The processes inherit the environment.
type Processes struct {
	// Store opens the storage that they share.
	Store func(ctx context.Context) (*blob.Store, error)
	// Runner gives the runner, with a short lease.
	Runner func(ctx context.Context) (mr.Runner, error)
	// Work does tasks until the process is killed.
	Work func(ctx context.Context, e *mr.Engine) error
}

const roleVariable = "RUNNERTEST_ROLE"

// Main plays a coordinator or a worker and exits, if [Processes.Kill] has started this process. Else it returns.
func (p Processes) Main() {
	role := os.Getenv(roleVariable)
	if role == "" {
		return
	}
	go func() {
		_, _ = os.Stdin.Read(make([]byte, 1)) // which ends with the test's process
		os.Exit(1)
	}()
	if err := p.play(context.Background(), role); err != nil {
		fmt.Fprintln(os.Stderr, role, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func (p Processes) play(ctx context.Context, role string) error {
	store, err := p.Store(ctx)
	if err != nil {
		return err
	}
	e, err := victim(store, func(task mr.Task) {
		fmt.Printf("%s, partition %d, attempt %d\n", task.Step, task.Partition, task.Attempt)
		time.Sleep(200 * time.Millisecond) // so that a kill finds it at work
	})
	if err != nil {
		return err
	}
	if role == "worker" {
		return p.Work(ctx, e)
	}
	runner, err := p.Runner(ctx)
	if err != nil {
		return err
	}
	return e.Run(ctx, pipeline, mr.None{}, mr.RunOptions{Runner: runner, ID: "killed"})
}

// victim gives an engine with a pipeline of three steps after its source, the last a dump.
func victim(store *blob.Store, onTask func(mr.Task)) (*mr.Engine, error) {
	e, err := mr.New(mr.Settings{Store: store, Cores: 1, Retries: 8, RetryDelay: 100 * time.Millisecond})
	if err != nil {
		return nil, err
	}
	tell := mr.Before(func(ctx context.Context) error { onTask(mr.TaskOf(ctx)); return nil })
	mr.Register(e, pipeline, func(context.Context, mr.None) ([]mr.AnyJob, error) {
		pairs := each(upTo(30_000, 6), func(n int) (string, int) { return fmt.Sprint("key ", n%7001), n }, tell)
		return []mr.AnyJob{mr.Dump(mr.Reduce(pairs, add, tell), store.Sub("out"), tell)}, nil
	})
	return e, nil
}

// Kill runs a job on three workers, kills workers and the coordinator and calls cut while it runs,
// and checks that it dumps what an embedded run does. cut should break connections to the storage.
func (p Processes) Kill(t *testing.T, cut func()) {
	f := &fleet{t: t, tasks: make(chan started, 1000), seen: map[string]bool{}}
	for range 3 {
		f.spawn("worker")
	}
	coordinator := f.spawn("coordinator")
	f.replace(f.await("map"))
	cut()
	f.await("reduce")
	_ = coordinator.Process.Kill()
	coordinator = f.spawn("coordinator")
	f.replace(f.await("reduce", "dump"))
	cut()
	must(t, coordinator.Wait())
	for len(f.tasks) > 0 {
		f.note(<-f.tasks)
	}

	reference := blob.Memory()
	e, err := victim(reference, func(mr.Task) {})
	must(t, err)
	must(t, e.Run(t.Context(), pipeline, mr.None{}, mr.RunOptions{}))
	store, err := p.Store(t.Context())
	must(t, err)
	equal(t, contents(t, store.Sub("out")), contents(t, reference.Sub("out")))
}

type fleet struct {
	t     *testing.T
	tasks chan started
	seen  map[string]bool
}

type started struct {
	what string
	by   *exec.Cmd
}

func (f *fleet) spawn(role string) *exec.Cmd {
	cmd := exec.CommandContext(f.t.Context(), os.Args[0])
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
	_, err := cmd.StdinPipe()
	must(f.t, err)
	output, err := cmd.StdoutPipe()
	must(f.t, err)
	must(f.t, cmd.Start())
	f.t.Cleanup(func() { _ = cmd.Wait() })
	go func() {
		for lines := bufio.NewScanner(output); lines.Scan(); {
			f.tasks <- started{lines.Text(), cmd}
		}
	}()
	return cmd
}

// note fails the test if the step that was finished before the coordinator died has started over.
// It goes by attempts, as the lines of different workers arrive in any order.
func (f *fleet) note(task started) {
	if f.seen[task.what] && strings.Contains(task.what, "map") && strings.HasSuffix(task.what, "attempt 1") {
		f.t.Errorf("step %s was done again", task.what)
	}
	f.seen[task.what] = true
}

// await gives the next worker that starts a task of one of the steps.
func (f *fleet) await(steps ...string) *exec.Cmd {
	for timeout := time.After(2 * time.Minute); ; {
		select {
		case task := <-f.tasks:
			f.note(task)
			for _, step := range steps {
				if strings.Contains(task.what, step) {
					return task.by
				}
			}
		case <-timeout:
			f.t.Fatalf("no task of %v was started", steps)
		}
	}
}

func (f *fleet) replace(worker *exec.Cmd) {
	_ = worker.Process.Kill()
	f.spawn("worker")
}

func contents(t *testing.T, folder *blob.Store) string {
	files, err := folder.List(t.Context(), "")
	must(t, err)
	var all strings.Builder
	for _, file := range files {
		body, err := folder.Open(t.Context(), file.Key)
		must(t, err)
		all.WriteString(file.Key)
		_, err = bufio.NewReader(body).WriteTo(&all)
		must(t, err)
		must(t, body.Close())
	}
	return all.String()
}
