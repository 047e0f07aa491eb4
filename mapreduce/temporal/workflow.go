package temporal

import (
	"errors"
	"time"

	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/garner/garner/mapreduce"
)

const (
	runWorkflow    = "garner.run"
	batchWorkflow  = "garner.batch"
	taskActivity   = "garner.task"
	commitActivity = "garner.commit"
	progressQuery  = "progress"

	// longestTask only satisfies Temporal: heartbeats tell whether a task is alive.
	longestTask = 30 * 24 * time.Hour
)

// A history holds 51,200 events, of which a task takes up to six, and 2,000 activities may be
// pending. So a run does only its first tasks itself, and leaves the rest to child workflows.
var ownTasks, batchTasks = 1000, 500

type plan struct {
	*mapreduce.Execution
	Lease time.Duration `json:"lease"`
}

// batch is some consecutive tasks of a stage.
type batch struct {
	First  mapreduce.Task  `json:"first"`
	Count  int             `json:"count"`
	Jobs   int             `json:"jobs"`
	Lease  time.Duration   `json:"lease"`
	Policy sdk.RetryPolicy `json:"policy"`
}

// run is the workflow that does each stage once those that it needs are committed.
func run(ctx workflow.Context, p plan) error {
	done, committed := map[int]int{}, map[int]bool{}
	if err := workflow.SetQueryHandler(ctx, progressQuery, func() (map[int]int, error) { return done, nil }); err != nil {
		return err
	}
	var failure error
	tasks := 0
	for _, s := range p.Stages {
		own := tasks+s.Tasks <= ownTasks
		if own {
			tasks += s.Tasks
		}
		workflow.Go(ctx, func(ctx workflow.Context) {
			var err error
			for i := 0; i < len(s.Needs) && err == nil; i++ {
				err = workflow.Await(ctx, func() bool { return committed[s.Needs[i]] })
			}
			if err == nil {
				done[s.Index] = 0
				err = p.runStage(ctx, s, own, func(count int) { done[s.Index] += count })
			}
			if err == nil {
				committed[s.Index] = true
			} else if failure == nil {
				failure = err
			}
		})
	}
	// When the workflow ends, the next heartbeat stops each task that is still running.
	if err := workflow.Await(ctx, func() bool { return failure != nil || len(committed) == len(p.Stages) }); err != nil {
		return err
	}
	return failure
}

func (p plan) runStage(ctx workflow.Context, s mapreduce.Stage, own bool, count func(int)) (err error) {
	policy := sdk.RetryPolicy{InitialInterval: p.RetryDelay, BackoffCoefficient: 1, MaximumAttempts: int32(p.Attempts)}
	var receipts []mapreduce.Receipt
	for len(receipts) < s.Tasks {
		var more []mapreduce.Receipt
		b := batch{p.Task(s, len(receipts)), min(s.Tasks-len(receipts), batchTasks), s.Jobs, p.Lease, policy}
		if own {
			more, err = b.run(ctx, count)
		} else {
			err = workflow.ExecuteChildWorkflow(ctx, batchWorkflow, b).Get(ctx, &more)
			count(len(more))
		}
		if err != nil {
			return err
		}
		receipts = append(receipts, more...)
	}
	// The arguments of a local activity stay out of the history, however many receipts there are.
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{ScheduleToCloseTimeout: time.Hour, RetryPolicy: &policy})
	return workflow.ExecuteLocalActivity(ctx, commitActivity, p.Task(s, 0), receipts).Get(ctx, nil)
}

func runBatch(ctx workflow.Context, b batch) ([]mapreduce.Receipt, error) {
	return b.run(ctx, func(int) {})
}

// run gives the receipt of the one attempt of each task that Temporal has accepted.
func (b batch) run(ctx workflow.Context, count func(int)) (receipts []mapreduce.Receipt, failure error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: longestTask, HeartbeatTimeout: b.Lease, RetryPolicy: &b.Policy,
		DisableEagerExecution: true, // or the worker that has the workflow would be given more than its share
	})
	receipts = make([]mapreduce.Receipt, b.Count)
	running := workflow.NewSelector(ctx)
	for started, ended := 0, 0; ended < b.Count && failure == nil; ended++ {
		for ; started < b.Count && started-ended < b.Jobs; started++ {
			task, receipt := b.First, &receipts[started]
			task.Partition += started
			running.AddFuture(workflow.ExecuteActivity(ctx, taskActivity, task), func(f workflow.Future) {
				if failure = f.Get(ctx, receipt); failure == nil {
					count(1)
				} else if sdk.IsTimeoutError(failure) {
					task.Attempt = int(b.Policy.MaximumAttempts)
					failure = asError(task.Fail(errors.New("its worker died or stopped answering")))
				}
			})
		}
		running.Select(ctx)
	}
	return receipts, failure
}
