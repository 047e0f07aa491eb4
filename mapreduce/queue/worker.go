package queue

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/garner/garner/mapreduce"
)

// Work is what the application's queue calls with a wake-up. It does the step's tasks, one at a
// time, until none is free, so it must be allowed to take as long as the step.
//
// It gives the error of a task that has failed for good, which the coordinator is told too.
func (q *Queue) Work(ctx context.Context, e *mapreduce.Engine, message []byte) error {
	var w wakeUp
	if err := json.Unmarshal(message, &w); err != nil || w.Task.Run.Token == "" || w.Lease <= 0 {
		return errors.New("the message is not a wake-up of a map/reduce job")
	}
	s := q.stage(w, rand.Text())
	for {
		claim, err := s.call(ctx, claimScript, w.Jobs).Int64Slice()
		if err != nil {
			return fmt.Errorf("claim a task in Redis: %w", err)
		}
		if len(claim) == 0 {
			return nil
		}
		w.Task.Partition, w.Task.Attempt = int(claim[0]), int(claim[1])
		if err := s.see(ctx, e, w); err != nil {
			return err
		}
	}
}

// see sees a claimed task through, unless its lease is lost.
func (s *stage) see(ctx context.Context, e *mapreduce.Engine, w wakeUp) error {
	task := w.Task
	if task.Attempt > w.Attempts {
		task.Attempt = w.Attempts
		failure := task.Fail(errors.New("its worker died or stopped answering"))
		return errors.Join(failure, s.finish(ctx, task, "failed", failure))
	}
	var attempt atomic.Int64
	attempt.Store(int64(task.Attempt))
	leased, release := context.WithCancel(ctx)
	renew := func() {
		// If Redis is away, the lease may well last until it is back.
		if held, err := s.call(leased, renewScript, w.Task.Partition, attempt.Load()).Bool(); err == nil && !held {
			release()
		}
	}
	var renewer sync.WaitGroup
	defer renewer.Wait()
	defer release()
	renewer.Go(func() {
		for pause(leased, s.lease/12); leased.Err() == nil; pause(leased, s.lease/12) {
			renew()
		}
	})
	for ; ; task.Attempt = int(attempt.Load()) {
		receipt, err := e.Do(leased, task)
		failure, failed := errors.AsType[*mapreduce.TaskError](err)
		switch {
		case leased.Err() != nil:
			return ctx.Err()
		case !failed:
			return s.finish(ctx, task, "done", receipt)
		case failure.Permanent || task.Attempt >= w.Attempts:
			return errors.Join(failure, s.finish(ctx, task, "failed", failure))
		}
		pause(leased, w.RetryDelay)
		attempt.Add(1)
		renew()
	}
}

func (s *stage) finish(ctx context.Context, task mapreduce.Task, outcome string, detail any) error {
	encoded, _ := json.Marshal(detail) // it is plain data
	if err := s.call(ctx, finishScript, task.Partition, outcome, encoded).Err(); err != nil {
		return fmt.Errorf("record a task's end in Redis: %w", err)
	}
	return nil
}
