// Package job runs named steps, in order or in parallel groups, and tells what becomes of them.
//
// A [Step] is a function with a name, and optionally a [Retry] policy and an undo hook. [Chunks] makes
// such a function from a typed reader, processor and writer. A [Job] reports through [Event]s, and
// [Isolate] runs one in a child process.
package job

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// Status says how far a job or a step has come. The last three are final.
type Status string

// The statuses.
const (
	Created   Status = "created"
	Running   Status = "running"
	Completed Status = "completed"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Job is a plan of steps. Each Run starts it afresh.
type Job struct {
	Name string
	// OnEvent, if not nil, is told what happens. Calls do not overlap, and end before Run returns.
	OnEvent func(Event)
	// Heartbeat is the silence after which the last event is repeated. Zero means 2 s, and a negative value never.
	Heartbeat time.Duration

	plan [][]Step
}

// Then adds a step to the plan. Several make a group: they run at once, and a failure cancels the others.
func (j *Job) Then(steps ...Step) *Job {
	j.plan = append(j.plan, steps)
	return j
}

// Report says how a job ended.
type Report struct {
	Status   Status
	Duration time.Duration
	// Steps follows the plan. A step that never started is Created.
	Steps []StepReport
}

// Run runs the plan until a step fails, and gives that step's error as it is. If ctx ends first, it waits
// for the running steps, starts no more and gives the context's cause. The report is never nil.
func (j *Job) Run(ctx context.Context) (*Report, error) {
	report := &Report{Status: Cancelled}
	for _, step := range slices.Concat(j.plan...) {
		report.Steps = append(report.Steps, StepReport{Name: step.Name, Status: Created})
	}
	if ctx.Err() != nil {
		return report, context.Cause(ctx)
	}
	start := time.Now()
	events := &tracker{job: j.Name, fractions: make([]float64, len(report.Steps)), pulse: newPulse(j.OnEvent, j.Heartbeat)}
	defer events.pulse.stop()
	defer context.AfterFunc(ctx, events.pulse.calm)()

	events.emit(Event{Kind: JobStarted, Status: Running, Message: "Starting " + j.Name})
	err := j.runPlan(ctx, events, report.Steps)
	report.Status, report.Duration = statusOf(ctx, err), time.Since(start)
	if report.Status == Cancelled {
		err = context.Cause(ctx)
	}
	events.finish(report, err)
	return report, err
}

func (j *Job) runPlan(ctx context.Context, events *tracker, reports []StepReport) error {
	index := 0
	for _, steps := range j.plan {
		if err := ctx.Err(); err != nil {
			return err
		}
		group, groupCtx := errgroup.WithContext(ctx)
		for _, step := range steps {
			task := &Task{step: step, index: index, events: events}
			group.Go(func() error { return task.run(groupCtx, &reports[task.index]) })
			index++
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// statusOf takes any error after ctx has ended for a cancellation, as drivers seldom pass on the context's own.
func statusOf(ctx context.Context, err error) Status {
	switch {
	case err == nil:
		return Completed
	case ctx.Err() != nil && !errors.Is(err, ErrUndo):
		return Cancelled
	default:
		return Failed
	}
}
