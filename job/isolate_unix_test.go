//go:build unix

package job_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/job"
)

func TestMain(m *testing.M) {
	job.ServeChild(map[string]job.Handler{"act": job.Handle(act)})
	if os.Getenv("ACT_AS_PARENT") != "" {
		_, err := job.Isolate[int](context.Background(), job.Child{Name: "act", Options: "stubborn", Grace: time.Millisecond})
		panic(err)
	}
	os.Exit(m.Run())
}

// act is the job that the children run.
func act(ctx context.Context, role string, onEvent func(job.Event)) (int64, error) {
	plan := job.Job{Name: role, OnEvent: onEvent}
	_, err := plan.Then(job.Step{Run: func(ctx context.Context, task *job.Task) error {
		switch role {
		case "failing":
			_, err := os.Open("/no/such/file")
			return err
		case "quitting":
			os.Exit(0)
		case "polite":
			task.Report(job.Progress{})
			<-ctx.Done()
			fmt.Println("cleaned up")
			return ctx.Err()
		case "stubborn":
			grandchild := exec.Command("sleep", "600")
			grandchild.Stdout = os.Stdout
			if err := grandchild.Start(); err != nil {
				return err
			}
			fmt.Println("ready")
			task.Report(job.Progress{})
			time.Sleep(time.Hour)
		}
		fmt.Println("chatter")
		return nil
	}}).Run(ctx)
	return 1<<62 + 1, err
}

func TestIsolateGivesTheResultAndEvents(t *testing.T) {
	var kinds []job.Kind
	var output strings.Builder
	result, err := job.Isolate[int64](t.Context(), job.Child{
		Name: "act", Options: "plain", Output: &output, Heartbeat: -1, OnEvent: func(e job.Event) { kinds = append(kinds, e.Kind) },
	})
	isError(t, err, nil)
	equal(t, result, int64(1<<62+1))
	equal(t, output.String(), "chatter\n")
	equal(t, kinds, []job.Kind{job.JobStarted, job.StepStarted, job.StepFinished, job.JobFinished})
}

func TestIsolateGivesTheRealError(t *testing.T) {
	_, err := job.Isolate[int64](t.Context(), job.Child{Name: "act", Options: "failing"})
	equal(t, err, &job.ChildError{Message: "open /no/such/file: no such file or directory", Type: "*fs.PathError"})

	for words, child := range map[string]job.Child{
		"ended before the job did": {Name: "act", Options: "quitting"},
		`no job named "other"`:     {Name: "other"},
		"options":                  {Name: "act", Options: 7},
		"Grace":                    {Name: "act", Grace: -1},
		"printed to stdout":        {Name: "act", Command: []string{"echo", "hello"}},
	} {
		if _, err := job.Isolate[int64](t.Context(), child); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

// In these tests a pipe reaches its end only when the child and all that it started are gone.

func TestAbort(t *testing.T) {
	for role, test := range map[string]struct {
		grace  time.Duration
		output string
	}{"polite": {time.Minute, "cleaned up\n"}, "stubborn": {20 * time.Millisecond, "ready\n"}} {
		r, w, err := os.Pipe()
		isError(t, err, nil)
		ctx, abort := context.WithCancelCause(t.Context())
		_, err = job.Isolate[int64](ctx, job.Child{
			Name: "act", Options: role, Grace: test.grace, Output: w, Heartbeat: 5 * time.Millisecond,
			OnEvent: func(e job.Event) {
				if e.Kind == job.StepProgress && e.Heartbeat {
					abort(errBroken)
				}
			},
		})
		equal(t, err, errBroken)
		isError(t, w.Close(), nil)
		output, err := io.ReadAll(r)
		isError(t, errors.Join(err, r.Close()), nil)
		equal(t, string(output), test.output)

		_, err = job.Isolate[int64](ctx, job.Child{Name: "act", OnEvent: func(job.Event) { t.Error("an aborted job started") }})
		equal(t, err, errBroken)
	}
}

func TestNoOrphanSurvivesItsParent(t *testing.T) {
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), "ACT_AS_PARENT=1")
	pipe, err := parent.StderrPipe()
	isError(t, errors.Join(err, parent.Start()), nil)
	output := bufio.NewReader(pipe)
	line, _ := output.ReadString('\n')
	equal(t, line, "ready\n")
	isError(t, parent.Process.Kill(), nil)
	rest, _ := io.ReadAll(output)
	equal(t, string(rest), "")
	equal(t, parent.Wait().Error(), "signal: killed")
}
