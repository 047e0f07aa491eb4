package temporal

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/garner/garner/mapreduce"
)

// Work does tasks with the engine, as many at once as that has cores, until ctx ends.
func (c *Cluster) Work(ctx context.Context, e *mapreduce.Engine) error {
	fatal := make(chan error, 1)
	w := worker.New(c.client, c.options.TaskQueue, worker.Options{
		MaxConcurrentActivityExecutionSize: e.Cores(),
		// Tasks keep every core busy, which must not be taken for a workflow that hangs.
		DeadlockDetectionTimeout:     time.Minute,
		StickyScheduleToStartTimeout: time.Second,
		// The default is most of the lease, which leaves a busy machine no slack.
		MaxHeartbeatThrottleInterval: c.options.Lease / 4,
		OnFatalError: func(err error) {
			select {
			case fatal <- err:
			default:
			}
		},
	})
	w.RegisterWorkflowWithOptions(run, workflow.RegisterOptions{Name: runWorkflow})
	w.RegisterWorkflowWithOptions(runBatch, workflow.RegisterOptions{Name: batchWorkflow})
	w.RegisterActivityWithOptions(activities{e}.do, activity.RegisterOptions{Name: taskActivity})
	w.RegisterActivityWithOptions(activities{e}.commit, activity.RegisterOptions{Name: commitActivity})
	if err := w.Start(); err != nil {
		return fmt.Errorf("join Temporal: %w", err)
	}
	defer w.Stop()
	select {
	case <-ctx.Done():
		return nil
	case err := <-fatal:
		return fmt.Errorf("work for Temporal: %w", err)
	}
}

type activities struct{ engine *mapreduce.Engine }

func (a activities) do(ctx context.Context, task mapreduce.Task) (mapreduce.Receipt, error) {
	info := activity.GetInfo(ctx)
	task.Attempt = int(info.Attempt)
	finished := make(chan struct{})
	var heart sync.WaitGroup
	defer heart.Wait()
	defer close(finished)
	heart.Go(func() {
		for {
			select {
			case <-finished:
				return
			case <-time.After(info.HeartbeatTimeout / 4):
				activity.RecordHeartbeat(ctx) // which ends ctx if the task is no longer wanted
			}
		}
	})
	receipt, err := a.engine.Do(ctx, task)
	if failure, ok := errors.AsType[*mapreduce.TaskError](err); ok {
		return receipt, asError(failure)
	}
	return receipt, err
}

func (a activities) commit(ctx context.Context, task mapreduce.Task, receipts []mapreduce.Receipt) error {
	if err := a.engine.Commit(ctx, task.Run, task.Stage, receipts); err != nil {
		return asError(task.Fail(err))
	}
	return nil
}

const failureType = "garner.TaskError"

func asError(failure *mapreduce.TaskError) error {
	const most = 4 << 10 // a history has little room
	failure.Cause = failure.Cause[:min(len(failure.Cause), most)]
	return sdk.NewApplicationErrorWithOptions(failure.Error(), failureType, sdk.ApplicationErrorOptions{
		NonRetryable: failure.Permanent, Details: []any{*failure},
	})
}

// failureIn gives the task's error that Temporal has passed on, or nil.
func failureIn(err error) *mapreduce.TaskError {
	var failure mapreduce.TaskError
	if passed, ok := errors.AsType[*sdk.ApplicationError](err); ok && passed.Type() == failureType && passed.Details(&failure) == nil {
		return &failure
	}
	return nil
}
