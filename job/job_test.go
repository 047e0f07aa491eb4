package job_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/garner/garner/job"
)

var errBroken = errors.New("broken")

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func isError(t *testing.T, err error, targets ...error) {
	t.Helper()
	for _, target := range targets {
		if !errors.Is(err, target) {
			t.Errorf("got error %v, want %v", err, target)
		}
	}
}

func giving(name string, err error) job.Step {
	return job.Step{Name: name, Run: func(context.Context, *job.Task) error { return err }}
}

func statuses(report *job.Report) string {
	text := string(report.Status) + ":"
	for _, step := range report.Steps {
		text += " " + string(step.Status)
	}
	return text
}

func TestEvents(t *testing.T) {
	var got []string
	plan := job.Job{Name: "demo", OnEvent: func(e job.Event) {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %g/%d %s %s", e.Kind, e.Current, e.Steps, e.Message, e.Error)))
	}}
	hidden := giving("hidden", nil)
	hidden.Quiet = true
	plan.Then(hidden).Then(job.Step{Name: "b", Message: "busy", Run: func(_ context.Context, task *job.Task) error {
		task.Report(job.Progress{Message: "no total", Done: 3})
		task.Report(job.Progress{Message: "half", Done: 1, Total: 2})
		task.Report(job.Progress{Message: "again", Done: 1, Total: 4})
		task.Warn(errBroken)
		return nil
	}})
	report, err := plan.Run(t.Context())
	isError(t, err, nil)
	equal(t, statuses(report), "completed: completed completed")
	equal(t, got, []string{
		"job_started 0/3 Starting demo", "step_started 1/3 busy", "progress 1/3 no total", "progress 1.5/3 half",
		"progress 1.5/3 again", "warning 1.5/3 again broken", "step_finished 2/3 again", "job_finished 3/3 Done.",
	})
}

func TestHeartbeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var beats []job.Kind
		plan := job.Job{OnEvent: func(e job.Event) {
			if e.Heartbeat {
				beats = append(beats, e.Kind)
			}
		}}
		_, err := plan.Then(job.Step{Run: func(_ context.Context, task *job.Task) error {
			time.Sleep(5 * time.Second)
			task.Report(job.Progress{})
			time.Sleep(3 * time.Second)
			return nil
		}}).Run(t.Context())
		isError(t, err, nil)
		time.Sleep(time.Minute)
		equal(t, beats, []job.Kind{job.StepStarted, job.StepStarted, job.StepProgress})
	})
}

func TestAFailureCancelsItsGroupAndStopsThePlan(t *testing.T) {
	var order []string
	waiting := job.Step{
		Run: func(ctx context.Context, task *job.Task) error {
			for _, name := range []string{"connection", "cursor"} {
				task.Defer(func() error { order = append(order, name); return nil })
			}
			<-ctx.Done()
			return ctx.Err()
		},
		Undo: func(ctx context.Context) error { order = append(order, "undo"); return ctx.Err() },
	}
	report, err := new(job.Job).Then(giving("a", nil)).Then(waiting, giving("c", errBroken)).Then(giving("d", nil)).Run(t.Context())
	equal(t, err, errBroken)
	equal(t, statuses(report), "failed: completed cancelled failed created")
	equal(t, order, []string{"cursor", "connection", "undo"})
}

func TestCancellingGivesTheCause(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	plan := new(job.Job).Then(job.Step{Run: func(context.Context, *job.Task) error { cancel(errBroken); return nil }}).Then(giving("b", nil))
	for _, want := range []string{"cancelled: completed created", "cancelled: created created"} {
		report, err := plan.Run(ctx)
		equal(t, err, errBroken)
		equal(t, statuses(report), want)
	}
}

func TestAPanicStillClosesResources(t *testing.T) {
	_, err := new(job.Job).Then(job.Step{Run: func(_ context.Context, task *job.Task) error {
		task.Defer(func() error { return errBroken })
		panic("lost")
	}}).Run(t.Context())
	isError(t, err, errBroken)
	equal(t, strings.HasPrefix(err.Error(), "panic: lost"), true)
}

func TestRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		step := giving("a", errBroken)
		step.Retry = job.Retry{Limit: 3, MaxDelay: 300 * time.Millisecond}
		report, err := new(job.Job).Then(step).Run(t.Context())
		isError(t, err, errBroken)
		equal(t, report.Steps[0].Attempts, 4)
		equal(t, report.Duration, (100+200+300)*time.Millisecond) // on the bubble's clock

		step.Undo = func(context.Context) error { return errors.New("stuck") }
		report, err = new(job.Job).Then(step).Run(t.Context())
		isError(t, err, errBroken, job.ErrUndo)
		equal(t, report.Steps[0].Attempts, 1)

		step.Undo, step.Retry.If = nil, func(err error) bool { return !errors.Is(err, errBroken) }
		report, _ = new(job.Job).Then(step).Run(t.Context())
		equal(t, report.Steps[0].Attempts, 1)
	})
}
